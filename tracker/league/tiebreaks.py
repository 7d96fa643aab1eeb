"""Tie-breaks. Each gives every player of a level group a key, and the greater key stands higher."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import countOf
from typing import Any, NamedTuple


@dataclass(slots=True)
class Contender:
    player: str
    # The player's place on each night that they played, dropped or not; None for no place.
    places: dict[int, int | None]
    winnings: int


Group = Sequence[Contender]


def titles(group: Group) -> list[int]:
    """Rank by first places."""
    return [countOf(each.places.values(), 1) for each in group]


def countback(group: Group) -> list[tuple[int, ...]]:
    """Rank by first places, then by seconds, and so on."""
    return [_best_first(*each.places.values()) for each in group]


@lru_cache(maxsize=1 << 14)
def _best_first(*places: int | None) -> tuple[int, ...]:
    return tuple([-place for place in sorted(filter(None, places))])


def head_to_head(group: Group) -> list[int]:
    """Rank by finishes ahead of the others in the group, less finishes behind them."""
    nights = [each.places for each in group]
    if len(set().union(*nights)) == sum(map(len, nights)):
        return [0] * len(group)
    met = defaultdict(list)
    for index, each in enumerate(group):
        for night, place in each.places.items():
            met[night].append((place or math.inf, index))
    leads = [0] * len(group)
    for finishes in met.values():
        if len(finishes) > 1:
            places = sorted(place for place, _ in finishes)
            for at, index in finishes:
                leads[index] += len(places) - bisect_right(places, at) - bisect_left(places, at)
    return leads


def winnings(group: Group) -> list[int]:
    """Rank by money won."""
    return [each.winnings for each in group]


# In the order that they apply unless a club chooses another.
TIE_BREAKS: dict[str, Callable[[Group], list[Any]]] = {
    "titles": titles,
    "countback": countback,
    "head-to-head": head_to_head,
    "winnings": winnings,
}


class Decision(NamedTuple):
    """A tie-break that parted some players, and the key of each."""

    tie_break: str
    players: list[str]
    keys: list[Any]


@dataclass(slots=True)
class Placing:
    """A place, and those who share it."""

    place: int
    players: list[str]
    # The tie-breaks that parted them from others with the same points.
    decisions: tuple[Decision, ...] = ()


def ranked(
    level: Group, tie_breaks: Sequence[str], first: int = 1, decisions: tuple[Decision, ...] = ()
) -> list[Placing]:
    """Give the places from `first` on to a group that is level on points.

    The first tie-break that parts it decides, and each part goes on to the later ones.
    """
    players = [each.player for each in level]
    for at, name in enumerate(tie_breaks if len(level) > 1 else (), start=1):
        keys = TIE_BREAKS[name](level)
        if keys.count(keys[0]) < len(keys):
            decisions += (Decision(name, players, keys),)
            placings = []
            for part in _parted(level, keys):
                placings += ranked(part, tie_breaks[at:], first, decisions)
                first += len(part)
            return placings
    return [Placing(first, players, decisions)]


def _parted(group: Group, keys: list[Any]) -> list[Group]:
    """Group the players by their keys, from the greatest down."""
    parts = defaultdict(list)
    for key, each in zip(keys, group, strict=True):
        parts[key].append(each)
    return [parts[key] for key in sorted(parts, reverse=True)]
