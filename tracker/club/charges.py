"""Expenses and dues: debts that no play made. They change what is owed, and never winnings."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Unpack

from sqlalchemy import select

from tracker import money, names
from tracker.answer import Answer
from tracker.club.house import kitty
from tracker.club.seasons import Unit
from tracker.club.transfers import House, HouseName, Payee, Payer, selected
from tracker.days import checked_day
from tracker.deals.totals import totals
from tracker.errors import TrackerError, UsageError, about, unknown
from tracker.league.debts import HOUSE
from tracker.league.payments import Debt
from tracker.league.payouts import shares
from tracker.messages import Command, Message
from tracker.money import Amount
from tracker.operation import Day, Imported, Option, change, query
from tracker.readers.typed_amounts import AmountParser
from tracker.render.table import Column
from tracker.selection.filters import Filters, day_option
from tracker.selection.owed import OwedScope
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.standings.known_seasons import seasons_by_key
from tracker.store import lookup, schema
from tracker.store.kinds.typed import Charged, new_key
from tracker.store.schema import nights, results, tournaments
from tracker.store.seasons import season_prices
from tracker.transaction import Transaction

Season = Annotated[str | None, Option("Its season; else the one being played.", "NAME")]
Date = Annotated[Day | None, day_option("Its date; else today.")]


class _Bill(NamedTuple):
    """What the debts of one expense or one call for dues have in common."""

    kind: Literal["expense", "dues"]
    why: str | None
    unit: str
    season: str | None
    date: dt.date
    tournament: str | None = None


@change
def expense(
    tx: Transaction,
    amount: Annotated[Amount, Option("What it cost.", "AMOUNT")],
    *,
    by: Annotated[str, Option("The player who paid, or House.", "PLAYER")],
    why: Annotated[str, Option("What it was for.", "TEXT", names.checked, ["--for"])],
    among: Annotated[Sequence[str], Option("Who shares it; else the house pays.", "A,B")] = (),
    tournament: Annotated[str | None, Option("The night that it belongs with.", "NAME")] = None,
    season: Season = None,
    date: Date = None,
    unit: Unit = None,
) -> Imported:
    """Note money that someone laid out for the club or for others.

    The house owes it back, or else those who share it do, in equal parts. Name the one who paid
    among them, if they have a share too.

    Example:
      tracker expense 12 --by Bo --for Trophy
      tracker expense 30 --by Ada --for Pizza --among Ada,Bo,Cy
    """
    scope, day = tx.scope(), checked_day(date or dt.date.today())
    with about("by"):
        payee = House().find_party(scope, by)
    with about("among"):
        sharing = _players(scope, among) or [HOUSE]
    if tournament is None:
        season = _season(scope, season or tx.settings.season, day)
    elif season is None and date is None:
        with about("tournament"):
            night = lookup.tournament(tx.connection, tournament)
        tournament, season, day = night.name, night.season, night.date or day
    else:
        raise UsageError("a night has its own season and date", field="tournament")
    cost, unit = amount_and_unit(scope, amount, unit, season)
    parts = shares(cost, [1] * len(sharing), money.smallest_coin(unit))
    debts = [Debt(payer, payee, part) for payer, part in zip(sharing, parts, strict=True) if part]
    bill = _Bill("expense", why, unit, season, day, tournament)
    done = _store(tx, f"expense {money.decimal(cost)} by {by} for {why}", bill, debts)
    said = f"{payee or 'The house'} paid {money.shown(cost, unit)} for {why}{_in(season)}."
    if among:
        each = (f"{debt.payer} {money.decimal(debt.amount):,}" for debt in debts)
        return done._replace(headlines=[said, f"Shares: {names.some(each, 10)}."])
    owed = "The house owes it back, and its" if payee else "Its"
    return done._replace(headlines=[said, f"{owed} balance is {_balance(scope, unit)}."])


@change
def dues(
    tx: Transaction,
    amount: Annotated[Amount, Option("What each owes.", "AMOUNT")],
    *players: Annotated[str, Option("Else every member who has played in the season.", "PLAYER")],
    season: Season = None,
    why: Annotated[
        str | None, Option("What they are for.", "TEXT", names.checked, ["--for"])
    ] = None,
    date: Date = None,
    unit: Unit = None,
) -> Imported:
    """Charge members their dues, which each then owes the house.

    Example:
      tracker dues 10 --season 2026
      tracker dues 5 Eli --season 2026 --for "Half a season"
    """
    scope, day = tx.scope(), checked_day(date or dt.date.today())
    season = _season(scope, season or tx.settings.season, day)
    with about("players"):
        payers = _players(scope, players) or _members(scope, season)
    each, unit = amount_and_unit(scope, amount, unit, season)
    before = {
        charge.debt.payer: charge.import_id
        for charge in selected(scope, schema.charges, House())
        if (charge.kind, charge.why, charge.season) == ("dues", why, season)
    }
    bill = _Bill("dues", why, unit, season, day)
    label = f"dues {money.decimal(each)}{_in(season)}"
    done = _store(tx, label, bill, [Debt(payer, HOUSE, each) for payer in payers])
    said = f"Dues{_in(season)}: {money.shown(each, unit)} each from {names.some(payers, 10)}."
    notes: list[str] = []
    if again := [payer for payer in payers if payer in before]:
        twice = f"Charged on top of earlier dues{_in(season)}: {names.some(again)}. "
        notes.append(Message(twice, Command("undo"), " takes these back."))
    balance = f"The house's balance is {_balance(scope, unit)}."
    return done._replace(headlines=[said, balance], notes=notes)


def _players(scope: Scope, typed: Sequence[str]) -> list[str]:
    """Look up names, and lists of them with commas. A player's own name may have a comma."""
    found: list[str] = []
    for name in lookup.split_names(scope.connection, typed):
        if (player := lookup.player(scope.connection, name).name) in found:
            raise TrackerError(f"{player} is named twice.")
        found.append(player)
    if typed and not found:
        raise TrackerError("No player is named.")
    return found


def _members(scope: Scope, season: str | None) -> list[str]:
    found: list[str] = []
    with suppress(TrackerError):
        played = totals(OwedScope(scope.narrowed(season=season)))
        guests = lookup.guests(scope.connection)
        found = list(dict.fromkeys(total.player for total in played if total.player not in guests))
    if not found:
        raise TrackerError(f"No member has played{_in(season)} yet, so name those who owe dues.")
    return found


def _season(scope: Scope, given: str | None, day: dt.date) -> str | None:
    """Find the season that is named, or else that of the last night up to a day."""
    if given is None:
        latest = (
            select(tournaments.c.season)
            .join(nights)
            .where(day >= NIGHT_DATE, OwedScope(scope).nights)
        )
        latest = latest.order_by(NIGHT_DATE.desc(), nights.c.id.desc()).limit(1)
        return scope.connection.scalars(latest).first()
    known = seasons_by_key(scope.connection)
    if names.fold(given) not in known:
        with about("season"):
            raise unknown("season", given, known.values())
    return known[names.fold(given)]


def amount_and_unit(
    scope: Scope, given: Amount, unit: str | None, season: str | None, field: str = "amount"
) -> tuple[int, str]:
    """Read an amount. Unless it says otherwise, it is in the unit that the club plays for."""
    parser = AmountParser()
    with about(field):
        amount = parser.positive("The amount", given)
    if unit is None:
        with suppress(TrackerError):
            unit = parser.unit(_usual_unit(scope, season))
    unit = parser.unit(unit) or money.MONEY
    if amount % money.smallest_coin(unit):
        raise TrackerError(f"The amount: {unit} has no coin under 1.", field=field)
    return amount, unit


def _usual_unit(scope: Scope, season: str | None) -> str | None:
    """Find the unit that a season has saved, else the last that money was played for."""
    if saved := season_prices(scope.connection, season).unit:
        return saved
    query = select(results.c.unit).select_from(results.join(nights))
    query = query.join(tournaments, tournaments.c.id == nights.c.tournament_id)
    query = query.where(OwedScope(scope).nights, results.c.winnings.is_not(None))
    is_elsewhere = tournaments.c.season.is_distinct_from(season)
    order = results.c.unit.in_(money.NOT_MONEY), is_elsewhere, NIGHT_DATE.desc().nulls_last()
    return scope.connection.scalars(query.order_by(*order, nights.c.id.desc()).limit(1)).first()


def _store(tx: Transaction, label: str, bill: _Bill, debts: Sequence[Debt]) -> Imported:
    entry = tx.change(label)
    event = entry.tournaments.named(bill.tournament) if bill.tournament else None
    common = bill.unit, bill.season, bill.date, bill.kind, bill.why
    records = [
        Charged(line, new_key(), event, payer or None, payee or None, amount, *common)
        for line, (payer, payee, amount) in enumerate(debts, 1)
    ]
    return tx.commit(entry, bill.kind, records)


def _in(season: str | None) -> str:
    return f" in {season}" if season else ""


def _balance(scope: Scope, unit: str) -> str:
    return money.shown(kitty(scope.connection, unit), unit)


class Charge(NamedTuple):
    """One party's share of an expense, or one member's dues."""

    date: dt.date | None
    kind: str
    why: Annotated[str | None, Column("for")]
    payer: Payer
    payee: Payee
    amount: Decimal
    unit: str
    tournament: str | None
    season: str | None
    import_id: Annotated[int, Column("import")]


def listed_charges(scope: Scope, house: House) -> list[Charge]:
    return [
        Charge(
            date=each.day,
            kind=str(each.kind),
            why=each.why,
            **house.shown(each.debt, each.unit)._asdict(),
            tournament=each.tournament,
            season=each.season,
            import_id=each.import_id,
        )
        for each in selected(scope, schema.charges, house)
    ]


@query
def charges(
    tx: Transaction, *, house: HouseName = None, **filters: Unpack[Filters]
) -> Answer[Charge]:
    """List expenses and dues, paid or not, with the ids that undo takes.

    Example:
      tracker charges --season 2026
    """
    scope = tx.scope(filters)
    rows = listed_charges(scope, House.named(scope, house))
    return Answer(Charge, rows, (), "No expenses or dues are recorded here.")
