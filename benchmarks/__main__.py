"""Times tracker beside its peers: `python -m benchmarks [SECTION...]`. See docs/speed.md."""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.bench import HERE, NOW, PYTHON, NoCorpus, peer
from benchmarks.measure import Job, compare, fresh
from benchmarks.targets import Targets
from benchmarks.web import Web

ROOMS = (
    *("pokerstars", "pokernow-log", "pokernow-json", "ohh", "acpc"),
    *("winamax", "wpn", "ignition", "888poker", "partypoker", "ipoker"),
)

_ALL_IN = "(style & 16384) <> 0"


class Sections(Targets, Web):
    """Each method that is named in SECTIONS prints some tables."""

    def queries(self) -> None:
        for query in ("standings", "wins", "winnings --total"):
            jobs = [
                Job(
                    f"{n:,} hands",
                    self.tracker(self.database(self.input("duels", n)), *query.split()),
                )
                for n in (1000, self.hands)
            ]
            compare(f"`{query}`", jobs, 3 * self.runs)

    def startup(self) -> None:
        bare, hands = [PYTHON, HERE / "bare.py"], ["4D 6S 9H QH QC", "3D 6D 7H QD QS"]
        program = [*self.python(NOW), "-m", "tracker"]
        pairs = {
            "`--help`": ([*bare, "--help"], [*program, "--help"]),
            "`judge`": ([*bare, *hands], [*program, "judge", *hands]),
        }
        for title, (theirs, ours) in pairs.items():
            compare(title, [Job("a bare Typer app", theirs), Job("tracker", ours)], 7 * self.runs)
        libraries = Job(
            "importing Typer and the ORM", [PYTHON, "-c", "import typer, sqlalchemy.orm"]
        )
        small = Job("tracker", self.tracker(self.database(self.input("duels", 1000)), "standings"))
        compare("`standings`, 1,000 hands", [libraries, small], 7 * self.runs)

    def ranking(self) -> None:
        file = self.input("duels", self.hands // 2)
        names = ("tracker_in_bulk", "tracker_one_by_one", "phevaluator", "treys", "pokerkit")
        # All must count the wins that phevaluator counts.
        wins = subprocess.check_output(list(map(str, peer("phevaluator", file))), text=True)
        jobs = [Job(name.replace("_", " "), peer(name, file), says=wins) for name in names]
        compare(f"Ranking {self.hands // 2:,} hands from text", jobs, self.runs)

    def pokerkit(self) -> None:
        count = self.hands // 100
        for kind, theirs in (("phh", "load and replay"), ("pokerstars", "`from_pokerstars`")):
            path, says = self.real_input(kind, count), f"{count:,} rounds"
            jobs = [
                self.importing("tracker", path)._replace(rounds=count),
                Job(f"pokerkit, {theirs}", peer(f"pokerkit_{kind}", path), says=says),
            ]
            compare(f"{kind}, {count:,} hands", jobs, self.runs)

    def rooms(self) -> None:
        shared, wanted = self.real("../rooms").parent, self.hands // 100
        jobs, counts = [], {}
        for name in ROOMS:
            folder = self.folder / f"room-{name}"
            shutil.rmtree(folder, ignore_errors=True)
            writing = [PYTHON, "-m", "benchmarks.rooms", name, str(wanted), folder, shared]
            counts[name] = int(subprocess.check_output(writing))
            command = self.tracker(
                self.scratch, "import", folder, "--skip-bad", "--tournament", "T"
            )
            jobs.append(Job(name, command, fresh(self.scratch), "", self.scratch, counts[name]))
        taken = compare(f"About {wanted:,} hands", jobs, self.runs)
        rates = {
            name: (counts[name] / each.seconds, counts[name] / each.cpu_seconds)
            for name, each in taken.items()
        }
        theirs, theirs_by_cpu = rates["pokerstars"]
        print("\n| Format | Speed against PokerStars text | By CPU time |\n|---|--:|--:|")
        for name, (rate, by_cpu) in rates.items():
            print(f"| `{name}` | {rate / theirs:.2f} | {by_cpu / theirs_by_cpu:.2f} |")

    def sheets(self) -> None:
        sizes = (self.hands // 40, self.hands // 20, self.hands // 10)
        jobs = [
            self.importing(f"{n:,} rows", self.input("sheet", n), f"{n:,} results") for n in sizes
        ]
        compare("A results sheet", jobs, self.runs)

    def matches(self) -> None:
        count = self.hands // 20
        jobs = [
            self.importing("a results sheet", self.input("sheet", count), f"{count:,} results"),
            self.importing("a list of matches", self.input("matches", count), f"{count:,} matches"),
        ]
        compare(f"Importing {count:,} rows", jobs, self.runs)
        jobs = [
            Job(f"{n} players", self.tracker(self.input("swiss", n), "pairings"), says="Member")
            for n in (8, 256, 512)
        ]
        compare("Pairing a Swiss's last stage", jobs, self.runs)

    def equity(self) -> None:
        """CPU time inside each process, so with start-up aside."""
        print("\n| `AhAs` against `KdKc` | Seconds | Ratio |\n|---|--:|--:|")
        times: dict[str, list[float]] = {"tracker": [], "phevaluator": [], "private_c": []}
        for name in list(times) * self.runs:
            command = [PYTHON, "-m", "benchmarks.played", f"{name}_equity"]
            percent, seconds = subprocess.check_output(command, text=True).split()
            if percent != "81.255":
                sys.exit(f"{name} gave {percent}%")
            times[name].append(float(seconds))
        for name, each in times.items():
            print(
                f"| {name} | {median(each):.3f} | {median(each) / median(times['tracker']):.1f} |"
            )

    def played(self) -> None:
        path = self.played_rounds(self.hands)
        commands = (
            *("winnings", "standings", "stats Pluribus", "stats Pluribus --by position", "stats"),
            *("hands --limit 10", "hands --cards AKs --showdown --limit 10"),
            *("hands --sort winnings --limit 10", "rounds --sort pot --limit 10"),
        )
        jobs = [
            Job(f"`{each}`", self.tracker(path, *each.split()), says="chips") for each in commands
        ]
        compare(f"{self.hands:,} six-handed rounds", jobs, self.runs)

    def player(self) -> None:
        """Every hand is one player's. The targets are 2 s and 200 MB."""
        # The files of whole sessions. The others are samples of a hand or two.
        files = self.real("../rooms/ignition").rglob("*.txt")
        path = self.played_rounds(self.hands, *(f for f in files if f.stat().st_size > 30_000))
        commands = ("profit", "profit --by month", "profit --by stakes", "sessions")
        jobs = [
            Job(f"`{each}`", self.tracker(path, *each.split()), says="USD") for each in commands
        ]
        with closing(sqlite3.connect(path)) as database:
            for state, expected in (("not worked out", "NULL"), ("worked out", "0")):
                # Any amount serves, as it is reading them that is timed.
                with database:
                    database.execute(f"UPDATE seats SET expected = {expected} WHERE {_ALL_IN}")
                compare(f"{self.hands:,} hands, all-ins {state}", jobs, self.runs)

    def report(self) -> None:
        for kind in ("duels", "ladder"):
            page = self.folder / "report.html"
            report = Job(
                "`report`",
                self.tracker(
                    self.database(self.input(kind, self.hands)), "report", "--output", page
                ),
            )
            jobs = [self.importing("`import`", self.input(kind, self.hands)), report]
            compare(f"A report on {kind}, {self.hands:,} hands", jobs, self.runs)
            print(f"\nThe report is {page.stat().st_size / 1000:,.0f} KB.")


TARGETS = ("deals", "history", "appended", "files", "typed", "growth", "scale", "check")
SECTIONS = (
    *TARGETS,
    *("upkeep", "queries", "startup", "ranking", "pokerkit", "rooms"),
    *("sheets", "evening", "money", "matches", "report", "equity", "played", "player", "web"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    listed = f"{', '.join(SECTIONS)}; `targets` stands for the first {len(TARGETS)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=listed)
    parser.add_argument("--hands", type=int, default=1_000_000, help="all sizes follow from it")
    parser.add_argument("--runs", type=int, default=3, help="turns for each job")
    parser.add_argument("--corpus", type=Path, default=HERE.parents[1] / "shared" / "corpus")
    parser.add_argument("--postgres", metavar="URL", help="its schema `bench` is overwritten")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep and reuse inputs here")
    options = parser.parse_args()
    chosen = [s for name in options.sections for s in (TARGETS if name == "targets" else [name])]
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, {options.runs} runs")
    # It is this checkout that is timed, and compiled, as an installed release is.
    os.environ["PYTHONPATH"] = str(HERE.parent)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        for section in chosen or SECTIONS:
            try:
                getattr(Sections(folder, options), section)()
            except NoCorpus as missing:
                print(f"\nThe rest of `{section}` is left out: there are no hands at {missing}.")


if __name__ == "__main__":
    main()
