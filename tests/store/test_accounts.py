"""Who is who in ledgers and hands that have ids, and which game a ledger is."""

import time

import pytest

from tests.store.released.test_released import thaw
from tracker import Database, TrackerError

HEADER = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net\n"
CENTS = ("--cents", "--unit", "USD")


def ledger(day, *sittings):
    """A sitting is `nickname, id, from the hour, to the hour or None, net`. It cost 2000."""
    rows = []
    for nickname, account, start, end, net in sittings:
        times = [f"2026-03-{day:02}T{hour:02}:00:00.000Z" if hour else "" for hour in (start, end)]
        taken = f"{2000 + net},0" if end else f",{2000 + net}"
        rows.append(f'"{nickname}",{account},{",".join(times)},2000,{taken},{net}\n')
    return HEADER + "".join(rows)


def hand(number, *seats):
    """A PokerNow hand in which the first of two `(nickname, id)` wins 1."""
    return f"""[{number}]
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
actions = ["d dh p1 ????", "d dh p2 ????", "p2 f"]
venue = "PokerNow"
event = "Log"
hand = {number}
players = {[name for name, _ in seats]}
_tracker_accounts = {[account for _, account in seats]}
"""


FIRST = ledger(
    7,
    ("Odile", "o1", 2, None, 3000),
    ("Pavel", "p1", 2, 3, -2000),
    ("Pavel phone", "p2", 4, None, -1000),
)
SECOND = ledger(14, ("RiverRat", "o1", 2, None, 1000), ("Pavel", "p1", 2, None, -1000))
DURING = ledger(6, ("Orla", "a", 19, None, 500), ("Pim", "b", 20, None, -500))
AFTER = ledger(6, ("Orla", "a", 19, 23, -1000), ("Pim", "b", 20, 23, 1000))
SAMS = ledger(
    6, ("Sam", "a", 19, 22, 3000), ("Sam", "b", 20, 22, -2000), ("Wyn", "c", 20, 22, -1000)
)


def nets(cli):
    cli("check")
    return {name: float(net) for name, net in cli.by_player("winnings", "winnings").items()}


def test_an_id_stays_one_player_under_a_new_nickname_until_that_is_undone(cli, write):
    cli("import", write("a.csv", FIRST), *CENTS)
    said = cli("import", write("b.csv", SECOND), *CENTS).err
    assert "b.csv:2: 'RiverRat' has the id of Odile" in said
    assert nets(cli) == {"Odile": 40, "Pavel": -30, "Pavel phone": -10}
    assert "now counts for RiverRat, not Odile" in cli("undo", 1, "--yes").err
    assert nets(cli) == {"RiverRat": 10, "Pavel": -10}
    assert sorted(cli.sql("SELECT name FROM players")) == [("Pavel",), ("RiverRat",)]
    cli("undo", "--yes")
    assert cli.sql("SELECT * FROM accounts") == cli.sql("SELECT * FROM players") == []


def test_a_merge_adds_up_two_results_of_one_cash_night_and_outlasts_later_imports(cli, write):
    cli("import", write("a.csv", FIRST), write("b.csv", SECOND), *CENTS)
    assert "added up" in cli("players", "merge", "Pavel phone", "Pavel", "--yes").out
    (row,) = cli.rows("results", "--player", "Pavel", "--tournament", "a")
    assert (row["paid"], row["prize"], row["winnings"]) == ("40", "10", "-30")
    cli("import", write("resaved.csv", FIRST + "Total,,,,,,,\n"), *CENTS)
    both = ledger(21, ("Pavel", "p1", 2, 5, 100), ("P", "p2", 4, 5, 200), ("O", "o1", 2, 5, -300))
    cli("import", write("c.csv", both), *CENTS)
    cli("undo", 3, "--yes")
    assert nets(cli) == {"Odile": 37, "Pavel": -37}
    assert len(cli.rows("results")) == 6


def test_a_merge_adds_up_a_sheets_cash_night_and_the_sheet_may_still_grow(sqlite_cli, write):
    sheet = "Date,Player,Net\n2026-03-06,Al,5\n2026-03-06,Alan,7\n2026-03-06,Bo,-12\n"
    sqlite_cli("import", write("a.csv", sheet))
    sqlite_cli("players", "merge", "Al", "Alan", "--yes")
    sqlite_cli("import", write("a.csv", sheet + "2026-03-13,Al,1\n2026-03-13,Bo,-1\n"))
    assert sqlite_cli.column("winnings", "results", "--player", "Alan") == ["12", "1"]


def test_two_ids_seated_at_once_are_two_people(cli, write):
    assert "another player: Sam (b)" in cli("import", write("a.csv", SAMS)).err
    assert nets(cli) == {"Sam": 3000, "Sam (b)": -2000, "Wyn": -1000}


def test_one_nickname_under_two_ids_in_turn_is_one_person(sqlite_cli, write):
    turns = SAMS.replace("b,2026-03-06T20", "b,2026-03-06T22")
    assert "'Sam' has a new id" in sqlite_cli("import", write("a.csv", turns)).err
    assert sqlite_cli.column("winnings", "results") == ["1000", "-1000"]


def test_a_new_id_joins_the_player_who_last_had_its_nickname(sqlite_cli, write):
    third = ledger(21, ("RiverRat", "o2", 2, 3, 5), ("Pavel", "p1", 2, 3, -5))
    sqlite_cli("import", write("a.csv", FIRST), write("b.csv", SECOND), write("c.csv", third))
    assert nets(sqlite_cli)["Odile"] == 4005


def test_two_known_ids_keep_their_players_when_they_take_turns_with_a_nickname(sqlite_cli, write):
    turns = ledger(21, ("Guest", "o1", 2, 3, 5), ("Guest", "p1", 4, 5, -5))
    sqlite_cli("import", write("a.csv", FIRST), write("b.csv", turns))
    assert nets(sqlite_cli) == {"Odile": 3005, "Pavel": -2005, "Pavel phone": -1000}


ALONE = [ledger(d, ("Sam", i, 2, 3, d), ("Wyn", "c", 2, 3, -d)) for d, i in ((1, "a"), (2, "b"))]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (2, 0, 1)])
def test_whatever_the_order_each_of_two_namesakes_gets_their_own_nights(sqlite_cli, write, order):
    for at in order:
        sqlite_cli("import", write(f"{at}.csv", [*ALONE, SAMS][at]))
    assert sorted(nets(sqlite_cli).values()) == [-1998, -1003, 3001]
    sqlite_cli("undo", order.index(2) + 1, "--yes")
    assert nets(sqlite_cli) == {"Sam": 3, "Wyn": -3}


def test_a_name_that_only_an_undone_split_gave_does_not_keep_its_account(sqlite_cli, write):
    apart = ledger(1, ("Al", "a", 2, 3, 1), ("Jo", "b", 2, 3, -1))
    nights = [("Al", "a"), ("Jo", "a"), ("Jo", "b")]
    sqlite_cli("import", write("0.csv", apart))
    for day, seat in enumerate(nights, start=2):
        night = ledger(day, (*seat, 2, 3, day), ("Wyn", "c", 2, 3, -day))
        sqlite_cli("import", write(f"{day}.csv", night))
    sqlite_cli("undo", 1, "--yes")
    assert nets(sqlite_cli) == {"Al": 9, "Wyn": -9}


def test_check_finds_a_result_that_is_not_its_accounts(cli, write):
    cli("import", write("a.csv", AFTER))
    cli.sql("UPDATE accounts SET player_id = (SELECT min(id) FROM players)")
    assert "accounts, Pim: player is 'Orla', and should be 'Pim'" in cli("check", code=1).out


def test_namesakes_who_were_renamed_keep_their_accounts(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", SAMS))
    sqlite_cli("players", "rename", "Sam", "Samuel")
    sqlite_cli("players", "rename", "Sam (b)", "Sam")
    sqlite_cli("import", write("b.csv", ALONE[0]))
    sqlite_cli("import", write("c.csv", ALONE[1]))
    sqlite_cli("undo", "--yes")
    assert nets(sqlite_cli) == {"Samuel": 3001, "Sam": -2000, "Wyn": -1001}


def test_hands_and_ledgers_share_their_accounts(cli, write):
    cli("import", write("a.csv", ALONE[0]))
    log = hand(1, ("Sammy", "a"), ("Wyn", "c")) + hand(2, ("Sam", "b"), ("Wyn", "c"))
    cli("import", write("log.phhs", log))
    assert nets(cli) == {"Sam": 3, "Wyn": -3}
    said = cli("import", write("log.phhs", log + hand(3, ("Sam", "b"), ("Sam", "a")))).err
    assert "the id b played at PokerNow now counts for Sam (b), not Sam" in said
    assert nets(cli) == {"Sam": 1, "Sam (b)": 2, "Wyn": -3}
    cli("undo", "--yes")
    assert nets(cli) == {"Sam": 3, "Wyn": -3}


def test_a_row_with_no_chips_is_no_player(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", AFTER + ',c,,,0,0,0,0\n"Wyn",d,,,0,0,0,0\n'))
    assert sqlite_cli.column("player", "players") == ["Orla", "Pim"]


@pytest.mark.parametrize("name", ["a.csv", "a (1).csv"])
def test_a_later_download_replaces_an_earlier_one_and_keeps_its_options(cli, write, name):
    cli("import", write("a.csv", DURING), *CENTS)
    assert "a later download" in cli("import", write(name, AFTER)).err
    assert nets(cli) == {"Orla": -10, "Pim": 10}
    cli("undo", "--yes")
    assert nets(cli) == {"Orla": 5, "Pim": -5}


def test_an_earlier_download_that_is_imported_later_does_not_count(sqlite_cli, write):
    said = sqlite_cli("import", write("after.csv", AFTER), write("during.csv", DURING)).err
    assert "that one counts" in said
    sqlite_cli("import", "during.csv", "after.csv")
    assert nets(sqlite_cli) == {"Orla": -1000, "Pim": 1000}
    sqlite_cli("import", write("during.csv", DURING + "\n,,,,,,,total\n"), "--replace")
    assert nets(sqlite_cli) == {"Orla": 500, "Pim": -500}


def test_of_two_downloads_that_nothing_tells_apart_the_last_counts(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", DURING))
    other = ledger(6, ("Orla", "a", 19, None, 700), ("Pim", "b", 20, None, -700))
    assert "nothing shows which is the later" in sqlite_cli("import", write("b.csv", other)).err
    assert nets(sqlite_cli) == {"Orla": 700, "Pim": -700}


def test_a_download_that_has_lost_a_player_is_refused(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", DURING))
    lost = write("b.csv", ledger(6, ("Orla", "a", 19, 23, 0)))
    assert "other players" in sqlite_cli("import", lost, code=1).err


@pytest.mark.parametrize("options", [(), ("--replace",)])
def test_another_game_under_the_same_file_name_is_another_night(sqlite_cli, write, options):
    sqlite_cli("import", write("ledger.csv", FIRST))
    sqlite_cli("import", write("ledger.csv", SECOND), *options)
    assert sqlite_cli.column("date", "tournaments") == ["2026-03-07", "2026-03-14"]


def test_a_ledger_whose_first_sitting_was_cut_out_is_not_counted_twice(sqlite_cli, write):
    sqlite_cli("import", write("a.csv", SAMS))
    write("a.csv", ledger(6, ("Sam", "b", 20, 22, 1000), ("Wyn", "c", 20, 22, -1000)))
    assert "--replace" in sqlite_cli("import", "a.csv", code=1).err
    sqlite_cli("import", "a.csv", "--replace")
    assert nets(sqlite_cli) == {"Sam": 1000, "Wyn": -1000}


@pytest.fixture
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def test_an_american_evening_has_its_own_date_and_is_doubted_beside_its_twin(
    sqlite_cli, write, in_new_york
):
    cli = sqlite_cli
    cli("import", write("a.csv", "Player,2026-03-06,2026-03-13\nOdile,$30,$10\nPavel,-$30,-$10\n"))
    assert "may be the night in a.csv" in cli("import", write("b.csv", SECOND), *CENTS, code=1).err
    cli("import", "b.csv", *CENTS, "--as-new")
    assert cli.column("date", "tournaments", "--tournament", "b") == ["2026-03-13"]


def test_a_stored_game_keeps_its_date_until_it_is_replaced(sqlite_cli, write):
    database = Database(sqlite_cli.location)
    database.import_files(write("a.csv", DURING))
    assert "pass --replace" in database.import_files("a.csv", timezone="Asia/Tokyo").notes[0]
    database.import_files(write("b.csv", AFTER), timezone="Asia/Tokyo")
    assert sqlite_cli.column("date", "tournaments") == ["2026-03-06"]
    database.import_files(write("b.csv", AFTER + "Total\n"), timezone="Tokyo", replace=True)
    assert sqlite_cli.column("date", "tournaments") == ["2026-03-07"]
    with pytest.raises(TrackerError, match="--timezone: 'Mars' is not a time zone"):
        database.import_files("a.csv", timezone="Mars")


def test_a_ledger_that_the_release_stored_keeps_its_date_and_gains_its_ids(
    blank, write, in_new_york
):
    cli = thaw("nights", blank)
    before = cli.rows("results")
    cli("import", "ledger_abc.csv", "ledger_def.csv", *CENTS)
    assert cli.rows("results") == before
    cli("import", write("new.csv", ledger(7, ("Birdie", "w1", 2, 3, 100), ("J", "j1", 2, 3, -100))))
    assert cli.column("player", "results", "--tournament", "new") == ["Wren", "June"]
