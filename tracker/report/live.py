"""The queries behind pages that someone is waiting for: the table, a player and hands."""

import datetime as dt
from typing import Annotated, NamedTuple, Unpack

from sqlalchemy import func, select

from tracker import names
from tracker.club.payments import Treasury, Unpayable
from tracker.club.transfers import House, Transfer, selected
from tracker.deals.totals import totals
from tracker.matches import matches
from tracker.matches.cups import pairings
from tracker.matches.matches import Match, Pairing
from tracker.matches.versus import Meeting, meetings
from tracker.messages import Message, Topic, topic_of
from tracker.operation import Option, query
from tracker.report.content import QUICK_HANDS, Report
from tracker.report.dues import added_up
from tracker.report.events import last_match_days
from tracker.selection.filters import Filters, HandFilters
from tracker.selection.scope import Scope
from tracker.standings.current_season import season_scope
from tracker.standings.results import Result, result_rows
from tracker.standings.scoring_options import ScoredHandFilters, chosen_scoring
from tracker.standings.standings import BY_HELP, ORDERS, MinNights, Standings, rank_players
from tracker.store.schema import entries, payments, tournaments
from tracker.transaction import Transaction

Player = Annotated[str, Option("Whose page.", "PLAYER")]


@query
def quick_report(
    tx: Transaction,
    *,
    by: Annotated[str | None, Option(BY_HELP, choices=tuple(ORDERS))] = None,
    min_nights: MinNights = 0,
    **options: Unpack[ScoredHandFilters],
) -> Report:
    """Begin a report, which works out each of its parts when that is asked for."""
    scoring = chosen_scoring(options)
    return Report(season_scope(tx, options), scoring, by=by, min_nights=min_nights, is_quick=True)


@query
def played_seasons(
    tx: Transaction, player: Annotated[str | None, Option("Only theirs.", "PLAYER")] = None
) -> list[str]:
    """List the seasons: the current one, and then from the one that was played last."""
    scope, own = tx.scope(player=player), tournaments.c
    played = select(entries.c.tournament_id).where(scope.of_player(entries.c.player_id))
    latest_first = own.date.desc().nulls_last(), own.position.desc(), own.id.desc()
    found: dict[str, str] = {}
    for season in tx.connection.scalars(
        select(own.season).where(own.id.in_(played), own.season != "").order_by(*latest_first)
    ):
        found.setdefault(names.fold(season), season)
    if (current := tx.settings.season) and (player is None or names.fold(current) in found):
        return [found.pop(names.fold(current), current), *found.values()]
    return list(found.values())


class PlayerPage(NamedTuple):
    """How a player has done in a season, and what is ahead of them in any."""

    player: str
    # It has the player's row alone.
    standings: Standings
    # The latest first.
    results: list[Result]
    matches: list[Match]
    last_match_days: dict[str, dt.date | None]
    pairings: list[Pairing]
    # The cups that they are still in, but in which others must play first.
    waiting: list[str]
    # All the cups that they were drawn in, the latest first.
    cups: list[str]
    # From the one whom they met most. There are none where that would take a long pass.
    opponents: list[Meeting]
    # What they have paid to each player, and had from each, in every season.
    paid: list[Transfer]
    # What they owe or are owed, in every season and unit.
    debts: list[Transfer]
    debt_notes: list[str]


@query
def player_page(
    tx: Transaction,
    player: Player,
    season: Annotated[str | None, Option("Only this season's results.", "NAME")] = None,
) -> PlayerPage:
    """Gather a player's results, their next matches and their debts."""
    scope = tx.scope(player=player, season=season)
    found = rank_players(scope)
    everywhere, ready = tx.scope(player=player), list(pairings(tx, player=player))
    cups = list(matches.brackets(everywhere))
    waiting = [
        cup.name
        for cup in cups
        if (seed := cup.seeds.get(scope.player_id or 0))
        if cup.bracket.may_withdraw(seed) and all(each.tournament != cup.name for each in ready)
    ]
    return PlayerPage(
        str(scope.player),
        found,
        list(result_rows(found.points, scope.player, None))[::-1],
        list(matches.played(scope))[::-1],
        last_match_days(scope),
        ready,
        waiting,
        [cup.name for cup in reversed(cups) if scope.player_id in cup.seeds],
        _opponents(scope),
        added_up(_paid(everywhere)),
        *_debts(everywhere),
    )


def _opponents(scope: Scope) -> list[Meeting]:
    if sum(each.rounds - each.matches for each in totals(scope, everyone=True)) > QUICK_HANDS:
        return []
    return sorted(meetings(scope), key=lambda each: -each.record.met)


def _paid(scope: Scope) -> list[Transfer]:
    house = House.named(scope, None)
    return [house.shown(each.debt, each.unit) for each in selected(scope, payments, house)]


def _debts(scope: Scope) -> tuple[list[Transfer], list[str]]:
    """List debts and notes as `payments` does. A unit that it refuses holds up no other."""
    treasury = Treasury(scope)
    try:
        plan = treasury.plans()
    except Unpayable as refusal:
        if scope.unit:
            return [], [Message("What is owed cannot be worked out yet. ", refusal.why)]
        apart = [_debts(scope.narrowed(unit=unit)) for unit in treasury.units()]
        notes = dict.fromkeys(note for _, said in apart for note in said)
        return [debt for debts, _ in apart for debt in debts], list(notes)
    idle = (Topic.PLAN_MAY_BE_SHORTER, Topic.NOTHING_TO_PAY, Topic.CAPTION)
    return treasury.transfers(plan), [note for note in plan.notes if topic_of(note) not in idle]


@query
def payable_debts(tx: Transaction, **filters: Unpack[Filters]) -> list[Transfer]:
    """List what is owed in each unit whose money adds up."""
    return _debts(tx.scope(filters))[0]


@query
def last_matches(tx: Transaction) -> dict[str, dt.date | None]:
    """Find the day of each tournament's last match, by the tournament's name."""
    return last_match_days(tx.scope())


@query
def count_hands(tx: Transaction, **filters: Unpack[HandFilters]) -> int:
    """Count the hands of the selected tournaments and player, whatever other filters leave out."""
    scope = tx.scope(filters)
    counted = select(func.sum(entries.c.rounds)).join_from(entries, tournaments)
    chosen = scope.tournaments, scope.of_player(entries.c.player_id)
    return int(tx.connection.scalar(counted.where(*chosen)) or 0)
