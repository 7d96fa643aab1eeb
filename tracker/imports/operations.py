"""One import from its files to what the user is told."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any

from sqlalchemy import Connection, select

from tracker import names
from tracker.errors import BadInput, Problem
from tracker.imports.headline import headlines
from tracker.imports.namesakes import namesake_notes
from tracker.imports.request import Request
from tracker.imports.run import REPEATS_NAMED, ImportRun
from tracker.names import counted
from tracker.operation import Imported as Imported
from tracker.progress import Progress, unwatched
from tracker.readers.files import File, opened
from tracker.readers.options import flag
from tracker.readers.prefetch import prefetched
from tracker.readers.workers import Workers
from tracker.store.change import Change
from tracker.store.database.opening import Store
from tracker.store.kinds.hands import Hands
from tracker.store.schema import source_tournaments, sources

_NAMED = 3
# An import is large if its first so many files have this many bytes.
_SIZED, _LARGE = 500, 200_000


def run_import(
    store: Store,
    files: Iterable[File],
    given: Sequence[str],
    request: Request,
    progress: Progress = unwatched,
    beside: Sequence[Any] = (),
) -> Imported:
    """Import `files`, which the user named as `given`, and any records `beside` them."""
    label = names.some(given, _NAMED)
    # Sizing a large folder takes a walk of its own, which only a progress bar needs.
    total = 0 if progress is unwatched else sum(file.size for file in files)
    progress = store.beating(progress)
    at_least = sum(file.size for file in islice(files, _SIZED))
    with _writing(store, request.dry_run, at_least) as connection, Workers() as workers:
        run = ImportRun(connection, label, request, lambda done, _: progress(done, total))
        if beside:
            run.change.add_typed("command", beside)
        wanted = map(run.prepared, opened(files, request.options.encoding))
        for document in prefetched(wanted, workers):
            run.add(document)
        run.finish()
        if not (run.formats or run.twins or run.read_any):
            nothing = Problem(label, None, "there is no file of a known format here")
            raise BadInput([nothing], 1, "Nothing was imported.", run.remarks.notes)
        imported = _imported(run)
        if imported.id is None:
            connection.rollback()
    return imported


def run_command(
    store: Store,
    command: str,
    label: str,
    make: Callable[[Change], Iterable[Any]],
    *,
    create: bool = False,
    then: Callable[[Connection], Iterable[str]] = lambda _: (),
) -> Imported:
    """Store the records that a command makes as a change, so that `undo` takes them back.

    `make` runs under the write lock, so what it looks up still holds when they are stored.
    """
    with store.writing(create=create) as connection:
        change = Change(connection, label)
        made = list(make(change))
        change.add_typed(command, made, change.supersedes)
        change.finish()
        change.notes += then(connection)
        own = select(sources.c.id).filter_by(change_id=change.id)
        linked = select(source_tournaments.c.tournament_id).where(
            source_tournaments.c.source_id.in_(own)
        )
        return Imported(
            change.id, 0, 0, headlines(connection, set(connection.scalars(linked))), change.notes
        )


def _imported(run: ImportRun) -> Imported:
    added = run.change.rebuild.counts["added"]
    return Imported(
        id=run.change.id if run.changed and not run.request.dry_run else None,
        rounds=added["round"],
        nights=max(added["night"], 0),
        headlines=headlines(run.connection, run.tournament_ids()),
        notes=_notes(run),
    )


def _writing(store: Store, dry_run: bool, size: int) -> AbstractContextManager[Connection]:
    if dry_run:
        return store.rehearsing()
    return store.loading(size) if size > _LARGE else store.writing(create=True)


def _notes(run: ImportRun) -> list[str]:
    notes = [str(note) for note in (*run.remarks.notes, *run.remarks.repeats)]
    rebuild = run.change.rebuild
    if run.remarks.notes_left_off:
        notes.append(f"... and {counted(run.remarks.notes_left_off, 'more note')}")
    if len(run.twins) > REPEATS_NAMED:
        notes.append(f"Skipped in all: {len(run.twins):,} files that are already imported.")
    for what, counts in (
        ("Already stored, and not counted again", rebuild.counts["held"]),
        ("Filled in with what was not known before", rebuild.counts["filled"]),
        (f"Moved to {run.joined and run.joined.name}", rebuild.counts["moved"]),
    ):
        notes += (f"{what}: {counted(count, noun)}." for noun, count in counts.items() if count)
    if run.remarks.faults:
        notes.append(f"Left out {counted(run.remarks.faults, 'bad line')}.")
    if run.request.replace and run.formats and not run.replaced_any:
        notes.append("Nothing was replaced, as nothing was imported from this path before.")
    for option in run.request.options.given.keys() - run.used:
        notes.append(f"{flag(option)} does not apply to what was imported, and was ignored.")
    notes += run.change.notes
    if run.formats:
        notes += namesake_notes(run.connection, run.change.id, run.request.options.me)
    if copies := rebuild.kind(Hands).copies:
        both = f"A converter's copy and another file both have {counted(copies, 'hand')}"
        notes.append(
            f"{both}; each counts once, with PokerNow's names and unit if its file is here."
        )
    if any(each.kind in ("night", "match") and not each.partial for each in run.formats):
        from tracker.imports.lookalikes import merge_hints

        notes += merge_hints(run.connection, rebuild.players.new)
    return notes
