"""The commands about matches that draw more than one table of rows."""

import sys
from typing import Annotated

from tracker.cli.commands import SCREENFUL, Invocation, only_first
from tracker.cli.terminal import say, show, tell
from tracker.errors import UsageError
from tracker.operation import Option
from tracker.render.fitting import fitted, screen_width
from tracker.render.table import Table


def bracket(run: Invocation) -> None:
    from tracker.matches.bracket import encodable
    from tracker.matches.cups import tree

    if run.format == "table" and (drawn := run.result(tree)):
        say(*encodable(drawn.headlines, sys.stdout.encoding))
        tell(*drawn.notes)
    else:
        run.show()


def versus(
    run: Invocation,
    one: Annotated[str | None, Option("Only this player.", "A")] = None,
    opponent: Annotated[str | None, Option("Against this one.", "B")] = None,
    *,
    shared: Annotated[bool, Option("Only the rounds, or nights, that A and B shared.")] = False,
) -> None:
    from tracker.matches import versus

    if shared and opponent is None:
        raise UsageError("name two players", field="shared")
    run.name_player(one)
    if not run.for_people:
        run.show(versus.shared if shared else None, opponent=opponent)
        return
    on_screen = run.format == "table" and sys.stdout.isatty()
    screen = {"most": SCREENFUL, "room_for_grid": screen_width()} if on_screen else {}
    with run.running(versus.comparison, opponent=opponent, only_shared=shared, **screen) as found:
        for at, block in enumerate(found.blocks):
            if at:
                say("")
            if not isinstance(block, Table):
                say(*block)
            elif on_screen and block.spare:
                listed = block._replace(rows=list(block.rows))
                show(fitted(listed, screen_width()), run.format)
            else:
                show(block, run.format)
    if found.is_cut:
        export = "--format csv" if opponent is None else "--shared --format csv"
        tell(only_first(SCREENFUL if on_screen else versus.MOST_RECORDS, export))
    tell(*found.notes)
