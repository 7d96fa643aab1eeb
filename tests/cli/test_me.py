"""Who I am, and what an import says of my own files."""

from pathlib import Path

import pytest

from tracker.errors import TrackerError
from tracker.selection.me import me, require_me

CASES = Path(__file__).parents[1] / "cases" / "player"
MON, TUE, NAMED = (CASES / name for name in ("mon.txt", "tue.txt", "named-hero.txt"))
OF_BO = (
    NAMED.read_text()
    .replace("250000000001", "250000000002")
    .replace("Lyra", "Vega")
    .replace("Dealt to Ann", "Dealt to Bo")
)


def who(cli):
    with cli.store.reading() as connection:
        return (found := me(connection)) and found.name


def why_no_one(cli):
    with cli.store.reading() as connection, pytest.raises(TrackerError) as refusal:
        require_me(connection)
    return str(refusal.value)


@pytest.mark.parametrize("later", [[MON, TUE], [TUE]])
def test_the_first_name_that_is_given_holds_for_later_imports(cli, later):
    cli("import", MON, "--me", "Ada")
    assert cli("import", *later).out == "1 new hand: Ada lost 0.05 USD.\n"
    assert cli.by_player("winnings", "standings", "--player", "Ada") == {"Ada": "-0.10"}
    assert "Hero" not in cli("players").out
    cli("check")


def test_the_name_is_saved_in_the_import_and_undone_with_it(sqlite_cli):
    sqlite_cli("import", MON, "--me", "Ada")
    listed = [(row["format"], row["files"]) for row in sqlite_cli.rows("imports")]
    assert listed == [("pokerstars", "1")]
    assert sqlite_cli("undo", "--yes").out.startswith("Undid import 1")
    assert "Hero lost" in sqlite_cli("import", TUE).out


def test_another_name_holds_for_its_own_import_alone(sqlite_cli):
    sqlite_cli("import", MON, "--me", "Ada")
    assert sqlite_cli("import", TUE, "--me", "Bo").out == "1 new hand: Bo lost 0.05 USD.\n"
    assert sqlite_cli("import", MON, TUE).out == "Nothing is new.\n"
    assert who(sqlite_cli) == "Ada"


def test_a_name_that_is_no_ones_is_not_saved(sqlite_cli):
    sqlite_cli("import", NAMED, "--me", "Anne")
    assert who(sqlite_cli) == "Ann"


def test_a_saved_name_is_no_remark_on_a_room_that_has_no_hero(sqlite_cli):
    sqlite_cli("import", MON, "--me", "Ada")
    assert sqlite_cli("import", NAMED)[1:] == ("1 new hand: Ann lost 0.05 USD.\n", "")


def test_a_file_from_before_the_name_was_saved_still_grows(sqlite_cli, write):
    sqlite_cli("import", write("a.txt", MON.read_text()))
    sqlite_cli("settings", "--me", "Ada")
    assert "`tracker players rename Hero Ada`" in why_no_one(sqlite_cli)
    sqlite_cli("import", write("a.txt", MON.read_text() + TUE.read_text()))
    sqlite_cli("players", "rename", "Hero", "Ada")
    assert who(sqlite_cli) == "Ada"
    assert sqlite_cli.by_player("winnings", "standings", "--player", "Ada") == {"Ada": "-0.10"}


def test_an_earlier_hero_is_pointed_out_when_i_am_first_named(sqlite_cli):
    sqlite_cli("import", MON)
    assert "`tracker players merge Hero Ada`" in sqlite_cli("import", TUE, "--me", "Ada").err
    sqlite_cli("players", "merge", "Hero", "Ada", "--yes")
    assert sqlite_cli.by_player("winnings", "standings", "--player", "Ada") == {"Ada": "-0.10"}


def test_i_am_whom_the_files_deal_to_only_if_that_is_one_person(cli, write):
    assert "No stored file says who you are" in why_no_one(cli)
    assert cli("import", NAMED).out == "1 new hand: Ann lost 0.05 USD.\n"
    assert who(cli) == "Ann"
    assert cli("import", write("bo.txt", OF_BO)).out == "1 new hand: Bo won 0.05 USD.\n"
    assert "those of Ann, Bo" in why_no_one(cli)


def test_cards_that_were_shown_do_not_make_a_stranger_me(sqlite_cli, write):
    watched = NAMED.read_text().replace("Dealt to Ann [7c 2d]\n", "")
    shown = watched.replace("*** SUMMARY", "Bo: shows [Ah Ad]\n*** SUMMARY")
    said = sqlite_cli("import", write("a.txt", shown)).out
    assert said.startswith("1 new hand.\nThese files do not say which player you are")
    assert who(sqlite_cli) is None


def test_cash_and_tournaments_are_told_apart_in_money_and_never_in_chips(cli):
    assert cli("import", CASES / "room", CASES / "coin-buy-in.txt").out.splitlines() == [
        "1 new hand: Hero lost 0.05 USD.",
        "3 tournaments, with 1 new hand: Hero lost 12.75 USD; the money of 1 is not known.",
    ]


def test_only_what_is_new_is_in_the_headline(sqlite_cli):
    sqlite_cli("import", CASES / "room" / "cash.txt", CASES / "room" / "summary-1.txt")
    assert sqlite_cli("import", CASES / "room").out == "1 tournament: Hero lost 5 USD.\n"
