"""Small histories in which a night could count twice, a payment stray or an undo go wrong.

test_machine.py states the five laws, and tries them on histories that are drawn at random.
"""

from itertools import permutations

import pytest

from tests.deals import text
from tests.readers.rooms.test_conversions import AS_OHH, AS_TEXT
from tests.rooms import STEAL, log, log_hand
from tests.store import world
from tests.store.test_machine import answers, new_database, take
from tests.store.world import LEDGER, sitting

SHEET = "Date,Event,Player,Place,Buy-in,Prize"
# The first player wins only the second and the fourth.
DUELS = [
    "KS KD 3H 4H 9D AS AD 3C 4C 9H",
    "7C 7D 7S QH 2D JH JC 5S 5D 8C",
    "AH QD 9C 6S 3D 4S 4D TC 8H 2C",
    "KH QC 6D 5H 3S TD 9S 8D 7H 2S",
]
# A log of one hand at 19:00 on 6 March, in which Ada wins 10 from Bo.
FOLD = (
    "<Bo> posts a small blind of 10; <Ada> posts a big blind of 20; <Bo> folds;"
    " Uncalled bet of 10 returned to <Ada>; <Ada> collected 20 from pot"
)
LOG = log(log_hand(1, FOLD, "Ada 100, Bo 100", dealer="Bo"))
TYPED = "record", "--date", "2026-03-01", "--buy-in", 10, "Ada=20", "Bo"

either_order = pytest.mark.parametrize("order", [1, -1], ids=["in turn", "reversed"])


def night(date="2026-03-01", event="N"):
    """A sheet's rows of a night on which Ada wins 10 from Bo."""
    return [f"{date},{event},Ada,1,10,20", f"{date},{event},Bo,2,10,0"]


def ledger(day, *seats):
    """A ledger of a day in March. Each seat is a nickname, an id and a net."""
    rows = (sitting(f"2026-03-{day:02}", at, *seat) for at, seat in enumerate(seats))
    return text([LEDGER, *rows])


def owed(cli, *options):
    cli("check")
    return [(row["from"], row["to"], row["amount"]) for row in cli.rows("payments", *options)]


def winnings(cli):
    cli("check")
    return {name: int(net) for name, net in cli.by_player("winnings", "winnings").items()}


def ids(cli):
    return cli.column("id", "imports")


# Once.


@either_order
def test_an_undated_night_that_gains_a_season_is_the_same_night(cli, write, order):
    rows = ["Event,Player,Net", "N,Ada,10", "N,Bo,-10"]
    grown = write("b.csv", text([*rows, "M,Ada,1", "M,Bo,-1"]))
    for arguments in [(write("a.csv", text(rows)),), (grown, "--season", "S")][::order]:
        cli("import", *arguments)
    assert owed(cli) == [("Bo", "Ada", "11")]


@either_order
@pytest.mark.parametrize("name", ["friday (1).csv", "results.csv", "downloads/friday.csv"])
def test_a_sheet_that_is_downloaded_again_in_another_order_counts_once(cli, write, name, order):
    first = write("friday.csv", "Player,Net\nAda,10\nBo,-10\n")
    for file in [first, write(name, "Player,Net\nBo,-10\nAda,10\n")][::order]:
        cli("import", file)
    assert owed(cli) == [("Bo", "Ada", "10")]


@either_order
@pytest.mark.parametrize("name", ["m (1).csv", "ladder night.csv"])
@pytest.mark.parametrize("rows", [1, -1], ids=["appended", "newest first"])
def test_an_undated_list_that_is_downloaded_again_adds_only_its_new_matches(
    cli, write, name, rows, order
):
    matches = ["Ada,Bo", "Bo,Cy", "Ada,Cy"]
    first = write("m.csv", text(["Winner,Loser", *matches]))
    grown = write(name, text(["Winner,Loser", *[*matches, "Cy,Ada"][::rows]]))
    for file in [first, grown][::order]:
        cli("import", file)
    assert cli.by_player("wins", "wins") == {"Ada": "2", "Bo": "1", "Cy": "1"}
    cli("check")


@either_order
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a (1).txt", [*DUELS, DUELS[0]]),
        ("monday.txt", [*DUELS, world.DUELS[0]]),
        ("a (1).txt", [world.DUELS[0], *DUELS[::-1]]),
    ],
    ids=["grown", "renamed", "reordered"],
)
def test_a_grown_copy_of_duels_adds_only_its_new_ones(cli, write, name, lines, order):
    for file in [write("a.txt", text(DUELS)), write(name, text(lines))][::order]:
        cli("import", file)
    assert len(cli.rows("rounds")) == 5
    cli("check")


@pytest.mark.parametrize(("undone", "left"), [(1, 5), (2, 4)])
def test_undoing_one_of_two_copies_of_duels_leaves_what_the_other_holds(cli, write, undone, left):
    cli("import", write("a.txt", text(DUELS)))
    cli("import", write("a (1).txt", text([*DUELS, DUELS[0]])))
    cli("undo", undone, "--yes")
    assert len(cli.rows("rounds")) == left
    cli("check")


@either_order
@pytest.mark.parametrize("date", ["2026-02-28", "2026-03-01", "2026-03-02"])
def test_a_typed_night_and_a_sheets_within_a_day_are_one(cli, write, date, order):
    for command in [TYPED, ("import", write("s.csv", text([SHEET, *night(date)])))][::order]:
        cli(*command)
    assert winnings(cli) == {"Ada": 10, "Bo": -10}
    cli("pay", "Bo", "Ada")
    assert (cli.column("amount", "payments", "--made"), owed(cli)) == (["10"], [])


@either_order
def test_a_log_and_a_sheet_of_its_night_give_the_money_once(cli, write, order):
    sheet = write("s.csv", "Date,Player,Net\n2026-03-06,Ada,$10\n2026-03-06,Bo,-$10\n")
    for arguments in [(write("log.csv", LOG), "--unit", "USD"), (sheet,)][::order]:
        cli("import", *arguments)
    assert owed(cli) == [("Bo", "Ada", "10")]
    assert cli.by_player("wins", "wins") == {"Ada": "1", "Bo": "0"}


SOURCES = {
    "typed": world.typed_night(1),
    "sheet": world.sheet("league.csv", [1], days_late=1),
    "ledger": world.ledger(1),
    "log": world.night_log(1),
}


@pytest.mark.parametrize("kinds", list(permutations(SOURCES, 2)), ids="-".join)
def test_a_night_from_any_two_sources_counts_once_and_outlives_the_first(sqlite_cli, kinds):
    assert all(take(sqlite_cli, SOURCES[kind], log=print) for kind in kinds)
    assert winnings(sqlite_cli) == world.night_nets(1)
    sqlite_cli("undo", 1, "--yes")
    assert winnings(sqlite_cli) == world.night_nets(1)


@either_order
@pytest.mark.parametrize("other", ["ledger", "sheet", "another converter"])
def test_a_converters_copy_and_another_source_of_its_game_count_once(cli, write, other, order):
    nets = {"Annabel": -1, "Bo": -2, "Cyrus": 3}
    content = {
        "ledger": ledger(6, *((name, f"id{name}", net) for name, net in nets.items())),
        "sheet": text(["Date,Player,Net", *(f"2026-03-06,{n},{net}" for n, net in nets.items())]),
        # The same hand, in dollars like the first copy.
        "another converter": AS_OHH.replace('stack": 1}', 'stack": 100}')
        .replace("0.9", "90")
        .replace("0.8", "80")
        .replace("0.0", ""),
    }[other]
    for file in [write("copy.txt", AS_TEXT), write("other.txt", content)][::order]:
        cli("import", file, "--unit", "USD")
    assert winnings(cli) == nets


def test_a_night_under_an_old_name_is_the_same_night(cli, write):
    cli(*TYPED[:-1], "Robert")
    cli("players", "rename", "Robert", "Bo")
    cli("import", write("s.csv", text([SHEET, *night()])))
    assert winnings(cli) == {"Ada": 10, "Bo": -10}


def test_undoing_a_version_that_was_replaced_brings_back_none_of_its_players(cli, write):
    mistake = ["2026-02-01,M,Cy,1,10,20", "2026-02-01,M,Bo,2,10,0"]
    cli("import", write("s.csv", text([SHEET, *mistake, *night()])))
    cli("import", write("s.csv", text([SHEET, *night()])), "--replace")
    cli("pay", "Bo", "Ada", 4, "--tournament", "N")
    cli("undo", 1, "--yes")
    assert sorted(cli.sql("SELECT name FROM players")) == [("Ada",), ("Bo",)]
    assert owed(cli, "--tournament", "N") == [("Bo", "Ada", "6")]


@pytest.mark.parametrize("replacing", [(), ("--replace",)], ids=["grown", "replaced"])
@pytest.mark.parametrize(("before", "after", "met"), [(0, 1, 1), (1, 1, 2), (1, 2, 2), (0, 2, 2)])
def test_a_typed_match_that_a_list_gains_later_counts_once(
    cli, write, replacing, before, after, met
):
    def listed(meetings, *others):
        rows = [*others, *["2026-05-13,Ada,Bo"] * meetings]
        return write("m.csv", text(["Date,Winner,Loser", "2026-05-01,Cy,Di", *rows]))

    cli("import", listed(before))
    cli("match", "Ada", "Bo", "--date", "2026-05-13")
    cli("import", listed(after, "2026-05-02,Di,Cy"), *replacing)
    assert cli.by_player("wins", "wins")["Ada"] == str(met)
    cli("check")
    cli("undo", 2, "--yes")
    assert cli.by_player("wins", "wins")["Ada"] == str(after)
    cli("check")


def test_a_list_that_gains_a_typed_match_with_the_other_winner_is_refused(cli, write):
    rows = ["Date,Winner,Loser", "2026-05-01,Cy,Di"]
    cli("import", write("m.csv", text(rows)))
    cli("match", "Ada", "Bo", "--date", "2026-05-13")
    refused = cli("import", write("m.csv", text([*rows, "2026-05-13,Bo,Ada"])), code=1)
    assert "m.csv:3" in refused.err and "Ada beat Bo" in refused.err


@pytest.mark.parametrize(
    "later",
    ["match Bo Ada", "night start Bo Ada", "tournaments start Cup Bo Ada --system knockout"],
)
def test_undoing_a_rename_splits_no_player_from_what_was_typed_since(cli, later):
    cli(*TYPED)
    cli("players", "rename", "Bo", "Boris")
    cli(*later.split())
    assert "change 3" in cli("undo", 2, "--yes", code=1).err
    for change in (3, 2):
        cli("undo", change, "--yes")
    assert winnings(cli) == {"Ada": 10, "Bo": -10}


def test_the_same_results_two_days_apart_are_two_nights(cli, write):
    cli(*TYPED)
    cli("import", write("s.csv", text([SHEET, *night("2026-03-03")])))
    assert owed(cli) == [("Bo", "Ada", "20")]


@pytest.mark.parametrize("second", [("2026-03-01", "Turbo"), ("2026-03-02", "N")])
def test_two_nights_in_one_file_stay_two_even_when_it_is_downloaded_again(cli, write, second):
    cli("import", write("s.csv", text([SHEET, *night(), *night(*second)])))
    assert owed(cli) == [("Bo", "Ada", "20")]
    cli("import", write("s (1).csv", text([SHEET, *night(*second), *night()])))
    assert owed(cli) == [("Bo", "Ada", "20")]


@either_order
def test_a_typed_night_is_only_one_of_a_files_two_equal_nights(cli, write, order):
    sheet = write("s.csv", text([SHEET, *night(), *night(event="Turbo")]))
    for command in [(*TYPED, "--tournament", "N"), ("import", sheet)][::order]:
        cli(*command)
    assert owed(cli) == [("Bo", "Ada", "20")]


def test_nights_that_are_typed_under_two_names_are_two(cli):
    for name in ("Main", "Turbo"):
        cli(*TYPED, "--tournament", name)
    assert owed(cli) == [("Bo", "Ada", "20")]


def test_two_games_ledgers_with_the_same_money_on_one_day_are_not_quietly_one(cli, write):
    first = ledger(1, ("Ada", "a", 10), ("Bo", "b", -10))
    cli("import", write("lunch.csv", first.replace("T19", "T12").replace("T23", "T13")))
    ran = cli("import", write("evening.csv", first), code=None)
    if ran.code:
        assert "--as-new" in ran.err
        cli("import", "evening.csv", "--as-new")
    assert owed(cli) == [("Bo", "Ada", "20")]


def test_other_money_on_the_same_day_is_never_dropped(cli, write):
    cli(*TYPED)
    file = write("s.csv", "Date,Event,Player,Net\n2026-03-01,Late,Ada,7\n2026-03-01,Late,Bo,-7\n")
    if (ran := cli("import", file, code=None)).code:
        assert "--as-new" in ran.err
        cli("import", file, "--as-new")
    assert owed(cli) == [("Bo", "Ada", "17")]


def test_as_new_counts_a_night_as_another_until_it_is_undone(cli, write):
    cli(*TYPED)
    cli("import", write("s.csv", text([SHEET, *night()])), "--as-new")
    assert owed(cli) == [("Bo", "Ada", "20")]
    # The choice holds when the file grows.
    cli("import", write("s.csv", text([SHEET, *night(), *night("2026-03-08", "M")])))
    assert owed(cli) == [("Bo", "Ada", "30")]
    cli("undo", "--yes")
    cli("undo", "--yes")
    assert owed(cli) == [("Bo", "Ada", "10")]


@pytest.mark.parametrize(
    ("first", "second", "query", "rows"),
    [
        (text(DUELS), text([*DUELS, DUELS[0]]), "rounds", 9),
        (text(DUELS), text(DUELS), "rounds", 8),
        ("Winner,Loser\nAda,Bo\nBo,Cy\n", "Winner,Loser\nAda,Bo\nBo,Cy\nCy,Ada\n", "matches", 5),
        ("Player,Net\nAda,10\nBo,-10\n", "Player,Net\nBo,-10\nAda,10\n", "results", 4),
    ],
    ids=["grown duels", "equal duels", "matches", "a night"],
)
def test_as_new_counts_a_second_download_as_another(cli, write, first, second, query, rows):
    cli("import", write("a.txt", first))
    cli("import", write("a (1).txt", second), "--as-new")
    assert len(cli.rows(query)) == rows
    cli("check")


@pytest.mark.parametrize("imports", [["log ledger"], ["log", "ledger"], ["ledger", "log"]], ids=str)
def test_a_log_that_goes_on_past_its_ledger_gives_the_money(cli, write, imports):
    write("log", LOG)
    seated = (f"{name},id{name},2026-03-06T18:54:00.000Z,,100,,100,0" for name in ("Ada", "Bo"))
    write("ledger", text([LEDGER, *seated]))
    for files in imports:
        said = cli("import", *files.split()).err
    assert owed(cli) == [("Bo", "Ada", "10")]
    assert "the later ones count by themselves" in said


@either_order
def test_a_ledger_that_goes_on_past_its_log_gives_the_money(cli, write, order):
    final = ledger(6, ("Ann", "idAnn", 30), ("Bo", "idBo", -20), ("Cy", "idCy", -10))
    for file in [write("log.csv", log(log_hand(1, STEAL))), write("ledger.csv", final)][::order]:
        cli("import", file)
    assert winnings(cli) == {"Ann": 30, "Bo": -20, "Cy": -10}


def test_a_pairs_matches_of_a_day_count_once_in_any_order_of_rows(cli, write):
    rows = ["Date,Winner,Loser", "2026-03-01,Ada,Bo", "2026-03-01,Bo,Ada"]
    cli("import", write("m.csv", text(rows)))
    cli("import", write("n.csv", text([rows[0], rows[2], rows[2], rows[1]])))
    assert cli.by_player("wins", "wins") == {"Bo": "2", "Ada": "1"}
    cli("import", "n.csv", "--as-new")
    assert cli.by_player("wins", "wins") == {"Bo": "3", "Ada": "2"}
    cli("check")


@either_order
def test_files_of_duels_that_overlap_are_a_doubt(sqlite_cli, write, order):
    first, second = [
        write("a.txt", text(world.DUELS[:9])),
        write("b.txt", text(world.DUELS[5:14])),
    ][::order]
    sqlite_cli("import", first)
    assert "4 deals alike" in sqlite_cli("import", second, code=1).err
    sqlite_cli("import", second, "--as-new")
    assert len(sqlite_cli.rows("rounds")) == 18


def test_undated_sheets_that_match_night_for_night_are_a_doubt(sqlite_cli, write):
    rows = "Event,Player,Net\n{0}1,Ada,5\n{0}1,Bo,-5\n{0}2,Ada,3\n{0}2,Bo,-3\n"
    sqlite_cli("import", write("a.csv", rows.format("Night ")))
    assert "--as-new" in sqlite_cli("import", write("b.csv", rows.format("Game ")), code=1).err
    sqlite_cli("import", "b.csv", "--as-new")
    assert winnings(sqlite_cli) == {"Ada": 16, "Bo": -16}


@either_order
@pytest.mark.parametrize(
    ("undated", "dated"),
    [
        ("Player,Net\nAda,10\nBo,-10\n", ("import", "s.csv")),
        ("Player,Net\nAda,10\nBo,-10\nCy,0\n", TYPED),
        ("Player,Place\nAda,1\nBo,2\n", TYPED),
        ("Player,Net\nAda,10\nBo,-10\n", ("import", "log.csv")),
    ],
    ids=["sheet", "one broke even", "places", "log"],
)
def test_an_undated_night_like_a_dated_one_is_a_doubt(sqlite_cli, write, undated, dated, order):
    write("s.csv", text([SHEET, *night()]))
    write("log.csv", LOG)
    first, second = [("import", write("friday.csv", undated)), dated][::order]
    sqlite_cli(*first)
    assert "if two, pass --as-new" in sqlite_cli(*second, code=1).err
    sqlite_cli(*second, "--as-new")
    assert len(sqlite_cli.rows("tournaments")) == 2


@pytest.mark.parametrize(
    "apart", [("--date", "2026-03-01", "--season", "B"), ("--date", "2099-01-01")]
)
def test_a_duel_of_another_season_or_a_later_day_is_not_an_undated_one(sqlite_cli, write, apart):
    sqlite_cli("import", write("friday.csv", "Player,Net\nAda,10\nBo,-10\n"), "--season", "A")
    sqlite_cli("record", "--cash", "Ada=+10", "Bo=-10", *apart)
    assert winnings(sqlite_cli) == {"Ada": 20, "Bo": -20}


@pytest.fixture
def log_and_sheet(write):
    sheet = write("s.csv", "Date,Event,Player,Net\n2026-03-06,N,Ada,$10\n2026-03-06,N,Bo,-$10\n")
    return [(write("log.csv", LOG), "--unit", "USD"), (sheet,)]


@either_order
@pytest.mark.parametrize("is_second_thought", [False, True])
def test_as_new_parts_a_log_from_a_sheet(sqlite_cli, log_and_sheet, order, is_second_thought):
    first, second = log_and_sheet[::order]
    for arguments in [first, second][: 1 + is_second_thought]:
        sqlite_cli("import", *arguments)
    for _ in range(2):
        sqlite_cli("import", *second, "--as-new")
        assert winnings(sqlite_cli) == {"Ada": 20, "Bo": -20}
    assert len(sqlite_cli.rows("results")) == 2


@either_order
def test_an_undated_sheet_with_a_logs_money_is_a_doubt(sqlite_cli, write, order):
    sheet = write("s.csv", "Player,Net\nAnn,-1\nBo,-2\nCy,3\n")
    first, second = [write("log.csv", log(log_hand(1, STEAL))), sheet][::order]
    sqlite_cli("import", first)
    assert "the same people and money" in sqlite_cli("import", second, code=1).err
    sqlite_cli("import", second, "--as-new")
    assert sqlite_cli.column("winnings", "winnings", "--player", "Cy") == ["3", "3"]


def test_a_corrected_night_still_stands_for_its_log(cli, log_and_sheet):
    for arguments in log_and_sheet:
        cli("import", *arguments)
    cli("results", "edit", "Ada", "--tournament", "N", "--winnings", 12)
    assert winnings(cli) == {"Ada": 12, "Bo": -10}


def test_a_night_that_is_moved_to_its_logs_day_stands_for_it_until_that_is_undone(cli, write):
    cli("import", write("log.csv", LOG), "--unit", "USD")
    cli("record", "--cash", "Ada=+10", "Bo=-10", "--date", "2026-06-03", "--unit", "USD")
    cli("tournaments", "edit", "2026-06-03", "--date", "2026-03-06")
    assert winnings(cli) == {"Ada": 10, "Bo": -10}
    cli("undo", "--yes")
    assert winnings(cli) == {"Ada": 20, "Bo": -20}


def test_a_grown_sheet_is_read_in_the_encoding_that_it_was_given(sqlite_cli, write):
    rows = ["Date,Player,Net", *(f"2026-03-0{d},{p}" for d in (1, 9) for p in ("Łucja,1", "Bo,-1"))]
    sqlite_cli("import", write("s.csv", text(rows[:3]).encode("cp1250")), "--encoding", "cp1250")
    sqlite_cli("import", write("s.csv", text(rows).encode("cp1250")))
    assert winnings(sqlite_cli) == {"Łucja": 2, "Bo": -2}


# Order.


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
@pytest.mark.parametrize("at_once", [False, True], ids=["in turn", "at once"])
def test_a_borrowed_nickname_takes_nobodys_money_in_any_order(sqlite_cli, write, order, at_once):
    games = [(1, "Ada", "idA", 10), (4, "Bo", "idB", -50), (7, "Ada", "idB", -20)]
    files = [
        write(f"g{day}.csv", ledger(day, seat, ("Cy", "idC", -seat[2]))) for day, *seat in games
    ]
    files = [files[at] for at in order]
    for each in [files] if at_once else zip(files):
        sqlite_cli("import", *each)
    assert winnings(sqlite_cli) == {"Ada": 10, "Bo": -70, "Cy": 60}


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_two_ids_that_ever_sat_together_are_two_people_in_any_order(sqlite_cli, write, order):
    games = [
        ledger(1, ("Sam", "s1", 1), ("Cy", "c", -1)),
        ledger(4, ("Sam", "s2", 20), ("Cy", "c", -20)),
        ledger(7, ("Sam", "s1", 3), ("Sam", "s2", 40), ("Cy", "c", -43)),
    ]
    for at in order:
        sqlite_cli("import", write(f"g{at}.csv", games[at]))
    assert sorted(winnings(sqlite_cli).values()) == [-64, 4, 60]


# Attached.

RETOLD = {
    "date": ([SHEET, *night("2026-03-02")], ()),
    "far date": ([SHEET, *night("2026-03-20")], ()),
    "name": ([SHEET, *night(event="Opening night")], ()),
    "season": ([SHEET, *night()], ("--season", "Spring")),
}
EDITS = {"date": ("--date", "2026-04-01"), "name": ("--name", "Gala"), "season": ("--season", "S")}


@pytest.fixture(params=[*(f"sheet's {k}" for k in RETOLD), *(f"edited {k}" for k in EDITS)])
def change_the_night(request, cli, write):
    """Imports one night, and gives a function that changes its date, name or season."""
    cli("import", write("s.csv", text([SHEET, *night()])))
    how, what = request.param.split(" ", 1)
    if how == "edited":
        return lambda: cli("tournaments", "edit", "N", *EDITS[what])
    lines, options = RETOLD[what]
    return lambda: cli("import", write("s.csv", text(lines)), "--replace", *options)


def test_a_payment_stays_with_a_night_that_changes(cli, change_the_night):
    cli("pay", "Bo", "Ada")
    change_the_night()
    (tournament,) = cli.column("tournament", "tournaments")
    assert owed(cli, "--tournament", tournament) == owed(cli) == []
    assert cli.column("tournament", "payments", "--made") == [tournament]


def test_a_correction_stays_with_a_night_that_changes(cli, change_the_night):
    cli("results", "edit", "Bo", "--tournament", "N", "--knockouts", 4)
    change_the_night()
    assert cli.by_player("knockouts", "results") == {"Ada": "", "Bo": "4"}
    cli("check")


@pytest.mark.parametrize("what", RETOLD)
def test_a_night_that_was_taken_out_stays_out_when_its_sheet_changes(cli, write, what):
    lines, options = RETOLD[what]
    other = ["2026-05-01,M,Cy,1,5,10", "2026-05-01,M,Dev,2,5,0"]
    cli("import", write("s.csv", text([SHEET, *night(), *other])))
    cli("tournaments", "remove", "N")
    cli("import", write("s.csv", text([*lines, *other])), "--replace", *options)
    assert winnings(cli) == {"Cy": 5, "Dev": -5}


ALL_NEW = text([SHEET, "2026-03-09,Final,Ada,1,12,24", "2026-03-09,Final,Bo,2,12,0"])


@pytest.mark.parametrize(
    ("command", "debt"),
    [
        ("pay Bo Ada", "2"),
        ("results edit Bo --tournament N --winnings -9", "9"),
        ("expense 4 --by Bo --for Pizza --among Ada --tournament N", "8"),
    ],
)
def test_a_night_in_which_everything_changes_stops_the_import_until_it_is_named(
    sqlite_cli, write, command, debt
):
    sqlite_cli("import", write("s.csv", text([SHEET, *night()])))
    sqlite_cli(*command.split())
    before = answers(sqlite_cli)
    said = sqlite_cli("import", write("s.csv", ALL_NEW), "--replace", code=1).err
    assert "run `tracker tournaments edit N --date 2026-03-09` first; if two" in said
    sqlite_cli("tournaments", "edit", "N", "--date", "2026-03-09")
    sqlite_cli("import", "s.csv", "--replace")
    assert owed(sqlite_cli, "--tournament", "Final", "--gaps", "house")[0][::2] == ("Bo", debt)
    for _ in range(2):
        sqlite_cli("undo", "--yes")
    assert answers(sqlite_cli) == before


def test_a_paid_night_that_is_said_to_be_another_leaves_its_payment(sqlite_cli, write):
    sqlite_cli("import", write("s.csv", text([SHEET, *night()])))
    sqlite_cli("pay", "Bo", "Ada")
    said = sqlite_cli("import", write("s.csv", ALL_NEW), "--replace", "--as-new").err
    assert "N is gone, and leaves 1 payment with no night" in said
    assert owed(sqlite_cli, "--tournament", "Final") == [("Bo", "Ada", "12")]


def weeks(*nights):
    """A sheet of nights that are all called Friday. Each is a day of March, and what Ada won."""
    rows = (f"2026-03-{day:02},Friday,{p}{net}" for day, net in nights for p in ("Ada,", "Bo,-"))
    return text(["Date,Event,Player,Net", *rows])


def test_what_is_attached_follows_nights_that_move_into_each_others_dates(sqlite_cli, write):
    sqlite_cli("import", write("s.csv", weeks((1, 1), (8, 2), (15, 3))))
    sqlite_cli("pay", "Bo", "Ada", "--tournament", "Friday")
    sqlite_cli("tournaments", "remove", "Friday (2026-03-08)")
    sqlite_cli("import", write("s.csv", weeks((8, 1), (15, 2), (22, 3))), "--replace")
    assert owed(sqlite_cli) == owed(sqlite_cli, "--since", "2026-03-09") == [("Bo", "Ada", "3")]
    sqlite_cli("undo", "--yes")
    assert owed(sqlite_cli) == owed(sqlite_cli, "--since", "2026-03-02") == [("Bo", "Ada", "3")]


def test_a_name_that_all_nights_have_does_not_hand_a_removal_to_a_new_one(sqlite_cli, write):
    sqlite_cli("import", write("s.csv", weeks((1, 1), (8, 2))))
    sqlite_cli("tournaments", "remove", "Friday")
    write("s.csv", weeks((8, 2), (15, 3)))
    said = sqlite_cli("import", "s.csv", "--replace", code=1).err
    assert "Friday of 2026-03-15 may be Friday of 2026-03-01" in said and "undo 2" in said
    sqlite_cli("import", "s.csv", "--replace", "--as-new")
    assert winnings(sqlite_cli) == {"Ada": 5, "Bo": -5}


def test_a_payment_for_a_typed_night_stays_when_only_a_sheet_still_tells_it(cli, write):
    cli(*TYPED)
    cli("pay", "Bo", "Ada")
    cli("import", write("s.csv", text([SHEET, *night()])))
    cli("undo", 1, "--yes")
    assert owed(cli, "--tournament", "N") == []


def test_a_payment_and_a_correction_go_with_their_account_when_it_is_split_off(cli, write):
    cli("import", write("g1.csv", ledger(1, ("Sam", "s1", 1), ("Cy", "c", -1))))
    cli("import", write("g2.csv", ledger(4, ("Sam", "s2", -20), ("Cy", "c", 20))))
    cli("pay", "Sam", "Cy", "--tournament", "g2")
    cli("results", "edit", "Sam", "--tournament", "g2", "--knockouts", 4)
    cli("import", write("g3.csv", ledger(7, ("Sam", "s1", 3), ("Sam", "s2", -3))))
    assert len(cli.rows("players")) == 3
    assert owed(cli, "--tournament", "g2") == []
    rows = cli.rows("results", "--tournament", "g2")
    assert {row["winnings"]: row["knockouts"] for row in rows} == {"20": "", "-20": "4"}


def test_a_payment_and_a_correction_follow_a_merge_and_its_undo(cli):
    cli(*TYPED, "--tournament", "N")
    cli("record", "--date", "2026-03-08", "--buy-in", 3, "Ada=6", "Bob")
    cli("pay", "Bo", "Ada", "--tournament", "N")
    cli("results", "edit", "Bo", "--tournament", "N", "--knockouts", 4)
    cli("players", "merge", "Bo", "Bob", "--yes")
    assert owed(cli) == [("Bob", "Ada", "3")]
    assert cli.by_player("knockouts", "results", "--tournament", "N")["Bob"] == "4"
    cli("undo", "--yes")
    assert owed(cli) == [("Bob", "Ada", "3")]
    assert cli.column("from", "payments", "--made") == ["Bo"]
    assert cli.by_player("knockouts", "results", "--tournament", "N")["Bo"] == "4"


@either_order
def test_payments_go_back_to_their_own_nights_when_twins_part(cli, write, order):
    typed = "record", "--date", "2026-06-03", "--tournament", "X", *TYPED[3:]
    for command in [("import", write("s.csv", text([SHEET, *night()]))), typed][::order]:
        cli(*command)
    for amount, tournament in enumerate("NX", 1):
        cli("pay", "Bo", "Ada", amount, "--tournament", tournament)
    ran = cli("tournaments", "edit", "X", "--date", "2026-03-01")
    assert "counts once" in ran.err and "date 2026-03-01" in ran.out
    assert owed(cli) == [("Bo", "Ada", "7")]
    cli("undo", "--yes")
    assert cli.column("tournament", "payments", "--made") == ["N", "X"]
    assert owed(cli) == [("Bo", "Ada", "17")]


# Replay, and undo.


def test_a_match_that_is_left_after_an_undo_is_the_one_that_a_list_tells(cli, write):
    cli("match", "Ada", "Bo", "--date", "2026-03-01")
    cli("match", "Bo", "Ada", "--date", "2026-03-01")
    cli("undo", 1, "--yes")
    cli("import", write("m.csv", "Date,Winner,Loser\n2026-03-01,Bo,Ada\n"))
    assert cli.by_player("wins", "wins") == {"Bo": "1", "Ada": "0"}
    cli("check")


@pytest.mark.parametrize(("undone", "winner"), [(2, "Ada"), (3, "Dev")])
def test_undoing_a_version_of_a_matchs_cards_leaves_the_other_to_decide(cli, write, undone, winner):
    cli("tournaments", "start", "Cup", "Ada", "Bo", "Cy", "Dev", "--system", "knockout")
    options = "--tournament", "Cup", "--players", "Ada,Dev"
    cli("import", write("d.txt", text(DUELS[:1])), *options)
    cli("import", write("d.txt", text(DUELS[1:2])), *options, "--replace")
    cli("undo", undone, "--yes")
    assert cli.column("winner", "matches") == [winner]
    cli("check")


@pytest.mark.parametrize(
    "command",
    [
        "players rename Bo Robert",
        "players merge Bob Bo --yes",
        "tournaments edit N --name Gala",
        "tournaments edit N --date 2026-04-01 --season Spring",
        "seasons set Spring --scoring 10,7,5",
        "settle --tournament open",
        "settle --tournament ladder --rules camel-jokers",
    ],
)
def test_undo_takes_back_the_last_write_and_nothing_else(cli, write, command):
    cli(*TYPED, "--tournament", "N")
    cli("record", "--date", "2026-03-08", "--buy-in", 3, "Ada=6", "Bob")
    cli("import", write("ladder.txt", "JJJ23 5\nKK677 2\n22234 1\n"))
    if command.endswith("open"):
        cli("import", write("open.txt", text(DUELS)), "--no-settle")
    before, listed = answers(cli), ids(cli)
    cli(*command.split())
    assert answers(cli) != before
    assert len(ids(cli)) == len(listed) + 1
    cli("undo", "--yes")
    assert (answers(cli), ids(cli)) == (before, listed)
    cli("check")


def test_undoing_a_rename_parts_the_names_in_the_files_that_came_after(cli, write, empty_file):
    later = "import", write("s.csv", "Date,Player,Net\n2026-03-08,Bob,4\n2026-03-08,Ada,-4\n")
    fresh = new_database(empty_file)
    for command in (TYPED, ("players", "rename", "Bo", "Bob"), later):
        cli(*command)
    for command in (TYPED, later):
        fresh(*command)
    cli("undo", 2, "--yes")
    assert winnings(cli) == {"Ada": 6, "Bob": 4, "Bo": -10}
    assert answers(cli) == answers(fresh)


def test_an_undo_promises_to_keep_only_what_another_import_holds(sqlite_cli, write):
    for name, lines in (("a.txt", DUELS), ("b.txt", world.DUELS[:3])):
        sqlite_cli("import", write(name, text(lines)), "--tournament", "T")
    assert "will stay" not in sqlite_cli("undo", "--yes").err
    sqlite_cli(*TYPED)
    sqlite_cli("import", write("s.csv", text([SHEET, *night()])))
    assert "will stay" in sqlite_cli("undo", 3, "--yes").err


def test_an_id_is_never_used_twice(cli):
    seen = []
    for _ in range(3):
        cli(*TYPED)
        seen += ids(cli)
        cli("undo", "--yes")
    assert len(set(seen)) == 3
    cli(*TYPED)
    cli("undo", seen[0], "--yes", code=1)
    assert winnings(cli) == {"Ada": 10, "Bo": -10}


def test_an_undo_that_would_leave_nonsense_names_what_rests_on_it(cli):
    cli("tournaments", "start", "Cup", "Ada", "Bo", "Cy", "--system", "knockout")
    cli("match", "Bo", "Cy", "--tournament", "Cup")
    cli("match", "Ada", "Bo", "--tournament", "Cup")
    before = answers(cli)
    assert "3" in cli("undo", 2, "--yes", code=1).err
    assert answers(cli) == before


# Check.


def fill(cli, write):
    cli("import", write("s.csv", text([SHEET, *night()])), "--season", "S")
    cli("adjust", "Bo", 2, "--season", "S", "--why", "Hosted")
    cli("pay", "Bo", "Ada", 3)
    cli("match", "Ada", "Bo", "--score", "3-1", "--date", "2026-03-08")
    cli("import", write("log.csv", log(log_hand(1, STEAL))), write("a.txt", text(DUELS)))
    cli("check")


@pytest.fixture
def club(cli, write):
    fill(cli, write)
    return cli


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE results SET place = 5 WHERE place = 2",
        "UPDATE results SET knockouts = 5",
        "UPDATE results SET paid = paid + 100, prize = prize + 100",
        "UPDATE nights SET entrants = 9",
        "UPDATE tournaments SET date = '2020-01-01' WHERE name = 'N'",
        "UPDATE tournaments SET season = 'T' WHERE name = 'N'",
        "UPDATE players SET name = 'Eve', folded = 'eve' WHERE name = 'Ada'",
        "UPDATE adjustments SET points = '18'",
        "DELETE FROM adjustments",
        "UPDATE payments SET amount = 900",
        "UPDATE payments SET payer_id = payee_id, payee_id = payer_id",
        "UPDATE matches SET first_score = '7'",
        "UPDATE rounds SET time = '2020-01-01 00:00:00' WHERE time IS NOT NULL",
        "UPDATE seats SET stack = stack + 100",
    ],
)
def test_check_sees_any_altered_figure(filled_by, statement):
    club = filled_by(fill)
    club.sql(statement)
    club("check", code=1)


def test_check_names_each_altered_figure(club):
    club.sql("UPDATE adjustments SET points = '18'")
    club.sql("UPDATE results SET place = place + 3, knockouts = 5 WHERE place > 1")
    club.sql("UPDATE tournaments SET date = '2020-01-01' WHERE name = 'N'")
    ran = club("check", code=1)
    assert [w for w in ("points", "place", "knockouts", "date") if w not in ran.out + ran.err] == []
