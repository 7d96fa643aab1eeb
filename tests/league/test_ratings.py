import datetime as dt
import random

import pytest
from glicko2.math import update_rating

from benchmarks.ratings import Club, losses
from tracker.league.ratings import METHODS, Contest, Ratings, glicko
from tracker.league.ratings.glicko import SCALE, Estimate

DAY = dt.date(2026, 3, 6)


def rated(method, *nights):
    ratings = Ratings(method)
    for places in nights:
        ratings.add(Contest(places, DAY))
    return ratings


def test_glicko2_gives_the_example_in_the_paper():
    own = Estimate(1500, 200, 0.06)
    games = [(Estimate(1400, 30), 1), (Estimate(1550, 100), 0), (Estimate(1700, 300), 0)]
    after = glicko.updated(own, glicko.evidence(own, [(glicko.weighed(e), s) for e, s in games]))
    assert after[:2] == pytest.approx((1464.05, 151.52), abs=0.005)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


def test_glicko2_agrees_with_another_implementation_on_wins_draws_and_upsets():
    dice = random.Random(1)
    for _ in range(300):
        field = [Estimate(dice.uniform(700, 2500), dice.uniform(30, 350)) for _ in range(2)]
        places = dice.choice([(1, 2), (2, 1), (1, 1)])
        score = {(1, 2): 1, (2, 1): 0, (1, 1): 0.5}[places]
        own, other = (((each.rating - 1500) / SCALE, each.deviation / SCALE) for each in field)
        mu, phi, sigma = update_rating(*own, 0.06, [(*other, score)], 0.5)
        expected = (1500 + mu * SCALE, phi * SCALE, sigma)
        assert glicko.after(field, places)[0] == pytest.approx(expected, rel=1e-5)


def test_elo_moves_32_points_times_the_surprise():
    ratings = rated("elo", {"A": 1, "B": 2}, {"A": 2, "B": 1})
    # At 1516 against 1484, A was expected to score 1 / (1 + 10 ** (-32 / 400)) = 0.545922.
    assert ratings.of("A").rating == pytest.approx(1516 - 32 * 0.545922, abs=1e-4)
    assert ratings.of("A").rating + ratings.of("B").rating == pytest.approx(3000)


def test_elo_takes_a_night_as_all_its_pairs_at_once():
    ratings = rated("elo", {"A": 1, "B": 2, "C": 2, "D": 4, "E": 5})
    assert [ratings.of(name).rating for name in "ABCDE"] == [1516, 1504, 1504, 1492, 1484]


@pytest.mark.parametrize("method", METHODS)
def test_a_draw_leaves_equals_equal_and_brings_others_closer(method):
    level = rated(method, {"A": 1, "B": 1})
    assert level.of("A").rating == level.of("B").rating == 1500
    ahead = rated(method, {"A": 1, "B": 2})
    drawn = rated(method, {"A": 1, "B": 2}, {"A": 1, "B": 1})
    assert 1500 < drawn.of("A").rating < ahead.of("A").rating
    assert ahead.of("B").rating < drawn.of("B").rating < 1500


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [4, 40])
def test_tied_places_are_rated_alike(method, size):
    places = {f"P{place}": place for place in range(1, size + 1)} | {"P3": 2}
    ratings = rated(method, places)
    assert ratings.of("P2") == pytest.approx(ratings.of("P3"))
    assert ratings.of("P1").rating > ratings.of("P2").rating > ratings.of("P4").rating


def test_a_large_field_is_rated_as_a_small_one_is(monkeypatch):
    dice = random.Random(2)
    field = [Estimate(dice.uniform(1200, 1800), dice.uniform(50, 350)) for _ in range(12)]
    places = [1, 2, 2, *range(4, 13)]
    one_by_one = glicko.after(field, places)
    monkeypatch.setattr(glicko, "_SMALL_FIELD", 0)
    monkeypatch.setattr(glicko, "_BATCH", 5)
    assert glicko.after(field, places) == [pytest.approx(each) for each in one_by_one]


def test_idle_time_widens_the_deviation_up_to_that_of_a_newcomer():
    ratings = rated("glicko2", *[{"A": 1, "B": 1}] * 30)
    now, later, never = (ratings.of("A", DAY + dt.timedelta(weeks=n)) for n in (0, 200, 9000))
    assert later.deviation**2 == pytest.approx(now.deviation**2 + 200 * (0.06 * SCALE) ** 2, 0.01)
    assert never.deviation == 350
    assert not ratings.is_provisional("A", DAY)
    assert ratings.is_provisional("A", DAY + dt.timedelta(weeks=200))


@pytest.mark.parametrize(
    "club",
    [Club(weeks=40), Club(weeks=40, drift=15), Club(weeks=40, contests=2, field=9, drift=15)],
)
def test_the_default_method_foresees_results_at_least_as_well_as_elo(club):
    runs = [losses(club, seed) for seed in range(3)]
    truth, ours, elo = (sum(run[name] for run in runs) for name in ("truth", "glicko2", "elo"))
    assert truth < ours <= elo


def test_chances_stay_near_even_where_results_are_luck():
    dice, ratings = random.Random(3), Ratings()
    for _ in range(400):
        ratings.add(Contest(dict(zip(dice.sample(range(40), 2), (1, 2), strict=True))))
    worst, *_, best = sorted(ratings.players, key=lambda each: ratings.of(each).rating)
    assert ratings.of(best).rating - ratings.of(worst).rating > 300
    assert 0.5 < ratings.chance(best, worst) < 0.7
