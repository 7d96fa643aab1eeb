"""Reads CoinPoker hand histories, by putting its words into PokerStars', whose layout it has."""

import datetime as dt
import re
from collections.abc import Iterator
from functools import lru_cache

from tracker import money
from tracker.errors import TrackerError, Unreadable
from tracker.play.telling import Habits, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item
from tracker.readers.rooms import driver, unfinished
from tracker.readers.rooms.common import COINPOKER, amount, tournament_event
from tracker.readers.rooms.driver import Block, Told
from tracker.readers.rooms.pokerstars import hands as pokerstars
from tracker.readers.rooms.pokerstars.header import hand_number, header, starts
from tracker.readers.rooms.pokerstars.lines import ENDED, SUMMARY, HandBody, Line
from tracker.readers.rooms.pokerstars.wrappers import between_hands
from tracker.readers.text import Document
from tracker.readers.zones import zone

_START = "CoinPoker Hand #"
_TOURNAMENT = re.compile(r"Tournament '(?P<title>.*)' '(?P<number>\w{1,40})'(?= \d+-max| Seat #)")
_OFFSET = re.compile(r":\d\d ((?:UTC|GMT)?[+-][\d:]{1,5})$")
_SPLASH = re.compile(r"(?:[A-Z]+ )?SPLASH dropped (\S+)")
_HOLDS_MONEY = re.compile(r"₮\d")

_AUTO_BLIND = ": AUTOBB "
_REWORDINGS = [
    (re.compile(theirs), ours)
    for theirs, ours in {
        # Both give the chips that are added.
        r": (?:ALLIN|raises(?= \S+ and is all-in)) ": ": bets ",
        r"^(.+): RETURN (\S+)$": r"Uncalled bet (\2) returned to \1",
        r": (?:AUTOBB|posts auto big blind) ": ": posts ",
        r": posts small blind \(dead\) ": ": posts dead blind ",
        r" from side-pot": " from pot",
        r"^Game ended": "Hand ended",
    }.items()
]
_NEEDS_REWORDING = re.compile(r"ALLIN|all-in|RETURN|AUTOBB|auto big|\(dead|side-pot|Game ended")

_HABITS = Habits(hides_cash_outs=True)
_SPLASHED = "the splash in {hands} is not counted, as the file does not say who got it"


def detect(document: Document) -> bool:
    return _START in document.head.replace("\xa0", " ")


def read(document: Document, options: Options) -> Iterator[Item]:
    if not any(_START in chunk.replace("\xa0", " ") for chunk in document.chunks()):
        raise Unreadable(f"no line starts a hand, as '{_START}123:' does")
    return unfinished.read(document, driver.blocks(document.chunks(), starts), tell, ENDED.search)


def tell(block: Block) -> Iterator[Told]:
    block = Block(block.line, block.text.replace("\xa0", " "))
    lines = block.lines()
    if not (number := lines and hand_number(lines[0][1])):
        yield from between_hands(lines)
    elif _START not in lines[0][1]:
        yield from pokerstars.tell(block)
    elif "*** HAND CANCELLED ***" in block.text:
        yield driver.cancelled(block.line, number)
    elif SUMMARY not in block.text:
        yield Bad(block.line, f"hand #{number} is cut off before its summary")
    else:
        try:
            yield from _told(block, lines)
        except TrackerError as error:
            yield driver.bad(error, block.line, number)


def _told(block: Block, lines: list[Line]) -> Iterator[Told]:
    telling = _header(block.line, lines[0][1], lines[1][1] if lines[1:] else "")
    body = HandBody(telling, [(number, _reworded(text)) for number, text in lines])
    telling.rake = telling.rake or 0
    _follow_payments(telling)
    if _AUTO_BLIND in block.text:
        _add_auto_blinds(telling, {number for number, text in lines if _AUTO_BLIND in text})
    unread = []
    for number, text in body.remarks:
        if splash := _SPLASH.match(text):
            _add_splash(telling, amount(splash[1]), number)
        elif _HOLDS_MONEY.search(text):
            unread.append((number, text))
    yield telling
    yield from driver.not_understood(unread, telling.number)
    yield from between_hands(body.after)


def _header(line: int, first: str, second: str) -> Telling:
    if tournament := _TOURNAMENT.match(second):
        first = first.replace(":", f": Tournament #{tournament['number']},", 1)
        second = f"Table '{tournament['number']}'{second[tournament.end() :]}"
    offset = _OFFSET.search(first)
    telling, _ = header(line, first[: offset.start(1)] if offset else first, second, "")
    if tournament:
        terms = tournament["number"], telling.event.date, tournament["title"]
        telling.event = tournament_event(COINPOKER, *terms)
    if offset and telling.time and (clock := zone(offset[1])):
        telling.time -= clock.utcoffset(None) or dt.timedelta()
    # Its sign for tether is that of another currency elsewhere, and older hands have none.
    if telling.unit == money.MONEY:
        telling.unit = "USDT"
    telling.room, telling.habits = COINPOKER, _HABITS
    return telling


@lru_cache(maxsize=4096)
def _reworded(line: str) -> str:
    if _NEEDS_REWORDING.search(line):
        for theirs, ours in _REWORDINGS:
            line = theirs.sub(ours, line)
    return line


def _follow_payments(telling: Telling) -> None:
    """Go by the play, not the summary. One who has cashed out does not get the pot as well."""
    sellers = {move[1] for move in telling.moves if move[0] is Verb.CASH_OUT}
    telling.moves = [
        (Verb.WON, *move[1:]) if move[0] is Verb.COLLECT and move[1] in sellers else move
        for move in telling.moves
        if move[0] is not Verb.WON
    ]


def _add_auto_blinds(telling: Telling, lines: set[int]) -> None:
    """Add a player's `AUTOBB` to their raise before the flop, whose total leaves it out."""
    posted = {}
    for at, (verb, who, chips, cards, line) in enumerate(telling.moves):
        if verb is Verb.STREET:
            break
        if line in lines:
            posted[who] = chips
        elif verb is Verb.RAISE_TO:
            telling.moves[at] = (verb, who, chips + posted.get(who, 0), cards, line)


def _add_splash(telling: Telling, splash: int, line: int) -> None:
    """Count a splash if a player collects it. Otherwise take it out of the total pot."""
    paid = sum(move[2] for move in telling.moves if move[0] is Verb.COLLECT)
    if paid + (telling.rake or 0) + sum(fee for _, fee in telling.fees) == telling.pot:
        telling.add(Verb.HOUSE_ADDS, None, splash, line=line)
    else:
        telling.pot = (telling.pot or 0) - splash
        telling.add_caveat(_SPLASHED)
