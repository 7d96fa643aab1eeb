"""`tracker record`, and the typed values behind it."""

import contextlib
import datetime as dt
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import Engine, event

from tests.conftest import Cli
from tracker import TrackerError
from tracker.readers.typed.results import build_night
from tracker.readers.typed.values import (
    Finisher,
    TypedNight,
    parse_counts,
    parse_finisher,
    with_counts,
)

NIGHT = ("record", "--tournament", "Night 11", "--date", "2026-03-06", "--buy-in", "20")
SHEET = """Date,Event,Player,Place,Buy-in,Prize
2026-03-06,Night 11,Ada,1,20,40
2026-03-06,Night 11,Bo,2,20,0
"""


def shown(cli, *columns):
    return [" ".join(row[name] for name in columns) for row in cli.rows("results")]


def test_players_finish_in_the_order_that_they_are_listed(cli):
    before = dt.date.today()
    assert not cli("record", "--buy-in", "20", "Ada=50", "Bo=10", "Cy").err
    assert shown(cli, "place", "player", "winnings", "points", "unit") == [
        *("1 Ada 30 3 money", "2 Bo -10 2 money", "3 Cy -20 1 money")
    ]
    assert cli.column("tournament", "results")[0] in (str(before), str(dt.date.today()))


def test_rebuys_add_ons_knockouts_and_ties_go_to_the_players_named(cli):
    ran = cli(
        *(*NIGHT, "Ada=€85", "Dev, Jr.=20", "Bo=20", "Cy", "--tie", "dev, jr.,Bo"),
        *("--rebuy", "Cy=2,Dev, Jr.", "--rebuy", "cy", "--rebuy-price", "10"),
        *("--add-on", "Ada", "--add-on-price", "5", "--knockouts", "Ada=3"),
    )
    assert shown(cli, "place", "paid", "knockouts", "unit") == [
        *("1 25 3 EUR", "2 30 0 EUR", "2 20 0 EUR", "4 50 0 EUR")
    ]
    assert not ran.err


def test_money_that_does_not_add_up_is_stored_with_the_difference(cli):
    assert "7.50 less was paid out" in cli(*NIGHT, "Ada=32.50", "Bo").err
    assert shown(cli, "winnings") == ["12.50", "-20"]


@pytest.mark.parametrize(
    ("arguments", "paid", "prizes"),
    [
        ("Ada=60 Bo Cy --fee 2", "22 22 22", "60 0 0"),
        ("Ada=50 Bo Cy --house 10", "20 20 20", "50 0 0"),
        ("Ada=90 Bo Cy --house -30", "20 20 20", "90 0 0"),
        ("Ada=30+10 Bo=20 Cy", "20 20 20", "40 20 0"),
        ("Ada=70% Bo=30% Cy=5 --house 5", "20 20 20", "35 15 5"),
        ("Ada=50%+10 Bo=50% Cy", "20 20 20", "35 25 0"),
        ("Ada Bo Cy=+10 --split 70,30", "20 20 20", "35 15 10"),
        ("Ada Bo Cy --split 70,30 --tie Bo,Cy", "20 20 20", "42 9 9"),
        ("Ada=100% Bo Cy --bounty 5 --knockouts Ada,Bo", "25 25 25", "70 5 0"),
        ("Ada=30 Bo=30 Cy --bounty 5 --tie Ada,Bo --knockouts Bo", "25 25 25", "35 40 0"),
        (
            "Ada=100% Bo --fee 2 --bounty 5 --rebuy Bo --add-on Ada --knockouts Ada=2",
            "47 54",
            "95 0",
        ),
    ],
)
def test_fees_and_bounties_are_on_top_and_prizes_share_what_is_left(
    sqlite_cli, arguments, paid, prizes
):
    assert not sqlite_cli(*NIGHT, *arguments.split()).err
    assert shown(sqlite_cli, "paid") == paid.split()
    assert shown(sqlite_cli, "prize") == prizes.split()


def test_with_no_prizes_unclaimed_bounties_are_as_unknown_as_the_pool(sqlite_cli):
    said = sqlite_cli("record", "Ada", "Bo", "Cy", "--buy-in", "10", "--bounty", "5").err
    assert "went to" not in said
    assert sqlite_cli.by_player("winnings", "results") == {"Ada": "-10", "Bo": "-15", "Cy": "-15"}


def test_bounties_that_nobody_claims_go_to_the_winner_with_a_note(sqlite_cli):
    assert "2 bounties" in sqlite_cli(*NIGHT, "Ada=60", "Bo", "Cy", "--bounty", "5").err
    assert shown(sqlite_cli, "winnings") == ["50", "-25", "-25"]


def test_a_cash_night_earns_no_title_and_no_points(cli):
    assert not cli("record", "--cash", "Ada=+$35", "Bo=20+30:20", "Cy=-$7", "--house", "2").err
    assert shown(cli, "place", "paid", "prize", "winnings", "unit", "points") == [
        *("   35 USD ", " 50 20 -30 USD ", "   -7 USD ")
    ]
    assert set(cli.column("titles", "standings")) == {"0"}


def test_entrants_who_are_not_listed_count_for_points(cli):
    assert not cli(*NIGHT, "--entrants", "9", "Ada=100", "Bo=80").err
    assert shown(cli, "points") == ["9", "8"]


def test_buy_ins_with_no_prizes_are_incomplete(cli):
    assert "40 was paid in but no prizes" in cli(*NIGHT, "Ada", "Bo").err
    assert shown(cli, "prize", "incomplete") == [" true", " true"]


def test_the_same_night_again_is_skipped_and_another_version_needs_replace(cli):
    cli(*NIGHT, "Ada=40", "Bo")
    assert "skipped" in cli(*NIGHT, "Ada=40", "Bo").err
    assert "--replace" in cli(*NIGHT, "Bo=40", "Ada", code=1).err
    cli(*NIGHT, "Bo=40", "Ada", "--replace")
    assert shown(cli, "player") == ["Bo", "Ada"]
    for left in (["Ada", "Bo"], []):
        cli("check")
        cli("undo", "--yes")
        assert shown(cli, "player") == left
    cli("check")


def test_a_recorded_night_that_reaches_the_sheet_counts_once(cli, write):
    cli(*NIGHT, "Ada=40", "Bo")
    cli("import", write("season.csv", SHEET))
    assert shown(cli, "winnings") == ["20", "-20"]
    cli("undo", "1", "--yes")
    assert shown(cli, "winnings") == ["20", "-20"]
    cli("check")
    assert "season.csv:2" in cli(*NIGHT, "Bo=40", "Ada", code=1).err


def test_a_night_that_strays_from_the_last_one_is_pointed_out(cli):
    cli(*NIGHT, "Ada=40", "Bo", "--season", "Spring", "--unit", "USD")
    told = cli(*NIGHT, "Ada=40", "Bo", "--date", "2026-03-07").err
    assert "another 'Night 11'" in told and "'Spring'" in told and "--unit USD" in told


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Ada=lots"], "not an amount"),
        (["Ada=1.005"], "thousands or three decimals"),
        (["Ada=0.001"], "finer than a hundredth"),
        (["=5"], "name is empty"),
        (["Ada", "100"], "not a name"),
        (["Ada", "ada"], "listed twice"),
        (["Ada=$5", "Bo=€5"], "mixed"),
        (["Ada=$5", "--unit", "EUR"], "--unit"),
        (["Ada", "--rebuy", "Bo"], "not among"),
        (["Ada", "--rebuy", "Ada=1.5"], "not a count"),
        (["Ada", "Bo", "Cy", "--tie", "Ada,Cy"], "one after another"),
        (["Ada", "Bo", "--entrants", "1"], "--entrants"),
        (["Ada=47.50", "Bo"], "7.50 more than the pool of 40"),
        (["Ada=40", "Bo", "--house", "5"], "more than the pool of 35"),
        (["Ada=80%", "Bo=30%"], "110%"),
        (["Ada=-5", "Bo"], "negative"),
        (["Ada=20+", "Bo"], "not an amount"),
        (["Ada", "Bo", "--fee", "-1"], "negative"),
        (["Ada", "Bo", "--house", "41"], "more than the pool"),
        (["Ada=40", "Bo", "--split", "100"], "on top"),
        (["Ada=40", "Bo", "--bounty", "5", "--knockouts", "Ada=2"], "2 knockouts"),
        (["Ada=5", "Bo=-5", "--cash"], "--buy-in does not go with --cash"),
    ],
)
def test_a_slip_is_refused_before_a_database_is_made(arguments, cause):
    assert cause in Cli("new.db")(*NIGHT, *arguments, code=1).err
    assert not Path("new.db").exists()


def test_typed_values_give_the_night_that_their_text_does(cli, database):
    finishers = (
        Finisher("Ada", percent=Decimal(100), knockouts=3),
        Finisher("Bo", won=(Decimal("2.50"),), rebuys=1),
        Finisher("Cy", is_tied=True),
    )
    database.record(*finishers, tournament="Night 11", date="2026-03-06", buy_in=20, fee=0)
    assert shown(cli, "place", "paid", "prize") == ["1 20 77.50", "2 40 2.50", "2 20 0"]
    text = "Ada=100% Bo=2.50 Cy --rebuy Bo --tie Bo,Cy --knockouts Ada=3"
    assert "skipped" in cli(*NIGHT, *text.split()).err


def test_a_rebuy_may_be_free(database):
    database.record("Ada=20", "Bo", buy_in=10, rebuys=["Bo"], rebuy_price=0)
    assert [row.paid for row in database.results()] == [10, 10]


def test_a_night_is_read_and_written_in_one_transaction(sqlite_cli):
    sqlite_cli(*NIGHT, "Ada=40", "Bo", "--season", "S")
    begun = []
    event.listen(Engine, "begin", note := lambda connection: begun.append(connection))
    try:
        sqlite_cli(*NIGHT, "Bo=40", "Ada", "--replace")
    finally:
        event.remove(Engine, "begin", note)
    assert len(begun) == 1


_ARGUMENT = st.from_regex(r"[ABc, ]{1,2}(=[$0-9.,]{1,4})?", fullmatch=True)


@given(st.lists(_ARGUMENT, max_size=3), st.lists(_ARGUMENT, max_size=1))
def test_any_arguments_give_a_sound_night_or_a_clear_error(finishers, rebuys):
    with contextlib.suppress(TrackerError):
        listed = with_counts([*map(parse_finisher, finishers)], rebuys=[*map(parse_counts, rebuys)])
        night, _ = build_night(TypedNight(listed, dt.date(2026, 3, 6), buy_in=5))
        assert [each.place for each in night.results] == list(range(1, len(finishers) + 1))
        assert all(each.winnings == (each.prize or 0) - each.paid for each in night.results)
