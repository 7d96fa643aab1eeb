"""Lists of tournaments, players and imports."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack

from sqlalchemy import ColumnElement, FromClause, Select, func, or_, select, true, union

from tracker import money
from tracker.answer import Answer, Row, columns_of
from tracker.deals.totals import by_name
from tracker.operation import query
from tracker.readers.options import Options
from tracker.render.table import Table
from tracker.selection.filters import HandFilters
from tracker.selection.scope import Scope, Selection
from tracker.store import schema
from tracker.store.entries import NO_UNIT
from tracker.store.schema import (
    aliases,
    matches,
    results,
    rounds,
    source_tournaments,
    sources,
    starts,
)
from tracker.transaction import Transaction


class ListedTournament(NamedTuple):
    """A tournament and its size. Several rules or units are joined by commas."""

    tournament: str
    date: dt.date | None
    season: str | None
    players: int
    rounds: int
    results: int
    rules: str | None
    unit: str


class ListedPlayer(NamedTuple):
    """A player, and how much they played."""

    player: str
    tournaments: int
    rounds: int
    results: int
    aliases: str | None


def _entries(scope: Scope) -> FromClause:
    """Select the entries in the unit that is asked for, if any."""
    own = scope.own_entries()
    of_matches = (own.c.unit == NO_UNIT) & _matches_in_unit(scope, own.c.tournament_id)
    return select(own).where(or_(scope.of_unit(own.c.unit), of_matches)).subquery()


def _matches_in_unit(scope: Scope, tournament_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Matches have a unit only in a tournament that was started with one."""
    if scope.unit is None:
        return true()
    is_named = starts.c.buy_in.is_not(None) | (starts.c.unit != money.MONEY)
    started = select(starts.c.tournament_id).where(starts.c.unit == scope.unit, is_named)
    return tournament_id.in_(started)


@query
def tournaments(tx: Transaction, **filters: Unpack[HandFilters]) -> Answer[ListedTournament]:
    """List tournaments by date.

    Example:
      tracker tournaments --season 2026
    """
    scope = tx.scope(filters)
    run, table = scope.connection.execute, schema.tournaments
    entries = _entries(scope)
    playing: dict[int, set[int]] = defaultdict(set)
    units: dict[int, set[str]] = defaultdict(set)
    finishes: Counter[int] = Counter()
    for entry in run(select(entries)):
        playing[entry.tournament_id].add(entry.player_id)
        units[entry.tournament_id].add(entry.unit)
        finishes[entry.tournament_id] += entry.results
    played: dict[int, Counter[str | None]] = defaultdict(Counter)
    key = (rounds.c.tournament_id, rounds.c.rules)
    dealt = select(*key, func.count()).join(table).where(scope.rounds, scope.of_unit(rounds.c.unit))
    for tournament_id, rules, count in run(dealt.group_by(*key)):
        played[tournament_id][rules] = count
    undealt = select(matches.c.tournament_id, func.count()).join(table)
    undealt = undealt.where(_matches_in_unit(scope, matches.c.tournament_id))
    undealt = undealt.where(scope.matches, ~matches.c.by_cards).group_by(matches.c.tournament_id)
    for tournament_id, count in run(undealt):
        played[tournament_id][None] += count
    rows = [
        ListedTournament(
            tournament=row.name,
            date=row.date,
            season=row.season,
            players=len(playing[row.id]),
            rounds=played[row.id].total(),
            results=finishes[row.id],
            rules=", ".join(sorted(filter(None, played[row.id]))) or None,
            unit=", ".join(sorted(filter(None, units[row.id]))),
        )
        for row in run(
            select(table).order_by(table.c.date.nulls_last(), table.c.position, table.c.id)
        )
        if row.id in playing and (scope.player_id is None or scope.player_id in playing[row.id])
    ]
    return _listing(ListedTournament, rows, scope)


@query
def players(tx: Transaction, **filters: Unpack[HandFilters]) -> Answer[ListedPlayer]:
    """List players by name.

    Example:
      tracker players --tournament duels
    """
    scope = tx.scope(filters)
    run, table = scope.connection.execute, schema.players
    entries = _entries(scope)
    line, known_as = scope.anonymous, defaultdict(list)
    for player_id, alias in run(select(aliases.c.player_id, aliases.c.name)):
        known_as[player_id].append(alias)
    counts = (func.sum(entries.c.rounds), func.sum(entries.c.results))
    totals = (
        select(line.id, line.name, func.count(entries.c.tournament_id.distinct()), *counts)
        .join_from(table, entries, entries.c.player_id == table.c.id)
        .where(scope.of_player(table.c.id))
        .group_by(*line.key)
    )
    rows = [
        ListedPlayer(
            name, count, int(played), int(finished), ", ".join(sorted(known_as[player_id])) or None
        )
        for player_id, name, count, played, finished in sorted(
            run(totals), key=lambda row: (row[0] in line.names, by_name(row[1]))
        )
    ]
    return _listing(ListedPlayer, rows, scope)


def _listing(row: type[Row], rows: Sequence[Row], scope: Scope) -> Answer[Row]:
    """Build an answer in which people are not shown a count that is zero throughout."""
    zero = [name for at, name in enumerate(columns_of(row)) if all(own[at] == 0 for own in rows)]
    return Answer(row, rows, scope.cautions(), None if rows else scope.why_nothing(), hidden=zero)


def imports(scope: Scope) -> Table:
    """One row an import. Its rounds and results are those that it was the first to bring."""
    run, table = scope.connection.execute, schema.changes
    own: dict[int, list[Any]] = defaultdict(list)
    import_of = {}
    for source in run(select(sources).order_by(sources.c.id)):
        own[source.change_id].append(source)
        import_of[source.id] = source.change_id
    met: dict[int, dict[int, str]] = defaultdict(dict)
    formats = {source.id: source.format for each in own.values() for source in each}
    for source_id, import_id in import_of.items():
        met[import_id][source_id] = formats[source_id]
    for again in run(select(schema.repeats)):
        ids = range(again.first_source, again.last_source + 1)
        met[again.change_id].update((each, formats[each]) for each in ids)
    counts: dict[Any, Counter[int]] = {rounds: Counter(), results: Counter()}
    for each, counter in counts.items():
        for source_id, count in run(select(each.c.source_id, func.count()).group_by("source_id")):
            counter[import_of.get(source_id, 0)] += count
    undealt = select(matches.c.source_id, func.count()).where(~matches.c.by_cards)
    for source_id, count in run(undealt.group_by(matches.c.source_id)):
        counts[rounds][import_of[source_id]] += count
    query = select(table).where(schema.LISTED_CHANGES).order_by(table.c.id)
    if scope.selection != Selection():
        query = query.where(table.c.id.in_(_selected_imports(scope)))
    rows = []
    for row in run(query):
        files = own[row.id]
        successors = sorted({import_of[each.replaced_by] for each in files if each.replaced_by})
        rows.append(
            (
                *(row.id, row.label, ", ".join(dict.fromkeys(met[row.id].values()))),
                *(counts[rounds][row.id], counts[results][row.id], len(met[row.id])),
                row.bad_lines,
                Options.from_json(row.options).flags() or None,
                ", ".join(map(str, successors)) or None,
                row.time,
            )
        )
    columns = ("id", "file", "format", "rounds", "results", "files", "left_out", "options")
    return Table((*columns, "replaced_by", "time"), rows, (), _all_zero(columns, rows))


def _selected_imports(scope: Scope) -> Select[Any]:
    """Select the imports with a file that tells of the selected entries."""
    entries = _entries(scope).c
    chosen = select(entries.tournament_id).where(scope.of_player(entries.player_id))
    query = select(sources.c.change_id).join(source_tournaments)
    query = query.where(source_tournaments.c.tournament_id.in_(chosen))
    if scope.unit is None:
        return query
    # One tournament can have its hands in chips from one file, and its prizes from another.
    brought = union(*(select(each.c.source_id, each.c.unit) for each in (rounds, results)))
    own = brought.subquery().c
    in_any = select(own.source_id).where(own.source_id.is_not(None))
    in_unit = in_any.where(own.unit == scope.unit)
    return query.where(sources.c.id.in_(in_unit) | sources.c.id.not_in(in_any))


def _all_zero(columns: tuple[str, ...], rows: list[Any]) -> list[str]:
    return [name for at, name in enumerate(columns) if all(row[at] == 0 for row in rows)]
