"""`payouts` and `deal`."""

from typing import Annotated

import typer

from tracker.cli.common import Format, show, text_option
from tracker.errors import TrackerError, quoted

# Every command takes it, so that a script can always pass it.
NoDb = Annotated[str | None, typer.Option(hidden=True)]
Unit = Annotated[str | None, text_option("CODE", "The currency, if it has no cents: JPY.")]


def payouts(
    pool: Annotated[str, typer.Argument(metavar="POOL", help="All that there is to be won.")],
    split: Annotated[str | None, text_option("A,B", "Percentages from first place down.")] = None,
    entrants: Annotated[int | None, text_option("N", "Use a usual split for so many.")] = None,
    round: Annotated[str | None, text_option("AMOUNT", "Pay in multiples of this.")] = None,
    unit: Unit = None,
    format: Format = "table",
    db: NoDb = None,
) -> None:
    """Split a pool into prizes, with no database.

    The prizes add up to the pool. What --round leaves over goes to first place.

    \b
    Example:
      tracker payouts 180 --split 50,30,20 --round 5
    """
    from tracker.club.prizes import payouts
    from tracker.render.table import Table

    prizes = payouts(pool, split=split, entrants=entrants, round=round, unit=unit)
    show(Table(("place", "prize"), list(enumerate(prizes, 1))), format)


def deal(
    stacks: Annotated[
        list[str], typer.Argument(metavar="NAME=STACK", help="The players who are left; up to 20.")
    ],
    prizes: Annotated[str, text_option("A,B", "The prizes that are left, largest first.")],
    unit: Unit = None,
    format: Format = "table",
    db: NoDb = None,
) -> None:
    """Share out the last prizes by stacks, with no database.

    `icm` is each stack's exact worth by Malmuth-Harville. `chop` gives each player the lowest
    prize that is left, and the rest by chips, up to first prize.

    \b
    Example:
      tracker deal --prizes 500,300,200 Ada=5000 Bo=3000 Cy=1500 Dev=500
    """
    from tracker.club.prizes import Share, deal
    from tracker.readers.typed_amounts import named
    from tracker.render.table import Table

    listed = []
    for player, stack in map(named, stacks):
        if stack is None:
            raise TrackerError(f"{quoted(player)} has no stack; write it like Ada=5000.")
        listed.append((player, stack))
    show(Table(Share._fields, deal(listed, prizes, unit=unit)), format)
