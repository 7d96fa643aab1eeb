"""Imports a file again each time it has grown: `python benchmarks/growing.py FILE STEPS DATABASE`.

All is done in one process, as start-up would else hide what each import costs.
"""

import re
import sys
from pathlib import Path

from tracker import Database

# What a file grows by: a hand, a night of twenty, or a line.
_PARTS = {"ggpoker": r"(?s).+?\n\n\n", "sheet": r"(?:Date.*\n)?(?:.+\n){20}", "duels": r".+\n"}


def grow(whole: Path, steps: int, path: Path) -> None:
    parts = re.findall(_PARTS[whole.name.partition("-")[0]], whole.read_text("utf-8"))
    database, file = Database(path), path.with_suffix(".txt")
    file.write_text("")
    for step in range(steps):
        with file.open("a", encoding="utf-8") as growing:
            growing.writelines(parts[step * len(parts) // steps : (step + 1) * len(parts) // steps])
        last = database.import_files(file).id
    print(f"{last} imports")


if __name__ == "__main__":
    grow(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
