import warnings
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pokerkit
import pytest

from tests.conftest import Cli
from tests.corpus import CORPUS, needs_corpus
from tests.histories import EXAMPLES, swapped
from tests.readers.rooms.test_wpn import TWICE
from tracker import Database, readers
from tracker.hands.phh import Inexpressible, as_phh
from tracker.readers.options import Options
from tracker.readers.records import RecordedRound
from tracker.readers.text import Document

SIDE_POT = """\
PokerStars Hand #777:  Hold'em No Limit ($1/$2 USD) - 2025/07/03 20:30:00 ET
Table 'Fern' 6-max Seat #1 is the button
Seat 1: Ada ($100 in chips)
Seat 2: Ben ($100 in chips)
Seat 3: Cy ($10 in chips)
Ben: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Ada: raises $18 to $20
Ben: calls $19
Cy: calls $8 and is all-in
*** FLOP *** [2c 7d 9h]
Ben: bets $5
Ada: folds
Uncalled bet ($5) returned to Ben
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3d]
*** SHOW DOWN ***
Ben: shows [Kc Kd]
Ben collected $20 from side pot
Cy: shows [Ac Ad]
Cy collected $29 from main pot
*** SUMMARY ***
Total pot $50 | Rake $1
"""
TOLD = """\
PokerStars Fern 2025-07-03, hand 1 (#777)
Hold'em, no-limit, 1/2, 2025-07-04 00:30 UTC

       player  stack  cards
  SB   Ben       100  KC KD
  BB   Cy         10  AC AD
  BTN  Ada       100

Preflop                pot   stack
  Ben  posts        1    1      99
  Cy   posts        2    3       8
  Ada  raises to   20   23      80
  Ben  calls       19   42      80
  Cy   calls        8   50  all in

Flop  2C 7D 9H
  Ben  bets         5   55      75
  Ada  folds
  Ben  takes back   5   50      80

Turn  2C 7D 9H JS
River  2C 7D 9H JS 3D

Showdown
  Cy   +19  AC AD  pair of aces
  Ben    0  KC KD  pair of kings
  Ada  -20         folded

The pot is 50 USD, less 1 rake.
  Main pot    30  to Cy
  Side pot 1  20  to Ben
"""


def imported(cli, text, name="hand.txt"):
    Path(name).write_text(text, "utf-8")
    cli("import", name)


def test_show_tells_a_hand_street_by_street(cli):
    imported(cli, SIDE_POT)
    assert cli("show", "#777").out == TOLD


def test_a_story_has_the_table_after_each_action_and_as_each_street_is_dealt(sqlite_file, write):
    db = Database(sqlite_file)
    db.import_files(write("a.txt", SIDE_POT))
    story = db.story(777)
    assert [seat[:4] for seat in story.seats] == [
        ("Ben", 2, "SB", 0),
        ("Cy", 3, "BB", 19),
        ("Ada", 1, "BTN", -20),
    ]
    assert [bool(seat.made) for seat in story.seats] == [True, True, False]
    assert [(f.words, f.pot, f.stacks, f.bets) for f in story.frames[:10]] == [
        ("Preflop", 0, (100, 10, 100), (0, 0, 0)),
        ("Ben posts 1", 1, (99, 10, 100), (1, 0, 0)),
        ("Cy posts 2", 3, (99, 8, 100), (1, 2, 0)),
        ("Ada raises to 20", 23, (99, 8, 80), (1, 2, 20)),
        ("Ben calls 19", 42, (80, 8, 80), (20, 2, 20)),
        ("Cy calls 8, all in", 50, (80, 0, 80), (20, 10, 20)),
        ("Flop", 50, (80, 0, 80), (0, 0, 0)),
        ("Ben bets 5", 55, (75, 0, 80), (5, 0, 0)),
        ("Ada folds", 55, (75, 0, 80), (5, 0, 0)),
        ("Ben takes back 5", 50, (80, 0, 80), (0, 0, 0)),
    ]
    dealt = [len(frame.board.split()) for frame in story.frames if frame.seat is None]
    assert dealt == [0, 3, 4, 5, 5]
    last = story.frames[-1]
    assert (last.words, last.folded) == ("Cy shows AC AD", (False, False, True))
    assert last.cards == ("KC KD", "AC AD", "")


def test_a_story_has_the_cards_that_were_held_before_a_draw(sqlite_file, write):
    drawn = (
        "variant = 'N2L1D'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\nhand = 1\n"
        "starting_stacks = [100, 100]\nactions = ['d dh p1 7c5d4h3sKc', 'd dh p2 9c8d6h4s2c',"
        " 'p2 cc', 'p1 cc', 'p1 sd Kc', 'p2 sd', 'd dh p1 2d', 'p1 cc', 'p2 cc',"
        " 'p1 sm 7c5d4h3s2d', 'p2 sm 9c8d6h4s2c']\n"
    )
    db = Database(sqlite_file)
    db.import_files(write("a.phh", drawn))
    first, *_, last = db.story(1).frames
    assert set(first.cards[0].split()) == {"7C", "5D", "4H", "3S", "KC"}
    assert set(last.cards[0].split()) == {"7C", "5D", "4H", "3S", "2D"}


def test_show_has_a_row_for_each_action(sqlite_cli):
    imported(sqlite_cli, SIDE_POT)
    rows = [" ".join(list(row.values())[:5]) for row in sqlite_cli.rows("show", "777")]
    assert rows[2:8] == [
        "preflop Ada raise 20 23",
        "preflop Ben call 19 42",
        "preflop Cy call 8 50",
        "flop Ben bet 5 55",
        "flop Ada fold 0 55",
        "flop Ben return -5 50",
    ]


def test_a_number_that_two_rooms_have_names_the_choices(cli):
    imported(cli, SIDE_POT + swapped(SIDE_POT, "PokerStars", "Poker"))
    said = cli("show", "777", code=1).err
    assert 'tracker show 1 --tournament "GGPoker Fern 2025-07-03"' in said
    assert cli("show", "1", "--tournament", "GGPoker Fern 2025-07-03").out.startswith("GGPoker")
    assert "There is no hand" in cli("show", "9" * 17, code=1).err


def test_show_tells_a_duel(sqlite_cli):
    imported(sqlite_cli, "5H 5C 6S 7S KD 2C 3S 8S 8D TD\n", "duel.txt")
    told = sqlite_cli("show", "1", "--tournament", "duel").out
    assert "Player 2 wins: pair of eights beats pair of fives." in told
    assert sqlite_cli.column("pot", "show", "1") == ["1", "2"]


def test_a_hand_with_no_actions_says_how_to_get_them(sqlite_cli):
    imported(sqlite_cli, SIDE_POT)
    sqlite_cli.sql("DELETE FROM seats")
    sqlite_cli.sql("DELETE FROM plays")
    shown = sqlite_cli("show", "777")
    assert "Board  2C 7D 9H JS 3D" in shown.out
    assert "Import hand.txt again" in shown.err
    assert "no actions for 1 hand" in sqlite_cli("export", "-o", "a.phhs", code=1).err
    assert not Path("a.phhs").exists()


def test_an_export_is_the_same_hands_here_and_the_same_money_elsewhere(cli, tmp_path):
    cli("import", EXAMPLES)
    ran = cli("export", "--output", "all.phhs")
    assert "hand 3 (#900000000003): PHH cannot express more than one board" in ran.err
    assert ran.out == "Wrote 6 hands to all.phhs, and left out 1.\n"
    before = cli.rows("hands")
    assert "not counted again: 6 rounds" in cli("import", "all.phhs").err
    assert cli.rows("hands") == before
    other = Cli(tmp_path / "other.db")
    other("import", "all.phhs")
    question = ("winnings", "--tournament", "Club night")
    assert other.rows(*question) == cli.rows(*question)


def test_any_name_survives_an_export(sqlite_cli, tmp_path):
    name = "O'Hara \"\\ é"
    imported(sqlite_cli, SIDE_POT.replace("Cy", name))
    sqlite_cli("export", "-o", "a.phhs")
    with Path("a.phhs").open("rb") as file:
        (history,) = pokerkit.HandHistory.load_all(file)
    assert history.players == ["Ben", name, "Ada"]


def rounds_of(content, name):
    document = Document.of(content, name)
    items = readers.detect(document, Options()).read(document, Options())
    return [item for item in items if isinstance(item, RecordedRound)]


def assert_replayed(recorded, has_post=False):
    """PokerKit pays the rake to the winners, and has its own way with odd chips."""
    text = as_phh(recorded, "T")
    history = pokerkit.HandHistory.loads(text)
    assert (min(history.blinds_or_straddles or [0]) < 0) == has_post, text
    with warnings.catch_warnings(action="ignore"):
        *_, state = history
    ours = {hand.player: hand.winnings for hand in recorded.hands}
    gaps = [Decimal(n) * 100 - ours[p] for p, n in zip(history.players, state.payoffs, strict=True)]
    assert round(sum(gaps)) == recorded.rake, text
    assert min(gaps) >= (-100 if recorded.unit in ("chips", "play") else -1), text
    (again,) = rounds_of(text, "again.phh")
    assert (again.key, again.unit, again.time) == (recorded.key, recorded.unit, recorded.time)
    assert {hand.player: hand.winnings for hand in again.hands} == ours


@pytest.mark.parametrize(
    "changes",
    [
        (),
        ("*** HOLE", "Ada: posts small & big blinds $3\n*** HOLE", "$29", "$30", "$50", "$51"),
        (
            *("*** HOLE", "Ada: straddle $4\n*** HOLE", "Ada: raises $18 to $20\n", ""),
            *("Ben: calls $19", "Ben: raises $16 to $20", "all-in\n", "all-in\nAda: calls $16\n"),
        ),
        (
            *("Ben: shows [Kc Kd]", "Ben: mucks hand", "Ben collected $20 from side pot\n", ""),
            *("Cy ($10", "Cy ($20", "calls $8", "calls $18", "$29", "$59", "$50", "$60"),
        ),
    ],
    ids=["side pot", "dead blind", "straddle", "muck"],
)
def test_pokerkit_replays_an_export(changes):
    (recorded,) = rounds_of(swapped(SIDE_POT, *changes), "hand.txt")
    assert_replayed(recorded)


@pytest.mark.parametrize(
    ("play", "net"),
    [
        ("Ada: folds\nBen: calls $1\nCy: checks", "-2"),
        ("Ada: checks\nBen: calls $1\nCy: checks", "-2"),
        ("Ada: raises $2 to $4\nBen: calls $3\nCy: calls $2", "-4"),
    ],
)
def test_a_late_post_is_exported_with_no_negative_blind_and_comes_back_as_it_was(play, net):
    seats = SIDE_POT.partition("*** HOLE")[0] + "Ada: posts big blind $2\n*** HOLE CARDS ***\n"
    flop = "\n*** FLOP *** [2c 7d 9h]\nBen: bets $2\nCy: folds\n"
    flop += "" if "Ada: folds" in play else "Ada: folds\n"
    pot = -3 * int(net)
    end = f"Ben collected ${pot} from pot\n*** SUMMARY ***\nTotal pot ${pot} | Rake $0\n"
    (recorded,) = rounds_of(seats + play + flop + end, "hand.txt")
    assert recorded.hands[2].winnings == 100 * int(net)
    assert_replayed(recorded)
    (again,) = rounds_of(as_phh(recorded, "T"), "again.phh")
    assert again.play.actions == recorded.play.actions


def test_a_pot_sized_raise_that_counts_a_late_post_is_exported():
    seats = SIDE_POT.partition("Ben: posts")[0].replace("Hold'em No", "Omaha Pot")
    play = """\
Seat 4: Di ($100 in chips)
Ben: posts small blind $1
Cy: posts big blind $2
Ada: posts big blind $2
*** HOLE CARDS ***
Di: raises $7 to $9
Ada: calls $7
Ben: folds
Cy: calls $7
*** FLOP *** [2c 7d 9h]
Cy: checks
Di: bets $2
Ada: folds
Cy: folds
Di collected $28 from pot
*** SUMMARY ***
Total pot $28 | Rake $0
"""
    assert_replayed(*rounds_of(seats + play, "hand.txt"), has_post=True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (("Hold'em No", "Hold'em Pot"), "pot-limit Hold'em"),
        (
            (
                "Cy collected $29 from main pot",
                "Cy: Pays Cashout Risk ($4)\nCy collected $29 from pot",
            ),
            "cash-out",
        ),
        (("Ac Ad", "Qc Qd"), "a result that the cards do not give"),
        (("Ben: bets $5\nAda: folds", "Ada: folds\nBen: bets $5"), "out of turn"),
        (("$5\n", "$1\n", "($5)", "($1)"), "a bet of 1.00 by 'Ben'"),
    ],
)
def test_what_phh_cannot_express_is_named(changes, cause):
    (recorded,) = rounds_of(swapped(SIDE_POT, *changes), "hand.txt")
    with pytest.raises(Inexpressible, match=cause):
        as_phh(recorded, "T")


@needs_corpus
@pytest.mark.parametrize(
    ("pattern", "least"), [("phh/[lw]*/*", 85), ("pokerstars/hands/**/*.txt", 115)]
)
def test_pokerkit_replays_real_hands_to_the_same_money(pattern, least):
    replayed = 0
    for path in sorted(CORPUS.glob(pattern)):
        for recorded in rounds_of(path.read_bytes(), str(path))[:3]:
            with suppress(Inexpressible):
                assert_replayed(recorded)
                replayed += 1
    assert replayed >= least


def test_undo_says_that_cards_added_to_anothers_hand_will_go(cli):
    imported(cli, SIDE_POT)
    imported(cli, swapped(SIDE_POT, "Ada: raises", "Dealt to Ada [Qs Qh]\nAda: raises"), "ada.txt")
    ran = cli("undo", input="n\n", code=1)
    assert "has its own version of 1 round that another import holds" in ran.out + ran.err


def test_show_names_who_takes_each_board_and_half_within_80_columns(sqlite_cli):
    name = "Ann with a very long name at this table"
    text = TWICE.replace("Qs 9d 9s", "Qs 7d 8s").replace("Ann", name)
    split = f"{name} collected $2.85 from main pot 2\nBo collected $2.85"
    imported(sqlite_cli, text.replace("Bo collected $5.70", split))
    lines = sqlite_cli("show", "7002").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[-3:] == [
        f"  Board 1        6.00  to {name}",
        "  Board 2, high  3.00  to Bo",
        f"  Board 2, low   3.00  to {name}",
    ]
