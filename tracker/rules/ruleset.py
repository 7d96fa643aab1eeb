"""What every rule set offers."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

Outcome = Literal["win", "tie", "loss"]


class Ranking(NamedTuple):
    """A hand's strength. Within a rule set a greater key is stronger, and an equal one ties."""

    category: str
    rank_key: int


class RuleSet(ABC):
    """One way to rank hands. Rank keys are stored data, so a rule set's keys never change."""

    name: str
    summary: str
    # From weak to strong.
    categories: tuple[str, ...]
    # How many cards a full board has, in a game with one.
    board_size = 0
    # Whether a qualifying low hand takes half of the pot.
    has_low = False

    @abstractmethod
    def read(self, text: str, board: str = "") -> tuple[str, str]:
        """A complete hand and its board, as typed, in stored spelling; else a `TrackerError`."""

    @abstractmethod
    def rank(self, cards: str, board: str = "") -> Ranking | None:
        """Rank cards in stored spelling. None where they or the board are unknown or incomplete."""

    def low_key(self, cards: str, board: str = "") -> int | None:
        """The key for the low half, where greater is also stronger. None with no qualifying low."""
        return None

    def judge(self, cards: str, board: str = "") -> Ranking:
        """Rank cards that `read` has checked, even if the deal has only reached the flop."""
        ranking = self.rank(cards, board)
        assert ranking is not None
        return ranking

    def judge_low(self, cards: str, board: str = "") -> int | None:
        """Give the key of the low half that these cards make so far."""
        return self.low_key(cards, board)

    @abstractmethod
    def describe(self, rank_key: int, rival: int | None = None) -> str:
        """A hand in words, with the card that sets it apart from the `rival` key, if one does."""

    def describe_low(self, low_key: int) -> str:
        """A low half in words."""
        raise NotImplementedError(f"{self.name} has no low half")
