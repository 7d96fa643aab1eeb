"""The order of fields and of words is stored data, so here it is pinned."""

import json

import pytest
from tracker.store.imports import packing
from tracker.store.records.kinds import KINDS

from tests.histories import EXAMPLES
from tracker.play import hand
from tracker.play.hand import PlayedAction
from tracker.readers import records
from tracker.store import actions

# Add to the end of a line, and never change what is there.
FIELDS = {
    hand.Event: "key name date season",
    hand.RecordedRound: "line event key reference rules unit hands boards time big_blind rake"
    " house play former_keys",
    hand.RecordedHand: "player cards stake collected folded cashed_out",
    hand.PlayedHand: "room number table game limit stakes button seats actions dead_antes added",
    hand.Stakes: "small_blind big_blind ante bring_in small_bet big_bet",
    hand.Seat: "stack position cards number account anonymous",
    hand.PlayedAction: "street seat kind amount all_in cards",
    records.Night: "line event key results entrants buy_in scored",
    records.Result: "line player unit place paid prize winnings knockouts points incomplete",
}


@pytest.mark.parametrize("record", FIELDS)
def test_a_packed_record_s_fields_keep_their_places(record):
    pinned = tuple(FIELDS[record].split())
    assert record._fields[: len(pinned)] == pinned
    assert set(record._fields[len(pinned) :]) <= set(record._field_defaults)


def test_every_record_of_the_examples_is_read_back_as_it_was_packed(sqlite_cli):
    sqlite_cli("import", EXAMPLES.parent)
    with sqlite_cli.store.reading() as connection:
        stored = [each for kind in KINDS for _, each in kind.read(connection, range(1, 400))]
    assert {records.Night, hand.RecordedRound} <= set(map(type, stored))
    assert [packing.unpacked(type(each), packing.packed(each)) for each in stored] == stored


def test_the_view_has_the_same_word_for_each_street_and_kind(cli):
    cli("import", EXAMPLES / "cash-table.txt")
    every = [PlayedAction(street, 0, kind) for street in hand.STREETS for kind in hand.KINDS]
    assert json.loads(actions.packed([PlayedAction("flop", 1, "raise", 250, True)])) == [
        [1, 2, 4, 250, 1]
    ]
    cli.sql(f"UPDATE plays SET actions = '{actions.packed(every)}'")
    shown = cli.sql("SELECT street, action FROM action_details WHERE round = 1 ORDER BY step")
    assert shown == [(each.street, each.kind) for each in every]
