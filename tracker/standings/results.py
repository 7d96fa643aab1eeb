"""Finishing places and prizes, with the points that they earn."""

from collections.abc import Iterator, Sequence

from tracker.league.scoring import Scoring
from tracker.league.table import dropped
from tracker.render.table import Cell, Table, amount, unused
from tracker.selection.scope import Scope
from tracker.standings.points import Points, points
from tracker.store import lookup

_COLUMNS = (
    *("tournament", "date", "place", "player", "paid", "prize", "winnings", "unit"),
    *("knockouts", "points", "dropped", "incomplete", "entrants", "season"),
)


def results(
    scope: Scope, scoring: Scoring, limit: int | None = None, *, described: bool = True
) -> Table:
    """If `described`, the first note says how the points are earned."""
    league = points(scope, scoring)
    named = scope.selection.player
    player = None if named is None else lookup.player(scope.connection, named).name
    rows = list(_rows(league, player, scope.unit))[:limit]
    idle = unused(_COLUMNS, rows, "dropped", "incomplete")
    if not any(row[_COLUMNS.index("winnings")] is not None for row in rows):
        idle.append("unit")
    notes = [league.description] * bool(described and rows and league.scored) + league.notes
    return Table(_COLUMNS, rows, notes + scope.cautions(), [*idle, "entrants", "season"])


def _rows(league: Points, player: str | None, unit: str | None) -> Iterator[Sequence[Cell]]:
    """A player's points for a night stand beside their best finish in it."""
    scores = {each.night.id: each.scores for each in league.scored}
    left_out = dropped(league.scored)
    for night in league.nights:
        earned, field = scores.get(night.id, {}), night.field if night.has_places else None
        for each in sorted(night.finishes, key=lambda f: (f.place is None, f.place or 0)):
            if player in (None, each.player) and unit in (None, each.unit):
                score = earned.get(each.player)
                own = score if score and score.finish is each else None
                yield (
                    *(night.tournament, night.date, each.place, each.player),
                    *(amount(each.paid), amount(each.prize), amount(each.winnings), each.unit),
                    each.knockouts,
                    league.shown(own.points) if own else None,
                    (night.id, each.player) in left_out if own else None,
                    *(each.incomplete, night.entrants or field, night.season),
                )
