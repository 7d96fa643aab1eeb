"""A sheet of any shape, as one entry for each player and night. Its cells are still text."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.errors import Unreadable, quoted
from tracker.names import counted, some
from tracker.readers.records import Bad, Note
from tracker.readers.sheets.grid import OVERFLOW, Row
from tracker.readers.sheets.headers import kind

NO_RESULTS = "no results, so passed over"


class NotResults(Unreadable):
    """A table of something else, which is no fault in a folder or workbook that has results too."""


class Entry(NamedTuple):
    line: int
    # By field.
    cells: dict[str, str]


class Total(NamedTuple):
    """Figures that should be the sums of some entries."""

    line: int
    # Empty for a row that has figures but no name: it is a total only if it adds up.
    label: str
    cells: dict[str, str]
    # The indexes of the entries, for each thing that it may be the total of; the likeliest first.
    scopes: list[Sequence[int]]


@dataclass
class Table:
    # The header of each field that the sheet has.
    headers: dict[str, str]
    # What was taken for what, and the headers of the columns that were not.
    taken: list[str]
    ignored: list[str]
    entries: list[Entry] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    remarks: list[Note | Bad] = field(default_factory=list)
    # A long sheet's columns that are not taken as money, by header, and its rows by line.
    unused: dict[str, int] = field(default_factory=dict)
    rows: dict[int, Row] = field(default_factory=dict)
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
        """Whether it has nets, or both sides of the money."""
        return bool(self.fields(("net", "loss"))) or (self.has_paid and "prize" in self.headers)

    @property
    def is_half(self) -> bool:
        """Whether it has only money paid in, or only money paid out."""
        return not self.has_nets and (self.has_paid or "prize" in self.headers)

    @property
    def has_bad_lines(self) -> bool:
        return any(isinstance(remark, Bad) for remark in self.remarks)

    def drop(self, lines: Container[int]) -> None:
        """Take out the entries on some lines, and the totals that may or may not include them."""
        kept = [index for index, entry in enumerate(self.entries) if entry.line not in lines]
        moved = {old: new for new, old in enumerate(kept)}
        self.entries = [self.entries[index] for index in kept]
        self.totals = [
            total._replace(scopes=[[moved[i] for i in own if i in moved] for own in total.scopes])
            for total in self.totals
            if all(index in moved for own in total.scopes[:1] for index in own)
        ]

    def summary(self) -> Note:
        ignored = f"; ignored {some(map(quoted, self.ignored), 12)}" if self.ignored else ""
        return Note(None, f"took {', '.join(self.taken)}{ignored}")

    def note(self, text: str, line: int | None = None) -> None:
        self.remarks.append(Note(line, text))

    def overflow(self, line: int) -> None:
        self.remarks.append(Bad(line, OVERFLOW))

    def remark(self, line: int, text: str) -> None:
        """Says something of a line. All the lines of which it is said share one note."""
        self._lines_by_remark.setdefault(text, set()).add(line)

    def told(self) -> Iterator[Note | Bad]:
        yield from self.remarks
        for text, own in self._lines_by_remark.items():
            more = f" ({counted(len(own), 'line')}: {some(map(str, sorted(own)))})"
            yield Note(min(own), text + more * (len(own) > 1))


def letter(column: int) -> str:
    """What a spreadsheet calls a column that has no header."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "column ") + chr(ord("A") + last)
