"""The club's commands that are more than their operations."""

from typing import Annotated

from tracker.cli.commands import Invocation
from tracker.club.paid import payments_made
from tracker.operation import Option


def payments(
    run: Invocation, *, made: Annotated[bool, Option("List the payments made.")] = False
) -> None:
    run.show(payments_made if made else None)
