"""`import --watch`: follows folders, and imports each file again as it grows.

A watch is one change. It takes the write lock only to add to that change, so a kill loses nothing.
"""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from typing import Annotated, Unpack

from sqlalchemy import Connection, select

from tracker.errors import BadInput, Problem, TrackerError, UsageError, quoted
from tracker.imports.operations import import_label, outcome, writing_for
from tracker.imports.request import ImportOptions, Request
from tracker.imports.run import ImportRun
from tracker.imports.watched import StoredTooSoon, Watched
from tracker.messages import Flag, Message, Topic, topic_of
from tracker.operation import Access, Done, Option, operation
from tracker.readers.files import File
from tracker.readers.paths import Paths
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.store.database.opening import Store
from tracker.store.schema import changes
from tracker.transaction import Transaction

# Milliseconds for which changes are gathered, and after which an idle watch looks up.
_GATHER, _IDLE = 300, 250
# Seconds between tries at a database that cannot be written to.
_RETRY = 1
# What is to be expected of a folder that a room writes to.
_USUAL = (Topic.CUT_OFF, Topic.NEW_VERSION, Topic.ALREADY_IMPORTED)
_NOT_WITH_WATCH = ("replace", "as_new", "dry_run", "tab")


class _Ended(Exception):
    """The watch is to store no more. Its arguments are the notes that say why."""


@operation(Access.OWN)
def watch_folders(
    tx: Transaction,
    *paths: Annotated[str, Option("Folders.", "PATH", is_path=True, is_needed=True)],
    report: Callable[[Done], None],
    **options: Unpack[ImportOptions],
) -> None:
    """Import folders, and then what is added to them, until interrupted."""
    for name in _NOT_WITH_WATCH:
        if options.get(name):
            raise UsageError("it does not go with ", Flag("watch"), field=name)
    Watch(tx.store, paths, Request.of(options), report).follow()


class Watch:
    """Follows folders, and tells `report` of all that it stores."""

    def __init__(
        self, store: Store, folders: Sequence[str], request: Request, report: Callable[[Done], None]
    ) -> None:
        self._store, self._report, self._stop = store, report, Event()
        self._label = import_label(folders)
        self._folders = [Path(folder).expanduser() for folder in folders]
        for name, folder in zip(folders, self._folders, strict=True):
            if not (name and folder.is_dir()):
                raise TrackerError(Flag("watch"), f" follows folders, and {quoted(name)} is none.")
        self._paths = Paths(map(str, self._folders), ExitStack(), store.backend.path)
        self._watched = Watched()
        self._request = replace(request, skip_bad=True, watched=self._watched)
        # By name, the files that are yet to be imported.
        self._due: dict[str, File] = {}
        self._is_first_pass = True
        self._trouble = ""
        # A database that cannot be used is refused now, and not waited for.
        with store.writing(create=True) as connection:
            refuse_mistyped_season(connection, request.options.season)

    @contextmanager
    def in_the_background(self) -> Iterator[None]:
        """Follow the folders for as long as the block lasts."""
        thread = Thread(target=self.follow)
        thread.start()
        try:
            yield
        finally:
            self._stop.set()
            thread.join()

    def follow(self) -> None:
        try:
            while not self._stop.is_set():
                self._follow_while_in_place()
        except _Ended as ended:
            self._report(Done([], list(ended.args)))

    def _follow_while_in_place(self) -> None:
        """Follow the folders until one is moved or deleted."""
        if not all(watching := self._identities()):
            self._stop.wait(_IDLE / 1000)
            return
        with closing(self._changed_paths()) as events:
            for turn, paths in enumerate(events):
                if self._identities() != watching:
                    return
                # The folders are walked only once they are watched, so nothing falls in between.
                self.take(paths if turn else None)

    def _identities(self) -> list[int | None]:
        """Identify the folders, as one that takes another's place has to be watched afresh."""
        return [folder.stat().st_ino or 1 if folder.is_dir() else None for folder in self._folders]

    def _changed_paths(self) -> Generator[list[Path], None, None]:
        import watchfiles

        for events in watchfiles.watch(
            *map(os.path.realpath, self._folders),
            watch_filter=None,
            debounce=_GATHER,
            rust_timeout=_IDLE,
            yield_on_timeout=True,
            stop_event=self._stop,
            ignore_permission_denied=True,
        ):
            # A folder counts as modified when a file in it is, and that file is named too.
            yield [
                Path(path)
                for change, path in events
                if change is not watchfiles.Change.modified or not Path(path).is_dir()
            ]

    def take(self, changed: Sequence[Path] | None) -> None:
        """Import what lies at these paths, or else everything, and what had to wait before."""
        files = self._paths if changed is None else self._paths.among(changed)
        self._due.update((file.name, file) for file in files if file.path or self._is_first_pass)
        try:
            if self._due:
                self._import(list(self._due.values()))
        except TrackerError as error:
            if self._trouble != error.message:
                self._report(Done([], [Message(error.message, " The import will be tried again.")]))
            self._trouble = error.message
            self._stop.wait(_RETRY)
            return
        self._trouble = ""
        self._tell([], self._watched.overdue())
        if self._is_first_pass:
            self._is_first_pass = False
            self._report(Done([], [f"Watching {self._label}; Ctrl-C stops it."]))

    def _import(self, files: Sequence[File]) -> None:
        """Import files together. If that is refused, find by halves the ones that are at fault."""
        refusal = self._add_to_change(files, self._request)
        if refusal and len(files) > 1:
            self._import(files[: len(files) // 2])
            self._import(files[len(files) // 2 :])
            return
        if isinstance(refusal, StoredTooSoon):
            refusal = self._add_to_change(files, replace(self._request, replace=True))
        if refusal:
            self._watched.hold(files[0].name, _problems(files[0], refusal))
        for file in files:
            del self._due[file.name]

    def _add_to_change(self, files: Sequence[File], request: Request) -> TrackerError | None:
        """Store files in one transaction, or return why not. The database's errors are raised."""
        with writing_for(self._store, files) as connection:
            self._check_not_undone(connection)
            run = ImportRun(connection, self._label, request, self._store.beating(self._look_up))
            try:
                run.add_all(files)
            except TrackerError as refusal:
                connection.rollback()
                return refusal
            imported = outcome(run, briefly=not self._is_first_pass)
            if not run.changed:
                connection.rollback()
        self._watched.change_id = imported.id or self._watched.change_id
        added = imported.id and (imported.rounds or imported.nights or run.has_revised)
        self._tell(imported.headlines if added else [], imported.notes)
        return None

    def _look_up(self, done: float, total: float) -> None:
        if self._stop.is_set():
            raise _Ended

    def _check_not_undone(self, connection: Connection) -> None:
        # To go on would bring back the undone hands, with the next one in their file.
        own = self._watched.change_id
        if own and not connection.scalar(select(changes.c.id).filter_by(id=own, undone=False)):
            raise _Ended(f"Import {own} was undone, so {self._label} is no longer watched.")

    def _tell(self, headlines: list[str], notes: Sequence[str]) -> None:
        # A file that has just been begun is of no known format.
        quiet = _USUAL if self._is_first_pass else (*_USUAL, Topic.FILE_PASSED_OVER)
        new = [n for n in notes if topic_of(n) not in quiet and self._watched.note_as_said(n)]
        if headlines or new:
            self._report(Done(headlines, new))


def _problems(file: File, refusal: TrackerError) -> list[str]:
    if isinstance(refusal, BadInput):
        return list(map(str, refusal.problems))
    return [str(Problem(file.name, None, refusal.message))]
