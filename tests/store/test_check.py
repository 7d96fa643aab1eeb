"""`check` catches each kind of tampering."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.deals import DUELS, LADDER, phh

RESULTS = "Date,Player,Place,Buy-in,Prize\n2026-03-06,Ada,1,20,40\n2026-03-06,Bo,2,20,0\n"
# The ladder takes an id for each of its five hands.
DUEL, RUNG, RECORDED = (f"WHERE round_id = {each} AND seat = 1" for each in (1, 6, 11))


def fill(cli, write):
    files = {"a.txt": DUELS, "b.txt": LADDER, "c.phh": phh(1), "d.csv": RESULTS}
    cli("import", *(write(name, content) for name, content in files.items()))
    assert "7 rounds, 17 hands, 2 results" in cli("check").out


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        (f"UPDATE hands SET rank_key = 1 {DUEL}", "a, round 1: seat 1: rank_key is 1,"),
        (f"UPDATE hands SET category = 'flush' {DUEL}", "should be 'one pair'"),
        (f"UPDATE hands SET outcome = 'win' {DUEL}", "outcome is 'win', and should be 'loss'"),
        (f"UPDATE hands SET winnings = 500 {DUEL}", "winnings is 5, and should be -1"),
        (f"UPDATE hands SET cards = 'AS KS QS JS TS' {DUEL}", "should be '5H 5C 6S 7S KD'"),
        (f"UPDATE hands SET cards = 'AS AS QS JS TS' {DUEL}", "cards is 'AS AS QS JS TS'"),
        (f"UPDATE hands SET cards = 'junk' {RUNG}", "cards is 'junk', and should be '32T3K'"),
        (f"UPDATE hands SET stake = 500 {DUEL}", "stake is 5, and should be 1"),
        (f"UPDATE hands SET player_id = 2 {DUEL}", "is 'Player 2', and should be 'Player 1'"),
        (f"DELETE FROM hands {DUEL}", "a, round 1: seat 1: it is missing"),
        (f"UPDATE hands SET stake = 100 {RUNG}", "stake is 1, and should be 765"),
        (f"UPDATE hands SET collected = 5000 {RECORDED}", "collected is 50,"),
        (f"UPDATE hands SET collected = NULL {RECORDED}", "collected is empty"),
        (f"UPDATE hands SET winnings = 0 {RECORDED}", "Friday, round 1: seat 1: winnings"),
        (f"UPDATE hands SET rank_key = 5 {RECORDED}", "Friday, round 1: seat 1: rank_key"),
        (f"UPDATE hands SET outcome = 'tie' {RECORDED}", "Friday, round 1: seat 1: outcome"),
        ("UPDATE rounds SET rake = 100 WHERE id = 11", "rake is 1,"),
        ("UPDATE rounds SET board = 'KD 7S 7H JC 3S' WHERE id = 11", "round 1: board is"),
        ("UPDATE rounds SET rules = 'camel-jokers' WHERE id = 6", "should be 'camel'"),
        ("UPDATE rounds SET rules = 'snap' WHERE id = 1", "'snap'"),
        ("INSERT INTO side_keys VALUES (11, 1, 1, 'low', 5)", "it should not be there"),
        (
            "UPDATE results SET prize = 100 WHERE place = 1",
            "Ada: prize is 1, and should be 40",
        ),
        ("UPDATE results SET place = 1", "Bo: place is 1, and should be 2"),
        ("UPDATE entries SET wins = 9 WHERE player_id = 1", "wins is 9, and should be 3"),
        ("UPDATE entries SET squares = 1 WHERE player_id = 1", "squares"),
        ("DELETE FROM entries WHERE player_id = 1", "it is missing"),
        ("UPDATE players SET name = 'Zed' WHERE id = 1", "name is 'Zed', and should be 'Player 1'"),
        ("UPDATE blocks SET packed = x'00' WHERE id = 1", "a.txt (import 1) said is damaged"),
        ("DELETE FROM records WHERE kind = 'night'", "Ada: it should not be there"),
        ("UPDATE sources SET replaced_by = 1 WHERE id = 4", "Ada: it should not be there"),
    ],
)
def test_what_differs_is_named(filled_by, tampering, finding):
    cli = filled_by(fill)
    cli.sql(tampering)
    assert finding in cli("check", code=1).out


def test_each_part_of_the_check_finds_its_fault_on_either_engine(cli, write):
    fill(cli, write)
    cli.sql("UPDATE hands SET rank_key = 5 WHERE seat = 1")
    cli.sql("UPDATE results SET prize = 100 WHERE place = 1")
    cli.sql("UPDATE entries SET wins = 9 WHERE player_id = 1")
    found = cli("check", code=1).out
    rounds = (f"{name}, round 1: seat 1: rank_key" for name in ("a", "b", "Friday"))
    assert all(each in found for each in (*rounds, "Ada: prize is 1", "wins is 9"))


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ("DELETE FROM players WHERE id = 1", "of missing players"),
        (f"UPDATE hands SET winnings = 'lots' {DUEL}", "winnings is 'lots'"),
        (
            f"PRAGMA ignore_check_constraints = 1; UPDATE hands SET rank_key = NULL {DUEL}",
            "rank_key is empty",
        ),
    ],
)
def test_what_got_past_the_constraints_is_named(sqlite_cli, write, script, finding):
    fill(sqlite_cli, write)
    with closing(sqlite3.connect(sqlite_cli.location)) as raw:
        raw.executescript(script)
    assert finding in sqlite_cli("check", code=1).out


def test_an_index_that_disagrees_with_its_table_is_found_by_the_engine(sqlite_cli, write):
    fill(sqlite_cli, write)
    file = Path(sqlite_cli.location)
    (digest,) = sqlite_cli.sql("SELECT digest FROM sources")[0]
    file.write_bytes(file.read_bytes().replace(digest.encode(), b"x" * len(digest), 1))
    assert "integrity check" in sqlite_cli("check", code=1).out
