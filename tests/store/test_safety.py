"""Nothing is lost or leaked: sources, restored backups, passwords and hidden cards."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

from tests.conftest import Cli
from tests.deals import DUELS, LADDER, phhs
from tracker import Database, TrackerError
from tracker.cli.imports import expanded
from tracker.passwords import masked

OUTPUTS = {
    "a.txt": ("report", "--output"),
    "a.phhs": ("export", "--output"),
    "a.svg": ("winnings", "--cumulative", "--plot"),
    "a.db": ("db", "backup", "--replace"),
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_no_output_overwrites_a_source_where_it_is_edited_or_moved(cli, write, name):
    cli("import", write(name, phhs(range(3))))
    write(f"moved/{name}", gzip.compress(phhs(range(3)).encode("utf-16")))
    write(name, phhs(range(4)))
    for file in (Path(name), Path("moved", name)):
        before = file.read_bytes()
        assert "was imported" in cli(*OUTPUTS[name], file, code=1).err
        assert file.read_bytes() == before
    other = Path(write(f"other/{name}", "an earlier output"))
    cli(*OUTPUTS[name], other)
    assert other.read_bytes() != b"an earlier output"


def test_a_workbook_and_a_file_in_a_code_page_are_known_as_sources(sqlite_cli, write):
    book = Workbook()
    for line in DUELS.splitlines():
        book.active.append(line.split())
    book.save("club.xlsx")
    sheet = "Date;Player;Net\n2026-03-01;Иван;3\n2026-03-01;Bo;-3\n".encode("cp1251")
    sqlite_cli("import", "club.xlsx", write("a.csv", sheet), "--encoding", "cp1251")
    shutil.copy("club.xlsx", "copy.xlsx")
    Workbook().save("club.xlsx")
    for name in ("club.xlsx", "copy.xlsx", write("moved.txt", sheet)):
        with pytest.raises(TrackerError, match="was imported"):
            Database(sqlite_cli.location).report(name)


KILLED_WRITER = """
import os, sqlite3, sys
db = sqlite3.connect("t.db", isolation_level=None)
db.executescript(f"PRAGMA journal_mode = {sys.argv[1]}; PRAGMA cache_size = 1")
db.executescript("UPDATE players SET name = name || '!'; BEGIN; DELETE FROM hands")
db.execute("CREATE TABLE filler AS SELECT randomblob(500000)")
os._exit(0)
"""


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
@pytest.mark.parametrize("is_gone", [False, True])
def test_a_restored_backup_is_whole_whatever_a_killed_writer_left(
    sqlite_cli, empty_file, write, journal, is_gone
):
    old = Cli(shutil.copy(empty_file, "t.db"))
    old("import", write("a.txt", DUELS))
    subprocess.run([sys.executable, "-c", KILLED_WRITER, journal], check=True)
    assert list(Path().glob("t.db-*"))
    if is_gone:
        Path("t.db").unlink()
    sqlite_cli("import", write("b.txt", LADDER))
    sqlite_cli("db", "backup", "t.db", "--replace")
    assert not list(Path().glob("t.db-*"))
    assert old.rows("hands") == sqlite_cli.rows("hands")
    old("check")


def test_a_database_in_use_is_not_replaced_and_a_damaged_one_is(sqlite_cli, empty_file, write):
    with closing(sqlite3.connect(shutil.copy(empty_file, "t.db"))) as other:
        other.executescript("PRAGMA journal_mode = WAL; SELECT * FROM players")
        assert "in use" in sqlite_cli("db", "backup", "t.db", "--replace", code=1).err
    sqlite_cli("db", "backup", write("t.db", "damaged " * 100), "--replace")
    Cli("t.db")("check")


# None of these reaches a server: each is refused, or names a folder with no socket in it.
MISTYPED = [
    "port=none dbname=club user=ada password=s3cret",
    "port=none dbname=club password = 'a &s3cret'",
    "port=none dbname=club pasword=s3cret",
    "Server=none;Pwd=s3cret",
    "postgresql//ada:s3cret@/club",
    "postgresql:/ada:s3cret@/club",
    "postgresql:ada:s3cret@/club",
    "postgersql://ada:a/s3cret@/club",
    "ada:s3cret@none/club",
    "mysql://ada:s3cret/club",
    "jdbc:postgresql:///club?port=none&password=a@s3cret",
    "postgresql://ada:s3cret/club?host={folder}",
    "postgresql://ada;s3cret@/club?host={folder}",
    "postgresql://ada:a@b?s3cret@/club&host={folder}&port=none",
    "postgresql:///club?host={folder}&pasword=s3cret",
]


@pytest.mark.parametrize("location", MISTYPED)
def test_a_mistyped_location_makes_no_file_and_shows_no_password(location, tmp_path, sqlite_cli):
    location = location.format(folder=tmp_path)
    ran = Cli(location)("match", "Ada", "Bo", code=1)
    assert "***" in ran.err
    assert "s3cret" not in ran.out + ran.err
    with pytest.raises(TrackerError) as refused:
        Database(sqlite_cli.location).backup(location)
    assert "s3cret" not in str(refused.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", [[], ["import"], ["wins"], ["report", "-o"], ["db", "backup"]])
@pytest.mark.parametrize("astray", ["postgresql://ada:s3cret@/club", "password=s3cret"])
def test_a_password_in_another_argument_is_not_shown(sqlite_cli, command, astray):
    said = sqlite_cli(*command, astray, code=2).err
    assert "after --db" in said
    assert "s3cret" not in said


def test_ordinary_locations_are_taken_and_shown_as_they_are(write):
    for url in ("postgresql://ada@db.example.org:5432/club?sslmode=require", "postgresql:///club"):
        assert masked(url) == url
    for name in ("ada@home.db", "postgres.db", "year=2026.db"):
        assert name in Cli(name)("db", "upgrade").out


HAND = """PokerStars Hand #{0}:  Hold'em No Limit ($1/$2 USD) - 2025/03/21 15:00:05 ET
Table 'T' 2-max Seat #1 is the button
Seat 1: Ada ($50 in chips)
Seat 2: Bo ($50 in chips)
Ada: posts small blind $1
Bo: posts big blind $2
*** HOLE CARDS ***
Dealt to Ada [{1}]
Ada: calls $1
Bo: checks
*** FLOP *** [Qd 7s 2c]
*** TURN *** [Qd 7s 2c] [Kd]
*** RIVER *** [Qd 7s 2c Kd] [9h]
Bo: checks
{2}
*** SUMMARY ***
Total pot $4 | Rake $0

"""
BLUFF = "Ada: bets $4\nBo: folds\nUncalled bet ($4) returned to Ada\nAda collected $4 from pot"
SHOWDOWN = "Ada: checks\n*** SHOW DOWN ***\nBo: shows [Kh Ks]\n{}\nBo collected $4 from pot"


@pytest.mark.parametrize("kind", ["md", "html", "xlsx"])
def test_a_report_has_only_the_cards_that_the_table_saw(cli, write, kind):
    hands = {
        "Qh Qs": BLUFF,
        "7h 7c": BLUFF + "\nAda: shows [7h]",
        "Qh 9s": SHOWDOWN.format("Ada: mucks hand"),
        "4h 5c": SHOWDOWN.format("Ada: shows [4h 5c]"),
    }
    cli("import", write("h.txt", "".join(HAND.format(n, *h) for n, h in enumerate(hands.items()))))
    cli("report", "--output", file := Path(f"r.{kind}"))
    if kind == "html":
        # Ada's one hand and Bo's two.
        assert file.read_text("utf-8").count('<div class="hand">') == 3
        return
    said = (
        str([[*tab.values] for tab in load_workbook(file)]) if kind == "xlsx" else file.read_text()
    )
    assert [cards for cards in hands if cards.upper() in said] == ["4h 5c"]
    assert "KH KS" in said
    assert "3 hands under" in said or kind == "xlsx"


def test_on_windows_a_path_is_expanded_unless_it_names_a_file(write, monkeypatch):
    monkeypatch.setenv("CLUB", "in")
    files = [write(name, "") for name in ("Ca$$h [1].txt", "in/a.txt", "in/b.txt")]
    found = expanded(["Ca$$h [1].txt", "$CLUB/*.txt", "no*"])
    assert sorted(each.replace(os.sep, "/") for each in found) == [*files, "no*"]


def test_no_other_argument_is_expanded(monkeypatch):
    from tracker.cli import main

    asked = {}
    monkeypatch.setattr(main, "app", lambda **options: asked.update(options))
    monkeypatch.setattr(main, "gc", type("Idle", (), {"set_threshold": id, "freeze": dict}))
    monkeypatch.setattr(main, "io", type("NoStreams", (), {"TextIOWrapper": bytes}))
    main.main()
    assert asked["windows_expand_args"] is False
