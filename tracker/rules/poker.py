"""Five-card poker.

A rank key is six hexadecimal digits: the category, then the ranks in the order that they are
compared. Two pair, queens and nines with a four, is 0x2CC994.
"""

from functools import cache, lru_cache

from tracker.errors import TrackerError
from tracker.messages import Flag
from tracker.names import counted
from tracker.rules.cards import ACE, DECK, RANK_NAME, VALUE, parse_cards, plural, refuse_repeats
from tracker.rules.ruleset import Ranking, RuleSet

CATEGORIES = (
    "high card",
    "one pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "royal flush",
)

CATEGORY_BY_SHAPE: dict[tuple[int, ...], str] = {
    (5,): "five of a kind",
    (4, 1): "four of a kind",
    (3, 2): "full house",
    (3, 1, 1): "three of a kind",
    (2, 2, 1): "two pair",
    (2, 1, 1, 1): "one pair",
    (1, 1, 1, 1, 1): "high card",
}

WHEEL = (ACE, 5, 4, 3, 2)

# How each category is said, and how many of the five cards that accounts for.
_WORDING = {
    "high card": ("{top} high", 1),
    "one pair": ("pair of {tops}", 2),
    "two pair": ("two pair, {tops} and {seconds}", 4),
    "three of a kind": ("three {tops}", 3),
    "straight": ("straight, {top} high", 5),
    "flush": ("flush, {top} high", 1),
    "full house": ("full house, {tops} full of {seconds}", 5),
    "four of a kind": ("four {tops}", 4),
    "straight flush": ("straight flush, {top} high", 5),
    "royal flush": ("royal flush", 5),
}


def classify(
    ranks: str, flush: bool, wheel: tuple[int, ...] | None = WHEEL
) -> tuple[str, tuple[int, ...]]:
    """Five ranks' category, and their values in the order that they are compared.

    `wheel` is the straight in which the ace plays low, where there is one.
    """
    falling = sorted(map(VALUE.__getitem__, ranks), reverse=True)
    values = tuple(sorted(falling, key=falling.count, reverse=True))
    shape = tuple(map(values.count, dict.fromkeys(values)))
    if len(shape) < 5:
        return CATEGORY_BY_SHAPE[shape], values
    if values == wheel:
        values = (*values[1:], values[-1] - 1)
    straight = values[0] - values[4] == 4
    if straight and flush:
        return "royal flush" if values[0] == ACE else "straight flush", values
    return "straight" if straight else "flush" if flush else "high card", values


def pack(strength: int, values: tuple[int, ...]) -> int:
    """A category's strength and five values as one key."""
    for value in values:
        strength = strength << 4 | value
    return strength


def unpack(rank_key: int) -> tuple[int, list[int]]:
    """The category's strength and the five values of a key."""
    return rank_key >> 20, [rank_key >> shift & 15 for shift in (16, 12, 8, 4, 0)]


def in_words(category: str, values: list[int], rival: list[int] | None = None) -> str:
    """`pair of queens`, or against the values of another pair of queens `..., nine kicker`."""
    wording, named = _WORDING[category]
    text = wording.format(
        top=RANK_NAME[values[0]], tops=plural(values[0]), seconds=plural(values[3])
    )
    if rival and rival != values and rival[:named] == values[:named]:
        kicker = next(own for own, other in zip(values, rival, strict=True) if own != other)
        text += f", {RANK_NAME[kicker]} kicker"
    return text


class Poker(RuleSet):
    categories = CATEGORIES

    def __init__(self, name: str, summary: str, wheel: tuple[int, ...] | None) -> None:
        self.name = name
        self.summary = summary
        self.wheel = wheel
        # Only 7,462 hands differ in strength.
        self.rank_class = cache(self._rank_class)

    def _rank_class(self, sorted_ranks: str, flush: bool) -> Ranking:
        category, values = classify(sorted_ranks, flush, self.wheel)
        return Ranking(category, pack(self.categories.index(category), values))

    def read(self, text: str, board: str = "") -> tuple[str, str]:
        if board:
            raise TrackerError(f"{self.name} has no board; ", Flag("rules", "holdem"), " has one")
        if text[2::3] == "    " and self.is_hand(text):
            return text, ""
        cards = parse_cards(text)
        if len(cards) != 5:
            raise TrackerError(f"{counted(len(cards), 'card')} where a hand has 5")
        refuse_repeats(cards)
        return " ".join(cards), ""

    @staticmethod
    def is_hand(cards: str) -> bool:
        """Whether these are five different cards in stored spelling."""
        return len(cards) == 14 and len(DECK.intersection(cards.split())) == 5

    def rank(self, cards: str, board: str = "") -> Ranking | None:
        return self.judge(cards) if self.is_hand(cards) else None

    def judge(self, cards: str, board: str = "") -> Ranking:
        flush = cards[1] == cards[4] == cards[7] == cards[10] == cards[13]
        return self.rank_class("".join(sorted(cards[::3])), flush)

    def describe(self, rank_key: int, rival: int | None = None) -> str:
        # Only a rival of the same category and top card can bring in a kicker.
        is_close = rival is not None and rival >> 16 == rank_key >> 16
        return _described(self.categories[rank_key >> 20], rank_key, rival if is_close else None)


@lru_cache(maxsize=16_384)
def _described(category: str, rank_key: int, rival: int | None) -> str:
    return in_words(category, unpack(rank_key)[1], None if rival is None else unpack(rival)[1])


POKER = Poker("poker", "five cards; A-2-3-4-5 is the lowest straight", WHEEL)
EULER = Poker("euler", "five cards; the ace is only high, as in Project Euler 54", None)
