"""The payments that have been made."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import Annotated, Literal, NamedTuple, Unpack

from sqlalchemy import case, exists, select

from tracker import money, names
from tracker.answer import Answer
from tracker.league.debts import HOUSE
from tracker.league.payments import Debt
from tracker.operation import Option, query
from tracker.render.table import Column
from tracker.selection.filters import Filters
from tracker.selection.scope import Scope
from tracker.store import lookup
from tracker.store.schema import (
    changes,
    entries,
    nights,
    payments,
    players,
    sources,
    tournaments,
)
from tracker.transaction import Transaction

HOUSE_NAME = "House"

Payer = Annotated[str, Column("from")]
Payee = Annotated[str, Column("to")]
HouseName = Annotated[
    str | None, Option("What to call the house, or the player who holds its money.", "NAME")
]
Gaps = Annotated[Literal["house"] | None, Option("Give the house what nights leave unexplained.")]


class Transfer(NamedTuple):
    """Money that one owes another."""

    payer: Payer
    payee: Payee
    amount: Decimal
    unit: str


class Payment(NamedTuple):
    """Money that was handed over."""

    payer: Payer
    payee: Payee
    amount: Decimal
    unit: str
    tournament: str | None
    season: str | None
    recorded: dt.date
    import_id: Annotated[int, Column("import")]


class House(NamedTuple):
    """Who stands for the house in a plan."""

    name: str
    # The player who holds its money, else `HOUSE`.
    party: str

    @classmethod
    def named(cls, scope: Scope, name: str | None) -> "House":
        name = HOUSE_NAME if name is None else names.checked(name)
        holder = lookup.find_player(scope.connection, name)
        return cls(holder.name, holder.name) if holder else cls(name, HOUSE)

    def shown(self, payment: Debt, unit: str) -> Transfer:
        payer, payee, amount = payment
        return Transfer(payer or self.name, payee or self.name, money.decimal(amount), unit)


class Made(NamedTuple):
    payment: Debt
    unit: str
    tournament: str | None
    season: str | None
    recorded: dt.date
    import_id: int
    source_id: int
    is_selected: bool
    # Whether the night that it was for has been removed or undone.
    is_stranded: bool


def every_payment(scope: Scope, house: House) -> list[Made]:
    """List payments as they were made. Each is selected if the night that it belongs with is."""
    payer, payee = players.alias(), players.alias()
    is_played = exists().where(entries.c.tournament_id == tournaments.c.id)
    has_own_days = exists().where(
        nights.c.tournament_id == tournaments.c.id, nights.c.date.is_not(None)
    )
    # It follows its tournament's season and date, and keeps those that it had if that is emptied.
    season = case((is_played, tournaments.c.season), else_=payments.c.season)
    day = case((is_played & ~has_own_days, tournaments.c.date), else_=payments.c.date)
    listed = (
        select(payments, payer.c.name.label("payer"), payee.c.name.label("payee"))
        .add_columns(tournaments.c.name, sources.c.change_id, changes.c.time)
        .add_columns(season.label("its_season"), day.label("day"), is_played.label("is_played"))
        .select_from(payments.outerjoin(tournaments).join(sources.join(changes)))
        .outerjoin(payer, payer.c.id == payments.c.payer_id)
        .outerjoin(payee, payee.c.id == payments.c.payee_id)
        .order_by(payments.c.id)
    )
    return [
        Made(
            payment=Debt(row.payer or house.party, row.payee or house.party, row.amount),
            unit=row.unit,
            tournament=row.name,
            season=row.its_season,
            recorded=row.time.date(),
            import_id=row.change_id,
            source_id=row.source_id,
            is_selected=scope.holds(row.tournament_id, row.its_season, row.day),
            is_stranded=row.name is not None and not row.is_played,
        )
        for row in scope.connection.execute(listed)
    ]


def joined(parts: Iterable[Made]) -> list[Made]:
    """Add up the parts of each payment that was spread over several nights."""
    found = []
    for _, group in groupby(parts, key=lambda part: (part.source_id, part.payment[:2])):
        first, *others = group
        amount = first.payment.amount + sum(part.payment.amount for part in others)
        found.append(first._replace(payment=first.payment._replace(amount=amount)))
    return found


def selected(scope: Scope, house: House) -> list[Made]:
    """List the payments of the selection's nights, unit and player."""
    return [
        each
        for each in every_payment(scope, house)
        if each.is_selected
        and scope.unit in (None, each.unit)
        and scope.player in (None, each.payment.payer, each.payment.payee)
    ]


@query
def payments_made(
    tx: Transaction, *, house: HouseName = None, **filters: Unpack[Filters]
) -> Answer[Payment]:
    """List the money that was handed over, with the ids that `undo` takes."""
    scope = tx.scope(filters)
    who = House.named(scope, house)
    rows = [
        Payment(
            *who.shown(made.payment, made.unit),
            made.tournament,
            made.season,
            made.recorded,
            made.import_id,
        )
        for made in selected(scope, who)
    ]
    return Answer(Payment, rows, scope.cautions(), "No payments are recorded here.")
