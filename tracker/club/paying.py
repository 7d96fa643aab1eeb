"""`tracker pay`: noting money that was handed over."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from tracker import money, names
from tracker.club.house import Gaps
from tracker.club.payments import HOUSE_NAME, House, HouseName, Unpayable, open_accounts, plans
from tracker.errors import TrackerError, about, unknown
from tracker.league.debts import oldest_first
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
from tracker.store.schema import entries, payments, players, tournaments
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
    payer: Annotated[str, Option("A player, or House.", "FROM")],
    payee: Annotated[str, Option("A player, or House.", "TO")],
    amount: Annotated[Amount | None, Option("Else the plan's.", "AMOUNT")] = None,
    *,
    tournament: Annotated[str | None, Option("It is for this tournament.", "NAME")] = None,
    season: Annotated[str | None, Option("It is for this whole season.", "NAME")] = None,
    unit: Annotated[str | None, Option("Its unit, if there are several.", "CODE")] = None,
    house: HouseName = None,
    gaps: Gaps = None,
) -> Imported:
    """Note money that was handed over.

    The plan is what `tracker payments` shows with the same options. Without --season or
    --tournament, the payment settles the oldest debt first, across seasons.

    Example:
      tracker pay Bo Ada --season 2026
    """
    scope = tx.scope(tournament=tournament, season=season, unit=unit)
    who = House.named(scope, house)
    with about("payer"):
        giver = _party(scope, payer, who)
    with about("payee"):
        taker = _party(scope, payee, who)
    if giver == taker:
        raise TrackerError(f"{giver or who.name} is both the payer and the payee.", field="payee")
    with about("amount"):
        before = _plans(scope, who, gaps=bool(gaps), is_needed=amount is None)
        paid, unit = _amount(scope, giver, taker, amount, before, who)
    debt = Debt(giver, taker, paid)
    entry = tx.change(" ".join(filter(None, ("pay", payer, payee, money.as_typed(amount)))))
    parts = _spread(entry, scope, debt, unit, who, gaps=bool(gaps))
    done = tx.commit(entry, "pay", parts)
    said = (
        f"{giver or who.name} paid {taker or who.name} {money.shown(paid, unit)}{_what_for(parts)}."
    )
    return done._replace(
        headlines=[said], notes=_what_follows(scope, who, debt, unit, before, gaps=bool(gaps))
    )


def _party(scope: Scope, name: str, house: House) -> str:
    is_house = names.fold(name) in (names.fold(house.name), names.fold(HOUSE_NAME))
    if is_house and lookup.find_player(scope.connection, name) is None:
        return house.party
    return str(lookup.player(scope.connection, name).name)


def _plans(scope: Scope, house: House, *, gaps: bool, is_needed: bool) -> Plans | None:
    """Draw the plans, or give None: a payment that has its amount needs none."""
    try:
        return plans(scope, house, gaps=gaps).by_unit
    except Unpayable as error:
        if is_needed:
            raise TrackerError(
                "There is no plan to take the amount from. " + error.why,
                *(" Give the amount, or pass the ", Flag("gaps"), ", ", *_WHERE),
                *(" with which ", Command("payments"), " has a plan."),
            ) from None
        return None


def _amount(
    scope: Scope, payer: str, payee: str, given: Amount | None, before: Plans | None, house: House
) -> tuple[int, str]:
    """Work out the amount that is paid, and its unit."""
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
    for units in (list(due), *_units(scope, payer, payee)):
        fitting = []
        for unit in units:
            with suppress(TrackerError):
                fitting += [unit] * (parser.unit(unit) == unit and scope.unit in (None, unit))
        if fitting:
            return amount, _one_unit(fitting)
    named = parser.unit(scope.unit)
    if named is None:
        raise TrackerError("No money is recorded here, so there is nothing to pay.")
    raise unknown("unit", named, _units(scope, payer, payee)[-1])


def _units(scope: Scope, *parties: str) -> tuple[Sequence[str], Sequence[str]]:
    """List the units that these two have played for, and those of the whole selection."""
    own = scope.entries()
    query = select(own.c.unit).distinct().where(own.c.winnings.is_not(None))
    theirs = query.where(own.c.player_id.in_(_ids(*parties)))
    paid = select(payments.c.unit).distinct()
    run = scope.connection.scalars
    return run(theirs).all(), run(query).all() or run(paid).all()


def _ids(*parties: str | None) -> ColumnElement[int]:
    return select(players.c.id).where(players.c.name.in_(parties)).scalar_subquery()


def _one_unit(units: Sequence[str]) -> str:
    """Money comes before chips, which are rarely paid."""
    first, *others = [unit for unit in units if unit not in money.NOT_MONEY] or units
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
    return names.some(
        f"{payer or house.name} pays {payee or house.name} {money.shown(amount, unit)}"
        for (payer, payee, amount), unit in debts
    )


def _spread(
    entry: Change, scope: Scope, payment: Debt, unit: str, house: House, *, gaps: bool
) -> list[Paid]:
    """Build a record for each tournament or season that the payment counts for."""
    connection, selection = entry.connection, scope.selection
    amounts: Counter[_Place] = Counter()
    if selection.tournament is not None:
        found = lookup.tournament(connection, selection.tournament)
        amounts[_Place(found.name, found.season)] = payment.amount
    elif selection.season is not None:
        season = lookup.season_spellings(connection, selection.season)[0]
        amounts[_Place(None, season)] = payment.amount
    else:
        amounts = _oldest_debts(scope, payment, unit, house, gaps=gaps)
    return [
        Paid(
            line=line,
            key=new_key(),
            event=entry.tournaments.named(tournament) if tournament else None,
            payer=payment.payer or None,
            payee=payment.payee or None,
            amount=amount,
            unit=unit,
            season=season,
            date=Scope(connection, Selection(tournament, season)).last_day(),
        )
        for line, ((tournament, season), amount) in enumerate(amounts.items(), 1)
    ]


def _oldest_debts(
    scope: Scope, payment: Debt, unit: str, house: House, *, gaps: bool
) -> Counter[_Place]:
    """Share out a payment for which no tournament or season is named."""
    connection = scope.connection
    two = [name for name in payment[:2] if name and name != house.party]
    played = [_played(connection, scope, name, unit) for name in two]
    shared = [_Place(row.name, row.season) for row in played[0] if row in played[-1]]
    spellings = connection.scalars(select(tournaments.c.season).distinct())
    seasons = {names.fold(season): season for season in spellings if season}
    amounts: Counter[_Place] = Counter()
    for part in oldest_first(payment, open_accounts(scope, house, unit, gaps=gaps)):
        season = seasons.get(part.season or "")
        if part.tournament is not None:
            place = _Place(part.tournament, lookup.tournament(connection, part.tournament).season)
        else:
            met = [at for at in shared if names.fold(at.season or "") == (part.season or "")]
            place = met[-1] if met else _Place(None, season)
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


def _played(connection: Connection, scope: Scope, player: str, unit: str) -> Sequence[AnyRow]:
    """List a player's tournaments in a unit, by date."""
    own = tournaments.c
    query = select(own.id, own.name, own.date, own.season).join(entries)
    query = query.where(
        scope.tournaments, entries.c.player_id.in_(_ids(player)), entries.c.unit == unit
    )
    return connection.execute(query.order_by(own.date.nulls_last(), own.position, own.id)).all()


def _what_follows(
    scope: Scope, house: House, payment: Debt, unit: str, before: Plans | None, *, gaps: bool
) -> list[str]:
    if before is None or unit not in before:
        return [Message("There is no plan to compare it with; ", Command("payments"), " says why.")]
    due = sum(each.amount for each in before[unit] if each[:2] == payment[:2])
    if payment.amount <= due:
        left = due - payment.amount
        return [f"Still to pay: {money.shown(left, unit)}."] if left else []
    after = plans(scope, house, gaps=gaps).by_unit.get(unit, [])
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
