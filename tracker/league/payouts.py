"""A pool to prizes. Amounts are hundredths, and shares always add up to what is shared."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from tracker.errors import TrackerError, quoted
from tracker.messages import Flag

# Each place's part of the pool, from first place down.
Split = tuple[Decimal, ...]

# The most entrants that each split is usual for.
USUAL_SPLITS = {
    4: (100,),
    7: (65, 35),
    15: (50, 30, 20),
    26: (45, 27, 17, 11),
    39: (40, 25, 16, 11, 8),
}
# A larger field pays this share of its places.
PLACES_PAID = Fraction(15, 100)
MOST_ENTRANTS = 100_000

_PERCENT = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,4})?) ?%?")
# Thirds can only be typed as 33.3.
_NEARLY = Decimal("0.1")


def checked_split(given: str | Sequence[Decimal | int | str]) -> Split:
    """Parse percentages such as `50,30,20`."""
    text = given if isinstance(given, str) else ",".join(map(str, given))
    parts = [_PERCENT.fullmatch(part.strip()) for part in re.split("[,/;]", text)]
    split = tuple(Decimal(part[1]) for part in parts if part)
    if len(split) < len(parts) or not all(split):
        raise TrackerError(
            Flag("split"), f": {quoted(text)} is not a list of percentages such as 50,30,20"
        )
    if not 100 - _NEARLY <= sum(split) <= 100 + _NEARLY:
        raise TrackerError(Flag("split"), f": {quoted(text)} adds up to {sum(split)}, not 100")
    return split


def split_text(split: Split) -> str:
    return ",".join(map(str, split))


def usual_split(entrants: int) -> Sequence[Fraction | int]:
    """Give the usual split. In a large field, second wins half of first, and third a third."""
    if not 2 <= entrants <= MOST_ENTRANTS:
        raise TrackerError(Flag("entrants"), f" is from 2 to {MOST_ENTRANTS:,}")
    for most, split in USUAL_SPLITS.items():
        if entrants <= most:
            return split
    # Whole numbers, as a sum of thousands of fractions is slow.
    return [10**18 // place for place in range(1, int(entrants * PLACES_PAID) + 1)]


def shares(pool: int, weights: Sequence[Decimal | Fraction | int], step: int = 1) -> list[int]:
    """Share `pool` in proportion to `weights`, in multiples of `step`.

    Each share is rounded down, and the steps that are left go to those who lost most by it, the
    earlier of equals first. What is less than a step goes to the first.
    """
    whole = sum(Fraction(weight) for weight in weights)
    exact = [pool * Fraction(weight) / whole for weight in weights]
    found = [share // step * step for share in exact]
    steps, odd = divmod(pool - sum(found), step)
    for index in sorted(range(len(found)), key=lambda at: found[at] - exact[at])[:steps]:
        found[index] += step
    found[0] += odd
    return found


def prizes(pool: int, split: Split, places: Sequence[int], coin: int = 1) -> list[int]:
    """Work out the prize for each of `places`, such as 1, 2, 2, 4, in multiples of `coin`.

    Those who tie share the places that they cover. With fewer players than the split has places,
    the whole pool is shared in the proportions of the places that there are.
    """
    tied = Counter(places)
    worth = {at: Fraction(sum(split[at - 1 : at - 1 + n])) / n for at, n in tied.items()}
    odd = pool % coin
    won = shares(pool, [worth[place] for place in places], coin)
    won[0] -= odd
    # Of those who tie for first, one who has had a step more must not have the odd amount too.
    won[min(range(len(won)), key=lambda at: (places[at], won[at]))] += odd
    return won
