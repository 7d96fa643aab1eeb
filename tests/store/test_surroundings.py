"""Readers beside a writer, read-only folders, shares, old SQLite and PostgreSQL's encodings."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from xml.etree import ElementTree

import pytest
from sqlalchemy import NullPool, create_engine, literal, make_url, select

from tests.conftest import POSTGRES, Cli
from tests.deals import DUELS, LADDER, phhs
from tracker import Database, TrackerError
from tracker.store.database import shares
from tracker.store.database import sqlite_file as sqlite_files

NIGHT = ("record", "--buy-in", 5, "Ada=10", "Bo")


@pytest.fixture
def club(sqlite_cli, write, monkeypatch):
    """Five duels, and no patience with a lock."""
    monkeypatch.setattr(sqlite_files, "PATIENCE", 0.05)
    sqlite_cli("import", write("a.txt", DUELS))
    return sqlite_cli


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(sqlite_files, "SMALL", 0)


def assert_one_ordinary_file(location):
    file = Path(location)
    assert [each.name for each in file.parent.glob(f"{file.name}*")] == [file.name]
    # In SQLite's file format these two bytes are 2 where a write-ahead log is asked for.
    assert file.read_bytes()[18:20] == b"\1\1"


def test_a_paused_listing_keeps_its_state_and_holds_up_no_writer(club, either_size):
    with club.store.reading() as connection:
        paused = connection.exec_driver_sql("SELECT * FROM hands")
        paused.fetchone()
        club(*NIGHT)
        assert connection.exec_driver_sql("SELECT count(*) FROM results").scalar() == 0
    assert_one_ordinary_file(club.location)
    assert club.column("player", "results") == ["Ada", "Bo"]


def test_a_query_and_a_backup_see_the_state_before_a_writer_at_work(club, either_size):
    with club.store.writing() as connection:
        connection.exec_driver_sql("UPDATE players SET name = name || '!'")
        assert club.column("player", "wins") == ["Player 1", "Player 2"]
        club("db", "backup", "copy.db")
    assert_one_ordinary_file(club.location)
    assert_one_ordinary_file("copy.db")
    assert Cli("copy.db").column("player", "wins") == ["Player 1", "Player 2"]
    assert club.column("player", "wins") == ["Player 1!", "Player 2!"]


def test_a_query_goes_ahead_while_another_program_reads(club, either_size):
    with closing(sqlite3.connect(club.location)) as other:
        paused = other.execute("SELECT * FROM hands")
        assert club("wins", "Player 1").out == "3\n"
        paused.close()


def test_a_query_leaves_a_small_file_untouched(club):
    file = Path(club.location)
    before = file.read_bytes(), file.stat().st_mtime_ns
    club("hands")
    assert (file.read_bytes(), file.stat().st_mtime_ns) == before


@contextmanager
def read_only(folder):
    """File modes do not bind root, so root becomes another user meanwhile."""
    for each in folder.iterdir():
        each.chmod(0o444)
    folder.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
@pytest.mark.parametrize("left", ["closed", "killed, the file alone", "killed, with its log"])
def test_a_database_opens_in_a_read_only_folder(club, either_size, left):
    # Now, so that all is loaded while its code can be read.
    expected = club.rows("wins")
    with tempfile.TemporaryDirectory() as folder:
        if left == "closed":
            shutil.copy(club.location, folder)
        else:
            with club.store.writing() as connection:
                connection.exec_driver_sql("DELETE FROM entries")
                for file in Path(club.location).parent.glob("*" if "log" in left else "*.db"):
                    shutil.copy(file, folder)
        copy = Cli(Path(folder, "tracker.db"))
        with read_only(Path(folder)):
            assert copy.rows("wins") == expected
            with pytest.raises(TrackerError, match=r"read-only|permissions"):
                copy.sql("DELETE FROM entries")


def test_where_a_log_cannot_work_all_is_done_without_one(club, write, either_size):
    in_the_way = Path(f"{club.location}-shm")
    in_the_way.symlink_to("missing/folder")
    club("import", write("b.txt", LADDER))
    assert "6 rounds" in club("check").out
    in_the_way.unlink()
    assert_one_ordinary_file(club.location)


def test_on_a_share_there_is_no_log_and_a_paused_listing_holds_up_no_writer(club, monkeypatch):
    monkeypatch.setattr(shares, "mounts", lambda: f"nas:/ {Path(club.location).parent} nfs4 rw 0 0")
    with club.store.reading():
        club(*NIGHT)
    with club.store.writing() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "delete"


def test_a_folder_that_holds_the_database_is_imported_without_its_log(write):
    write("club/a.txt", DUELS)
    assert Cli("club/tracker.db")("import", "club").err == ""


MOUNTS = """/dev/sda1 / ext4 rw 0 0
//nas/club /mnt/card\\040club cifs rw 0 0
/dev/sdb1 /mnt/card\\040club/usb fuseblk rw 0 0
"""


@pytest.mark.parametrize(
    ("path", "uri", "shared"),
    [
        (PureWindowsPath(r"\\nas\club\a b.db"), "file:////nas/club/a%20b.db", True),
        (PureWindowsPath(r"\\?\UNC\nas\club\a.db"), "file:////nas/club/a.db", True),
        (PureWindowsPath(r"C:\club\a#1.db"), "file:///C:/club/a%231.db", False),
        (PureWindowsPath(r"\\?\C:\a.db"), "file:///C:/a.db", False),
        (PurePosixPath("/mnt/card club/a?.db"), "file:///mnt/card%20club/a%3F.db", True),
        (PurePosixPath("/mnt/card club/usb/a.db"), "file:///mnt/card%20club/usb/a.db", False),
        (PurePosixPath("/mnt/card clubs/é.db"), "file:///mnt/card%20clubs/%C3%A9.db", False),
    ],
)
def test_a_path_is_named_to_sqlite_with_no_host_and_a_share_is_known(path, uri, shared):
    assert (shares.uri(path), shares.is_shared(path, MOUNTS)) == (uri, shared)


def test_an_old_sqlite_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(TrackerError, match=r"needs SQLite 3\.33 or later"):
        Database("club.db")


def test_an_error_that_is_no_damage_is_not_called_so(club):
    with closing(sqlite3.connect(club.location)) as raw:
        raw.execute("ALTER TABLE entries RENAME TO mine")
    (line,) = club("standings", code=1).err.splitlines()
    assert "no such table" in line and "damaged" not in line


@pytest.fixture
def postgres_in():
    if not POSTGRES:
        pytest.skip("TRACKER_TEST_POSTGRES is not set")
    url, name = make_url(POSTGRES), f"test_encoding_{os.getpid()}"
    server = create_engine(url.set(drivername="postgresql+psycopg"), poolclass=NullPool)
    with server.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:

        def create(encoding):
            settings = f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
            connection.exec_driver_sql(f"CREATE DATABASE {name} {settings}")
            return Cli(url.set(database=name).render_as_string(False))

        yield create
        connection.exec_driver_sql(f"DROP DATABASE {name}")


def test_postgres_in_sql_ascii_holds_any_name(postgres_in, write):
    cli = postgres_in("SQL_ASCII")
    cli("import", write("a.txt", DUELS), "--players", "Łukasz,Inés")
    assert cli.by_player("wins", "wins") == {"Łukasz": "3", "Inés": "2"}


def test_postgres_in_latin1_refuses_in_one_line_a_name_that_it_cannot_hold(postgres_in, write):
    cli = postgres_in("LATIN1")
    refused = cli("import", write("a.txt", DUELS), "--players", "Łukasz,Inés", code=1)
    (line,) = refused.err.splitlines()
    assert "LATIN1" in line and "UTF8" in line
    cli("import", "a.txt", "--players", "Åsa,Inés")
    assert cli.by_player("wins", "wins") == {"Åsa": "3", "Inés": "2"}


def test_postgres_writer_gives_up_on_an_idle_holder_and_waits_for_a_busy_one(
    empty_postgres, monkeypatch
):
    monkeypatch.setattr(sqlite_files, "PATIENCE", 0.2)
    cli = Cli(empty_postgres)
    with cli.store.writing():
        assert "locked by another program" in cli(*NIGHT, code=1).err
    with ThreadPoolExecutor(1) as other:
        with cli.store.writing() as holder:
            waiter = other.submit(Database(empty_postgres).match, "Ada", "Bo")
            holder.exec_driver_sql("SELECT pg_sleep(1)")
        waiter.result()
    assert len(cli.rows("matches")) == 1


def test_postgres_writer_sees_the_last_commit_whatever_the_servers_default(empty_postgres):
    url = make_url(empty_postgres)
    options = f"{url.query['options']} -cdefault_transaction_isolation=serializable"
    strict = Cli(url.update_query_dict({"options": options}).render_as_string(False))
    assert strict.sql("SHOW transaction_isolation") == [("read committed",)]


@pytest.fixture
def pooled_postgres(empty_postgres):
    """The database behind a PgBouncer that gives every transaction its one connection."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("PgBouncer is not installed")
    url = make_url(empty_postgres)
    schema = url.query["options"].partition("=")[2]
    server = {"host": url.query.get("host", url.host), "port": url.query.get("port", url.port)}
    server |= {"dbname": url.database, "user": url.username, "password": url.password}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = " ".join(f"{name}={value}" for name, value in server.items() if value)
    Path("pool.ini").write_text(f"""
[databases]
club = {settings} connect_query='SET search_path={schema}'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 1
query_wait_timeout = 10
""")
    command = [program, "pool.ini", *(["-u", "nobody"] if os.getuid() == 0 else [])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as pooler:
        assert any("process up" in line for line in pooler.stderr)
        yield f"postgresql://ada@127.0.0.1:{port}/club"
        pooler.kill()


def test_postgres_takes_writes_behind_transaction_pooling(pooled_postgres, write):
    cli = Cli(pooled_postgres)
    for number in range(3):
        cli("import", write(f"{number}.phhs", phhs(range(20 * number, 20 * number + 20))))
        cli(*NIGHT, "--date", f"2026-03-1{number}")
    for _ in range(2):
        with cli.store.writing() as connection:
            # The driver would prepare a statement that is run this often.
            assert [connection.scalar(select(literal(n))) for n in range(9)] == [*range(9)]
    assert len(cli.rows("rounds")) == 60


def test_what_xml_forbids_in_a_name_is_left_out_of_a_chart(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", DUELS), "--players", "A\uffffda,B\ufffeo")
    sqlite_cli("winnings", "--cumulative", "--plot", "chart.svg")
    assert "Ada" in "".join(ElementTree.parse("chart.svg").getroot().itertext())
