"""The chips that go into a pot, street by street."""

from collections.abc import Sequence
from operator import sub

from tracker.rules.pot import Pot, side_pots


class Betting:
    """One round's stakes, by seat."""

    __slots__ = ("added", "bets", "dead", "folded", "stakes")

    def __init__(self, seats: int) -> None:
        # All that each seat has put in.
        self.stakes = [0] * seats
        # The part of that which others must match on this street.
        self.bets = [0] * seats
        # The part which no one ever has to match: a missed blind, or a big blind's ante.
        self.dead = [0] * seats
        self.folded = [False] * seats
        # What the room put in.
        self.added = 0

    def post_ante(self, seat: int, amount: int) -> None:
        """An ante that all pay, so that a player who pays less can win less."""
        self.stakes[seat] += amount

    def post_dead(self, seat: int, amount: int) -> None:
        self.stakes[seat] += amount
        self.dead[seat] += amount

    def put(self, seat: int, amount: int) -> None:
        """Add a live blind, a bring-in, a bet or a call to a seat's stake."""
        self.stakes[seat] += amount
        self.bets[seat] += amount

    def raise_to(self, seat: int, amount: int) -> None:
        self.put(seat, amount - self.bets[seat])

    def end_street(self) -> None:
        self.bets = [0] * len(self.bets)

    def matched(self) -> list[int]:
        """Each seat's stake without its dead money."""
        return list(map(sub, self.stakes, self.dead))

    def uncalled(self) -> tuple[int, int]:
        """The seat that has put in most, and how much of that no one has matched."""
        matched = self.matched()
        *_, second, most = sorted([0, *matched])
        return matched.index(most), most - second

    def give_back(self, seat: int, amount: int) -> None:
        self.stakes[seat] -= amount

    def live(self) -> list[int]:
        return [seat for seat, folded in enumerate(self.folded) if not folded]

    def pots(self, live: Sequence[int]) -> list[Pot]:
        return side_pots(self.matched(), live, sum(self.dead) + self.added)
