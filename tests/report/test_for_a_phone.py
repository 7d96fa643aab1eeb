"""The recap and the picture."""

from pathlib import Path

import pytest
from matplotlib.image import imread

from tests.play import EXAMPLES, sheet
from tests.report.test_files import report
from tracker.render.text import width
from tracker.report import picture

CROWD = [f"{first} Anderson-Whitworth {n}" for n in range(30) for first in ("Carl", "田中太郎")]


def test_a_recap_is_the_last_night_the_table_and_the_debts(cli, write):
    nights = sheet(["Ada", "Bo", "Cy"], ["Cy", "Bo", "Ada"], ["Cy", "Dev", "Ada"])
    cli("import", write("a.csv", nights), "--season", "Spring")
    assert report(cli, "txt", "--tie-breaks", "none").splitlines() == [
        "Spring",
        "1 Mar 2026 – 3 Mar 2026",
        "",
        "Latest: 3 Mar 2026 (USD)",
        "1. Cy   3 pt  +20",
        "2. Dev  2 pt  -10",
        "3. Ada  1 pt  -10",
        "",
        "Standings (points, winnings in USD)",
        "1. Cy        7  +30",
        "2. Ada   ▼1  5    0",
        "3. Bo    ▼2  4  -20",
        "4. Dev  new  2  -10",
        "",
        "Still owed (USD)",
        "Bo pays Cy   20",
        "Dev pays Cy  10",
    ]


def test_a_recap_of_a_crowd_keeps_to_40_by_40_before_its_debts_and_says_what_it_cuts(
    sqlite_cli, write
):
    nights = sheet(CROWD, CROWD[::-1], CROWD[7:]).replace("$10,", "$1000000.25,")
    sqlite_cli("import", write("a.csv", nights))
    lines = report(
        sqlite_cli, "txt", "--gaps", "house", "--title", "A long title " * 5
    ).splitlines()
    # The debts come on top, with their heading and the gap before it.
    debts = 2 + len(sqlite_cli.rows("payments", "--gaps", "house"))
    assert max(map(width, lines)) <= 40 and len(lines) - debts == 40
    start = lines.index("Standings (points, winnings in USD)") + 1
    *rows, rest = lines[start : lines.index("", start)]
    assert rest == f"and {len(CROWD) - len(rows)} more"


def drawn(cli, monkeypatch, *options):
    """Each text of the picture, with its box in pixels."""
    found, save = [], picture._Canvas.save

    def saving(canvas, file, height):
        save(canvas, file, height)
        found.extend((each.get_text(), each.get_window_extent()) for each in canvas.axes.texts)

    monkeypatch.setattr(picture._Canvas, "save", saving)
    cli("report", "--output", "table.png", *options)
    return found


def test_a_picture_has_the_standings(sqlite_cli, write, monkeypatch):
    sqlite_cli("import", write("a.csv", sheet(["Ada", "$Bo$"], ["Ada", "Cy", "$Bo$"])))
    texts = sorted(
        drawn(sqlite_cli, monkeypatch, "--scoring", "9,5,1"), key=lambda each: each[1].x0
    )
    for name, figures in {"Ada": "1 Ada 18 – +30", "$Bo$": "2 $Bo$ 6 – -20"}.items():
        (own,) = (box for text, box in texts if text == name)
        row = [text for text, box in texts if box.y0 < (own.y0 + own.y1) / 2 < box.y1]
        assert " ".join(row).startswith(figures)
    above, under = (dict(texts)[each] for each in ("WINNINGS", "USD"))
    assert above.x1 == pytest.approx(under.x1, abs=2) and under.y1 < above.y1
    assert imread(Path("table.png")).shape[1] == 1080
    sqlite_cli("report", "--output", "again.png", "--scoring", "9,5,1")
    assert Path("again.png").read_bytes() == Path("table.png").read_bytes()


def test_no_text_of_a_crowded_picture_meets_another_or_the_edge(sqlite_cli, write, monkeypatch):
    names = [f"Wilhelmina Wollaston-Whitworth {n}" for n in range(8)]
    sqlite_cli("import", write("a.csv", sheet(names, names[1:]).replace("$10,", "$1000000.25,")))
    monkeypatch.setattr(picture, "ROWS", 6)
    texts = drawn(sqlite_cli, monkeypatch, "--title", "Wednesday " * 9)
    assert "The first 6 of 8 players." in dict(texts)
    assert len({text for text, _ in texts if text.startswith(("W. ", "Wil"))}) == 6
    for at, (_, box) in enumerate(texts):
        assert 0 < box.x0 < box.x1 < 1080
        assert not any(box.overlaps(other) for _, other in texts[:at])


def test_letters_that_no_font_has_are_named(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", sheet(["Ada\U0010fffd", "Bo"])))
    assert "letters of Ada" in sqlite_cli("report", "--output", "table.png").err


RECAP = """\
Autumn
4 Sep 2025 – 6 Nov 2025

Latest: Night 10, 6 Nov 2025 (USD)
1. Inés    7 pt  +50
2. Esme    6 pt  +22
3. Bruno   5 pt   +8
4. Farid   4 pt  -20
5. Dmitri  3 pt  -20
6. Carys   2 pt  -20
7. Greta   1 pt  -20

Standings (points, winnings in USD)
1. Esme    ▲1  54.00   -10
2. Inés    ▲1  52.50  +123
3. Amara   ▼2  52.00   +88
4. Dmitri  ▲1  43.50    -3
5. Hugo    ▼1  43.00   +68
6. Greta       41.00   -10
7. Bruno       39.00   -76
8. Carys       33.00   +20
9. Farid       31.00  -200

Still owed (USD)
Bruno pays Amara   11
Bruno pays Hugo    65
Dmitri pays Hugo    3
Esme pays Carys    10
Farid pays Amara   77
Farid pays Inés   123
Greta pays Carys   10
"""


def test_a_recap_has_the_last_night_the_table_and_the_debts(sqlite_cli):
    sqlite_cli("import", EXAMPLES / "league.csv", "--season", "Autumn")
    assert report(sqlite_cli, "txt") == RECAP
