"""All that a report tells, gathered from one state of the database."""

from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import select

from tracker import names
from tracker.club.corrections import Amendment, amendments
from tracker.deals.totals import totals, units
from tracker.errors import TrackerError, unknown
from tracker.league.scoring import Scoring
from tracker.render.table import Table
from tracker.report.content.matchplay import Matchplay, matchplay
from tracker.report.content.part import Choices, Part, part
from tracker.report.content.ratings import Rated, rated
from tracker.report.content.sources import files
from tracker.selection.scope import Scope
from tracker.standings.standings import SUBJECTS, rank_players
from tracker.store import lookup
from tracker.store.schema import tournaments

_NO_CHOICES = Choices()


class Report(NamedTuple):
    title: str
    # The season that all of it is in, if there is one.
    season: str | None
    # One for each unit. The first is what `standings` shows.
    parts: list[Part]
    # What the figures leave out, in whatever unit.
    notes: list[str]
    filters: dict[str, str]
    sources: Table
    amendments: list[Amendment]
    matchplay: Matchplay
    rated: Rated | None

    @property
    def every_note(self) -> list[str]:
        """With why there is no plan of payments, where the money is out."""
        own = (note for each in self.parts for note in (*each.notes, each.dues.obstacle))
        return list(dict.fromkeys(filter(None, (*self.notes, *own))))


def gather(
    scope: Scope,
    by: str | None,
    scoring: Scoring,
    title: str | None = None,
    choices: Choices = _NO_CHOICES,
) -> Report:
    if by not in (None, *SUBJECTS):
        raise unknown("order for a report", str(by), SUBJECTS)
    first = rank_players(scope, by, scoring)
    if not first.rows:
        raise TrackerError(" ".join([scope.why_nothing(), *scope.cautions()]))
    parts = [part(scope, first, choices)]
    # Points have no unit: a table by them has them all, and the other units add only their money.
    league = first.points if first.by == "points" else None
    for unit in [] if scope.unit else units(totals(scope)):
        if unit != parts[0].unit:
            own = scope.narrowed(unit=unit)
            found = rank_players(own, _order(by, own, is_scored=bool(league)), scoring)
            # That this unit has nothing to score is no news beside another that has.
            if league or not found.points.scored:
                found = found._replace(points=found.points._replace(notes=[]))
            parts.append(part(own, found, choices, league))
    filters, sources, season = _filters(scope), files(scope), _season(scope)
    return Report(
        title=names.tidy(title or "") or _title(filters, season, parts),
        season=season,
        parts=parts,
        notes=[*scope.cautions(), *sources.notes],
        filters=filters | ({"season": season} if season and "season" in filters else {}),
        sources=sources,
        amendments=amendments(scope),
        matchplay=matchplay(scope),
        rated=rated(scope) if choices.ratings else None,
    )


def _order(asked: str | None, scope: Scope, *, is_scored: bool) -> str | None:
    """For a unit after the first."""
    if not is_scored:
        return asked
    return "winnings" if any(each.winnings is not None for each in totals(scope)) else "wins"


def season_words(season: str) -> str:
    return f"Season {season}" if season.isdigit() else season


def _filters(scope: Scope) -> dict[str, str]:
    """With names as they are stored, however they were typed."""
    given = {key: str(value) for key, value in asdict(scope.selection).items() if value is not None}
    for key, find in (("tournament", lookup.tournament), ("player", lookup.player)):
        if key in given:
            given[key] = find(scope.connection, given[key]).name
    return given | ({"unit": scope.unit} if scope.unit else {})


def _season(scope: Scope) -> str | None:
    own = scope.entries().c
    chosen = select(own.tournament_id).where(scope.of_unit(own.unit))
    query = select(tournaments.c.season).where(tournaments.c.id.in_(chosen)).distinct()
    found = [each or "" for each in scope.connection.scalars(query)]
    return min(found) or None if len(set(map(names.fold, found))) == 1 else None


def _title(filters: dict[str, str], season: str | None, parts: list[Part]) -> str:
    if "player" in filters:
        return filters["player"]
    played = {event.name for each in parts for event in each.events}
    if season and "tournament" not in filters and ("season" in filters or len(played) > 1):
        return season_words(season)
    return played.pop() if len(played) == 1 else "Standings"
