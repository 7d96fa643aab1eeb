"""`judge`."""

from typing import Annotated

import typer

from tracker.cli.common import Format, show, text_option
from tracker.rules import REGISTRY


def judge(
    hands: Annotated[list[str], typer.Argument(metavar="HAND", help="Each hand in quotes.")],
    rules: Annotated[
        str | None,
        text_option(
            "NAME",
            f"One of {', '.join(REGISTRY)}."
            " By default poker; camel for hands with no suits; holdem with a board.",
            offer=REGISTRY,
        ),
    ] = None,
    board: Annotated[str, text_option("CARDS", "The cards that all hands share.")] = "",
    format: Format = "table",
    # Every command takes it, so that a script can always pass it.
    db: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Compare hands, with no database.

    Equal hands share a place. Each hand is judged on its own, so hands may share cards.

    \b
    Example:
      tracker judge "4D 6S 9H QH QC" "3D 6D 7H QD QS"
      tracker judge --rules holdem --board "Kd 9s 4h 4c 2d" AsKs 9h9d
    """
    from tracker.deals.judge import judge

    show(judge(hands, rules, board), format)
