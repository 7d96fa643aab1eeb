"""`stats`."""

from typing import Annotated, Literal

import typer

from tracker.cli.common import Format, Query, group, hand_query, only_first, say, show, tell

# Players that a table lists.
MOST = 20


@group(query=hand_query)
def stats(
    query: Query,
    name: Annotated[
        str | None, typer.Argument(metavar="PLAYER", help="Else those with the most hands.")
    ] = None,
    by: Annotated[
        Literal["position", "stakes", "game", "room", "month", "tournament"] | None,
        typer.Option(help="Split each player's hands."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, max=10**12, metavar="N", help="Only the first N players.")
    ] = None,
    format: Format = "table",
) -> None:
    """Show playing style, from hand histories.

    Each figure comes with its count and its chances, and is marked if those are too few.

    \b
    Example:
      tracker stats
      tracker stats Ada --by position --game holdem
    """
    from tracker.hands import stats_tables
    from tracker.hands.stats import stats
    from tracker.render.fitting import fits, screen_width
    from tracker.selection.scope import LEFT_OUT

    query.narrow(player=name)
    query.fold_for(format)
    with query.scope() as scope:
        notes = scope.cautions(LEFT_OUT)
        if format in ("csv", "json"):
            tables = [stats_tables.in_full(stats(scope, by, limit), by)]
        else:
            found = list(stats(scope, by, MOST + 1 if limit is None else limit))
            if limit is None and len({each.player for each in found}) > MOST:
                found = [each for each in found if each.player != found[-1].player]
                notes.append(only_first(MOST))
            tables = stats_tables.for_people(found, by)
            if format == "table" and not fits(tables[0], screen_width()) and len(tables) == 1:
                tables = stats_tables.in_parts(found, by)
        has_rows = show(tables[0], format)
        for table in tables[1:]:
            say("")
            show(table, format)
        tell(*notes)
        if not has_rows and not notes and limit != 0:
            tell(f"Playing style comes from hand histories. {scope.why_nothing()}")
