"""Works out a round's winnings with the luck of an all-in taken out."""

from fractions import Fraction
from math import lcm

from tracker.play.equity import shares
from tracker.play.games import game
from tracker.play.hand import CHECK, DECISIONS, FLOP, PREFLOP, TURN, PlayedHand, RecordedRound
from tracker.play.pots import pots
from tracker.play.style import apportion
from tracker.rules import rule_set
from tracker.rules.high import HighGame

_BOARD_BY_STREET = {PREFLOP: 0, FLOP: 3, TURN: 4}


def expected(played: RecordedRound) -> list[int]:
    """List each seat's expected winnings in hundredths: the real ones if no all-in is known."""
    if (all_in := known_all_in(played)) is None:
        return [hand.winnings for hand in played.hands]
    due = _share_pots(played, *all_in)
    # Insurance is a bet on the same cards, and so is luck too.
    return [
        hand.winnings
        if hand.folded
        else share - hand.stake + (0 if played.is_insured else hand.bounty)
        for hand, share in zip(played.hands, due, strict=True)
    ]


def known_all_in(played: RecordedRound) -> tuple[HighGame, list[int], list[tuple[str, ...]]] | None:
    """Give the rules, live seats and unfinished boards of an all-in, if all its cards are known."""
    rules = rule_set(played.rules) if played.rules else None
    live = [seat for seat, hand in enumerate(played.hands) if not hand.folded]
    if not (played.play and isinstance(rules, HighGame) and rules.board_size and len(live) > 1):
        return None
    dealt = _board_at_the_all_in(played.play, live)
    if dealt is None:
        return None
    hands = [played.hands[seat].cards.split() for seat in live]
    # Run-outs of one board are worth the same as one. Boards that already differ are not.
    boards = list(dict.fromkeys(tuple(each.split()[:dealt]) for each in played.boards or [""]))
    seen = [card for cards in (*hands, *boards) for card in cards]
    whole = len(hands) * game(played.play.game).hand_size + len(boards) * dealt
    if not len(seen) == len(rules.deck.intersection(seen)) == whole:
        return None
    return rules, live, boards


def _share_pots(
    played: RecordedRound, rules: HighGame, live: list[int], boards: list[tuple[str, ...]]
) -> list[int]:
    """Share each pot, after rake, among the live seats by their equity on these boards."""
    hands = [played.hands[seat].cards.split() for seat in live]
    every = pots(played)
    contests = [[live.index(seat) for seat in pot.contenders] for pot in every]
    worth = [Fraction(0)] * len(played.hands)
    for board in boards:
        dead = [card for other in boards if other != board for card in other]
        found = shares(rules, hands, board, dead=dead, pots=contests)
        for pot, by_hand in zip(every, found, strict=True):
            for at, share in by_hand.items():
                worth[live[at]] += pot.amount * share.equity
    whole = lcm(*(each.denominator for each in worth))
    after_rake = sum(pot.amount for pot in every) - played.rake
    return apportion(after_rake, [int(each * whole) for each in worth])


def _board_at_the_all_in(play: PlayedHand, live: list[int]) -> int | None:
    """Count the cards on the board when the betting ended, if more were to come."""
    all_ins = [action for action in play.actions if action.all_in and action.seat in live]
    if not all_ins or (street := all_ins[0].street) not in _BOARD_BY_STREET:
        return None
    is_alone = len(live) - len({action.seat for action in all_ins}) <= 1
    for action in play.actions[play.actions.index(all_ins[0]) :]:
        # Some files have a check from a player who had no one left to bet against.
        is_betting = action.kind in DECISIONS and not (action.kind == CHECK and is_alone)
        if is_betting and action.street != street:
            return None
    # Courchevel turns the flop's first card before any betting.
    return _BOARD_BY_STREET[street] or int(play.game.startswith("courchevel"))
