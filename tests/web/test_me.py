"""The organiser's own results as a player."""

import pytest

from tests.player.test_own_results import ALL_IN, CASES, history
from tracker.player import overview


@pytest.fixture
def played(club, write):
    hands = history((0, 1, "Ash", "$"), (60, 3, "Elm", "$"), (9000, -2, "Ash", "$"))
    club("import", write("a.txt", hands + ALL_IN))


@pytest.mark.parametrize("path", ["/me", "/me/graph", "/profit", "/sessions.csv", "/profit.json"])
def test_my_results_are_the_organisers_alone(played, organiser, member, path):
    organiser.get(path)
    assert "108" not in member.get(path, 403).words
    assert "/me" in organiser.get("/more").links and "/me" not in member.get("/more").links


def test_my_biggest_hands_lead_to_their_replays(played, organiser):
    page = organiser.get("/me")
    assert "Cash -108 USD Hands 4 Expected 102" in page.words
    assert "3 hands at 2 tables" in page.words
    replays = [organiser.get(link).words for link in page.links if link.startswith("/show")]
    for words, number in zip(replays, (10001, 10000, 77, 10002), strict=True):
        assert str(number) in words


def test_tournament_chips_are_in_no_graph_and_are_no_big_hand(club, organiser):
    club("import", CASES / "coin-buy-in.txt")
    page = organiser.get("/me")
    assert "Money unknown" in page.words and "235" not in page.words
    assert "no cash hands" in organiser.get("/me/graph").words


def test_with_no_me_the_page_leads_to_the_setting(organiser):
    assert any(link.startswith("/settings") for link in organiser.get("/me").links)


@pytest.mark.parametrize("most", [0, 100])
def test_the_graph_ends_at_my_winnings_and_those_expected(played, organiser, monkeypatch, most):
    monkeypatch.setattr(overview, "_DRAWN_BY_HAND", most)
    words = organiser.get("/me/graph").words
    assert "won -108" in words and "expected +102" in words


def test_the_page_waits_for_no_all_in_and_gains_them_afterwards(played, phone, monkeypatch):
    monkeypatch.setattr(overview, "_ALL_INS", 0)
    page = phone("/me")
    page.locator(".narrow").get_by_text("expected").wait_for()
    page.locator("#totals").get_by_text("Expected").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
