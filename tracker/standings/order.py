"""Places in the standings, now and before the last night."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from tracker.deals.totals import Total, by_name
from tracker.errors import TrackerError
from tracker.league import table
from tracker.league.figures import NO_FIGURES, Figures
from tracker.league.nights import Night
from tracker.league.tiebreaks import Placing
from tracker.names import counted
from tracker.standings.points import Points


def by_score(scores: Mapping[str, Any]) -> list[Placing]:
    """The greatest is first. Those with no score come last."""
    levels = defaultdict(list)
    for name, score in scores.items():
        levels[score].append(name)
    found, place = [], 1
    for score in [*sorted(levels.keys() - {None}, reverse=True), None]:
        found.append(Placing(place, levels[score]))
        place += len(levels[score])
    return found


def from_the_top(placings: Iterable[Placing]) -> Iterator[tuple[str, Placing]]:
    """Those who share a place come by name."""
    for each in placings:
        for name in sorted(each.players, key=by_name):
            yield name, each


def by_figure(name: str, shown: Mapping[str, Total], rated: dict[str, Figures]) -> list[Placing]:
    """Place players by one field of `Figures`. An order that nobody has a figure for is refused."""
    scores = {player: getattr(rated.get(player, NO_FIGURES), name) for player in shown}
    if scores and all(score is None for score in scores.values()):
        raise TrackerError(_why_no_figure(name, sum(each.incomplete for each in shown.values())))
    sign = -1 if name == "average_finish" else 1
    return by_score({player: score and sign * score for player, score in scores.items()})


def _why_no_figure(name: str, incomplete: int) -> str:
    if incomplete and name in ("roi", "itm"):
        return (
            f"There is no {name} to order by, as the results are incomplete: the files do not give"
            f" all that was paid or won in {counted(incomplete, 'result')}. `tracker results`"
            " marks them, and `tracker results edit` fills one in."
        )
    needs = {"roi": "what was paid", "itm": "places and prizes", "average_finish": "places"}
    return f"No night here gives {needs.get(name, name)}, to order by."


def by_points(league: Points, shown: Collection[str], unit: str) -> list[Placing]:
    """Place the players of `shown` by their points. Those with none share the last place."""
    points = {name: own for name, own in league.totals().items() if name in shown}
    rest = Placing(len(points) + 1, [name for name in shown if name not in points])
    return [*table.placings(league.scored, points, unit, league.tie_breaks), rest]


def earlier_by_points(league: Points, shown: Collection[str], unit: str) -> dict[str, int]:
    """Find each player's place by points before the last night."""
    if len(league.scored) < 2:
        return {}
    then = table.totals_before_the_last_night(league.scored, league.adjustments, league.decimals)
    points = {name: own for name, own in then.items() if name in shown}
    return _places(table.placings(league.scored[:-1], points, unit, league.tie_breaks))


def earlier_by_winnings(nights: list[Night], shown: dict[str, Total], unit: str) -> dict[str, int]:
    """Places before the last night, in a table that only nights have made."""
    if any(each.rounds for each in shown.values()):
        return {}
    played = [own for n in nights if (own := [f for f in n.finishes if f.unit == unit])]
    earlier: dict[str, int | None] = {}
    for finish in (finish for night in played[:-1] for finish in night if finish.player in shown):
        so_far = earlier.setdefault(finish.player, None)
        if finish.winnings is not None:
            earlier[finish.player] = (so_far or 0) + finish.winnings
    return _places(by_score(earlier))


def _places(placings: Iterable[Placing]) -> dict[str, int]:
    return {name: each.place for each in placings for name in each.players}
