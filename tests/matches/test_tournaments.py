"""Tournaments that are played by a pairing system, from the command line."""

import pytest

from tests.deals import phh

FOUR = ("Odile", "Pavel", "Quinn", "Rosa")
FIRST_WINS, SECOND_WINS = "AS AD 3C 4C 9H KS KD 3H 4H 9D\n", "2S 2D 3C 4C 9H KS KD 3H 4H 9D\n"


def start(cli, system, *more, players=FOUR):
    return cli("tournaments", "start", "Cup", *players, "--system", system, *more)


def beat(cli, winner, loser, *more, code=0):
    return cli("match", winner, loser, "--tournament", "Cup", *more, code=code)


def deal(cli, write, file, text, players, *more, code=0):
    given = ("--tournament", "Cup", "--players", players, *more)
    return cli("import", write(file, text), *given, code=code)


def paired(cli):
    return [(row["first"], row["second"]) for row in cli.rows("pairings", "--tournament", "Cup")]


def test_a_finished_tournament_gives_places_a_title_points_prizes_and_payments(cli):
    start(cli, "knockout", "--buy-in", "€10", "--split", "50,30,20", "--season", "Spring")
    assert cli.column("players", "tournaments") == ["4"]
    beat(cli, "Odile", "Rosa")
    beat(cli, "Pavel", "Quinn", "--score", "1-3")
    assert not cli.rows("results")
    assert "Cup is over: Quinn won." in beat(cli, "Quinn", "Odile").out
    assert paired(cli) == []
    results = [(r["place"], r["player"], r["prize"]) for r in cli.rows("results")]
    assert results == [
        ("1", "Quinn", "20"),
        ("2", "Odile", "12"),
        ("3", "Pavel", "4"),
        ("3", "Rosa", "4"),
    ]
    champion = cli.rows("standings", "--season", "Spring")[0]
    shown = [champion[c] for c in ("player", "tournaments", "titles", "wins", "winnings", "unit")]
    assert (shown, float(champion["points"])) == (["Quinn", "1", "1", "2", "10", "EUR"], 4)
    assert sum(int(row["amount"]) for row in cli.rows("payments")) == 12
    # The places are not rated on top of the matches that made them.
    assert cli.by_player("games", "ratings")["Quinn"] == "2"
    cli("check")
    beat(cli, "Odile", "Quinn", "--replace")
    assert cli.column("player", "results")[0] == "Odile"
    cli("undo", "--yes")
    assert cli.column("player", "results")[0] == "Quinn"
    cli("undo", "--yes")
    assert (cli.rows("results"), paired(cli)) == ([], [("Odile", "Quinn")])
    cli("check")


@pytest.mark.parametrize("system", ["round-robin", "swiss", "knockout", "double-knockout"])
def test_a_match_of_two_who_are_not_paired_is_refused_naming_their_opponents(sqlite_cli, system):
    start(sqlite_cli, system)
    (one, ones), (other, others) = paired(sqlite_cli)
    refused = beat(sqlite_cli, one, other, code=1).err
    assert f"{one} plays {ones}" in refused
    assert f"{other} plays {others}" in refused
    assert "Did you mean 'Rosa'?" in beat(sqlite_cli, one, "Rose", code=1).err
    assert (len(sqlite_cli.rows("imports")), sqlite_cli.sql("SELECT count(*) FROM players")) == (
        1,
        [(4,)],
    )


def test_a_round_robin_takes_a_match_early_if_told_to_and_has_no_rematch(sqlite_cli):
    start(sqlite_cli, "round-robin")
    beat(sqlite_cli, "Odile", "Pavel", "--early")
    assert sqlite_cli.column("stage", "matches") == ["3"]
    assert "not paired" in beat(sqlite_cli, "Odile", "Pavel", "--early", code=1).err


def test_a_draw_is_refused_in_a_knockout(sqlite_cli):
    start(sqlite_cli, "knockout")
    for how in (["--draw"], ["--score", "2-2"]):
        assert "no draws" in beat(sqlite_cli, "Odile", "Rosa", *how, code=1).err


def test_a_result_that_later_matches_rest_on_cannot_be_undone_or_turned(sqlite_cli):
    start(sqlite_cli, "knockout")
    for pair in (("Odile", "Rosa"), ("Pavel", "Quinn"), ("Pavel", "Odile")):
        beat(sqlite_cli, *pair)
    later = "Pavel beat Odile in stage 2 (change 4)"
    assert later in sqlite_cli("undo", "2", "--yes", code=1).err
    assert later in sqlite_cli("undo", "1", "--yes", code=1).err
    assert later in beat(sqlite_cli, "Rosa", "Odile", "--replace", code=1).err
    beat(sqlite_cli, "Odile", "Rosa", "--score", "3-0", "--replace")
    assert sqlite_cli.column("score", "matches") == ["3-0", "", ""]
    for _ in range(5):
        sqlite_cli("undo", "--yes")
    assert sqlite_cli.sql(
        "SELECT count(*) FROM players UNION SELECT count(*) FROM tournaments"
    ) == [(0,)]


def test_a_swiss_takes_draws_gives_byes_in_a_note_and_shows_its_tie_breaks(cli):
    start(cli, "swiss", "--stages", "2", players=FOUR[:3])
    assert "Quinn has a bye in stage 1" in cli("pairings", "--tournament", "Cup").err
    beat(cli, "Odile", "Pavel", "--draw")
    assert paired(cli) == [("Quinn", "Odile")]
    beat(cli, "Odile", "Quinn")
    columns = ("place", "player", "score", "buchholz", "sonneborn_berger")
    assert [tuple(row[c] for c in columns) for row in cli.rows("bracket", "Cup")] == [
        ("1", "Odile", "1.5", "2.5", "1.75"),
        # Each bye is an opponent with one point, which is half the stages.
        ("1", "Pavel", "1.5", "2.5", "1.75"),
        ("3", "Quinn", "1", "2.5", "1"),
    ]
    assert cli.by_player("wins", "wins") == {"Odile": "1", "Pavel": "0", "Quinn": "0"}


def test_only_check_pairs_a_stage_of_a_swiss_again(sqlite_cli, monkeypatch):
    start(sqlite_cli, "swiss")
    with monkeypatch.context() as patch:
        patch.delattr("tracker.league.pairings.swiss._best_pairs")
        beat(sqlite_cli, "Odile", "Quinn")
        assert paired(sqlite_cli) == [("Pavel", "Rosa")]
    sqlite_cli.sql("UPDATE swiss_stages SET pairs = '[[0, 2], [3, 1]]'")
    assert "swiss_stages: pairs is '[[0, 2], [3, 1]]'" in sqlite_cli("check", code=1).out


def test_a_tournament_that_is_played_for_nothing_has_no_unit_of_its_own(cli, write):
    cli("record", "Odile=$20", "Pavel", "--buy-in", "10", "--date", "2026-01-09")
    start(cli, "knockout", players=FOUR[:2])
    deal(cli, write, "a.txt", SECOND_WINS, "Odile,Pavel")
    assert cli.column("unit", "tournaments") == ["USD", "chips"]
    assert "There is also chips;" in cli("standings").err
    assert cli.by_player("titles", "standings") == {"Odile": "1", "Pavel": "1"}
    winner = cli.rows("standings", "--tournament", "Cup")[0]
    assert [winner[c] for c in ("player", "points", "wins", "unit")] == ["Pavel", "2", "1", "chips"]


def test_a_withdrawal_forfeits_what_is_left_and_a_forfeit_is_no_win(cli):
    start(cli, "round-robin", players=FOUR[:3])
    beat(cli, "Pavel", "Quinn")
    cli("tournaments", "withdraw", "Cup", "pavel")
    assert "Pavel has withdrawn" in beat(cli, "Odile", "Pavel", code=1).err
    assert "nothing to forfeit" in cli("tournaments", "withdraw", "Cup", "Pavel", code=1).err
    beat(cli, "Odile", "Quinn")
    assert cli.by_player("score", "bracket", "Cup") == {"Odile": "2", "Pavel": "1", "Quinn": "0"}
    assert (
        cli.by_player("wins", "wins")["Odile"] == cli.by_player("games", "ratings")["Odile"] == "1"
    )
    cli("undo", "3", "--yes")
    assert (paired(cli), cli.rows("results")) == ([("Odile", "Pavel")], [])


def test_a_list_plays_out_a_tournament_of_its_events_name(sqlite_cli, write):
    start(sqlite_cli, "knockout")
    text = "Event,Winner,Loser\nCup,Pavel,Rosa\nCup,Rosa,Odile\nCup,Pavel,Quinn\n"
    assert "Cup is over: Pavel won." in sqlite_cli("import", write("cup.csv", text)).out
    turned = write("cup.csv", text.replace("Rosa,Odile", "Odile,Rosa"))
    assert (
        "cup.csv:2: Pavel and Rosa are not" in sqlite_cli("import", turned, "--replace", code=1).err
    )
    assert sqlite_cli.column("stage", "matches") == ["2", "1", "1"]


def test_duels_decide_a_match_by_winnings_and_count_as_its_rounds(cli, write):
    start(cli, "knockout")
    assert "not paired" in deal(cli, write, "a.txt", FIRST_WINS, "Odile,Pavel", code=1).err
    assert "level" in deal(cli, write, "a.txt", FIRST_WINS + SECOND_WINS, "Rosa,Odile", code=1).err
    deal(cli, write, "a.txt", FIRST_WINS * 2 + SECOND_WINS, "Rosa,Odile")
    beat(cli, "Pavel", "Quinn")
    assert paired(cli) == [("Rosa", "Pavel")]
    assert cli.by_player("wins", "wins") == {"Rosa": "2", "Odile": "1", "Pavel": "1", "Quinn": "0"}
    assert cli.by_player("games", "ratings")["Rosa"] == "1"
    deal(cli, write, "a.txt", FIRST_WINS * 2 + SECOND_WINS * 3, "Rosa,Odile")
    assert paired(cli) == [("Odile", "Pavel")]
    beat(cli, "Pavel", "Odile")
    assert "Later matches" in cli("undo", "4", "--yes", code=1).err
    cli("check")
    for each in "5432":
        cli("undo", each, "--yes")
    assert cli.rows("matches") == []
    cli("check")


def test_open_duels_decide_nothing_until_they_are_settled(sqlite_cli, write):
    start(sqlite_cli, "knockout", players=FOUR[:2])
    deal(sqlite_cli, write, "a.txt", SECOND_WINS, "Odile,Pavel", "--no-settle")
    assert paired(sqlite_cli) == [("Odile", "Pavel")]
    assert "Cup is over: Pavel won." in sqlite_cli("settle").out
    sqlite_cli("check")


def test_a_heads_up_history_decides_a_match_and_a_second_one_the_next_meeting(sqlite_cli, write):
    start(sqlite_cli, "double-knockout", players=FOUR[:2])
    hands = [phh(1, FOUR[:2], 4), phh(2, FOUR[:2], 4), phh(3, FOUR[1::-1], 20)]
    for number, hand in enumerate(hands):
        write(f"first/{number}.phh", hand)
    sqlite_cli("import", "first", "--tournament", "Cup")
    sqlite_cli("import", write("second.phh", phh(4, FOUR[1::-1], 5)), "--tournament", "Cup")
    assert [(r["stage"], r["winner"]) for r in sqlite_cli.rows("matches")] == [
        ("1", "Pavel"),
        ("2", "Pavel"),
    ]
    assert sqlite_cli.column("player", "results") == ["Pavel", "Odile"]
    assert "Later matches" in sqlite_cli("undo", "2", "--yes", code=1).err
    sqlite_cli("check")
    sqlite_cli("undo", "--yes")
    assert paired(sqlite_cli) == [("Pavel", "Odile")]


def test_a_tournament_costs_what_its_season_usually_does(sqlite_cli):
    sqlite_cli("seasons", "set", "Spring", "--buy-in", "£20", "--split", "75,25")
    start(sqlite_cli, "swiss", "--season", "spring", players=FOUR[:2])
    beat(sqlite_cli, "Pavel", "Odile")
    prizes = [(row["prize"], row["unit"]) for row in sqlite_cli.rows("results")]
    assert prizes == [("30", "GBP"), ("10", "GBP")]


@pytest.mark.parametrize(
    ("own", "winnings", "house"),
    [
        ((), ["5", "-13"], ["8"]),
        (("--fee", "0", "--house", "0"), ["10", "-10"], []),
        (("--fee", "1", "--house", "-8"), ["15", "-9"], ["-6"]),
        (("--buy-in", "0"), ["", ""], []),
    ],
)
def test_a_cup_pays_the_house_as_a_night_does(sqlite_cli, own, winnings, house):
    prices = ("--buy-in", "20", "--fee", "2", "--house", "10%", "--split", "75,25")
    sqlite_cli("seasons", "set", "S", *prices)
    start(sqlite_cli, "knockout", "--season", "S", *own, players=FOUR[:2])
    beat(sqlite_cli, "Pavel", "Odile")
    assert sqlite_cli.column("winnings", "results") == winnings
    assert sqlite_cli.column("amount", "house") == house


def test_a_cup_s_house_cut_needs_a_pool_that_covers_it(sqlite_cli):
    cup = ("tournaments", "start", "Cup", *FOUR, "--system", "swiss", "--house", "21")
    assert "--house needs --buy-in" in sqlite_cli(*cup, code=1).err
    assert "21 of a pool of 20" in sqlite_cli(*cup, "--buy-in", "5", code=1).err


def test_a_match_that_misses_its_tournament_is_pointed_to_it(sqlite_cli):
    start(sqlite_cli, "knockout")
    assert "paired in Cup" in sqlite_cli("match", "Odile", "Rosa", "--tournament", "Cpu").err
    assert "paired" not in sqlite_cli("match", "Odile", "Pavel").err


def test_only_the_matches_give_a_started_tournament_its_title(sqlite_cli, write):
    start(sqlite_cli, "knockout")
    sheet = write("side.csv", "Player,Place,Net\nRosa,1,5\nOdile,2,-5\n")
    assert "left out" in sqlite_cli("import", sheet, "--tournament", "Cup").err
    rosa = sqlite_cli.rows("standings")[0]
    assert (rosa["player"], rosa["winnings"], rosa["titles"], rosa["points"]) == (
        "Rosa",
        "5",
        "0",
        "",
    )
    sqlite_cli("check")


def test_seeds_follow_ratings_if_asked(sqlite_cli):
    sqlite_cli("match", "Rosa", "Odile", "--date", "2026-03-06")
    start(sqlite_cli, "knockout", "--seed", "rating")
    assert paired(sqlite_cli) == [("Rosa", "Odile"), ("Pavel", "Quinn")]


def test_random_seeds_are_drawn_once(sqlite_cli):
    players = [f"P{n}" for n in range(32)]
    start(sqlite_cli, "knockout", "--seed", "random", players=players)
    drawn = paired(sqlite_cli)
    assert sorted(name for pair in drawn for name in pair) == sorted(players)
    assert drawn == paired(sqlite_cli)
    assert {first for first, _ in drawn} != set(players[:16])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("A --system swiss", "from 2 to 512"),
        ("A B a --system swiss", "one player"),
        ("A B --system knockout --stages 2", "is for a Swiss"),
        ("A B --system swiss --stages 0", "from 1 to"),
        ("A B --system swiss --split 50,50", "--buy-in"),
        ("A B --system swiss --buy-in 5 --split 50,30,20", "more places"),
        ("A B --system swiss --buy-in 5 --split 50,30", "not 100"),
    ],
)
def test_a_start_that_cannot_work_is_refused(sqlite_cli, arguments, cause):
    assert cause in sqlite_cli("tournaments", "start", "Cup", *arguments.split(), code=1).err


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE results SET place = 3 - place", "Cup, Odile: place is 2, and should be 1"),
        ("UPDATE matches SET outcome = 'second'", "outcome is 'second', and should be 'first'"),
        ("UPDATE matches SET stage = 2", "Odile beat Pavel in stage 2"),
        ("UPDATE matches SET stage = NULL", "stage is empty, and should be 1"),
    ],
)
def test_check_finds_what_no_longer_follows(sqlite_cli, write, damage, finding):
    start(sqlite_cli, "knockout", players=FOUR[:2])
    deal(sqlite_cli, write, "a.txt", FIRST_WINS, "Odile,Pavel")
    sqlite_cli.sql(damage)
    found = sqlite_cli("check", code=1)
    assert finding in found.out + found.err


def test_a_finished_tournaments_results_are_corrected_and_removed_like_any_night(sqlite_cli):
    start(sqlite_cli, "knockout", "--buy-in", "10", players=FOUR[:2])
    beat(sqlite_cli, "Odile", "Pavel")
    sqlite_cli("results", "edit", "Odile", "--tournament", "Cup", "--prize", "15")
    assert sqlite_cli.column("prize", "results") == ["15", "0"]
    sqlite_cli("check")
    sqlite_cli("undo", "--yes")
    assert sqlite_cli.column("prize", "results") == ["20", "0"]
    assert "matches stay" in sqlite_cli("tournaments", "remove", "Cup", input="y\n").err
    assert sqlite_cli.rows("results") == []
    sqlite_cli("check")
    sqlite_cli("undo", "--yes")
    assert sqlite_cli.column("prize", "results") == ["20", "0"]
