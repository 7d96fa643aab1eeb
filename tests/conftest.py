"""Fixtures. With TRACKER_TEST_POSTGRES set to a server's URL, `location` is on both engines."""

import csv
import gc
import io
import itertools
import os
import shutil
import signal
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from copy import copy
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import NullPool, create_engine, event, make_url
from typer.testing import CliRunner

from tracker import Database
from tracker.cli import main
from tracker.cli.main import app
from tracker.messages import Message
from tracker.store.database import engines
from tracker.store.database.opening import Store
from tracker.store.schema import REVISIONS, metadata

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# As the command does; the tests that hold every hand would spend their time on collecting.
gc.set_threshold(100_000)

# Each run would build its command and its options anew.
main._build = cache(main._build)

# A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# A ledger is dated by the machine's clock.
os.environ["TZ"] = "UTC"
getattr(time, "tzset", lambda: None)()

POSTGRES = os.environ.get("TRACKER_TEST_POSTGRES")
_numbers = itertools.count()

SLOW_FILES = (
    "cli/test_corpus.py",
    "store/test_machine.py",
    "store/test_laws.py",
    "store/test_processes.py",
    "selection/test_filters.py",
    "released/test_released.py",
)
# Both engines run the same code, so PostgreSQL takes only one of so many of the shared tests.
POSTGRES_STEP = 1 if "TRACKER_TEST_EXAMPLES" in os.environ else 5


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Mark the slow tests, and thin out those that PostgreSQL shares with SQLite."""
    cases, kept, left_out = defaultdict(itertools.count), [], []
    for item in items:
        file, case = item.nodeid.partition("::")[0], item.name.partition("[")[2]
        is_on_server = any("postgres" in name for name in (item.name, *item.fixturenames))
        has_browser = {"browser", "webkit"} & set(item.fixturenames)
        if is_on_server or has_browser or file.endswith(SLOW_FILES):
            item.add_marker("slow")
        is_passed_over = "postgres" in case and next(cases[file]) % POSTGRES_STEP
        (left_out if is_passed_over else kept).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


@pytest.fixture(autouse=True, scope="module")
def _sparing_the_collector():
    """The web app collects garbage after each import, and would search all that pytest holds."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TRACKER_DB", raising=False)


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    """A migrated database to copy, as migrating takes longer than most tests."""
    path = tmp_path_factory.mktemp("template") / "empty.db"
    with Store(path).writing(create=True):
        return path


_KEPT = {}


@pytest.fixture(autouse=True)
def _keeping_connections(monkeypatch):
    monkeypatch.setattr(
        "tracker.store.database.connection.backend",
        lambda location: _KEPT.get(location) or engines.backend(location),
    )


@cache
def _server():
    """Each schema's engine is a copy of this one, so that a statement is compiled once for all."""
    url = make_url(POSTGRES).set(drivername="postgresql+psycopg")
    return create_engine(url, poolclass=NullPool, query_cache_size=engines.STATEMENTS)


@contextmanager
def _new_schema():
    if not POSTGRES:
        pytest.skip("TRACKER_TEST_POSTGRES is not set")
    url, server = make_url(POSTGRES), _server()
    schema = f"test_{os.getpid()}_{next(_numbers)}"
    with server.begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    own = url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(False)
    # An engine that keeps its connections, as each new one starts with cold caches.
    kept = _KEPT[own] = engines.backend(own)
    pool = create_engine(kept._engine.url, connect_args={"prepare_threshold": None}).pool
    event.listen(pool, "checkin", lambda _, record: record.info.clear())
    kept._engine = copy(server)
    kept._engine.pool = pool
    yield own
    _KEPT.pop(own)._engine.dispose()
    with server.begin() as connection:
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def blank_postgres():
    """The URL of a new schema with no tables."""
    with _new_schema() as url:
        yield url


@pytest.fixture(scope="session")
def migrated_postgres():
    with _new_schema() as url:
        with Store(url).writing(create=True):
            pass
        yield url


@pytest.fixture
def empty_postgres(migrated_postgres):
    """One schema serves every test, as emptying it is quicker than migrating another."""
    return emptied(migrated_postgres)


def emptied(url):
    statements = [
        *(f"DELETE FROM {table}" for table in reversed(metadata.sorted_tables)),
        "SELECT setval(oid, 1, false) FROM pg_class"
        " WHERE relkind = 'S' AND pg_table_is_visible(oid)",
        f"UPDATE alembic_version SET version_num = '{REVISIONS[-1]}'",
    ]
    with Store(url).transaction(write=True) as connection:
        # With its foreign keys unchecked, which would be slow after a large test.
        connection.exec_driver_sql(
            "; ".join(["SET LOCAL session_replication_role = replica", *statements])
        )
    return url


@pytest.fixture
def sqlite_file(empty_file, tmp_path_factory):
    return str(shutil.copy(empty_file, tmp_path_factory.mktemp("database") / "tracker.db"))


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def location(request):
    """An empty database."""
    return request.getfixturevalue("sqlite_file" if request.param == "sqlite" else "empty_postgres")


@pytest.fixture(scope="module", params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def shared_location(request, empty_file, tmp_path_factory):
    """An empty database, for a module to fill once and for its tests only to read."""
    if request.param == "sqlite":
        yield str(shutil.copy(empty_file, tmp_path_factory.mktemp("shared") / "tracker.db"))
    else:
        with _new_schema() as url:
            with Store(url).writing(create=True):
                pass
            yield url


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def blank(request, tmp_path):
    """A database with no tables."""
    if request.param == "postgres":
        return request.getfixturevalue("blank_postgres")
    (tmp_path / "old.db").touch()
    return str(tmp_path / "old.db")


@pytest.fixture
def database(location):
    return Database(location)


class Ran(NamedTuple):
    code: int
    out: str
    err: str


class Cli:
    """Runs commands in this process, on one database."""

    def __init__(self, location):
        self.location = str(location)

    @property
    def store(self):
        return Store(self.location)

    def __call__(self, *arguments, code=0, input=None):
        """Run a command, which must exit with `code` unless that is None."""
        given = ["--db", self.location, *map(str, arguments)]
        result = CliRunner().invoke(app, given, input=input, catch_exceptions=False)
        assert code in (None, result.exit_code), result.output
        return Ran(result.exit_code, result.stdout, result.stderr)

    def rows(self, *arguments):
        return list(csv.DictReader(io.StringIO(self(*arguments, "--format", "csv").out)))

    def column(self, name, *arguments):
        return [row[name] for row in self.rows(*arguments)]

    def by_player(self, name, *arguments):
        return {row["player"]: row[name] for row in self.rows(*arguments)}

    def sql(self, statement):
        with self.store.transaction(write=True) as connection:
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None


@pytest.fixture
def cli(location):
    """The command line, on each engine."""
    return Cli(location)


@pytest.fixture
def sqlite_cli(sqlite_file):
    """The command line, for tests to which the engine is no matter."""
    return Cli(sqlite_file)


_FILLED = {}


@pytest.fixture
def filled_by(sqlite_cli, write):
    """Gives the command line on a copy of what `fill(cli, write)` stores. Each fills only once."""

    def filled_by(fill):
        file = Path(sqlite_cli.location)
        if fill not in _FILLED:
            fill(sqlite_cli, write)
            _FILLED[fill] = file.read_bytes()
        file.write_bytes(_FILLED[fill])
        return sqlite_cli

    return filled_by


@pytest.fixture
def write(tmp_path):
    """Writes a file in the scratch folder, and returns its name."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture(autouse=True)
def _no_message_is_flattened(monkeypatch):
    """An f-string would turn a message's flags and commands into text, which a page would show."""

    def format(message, spec):
        is_ours = sys._getframe(1).f_globals["__name__"].startswith("tracker.")
        is_terminal = sys._getframe(1).f_globals["__name__"].startswith("tracker.cli")
        assert is_terminal or not is_ours or all(isinstance(p, str) for p in message.parts), message
        return str.__format__(message, spec)

    monkeypatch.setattr(Message, "__format__", format, raising=False)


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. With TRACKER_TEST_BROWSER=1, having none is a failure."""
    missing = pytest.fail if os.environ.get("TRACKER_TEST_BROWSER") == "1" else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
