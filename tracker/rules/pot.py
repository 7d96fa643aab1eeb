"""Who takes which part of a pot. Hands come in seat order, starting left of the button."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from tracker.rules.ruleset import Outcome, RuleSet


class Played(Protocol):
    """What is stored of a hand in a recorded round."""

    @property
    def cards(self) -> str: ...
    @property
    def stake(self) -> int: ...
    @property
    def collected(self) -> int: ...
    @property
    def folded(self) -> bool: ...
    @property
    def cashed_out(self) -> int | None: ...


class Pot(NamedTuple):
    amount: int
    # The seats that can win it.
    contenders: tuple[int, ...]


class Strength(NamedTuple):
    """A hand on one board."""

    high: int
    low: int | None


class PotShare(NamedTuple):
    """A pot, or its part for one board or one half, and the equal hands that take it."""

    amount: int
    winners: tuple[int, ...]


def side_pots(stakes: Sequence[int], live: Sequence[int], dead: int = 0) -> list[Pot]:
    """The main pot, then each side pot: a live seat wins from each other what it put in itself.

    `dead` is money that no one had to match, such as a big blind's ante. It joins the main pot.
    """
    levels = sorted({stakes[seat] for seat in live})
    pots = []
    below = 0
    for level in levels:
        # What a folded player put in above every live stake stays in the last pot.
        up_to = dead + sum(stakes if level == levels[-1] else (min(s, level) for s in stakes))
        pots.append(Pot(up_to - below, tuple(seat for seat in live if stakes[seat] >= level)))
        below = up_to
    return pots


def strengths(rule_set: RuleSet, cards: str, boards: Sequence[str]) -> list[Strength] | None:
    """A hand's strength on each board. None where cards or a board are unknown or incomplete."""
    found = []
    for board in boards or ("",):
        ranking = rule_set.rank(cards, board) if cards else None
        if ranking is None:
            return None
        low = rule_set.low_key(cards, board) if rule_set.has_low else None
        found.append(Strength(ranking.rank_key, low))
    return found


def divide(amount: int, ways: int, chip: int) -> list[int]:
    """Parts as equal as whole chips allow. The first parts take the odd chips."""
    each, odd = divmod(amount // chip, ways)
    parts = [(each + (part < odd)) * chip for part in range(ways)]
    parts[0] += amount % chip
    return parts


def shares(pots: Sequence[Pot], shown: dict[int, list[Strength]], chip: int) -> Iterator[PotShare]:
    """Each pot by board and then by half. All who contest a pot with another must be `shown`."""
    for amount, contenders in pots:
        if len(contenders) == 1:
            yield PotShare(amount, contenders)
            continue
        for run, part in enumerate(divide(amount, len(shown[contenders[0]]), chip)):
            highs = {seat: shown[seat][run].high for seat in contenders}
            lows = {seat: low for seat in contenders if (low := shown[seat][run].low) is not None}
            halves = [highs, lows] if lows else [highs]
            for half, keys in zip(divide(part, len(halves), chip), halves, strict=True):
                best = max(keys.values())
                yield PotShare(half, tuple(seat for seat, key in keys.items() if key == best))


def settle(pots: Sequence[Pot], shown: dict[int, list[Strength]], chip: int) -> dict[int, int]:
    """What each seat that wins anything takes from the pots, before rake."""
    taken: dict[int, int] = {}
    for amount, winners in shares(pots, shown, chip):
        for seat, part in zip(winners, divide(amount, len(winners), chip), strict=True):
            taken[seat] = taken.get(seat, 0) + part
    return taken


def outcomes(
    rule_set: RuleSet | None, hands: Sequence[Played], boards: Sequence[str]
) -> list[Outcome]:
    """Each hand's outcome in a recorded round.

    A hand that takes any part of a pot has won, unless all that it took was shared with an equal
    hand. A hand that was cashed out has the outcome that its cards went on to earn.
    """
    live = [seat for seat, hand in enumerate(hands) if not hand.folded]
    paid = [seat for seat in live if hands[seat].collected or hands[seat].cashed_out is not None]
    # A walk with no small blind has a winner and no pot.
    decided = _of_takers(rule_set, hands, live if len(live) == 1 else paid, boards)
    return [decided.get(seat, "loss") for seat in range(len(hands))]


def _of_takers(
    rule_set: RuleSet | None, hands: Sequence[Played], takers: list[int], boards: Sequence[str]
) -> dict[int, Outcome]:
    """Tell wins from ties among the seats that were paid: by their cards, else by the amounts."""
    collected = [seat for seat in takers if hands[seat].collected]
    if len(takers) == 1 and collected:
        return {takers[0]: "win"}
    shown = {}
    for seat in takers:
        if rule_set and (strength := strengths(rule_set, hands[seat].cards, boards)):
            shown[seat] = strength
    if len(shown) == len(takers) or len(takers) == 1:
        return _by_cards(hands, takers, shown)
    if len(boards) > 1 or (rule_set and rule_set.has_low):
        # Here equal amounts are no sign of equal hands.
        return dict.fromkeys(collected, "win")
    return _by_money(hands, collected)


def _by_cards(
    hands: Sequence[Played], takers: list[int], shown: dict[int, list[Strength]]
) -> dict[int, Outcome]:
    alone = dict.fromkeys(takers, 0)
    sharing: set[int] = set()
    for amount, winners in shares(side_pots([hand.stake for hand in hands], takers), shown, 1):
        if len(winners) == 1:
            alone[winners[0]] += amount
        else:
            sharing.update(winners)

    def took_more_than_its_equals(seat: int) -> bool:
        # A dead blind or ante in a stake looks like a side pot, but brings its owner no more.
        equals = (hands[s] for s in takers if s != seat and shown[s] == shown[seat])
        own = hands[seat]
        return own.cashed_out is not None or all(
            own.collected - equal.collected > alone[seat] // 2 for equal in equals
        )

    decided: dict[int, Outcome] = {}
    for seat in takers:
        if seat in sharing:
            decided[seat] = "win" if alone[seat] and took_more_than_its_equals(seat) else "tie"
        elif alone[seat] or hands[seat].cashed_out is None:
            decided[seat] = "win"
    return decided


def _by_money(hands: Sequence[Played], takers: list[int]) -> dict[int, Outcome]:
    """Decide by the amounts alone: a hand that took clearly less than its pot shared that pot."""
    stakes = [hand.stake for hand in hands]
    paid_out = sum(hand.collected for hand in hands)
    decided: dict[int, Outcome] = {}
    shared_below = 0
    for amount, contenders in side_pots(stakes, takers):
        level = min(stakes[seat] for seat in contenders)
        last_pot_of = [seat for seat in contenders if stakes[seat] == level]
        collected = hands[last_pot_of[0]].collected
        # Over three quarters of the pot after rake lies nearer to all of it than to half.
        whole = 4 * (collected - shared_below) * sum(stakes) > 3 * amount * paid_out
        won = len(takers) == 1 or (whole and len(last_pot_of) == 1)
        decided.update(dict.fromkeys(last_pot_of, "win" if won else "tie"))
        shared_below = 0 if won else collected
    return decided
