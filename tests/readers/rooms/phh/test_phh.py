import datetime as dt
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus import CORPUS, answers, needs_corpus
from tests.histories import (
    EXAMPLES,
    assert_survives,
    damaged,
    expected_nets,
    nets,
    outcomes_of,
    swapped,
)
from tracker import limits
from tracker.errors import Unreadable
from tracker.readers import text
from tracker.readers.options import Options
from tracker.readers.records import Bad, Note, RecordedRound
from tracker.readers.rooms import phh
from tracker.readers.text import Document

SHOWDOWN = "'p1 sm AcAd', 'p3 sm KcKd'"
PLAY = (
    "'d dh p1 AcAd', 'd dh p2 ????', 'd dh p3 KcKd', 'p3 cbr 6', 'p1 cc', 'p2 f',"
    " 'd db 2c7d9h', 'p1 cbr 10', 'p3 cc', 'd db Js', 'p1 cc', 'p3 cc',"
    f" 'd db 3d', 'p1 cc', 'p3 cc', {SHOWDOWN}"
)
HAND = f"""\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 100, 100]
actions = [{PLAY}]
hand = 1
players = ['Ada', 'Ben', 'Cy']
"""
NETS = {"Ada": 18, "Ben": -2, "Cy": -16}
STEAL = swapped(HAND, PLAY, "'d dh p1 ????', 'd dh p2 ????', 'p3 cbr 20', 'p1 f', 'p2 f'")
CLUB_NIGHT = (EXAMPLES / "club-night.phhs").read_text("utf-8")


def read(content, name="night/1.phh", **options):
    return list(phh.read(Document.of(content, name), Options(**options)))


def only(content, *name, **options):
    (recorded,) = read(content, *name, **options)
    assert isinstance(recorded, RecordedRound), recorded
    return recorded


def files(name):
    path = CORPUS / name
    return sorted(path.rglob("*.phh")) if path.is_dir() else [path]


def test_no_break_spaces_are_spaces():
    assert nets(only(HAND.replace(" ", "\xa0"))) == NETS


@needs_corpus
@answers("phh/")
def test_real_hands_give_their_known_winnings_with_no_dispute(name, expected):
    rounds = [only(path.read_bytes(), str(path)) for path in files(name)]
    assert len({each.key for each in rounds}) == expected["rounds"]
    assert nets(*rounds) == expected_nets(expected)


@needs_corpus
@pytest.mark.parametrize("name", ["phh/pluribus", "phh/wsop"])
def test_our_settlement_gives_the_recorded_stacks_but_for_odd_chips(name):
    for path in files(name):
        content = path.read_text("utf-8")
        ours = only(re.sub(r"finishing_stacks = .*", "", content))
        start, end = (
            tomllib.loads(f"x = {re.search(rf'{field}_stacks = (.*)', content)[1]}")["x"]
            for field in ("starting", "finishing")
        )
        odd_chip = 50 if list(outcomes_of(ours).values()).count("tie") else 0
        for hand, before, after in zip(ours.hands, start, end, strict=True):
            assert abs(hand.winnings - (after - before) * 100) <= odd_chip, path


def test_the_example_reads_with_no_remark():
    rounds = read(CLUB_NIGHT)
    assert [each.line for each in rounds] == [3, 22, 44, 66]
    assert nets(*rounds) == {"Ines": -780, "Jonas": 1730, "Keiko": -950}
    assert outcomes_of(rounds[1]) == {"Jonas": "tie", "Keiko": "loss", "Ines": "tie"}


def test_a_hand_keeps_its_cards_stakes_and_folds():
    recorded = only(HAND)
    assert [hand[:5] for hand in recorded.hands] == [
        ("Ada", "AC AD", 1600, 3400, False),
        ("Ben", "", 200, 0, True),
        ("Cy", "KC KD", 1600, 0, False),
    ]
    assert (recorded.rules, recorded.boards) == ("holdem", ("2C 7D 9H JS 3D",))
    assert (recorded.reference, recorded.big_blind, recorded.rake) == ("1", 200, 0)


def test_heads_up_the_second_player_posts_the_small_blind_and_the_first_ante():
    recorded = only(
        "variant = 'NT'\nantes = [0, 3]\nblinds_or_straddles = [1, 2]\n"
        "starting_stacks = [inf, inf]\nactions = ['p2 cbr 6', 'p1 f']"
    )
    assert nets(recorded) == {"Player 1": -5, "Player 2": 5}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (("[1, 2, 0]", "[1, 2, -2]"), NETS),
        (("'p2 f'", "'', '# a pause', '  p2   f # sighs'"), NETS),
        (("sm AcAd", "sm -", "d dh p3 KcKd", "d dh p3 ??Kd"), NETS),
        (("cbr 10", "cbr 10.25"), {"Ada": 18.25, "Ben": -2, "Cy": -16.25}),
        (("dh p3 KcKd", "dh p3 ????", "sm KcKd", "sm ????"), NETS),
        (("sm AcAd", "sm"), {"Ada": -16, "Ben": -2, "Cy": 18}),
        (("'Ben'", "''"), {"Ada": 18, "Player 2": -2, "Cy": -16}),
        (("'Cy']\n", "'Cy']\n[_mine]\nmood = 'good'\n"), NETS),
    ],
)
def test_what_the_specification_allows_is_settled(changes, expected):
    assert nets(only(swapped(HAND, *changes))) == expected


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (("'NT'", "'XX'"), "not a PHH variant"),
        (("'NT'", "'NS'"), "2C is not in a short deck"),
        (("antes = [0, 0, 0]\n", ""), "antes is missing"),
        (("[0, 0, 0]", "[0, 0]"), "antes has 2 items for 3"),
        (("[0, 0, 0]", "[0, -1, 0]"), "negative"),
        (("[100, 100,", "[100, nan,"), "not an amount"),
        (("'Ben'", "'ADA '"), "two seats"),
        (("KcKd", "KcAd"), "AD is dealt twice"),
        (("sm KcKd", "sm KcKh"), "was not dealt KH"),
        (("cbr 10", "cbr 95"), "action 8, 'p1 cbr 95': 'Ada' puts in 101 chips"),
        (("cbr 10", "cbr 10.001"), "finer than a hundredth"),
        (("cbr 6", "cbr 2"), "the bet is already 2"),
        (("'p1 cbr 10'", "'p2 cbr 10'"), "bets after folding"),
        (("'p2 f'", "'p4 f'"), "only 3 players"),
        (("'p2 f'", "'p2 folds'"), "not a PHH action"),
        ((f", 'd db 3d', 'p1 cc', 'p3 cc', {SHOWDOWN}", ""), "cut off: there are cards"),
        ((f", 'p3 cc', {SHOWDOWN}", ""), "cut off: the last betting round"),
        (("dh p3 KcKd", "dh p3 ????", ", 'p3 sm KcKd'", ""), "hand of 'Cy' at"),
        (("AcAd", "????", "KcKd", "????"), "hand of 'Ada' at"),
        (("hand = 1", "finishing_stacks = [119, 98, 84]"), "1 chips more comes out"),
        (("hand = 1", "finishing_stacks = [84, 98, 84]"), "no one takes the pot"),
        (("hand = 1", "year = 2025\nmonth = 2\nday = 30"), "not a moment"),
        (("hand = 1", "hand = " + "[" * 2000), "max recursion depth"),
    ],
)
def test_a_hand_that_could_not_be_is_bad_and_says_why(changes, cause):
    (bad,) = read(swapped(HAND, *changes))
    assert isinstance(bad, Bad)
    assert cause in bad.cause


def test_a_recorded_result_is_stored_even_where_the_cards_dispute_it():
    recorded, note = read(HAND + "finishing_stacks = [84, 98, 118]")
    assert nets(recorded) == {"Ada": -16, "Ben": -2, "Cy": 18}
    assert "pays 34 chips to 'Cy'" in note.text
    assert "give 34 chips to 'Ada'" in note.text


def test_a_recorded_loss_that_the_actions_do_not_explain_is_noted():
    recorded, note = read(HAND + "finishing_stacks = [119, 97, 84]")
    assert nets(recorded) == {"Ada": 19, "Ben": -3, "Cy": -16}
    assert "'Ben' is recorded as losing 3 chips, but puts in 2 chips" in note.text


def test_a_short_result_is_rake_in_a_cash_game_and_is_noted_elsewhere():
    short = HAND + "finishing_stacks = [116.5, 98, 84]\n"
    assert only(short + "currency = 'EUR'").rake == 150
    assert "1.50 chips of the pot goes to no player" in read(short)[1].text


@pytest.mark.parametrize("collected", [5, 23])
def test_winnings_may_or_may_not_count_the_uncalled_bet(collected):
    recorded = only(STEAL + f"winnings = [0, 0, {collected}]")
    assert nets(recorded) == {"Ada": -1, "Ben": -2, "Cy": 3}


def test_online_hands_with_no_result_say_once_that_their_rake_is_unknown():
    hand = STEAL + "winnings = [0, 0, 0]\nvenue = 'A room'\ncurrency = 'USD'\n"
    first, _, note = read(f"[1]\n{hand}[2]\n{hand}")
    assert nets(first)["Cy"] == 3
    assert isinstance(note, Note)
    assert "no result or rake is recorded for 2 cash hands" in note.text


ONLINE = "venue = 'A room'\ncurrency = 'USD'\n"


def test_a_sign_gives_the_currency_unless_a_unit_is_given():
    hand = HAND + "winnings = [33, 0, 0]\nvenue = 'A room'\ncurrency_symbol = '$'\n"
    assert (only(hand).unit, only(hand.replace("$", "€")).unit) == ("USD", "EUR")
    recorded, note = read(hand.replace("$", "#"))
    assert recorded.unit == "chips" and "is not known, so the unit is chips" in note.text
    assert only(hand, unit="CAD").unit == "CAD"


@pytest.mark.parametrize(("post", "stake"), [(-1, 7), (-2, 6)])
def test_in_a_room_a_small_blind_posted_out_of_turn_is_dead(post, stake):
    hand = swapped(HAND, "[1, 2, 0]", f"[1, 2, {post}]")
    recorded = only(hand + ONLINE + "winnings = [33, 0, 0]")
    assert nets(recorded) == {"Ada": 17, "Ben": -2, "Cy": -10 - stake}
    assert nets(only(hand)) == NETS


def test_at_ipoker_the_only_cards_that_are_known_win_the_showdown():
    hand = swapped(HAND, SHOWDOWN, "'p1 sm ????', 'p3 sm ????'", "p1 AcAd", "p1 ????")
    assert isinstance(read(hand + ONLINE)[0], Bad)
    ipoker = hand + swapped(ONLINE, "A room", "iPoker Network")
    assert nets(read(ipoker)[0]) == {"Ada": -16, "Ben": -2, "Cy": 18}
    assert isinstance(read(swapped(ipoker, "p3 KcKd", "p3 ????"))[0], Bad)


def test_a_cash_showdown_with_unknown_stacks_says_that_calls_may_be_too_large():
    unknown = ("[100, 100, 100]", "[inf, inf, inf]")
    _, note = read(swapped(HAND, *unknown) + ONLINE + "winnings = [33, 0, 0]")
    assert "a short all-in counts as a full call" in note.text
    assert only(swapped(STEAL, *unknown) + ONLINE + "winnings = [0, 0, 5]")


def test_competition_scores_that_differ_from_the_winnings_are_noted():
    assert nets(only(HAND + "_results = [18, -2.0, -16]")) == NETS
    recorded, note = read(HAND + "_results = [11.636364, -2, -9.636364]")
    assert nets(recorded) == NETS
    assert "differs from the winnings of 1 hand" in note.text


def test_the_unit_is_the_currency_else_the_option_else_chips():
    assert only(HAND + "currency = 'GBP'", unit="EUR").unit == "GBP"
    assert only(HAND, unit="EUR").unit == "EUR"
    assert only(HAND).unit == "chips"


@pytest.mark.parametrize(
    ("zone", "hour"),
    [("", 20), ("time_zone = 'Asia/Tokyo'", 11), ("time_zone_abbreviation = 'CEST'", 18)],
)
def test_time_is_kept_as_utc(zone, hour):
    recorded = only(HAND + f"year = 2025\nmonth = 7\nday = 4\ntime = 20:30:00\n{zone}")
    assert recorded.time == dt.datetime(2025, 7, 4, hour, 30)
    assert recorded.event.date == dt.date(2025, 7, 4)


def test_a_moved_or_repacked_session_is_the_same():
    first, moved = only(HAND, "2025/1/a.phh"), only(f"[9]\n{HAND}", "old/1/all.phhs")
    assert (first.event, first.key) == (moved.event, moved.key)
    assert first.event.name == "1"


def test_a_changed_result_keeps_its_key_so_that_the_clash_is_seen():
    assert only(HAND).key == only(swapped(HAND, "cbr 10", "cbr 12", "Ben", "Bo")).key


def test_hand_numbers_that_repeat_in_other_sessions_do_not_collide():
    rounds = [
        only(HAND, "2025/1/a.phh"),
        only(swapped(HAND, "KcKd", "QcQd"), "2026/1/a.phh"),
        only(HAND, "2025/2/a.phh"),
        only(HAND + "event = 'Cup'"),
        only(HAND + "event = 'Cup'\ntable = 2"),
        only(HAND + "event = 'Cup'\nvenue = 'Hall'"),
        only(HAND + "event = 'Cup'\n_results = [18, -2, -16]"),
        only(swapped(HAND, "Ada", "Al") + "event = 'Cup'\n_results = [18, -2, -16]"),
    ]
    assert len({each.key for each in rounds}) == len(rounds)


def test_a_hand_with_no_number_is_known_by_its_content():
    hand = swapped(HAND, "hand = 1\n", "")
    assert only(hand).key == only("# again\n" + hand.replace("'", '"'), "other/x.phh").key
    assert only(hand).key != only(swapped(hand, "cbr 10", "cbr 12")).key


def test_two_like_hands_with_no_number_and_no_cards_are_two():
    hand = swapped(STEAL, "hand = 1\n", "")
    first, second = read(f"[1]\n{hand}[2]\n{hand}")
    assert first.key != second.key


def test_one_broken_hand_leaves_the_others_and_names_its_line(monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 100)
    first, bad, third = read(f"[1]\n{HAND}[2]\n{swapped(HAND, 'bet = 2', 'bet 2')}[3]\n{HAND}")
    assert (first.line, bad.line, third.line) == (1, 14, 19)
    assert "not TOML" in bad.cause


def test_a_hand_over_the_limit_is_bad(monkeypatch):
    monkeypatch.setattr(limits, "HELD_TEXT", 1000)
    bad, second = read(f"[1]\n{HAND}#{'x' * 1000}\n[2]\n{HAND}")
    assert "over the limit" in bad.cause
    assert nets(second) == NETS


def test_a_file_is_known_by_its_fields_under_any_name():
    assert phh.detect(Document.of(HAND, "hand.txt"))
    assert not phh.detect(Document.of("variant = 'dark'\n", "theme.toml"))
    with pytest.raises(Unreadable, match="no hand"):
        read("# nothing yet\n")


JUNK = ["inf", "-1", "0", "1e400", "0.001", "true", "[]", "{}", "'", '"', "\\", "??", "sd", "pb"]
GOOD = [HAND, f"[1]\n{HAND}finishing_stacks = [118, 98, 84]\n", STEAL + "winnings = [0, 0, 5]\n"]


@settings(max_examples=300)
@given(damaged([*GOOD, CLUB_NIGHT], JUNK) | st.binary())
def test_no_damage_gives_a_traceback_or_an_unbalanced_round(content):
    assert_survives(phh, content)


@given(st.integers(2000, limits.AMOUNT * 100))
def test_every_amount_up_to_the_limit_is_read_exactly(hundredths):
    stack = f"{hundredths // 100}.{hundredths % 100:02}"
    recorded = only(swapped(STEAL, "[100, 100, 100]", f"[100, 100, {stack}]"))
    assert recorded.play.seats[2].stack == int(stack.replace(".", ""))


@pytest.mark.parametrize("end", ["min_bet = 2", "'d dh p1 Ac"])
def test_the_unfinished_last_hand_of_many_is_a_note(end):
    first, note = read(f"[1]\n{HAND}[2]\n{HAND[: HAND.index(end) + len(end)]}")
    assert nets(first) == NETS
    assert isinstance(note, Note) and "unfinished" in note.text
