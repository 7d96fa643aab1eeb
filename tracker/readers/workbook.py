"""Reads Excel workbooks, as comma-separated text for each worksheet.

openpyxl's streaming mode gives the cells. It trusts a file's XML, and says nothing of merged cells
or of formulas without values, so each part is surveyed before it is opened. What the archive may
unpack to is bounded in `files`.
"""

import csv
import datetime as dt
import io
import posixpath
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import IO, Any, NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from tracker import limits
from tracker.errors import Unreadable, quoted
from tracker.readers import number_formats
from tracker.readers.sheets.cells import UNCALCULATED
from tracker.readers.text import Formatting

# Excel's own bounds.
_ROWS, _COLUMNS = 1_048_576, 16_384
# XML elements that openpyxl would hold at once, and rows or shared texts in one part.
_HELD_ELEMENTS, _RECORDS = 500_000, 2 * _ROWS

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_UNOPENED = re.compile(r"xl/(?:calcChain|pivot|external|drawings|charts/|media|comments|revisions)")
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")
# Strict Open XML has the same cells under other namespaces, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


class Worksheet(NamedTuple):
    title: str
    # A line for each row, so that line numbers are row numbers.
    text: str
    formatting: Formatting
    is_hidden: bool


def worksheets(file: IO[bytes]) -> Iterator[Worksheet]:
    """Yield each worksheet that holds anything, hidden or not."""
    import openpyxl

    with _reading():
        file, surveys = _surveyed(file)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        if len(book.sheetnames) < len(surveys[_BOOK].tabs):
            raise ValueError("a tab is missing")
    # A program that cannot calculate saves 0 for every formula, and asks for a calculation.
    is_stale = surveys[_BOOK].asks_calculation and not any(s.calculated for s in surveys.values())
    for sheet in book.worksheets:
        shown: dict[str, str] = {}
        struck: set[int] = set()
        with _reading():
            target = surveys[_LINKS].targets[surveys[_BOOK].tabs[sheet.title]]
            part = _part("xl", target)
            text = _text(sheet, surveys[part], _rows(sheet, surveys[part], is_stale, shown, struck))
            formatting = Formatting(shown, book.epoch.year == 1904, _hidden(part, surveys), struck)
        if text.strip():
            yield Worksheet(sheet.title, text, formatting, sheet.sheet_state != "visible")


def _part(folder: str, target: str) -> str:
    """Name the part of the archive that a link in `folder` points to."""
    return posixpath.normpath(posixpath.join("/", folder, target))[1:]


def _hidden(part: str, surveys: dict[str, "_Survey"]) -> set[int]:
    """Find a worksheet's hidden rows, but for those under its filter or a filter of its tables."""
    folder, name = posixpath.split(part)
    links = surveys.get(f"{folder}/_rels/{name}.rels")
    parts = [part, *(_part(folder, target) for target in (links.targets.values() if links else ()))]
    filters = [rows for each in parts if each in surveys for rows in surveys[each].filters]
    return {row for row in surveys[part].hidden if not any(row in rows for rows in filters)}


@contextmanager
def _reading() -> Iterator[None]:
    with warnings.catch_warnings():
        # They are about styles and extensions that would be lost if the workbook were saved.
        warnings.simplefilter("ignore")
        try:
            yield
        except Unreadable:
            raise
        # openpyxl has no error of its own: a damaged file raises whatever it runs into.
        except Exception as error:
            raise Unreadable(f"the workbook is damaged ({quoted(str(error))})") from None


@lru_cache(maxsize=_COLUMNS)
def _column(letters: str) -> int:
    return sum((ord(each) - 64) * 26**power for power, each in enumerate(letters.upper()[::-1]))


class _Survey:
    """Finds what one XML part holds, without building it."""

    def __init__(self, part: IO[bytes]) -> None:
        # Each tab's link by its title, and each link's part.
        self.tabs: dict[str, str] = {}
        self.targets: dict[str, str] = {}
        self.asks_calculation = False
        # Whether some formula has a value other than 0.
        self.calculated = False
        # The last row and column that hold anything, whatever size the file claims.
        self.rows = self.columns = 0
        self.formulas: set[tuple[int, int]] = set()
        # The first and last row, and the column, of each cell that is merged downwards.
        self.merged: list[tuple[int, int, int]] = []
        # The rows that are hidden other than by folding a group, and those that filters apply to.
        self.hidden: list[int] = []
        self.filters: set[range] = set()
        self._filterable = range(0)
        self._row = self._column = self._held = self._records = 0
        self._is_text = False
        parser = self._parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.StartDoctypeDeclHandler = self._doctype
        parser.ParseFile(part)

    def _doctype(self, *_: object) -> None:
        raise Unreadable("the workbook declares XML entities, which no spreadsheet does")

    def _value(self, text: str) -> None:
        self.calculated |= bool(text.strip("0. \t\n"))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._held += 1
        is_result = tag == "v" and (self._row, self._column) in self.formulas
        self._parser.CharacterDataHandler = self._value if is_result else None
        if tag == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = _column(letters[:4]) if letters else self._column + 1
            self._is_text = attributes.get("t") == "str"
        elif tag in ("v", "is", "f"):
            self.rows, self.columns = self._row, max(self.columns, self._column)
            # A formula that gives "" is marked as text; any other without a value was never run.
            if tag == "f" and not self._is_text:
                self.formulas.add((self._row, self._column))
        elif tag in ("row", "si"):
            self._start_record(attributes)
        else:
            self._start_other(tag, attributes)
        if self._held > _HELD_ELEMENTS or self._records > _RECORDS:
            raise Unreadable("the workbook holds far more XML than its cells need")

    def _start_other(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "mergeCell":
            (left, top), *_, (_, bottom) = _REFERENCE.findall(attributes["ref"]) * 2
            if int(bottom) > int(top):
                self.merged.append((int(top), int(bottom), _column(left)))
        elif tag == "sheet":
            links = (value for name, value in attributes.items() if name.endswith(":id"))
            self.tabs[attributes.get("name", "")] = next(links, "")
        elif tag == "Relationship":
            self.targets[attributes.get("Id", "")] = attributes.get("Target", "")
        elif tag == "calcPr":
            self.asks_calculation = attributes.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "autoFilter":
            # A filter reaches the rows that were added below its range, too.
            corner = _REFERENCE.search(attributes.get("ref", ""))
            self._filterable = range(int(corner[2]) if corner else 1, _ROWS + 1)
        elif tag == "filterColumn":
            self.filters.add(self._filterable)

    def _start_record(self, attributes: dict[str, str]) -> None:
        number = attributes.get("r")
        row = int(float(number)) if number else self._row + 1
        if row <= self._row:
            raise ValueError(f"row {row} is out of order")
        self._row, self._column, self._held = row, 0, 0
        self._records += 1
        if attributes.get("hidden") in ("1", "true") and attributes.get("outlineLevel", "0") == "0":
            self.hidden.append(row)


def _surveyed(file: IO[bytes]) -> tuple[IO[bytes], dict[str, _Survey]]:
    """Give the workbook in a form that openpyxl opens, and a survey of each part that it reads."""
    surveys = {}
    with ZipFile(file) as archive:
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")) and not _UNOPENED.match(name):
                with archive.open(name) as part:
                    surveys[name] = _Survey(part)
        if _STRICT.search(archive.read(_LINKS)):
            with ZipFile(file := io.BytesIO(), "w") as usual:
                for name in surveys:
                    usual.writestr(name, _STRICT.sub(_USUAL, archive.read(name)))
    return file, surveys


def _text(sheet: Any, survey: _Survey, rows: Iterator[list[str]]) -> str:
    if survey.rows > _ROWS or survey.columns > _COLUMNS:
        raise ValueError("a cell lies outside the worksheet")
    too_large = Unreadable(
        f"the tab {quoted(sheet.title)} is over the limit of {limits.HELD_TEXT:,} characters"
    )
    if survey.rows * survey.columns > limits.HELD_TEXT:
        raise too_large
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows if survey.rows else ():
        if text.tell() + sum(map(len, row)) > limits.HELD_TEXT:
            raise too_large
        writer.writerow(row)
    return text.getvalue()


def _rows(
    sheet: Any, survey: _Survey, is_stale: bool, shown: dict[str, str], struck: set[int]
) -> Iterator[list[str]]:
    waiting = sorted(survey.merged, reverse=True)
    # For each column, the last row that a merged cell reaches, and what it says.
    merged: dict[int, tuple[int, str]] = {}
    rows = sheet.iter_rows(min_row=1, min_col=1, max_row=survey.rows, max_col=survey.columns)
    for number, cells in enumerate(rows, 1):
        row = [
            UNCALCULATED
            if (is_stale or cell.value is None) and (number, column) in survey.formulas
            else _cell(cell, shown)
            for column, cell in enumerate(cells, 1)
        ]
        if _is_struck(cells):
            struck.add(number)
        if any(row):
            _fill_merged(row, number, merged)
        while waiting and waiting[-1][0] <= number:
            _, bottom, column = waiting.pop()
            if column <= len(row):
                merged[column] = bottom, row[column - 1]
        while row and not row[-1]:
            row.pop()
        yield row


def _fill_merged(row: list[str], number: int, merged: dict[int, tuple[int, str]]) -> None:
    for column, (bottom, said) in merged.items():
        if number <= bottom:
            row[column - 1] = row[column - 1] or said


def _is_struck(cells: Sequence[Any]) -> bool:
    """Tell whether a line runs through half of a row's cells, or through its first name."""
    filled = [cell for cell in cells if cell.value is not None]
    lined = [cell for cell in filled if cell.font.strike]
    if not lined:
        return False
    names = (cell for cell in filled if isinstance(cell.value, str) and cell.value[:1].isalpha())
    return len(lined) * 2 >= len(filled) or any(cell.font.strike for cell in islice(names, 1))


def _cell(cell: Any, shown: dict[str, str]) -> str:
    """Give a cell's text. If it shows its number rounded, that is added to `shown`."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        text = number_formats.written(value, cell.number_format)
        if rounded := number_formats.rounded(value, cell.number_format):
            shown[text] = max(shown.get(text, ""), rounded, key=len)
        return text
    if isinstance(value, dt.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta):
        # As the cell shows it, for it may be a score such as 25:23.
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return _one_line(str(value))


@lru_cache(maxsize=1 << 12)
def _one_line(text: str) -> str:
    return " ".join(text.replace("_x000D_", "").splitlines()).strip()
