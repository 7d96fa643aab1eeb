"""Lists of matches: a row for each, with two players and who won.

`header` finds the columns, `outcome` says who won a row, and `reading` makes the records. They are
imported late, so that a typed match loads only `outcome`.
"""

from collections.abc import Iterator

from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.text import Document


def detect(document: Document) -> bool:
    from tracker.readers.matches.reading import is_list

    return is_list(document)


def read(document: Document, options: Options) -> Iterator[Item]:
    from tracker.readers.matches.reading import read_list

    yield from read_list(document, options)
