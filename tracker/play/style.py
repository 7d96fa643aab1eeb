"""Marks how each player played one hand: the chances that they had, and those that they took.

A seat's style is a sum of the marks below. It is stored, so a mark's value never changes.
docs/stats.md defines each figure.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from tracker.play.games import game
from tracker.play.hand import (
    BET,
    BLIND,
    CALL,
    CHECK,
    DECISIONS,
    FIXED_LIMIT,
    FLOP,
    FOLD,
    PREFLOP,
    RAISE,
    RIVER,
    STRADDLE,
    TURN,
    PlayedHand,
    RecordedRound,
)

DECIDED: Final = 1
PAID_TO_PLAY: Final = 2
RAISED: Final = 4
COULD_THREE_BET: Final = 8
THREE_BET: Final = 16
COULD_STEAL: Final = 32
STOLE: Final = 64
SAW_FLOP: Final = 128
FACED_THREE_BET: Final = 256
FOLDED_TO_THREE_BET: Final = 512
COULD_CBET: Final = 1024
CBET: Final = 2048
SHOWDOWN: Final = 4096
WON_AT_SHOWDOWN: Final = 8192
# Still in at a showdown where some hand that was still in was all in.
ALL_IN_SHOWDOWN: Final = 16384
COULD_FOUR_BET: Final = 1 << 15
FOUR_BET: Final = 1 << 16
FACED_CBET: Final = 1 << 17
FOLDED_TO_CBET: Final = 1 << 18

_STEALING = ("CO", "BTN", "SB")
_MARKS_BY_KIND = {
    FOLD: DECIDED,
    CHECK: DECIDED,
    CALL: DECIDED | PAID_TO_PLAY,
    BET: DECIDED | PAID_TO_PLAY | RAISED,
    RAISE: DECIDED | PAID_TO_PLAY | RAISED,
}


class StyleMarks(NamedTuple):
    """The marks that a hand needs to count towards a figure, and to be a chance of it."""

    counted: int
    chance: int


MARKED_FIGURES: Final = {
    "vpip": StyleMarks(PAID_TO_PLAY, DECIDED),
    "pfr": StyleMarks(RAISED, DECIDED),
    "three_bet": StyleMarks(THREE_BET, COULD_THREE_BET),
    "fold_to_three_bet": StyleMarks(FOLDED_TO_THREE_BET, FACED_THREE_BET),
    "four_bet": StyleMarks(FOUR_BET, COULD_FOUR_BET),
    "steal": StyleMarks(STOLE, COULD_STEAL),
    "cbet": StyleMarks(CBET, COULD_CBET),
    "fold_to_cbet": StyleMarks(FOLDED_TO_CBET, FACED_CBET),
    "wtsd": StyleMarks(SAW_FLOP | SHOWDOWN, SAW_FLOP),
    "won_at_showdown": StyleMarks(WON_AT_SHOWDOWN, SHOWDOWN),
}
# One hand may give many chances at aggression, so that figure is counted and not marked.
FIGURES: Final = (*MARKED_FIGURES, "aggression")
# By how many raises a seat acts against.
_RERAISES = {1: MARKED_FIGURES["three_bet"], 2: MARKED_FIGURES["four_bet"]}


def styles(played: RecordedRound) -> list[int]:
    """List each seat's marks, for a round whose actions are known."""
    play = played.play
    assert play is not None
    marks = _flop_game_marks(play) if game(play.game).has_flop else [0] * len(play.seats)
    live = [seat for seat, hand in enumerate(played.hands) if not hand.folded]
    if len(live) > 1:
        all_in = any(action.all_in and action.seat in live for action in play.actions)
        for seat in live:
            marks[seat] |= SHOWDOWN | (ALL_IN_SHOWDOWN if all_in else 0)
            if played.hands[seat].collected:
                marks[seat] |= WON_AT_SHOWDOWN
    return marks


def aggression(play: PlayedHand) -> tuple[list[int], list[int]]:
    """Count each seat's bets and raises from the flop on, and those with its calls and folds."""
    bets, chances = [0] * len(play.seats), [0] * len(play.seats)
    for street, seat, kind, _, _, _ in play.actions:
        if street in (FLOP, TURN, RIVER) and kind in (BET, RAISE, CALL, FOLD):
            bets[seat] += kind in (BET, RAISE)
            chances[seat] += 1
    return bets, chances


def _flop_game_marks(play: PlayedHand) -> list[int]:
    """Mark what each seat did before the flop, and about the last raiser's bet on it."""
    preflop = _Preflop(play)
    marks, reach, raisers = preflop.marks, preflop.reach, preflop.raisers
    if len(reach) > 1:
        for seat in reach:
            marks[seat] |= SAW_FLOP
        if raisers:
            with_chips = reach.keys() - preflop.all_in
            for seat, mark in _cbet_marks(play, raisers[-1], with_chips):
                marks[seat] |= mark
    return marks


class _Preflop:
    """The betting before the flop, followed action by action to mark each seat."""

    def __init__(self, play: PlayedHand) -> None:
        self.play = play
        self.marks = [0] * len(play.seats)
        self.bets = [0] * len(play.seats)
        # The most that each seat which is still in could bet before the flop.
        self.reach = {
            at: float("inf") if seat.stack is None else seat.stack
            for at, seat in enumerate(play.seats)
            if seat.position is not None
        }
        self.all_in: set[int] = set()
        self.raisers: list[int] = []
        # The largest raise so far, which the next must match to be a full one.
        self.full_raise = self.to_call = play.stakes.big_blind
        self.folded_so_far = True
        for street, seat, kind, amount, all_in, _ in play.actions:
            if street != PREFLOP:
                break
            if seat not in self.reach:
                continue
            if kind in (BLIND, STRADDLE):
                self.bets[seat] += amount
                self.full_raise = self.to_call = max(self.to_call, self.bets[seat])
            elif kind not in DECISIONS:
                self.reach[seat] -= max(amount, 0)
            # Some files have a check from a player who had no one left to bet against.
            elif kind != CHECK or len(self.reach) - len(self.all_in) > 1:
                self._decide(seat, kind, amount, all_in)
            if all_in:
                self.all_in.add(seat)

    def _decide(self, seat: int, kind: str, amount: int, all_in: bool) -> None:
        raisers, raised = self.raisers, kind in (RAISE, BET)
        mark = _MARKS_BY_KIND[kind]
        if self.folded_so_far:
            if self.play.seats[seat].position in _STEALING:
                mark |= COULD_STEAL | STOLE if raised else COULD_STEAL
            self.folded_so_far = kind == FOLD
        elif reraise := _RERAISES.get(len(raisers)):
            if raised:
                mark |= reraise.chance | reraise.counted
            elif not all_in and self._could_reraise(seat):
                mark |= reraise.chance
        if len(raisers) == 2 and seat == raisers[0]:
            mark |= FACED_THREE_BET | FOLDED_TO_THREE_BET if kind == FOLD else FACED_THREE_BET
        self.marks[seat] |= mark
        self.bets[seat] += amount
        if raised:
            raisers.append(seat)
            self.full_raise = max(self.full_raise, self.bets[seat] - self.to_call)
            self.to_call = self.bets[seat]
        elif kind == FOLD:
            del self.reach[seat]

    def _could_reraise(self, seat: int) -> bool:
        """Say whether a seat has the chips and the right to raise, and a rival who can answer."""
        to_call = self.to_call
        least = self.full_raise / 2 if self.play.limit == FIXED_LIMIT else self.full_raise
        # A short raise does not reopen the betting for those who have already acted.
        if self.reach[seat] <= to_call or (self.marks[seat] and to_call - self.bets[seat] < least):
            return False
        for other, most in self.reach.items():
            if most > to_call and other != seat and other not in self.all_in:
                return True
        return False


def _cbet_marks(play: PlayedHand, raiser: int, with_chips: set[int]) -> Iterator[tuple[int, int]]:
    """Mark the raiser's chance to bet the flop first, and each answer to that bet."""
    flop = (each for each in play.actions if each.street == FLOP and each.kind in DECISIONS)
    first = next((each for each in flop if each.seat == raiser or each.kind == BET), None)
    if first is None or first.seat != raiser:
        return
    if first.kind != BET:
        yield raiser, COULD_CBET if len(with_chips) > 1 else 0
        return
    yield raiser, COULD_CBET | CBET
    for answer in flop:
        yield answer.seat, FACED_CBET | FOLDED_TO_CBET if answer.kind == FOLD else FACED_CBET
        if answer.kind == RAISE:
            return


def rake_paid(played: RecordedRound) -> list[int]:
    """Share the rake among the seats, in proportion to what each collected."""
    if not played.rake:
        return [0] * len(played.hands)
    parts = [hand.collected for hand in played.hands]
    if not any(parts):
        # The whole pot went to the room, which had bought it.
        parts = [hand.cashed_out or 0 for hand in played.hands]
    if not any(parts):
        parts = [hand.stake for hand in played.hands]
    return apportion(played.rake, parts)


def apportion(amount: int, weights: list[int]) -> list[int]:
    """Split an amount into whole parts, in proportion to the weights."""
    total = sum(weights) or 1
    parts = [amount * weight // total for weight in weights]
    if odd := amount - sum(parts):
        nearest = sorted(range(len(parts)), key=lambda at: -(amount * weights[at] % total))
        for at in nearest[:odd]:
            parts[at] += 1
    return parts
