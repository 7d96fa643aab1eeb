"""Elo. It has no deviation, so that of a `Estimate` is left as it is."""

import math
from collections.abc import Sequence

from tracker.league.ratings.glicko import Estimate, chance, score

K = 32
# A lead of 400 points is odds of ten to one.
_SCALE = 400 / math.log(10)


def log_odds(one: Estimate, other: Estimate) -> float:
    return (one.rating - other.rating) / _SCALE


def after(field: Sequence[Estimate], places: Sequence[int]) -> list[Estimate]:
    """Rate a match, or all of a night's pairs at once. A player's pairs share K."""
    if len(field) == 2:
        surprise = score(*places) - chance(log_odds(*field))
        surprises = [surprise, -surprise]
    else:
        import numpy as np

        ratings, every = np.array([each.rating for each in field]), np.array(places)
        # A player's pair with themselves is a half less a half.
        surprises = [
            float((score(place, every) - chance((own - ratings) / _SCALE)).sum())
            for own, place in zip(ratings, places, strict=True)
        ]
    step = K / (len(field) - 1)
    return [
        own._replace(rating=own.rating + step * surprise)
        for own, surprise in zip(field, surprises, strict=True)
    ]
