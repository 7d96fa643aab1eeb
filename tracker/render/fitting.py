"""Tables for people, fitted to the width of a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from tracker.render.formats import Row, column_widths
from tracker.render.table import Table

USUAL_WIDTH = 80
_GAP = 2


def screen_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else USUAL_WIDTH


def fits(table: Table, width: int) -> bool:
    return _excess(column_widths(table), (), width) <= 0


def narrowed(table: Table, spare: Iterable[Sequence[str]], width: int = USUAL_WIDTH) -> Table:
    """Leave out the `spare` groups of columns, first to last, until the table fits."""
    widths = column_widths(table)
    left_out: list[str] = []
    for group in spare:
        if _excess(widths, left_out, width) > 0:
            left_out += group
    return table._replace(details=[*table.details, *left_out])


def fitted(table: Table, width: int) -> Table:
    """Wrap a table's long texts and, if that is not enough, leave out some spare columns."""
    widths = column_widths(table)
    needless = _needless(table)
    narrowest = {name: c.wraps for name, c in table.styles.items() if c.wraps}
    wrapped = [name for name in narrowest if name in widths and name not in needless]
    least = widths | {name: min(widths[name], narrowest[name]) for name in wrapped}
    left_out = [name for name in (*needless, *table.spare) if name in widths]
    for name in left_out[::-1]:
        if _excess(least, without := [each for each in left_out if each != name], width) <= 0:
            left_out = without
    room = max(0, -_excess(least, left_out, width))
    wraps = {}
    for name in wrapped:
        if name not in left_out:
            wraps[name] = min(widths[name], least[name] + room)
            room -= wraps[name] - least[name]
    rows = [line for row in table.rows for line in _lines(table.columns, row, wraps)]
    note = f"Left out to fit the terminal: {', '.join(left_out)}. A pipe gets all."
    notes = [*table.notes, note] if left_out else table.notes
    return table._replace(rows=rows, notes=notes, details=[*table.details, *left_out])


def _needless(table: Table) -> list[str]:
    """Name the columns that are not needed to tell which round a row is."""
    cells = {
        name: {row[at] for row in table.rows}
        for at, name in enumerate(table.columns)
        if name in ("tournament", "reference") and name not in table.details
    }
    if all(cells.get("reference", [None])):
        return ["tournament", "round"]
    return ["tournament"] if len(cells.get("tournament", ())) == 1 else []


def _excess(widths: dict[str, int], left_out: Sequence[str], width: int) -> int:
    return sum(n + _GAP for name, n in widths.items() if name not in left_out) - _GAP - width


def _lines(columns: Sequence[str], row: Row, wraps: dict[str, int]) -> Iterator[Row]:
    parts = (
        textwrap.wrap(cell, wraps[name], break_on_hyphens=False)
        if name in wraps and isinstance(cell, str)
        else [cell]
        for name, cell in zip(columns, row, strict=True)
    )
    return zip_longest(*parts)
