"""Sheets with the nights, or the players, across."""

import pytest

from tests.readers.sheets.support import read, tab
from tracker.errors import Unreadable

LONG = """\
Date,Player,Net
2026-01-09,Wren,15
2026-01-09,Otis,-15
2026-01-16,Wren,-5
2026-01-16,Otis,0
2026-01-16,Juno,5
"""


def meaning(found):
    return {night.key: {r.player: r.winnings for r in night.results} for night in found.nights}


@pytest.mark.parametrize(
    "text",
    [
        "Player,2026-01-09,2026-01-16\nWren,15,-5\nOtis,-15,0\nJuno,,5\n",
        ",9 Jan 2026,16 Jan 2026\nWren,15,(5)\nOtis,(15),0\nJuno,DNP,5\n,0,0\n",
        "Cash\nName,Total,1/9/26,1/16/26\nWren,10,15,-5\nOtis,-15,-15,0\nJuno,5,-,5\nTotal,0,0,0\n",
        "Date,Wren,Otis,Juno,Host\n2026-01-09,15,-15,,Otis\n2026-01-16,-5,0,5,\nTotal,10,-15,5,\n",
        ",Wren,Otis,Juno,Total\n2026-01-09,15,-15,,0\n2026-01-16,-5,0,5,0\n",
        ",2026-01-09,,2026-01-16,\nPlayer,Buy-in,Cash-out,Buy-in,Cash-out\n"
        "Wren,20,35,20,15\nOtis,20,5,20,20\nJuno,,,20,25\n",
    ],
)
def test_a_wide_sheet_means_the_same_as_a_long_one(text):
    found = read(text)
    assert meaning(found) == meaning(read(LONG))
    assert not found.bad and "add up" not in found.said


def test_totals_of_rows_and_columns_are_checked():
    found = read("Player,2026-01-09,Total\nWren,15,16\nOtis,-15,-15\nTotal,2,\n")
    assert "Wren's total is 16, but the cells add up to 15" in found.said
    assert "the total of 2026-01-09 is 2, but the cells add up to 0" in found.said
    assert found.sums() == {"Wren": 15, "Otis": -15}


def test_a_bad_cell_is_bad_on_its_own_line():
    found = read("Player,2026-01-09,2026-01-16\nWren,15,-5\nOtis,-15,#REF!\n")
    assert found.bad == [(3, "net: '#REF!' is a spreadsheet error")]


def test_nights_may_be_named_numbered_or_both_named_and_dated():
    rows = "Wren,5,-5,1\nOtis,-5,5,-1\n"
    assert read("Player,Week 1,Xmas,Week 2\n" + rows).names == ["Week 1", "Xmas", "Week 2"]
    assert read("Player,1,2,3\n" + rows).names == ["Game 1", "Game 2", "Game 3"]
    assert read("Player,Jan,Feb,Mar\n" + rows).names == ["Jan", "Feb", "Mar"]
    found = read(",R1,R2,R3\nPlayer,2026-01-09,2026-01-16,2026-01-23\n" + rows)
    assert (found.names[2], found.dates[2]) == ("R3", "2026-01-23")


def test_two_columns_with_one_date_are_two_games():
    found = read("Player,2026-01-09,2026-01-09\nWren,5,-7\nOtis,-5,7\n")
    assert len({night.key for night in found.nights}) == 2


@pytest.mark.parametrize("rows", ["Wren,1,2\nOtis,2,1\n", "Wren,1st,2nd\nOtis,2nd,1st\n"])
def test_cells_that_rank_each_night_are_places_and_not_money(rows):
    found = read("Player,Week 1,Week 2\n" + rows)
    assert (found.each("place"), found.each("winnings")) == ([1, 2, 2, 1], [None] * 4)
    assert "4 cells as places" in found.said


@pytest.mark.parametrize(
    "rows", ["Wren,10,7,17\nOtis,7,10,17\n", "Wren,2,1,3\nOtis,1,2,3\n", "Wren,$40,$9,$49\n"]
)
def test_cells_that_may_be_anything_are_asked_about(rows):
    with pytest.raises(Unreadable, match="--column FIELD=cells"):
        read("Player,Week 1,Week 2,Total\n" + rows)


def test_the_user_or_the_sheets_own_words_say_that_cells_are_points():
    text = "Player,Week 1,Week 2,Total\nWren,10,7,17\nOtis,7,5,12\n"
    for found in (
        read(text, columns={"points": "cells"}),
        read(tab("Points", text)),
        read(text.replace("Total", "Total points")),
    ):
        assert found.sums("points") == {"Wren": 17, "Otis": 12}


@pytest.mark.parametrize("second", ["9 Jan 2026 (2)", "2026-01-09 -2", "9 Jan 2026 - 2"])
def test_a_numbered_date_heads_another_game_on_that_day(second):
    found = read(f"Player,2026-01-09,{second}\nWren,15,-5\nOtis,-15,5\n")
    assert (found.names, found.dates) == (["2026-01-09", "Game 2"], ["2026-01-09"] * 2)


def test_totals_in_dollars_give_away_cells_in_cents():
    text = "Player,Total,2026-01-09,2026-01-16\nWren,$7.25,1000,-275\nOtis,-$7.25,-1000,275\n"
    with pytest.raises(Unreadable, match="add up to 725; if they are cents, pass --cents"):
        read(text)
    assert "add up" not in read(text, cents=True).said
    with pytest.raises(Unreadable, match="is 7\\.50, but the cells add up to 725"):
        read(text.replace("$7.25", "$7.50"), cents=True)


@pytest.mark.parametrize(
    "sheet",
    [
        "Wren,Otis,Date\n5,-5,2026-03-06\n",
        "Wren In,Wren Out,Date,Otis In,Otis Out\n20,25,2026-03-06,20,15\n",
    ],
)
def test_the_date_need_not_come_before_the_players(sheet):
    found = read(sheet)
    assert (found.sums(), found.dates) == ({"Wren": 5, "Otis": -5}, ["2026-03-06"])


@pytest.mark.parametrize("columns", [{}, {"net": "cells"}])
def test_blocks_of_columns_are_refused_and_no_option_is_advised(columns):
    text = "Date,Ada,Total net,Roll,Put in,,Bo,Total net,Roll,Put in\n"
    text += "2026-01-05,,-10,0,10,,,10,30,20\n"
    with pytest.raises(Unreadable, match="'Roll' heads 2 columns") as refusal:
        read(text, columns=columns)
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Ada,Total,Roll,Put\n2026-01-05,,-10,0,10\n2026-01-12,,5,25,20\n",
        # The cells are running totals.
        "Player,2026-01-05,2026-01-12,Total\nAda,10,25,25\nBo,-10,-25,-25\n",
    ],
)
def test_a_reading_under_which_the_totals_fail_is_refused(text):
    with pytest.raises(Unreadable, match="2 of its 2 totals fail") as refusal:
        read(text, columns={"net": "cells"})
    assert "--" not in str(refusal.value)


def test_a_total_of_the_best_nights_does_not_refuse_the_sheet():
    found = read(
        "Player,Week 1,Week 2,Week 3,Total points\nAda,10,4,8,18\nBo,6,9,2,15\n",
        columns={"points": "cells"},
    )
    assert found.sums("points") == {"Ada": 22, "Bo": 17}


SUMMARY = "Player Name,Games Played,Points,Winnings\nAda,2,15,40\nBo,2,15,40\n,,,\n"


def test_a_grid_is_read_below_a_summary_and_with_rows_inside_its_header():
    found = read(
        f"{SUMMARY}Date,2026-01-05,,,2026-02-02,,\nPool,40,,,40,,\nKitty so far,5,,,10,,\n"
        ",Place,Winnings,Points,Place,Winnings,Points\nAda,1,40,10,2,0,5\nBo,2,0,5,1,40,10\n"
    )
    assert found.dates == ["2026-01-05", "2026-02-02"]
    assert found.each("player") == ["Ada", "Bo"] * 2
    assert found.each("place") == [1, 2, 2, 1]
    assert "passed over (5 lines: 1, 2, 3, 6, 7)" in found.said


def test_a_summary_over_nights_is_named_as_the_lines_to_take_out():
    nights = "Date,Ada,Bo\n2026-01-05,5,-5\n2026-01-12,-2,2\n"
    with pytest.raises(Unreadable, match="lines 1 to 3 are a summary"):
        read(SUMMARY + nights)
    assert read(nights).sums() == {"Ada": 3, "Bo": -3}


def test_totals_over_bad_cells_leave_those_cells_to_be_named():
    found = read("Player,2026-01-09,2026-01-16,Total\nWren,15,5O,65\nOtis,-15,-5O,-65\n")
    assert [bad.line for bad in found.bad] == [2, 3]


def test_the_sides_of_a_match_are_no_players():
    with pytest.raises(Unreadable, match="'Home', 'Away' would be the players"):
        read("Date,Away,Home score,Away score\n2026-03-16,Pim,3,1\n")
