"""One hand is one hand, whichever format tells it."""

import pytest

from tests.histories import nets, swapped
from tracker import readers
from tracker.play.hand import positions
from tracker.play.merging import conflict, merged
from tracker.readers.options import Options
from tracker.readers.records import Bad
from tracker.readers.text import Document

STARS = """\
PokerStars Hand #9100000077:  Hold'em No Limit ($1/$2 USD) - 2025/07/03 20:30:00 ET
Table 'Fern' 6-max Seat #1 is the button
Seat 1: Ada ($100 in chips)
Seat 2: Ben ($100 in chips)
Seat 3: Cy ($40 in chips)
Ben: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dealt to Ada [Ac Ad]
Ada: raises $4 to $6
Ben: folds
Cy: calls $4
*** FLOP *** [2c 7d 9h]
Cy: checks
Ada: bets $50
Cy: calls $34 and is all-in
Uncalled bet ($16) returned to Ada
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3d]
*** SHOW DOWN ***
Cy: shows [Kc Kd]
Ada: shows [Ac Ad]
Ada collected $81 from pot
*** SUMMARY ***
Total pot $81 | Rake $0
"""
PHH = """\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 40, 100]
players = ['Ben', 'Cy', 'Ada']
actions = ['d dh p1 ????', 'd dh p2 ????', 'd dh p3 AcAd', 'p3 cbr 6', 'p1 f', 'p2 cc',
  'd db 2c7d9h', 'p2 cc', 'p3 cbr 50', 'p2 cc', 'p2 sm KcKd', 'p3 sm AcAd', 'd db Js', 'd db 3d']
finishing_stacks = [99, 0, 141]
venue = 'PokerStars'
hand = 9100000077
currency = 'USD'
year = 2025
month = 7
day = 3
time = 20:30:00
time_zone = 'America/New_York'
"""


def read(text, name="night/1.txt"):
    document = Document.of(text, name)
    return list(readers.detect(document, Options()).read(document, Options()))


def only(text, *name):
    (recorded,) = read(text, *name)
    return recorded


def told(recorded):
    return [(recorded.hands[a.seat].player, a.kind, a.amount) for a in recorded.play.actions]


@pytest.mark.parametrize("text", [STARS, PHH], ids=["pokerstars", "phh"])
def test_a_hand_has_one_key_and_one_list_of_actions(text):
    recorded = only(text)
    assert recorded.key == "pokerstars:9100000077"
    assert [seat[:2] for seat in recorded.play.seats] == [
        (10000, "SB"),
        (4000, "BB"),
        (10000, "BTN"),
    ]
    assert recorded.play[3:6] == ("holdem", "no-limit", (100, 200, 0, 0, 0, 0))
    assert [action[:5] for action in recorded.play.actions] == [
        ("preflop", 0, "blind", 100, False),
        ("preflop", 1, "blind", 200, False),
        ("preflop", 2, "raise", 600, False),
        ("preflop", 0, "fold", 0, False),
        ("preflop", 1, "call", 400, False),
        ("flop", 1, "check", 0, False),
        ("flop", 2, "bet", 5000, False),
        ("flop", 1, "call", 3400, True),
        ("flop", 2, "return", -1600, False),
        ("showdown", 1, "show", 0, False),
        ("showdown", 2, "show", 0, False),
    ]


def test_a_number_that_a_converter_made_up_gives_way_to_time_seats_and_actions():
    made_up = [swapped(STARS, "9100000077", digit * 19) for digit in "12"]
    unnumbered = swapped(PHH, "hand = 9100000077\n", "", "p1 ????", "p1 4s4h")
    (key,) = {only(text).key for text in (*made_up, unnumbered)}
    assert only(made_up[0]).former_keys == ("pokerstars:" + "1" * 19,)
    for change in (("20:30:00", "20:30:01"), ("Ben", "Bo"), ("Ada ($100", "Ada ($101")):
        assert only(swapped(made_up[0], *change)).key != key


@pytest.mark.parametrize(
    "without", [("venue",), ("venue", "time"), ("venue", "time", "hand")], ids="-".join
)
def test_two_seats_exports_of_a_phh_hand_have_one_key(without):
    text = "".join(line for line in PHH.splitlines(True) if not line.startswith(without))
    assert only(text).key == only(swapped(text, "p1 ????", "p1 4s4h", "p3 AcAd", "p3 ????")).key


@pytest.mark.parametrize(
    "text",
    [
        swapped(STARS, "Ben: folds\n", ""),
        swapped(PHH, "'p1 f', ", ""),
        swapped(PHH, "'p1 f', ", "", "finishing_stacks = [99, 0, 141]\nvenue = 'PokerStars'\n", ""),
    ],
    ids=["pokerstars", "phh", "phh with no result"],
)
def test_a_player_who_neither_calls_nor_folds_is_noted_and_the_money_is_kept(text):
    recorded, note = read(text)
    assert nets(recorded) == {"Ada": 41, "Ben": -1, "Cy": -40}
    assert "'Ben' neither calls nor folds (preflop), and is taken to have folded" in note.text
    assert recorded.hands[0].folded


@pytest.mark.parametrize(
    "text",
    [
        swapped(STARS, "Ben: folds\n", "", "Cy: checks", "Ben: checks\nCy: checks"),
        swapped(PHH, "'p1 f', ", "", "'p2 cc', 'p3 cbr 50'", "'p1 cc', 'p2 cc', 'p3 cbr 50'"),
    ],
    ids=["pokerstars", "phh"],
)
def test_a_player_who_sees_the_flop_without_calling_is_noted(text):
    text = text.replace("$50\n", "$50\nBen: folds\n").replace("cbr 50',", "cbr 50', 'p1 f',")
    recorded, note = read(text)
    assert nets(recorded) == {"Ada": 41, "Ben": -1, "Cy": -40}
    assert "'Ben' neither calls nor folds (preflop), and stays in" in note.text


def test_a_call_of_the_whole_blind_is_no_raise_when_the_big_blind_is_short():
    short = ("Cy ($40", "Cy ($1.50", "big blind $2", "big blind $1.50")
    play = STARS[STARS.index("Ada: raises") : STARS.index("*** TURN")]
    limp = "Ada: calls $2\nBen: folds\n"
    recorded = only(swapped(STARS, *short, play, limp, "$81", "$4"))
    assert told(recorded)[2:5] == [("Ada", "call", 200), ("Ben", "fold", 0), ("Ada", "return", -50)]


@pytest.mark.parametrize(
    ("post", "kinds"),
    [
        ("posts big blind $2", [("blind", 200)]),
        ("posts big blind $4", [("straddle", 400)]),
        ("posts small & big blinds $3", [("dead blind", 100), ("blind", 200)]),
    ],
)
def test_a_post_is_named_by_what_it_does(post, kinds):
    pot = "$82" if "&" in post else "$81"
    text = swapped(STARS, "*** HOLE", f"Ada: {post}\n*** HOLE", "$81", pot)
    assert [each[1:] for each in told(only(text))[2 : 2 + len(kinds)]] == kinds


def test_positions_count_back_from_the_button():
    assert " ".join(positions(9)) == "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"
    assert positions(2) == ("BB", "BTN")


def test_with_no_small_blind_the_first_seat_is_the_big_blind():
    blinds = "Ben: posts small blind $1\nCy: posts big blind $2"
    text = swapped(
        STARS, blinds, "Ben: posts big blind $2", "calls $4\n", "calls $6\n", "$81", "$82"
    )
    assert [seat.position for seat in only(text).play.seats] == ["BB", "CO", "BTN"]


def test_only_ggpokers_made_up_names_are_anonymous():
    text = swapped(STARS, "Ben", "b3e91f02")
    assert not any(seat.anonymous for seat in only(text).play.seats)
    seats = only(swapped(text, "PokerStars", "Poker")).play.seats
    assert [seat.anonymous for seat in seats] == [True, False, False]


def test_a_second_telling_fills_gaps_whatever_its_order_of_seats():
    ours, theirs = only(STARS), only(swapped(PHH, "p1 ????", "p1 4s4h"))
    bare = ours._replace(hands=ours.hands[::-1], play=None)
    both = merged(bare, theirs)
    assert [hand.cards for hand in both.hands] == ["AC AD", "KC KD", "4S 4H"]
    assert [seat.position for seat in both.play.seats] == ["BTN", "BB", "SB"]
    assert told(both) == told(ours)
    assert conflict(bare, theirs) is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [(("KcKd", "QcQd"), "'Cy' holds KC KD in one and QC QD"), (("db 3d", "db 4d"), "the board is")],
)
def test_cards_that_conflict_are_named_and_the_first_stay(change, cause):
    ours, theirs = only(STARS), only(swapped(PHH, *change))
    assert cause in conflict(ours, theirs)
    assert merged(ours, theirs)[6:8] == ours[6:8]


@pytest.mark.parametrize("key", ["{} = 1", "[{}]", "_x = {{ {} = 1 }}"])
def test_a_key_of_thousands_of_dotted_parts_is_refused(key):
    (bad,) = read(PHH + key.format(".".join("a" * 40_000)))
    assert isinstance(bad, Bad) and "recursion" in bad.cause


@pytest.mark.parametrize("heading", ["[_{}]", "[night.{}]", "[[hands]] # {}", '["a hand {}"]'])
def test_no_hand_is_dropped_for_the_name_of_its_table(heading):
    text = "".join(f"{heading.format(n)}\n{swapped(PHH, '77', f'7{n}')}" for n in range(3))
    assert [each.line for each in read(text, "a.phhs")] == [1, 19, 37]


@pytest.mark.parametrize("value", ["'''\n[1]\n'''", '"""\\"""\n[1]\n"""', "[\n[1]\n]"])
def test_a_line_within_a_value_starts_no_hand(value):
    first, second = read(f"[1]\n{PHH}_x = {value}\n[2]\n{PHH}", "a.phhs")
    assert nets(first) == nets(second) == {"Ada": 41, "Ben": -1, "Cy": -40}


@pytest.mark.parametrize(("zone", "hour"), [("NZST", 8), ("UTC+3", 17), ("hkt", 12)])
def test_a_zone_may_be_an_abbreviation_or_an_offset(zone, hour):
    text = swapped(PHH, "time_zone = 'America/New_York'", f"time_zone_abbreviation = '{zone}'")
    assert only(text).time.hour == hour


def test_a_zone_that_we_do_not_know_is_noted():
    phh = swapped(PHH, "time_zone = 'America/New_York'", "time_zone_abbreviation = 'XYT'")
    for text in (phh, swapped(STARS, " ET", " XYT")):
        assert "the time zone 'XYT' is not known" in read(text)[1].text
