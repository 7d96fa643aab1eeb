import re
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import permutations
from pathlib import Path

import pytest
from scipy import stats

from tests.play import EXAMPLES, duels, random_duels, random_ladder, sheet
from tracker.deals import scan
from tracker.matches import meetings

NAMES = ["Ada", "Bo", "Cy", "Di"]
COUNTS = ("rounds", "wins", "ties", "losses")


def records(cli, *arguments):
    rows = cli.rows("versus", *arguments)
    return {(r["player"], r["opponent"]): tuple(int(r[name]) for name in COUNTS) for r in rows}


@pytest.mark.parametrize(("page", "summed"), [(7, 1000), (7, 0), (20_000, 1000)])
def test_records_are_what_the_hands_add_up_to(cli, write, monkeypatch, page, summed):
    monkeypatch.setattr(scan, "PAGE", page)
    monkeypatch.setattr(meetings, "_SUMMED", summed)
    files = write("a.txt", random_duels(60, NAMES)), write("b.txt", random_ladder(50, NAMES))
    cli("import", *files, EXAMPLES / "hands")
    seats = defaultdict(lambda: defaultdict(list))
    for hand in cli.rows("hands"):
        seats[hand["tournament"], hand["round"], hand["unit"]][hand["player"]].append(hand)
    expected = defaultdict(Counter)
    for (_, _, unit), table in seats.items():
        for pair in permutations(table, 2):
            held = [{hand["outcome"] for hand in table[name]} for name in pair]
            ends = tuple("win" if "win" in each else each.pop() for each in held)
            expected[*pair, unit].update(
                rounds=1,
                wins=int(ends == ("win", "loss")),
                ties=int(ends == ("tie", "tie")),
                losses=int(ends == ("loss", "win")),
                winnings=sum(Decimal(hand["winnings"]) for hand in table[pair[0]]),
            )
    assert expected == {
        (r["player"], r["opponent"], r["unit"]): {k: Decimal(r[k]) for k in (*COUNTS, "winnings")}
        for r in cli.rows("versus")
    }


def test_a_ladder_counts_once_for_each_player(cli, write):
    cli("import", write("a.txt", "AAAAA 1 Ada\n23456 1 Ada\nKKKKK 1 Bo\n34567 1 Bo\n22334 1 Cy\n"))
    found = records(cli)
    assert (found["Ada", "Bo"], found["Bo", "Cy"]) == ((1, 1, 0, 0), (1, 0, 0, 0))
    assert cli.column("winner", "versus", "Bo", "Ada", "--shared") == ["Ada"]


def test_a_pair_has_its_record_its_intervals_and_its_rounds(cli, write):
    cli("import", write("a.txt", duels(2, 7, 1)), "--players", "Ada,Bo")
    (row,) = cli.rows("versus", "ada", "BO")
    assert [row[name] for name in ("player", *COUNTS)] == ["Ada", "10", "2", "1", "7"]
    low, _ = stats.binomtest(2, 9).proportion_ci(method="wilson")
    assert float(row["win_rate_low"]) == pytest.approx(low, abs=1e-4)
    low, _ = stats.ttest_1samp([1] * 2 + [-1] * 7 + [0], 0).confidence_interval()
    assert float(row["per_round_low"]) == pytest.approx(low, abs=1e-4)
    assert cli.column("winner", "versus", "Ada", "Bo", "--shared") == ["Ada"] * 2 + ["Bo"] * 7 + [
        ""
    ]
    shown = cli("versus", "Ada", "Bo", "--limit", 3).out
    assert "Bo's lead over Ada is within chance" in shown
    assert shown.count("AS AH AD 9C 9D") == 3


def test_nights_compare_places_and_cash_games_compare_winnings(cli, write):
    cli("import", write("a.csv", sheet(["Ada", "Bo", "Cy"], ["Cy", "Bo", "Ada"], ["Bo", "Cy"])))
    cli("import", write("b.csv", "Date,Player,Net\n2026-04-01,Bo,$-5\n2026-04-01,Cy,$5\n"))
    (row,) = cli.rows("versus", "Bo", "Cy")
    assert [row[name] for name in ("nights", *COUNTS)] == ["4", "0", "2", "0", "2"]
    assert cli.column("place", "versus", "Bo", "Cy", "--shared") == ["2", "2", "1", ""]
    assert records(cli, "--until", "2026-03-01")["Bo", "Cy"] == (0, 1, 0, 0)


def test_rounds_come_before_nights_where_a_pair_has_both(cli, write):
    cli("import", write("a.csv", sheet(["Bo", "Ada", "Cy"])))
    cli("import", write("b.txt", duels(2, 0)), "--players", "Ada,Bo", "--unit", "USD")
    assert records(cli, "Ada") == {("Ada", "Bo"): (2, 2, 0, 0), ("Ada", "Cy"): (0, 1, 0, 0)}


def test_a_small_field_is_a_grid_whose_headings_are_harmless(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(*[["Ada", "B|o", "Cy"]] * 6)))
    header, _, first, *_ = sqlite_cli("versus").out.splitlines()
    assert header.split() == ["(USD)", "Ada", "B|o", "Cy"]
    assert first.split() == ["Ada", ".", "6-0*", "6-0*"]
    assert "B\\|o" in sqlite_cli("versus", "--format", "markdown").out.splitlines()[0]


def test_open_rounds_decide_nothing_and_are_said(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", duels(2, 1)), "--no-settle")
    assert records(sqlite_cli)["Player 1", "Player 2"] == (3, 0, 0, 0)
    assert "Not settled yet: 3 rounds" in sqlite_cli("versus").err


def test_a_pair_must_be_two_known_players(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"], ["Cy", "Di"])))
    assert "one player" in sqlite_cli("versus", "Ada", "ada", code=1).err
    assert "Did you mean 'Ada'" in sqlite_cli("versus", "Adda", "Bo", code=1).err
    assert "have not met" in sqlite_cli("versus", "Ada", "Cy").err
    assert "name two players" in sqlite_cli("versus", "--shared", code=2).err


def test_matches_have_a_record_apart_from_nights_and_a_cups_places_are_no_meeting(
    sqlite_cli, write
):
    cli = sqlite_cli
    cli("import", write("a.csv", sheet(["Ada", "Bo"], ["Ada", "Bo"], ["Bo", "Ada"])))
    cup = ("--system", "knockout", "--buy-in", "$10", "--date", "2026-05-01")
    cli("tournaments", "start", "Cup", "Ada", "Cy", "Di", "Bo", *cup)
    cli("report", "--output", "before.html", "--tournament", "Cup")
    assert 'class="medal' not in Path("before.html").read_text()
    for *pair, day in (("Bo", "Ada", "01"), ("Cy", "Di", "08"), ("Cy", "Bo", "29")):
        cli("match", *pair, "--tournament", "Cup", "--date", f"2026-05-{day}")
    found = [
        (r["opponent"], r["met_in"], r["wins"], r["losses"]) for r in cli.rows("versus", "Ada")
    ]
    assert found == [("Bo", "nights", "2", "1"), ("Bo", "matches", "0", "1")]
    shown = cli("versus").out
    assert "(nights)" in shown
    assert "(matches)" in shown
    cli("report", "--output", "all.html")
    assert re.findall("<h3>(By places on nights|In matches)", Path("all.html").read_text())[1:]
    cli("report", "--output", "cup.html", "--tournament", "Cup")
    page = Path("cup.html").read_text()
    assert "1 May 2026 – 29 May 2026" in page
    assert "All 2 results" not in page
    assert re.search(r"Rating<dd>\d+ \(provisional", page)


def test_provisional_ratings_come_after_the_others(sqlite_cli, write):
    rows = [f"2026-03-{day:02},{'Orla,Pim' if day % 3 else 'Pim,Orla'}" for day in range(1, 29)]
    text = "\n".join(["Date,Winner,Loser", "2025-01-03,Zed,Ivo", *rows])
    sqlite_cli("import", write("a.csv", text))
    assert sqlite_cli.column("player", "ratings") == ["Orla", "Pim", "Zed", "Ivo"]
