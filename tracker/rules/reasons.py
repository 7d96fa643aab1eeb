"""Why a round was won, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.rules import rule_set
from tracker.rules.ruleset import RuleSet


class Shown(NamedTuple):
    player: str
    cards: str
    rank_key: int | None
    outcome: str | None
    winnings: int | None
    folded: bool | None


def why(rules: str | None, hands: Sequence[Shown], boards: Sequence[str] = ()) -> str | None:
    """Say why a round was won, as in `pair of fives beats pair of threes`."""
    live = [hand for hand in hands if not hand.folded]
    if len(live) == 1 and len(hands) > 1:
        return "the others folded"
    takers = [hand for hand in live if hand.outcome != "loss"]
    if not rules or not takers or any(hand.rank_key is None for hand in takers):
        return "as recorded"
    beaten = _keys([hand for hand in live if hand.outcome == "loss"])
    return _by_cards(rule_set(rules), takers, max(beaten, default=None), boards)


def _keys(hands: Sequence[Shown]) -> set[int]:
    return {hand.rank_key for hand in hands if hand.rank_key is not None}


def _by_cards(
    game: RuleSet, takers: Sequence[Shown], rival: int | None, boards: Sequence[str]
) -> str:
    """Describe the hands that took the pot, beside `rival`, the key of the best that lost."""
    best, *others = sorted(_keys(takers), reverse=True)
    text = game.describe(best, rival)
    lows = [game.low_key(hand.cards, (*boards, "")[0]) for hand in takers if game.has_low]
    if rival is not None and rival > best:
        return f"{text}, as recorded, over {game.describe(rival, best)}"
    if len(boards) > 1:
        return f"run {len(boards)} times; {text} on the first board"
    if low := max(filter(None, lows), default=None):
        return f"{text} for high; {game.describe_low(low)} for low"
    if others:
        return f"{text}; a side pot to {game.describe(others[0], rival)}"
    if len(takers) > 1:
        return f"tie: {text}"
    if rival == best:
        return f"{text}, above an equal hand"
    return text if rival is None else beats(game, best, rival)


def beats(game: RuleSet, best: int, rival: int) -> str:
    return f"{game.describe(best, rival)} beats {game.describe(rival, best)}"
