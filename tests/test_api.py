"""The public API, beyond the examples in its page."""

import datetime as dt
import inspect
import pickle
import re
import shlex
import typing
import warnings
from pathlib import Path

import pytest

import tracker
from tests.conftest import Cli
from tests.deals import DUELS, LADDER, phh, sheet
from tracker import BadInput, Database, TrackerError

ROOT = Path(__file__).resolve().parents[1]
METHODS = {name: getattr(Database, name) for name in dir(Database) if not name.startswith("_")}


@pytest.mark.parametrize("day", ["2026-03-13", dt.date(2026, 3, 13), dt.datetime(2026, 3, 13, 20)])
def test_a_day_is_a_date_a_datetime_or_text(database, write, day):
    database.import_files(write("a.csv", sheet((6, "Ada", "Bo", 5), (13, "Cy", "Dev", 7))))
    database.import_files(write("a.txt", DUELS), players=["Eli", "Fay"], date=day, unit="money")
    found = database.standings(since=day, until=day)
    assert {row.player for row in found} == {"Cy", "Dev", "Eli", "Fay"}


def test_what_is_no_day_is_refused(database):
    with pytest.raises(TrackerError, match="'Friday' is not a date"):
        database.standings(since="Friday")


def test_a_refusal_can_cross_between_processes(database, write):
    with pytest.raises(BadInput) as refused:
        database.import_files(write("a.txt", DUELS + "2H 3H 4H\n"))
    copy = pickle.loads(pickle.dumps(refused.value))
    assert (str(copy), copy.count, copy.problems[0].line) == (str(refused.value), 1, 6)


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A database that has something for every query."""
    path = tmp_path_factory.mktemp("club") / "club.db"
    db = Database(path)
    db.import_files(ROOT / "examples" / "hands")
    db.set_season("S", scoring="5,3,1", best=1, buy_in=20, fee=2, unit="EUR", split="100")
    for day in (6, 13):
        db.record("Ada", "Bo", "Cy", season="S", tournament=f"N{day}", date=dt.date(2026, 3, day))
    db.pay("Bo", "Ada", 5, season="S")
    db.adjust("Cy", -1, season="S", why="Late")
    db.correct("edit", "Ada", tournament="N6", knockouts=2)
    for system in ("knockout", "swiss", "round-robin"):
        db.start_tournament(system, "Ada", "Bo", "Cy", "Dev", system=system)
        first = db.pairings(tournament=system)[0]
        db.match(first.first, first.second, score="3-1", tournament=system)
    return path


def written(value):
    if isinstance(value, dt.datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("wins --game holdem", lambda db: db.wins(game="holdem")),
        ("winnings", Database.winnings),
        ("winnings --total", Database.total_winnings),
        ("winnings --cumulative --limit 9", lambda db: db.cumulative(limit=9)),
        ("results --season S --best 2", lambda db: db.results(season="S", best=2)),
        ("results", Database.results),
        ("versus", Database.versus),
        ("versus Bo --unit EUR", lambda db: db.versus(player="Bo", unit="EUR")),
        ("rounds --player Ines --sort losses", lambda db: db.rounds(player="Ines", sort="losses")),
        ("hands --showdown --limit 3", lambda db: db.hands(showdown=True, limit=3)),
        ("show 2 --tournament 'Club night'", lambda db: db.actions(2, tournament="Club night")),
        ("tournaments", Database.tournaments),
        ("players", Database.players),
        ("seasons", Database.seasons),
        ("imports", Database.imports),
        ("corrections", Database.corrections),
        ("payments --season S --house Pot", lambda db: db.payments(season="S", house="Pot")),
        ("payments --made", Database.payments_made),
        ("house --season S", lambda db: db.house(season="S")),
        ("matches --limit 2", lambda db: db.matches(limit=2)),
        ("pairings", Database.pairings),
        ("bracket knockout", lambda db: db.bracket("knockout")),
        ("bracket swiss", lambda db: db.bracket("swiss")),
        ("ratings --method elo", lambda db: db.ratings(method="elo")),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_query_gives_its_commands_columns_with_the_types_that_it_declares(club, command, call):
    rows = call(Database(club, notify=print))
    fields = {"from": "payer", "to": "payee", "import": "import_id"}
    printed = Cli(club).rows(*shlex.split(command))
    assert len(rows) == len(printed) > 0
    types = typing.get_type_hints(type(rows[0]))
    assert getattr(tracker, type(rows[0]).__name__) is type(rows[0])
    for row, line in zip(rows, printed, strict=True):
        cells = {fields.get(name, name): cell.lstrip("'") for name, cell in line.items()}
        assert {name: cells.pop(name, "") for name in row._fields} == {
            name: written(value) for name, value in row._asdict().items()
        }
        assert not cells
        assert not [name for name in types if not isinstance(getattr(row, name), types[name])]


def test_versus_takes_one_pair(club):
    db = Database(club)
    (record,) = db.versus(player="Bo", opponent="Cy", season="S")
    assert (record.opponent, record.nights, record.wins, record.losses) == ("Cy", 2, 2, 0)
    with pytest.raises(TrackerError, match="needs a player"):
        db.versus(opponent="Cy")


@pytest.mark.parametrize(
    "name", ["standings", "wins", "winnings", "cumulative", "versus", "rounds", "hands", "stats"]
)
def test_what_a_query_leaves_out_is_a_warning_on_the_callers_line(sqlite_file, write, name):
    Database(sqlite_file).import_files(write("a.txt", DUELS), settle=False)
    with pytest.warns(UserWarning, match="Not settled yet: 5 rounds") as caught:
        getattr(Database(sqlite_file), name)()
    assert caught[0].filename == __file__


def test_notify_takes_the_place_of_warnings_and_whole_figures_need_neither(club):
    told = []
    with warnings.catch_warnings(action="error"):
        Database(club, notify=told.append).standings()
        for name in ("standings", "results", "payments", "pairings", "ratings"):
            getattr(Database(club), name)(season="S")
    assert any("There is also" in note for note in told)


def test_a_report_and_an_export_warn_of_what_they_leave_out(sqlite_file, write):
    db = Database(sqlite_file)
    db.import_files(write("a.phh", phh(1)), write("b.txt", LADDER), settle=False)
    with pytest.warns(UserWarning) as caught:
        db.report("table.md", title="Spring")
        assert db.export("all.phhs") == "Wrote 1 hand to all.phhs, and left out 1."
    said = " ".join(str(each.message) for each in caught)
    assert "Not settled yet" in said and "no duels or ladders" in said
    assert "Spring" in Path("table.md").read_text("utf-8")
    with pytest.raises(TrackerError, match=r"must end in \.phhs"):
        db.export("all.txt")


def test_a_keyword_or_limit_that_cannot_apply_is_refused(club):
    db = Database(club)
    with pytest.raises(TypeError, match="'game'"):
        db.payments(game="holdem")
    with pytest.raises(TypeError, match="'best'"):
        db.wins(best=3)
    with pytest.raises(TrackerError, match="0 or more"):
        db.results(limit=-1)


def test_players_and_tournaments_are_corrected_and_imports_undone(database):
    database.record("Ada=10", "Bo=-10", cash=True, tournament="One", season="S")
    database.record("Adda=60", "Bo", buy_in=20, rebuys="Adda", tournament="Two")
    database.merge_players("Adda", "Ada")
    database.rename_player("Bo", "Bob")
    database.edit_tournament("One", name="First", date="2026-03-06", season="")
    assert [row[:2] for row in database.winnings()] == [("Ada", 30), ("Bob", -30)]
    assert database.undo(2).headlines[0].startswith("Undid change 2")
    assert [row[:3] for row in database.tournaments()] == [("First", dt.date(2026, 3, 6), None)]
    assert database.check().differences == 0
    database.backup("copy.db")
    assert [row[:2] for row in Database("copy.db").winnings()] == [("Ada", 10), ("Bob", -10)]


def test_each_public_name_is_documented():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in METHODS if not METHODS[name].__doc__ or f"`{name}(" not in page] == []
    assert [name for name in tracker.__all__ if not re.search(rf"[`.]{name}[`(]", page)] == []
    assert all(getattr(tracker, name) for name in tracker.__all__)


def test_each_type_that_a_call_returns_is_public():
    calls = [*METHODS.values(), tracker.deal, tracker.equity, tracker.payouts]
    returned = " ".join(str(inspect.signature(each).return_annotation) for each in calls)
    foreign = {"Decimal", "Iterator", "None", "Session"}
    assert set(re.findall(r"\b[A-Z]\w+", returned)) - foreign <= set(tracker.__all__)
