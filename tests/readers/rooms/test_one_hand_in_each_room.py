"""What holds for every room that `samples` has."""

import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.rooms.samples import SAMPLES, edited, nets, played, read
from tracker.errors import Unreadable
from tracker.readers.records import Bad, Note, RecordedRound

each_room = pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
each_text_room = pytest.mark.parametrize("room", [room for room in SAMPLES if room != "ipoker"])


@each_room
def test_a_hand_is_the_same_whichever_room_writes_it(text):
    hand = played(text)
    assert list(nets(hand).values()) == [-0.5, -7, 6.8]
    assert (hand.rake, hand.big_blind, hand.rules) == (70, 100, "holdem")
    assert (hand.boards, hand.hands[2].cards) == (("KH 7D 2C 9S",), "AH TD")
    assert hand.time == dt.datetime(2024, 3, 1, 20)
    assert [seat[:2] for seat in hand.play.seats] == [(8000, "SB"), (6000, "BB"), (10000, "BTN")]
    assert [action[:4] for action in hand.play.actions] == [
        ("preflop", 0, "blind", 50),
        ("preflop", 1, "blind", 100),
        ("preflop", 2, "raise", 300),
        ("preflop", 0, "fold", 0),
        ("preflop", 1, "call", 200),
        ("flop", 1, "check", 0),
        ("flop", 2, "bet", 400),
        ("flop", 1, "call", 400),
        ("turn", 1, "check", 0),
        ("turn", 2, "bet", 1000),
        ("turn", 1, "fold", 0),
        ("turn", 2, "return", -1000),
    ]


@each_room
def test_margins_blank_lines_and_encoding_change_nothing(text):
    saved = "\n" + "".join(f"  {line} \r\n\r\n" for line in text.splitlines())
    assert played(saved.encode("utf-16"))._replace(line=0) == played(text)._replace(line=0)


@each_text_room
def test_a_word_processors_spaces_and_dashes_change_nothing(room):
    pasted = SAMPLES[room].replace(" - ", " \u2013 ").replace(" ", "\xa0")
    assert played(pasted) == played(SAMPLES[room])


@each_room
def test_a_hand_that_is_cut_off_at_any_line_is_never_stored_with_other_money(text):
    lines = text.splitlines(keepends=True)
    for end in range(1, len(lines)):
        try:
            items = read("".join(lines[:end]))
        except Unreadable:
            continue
        assert items
        for item in items:
            assert isinstance(item, Bad | Note) or nets(item) == nets(played(text)), lines[end - 1]


@each_text_room
def test_a_hand_that_has_lost_its_first_line_is_not_passed_over_in_silence(room):
    text = SAMPLES[room]
    headless = text[text.index("\nSeat ") :]
    assert any(isinstance(item, Bad) for item in read(text + headless))
    assert "part of a hand" in read(headless + text)[0].text


@pytest.mark.parametrize("name", ["Table Bo", "Big bets 99", "Bo (the 2nd)", "he draws dead"])
@pytest.mark.parametrize("room", ["winamax", "wpn", "old wpn", "888poker", "partypoker", "ipoker"])
def test_a_name_may_look_like_the_rooms_own_words(room, name):
    assert nets(played(edited(SAMPLES[room], "Cy", name)))[name] == -7


def test_a_line_with_money_that_is_not_known_is_named():
    _, note = read(edited(SAMPLES["888poker"], "Bo folds\n", "Bo folds\nBo tips [$1]\n"))
    assert note == Note(
        16, "hand #7001: 'Bo tips [$1]' is not understood, and any money in it is not counted"
    )


@each_room
@settings(max_examples=40)
@given(data=st.data())
def test_a_damaged_hand_balances_or_is_named(text, data):
    at = data.draw(st.integers(0, len(text)))
    junk = data.draw(st.text('019.,-[]()<>"$ \n²٣', max_size=4))
    try:
        items = read(text[:at] + junk + text[at + data.draw(st.integers(0, 12)) :])
    except Unreadable:
        return
    assert items
    for item in items:
        if isinstance(item, RecordedRound):
            assert sum(hand.winnings for hand in item.hands) == -item.rake
