"""`standings`, and the scoring options that other commands share with it."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tracker.cli.common import Format, Limit, Query, group, hand_query, say, show, tell, text_option
from tracker.league.scoring import Scoring, checked

if TYPE_CHECKING:
    from tracker.render.table import Table
    from tracker.selection.scope import Scope

_SCORINGS = "recorded, linear, pokerstars, dr-neau, a table such as 10,7,5,3,1, or a formula."
_TIE_BREAKS = "Some of titles,countback,head-to-head,winnings in order, or none."


def scoring_options(
    scoring: Annotated[str | None, text_option("HOW", _SCORINGS, "--scoring")] = None,
    best: Annotated[str | None, text_option("N", "Count each player's best N nights.")] = None,
    knockout: Annotated[str | None, text_option("POINTS", "A bonus for each knockout.")] = None,
    attendance: Annotated[str | None, text_option("POINTS", "A bonus for each night.")] = None,
    tie_breaks: Annotated[str | None, text_option("A,B", _TIE_BREAKS)] = None,
) -> Scoring:
    """For `@group(scoring=scoring_options)`."""
    return checked(scoring, best, knockout, attendance, tie_breaks)


@group(query=hand_query, scoring=scoring_options)
def standings(
    query: Query,
    scoring: Scoring,
    by: Annotated[
        Literal["winnings", "wins", "points", "knockouts", "roi", "itm", "average-finish"] | None,
        typer.Option(help="What to order by; else points where there are any, or winnings."),
    ] = None,
    min_nights: Annotated[
        int, typer.Option(min=0, metavar="N", help="Only players with N nights or more.")
    ] = 0,
    limit: Limit = None,
    explain: Annotated[
        str | None, text_option("PLAYER", "Show this player's nights and tie-breaks.")
    ] = None,
    format: Format = "table",
) -> None:
    """Show the table: one row a player, with winnings in one unit.

    Scoring options override what `tracker seasons set` has saved. A table keeps to 80 columns;
    CSV and JSON have every figure.

    \b
    Example:
      tracker standings --scoring 10,7,5,3,1 --best 8
    """
    from tracker.render.fitting import narrowed
    from tracker.standings.luck import with_luck
    from tracker.standings.standings import standings
    from tracker.standings.standings_table import spare_columns

    def ranked(scope: "Scope") -> "Table":
        found = standings(scope, by, scoring, min_nights=min_nights, limit=limit)
        table = with_luck(found, for_people=format in ("table", "markdown"))
        return narrowed(table, spare_columns(found)) if format == "table" else table

    if explain is None:
        query.fold_for(format)
        return query.show(ranked, format)
    if by not in (None, "points"):
        raise typer.BadParameter(f"it explains points, not {by}", param_hint="--explain")
    from tracker.standings.explain import explain as explanation

    query.narrow(player=explain)
    with query.scope() as scope:
        table, sentences = explanation(scope, scoring, min_nights)
    has_rows = show(table._replace(notes=()), format)
    if format in ("table", "markdown"):
        say(*[""] * has_rows, *sentences)
    else:
        tell(*sentences)
    return tell(*table.notes)
