"""`report`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli.common import By, Query, database, group, hand_query, say, text_option
from tracker.cli.money import Gaps, HouseName
from tracker.cli.standings import scoring_options
from tracker.errors import TrackerError
from tracker.league.scoring import ALL, Scoring

_OUTPUT = "The file to write: .html, .txt, .png, .md or .xlsx."


@group(query=hand_query, scoring=scoring_options)
def report(
    ctx: typer.Context,
    query: Query,
    scoring: Scoring,
    output: Annotated[Path, text_option("FILE", _OUTPUT, "--output", "-o")] = Path(
        "standings.html"
    ),
    title: Annotated[str | None, text_option("TEXT", "The heading.")] = None,
    by: By = None,
    house: HouseName = None,
    gaps: Gaps = None,
) -> None:
    """Write a page, a recap, a picture or a workbook to pass around.

    The page, standings.html unless named, is one file that needs no network. A .txt is the last
    night, the table and who owes what, to paste into a chat. A .png is the table, for a phone.

    \b
    Example:
      tracker report --output standings.html --title "Thursday league"
    """
    from tracker.cli.progress import progress_bar
    from tracker.report.formats import KINDS

    checked_kind(output, KINDS, "--output")
    with progress_bar("Reporting") as progress:
        database(ctx, progress=progress).report(
            output,
            title=title,
            by=by,
            house=house,
            gaps=gaps,
            scoring=scoring.scoring,
            best="all" if scoring.best == ALL else scoring.best,
            knockout=scoring.knockout,
            attendance=scoring.attendance,
            tie_breaks=["none"] if scoring.tie_breaks == () else scoring.tie_breaks,
            **asdict(query.selection),
        )
    say(f"Wrote {output}.")


def checked_kind(file: Path, kinds: Sequence[str], option: str) -> str:
    """What a file's extension asks for. Another is a slip in the option that named it."""
    from tracker.report.formats import kind_of

    try:
        return kind_of(file, kinds)
    except TrackerError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None
