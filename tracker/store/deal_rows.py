"""Duels and ladders as rows: the bulk writer, which ranks and settles a page of deals at a time."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice
from operator import eq
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, get_args

from tracker.messages import Flag, Message
from tracker.names import counted
from tracker.readers.records import Bids, Duels, Note
from tracker.rules.deals import settle_duels
from tracker.rules.poker import POKER
from tracker.rules.ranker import Ranker
from tracker.rules.ruleset import Outcome
from tracker.store.bulk import Literal
from tracker.store.entries import Tally, fitting
from tracker.store.identity import by_name
from tracker.store.journal import Source, no_longer_fits
from tracker.store.schema import hands, rounds

if TYPE_CHECKING:
    from tracker.rules.ladder import Ladder
    from tracker.store.rebuild import Rebuild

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
    source: Source
    tournament_id: int
    settle: bool = True


class _Dealer:
    """Writes the rows of one source's deals, and counts them towards its entries."""

    def __init__(self, rebuild: "Rebuild", terms: Terms) -> None:
        self.rebuild = rebuild
        self.bulk = rebuild.bulk
        self.terms = terms
        self.rank = Ranker(terms.rules)

    def add_rounds(self, first: int, lines: Sequence[int]) -> None:
        """Store a round for each line, with ids from `first` on."""
        terms, count = self.terms, len(lines)
        number = self.rebuild.tournaments.new_numbers(terms.tournament_id, count)
        shared: dict[str, Literal] = {
            "tournament_id": terms.tournament_id,
            "kind": terms.kind,
            "rules": terms.rules,
            "unit": terms.unit,
            "settled": int(terms.settle),
            "source_id": terms.source.id,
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

    def player_ids(self, run: Duels | Bids) -> list[int]:
        players, said = self.rebuild.players, run.players or self.terms.players
        spellings = list(dict.fromkeys(said))
        called = players.who(self.terms.source, by_name(spellings))
        players.load(called)
        ids = dict(zip(spellings, map(players.id, called), strict=True))
        return list(map(ids.__getitem__, said))

    def tally(self, player_id: int) -> Tally:
        return self.rebuild.tallies[self.terms.tournament_id, player_id, self.terms.unit]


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
                Message(
                    f"A-2-3-4-5 is a straight under the poker rules"
                    f" ({counted(self._wheels, 'hand')}"
                    " here); under ",
                    Flag("rules", "euler"),
                    ", as in Project Euler 54, it is only ace high",
                ),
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
        player_ids = self.player_ids(run)
        for line in islice(compress(run.lines, map(eq, player_ids[::2], player_ids[1::2])), 1):
            raise no_longer_fits(self.terms.source, line, "both hands are one player's")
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
    def store(self, round_id: int, runs: Iterable[Bids]) -> None:
        """Store a ladder.

        No rung is known until every hand is, so the ranked hands wait in a scratch file.
        """
        from tracker.rules.ladder import Ladder

        ladder, first_lines = Ladder(), []
        with tempfile.TemporaryFile() as scratch:
            for run in runs:
                first_lines.append(run.lines[0])
                categories, keys = self.rank(run.cards)
                ladder.count(keys)
                player_ids = self.player_ids(run)
                cards = " ".join(run.cards)
                pickle.dump((run.lines, cards, categories, keys, run.bids, player_ids), scratch)
            scratch.seek(0)
            self.add_rounds(round_id, first_lines[:1])
            self._store(round_id, ladder, (pickle.load(scratch) for _ in first_lines))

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
            self.rebuild.progress(done, ladder.top)
        for player_id, total in totals.items():
            tally = self.tally(player_id)
            tally.rounds += 1
            if self.terms.settle:
                tally.count(1, "win" if player_id == winner else "loss", total)


def _counted(player_ids: list[int], outcomes: Sequence[T]) -> dict[tuple[int, T], int]:
    """Count each player's outcomes. There is an id for each outcome, or two that take turns."""
    if len(player_ids) > 2:
        return Counter(zip(player_ids, outcomes, strict=True))
    return {
        (player_id, outcome): times
        for seat, player_id in enumerate(player_ids)
        for outcome, times in Counter(outcomes[seat::2]).items()
    }
