"""A PHH hand before its first action: the game, the seats and the posts."""

from typing import Any, NamedTuple

from tracker.play.hand import FIXED_LIMIT, Stakes
from tracker.play.seating import BOTTOMLESS
from tracker.play.telling import Habits, Move, Seated
from tracker.readers.rooms import common
from tracker.readers.rooms.phh import identity, moves
from tracker.readers.rooms.phh.fields import Fields

# The fields that a setting is not made from.
_OF_ONE_HAND = frozenset(("actions", "hand", "time", "finishing_stacks", "winnings", "_results"))
_REMEMBERED = 64


class Setting(NamedTuple):
    fields: Fields
    room: str | None
    stakes: Stakes
    seats: list[Seated]
    posts: list[Move]
    habits: Habits


_settings: dict[tuple[object, ...], Setting] = {}


def setting_of(table: dict[str, Any]) -> Setting:
    """In a data set, few settings serve all hands.

    `toml.loads` gives the very same value for the same line, and a setting keeps its values alive,
    so their ids can stand for them.
    """
    key = (*table, *[id(value) for name, value in table.items() if name not in _OF_ONE_HAND])
    if key not in _settings:
        if len(_settings) == _REMEMBERED:
            _settings.clear()
        _settings[key] = _setting(Fields(table))
    return _settings[key]


def _setting(fields: Fields) -> Setting:
    room = identity.room(fields.venue)
    bets = map(fields.bet, ("small_bet", "big_bet") if fields.limit == FIXED_LIMIT else ())
    # `export` writes a missed blind as an ante.
    from_a_room = bool(room) and "_tracker_key" not in fields.table
    return Setting(
        fields=fields,
        room=room,
        stakes=Stakes(0, fields.big_blind or 0, 0, fields.bring_in, *bets),
        seats=_seats(fields, room),
        posts=moves.posts(fields.antes, fields.blinds, from_a_room),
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
