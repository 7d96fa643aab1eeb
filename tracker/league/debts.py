"""What is left of a plan as payments are made.

People have been told whom to pay. So a payment from the plan only shortens it, and any other
changes as little of it as a shortest plan allows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise, permutations
from typing import NamedTuple

from tracker.league.payments import Debt, plan

# The house where a player's name would stand. No player has this name.
HOUSE = ""

# Mending a plan takes a search for each payment off it. Where a club has ignored its plan so often
# since its last night, the plan is instead drawn afresh after each batch with such a payment.
_MOST_MENDED = 10
_BATCH = 12

# By payer and payee.
Debts = dict[tuple[str, str], int]


class Owed(NamedTuple):
    payments: list[Debt]
    # Whether the plan was a shortest one when it was last drawn.
    is_fewest: bool
    # The payments that were made off the plan, or for more than it said.
    unplanned: list[Debt]


def still_owed(
    winnings: Mapping[str, int],
    before: Iterable[Debt],
    since: Iterable[Debt],
    former_names: Mapping[str, str] | None = None,
) -> Owed:
    """Give the plan that was drawn after the last night, less the payments made `since`, in order.

    Names put equal balances in order, so a renamed player is sorted by their former one.
    """
    keys = {name: f"{former}\0{name}" for name, former in (former_names or {}).items()}
    owed = _still_owed(
        {keys.get(name, name): amount for name, amount in winnings.items()},
        _renamed(before, keys),
        _renamed(since, keys),
    )
    names = {key: name for name, key in keys.items()}
    return Owed(
        sorted(_renamed(owed.payments, names)), owed.is_fewest, _renamed(owed.unplanned, names)
    )


def _renamed(payments: Iterable[Debt], names: Mapping[str, str]) -> list[Debt]:
    return [Debt(names.get(a, a), names.get(b, b), amount) for a, b, amount in payments]


def _still_owed(winnings: Mapping[str, int], before: list[Debt], since: list[Debt]) -> Owed:
    balances = Counter(winnings)
    balances.subtract(balances_cleared(before))
    debts, is_fewest = _drawn(balances)
    unplanned: list[Debt] = []
    for start in range(0, len(since), _BATCH):
        batch = since[start : start + _BATCH]
        balances.subtract(balances_cleared(batch))
        for payer, payee, amount in (payment for payment in batch if payment[0] != payment[1]):
            is_planned = amount <= debts.get((payer, payee), 0)
            _owe(debts, payee, payer, amount)
            if is_planned:
                continue
            unplanned.append(Debt(payer, payee, amount))
            if len(unplanned) > _MOST_MENDED and len(batch) == _BATCH:
                debts, is_fewest = _drawn(balances)
                break
            debts, is_fewest = _shortened(debts, {payer, payee})
    return Owed(_listed(debts), is_fewest, unplanned)


def _drawn(balances: Mapping[str, int]) -> tuple[Debts, bool]:
    payments, is_fewest = plan(balances)
    return {(payer, payee): amount for payer, payee, amount in payments}, is_fewest


def _owe(debts: Debts, payer: str, payee: str, amount: int) -> None:
    """Add a debt, set against any that runs the other way."""
    net = debts.pop((payer, payee), 0) + amount - debts.pop((payee, payer), 0)
    if net:
        debts[(payer, payee) if net > 0 else (payee, payer)] = abs(net)


def _shortened(debts: Debts, two: set[str]) -> tuple[Debts, bool]:
    """Redraw the debts of `two` players, or else everyone's, but only if that saves a payment."""
    near = {pair: amount for pair, amount in debts.items() if two.intersection(pair)}
    mended = {pair: amount for pair, amount in debts.items() if pair not in near}
    for payment in plan(balances_cleared(_listed(near))).payments:
        _owe(mended, *payment)
    redrawn, is_fewest = _drawn(balances_cleared(_listed(debts)))
    return min(debts, mended, redrawn, key=len), is_fewest


def _listed(debts: Debts) -> list[Debt]:
    return sorted(Debt(payer, payee, amount) for (payer, payee), amount in debts.items())


def balances_cleared(payments: Iterable[Debt]) -> Counter[str]:
    """Work out the balances that these payments would bring to zero."""
    balances: Counter[str] = Counter()
    for payer, payee, amount in payments:
        balances[payer] -= amount
        balances[payee] += amount
    return balances


class OpenAccount(NamedTuple):
    """What each party is still due from one tournament; a debt is negative.

    With no tournament, it holds the payments and charges of the season as a whole.
    """

    season: str | None
    tournament: str | None
    balances: Counter[str]


def by_season(accounts: Iterable[OpenAccount]) -> dict[str | None, Counter[str]]:
    seasons: dict[str | None, Counter[str]] = defaultdict(Counter)
    for account in accounts:
        seasons[account.season].update(account.balances)
    return seasons


class BalanceStep(NamedTuple):
    """What one tournament, payment or charge does to the balances."""

    # Steps were entered in the order of their turns. Those of one command share a turn.
    turn: int
    account: OpenAccount
    is_payment: bool = False
    # Whether it was paid against the plan for all seasons, and not for one season or night.
    is_overall: bool = False


def added_up(steps: Iterable[BalanceStep]) -> Counter[str]:
    balances: Counter[str] = Counter()
    for step in steps:
        balances.update(step.account.balances)
    return balances


def _by_turn(steps: Iterable[BalanceStep]) -> list[list[BalanceStep]]:
    in_order = sorted(steps, key=lambda step: step.turn)
    return [list(group) for _, group in groupby(in_order, lambda step: step.turn)]


def last_square(steps: Iterable[BalanceStep], parties: Sequence[str] | None) -> int:
    """Find the turn of the last payment that left these parties, or all, at zero; else -1."""
    found, balances = -1, Counter[str]()
    for group in _by_turn(steps):
        balances.update(added_up(group))
        if group[-1].is_payment and not any(balances[party] for party in parties or balances):
            found = group[-1].turn
    return found


def offsets(steps: Iterable[BalanceStep]) -> Iterator[BalanceStep]:
    """Set a party's debts in some seasons against what they are due in others.

    That happens when an overall payment leaves its payer or payee square, or when everyone is
    square. Until then each season keeps its own debts, since a club may never have noted that an
    old season was paid.
    """
    seasons: dict[str | None, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for group, following in pairwise([*_by_turn(steps), []]):
        for step in group:
            seasons[step.account.season].update(step.account.balances)
        overall.update(changes := added_up(group))
        turn, _, _, is_overall = group[-1]
        parties = changes if is_overall else Counter()
        # People who go on to pay did not take themselves for square.
        is_paid_next = any(step.is_payment for step in following)
        if not any(overall.values()) and (is_overall or not is_paid_next):
            parties = overall
        for party in sorted(party for party in parties if not overall[party]):
            yield from (BalanceStep(turn, moved, True) for moved in _set_off(party, seasons))


def _set_off(party: str, seasons: Mapping[str | None, Counter[str]]) -> Iterator[OpenAccount]:
    """Bring a square party to zero in each season. Their creditors collect in their place."""
    for (season, owing), (other_season, owed) in permutations(seasons.items(), 2):
        if owing[party] < 0 < owed[party]:
            # A creditor who owes in the other season comes first, as those two debts cancel.
            for creditor in sorted(+owing, key=lambda name: (owed[name], name)):
                if amount := min(-owing[party], owed[party], owing[creditor]):
                    for where, change in ((season, amount), (other_season, -amount)):
                        moved = Counter({party: change, creditor: -change})
                        seasons[where].update(moved)
                        yield OpenAccount(where, None, moved)


class PaymentPart(NamedTuple):
    """A share of a payment counts for one tournament, or else for a season."""

    season: str | None
    tournament: str | None
    amount: int


def oldest_first(payment: Debt, accounts: Sequence[OpenAccount]) -> list[PaymentPart]:
    """Spread a payment over the payer's debts. `accounts` are oldest first.

    Seasons in which the payee is owed money come before the payer's other debts. Within a season,
    it goes to the tournaments in which the one lost and the other won. What is more than all the
    payer's debts is left out.
    """
    payer, payee, left = payment
    seasons = by_season(accounts)
    allotted: Counter[str | None] = Counter()
    for to_payee in (True, False):
        for season, balances in seasons.items():
            debt = -balances[payer] - allotted[season]
            amount = max(0, min(left, debt, balances[payee] if to_payee else left))
            allotted[season] += amount
            left -= amount
    parts = []
    for season, tournament, own in accounts:
        amount = min(allotted[season], -own.get(payer, 0), own.get(payee, 0))
        if tournament is not None and amount > 0:
            parts.append(PaymentPart(season, tournament, amount))
            allotted[season] -= amount
    return parts + [
        PaymentPart(season, None, amount) for season, amount in allotted.items() if amount
    ]
