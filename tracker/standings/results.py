"""Finishing places and prizes, with the points that they earn."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, NamedTuple, Unpack

from tracker.answer import Answer
from tracker.league.table import dropped
from tracker.messages import Message, Topic
from tracker.operation import Limit, Offset, query
from tracker.render.table import Column, amount, unused
from tracker.standings.current_season import season_caption, season_scope
from tracker.standings.points import Points, points
from tracker.standings.scoring_options import ScoredFilters, chosen_scoring
from tracker.transaction import Transaction


class Result(NamedTuple):
    """One finish on one night."""

    tournament: str
    date: dt.date | None
    place: int | None
    player: str
    paid: Decimal | None
    prize: Decimal | None
    winnings: Annotated[Decimal | None, Column(signed=True)]
    unit: str
    knockouts: int | None
    points: Decimal | None
    # Whether the night is not among the player's best, which alone count.
    dropped: bool | None
    incomplete: bool
    entrants: Annotated[int | None, Column(detail=True)]
    season: Annotated[str | None, Column(detail=True)]


@query
def results(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0, **options: Unpack[ScoredFilters]
) -> Answer[Result]:
    """List places, prizes and points night by night, or correct one result.

    Example:
      tracker results --tournament "Night 6"
    """
    scoring, scope = chosen_scoring(options), season_scope(tx, options)
    league = points(scope, scoring)
    rows = list(result_rows(league, scope.player, scope.unit))[offset:][:limit]
    hidden = unused(Result._fields, rows, "dropped", "incomplete")
    if all(row.winnings is None for row in rows):
        hidden.append("unit")
    notes = [*league.notes, *scope.cautions()]
    if rows and league.scored:
        notes.insert(0, Message(league.description, topic=Topic.CAPTION))
    if rows:
        notes = [*season_caption(scope), *notes]
    if_empty = None if rows else scope.why_nothing("No night's results are stored.")
    return Answer(Result, rows, notes, if_empty, hidden=hidden)


def result_rows(league: Points, player: str | None, unit: str | None) -> Iterator[Result]:
    """List the finishes. A player's points for a night stand beside their best finish in it."""
    scores = {scored.night.id: scored.scores for scored in league.scored}
    left_out = dropped(league.scored)
    for night in league.nights:
        earned, field = scores.get(night.id, {}), night.field if night.has_places else None
        for finish in sorted(night.finishes, key=lambda f: (f.place is None, f.place or 0)):
            if player not in (None, finish.player) or unit not in (None, finish.unit):
                continue
            score = earned.get(finish.player)
            score = score if score and score.finish is finish else None
            yield Result(
                tournament=night.tournament,
                date=night.date,
                place=finish.place,
                player=finish.player,
                paid=amount(finish.paid),
                prize=amount(finish.prize),
                winnings=amount(finish.winnings),
                unit=finish.unit,
                knockouts=finish.knockouts,
                points=league.shown(score.points) if score else None,
                dropped=(night.id, finish.player) in left_out if score else None,
                incomplete=finish.incomplete,
                entrants=night.entrants or field,
                season=night.season,
            )
