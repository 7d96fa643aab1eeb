"""Results sheets: places, points and money, as a club keeps them.

Start with `passes`, which lists every step in order. It is imported late, so that a command
which needs only `amounts` or `cells` does not load the rest.
"""

from collections.abc import Iterator

from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.text import Document


def detect(document: Document) -> bool:
    from tracker.readers.sheets.layout import is_sheet

    return is_sheet(document)


def read(document: Document, options: Options) -> Iterator[Item]:
    from tracker.readers.sheets.passes import read_sheet

    yield from read_sheet(document, options)
