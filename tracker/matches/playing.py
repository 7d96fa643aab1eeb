"""Typing a match, or a correction of one."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from sqlalchemy import Connection, select

from tracker import names
from tracker.days import checked_day
from tracker.errors import TrackerError, quoted
from tracker.league.pairings import Fixture
from tracker.matches.matches import headlines
from tracker.messages import Command, Flag, Message
from tracker.operation import Access, Day, Imported, Option, flagged, operation
from tracker.readers import events
from tracker.readers.matches import outcome
from tracker.readers.records import Event, MatchResult, Outcome, Ruling, Score, by_score
from tracker.selection.filters import day_option
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.store import lookup
from tracker.store.brackets import Started, is_forfeit, started
from tracker.store.change import Change
from tracker.store.kinds.matches import NAMED, PLAYING_ORDER, Matches, forfeit_words, in_words
from tracker.store.kinds.nights import FINAL
from tracker.store.paging import AnyRow
from tracker.store.schema import (
    MATCH_DATE,
    matches,
    nights,
    source_tournaments,
    sources,
    tournaments,
)
from tracker.transaction import Transaction

Date = Annotated[Day | None, day_option("Its date; else today.")]
Season = Annotated[
    str | None,
    Option("Its season; else the current one.", "NAME", flagged("season", names.checked)),
]


def _parse_score(given: str | Score) -> Score:
    points = outcome.score(given) if isinstance(given, str) else given
    if points is None:
        raise TrackerError(Flag("score"), f": {quoted(str(given))} is not a score such as 3-2.")
    return points


@operation(Access.CREATE)
def match(
    tx: Transaction,
    first: Annotated[str, Option("The winner, unless told otherwise.", "A", names.checked)],
    second: Annotated[str, Option("The opponent.", "B", names.checked)],
    *,
    draw: Annotated[bool, Option("Nobody won.")] = False,
    forfeit: Annotated[bool, Option("B did not come; in a draw, neither did.")] = False,
    score: Annotated[
        str | Score | None, Option("The score; the higher wins.", "A-B", _parse_score)
    ] = None,
    tournament: Annotated[
        str | None,
        Option("Its tournament; else its date.", "NAME", flagged("tournament", names.checked)),
    ] = None,
    date: Date = None,
    season: Season = None,
    replace: Annotated[bool, Option("Correct the last match of these two there.")] = False,
    early: Annotated[bool, Option("Take a round robin's match ahead of its stage.")] = False,
) -> Imported:
    """Record a match: A beat B.

    In a tournament that was started, the two must be paired. There a forfeit scores, but is no
    win and is not rated.

    Example:
      tracker match Odile Pavel --score 3-2
    """
    if names.fold(first) == names.fold(second):
        raise TrackerError(f"{first} is on both sides; name two players.", field="second")
    points = None if score is None else _parse_score(score)
    result = _result(points, draw)
    refuse_mistyped_season(tx.connection, season)
    said = _words(first, second, result, points, forfeit)
    change = tx.change(f"match {said}")
    day = checked_day(date or dt.date.today())
    event = event_for(change, tournament, day)
    tournament_id = change.tournaments.find(event.key)
    # A tournament that is there already stays in its season.
    event = event._replace(
        date=day, season=season if tournament_id else season or tx.settings.season
    )
    cup = next(started(tx.connection, tournaments.c.id == tournament_id), None)
    one, other = pair = [lookup.present_name(tx.connection, name) for name in (first, second)]
    earlier = _meetings(tx.connection, tournament_id, first, second)
    old = _to_correct(change, earlier, date, cup, pair) if replace else None
    if cup and not (old or early):
        _refuse_early(cup, pair)
    kept = cup.keep_begun_stages((old.stage or 1) + 1) if cup and old else []
    if forfeit:
        ruling = _forfeit(tx.connection, cup, pair, old, event, is_void=draw)
        return commit(tx, change, "match", [ruling, *kept], f"{said}.")
    day, meeting, event = _occasion(change, earlier, old, event)
    if not (cup or old):
        change.notes += [*_paired_elsewhere(tx.connection, pair), *_met_again(meeting, day)]
    key = f"{events.occasion(day, one, other)}\t{meeting}"
    record = MatchResult(1, event, key, one, other, result, points, day, meeting)
    return commit(tx, change, "match", [record, *kept], f"{said}.")


def _words(first: str, second: str, result: Outcome, points: Score | None, forfeit: bool) -> str:
    if not forfeit:
        return in_words(first, second, result, points)
    if points:
        raise TrackerError("A forfeit has no score; leave out ", Flag("score"), ".", field="score")
    return forfeit_words(first, second, is_void=result == "draw")


def _occasion(
    change: Change, earlier: Sequence[AnyRow], old: AnyRow | None, event: Event
) -> tuple[dt.date, int, Event]:
    """Give a match its day, which meeting of that day it is, and its event.

    One that corrects an `old` match takes these from it.
    """
    if old is None or is_forfeit(old):
        assert event.date
        same_day = (row.meeting for row in earlier if row.day == event.date)
        return event.date, 1 + max(same_day, default=0), event
    (claim,) = change.rebuild.kind(Matches).in_force(change.journal.filings("id", [old.id]))
    season = event.season or claim.record.event.season
    return old.day, old.meeting, event._replace(date=old.day, season=season)


def _forfeit(
    connection: Connection,
    cup: Started | None,
    pair: Sequence[str],
    old: AnyRow | None,
    event: Event,
    *,
    is_void: bool,
) -> Ruling:
    """Rule on the next pairing of the two, or on the one whose `old` result is corrected."""
    if cup is None:
        there = next(_pairing_them(connection, pair), None)
        raise TrackerError(
            "A forfeit counts only in a tournament that was started; name it with ",
            Flag("tournament", there and there.name),
            ".",
            field="tournament",
        )
    seeds = [cup.seed(name) for name in pair]
    stages = [old.stage] if old else [each.stage for each in _open_pairings(cup, pair)]
    if not stages:
        raise TrackerError(cup.why_not_paired(*seeds))
    # Its date and season count for the tournament as those of a match do.
    dated = event._replace(date=old.day) if old and not is_forfeit(old) else event
    return cup.ruling("void" if is_void else "forfeit", stages[0], *pair)._replace(event=dated)


def commit(
    tx: Transaction, change: Change, command: str, records: Sequence[Any], *said: str
) -> Imported:
    """Store a command's records, and say how their tournament now stands."""
    done = tx.commit(change, command, records, change.supersedes)
    linked = select(source_tournaments.c.tournament_id).join(sources).filter_by(change_id=change.id)
    _, lines = headlines(tx.connection, set(tx.connection.scalars(linked)))
    return Imported(done.id, 0, 0, [*said, *lines], done.notes)


def _met_again(meeting: int, day: dt.date) -> Iterator[str]:
    if meeting > 1:
        yield Message(
            f"This is their {names.ordinal(meeting)} match on {day}.",
            *(" If it was meant as a correction, ", Command("undo"), " it and add "),
            *(Flag("replace"), "."),
        )


def _result(points: Score | None, draw: bool) -> Outcome:
    if points is None:
        return "draw" if draw else "first"
    if draw and by_score(points) != "draw":
        raise TrackerError(Flag("score"), f": '{points[0]:f}-{points[1]:f}' is no draw.")
    return by_score(points)


def _meetings(connection: Connection, tournament_id: int | None, *pair: str) -> Sequence[AnyRow]:
    ids = [row.id for name in pair if (row := lookup.find_player(connection, name))]
    theirs = matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)
    query = NAMED.add_columns(MATCH_DATE.label("day")).where(tournaments.c.id == tournament_id)
    return connection.execute(query.where(*theirs).order_by(*PLAYING_ORDER)).all()


def _to_correct(
    change: Change,
    played: Sequence[AnyRow],
    date: Day | None,
    cup: Started | None,
    pair: Sequence[str],
) -> AnyRow:
    """Choose the pair's last match or forfeit, whose source this change then replaces."""
    meetings = [row for row in played if date in (None, row.day)]
    theirs = [row for row in cup.matches if {row.first, row.second} == {*pair}] if cup else []
    if theirs and is_forfeit(theirs[-1]) and not (date and meetings):
        meetings = theirs
    if not meetings:
        raise TrackerError(
            "These two have no match there to replace. Name its ",
            Flag("tournament"),
            " or its ",
            Flag("date"),
            ".",
            field="replace",
        )
    last = meetings[-1]
    source = change.journal.source(last.source_id)
    if source.format != "match":
        raise TrackerError(
            f"That match comes from {source.cited}. Correct the file, and import it with ",
            Flag("replace"),
            ".",
            field="replace",
        )
    change.supersedes = source
    return last


def _open_pairings(cup: Started, pair: Sequence[str]) -> list[Fixture]:
    """List the pairings of two players that are not decided, from the earliest."""
    undecided = (each for each in cup.bracket.pairings if each.is_open)
    return [each for each in undecided if {*map(cup.player, each.players)} == {*pair}]


def _pairing_them(connection: Connection, pair: Sequence[str]) -> Iterator[Started]:
    """Find the tournaments in which these two can play now."""
    finished = select(nights.c.tournament_id).where(nights.c.key.startswith(FINAL))
    for cup in started(connection, tournaments.c.id.not_in(finished)):
        if {*pair} <= {*cup.names} and any(
            each.state == "ready" for each in _open_pairings(cup, pair)
        ):
            yield cup


def _paired_elsewhere(connection: Connection, pair: Sequence[str]) -> Iterator[str]:
    """Write notes for a match that was probably meant for a started tournament."""
    for cup in _pairing_them(connection, pair):
        yield Message(
            f"These two are paired in {cup.name}, where this match does not count. If it should, ",
            Command("undo"),
            " it and pass ",
            Flag("tournament", cup.name),
            ".",
        )


def _refuse_early(cup: Started, pair: Sequence[str]) -> None:
    """Refuse a round robin's later pairing, which is known already and so would take a result."""
    if (theirs := _open_pairings(cup, pair)) and theirs[0].state == "waiting":
        first, second = (cup.where_is(cup.seed(name)) for name in pair)
        raise TrackerError(
            f"{' and '.join(pair)} are not paired until stage {theirs[0].stage}: {first}, and"
            f" {second}. To record it out of turn, pass ",
            Flag("early"),
            ".",
        )


def event_for(change: Change, name: str | None, day: dt.date) -> Event:
    """Find or make the tournament of this name, else of this day."""
    if name is None:
        return events.day_event(day)
    calendar, new = change.tournaments, events.named_event(name)
    # The key that a list's event of this name has, unless a renamed tournament holds it.
    is_free = not lookup.find_tournament(change.connection, name) and calendar.is_unused(new.key)
    return new if is_free else calendar.named(name)
