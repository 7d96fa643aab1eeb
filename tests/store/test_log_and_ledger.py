import datetime as dt
import re
from itertools import permutations

import pytest

from tests.rooms import START, STEAL, STEAL_EVENTS, download, json_hand, log, log_hand
from tracker.deals.curves import winnings_charts
from tracker.selection.scope import Scope, Selection

GAME = "pglAAAAAAAAAAAAAAAAAAAAAA"
LOG, LEDGER = f"poker_now_log_{GAME}.csv", f"ledger_{GAME}.csv"
HANDS = log_hand(1, STEAL), log_hand(2, STEAL, "Ann 99, Bo 98, Cy 103")
NETS = {"Ann": "-2", "Bo": "-4", "Cy": "6"}


def ledger(nets=NETS, start=START):
    header = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net\n"
    return header + "".join(
        f"{name},id{name},{start.isoformat()}.000Z,,1000,,{1000 + int(net)},{net}\n"
        for name, net in nets.items()
    )


def winnings(cli):
    """Every way to a total gives the same."""
    totals = cli.by_player("winnings", "winnings")
    assert cli.by_player("cumulative", "winnings", "--cumulative") == totals
    assert cli.by_player("winnings", "standings", "--since", "2026-01-01") == totals
    cli("check")
    return totals


@pytest.mark.parametrize("names", [(LOG, LEDGER), ("friday.csv", "money.csv")])
@pytest.mark.parametrize("log_first", [True, False])
def test_a_log_and_its_ledger_give_their_money_once_and_each_gives_it_alone(
    cli, write, names, log_first
):
    files = [write(names[0], log(*HANDS)), write(names[1], ledger())][:: 1 if log_first else -1]
    cli("import", files[0])
    assert (
        "Counted once, as the hands and the ledger give the same money"
        in cli("import", files[1]).err
    )
    assert winnings(cli) == NETS
    assert (len(cli.rows("tournaments")), cli.by_player("wins", "wins")["Cy"]) == (1, "2")
    assert sorted(cli.column("amount", "payments")) == ["2", "4"]
    cli("undo", "1", "--yes")
    assert winnings(cli) == NETS


def test_where_they_disagree_the_ledger_counts_and_it_is_said_also_after_an_undo(cli, write):
    cli("import", write("early.csv", log(HANDS[0])))
    said = cli("import", write(LEDGER, ledger())).err
    assert (
        "disagree" in said and "'Ann' has -2 chips in the ledger and -1 chips in the hands" in said
    )
    assert winnings(cli) == NETS
    assert "disagree" not in cli("import", write(LOG, log(*HANDS))).err
    assert "disagree" in cli("undo", "--yes").err
    cli("undo", "2", "--yes")
    assert winnings(cli) == {"Ann": "-1", "Bo": "-2", "Cy": "3"}


@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_an_old_log_the_json_and_the_ledger_are_one_game_in_any_order(sqlite_cli, write, order):
    old = log(*HANDS).replace(" (id: hand1)", "").replace(" (id: hand2)", "")
    texts = old, download(*(json_hand(n, *STEAL_EVENTS) for n in (1, 2))), ledger()
    for at in order:
        sqlite_cli("import", write(f"{at}.txt", texts[at]))
    assert winnings(sqlite_cli) == NETS
    assert sqlite_cli.column("rounds", "tournaments") == ["2"]


@pytest.mark.parametrize(
    ("names", "other"),
    [
        ((LOG, "ledger_pglBBBBBBBBBBBBBBBBBBBBBB.csv"), ledger()),
        (("a.csv", "b.csv"), ledger(start=START - dt.timedelta(hours=2))),
        (("a.csv", "b.csv"), ledger({"Dev": "-6", "Eve": "0", "Cy": "6"})),
    ],
    ids=["another id", "earlier that evening", "other players"],
)
def test_the_ledger_of_another_game_is_more_money(sqlite_cli, write, names, other):
    sqlite_cli("import", write(names[0], log(*HANDS)), write(names[1], other))
    assert winnings(sqlite_cli)["Cy"] == "12"
    assert len(sqlite_cli.rows("tournaments")) == 2


def test_in_a_named_tournament_a_ledger_covers_only_its_own_game(cli, write):
    later = log(log_hand(1, STEAL), start=START + dt.timedelta(hours=3)).replace("hand1", "other")
    files = write("a.csv", log(*HANDS)), write("b.csv", later), write("c.csv", ledger())
    cli("import", *files, "--tournament", "Friday")
    assert winnings(cli)["Cy"] == "9"


def test_hands_in_chips_add_nothing_to_a_ledger_in_money(sqlite_cli, write):
    sqlite_cli("import", write(LOG, log(*HANDS)))
    said = sqlite_cli("import", write(LEDGER, ledger()), "--cents", "--unit", "USD").err
    assert "the same money" in said
    rows = sqlite_cli.rows("winnings", "--player", "Cy")
    assert [(row["winnings"], row["unit"]) for row in rows] == [("0.06", "USD")]


def test_a_ledger_in_cents_that_was_read_as_whole_is_named(sqlite_cli, write):
    hundredfold = ledger({name: f"{net}00" for name, net in NETS.items()})
    said = sqlite_cli("import", write(LOG, log(*HANDS)), write(LEDGER, hundredfold)).err
    assert "the ledger is in cents" in said


def test_a_curve_ends_at_the_total(sqlite_cli, write):
    sqlite_cli("import", write(LOG, log(*HANDS)), write(LEDGER, ledger()))
    with sqlite_cli.store.reading() as connection:
        (chart,) = winnings_charts(Scope(connection, Selection()))
    assert {line.player: str(line.totals[-1] // 100) for line in chart.lines} == NETS


def test_check_finds_hands_that_have_lost_their_ledger(sqlite_cli, write):
    sqlite_cli("import", write(LOG, log(*HANDS)), write(LEDGER, ledger()))
    sqlite_cli.sql("UPDATE plays SET ledger_id = NULL")
    assert "round 1: ledger_id is empty" in "".join(sqlite_cli("check", code=1)[1:])


def test_a_filter_for_played_hands_takes_their_money_in_place_of_the_ledgers(cli, write):
    cli("import", write(LOG, log(HANDS[0])), write(LEDGER, ledger()))
    assert "1 hand whose money is taken from a ledger" in cli("winnings", "--cumulative").err
    played, holdem = {"Ann": "-1", "Bo": "-2", "Cy": "3"}, ("--game", "holdem")
    assert cli.by_player("winnings", "winnings", *holdem) == played
    assert cli.by_player("cumulative_expected", "winnings", "--cumulative", *holdem) == played
    with cli.store.reading() as connection:
        (chart,) = winnings_charts(Scope(connection, Selection(game="holdem")))
    assert {line.player: str(line.totals[-1] // 100) for line in chart.lines} == played


@pytest.mark.parametrize(("buy_in", "won"), [("10", "0.06"), ("1000", "6")])
def test_the_seasons_buy_in_tells_whether_a_ledger_is_in_cents(sqlite_cli, write, buy_in, won):
    sqlite_cli("seasons", "set", "Spring", "--unit", "USD", "--buy-in", buy_in)
    sqlite_cli("import", write(LEDGER, ledger()), "--season", "Spring")
    assert sqlite_cli.by_player("winnings", "winnings", "--unit", "USD")["Cy"] == won


def test_a_log_in_cents_tells_that_its_ledger_is_too_though_it_comes_later(sqlite_cli, write):
    steal = re.sub(r" (\d)\b", r" 0.0\1", STEAL)
    hand = log_hand(1, steal, "Ann 10.00, Bo 10.00, Cy 10.00")
    sqlite_cli("seasons", "set", "Spring", "--unit", "USD")
    sqlite_cli("import", write(LEDGER, ledger()), write(LOG, log(hand)), "--season", "Spring")
    assert winnings(sqlite_cli) == {"Ann": "-0.02", "Bo": "-0.04", "Cy": "0.06"}


@pytest.mark.parametrize("text", [ledger(), log(*HANDS)], ids=["ledger", "log"])
def test_where_nothing_tells_what_chips_are_worth_the_import_stops(sqlite_cli, write, text):
    sqlite_cli("seasons", "set", "Spring", "--unit", "USD", "--buy-in", "20")
    importing = "import", write("game.csv", text), "--season", "Spring"
    assert "Pass --cents for 1" in sqlite_cli(*importing, code=1).err
    sqlite_cli(*importing, "--cents")
    assert sqlite_cli.by_player("winnings", "winnings", "--unit", "USD")["Cy"] == "0.06"
