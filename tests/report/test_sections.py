"""What a report tells, beside the commands that tell the same."""

import html
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.play import EXAMPLES, duels, sheet
from tests.play.tables import hand, history
from tests.report.test_files import gathered, report, sections
from tests.selection.test_anonymous import HANDS, LINE
from tests.store.released.test_released import thaw
from tracker import TrackerError
from tracker.league.scoring import checked
from tracker.report import markdown, page, tallies, workbook
from tracker.report.sections import SECTIONS

TWO_CURRENCIES = """\
Date,Event,Player,Place,Buy-in,Prize
2025-01-01,N1,Ada,1,$10,$30
2025-01-01,N1,Bo,2,$10,$0
2025-01-01,N1,Cy,3,$10,$0
2025-01-08,N2,Ada,1,$10,$30
2025-01-08,N2,Cy,2,$10,$0
2025-01-08,N2,Bo,3,$10,$0
2025-01-15,Paris,Dev,1,€10,€40
2025-01-15,Paris,Bo,2,€10,€0
2025-01-15,Paris,Cy,3,€10,€0
2025-01-15,Paris,Ada,4,€10,€0
"""
# Aces lose to kings on the river, where 42 of the 44 cards would have won for them.
BAD_BEAT = hand(
    "p2 cc, p1 cc, d db 2c7d9h, p1 cc, p2 cc, d db 3s, p1 cbr 42, p2 cc, p1 sm AsAd, p2 sm KsKd,"
    " d db Kc",
    stacks=(44, 44),
    cards="AsAd KsKd",
)


@pytest.fixture(autouse=True)
def _charts_are_not_drawn(monkeypatch):
    """They take most of the time, and the browser's tests look at them."""
    monkeypatch.setattr("tracker.render.chart.inline", lambda chart, size: "")


def words(source, start=""):
    """What the page says in the element that has this id, up to the next of its kind."""
    if start:
        source = re.search(rf'<(\w+)[^>]* id="{start}".*?(?=<\1[^>]* id=|</main>)', source, re.S)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", source)).split())


def test_points_are_of_every_night_whatever_its_currency(cli, database, write):
    cli("import", write("a.csv", TWO_CURRENCIES))
    with gathered(database) as found:
        dollars, euros = found.parts
        assert [mark.text for mark in dollars.form["Ada"]] == ["1", "1", "4"]
        assert [each.name for each in dollars.events] == ["N1", "N2", "Paris"]
        assert [chart.measure for chart in euros.charts] == []
    source = report(cli, "html")
    assert "4 players · 3 tournaments Winnings are in 2 units" in words(source)
    assert "Points" not in words(source, "standings-EUR")
    assert "4th, -10 EUR in Paris" in words(source, "player-1")
    assert "Also in EUR: -10" in words(source, "player-1")
    cli("report", "--output", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    assert (book["Results"].max_row, book["Results (EUR)"].max_row) == (1 + 6, 1 + 4)


def test_a_players_section_reconciles_their_points_and_says_what_they_owe(cli, database, write):
    nights = sheet(["Ada", "Bo", "Cy"], ["Bo", "Cy", "Ada"], ["Ada", "Cy", "Bo"])
    cli("import", write("a.csv", nights), "--season", "Spring")
    cli("adjust", "Ada", "-1", "--season", "Spring", "--why", "Late")
    source = report(cli, "html", "--best", "2")
    everyone = words(source, "players")
    assert "Earned 7, less 1 dropped Dropped 2026-03-02 (1) Adjusted -1: Late" in everyone
    assert "Gets 30 USD from Cy" in everyone and "Pays 30 USD to Ada" in everyone
    assert source.count('<s title="Dropped">1</s>') == 2 * 3
    with gathered(database, checked(best=2)) as found:
        ends = {line.player: line.totals[-1] for line in found.main.charts[0].lines}
    assert ends == {"Ada": 500, "Bo": 500, "Cy": 400}


def test_what_is_owed_follows_the_house_and_the_payments_made(cli):
    cli("record", "Ada=25", "Bo", "Cy", "--buy-in", "10", "--house", "5", "--unit", "USD")
    cli("pay", "Cy", "Ada")
    source = report(cli, "html")
    owed = re.findall(r"(\w+) pays (\w+) (\d+) USD", words(source, "payments"))
    assert owed == [(e["from"], e["to"], e["amount"]) for e in cli.rows("payments")]
    assert sum(int(amount) for payer, _, amount in owed if payer == "Bo") == 10
    assert "Cy paid Ada" in words(source, "payments")
    assert words(source, "house").startswith("The house 5 USD")
    assert "changes typed in" in words(source, "about")


@pytest.mark.parametrize("kind", ["html", "md", "txt"])
def test_money_that_is_out_is_said_where_the_plan_would_be(sqlite_cli, write, kind):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"]).replace("$20", "$13")))
    text = words(report(sqlite_cli, kind))
    assert re.search(r"(Who pays whom|Still owed \(USD\)).{1,50}The balances in USD do not", text)
    assert "House" in report(sqlite_cli, kind, "--gaps", "house")


def test_chips_won_at_cards_are_nobodys_debt(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", duels(3, 1)))
    assert "payments" not in sections(report(sqlite_cli, "html"))
    sqlite_cli("import", "--db", "b.db", write("b.txt", duels(3, 1)), "--unit", "USD")
    assert "Player 2 pays Player 1 2 USD" in words(report(sqlite_cli, "html", "--db", "b.db"))


def test_an_online_room_that_took_a_rake_has_paid(cli, database):
    cli("import", EXAMPLES / "hands/cash-table.txt")
    with gathered(database) as found:
        assert cli.rows("house") and not found.main.dues.apply
    cli("record", "--cash", "Ada=5", "Bo=-5", "--unit", "USD")
    with gathered(database) as found:
        assert len(found.main.dues.owed) == len(cli.rows("payments"))


def test_every_link_leads_somewhere_and_a_player_has_only_their_rounds(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", HANDS), write("b.csv", sheet(["Zed", "Bo"])))
    sqlite_cli("record", "--cash", "Zoe=5", "Yan=-5", "--unit", "USD")
    source = report(sqlite_cli, "html")
    ids = re.findall(r' id="?([\w-]+)', source)
    assert len(ids) == len(set(ids)) and set(re.findall('href="#(.*?)"', source)) <= set(ids)
    assert "1 player · 1 tournament 1 Zed" in words(report(sqlite_cli, "html", "--player", "Zed"))


def test_a_season_is_named_with_or_without_a_title(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"], ["Bo", "Ada"])), "--season", "Spring")
    assert "<h1>Spring</h1>" in report(sqlite_cli, "html")
    assert "Spring · 1 Mar 2026" in report(sqlite_cli, "html", "--title", "Ours")
    sqlite_cli("record", "Ada", "Bo", "--season", "Summer")
    assert "<h1>Standings</h1>" in report(sqlite_cli, "html")
    assert "<h1>Spring</h1>" in report(sqlite_cli, "html", "--season", "spring")


def test_files_whose_names_say_nothing_are_counted(sqlite_cli, write):
    files = [write(f"in/{n}.phh", hand("p2 f", (50 + n, 50))) for n in range(3)]
    sqlite_cli("import", *files, write("club.csv", sheet(["Ada", "Bo"])))
    assert "club.csv (sheet) 3 files (phh)" in words(report(sqlite_cli, "html"), "about")


def test_played_hands_bring_style_and_expected_winnings(cli, database, write):
    cli("import", write("a.phhs", history(BAD_BEAT, hand("p2 f", (44, 44)))))
    with gathered(database) as found:
        (part,) = found.parts
        # Ada is owed 42/44 of a pot of 88 that cost her 44, and then wins a small blind.
        assert part.expected == {"Ada": 41, "Bo": -41}
        assert [each.player for each in part.charts[0].expected] == ["Bo", "Ada"]
    assert "Bo 2 50.0%* 1/2" in words(report(cli, "html"), "style")
    assert re.search(r"\| Bo +\| +2 \| 50.0%\\\*", report(cli, "md"))


def test_hands_that_lack_actions_are_said_to(blank):
    source = report(thaw("histories", blank), "html")
    assert re.search(r"Left out: \d+ hands stored before actions", words(source))


def test_anonymous_seats_are_one_line_with_no_place_and_no_debts(cli, write):
    cli("import", write("a.txt", HANDS))
    source = report(cli, "html")
    assert "aaaa1111" not in source and "payments" not in sections(source)
    assert re.search(rf"1 Hero -0.20 .* {re.escape(LINE)} \+0.20", words(source, "standings"))
    assert "1 player · anonymous seats" in words(source)
    assert re.search(rf"\n +{re.escape(LINE)} +\+0.20", report(cli, "txt"))
    cli("report", "--output", "a.xlsx")
    assert openpyxl.load_workbook("a.xlsx")["Standings"].max_row == 1 + 5


def test_matches_alone_give_a_bracket_pairings_form_and_ratings(cli, database):
    cli("tournaments", "start", "Cup", "Ada", "Bo", "Cy", "--system", "knockout")
    assert "To play now Bo v Cy" in words(report(cli, "html"), "brackets")
    cli("match", "Bo", "Cy", "--score", "1-3", "--tournament", "Cup")
    cli("match", "Cy", "Bo")
    source = report(cli, "html")
    tree = "Semi-finals 1 Ada bye 2 Bo 1 3 Cy 3 Final 1 Ada 3 Cy"
    assert f"To play now Ada v Cy stage 2 {tree}" in words(source, "brackets")
    assert "3 players · 2 tournaments · 2 matches" in words(source)
    with gathered(database) as found:
        assert [mark.text for mark in found.main.form["Bo"]] == ["L", "L"]
        ends = {e.player: Decimal(int(e.totals[-1])) / 100 for e in found.rated.chart.lines}
    assert ends == {row["player"]: Decimal(row["rating"]) for row in cli.rows("ratings")}
    assert "Cy beat Bo 3-1" in report(cli, "txt") and "To play in Cup\nAda v Cy" in report(
        cli, "txt"
    )
    assert "Cy beat Bo 3-1" in words(source, "matches")
    assert "## Ratings" in report(cli, "md")
    cli("report", "--output", "a.xlsx")
    assert {"Pairings", "Bracket 1", "Ratings"} < set(openpyxl.load_workbook("a.xlsx").sheetnames)


def test_what_is_no_character_breaks_no_file(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["A\uffffda", "Bo"], ["Bo", "A\uffffda"])))
    for kind in ("html", "md", "txt"):
        text = report(sqlite_cli, kind, "--title", "Cup\uffff")
        assert "Ada" in text and "\uffff" not in text
    sqlite_cli("report", "--output", "a.xlsx", "--title", "Cup\uffff")
    assert "Ada" in {
        cell for row in openpyxl.load_workbook("a.xlsx")["Results"].values for cell in row
    }
    assert "boxes" not in sqlite_cli("report", "--output", "a.png").err
    sqlite_cli("winnings", "--cumulative", "--plot", "a.svg")
    assert "Ada" in "".join(ElementTree.parse("a.svg").getroot().itertext())


def test_a_program_gets_the_commands_file_and_its_notes(cli, database, write):
    cli("import", write("a.csv", TWO_CURRENCIES), EXAMPLES / "duels.txt")
    with pytest.warns(UserWarning) as notes:
        database.report("own.md", title="Ours", best="all", tie_breaks=["none"], since="2025-01-02")
    options = ("--title", "Ours", "--best", "all", "--tie-breaks", "none", "--since", "2025-01-02")
    assert Path("own.md").read_text("utf-8") == report(cli, "md", *options)
    assert any("having no date: 1 tournament" in str(each.message) for each in notes)
    with pytest.raises(TrackerError, match="must end in"):
        database.report("own.pdf")


@pytest.fixture
def passes(monkeypatch):
    """The passes that are made over the hands."""
    made, scan = [], tallies.Scan
    monkeypatch.setattr(tallies, "Scan", lambda *a, **k: made.append(a) or scan(*a, **k))
    return made


def test_a_section_by_itself_is_as_on_the_whole_page(sqlite_cli, write):
    sqlite_cli("import", EXAMPLES)
    sqlite_cli("results", "edit", "Amara", "--tournament", "Night 1", "--knockouts", "3")
    sqlite_cli("tournaments", "start", "Cup", "Ada", "Bo", "Cy", "--system", "knockout")
    sqlite_cli("dues", "5", "Amara")
    whole, seen = " ".join(report(sqlite_cli, "html").split()), set()
    for section in SECTIONS:
        with gathered(sqlite_cli.store) as found:
            for part in found.parts:
                for alone in page.render_sections(
                    part, page.PlayerLinks(found), [section.id]
                ).values():
                    assert " ".join(alone.split()) in whole
                    seen.add(section)
    assert seen == set(SECTIONS)


@pytest.mark.parametrize(("kind", "count"), [("html", 1), ("md", 1), ("xlsx", 1), ("txt", 0)])
def test_a_whole_report_reads_the_hands_at_most_once(sqlite_cli, write, passes, kind, count):
    sqlite_cli("import", write("a.phhs", history(BAD_BEAT, hand("p2 f", (44, 44)))))
    sqlite_cli("report", "--output", f"a.{kind}")
    assert len(passes) == count


def test_a_leagues_table_and_debts_read_no_hands(sqlite_cli, passes):
    sqlite_cli("import", EXAMPLES / "league.csv")
    with gathered(sqlite_cli.store) as found:
        links = page.PlayerLinks(found)
        table, debts = page.render_sections(found.main, links, ["payments", "standings"]).values()
    assert 'href="#player-1"' in table and "pays" in debts
    assert not passes


def test_sections_without_charts_do_not_load_matplotlib(sqlite_cli, sqlite_file):
    sqlite_cli("import", EXAMPLES / "league.csv", "--db", sqlite_file)
    program = f"""
import sys
from tracker.report import content, page
from tracker.selection.scope import Scope, Selection
from tracker.store.database.opening import Store
with Store({sqlite_file!r}).reading() as connection:
    found = content.Report(Scope(connection, Selection()))
    shown = page.render_sections(found.main, page.PlayerLinks(found), charts=False)
assert "ratings" in [section.id for section in shown] and "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_format_shows_only_sections_of_the_list():
    ids = {section.id for section in SECTIONS}
    assert ids >= {*markdown._BLOCKS, *workbook._SHEETS}
