"""A report as a workbook: a sheet for each table, with real numbers and dates."""

import datetime as dt
import io
import shutil
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from tracker.answer import Answer
from tracker.club.charges import Charge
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
from tracker.report import sections, sentences
from tracker.report.content import Report, UnitReport
from tracker.report.dues import PAYMENT
from tracker.report.events import PlayerResult
from tracker.standings.standings import standings_answer

# Excel's own limits.
_ROWS, _DIGITS, _FIRST_YEAR = 1_048_575, 15, 1900
# The first day that a zip file can hold stands for none, so that the bytes never vary.
_NO_TIME = dt.datetime(1980, 1, 1)
_SHARES = ("win_rate", "share", "odds")


class _Sheet(NamedTuple):
    """A table, and what the sheet About says under its name."""

    name: str
    table: Table = Table((), ())
    notes: Sequence[str] = ()


def write(report: Report, file: Path) -> None:
    book = Workbook(write_only=True)
    book.properties.creator, book.properties.title = "tracker", text.printable(report.title)
    book.properties.created = book.properties.modified = _NO_TIME
    remarks: list[tuple[str, str]] = []
    for part in report.parts:
        for _, sheets_of in sections.shown(part, _SHEETS):
            for name, table, notes in sheets_of(part):
                _add_sheet(book, name if part.is_main else f"{name} ({part.unit})", table)
                remarks += ((name, note) for note in notes if note)
    _add_sheet(book, "Sources", report.sources)
    _add_sheet(book, "About", _about(report, remarks))
    _save(book, file)


def _save(book: Workbook, file: Path) -> None:
    # `book.save` would stamp the workbook, and each file in it, with the time.
    ExcelWriter(book, ZipFile(stamped := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1)).save()
    with ZipFile(stamped) as source, ZipFile(file, "w") as target:
        for name in source.namelist():
            member = ZipInfo(name)
            member.compress_type, member.create_system = ZIP_DEFLATED, 0
            with source.open(name) as old, target.open(member, "w") as new:
                shutil.copyfileobj(old, new)


def _standings(part: UnitReport) -> Iterator[_Sheet]:
    yield _Sheet("Standings", standings_answer(part.standings).table())


def _brackets(part: UnitReport) -> Iterator[_Sheet]:
    draws = part.report.matchplay.draws
    yield _Sheet("Pairings", Table(Pairing._fields, [p for draw in draws for p in draw.pairings]))
    for number, draw in enumerate(draws, 1):
        rows = [(draw.name, *row) for row in draw.table.rows]
        yield _Sheet(f"Bracket {number}", Table(("tournament", *draw.table.columns), rows))
    yield _Sheet("Brackets", notes=[sentences.draws_note(part.report)])


def _luck(part: UnitReport) -> Iterator[_Sheet]:
    if lead := part.standings.lead:
        yield _Sheet("Skill or luck", notes=[lead.words])


def _ratings(part: UnitReport) -> Iterator[_Sheet]:
    if rated := part.report.rated:
        yield _Sheet("Ratings", Table(Rating._fields, rated.rows))


def _versus(part: UnitReport) -> Iterator[_Sheet]:
    yield _Sheet("Head to head", versus.records(part.meetings), [sentences.crossed_note(part)])


def _results(part: UnitReport) -> Iterator[_Sheet]:
    results = [
        (event.name, event.date, *result[:-1], part.unit, result.dropped)
        for event in part.events
        for result in event.results
        if event.unit == part.unit
    ]
    # Programs know the columns by where they stand, so `dropped` comes last.
    *own, dropped = PlayerResult._fields
    yield _Sheet("Results", Table(("tournament", "date", *own, "unit", dropped), results))


def _matches(part: UnitReport) -> Iterator[_Sheet]:
    table = Table(Match._fields, part.report.matchplay.latest)
    yield _Sheet("Matches", table, [sentences.matches_note(part.report)])


def _corrections(part: UnitReport) -> Iterator[_Sheet]:
    yield _Sheet("Corrections", Answer(Amendment, part.report.amendments).table())


def _payments(part: UnitReport) -> Iterator[_Sheet]:
    # A unit that nobody played for has no sheets of its own.
    every = [part.dues, *part.report.other_dues.values()] if part.is_main else [part.dues]
    debts = [debt for own in every for debt in own.owed]
    yield _Sheet("Payments", Table(PAYMENT, debts), part.dues.notes)
    earlier = part.report.earlier_debts.items() if part.is_main else ()
    rows = [(season, *debt) for season, owed in earlier for debt in owed]
    yield _Sheet("Owed from earlier", Table(("season", *PAYMENT), rows))
    yield _Sheet("Payments made", Table(PAYMENT, [p for own in every for p in own.paid]))
    charges = [charge for own in every for charge in own.charges]
    yield _Sheet("Expenses and dues", Answer(Charge, charges).table())


def _house(part: UnitReport) -> Iterator[_Sheet]:
    yield _Sheet("House", Table(Taking._fields, part.dues.house), part.dues.house_notes)


def _players(part: UnitReport) -> Iterator[_Sheet]:
    held = [(player, *hand) for player, hands in part.strongest.items() for hand in hands]
    columns = ("player", "cards", "board", "hand", "rules", "tournament", "round", "outcome")
    notes = [sentences.profiles_note(part)] if part.dealt else []
    yield _Sheet("Strongest hands", Table(columns, held), notes)


def _style(part: UnitReport) -> Iterator[_Sheet]:
    notes = [*part.style_notes, sentences.style_words(part)]
    yield _Sheet("Playing style", in_full(part.styles, None), notes)


def _hands(part: UnitReport) -> Iterator[_Sheet]:
    dealt = [
        (each.rules, name, count, _share(share), _share(odds))
        for each in part.dealt
        for name, count, share, odds in each.categories
    ]
    table = Table(("rules", "category", "hands", "share", "odds"), dealt)
    yield _Sheet("Hands dealt", table, list(map(sentences.dealt_words, part.dealt)))


_SHEETS = {
    "standings": _standings,
    "brackets": _brackets,
    "luck": _luck,
    "ratings": _ratings,
    "versus": _versus,
    "results": _results,
    "matches": _matches,
    "corrections": _corrections,
    "payments": _payments,
    "house": _house,
    "players": _players,
    "style": _style,
    "hands": _hands,
}


def _share(share: float | None) -> Decimal | None:
    return None if share is None else Decimal(f"{share:.10f}")


def _about(report: Report, remarks: list[tuple[str, str]]) -> Table:
    rows = [("Title", report.title), *(("Note", note) for note in report.every_note), *remarks]
    rows += [(k, line) for k, lines in sentences.about(report) if k != "Sources" for line in lines]
    return Table(("topic", "detail"), rows)


def _add_sheet(book: Workbook, name: str, table: Table) -> None:
    """Add a sheet, unless the table has no rows. Empty columns are left out."""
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
    return "#,##0." + "0" * column.decimals if column.decimals else "#,##0"


def _cell(sheet: Any, value: Cell, number_format: str) -> Any:
    """Make a cell. What Excel cannot hold exactly, such as a very long number, is text."""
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
