"""What the ORM wrote is in no record, and still no rebuild may lose it or put it back."""

import pytest
from sqlalchemy import update

from tests.deals import phh, random_duels, text
from tracker import Database, Hand, Player, Round, Tournament

DEALS = random_duels(6, seed=3)
WHEEL, PAIR = "AH 2C 3S 4S 5D", "2D 2S 8S 9D TD"
HANDS = (
    "SELECT t.name, r.rules, r.unit, r.settled, p.name, h.cards, h.outcome, h.winnings, h.stake"
    " FROM hands h JOIN rounds r ON r.id = h.round_id JOIN players p ON p.id = h.player_id"
    " JOIN tournaments t ON t.id = r.tournament_id ORDER BY r.id, h.seat"
)


def history(*numbers):
    return "".join(f"[{n}]\n{phh(n, ('Ada', 'Bo'), 5 + n)}" for n in numbers)


@pytest.fixture
def cli(cli, write):
    """Rounds 1 to 3 are Ada and Bo's duels, and 4 and 5 their played hands."""
    cli("import", write("a.txt", text(DEALS[:3])), "--players", "Ada,Bo")
    cli("import", write("a.phhs", history(1, 2)))
    return cli


def add_rounds(session):
    for tournament in (session.get(Tournament, 1), Tournament(name="Kitchen")):
        hands = [Hand(cards=WHEEL, player_id=1), Hand(cards=PAIR, player_id=2)]
        session.add(Round(tournament=tournament, hands=hands))


def add_names(session):
    session.add_all([Player(name="Eli"), Tournament(name="Kitchen")])


def edit(session):
    session.get(Hand, (1, 1)).cards, session.get(Hand, (1, 2)).cards = WHEEL, PAIR
    session.get(Round, 4).unit = "usd"


def edit_by_statement(session):
    session.execute(update(Hand).where(Hand.round_id.in_([2, 4])).values(stake=700))


def delete_duels(session):
    for round_id in (1, 2, 3):
        session.delete(session.get(Round, round_id))


LATER = (
    "players rename Ada Ann",
    "record --cash Al=+1 Bea=-1",
    "players merge Bo Bea --yes",
    "settle",
    "import both.phhs",
)


@pytest.mark.parametrize("written", [add_rounds, add_names, edit, edit_by_statement, delete_duels])
def test_later_changes_and_their_undos_leave_what_the_orm_wrote(cli, write, written):
    write("both.phhs", history(1, 2, 3))
    with Database(cli.location).session() as session:
        written(session)
    cli("check")
    if written in (edit, edit_by_statement):
        cli("settle")
    before, kept = (cli.sql(HANDS), cli.rows("winnings")), len(cli.rows("imports"))
    for command in LATER:
        cli(*command.split())
    cli("settle", "--tournament", "a", "--rules", "euler", code=None)
    assert not {"Ada", "Bo"} & set(cli.column("player", "hands"))
    cli("check")
    while len(cli.rows("imports")) > kept:
        cli("undo", "--yes")
    assert (cli.sql(HANDS), cli.rows("winnings")) == before
    cli("check")


def test_rounds_that_the_orm_added_outlive_the_import_of_their_players(cli):
    with Database(cli.location).session() as session:
        add_rounds(session)
    cli("settle")
    for change in (1, 2):
        cli("undo", change, "--yes")
    assert cli.by_player("winnings", "winnings") == {"Ada": "2", "Bo": "-2"}
    cli("check")


def test_edited_rounds_follow_a_merge_that_is_undone_after_the_edit(cli):
    cli("record", "--cash", "Al=+1", "Bea=-1")
    cli("players", "merge", "Bo", "Bea", "--yes")
    with Database(cli.location).session() as session:
        edit(session)
    cli("undo", "--yes")
    assert set(cli.column("player", "hands")) == {"Ada", "Bo"}
    cli("check")


def test_a_change_that_would_lose_an_edit_is_refused_until_its_import_is_undone(cli, write):
    cli("import", write("a.txt", text(DEALS[:5])))
    with Database(cli.location).session() as session:
        session.execute(update(Round).where(Round.id > 5).values(unit="USD"))
    before = cli.sql(HANDS)
    replace = "import", write("a.txt", text(DEALS[1:])), "--replace"
    for command in (replace, ("undo", 1, "--yes")):
        assert "`tracker undo 3` drops them" in cli(*command, code=1).err
    assert cli.sql(HANDS) == before
    cli("import", write("a.phhs", history(1)), "--replace")
    assert "through the ORM will go" in "".join(cli("undo", 3, "--yes")[1:])
    cli(*replace)
    cli("check")
