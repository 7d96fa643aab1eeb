import pytest

from tests.deals import DUELS, FIVE_DUELS


@pytest.fixture
def cli(cli, write):
    cli("import", write("a.txt", DUELS), "--players", "Steve,Chloé")
    cli("import", write("b.txt", FIVE_DUELS[1]), "--players", "Stevie,CHLOE\u0301 ")
    return cli


def test_names_match_whatever_their_case_spaces_or_unicode_form(cli):
    assert cli.column("player", "players") == ["Chloé", "Steve", "Stevie"]


def test_an_old_name_is_an_alias_for_later_imports(cli, write):
    cli("players", "rename", "steve", "Stephen")
    cli("import", write("c.txt", FIVE_DUELS[3]), "--players", "Steve,Bo")
    assert cli("wins", "Stephen").out == cli("wins", "Steve").out == "4\n"
    cli("players", "rename", "Stephen", "Steve")
    assert cli.by_player("aliases", "players")["Steve"] == "Stephen"


def test_a_name_that_is_taken_points_to_merge(cli):
    assert "players merge" in cli("players", "rename", "Stevie", "STEVE", code=1).err


def test_a_merge_asks_and_then_adds_the_two_up(cli):
    cli("players", "merge", "Stevie", "Steve", input="no\n", code=1)
    assert cli("wins", "Steve").out == "3\n"
    cli("players", "merge", "Stevie", "Steve", input="y\n")
    assert cli.by_player("wins", "wins") == {"Steve": "4", "Chloé": "2"}
    assert cli("check")


def test_a_merge_outlasts_the_undo_of_its_players_imports(cli):
    cli("players", "merge", "Stevie", "Steve", "--yes")
    for number in (2, 1):
        cli("undo", number, "--yes")
    cli("import", "b.txt", "--players", "Stevie,Bo")
    assert cli.column("player", "players") == ["Bo", "Steve"]


def test_two_who_met_or_finished_together_are_not_merged(cli, write):
    assert "met in hand 1 of a" in cli("players", "merge", "Steve", "Chloé", "-y", code=1).err
    cli("record", "--date", "2026-03-06", "Steve", "Stevie")
    assert "a result in 2026-03-06" in cli("players", "merge", "Steve", "Stevie", code=1).err


def test_merged_names_cannot_meet_later(cli, write):
    cli("players", "merge", "Stevie", "Steve", "--yes")
    refusal = cli("import", write("c.txt", FIVE_DUELS[0]), "--players", "Steve,Stevie", code=1).err
    assert "c.txt:1: Steve and Stevie are one player" in refusal


def test_a_tournament_is_corrected_and_its_file_still_joins_it(cli, write):
    assert "already" in cli("tournaments", "edit", "a", "--name", "B", code=1).err
    cli("tournaments", "edit", "a", "--name", "Final", "--date", "2026-03-06", "--season", "2026")
    cli("import", write("a.txt", DUELS + FIVE_DUELS[0]))
    (row,) = cli.rows("tournaments", "--season", "2026")
    assert (row["tournament"], row["date"], row["rounds"]) == ("Final", "2026-03-06", "6")


def test_two_names_can_be_swapped(cli):
    for old, new in (("Steve", "X"), ("Stevie", "Steve"), ("X", "Stevie")):
        cli("players", "rename", old, new)
    assert (cli("wins", "Stevie").out, cli("wins", "Steve").out) == ("3\n", "1\n")
