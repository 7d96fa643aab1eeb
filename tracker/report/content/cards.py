"""The cards in a report: each player's strongest hands, and the categories that were dealt."""

from collections import Counter
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np
from sqlalchemy import bindparam, select

from tracker.deals.scan import ABSENT, Ints, Page, Roster
from tracker.rules import rule_set
from tracker.rules.odds import ODDS
from tracker.selection.scope import Scope
from tracker.store.schema import boards, hands, rounds, tournaments

STRONGEST = 3


class Held(NamedTuple):
    cards: str
    board: str
    words: str
    rules: str
    tournament: str
    round: int
    outcome: str | None


class Strongest:
    """Keys compare only within a rule set, so each has its own list."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        # Rows of player, rank key, round and seat; by player, and from the strongest down.
        self._best: dict[str, Ints] = {}

    def add(self, page: Page) -> None:
        for rules, round_id, seat, player_id, key in page.ranked:
            best = self._best.get(rules, np.zeros((4, 0), np.int64))
            # Few hands beat a player's third best, and only those are sorted.
            bar = np.full(len(self.roster) + 1, ABSENT)
            bar[-1] = -ABSENT
            third = best[:, _rank(best[0]) == STRONGEST - 1]
            bar[third[0]] = third[1]
            player = self.roster.index(player_id)
            beats = np.flatnonzero(key > bar[player])
            new = np.array([each[beats] for each in (player, key, round_id, seat)])
            best = np.concatenate([best, new], axis=1)
            best = best[:, np.lexsort((best[3], best[2], -best[1], best[0]))]
            self._best[rules] = best[:, _rank(best[0]) < STRONGEST]

    def hands(self, scope: Scope, played: Counter[str | None]) -> list[list[Held]]:
        """For each player on the roster: the best of each rule set in turn, most played first."""
        query = (
            select(hands.c.cards, rounds.c.board, tournaments.c.name, rounds.c.number)
            .add_columns(hands.c.outcome)
            .select_from(hands.join(rounds).join(tournaments))
            .where(hands.c.round_id == bindparam("round"), hands.c.seat == bindparam("seat"))
        )

        def held(rules: str, key: int, round_id: int, seat: int) -> Held:
            row = scope.connection.execute(query, {"round": round_id, "seat": seat}).one()
            board = (*boards(row.board), "")[0]
            return Held(row.cards, board, rule_set(rules).describe(key), rules, *row[2:])

        games = sorted(self._best.items(), key=lambda each: (-played[each[0]], each[0]))
        found = []
        for player in range(len(self.roster)):
            lists = [[(r, *e) for e in best[1:, best[0] == player].T.tolist()] for r, best in games]
            in_turn = [each for each in chain(*zip_longest(*lists)) if each]
            found.append([held(*each) for each in in_turn[:STRONGEST]])
        return found


def _rank(players: Ints) -> Ints:
    """How many before each are the same player's, in a sorted list."""
    return np.arange(len(players)) - np.searchsorted(players, players)


class Category(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]
    share: float
    odds: float | None


class Dealt(NamedTuple):
    rules: str
    hands: int
    # From strong to weak.
    categories: list[Category]
    # The deal that the odds are for, where they are known.
    deal: str | None
    # Whether only the hands that got to the end, with their cards known, can be counted.
    is_partial: bool


def dealt(counts: dict[str, Counter[str]]) -> list[Dealt]:
    found = []
    for rules, seen in sorted(counts.items(), key=lambda each: (-each[1].total(), each[0])):
        odds, names = ODDS.get(rules), rule_set(rules).categories
        chances = [ways / sum(odds.ways) for ways in odds.ways] if odds else [None] * len(names)
        categories = [
            Category(name, seen[name], seen[name] / seen.total(), chance)
            for name, chance in zip(names, chances, strict=True)
            if seen[name] or chance
        ]
        is_partial = not odds or not odds.is_dealt_whole
        found.append(Dealt(rules, seen.total(), categories[::-1], odds and odds.deal, is_partial))
    return found
