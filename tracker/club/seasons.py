"""Seasons: listing them, saving their scoring and prices, and adjusting their points."""

import datetime as dt
from collections import defaultdict
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, Unpack

from sqlalchemy import select

from tracker import money, names
from tracker.answer import Answer
from tracker.club.corrections import points_words
from tracker.errors import TrackerError, UsageError, about
from tracker.league.payouts import Split, checked_split, split_text
from tracker.league.pool import UNPRICED, Prices, prize_step
from tracker.league.scoring import UNCHOSEN, Scoring, checked_points
from tracker.messages import Command, Flag, Message, Topic
from tracker.money import Amount
from tracker.operation import Access, Imported, Option, change, operation, query
from tracker.readers.typed.values import house_text
from tracker.readers.typed_amounts import AmountParser
from tracker.render.table import amount
from tracker.standings.known_seasons import seasons_by_key
from tracker.standings.points import points as points_of
from tracker.standings.scoring_options import ScoringOptions, chosen_scoring
from tracker.store import lookup, schema
from tracker.store.entries import is_award
from tracker.store.kinds.typed import Adjusted, PriceList, Rescoring, new_key
from tracker.store.seasons import as_row, saved, saved_prices, season_prices
from tracker.transaction import Transaction

BuyIn = Annotated[Amount | None, Option("What each entry pays into the pool.", "AMOUNT")]
Fee = Annotated[Amount | None, Option("What each entry pays the house on top.", "AMOUNT")]
Bounty = Annotated[Amount | None, Option("Paid on top, and won by a knockout.", "AMOUNT")]
Unit = Annotated[str | None, Option("The unit: USD, chips, ...", "CODE", parse=money.unit_named)]
PrizeSplit = Annotated[
    str | Split | None, Option("Prizes in percent, from first place down.", "A,B", checked_split)
]
RebuyPrice = Annotated[Amount | None, Option("A rebuy's price, if not the buy-in.", "AMOUNT")]
AddOnPrice = Annotated[Amount | None, Option("An add-on's, if not the buy-in.", "AMOUNT")]
HouseCut = Annotated[Amount | None, Option("Kept from the pool, as 10 or 5%; or -10.", "AMOUNT")]
Round = Annotated[Amount | None, Option("Make prizes multiples of this.", "AMOUNT")]


class ListedSeason(NamedTuple):
    """A season, with the scoring and prices that it has saved."""

    season: str
    tournaments: int
    first: dt.date | None
    last: dt.date | None
    scoring: str | None
    best: int | None
    knockout: Decimal | None
    attendance: Decimal | None
    tie_breaks: str | None
    buy_in: Decimal | None
    fee: Decimal | None
    bounty: Decimal | None
    unit: str | None
    split: str | None
    rebuy_price: Decimal | None = None
    add_on_price: Decimal | None = None
    house: str | None = None
    round: Decimal | None = None


@query
def seasons(tx: Transaction) -> Answer[ListedSeason]:
    """List seasons, with the scoring and prices that each has saved.

    Example:
      tracker seasons
    """
    connection, table = tx.connection, schema.tournaments
    spellings: dict[str, str] = {}
    dates: dict[str, list[dt.date | None]] = defaultdict(list)
    entered = select(schema.entries.c.tournament_id).where(~is_award(schema.entries))
    played = select(table.c.season, table.c.date).where(
        table.c.season.is_not(None), table.c.id.in_(entered)
    )
    for season, date in connection.execute(played.order_by(table.c.id)):
        spellings.setdefault(names.fold(season), season)
        dates[names.fold(season)].append(date)
    for row in connection.execute(select(schema.seasons)):
        spellings.setdefault(row.folded, row.name)
    for season in connection.scalars(select(schema.prices.c.season).order_by(schema.prices.c.id)):
        spellings.setdefault(names.fold(season), season)
    scorings, prices = saved(connection), saved_prices(connection)
    notes = []
    if current := tx.settings.season:
        spellings.setdefault(names.fold(current), current)
        notes.append(Message(f"The current season is {current}.", topic=Topic.CAPTION))
    rows = [
        _listed(spellings[key], dates[key], scorings.get(key, UNCHOSEN), prices.get(key, UNPRICED))
        for key in sorted(spellings, key=names.natural)
        if dates[key] or key in scorings or key in prices or key == names.fold(current or "")
    ]
    start = Command("import", "FILE", season="NAME")
    return Answer(
        ListedSeason, rows, notes, Message("There are no seasons. ", start, " starts one.")
    )


def _listed(
    name: str, dates: list[dt.date | None], scoring: Scoring, usual: Prices
) -> ListedSeason:
    return ListedSeason(
        season=name,
        tournaments=len(dates),
        first=min(filter(None, dates), default=None),
        last=max(filter(None, dates), default=None),
        scoring=scoring.scoring,
        best=scoring.best,
        knockout=scoring.knockout,
        attendance=scoring.attendance,
        tie_breaks=None if scoring.tie_breaks is None else ",".join(scoring.tie_breaks) or "none",
        buy_in=amount(usual.buy_in),
        fee=amount(usual.fee),
        bounty=amount(usual.bounty),
        unit=usual.unit,
        split=split_text(usual.split) if usual.split else None,
        rebuy_price=amount(usual.rebuy_price),
        add_on_price=amount(usual.add_on_price),
        house=usual.house,
        round=amount(usual.round),
    )


@operation(Access.CREATE)
def set_season(
    tx: Transaction,
    season: Annotated[str, Option("It need have no nights yet.", "SEASON", names.checked)],
    *,
    buy_in: BuyIn = None,
    fee: Fee = None,
    bounty: Bounty = None,
    unit: Unit = None,
    split: PrizeSplit = None,
    rebuy_price: RebuyPrice = None,
    add_on_price: AddOnPrice = None,
    house: HouseCut = None,
    round: Round = None,
    clear: Annotated[bool, Option("Forget what was saved before.")] = False,
    **choices: Unpack[ScoringOptions],
) -> Imported:
    """Save how a season is scored, and what its usual night costs and pays.

    Choices that are not given stay as they were. `tracker record --season` uses the prices.
    With no choice, it makes a new season, however like another its name is.

    Example:
      tracker seasons set 2026 --scoring 10,7,5,3,1 --best 8 --tie-breaks titles,countback
      tracker seasons set 2026 --buy-in 20 --fee 2 --unit USD --split 50,30,20
    """
    scoring, parser = chosen_scoring(choices), AmountParser()
    prices = Prices(
        buy_in=parser.optional(Flag("buy_in"), buy_in),
        fee=parser.optional(Flag("fee"), fee),
        bounty=parser.optional(Flag("bounty"), bounty),
        rebuy_price=parser.optional(Flag("rebuy_price"), rebuy_price),
        add_on_price=parser.optional(Flag("add_on_price"), add_on_price),
        house=house_text(house, parser),
        round=parser.optional(Flag("round"), round),
        unit=parser.unit(unit),
        split=None if split is None else checked_split(split),
    )
    key, known = names.fold(season), seasons_by_key(tx.connection)
    # A person who gives no choice has forgotten one. A program may only want the season there.
    if tx.for_people and key in known and (scoring, prices, clear) == (UNCHOSEN, UNPRICED, False):
        raise UsageError(
            *("give a choice to save, such as ", Flag("scoring"), " or ", Flag("buy_in")),
            *(", or ", Flag("clear")),
        )
    # Beside other seasons, a new name may be a slip.
    headlines = [f"{season} is a new season."] if known and key not in known else []
    records: list[Rescoring | PriceList] = []
    if scoring != UNCHOSEN or clear or prices == UNPRICED:
        now = scoring if clear else scoring.over(saved(tx.connection).get(key, UNCHOSEN))
        headlines.append(f"Points in {season}: {now.words()}. {now.tie_break_words()}")
        # Here `--best all` must be told from no `--best`.
        fields: dict[str, Any] = as_row(scoring) | {"best": scoring.best}
        records.append(Rescoring(1, new_key(), None, season, clear, **fields))
    if prices != UNPRICED or clear:
        headlines += _usual_night(season, prices, season_prices(tx.connection, season), clear=clear)
        fields = prices._asdict() | {"split": prices.split and split_text(prices.split)}
        records.append(PriceList(1, new_key(), None, season, clear, **fields))
    done = tx.commit(tx.change(f"seasons set {season}"), "seasons", records)
    return done._replace(headlines=headlines, notes=done.notes + _try_scoring(tx, season))


def _usual_night(season: str, given: Prices, before: Prices, *, clear: bool) -> list[str]:
    """Check the prices that a season will have, and list them unless it had and has none."""
    after = given if clear else given.over(before)
    prize_step(after.round, after.unit)
    if before == after == UNPRICED:
        return []
    return [f"A usual night in {season}: {after.words() or 'nothing is saved'}."]


def _try_scoring(tx: Transaction, season: str) -> list[str]:
    """Score a season as it has saved, for its notes. A scoring that fails on a night is refused."""
    try:
        scope = tx.scope(season=season)
    except TrackerError:
        # It has no nights yet.
        return []
    return points_of(scope).notes


@change
def adjust(
    tx: Transaction,
    player: Annotated[str, Option("Whose it is.", "PLAYER")],
    points: Annotated[Amount, Option("Negative for a penalty.", "POINTS")],
    *,
    season: Annotated[str | None, Option("The season; else the current one.", "NAME")] = None,
    why: Annotated[str, Option("The reason, which is shown with the points.", "TEXT", names.tidy)],
) -> Imported:
    """Give a player a bonus or a penalty in a season's points.

    Example:
      tracker adjust Ada -2 --season 2026 --why "Late twice"
    """
    with about("points"):
        if not (value := checked_points("POINTS", points)):
            raise TrackerError("POINTS: 0 would change nothing.")
    if not why:
        explain = Command("standings", explain="PLAYER")
        raise TrackerError(Flag("why"), ": give the reason, which ", explain, " will show.")
    if not (season := season or tx.settings.season):
        raise UsageError("it is missing, and there is no current season", field="season")
    scope = tx.scope(season=season, player=player)
    if scope.player in lookup.guests(tx.connection):
        member = Command("players guest", scope.player, no=True)
        why_not = f"{scope.player} is a guest, and has no points. "
        raise TrackerError(why_not, member, " makes them a member.", field="player")
    name, spelling = str(scope.player), lookup.season_spellings(tx.connection, season)[0]
    notes = []
    if not (scored := points_of(scope).scored):
        notes.append(f"No night of {spelling} earns points, so this shows only when one does.")
    elif not any(name in night.scores for night in scored):
        notes.append(f"{name} has no other points in {spelling}.")
    record = Adjusted(1, new_key(), None, name, spelling, value, why, scope.last_day())
    done = tx.commit(tx.change(f"adjust {player} {value:+f} in {season}"), "adjust", [record])
    said = f"{name}: {points_words(value)} in {spelling} ({why})."
    return done._replace(headlines=[said], notes=notes)
