"""Glicko-2, after Mark Glickman's "Example of the Glicko-2 system". The steps are the paper's."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

TAU = 0.5
# Rating points to one unit of the paper's own scale.
SCALE = 173.7178
_TOLERANCE = 1e-6
# A larger field is summed as arrays, since its pairs grow with the square of its size.
_SMALL_FIELD = 12
# So many players at a time are set against the field, which bounds the memory that it takes.
_BATCH = 32


class Estimate(NamedTuple):
    """By default, a newcomer's."""

    rating: float = 1500.0
    deviation: float = 350.0
    volatility: float = 0.06


_NEWCOMER = Estimate()


class Evidence(NamedTuple):
    """What some games say of a player."""

    # The paper's 1/v.
    information: float
    # By how much the player did better than expected: the paper's Δ/v.
    surprise: float


def _trust(deviation: Any) -> Any:
    """Weigh a game by how certain the opponent's rating is. This is g in Glicko's paper."""
    return (1 + 3 * (deviation / SCALE / math.pi) ** 2) ** -0.5


def chance(log_odds: Any) -> Any:
    return 1 / (1 + math.e**-log_odds)


def log_odds(one: Estimate, other: Estimate) -> float:
    """Give the log odds that the first wins. Doubt of either rating draws them towards even."""
    trust: float = _trust(math.hypot(one.deviation, other.deviation))
    return trust * (one.rating - other.rating) / SCALE


def weighed(opponent: Estimate) -> tuple[float, float]:
    """Give an opponent's rating and the trust that it gets, which is the same in every game."""
    return opponent.rating, _trust(opponent.deviation)


def evidence(own: Estimate, games: Iterable[tuple[tuple[Any, Any], Any]]) -> Evidence:
    """Add up what each `weighed` opponent shows, given the player's score: 1, 0.5 or 0.

    These are the paper's steps 3 and 4. Either side may also be arrays of players.
    """
    information = surprise = 0.0
    ours, e = own.rating, math.e
    for (rating, trust), score in games:
        expected = 1 / (1 + e ** (trust * (rating - ours) / SCALE))
        information += trust * trust * expected * (1 - expected)
        surprise += trust * (score - expected)
    return Evidence(information, surprise)


def _volatility(own: Estimate, seen: Evidence) -> float:
    """Find the root of the paper's f (step 5), by the Illinois method."""
    spread = (own.deviation / SCALE) ** 2 + 1 / seen.information
    excess = (seen.surprise / seen.information) ** 2 - spread
    start = math.log(own.volatility**2)

    def f(x: float) -> float:
        variance = math.exp(x)
        return (
            variance * (excess - variance) / (2 * (spread + variance) ** 2) - (x - start) / TAU**2
        )

    a, b = start, math.log(excess) if excess > 0 else start - TAU
    while excess <= 0 and f(b) < 0:
        b -= TAU
    at_a, at_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * at_a / (at_b - at_a)
        at_c = f(c)
        a, at_a = (b, at_b) if at_c * at_b <= 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return math.exp(a / 2)


def updated(own: Estimate, seen: Evidence) -> Estimate:
    """Work out the rating after one rating period (steps 5 to 8)."""
    volatility = _volatility(own, seen)
    variance = 1 / (1 / ((own.deviation / SCALE) ** 2 + volatility**2) + seen.information)
    return Estimate(
        own.rating + SCALE * variance * seen.surprise, SCALE * variance**0.5, volatility
    )


def idle(own: Estimate, periods: float) -> Estimate:
    """Do step 6 for each period without a game. Nobody is less known than a newcomer."""
    widened = math.sqrt(own.deviation**2 + periods * (own.volatility * SCALE) ** 2)
    return Estimate(own.rating, min(widened, _NEWCOMER.deviation), own.volatility)


def score(place: Any, other: Any) -> Any:
    """Score 1 for the better place, and a half for the same."""
    return (place < other) + (place == other) / 2


def after(field: Sequence[Estimate], places: Sequence[int]) -> list[Estimate]:
    """Rate a match or a night as one period, in which each player meets all the others."""
    # One lucky finish wins all of a player's pairs at once. Among equals their sum varies as
    # (n + 1) / 3 times that of separate games, so each pair counts for that much less.
    weight = 3 / (len(field) + 1)
    return [
        updated(own, Evidence(seen.information * weight, seen.surprise * weight))
        for own, seen in zip(field, _against_the_rest(field, places), strict=True)
    ]


def _against_the_rest(field: Sequence[Estimate], places: Sequence[int]) -> Iterable[Evidence]:
    if len(field) <= _SMALL_FIELD:
        opponents = list(map(weighed, field))
        for at, own in enumerate(field):
            scores = [score(places[at], other) for other in places]
            games = list(zip(opponents, scores, strict=True))
            del games[at]
            yield evidence(own, games)
        return
    import numpy as np

    columns, every = np.array(list(zip(*field, strict=True))), np.array(places)
    everyone = weighed(Estimate(*columns))
    for start in range(0, len(field), _BATCH):
        batch = slice(start, start + _BATCH)
        scores = score(every[batch, None], every)
        parts: Any = evidence(Estimate(*columns[:, batch, None]), [(everyone, scores)])
        # The diagonal has each player's game against themselves.
        yield from map(Evidence, *((p.sum(axis=1) - p.diagonal(start)).tolist() for p in parts))
