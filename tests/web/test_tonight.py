"""An evening, tapped in without scripts and then with them."""

import pytest

from tracker.web.access import Role

PRICES = ("--buy-in", "20", "--bounty", "5", "--split", "70,30", "--unit", "USD")


@pytest.fixture(autouse=True)
def season(club):
    club("seasons", "set", "Spring", *PRICES)
    club("record", "--season", "Spring", "--date", "2026-03-01", "--bounty", "0", "Ada", "Bo", "Cy")
    club("pay", "--all")


def winnings(club, night):
    return club.by_player("winnings", "results", "--tournament", night)


def tap(organiser, path, player, status=200, **typed):
    form = organiser.get("/night").form(path, player=player)
    return organiser.post(path, form, status, **typed)


def start(organiser, *players, page="/night", **typed):
    form = organiser.get(page).form("/night/start")
    return organiser.post("/night/start", form, players=list(players), **typed)


def test_an_evening_is_tapped_in_from_its_start_to_its_payments(club, organiser):
    start(organiser, "Ada", "Bo", "Cy\r\n", tournament="Second")
    organiser.post("/night/join", organiser.get("/night").form("/night/join"), player="Dev")
    tap(organiser, "/night/out", "Cy", by="Ada")
    assert "Pool 100 USD 1st 70 2nd 30" in tap(organiser, "/night/rebuy", "Cy").words
    for out, by in (("Dev", "Bo"), ("Cy", "Ada"), ("Bo", "Ada")):
        tap(organiser, "/night/out", out, by=by)
    result = organiser.post("/night/finish", organiser.get("/night/finish").form("/night/finish"))
    # Five entries of 25. Ada has 70, three bounties and her own; Bo has 30 and one bounty.
    assert winnings(club, "Second") == {"Ada": "65", "Bo": "10", "Cy": "-50", "Dev": "-25"}
    assert "Cy pays Ada 50 USD" in result.words
    recap = next(link for link in result.links if link.startswith("/report.txt"))
    assert "Second" in organiser.client.get(recap).text
    settled = organiser.post("/pay", result.form("/pay", all=1))
    assert "Nothing is owed" in settled.words
    assert club.rows("payments") == []


def test_those_who_are_left_can_make_a_deal(club, organiser):
    start(organiser, "Ada", "Bo", "Cy", tournament="Second", bounty="0")
    tap(organiser, "/night/out", "Cy")
    form = organiser.get("/night/finish").form("/night/finish")
    organiser.post("/night/finish", form, prizes=["Bo", "Ada"], **{"prizes=": ["35", "25"]})
    assert winnings(club, "Second") == {"Bo": "15", "Ada": "5", "Cy": "-20"}


def test_a_cash_game_says_what_is_missing_before_it_is_finished(club, organiser):
    start(organiser, "Ada", "Bo", page="/night/start?cash=1", tournament="Cash", buy_in="50")
    refused = tap(organiser, "/night/out", "Ada", 400, amount="lots")
    assert refused.form("/night/out", player="Ada")["amount"] == "lots"
    tap(organiser, "/night/out", "Ada", amount="70")
    form = organiser.get("/night/finish").form("/night/finish")
    refused = organiser.post("/night/finish", form, 400, **{"prizes=": "20"})
    assert "10 USD less came out" in refused.words
    organiser.post("/night/finish", refused.form("/night/finish"), **{"prizes=": "30"})
    assert winnings(club, "Cash") == {"Ada": "20", "Bo": "-20"}


def test_a_side_game_has_taps_of_its_own(club, organiser):
    start(organiser, "Ada", "Bo", tournament="Main")
    side = start(organiser, "Cy", page="/night/start?cash=1", tournament="Side", buy_in="10")
    organiser.post("/night/rebuy", side.form("/night/rebuy", player="Cy"))
    assert club.by_player("paid", "night", "--tournament", "Side") == {"Cy": "20"}
    assert club.by_player("paid", "night", "--tournament", "Main") == {"Ada": "25", "Bo": "25"}


def test_a_double_tap_buys_once_and_undo_takes_it_back(club, organiser):
    form = start(organiser, "Ada", "Bo").form("/night/rebuy", player="Bo")
    page = [organiser.post("/night/rebuy", form) for _ in range(2)][-1]
    assert club.by_player("paid", "night")["Bo"] == "50"
    organiser.post("/undo", page.form("/undo"))
    assert club.by_player("paid", "night")["Bo"] == "25"


@pytest.mark.parametrize("path", ["/night", "/night/screen"])
def test_a_member_sees_the_night_and_nothing_to_tap(club, member, path):
    club("night", "start", "--season", "Spring", "Ada", "<b>Bo")
    page = member.get(path)
    assert "Pool 40 USD" in page.words
    assert "<b>Bo" in page.words
    assert page.forms == []


def test_a_phone_runs_the_night_and_a_television_follows(club, phone):
    page = phone("/night")
    television = phone("/night/screen", Role.MEMBER, viewport={"width": 1280, "height": 720})
    for name in ("Ada", "Bo", "Cy"):
        page.get_by_label(name, exact=True).tap()
    page.get_by_role("button", name="Start the night").tap()
    page.get_by_role("button", name="Rebuy: Bo").tap()
    page.get_by_label("Out: Cy").tap()
    page.get_by_role("button", name="Ada", exact=True).tap()
    television.get_by_text("3rd Cy").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    undo = page.locator(".last-step button").bounding_box()
    assert undo["height"] >= 44
    assert undo["y"] + undo["height"] < 780
    assert club.by_player("paid", "night") == {"Ada": "25", "Bo": "50", "Cy": "25"}


def test_a_night_can_be_run_by_keyboard(club, phone):
    club("night", "start", "--season", "Spring", "Ada", "Bo")
    page = phone("/night", is_mobile=False, has_touch=False)
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.ariaLabel") == "Out: Bo":
            break
    with page.expect_navigation():
        for key in ("Enter", "Tab", "Enter"):
            page.keyboard.press(key)
    assert club.by_player("knockouts", "night") == {"Ada": "1", "Bo": "0"}
