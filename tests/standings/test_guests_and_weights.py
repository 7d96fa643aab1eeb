"""Guests, weighted nights and counts of nights, wherever points are shown."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker import Database, TrackerError
from tracker.league.nights import Finish, LeagueNight, scores
from tracker.league.scoring import Scoring

PRICES = {"buy_in": 10, "split": "100"}
SHEET = "Date,Event,Player,Place,Buy-in,Prize\n" + "".join(
    f"2026-03-19,Last,{row}\n" for row in ("Bo,1,10,30", "Cy,2,10,0", "Ada,3,10,0")
)


@pytest.fixture
def club(location):
    """Linear points are Zed 4 + 1, Ada 3 + 3, Bo 2 + 4 and Cy 1 + 2."""
    db = Database(location, notify=lambda _: None)
    db.record("Zed", "Ada", "Bo", "Cy", tournament="One", date="2026-03-05", season="S", **PRICES)
    db.record("Bo", "Ada", "Cy", "Zed", tournament="Two", date="2026-03-12", season="S", **PRICES)
    return db


def table(db, field="points", **options):
    return [(row.player, getattr(row, field)) for row in db.standings(**options)]


def final(db, *order, **options):
    order = order or ("Bo", "Cy", "Ada")
    return db.record(*order, tournament="Final", date="2026-03-19", **PRICES, **options)


def final_points(db):
    return {row.player: row.points for row in db.results(since="2026-03-19")}


def test_members_are_scored_by_their_order_among_members(club):
    club.mark_guest("zed")
    assert table(club) == [("Bo", 2 + 3), ("Ada", 3 + 2), ("Cy", 1 + 1)]
    assert table(club, "titles") == [("Bo", 1), ("Ada", 1), ("Cy", 0)]
    # Each has a first and a second among the members, so Bo's prize decides.
    assert table(club, "tie_break")[0] == ("Bo", "winnings")
    assert table(club, "movement") == [("Bo", 1), ("Ada", -1), ("Cy", 0)]
    first = [(row.place, row.player, row.points) for row in club.results(tournament="One")]
    assert first == [(1, "Zed", None), (2, "Ada", 3), (3, "Bo", 2), (4, "Cy", 1)]
    assert club.explain("Ada").rows[0].note == "1st of 3 members"
    assert "is a guest" in club.explain("Zed").sentences[0]


def test_a_guest_s_money_counts(club):
    owed = club.payments()
    club.mark_guest("Zed")
    assert club.payments() == owed
    assert dict(table(club, "winnings", by="winnings"))["Zed"] == 20
    assert table(club, "winnings", player="Zed") == [("Zed", 20)]


def test_a_guest_owes_no_dues_and_takes_no_adjustment(club):
    club.adjust("Zed", 50, season="S", why="Cake")
    club.mark_guest("Zed")
    assert "Zed" not in dict(table(club))
    club.dues(5, season="S")
    assert club.house()[-1].balance == 15
    with pytest.raises(TrackerError, match="Zed is a guest"):
        club.adjust("Zed", 1, season="S", why="Cake")
    with pytest.raises(TrackerError, match="Zed is a guest"):
        club.edit_result("Zed", tournament="One", points=5)


def test_a_guest_stays_one_under_a_new_name_until_made_a_member(club):
    club.mark_guest("Zed")
    club.rename_player("Zed", "Zoe")
    assert [row.player for row in club.players() if row.guest] == ["Zoe"]
    assert club.mark_guest("Zoe").id is None
    club.mark_guest("Zoe", no=True)
    assert dict(table(club))["Zoe"] == 5
    club.undo()
    assert "Zoe" not in dict(table(club))
    assert club.check().faults == []


def test_a_member_stays_one_when_a_guest_is_merged_into_them(club):
    final(club, "Addy", "Cy")
    club.mark_guest("Addy")
    club.merge_players("Addy", "Ada")
    assert dict(table(club))["Ada"] == 3 + 3 + 2
    club.undo()
    assert [row.player for row in club.players() if row.guest] == ["Addy"]
    assert club.check().faults == []


@given(
    groups=st.lists(st.lists(st.booleans(), min_size=1, max_size=3), min_size=1, max_size=6),
    scoring=st.sampled_from(["linear", "10,7,5,3,1", "10 * sqrt(n / f)"]),
)
def test_a_night_with_guests_is_scored_as_if_they_had_not_played(groups, scoring):
    def night(tied):
        finishes = []
        for group in tied:
            place = len(finishes) + 1
            finishes += [replace(finish, place=place) for finish in group]
        return LeagueNight(1, "Night", finishes)

    def earned(tied, guests=()):
        found = scores(night(tied), Scoring(scoring), guests)
        return {name: (score.place, score.points) for name, score in found.items()}

    tied = [
        [
            Finish(f"{'guest' if is_guest else 'member'} {at} {n}")
            for n, is_guest in enumerate(group)
        ]
        for at, group in enumerate(groups)
    ] + [[Finish("last")]]
    guests = {finish.player for group in tied for finish in group if "guest" in finish.player}
    members = [[finish for finish in group if finish.player not in guests] for group in tied]
    assert earned(tied, guests) == earned(members)


def test_a_weight_multiplies_all_of_a_night_s_points(club):
    final(club, weight="1.5", knockouts=["Cy=2"])
    assert dict(table(club, knockout=1, attendance=1)) == {
        "Bo": 6 + 2 + Decimal("1.5") * (3 + 1),
        "Cy": 3 + 2 + Decimal("1.5") * (2 + 2 + 1),
        "Ada": 6 + 2 + Decimal("1.5") * (1 + 1),
        "Zed": 5 + 2,
    }
    assert dict(table(club, best=1))["Bo"] == Decimal("4.5")
    assert club.explain("Bo").rows[-1].note == "counts 1.5 times"


def test_a_weight_outlasts_a_correction_of_the_night_and_goes_with_an_undo(club):
    final(club, weight=2)
    final(club, "Cy", "Bo", "Ada", replace=True)
    assert final_points(club) == {"Cy": 6, "Bo": 4, "Ada": 2}
    final(club, "Cy", "Bo", "Ada", weight=3)
    club.edit_tournament("Final", weight=0, name="Friendly")
    assert final_points(club) == {"Cy": None, "Bo": None, "Ada": None}
    club.undo()
    assert final_points(club)["Cy"] == 9
    club.undo()
    assert club.check().faults == []
    club.undo()
    club.undo()
    final(club)
    assert final_points(club)["Bo"] == 3


@pytest.mark.parametrize("sheet_first", [True, False])
def test_a_weight_stays_with_a_night_that_a_sheet_also_has(club, write, sheet_first):
    if not sheet_first:
        final(club, weight=2)
    imported = club.import_files(write("sheet.csv", SHEET))
    if sheet_first:
        final(club, weight=2)
    assert [row.points for row in club.results(since="2026-03-19")] == [6, 4, 2]
    club.undo(imported.id)
    assert final_points(club) == {"Bo": 6, "Cy": 4, "Ada": 2}
    assert club.check().faults == []


@pytest.mark.parametrize("weight", ["-1", "two", "1e9", "101", ""])
def test_a_weight_that_is_no_small_number_is_refused(club, weight):
    with pytest.raises(TrackerError, match="from 0 to 100"):
        club.edit_tournament("One", weight=weight)


def test_a_cash_game_is_not_counted_among_the_nights(club):
    club.record("Ada=+5", "Eve=-5", cash=True, date="2026-03-14")
    nights = dict(table(club, "nights"))
    assert (nights["Ada"], nights["Eve"]) == (2, 0)
    assert table(club, min_nights=3) == []
    assert len(table(club, min_nights=1, since="2026-03-14")) == 2


def test_an_award_goes_to_members_and_changes_no_count_of_nights(club, write):
    duel = write("duel.txt", "5H 5C 6S 7S KD 2C 3S 8S 8D TD\n")
    club.import_files(duel, players="Bo,Ada", unit="money", season="S")
    club.mark_guest("Zed")
    club.edit_tournament("One", weight=10)
    club.award_season("S", split="100", pool=50)
    assert [row.player for row in club.results(tournament="S award")] == ["Ada"]
    assert table(club, "nights", min_nights=3) == [("Ada", 2), ("Bo", 2)]


def test_a_report_scores_as_the_standings_do_and_says_how(club):
    club.mark_guest("Zed")
    club.edit_tournament("Two", weight=2)
    club.report("table.txt")
    club.report("table.md", by="wins")
    lines = Path("table.txt").read_text().partition("Standings (")[2].split("\n\n")[0].splitlines()
    assert [(line.split()[1], line.split()[-2]) for line in lines[1:]] == [
        ("Bo", "8"),
        ("Ada", "7"),
        ("Cy", "3"),
    ]
    said = Path("table.md").read_text()
    assert "The points of Two count twice. Guests earn none" in said
    assert "Ties go by" not in said
