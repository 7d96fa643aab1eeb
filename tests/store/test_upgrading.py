"""Opening older, newer, foreign and broken databases."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.command import downgrade
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import inspect

from tests.conftest import Cli
from tests.deals import DUELS, FIVE_DUELS, LADDER, phh, sheet, text
from tracker.store.database import sqlite_file as sqlite_files
from tracker.store.database.opening import Store
from tracker.store.database.upgrading import upgrade
from tracker.store.schema import REVISIONS

ROOT = Path(__file__).resolve().parents[2]
STORED = Path(__file__).parent / "stored"


def at_revision(location, revision):
    """A database with the rows that stored/ keeps for this revision and those before."""
    store = Store(location)
    for each in REVISIONS[: REVISIONS.index(revision) + 1]:
        upgrade(store, each)
        with store.transaction(write=True) as connection:
            for statement in (STORED / f"{each}.sql").read_text().split(";\n")[:-1]:
                if connection.dialect.name == "postgresql":
                    statement = statement.replace("X'", "'\\x")
                connection.exec_driver_sql(statement)
    return Cli(location)


@pytest.mark.parametrize("revision", REVISIONS[:3])
def test_a_database_of_each_revision_opens_whole(blank, write, revision):
    cli = at_revision(blank, revision)
    expected = {"Ada": "-1", "Bo": "1"}
    if revision >= REVISIONS[1]:
        expected |= {"Cy": "6", "Dev": "-6"}
    if revision >= REVISIONS[2]:
        expected |= {"Eli": "20", "Fay": "-20"}
    assert cli.by_player("winnings", "winnings") == expected
    assert cli("check")
    cli("import", write("a.phh", phh(9, ("X", "Y"))), write("b.csv", sheet((6, "X", "Y", 1))))
    # The first import's two duels were replaced by the second's one.
    cli("undo", 2, "--yes")
    assert cli.column("cards", "hands", "--player", "Ada") == [line[:14] for line in FIVE_DUELS[:2]]
    assert cli("check")


def test_a_dry_run_leaves_an_older_database_as_it_is(blank, write):
    cli = at_revision(blank, REVISIONS[0])
    assert "Player 1 won 3 of 5" in cli("import", write("new.txt", DUELS), "--dry-run").out
    assert cli.sql("SELECT * FROM alembic_version") == [(REVISIONS[0],)]
    assert cli.sql("SELECT count(*) FROM hands") == [(2,)]
    assert not list(Path().glob("*.bak"))


def test_an_older_file_is_kept_as_it_was(tmp_path):
    (tmp_path / "old.db").touch()
    cli = at_revision(tmp_path / "old.db", REVISIONS[0])
    assert f"old.db.{REVISIONS[0]}.bak" in cli("standings").err
    with closing(sqlite3.connect(f"old.db.{REVISIONS[0]}.bak")) as kept:
        assert kept.execute("SELECT * FROM alembic_version").fetchall() == [(REVISIONS[0],)]
        assert kept.execute("SELECT count(*) FROM hands").fetchall() == [(2,)]


def test_an_older_postgres_database_is_kept_in_a_schema(blank_postgres):
    cli = at_revision(blank_postgres, REVISIONS[0])
    schema = cli("standings").err.split("the schema ")[1].split(".")[0]
    assert cli.sql(f"SELECT count(*) FROM {schema}.hands") == [(2,)]


def test_an_upgrade_that_fails_changes_nothing(blank):
    cli = at_revision(blank, REVISIONS[0])
    cli.sql("CREATE TABLE seasons (mine TEXT)")
    cli("standings", code=1)
    assert cli.sql("SELECT * FROM alembic_version") == [(REVISIONS[0],)]
    assert len(cli.sql("SELECT * FROM rounds")[0]) == 9


def test_alembic_makes_the_schema_that_the_code_expects(blank):
    def alembic(*arguments):
        command = [sys.executable, "-m", "alembic", *arguments]
        environment = os.environ | {"TRACKER_DB": blank}
        return subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True)

    alembic("upgrade", "head")
    assert b"No new upgrade operations" in alembic("check").stdout
    assert Cli(blank).sql("SELECT * FROM alembic_version") == [(REVISIONS[-1],)]


def test_a_downgrade_is_refused_in_a_sentence_that_points_to_the_backup(sqlite_cli, monkeypatch):
    monkeypatch.setenv("TRACKER_DB", sqlite_cli.location)
    with pytest.raises(CommandError, match="cannot be downgraded; use the backup"):
        downgrade(Config(ROOT / "alembic.ini"), "-1")
    assert sqlite_cli.sql("SELECT * FROM alembic_version") == [(REVISIONS[-1],)]


def schema_of(location):
    """All that SQLite holds of a schema, but for the order of a table's columns and constraints."""
    with Store(location).reading() as connection:
        found, inspector = {}, inspect(connection)
        for kind, name, sql in connection.exec_driver_sql(
            "SELECT type, name, sql FROM sqlite_master"
        ):
            if kind != "table":
                found[name] = sql and " ".join(sql.split())
                continue
            columns = connection.exec_driver_sql(f"PRAGMA table_info({name})")
            keys = connection.exec_driver_sql(f"PRAGMA foreign_key_list({name})")
            found[name] = (
                sorted(row[1:] for row in columns),
                sorted((row[2:] for row in keys), key=str),
                sorted(each["sqltext"] for each in inspector.get_check_constraints(name)),
                sorted(each["column_names"] for each in inspector.get_unique_constraints(name)),
                ["WITHOUT ROWID" in sql, "AUTOINCREMENT" in sql],
            )
        return found


def test_a_new_file_gets_the_tables_and_views_that_the_migrations_make(sqlite_file):
    Path("migrated.db").touch()
    upgrade(Store("migrated.db"))
    new, migrated = schema_of(sqlite_file), schema_of("migrated.db")
    assert {"hands", "hand_details", "ix_records_kind"} <= new.keys() == migrated.keys()
    assert {name: (new[name], old) for name, old in migrated.items() if new[name] != old} == {}


def test_a_newer_database_is_refused(cli, write):
    cli.sql("UPDATE alembic_version SET version_num = 'tracker_9999'")
    assert "newer tracker" in cli("import", write("a.txt", DUELS), code=1).err
    assert cli.sql("SELECT * FROM hands") == []


@pytest.mark.parametrize(
    "script",
    [
        None,
        "CREATE TABLE recipes (name)",
        "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('0001')",
    ],
)
@pytest.mark.parametrize("command", [["standings"], ["import", "a.txt"], ["db", "upgrade"]])
def test_a_file_that_is_not_ours_is_left_untouched(write, script, command):
    file = Path(write("other.db", b"" if script else b"Dear diary, " * 50))
    if script:
        with closing(sqlite3.connect(file)) as raw:
            raw.executescript(script)
    before = file.read_bytes()
    write("a.txt", DUELS)
    assert "not a tracker database" in Cli(file)(*command, code=1).err
    assert file.read_bytes() == before


@pytest.mark.parametrize("command", ["standings", "settle", "check", "undo", "db backup b.db"])
def test_a_mistyped_path_makes_no_database(tmp_path, command):
    assert "There is no database at typo.db" in Cli("typo.db")(*command.split(), code=1).err
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_database_gets_one_line(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", DUELS))
    file = Path(sqlite_cli.location)
    file.write_bytes(file.read_bytes()[:20_000])
    (line,) = sqlite_cli("standings", code=1).err.splitlines()
    assert "damaged" in line


def test_a_locked_database_gets_one_line(cli, write, monkeypatch):
    monkeypatch.setattr(sqlite_files, "PATIENCE", 0.1)
    with Store(cli.location).writing() as holder:
        command = ["import", write("a.txt", DUELS)]
        if holder.dialect.name == "postgresql":
            holder.exec_driver_sql("LOCK TABLE entries")
            command = ["standings"]
        (line,) = cli(*command, code=1).err.splitlines()
    assert "is locked" in line


def test_a_read_only_database_answers_and_refuses_changes_in_one_line(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", DUELS))
    # File modes do not bind root, but a write version that SQLite does not know binds everyone.
    with Path(sqlite_cli.location).open("r+b") as file:
        file.seek(18)
        file.write(b"\3")
    assert sqlite_cli("wins", "Player 1").out == "3\n"
    (line,) = sqlite_cli("import", write("b.txt", LADDER), code=1).err.splitlines()
    assert "read-only" in line


def test_a_backup_of_either_engine_is_a_whole_sqlite_database(cli, write):
    cli("import", write("a.txt", DUELS), write("b.phh", phh(1)))
    cli("import", write("a.txt", text(FIVE_DUELS[1:])), "--replace")
    cli("db", "backup", "copy.db")
    assert "exists" in cli("db", "backup", "copy.db", code=1).err
    copy = Cli("copy.db")
    assert copy.rows("hands") == cli.rows("hands")
    assert "itself" in copy("db", "backup", "./copy.db", "--replace", code=1).err
    copy("undo", "--yes")
    assert "6 rounds" in copy("check").out


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:s3cret@/club?host={folder}",
        "postgresql://ada@/club?host={folder}&password=s3cret",
        "postgresql://ada:x@s3cret@127.0.0.1/club",
        "postgresql://ada:s3cret@127.0.0.1:port/club",
        "mysql://ada:s3cret@127.0.0.1/club",
        "host=127.0.0.1 password=s3cret",
    ],
)
def test_a_password_is_never_printed(url, tmp_path):
    """No server is reached: the URL is refused, or names a folder with no socket in it."""
    (line,) = Cli(url.format(folder=tmp_path))("standings", code=1).err.splitlines()
    assert "s3cret" not in line
