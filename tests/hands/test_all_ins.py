"""Expected winnings in lists and charts, and how they are kept."""

import sqlite3
import time

import pytest

from tests.deals import DUELS
from tests.play.tables import hand, history
from tests.scopes import reading
from tracker import Database
from tracker.deals.curves import winnings_charts

# Aces lose to queens on 6 rivers of 44, so they are due 76 of a pot of 88.
ALL_IN = "p2 cc, p1 cc, d db Kd9s4h, p1 cc, p2 cc, d db Jc, p1 cbr 42, p2 cc, d db Td"
SHOWN = hand(ALL_IN, (44, 900), cards="AsAh QsQh")
HIDDEN = hand(ALL_IN, (44, 900), cards="???? QsQh", finishing_stacks=[0, 944])

AS_TEXT = """\
PokerStars Hand #77:  Hold'em No Limit ($1/$2 USD) - 2026/03/01 12:00:00 ET
Table 'Vega' 2-max Seat #2 is the button
Seat 1: Ada ($44 in chips)
Seat 2: Bo ($900 in chips)
Bo: posts small blind $1
Ada: posts big blind $2
*** HOLE CARDS ***
Bo: calls $1
Ada: checks
*** FLOP *** [Kd 9s 4h]
Ada: checks
Bo: checks
*** TURN *** [Kd 9s 4h] [Jc]
Ada: bets $42 and is all-in
Bo: calls $42
*** RIVER *** [Kd 9s 4h Jc] [Td]
*** SHOW DOWN ***
Ada: shows [As Ah]
Bo: shows [Qs Qh]
Bo collected $88 from pot
*** SUMMARY ***
Total pot $88 | Rake $0
Board [Kd 9s 4h Jc Td]
"""
RUN_TWICE = AS_TEXT.partition("*** RIVER")[0] + """\
*** FIRST RIVER *** [Kd 9s 4h Jc] [Td]
*** SECOND RIVER *** [Kd 9s 4h Jc] [3s]
*** FIRST SHOW DOWN ***
Ada: shows [As Ah]
Bo: shows [Qs Qh]
Bo collected $44 from pot
*** SECOND SHOW DOWN ***
Ada collected $44 from pot
*** SUMMARY ***
Total pot $88 | Rake $0
Hand was run twice
FIRST Board [Kd 9s 4h Jc Td]
SECOND Board [Kd 9s 4h Jc 3s]
"""  # fmt: skip


def kept(cli):
    return [amount for (amount,) in cli.sql("SELECT expected FROM seats ORDER BY round_id, seat")]


def test_a_hand_gives_the_same_figures_from_each_format(sqlite_cli, write):
    found = []
    files = {"a.phh": f"currency = 'USD'\n{SHOWN}", "a.txt": AS_TEXT}
    files["untagged.txt"] = AS_TEXT.replace(" and is all-in", "")
    for name, text in files.items():
        sqlite_cli("import", write(name, text))
        found.append(sqlite_cli.rows("stats", "--by", "position"))
        assert sqlite_cli.by_player("expected", "hands") == {"Ada": "32", "Bo": "-32"}
        sqlite_cli("undo", "--yes")
    assert found[0] == found[1] == found[2] != []
    sqlite_cli("import", write("twice.txt", RUN_TWICE))
    assert sqlite_cli.by_player("expected", "hands") == {"Ada": "32", "Bo": "-32"}


def test_equity_is_worked_out_when_first_asked_for_and_then_kept(cli, write, monkeypatch):
    cli("import", write("a.phhs", history(SHOWN, SHOWN)))
    assert kept(cli) == [None] * 4
    cli("hands", "--limit", 1)
    assert kept(cli) == [3200, -3200, None, None]
    progress = []
    Database(cli.location, progress=lambda *told: progress.append(told)).cumulative()
    assert progress == [(1, 1)]
    cli("check")
    monkeypatch.delattr("tracker.store.all_ins.due")
    assert cli.column("expected", "hands") == ["32", "-32"] * 2


def test_cards_from_another_file_change_what_is_expected_and_undo_changes_it_back(cli, write):
    named = "venue = 'Harbour'\nhand = 5\n"
    cli("import", write("bo.phh", named + HIDDEN))
    assert cli.column("expected", "hands") == ["-44", "44"]
    cli("import", write("ada.phh", named + SHOWN))
    assert cli.column("expected", "hands") == ["32", "-32"]
    cli("undo", "--yes")
    assert cli.column("expected", "hands") == ["-44", "44"]


def test_a_query_does_not_wait_for_a_writer_to_keep_its_equity(cli, write):
    cli("import", write("a.phh", SHOWN))
    with cli.store.writing():
        start = time.monotonic()
        assert cli.column("expected", "hands") == ["32", "-32"]
        # Waiting would take the 15 seconds of a writer's patience.
        assert time.monotonic() - start < 10
    assert kept(cli) == [None, None]


def test_a_read_only_database_still_answers(sqlite_cli, write, monkeypatch):
    sqlite_cli("import", write("a.phh", SHOWN))
    connect = sqlite3.connect
    with monkeypatch.context() as patch:
        # File permissions would not stop a test that is run as root.
        patch.setattr("sqlite3.connect", lambda to, **o: connect(to.replace("=rw", "=ro"), **o))
        assert sqlite_cli.column("expected", "hands") == ["32", "-32"]
    assert kept(sqlite_cli) == [None, None]


def test_equity_is_not_kept_for_a_hand_that_changed_meanwhile(cli, write):
    cli("import", write("a.phh", SHOWN))
    with reading(cli.store) as scope:
        scope.work_out_all_ins(scope.rounds)
        cli.sql("UPDATE hands SET cards = '' WHERE seat = 1")
    assert kept(cli) == [None, None]


@pytest.fixture
def session(cli, write):
    """Ada loses 44 all in, wins 1 in a walk, and then loses a duel by 1."""
    cli("import", write("a.phhs", history(SHOWN, hand("p2 f", (50, 50)))))
    cli("import", write("b.txt", DUELS.splitlines()[0]), "--players", "Ada,Bo")
    return cli


def test_running_totals_part_luck_and_showdowns(session):
    rows = session.rows("winnings", "--cumulative", "--player", "Ada")
    lines = ("", "_expected", "_showdown", "_non_showdown")
    assert [[row[f"cumulative{line}"] for row in rows] for line in lines] == [
        *(["-44", "-43", "-44"], ["32", "33", "32"], ["-44", "-44", "-44"], ["0", "1", "1"])
    ]


def test_a_plot_has_one_players_four_lines_or_each_players_two(session, tmp_path):
    def chart(**filters):
        with reading(session.store, **filters) as scope:
            return winnings_charts(scope, played=True)[0]

    def ends(lines):
        return {line.player: line.totals[-1] for line in lines}

    four = {"Ada": -4400, "expected": 3200, "showdown": -4400, "non-showdown": 100}
    assert ends(chart(player="Ada").lines) == four
    assert ends(chart().expected) == {"Bo": -3200, "Ada": 3200}
    session("winnings", "--cumulative", "--plot", "all.svg")
    assert "dotted: expected" in (tmp_path / "all.svg").read_text()
