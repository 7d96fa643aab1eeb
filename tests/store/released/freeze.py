"""Make the frozen databases, and record their answers, with the release that they are of.

    PYTHONPATH=A_CHECKOUT_OF_b2630f6 python tests/store/released/freeze.py deals
    PYTHONPATH=A_CHECKOUT_OF_6751769 python tests/store/released/freeze.py tracker_0011/club

For each NAME.steps it writes NAME.rows.json and NAME.answers.json. Never edit those.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
import zlib
from contextlib import chdir, closing
from pathlib import Path

from steps import (
    FIRST_REVISION,
    FOLDER,
    HERE,
    LISTS,
    answers,
    questions,
    revision,
    run,
    steps,
    take,
)

FILE, COPY = "tracker.db", "copy.db"


def freeze(name):
    made, later = steps(name)
    is_first = revision(name) == FIRST_REVISION
    take(FILE, *made)
    with closing(sqlite3.connect(FILE)) as raw, raw:
        assert raw.execute("SELECT * FROM alembic_version").fetchall() == [(revision(name),)]
        raw.execute("UPDATE imports SET time = printf('2026-04-01 12:00:%02d', id)")
        ids = [number for (number,) in raw.execute("SELECT id FROM imports ORDER BY id")]
        save(f"{name}.rows.json", rows_text(raw, unpacked if is_first else bytes.hex))
    frozen = answers(FILE, questions(name))

    def changes():
        """The answers that differ in the copy; null for a query that is refused there."""
        now = answers(COPY, questions(name) if is_first else LISTS)
        asked = {**frozen, **now} if is_first else LISTS
        return {q: now.get(q) for q in asked if now.get(q) != frozen.get(q)}

    states = {"frozen": frozen}
    # A cup's matches can only be undone from the last one back.
    for numbers in (*([number] for number in ids), ids if is_first else ids[::-1]):
        shutil.copy(FILE, COPY)
        if all(run(COPY, "undo", number, "--yes").exit_code == 0 for number in numbers):
            states["undo " + " ".join(map(str, numbers))] = changes()
    take(shutil.copy(FILE, COPY), *later)
    # The list of imports would hold the time of this run.
    states["later"] = changes() | {"imports": None}
    save(f"{name}.answers.json", json.dumps(states, indent=1, ensure_ascii=False))


def rows_text(raw, blob):
    """JSON with a row a line: each table's column names, then its rows."""
    tables = []
    listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version'"
    for (table,) in raw.execute(f"{listed} ORDER BY name").fetchall():
        found = raw.execute(f"SELECT * FROM {table} ORDER BY 1, 2")
        rows = [[column[0] for column in found.description], *found]
        lines = [json.dumps(row, ensure_ascii=False, default=blob) for row in rows]
        if len(lines) > 1:
            tables.append(f' "{table}": [\n  ' + ",\n  ".join(lines) + "\n ]")
    return "{\n" + ",\n".join(tables) + "\n}"


def unpacked(shelf):
    return json.loads(zlib.decompress(shelf))


def save(name, text):
    (HERE / name).write_text(text.replace(str(Path.cwd()), FOLDER) + "\n", "utf-8")


if __name__ == "__main__":
    # A ledger is dated by the machine's clock.
    os.environ["TZ"] = "UTC"
    time.tzset()
    for each in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            freeze(each)
