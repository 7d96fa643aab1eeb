"""Transactions on a database of any revision."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, IntegrityError

from tracker.errors import TrackerError
from tracker.progress import Progress
from tracker.store.database.engines import backend
from tracker.store.database.sqlite_file import replacing_database
from tracker.store.schema import REVISIONS

DEFAULT = "tracker.db"


def _follows_ctrl_c(error: BaseException | None) -> bool:
    """Tell whether an error is an interrupt, or was raised in tidying up after one."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _follows_ctrl_c(error.__context__)
    )


class Location:
    """Where a database is. Each transaction connects anew, so there is nothing to close."""

    def __init__(
        self,
        location: str | os.PathLike[str] | None = None,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        self.backend = backend(os.fspath(location or os.environ.get("TRACKER_DB") or DEFAULT))
        # Told of an upgrade.
        self.notify = notify or (lambda _: None)

    def is_blank(self) -> bool:
        if not self.backend.exists():
            return True
        with self.transaction(write=False) as connection:
            return self.revision(connection) is None

    def copy_to(self, file: Path, without: Sequence[str] = ()) -> None:
        """Copy a SQLite file, `without` some tables' rows. It is put in place after the lock."""
        with replacing_database(file) as draft, self.transaction(write=False) as connection:
            self.revision(connection)
            with closing(sqlite3.connect(draft)) as copy:
                connection.connection.driver_connection.backup(copy)  # type: ignore[union-attr]
                # The copy would otherwise ask for a write-ahead log, if one is on just now.
                copy.execute("PRAGMA journal_mode = DELETE")
                copy.execute("PRAGMA secure_delete = ON")
                for (table,) in copy.execute("SELECT name FROM sqlite_master").fetchall():
                    if table in without:
                        copy.execute(f"DELETE FROM {table}")
                copy.commit()

    def beating(self, progress: Progress) -> Progress:
        """Wrap `progress` so that it also tells those who wait for the lock to keep waiting."""
        last = time.monotonic()

        def report(done: float, total: float) -> None:
            nonlocal last
            if time.monotonic() - last > 1:
                last = time.monotonic()
                self.backend.heartbeat()
            progress(done, total)

        return report

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        """Take the write lock on a database of any revision. Foreign keys are checked last."""
        with self.transaction(write=True, keys_last=True) as connection:
            self.revision(connection)
            yield connection
            is_file = self.backend.path is not None
            if is_file and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise TrackerError(
                    f"{self.backend.shown} is damaged (rows refer to rows that are missing),"
                    " so it was not upgraded"
                )

    @contextmanager
    def transaction(self, *, write: bool, keys_last: bool = False) -> Iterator[Connection]:
        """Start a transaction with no regard to the schema's revision."""
        try:
            with self.backend.connect(write=write) as connection:
                self.backend.begin(connection, write=write, keys_last=keys_last)
                try:
                    yield connection
                except BaseException as error:
                    if self.backend.path is None and _follows_ctrl_c(error):
                        # In mid-COPY a server takes no ROLLBACK. Hanging up has the same effect.
                        connection.invalidate()
                        raise KeyboardInterrupt from None
                    raise
                connection.commit()
        except IntegrityError:
            raise
        except DBAPIError as error:
            # A value that the driver cannot bind is a fault of the caller, not of the database.
            if isinstance(error.orig, sqlite3.ProgrammingError):
                raise
            raise TrackerError(self.backend.explain(error.orig or error)) from None
        except self.backend.driver_error as error:
            raise TrackerError(self.backend.explain(error)) from None

    def revision(self, connection: Connection) -> str | None:
        """Give the schema's revision, or None if it is blank. Refuse another program's database."""
        run = connection.exec_driver_sql
        tables = set(run(self.backend.list_tables).scalars())
        found: str | None = None
        if "alembic_version" in tables:
            found = run("SELECT version_num FROM alembic_version").scalar()
        if found in REVISIONS or (found is None and tables <= {"alembic_version"}):
            return found
        if found and {"hands", "rounds", "sources"} <= tables:
            raise TrackerError(
                f"{self.backend.shown} was made by a newer tracker; upgrade tracker to open it"
            )
        raise TrackerError(f"{self.backend.shown} is not a tracker database; it was left untouched")
