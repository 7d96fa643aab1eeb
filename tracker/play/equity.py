"""Works out each hand's exact share of a pot, over every way that the board can run out."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

import numpy as np

from tracker.rules.high import HighGame
from tracker.rules.runouts import NO_HAND, Ints, RunOuts, Suit, by_suit, run_outs


class PotOdds(NamedTuple):
    # The part of all boards on which a hand takes the whole pot, and on which it takes some of it.
    win: Fraction
    tie: Fraction
    # The part of the pot that it takes on average.
    equity: Fraction


def shares(
    game: HighGame,
    hands: Sequence[Sequence[str]],
    board: Sequence[str] = (),
    *,
    dead: Sequence[str] = (),
    pots: Sequence[Sequence[int]] | None = None,
) -> list[dict[int, PotOdds]]:
    """Find the share of each hand in each pot that it contests. Hands are numbered from 0.

    `pots` has the hands that contest each pot; by default there is one pot, for all of them.
    """
    contests = tuple(map(tuple, pots or [range(len(hands))]))
    found = _shares(game, by_suit(hands, board, dead), contests)
    return [dict(zip(*each, strict=True)) for each in zip(contests, found, strict=True)]


@lru_cache(maxsize=20_000)
def _shares(
    game: HighGame, suits: tuple[Suit, ...], pots: tuple[tuple[int, ...], ...]
) -> list[list[PotOdds]]:
    boards = run_outs(game, suits)
    return [_odds_in_pot(boards, list(contenders)) for contenders in pots]


def _odds_in_pot(boards: RunOuts, contenders: list[int]) -> list[PotOdds]:
    # A pot of this size halves, and splits among any number of the hands, with nothing over.
    whole = 2 * lcm(*range(1, len(contenders) + 1))
    taken = _split(whole, boards.high[contenders])
    if boards.low is not None:
        low = boards.low[contenders]
        taken = np.where(low.max(axis=0) == NO_HAND, taken, (taken + _split(whole, low)) // 2)
    count = int(boards.counts.sum())
    wins, some, total = (each @ boards.counts for each in (taken == whole, taken > 0, taken))
    return [
        PotOdds(Fraction(won, count), Fraction(took - won, count), Fraction(parts, count * whole))
        for won, took, parts in zip(wins.tolist(), some.tolist(), total.tolist(), strict=True)
    ]


def _split(pot: int, keys: Ints) -> Ints:
    """Share a pot on each board among the hands with the greatest key."""
    is_best = keys == keys.max(axis=0)
    taken: Ints = is_best * (pot // is_best.sum(axis=0))
    return taken
