"""Finding a player, a tournament or a season by the name that a user typed."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, select

from tracker import names
from tracker.errors import unknown
from tracker.store.schema import (
    aliases,
    charges,
    entries,
    memberships,
    payments,
    players,
    tournaments,
)
from tracker.store.settings import saved_settings


def find_player(connection: Connection, name: str) -> Row[Any] | None:
    """Find the player of this name or alias."""
    folded = names.fold(name)
    aliased = select(aliases.c.player_id).where(aliases.c.folded == folded).scalar_subquery()
    query = select(players).where((players.c.folded == folded) | (players.c.id == aliased))
    return connection.execute(query).first()


def player(connection: Connection, name: str) -> Row[Any]:
    if found := find_player(connection, name):
        return found
    playing = select(players.c.name).where(players.c.id.in_(select(entries.c.player_id)))
    raise unknown("player", name, connection.scalars(playing))


def guests(connection: Connection) -> set[str]:
    """Name the players whose last mark makes them guests."""
    marks = select(players.c.name, memberships.c.guest).join_from(memberships, players)
    last = {row.name: row.guest for row in connection.execute(marks.order_by(memberships.c.id))}
    return {name for name, is_guest in last.items() if is_guest}


def split_names(connection: Connection, lists: Iterable[str]) -> list[str]:
    """Split lists such as `Ada,Bo`, but not the name of a player who has a comma in it."""
    return [
        name.strip()
        for text in lists
        for name in ([text] if find_player(connection, text) else text.split(","))
        if name.strip()
    ]


def present_name(connection: Connection, name: str) -> str:
    """Give the stored spelling of a name or an alias. A new name is checked."""
    known = find_player(connection, name)
    return str(known.name) if known else names.checked(name)


def find_tournament(connection: Connection, name: str) -> Row[Any] | None:
    query = select(tournaments).where(tournaments.c.folded == names.fold(name))
    return connection.execute(query).first()


def tournament(connection: Connection, name: str) -> Row[Any]:
    if found := find_tournament(connection, name):
        return found
    # The first of several with one name has no date in it, but answers to that form as they do.
    found = find_tournament(connection, name.rpartition(" (")[0])
    if found and name.endswith(f" ({found.date})"):
        return found
    raise unknown("tournament", name, connection.scalars(select(tournaments.c.name)))


def season_spellings(connection: Connection, name: str) -> list[str]:
    """List the ways in which tournaments, charges and payments spell this season."""
    query = select(tournaments.c.season).distinct().where(tournaments.c.season.is_not(None))
    known = list(connection.scalars(query))
    for table in (charges, payments):
        own = select(table.c.season).distinct().filter_by(tournament_id=None)
        known += [each for each in connection.scalars(own) if each and each not in known]
    if found := [each for each in known if names.fold(each) == names.fold(name)]:
        return found
    # The current season need have nothing in it yet.
    current = saved_settings(connection).season
    if current and names.fold(current) == names.fold(name):
        return [current]
    raise unknown("season", name, known)
