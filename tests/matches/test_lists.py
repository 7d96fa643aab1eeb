"""Matches outside any pairing system: stored, counted, corrected and undone."""

import openpyxl
import pytest

from tracker import Database, TrackerError

HEADER = "Date,Player 1,Player 2,Score\n"
LIST = HEADER + "2026-03-06,Odile,Pavel,3-2\n2026-03-06,Pavel,Odile,1-1\n"


def wins(cli, *filters):
    return {name: int(n) for name, n in cli.by_player("wins", "wins", *filters).items() if n != "0"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Date,Player 1,Player 2,Score 1,Score 2\n2026-03-06,Odile,Pavel,3,2\n"
            "2026-03-06,Odile,Quinn,3,2\n2026-03-06,Pavel,Quinn,3,0\n2026-03-06,Pavel,Rosa,2,3\n",
            {"Odile": 2, "Pavel": 1, "Rosa": 1},
        ),
        (
            "Date,Player 1,Player 2,Winner\n2026-03-06,Odile,Pavel,Pavel\n"
            "2026-03-06,Quinn,Rosa,Rosa\n2026-03-13,Odile,Rosa,Rosa\n",
            {"Rosa": 2, "Pavel": 1},
        ),
        (
            "Date,Winner,Loser\n2026-03-06,Odile,Pavel\n2026-03-06,Quinn,Rosa\n"
            "2026-03-06,Odile,Quinn\n2026-03-13,Pavel,Odile\n",
            {"Odile": 2, "Pavel": 1, "Quinn": 1},
        ),
    ],
)
def test_a_list_gives_wins_and_its_leader_heads_the_standings(sqlite_cli, write, text, expected):
    sqlite_cli("import", write("list.csv", text))
    assert wins(sqlite_cli) == expected
    first, second, *_ = sqlite_cli.rows("standings")
    assert (first["player"], first["winnings"], second["place"]) == (next(iter(expected)), "", "2")
    sqlite_cli("check")


def test_a_workbook_holds_matches_beside_results_and_fixtures(sqlite_cli):
    book = openpyxl.Workbook()
    for title, rows in {
        "Heads up": [["Home", "Away", "Home score", "Away score"], ["Odile", "Pavel", 2, 3]],
        "Fixtures": [["Home", "Away"], ["Quinn", "Odile"]],
        "Nights": [
            ["Date", "Player", "Net"],
            ["2026-03-06", "Odile", 5],
            ["2026-03-06", "Rosa", -5],
        ],
    }.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save("club.xlsx")
    assert "passed over" in sqlite_cli("import", "club.xlsx").err
    assert wins(sqlite_cli) == {"Pavel": 1}
    assert sqlite_cli.by_player("winnings", "results") == {"Odile": "5", "Rosa": "-5"}


def test_a_list_is_grown_corrected_and_undone_like_any_file(cli, write):
    cli("import", write("list.csv", LIST))
    assert "skipped" in cli("import", "list.csv").err
    grown = LIST + "2026-03-06,Odile,Pavel,0-3\n"
    assert "1 new and 2 records as before" in cli("import", write("list.csv", grown)).err
    assert cli.column("winner", "matches") == ["Odile", "", "Pavel"]
    assert "--replace" in cli("import", write("list.csv", grown.replace("3-2", "2-3")), code=1).err
    cli("import", "list.csv", "--replace")
    assert cli.column("score", "matches") == ["2-3", "1-1", "0-3"]
    cli("check")
    cli("undo", "--yes")
    assert cli.column("winner", "matches") == ["Odile", "", "Pavel"]
    assert "1 match went" in cli("undo", "--yes").out
    assert "2 matches" in cli("undo", "--yes").out
    assert cli.sql("SELECT count(*) FROM players UNION SELECT count(*) FROM tournaments") == [(0,)]


def test_a_match_that_two_sources_tell_counts_once_and_keeps_its_score(cli, write):
    cli("match", "odile", "pavel", "--date", "2026-03-06")
    cli("import", write("a.csv", HEADER + "2026-03-06,Pavel,Odile,2-3\n"))
    assert cli.column("score", "matches") == ["2-3"]
    refused = cli("import", write("b.csv", "Date,Winner,Loser\n2026-03-06,Pavel,Odile\n"), code=1)
    assert "with another result: odile beat pavel 3-2" in refused.err
    cli("undo", "--yes")
    assert cli.column("score", "matches") == [""]


def test_the_same_two_may_meet_in_two_tournaments_or_two_undated_lists(sqlite_cli, write):
    for name, day in (("a", "2026-03-06"), ("b", "2026-03-06"), ("c", ""), ("d", "")):
        file = write(f"{name}.csv", f"Date,Winner,Loser,Notes\n{day},Odile,Pavel,{name}\n")
        sqlite_cli("import", file, "--tournament", name if day else "Ladder")
    assert sqlite_cli.column("tournament", "matches") == ["a", "b", "Ladder", "Ladder"]


def test_typing_a_match_twice_is_two_matches_unless_it_is_replaced(sqlite_cli):
    day = ("--date", "2026-03-06")
    sqlite_cli("match", "Odile", "Pavel", *day, "--season", "Spring")
    assert "2nd match" in sqlite_cli("match", "Odile", "Pavel", "--score", "2-3", *day).err
    sqlite_cli("match", "Odile", "Pavel", "--draw", "--replace", *day)
    sqlite_cli("match", "Odile", "Pavel", "--score", "5-0", "--replace", *day)
    assert sqlite_cli.column("score", "matches", "--season", "Spring") == ["", "5-0"]
    sqlite_cli("undo", "3", "--yes")
    assert sqlite_cli.column("score", "matches") == ["", "5-0"]
    sqlite_cli("undo", "--yes")
    assert sqlite_cli.column("winner", "matches") == ["Odile", "Pavel"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Odile", "odile"], "on both sides"),
        (["Odile", "Pavel", "--score", "3"], "not a score"),
        (["Odile", "Pavel", "--score", "3-2", "--draw"], "is no draw"),
        (["Odile", "Pavel", "--replace"], "no match there to replace"),
    ],
)
def test_a_slip_is_refused(sqlite_cli, arguments, cause):
    assert cause in sqlite_cli("match", *arguments, code=1).err
    assert not sqlite_cli.rows("imports")


def test_matches_count_as_rounds_beside_money_without_thinning_it(cli, write):
    duels = "AS AD 3C 4C 9H KS KD 3H 4H 9D\n2S 2D 3C 4C 9H 7S KD 3H 4H 9D\n"
    cli(
        "import", write("d.txt", duels), "--players", "Odile,Pavel", "--stake", "5", "--unit", "EUR"
    )
    cli("import", write("list.csv", LIST))
    odile = cli.rows("standings")[0]
    assert [odile[c] for c in ("rounds", "wins", "ties", "winnings", "unit")] == [
        *("4", "3", "1", "10", "EUR")
    ]
    assert float(odile["per_round"]) == 5
    records = cli.rows("versus", "Pavel", "Odile")
    assert [[each[c] for c in ("met_in", "wins", "ties", "losses")] for each in records] == [
        ["rounds", "0", "0", "2"],
        ["matches", "0", "1", "1"],
    ]
    assert cli.column("score", "versus", "Pavel", "Odile", "--shared") == ["", "", "2-3", "1-1"]
    assert wins(cli, "--since", "2026-03-06") == {"Odile": 1}
    assert wins(cli, "--until", "2026-03-05") == {}


def test_correcting_a_day_moves_its_matches(sqlite_cli, write):
    sqlite_cli("import", write("list.csv", LIST))
    sqlite_cli("tournaments", "edit", "2026-03-06", "--date", "2026-04-01")
    assert sqlite_cli.column("date", "matches") == ["2026-04-01"] * 2
    assert "1 new" in sqlite_cli("import", write("list.csv", LIST + "2026-03-07,A,B,1-0\n")).err


def test_merged_players_keep_their_matches_and_opponents_cannot_be_merged(sqlite_cli, write):
    text = LIST + "2026-03-13,Odie,Pavel,1-0\n"
    sqlite_cli("import", write("list.csv", text))
    assert "are opponents" in sqlite_cli("players", "merge", "Odile", "Pavel", "-y", code=1).err
    sqlite_cli("players", "merge", "Odie", "Odile", "-y")
    sqlite_cli("import", write("list.csv", text + "2026-03-20,Odie,Pavel,1-0\n"))
    assert wins(sqlite_cli) == {"Odile": 3}
    other = write("other.csv", HEADER + "2026-03-13,Odile,Pavel,1-0\n")
    assert "not counted again: 1 match" in sqlite_cli("import", other).err
    assert wins(sqlite_cli) == {"Odile": 3}
    sqlite_cli("check")


@pytest.mark.parametrize(
    "damage",
    ["outcome = 'second'", "outcome = 'both'", "first_score = 'x'", "second_id = first_id"],
)
def test_check_finds_a_damaged_match(sqlite_cli, write, damage):
    sqlite_cli("import", write("list.csv", LIST))
    sqlite_cli.sql(f"UPDATE matches SET {damage} WHERE id = 1")
    found = sqlite_cli("check", code=1)
    column = damage.split()[0].removesuffix("_id")
    assert f"matches, 2026-03-06, Odile, Pavel: {column} is" in found.out


def test_ratings_come_from_matches_and_places_in_playing_order(sqlite_cli):
    sqlite_cli("match", "Pavel", "Odile", "--date", "2026-03-13")
    sqlite_cli("record", "Odile", "Quinn", "Pavel", "--date", "2026-03-06")
    # The night leaves 1516, 1500 and 1484. Pavel was then expected to score 0.454078.
    rows = sqlite_cli.rows("ratings", "--method", "elo")
    assert [tuple(row.values())[:6] for row in rows] == [
        ("1", "Pavel", "1501.47", "", "2", "17.47"),
        ("2", "Quinn", "1500.00", "", "1", "0.00"),
        ("3", "Odile", "1498.53", "", "2", "-17.47"),
    ]
    assert sqlite_cli.column("place", "ratings", "--method", "elo", "--player", "odile") == ["3"]
    assert sqlite_cli.column("player", "ratings", "--method", "elo", "--limit", "1") == ["Pavel"]


def test_a_rating_that_rests_on_little_is_marked_and_gives_a_chance(sqlite_cli):
    sqlite_cli("match", "Odile", "Pavel", "--date", "2026-03-06")
    # As every implementation of Glicko-2 gives for a first game.
    assert tuple(sqlite_cli.rows("ratings")[0].values())[2:4] == ("1662.31", "290.32")
    assert "?" in sqlite_cli("ratings").out
    later = sqlite_cli.column("deviation", "ratings", "--until", "2027-03-06")
    assert float(later[0]) > 295
    # 1 / (1 + 10 ** (-g * 324.62 / 400)), where g is 0.6088 for a deviation of 290.32 * 2 ** 0.5.
    assert "Odile's chance to beat Pavel is 76%" in sqlite_cli("versus", "Odile", "Pavel").out
    assert sqlite_cli.column("chance", "versus", "Pavel", "Odile") == ["24.3"]


def test_the_api_records_and_lists_matches(sqlite_file):
    database = Database(sqlite_file)
    database.match("Odile", "Pavel", score="2-3", date="2026-03-06")
    assert [(each.winner, each.score) for each in database.matches()] == [("Pavel", "2-3")]
    assert [each.rating for each in database.ratings(method="elo")] == [1516, 1484]
    assert database.chance("Odile", "Pavel") < 50
    with pytest.raises(TrackerError, match="none of glicko2, elo"):
        database.ratings(method="glicko")


def test_a_name_with_a_stray_mark_in_one_list_gets_a_hint(sqlite_cli, write):
    listed = write("list.csv", "winner,loser\nOdile,Pavel\nOdile.,Quinn\n")
    assert "players merge Odile. Odile" in sqlite_cli("import", listed).err


def test_two_lists_of_one_day_hold_two_matches_if_their_times_differ(cli, write):
    lunch, evening = "2026-03-06 12:30,Orla,Pim\n", "2026-03-06 20:00,Orla,Pim\n"
    for name, rows in (("lunch", lunch), ("evening", evening), ("both", evening + lunch)):
        cli("import", write(f"{name}.csv", f"Date,Winner,Loser\n{rows}"))
    assert wins(cli) == {"Orla": 2}
    cli("check")


def test_a_match_that_is_stored_without_its_time_counts_once_with_it(sqlite_cli, write):
    text = "Date,Winner,Loser\n2026-03-06{},Pim,Orla\n2026-03-06{},Orla,Pim\n"
    sqlite_cli("import", write("list.csv", text.format("", "")))
    timed = text.format(" 21:00", " 19:00")
    sqlite_cli("import", write("list.csv", timed + "2026-03-06 22:00,Orla,Pim\n"))
    sqlite_cli("import", write("copy.csv", timed))
    assert wins(sqlite_cli) == {"Orla": 2, "Pim": 1}
    sqlite_cli("check")


def test_the_later_match_of_a_day_is_rated_last_wherever_it_is_listed(sqlite_cli, write):
    text = "Date,Winner,Loser\n2026-03-06 21:00,Pim,Orla\n2026-03-06 19:00,Orla,Pim\n"
    sqlite_cli("import", write("list.csv", text))
    rated = sqlite_cli.by_player("rating", "ratings", "--until", "2026-03-06")
    assert {name: round(float(n)) for name, n in rated.items()} == {"Pim": 1567, "Orla": 1433}


def test_unknown_headers_are_listed_with_options_that_work(sqlite_cli, write):
    write("list.csv", "won,def,day\nAda,Bo,20260105\nCy,Ada,20260106\nAda,Cy,20260106\n")
    said = sqlite_cli("import", "list.csv", code=1).err
    options = "--column winner=won --column loser=def"
    assert "'won', 'def', 'day'" in said and options in said
    sqlite_cli("import", "list.csv", *options.split())
    assert wins(sqlite_cli, "--since", "2026-01-06") == {"Ada": 1, "Cy": 1}


def test_scores_under_unknown_headers_of_players_are_named_as_a_list(sqlite_cli, write):
    write("list.csv", "Date,Red,Blue,Score\n2026-01-05,Ada,Bo,2-3\n")
    assert "--column first=HEADER --column second=" in sqlite_cli("import", "list.csv", code=1).err
    sqlite_cli("import", "list.csv", "--column", "first=Red", "--column", "second=Blue")
    assert wins(sqlite_cli) == {"Bo": 1}


def test_a_table_of_four_players_is_not_advised_as_a_list_of_matches(sqlite_cli, write):
    text = "Date,Player 1,Player 2,Player 3,Player 4,Winner\n2026-03-06,Al,Bo,Cy,Di,Al\n"
    assert "loser=" not in sqlite_cli("import", write("list.csv", text), code=1).err
