"""Two games on one day, mistyped seasons, and currencies with no cents."""

from pathlib import Path

import pytest

import tracker
from tests.club.test_money import owed
from tracker.league.season_names import is_slip

LEAGUE = ("--buy-in", 10, "--split", 100, "Cy", "Bo", "Ada")
CASH = ("--cash", "Ada=+5", "Bo=-5")
DAY = ("--season", "S", "--date", "2026-03-08")


@pytest.mark.parametrize("games", [(LEAGUE, CASH), (CASH, LEAGUE)])
@pytest.mark.parametrize("options", [(), ("--replace",), ("--tournament", "Friday")])
def test_a_cash_game_and_a_tournament_on_one_day_both_count(cli, games, options):
    for game in games:
        cli("record", *DAY, *game, *options)
    assert cli.by_player("winnings", "winnings") == {"Cy": "20", "Ada": "-5", "Bo": "-15"}


def test_replacing_either_game_of_a_day_leaves_the_other(sqlite_cli):
    sqlite_cli("record", *DAY, *LEAGUE)
    sqlite_cli("record", *DAY, *CASH)
    sqlite_cli("record", *DAY, "--cash", "Ada=+7", "Bo=-7", "--replace")
    sqlite_cli("record", *DAY, *LEAGUE[:4], "Bo", "Cy", "Ada", "--replace")
    assert sqlite_cli.by_player("winnings", "winnings") == {"Bo": "13", "Ada": "-3", "Cy": "-10"}


def test_replacing_a_side_game_by_its_night_s_name_alone_leaves_the_night(sqlite_cli):
    for game in (LEAGUE, CASH):
        sqlite_cli("record", *DAY, *game, "--tournament", "Friday")
    sqlite_cli("record", "--cash", "Ada=+7", "Bo=-7", "--tournament", "Friday", "--replace")
    assert sqlite_cli.by_player("winnings", "winnings") == {"Cy": "20", "Ada": "-3", "Bo": "-17"}


def test_the_recap_has_every_game_of_the_last_day(sqlite_cli):
    sqlite_cli("record", *DAY, *LEAGUE, "--tournament", "League")
    sqlite_cli("record", *DAY, *CASH, "--tournament", "Side")
    sqlite_cli("report", "--output", "recap.txt")
    recap = Path("recap.txt").read_text("utf-8")
    assert "Latest: League" in recap
    assert "Latest: Side" in recap


@pytest.mark.parametrize("typed", ["Sprng", "Sprign", "Springg", "Sprinf", "Sprg", "Spr ing"])
def test_a_name_with_a_wrong_letter_or_two_is_a_slip(typed):
    assert is_slip(typed, "Spring")
    assert is_slip(f"{typed} 2026", "Spring 2026")


@pytest.mark.parametrize(
    "pair",
    [
        "Spring 2027/Spring 2026",
        "Spring 2/Spring",
        "2027/2026",
        "One/Two",
        "Season B/Season A",
        "Season II/Season I",
        "Sunday League/Monday League",
        "Summer/Spring",
        "June/July",
    ],
)
def test_another_number_or_word_is_no_slip(pair):
    assert not is_slip(*pair.split("/"))


@pytest.mark.parametrize(
    "command",
    [
        "record Bo Cy",
        "match Bo Cy",
        "tournaments start Cup Bo Cy --system knockout",
        "tournaments edit First",
        "import night.csv",
    ],
)
def test_a_mistyped_season_is_refused_until_it_is_set(cli, write, command):
    write("night.csv", "Date,Player,Place\n2026-03-06,Bo,1\n2026-03-06,Cy,2\n")
    cli("record", "--tournament", "First", "--date", "2026-03-01", "Ada", "Bo")
    cli("seasons", "set", "Spring", "--buy-in", 20)
    assert "Did you mean Spring?" in cli(*command.split(), "--season", "Sprng", code=1).err
    cli("seasons", "set", "Sprng")
    cli(*command.split(), "--season", "Sprng")
    assert cli.column("season", "seasons") == ["Spring", "Sprng"]


def test_a_season_whose_only_night_mistyped_it_can_be_corrected(sqlite_cli):
    sqlite_cli("record", "--tournament", "First", "--season", "Sprng", "Ada", "Bo")
    sqlite_cli("tournaments", "edit", "First", "--season", "Spring")
    assert sqlite_cli.column("season", "seasons") == ["Spring"]


def test_a_night_that_is_moved_into_a_season_says_how_to_give_it_buy_ins(sqlite_cli):
    sqlite_cli("seasons", "set", "S", "--buy-in", 20, "--split", 100)
    sqlite_cli("record", "--date", "2026-03-08", "Bo", "Ada")
    assert "has no buy-ins" in sqlite_cli("tournaments", "edit", "2026-03-08", "--season", "S").err
    sqlite_cli("record", *DAY, "Bo", "Ada", "--replace")
    assert owed(sqlite_cli, "--season", "S") == "Ada Bo 20"


@pytest.mark.parametrize(
    ("arguments", "prizes"),
    [
        ("--split 100 --tie A,B,C A B C D", "1334 1333 1333 0"),
        ("A=33.34% B=33.33% C=33.33% D", "1334 1333 1333 0"),
        ("--house 1000 --bounty 100 --split 100 --tie A,B,C A B C D", "1134 1133 1133 0"),
    ],
)
def test_a_night_in_yen_is_shared_in_whole_yen(sqlite_cli, arguments, prizes):
    sqlite_cli("record", "--unit", "JPY", "--buy-in", 1000, *arguments.split())
    assert sqlite_cli.column("prize", "results") == prizes.split()


def test_a_yen_a_player_is_rounding(sqlite_cli):
    sqlite_cli("record", "--unit", "JPY", "--buy-in", 1000, "A=1333", "B=1333", "C=1333", "D")
    assert sqlite_cli.column("amount", "payments") == ["334", "333", "333"]


def test_payouts_and_deals_in_yen_are_whole():
    assert tracker.payouts(1001, split="70,30", unit="JPY") == [701, 300]
    assert tracker.payouts("KRW 1001", split="70,30") == [701, 300]
    shares = tracker.deal({"A": 1, "B": 1, "C": 1}, "700,300", unit="JPY")
    assert [share.icm for share in shares] == [share.chop for share in shares] == [334, 333, 333]


@pytest.mark.parametrize(
    ("stacks", "prizes", "chop"),
    [
        ((9000, 500, 500), "500,300,200", [500, 250, 250]),
        ((60, 35, 4, 1), "400,300,300", [400, 400, 160, 40]),
        ((9, 1), "100,100", [100, 100]),
    ],
)
def test_a_chop_pays_nobody_more_than_first_prize(stacks, prizes, chop):
    assert [share.chop for share in tracker.deal(zip("ABCD", stacks), prizes)] == chop  # noqa: B905
