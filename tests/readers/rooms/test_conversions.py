"""A PokerNow log and what a converter made of it."""

import json

import pytest

from tests.rooms import STEAL, log, log_hand

FIRST = log_hand(1, STEAL, "Ann 100, Bo 90, Cy 80")
LOG = log(FIRST)
GROWN = log(FIRST, log_hand(2, STEAL, "Ann 99, Bo 88, Cy 83"))
# The log's time in UTC is called ET, as a converter does.
AS_TEXT = """\
PokerStars Hand #18000000000000000001: Hold'em No Limit ($1/$2 USD) - 2026/03/06 19:00:00 ET
Table 'Converted' 10-max Seat #3 is the button
Seat 1: Annabel ($100 in chips)
Seat 2: Bo ($90 in chips)
Seat 3: Cyrus ($80 in chips)
Annabel: posts small blind $1
Bo: posts big blind $2
*** HOLE CARDS ***
Cyrus: raises $4 to $6
Annabel: folds
Bo: folds
Uncalled bet ($4) returned to Cyrus
Cyrus collected $5 from pot
*** SUMMARY ***
Total pot $5 | Rake 0
"""
PLAY = (
    (0, "Post SB", 0.01),
    (1, "Post BB", 0.02),
    (2, "Raise", 0.06),
    (0, "Fold", 0),
    (1, "Fold", 0),
)
AS_OHH = json.dumps(
    {
        "ohh": {
            "site_name": "PokerStars",
            "game_number": "1772823600000",
            "start_date_utc": "2026-03-06T19:00:00Z",
            "game_type": "Holdem",
            "currency": "USD",
            "dealer_seat": 3,
            "players": [
                {"id": at, "seat": at + 1, "name": name, "starting_stack": stack}
                for at, (name, stack) in enumerate((("Annabel", 1), ("Bo", 0.9), ("Cyrus", 0.8)))
            ],
            "rounds": [
                {
                    "street": "Preflop",
                    "actions": [{"player_id": p, "action": a, "amount": n} for p, a, n in PLAY],
                }
            ],
            "pots": [{"rake": 0, "player_wins": [{"player_id": 2, "win_amount": 0.05}]}],
        }
    }
)
AS_LOGGED = {"Ann": "-1", "Bo": "-2", "Cy": "3"}


def won(cli):
    return cli.by_player("winnings", "winnings")


@pytest.mark.parametrize("log_first", [True, False])
@pytest.mark.parametrize("copy", [AS_TEXT, AS_OHH], ids=["text", "ohh"])
def test_a_hand_counts_once_as_the_log_gives_it(cli, write, copy, log_first):
    first, second = [write("log.csv", LOG), write("copy.txt", copy)][:: 1 if log_first else -1]
    cli("import", first)
    assert "each counts once" in cli("import", second).err
    assert won(cli) == AS_LOGGED
    cli("import", write("log.csv", GROWN))
    assert (len(cli.rows("rounds")), won(cli)["Cy"]) == (2, "6")
    cli("check")


def test_the_copy_counts_once_more_when_the_log_is_undone(cli, write):
    cli("import", write("log.csv", LOG))
    cli("import", write("copy.txt", AS_TEXT))
    cli("undo", "1", "--yes")
    cli("import", write("again.txt", AS_TEXT + "\n"))
    assert {name: float(net) for name, net in won(cli).items()} == {
        "Annabel": -1,
        "Bo": -2,
        "Cyrus": 3,
    }
    cli("check")


def test_they_are_matched_within_one_import(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", AS_TEXT), write("b.csv", LOG), write("c.ohh", AS_OHH))
    assert won(sqlite_cli) == AS_LOGGED


@pytest.mark.parametrize("change", [("19:00:00", "19:00:01"), ("$90", "$91"), ("03/06", "03/09")])
def test_a_hand_at_another_time_or_with_other_stacks_is_another(sqlite_cli, write, change):
    sqlite_cli("import", write("log.csv", LOG), write("other.txt", AS_TEXT.replace(*change)))
    assert len(sqlite_cli.rows("rounds")) == 2


@pytest.mark.parametrize(("winner", "is_doubted"), [("Cyrus", True), ("Dev", False)])
def test_a_copy_beside_a_ledger_of_its_players_is_a_doubt(cli, write, winner, is_doubted):
    ledger = (
        "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net\n"
        "Bo,b,2026-03-06T19:00:00.000Z,,90,,87,-3\n"
        f"{winner},c,2026-03-06T19:00:00.000Z,,80,,83,3\n"
    )
    cli("import", write("copy.txt", AS_TEXT))
    said = cli("import", write("ledger.csv", ledger), code=int(is_doubted)).err
    assert ("--as-new" in said) == is_doubted


@pytest.mark.parametrize(("second", "rounds"), [("00", 1), ("01", 2)])
def test_two_converters_copies_of_a_hand_count_once(sqlite_cli, write, second, rounds):
    sqlite_cli("import", write("a.txt", AS_TEXT))
    sqlite_cli("import", write("b.ohh", AS_OHH.replace(":00Z", f":{second}Z")))
    assert len(sqlite_cli.rows("rounds")) == rounds


def test_the_log_takes_the_place_of_both_copies(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", AS_TEXT), write("b.ohh", AS_OHH))
    sqlite_cli("import", write("log.csv", LOG))
    assert won(sqlite_cli) == AS_LOGGED
