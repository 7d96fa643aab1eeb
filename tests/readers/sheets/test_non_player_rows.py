"""Rows for the house and the blinds."""

import pytest

from tests.readers.sheets.support import read
from tracker.errors import Unreadable

PLACED = """\
Date,Player,Place,Buy-in,Prize
2026-01-09,Wren,1,30,54
2026-01-09,Otis,2,30,0
"""


@pytest.mark.parametrize("row", ["Rake,,,6", "The House,,0,6", "kitty,-,,6"])
def test_the_houses_cut_is_no_entrant_and_makes_the_pool_add_up(row):
    found = read(f"{PLACED}2026-01-09,{row}\n")
    assert found.sums() == {"Wren": 24, "Otis": -30}
    assert found.nights[0].house == 600
    assert "as the house" in found.said and "add up" not in found.said


def test_a_cut_that_does_not_cover_the_gap_leaves_the_rest_to_be_told():
    assert "2 less was paid out" in read(PLACED + "2026-01-09,Rake,,,4\n").said


@pytest.mark.parametrize("row", ["Kitty,3,,6", "House,,30,36", "Kitty,,60,"])
def test_a_kitty_who_is_placed_or_pays_in_is_a_player(row):
    found = read(f"{PLACED}2026-01-09,{row}\n")
    assert len(found.results) == 3
    assert "house" not in found.said


@pytest.mark.parametrize("second", ["30", ""])
def test_a_cash_games_rake_is_the_houses(second):
    found = read(f"Player,Buy-in,Cash-out\nWren,30,54\nOtis,{second},0\nRake,,6\n")
    assert found.sums() == {"Wren": 24, "Otis": -30}
    assert found.nights[0].house == 600 and not any(found.each("incomplete"))


@pytest.mark.parametrize("name", ["Kitty", "House", "Dealer", "Bank"])
def test_a_small_winner_with_a_houses_name_is_asked_about(name):
    sheet = f"Date,Wren,{name},Otis\n2026-01-09,15,5,-20\n"
    with pytest.raises(Unreadable, match=f"rake={name} if it is the house"):
        read(sheet)
    assert read(sheet, columns={"rake": name}).nights[0].house == 500
    assert read(sheet, columns={"rake": ""}).sums()[name] == 5


def test_a_kitty_who_takes_a_little_night_after_night_is_the_house():
    found = read("Date,Wren,Kitty,Otis\n" + "".join(f"2026-01-0{n},9,1,-10\n" for n in range(1, 6)))
    assert [night.house for night in found.nights] == [100] * 5


def test_a_house_who_wins_more_than_the_others_is_a_player_with_a_note():
    found = read("Date,Wren,House,Otis\n2026-01-09,5,15,-20\n")
    assert found.sums()["House"] == 15 and "rake=House" in found.said


def test_a_kitty_who_has_ever_lost_is_a_player():
    assert "house" not in read("Date,Wren,Kitty\n2026-01-09,-5,5\n2026-01-16,2,-2\n").said


@pytest.mark.parametrize("row", ["BB,1,2", "Big blind,1,2", "Hours,4,5", "Venue,Crown,Anchor"])
def test_a_row_about_the_nights_is_no_player(row):
    found = read(f"Player,2026-01-09,2026-01-16\n{row}\nWren,15,-5\nOtis,-15,5\n")
    assert found.sums() == {"Wren": 10, "Otis": -10}
    assert not found.bad and any(note.line == 2 for note in found.notes)


def test_a_winner_with_the_initials_bb_is_a_player():
    assert read("Player,2026-01-09,2026-01-16\nBB,1,2\nOtis,-1,-2\n").sums()["BB"] == 3


def test_the_houses_cut_is_part_of_the_pool_that_prices_a_rebuy():
    found = read("Player,Place,Buy-in,Rebuys,Prize\nWren,1,30,0,84\nOtis,2,30,1,0\nRake,,,,6\n")
    assert found.sums() == {"Wren": 54, "Otis": -60}
    assert "which makes the money add up" in found.said
