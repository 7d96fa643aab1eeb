"""Forfeits, late entries, pairings by hand, corrections, play-offs, a third place and two legs."""

import os
import random
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import pytest

from tests.matches.test_tournaments import FIRST_WINS, FOUR, SECOND_WINS, beat, deal, paired, start
from tracker import Database, TrackerError

SIX = (*FOUR, "Sami", "Tove")


@pytest.fixture
def club(sqlite_cli):
    return Database(sqlite_cli.location)


def play(club, *results, **options):
    for pair in results:
        made = club.match(*pair.split(), tournament="Cup", **options)
    return made


def ready(club):
    return [f"{each.first} {each.second}" for each in club.pairings(tournament="Cup")]


def places(club):
    return {each.player: each.place for each in club.results(tournament="Cup")}


def test_a_forfeit_scores_but_is_no_win_and_is_not_rated(cli):
    start(cli, "round-robin", players=FOUR[:3])
    assert "Quinn forfeited to Pavel." in beat(cli, "Pavel", "Quinn", "--forfeit").out
    beat(cli, "Odile", "Quinn", "--forfeit", "--draw")
    beat(cli, "Pavel", "Odile")
    assert cli.by_player("score", "bracket", "Cup") == {"Pavel": "2", "Odile": "0", "Quinn": "0"}
    assert cli.by_player("games", "ratings") == {"Pavel": "1", "Odile": "1"}
    assert cli.by_player("wins", "wins")["Pavel"] == "1"
    beat(cli, "Quinn", "Odile", "--replace")
    beat(cli, "Odile", "Pavel", "--replace", "--forfeit")
    assert set(cli.by_player("score", "bracket", "Cup").values()) == {"1"}
    cli("check")


def test_a_forfeit_outside_its_tournament_is_pointed_to_it(sqlite_cli):
    start(sqlite_cli, "knockout")
    assert "--tournament Cup" in sqlite_cli("match", "Odile", "Rosa", "--forfeit", code=1).err
    assert "Odile plays Rosa" in beat(sqlite_cli, "Odile", "Pavel", "--forfeit", code=1).err


def test_of_two_who_stay_away_from_a_knockout_neither_advances_or_gains_a_place(club):
    club.start_tournament("Cup", *"ABCD", system="knockout")
    play(club, "A D", forfeit=True, draw=True)
    play(club, "B C")
    assert places(club) == {"B": 1, "C": 2, "A": 3, "D": 3}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("White,Black,Result", "Pavel,Quinn,+/-"),
        ("White,Black,Result", "Quinn,Pavel,0F-1F"),
        ("P1,P2,Score,Status", "Quinn,Pavel,0-3,Walkover"),
        ("P1,P2,Score,Winner", "Quinn,Pavel,w/o,Pavel"),
        ("Winner,Loser,Score", "Pavel,Quinn,W/O"),
    ],
)
def test_a_lists_walkover_counts_once_in_a_started_tournament(club, write, header, row):
    club.start_tournament("Cup", *FOUR[:3], system="round-robin")
    text = f"Date,Event,{header}\n2026-03-06,Cup,Odile,Pavel,1-0\n2026-03-06,Cup,{row}\n"
    club.import_files(write("a.csv", text))
    club.import_files(write("a.csv", text + "2026-03-06,Cup,Odile,Quinn,1-0\n"))
    club.import_files(write("b.csv", text + "\n"))
    assert places(club) == {"Odile": 1, "Pavel": 2, "Quinn": 3}
    assert (len(club.matches()), club.check().faults) == (2, [])


@pytest.mark.parametrize("result", ["-:-", "postponed", "2-1 abandoned", "w/o"])
def test_a_row_that_gives_the_match_to_nobody_leaves_it_to_be_played(club, write, result):
    club.start_tournament("Cup", *"ABC", system="round-robin")
    club.import_files(write("a.csv", f"P1,P2,Score\nA,B,1-0\nB,C,{result}\n"), tournament="Cup")
    assert ready(club) == ["B C"]


def test_a_walkover_outside_a_started_tournament_brings_no_player(club, write):
    club.import_files(write("a.csv", "White,Black,Result\nAda,Bo,1-0\nCy,Ada,+/-\n"))
    assert {each.player for each in club.players()} == {"Ada", "Bo"}


def test_a_swiss_stage_that_has_begun_stands_and_one_that_has_not_is_paired_again(club):
    club.start_tournament("Cup", *"ABCD", system="swiss", stages=3)
    play(club, "A C", "B D")
    play(club, "C A", replace=True)
    assert ready(club) == ["B C", "A D"]
    play(club, "B C")
    fix = play(club, "A C", replace=True)
    assert ready(club) == ["A D"]
    assert club.check().faults == []
    club.undo(fix.id)
    assert ready(club) == ["A D"]


@pytest.mark.parametrize("by_cards", [False, True])
def test_a_swiss_stage_stands_when_a_file_corrects_the_one_before(sqlite_cli, write, by_cards):
    cli = sqlite_cli
    start(cli, "swiss")
    if by_cards:
        deal(cli, write, "a.txt", FIRST_WINS, "Odile,Quinn")
    else:
        cli("import", write("a.csv", "Event,Winner,Loser\nCup,Odile,Quinn\n"))
    beat(cli, "Pavel", "Rosa")
    beat(cli, "Odile", "Pavel")
    if by_cards:
        deal(cli, write, "a.txt", FIRST_WINS + SECOND_WINS * 2, "Odile,Quinn")
    else:
        cli("import", write("a.csv", "Event,Winner,Loser\nCup,Quinn,Odile\n"), "--replace")
    assert cli.column("winner", "matches").count("Quinn") == 1
    assert paired(cli) == [("Quinn", "Rosa")]
    cli("check")
    cli("undo", "--yes")
    assert "Quinn" not in cli.column("winner", "matches")


def test_a_late_entry_plays_from_the_next_stage_of_a_swiss_and_pays_the_buy_in(cli):
    start(cli, "swiss", "--stages", "2", "--buy-in", "10")
    beat(cli, "Odile", "Quinn")
    assert "plays from stage 2" in cli("tournaments", "join", "Cup", "Sami").out
    assert paired(cli) == [("Pavel", "Rosa")]
    beat(cli, "Pavel", "Rosa")
    cli("tournaments", "pair", "Cup", "Sami", "Odile")
    assert "(tournaments pair Cup Sami Odile) rests" in cli("undo", "3", "--yes", code=1).err
    assert "opponents in Cup" in cli("players", "merge", "Sami", "Rosa", code=1).err
    beat(cli, "Odile", "Sami")
    assert "last stage" in cli("tournaments", "join", "Cup", "Tove", code=1).err
    beat(cli, "Quinn", "Pavel")
    assert sum(map(int, cli.column("prize", "results"))) == 50
    cli("check")


def test_a_late_entry_meets_everyone_in_a_round_robin_and_what_was_due_stays_due(club):
    club.start_tournament("Cup", *"ABCD", system="round-robin")
    play(club, "A D")
    club.join_tournament("Cup", "E")
    assert "B C" in ready(club)
    while pairs := ready(club):
        play(club, *pairs)
    assert sorted("".join(sorted(each[2:4])) for each in club.matches()) == [
        "".join(pair) for pair in combinations("ABCDE", 2)
    ]


def test_a_knockout_takes_a_late_entry_until_its_first_match(club):
    club.start_tournament("Cup", *"ABC", system="knockout")
    club.join_tournament("Cup", "D")
    assert ready(club) == ["A D", "B C"]
    play(club, "B C")
    with pytest.raises(TrackerError, match="closes with its first match"):
        club.join_tournament("Cup", "E")


def test_pairs_by_hand_leave_played_matches_and_each_other_alone(club):
    club.start_tournament("Cup", *"ABCDEFGH", system="swiss")
    play(club, "A E")
    club.pair("Cup", "B", "C")
    club.pair("Cup", "H", "D")
    assert sorted(ready(club)) == ["B C", "F G", "H D"]
    with pytest.raises(TrackerError, match="A has a result in stage 1"):
        club.pair("Cup", "B", "A")


def test_a_rematch_in_a_swiss_is_remarked_on(club):
    club.start_tournament("Cup", "A", "B", system="swiss", stages=2)
    assert "A and B have played before" in play(club, "A B").headlines[-1]


def test_two_legs_go_by_aggregate_and_a_third_place_is_played_for(sqlite_cli, club):
    club.start_tournament("Cup", *"ABCD", system="knockout", legs=2, third_place=True)
    play(club, "A D", score="1-0")
    assert ready(club) == ["D A", "B C"]
    play(club, "D A", score="3-1")
    play(club, "B C", "C B")
    with pytest.raises(TrackerError, match="no draws"):
        play(club, "B C", draw=True)
    play(club, "B C", "D B")
    play(club, "D B", draw=True)
    assert (ready(club), club.results()) == (["A C"], [])
    play(club, "C A", "C A")
    assert places(club) == {"D": 1, "B": 2, "C": 3, "A": 4}
    drawn = sqlite_cli("bracket", "Cup").out
    assert all(each in drawn for each in ("0-1, 3-1", "W, L, W", "Third place"))
    sqlite_cli("report", "--output", "cup.html")
    assert all(each in Path("cup.html").read_text() for each in ("0 · 3", "<h4>Third place"))


def test_a_play_off_is_seeded_by_a_season_or_by_a_finished_table(sqlite_cli, club):
    sqlite_cli("record", *SIX[::-1], "--season", "Spring", "--date", "2026-03-06")
    start(sqlite_cli, "knockout", "--from", "spring", "--top", "4", players=())
    assert ready(club) == ["Tove Quinn", "Sami Rosa"]
    with pytest.raises(TrackerError, match="not over"):
        club.start_tournament("Next", system="knockout", from_table="Cup")
    play(club, "Quinn Tove", "Sami Rosa", "Quinn Sami")
    club.start_tournament("Next", system="knockout", from_table="Cup", top=2)
    assert club.pairings(tournament="Next")[0][1:3] == ("Quinn", "Sami")


def played(club):
    return {(m.stage, m.first, m.second, m.winner) for m in club.matches()}


STEPS = ["play"] * 4 + ["forfeit", "correct", "join", "pair", "leave", "undo"]


def take(step, club, dice, field, changes):
    """Take a step with random players. Gives those whose last result it may have changed."""
    pairs, matches = ready(club), club.matches()
    if step == "undo" and changes:
        club.undo(chosen := dice.choice(changes))
        changes.remove(chosen)
        return None
    touched = set()
    if step == "correct" and matches:
        touched = {*(pair := dice.sample(dice.choice(matches)[2:4], 2))}
        made = play(club, " ".join(pair), replace=True, forfeit=dice.random() < 0.2)
    elif step == "join":
        made = club.join_tournament("Cup", dice.choice(SIX))
    elif step == "pair":
        made = club.pair("Cup", *dice.sample(field, 2))
    elif step == "leave":
        made = club.withdraw("Cup", dice.choice(field))
    elif pairs:
        pair = " ".join(dice.sample(dice.choice(pairs).split(), 2))
        made = play(club, pair, forfeit=step == "forfeit", draw=dice.random() < 0.2)
    else:
        return touched
    changes.append(made.id)
    return touched


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRACKER_TEST_EXAMPLES", 2))))
@pytest.mark.parametrize("system", ["swiss", "round-robin", "knockout", "double-knockout"])
def test_played_matches_always_stand_and_every_tournament_ends(club, system, seed):
    dice, changes = random.Random(f"{system} {seed}"), []
    field = SIX[: dice.randint(3, 5)]
    terms = {"stages": 3} if system == "swiss" else {"legs": 1 + seed % 2}
    club.start_tournament(
        "Cup", *field, system=system, buy_in=10, third_place=system == "knockout", **terms
    )
    for _ in range(16):
        step, before, to_play = dice.choice(STEPS), played(club), ready(club)
        try:
            touched = take(step, club, dice, field, changes)
        except TrackerError:
            assert (played(club), ready(club)) == (before, to_play)
            # Only in a knockout do later matches keep a result from being corrected.
            assert not (step == "correct" and before and system in ("swiss", "round-robin"))
            continue
        if touched is not None:
            assert {each for each in before if {*each[1:3]} != touched} <= played(club)
    assert club.check().faults == []
    for _ in range(40):
        if pairs := ready(club):
            changes.append(play(club, dice.choice(pairs)).id)
    results = club.results()
    assert {each.player for each in results} >= {*field}
    assert sum(each.prize for each in results) == 10 * len(results)
    for change in changes[::-1] * 3:
        # Where an earlier step was undone out of turn, a match may rest on a later correction.
        with suppress(TrackerError):
            club.undo(change)
    assert len(club.imports()) == 1
    assert club.matches() == []


def test_a_cup_s_prizes_are_rounded_as_its_season_s_are(sqlite_cli, club):
    club.set_season("S", buy_in=12, split="70,30", round=5)
    club.start_tournament("Cup", "A", "B", system="knockout", season="S")
    play(club, "B A")
    # 16.80 and 7.20 become 15 and 5, and the winner has the odd 4.
    assert sqlite_cli.by_player("prize", "results") == {"B": "19", "A": "5"}
    sqlite_cli("check")


@pytest.mark.parametrize("forfeit", [False, True])
def test_a_forfeit_dates_its_cup_as_a_match_does(sqlite_cli, club, forfeit):
    club.start_tournament("Cup", "A", "B", system="knockout", date="2026-03-09")
    play(club, "B A", forfeit=forfeit, date="2026-03-02")
    assert sqlite_cli.column("date", "tournaments") == ["2026-03-02"]
    sqlite_cli("check")


def test_nobody_has_a_place_before_a_cup_s_first_match(sqlite_cli, club):
    club.start_tournament("Cup", "A", "B", system="knockout")
    assert [line.split()[0] for line in sqlite_cli("standings").out.splitlines()[2:4]] == ["A", "B"]
    club.start_tournament("Ring", "A", "B", system="round-robin")
    assert {row.place for row in (*club.standings(), *club.bracket("Ring"))} == {None}
    assert sqlite_cli.column("place", "standings") == ["", ""]
