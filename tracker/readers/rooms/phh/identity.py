"""Finds a PHH hand's room and tournament, and the key by which it is known again."""

import datetime as dt
import hashlib
from functools import lru_cache

from tracker import limits, names
from tracker.play import identity
from tracker.play.telling import Telling, Verb
from tracker.readers.records import Event
from tracker.readers.rooms.common import ROOM_BY_SPELLING
from tracker.readers.rooms.phh.fields import Fields
from tracker.rules.cards import UNKNOWN

# A count of the hands at one table does not reach this many digits.
_LONG_NUMBER = 7
_DEAL, _SHOW, _DEAL_BOARD, _LAST_BET = Verb.DEAL, Verb.SHOW, Verb.DEAL_BOARD, Verb.ALL_IN


@lru_cache(maxsize=256)
def event(named: str | None, folder: str, date: dt.date | None) -> Event:
    """Name a hand's tournament, in a way that does not depend on where its folder lies."""
    kind, name = ("event", named) if named else ("folder", folder)
    return Event(f"phh:{kind}:{names.fold(name)}", names.tidy(name)[: limits.NAME_LENGTH], date)


def identify(telling: Telling, fields: Fields, place: str) -> None:
    """Give a hand its key. `place` is its section, or else its file's name."""
    number, room, named = telling.number, telling.room, fields.event
    former = _local_key(telling, fields, place)
    key: str | None = former
    if exported := fields.label("_tracker_key"):
        key = exported[: limits.NAME_LENGTH]
    elif room and number and (room in ROOM_BY_SPELLING.values() or len(number) >= _LONG_NUMBER):
        key = identity.numbered(room, number) or (None if telling.time else former)
    elif not number and telling.time:
        key = None
    elif not (number and (named or "_results" in fields.table)):
        key = _public_key(telling, fields) or former
    telling.key = key
    telling.former_keys = () if key == former else (former,)


def _public_key(telling: Telling, fields: Fields) -> str | None:
    """Make a key from what every seat saw, where that tells the hand from all others."""
    shared = [move[3] for move in telling.moves if move[0] is _DEAL_BOARD]
    where = [telling.room, telling.table, str(telling.event.date), telling.number]
    # Two sessions' folders may have one name, and their hands the same numbers.
    where.append(telling.event.key if telling.number else fields.event)
    if telling.number and shared:
        shown = sorted([sorted(move[3]) for move in telling.moves if move[0] is _SHOW])
        return identity.digest(where, shared, shown)
    if not telling.number and not shared:
        return None
    bets = " ".join([f"{seat} {n}" for verb, seat, n, _, _ in telling.moves if verb <= _LAST_BET])
    return identity.digest(where, shared, fields.players, fields.stacks, bets)


def _local_key(telling: Telling, fields: Fields, place: str) -> str:
    """Make the key of last resort, which is also the key that the first release gave every hand."""
    named, number = fields.event, telling.number
    dealt = [card for move in telling.moves if move[0] is _DEAL for card in move[3]]
    seen = dealt.count(UNKNOWN) < len(dealt)
    # Hand numbers start again at another venue or table, or on another day.
    parts: list[object] = [fields.venue, telling.table, telling.event.date]
    if number is None:
        parts += [named, fields.players, fields.stacks, fields.antes, fields.blinds]
        parts += [fields.game.rules, [each.partition("#")[0].split() for each in fields.actions]]
        if isinstance(time := fields.table.get("time"), dt.time | str):
            parts.append(time)
        elif not seen:
            # Two walks at a table of fixed stacks differ only in where they are written.
            parts += [telling.event.key, place]
    else:
        parts += [telling.event.key, number]
        if not named:
            parts.append(dealt if seen else [fields.players, fields.stacks])
        # The computer poker competition, which has this field, deals each match the same cards.
        if "_results" in fields.table:
            parts += [fields.players, fields.actions]
    return "phh:" + hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
