"""`payments`, `pay` and `house`."""

from typing import Annotated, Literal

import typer

from tracker.cli.common import text_option

HouseName = Annotated[
    str | None, text_option("NAME", "What to call the house, or the player who holds its money.")
]
Gaps = Annotated[
    Literal["house"] | None, typer.Option(help="Give the house what nights leave unexplained.")
]
