"""Takes two kinds of luck out of rates: that of all-ins, and that of duplicate deals' cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, func, select

from tracker.deals.expected import AllInSeat, all_in_luck
from tracker.deals.running import has_histories
from tracker.league.luck import Groups
from tracker.play.duplicates import DealtRound, duplicates, hole_cards
from tracker.selection.scope import Scope
from tracker.store.paging import among, batches
from tracker.store.schema import hands, plays, rounds, seats, tournaments
from tracker.store.styles import SEATED


@dataclass(slots=True)
class Refinement:
    """What must be added to one player's sums, or to those against one opponent."""

    has_expected: bool = False
    # What all-ins add to the sum of winnings in big blinds, and to the sum of their squares.
    due: float = 0
    due_squares: float = 0
    # How many duplicate deals they played more than once, and how those group each kind of sum.
    deals: int = 0
    winnings: Groups = field(default_factory=Groups)
    blinds: Groups = field(default_factory=Groups)
    expected: Groups = field(default_factory=Groups)
    gains: Groups = field(default_factory=Groups)


UNREFINED = Refinement()


class Refinements:
    """Each player's refinement in one unit or, `by_opponent`, each player's against each other."""

    def __init__(
        self, scope: Scope, unit: str, *, by_opponent: bool = False, wait: bool = False
    ) -> None:
        # How many all-ins are left to work out.
        self.pending = 0
        self._scope, self._by_opponent = scope, by_opponent
        self._plain = Refinement()
        self._found: dict[tuple[int, ...], Refinement] = defaultdict(
            lambda: Refinement(self._plain.has_expected)
        )
        self._expected: dict[tuple[int, int], int] = {}
        if has_histories(scope, unit):
            self._scope = scope.narrowed(unit=unit)
            all_ins, self.pending = all_in_luck(self._scope, hands.c.player_id, wait=wait)
            self._plain.has_expected = all_ins is not None
            self._add_all_ins(all_ins or [])
            for tournament_ids in _tournaments_that_share_deals(self._scope):
                self._add_deals(tournament_ids)

    def of(self, *player_ids: int) -> Refinement:
        """Give a player's refinement, or a pair's. Anonymous seats that are added up have none."""
        if self._scope.anonymous.names.keys() & player_ids:
            return UNREFINED
        return self._found.get(player_ids, self._plain)

    def _keys(self, player: int, table: Sequence[int]) -> list[tuple[int, ...]]:
        if self._by_opponent:
            return [(player, other) for other in table if other != player]
        return [(player,)]

    def _add_all_ins(self, all_ins: list[AllInSeat]) -> None:
        tables = defaultdict(list)
        for ids in batches({each.round_id for each in all_ins if self._by_opponent}):
            query = select(*hands.c["round_id", "player_id"]).where(among(hands.c.round_id, ids))
            for round_id, player in self._scope.connection.execute(query):
                tables[round_id].append(player)
        for round_id, _, won, expected, big_blind, (player,) in all_ins:
            self._expected[round_id, player] = expected
            for key in self._keys(player, tables.get(round_id, ())) if big_blind else ():
                self._found[key].due += (expected - won) / (big_blind or 1)
                self._found[key].due_squares += (expected**2 - won**2) / (big_blind or 1) ** 2

    def _add_deals(self, tournament_ids: set[int]) -> None:
        for deal in duplicates(_dealt_rounds(self._scope, tournament_ids)):
            shared = defaultdict(list)
            for hand in deal:
                for player in hand.winnings:
                    for key in self._keys(player, list(hand.winnings)):
                        shared[key].append(hand)
            for key, own in shared.items():
                if len(own) > 1:
                    self._add_deal(key, own)

    def _add_deal(self, key: tuple[int, ...], deal: list[DealtRound]) -> None:
        found, player = self._found[key], key[0]
        blinded = [(hand, hand.winnings[player]) for hand in deal if hand.big_blind]
        found.deals += 1
        found.winnings.add([hand.winnings[player] for hand in deal])
        found.blinds.add([won / hand.big_blind for hand, won in blinded])
        found.expected.add(
            [self._expected.get((hand.id, player), won) / hand.big_blind for hand, won in blinded]
        )
        if self._by_opponent:
            found.gains.add([hand.winnings[player] - hand.winnings[key[1]] for hand in deal])


_IS_KNOWN = plays.c.deal.is_not(None)


def _selected(scope: Scope) -> ColumnElement[bool]:
    return _IS_KNOWN & scope.rounds & scope.of_unit(rounds.c.unit)


def _tournaments_that_share_deals(scope: Scope) -> list[set[int]]:
    """Find the sets of tournaments that may hold duplicate deals. One index rules most out."""
    run, seating = scope.connection.execute, plays.c.seating
    reseated = select(plays.c.deal).where(_IS_KNOWN).group_by(plays.c.deal).correlate(None)
    reseated = reseated.having(func.min(seating) != func.max(seating))
    if run(reseated.limit(1)).first() is None:
        return []
    query = select(plays.c.deal, rounds.c.tournament_id, rounds.c.board)
    query = query.select_from(rounds.join(plays).join(tournaments))
    query = query.where(plays.c.deal.in_(reseated), _selected(scope)).order_by(plays.c.deal)
    signs: Counter[frozenset[int]] = Counter()
    for _, rows in groupby(run(query), itemgetter(0)):
        if len(alike := list(rows)) > 1:
            # One match of hole cards is often chance, unless it has a flop too.
            signs[frozenset(row.tournament_id for row in alike)] += 2 if alike[0].board else 1
    joined: dict[int, set[int]] = {}
    for ids in (ids for ids, count in signs.items() if count > 1):
        together = set(ids).union(*(joined.get(each, ()) for each in ids))
        joined |= dict.fromkeys(together, together)
    return [ids for each, ids in joined.items() if each == min(ids)]


def _dealt_rounds(scope: Scope, tournament_ids: set[int]) -> Iterator[DealtRound]:
    """Read these tournaments' selected hands whose cards are all known, in playing order."""
    query = select(*rounds.c["id", "board", "big_blind"], seats.c.position)
    query = query.add_columns(*hands.c["cards", "player_id", "winnings"])
    query = query.select_from(SEATED.join(tournaments)).where(_selected(scope))
    for ids in batches(tournament_ids):
        own = query.where(rounds.c.tournament_id.in_(ids))
        rows = scope.connection.execute(own.order_by(*rounds.c["tournament_id", "number", "id"]))
        for (round_id, board, big_blind), seated in groupby(rows, itemgetter(0, 1, 2)):
            columns: list[Any] = list(zip(*seated, strict=True))
            positions, cards, player_ids, winnings = columns[3:]
            yield DealtRound(
                id=round_id,
                hole_cards=hole_cards(zip(positions, cards, strict=True)),
                board=board or "",
                big_blind=big_blind or 0,
                positions=dict(zip(player_ids, positions, strict=True)),
                winnings=dict(zip(player_ids, winnings, strict=True)),
            )
