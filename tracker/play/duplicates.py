"""Finds the deals that were played more than once, as bots' duplicate matches play them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tracker.play.games import game
from tracker.play.hand import RecordedRound

_FLOP = len("2C 3C 4C")


def hole_cards(seats: Iterable[tuple[str | None, str]]) -> str:
    """Write the cards of each position as one text, whatever the order of seats and cards."""
    return "|".join(sorted([f"{at}{_in_order(cards)}" for at, cards in seats if at]))


@lru_cache(maxsize=4096)
def _in_order(cards: str) -> str:
    return " ".join(["", *sorted(cards.split())])


def marks(played: RecordedRound, player_ids: Iterable[int]) -> tuple[int | None, int | None]:
    """Hash a hand's cards, and who held them, if all of them are known. Both are stored.

    Hole cards alone often agree by chance, so the flop is hashed too, or else the hand's number.
    """
    play = played.play
    assert play is not None
    positions = tuple([seat.position for seat in play.seats])
    held = zip(positions, played.hands, strict=True)
    dealt_in = [(position, hand.cards or "?") for position, hand in held if position]
    if not (dealt_in and game(play.game).has_flop) or "?" in (cards := hole_cards(dealt_in)):
        return None, None
    rest = played.boards[0][:_FLOP] if played.boards else played.reference
    return _hash(f"{cards}/{rest}", 6), _seating(positions, tuple(player_ids))


@lru_cache(maxsize=256)
def _seating(positions: tuple[str | None, ...], player_ids: tuple[int, ...]) -> int:
    """Hash who sat where. It goes by id, as a rename changes no stored hand."""
    return _hash(
        ascii(sorted(seat for seat in zip(positions, player_ids, strict=True) if seat[0])), 3
    )


def _hash(text: str, size: int) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=size).digest(), signed=True)


class DealtRound(NamedTuple):
    """A played hand whose cards are all known."""

    id: int
    hole_cards: str
    board: str
    big_blind: int
    # Both are by the player's id.
    positions: dict[int, str | None]
    winnings: dict[int, int]


def duplicates(played: Iterable[DealtRound]) -> Iterator[list[DealtRound]]:
    """Group hands, given in playing order, by their deal. Keep those where a player changed seats.

    Two hands are of one deal if every position has the same cards, and the boards agree as far as
    both go. Heads up that happens by chance, so they must also share a flop, or the hole cards of
    the deal before or after.
    """
    runs = [list(run) for _, run in groupby(played, attrgetter("hole_cards"))]
    cards = [None, *(run[0].hole_cards for run in runs), None]
    alike: dict[str, list[tuple[DealtRound, set[object]]]] = defaultdict(list)
    for before, run, after in zip(cards, runs, cards[2:], strict=False):
        for hand in run:
            signs = {"before": before, "after": after, "flop": hand.board[:_FLOP]}
            alike[hand.hole_cards].append((hand, {sign for sign in signs.items() if sign[1]}))
    for hands in alike.values():
        for deal in _deals(hands):
            seats = {seat for hand in deal for seat in hand.positions.items()}
            if len(seats) > len({player for player, _ in seats}):
                yield deal


def _deals(alike: list[tuple[DealtRound, set[object]]]) -> list[list[DealtRound]]:
    """Divide hands that have the same hole cards, each with its other signs, into deals."""
    deals: list[tuple[list[DealtRound], set[object]]] = []
    for hand, signs in sorted(alike, key=lambda each: -len(each[0].board)):
        for deal, its_signs in deals:
            if signs & its_signs and deal[0].board.startswith(hand.board):
                deal.append(hand)
                its_signs |= signs
                break
        else:
            deals.append(([hand], signs))
    return [deal for deal, _ in deals]
