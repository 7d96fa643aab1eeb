"""An operation at its command's path."""

import pytest

NIGHT = (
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


@pytest.fixture
def club(cli):
    cli(*NIGHT)
    return cli


@pytest.mark.parametrize("format", ["json", "csv"])
@pytest.mark.parametrize("command", ["standings", "results", "payments", "players"])
def test_a_query_answers_exactly_as_its_command_does(club, member, command, format):
    printed = club(command, "--season", "Spring", "--format", format).out
    served = member.client.get(f"/{command}.{format}?season=Spring").text
    assert "Ada" in served
    assert served.splitlines() == printed.splitlines()


def test_a_form_that_is_sent_twice_is_stored_once(club, organiser):
    form = organiser.get("/pay").form("/pay")
    for _ in range(2):
        organiser.post("/pay", form, payer="Bo", payee="Ada", amount="5")
    assert club.column("amount", "payments", "--made") == ["5"]


def test_a_form_that_was_overtaken_says_so_and_can_be_sent_again(club, organiser):
    form = organiser.get("/pay").form("/pay")
    club("pay", "Bo", "Ada", "5")
    refused = organiser.post("/pay", form, status=409, payer="Bo", payee="Ada", amount="5")
    assert "out of date" in refused.words
    assert len(club.rows("payments", "--made")) == 1
    organiser.post("/pay", refused.form("/pay"))
    assert len(club.rows("payments", "--made")) == 2


def test_bad_input_comes_back_beside_its_field_with_what_was_typed(club, organiser):
    page = organiser.post("/pay", status=400, payer="Bo", payee="Ada", amount='lo"ts<b>')
    assert page.form("/pay")["amount"] == 'lo"ts<b>'
    assert '<p id="about-amount" class="error"' in page.html
    assert "<b>" not in page.html
    assert club.rows("payments", "--made") == []


def test_a_choice_that_a_refusal_names_is_a_button(club, organiser):
    (date,) = club.column("date", "tournaments")
    typed = {
        "tournament": "Opener",
        "date": date,
        "buy_in": "20",
        "finishers": "Bo=60\r\nAda\r\nCy",
    }
    refused = organiser.post("/record", status=400, **typed)
    assert 'name="_choice" value="replace=1"' in refused.html
    assert "--replace" not in refused.words
    organiser.post("/record", refused.form("/record"), _choice="replace=1")
    assert club.by_player("winnings", "standings") == {"Bo": "40", "Ada": "-20", "Cy": "-20"}


def test_a_change_is_followed_by_its_undo(club, organiser):
    done = organiser.post("/pay", payer="Bo", payee="Ada", amount="5", _next="/more")
    organiser.post("/undo", done.form("/undo"))
    assert club.rows("payments", "--made") == []


@pytest.mark.parametrize("elsewhere", ["https://elsewhere.example", "//elsewhere.example", "/\\x"])
def test_a_form_leads_to_no_other_site(organiser, elsewhere):
    typed = {"payer": "Bo", "payee": "Ada", "_next": elsewhere}
    assert organiser.client.post("/pay", data=typed).headers["Location"].startswith("/?done=")
