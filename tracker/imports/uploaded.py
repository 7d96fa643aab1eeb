"""A file on the disk and its upload in the web app are one file.

An import knows a file again by its path, and an upload has only a name. Whichever of the two comes
second takes the path of the first.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from tracker.errors import TrackerError
from tracker.imports import growth
from tracker.readers import FORMATS
from tracker.readers.records import MatchResult, Night
from tracker.readers.text import Document
from tracker.store import same_night
from tracker.store.journal import IN_FORCE, Source
from tracker.store.rebuild import Rebuild
from tracker.store.schema import UPLOADED, sources

# A room's hands and summaries have numbers, by which they count once in any file.
_EDITED_BY_PEOPLE = [
    n for n, each in FORMATS.items() if each.kind != "recorded" and not each.partial
]
_RECORDS_COMPARED = 2000


class KnownPaths:
    """Finds the path under which the journal has a file, on behalf of one import."""

    def __init__(self, rebuild: Rebuild) -> None:
        self.rebuild = rebuild

    @cached_property
    def _by_name(self) -> dict[str, dict[str, Source]]:
        """By a file's name and then by its path, the last version that an earlier import stored."""
        earlier = sources.c.id < self.rebuild.first_new_source
        found: dict[str, dict[str, Source]] = defaultdict(dict)
        for source in self.rebuild.journal.sources(
            IN_FORCE, earlier, sources.c.format.in_(_EDITED_BY_PEOPLE)
        ):
            if source.path:
                found[_parts(source.path)[-1]][source.path] = source
        return found

    def of(self, document: Document) -> str | None:
        """Return the path of the stored file of this name that shares most with a document.

        An upload has only its name, so it need share nothing with the one file of that name.
        """
        path = document.path
        if not (path and (stored := self._by_name.get(_parts(path)[-1]))):
            return path
        is_upload = path.startswith(UPLOADED)
        if not is_upload and path in stored:
            return path
        others = [each for each in stored if each == path or _may_be_one_file(path, each)]
        if len(others) > 1 or not is_upload:
            shared = {each: self._shared(document, stored[each]) for each in reversed(others)}
            others = sorted(filter(shared.get, shared), key=lambda each: -shared[each])
        if not others:
            return path
        # No second file of this import may take the same path.
        del stored[others[0]]
        return others[0]

    def _shared(self, document: Document, source: Source) -> int:
        """Count the signs that a document has nights, matches or deals of a stored file."""
        theirs: set[object] = set((source.opening or "").splitlines())
        if not source.is_dealt:
            filings = self.rebuild.journal.held_by(source)
            theirs |= _marks(self.rebuild.kinds[each.kind].claim(each).record for each in filings)
        # The import itself says what is wrong with a file that cannot be read.
        with suppress(TrackerError):
            trial = document.in_code_page(document.code_page or source.given.encoding)
            items = source.reader.read(trial, source.given)
            return len(theirs & _marks(islice(items, _RECORDS_COMPARED)))
        return 0


def _parts(path: str) -> list[str]:
    return path.removeprefix(UPLOADED).replace(os.sep, "/").split("/")


def _may_be_one_file(one: str, other: str) -> bool:
    """Tell whether a path on the disk ends with an upload's folder and name."""
    upload, on_disk = (one, other) if one.startswith(UPLOADED) else (other, one)
    if on_disk.startswith(UPLOADED) or not upload.startswith(UPLOADED):
        return False
    return _parts(on_disk)[-len(_parts(upload)) :] == _parts(upload)


def _marks(records: Iterable[Any]) -> set[object]:
    """Gather what records are known by. To edit one cell leaves a night its key or its results."""
    found: set[object] = set()
    for record in records:
        found.update(growth.marks(record))
        if isinstance(record, Night):
            found |= {record.key, *same_night.marks(record)}
        elif isinstance(record, MatchResult):
            found.add((record.key, record.first, record.second))
    return found
