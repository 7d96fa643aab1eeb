"""Opening a database at the current schema, which an older one is first brought to."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from tracker.errors import TrackerError
from tracker.store.database.connection import Location
from tracker.store.database.schema import REVISIONS

BLANK = Path(__file__).with_name("blank.sql")


class Store(Location):
    def reading(self) -> AbstractContextManager[Connection]:
        """One state of the database, whatever is imported meanwhile."""
        return self._current(write=False, create=False)

    def writing(self, *, create: bool = False) -> AbstractContextManager[Connection]:
        """The write lock. All is committed if the block ends well, and nothing if not."""
        return self._current(write=True, create=create)

    @contextmanager
    def loading(self, size: int) -> Iterator[Connection]:
        """As `writing`, for `size` bytes of input or more. In a database that holds nothing yet,
        foreign keys are checked all at once before the commit, which is far quicker."""
        self.backend.create(size)
        with self.writing(create=True) as connection:
            if connection.exec_driver_sql("SELECT 1 FROM tournaments LIMIT 1").first():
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
        """For a write that can as well be left undone while another is at work."""
        same = copy(self)
        same.backend = self.backend.without_waiting()
        return same

    @contextmanager
    def _current(self, *, write: bool, create: bool) -> Iterator[Connection]:
        if create:
            self.backend.create()
        while True:
            with self.transaction(write=write) as connection:
                revision = self.revision(connection)
                if revision == REVISIONS[-1]:
                    yield connection
                    return
            if revision is None and not create:
                raise TrackerError(
                    f"{self.backend.shown} is empty. Start with `tracker import FILE`."
                )
            if revision is None and self.backend.path:
                self._make_tables()
            else:
                from tracker.store.database.upgrading import upgrade

                upgrade(self)

    def _make_tables(self) -> None:
        """What the migrations come to on SQLite, without the half second that Alembic takes."""
        with self.transaction(write=True) as connection:
            if self.revision(connection) is None:
                for statement in BLANK.read_text("utf-8").split(";\n")[:-1]:
                    connection.exec_driver_sql(statement)
