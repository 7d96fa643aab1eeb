import re

from tests.readers.rooms.samples import IGNITION, edited, kinds, nets, played, read

STUD = """\
Bodog Hand #7003 TBL#56 7CARD HiLo Fixed Limit - 2024-03-01 20:00:00
Seat+2: $20 in chips
Seat+5 [ME]: $30 in chips
Seat+2 : Ante chip $0.25
Seat+5 [ME] : Ante chip $0.25
*** 3RD STREET ***
Seat+2 : Card dealt to a spot [9c 9d 3h]
Seat+5 [ME] : Card dealt to a spot [Ah 2d Ks]
Seat+2 : Big blind/Bring in $0.50
Seat+5 [ME] : Calls $0.50
*** 4TH STREET ***
Seat+2 : Card dealt to a spot [Jc]
Seat+5 [ME] : Card dealt to a spot [Kd]
Seat+5 [ME] : D bets $2
Seat+2 : Folds
Seat+5 [ME] : Return uncalled portion of bet $2
Seat+5 [ME] : Hand result $1.45
*** SUMMARY ***
Total Pot($1.50) | Rake ($0.05)
"""
SHORT_BLIND = """\
Bovada Hand #7004: HOLDEM Tournament #900 TBL#1, Turbo- Level 2 (50/100) - 2024-03-01 20:00:00
Seat 9: Big Blind (70 in chips)
Seat 2: Dealer [ME] (2,000 in chips)
Seat 4: Small Blind (900 in chips)
Dealer [ME] : Set dealer [7]
Small Blind : Small blind 50
Big Blind : All-in 70
*** HOLE CARDS ***
Big Blind : Card dealt to a spot [7s 6s]
Dealer [ME] : Card dealt to a spot [Ah Td]
Small Blind : Card dealt to a spot [8c 3d]
Dealer [ME] : Call 100
Small Blind : Fold(Blind Disconnected)
Dealer [ME] : Return uncalled portion of bet 30
*** FLOP *** [Kh 7d 2c]
*** TURN *** [Kh 7d 2c] [9s]
*** RIVER *** [Kh 7d 2c 9s] [4h]
Big Blind : Showdown [7s 7d Kh 9s 6s] (One pair)
Dealer [ME] : Mucks [Ah Td] (High Card)
Big Blind : Hand Result 190
*** SUMMARY ***
Total Pot(190)
"""


def test_players_are_anonymous_seats_and_not_positions():
    hand = played(IGNITION)
    seats = zip(hand.hands, hand.play.seats, strict=True)
    assert [(each.player, seat.anonymous, each.cards) for each, seat in seats] == [
        ("Ignition seat 2", True, "8C 3D"),
        ("Ignition seat 3", True, "7S 6S"),
        ("Hero", False, "AH TD"),
    ]


def test_me_names_the_exporter(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", IGNITION), "--me", "Ann")
    assert sqlite_cli.by_player("winnings", "winnings")["Ann"] == "6.80"


def test_an_all_in_before_the_deal_is_a_blind_and_seat_numbers_need_not_be_in_order():
    hand = played(SHORT_BLIND)
    assert nets(hand) == {"Ignition seat 4": -50, "Ignition seat 9": 120, "Hero": -70}
    assert [seat.position for seat in hand.play.seats] == ["SB", "BB", "BTN"]
    assert kinds(hand, "Ignition seat 9") == [("blind", 70), ("show", 0)]
    assert kinds(hand, "Hero")[0] == ("call", 100)
    assert (hand.hands[1].cards, hand.event.name) == ("7S 6S", "Ignition #900")


def test_with_no_line_for_a_street_each_round_of_betting_is_one():
    old = re.sub(r"\*\*\* (FLOP|TURN).*\n", "", edited(IGNITION, "$3 to $3", "$3"))
    assert played(old) == played(IGNITION)


def test_zone_poker_is_one_table_and_may_leave_out_a_fold_and_the_pot():
    zone = ("TBL#55 HOLDEM", " Zone Poker ID#8 HOLDEMZonePoker", "Total Pot($14.50)\n", "")
    hand = played(edited(IGNITION, *zone, "Small Blind : Folds", "Small Blind : Leave(Auto)"))
    assert hand.event.name == "Ignition Zone Poker 2024-03-01"
    assert hand.hands == played(IGNITION).hands


def test_stud_has_seats_and_no_positions():
    hand = played(STUD)
    assert (hand.rules, nets(hand)) == ("stud-hi-lo", {"Ignition seat 2": -0.75, "Hero": 0.7})
    assert kinds(hand, "Ignition seat 2")[1] == ("bring-in", 0.5)
    assert hand.play.actions[-1].street == "fourth"


def test_heros_finish_is_a_result_with_the_buy_in_of_the_files_name():
    said = "Small Blind : Ranking 3\nDealer [ME] : Ranking 2\nDealer [ME] : Prize Cash [$18]\n"
    text = edited(SHORT_BLIND, "*** SUMMARY", said + "*** SUMMARY")
    _, night, _ = read(text, "HH20240301-200000 - 1 - STT - Turbo - $10-$0.50 - HOLDEM.txt")
    (result,) = night.results
    assert (result.player, result.place, result.paid, result.winnings) == ("Hero", 2, 1050, 750)
    assert read(text)[1].results[0].paid is None


def test_heros_bounties_are_in_the_winnings_and_not_in_the_prize():
    said = "Dealer [ME] : BOUNTY PRIZE [$5]\nUTG : BOUNTY PRIZE [$7]\nDealer [ME] : Ranking 9\n"
    text = edited(SHORT_BLIND, "*** SUMMARY", said + "*** SUMMARY")
    (result,) = read(text, "HH20240301-200000 - 1 - MTT - $10-$1 - HOLDEM.txt")[1].results
    assert (result.prize, result.winnings) == (0, -600)


def test_a_large_tournament_has_seats_past_99_and_may_have_letters_in_its_number():
    text = edited(SHORT_BLIND, "Seat 9:", "Seat 1209:", "Seat 2:", "Seat 146:", "#900", "#M-900")
    hand = played(text)
    assert nets(hand) == {"Ignition seat 4": -50, "Ignition seat 1209": 120, "Hero": -70}
    assert (hand.event.name, hand.unit) == ("Ignition #M-900", "chips")


def test_a_tournaments_button_is_a_place_at_the_table_and_not_a_seats_number():
    hand = played(edited(SHORT_BLIND, "Seat 9:", "Seat 1:", "dealer [7]", "dealer [1]"))
    assert [each.player for each in hand.hands] == ["Ignition seat 4", "Ignition seat 1", "Hero"]


def test_a_buy_in_may_have_thousands_or_stand_in_the_hand():
    text = edited(SHORT_BLIND, "*** SUMMARY", "Dealer [ME] : Ranking 9\n*** SUMMARY")
    assert read(text, "HH - MTT - $1,000-$55 - HOLDEM.txt")[1].results[0].paid == 1055_00
    told = edited(text, "Seat 9:", "Table Info: Buyin: $25+$2.50, TableType: MTT\nSeat 9:")
    assert read(told)[1].results[0].paid == 27_50


def test_an_all_in_for_less_than_the_ante_is_an_ante():
    text = edited(SHORT_BLIND, "Seat 4: Small Blind (900 in chips)\n", "", "190", "140")
    text = edited(text, "Small Blind : Small blind 50", "Dealer [ME] : Ante chip 100")
    hand = played(re.sub(r"(?m)^(Small Blind|.*Call 100).*\n", "", text))
    assert nets(hand) == {"Ignition seat 9": 70, "Hero": -70}
