"""The order of fields and of words is stored data, so here it is pinned."""

import json
from typing import get_args, get_type_hints

import pytest
from sqlalchemy import select

from tests.histories import EXAMPLES
from tracker.play import hand
from tracker.play.hand import PlayedAction
from tracker.readers import corrections, records
from tracker.readers.typed.evening import NightStep
from tracker.store import actions, identity, settling, tournaments
from tracker.store.journal import digest_of
from tracker.store.kinds import KINDS, deals, evenings, games, typed
from tracker.store.rebuild import Rebuild
from tracker.store.schema import records as stored

# Add to the end of a line, and never change what is there.
FIELDS = {
    hand.Event: "key name date season title",
    hand.RecordedRound: "line event key reference rules unit hands boards time big_blind rake"
    " house play former_keys",
    hand.RecordedHand: "player cards stake collected folded cashed_out",
    hand.PlayedHand: "room number table game limit stakes button seats actions dead_antes added",
    hand.Stakes: "small_blind big_blind ante bring_in small_bet big_bet",
    hand.Seat: "stack position cards number account anonymous",
    hand.PlayedAction: "street seat kind amount all_in cards",
    records.Night: "line event key results entrants buy_in scored house former_keys until fee"
    " pool_rules",
    records.PoolRules: "players split fee bounty house_percent step aside",
    records.NightResult: "line player unit place paid prize winnings knockouts points incomplete"
    " bonus awarded account beside bounties",
    records.MatchResult: (
        "line event key first second outcome score date meeting time round former_keys"
    ),
    records.Duels: "lines cards players",
    records.Bids: "lines cards bids players",
    corrections.Correction: "line key event night_key night_name action player entry place paid"
    " prize winnings knockouts points awarded house why season date accounts",
    identity.Renamed: "line key event old new is_merge accounts hands lineages",
    identity.Sighting: "account nickname beside line",
    games.OnlineGame: "line key event role id start until people has_first_hand night_key",
    tournaments.Edited: "line key event fields weight",
    deals.Settling: "line key event rules unrecorded",
    settling.Run: "first last rules is_settled",
    typed.Paid: "line key event payer payee amount unit season date accounts",
    typed.Charged: "line key event payer payee amount unit season date kind why accounts",
    typed.Adjusted: "line key event player season points why date accounts",
    typed.PriceList: "line key event season clears buy_in fee bounty unit split"
    " rebuy_price add_on_price house round",
    typed.Rescoring: "line key event season clears scoring best knockout attendance tie_breaks",
    typed.SavedSetting: "line key event name value",
    typed.Membership: "line key event player guest accounts",
    typed.Start: "line event key system players unit stages buy_in split edition third_place legs"
    " round",
    records.Ruling: "line event key action stage first second",
    typed.Withdrawn: "line event key player stage played",
    evenings.Opened: "line key event date given",
    NightStep: "line key event move player amount by tie is_return",
}
# As `records.kind` has them.
NAMES = (
    "rename game edit settling start duels ladder hand night match withdrawal ruling correction"
    " payment charge adjustment prices scoring setting membership opening step"
)


def tuples_in(shape):
    """Yield a type if it is a named tuple, and each one that it holds."""
    is_named = hasattr(shape, "_fields")
    if is_named:
        yield shape
    for part in get_type_hints(shape).values() if is_named else get_args(shape):
        yield from tuples_in(part)


def test_every_kind_of_record_is_pinned_with_all_that_it_holds():
    assert {kind.name for kind in KINDS} == set(NAMES.split())
    assert {part for kind in KINDS for part in tuples_in(kind.shape)} == FIELDS.keys()


@pytest.mark.parametrize("record", FIELDS)
def test_a_stored_record_s_fields_keep_their_places(record):
    pinned = tuple(FIELDS[record].split())
    assert record._fields[: len(pinned)] == pinned
    assert set(record._fields[len(pinned) :]) <= set(record._field_defaults)


def test_every_record_of_the_examples_is_read_back_as_it_was_stored(sqlite_cli):
    sqlite_cli("import", EXAMPLES.parent)
    with sqlite_cli.store.reading() as connection:
        rebuild = Rebuild(connection)
        filings = rebuild.journal.filings("id", connection.scalars(select(stored.c.id)).all())
        kinds = [rebuild.kinds[filing.kind] for filing in filings]
        texts = [kind.text(kind.claim(f).record) for kind, f in zip(kinds, filings, strict=True)]
    assert {"night", "hand", "duels"} <= {kind.name for kind in kinds}
    assert list(map(digest_of, texts)) == [filing.digest for filing in filings]


def test_the_view_has_the_same_word_for_each_street_and_kind(cli):
    cli("import", EXAMPLES / "cash-table.txt")
    every = [PlayedAction(street, 0, kind) for street in hand.STREETS for kind in hand.KINDS]
    assert json.loads(actions.packed([PlayedAction("flop", 1, "raise", 250, True)])) == [
        [1, 2, 4, 250, 1]
    ]
    cli.sql(f"UPDATE plays SET actions = '{actions.packed(every)}'")
    shown = cli.sql("SELECT street, action FROM action_details WHERE round = 1 ORDER BY step")
    assert shown == [(each.street, each.kind) for each in every]
