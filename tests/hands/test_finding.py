"""Finding hands and rounds by their cards, their showdown and their amounts."""

import csv
import datetime as dt
import io
from decimal import Decimal

import pytest

from tests.deals import DUELS, FIVE_BIDS, LADDER, ladder_winnings
from tests.play import random_duels
from tracker import Database
from tracker.render.csv import write_csv
from tracker.render.table import Table

SHOWN_DOWN = "'p1 cc', 'd db Kd9s4h', 'p1 cc', 'p2 cc', 'd db Jc', 'p1 cc', 'p2 cc', 'd db 3s',"
SHOWN_DOWN += " 'p1 cc', 'p2 cc', 'p1 sm {}', 'p2 sm {}'"


def heads_up(number, ada, bo, raised, called=True, more=""):
    """Bo raises on the button. The board is Kd 9s 4h Jc 3s."""
    rest = SHOWN_DOWN.format(ada, bo) if called else "'p1 f'"
    return (
        f"[{number}]\nvariant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n"
        f"starting_stacks = [100, 100]\nhand = {number}\nplayers = ['Ada', 'Bo']\n{more}\n"
        f"actions = ['d dh p1 {ada}', 'd dh p2 {bo}', 'p2 cbr {raised}', {rest}]\n"
    )


@pytest.fixture
def played(cli, write):
    hands = [
        heads_up(11, "AhKh", "QsQh", 10),
        heads_up(12, "KsAs", "7c2d", 40, called=False),
        heads_up(13, "AcKh", "4c4d", 30),
        heads_up(14, "QcQd", "AdTd", 20),
    ]
    cli("import", write("night.phhs", "".join(hands)))
    return cli


def test_cards_are_found_by_rank_by_suitedness_or_exactly(played):
    numbers = {"AKs": "11 12", "kas": "11 12", "AKo": "13", "AK": "11 12 13", "QQ": "11 14"}
    numbers |= {"AhKh": "11", "K♥ A♥": "11", "A10s": "14", "Kh": "11 13", "AA": ""}
    for cards, expected in numbers.items():
        assert played.column("reference", "hands", "--cards", cards) == expected.split(), cards


@pytest.mark.parametrize("cards", ["QQs", "QQ+", "AK%", "AhAh", ""])
def test_what_is_no_hand_is_refused(sqlite_cli, cards):
    assert sqlite_cli("hands", "--cards", cards, code=1).err


def test_every_condition_is_of_the_same_hand(played):
    def found(*options):
        return played.column("reference", "rounds", *options)

    assert found("--showdown") == ["11", "13", "14"]
    assert found("--showdown", "--cards", "AKs") == ["11"]
    assert found("--player", "Bo", "--cards", "QQ") == ["11"]
    assert len(played.rows("hands", "--showdown")) == 6


def test_hands_sort_by_their_own_winnings_or_their_rounds_pot(played):
    def found(name, sort, *more):
        return played.column(name, "hands", "--sort", sort, *more)

    assert found("winnings", "winnings") == ["30", "20", "10", "2", "-2", "-10", "-20", "-30"]
    assert found("winnings", "losses", "--limit", 2) == ["-30", "-20"]
    # The uncalled part of a raise was never in the pot.
    assert found("pot", "pot", "--player", "Bo") == ["60", "40", "20", "4"]


def test_with_a_player_rounds_show_and_sort_by_that_players_result(played):
    rows = played.rows("rounds", "--player", "Ada", "--sort", "losses")
    assert [(r["winner"], r["winnings"], r["player_winnings"]) for r in rows] == [
        *(("Bo", "30", "-30"), ("Bo", "2", "-2"), ("Ada", "10", "10"), ("Ada", "20", "20"))
    ]
    assert (rows[0]["player_cards"], rows[0]["player_outcome"]) == ("AC KH", "loss")
    assert played.column("reference", "rounds", "--sort", "winnings") == ["13", "14", "11", "12"]
    assert "reference" in played("rounds", "--sort", "pot").out


def test_amounts_in_two_units_are_not_compared(played, write):
    played("import", write("cash.phhs", heads_up(21, "AhKh", "QsQh", 4, more="currency = 'EUR'")))
    ran = played("hands", "--sort", "winnings", "--limit", 3, "--format", "csv")
    found = [(row["winnings"], row["unit"]) for row in csv.DictReader(io.StringIO(ran.out))]
    assert found == [("4", "EUR"), ("-4", "EUR"), ("30", "chips")]
    assert "EUR, then chips" in ran.err


def test_deals_are_found_too(cli, write):
    cli("import", write("duels.txt", DUELS), write("ladder.txt", LADDER))
    assert cli.column("cards", "hands", "--cards", "QQQ") == ["QQQJA"]
    assert len(cli.rows("hands", "--showdown")) == 15
    best = cli.column("winnings", "hands", "--sort", "winnings", "--limit", 1)
    assert best == [str(max(ladder_winnings(FIVE_BIDS)))]
    assert cli.column("tournament", "rounds", "--sort", "pot") == ["duels"] * 5 + ["ladder"]


def test_pages_join_up_in_playing_order(cli, write, monkeypatch):
    for name, day in (("late", "2026-03-02"), ("early", "2026-03-01")):
        deals = random_duels(5, ["Ada", "Bo", "Cy"], name)
        cli("import", write(f"{name}.txt", deals), "--date", day)
    asked = (["hands"], ["rounds"], ["hands", "--sort", "losses"], ["rounds", "--player", "Cy"])
    whole = [cli.rows(*each) for each in asked]
    assert [(row["tournament"], row["round"]) for row in whole[1]] == [
        (name, str(number)) for name in ("early", "late") for number in range(1, 6)
    ]
    monkeypatch.setattr("tracker.deals.streams.PAGE", 3)
    assert [cli.rows(*each) for each in asked] == whole


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("hands", {}),
        ("hands", {"player": "Ada"}),
        ("hands", {"cards": "K"}),
        ("hands", {"sort": "pot"}),
        ("hands", {"sort": "losses"}),
        ("rounds", {}),
        ("rounds", {"sort": "winnings", "player": "Bo"}),
        ("cumulative", {}),
    ],
    ids=str,
)
def test_a_page_is_that_slice_of_the_whole_list(played, write, monkeypatch, call, options):
    db = Database(played.location, notify=lambda _: None)
    db.import_files(write("ladder.txt", LADDER), date="2026-03-02")
    db.import_files(write("duels.txt", DUELS), players=["Ada", "Bo"], date="2026-03-01")
    listed = getattr(db, call)
    whole = listed(**options)
    assert len(whole) >= 7
    monkeypatch.setattr("tracker.hands.search.BATCH", 3)
    for offset in range(0, len(whole) + 3, 3):
        assert listed(offset=offset, limit=4, **options) == whole[offset : offset + 4], offset
    assert listed(offset=5, **options) == whole[5:]
    assert listed(offset=1, limit=0, **options) == listed(limit=0, **options) == []


def test_a_short_list_is_the_same_however_far_its_rounds_lie_apart(played, monkeypatch):
    monkeypatch.setattr("tracker.hands.search.RARE", 1)
    for cards, numbers in (("AK", ["11", "12"]), ("QQ", ["11", "14"])):
        assert played.column("reference", "rounds", "--cards", cards, "--limit", 2) == numbers


def test_a_cell_is_written_alike_whatever_else_its_column_holds():
    written = {
        None: "",
        True: "true",
        7: "7",
        Decimal("1E+2"): "100",
        Decimal("-1.50"): "-1.50",
        "Ada": "Ada",
        'a,"b"': 'a,"b"',
        "=1": "'=1",
        " -1": "' -1",
        "a\nb": "a b",
        "Zoë": "Zoë",
        dt.date(2026, 3, 1): "2026-03-01",
    }
    for one in written:
        for other in written:
            write_csv(Table(["cell"], [[one], [other]]), out := io.StringIO())
            rows = list(csv.reader(io.StringIO(out.getvalue())))
            assert rows == [["cell"], [written[one]], [written[other]]]
