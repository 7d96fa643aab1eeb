"""Parse dates, times and the titles that name a night, such as `Game 3 (9/1/2026)`.

The order of day and month, and any missing year, are settled once for the whole sheet.
"""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.readers import zones
from tracker.readers.options import Options
from tracker.readers.sheets import cells

# English, German, French, Spanish, Italian, Dutch and Portuguese; three letters will do.
_MONTHS = (
    "january januar janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTH_BY_NAME = {
    name[:length]: month
    for month, spellings in enumerate(_MONTHS, 1)
    for name in spellings.split()
    for length in range(3, len(name) + 1)
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY_BY_NAME = {
    name[:length]: day for day, name in enumerate(_WEEKDAYS) for length in range(3, len(name) + 1)
}
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "the", "at", "de", "年", "月", "日", "weds"}
_FILLERS |= {"mo", "di", "mi", "do", "fr", "sa", "so"}

_TIME = re.compile(
    r"(?:(?<=\d)t|[ ,@]+)(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m)"
    r"(?: ?(?:z|utc|gmt|uhr|[a-z]{1,3}t))?(?: ?[-+]\d\d:?(?:\d\d)?)?$"
)
_CLOCK = re.compile(
    r"(?:^|(?<=\d)t|[ ,@]+)(?P<hour>\d\d?)(?=:| ?[ap]m)(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
    r"(?:[.,]\d+)?(?: ?(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<zone>z|utc|gmt|uhr|[a-z]{1,3}t)? ?(?P<offset>[-+]\d\d:?(?:\d\d)?)?$",
    re.ASCII,
)
_SPELLING = re.compile(r"\w[\w\s.,/'’()-]*")
_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?", re.ASCII)
_ISO = re.compile(r"(19\d\d|20\d\d)-(\d\d)-(\d\d)", re.ASCII)
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)", re.ASCII)
_EXCEL_EPOCH = dt.date(1899, 12, 30)
_MAC_EPOCH = dt.date(1904, 1, 1)
_LEAP_YEAR = 2000
_HALF_YEAR = 183

ORDERS = ("dmy", "mdy")
_EITHER_ORDER = Message(Flag("dates", "dmy"), " or ", Flag("dates", "mdy"))

_EVENT = (
    r"(?:game|night|week|wk|event|round|rd|session|tournament|tourney|match|day|leg|spiel|runde"
    r"|spieltag|abend|[gwrne])[ ._]{0,2}(?:no\.? ?|# ?)?\d{1,4}|#\d{1,4}"
)
_EVENT_FIRST = re.compile(rf"({_EVENT})(?:[ ,:_(–—-]+(.*?)\)?)?", re.IGNORECASE)
_EVENT_LAST = re.compile(rf"(.*?)[ ,:_(–—-]+({_EVENT})\)?", re.IGNORECASE)
_DATE_NUMBERED = re.compile(r"(.{3,60}?)(?: - ?| ?\()([1-9])\)?")
_DATE_LABEL = re.compile(r"^(?:date|datum|fecha)\b[: ]*", re.IGNORECASE)
_ISO_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")


class Day(NamedTuple):
    year: int | None
    month: int
    day: int

    def dated(self, year: int = _LEAP_YEAR) -> dt.date | None:
        try:
            return dt.date(self.year or year, self.month, self.day)
        except (ValueError, OverflowError):
            return None


class Spelling(NamedTuple):
    """The day that a cell means under each order of day and month. It may not exist."""

    dmy: Day
    mdy: Day
    weekday: int | None = None
    # Whether it is three pairs of digits, of which the first might be the year.
    short: bool = False

    def under(self, order: str) -> Day:
        return self.dmy if order == "dmy" else self.mdy


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 1900 if int(digits) > 68 else 2000)


@lru_cache(maxsize=1 << 12)
def spelling(text: str) -> Spelling | None:
    """Parse a cell that has the shape of a date."""
    if iso := _ISO.fullmatch(text):
        day = Day(*map(int, iso.groups()))
        return Spelling(day, day)
    text = _TIME.sub("", cells.plain(text)) if len(text) <= 60 else ""
    if serial := _SERIAL.fullmatch(text):
        text = (_EXCEL_EPOCH + dt.timedelta(int(serial[1]))).isoformat()
    compact = _COMPACT.fullmatch(text)
    numbers = list(compact.groups()) if compact else re.findall("[0-9]+", text)
    words = [word for word in cells.words(text) if word not in _FILLERS]
    weekday = next((_WEEKDAY_BY_NAME[word] for word in words if word in _WEEKDAY_BY_NAME), None)
    months = [_MONTH_BY_NAME.get(word) for word in words if word not in _WEEKDAY_BY_NAME]
    if not _SPELLING.fullmatch(text) or len(months) > 1 or len(months + numbers) not in (2, 3):
        return None
    return _from_parts(numbers, months, weekday)


def _from_parts(
    numbers: list[str], months: list[int | None], weekday: int | None
) -> Spelling | None:
    year, year_first = None, len(numbers[0]) == 4
    if len(months + numbers) == 3:
        digits = numbers.pop(0 if year_first else -1)
        if len(digits) not in (2, 4) or not 1900 <= _year(digits) < 2400:
            return None
        year = _year(digits)
    if any(len(number) > 2 for number in numbers):
        return None
    first, last = int(numbers[0]), int(numbers[-1])
    if months:
        day = Day(year, months[0] or 0, first)
        return Spelling(day, day) if day.month else None
    if year_first:
        return Spelling(Day(year, first, last), Day(year, first, last))
    short = year is not None and len(digits) == 2
    return Spelling(Day(year, last, first), Day(year, first, last), weekday, short)


def _spelling_from_1904(text: str) -> Spelling | None:
    serial = _SERIAL.fullmatch(text)
    return spelling((_MAC_EPOCH + dt.timedelta(int(serial[1]))).isoformat() if serial else text)


@lru_cache(maxsize=1 << 12)
def clock(text: str) -> dt.time | None:
    """Parse the time of day that ends a cell, with its offset from UTC if the cell gives one."""
    text = cells.plain(text[:60])
    if serial := _SERIAL.fullmatch(text):
        seconds = round(float(serial[0].replace(",", ".")) % 1 * 86400)
        return (dt.datetime.min + dt.timedelta(seconds=seconds)).time() if seconds else None
    if not (found := _CLOCK.search(text)):
        return None
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    if hour > 23 or max(minute, second) > 59:
        return None
    label = (found["offset"] or found["zone"] or "").rstrip(":")
    return dt.time(hour, minute, second, tzinfo=zones.zone("UTC" if label == "z" else label))


def is_month(text: str) -> bool:
    """Tell whether a cell is a month, such as `March` or `Mar 2026`."""
    found = re.fullmatch(r"([^\W\d]+)(?:[ .-]+\d{4})?", cells.plain(text))
    return found is not None and "".join(cells.words(found[1])) in _MONTH_BY_NAME


class DateParser:
    """Reads the dates of one sheet."""

    def __init__(
        self,
        lines: Mapping[tuple[str, str], int],
        header: str,
        options: Options,
        from_1904: bool = False,
    ) -> None:
        """`lines` has each date's spelling and season, in the sheet's order, with its line."""
        read = _spelling_from_1904 if from_1904 else spelling
        spelt = {text: found for text, _ in lines if (found := read(text))}
        line_of = {text: line for (text, _), line in reversed(list(lines.items()))}
        self._order = options.dates or _order_in_header(header) or _day_order(spelt, line_of)
        self._days = {text: found.under(self._order) for text, found in spelt.items()}
        self._years: dict[tuple[Day, str], int] = {}
        self._zone = zones.named(options.timezone) if options.timezone else None
        # Whether dates with no year were taken to run over New Year.
        self.spans_new_year = False
        self._settle_years(lines, line_of, options.year)

    def _settle_years(
        self, lines: Iterable[tuple[str, str]], line_of: Mapping[str, int], asked: int | None
    ) -> None:
        """Give dates with no year that of their season's name, or else of `--year`."""
        yearless: dict[str, dict[Day, str]] = {}
        for text, season in lines:
            if (day := self._days.get(text)) and day.year is None and day.dated():
                yearless.setdefault(season, {}).setdefault(day, text)
        for season, days in yearless.items():
            named = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", season)
            year = int(named[0]) if named else asked
            text = next(iter(days.values()))
            if year is None:
                cause = Message(
                    f"{quoted(text)} has no year; pass ",
                    Flag("year"),
                    " with that of the earliest night",
                )
                raise Unreadable(cause, line_of[text])
            start = _first_of_season(list(days))
            self._years |= {(day, season): year + (day[1:] < start[1:]) for day in days}
            self.spans_new_year |= start != min(days)

    def date(self, text: str, season: str) -> dt.date:
        """Return a cell's day, in the user's time zone if the cell names another."""
        return self.moment(text, season).date()

    def time(self, text: str, season: str) -> dt.time | None:
        """Return a cell's time of day. Midnight is how programs write a date with no time."""
        time = self.moment(text, season).time() if clock(text) else None
        return None if time == dt.time() else time

    def moment(self, text: str, season: str) -> dt.datetime:
        time = clock(text) or dt.time()
        moment = dt.datetime.combine(self._written_date(text, season), time)
        # Exports write a bare date as midnight in UTC, which is not the evening before.
        if self._zone and time.tzinfo and time.replace(tzinfo=None) != dt.time():
            moment = moment.astimezone(self._zone)
        return moment.replace(tzinfo=None)

    def _written_date(self, text: str, season: str) -> dt.date:
        day = self._days.get(text)
        if day is None:
            raise cells.unfit(text, "a date")
        date = day.dated(self._years.get((day, season), _LEAP_YEAR))
        if date is None:
            found = spelling(text)
            order = f" in the order {self._order}" if found and found.dmy != found.mdy else ""
            raise TrackerError(f"{quoted(text)} is no day of the calendar{order}")
        return date


def _order_in_header(header: str) -> str | None:
    """Find the order of day and month in a header such as `Date (dd/mm/yyyy)`."""
    found = re.search(r"\b(?:(dd?)[/.-]mm?|mm?[/.-]dd?)\b", re.sub("y+.m+.d+", "", header.lower()))
    return found and ("dmy" if found[1] else "mdy")


def _day_order(spelt: Mapping[str, Spelling], line_of: Mapping[str, int]) -> str:
    """Find the order of day and month that the dates prove, or refuse the sheet."""
    _refuse_years_first(spelt, line_of)
    proofs: dict[str, str] = {}
    doubtful = None
    for text, found in spelt.items():
        dates = {order: date for order in ORDERS if (date := found.under(order).dated())}
        if len(set(dates.values())) == 2 and found.dmy.year:
            on_weekday = {o: date for o, date in dates.items() if date.weekday() == found.weekday}
            dates = on_weekday or dates
        if len(dates) == 1:
            proofs.setdefault(next(iter(dates)), text)
        elif len(set(dates.values())) == 2:
            doubtful = doubtful or text
    if len(proofs) == 2:
        raise Unreadable(
            Message(
                f"{quoted(proofs['dmy'])} has the day first, but {quoted(proofs['mdy'])} on"
                f" line {line_of[proofs['mdy']]} has the month first; mend one, or pass ",
                _EITHER_ORDER,
            ),
            line_of[proofs["dmy"]],
        )
    if doubtful and not proofs:
        raise Unreadable(
            Message(
                f"{quoted(doubtful)} may have the day or the month first; pass ",
                _EITHER_ORDER,
            ),
            line_of[doubtful],
        )
    return next(iter(proofs), "dmy")


def _refuse_years_first(spelt: Mapping[str, Spelling], line_of: Mapping[str, int]) -> None:
    """Refuse `26-01-09, 26-01-23`, which read day first would lie 14 years apart."""
    days = {text: found.dmy for text, found in spelt.items() if found.short}
    if days and _span(d.day for d in days.values()) < 2 < _span(d.year or 0 for d in days.values()):
        text = next(iter(days))
        raise Unreadable(
            Message(
                f"{quoted(text)} seems to start with its year; write the years in full, or pass ",
                _EITHER_ORDER,
                " if they come last",
            ),
            line_of[text],
        )


def _span(numbers: Iterable[int]) -> int:
    ordered = sorted(numbers)
    return ordered[-1] - ordered[0]


def _first_of_season(days: list[Day]) -> Day:
    """Find the earliest of some days with no year, which are given in the sheet's order."""
    number = {day: date.toordinal() for day in days if (date := day.dated())}
    for run in (days, days[::-1]):
        drops = [number[a] - number[b] for a, b in pairwise(run) if b < a]
        if all(drop > _HALF_YEAR for drop in drops):
            if len(drops) > 1 or (drops and run[-1] > run[0]):
                raise Unreadable("the dates have no year, and cover more than one; add the years")
            return run[0]
    # In no order, as in a sheet sorted by player: a season starts after its long break.
    ordered = sorted(days)
    gap, start = max((number[b] - number[a], b) for a, b in pairwise(ordered))
    over_new_year = 366 - (number[ordered[-1]] - number[ordered[0]])
    return start if gap > max(over_new_year, _HALF_YEAR // 2) else ordered[0]


class Title(NamedTuple):
    """A night's event and date, as the sheet spells them. Either may be empty."""

    event: str = ""
    date: str = ""


def title(text: str) -> Title | None:
    """Parse the night in `9 Jan 2026`, `Week 3` or `Game 3 (9/1/2026)`."""
    if len(text) > 80:
        return None
    text = _DATE_LABEL.sub("", " ".join(text.split()))
    if spelling(text):
        return Title(date=text)
    if match := _EVENT_FIRST.fullmatch(text):
        return Title(match[1], match[2]) if spelling(match[2] or "") else Title(text)
    if (match := _EVENT_LAST.fullmatch(text)) and spelling(match[1]):
        return Title(match[2], match[1])
    return None


def heading(text: str) -> Title | None:
    """Parse the night that heads a column. Only there is `April` a month, and not a player."""
    if (numbered := _DATE_NUMBERED.fullmatch(text)) and not title(text):
        # `9 Jan (2)` is that day's second game.
        return Title(f"Game {numbered[2]}", numbered[1]) if spelling(numbered[1]) else None
    return title(text) or (Title(text) if is_month(text[:80]) else None)


def title_of_file(name: str) -> Title:
    """Parse the night in the name of a file or tab, taking only a date that needs no option."""
    found, spelt = title(name), _full_date_in(name)
    if found and spelt and spelt.dmy == spelt.mdy and spelt.dmy.dated():
        return found
    inside = _ISO_DATE.search(name)
    return Title(name, inside[0] if inside else "")


def day_in_name(name: str, order: str | None, beside: Iterable[str]) -> dt.date | None:
    """Parse a name such as `05.09.2025` in an order, or else as the names `beside` it prove."""
    if not (spelt := _full_date_in(name)):
        return None
    every = [spelt, *filter(None, map(_full_date_in, beside))]
    fitting = [o for o in ORDERS if all(each.under(o).dated() for each in every)]
    # `26-01-09` may start with its year, as files are named so that they sort.
    if not order and len(fitting) == 1 and not spelt.short:
        order = fitting[0]
    return spelt.under(order).dated() if order else None


@lru_cache(maxsize=1 << 10)
def _full_date_in(name: str) -> Spelling | None:
    found = None if name.isdigit() else title(name)
    spelt = found and spelling(found.date)
    return spelt if spelt and spelt.dmy.year else None


def nth_game(event: str, number: int) -> str:
    """Name one of several games to which a sheet gives the same date and event."""
    if number == 1:
        return event
    return f"{event} (game {number})" if event else f"Game {number}"
