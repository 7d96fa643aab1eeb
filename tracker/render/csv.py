"""A table as CSV. A long list is written a page at a time, column by column, which is quicker."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import groupby, islice
from string import ascii_letters, digits
from typing import Any, TextIO

from tracker.render import text
from tracker.render.table import Cell, Coded, Paged, Table

_PAGE = 500
# Text of these characters alone needs neither quotes nor a guard against formulas.
_PLAIN = f"{ascii_letters}{digits} .:;|/_".encode()


def write_csv(table: Table, out: TextIO) -> None:
    out.write(",".join(map(_field, table.columns)) + "\n")
    for page in table.rows.pages if isinstance(table.rows, Paged) else _pages(table.rows):
        lines: Iterable[str] = map(",".join, zip(*_parts(page), strict=True))
        if len(page) == 1:
            # An empty line would be taken for no row at all.
            lines = [line or '""' for line in lines]
        out.write("\n".join(lines) + "\n")


def _pages(rows: Iterable[Sequence[Cell]]) -> Iterator[Sequence[Sequence[Cell]]]:
    rest = iter(rows)
    while some := list(islice(rest, _PAGE)):
        yield list(zip(*some, strict=True))


def _parts(page: Sequence[Sequence[Cell]]) -> Iterator[Sequence[str]]:
    """Write each column as text. Neighbours that are the same in every row are joined once."""
    # One list may stand for several columns.
    written: dict[int, Sequence[str]] = {}
    for is_level, columns in groupby(page, _is_level):
        if is_level:
            yield [",".join([_field(column[0]) for column in columns])] * len(page[0])
            continue
        for column in columns:
            yield written.get(id(column)) or written.setdefault(id(column), _fields(column))


def _is_level(column: Sequence[Cell]) -> bool:
    if isinstance(column, Coded):
        return len(column.cells) == 1
    # Numbers may be equal, and yet be written differently.
    is_text = column[0] is None or type(column[0]) is str
    return is_text and column[0] == column[-1] and column.count(column[0]) == len(column)


def _fields(column: Sequence[Any]) -> Sequence[str]:
    if isinstance(column, Coded):
        texts = dict(zip(column.cells, _fields(list(column.cells.values())), strict=True))
        return list(map(texts.__getitem__, column.keys))
    # Only texts can be joined, which is quicker to try than to ask each cell its type.
    with suppress(TypeError):
        if not "".join(column).encode(errors="replace").translate(None, _PLAIN):
            return column
    kinds = set(map(type, column))
    if kinds <= {str, type(None)}:
        return list(map({each: _field(each) for each in set(column)}.__getitem__, column))
    if kinds == {int}:
        return list(map(repr, column))
    if kinds == {Decimal} and "E" not in "".join(written := list(map(str, column))):
        return written
    return list(map(_field, column))


def _field(cell: Cell) -> str:
    if isinstance(cell, str):
        cell = text.spreadsheet(cell)
        return '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell else cell
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    return "" if cell is None else str(cell)
