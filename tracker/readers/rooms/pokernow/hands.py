"""Reads PokerNow's download of a game's hands: JSON, with a numbered type for each event."""

import datetime as dt
import re
from collections.abc import Callable, Iterator
from functools import partial

from tracker.errors import TrackerError, Unreadable
from tracker.messages import Topic
from tracker.play.hand import Stakes
from tracker.play.telling import Seated, Telling, Verb
from tracker.readers import jsontext
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Note
from tracker.readers.rooms import driver
from tracker.readers.rooms.common import spelled
from tracker.readers.rooms.driver import Told
from tracker.readers.rooms.pokernow.game import PokerNowGame, game_id
from tracker.readers.text import Document

_HANDS = re.compile(r'"hands"\s*:\s*\[\s*')
_SIGN = re.compile(r'"(?:handVersion|dealerSeat)"\s*:|"generatedAt".{0,200}"gameId"', re.DOTALL)
_GAME_ID = re.compile(r'"gameId"\s*:\s*"([\w-]{1,60})"')
_BETWEEN = re.compile(r"\s*,?\s*")
_EPOCH = dt.datetime(1970, 1, 1)

_TITLES = {
    "th": "No Limit Texas Hold'em",
    "omaha": "Pot Limit Omaha",
    "plo8": "Pot Limit Omaha Hi/Lo",
    "plo5": "Pot Limit Omaha 5",
    "plo5hl": "Pot Limit Omaha 5 Hi/Lo",
}
# Bets and calls give the player's total on the street.
_VERBS = {
    0: Verb.CHECK,
    1: Verb.RAISE_TO,
    2: Verb.BIG_BLIND,
    3: Verb.SMALL_BLIND,
    4: Verb.POST,
    5: Verb.DEAD_BLIND,
    6: Verb.STRADDLE,
    7: Verb.CALL_TO,
    8: Verb.RAISE_TO,
    10: Verb.COLLECT,
    11: Verb.FOLD,
    12: Verb.SHOW,
    13: Verb.ANTE,
    16: Verb.RETURN,
}
_BOARD, _BOUNTY, _RAKE, _NIT_PENALTY = 9, 18, 19, 21
_NIT = "the nit game's penalties in {hands} are not counted"


def detect(document: Document) -> bool:
    head = document.head
    return head.startswith("{") and bool(_HANDS.search(head) and _SIGN.search(head, 0, 20_000))


def read(document: Document, options: Options) -> Iterator[Item]:
    text = document.text()
    if not (hands := _HANDS.search(text)):
        raise Unreadable('not PokerNow\'s JSON, which has a list of "hands"')
    if text.startswith("]", hands.end()):
        raise Unreadable("the download has no hands")
    named = _GAME_ID.search(text)
    return driver.replayed(
        _told(text, PokerNowGame(named[1] if named else game_id(document.name), options))
    )


def _told(text: str, game: PokerNowGame) -> Iterator[Told]:
    line, at = 1, 0
    # Downloads that were joined have a list each.
    while hands := _HANDS.search(text, at):
        start = hands.end()
        while not text.startswith("]", start):
            line += text.count("\n", at, start)
            try:
                hand, end = jsontext.object_at(text, start)
            except TrackerError as error:
                yield Bad(line, f"{error}, so no hand from here on is read")
                return
            number = jsontext.text(str(hand.get("number", "")))
            try:
                with jsontext.fields():
                    told = _hand(hand, line, number, game)
                yield told
            except TrackerError as error:
                yield driver.bad(error, line, number)
            gap = _BETWEEN.match(text, end)
            at, start = start, gap.end() if gap else end
        line, at = line + text.count("\n", at, start), start


def _hand(hand: jsontext.Object, line: int, number: str, game: PokerNowGame) -> Telling | Note:
    chips = partial(_chips, 100 if hand.get("cents") else game.divisor(in_cents=False))
    players = hand["players"]
    seats = [
        Seated(
            jsontext.text(each["name"] or each["id"]),
            chips(each["stack"]),
            jsontext.seat(each["seat"]),
            jsontext.text(each["id"]),
        )
        for each in players
    ]
    telling = game.telling(
        line=line,
        number=number,
        hand_id=jsontext.text(hand.get("id")),
        time=_EPOCH + dt.timedelta(milliseconds=int(hand["startedAt"])),
        title=_TITLES.get(hand["gameType"].strip().lower()) or jsontext.text(hand["gameType"]),
        stakes=Stakes(chips(hand.get("smallBlind")), chips(hand.get("bigBlind"))),
        seats=seats,
        button=jsontext.seat(hand["dealerSeat"]) if hand.get("dealerSeat") else None,
    )
    for at, each in enumerate(players):
        if each.get("hand"):
            telling.add(Verb.HOLD, at, 0, spelled(each["hand"]))
    place_of = {seat.number: at for at, seat in enumerate(seats)}
    for event in hand["events"]:
        _add_event(telling, event["payload"], partial(_place, place_of), chips)
    if not any(move[0] is Verb.COLLECT for move in telling.moves):
        cause = f"hand #{number[:40]} is cut off before its result, and passed over"
        return Note.of(Topic.CUT_OFF, line, cause)
    return telling


def _chips(divisor: int, value: int | str | None) -> int:
    whole, part = divmod(jsontext.amount(value), divisor)
    if part:
        raise TrackerError(f"{value} is not a whole number of cents")
    return whole


def _place(place_of: dict[int | None, int], seat: int) -> int:
    if int(seat) not in place_of:
        raise TrackerError(f"seat {seat} plays, and no one sits there")
    return place_of[int(seat)]


def _add_event(
    telling: Telling,
    event: jsontext.Object,
    place: Callable[[int], int],
    chips: Callable[[int | str | None], int],
) -> None:
    """Add an event's moves. `place` finds a seat by its number, and `chips` reads an amount."""
    kind, cards = int(event["type"]), spelled(event.get("cards") or ())
    if verb := _VERBS.get(kind):
        seat, value = place(event["seat"]), chips(event.get("value"))
        if not event.get("bombPot"):
            telling.add(verb, seat, value, cards if verb is Verb.SHOW else ())
        elif value:
            telling.add(Verb.ANTE, seat, value)
        if cards and verb is Verb.COLLECT:
            telling.add(Verb.SHOW, seat, 0, cards)
    elif kind == _BOARD:
        telling.add(Verb.DEAL_BOARD, None, int(event.get("run") or 1) - 1, cards)
    elif kind == _RAKE:
        telling.rake = (telling.rake or 0) + chips(event["value"])
    elif kind == _NIT_PENALTY and "paidBounties" not in event:
        telling.add_caveat(_NIT)
    elif kind in (_BOUNTY, _NIT_PENALTY):
        for seat, value in event["paidBounties"]:
            telling.add(Verb.BOUNTY, place(seat), -chips(value))
        for seat, value in event["receivedBounties"]:
            telling.add(Verb.BOUNTY, place(seat), chips(value))
