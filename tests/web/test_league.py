"""The table, a player's page, brackets, ratings and head to head."""

import datetime as dt

import pytest


@pytest.fixture
def league(club):
    """In Spring, Bo loses 20 USD to Ada. In Autumn, Bo loses 5 EUR to Cy."""
    for season, day, unit, buy_in, *finishers in (
        ("Autumn", "2026-10-01", "EUR", 5, "Cy=10", "Bo"),
        ("Spring", "2026-03-01", "USD", 20, "Ada=40", "Bo"),
    ):
        terms = ("--season", season, "--date", day, "--unit", unit, "--buy-in", buy_in)
        club("record", "--tournament", f"{season} opener", *terms, *finishers)
    return club


def players_linked(page):
    return [link.split("=")[1].split("&")[0] for link in page.links if "/player?" in link]


def test_the_table_is_of_the_season_played_last_unless_another_is_chosen(league, member):
    table = member.get("/standings")
    assert players_linked(table) == ["Cy", "Bo"]
    assert "/standings.csv?season=Autumn" in table.links
    assert {"/standings?season=", "/standings?season=Spring"} <= set(table.links)
    assert players_linked(member.get("/standings?season=Spring")) == ["Ada", "Bo"]
    assert set(players_linked(member.get("/standings?season="))) == {"Ada", "Bo", "Cy"}


def test_a_filter_of_the_table_is_not_held_to_the_current_season(league, member):
    assert players_linked(member.get("/standings?unit=USD")) == ["Ada", "Bo"]
    assert players_linked(member.get("/standings?min_nights=2&by=average-finish")) == ["Bo"]
    assert "Did you mean 'Spring'?" in member.get("/standings?season=Sprng", 400).words


def test_only_the_organiser_is_offered_the_report(league, member, organiser):
    assert "/report.xlsx?season=Autumn" in organiser.get("/standings").links
    assert "/report" not in member.get("/standings").html


def test_a_player_sees_their_debts_of_every_season_and_currency(league, member):
    words = member.get("/player?player=bo").words
    assert "Owes Ada 20 USD" in words
    assert "Owes Cy 5 EUR" in words
    league("pay", "Bo", "Ada", "20", "--unit", "USD")
    assert "Owes Ada" not in member.get("/player?player=Bo").words
    words = member.get("/player?player=Bo&season=").words
    assert "Has paid Ada 20 USD" in words
    assert "Ada 1 night for USD 0–1" in words
    assert "Is owed by Bo 5 EUR" in member.get("/player?player=Cy").words
    assert "All square" in member.get("/player?player=Ada").words


def test_a_currency_that_does_not_add_up_hides_no_debt_in_another(league, member, write):
    sheet = "Date,Player,Winnings\n2026-11-01,Bo,-10\n2026-11-01,Cy,15\n"
    league("import", write("cash.csv", sheet), "--unit", "EUR")
    words = member.get("/player?player=Bo").words
    assert "Owes Ada 20 USD" in words
    assert "cannot be worked out yet" in words
    assert "Owes Cy" not in words
    words = member.get("/payments", 400).words
    assert "Bo pays Ada 20 USD" in words
    assert "Bo pays Cy" not in words


def test_a_finished_cup_is_dated_from_its_start_to_its_last_match(club, member):
    club("tournaments", "start", "Cup", "Ada", "Bo", "--system", "knockout", "--date", "2026-03-01")
    club("match", "Ada", "Bo", "--tournament", "Cup", "--date", "2026-03-29")
    for path in ("/player?player=Bo", "/night/result", "/results"):
        assert "1 Mar 2026 – 29 Mar 2026" in member.get(path).words


def test_matches_are_listed_from_the_latest_with_the_winner_first(club, member):
    club("match", "Ada", "Bo", "--draw", "--date", "2026-03-01")
    club("match", "Ada", "Bo", "--score", "1-3", "--date", "2026-03-02")
    assert "Bo beat Ada 2 Mar 2026 3-1 Ada drew with Bo 1 Mar 2026" in member.get("/matches").words


def test_results_begin_with_the_latest_night_and_lead_to_each_in_full(league, member):
    league(
        "record", "--season", "Autumn", "--tournament", "Last", "--date", "2026-10-08", "Bo", "Cy"
    )
    nights = [link for link in member.get("/results").links if "tournament=" in link]
    assert nights == ["/results?tournament=Last", "/results?tournament=Autumn+opener"]


def test_long_lists_of_players_and_nights_come_a_page_at_a_time(club, member, write):
    days = [dt.date(2025, 1, 1) + dt.timedelta(n) for n in range(301)]
    rows = (f"{day},P{n:03},0" for n, day in enumerate(days))
    club("import", write("a.csv", "\n".join(["Date,Player,Winnings", *rows])))
    for path, first, last in (("/players", "P000", "P300"), ("/tournaments", days[-1], days[0])):
        page, rest = member.get(path), member.get(f"{path}?offset=300")
        assert f"{path}?offset=300" in page.links
        assert [str(each) in page.words for each in (first, last)] == [True, False]
        assert [str(each) in rest.words for each in (first, last)] == [False, True]


def test_a_player_sees_their_next_match_and_its_bracket(league, member):
    league("tournaments", "start", "Cup", "Ada", "Bo", "Cy", "Di", "--system", "knockout")
    league("match", "Ada", "Di", "--score", "3-1", "--tournament", "Cup")
    assert "Against Cy Cup, stage 1" in member.get("/player?player=Bo").words
    assert "Lost to Ada" in (words := member.get("/player?player=Di").words)
    assert "1-3" in words
    assert "Waiting" not in words
    assert "/bracket?tournament=Cup" in member.get("/player?player=Di").links
    assert "Waiting for an opponent Cup" in member.get("/player?player=Ada").words
    assert "Semi-finals" in member.get("/bracket?tournament=cup").words
    member.get("/bracket?tournament=Spring opener", 400)


def test_points_ratings_charts_and_pairs_have_pages(league, member):
    assert "Ada is 1st with 2 points" in member.get("/points?player=Ada&season=Spring").words
    assert "Ada" in member.get("/ratings").words
    assert "Cy 1 – 0 Bo" in member.get("/versus").words
    assert "Spring opener" in member.get("/versus?player=Ada&opponent=Bo").words
    assert "Cumulative points" in member.get("/progress?season=").words
    assert "Did you mean 'Ada'?" in member.get("/player?player=Adda", 404).words


def test_the_table_sorts_is_searched_and_follows_the_database(league, phone):
    page = phone("/standings")
    league("record", "--season", "Autumn", "--date", "2026-10-08", "Zød", "Bo")
    page.get_by_role("link", name="Zød").wait_for()
    page.get_by_role("columnheader", name="Player").tap()
    assert page.locator(".standings tbody th").all_inner_texts() == ["Bo", "Cy", "Zød"]
    page.get_by_label("Find a player").fill("zod")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Zød").wait_for()


def test_a_saved_season_is_the_current_one_and_all_seasons_lifts_it(league, member):
    league("settings", "--season", "Spring")
    assert players_linked(member.get("/standings")) == ["Ada", "Bo"]
    assert set(players_linked(member.get("/standings?season="))) == {"Ada", "Bo", "Cy"}
    assert "Autumn opener" not in member.get("/results").words
    assert "Autumn opener" in member.get("/results?season=").words
