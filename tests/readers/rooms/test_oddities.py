"""What rooms really write, though it is not what they usually write."""

import datetime as dt
import json
from pathlib import Path

import pytest

from tests.histories import swapped
from tests.readers.rooms.samples import SAMPLES
from tests.rooms import nets, only, read
from tracker.play.expected import expected

CASES = Path(__file__).resolve().parents[2] / "cases" / "hands"
UNFINISHED = "Note: the last hand is unfinished; import the file again once it is whole"


def case(name):
    return (CASES / name).read_text("utf-8")


def positions(recorded):
    seats = zip(recorded.hands, recorded.play.seats, strict=True)
    return {hand.player: seat.position for hand, seat in seats}


def test_a_blind_that_is_printed_for_an_empty_stack_is_not_paid():
    recorded = only(case("coin-ante-allin.txt"))
    assert nets(recorded) == {"Hero": 235, "aaaa0002": -10, "aaaa0003": -225}


def test_a_blind_that_is_printed_in_full_takes_only_what_the_stack_has_left():
    changes = ("(10 in", "(55 in", "ante 10 ALLIN", "ante 25", "collected 30", "collected 165")
    text = swapped(case("coin-ante-allin.txt"), *changes, "430", "340", "460", "505")
    assert nets(only(text)) == {"Hero": 280, "aaaa0002": -55, "aaaa0003": -225}


def test_an_unfinished_last_hand_comes_with_the_next_import(sqlite_cli):
    text = case("still-playing.txt")
    file = Path("table.txt")
    file.write_text(text, "utf-8")
    assert "table.txt:18: the last hand is unfinished" in sqlite_cli("import", file).err
    assert sqlite_cli.by_player("winnings", "winnings") == {"Bo": "0.05", "Ann": "-0.05"}
    file.write_text(text + text[text.index("Ann: folds") : text.index("\n\n")], "utf-8")
    sqlite_cli("import", file)
    assert sqlite_cli.by_player("winnings", "winnings") == {"Bo": "0.10", "Ann": "-0.10"}


def test_a_table_in_its_first_hand_does_not_hold_up_its_folder(sqlite_cli):
    Path("tables").mkdir()
    first, _, second = case("still-playing.txt").partition("\n\n\n")
    Path("tables/a.txt").write_text(first, "utf-8")
    Path("tables/b.txt").write_text(second, "utf-8")
    sqlite_cli("import", "tables")
    assert len(sqlite_cli.rows("rounds")) == 1


ROOMS = SAMPLES | {name: case(name) for name in ("clubgg.txt", "coin-ante-allin.txt")}
ROOMS["ohh"] = json.dumps(json.loads(case("ohh-cap.ohh")), indent=1) + "\n"


@pytest.mark.parametrize("text", ROOMS.values(), ids=ROOMS)
def test_a_file_that_ends_at_any_line_of_its_last_hand_is_not_refused(text):
    lines, notes = text.splitlines(keepends=True), set()
    for end in range(1, len(lines)):
        rounds, said = read(f"{text}\n\n{''.join(lines[:end])}")
        assert {tuple(nets(each).items()) for each in rounds} == {tuple(nets(only(text)).items())}
        notes.update(said)
    assert notes == {UNFINISHED}


@pytest.mark.parametrize("text", ROOMS.values(), ids=ROOMS)
def test_a_hand_that_is_cut_off_before_another_is_still_bad(text):
    lines = text.splitlines(keepends=True)
    _, said = read("".join(lines[: len(lines) // 2]) + "\n\n" + text)
    assert said[0].startswith("Bad: ")


@pytest.mark.parametrize("lost", [1, 3, 20])
def test_a_bots_log_may_end_within_a_line(lost):
    text = case("acpc-blinds-1-2.log").partition("\nSCORE")[0]
    rounds, said = read(text[:-lost])
    assert (len(rounds), said[0]) == (2, UNFINISHED)


def test_clubgg_is_a_room_of_its_own_with_cash_and_tournament_hands():
    cash = only(case("clubgg.txt"))
    assert (nets(cash)["Hero"], cash.play.room, cash.rules) == (-0.05, "ClubGG", "holdem")
    assert [seat.anonymous for seat in cash.play.seats] == [True, False]
    title = "tour_7: Tournament #55, Sunday NLH No Limit - Level1(0.05/0.1)"
    text = swapped(case("clubgg.txt"), "ring_900000001: NLH No Limit ($0.05/$0.1)", title)
    chips = only(text.replace("$", "").replace("Lyra", ""))
    assert (chips.event.name, chips.unit, chips.rules) == ("ClubGG #55", "chips", "holdem")


@pytest.mark.parametrize("name", ["clubgg.txt", "coin-ante-allin.txt", "still-playing.txt"])
def test_no_break_spaces_change_nothing(name):
    assert read(case(name).replace(" ", "\xa0"))[0] == read(case(name))[0] != []


def test_spaces_that_pad_a_header_change_nothing():
    recorded = only(case("party-two-spaces.txt"))
    assert (nets(recorded)["Bo"], recorded.play.table) == (0.05, "Fern")


def test_with_a_dead_button_and_no_small_blind_positions_count_from_the_big_blind():
    found = positions(only(case("pn-dead-button-and-blind.csv")))
    assert found == {"Wyn": "BB", "Yara": "HJ", "Orla": "CO", "Pim": "BTN"}


def test_the_currency_xpm_is_play_money():
    assert only(case("ohh-xpm.ohh")).unit == "play"
    assert only(case("phh-irish-time.phh") + 'currency = "XPM"', name="a.phh").unit == "play"


def test_ohh_rounds_and_actions_go_by_their_numbers():
    told = json.loads(case("ohh-round-order.ohh"))
    recorded = only(json.dumps(told))
    assert recorded.boards == ("2C 7D JH 9C 4S",)
    told["ohh"]["rounds"][0]["actions"].reverse()
    assert only(json.dumps(told)) == recorded


def test_a_hand_that_reaches_the_cap_is_all_in():
    # Aces beat kings of the same suits about 82.6 times in 100, and the pot is 81.
    recorded = only(case("ohh-cap.ohh"))
    due = dict(zip(nets(recorded), expected(recorded), strict=True))
    assert due["Ada"] == pytest.approx(8100 * 0.826 - 4000, abs=10)


def test_ohh_bounties_count_once_and_leave_the_prize_unknown(sqlite_cli, write):
    hand = case("ohh-bounty.ohh")
    sqlite_cli("import", write("a.ohh", hand + hand + swapped(hand, '"1001"', '"1002"')))
    # Two bounties of 5, less a buy-in of 5 + 5 + 1.
    told = "SELECT paid, prize, winnings, incomplete, unit FROM results"
    assert sqlite_cli.sql(told) == [(1100, None, -100, 1, "USD")]


def test_an_ohh_cash_out_fee_is_named():
    # The specification calls `cashout_amount` what is paid to the player.
    (recorded,), (said,) = read(case("ohh-cashout-fee.ohh"))
    assert nets(recorded)["Ada"] == 64 and "cashout_fee" in said


@pytest.mark.parametrize(
    ("changes", "utc"),
    [
        ((), "11:00"),
        (("Dublin", "Cork"), "11:00"),
        (("Dublin", "Mumbai", "Ireland", "India"), "06:30"),
        (("Dublin", "Haifa", "Ireland", "Israel", "month = 7", "month = 1"), "10:00"),
        (("Dublin", "Sanya", "Ireland", "China", "IST", "CST"), "04:00"),
        (("Dublin", "Reno", "Ireland", "United States of America", "IST", "PDT"), "19:00"),
        (('time_zone_abbreviation = "IST"', ""), "11:00"),
    ],
)
def test_a_phh_hands_place_tells_its_time_zone(changes, utc):
    recorded = only(swapped(case("phh-irish-time.phh"), *changes), name="a.phh")
    assert recorded.time.time() == dt.time.fromisoformat(utc)


def test_a_hand_whose_time_was_once_misread_is_still_known_by_it():
    placeless = case("phh-irish-time.phh").split("city")[0]
    before = only(placeless + "year = 2026\nmonth = 7\nday = 1", name="a.phh")
    assert before.time.time() == dt.time(6, 30)
    assert before.key in only(case("phh-irish-time.phh"), name="a.phh").former_keys


def test_a_bots_log_shows_its_own_blinds():
    rounds, said = read(case("acpc-blinds-1-2.log"))
    assert ({each.play.stakes[:2] for each in rounds}, said) == ({(100, 200)}, [])
    assert [nets(each)["Ada"] for each in rounds] == [1, -6, 2]


def test_blinds_that_no_hand_shows_are_said_to_be_assumed():
    header, _, raised, *_ = case("acpc-blinds-1-2.log").splitlines()
    (recorded,), (said,) = read(f"{header}\n{raised}\nSCORE:6|-6:Bo|Ada")
    assert nets(recorded) == {"Bo": 6, "Ada": -6} and "are assumed" in said
