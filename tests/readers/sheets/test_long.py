"""Sheets with a row for each player and night."""

import datetime as dt

import pytest

from tests.readers.sheets.support import read, tab
from tracker.errors import Unreadable
from tracker.readers.events import night_event

HEADER = "Date,Event,Player,Place,Buy-in,Prize\n"
FIRST = "2026-01-09,Opener,Wren,1,20,40\n2026-01-09,Opener,Otis,2,20,\n"
SECOND = "2026-01-16,Rematch,Otis,1,10,20\n2026-01-16,Rematch,Wren,2,10,\n"
CLEAN = HEADER + FIRST + SECOND


def meaning(found):
    return [
        (night.key, [result._replace(line=0) for result in night.results]) for night in found.nights
    ]


def test_a_clean_sheet_gives_its_nights_and_one_note():
    found = read(CLEAN.replace("Prize", "Prize,Host"))
    assert found.names == ["Opener", "Rematch"]
    assert found.sums() == {"Wren": 10, "Otis": -10}
    assert [night.buy_in for night in found.nights] == [2000, 1000]
    assert found.each("line") == [2, 3, 4, 5]
    assert found.said == (
        "took 'Date' as date, 'Event' as event, 'Player' as player, 'Place' as place,"
        " 'Buy-in' as buy-in, 'Prize' as prize; ignored 'Host'"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Winter league\n\n,,,\n" + CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "game_date,TOURNAMENT,Name,Finish,BuyIn,Cash out\n" + FIRST + SECOND,
        HEADER + FIRST + "\n" + HEADER + SECOND,
        HEADER + FIRST + ",,Subtotal,,40,40\n" + SECOND + "Total,,,,60,60\n",
        CLEAN + ",,,,60,60\n",
        CLEAN + "Otis owes Wren 5, and pays next week\n",
        CLEAN + "2026-01-16,Rematch,Juno,DNP,,0\n",
        CLEAN + "\nPlayer,Net\nWren,10\nOtis,-10\n",
        CLEAN.replace("2026-01-09,Opener,Otis", ",,Otis"),
        CLEAN.replace("2026-01-09,Opener,Otis,2,20", ",,Otis,2,"),
        HEADER + "2026-01-09,Opener\n,,Wren,1,20,40\n,,Otis,2,20,-\n" + SECOND,
        CLEAN.replace(",20,", ",-20,").replace(",10,", ",-10,"),
    ],
)
def test_a_sheet_as_clubs_keep_it_means_the_same_as_a_clean_one(text):
    found = read(text)
    assert meaning(found) == meaning(read(CLEAN))
    assert not found.bad and "add up" not in found.said


def test_a_row_that_is_passed_over_is_named():
    found = read(CLEAN + "Next game: 23 January\n,,Average,,15,15\n")
    assert "passed over (2 lines: 6, 7)" in found.said


def test_a_total_that_disagrees_is_reported_and_not_imported():
    found = read(CLEAN + ",,Total,,60,65\n")
    assert "Total is 65 under 'Prize', but the cells add up to 60" in found.said
    assert len(found.results) == 4


def test_figures_with_no_player_are_a_bad_row():
    assert [bad.line for bad in read(CLEAN + "2026-01-16,Rematch,,3,10,\n").bad] == [6]


@pytest.mark.parametrize("name", ["Total Donk", "Sum", "Pot", "Max", "April", "=x"])
def test_a_player_is_not_mistaken_for_a_label(name):
    written = f"'{name}" if name.startswith("=") else name
    assert name in read(CLEAN.replace("Otis", written)).sums()


def test_a_night_that_does_not_add_up_is_kept_with_the_difference():
    found = read(CLEAN.replace("1,20,40", "1,20,37.50"))
    assert len(found.nights) == 2
    assert "Opener (2026-01-09): the money does not add up: 2.50 less was paid out" in found.said


def test_a_net_that_contradicts_its_own_row_is_bad():
    found = read("Date,Name,Buyin,Cashout,P/L\n2026-01-09,Wren,20,50,25\n")
    assert found.bad == [(2, "the net is 25, but 50 out less 20 in is 30")]


@pytest.mark.parametrize(("column", "winnings"), [("Prize", 2000), ("Buy-in", -2000)])
def test_prizes_without_buy_ins_and_the_reverse_are_incomplete(column, winnings):
    found = read(f"Date,Player,{column}\n2026-01-09,Wren,20\n")
    assert (found.each("winnings"), found.each("incomplete")) == ([winnings], [True])
    assert "incomplete" in found.said


def test_a_sheet_with_no_money_has_no_winnings():
    [result] = read("Date,Player,Place\n2026-01-09,Wren,1\n").results
    assert (result.winnings, result.incomplete) == (None, False)


def test_a_free_night_wins_nothing():
    assert read("Date,Player,Buy-in,Prize\n2026-01-09,Wren,free,0\n").each("winnings") == [0]


def test_winnings_with_losses_among_them_are_nets():
    found = read("Date,Player,Buy-in,Winnings\n2026-01-09,Wren,20,5\n2026-01-09,Otis,20,-5\n")
    assert found.sums() == {"Wren": 5, "Otis": -5}


def test_an_unquoted_decimal_comma_is_a_bad_row():
    assert [bad.line for bad in read("Date,Player,Net\n2026-01-09,Wren,12,50\n").bad] == [2]


@pytest.mark.parametrize("closed", ["", '"'])
def test_a_stray_quote_does_not_swallow_rows(closed):
    with pytest.raises(Unreadable, match="quote") as refusal:
        read(f'Date,Player,Net,Notes\n2026-01-09,Wren,5,"late\n2026-01-09,Otis,-5,{closed}\n')
    assert refusal.value.line == 2


def test_a_line_break_in_a_cell_keeps_line_numbers_true():
    found = read('Date,Player,Net,Notes\n2026-01-09,Wren,5,"came\nlate"\n2026-01-09,Otis,-5,\n')
    assert found.each("line") == [2, 4]


def test_a_re_entry_is_another_result_but_a_repeated_row_is_bad():
    found = read("Date,Player,Place\n2026-01-09,Wren,1\n2026-01-09,Wren,2\n2026-01-09,wren,2\n")
    assert found.each("place") == [1, 2]
    assert [bad.line for bad in found.bad] == [4]
    assert "more than one row for 'Wren'" in found.said


def test_places_that_start_again_are_a_second_game():
    rows = "".join(f"2026-01-09,{row}\n" for row in ("Wren,1", "Otis,2", "Otis,1", "Wren,2"))
    assert read("Date,Player,Place\n" + rows).names == ["2026-01-09", "Game 2"]


def test_entrants_may_outnumber_the_rows():
    found = read("Date,Player,Place,Entrants\n2026-01-09,Wren,7,40\n2026-01-09,Otis,41,40\n")
    assert found.nights[0].entrants == 40
    assert "beyond the 40 entrants" in found.bad[0].cause


def test_a_night_is_known_by_its_date_and_event():
    found = read("Date,Game ID,Player,Place\n2026-01-09,3,Wren,1\n2026-01-16,3,Wren,1\n")
    assert found.names == ["Game 3", "Game 3"]
    assert [night.key for night in found.nights] == [
        night_event(" GAME  3", dt.date(2026, 1, day), "any").key for day in (9, 16)
    ]
    assert found.nights[0].key != found.nights[1].key


def test_with_no_date_the_season_tells_nights_apart():
    found = read("Season,Week,Player,Place\nSpring,1,Wren,1\nAutumn,1,Wren,1\n")
    assert len({night.key for night in found.nights}) == 2


def test_titles_over_blocks_name_their_nights_and_standings_below_are_no_night():
    block = "Place,Player,Points\n1,Wren,5\n2,Otis,3\n\n"
    found = read(f"Game 1 - 9 Jan 2026\n{block}Game 2,2026-01-16\n{block}Standings\n{block}")
    assert (found.names, found.dates) == (["Game 1", "Game 2"], ["2026-01-09", "2026-01-16"])
    assert found.sums("points") == {"Wren": 10, "Otis": 6}


@pytest.mark.parametrize(("header", "row"), [("", ""), ("Date,", "2026-01-09,")])
def test_results_side_by_side_are_refused(header, row):
    with pytest.raises(Unreadable, match="side by side"):
        read(f"{header}Player,Net,,{header}Player,Net\n{row}Wren,5,,{row}Wren,7\n")


def test_a_summary_to_the_side_is_ignored():
    found = read("Date,Player,Net,,Player,Net\n2026-01-09,Wren,0,,Wren,7\n")
    assert found.sums() == {"Wren": 0} and "ignored 'Player', 'Net'" in found.said


def test_a_sheet_of_one_night_is_named_by_its_tab_or_file():
    text = "Player,Place,Prize\nWren,1,40\nOtis,2,\n"
    found = read(text, date=dt.date(2026, 1, 9))
    assert (found.names, found.dates) == (["friday"], ["2026-01-09"])
    assert "taken as one night" in found.said
    assert read(tab("Night 4", text)).names == ["Night 4"]
    assert read(tab("Sheet1", text)).names == ["club"]
    assert read(tab("9 Jan 2026", text)).dates == ["2026-01-09"]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Standings", "Player,Place,Prize\nWren,1,40\n"),
        ("Season 2026", "Player,Net\nWren,40\n"),
        ("Sheet2", "Player,Games,Net\nWren,9,40\n"),
        ("Sheet2", "Player,Place,Total points\nWren,1,40\n"),
        ("Sheet2", "Player,Points\nWren,40\n"),
        ("Sheet2", "Rank,Player,Points\n1,Wren,40\n"),
        ("Sheet2", "Leaderboard\nPlayer,Net\nWren,40\n"),
    ],
)
def test_a_summary_beside_the_results_is_no_night(title, text):
    found = read(tab(title, text))
    assert not found.nights and "summary" in found.said


def test_a_summary_by_itself_is_refused_until_it_is_dated():
    text = "Player,Wins,Net\nWren,3,40\n"
    with pytest.raises(Unreadable, match="--date"):
        read(text)
    assert read(text, date=dt.date(2026, 1, 9)).sums() == {"Wren": 40}


def test_a_tab_of_fixtures_does_not_refuse_its_workbook():
    found = read(tab("Fixtures", "Date,Venue,Buy-in\n2026-01-09,The Swan,20\n"))
    assert not found.nights and "passed over" in found.said


def test_columns_can_be_named_or_left_out():
    text = "Abend,Wer,Plus,Points\n2026-01-09,Wren,5,oops\n"
    found = read(text, columns={"player": "wer", "P/L": "Plus", "date": "Abend", "points": ""})
    assert (found.sums(), found.dates, found.bad) == ({"Wren": 5}, ["2026-01-09"], [])


@pytest.mark.parametrize(
    ("columns", "hint"), [({"plaec": "Place"}, "'place'"), ({"prize": "Prise"}, "'Prize'")]
)
def test_a_mistyped_field_or_header_gets_the_nearest(columns, hint):
    with pytest.raises(Unreadable, match=f"Did you mean {hint}"):
        read(CLEAN, columns=columns)


@pytest.mark.parametrize(
    ("cell", "paid"),
    [("20+20", 4000), ("$20 + $10 + 5", 3500), ("=7,50+5", 1250), ("1,000+500", 150000)],
)
def test_amounts_joined_by_plus_are_added(cell, paid):
    assert read(f"Player;Buy-in;Cash-out\nWren;{cell};0\n").each("paid") == [paid]


@pytest.mark.parametrize("cell", ["20+", "-20+5", "(20+5)", "$20+€5", "20+tip", "1.5+1,5"])
def test_a_sum_that_leaves_a_doubt_is_bad(cell):
    assert [bad.line for bad in read(f"Player;Net\nOtis;5\nWren;{cell}\n").bad] == [3]


def test_a_fraction_of_a_cent_is_quoted_as_it_was_typed():
    [bad] = read("Player,Net\nWren,12.50\n", cents=True).bad
    assert "'12.50' is not a whole number of cents" in bad[1]


def test_unused_rows_of_formulas_are_passed_over():
    found = read("Player,Buy-in,Cash-out,Net\nWren,20,30,10\nOtis,20,5,-15\n,0,,$0.00\n,,,0\n")
    assert found.sums() == {"Wren": 10, "Otis": -15}
    assert not found.bad and "only noughts" in found.said


@pytest.mark.parametrize(
    "header",
    ["Name,In,Out", "Player,Starting stack,Ending stack", "Name,buy_ins_total,cashout_total"],
)
def test_money_in_and_out_is_a_night_under_other_headers(header):
    found = read(header + "\nWren,20,35\nOtis,20,5\n", tournament="Friday")
    assert found.sums() == {"Wren": 15, "Otis": -15}


def test_a_tournaments_starting_chips_are_not_its_price():
    found = read("Player,Place,Starting stack,Fee,Prize\nWren,1,5000,10,20\nOtis,2,5000,10,0\n")
    assert found.sums() == {"Wren": 10, "Otis": -10}


def test_names_without_one_result_are_refused():
    with pytest.raises(Unreadable, match="no results"):
        read("Event,Player,Position\nSeated,Wren,\nSeated,Otis,\nBusted,Otis,\n")


@pytest.mark.parametrize(
    "text",
    [
        "Date,Player,Net\n2026-03-06,Orla,25.00 CR\n2026-03-06,Pim,25.00 DR\n",
        "Date,Player,Net\n2026-03-06,Orla,$25Cr\n2026-03-06,Pim,Dr. $25\n",
        "Date,Player,Type,Amount\n2026-03-06,Orla,Credit,25\n2026-03-06,Pim,Debit,25\n",
        "Date,Player,Net,Dr/Cr\n2026-03-06,Orla,45,CR\n2026-03-06,Orla,20,DR\n2026-03-06,Pim,25,DR\n",
        "Date,Player,Type,Amount\n2026-03-06,Orla,Credit,25\n2026-03-06,Pim,Debit,-25\n",
        "Date,Player,Type,Amount\n2026-03-06,Orla,C,25\n2026-03-06,Pim,D,25\n",
        # These are bank cards.
        "Date,Player,Net,Paid by\n2026-03-06,Orla,25,Debit\n2026-03-06,Pim,-25,Credit\n",
    ],
)
def test_a_credit_is_won_and_a_debit_is_lost(text):
    assert read(text).sums() == {"Orla": 25, "Pim": -25}


@pytest.mark.parametrize("header", ["PotTotal", "Pottotal", "Collected"])
def test_the_pot_is_never_advised_as_the_buy_in(header):
    found = read(f"Date,Player,Position,Winnings,{header}\n2026-01-05,Ada,1,60,60\n")
    assert (found.each("paid"), found.each("prize")) == ([None], [6000])


STAMPED = "Date,Player,Net\n2026-03-06T23:40:00Z,Orla,30\n2026-03-07T00:10:00Z,Wyn,{}\n"


@pytest.mark.parametrize(
    ("zone", "day"), [("America/New_York", "2026-03-06"), ("Asia/Tokyo", "2026-03-07")]
)
def test_a_time_in_utc_is_dated_in_the_users_zone(zone, day):
    assert read(STAMPED.format(-25), timezone=zone).dates == [day]


def test_a_bare_date_at_midnight_utc_keeps_its_day():
    text = "Date,Player,Net\n2026-03-06T00:00:00Z,Orla,0\n"
    assert read(text, timezone="America/New_York").dates == ["2026-03-06"]


def test_rows_after_midnight_join_the_evening_whose_money_they_complete():
    assert read(STAMPED.format(-30)).dates == ["2026-03-06"]
    assert read(STAMPED.format(-25)).dates == ["2026-03-06", "2026-03-07"]


WITH_STATUS = (
    "Date,Player,Net,Status\n2026-03-06,Orla,5,Pending\n2026-03-06,Pim,-5,Paid\n"
    "2026-03-13,Orla,9,Abandoned\n2026-03-13,Pim,-9,{}\nTotal,,0,\n"
)


@pytest.mark.parametrize(
    "text",
    [
        WITH_STATUS.format("abandoned"),
        "Date,Orla,Pim,Notes\n2026-03-06,5,-5,\n2026-03-13,9,-9,Void: power cut\nTotal,5,-5,\n",
    ],
)
def test_an_abandoned_night_does_not_count(text):
    found = read(text)
    assert found.sums() == {"Orla": 5, "Pim": -5}
    assert "called off, so passed over" in found.said


def test_a_status_on_a_nights_first_row_alone_is_asked_about():
    with pytest.raises(Unreadable, match="may be the whole night's"):
        read(WITH_STATUS.format(""))
    assert read(WITH_STATUS.format(""), columns={"status": ""}).sums() == {"Orla": 14, "Pim": -14}


def test_a_repeated_row_is_bad_if_the_night_adds_up_only_without_it():
    text = "Date,Player,Net\n2026-03-06,Orla,{}\n2026-03-06,Pim,-5\n2026-03-06,Pim,-5\n"
    assert read(text.format(5)).bad == [
        (4, "this repeats line 3, and the night adds up only without it")
    ]
    assert read(text.format(10)).sums() == {"Orla": 10, "Pim": -10}
