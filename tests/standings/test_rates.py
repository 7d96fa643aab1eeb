import json

import pytest
from scipy import stats

from tests.play import EXAMPLES, duels, sheet


def interval(row, name):
    return [float(row[name + part]) for part in ("", "_low", "_high")]


def students(values):
    return [sum(values) / len(values), *stats.ttest_1samp(values, 0).confidence_interval()]


def test_standings_carry_scipys_intervals_after_their_own_columns(cli, write):
    cli("import", write("a.txt", duels(25, 12, 3)), "--stake", "2.50")
    first = cli.rows("standings")[0]
    wilson = stats.binomtest(25, 40).proportion_ci(method="wilson")
    assert interval(first, "win_rate") == pytest.approx([25 / 40, *wilson], abs=1e-4)
    expected = students([2.5] * 25 + [-2.5] * 12 + [0] * 3)
    assert interval(first, "per_round") == pytest.approx(expected, abs=1e-4)
    assert list(first).index("unit") < list(first).index("win_rate")
    assert json.loads(cli("standings", "--format", "json").out)[0]["win_rate"] == 0.625


def test_rounds_with_blinds_are_rated_in_big_blinds_per_hundred(cli):
    cli("import", EXAMPLES / "hands" / "cash-table.txt")
    blinds = {row["round"]: float(row["big_blind"]) for row in cli.rows("rounds")}
    rows = cli.rows("standings")
    assert rows and "bb_100" in cli("standings").out
    for row in rows:
        own = cli.rows("hands", "--player", row["player"])
        expected = students([100 * float(e["winnings"]) / blinds[e["round"]] for e in own])
        assert interval(row, "bb_100") == pytest.approx(expected, abs=1e-3)


def test_prizes_and_open_rounds_are_no_part_of_a_rate(cli, write):
    named = ("--players", "Ada,Bo", "--unit", "USD")
    cli("import", write("a.txt", duels(3, 1)), *named)
    cli("import", write("b.txt", duels(0, 9)), *named, "--no-settle")
    cli("import", write("c.csv", sheet(["Ada", "Bo"])))
    assert cli.by_player("per_round", "standings") == {"Ada": "0.5000", "Bo": "-0.5000"}
    assert cli.by_player("win_rate", "standings") == {"Ada": "0.7500", "Bo": "0.2500"}


@pytest.mark.parametrize(
    ("record", "said"),
    [((3, 0), "only 3 rounds"), ((58, 42), "within chance"), ((12, 1), ""), ((5, 5), "")],
)
def test_standings_say_when_a_lead_is_within_chance(sqlite_cli, write, record, said):
    sqlite_cli("import", write("a.txt", duels(*record)))
    note = sqlite_cli("standings").err
    assert said in note if said else not note


def test_a_ladder_is_one_round_however_long(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", "AAAAA 900 Ada\n23456 1 Bo\n" * 100))
    assert "only 1 round" in sqlite_cli("standings").err


def test_a_lead_in_points_is_judged_night_by_night(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(*[["Ada", "Bo"]] * 7)))
    assert "chance" not in sqlite_cli("standings", "--format", "csv").err
    early = sqlite_cli("standings", "--format", "csv", "--until", "2026-03-04")
    assert "only 4 nights" in early.err
