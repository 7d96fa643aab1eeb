import datetime as dt
import re
import tracemalloc

import pytest

from tests.readers.rooms.samples import IPOKER, edited, kinds, nets, played, read, refused
from tracker import limits
from tracker.errors import Unreadable
from tracker.readers.options import Options
from tracker.readers.rooms import ipoker
from tracker.readers.text import Document

HEAD, GAME = IPOKER[: IPOKER.index("<game ")], IPOKER[IPOKER.index("<game ") : -len("</session>\n")]
TOURNAMENT = edited(
    IPOKER,
    "</nickname>",
    "</nickname><tournamentname>Oak</tournamentname><place>2</place>"
    "<buyin>4,50€ + 0,50€</buyin><totalbuyin>15€</totalbuyin><win>40€</win>",
    *("13,80", "14,50"),
)


def test_the_unit_is_the_tables_and_not_the_accounts():
    assert played(IPOKER).unit == "EUR"
    assert played(edited(IPOKER, ">real<", ">fun<")).unit == "play"


@pytest.mark.parametrize(
    "written", ["01-Mar-2024 20:00:00", "01.03.2024 20:00", "2024/03/01 20:00:00"]
)
def test_a_date_has_several_forms(written):
    assert played(edited(IPOKER, "2024-03-01 20:00:00", written)).time == dt.datetime(
        2024, 3, 1, 20
    )


def test_five_card_omaha_is_known_by_its_cards():
    text = edited(IPOKER, "Holdem NL", "PL", "HA D10", "HA D10 C3 C4 C5")
    assert played(text).play.game == "omaha-5"


def test_a_later_big_blind_may_hold_a_dead_small_one():
    post = '<action no="2" player="Cy" type="2" sum="1€"/>'
    both = (post, post + '<action no="2" player="Ann" type="2" sum="1,50€"/>', "13,80", "14,30")
    assert kinds(played(edited(IPOKER, *both)), "Ann")[:2] == [("dead blind", 0.5), ("blind", 1)]


def test_sessions_may_be_joined_unclosed_or_on_one_line():
    first, second = read(HEAD + GAME + edited(IPOKER, "7001", "7002", "EUR", "USD", "\n", ""))
    assert (first.unit, second.unit, nets(first)) == ("EUR", "USD", nets(second))


def test_a_number_that_the_client_gives_twice_in_a_row_is_two_hands():
    first, copy, second = read(HEAD + GAME + GAME + edited(GAME, "20:00:00", "20:01:00"))
    assert first.key == copy.key != second.key


def test_a_tournaments_head_gives_the_players_own_result():
    night, hand = read(TOURNAMENT)
    (result,) = night.results
    assert (result.player, result.place, result.winnings, result.unit) == ("Ann", 2, 2500, "EUR")
    assert (hand.unit, hand.event) == ("chips", night.event._replace(date=dt.date(2024, 3, 1)))


def test_an_unknown_action_with_money_is_named():
    assert "type '99'" in refused(edited(IPOKER, 'type="5" sum="4€"', 'type="99" sum="4€"'))


def test_bad_xml_is_named_at_its_line_and_the_next_hand_is_read():
    bad, hand = read(HEAD + edited(GAME, "S9</cards>", "S9</card>") + GAME)
    line = 1 + IPOKER[: IPOKER.index("S9")].count("\n")
    assert (bad.line, bad.cause) == (line, "hand #7001: bad XML: mismatched tag")
    assert nets(hand)["Ann"] == 6.8


def test_entities_are_never_expanded():
    declared = '<!DOCTYPE session [<!ENTITY who "Ann">]>\n<session '
    with pytest.raises(Unreadable, match="entities"):
        read(edited(IPOKER, "<session ", declared))
    assert "undefined entity" in refused(edited(IPOKER, 'name="Ann"', 'name="&who;"'))


def test_depth_and_size_have_limits():
    deep = "<a>" * 40 + "</a>" * 40
    assert f"limit of {limits.NESTING} deep" in refused(edited(IPOKER, "</game>", deep + "</game>"))
    wide = "<a/>\n" * (limits.XML_PART // 5)
    assert "limit of 1,000,000" in refused(edited(IPOKER, "</game>", wide + "</game>"))


def test_memory_does_not_grow_with_a_session():
    def peak(hands):
        document = Document.of(HEAD + GAME.replace("\n", " " * 600 + "\n") * hands)
        tracemalloc.start()
        assert sum(1 for _ in ipoker.read(document, Options())) == hands
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(120) < 1.3 * peak(40)


def test_a_currency_may_be_written_in_letters_before_each_amount():
    text = re.sub(r"([\d,]+)€", r"RSD\1", edited(IPOKER, ">EUR<", ">RSD<"))
    hand, plain = played(text), played(IPOKER)
    assert (hand.unit, hand.hands, hand.play.stakes) == ("RSD", plain.hands, plain.play.stakes)


@pytest.mark.parametrize(("words", "limit"), [("No Limit", "no-limit"), ("Pot limit", "pot-limit")])
def test_a_limit_may_be_spelled_out(words, limit):
    play = played(edited(IPOKER, "Holdem NL", f"Holdem {words}")).play
    assert (play.game, play.limit) == ("holdem", limit)


def lost_at_a_showdown(turn, won):
    """Ann, whose file it is, bets on the turn, and Cy calls and wins."""
    river = '<round no="4"><cards type="River" player="">S3</cards></round></game>'
    return played(
        edited(
            IPOKER,
            *('win="13,80€" bet="17€"', f'win="0€" bet="{7 + turn}€"'),
            *('win="0€" bet="7€"', f'win="{won}€" bet="{7 + turn}€"'),
            *('player="Cy">X X', 'player="Cy">SK CK'),
            *('player="Cy" type="0" sum="0€"', f'player="Cy" type="3" sum="{turn}€"'),
            *('sum="10€"', f'sum="{turn}€"', "</game>", river),
        )
    )


@pytest.mark.parametrize(("turn", "won", "showed"), [(10, 34, ["Cy"]), (53, 120, ["Ann", "Cy"])])
def test_a_losing_hand_counts_as_shown_only_if_an_all_in_turned_it_up(turn, won, showed):
    hand = lost_at_a_showdown(turn, won)
    shows = [each.seat for each in hand.play.actions if each.kind == "show"]
    assert sorted(hand.hands[seat].player for seat in shows) == showed
