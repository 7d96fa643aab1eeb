"""Duels and ladders, ranked and settled as they stream in. They have no keys."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, get_args

from sqlalchemy import Connection, delete, select

from tracker.names import counted
from tracker.readers.records import Bids, Duels, Note
from tracker.rules.deals import settle_duels
from tracker.rules.poker import POKER
from tracker.rules.ranker import Ranker
from tracker.rules.ruleset import Outcome
from tracker.store.database import paging
from tracker.store.database.bulk import Literal
from tracker.store.database.paging import among
from tracker.store.database.schema import hands, rounds, side_keys
from tracker.store.directory.entries import Tally, fitting
from tracker.store.directory.players import PlayerIds
from tracker.store.records.change import Change

if TYPE_CHECKING:
    from tracker.rules.ladder import Ladder

T = TypeVar("T")

_WHEELS = {POKER.rank_class("2345A", flush).rank_key for flush in (False, True)}


class Terms(NamedTuple):
    """How a file's deals are played, and where they go."""

    kind: str
    rules: str
    unit: str
    stake: int
    # The players of hands that name none.
    players: tuple[str, ...]
    source_id: int
    tournament_id: int
    settle: bool = True


class _Dealer:
    """What duels and ladders share."""

    def __init__(self, change: Change, terms: Terms, player_ids: PlayerIds) -> None:
        self.change = change
        self.bulk = change.bulk
        self.terms = terms
        self.player_ids = player_ids
        self.rank = Ranker(terms.rules)

    def add_rounds(self, first: int, lines: Sequence[int]) -> None:
        """Store a round for each line, with ids from `first` on."""
        terms, count = self.terms, len(lines)
        number = self.change.calendar.new_numbers(terms.tournament_id, count)
        shared: dict[str, Literal] = {
            "tournament_id": terms.tournament_id,
            "kind": terms.kind,
            "rules": terms.rules,
            "unit": terms.unit,
            "settled": int(terms.settle),
            "source_id": terms.source_id,
        }
        self.bulk.insert(
            rounds,
            {
                "id": range(first, first + count),
                "number": range(number, number + count),
                "line": lines,
            },
            {name: (value,) for name, value in shared.items()},
        )

    def tally(self, player_id: int) -> Tally:
        return self.change.tallies[self.terms.tournament_id, player_id, self.terms.unit]


class DuelDealer(_Dealer):
    _wheels = 0
    _first_wheel: int | None = None

    def store(self, first: int, run: Duels) -> None:
        """Store a run of duels, with ids from `first` on."""
        keys = self._store(first, run)
        if self.rank.rule_set is POKER and (met := _WHEELS.intersection(keys)):
            self._wheels += sum(map(keys.count, met))
            self._first_wheel = self._first_wheel or run.lines[min(map(keys.index, met)) // 2]

    def notes(self) -> Iterator[Note]:
        if self._wheels:
            yield Note(
                self._first_wheel,
                f"A-2-3-4-5 is a straight under the poker rules ({counted(self._wheels, 'hand')}"
                " here); under --rules euler, as in Project Euler 54, it is only ace high",
            )

    def _store(self, first: int, run: Duels) -> Sequence[int]:
        count = len(run.lines)
        categories, keys = self.rank(run.cards)
        self.add_rounds(first, run.lines)
        round_ids = [0] * (2 * count)
        round_ids[::2] = round_ids[1::2] = list(range(first, first + count))
        columns: dict[str, Sequence[Any]] = {
            "round_id": round_ids,
            "cards": run.cards,
            "category": categories,
            "rank_key": keys,
        }
        repeating: dict[str, Sequence[Literal]] = {"seat": (1, 2), "stake": (self.terms.stake,)}
        outcomes: Sequence[str | None] = [None] * len(keys)
        winnings: Sequence[int] = ()
        if self.terms.settle:
            outcomes, winnings = settle_duels(keys, [self.terms.stake] * count)
            columns |= {"outcome": outcomes, "winnings": winnings}
        player_ids = [self.player_ids[name] for name in run.players or self.terms.players]
        if player_ids == player_ids[:2] * (len(player_ids) // 2):
            repeating["player_id"] = player_ids = player_ids[:2]
        else:
            columns["player_id"] = player_ids
        # All play for one stake, so an outcome is worth the same to each.
        worth = {
            each: winnings[outcomes.index(each)] for each in get_args(Outcome) if each in outcomes
        }
        for (player_id, outcome), times in _counted(player_ids, outcomes).items():
            tally = self.tally(player_id)
            tally.rounds += times
            if outcome:
                tally.count(times, outcome, worth[outcome])
        self.bulk.insert(hands, columns, repeating)
        return keys


class LadderDealer(_Dealer):
    def store(self, round_id: int, runs: Iterable[Bids]) -> int:
        """Store a ladder, and return its first line.

        No rung is known until every hand is, so the ranked hands wait in a scratch file.
        """
        from tracker.rules.ladder import Ladder

        ladder, first_lines = Ladder(), []
        with tempfile.TemporaryFile() as scratch:
            for run in runs:
                first_lines.append(run.lines[0])
                categories, keys = self.rank(run.cards)
                ladder.count(keys)
                player_ids = [self.player_ids[name] for name in run.players or self.terms.players]
                cards = " ".join(run.cards)
                pickle.dump((run.lines, cards, categories, keys, run.bids, player_ids), scratch)
            scratch.seek(0)
            self.add_rounds(round_id, first_lines[:1])
            self._store(round_id, ladder, (pickle.load(scratch) for _ in first_lines))
        return first_lines[0]

    def _store(self, round_id: int, ladder: "Ladder", ranked: Iterable[Any]) -> None:
        totals: dict[int, int] = defaultdict(int)
        winner, done = None, 0
        for lines, joined, categories, keys, bids, player_ids in ranked:
            cards = joined.split()
            outcomes, winnings = ladder.settle(keys, bids)
            columns = dict(seat=lines, cards=cards, stake=bids, category=categories, rank_key=keys)  # noqa: C408
            repeating: dict[str, Sequence[Literal]] = {"round_id": (round_id,)}
            if len(set(player_ids)) == 1:
                repeating["player_id"] = player_ids = player_ids[:1]
                totals[player_ids[0]] += sum(winnings)
            else:
                columns["player_id"] = player_ids
                for player_id, amount in zip(player_ids, winnings, strict=True):
                    totals[player_id] += amount
            if has_top := outcomes.count("loss") < len(outcomes):
                winner = player_ids[outcomes.index("win") % len(player_ids)]
            if self.terms.settle:
                # No hand wins less than nothing, so each fits if its player's total does.
                fitting(max(map(totals.__getitem__, player_ids)))
                columns["winnings"] = winnings
                if has_top:
                    columns["outcome"] = outcomes
                else:
                    repeating["outcome"] = outcomes[:1]
            self.bulk.insert(hands, columns, repeating)
            done += len(keys)
            self.change.progress(done, ladder.top)
        for player_id, total in totals.items():
            tally = self.tally(player_id)
            tally.rounds += 1
            if self.terms.settle:
                tally.count(1, "win" if player_id == winner else "loss", total)


def _counted(player_ids: list[int], outcomes: Sequence[T]) -> dict[tuple[int, T], int]:
    """How often each player has each outcome. There is an id for each, or two that take turns."""
    if len(player_ids) > 2:
        return Counter(zip(player_ids, outcomes, strict=True))
    return {
        (player_id, outcome): times
        for seat, player_id in enumerate(player_ids)
        for outcome, times in Counter(outcomes[seat::2]).items()
    }


def stored_duels(
    connection: Connection, ids: Sequence[int]
) -> dict[int, tuple[str, str, int, int]]:
    """By id: the two hands of each duel, and its two players."""
    own = hands.c
    query = select(own.round_id, own.cards, own.player_id).where(among(own.round_id, ids))
    rows = connection.execute(query.order_by(own.round_id, own.seat)).all()
    return {
        round_id: (cards, other_cards, player, other)
        for (round_id, cards, player), (same, other_cards, other) in pairwise(rows)
        if round_id == same
    }


def stored_rungs(
    connection: Connection, round_id: int
) -> Iterator[list[tuple[int, str, int, int]]]:
    """Pages of a ladder's hands, each as its line, cards, bid and player."""
    for page in paging.ladder_hands(connection, round_id, ("seat", "cards", "stake", "player_id")):
        yield list(zip(*page.values(), strict=True))


def remove(connection: Connection, ids: Sequence[int]) -> None:
    for column in (side_keys.c.round_id, hands.c.round_id, rounds.c.id):
        connection.execute(delete(column.table).where(among(column, ids)))
