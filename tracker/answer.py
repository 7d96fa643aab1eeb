"""What a query gives: typed rows, with the notes that a reader needs to take them rightly."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from tracker.render.table import Column, Paged, Table

# A NamedTuple, whose fields are the columns of CSV and JSON.
Row = TypeVar("Row", bound=tuple[Any, ...])
Value = TypeVar("Value")


@cache
def columns_of(row: type) -> dict[str, Column]:
    """Read from a row type how each of its fields is shown."""
    found = {}
    for field, hint in get_type_hints(row, include_extras=True).items():
        notes = get_args(hint)[1:] if get_origin(hint) is Annotated else ()
        column = next((note for note in reversed(notes) if isinstance(note, Column)), Column())
        found[field] = replace(column, name=column.name or field)
    return found


@dataclass(frozen=True)
class Answer(Generic[Row]):
    row: type[Row]
    # A long list is a stream, which lasts as long as the query's transaction.
    rows: Iterable[Row] | Paged
    notes: Sequence[str] = ()
    # What to say if there are no rows.
    if_empty: str | None = None
    # The fields that these filters leave without meaning. They are None, and in no format.
    absent: Collection[str] = ()
    # The fields that people are not shown this time, beside those that they never are.
    hidden: Collection[str] = ()
    # Reshapes the table for people, where they are shown more than some of its columns.
    for_people: Callable[[Table], Table] | None = None
    # Reshapes it for CSV and JSON, where a field holds more than one value.
    for_programs: Callable[[Table], Table] | None = None
    # The fields in the order of the columns, where that is not the row's own.
    order: Sequence[str] = ()

    def __iter__(self) -> Iterator[Row]:
        if isinstance(self.rows, Paged):
            return map(self.row._make, self.rows)  # type: ignore[attr-defined]
        return iter(self.rows)

    def after(self, offset: int) -> "Answer[Row]":
        """Leave out the first rows, for a later page of a list."""
        return replace(self, rows=islice(self, offset, None)) if offset else self

    def table(self, *, for_people: bool = False) -> Table:
        """Lay the rows out for a renderer."""
        every = columns_of(self.row)
        columns = {field: every[field] for field in self.order or every if field not in self.absent}
        kept = list(map(list(every).index, columns))
        is_whole = list(columns) == list(every)
        rows: Iterable[Sequence[Any]] = self.rows
        if isinstance(rows, Paged) and not is_whole:
            rows = Paged([page[at] for at in kept] for page in rows.pages)
        elif not is_whole:
            rows = ([row[at] for at in kept] for row in rows)
        hidden = [c.name for field, c in columns.items() if c.detail or field in self.hidden]
        styles = {column.name: column for column in columns.values()}
        table = Table(list(styles), rows, self.notes, hidden, styles)
        reshape = self.for_people if for_people else self.for_programs
        return reshape(table) if reshape else table


@dataclass(frozen=True)
class OneValue(Generic[Value]):
    """An answer that is one value, and no rows."""

    value: Value
    notes: Sequence[str] = ()
