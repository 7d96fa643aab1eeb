"""A table's cells to values: for each entry a finish, or the cause why it is bad."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import starmap
from typing import Any

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event
from tracker.readers.sheets import amounts, cells, currencies, headers
from tracker.readers.sheets.amounts import Amounts
from tracker.readers.sheets.dates import Calendar, clock
from tracker.readers.sheets.events import in_season, night_event
from tracker.readers.sheets.table import Entry, Table
from tracker.readers.text import Document

_NUMBER = re.compile(r"#?(\d{1,9})(?:\.0+)?")
_NUMBER_WORDS = {"no", "nr", "num", "number", "id", "name"}


@dataclass(slots=True)
class Finish:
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
        """What was paid in, before rebuys and fees are settled."""
        return self.figures.get("paid", self.figures.get("buy-in", 0))

    @property
    def net(self) -> int:
        return self.figures.get("net", self.figures.get("prize", 0) - self.paid)


def by_night(finishes: list[Finish]) -> list[list[Finish]]:
    nights = defaultdict(list)
    for finish in finishes:
        nights[finish.event.key].append(finish)
    return list(nights.values())


class Reader:
    """Reads the cells of one table. Sheets repeat themselves, so each spelling is read once."""

    def __init__(self, table: Table, options: Options, document: Document) -> None:
        self._table, self._options = table, options
        self._money = table.fields(headers.MONEY)
        for field in self._money:
            if "cents" in cells.words(table.headers[field]) and not options.cents:
                raise Unreadable(f"{quoted(table.headers[field])} is in cents; pass --cents")
        backwards = table.entries[::-1]
        self._bonuses = table.fields(headers.BONUSES)
        numeric = [*self._money, *self._bonuses, *table.headers.keys() & {"points"}]
        lines = {entry.cells[field]: entry.line for entry in backwards for field in numeric}
        self.amounts = Amounts(
            dict(reversed(lines.items())),
            options,
            worksheet=document.worksheet is not None,
            rounded=document.formatting.shown,
        )
        hidden = set(filter(amounts.is_in_cents, document.formatting.shown))
        for entry in table.entries if hidden else ():
            if any(entry.cells[field] in hidden for field in self._money):
                table.remark(entry.line, "an amount is shown rounded, but was taken to the cent")
        self._calendar = self._read_calendar(document.formatting.from_1904)
        self._header_signs = {f: currencies.sign_in(table.headers[f]) for f in self._money}
        self._unit_by_sign = self._read_units()
        self._first_seasons: dict[str, str] = {}
        # The keys of the nights that have bad rows.
        self.spoilt: set[str] = set()
        self._event = cache(self._read_event)
        self._unit = cache(self._read_unit)
        self._player = self._cached("player", cells.name)
        self._place = self._cached("place", cells.place)
        self._entrants = self._cached("entrants", cells.count)
        self._knockouts = self._cached("knockouts", cells.count)
        self._points = self._cached("points", self.amounts.number)
        self._bonus = self._cached("bonus", self.amounts.number)
        self._figure = {field: self._cached(field, self._figure_of(field)) for field in self._money}

    def finishes(self) -> list[Finish]:
        """The finishes of the good entries. The bad ones are added to the table's remarks."""
        found = []
        for entry in self._table.entries:
            try:
                found.append(self._finish(entry))
            except TrackerError as error:
                self._table.remarks.append(Bad(entry.line, str(error)))
                with suppress(TrackerError):
                    self.spoilt.add(self._event_of(entry).key)
        return self._with_units(found)

    def _finish(self, entry: Entry) -> Finish:
        text = entry.cells.get
        place, entrants = self._place(text("place", ""))
        figures = {
            field: amount
            for field, read in self._figure.items()
            if (amount := read(entry.cells[field])) is not None
        }
        if "loss" in self._figure:
            _take_loss(figures)
        player, surname = entry.cells["player"], text("surname")
        unit = ""
        if self._unit_by_sign:
            signs = map(self.amounts.signs.get, map(entry.cells.__getitem__, self._money))
            unit = self._unit(text("unit", ""), *signs)
        return Finish(
            entry.line,
            self._event_of(entry),
            self._player(f"{player} {surname}" if surname else player),
            place,
            self._entrants(text("entrants", "")) or entrants,
            self._knockouts(text("knockouts", "")),
            self._points(text("points", "")),
            figures,
            unit,
            text("knocked-out-by", ""),
            bonus=self._bonus_of(entry) if self._bonuses else None,
            type=text("type", ""),
            moment=self._moment(text("date", ""), text("season", "")),
        )

    def _event_of(self, entry: Entry) -> Event:
        text = entry.cells.get
        return self._event(text("event", ""), text("date", ""), text("season", ""))

    def _bonus_of(self, entry: Entry) -> Decimal | None:
        given = ((f, self._bonus(entry.cells[f]) or Decimal(0)) for f in self._bonuses)
        return sum(starmap(headers.signed, given), Decimal(0)) or None

    def _cached(self, field: str, read: Callable[[str], Any]) -> Callable[[str], Any]:
        @cache
        def named(text: str) -> Any:
            try:
                return read(text)
            except TrackerError as error:
                raise TrackerError(f"{headers.kind(field)}: {error}") from None

        return named

    def _figure_of(self, field: str) -> Callable[[str], int | None]:
        figures = filter(None, (amounts.figure(each.cells[field]) for each in self._table.entries))
        # Some sheets write all that was paid in with a minus.
        is_signed = field in ("net", "adjustment") or (
            field == "prize" and not self._table.is_itemised
        )
        outgoing = not is_signed and all(each.rough <= 0 for each in figures)
        may_count = headers.kind(field) in headers.EXTRAS or bool(
            field == "buy-in" and headers.price_in(self._table.headers[field])
        )

        def read(text: str) -> int | None:
            if may_count and (ticked := cells.tick(text)) is not None:
                return ticked * count_of_one(self._options)
            amount = 0 if text.lower() == "free" else self.amounts.hundredths(text)
            if amount is None or amount >= 0 or field in ("net", "loss", "adjustment"):
                return amount
            if not outgoing and headers.kind(field) != "rake":
                raise TrackerError(f"{quoted(text)} is negative, which only a net can be")
            return -amount if outgoing else amount

        return read

    def _read_calendar(self, from_1904: bool) -> Calendar:
        lines: dict[tuple[str, str], int] = {}
        for line, texts in self._table.entries:
            if date := texts.get("date"):
                lines.setdefault((date, texts.get("season", "")), line)
        calendar = Calendar(lines, self._table.headers.get("date", ""), self._options, from_1904)
        if calendar.turns:
            note = "the dates have no year, and were taken to run over New Year into the next"
            self._table.note(note)
        return calendar

    def _moment(self, date: str, season: str) -> dt.datetime | None:
        return self._calendar.moment(date, season) if clock(date) else None

    def _read_event(self, event: str, date: str, season: str) -> Event:
        day: dt.date | None = self._calendar.date(date, season) if date else self._options.date
        if cells.is_blank(event):
            event = ""
        if not (event or day):
            raise TrackerError("there is no date or event here, or above")
        if number := _NUMBER.fullmatch(cells.plain(event)):
            words = re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+", self._table.headers.get("event", ""))
            noun = " ".join(word for word in words if word.lower() not in _NUMBER_WORDS)
            event = f"{noun.capitalize() or 'Game'} {int(number[1])}"
        season = season.removesuffix(".0")
        found = night_event(
            cells.name(event) if event else None,
            day,
            self._options.season if cells.is_blank(season) else cells.name(season),
        )
        # Only a date's second season changes a key, so a night is the same with a season or none.
        own = names.fold(found.season or "")
        is_second = own and self._first_seasons.setdefault(found.key, own) != own
        return in_season(found) if is_second else found

    def _read_units(self) -> dict[str, str]:
        signs = {*self.amounts.signs.values(), *self._header_signs.values()} - {""}
        if "unit" in self._table.headers:
            named = {entry.cells["unit"] for entry in self._table.entries}
            signs |= {cells.plain(text) for text in named if currencies.is_unit(text)}
        return currencies.units(signs, self._options.unit)

    def _read_unit(self, named: str, *signs: str | None) -> str:
        found = {sign or self._header_signs[f] for f, sign in zip(self._money, signs, strict=True)}
        if not cells.is_blank(named):
            if not currencies.is_unit(named):
                raise cells.unfit(named, "a currency")
            # A row's own `CAD` settles its `$`.
            own = currencies.units({*found, cells.plain(named)} - {""}, None).values()
            units = {self._unit_by_sign[cells.plain(named)]} if len({*own}) == 1 else {*own}
        else:
            units = {self._unit_by_sign[sign] for sign in found if sign}
        if len(units) > 1:
            raise TrackerError(f"{' and '.join(sorted(units))} are mixed; nothing is converted")
        return min(units, default="")

    def _with_units(self, finishes: list[Finish]) -> list[Finish]:
        """Gives a finish with no sign the unit of its night, else of its sheet."""
        signs: dict[str, set[str]] = defaultdict(set)
        for finish in finishes:
            if finish.unit:
                signs[finish.event.key].add(finish.unit)
        used = Counter(unit for units in signs.values() for unit in sorted(units))
        default = max(used, key=used.__getitem__, default=self._options.unit or money.MONEY)
        found = []
        for finish in finishes:
            if not finish.unit:
                units = signs.get(finish.event.key) or used.keys()
                if len(units) > 1 and any(finish.figures.values()):
                    cause = f"the amounts have no sign, and may be {' or '.join(sorted(units))}"
                    self._table.remarks.append(Bad(finish.line, cause))
                    continue
                finish.unit = min(units) if len(units) == 1 else default
            found.append(finish)
        return found


def _take_loss(figures: dict[str, int]) -> None:
    """Makes a net of what was won and what was lost, however the loss is signed."""
    won, lost = figures.get("net", figures.get("prize")), figures.pop("loss", None)
    if (won, lost) != (None, None):
        figures.pop("prize", None)
        figures["net"] = won if won and won < 0 else (won or 0) - abs(lost or 0)


def count_of_one(options: Options) -> int:
    """The figure that a cell of `1` gives, by which a figure is turned back into a count."""
    return 1 if options.cents else 100
