"""What differs between SQLite and PostgreSQL in connecting, locking and failing."""

import os
import re
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from copy import copy
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, OperationalError

from tracker.errors import TrackerError
from tracker.messages import Command, Flag
from tracker.passwords import PLAIN_SETTINGS, PLAIN_USER, is_for_a_server, masked
from tracker.store.database import sqlite_file
from tracker.store.database.sqlite_file import SQLiteFile, code

# The first with UPDATE ... FROM.
OLDEST_SQLITE = (3, 33)
# Large pages take a tenth off the inserts, but each of the hundred tables and indexes needs one.
_LARGE_PAGE, _WORTH_LARGE_PAGES = 16384, 8_000_000


class Backend(ABC):
    # How messages name the database.
    shown: str
    driver_error: type[Exception]
    path: Path | None = None
    list_tables: str

    @abstractmethod
    def connect(self, *, write: bool) -> Connection: ...

    @abstractmethod
    def begin(self, connection: Connection, *, write: bool, keys_last: bool) -> None:
        """Start a transaction. Writers take turns, and a reader sees one state throughout."""

    @abstractmethod
    def put_off_keys(self, connection: Connection) -> Callable[[], None]:
        """Put off the foreign keys of a `keys_last` transaction. The result checks them."""

    @abstractmethod
    def without_waiting(self) -> "Backend":
        """Give the same database, where a lock that is taken is an error at once."""

    @abstractmethod
    def explain(self, error: BaseException) -> str:
        """Word a driver's error as one line."""

    def exists(self) -> bool:
        return True

    def create(self, size: int = 0) -> None:  # noqa: B027
        """Make a blank database for input of this size, if that is ours to do and there is none."""

    def heartbeat(self) -> None:  # noqa: B027
        """Show those who wait for the write lock that its holder is at work."""


def backend(location: str) -> Backend:
    scheme, is_url, rest = location.partition("://")
    if is_url and scheme.split("+")[0] in ("postgresql", "postgres"):
        return PostgreSQL(location)
    if is_url and scheme.split("+")[0] == "sqlite" and rest.startswith("/"):
        return SQLite(Path(rest[1:]))
    if is_url or is_mistyped_url(location):
        raise TrackerError(
            f"{masked(location)}: a database is a file, or a URL such as postgresql://USER@HOST/NAME"
        )
    return SQLite(Path(os.path.expanduser(location)))  # noqa: PTH111 (Path's raises on an unknown user)


def is_mistyped_url(name: str) -> bool:
    """Tell whether a file's name was meant for a server. What exists may have any name."""
    path = Path(name)
    known = next((each for each in (path, *path.parents) if os.path.lexists(each)), Path())
    return is_for_a_server(name if known == Path() else str(path.relative_to(known)))


class SQLite(Backend):
    driver_error = sqlite3.Error
    list_tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
    path: Path
    _page_size = 0

    def __init__(self, path: Path, *, waits: bool = True) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise TrackerError(
                f"tracker needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this"
                f" Python has {sqlite3.sqlite_version}. Use a newer Python, or PostgreSQL."
            )
        self.path = path.absolute()
        self.shown = masked(str(path)) if is_for_a_server(path.name) else str(path)
        self._file = SQLiteFile(path, waits=waits)

    def without_waiting(self) -> "SQLite":
        return SQLite(self.path, waits=False)

    def exists(self) -> bool:
        return self.path.exists()

    def create(self, size: int = 0) -> None:
        self._page_size = max(self._page_size, _LARGE_PAGE if size > _WORTH_LARGE_PAGES else 0)
        try:
            if not self.exists():
                sqlite3.connect(self.path).close()
        except sqlite3.Error as error:
            raise TrackerError(self.explain(error)) from None

    def connect(self, *, write: bool) -> Connection:
        if self.path.is_dir():
            raise TrackerError(f"{self.shown} is a folder, not a database")
        if not self.exists():
            raise TrackerError(
                f"There is no database at {self.shown}. Make one with ",
                Command("import", "FILE"),
                ", or name another with ",
                Flag("db"),
                ".",
            )
        _opener.set(partial(self._file.open, write=write))
        return _sqlite_engine().connect()

    def begin(self, connection: Connection, *, write: bool, keys_last: bool) -> None:
        run, patiently = connection.exec_driver_sql, self._file.patiently
        # SQLite ignores this pragma inside a transaction, so it comes before BEGIN. It is off in a
        # migration, where rebuilding a table would otherwise delete the rows that refer to it.
        patiently(lambda: run(f"PRAGMA foreign_keys = {'OFF' if keys_last else 'ON'}"))
        if self._page_size:
            # It changes nothing in a file that has a table.
            run(f"PRAGMA page_size = {self._page_size}")
        if write:
            # EXCLUSIVE, so that all waiting is done here: with no log, a reader can fail a commit.
            patiently(lambda: run("BEGIN EXCLUSIVE"))
            # In KB. Keys and names come in no order, so their indexes are written all over.
            run("PRAGMA cache_size = -8000")
        else:
            run("BEGIN")
            patiently(lambda: run("SELECT count(*) FROM sqlite_master").all())

    def put_off_keys(self, connection: Connection) -> Callable[[], None]:
        def check() -> None:
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise TrackerError("Rows refer to rows that are missing; nothing was changed.")

        return check

    def heartbeat(self) -> None:
        self._file.heartbeat()

    def explain(self, error: BaseException) -> str:
        if "integer overflow" in str(error):
            return "A total is too large to be stored exactly."
        if not self.path.parent.is_dir():
            return f"{self.shown}: there is no such folder"
        cause = {
            "BUSY": "is locked by another program; close that, and try again",
            "READONLY": "is read-only, or its folder is",
            "CANTOPEN": "cannot be opened; check its permissions and its folder's",
            "NOTADB": "is not a tracker database, or is damaged; it was left untouched",
            "CORRUPT": f"is damaged ({error}); restore a backup",
            "FULL": "cannot grow, as the disk is full; nothing was changed",
            "IOERR": "met a disk error (is the disk full?); nothing was changed",
        }.get(code(error), f"gave an error in SQLite ({error}); nothing was changed")
        return f"{self.shown} {cause}"


_opener: ContextVar[Callable[[], sqlite3.Connection]] = ContextVar("opener")


# How many compiled statements are kept. Each filter makes its own, and the default is only 500.
STATEMENTS = 2000


@cache
def _sqlite_engine() -> Engine:
    """Make one engine for all files, so that each statement is compiled once."""
    return create_engine(
        "sqlite://",
        creator=lambda: _opener.get()(),
        poolclass=NullPool,
        query_cache_size=STATEMENTS,
    )


_LARGE_TABLES_KEYS = """
SELECT t.relname, quote_ident(k.conname), pg_get_constraintdef(k.oid)
FROM pg_constraint k JOIN pg_class t ON t.oid = k.conrelid
WHERE k.contype = 'f' AND pg_table_is_visible(t.oid) AND pg_has_role(t.relowner, 'USAGE')
  AND t.relname IN ('rounds', 'hands', 'plays', 'seats')"""


# Only tracker takes this lock, and the server frees it if its holder dies. Each schema has its
# own, so that two clubs do not wait for each other.
_LOCK_CLASS = int.from_bytes(b"trac")
_WRITE_LOCK = f"""
SELECT pg_advisory_xact_lock({_LOCK_CLASS}, oid::int)
FROM pg_namespace WHERE nspname = current_schema()"""
# The server shows this only to the holder's own role, and to those that may watch all.
_HOLDER_IS_AT_WORK = f"""
SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid) JOIN pg_namespace n ON n.oid = objid
WHERE locktype = 'advisory' AND granted AND classid = {_LOCK_CLASS}
  AND datname = current_database() AND nspname = current_schema()
  AND (state = 'active' OR
    state_change > clock_timestamp() - current_setting('lock_timeout')::interval)"""
_LOCKED = "55P03"


class PostgreSQL(Backend):
    list_tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    _waits = True

    def __init__(self, location: str) -> None:
        self.shown = masked(location)
        try:
            import psycopg
        except ImportError:
            raise TrackerError(
                'PostgreSQL needs the postgres extra: in a checkout, pip install ".[postgres]"'
            ) from None
        try:
            url = make_url(location).set(drivername="postgresql+psycopg")
            # Else a piece of the password would be taken for the host, and shown in an error.
            if "@" in f"{url.host}{url.database}" or re.search(r"@[^/]*\?[^=]*@", location):
                raise ValueError
            timeout = {} if "connect_timeout" in url.query else {"connect_timeout": 10}
            # Else text is sent in the database's own encoding, and SQL_ASCII's comes back as bytes.
            settings: dict[str, object] = {"client_encoding": "utf8", **timeout}
            # Behind a pooler, a prepared statement would stay on a connection that others get.
            settings["prepare_threshold"] = None
            self._engine = create_engine(
                url, poolclass=NullPool, connect_args=settings, query_cache_size=STATEMENTS
            )
        except (ArgumentError, ValueError):
            raise TrackerError(
                f"{self.shown} is not a valid URL (in a password, write @ as %40 and / as %2F)"
            ) from None
        self._secrets = [url.password]
        for name, values in url.normalized_query.items():
            self._secrets += () if name in PLAIN_SETTINGS else values
        # With a slip in place of the colon, the password is part of the user's name.
        if not PLAIN_USER.fullmatch(url.username or ""):
            self._secrets.append(url.username)
        self.driver_error = psycopg.Error

    def connect(self, *, write: bool) -> Connection:
        return self._engine.connect()

    def without_waiting(self) -> "PostgreSQL":
        same = copy(self)
        same._waits = False
        return same

    def begin(self, connection: Connection, *, write: bool, keys_last: bool) -> None:
        run = connection.exec_driver_sql
        # A writer must see what the one before it committed, whatever the server's default.
        level = "READ COMMITTED" if write else "REPEATABLE READ, READ ONLY"
        patience = f"SET LOCAL lock_timeout = {round(sqlite_file.PATIENCE * 1000)}"
        run(f"SET TRANSACTION ISOLATION LEVEL {level}")
        run(patience if self._waits else "SET LOCAL lock_timeout = 1")
        if write:
            self._lock(connection)
        if not self._waits:
            run(patience)

    def _lock(self, connection: Connection) -> None:
        """Wait for the write lock, for as long as its holder shows signs of work."""
        run = connection.exec_driver_sql
        while True:
            try:
                with connection.begin_nested():
                    run(_WRITE_LOCK)
                return
            except OperationalError as error:
                if getattr(error.orig, "sqlstate", None) != _LOCKED or not self._waits:
                    raise
                run("SELECT pg_stat_clear_snapshot()")
                if not run(_HOLDER_IS_AT_WORK).first():
                    raise

    def put_off_keys(self, connection: Connection) -> Callable[[], None]:
        """Drop the keys, as adding one checks it in one query. Only a table's owner may do this."""
        run = connection.exec_driver_sql
        keys = run(_LARGE_TABLES_KEYS).all()
        for table, name, _ in keys:
            run(f"ALTER TABLE {table} DROP CONSTRAINT {name}")

        def check() -> None:
            for table, name, definition in keys:
                run(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")

        return check

    def explain(self, error: BaseException) -> str:
        state = getattr(error, "sqlstate", None)
        if state == "22003":
            return "A total is too large to be stored exactly."
        if state == _LOCKED:
            return f"{self.shown} is locked by another program; try again later"
        cause = str(error).strip().partition("\n")[0]
        for secret in filter(None, self._secrets):
            cause = cause.replace(secret, "***").replace(unquote(secret), "***")
        if state == "22P05":
            return (
                f"{self.shown} cannot hold some of this text ({cause}). Use a database made with"
                " `createdb -E UTF8 -T template0`."
            )
        return f"{self.shown}: {cause}"
