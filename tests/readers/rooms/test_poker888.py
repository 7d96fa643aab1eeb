import datetime as dt

import pytest

from tests.readers.rooms.samples import POKER888, edited, kinds, nets, played, read, refused

SUMMARY = """\
***** Cassava Tournament Summary *****
Tournament ID: 900
Buy-In: $4.50 + $0.50
Ann finished 3/120 and won $1,040.50
"""


@pytest.mark.parametrize("stack", ["1 250,50 €", "1\xa0250,50€", "1.250,50 €", "€1,250.50"])
def test_an_amount_is_written_the_players_way(stack):
    assert played(edited(POKER888, "$100", stack)).play.seats[2].stack == 125050


def test_a_point_before_three_digits_sets_off_thousands():
    assert played(edited(POKER888, "$100", "1.250 $")).play.seats[2].stack == 125000


@pytest.mark.parametrize(
    ("held", "flop", "turn"),
    [
        ("Eh, Td", "Kh, 7d, 2c", "9s"),
        ("AHerz, 10Karo", "KHerz, 7Karo, 2Kreuz", "9Pik"),
        ("Ac, Dd", "Kc, 7d, 2t", "9p"),
        ("Ac, Do", "Kc, 7o, 2p", "9e"),
        ("Тh, 10d", "Кh, 7d, 2c", "9s"),
    ],
    ids=["Swedish", "German", "Spanish", "Portuguese", "Russian"],
)
def test_cards_are_in_the_players_language(held, flop, turn):
    text = edited(POKER888, "Ah, Td", held, "Kh, 7d, 2c", flop, "9s", turn)
    assert played(text) == played(POKER888)


def test_cards_in_an_unknown_language_are_left_out_and_the_money_is_kept():
    hand, note = read(edited(POKER888, "Ah, Td", "Ax, Zy"))
    assert (nets(hand)["Ann"], hand.hands[2].cards) == (6.8, "")
    assert "language that is not known" in note.text


@pytest.mark.parametrize(
    ("change", "unit"),
    [(("888poker", "888poker.ca-on"), "CAD"), (("Real Money", "Practice Play"), "play")],
)
def test_the_site_and_the_table_tell_what_a_dollar_is(change, unit):
    assert played(edited(POKER888, *change)).unit == unit


def test_a_dead_blind_is_given_beside_the_live_one():
    post = ("** Dealing down", "Ann posts dead blind [$0.50 + $1]\n** Dealing down")
    hand = played(edited(POKER888, *post, "raises [$3]", "raises [$2]", "13.80", "14.30"))
    assert kinds(hand, "Ann")[:3] == [("dead blind", 0.5), ("blind", 1), ("raise", 2)]


def test_one_who_folds_before_the_deal_is_not_in_the_hand():
    text = edited(POKER888, "Seat 3: Cy", "Seat 3: Di ( $9 )\nSeat 4: Cy")
    hand = played(edited(text, "Cy posts", "Di folds\nCy posts"))
    assert hand.hands == played(POKER888).hands


def test_a_second_runout_lists_only_its_own_cards():
    ending = """\
Cy calls [$10]
** First runout **
** Dealing river ** [ As ]
** Second runout **
** Dealing river ** [ 3h ]
** Summary **
Ann shows [ Ah, Td ]
Cy shows [ 7s, 6s ]
First runout Ann collected [ $16.50 ]
Second runout Cy collected [ $16.50 ]
"""
    hand = played(edited(POKER888[: POKER888.index("Cy folds")], "$60", "$17") + ending)
    assert hand.boards == ("KH 7D 2C 9S AS", "KH 7D 2C 9S 3H")
    assert nets(hand) == {"Bo": -0.5, "Cy": -0.5, "Ann": -0.5}


def test_a_hand_with_no_names_is_named():
    assert "names are left out" in refused(edited(POKER888, "Ann", "", "Bo ", " ", "Cy", ""))


@pytest.mark.parametrize(
    ("change", "unit", "paid", "winnings"),
    [
        ((), "USD", 500, 103550),
        (("$4.50 + $0.50", "4,50 € + 0,50 €", "$1,040.50", "1.040 €"), "EUR", 500, 103500),
        (("$4.50 + $0.50", "Gratis"), "USD", 0, 104050),
        (("$", ""), "play", 500, 103550),
        (("Ann", "Rebuy: $4\nAdd-On: $3\nAnn performed 2 rebuys\nAnn"), "USD", 1300, 102750),
    ],
)
def test_a_summary_gives_the_players_own_money(change, unit, paid, winnings):
    (night,) = read(edited(SUMMARY, *change))
    (result,) = night.results
    assert (night.entrants, result.player, result.place) == (120, "Ann", 3)
    assert (result.unit, result.paid, result.winnings) == (unit, paid, winnings)


@pytest.mark.parametrize(
    ("place", "title", "prize"),
    [(12, "Oak", None), (13, "Oak", 0), (60, "Step 1 to Oak", None), (61, "Oak Satellite", 0)],
)
def test_a_place_that_may_have_won_a_ticket_has_no_known_prize(place, title, prize):
    text = edited(SUMMARY, "3/120 and won $1,040.50", f"{place}/120")
    (result,) = read(text, f"888poker20240301 Tournament {title} (900) - Summary.txt")[0].results
    assert (result.prize, result.incomplete, result.winnings) == (prize, prize is None, -500)


def test_a_summary_is_dated_by_its_files_name():
    (night,) = read(SUMMARY, "888poker20240301 Tournament Oak (900) - Summary.txt")
    assert night.event.date == dt.date(2024, 3, 1)


def test_a_tournaments_pot_that_no_line_awards_goes_to_the_last_player_in():
    unpaid = edited(POKER888, "Ann collected [ $13.80 ]", "Ann did not show his hand")
    hand = played(edited(unpaid, "Table Oak 6 Max", "Tournament #9 $10 + $1 - Table #1"))
    assert nets(hand) == {"Ann": 7.5, "Bo": -0.5, "Cy": -7}
    assert "no one takes the pot" in read(unpaid + POKER888)[0].cause
