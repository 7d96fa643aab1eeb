"""Names that turn up in a second room, where they may be someone else's."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select

from tracker import names
from tracker.store.paging import batches
from tracker.store.schema import hands, players, plays, results, source_players, sources


def namesake_notes(connection: Connection, import_id: int, me: str | None) -> list[str]:
    """One note of all whom this import is the first to see in another room, but for `me`."""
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
        f"A name in more than one room ({names.some(rooms)}) counts as one player:"
        f" {names.some(found)}."
        " If a room's Hero is someone else, `tracker undo` this and import it with --me NAME."
    ]


def _in_one_room(connection: Connection, named: Collection[str]) -> list[str]:
    """Those of them whose every result is a hand that is known to be from the same room."""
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
