"""Knockout and double knockout."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.league.pairings.referee import Fixture, Origin, Referee, Side, bye


class Slot(NamedTuple):
    """One of the two places in a pairing."""

    player: int | None
    # Whether nobody will ever come, as opposed to someone who is not known yet.
    is_empty: bool = False
    origin: Origin | None = None
    # Whether all who could have come here were absent.
    is_vacated: bool = False


def seeding(size: int) -> list[int]:
    """List the seeds from the top of the tree down: 1 8 4 5 2 7 3 6. Those over `size` are byes."""
    seeds = [1]
    while len(seeds) < size:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return seeds


class _Tree:
    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.pairings: list[Fixture] = []

    def play(self, stage: int, side: Side, slots: Sequence[Slot]) -> tuple[list[Slot], list[Slot]]:
        """Pair neighbours, and give the slots of the winners and of the losers."""
        winners, losers = [], []
        for one, other in zip(slots[::2], slots[1::2], strict=True):
            if one.is_empty:
                one, other = other, one
            pairing, index = self._decide(stage, one, other), len(self.pairings)
            if not one.is_empty:
                origins = (one.origin, None if other.is_empty else other.origin)
                self.pairings.append(pairing._replace(side=side, origins=origins))
            no_winner = pairing.is_void or (one.is_vacated and other.is_empty)
            no_loser = pairing.state == "forfeit" and pairing.loser is None
            winners.append(Slot(pairing.winner, one.is_empty, Origin(index, won=True), no_winner))
            losers.append(Slot(pairing.loser, other.is_empty, Origin(index, won=False), no_loser))
        return winners, losers

    def _decide(self, stage: int, one: Slot, other: Slot) -> Fixture:
        if other.is_empty:
            return bye(stage, one.player)
        if one.player and other.player:
            return self.referee.decide(stage, one.player, other.player)
        if not all(slot.player or slot.is_vacated for slot in (one, other)):
            return Fixture(stage, one.player, other.player, "waiting")
        alone = one.player or other.player
        winner = None if alone is None or self.referee.is_absent(alone) else alone
        return Fixture(stage, one.player, other.player, "forfeit", winner)

    def winners_side(self, size: int) -> tuple[Slot, list[list[Slot]]]:
        """Play the winners' side, and give its winner and the losers of each stage."""
        slots = [Slot(seed) if seed <= size else Slot(None, True) for seed in seeding(size)]
        dropped: list[list[Slot]] = []
        while len(slots) > 1:
            slots, losers = self.play(len(dropped) + 1, "winners", slots)
            dropped.append(losers)
        return slots[0], dropped


def single(size: int, referee: Referee) -> list[Fixture]:
    tree = _Tree(referee)
    _, dropped = tree.winners_side(size)
    if referee.terms.third_place and size >= 4:
        tree.play(len(dropped), "third", dropped[-2])
    return tree.pairings


def double(size: int, referee: Referee) -> list[Fixture]:
    tree = _Tree(referee)
    unbeaten, (slots, *later) = tree.winners_side(size)
    stage = 2
    for number, dropped in enumerate(later):
        slots, _ = tree.play(stage, "losers", slots)
        # Every other stage drops in upside down, which keeps apart those who have just met.
        crossed = dropped if number % 2 else dropped[::-1]
        joined = [each for pair in zip(slots, crossed, strict=True) for each in pair]
        slots, _ = tree.play(stage + 1, "losers", joined)
        stage += 2
    (winner,), (loser,) = tree.play(stage, "final", [unbeaten, *slots])
    if loser.player is not None and loser.player == unbeaten.player:
        tree.play(stage + 1, "final", [winner, loser])
    return tree.pairings


def _exit_stages(pairings: Sequence[Fixture], lives: int) -> Iterator[tuple[int, int, Fixture]]:
    """Yield each player who is out, the stage in which they went out, and their last pairing."""
    losses: Counter[int] = Counter()
    for pairing in pairings:
        if pairing.is_void:
            stage = pairing.stage
            if lives > 1 and pairing.side == "winners":
                # They had earned the stage in which they would have joined the losers' side.
                stage = max(2, 2 * stage - 1)
            yield from ((player, stage, pairing) for player in pairing.players)
        elif loser := pairing.loser:
            losses[loser] += 1
            if losses[loser] == lives:
                yield loser, pairing.stage, pairing


def progress(size: int, pairings: Sequence[Fixture], lives: int) -> dict[int, tuple[int, ...]]:
    """Give each player a key that is greater the later they went out.

    Where both players of a pairing were absent, fewer go on, and the places of that stage start
    higher. The players who lost at the table take those, so that nobody gains by staying away.
    """
    exits = list(_exit_stages([each for each in pairings if each.side != "third"], lives))
    third = {each.winner for each in pairings if each.side == "third"}
    thinned = {stage for _, stage, last in exits if last.is_void}
    still_in: tuple[int, ...] = (max(pairing.stage for pairing in pairings) + 1, 0)
    return dict.fromkeys(range(1, size + 1), still_in) | {
        player: (stage, player in third, int(last.state == "played" or stage not in thinned))
        for player, stage, last in exits
    }
