"""Queries, their filters and formats, and the help."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from decimal import Decimal
from pathlib import Path

import pytest

import tracker
from tests.deals import DUELS, FIVE_DUELS, LADDER, phh, sheet
from tracker.cli import reference
from tracker.readers import FORMATS
from tracker.rules.deals import SIBLINGS

ROOT = Path(__file__).resolve().parents[2]
QUERIES = [
    *("standings", "wins", "winnings", "winnings --total", "winnings --cumulative"),
    *("rounds", "hands", "tournaments", "players", "imports"),
]
HOSTILE = ["x[/]", ":smile:", "=1+1", "a|b", "'; DROP TABLE hands;--", "<b>%s?</b>"]


@pytest.mark.parametrize("query", QUERIES)
def test_an_empty_database_gets_a_helpful_line(cli, query):
    ran = cli(*query.split())
    assert (ran.out, "tracker import" in ran.err) == ("", True)
    assert json.loads(cli(*query.split(), "--format", "json").out) == []


@pytest.mark.parametrize("query", QUERIES)
def test_csv_and_json_carry_the_same_and_every_filter_is_taken(cli, write, query):
    cli("import", write("a.txt", DUELS), "--season", "S", "--date", "2026-03-06", "--stake", "0.1")
    cli("import", write("b.txt", LADDER), "--season", "T", "--date", "2026-04-06")
    objects = json.loads(cli(*query.split(), "--format", "json").out, parse_float=Decimal)
    words = {"None": "", "True": "true", "False": "false"}
    as_text = [{k: words.get(repr(v), str(v)) for k, v in each.items()} for each in objects]
    unguarded = [{k: v.lstrip("'") for k, v in row.items()} for row in cli.rows(*query.split())]
    assert as_text == unguarded != []
    filters = ["--tournament a", "--season s", "--until 2026-03-06"]
    first, *others = (cli.rows(*query.split(), *each.split()) for each in filters)
    assert others == [first] * 2
    assert (
        first != cli.rows(*query.split()) != cli.rows(*query.split(), "--player", "player 1") != []
    )
    assert cli(*query.split(), "--format", "markdown").out.startswith("| ")


def test_an_unknown_name_gets_the_nearest(cli, write):
    cli("import", write("friday.txt", DUELS), "--players", "Chloé,Bo")
    assert "Did you mean 'Chloé'?" in cli("wins", "Chloe", code=1).err
    assert "Did you mean 'friday'?" in cli("hands", "--tournament", "fridy", code=1).err


def test_a_table_signs_winnings_and_hides_what_is_empty(cli, write):
    cli("import", write("a.txt", DUELS), "--stake", "1250.5")
    assert cli("winnings").out == (
        "player     winnings  unit\n"
        "--------  ---------  -----\n"
        "Player 1  +1,250.50  chips\n"
        "Player 2  -1,250.50  chips\n"
    )
    assert "season" not in cli("tournaments").out


def test_units_are_never_added_and_standings_show_money_first(cli, write):
    cli("import", write("a.txt", DUELS), "--players", "Ada,Bo")
    cli("import", write("b.csv", sheet((6, "Bo", "Ada", 5))), "--unit", "EUR")
    assert cli.by_player("winnings", "standings") == {"Bo": "5", "Ada": "-5"}
    assert "chips" in cli("standings").err
    assert cli.by_player("winnings", "standings", "--unit", "chips") == {"Ada": "1", "Bo": "-1"}
    assert cli.column("unit", "winnings", "--player", "Ada") == ["EUR", "chips"]


def test_level_players_share_a_place(cli, write):
    cli("import", write("a.csv", sheet((6, "A", "D", 9), (7, "B", "D", 5), (8, "C", "D", 5))))
    assert cli.column("place", "standings") == ["1", "2", "2", "4"]
    assert cli.column("place", "standings", "--player", "D") == ["4"]


def test_playing_order_is_by_time_where_known_and_then_by_import(cli, write):
    cli("import", write("undated.txt", FIVE_DUELS[1]), "--players", "Ada,Bo")
    cli("import", write("late.csv", sheet((20, "Ada", "Bo", 10))), "--unit", "chips")
    cli("import", write("early.txt", FIVE_DUELS[0]), "--players", "Ada,Bo", "--date", "2026-03-01")
    assert cli.column("cumulative", "winnings", "--cumulative", "--player", "Ada") == [
        "-1",
        "9",
        "10",
    ]
    assert "no date: 1 tournament" in cli("winnings", "--since", "2026-01-01").err


def test_dates_cut_through_a_tournament_whose_rounds_have_times(cli, write):
    for day in (1, 2):
        write(f"in/{day}.phh", phh(day) + f"year = 2026\nmonth = 3\nday = {day}\ntime = 20:00:00\n")
    cli("import", "in")
    assert cli("wins", "Ada").out == "2\n"
    assert cli("wins", "Ada", "--since", "2026-03-02").out == "1\n"


def test_rounds_say_why(cli, write):
    cli("import", write("a.txt", DUELS), write("b.txt", LADDER))
    rows = cli.rows("rounds")
    assert rows[3]["why"] == "pair of queens, nine kicker beats pair of queens, seven kicker"
    assert (rows[5]["cards"], rows[5]["hands"], rows[5]["winnings"]) == ("QQQJA", "5", "2415")
    assert cli.rows("rounds", "--limit", 2) == rows[:2]
    assert len(cli.rows("hands", "--limit", 3)) == 3


def test_judge_needs_no_database_and_lets_hands_tie_and_share_cards(sqlite_cli, tmp_path):
    hands = ["4D 6S 9H QH QC", "2c2d2h9s9d", "4♦ 6♠ 9♥ Q♥ Q♠", "3D 6D 7H QD QS"]
    rows = sqlite_cli.rows("judge", *hands, "--db", "none.db")
    assert [row["place"] for row in rows] == ["2", "1", "2", "4"]
    assert rows[0]["why"] == "pair of queens, nine kicker"
    assert sqlite_cli.column("place", "judge", "KK677", "KTJJT", "--rules", "camel-jokers") == [
        "2",
        "1",
    ]
    board = ["--rules", "holdem", "--board", "Kd 9s 4h 4c 2d"]
    assert sqlite_cli.column("category", "judge", *board, "AsKs", "9h9d") == [
        "two pair",
        "full house",
    ]
    assert "hand 2: '2K'" in sqlite_cli("judge", hands[0], "2K 3D 4D 5D 6D", code=1).err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text(cli, write, name):
    line = f"{name}: {FIVE_DUELS[0][:14]} Bo: {FIVE_DUELS[0][15:]}"
    cli("import", write("a.txt", line), "--tournament", name)
    query = ("winnings", "--player", name, "--tournament", name)
    assert json.loads(cli(*query, "--format", "json").out)[0]["player"] == name
    assert name in cli(*query).out
    assert cli.by_player("winnings", *query) == {"'" * name.startswith("=") + name: "-1"}
    cell = re.split(r"(?<!\\)\|", cli(*query, "--format", "markdown").out.splitlines()[2])[1]
    assert re.sub(r"\\(.)", r"\1", cell.strip()) == name
    assert not re.search(r"(?<!\\)[\[<]|^ :\w+:", cell)


@pytest.mark.parametrize("format", ["table", "csv", "json", "markdown"])
def test_escape_characters_never_reach_the_terminal(sqlite_cli, write, format):
    name = "\x1b[31mRed\x07\x9b\u202e"
    shown = sqlite_cli("import", write("a.txt", DUELS), "--players", f"{name},Bo").out
    shown += sqlite_cli("hands", "--format", format).out + sqlite_cli("wins", "\x1b", code=1).err
    assert "Red" in shown
    assert shown.replace("\n", "").isprintable()


def test_the_database_is_the_option_else_the_environment_else_the_default(write, monkeypatch):
    from typer.testing import CliRunner

    from tracker.cli.main import app

    def made(*arguments):
        before = set(Path().glob("*.db"))
        assert CliRunner().invoke(app, arguments).exit_code == 0
        return [path.name for path in set(Path().glob("*.db")) - before]

    assert made("db", "upgrade") == ["tracker.db"]
    monkeypatch.setenv("TRACKER_DB", "named.db")
    assert made("db", "upgrade") == ["named.db"]
    assert made("--db", "before.db", "db", "upgrade") == ["before.db"]
    assert made("db", "upgrade", "--db", "after.db") == ["after.db"]


def test_version_and_wrong_usage(sqlite_cli):
    assert sqlite_cli("--version").out == f"tracker {tracker.__version__}\n"
    assert "standings" in sqlite_cli("standngs", code=2).err
    sqlite_cli("hands", "--since", "Friday", code=2)
    sqlite_cli("hands", "--format", "xml", code=2)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("st", ["standings", "stats"]),
        ("judge --rules om", ["omaha", "omaha-hi-lo"]),
        ("import --rules ", [name for each in SIBLINGS.values() for name in each]),
        ("import --as ", list(FORMATS)),
    ],
)
def test_the_shell_completes_commands_rules_and_formats(typed, offered):
    asking = {"COMP_WORDS": f"tracker {typed}", "COMP_CWORD": str(typed.count(" ") + 1)}
    shell = os.environ | asking | {"_TRACKER_COMPLETE": "complete_bash"}
    script = shutil.which("tracker", path=sysconfig.get_path("scripts"))
    assert sorted(subprocess.check_output(script, env=shell, text=True).split()) == sorted(offered)


def test_a_headline_counts_the_rounds_of_tournaments_that_also_have_results(sqlite_cli, write):
    sqlite_cli("record", "--tournament", "Friday", "Cy", "Dev")
    sqlite_cli("import", write("a.phh", phh(1)), "--tournament", "Friday")
    sqlite_cli("import", write("b.txt", DUELS), "--no-settle")
    sqlite_cli("import", write("c.txt", LADDER), "--tournament", "Friday", "--no-settle")
    assert sqlite_cli("settle").out.startswith("2 tournaments: 7 rounds, 2 results")


@pytest.mark.parametrize("name", [name for name, _ in reference.commands()])
def test_each_commands_help_has_an_example_of_it(sqlite_cli, name):
    shown = sqlite_cli(*name.split()[1:], "--help").out
    examples = re.findall(r"^ +(tracker .*)", shown.partition("Example")[2], re.M)
    assert any(shlex.join(shlex.split(each)).startswith(name) for each in examples)
    assert not re.search(r"<(str|int|list)", shown)


def test_the_help_names_every_command_on_one_screen_and_builds_none():
    code = "import sys, tracker.cli.main as m\ntry: m.main()\n"
    code += "finally: print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run(
        [sys.executable, "-c", code, "--help"],
        env=os.environ | {"COLUMNS": "80"},
        capture_output=True,
        text=True,
        check=True,
    )
    lines = ran.stdout.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80
    named = re.findall(r"(?:  |, )([a-z]+)(?=,|$)", ran.stdout, re.M)
    assert named == [name.split()[1] for name, _ in reference.commands() if name.count(" ") == 1]
    assert not {"sqlalchemy", "numpy", "rich", "tracker.cli.commands"} & set(ran.stderr.split())


def test_the_command_reference_is_current():
    """To mend: python -m tracker.cli.reference > docs/commands.md"""
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == reference.page()
