"""Corrections and adjustments, through the command line."""

import pytest

from tests.standings.test_league import SEASON, table

BONUS = """Date,Player,Place,Points,Bonus
2026-03-06,Odile,1,10,0
2026-03-06,Pavel,2,7,5
2026-03-06,Quinn,3,5,1
"""
FOURTH = "2026-01-30,Four,Di,1,1,$10,$20\n2026-01-30,Four,Bo,2,0,$10,$0\n"
ONE = ("--tournament", "One")


def with_a_season(cli, write):
    cli("import", write("season.csv", SEASON), "--season", "Spring")
    return cli


@pytest.fixture
def club(sqlite_cli, write):
    return with_a_season(sqlite_cli, write)


def results(cli, *options):
    rows = cli.rows("results", *(options or ONE))
    return ", ".join(f"{row['place']} {row['player']} {row['winnings']}".strip() for row in rows)


def test_a_correction_outlives_later_imports_of_its_sheet_and_can_be_undone(cli, write):
    club = with_a_season(cli, write)
    assert "does not add up: 10 USD" in club("results", "edit", "ada", *ONE, "--prize", "20").err
    assert not club("results", "edit", "Bo", *ONE, "--prize", "10", "--why", "chop").err
    for sheet, options in ((SEASON, ()), (SEASON + FOURTH, ()), (SEASON, ("--replace",))):
        ran = club("import", write("season.csv", sheet), "--season", "Spring", *options)
        assert "correction" not in ran.err
        assert results(club) == "1 Ada 10, 2 Bo 0, 3 Cy -10"
    explained = club("standings", "--explain", "Bo").out
    assert "One is corrected by change 3: prize 10 (chop)" in explained
    club("undo", "2", "--yes")
    assert results(club) == "1 Ada 20, 2 Bo 0, 3 Cy -10"
    club("check")


def test_it_is_said_once_when_the_sheet_changes_a_corrected_result(club, write):
    club("results", "edit", "Cy", *ONE, "--paid", "20")
    changed = SEASON.replace("One,Cy,3,0,$10", "One,Cy,3,0,$15")
    told = club("import", write("season.csv", changed), "--replace").err
    assert "One, Cy: the source has changed" in told and "paid 15" in told and "undo 2" in told
    assert results(club).endswith("Cy -20")
    assert "correction" not in club("import", write("season.csv", changed + FOURTH)).err
    gone = "".join(line for line in changed.splitlines(True) if ",One," not in line)
    assert "night is gone" in club("import", write("season.csv", gone), "--replace").err


def test_an_added_result_counts_once_when_the_sheet_gains_it(club, write):
    assert "new player" in club("results", "add", "Eve", *ONE, "--place", "4").err
    assert results(club).endswith("3 Cy -10, 4 Eve -10")
    told = club(
        "import", write("season.csv", SEASON + "2026-01-09,One,Eve,4,0,$10,$0\n"), "--replace"
    )
    assert "from no such result" in told.err and results(club).endswith("3 Cy -10, 4 Eve -10")
    club("check")


def test_undoing_an_added_result_takes_its_new_player_too(club):
    club("results", "add", "Eve", *ONE, "--place", "4")
    club("undo", "--yes")
    assert club.sql("SELECT count(*) FROM players") == [(4,)]


def test_a_removed_result_stays_out_and_the_house_can_be_corrected(club, write):
    club("results", "remove", "Cy", *ONE, "--house", "-10")
    club("import", write("season.csv", SEASON + FOURTH))
    assert results(club) == "1 Ada 20, 2 Bo -10"
    assert club.column("amount", "house") == ["-10"]
    club("check")


def test_a_removed_night_stays_out_and_comes_back_as_it_was(cli, write):
    club = with_a_season(cli, write)
    club("tournaments", "edit", "Two", "--name", "Deux", "--season", "Cup")
    before = club.rows("results")
    club("tournaments", "remove", "Deux")
    assert "taken out" not in club("import", write("season.csv", SEASON + FOURTH)).err
    assert club.column("tournament", "tournaments") == ["One", "Three", "Four"]
    club("check")
    club("undo", "4", "--yes")
    club("undo", "3", "--yes")
    assert club.rows("results") == before


@pytest.mark.parametrize("again", [["Bo", "Ada"], ["Ada", "Bo"]])
def test_recording_a_removed_night_starts_it_afresh(sqlite_cli, again):
    night = ("record", *ONE, "--date", "2026-01-09")
    sqlite_cli(*night, "Ada", "Bo")
    sqlite_cli("results", "edit", "Bo", *ONE, "--place", "7")
    sqlite_cli("tournaments", "remove", "One")
    sqlite_cli(*night, *again)
    assert results(sqlite_cli) == f"1 {again[0]}, 2 {again[1]}"
    sqlite_cli("undo", "--yes")
    assert not sqlite_cli.rows("results")


def test_corrected_points_change_nobody_elses_under_any_scoring(club):
    club("results", "edit", "Cy", *ONE, "--points", "0")
    assert club.column("points", "results", *ONE) == ["3", "2", "0"]
    assert club.column("points", "results", *ONE, "--scoring", "9,8,7") == ["9", "8", "0"]


def test_a_sheets_bonus_is_added_and_its_own_points_can_be_corrected(cli, write):
    cli("import", write("bonus.csv", BONUS))
    assert table(cli) == "1 Pavel 12, 2 Odile 10, 3 Quinn 6"
    cli("results", "edit", "Quinn", "--tournament", "2026-03-06", "--points", "4")
    assert table(cli).endswith("Quinn 5")
    assert table(cli, "--scoring", "linear") == "1 Pavel 7, 2 Odile 3, 3 Quinn 2"


def test_a_net_is_corrected_as_a_net(sqlite_cli):
    sqlite_cli("record", "--cash", *ONE, "Ada=5", "Bo=20:10")
    assert "--winnings" in sqlite_cli("results", "edit", "Ada", *ONE, "--prize", "9", code=1).err
    sqlite_cli("results", "edit", "Ada", *ONE, "--winnings", "7")
    sqlite_cli("results", "edit", "Bo", *ONE, "--winnings", "-7")
    assert results(sqlite_cli) == "Ada 7, Bo -7" and sqlite_cli.column("prize", "results") == [
        "",
        "13",
    ]
    sqlite_cli("check")


def test_one_of_two_entries_must_be_named(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", "Event,Player,Place\nOne,Ada,3\nOne,Bo,2\nOne,Ada,1\n"))
    assert (
        "--entry: 1 has place 3; 2 has place 1"
        in sqlite_cli("results", "remove", "Ada", *ONE, code=1).err
    )
    sqlite_cli("results", "remove", "Ada", *ONE, "--entry", "1")
    assert results(sqlite_cli) == "1 Ada, 2 Bo"
    sqlite_cli("check")


def test_a_correction_follows_a_renamed_player(club, write):
    club("results", "edit", "Cy", *ONE, "--place", "2")
    club("players", "rename", "Cy", "Cyrus")
    assert "correction" not in club("import", write("season.csv", SEASON + FOURTH)).err
    assert results(club) == "1 Ada 20, 2 Bo -10, 2 Cyrus -10"


def test_an_adjustment_counts_in_its_season_is_never_dropped_and_is_explained(cli, write):
    club = with_a_season(cli, write)
    club("record", "--season", "Summer", "--date", "2026-06-01", "Eve", "Cy")
    club("adjust", "Cy", "-2.5", "--season", "spring", "--why", "Late twice")
    club("adjust", "Eve", "+1", "--season", "Spring", "--why", "Hosted")
    spring = ("--season", "Spring")
    assert table(club, *spring) == "1 Bo 6, 2 Ada 6, 3 Cy 4.50, 4 Di 3, 5 Eve 1"
    assert club.by_player("points", "standings", *spring, "--best", "1")["Cy"] == "1.50"
    assert table(club, "--season", "Summer") == "1 Eve 2, 2 Cy 1"
    assert table(club, "--until", "2026-01-16") == "1 Bo 5, 2 Ada 4, 3 Cy 3"
    rows = club.rows("standings", *spring, "--explain", "Cy")
    assert [(row["points"], row["note"]) for row in rows][2:] == [("4", ""), ("-2.5", "Late twice")]
    assert club.column("why", "corrections", *spring) == ["Late twice", "Hosted"]
    club("undo", "3", "--yes")
    assert table(club, *spring).startswith("1 Cy 7")


def test_what_cannot_be_corrected_is_refused_and_nothing_is_stored(sqlite_cli, write):
    sqlite_cli("import", write("season.csv", SEASON), "--season", "Spring")
    for arguments, cause in {
        "results edit Zed --tournament One --place 1": "no player 'Zed'",
        "results edit Di --tournament One --place 1": "no result in One",
        "results edit Ada --tournament Nine --place 1": "no tournament",
        "results edit Ada --tournament One": "Give --place",
        "results edit Ada --tournament One --place 1": "already",
        "results edit Ada --tournament One --place 0": "from 1",
        "results edit Ada --tournament One --prize 31": "more than the pool of 30",
        "results edit Ada --tournament One --prize €5": "not USD",
        "results edit Ada --tournament One --paid -5": "negative",
        "results edit Ada --tournament One --points many": "not a number of points",
        "results add Ada --tournament One --place 4": "already",
        "tournaments remove Nine": "no tournament",
        "adjust Zed 1 --season Spring --why x": "no player",
        "adjust Ada 1 --season Fall --why x": "no season",
        "adjust Ada 0 --season Spring --why x": "change nothing",
        "adjust Ada 1 --season Spring --why=": "reason",
        "seasons set Spring --scoring 5,3 --split 50,30": "adds up to 80",
    }.items():
        assert cause in sqlite_cli(*arguments.split(), code=1).err
    assert len(sqlite_cli.rows("imports")) == 1 and sqlite_cli.column("scoring", "seasons") == [""]
