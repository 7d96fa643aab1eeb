"""Typing a match, or a correction of one."""

import datetime as dt
import shlex
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select

from tracker import names
from tracker.errors import TrackerError, quoted
from tracker.imports.operations import Imported, run_command
from tracker.readers.matches import events, outcome
from tracker.readers.options import Options
from tracker.readers.records import Event, Match, Outcome, Score, by_score
from tracker.standings.known_seasons import refuse_slip
from tracker.store import lookup
from tracker.store.brackets import Started, started
from tracker.store.change import Change
from tracker.store.database.opening import Store
from tracker.store.kinds.matches import NAMED, PLAYING_ORDER, Matches, in_words
from tracker.store.kinds.nights import FINAL
from tracker.store.paging import AnyRow
from tracker.store.schema import MATCH_DATE, matches, nights, tournaments


def match(
    store: Store,
    players: Sequence[str],
    options: Options,
    *,
    score: str | None,
    draw: bool,
    corrects: bool,
    early: bool,
) -> Imported:
    first, second = map(names.checked, players)
    if names.fold(first) == names.fold(second):
        raise TrackerError(f"{first} is on both sides; name two players.")
    result, points = _result(score, draw)
    refuse_slip(store, options.season)

    def make(change: Change) -> Iterator[Match]:
        day = options.date or dt.date.today()
        event = event_for(change, options.tournament, day)._replace(season=options.season)
        tournament_id = change.tournaments.find(event.key)
        earlier = _meetings(change.connection, tournament_id, first, second)
        if corrects:
            old = _to_correct(change, [r for r in earlier if options.date in (None, r.day)])
            day, meeting = old.day, old.meeting
            (said,) = change.rebuild.kind(Matches).in_force(change.journal.filings("id", [old.id]))
            event = event._replace(season=options.season or said.record.event.season)
        else:
            meeting = 1 + max((row.meeting for row in earlier if row.day == day), default=0)
            tournament = next(started(change.connection, tournaments.c.id == tournament_id), None)
            if tournament and not early:
                _refuse_early(tournament, first, second)
            if not tournament:
                change.notes += _paired_elsewhere(change.connection, first, second)
            if meeting > 1 and not tournament:
                change.notes.append(
                    f"This is their {names.ordinal(meeting)} match on {day}. If it was meant as a"
                    " correction, `tracker undo` it and add --replace."
                )
        known = [(lookup.find_player(change.connection, each), each) for each in (first, second)]
        one, other = (row.name if row else each for row, each in known)
        key = f"{events.occasion(day, one, other)}\t{meeting}"
        yield Match(1, event._replace(date=day), key, one, other, result, points, day, meeting)

    said = in_words(first, second, result, points)
    imported = run_command(store, "match", f"match {said}", make, create=not corrects)
    return imported._replace(headlines=[f"{said}.", *imported.headlines])


def _result(score: str | None, draw: bool) -> tuple[Outcome, Score | None]:
    if score is None:
        return "draw" if draw else "first", None
    points = outcome.score(score)
    if points is None:
        raise TrackerError(f"--score: {quoted(score)} is not a score such as 3-2.")
    if draw and by_score(points) != "draw":
        raise TrackerError(f"--score: {quoted(score)} is no draw.")
    return by_score(points), points


def _meetings(connection: Connection, tournament_id: int | None, *pair: str) -> Sequence[AnyRow]:
    ids = [row.id for name in pair if (row := lookup.find_player(connection, name))]
    theirs = matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)
    query = NAMED.add_columns(MATCH_DATE.label("day")).where(tournaments.c.id == tournament_id)
    return connection.execute(query.where(*theirs).order_by(*PLAYING_ORDER)).all()


def _to_correct(change: Change, meetings: Sequence[AnyRow]) -> AnyRow:
    """The last of them, whose source this import then replaces."""
    if not meetings:
        raise TrackerError(
            "These two have no match there to replace. Name its --tournament or its --date."
        )
    last = meetings[-1]
    source = change.journal.source(last.source_id)
    if source.format != "match":
        raise TrackerError(
            f"That match comes from {source.cited}. Correct the file, and import it with --replace."
        )
    change.supersedes = source
    return last


def _paired_elsewhere(connection: Connection, *pair: str) -> Iterator[str]:
    """Notes for a match that was probably meant for a started tournament."""
    ids = [row.id for name in pair if (row := lookup.find_player(connection, name))]
    finished = select(nights.c.tournament_id).where(nights.c.key.startswith(FINAL))
    for each in started(connection, tournaments.c.id.not_in(finished)):
        seeds = {each.seeds[player_id] for player_id in ids if player_id in each.seeds}
        if len(seeds) == 2 and any(set(ready.players) == seeds for ready in each.bracket.ready):
            yield (
                f"These two are paired in {each.name}, where this match does not count. If it"
                f" should, `tracker undo` it and pass --tournament {shlex.quote(each.name)}."
            )


def _refuse_early(tournament: Started, *pair: str) -> None:
    """A round robin's later pairings are known from the start, and would take a result."""
    known = [lookup.find_player(tournament.connection, name) for name in pair]
    seeds = [tournament.seeds.get(row.id, 0) if row else 0 for row in known]
    for each in tournament.bracket.pairings:
        if each.state == "waiting" and {each.first, each.second} == set(seeds):
            first, second = map(tournament.where_is, seeds)
            raise TrackerError(
                f"{' and '.join(map(tournament.player, seeds))} are not paired until stage"
                f" {each.stage}: {first}, and {second}. To record it out of turn, pass --early."
            )


def event_for(change: Change, name: str | None, day: dt.date) -> Event:
    """The tournament of this name, else of this day."""
    if name is None:
        return events.day_event(day)
    calendar, new = change.tournaments, events.named_event(name)
    # The key that a list's event of this name has, unless a renamed tournament holds it.
    is_free = not lookup.find_tournament(change.connection, name) and calendar.is_unused(new.key)
    return new if is_free else calendar.named(name)
