"""The kinds of dealt round, and how duels are settled, whether imported or checked."""

from collections.abc import Sequence

from tracker.rules.ruleset import Outcome

# The rule sets that a kind of round may be played under, its default first.
SIBLINGS = {"duel": ("poker", "euler"), "ladder": ("camel", "camel-jokers")}

DUEL_STAKE = 100


def settle_duels(keys: Sequence[int], stakes: Sequence[int]) -> tuple[list[Outcome], list[int]]:
    """Each hand's outcome and winnings, from two keys and one stake for each duel."""
    outcomes: list[Outcome] = []
    winnings: list[int] = []
    for first, second, stake in zip(keys[::2], keys[1::2], stakes, strict=True):
        if first > second:
            outcomes += ("win", "loss")
            winnings += (stake, -stake)
        elif first < second:
            outcomes += ("loss", "win")
            winnings += (-stake, stake)
        else:
            outcomes += ("tie", "tie")
            winnings += (0, 0)
    return outcomes, winnings
