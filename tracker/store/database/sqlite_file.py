"""A SQLite file, opened so that readers and a writer do not wait for each other.

A writer turns SQLite's write-ahead log on, so that readers see the state from before. A reader of
a small database works on a copy in memory, and so holds no lock and leaves the file untouched; of a
large one, it too turns the log on. The last to close folds the log back in and turns it off, which
leaves one ordinary file. Where there can be no log, SQLite's plain locks make them take turns.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from tracker.atomic import replacing
from tracker.errors import TrackerError
from tracker.store.database import shares
from tracker.store.schema import IN_USE, REVISIONS

# Seconds to wait for a lock whose holder shows no sign of work.
PATIENCE = 15.0
# Copying this many bytes takes about a hundredth of a second.
SMALL = 16_000_000

# What SQLite adds to a database's name for the files that it keeps beside it.
LOGS = ("-journal", "-wal", "-shm")

_READ = "SELECT count(*) FROM sqlite_master"
_IS_EMPTY = f"SELECT NOT EXISTS ({IN_USE})"
_LOG_ON = "PRAGMA journal_mode = WAL"
T = TypeVar("T")


def code(error: BaseException | None) -> str:
    """SQLite's name for the kind of an error: `BUSY`, `CORRUPT` and so on."""
    error = getattr(error, "orig", error)
    return str(getattr(error, "sqlite_errorname", "SQLITE_ERROR")).split("_")[1]


class _Connection(sqlite3.Connection):
    """A connection that is gone once closed. A cursor left half read would keep it open."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self.afterwards = ExitStack()

    def cursor(self, *arguments: Any) -> Any:
        self.cursors.add(cursor := super().cursor(*arguments))
        return cursor

    def close(self) -> None:
        with self.afterwards:
            while self.cursors:
                self.cursors.pop().close()
            super().close()

    def ask(self, sql: str) -> Any:
        return self.execute(sql).fetchall()[0][0]

    def has_log(self) -> bool:
        # Only a read shows what another has done to the file, and keeps the log from ending.
        self.ask(_READ)
        return bool(self.ask("PRAGMA journal_mode") == "wal")


class SQLiteFile:
    def __init__(self, path: Path, *, waits: bool = True) -> None:
        self.waits = waits
        self.path = Path(os.path.realpath(path))
        self._log, self._journal = Path(f"{self.path}-wal"), Path(f"{self.path}-journal")

    def open(self, *, write: bool) -> sqlite3.Connection:
        """A connection with no transaction begun."""
        with ExitStack() as unless_kept:
            connection = unless_kept.enter_context(closing(self._readable(write)))
            # Any other is to be refused untouched, or upgraded while all others wait.
            if self.patiently(lambda: _is_current(connection)):
                if self.patiently(connection.has_log):
                    connection.afterwards.callback(self._end_log)
                if not write and (copy := self._copy_if_small(connection)):
                    return copy
                if not self._start_log(connection, write):
                    return self._connect()
            unless_kept.pop_all()
            return connection

    def patiently(self, attempt: Callable[[], T], *, briefly: bool = False) -> T:
        """Try until a lock is free, for as long as its holder shows signs of work."""
        seen, since = self._activity(), time.monotonic()
        patience = min(PATIENCE, 0.5) if briefly else PATIENCE
        while True:
            try:
                return attempt()
            except Exception as error:
                if (activity := self._activity()) != seen:
                    seen, since = activity, time.monotonic()
                is_patient = self.waits and time.monotonic() - since <= patience
                if code(error) != "BUSY" or not is_patient:
                    raise
                # SQLite does not itself wait for every kind of lock.
                time.sleep(0.01)

    def fold_in_logs(self) -> None:
        """Make the file whole by itself. That fails as `BUSY` while another program uses it."""
        with closing(self._connect()) as connection:
            for statement in ("PRAGMA journal_mode = DELETE", "BEGIN EXCLUSIVE", "ROLLBACK"):
                self.patiently(partial(connection.execute, statement), briefly=True)

    def heartbeat(self) -> None:
        for path in (self._log, self._journal):
            with suppress(OSError):
                os.utime(path)

    def _activity(self) -> list[int]:
        times = []
        for path in (self.path, self._log, self._journal):
            with suppress(OSError):
                times.append(path.stat().st_mtime_ns)
        return times

    def _connect(self, how: str = "mode=rw", timeout: float = 0.2) -> _Connection:
        # With no isolation level the module begins and commits nothing by itself. The timeout is
        # short because Ctrl-C is not heard while SQLite waits.
        location = f"{shares.uri(self.path)}?{how}"
        return sqlite3.connect(
            location, uri=True, isolation_level=None, timeout=timeout, factory=_Connection
        )

    def _readable(self, write: bool) -> _Connection:
        with ExitStack() as unless_kept:
            connection = unless_kept.enter_context(closing(self._connect()))
            try:
                self.patiently(lambda: connection.ask(_READ))
            except sqlite3.OperationalError as error:
                unfinished = self._journal.exists() or self._log.exists()
                if write or unfinished or code(error) not in ("CANTOPEN", "READONLY"):
                    raise
                # A file that was copied while its log was on asks for a new log, which a
                # read-only folder cannot take. With no log beside it, the file is all there is.
                return self._connect("immutable=1")
            unless_kept.pop_all()
            return connection

    def _copy_if_small(self, connection: _Connection) -> sqlite3.Connection | None:
        connection.execute("BEGIN")
        try:
            pages = self.patiently(lambda: connection.ask("PRAGMA page_count"))
            if pages * connection.ask("PRAGMA page_size") > SMALL:
                return None
            connection.backup(copy := sqlite3.connect(":memory:", isolation_level=None))
            return copy
        finally:
            connection.rollback()

    def _start_log(self, connection: _Connection, write: bool) -> bool:
        """Turn the log on, if it can be. False if trying has left the connection unfit for use."""
        # With a log all is written twice, which is not worth it while there is nothing to read.
        is_empty = self.patiently(lambda: connection.ask(_IS_EMPTY))
        if is_empty or shares.is_shared(self.path, shares.mounts()):
            return True
        try:
            # Another who is just closing may turn it off again.
            while not self.patiently(connection.has_log):
                if self.patiently(lambda: connection.ask(_LOG_ON), briefly=not write) != "wal":
                    return True
                connection.afterwards.pop_all()
                connection.afterwards.callback(self._end_log)
        except sqlite3.OperationalError as error:
            if code(error) == "BUSY" and write:
                raise
            if code(error) == "BUSY":
                # Another is reading with no log, and two readers need none.
                return True
            # The file or its folder is read-only, or the disk offers no shared memory.
            connection.afterwards.pop_all()
            connection.close()
            self._end_log(alone=True)
            return False
        return True

    def _end_log(self, *, alone: bool = False) -> None:
        """Turn the log off, unless another has the file open: then that one will, on closing."""
        # Two that close at once each find the other there, so they try again at different times.
        for _ in range(3):
            try:
                with closing(self._connect(timeout=0)) as connection:
                    if alone:
                        # So the log is read with no shared memory.
                        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                    connection.execute("PRAGMA journal_mode = DELETE")
                return
            except sqlite3.Error as error:
                if code(error) != "BUSY":
                    return
                time.sleep(os.urandom(1)[0] / 25_000)


@contextmanager
def replacing_database(file: Path) -> Iterator[Path]:
    """Give a draft that takes a database's place, with no journal left to be played over it."""
    with replacing(file) as draft:
        yield draft
        old = SQLiteFile(file)
        try:
            if old.path.exists():
                old.fold_in_logs()
        except sqlite3.Error as error:
            # A damaged database is just what a backup is for.
            if code(error) == "BUSY":
                raise TrackerError(
                    f"{file} is in use by another program; close that, and try again"
                ) from None
        for end in LOGS:
            Path(f"{old.path}{end}").unlink(missing_ok=True)


def _is_current(connection: _Connection) -> bool:
    try:
        found = connection.execute("SELECT version_num FROM alembic_version").fetchall()
    except sqlite3.OperationalError as error:
        if code(error) != "ERROR":
            raise
        return False
    return found == [REVISIONS[-1:]]
