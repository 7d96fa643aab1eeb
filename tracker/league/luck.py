"""Skill or luck: 95% intervals, and whether a lead is more than chance would give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import NormalDist
from typing import Literal, NamedTuple

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)

# Winnings are far from normal: in fewer rounds than this, one big pot decides the mean.
ENOUGH_ROUNDS = 30
# Even a clean sweep of fewer than six comes up by chance more often than one time in twenty.
ENOUGH_CONTESTS = 6

Verdict = Literal["beyond chance", "within chance", "too few"]


class Interval(NamedTuple):
    """An estimate, with its bounds where there is enough to go on."""

    value: float
    low: float | None = None
    high: float | None = None

    def times(self, factor: float) -> "Interval":
        value, low, high = self
        if low is None or high is None:
            return Interval(value * factor)
        return Interval(value * factor, low * factor, high * factor)


@lru_cache(maxsize=1024)
def wilson(wins: int, count: int) -> Interval | None:
    """Give the share of `count` that `wins` is, with Wilson's score interval."""
    if not count:
        return None
    middle = (wins + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * math.sqrt(wins * (count - wins) / count + _Z**2 / 4) / (count + _Z**2)
    low = middle - margin if wins else 0.0
    return Interval(wins / count, low, middle + margin if wins < count else 1.0)


@dataclass(slots=True)
class Groups:
    """How a sample's sums change when some of its values are taken together, as one draw each."""

    # How many fewer draws there are than values.
    fewer: int = 0
    # What is added to the sums over the draws of: total squared, total by size, and size squared.
    squares: float = 0
    products: float = 0
    sizes: int = 0

    def add(self, values: Sequence[float]) -> None:
        if size := len(values):
            total = sum(values)
            self.fewer += size - 1
            self.squares += total**2 - sum(each**2 for each in values)
            self.products += (size - 1) * total
            self.sizes += size**2 - size


_SINGLY = Groups()


def mean(count: int, total: float, squares: float, groups: Groups = _SINGLY) -> Interval | None:
    """Give a mean with Student's interval. Values that never varied say nothing of their spread.

    The spread is of each draw's total about what its size would lead one to expect.
    """
    if not count:
        return None
    value, draws = total / count, count - groups.fewer
    spread = squares - total * value
    spread += groups.squares - 2 * value * groups.products + value**2 * groups.sizes
    # The subtraction leaves rounding noise where all values are equal.
    if draws < 2 or spread <= squares * 1e-10:
        return Interval(value)
    margin = student(draws - 1) * math.sqrt(spread * draws / (draws - 1)) / count
    return Interval(value, value - margin, value + margin)


def duel_verdict(wins: int, losses: int) -> Verdict:
    """Judge two players against each other, whose records are one sample and not two."""
    if wins + losses < ENOUGH_CONTESTS:
        return "too few"
    return "beyond chance" if sign_test(wins, losses) < ALPHA else "within chance"


def field_verdict(leader: Interval | None, second: Interval | None, rounds: int) -> Verdict:
    """Judge two players' rates, where `rounds` is the fewer that either played.

    At one table a player's gain is another's loss, so the errors of two rates may add up in full.
    Asking that the intervals do not overlap allows for that, however many rounds they shared.
    """
    if rounds < ENOUGH_ROUNDS or leader is None or second is None:
        return "too few"
    low = leader.value if leader.low is None else leader.low
    high = second.value if second.high is None else second.high
    return "beyond chance" if low > high else "within chance"


def paired_verdict(gains: Sequence[float]) -> Verdict:
    """Judge what the leader gained on the second on each night, by a paired t test."""
    squares = math.fsum(each * each for each in gains)
    return gain_verdict(len(gains), math.fsum(gains), squares, ENOUGH_CONTESTS)


def gain_verdict(
    count: int, total: float, squares: float, enough: int, groups: Groups = _SINGLY
) -> Verdict:
    """Run the paired t test on `count` gains, given their sum and the sum of their squares."""
    found = mean(count, total, squares, groups)
    if found is None or count - groups.fewer < enough:
        return "too few"
    low = found.value if found.low is None else found.low
    return "beyond chance" if low > 0 else "within chance"


def sign_test(wins: int, losses: int) -> float:
    """Work out how often a fair coin splits at least this unevenly, either way."""
    fewer, more = sorted((wins, losses))
    count = fewer + more
    log_ways = math.lgamma(count + 1) - math.lgamma(fewer + 1) - math.lgamma(more + 1)
    term, tail = math.exp(log_ways - count * math.log(2)), 0.0
    for heads in range(fewer, -1, -1):
        tail += term
        term *= heads / (count - heads + 1)
        if term <= tail * 1e-17:
            break
    return min(1.0, 2 * tail)


@cache
def student(freedom: int) -> float:
    """Work out how many standard errors a 95% interval reaches to each side."""
    if freedom > 100:
        # Fisher's expansion, which by now is good to eight places.
        z = _Z
        first = (z**3 + z) / 4
        second = (5 * z**5 + 16 * z**3 + 3 * z) / 96
        third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
        return z + first / freedom + second / freedom**2 + third / freedom**3
    low, high = _Z, 13.0
    while high - low > 1e-11:
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < 1 - ALPHA else (low, middle)
    return low


def _within(t: float, freedom: int) -> float:
    """Work out the share of Student's distribution between -t and t, by its finite series."""
    angle = math.atan(t / math.sqrt(freedom))
    is_odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine**is_odd, 0.0
    for power in range(is_odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if is_odd else series
