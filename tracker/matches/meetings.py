"""Head-to-head records, counted from the pages of a scan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from tracker.deals.scan import ABSENT, LOSS, TIE, WIN, Ints, Page, Roster, Seats, joined
from tracker.league import luck
from tracker.standings.luck import Rates
from tracker.standings.refining import UNREFINED, Refinement, Refinements

# Up to this many records are kept as running sums. Beyond it most pairs have never met, so the
# seats are kept instead, and each player's records are counted when they are asked for.
_SUMMED = 40_000

# What players meet in: nights, hands that were played, deals, or matches.
MetIn = Literal["night", "hand", "deal", "match"]
RecordOf = Literal["rounds", "nights", "matches"]


class Record(NamedTuple):
    """A player against an opponent: in rounds, or nights if they shared none; or in matches."""

    of: RecordOf
    met: int
    wins: int
    ties: int
    losses: int
    # In how many of them the player's winnings are known, and those winnings, from everyone there.
    paid: int
    winnings: int
    blinded: int
    # How many were played for the money alone: played hands, or nights with no places.
    for_money: int
    # In how many both sides' winnings are known, and what each side won in those.
    compared: int
    own_winnings: int
    opponent_winnings: int
    squares: float
    blinds: float
    blind_squares: float
    # The sum of the squares of what the player gained on the opponent in each.
    gain_squares: float
    refined: Refinement = UNREFINED

    @property
    def is_nights(self) -> bool:
        return self.of == "nights"

    @property
    def is_matches(self) -> bool:
        return self.of == "matches"

    @property
    def is_by_money(self) -> bool:
        """Whether money decides who leads. Many small pots can be won by the one who loses."""
        return self.for_money == self.met if self.is_nights else self.for_money > 0

    @property
    def margin(self) -> int:
        """How far the player is ahead: in hundredths where money decides, else in wins."""
        if self.is_by_money:
            return self.own_winnings - self.opponent_winnings
        return self.wins - self.losses

    @property
    def rates(self) -> Rates:
        share = luck.wilson(self.wins, self.wins + self.losses)
        if self.is_nights:
            return Rates(share, None, None)
        money = (self.paid, self.winnings, self.squares)
        return Rates.of(share, money, (self.blinded, self.blinds, self.blind_squares), self.refined)

    @property
    def verdict(self) -> luck.Verdict:
        if not self.is_by_money:
            return luck.duel_verdict(self.wins, self.losses)
        enough = luck.ENOUGH_CONTESTS if self.is_nights else luck.ENOUGH_ROUNDS
        # The groups are of the player's gains, and the verdict is of the leader's.
        own = self.refined.gains
        groups = replace(own, products=-own.products) if self.margin < 0 else own
        return luck.gain_verdict(self.compared, abs(self.margin), self.gain_squares, enough, groups)


# The exact counts of a record, and then its estimates, with a column for each opponent.
Sums = tuple[Ints, Any]


class Meetings:
    """The records of the roster's players at `rows` against all who are on it."""

    def __init__(self, roster: Roster, rows: Sequence[int], refinements: Refinements) -> None:
        self.roster, self.rows, self._refinements = roster, rows, refinements
        self._is_summed = len(rows) * len(roster) <= _SUMMED
        self._sums: dict[tuple[MetIn, int], Sums] = {}
        self._kept: dict[MetIn, list[Seats]] = defaultdict(list)

    def add(self, page: Page) -> None:
        seats = self.roster.seated(page.seats)
        kind: MetIn = "night" if page.is_nights else "hand" if page.recorded else "deal"
        if page.is_matches:
            kind = "match"
        if page.unmet_steps:
            seats = seats.only(~np.isin(seats.contest, page.unmet_steps))
        if not self._is_summed:
            self._kept[kind].append(seats)
        elif len(seats.player):
            table = _Table(seats, kind, len(self.roster))
            for row in filter(table.has, self.rows):
                self._sums[kind, row] = _added([table.sums(row), self._sums.get((kind, row))])

    def __iter__(self) -> Iterator[tuple[int, int, Record]]:
        """Player, opponent and record, in the roster's order, for those who met."""
        size = len(self.roster)
        tables = {kind: _Table(joined(parts), kind, size) for kind, parts in self._kept.items()}
        for row in self.rows:
            sums = {
                kind: tables[kind].sums(row) if kind in tables else self._sums.get((kind, row))
                for kind in get_args(MetIn)
            }
            records = _records([sums["night"]], "nights")
            for other, record in _records([sums["hand"], sums["deal"]], "rounds").items():
                refined = self._refinements.of(self.roster.ids[row], self.roster.ids[other])
                records[other] = Record._make((*record[:-1], refined))
            matches = _records([sums["match"]], "matches")
            for other in sorted(records | matches):
                yield from ((row, other, own[other]) for own in (records, matches) if other in own)


def _added(parts: Sequence[Sums | None]) -> Sums:
    counts, estimates = zip(*filter(None, parts), strict=True)
    return sum(counts[1:], counts[0]), sum(estimates)


def _records(parts: Sequence[Sums | None], of: RecordOf) -> dict[int, Record]:
    """Add up one player's sums into a record against each opponent whom they met."""
    if not any(parts):
        return {}
    counts, estimates = _added(parts)
    met = np.flatnonzero(counts[0])
    columns = (met.tolist(), *counts[:, met].tolist(), *estimates[:, met].tolist())
    return {other: Record(of, *figures) for other, *figures in zip(*columns, strict=True)}


class _Table:
    """Seats, indexed by player and by contest."""

    def __init__(self, seats: Seats, kind: MetIn, size: int) -> None:
        self.seats, self.kind, self.size = seats, kind, size
        self.by_player = np.argsort(seats.player, kind="stable")
        self.bounds = np.searchsorted(seats.player[self.by_player], np.arange(size + 1))

    def has(self, player: int) -> bool:
        return bool(self.bounds[player] < self.bounds[player + 1])

    def _pairs(self, player: int) -> tuple[Ints, Ints]:
        """Each of the player's seats, beside each other seat in its contest."""
        contest = self.seats.contest
        own = self.by_player[self.bounds[player] : self.bounds[player + 1]]
        first = np.searchsorted(contest, contest[own])
        sizes = np.searchsorted(contest, contest[own], side="right") - first
        theirs = np.arange(sizes.sum()) + np.repeat(first - (np.cumsum(sizes) - sizes), sizes)
        own = np.repeat(own, sizes)
        return own[own != theirs], theirs[own != theirs]

    def sums(self, player: int) -> Sums:
        own, theirs = map(self.seats.only, self._pairs(player))
        is_paid = own.winnings != ABSENT
        is_compared = is_paid & (theirs.winnings != ABSENT)
        if self.kind == "night":
            outcomes = _by_place(own, theirs)
            for_money = is_compared & (own.finish == 0) & (theirs.finish == 0)
        else:
            outcomes = _by_outcome(own, theirs)
            for_money = is_compared & (self.kind == "hand")
        won = np.where(is_paid, own.winnings, 0)
        sides = [np.where(is_compared, each.winnings, 0) for each in (own, theirs)]
        is_blinded = is_paid & (own.big_blind > 0)
        blinds = won * is_blinded / np.maximum(own.big_blind, 1)
        exact = (1, *outcomes, is_paid, won, is_blinded, for_money, is_compared, *sides)
        counts = np.zeros((len(exact), self.size), np.int64)
        for row, each in zip(counts, exact, strict=True):
            np.add.at(row, theirs.player, np.asarray(each, np.int64))
        gains = (sides[0] - sides[1]).astype(float)
        weights = (won.astype(float) ** 2, blinds, blinds**2, gains**2)
        return counts, np.array([np.bincount(theirs.player, each, self.size) for each in weights])


def _by_outcome(own: Seats, theirs: Seats) -> list[Any]:
    ends = ((WIN, LOSS), (TIE, TIE), (LOSS, WIN))
    return [(own.finish == one) & (theirs.finish == other) for one, other in ends]


def _by_place(own: Seats, theirs: Seats) -> list[Any]:
    """Compare two players by place, or by winnings where neither has one, as in a cash game."""
    placed = (own.finish > 0) & (theirs.finish > 0)
    paid = (own.winnings != ABSENT) & (theirs.winnings != ABSENT)
    known = placed | (paid & (own.finish == 0) & (theirs.finish == 0))
    ahead = np.where(placed, theirs.finish - own.finish, own.winnings - theirs.winnings)
    return [known & (ahead > 0), known & (ahead == 0), known & (ahead < 0)]
