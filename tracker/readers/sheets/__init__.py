"""Results sheets: places, points and money, as a club keeps them.

Start with `passes`, which lists every step in order. It is imported late, so that `night_event`
costs nothing to import.
"""

from collections.abc import Iterator

from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.sheets.events import night_event
from tracker.readers.text import Document

__all__ = ["detect", "night_event", "read"]


def detect(document: Document) -> bool:
    from tracker.readers.sheets.layout import is_sheet

    return is_sheet(document)


def read(document: Document, options: Options) -> Iterator[Item]:
    from tracker.readers.sheets.passes import read_sheet

    yield from read_sheet(document, options)
