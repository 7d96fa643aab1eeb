"""Points, results, seasons and payments, through the command line."""

import subprocess
import sys
from decimal import Decimal

import pytest

from tests.corpus import CORPUS, answers, needs_corpus

# Linear points: Ada 3 + 1 + 2, Bo 2 + 3 + 1, Cy 1 + 2 + 4, Di 3.
SEASON = """Date,Event,Player,Place,Knockouts,Buy-in,Prize
2026-01-09,One,Ada,1,2,$10,$30
2026-01-09,One,Bo,2,0,$10,$0
2026-01-09,One,Cy,3,0,$10,$0
2026-01-16,Two,Bo,1,1,$10,$30
2026-01-16,Two,Cy,2,1,$10,$0
2026-01-16,Two,Ada,3,0,$10,$0
2026-01-23,Three,Cy,1,3,$10,$40
2026-01-23,Three,Di,2,0,$10,$0
2026-01-23,Three,Ada,3,0,$10,$0
2026-01-23,Three,Bo,4,0,$10,$0
"""
RECORDED = "Date,Player,Place,Points\n2026-02-06,Ada,1,7.125\n2026-02-06,Bo,2,4\n"
CASH = "Date,Player,Net\n2026-03-06,Ada,$5\n2026-03-06,Eve,-$5\n"
DUEL = "5H 5C 6S 7S KD 2C 3S 8S 8D TD\n"


@pytest.fixture
def club(cli, write):
    cli("import", write("season.csv", SEASON), "--season", "Spring")
    return cli


def table(cli, *options, column="points"):
    rows = cli.rows("standings", *options)
    return ", ".join(f"{row['place']} {row['player']} {row[column]}".strip() for row in rows)


def decimals(by_player):
    return {player: Decimal(value) for player, value in by_player.items()}


@needs_corpus
@answers("sheets/")
def test_real_sheets_give_their_known_answers(cli, name, expected):
    cli("import", CORPUS / name)
    assert len(cli.rows("tournaments")) == expected["tournaments"]
    if "unit" in expected:
        assert set(cli.column("unit", "standings")) == {expected["unit"]}
    if "winnings" in expected:
        assert decimals(cli.by_player("winnings", "standings")) == decimals(expected["winnings"])
    for choice, points in expected.get("points", {}).items():
        scoring, _, best = choice.partition(", best ")
        options = ["--scoring", scoring, *(["--best", best] if best else [])]
        assert decimals(cli.by_player("points", "standings", *options)) == decimals(points)
        if choice in ("linear", "recorded"):
            assert decimals(cli.by_player("points", "standings")) == decimals(points)
    cli("check")
    cli("undo", "--yes")
    assert cli.rows("results") == []
    cli("check")


@needs_corpus
def test_ambiguous_dates_are_refused_until_the_order_is_given(cli):
    sheet = CORPUS / "sheets" / "ambiguous-dates.csv"
    assert "--dates" in cli("import", sheet, code=1).err
    cli("import", sheet, "--dates", "dmy")
    assert set(cli.column("date", "results")) == {"2026-04-03", "2026-04-10"}


def test_places_earn_linear_points_and_ties_are_broken(club):
    assert table(club) == "1 Cy 7, 2 Bo 6, 3 Ada 6, 4 Di 3"
    assert table(club, column="tie_break") == "1 Cy, 2 Bo countback, 3 Ada countback, 4 Di"
    assert table(club, "--tie-breaks", "head-to-head") == "1 Cy 7, 2 Ada 6, 3 Bo 6, 4 Di 3"
    assert table(club, "--tie-breaks", "none") == "1 Cy 7, 2 Ada 6, 2 Bo 6, 4 Di 3"


def test_bonuses_count_before_the_best_nights_are_chosen(club):
    options = ("--best", "1", "--knockout", "2", "--attendance", "0.5")
    assert table(club, *options) == "1 Cy 10.50, 2 Ada 7.50, 3 Bo 5.50, 4 Di 3.50"


def test_movement_is_since_the_night_before(club):
    assert table(club, column="movement") == "1 Cy 2, 2 Bo -1, 3 Ada -1, 4 Di"
    by_money = table(club, "--by", "winnings", column="movement")
    assert by_money == "1 Cy 2, 2 Ada -1, 2 Bo -1, 4 Di"
    assert table(club, "--tournament", "Two", column="movement") == "1 Bo, 2 Cy, 3 Ada"


def test_a_player_filter_changes_no_figure(club):
    club("record", "--buy-in", "5", "Di=10", "Eve")
    for row in club.rows("standings"):
        assert club.rows("standings", "--player", row["player"]) == [row]


def test_dates_select_nights(club):
    assert table(club, "--until", "2026-01-16") == "1 Bo 5, 2 Ada 4, 3 Cy 3"


def test_points_come_from_every_unit_unless_one_is_asked_for(club):
    club("record", "--buy-in", "5", "Di=10", "Eve")
    rows = {row["player"]: row for row in club.rows("standings")}
    shown = ("points", "tournaments", "titles", "winnings", "unit")
    assert [rows["Di"][name] for name in shown] == ["5", "2", "1", "-10", "USD"]
    assert [rows["Eve"][name] for name in shown] == ["1", "1", "0", "", "USD"]
    assert "winnings are in USD only" in club("standings").err
    assert table(club, "--unit", "money") == "1 Di 2, 2 Eve 1"


def test_a_league_with_no_money_is_not_mixed_with_duels(cli, write):
    cli("record", "Ada", "Bo")
    cli("import", write("duel.txt", DUEL))
    assert table(cli) == "1 Ada 2, 2 Bo 1"
    assert table(cli, "--player", "Player 2", column="winnings") == "1 Player 2 1"


def test_cash_games_earn_no_points(cli, write):
    cli("import", write("cash.csv", CASH))
    assert table(cli) == "1 Ada, 2 Eve"
    assert "no points to order by" in cli("standings", "--by", "points", code=1).err
    assert "change nothing" in cli("standings", "--best", "3").err


def test_a_player_with_no_points_stands_last(club, write):
    club("import", write("cash.csv", CASH))
    assert table(club).endswith("4 Di 3, 5 Eve")


def test_unscored_nights_earn_points_only_under_a_chosen_scoring(club):
    club.sql("UPDATE nights SET scored = false")
    assert set(club.column("points", "standings")) == {""}
    assert table(club, "--scoring", "linear") == "1 Cy 7, 2 Bo 6, 3 Ada 6, 4 Di 3"


def test_recorded_points_keep_their_decimals_and_a_mixture_is_pointed_out(club, write):
    club("import", write("own.csv", RECORDED), "--decimal", "point")
    assert club.by_player("points", "standings")["Ada"] == "13.125"
    assert "adds recorded points (1 night) to linear" in club("standings").err
    assert table(club, "--scoring", "recorded") == "1 Ada 7.125, 2 Bo 4"
    assert "No points are recorded for One" in club("standings", "--scoring", "recorded").err
    assert club.by_player("points", "standings", "--scoring", "linear")["Ada"] == "8"


def test_an_undefined_scoring_names_the_night(club):
    club("record", "--tournament", "Free", "--date", "2026-02-01", "Ada", "Bo")
    assert "Free (2026-02-01)" in club("standings", "--scoring", "dr-neau", code=1).err


def test_an_explanation_shows_nights_drops_and_the_deciding_tie_break(club):
    rows = club.rows("standings", "--explain", "ada", "--best", "2")
    assert [(row["tournament"], row["points"], row["dropped"]) for row in rows] == [
        ("One", "3", "false"),
        ("Two", "1", "true"),
        ("Three", "2", "false"),
    ]
    told = club("standings", "--explain", "Ada").out
    assert "Ada is 3rd with 6 points from 3 nights." in told
    assert "countback: Bo (1 × 1st, 1 × 2nd, 1 × 4th), Ada (1 × 1st, 2 × 3rd)" in told
    shared = club("standings", "--explain", "Ada", "--tie-breaks", "titles").out
    assert "No tie-break parts Ada from Bo." in shared


def test_results_carry_money_and_points(club):
    (row,) = club.rows("results", "--tournament", "Three", "--player", "Cy", "--knockout", "1")
    shown = ("date", "place", "paid", "prize", "winnings", "knockouts", "points", "unit")
    assert [row[name] for name in shown] == ["2026-01-23", "1", "10", "40", "30", "3", "7", "USD"]
    assert club.column("player", "results", "--limit", "4") == ["Ada", "Bo", "Cy", "Bo"]


def test_a_re_entry_shows_its_points_once(cli, write):
    cli("import", write("a.csv", "Event,Player,Place\nOne,Ada,3\nOne,Bo,2\nOne,Ada,1\n"))
    assert cli.column("points", "results") == ["3", "2", ""]


def test_a_season_keeps_its_choices_until_they_are_overridden_or_cleared(club):
    club("seasons", "set", "spring", "--scoring", "10, 7, 5", "--tie-breaks", "none")
    club("seasons", "set", "SPRING", "--best", "2")
    assert table(club) == "1 Bo 17, 1 Cy 17, 3 Ada 15, 4 Di 7"
    assert table(club, "--best", "all") == "1 Cy 22, 2 Ada 20, 3 Bo 17, 4 Di 7"
    (row,) = club.rows("seasons")
    assert list(row.values()) == [
        *("Spring", "3", "2026-01-09", "2026-01-23", "10,7,5", "2", "", "", "none"),
        *[""] * 9,
    ]
    club("seasons", "set", "Spring", "--clear")
    assert table(club) == "1 Cy 7, 2 Bo 6, 3 Ada 6, 4 Di 3"


def test_each_season_is_scored_its_own_way(club):
    assert "new season" in club("seasons", "set", "Summer", "--scoring", "50", "--best", "1").out
    for name in ("Four", "Five"):
        club("record", "--tournament", name, "--season", "summer", "Di", "Ada")
    assert table(club) == "1 Di 53, 2 Cy 7, 3 Ada 6, 4 Bo 6"
    assert "its own season" in club("standings").err


def test_a_scoring_that_cannot_be_used_is_not_saved(club):
    club("seasons", "set", "Spring", code=2)
    club("seasons", "set", "Spring", "--scoring", "n +", code=1)
    assert "One" in club("seasons", "set", "Spring", "--scoring", "1 / (f - 1)", code=1).err
    assert club.column("scoring", "seasons") == [""]


def test_the_library_takes_the_same_choices(club, database):
    first = database.standings(scoring="10,7,5", best=1, knockout=Decimal("0.5"))[0]
    assert (first.player, first.points) == ("Cy", Decimal("11.5"))


def test_named_scorings_load_nothing_heavy(sqlite_cli, write):
    sqlite_cli("import", write("season.csv", SEASON))
    command = ["-X", "importtime", "-m", "tracker", "standings", "--scoring", "dr-neau"]
    ran = subprocess.run(
        [sys.executable, *command, "--db", sqlite_cli.location], capture_output=True, text=True
    )
    assert "Ada" in ran.stdout
    assert not [name for name in ("simpleeval", "numpy", "sqlalchemy.orm") if name in ran.stderr]


def paid(cli, *options):
    return [" ".join(row.values()) for row in cli.rows("payments", *options)]


def test_each_unit_is_paid_apart(club, write):
    club("import", write("duel.txt", DUEL))
    assert paid(club) == ["Di Cy 10 USD", "Player 1 Player 2 1 chips"]
    assert paid(club, "--tournament", "One") == ["Bo Ada 10 USD", "Cy Ada 10 USD"]
    assert paid(club, "--tournament", "One", "--player", "cy") == ["Cy Ada 10 USD"]


def test_balances_that_do_not_add_up_are_refused_with_the_difference(club):
    club("record", "--tournament", "Four", "--buy-in", "$10", "Ada=17.50", "Bo")
    refused = club("payments", code=1)
    assert "2.50 USD less was won than was lost (Four: -2.50)" in refused.err
    assert not refused.out


def test_incomplete_results_are_given_as_a_cause(cli):
    cli("record", "Ada=30", "Bo")
    assert "2 incomplete results" in cli("payments", code=1).err


def test_chips_that_do_not_add_up_do_not_hold_up_money(club, write):
    club("import", write("ladder.txt", "32T3K 765\nT55J5 684\n"))
    assert paid(club) == ["Di Cy 10 USD"]
    assert "Left out: chips" in club("payments").err
    assert "2,133 chips more" in club("payments", "--unit", "chips", code=1).err


def test_open_rounds_must_be_settled_before_anyone_pays(cli, write):
    cli("import", write("duel.txt", DUEL), "--no-settle")
    assert "tracker settle" in cli("payments", code=1).err


def test_level_balances_need_no_payment(club):
    assert "nothing to pay" in club("payments", "--player", "Ada").err


@pytest.mark.parametrize("command", ["standings", "payments"])
def test_nights_that_two_sheets_name_differently_count_once(cli, write, command):
    cli("import", write("log.csv", CASH))
    before = cli.rows(command)
    named = "Game,Date,Player,Net\n1,2026-03-06,Ada,$5\n1,2026-03-06,Eve,-$5\n"
    assert "and counts once" in cli("import", write("games.csv", named)).err
    assert cli.rows(command) == before
