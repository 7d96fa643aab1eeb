"""`equity`."""

from typing import Annotated

import typer

from tracker.cli.common import Format, show, text_option

_WITH_A_BOARD = ("holdem", "omaha", "omaha-hi-lo", "short-deck", "short-deck-trips")


def equity(
    hands: Annotated[list[str], typer.Argument(metavar="HAND", help="Two to nine, as in AhAs.")],
    board: Annotated[str, text_option("CARDS", "The board so far.")] = "",
    rules: Annotated[
        str | None,
        text_option(
            "NAME",
            f"One of {', '.join(_WITH_A_BOARD)}. By default holdem; omaha for four cards or more.",
            offer=_WITH_A_BOARD,
        ),
    ] = None,
    format: Format = "table",
    # Every command takes it, so that a script can always pass it.
    db: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Work out each hand's exact chances, with no database.

    In percent, over every way that the board can run out.

    \b
    Example:
      tracker equity AhAs KdKc
      tracker equity AsKs JdJh --board "3s 2s 2h"
    """
    from tracker.hands.equity import Equity, equity
    from tracker.render.table import Table

    show(Table(Equity._fields, equity(hands, rules, board)), format)
