"""Summaries that only their figures give away."""

import pytest

from tests.readers.sheets.support import read, tab
from tests.readers.sheets.test_doubts import nights_of
from tracker.errors import Unreadable

PLAYERS = ["Wren", "Otis", "Juno", "Pim", "Orla"]
NIGHTS = [[10, -4, -3, -2, -1], [-20, 5, 6, 7, 2], [1, 2, 3, 4, -10]]
SUMS = [-9, 3, 6, 9, -9]


def lines(*rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def night(nets, *before):
    return lines(*([*before, *pair] for pair in zip(PLAYERS, nets, strict=False)))


def across(*header, order=(0, 1, 2, 3)):
    figures = zip(PLAYERS, *([*NIGHTS, SUMS][at] for at in order), strict=True)
    return lines(["Player", *header], *figures)


LOG = "\n".join(["Date,Player,Net", *(night(n, f"2026-03-0{d + 1}") for d, n in enumerate(NIGHTS))])
WEEKS = {f"Week {at + 1}": f"Player,Net\n{night(nets)}" for at, nets in enumerate(NIGHTS)}


@pytest.mark.parametrize(
    "sheet",
    [
        f"{LOG}\n\nThe season so far\n{night(SUMS, '')}",
        f"{LOG}\n{night(SUMS, 'Total')}",
        lines(["Night", *PLAYERS], *([at + 1, *n] for at, n in enumerate(NIGHTS)), ["Year", *SUMS]),
        across("Week 1", "Week 2", "Week 3", "Autumn", "Week 4"),
        across("Game 1", "Game 2", "Game 3", "Game 4\n,2026-03-06,2026-03-13,,", order=(0, 1, 2)),
    ],
)
def test_sums_beside_the_nights_and_nights_to_come_count_for_nothing(sheet):
    found = read(sheet)
    assert (found.sums(), len(found.nights)) == (dict(zip(PLAYERS, SUMS, strict=True)), 3)


def test_a_tab_that_adds_up_the_others_is_passed_over_whatever_its_name():
    assert len(nights_of({"Übersicht": f"Player,Net\n{night(SUMS)}", **WEEKS})) == 3
    assert len(nights_of({"Xmas": f"Player,Net\n{night([9, -3, -6, 1, -1])}", **WEEKS})) == 4


def test_a_night_of_three_that_may_add_up_by_chance_is_asked_about():
    sheet = "Night,Wren,Otis,Juno\n1,5,-1,-4\n2,1,1,-2\n3,2,-3,1\nFinal,8,-3,-5\n"
    with pytest.raises(Unreadable, match="'Final' may add up"):
        read(sheet)
    assert read(sheet, columns={"ignore": ""}).sums()["Wren"] == 16


@pytest.mark.parametrize(
    "extra",
    [
        {"Copy of Week 3": "Player,Net\nWren,5\nOtis,-5"},
        {"Week 3 (2)": f"Player,Net\n{night([1, 2, 3, 4, -9])}"},
        {"All": LOG},
        {"6 Mar 2026": WEEKS["Week 1"], "All": across(*WEEKS, order=(0, 1, 2))},
    ],
)
def test_a_tab_that_may_repeat_another_asks_for_a_choice(extra):
    with pytest.raises(Unreadable, match=r"may repeat .* --tab"):
        nights_of(WEEKS | extra)


def test_a_row_below_a_wide_sheets_totals_is_in_doubt():
    sheet = "Player,Week 1,Week 2\nWren,5,-2\nOtis,-5,2\nTotal,0,0\nChip leader,5,2\n"
    with pytest.raises(Unreadable, match=r"'Chip leader' .* below the totals"):
        read(sheet, columns={"net": "cells"})


def test_tabs_settle_the_order_of_day_and_month_together():
    found = nights_of(dict(zip(("05.09.2025", "19.09.2025"), WEEKS.values(), strict=False)))
    assert [str(each.event.date) for each in found] == ["2025-09-05", "2025-09-19"]
    alone = tab("05.09.2025", WEEKS["Week 1"])
    assert (read(alone).dates, read(alone, dates="mdy").dates) == (["None"], ["2025-05-09"])
