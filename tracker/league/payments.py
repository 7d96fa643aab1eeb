"""Who pays whom.

Payments join players into groups, each of which adds up to zero and needs one payment fewer than
it has players. So the fewest payments come from the most groups.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

# Every subset of this many balances is tried.
SEARCHED = 15

Balance = tuple[str, int]


class Debt(NamedTuple):
    payer: str
    payee: str
    amount: int


class Plan(NamedTuple):
    payments: list[Debt]
    is_fewest: bool


def plan(balances: Mapping[str, int]) -> Plan:
    """Draw up payments that bring each balance to zero, whatever order the balances come in."""
    if sum(balances.values()):
        raise ValueError("the balances do not add up to zero")
    pairs, rest = _opposites(sorted(each for each in balances.items() if each[1]))
    is_fewest = len(rest) <= SEARCHED
    groups = [*pairs, *(_most_groups(tuple(rest)) if is_fewest else [rest])]
    return Plan(sorted(payment for group in groups for payment in _settled(group)), is_fewest)


def through(banker: str, balances: Mapping[str, int]) -> list[Debt]:
    """Draw up payments that all go to or come from one party."""
    return sorted(
        Debt(banker, party, amount) if amount > 0 else Debt(party, banker, -amount)
        for party, amount in balances.items()
        if amount and party != banker
    )


def _opposites(balances: list[Balance]) -> tuple[list[list[Balance]], list[Balance]]:
    """Part the balances into pairs that cancel, and the rest.

    Taking a pair out loses nothing: what is left of the two groups that held it is a group too.
    """
    waiting: dict[int, deque[Balance]] = defaultdict(deque)
    pairs = []
    for player, amount in balances:
        if waiting[-amount]:
            pairs.append([waiting[-amount].popleft(), (player, amount)])
        else:
            waiting[amount].append((player, amount))
    return pairs, sorted(each for queue in waiting.values() for each in queue)


# A plan is replayed through its payments, so each new one asks for the same searches again.
@lru_cache(maxsize=512)
def _most_groups(balances: tuple[Balance, ...]) -> list[list[Balance]]:
    """Order the players so that their running total is zero as often as it can be.

    A subset of the players is a number with a bit for each.
    """
    balance_of = {1 << index: each for index, each in enumerate(balances)}
    level = _adding_to_zero([amount for _, amount in balances])
    # As bytes, since reading one bit of an integer copies all that is above it.
    size = (1 << len(balances)) // 8 + 1
    holding = [each.to_bytes(size, "little") for each in _holding_groups(level, len(balances))]

    def most_in(subset: int) -> int:
        at, bit = divmod(subset, 8)
        return sum(subsets[at] >> bit & 1 for subsets in holding)

    subset, group, groups = (1 << len(balances)) - 1, [], []
    while subset:
        _, last = max((most_in(subset ^ bit), bit) for bit in balance_of if subset & bit)
        group.append(balance_of[last])
        subset ^= last
        if level >> subset & 1:
            groups.append(group)
            group = []
    return groups


def _adding_to_zero(amounts: list[int]) -> int:
    """Set a bit for each subset that adds up to zero, by matching the sums of the two halves."""
    half = len(amounts) // 2
    by_sum: dict[int, int] = defaultdict(int)
    for subset, total in enumerate(_subset_sums(amounts[:half])):
        by_sum[total] |= 1 << subset
    upper = enumerate(_subset_sums(amounts[half:]))
    return sum(by_sum[-total] << (subset << half) for subset, total in upper if -total in by_sum)


def _subset_sums(amounts: list[int]) -> list[int]:
    sums = [0]
    for amount in amounts:
        sums += [total + amount for total in sums]
    return sums


@cache
def _lacking(players: int) -> dict[int, int]:
    """Map each player's bit to an integer with a bit set for each subset without that player."""
    bits = [1 << index for index in range(players)]
    return {bit: int(("0" * bit + "1" * bit) * ((1 << players) // bit // 2), 2) for bit in bits}


def _holding_groups(level: int, players: int) -> list[int]:
    """Find the subsets that hold one group or more, those that hold two or more, and so on.

    Each answer is one integer with a bit for every subset, so a shift adds a player to them all.
    """
    lacking, holding = _lacking(players), [(1 << (1 << players)) - 1]
    while holding[-1]:
        larger = reduce(or_, ((holding[-1] & lacking[bit]) << bit for bit in lacking), 0)
        subsets = larger & level
        for bit in lacking:
            subsets |= (subsets & lacking[bit]) << bit
        holding.append(subsets)
    return holding


def _settled(group: list[Balance]) -> Iterator[Debt]:
    """Settle a group, largest first. Each payment clears one player, and the last clears two."""
    owing = sorted((-amount, player) for player, amount in group if amount < 0)
    owed = sorted((amount, player) for player, amount in group if amount > 0)
    while owing:
        (debt, payer), (credit, payee) = owing.pop(), owed.pop()
        yield Debt(payer, payee, min(debt, credit))
        if debt > credit:
            owing.append((debt - credit, payer))
        elif credit > debt:
            owed.append((credit - debt, payee))
