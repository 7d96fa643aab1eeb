"""What a member learns of their own money and opponents, and what a mixed folder leads with."""

import html
import re
from pathlib import Path

import openpyxl
import pytest

from tests.play import sheet
from tests.play.tables import hand, history
from tests.report.test_files import gathered, report
from tests.report.test_sections import BAD_BEAT, TWO_CURRENCIES


@pytest.fixture(autouse=True)
def _charts_are_not_drawn(monkeypatch):
    monkeypatch.setattr("tracker.render.chart.inline", lambda chart, size: "")


def section(cli, player, *options):
    """The words of a player's first section."""
    page = report(cli, "html", *options)
    own = page.split(f"<h3>{player}</h3>")[1].split('<a class="back"')[0]
    return " ".join(html.unescape(re.sub("<.*?>", " ", own)).split())


def test_a_section_has_debts_in_every_currency_and_what_was_paid(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", TWO_CURRENCIES))
    for amount in ("5", "3"):
        sqlite_cli("pay", "Bo", "Ada", amount, "--unit", "USD")
    words = section(sqlite_cli, "Bo")
    assert "Pays 12 USD to Ada 10 EUR to Dev Has paid 8 USD to Ada" in words
    assert "Has had 8 USD from Bo" in section(sqlite_cli, "Ada")
    assert "All square" not in words


def test_a_player_is_all_square_only_while_the_money_adds_up(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"], ["Bo", "Ada"], ["Cy", "Di"])))
    assert "All square" in section(sqlite_cli, "Bo")
    sqlite_cli(
        "import", write("b.csv", "Date,Player,Winnings\n2026-11-01,Bo,-€1\n2026-11-01,Cy,€5")
    )
    words = section(sqlite_cli, "Bo")
    assert "no plan of payments in EUR" in words
    assert "All square" not in words


def test_a_debt_in_a_currency_that_nobody_played_for_is_listed(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"])))
    sqlite_cli(
        "expense", "30", "--by", "Ada", "--for", "Pizza", "--among", "Ada,Bo", "--unit", "EUR"
    )
    assert "10 USD to Ada 15 EUR to Ada" in section(sqlite_cli, "Bo")
    assert "Still owed (EUR)\nBo pays Ada  15" in report(sqlite_cli, "txt")
    sqlite_cli("report", "--output", "a.xlsx")
    assert ("Bo", "Ada", 15, "EUR") in openpyxl.load_workbook("a.xlsx")["Payments"].values


def test_a_section_has_opponents_and_brackets_beyond_the_crosstable(sqlite_cli, write):
    names = [f"P{n}" for n in range(18)]
    sqlite_cli("import", write("a.csv", sheet(names, names)))
    sqlite_cli("tournaments", "start", "Cup", "P0", "P17", "P3", "--system", "round-robin")
    sqlite_cli("match", "P17", "P0", "--score", "2-1", "--tournament", "Cup", "--early")
    words = section(sqlite_cli, "P17")
    assert "17 opponents P0 0–2 2 nights" in words
    assert "P0 1–0 1 match" in words
    assert "Bracket Cup" in words
    assert "Bracket" not in section(sqlite_cli, "P1")


def test_a_cup_has_entrants_until_it_begins_and_level_players_share_its_podium(sqlite_cli):
    def podium():
        return re.findall(r'class="who"[^>]*>(\w+)', report(sqlite_cli, "html", *only))

    only = ("--tournament", "Cup")
    sqlite_cli("tournaments", "start", "Cup", *"ABCDEF", "--system", "knockout")
    assert re.match(r"Cup\n+Entered\nA\nB\n", report(sqlite_cli, "txt", *only))
    assert "To play E (Cup)" in section(sqlite_cli, "D")
    assert podium() == []
    sqlite_cli("match", "D", "E", *only)
    assert podium() == ["D"]
    for winner, loser in ("CF", "AD", "BC", "AB"):
        sqlite_cli("match", winner, loser, *only)
    assert podium() == ["A", "B", "C", "D"]
    assert "Cup is over: A won." in report(sqlite_cli, "txt")


def test_a_recap_lists_every_debt_in_every_currency(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet([f"P{n}" for n in range(45)])))
    for unit in ("EUR", "GBP", "CHF", "SEK"):
        sqlite_cli("record", "--cash", "P1=5", "P2=-5", "--unit", unit, "--tournament", unit)
    debts = re.findall(r"(?m)^(\w+) pays (\w+) +(\d+)$", report(sqlite_cli, "txt"))
    expected = [(f"P{n}", "P0", "10") for n in range(1, 45)] + [("P2", "P1", "5")] * 4
    assert sorted(debts) == sorted(expected)


def test_a_recap_gives_a_note_without_its_advice(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"])))
    sqlite_cli("record", "Dr. No=5", "Bo=0", "--buy-in", "2.50", "--tournament", "St. Ives")
    sqlite_cli("import", write("b.csv", "Event,Player,Place,Points\nN,Bo,1,5\nN,Ada,2,1\n"))
    words = " ".join(report(sqlite_cli, "txt").split())
    assert re.search(r"for [^!]*St\. Ives[^!]*, where none are recorded\. !", words)
    assert "--scoring" not in words


def folded(blind, *players, **fields):
    """The first of two players wins the small blind, which is half of `blind`."""
    blinds, stacks = (blind // 2, blind), (100 * blind,) * 2
    return hand("p2 f", stacks, blinds, players=list(players), **fields)


@pytest.mark.parametrize(("in_chips", "first"), [(99, "USD"), (100, "chips")])
def test_money_leads_the_table_unless_it_is_under_a_hundredth_of_the_hands(
    sqlite_cli, write, in_chips, first
):
    hands = [folded(2 * size, "Ada", "Bo") for size in range(1, in_chips + 1)]
    sqlite_cli("import", write("a.phhs", history(*hands, folded(2, "Cy", "Di", currency="USD"))))
    assert sqlite_cli.column("unit", "standings") == [first] * 2


def test_a_report_leads_with_the_unit_that_was_played_most(cli, database, write):
    hands = [folded(size, "Ada", "Bo") for size in (2, 4, 6)]
    cli("import", write("a.phhs", history(*hands, folded(2, "Cy", "Di", currency="USD"))))
    with gathered(database) as found:
        assert found.units == ["chips", "USD"]
    cli("record", "--cash", "Cy=5", "Di=-5", "--unit", "USD")
    with gathered(database) as found:
        assert found.units == ["USD", "chips"]


def test_mixed_stakes_are_charted_in_big_blinds(cli, database, write):
    cli("import", write("a.phhs", history(BAD_BEAT, folded(2000, "Ada", "Bo"))))
    with gathered(database) as found:
        (chart,) = found.main.charts
        # Ada loses 44 at a blind of 2, where 40 was due, and then wins half a blind.
        ends = [
            {e.player: e.totals[-1] / 100 for e in own} for own in (chart.lines, chart.expected)
        ]
        assert chart.unit == "big blinds"
        assert ends == [{"Ada": -21.5, "Bo": 21.5}, {"Ada": 20.5, "Bo": -20.5}]
        assert found.main.expected == {"Ada": 1040, "Bo": -1040}


def test_players_of_one_hand_do_not_push_regulars_out(cli, database, write):
    regulars = [folded(2, "Ada", "Bo") for _ in range(8)]
    passing = [folded(200, f"Won {n}", f"Lost {n}") for n in range(16)]
    cli("import", write("a.phhs", history(*regulars, *passing)))
    with gathered(database) as found:
        assert ("Bo", "Ada") in [each[:2] for each in found.main.meetings]
        assert {"Ada", "Bo"} < {line.player for line in found.main.charts[0].lines[:8]}


def test_among_nights_alone_the_most_wins_are_the_most_nights_won(sqlite_cli):
    for day, order in enumerate(["Bo Ada Cy", "Bo Ada Cy", "Cy Ada Bo"], 1):
        sqlite_cli("record", "--date", f"2026-0{day}-01", *order.split())
    assert sqlite_cli.by_player("place", "standings", "--by", "wins") == {
        "Bo": "1",
        "Cy": "2",
        "Ada": "3",
    }
    sqlite_cli("report", "--by", "wins", "--output", "a.txt")
    assert re.search(
        r"1\. Bo +2\b.*\n2\. Cy +1\b.*\n3\. Ada +0\b", Path("a.txt").read_text("utf-8")
    )
