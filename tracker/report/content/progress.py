"""Points over time."""

import datetime as dt
from decimal import Decimal

import numpy as np

from tracker.deals.curves import Curves
from tracker.deals.scan import Roster
from tracker.league.table import dropped
from tracker.render.lines import Chart
from tracker.standings.points import Points


def points_chart(league: Points, names: list[str]) -> Chart:
    """Only what counts, so that each line ends at the figure in the table."""
    scored, index = league.scored, {name: at for at, name in enumerate(names)}
    left_out = dropped(scored)
    earned: list[dict[str, Decimal]] = [
        {
            name: score.points * ((each.night.id, name) not in left_out)
            for name, score in each.scores.items()
            if name in index
        }
        for each in scored
    ]
    for each in league.adjustments:
        if each.player in index:
            # With the last night on or before its day.
            before = sum(
                (s.night.date or dt.date.max) <= (each.date or dt.date.max) for s in scored
            )
            night = earned[max(0, before - 1)]
            night[each.player] = night.get(each.player, 0) + each.points
    gains = [
        (step, index[name], round(points * 100))
        for step, night in enumerate(earned, start=1)
        for name, points in night.items()
    ]
    curves = Curves(Roster(range(len(names))))
    curves.add(*np.array(gains, np.int64).reshape(-1, 3).T)
    labels = [str(each.night.date or each.night.tournament) for each in scored]
    return Chart("points", None, "nights", curves.lines(names, len(scored)), labels)


def moves(chart: Chart) -> bool:
    """Whether it has anything to show."""
    return any(each.steps[-1] > 1 and each.totals.any() for each in chart.lines)
