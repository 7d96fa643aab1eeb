"""`import --watch`. Most tests hand a watch its changed files, and a few let it find them."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import pytest

from tests.readers.rooms import samples
from tracker.imports.request import Request
from tracker.imports.watch import Watch
from tracker.readers.rooms import driver
from tracker.web import submissions

CASES = Path(__file__).parents[1] / "cases" / "player"
HAND = (CASES / "mon.txt").read_text()


def hands(*numbers):
    """Hands in each of which Hero loses 0.05."""
    return "".join(HAND.replace("HD900000001", f"HD{9000 + number}") for number in numbers)


def bad_hand(number):
    return hands(number).replace("collected $0.10", "collected $7")


def append(file, text):
    with Path(file).open("a", encoding="utf-8", newline="") as growing:
        growing.write(text)


def stored(cli):
    with cli.store.reading() as connection:
        numbers = connection.exec_driver_sql("SELECT reference FROM rounds").scalars()
        return sorted(int(number.removeprefix("HD")) - 9000 for number in numbers)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Watching:
    def __init__(self, cli):
        self.said, self.notes = [], []
        self.watch = Watch(cli.store, ["in"], Request(), self._hear)

    def _hear(self, done):
        self.said += done.headlines
        self.notes += [note for note in done.notes if not note.startswith("Watching")]

    def start(self):
        self.watch.take(None)
        return self

    def add(self, text, file="in/a.txt"):
        append(file, text)
        self.watch.take([Path(file).resolve()])

    def put(self, text, file="in/a.txt"):
        Path(file).write_text("")
        self.add(text, file)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def test_a_run_is_one_import_that_is_undone_as_one(cli):
    append("in/a.txt", hands(1))
    run = Watching(cli).start()
    cli("record", "Ada", "Bo", "--tournament", "Friday")
    for number, file in enumerate(["in/a.txt", "in/b.txt", "in/a.txt"], 2):
        run.add(hands(number), file)
    assert (run.said, run.notes) == (["1 new hand: Hero lost 0.05 USD."] * 4, [])
    listed = [(row["file"], row["rounds"], row["files"]) for row in cli.rows("imports")]
    assert (listed[0], len(listed)) == (("in", "4", "2"), 2)
    cli("check")
    cli("undo", "1", "--yes")
    assert (stored(cli), cli.column("tournament", "tournaments")) == ([], ["Friday"])
    cli("check")


def test_a_run_that_stores_nothing_is_not_listed(sqlite_cli):
    append("in/a.txt", hands(1))
    sqlite_cli("import", "in")
    run = Watching(sqlite_cli).start()
    run.add("")
    assert (len(sqlite_cli.rows("imports")), run.said, run.notes) == (1, [], [])


@pytest.mark.parametrize("name", ["WINAMAX", "PARTYPOKER", "OLD_WPN", "GG", "SUMMARY"])
def test_what_is_half_written_waits_silently(sqlite_cli, name, tmp_path):
    own = {"GG": HAND, "SUMMARY": (CASES / "room" / "summary-1.txt").read_text()}
    text = own.get(name) or getattr(samples, name)
    run = Watching(sqlite_cli).start()
    cuts = [0, 9, len(text) // 2, *range(len(text.rstrip()) - 9, len(text), 2), len(text)]
    for start, end in pairwise(cuts):
        run.add(text[start:end])
        assert end > len(text) // 2 or not run.said
    whole = sqlite_cli("--db", tmp_path / "whole.db", "import", "in")
    assert run.notes == whole.err.splitlines()
    assert sqlite_cli.rows("winnings") == type(sqlite_cli)(tmp_path / "whole.db").rows("winnings")
    sqlite_cli("check")


def test_a_hand_whose_money_is_not_yet_all_told_is_put_right(cli):
    whole = samples.PARTYPOKER.replace(
        "Ann wins $23.80 USD", "Ann wins $23.30 USD\nAnn wins $0.50 USD"
    )
    start, mark, rest = whole.partition("Ann wins $0.50")
    run = Watching(cli).start()
    run.add(start)
    early = Decimal(cli.by_player("winnings", "winnings")["Ann"])
    run.add(mark + rest)
    assert Decimal(cli.by_player("winnings", "winnings")["Ann"]) - early == Decimal("0.50")
    assert (run.notes, cli.column("rounds", "imports")) == ([], ["1"])
    cli("check")
    cli("undo", "--yes")
    assert stored(cli) == []


def test_a_fault_at_the_end_is_named_once_the_file_has_lain_still(sqlite_cli, monkeypatch):
    run = Watching(sqlite_cli).start()
    run.add(hands(1) + bad_hand(2).rstrip())
    run.add("")
    assert run.notes == []
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    run.watch.take([])
    assert ["HD9002" in note for note in run.notes] == [True]


def test_a_bad_hand_is_named_once_and_stops_nothing(cli):
    run = Watching(cli).start()
    for text in (hands(1), bad_hand(2), hands(3), hands(4), hands(5), hands(6)):
        run.add(text)
    Path("in/a.txt").rename("in/b.txt")
    run.add(hands(7), "in/b.txt")
    assert stored(cli) == [1, 3, 4, 5, 6, 7]
    (note,) = run.notes
    assert note.startswith("in/a.txt:") and "HD9002" in note
    assert cli.column("left_out", "imports") == ["1"]


def test_a_file_that_is_refused_keeps_no_other_out(sqlite_cli):
    sheet = "Date,Player,Winnings\n2026-03-01,Ada,{0}\n2026-03-01,Bo,-{0}\n"
    append("in/b.csv", sheet.format(5))
    sqlite_cli("import", "in")
    Path("in/b.csv").write_text(sheet.format(7))
    os.utime("in/b.csv", (0, 0))
    append("in/a.txt", hands(1))
    append("in/c.txt", hands(2))
    run = Watching(sqlite_cli).start()
    assert stored(sqlite_cli) == [1, 2]
    assert sum("in/b.csv: this file has changed" in note for note in run.notes) == 1


@pytest.mark.parametrize("name", ["in/a.txt", "in/moved.txt"])
def test_only_the_end_of_a_file_that_has_grown_is_parsed(sqlite_cli, monkeypatch, name):
    append("in/a.txt", bad_hand(0) + hands(*range(1, 50)))
    run, replayed, replay = Watching(sqlite_cli).start(), [], driver.replay
    Path("in/a.txt").rename(name)
    run.add("", name)
    monkeypatch.setattr(driver, "replay", lambda told: replayed.append(1) or replay(told))
    run.add(hands(50), name)
    assert len(replayed) <= 3
    run.add(hands(51), "in/a.txt")
    assert stored(sqlite_cli) == list(range(1, 52))
    sqlite_cli("check")


@pytest.mark.parametrize(
    "versions",
    [
        pytest.param([(), (3,), (3, 4)], id="truncated"),
        pytest.param([(1,), (1, 3), (1, 3, 4)], id="cut back"),
        pytest.param([(3, 2), (3, 2, 4)], id="replaced"),
    ],
)
def test_a_file_that_is_begun_anew_loses_nothing_and_counts_nothing_twice(cli, versions):
    run = Watching(cli).start()
    for numbers in [(1,), (1, 2), *versions]:
        run.put(hands(*numbers))
    assert (stored(cli), run.notes) == ([1, 2, 3, 4], [])
    assert Decimal(cli.by_player("winnings", "winnings")["Hero"]) == Decimal("-0.20")
    assert cli("import", "in").out == "Nothing is new.\n"
    cli("check")
    cli("undo", "--yes")
    assert stored(cli) == []


@pytest.mark.parametrize(("undone", "left"), [(1, [1, 2, 3, 4, 5]), (2, [1, 2, 3])])
def test_either_of_two_runs_over_one_file_can_be_undone(cli, undone, left):
    for numbers in ((1, 2, 3), (4, 5)):
        run = Watching(cli).start()
        for number in numbers:
            run.add(hands(number))
    cli("undo", undone, "--yes")
    assert stored(cli) == left
    cli("check")
    cli("undo", "--yes")
    assert stored(cli) == []


def test_open_pages_see_each_hand_and_their_forms_are_not_overtaken(sqlite_cli):
    run, seen = Watching(sqlite_cli).start(), []
    for number in (1, 2, 3):
        run.add(hands(number))
        with sqlite_cli.store.writing() as connection:
            seen.append(submissions.version(connection))
            submissions.accept(connection, None, seen[0])
    assert len(set(seen)) == 3


def test_files_wait_for_a_database_that_is_busy(sqlite_cli, monkeypatch):
    monkeypatch.setattr("tracker.store.database.sqlite_file.PATIENCE", 0)
    monkeypatch.setattr("tracker.imports.watch._RETRY", 0)
    run = Watching(sqlite_cli).start()
    with sqlite_cli.store.writing():
        run.add(hands(1))
        run.watch.take([])
    run.watch.take([])
    assert (stored(sqlite_cli), len(run.notes)) == ([1], 1)


def test_new_and_moved_folders_are_followed_with_no_lock_held_meanwhile(sqlite_cli):
    append("in/a.txt", hands(1))
    with Watching(sqlite_cli).watch.in_the_background():
        until(lambda: stored(sqlite_cli) == [1])
        sqlite_cli("record", "Ada", "Bo")
        Path("in/new/deep").mkdir(parents=True)
        append("in/new/deep/b.txt", hands(2))
        until(lambda: stored(sqlite_cli) == [1, 2])
        Path("in/new").rename("in/old")
        append("in/old/deep/b.txt", hands(3))
        until(lambda: stored(sqlite_cli) == [1, 2, 3])
        append("in/old/deep/b.txt", hands(4))
        until(lambda: stored(sqlite_cli) == [1, 2, 3, 4])
        Path("in").rename("out")
        Path("in").mkdir()
        append("in/c.txt", hands(5))
        until(lambda: stored(sqlite_cli) == [1, 2, 3, 4, 5])


def test_a_run_that_is_undone_ends_and_brings_nothing_back(sqlite_cli):
    append("in/a.txt", hands(1))
    run = Watching(sqlite_cli)
    with run.watch.in_the_background():
        until(lambda: run.said)
        sqlite_cli("undo", "--yes")
        append("in/a.txt", hands(2))
        until(lambda: run.notes)
    assert run.notes == ["Import 1 was undone, so in is no longer watched."]
    assert stored(sqlite_cli) == []


@contextmanager
def started(cli, *arguments):
    command = [sys.executable, "-m", "tracker", "--db", cli.location, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    heeding = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, **pipes, text=True, preexec_fn=heeding) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(
    "again", [("import", "in", "--watch"), ("serve", "--port=0", "--watch=in")]
)
def test_a_kill_a_restart_and_ctrl_c_lose_nothing(sqlite_cli, again):
    append("in/a.txt", hands(1))
    with started(sqlite_cli, "import", "in", "--watch", "--me", "Ada") as process:
        assert process.stdout.readline() == "1 new hand: Ada lost 0.05 USD.\n"
        append("in/a.txt", hands(2))
    append("in/b.txt", hands(3))
    with started(sqlite_cli, *again) as process:
        assert process.stderr.readline() == "Watching in; Ctrl-C stops it.\n"
        append("in/a.txt", hands(4))
        until(lambda: stored(sqlite_cli) == [1, 2, 3, 4])
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert sqlite_cli.by_player("winnings", "winnings")["Ada"] == "-0.20"
    assert len(sqlite_cli.rows("imports")) == 2


def test_what_cannot_be_watched_is_refused_at_once(sqlite_cli):
    assert "'nowhere' is none" in sqlite_cli("import", "nowhere", "--watch", code=1).err
    assert "'nowhere' is none" in sqlite_cli("serve", "--watch", "nowhere", code=1).err
    assert "--watch" in sqlite_cli("import", "in", "--watch", "--dry-run", code=2).err
