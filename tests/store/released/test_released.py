"""Databases that a release made (see freeze.py) open whole, and go on as they would have."""

import csv
import json
import os
import shutil
from collections import Counter, defaultdict
from decimal import Decimal
from functools import cache
from operator import itemgetter
from pathlib import Path

import pytest
from sqlalchemy import inspect

from tests.conftest import Cli
from tests.store.released.steps import (
    HERE,
    LISTS,
    NAMES,
    answers,
    connect,
    load,
    revision,
    steps,
    take,
)
from tracker import Database
from tracker.store.database.opening import Store
from tracker.store.database.upgrading import upgrade


@cache
def empty_at(released):
    """The bytes of a release's empty file, as its migrations take longer than its rows."""
    Path("empty.db").touch()
    upgrade(Store("empty.db"), released)
    return Path("empty.db").read_bytes()


def thaw(name, location):
    """Make a blank database the frozen one, with its files in the current folder."""
    if "://" not in location:
        Path(location).write_bytes(empty_at(revision(name)))
    load(name, location)
    return Cli(location)


def restorer(location):
    """A function that puts the database back as it is now."""
    if "://" not in location:
        kept = shutil.copy(location, "kept.db")
        return lambda: shutil.copy(kept, location)
    with connect(location) as connection:
        tables = inspect(connection).get_table_names()
        copies = (f"CREATE UNLOGGED TABLE kept_{table} AS TABLE {table}" for table in tables)
        connection.exec_driver_sql("; ".join(copies))

    def restore():
        refills = (f"DELETE FROM {t}; INSERT INTO {t} TABLE kept_{t}" for t in tables)
        with connect(location) as connection:
            # With foreign keys unchecked, so that the tables may come in any order.
            unchecked = "SET LOCAL session_replication_role = replica"
            connection.exec_driver_sql("; ".join([unchecked, *refills]))

    return restore


@cache
def recorded(name):
    return json.loads((HERE / f"{name}.answers.json").read_text("utf-8"))


# After an undo, the lists that it changed are asked, and these. Any other loss would show in them,
# or in `imports`, which every undo changes.
SUMS = ("tournaments", "winnings")
# Here the release put a file's second hand before its first, as a fresh import would not have.
OUT_OF_ORDER = {("histories", "undo 2")}

# Here the release left a game under the name of its undone file, not of the one that stays.
MISNAMED = {
    ("tracker_0011/accounts", "undo 4"): ("g4", "g4 (1)"),
    ("tracker_0011/pokernow", "undo 4"): ("PokerNow 2026-03-13", "ledger_pgl" + "A" * 22),
    ("tracker_0011/pokernow", "undo 6"): ("money", "PokerNow 2026-03-20"),
}
# In this night the release left two results for one player, though it added up all others such.
NOT_ADDED_UP = ("tracker_0011/sheets", "Picnic")
# Here all that is in dollars was played in online rooms, and the release had players pay for it.
ONLINE = ("ggpoker", "tracker_0011/histories", "tracker_0011/rooms")
# Here the release took a finished cup's places for a night on which everyone met.
FINISHED_CUPS = ("tracker_0011/finished-cups", "tracker_0011/finished-swiss")


def comparable(lines, columns, name, state, query):
    """An answer's rows on the release's columns, less what a later version is free to change."""
    rows = [{column: row.get(column) for column in columns} for row in csv.DictReader(lines)]
    if renamed := MISNAMED.get((name, state)):
        rows = [{c: renamed[1] if v == renamed[0] else v for c, v in row.items()} for row in rows]
    if name == NOT_ADDED_UP[0]:
        rows = [row for row in rows if row.get("tournament") != NOT_ADDED_UP[1]]
        rows = [row | {"results": ""} for row in rows] if query in ("players", "imports") else rows
    if query == "imports":
        # Renames, merges and edits had no ids in the releases.
        ids = [row["id"] for row in csv.DictReader(recorded(name)["frozen"]["imports"])]
        return [row for row in rows if row["id"] in ids]
    if query == "stats":
        for row in rows:
            row["too_few"] = " ".join(name for name in row["too_few"].split() if name in columns)
        # Players with as many hands came in the order of their ids, and now come by name.
        return [row["hands"] for row in rows], sorted([*row.values()] for row in rows)
    if query == "pairings":
        return sorted(
            (r["tournament"], r["stage"], *sorted([r["first"], r["second"]])) for r in rows
        )
    if (name, state) in OUT_OF_ORDER and "round" in columns:
        return sorted([*(row | {"round": "", "cumulative": ""}).values()] for row in rows)
    if state == "later":
        # A new change may have another id, and a new payment is dated today.
        free = ("import", "date", "recorded") if query == "payments --made" else ("import",)
        return [row | dict.fromkeys(free) for row in rows]
    return rows


def without_cash_games(standings, results, query):
    """Take cash games off the release's counts of nights, where other nights have places."""
    season = query.partition("--season ")[2]
    results = [row for row in csv.DictReader(results) if season in ("", row["season"])]
    placed = {row["tournament"] for row in results if row["place"]}
    if not placed:
        return standings
    seats = {(row["tournament"], row["player"]) for row in results}
    cash = Counter(player for tournament, player in seats if tournament not in placed)
    return [row | {"nights": str(int(row["nights"]) - cash[row["player"]])} for row in standings]


def with_matches_joined(now, then):
    """Give both answers of `versus` by pair, as the release had no row for matches alone.

    It hid a pair's nights behind any match. It added matches to rounds, so of a pair who had both
    only the counts and the money can be compared.
    """
    pair, counts = itemgetter("player", "opponent", "unit"), ("rounds", "wins", "ties", "losses")
    found, expected = defaultdict(list), {pair(row): row for row in then}
    for row in now:
        found[pair(row)].append(row)

    def added(*rows):
        return [sum(Decimal(row[name] or 0) for row in rows) for name in (*counts, "winnings")]

    for key, rows in found.items():
        played = [row for row in rows if row["nights"] == "0"] or rows
        if len(played) == 1:
            found[key] = played[0]
        else:
            found[key], expected[key] = added(*played), added(expected[key])
    return found, expected


def assert_answers(cli, name, state, only=None):
    """Compare with the release's answers, on the columns that it had."""
    frozen = recorded(name)["frozen"]
    expected = frozen | recorded(name)[state]
    asked = [query for query in only or expected if expected.get(query)]
    if only:
        # A list of what this database never held is not worth its time.
        asked = [query for query in asked if expected[query][1:] or frozen.get(query, [])[1:]]
    found = answers(cli.location, asked)
    for query in asked:
        assert query in found, f"{query} is refused, after: {state}"
        columns = next(csv.reader(expected[query]))
        now, then = (comparable(a[query], columns, name, state, query) for a in (found, expected))
        if query == "payments" and name in ONLINE:
            then = [row for row in then if row["unit"] != "USD"]
        if query.startswith("standings") and "nights" in columns:
            then = without_cash_games(then, expected["results"], query)
        if query == "versus" and name in FINISHED_CUPS:
            then = [row for row in then if row["nights"] == "0"]
        if query == "versus" and frozen.get("matches", [])[1:]:
            now, then = with_matches_joined(now, then)
        assert now == then, f"{query}, after: {state}"


@pytest.mark.parametrize("name", NAMES)
def test_a_released_database_answers_undoes_and_imports_as_the_release_would(blank, name):
    cli = thaw(name, blank)
    assert_answers(cli, name, "frozen")
    cli("check")
    restore, database = restorer(blank), Database(blank)

    undos = [state for state in recorded(name) if state.startswith("undo")]
    # By default, only the first undo and the undoing of everything are tried.
    for state in undos if "TRACKER_TEST_EXAMPLES" in os.environ else (undos[0], undos[-1]):
        for number in state.split()[1:]:
            database.undo(int(number))
        assert_answers(cli, name, state, [q for q in LISTS if q in (*recorded(name)[state], *SUMS)])
        # `check` costs as much as all the lists, and the state machine runs it after any undo.
        if state == undos[0]:
            cli("check")
        restore()

    made, later = steps(name)
    for command in last_imports(made):
        cli(*command)
    # The release took the later steps without those, so they must have changed nothing.
    take(blank, *later)
    assert_answers(cli, name, "later", LISTS)
    cli("check")


def test_two_cash_results_of_one_player_in_one_night_are_added_up(blank):
    cli = thaw(NOT_ADDED_UP[0], blank)
    found = [(r["player"], r["winnings"]) for r in cli.rows("results", "--tournament", "Picnic")]
    assert sorted(found) == [("Esmeralda", "-4"), ("Hugo", "4")]


def test_undoing_a_scoring_brings_back_the_one_that_the_release_saved(blank):
    cli = thaw("sheets", blank)
    cli("seasons", "set", "Autumn", "--clear", "--scoring", "linear")
    cli("undo", "--yes")
    assert cli.sql("SELECT scoring, best, knockout FROM seasons") == [("10,7,5", 2, "0.5")]


def last_imports(made):
    """For each file, the command that last imported it, without --replace."""
    commands = {}
    for program, *words in made:
        if program == "tracker" and words[0] == "import":
            files = [word for word in words if Path(word).is_file()]
            options = [word for word in words[1:] if word not in (*files, "--replace")]
            commands |= {file: ["import", file, *options] for file in files}
    return commands.values()
