"""Reads what most rooms write alike: amounts, cards, times, and the tournament of a hand."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tracker import limits, money, names
from tracker.errors import TrackerError, quoted
from tracker.play.telling import Cards
from tracker.readers.records import Event
from tracker.readers.zones import zone
from tracker.rooms import ONLINE_ROOMS
from tracker.rules.cards import DECK, UNKNOWN

POKERSTARS = "PokerStars"
GGPOKER = "GGPoker"
CLUBGG = "ClubGG"
IGNITION = "Ignition"
COINPOKER = "CoinPoker"
# What some rooms call whoever exports a history.
HERO = "Hero"
ROOM_BY_SPELLING = {
    spelling: room for room, spellings in ONLINE_ROOMS.items() for spelling in spellings.split()
}

_TIME = re.compile(
    r"(\d{4}[/-]\d\d?[/-]\d\d?[ -]{1,3}\d\d?):(\d\d?)(?::(\d\d?))?(?: \(?([A-Z]{2,5})\b)?", re.ASCII
)

# The usual signs, and Unicode's block of currency symbols.
SIGNS = "$£¥\u20a0-\u20c0"
# An amount in a line, to go in a pattern. A space within it may only set off thousands.
AMOUNT = r"[^\s()\d]{0,4}\d(?:[^\s()]|\s(?=\d{3}(?!\d))){0,30}"
_PLAIN = re.compile(rf"[{SIGNS}]?(\d{{1,12}})(?:\.(\d\d?))?", re.ASCII)
_POINT_FOR_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_CODE = re.compile(r"\b(?:USD|EUR|GBP|CAD|AUD|INR|CNY|JPY|BRL|RUB|SEK|DKK|NOK|CHF|MXN|PHP|HKD)\b")
# A currency beside an amount, as in `RSD45.70` or `12 kr`.
_IN_LETTERS = re.compile(r"(?<![^\W\d])(?:[A-Z]{3}|kr\.?|zł|Kč|Ft|lei|лв\.?)(?![^\W\d])")
_SIGN = re.compile(f"(?:^[A-Z]{{1,2}})?([{SIGNS}])")
_UNIT_BY_CODE = {"XPM": money.PLAY, "PPC": money.PLAY, "T$": money.CHIPS, "CHIP": money.CHIPS}
_BRACKETS = re.compile(r"\[([^\[\]]{0,60})\]")
_CARD_BY_SPELLING = {
    spelling: card
    for card in DECK
    for each in (card, card.replace("T", "10"))
    for spelling in (each, each.capitalize(), each.lower())
}
# The names that a room makes up for other players, in whatever format they come.
STAND_IN_BY_ROOM: dict[str | None, re.Pattern[str]] = {
    GGPOKER: re.compile(r"[0-9a-f]{5,8}"),
    CLUBGG: re.compile(r"[0-9a-f]{5,8}"),
    COINPOKER: re.compile(r"[0-9a-f]{8}"),
}


class Moment(NamedTuple):
    # With no time zone attached.
    utc: dt.datetime
    # By the room's own clock, which is the same in every player's export.
    day: dt.date
    # The zone that was named, if we do not know it and so took UTC.
    unknown_zone: str = ""


@lru_cache(maxsize=1024)
def tournament_event(
    room: str, number: str | int, date: dt.date | None, title: str | None = None
) -> Event:
    """Make the tournament that hands and a summary with this number join."""
    title = names.tidy(title or "")[: limits.NAME_LENGTH] or None
    return Event(f"{names.fold(room)}:tournament:{number}", f"{room} #{number}", date, None, title)


@lru_cache(maxsize=1024)
def table_event(room: str, table: str, day: dt.date | None) -> Event:
    """Make the tournament that a day's cash hands at one table join."""
    table = names.tidy(table)
    name = f"{room} {table[:120]} {day or ''}".rstrip()
    return Event(f"{names.fold(room)}:table:{names.fold(table)}:{day}", name, day)


def known_room(name: str) -> str | None:
    """Find the online room that another format names, however it is spaced or capitalised."""
    return ROOM_BY_SPELLING.get(re.sub(r"\W", "", name).casefold())


def utc_time(text: str) -> dt.datetime:
    """Read an ISO time as UTC, with no time zone attached."""
    try:
        time = dt.datetime.fromisoformat(text)
        return time.astimezone(dt.UTC).replace(tzinfo=None) if time.tzinfo else time
    except (ValueError, OverflowError):
        cause = f"{quoted(text)} is not a time such as 2026-03-06T19:00:00.000Z"
        raise TrackerError(cause) from None


def is_anonymous(room: str | None, player: str) -> bool:
    return room in STAND_IN_BY_ROOM and STAND_IN_BY_ROOM[room].fullmatch(player) is not None


def zone_caveat(label: str) -> str:
    return f"the time zone {quoted(label)} is not known, so the times of {{hands}} are taken as UTC"


def moment(text: str) -> Moment | None:
    """Read the time in a line such as `2014/01/06 2:47:13 CET [2014/01/05 20:47:13 ET]`.

    A time with no zone, or with one that we do not know, is taken as UTC.
    """
    if not (clocks := _TIME.findall(text)):
        return None
    best, (utc, day, unknown_zone) = _hour(tuple([(each[0], each[3]) for each in clocks]))
    minute, second = int(clocks[best][1]), int(clocks[best][2] or 0)
    if minute > 59 or second > 59:
        raise TrackerError(f"{clocks[best][0]}:{minute:02}:{second:02} is not a time")
    return Moment(utc + dt.timedelta(0, 60 * minute + second), day, unknown_zone)


@lru_cache(maxsize=256)
def _hour(written: tuple[tuple[str, str], ...]) -> tuple[int, Moment]:
    """Choose which of a line's clocks to go by, and find when its hour began."""
    clocks = []
    for index, (text, label) in enumerate(written):
        year, month, day, hour = map(int, re.findall(r"\d+", text))
        try:
            clock = dt.datetime(year, month, day, hour)
        except ValueError:
            clock = dt.datetime.min
        if not 1900 < clock.year < 9999:
            raise TrackerError(f"{year}/{month:02}/{day:02} {hour}:00 is not a time")
        # The room's clock comes first; the other is as right as the player's computer was.
        clocks.append((label not in ("ET", "UTC"), index, clock, zone(label)))
    _, index, first, _ = min(clocks)
    known = [(index, clock, at) for _, index, clock, at in sorted(clocks) if at]
    if not known:
        return index, Moment(first, first.date(), written[index][1])
    # The hour that comes twice when daylight saving ends is told apart by the second clock.
    sure = [(i, c, at) for i, c, at in known if at.utcoffset(c) == at.utcoffset(c.replace(fold=1))]
    index, clock, at = (sure or known)[0]
    return index, Moment(clock - (at.utcoffset(clock) or dt.timedelta()), first.date())


@lru_cache(maxsize=16384)
def amount(text: str) -> int:
    """Read hundredths from `$1,250.50`, `1500`, `1 500`, `0,25 €` or `3.20 USD`."""
    if plain := _PLAIN.fullmatch(text):
        return int(plain[1] + (plain[2] or "").ljust(2, "0"))
    number = _SIGN.sub("", _IN_LETTERS.sub("", text))
    found = money.readings(number)
    if not found:
        raise TrackerError(f"{quoted(text)} is not an amount")
    return money.hundredths(found["point"] if "point" in found else found["comma"])


@lru_cache(maxsize=16384)
def local_amount(text: str) -> int:
    """Read an amount at a room that writes numbers its player's way, so that `1.500` is 1,500."""
    return amount(text.replace(".", "") if _POINT_FOR_THOUSANDS.search(text) else text)


def unit_coded(code: str) -> str:
    """Find the unit of a currency field, in which trackers also have codes for play money."""
    return _UNIT_BY_CODE.get(code.strip().upper()) or money.unit_named(code)


def currency(text: str) -> str | None:
    """Find the currency that a text names: by its code, since `$` may be Canadian, else by sign."""
    if code := _CODE.search(text):
        return code[0]
    if not (sign := _SIGN.search(text)):
        return None
    letters = re.search(r"\b[A-Z]{1,2}\$$", text[: sign.end()])
    dollar = letters and money.CURRENCY_BY_DOLLAR.get(letters[0])
    return dollar or money.CURRENCY_BY_SIGN.get(sign[1], money.MONEY)


@lru_cache(maxsize=4096)
def bracketed(text: str) -> Cards:
    """Read the cards of `[Ah Kd 2c] [XX]`, with `??` for each that is hidden or garbled."""
    return spelled(" ".join(_BRACKETS.findall(text, 0, 200)).replace(",", " ").split())


def spelled(cards: Iterable[str]) -> Cards:
    """Read cards such as `Ah` and `10d`, with `??` for each that is hidden or garbled."""
    return tuple([_CARD_BY_SPELLING.get(card, UNKNOWN) for card in cards])
