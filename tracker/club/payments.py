"""What has been paid, what is still owed, and who is to pay whom, in each unit."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Annotated, NamedTuple, Unpack

from sqlalchemy import case, exists, false, func, select

from tracker import money, names
from tracker.answer import Answer
from tracker.club.house import Book, Gaps, books, out_by
from tracker.deals.totals import Total, units, unsorted_totals
from tracker.errors import TrackerError, unknown
from tracker.league.debts import HOUSE, OpenAccount, Owed, balances_cleared, still_owed
from tracker.league.payments import SEARCHED, Debt
from tracker.messages import Command, Flag, Message, Topic, joined
from tracker.names import counted, some
from tracker.operation import Option, query
from tracker.render.table import Column
from tracker.selection.filters import Filters
from tracker.selection.scope import Scope, Selection, incomplete_note
from tracker.standings.points import nights
from tracker.store import lookup, schema
from tracker.store.schema import (
    changes,
    entries,
    players,
    rounds,
    source_players,
    source_tournaments,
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
    """The part of a payment that counts for one night or season."""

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
    payer, payee, parts = players.alias(), players.alias(), schema.payments
    is_played = exists().where(entries.c.tournament_id == tournaments.c.id)
    has_own_days = exists().where(
        schema.nights.c.tournament_id == tournaments.c.id, schema.nights.c.date.is_not(None)
    )
    # It follows its tournament's season and date, and keeps those that it had if that is emptied.
    season = case((is_played, tournaments.c.season), else_=parts.c.season)
    day = case((is_played & ~has_own_days, tournaments.c.date), else_=parts.c.date)
    listed = (
        select(parts, payer.c.name.label("payer"), payee.c.name.label("payee"))
        .add_columns(tournaments.c.name, sources.c.change_id, changes.c.time)
        .add_columns(season.label("its_season"), day.label("day"), is_played.label("is_played"))
        .select_from(parts.outerjoin(tournaments).join(sources.join(changes)))
        .outerjoin(payer, payer.c.id == parts.c.payer_id)
        .outerjoin(payee, payee.c.id == parts.c.payee_id)
        .order_by(parts.c.id)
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


def whole_payments(parts: Iterable[Made]) -> list[Made]:
    """Add up the parts of each payment that was spread over several nights."""
    found = []
    for _, group in groupby(parts, key=lambda part: (part.source_id, part.payment[:2])):
        first, *others = group
        amount = first.payment.amount + sum(part.payment.amount for part in others)
        found.append(first._replace(payment=first.payment._replace(amount=amount)))
    return found


def selected_payments(scope: Scope, house: House) -> list[Made]:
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
        for made in selected_payments(scope, who)
    ]
    return Answer(Payment, rows, scope.cautions(), "No payments are recorded here.")


class Unpayable(TrackerError):
    """Balances that cannot be paid. `why` is the message without its advice."""

    def __init__(self, why: str, *, has_gaps: bool = False) -> None:
        gaps = Message(" give the difference to the house with ", Flag("gaps", "house"), ",")
        options = Flag("tournament"), ", ", Flag("since"), " or ", Flag("unit")
        super().__init__(
            why, " Correct that,", gaps if has_gaps else "", " or leave it out with ", *options, "."
        )
        self.why = why


class Plans(NamedTuple):
    """The plans for everyone, whatever `--player` says."""

    by_unit: dict[str, list[Debt]]
    notes: list[str]


def plans(scope: Scope, house: House, *, gaps: bool = False) -> Plans:
    """Draw a plan for each unit. With `gaps`, the house has what nights leave unexplained."""
    everything, played = unsorted_totals(scope, everyone=True), nights(scope)
    accounts, paid = books(scope, played), every_payment(scope, house)
    every_unit = _units_in_play(scope, everything, paid)
    known = {each.unit for each in everything if each.winnings is not None}
    has_money = not scope.unit and not known.issubset(money.NOT_MONEY)
    found, refusals, has_gaps = Plans({}, scope.cautions()), [], False
    for unit in [scope.unit] if scope.unit else every_unit:
        totals, own = _in_unit(unit, everything, accounts)
        # Chips that were never meant to be paid should not hold up the money.
        is_aside = has_money and unit in money.NOT_MONEY
        unsettled = _unsettled(scope, unit)
        obstacle = unsettled or (None if gaps and not is_aside else _uneven(unit, own, totals))
        if obstacle and is_aside:
            found.notes.append(f"Left out: {unit}. " + obstacle)
        elif obstacle:
            refusals.append(obstacle)
            has_gaps |= not unsettled
        else:
            owed, notes = _plan(scope, house, unit, _balances(totals, own, house), paid, gaps=gaps)
            found.by_unit[unit] = owed.payments
            found.notes.extend([*_remarks(unit, totals, own, owed, house), *notes])
    if refusals:
        raise Unpayable(joined(" ", refusals), has_gaps=has_gaps)
    if every_unit and not transfers(scope, found, house):
        found.notes.append(
            Message(
                "There is nothing to pay." if known else "No money is recorded here.",
                topic=Topic.NOTHING_TO_PAY,
            )
        )
    return found


def _units_in_play(scope: Scope, totals: list[Total], paid: list[Made]) -> list[str]:
    """List the units that were played for or paid in, and refuse a filter for any other."""
    found = [*dict.fromkeys([*units(totals), *(made.unit for made in paid if made.is_selected)])]
    if scope.unit and found and scope.unit not in found:
        raise unknown("unit", scope.unit, found)
    return found


def _in_unit(
    unit: str, totals: list[Total], accounts: list[Book]
) -> tuple[list[Total], list[Book]]:
    return [t for t in totals if t.unit == unit], [book for book in accounts if book.unit == unit]


def _plan(
    scope: Scope, house: House, unit: str, balances: Counter[str], paid: list[Made], *, gaps: bool
) -> tuple[Owed, list[str]]:
    """Draw one unit's plan, less what has been paid, with notes on those payments."""
    paid = [made for made in paid if made.unit == unit]
    first, last = _first_sources(scope, unit) if paid else (0, 0)
    selected = [made for made in paid if made.is_selected]
    owed = still_owed(
        balances,
        before=(made.payment for made in whole_payments(selected) if made.source_id < last),
        since=(made.payment for made in whole_payments(selected) if made.source_id >= last),
        former_names=_former_names(scope),
    )
    notes = []
    if gone := dict.fromkeys(str(made.tournament) for made in selected if made.is_stranded):
        notes.append(f"What was paid for {some(gone)} counts, though its results are gone.")
    later = [made for made in paid if made.source_id > first]
    if later and owed.payments and scope.is_part:
        owed, more = _compare_with_whole(scope, house, unit, owed, later, gaps=gaps)
        notes += more
    return owed, notes


def _compare_with_whole(
    scope: Scope, house: House, unit: str, owed: Owed, later: list[Made], *, gaps: bool
) -> tuple[Owed, list[str]]:
    """Empty the plan for some nights if its players have settled everything since."""
    overall: Counter[str] = Counter()
    for account in open_accounts(Scope(scope.connection, Selection()), house, unit, gaps=gaps):
        overall.update(account.balances)
    here = balances_cleared(owed.payments)
    if not any(overall[party] for party in here):
        note = f"What was owed here{_in(unit)} was settled together with other nights."
        return owed._replace(payments=[]), [note]
    # Payments for other nights cast no doubt on debts that the whole plan has too.
    is_in_doubt = any(due * (overall[party] - due) < 0 for party, due in here.items())
    others = whole_payments(made for made in later if is_in_doubt and not made.is_selected)
    return owed, _beyond(unit, owed, others, house)


def transfers(scope: Scope, found: Plans, house: House) -> list[Transfer]:
    """`--player` picks from the plan for everyone."""
    return [
        house.shown(each, unit)
        for unit, plan in found.by_unit.items()
        for each in sorted(
            plan, key=lambda debt: (debt.payer == HOUSE, debt.payer, debt.payee == HOUSE)
        )
        if scope.player in (None, each.payer, each.payee)
    ]


@query
def payments(
    tx: Transaction, *, house: HouseName = None, gaps: Gaps = None, **filters: Unpack[Filters]
) -> Answer[Transfer]:
    """Show what is still owed: who pays whom, in as few payments as can be.

    Each unit is settled apart. A night that does not add up is refused.

    Example:
      tracker payments --tournament "Night 10"
    """
    scope = tx.scope(filters)
    who = House.named(scope, house)
    found = plans(scope, who, gaps=bool(gaps))
    rows = transfers(scope, found, who)
    if tx.for_people:
        anonymous = select(players.c.name).where(players.c.anonymous.is_not(None))
        seats = set(scope.connection.scalars(anonymous)) - {scope.player}
        named = [row for row in rows if seats.isdisjoint(row[:2])]
        if count := len(rows) - len(named):
            found.notes.append(
                f"Not listed: {counted(count, 'payment')} to or from anonymous seats, which their"
                " room has settled. CSV and JSON list each."
            )
        rows = named
    return Answer(Transfer, rows, found.notes, None if found.notes else scope.why_nothing())


def open_accounts(scope: Scope, house: House, unit: str, *, gaps: bool) -> list[OpenAccount]:
    """List what is still due from each tournament, oldest first. Seasons go by their name keys."""
    balances: dict[tuple[str | None, str | None], Counter[str]] = defaultdict(Counter)
    entries, own = scope.entries(), tournaments.c
    query = (
        select(own.name, own.season, players.c.name, entries.c.winnings)
        .join_from(entries, tournaments, own.id == entries.c.tournament_id)
        .join(players, players.c.id == entries.c.player_id)
        .where(entries.c.unit == unit)
        .order_by(own.date.nulls_last(), own.position, own.id)
    )
    season_of = {}
    for tournament, season, player, winnings in scope.connection.execute(query):
        season_of[tournament] = season and names.fold(season)
        balances[season_of[tournament], tournament][player] += winnings or 0
    for book in books(scope, nights(scope)):
        if book.unit == unit:
            due = balances[season_of.get(book.tournament), book.tournament]
            due.update(book.rounding)
            due[house.party] += book.house + (book.unexplained if gaps else 0)
    for made in every_payment(scope, house):
        if made.unit == unit:
            payer, payee, amount = made.payment
            tournament = None if made.is_stranded else made.tournament
            due = balances[made.season and names.fold(made.season), tournament]
            due[payer] += amount
            due[payee] -= amount
    return [OpenAccount(*where, due) for where, due in balances.items()]


def _balances(totals: list[Total], own: list[Book], house: House) -> Counter[str]:
    balances = Counter({each.player: each.winnings or 0 for each in totals})
    for book in own:
        balances.update(book.rounding)
        balances[house.party] += book.house + book.unexplained
    return balances


def _former_names(scope: Scope) -> dict[str, str]:
    """Look up what each renamed player was called where they first appeared."""
    named = source_players.c
    query = select(players.c.name, named.name).join(source_players).where(players.c.edited)
    last_to_first = query.order_by(named.source_id.desc(), named.position.desc())
    return dict(scope.connection.execute(last_to_first).all())


def _first_sources(scope: Scope, unit: str) -> tuple[int, int]:
    """Find the sources that brought the first and the last tournament with money in `unit`."""
    entries, links = scope.entries(), source_tournaments.c
    played = select(entries.c.tournament_id).where(entries.c.unit == unit, entries.c.winnings != 0)
    query = select(func.min(links.source_id)).where(links.tournament_id.in_(played))
    found = scope.connection.scalars(query.group_by(links.tournament_id)).all()
    return min(found, default=0), max(found, default=0)


def _in(unit: str) -> str:
    return "" if unit == money.MONEY else f" in {unit}"


def _unsettled(scope: Scope, unit: str) -> str | None:
    is_open = (rounds.c.settled == false(), rounds.c.unit == unit, scope.rounds)
    if scope.connection.scalar(select(rounds.c.id).join(tournaments).where(*is_open).limit(1)):
        return Message(
            f"Some rounds{_in(unit)} are not settled yet (", Command("settle"), " does that)."
        )
    return None


def _uneven(unit: str, own: list[Book], totals: list[Total]) -> str | None:
    """Each night must add up by itself, as two mistakes may cancel."""
    if not (uneven := [each for each in own if each.unexplained]):
        return None
    causes = out_by(uneven)
    if incomplete := sum(each.incomplete for each in totals):
        causes += f"; with {counted(incomplete, 'incomplete result')}"
    if not (gap := sum(each.gap for each in uneven)):
        return f"Some nights{_in(unit)} do not add up to zero, though they cancel out ({causes})."
    return (
        f"The balances{_in(unit)} do not add up to zero: {money.shown(abs(gap), unit)}"
        f" {'more' if gap < 0 else 'less'} was won than was lost ({causes})."
    )


def _remarks(
    unit: str, totals: list[Total], own: list[Book], owed: Owed, house: House
) -> list[str]:
    notes = incomplete_note(sum(each.incomplete for each in totals))
    if rounded := [each for each in own if each.rounding]:
        coin = "a cent" if money.smallest_coin(unit) == 1 else f"1 {unit}"
        notes.append(
            f"Out by rounding{_in(unit)} ({out_by(rounded)}); the plan gives or takes {coin} each"
            " from the biggest winner down."
        )
    if uneven := [each for each in own if each.unexplained]:
        notes.append(f"The house takes or makes up what is unexplained ({out_by(uneven)}).")
    if house.party != HOUSE and own:
        notes.append(f"{house.name} is a player, and also pays and collects for the house.")
    if not owed.is_fewest and owed.payments:
        notes.append(
            Message(
                f"With over {SEARCHED} balances in {unit}, a shorter plan may exist.",
                topic=Topic.PLAN_MAY_BE_SHORTER,
            )
        )
    return notes


def _beyond(unit: str, owed: Owed, others: Sequence[Made], house: House) -> list[str]:
    """A payment counts in one place, though it may have settled other nights too."""
    notes: list[str] = []
    everything = Message(Command("payments"), " with no filter shows all that is still owed.")
    parties = {party for each in owed.payments for party in each[:2]}
    if count := sum(not parties.isdisjoint(each.payment[:2]) for each in others):
        notes.append(
            f"Not counted here: {counted(count, 'payment')} of these players, for other nights or"
            " a whole season. " + everything
        )
    if owed.unplanned:
        payer, payee, *_ = house.shown(last := owed.unplanned[-1], unit)
        notes.append(
            f"{payer} paid {payee} {money.shown(last.amount, unit)}, which this plan did not call"
            " for. If that was for other nights too, " + everything
        )
    return notes
