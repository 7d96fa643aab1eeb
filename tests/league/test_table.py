import datetime as dt
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from tracker.league.nights import Finish, LeagueNight, scores
from tracker.league.scoring import UNCHOSEN, Scoring
from tracker.league.table import (
    Adjustment,
    ScoredNight,
    placings,
    totals,
    totals_before_the_last_night,
)


def scored(orders, scoring):
    """A night for each order of finishing, a day apart. The winner gains 1."""
    found = []
    for day, order in enumerate(orders, start=1):
        finishes = [Finish(name, at, winnings=int(at == 1)) for at, name in enumerate(order, 1)]
        night = LeagueNight(day, f"Night {day}", finishes, dt.date(2026, 1, day))
        found.append(ScoredNight(night, scoring, scores(night, scoring)))
    return found


def places(nights):
    found = placings(nights, totals(nights, (), 2), "", UNCHOSEN.order)
    return {player: each.place for each in found for player in each.players}


def test_points_come_before_any_tie_break():
    nights = scored(["AB", "CB", "DB"], Scoring("2,1"))
    assert places(nights) == {"B": 1, "A": 2, "C": 2, "D": 2}


@given(
    st.lists(st.text("ABCDEF", min_size=1, max_size=4), min_size=2, max_size=4),
    st.lists(st.tuples(st.sampled_from("AFG"), st.integers(1, 4)), max_size=2),
    st.sampled_from([None, 1, 2]),
)
def test_the_table_before_the_last_night_is_that_of_the_earlier_nights(orders, bonuses, best):
    nights = scored(orders, Scoring("2,1,1", best))
    given = [Adjustment(0, name, Decimal(1), "", "", dt.date(2026, 1, d), 0) for name, d in bonuses]
    earlier = [each for each in given if each.date.day < len(nights)]
    assert totals_before_the_last_night(nights, given, 2) == totals(nights[:-1], earlier, 2)
