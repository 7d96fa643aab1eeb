"""`payouts` and `deal`: sharing out a pool, with no database."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple

from tracker import money, names
from tracker.answer import Answer
from tracker.errors import TrackerError, about, quoted
from tracker.league.icm import chop, icm
from tracker.league.payouts import checked_split, shares, usual_split
from tracker.messages import Flag
from tracker.money import Amount
from tracker.operation import Access, Option, operation
from tracker.readers.typed_amounts import AmountParser, named


class Share(NamedTuple):
    """What one player's stack is worth."""

    player: str
    stack: Decimal
    icm: Decimal
    chop: Decimal


class PlacePrize(NamedTuple):
    """What one place wins."""

    place: int
    prize: Decimal


Currency = Annotated[str | None, Option("The currency, if it has no cents: JPY.", "CODE")]
Stacks = Mapping[str, Amount] | Iterable[tuple[str, Amount]]


def payouts(
    pool: Amount,
    *,
    split: str | Sequence[Amount] | None = None,
    entrants: int | None = None,
    round: Amount | None = None,
    unit: str | None = None,
) -> list[Decimal]:
    """Work out the prizes from first place down, by `split` or the usual one for `entrants`."""
    parser = AmountParser()
    with about("pool"):
        total = parser.positive("The pool", pool)
    given = None if round is None else parser.positive(Flag("round"), round)
    step = given or _coin(parser, unit)
    if step % _coin(parser, unit):
        raise TrackerError(Flag("round"), " is no whole number of this currency's smallest coin.")
    if given and given > total:
        raise TrackerError(Flag("round"), " is more than the pool.")
    if split is not None:
        parts = checked_split(split)
        if entrants is not None and entrants < len(parts):
            raise TrackerError(
                Flag("split"),
                f" pays {len(parts)} places, but ",
                Flag("entrants"),
                f" is {entrants}.",
            )
        return [money.decimal(prize) for prize in shares(total, parts, step)]
    if entrants is None:
        raise TrackerError(
            "Give ",
            Flag("split"),
            ", such as 50,30,20, or ",
            Flag("entrants"),
            " for a usual split.",
        )
    return [money.decimal(prize) for prize in shares(total, usual_split(entrants), step) if prize]


def deal(
    stacks: Stacks,
    prizes: str | Sequence[Amount],
    *,
    unit: str | None = None,
) -> list[Share]:
    """Work out each player's share of the prizes that are left, by ICM and by chips."""
    chips, seen = {}, set()
    for player, stack in stacks.items() if isinstance(stacks, Mapping) else stacks:
        if names.fold(player) in seen:
            raise TrackerError(f"{quoted(player)} is listed twice.", field="stacks")
        seen.add(names.fold(player))
        with about("stacks"):
            chips[player] = AmountParser().positive(f"The stack of {quoted(player)}", stack)
    if len(chips) < 2:
        raise TrackerError("A deal takes two players or more.", field="stacks")
    parser = AmountParser()
    left = _prizes(prizes.split(",") if isinstance(prizes, str) else prizes, parser)
    coin = _coin(parser, unit)
    if len(left) > len(chips):
        raise TrackerError(
            f"There are {len(left)} prizes for {len(chips)} players. List only those that are"
            " still to be won.",
            field="prizes",
        )
    sizes = list(chips.values())
    return [
        Share(player, *map(money.decimal, amounts))
        for player, *amounts in zip(
            chips, sizes, icm(sizes, left, coin), chop(sizes, left, coin), strict=True
        )
    ]


@operation(Access.NONE)
def payout_table(
    pool: Annotated[Amount, Option("All that there is to be won.", "POOL")],
    *,
    split: Annotated[str | None, Option("Percentages from first place down.", "A,B")] = None,
    entrants: Annotated[int | None, Option("Use a usual split for so many.", "N")] = None,
    round: Annotated[Amount | None, Option("Pay in multiples of this.", "AMOUNT")] = None,
    unit: Currency = None,
) -> Answer[PlacePrize]:
    """Split a pool into prizes, with no database.

    The prizes add up to the pool. What --round leaves over goes to first place.

    Example:
      tracker payouts 180 --split 50,30,20 --round 5
    """
    prizes = payouts(pool, split=split, entrants=entrants, round=round, unit=unit)
    return Answer(PlacePrize, [PlacePrize(*row) for row in enumerate(prizes, 1)])


def _parse_stack(given: str | tuple[str, Amount]) -> tuple[str, Amount]:
    player, stack = named(given) if isinstance(given, str) else given
    if stack is None:
        raise TrackerError(f"{quoted(player)} has no stack; write it like Ada=5000.")
    return player, stack


@operation(Access.NONE)
def deal_table(
    stacks: Annotated[
        Sequence[tuple[str, Amount]],
        Option("The players who are left; up to 20.", "NAME=STACK", _parse_stack),
    ],
    *,
    prizes: Annotated[str, Option("The prizes that are left, largest first.", "A,B")],
    unit: Currency = None,
) -> Answer[Share]:
    """Share out the last prizes by stacks, with no database.

    `icm` is each stack's exact worth by Malmuth-Harville. `chop` gives each player the lowest
    prize that is left, and the rest by chips, up to first prize.

    Example:
      tracker deal --prizes 500,300,200 Ada=5000 Bo=3000 Cy=1500 Dev=500
    """
    return Answer(Share, deal(stacks, prizes, unit=unit))


def _coin(parser: AmountParser, unit: str | None) -> int:
    """Find the smallest coin of the unit that is given, or that the amounts' signs name."""
    return money.smallest_coin(parser.unit(unit and money.unit_named(unit)))


def _prizes(given: Sequence[Amount], parser: AmountParser) -> list[int]:
    prizes = [parser.amount(Flag("prizes"), each) for each in given]
    has_thousands = any(str(each).strip().startswith("00") for each in given)
    if has_thousands or not any(prizes) or prizes != sorted(prizes, reverse=True):
        raise TrackerError(
            Flag("prizes"),
            ": list them from the largest down, with no marks for thousands: 1500,900,600",
        )
    return prizes
