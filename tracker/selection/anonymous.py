"""A room's anonymous seats as one line. Their names are made up, and tell nothing of who played."""

from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select

from tracker.store.schema import players


class Anonymous:
    """The lines of a query that folds them; none of one that does not, or that names such a seat.

    A line goes by the least id of its room's anonymous players.
    """

    def __init__(self, connection: Connection, folds: bool, asked: int | None) -> None:
        self.connection = connection
        room = players.c.anonymous
        rooms = select(room, func.min(players.c.id)).where(room.is_not(None)).group_by(room)
        if folds and asked and connection.scalar(select(room).where(players.c.id == asked)):
            folds = False
        self._ids: dict[str, int] = dict(connection.execute(rooms).all()) if folds else {}
        # The name of each line, by its id.
        self.names = {each: line_name(room) for room, each in self._ids.items()}

    def __bool__(self) -> bool:
        return bool(self._ids)

    @cached_property
    def id(self) -> ColumnElement[Any]:
        """In place of `players.id`."""
        own = players.c
        return case(self._ids, value=own.anonymous, else_=own.id) if self else own.id

    @cached_property
    def name(self) -> ColumnElement[Any]:
        """In place of `players.name`."""
        own, names = players.c, {room: line_name(room) for room in self._ids}
        return case(names, value=own.anonymous, else_=own.name) if self else own.name

    @property
    def key(self) -> list[ColumnElement[Any]]:
        """What to group by, for one row a line or named player."""
        return [self.id, self.name] if self else [players.c.id]

    @cached_property
    def lines(self) -> dict[int, int]:
        """The id of each anonymous player's line."""
        query = select(players.c.id, self.id).where(players.c.anonymous.is_not(None))
        return dict(self.connection.execute(query).all()) if self else {}


def line_name(room: str) -> str:
    return f"Anonymous ({room})"
