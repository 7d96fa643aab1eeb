"""Money, cups, corrections, players, seasons and the history."""

import html

import pytest

from tests.conftest import Cli
from tracker.web.access import Role


@pytest.fixture(autouse=True)
def night(club):
    club(
        "record",
        "--tournament",
        "Opener",
        "--season",
        "Spring",
        "--buy-in",
        "20",
        "Ada=60",
        "Bo",
        "Cy",
    )


def follow(visitor, path, start, *having):
    """Open the first link on a page that starts so, and has these parts."""
    links = (html.unescape(link) for link in visitor.get(path).links if link.startswith(start))
    return visitor.get(next(link for link in links if all(part in link for part in having)))


def owed(club):
    return {(row["from"], row["to"]): row["amount"] for row in club.rows("payments")}


def test_a_payment_is_marked_with_a_tap(club, organiser):
    page = organiser.post("/pay", organiser.get("/payments").form("/pay", payer="Bo"))
    assert owed(club) == {("Cy", "Ada"): "20"}
    assert "Bo paid Ada" in page.words


def test_everyone_has_paid_is_not_offered_for_a_plan_that_it_would_not_keep_to(organiser):
    assert "Everyone has paid" in organiser.get("/payments?season=Spring").words
    assert "Everyone has paid" not in organiser.get("/payments?player=Ada").words


def test_an_expense_is_shared_among_those_who_are_tapped(club, organiser):
    club("pay", "--all")
    typed = {"amount": "30", "by": "Ada", "why": "Pizza", "among": ["Ada", "Bo", "Cy"]}
    organiser.post("/expense", organiser.get("/expense").form("/expense"), **typed)
    assert owed(club) == {("Bo", "Ada"): "10", ("Cy", "Ada"): "10"}


def test_a_cup_is_started_and_played_by_taps(club, organiser, member):
    form = organiser.get("/tournaments/start").form("/tournaments/start")
    page = organiser.post(
        "/tournaments/start", form, name="Cup", system="knockout", players=["Ada", "Bo"]
    )
    assert "Ada v Bo" in member.get("/pairings").words
    page = organiser.post("/match", page.form("/match", first="Bo"))
    assert club.column("winner", "matches") == ["Bo"]
    assert "Finished Cup" in page.words


def test_a_result_is_corrected_from_its_night(club, organiser):
    page = follow(organiser, "/results?tournament=Opener", "/results/edit", "player=Bo")
    organiser.post("/results/edit", page.form("/results/edit"), knockouts="2")
    assert club.by_player("knockouts", "results")["Bo"] == "2"


def test_a_player_is_renamed_from_the_list(club, organiser):
    page = follow(organiser, "/players", "/players/rename", "old=Bo")
    organiser.post("/players/rename", page.form("/players/rename"), new="Bodil")
    assert club.column("player", "players") == ["Ada", "Bodil", "Cy"]


def test_a_seasons_form_keeps_all_that_is_not_changed_and_forgets_what_is_emptied(club, organiser):
    scoring = (
        "--scoring",
        "10,7,5",
        "--best",
        "8",
        "--knockout",
        "0.5",
        "--tie-breaks",
        "titles,winnings",
    )
    prices = (
        "--buy-in",
        "1250.50",
        "--fee",
        "2",
        "--bounty",
        "5",
        "--unit",
        "EUR",
        "--split",
        "70,30",
    )
    club("seasons", "set", "Autumn", *scoring, *prices)
    before = club.rows("seasons")
    page = follow(organiser, "/seasons", "/seasons/set", "season=Autumn")
    organiser.post("/seasons/set", page.form("/seasons/set"), fee="3", bounty="")
    assert club.rows("seasons") == [before[0] | {"fee": "3", "bounty": ""}, before[1]]


def test_the_history_undoes_a_change_after_asking(club, organiser):
    club("players", "rename", "Bo", "Bodil")
    page = follow(organiser, "/imports", "/undo")
    assert club.column("player", "players") == ["Ada", "Bodil", "Cy"]
    organiser.post("/undo", page.form("/undo"))
    assert club.column("player", "players") == ["Ada", "Bo", "Cy"]


def test_a_season_is_made_current(club, organiser):
    organiser.post("/settings", organiser.get("/seasons").form("/settings"))
    assert {"setting": "season", "value": "Spring"} in club.rows("settings")
    assert organiser.get("/settings").form("/settings")["season"] == "Spring"


def test_a_report_is_the_organisers_to_pass_on(organiser, member):
    assert "Opener" in organiser.client.get("/report.txt?output=/etc/passwd").text
    member.get("/report.txt", status=403)


def test_the_members_link_is_the_organisers_to_hand_out(organiser, member, keys):
    page = organiser.get("/invite")
    assert keys[Role.MEMBER] in page.html
    assert keys[Role.ORGANISER] not in page.html
    member.get("/invite", status=403)


def test_a_backup_is_downloaded_whole(organiser, member, write):
    copy = Cli(write("copy.db", organiser.client.get("/backup").data))
    assert copy.by_player("winnings", "standings") == {"Ada": "40", "Bo": "-20", "Cy": "-20"}
    member.get("/backup", status=403)


def test_a_calculator_asks_for_its_figures_and_then_answers(organiser):
    assert "missing" not in organiser.get("/deal").words
    found = organiser.client.get("/deal.json?stacks=Ada=50&stacks=Bo=50&prizes=70,30").json
    assert [row["icm"] for row in found] == [50, 50]


def test_the_list_of_pages_leads_to_expenses_and_dues(member):
    assert "/charges" in member.get("/more").links


def test_a_link_that_fills_in_part_of_a_calculator_asks_for_the_rest(organiser):
    assert "missing" not in organiser.get("/deal?prizes=60,40").words
    assert "missing" in organiser.get("/deal?prizes=60,40&stacks=", 400).words


def test_two_quotes_take_a_night_out_of_its_season_as_the_form_says(organiser, club):
    club("record", "--tournament", "N", "--season", "S", "Ada", "Bo")
    organiser.post("/tournaments/edit", tournament="N", season='""')
    assert club.column("season", "tournaments", "--tournament", "N") == [""]


def test_advice_does_not_fill_a_form_in_with_a_placeholder(organiser):
    links = organiser.get("/profit", 400).links
    assert [link for link in links if link.startswith("/settings")] == ["/settings"]
