"""Many nights' points to a table."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from tracker.league import maths
from tracker.league.nights import Night, Score
from tracker.league.scoring import Scoring
from tracker.league.tiebreaks import Contender, Placing, ranked

_NOTHING = Decimal(0)
T = TypeVar("T")


class ScoredNight(NamedTuple):
    night: Night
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
    """The night and player of each score that is not among the best. Of equals, the later goes."""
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
    """Each player's points, rounded."""
    left_out = dropped(nights)
    points: dict[str, Decimal] = {}
    for night, _, scores, _ in nights:
        for player, score in scores.items():
            earned = score.for_place
            if left_out and (night.id, player) in left_out:
                earned = _NOTHING
            elif score.bonus:
                earned += score.bonus
            points[player] = points[player] + earned if player in points else earned
    for each in adjustments:
        points[each.player] = points.get(each.player, _NOTHING) + each.points
    # A decimal's text is far quicker to hash than its value.
    texts = list(map(str, points.values()))
    rounded = {text: maths.rounded(Decimal(text), decimals) for text in set(texts)}
    return dict(zip(points, map(rounded.__getitem__, texts), strict=True))


class Ranking:
    """Players by their points. Winnings, which may break a tie, are those in `unit`."""

    def __init__(
        self,
        nights: Sequence[ScoredNight],
        points: Mapping[str, Decimal],
        unit: str,
        tie_breaks: Sequence[str],
    ) -> None:
        self.nights, self.points, self.unit, self.tie_breaks = nights, points, unit, tie_breaks
        self._levels: dict[Decimal, list[str]] = defaultdict(list)
        for player, level in points.items():
            self._levels[level].append(player)
        self._contenders: dict[str, Contender] = {}

    def placings(self, wanted: Iterable[str] | None = None) -> list[Placing]:
        """From the top: of everyone, or of the `wanted` and those who are level with one.

        Nobody else's ties are broken, so the top of a large table comes quickly.
        """
        levels = self._levels
        chosen = levels.keys() if wanted is None else levels.keys() & map(self.points.get, wanted)
        self._meet([name for each in chosen if len(levels[each]) > 1 for name in levels[each]])
        found, place = [], 1
        for level in sorted(levels, reverse=True):
            players = levels[level]
            if level in chosen and len(players) == 1:
                found.append(Placing(place, players))
            elif level in chosen:
                tied = [self._contenders[name] for name in players]
                found += ranked(tied, self.tie_breaks, place)
            place += len(players)
        return found

    def before_the_last_night(
        self, adjustments: Collection[Adjustment], decimals: int
    ) -> "Ranking":
        """Only those whom that night or an adjustment touched are worked out again."""
        *earlier, last = self.nights
        touched = [each.player for each in last.night.finishes] + [e.player for e in adjustments]
        changed = self.points.keys() & touched
        theirs = [
            each._replace(scores={name: each.scores[name] for name in each.scores.keys() & changed})
            for each in earlier
        ]
        day = last.night.date
        due = [e for e in adjustments if e.player in changed and e.date and day and e.date < day]
        points = _without(self.points, changed) | totals(theirs, due, decimals)
        then = Ranking(earlier, points, self.unit, self.tie_breaks)
        then._contenders = _without(self._contenders, changed)
        return then

    def _meet(self, tied: list[str]) -> None:
        """Gather what the tie-breaks need to know of these players."""
        new = {name: Contender(name, {}, 0) for name in tied if name not in self._contenders}
        for night, _, scores, _ in self.nights if new else ():
            for finish in night.finishes:
                if own := new.get(finish.player):
                    if score := scores.get(finish.player):
                        own.places[night.id] = score.finish.place
                    if finish.winnings and finish.unit == self.unit:
                        own.winnings += finish.winnings
        self._contenders |= new


def _without(by_player: Mapping[str, T], players: Iterable[str]) -> dict[str, T]:
    rest = dict(by_player)
    for player in players:
        rest.pop(player, None)
    return rest
