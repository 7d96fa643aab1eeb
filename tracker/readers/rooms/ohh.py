"""Reads Open Hand History: a JSON object for each hand, whichever room dealt it."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.play import games, identity
from tracker.play.hand import FIXED_LIMIT, NO_LIMIT, POT_LIMIT, Event, Stakes
from tracker.play.telling import Move, Seated, Telling, Verb
from tracker.readers import jsontext
from tracker.readers.jsontext import Object, amount
from tracker.readers.options import Options
from tracker.readers.records import Item, Night
from tracker.readers.rooms import common, driver, unfinished
from tracker.readers.rooms.driver import Block, Told
from tracker.readers.rooms.finishes import RoomFinish, announced, bounty_won, gathered
from tracker.readers.text import Document

_START = re.compile(r'"ohh"\s*:\s*')

_GAMES = {"holdem": "holdem", "stud": "stud", "studhilo": "stud-hi-lo", "razz": "razz"}
_OMAHA = {"omaha": "omaha{}", "omahahilo": "omaha{}-hi-lo"}
_LIMITS = {"NL": NO_LIMIT, "PL": POT_LIMIT, "FL": FIXED_LIMIT}
_STREETS = {"flop": 1, "turn": 2, "river": 3}
# Every amount is the chips that the action adds.
_VERBS = {
    "fold": Verb.FOLD,
    "check": Verb.CHECK,
    "call": Verb.ADD,
    "bet": Verb.ADD,
    "raise": Verb.ADD,
    "post ante": Verb.ANTE,
    "post sb": Verb.SMALL_BLIND,
    "post bb": Verb.BIG_BLIND,
    "straddle": Verb.POST,
    "post extra blind": Verb.POST,
    "post dead": Verb.DEAD_BLIND,
    "bring in": Verb.BRING_IN,
    "dealt cards": Verb.HOLD,
    "shows cards": Verb.SHOW,
    "mucks cards": Verb.MUCK,
    "add to pot": Verb.HOUSE_ADDS,
    "added to pot": Verb.HOUSE_ADDS,
}
_OUTSIDE_THE_POT = ("added chips", "add to stack", "sits down", "stands up")
_REBUYS = "the rebuys in {hands} are not counted; a summary has them"
_NOTE_BY_WIN_FIELD = {
    "bonus_amount": "the bonuses in {hands} are paid outside the pot, and are not counted",
    "cashout_fee": "in {hands}, cashout_amount is counted as paid, with cashout_fee already off it",
}


def detect(document: Document) -> bool:
    return document.head.startswith(("{", "[")) and bool(_START.search(document.head))


def read(document: Document, options: Options) -> Iterator[Item]:
    if not any(map(_START.search, document.chunks())):
        raise Unreadable('not Open Hand History, whose hands start with {"ohh":')
    pieces = driver.blocks(
        document.chunks(), lambda text: map(re.Match.start, _START.finditer(text))
    )
    return gathered(unfinished.read(document, pieces, partial(tell, options.unit), _is_closed))


def _is_closed(text: str) -> bool:
    return 0 < text.count("{") <= text.count("}")


def tell(unit: str | None, block: Block) -> Iterator[Told]:
    if not (start := _START.match(block.text)):
        return
    hand, _ = jsontext.object_at(block.text, start.end())
    number = jsontext.text(str(hand.get("game_number") or "")) or None
    try:
        with jsontext.fields():
            telling = _table(hand, block.line, number, unit)
            place_of = {each["id"]: at for at, each in enumerate(hand["players"])}
            _add_known_cards(telling, hand["players"])
            bets = _play(telling, _in_order(hand["rounds"], "id"), place_of)
            _add_winners(telling, hand["pots"], place_of)
            _add_totals(telling, hand["pots"])
            bounties = list(_bounties(telling, hand, place_of))
    except TrackerError as error:
        yield driver.bad(error, block.line, number)
        return
    # Against the specification, some programs give a raise, or every bet, as the street's total.
    choices = (bets["raise"], bets["raise"] + bets["call"] + bets["bet"])
    telling.otherwise = (_as_totals(telling, each) for each in choices)
    yield telling
    yield from bounties


def _bounties(telling: Telling, hand: Object, place_of: dict[object, int]) -> Iterator[Night]:
    """Yield the bounties that a tournament's hand pays, each with its player's entry.

    The format gives no places or prizes, so these results stay incomplete.
    """
    won: Counter[Seated] = Counter()
    for each in hand.get("tournament_bounties") or ():
        won[telling.seats[_seat(each, place_of)]] += amount(each.get("bounty_won"))
    if not (won and (info := hand.get("tournament_info"))):
        return
    unit = common.unit_coded(info.get("currency") or hand.get("currency") or money.MONEY)
    paid = sum(amount(info.get(f"{part}_amount")) for part in ("buyin", "fee", "bounty_fee"))
    for seat, total in won.items():
        if total and not seat.anonymous:
            entry = RoomFinish(telling.line, seat.player, unit, None, paid or None, None)
            yield announced(telling.event, entry)
            yield bounty_won(telling.event, telling.line, seat.player, unit, total)


def _in_order(objects: list[Object], field: str) -> list[Object]:
    """Sort a list by the field that numbers it, if every item has a number."""
    if all(str(each.get(field)).isdecimal() for each in objects):
        return sorted(objects, key=lambda each: int(each[field]))
    return objects


def _table(hand: Object, line: int, number: str | None, unit: str | None) -> Telling:
    """Start a hand with no moves yet."""
    room = _room(hand.get("site_name") or "", hand.get("network_name") or "")
    time, table = _time(hand.get("start_date_utc")), jsontext.text(hand.get("table_name"))
    event, unit = _event_and_unit(hand, room, table, time and time.date(), unit)
    limit = hand.get("bet_limit") or {}
    blinds = (amount(hand.get(f"{each}_amount")) for each in ("small_blind", "big_blind", "ante"))
    return Telling(
        line=line,
        event=event,
        key=identity.numbered(room, number) if number else None,
        room=room,
        number=number,
        table=table or None,
        game=_game(hand),
        limit=_LIMITS.get(limit.get("bet_type", "")),
        capped=bool(limit.get("bet_cap")) or "Cap" in (hand.get("flags") or ()),
        stakes=Stakes(*blinds),
        unit=unit,
        seats=_seats(hand, room),
        button=None if hand.get("dealer_seat") is None else jsontext.seat(hand["dealer_seat"]),
        time=time,
        caveats=[_REBUYS] if hand.get("tournament_rebuys") else [],
    )


def _event_and_unit(
    hand: Object, room: str, table: str, day: dt.date | None, unit: str | None
) -> tuple[Event, str]:
    if hand.get("tournament") or hand.get("tournament_info"):
        info = hand.get("tournament_info") or {}
        own = jsontext.text(info.get("tournament_number") or info.get("name") or table)
        title = jsontext.text(info.get("name") or "")
        return common.tournament_event(room, own.removeprefix("T#"), day, title), money.CHIPS
    unit = common.unit_coded(code) if (code := hand.get("currency")) else unit
    return common.table_event(room, table, day), unit or money.CHIPS


def _seats(hand: Object, room: str) -> list[Seated]:
    players, hidden = hand["players"], "Anonymous" in (hand.get("flags") or ())
    return [
        Seated(
            player=(name := jsontext.text(each["name"])),
            stack=amount(each.get("starting_stack")) or None,
            number=jsontext.seat(each.get("seat", at)),
            anonymous=(hidden and each["id"] != hand.get("hero_player_id"))
            or common.is_anonymous(room, name),
        )
        for at, each in enumerate(players)
    ]


def _add_known_cards(telling: Telling, players: list[Object]) -> None:
    for at, each in enumerate(players):
        if each.get("cards"):
            telling.add(Verb.SEE, at, 0, common.spelled(each["cards"]))


def _play(
    telling: Telling, rounds: list[Object], place_of: dict[object, int]
) -> dict[str, list[int]]:
    """Add the moves, and say which of them are each kind of bet."""
    moves, stud = telling.moves, telling.game.stud
    bets: dict[str, list[int]] = {"call": [], "bet": [], "raise": []}
    # A street comes again for each further run of the board.
    runs: Counter[str] = Counter()
    for at, each in enumerate(rounds):
        moves += _street_start(each, at, stud, runs)
        for action in _in_order(each.get("actions") or [], "action_number"):
            if verb := _VERBS.get(name := _words(action["action"])):
                seat = None if verb is Verb.HOUSE_ADDS else _seat(action, place_of)
                cards = common.spelled(action["cards"]) if action.get("cards") else ()
                if name in bets:
                    bets[name].append(len(moves))
                elif stud and verb is Verb.HOLD and at and len(cards) == 1:
                    verb = Verb.DEAL
                moves.append((verb, seat, amount(action.get("amount")), cards, None))
            elif name not in _OUTSIDE_THE_POT:
                unknown = f"the action {quoted(name)} in {{hands}} is not known, and is not counted"
                telling.add_caveat(unknown)
    return bets


def _street_start(told: Object, at: int, stud: bool, runs: Counter[str]) -> list[Move]:
    """Make the move that starts the round at this index, and count the runs of its street."""
    street = told["street"].lower()
    if told.get("cards"):
        cards = common.spelled(told["cards"])
        verb = Verb.BOARD if len(cards) == _STREETS.get(street, 0) + 2 else Verb.DEAL_BOARD
        runs[street] += 1
        return [(verb, None, runs[street] - 1, cards, None)]
    if not at or street == "showdown" or (street == "preflop" and not stud):
        return []
    return [(Verb.STREET, None, at if stud else _STREETS.get(street, 0), (), None)]


@lru_cache(maxsize=256)
def _words(action: str) -> str:
    """Spell an action as the specification does. Some programs write `PostSB` or `post_sb`."""
    letters = re.sub(r"[\W_]", "", action.lower())
    return next((n for n in (*_VERBS, *_OUTSIDE_THE_POT) if n.replace(" ", "") == letters), action)


def _add_winners(telling: Telling, pots: list[Object], place_of: dict[object, int]) -> None:
    wins = [win for pot in pots for win in pot.get("player_wins") or ()]
    if not wins:
        raise TrackerError("no one takes the pot")
    sellers = {win["player_id"] for win in wins if amount(win.get("cashout_amount"))}
    for win in wins:
        seat = _seat(win, place_of)
        # What a hand went on to win is given even where it was cashed out.
        verb = Verb.WON if win["player_id"] in sellers else Verb.COLLECT
        telling.add(verb, seat, amount(win.get("win_amount")))
        if price := amount(win.get("cashout_amount")):
            telling.add(Verb.CASH_OUT, seat, price)
    for field, text in _NOTE_BY_WIN_FIELD.items():
        if any(amount(win.get(field)) for win in wins):
            telling.add_caveat(text)


def _add_totals(telling: Telling, pots: list[Object]) -> None:
    if all("amount" in pot for pot in pots):
        telling.pot = sum(amount(pot["amount"]) for pot in pots)
    if any(pot.get("rake") is not None for pot in pots):
        telling.rake = sum(amount(pot.get("rake")) for pot in pots)
    if jackpot := sum(amount(pot.get("jackpot")) for pot in pots):
        telling.fees = (("jackpot", jackpot),)


def _as_totals(telling: Telling, bets: list[int]) -> Telling:
    moves = list(telling.moves)
    for at in bets:
        moves[at] = (Verb.CALL_TO, *moves[at][1:])
    return replace(telling, moves=moves, otherwise=())


def _seat(told: Object, place_of: dict[object, int]) -> int:
    if (seat := place_of.get(told["player_id"])) is None:
        raise TrackerError(f"the player with id {quoted(str(told['player_id']))} has no seat")
    return seat


@lru_cache(maxsize=64)
def _room(site: str, network: str) -> str:
    """Name the room, by its network if we know it, since a network's rooms share their hands."""
    known = common.known_room(network) or common.known_room(site)
    return known or names.tidy(site or network)[:60] or "Poker room"


def _game(hand: Object) -> games.PlayedGame:
    """Find the game. The specification has one name for Omaha of any size."""
    name = re.sub(r"\W", "", hand["game_type"].lower())
    if name not in _OMAHA:
        return games.GAMES.get(_GAMES.get(name, "")) or games.unranked(
            jsontext.text(hand["game_type"])
        )
    held = (each.get("cards") or () for r in hand["rounds"] for each in r.get("actions") or ())
    size = max(map(len, held), default=4)
    return games.GAMES[_OMAHA[name].format(f"-{size}" if size in (5, 6) else "")]


def _time(text: str | None) -> dt.datetime | None:
    return common.utc_time(text).replace(microsecond=0) if text else None
