"""A sheet's first rows, for someone who is to say what each column is."""

from typing import NamedTuple

from tracker import names, readers
from tracker.errors import TrackerError
from tracker.readers.options import Options
from tracker.readers.sheets import grid, layout
from tracker.readers.sheets.sheet import Shape
from tracker.readers.text import Document

_ROWS, _COLUMNS, _LONGEST_CELL = 6, 40, 200


class Sample(NamedTuple):
    name: str
    headers: list[str]
    rows: list[list[str]]
    # Whether it has a column for each night or player, so that its cells all hold one field.
    is_wide: bool


def sample_of(document: Document) -> Sample | None:
    """Give the header and the rows below it, or None if the text is no table of results."""
    try:
        if "columns" not in readers.detect(document, Options(columns={"player": ""})).options:
            return None
        found = layout.find(document.head, {})
    except TrackerError:
        return None
    rows = found.sample[found.start :] if found else grid.from_fullest_row(document.head)
    width = min(max((len(row.cells) for row in rows[: _ROWS + 1]), default=0), _COLUMNS)
    if width < 2:
        return None
    headers, *below = (
        [names.tidy(row.cell(column)[:_LONGEST_CELL]) for column in range(width)]
        for row in rows[: _ROWS + 1]
    )
    is_wide = found is not None and found.shape in (Shape.NIGHTS_ACROSS, Shape.PLAYERS_ACROSS)
    return Sample(document.name, headers, below, is_wide)
