"""What a query hands to a renderer."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice
from types import MappingProxyType
from typing import Any, NamedTuple

from tracker import money

# A `str` is always shown as text, whatever it looks like.
Cell = str | int | Decimal | dt.date | None


@dataclass(frozen=True)
class Column:
    """How people are shown a field of a row: `net: Annotated[Decimal, Column(signed=True)]`."""

    # Its name in every format, where that is not the field's.
    name: str = ""
    # Whether a gain is marked with a plus.
    signed: bool = False
    # Whether it is a label, as an id is, and so has no separators of thousands.
    is_label: bool = False
    # Whether only CSV, JSON and Python carry it.
    detail: bool = False
    # If a narrow terminal may do without it: the lowest goes first.
    spare: int | None = None
    # If its words may go on in the next line of a narrow terminal: the least width that suits them.
    wraps: int | None = None


class Table(NamedTuple):
    columns: Sequence[str]
    # May be a stream, which lasts as long as the query's transaction.
    rows: Iterable[Sequence[Cell]]
    # For standard error: what a reader must know to take the figures rightly.
    notes: Sequence[str] = ()
    # Columns that only CSV and JSON carry, so that a table fits a screen.
    details: Sequence[str] = ()
    # By name, the columns that are not shown in the plain way.
    styles: Mapping[str, Column] = MappingProxyType({})

    @property
    def spare(self) -> list[str]:
        """The columns that a narrow terminal may do without, in the order that they go."""
        ranks = {name: c.spare for name, c in self.styles.items() if c.spare is not None}
        return sorted(ranks, key=ranks.__getitem__)

    def sparing(self, *names: str) -> "Table":
        """Let a narrow terminal do without these columns too, after the spare ones."""
        order = enumerate([*self.spare, *names])
        styles = {name: replace(self.styles.get(name, Column()), spare=at) for at, name in order}
        return self._replace(styles={**self.styles, **styles})


class Coded(Sequence[Any]):
    """A column in which few cells differ: a key for each row, and the cell for each key."""

    def __init__(self, keys: Sequence[Any], cells: Mapping[Any, Cell]) -> None:
        self.keys, self.cells = keys, cells

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, at: Any) -> Any:
        return self.cells[self.keys[at]]

    def __iter__(self) -> Iterator[Any]:
        return map(self.cells.__getitem__, self.keys)


class Paged:
    """A stream of rows that is made a page at a time. A page is a list of columns."""

    def __init__(self, pages: Iterable[Sequence[Sequence[Cell]]]) -> None:
        self.pages = iter(pages)

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        return chain.from_iterable(zip(*page, strict=True) for page in self.pages)


def peek(rows: Iterable[Sequence[Cell]]) -> tuple[bool, Iterable[Sequence[Cell]]]:
    """Tell whether there is any row, and give the same rows again."""
    if isinstance(rows, Paged):
        page = list(islice(rows.pages, 1))
        return bool(page), Paged(chain(page, rows.pages))
    first = list(islice(rest := iter(rows), 1))
    return bool(first), chain(first, rest)


def amount(hundredths: int | None) -> Decimal | None:
    return None if hundredths is None else money.decimal(hundredths)


def amounts(column: Sequence[int | None]) -> Coded:
    return Coded(column, {each: amount(each) for each in set(column)})


def places(scores: Sequence[object]) -> list[int]:
    """Give places to scores that are in order. Level ones share a place: 1, 2, 2, 4."""
    found: list[int] = []
    for index, score in enumerate(scores):
        found.append(found[-1] if index and score == scores[index - 1] else index + 1)
    return found


def unused(columns: Sequence[str], rows: Sequence[Sequence[Cell]], *optional: str) -> list[str]:
    """Name the `optional` columns that are empty, nought or false in every row."""
    return [name for name in optional if not any(row[columns.index(name)] for row in rows)]
