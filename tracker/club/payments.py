"""What has been paid, what is still owed, and who is to pay whom, in each unit."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Annotated, NamedTuple, Unpack

from sqlalchemy import case, false, func, select

from tracker import money, names
from tracker.answer import Answer
from tracker.club.house import Book, Gaps, books, out_by
from tracker.club.transfers import (
    Entered,
    House,
    HouseName,
    Payee,
    Payer,
    Transfer,
    entered,
    selected,
    whole_payments,
)
from tracker.deals.totals import Total, units, unsorted_totals
from tracker.errors import TrackerError, about, unknown
from tracker.league.debts import (
    HOUSE,
    BalanceStep,
    OpenAccount,
    Owed,
    added_up,
    balances_cleared,
    last_square,
    offsets,
    still_owed,
)
from tracker.league.payments import SEARCHED, Debt, through
from tracker.messages import Command, Flag, Message, Topic, advised, joined
from tracker.names import counted, some
from tracker.operation import Option, query
from tracker.render.table import Column
from tracker.selection.filters import Filters
from tracker.selection.owed import OwedScope
from tracker.selection.scope import Scope, Selection, incomplete_note
from tracker.store import schema
from tracker.store.paging import plain_rows
from tracker.store.schema import (
    players,
    rounds,
    source_players,
    source_tournaments,
    sources,
    tournaments,
)
from tracker.transaction import Transaction

_ONLINE = "Left out: what was played in online rooms, which pay their players themselves."

Banker = Annotated[str | None, Option("All payments go through this player, or House.", "NAME")]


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


@query
def payments_made(
    tx: Transaction, *, house: HouseName = None, **filters: Unpack[Filters]
) -> Answer[Payment]:
    """List the money that was handed over, with the ids that `undo` takes."""
    scope = tx.scope(filters)
    who = House.named(scope, house)
    rows = [
        Payment(
            *who.shown(made.debt, made.unit),
            made.tournament,
            made.season,
            made.recorded,
            made.import_id,
        )
        for made in selected(scope, schema.payments, who)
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


class Treasury:
    """The money of a selection that players settle among themselves. Each part is read once.

    With `gaps`, the house has what nights leave unexplained.
    """

    def __init__(
        self, scope: Scope, house: str | None = None, banker: str | None = None, gaps: Gaps = None
    ) -> None:
        self.scope, self.house, self.gaps = OwedScope(scope), House.named(scope, house), gaps
        with about("banker"):
            self.banker = None if banker is None else self.house.find_party(scope, banker)

    @cached_property
    def totals(self) -> list[Total]:
        return unsorted_totals(self.scope, everyone=True)

    @cached_property
    def books(self) -> list[Book]:
        return books(self.scope)

    @cached_property
    def paid(self) -> list[Entered]:
        """Every payment, whether it is selected or not."""
        return entered(self.scope, schema.payments, self.house)

    @cached_property
    def charged(self) -> list[Entered]:
        return [
            each for each in entered(self.scope, schema.charges, self.house) if each.is_selected
        ]

    def units(self) -> list[str]:
        """List the units that were played for, paid or charged in. Refuse a filter for another."""
        others = (each.unit for each in (*self.paid, *self.charged) if each.is_selected)
        found = [*dict.fromkeys([*units(self.totals), *others])]
        if (asked := self.scope.unit) and found and asked not in found:
            if self.scope.leaves_some_out:
                return []
            raise unknown("unit", asked, found)
        return [unit for unit in found if asked in (None, unit)]

    def plans(self, *, alone: bool = False) -> Plans:
        """Draw a plan for each unit. With `alone`, payments for other nights are not looked at."""
        scope = self.scope
        known = {each.unit for each in self.totals if each.winnings is not None}
        known |= {each.unit for each in self.charged}
        has_money = not scope.unit and not known.issubset(money.NOT_MONEY)
        found, refusals, has_gaps = Plans({}, scope.cautions()), [], False
        for unit in self.units():
            totals = [total for total in self.totals if total.unit == unit]
            own = [book for book in self.books if book.unit == unit]
            # Chips that were never meant to be paid should not hold up the money.
            is_aside = has_money and unit in money.NOT_MONEY
            unsettled = _unsettled(scope, unit)
            is_excused = self.gaps and not is_aside
            obstacle = unsettled or (None if is_excused else _uneven(unit, own, totals))
            if obstacle and is_aside:
                found.notes.append(f"Left out: {unit}. " + obstacle)
            elif obstacle:
                refusals.append(obstacle)
                has_gaps |= not unsettled
            else:
                owed, notes = self._plan(unit, _balances(totals, own, self.house), alone=alone)
                found.by_unit[unit] = owed.payments
                found.notes.extend([*_remarks(unit, totals, own, owed, self.house), *notes])
        if refusals:
            raise Unpayable(joined(" ", refusals), has_gaps=has_gaps)
        found.notes.extend(self._closing_notes(found, has_money=bool(known)))
        return found

    def _closing_notes(self, found: Plans, *, has_money: bool) -> Iterator[str]:
        if is_online := self.scope.leaves_some_out:
            yield Message(_ONLINE, topic=Topic.CAPTION)
        if (is_online or self.units()) and not self.transfers(found):
            is_known = has_money or is_online
            nothing = "There is nothing to pay." if is_known else "No money is recorded here."
            yield Message(nothing, topic=Topic.NOTHING_TO_PAY)

    def transfers(self, found: Plans) -> list[Transfer]:
        """List the selected player's part of the plans for everyone."""
        return [
            self.house.shown(each, unit)
            for unit, plan in found.by_unit.items()
            for each in sorted(
                plan, key=lambda debt: (debt.payer == HOUSE, debt.payer, debt.payee == HOUSE)
            )
            if self.scope.player in (None, each.payer, each.payee)
        ]

    def _plan(self, unit: str, balances: Counter[str], *, alone: bool) -> tuple[Owed, list[str]]:
        """Draw one unit's plan, less what has been paid, with notes on those payments."""
        paid = [made for made in self.paid if made.unit == unit]
        charged = [each for each in self.charged if each.unit == unit]
        first, last = self._first_and_last_change(unit, charged) if paid else (0, 0)
        later = [made for made in paid if made.import_id >= first]
        whole = self._whole_steps(unit) if (later or self._season) and not alone else []
        moved = list(offsets(whole))
        set_off = [step for step in moved if self._season and step.account.season == self._season]
        balances.update(balances_cleared(each.debt for each in charged))
        balances.update(added_up(set_off))
        owed = self._less_payments(balances, paid, last, set_off[-1].turn if set_off else -1)
        notes = _stranded("paid", paid) + _stranded("charged", charged)
        if any(added_up(set_off).values()):
            notes.append(f"Debts here{_in(unit)} were set against those of other seasons.")
        if whole and later and owed.payments:
            owed, more = self._compare_with_whole(unit, owed, later, whole + moved)
            notes += more
        return owed, notes

    def _less_payments(
        self, balances: Counter[str], paid: list[Entered], last_change: int, last_offset: int
    ) -> Owed:
        """Draw the plan as of the last change or offset, and take off what was paid since."""
        here = whole_payments(made for made in paid if made.is_selected)
        if self.banker is not None:
            balances.subtract(balances_cleared(made.debt for made in here))
            return Owed(through(self.banker, balances), is_fewest=True, unplanned=[])
        before, since = list[Debt](), list[Debt]()
        for made in here:
            is_since = made.import_id >= last_change and made.turn > last_offset
            (since if is_since else before).append(made.debt)
        return still_owed(balances, before, since, _former_names(self.scope))

    @cached_property
    def _season(self) -> str | None:
        """The name key of the season, if just one whole season is selected."""
        asked = self.scope.selection
        is_whole = asked == Selection(season=asked.season, player=asked.player, unit=asked.unit)
        return names.fold(asked.season) if asked.season and is_whole else None

    def _whole_steps(self, unit: str) -> list[BalanceStep]:
        """List the steps of all that was played and paid, if the selection is only a part."""
        # A club's only night leaves out no play, but does leave out what was paid for its season.
        if not (self.scope.with_online.is_part or self.scope.selection.tournament):
            return []
        everything = Scope(self.scope.connection, Selection())
        return Treasury(everything, self.house.name, gaps=self.gaps)._steps(unit)

    def _first_and_last_change(self, unit: str, charged: list[Entered]) -> tuple[int, int]:
        """Find the changes that follow the first and the last night or charge in `unit`."""
        own, links = self.scope.entries().c, source_tournaments.c
        played = select(own.tournament_id).where(own.unit == unit, own.winnings != 0)
        # A payment's link has no name. It is the oldest where the night's file was replaced since.
        following = sources.c.change_id + case((links.name.is_(None), 0), else_=1)
        query = select(func.min(following)).select_from(sources.join(source_tournaments))
        query = query.where(links.tournament_id.in_(played)).group_by(links.tournament_id)
        found = [*self.scope.connection.scalars(query), *(each.import_id + 1 for each in charged)]
        return min(found, default=0), max(found, default=0)

    def _compare_with_whole(
        self, unit: str, owed: Owed, later: list[Entered], whole: list[BalanceStep]
    ) -> tuple[Owed, list[str]]:
        """Empty the plan for some nights if its players have been all square at some time since.

        A season's plan is left as it is, since its offsets have seen to that.
        """
        here, overall = balances_cleared(owed.payments), added_up(whole)
        if not self._season and _was_square_since(self._steps(unit), whole, [*here]):
            note = f"What was owed here{_in(unit)} was settled together with other nights."
            return owed._replace(payments=[]), [note]
        # Payments for other nights cast no doubt on debts that the whole plan has too.
        is_in_doubt = any(due * (overall[party] - due) < 0 for party, due in here.items())
        others = whole_payments(made for made in later if is_in_doubt and not made.is_selected)
        return owed, _beyond(unit, owed, others, self.house)

    def _steps(self, unit: str) -> list[BalanceStep]:
        """List the tournaments, oldest first, and then the charges and payments.

        Seasons go by their name keys.
        """
        return self._tournament_steps(unit) + [
            _step_of(part, sign)
            for parts, sign in ((self.charged, 1), (self.paid, -1))
            for part in parts
            if part.unit == unit and part.is_selected
        ]

    def _tournament_steps(self, unit: str) -> list[BalanceStep]:
        connection, played, own = self.scope.connection, self.scope.entries(), tournaments.c
        due: dict[int, Counter[str]] = defaultdict(Counter)
        query = select(played.c.tournament_id, players.c.name, played.c.winnings)
        query = query.join_from(played, players, players.c.id == played.c.player_id)
        query = query.where(played.c.unit == unit, played.c.winnings != 0)
        for tournament_id, player, winnings in plain_rows(connection, query):
            due[tournament_id][player] = winnings
        # A position is the id of the first record, and stays when the file is replaced. An upgrade
        # gave positions below zero, which say nothing of the order among payments.
        links = source_tournaments.c
        first = select(func.min(links.first_id)).where(links.tournament_id == own.id)
        entered_at = case((own.position > 0, own.position), else_=first.scalar_subquery())
        listed = select(own.id, own.name, own.season, entered_at).where(self.scope.tournaments)
        by_name = {
            name: BalanceStep(turn or 0, OpenAccount(season and names.fold(season), name, due[at]))
            for at, name, season, turn in connection.execute(
                listed.order_by(own.date.nulls_last(), own.position, own.id)
            )
        }
        for book in self.books:
            if book.unit == unit:
                balances = by_name[book.tournament].account.balances
                balances.update(book.rounding)
                balances[self.house.party] += book.house + (book.unexplained if self.gaps else 0)
        return [step for step in by_name.values() if step.account.balances]

    def open_accounts(self, unit: str, parties: Sequence[str] | None = None) -> list[OpenAccount]:
        """List what is still due from each tournament, oldest first, and from each season.

        What came before these parties, or all, were last square in a season is left out.
        """
        steps, of_seasons = self._steps(unit), defaultdict(list)
        steps += list(offsets(steps))
        for step in steps:
            of_seasons[step.account.season].append(step)
        square = {season: last_square(own, parties) for season, own in of_seasons.items()}
        due: dict[tuple[str | None, str | None], Counter[str]] = defaultdict(Counter)
        for turn, (season, tournament, balances), *_ in steps:
            if turn > square[season]:
                due[season, tournament].update(balances)
        return [OpenAccount(*where, own) for where, own in due.items() if any(own.values())]


def _was_square_since(own: list[BalanceStep], whole: list[BalanceStep], parties: list[str]) -> bool:
    """Tell whether these parties have been square since their `own` steps, in all or in season."""
    last = max((step.turn for step in own if not step.is_payment), default=0)
    seasons, overall = {step.account.season for step in own}, added_up(whole)
    of_seasons = [step for step in whole if step.account.season in seasons]
    is_square = not any(overall[party] for party in parties)
    return is_square or max(last_square(each, parties) for each in (whole, of_seasons)) > last


def _stranded(verb: str, parts: list[Entered]) -> list[str]:
    gone = dict.fromkeys(str(p.tournament) for p in parts if p.is_selected and p.is_stranded)
    return (
        [f"What was {verb} for {some(gone)} counts, though its results are gone."] if gone else []
    )


def _step_of(part: Entered, sign: int) -> BalanceStep:
    """Make the step of a charge, or with a sign of -1 that of a payment."""
    balances = balances_cleared([part.debt._replace(amount=sign * part.debt.amount)])
    tournament = None if part.is_stranded else part.tournament
    account = OpenAccount(part.season and names.fold(part.season), tournament, balances)
    return BalanceStep(part.turn, account, is_payment=sign < 0, is_overall=part.is_overall)


@query
def payments(
    tx: Transaction,
    *,
    banker: Banker = None,
    house: HouseName = None,
    gaps: Gaps = None,
    **filters: Unpack[Filters],
) -> Answer[Transfer]:
    """Show what is still owed: who pays whom, in as few payments as can be.

    Each unit is settled apart. A night that does not add up is refused. What was played in an
    online room is left out, as the room has paid it.

    Example:
      tracker payments --tournament "Night 10"
      tracker payments --banker Ada
    """
    scope = tx.scope(filters)
    treasury = Treasury(scope, house, banker, gaps)
    found = treasury.plans()
    rows = treasury.transfers(found)
    return Answer(Transfer, rows, found.notes, None if found.notes else scope.why_nothing())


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
    """Say which money does not add up. Each night is checked alone, as two slips may cancel."""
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


def _beyond(unit: str, owed: Owed, others: Sequence[Entered], house: House) -> list[str]:
    """Write notes on payments for other nights, which may have settled these debts too."""
    notes: list[str] = []
    everything = Message(Command("payments"), " with no filter shows all that is still owed.")
    parties = {party for each in owed.payments for party in each[:2]}
    if count := sum(not parties.isdisjoint(each.debt[:2]) for each in others):
        notes.append(
            advised(
                f"Not counted here: {counted(count, 'payment')} of these players, for other nights"
                " or a whole season.",
                everything,
            )
        )
    if owed.unplanned:
        notes.append(
            advised(
                house.words(owed.unplanned[-1], "paid", unit)
                + ", which this plan did not call for.",
                "If that was for other nights too, ",
                everything,
            )
        )
    return notes
