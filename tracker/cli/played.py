"""`show` and `export`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli import common
from tracker.cli.common import Format, Query, database, group, hand_query, say, tell, text_option
from tracker.cli.play import search_options

if TYPE_CHECKING:
    from tracker.hands.search import Search


@group(query=hand_query)
def show(
    query: Query,
    hand: Annotated[
        str,
        typer.Argument(metavar="HAND", help="The room's number; with --tournament, the round's."),
    ],
    format: Format = "table",
) -> None:
    """Tell one round street by street: stacks, pot, board, and why it was won.

    The other formats give a row for each action.

    \b
    Example:
      tracker show 2 --tournament "Club night"
    """
    from tracker.hands import story
    from tracker.hands.played import one_round

    with query.scope() as scope:
        found = one_round(scope, hand)
    if format == "table":
        say(*story.Story(found).lines())
        tell(*story.cautions(found))
    else:
        common.show(story.rows(found), format)


@group(query=hand_query, search=search_options)
def export(
    ctx: typer.Context,
    query: Query,
    search: "Search",
    output: Annotated[Path, text_option("FILE", "The .phhs file to write.", "--output", "-o")],
) -> None:
    """Write played hands as PHH, and name any that PHH cannot express.

    \b
    Example:
      tracker export --output night.phhs --tournament "Club night"
    """
    from tracker.cli.progress import progress_bar
    from tracker.store.database.backup import checked_output

    output = checked_output(query.store, output)
    if output.suffix.lower() != ".phhs":
        raise typer.BadParameter(f"{output} must end in .phhs", param_hint="--output")
    with progress_bar("Exporting"):
        said = database(ctx).export(output, **asdict(search), **asdict(query.selection))
    say(said)
