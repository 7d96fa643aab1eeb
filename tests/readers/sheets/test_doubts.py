"""A guess that would change the players or their money is refused, and its option settles it."""

import io
import re
import shlex

import openpyxl
import pytest

from tests.readers.sheets.support import read
from tests.readers.sheets.test_house import dated
from tracker.errors import Unreadable
from tracker.readers import sheets
from tracker.readers.files import File, documents


@pytest.mark.parametrize(
    "sheet",
    [
        dated("Player,Buy-in,Delta", "Wren,20,10", "Otis,20,-10"),
        dated("Player,Buy-in,Took home", "Wren,20,30", "Otis,20,10"),
        dated("Player,Put in,Cash out", "Wren,20,30", "Otis,20,10"),
        dated("Player,Place,Money made", "Wren,1,10", "Otis,2,-10"),
        dated("Player,Buy-in,Extra,Cash out", "Wren,20,,30", "Otis,20,10,20"),
        dated("Player,Buy-in,Cash out,Adjustment", "Wren,20,40,-10", "Otis,20,0,10"),
        dated("Player,Place,Buy-in,Prize,Adjustment", "Wren,1,20,35,-5", "Otis,2,20,10,"),
        dated("Player,Net,Side bets", "Wren,5,5", "Otis,-5,-5"),
        dated("Player,Place,Points,Total net", "Wren,1,5,10", "Otis,2,3,-10"),
        dated("Player,Balance", "Wren,25", "Otis,-25") + "2026-03-13,Wren,10\n2026-03-13,Otis,-10",
        "Player,Week 1,Week 2\nWren,15,-5\nOtis,-15,5\nTotal rebuys,4,5\nMoney on table,90,80\n",
        "Date,Wren,Otis,Hands\n2026-03-06,15,-15,90\n2026-03-13,-5,5,120\n",
    ],
)
def test_the_first_option_that_a_refusal_names_gives_the_right_money(sheet):
    with pytest.raises(Unreadable) as refusal:
        read(sheet)
    option = re.search(r'--column ("[^"]+"|[^ ,]+)', str(refusal.value))[1]
    field, header = shlex.split(option)[0].split("=")
    assert read(sheet, columns={field: header}).sums() == {"Wren": 10, "Otis": -10}
    assert read(sheet, columns={"ignore": ""}).nights


@pytest.mark.parametrize("header", ["High hand", "Bonus"])
def test_money_that_the_nights_lack_may_be_a_players_or_the_houses(header):
    sheet = dated(f"Player,Place,Buy-in,Prize,{header}", "Wren,1,20,35,", "Otis,2,20,,5")
    with pytest.raises(Unreadable, match=rf"rake={header}.*adjustment={header}"):
        read(sheet)
    assert read(sheet, columns={"prize": f"Prize+{header}"}).sums() == {"Wren": 15, "Otis": -15}
    assert read(sheet, columns={"adjustment": header}).sums() == {"Wren": 15, "Otis": -15}
    assert read(sheet, columns={"rake": header}).nights[0].house == 500
    assert read(sheet, columns={"ignore": header}).sums() == {"Wren": 15, "Otis": -20}


def test_a_row_that_only_takes_money_from_a_tournament_is_in_doubt():
    sheet = dated("Player,Place,Buy-in,Prize", "Wren,1,20,30", "Otis,2,20,0", "Pizza,,,10")
    with pytest.raises(Unreadable, match=r"'Pizza' would be a player.*rake=NAME"):
        read(sheet)


@pytest.mark.parametrize(
    "sheet",
    [
        dated("Player,Place,Prize,Blinds,Profit to date", "Wren,1,40,20,9", "Otis,2,0,20,-5"),
        dated("Player,Place,Prize,Total net", "Wren,1,40,90", "Otis,2,0,-15"),
        dated("Player,Net,Settled", "Wren,19.5,-20", "Otis,-19.5,20"),
        dated("Player,Balance", "Wren,20", "Otis,-20"),
        dated("Player,Net", "Cash Money,20", "Ko,-20"),
        dated("Player,Place,Elo change,Delta", "Wren,1,16,1", "Otis,2,-16,-1"),
        dated("Player,Place,Prize,Hands won,Seat", "Wren,1,40,22,3", "Otis,2,0,18,4"),
        dated("Player,Buy-in,Cash out,Total profit", "Wren,20,30,90", "Otis,20,10,-70"),
        dated("Player,Buy-in,Cash out,Running total", "Wren,20,30,90", "Otis,20,5,-90"),
        dated("Player,Place,Buy-in,Prize,Present", "Wren,1,20,38,1", "Otis,2,20,0,1"),
        dated("Player,Place,Buy-in,Prize pool", "Wren,1,20,40", "Otis,2,20,"),
    ],
)
def test_an_ordinary_sheet_raises_no_doubt(sheet):
    found = read(sheet)
    assert len(found.results) == 2 and not found.bad


def nightly(header, *nights):
    rows = (f"2026-03-0{n},{row}" for n, night in enumerate(nights, 1) for row in night.split())
    return "\n".join([f"Date,Player,{header}", *rows])


@pytest.mark.parametrize("header", ["Balance", "Total", "Net (cumulative)"])
def test_totals_so_far_are_refused_and_then_read_as_their_changes(header):
    sheet = nightly(header, "Wren,10 Otis,-10", "Wren,15 Juno,-5", "Juno,5 Otis,-20")
    with pytest.raises(Unreadable, match="may be running totals"):
        read(sheet)
    assert read(sheet, columns={"running": header}).sums() == {"Wren": 15, "Otis": -20, "Juno": 5}
    assert read(sheet, columns={"net": header}).sums() == {"Wren": 25, "Otis": -30, "Juno": 0}


def test_a_balance_that_adds_up_only_as_it_stands_is_the_nights_net():
    found = read(nightly("Balance", "Wren,10 Otis,-10", "Wren,15 Juno,-15"))
    assert found.sums() == {"Wren": 25, "Otis": -10, "Juno": -15} and "running" not in found.said


def test_a_total_that_adds_up_either_way_is_the_nights_net_with_a_note():
    found = read(nightly("Total net", "Wren,10 Otis,-10", "Wren,15 Otis,-15"))
    assert found.sums() == {"Wren": 25, "Otis": -25} and "may be running totals" in found.said


def test_total_points_that_never_fall_are_totals_so_far():
    nights = ("Wren,1,3 Otis,2,2 Juno,3,1", "Otis,1,5 Juno,2,3 Wren,3,4", "Juno,1,6 Wren,2,6")
    sheet = nightly("Place,Total points", *nights)
    with pytest.raises(Unreadable, match="running=Total points"):
        read(sheet)
    found = read(sheet, columns={"running": "Total points"})
    assert found.sums("points") == {"Wren": 6, "Otis": 5, "Juno": 6}


@pytest.mark.parametrize("other", ["Net (BB)", "Profit (YTD)", "Net (chips)"])
def test_the_nights_own_net_is_taken_before_one_in_other_terms(other):
    found = read(dated(f"Player,{other},Profit ($)", "Wren,40,10", "Otis,-40,-10"))
    assert found.sums() == {"Wren": 10, "Otis": -10}


def test_a_game_with_no_places_that_adds_up_alone_is_a_night_of_its_own():
    rows = ("No,Wren,1,20,40", "No,Otis,2,20,0", "Yes,Juno,,20,35", "Yes,Otis,,20,5")
    assert len(read(dated("Type,Player,Place,Buy-in,Prize", *rows)).nights) == 2
    with pytest.raises(Unreadable, match="type=Late"):
        read(dated("Late,Player,Place,Buy-in,Prize", *rows))


@pytest.mark.parametrize(
    "sheet",
    [
        "Player,Week 1,Running,Week 2\nWren,15,15,-5\nOtis,-15,-15,5\n",
        "Date,Wren,Otis,Missing\n2026-03-06,10,-10,0\n",
        dated("Player,Type,Amount", *(f"{p},Deposit,10" for p in ("Wren", "Otis")), "Wren,Sell,20"),
    ],
)
def test_a_sheets_own_bookkeeping_is_no_night_or_player(sheet):
    assert read(sheet).sums() == {"Wren": 10, "Otis": -10}


LOG = "Date,Player,Place,Buy-in,Prize\n2026-03-06,Wren,1,20,40\n2026-03-06,Otis,2,20,0"
NIGHT = "Player,Place,Buy-in,Prize\nOtis,1,20,40\nWren,2,20,0"
CASH = "Date,Name,In,Out\n2026-03-07,Wren,20,25\n2026-03-07,Otis,20,15"


def nights_of(tabs):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, text in tabs.items():
        sheet = book.create_sheet(title)
        for line in text.split("\n"):
            sheet.append(line.split(","))
    book.save(file)
    found = documents(File("club.xlsx", None, lambda: io.BytesIO(file.getvalue()), 1))
    return [night for tab in found if sheets.detect(tab) for night in read(tab).nights]


@pytest.mark.parametrize(
    ("tabs", "count"),
    [
        ({"League": LOG, "Cash": CASH}, 2),
        ({"League": LOG, "Final": NIGHT}, 2),
        ({"Game 1": NIGHT, "Game 2": "Name,Net\nWren,5\nOtis,-5", "Xmas": NIGHT}, 3),
        ({"Crown": NIGHT, "Anchor": NIGHT}, 2),
        ({"Standings": "Player,Games,Net\nWren,1,20\nOtis,1,-20", "Friday": NIGHT}, 1),
        ({"League": LOG, "Payouts": "Place,Prize\n1,70\n2,30"}, 1),
    ],
)
def test_tabs_that_name_their_nights_or_are_alike_are_all_read(tabs, count):
    assert len(nights_of(tabs)) == count


@pytest.mark.parametrize(
    "tabs",
    [
        {"League": LOG, "Side": "Name,Net\nWren,5\nOtis,-5"},
        {"League": LOG, "People": "Player,Buy-in,Prize\nWren,20,40\nOtis,20,0"},
        {"League": LOG, "Money in": "Date,Player,Amount paid\n2026-03-09,Otis,20"},
        {"League": LOG, "Template": LOG.replace("2026", "2020")},
        {"League": LOG, "Sheet3": "Date,Name,Net\n2026-03-09,Otis,35"},
        {"League": LOG, "Who owes": "Date,Name,Amount\n2026-03-09,Otis,20\n2026-03-09,Wren,-20"},
        {"Old game": CASH, "League": LOG},
        {"Crown": NIGHT, "Side": "Name,Net\nWren,5\nOtis,-5"},
    ],
)
def test_a_tab_that_is_unlike_the_others_asks_for_a_choice(tabs):
    with pytest.raises(Unreadable, match=r"unlike .* --tab"):
        nights_of(tabs)


def test_a_tab_for_each_player_is_refused_and_not_passed_over():
    with pytest.raises(Unreadable, match="no column of players"):
        nights_of(dict.fromkeys(("Wren", "Otis"), "Date,Buy-in,Cash-out\n2026-03-06,20,30"))


def test_a_field_that_the_user_left_out_is_not_asked_about():
    assert read(LOG, columns={"prize": ""}).each("prize") == [None, None]
