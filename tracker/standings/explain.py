"""How one player came by their points and their place."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from tracker import money
from tracker.club.corrections import Amendment, amendments
from tracker.deals.totals import by_name
from tracker.league.scoring import Scoring
from tracker.league.table import dropped
from tracker.league.tiebreaks import Decision
from tracker.names import counted, ordinal, some
from tracker.render.table import Cell, Table, unused
from tracker.selection.scope import Scope
from tracker.standings.order import from_the_top
from tracker.standings.standings import Standing, Standings, standings

_COLUMNS = (
    *("tournament", "date", "place", "entrants", "knockouts", "bonus", "points", "dropped"),
    "note",
)


class Explanation(NamedTuple):
    # One row a night.
    table: Table
    sentences: list[str]


def explain(scope: Scope, scoring: Scoring, min_nights: int = 0) -> Explanation:
    """For the scope's player."""
    found = standings(scope, "points", scoring, min_nights=min_nights)
    row = next((each for each in found.rows if each.points is not None), None)
    changes = amendments(Scope(scope.connection, replace(scope.selection, player=None)))
    changes = [each for each in changes if each.player in (None, scope.player)]
    told = list(map(_amended, changes))
    if row is None:
        nothing = "This player has no points here."
        return Explanation(Table(_COLUMNS, [], found.notes), [nothing, *told])
    league = found.points
    left_out = dropped(league.scored)
    corrected = {each.tournament for each in changes if each.player}
    rows: list[tuple[Cell, ...]] = [
        (
            *(night.tournament, night.date, score.finish.place, night.field, score.knockouts),
            *(league.shown(score.bonus), league.shown(score.points)),
            (night.id, row.player) in left_out,
            "corrected" if night.tournament in corrected else None,
        )
        for night, _, scores, _ in league.scored
        if (score := scores.get(row.player))
    ]
    drops = sum(player == row.player for _, player in left_out)
    total = (
        f"{row.player} is {ordinal(row.place)} with {row.points:,}"
        f" {'point' if row.points == 1 else 'points'} from {counted(len(rows) - drops, 'night')}"
        f"{f', with {drops:,} more dropped' if drops else ''}."
    )
    idle = unused(_COLUMNS, rows, "bonus", "dropped")
    # They are rows too, so that the column adds up to the total.
    rows += (
        (None, each.date, None, None, None, None, each.points, False, each.why)
        for each in league.adjustments
        if each.player == row.player
    )
    sentences = [total, *told, *_ties(found, row), league.description]
    return Explanation(Table(_COLUMNS, rows, found.notes, idle), sentences)


def _amended(each: Amendment) -> str:
    why = f" ({each.why})" if each.why else ""
    if each.tournament is None:
        return f"Adjusted by import {each.import_id}: {each.change}{why}."
    source = f" Its source has {each.source}." if each.source else ""
    return f"{each.tournament} is corrected by import {each.import_id}: {each.change}{why}.{source}"


def _ties(found: Standings, row: Standing) -> list[str]:
    own = next(each for each in found.placings if row.player in each.players)
    tied = set(own.decisions[0].players if own.decisions else own.players)
    if len(tied) == 1:
        return []
    others = [name for name, _ in from_the_top(found.placings) if name != row.player]
    sentences = [f"Level on points with {some(name for name in others if name in tied)}."]
    sentences += (_decided(each, row.unit) for each in own.decisions)
    if sharing := sorted(set(own.players) - {row.player}, key=by_name):
        sentences.append(f"No tie-break parts {row.player} from {some(sharing)}.")
    return sentences


def _decided(decision: Decision, unit: str) -> str:
    def shown(key: Any) -> str:
        if decision.tie_break == "countback":
            finishes = (f"{n} × {ordinal(-place)}" for place, n in Counter(key).items())
            return f"({', '.join(finishes) or 'no places'})"
        if decision.tie_break == "winnings":
            return money.shown(key, unit)
        return f"{key:+}" if decision.tie_break == "head-to-head" and key else str(key)

    pairs = zip(decision.players, decision.keys, strict=True)
    in_order = sorted(pairs, key=lambda each: by_name(each[0]))
    in_order.sort(key=lambda each: each[1], reverse=True)
    keys = some([f"{player} {shown(key)}" for player, key in in_order])
    return f"Decided by {decision.tie_break}: {keys}."
