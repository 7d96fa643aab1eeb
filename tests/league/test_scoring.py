import contextlib
import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.errors import TrackerError
from tracker.league.maths import rounded
from tracker.league.nights import Finish, LeagueNight, scores
from tracker.league.scoring import checked
from tracker.league.table import ScoredNight, totals


def points(scoring, *finishes, bonuses=None, **night):
    earned = scores(LeagueNight(1, "Friday", finishes, **night), checked(scoring, **bonuses or {}))
    return {player: str(rounded(score.points)) for player, score in earned.items()}


def one(scoring, n=10, f=1, b=20, e=20):
    return points(scoring, Finish("Ada", f, e * 100), entrants=n, buy_in=b * 100)["Ada"]


def placed(*places):
    return [Finish("ABCDEFGH"[at], place) for at, place in enumerate(places)]


@pytest.mark.parametrize(
    ("n", "f", "b", "expected"),
    [(150, 3, 20, "163.09"), (900, 25, 0, "23.88"), (250, 10, 10, "100.54")],
)
def test_pokerstars_gives_its_published_examples(n, f, b, expected):
    assert one("pokerstars", n, f, b) == expected


@pytest.mark.parametrize(("n", "last"), [(2, 1), (7, 2), (20, 3), (21, 4), (100, 15), (150, 23)])
def test_pokerstars_pays_the_top_fifteen_per_cent_rounded_up(n, last):
    assert one("pokerstars", n, last) != "0"
    assert one("pokerstars", n, last + 1) == "0"


def test_dr_neau_gives_less_to_a_player_who_paid_more():
    assert (one("dr-neau"), one("Dr. Neau", e=40)) == ("7.07", "5")


@given(st.integers(1, 500), st.integers(1, 500), st.integers(1, 500), st.integers(0, 4))
def test_a_formula_agrees_with_floating_point(f, behind, b, rebuys):
    n, e = f + behind, b * (1 + rebuys)
    expected = math.sqrt(n * b * b / e) / (f + 1)
    assert float(one("SQRT(n*b^2/e) / (f+1)", n, f, b, e)) == pytest.approx(expected, abs=0.00501)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("n - f", "9"),
        ("n-f", "9"),
        ("=2 * n^2 + 1", "201"),
        ("floor(n / 3 * 3)", "10"),
        ("ceil(0.07 * 100)", "7"),
        ("floor(log(8, 2)) + log(1000) + ln(exp(2))", "8"),
        ("round(2.5) + round(-0.125, 2)", "2.87"),
        ("5 if f == 1 and not k else max(1, n % 4)", "5"),
        ("(f <= 3) * 2 + (f == 1) / 2", "2.50"),
        ("n / 2000", "0.01"),
    ],
)
def test_formulas_are_worked_out_exactly(formula, expected):
    assert one(formula) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "liner", "10,,5", "n +", "2n", "x + 1", "sqrt", "sqrt + 1", "sqrt(1, 2)", "rand()"),
        *("n.real", "'a' * 9", "[n][0]", "n << 9", "n; f", "n = 2", "True + n", "n * 1e999"),
        *("round(n, ndigits=1)", "(lambda: 1)()", "n\0", "-" * 290 + "n", "n+" * 200 + "n"),
    ],
)
def test_anything_but_arithmetic_is_refused_before_it_is_used(text):
    with pytest.raises(TrackerError, match="--scoring"):
        checked(text)


@pytest.mark.parametrize(
    ("formula", "why"),
    [
        ("n / (f - 1)", "divides by zero"),
        ("0 ^ -f", "divides by zero"),
        ("sqrt(f - n)", "negative"),
        ("(f - n) ^ 0.5", "negative"),
        ("log(f - 1)", "logarithm"),
        ("log(n, f)", "base 1"),
        ("9 ^ 9 ^ 9", "too large"),
        ("n ^ 13", "more than"),
        ("p / n", "prize is not known"),
    ],
)
def test_a_formula_with_no_value_names_the_night_and_the_cause(formula, why):
    with pytest.raises(TrackerError, match=f"Ada in Friday: .*{why}"):
        one(formula)


SHAPES = [
    *(f"({{}} {sign} {{}})" for sign in ["+", "*", "/", "//", "%", "^", "<", "or"]),
    *(f"{name}({{}}, {{}})" for name in ["log", "round", "min"]),
    *(f"{name}({{}})" for name in ["sqrt", "exp", "ln", "ceil"]),
]
ATOMS = ["n", "f", "b", "k", "0", "-1", "0.5", "1e-300", "999999999999"]


@st.composite
def formulas(draw, depth=3):
    if not draw(st.integers(0, depth)):
        return draw(st.sampled_from(ATOMS))
    return draw(st.sampled_from(SHAPES)).format(*(draw(formulas(depth - 1)) for _ in "ab"))


@given(formulas())
def test_any_formula_gives_points_or_a_clear_error(formula):
    with contextlib.suppress(TrackerError):
        assert Decimal(one(formula)).is_finite()


@pytest.mark.parametrize("scoring", ["pokerstars", "dr-neau", "b / f"])
def test_a_scoring_that_needs_a_buy_in_is_refused_without_one(scoring):
    with pytest.raises(TrackerError, match="Friday: the buy-in is not known"):
        points(scoring, *placed(1, 2))


def test_what_everyone_paid_is_the_buy_in_where_none_is_given():
    assert points("b / f", Finish("A", 1, 500), Finish("B", 2, 500)) == {"A": "5", "B": "2.50"}


@pytest.mark.parametrize(
    ("scoring", "places", "expected"),
    [
        ("linear", (1, 2, 2, 4), "4 2.50 2.50 1"),
        ("10,7,5", (1, 1, 1, 4), "7.33 7.33 7.33 0"),
        ("10 7 5", (1, 2, 3, 3), "10 7 2.50 2.50"),
        ("linear", (1, 3, 3), "3 1.50 1.50"),
    ],
)
def test_tied_places_average_the_points_that_they_cover(scoring, places, expected):
    assert " ".join(points(scoring, *placed(*places)).values()) == expected


def test_the_field_is_the_entrants_else_the_rows_and_never_less_than_a_place():
    assert points("linear", *placed(1, 2), entrants=9) == {"A": "9", "B": "8"}
    assert points("linear", *placed(1, None, None)) == {"A": "3", "B": "0", "C": "0"}
    assert points("linear", *placed(1, 7)) == {"A": "7", "B": "1"}


def test_a_re_entry_earns_once_for_the_best_finish_with_all_that_was_paid():
    finishes = [
        Finish("Ada", 3, 2000, knockouts=1),
        Finish("Bo", 2, 2000),
        Finish("Ada", 1, 2000, knockouts=2),
    ]
    bonuses = {"knockout": "0.5", "attendance": 10}
    assert points("linear", *finishes, bonuses=bonuses) == {"Ada": "14.50", "Bo": "12"}
    assert points("e / f", *finishes) == {"Ada": "40", "Bo": "10"}


def test_a_player_with_no_place_earns_only_bonuses():
    assert points("linear", *placed(1, None), bonuses={"attendance": 1}) == {"A": "3", "B": "1"}


def test_nights_are_added_before_they_are_rounded():
    scoring = checked("10,7,5")
    nights = [LeagueNight(number, "Friday", placed(1, 1, 1)) for number in range(3)]
    scored = [ScoredNight(night, scoring, scores(night, scoring)) for night in nights]
    assert list(totals(scored, [], 2).values()) == [22, 22, 22]


@pytest.mark.parametrize(
    "choice",
    [{"best": 0}, {"best": "x"}, {"knockout": "nan"}, {"attendance": "1e9"}, {"tie_breaks": "age"}],
)
def test_a_bad_choice_is_refused_by_its_option(choice):
    with pytest.raises(TrackerError, match="--" + next(iter(choice)).replace("_", "-")):
        checked(**choice)
