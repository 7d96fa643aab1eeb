"""The part of a selection that players settle among themselves."""

import datetime as dt
from functools import cached_property

from sqlalchemy import FromClause, exists, func, or_, select

from tracker import names
from tracker.rooms import ONLINE_ROOMS, POKERNOW, ROOMS
from tracker.selection.rooms import nights_in_any_room
from tracker.selection.scope import Scope
from tracker.store.entries import Condition, computed
from tracker.store.schema import nights, plays, rounds, seats, sources, tournaments

_FORMATS = [room.name for room in ROOMS]
# A format that takes a unit is also used for games among friends, so there the room decides.
_ONLINE_FORMATS = [room.name for room in ROOMS if "unit" not in room.options]

_play, _seat, _source = plays.alias(), seats.alias(), sources.alias()
_its_play = _play.c.round_id == rounds.c.id
_IS_ONLINE_HAND = or_(
    exists().where(_its_play, _play.c.room.in_(list(ONLINE_ROOMS))),
    exists().where(_seat.c.round_id == rounds.c.id, _seat.c.anonymous),
    exists().where(_source.c.id == rounds.c.source_id, _source.c.format.in_(_ONLINE_FORMATS))
    # A converter writes a home game's hands in another room's format.
    & ~exists().where(_its_play, _play.c.room == POKERNOW),
)
_IS_ROOMS_OWN = or_(
    *(
        func.coalesce(tournaments.c.key, "").startswith(f"{names.fold(room)}:")
        for room in ONLINE_ROOMS
    )
)


class OwedScope(Scope):
    """A selection without what was played in online rooms, as those hold the money and pay it."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.connection, scope.selection, scope.watch)
        self.with_online = scope
        from_rooms = select(sources.c.id).where(sources.c.format.in_(_FORMATS))
        self._has_rooms = self.connection.scalar(from_rooms.limit(1)) is not None
        if self._has_rooms:
            self.tournaments &= ~_IS_ROOMS_OWN

    @property
    def rounds(self) -> Condition:
        return super().rounds & ~_IS_ONLINE_HAND if self._has_rooms else super().rounds

    @property
    def nights(self) -> Condition:
        return super().nights & ~nights_in_any_room() if self._has_rooms else super().nights

    def own_entries(self) -> FromClause:
        if not self._is_mixed:
            return super().own_entries()
        started = self._unless_played_only(tournaments.c.date)
        conditions = self.rounds, self.nights, self.matches, started
        return computed(*conditions, in_ledgers=self.in_ledgers).subquery()

    def holds(self, tournament_id: int | None, season: str | None, day: dt.date | None) -> bool:
        return tournament_id not in self._rooms_own and super().holds(tournament_id, season, day)

    @cached_property
    def leaves_some_out(self) -> bool:
        """Whether anything that was asked for was played online."""
        asked = select(tournaments.c.id).where(self.with_online.tournaments, _IS_ROOMS_OWN)
        return self._is_mixed or (self._has_rooms and bool(self.connection.scalar(asked.limit(1))))

    @cached_property
    def _rooms_own(self) -> set[int]:
        query = select(tournaments.c.id).where(_IS_ROOMS_OWN)
        return set(self.connection.scalars(query)) if self._has_rooms else set()

    @cached_property
    def _is_mixed(self) -> bool:
        """Whether online play is in a tournament that is not its room's own, so needs a recount."""
        others = select(tournaments.c.id).where(self.tournaments)
        online = (
            select(table.c.id).where(table.c.tournament_id.in_(others), condition).limit(1)
            for table, condition in ((rounds, _IS_ONLINE_HAND), (nights, nights_in_any_room()))
        )
        return self._has_rooms and any(self.connection.scalar(query) for query in online)
