"""Playing order, and reading a long list without holding it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Select, Text, cast, func

from tracker.selection.scope import Scope
from tracker.store.paging import Columns, plain_rows, transposed
from tracker.store.schema import rounds, tournaments

# As text, so that a date and a time compare alike on both engines.
WHEN = func.coalesce(cast(rounds.c.time, Text), cast(tournaments.c.date, Text))
ORDER = (WHEN.nulls_last(), rounds.c.source_id.nulls_last(), rounds.c.line, rounds.c.id)

PAGE = 2000


def in_pages(scope: Scope, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Any]]:
    return scope.connection.execute(query.execution_options(yield_per=PAGE)).partitions()


def in_column_pages(scope: Scope, query: Select[*tuple[Any, ...]]) -> Iterator[Columns]:
    """Read a query a page at a time, with each page as its columns."""
    dialect = scope.connection.dialect
    if dialect.name != "sqlite":
        yield from (transposed(query, rows) for rows in in_pages(scope, query))
        return
    # SQLite's own cursor streams too, and is quicker. Its times are still text.
    rows, columns = plain_rows(scope.connection, query), query.selected_columns
    while (page := transposed(query, islice(rows, PAGE)))[columns[0].name]:
        for each in columns:
            if convert := each.type.dialect_impl(dialect).result_processor(dialect, None):
                page[each.name] = list(map(convert, page[each.name]))
        yield page


def stream(scope: Scope, query: Select[*tuple[Any, ...]]) -> Iterator[Any]:
    for rows in in_pages(scope, query):
        yield from rows
