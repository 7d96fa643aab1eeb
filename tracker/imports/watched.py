"""What a watch remembers from one import of its files to the next."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.messages import facts_of

# Seconds for which a file that breaks off is taken to be in the writing.
PATIENCE = 10.0
_MOST_REMEMBERED = 10_000
_LINE_ENDS = (b"\n", b"\r")


class StoredTooSoon(TrackerError):
    """A file's last record was stored while it was being written, so the file is to be replaced."""


class _Held(NamedTuple):
    """Notes that may only show that a file, at this size, is half written."""

    notes: list[str]
    size: int
    until: float


class Watched:
    def __init__(self) -> None:
        # The change that it adds to, once anything is stored.
        self.change_id: int | None = None
        # The old path of each file that was moved, which spares reading it whole when it grows.
        self.moved: dict[str | None, str] = {}
        self._said: dict[object, None] = {}
        self._held: dict[str, _Held] = {}

    def note_same_content(self, path: str | None, earlier: str | None) -> None:
        if path and earlier and not Path(earlier).exists():
            self.moved[path] = earlier

    def has_said(self, note: str) -> bool:
        return _identity(note) in self._said

    def note_as_said(self, note: str) -> bool:
        """Remember a note, and tell whether it is new."""
        is_new = not self.has_said(note)
        self._said[_identity(note)] = None
        if len(self._said) > _MOST_REMEMBERED:
            del self._said[next(iter(self._said))]
        return is_new

    def hold(self, file: str, notes: Iterable[str]) -> None:
        """Keep notes back until a file has lain still, unless it is read again first."""
        size, written = _status(file)
        self._held[file] = _Held(list(notes), size, min(written, time.time()) + PATIENCE)

    def drop_held(self, file: str) -> None:
        self._held.pop(file, None)

    def overdue(self) -> list[str]:
        """Give up the held notes of the files that have stayed as they were."""
        due = [(file, held) for file, held in self._held.items() if held.until <= time.time()]
        for file, _ in due:
            del self._held[file]
        return [note for file, held in due if held.size == _status(file)[0] for note in held.notes]


def may_be_half_written(file: str, *, is_cut_off_known: bool) -> bool:
    """Tell whether a file's last fault may be just that the rest is yet to come.

    Where a reader knows a record that is cut off, only half a line can mislead it.
    """
    if _status(file)[1] + PATIENCE <= time.time():
        return False
    try:
        with Path(file).open("rb") as stream:
            stream.seek(-4, 2)
            # UTF-16 has a zero byte after its line end.
            return not (is_cut_off_known and stream.read().rstrip(b"\0").endswith(_LINE_ENDS))
    except OSError:
        return True


def _status(file: str) -> tuple[int, float]:
    """Give a file's size and when it was written, or zeros for one in an archive."""
    try:
        status = Path(file).stat()
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime


def _identity(note: str) -> object:
    """Know a note again, though a count in it has grown or its hand is now in another file."""
    facts = facts_of(note)
    kind = str(facts.get("kind", note))
    return kind if "hand #" in kind else (facts.get("file"), facts.get("line"), kind)
