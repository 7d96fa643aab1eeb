"""Comparing hands, with no database."""

from collections.abc import Sequence

from tracker.errors import TrackerError
from tracker.render.table import Cell, Table, places
from tracker.rules import rule_set
from tracker.rules.cards import RANKS, words


def judge(written: Sequence[str], rules: str | None = None, board: str = "") -> Table:
    """One row a hand, in the order given. Each is judged on its own, so hands may share cards."""
    game = rule_set(rules or _likely_rules(written, board))
    hands = []
    for number, text in enumerate(written, start=1):
        try:
            hands.append(game.read(text, board))
        except TrackerError as error:
            quote = "; put each hand in quotes" if len(text) <= 3 and len(written) > 4 else ""
            raise TrackerError(f"hand {number}: {error}{quote}") from None
    rankings = [game.judge(*hand) for hand in hands]
    lows = [game.judge_low(*hand) for hand in hands]
    keys = sorted((each.rank_key for each in rankings), reverse=True)
    low_keys = sorted((each for each in lows if each is not None), reverse=True)
    place, low_place = (dict(zip(k, places(k), strict=True)) for k in (keys, low_keys))
    rows: list[tuple[Cell, ...]] = []
    for number, (hand, (category, key), low) in enumerate(zip(hands, rankings, lows), 1):  # noqa: B905
        # What matters is how a hand beats the next, or else how it loses to the one above.
        below, above = [k for k in keys if k < key][:1], [k for k in keys if k > key][-1:]
        why = max((game.describe(key, rival) for rival in [*below, *above, None]), key=len)
        half = (None, None) if low is None else (game.describe_low(low), low_place[low])
        rows.append((number, hand[0], category, place[key], why, *half, key))
    columns = ("hand", "cards", "category", "place", "why", "low", "low_place", "rank_key")
    return Table(columns, rows, details=("rank_key",))


def _likely_rules(written: Sequence[str], board: str) -> str:
    if board:
        return "holdem"
    letters = "".join(words(" ".join(written))).upper().replace("10", "T")
    return "camel" if letters and set(letters) <= set(RANKS) else "poker"
