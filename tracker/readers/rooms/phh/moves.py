"""Turns a PHH hand's seats, forced bets and actions into those that the replay takes."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from tracker.errors import TrackerError, quoted
from tracker.play.hand import FIXED_LIMIT, Stakes
from tracker.play.table import BOTTOMLESS
from tracker.play.telling import Habits, Move, Seated, Verb
from tracker.readers.rooms import common
from tracker.readers.rooms.phh.fields import Fields, hundredths
from tracker.rules.cards import parse_cards

# The fields that a setting is not made from.
_OF_ONE_HAND = frozenset(("actions", "hand", "time", "finishing_stacks", "winnings", "_results"))
_REMEMBERED = 64

_ACTION = re.compile(
    r"d db \S+|d dh p\d\d? \S+|p\d\d? (?:f|cc|pb|(?:sd|sm)(?: \S+)?|cbr \S+)", re.ASCII
)
_NUMBER = re.compile(r"\d{1,30}(?:\.\d{0,30})?(?:[eE][+-]?\d\d?)?|\.\d{1,30}", re.ASCII)
_PLAIN = re.compile(r"d d(?:h p([1-9])|b) ((?:[2-9TJQKA][cdhs]|\?\?)+)|p([1-9]) cbr ([0-9]{1,12})")
_CARD = re.compile("..")
_RAISE_TO, _DEAL, _DEAL_BOARD = Verb.RAISE_TO, Verb.DEAL, Verb.DEAL_BOARD
_VERBS = {
    "f": Verb.FOLD,
    "cc": Verb.MATCH,
    "cbr": Verb.RAISE_TO,
    "pb": Verb.BRING_IN,
    "db": Verb.DEAL_BOARD,
    "dh": Verb.DEAL,
    "sd": Verb.DRAW,
    "sm": Verb.SHOW,
}


class Setting(NamedTuple):
    fields: Fields
    room: str | None
    stakes: Stakes
    seats: list[Seated]
    posts: list[Move]
    habits: Habits


_settings: dict[str, Setting] = {}


def setting_of(table: dict[str, Any]) -> Setting:
    """Check a hand's game, seats and posts. In a data set, a few settings serve all hands."""
    # Unlike the values, their text tells 1 from 1.0 and from true.
    key = repr([field for field in table.items() if field[0] not in _OF_ONE_HAND])
    if key not in _settings:
        if len(_settings) == _REMEMBERED:
            _settings.clear()
        _settings[key] = _build_setting(Fields(table))
    return _settings[key]


def _build_setting(fields: Fields) -> Setting:
    room = fields.venue and (common.known_room(fields.venue) or fields.venue)
    bets = map(fields.bet, ("small_bet", "big_bet") if fields.limit == FIXED_LIMIT else ())
    # `export` writes a missed blind as an ante.
    from_a_room = bool(room) and "_tracker_key" not in fields.table
    return Setting(
        fields=fields,
        room=room,
        stakes=Stakes(0, fields.big_blind or 0, 0, fields.bring_in, *bets),
        seats=_seats(fields, room),
        posts=_posts(fields.antes, fields.blinds, from_a_room),
        habits=_habits(fields.venue, fields.trim_antes),
    )


def _seats(fields: Fields, room: str | None) -> list[Seated]:
    stacks = [None if stack == BOTTOMLESS else stack for stack in fields.stacks]
    marked = zip(fields.players, fields.optional("_tracker_anonymous", bool), strict=True)
    anonymous = [bool(mark) or common.is_anonymous(room, player) for player, mark in marked]
    numbers = [n if n is None or 0 <= n < 1000 else None for n in fields.optional("seats", int)]
    accounts = [account or None for account in fields.optional("_tracker_accounts", str)]
    waiting = [Seated(name, None, waiting=True) for name in fields.names("_tracker_waiting")]
    return [*map(Seated, fields.players, stacks, numbers, accounts, anonymous), *waiting]


def _habits(venue: str | None, trim_antes: bool) -> Habits:
    return Habits(
        seats_from_button=True,
        all_are_dealt_in=True,
        posts_in_full=True,
        antes="trimmed" if trim_antes else "dead",
        collects_uncalled=venue == "PartyPoker",
        # PHH has no field for rake.
        likely_rake=25,
        keeps_gaps=True,
        settles=True,
        # iPoker lists the cards that were shown as the deal, and no others.
        known_is_shown=venue == "iPoker Network",
    )


def _posts(antes: list[int], blinds: list[int], in_a_room: bool) -> list[Move]:
    moves: list[Move] = [(Verb.ANTE, at, n, (), None) for at, n in enumerate(antes) if n]
    # Heads-up the button, who is the second player, posts the small blind.
    small, big = (1, 0) if len(blinds) == 2 else (0, 1)
    if blinds[big] <= 0:
        # There is no small blind, or the button posts the only blind.
        big = blinds.index(max(blinds))
    for seat in (1, 0) if len(blinds) == 2 else range(len(blinds)):
        if not (blind := blinds[seat]):
            continue
        verb = Verb.POST
        if blind > 0:
            verb = Verb.BIG_BLIND if seat == big else Verb.SMALL_BLIND if seat == small else verb
        elif in_a_room and seat > 1 and -blind < (max(0, *blinds[:2]) or max(blinds)):
            # In a room, a small blind posted out of turn is one that was missed.
            verb = Verb.DEAD_BLIND
        moves.append((verb, seat, abs(blind), (), None))
    return moves


def restore_late_posts(moves: list[Move], late: list[int]) -> None:
    """Put back the posts that `export` wrote as part of a call, or for one who folds as an ante."""
    for seat, chips in enumerate(late):
        own = [at for at, move in enumerate(moves) if move[1] == seat]
        first = next((moves[at][0] for at in own if moves[at][0] <= Verb.ALL_IN), None)
        if chips and first is Verb.FOLD and moves[own[0]][0] is Verb.ANTE:
            moves[own[0]] = Verb.ANTE, seat, max(0, moves[own[0]][2] - chips), (), None
    start = sum(Verb.ANTE <= move[0] < Verb.BRING_IN for move in moves)
    moves[start:start] = [(Verb.POST, seat, n, (), None) for seat, n in enumerate(late) if n]


def actions(fields: Fields) -> list[Move]:
    moves: list[Move] = []
    try:
        moves += map(_move, fields.actions)
    except (TypeError, AttributeError):
        raise TrackerError(f"action {len(moves) + 1} is not text") from None
    except TrackerError as error:
        text = quoted(fields.actions[len(moves)])
        raise TrackerError(f"action {len(moves) + 1}, {text}: {error}") from None
    for at, (verb, seat, *_) in enumerate(moves if fields.bring_in else ()):
        if verb is Verb.BRING_IN:
            moves[at] = verb, seat, fields.bring_in, (), None
    return moves


@lru_cache(maxsize=16384)
def _move(text: str) -> Move:
    # Deals and bets differ from hand to hand, and so are seldom remembered.
    if plain := _PLAIN.fullmatch(text):
        dealt, held, bettor, chips = plain.groups()
        if chips:
            return _RAISE_TO, int(bettor) - 1, int(chips) * 100, (), None
        spelled = tuple(_CARD.findall(held.upper()))
        return _DEAL if dealt else _DEAL_BOARD, dealt and int(dealt) - 1, 0, spelled, None
    words = text.partition("#")[0].split()
    if not words:
        return Verb.NOTHING, None, 0, (), None
    if not _ACTION.fullmatch(" ".join(words)):
        raise TrackerError("this is not a PHH action")
    actor, word, *rest = words
    if word == "dh":
        actor = rest.pop(0)
    verb, seat = _VERBS[word], None if actor == "d" else int(actor[1:]) - 1
    if word == "cbr":
        if not _NUMBER.fullmatch(rest[0]):
            raise TrackerError(f"{quoted(rest[0])} is not an amount")
        return verb, seat, hundredths(Decimal(rest[0])), (), None
    if word == "sm" and rest in ([], ["-"]):
        # A dash shows the cards as they were dealt.
        return verb if rest else Verb.MUCK, seat, 0, (), None
    cards = tuple(parse_cards("".join(rest), allow_unknown=True))
    return verb, seat, 0, cards, None
