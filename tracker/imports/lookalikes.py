"""Hints about names: two that may be one person's, and one that may be two people's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from difflib import SequenceMatcher

from sqlalchemy import Connection, func, select, union

from tracker import names
from tracker.messages import Command, Flag, Message
from tracker.readers.rooms.common import HERO
from tracker.store import lookup
from tracker.store.paging import batches
from tracker.store.schema import (
    entries,
    hands,
    matches,
    nights,
    players,
    plays,
    results,
    source_players,
    sources,
)

_MOST_HINTS = 10
# A name is compared with its neighbours in the alphabet, which keeps the cost linear.
_NEIGHBOURS = 8


def merge_hints(connection: Connection, new_ids: Collection[int]) -> list[str]:
    """Write hints for new players whose names are near those of players they never sat with.

    A list of matches may be one long tournament, so there the same letters are enough.
    """
    met: dict[tuple[str, int, str], set[int]] = defaultdict(set)
    placed = set()
    query = select(*players.c["id", "name"], *entries.c["tournament_id", "results"]).join(entries)
    # Naming the tournaments spares reading a history's entries, which may be millions.
    theirs = union(select(nights.c.tournament_id), select(matches.c.tournament_id))
    is_typed = entries.c.tournament_id.in_(theirs) & (entries.c.results + entries.c.matches > 0)
    for player_id, name, tournament_id, finishes in (
        connection.execute(query.where(is_typed)) if new_ids else ()
    ):
        met[_letters(name), player_id, name].add(tournament_id)
        if finishes:
            placed.add((player_id, tournament_id))
    ordered = sorted(met)
    hints: list[str] = []
    for index, one in enumerate(ordered):
        for other in ordered[index + 1 : index + 1 + _NEIGHBOURS]:
            is_new = one[1] in new_ids or other[1] in new_ids
            if not (is_new and _alike(one[0], other[0])):
                continue
            shared = met[one] & met[other]
            if not any(one[0] != other[0] or (one[1], each) in placed for each in shared):
                rare, usual = sorted((one, other), key=lambda each: (len(met[each]), -each[1]))
                alike = f"{rare[2]!r} and {usual[2]!r} look alike. If they are one person: "
                hints.append(Message(alike, Command("players merge", rare[2], usual[2])))
                if len(hints) == _MOST_HINTS:
                    return hints
    return hints


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", names.fold(name)))


def _alike(one: str, other: str) -> bool:
    if not one or one[:1] != other[:1] or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    if one == other or (len(one) >= 3 and other.startswith(one)):
        return True
    return SequenceMatcher(None, one, other).ratio() >= 0.8


def same_name_in_two_rooms(connection: Connection, import_id: int, me: str | None) -> list[str]:
    """Name those, other than `me`, whom this import is the first to see in a second room."""
    has_room = sources.c.room.is_not(None)
    if len(connection.execute(select(sources.c.room).where(has_room).distinct()).all()) < 2:
        return []
    first = func.min(sources.c.id)
    query = (
        select(players.c.name, sources.c.room, func.min(sources.c.change_id))
        .select_from(source_players.join(sources).join(players))
        .where(has_room, players.c.anonymous.is_(None), players.c.folded != names.fold(me or ""))
        .group_by(players.c.name, sources.c.room)
        .order_by(first, players.c.name)
    )
    first_rooms: dict[str, str] = {}
    rooms: dict[str, None] = {}
    found: dict[str, None] = {}
    for name, room, since in connection.execute(query):
        if first_rooms.setdefault(name, room) != room and since == import_id:
            rooms |= dict.fromkeys((first_rooms[name], room))
            found[name] = None
    # A file has the room of its first record, and an export may hold those of many.
    for name in _in_one_room(connection, found):
        del found[name]
    if not found:
        return []
    return [
        Message(
            f"A name in more than one room ({names.some(rooms)}) counts as one player:"
            f" {names.some(found)}."
            " If a room's Hero is someone else, ",
            Command("undo"),
            " this and import it with ",
            Flag("me"),
            " NAME.",
        )
    ]


def hero_notes(connection: Connection, import_id: int, me: str | None) -> list[str]:
    """Say so if this import is the first to name `me` in a room where earlier ones have a Hero."""
    mine, hero = (lookup.find_player(connection, name) for name in (me or "", HERO))
    if not (mine and hero) or mine.id == hero.id:
        return []
    since = select(sources.c.room, func.min(sources.c.change_id)).join(source_players)
    ours, theirs = (
        dict(connection.execute(since.filter_by(player_id=each.id).group_by(sources.c.room)).all())
        for each in (mine, hero)
    )
    if not any(ours[room] == import_id for room in ours.keys() & theirs.keys()):
        return []
    merge = Command("players merge", hero.name, mine.name)
    return [Message(f"Earlier files have a player {hero.name}. If that is you, run ", merge, ".")]


def _in_one_room(connection: Connection, named: Collection[str]) -> list[str]:
    """Find the named players who have only hands, all known to be from one room."""
    query = (
        select(players.c.name)
        .select_from(hands.join(players).outerjoin(plays, plays.c.round_id == hands.c.round_id))
        .where(players.c.id.not_in(select(results.c.player_id)))
        .group_by(players.c.name)
        .having(func.count(plays.c.room.distinct()) == 1, func.count(plays.c.room) == func.count())
    )
    return [
        name
        for some in batches(named)
        for name in connection.scalars(query.where(players.c.name.in_(some)))
    ]
