"""Finding a sheet's delimiter, its header row and which way its nights run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from tracker.errors import Unreadable
from tracker.readers.sheets import amounts, cells, choices, columns, grid, headers, named, titles
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.transactions import spread

# How far down a header may lie, and how many rows are looked at to find it.
_DEPTH = 40
_SAMPLE = 60
_WIDTH = 200
_GAP = 8


class Shape(Enum):
    LONG = auto()
    NIGHTS_ACROSS = auto()
    PLAYERS_ACROSS = auto()
    # With names in the cells.
    PLACES_ACROSS = auto()
    PLACES_DOWN = auto()


class Certainty(int, Enum):
    # Results, it seems, but with no column that we know for the player or for what happened.
    LACKING = 1
    # Dates down the side of some numbers, as in many a file that has nothing to do with cards.
    POSSIBLE = 2
    LIKELY = 3
    SURE = 4


class Layout(NamedTuple):
    certainty: Certainty
    shape: Shape
    delimiter: str
    # The header's index among the rows that are not empty, and how many rows it takes.
    start: int
    height: int
    sample: list[Row]


def find(head: str, chosen: Mapping[str, str]) -> Layout | None:
    """The surest header among a sheet's first rows; of two as sure, the upper."""
    found = []
    for delimiter in grid.delimiters(head):
        if layout := find_in(first_rows(head, delimiter), delimiter, chosen):
            if layout.certainty is Certainty.SURE:
                return layout
            found.append(layout)
    return max(found, key=lambda each: each.certainty, default=None)


def find_in(
    sample: list[Row], delimiter: str, chosen: Mapping[str, str], top: int = 0
) -> Layout | None:
    found = []
    for start in range(top, min(len(sample), _DEPTH)):
        for certainty, shape, height in _readings(sample[start:], chosen):
            found.append(Layout(certainty, shape, delimiter, start, height, sample))
        if found and found[-1].certainty is Certainty.SURE:
            break
    return max(found, key=lambda each: each.certainty, default=None)


def first_rows(head: str, delimiter: str) -> list[Row]:
    sample = []
    # A fault in the quotes is reported when the whole sheet is read.
    with suppress(Unreadable):
        for row in islice(grid.rows(head, delimiter), _SAMPLE):
            sample.append(Row(row.line, row.cells[:_WIDTH]))
    return sample


def _fields(row: Row, chosen: Mapping[str, str], *, sure: bool = False) -> list[str]:
    matches = map(headers.match, row.cells)
    return [each.field for each in matches if each and (each.sure or not sure)] + [
        field
        for field, header in chosen.items()
        if headers.find(header, row.cells) is not None or choices.terms(header, row.cells)
    ]


def _nights(row: Row) -> int:
    """How many nights a row names in one way: by date, by event, or as 1, 2, 3."""
    found = [each for cell in row.cells if (each := titles.heading(cell))]
    dated = sum(1 for each in found if each.date)
    return max(dated, len(found) - dated)


def numbered(row: Row) -> bool:
    """Whether a header counts its nights: 1, 2, 3."""
    numbers = [cell for cell in row.cells if cell.isdecimal()]
    return len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]


def _readings(
    rows: Sequence[Row], chosen: Mapping[str, str]
) -> Iterator[tuple[Certainty, Shape, int]]:
    """What the first of these rows may be the header of."""
    header, below = rows[0], rows[1:]
    fields, sure = set(_fields(header, chosen)), set(_fields(header, chosen, sure=True))
    player = not fields.isdisjoint(("player", "surname"))
    night = not fields.isdisjoint(headers.NIGHT)
    measures, sure_measures = (
        each.intersection(headers.MEASURES) - {"loss"} for each in (fields, sure)
    )
    # By itself, `Out` may be October in Portuguese.
    in_and_out = {"buy-in", "prize"} <= measures
    nights = _nights(header)
    # Beside a column for each night, `Played` counts them, and is no date.
    others = Row(header.line, [cell for cell in header.cells if cells.plain(cell) != "played"])
    is_wide = not night or (
        (nights > 1 or numbered(header)) and {*_fields(others, chosen)}.isdisjoint(headers.NIGHT)
    )
    if nights and below and _continues(below[0], chosen, nights):
        yield Certainty.SURE, Shape.NIGHTS_ACROSS, 2
    elif nights > 1 and (height := _height_with_gap(header, below, chosen)):
        yield Certainty.SURE, Shape.NIGHTS_ACROSS, height
    elif "player" not in sure and "player" not in chosen and named.is_across(header, below):
        yield Certainty.SURE, Shape.PLACES_ACROSS, 1
    elif nights and not player and named.is_down(header, below):
        yield Certainty.SURE, Shape.PLACES_DOWN, 1
    elif player and is_wide and (nights > bool(sure_measures or in_and_out) or numbered(header)):
        yield Certainty.SURE, Shape.NIGHTS_ACROSS, 1
    elif player and measures and (night or sure_measures):
        yield Certainty.SURE if night else Certainty.LIKELY, Shape.LONG, 1
    elif player and spread(rows, chosen):
        yield Certainty.SURE, Shape.LONG, 1
    elif nights > 1 and not titles.title(header.cells[0]) and _names_down(below):
        yield Certainty.LIKELY, Shape.NIGHTS_ACROSS, 1
    elif not (sure_measures - {"buy-in"} or "player" in sure) and _names_across(header, below):
        yield Certainty.POSSIBLE, Shape.PLAYERS_ACROSS, 1
    elif "player" in sure and in_and_out:
        yield Certainty.POSSIBLE, Shape.LONG, 1
    elif _is_lacking(header, sure, measures):
        yield Certainty.LACKING, Shape.LONG, 1


def _continues(second: Row, chosen: Mapping[str, str], nights: int) -> bool:
    """Whether a row is the lower half of a header whose upper half names the nights."""
    fields = _fields(second, chosen)
    measures = [field for field in fields if field in headers.MEASURES]
    if fields.count("player") > 1:
        return False
    if nights > 1 and len(measures) >= nights and len(set(measures)) * 2 <= len(measures) + 2:
        return len(set(measures)) < len(measures)
    labels = [cell for cell in second.cells if titles.title(cell) and not amounts.figure(cell)]
    return nights > 1 and len(labels) >= nights and not titles.title(second.cells[0])


def _height_with_gap(header: Row, below: Sequence[Row], chosen: Mapping[str, str]) -> int:
    """Count the rows of a header with a few rows, such as each night's pool, between its halves."""
    nights = {column for column, text in enumerate(header.cells) if titles.heading(text)}
    for height, row in enumerate(below[:_GAP], 2):
        filled = {column for column, text in enumerate(row.cells) if text and column > min(nights)}
        if not filled <= nights:
            fits = len(filled) >= len(nights) and not any(map(amounts.figure, row.cells))
            return height if fits and _continues(row, chosen, len(nights)) else 0
    return 0


def _names_down(rows: Sequence[Row]) -> bool:
    """Whether rows start with a name and go on with numbers."""
    texts = [[cell for cell in row.cells if not cells.is_blank(cell)] for row in rows[:5]]
    return any(
        len(row) > 1 and not cells.has_digit(row[0]) and columns.mostly(is_figure, row[1:])
        for row in texts
    )


def is_figure(text: str) -> bool:
    return bool(amounts.figure(text) or cells.as_place(text))


def _names_across(header: Row, rows: Sequence[Row]) -> bool:
    """Whether a header is a night's column and names, with numbers below them."""
    first, players = headers.match(header.cells[0]), players_across(header, rows)
    if 0 in players:
        return len(players) > 1 and "date" in _fields(header, {}, sure=True)
    if first and first.field in (*headers.NIGHT, "season"):
        return len(players) > 1
    is_unheaded = not header.cells[0] and len(players) > 1
    return is_unheaded and columns.mostly(titles.title, columns.filled(rows, 0))


def players_across(header: Row, rows: Sequence[Row]) -> list[int]:
    """The columns that are headed by a name, and hold numbers."""
    return [
        column
        for column, text in enumerate(header.cells)
        if cells.words(text)
        and not (is_figure(text) or cells.is_label(text))
        and not ((found := headers.match(text)) and (found.sure or found.field != "prize"))
        and cells.plain(text) not in ("hours", "table", "tables", "id", "no", "notes")
        and columns.mostly(is_figure, columns.filled(rows, column))
    ]


def _is_lacking(header: Row, sure: set[str], measures: set[str]) -> bool:
    night = not sure.isdisjoint(headers.NIGHT)
    if "player" in sure:
        return night and any(headers.squashed(cell).startswith("player") for cell in header.cells)
    unknown = any(cell and not headers.match(cell) for cell in header.cells)
    return bool(measures & sure) and len(sure) > 1 and (night or unknown)
