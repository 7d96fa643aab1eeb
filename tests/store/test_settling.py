import pytest
from sqlalchemy import insert, update
from sqlalchemy import text as sql
from sqlalchemy.exc import IntegrityError

from tests.deals import (
    DUELS,
    FIRST_PLAYER,
    FIVE_BIDS,
    LADDER,
    ladder_winnings,
    phh,
    random_bids,
    text,
)
from tracker import Hand, Player, Round, Tournament, TrackerError, evaluate


def test_open_rounds_are_ranked_and_said_to_be_open_until_settled(cli, write):
    cli("import", write("a.txt", DUELS), write("b.txt", LADDER), "--no-settle")
    assert all(row["rank_key"] and not row["outcome"] for row in cli.rows("hands"))
    assert "Not settled yet: 6 rounds" in cli("standings").err
    assert cli("check")
    cli("settle")
    assert cli.column("outcome", "hands", "--player", "Player 1") == FIRST_PLAYER
    assert cli.column("winnings", "winnings", "--total") == ["6440"]
    assert cli("check")


def test_settling_twice_changes_nothing(cli, write):
    cli("import", write("a.txt", DUELS), "--no-settle")
    cli("settle")
    before = cli.sql("SELECT * FROM hands"), cli.sql("SELECT * FROM entries")
    assert "nothing to settle" in cli("settle").err
    assert (cli.sql("SELECT * FROM hands"), cli.sql("SELECT * FROM entries")) == before


def test_sibling_rules_turn_6440_into_5905_and_back(cli, write):
    cli("import", write("a.txt", LADDER))
    for rules, total in (("camel-jokers", "5905"), ("camel", "6440")):
        cli("settle", "--tournament", "a", "--rules", rules)
        assert cli.column("winnings", "winnings", "--total") == [total]
        assert cli("check")


def test_foreign_rules_and_recorded_money_are_refused(cli, write):
    cli("import", write("a.txt", LADDER), write("b.phh", phh(1)))
    assert "camel or" in cli("settle", "--tournament", "a", "--rules", "euler", code=1).err
    assert "recorded" in cli("settle", "--tournament", "Friday", "--rules", "euler", code=1).err
    cli("settle", "--rules", "euler", code=2)


def add_duel(session, first, second):
    hands = [
        Hand(cards=first, player=Player(name="Ada")),
        Hand(cards=second, player=Player(name="Bo")),
    ]
    session.add(Round(tournament=Tournament(name="Kitchen"), hands=hands))
    return hands


def test_a_hand_added_through_the_orm_is_ranked_as_an_imported_one_is(database, cli, write):
    cli("import", write("a.txt", DUELS))
    with database.session() as session:
        first, _ = add_duel(session, "5♥ 5♣ 6♠ 7♠ k♦", "2C 3S 8S 8D 10D")
    assert (first.cards, first.category) == ("5H 5C 6S 7S KD", "one pair")
    assert str(first.rank_key) == cli.column("rank_key", "hands")[0]
    assert cli("check")
    assert database.settle().rounds == 1
    assert [(row.player, row.winnings) for row in database.standings(tournament="kitchen")] == [
        ("Bo", 1),
        ("Ada", -1),
    ]


def test_changing_a_hands_cards_ranks_it_again_and_opens_its_round(database, cli, write):
    cli("import", write("a.txt", DUELS))
    with database.session() as session:
        hand = session.get(Hand, (1, 1))
        hand.cards = "AS KS QS JS TS"
    assert hand.rank_key == evaluate("AH KH QH JH TH").rank_key
    assert "Player 1 won 4 of 5" in cli("settle").out
    assert cli("check")


def test_the_orm_refuses_what_is_no_hand_and_stores_nothing(database, cli):
    with pytest.raises(TrackerError, match="dealt twice"), database.session() as session:
        add_duel(session, "5H 5H 6S 7S KD", "2C 3S 8S 8D TD")
    assert cli.sql("SELECT * FROM players") == []


def test_a_complete_hand_with_no_key_is_impossible(database, cli, write):
    cli("import", write("a.txt", DUELS))
    with pytest.raises(IntegrityError), database.session() as session:
        session.execute(sql("UPDATE hands SET rank_key = NULL"))


def test_insert_and_update_statements_leave_no_key_stale(database, cli, write):
    cli("import", write("a.txt", LADDER))
    with database.session() as session:
        added = {"round_id": 1, "seat": 6, "player_id": 1, "cards": "22222", "stake": 100}
        session.execute(insert(Hand), [added])
        session.execute(update(Hand).where(Hand.seat == 1).values(cards="AAAAA"))
    assert cli.column("category", "hands")[::5] == ["five of a kind"] * 2
    cli("settle")
    lines = ["AAAAA 765", *FIVE_BIDS[1:], "22222 1"]
    assert cli.column("winnings", "hands") == list(map(str, ladder_winnings(lines)))
    assert cli("check")


def test_other_changes_through_the_orm_hold(database, cli, write):
    cli("import", write("a.txt", DUELS))
    with database.session() as session:
        session.get(Round, 1).unit = "usd"
        session.get(Tournament, 1).season = "Spring"
    cli("import", write("a.txt", DUELS + DUELS))
    assert cli.column("unit", "winnings", "--total", "--season", "spring") == ["USD", "chips"]
    with pytest.raises(TrackerError, match="hundredths"), database.session() as session:
        session.get(Hand, (1, 1)).stake = 2.5
    assert cli("check")


def test_a_ladder_of_many_pages_is_settled_again_and_a_late_fault_stops_it(cli, write, monkeypatch):
    monkeypatch.setattr("tracker.store.paging.PAGE", 7)
    lines = random_bids(60) * 2
    cli("import", write("a.txt", text(lines)))
    cli("settle", "--tournament", "a", "--rules", "camel-jokers")
    due = list(map(str, ladder_winnings(lines, jokers=True)))
    assert cli.column("winnings", "hands") == due
    cli.sql("UPDATE hands SET cards = 'AAAAA KKKKK' WHERE seat = 100")
    said = cli("settle", "--tournament", "a", "--rules", "camel", code=1).err
    assert "seat 100 holds 'AAAAA KKKKK'" in said
    assert cli.column("winnings", "hands") == due
    assert cli("check", code=1).out.count("seat") == 1
