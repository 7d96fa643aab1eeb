"""This checkout beside version 0.1, which is installed from the repository's own history."""

import shutil
import subprocess
from pathlib import Path

from benchmarks.bench import BIN, HERE, PYTHON, Bench
from benchmarks.measure import Job, compare, fresh, run

COMMIT = "b2630f6"
UPKEEP = {
    "duels": (
        *("rounds --format csv", "hands --format csv"),
        *("check", "settle --tournament T --rules euler"),
    ),
    "ladder": ("check", "settle --tournament T --rules camel-jokers"),
}


class Release:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.programs = {"0.1": installed(bench.folder / "release"), "now": BIN / "tracker"}

    def compare(self) -> None:
        bench, hands = self.bench, self.bench.hands
        for kind, says in (("duels", "rounds"), ("ladder", "total winnings")):
            jobs = [bench.yardstick(kind), *self.importing(bench.input(kind, hands), says)]
            compare(f"Import: {kind}, {hands:,} hands", jobs, bench.runs)
        if bench.postgres:
            file = bench.input("duels", hands)
            jobs = [bench.into_postgres(n, file, program) for n, program in self.programs.items()]
            compare(f"PostgreSQL, {hands:,} hands", [bench.yardstick("duels"), *jobs], bench.runs)
        if bench.corpus.is_dir():
            self.histories()
        for kind, commands in UPKEEP.items():
            for command in commands:
                jobs = self.asking(bench.input(kind, hands), *command.split())
                compare(f"`{command}`: {kind}, {hands:,} hands", jobs, bench.runs)

    def histories(self) -> None:
        # On two cores at once, times vary most.
        bench, runs = self.bench, 3 * self.bench.runs
        count = bench.hands * 14 // 1000
        jobs = self.importing(bench.input("ggpoker", count, bench.corpus), "Hero")
        compare(f"One GGPoker history, {count:,} hands", jobs, runs)
        count = bench.hands // 100
        folder, says = bench.input("phh", count, bench.corpus), f"{count:,} rounds"
        compare(f"A folder of {count:,} PHH files", self.importing(folder, says), runs)
        jobs = [
            job._replace(says="Skipped in all") for job in self.asking(folder, "import", folder)
        ]
        compare("The same folder again", jobs, runs)

    def importing(self, path: Path, says: str) -> list[Job]:
        scratch = self.bench.scratch
        return [
            Job(name, [program, "--db", scratch, "import", path], fresh(scratch), says)
            for name, program in self.programs.items()
        ]

    def asking(self, path: Path, *command: object) -> list[Job]:
        """Each on a copy of a database that it has filled from `path` itself."""
        jobs, scratch = [], self.bench.scratch
        named = ["--tournament", "T"] if path.name.startswith(tuple(UPKEEP)) else []
        for name, program in self.programs.items():
            filled = path.with_name(f"{path.name}-{name}.db")
            if not filled.exists():
                run(Job(name, [program, "--db", filled, "import", path, *named]))
            job = Job(name, [program, "--db", scratch, *command])
            jobs.append(job._replace(prepare=lambda filled=filled: shutil.copy(filled, scratch)))
        return jobs


def installed(folder: Path) -> Path:
    program = folder / "bin" / "tracker"
    if not program.exists():
        subprocess.run([PYTHON, "-m", "venv", folder], check=True)
        wanted = [f"git+{HERE.parent.as_uri()}@{COMMIT}", "psycopg[binary]"]
        subprocess.run([folder / "bin" / "pip", "install", "-q", *wanted], check=True)
    return program
