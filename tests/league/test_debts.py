"""What is left of a plan as payments are made."""

import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.league.test_payments import balanced, named
from tracker.league import debts
from tracker.league.debts import still_owed
from tracker.league.payments import Debt, plan

PLAYERS = st.sampled_from(list(named(range(5))))
PAYMENTS = st.lists(st.builds(Debt, PLAYERS, PLAYERS, st.integers(1, 30)), max_size=5)


def left_after(winnings, payments):
    left = Counter(winnings)
    for payer, payee, amount in payments:
        left[payer] += amount
        left[payee] -= amount
    return left


@settings(max_examples=50)
@given(balanced(9, 30), PAYMENTS, PAYMENTS, st.data())
def test_paying_from_the_plan_leaves_the_rest_of_it_as_it_was(amounts, before, since, data):
    owed = still_owed(named(amounts), before, since).payments
    while owed:
        debt = data.draw(st.sampled_from(owed))
        part = data.draw(st.sampled_from([debt.amount, (debt.amount + 1) // 2]))
        since = [*since, debt._replace(amount=part)]
        rest = [each._replace(amount=each.amount - part * (each == debt)) for each in owed]
        owed = still_owed(named(amounts), before, since).payments
        assert owed == [each for each in rest if each.amount]


@given(balanced(9, 30), PAYMENTS, PAYMENTS)
def test_following_the_plan_clears_everyone_whatever_was_paid(amounts, before, since):
    owed = still_owed(named(amounts), before, since)
    assert not any(left_after(named(amounts), [*before, *since, *owed.payments]).values())
    if since and owed.unplanned == since:
        fewest = plan(left_after(named(amounts), [*before, *since])).payments
        assert len(owed.payments) == len(fewest)


def test_paying_too_much_brings_change_and_moves_no_other_debt():
    winnings = {"Ada": 70, "Bo": -19, "Cy": -23, "Dev": -28}
    owed = still_owed(winnings, [], [Debt("Bo", "Ada", 20)])
    assert owed.payments == [("Ada", "Bo", 1), ("Cy", "Ada", 23), ("Dev", "Ada", 28)]


def test_paying_the_wrong_winner_sends_nobody_round_in_a_circle():
    winnings = {"Ada": 20, "Bo": -20, "Cy": -20, "Dev": 20}
    assert plan(winnings).payments == [("Bo", "Ada", 20), ("Cy", "Dev", 20)]
    assert still_owed(winnings, [], [Debt("Bo", "Dev", 20)]).payments == [("Cy", "Ada", 20)]


def test_a_long_run_of_payments_off_the_plan_takes_few_searches_and_still_clears(monkeypatch):
    rng, searches = random.Random(1), []
    winnings = named([*range(1, 14), -91])
    since = [Debt(*rng.sample(sorted(winnings), 2), rng.randint(1, 9)) for _ in range(500)]
    monkeypatch.setattr(debts, "plan", lambda balances: searches.append(1) or plan(balances))
    owed = still_owed(winnings, [], since)
    assert not any(left_after(winnings, [*since, *owed.payments]).values())
    assert len(owed.payments) == len(plan(left_after(winnings, since)).payments)
    assert len(searches) < 100
