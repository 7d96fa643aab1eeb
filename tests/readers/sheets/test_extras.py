"""Rebuys, add-ons and bounties."""

import pytest

from tests.readers.sheets.support import read
from tracker.errors import Unreadable


def night(header, *rows, **options):
    lines = "".join(f"2026-01-09,P{n},{row}\n" for n, row in enumerate(rows))
    return read(f"Date,Player,{header}\n{lines}", **options)


@pytest.mark.parametrize(
    ("header", "rows", "paid"),
    [
        ("Buy-in,Rebuys,Prize", ["20,2,80", "20,,0"], [60, 20]),
        ("Buy-in,Rebuys,Prize", ["20,40,80", "20,,0"], [60, 20]),
        ("Buy-in,Rebuys,Prize", ["2,2,6", "2,,0"], [4, 2]),
        ("Buy-in,Rebuys,Prize", ["60,2,80", "20,0,0"], [60, 20]),
        ("Buy-in,Rebuys ($5),Prize", ["20,2,50", "20,,0"], [30, 20]),
        ("Buy-in,Rebuys,Rebuy cost,Prize", ["20,2,5,50", "20,0,5,0"], [30, 20]),
        ("Buy-in,Rebuys,Rebuy cost,Prize", ["20,2,10,55", "20,1,5,0"], [30, 25]),
        ("Buy-in,Rebuys,Prize,Net", ["20,1,70,40", "20,2,0,-40"], [30, 40]),
        ("Buy-in,Rebuy 1,Rebuy 2,Prize", ["20,20,10,70", "20,,,0"], [50, 20]),
        ("Buy-in,Rebuys,Add-on,Prize", ["20,1,10,70", "20,0,,0"], [50, 20]),
        ("Buy-in,Add-on (10),Prize", ["20,yes,50", "20,no,0"], [30, 20]),
        ("Buy-ins ($20),Cash out", ["2,60", "1,0"], [40, 20]),
        ("Buy-in,Rebuys,Total paid,Prize", ["20,1,35,55", "20,0,20,0"], [35, 20]),
        ("Buy-in,Fee,Prize", ["20,2,40", "20,2,0"], [22, 22]),
    ],
)
def test_what_was_paid_is_worked_out_so_that_the_money_adds_up(header, rows, paid):
    found = night(header, *rows)
    assert found.each("paid") == [each * 100 for each in paid]
    assert not found.bad and "does not add up" not in found.said


def test_a_reading_that_no_sum_confirms_is_said_to_be_so():
    found = night("Buy-in,Rebuys", "20,1", "20,0")
    assert found.each("paid") == [4000, 2000]
    assert "no sum confirms it" in found.said


def test_rebuys_that_may_be_counts_or_money_are_asked_about():
    with pytest.raises(Unreadable, match="--column rebuy-count=Rebuys"):
        night("Buy-in,Rebuys", "2,2")
    assert night("Buy-in,Rebuys", "2,2", columns={"rebuy-count": "Rebuys"}).each("paid") == [600]
    assert night("Buy-in,Rebuys", "2,2", columns={"rebuy-money": "Rebuys"}).each("paid") == [400]


def test_counted_buy_ins_with_no_price_are_refused():
    with pytest.raises(Unreadable, match="price in the header"):
        night("Buy-ins,Cash out", "2,60", "1,0")


def test_bounties_in_money_are_added_to_the_prize():
    found = night("Buy-in,Prize,Bounties", "25,40,$10", "25,0,")
    assert found.each("winnings") == [2500, -2500]


def test_bounties_that_are_counted_are_knockouts():
    found = night("Buy-in,Prize,Bounties", "20,40,1", "20,0,0")
    assert (found.each("knockouts"), found.each("winnings")) == ([1, 0], [2000, -2000])
