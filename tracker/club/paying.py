"""`tracker pay`: noting money that was handed over."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, NamedTuple

from sqlalchemy import select

from tracker import money, names
from tracker.club.house import Gaps
from tracker.club.payments import Banker, Treasury, Unpayable
from tracker.club.transfers import House, HouseName
from tracker.errors import TrackerError, UsageError, about, unknown
from tracker.league.debts import OpenAccount, balances_cleared, by_season, oldest_first
from tracker.league.payments import Debt
from tracker.messages import Command, Flag, Message
from tracker.money import Amount
from tracker.operation import Imported, Option, change
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.scope import Scope, Selection
from tracker.store import lookup
from tracker.store.change import Change
from tracker.store.kinds.typed import Paid, new_key
from tracker.store.paging import AnyRow
from tracker.store.schema import OVERALL, entries, players, tournaments
from tracker.transaction import Transaction

Plans = dict[str, list[Debt]]

_WHERE = Flag("season"), " or ", Flag("tournament")


class _Place(NamedTuple):
    """Where a payment counts: in a tournament, else in a season, else in all there is."""

    tournament: str | None
    season: str | None


@change
def pay(
    tx: Transaction,
    payer: Annotated[str | None, Option("A player, or House.", "FROM")] = None,
    payee: Annotated[str | None, Option("A player, or House.", "TO")] = None,
    amount: Annotated[Amount | None, Option("Else the plan's.", "AMOUNT")] = None,
    *,
    all: Annotated[bool, Option("Everyone has paid what the plan says.")] = False,
    tournament: Annotated[str | None, Option("It is for this tournament.", "NAME")] = None,
    season: Annotated[str | None, Option("It is for this whole season.", "NAME")] = None,
    unit: Annotated[str | None, Option("Its unit, if there are several.", "CODE")] = None,
    banker: Banker = None,
    house: HouseName = None,
    gaps: Gaps = None,
) -> Imported:
    """Note money that was handed over, by one player or by everyone.

    The plan is the one that is shown for the same choices. With no season or tournament named, a
    payment settles the oldest debt first, across seasons.

    Example:
      tracker pay Bo Ada --season 2026
      tracker pay --all --tournament "Night 10"
    """
    treasury = Treasury(
        tx.scope(tournament=tournament, season=season, unit=unit), house, banker, gaps
    )
    if all and (payer, payee, amount) != (None, None, None):
        raise UsageError("it is for everyone, so takes no players and no amount", field="all")
    if all:
        return _pay_all(tx, treasury)
    if payer is None or payee is None:
        missing = "payer" if payer is None else "payee"
        raise UsageError("say who paid whom, or pass ", Flag("all"), field=missing)
    return _pay_one(tx, treasury, payer, payee, amount)


def _pay_one(
    tx: Transaction, treasury: Treasury, payer: str, payee: str, amount: Amount | None
) -> Imported:
    house = treasury.house
    with about("payer"):
        giver = house.find_party(treasury.scope, payer)
    with about("payee"):
        taker = house.find_party(treasury.scope, payee)
    if giver == taker:
        raise TrackerError(f"{giver or house.name} is both the payer and the payee.", field="payee")
    with about("amount"):
        before = _plans(treasury, is_needed=amount is None)
        paid, unit = _amount(treasury, giver, taker, amount, before)
    debt = Debt(giver, taker, paid)
    entry = tx.change(" ".join(filter(None, ("pay", payer, payee, money.as_typed(amount)))))
    parts = _records(entry, debt, unit, _places(treasury, debt, unit))
    done = _commit(tx, entry, treasury, parts)
    said = house.words(debt, "paid", unit)
    notes = _what_follows(treasury, debt, unit, before)
    return done._replace(headlines=[f"{said}{_what_for(parts)}."], notes=notes)


def _pay_all(tx: Transaction, treasury: Treasury) -> Imported:
    found, selection = treasury.plans(), treasury.scope.selection
    plans = {unit: found.by_unit[unit] for unit in _payable(found.by_unit)}
    if not any(plans.values()):
        return Imported(None, 0, 0, ["There is nothing to pay."], [])
    entry = tx.change(f"pay all {selection.tournament or selection.season or ''}")
    notes = [
        Message(f"What is owed in {unit} stays; ", Flag("unit", unit), " settles that.")
        for unit, plan in found.by_unit.items()
        if plan and unit not in plans
    ]
    return _pay_plans(tx, entry, treasury, plans)._replace(notes=found.notes + notes)


def pay_for_night(tx: Transaction, tournament: str, entry: Change | None) -> Imported:
    """Note that all has been paid for one night, within the change that stored it, if any."""
    treasury = Treasury(tx.scope(tournament=tournament))
    try:
        plans = treasury.plans(alone=True).by_unit
    except Unpayable as error:
        refusal = "Nothing was recorded, as there is no telling what was paid. " + error.why
        raise TrackerError(
            refusal, " Correct that, or leave out ", Flag("paid"), ".", field="paid"
        ) from None
    if not any(plans.values()):
        return Imported(entry.id if entry else None, 0, 0, ["There is nothing to pay."], [])
    return _pay_plans(tx, entry or tx.change(f"pay all {tournament}"), treasury, plans)


def _pay_plans(tx: Transaction, entry: Change, treasury: Treasury, plans: Plans) -> Imported:
    """Note that every payment of these plans was made."""
    records: list[Paid] = []
    made = []
    for unit, plan in plans.items():
        for debt, places in zip(plan, _settlement(treasury, plan, unit), strict=True):
            records += _records(entry, debt, unit, places)
            made.append(treasury.house.words(debt, "paid", unit))
    _commit(tx, entry, treasury, records)
    return Imported(entry.id, 0, 0, [f"All paid: {names.some(made, 10)}."], [])


def _payable(units: Collection[str]) -> list[str]:
    """Leave out chips, which are rarely paid, where there is money."""
    return [unit for unit in units if unit not in money.NOT_MONEY] or [*units]


def _commit(tx: Transaction, entry: Change, treasury: Treasury, parts: Sequence[Paid]) -> Imported:
    """Store the parts of payments, each with the day of the last night that it may be for."""

    @cache
    def last_day(tournament: str | None, season: str | None) -> dt.date | None:
        return Scope(tx.connection, Selection(tournament, season)).last_day()

    records = [
        part._replace(
            line=line, date=last_day(part.event.name if part.event else None, part.season)
        )
        for line, part in enumerate(parts, 1)
    ]
    return tx.commit(entry, "pay" if _named_place(treasury.scope) else OVERALL, records)


def _plans(treasury: Treasury, *, is_needed: bool) -> Plans | None:
    """Draw the plans, or give None: a payment that has its amount needs none."""
    try:
        return treasury.plans().by_unit
    except Unpayable as error:
        if is_needed:
            raise TrackerError(
                "There is no plan to take the amount from. " + error.why,
                *(" Give the amount, or pass the ", Flag("gaps"), ", ", *_WHERE),
                *(" with which ", Command("payments"), " has a plan."),
            ) from None
        return None


def _amount(
    treasury: Treasury, payer: str, payee: str, given: Amount | None, before: Plans | None
) -> tuple[int, str]:
    """Work out the amount that is paid, and its unit."""
    scope, house = treasury.scope, treasury.house
    due = {
        unit: each.amount
        for unit, plan in (before or {}).items()
        for each in plan
        if each[:2] == (payer, payee)
    }
    if given is None:
        if not due:
            raise _not_in_the_plan(payer, payee, before or {}, house)
        unit = _one_unit(list(due))
        return due[unit], unit
    parser = AmountParser()
    amount = parser.positive("The amount", given)
    parser.unit(scope.unit)
    for units in (list(due), *_units(treasury, payer, payee)):
        fitting = []
        for unit in units:
            with suppress(TrackerError):
                if parser.unit(unit) == unit and scope.unit in (None, unit):
                    fitting.append(unit)
        if fitting:
            return amount, _one_unit(fitting)
    named = parser.unit(scope.unit)
    if named is None:
        raise TrackerError("No money is recorded here, so there is nothing to pay.")
    raise unknown("unit", named, _units(treasury, payer, payee)[-1])


def _units(treasury: Treasury, *parties: str) -> tuple[Sequence[str], Sequence[str]]:
    """List the units that these two have played for, and those of the whole selection."""
    played = [total for total in treasury.totals if total.winnings is not None]
    every = {each.unit for each in played} | {each.unit for each in treasury.charged}
    theirs = {total.unit for total in played if total.player in parties}
    return sorted(theirs), sorted(every or {each.unit for each in treasury.paid})


def _one_unit(units: Sequence[str]) -> str:
    first, *others = _payable(units)
    if others:
        raise TrackerError(
            f"This could be in {' or '.join(sorted(units))}; pass ", Flag("unit"), ".", field="unit"
        )
    return first


def _not_in_the_plan(payer: str, payee: str, before: Plans, house: House) -> TrackerError:
    own = [(each, unit) for unit, plan in before.items() for each in plan if each.payer == payer]
    instead = f"In it, {_debts(own, house)}." if own else f"{payer or house.name} owes nothing."
    return TrackerError(
        f"The plan has no payment from {payer or house.name} to {payee or house.name}. {instead}"
        " Give the amount, or pass the ",
        *_WHERE,
        " of the plan that you mean.",
    )


def _debts(debts: Sequence[tuple[Debt, str]], house: House) -> str:
    return names.some(house.words(debt, "pays", unit) for debt, unit in debts)


# Where a payment counts


def _records(entry: Change, payment: Debt, unit: str, places: Counter[_Place]) -> list[Paid]:
    """Build a record for each part of a payment."""
    return [
        Paid(
            line=0,
            key=new_key(),
            event=entry.tournaments.named(tournament) if tournament else None,
            payer=payment.payer or None,
            payee=payment.payee or None,
            amount=amount,
            unit=unit,
            season=season,
        )
        for (tournament, season), amount in places.items()
    ]


def _settlement(treasury: Treasury, plan: list[Debt], unit: str) -> Iterator[Counter[_Place]]:
    """Share out each payment of a whole plan, among seasons if it is not for one night."""
    if len(plan) < 2 or _named_place(treasury.scope):
        yield from (_places(treasury, debt, unit) for debt in plan)
        return
    accounts, spellings = treasury.open_accounts(unit), _season_spellings(treasury)
    night = accounts[0].tournament if len(accounts) == 1 else None
    seasons = {key: OpenAccount(key, None, own) for key, own in by_season(accounts).items()}
    for debt in plan:
        parts = Counter({p.season: p.amount for p in oldest_first(debt, [*seasons.values()])})
        # A banker pays out more than they owe.
        parts[[*seasons][-1]] += debt.amount - parts.total()
        for season, amount in parts.items():
            seasons[season].balances.subtract(balances_cleared([debt._replace(amount=amount)]))
        yield Counter({_Place(night, spellings[key]): amount for key, amount in (+parts).items()})


def _named_place(scope: Scope) -> _Place | None:
    connection, selection = scope.connection, scope.selection
    if selection.tournament is not None:
        found = lookup.tournament(connection, selection.tournament)
        return _Place(found.name, found.season)
    if selection.season is not None:
        return _Place(None, lookup.season_spellings(connection, selection.season)[0])
    return None


def _season_spellings(treasury: Treasury) -> dict[str | None, str | None]:
    """Map the name key of each season in the accounts to a spelling of it."""
    played = treasury.scope.connection.scalars(select(tournaments.c.season).distinct())
    seasons = [*(each.season for each in (*treasury.charged, *treasury.paid)), *played]
    return {season and names.fold(season): season for season in dict.fromkeys([None, *seasons])}


def _places(treasury: Treasury, payment: Debt, unit: str) -> Counter[_Place]:
    """Share out a payment: to the tournament or season that is named, else to the oldest debts."""
    scope = treasury.scope
    if place := _named_place(scope):
        return Counter({place: payment.amount})
    two = [name for name in payment[:2] if name and name != treasury.house.party]
    played = [_played(scope, name, unit) for name in two]
    in_both = {row.id for row in played[-1]}
    shared = [_Place(row.name, row.season) for row in played[0] if row.id in in_both]
    seasons = _season_spellings(treasury)
    charged = {
        each.season
        for each in treasury.charged
        if not each.tournament and each.debt.payer == payment.payer
    }
    amounts: Counter[_Place] = Counter()
    for part in oldest_first(payment, treasury.open_accounts(unit, payment[:2])):
        season = seasons[part.season]
        if part.tournament is not None:
            place = _Place(part.tournament, season)
        else:
            met = [at for at in shared if names.fold(at.season or "") == (part.season or "")]
            # A season's dues and expenses are no night's debts.
            place = met[-1] if met and season not in charged else _Place(None, season)
        amounts[place] += part.amount
    if extra := payment.amount - amounts.total():
        amounts[shared[-1] if shared else _Place(None, _last_common_season(played))] += extra
    return amounts


def _last_common_season(played: Sequence[Sequence[AnyRow]]) -> str | None:
    seasons = {names.fold(row.season) for row in played[-1] if row.season}
    common = [row.season for row in played[0] if names.fold(row.season or "") in seasons]
    return common[-1] if common else None


def _what_for(parts: Sequence[Paid]) -> str:
    places = [p.event.name if p.event else p.season and f"season {p.season}" for p in parts]
    if len(parts) == 1:
        return f", for {places[0]}" if places[0] else ""
    return ": " + names.some(
        f"{money.decimal(part.amount):,} for {place or 'no one night'}"
        for part, place in zip(parts, places, strict=True)
    )


def _played(scope: Scope, player: str, unit: str) -> Sequence[AnyRow]:
    """List a player's tournaments in a unit, by date."""
    own = tournaments.c
    query = select(own.id, own.name, own.date, own.season).select_from(
        tournaments.join(entries).join(players)
    )
    query = query.where(scope.tournaments, players.c.name == player, entries.c.unit == unit)
    return scope.connection.execute(
        query.order_by(own.date.nulls_last(), own.position, own.id)
    ).all()


def _what_follows(treasury: Treasury, payment: Debt, unit: str, before: Plans | None) -> list[str]:
    house = treasury.house
    if before is None or unit not in before:
        return [Message("There is no plan to compare it with; ", Command("payments"), " says why.")]
    due = sum(each.amount for each in before[unit] if each[:2] == payment[:2])
    if payment.amount <= due:
        left = due - payment.amount
        return [f"Still to pay: {money.shown(left, unit)}."] if left else []
    # It was read before this payment.
    del treasury.paid
    after = treasury.plans().by_unit.get(unit, [])
    over = money.shown(payment.amount - due, unit)
    told = f"That is {over} more than the plan says." if due else "That was not in the plan."
    new = [(each, unit) for each in after if each not in before[unit]]
    lapsed = {each[:2] for each in before[unit]} - {each[:2] for each in after} - {payment[:2]}
    if new:
        told += f" Now {_debts(new, house)}."
    if lapsed:
        pairs = (f"{a or house.name} to {b or house.name}" for a, b in sorted(lapsed))
        told += f" No longer to pay: {names.some(pairs)}."
    return [told]
