"""`record --replace` finds the night that it is to replace."""

import pytest

N1 = ("--tournament", "N1", "--date", "2026-03-06")
FIRST = ("--buy-in", 10, "Ada=20", "Bo")
SECOND = ("--buy-in", 10, "Bo=20", "Ada", "--replace")


def nights(cli):
    won = [row for row in cli.rows("results") if row["place"] == "1"]
    return [(row["tournament"], row["date"], row["season"], row["player"]) for row in won]


def test_with_no_date_it_replaces_the_one_night_of_that_name(cli):
    cli("record", "--tournament", "N1", "--date", "2026-03-06", "--season", "S", *FIRST)
    cli("record", "--tournament", "n1", *SECOND)
    assert nights(cli) == [("N1", "2026-03-06", "S", "Bo")]
    cli("undo", "--yes")
    assert nights(cli) == [("N1", "2026-03-06", "S", "Ada")]


@pytest.mark.parametrize(
    "named",
    [
        ("--tournament", "Final"),
        ("--tournament", "Final", "--date", "2026-03-07"),
        ("--tournament", "N1", "--date", "2026-03-06"),
    ],
)
def test_it_replaces_a_night_whose_name_and_date_were_corrected(sqlite_cli, named):
    sqlite_cli("record", "--tournament", "N1", "--date", "2026-03-06", *FIRST)
    sqlite_cli("tournaments", "edit", "N1", "--date", "2026-03-07", "--name", "Final")
    sqlite_cli("record", *named, *SECOND)
    assert nights(sqlite_cli) == [("Final", "2026-03-07", "", "Bo")]


def test_a_night_with_no_name_is_found_by_its_corrected_date(sqlite_cli):
    sqlite_cli("record", "--date", "2026-03-06", *FIRST)
    sqlite_cli("tournaments", "edit", "2026-03-06", "--date", "2026-03-07")
    assert "--replace" in sqlite_cli("record", "--date", "2026-03-07", *SECOND[:-1], code=1).err
    sqlite_cli("record", "--date", "2026-03-07", *SECOND)
    assert nights(sqlite_cli) == [("2026-03-06", "2026-03-07", "", "Bo")]


def test_of_several_nights_of_one_name_the_date_must_say_which(sqlite_cli):
    for day in ("2026-03-06", "2026-03-13"):
        sqlite_cli("record", "--tournament", "Friday", "--date", day, *FIRST)
    refusal = sqlite_cli("record", "--tournament", "Friday", *SECOND, code=1).err
    assert "2026-03-06, 2026-03-13" in refusal
    sqlite_cli("record", "--tournament", "Friday", "--date", "2026-03-13", *SECOND)
    assert [night[3] for night in nights(sqlite_cli)] == ["Ada", "Bo"]


def test_another_seasons_night_is_not_replaced(sqlite_cli):
    sqlite_cli("record", "--tournament", "N1", "--date", "2020-03-06", "--season", "A", *FIRST)
    sqlite_cli("record", "--tournament", "N1", "--season", "B", *SECOND)
    assert [night[2:] for night in nights(sqlite_cli)] == [("A", "Ada"), ("B", "Bo")]


def test_a_sheets_night_is_not_recorded_a_second_time(sqlite_cli, write):
    sheet = "Date,Event,Player,Place\n2020-03-06,N1,Ada,1\n2020-03-06,N1,Bo,2\n"
    sqlite_cli("import", write("a.csv", sheet))
    assert "also at a.csv" in sqlite_cli("record", "--tournament", "N1", *SECOND, code=1).err


def test_a_removed_night_comes_back_when_the_very_same_is_recorded(sqlite_cli):
    sqlite_cli("record", *N1, *FIRST)
    sqlite_cli("tournaments", "remove", "N1")
    sqlite_cli("record", *N1, *FIRST)
    assert nights(sqlite_cli) == [("N1", "2026-03-06", "", "Ada")]
    sqlite_cli("record", *N1, *SECOND)
    assert nights(sqlite_cli) == [("N1", "2026-03-06", "", "Bo")]


def test_a_night_that_was_counted_as_new_is_counted_once_and_replaced_by_its_own_name(cli):
    cli("record", *N1, *FIRST, "--season", "S")
    for _ in range(2):
        cli("record", *N1, *FIRST, "--as-new")
    cli("record", "--tournament", "N1 (2026-03-06)", *SECOND)
    assert sorted(nights(cli)) == [
        ("N1", "2026-03-06", "S", "Ada"),
        ("N1 (2026-03-06)", "2026-03-06", "S", "Bo"),
    ]
    cli("check")


def test_a_night_may_gain_a_player_without_replace_but_not_lose_one(sqlite_cli):
    sqlite_cli("record", *N1, "Ada", "Bo")
    sqlite_cli("record", *N1, "Ada", "Bo", "Cy")
    assert "--replace" in sqlite_cli("record", *N1, "Ada", "Bo", code=1).err
    assert sqlite_cli.column("player", "results") == ["Ada", "Bo", "Cy"]
