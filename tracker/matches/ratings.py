"""Ratings, worked out from the selected matches and nights each time that they are asked for."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Unpack

from sqlalchemy import false, select, true

from tracker.answer import Answer
from tracker.deals.totals import by_name
from tracker.league.ratings import SURE_DEVIATION, SURE_GAMES, Contest, Ratings
from tracker.messages import Message, Topic
from tracker.names import counted
from tracker.operation import Limit, Option, query
from tracker.render.table import Column, Table, places
from tracker.selection.filters import Filters
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store import lookup
from tracker.store.kinds.matches import FIRST, NAMED, SECOND
from tracker.store.kinds.nights import FINAL
from tracker.store.paging import plain_rows
from tracker.store.schema import (
    MATCH_DATE,
    matches,
    nights,
    players,
    results,
    sources,
    tournaments,
)
from tracker.transaction import Transaction

# Later than any time of day.
_NO_TIME = "24"
_PLACES = {"first": (1, 2), "second": (2, 1), "draw": (1, 1)}


class Rating(NamedTuple):
    """One player's rating, and what it rests on."""

    place: int
    player: str
    rating: Annotated[Decimal, Column(is_label=True)]
    # None under Elo.
    deviation: Decimal | None
    # Matches and nights.
    games: int
    # Over the player's last day of play.
    change: Annotated[Decimal, Column(signed=True)]
    # Whether the rating rests on little.
    provisional: bool


class Rated(NamedTuple):
    ratings: Ratings
    # The day that the deviations are widened to.
    day: dt.date | None
    undated: int


class RatingStep(NamedTuple):
    """A player's rating after one match or night, which is the `number`th of the selection."""

    number: int
    date: dt.date | None
    player: str
    rating: float


def contests(scope: Scope) -> list[Contest]:
    """List everyone's matches and nights in playing order, with the undated ones last."""
    run = scope.connection.execute
    found: dict[tuple[dt.date, str, int, bool, int], Contest] = {}
    columns = (matches.c.id, sources.c.lineage, MATCH_DATE, tournaments.c.name, matches.c.outcome)
    played = NAMED.with_only_columns(*columns, matches.c.time, FIRST.c.name, SECOND.c.name)
    played = played.where(scope.matches)
    played = played.where(true() if scope.unit in (None, scope.match_unit) else false())
    for match_id, file, date, tournament, outcome, time, *pair in run(played):
        finish = dict(zip(pair, _PLACES[outcome], strict=True))
        key = (date or dt.date.max, time or _NO_TIME, file, False, match_id)
        found[key] = Contest(finish, date, tournament)
    placed = (
        select(results.c.night_id, players.c.name, results.c.place)
        .select_from(results.join(players).join(nights))
        .join(tournaments, tournaments.c.id == nights.c.tournament_id)
        .where(scope.nights, results.c.place.is_not(None), scope.of_unit(scope.result_unit))
        .order_by(results.c.place.desc())
    )
    finishes: dict[int, dict[str, int]] = defaultdict(dict)
    for night_id, player, place in plain_rows(scope.connection, placed):
        # Of a player's re-entries the best place comes last, and stays.
        finishes[night_id][player] = place
    held = (
        select(nights.c.id, sources.c.lineage, NIGHT_DATE, tournaments.c.name)
        .join_from(nights, tournaments, tournaments.c.id == nights.c.tournament_id)
        .join(sources, sources.c.id == nights.c.source_id)
        # Places that came from matches are rated as those matches.
        .where(scope.nights, ~nights.c.key.startswith(FINAL))
    )
    for night_id, file, date, tournament in run(held):
        key = (date or dt.date.max, _NO_TIME, file, True, night_id)
        found[key] = Contest(finishes[night_id], date, tournament)
    return [found[key] for key in sorted(found) if len(found[key].places) > 1]


def rate(
    scope: Scope, method: str = "glicko2", record: Callable[[RatingStep], None] | None = None
) -> Rated:
    ratings, every = Ratings(method), contests(scope)
    for number, contest in enumerate(every, 1):
        ratings.add(contest)
        if record:
            for player in contest.places:
                record(RatingStep(number, contest.date, player, ratings.of(player).rating))
    dates = [each.date for each in every if each.date]
    return Rated(ratings, scope.until or max(dates, default=None), len(every) - len(dates))


def _rounded(number: float, decimals: int) -> Decimal:
    return round(Decimal(number), decimals) + 0


def rows(scope: Scope, rated: Rated, decimals: int = 2) -> list[Rating]:
    """List the ratings from the top down, with the provisional ones last.

    Choosing one player changes no place.
    """
    ratings, day = rated.ratings, rated.day
    # Sums in another order differ in their last digits.
    level = {name: round(each.rating.rating, 6) for name, each in ratings.players.items()}
    rank = {name: (not ratings.is_provisional(name, day), level[name]) for name in level}
    order = sorted(sorted(level, key=by_name), key=rank.__getitem__, reverse=True)
    wanted = scope.selection.player and lookup.player(scope.connection, scope.selection.player).name
    has_deviation = ratings.method.has_deviation
    return [
        Rating(
            place=place,
            player=name,
            rating=_rounded(level[name], decimals),
            deviation=_rounded(ratings.of(name, day).deviation, decimals)
            if has_deviation
            else None,
            games=ratings.players[name].games,
            change=_rounded(ratings.players[name].change, decimals),
            provisional=ratings.is_provisional(name, day),
        )
        for place, name in zip(places([rank[name] for name in order]), order, strict=True)
        if wanted in (None, name)
    ]


@query
def ratings(
    tx: Transaction,
    *,
    method: Annotated[Literal["glicko2", "elo"], Option("How to rate.")] = "glicko2",
    limit: Limit = None,
    **filters: Unpack[Filters],
) -> Answer[Rating]:
    """Rate players by their matches, and by their places on nights.

    Example:
      tracker ratings --season 2026
    """
    scope = tx.scope(filters)
    return _answer(scope, rate(scope, method), tx.for_people, limit)


def table_of(scope: Scope, rated: Rated, *, for_people: bool) -> Table:
    return _answer(scope, rated, for_people).table(for_people=for_people)


def _answer(
    scope: Scope, rated: Rated, for_people: bool, limit: int | None = None
) -> Answer[Rating]:
    found = rows(scope, rated, 0 if for_people else 2)[:limit]
    notes = scope.cautions()
    if rated.undated and rated.day:
        notes.append(f"Taken as the latest, for having no date: {counted(rated.undated, 'game')}.")
    if for_people and any(row.provisional for row in found):
        why = f"its deviation is over {SURE_DEVIATION}"
        why = why if rated.ratings.method.has_deviation else f"fewer than {SURE_GAMES} games"
        notes.append(Message(f"? marks a rating that rests on little: {why}.", topic=Topic.CAPTION))
    if_empty = None if found else scope.why_nothing("No match, or night with places, is stored.")
    return Answer(Rating, found, notes, if_empty, for_people=_mark_provisional)


def _mark_provisional(table: Table) -> Table:
    return table._replace(rows=[(*row[:-1], "?" if row[-1] else None) for row in table.rows])


class Chance(NamedTuple):
    # That the first wins a match, where a draw is half a win.
    percent: Decimal
    words: str


def chance(scope: Scope, player: str, opponent: str) -> Chance | None:
    """Work out the chance that a player beats an opponent, if both have a rating."""
    ratings, day, _ = rate(scope)
    if not {player, opponent} <= ratings.players.keys():
        return None
    percent = 100 * ratings.chance(player, opponent, day)
    pair = " and ".join(f"{ratings.of(name).rating:.0f}" for name in (player, opponent))
    is_unsure = any(ratings.is_provisional(name, day) for name in (player, opponent))
    words = f"{player}'s chance to beat {opponent} is {percent:.0f}%, by ratings of {pair}"
    words += ", which rest on little." if is_unsure else "."
    return Chance(_rounded(percent, 1), words)
