"""Profit and sessions, against small cases and against a plain count of the hands."""

import datetime as dt
import random
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from tests.corpus import CORPUS, needs_corpus
from tests.histories import swapped
from tests.rooms import log
from tests.store.test_log_and_ledger import HANDS, LEDGER, LOG, NETS, ledger
from tracker import TrackerError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CASES = Path(__file__).parents[1] / "cases" / "player"
ROOMS = CORPUS.parent / "rooms"
START = dt.datetime(2026, 3, 31, 20)

HAND = """\
PokerStars Hand #{number}: Hold'em No Limit ({sign}{small}/{sign}{big}) - {time} UTC
Table '{table}' 6-max Seat #1 is the button
Seat 1: {loser} ({sign}100 in chips)
Seat 2: {winner} ({sign}100 in chips)
{loser}: posts small blind {sign}{small}
{winner}: posts big blind {sign}{big}
*** HOLE CARDS ***
Dealt to Ada [7c 2d]
{loser}: folds
Uncalled bet ({sign}{small}) returned to {winner}
{winner} collected {sign}{big} from pot
*** SUMMARY ***
Total pot {sign}{big} | Rake {sign}0


"""
# Ada has 42 of the 44 rivers, and loses.
ALL_IN = """\
PokerStars Hand #77: Hold'em No Limit ($1/$2) - 2026/03/31 20:10:00 UTC
Table 'Ash' 6-max Seat #1 is the button
Seat 1: Ada ($110 in chips)
Seat 2: Bo ($110 in chips)
Ada: posts small blind $1
Bo: posts big blind $2
*** HOLE CARDS ***
Dealt to Ada [Ac Ad]
Ada: calls $1
Bo: checks
*** FLOP *** [2h 7s 9d]
Bo: checks
Ada: checks
*** TURN *** [2h 7s 9d] [4c]
Bo: bets $108 and is all-in
Ada: calls $108 and is all-in
*** RIVER *** [2h 7s 9d 4c] [Ks]
*** SHOW DOWN ***
Bo: shows [Kc Kd] (three of a kind, Kings)
Ada: shows [Ac Ad] (a pair of Aces)
Bo collected $220 from pot
*** SUMMARY ***
Total pot $220 | Rake $0
Board [2h 7s 9d 4c Ks]


"""


def history(*played):
    """Ada's hands, each as its seconds from the start, what she won, its table and its sign."""
    return "".join(
        HAND.format(
            number=10_000 + number,
            time=f"{START + dt.timedelta(seconds=seconds):%Y/%m/%d %H:%M:%S}",
            small=abs(won),
            big=2 * abs(won),
            table=table,
            sign=sign,
            winner="Ada" if won > 0 else "Bo",
            loser="Bo" if won > 0 else "Ada",
        )
        for number, (seconds, won, table, sign) in enumerate(played)
    )


def cells(rows, names):
    return [" ".join(row[name] or "-" for name in names.split()) for row in rows]


def test_cash_and_tournaments_are_apart_in_every_split(cli):
    cli("import", CASES / "room")
    assert cells(cli.rows("profit"), "kind count paid winnings roi itm unit") == [
        "cash 1 - -0.05 - - USD",
        "tournament 2 15 -12.75 -85.00 0.00 USD",
    ]
    for by, expected in {
        "month": ["2026-03 -0.05", "2026-03 -12.75"],
        "room": ["GGPoker -0.05", "GGPoker -12.75"],
        "stakes": ["0.05/0.10 -0.05", "- -12.75"],
        "game": ["holdem -0.05", "- -12.75"],
        "buy-in": ["5 -5", "10 -7.75", "- -0.05"],
        "name": ["Bounty Night $10 -7.75", "Plain Night $5 -5", "- -0.05"],
    }.items():
        assert cells(cli.rows("profit", "--by", by), "group winnings") == expected


def test_a_tournament_with_unknown_money_is_counted_and_named_and_is_not_nought(cli):
    cli("import", CASES / "coin-buy-in.txt", CASES / "room")
    assert cells(cli.rows("profit")[1:], "count paid winnings roi unit unknown") == [
        "2 15 -12.75 -85.00 USD 0",
        "1 - - - - 1",
    ]
    assert "1 tournament is unknown, and is in no amount: ₮5 Evening" in cli("profit").err
    assert "₮5 Evening" in cli.column("title", "tournaments")
    assert cli.column("hands", "sessions") == ["1"]


def test_a_prize_of_unknown_worth_is_no_loss_of_the_buy_in(cli, write):
    text = (CASES / "winamax-bounty-only.txt").read_text("utf-8")
    ticket = swapped(text, "900000001", "900000002", "Bounty 0.50€", "Ticket Sunday")
    cli("import", write("a.txt", text), write("b.txt", ticket))
    assert cells(cli.rows("profit"), "count paid winnings roi unknown") == ["2 2 -1.50 -75.00 1"]
    assert "come to -2 EUR" in cli("profit").err


@pytest.mark.parametrize(
    ("place", "won", "itm"),
    [("400th", "Bounty 0.50€", 0), ("150th", "Bounty 9€", 0), ("60th", "1.20€ + Bounty 1€", 100)],
)
def test_a_bounty_alone_is_no_finish_in_the_money(cli, write, place, won, itm):
    text = (CASES / "winamax-bounty-only.txt").read_text("utf-8")
    cli("import", write("a.txt", swapped(text, "400th", place, "Bounty 0.50€", won)))
    for command in ("profit", "standings"):
        assert [Decimal(each) for each in cli.column("itm", command)] == [itm]


def test_a_knockout_whose_bounties_are_not_told_apart_is_left_out_of_itm(sqlite_cli):
    sqlite_cli("import", CASES / "room")
    by_name = cells(sqlite_cli.rows("profit", "--by", "name")[:2], "group itm")
    assert by_name == ["Bounty Night $10 -", "Plain Night $5 0.00"]
    assert "itm leaves out 1 tournament" in sqlite_cli("profit").err


@pytest.mark.parametrize("is_split_stored", [True, False])
def test_a_clubs_bounty_alone_is_no_finish_in_the_money(cli, is_split_stored):
    night = "Ada Bo Cy Di --buy-in 20 --bounty 5 --split 100 --knockouts Ada=2 --knockouts Cy=1"
    cli("record", *night.split(), "--date", "2026-03-06")
    if not is_split_stored:
        cli.sql("UPDATE results SET bounties = NULL")
    assert cli.by_player("itm", "standings") == {"Ada": "100", "Bo": "0", "Cy": "0", "Di": "0"}
    assert cells(cli.rows("profit", "Cy"), "kind paid winnings itm") == ["tournament 25 -20 0.00"]


def test_a_session_ends_at_a_gap_of_over_half_an_hour_at_all_tables(cli, write):
    played = [(0, 1, "Ash", "$"), (1800, 2, "Elm", "$"), (3600, -1, "Ash", "$")]
    cli("import", write("a.txt", history(*played, (5401, -3, "Ash", "$"))))
    assert cells(cli.rows("sessions"), "start end hours tables hands winnings per_hour") == [
        "2026-03-31 21:30:01 2026-03-31 21:30:01 0.00 1 1 -3 -",
        "2026-03-31 20:00:00 2026-03-31 21:00:00 1.00 2 3 2 2.00",
    ]
    assert cells(cli.rows("profit"), "count winnings hours per_hour") == ["4 -1 1.00 -1.00"]
    assert cli.column("hands", "sessions", "--offset", 1, "--limit", 1) == ["3"]


def test_units_are_never_added_together(cli, write):
    played = [(0, 1, "Ash", "$"), (1500, 2, "Elm", "€"), (3000, 4, "Ash", "$")]
    cli("import", write("a.txt", history(*played)))
    for command in ("profit", "sessions"):
        assert sorted(cells(cli.rows(command), "unit winnings")) == ["EUR 2", "USD 5"]


def test_sessions_and_months_agree_with_a_plain_count(database, write):
    deal, seconds, played = random.Random(26), 0, []
    for _ in range(300):
        seconds += deal.choices([40, 400, 1800, 1801], [60, 10, 1, 1])[0]
        played.append(
            (seconds, deal.choice([-2, -1, 1, 2]), deal.choices("ABC", [9, 9, 1])[0], "$")
        )
    database.import_files(write("a.txt", history(*played)))
    runs = [[played[0]]]
    for hand in played[1:]:
        if hand[0] - runs[-1][-1][0] > 1800:
            runs.append([])
        runs[-1].append(hand)
    assert len(runs) > 2
    assert [(*each[:2], *each[3:6]) for each in reversed(database.sessions())] == [
        (
            *(START + dt.timedelta(seconds=run[at][0]) for at in (0, -1)),
            *(len({hand[2] for hand in run}), len(run), sum(hand[1] for hand in run)),
        )
        for run in runs
    ]
    months = Counter()
    for seconds, won, *_ in played:
        months[f"{START + dt.timedelta(seconds=seconds):%Y-%m}"] += won
    assert {each.group: each.winnings for each in database.profit(by="month")} == months
    (total,) = database.profit()
    hours = sum(run[-1][0] - run[0][0] for run in runs) / 3600
    blinds = sum(0.5 if hand[1] > 0 else -0.5 for hand in played)
    assert [
        float(each) for each in (total.hours, total.per_hour, total.bb_per_100)
    ] == pytest.approx([hours, months.total() / hours, blinds / 3], abs=0.005)
    assert not database.check().differences


def test_expected_winnings_take_the_luck_out_of_an_all_in(cli, write):
    cli("import", write("a.txt", history((0, 1, "Ash", "$")) + ALL_IN))
    for command in ("profit", "sessions"):
        assert cells(cli.rows(command), "winnings expected") == ["-109 101"]


def test_many_new_all_ins_leave_expected_empty_until_it_is_asked_for(cli, write, monkeypatch):
    for command in ("profit", "sessions"):
        monkeypatch.setattr(f"tracker.player.{command}.FEW_ALL_INS", 0)
    cli("import", write("a.txt", history((0, 1, "Ash", "$"), (9000, 2, "Ash", "$")) + ALL_IN))
    assert cli.column("expected", "sessions") == ["2", ""]
    assert "1 all-in not yet worked out. --expected" in cli("profit").err
    assert cli.column("expected", "profit", "--expected") == ["103"]
    assert cli.column("expected", "profit") == ["103"]


def test_money_that_a_log_and_its_ledger_both_tell_counts_once(database, write):
    database.import_files(write(LOG, log(*HANDS)), write(LEDGER, ledger(NETS)))
    for row in database.winnings():
        (own,) = database.profit(player=row.player)
        assert (own.kind, own.winnings, own.unit) == ("cash", row.winnings, row.unit)
        assert own.count == len(HANDS)


def test_with_no_me_a_player_must_be_named(database):
    database.record("Ada=+5", "Bo=-5", cash=True)
    with pytest.raises(TrackerError, match="Name a player"):
        database.profit()
    assert [each[1:5] for each in database.profit(player="Bo")] == [("cash", 0, None, -5)]


@needs_corpus
def test_a_ggpoker_players_two_sessions_are_as_their_owner_gives_them(database):
    database.import_files(ROOMS / "ggpoker")
    assert [str(each.winnings) for each in database.sessions()] == ["4.58", "1.19"]


def test_a_seasons_prize_is_winnings_and_no_tournament(cli):
    night = "Ada Bo --buy-in 20 --split 100 --season S --date 2026-03-06"
    cli("record", *night.split())
    cli("seasons", "award", "S", "--split", "100", "--pool", "50")
    assert cells(cli.rows("profit", "Ada"), "kind count winnings itm") == ["tournament 1 70 100.00"]
