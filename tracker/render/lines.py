"""Running totals as lines: thinned to what a chart can show, or drawn in a few characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

BLOCKS, PLAIN = "▁▂▃▄▅▆▇█", "_.-~^"
WIDTH = 24
# Of too many lines to name, a chart names so many.
FIRST_NAMED = 8


class Line(NamedTuple):
    """One player's running total in hundredths, from 0 at step 0 or later to the last step."""

    player: str
    steps: Ints
    totals: Ints

    def thinned(self, spans: int) -> "Line":
        points = np.array([np.zeros_like(self.steps), self.steps, self.totals])
        _, steps, totals = thin(points, int(self.steps[-1]) // spans + 1)
        return Line(self.player, steps, totals)


class Chart(NamedTuple):
    """The lines of one picture, in the order of the standings."""

    measure: str
    # None for points.
    unit: str | None
    # What the horizontal axis counts, in the plural.
    step: str
    lines: list[Line]
    # Where they are few, what each step is called.
    labels: Sequence[str] = ()
    # The expected winnings of those players for whom they differ.
    expected: Sequence[Line] = ()
    # Where every line starts, in hundredths.
    start: int = 0


def starts(*keys: Ints) -> Ints:
    """Find where each run of equal keys begins."""
    is_new = np.zeros(len(keys[0]), bool)
    is_new[:1] = True
    for key in keys:
        is_new[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(is_new)


def thin(points: Ints, width: int) -> Ints:
    """Keep each player's first, lowest, highest and last point in each span of `width` steps."""
    player, step, total = points
    first = starts(player, step // width)
    sizes = np.diff(first, append=len(step))
    keep = np.zeros(len(step), bool)
    keep[first] = keep[first + sizes - 1] = True
    for extreme in (np.minimum, np.maximum):
        at = np.flatnonzero(total == np.repeat(extreme.reduceat(total, first), sizes))
        keep[at[np.searchsorted(at, first)]] = True
    return points[:, keep]


def sparkline(line: Line, marks: str = BLOCKS) -> str:
    """Draw a line in characters. Its lowest and highest show, unless one character has both."""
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
