"""`tracker pay`: noting money that was handed over."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from tracker import money, names
from tracker.errors import TrackerError, unknown
from tracker.imports.operations import Imported, run_command
from tracker.league.debts import oldest_first
from tracker.league.payments import Payment
from tracker.money import Amount
from tracker.queries.paid import HOUSE_NAME, House
from tracker.queries.payments import Unpayable, open_accounts, plans
from tracker.queries.selection import Scope, Selection
from tracker.readers.typed_amounts import AmountParser
from tracker.store import lookup
from tracker.store.change import Change
from tracker.store.database.opening import Store
from tracker.store.kinds.typed import Paid, new_key
from tracker.store.paging import AnyRow
from tracker.store.schema import entries, payments, players, tournaments

Plans = dict[str, list[Payment]]


class Paying(NamedTuple):
    """The arguments as they were given. The plan is that of `selection`, `house` and `gaps`."""

    payer: str
    payee: str
    amount: Amount | None
    selection: Selection
    house: str | None
    gaps: bool


class _Place(NamedTuple):
    """Where a payment counts: in a tournament, else in a season, else in all there is."""

    tournament: str | None
    season: str | None


def pay(store: Store, given: Paying) -> Imported:
    headlines: list[str] = []
    made: list[tuple[Payment, str, Plans | None]] = []

    def make(change: Change) -> list[Paid]:
        scope = Scope(change.connection, given.selection)
        house = House.named(scope, given.house)
        payer, payee = (_party(scope, name, house) for name in (given.payer, given.payee))
        if payer == payee:
            raise TrackerError(f"{payer or house.name} is both the payer and the payee.")
        before = _plans(scope, house, given)
        amount, unit = _amount(scope, payer, payee, before, house, given)
        made.append((Payment(payer, payee, amount), unit, before))
        parts = _spread(change, scope, made[0][0], unit, house, given)
        headlines.append(
            f"{payer or house.name} paid {payee or house.name} {money.shown(amount, unit)}"
            f"{_what_for(parts)}."
        )
        return parts

    label = " ".join(filter(None, ("pay", given.payer, given.payee, money.as_typed(given.amount))))
    imported = run_command(store, "pay", label, make)
    with store.reading() as connection:
        notes = _what_follows(Scope(connection, given.selection), given, *made[0])
    return imported._replace(headlines=headlines, notes=notes)


def _party(scope: Scope, name: str, house: House) -> str:
    is_house = names.fold(name) in (names.fold(house.name), names.fold(HOUSE_NAME))
    if is_house and lookup.find_player(scope.connection, name) is None:
        return house.party
    return str(lookup.player(scope.connection, name).name)


def _plans(scope: Scope, house: House, given: Paying) -> Plans | None:
    """Draw the plans, or give None: a payment that has its amount needs none."""
    try:
        return plans(scope, house, gaps=given.gaps).by_unit
    except Unpayable as error:
        if given.amount is None:
            raise TrackerError(
                f"There is no plan to take the amount from. {error.why} Give the amount, or pass"
                " the --gaps, --season or --tournament with which `tracker payments` has a plan."
            ) from None
        return None


def _amount(
    scope: Scope, payer: str, payee: str, before: Plans | None, house: House, given: Paying
) -> tuple[int, str]:
    """Work out the amount that is paid, and its unit."""
    due = {
        unit: each.amount
        for unit, plan in (before or {}).items()
        for each in plan
        if each[:2] == (payer, payee)
    }
    if given.amount is None:
        if not due:
            raise _not_in_the_plan(payer, payee, before or {}, house)
        unit = _one_unit(list(due))
        return due[unit], unit
    parser = AmountParser()
    amount = parser.positive("The amount", given.amount)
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
        raise TrackerError(f"This could be in {' or '.join(sorted(units))}; pass --unit.")
    return first


def _not_in_the_plan(payer: str, payee: str, before: Plans, house: House) -> TrackerError:
    own = [(each, unit) for unit, plan in before.items() for each in plan if each.payer == payer]
    instead = f"In it, {_debts(own, house)}." if own else f"{payer or house.name} owes nothing."
    return TrackerError(
        f"The plan has no payment from {payer or house.name} to {payee or house.name}. {instead}"
        " Give the amount, or pass the --season or --tournament of the plan that you mean."
    )


def _debts(debts: Sequence[tuple[Payment, str]], house: House) -> str:
    return names.some(
        f"{payer or house.name} pays {payee or house.name} {money.shown(amount, unit)}"
        for (payer, payee, amount), unit in debts
    )


def _spread(
    change: Change, scope: Scope, payment: Payment, unit: str, house: House, given: Paying
) -> list[Paid]:
    """Build a record for each tournament or season that the payment counts for."""
    connection, selection = change.connection, scope.selection
    amounts: Counter[_Place] = Counter()
    if selection.tournament is not None:
        found = lookup.tournament(connection, selection.tournament)
        amounts[_Place(found.name, found.season)] = payment.amount
    elif selection.season is not None:
        season = lookup.season_spellings(connection, selection.season)[0]
        amounts[_Place(None, season)] = payment.amount
    else:
        amounts = _oldest_debts(scope, payment, unit, house, gaps=given.gaps)
    return [
        Paid(
            line=line,
            key=new_key(),
            event=change.tournaments.named(tournament) if tournament else None,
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
    scope: Scope, payment: Payment, unit: str, house: House, *, gaps: bool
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
    return connection.execute(query.order_by(own.date.nulls_last(), own.id)).all()


def _what_follows(
    scope: Scope, given: Paying, payment: Payment, unit: str, before: Plans | None
) -> list[str]:
    if before is None or unit not in before:
        return ["There is no plan to compare it with; `tracker payments` says why."]
    due = sum(each.amount for each in before[unit] if each[:2] == payment[:2])
    if payment.amount <= due:
        left = due - payment.amount
        return [f"Still to pay: {money.shown(left, unit)}."] if left else []
    house = House.named(scope, given.house)
    after = plans(scope, house, gaps=given.gaps).by_unit.get(unit, [])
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
