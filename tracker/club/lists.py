"""Lists of tournaments and of players."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Unpack

from sqlalchemy import func, select

from tracker.answer import Answer, Row, columns_of
from tracker.deals.totals import by_name
from tracker.operation import query
from tracker.selection.filters import HandFilters
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store import lookup, schema
from tracker.store.entries import is_award, tournaments_played
from tracker.store.schema import (
    aliases,
    matches,
    rounds,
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
    # What its room calls it.
    title: str | None = None


class ListedPlayer(NamedTuple):
    """A player, and how much they played."""

    player: str
    tournaments: int
    rounds: int
    results: int
    aliases: str | None
    guest: bool = False


@query
def tournaments(tx: Transaction, **filters: Unpack[HandFilters]) -> Answer[ListedTournament]:
    """List tournaments by date.

    Example:
      tracker tournaments --season 2026
    """
    scope = tx.scope(filters)
    run, table = scope.connection.execute, schema.tournaments
    entries = scope.entries_in_unit()
    playing: dict[int, set[int]] = defaultdict(set)
    units: dict[int, set[str]] = defaultdict(set)
    finishes: Counter[int] = Counter()
    for entry in run(select(entries).where(~is_award(entries))):
        playing[entry.tournament_id].add(entry.player_id)
        units[entry.tournament_id].add(entry.unit)
        finishes[entry.tournament_id] += entry.results
    played: dict[int, Counter[str | None]] = defaultdict(Counter)
    key = (rounds.c.tournament_id, rounds.c.rules)
    dealt = select(*key, func.count()).join(table).where(scope.rounds, scope.of_unit(rounds.c.unit))
    for tournament_id, rules, count in run(dealt.group_by(*key)):
        played[tournament_id][rules] = count
    undealt = select(matches.c.tournament_id, func.count()).join(table)
    undealt = undealt.where(scope.matches_in_unit(matches.c.tournament_id))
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
            title=row.title,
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
    entries = scope.entries_in_unit()
    line, known_as = scope.anonymous, defaultdict(list)
    for player_id, alias in run(select(aliases.c.player_id, aliases.c.name)):
        known_as[player_id].append(alias)
    counts = (func.sum(entries.c.rounds), func.sum(entries.c.results))
    totals = (
        select(line.id, line.name, tournaments_played(entries), *counts)
        .join_from(table, entries, entries.c.player_id == table.c.id)
        .where(scope.of_player(table.c.id))
        .group_by(*line.key)
    )
    guests = lookup.guests(scope.connection)
    rows = [
        ListedPlayer(
            name,
            count,
            int(played),
            int(finished),
            ", ".join(sorted(known_as[player_id])) or None,
            name in guests,
        )
        for player_id, name, count, played, finished in sorted(
            run(totals), key=lambda row: (row[0] in line.names, by_name(row[1]))
        )
    ]
    return _listing(ListedPlayer, rows, scope)


class FinishedNight(NamedTuple):
    tournament: str
    date: dt.date | None
    season: str | None


@query
def last_night(
    tx: Transaction, *, tournament: str | None = None, change_id: int | None = None
) -> FinishedNight | None:
    """Find the night that is named, or that a change stored, or else the latest."""
    table, sources = schema.tournaments, schema.sources
    own = (
        select(schema.source_tournaments.c.tournament_id)
        .join(sources)
        .filter_by(change_id=change_id)
    )
    nights = select(table.c.name, NIGHT_DATE, table.c.season).join_from(schema.nights, table)
    nights = nights.where(tx.scope(tournament=tournament).tournaments)
    nights = nights.where(~schema.nights.c.key.startswith(schema.AWARD))
    order = table.c.id.not_in(own), NIGHT_DATE.desc().nulls_last(), schema.nights.c.id.desc()
    found = tx.connection.execute(nights.order_by(*order).limit(1)).first()
    return FinishedNight(*found) if found else None


def _listing(row: type[Row], rows: Sequence[Row], scope: Scope) -> Answer[Row]:
    """Build an answer in which people are not shown a count or a title that no row has."""
    zero = [name for at, name in enumerate(columns_of(row)) if all(own[at] == 0 for own in rows)]
    if not any(getattr(own, "title", None) for own in rows):
        zero.append("title")
    return Answer(row, rows, scope.cautions(), None if rows else scope.why_nothing(), hidden=zero)
