import datetime as dt
import re

import pytest

from tests.readers.rooms.samples import (
    NEW_PARTYPOKER,
    PARTYPOKER,
    edited,
    kinds,
    nets,
    played,
    read,
    refused,
)

UNPOSTED = """\
***** Hand History for Game 7005 *****
NL Texas Hold'em $5 Buy-in Trny:900 Level:8  Blinds(500/1K) - Friday, March 01, 20:00:00 CET 2024
Table Turbo (900) Table #2 (Real Money)
Seat 4 is the button
Total number of players : 3/6
Seat 4: Ann ( 9,000 )
Seat 1: Cy ( 8,000 )
Seat 6: Bo ( 7,000 )
Trny:900 Level:9
Blinds(750/1.5K)
** Dealing down cards **
Ann raises [3,000]
Bo folds
Cy folds
Ann wins 5,250 chips
"""
CASHED_OUT = NEW_PARTYPOKER[: NEW_PARTYPOKER.index("Player2 folds")].replace("$60", "$17") + (
    """\
Player2 calls (10)
Player2 is all-In.
Creating Main Pot with $ 33 with Player2
Player2 Cash-out Premium % is 1.0
Player2 Cashout Amount is 28.20
** Dealing River ** : [ 3h ]
** Summary **
Main Pot: $33 Rake: $1.5
Hero balance $83, lost $17[ Ah, Td ] [ high card ace -- Ah,Kh,Td,9s,7d ]
Player1 balance $79.50, lost $0.50 (folded)
Player2 Cashed out balance $28.20, bet $17, collected $28.20, net +$11.20[ 7s, 6s ] [ a pair ]
"""
)


def test_an_old_tournaments_blinds_follow_from_the_button_and_the_latest_level():
    hand = played(UNPOSTED)
    assert (hand.event.name, hand.unit) == ("partypoker #900", "chips")
    assert nets(hand) == {"Bo": -750, "Cy": -1500, "Ann": 2250}


def test_there_may_be_no_small_blind():
    said = "There is no Small Blind in this hand as the Big Blind of the previous hand left\n** D"
    text = edited(UNPOSTED, "** D", said, "Bo folds\nCy folds", "Bo folds", "5,250", "4,500")
    assert nets(played(edited(text, "Ann raises", "Cy folds\nAnn raises")))["Bo"] == -1500


def test_one_who_joins_and_posts_is_dealt_in_with_an_unknown_stack():
    hand = played(edited(PARTYPOKER, "Seat 3: Cy ( $60 USD )\n", ""))
    assert (nets(hand), hand.play.seats[1][:2]) == (nets(played(PARTYPOKER)), (None, "BB"))


def test_a_name_that_is_hidden_until_the_deal_takes_its_seat():
    hidden = ("Seat 3: Cy", "Seat 3: Player3", "Cy posts", "Player3 posts")
    assert played(edited(PARTYPOKER, *hidden)) == played(PARTYPOKER)
    assert "plays without a seat" in refused(edited(PARTYPOKER, "Cy calls [$2", "Di calls [$2"))


def test_a_second_small_blind_is_live():
    post = ("** Dealing down", "Ann posts small blind [$0.50 USD].\n** Dealing down")
    hand = played(edited(PARTYPOKER, *post, "raises [$3", "raises [$2.50"))
    assert kinds(hand, "Ann")[:2] == [("blind", 0.5), ("raise", 2.5)]


def test_the_mac_client_runs_lines_together():
    mac = ("\nSeat 3", "\nseat 3", "cards.\n", "cards.", "$0.50 USD]", "$0,50 USD]")
    assert played(edited(PARTYPOKER, *mac)) == played(PARTYPOKER)


def test_a_zero_byte_may_part_hands():
    assert len(read(f"{PARTYPOKER}\0{edited(PARTYPOKER, '7001', '7002')}\0\n")) == 2


@pytest.mark.parametrize(("zone", "hour"), [("CET", 14), ("GMT+02:00", 13), ("", 15)])
def test_a_time_is_in_the_zone_that_it_names(zone, hour):
    assert played(edited(PARTYPOKER, "EST", zone)).time == dt.datetime(2024, 3, 1, hour)


def test_converted_hands_share_a_number_and_are_known_by_their_play():
    converted = edited(PARTYPOKER, "Game 7001 *****", "Game 1111111111 ***** (Poker Stars)")
    first, second = read(converted + edited(converted, "15:00:00", "15:02:00"))
    assert (first.play.room, first.reference) == ("PokerStars", None)
    assert first.key != second.key


def test_an_export_hides_all_but_hero():
    assert [seat.anonymous for seat in played(NEW_PARTYPOKER).play.seats] == [True, True, False]


def test_a_cash_out_is_paid_by_the_house_which_takes_the_pot():
    hand = played(CASHED_OUT)
    assert nets(hand) == {"Player1": -0.5, "Player2": 11.2, "Hero": -17}
    assert (hand.rake, hand.house, hand.hands[1].cards) == (150, -480, "7S 6S")


def test_a_finish_in_a_hand_is_a_result_that_may_lack_rebuys():
    said = "Player Bo finished in 3.\nPlayer Cy finished in 2 place and received $12.50 USD\n"
    _, night, note = read(UNPOSTED + said)
    results = [(each.player, each.place, each.winnings, each.incomplete) for each in night.results]
    assert results == [("Cy", 2, 750, True), ("Bo", 3, -500, True)]
    assert "only some results" in note.text


@pytest.mark.parametrize(
    "changes",
    [
        ("Hold'em - Friday, March", "Hold'em-Friday,March", "raises [$3 USD]", "raises[ $3 USD ]"),
        ("15:00:00 EST", "21:00:00 MEZ"),
        ("Cy ( $60 USD )", "Cy ( $0 USD )"),
    ],
    ids=["no spaces", "a German clock", "listed before the chips arrive"],
)
def test_a_clients_oddities_change_no_money_and_no_time(changes):
    odd, plain = played(edited(PARTYPOKER, *changes)), played(PARTYPOKER)
    assert (odd.hands, odd.time) == (plain.hands, plain.time)


def test_a_seats_line_may_have_only_the_first_word_of_a_name():
    text = edited(NEW_PARTYPOKER, "Hero raises", "Hero Lee raises", "Hero bal", "Hero Lee bal")
    assert nets(played(text))["Hero Lee"] == 6.8


SHORT_DECK = edited(
    PARTYPOKER,
    *("Texas Hold'em", "Short Deck", "Ah Td", "Kd Ks", "2c", "8c"),
    "Cy folds\nAnn does not show cards.\nAnn wins $23.80 USD",
    "Cy calls [$10 USD]\n** Dealing River ** [ Ac ]\nCy checks\nAnn checks\n"
    "Cy shows [ Ts, Js ]\nAnn shows [ Kd, Ks ]\nAnn wins $33 USD",
)


def test_the_winner_tells_whether_three_of_a_kind_beats_a_straight_in_a_short_deck():
    assert played(SHORT_DECK).rules == "short-deck-trips"
    assert played(edited(SHORT_DECK, "Ann wins", "Cy wins")).rules == "short-deck"


def test_unprinted_blinds_pass_over_a_player_who_has_just_been_moved():
    text = re.sub(r".* posts .*\n|\$| USD", "", edited(PARTYPOKER, "23.80", "24.50"))
    text = edited(text, "0.50/1 NL Texas Hold'em", "NL Texas Hold'em Trny: 9 Blinds(0.50/1)")
    text = edited(text, "Seat 3: Cy", "Seat 4: Cy", "Seat 2: Bo", "Seat 2: Di ( 50 )\nSeat 3: Bo")
    assert nets(played(text)) == {"Ann": 7.5, "Bo": -0.5, "Cy": -7}


def test_a_time_zone_of_five_letters_that_is_not_known_is_named():
    assert "'YEKST' is not known" in read(edited(PARTYPOKER, "EST", "YEKST"))[1][1]


@pytest.mark.parametrize("split", ["Hi-Lo", "Hi/Lo", "HiLo"])
def test_a_split_game_is_known_however_it_is_spelled(split):
    text = edited(NEW_PARTYPOKER, "Texas Holdem", f"Omaha {split}", "Ah, Td", "Ah, Td, 3c, 4c")
    assert played(text).play.game == "omaha-hi-lo"


@pytest.mark.parametrize("said", ["", "Cy doesn't show [ Ts, Js ]\n"])
def test_cards_in_the_summary_are_no_proof_that_a_loser_showed(said):
    text = edited(SHORT_DECK, "Cy shows [ Ts, Js ]\n", said)
    hand = played(f"{text.rstrip()}\nCy balance $43, lost $17 [ Ts, Js ]\n")
    assert "TS JS" in [each.cards for each in hand.hands]
    shows = [each.seat for each in hand.play.actions if each.kind == "show"]
    assert [hand.hands[seat].player for seat in shows] == ["Ann"]
