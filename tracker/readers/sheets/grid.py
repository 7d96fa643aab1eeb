"""Split delimited text into rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tracker.errors import Unreadable

DELIMITERS = ",;\t|"
NOT_TABLES = (".md", ".rst", ".json", ".toml", ".yaml", ".yml", ".html", ".xml", ".py", ".js")
OVERFLOW = "a number lies beyond the last header; does a cell hold a delimiter without quotes?"

_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[,;\t]*\n', re.IGNORECASE)
_FIGURE = re.compile(r"\d")
_OPEN_QUOTE = 'a quote (") opens a cell here, and runs on over the rows below; close or remove it'
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 60, 200


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def delimiters(head: str) -> list[str]:
    """List the delimiters to try: the one that Excel's `sep=;` declares, or all that occur."""
    if declared := _DECLARED.match(head):
        return [declared[1]]
    return [each for each in DELIMITERS if each in head]


def delimiter_of_headers(head: str, are_headers: Callable[[list[str]], bool]) -> str | None:
    """Find the delimiter that parts one of the first lines into a format's own headers."""
    for delimiter in delimiters(head):
        for line in head.split("\n")[:5]:
            if are_headers([cell.strip('" ') for cell in line.split(delimiter)]):
                return delimiter
    return None


def rows(text: str, delimiter: str) -> Iterator[Row]:
    """Yield the rows that are not empty, each with the line that it starts on."""
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    met: dict[str, str] = {}
    try:
        for cells in reader:
            end = reader.line_num
            if end > start + 1 and _swallows_rows(lines[start:end], delimiter, len(cells)):
                raise Unreadable(_OPEN_QUOTE, start + 1)
            cells = list(map(str.strip, cells))
            # Most cells repeat one above them, and need no memory of their own.
            cells = list(map(met.setdefault, cells, cells))
            if any(cells):
                yield Row(start + 1, cells)
            start = end
    except csv.Error:
        cause = f"a cell is over {csv.field_size_limit():,} characters long"
        raise Unreadable(_OPEN_QUOTE if reader.line_num > start + 1 else cause, start + 1) from None


def samples(head: str) -> Iterator[tuple[str, list[Row]]]:
    """Yield each delimiter that a text may have, with enough first rows to find the header."""
    for delimiter in delimiters(head):
        sample = []
        # A fault in the quotes is reported when the whole sheet is read.
        with suppress(Unreadable):
            for row in islice(rows(head, delimiter), _SAMPLE_ROWS):
                sample.append(Row(row.line, row.cells[:_SAMPLE_COLUMNS]))
        yield delimiter, sample


def from_fullest_row(head: str) -> list[Row]:
    """Return the first rows from the one that fills most cells, which is likeliest the header."""
    tails = (sample[at:] for _, sample in samples(head) for at in range(len(sample)))
    return max(tails, key=lambda tail: sum(map(bool, tail[0].cells)), default=[])


def captions(titles: Sequence[Row]) -> list[str]:
    """Join the cells of each row above a header into one text."""
    return [" ".join(filter(None, row.cells))[:200] for row in titles]


def _swallows_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Tell whether a stray quote has joined several rows into one."""
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    if any(line.count(delimiter) < max(width - 1, 1) for line in lines):
        return False
    # A note has commas too, but only a row has its figures in the columns of the row above.
    first, *others = (line.split(delimiter) for line in lines)
    figures = [column for column, text in enumerate(first[:width]) if _FIGURE.search(text)]
    below = ([cells[c].strip() for c in figures if c < len(cells)] for cells in others)
    return not figures or any(
        any(texts) and sum(not t or bool(_FIGURE.search(t)) for t in texts) * 2 > len(figures)
        for texts in below
    )
