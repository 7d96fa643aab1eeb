"""Spellings of amounts, dates and places."""

import datetime as dt
from decimal import Decimal

import pytest

from tests.readers.sheets.support import read
from tracker.errors import Unreadable


def nets(*cells, header="Net", **options):
    rows = "".join(f"2026-01-09\tP{n}\t{cell}\n" for n, cell in enumerate(cells))
    return read(f"Date\tPlayer\t{header}\n{rows}", **options)


def dates(*cells, header="Date", **options):
    rows = "".join(f"{cell}\tWren\t0\n" for cell in cells)
    return read(f"{header}\tPlayer\tNet\n{rows}", **options)


@pytest.mark.parametrize(
    ("cell", "hundredths", "unit"),
    [
        ("12.5", 1250, "money"),
        ("+12", 1200, "money"),
        ("(12.50)", -1250, "money"),
        ("−12.50", -1250, "money"),
        ("12.50-", -1250, "money"),
        ("'-12.50", -1250, "money"),
        ("1,000", 100000, "money"),
        ("1 234,5", 123450, "money"),
        ("１２", 1200, "money"),
        ("1.25E+02", 12500, "money"),
        ("12.499999999999998", 1250, "money"),
        ("-$1,059.75", -105975, "USD"),
        ("$-5", -500, "USD"),
        ("$ (5.00)", -500, "USD"),
        ("$ -", 0, "USD"),
        ("-1.059,75\u00a0€", -105975, "EUR"),
        ("20,- €", 2000, "EUR"),
        ("CHF 1'200.50", 120050, "CHF"),
        ("$20 CAD", 2000, "CAD"),
        ("R$ 7,50", 750, "BRL"),
    ],
)
def test_an_amount_is_read_as_people_write_it(cell, hundredths, unit):
    [result] = nets(cell).results
    assert (result.winnings, result.unit) == (hundredths, unit)


@pytest.mark.parametrize(
    "cell", ["about 20", "1,2,3", "--5", "(5", "20%", "NaN", "#REF!", "0.125", "$5€", "9" * 14]
)
def test_what_is_not_an_exact_amount_is_a_bad_row(cell):
    found = nets(cell, "1")
    assert [bad.line for bad in found.bad] == [2]
    assert found.each("player") == ["P1"]


def test_the_decimal_mark_comes_from_the_whole_sheet():
    assert nets("1.250", "-7,5").each("winnings") == [125000, -750]
    assert nets("1.250", "-7.5").each("winnings") == [125, -750]


def test_a_decimal_mark_that_nothing_shows_is_asked_for():
    with pytest.raises(Unreadable, match=r"--decimal point or --decimal comma"):
        nets("1.250", "20")
    assert nets("1.250", "20", decimal="comma").each("winnings") == [125000, 2000]


def test_cents_are_hundredths():
    assert nets("1250", cents=True, unit="GBP").each("winnings") == [1250]
    with pytest.raises(Unreadable, match="--cents"):
        nets("1250", header="Net (cents)")


def test_the_unit_is_the_sheets_own_and_else_the_users():
    assert nets("5", header="Net (€)").each("unit") == ["EUR"]
    assert nets("$5", "-5").each("unit") == ["USD", "USD"]
    assert nets("$5", unit="CAD").each("unit") == ["CAD"]
    assert nets("5", unit="GBP").each("unit") == ["GBP"]


def test_a_unit_that_contradicts_the_sheet_is_refused():
    with pytest.raises(Unreadable, match="--unit says USD"):
        nets("5 €", unit="USD")


def test_currencies_are_never_added():
    assert nets("$5", "-5 €").said.count("does not add up") == 2
    assert "may be EUR or USD" in nets("$5", "-5 €", "7").bad[0].cause
    assert "mixed" in read("Date,Player,Buy-in,Prize\n2026-01-09,Wren,$5,€9\n").bad[0].cause


def test_a_column_of_currencies_settles_each_rows_dollar():
    found = read("Date,Player,Net,Currency\n2026-01-09,Wren,$5,CAD\n2026-01-16,Wren,$5,USD\n")
    assert found.each("unit") == ["CAD", "USD"]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-01-23",
        "2026/1/23",
        "20260123",
        "23/01/2026",
        "1/23/26",
        "23.01.2026",
        "23-Jan-26",
        "Friday, January 23rd, 2026",
        "23. Januar 2026",
        "Fri 23/1/2026 7:30 PM",
        "2026-01-23T19:30:00.000Z",
        "46045",
        "46045.8125",
    ],
)
def test_a_date_is_read_as_people_write_it(cell):
    assert dates(cell).dates == ["2026-01-23"]


@pytest.mark.parametrize("cell", ["31/02/2026", "soon", "2026-13-01", "7", "Jan 2026"])
def test_what_is_no_day_is_a_bad_row(cell):
    assert [bad.line for bad in dates("2026-01-23", cell).bad] == [3]


def test_one_date_shows_the_order_of_all():
    assert dates("03/04/2026", "17/04/2026").dates == ["2026-04-03", "2026-04-17"]
    assert dates("03/04/2026", "03/18/2026").dates == ["2026-03-04", "2026-03-18"]


def test_a_weekday_or_a_header_shows_the_order():
    assert dates("Fri 03/04/2026").dates == ["2026-04-03"]
    assert dates("03/04/2026", header="Date (mm/dd/yyyy)").dates == ["2026-03-04"]


@pytest.mark.parametrize(
    "cells", [("03/04/2026",), ("17/04/2026", "04/18/2026"), ("26-01-09", "26-01-23")]
)
def test_an_order_that_nothing_shows_is_asked_for(cells):
    with pytest.raises(Unreadable, match=r"--dates dmy or --dates mdy"):
        dates(*cells)


def test_a_missing_year_is_asked_for():
    with pytest.raises(Unreadable, match="--year"):
        dates("9 Jan")
    assert dates("9 Jan", "20 Nov", year=2025).dates == ["2025-01-09", "2025-11-20"]


@pytest.mark.parametrize(
    "cells",
    [
        ("7 Nov", "19 Dec", "9 Jan", "6 Feb"),
        ("6 Feb", "9 Jan", "19 Dec", "7 Nov"),
        ("19 Dec", "7 Nov", "9 Jan", "6 Feb"),
    ],
)
def test_a_season_with_no_years_runs_over_new_year(cells):
    found = dates(*cells, year=2025)
    assert found.dates == ["2025-11-07", "2025-12-19", "2026-01-09", "2026-02-06"]
    assert "New Year" in found.said


def test_dates_with_no_years_that_cover_several_are_refused():
    with pytest.raises(Unreadable, match="add the years"):
        dates("19 Dec", "6 Feb", "7 Nov", "9 Jan", year=2025)


def test_a_column_of_years_dates_its_rows():
    found = read("Year,Date,Player,Place\n2024,9 Jan,Wren,1\n2025,9 Jan,Wren,1\n")
    assert [(night.event.date, night.event.season) for night in found.nights] == [
        (dt.date(2024, 1, 9), "2024"),
        (dt.date(2025, 1, 9), "2025"),
    ]


@pytest.mark.parametrize("cell", ["3", "3rd", "T3", "T-3", "=3", "'=3", "3=", "3.", "3.0", "3-4"])
def test_a_place_is_read_as_people_write_it(cell):
    assert read(f"Date,Player,Place\n2026-01-09,Wren,{cell}\n").each("place") == [3]


def test_points_keep_all_their_decimals():
    found = read("Date,Player,Points\n2026-01-09,Wren,7.0711\n")
    assert found.each("points") == [Decimal("7.0711")]
