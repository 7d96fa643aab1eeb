"""Knockouts, return, prizes and average finish; `--min-nights`, `--limit` and the table's width."""

import pytest

from tests.deals import random_duels, text
from tests.play import duels, sheet
from tests.standings.test_league import CASH, SEASON, table

TICKET = """\
PokerStars Hand #250000000020: Tournament #4000000001, $0.46+$0.04 USD \
Hold'em No Limit - Level I (10/20) - 2026/03/01 20:00:00 ET
Table '4000000001 1' 3-max Seat #1 is the button
Seat 1: Ann (1000 in chips)
Seat 2: Bo (500 in chips)
Ann: posts small blind 10
Bo: posts big blind 20
*** HOLE CARDS ***
Dealt to Ann [As Ad]
Ann: raises 480 to 500
Bo: calls 480 and is all-in
*** FLOP *** [3h 8s 9d]
*** TURN *** [3h 8s 9d] [Jc]
*** RIVER *** [3h 8s 9d Jc] [4s]
*** SHOW DOWN ***
Bo: shows [7c 2d] (high card Jack)
Ann: shows [As Ad] (a pair of Aces)
Ann collected 1000 from pot
Bo finished the tournament in 2nd place
Ann wins the tournament - congratulations!
Ann wins a '$1.00 Step Ticket' ticket
*** SUMMARY ***
Total pot 1000 | Rake 0
Board [3h 8s 9d Jc 4s]
"""


@pytest.fixture
def club(cli, write):
    cli("import", write("season.csv", SEASON), "--season", "Spring")
    return cli


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("knockouts", "1 Cy 4, 2 Ada 2, 3 Bo 1, 4 Di 0"),
        ("roi", "1 Cy 33.33, 2 Ada 0, 2 Bo 0, 4 Di -100"),
        ("itm", "1 Ada 33.33, 1 Bo 33.33, 1 Cy 33.33, 4 Di 0"),
        ("average-finish", "1 Cy 2, 1 Di 2, 3 Ada 2.33, 3 Bo 2.33"),
    ],
)
def test_the_table_can_be_ordered_by_each_figure_and_then_shows_it(club, by, expected):
    column = by.replace("-", "_")
    assert table(club, "--by", by, column=column) == expected
    assert column in club("standings", "--by", by).out and column not in club("standings").out


def test_a_figure_is_of_the_results_that_give_it(club, write):
    club("import", write("cash.csv", CASH))
    club("record", "--buy-in", "$10", "Ada", "Bo")
    rows = {row["player"]: row for row in club.rows("standings")}
    figures = ("nights", "knockouts", "roi", "itm", "average_finish")
    assert [rows["Ada"][name] for name in figures] == ["4", "2", "0", "33.33", "2"]
    assert [rows["Eve"][name] for name in figures] == ["0", "", "", "", ""]
    assert table(club, "--by", "roi", column="roi").endswith("4 Di -100, 5 Eve")


def test_a_re_entry_is_one_night_at_its_best_finish_and_all_its_cost(cli, write):
    rows = "Event,Player,Place,Buy-in,Prize\nA,Ada,3,10,0\nA,Bo,2,10,0\nA,Ada,1,10,30\n"
    cli("import", write("a.csv", rows))
    (ada,) = cli.rows("standings", "--player", "Ada")
    assert [ada[name] for name in ("nights", "roi", "itm", "average_finish")] == [
        "1",
        "50",
        "100",
        "1",
    ]


def test_an_order_that_nothing_gives_is_refused(cli, write):
    cli("import", write("cash.csv", CASH))
    assert "No night here gives knockouts" in cli("standings", "--by", "knockouts", code=1).err


def test_those_with_too_few_nights_take_no_place(club):
    options = ("--by", "average-finish", "--min-nights", "2")
    assert table(club, *options, column="nights") == "1 Cy 3, 2 Ada 3, 2 Bo 3"
    assert table(club, "--scoring", "1,9", "--min-nights", "2") == "1 Cy 10, 2 Bo 10, 3 Ada 1"
    assert "fewer than 2 nights: 1 player" in club("standings", *options).err
    assert "nothing" not in club("standings", "--min-nights", "99").err


@pytest.mark.parametrize("by", ["points", "winnings", "itm"])
def test_a_limit_gives_the_first_rows_of_the_whole_table(club, database, by):
    whole = database.standings(by=by)
    for limit in range(6):
        assert database.standings(by=by, limit=limit) == whole[:limit]
    assert len(club.rows("standings", "--limit", "2")) == 2


def test_a_limit_keeps_the_note_on_incomplete_results_further_down(cli, write):
    rows = "Event,Player,Place,Buy-in,Prize\nA,Ada,1,10,30\nA,Bo,2,10,0\nA,Cy,3,,0\n"
    cli("import", write("a.csv", rows))
    assert "1 incomplete result" in cli("standings", "--limit", "1").err


def test_a_table_of_nights_and_rounds_fits_80_columns_and_keeps_its_order(club, write):
    duels = write("duels.txt", text(random_duels(40, seed=1)))
    club("import", duels, "--players", "Ada,Maximiliane Oberhauser", "--unit", "USD")
    for by in ("points", "winnings", "wins", "average-finish"):
        header, *lines = club("standings", "--by", by).out.splitlines()
        assert max(map(len, lines)) <= 80 and by.replace("-", "_") in header.split()


def test_an_order_by_return_says_when_incomplete_results_are_why_there_is_none(cli, write):
    cli("import", write("ticket.txt", TICKET))
    refusal = cli("standings", "--by", "roi", code=1).err
    assert "the results are incomplete" in refusal and "2 results" in refusal


def test_python_gets_every_column_of_the_command(cli, database, write):
    cli("import", write("a.txt", duels(30, 10)), "--players", "Ada,Bo")
    ada, printed = database.standings()[0], cli.rows("standings")[0]
    assert {
        name: "" if cell is None else str(cell) for name, cell in ada._asdict().items()
    } == printed
    # Wilson's interval for 30 of 40.
    assert [round(float(end), 3) for end in (ada.win_rate_low, ada.win_rate_high)] == [0.598, 0.858]


def test_python_gets_the_explanation_of_a_players_points(cli, database, write):
    cli("import", write("a.csv", sheet(["Ada", "Bo"], ["Bo", "Ada"], ["Ada", "Bo"])))
    found = database.explain("ada", scoring="7,2", best=2)
    assert [(row.points, row.dropped) for row in found.rows] == [(7, False), (2, True), (7, False)]
    assert found.sentences[0] == "Ada is 1st with 14 points from 2 nights, with 1 more dropped."
