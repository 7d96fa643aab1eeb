"""A report as a workbook: a sheet for each table, with real numbers and dates."""

import datetime as dt
import io
import shutil
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from tracker.club.corrections import Amendment
from tracker.club.house import Taking
from tracker.errors import TrackerError
from tracker.hands.stats import in_full
from tracker.matches import versus
from tracker.matches.matches import Match, Pairing
from tracker.matches.ratings import Rating
from tracker.render import text
from tracker.render.formats import ShownColumn
from tracker.render.table import Cell, Table
from tracker.report.content import Report
from tracker.report.content.dues import PAYMENT
from tracker.report.content.events import Result
from tracker.report.content.part import Part
from tracker.report.formats import sentences
from tracker.standings.standings import standings_answer

# Excel's own limits.
_ROWS, _DIGITS, _FIRST_YEAR = 1_048_575, 15, 1900
# The first day that a zip file can hold stands for none, so that the bytes never vary.
_NO_TIME = dt.datetime(1980, 1, 1)
_SHARES = ("win_rate", "share", "odds")


def write(report: Report, file: Path) -> None:
    book = Workbook(write_only=True)
    book.properties.creator, book.properties.title = "tracker", text.printable(report.title)
    book.properties.created = book.properties.modified = _NO_TIME
    for part in report.parts:
        for name, table in _tables(part):
            _sheet(book, name if part is report.parts[0] else f"{name} ({part.unit})", table)
    for name, table in _of_no_unit(report):
        _sheet(book, name, table)
    _sheet(book, "Sources", report.sources)
    _sheet(book, "About", _about(report))
    # `book.save` would stamp the workbook, and each file in it, with the time.
    ExcelWriter(book, ZipFile(stamped := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1)).save()
    with ZipFile(stamped) as source, ZipFile(file, "w") as target:
        for name in source.namelist():
            member = ZipInfo(name)
            member.compress_type, member.create_system = ZIP_DEFLATED, 0
            with source.open(name) as old, target.open(member, "w") as new:
                shutil.copyfileobj(old, new)


def _tables(part: Part) -> Iterator[tuple[str, Table]]:
    yield "Standings", standings_answer(part.standings).table(for_people=False)
    results = [
        (event.name, event.date, *result[:-1], part.unit, result.dropped)
        for event in part.events
        for result in event.results
        if event.unit == part.unit
    ]
    # Programs know the columns by where they stand, so `dropped` comes last.
    *own, dropped = Result._fields
    yield "Results", Table(("tournament", "date", *own, "unit", dropped), results)
    yield "Head to head", versus.records(part.meetings)
    yield "Payments", Table(PAYMENT, part.dues.owed)
    yield "Payments made", Table(PAYMENT, part.dues.paid)
    yield "House", Table(Taking._fields, part.dues.house)
    yield "Playing style", in_full(part.styles, None)
    held = [(each.standing.player, *hand) for each in part.profiles for hand in each.strongest]
    columns = ("player", "cards", "board", "hand", "rules", "tournament", "round", "outcome")
    yield "Strongest hands", Table(columns, held)
    dealt = [
        (each.rules, name, count, _share(share), _share(odds))
        for each in part.dealt
        for name, count, share, odds in each.categories
    ]
    yield "Hands dealt", Table(("rules", "category", "hands", "share", "odds"), dealt)


def _of_no_unit(report: Report) -> Iterator[tuple[str, Table]]:
    draws = report.matchplay.draws
    yield "Pairings", Table(Pairing._fields, [each for draw in draws for each in draw.pairings])
    for number, draw in enumerate(draws, 1):
        rows = [(draw.name, *row) for row in draw.table.rows]
        yield f"Bracket {number}", Table(("tournament", *draw.table.columns), rows)
    yield "Matches", Table(Match._fields, report.matchplay.latest)
    yield "Ratings", Table(Rating._fields, report.rated.rows if report.rated else [])
    yield "Corrections", Table((*Amendment._fields[:-1], "import"), report.amendments)


def _share(share: float | None) -> Decimal | None:
    return None if share is None else Decimal(f"{share:.10f}")


def _about(report: Report) -> Table:
    rows = [("Title", report.title), *(("Note", note) for note in report.every_note)]
    for part in report.parts:
        rows += [("Skill or luck", part.lead.words)] if part.lead else []
        rows += [("Head to head", sentences.crossed_note(part))]
        rows += [("Strongest hands", sentences.profiles_note(part) * bool(part.dealt))]
        rows += [("Payments", each) for each in part.dues.notes]
        rows += [("House", each) for each in part.dues.house_notes]
        rows += [
            ("Playing style", each) for each in (*part.style_notes, sentences.style_words(part))
        ]
        rows += [("Hands dealt", sentences.dealt_words(each)) for each in part.dealt]
    rows += [
        ("Brackets", sentences.draws_note(report)),
        ("Matches", sentences.matches_note(report)),
    ]
    rows += [(k, line) for k, lines in sentences.about(report) if k != "Sources" for line in lines]
    return Table(("topic", "detail"), [row for row in rows if row[1]])


def _sheet(book: Workbook, name: str, table: Table) -> None:
    """None for a table with no rows, and no column that is empty."""
    if not (rows := list(table.rows)):
        return
    if len(rows) > _ROWS:
        raise TrackerError(f"{len(rows):,} rows are more than a sheet holds; narrow the selection.")
    sheet = book.create_sheet(name)
    columns = []
    for index, heading in enumerate(table.columns):
        cells = [row[index] for row in rows if row[index] not in (None, "")]
        if cells and heading not in table.details:
            columns.append(column := ShownColumn(index, heading, cells))
            widest = max(text.width(column.shown(cell)) for cell in cells[:2000])
            width = min(100, max(widest + 3, len(heading) + 5))
            sheet.column_dimensions[get_column_letter(len(columns))].width = width
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"
    sheet.append([_heading(sheet, column) for column in columns])
    formats = [(column.index, _number_format(column)) for column in columns]
    for row in rows:
        sheet.append([_cell(sheet, row[index], format) for index, format in formats])


def _heading(sheet: Any, column: ShownColumn) -> Any:
    cell = WriteOnlyCell(sheet, column.name)
    cell.font, cell.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="0D3B2C")
    cell.alignment = Alignment(horizontal="left")
    return cell


def _number_format(column: ShownColumn) -> str:
    if column.name.startswith(_SHARES):
        return "0.0%" if column.name.startswith("win_rate") else "0.0000%"
    return "#,##0" + ("." + "0" * column.decimals) * bool(column.decimals)


def _cell(sheet: Any, value: Cell, number_format: str) -> Any:
    """What Excel cannot hold exactly, such as a very long number, is written as text."""
    if value is None or isinstance(value, bool):
        return value
    cell = WriteOnlyCell(sheet)
    if isinstance(value, dt.date) and value.year >= _FIRST_YEAR:
        cell.value = value
    elif isinstance(value, int | Decimal) and _significant(value) <= _DIGITS:
        cell.value, cell.number_format = value, number_format
    else:
        cell.value = words = text.printable(str(value))
        # Typed as text it is no formula, and with the prefix it stays text when it is edited.
        cell.data_type = "s"
        if text.spreadsheet(words) != words:
            cell.quotePrefix = True
    return cell


def _significant(number: int | Decimal) -> int:
    return len(str(number).replace(".", "").strip("-0"))
