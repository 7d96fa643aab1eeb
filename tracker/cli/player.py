"""The commands that are about one player, who is me unless another is named."""

from typing import Annotated

from tracker.cli.commands import Invocation
from tracker.operation import Option


def own(
    run: Invocation, name: Annotated[str | None, Option("By default, me.", "PLAYER")] = None
) -> None:
    run.name_player(name)
    run.show()
