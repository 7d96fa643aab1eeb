"""Comparing hands, with no database."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from tracker.errors import TrackerError
from tracker.operation import Access, Option, operation
from tracker.render.table import Column, places
from tracker.rules import REGISTRY, rule_set
from tracker.rules.cards import RANKS, words

_RULES = Option(
    f"One of {', '.join(REGISTRY)}."
    " By default poker; camel for hands with no suits; holdem with a board.",
    "NAME",
    offer=tuple(REGISTRY),
)


class JudgedHand(NamedTuple):
    """One hand, and its place among those that it was compared with."""

    hand: Annotated[int, Column(is_label=True)]
    cards: str
    category: str
    place: int
    why: str
    # Both are None unless the rules have a low half, and the hand qualifies for it.
    low: str | None
    low_place: int | None
    rank_key: Annotated[int, Column(is_label=True, detail=True)]


@operation(Access.NONE)
def judge(
    hands: Annotated[Sequence[str], Option("Each hand in quotes.", "HAND")],
    *,
    rules: Annotated[str | None, _RULES] = None,
    board: Annotated[str, Option("The cards that all hands share.", "CARDS")] = "",
) -> list[JudgedHand]:
    """Compare hands, with no database.

    Equal hands share a place. Each hand is judged on its own, so hands may share cards.

    Example:
      tracker judge "4D 6S 9H QH QC" "3D 6D 7H QD QS"
      tracker judge --rules holdem --board "Kd 9s 4h 4c 2d" AsKs 9h9d
    """
    written = [hands] if isinstance(hands, str) else hands
    game = rule_set(rules or _likely_rules(written, board))
    read = []
    for number, text in enumerate(written, start=1):
        try:
            read.append(game.read(text, board))
        except TrackerError as error:
            quote = "; put each hand in quotes" if len(text) <= 3 and len(written) > 4 else ""
            raise TrackerError(f"hand {number}: ", error.message, quote, field="hands") from None
    rankings = [game.judge(*hand) for hand in read]
    lows = [game.judge_low(*hand) for hand in read]
    place = _place_by_key(ranking.rank_key for ranking in rankings)
    low_place = _place_by_key(low for low in lows if low is not None)
    rows = []
    for at, ((category, key), low) in enumerate(zip(rankings, lows, strict=True)):
        why = max(
            (game.describe(key, rival) for rival in [*_neighbours(key, place), None]), key=len
        )
        low_words, low_at = (
            (None, None) if low is None else (game.describe_low(low), low_place[low])
        )
        rows.append(
            JudgedHand(at + 1, read[at][0], category, place[key], why, low_words, low_at, key)
        )
    return rows


def _place_by_key(keys: Iterable[int]) -> dict[int, int]:
    best_first = sorted(keys, reverse=True)
    return dict(zip(best_first, places(best_first), strict=True))


def _neighbours(key: int, best_first: Iterable[int]) -> list[int]:
    """Find the next key down and the next key up, which are the ones that explain a place."""
    return [k for k in best_first if k < key][:1] + [k for k in best_first if k > key][-1:]


def _likely_rules(written: Sequence[str], board: str) -> str:
    if board:
        return "holdem"
    letters = "".join(words(" ".join(written))).upper().replace("10", "T")
    return "camel" if letters and set(letters) <= set(RANKS) else "poker"
