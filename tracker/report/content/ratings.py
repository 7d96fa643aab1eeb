"""Ratings, and how they came to be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.deals.curves import Curves
from tracker.deals.scan import Roster
from tracker.league.ratings.glicko import Rating as Strength
from tracker.matches import ratings
from tracker.render.lines import Chart
from tracker.render.table import Table
from tracker.selection.scope import Scope

# The lines of the chart.
_DRAWN = 40
_START = round(Strength().rating * 100)


class Rated(NamedTuple):
    # As `tracker ratings` prints it, and with every digit.
    table: Table
    rows: list[ratings.Rating]
    chart: Chart


def rated(scope: Scope) -> Rated | None:
    """None before anyone has a second game, as one only repeats its result."""
    steps: list[ratings.Step] = []
    found = ratings.rate(scope, record=steps.append)
    rows = ratings.rows(scope, found)
    if all(each.games < 2 for each in rows):
        return None
    table = ratings.table_of(scope, found, for_people=True)
    return Rated(table, rows, _chart(steps, [each.player for each in rows[:_DRAWN]]))


def _chart(steps: Sequence[ratings.Step], names: list[str]) -> Chart:
    index, last = {name: at for at, name in enumerate(names)}, dict.fromkeys(names, _START)
    gains = []
    for step in (each for each in steps if each.player in index):
        now = round(step.rating * 100)
        gains.append((step.number, index[step.player], now - last[step.player]))
        last[step.player] = now
    curves = Curves(Roster(range(len(names))))
    curves.add(*np.array(gains, np.int64).T)
    lines = [e._replace(totals=e.totals + _START) for e in curves.lines(names, steps[-1].number)]
    days = list({each.number: each.date for each in steps}.values())
    labels = list(map(str, days)) if all(days) and days[0] != days[-1] else []
    return Chart("rating", None, "games", lines, labels, start=_START)
