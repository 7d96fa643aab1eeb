"""Ranking with NumPy. Hands are sorted into classes here; the rule set ranks each class."""

from collections.abc import Callable, Sequence
from functools import cache
from math import comb

import numpy as np

from tracker.rules.camel import ORDERS, Camel
from tracker.rules.cards import DECK, RANKS
from tracker.rules.poker import Poker

# Five sorted ranks a <= b <= ... are numbered without gaps by C(a, 1) + C(b + 1, 2) + ...
_MULTISETS = comb(13 + 4, 5)
_TERMS = np.array([[comb(rank + k, k + 1) for rank in range(13)] for k in range(5)], np.int32)
# Comparisons that sort any five numbers; a few whole columns beat sorting each row.
_NETWORK = ((0, 1), (3, 4), (2, 4), (2, 3), (0, 3), (0, 2), (1, 4), (1, 3), (1, 2))


@cache
def _indexes(ranks: str) -> np.ndarray:
    table = np.zeros(256, np.uint8)
    table[list(ranks.encode())] = range(13)
    return table


@cache
def _memo(rule_set: Poker | Camel) -> np.ndarray:
    return np.full(2 * _MULTISETS, -1, np.int64)


def _multisets(ranks: np.ndarray) -> np.ndarray:
    columns = list(ranks)
    for i, j in _NETWORK:
        low, high = np.minimum(columns[i], columns[j]), np.maximum(columns[i], columns[j])
        columns[i], columns[j] = low, high
    numbers: np.ndarray = np.sum([_TERMS[k].take(columns[k]) for k in range(5)], axis=0)
    return numbers


def _by_class(memo: np.ndarray, classes: np.ndarray, ask: Callable[[int], int]) -> np.ndarray:
    """Each hand's value, from `ask` about one hand of each class that is new."""
    new = np.flatnonzero(memo[classes] < 0)
    for each, index in dict(zip(classes[new].tolist(), new.tolist(), strict=True)).items():
        memo[each] = ask(index)
    values: np.ndarray = memo[classes]
    return values


def are_poker_hands(hands: Sequence[str]) -> bool:
    """Whether each is five different cards in stored spelling."""
    text = " ".join([*hands, ""]).encode()
    if set(map(len, hands)) != {14} or len(text) != 15 * len(hands):
        return False
    letters = np.frombuffer(text, np.uint8).reshape(len(hands), 5, 3)
    bits = _card_bits()[letters[..., 0], letters[..., 1]]
    held = np.bitwise_count(np.bitwise_or.reduce(bits, axis=1))
    return bool((held == 5).all() and (letters[..., 2] == ord(" ")).all())


@cache
def _card_bits() -> np.ndarray:
    table = np.zeros((256, 256), np.uint64)
    for bit, card in enumerate(sorted(DECK)):
        table[ord(card[0]), ord(card[1])] = 1 << bit
    return table


def rank_all(rule_set: Poker | Camel, hands: Sequence[str]) -> tuple[list[str], list[int]]:
    """Each hand's category and rank key, from complete hands in stored spelling."""
    # Each row has one letter of every hand.
    letters = np.frombuffer("".join(hands).encode(), np.uint8).reshape(len(hands), -1).T.copy()
    memo = _memo(rule_set)

    def key_of(index: int) -> int:
        return rule_set.judge(hands[index], "").rank_key

    if isinstance(rule_set, Poker):
        flush = (letters[4::3] == letters[1]).all(axis=0)
        classes = _multisets(_indexes(RANKS).take(letters[::3])) * 2 + flush
        keys = _by_class(memo, classes, key_of)
        strengths = keys >> 20
    else:
        digits = _indexes(rule_set.weak_to_strong).take(letters)
        strengths = _by_class(memo, _multisets(digits), lambda index: key_of(index) // ORDERS)
        keys = strengths * ORDERS + 13 ** np.arange(4, -1, -1) @ digits
    return np.array(rule_set.categories, object)[strengths].tolist(), keys.tolist()
