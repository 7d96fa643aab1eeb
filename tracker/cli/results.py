"""`results` and its corrections, `corrections` and `adjust`."""

import datetime as dt
from typing import Annotated, Any

import typer

from tracker.cli.common import (
    TAKES_NEGATIVES,
    Db,
    Format,
    Limit,
    NeedlessYes,
    Query,
    database,
    day_option,
    group,
    show,
    subcommands,
    tell,
    text_option,
)
from tracker.cli.importing import show_imported
from tracker.cli.standings import scoring_options
from tracker.league.scoring import Scoring

results = subcommands()
adjust = subcommands()

Player = Annotated[str, typer.Argument(metavar="PLAYER", help="Whose it is.")]


@results.callback(invoke_without_command=True)
@group(query=Query, scoring=scoring_options)
def list_results(
    ctx: typer.Context,
    query: Query,
    scoring: Scoring,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List places, prizes and points night by night, or correct one result.

    \b
    Example:
      tracker results --tournament "Night 6"
    """
    if ctx.invoked_subcommand is None:
        from tracker.standings.results import results

        query.show_list(lambda scope, limit: results(scope, scoring, limit), format, limit)


def _which(
    tournament: Annotated[str, text_option("NAME", "The night.")],
    date: Annotated[dt.date | None, day_option("Which night, if it has several.")] = None,
    entry: Annotated[int | None, text_option("N", "Which result, after a re-entry.")] = None,
    house: Annotated[str | None, text_option("AMOUNT", "All that the house took.")] = None,
    why: Annotated[str | None, text_option("TEXT", "The reason.")] = None,
) -> dict[str, Any]:
    return {"tournament": tournament, "date": date, "entry": entry, "house": house, "why": why}


def _figures(
    place: Annotated[int | None, text_option("N", "The place. No other place moves.")] = None,
    paid: Annotated[str | None, text_option("AMOUNT", "All that was paid, with fees.")] = None,
    prize: Annotated[str | None, text_option("AMOUNT", "The prize, with bounties.")] = None,
    winnings: Annotated[str | None, text_option("AMOUNT", "The net, as in a cash game.")] = None,
    knockouts: Annotated[int | None, text_option("N", "How many.")] = None,
    points: Annotated[str | None, text_option("POINTS", "In place of the scoring's.")] = None,
) -> dict[str, Any]:
    money = {"paid": paid, "prize": prize, "winnings": winnings}
    return {"place": place, "knockouts": knockouts, "points": points, **money}


@results.command()
@group(which=_which, figures=_figures)
def edit(
    ctx: typer.Context,
    player: Player,
    which: dict[str, Any],
    figures: dict[str, Any],
    db: Db = None,
) -> None:
    """Correct one result.

    Later imports of its sheet leave the correction alone, and `tracker undo` takes it back.

    \b
    Example:
      tracker results edit Ada --tournament "Night 6" --prize 70
    """
    show_imported(database(ctx, db).correct("edit", player, **which, **figures))


@results.command()
@group(which=_which, figures=_figures)
def add(
    ctx: typer.Context,
    player: Player,
    which: dict[str, Any],
    figures: dict[str, Any],
    db: Db = None,
) -> None:
    """Add a result that was left out.

    Unless you say otherwise, the player paid for one entry and won nothing.

    \b
    Example:
      tracker results add Eli --tournament "Night 6" --place 9
    """
    show_imported(database(ctx, db).correct("add", player, **which, **figures))


@results.command()
@group(which=_which)
def remove(
    ctx: typer.Context,
    player: Player,
    which: dict[str, Any],
    yes: NeedlessYes = False,
    db: Db = None,
) -> None:
    """Take one result out.

    \b
    Example:
      tracker results remove Eli --tournament "Night 6"
    """
    show_imported(database(ctx, db).correct("remove", player, **which))


@adjust.command("adjust", context_settings=TAKES_NEGATIVES)
def adjust_points(
    ctx: typer.Context,
    player: Player,
    points: Annotated[str, typer.Argument(metavar="POINTS", help="Negative for a penalty.")],
    season: Annotated[str, text_option("NAME", "The season.")],
    why: Annotated[str, text_option("TEXT", "The reason, which --explain shows.")],
    db: Db = None,
) -> None:
    """Give a player a bonus or a penalty in a season's points.

    \b
    Example:
      tracker adjust Ada -2 --season 2026 --why "Late twice"
    """
    show_imported(database(ctx, db).adjust(player, points, season=season, why=why))


@group(query=Query, without=["unit"])
def corrections(query: Query, format: Format = "table") -> None:
    """List corrections and adjustments, with the ids that undo takes.

    \b
    Example:
      tracker corrections --season 2026
    """
    from tracker.club.corrections import corrections

    with query.scope() as scope:
        if not show(corrections(scope), format):
            tell("Nothing is corrected or adjusted here.")
