"""The data that the passes hand on: a layout, a table of text, and finishes with values."""

import datetime as dt
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from tracker.errors import Unreadable, quoted
from tracker.messages import Topic
from tracker.names import counted, some
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event, Night, Note
from tracker.readers.sheets.amounts import Amounts
from tracker.readers.sheets.columns import kind
from tracker.readers.sheets.grid import OVERFLOW, Row
from tracker.readers.text import Document

NO_RESULTS = "no results, so passed over"


class Shape(Enum):
    # A row for each player and night.
    LONG = auto()
    NIGHTS_ACROSS = auto()
    PLAYERS_ACROSS = auto()
    # These two have names in their cells.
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
    """The place of a sheet's header, and the shape of the table below it."""

    certainty: Certainty
    shape: Shape
    delimiter: str
    # The header's first row and the row after its last, counted among those that are not empty.
    start: int
    end: int
    # The first rows of the file.
    sample: list[Row]


class MissingColumn(Unreadable):
    """The sheet lacks a column of players or of results."""


class NotResults(Unreadable):
    """The table holds something else, which is no fault in a folder or workbook."""


class Entry(NamedTuple):
    """The cells that tell of one player on one night."""

    line: int
    # By field.
    cells: dict[str, str]

    @property
    def night(self) -> tuple[str, str]:
        """Give the date and the event, as the sheet spells them."""
        return self.cells.get("date", ""), self.cells.get("event", "")


class StatedTotal(NamedTuple):
    """A total that the sheet states, which is checked and never imported."""

    line: int
    # Empty for a row that has figures but no name: it is a total only if it adds up.
    label: str
    cells: dict[str, str]
    # The indexes of the entries, for each thing that it may be the total of; the likeliest first.
    scopes: list[Sequence[int]]


@dataclass
class SheetTable:
    """A sheet of any shape, as an entry for each player and night whose cells are still text."""

    # The header of each field that the sheet has.
    headers: dict[str, str]
    # What was taken for what, and the headers of the columns that were not.
    taken: list[str]
    ignored: list[str]
    entries: list[Entry] = field(default_factory=list)
    totals: list[StatedTotal] = field(default_factory=list)
    remarks: list[Note | Bad] = field(default_factory=list)
    # A long sheet's columns that are not taken as money, by header, and its rows by line.
    unused: dict[str, int] = field(default_factory=dict)
    rows: dict[int, Row] = field(default_factory=dict)
    # The date and event of a wide sheet's nights, from left to right.
    nights_across: Sequence[tuple[str, str]] = ()
    # Whether a row is one buy-in or cash-out, so that a player's rows are added up.
    is_itemised: bool = False
    _lines_by_remark: dict[str, set[int]] = field(default_factory=dict)

    def fields(self, kinds: Container[str]) -> list[str]:
        return [field for field in self.headers if kind(field) in kinds]

    @property
    def has_paid(self) -> bool:
        return "buy-in" in self.headers or "paid" in self.headers

    @property
    def has_nets(self) -> bool:
        """Tell whether the sheet has nets, or both sides of the money."""
        return bool(self.fields(("net", "loss"))) or (self.has_paid and "prize" in self.headers)

    @property
    def is_half(self) -> bool:
        """Tell whether the sheet has only money paid in, or only money paid out."""
        return not self.has_nets and (self.has_paid or "prize" in self.headers)

    @property
    def has_bad_lines(self) -> bool:
        return any(isinstance(remark, Bad) for remark in self.remarks)

    def by_night(self) -> list[list[Entry]]:
        nights: dict[object, list[Entry]] = {night: [] for night in self.nights_across}
        for entry in self.entries:
            nights.setdefault(entry.night, []).append(entry)
        return list(filter(None, nights.values()))

    def drop(self, entries: Iterable[Entry]) -> None:
        """Take out some entries, and the totals that may or may not include them."""
        gone = set(map(id, entries))
        kept = [index for index, entry in enumerate(self.entries) if id(entry) not in gone]
        moved = {old: new for new, old in enumerate(kept)}
        self.entries = [self.entries[index] for index in kept]
        self.totals = [
            total._replace(scopes=[[moved[i] for i in own if i in moved] for own in total.scopes])
            for total in self.totals
            if all(index in moved for own in total.scopes[:1] for index in own)
        ]

    def summary(self) -> Note:
        """Say which column was taken for what."""
        ignored = f"; ignored {some(map(quoted, self.ignored), 12)}" if self.ignored else ""
        return Note.of(Topic.COLUMNS_TAKEN, None, f"took {', '.join(self.taken)}{ignored}")

    def note(self, text: str, line: int | None = None) -> None:
        self.remarks.append(Note(line, text))

    def overflow(self, line: int) -> None:
        self.remarks.append(Bad(line, OVERFLOW))

    def remark(self, line: int, text: str) -> None:
        """Say something of a line. All the lines of which it is said share one note."""
        self._lines_by_remark.setdefault(text, set()).add(line)

    def sorted_remarks(self) -> list[Note | Bad]:
        # The cells of a wide row may all be bad for one cause.
        remarks = list(dict.fromkeys(self.remarks))
        for text, own in self._lines_by_remark.items():
            more = f" ({counted(len(own), 'line')}: {some(map(str, sorted(own)))})"
            remarks.append(Note(min(own), text + more if len(own) > 1 else text))
        return sorted(remarks, key=lambda remark: remark.line or 0)


@dataclass(slots=True)
class SheetFinish:
    """One player's result on one night, while the meaning of its figures is worked out."""

    line: int
    event: Event
    player: str
    place: int | None
    entrants: int | None
    knockouts: int | None
    points: Decimal | None
    # In hundredths, by field; a blank cell has no item. Rebuys and the like may still be counts.
    figures: dict[str, int]
    # Empty until it is known.
    unit: str
    knocked_out_by: str
    bonus: Decimal | None = None
    # What the sheet calls this kind of game: `Cash`, `Turbo`.
    type: str = ""
    # What was paid to the house on top of the buy-in.
    fee: int = 0
    # On a night's first finish, all that the house took.
    house: int | None = None
    # The date with its time of day, where the row gives one.
    moment: dt.datetime | None = None

    @property
    def paid(self) -> int:
        """Give what was paid in, before rebuys and fees are settled."""
        return self.figures.get("paid", self.figures.get("buy-in", 0))

    @property
    def net(self) -> int:
        return self.figures.get("net", self.figures.get("prize", 0) - self.paid)


def by_night(finishes: list[SheetFinish]) -> list[list[SheetFinish]]:
    nights = defaultdict(list)
    for finish in finishes:
        nights[finish.event.key].append(finish)
    return list(nights.values())


def count_of_one(options: Options) -> int:
    """Return the figure that a cell of `1` gives, to turn a figure back into a count."""
    return 1 if options.cents else 100


# One name's finishes, each with all the finishes of its night.
RowsWithNights = list[tuple[SheetFinish, list[SheetFinish]]]


@dataclass
class Sheet:
    """A sheet while it is read. The passes fill in its fields from top to bottom."""

    document: Document
    options: Options
    # The header that the user named with `--column` for each field.
    chosen: Mapping[str, str]
    layout: Layout = field(init=False)
    rows: list[Row] = field(init=False)
    table: SheetTable = field(init=False)
    # Whether no row or title names a night, so that it is named after the tab or file.
    is_named_after_file: bool = False
    amounts: Amounts = field(init=False)
    finishes: list[SheetFinish] = field(init=False)
    # The keys of the nights that have lost a row to a bad cell.
    spoilt: set[str] = field(default_factory=set)
    nights: list[list[SheetFinish]] = field(init=False)
    records: list[Night] = field(default_factory=list)

    @property
    def is_trusted(self) -> bool:
        """Tell whether `--column ignore=` says to take the sheet as read, whatever the doubts."""
        return self.chosen.get("ignore") == ""
