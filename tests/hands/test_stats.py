"""`stats`, the filters for played hands, and what is kept for them."""

import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from tests.deals import DUELS, sheet
from tests.play.tables import hand, history
from tests.store.released.test_released import thaw
from tracker import Database, Frequency

INPUTS = Path(__file__).parents[1] / "store" / "released" / "inputs"
STEAL, WALK = "p3 cbr 6, p1 f, p2 f", "p3 f, p1 f"
THREE = (100, 100, 100)
ON_THE_BUTTON = {"Ada": ["Bo", "Cy", "Ada"], "Bo": ["Cy", "Ada", "Bo"]}


def at(venue, month, day=1):
    where = {"venue": venue, "event": f"{venue} {month}", "currency": "EUR"}
    return where | {"year": 2026, "month": month, "day": day}


summed_or_read = pytest.mark.parametrize("club", [1, 20], ids=["summed", "read"], indirect=True)


@pytest.fixture
def club(request, cli, write, monkeypatch):
    """At 1/2 Ada steals 3 EUR twice, gives a walk and gets one. At 2/4 she steals 6, less 1."""
    regular = getattr(request, "param", 1)
    monkeypatch.setattr("tracker.store.styles.REGULAR", regular)
    ada, bo = ON_THE_BUTTON.values()
    omaha = {"variant": "PO", "finishing_stacks": [98, 96, 105]}
    hands = (
        hand(STEAL, THREE, players=ada, **at("Harbour", 3)),
        hand(STEAL, THREE, players=ada, **at("Harbour", 3, 2)),
        hand(WALK, THREE, players=[ada[2], *ada[:2]], **at("Harbour", 3, 2)),
        hand("p3 cbr 12, p1 f, p2 f", THREE, (2, 4), players=ada, **omaha, **at("Hilltop", 4)),
        hand(WALK, THREE, players=bo, **at("Hilltop", 4)),
    )
    cli("import", write("club.phhs", history(*(f"time = 20:00:00\n{each}" for each in hands))))
    assert bool(cli.sql("SELECT * FROM styles")) == (regular == 1)
    return cli


def test_a_player_has_each_figure_with_its_count_and_chances(club):
    (row,) = club.rows("stats", "Ada")
    assert dict(list(row.items())[:9]) == {
        "player": "Ada",
        "hands": "5",
        "winnings": "11",
        "unit": "EUR",
        "bb_per_100": "85.00",
        "rake": "1",
        "vpip": "75.00",
        "vpip_count": "3",
        "vpip_chances": "4",
    }
    assert (row["cbet"], row["cbet_chances"], row["too_few"]) == ("", "0", "vpip pfr steal")
    shown = club("stats", "Ada")
    assert "cbet" not in shown.out and "75.0 3 4 *" in " ".join(shown.out.split())
    assert "* rests on fewer than 30 chances" in shown.err


@summed_or_read
def test_hands_are_split_and_filtered_alike(club):
    splits = {
        "position": {"BTN": "11", "SB": "-1", "BB": "1"},
        "stakes": {"1/2": "6", "2/4": "5"},
        "game": {"holdem": "6", "omaha": "5"},
        "room": {"Harbour": "5", "Hilltop": "6"},
        "month": {"2026-03": "5", "2026-04": "6"},
        "tournament": {"Harbour 3": "5", "Hilltop 4": "6"},
    }
    database = Database(club.location)
    for by, expected in splits.items():
        found = [(each.group, str(each.winnings)) for each in database.stats(player="Ada", by=by)]
        assert found == list(expected.items())
    for by in ("stakes", "game", "room"):
        name, winnings = splits[by].popitem()
        (row,) = club.rows("stats", "Ada", "--by", by, f"--{by}", name.upper())
        assert (row[by], row["winnings"]) == (name, winnings)
    days = ("--since", "2026-03-02", "--until", "2026-03-31")
    assert club.column("hands", "stats", "Ada", *days) == ["2"]


def test_a_game_stakes_or_room_leaves_only_such_played_hands(club, write):
    club("import", write("duels.txt", DUELS), write("nights.csv", sheet((6, "Ada", "Bo", 50))))
    for asked in (["--game", "Pot Limit Omaha"], ["--stakes", "€2/€4"], ["--stakes", "4"]):
        assert club.column("reference", "rounds", *asked) == ["4"]
    assert club.by_player("winnings", "standings", "--game", "omaha") == {
        "Ada": "5",
        "Bo": "-2",
        "Cy": "-4",
    }
    assert not club.rows("hands", "--game", "limit hold'em")
    assert "Did you mean 'Harbour'" in club("stats", "--room", "Harbor", code=1).err
    assert "Did you mean 'omaha'" in club("hands", "--game", "omha", code=1).err
    assert "is not like 0.05/0.10" in club("hands", "--stakes", "NL10", code=1).err


def test_what_is_kept_follows_imports_undo_and_merged_players(club, write):
    more = hand(STEAL, THREE, players=["Bo", "Cy", "Adah"], **at("Harbour", 3, 3))
    club("import", write("more.phh", f"hand = 9\n{more}"))
    assert club.by_player("hands", "stats") == {"Bo": "6", "Cy": "6", "Ada": "5", "Adah": "1"}
    assert club.column("player", "stats", "--limit", 2) == ["Bo", "Cy"]
    club("players", "merge", "Adah", "Ada", "--yes")
    assert club.column("steal_count", "stats", "Ada") == ["4"]
    club(
        "import", write("more.phh", f"hand = 9\n{more.replace(STEAL[:8], 'p3 cbr 8')}"), "--replace"
    )
    club("undo", 1, "--yes")
    assert club.by_player("winnings", "stats") == {"Bo": "-1", "Cy": "-2", "Ada": "3"}
    club("check")


def test_check_finds_what_is_kept_wrongly(sqlite_cli, write):
    cli = sqlite_cli
    cli("import", write("a.phhs", history(*[hand(STEAL, THREE)] * 20)))
    cli.sql("UPDATE styles SET vpip_count = 3 WHERE position = 'SB'")
    assert "Ada: vpip_count is 3, and should be 0" in "".join(cli("check", code=1)[1:])
    cli.sql("UPDATE seats SET style = 0, rake = 7, expected = 9 WHERE round_id = 1 AND seat = 3")
    said = "".join(cli("check", code=1)[1:])
    assert all(f"seat 3: {each}" in said for each in ("style is 0", "rake is 0.07", "expected is"))


def test_hands_that_the_release_stored_are_counted_until_their_files_fill_them_in(blank, write):
    cli = thaw("histories", blank)
    stored = len(cli.rows("rounds"))
    for command in (
        ["stats"],
        ["hands"],
        ["winnings", "--cumulative"],
        ["wins", "--game", "holdem"],
    ):
        assert f"{stored} hands stored before actions were kept. Import" in cli(*command).err
    assert not cli.rows("stats")
    assert set(cli.column("expected", "hands")) == {""}
    cli("import", write("again.txt", (INPUTS / "stars-2.txt").read_bytes()))
    assert cli.rows("stats")
    assert f"{stored} hands" not in cli("stats").err


def test_the_api_gives_the_same_by_name(club):
    database = Database(club.location)
    holdem, omaha = database.stats(player="Ada", by="game", since="2026-03-01")
    assert (holdem.group, holdem.steal, omaha.rake) == ("holdem", Frequency(2, 3), 1)
    assert (holdem.steal.percent, holdem.steal.too_few) == (Decimal("66.67"), True)
    (best,) = database.hands(sort="pot", room="Hilltop", player="Ada", limit=1)
    assert (best.position, best.stack, best.room, best.expected) == ("BTN", 100, "Hilltop", 5)
    assert database.cumulative(player="Ada")[-1].cumulative_non_showdown == 11


def test_a_tournaments_regulars_and_its_other_players_are_each_counted_once(sqlite_cli, write):
    guests = ["Cy"] * 18 + ["Dev"] * 2
    hands = (hand(STEAL, THREE, players=["Ada", "Bo", guest]) for guest in guests)
    sqlite_cli("import", write("a.phhs", history(*hands)))
    assert len(sqlite_cli.sql("SELECT * FROM styles")) == 2
    found = sqlite_cli.by_player("vpip_chances", "stats")
    assert found == {"Ada": "20", "Bo": "20", "Cy": "18", "Dev": "2"}


@summed_or_read
def test_a_tournaments_blind_levels_are_one_row_of_stakes(club, write):
    levels = [hand(WALK, THREE, (n, 2 * n), event="Cup") for n in (1, 2, 5)]
    club("import", write("cup.phhs", history(*levels)))
    rows = club.rows("stats", "Ada", "--by", "stakes")
    assert [(row["stakes"], row["hands"]) for row in rows] == [
        ("1/2", "4"),
        ("2/4", "1"),
        ("tournament", "3"),
    ]


def test_hands_are_found_by_position_and_people_are_shown_it(club):
    assert club.column("winnings", "hands", "--player", "Ada", "--position", "btn") == [
        "3",
        "3",
        "5",
    ]
    assert len(club.rows("rounds", "--player", "Ada", "--position", "SB")) == 1
    assert "'dealer' is not one of SB, BB" in club("hands", "--position", "dealer", code=1).err
    header, _, first, *_ = map(str.split, club("hands").out.splitlines())
    assert {"date", "position"} <= set(header) and "rank_key" not in header
    assert first[0] == "2026-03-01"
    assert "rank_key" in club.rows("hands")[0] and "date" not in club.rows("hands")[0]


def test_one_hand_is_exported_by_its_number(club):
    club("export", 2, "--output", "one.phh")
    assert tomllib.loads(Path("one.phh").read_text())["hand"] == 2
    assert "no hand '99'" in club("export", 99, "--output", "none.phh", code=1).err
    assert "not both" in club("export", 2, "--showdown", "--output", "none.phh", code=2).err
    assert not Path("none.phh").exists()
