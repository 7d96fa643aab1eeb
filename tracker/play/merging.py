"""Merges two versions of one hand, such as two players' exports.

Both have the same players, by name, and the same money. Their seats may be in another order.
"""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeVar

from tracker import money
from tracker.errors import TrackerError, quoted
from tracker.play.hand import DRAW, PlayedAction, PlayedHand, RecordedRound, Seat, Stakes
from tracker.rules.cards import UNKNOWN, refuse_repeats

_Facts = TypeVar("_Facts", Seat, PlayedHand, RecordedRound)
_OTHER_DOLLARS = frozenset(money.CURRENCY_BY_DOLLAR.values()) - {"USD"}
_DRAWN = ("poker", "deuce-to-seven", "ace-to-five", "badugi")


def merged(first: RecordedRound, second: RecordedRound) -> RecordedRound:
    """Join two versions of one played hand. Where their cards conflict, the first's stay."""
    try:
        cards, boards = _cards(first, second)
    except TrackerError:
        cards, boards = [hand.cards for hand in first.hands], first.boards
    hands = tuple(hand._replace(cards=held) for hand, held in zip(first.hands, cards, strict=True))
    play = _play(first.play, _reseated(second, [hand.player for hand in hands]))
    if play:
        seats = (seat._replace(cards=held) for seat, held in zip(play.seats, cards, strict=True))
        play = play._replace(seats=tuple(seats))
    former_keys = tuple(dict.fromkeys(first.former_keys + second.former_keys))
    whole = _filled(first, second)
    return whole._replace(hands=hands, boards=boards, play=play, former_keys=former_keys)


def is_rough_copy(copy: RecordedRound, original: RecordedRound) -> bool:
    """Say whether a copy is the room's hand less its currency or rake, as PokerKit converts it."""
    unitless = (money.CHIPS, money.MONEY)
    if not (copy.play and copy.play.room) or original.unit in unitless:
        return False
    # A copy that has only the sign `$` is read as USD.
    lost_unit = copy.unit in unitless or (copy.unit == "USD" and original.unit in _OTHER_DOLLARS)
    if not (lost_unit or (copy.unit == original.unit and copy.rake < original.rake)):
        return False
    ours, theirs = (
        {hand.player: (hand.stake, hand.collected > 0) for hand in each.hands}
        for each in (copy, original)
    )
    return ours == theirs and copy.rake in (0, original.rake)


def is_conversion(copy: RecordedRound, original: RecordedRound) -> bool:
    """Say whether a converter made the copy, with its own names, from a hand with accounts."""
    if not (copy.play and original.play) or copy.play.room == original.play.room:
        return False
    ours, theirs = (any(seat.account for seat in play.seats) for play in (copy.play, original.play))
    return theirs and not ours


def conflict(first: RecordedRound, second: RecordedRound) -> str | None:
    """Say why two versions' cards cannot be of one deal, if they cannot."""
    try:
        _cards(first, second)
    except TrackerError as error:
        return str(error)
    return None


def _filled(first: _Facts, second: _Facts) -> _Facts:
    pairs = zip(first, second, strict=True)
    return type(first)._make(theirs if ours is None else ours for ours, theirs in pairs)


def _cards(first: RecordedRound, second: RecordedRound) -> tuple[list[str], tuple[str, ...]]:
    theirs = {hand.player: hand.cards for hand in second.hands}
    cards = [
        _joined(hand.cards, theirs.get(hand.player, ""), f"{quoted(hand.player)} holds")
        for hand in first.hands
    ]
    runs = zip_longest(first.boards, second.boards, fillvalue="")
    boards = tuple(_joined(ours, other, "the board is") for ours, other in runs)
    # In a draw game the muck is shuffled and dealt again.
    out = [hand.folded and first.rules in _DRAWN for hand in first.hands]
    held = " ".join(each for each, mucked in zip(cards, out, strict=True) if not mucked)
    for board in boards or ("",):
        refuse_repeats(f"{held} {board}".split())
    return cards, boards


def _joined(ours: str, theirs: str, subject: str) -> str:
    """Take the cards of the version that knows more, and fill its gaps from the other."""
    if not ours or set(theirs.split()) <= {UNKNOWN, *ours.split()}:
        return ours or theirs
    cards, other = sorted((ours.split(), theirs.split()), key=lambda c: (-len(c), c.count(UNKNOWN)))
    for place, card in enumerate(other):
        if card != UNKNOWN and card not in cards:
            if UNKNOWN not in cards:
                raise TrackerError(f"{subject} {ours} in one and {theirs} in the other")
            cards[place if cards[place] == UNKNOWN else cards.index(UNKNOWN)] = card
    return " ".join(cards)


def _reseated(recorded: RecordedRound, players: list[str]) -> PlayedHand | None:
    """Put a round's seats and actions in the order of `players`."""
    play, theirs = recorded.play, [hand.player for hand in recorded.hands]
    if not play or theirs == players:
        return play
    if not {theirs[action.seat] for action in play.actions} <= set(players):
        return None
    seat_of = dict(zip(theirs, play.seats, strict=True))
    return play._replace(
        seats=tuple(seat_of.get(player, Seat(None, None)) for player in players),
        actions=tuple(a._replace(seat=players.index(theirs[a.seat])) for a in play.actions),
    )


def _play(ours: PlayedHand | None, theirs: PlayedHand | None) -> PlayedHand | None:
    if not ours or not theirs:
        return ours or theirs
    stakes = Stakes._make(a or b for a, b in zip(ours.stakes, theirs.stakes, strict=True))
    return _filled(ours, theirs)._replace(
        # Our actions show whether there were these, and PHH writes a dead blind as an ante.
        stakes=stakes._replace(ante=ours.stakes.ante, bring_in=ours.stakes.bring_in),
        seats=tuple(map(_filled, ours.seats, theirs.seats)),
        actions=tuple(_with_draws(ours.actions, theirs.actions)),
    )


def _with_draws(
    ours: Iterable[PlayedAction], theirs: Iterable[PlayedAction]
) -> Iterable[PlayedAction]:
    """Give each of our draws the other version's cards, where it saw more of them."""
    seen = {(each.street, each.seat): each.cards for each in theirs if each.kind == DRAW}
    for action in ours:
        other = seen.get((action.street, action.seat), "") if action.kind == DRAW else ""
        better = len(other) == len(action.cards) and other.count("?") < action.cards.count("?")
        yield action._replace(cards=other) if better else action
