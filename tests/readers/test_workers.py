"""Other processes change nothing but the time."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import loky
import pytest

from tests.conftest import Cli
from tests.deals import DUELS, phh, phhs
from tracker.readers import workers
from tracker.readers.files import opened
from tracker.readers.options import Options
from tracker.readers.paths import Paths
from tracker.readers.prefetch import prefetched
from tracker.readers.workers import Workers

needs_two_cores = pytest.mark.skipif(loky.cpu_count() == 1, reason="there is one core")


@pytest.fixture
def eager(monkeypatch):
    """Workers start at once, and this process waits until they are ready."""
    start = Workers._start
    monkeypatch.setattr(workers, "BATCH", 1000)
    monkeypatch.setattr(workers, "WORTH_IT", 1)
    monkeypatch.setattr(Workers, "_start", lambda *own: (start(*own), own[0]._started.result()))


@needs_two_cores
def test_work_is_shared_and_what_fails_in_a_worker_is_done_here(eager):
    here = os.getpid()

    def work(numbers):
        if 5 in numbers and os.getpid() != here:
            os._exit(1)
        time.sleep(0.002)
        return [(number, os.getpid()) for number in numbers]

    with Workers() as pool:
        done = [each for _, each in pool.map(work, range(6, 20), lambda _: 500, list)]
        after_a_crash = [each for _, each in pool.map(work, range(4, 60), lambda _: 500, list)]
    assert [number for number, _ in done + after_a_crash] == [*range(6, 20), *range(4, 60)]
    assert {process == here for _, process in done} == {True, False}


@needs_two_cores
def test_the_same_is_stored_and_said(empty_file, write, request):
    for number in range(1, 12):
        write(f"in/{number}.phh", phh(number, raised=number + 3))
    write("in/12.phh", phh(12).replace("AsAh", "AsAs"))
    write("in/13.phh", phh(1, raised=4))
    write("in/14.phh.gz", gzip.compress(phh(14).encode()))
    write("in/15.phh", phh(15).replace("\n", "\r\n").encode("utf-16"))
    write("in/16.phhs", phhs(range(100, 500)).replace("hand = 300", "hand ="))
    write("in/duels.txt", DUELS)
    write("in/notes.txt", "See you on Friday")

    def outcome(name):
        cli = Cli(shutil.copy(empty_file, name))
        ran = cli("import", "in", "--skip-bad", "--unit", "EUR")
        return ran, cli.rows("hands"), cli.sql("SELECT * FROM sources")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "WORTH_IT", 10**6)
        alone = outcome("alone.db")
    request.getfixturevalue("eager")
    assert outcome("helped.db") == alone


@needs_two_cores
@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="needs POSIX signals")
def test_a_worker_is_deaf_to_ctrl_c_from_its_start():
    script = """
import signal
from tracker.readers.workers import Workers
with Workers() as workers:
    workers._start(list, [])
    blocked = workers._pool.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()
print(signal.SIGINT in blocked)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("True\n", "")


def test_a_stored_file_is_not_read_and_a_few_long_files_are_not_all_held(write, monkeypatch):
    for number in range(8):
        write(f"in/{number}.phhs", phhs(range(10 * number, 10 * number + 10)))
    files, asked = Paths(["in"], ExitStack(), None), []
    stored = prefetched(opened(files), Options(), lambda batch: [False] * len(batch), Workers())
    assert [each.prefetched for each in stored] == [None] * 8
    monkeypatch.setattr(workers, "BATCH", 1000)
    monkeypatch.setattr(workers, "WORTH_IT", 10**6)
    new = (asked.append(document) or document for document in opened(files))
    first = next(prefetched(new, Options(), lambda batch: [True] * len(batch), Workers()))
    assert (len(first.prefetched.items), len(asked)) == (10, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="names must be Unicode elsewhere")
def test_a_name_that_is_not_utf8_is_not_taken_for_its_escape(write):
    write("in/\udcff.phh", phh(1))
    write("in/\\udcff.phh", phh(2))
    assert len({each.digest for each in opened(Paths(["in"], ExitStack(), None))}) == 2


def test_a_script_with_no_main_guard_runs_once_and_ends_with_no_pgrep(sqlite_file, write):
    write("a.phhs", phhs(range(1500)))
    script = (
        f"import tracker\nprint(tracker.Database({sqlite_file!r}).import_files('a.phhs').rounds)"
    )
    command, slim = [sys.executable, write("s.py", script)], os.environ | {"PATH": ""}
    ran = subprocess.run(command, capture_output=True, text=True, env=slim, timeout=120)
    assert (ran.stdout, ran.stderr) == ("1500\n", "")
