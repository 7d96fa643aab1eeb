"""A room's anonymous seats as one line. Their names are made up, and tell nothing of who played."""

from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select

from tracker.store.schema import players


class Anonymous:
    """Groups each room's anonymous seats into one line of a query's totals.

    Nothing is grouped without `groups`, or where `asked` is such a seat's id. A line goes by the
    least id of its room's anonymous players.
    """

    def __init__(self, connection: Connection, groups: bool, asked: int | None) -> None:
        self.connection = connection
        room = players.c.anonymous
        rooms = select(room, func.min(players.c.id)).where(room.is_not(None)).group_by(room)
        if groups and asked and connection.scalar(select(room).where(players.c.id == asked)):
            groups = False
        self._ids: dict[str, int] = dict(connection.execute(rooms).all()) if groups else {}
        # The name of each line, by its id.
        self.names = {each: line_name(room) for room, each in self._ids.items()}

    def __bool__(self) -> bool:
        return bool(self._ids)

    @cached_property
    def id(self) -> ColumnElement[Any]:
        """Select a player's id, or that of their line."""
        own = players.c
        return case(self._ids, value=own.anonymous, else_=own.id) if self else own.id

    @cached_property
    def name(self) -> ColumnElement[Any]:
        """Select a player's name, or that of their line."""
        own, names = players.c, {room: line_name(room) for room in self._ids}
        return case(names, value=own.anonymous, else_=own.name) if self else own.name

    @property
    def key(self) -> list[ColumnElement[Any]]:
        """List what to group by, so that each line and each named player is one row."""
        return [self.id, self.name] if self else [players.c.id]

    @cached_property
    def lines(self) -> dict[int, int]:
        """Map each anonymous player's id to that of their line."""
        query = select(players.c.id, self.id).where(players.c.anonymous.is_not(None))
        return dict(self.connection.execute(query).all()) if self else {}


def line_name(room: str) -> str:
    return f"Anonymous ({room})"
