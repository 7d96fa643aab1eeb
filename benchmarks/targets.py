"""The store's targets, each timed beside a release that is installed from this repository."""

import random
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchmarks.bench import FIRST, HERE, LAST, NOW, Bench
from benchmarks.measure import Job, compare, fresh, measured, run
from tracker import Database

# The nights on which the typed changes are tried.
_NIGHTS = (
    "record --cash --tournament One --date 2026-03-06 --unit EUR Ada=+35 Bo=-35",
    "record --cash --tournament Two --date 2026-03-13 --unit EUR Cy=+20 Bo=-20",
)
_TYPED = (
    "record --cash --tournament Three --date 2026-03-20 --unit EUR Ada=+5 Dev=-5",
    "pay Bo Ada 5 --tournament One",
    "pay Bo Ada 5",
    "players rename Bo Beau",
    "players merge Cy Ada --yes",
    "tournaments edit One --name Opening --date 2026-03-05",
)
_EVENING = (
    "standings",
    "night",
    "night join Dev",
    "night rebuy Bo",
    "night out Cy --by Ada",
    "night finish Ada Bo Cy",
    "night finish Ada Bo Cy --paid",
)
_MONEY = (
    "standings",
    "payments",
    "pay {0} {1} 5",
    "expense 12 --by {0} --for Cards",
    "dues 5",
    "pay --all",
)


class Targets(Bench):
    """Each public method prints the tables of one target."""

    def deals(self) -> None:
        for kind, says in (("duels", "rounds"), ("ladder", "total winnings")):
            path = self.input(kind, self.hands)
            jobs = [self.importing(name, path, says, name) for name in (LAST, NOW)]
            compare(f"{kind}, {self.hands:,} hands", [*jobs, self.yardstick(kind)], self.runs)
        if self.postgres:
            path = self.input("duels", self.hands)
            jobs = [self.into_postgres(path, name) for name in (LAST, NOW)]
            compare(f"duels into PostgreSQL, {self.hands:,} hands", jobs, self.runs)

    def history(self) -> None:
        count = self.hands * 14 // 1000
        path = self.real_input("ggpoker", count)
        jobs = [self.importing(name, path, "Hero", name) for name in (LAST, NOW)]
        compare(f"One GGPoker history, {count:,} hands", jobs, self.runs)

    def appended(self) -> None:
        count, file = self.hands * 14 // 1000, self.folder / "appended.txt"
        short, long = (self.real_input("ggpoker", each) for each in (count, count + 10))
        for name in (LAST, NOW):
            first = self.importing("its first import", file, "Hero", name)

            def start(first: Job = first) -> None:
                first.prepare()
                shutil.copy(short, file)

            # The jobs take turns, so each import of the longer file follows one of the shorter.
            more = Job("ten more", first.command, lambda: shutil.copy(long, file), "10 new")
            jobs = [first._replace(prepare=start), more._replace(database=self.scratch)]
            compare(f"A history of {count:,} hands, {name}", jobs, self.runs)

    def files(self) -> None:
        count = self.hands // 100
        path, says = self.real_input("phh", count), f"{count:,} rounds"
        jobs = [self.importing(name, path, says, name) for name in (FIRST, LAST, NOW)]
        compare(f"A folder of {count:,} PHH files", jobs, self.runs)
        jobs = [
            self._on_a_copy(name, self.database(path, name), ["import", path], name)
            for name in (FIRST, LAST, NOW)
        ]
        compare("The same folder again", [j._replace(says="Skipped") for j in jobs], self.runs)

    def typed(self) -> None:
        """Time each command, and then its undo, beside more and more that it does not touch."""
        few, many = (self.input("duels", count) for count in (1000, self.hands))
        databases = {
            "beside 1,000 hands": (self.database(few), NOW),
            f"beside {self.hands:,} in duels": (self.database(many), NOW),
            f"beside {self.hands:,} played": (self.played_rounds(self.hands // 6), NOW),
            f"{LAST}, beside the duels": (self.database(many, LAST), LAST),
        }
        clubs = {title: (self._with_nights(*own), own[1]) for title, own in databases.items()}
        print(f"\n| Seconds (ratio) | {' | '.join(clubs)} |\n|---|{'--:|' * len(clubs)}")
        for command in _TYPED:
            jobs = []
            for title, (path, name) in clubs.items():
                jobs.append(self._on_a_copy(title, path, command.split(), name))
                if name == NOW:
                    jobs.append(Job(f"undo {title}", self.tracker(self.scratch, "undo", "--yes")))
            taken = measured(jobs, self.runs)
            for row, start in ((f"`{command}`", ""), ("its `undo`", "undo ")):
                times = [taken[key].seconds for title in clubs if (key := start + title) in taken]
                cells = (f"{each:.2f} ({each / times[0]:.2f})" for each in times)
                print(f"| {row} | {' | '.join(cells)} |", flush=True)

    def evening(self) -> None:
        """Time the steps of a night in progress beside `standings`, in a club of 500 nights."""
        club = self.database(self.input("sheet", 500 * 20))
        started = club.with_suffix(".evening")
        shutil.copy(club, started)
        start = "night start --buy-in 20 --split 70,30 Ada Bo Cy"
        run(Job("start", self.tracker(started, *start.split())))
        jobs = [self._on_a_copy(step, started, step.split(), NOW) for step in _EVENING]
        compare("A night in progress", jobs, self.runs)

    def money(self) -> None:
        """Time the club's money beside `standings`, after no payments and after 500."""
        club = self.database(self.input("sheet", 500 * 20))
        paid = club.with_suffix(".paid")
        shutil.copy(club, paid)
        database, rng = Database(paid, notify=lambda _: None), random.Random(1)
        members = [row.player for row in database.players()]
        for _ in range(500):
            payer, payee = rng.sample(members, 2)
            database.pay(payer, payee, rng.randint(1, 9))
        for title, path in (("no payments", club), ("500 payments", paid)):
            steps = (shlex.split(step.format(*map(shlex.quote, members))) for step in _MONEY)
            jobs = [self._on_a_copy(" ".join(step[:2]), path, step, NOW) for step in steps]
            compare(f"A club's money, after {title}", jobs, self.runs)

    def _with_nights(self, database: Path, name: str) -> Path:
        path = database.with_suffix(".club")
        if not path.exists():
            shutil.copy(database, path)
            for command in _NIGHTS:
                run(Job("record", self.tracker(path, *command.split(), version=name)))
        return path

    def growth(self) -> None:
        """Import a file each time it has grown. Each import must read all of it."""
        for kind, steps, each in (("ggpoker", 200, 20), ("duels", 200, 500), ("sheet", 500, 20)):
            steps = max(steps * self.hands // 1_000_000, 2)
            make = self.real_input if kind == "ggpoker" else self.input
            half, whole = (make(kind, count * each) for count in (steps // 2, steps))
            jobs = [
                self._growing(f"{steps} times, {LAST}", whole, steps, LAST),
                self._growing(f"{steps} times", whole, steps, NOW),
                self._growing(f"{steps // 2} times", half, steps // 2, NOW),
                self._growing("all at once", whole, 1, NOW),
            ]
            compare(f"{kind}, growing by {each}", jobs, 1)

    def _growing(self, title: str, whole: Path, steps: int, name: str) -> Job:
        command = [*self.python(name), HERE / "growing.py", whole, steps, self.scratch]
        return Job(title, command, fresh(self.scratch), f"{steps} imports", self.scratch)

    def scale(self) -> None:
        for kind in ("duels", "ladder"):
            sizes = (self.hands, 10 * self.hands)
            jobs = [self.importing(f"{n:,} hands", self.input(kind, n)) for n in sizes]
            compare(f"Ten times the {kind}", jobs, 1)
        for kind, count in (("ggpoker", self.hands * 9 // 1000), ("phh", self.hands // 200)):
            sizes = (count, 10 * count)
            jobs = [self.importing(f"{n:,} hands", self.real_input(kind, n)) for n in sizes]
            compare(f"Ten times the hands, {kind}", jobs, 1)

    def check(self) -> None:
        duels = self.input("duels", self.hands)
        for path in (duels, self.real_input("ggpoker", self.hands * 9 // 100)):
            jobs = [
                Job(name, self.tracker(self.database(path, name), "check", version=name))
                for name in (LAST, NOW)
            ]
            compare(f"`check`, {path.name}", jobs, 1)

    def upkeep(self) -> None:
        path = self.input("duels", self.hands)
        commands = ("hands --format csv", "rounds --format csv", "undo --yes")
        for command in (*commands, "settle --tournament T --rules euler"):
            jobs = [
                self._on_a_copy(name, self.database(path, name), command.split(), name)
                for name in (LAST, NOW)
            ]
            compare(f"`{command}`, {self.hands:,} hands", jobs, self.runs)

    def _on_a_copy(self, title: str, database: Path, command: Sequence[object], name: str) -> Job:
        arguments = self.tracker(self.scratch, *command, version=name)
        return Job(title, arguments, lambda: shutil.copy(database, self.scratch))
