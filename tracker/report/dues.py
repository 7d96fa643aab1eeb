"""The money of one unit: what is still owed, what has been paid, and what the house has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from sqlalchemy import select

from tracker import money, names
from tracker.club.charges import Charge, listed_charges
from tracker.club.house import Taking, takings
from tracker.club.payments import Treasury, Unpayable
from tracker.club.transfers import Transfer, selected, whole_payments
from tracker.messages import Topic, topic_of
from tracker.selection.scope import Scope, Selection
from tracker.store import schema

# The columns of a payment.
PAYMENT = ("from", "to", "amount", "unit")


class Dues(NamedTuple):
    # Whether this unit is owed at all, and any money in it is known.
    apply: bool = False
    owed: Sequence[Transfer] = ()
    # Why there is no plan, if the money is out.
    obstacle: str | None = None
    paid: Sequence[Transfer] = ()
    house: Sequence[Taking] = ()
    notes: Sequence[str] = ()
    house_notes: Sequence[str] = ()
    charges: Sequence[Charge] = ()


def dues(scope: Scope, told: Sequence[str], house_name: str | None, *, gaps: bool) -> Dues:
    """Gather the payments and takings of the scope's unit, without the notes that are `told`."""
    treasury = Treasury(scope, house_name, gaps="house" if gaps else None)
    if not _is_owed(treasury, str(scope.unit)):
        return Dues()
    house, said = treasury.house, {*scope.cautions(), *told}
    taken, house_notes = takings(treasury.scope, gaps=gaps)
    known = Dues(
        apply=True,
        paid=[
            house.shown(each.debt, each.unit)
            for each in whole_payments(selected(scope, schema.payments, house))
        ],
        house=taken,
        house_notes=[each for each in house_notes if taken and each not in said],
        charges=listed_charges(scope, house),
    )
    try:
        plan = treasury.plans()
    except Unpayable as refusal:
        return known._replace(obstacle=refusal.why)
    owed = treasury.transfers(plan)
    # That a shorter plan may exist changes nobody's debt.
    notes = [
        each
        for each in plan.notes
        if each not in said and topic_of(each) is not Topic.PLAN_MAY_BE_SHORTER
    ]
    return known._replace(owed=owed, notes=notes if owed else [])


def added_up(payments: Iterable[Transfer]) -> list[Transfer]:
    """Add up what each player has paid to each other in each unit."""
    sums: dict[tuple[str, str, str], Decimal] = defaultdict(Decimal)
    for payer, payee, amount, unit in payments:
        sums[payer, payee, unit] += amount
    return [Transfer(payer, payee, amount, unit) for (payer, payee, unit), amount in sums.items()]


def charged_units(scope: Scope, house_name: str | None) -> list[str]:
    """List the units of the selection's expenses and dues, which nobody need have played for."""
    charged = Treasury(scope, house_name).charged
    return [unit for unit in dict.fromkeys(e.unit for e in charged) if scope.unit in (None, unit)]


def earlier_debts(scope: Scope, house_name: str | None, *, gaps: bool) -> dict[str, list[Transfer]]:
    """List by season what is still owed from those that began before the selected one."""
    if (season := scope.selection.season) is None or scope.selection.tournament is not None:
        return {}
    own = schema.tournaments.c
    played = select(own.season).where(own.season.is_not(None))
    seasons: dict[str, str] = {}
    for name in scope.connection.scalars(played.order_by(own.date.nulls_last(), own.position)):
        seasons.setdefault(names.fold(name), name)
    found = {}
    for key in takewhile(lambda key: key != names.fold(season), seasons):
        selection = Selection(season=seasons[key], player=scope.player)
        treasury = Treasury(
            Scope(scope.connection, selection), house_name, gaps="house" if gaps else None
        )
        # A season that does not add up has no plan, which its own report says.
        with suppress(Unpayable):
            owed = treasury.transfers(treasury.plans())
            found[seasons[key]] = [
                each
                for each in owed
                if scope.unit in (None, each.unit) and _is_owed(treasury, each.unit)
            ]
    return {name: owed for name, owed in found.items() if owed}


def _is_owed(treasury: Treasury, unit: str) -> bool:
    """Tell whether a unit is owed. Chips won at cards are not; a ledger's or a sheet's are."""
    totals = [total for total in treasury.totals if total.unit == unit]
    if unit == money.PLAY or (unit == money.CHIPS and any(each.squares for each in totals)):
        return False
    return any(each.winnings for each in totals) or any(e.unit == unit for e in treasury.charged)
