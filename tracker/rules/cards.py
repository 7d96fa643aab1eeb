"""Cards as people write them, and as we store them: `8C TS KC 9H 4S`."""

import re
from collections.abc import Sequence

from tracker.errors import TrackerError, quoted

RANKS = "23456789TJQKA"
SUITS = "CDHS"
UNKNOWN = "??"

ACE = 14
VALUE = {rank: value for value, rank in enumerate(RANKS, start=2)}
DECK = frozenset(rank + suit for rank in RANKS for suit in SUITS)

_NAMES = "ace two three four five six seven eight nine ten jack queen king ace"
RANK_NAME = dict(enumerate(_NAMES.split(), start=1))

SEPARATORS = ",;|\"'“”‘’[]()"
_PLAIN = str.maketrans(
    "♣♧♦♢♥♡❤♠♤" + SEPARATORS,
    "CCDDHHHSS" + " " * len(SEPARATORS),
    "\ufe0e\ufe0f\u200b\u200e\u200f\u2060\ufeff",
)


def words(text: str) -> list[str]:
    """The pieces of `text` between separators, with suit symbols as letters."""
    return text.translate(_PLAIN).split()


def split_word(word: str) -> list[str]:
    """What would be the cards of a word such as `AsKd10h`."""
    return re.findall("..?", word.upper().replace("10", "T"))


def parse_cards(text: str, *, allow_unknown: bool = False) -> list[str]:
    """Cards in any usual spelling. With `allow_unknown`, `??` is a card that was not seen."""
    cards = []
    for word in words(text):
        if (card := word.upper()) in DECK:
            cards.append(card)
            continue
        run = split_word(word)
        for card in run:
            if card in DECK:
                cards.append(card)
            elif allow_unknown and "?" in card and re.fullmatch(f"[{RANKS}?][{SUITS}?]", card):
                cards.append(UNKNOWN)
            else:
                raise _not_a_card(card if len(run) > 2 and run[0] in DECK else word)
    return cards


def _not_a_card(word: str) -> TrackerError:
    card = word.upper().replace("10", "T")
    if len(card) <= 2 and card[0] in RANKS:
        hint = "suits are C, D, H and S"
    elif card[-1] in SUITS and len(card) <= 3:
        hint = "ranks are 2-9, T, J, Q, K and A"
    else:
        hint = "a card is a rank and a suit, such as TS"
    return TrackerError(f"{quoted(word)} is not a card ({hint})")


def refuse_repeats(cards: Sequence[str]) -> None:
    """Refuse a card that comes twice, as one deck holds each once."""
    if len(set(cards)) < len(cards):
        for index, card in enumerate(cards):
            if card != UNKNOWN and card in cards[:index]:
                raise TrackerError(f"{card} is dealt twice")


def plural(value: int) -> str:
    """`queens`, `sixes`."""
    return "sixes" if value == 6 else RANK_NAME[value] + "s"
