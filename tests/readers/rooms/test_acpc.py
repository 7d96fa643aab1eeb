import pytest

from tests.rooms import nets, only, read
from tracker.errors import Unreadable


def log(game, *lines):
    return "\n".join([f"# name/game/hands/seed final /acpc/{game}.game 2 0", "#--t_hand 6", *lines])


NO_LIMIT = "holdem.nolimit.2p.reverse_blinds"
FIRST = "STATE:0:r300c/r700c/cr1500f:2c3d|AsAh/Kd8c4h/9s:-700|700:Bo|Cy"
SECOND = "STATE:1:r20000c///:QcQd|7s7h/Kd8c4h/9s/2d:20000|-20000:Cy|Bo"
MATCH = log(NO_LIMIT, FIRST, SECOND, "SCORE:-20700|20700:Bo|Cy")


def moves(recorded):
    return [
        (recorded.hands[each.seat].player, each.kind, each.amount // 100)
        for each in recorded.play.actions
    ]


def test_heads_up_the_first_seat_is_the_big_blind_and_a_raise_is_to_the_hands_total():
    (first, second), said = read(MATCH)
    assert moves(first) == [
        *[("Cy", "blind", 50), ("Bo", "blind", 100), ("Cy", "raise", 250), ("Bo", "call", 200)],
        *[("Bo", "bet", 400), ("Cy", "call", 400)],
        *[("Bo", "check", 0), ("Cy", "bet", 800), ("Bo", "fold", 0), ("Cy", "return", -800)],
    ]
    assert (nets(second), said) == ({"Cy": 20000, "Bo": -20000}, [])


def test_a_limit_games_bets_double_on_the_turn():
    state = "STATE:0:rfc/rc/rrc/cc:2c3d|AsAh|KsKh/Qd8c4h/9s/Jd:-5|75|-70:Ann|Bo|Cy"
    recorded = only(log("holdem.limit.3p", state, "SCORE:-5|75|-70:Ann|Bo|Cy"))
    raised = [each for each in moves(recorded) if each[1] in ("bet", "raise")]
    assert raised == [
        ("Cy", "raise", 20),
        ("Bo", "bet", 10),
        ("Bo", "bet", 20),
        ("Cy", "raise", 40),
    ]


def test_a_pot_split_in_three_still_adds_up_in_a_log_with_no_header():
    thirds = "-50|16.666667|16.666667|16.666667:A|B|C|D"
    state = f"STATE:0:ccfc/ccc/ccc/ccc:2c3d|2d3h|2h3s|2s3c/AsKsQs/Js/Ts:{thirds}"
    recorded = only(f"{state}\nSCORE:{thirds}")
    assert sorted(nets(recorded).values()) == [-50, 16.66, 16.67, 16.67]


def test_a_score_that_is_not_the_sum_of_the_hands_is_bad():
    _, said = read(MATCH.replace(FIRST, ""))
    assert said == [
        "Bad: the SCORE line gives 'Bo' -20,700, but the hands above it add up to -20,000"
    ]
    assert read(log(NO_LIMIT, FIRST))[1] == [
        "Note: the match has no SCORE line, so it may be unfinished"
    ]


def test_a_result_that_the_cards_dispute_is_named():
    assert "the play and the cards give" in read(MATCH.replace("QcQd|7s7h", "7s7h|QcQd"))[1][0]


def test_a_grown_log_keeps_its_keys_and_a_rerun_has_its_own():
    (first, second), _ = read(MATCH)
    assert read(log(NO_LIMIT, FIRST))[0][0].key == first.key
    rerun, _ = read(log(NO_LIMIT, "STATE:0:f:2c3d|AsAh:50|-50:Bo|Cy", SECOND))
    assert rerun[1].key != second.key and rerun[1].event != second.event


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (SECOND[:30], "cut off"),
        ("STATE:1:fc:2c3d|AsAh:50|-50:Bo|Cy", "after all but one have folded"),
        ("STATE:1:cc/c:2c3d|AsAh:50|-50:Bo|Cy", "has no cards"),
        ("STATE:1:f:2c3d:50|-50:Bo|Cy", "not a hand for each player"),
        ("STATE:1:f:2c3d|AsAh:50|-40:Bo|Cy", "does not balance"),
    ],
)
def test_a_faulty_hand_is_named(line, cause):
    said = read(log(NO_LIMIT, FIRST, line, SECOND))[1][0]
    assert said.startswith("Bad: hand #1: ") and cause in said


def test_a_game_that_is_not_holdem_is_named():
    with pytest.raises(Unreadable, match="Kuhn poker"):
        read(log("kuhn.limit.3p", "STATE:0:ccc:Ks|As|Js:-1|2|-1:A|B|C"))
