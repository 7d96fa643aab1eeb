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
    """Split items into batches that are small enough for an `IN` list."""
    listed = list(items)
    for start in range(0, len(listed), BATCH):
        yield listed[start : start + BATCH]


def among(column: ColumnElement[Any], ids: Sequence[int]) -> ColumnElement[bool]:
    """Match a batch of distinct ids: by a range if they have no gaps, as that is far quicker."""
    return column.between(*ends) if (ends := _ends(ids)) else column.in_(ids)


def among_batches(column: ColumnElement[Any], ids: Sequence[int]) -> list[ColumnElement[bool]]:
    """Match any number of ids, with a condition for each batch. A range is one batch."""
    return [among(column, some) for some in ([ids] if _ends(ids) else batches(ids))]


def _ends(ids: Sequence[int]) -> tuple[int, int] | None:
    """Return the least id and the greatest, if none between them is missing."""
    if ids and (last := max(ids)) - (first := min(ids)) == len(ids) - 1:
        return first, last
    return None


def pages(connection: Connection, query: Query, key: Column[int]) -> Iterator[Sequence[AnyRow]]:
    """Yield a query's rows in pages, in the order of `key`, a unique column that it selects."""

    def read(page: Query) -> tuple[Sequence[AnyRow], list[int]]:
        result = connection.execute(page)
        at, rows = list(result.keys()).index(key.name), result.all()
        return rows, [row[at] for row in rows]

    return _paged(query, key, read)


def column_pages(connection: Connection, query: Query, key: Column[int]) -> Iterator[Columns]:
    """Yield a query's rows in pages, each as the values of its columns."""

    def read(page: Query) -> tuple[Columns, Sequence[int]]:
        return (columns := by_column(connection, page)), columns[key.name]

    return _paged(query, key, read)


def _paged(
    query: Query, key: Column[int], read: Callable[[Query], tuple[T, Sequence[int]]]
) -> Iterator[T]:
    """Yield page after page. `read` fetches one, and returns it with its keys."""
    first = query.order_by(key).limit(PAGE)
    page, keys = read(first)
    while keys:
        yield page
        if len(keys) < PAGE:
            return
        page, keys = read(first.where(key > keys[-1]))


def ladder_hands(connection: Connection, round_id: int, names: Sequence[str]) -> Iterator[Columns]:
    """Yield a ladder's hands in pages. `names` are the columns, and must include `seat`."""
    own = select(*(hands.c[name] for name in names)).where(hands.c.round_id == round_id)
    return column_pages(connection, own, hands.c.seat)


def ladder_cards(connection: Connection, round_id: int) -> Iterator[list[str]]:
    """Yield a ladder's cards in pages. A page is empty if one of its hands holds a space."""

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
    """Yield rows as the driver makes them, in which a boolean may be 0 or 1."""
    # With no `with`: a stream that is left half read may outlive its connection.
    result = connection.execute(query)
    yield from chain.from_iterable(iter(partial(result.cursor.fetchmany, _FETCHED), []))
    result.close()


def by_column(connection: Connection, query: Query) -> Columns:
    """Fetch a query's rows by column, which is far quicker to work on than by row."""
    return transposed(query, plain_rows(connection, query))


def transposed(query: Query, rows: Iterable[Sequence[Any]]) -> Columns:
    """Turn a query's rows into the values of each column."""
    names, values = query.selected_columns.keys(), list(chain.from_iterable(rows))
    return {name: values[at :: len(names)] for at, name in enumerate(names)}
