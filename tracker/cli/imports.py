"""The commands on imports and on the database that are more than their operations."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from glob import glob
from typing import Annotated

import typer

from tracker.cli.commands import Invocation
from tracker.cli.terminal import confirm, say, tell
from tracker.errors import TrackerError
from tracker.names import counted
from tracker.operation import Done, Imported, Option
from tracker.render.notes import summarise_notes


def import_files(
    run: Invocation,
    *,
    all_notes: Annotated[bool, Option("List every note, however many.")] = False,
    watch: Annotated[
        bool, Option("Stay running, and import what is added to the folders.")
    ] = False,
) -> None:
    # For the notes of an import that is refused.
    run.context.meta["all_notes"] = all_notes
    paths = run.given.get("paths", [])
    paths = list(expanded(paths)) if sys.platform == "win32" else paths
    if watch:
        from tracker.imports.watch import watch_folders

        # Ctrl-C is how a watch ends.
        with suppress(KeyboardInterrupt):
            run.result(watch_folders, paths=paths, report=partial(report, all_notes=all_notes))
        return
    imported = run.result(run.operation, paths=paths)
    report(imported, all_notes=all_notes)
    if run.given.get("dry_run"):
        tell("This was a dry run; nothing was stored.")
    elif not imported.headlines:
        tell("There was nothing to store.")


def report(imported: Imported | Done, *, all_notes: bool = False) -> None:
    tell(*(imported.notes if all_notes else summarise_notes(imported.notes)))
    say(*imported.headlines)


def expanded(paths: list[str]) -> Iterator[str]:
    """Expand `~`, variables and wildcards, which the shells of Windows leave to the program."""
    for path in paths:
        pattern = path if os.path.lexists(path) else os.path.expandvars(os.path.expanduser(path))  # noqa: PTH111
        matches = [] if os.path.lexists(pattern) else glob(pattern, recursive=True)  # noqa: PTH207
        yield from matches or [pattern]


def settle(run: Invocation) -> None:
    count, headlines = run.result(run.operation)
    tell(f"Settled {counted(count, 'round')}." if count else "There was nothing to settle.")
    say(*headlines)


def undo(
    run: Invocation, *, yes: Annotated[bool, Option("Do not ask.", flags=["--yes", "-y"])] = False
) -> None:
    from tracker.imports.changes import preview_undo

    previewed = run.result(preview_undo)
    tell(previewed.words)
    confirm("Undo it?", yes)
    run.show(previewed=previewed)


def check(run: Invocation) -> None:
    found = run.result(run.operation)
    say(*found.faults or [f"All is as it should be: {found.size}."])
    if found.differences:
        raise TrackerError(f"The check failed: {counted(found.differences, 'difference')}.")


def db(
    context: typer.Context,
    db: Annotated[str | None, typer.Option(metavar="PATH_OR_URL", help="The database.")] = None,
) -> None:
    """Back the database up, or upgrade it.

    \b
    Example:
      tracker db backup copy.db
    """
    context.obj = db or context.obj
