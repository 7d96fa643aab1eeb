"""Each system is played to its end for 2 to 33 players, with random results and withdrawals."""

import random
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import combinations, permutations

import pytest

from tracker.league.pairings import SYSTEMS, Arrangements, Bracket, PlayedMatch, Withdrawal

SIZES = range(2, 34)


@cache
def finished(system, size, leaving, stages=None):
    """The last bracket, and its matches and withdrawals. `leaving` is the chance of one a step."""
    dice = random.Random(f"{system} {size} {leaving}")
    matches, withdrawals = [], []
    before = Bracket(system, size, stages=stages)
    while not before.is_over:
        busy = [player for each in before.ready for player in each.players]
        assert len(busy) == len(set(busy))
        assert not set(busy) & set(before.withdrawn)
        if dice.random() < leaving:
            anyone = dice.sample(range(1, size + 1), size)
            assert before.may_withdraw(dice.choice(busy))
            withdrawals.append(before.withdrawal(next(filter(before.may_withdraw, anyone))))
        else:
            ready = dice.sample(before.ready, len(before.ready))
            for each in ready[: len(ready) // 2 + 1 if dice.random() < 2 / size else None]:
                winner = dice.choice([*each.players, *[None] * (not SYSTEMS[system].lives)])
                matches.append(PlayedMatch(each.second, each.first, winner, each.stage))
        after = Bracket(system, size, matches, withdrawals, stages, before.swiss_stages)
        # What has been decided stays so, but for a walkover whose winner has withdrawn too.
        assert size > 12 or decided(before, after.withdrawn) <= decided(after, after.withdrawn)
        assert not after.unpaired
        before = after
    return before, matches, withdrawals


def decided(bracket, withdrawn):
    return {
        (each.stage, each.state, each.winner, each.match)
        for each in bracket.pairings
        if each.state == "played"
        or (each.state == "forfeit" and each.winner not in (None, *withdrawn))
    }


def every(system, **options):
    return [
        finished(system, size, leaving, **options)[0]
        for size in SIZES
        for leaving in (0.2, 0)[: 1 + (size < 18)]
    ]


def test_everyone_meets_once_in_a_round_robin():
    for bracket in every("round-robin"):
        size = bracket.size
        met = [tuple(sorted(each.players)) for each in bracket.pairings if each.state != "bye"]
        assert sorted(met) == list(combinations(range(1, size + 1), 2))
        assert bracket.stages == size - 1 + size % 2
        stages = Counter((e.stage, player) for e in bracket.pairings for player in e.players)
        assert set(stages.values()) == {1}
        void = [each for each in bracket.pairings if each.is_void]
        assert all(set(each.players) <= set(bracket.withdrawn) for each in void)
        assert sum(line.score for line in bracket.table) == len(met) - len(void)


@pytest.mark.parametrize(("system", "lives"), [("knockout", 1), ("double-knockout", 2)])
def test_all_but_the_winner_lose_once_in_a_knockout_and_twice_in_a_double(system, lives):
    for bracket in every(system):
        losses = Counter(each.loser for each in bracket.pairings)
        (winner, first), *others = bracket.places.items()
        assert first == 1
        assert losses[winner] < lives
        assert winner not in bracket.withdrawn
        absent = {player for each in bracket.pairings if each.is_void for player in each.players}
        assert absent <= set(bracket.withdrawn)
        assert all(losses[player] == lives for player, _ in others if player not in absent)
        assert others[0][1] == 2


def fewest_repeats(field, met):
    """By trying every way to pair the field, until one has none."""
    if not field:
        return 0
    one, *rest = field
    best = len(field) * 99
    for other in sorted(rest, key=lambda each: met[frozenset((one, each))]):
        if (own := met[frozenset((one, other))]) < best:
            best = min(best, own + fewest_repeats([e for e in rest if e != other], met))
    return best


def test_a_swiss_has_no_rematch_or_second_bye_that_its_stage_could_avoid():
    crowded = [finished("swiss", size, 0.1, size + 1)[0] for size in range(2, 11)]
    forced = 0
    for bracket in every("swiss") + crowded:
        met = Counter()
        for stage in range(1, bracket.pairings[-1].stage + 1):
            pairs = [frozenset((e.first, e.second)) for e in bracket.pairings if e.stage == stage]
            field = [player for pair in pairs for player in pair]
            assert len(field) == len(set(field))
            assert set(range(1, bracket.size + 1)) - set(field) <= set(bracket.withdrawn)
            if repeats := sum(met[pair] for pair in pairs):
                assert repeats == fewest_repeats(field, met)
                forced += 1
            met.update(pairs)
    assert forced


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_list_of_results_needs_no_stages_to_give_the_same_bracket(system):
    for size in SIZES[::3]:
        bracket, matches, withdrawals = finished(system, size, 0.2)
        bare = [each._replace(stage=None) for each in matches]
        assert Bracket(system, size, bare, withdrawals).pairings == bracket.pairings


def pairs(bracket):
    return [tuple(each.players) for each in bracket.ready]


def won(*results):
    return [PlayedMatch(winner, loser, winner) for winner, loser in results]


@pytest.mark.parametrize("size", [2, 3, 5, 12, 16, 300, 512])
def test_seed_s_first_meets_its_mirror_so_the_top_seeds_get_the_byes(size):
    slots = 2 ** (size - 1).bit_length()
    first = [each for each in Bracket("knockout", size).pairings if each.stage == 1]
    assert {sum(each.players) for each in first if each.second} == {slots + 1}
    assert sorted(e.first for e in first if e.state == "bye") == list(range(1, slots - size + 1))


def test_favourites_who_always_win_are_placed_by_their_seeds():
    for system, places in (
        ("knockout", [1, 2, 3, 3, 5, 5, 5, 5]),
        ("double-knockout", [1, 2, 3, 4, 5, 5, 7, 7]),
        ("round-robin", [1, 2, 3, 4, 5, 6, 7, 8]),
    ):
        matches = []
        while ready := pairs(bracket := Bracket(system, 8, matches)):
            matches += won(*map(sorted, ready))
        assert bracket.places == dict(enumerate(places, 1))


def test_the_final_is_replayed_only_if_the_unbeaten_player_loses_it():
    assert Bracket("double-knockout", 2, won((1, 2), (1, 2))).is_over
    assert pairs(Bracket("double-knockout", 2, won((1, 2), (2, 1)))) == [(2, 1)]
    assert Bracket("double-knockout", 2, won((1, 2), (2, 1), (2, 1))).places == {2: 1, 1: 2}


def test_a_match_does_not_slide_to_an_earlier_meeting_of_the_two():
    assert Bracket("double-knockout", 2, [PlayedMatch(1, 2, 1, stage=2)]).unpaired == [0]


def test_a_draw_fits_no_pairing_of_a_knockout():
    assert Bracket("knockout", 2, [PlayedMatch(1, 2, None)]).unpaired == [0]


def test_a_player_who_has_withdrawn_plays_no_more():
    gone = Bracket("knockout", 4, won((1, 4))).withdrawal(1)
    bracket = Bracket("knockout", 4, won((1, 4), (2, 3), (1, 2)), [gone])
    assert bracket.unpaired == [2]
    assert bracket.places == {2: 1, 1: 2, 3: 3, 4: 3}


def test_a_swiss_starts_with_the_upper_half_against_the_lower_and_the_bye_at_the_bottom():
    bracket = Bracket("swiss", 7)
    assert pairs(bracket) == [(1, 4), (2, 5), (3, 6)]
    assert [each.first for each in bracket.byes] == [7]


def test_a_swiss_pairs_equal_scores():
    bracket = Bracket("swiss", 8, won((5, 1), (2, 6), (7, 3), (4, 8)))
    assert pairs(bracket) == [(2, 5), (4, 7), (1, 6), (3, 8)]


def test_a_swiss_gives_up_equal_scores_to_avoid_a_rematch():
    assert pairs(Bracket("swiss", 4, won((1, 3), (2, 4), (1, 2), (3, 4)), stages=3)) == [
        (1, 4),
        (2, 3),
    ]


def test_swiss_ties_break_by_buchholz_and_then_by_sonneborn_berger():
    first = won((1, 4), (2, 5), (3, 6))
    second = [PlayedMatch(1, 2, None), *won((4, 3), (5, 6))]
    bracket = Bracket("swiss", 6, first + second, stages=2)
    assert bracket.is_over
    # Scores are 1.5, 1.5, 1, 1, 1 and 0.
    assert [(e.place, e.player, e.score, *e.tie_breaks) for e in bracket.table] == [
        (1, 1, Decimal("1.5"), Decimal("2.5"), Decimal("1.75")),
        (1, 2, Decimal("1.5"), Decimal("2.5"), Decimal("1.75")),
        (3, 4, 1, Decimal("2.5"), 1),
        (4, 5, 1, Decimal("1.5"), 0),
        (5, 3, 1, 1, 0),
        (6, 6, 0, 2, 0),
    ]


def test_sonneborn_berger_parts_a_round_robin():
    bracket = Bracket("round-robin", 4, won((2, 1), (1, 3), (1, 4), (2, 3), (4, 2), (3, 4)))
    # 2 beat players with 2 and 1 points, and 1 beat two with 1 each. So too for 4 and 3.
    assert bracket.places == {2: 1, 1: 2, 4: 3, 3: 4}


def favourites_win(system, size, leaving, after=0):
    """The bracket at its end, where those `leaving` withdraw in turn after so many matches."""
    matches, gone, leaving = [], [], list(leaving)
    while not (bracket := Bracket(system, size, matches, gone)).is_over:
        playable = [pair for pair in pairs(bracket) if not set(pair) & set(leaving)]
        if leaving and (len(matches) >= after or not playable):
            gone.append(bracket.withdrawal(leaving.pop(0)))
        else:
            matches += won(sorted(playable[0]))
    return bracket


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("after", [0, 1, 2])
def test_no_place_rests_on_who_withdrew_first(system, after):
    for size, absent in [(7, (4, 5)), (8, (1, 8)), (8, (1, 5)), (8, (2, 7, 3)), (6, (3, 6))]:
        first, *others = (favourites_win(system, size, o, after) for o in permutations(absent))
        assert all(other.places == first.places for other in others), (size, absent)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_only_player_who_comes_wins(system):
    assert favourites_win(system, 2, [1]).places == {2: 1, 1: 2}


def test_two_absent_players_in_a_double_knockout_keep_the_stage_that_they_had_earned():
    matches = won((1, 4), (2, 3), (3, 4))
    gone = [Withdrawal(1, 2, 1), Withdrawal(2, 2, 1)]
    assert Bracket("double-knockout", 4, matches, gone).places == {3: 1, 1: 2, 2: 2, 4: 4}


def test_a_swiss_stage_in_which_nobody_has_played_is_paired_again():
    matches = won((1, 3), (2, 4))
    before = Bracket("swiss", 5, matches)
    after = Bracket("swiss", 5, matches, [before.withdrawal(3)])
    assert not [each for each in after.pairings if each.stage == 2 and each.state != "ready"]
    assert sorted(player for pair in pairs(after) for player in pair) == [1, 2, 4, 5]


def test_a_swiss_counts_forfeits_and_missed_stages_as_fide_does():
    # 4 forfeits to 2 in stage 1 and is gone. Then 1 beats 2, and 3 has the bye.
    bracket = Bracket("swiss", 4, won((1, 3), (1, 2)), [Withdrawal(4, 1, 0)], stages=2)
    # To others, 4 has half a point for the missed stage, so 2's forfeit counts a half.
    assert [(e.player, e.score, *e.tie_breaks) for e in bracket.table] == [
        (1, 2, 2, 2),
        (3, 1, 3, 1),
        (2, 1, Decimal("2.5"), Decimal("0.5")),
        (4, 0, 0, 0),
    ]


@pytest.mark.parametrize("size", SIZES[:12])
def test_each_player_of_a_round_robin_is_first_about_half_of_the_time(size):
    def sides(**options):
        every = Bracket("round-robin", size, **options).pairings
        return [(each.first, each.second) for each in every if each.second]

    firsts = Counter(first for first, _ in sides())
    assert all(abs(2 * firsts[seed] - (size - 1)) <= 1 for seed in range(1, size + 1))
    assert sorted(sides(terms=Arrangements(legs=2))) == list(permutations(range(1, size + 1), 2))
    assert sorted(sides(edition=2)) == list(combinations(range(1, size + 1), 2))


def test_a_stage_missed_before_joining_a_swiss_is_no_draw_to_opponents():
    matches = won((1, 2), (3, 1))
    bracket = Bracket(
        "swiss", 3, matches, stages=2, terms=Arrangements(joined={3: 2}, fixed={2: [(1, 3)]})
    )
    # Both opponents have one point. A draw for the stage that 3 missed would add a half.
    assert [line.tie_breaks[0] for line in bracket.table if line.player == 1] == [2]
