"""Style and luck in the Pluribus hands, against a plain count that shares no code with tracker.

Every hand there has six players with 10,000 chips each, at blinds of 50 and 100.
"""

import tomllib
from collections import Counter, defaultdict
from itertools import combinations

import pytest
from phevaluator import evaluate_cards

from tests.corpus import CORPUS, needs_corpus
from tracker import Database
from tracker.play.style import FIGURES

pytestmark = needs_corpus

FOLDER = CORPUS / "phh" / "pluribus"
POSITIONS = ["SB", "BB", "LJ", "HJ", "CO", "BTN"]
STACK = 10_000


@pytest.fixture(scope="module")
def pluribus(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("pluribus") / "tracker.db")
    database.import_files(FOLDER)
    return database, {str(f): tomllib.loads(f.read_text()) for f in FOLDER.rglob("*.phh")}


def streets(hand):
    """The moves of each street that was dealt, as seat, verb and amount."""
    found = [[]]
    for who, verb, *more in map(str.split, hand["actions"]):
        if verb == "db":
            found.append([])
        elif verb in ("f", "cc", "cbr"):
            found[-1].append((int(who[1]) - 1, verb, int(more[0]) if more else 0))
    return found


def chances(hand, seat):
    """Whether the seat took each kind of chance that it had."""
    every = streets(hand)
    first, took = every[0], {}
    raisers = [who for who, verb, _ in first if verb == "cbr"]
    for at, (who, verb, _) in enumerate(first):
        if who != seat:
            continue
        raises = [move for move in first[:at] if move[1] == "cbr"]
        is_check = verb == "cc" and seat == 1 and not raises
        took["vpip"] = took.get("vpip") or (verb != "f" and not is_check)
        took["pfr"] = seat in raisers
        if len(raises) == 1 and raises[0][2] < STACK:
            took["three_bet"] = verb == "cbr"
        if len(raises) == 2 and raises[1][2] < STACK:
            took["four_bet"] = verb == "cbr"
        if len(raises) == 2 and raisers[0] == seat:
            took["fold_to_three_bet"] = verb == "f"
        if seat in (4, 5, 0) and all(move[1] == "f" for move in first[:at]):
            took["steal"] = verb == "cbr"
    if len(every) > 1 and raisers[-1:] == [seat]:
        rest = [move for move in every[1] if move[0] == seat or move[1] == "cbr"]
        if rest and rest[0][0] == seat:
            took["cbet"] = rest[0][1] == "cbr"
    flop = every[1] if every[1:] else []
    for at, (who, verb, _) in enumerate(flop):
        if who == seat and raisers and [m[0] for m in flop[:at] if m[1] == "cbr"] == raisers[-1:]:
            took["fold_to_cbet"] = verb == "f"
    folded = {who for street in every for who, verb, _ in street if verb == "f"}
    if len(every) > 1 and (seat, "f", 0) not in first:
        took["wtsd"] = seat not in folded and len(folded) < 5
    if took.get("wtsd"):
        took["won_at_showdown"] = hand["finishing_stacks"][seat] >= STACK
    return took


def moves_from_the_flop_on(hand, seat):
    """Whether each move of the seat, other than a check, was a bet or a raise."""
    return [
        verb == "cbr"
        for street in streets(hand)[1:]
        for at, (who, verb, _) in enumerate(street)
        if who == seat and (verb != "cc" or any(move[1] == "cbr" for move in street[:at]))
    ]


def test_every_count_agrees_with_a_plain_one(pluribus):
    database, hands = pluribus
    plain = defaultdict(Counter)
    for hand in hands.values():
        for seat, player in enumerate(hand["players"]):
            own = plain[player, POSITIONS[seat]]
            own.update(hands=1, winnings=hand["finishing_stacks"][seat] - STACK)
            moves = [("aggression", taken) for taken in moves_from_the_flop_on(hand, seat)]
            for name, taken in [*chances(hand, seat).items(), *moves]:
                own.update({(name, "count"): int(taken), (name, "chances"): 1})
    found = {(each.player, each.group): each for each in database.stats(by="position")}
    assert found.keys() == plain.keys()
    for key, own in plain.items():
        assert (found[key].hands, found[key].winnings) == (own["hands"], own["winnings"])
        assert float(found[key].bb_per_100) == pytest.approx(
            own["winnings"] / own["hands"], abs=0.01
        )
        for name in FIGURES:
            figure = getattr(found[key], name)
            assert (figure.count, figure.chances) == (own[name, "count"], own[name, "chances"])


def test_all_ins_after_the_flop_agree_with_phevaluator(pluribus):
    database, hands = pluribus
    shown, all_ins = defaultdict(list), 0
    for row in database.hands(showdown=True):
        shown[row.file].append(row)
    for file, rows in shown.items():
        last = max(at for at, street in enumerate(streets(hands[file])) if street)
        if last == 3:
            assert [row.expected for row in rows] == [row.winnings for row in rows]
        elif last:
            held, board = [row.cards.split() for row in rows], rows[0].board.split()[: last + 2]
            deck = {r + s for r in "23456789TJQKA" for s in "CDHS"}.difference(board, *held)
            boards, shares = list(combinations(deck, 3 - last)), [0] * len(rows)
            for more in boards:
                ranks = [evaluate_cards(*cards, *board, *more) for cards in held]
                for at, rank in enumerate(ranks):
                    shares[at] += (rank == min(ranks)) / ranks.count(rank) / len(boards)
            pot = float(sum(row.collected for row in rows))
            due = pytest.approx([share * pot - STACK for share in shares], abs=0.01)
            assert [float(row.expected) for row in rows] == due
            all_ins += 1
    assert all_ins > 5
