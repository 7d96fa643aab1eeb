"""A running total in a few characters."""

import numpy as np

from tracker.render.table import Table, amount
from tracker.standings.curves import Chart, Line

BLOCKS, PLAIN = "▁▂▃▄▅▆▇█", "_.-~^"
WIDTH = 24


def sparkline(line: Line, marks: str = BLOCKS) -> str:
    """From its own lowest to its own highest. Both show, unless one character holds them both."""
    last = int(line.steps[-1])
    count = min(WIDTH, last)
    ends = np.arange(1, count + 1) * last // count
    values = np.interp(ends, line.steps, line.totals)
    for at in (line.totals.argmin(), line.totals.argmax()):
        if line.steps[at] and (span := np.searchsorted(ends, line.steps[at])) < count - 1:
            values[span] = line.totals[at]
    low, high = min(0, line.totals.min()), max(0, line.totals.max())
    heights = (values - low) / (float(high) - float(low) or 1) * (len(marks) - 1)
    return "".join(marks[round(each)] for each in heights)


def marks_for(encoding: str | None) -> str:
    return BLOCKS if (encoding or "").lower().startswith("utf") else PLAIN


def trends(charts: list[Chart], marks: str) -> Table:
    """One row a player and unit: where the running total has been, and where it stands."""
    rows = [
        (
            *(line.player, sparkline(line, marks)),
            *(amount(int(each)) for each in (line.totals.min(), line.totals.max())),
            *(amount(int(line.totals[-1])), chart.unit),
        )
        for chart in charts
        for line in chart.lines
    ]
    return Table(("player", "trend", "lowest", "highest", "cumulative", "unit"), rows)
