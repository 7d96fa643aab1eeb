"""A table in each output format. All stream, and none cuts a cell short."""

import io
import json
import os
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TextIO

from tracker.render import text
from tracker.render.csv import write_csv
from tracker.render.table import Cell, Column, Table

# A table's columns are sized from this many rows; a later, longer cell pushes its row out.
_MEASURED = 5000
# Rows that are written together, column by column, which is quicker than cell by cell.
_PAGE = 500

_PLAIN = Column()
Row = Sequence[Cell]
_NUMBERS = (int, Decimal)


def write_json(table: Table, out: TextIO) -> None:
    """Amounts are JSON numbers with their exact digits."""
    encoded: dict[type, Callable[[Any], str]] = {
        type(None): lambda _: "null",
        bool: json.dumps,
        int: str,
        Decimal: "{:f}".format,
        str: json.encoder.encode_basestring_ascii,
    }

    def other(cell: Cell) -> str:
        return json.dumps(str(cell))

    template = "{{" + ", ".join(f"{json.dumps(name)}: {{}}" for name in table.columns) + "}}"
    before = "[\n  "
    for row in table.rows:
        out.write(before + template.format(*[encoded.get(type(c), other)(c) for c in row]))
        before = ",\n  "
    out.write("[]\n" if before.startswith("[") else "\n]\n")


class ShownColumn:
    """How one column is shown to people, from a sample of its cells."""

    def __init__(
        self, index: int, name: str, sample: Sequence[Cell], style: Column = _PLAIN
    ) -> None:
        self.style = style
        self.index = index
        self.name = name
        numbers = [c for c in sample if isinstance(c, _NUMBERS) and not isinstance(c, bool)]
        self.is_number = bool(numbers)
        self.decimals = max(map(_decimals, numbers), default=0)

    def padded(self, shown: str, width: int) -> str:
        gap = " " * (width - text.width(shown))
        return gap + shown if self.is_number else shown + gap

    def shown(self, cell: Cell) -> str:
        if cell is None:
            return ""
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        if not isinstance(cell, _NUMBERS):
            return text.printable(str(cell))
        if self.style.is_label:
            return str(cell)
        sign = "+" if self.style.signed and cell > 0 else ""
        if not self.decimals and cell == (whole := int(cell)):
            return f"{sign}{whole:,}"
        return f"{sign}{Decimal(cell):,.{max(self.decimals, _decimals(cell))}f}"


def _decimals(number: int | Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent)) if isinstance(number, Decimal) else 0


def for_people(table: Table) -> tuple[list[ShownColumn], list[Row], Iterator[Row]]:
    """Give the columns worth showing, the first rows, and the rest."""
    rest = iter(table.rows)
    first = list(islice(rest, _MEASURED))
    columns = []
    for index, name in enumerate(table.columns):
        if name in table.details:
            continue
        sample = [row[index] for row in first if row[index] is not None]
        if sample or len(first) == _MEASURED:
            columns.append(ShownColumn(index, name, sample, table.styles.get(name, _PLAIN)))
    return columns, first, rest


def _aligned(table: Table, escape: Callable[[str], str]) -> Iterator[Any]:
    """Yield the columns with their widths, then the header and each row as padded cells."""
    columns, first, rest = for_people(table)
    if not first:
        return

    def writer(column: ShownColumn, width: int) -> Callable[[Cell], str]:
        # Most columns repeat a few values.
        @lru_cache(1024, typed=True)
        def write(cell: Cell) -> str:
            return column.padded(escape(column.shown(cell)), width)

        return write

    names = [escape(text.printable(each.name)) for each in columns]
    widths = [
        max(3, text.width(name), *(text.width(escape(each.shown(cell))) for cell in cells))
        for each, name in zip(columns, names, strict=True)
        for cells in [{row[each.index] for row in first}]
    ]
    yield list(zip(columns, widths, strict=True))
    yield list(map(ShownColumn.padded, columns, names, widths))
    writers = [(writer(each, n), each.index) for each, n in zip(columns, widths, strict=True)]
    rows = chain(first, rest)
    while page := list(islice(rows, _PAGE)):
        by_column = list(zip(*page, strict=True))
        yield from zip(*[map(write, by_column[index]) for write, index in writers], strict=True)


def column_widths(table: Table) -> dict[str, int]:
    """Measure the columns that a plain table shows. Its rows must not be a stream."""
    return {each.name: width for each, width in next(_aligned(table, str), ())}


def write_table(table: Table, out: TextIO) -> None:
    rows = _aligned(table, str)
    if layout := next(rows, None):
        header = "  ".join(next(rows)).rstrip()
        out.write(f"\x1b[1m{header}\x1b[0m\n" if is_styled(out) else f"{header}\n")
        out.write("  ".join("-" * width for _, width in layout) + "\n")
        out.writelines("  ".join(row).rstrip() + "\n" for row in rows)


def write_markdown(table: Table, out: TextIO) -> None:
    rows = _aligned(table, text.markdown)
    if layout := next(rows, None):
        rule = ["-" * (width - 1) + (":" if each.is_number else "-") for each, width in layout]
        out.writelines(f"| {' | '.join(row)} |\n" for row in chain([next(rows), rule], rows))


def is_styled(out: TextIO) -> bool:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb"
    return out.isatty() and not plain


RENDERERS = {"table": write_table, "csv": write_csv, "json": write_json, "markdown": write_markdown}


def render(table: Table, format: str, out: TextIO) -> None:
    """Write a table. In a file or pipe, every format but the plain table is UTF-8."""
    if format != "table" and isinstance(out, io.TextIOWrapper) and not out.isatty():
        out.reconfigure(encoding="utf-8", errors=out.errors)
    RENDERERS[format](table, out)
