"""A night in progress."""

import shutil
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker import Database, TrackerError
from tracker.club.tonight import open_nights, regulars

PRICES = {"buy_in": 20, "split": "50,30,20", "date": "2026-03-05"}
PLAYERS = ["Ada", "Bo", "Cy", "Dev", "Eli"]


@pytest.fixture
def club(location):
    database = Database(location, notify=lambda _: None)
    database.start_night("Ada", "Bo", "Cy", "Dev", tournament="League", **PRICES)
    return database


def table(rows, *fields):
    return {row.player: tuple(getattr(row, field) for field in fields) for row in rows}


@settings(max_examples=15)
@given(data=st.data(), fee=st.sampled_from([None, 2]), bounty=st.sampled_from([None, 5]))
def test_finishing_gives_what_record_gives(empty_file, tmp_path_factory, data, fee, bounty):
    folder = tmp_path_factory.mktemp("evening")
    live, typed = (Database(shutil.copy(empty_file, folder / n), notify=len) for n in "ab")
    terms = PRICES | {"fee": fee, "bounty": bounty, "rebuy_price": 15, "add_on_price": "7.50"}
    terms |= data.draw(st.sampled_from([{}, {"house": "10%", "round": 5, "weight": "1.5"}]))
    left, waiting, out = PLAYERS[:3], PLAYERS[3:], []
    rebuys, add_ons, knockouts = [], [], Counter()
    live.start_night(*left, **terms)

    def one_of(players):
        return data.draw(st.sampled_from(list(players)))

    def knock_out(count):
        gone = [left.pop(left.index(one_of(left))) for _ in range(count)]
        by = one_of([None, *left])
        live.go_out(gone[0], by=[by] if by else [], tie=gone[1:])
        knockouts.update([by] * count if by else [])
        out.insert(0, gone)

    moves = st.sampled_from(["join", "rebuy", "add-on", "out", "tie"])
    for move in data.draw(st.lists(moves, min_size=2, max_size=7)):
        if move == "join" and waiting:
            left.append(waiting.pop())
            live.join_night(left[-1])
        elif move == "rebuy":
            rebuys.append(player := one_of(p for p in PLAYERS if p not in waiting))
            live.rebuy(player)
            out[:] = [[p for p in hand if p != player] for hand in out]
            left += [player] if player not in left else []
        elif move == "add-on":
            add_ons.append(one_of(left))
            live.rebuy(add_ons[-1], add_on=True)
        elif len(left) > (count := 1 + (move == "tie")):
            knock_out(count)
    while len(left) > 1:
        knock_out(1)
    live.finish_night()
    typed.record(
        *left,
        *(player for hand in out for player in hand),
        rebuys=rebuys,
        add_ons=add_ons,
        knockouts=list(knockouts.elements()),
        ties=[",".join(hand) for hand in out if len(hand) > 1],
        **terms,
    )
    for ask in ("results", "standings", "house", "payments"):
        assert getattr(live, ask)() == getattr(typed, ask)()


def test_an_open_night_counts_nowhere_and_undoing_its_finish_opens_it_again(club):
    for player in ("Dev", "Cy", "Bo"):
        club.go_out(player, by="Ada")
    before = club.night()
    assert club.standings() == club.players() == club.tournaments() == club.payments() == []
    club.finish_night()
    assert table(club.results(), "place", "prize")["Ada"] == (1, 40)
    assert club.night() == []
    club.check()
    club.undo()
    assert (club.night(), club.results()) == (before, [])
    club.check()


def test_a_deal_is_among_those_left_and_the_other_places_keep_their_prizes(club):
    club.go_out("Dev")
    club.go_out("Cy")
    with pytest.raises(TrackerError, match="Still in: Ada, Bo"):
        club.finish_night()
    with pytest.raises(TrackerError, match="comes to 60, but Bo, Ada have 64"):
        club.finish_night("Bo=30", "Ada=30")
    club.finish_night("Bo=34", "Ada=30")
    prizes = {"Bo": (1, 34), "Ada": (2, 30), "Cy": (3, 16), "Dev": (4, 0)}
    assert table(club.results(), "place", "prize") == prizes


def test_several_who_knock_one_out_share_the_bounty(database):
    database.start_night("Ada", "Bo", "Cy", buy_in=10, bounty=5, split="100")
    database.go_out("Cy", by="Ada,Bo")
    database.go_out("Bo", by="Ada")
    database.finish_night()
    won = {"Ada": (2, Decimal("42.50")), "Bo": (1, Decimal("2.50")), "Cy": (0, 0)}
    assert table(database.results(), "knockouts", "prize") == won


def test_a_step_may_have_a_price_of_its_own(club):
    club.join_night("Eli", 25)
    club.rebuy("Bo", "12.50")
    club.finish_night(*PLAYERS)
    found = table(club.results(), "paid", "prize")
    assert (found["Eli"], found["Bo"]) == ((25, 0), (Decimal("32.50"), Decimal("35.25")))


def test_a_side_game_has_top_ups_and_returns_and_says_its_gap_before_it_is_finished(club):
    side = {"tournament": "Side"}
    club.start_night("Dev=50", "Eli", cash=True, buy_in=40, **side)
    with pytest.raises(TrackerError, match="Several nights are open: League, Side"):
        club.rebuy("Dev", 20)
    club.rebuy("Dev", 20, **side)
    club.go_out("Eli", 15, **side)
    club.join_night("Eli", 30, **side)
    club.go_out("Dev", 100, **side)
    with pytest.raises(TrackerError, match="5 less came out than went in"):
        club.finish_night("Eli=20", **side)
    assert "5 less came out" in club.go_out("Eli", 20, **side).headlines[-1]
    club.finish_night(house=5, **side)
    assert table(club.results(), "paid", "winnings") == {"Dev": (70, 30), "Eli": (70, -35)}
    assert [row.state for row in club.night()] == ["in"] * 4


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("out Bob", "Did you mean 'Bo'"),
        ("out Dev", "Dev is out already"),
        ("out Cy --by Dev", "Dev is out"),
        ("out Cy --by Cy", "cannot knock Cy out"),
        ("out Cy 30", "Only a cash game"),
        ("join Dev", "tracker night rebuy Dev"),
        ("rebuy Dev --add-on", "Dev is out"),
        ("rebuy Cy lots", "not an amount"),
        ("start Eli", "a name of its own"),
        ("start --tournament Side --cash Eli", "Ada=50"),
        ("finish Ada Bo", "Still in"),
        ("cancel --tournament Leage", "Did you mean 'League'"),
    ],
)
def test_a_step_that_makes_no_sense_stores_nothing(sqlite_cli, command, said):
    database = Database(sqlite_cli.location)
    database.start_night("Ada", "Bo", "Cy", "Dev", tournament="League", **PRICES)
    database.go_out("Dev")
    assert said in sqlite_cli("night", *command.split(), code=1).err
    assert len(database.imports()) == 2


def test_a_step_is_undone_unless_a_later_one_rests_on_it(club):
    add_on, join = club.rebuy("Ada", add_on=True).id, club.join_night("Eli").id
    out, _ = club.go_out("Eli").id, club.rebuy("Eli")
    first, _ = club.go_out("Dev").id, club.go_out("Cy", tie="Dev")
    for change in (1, join, out, first):
        with pytest.raises(TrackerError, match="would no longer fit"):
            club.undo(change)
    club.undo(add_on)
    assert table(club.night(), "paid")["Ada"] == (20,)
    club.cancel_night()
    with pytest.raises(TrackerError, match="night cancel League"):
        club.undo(first + 1)
    club.undo()
    assert table(club.night(), "place")["Cy"] == table(club.night(), "place")["Dev"] == (4,)


def test_steps_follow_a_rename_and_a_merge(club):
    club.record("Devon", "Ada", date="2026-02-26")
    club.go_out("Cy", by="Dev")
    club.merge_players("Dev", "Devon")
    club.rename_player("Bo", "Bob")
    with pytest.raises(TrackerError, match="is in already"):
        club.merge_players("Bob", "Ada")
    club.go_out("Bo", by="Dev")
    club.finish_night("Dev", "Ada")
    found = table(club.results(tournament="League"), "place", "knockouts")
    assert found == {"Devon": (1, 2), "Ada": (2, 0), "Bob": (3, 0), "Cy": (4, 0)}
    club.check()


def test_a_night_keeps_the_date_and_the_current_seasons_prices_that_it_started_with(database):
    database.set_season("Spring", buy_in=20, split="100")
    database.save_settings(season="Spring")
    database.start_night("Ada", "Bo", date="2026-03-05")
    database.set_season("Spring", buy_in=50)
    database.finish_night("Bo", "Ada")
    winner = database.results()[0]
    assert (str(winner.date), winner.prize) == ("2026-03-05", 40)


def test_a_page_is_given_the_pool_the_steps_and_the_regulars(club):
    club.record("Zed", "Ada", date="2026-02-19")
    club.record("Zed", "Bo", date="2026-02-26")
    out = club.go_out("Dev", by="Ada").id
    (tonight,) = club._run(open_nights, {})
    assert (tonight.pool, tonight.prizes) == (80, [40, 24, 16])
    assert tonight.steps[-1] == (out, "Dev is knocked out by Ada")
    assert club._run(regulars, {}) == ["Zed", "Ada", "Bo"]
