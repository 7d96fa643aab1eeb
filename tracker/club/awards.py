"""A season's prize money, shared by its final table."""

import datetime as dt
from bisect import bisect_left
from typing import Annotated, cast

from tracker import limits, money, names
from tracker.club.charges import amount_and_unit
from tracker.club.house import house_balances
from tracker.club.seasons import Round, Unit
from tracker.errors import TrackerError, about
from tracker.league.payouts import Split, checked_split, prizes
from tracker.league.pool import prize_step
from tracker.messages import Command, Flag, Message
from tracker.money import Amount
from tracker.operation import Imported, Option, change
from tracker.readers.records import Event, Night, NightResult
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.owed import OwedScope
from tracker.selection.scope import Scope
from tracker.standings.standings import rank_players
from tracker.store import lookup
from tracker.store.kinds.typed import new_key
from tracker.store.schema import AWARD
from tracker.transaction import Transaction


@change
def award_season(
    tx: Transaction,
    season: Annotated[str, Option("The season.", "SEASON")],
    *,
    split: Annotated[
        str | Split, Option("Prizes in percent, from first place down.", "A,B", checked_split)
    ],
    pool: Annotated[
        Amount | None, Option("Else the house's balance for the season.", "AMOUNT")
    ] = None,
    round: Round = None,
    unit: Unit = None,
) -> Imported:
    """Share the house's money among the top of a season's table.

    The prizes are winnings, which the house owes. They earn no title and no points. Players who
    are level share their places' prizes.

    Example:
      tracker seasons award 2026 --split 50,30,20
    """
    with about("season"):
        scope = tx.scope(season=season)
    season, split = lookup.season_spellings(tx.connection, season)[0], cast(Split, split)
    table = rank_players(scope)
    others = {*table.anonymous, *lookup.guests(tx.connection)}
    rows = [row for row in table.rows if row.place and row.player not in others]
    if not rows:
        raise TrackerError(f"Nobody has a place in {season} yet.", field="season")
    whole = house_balances(OwedScope(tx.scope()))
    if pool is None:
        amount, unit = _balance(scope, season, unit, whole)
    else:
        amount, unit = amount_and_unit(scope, pool, unit, season, field="pool")
    step = prize_step(AmountParser().optional(Flag("round"), round), unit)
    # A table by winnings has guests, whom the members then pass.
    places = [row.place or 0 for row in rows]
    shares = prizes(amount, split, [bisect_left(places, place) + 1 for place in places], step)
    won = {row.player: share for row, share in zip(rows, shares, strict=True) if share}
    name = f"{season[: limits.NAME_LENGTH - 6]} award"
    notes: list[str] = []
    if lookup.find_tournament(tx.connection, name):
        notes.append(Message(f"This is on top of {name}. ", Command("undo"), " takes it back."))
    if len(split) > len(rows):
        notes.append(
            f"The split pays {len(split)} places, so it is shared by those that there are."
        )
    event = Event(AWARD + new_key(), name, scope.last_day() or dt.date.today(), season)
    results = tuple(
        NightResult(line, player, unit, winnings=share)
        for line, (player, share) in enumerate(won.items(), 1)
    )
    record = Night(1, event, event.key, results, scored=False, house=-amount)
    done = tx.commit(tx.change(f"seasons award {season}"), "award", [record])
    listed = names.some((f"{player} {money.decimal(n):,}" for player, n in won.items()), 10)
    headlines = [
        f"{name}, by {table.by}: {listed}.",
        f"The house gives {money.shown(amount, unit)}, and its balance is"
        f" {money.decimal(whole[unit] - amount):,}.",
    ]
    return done._replace(nights=0, headlines=headlines, notes=notes)


def _balance(scope: Scope, season: str, unit: str | None, whole: dict[str, int]) -> tuple[int, str]:
    """Work out what the house has gained in a season and still has, and its unit."""
    gained = house_balances(OwedScope(scope))
    left = {
        own: min(amount, whole[own])
        for own, amount in gained.items()
        if unit in (None, own) and min(amount, whole[own]) > 0
    }
    if not left:
        nothing = f"The house has nothing left from {season}. Say what to share with "
        raise TrackerError(nothing, Flag("pool"), ".", field="pool")
    if len(left) > 1:
        several = f"The house has {' and '.join(sorted(left))}; pass "
        raise TrackerError(several, Flag("unit"), ".", field="unit")
    ((unit, amount),) = left.items()
    return amount, unit
