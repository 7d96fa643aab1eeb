import datetime as dt
from decimal import Decimal
from email.message import EmailMessage
from itertools import takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus import CORPUS, answers, needs_corpus
from tests.histories import (
    EXAMPLES,
    assert_sound,
    assert_survives,
    damaged,
    expected_nets,
    nets,
    outcomes_of,
    swapped,
)
from tracker.readers import text
from tracker.readers.options import Options
from tracker.readers.records import Bad, Night, Note, RecordedRound
from tracker.readers.rooms import common
from tracker.readers.rooms.pokerstars import hands
from tracker.readers.text import Document

TITLE = "Hold'em No Limit ($1/$2 USD)"
TIME = "2025/07/04 2:30:00 CET [2025/07/03 20:30:00 ET]"
SEATS = f"""\
PokerStars Hand #501:  {TITLE} - {TIME}
Table 'Fern' 6-max Seat #1 is the button
Seat 1: Ada ($100 in chips)
Seat 2: Ben ($100 in chips)
Seat 3: Cy ($40 in chips)
"""
BLINDS = "Ben: posts small blind $1\nCy: posts big blind $2\n"
HAND = f"""{SEATS}{BLINDS}\
*** HOLE CARDS ***
Dealt to Ada [Ac Ad]
Ada: raises $48 to $50
Ben: folds
Cy: calls $38 and is all-in
Uncalled bet ($10) returned to Ada
*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3d]
*** SHOW DOWN ***
Ada: shows [Ac Ad] (a pair of Aces)
Cy: shows [Kc Kd] (a pair of Kings)
Ada collected $78 from pot
*** SUMMARY ***
Total pot $81 | Rake $3
Board [2c 7d 9h Js 3d]
Seat 1: Ada (button) showed [Ac Ad] and won ($78) with a pair of Aces
Seat 2: Ben (small blind) folded before Flop
Seat 3: Cy (big blind) showed [Kc Kd] and lost with a pair of Kings
"""
NETS = {"Ada": 38, "Ben": -1, "Cy": -40}
CASH_TABLE = (EXAMPLES / "cash-table.txt").read_text("utf-8")


def played(play, pot, title=TITLE):
    """A hand at the same table, from its lines with semicolons between them."""
    lines = play.replace("; ", "\n")
    return f"{SEATS.replace(TITLE, title)}{lines}\n*** SUMMARY ***\nTotal pot ${pot} | Rake $0\n"


def read(content):
    document = Document.of(content)
    assert hands.detect(document)
    return list(hands.read(document, Options()))


def only(content):
    (recorded,) = read(content)
    assert isinstance(recorded, RecordedRound), recorded
    assert_sound(recorded)
    return recorded


def of_the_hands(items):
    """Without the finishes that they announce, which come last."""
    return list(takewhile(lambda item: not isinstance(item, Night), items))


def cards(recorded):
    return {hand.player: hand.cards for hand in recorded.hands}


@needs_corpus
@answers("pokerstars/hands/")
def test_real_hands_give_their_known_winnings_with_no_dispute(name, expected):
    items = of_the_hands(read((CORPUS / name).read_bytes()))
    rounds = [item for item in items if isinstance(item, RecordedRound)]
    assert len({each.key for each in rounds}) == expected["rounds"]
    assert nets(*rounds) == expected_nets(expected)
    assert all(each.rules and each.time for each in rounds)
    # This file's cards were edited, so that one is both held and on the board.
    assert len(items) - len(rounds) == name.endswith("StreetTests-River.txt")


@needs_corpus
def test_each_irregular_hand_is_balanced_or_named_with_its_reason():
    causes = []
    for path in sorted((CORPUS / "pokerstars" / "irregular").rglob("*.txt")):
        document = Document.of(path.read_bytes())
        headers = document.text().count(" Hand #") + document.text().count(" Game #")
        assert hands.detect(document) == bool(headers)
        items = of_the_hands(read(path.read_bytes())) if headers else []
        assert len(items) == headers, path
        for item in items:
            assert_sound(item)
        causes += [item[1] for item in items if isinstance(item, Bad | Note)]
    reasons = ("does not balance", "cut off", "unfinished", "cancelled", "without a seat")
    assert [sum(reason in cause for cause in causes) for reason in reasons] == [4, 4, 1, 2, 1]
    assert len(causes) == 12


def test_the_example_reads_with_no_remark():
    rounds = read(CASH_TABLE)
    expected = {"Ines": "-7.65", "Jonas": "-29.62", "Keiko": "33.12"}
    assert nets(*rounds) == expected_nets({"winnings": expected})
    assert rounds[2].boards == ("AD 7H 5C 2S 9H", "QC 6D 4H 8S 2D")


def test_a_hand_keeps_its_facts_in_seat_order_from_the_button():
    recorded = only(HAND)
    assert [hand[:5] for hand in recorded.hands] == [
        ("Ben", "", 100, 0, True),
        ("Cy", "KC KD", 4000, 0, False),
        ("Ada", "AC AD", 4000, 7800, False),
    ]
    assert (recorded.key, recorded.reference) == ("pokerstars:501", "501")
    assert (recorded.unit, recorded.big_blind, recorded.rake) == ("USD", 200, 300)
    assert recorded.time == dt.datetime(2025, 7, 4, 0, 30)
    assert recorded.event.name == "PokerStars Fern 2025-07-03"


@pytest.mark.parametrize(
    "name",
    ["a b", "Ben: folds", "x:", "(x) [Ah]", "Ben collected", "Seat 9", "Hand #1", "$5 é", "Cy Jr"],
)
def test_a_name_may_hold_anything(name):
    assert nets(only(HAND.replace("Ada", name))) == {name: 38, "Ben": -1, "Cy": -40}


def test_chat_is_never_taken_for_play():
    said = ["Ben: calls $5", "x collected $9 from pot", f"PokerStars Hand #7: {TITLE} - {TIME}"]
    chat = "".join(f'Cy said, "{each}"\n' for each in said)
    assert nets(only(swapped(HAND, "Ben: folds\n", "Ben: folds\n" + chat))) == NETS


@pytest.mark.parametrize(
    ("title", "rules"),
    [
        ("6+ Hold'em No Limit (Button Blind $2 - Ante $2  USD)", "short-deck"),
        ("5 Card Omaha Hi/Lo Pot Limit ($1/$2 USD)", "omaha-hi-lo"),
        ("HORSE (Razz Limit, $1/$2 USD)", "razz"),
        ("8-Game (Triple Draw 2-7 Lowball Limit, $1/$2 USD)", "deuce-to-seven"),
        ("{Razz (club)}  Badugi Limit ($1/$2)", "badugi"),
        ("TOURNAMENT #9, $1+$0.10 7 CARD STUD HI/LO LIMIT - LEVEL I (1/2)", "stud-hi-lo"),
        ("Zoom Tournament #9, $1 USD Mixed Omaha H/L (Omaha Pot Limit) - Level I (1/2)", "omaha"),
        ("Tournament #9, Omaha Kings $5 Hold'em No Limit - Level4(1/2(1))", "holdem"),
        ("PLO-5 ($1/$2)", "omaha"),
    ],
)
def test_the_game_is_the_last_that_the_header_names(title, rules):
    walk = played(f"{BLINDS}Ada: folds; Ben: folds; Cy collected $2 from pot", 2, title)
    assert only(walk).rules == rules


def test_a_game_that_we_cannot_rank_keeps_its_money_and_is_named_once():
    hand = swapped(HAND, "Hold'em", "Split Hold'em")
    first, second, note = read(hand * 2)
    assert (first.rules, nets(second)) == (None, NETS)
    assert "Split Hold'em No Limit\" cannot be ranked" in note.text


@pytest.mark.parametrize(
    ("changes", "unit"),
    [
        (("USD", "CAD"), "CAD"),
        (("$", "€", " USD", ""), "EUR"),
        (("$", "₮", " USD", ""), "money"),
        (("$", "", " USD", ""), "play"),
        (("$", "", " USD", "", "PokerStars", "PPPoker"), "money"),
        (("$", "", "Hold'em", "Tournament #9, 5+1 USD Hold'em"), "chips"),
    ],
)
def test_the_unit_follows_the_stakes(changes, unit):
    recorded = only(swapped(HAND, *changes))
    assert (recorded.unit, nets(recorded)) == (unit, NETS)


def test_tournament_hands_join_by_number_whatever_their_table_or_day():
    hand = swapped(HAND, "Hold'em", "Tournament #9, $5+$1 USD Hold'em")
    later = swapped(hand, "Fern", "9 2", "07/03", "07/05")
    expected = common.tournament_event("PokerStars", 9, None)
    assert only(hand).event[:2] == only(later).event[:2] == expected[:2]


def test_hand_numbers_are_a_rooms_own():
    assert only(swapped(HAND, "Stars Hand", "Stars Zoom Hand")).key == only(HAND).key
    assert only(swapped(HAND, "PokerStars", "Poker")).key == "ggpoker:501"


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("2025/01/10 - 19:05:09 (ET)", "2025-01-11 00:05:09"),
        ("2025/07/10 7:05:09 MSK", "2025-07-10 04:05:09"),
        ("2025/07/10 7:05 UTC [2025/07/10 8:05 CET]", "2025-07-10 07:05:00"),
        ("2025/11/02 7:30:00 CET [2025/11/02 1:30:00 ET]", "2025-11-02 06:30:00"),
        ("2025/07/10 07:05:09", "2025-07-10 07:05:09"),
    ],
)
def test_time_is_kept_as_utc(written, utc):
    assert str(only(swapped(HAND, TIME, written)).time) == utc


@pytest.mark.parametrize(
    "changes",
    [
        ("Uncalled bet ($10) returned to Ada\n", ""),
        ("Uncalled bet ($10) returned to Ada\n", "", "$78", "$88", "$81", "$91"),
        ("Total pot $81", "Total pot $78"),
        ("Rake $3", "Rake $2 | Jackpot $1 | Bingo $0"),
    ],
)
def test_rooms_and_converters_that_print_the_pot_another_way_give_the_same_hands(changes):
    assert only(swapped(HAND, *changes)) == only(HAND)


@pytest.mark.parametrize(
    ("post", "stake"),
    [
        ("posts small & big blinds $3", 7),
        ("posts small blind $1", 7),
        ("posts missed blind $1", 7),
        ("posts big blind $2", 6),
        ("straddle $4", 6),
        ("posts the ante $2", 8),
    ],
)
def test_only_the_live_part_of_a_post_counts_towards_a_raise(post, stake):
    recorded = only(
        played(
            f"{BLINDS}Ada: {post}; *** HOLE CARDS ***; Ada: raises $2 to $6; Ben: folds;"
            " Cy: calls $4; *** FLOP *** [2c 7d 9h]; Cy: checks; Ada: folds;"
            f" Cy collected ${stake + 7} from pot",
            stake + 7,
        )
    )
    assert nets(recorded) == {"Ada": -stake, "Ben": -1, "Cy": stake + 1}


def test_a_button_blind_is_live_and_is_the_big_blind():
    antes = "".join(f"{name}: posts the ante $2; " for name in NETS)
    play = (
        f"{antes}Ada: posts button blind $2; *** HOLE CARDS ***; Ben: calls $2; Cy: folds;"
        " Ada: raises $4 to $6; Ben: folds; Ada collected $10 from pot"
    )
    recorded = only(played(play, 10, "6+ Hold'em No Limit (Button Blind $2 - Ante $2  USD)"))
    assert (nets(recorded), recorded.big_blind) == ({"Ada": 6, "Ben": -4, "Cy": -2}, 200)


@pytest.mark.parametrize(
    ("paid", "net", "house"),
    [
        ("Ada cashed out the hand for $60.50 | Cash Out Fee $0.61", "20.50", -1750),
        ("Ada: Pays Cashout Risk ($17.50)\nAda collected $78 from pot", "20.50", -1750),
        ("Cy: Receives Cashout ($9)\nAda collected $78 from pot", "38", 900),
    ],
)
def test_a_cash_out_is_between_the_player_and_the_room(paid, net, house):
    recorded = only(swapped(HAND, "Ada collected $78 from pot", paid))
    assert (nets(recorded)["Ada"], recorded.house) == (Decimal(net), house)
    assert outcomes_of(recorded) == {"Ada": "win", "Ben": "loss", "Cy": "loss"}


def test_money_that_the_room_adds_is_the_houses():
    drop = "Cash Drop to Pot : total $5\n" + BLINDS
    recorded = only(swapped(HAND, BLINDS, drop, "$78", "$83", "$81", "$86"))
    assert (nets(recorded)["Ada"], recorded.house) == (43, 500)


def test_stud_keeps_hidden_cards_unknown_and_a_player_who_sits_out_has_no_hand():
    play = (
        "Ada: posts the ante $1; Ben: posts the ante $1; *** 3rd STREET ***;"
        " Dealt to Ada [Ac Kc 2d]; Dealt to Ben [9s]; Ada: brings in for $1;"
        " Ben: raises $1 to $2; Ada: calls $1; *** 4th STREET ***; Dealt to Ada [Ac Kc 2d] [5h];"
        " Dealt to Ben [9s] [9d]; Ben: bets $2; Ada: folds; Ben collected $6 from pot"
    )
    recorded = only(played(play, 6, "7 Card Stud Limit ($2/$4 USD)"))
    assert cards(recorded) == {"Ada": "AC KC 2D 5H", "Ben": "?? ?? 9S 9D"}
    assert recorded.big_blind is None


def test_a_single_draw_starts_a_street_and_changes_the_cards():
    play = (
        f"{BLINDS}*** DEALING HANDS ***; Dealt to Ada [Ac Ad 9s 4h 2c]; Ada: calls $2; Ben: folds;"
        " Cy: checks; Cy: stands pat; Ada: discards 2 cards [4h 2c];"
        " Dealt to Ada [Ac Ad 9s] [9d Kh]; Cy: bets $2; Ada: raises $2 to $4; Cy: folds [Qs];"
        " Uncalled bet ($2) returned to Ada; Ada collected $9 from pot; Ada: shows [Ac]"
    )
    recorded = only(played(play, 9, "5 Card Draw Limit ($2/$4 USD)"))
    assert cards(recorded) == {"Ada": "AC AD 9S 9D KH", "Ben": "", "Cy": "QS ?? ?? ?? ??"}
    assert (nets(recorded)["Ada"], recorded.big_blind) == (5, 200)


def test_later_runs_keep_the_cards_that_they_share_with_the_first():
    play = (
        f"{BLINDS}*** HOLE CARDS ***; Dealt to Ben; Ada: raises $38 to $40; Ben: folds;"
        " Cy: calls $38; Ada: shows [Ac Ad]; Cy: shows [Kc Kd]; *** FLOP *** [2c 7d 9h];"
        " *** TURN *** [2c 7d 9h] []; *** FIRST RIVER *** [2c 7d 9h] [3d];"
        " *** SECOND RIVER *** [2c 7d 9h Js] [Kh]; *** THIRD RIVER *** [2c 7d 9h Js] [4s];"
        " Ada collected $27 from pot; Cy collected $27 from pot; Ada collected $27 from pot"
    )
    summary = "FIRST Board [2c 7d 9h Js 3d]\nSECOND Board [Kh]\nTHIRD Board [4s]\n"
    recorded = only(played(play, 81) + summary)
    assert recorded.boards == tuple(f"2C 7D 9H JS {river}" for river in ("3D", "KH", "4S"))
    assert outcomes_of(recorded) == {"Ada": "win", "Ben": "loss", "Cy": "win"}


def test_converters_may_put_colons_in_the_summary_and_cards_at_the_end_of_a_seat():
    hand = swapped(HAND, "Total pot", "Total pot:", "Board", "Board:", "Flop\n", "Flop [5h 6h]\n")
    recorded = only(hand)
    assert (nets(recorded), recorded.rake) == (NETS, 300)
    assert cards(recorded) == {"Ada": "AC AD", "Ben": "5H 6H", "Cy": "KC KD"}


@pytest.mark.parametrize(
    "post", ["an ante of", "missing small blind", "a missing small blind", "missed blind"]
)
def test_converters_have_their_own_words_for_dead_money(post):
    play = (
        f"{BLINDS}Ada: posts {post} $1; *** HOLE CARDS ***; Ada: raises to $6; Ben: folds;"
        " Cy: calls $4; *** FLOP *** [2c 7d 9h]; Ada: folds; Cy collected $14 from pot"
    )
    assert nets(only(played(play, 14))) == {"Ada": -7, "Ben": -1, "Cy": 8}


def test_a_no_break_space_does_not_hide_the_game():
    hand = swapped(HAND, "Hold'em No", "Omaha\xa0Hi/Lo\xa0No")
    assert read(hand)[0].rules == "omaha-hi-lo"


def test_cash_hands_that_name_no_rake_say_so_once():
    hand = swapped(HAND, "collected $78", "collected $81", " | Rake $3", "")
    first, _, note = read(hand * 2)
    assert nets(first)["Ada"] == 41
    assert note == Note(
        None, "no rake is recorded for 2 cash hands, so winnings may be before rake"
    )
    assert only(swapped(hand, TITLE, "Tournament #7, Hold'em No Limit - Level I (1/2)"))


def test_run_it_once_may_print_what_a_raise_adds_and_count_its_own_money_as_uncalled():
    hand = played(
        f"{BLINDS}*** HOLE CARDS ***; STP added: $5; Ada: raises $4 to $6; Ben: folds;"
        " Cy: raises $12 to $18; Ada: calls $14; *** FLOP *** [2c 7d 9h]; Cy: bets $3; Ada: folds;"
        " Uncalled bet ($8) returned to Cy; Cy collected $46 from pot",
        46,
    )
    assert isinstance(read(hand)[0], Bad)
    recorded = only(swapped(hand, "PokerStars", "Run It Once Poker"))
    assert nets(recorded) == {"Ada": -20, "Ben": -1, "Cy": 26}


@pytest.mark.parametrize(
    ("changes", "line", "cause"),
    [
        (("collected $78", "collected $77"), 1, "81 USD went in, but 77 USD came out, with 3 USD"),
        (("Total pot $81", "Total pot $80"), 1, "the summary says 80 USD"),
        (("bet ($10)", "bet ($9)"), 1, "does not balance"),
        (("Ada collected $78 from pot\n", "", "won ($78)", "won"), 1, "does not balance"),
        (("Cy ($40", "Cy ($39"), 12, "'Cy' puts in 40 USD from a stack of 39 USD"),
        (("Cy: calls", "Di: calls"), 12, "'Di' plays without a seat"),
        (("Cy: calls", "Ben: calls"), 12, "'Ben' bets after folding"),
        (("calls $38", "calls $38.0001"), 12, "finer than a hundredth"),
        (("Ben", "ADA"), 1, "two seats"),
        (("07/03", "13/03"), 1, "not a time"),
    ],
)
def test_a_hand_that_could_not_be_is_bad_with_its_line_and_reason(changes, line, cause):
    (bad,) = read(swapped(HAND, *changes))
    assert isinstance(bad, Bad)
    assert bad.line == line
    assert cause in bad.cause


def test_a_hand_cut_off_anywhere_is_bad_and_the_next_is_read():
    for end in range(HAND.index(":") + 1, HAND.index("$3\nBoard") + 2):
        bad, whole = read(HAND[:end] + HAND)
        assert isinstance(bad, Bad), HAND[:end]
        assert nets(whole) == NETS


@pytest.mark.parametrize(
    ("changes", "remark"),
    [
        (
            ("Kc Kd", "Jc Jd"),
            "pays 78 USD to 'Ada', but the play and the cards give 81 USD to 'Cy'",
        ),
        (("Kc Kd", "Ah As"), "40.50 USD to 'Cy' and 40.50 USD to 'Ada'"),
        (("Kc Kd", "Kc Js"), "JS is dealt twice; the money is stored, and no cards"),
        (("*** SHOW", "Ada: buys insurance for $4\n*** SHOW"), "in it is not counted"),
        (("Kings\n", "Kings\n\nBen: posts big blind $2\n"), "part of a hand with no first line"),
    ],
)
def test_what_is_doubtful_is_noted_beside_the_recorded_money(changes, remark):
    recorded, note = read(swapped(HAND, *changes))
    assert nets(recorded) == NETS
    assert remark in note.text


def test_a_cancelled_hand_is_passed_over_with_a_note():
    cancelled = SEATS + "Hand cancelled\n*** SUMMARY ***\nSeat 1: Ada collected ($0)\n"
    assert read(cancelled) == [Note(1, "hand #501 was cancelled, and is passed over")]


def mailed(encoding):
    message = EmailMessage()
    message["Subject"] = "PokerStars Hand History Request"
    message.set_content(f"Transcript for your last hand\n\n{HAND}\nGood luck!\n", cte=encoding)
    return message.as_string()


@pytest.mark.parametrize(
    "content",
    [
        mailed("8bit"),
        mailed("quoted-printable"),
        mailed("base64"),
        "*********** # 1 **************\n " + HAND.replace("\n", "\n "),
        "Here it is.\n> " + HAND.replace("\n", "\n> "),
        HAND.replace("\n", " \r\n\r\n"),
        HAND.encode("utf-16"),
    ],
    ids=["mail", "quoted-printable", "base64", "archive", "reply", "double-spaced", "utf-16"],
)
def test_wrappers_change_nothing(content):
    assert only(content)[1:] == only(HAND)[1:]


def test_a_summary_mailed_with_the_hands_is_read_too():
    summary = (
        "PokerStars Tournament #9, No Limit Hold'em\nBuy-In: $5.00/$1.00 USD\n2 players\n"
        "Total Prize Pool: $10.00 USD\nTournament started 2025/07/03 20:00:00 ET\n"
        "  1: Ada (Peru), $10.00 (100%)\n  2: Cy (Chad),\n\nYou finished in 1st place.\n"
    )
    _, night = read(HAND + summary)
    assert isinstance(night, Night)
    assert [(each.line, each.player) for each in night.results] == [(32, "Ada"), (33, "Cy")]


def test_lines_are_counted_across_the_pieces_of_a_long_file(monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 300)
    assert [each.line for each in read((HAND + "\n") * 4)] == [1, 28, 55, 82]


def test_another_rooms_own_format_is_not_claimed():
    other = "Some Poker Game #12: Table Oak - $1/$2 - 2025/01/02\nSeat 1: Ada ($100)\n"
    assert not hands.detect(Document.of(other))


@pytest.mark.parametrize("piece", [" (", "[", "Hand #1: ", "1", " ", "> ", ": ", "a collected "])
def test_long_hostile_lines_are_survived(piece):
    for place in ("Hold'em", "Fern", "Ada ($100", "folds", "Uncalled", "Rake", "(button) showed"):
        assert_survives(hands, HAND.replace(place, piece * (20_000 // len(piece)) + place, 1))


JUNK = ["0", "9" * 20, "XX", "Hand cancelled\n", "*** SUMMARY ***\n", "Ada: folds\n", "discards"]
JUNK += ["Cy cashed out the hand for $5\n", "Ada: Pays Cashout Risk ($99)\n", "STP added: $1\n"]


@settings(max_examples=400)
@given(damaged([HAND, CASH_TABLE], JUNK) | st.binary())
def test_no_damage_gives_a_traceback_or_an_unbalanced_round(content):
    assert_survives(hands, content)


@pytest.mark.parametrize(
    ("text", "code"),
    [("$5", "USD"), ("CA$5", "CAD"), ("NL (HK$1/HK$2)", "HKD"), ("R$ 2", "BRL"), ("5 €", "EUR")],
)
def test_letters_before_a_dollar_sign_name_its_country(text, code):
    assert common.currency(text) == code


def test_insurance_is_the_rooms_money_and_changes_no_outcome_or_expected_winnings(
    sqlite_cli, write
):
    insured = "Ada: Pays All-in Insurance premium ($4)\nCy: Receives All-in Insurance payout ($9)\n"
    sqlite_cli("import", write("a.txt", swapped(HAND, "*** SHOW", insured + "*** SHOW")))
    sqlite_cli("import", write("b.txt", swapped(HAND, "#501", "#502", "07/0", "08/0")))
    first, second = sqlite_cli.rows("sessions", "Ada")[::-1]
    assert (first["winnings"], first["expected"]) == ("34", second["expected"])
    assert sqlite_cli.by_player("winnings", "winnings") == {"Ada": "72", "Ben": "-2", "Cy": "-71"}
    assert sqlite_cli.by_player("wins", "wins")["Cy"] == "0"
    assert "insurance -4" in sqlite_cli("show", "501").out
    sqlite_cli("check")


KNOCKOUT_SUMMARY = """\
PokerStars Tournament #7, No Limit Hold'em
Buy-In: $7/$2/$1 USD
3 players
Total Prize Pool: $21 USD
  1: Ben (Chad), $15
  2: Ada (Peru), $6
  3: Cy (Fiji),
"""


@pytest.mark.parametrize("files", ["hands", "hands summary", "summary hands"])
def test_the_bounties_that_hands_announce_count_with_or_without_a_summary(sqlite_cli, write, files):
    told = (
        "Ada wins the $2 bounty for eliminating Cy\nCy finished the tournament in 3rd place\n"
        "Ada finished the tournament in 2nd place and received $6.00.\n*** SUMMARY"
    )
    hand = swapped(HAND, TITLE, "Tournament #7, $7+$2+$1 USD Hold'em No Limit - Level I (1/2)")
    texts = {"hands": swapped(hand, "*** SUMMARY", told), "summary": KNOCKOUT_SUMMARY}
    sqlite_cli("import", *(write(f"{name}.txt", texts[name]) for name in files.split()))
    won = sqlite_cli.by_player("winnings", "results")
    assert (won["Ada"], won["Cy"]) == ("-2", "-10")
