"""Payments and charges as they were entered, and the house as a party to them."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import Annotated, NamedTuple

from sqlalchemy import Table, case, exists, null, select

from tracker import money, names
from tracker.league.debts import HOUSE
from tracker.league.payments import Debt
from tracker.operation import Option
from tracker.render.table import Column
from tracker.selection.scope import Scope
from tracker.store import lookup
from tracker.store.schema import OVERALL, changes, entries, nights, players, sources, tournaments

HOUSE_NAME = "House"

Payer = Annotated[str, Column("from")]
Payee = Annotated[str, Column("to")]
HouseName = Annotated[
    str | None, Option("What to call the house, or the player who holds its money.", "NAME")
]


class Transfer(NamedTuple):
    """Money that one owes another."""

    payer: Payer
    payee: Payee
    amount: Decimal
    unit: str


class House(NamedTuple):
    """Who stands for the house in a plan."""

    name: str = HOUSE_NAME
    # The player who holds its money, else `HOUSE`.
    party: str = HOUSE

    @classmethod
    def named(cls, scope: Scope, name: str | None) -> "House":
        name = HOUSE_NAME if name is None else names.checked(name)
        holder = lookup.find_player(scope.connection, name)
        return cls(holder.name, holder.name) if holder else cls(name, HOUSE)

    def find_party(self, scope: Scope, name: str) -> str:
        """Look up a name that may be a player's or the house's."""
        is_house = names.fold(name) in (names.fold(self.name), names.fold(HOUSE_NAME))
        if is_house and lookup.find_player(scope.connection, name) is None:
            return self.party
        return str(lookup.player(scope.connection, name).name)

    def words(self, payment: Debt, verb: str, unit: str) -> str:
        """Write a payment as in `Bo pays Ada 5 USD`."""
        payer, payee, *_ = self.shown(payment, unit)
        return f"{payer} {verb} {payee} {money.shown(payment.amount, unit)}"

    def shown(self, payment: Debt, unit: str) -> Transfer:
        payer, payee, amount = payment
        return Transfer(payer or self.name, payee or self.name, money.decimal(amount), unit)


class Entered(NamedTuple):
    """The part of a payment or a charge that counts for one night or season."""

    # A payment clears this debt, and a charge makes it.
    debt: Debt
    unit: str
    tournament: str | None
    season: str | None
    day: dt.date | None
    recorded: dt.date
    import_id: int
    source_id: int
    # The id of its source's first record, which puts it in order among the nights.
    turn: int
    # Whether it was paid with no season or night named.
    is_overall: bool
    is_selected: bool
    # Whether the night that it was for has been removed or undone.
    is_stranded: bool
    # A charge's kind, and what it is for.
    kind: str | None
    why: str | None


def entered(scope: Scope, table: Table, house: House) -> list[Entered]:
    """List the `payments` or the `charges` in order. Each is selected if its night is."""
    payer, payee, own = players.alias(), players.alias(), table.c
    is_played = exists().where(entries.c.tournament_id == tournaments.c.id)
    has_own_days = exists().where(
        nights.c.tournament_id == tournaments.c.id, nights.c.date.is_not(None)
    )
    # It follows its tournament's season and date, and keeps those that it had if that is emptied.
    season = case((is_played, tournaments.c.season), else_=own.season)
    day = case((is_played & ~has_own_days, tournaments.c.date), else_=own.date)
    listed = (
        select(payer.c.name, payee.c.name, own.amount, own.tournament_id, is_played, changes.c.time)
        .add_columns(own.unit, tournaments.c.name, season, day, sources.c.change_id, own.source_id)
        .add_columns(own.id, sources.c.format, own.get("kind", null()), own.get("why", null()))
        .select_from(table.outerjoin(tournaments).join(sources.join(changes)))
        .outerjoin(payer, payer.c.id == own.payer_id)
        .outerjoin(payee, payee.c.id == own.payee_id)
        .order_by(own.id)
    )
    found, owing_dues, turns = [], set(), dict[int, int]()
    for giver, taker, amount, tournament_id, has_play, time, *row in scope.connection.execute(
        listed
    ):
        unit, tournament, its_season, its_day, change_id, source_id, at, form, kind, why = row
        if kind == "offset":
            continue
        if kind == "dues":
            # One who was charged under two names, which were then merged, owes once.
            if (source_id, giver) in owing_dues:
                continue
            owing_dues.add((source_id, giver))
        found.append(
            Entered(
                debt=Debt(giver or house.party, taker or house.party, amount),
                unit=unit,
                tournament=tournament,
                season=its_season,
                day=its_day,
                recorded=time.date(),
                import_id=change_id,
                source_id=source_id,
                turn=turns.setdefault(source_id, at),
                is_overall=form == OVERALL,
                is_selected=scope.holds(tournament_id, its_season, its_day),
                is_stranded=tournament is not None and not has_play,
                kind=kind,
                why=why,
            )
        )
    return found


def selected(scope: Scope, table: Table, house: House) -> list[Entered]:
    """List the payments or the charges of the selection's nights, unit and player."""
    return [
        each
        for each in entered(scope, table, house)
        if each.is_selected
        and scope.unit in (None, each.unit)
        and scope.player in (None, *each.debt[:2])
    ]


def whole_payments(parts: Iterable[Entered]) -> list[Entered]:
    """Add up the parts of each payment that was spread over several nights."""
    found = []
    for _, group in groupby(parts, key=lambda part: (part.source_id, part.debt[:2], part.unit)):
        first, *others = group
        if more := sum(part.debt.amount for part in others):
            first = first._replace(debt=first.debt._replace(amount=first.debt.amount + more))
        found.append(first)
    return found
