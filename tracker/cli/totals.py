"""`wins` and `winnings`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli.common import Format, Limit, Query, group, hand_query, say, show, tell, text_option
from tracker.errors import TrackerError


@group(query=hand_query)
def wins(
    query: Query,
    name: Annotated[
        str | None, typer.Argument(metavar="PLAYER", help="Print just this player's number.")
    ] = None,
    format: Format = "table",
) -> None:
    """Count the rounds that each player won.

    \b
    Example:
      tracker wins "Player 1"
    """
    from tracker.deals.totals import wins

    query.narrow(player=name)
    query.fold_for(format)
    if name is None or format != "table":
        return query.show(wins, format)
    with query.scope() as scope:
        table = wins(scope)
    say(str(next((count for _, count in table.rows), 0)))
    return tell(*table.notes)


@group(query=hand_query)
def winnings(
    query: Query,
    total: Annotated[bool, typer.Option("--total", help="One row a unit.")] = False,
    cumulative: Annotated[
        bool, typer.Option("--cumulative", help="Running totals, in playing order.")
    ] = False,
    plot: Annotated[
        Path | None, text_option("FILE", "Draw the running totals, as .svg or .png.")
    ] = None,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """Show net winnings: one row a player and unit.

    On a terminal, --cumulative ends with a sparkline for each player. For hand histories it also
    has the expected, showdown and non-showdown totals; with --player, --plot draws all three.

    \b
    Example:
      tracker winnings --cumulative --player Ada --format csv
      tracker winnings --cumulative --plot winnings.svg
    """
    from tracker.deals import totals

    if plot is not None and (total or limit is not None):
        raise typer.BadParameter("it cannot go with --total or --limit", param_hint="--plot")
    if total and cumulative:
        raise typer.BadParameter("it cannot go with --cumulative", param_hint="--total")
    if limit is not None and not cumulative:
        raise typer.BadParameter("it goes with --cumulative", param_hint="--limit")
    if plot is not None:
        query.fold_for("table")
        _plot(query, plot)
    query.fold_for(format)
    if cumulative and (plot is None or format != "table"):
        from tracker.deals import running

        spare = ["time", "cumulative_non_showdown", "cumulative_showdown", "round", "tournament"]
        query.show_list(running.cumulative, format, limit, spare)
        if format == "table" and sys.stdout.isatty():
            _trends(query)
    elif not cumulative:
        query.show(totals.total_winnings if total else totals.winnings, format)


def _trends(query: Query) -> None:
    from tracker.deals.curves import winnings_charts
    from tracker.render.lines import marks_for, trends

    with query.scope() as scope:
        charts = winnings_charts(scope)
    if charts:
        say("")
        show(trends(charts, marks_for(sys.stdout.encoding)), "table")


def _plot(query: Query, file: Path) -> None:
    from tracker.atomic import replacing
    from tracker.cli.report import checked_kind
    from tracker.deals.curves import winnings_charts
    from tracker.deals.running import line_cautions
    from tracker.render.chart import save
    from tracker.store.database.backup import checked_output

    file = checked_output(query.store, file)
    kind = checked_kind(file, ("svg", "png"), "--plot")
    with query.scope() as scope:
        charts, notes = winnings_charts(scope, played=True), line_cautions(scope)
        if not charts:
            raise TrackerError(" ".join(["There are no winnings to draw.", *notes]))
    with replacing(file) as draft:
        notes = [*notes, *save(charts, draft, kind)]
    tell(*notes, f"Wrote {file}.")
