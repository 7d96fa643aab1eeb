"""The equity of hands as they are typed, with no database."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tracker.errors import TrackerError, quoted
from tracker.names import counted
from tracker.play.equity import shares
from tracker.rules import REGISTRY, rule_set
from tracker.rules.cards import RANKS, parse_cards, refuse_repeats
from tracker.rules.high import HighGame

MOST_HANDS = 9


class Equity(NamedTuple):
    """One hand's chances, in percent."""

    hand: int
    cards: str
    win: Decimal
    tie: Decimal
    equity: Decimal


def equity(hands: Sequence[str], rules: str | None = None, board: str = "") -> list[Equity]:
    """Each hand's exact share over every board. The rules are by default hold'em or Omaha."""
    if isinstance(hands, str) or not 2 <= len(hands) <= MOST_HANDS:
        raise TrackerError(f"Give 2 to {MOST_HANDS} hands, such as AhAs KdKc.")
    held = [_cards(f"hand {number}", text) for number, text in enumerate(hands, start=1)]
    common = _cards("the board", board)
    game = _game(rules or ("omaha" if len(held[0]) >= 4 else "holdem"))
    _refuse_misdeal(game, held, common)
    (pot,) = shares(game, held, common)
    return [Equity(at + 1, " ".join(held[at]), *map(_percent, pot[at])) for at in pot]


def _cards(where: str, text: str) -> list[str]:
    if where != "the board" and re.fullmatch(f"[{RANKS}]{{2}}[SO]?", text.strip().upper()):
        raise TrackerError(f"{where}: {quoted(text)} needs a suit for each card, as in AhKh")
    try:
        return parse_cards(text)
    except TrackerError as error:
        raise TrackerError(f"{where}: {error}") from None


def _game(name: str) -> HighGame:
    game = rule_set(name)
    if not (isinstance(game, HighGame) and game.board_size):
        with_board = ", ".join(each for each in REGISTRY if rule_set(each).board_size)
        raise TrackerError(f"{game.name} has no board to run out. Equity is for {with_board}.")
    return game


def _refuse_misdeal(game: HighGame, hands: list[list[str]], board: list[str]) -> None:
    sizes = sorted({size for size, _ in game.showdowns})
    for number, hand in enumerate(hands, start=1):
        has = f"hand {number}: {counted(len(hand), 'card')} where"
        if len(hand) not in sizes:
            usual = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
            together = "; write each hand as one word, or in quotes" * (len(hand) == 1)
            raise TrackerError(f"{has} a hand in {game.name} has {usual}{together}")
        if len(hand) != len(hands[0]):
            raise TrackerError(f"{has} hand 1 has {len(hands[0])}")
    if len(board) > game.board_size:
        raise TrackerError(f"{len(board)} cards where a board has at most {game.board_size}")
    dealt = [card for cards in (*hands, board) for card in cards]
    refuse_repeats(dealt)
    for card in dealt:
        if card not in game.deck:
            raise TrackerError(f"{card} is not in the deck that {game.name} is played with")
    if len(dealt) - len(board) + game.board_size > len(game.deck):
        raise TrackerError("These hands leave too few cards for a board.")


def _percent(part: Fraction) -> Decimal:
    return Decimal(round(part * 100_000)).scaleb(-3)
