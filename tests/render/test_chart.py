import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.play import duels, sheet
from tracker.cli.main import app
from tracker.render.lines import Line, marks_for, sparkline


def texts(file):
    return list(ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}text"))


def plot(cli, file, **options):
    return cli("winnings", "--cumulative", "--plot", file, **options)


def test_a_plot_names_each_line_in_plain_text_and_never_varies(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", duels(5, 2)), "--players", "$\\frac$ <b>,王芳")
    plot(sqlite_cli, "one.svg")
    plot(sqlite_cli, "two.svg")
    assert {"$\\frac$ <b>  +3", "王芳  -3"} <= {each.text for each in texts("one.svg")}
    assert Path("one.svg").read_bytes() == Path("two.svg").read_bytes()


def test_a_png_names_the_players_that_no_font_can_draw(sqlite_cli, write):
    # Unicode has no letter at this code point.
    sqlite_cli("import", write("a.txt", duels(5, 2)), "--players", "Ada,B\U0003fff0")
    assert "No font here has all the letters of B" in plot(sqlite_cli, "a.png").err
    assert "No font" not in plot(sqlite_cli, "a.svg").err


def test_a_png_takes_a_letter_from_another_font(sqlite_cli, write):
    # Of the fonts that come with Matplotlib, STIX has these letters and DejaVu Sans does not.
    for name in "のℊ":
        sqlite_cli("import", write("a.txt", duels(5, 2)), "--players", f"Ada,{name}", "--replace")
        assert "No font" not in plot(sqlite_cli, f"{name}.png").err
    assert Path("の.png").read_bytes() != Path("ℊ.png").read_bytes()


def test_units_get_a_panel_each_and_level_players_labels_stay_apart(sqlite_cli, write):
    names = [f"Seat {letter}" for letter in "ABCDEFGH"]
    sqlite_cli("import", write("a.txt", duels(5, 2)), write("b.csv", sheet(names, names)))
    plot(sqlite_cli, "a.svg")
    found = texts("a.svg")
    assert {"Cumulative winnings, USD", "Cumulative winnings, chips"} <= {e.text for e in found}
    heights = sorted(float(each.get("y")) for each in found if each.text.startswith("Seat"))
    assert len(heights) == 8 and all(b - a > 13 for a, b in pairwise(heights))


def test_the_extension_picks_the_kind_of_picture(sqlite_cli, write):
    assert "no winnings" in plot(sqlite_cli, "a.png", code=1).err
    sqlite_cli("import", write("a.txt", duels(1, 0)))
    assert ".svg or .png" in plot(sqlite_cli, "a.gif", code=2).err
    plot(sqlite_cli, "a.PNG")
    assert Path("a.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_sparkline_shows_a_peak_between_its_characters():
    line = Line("Ada", np.array([0, 500, 501, 502, 2400]), np.array([0, 0, 70, 0, 0]))
    assert sparkline(line) == "▁" * 5 + "█" + "▁" * 18
    assert sparkline(line, marks_for("cp1252")).isascii()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_sparklines(sqlite_cli, write, capsys, monkeypatch, is_terminal):
    sqlite_cli("import", write("a.txt", duels(7, 0)))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    app(["--db", sqlite_cli.location, "winnings", "--cumulative"], standalone_mode=False)
    assert ("Player 1  ▂▃▄▅▆▇█" in capsys.readouterr().out) == is_terminal
