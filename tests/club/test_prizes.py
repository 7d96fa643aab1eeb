"""A season's saved prices, late entrants, and its prize money."""

from pathlib import Path

import openpyxl
import pytest

from tests.club.test_money import cash, house, night, owed


def results(cli, *options):
    rows = cli.rows("results", *options)
    return {row["player"]: (row["place"], row["paid"], row["prize"]) for row in rows}


def insert(cli, player, place):
    return cli("results", "add", player, "--tournament", "N1", "--place", place, "--insert")


def test_a_season_saves_its_rebuy_and_add_on_prices_its_cut_and_its_rounding(cli):
    prices = "--buy-in 20 --rebuy-price 10 --add-on-price 5 --house 10% --round 5 --split 70,30"
    cli("seasons", "set", "S", *prices.split())
    night(cli, 1, "Ada Bo Cy --rebuy Cy --add-on Bo")
    # Of 75 the house keeps 7.50. 47.25 and 20.25 go down to fives, and first place has the rest.
    assert results(cli) == {
        "Ada": ("1", "20", "47.50"),
        "Bo": ("2", "25", "20"),
        "Cy": ("3", "30", "0"),
    }
    night(cli, 2, "Ada Bo --house 0 --round 0.01")
    assert house(cli) == [("N1", "7.50", "7.50")]
    assert results(cli, "--tournament", "N2")["Ada"] == ("1", "20", "28")
    assert [(row["house"], row["round"]) for row in cli.rows("seasons")] == [("10%", "5")]
    cli("check")


def test_a_night_in_progress_takes_the_seasons_cut_and_can_be_finished_as_paid(sqlite_cli):
    prices = "--buy-in 333 --house 5% --unit JPY --split 100"
    sqlite_cli("seasons", "set", "S", *prices.split())
    sqlite_cli("night", "start", "--season", "S", "Ada", "Bo")
    sqlite_cli("night", "out", "Bo")
    sqlite_cli("night", "finish", "--paid")
    assert (house(sqlite_cli)[0][1], owed(sqlite_cli)) == ("33", "")
    sqlite_cli("undo", "--yes")
    assert len(sqlite_cli.rows("night")) == 2 and not sqlite_cli.rows("payments", "--made")


def test_a_late_entrant_moves_the_others_down_and_fills_the_pool(cli):
    night(cli, 1, "--buy-in 20 --split 100 Ada Bo Cy")
    assert not insert(cli, "Dev", 3).err.count("add up")
    assert [(name, place, prize) for name, (place, _, prize) in results(cli).items()] == [
        *(("Ada", "1", "80"), ("Bo", "2", "0"), ("Dev", "3", "0"), ("Cy", "4", "0"))
    ]
    cli("check")
    cli("undo", "--yes")
    assert results(cli)["Ada"][2] == "60" and results(cli)["Cy"][0] == "3"


@pytest.mark.parametrize(
    "terms",
    [
        "--buy-in 20 --fee 2 --split 50,30,20 --rebuy Cy",
        "--buy-in 20 --bounty 5 --house 10% --round 5 --split 70,30 --knockouts Ada=2",
        "--buy-in 1000 --unit JPY --house -1 --split 33.4,33.3,33.3 --tie Bo,Cy",
    ],
)
def test_inserting_gives_what_recording_them_all_would_have(sqlite_cli, terms):
    night(sqlite_cli, 1, f"Ada Bo Cy {terms}")
    insert(sqlite_cli, "Dev", 2)
    insert(sqlite_cli, "Eli", 5)
    night(sqlite_cli, 9, f"Ada Dev Bo Cy Eli {terms}")
    assert results(sqlite_cli, "--tournament", "N1") == results(sqlite_cli, "--tournament", "N9")
    assert house(sqlite_cli)[0][1] == house(sqlite_cli)[1][1]


def test_a_sheets_night_is_shared_again_only_if_the_seasons_split_made_it(sqlite_cli, write):
    sheet = "Date,Player,Place,Buy-in,Prize\n" + "".join(
        f"2026-03-0{day},Ada,1,10,{first}\n2026-03-0{day},Bo,2,10,{20 - first}\n"
        for day, first in ((1, 14), (8, 10))
    )
    sqlite_cli("seasons", "set", "S", "--split", "70,30")
    sqlite_cli("import", write("a.csv", sheet), "--season", "S")
    for day, prize in (("2026-03-01", "21"), ("2026-03-08", "10")):
        ran = sqlite_cli("results", "add", "Cy", "--tournament", day, "--place", 3, "--insert")
        assert results(sqlite_cli, "--tournament", day)["Ada"][2] == prize
        assert ("does not add up" in ran.err) == (prize == "10")


def test_an_award_is_winnings_and_no_night_title_or_points(cli):
    night(cli, 1, "--buy-in 10 --fee 5 --split 100 Ada Bo Cy Dev --paid")
    night(cli, 8, "--buy-in 10 --fee 5 --split 100 Ada Cy Bo Dev --paid")

    def figures():
        kept = ("player", "tournaments", "nights", "titles", "points", "average_finish", "itm")
        table = [[row[name] for name in kept] for row in cli.rows("standings")]
        others = ("players", "tournaments", "seasons", "ratings", "versus")
        return table, *map(cli.rows, others)

    before = figures()
    cli("seasons", "award", "S", "--split", "50,30,20")
    assert owed(cli) == "House Ada 20, House Bo 10, House Cy 10"
    won = {"Ada": "70", "Bo": "-20", "Cy": "-20", "Dev": "-30"}
    assert cli.by_player("winnings", "standings", "--season", "S") == won
    assert figures() == before and house(cli)[-1] == ("S award", "-40", "0")
    assert "nothing left" in cli("seasons", "award", "S", "--split", "100", code=1).err
    cli("check")


def test_a_guest_owes_no_dues_and_wins_no_award(sqlite_cli):
    cash(sqlite_cli, 1, "Gus=9 Ada=1 Bo=-10 --paid")
    sqlite_cli("players", "guest", "Gus")
    sqlite_cli("dues", "10")
    sqlite_cli("seasons", "award", "S", "--split", "80,20")
    assert owed(sqlite_cli) == "Bo Ada 6"


def test_two_awards_that_are_alike_are_two(sqlite_cli):
    night(sqlite_cli, 1, "Ada Bo Cy")
    for _ in range(2):
        sqlite_cli("seasons", "award", "S", "--split", "50,30,20", "--pool", "10")
    assert owed(sqlite_cli) == "House Ada 10, House Bo 6, House Cy 4"
    sqlite_cli("check")


def test_a_seasons_reports_show_what_is_owed_from_earlier_ones_and_its_expenses(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=17 Bo=-17", season="Spring")
    cash(sqlite_cli, 9, "Ada=0 Cy=0", season="Autumn")
    sqlite_cli("expense", "12", "--by", "Cy", "--for", "Trophy")

    def written(kind, season="Autumn"):
        sqlite_cli("report", "--output", f"r.{kind}", "--season", season)
        return Path(f"r.{kind}")

    assert "Still owed from Spring Bo pays Ada 17" in " ".join(written("txt").read_text().split())
    for kind in ("html", "md"):
        assert "Still owed from Spring" in written(kind).read_text("utf-8")
    assert "Still owed from" not in written("txt", "Spring").read_text()
    book = openpyxl.load_workbook(written("xlsx"))
    assert any("Trophy" in row and 12 in row for row in book["Expenses and dues"].values)
    sqlite_cli("pay", "Bo", "Ada", "--season", "Spring")
    assert "Still owed from" not in written("txt").read_text()


def test_those_who_tie_are_parted_by_no_more_than_a_step_of_rounding(sqlite_cli):
    terms = "--buy-in 930 --unit JPY --split 60,40 --round 100 --tie Ada,Bo"
    sqlite_cli("record", *terms.split(), "Ada", "Bo", "Cy")
    assert sqlite_cli.column("prize", "results") == ["1400", "1390", "0"]


def test_a_cash_game_is_started_beside_the_day_s_tournament(sqlite_cli):
    sqlite_cli("record", "--date", "2026-03-01", "Ada", "Bo")
    sqlite_cli("night", "start", "--date", "2026-03-01", "--cash", "Ada=10", "Bo=10")
    sqlite_cli("night", "finish", "Ada=5", "Bo=15")
    assert sqlite_cli.column("tournament", "tournaments") == ["2026-03-01", "2026-03-01 cash"]


def test_a_database_with_a_night_in_progress_is_not_called_empty(sqlite_cli):
    sqlite_cli("night", "start", "Ada", "Bo")
    assert "once it is finished" in sqlite_cli("standings").err


def test_a_place_that_is_corrected_past_a_prize_says_that_the_prize_stays(sqlite_cli):
    sqlite_cli("record", "--tournament", "N", "--buy-in", 10, "--split", 100, "Ada", "Bo", "Cy")
    edit = ("results", "edit", "Cy", "--tournament", "N", "--place")
    assert "--prize" not in sqlite_cli(*edit, 2).err
    assert "--prize" in sqlite_cli(*edit, 1).err


def test_one_who_played_under_two_names_owes_dues_once_when_they_are_merged(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=1 Bo=-1 --paid")
    cash(sqlite_cli, 2, "Ada=1 Bob=-1 --paid")
    sqlite_cli("dues", "10")
    sqlite_cli("players", "merge", "Bob", "Bo", "--yes")
    assert sqlite_cli.column("amount", "payments") == ["10", "10"]
    assert sqlite_cli.column("balance", "house") == ["20"]
    sqlite_cli("undo", "--yes")
    assert sqlite_cli.column("balance", "house") == ["30"]
