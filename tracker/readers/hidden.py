"""Asks whether a workbook's hidden tabs, hidden rows and struck-out rows count.

An organiser hides past nights to get them out of the way, and drafts to be rid of them. Nothing in
the file tells the two apart, so `--column hidden=` and `--column struck=` give the answer.
"""

from collections.abc import Iterable, Set

from tracker.errors import Unreadable, quoted
from tracker.messages import Flag, Message, joined
from tracker.names import some
from tracker.readers.options import Options
from tracker.readers.records import Item, Note
from tracker.readers.sheets.grid import Row
from tracker.readers.text import Document

# The ways in which a workbook marks a row, by the field that `--column` settles each with.
MARKS = {"hidden": "hidden", "struck": "struck out"}


def answer(field: str, options: Options) -> str:
    """Return what the user said of a mark: `count`, `skip`, or "" for nothing."""
    said = {name.strip().lower(): word.strip().lower() for name, word in options.columns.items()}
    if said.get(field, "count") not in ("count", "skip"):
        cause = f" {field}= takes count or skip, not {quoted(said[field])}"
        raise Unreadable(Message(Flag("columns"), cause))
    return said.get(field, "")


def _question(subject: str, field: str) -> str:
    choices = (Flag("columns", f"{field}={word}") for word in ("count", "skip"))
    return Message(f"{subject} {MARKS[field]}: pass ", joined(" or ", choices))


def ask_about_tab(items: Iterable[Item]) -> None:
    """Refuse a hidden tab, given what it reads as, unless it holds no results anyway."""
    try:
        if all(isinstance(item, Note) for item in items):
            return
    # Its faults matter only once it is known to count.
    except Unreadable:
        pass
    raise Unreadable(_question("this tab is", "hidden"))


def _marked_lines(document: Document) -> dict[str, Set[int]]:
    return {"hidden": document.formatting.hidden, "struck": document.formatting.struck}


def without_skipped(rows: list[Row], document: Document, options: Options) -> list[Row]:
    """Leave out the hidden or struck-out rows that the user said to skip."""
    marked = _marked_lines(document)
    skipped = {line for mark in MARKS if answer(mark, options) == "skip" for line in marked[mark]}
    return [row for row in rows if row.line not in skipped]


def ask_about_rows(results: Set[int], document: Document, options: Options) -> None:
    """Refuse hidden or struck-out rows that have no answer. `results` has the lines of results."""
    asked = {
        field: sorted(lines & results)
        for field, lines in _marked_lines(document).items()
        if lines & results and not answer(field, options)
    }
    questions = [
        _question(f"rows {some(map(str, lines))} are" if lines[1:] else f"row {lines[0]} is", field)
        for field, lines in asked.items()
    ]
    if questions:
        raise Unreadable(joined("; ", questions), min(map(min, asked.values())))


def is_read_alike(document: Document, one: Options, other: Options) -> bool:
    """Tell whether two sets of `--column` differ only about marks that none of these rows has."""
    unmarked = {field for field, lines in _marked_lines(document).items() if not lines}
    differing = one.columns.items() ^ other.columns.items()
    return all(field.strip().lower() in unmarked for field, _ in differing)
