"""Withdrawals and byes, through the command line."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.conftest import Cli
from tracker.store.database.opening import Store
from tracker.store.database.upgrading import upgrade

FOUR = ("Orla", "Pim", "Wyn", "Yara")


def play(cli, *matches):
    for match in matches:
        cli("match", *match.split(), "--tournament", "Cup")


def withdraw(cli, *players):
    for player in players:
        cli("tournaments", "withdraw", "Cup", player)


def results(cli, name="Cup"):
    rows = cli.rows("results", "--tournament", name)
    return {row["player"]: f"{row['place']} {row['prize']}" for row in rows}


@pytest.mark.parametrize("absent", [("Pim", "Wyn"), ("Wyn", "Pim")])
@pytest.mark.parametrize("is_played_first", [True, False])
def test_of_two_who_stay_away_from_a_knockout_neither_advances(cli, absent, is_played_first):
    prices = ("--buy-in", 10, "--split", "70,30")
    cli("tournaments", "start", "Cup", *FOUR, "--system", "knockout", *prices)
    if is_played_first:
        play(cli, "Orla Yara")
    withdraw(cli, *absent)
    if not is_played_first:
        play(cli, "Orla Yara")
    assert results(cli) == {"Orla": "1 28", "Yara": "2 12", "Pim": "3 0", "Wyn": "3 0"}
    assert cli("check")


@pytest.mark.parametrize("system", ["knockout", "double-knockout"])
def test_a_tree_shows_that_nobody_advanced(sqlite_cli, system):
    sqlite_cli("tournaments", "start", "Cup", *FOUR, "Zed", "Ivo", "--system", system)
    withdraw(sqlite_cli, "Yara", "Zed")
    assert "(nobody)" in sqlite_cli("bracket", "Cup").out
    sqlite_cli("report", "--output", "cup.html")
    assert "nobody" in Path("cup.html").read_text("utf-8")


def test_leaders_who_both_leave_a_swiss_stay_level(cli):
    cli("tournaments", "start", "Cup", *FOUR, "--system", "swiss", "--stages", 3, "--buy-in", 10)
    play(cli, "Orla Wyn", "Pim Yara")
    withdraw(cli, "Orla", "Pim", "Wyn")
    assert results(cli) == {"Orla": "1 20", "Pim": "1 20", "Wyn": "3 0", "Yara": "3 0"}
    assert cli("check")


def test_a_bye_counts_in_buchholz_as_an_opponent_with_up_to_half_the_stages(sqlite_cli):
    sqlite_cli("tournaments", "start", "Cup", *"ABCDE", "--system", "swiss")
    play(sqlite_cli, "C A", "D B", "C D", "A E", "E C", "B A")
    top = sqlite_cli.rows("bracket", "Cup")[:2]
    assert [(row["player"], row["buchholz"]) for row in top] == [("D", "5.5"), ("C", "5")]


def test_a_cup_in_yen_pays_whole_yen(sqlite_cli):
    prices = ("--buy-in", 1001, "--unit", "JPY", "--split", "70,30")
    sqlite_cli("tournaments", "start", "Cup", "A", "B", "--system", "knockout", *prices)
    play(sqlite_cli, "A B")
    assert results(sqlite_cli) == {"A": "1 1401", "B": "2 601"}


def test_what_was_over_before_the_upgrade_keeps_its_places_and_prizes(tmp_path):
    """The rows were written by a release, which also gave the figures that are expected."""
    file = tmp_path / "old.db"
    file.touch()
    upgrade(Store(file), "tracker_0011")
    with closing(sqlite3.connect(file)) as old:
        old.executescript(Path(__file__).with_name("cups_at_tracker_0011.sql").read_text("utf-8"))
    cli = Cli(file)
    assert cli("check")
    cli("players", "rename", "Wyn", "Wynne")
    assert results(cli, "K") == {"Orla": "1 28", "Wynne": "2 12", "Pim": "3 0", "Yara": "3 0"}
    assert results(cli, "S")["C"] == "1 100"
    assert cli.column("player", "bracket", "S")[0] == "C"
    assert results(cli, "Thirds")["Orla"] == "1 1333.34"
    # The import that took this cup out.
    cli("undo", 16, "--yes")
    assert results(cli, "Yen")["A"] == "1 1000.20"
    cli("match", "Orla", "Yara", "--tournament", "Running")
    assert results(cli, "Running")["Yara"] == "2 12"
    assert cli("check")
