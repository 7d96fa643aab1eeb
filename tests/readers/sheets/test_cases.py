"""Small sheets that once gave a wrong table or a needless refusal, from file to answer."""

import json
import os
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from tracker import Database

CASES = Path(__file__).parent / "cases"


def winnings(cli):
    return {p: Decimal(n) for p, n in cli.by_player("winnings", "winnings").items()}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("total-net.csv", {"Odile": 30, "Pavel": -30}),
        ("txn.csv", {"Odile": 35, "Pavel": -35}),
        ("type.csv", {"Odile": 40, "Pavel": -5, "Quinn": -35}),
        ("extra-tab.xlsx --tab league", {"Odile": 20, "Pavel": -20}),
        ("xlsx-strict.xlsx", {"Ann": 25, "Bo": -5, "Cy": -20}),
        ("fee-col.csv", {"Odile": 38, "Pavel": -22, "Quinn": -22}),
    ],
)
def test_a_sheet_gives_its_winnings(sqlite_cli, command, expected):
    name, *options = command.split()
    sqlite_cli("import", CASES / name, *options)
    assert winnings(sqlite_cli) == expected


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("extra-tab.xlsx", "--tab League"),
        ("extra-tab.xlsx --tab Leage", "Did you mean 'League'?"),
        ("tab-per-player.xlsx", "'Money spent', 'Rebuys', 'Profit/Loss' would be the players"),
        ("xlsx-placeholder-zero.xlsx", "open the workbook in a spreadsheet and save it"),
    ],
)
def test_a_sheet_in_doubt_is_refused_with_its_cause(sqlite_cli, command, cause):
    name, *options = command.split()
    said = sqlite_cli("import", CASES / name, *options, code=1).err
    assert cause in said and "add up" not in said


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("csv-multiline-note.csv", "player", ["Ann", "Bo"]),
        ("xlsx-yen.xlsx", "unit", ["JPY"] * 3),
        ("xlsx-1904-general.xlsx", "date", ["2026-01-09"] * 3),
        ("chop-thirds.xlsx", "prize", ["33.33"] * 3 + ["0"] * 2),
    ],
)
def test_cells_are_taken_as_they_show(sqlite_cli, name, column, expected):
    assert "add up" not in sqlite_cli("import", CASES / name).err
    found = sqlite_cli.column(column, "results")
    assert [text.removesuffix(".00") for text in found] == expected


def test_a_cash_game_on_the_side_earns_no_points(sqlite_cli):
    sqlite_cli("import", CASES / "type.csv")
    assert sqlite_cli.by_player("points", "standings") == {"Odile": "3", "Pavel": "2", "Quinn": "1"}


def test_two_seasons_on_one_date_are_two_nights(cli):
    cli("import", CASES / "two-clubs.csv", "--column", "season=Club")
    assert sorted(cli.column("season", "tournaments")) == ["Harbour", "Hilltop"]
    assert cli.column("player", "results", "--season", "Hilltop") == ["Quinn", "Rosa"]


def test_a_zips_names_may_be_utf8_without_saying_so(sqlite_cli):
    said = sqlite_cli("import", CASES / "zip-utf8-name.zip").err
    assert "März.csv" in said and sqlite_cli.column("tournament", "results") == ["März"] * 2


def test_csv_and_json_in_a_pipe_are_utf8_on_any_system(sqlite_cli):
    sqlite_cli("import", CASES / "names.csv")

    def piped(format):
        command = [sys.executable, "-m", "tracker", "--db", sqlite_cli.location, "results"]
        windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.check_output([*command, "--format", format], env=windows).decode()

    names = ["Łukasz", "李雷", "Inés"]
    assert re.findall("|".join(names), piped("csv")) == names
    assert [row["player"] for row in json.loads(piped("json"))] == names


def test_a_program_chooses_tabs_as_the_command_does(sqlite_file):
    database = Database(sqlite_file)
    assert database.import_files(CASES / "extra-tab.xlsx", tab="League").nights == 1
    notes = database.import_files(CASES / "names.csv", tab=["League"]).notes
    assert "--tab does not apply" in notes[-1]
