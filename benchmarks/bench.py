"""What the sections of the benchmark share."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import Job, fresh, run

PYTHON = sys.executable
HERE = Path(__file__).resolve().parent
# The versions that are compared: two releases, by their commits, and this checkout.
FIRST, LAST, NOW = "b2630f6", "6751769", "now"

_RANKED = "SELECT round, player, cards, category, rank_key FROM hand_details"
_PLAIN_TABLE = (
    "CREATE TABLE hands (round INT, player TEXT, cards TEXT, category TEXT, rank_key INT)"
)


class NoCorpus(Exception):
    """A section needs real hands, and there are none."""


class Bench:
    """Makes each input once, and the jobs that most sections need."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.hands: int = options.hands
        self.runs: int = options.runs
        self.corpus: Path = options.corpus
        self.postgres: str | None = options.postgres
        self.scratch = folder / "scratch.db"

    def python(self, version: str) -> list[object]:
        """Give the interpreter that imports this version. A release is installed on first use."""
        if version == NOW:
            return [PYTHON, "-P"]
        scripts = self.folder / version / "bin"
        if not (scripts / "tracker").exists():
            subprocess.run([PYTHON, "-m", "venv", scripts.parent], check=True)
            wanted = [f"git+{HERE.parent.as_uri()}@{version}", "psycopg[binary]"]
            run(Job("pip", [scripts / "python", "-I", "-m", "pip", "install", *wanted]))
        return [scripts / "python", "-I"]

    def tracker(self, database: object, *arguments: object, version: str = NOW) -> list[object]:
        return [*self.python(version), "-m", "tracker", "--db", database, *arguments]

    def input(self, kind: str, count: int, *more: object) -> Path:
        path = self.folder / f"{kind}-{count}"
        if not path.exists():
            run(Job(kind, [PYTHON, "-m", "benchmarks.inputs", kind, count, path, *more]))
        return path

    def real_input(self, kind: str, count: int) -> Path:
        return self.input(kind, count, self.real("."))

    def real(self, part: str) -> Path:
        """Find a folder of real hands, by its path from the corpus."""
        if not (folder := (self.corpus / part).resolve()).is_dir():
            raise NoCorpus(folder)
        return folder

    def importing(self, name: str, path: Path, says: str = "", version: str = NOW) -> Job:
        command = self.tracker(self.scratch, "import", path, version=version)
        return Job(name, command, fresh(self.scratch), says, self.scratch)

    def database(self, source: Path, version: str = NOW) -> Path:
        """Give a database into which this version has imported an input. Deals are in `T`."""
        path = source.with_name(f"{source.name}-{version}.db")
        named = ["--tournament", "T"] if source.name.startswith(("duels", "ladder")) else []
        if not path.exists():
            run(Job(source.name, self.tracker(path, "import", source, *named, version=version)))
        return path

    def played_rounds(self, count: int, *files: Path) -> Path:
        """Give a database of about so many copies of real rounds, by default six-handed."""
        path = self.folder / f"{'own' if files else 'played'}-{count}.db"
        if not path.exists():
            files = files or (self.real("phh/pluribus"),)
            run(Job("import", self.tracker(path, "import", *files, "--skip-bad")))
            run(Job("copy", [PYTHON, "-m", "benchmarks.played", "multiply", path, count]))
        return path

    def yardstick(self, kind: str) -> Job:
        """Have the `sqlite3` shell load the same hands, already ranked, into a bare table."""
        path = self.folder / f"{kind}-{self.hands}.csv"
        if not path.exists():
            database = self.database(self.input(kind, self.hands))
            with path.open("wb") as file:
                subprocess.run(["sqlite3", "-csv", database, _RANKED], stdout=file, check=True)
        command = ["sqlite3", self.scratch, _PLAIN_TABLE, f".import --csv {path} hands"]
        return Job("`sqlite3 .import`", command, fresh(self.scratch))

    def into_postgres(self, path: Path, version: str) -> Job:
        url, sql = self.postgres or "", "DROP SCHEMA IF EXISTS bench CASCADE; CREATE SCHEMA bench"
        own = f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3Dbench"
        command = self.tracker(own, "import", path, version=version)
        return Job(version, command, lambda: run(Job("psql", ["psql", "-q", url, "-c", sql])))


def peer(name: str, path: Path) -> list[object]:
    return [PYTHON, "-m", "benchmarks.peers", name, path]
