"""A started tournament as the tables have it, with the bracket that follows from them."""

import json
from collections.abc import Iterator
from functools import cached_property

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from tracker import money
from tracker.errors import TrackerError, unknown
from tracker.league import payouts
from tracker.league.pairings import Bracket, Played, Withdrawal
from tracker.messages import Command
from tracker.readers.records import Event, Night, Result
from tracker.store import lookup
from tracker.store.kinds.matches import NAMED, PLAYING_ORDER
from tracker.store.kinds.nights import FINAL
from tracker.store.paging import AnyRow
from tracker.store.schema import (
    matches,
    players,
    seeds,
    starts,
    swiss_stages,
    tournaments,
    withdrawals,
)


class Started:
    """A tournament that is played by a pairing system.

    In its `bracket` a player is their seed, and a match is its index in `matches`.
    """

    def __init__(self, connection: Connection, start: AnyRow) -> None:
        self.connection, self.start = connection, start
        self.id: int = start.tournament_id
        self.name: str = start.name
        self.event = Event(start.event_key, start.name, start.date, start.season)
        query = select(players.c.id, players.c.name).join(seeds).filter_by(start_id=start.id)
        field = connection.execute(query.order_by(seeds.c.seed)).all()
        # By player id.
        self.seeds: dict[int, int] = {row.id: seed for seed, row in enumerate(field, 1)}
        self.names: list[str] = [row.name for row in field]

    def player(self, seed: int | None) -> str:
        return self.names[seed - 1] if seed else ""

    @cached_property
    def matches(self) -> list[AnyRow]:
        its = NAMED.where(matches.c.tournament_id == self.id).order_by(*PLAYING_ORDER)
        return list(self.connection.execute(its))

    @cached_property
    def known_stages(self) -> dict[str, list[list[int]]]:
        """The stored pairs of each stage of a Swiss, by the results that they rest on."""
        rows = self.connection.execute(select(swiss_stages).filter_by(start_id=self.start.id))
        return {row.basis: json.loads(row.pairs) for row in rows}

    def keep_stages(self) -> None:
        due = self.bracket.swiss_stages
        if due != self.known_stages:
            self.connection.execute(delete(swiss_stages).filter_by(start_id=self.start.id))
            for basis, pairs in due.items():
                row = {"start_id": self.start.id, "basis": basis, "pairs": json.dumps(pairs)}
                self.connection.execute(insert(swiss_stages), row)

    @cached_property
    def bracket(self) -> Bracket:
        played = []
        for row in self.matches:
            # A stranger has no seed, and so fits no pairing.
            first, second = (self.seeds.get(each, 0) for each in (row.first_id, row.second_id))
            winner = {"first": first, "second": second}.get(row.outcome)
            played.append(Played(first, second, winner, row.stage))
        query = select(withdrawals).filter_by(tournament_id=self.id).order_by(withdrawals.c.id)
        gone = [
            Withdrawal(self.seeds.get(row.player_id, 0), stage=row.stage, played=row.played)
            for row in self.connection.execute(query)
        ]
        system, stages = self.start.system, self.start.stages
        return Bracket(
            system, len(self.names), played, gone, stages, self.known_stages, self.start.edition
        )

    def where_is(self, seed: int) -> str:
        """Say whom a player meets next, as in `Odile plays Rosa`, or why they meet no one."""
        name, bracket = self.player(seed), self.bracket
        pairing = bracket.next_pairing(seed)
        if pairing and (opponent := self.player(pairing.opponent(seed))):
            return f"{name} plays {opponent} in stage {pairing.stage}"
        if seed in bracket.withdrawn:
            return f"{name} has withdrawn"
        if bracket.may_withdraw(seed):
            return f"{name} waits for an opponent"
        return f"{name} is out" if bracket.system.lives else f"{name} has no match left"

    def not_playing(self, name: str) -> str:
        """Say that someone is not in the tournament, and suggest the nearest name that is."""
        return str(unknown(f"player of {self.name} called", name, self.names))

    @property
    def night_key(self) -> str:
        return FINAL + self.event.key

    def night(self) -> Night | None:
        """Build the night of the final places and prizes, once the tournament is over."""
        if not self.bracket.is_over:
            return None
        places, paid = self.bracket.places, self.start.buy_in
        prizes: list[int | None] = [None] * len(places)
        if paid is not None:
            split = payouts.checked_split(self.start.split or "100")
            coin = money.smallest_coin(self.start.unit) if self.start.edition > 1 else 1
            prizes[:] = payouts.prizes(paid * len(places), split, list(places.values()), coin)
        results = (
            Result(
                line=self.start.line,
                player=self.player(seed),
                unit=self.start.unit,
                place=place,
                paid=paid,
                prize=prize,
                winnings=None if prize is None else prize - paid,
            )
            for (seed, place), prize in zip(places.items(), prizes, strict=True)
        )
        return Night(
            line=self.start.line,
            event=self.event,
            key=self.night_key,
            results=tuple(results),
            entrants=len(places),
            buy_in=paid,
        )


def started(connection: Connection, chosen: ColumnElement[bool]) -> Iterator[Started]:
    """Yield each of the `chosen` tournaments that was started, by date."""
    own = tournaments.c
    query = select(starts, own.name, own.date, own.season, own.key.label("event_key"))
    query = query.join(tournaments).where(chosen)
    query = query.order_by(own.date.nulls_last(), own.position, own.id)
    return (Started(connection, row) for row in connection.execute(query).all())


def started_named(connection: Connection, name: str) -> Started:
    found = lookup.tournament(connection, name)
    for tournament in started(connection, tournaments.c.id == found.id):
        return tournament
    raise TrackerError(
        f"{found.name} has no pairings, as it was not begun with ",
        Command("tournaments start"),
        ".",
    )
