"""The equity of hands as they are typed, with no database."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, NamedTuple

from tracker.errors import TrackerError, about, quoted
from tracker.names import counted
from tracker.operation import Access, Option, operation
from tracker.play.equity import shares
from tracker.render.table import Column
from tracker.rules import rule_set
from tracker.rules.cards import RANKS, parse_cards, refuse_repeats
from tracker.rules.high import HighGame

MOST_HANDS = 9
_WITH_A_BOARD = ("holdem", "omaha", "omaha-hi-lo", "short-deck", "short-deck-trips")
_RULES = Option(
    f"One of {', '.join(_WITH_A_BOARD)}. By default holdem; omaha for four cards or more.",
    "NAME",
    flags=["--rules"],
    offer=_WITH_A_BOARD,
)


class Equity(NamedTuple):
    """One hand's chances, in percent."""

    hand: Annotated[int, Column(is_label=True)]
    cards: str
    win: Decimal
    tie: Decimal
    equity: Decimal


@operation(Access.NONE)
def equity(
    hands: Annotated[Sequence[str], Option("Two to nine, as in AhAs.", "HAND")],
    rules: Annotated[str | None, _RULES] = None,
    board: Annotated[str, Option("The board so far.", "CARDS", flags=["--board"])] = "",
) -> list[Equity]:
    """Work out each hand's exact chances, with no database.

    In percent, over every way that the board can run out.

    Example:
      tracker equity AhAs KdKc
      tracker equity AsKs JdJh --board "3s 2s 2h"
    """
    with about("hands"):
        if isinstance(hands, str) or not 2 <= len(hands) <= MOST_HANDS:
            raise TrackerError(f"Give 2 to {MOST_HANDS} hands, such as AhAs KdKc.")
        held = [_cards(f"hand {number}", text) for number, text in enumerate(hands, start=1)]
        with about("board"):
            common = _cards("the board", board)
        with about("rules"):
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
        raise TrackerError(f"{where}: ", error.message) from None


def _game(name: str) -> HighGame:
    game = rule_set(name)
    if not (isinstance(game, HighGame) and game.board_size):
        with_board = ", ".join(_WITH_A_BOARD)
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
