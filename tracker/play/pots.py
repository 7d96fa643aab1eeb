"""Works out the main and side pots of a stored round."""

from typing import NamedTuple

from tracker.play.hand import ANTE, DEAD_BLIND, RecordedRound
from tracker.rules import rule_set
from tracker.rules.betting import Betting
from tracker.rules.pot import Pot, Strength, shares, strengths
from tracker.rules.showdown import WHOLE_CHIP


class PotPart(NamedTuple):
    """A pot, or its share for one board or one half, before rake."""

    name: str
    amount: int
    winners: tuple[int, ...]


def betting(recorded: RecordedRound) -> Betting:
    """Rebuild each seat's stake and dead money, and who has folded, at the end of a round."""
    found = Betting(len(recorded.hands))
    found.stakes = [hand.stake for hand in recorded.hands]
    found.folded = [hand.folded for hand in recorded.hands]
    if play := recorded.play:
        found.added = play.added
        for action in play.actions:
            if action.kind == DEAD_BLIND or (action.kind == ANTE and play.dead_antes):
                found.dead[action.seat] += action.amount
    return found


def pots(recorded: RecordedRound) -> list[Pot]:
    """List the main pot and each side pot, before rake, with the seats that can win each."""
    over = betting(recorded)
    return over.pots(over.live())


def divided(recorded: RecordedRound) -> list[PotPart]:
    """Divide the pots by the known cards. The list is empty if the cards do not tell."""
    if not recorded.rules:
        return []
    rules, every = rule_set(recorded.rules), [pot for pot in pots(recorded) if pot.amount]
    ranked = (strengths(rules, hand.cards, recorded.boards) for hand in recorded.hands)
    shown = {seat: each for seat, each in enumerate(ranked) if each}
    in_cents = any(n % WHOLE_CHIP for hand in recorded.hands for n in (hand.stake, hand.collected))
    chip = 1 if in_cents else WHOLE_CHIP
    parts = []
    for index, (amount, contenders) in enumerate(every):
        rivals = tuple(s for s in contenders if s in shown) if contenders[1:] else contenders
        if not rivals:
            return []
        pot = "" if len(every) == 1 else f"side pot {index}" if index else "main pot"
        names = _part_names(pot, [shown[seat] for seat in rivals]) if rivals[1:] else [pot]
        taken = zip(names, shares([Pot(amount, rivals)], shown, chip), strict=True)
        parts += [PotPart(name.capitalize(), *share) for name, share in taken]
    return parts


def _part_names(pot: str, hands: list[list[Strength]]) -> list[str]:
    """Name the parts of a contested pot: one for each board, or two where a low qualifies."""
    names = []
    for run, on_board in enumerate(zip(*hands, strict=True), 1):
        board = f"board {run}" if hands[0][1:] else ""
        halves = ("high", "low") if any(each.low for each in on_board) else ("",)
        names += [", ".join(filter(None, (pot, board, half))) for half in halves]
    return names
