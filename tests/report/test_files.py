import contextlib
import datetime as dt
import re
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from tests.play import EXAMPLES, duels, random_duels, sheet
from tests.scopes import reading
from tracker.deals import scan
from tracker.league.scoring import UNCHOSEN
from tracker.report import page
from tracker.report.content import Report

KINDS = ["html", "md", "xlsx", "txt"]


def report(cli, kind, *options):
    cli("report", "--output", f"out.{kind}", *options)
    return Path(f"out.{kind}").read_text("utf-8")


def sections(html):
    return re.findall(r'<section id="(.*?)"', html)


@contextlib.contextmanager
def gathered(database, scoring=UNCHOSEN, **filters):
    with reading(database, **filters) as scope:
        yield Report(scope, scoring)


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_data_gives_the_same_bytes_on_any_engine(cli, kind):
    cli("import", EXAMPLES)
    cli("report", "--output", f"one.{kind}")
    cli("import", EXAMPLES, "--db", "other.db")
    cli("report", "--output", f"two.{kind}", "--db", "other.db")
    assert Path(f"one.{kind}").read_bytes() == Path(f"two.{kind}").read_bytes()


def test_a_page_has_the_sections_that_it_has_data_for(sqlite_cli):
    sqlite_cli("import", EXAMPLES / "league.csv", EXAMPLES / "ladder.txt")
    league = ["standings", "luck", "progress", "ratings", "versus", "results", "payments"]
    league += ["players", "about"]
    assert sections(report(sqlite_cli, "html", "--unit", "USD")) == league
    html = report(sqlite_cli, "html", "--tournament", "ladder")
    assert "hands" in sections(html) and not {"results", "payments"} & set(sections(html))
    assert "ladder.txt" in html and "league.csv" not in html and str(EXAMPLES) not in html


def test_units_are_never_added(cli, database, write):
    cli("import", write("a.txt", duels(4, 1)), "--players", "Ada,Bo")
    cli("import", write("b.csv", sheet(["Ada", "Bo"])))
    with gathered(database) as found:
        won = {part.unit: part.standings.rows[0].winnings for part in found.parts}
    assert won == {"USD": 10, "chips": 3}


@pytest.mark.parametrize("kind", ["html", "md", "txt"])
def test_what_the_figures_leave_out_is_said(sqlite_cli, write, kind):
    sqlite_cli("import", write("a.txt", duels(2, 1) + "junk\n"), "--no-settle", "--skip-bad")
    sqlite_cli("import", write("b.csv", sheet(["Ada", "Bo"])))
    sqlite_cli.sql("UPDATE entries SET incomplete = 1 WHERE unit = 'USD'")
    text = " ".join(report(sqlite_cli, kind).split())
    for said in ("Not settled yet: 3 rounds", "1 bad line", "2 incomplete results"):
        assert said in text


def test_filters_and_scoring_are_those_of_standings(cli, database, write):
    cli("import", write("a.csv", sheet(["Ada", "Bo"], ["Bo", "Ada"], ["Ada", "Bo"], ["Bo", "Cy"])))
    options = ("--scoring", "7,2", "--best", "2", "--until", "2026-03-03")
    text = report(cli, "md", *options, "--title", "Spring *cup*")
    assert text.startswith("# Spring \\*cup\\*\n")
    assert re.search(r"\| Ada +\| +3 \| +2 \| +14 \|", text)
    assert "until: 2026-03-03" in text and "Cy" not in text
    with gathered(database, player="cy") as found:
        (part,) = found.parts
        assert [each[:2] for each in part.meetings] == [("Cy", "Bo")]
        assert [each.date for each in part.events] == [dt.date(2026, 3, 4)]


def test_form_cards_and_categories_are_those_of_the_hands(cli, database, write, monkeypatch):
    monkeypatch.setattr(scan, "PAGE", 16)
    cli("import", write("a.txt", random_duels(90, ["Ada", "Bo", "Cy"])))
    with gathered(database) as found:
        (part,) = found.parts
        dealt = {each.name: each.count for each in part.dealt[0].categories if each.count}
        profiles, forms, strongest = part.profiles, part.form, part.strongest
    hands = cli.rows("hands")
    assert dealt == Counter(hand["category"] for hand in hands)
    assert len(profiles) == 3
    for player in (profile.standing.player for profile in profiles):
        own = [hand for hand in hands if hand["player"] == player]
        form = [mark.text for mark in forms[player]]
        assert form == [hand["outcome"][0].upper() for hand in own[-5:]]
        own.sort(key=lambda hand: -int(hand["rank_key"]))
        assert [each.cards for each in strongest[player]] == [hand["cards"] for hand in own[:3]]


def test_a_workbook_has_real_numbers_and_dates_and_no_formula(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "Bo"])))
    sqlite_cli("players", "rename", "Ada", "=1+1")
    sqlite_cli("players", "rename", "Bo", "#N/A")
    sqlite_cli("report", "--output", "a.xlsx", "--title", "=2+2")
    book = openpyxl.load_workbook("a.xlsx")
    first = dict(zip(*list(book["Results"].values)[:2], strict=True))
    assert (first["player"], first["date"], first["winnings"]) == (
        "=1+1",
        dt.datetime(2026, 3, 1),
        10,
    )
    assert {each.freeze_panes for each in book} == {"A2"}
    assert not {cell.data_type for each in book for row in each for cell in row} & {"f", "e"}
    assert {each.date_time[0] for each in ZipFile("a.xlsx").infolist()} == {1980}
    assert book.properties.modified.year == 1980


def test_a_number_too_long_for_a_workbook_keeps_its_digits(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", "23456 999999999999.99\n" * 101))
    sqlite_cli("report", "--output", "a.xlsx")
    first = dict(zip(*openpyxl.load_workbook("a.xlsx")["Standings"].values, strict=True))
    assert first["winnings"] == "5150999999999948.49"


def test_a_report_never_replaces_the_database(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", duels(1, 0)), "--db", "club.html")
    before = Path("club.html").read_bytes()
    refused = sqlite_cli("report", "--db", "club.html", "--output", "./club.html", code=1)
    assert "database itself" in refused.err
    assert Path("club.html").read_bytes() == before


def test_a_report_that_fails_leaves_the_last_one(sqlite_cli, write, monkeypatch, tmp_path):
    write("out.html", "last week")
    assert "empty" in sqlite_cli("report", "--output", "out.html", code=1).err
    assert (
        ".html, .md, .xlsx, .txt or .png" in sqlite_cli("report", "--output", "out.pdf", code=2).err
    )
    sqlite_cli("import", write("a.txt", duels(1, 0)))

    def run_out_of_room(_, file):
        file.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(page, "write", run_out_of_room)
    assert "No space" in sqlite_cli("report", "--output", "out.html", code=1).err
    assert [each.read_text() for each in tmp_path.glob("*.html")] == ["last week"]
