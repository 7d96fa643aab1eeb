"""Printing results and notes, and asking the user."""

import sys
from typing import TYPE_CHECKING, Literal

from tracker.errors import TrackerError
from tracker.render.text import printable

if TYPE_CHECKING:
    from tracker.render.table import Table

FormatName = Literal["table", "csv", "json", "markdown"]


def show(table: "Table", format: FormatName) -> bool:
    """Print a table and then its notes, and tell whether it had a row."""
    from tracker.render.formats import render
    from tracker.render.table import peek

    has_rows, rows = peek(table.rows)
    render(table._replace(rows=rows), format, sys.stdout)
    sys.stdout.flush()
    tell(*table.notes)
    return has_rows


def say(*lines: str) -> None:
    """Print results."""
    for line in lines:
        print(printable(line), flush=True)


def tell(*lines: str) -> None:
    """Print notes and errors."""
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer.endswith("\n") or not sys.stdin.isatty():
        print(file=sys.stderr)
    if answer.strip().lower() not in ("y", "yes"):
        raise TrackerError("Nothing was changed." + ("" if answer else " Pass --yes to go ahead."))
