"""Totals from entries, which cost by players and not by hands."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sqlalchemy import cast, func, select

from tracker import money, names
from tracker.render.table import Table, amount
from tracker.selection.scope import Scope, incomplete_note
from tracker.store.entries import TOTALS
from tracker.store.schema import players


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
    """By name and unit. With `everyone`, the selection's player and unit are not applied."""
    found = unsorted_totals(scope, everyone=everyone)
    return sorted(found, key=lambda each: (by_name(each.player), each.unit))


def unsorted_totals(scope: Scope, *, everyone: bool = False) -> list[Total]:
    entries, line = scope.entries(), scope.anonymous
    own = entries.c
    # PostgreSQL would sum integers into a Decimal.
    sums = (cast(func.sum(own[name]), own[name].type) for name in TOTALS)
    query = (
        select(line.id, line.name, own.unit, func.count(own.tournament_id.distinct()), *sums)
        .join_from(players, entries, own.player_id == players.c.id)
        .group_by(*line.key, own.unit)
    )
    if not everyone:
        query = query.where(scope.of_player(own.player_id), scope.of_unit(own.unit))
    return [Total(*row) for row in scope.connection.execute(query)]


def by_name(name: str) -> tuple[str, str]:
    """A sort key that is the same on every engine."""
    return names.natural(name), name


def units(found: list[Total]) -> list[str]:
    """The units in some totals, from the one to show first: money, then the most played."""
    weight: Counter[str] = Counter()
    for each in found:
        weight[each.unit] += each.tournaments
    known = {each.unit for each in found if each.winnings is not None}
    late = {money.CHIPS: 2, money.PLAY: 1}
    return sorted(weight, key=lambda u: (u not in known, late.get(u, 0), -weight[u], u))


def money_first(unit: str) -> tuple[bool, str]:
    """A sort key for units where no totals are at hand."""
    return unit in money.NOT_MONEY, unit


def cautions(scope: Scope, without_actions: str = "") -> list[str]:
    """What the selection's winnings leave out, for a query that does not show its totals."""
    incomplete = sum(each.incomplete for each in totals(scope))
    return scope.cautions(without_actions) + incomplete_note(incomplete)


def wins(scope: Scope) -> Table:
    counts: Counter[str] = Counter()
    for each in totals(scope):
        counts[each.player] += each.wins
    lines = scope.anonymous.names.values()
    rows = sorted(counts.most_common(), key=lambda row: row[0] in lines)
    return Table(("player", "wins"), rows, scope.cautions())


def winnings(scope: Scope) -> Table:
    found = [each for each in totals(scope) if each.winnings is not None]
    order = units(found)
    lines = scope.anonymous.names
    found.sort(key=lambda t: (order.index(t.unit), t.player_id in lines, -(t.winnings or 0)))
    rows = [(each.player, amount(each.winnings), each.unit, each.incomplete) for each in found]
    return _with_incomplete(scope, ("player", "winnings", "unit"), rows)


def total_winnings(scope: Scope) -> Table:
    found = [each for each in totals(scope) if each.winnings is not None]
    rows = []
    for unit in units(found):
        own = [each for each in found if each.unit == unit]
        total = sum(each.winnings or 0 for each in own)
        rows.append((amount(total), unit, sum(each.incomplete for each in own)))
    return _with_incomplete(scope, ("winnings", "unit"), rows)


def _with_incomplete(scope: Scope, columns: tuple[str, ...], rows: list[Any]) -> Table:
    count = sum(row[-1] for row in rows)
    notes = scope.cautions() + incomplete_note(count)
    return Table((*columns, "incomplete"), rows, notes, () if count else ("incomplete",))
