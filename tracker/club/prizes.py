"""`payouts` and `deal`: sharing out a pool, with no database."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tracker import money, names
from tracker.errors import TrackerError, quoted
from tracker.league.icm import chop, icm
from tracker.league.payouts import checked_split, shares, usual_split
from tracker.money import Amount
from tracker.readers.typed_amounts import AmountParser


class Share(NamedTuple):
    """What one player's stack is worth."""

    player: str
    stack: Decimal
    icm: Decimal
    chop: Decimal


def payouts(
    pool: Amount,
    *,
    split: str | Sequence[Amount] | None = None,
    entrants: int | None = None,
    round: Amount | None = None,
    unit: str | None = None,
) -> list[Decimal]:
    """Prizes from first place down, by `split` or the usual one for `entrants`."""
    parser = AmountParser()
    total = parser.positive("The pool", pool)
    given = None if round is None else parser.positive("--round", round)
    step = given or _coin(parser, unit)
    if step % _coin(parser, unit):
        raise TrackerError("--round is no whole number of this currency's smallest coin.")
    if given and given > total:
        raise TrackerError("--round is more than the pool.")
    if split is not None:
        parts = checked_split(split)
        if entrants is not None and entrants < len(parts):
            raise TrackerError(f"--split pays {len(parts)} places, but --entrants is {entrants}.")
        return [money.decimal(prize) for prize in shares(total, parts, step)]
    if entrants is None:
        raise TrackerError("Give --split, such as 50,30,20, or --entrants for a usual split.")
    return [money.decimal(prize) for prize in shares(total, usual_split(entrants), step) if prize]


def deal(
    stacks: Mapping[str, Amount] | Iterable[tuple[str, Amount]],
    prizes: str | Sequence[Amount],
    *,
    unit: str | None = None,
) -> list[Share]:
    """Each player's share of the prizes that are left, by ICM and by chips."""
    chips, seen = {}, set()
    for player, stack in stacks.items() if isinstance(stacks, Mapping) else stacks:
        if names.fold(player) in seen:
            raise TrackerError(f"{quoted(player)} is listed twice.")
        seen.add(names.fold(player))
        chips[player] = AmountParser().positive(f"The stack of {quoted(player)}", stack)
    if len(chips) < 2:
        raise TrackerError("A deal takes two players or more.")
    parser = AmountParser()
    left = _prizes(prizes.split(",") if isinstance(prizes, str) else prizes, parser)
    coin = _coin(parser, unit)
    if len(left) > len(chips):
        raise TrackerError(
            f"There are {len(left)} prizes for {len(chips)} players. List only those that are"
            " still to be won."
        )
    sizes = list(chips.values())
    return [
        Share(player, *map(money.decimal, amounts))
        for player, *amounts in zip(
            chips, sizes, icm(sizes, left, coin), chop(sizes, left, coin), strict=True
        )
    ]


def _coin(parser: AmountParser, unit: str | None) -> int:
    """Find the smallest coin of the unit that is given, or that the amounts' signs name."""
    return money.smallest_coin(parser.unit(unit and money.unit_named(unit)))


def _prizes(given: Sequence[Amount], parser: AmountParser) -> list[int]:
    prizes = [parser.amount("--prizes", each) for each in given]
    has_thousands = any(str(each).strip().startswith("00") for each in given)
    if has_thousands or not any(prizes) or prizes != sorted(prizes, reverse=True):
        raise TrackerError(
            "--prizes: list them from the largest down, with no marks for thousands: 1500,900,600"
        )
    return prizes
