"""Reads hand histories in the PokerStars format, whichever room or converter wrote them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from tracker import money
from tracker.errors import TrackerError, Unreadable
from tracker.play.telling import Telling
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event, Item, Night
from tracker.readers.rooms import driver, unfinished
from tracker.readers.rooms.common import AMOUNT, POKERSTARS, SIGNS, amount, currency
from tracker.readers.rooms.driver import Block, Told
from tracker.readers.rooms.finishes import RoomFinish, announced, bounty_won, gathered
from tracker.readers.rooms.pokerstars.header import hand_number, header, starts
from tracker.readers.rooms.pokerstars.lines import ENDED, SUMMARY, HandBody, Line
from tracker.readers.rooms.pokerstars.wrappers import between_hands, start_of, unquoted, unwrapped
from tracker.readers.text import Document

_A_HAND = re.compile(
    rf"(?i){POKERSTARS}|[^\n]*\n[\s>]*Table (?:ID )?'[^\n]*\n[\s>]*Seat \d[^\n]* in chips"
)
_HOLDS_MONEY = re.compile(rf"[{SIGNS}]\d")
# GGPoker's early files pay out the whole pot, though the next hand's stacks show a rake.
_UNRAKED = "no rake is recorded for {cash}, so winnings may be before rake"

_FINISH = re.compile(
    r" (?:finished the tournament in (\d{1,7})[a-z]{2} place|(wins) the tournament)(.*)"
)
_PRIZE = re.compile(rf" and receive[sd] ({AMOUNT})(?: [A-Z]{{3}})?(?:\.| - congratulations!)?")
_BOUNTY = re.compile(rf" wins (?:the )?({AMOUNT})(?: bounty)? for (?:eliminating|splitting)")
_PARTS = re.compile(r"\d[\d,]{0,15}(?:\.\d\d?)?")

# A line that is no move: its number, its player and the rest.
_Remark = tuple[int, str, str]


def detect(document: Document) -> bool:
    head = start_of(document).replace("\xa0", " ")
    return " #" in head and any(_A_HAND.match(head, start, start + 2000) for start in starts(head))


def read(document: Document, options: Options) -> Iterator[Item]:
    pieces = driver.blocks(unwrapped(document), starts)
    opening, first = next(pieces), next(pieces, None)
    if first is None:
        raise Unreadable("no line starts a hand, as 'PokerStars Hand #123:' does")
    yield from between_hands(unquoted(opening).lines()) if isinstance(opening, Block) else [opening]
    items = unfinished.read(document, chain([first], pieces), tell, ENDED.search)
    yield from gathered(items, "; its summary has every place")


def tell(block: Block) -> Iterator[Told]:
    lines = unquoted(block).lines()
    first = lines[0][1]
    if "Hand cancelled" in block.text and "Hand cancelled" in (texts := [t for _, t in lines]):
        yield driver.cancelled(block.line, hand_number(first))
        end = texts.index("Hand cancelled") + 1
        while end < len(texts) and texts[end].startswith((SUMMARY, "Seat ")):
            end += 1
        yield from between_hands(lines[end:])
        return
    if "SUMMARY" not in block.text:
        yield Bad(block.line, f"hand #{hand_number(first)} is cut off before its summary")
        return
    try:
        yield from _told(block.line, lines)
    except TrackerError as error:
        yield driver.bad(error, block.line, hand_number(first))


def _told(line: int, lines: list[Line]) -> Iterator[Told]:
    second, third = [*lines[1:3], (0, ""), (0, "")][:2]
    stack = third[1].rpartition(" (")[2]
    telling, terms = header(line, lines[0][1], second[1], stack)
    body = HandBody(telling, lines)
    telling.capped = terms.capped
    if telling.rake is None:
        telling.rake = 0
        if telling.unit not in money.NOT_MONEY:
            telling.add_caveat(_UNRAKED)
    yield telling
    if terms.tournament and body.remarks:
        named = [(number, body.named(text), text) for number, text in body.remarks]
        said = [(number, name, text[len(name) :]) for number, name, text in named if name]
        yield from _finishes(telling.event, terms.buy_in, said)
        yield from _bounties(telling, terms.buy_in, said)
    elif body.remarks:
        unread = (each for each in body.remarks if _HOLDS_MONEY.search(each[1]))
        yield from driver.not_understood(unread, telling.number)
    if body.after:
        yield from between_hands(body.after)


def _finishes(event: Event, buy_in: str, lines: Iterable[_Remark]) -> Iterator[Night]:
    """Yield each finish that a hand announces."""
    for line, player, text in lines:
        if not (found := _FINISH.match(text)):
            continue
        (currency_paid, price, fee), rest = _price(buy_in), found[3].rstrip(".")
        # What is neither nothing nor money is a ticket.
        unit, prize = currency_paid, None if rest or found[2] else 0
        if cash := _PRIZE.fullmatch(rest):
            prize = amount(cash[1])
            # `$` may be Canadian, which the buy-in's code then says.
            if cash[1][0] != buy_in[:1]:
                unit = currency(cash[1]) or unit
        paid = price if unit == currency_paid or price == 0 else None
        finish = RoomFinish(line, player, unit, int(found[1] or 1) or None, paid, prize)
        yield announced(event, finish)._replace(fee=fee)


def _bounties(telling: Telling, buy_in: str, lines: Iterable[_Remark]) -> Iterator[Night]:
    won: Counter[str] = Counter()
    for _, player, text in lines:
        if found := _BOUNTY.match(text):
            won[player] += amount(found[1])
    for player, total in won.items():
        yield bounty_won(telling.event, telling.line, player, _price(buy_in)[0], total)


def _price(text: str) -> tuple[str, int | None, int]:
    """Read the unit, whole price and fee of `$9.00+$1.00 USD`, `2000+110` or `50FPP`."""
    parts = [amount(part) for part in _PARTS.findall(text)]
    if not parts:
        return money.MONEY, 0 if text.casefold() == "freeroll" else None, 0
    points = re.search("FPP|SC", text)
    unit = points[0] if points else currency(text) or money.PLAY
    return unit, sum(parts), parts[-1] if len(parts) > 1 else 0
