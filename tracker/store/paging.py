"""Reading many rows a page at a time, with no cursor left open while the caller writes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from sqlalchemy import Column, ColumnElement, Connection, Row, Select, func, select

from tracker.store.schema import hands

PAGE = 4000
# The most values of an `IN` list.
BATCH = 5000
# Rows that the driver makes at a time. So few are still in the cache when they are used.
_FETCHED = 250

AnyRow = Row[*tuple[Any, ...]]
Query = Select[*tuple[Any, ...]]
# Rows, as the values of each column.
Columns = dict[str, Sequence[Any]]
T = TypeVar("T")


def batches(items: Collection[T]) -> Iterator[list[T]]:
    """Pieces that are small enough for an `IN` list."""
    listed = list(items)
    for start in range(0, len(listed), BATCH):
        yield listed[start : start + BATCH]


def among(column: ColumnElement[Any], ids: Sequence[int]) -> ColumnElement[bool]:
    """For a batch of distinct ids. Where they follow each other, a range is far quicker."""
    return column.between(*ends) if (ends := _ends(ids)) else column.in_(ids)


def among_batches(column: ColumnElement[Any], ids: Sequence[int]) -> list[ColumnElement[bool]]:
    """As `among`, for any number of ids. A range need not be split."""
    return [among(column, some) for some in ([ids] if _ends(ids) else batches(ids))]


def _ends(ids: Sequence[int]) -> tuple[int, int] | None:
    """The least and the greatest, if none between them is missing."""
    if ids and (last := max(ids)) - (first := min(ids)) == len(ids) - 1:
        return first, last
    return None


def pages(connection: Connection, query: Query, key: Column[int]) -> Iterator[Sequence[AnyRow]]:
    """A query's rows in the order of `key`, a unique column that it selects."""

    def read(page: Query) -> tuple[Sequence[AnyRow], list[int]]:
        result = connection.execute(page)
        at, rows = list(result.keys()).index(key.name), result.all()
        return rows, [row[at] for row in rows]

    return _paged(query, key, read)


def column_pages(connection: Connection, query: Query, key: Column[int]) -> Iterator[Columns]:
    """As `pages`, by column."""

    def read(page: Query) -> tuple[Columns, Sequence[int]]:
        return (columns := by_column(connection, page)), columns[key.name]

    return _paged(query, key, read)


def _paged(
    query: Query, key: Column[int], read: Callable[[Query], tuple[T, Sequence[int]]]
) -> Iterator[T]:
    """`read` gives a page, and its keys."""
    first = query.order_by(key).limit(PAGE)
    page, keys = read(first)
    while keys:
        yield page
        if len(keys) < PAGE:
            return
        page, keys = read(first.where(key > keys[-1]))


def ladder_hands(connection: Connection, round_id: int, names: Sequence[str]) -> Iterator[Columns]:
    """Pages of some columns of a ladder's hands, `seat` among them."""
    own = select(*(hands.c[name] for name in names)).where(hands.c.round_id == round_id)
    return column_pages(connection, own, hands.c.seat)


def ladder_cards(connection: Connection, round_id: int) -> Iterator[list[str]]:
    """Pages of its cards alone, each fetched as one text. A page with a space in any is empty."""

    def read(page: Query) -> tuple[list[str], list[int]]:
        seat, cards = page.subquery().c
        joined = func.aggregate_strings(cards, " ")
        last, count, text = connection.execute(select(func.max(seat), func.count(), joined)).one()
        found = text.split(" ") if count else []
        # Of the keys, only their number and the last one matter.
        return found if len(found) == count else [], [last] * count

    own = select(*hands.c["seat", "cards"]).where(hands.c.round_id == round_id)
    return _paged(own, hands.c.seat, read)


def plain_rows(connection: Connection, query: Query) -> Iterator[Any]:
    """Tuples of texts and numbers, straight from the driver. A boolean may be 0 or 1."""
    # With no `with`: a stream that is left half read may outlive its connection.
    result = connection.execute(query)
    yield from chain.from_iterable(iter(partial(result.cursor.fetchmany, _FETCHED), []))
    result.close()


def by_column(connection: Connection, query: Query) -> Columns:
    """The same by column, which is far quicker to work on than row by row."""
    return transposed(query, plain_rows(connection, query))


def transposed(query: Query, rows: Iterable[Sequence[Any]]) -> Columns:
    """Rows of this query, by column."""
    names, values = query.selected_columns.keys(), list(chain.from_iterable(rows))
    return {name: values[at :: len(names)] for at, name in enumerate(names)}
