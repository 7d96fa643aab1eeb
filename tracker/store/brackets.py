"""A started tournament as the tables have it, with the bracket that follows from them."""

import heapq
import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from sqlalchemy import ColumnElement, Connection, case, delete, false, insert, null, select

from tracker import money
from tracker.errors import TrackerError, unknown
from tracker.league import payouts
from tracker.league.pairings import Arrangements, Bracket, Fixture, PlayedMatch, Withdrawal
from tracker.league.pool import kept_from
from tracker.messages import Command
from tracker.readers.records import Action, Event, Night, NightResult, Ruling
from tracker.store import lookup
from tracker.store.kinds.matches import FIRST, NAMED, PLAYING_ORDER, SECOND, score_of
from tracker.store.kinds.nights import FINAL
from tracker.store.kinds.typed import new_key
from tracker.store.paging import AnyRow
from tracker.store.schema import (
    matches,
    players,
    rulings,
    seeds,
    sources,
    starts,
    swiss_stages,
    tournaments,
    withdrawals,
)

_own = rulings.c
# Each ruling, with the columns that a match has too.
_RULINGS = (
    select(rulings, FIRST.c.name.label("first"), SECOND.c.name.label("second"))
    .add_columns(case((_own.action == "void", "draw"), else_="first").label("outcome"))
    .add_columns(null().label("first_score"), false().label("by_cards"))
    .add_columns(sources.c.lineage, sources.c.change_id)
    .join_from(rulings, sources)
    .outerjoin(FIRST, FIRST.c.id == _own.first_id)
    .outerjoin(SECOND, SECOND.c.id == _own.second_id)
    .order_by(_own.id)
)


def is_forfeit(row: AnyRow) -> bool:
    """Tell a forfeit from a match, among the `matches` of a `Started`."""
    return "action" in row._fields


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
        self.rulings = connection.execute(_RULINGS.where(_own.tournament_id == self.id)).all()
        late = [(row.first_id, row.first) for row in self._ruled("join")]
        # By player id. A late entry is seeded last.
        self.seeds: dict[int, int] = {row[0]: seed for seed, row in enumerate([*field, *late], 1)}
        self.names: list[str] = [row[1] for row in (*field, *late)]

    def _ruled(self, *actions: str) -> list[AnyRow]:
        return [row for row in self.rulings if row.action in actions]

    def seeds_in(self, row: AnyRow) -> tuple[int, int]:
        """Give the seeds of a row's two players. A stranger has 0, and so fits no pairing."""
        return self.seeds.get(row.first_id, 0), self.seeds.get(row.second_id, 0)

    def player(self, seed: int | None) -> str:
        return self.names[seed - 1] if seed else ""

    @cached_property
    def matches(self) -> list[AnyRow]:
        """Its matches in playing order, with the forfeits among them."""
        its = NAMED.add_columns(sources.c.lineage).where(matches.c.tournament_id == self.id)
        played = self.connection.execute(its.order_by(*PLAYING_ORDER))
        forfeits = sorted(self._ruled("forfeit", "void"), key=_turn)
        return list(heapq.merge(played, forfeits, key=_turn))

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
            first, second = self.seeds_in(row)
            winner = {"first": first, "second": second}.get(row.outcome)
            played.append(
                PlayedMatch(first, second, winner, row.stage, score_of(row), is_forfeit(row))
            )
        query = select(withdrawals).filter_by(tournament_id=self.id).order_by(withdrawals.c.id)
        gone = [
            Withdrawal(self.seeds.get(row.player_id, 0), stage=row.stage, played=row.played)
            for row in self.connection.execute(query)
        ]
        start = self.start
        joined = {self.seeds[row.first_id]: row.stage for row in self._ruled("join")}
        terms = Arrangements(start.legs, start.third_place, joined, self._fixed_pairs())
        so_far = (len(self.names), played, gone, start.stages, self.known_stages)
        return Bracket(start.system, *so_far, start.edition, terms)

    def _fixed_pairs(self) -> dict[int, list[tuple[int, int]]]:
        """List by stage the pairs that were last kept, and then those made by hand."""
        fixed = {
            stage: [self.seeds_in(row) for row in rows if row.first_id]
            for (_, stage), rows in groupby(self._ruled("keep"), lambda r: (r.source_id, r.stage))
        }
        by_hand: dict[int, list[tuple[int, int]]] = {}
        for row in self._ruled("pair"):
            pair, earlier = self.seeds_in(row), by_hand.get(row.stage, [])
            by_hand[row.stage] = [pair, *(each for each in earlier if not {*each} & {*pair})]
        return fixed | {stage: fixed.get(stage, []) + own for stage, own in by_hand.items()}

    def ruling(self, action: Action, stage: int, *players: str) -> Ruling:
        # It says nothing of the tournament's date or season.
        return Ruling(1, Event(self.event.key, self.name), new_key(), action, stage, *players)

    def keep(self, stage: int, pairings: Iterable[Fixture]) -> list[Ruling]:
        """Rule that these pairings of a stage stand, and that no others were kept."""
        pairs = [each.players for each in pairings if each.stage == stage and each.second]
        if not pairs:
            return [self.ruling("keep", stage)] if self.bracket.terms.fixed.get(stage) else []
        return [self.ruling("keep", stage, *map(self.player, pair)) for pair in pairs]

    def keep_begun_stages(self, since: int) -> list[Ruling]:
        """Rule that the stages of a Swiss that have begun stand, and the others are paired anew."""
        bracket = self.bracket
        return [
            ruling
            for stage in range(since, bracket.stages + 1)
            if bracket.system.by_scores
            for ruling in self.keep(stage, bracket.pairings if bracket.has_begun(stage) else ())
        ]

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

    def why_not_paired(self, one: int, other: int) -> str:
        both = f"{self.player(one)} and {self.player(other)}"
        if self.bracket.is_over:
            return f"{self.name} is over, so {both} are not paired."
        first, second = self.where_is(one), self.where_is(other)
        return f"{both} are not paired in {self.name}: {first}, and {second}."

    def seed(self, name: str) -> int:
        """Find the seed of one of its players, by any of their names."""
        found = lookup.find_player(self.connection, name)
        if not (found and found.id in self.seeds):
            raise TrackerError(self.not_playing(name))
        return self.seeds[found.id]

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
        start, places = self.start, self.bracket.places
        prizes: list[int | None] = [None] * len(places)
        paid = house = None
        if start.buy_in is not None:
            split = payouts.checked_split(start.split or "100")
            coin = money.smallest_coin(start.unit) if start.edition > 1 else 1
            pool, fee = start.buy_in * len(places), start.fee or 0
            kept = kept_from(pool, start.house, coin)
            paid, house = start.buy_in + fee, fee * len(places) + kept or None
            prizes[:] = payouts.prizes(pool - kept, split, [*places.values()], start.round or coin)
        results = (
            NightResult(
                line=self.start.line,
                player=self.player(seed),
                unit=self.start.unit,
                place=place,
                paid=paid,
                prize=prize,
                winnings=None if prize is None or paid is None else prize - paid,
            )
            for (seed, place), prize in zip(places.items(), prizes, strict=True)
        )
        return Night(
            line=self.start.line,
            event=self.event,
            key=self.night_key,
            results=tuple(results),
            entrants=len(places),
            buy_in=start.buy_in,
            house=house,
        )


def _turn(row: AnyRow) -> tuple[int, int]:
    return row.lineage, row.id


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
