"""GGPoker tournament summaries, which give the finish and the money of one player: `Hero`."""

import datetime as dt
import re
from collections.abc import Iterator

from tracker import money
from tracker.errors import TrackerError, quoted
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item
from tracker.readers.rooms import finishes
from tracker.readers.rooms.common import GGPOKER, HERO, amount, currency, moment
from tracker.readers.text import Document

_START = re.compile(r"(?m)^[ \t]*Tournament #(\d{1,20}), ")
_HEAD = re.compile(rf"{_START.pattern}.*\n\s*Buy-in: .*\n\s*[\d,]+ Players", re.IGNORECASE)
# The game follows the last comma.
_TITLE = re.compile(rf"{_START.pattern}(.+), ")
_KNOCKOUT = re.compile(r"(?i)bount|knock|royale|\bP?KO\b")
_BUY_IN = re.compile(r"(?mi)^Buy-in: (.+)")
_PLAYERS = re.compile(r"(?mi)^(\d[\d,]{0,10}) Players")
_STARTED = re.compile(r"(?m)^Tournament started (.+)")
_FINISH = re.compile(r"(?m)^(\d[\d,]{0,10})(?:st|nd|rd|th) ?: Hero,(.*)")
_RE_ENTRIES = re.compile(r"made (\d{1,4}) re-entr|re-entered (\d{1,4}) time")
_TOTAL = re.compile(r"(?m)received a total of (.+?)\.?$")
# A Spin & Gold has no re-entries, and ends with this line.
_SPIN_END = re.compile(r"(?m)^You finished in \w+ place")
_REBUYS = re.compile(r"(?mi)^You .*\b[1-9]\d* (?:re-?buy|add-?on)")
# A ticket stands before any cash: `$50 Entry$7.02`. After a space, an amount is its face value.
# `T$` and `C$` can only be played with.
_PRIZE = re.compile(
    r"(?P<ticket>.*[A-Za-z]{2}\b(?: \W?\d[\d,.]*)?|[TC]\$[\d,.]+)?[ +]*(?P<cash>\W?\d[\d,.]*)?"
)
_TICKET = re.compile(r"(?i)ticket|entry")
_GOES_ON = "advanced to"
_LONGEST = 4000


def detect(document: Document) -> bool:
    return "Tournament #" in document.head and bool(_HEAD.search(document.head))


def read(document: Document, options: Options) -> Iterator[Item]:
    for number, block in finishes.summaries(document, _START, "Tournament #123, ..."):
        lines = (" ".join(each.split()) for each in block.text[:_LONGEST].split("\n"))
        try:
            yield from _night(block.line, number, "\n".join(lines))
        except TrackerError as error:
            yield Bad(block.line, f"tournament #{number}: {error}")


def _night(line: int, number: str, text: str) -> Iterator[Item]:
    if not (found := _BUY_IN.search(text)):
        raise TrackerError("the buy-in is missing")
    buy_in, title = found[1], named[2] if (named := _TITLE.search(text)) else None
    finish = _finish(line, text, buy_in)
    # Where there are bounties, the summary does not say how much of the prize they were.
    if buy_in.count("+") < 2 and not _KNOCKOUT.search(title or ""):
        finish = finish._replace(bounties=0)
    price = None if finish.paid is None else _price(buy_in)
    # Here a bounty comes after the fee.
    terms = _entrants(text), price, finishes.fee_of(buy_in, 1), title
    return finishes.night_of(GGPOKER, number, _day(text), [finish], *terms)


def _finish(line: int, text: str, buy_in: str) -> finishes.RoomFinish:
    place, received = _place_and_received(text)
    price, paid = _price(buy_in), None
    unit, won, lacks = _prize(received, currency(buy_in), text)
    if not _TICKET.search(buy_in):
        if not price or currency(buy_in) in (None, unit):
            paid = price * _entries(text)
        else:
            lacks.append(f"the buy-in of {buy_in} is not taken off a prize in another unit")
    if _REBUYS.search(text):
        lacks.append("the price of rebuys and add-ons is not given")
    return finishes.RoomFinish(line, HERO, unit, place, paid, won, "; ".join(lacks))


def _place_and_received(text: str) -> tuple[int | None, str]:
    """Read Hero's place, unless they go on to a later day, and the words for what they received."""
    placed, total = _FINISH.search(text), _TOTAL.search(text)
    # The last line alone tells of re-entries.
    if not placed or not (total or _GOES_ON in text or _SPIN_END.search(text)):
        raise TrackerError("cut off before what Hero received")
    place = None if _GOES_ON in text else _count(placed[1]) or None
    return place, (total[1] if total else placed[2]).strip()


def _prize(received: str, paid_in: str | None, text: str) -> tuple[str, int | None, list[str]]:
    """Read the unit and the money of what Hero received, and say what else it holds."""
    if not (prize := _PRIZE.fullmatch(received)):
        raise TrackerError(f"{quoted(received)} is not a prize")
    cash = amount(prize["cash"]) if prize["cash"] else 0
    unit = (currency(prize["cash"]) if cash else None) or paid_in or currency(text) or money.MONEY
    lacks = []
    if _GOES_ON in text:
        lacks.append("Hero goes on to a later day, which has a summary of its own")
    elif prize["ticket"] and re.search(r"[1-9]|^\D+$", prize["ticket"]):
        lacks.append(finishes.unknown_prize(prize["ticket"]))
    return unit, cash if cash or not lacks else None, lacks


def _price(buy_in: str) -> int:
    """Add up the pool's part, the fee and the bounty. `Free` has none."""
    return sum(amount(part.strip()) for part in buy_in.split("+") if re.search(r"\d", part))


def _entries(text: str) -> int:
    again = _RE_ENTRIES.search(text)
    return 1 + (int(again[1] or again[2]) if again else 0)


def _entrants(text: str) -> int | None:
    return _count(players[1]) if (players := _PLAYERS.search(text)) else None


def _day(text: str) -> dt.date | None:
    start = moment(started[1]) if (started := _STARTED.search(text)) else None
    return start.day if start else None


def _count(text: str) -> int:
    return int(text.replace(",", ""))
