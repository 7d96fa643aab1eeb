"""`tournaments`, `players` and `imports`, and the commands that correct the first two."""

import datetime as dt
from typing import Annotated

import typer

from tracker.cli import matches
from tracker.cli.common import (
    Db,
    Format,
    NeedlessYes,
    Query,
    Yes,
    confirm,
    database,
    day_option,
    group,
    hand_query,
    say,
    store,
    subcommands,
    tell,
    text_option,
)

tournaments = subcommands()
players = subcommands()


@tournaments.callback(invoke_without_command=True)
@group(query=hand_query)
def list_tournaments(ctx: typer.Context, query: Query, format: Format = "table") -> None:
    """List tournaments, or start, correct or remove one.

    \b
    Example:
      tracker tournaments --season 2026
    """
    if ctx.invoked_subcommand is None:
        from tracker.club import lists

        query.show(lists.tournaments, format)


tournaments.command()(matches.start)
tournaments.command()(matches.withdraw)


@tournaments.command()
def edit(
    ctx: typer.Context,
    tournament: Annotated[str, typer.Argument(metavar="TOURNAMENT", help="Its present name.")],
    name: Annotated[str | None, text_option("NAME", "Its new name.")] = None,
    date: Annotated[dt.date | None, day_option("Its date.")] = None,
    season: Annotated[str | None, text_option("NAME", 'Its season; "" for none.')] = None,
    db: Db = None,
) -> None:
    """Correct a tournament's name, date or season.

    Later imports of its files still join it, and leave the correction alone.

    \b
    Example:
      tracker tournaments edit duels --name "Friday duels" --date 2026-03-06
    """
    if name is None and date is None and season is None:
        raise typer.BadParameter("give --name, --date or --season")
    done = database(ctx, db).edit_tournament(tournament, name=name, date=date, season=season)
    tell(*done.notes)
    say(*done.headlines)


@tournaments.command()
def remove(
    ctx: typer.Context,
    tournament: Annotated[str, typer.Argument(metavar="TOURNAMENT", help="The night.")],
    date: Annotated[dt.date | None, day_option("Only this night, if it has several.")] = None,
    why: Annotated[str | None, text_option("TEXT", "The reason.")] = None,
    yes: NeedlessYes = False,
    db: Db = None,
) -> None:
    """Take one night out.

    It stays out when its sheet is imported again, and `tracker undo` brings it back.

    \b
    Example:
      tracker tournaments remove "Night 6"
    """
    from tracker.cli.importing import show_imported

    show_imported(database(ctx, db).remove_tournament(tournament, date=date, why=why))


@players.callback(invoke_without_command=True)
@group(query=hand_query)
def list_players(ctx: typer.Context, query: Query, format: Format = "table") -> None:
    """List players, rename one, or merge two.

    \b
    Example:
      tracker players --tournament duels
    """
    if ctx.invoked_subcommand is None:
        from tracker.club import lists

        query.fold_for(format)
        query.show(lists.players, format)


@players.command()
def rename(
    ctx: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The present name.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The new name.")],
    db: Db = None,
) -> None:
    """Give a player another name.

    The old name stays as an alias for later imports, unless it is a default such as Player 1.

    \b
    Example:
      tracker players rename "Player 1" Ada
    """
    say(*database(ctx, db).rename_player(old, new).headlines)


@players.command()
def merge(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="FROM", help="The name that becomes an alias.")],
    into: Annotated[str, typer.Argument(metavar="INTO", help="The player who stays.")],
    yes: Yes = False,
    db: Db = None,
) -> None:
    """Make two players one.

    Two results of one cash night are added up. It is refused if they met in a round, or both
    have a place or points in one tournament.

    \b
    Example:
      tracker players merge Stevie Steve
    """
    from tracker import names
    from tracker.store.editing import mergeable, shared_nights

    with store(ctx, db).reading() as connection:
        gone, kept = mergeable(connection, name, into)
        shared = names.some((night.name for night in shared_nights(connection, gone, kept)), 3)
    both = f"Both played in {shared}. " if shared else ""
    confirm(f"{both}Give all that {gone.name} played to {kept.name}?", yes)
    done = database(ctx, db).merge_players(name, into)
    say(*done.headlines, *done.notes)


@group(query=Query)
def imports(query: Query, format: Format = "table") -> None:
    """List imports, with the ids that undo takes.

    \b
    Example:
      tracker imports
    """
    from tracker.club import lists

    query.show(lists.imports, format)
