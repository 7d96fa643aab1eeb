"""The settings, and what takes its defaults from them."""

from pathlib import Path

import pytest

DUEL = "5H 5C 6S 7S KD 2C 3S 8S 8D TD\n"
LEDGER = (
    "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net\n"
    "Ada,aaaaaaaaa1,2026-03-05T19:00:00.000Z,,2000,,3500,1500\n"
    "Bo,bbbbbbbbb1,2026-03-05T19:00:01.000Z,,2000,,500,-1500\n"
)


@pytest.fixture
def club(cli):
    """Ada won in Spring, and Bo in Autumn, which is the current season."""
    cli("record", "Ada", "Bo", "--tournament", "One", "--date", "2026-03-05", "--season", "Spring")
    cli("settings", "--season", "Autumn")
    cli("record", "Bo", "Cy", "--tournament", "Two", "--date", "2026-09-03")
    return cli


def saved(cli):
    return {row["setting"]: row["value"] for row in cli.rows("settings") if row["value"]}


def seasons(cli):
    return {row["tournament"]: row["season"] for row in cli.rows("tournaments")}


def test_a_setting_stays_until_it_is_changed_cleared_or_undone(cli):
    cli("settings", "--season", "2026", "--me", "Ada", "--encoding", "windows-1251")
    cli("settings", "--timezone", "UTC-5", "--me", "", "--clear", "season")
    assert saved(cli) == {"encoding": "cp1251", "timezone": "UTC-5"}
    cli("undo", "--yes")
    assert saved(cli) == {"season": "2026", "me": "Ada", "encoding": "cp1251"}
    cli("check")


@pytest.mark.parametrize(
    "bad", [("--timezone", "Mars"), ("--encoding", "morse"), ("--season", "Sprng")]
)
def test_a_bad_setting_saves_nothing(club, bad):
    assert bad[1] in club("settings", "--me", "Ada", *bad, code=1).err
    assert saved(club) == {"season": "Autumn"}


def test_what_is_typed_goes_into_the_current_season_at_its_prices(club):
    club("seasons", "set", "Autumn", "--buy-in", "10", "--split", "100")
    club("record", "Cy", "Bo", "--tournament", "Three")
    club("record", "Cy", "Bo", "--tournament", "Late", "--date", "2026-04-01", "--season", "Spring")
    club("match", "Bo", "Cy", "--tournament", "Ladder")
    club("tournaments", "start", "Cup", "Bo", "Cy", "--system", "knockout")
    club("adjust", "Cy", "5", "--why", "Cake")
    in_autumn = {name for name, season in seasons(club).items() if season == "Autumn"}
    assert in_autumn == {"Two", "Three", "Ladder", "Cup"}
    assert club.by_player("prize", "results", "--tournament", "Three")["Cy"] == "20"
    assert club.by_player("points", "standings")["Cy"] == str(1 + 2 + 5)


def test_a_night_in_progress_keeps_the_season_and_the_weight_that_it_started_with(club):
    club("night", "start", "Bo", "Di", "--tournament", "Final", "--weight", "1.25")
    club("settings", "--season", "Winter")
    club("night", "out", "Bo")
    club("night", "finish")
    assert club.by_player("points", "standings", "--season", "Autumn")["Di"] == "2.50"


def test_a_correction_or_a_further_match_leaves_a_tournament_in_its_season(club):
    club("record", "Bo", "Ada", "--tournament", "One", "--replace")
    club("match", "Ada", "Bo", "--tournament", "Ladder", "--season", "Spring")
    club("match", "Ada", "Cy", "--tournament", "Ladder")
    assert seasons(club) == {"One": "Spring", "Two": "Autumn", "Ladder": "Spring"}
    assert club.column("player", "results", "--season", "Spring") == ["Bo", "Ada"]


def test_of_two_nights_of_one_name_the_current_season_s_is_replaced(club):
    club("record", "Cy", "Bo", "--tournament", "One", "--date", "2026-09-10")
    club("record", "Di", "Bo", "--tournament", "One", "--replace")
    assert club.column("player", "results", "--all-seasons") == [
        *["Ada", "Bo", "Bo", "Cy", "Di", "Bo"]
    ]


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ((), {"Bo", "Cy"}),
        (("--since", "2026-01-01"), {"Bo", "Cy"}),
        (("--all-seasons",), {"Ada", "Bo", "Cy"}),
        (("--season", "Spring"), {"Ada", "Bo"}),
        (("--tournament", "One"), {"Ada", "Bo"}),
        (("--until", "2026-06-30"), {"Ada", "Bo"}),
    ],
)
def test_tables_keep_to_the_current_season_unless_another_is_meant(club, options, players):
    for command in ("standings", "results"):
        assert set(club.column("player", command, *options)) == players
        assert ("This is Autumn" in club(command, *options).err) == (players == {"Bo", "Cy"})
    club("report", "-o", "table.txt", *options)
    assert ("Ada" in Path("table.txt").read_text()) == ("Ada" in players)


def test_points_are_explained_within_the_current_season(club):
    assert club.column("tournament", "standings", "--explain", "Bo") == ["Two"]
    assert len(club.rows("standings", "--explain", "Bo", "--all-seasons")) == 2


def test_an_empty_current_season_says_where_the_rest_is(club):
    club("settings", "--season", "Winter")
    for ran in (club("standings"), club("results"), club("report", code=1)):
        assert "Nothing has been played yet in Winter, the current season. --all-seasons" in ran.err
    assert "Winter" in club.column("season", "seasons")


def test_an_import_outside_the_current_season_says_where_it_is(club, write):
    said = club("import", write("duels.txt", DUEL)).err
    assert "Outside the current season, Autumn: duels." in said
    assert "`tracker standings --tournament duels`" in said
    assert "--all-seasons adds 2 other tournaments" in club("standings").err


def test_files_that_are_moved_into_the_season_as_advised_count_once(club, write):
    files = write("duels.txt", DUEL), write("ledger.csv", LEDGER)
    assert "with --season Autumn and --replace" in club("import", *files).err
    assert "Outside" not in club("import", *files, "--season", "Autumn", "--replace").err
    assert sorted(seasons(club).values()) == ["Autumn"] * 3 + ["Spring"]


def test_an_import_takes_the_saved_zone_unless_it_is_given_one(cli, write):
    ledger = write("ledger.csv", LEDGER)
    cli("settings", "--timezone", "Pacific/Auckland")
    cli("import", ledger)
    cli("settings", "--timezone", "UTC-5")
    assert "already imported" in cli("import", ledger).err
    assert cli.column("date", "tournaments") == ["2026-03-06"]
    cli("import", ledger, "--replace", "--timezone", "UTC")
    assert cli.column("date", "tournaments") == ["2026-03-05"]
    assert "ignored" not in cli("import", write("duels.txt", DUEL)).err


def test_an_import_takes_the_saved_code_page_unless_it_is_given_one(cli):
    cli("settings", "--encoding", "cp1251")
    sheet = "Date,Player,Place\n2026-03-{0},{1},1\n2026-03-{0},Bo,2\n"
    Path("a.csv").write_text(sheet.format("05", "Иван"), "cp1251")
    Path("b.csv").write_text(sheet.format("12", "Łucja"), "cp1250")
    cli("import", "a.csv")
    cli("import", "b.csv", "--encoding", "cp1250")
    assert set(cli.column("player", "players")) == {"Иван", "Łucja", "Bo"}


def test_a_name_that_two_seasons_use_never_picks_the_earlier_night_unasked(sqlite_cli):
    for season, day in (("Spring", "2026-03-05"), ("Autumn", "2026-09-03")):
        sqlite_cli("settings", "--season", season)
        assert not sqlite_cli("record", "Ada", "Bo", "--tournament", "Final", "--date", day).err
    refusal = sqlite_cli("tournaments", "remove", "Final", code=1).err
    assert "'Final (2026-09-03)' is in Autumn, and 'Final (2026-03-05)' in Spring" in refusal
    assert sqlite_cli.rows("results", "--tournament", "Final", "--season", "Spring")
    sqlite_cli("tournaments", "remove", "Final (2026-03-05)")
    assert sqlite_cli.column("date", "results", "--all-seasons") == ["2026-09-03"] * 2
