"""`tracker import`: from the paths that are given to what the user is told."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import islice
from typing import Annotated, Unpack

from sqlalchemy import Connection

from tracker import names
from tracker.errors import BadInput, Problem
from tracker.imports.headline import headlines
from tracker.imports.lookalikes import hero_notes, merge_hints, same_name_in_two_rooms
from tracker.imports.own_headline import own_headlines, played_online
from tracker.imports.request import ImportOptions, Request
from tracker.imports.run import REPEATS_NAMED, ImportRun
from tracker.messages import Flag, Message
from tracker.names import counted
from tracker.operation import Access, Imported, Option, operation
from tracker.progress import Progress, unwatched
from tracker.readers.files import File, TabChoice
from tracker.readers.paths import Paths
from tracker.standings.current_season import outside_note
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.store.database.opening import Store
from tracker.store.kinds.hands import Hands
from tracker.transaction import Transaction

_NAMED = 3
# An import is large if its first so many files have this many bytes.
_SIZED, _LARGE = 500, 200_000


@operation(Access.OWN)
def import_files(
    tx: Transaction,
    *paths: Annotated[
        str | os.PathLike[str],
        Option("Files, folders, or - for standard input.", "PATH", is_path=True, is_needed=True),
    ],
    **options: Unpack[ImportOptions],
) -> Imported:
    """Store, rank and settle files, all or nothing.

    The format is detected: duels, ladders, hand histories, tournament summaries, results sheets
    and ledgers. What is imported already is skipped, and a file that has grown adds the rest.

    Example:
      tracker import duels.txt --players Ada,Bo
      tracker import league.xlsx --season 2026
    """
    given = [os.fspath(path) for path in paths]
    tabs = TabChoice(wanted) if (wanted := options.get("tab")) else None
    with tx.watching("Importing") as progress, ExitStack() as keep_open:
        files = Paths(given, keep_open, tx.store.backend.path, tabs)
        imported = run_import(tx.store, files, given, Request.of(options), progress)
    if tabs and not tabs.applied:
        imported.notes.append(_ignored("tab"))
    return imported._replace(id=None) if options.get("dry_run") else imported


def run_import(
    store: Store,
    files: Iterable[File],
    given: Sequence[str],
    request: Request,
    progress: Progress = unwatched,
) -> Imported:
    """Import `files`, which the user named as `given`. A dry run too gives its change's id."""
    label = import_label(given)
    # Sizing a large folder takes a walk of its own, which only a progress bar needs.
    total = 0 if progress is unwatched else sum(file.size for file in files)
    progress = store.beating(progress)
    with store.rehearsing() if request.dry_run else writing_for(store, files) as connection:
        refuse_mistyped_season(connection, request.options.season)
        run = ImportRun(connection, label, request, lambda done, _: progress(done, total))
        run.add_all(files)
        if not (run.formats or run.twins or run.read_any):
            nothing = Problem(label, None, "there is no file of a known format here")
            raise BadInput([nothing], 1, "Nothing was imported.", run.remarks.notes)
        imported = outcome(run)
        if imported.id is None or request.dry_run:
            connection.rollback()
    return imported


def import_label(given: Sequence[str]) -> str:
    return names.some(given, _NAMED)


def _ignored(option: str) -> Message:
    return Message(Flag(option), " does not apply to what was imported, and was ignored.")


def outcome(run: ImportRun, *, briefly: bool = False) -> Imported:
    """Say what an import did. `briefly` leaves out the notes that sum it up."""
    added = run.change.rebuild.counts["added"]
    notes = [str(note) for note in (*run.remarks.notes, *run.remarks.repeats)]
    notes += run.change.notes if briefly else _summing_up(run)
    return Imported(
        id=run.change.id if run.changed else None,
        rounds=added["round"],
        nights=max(added["night"], 0),
        headlines=_headlines(run),
        notes=notes,
    )


def _headlines(run: ImportRun) -> list[str]:
    ids = run.tournament_ids()
    own = played_online(run.connection, ids)
    lines = headlines(run.connection, ids - own)
    return lines + own_headlines(run.change.rebuild, own) if own else lines


def writing_for(store: Store, files: Iterable[File]) -> AbstractContextManager[Connection]:
    """Take the write lock in the way that suits an import of this size."""
    size = sum(file.size for file in islice(files, _SIZED))
    return store.loading(size) if size > _LARGE else store.writing(create=True)


def _summing_up(run: ImportRun) -> list[str]:
    notes: list[str] = []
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
    notes += map(_ignored, sorted(run.request.options.given.keys() - run.used))
    notes += run.change.notes
    if copies := rebuild.kind(Hands).copies:
        both = f"A converter's copy and another file both have {counted(copies, 'hand')}"
        notes.append(
            f"{both}; each counts once, with PokerNow's names and unit if its file is here."
        )
    return notes + _notes_on_people(run) + outside_note(run.connection, run.tournament_ids())


def _notes_on_people(run: ImportRun) -> list[str]:
    notes: list[str] = []
    if run.formats:
        me = run.request.options.me or run.history.defaults.me
        notes += same_name_in_two_rooms(run.connection, run.change.id, me)
        notes += hero_notes(run.connection, run.change.id, me)
    if any(each.kind in ("night", "match") and not each.partial for each in run.formats):
        notes += merge_hints(run.connection, run.change.rebuild.players.new)
    return notes
