"""Duels and ladders as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.deals import DUELS, FIVE_BIDS, FIVE_DUELS, LADDER, random_bids, random_duels, text
from tracker import readers
from tracker.errors import Unreadable
from tracker.readers import FORMATS
from tracker.readers.deals import duels, ladders
from tracker.readers.options import Options
from tracker.readers.records import Bad, Bids, Duels, Note
from tracker.readers.text import Document
from tracker.rules import rule_set


def read(content, format=None, **options):
    document, options = Document.of(content), Options(**options)
    assert document.digest
    reader = FORMATS[format] if format else readers.detect(document, options)
    return list(reader.read(document, options))


def flat(items):
    """What a reading comes to, however it was split into runs."""
    rows = []
    for item in items:
        if isinstance(item, Duels):
            named = item.players or ("Player 1", "Player 2") * len(item.lines)
            rows += zip(item.cards, named, strict=True)
        elif isinstance(item, Bids):
            named = item.players or ["Unnamed"] * len(item.lines)
            rows += zip(item.cards, item.bids, named, strict=True)
        elif isinstance(item, Bad):
            rows.append(item)
    return rows


def symbols(line, selector=""):
    for letter, symbol in zip("CDHS", "♣♦♥♠", strict=True):
        line = line.replace(letter, symbol + selector)
    return line.replace("T", "10").lower()


DUEL_SPELLINGS = {
    "lower case": str.lower,
    "tens": lambda line: line.replace("T", "10"),
    "symbols": symbols,
    "emoji": lambda line: symbols(line, "\ufe0f"),
    "run together": lambda line: line.replace(" ", ""),
    "two runs": lambda line: line[:14].replace(" ", "") + " " + line[15:].replace(" ", ""),
    "commas": lambda line: line.replace(" ", ","),
    "commas and spaces": lambda line: line.replace(" ", ", "),
    "semicolons and empty cells": lambda line: line.replace(" ", ";") + ";;;",
    "tabs": lambda line: line.replace(" ", "\t"),
    "a bar": lambda line: f"{line[:14]} | {line[15:]}",
    "versus": lambda line: f"{line[:14]} vs {line[15:]}",
    "quoted hands": lambda line: f'"{line[:14]}","{line[15:]}",,',
    "stray spaces": lambda line: "  " + line.replace(" ", " \xa0 ") + " ",
    "numbered": lambda line: f"12. {line}",
    "a column of numbers": lambda line: "7," + line.replace(" ", ","),
    "a comment": lambda line: line + "  # a close one",
    "blank lines": lambda line: line + "\n\n,,,\n# next",
}
BID_SPELLINGS = {
    "lower case": str.lower,
    "tens": lambda line: line.replace("T", "10"),
    "spaced cards": lambda line: " ".join(line[:5]) + line[5:],
    "a cell a card": lambda line: ",".join(line[:5]) + "," + line[6:],
    "commas": lambda line: line.replace(" ", ","),
    "commas and spaces": lambda line: line.replace(" ", ", "),
    "semicolons and empty cells": lambda line: line.replace(" ", ";") + ";;",
    "tabs": lambda line: line.replace(" ", "\t"),
    "bars": lambda line: line.replace(" ", " | "),
    "quoted": lambda line: '"' + line.replace(" ", '","') + '"',
    "no-break spaces": lambda line: line.replace(" ", "\xa0") + "\xa0",
    "decimals": lambda line: line + ".00",
    "a comment": lambda line: line + " # a close one",
}
SAVINGS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: ("# Chloé\n" + text.replace(" ", "\xa0")).encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "a title and a header": lambda text: "Week 12 results\n\nHand 1,Hand 2\n" + text,
    "joined files": lambda text: "\ufeffDeals\n" + text.replace("\n", "\n\ufeffDeals\n", 1),
}
CLEAN_DUELS = [
    pair for line in FIVE_DUELS for pair in ((line[:14], "Player 1"), (line[15:], "Player 2"))
]
CLEAN_BIDS = [(line[:5], int(line[6:]) * 100, "Unnamed") for line in FIVE_BIDS]


@pytest.mark.parametrize("spelling", DUEL_SPELLINGS)
def test_a_duel_is_the_same_in_any_spelling(spelling):
    assert flat(read(text(map(DUEL_SPELLINGS[spelling], FIVE_DUELS)))) == CLEAN_DUELS


@pytest.mark.parametrize("spelling", BID_SPELLINGS)
def test_a_ladder_is_the_same_in_any_spelling(spelling):
    assert flat(read(text(map(BID_SPELLINGS[spelling], FIVE_BIDS)))) == CLEAN_BIDS


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_is_the_same_however_it_was_saved(saving):
    assert flat(read(SAVINGS[saving](DUELS))) == CLEAN_DUELS
    assert flat(read(SAVINGS[saving](LADDER))) == CLEAN_BIDS


@pytest.mark.parametrize(
    "names", [("Black", "White"), ("Fay O'Neil", "Dev, Jr."), (":smile:", "a:b"), ("AS", "Kd")]
)
def test_a_duel_may_name_its_players(names):
    line = f"{names[0]}: 2H 3D 5S 9C KD  {names[1]}: 2C 3H 4S 8C AH"
    assert flat(read(line)) == [("2H 3D 5S 9C KD", names[0]), ("2C 3H 4S 8C AH", names[1])]


@pytest.mark.parametrize(
    ("line", "bid", "player"),
    [
        ("32T3K 1,250", 1250, "Unnamed"),
        ('32T3K,"1,250",Ada', 1250, "Ada"),
        ("32T3K;1 250;Fay O'Neil", 1250, "Fay O'Neil"),
        ("32T3K 1\u202f250 Ada", 1250, "Ada"),
        ("32T3K 1.250.000", 1_250_000, "Unnamed"),
        ("32T3K;12,50", 12.5, "Unnamed"),
        ('32T3K,7,"Dev, Jr."', 7, "Dev, Jr."),
        ("32T3K 7 Team #1", 7, "Team #1"),
    ],
)
def test_bids_and_players_are_told_apart(line, bid, player):
    assert flat(read(line)) == [("32T3K", bid * 100, player)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5H 5C 6S 7S KD 2C 3S 8S 8D 2K", "'2K' is not a card"),
        ("5H 5C 6S 7S KD 2C 3S 8S 8D", "9 cards where a duel has 10"),
        ("5H-5C-6S-7S-KD 2C-3S-8S-8D-TD", "is not a card"),
        ("H5 C5 S6 S7 DK C2 S3 S8 D8 DT", "'H5' is not a card"),
        ("32T3K 765", "is not a card"),
        ("A: 5H 5C 6S 7S KD 10H B: 3S 8S 8D TD 9D", "more than 5 cards"),
        ("5H 5C", "2 cards where a duel has 10"),
        ("5X 5Y 6X 7X KX 2X 3X 8X 8Y TX", "'5X' is not a card"),
        ("5H 5H 6S 7S KD 2C 3S 8S 8D TD", "5H is dealt twice"),
        ("5H 5C 6S 7S KD 2C 3S 8S 8D 5H", "--shared-cards"),
        ("5H 5C 6S 7S | KD 2C 3S 8S 8D TD", "hands of 4 and 6 cards"),
        ("A: 5H 5C 6S 7S KD 2C B: 3S 8S 8D TD 9D", "more than 5 cards"),
        ("A: 5H 5C 6S 7S B: 2C 3S 8S 8D TD", "4 cards before the second name"),
        ("Ada: 5H 5C 6S 7S KD ada: 2C 3S 8S 8D TD", "Ada holds both hands"),
        ("Ada: 5H 5C 6S 7S KD 2C 3S 8S 8D TD", "names both"),
    ],
)
def test_a_first_line_that_is_almost_a_duel_is_an_error_and_not_a_title(line, cause):
    bad, *rest = flat(read(f"{line}\n{DUELS}"))
    assert (bad.line, rest) == (1, CLEAN_DUELS)
    assert cause in bad.cause


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("32T3X 765", "'X' in '32T3X' is not a card"),
        ("32T3 765", "4 cards"),
        ("32T3KK 765", "6 cards"),
        ("32T3K", "no bid"),
        ("32T3K;;7", "no bid"),
        ("Ann 32T3K 765", "is not a card"),
        ("32 T3K 765", "2 cards"),
        ("32T3K 765 chips", "is no player"),
        ("32T3K 765 t55j5 684", "two hands on one line"),
        ("32T3K lots", "'lots' is not an amount"),
        ("32T3K -5", "negative"),
        ("32T3K 1.250", "--decimal comma"),
        ("32T3K 0.125", "finer than a hundredth"),
        ("32T3K,1,250", "may be one bid, or a bid and a player"),
        ("32T3K 1 250", "may be one bid, or a bid and a player"),
        ("32T3K 765 T55J5 684", "two hands on one line"),
        ("32T3K 1000000000001", "over the limit"),
        ("32T3K 5 " + "x" * 201, "over 200 characters"),
    ],
)
def test_a_first_line_that_is_almost_a_bid_is_an_error_and_not_a_title(line, cause):
    bad, *rest = flat(read(f"{line}\n{LADDER}"))
    assert (bad.line, rest) == (1, CLEAN_BIDS)
    assert cause in bad.cause


@pytest.mark.parametrize(
    "written", ["1. Ann: {} v Bo: {}", "Game 1: Ann: {}, vs, Bo: {}", "1,Ann: {},Bo: {}"]
)
def test_numbering_and_versus_are_no_part_of_a_name(written):
    line = written.format(FIVE_DUELS[0][:14], FIVE_DUELS[0][15:])
    assert [player for _, player in flat(read(line))] == ["Ann", "Bo"]


def test_a_ladders_header_gives_the_order_of_its_cells():
    assert flat(read("Player;Cards;Bid\n7;32T3K;765\n")) == [("32T3K", 76_500, "7")]
    assert flat(read("no,cards,,bid,note\n1,32T3K,,765,late\n")) == CLEAN_BIDS[:1]
    assert flat(read("cards,bid,,\n32T3K,765,,\n")) == CLEAN_BIDS[:1]


def test_a_header_that_is_used_is_not_said_to_be_passed_over():
    items = read("Friday\nplayer,cards,bid\nAda,32T3K,765\n")
    assert [item.line for item in items if isinstance(item, Note)] == [1]


@pytest.mark.parametrize("row", ["Ada,32T3K,n/a", "Ada,32T3K,", "Ada,,765", "Ada,32X3K,765"])
def test_a_faulty_row_under_a_header_is_an_error_and_not_a_title(row):
    items = read(f"player,cards,bid\n{row}\nBo,T55J5,684\n")
    assert [(type(item), item.line) for item in items[:-1]] == [(Bad, 2)]


@pytest.mark.parametrize("rule", ["-----  ---", "=========", "|---|:--|", "+-----+---+"])
def test_a_rule_under_a_header_is_no_record(rule):
    assert flat(read(f"cards bid\n{rule}\n32T3K 765\n")) == CLEAN_BIDS[:1]


def test_one_decimal_comma_settles_the_others():
    assert [bid for _, bid, _ in flat(read("32T3K;1,500\nT55J5;2,25\n"))] == [150, 225]


@pytest.mark.parametrize(
    "content",
    [
        "Player,Net\nAnn,10\nBob,-30\nKatja,20\n",
        "Date,Place,Player\n45678,1,Ann\n45678,2,Bob\n",
        "Date,JD,KC,AS,TH\n2024-01-05,10,-10,5,-5\n",
    ],
)
def test_a_sheet_whose_cells_look_like_cards_is_still_a_sheet(content):
    assert readers.detect(Document.of(content), Options()).name == "sheet"


def test_a_title_is_named_and_the_same_words_later_are_an_error():
    assert read("Friday\n" + DUELS)[0] == Note(1, "passed over as a title: 'Friday'")
    assert [item.line for item in read(DUELS + "Friday\n") if isinstance(item, Bad)] == [6]


def test_the_decimal_mark_decides_a_point_before_three_digits():
    assert flat(read("32T3K 1.250", decimal="comma")) == [("32T3K", 125_000, "Unnamed")]


def test_shared_cards_may_be_in_both_hands_but_not_twice_in_one():
    lines = ["2H 3D 5S 9C KD 2H 3D 5S 9C KD", "2H 2H 5S 9C KD 2C 3H 4S 8C AH"]
    found = flat(read(text(lines), shared_cards=True))
    assert found[0] == Bad(2, "2H is dealt twice")
    assert len(found) == 3


@st.composite
def mutated(draw, lines, spellings):
    spell = draw(st.sampled_from([str, *spellings]))
    content = text(map(spell, lines))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(content) - 1))
        new = draw(st.sampled_from(["", *'2TtAaCcHs10 ,;|#:"\n\t♥é']))
        content = content[:at] + new + content[at + draw(st.integers(0, 1)) :]
    return content


def _named(line):
    return f"Black: {line[:14]}  Jack 10: {line[15:]}"


def _round_robin(line):
    return f"Bot {ord(line[0]) * 2}: {line[:14]}  Ada{line[3]}: {line[15:]}"


SPELT_DUELS = mutated(random_duels(6), [*DUEL_SPELLINGS.values(), *[_named, _round_robin] * 3])
SPELT_BIDS = mutated(random_bids(6), [*BID_SPELLINGS.values(), "{} Ada".format, "{},Ada".format])


@given(SPELT_DUELS, st.booleans())
def test_the_fast_way_reads_duels_as_the_general_way_does(content, shared):
    general = flat(read(content, "duels", shared_cards=shared))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duels, "LARGE", 0)
        assert flat(read(content, "duels", shared_cards=shared)) == general


@pytest.mark.parametrize(
    "spell", [str, str.lower, symbols, _named, _round_robin, DUEL_SPELLINGS["commas"]]
)
def test_the_fast_way_is_taken_where_every_line_has_one_layout(spell, monkeypatch):
    monkeypatch.setattr(duels, "LARGE", 0)
    (run,) = read(text(map(spell, FIVE_DUELS)).replace("\n", "\r\n"))
    assert run.lines == range(1, 6)


@given(SPELT_BIDS)
def test_the_fast_way_reads_a_ladder_as_the_general_way_does(content):
    fast = flat(read(content, "ladder"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ladders, "_PLAIN_LINES", {})
        assert flat(read(content, "ladder")) == fast


@given(st.binary() | st.text() | SPELT_DUELS | SPELT_BIDS, st.sampled_from([None, *FORMATS]))
def test_any_bytes_give_records_or_a_clean_error(content, format):
    try:
        items = read(content, format)
    except Unreadable as error:
        assert str(error)
        return
    for item in items:
        if isinstance(item, Duels | Bids):
            rules = rule_set("poker" if isinstance(item, Duels) else "camel")
            assert all(map(rules.rank, item.cards))
