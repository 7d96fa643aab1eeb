"""Opening a database at the current schema, which an older one is first brought to."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from tracker.errors import TrackerError
from tracker.messages import Command
from tracker.store.database.connection import Location
from tracker.store.schema import IN_USE, REVISIONS, metadata
from tracker.store.views import VIEWS

_STAMP = (
    "CREATE TABLE IF NOT EXISTS alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)",
    f"INSERT INTO alembic_version VALUES ('{REVISIONS[-1]}')",
)


class Store(Location):
    def reading(self) -> AbstractContextManager[Connection]:
        """Read one state of the database, whatever is imported meanwhile."""
        return self._current(write=False, create=False)

    def writing(self, *, create: bool = False) -> AbstractContextManager[Connection]:
        """Take the write lock. All is committed if the block ends well, and nothing if not."""
        return self._current(write=True, create=create)

    def undoing(self) -> AbstractContextManager[Connection]:
        """Take the write lock with SQLite's foreign keys off, as they would scan all hands."""
        return self._current(write=True, create=False, keys_last=True)

    @contextmanager
    def loading(self, size: int) -> Iterator[Connection]:
        """As `writing`, for `size` bytes of input or more. In a database that holds nothing yet,
        foreign keys are checked all at once before the commit, which is far quicker."""
        self.backend.create(size)
        with self.writing(create=True) as connection:
            if connection.exec_driver_sql(IN_USE).first():
                yield connection
                return
        with self.transaction(write=True, keys_last=True) as connection:
            check_keys = self.backend.put_off_keys(connection)
            yield connection
            if connection.in_transaction():
                check_keys()

    @contextmanager
    def rehearsing(self) -> Iterator[Connection]:
        """Give a connection for a dry run. No database is made, upgraded or changed."""
        if self.is_blank():
            with TemporaryDirectory() as folder:
                with Store(Path(folder, "dry.db")).writing(create=True) as connection:
                    yield connection
                return
        with self.transaction(write=False) as connection:
            is_old = self.revision(connection) != REVISIONS[-1]
        with self.transaction(write=True, keys_last=is_old) as connection:
            if is_old:
                from tracker.store.database.upgrading import migrate

                migrate(connection)
            yield connection
            connection.rollback()

    def without_waiting(self) -> "Store":
        """Copy the store, so that its writes give up at once if another writer is at work."""
        same = copy(self)
        same.backend = self.backend.without_waiting()
        return same

    @contextmanager
    def _current(
        self, *, write: bool, create: bool, keys_last: bool = False
    ) -> Iterator[Connection]:
        if create:
            self.backend.create()
        while True:
            with self.transaction(write=write, keys_last=keys_last) as connection:
                revision = self.revision(connection)
                if revision == REVISIONS[-1]:
                    yield connection
                    return
            if revision is None and not create:
                raise TrackerError(
                    f"{self.backend.shown} is empty. Start with ", Command("import", "FILE"), "."
                )
            if revision is None and self.backend.path:
                self._make_tables()
            else:
                from tracker.store.database.upgrading import upgrade

                upgrade(self)

    def _make_tables(self) -> None:
        """Make what the migrations come to on SQLite, half a second sooner than Alembic."""
        with self.transaction(write=True) as connection:
            if self.revision(connection) is None:
                metadata.create_all(connection, checkfirst=False)
                for statement in (*VIEWS, *_STAMP):
                    connection.exec_driver_sql(statement)
