"""Each tournament's results, and each player's."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Annotated, NamedTuple

from sqlalchemy import BigInteger, cast, func, select

from tracker.league.table import dropped
from tracker.render.table import Column, amount
from tracker.selection.scope import Scope
from tracker.standings.points import Points
from tracker.standings.standings import Standing, Standings
from tracker.store.schema import MATCH_DATE, matches, players, tournaments


class PlayerResult(NamedTuple):
    """A finish on a night, or a player's rounds in a tournament."""

    place: int | None
    player: str
    points: Decimal | None = None
    knockouts: int | None = None
    paid: Decimal | None = None
    prize: Decimal | None = None
    rounds: int | None = None
    wins: int | None = None
    winnings: Annotated[Decimal | None, Column(signed=True)] = None
    incomplete: bool = False
    # Whether its points do not count, as the player has enough better nights.
    dropped: bool = False


class ReportedTournament(NamedTuple):
    """One night's finishes in one unit, or the totals of a tournament's rounds."""

    name: str
    date: dt.date | None
    unit: str
    # From the best down.
    results: list[PlayerResult]
    is_night: bool = True
    last_match: dt.date | None = None

    @property
    def days(self) -> list[dt.date]:
        """Its date and, if it went on, the day of its last match."""
        return sorted({day for day in (self.date, self.last_match) if day})


def events(scope: Scope, found: Standings, league: Points) -> list[ReportedTournament]:
    """List by date the tournaments that the players of `found` played, with `league`'s points.

    They are in the unit of `found`, but a table by points has all the nights that earned them.
    """
    wanted = {row.player for row in found.rows}
    ends = last_match_days(scope)
    every = [
        each._replace(last_match=ends.get(each.name))
        for each in (*_nights(found, league), *_rounds(scope, found))
    ]
    for each in every:
        each.results.sort(key=lambda r: (-(r.winnings or 0), -(r.wins or 0)))
        each.results.sort(key=lambda r: (r.player in found.anonymous, not r.place, r.place or 0))
    chosen = [each for each in every if any(r.player in wanted for r in each.results)]
    return sorted(chosen, key=lambda each: each.date or dt.date.max)


def last_match_days(scope: Scope) -> dict[str, dt.date | None]:
    """Find the day of each tournament's last match, by the tournament's name."""
    last = select(tournaments.c.name, func.max(MATCH_DATE)).join_from(matches, tournaments)
    last = last.where(scope.matches).group_by(tournaments.c.id)
    return {row[0]: row[1] for row in scope.connection.execute(last)}


def _nights(found: Standings, league: Points) -> Iterator[ReportedTournament]:
    scores = {each.night.id: each.scores for each in league.scored}
    left_out = dropped(league.scored)
    for night in found.points.nights:
        by_unit, unclaimed = defaultdict(list), dict(scores.get(night.id, {}))
        for finish in night.finishes:
            score = scores.get(night.id, {}).get(finish.player)
            if finish.unit != found.rows[0].unit and not (score and found.by == "points"):
                continue
            # Of a player's re-entries, only the best earns points.
            is_best = score and score.finish == finish and unclaimed.pop(finish.player, None)
            points = league.shown(score.points) if score and is_best else None
            result = PlayerResult(
                place=finish.place,
                player=finish.player,
                points=points,
                knockouts=finish.knockouts,
                paid=amount(finish.paid),
                prize=amount(finish.prize),
                winnings=amount(finish.winnings),
                incomplete=finish.incomplete,
                dropped=points is not None and (night.id, finish.player) in left_out,
            )
            by_unit[finish.unit].append(result)
        yield from (
            ReportedTournament(night.tournament, night.date, *each) for each in by_unit.items()
        )


def _rounds(scope: Scope, found: Standings) -> list[ReportedTournament]:
    unit, entries = found.rows[0].unit, scope.entries()
    # An entry also holds what its tournament's nights paid, and those are listed by themselves.
    prizes: Counter[tuple[str, str]] = Counter()
    for night in found.points.nights:
        for finish in (each for each in night.finishes if each.unit == unit):
            prizes[night.tournament, finish.player] += finish.winnings or 0
    own, line = entries.c, scope.anonymous
    sums = (
        cast(func.sum(each), BigInteger)
        for each in (own.rounds, own.wins, own.winnings, own.matches)
    )
    query = (
        select(tournaments.c.name, tournaments.c.date, line.name, *sums)
        .join_from(entries, tournaments, tournaments.c.id == own.tournament_id)
        .join(players, players.c.id == own.player_id)
        .where(own.unit == unit, own.rounds > 0)
        .group_by(tournaments.c.id, *line.key)
        .order_by(tournaments.c.position, tournaments.c.id, line.name)
    )
    results = defaultdict(list)
    for name, date, player, count, wins, won, in_matches in scope.connection.execute(query):
        # Matches are played for nothing, so what their tournament paid is all in its prizes.
        net = None if won is None or in_matches == count else amount(won - prizes[name, player])
        results[name, date].append(
            PlayerResult(None, player, rounds=count, wins=wins, winnings=net)
        )
    return [
        ReportedTournament(name, date, unit, each, is_night=False)
        for (name, date), each in results.items()
    ]


Outing = tuple[ReportedTournament, PlayerResult]


class Profile(NamedTuple):
    """A player's row of the standings, and their results from the oldest on."""

    standing: Standing
    played: list[Outing]

    @property
    def best(self) -> Outing | None:
        return max(ranked, key=_merit) if (ranked := self._comparable()) else None

    @property
    def worst(self) -> Outing | None:
        worst = min(ranked, key=_merit) if (ranked := self._comparable()) else None
        return None if worst is self.best else worst

    @property
    def dropped(self) -> list[Outing]:
        return [(event, result) for event, result in self.played if result.dropped]

    def _comparable(self) -> list[Outing]:
        """List the results with a place, else those with winnings. One alone is no best."""
        known = [each for each in self.played if each[1].place]
        known = known or [each for each in self.played if each[1].winnings is not None]
        return known if known[1:] else []


def _merit(played: Outing) -> tuple[int, Decimal, int]:
    event, result = played
    return -(result.place or 0), result.winnings or Decimal(0), len(event.results)


def profiles(rows: Iterable[Standing], events: Iterable[ReportedTournament]) -> list[Profile]:
    """Give each player their results that have a place, points or money."""
    found = defaultdict(list)
    for event in events:
        for result in event.results:
            if result.place or result.points is not None or result.winnings is not None:
                found[result.player].append((event, result))
    return [Profile(row, found[row.player]) for row in rows]
