"""What the casino games share: each says how it is dealt, and which hand is best."""

from abc import abstractmethod

from tracker.errors import TrackerError
from tracker.messages import Flag
from tracker.names import counted
from tracker.rules.cards import DECK, parse_cards, refuse_repeats
from tracker.rules.ruleset import Ranking, RuleSet


class Game(RuleSet):
    """A rule set whose `best` and `best_low` only ever see a deal that could be."""

    deck = DECK
    # How many cards a hand and the board hold at a showdown.
    showdowns: tuple[tuple[int, int], ...]
    # The same on the earlier streets where a hand can already be judged.
    streets: tuple[tuple[int, int], ...] = ()

    @abstractmethod
    def best(self, hand: list[str], board: list[str]) -> Ranking:
        """The best that these cards make."""

    def best_low(self, hand: list[str], board: list[str]) -> int | None:
        """The key of the best qualifying low that these cards make."""
        return None

    def read(self, text: str, board: str = "") -> tuple[str, str]:
        hand, common = parse_cards(text), parse_cards(board)
        self._refuse_misdeal(len(hand), len(common))
        refuse_repeats(hand + common)
        for card in hand + common:
            if card not in self.deck:
                raise TrackerError(f"{card} is not in the deck that {self.name} is played with")
        return " ".join(hand), " ".join(common)

    def rank(self, cards: str, board: str = "") -> Ranking | None:
        hand, common = cards.split(), board.split()
        return self.best(hand, common) if self._is_showdown(hand, common) else None

    def low_key(self, cards: str, board: str = "") -> int | None:
        if not self.has_low:
            return None
        hand, common = cards.split(), board.split()
        return self.best_low(hand, common) if self._is_showdown(hand, common) else None

    def judge(self, cards: str, board: str = "") -> Ranking:
        return self.best(cards.split(), board.split())

    def judge_low(self, cards: str, board: str = "") -> int | None:
        return self.best_low(cards.split(), board.split())

    def _is_showdown(self, hand: list[str], board: list[str]) -> bool:
        cards = hand + board
        whole = (len(hand), len(board)) in self.showdowns
        return whole and len(self.deck.intersection(cards)) == len(cards)

    def _refuse_misdeal(self, held: int, common: int) -> None:
        deals = self.streets + self.showdowns
        boards = {board for _, board in deals}
        if common not in boards:
            if not common:
                raise TrackerError(
                    f"{self.name} needs a board; pass ", Flag("board"), " with its cards"
                )
            if boards == {0}:
                raise TrackerError(
                    f"{self.name} has no board; ", Flag("rules", "holdem"), " has one"
                )
            raise TrackerError(
                f"{counted(common, 'card')} where a board in {self.name} has {_either(boards)}"
            )
        hands = {hand for hand, board in deals if board == common}
        if held not in hands:
            beside = " beside a common card" if common == 1 else ""
            raise TrackerError(
                f"{counted(held, 'card')} where a hand in {self.name} has {_either(hands)}{beside}"
            )


def _either(numbers: set[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"{', '.join(others)} or {last}" if others else last
