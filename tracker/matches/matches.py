"""Matches, the pairings that can be played now, and a started tournament's table."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select, true

from tracker.names import counted, natural, some
from tracker.render.table import Table, unused
from tracker.selection.scope import Scope
from tracker.store.brackets import Started, started, started_named
from tracker.store.kinds.matches import NAMED, PLAYING_ORDER, score_of
from tracker.store.paging import AnyRow, batches
from tracker.store.schema import MATCH_DATE, entries, matches, players, starts, tournaments


class Match(NamedTuple):
    """One that was played. A draw has no winner, and the score has the first's points first."""

    tournament: str
    stage: int | None
    first: str
    second: str
    score: str | None
    winner: str | None
    date: dt.date | None
    by_cards: bool


class Pairing(NamedTuple):
    """A match that can be played now."""

    stage: int
    first: str
    second: str
    tournament: str


def score_text(row: AnyRow, *, turned: bool = False) -> str | None:
    score = score_of(row)
    return score and "-".join(f"{each:f}" for each in score[:: -1 if turned else 1])


def played(scope: Scope, limit: int | None = None, pair: Sequence[int] = ()) -> Iterator[Match]:
    """In playing order. With a `pair` of ids, only theirs, and with those two in that order."""
    own = matches.c
    query = NAMED.add_columns(tournaments.c.name, MATCH_DATE.label("day")).where(
        scope.matches,
        scope.of_player(own.first_id) | scope.of_player(own.second_id),
        own.first_id.in_(pair) & own.second_id.in_(pair) if pair else true(),
    )
    for row in scope.connection.execute(query.order_by(*PLAYING_ORDER).limit(limit)):
        turned = bool(pair) and row.first_id != pair[0]
        yield Match(
            tournament=row.name,
            stage=row.stage,
            first=row.second if turned else row.first,
            second=row.first if turned else row.second,
            score=score_text(row, turned=turned),
            winner={"first": row.first, "second": row.second}.get(row.outcome),
            date=row.day,
            by_cards=row.by_cards,
        )


def matches_table(scope: Scope, limit: int | None = None) -> Table:
    rows = list(played(scope, limit))
    return Table(Match._fields, rows, scope.cautions(), unused(Match._fields, rows, "by_cards"))


def brackets(scope: Scope) -> Iterator[Started]:
    """The selected tournaments that were started."""
    if scope.selection.tournament is not None:
        started_named(scope.connection, scope.selection.tournament)
    found = started(scope.connection, scope.tournaments & scope.within(tournaments.c.date))
    return (each for each in found if scope.player_id in (None, *each.seeds))


def pairings(scope: Scope) -> Table:
    rows, notes = [], []
    for tournament in brackets(scope):
        bracket, name = tournament.bracket, tournament.player
        wanted = tournament.seeds.get(scope.player_id or 0)
        rows += [
            Pairing(each.stage, name(each.first), name(each.second), tournament.name)
            for each in bracket.ready
            if wanted in (None, *each.players)
        ]
        byes = [each for each in bracket.byes if wanted in (None, each.first)]
        for stage in sorted({each.stage for each in byes}):
            resting = [name(each.first) for each in byes if each.stage == stage]
            have = "has a bye" if len(resting) == 1 else "have byes"
            notes.append(f"{', '.join(resting)} {have} in stage {stage} of {tournament.name}.")
        if bracket.is_over and scope.selection.tournament is not None:
            notes.append(progress(tournament))
    if not (rows or notes):
        is_any = scope.connection.scalar(select(starts.c.id).limit(1))
        notes.append(
            "No match is to be played now." if is_any else "See `tracker tournaments start`."
        )
    is_one = len({each.tournament for each in rows}) == 1 and scope.selection.tournament
    return Table(Pairing._fields, rows, notes, ["tournament"] if is_one else [])


def progress(tournament: Started) -> str:
    """Who won, or what is to be played next."""
    bracket, name = tournament.bracket, tournament.player
    if bracket.is_over:
        winners = [name(seed) for seed, place in bracket.places.items() if place == 1]
        won = "won" if len(winners) == 1 else "share first place"
        return f"{tournament.name} is over: {some(winners)} {won}."
    ready = (f"{name(each.first)} v {name(each.second)}" for each in bracket.ready)
    return f"{tournament.name}, to play now: {some(ready, 4)}."


def headlines(
    connection: Connection, tournament_ids: Collection[int]
) -> tuple[set[int], list[str]]:
    """Which of these tournaments were started, and lines on those and on the others' matches."""
    begun: list[Started] = []
    wins: Counter[str] = Counter()
    names, sides = set[str](), 0
    for ids in batches(sorted(tournament_ids)):
        begun += started(connection, tournaments.c.id.in_(ids))
        own = entries.c
        free = own.tournament_id.in_(ids) & (own.matches > 0)
        free &= own.tournament_id.not_in(select(starts.c.tournament_id))
        theirs = select(players.c.name, func.sum(own.wins), func.sum(own.matches)).join(entries)
        for player, won, count in connection.execute(theirs.where(free).group_by(players.c.id)):
            wins[player] += int(won)
            sides += int(count)
        played_in = tournaments.c.id.in_(select(own.tournament_id).where(free))
        names.update(connection.scalars(select(tournaments.c.name).where(played_in)))
    lines = list(map(progress, begun))
    if wins:
        where = counted(len(names), "tournament") if len(names) > 1 else min(names)
        most = max(wins.values())
        ahead = sorted((name for name, won in wins.items() if won == most), key=natural)
        who = " and ".join(ahead) if len(ahead) < 3 else counted(len(ahead), "player")
        lead = f"; {who} won most, {most:,}" if most and sides > 2 else ""
        size = f"{counted(sides // 2, 'match')}, {counted(len(wins), 'player')}"
        lines.append(f"{where}: {size}{lead}.")
    return {each.id for each in begun}, lines


def scores(tournament: Started) -> dict[int, str]:
    """For the tree: by the index of each match, its score with the winner's points first."""
    return {
        index: score_text(row, turned=row.outcome == "second") or "by cards" * row.by_cards
        for index, row in enumerate(tournament.matches)
    }


def _score_of_pairing(tournament: Started, match: int | None, first: int | None) -> str | None:
    if match is None:
        return None
    row = tournament.matches[match]
    return score_text(row, turned=tournament.seeds[row.first_id] != first)


def bracket_table(tournament: Started) -> Table:
    """The players with their tie-breaks or, for a knockout, each pairing of its tree."""
    bracket, name = tournament.bracket, tournament.player
    rows: list[Any]
    if bracket.system.lives:
        rows = [
            (
                *(each.stage, name(each.first) or None, name(each.second) or None),
                _score_of_pairing(tournament, each.match, each.first),
                *(name(each.winner) or None, each.state, each.side),
            )
            for each in sorted(bracket.pairings, key=lambda each: each.stage)
        ]
        return Table(("stage", "first", "second", "score", "winner", "state", "side"), rows)
    tie_breaks = [each.__name__ for each in bracket.system.tie_breaks]
    columns = ("place", "player", "score", *tie_breaks, "wins", "draws", "losses", "unplayed")
    rows = [
        (
            *(line.place, name(line.player), line.score, *line.tie_breaks),
            *(line.wins, line.draws, line.losses, line.unplayed, line.player),
        )
        for line in bracket.table
    ]
    notes = [f"Withdrawn: {some(map(name, bracket.withdrawn), 20)}."] * bool(bracket.withdrawn)
    return Table((*columns, "seed"), rows, notes, ["seed", *unused(columns, rows, "unplayed")])
