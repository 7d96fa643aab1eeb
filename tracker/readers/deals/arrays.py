"""Parses a large file of duels quickly, with its lines as the rows of an array.

Nothing here decides what a line means. The general parser reads the first line, and this checks
that each other line differs from it only by its cards. On any doubt the answer is None, and the
general parser reads them all.
"""

import re

import numpy as np

from tracker.rules.cards import RANKS, SUITS

_CARD = re.compile(f"[{RANKS}][{SUITS}]".encode(), re.I)
_PLAINER = {"10": "T", "♣": "C", "♦": "D", "♥": "H", "♠": "S", "\ufe0f": ""}
_UNKNOWN = 255


def _indexes(letters: str) -> np.ndarray:
    table = np.full(256, _UNKNOWN, np.uint8)
    for spelling in (letters, letters.lower()):
        table[list(spelling.encode())] = range(len(letters))
    return table


_RANK_INDEX, _SUIT_INDEX = _indexes(RANKS), _indexes(SUITS)
_RANK_LETTER, _SUIT_LETTER = (np.frombuffer(each.encode(), np.uint8) for each in (RANKS, SUITS))


def hands_like_first_line(
    chunk: str, first_cards: str, players: tuple[str, str] | None, shared_cards: bool
) -> list[str] | None:
    """Give both hands of each line, in stored spelling."""
    # Respelling could make two players' names one.
    for written, plain in () if players else _PLAINER.items():
        if written in chunk:
            chunk = chunk.replace(written, plain)
    data = chunk.encode()
    line = data[: data.index(b"\n") + 1]
    starts = _card_columns(line, first_cards, players)
    if starts is None or len(data) % len(line):
        return None
    # Column by column, as NumPy is slow over rows this short.
    columns = np.frombuffer(data, np.uint8).reshape(-1, len(line)).T.copy()
    layout = np.delete(columns, np.concatenate([starts, starts + 1]), axis=0)
    ranks, suits = _RANK_INDEX.take(columns[starts]), _SUIT_INDEX.take(columns[starts + 1])
    if (layout != layout[:, :1]).any() or _UNKNOWN in (ranks.max(), suits.max()):
        return None
    decks = (ranks * 4 + suits).reshape(2 if shared_cards else 1, -1, columns.shape[1])
    if any((deck[:at] == deck[at]).any() for deck in decks for at in range(1, len(deck))):
        return None
    hands = np.full((30, columns.shape[1]), ord(" "), np.uint8)
    hands[0::3], hands[1::3] = _RANK_LETTER.take(ranks), _SUIT_LETTER.take(suits)
    hands[14::15] = ord("\n")
    return hands.T.tobytes().decode()[:-1].split("\n")


def _card_columns(line: bytes, cards: str, players: tuple[str, str] | None) -> np.ndarray | None:
    for name in players or ():
        label = f"{name}:".encode()
        if label not in line:
            return None
        line = line.replace(label, b" " * len(label), 1)
    found = list(_CARD.finditer(line))
    if b" ".join(match[0] for match in found).upper() != cards.encode():
        return None
    return np.array([match.start() for match in found])
