"""Many nights' points to a table."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tracker.league import maths
from tracker.league.nights import LeagueNight, Score
from tracker.league.scoring import Scoring
from tracker.league.tiebreaks import Contender, Placing, ranked

_NOTHING = Decimal(0)


class ScoredNight(NamedTuple):
    night: LeagueNight
    scoring: Scoring
    scores: dict[str, Score]
    # A player's best nights are chosen among those of one pool.
    pool: str | None = None


class Adjustment(NamedTuple):
    """A bonus or a penalty in a season. It belongs to no night, so it is never dropped."""

    player_id: int
    player: str
    points: Decimal
    why: str
    season: str
    # The day that it counts from.
    date: dt.date | None
    import_id: int


def dropped(nights: Sequence[ScoredNight]) -> set[tuple[int, str]]:
    """Find the night and player of each score that is dropped. Of equal ones, the later goes."""
    pools = defaultdict(list)
    for each in nights:
        if best := each.scoring.best:
            for player, score in each.scores.items():
                pools[player, each.pool, best].append((score.points, each.night.id))
    return {
        (night, player)
        for (player, _, best), own in pools.items()
        for _, night in sorted(own, key=lambda each: -each[0])[best:]
    }


def totals(
    nights: Sequence[ScoredNight], adjustments: Iterable[Adjustment], decimals: int
) -> dict[str, Decimal]:
    """Add up each player's points, and round them."""
    left_out = dropped(nights)
    points: dict[str, Decimal] = defaultdict(Decimal)
    for night, _, scores, _ in nights:
        for player, score in scores.items():
            is_dropped = left_out and (night.id, player) in left_out
            points[player] += _NOTHING if is_dropped else score.points
    for each in adjustments:
        points[each.player] += each.points
    return {player: maths.rounded(own, decimals) for player, own in points.items()}


def totals_before_the_last_night(
    nights: Sequence[ScoredNight], adjustments: Iterable[Adjustment], decimals: int
) -> dict[str, Decimal]:
    """Add up the points of the earlier nights, and the adjustments dated before the last."""
    day = nights[-1].night.date
    due = [each for each in adjustments if each.date and day and each.date < day]
    return totals(nights[:-1], due, decimals)


def placings(
    nights: Sequence[ScoredNight],
    points: Mapping[str, Decimal],
    unit: str,
    tie_breaks: Sequence[str],
) -> list[Placing]:
    """Place players by their points, from the top. The winnings in `unit` may break a tie."""
    levels = defaultdict(list)
    for player, level in points.items():
        levels[level].append(Contender(player, {}, 0))
    # Only those who are level with another need what a tie-break asks.
    tied = {each.player: each for level in levels.values() if len(level) > 1 for each in level}
    for night, _, scores, _ in nights if tied else ():
        for finish in night.finishes:
            if own := tied.get(finish.player):
                if score := scores.get(finish.player):
                    own.places[night.id] = score.place
                if finish.winnings and finish.unit == unit:
                    own.winnings += finish.winnings
    found, place = [], 1
    for level in sorted(levels, reverse=True):
        found += ranked(levels[level], tie_breaks, place)
        place += len(levels[level])
    return found
