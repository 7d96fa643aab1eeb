"""The club's commands that are more than their operations."""

from typing import Annotated

from tracker.cli.commands import Invocation
from tracker.cli.terminal import confirm
from tracker.operation import Option

_YES = ("--yes", "-y")


def payments(
    run: Invocation, *, made: Annotated[bool, Option("List the payments made.")] = False
) -> None:
    from tracker.club.payments import payments_made

    run.show(payments_made if made else None)


def remove(run: Invocation, *, yes: Annotated[bool, Option("", flags=_YES)] = False) -> None:
    # It can be undone, so it asks nothing, but a script may pass --yes all the same.
    run.show()


def merge(
    run: Invocation, *, yes: Annotated[bool, Option("Do not ask.", flags=_YES)] = False
) -> None:
    from tracker.club.editing import merge_question

    confirm(run.result(merge_question), yes)
    run.show()
