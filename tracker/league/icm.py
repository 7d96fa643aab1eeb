"""What stacks are worth when the last players share out the prizes. Amounts are hundredths."""

from collections.abc import Sequence
from fractions import Fraction

from tracker.errors import TrackerError
from tracker.league.payouts import shares

# Each further player doubles the time and the memory.
MOST_PLAYERS = 20


def icm(stacks: Sequence[int], prizes: Sequence[int], coin: int = 1) -> list[int]:
    """Share the prizes by Malmuth-Harville.

    Of the players who are left, each is next best in proportion to their stack. That depends on
    who is above, but not on their order, so the sum is over every set of players.
    """
    import numpy as np

    if len(stacks) > MOST_PLAYERS:
        raise TrackerError(
            f"Exact ICM is worked out for up to {MOST_PLAYERS} players, and these are"
            f" {len(stacks):,}."
        )
    # A set of players is a number with a bit for each.
    size, chips = np.zeros(1, np.int8), np.zeros(1, np.int64)
    for stack in stacks:
        size, chips = np.append(size, size + 1), np.append(chips, chips + stack)
    chance_on_top = np.zeros(len(size))
    chance_on_top[0] = 1
    worth = [0.0] * len(stacks)
    for above, prize in enumerate(prizes):
        sets = np.flatnonzero(size == above)
        chance_a_chip = chance_on_top[sets] / (chips[-1] - chips[sets])
        for player, stack in enumerate(stacks):
            is_left = sets & (1 << player) == 0
            is_next = chance_a_chip[is_left] * stack
            chance_on_top[sets[is_left] | 1 << player] += is_next
            worth[player] += prize * float(is_next.sum())
    # Equal stacks get one figure, so that the order of the sums cannot decide an odd cent.
    by_stack = dict(zip(stacks, worth, strict=True))
    return shares(sum(prizes), [Fraction(by_stack[stack]) for stack in stacks], coin)


def chop(stacks: Sequence[int], prizes: Sequence[int], coin: int = 1) -> list[int]:
    """Give each player what the next one out would win, and share the rest by chips.

    Nobody gets more than first prize, as nobody could win more by playing on.
    """
    least = prizes[-1] if len(prizes) == len(stacks) else 0
    most_extra, left = prizes[0] - least, sum(prizes) - least * len(stacks)
    sharing = dict(enumerate(stacks))
    for leader in sorted(sharing, key=lambda player: -stacks[player]):
        if left * stacks[leader] <= most_extra * sum(sharing.values()):
            break
        del sharing[leader]
        left -= most_extra
    extra = dict(zip(sharing, shares(left, list(sharing.values()), coin), strict=True))
    return [least + extra.get(player, most_extra) for player in range(len(stacks))]
