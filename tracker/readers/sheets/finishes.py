"""Parse a table's entries into finishes, and fill in the figures that the sheet only implies."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from itertools import starmap
from typing import Any

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.names import some
from tracker.readers.events import in_season, night_event
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event
from tracker.readers.sheets import amounts, cells, columns
from tracker.readers.sheets.amounts import Amounts
from tracker.readers.sheets.columns import option
from tracker.readers.sheets.dates import DateParser, clock
from tracker.readers.sheets.sheet import Entry, Sheet, SheetFinish, SheetTable, count_of_one
from tracker.readers.text import Document

_NUMBER = re.compile(r"#?(\d{1,9})(?:\.0+)?")
_NUMBER_WORDS = {"no", "nr", "num", "number", "id", "name"}

# So many rises without a fall are no run of luck.
_RISES = 5


def parse_entries(sheet: Sheet) -> None:
    """Parse each entry into a finish, or report its line as bad."""
    parser = _EntryParser(sheet.table, sheet.options, sheet.document)
    sheet.finishes, sheet.amounts, sheet.spoilt = parser.finishes(), parser.amounts, parser.spoilt


class _EntryParser:
    """Reads the cells of one table. Sheets repeat themselves, so each spelling is read once."""

    def __init__(self, table: SheetTable, options: Options, document: Document) -> None:
        self._table, self._options = table, options
        self._money = table.fields(columns.MONEY)
        for field in self._money:
            if "cents" in cells.words(table.headers[field]) and not options.cents:
                raise Unreadable(
                    Message(f"{quoted(table.headers[field])} is in cents; pass ", Flag("cents"))
                )
        backwards = table.entries[::-1]
        self._bonuses = table.fields(columns.BONUSES)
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
        self._header_signs = {f: amounts.sign_in(table.headers[f]) for f in self._money}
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

    def finishes(self) -> list[SheetFinish]:
        """Parse the good entries, and add the bad ones to the table's remarks."""
        found = []
        for entry in self._table.entries:
            try:
                found.append(self._finish(entry))
            except TrackerError as error:
                self._table.remarks.append(Bad(entry.line, str(error)))
                with suppress(TrackerError):
                    self.spoilt.add(self._event_of(entry).key)
        return self._with_units(found)

    def _finish(self, entry: Entry) -> SheetFinish:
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
        return SheetFinish(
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
        return sum(starmap(columns.signed_points, given), Decimal(0)) or None

    def _cached(self, field: str, read: Callable[[str], Any]) -> Callable[[str], Any]:
        @cache
        def named(text: str) -> Any:
            try:
                return read(text)
            except TrackerError as error:
                raise TrackerError(f"{columns.kind(field)}: ", str(error)) from None

        return named

    def _is_outgoing(self, field: str) -> bool:
        """Tell whether a column writes all that was paid in with a minus."""
        if field in ("net", "adjustment") or (field == "prize" and not self._table.is_itemised):
            return False
        return all(amounts.rough_value(entry.cells[field]) <= 0 for entry in self._table.entries)

    def _figure_of(self, field: str) -> Callable[[str], int | None]:
        """Build the function that parses a cell of one field of money."""
        outgoing = self._is_outgoing(field)
        may_count = columns.kind(field) in columns.EXTRAS or bool(
            field == "buy-in" and columns.price_in(self._table.headers[field])
        )

        def read(text: str) -> int | None:
            if may_count and (ticked := cells.tick(text)) is not None:
                return ticked * count_of_one(self._options)
            amount = 0 if text.lower() == "free" else self.amounts.hundredths(text)
            if amount is None or amount >= 0 or field in ("net", "loss", "adjustment"):
                return amount
            if not outgoing and columns.kind(field) != "rake":
                raise TrackerError(f"{quoted(text)} is negative, which only a net can be")
            return -amount if outgoing else amount

        return read

    def _read_calendar(self, from_1904: bool) -> DateParser:
        lines: dict[tuple[str, str], int] = {}
        for line, texts in self._table.entries:
            if date := texts.get("date"):
                lines.setdefault((date, texts.get("season", "")), line)
        calendar = DateParser(lines, self._table.headers.get("date", ""), self._options, from_1904)
        if calendar.spans_new_year:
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
            signs |= {cells.plain(text) for text in named if amounts.is_unit(text)}
        return amounts.units(signs, self._options.unit)

    def _read_unit(self, named: str, *signs: str | None) -> str:
        found = {sign or self._header_signs[f] for f, sign in zip(self._money, signs, strict=True)}
        if not cells.is_blank(named):
            if not amounts.is_unit(named):
                raise cells.unfit(named, "a currency")
            # A row's own `CAD` settles its `$`.
            own = amounts.units({*found, cells.plain(named)} - {""}, None).values()
            units = {self._unit_by_sign[cells.plain(named)]} if len({*own}) == 1 else {*own}
        else:
            units = {self._unit_by_sign[sign] for sign in found if sign}
        if len(units) > 1:
            raise TrackerError(f"{' and '.join(sorted(units))} are mixed; nothing is converted")
        return min(units, default="")

    def _with_units(self, finishes: list[SheetFinish]) -> list[SheetFinish]:
        """Give a finish with no currency sign the unit of its night, or else of its sheet."""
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
    """Make a net of what was won and what was lost, however the loss is signed."""
    won, lost = figures.get("net", figures.get("prize")), figures.pop("loss", None)
    if (won, lost) != (None, None):
        figures.pop("prize", None)
        figures["net"] = won if won and won < 0 else (won or 0) - abs(lost or 0)


def add_up_itemised_rows(sheet: Sheet) -> None:
    """Where each row is one buy-in or cash-out, make one finish for each player and night."""
    if not sheet.table.is_itemised:
        return
    firsts: dict[tuple[str, str, str], SheetFinish] = {}
    for finish in sheet.finishes:
        first = firsts.setdefault(
            (finish.event.key, names.fold(finish.player), finish.unit), finish
        )
        if first is not finish:
            first.place, first.points = first.place or finish.place, first.points or finish.points
            for field, amount in finish.figures.items():
                first.figures[field] = first.figures.get(field, 0) + amount
    sheet.finishes = list(firsts.values())


def share_lone_buy_in(sheet: Sheet) -> None:
    """Take a buy-in that stands on a night's first row alone as everyone's."""
    if sheet.table.is_itemised:
        return
    for first, *others in sheet.nights:
        given = {field for other in others for field in other.figures}
        if first.figures.get("buy-in") and others and "buy-in" not in given:
            note = "a buy-in on a night's first row alone was taken as everyone's"
            sheet.table.remark(first.line, note)
            prices = {f: n for f, n in first.figures.items() if f in {"buy-in", "fee"} - given}
            for other in others:
                other.figures |= prices


def count_knockouts(sheet: Sheet) -> None:
    """Count the names under `Knocked out by`. On a night that names nobody, they stay unknown."""
    if "knocked-out-by" not in sheet.table.headers:
        return
    strangers: dict[str, int] = {}
    for night in sheet.nights:
        if not (beaten := list(filter(_is_beaten, night))):
            continue
        left = Counter(names.fold(finish.knocked_out_by) for finish in beaten)
        for finish in night:
            finish.knockouts = left.pop(names.fold(finish.player), 0)
        for finish in beaten:
            if names.fold(finish.knocked_out_by) in left:
                strangers.setdefault(finish.knocked_out_by, finish.line)
    if strangers:
        who = some(map(quoted, strangers))
        note = f"knockouts by {who} were left out: no such player that night"
        sheet.table.note(note, min(strangers.values()))


def _is_beaten(finish: SheetFinish) -> bool:
    is_other = names.fold(finish.knocked_out_by) != names.fold(finish.player)
    return finish.place != 1 and is_other and not cells.is_blank(finish.knocked_out_by)


def resolve_running_totals(sheet: Sheet) -> None:
    """Turn the column that `--column running=` names into changes, and question any other."""
    table, named = sheet.table, sheet.chosen.get("running", "")
    fields = {field: table.headers[field] for field in table.fields(("net", "points"))}
    if named and columns.find_header(named, [*fields.values()]) is None:
        cause = f"{quoted(named)} is not taken as the net or the points, so it cannot be running"
        raise Unreadable(Message(cause, "; add ", option("net", named), ", or points="))
    for field, header in fields.items():
        words = columns.RUNNING.intersection(cells.words(header))
        if columns.find_header(named, [header]) is not None:
            _take_changes(field, _nightly_changes(field, sheet.nights))
            table.taken.append(f"{quoted(header)} as running totals")
        elif words and field not in sheet.chosen and not sheet.is_trusted:
            changes = _nightly_changes(field, sheet.nights)
            _question_running(table, field, changes, is_weak=words == {"total"})


# Each night's finishes, with how far a figure is from the same player's last.
_Changes = list[list[tuple[SheetFinish, Decimal]]]


def _take_changes(field: str, nights: _Changes) -> None:
    for night in nights:
        for finish, change in night:
            if field == "net":
                finish.figures["net"] = int(change)
            else:
                finish.points = change


def _value(field: str, finish: SheetFinish) -> Decimal | int | None:
    return finish.points if field == "points" else finish.figures.get(field)


def _nightly_changes(field: str, games: list[list[SheetFinish]]) -> _Changes:
    """Work out how far each figure is from the same player's last."""
    last: dict[tuple[str, str], Decimal] = {}

    def change(finish: SheetFinish) -> tuple[SheetFinish, Decimal]:
        who = names.fold(finish.player), finish.unit if field == "net" else ""
        before, last[who] = last.get(who, 0), Decimal(_value(field, finish) or 0)
        return finish, last[who] - before

    return [[change(f) for f in game if _value(field, f) is not None] for game in games]


def _question_running(table: SheetTable, field: str, nights: _Changes, is_weak: bool) -> None:
    """Refuse a column that may hold running totals, or note it if the header is a weak sign."""
    later = [change for night in nights for f, change in night if change != _value(field, f)]
    # Beside a buy-in and a prize, each net is checked anyway.
    if not later or (field == "net" and table.has_paid and "prize" in table.headers):
        return
    evidence = _evidence_of_running(field, nights, later)
    header = table.headers[field]
    cause = Message(
        f"{quoted(header)} may be running totals; pass ",
        option("running", header),
        " if so, or ",
        option(field, header),
        " if each is one night's",
    )
    if evidence == 0 and is_weak:
        table.note(Message("taken as one night's, but ", cause))
    elif evidence >= 0:
        raise Unreadable(cause)


def _evidence_of_running(field: str, nights: _Changes, later: list[Decimal]) -> int:
    """Return a positive number if the figures look like running totals, and a negative if not."""
    if field == "points":
        return 1 if sum(n > 0 for n in later) >= _RISES and min(later) >= 0 else -1
    # With the same players each night, as many nights add up either way.
    as_changes = sum(not sum(change for _, change in night) for night in nights)
    return as_changes - sum(not sum(finish.net for finish, _ in night) for night in nights)
