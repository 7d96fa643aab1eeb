"""The money of one unit: what is still owed, what has been paid, and what the house has."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from tracker import money
from tracker.club.house import Taking, takings
from tracker.club.payments import (
    House,
    Transfer,
    Unpayable,
    plans,
    selected_payments,
    transfers,
    whole_payments,
)
from tracker.messages import Topic, topic_of
from tracker.rooms import ROOMS
from tracker.selection.scope import Scope
from tracker.standings.standings import Standings
from tracker.store.schema import source_tournaments, sources

# The columns of a payment.
PAYMENT = ("from", "to", "amount", "unit")
# A format that takes `--unit` is also used for games among friends.
_ONLINE = {room.name for room in ROOMS if "unit" not in room.options}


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


def dues(scope: Scope, found: Standings, house_name: str | None, *, gaps: bool) -> Dues:
    """Gather one unit's payments and takings, as `payments` and `house` give them."""
    if not _is_owed(found):
        return Dues()
    house, said = House.named(scope, house_name), {*scope.cautions(), *found.notes}
    taken, house_notes = takings(scope, gaps=gaps)
    if taken and _is_online(scope):
        return Dues()
    known = Dues(
        apply=True,
        paid=[
            house.shown(each.payment, each.unit)
            for each in whole_payments(selected_payments(scope, house))
        ],
        house=taken,
        house_notes=[each for each in house_notes if taken and each not in said],
    )
    try:
        plan = plans(scope, house, gaps=gaps)
    except Unpayable as refusal:
        return known._replace(obstacle=refusal.why)
    owed = transfers(scope, plan, house)
    # That a shorter plan may exist changes nobody's debt.
    notes = [
        each
        for each in plan.notes
        if each not in said and topic_of(each) is not Topic.PLAN_MAY_BE_SHORTER
    ]
    return known._replace(owed=owed, notes=notes if owed else [])


def _is_owed(found: Standings) -> bool:
    """Whether the winnings are debts. Chips won at cards are not; a ledger's or a sheet's are.

    Nor can anyone pay an anonymous seat: its room has done so.
    """
    unit, totals = found.rows[0].unit, found.totals.values()
    if unit == money.PLAY or (unit == money.CHIPS and any(each.squares for each in totals)):
        return False
    return not found.anonymous and any(each.winnings for each in totals)


def _is_online(scope: Scope) -> bool:
    """Whether all was played in rooms that hold the money. One that took a rake has paid up."""
    own, links = scope.entries().c, source_tournaments.c
    played = select(own.tournament_id).where(own.unit == scope.unit)
    query = select(sources.c.format).join(source_tournaments).where(links.tournament_id.in_(played))
    return _ONLINE.issuperset(scope.connection.scalars(query.distinct()))
