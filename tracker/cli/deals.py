"""The commands for wins and winnings that are more than their operations."""

import sys
from typing import Annotated

from tracker.cli.commands import Invocation
from tracker.cli.terminal import say, show, tell
from tracker.deals import totals
from tracker.deals.running import cumulative as running_totals
from tracker.errors import UsageError
from tracker.operation import Limit, Offset, Option


def wins(
    run: Invocation,
    name: Annotated[str | None, Option("Print just this player's number.", "PLAYER")] = None,
) -> None:
    run.name_player(name)
    if name is None or run.format != "table":
        return run.show()
    answer = run.result(totals.wins)
    say(str(sum(row.wins for row in answer)))
    return tell(*answer.notes)


def winnings(
    run: Invocation,
    *,
    total: Annotated[bool, Option("One row a unit.")] = False,
    cumulative: Annotated[bool, Option("Running totals, in playing order.")] = False,
    plot: Annotated[str | None, Option("Draw the running totals, as .svg or .png.", "FILE")] = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> None:
    """Show net winnings: one row a player and unit.

    On a terminal, --cumulative ends with a sparkline for each player. For hand histories it also
    has the expected, showdown and non-showdown totals; with --player, --plot draws all three.

    Example:
      tracker winnings --cumulative --player Ada --format csv
      tracker winnings --cumulative --plot winnings.svg
    """
    is_paged = limit is not None or offset > 0
    if plot is not None and (total or is_paged):
        raise UsageError("it cannot go with --total, --limit or --offset", field="plot")
    if total and cumulative:
        raise UsageError("it cannot go with --cumulative", field="total")
    if is_paged and not cumulative:
        raise UsageError("it goes with --cumulative", field="offset" if offset else "limit")
    if plot is not None:
        from tracker.deals.curves import plot_winnings

        tell(run.result(plot_winnings, plot=plot))
    if not cumulative:
        run.show(totals.total_winnings if total else None)
    elif plot is None or run.format != "table":
        run.show(running_totals, limit=limit, offset=offset)
        _show_trends(run)


def _show_trends(run: Invocation) -> None:
    if run.format != "table" or not sys.stdout.isatty():
        return
    from tracker.deals.curves import trends
    from tracker.render.lines import marks_for

    answer = run.result(trends, marks=marks_for(sys.stdout.encoding))
    if answer.rows:
        say("")
        show(answer.table(), "table")
