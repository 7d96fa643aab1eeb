"""One report, from the database to its file."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

from tracker.atomic import replacing
from tracker.league.scoring import Scoring
from tracker.progress import Progress
from tracker.report.content import gather
from tracker.report.content.part import Choices
from tracker.report.formats import kind_of, writer
from tracker.selection.scope import Selection, reading
from tracker.store.database.backup import checked_output
from tracker.store.database.opening import Store


def write_report(
    store: Store,
    file: Path,
    selection: Selection,
    scoring: Scoring,
    *,
    title: str | None,
    by: str | None,
    house: str | None,
    gaps: bool,
    progress: Progress,
) -> list[str]:
    """Gives the notes on what its figures leave out."""
    file = checked_output(store, file)
    kind = kind_of(file)
    choices = Choices(house, gaps, expected=kind == "html", ratings=kind not in ("txt", "png"))
    with ThreadPoolExecutor(1) as meanwhile:
        # A writer's libraries take long to load, and can do so while the database works.
        write = meanwhile.submit(writer, kind)
        # A workbook keeps every row, as CSV does.
        folds = kind != "xlsx"
        with reading(store, selection, lambda _: nullcontext(progress), folds=folds) as scope:
            found = gather(scope, by, scoring, title, choices)
        with replacing(file) as draft:
            note = write.result()(found, draft)
    return found.every_note + ([note] if note else [])
