import datetime as dt
import io
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

from tests.readers.sheets.support import read, tab
from tracker import limits
from tracker.errors import Unreadable
from tracker.readers import matches
from tracker.readers.files import File, documents
from tracker.readers.options import Options

SHEET = "xl/worksheets/sheet1.xml"


def book(*rows):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    return made


def saved(made):
    file = io.BytesIO()
    made.save(file)
    return file.getvalue()


def edited(made, change, part=SHEET):
    """The workbook with one part's XML changed, or left out if `change` gives None."""
    file = io.BytesIO()
    with ZipFile(io.BytesIO(saved(made))) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            text = old.read(name).decode()
            if (text := change(text) if name == part else text) is not None:
                new.writestr(name, text)
    return file.getvalue()


def opened(content):
    content = content if isinstance(content, bytes) else saved(content)
    return list(documents(File("club.xlsx", None, lambda: io.BytesIO(content), len(content))))


def tabs(content):
    return {each.worksheet: each.text() for each in opened(content)}


def test_line_numbers_are_row_numbers():
    assert tabs(book([], ["two\nlines", None, "a,b"], [], [None, 4])) == {
        "Sheet": '\ntwo lines,,"a,b"\n\n,4\n'
    }


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1000.1 - 1000, "General", "0.1"),
        (-1e-13, "General", "0"),
        (1e12, "General", "1000000000000"),
        (1.125, "General", "1.1250"),
        (-12.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-$12.5"),
        (12, "#,##0.00\\ [$€-407]", "€12"),
        (12, "_-* #,##0.00\\ _€_-;\\-* #,##0.00\\ _€_-", "12"),
        (12, "[$CHF-807] 0.00", "12 CHF"),
        (12, "[$-409]0.00", "12"),
        (12, "[$¥-411]#,##0", "12 JPY"),
        (12, "[$¥-ja-JP]#,##0", "12 JPY"),
        (12, "[$¥-804]#,##0", "12 ¥"),
        (12, "[$$-1009]#,##0.00", "12 CAD"),
        (12, "[$$-409]#,##0.00", "$12"),
        (12, "[$$-411]#,##0.00", "$12"),
        (12, "#,##0 [$kr.-406]", "12 DKK"),
        (0.5, "0%", "50%"),
        (dt.date(2026, 1, 9), "dd/mm/yy", "2026-01-09"),
        (dt.datetime(2026, 1, 9, 19, 30), "d mmm h:mm", "2026-01-09 19:30:00"),
        ("#DIV/0!", "General", "#DIV/0!"),
    ],
)
def test_a_cell_is_written_plainly_with_its_currency(value, number_format, text):
    made = book([value])
    made.active["A1"].number_format = number_format
    assert tabs(made) == {"Sheet": f"{text}\n"}


def test_dates_counted_from_1904_are_the_same_days():
    made = book([dt.date(2026, 1, 9)])
    made.epoch = CALENDAR_MAC_1904
    assert tabs(made) == {"Sheet": "2026-01-09\n"}


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<c r="B1"><f>A1*2</f><v>6</v></c>', "3,6\n"),
        ('<c r="B1" t="str"><f>""</f><v/></c>', "3\n"),
    ],
)
def test_a_formula_gives_its_saved_value(cell, text):
    content = edited(book([3]), lambda xml: xml.replace("</row>", f"{cell}</row>"))
    assert tabs(content) == {"Sheet": text}


def test_a_formula_with_no_saved_value_is_not_a_blank():
    text = tabs(book(["Date", "Player", "Prize"], ["2026-01-09", "Wren", "=20*2"]))["Sheet"]
    [bad] = read(tab("Sheet", text)).bad
    assert bad.line == 2 and "no saved value" in bad.cause


@pytest.mark.parametrize(("other", "text"), [("0", "#UNCALCULATED!,#UNCALCULATED!"), ("6", "0,6")])
def test_formulas_that_are_all_0_were_never_calculated_if_the_workbook_says_so(other, text):
    cells = f'<c r="B1"><f>A1-3</f><v>0</v></c><c r="C1"><f>A1*2</f><v>{other}</v></c></row>'
    made = book([3])
    made.calculation.fullCalcOnLoad = True
    assert tabs(edited(made, lambda xml: xml.replace("</row>", cells))) == {"Sheet": f"3,{text}\n"}


def test_a_formula_may_give_0_in_a_workbook_that_was_calculated():
    made = book([3])
    made.calculation.fullCalcOnLoad = False
    cell = '<c r="B1"><f>A1-3</f><v>0</v></c></row>'
    assert tabs(edited(made, lambda xml: xml.replace("</row>", cell))) == {"Sheet": "3,0\n"}


@pytest.mark.parametrize(
    ("value", "number_format", "net"),
    [
        (100 / 3, "0.00", 3333),
        (-200 / 3, '"$"#,##0.00_);[Red]("$"#,##0.00)', -6667),
        (100 / 3, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', 3300),
        (1.125, "0.00", 113),
        (12.5, "0", 1250),
        (123.44999695, "General", 12345),
        (100 / 3, "General", None),
        (100 / 3, "0.000", None),
    ],
)
def test_an_amount_finer_than_a_hundredth_is_what_its_cell_shows(value, number_format, net):
    made = book(["Date", "Player", "Net", "Points"], ["2026-01-09", "Wren", value, 1.234])
    made.active["C2"].number_format, made.active["D2"].number_format = number_format, "0.0"
    found = read(*opened(made))
    assert [(r.winnings, str(r.points)) for r in found.results] == [(net, "1.2340")] * bool(net)
    assert len(found.bad) == (net is None)
    assert ("shown rounded" in found.said) == (value == 12.5)


def test_thirds_agree_with_their_total_and_a_formats_country_settles_its_sign():
    thirds = (["2026-01-09", name, 100 / 3] for name in ("Wren", "Otis", "Juno"))
    made = book(["Date", "Player", "Prize"], *thirds, [None, "Total", 100])
    for cell in made.active["C"]:
        cell.number_format = '[$-411]"¥"0.00'
    found = read(*opened(made))
    assert "add up to" not in found.said and found.each("unit") == ["JPY"] * 3


def test_a_cell_merged_downwards_is_in_each_of_its_rows():
    made = book(["Title"], [2, "Wren"], [None, "Otis"], [None, "Juno"])
    made.active.merge_cells("A1:B1")
    made.active.merge_cells("A2:A3")
    assert tabs(made) == {"Sheet": "Title\n2,Wren\n2,Otis\n,Juno\n"}


def test_hidden_tabs_are_marked_and_empty_ones_are_left_out():
    made = book([1])
    made.create_sheet("Empty")
    made.create_sheet("Old").append([2])
    made["Old"].sheet_state = "hidden"
    assert [(tab.text(), tab.is_hidden) for tab in opened(made)] == [("1\n", False), ("2\n", True)]


@pytest.mark.parametrize("size", ["A1:A1", "A1:XFD1048576"])
def test_the_size_that_a_worksheet_claims_is_not_trusted(size):
    content = edited(book([1, 2], [3, 4]), lambda xml: xml.replace("A1:B2", size))
    assert tabs(content) == {"Sheet": "1,2\n3,4\n"}


def test_empty_formatted_rows_are_left_out():
    rows = "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(2, 20_000))
    content = edited(book([1]), lambda xml: xml.replace("</sheetData>", f"{rows}</sheetData>"))
    assert tabs(content) == {"Sheet": "1\n"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: xml[:-40], "damaged"),
        (lambda xml: None, "a tab is missing"),
        (lambda xml: xml.replace('<row r="1"', '<row r="3"'), "out of order"),
        (lambda xml: '<!DOCTYPE x [<!ENTITY a "aa">]>' + xml, "entities"),
        (lambda xml: xml.replace("<sheetData>", "<a/>" * 600_000 + "<sheetData>"), "more XML"),
        (lambda xml: xml + " " * limits.ARCHIVE_ALLOWANCE, "unpacks to over"),
        (lambda xml: xml.replace('r="2"', 'r="999999"').replace('"A2"', '"XFD999999"'), "limit"),
    ],
)
def test_a_damaged_or_swollen_workbook_is_refused(change, cause):
    with pytest.raises(Unreadable, match=cause):
        tabs(edited(book([1], [2]), change))


def test_one_long_text_used_over_and_over_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "HELD_TEXT", 10_000)
    with pytest.raises(Unreadable, match="over the limit"):
        tabs(book(*[["x" * 1000]] * 11))


def test_an_old_or_locked_workbook_is_named():
    with pytest.raises(Unreadable, match="old or password-protected"):
        tabs(b"\xd0\xcf\x11\xe0" + bytes(100))


GOOD = book(["Player", "Net"], ["Wren", 5], [dt.date(2026, 1, 9), "=B2"])


def assert_text_or_refusal(content):
    try:
        assert all(text.endswith("\n") for text in tabs(content).values() if text)
    except Unreadable as refusal:
        assert str(refusal)


@given(st.binary(max_size=100), st.integers(0, 5000))
def test_any_bytes_are_read_or_refused(junk, at):
    content = saved(GOOD)
    assert_text_or_refusal(junk)
    assert_text_or_refusal(content[:at] + junk + content[at + len(junk) :])


@given(st.integers(0, 60), st.text("0123456789-.ABZes", max_size=8))
def test_a_mutated_worksheet_is_read_or_refused(index, text):
    def change(xml):
        values = list(re.finditer(r'(?<=")[\w:]+(?=")|(?<=>)\w+(?=<)', xml))
        start, end = values[index % len(values)].span()
        return xml[:start] + text + xml[end:]

    assert_text_or_refusal(edited(GOOD, change))


def three_nights():
    """Build a workbook in which Orla wins 1, 10 and 100. The second night's rows are hidden."""
    nights = ((f"2026-03-0{day}", 10 ** (day - 1)) for day in (1, 2, 3))
    rows = [row for day, net in nights for row in ([day, "Orla", net], [day, "Pim", -net])]
    made = book(["Date", "Player", "Net"], *rows)
    for row in (4, 5):
        made.active.row_dimensions[row].hidden = True
    return made


@pytest.mark.parametrize(
    ("hidden", "struck", "won"),
    [("count", "count", 111), ("skip", "count", 101), ("count", "skip", 11), ("skip", "skip", 1)],
)
def test_hidden_and_struck_out_rows_count_only_as_the_user_says(hidden, struck, won):
    made = three_nights()
    for cell in (*made.active[6], made.active["B7"]):
        cell.font = Font(strike=True)
    (document,) = opened(made)
    with pytest.raises(Unreadable, match=r"rows 4, 5 are hidden.*rows 6, 7 are struck out"):
        read(document)
    assert read(document, columns={"hidden": hidden, "struck": struck}).sums()["Orla"] == won


@pytest.mark.parametrize("hider", ["filter", "table", "group"])
def test_rows_that_a_filter_or_a_folded_group_hides_just_count(hider):
    made = three_nights()
    if hider == "group":
        made.active.row_dimensions.group(4, 5, hidden=True)
    else:
        made.active.auto_filter.ref = "A1:C7"
        made.active.auto_filter.add_filter_column(0, ["2026-03-01", "2026-03-03"])
    if hider == "table":
        made.active.add_table(
            Table(displayName="T", ref="A1:C7", autoFilter=made.active.auto_filter)
        )
        made.active.auto_filter = type(made.active.auto_filter)()
    assert read(opened(made)[0]).sums()["Orla"] == 111


def test_a_score_that_a_workbook_made_a_time_is_still_a_score():
    scores = (dt.time(3, 2), dt.timedelta(hours=23, minutes=25), dt.timedelta(hours=26, minutes=24))
    made = book(["Player 1", "Player 2", "Score"], *(["Orla", "Pim", each] for each in scores))
    _, *found = matches.read(opened(made)[0], Options())
    assert [each.score for each in found] == [(3, 2), (23, 25), (26, 24)]
    made.active.row_dimensions[2].hidden = True
    with pytest.raises(Unreadable, match="row 2 is hidden"):
        list(matches.read(opened(made)[0], Options()))


def save_weeks(wins, hidden=()):
    """Write a workbook with a tab for each night, on which Orla wins that much from Pim."""
    made = book(["Notes"])
    for title, won in wins.items():
        own = made.create_sheet(title)
        own.sheet_state = "hidden" if title in hidden else "visible"
        for row in (["Player", "Net"], ["Orla", won], ["Pim", -won]):
            own.append(row)
    made.save("club.xlsx")


def orla(cli):
    return cli.by_player("winnings", "winnings")["Orla"]


@pytest.mark.parametrize(
    ("answer", "won"),
    [("--column=hidden=count", "11"), ("--column=hidden=skip", "10"), ("--tab=Week 1", "1")],
)
def test_a_hidden_tab_of_results_counts_only_as_the_user_says(sqlite_cli, answer, won):
    save_weeks({"Week 1": 1, "Week 2": 10}, hidden=["Week 1"])
    assert "[Week 1]: this tab is hidden" in sqlite_cli("import", "club.xlsx", code=1).err
    sqlite_cli("import", "club.xlsx", answer)
    assert orla(sqlite_cli) == won


def test_a_hidden_draft_is_skipped_and_stored_tabs_stay_as_they_are(sqlite_cli):
    save_weeks({"Week 1": 1, "Week 2": 10})
    sqlite_cli("import", "club.xlsx")
    save_weeks({"Week 1": 1, "Week 2": 10, "Week 3": 100, "Draft": 7}, hidden=["Week 1", "Draft"])
    assert "took from it stays" in sqlite_cli("import", "club.xlsx", "--column=hidden=skip").err
    assert orla(sqlite_cli) == "111"


def test_two_nights_that_ended_alike_are_two_but_a_copied_or_renamed_tab_is_not(sqlite_cli):
    for weeks, won in (
        (["Week 1", "Week 2", "Week 1 (2)", "Backup"], "20"),
        (["Week 3", "Week 1", "Week 2"], "30"),
        (["Week 4", "Week 1", "Week 2"], "30"),
    ):
        save_weeks(dict.fromkeys(weeks, 10))
        sqlite_cli("import", "club.xlsx")
        assert orla(sqlite_cli) == won


def test_files_named_for_two_days_are_two_nights_unless_they_give_a_date(sqlite_cli, write):
    for day in ("2026-01-09", "2026-01-16"):
        write(f"in/{day}.csv", "Player,Net\nOrla,10\nPim,-10\n")
        write(f"in/saved {day}.csv", "Date,Player,Net\n2025-05-02,Orla,1\n2025-05-02,Pim,-1\n")
    for _ in range(2):
        sqlite_cli("import", "in")
        assert orla(sqlite_cli) == "21"


def test_a_tab_is_the_same_night_once_a_later_tab_settles_its_date(sqlite_cli):
    save_weeks({"05.09.2025": 1})
    sqlite_cli("import", Path("club.xlsx").rename("first.xlsx"))
    save_weeks({"05.09.2025": 2, "19.09.2025": 10})
    assert "other players, places or money" in sqlite_cli("import", "club.xlsx", code=1).err
