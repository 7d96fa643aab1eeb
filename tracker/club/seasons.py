"""Set a season up, and adjust its points."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, func, select

from tracker import money, names
from tracker.club.corrections import points_words
from tracker.club.season_list import trial
from tracker.errors import TrackerError
from tracker.imports.operations import Imported, run_command
from tracker.league.payouts import checked_split, split_text
from tracker.league.pool import UNPRICED, Prices
from tracker.league.scoring import UNCHOSEN, Scoring, checked_points
from tracker.money import Amount
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.scope import Scope, Selection
from tracker.standings.points import points
from tracker.store import lookup, schema, seasons
from tracker.store.change import Change
from tracker.store.database.opening import Store
from tracker.store.kinds.typed import Adjusted, PriceList, Rescoring, new_key
from tracker.store.paging import AnyRow
from tracker.store.seasons import saved_prices


def checked_prices(
    buy_in: Amount | None,
    fee: Amount | None,
    bounty: Amount | None,
    unit: str | None,
    split: str | None,
) -> Prices:
    parser = AmountParser()
    return Prices(
        buy_in=parser.optional("--buy-in", buy_in),
        fee=parser.optional("--fee", fee),
        bounty=parser.optional("--bounty", bounty),
        unit=parser.unit(None if unit is None else money.unit_named(unit)),
        split=None if split is None else checked_split(split),
    )


def missing_buy_ins(connection: Connection, tournament: AnyRow) -> list[str]:
    """Say so if a tournament that was moved into a season has none of the season's buy-ins."""
    usual = saved_prices(connection).get(names.fold(tournament.season or ""), UNPRICED)
    own = schema.results.c
    query = select(func.count(own.place), func.count(own.paid))
    placed, paid = connection.execute(query.where(own.tournament_id == tournament.id)).one()
    if not usual.buy_in or paid or not placed:
        return []
    price = money.shown(usual.buy_in, usual.unit or money.MONEY)
    return [
        f"{tournament.name} has no buy-ins, and the season's {price} is not charged by moving it."
        " If it was typed, record it again with --replace and --season; else give its buy-ins in"
        " its sheet or with `tracker results edit`."
    ]


def set_season(
    store: Store, season: str, scoring: Scoring, prices: Prices, *, clear: bool
) -> Imported:
    season = names.checked(season)
    headlines: list[str] = []

    def make(change: Change) -> Iterator[Rescoring | PriceList]:
        common: dict[str, Any] = {"line": 1, "event": None, "season": season, "clears": clear}
        if scoring != UNCHOSEN or clear or prices == UNPRICED:
            now = (
                scoring
                if clear
                else scoring.over(
                    seasons.saved(change.connection).get(names.fold(season), UNCHOSEN)
                )
            )
            headlines.append(f"Points in {season}: {now.words()}. {now.tie_break_words()}")
            # Here `--best all` must be told from no `--best`.
            choices: dict[str, Any] = seasons.as_row(scoring) | {"best": scoring.best}
            yield Rescoring(key=new_key(), **common, **choices)
        before = saved_prices(change.connection).get(names.fold(season), UNPRICED)
        after = prices if clear else prices.over(before)
        if prices != UNPRICED or after != before:
            headlines.append(f"A usual night in {season}: {after.words() or 'nothing is saved'}.")
        if prices != UNPRICED or clear:
            fields = prices._asdict()
            fields["split"] = prices.split and split_text(prices.split)
            yield PriceList(key=new_key(), **common, **fields)

    imported = run_command(
        store,
        "seasons",
        f"seasons set {season}",
        make,
        create=True,
        then=lambda c: trial(c, season),
    )
    return imported._replace(headlines=headlines)


def adjust(store: Store, player: str, given: Amount, season: str, why: str) -> Imported:
    if not (amount := checked_points("POINTS", given)):
        raise TrackerError("POINTS: 0 would change nothing.")
    if not (why := names.tidy(why)):
        raise TrackerError("--why: give the reason, which `standings --explain` will show.")
    headlines: list[str] = []
    notes: list[str] = []

    def make(change: Change) -> list[Adjusted]:
        scope = Scope(change.connection, Selection(season=season, player=player))
        name, spelling = str(scope.player), lookup.season_spellings(change.connection, season)[0]
        headlines.append(f"{name}: {points_words(amount)} in {spelling} ({why}).")
        if not (scored := points(scope).scored):
            notes.append(f"No night of {spelling} earns points, so this shows only when one does.")
        elif not any(name in each.scores for each in scored):
            notes.append(f"{name} has no other points in {spelling}.")
        return [Adjusted(1, new_key(), None, name, spelling, amount, why, scope.last_day())]

    imported = run_command(store, "adjust", f"adjust {player} {amount:+f} in {season}", make)
    return imported._replace(headlines=headlines, notes=notes)
