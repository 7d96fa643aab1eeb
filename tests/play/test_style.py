"""Each figure's count and chances in one hand. Seats are SB, BB, LJ, HJ, CO, BTN: Ada to Fay."""

import pytest

from tests.play.tables import hand, replayed
from tracker.play.style import MARKED_FIGURES, aggression, apportion, styles

FLOP, TURN, RIVER = "d db Kd9s4h", "d db Jc", "d db 3s"
RUN_OUT = f"{FLOP}, {TURN}, {RIVER}"


def figures(*arguments, **options):
    """For each figure, a sign a seat: `+` counted, `-` a chance not taken, `.` no chance."""
    marks = styles(replayed(hand(*arguments, **options)))
    return {
        name: "".join(".-+"[(own & chance == chance) + (own & count == count)] for own in marks)
        for name, (count, chance) in MARKED_FIGURES.items()
    }


def only(seats=6, **signs):
    return dict.fromkeys(MARKED_FIGURES, "." * seats) | signs


def test_a_walk_is_no_decision_for_the_big_blind():
    found = figures("p3 f, p4 f, p5 f, p6 f, p1 f")
    assert found == only(vpip="-.----", pfr="-.----", steal="-...--")


def test_completing_the_small_blind_counts_and_the_big_blinds_check_does_not():
    found = figures(f"p3 f, p4 f, p5 f, p6 f, p1 cc, p2 cc, {FLOP}, p1 cbr 2, p2 f")
    assert found == only(vpip="+-----", pfr="------", steal="-...--", wtsd="--....")


def test_a_straddle_is_neither_a_call_nor_a_raise():
    actions = f"p4 f, p5 f, p6 cc, p1 f, p2 f, p3 cc, {FLOP}, p3 cbr 4, p6 f"
    found = figures(actions, blinds=(1, 2, 4))
    assert found == only(vpip="-----+", pfr="------", steal="....--", wtsd="..-..-")


def test_the_first_raise_over_a_straddle_is_no_three_bet():
    found = figures("p4 f, p5 cbr 12, p6 f, p1 f, p2 f, p3 f", blinds=(1, 2, 4))
    assert found == only(vpip="----+-", pfr="----+-", steal="....+.", three_bet="---..-")


def test_a_limp_ends_the_chance_to_steal():
    found = figures("p3 cc, p4 f, p5 f, p6 cbr 8, p1 f, p2 f, p3 f")
    assert found == only(vpip="--+--+", pfr="-----+", three_bet="---...")


def test_only_the_first_raiser_folds_to_a_three_bet():
    found = figures("p3 cbr 6, p4 cc, p5 cbr 20, p6 f, p1 f, p2 f, p3 f, p4 f")
    assert (found["three_bet"], found["fold_to_three_bet"]) == ("...-+.", "..+...")


def test_a_raiser_who_meets_two_more_raises_has_not_acted_against_the_second():
    found = figures("p3 cbr 6, p4 cbr 20, p5 cbr 50, p6 f, p1 f, p2 f, p3 f, p4 f")
    assert found == only(vpip="--+++-", pfr="--+++-", three_bet="...+..", four_bet="....+.")


def test_raising_twice_counts_once():
    found = figures("p3 cbr 6, p4 cbr 20, p5 f, p6 f, p1 f, p2 f, p3 cbr 50, p4 f")
    assert (found["pfr"], found["fold_to_three_bet"]) == ("--++--", "..-...")


@pytest.mark.parametrize(
    ("flop", "sign"),
    [("p2 cc, p6 cbr 6, p2 f", "+"), (f"p2 cc, p6 cc, {TURN}, p2 cbr 6, p6 f", "-"),
     ("p2 cbr 6, p6 cbr 20, p2 f", ".")],
)  # fmt: skip
def test_a_continuation_bet_needs_the_chance_to_bet_first(flop, sign):
    found = figures(f"p3 f, p4 f, p5 f, p6 cbr 6, p1 f, p2 cc, {FLOP}, {flop}")
    assert found["cbet"] == "....." + sign


def test_whoever_acts_against_the_second_raise_may_four_bet():
    found = figures("p3 cbr 6, p4 cbr 20, p5 f, p6 f, p1 f, p2 f, p3 cbr 50, p4 f")
    assert found["four_bet"] == "--+.--"


@pytest.mark.parametrize(("all_in", "signs"), [(9, ".-."), (10, ".--")])
def test_a_short_three_bet_gives_the_first_raiser_no_chance_to_four_bet(all_in, signs):
    actions = f"p3 cbr 6, p1 cbr {all_in}, p2 cc, p3 cc, {FLOP}, p2 cbr 2, p3 f, {TURN}, {RIVER}"
    assert figures(actions, (all_in, 100, 100), cards="AsAh 7c2d ????")["four_bet"] == signs


@pytest.mark.parametrize(
    ("flop", "signs"),
    [("p1 cc, p2 cc, p3 cbr 6, p1 f, p2 cbr 20, p3 f", "+-."),
     ("p1 cc, p2 cc, p3 cbr 6, p1 cbr 20, p2 f, p3 f", "-.."),
     ("p1 cbr 6, p2 f, p3 f", "...")],
)  # fmt: skip
def test_a_continuation_bet_is_faced_until_someone_raises_it(flop, signs):
    found = figures(f"p3 cbr 6, p1 cc, p2 cc, {FLOP}, {flop}", (100, 100, 100))
    assert found["fold_to_cbet"] == signs


def test_aggression_counts_every_bet_raise_call_and_fold_from_the_flop_on():
    flop, turn = "p1 cc, p2 cbr 4, p3 f, p1 cbr 12, p2 cc", "p1 cbr 20, p2 f"
    actions = f"p3 cbr 6, p1 cc, p2 cc, {FLOP}, {flop}, {TURN}, {turn}"
    assert aggression(replayed(hand(actions, (100, 100, 100))).play) == ([2, 1, 0], [2, 3, 1])


def test_an_all_in_run_out_is_a_showdown_but_no_chance_to_bet():
    actions = f"p3 cbr 30, p1 cc, p2 f, p1 sm AsAh, p3 sm 7c2d, {RUN_OUT}"
    found = figures(actions, (30, 100, 100), cards="AsAh ???? 7c2d")
    assert found == only(
        3, vpip="+-+", pfr="--+", steal="..+", three_bet=".-.", wtsd="+.+", won_at_showdown="+.-"
    )


def test_no_one_can_raise_an_all_in_once_all_others_have_folded():
    found = figures("p3 cbr 30, p1 f, p2 f", (100, 100, 30))
    assert found["three_bet"] == "-.."


def test_a_short_all_in_lets_only_those_raise_who_have_not_acted():
    actions = f"p3 cc, p4 cbr 3, p1 f, p2 cc, p3 cc, {FLOP}, p2 cbr 2, p3 f, {TURN}, {RIVER}"
    found = figures(actions, (100, 100, 100, 3), cards="???? AsAh ???? 7c2d")
    assert (found["pfr"], found["three_bet"], found["cbet"]) == ("---+", "--..", "....")
    assert found["wtsd"] == ".+-+"


def test_being_all_in_on_a_post_is_no_decision():
    found = figures(f"p3 cc, p1 f, {RUN_OUT}", (100, 2, 100), cards="???? AsAh 7c2d")
    assert (found["vpip"], found["won_at_showdown"]) == ("-.+", ".+-")


def test_heads_up_the_button_steals_and_a_shared_pot_is_won_by_both():
    actions = f"p2 cbr 100, p1 cc, {RUN_OUT}"
    found = figures(actions, (100, 100), cards="AsQh AcQd")
    assert (found["steal"], found["won_at_showdown"]) == (".+", "++")


def test_a_game_with_no_flop_has_only_its_showdowns():
    actions = "p2 cbr 6, p1 cc, p1 sd, p2 sd, p1 cc, p2 cc"
    found = figures(actions, (100, 100), cards="7c5d4h3s2c KcQdJh9s8c", variant="N2L1D")
    assert found == only(2, won_at_showdown="+-")


def test_parts_add_up_and_the_odd_one_goes_to_the_nearest():
    assert apportion(10, [1, 0, 2]) == [3, 0, 7]
    assert apportion(5, [1, 1]) == [3, 2]
