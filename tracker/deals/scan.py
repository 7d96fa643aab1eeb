"""One pass over what was played for a unit, in playing order, as pages of NumPy arrays.

A row that comes through the driver costs more than all that is then done with it. So the
database joins each column of a page into one string, and NumPy reads that.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    Text,
    case,
    cast,
    func,
    literal,
    null,
    select,
    true,
    union_all,
)

from tracker.deals.streams import WHEN
from tracker.render.lines import starts
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store.entries import Condition
from tracker.store.paging import among_batches, batches, plain_rows
from tracker.store.schema import (
    UNMET_NIGHTS,
    hands,
    matches,
    nights,
    plays,
    results,
    rounds,
    tournaments,
)
from tracker.store.shown import shown_down

Ints = NDArray[np.int64]

# Rounds, or lines of a ladder, that are held at once.
PAGE = 20_000
_LONG_RUNS = 100

OPEN, LOSS, TIE, WIN = range(4)
# No rank key, or no winnings.
ABSENT = -(2**62)


class Seats(NamedTuple):
    """Each player's finish and winnings in each round or night, in playing order."""

    contest: Ints
    player: Ints
    # A round's outcome, or a night's place, which is 0 where there is none.
    finish: Ints
    winnings: Ints
    big_blind: Ints

    def only(self, chosen: Any) -> "Seats":
        return Seats(*(column[chosen] for column in self))


class Ranked(NamedTuple):
    """A page's hands under one rule set, of those that the table saw and that have a rank key."""

    rules: str
    round_id: Ints
    seat: Ints
    player: Ints
    rank_key: Ints


class Page(NamedTuple):
    is_nights: bool
    # Winnings as they came. A step is a round, a night or one line of a ladder, and counts from 1.
    step: Ints
    player: Ints
    winnings: Ints
    # A long ladder's come with its last page.
    seats: Seats
    ranked: Sequence[Ranked] = ()
    # The step of each round that is from a hand history, by its id.
    recorded: Mapping[int, int] = {}
    is_matches: bool = False
    # The steps of the nights that are a cup's final places or an award, where not everyone met.
    unmet_steps: Sequence[int] = ()


NO_SEATS = Seats(*[np.zeros(0, np.int64)] * len(Seats._fields))


def joined(parts: Sequence[Seats]) -> Seats:
    return Seats(*map(np.concatenate, zip(NO_SEATS, *parts, strict=True)))


class Contests(NamedTuple):
    """Rounds or nights that follow each other, and are of one kind: a kind of round, or `night`."""

    kind: str
    ids: Sequence[int]
    rules: Sequence[Any]
    big_blinds: Sequence[int]


def in_playing_order(scope: Scope, unit: str, most: int) -> Iterator[Contests]:
    """Yield a unit's rounds and nights in playing order, at most `most` at a time."""
    last_of = _long_runs(scope, most)
    query = _ordered(scope, unit, last_of).execution_options(yield_per=most)
    for part in scope.connection.execute(query).partitions():
        for (kind, is_run), rows in groupby(part, lambda r: (r[1], r[0] in last_of)):
            ids, _, rules, big_blinds = zip(*rows, strict=True)
            if not is_run or kind == "night":
                yield Contests(kind, ids, rules, big_blinds)
                continue
            for first, its_rules in zip(ids, rules, strict=True):
                for start in range(first, last_of[first] + 1, most):
                    some = range(start, min(start + most, last_of[first] + 1))
                    yield Contests(kind, some, [its_rules] * len(some), [0] * len(some))


def _long_runs(scope: Scope, least: int) -> dict[int, int]:
    """Find the first and last ids of long files whose rounds are all alike, and have no times.

    The first round of each can stand for the rest, which spares sorting and fetching them.
    """
    run, own = scope.connection.execute, rounds.c
    first, last, count = func.min(own.id), func.max(own.id), func.count()
    query = select(first, last).group_by(own.source_id).limit(_LONG_RUNS)
    shared = (own.tournament_id, own.kind, own.rules, own.unit)
    found = {}
    for low, high in run(query.having(count >= least, count == last - first + 1)).all():
        values = run(select(*shared).where(own.id == low)).one()
        alike = [column == value for column, value in zip(shared, values, strict=True)]
        alike += [own.id.between(low, high), own.time.is_(None), own.big_blind.is_(None)]
        # Rounds that a file took over from its last version may lie in another order.
        alike += [
            own.number == own.id - low + run(select(own.number).filter_by(id=low)).scalar_one()
        ]
        if run(select(count).where(*alike)).scalar_one() == high - low + 1:
            found[low] = high
    return found


def _ordered(scope: Scope, unit: str, last_of: dict[int, int]) -> Any:
    own = rounds.c
    dealt = (
        select(own.id, own.kind, own.rules, func.coalesce(own.big_blind, 0))
        .add_columns(WHEN.label("time"), own.source_id, own.line)
        .select_from(rounds.join(tournaments))
        .where(*(~own.id.between(first + 1, last) for first, last in last_of.items()))
        .where(scope.rounds, own.unit == unit)
    )
    finished = (
        select(nights.c.id, literal("night"), null(), literal(0))
        .add_columns(cast(NIGHT_DATE, Text), nights.c.source_id, literal(0))
        .select_from(nights.join(tournaments))
        .where(scope.nights, nights.c.id.in_(select(results.c.night_id).filter_by(unit=unit)))
    )
    both = union_all(dealt, finished).subquery().c
    order = (both.time.nulls_last(), both.source_id.nulls_last(), both.line, both.id)
    return select(*list(both)[:4]).order_by(*order)


def night_labels(scope: Scope, night_ids: Sequence[int]) -> list[str]:
    """Give each night's date, else its tournament's name."""
    query = select(nights.c.id, NIGHT_DATE, tournaments.c.name).join_from(nights, tournaments)
    found = {
        night_id: str(date or name)
        for some in batches(night_ids)
        for night_id, date, name in scope.connection.execute(query.where(nights.c.id.in_(some)))
    }
    return [found[each] for each in night_ids]


class Scan:
    """One pass over a unit's play. With `cards`, it also reads ranks and counts categories."""

    def __init__(self, scope: Scope, unit: str, *, cards: bool = False) -> None:
        self.scope, self.unit, self.cards = scope, unit, cards
        self.run = scope.connection.execute
        self.steps = 0
        # By rule set: rounds, and hands by category.
        self.rounds: Counter[str | None] = Counter()
        self.categories: dict[str, Counter[str]] = {}
        # What a step is: a round, a night, a hand.
        self.kinds: set[str] = set()
        self._night_ids: list[int] = []

    def __iter__(self) -> Iterator[Page]:
        for kind, ids, rules, blinds in in_playing_order(self.scope, self.unit, PAGE):
            self.kinds.add({"night": "night", "ladder": "hand"}.get(kind, "round"))
            if kind == "night":
                yield self._nights(ids)
                continue
            self.rounds.update(rules)
            if kind == "ladder":
                for round_id, its_rules in zip(ids, rules, strict=True):
                    yield from self._ladder(round_id, its_rules)
            elif kind == "recorded":
                steps = {each: step for step, each in enumerate(ids, start=self.steps + 1)}
                yield self._apart_from_ledgers(self._rounds(ids, rules, blinds, played=True), steps)
            else:
                yield self._rounds(ids, rules, blinds)

    def labels(self) -> list[str]:
        """What each step is called, where all are nights."""
        return night_labels(self.scope, self._night_ids) if self.kinds == {"night"} else []

    def _hands(
        self, chosen: Condition, rules: str | None, *, played: bool = False
    ) -> tuple[Ints, list[Ranked]]:
        """Read rows of round, seat, player, outcome and winnings, in no order."""
        own = hands.c
        outcome = case({"loss": LOSS, "win": WIN, "tie": TIE}, value=own.outcome, else_=OPEN)
        columns = [own.round_id, own.seat, own.player_id, outcome]
        columns += [func.coalesce(own.winnings, ABSENT)]
        texts = []
        if self.cards and rules:
            seen = shown_down() if played else true()
            columns += [func.coalesce(case((seen, own.rank_key)), ABSENT)]
            texts = [case((seen, own.category))]
        # SQLite turns a number into text by itself, and faster.
        is_strict = self.scope.connection.dialect.name != "sqlite"
        texts[:0] = [cast(each, Text) if is_strict else each for each in columns]  # type: ignore[misc]
        row = self.run(select(*(func.aggregate_strings(t, ",") for t in texts)).where(chosen)).one()
        found = np.array([np.fromstring(t or "", np.int64, sep=",") for t in row[: len(columns)]])
        if not (self.cards and rules and row[-1]):
            return found[:5], []
        self.categories.setdefault(rules, Counter()).update(row[-1].split(","))
        shown = found[5] != ABSENT
        return found[:5], [Ranked(rules, *(found[each][shown] for each in (0, 1, 2, 5)))]

    def _rounds(
        self,
        ids: Sequence[int],
        rules: Sequence[Any],
        blinds: Sequence[int],
        *,
        played: bool = False,
    ) -> Page:
        every = np.array(ids)
        parts = []
        for name in (names := dict.fromkeys(rules)):
            own = every if len(names) == 1 else every[[each == name for each in rules]]
            batched = among_batches(hands.c.round_id, own.tolist())
            parts += [self._hands(chosen, name, played=played) for chosen in batched]
        round_id, _, player, outcome, winnings = np.concatenate([part[0] for part in parts], axis=1)
        by_id = np.argsort(every)
        position = by_id[np.searchsorted(every[by_id], round_id)]
        step = self.steps + 1 + position
        self.steps += len(ids)
        seats = Seats(step, player, outcome, winnings, np.array(blinds)[position])
        seats = seats.only(np.argsort(step, kind="stable"))
        return _page(False, seats, seats, [each for part in parts for each in part[1]])

    def _apart_from_ledgers(self, page: Page, steps: dict[int, int]) -> Page:
        """Winnings that a ledger holds come with its night."""
        near = plays.c.round_id.between(min(steps), max(steps))
        covered = self.run(self.scope.in_ledgers.where(near))
        own = ~np.isin(page.step, [steps.get(each, 0) for each in covered.scalars()])
        return page._replace(
            step=page.step[own],
            player=page.player[own],
            winnings=page.winnings[own],
            recorded=steps,
        )

    def _ladder(self, round_id: int, rules: str) -> Iterator[Page]:
        its, seat = hands.c.round_id == round_id, hands.c.seat
        contest, seats = self.steps + 1, NO_SEATS
        first = self.scope.connection.scalar(select(func.min(seat)).where(its))
        while first is not None:
            found, ranked = self._hands(its & seat.between(first, first + 2 * PAGE - 1), rules)
            _, _, player, outcome, winnings = found[:, np.argsort(found[1])]
            step = self.steps + 1 + np.arange(len(player))
            self.steps += len(player)
            lines = Seats(step, player, outcome, winnings, np.zeros_like(step))
            as_one = lines._replace(contest=np.full_like(step, contest))
            seats = _once_each(joined([seats, as_one]), np.maximum)
            later = select(func.min(seat)).where(its, seat >= first + 2 * PAGE)
            first = self.scope.connection.scalar(later)
            yield _page(False, lines, seats if first is None else NO_SEATS, ranked)

    def _nights(self, ids: Sequence[int]) -> Page:
        own = results.c
        step = {night_id: self.steps + at for at, night_id in enumerate(ids, start=1)}
        self.steps += len(ids)
        self._night_ids += ids
        query = select(own.night_id, own.player_id, own.place, own.winnings)
        rows = [
            (step[night], player, place or -ABSENT, ABSENT if won is None else won, 0)
            for some in batches(ids)
            for night, player, place, won in plain_rows(
                self.scope.connection, query.where(own.night_id.in_(some), own.unit == self.unit)
            )
        ]
        # Of a player's re-entries the best place counts.
        seats = _once_each(Seats(*np.array(rows, np.int64).T), np.minimum)
        seats.finish[seats.finish == -ABSENT] = 0
        unmet = [step[each] for each in self.run(UNMET_NIGHTS).scalars() if each in step]
        return _page(True, seats, seats, ())._replace(unmet_steps=unmet)


def match_page(scope: Scope, unit: str) -> Page:
    """Read the matches that count as rounds in this unit. They have seats, but no winnings."""
    own = matches.c
    query = select(own.id, own.first_id, own.second_id, own.outcome).join(tournaments)
    query = query.where(scope.matches, ~own.by_cards).order_by(own.id)
    ends = {"first": (WIN, LOSS), "second": (LOSS, WIN), "draw": (TIE, TIE)}
    rows = [
        # Beyond every step of a scan.
        (-ABSENT + match_id, player, end, ABSENT, 0)
        for match_id, *pair, outcome in (
            scope.connection.execute(query) if unit == scope.match_unit else ()
        )
        for player, end in zip(pair, ends[outcome], strict=True)
    ]
    seats = Seats(*np.array(rows, np.int64).reshape(-1, len(Seats._fields)).T)
    return _page(False, seats, seats, ())._replace(is_matches=True)


def _page(is_nights: bool, lines: Seats, seats: Seats, ranked: Sequence[Ranked]) -> Page:
    paid = lines.only(lines.winnings != ABSENT)
    return Page(is_nights, paid.contest, paid.player, paid.winnings, seats, ranked)


def _once_each(seats: Seats, best: np.ufunc) -> Seats:
    """Join the seats that one player has in one contest."""
    seats = seats.only(np.lexsort((seats.player, seats.contest)))
    first = starts(seats.contest, seats.player)
    is_known = seats.winnings != ABSENT
    total = np.add.reduceat(np.where(is_known, seats.winnings, 0), first)
    return seats.only(first)._replace(
        finish=best.reduceat(seats.finish, first),
        winnings=np.where(np.logical_or.reduceat(is_known, first), total, ABSENT),
    )


class Roster:
    """Numbers some players from 0, in the order given. `lines` is that of `Anonymous`."""

    def __init__(self, player_ids: Sequence[int], lines: Mapping[int, int] = {}) -> None:
        self.ids = list(player_ids)
        self._index = np.full(max([0, *self.ids, *lines]) + 2, -1, np.int64)
        self._index[self.ids] = np.arange(len(self.ids))
        self._index[list(lines)] = self._index[list(lines.values())]
        self._folds = bool(lines)

    def __len__(self) -> int:
        return len(self.ids)

    def index(self, player_ids: Ints) -> Ints:
        """Give these players' numbers, and -1 for anyone who is not on the roster."""
        return self._index.take(player_ids, mode="clip")

    def seated(self, seats: Seats) -> Seats:
        """Keep the seats of the roster's players, with their numbers in place of ids."""
        index = self.index(seats.player)
        seated = seats._replace(player=index).only(index >= 0)
        return _once_each(seated, np.maximum) if self._folds and len(seated.player) else seated
