"""`match`, `matches`, `pairings`, `bracket`, `ratings`, and `tournaments start` and `withdraw`."""

import datetime as dt
import sys
from typing import Annotated, Literal

import typer

from tracker.cli.common import (
    Db,
    Format,
    Limit,
    Query,
    database,
    day_option,
    group,
    say,
    show,
    store,
    tell,
    text_option,
)
from tracker.cli.importing import show_imported

Date = Annotated[dt.date | None, day_option("Its date; else today.")]
Season = Annotated[str | None, text_option("NAME", "The season that it belongs to.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The tournament.")]


def match(
    ctx: typer.Context,
    first: Annotated[str, typer.Argument(metavar="A", help="The winner, unless told otherwise.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The opponent.")],
    draw: Annotated[bool, typer.Option("--draw", help="Nobody won.")] = False,
    score: Annotated[str | None, text_option("A-B", "The score; the higher wins.")] = None,
    tournament: Annotated[str | None, text_option("NAME", "Its tournament; else its date.")] = None,
    date: Date = None,
    season: Season = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Correct the last match of these two there.")
    ] = False,
    early: Annotated[
        bool, typer.Option("--early", help="Take a round robin's match ahead of its stage.")
    ] = False,
    db: Db = None,
) -> None:
    """Record a match: A beat B.

    In a tournament that was started, the two must be paired.

    \b
    Example:
      tracker match Odile Pavel --score 3-2
    """
    imported = database(ctx, db).match(
        first,
        second,
        draw=draw,
        score=score,
        tournament=tournament,
        date=date,
        season=season,
        replace=replace,
        early=early,
    )
    show_imported(imported)


@group(query=Query, without=["unit"])
def matches(query: Query, limit: Limit = None, format: Format = "table") -> None:
    """List matches in playing order. A draw has no winner.

    \b
    Example:
      tracker matches --player Odile
    """
    from tracker.matches.matches import matches_table

    query.show_list(matches_table, format, limit)


def start(
    ctx: typer.Context,
    name: Name,
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help="The players, from the top seed down.")
    ],
    system: Annotated[
        Literal["round-robin", "swiss", "knockout", "double-knockout"],
        typer.Option(help="How they are paired.", show_default=False),
    ],
    seed: Annotated[
        Literal["rating", "random"] | None, typer.Option(help="Seed them so, and not as given.")
    ] = None,
    stages: Annotated[
        int | None, text_option("N", "The stages of a Swiss; else enough to leave one unbeaten.")
    ] = None,
    buy_in: Annotated[str | None, text_option("AMOUNT", "What each pays into the pool.")] = None,
    split: Annotated[
        str | None, text_option("A,B", "Prizes in percent; else the winner takes all.")
    ] = None,
    unit: Annotated[str | None, text_option("CODE", "The unit of the buy-in: USD, ...")] = None,
    date: Date = None,
    season: Season = None,
    db: Db = None,
) -> None:
    """Start a tournament of matches, and pair its first stage.

    \b
    Example:
      tracker tournaments start Cup Odile Pavel Quinn Rosa --system knockout
    """
    imported = database(ctx, db).start_tournament(
        name,
        *players,
        system=system,
        seed=seed,
        stages=stages,
        buy_in=buy_in,
        split=split,
        unit=unit,
        date=date,
        season=season,
    )
    show_imported(imported)


def withdraw(
    ctx: typer.Context,
    name: Name,
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="Who leaves.")],
    db: Db = None,
) -> None:
    """Take a player out of a started tournament. Their remaining matches are forfeited.

    A Swiss stage in which nobody has played yet is paired again without them.

    \b
    Example:
      tracker tournaments withdraw Cup Quinn
    """
    show_imported(database(ctx, db).withdraw(name, player))


@group(query=Query, without=["unit"])
def pairings(query: Query, format: Format = "table") -> None:
    """List the matches that can be played now.

    \b
    Example:
      tracker pairings --tournament Cup
    """
    from tracker.matches.matches import pairings

    with query.scope() as scope:
        show(pairings(scope), format)


def bracket(ctx: typer.Context, name: Name, format: Format = "table", db: Db = None) -> None:
    """Draw a knockout's tree, or show the table with its tie-breaks.

    In the other formats a knockout has a row for each pairing.

    \b
    Example:
      tracker bracket Cup
    """
    from tracker.matches.bracket import Drawing, encodable
    from tracker.matches.matches import bracket_table, progress, scores
    from tracker.store.brackets import started_named

    with store(ctx, db).reading() as connection:
        tournament = started_named(connection, name)
        if format == "table" and tournament.bracket.system.lives:
            drawing = Drawing(tournament.bracket, tournament.names, scores(tournament))
            say(*encodable(drawing.lines(), sys.stdout.encoding))
        else:
            show(bracket_table(tournament), format)
        tell(progress(tournament))


@group(query=Query)
def ratings(
    query: Query,
    method: Annotated[Literal["glicko2", "elo"], typer.Option(help="How to rate.")] = "glicko2",
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """Rate players by their matches, and by their places on nights.

    \b
    Example:
      tracker ratings --season 2026
    """
    from tracker.matches.ratings import table

    for_people = format in ("table", "markdown")
    query.show(lambda scope: table(scope, method, for_people=for_people, limit=limit), format)
