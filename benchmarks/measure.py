"""Whole processes, timed in turn."""

import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    name: str
    command: Sequence[object]
    # Run before each timing, outside it.
    prepare: Callable[[], object] = lambda: None
    # What its output must hold, so that a quick failure is never taken for speed.
    says: str = ""
    # The database that it fills, whose size is reported.
    database: Path | None = None
    # How many rounds that database must hold afterwards.
    rounds: int | None = None


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    # Of all its processes.
    cpu_seconds: float
    stored_megabytes: float


def run(job: Job) -> Measure:
    job.prepare()
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, job.command)), stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(max(0, output.tell() - 20_000))
        said = output.read().decode(errors="replace")
    if process.returncode or job.says not in said:
        sys.exit(f"{job.name} failed, or did not say {job.says!r}:\n{said}")
    if job.database and job.rounds is not None:
        with closing(sqlite3.connect(job.database)) as connection:
            (found,) = connection.execute("SELECT count(*) FROM rounds").fetchone()
        if found != job.rounds:
            sys.exit(f"{job.name} stored {found:,} rounds, not {job.rounds:,}:\n{said}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    stored = job.database.stat().st_size / 1e6 if job.database else 0
    return Measure(seconds, megabytes, usage.ru_utime + usage.ru_stime, stored)


def measured(jobs: Sequence[Job], runs: int) -> dict[str, Measure]:
    """Run the jobs in turn, and give each one's medians and its highest peak."""
    turns = [[run(job) for job in jobs] for _ in range(runs)]
    return {
        job.name: Measure(*map(statistics.median, zip(*own, strict=True)))._replace(
            megabytes=max(each.megabytes for each in own)
        )
        for job, own in zip(jobs, zip(*turns, strict=True), strict=True)
    }


def compare(title: str, jobs: Sequence[Job], runs: int) -> dict[str, Measure]:
    """Print each job's measures, with their ratios to the first job's."""
    medians = measured(jobs, runs)
    first = medians[jobs[0].name]
    print(f"\n| {title} | Seconds | Ratio | By CPU time | Peak MB | Stored MB (ratio) |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (seconds, megabytes, cpu_seconds, stored) in medians.items():
        ratios = f"{seconds / first.seconds:.2f} | {cpu_seconds / first.cpu_seconds:.2f}"
        # A child starts with the peak of this process, so one that stays smaller is not measured.
        peak = f"{megabytes:.0f}" if megabytes > 20 else ""
        size = f"{stored:.1f} ({stored / (first.stored_megabytes or stored):.2f})" if stored else ""
        print(f"| {name} | {seconds:.2f} | {ratios} | {peak} | {size} |", flush=True)
    return medians


def fresh(path: Path) -> Callable[[], object]:
    return lambda: path.unlink(missing_ok=True)
