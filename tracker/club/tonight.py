"""A night in progress: starting it, each of its steps, how it stands, and finishing it."""

import dataclasses
import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, Literal, NamedTuple, Unpack, cast

from sqlalchemy import func, select

from tracker import money, names
from tracker.answer import Answer
from tracker.club.recording import (
    AllPaid,
    AsNew,
    Finishers,
    NightTerms,
    Replace,
    Ties,
    is_recorded,
    name_side_game,
    store_night,
    typed_night,
    with_defaults,
)
from tracker.club.seasons import HouseCut, PrizeSplit
from tracker.errors import TrackerError, about, unknown
from tracker.league.payouts import Split, split_text
from tracker.messages import Command, Flag, Message, Topic, parts_of
from tracker.money import Amount
from tracker.operation import Access, Imported, Option, change, operation, query
from tracker.readers.records import NightResult
from tracker.readers.typed.evening import Entrant, Evening, Move, NightStep, prizes_by_player
from tracker.readers.typed.results import NightPrices, build_night, night_prices, paid_in
from tracker.readers.typed.values import Counts, Finisher, TypedNight, with_counts
from tracker.readers.typed_amounts import AmountParser, named
from tracker.render.table import amount
from tracker.selection.scope import NIGHT_DATE
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.store import schema
from tracker.store.kinds.evenings import STEP, NightSteps, Opened, OpenNight
from tracker.store.kinds.typed import new_key
from tracker.store.lookup import present_name, split_names
from tracker.store.players import names_of
from tracker.store.rebuild import Rebuild
from tracker.transaction import Transaction

# The regulars are those who came most to this many of the last nights.
_RECENT_NIGHTS = 20
# Only a page shows these.
_COUNTS = ("rebuys", "add_ons")
_NONE_OPEN = Message("No night is in progress. ", Command("night start"), " opens one.")

Which = Annotated[str | None, Option("Which night, if several are open.", "NAME")]
Player = Annotated[str, Option("The player.", "PLAYER", names.checked)]
Paying = Annotated[Amount | None, Option("What they pay, if not the usual price.", "AMOUNT")]


class PlayerTonight(NamedTuple):
    """One player of a night in progress. In a cash game, `prize` is what they cashed out for."""

    player: str
    state: Literal["in", "out"]
    place: int | None
    paid: Decimal | None
    knockouts: int | None
    # With the bounties won so far.
    prize: Decimal | None
    rebuys: int
    add_ons: int


class Tonight(NamedTuple):
    """A night in progress. An amount is None where the night has no such thing."""

    name: str
    date: dt.date
    season: str | None
    unit: str
    is_cash: bool
    buy_in: Decimal | None
    fee: Decimal | None
    bounty: Decimal | None
    rebuy_price: Decimal | None
    add_on_price: Decimal | None
    # Those still in, and then the others from the last one out.
    players: list[PlayerTonight]
    # What must be told before it can be finished with no list of players. None if it can be.
    unfinished: str | None
    # Each change's id, and what happened in it.
    steps: list[tuple[int, str]]
    pool: Decimal | None = None
    # From first place down, without bounties.
    prizes: Sequence[Decimal] = ()
    # Of a cash game. `gap` is what went in and has neither come out nor gone to the house.
    money_in: Decimal | None = None
    money_out: Decimal | None = None
    gap: Decimal | None = None

    @property
    def summary(self) -> str:
        """Say in a line how the night stands."""
        left = sum(player.state == "in" for player in self.players)
        said = f"{self.name}: {left} of {names.counted(len(self.players), 'player')} in"
        unit = "" if self.unit == money.MONEY else f" {self.unit}"
        if self.is_cash and self.gap is not None:
            said += f"; {self.money_in:,}{unit} bought, {self.money_out:,} cashed out"
            if self.gap < 0 or (self.gap and not left):
                way = "more" if self.gap < 0 else "less"
                said += f". It does not add up: {abs(self.gap):,}{unit} {way} came out than went in"
        elif self.pool is not None:
            prizes = ", ".join(f"{prize:,}" for prize in self.prizes)
            said += f"; the pool is {self.pool:,}{unit}" + (f" and pays {prizes}" if prizes else "")
        return f"{said}."


# How it stands


@query
def night(tx: Transaction, *, tournament: Which = None) -> Answer[PlayerTonight]:
    """Show how the night in progress stands, with its pool and prizes.

    It counts in no table until it is finished. Each of its steps can be undone.

    Example:
      tracker night
    """
    if not (nights := _steps(tx).open_nights()):
        return Answer(PlayerTonight, [], if_empty=_NONE_OPEN, absent=_COUNTS)
    tonight = _described(tx, _chosen(nights, tournament))
    caption = Message(tonight.summary, topic=Topic.CAPTION)
    hidden = ("place", "knockouts") if tonight.is_cash else ()
    return Answer(PlayerTonight, tonight.players, [caption], absent=_COUNTS, hidden=hidden)


@query
def open_nights(tx: Transaction) -> list[Tonight]:
    """Describe each night in progress, oldest first."""
    return [_described(tx, opened) for opened in _steps(tx).open_nights()]


@query
def regulars(tx: Transaction) -> list[str]:
    """List the players of the last twenty nights, starting with those who came most."""
    nights, results, players = schema.nights, schema.results, schema.players
    latest = NIGHT_DATE.desc().nulls_last(), nights.c.id.desc()
    recent = select(nights.c.id).join(schema.tournaments).order_by(*latest).limit(_RECENT_NIGHTS)
    came = select(players.c.name).join(results).where(results.c.night_id.in_(recent))
    most = came.group_by(players.c.id).order_by(func.count().desc(), players.c.folded)
    return list(tx.connection.scalars(most))


def _steps(tx: Transaction) -> NightSteps:
    return Rebuild(tx.connection).kind(NightSteps)


def _chosen(nights: list[OpenNight], name: str | None) -> OpenNight:
    if not nights:
        raise TrackerError(_NONE_OPEN)
    found = [each for each in nights if name is None or names.fold(each.name) == names.fold(name)]
    if len(found) == 1:
        return found[0]
    open_now = [each.name for each in nights]
    if name is not None:
        raise TrackerError(unknown("open night", name, open_now).message, field="tournament")
    cause = f"Several nights are open: {names.some(open_now)}. Say which with "
    raise TrackerError(cause, Flag("tournament"), ".", field="tournament")


def _evening(tx: Transaction, opened: OpenNight, **changed: Any) -> Evening:
    given = {name: value for name, value in changed.items() if value is not None}
    terms = dataclasses.replace(opened.opening.record.terms, **given)
    return Evening(with_defaults(tx.connection, terms), (step.record for step in opened.steps))


def _described(tx: Transaction, opened: OpenNight) -> Tonight:
    told: dict[int, list[str]] = {opened.opening.source.change_id: ["The night starts"]}
    evening = _evening(tx, opened)
    for step in opened.steps:
        words = step.record.words(is_cash=evening.terms.cash)
        told.setdefault(step.source.change_id, []).append(words)
    steps = [(change_id, "; ".join(words)) for change_id, words in told.items()]
    return _standing(evening)._replace(steps=steps)


def _standing(evening: Evening) -> Tonight:
    terms, typed, parser = evening.terms, evening.so_far(), AmountParser()
    prices = night_prices(terms, parser)
    if not terms.cash and (taken := paid_in(typed, parser)) and taken.pool < 0:
        # Early on, the house may be due more than there is yet.
        typed = dataclasses.replace(typed, house=None)
    results = build_night(typed)[0].results if typed.finishers else ()
    rows = [
        _row(evening, evening.entrant(result.player), result, prices.bounty) for result in results
    ]
    is_priced = terms.buy_in is not None
    tonight = Tonight(
        name=terms.event.name,
        date=terms.date,
        season=terms.season,
        unit=results[0].unit if results else parser.unit(terms.unit) or money.MONEY,
        is_cash=terms.cash,
        buy_in=amount(prices.buy_in if is_priced else None),
        fee=amount(prices.fee or None),
        bounty=amount(prices.bounty or None),
        rebuy_price=amount(prices.rebuy if is_priced else None),
        add_on_price=amount(prices.add_on if is_priced and not terms.cash else None),
        players=sorted(rows, key=lambda row: row.state),
        unfinished=evening.unfinished(),
        steps=[],
    )
    return _with_cash(tonight, results, prices) if terms.cash else _with_pool(tonight, typed)


def _with_cash(tonight: Tonight, results: Sequence[NightResult], prices: NightPrices) -> Tonight:
    bought = sum((result.paid or 0) - prices.fee for result in results)
    out = sum(result.prize or 0 for result in results)
    gap = bought - out - prices.house
    return tonight._replace(money_in=amount(bought), money_out=amount(out), gap=amount(gap))


def _with_pool(tonight: Tonight, typed: TypedNight) -> Tonight:
    if not (typed.finishers and (taken := paid_in(typed, AmountParser()))):
        return tonight
    prizes = [money.decimal(prize) for prize in prizes_by_player(typed).values() if prize]
    return tonight._replace(pool=amount(taken.pool), prizes=prizes)


def _row(evening: Evening, entrant: Entrant, result: NightResult, bounty: int) -> PlayerTonight:
    is_settled = entrant.out_in or not evening.unfinished()
    prize = int(entrant.bounties * bounty) or None
    if entrant.cash_outs or (is_settled and result.prize is not None):
        prize = result.prize
    return PlayerTonight(
        player=entrant.name,
        state="out" if entrant.out_in else "in",
        place=result.place if is_settled else None,
        paid=amount(result.paid),
        knockouts=None if evening.terms.cash else entrant.knockouts,
        prize=amount(prize),
        rebuys=entrant.count("rebuy"),
        add_ons=entrant.count("add-on"),
    )


# Its steps


@operation(Access.CREATE)
def start_night(
    tx: Transaction,
    *players: Annotated[str, Option("Who is there; in a cash game, with how much.", "NAME[=IN]")],
    cash: Annotated[bool, Option("A cash game.")] = False,
    **terms: Unpack[NightTerms],
) -> Imported:
    """Open a night, to record it as it happens.

    It takes its season's prices, and keeps its date past midnight.

    Example:
      tracker night start --buy-in 20 --split 70,30 Ada Bo Cy
      tracker night start --tournament "Side game" --cash Dev=50 Eli=40
    """
    typed = typed_night((), terms, cash=cash)
    refuse_mistyped_season(tx.connection, typed.season)
    typed = dataclasses.replace(typed, season=typed.season or tx.settings.season)
    typed = with_defaults(tx.connection, typed)
    is_unnamed = typed.tournament is None
    typed, notes = name_side_game(tx.connection, typed)
    _check_terms(tx, typed, is_unnamed=is_unnamed)
    given = {
        name: money.as_typed(value) if isinstance(value, Decimal) else value
        for name, value in vars(typed).items()
        if value is not None and name not in ("finishers", "date")
    }
    given |= {"split": split_text(typed.split)} if typed.split else {}
    opening = Opened(1, new_key(), None, typed.date, given)
    try:
        joins = [_step(tx, opening.key, "join", *named(player)) for player in players]
        evening = Evening(typed, joins)
        summary = _standing(evening).summary
    except TrackerError as error:
        example = " Write it like Ada=50." if cash and error.field == "amount" else ""
        raise TrackerError(error.message, example, field="players") from None
    done = _commit(tx, f"night start {typed.event.name}", [opening, *joins], [summary])
    return done._replace(notes=[*notes, *done.notes])


def _check_terms(tx: Transaction, terms: TypedNight, *, is_unnamed: bool) -> None:
    """Refuse at the start what would keep the night from being finished."""
    with about("tournament"):
        name = terms.event.name
    is_open = any(
        names.fold(other.name) == names.fold(name) or is_unnamed
        for other in _steps(tx).open_nights()
    )
    if is_open or is_recorded(tx.connection, terms.event):
        cause = "A night is open already" if is_open else f"{name} is recorded already"
        raise TrackerError(
            f"{cause}. Give this one a name of its own with ",
            *(Flag("tournament"), "."),
            field="tournament",
        )
    trial = Evening(terms, [NightStep(1, "", None, "join", "anyone", "1" if terms.cash else None)])
    _standing(trial)


@change
def join_night(
    tx: Transaction, player: Player, amount: Paying = None, *, tournament: Which = None
) -> Imported:
    """Enter a player late, or seat one at a cash game.

    Example:
      tracker night join Dev
    """
    opened = _chosen(_steps(tx).open_nights(), tournament)
    return _take(tx, opened, [_step(tx, opened.opening.key, "join", player, amount)])


@change
def rebuy(
    tx: Transaction,
    player: Player,
    amount: Paying = None,
    *,
    add_on: Annotated[bool, Option("An add-on, which has no fee and no bounty.")] = False,
    tournament: Which = None,
) -> Imported:
    """Note a rebuy, an add-on, or a top-up in a cash game.

    A player who was out is in again.

    Example:
      tracker night rebuy Cy
    """
    opened = _chosen(_steps(tx).open_nights(), tournament)
    move: Move = "add-on" if add_on and not opened.opening.record.terms.cash else "rebuy"
    step = _step(tx, opened.opening.key, move, player, amount)
    is_return = bool(_evening(tx, opened).entrant(step.player).out_in)
    return _take(tx, opened, [step._replace(is_return=is_return)])


@change
def go_out(
    tx: Transaction,
    player: Player,
    amount: Annotated[Amount | None, Option("What they leave a cash game with.", "AMOUNT")] = None,
    *,
    by: Annotated[Sequence[str], Option("Who knocked them out; several share.", "A,B")] = (),
    tie: Annotated[Sequence[str], Option("Who else is out, and shares the place.", "A,B")] = (),
    tournament: Which = None,
) -> Imported:
    """Note that a player is knocked out, or cashes out.

    Places follow from the order of going out. Of two who go out in one hand, give the shorter
    stack first, or let them tie.

    Example:
      tracker night out Cy --by Ada
      tracker night out Dev 65 --tournament "Side game"
    """
    opened = _chosen(_steps(tx).open_nights(), tournament)
    evening, key = _evening(tx, opened), opened.opening.key
    winners = tuple(_listed(tx, by))
    first = _step(tx, key, "out", player, amount)._replace(by=winners)
    others = [evening.entrant(name, "tie") for name in _listed(tx, tie)]
    # A tie may be with a player who has just gone out.
    steps = [first._replace(tie=next((other.name for other in others if other.out_in), None))]
    steps += (
        first._replace(player=other.name, tie=first.player)
        for other in others
        if not other.out_in and other is not evening.entrant(first.player)
    )
    return _take(tx, opened, steps)


def _listed(tx: Transaction, lists: Sequence[str]) -> list[str]:
    return [present_name(tx.connection, name) for name in split_names(tx.connection, lists)]


def _step(tx: Transaction, key: str, move: Move, player: str, paid: Amount | None) -> NightStep:
    with about("amount"):
        if paid is not None:
            AmountParser().amount(f"the amount of {player}", paid)
    return NightStep(1, key, None, move, present_name(tx.connection, player), money.as_typed(paid))


def _take(tx: Transaction, opened: OpenNight, steps: list[NightStep]) -> Imported:
    evening = _evening(tx, opened)
    for step in steps:
        evening.take(step)
    with about("amount"):
        tonight = _standing(evening)
    said = "; ".join(step.words(is_cash=tonight.is_cash) for step in steps)
    row = next(row for row in tonight.players if row.player == steps[0].player)
    place = f", in {names.ordinal(row.place)} place" if row.place and row.state == "out" else ""
    return _commit(tx, f"{opened.name}: {said}", steps, [f"{said}{place}.", tonight.summary])


def _commit(tx: Transaction, label: str, records: list[Any], headlines: list[str]) -> Imported:
    step = tx.change(label)
    done = tx.commit(step, STEP, records)
    notes = list(done.notes)
    for name in names_of(tx.connection, step.rebuild.players.new).values():
        for meant in get_close_matches(name, regulars(tx), n=1, cutoff=0.75):
            merge = Command("players merge", name, meant)
            notes.append(Message(f"{name} is a new player. If you meant {meant}: ", merge))
    return done._replace(headlines=headlines, notes=notes)


# Its end


@change
def finish_night(
    tx: Transaction,
    *prizes: Finishers,
    ties: Ties = (),
    split: PrizeSplit = None,
    house: HouseCut = None,
    tournament: Which = None,
    paid: AllPaid = False,
    replace: Replace = False,
    as_new: AsNew = False,
) -> Imported:
    """Finish the night, so that it counts.

    If several are still in, list them from first place down. With prizes that is a deal, and the
    other places keep theirs. In a cash game, list what those still seated leave with.

    Example:
      tracker night finish
      tracker night finish Ada=45 Bo=35
    """
    opened = _chosen(_steps(tx).open_nights(), tournament)
    evening = _evening(tx, opened, split=cast(Split | None, split), house=house)
    listed = with_counts(cast(Sequence[Finisher], prizes), ties=cast(Sequence[Counts], ties))
    typed = evening.finished(
        [one._replace(player=present_name(tx.connection, one.player)) for one in listed]
    )
    # Where everyone had cashed out already, the last step has told of the gap.
    if listed and typed.cash and (tonight := _standing(evening)).gap:
        raise TrackerError(
            f"{tonight.summary} Count again, give what the house kept with ",
            *(Flag("house"), ", or cash them out with ", Command("night out"), " to leave it so."),
            field="prizes",
        )
    done = store_night(tx, typed, replace=replace, as_new=as_new, paid=paid)
    # The very same night may have been recorded meanwhile.
    change_id = done.id or _empty_change(tx, f"night finish {opened.name}")
    _steps(tx).close(opened, change_id)
    # Knockouts are told as they happen, so here there is no such option to advise.
    notes = [
        n.partition("; see ")[0] if Flag("knockouts") in parts_of(n) else n for n in done.notes
    ]
    return done._replace(id=change_id, notes=notes)


@change
def cancel_night(tx: Transaction, *, tournament: Which = None) -> Imported:
    """Abandon the night in progress. Undoing this opens it again.

    Example:
      tracker night cancel
    """
    opened = _chosen(_steps(tx).open_nights(), tournament)
    change_id = _empty_change(tx, f"night cancel {opened.name}")
    _steps(tx).close(opened, change_id)
    return Imported(change_id, 0, 0, [f"{opened.name} is cancelled, and counts for nothing."], [])


def _empty_change(tx: Transaction, label: str) -> int:
    closing = tx.change(label)
    tx.commit(closing, "command", [])
    return closing.id
