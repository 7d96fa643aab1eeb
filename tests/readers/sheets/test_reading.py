"""Which files are sheets, the known answers, and what any input at all gives."""

import io
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus import CORPUS, answers, needs_corpus
from tests.readers.sheets.support import assert_sound, read, tab
from tracker.errors import Unreadable
from tracker.readers import pokernow, sheets, workbook
from tracker.readers.text import Document

EXAMPLES = Path(__file__).parents[3] / "examples"
TABLE = "Date,Player,Place\n2026-01-09,Wren,1\n2026-01-09,Otis,2\n"
PROSE = "A sheet has a date, a player, and a place.\n"


def read_file(path, **options):
    if path.suffix == ".xlsx":
        [(title, text, *_)] = workbook.worksheets(io.BytesIO(path.read_bytes()))
        document = tab(title, text, among_others=False)
    else:
        document = Document.of(path.read_bytes(), path.name)
    reader = pokernow if pokernow.detect(document) else sheets
    assert reader.detect(document)
    return read(document, reader, **options)


@needs_corpus
@answers("sheets/")
def test_real_sheets_give_their_known_answers(name, expected):
    found = read_file(CORPUS / name)
    assert (len(found.nights), found.bad) == (expected["tournaments"], [])
    assert "add up" not in found.said
    if "unit" in expected:
        assert set(found.each("unit")) == {expected["unit"]}
    if "winnings" in expected:
        assert found.sums() == {p: Decimal(n) for p, n in expected["winnings"].items()}
    if recorded := expected.get("points", {}).get("recorded"):
        assert found.sums("points") == {p: Decimal(n) for p, n in recorded.items()}


@needs_corpus
def test_ambiguous_dates_are_refused_until_their_order_is_given():
    path = CORPUS / "sheets/ambiguous-dates.csv"
    with pytest.raises(Unreadable, match=r"--dates dmy or --dates mdy"):
        read_file(path)
    assert read_file(path, dates="dmy").dates == ["2026-04-03", "2026-04-10"]
    assert read_file(path, dates="mdy").dates == ["2026-03-04", "2026-10-04"]


@needs_corpus
@pytest.mark.parametrize("pair", [("league.csv", "league.xlsx"), ("cash.csv", "cash-wide.csv")])
def test_the_same_nights_have_the_same_keys_in_every_form(pair):
    first, second = ([n.key for n in read_file(CORPUS / "sheets" / name).nights] for name in pair)
    assert first == second


@pytest.mark.parametrize(("name", "nights"), [("league.csv", 10), ("cash-game.csv", 5)])
def test_the_examples_add_up_and_need_no_remark(name, nights):
    found = read_file(EXAMPLES / name)
    assert (len(found.nights), len(found.notes), found.bad) == (nights, 1, [])
    assert set(found.each("unit")) == {"USD"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", TABLE),
        ("README", PROSE * 9 + TABLE),
        ("notes.txt", "Write down each player's\nname, place, prize\nand so on.\n"),
        ("LICENSE", "Permission is granted to any person, free of charge, to use, copy, and\n" * 3),
        ("results", '[{"player": "Wren", "place": 1, "prize": 40}]'),
        ("deals.csv", "5H,5C,6S,7S,KD,2C,3S,8S,8D,TD\n" * 3),
        ("bids.csv", "32T3K,765\nT55J5,684\n"),
        ("members.csv", "Name,Email,Paid\nWren,wren@example.com,yes\n"),
        ("payouts.csv", "Place,Prize\n1,50\n2,30\n"),
    ],
)
def test_other_files_are_not_sheets(name, text):
    assert not sheets.detect(Document.of(text, name))


def test_dates_beside_other_numbers_are_not_results_in_a_workbook():
    assert not sheets.detect(tab("Weather", "Date,High,Low\n2026-01-09,9,4\n2026-01-10,8,3\n"))


def test_a_sheet_is_known_without_its_extension():
    assert sheets.detect(Document.of(TABLE, "results.txt"))


@pytest.mark.parametrize(
    ("header", "hint"), [("Date,Wer,Place", "player=HEADER"), ("Date,Player,Plz", "FIELD=HEADER")]
)
def test_a_sheet_that_lacks_a_column_is_claimed_and_says_how_to_name_it(header, hint):
    document = Document.of(TABLE.replace("Date,Player,Place", header), "results.csv")
    assert sheets.detect(document)
    with pytest.raises(Unreadable, match=f"--column {hint}"):
        read(document)


def test_a_large_sheet_is_read_whole():
    rows = (f"Night {n // 10},P{n % 10},{n % 10 + 1}\n" for n in range(30_000))
    found = read("Event,Player,Place\n" + "".join(rows))
    assert (len(found.nights), found.results[-1].line) == (3_000, 30_001)


@given(st.binary(max_size=300))
def test_any_bytes_are_read_or_refused(content):
    assert_sound(content)


GOOD = [
    "Date,Event,Player,Place,Buy-in,Rebuys,Bounties,Prize,Net,Points\n"
    "2026-01-09,1,Wren,1,20,1,2,60,20,5\n,,Otis,2,20,0,0,0,-20,3\n,,Total,,40,1,2,60,0,8",
    "Game 1\nPlayer,Place,Buy-in,Add-on,Prize\nWren,1,20,5,45\nOtis,2,20,,\nGame 2\nOtis,1,5,,5",
    "Player,Total,2026-01-09,2026-01-16\nWren,10,15,-5\nOtis,-10,-15,5\nTotal,0,0,0",
    "Date,Wren,Otis,Total\n2026-01-09,15,-15,0\n2026-01-16,-5,5,0\nTotal,10,-10,0",
    ",Week 1,,Week 2,,Total\nPlayer,Place,Points,Place,Points,Points\nWren,1,5,2,3,8\nOtis,2,3,1",
]
CELLS = st.one_of(
    st.text(max_size=6),
    st.sampled_from(sorted({cell for text in GOOD for cell in text.replace("\n", ",").split(",")})),
    st.sampled_from(
        [
            *("", '"', "-", "DNP", "x", "$5", "5 €", "1.250", "9 Jan", "29/2", "3/4/26", "1e99"),
            *("9" * 12, "z" * 300, "#N/A", "Currency", "Season", "Entrants", "Fee", "Surname"),
            *("Total paid", "Rebuy cost", "Buy-ins (20)", "²", "1,2", "\n"),
        ]
    ),
)
OPTIONS = st.sampled_from(
    [{}, {"year": 2025, "dates": "dmy"}, {"cents": True}, {"columns": {"points": "cells"}}]
)


@settings(max_examples=250)
@given(st.sampled_from(GOOD), OPTIONS, st.data())
def test_a_mutated_sheet_is_read_or_refused(text, options, data):
    rows = [line.split(",") for line in text.split("\n")]
    for _ in range(data.draw(st.integers(1, 4))):
        row = rows[data.draw(st.integers(0, len(rows) - 1))]
        row[data.draw(st.integers(0, len(row) - 1))] = data.draw(CELLS)
    assert_sound("\n".join(map(",".join, rows)).encode(errors="replace"), **options)
