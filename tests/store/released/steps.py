"""The steps that made each frozen database, and the questions that are put to it.

`freeze.py` runs this under the release and the tests run it under today's code, so it uses only the
command line, the public API and the released migrations.

A step is one line. `cat INPUT... > FILE` and `write FILE LINE...` make a file, `tracker ...` is a
command, `orm` adds rounds through the ORM, `thaw NAME` starts from another frozen database, and
`ask ...` is one more query whose answer is recorded.
"""

import csv
import datetime as dt
import io
import json
import shlex
import zlib
from decimal import Decimal
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from sqlalchemy.dialects.sqlite import DATETIME
from typer.testing import CliRunner

import tracker
from tracker import Database, Hand, Player, Round, Tournament
from tracker.cli.main import app

HERE = Path(__file__).parent
# Those of the first release are in this folder. A later one has a folder named for its revision.
FIRST_REVISION = "tracker_0003"
NAMES = sorted(file.relative_to(HERE).with_suffix("").as_posix() for file in HERE.rglob("*.steps"))
# Stands for the folder that the files were imported from.
FOLDER = "/club"
MIGRATIONS = Path(tracker.__file__).parents[1] / "migrations"

QUERIES = (
    *("standings", "wins", "winnings", "winnings --total", "winnings --cumulative", "results"),
    *("payments", "versus", "rounds", "hands", "tournaments", "seasons", "players", "imports"),
)
VIEWS = ("hand_details", "result_details", "player_totals")
# The first release had none of these.
NEWER_QUERIES = (
    "house", "payments --made", "corrections", "matches", "pairings", "ratings", "stats",
)  # fmt: skip
NEWER_VIEWS = ("action_details", "match_details")
# What an undo is judged by. Other queries rest on the same rows, or on totals that `check` proves.
LISTS = (
    *("results", "hands", "tournaments", "imports"),
    *("payments --made", "corrections", "matches", "pairings", "seasons", "winnings"),
)


def revision(name):
    return name.rpartition("/")[0] or FIRST_REVISION


def steps(name):
    """The steps up to the freeze, and those that follow it."""
    made, _, later = (HERE / f"{name}.steps").read_text("utf-8").partition("# later\n")
    return [
        [words for line in part.splitlines() if (words := shlex.split(line, comments=True))]
        for part in (made, later)
    ]


def questions(name):
    """The queries and views whose answers are recorded for a frozen database."""
    if revision(name) == FIRST_REVISION:
        return QUERIES + VIEWS
    asked = [shlex.join(words) for program, *words in steps(name)[0] if program == "ask"]
    return (*QUERIES, *NEWER_QUERIES, *asked, *VIEWS, *NEWER_VIEWS)


def run(location, *arguments):
    given = ["--db", str(location), *map(str, arguments)]
    return CliRunner().invoke(app, given, catch_exceptions=False)


def take(location, *steps):
    """Take steps in the current folder."""
    for program, *words in steps:
        if program == "cat":
            parts = [(HERE / "inputs" / part).read_bytes() for part in words[:-2]]
            Path(words[-1]).write_bytes(b"".join(parts))
        elif program == "write":
            Path(words[0]).write_bytes("".join(f"{line}\n" for line in words[1:]).encode())
        elif program == "thaw":
            load(words[0], location)
        elif program == "orm":
            _add_through_the_orm(location)
        elif program != "ask":
            ran = run(location, *words)
            assert ran.exit_code == 0, f"{words}: {ran.output}"


def connect(location):
    """A plain transaction, with none of the program's code between it and the database."""
    if "://" in str(location):
        url = sa.make_url(location).set(drivername="postgresql+psycopg")
    else:
        url = sa.URL.create("sqlite", database=str(location))
    return sa.create_engine(url, poolclass=sa.NullPool).begin()


def load(name, location):
    """Make a blank database the frozen one, at its own revision, with its files in this folder."""
    here = json.dumps(str(Path.cwd().resolve()))[1:-1]
    frozen = (HERE / f"{name}.rows.json").read_text("utf-8").replace(f"{FOLDER}/", f"{here}/")
    frozen = json.loads(frozen.replace(f'{FOLDER}"', f'{here}"'))
    with connect(location) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision(name))
        released = sa.MetaData()
        released.reflect(connection, only=list(frozen))
        for table in released.sorted_tables:
            if table.name in frozen:
                _fill(connection, table, *frozen[table.name])
    _write_files(name)


def _write_files(name):
    for step in steps(name)[0]:
        if step[0] == "thaw":
            _write_files(step[1])
        elif step[0] in ("cat", "write"):
            take(None, step)


def _fill(connection, table, columns, *rows):
    for column in table.c:
        if isinstance(column.type, sa.DateTime):
            column.type = sa.DateTime().with_variant(DATETIME(truncate_microseconds=True), "sqlite")
    values = [{n: _value(table.c[n], v) for n, v in zip(columns, row, strict=True)} for row in rows]
    # In one statement, as a row may refer to a later one.
    connection.execute(sa.insert(table).values(values))
    if "id" in table.c and connection.dialect.name == "postgresql":
        sequence = sa.func.pg_get_serial_sequence(table.name, "id")
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.id))))


def _value(column, value):
    if isinstance(value, list):
        return zlib.compress(json.dumps(value).encode())
    parsers = {
        bytes: bytes.fromhex,
        dt.datetime: dt.datetime.fromisoformat,
        dt.date: dt.date.fromisoformat,
        bool: bool,
    }
    parse = parsers.get(column.type.python_type)
    return parse(value) if parse and value is not None else value


def _add_through_the_orm(location):
    database = Database(location)
    with database.session() as session:
        dev, eli = Player(name="Dev"), Player(name="Eli")
        for name in ("Kitchen", "Porch"):
            hands = [
                Hand(cards="2h 2d 4c 4d 4s", player=dev, stake=500),
                Hand(cards="3c 3d 3s 9s 9d", player=eli, stake=500),
            ]
            session.add(Round(tournament=Tournament(name=name), rules="poker", hands=hands))
    database.settle("Kitchen")


def answers(location, queries):
    """Each query's lines of CSV. A query that is refused has no answer."""
    found = {}
    for query in queries:
        if query in VIEWS + NEWER_VIEWS:
            with Database(location).session() as session:
                rows = session.execute(sa.text(f"SELECT * FROM {query}"))
                found[query] = [_line(rows.keys()), *sorted(map(_line, rows))]
        elif (ran := run(location, *shlex.split(query), "--format", "csv")).exit_code == 0:
            found[query] = ran.stdout.splitlines()
    return found


def _line(values):
    """A view's row as CSV, with numbers and truths written the same for both engines."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(
        f"{float(value):g}" if isinstance(value, int | float | Decimal) else value
        for value in values
    )
    return line.getvalue()
