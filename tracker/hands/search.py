"""Which hands to find, and in what order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, FromClause, and_, case, exists, func, or_, select

from tracker.deals.running import at_showdown
from tracker.deals.streams import ORDER
from tracker.deals.totals import money_first
from tracker.errors import TrackerError, quoted, unknown
from tracker.rules.cards import RANKS, SUITS, parse_cards, refuse_repeats, words
from tracker.selection.scope import Scope
from tracker.store.entries import Condition
from tracker.store.schema import entries, hands, rounds, tournaments

Sort = Literal["winnings", "losses", "pot"]


@dataclass(frozen=True)
class Search:
    sort: Sort | None = None
    cards: str | None = None
    showdown: bool = False

    def __post_init__(self) -> None:
        if self.sort not in (None, *get_args(Sort)):
            raise unknown("order", str(self.sort), get_args(Sort))

    def of_hand(self, scope: Scope, hand: FromClause) -> Condition:
        """Whether a row of `hands`, or of an alias of it, is one of those wanted."""
        wanted = [scope.of_player(hand.c.player_id)]
        if self.cards is not None:
            wanted.append(holds(hand.c.cards, self.cards))
        if self.showdown:
            wanted.append(at_showdown(hand))
        return and_(*wanted)

    def looks_at_hands(self, scope: Scope) -> bool:
        return scope.player_id is not None or self.cards is not None or self.showdown

    def of_round(self, scope: Scope) -> Condition:
        """Whether a round is selected, and has a hand that is wanted."""
        chosen = scope.rounds & scope.of_unit(rounds.c.unit)
        if not self.looks_at_hands(scope):
            return chosen
        own = hands.alias()
        return chosen & exists().where(own.c.round_id == rounds.c.id, self.of_hand(scope, own))

    def round_order(self, scope: Scope) -> list[ColumnElement[Any]]:
        """A round's winnings or losses are its player's, else its winners' or its worst loser's."""
        if self.sort is None:
            return list(ORDER)
        own = hands.alias()
        its = [own.c.round_id == rounds.c.id]
        amount: ColumnElement[Any] = func.sum(own.c.winnings)
        if self.sort == "pot":
            amount = func.sum(own.c.stake)
            its.append(rounds.c.kind != "ladder")
        elif scope.player_id is not None:
            its.append(own.c.player_id == scope.player_id)
        elif self.sort == "losses":
            amount = func.min(own.c.winnings)
        else:
            its.append(own.c.outcome != "loss")
        return self.order_by(scope, select(amount).where(*its).scalar_subquery())

    def order_by(self, scope: Scope, amount: ColumnElement[Any]) -> list[ColumnElement[Any]]:
        """Unit by unit, since amounts in two units cannot be compared."""
        directed = amount.asc() if self.sort == "losses" else amount.desc()
        places = {unit: at for at, unit in enumerate(self._units(scope))}
        by_unit = [case(places, value=rounds.c.unit)] if len(places) > 1 else []
        return [*by_unit, directed.nulls_last(), *ORDER]

    def notes(self, scope: Scope) -> list[str]:
        if self.sort is None or len(order := self._units(scope)) < 2:
            return []
        return [f"Each unit is sorted apart: {', then '.join(order)}. --unit picks one."]

    def _units(self, scope: Scope) -> list[str]:
        """Money comes first."""
        played = select(entries.c.unit).join(tournaments).where(entries.c.rounds > 0)
        played = played.where(scope.tournaments, scope.of_player(entries.c.player_id))
        found = scope.connection.scalars(played.where(scope.of_unit(entries.c.unit)).distinct())
        return sorted(found, key=money_first)


EVERY = Search()


def holds(cards: ColumnElement[str], written: str) -> Condition:
    """Whether stored cards include `AhKh`, any `AK` or `QQ`, or a suited `AKs` or offsuit `AKo`."""
    text = "".join(words(written)).upper().replace("10", "T")
    if re.fullmatch(f"[{RANKS}]+", text):
        return _has_ranks(cards, text)
    if (pair := re.fullmatch(f"([{RANKS}])([{RANKS}])([SO])", text)) and pair[1] != pair[2]:
        ways = (
            cards.contains(pair[1] + one) & cards.contains(pair[2] + other)
            for one, other in product(SUITS, SUITS)
            if (one == other) == (pair[3] == "S")
        )
        return _has_ranks(cards, text[:2]) & or_(*ways)
    if not re.fullmatch(f"([{RANKS}][{SUITS}])+", text):
        raise TrackerError(f"--cards {quoted(written)} is not like AKs, AKo, AK, QQ or AhKh.")
    refuse_repeats(named := parse_cards(text))
    return and_(*(cards.like(f"%{card}%") for card in named))


def _has_ranks(cards: ColumnElement[str], ranks: str) -> Condition:
    return and_(*(cards.like("%" + f"{rank}%" * n) for rank, n in Counter(ranks).items()))
