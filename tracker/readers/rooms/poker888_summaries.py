"""888poker tournament summaries: the player's own finish, with no date and no tickets."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress

from tracker import money
from tracker.errors import TrackerError
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item
from tracker.readers.rooms import finishes
from tracker.readers.rooms.common import currency, local_amount
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.finishes import RoomFinish, fee_of, night_of, price_of
from tracker.readers.rooms.grammar import MONEY, has
from tracker.readers.rooms.heading import needed
from tracker.readers.text import Document

_START = re.compile(r"(?m)^[ \t]*\*{4,5} .{1,40} Tournament Summary \*{4,5}()")
_NUMBER = re.compile(r"Tournament ID: (\d{1,20})")
_BUY_IN = re.compile(r"(?m)^Buy-In: (.+)")
_FINISH = re.compile(r"(?m)^(.+) finished (\d{1,9})/(\d{1,9})(?: and won (.+?)\.?)?$")
_EXTRAS = {
    re.compile(r"(?m)^Rebuy: (.+)"): re.compile(r" performed (\d{1,4}) rebuy"),
    re.compile(r"(?m)^Add-On: (.+)"): re.compile(r" performed (\d{1,4}) add-on"),
}
_SATELLITE = re.compile(r"(?i)satellite|qualif|ticket|package|\b(?:sat|step|seat)s?\b")
_DAY_IN_FILE_NAME = re.compile(r"888\S*?(20\d{6}) ")


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    day = None
    if named := _DAY_IN_FILE_NAME.match(document.stem):
        with suppress(ValueError):
            day = dt.date.fromisoformat(named[1])
    for _, block in finishes.summaries(document, _START, "***** Cassava Tournament Summary *****"):
        number = _NUMBER.search(block.text)
        try:
            yield from _night(block, day, document.stem)
        except TrackerError as error:
            yield Bad(block.line, f"tournament #{number[1]}: {error}" if number else str(error))


def _night(block: Block, day: dt.date | None, file_name: str) -> Iterator[Item]:
    text = block.text
    number = needed(_NUMBER, text, "the tournament's number")[1]
    buy_in = needed(_BUY_IN, text, "the buy-in")[1]
    player, place, entrants, won = needed(_FINISH, text, "the player's finish").groups("")
    # `Free` is in the player's language.
    price = price_of(buy_in) if re.search(r"\d", buy_in) else 0
    unit = _unit(text, buy_in, won, price)
    if not won and _may_be_paid(int(place), int(entrants), file_name):
        lacks = "the place may have won a ticket, which 888poker does not mention"
    else:
        lacks = "" if re.fullmatch(MONEY, won or "0") else finishes.unknown_prize(won)
    paid = finishes.with_rebuys(price, _rebuys(text))
    prize = None if lacks else local_amount(won or "0")
    finish = RoomFinish(block.line, player, unit, int(place) or None, paid, prize, lacks)
    return night_of("888poker", number, day, [finish], int(entrants) or None, price, fee_of(buy_in))


def _unit(text: str, buy_in: str, won: str, price: int | None) -> str:
    unit = currency(buy_in) or currency(won) or (money.PLAY if price else "USD")
    if re.fullmatch(MONEY, won) and currency(won) not in (None, unit):
        raise TrackerError("the buy-in and the prize are in different currencies")
    # The site for Ontario writes Canadian dollars as `$`.
    return "CAD" if unit == "USD" and ".ca" in text.partition("\n")[0] else unit


def _may_be_paid(place: int, entrants: int, file_name: str) -> bool:
    """Say whether a place is in the top tenth, or in the top half of a satellite.

    Nearly every tournament pays a tenth of its field. Only the file's name has the title.
    """
    return (place - 1) * (2 if _SATELLITE.search(file_name) else 10) < entrants


def _rebuys(text: str) -> Iterator[tuple[int, str]]:
    """Yield the count and the price of the player's rebuys, and of their add-ons."""
    for cost, performed in _EXTRAS.items():
        if (times := performed.search(text)) and int(times[1]):
            yield int(times[1]), needed(cost, text, "the price of a rebuy or add-on")[1]
