"""The operation that writes a report, in the format that its file's extension asks for."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Unpack

from tracker.atomic import replacing
from tracker.club.house import Gaps
from tracker.club.transfers import HouseName
from tracker.errors import UsageError
from tracker.operation import File, Option, query
from tracker.report.content import Report
from tracker.standings.current_season import season_caption, season_scope
from tracker.standings.scoring_options import ScoredHandFilters, chosen_scoring
from tracker.standings.standings import BY_HELP, SUBJECTS
from tracker.store.database.backup import checked_output
from tracker.transaction import Transaction

# By extension, the module whose `write(report, file)` makes it, and may return a note on what the
# file could not show. Their libraries are slow to load, so only the one that is needed is.
_FORMATS = {
    ".html": "page",
    ".htm": "page",
    ".md": "markdown",
    ".markdown": "markdown",
    ".xlsx": "workbook",
    ".txt": "recap",
    ".png": "picture",
}
_KINDS = ".html, .md, .xlsx, .txt or .png"
_OUTPUT = Option(f"The file to write: {_KINDS}.", "FILE", flags=["--output", "-o"], is_path=True)
USUAL_OUTPUT = "standings.html"


@query
def report(
    tx: Transaction,
    output: Annotated[File, _OUTPUT] = USUAL_OUTPUT,
    *,
    title: Annotated[str | None, Option("The heading.", "TEXT")] = None,
    by: Annotated[str | None, Option(BY_HELP, choices=SUBJECTS)] = None,
    house: HouseName = None,
    gaps: Gaps = None,
    **options: Unpack[ScoredHandFilters],
) -> None:
    """Write a page, a recap, a picture or a workbook to pass around.

    The page, standings.html unless named, is one file that needs no network. A .txt is the last
    night, the table and who owes what, to paste into a chat. A .png is the table, for a phone.

    Example:
      tracker report --output standings.html --title "Thursday league"
    """
    scoring, file = chosen_scoring(options), checked_output(tx.store, Path(output))
    if (format := _FORMATS.get(file.suffix.lower())) is None:
        raise UsageError(f"{file} must end in {_KINDS}", field="output")
    # A workbook keeps a row for every anonymous seat, as CSV does.
    tx.for_people = format != "workbook"
    # It is passed around, so it tells no more of the cards than a member may know.
    tx.public = True
    scope = season_scope(tx, options)
    found = Report(scope, scoring, title=title, by=by, house=house, gaps=bool(gaps))
    with scope.watch("Reporting"), replacing(file) as draft:
        shortfall = import_module(f"{__package__}.{format}").write(found, draft)
        notes = [*season_caption(scope), *found.every_note, shortfall]
    for note in filter(None, notes):
        tx.tell(note)
