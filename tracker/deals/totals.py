"""Win counts and winnings. They add up `entries`, so their cost does not grow with the hands."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, NamedTuple, Unpack

from sqlalchemy import cast, func, select

from tracker import money, names
from tracker.answer import Answer, Row
from tracker.operation import query
from tracker.render.table import Column
from tracker.selection.filters import HandFilters
from tracker.selection.scope import Scope, incomplete_note
from tracker.store.entries import TOTALS, tournaments_played
from tracker.store.schema import players
from tracker.transaction import Transaction


@dataclass(slots=True)
class Total:
    """One player's entries in one unit, added up. Winnings are hundredths."""

    player_id: int
    player: str
    unit: str
    tournaments: int = 0
    rounds: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    # None where no money is known.
    winnings: int | None = None
    # The sum of each round's winnings squared; then, for the rounds that have a big blind, how
    # many they are, and the sums of winnings in big blinds and of their squares.
    squares: float | None = None
    blinded: int = 0
    blinds: float | None = None
    blind_squares: float | None = None
    results: int = 0
    titles: int = 0
    incomplete: int = 0
    # Those of its rounds that are matches, and so have no winnings.
    matches: int = 0
    # What its rounds won that is not in `winnings`, because a ledger's results are.
    in_ledgers: int = 0


def totals(scope: Scope, *, everyone: bool = False) -> list[Total]:
    """Add up each player's entries in each unit, sorted by name and unit.

    With `everyone`, the selection's player and unit are not applied.
    """
    found = unsorted_totals(scope, everyone=everyone)
    return sorted(found, key=lambda each: (by_name(each.player), each.unit))


def unsorted_totals(scope: Scope, *, everyone: bool = False) -> list[Total]:
    entries, line = scope.entries(), scope.anonymous
    own = entries.c
    # PostgreSQL would sum integers into a Decimal.
    sums = (cast(func.sum(own[name]), own[name].type) for name in TOTALS)
    summed = (
        select(line.id, line.name, own.unit, tournaments_played(entries), *sums)
        .join_from(players, entries, own.player_id == players.c.id)
        .group_by(*line.key, own.unit)
    )
    if not everyone:
        summed = summed.where(scope.of_player(own.player_id), scope.of_unit(own.unit))
    return [Total(*row) for row in scope.connection.execute(summed)]


def by_name(name: str) -> tuple[str, str]:
    """Make a sort key that is the same on every engine."""
    return names.natural(name), name


def hands_by_unit(found: list[Total]) -> Counter[str]:
    """Count the hands of cards that were held in each unit. A match is none."""
    hands: Counter[str] = Counter()
    for each in found:
        hands[each.unit] += each.rounds - each.matches
    return hands


def units(found: list[Total]) -> list[str]:
    """List the units of some totals in the order to show them: money, then the most played.

    A unit with no nights and under a hundredth of the hands is a stray, and comes after the others.
    """
    weight, hands = Counter[str](), hands_by_unit(found)
    for each in found:
        weight[each.unit] += each.tournaments
    known = {each.unit for each in found if each.winnings is not None}
    strays = {unit for unit in hands if 100 * hands[unit] < hands.total()}
    strays -= {each.unit for each in found if each.results}
    late = {money.CHIPS: 2, money.PLAY: 1}
    return sorted(
        weight, key=lambda u: (u not in known, u in strays, late.get(u, 0), -weight[u], u)
    )


def money_first(unit: str) -> tuple[bool, str]:
    """Make a sort key for a unit, where no totals are at hand."""
    return unit in money.NOT_MONEY, unit


def cautions(scope: Scope, without_actions: str = "") -> list[str]:
    """Say what the selected winnings leave out, for a query that does not show its totals."""
    incomplete = sum(each.incomplete for each in totals(scope))
    return scope.cautions(without_actions) + incomplete_note(incomplete)


class Wins(NamedTuple):
    """How many rounds one player won."""

    player: str
    wins: int


class Winnings(NamedTuple):
    """One player's net winnings in one unit."""

    player: str
    winnings: Annotated[Decimal, Column(signed=True)]
    unit: str
    # How many of the results in this total lack some of their money.
    incomplete: int


class TotalWinnings(NamedTuple):
    """All the selected players' net winnings in one unit."""

    winnings: Annotated[Decimal, Column(signed=True)]
    unit: str
    incomplete: int


@query
def wins(tx: Transaction, **filters: Unpack[HandFilters]) -> Answer[Wins]:
    """Count the rounds that each player won.

    Example:
      tracker wins "Player 1"
    """
    scope = tx.scope(filters)
    counts: Counter[str] = Counter()
    for total in totals(scope):
        counts[total.player] += total.wins
    anonymous = scope.anonymous.names.values()
    rows = sorted(map(Wins._make, counts.most_common()), key=lambda row: row.player in anonymous)
    return Answer(Wins, rows, scope.cautions(), scope.why_nothing())


@query
def winnings(tx: Transaction, **filters: Unpack[HandFilters]) -> Answer[Winnings]:
    """Show net winnings: one row a player and unit."""
    scope = tx.scope(filters)
    found = totals_with_money(scope)
    order, anonymous = units(found), scope.anonymous.names
    found.sort(key=lambda t: (order.index(t.unit), t.player_id in anonymous, -(t.winnings or 0)))
    rows = [Winnings(t.player, money.decimal(t.winnings or 0), t.unit, t.incomplete) for t in found]
    return _answer_with_cautions(scope, Winnings, rows, found)


@query
def total_winnings(tx: Transaction, **filters: Unpack[HandFilters]) -> Answer[TotalWinnings]:
    """Add up the players' net winnings: one row a unit."""
    scope = tx.scope(filters)
    found, rows = totals_with_money(scope), []
    for unit in units(found):
        in_unit = [total for total in found if total.unit == unit]
        won = money.decimal(sum(total.winnings or 0 for total in in_unit))
        rows.append(TotalWinnings(won, unit, sum(total.incomplete for total in in_unit)))
    return _answer_with_cautions(scope, TotalWinnings, rows, found)


def totals_with_money(scope: Scope) -> list[Total]:
    return [total for total in totals(scope) if total.winnings is not None]


def _answer_with_cautions(
    scope: Scope, row: type[Row], rows: list[Row], found: list[Total]
) -> Answer[Row]:
    count = sum(total.incomplete for total in found)
    notes = scope.cautions() + incomplete_note(count)
    return Answer(row, rows, notes, scope.why_nothing(), hidden=() if count else ["incomplete"])
