"""Reading a folder's short hand histories ahead, on all cores, while earlier ones are stored."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, repeat
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from tracker import readers
from tracker.errors import TrackerError
from tracker.readers import Format
from tracker.readers.cores import in_order
from tracker.readers.files import File, documents, short_texts
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.text import SHORT, Document, Reading

T = TypeVar("T")
Opened = tuple[File, Document]
# A file's name, path and size, and whether to read it.
_Job = tuple[str, str, int, bool]


class ReadAhead:
    """Yields each document with its file. What `is_stored` already is digested, and not read."""

    def __init__(
        self, files: Iterable[File], options: Options, is_stored: Callable[[Document], bool]
    ) -> None:
        self.files = files
        self.options = options
        self.is_stored = is_stored
        # While one file after another is new, the next is read as soon as it is opened.
        self._expects_new = False

    def __iter__(self) -> Iterator[Opened]:
        read = partial(_readings, self.options)
        # A long one is read from its file or archive, which must not be closed by looking past it.
        for is_short, group in groupby(self._opened(), lambda each: each[1].is_short()):
            if not is_short:
                yield from group
                continue
            for (file, document), reading in in_order(read, group, _size, self._unread):
                document.reading = document.reading or reading
                yield file, document

    def _opened(self) -> Iterator[Opened]:
        work = partial(_open, self.options)
        # Merely to open a file takes less time than to fetch it from another process.
        opened = in_order(work, self.files, attrgetter("size"), self._in_a_folder, itemgetter(-1))
        for file, text in opened:
            for document in [text] if text else documents(file):
                yield file, document

    def _in_a_folder(self, file: File) -> _Job | None:
        # To another process, a name such as /dev/stdin would be another file.
        is_plain = file.among_others and file.is_at_path and file.size <= SHORT
        if not is_plain or not file.path:
            return None
        return file.name, file.path, file.size, self._expects_new

    def _unread(self, opened: Opened) -> Document | None:
        _, document = opened
        self._expects_new = not self.is_stored(document)
        return document if self._expects_new and not document.reading else None


def _size(opened: Opened) -> int:
    return opened[1].size


def _open(options: Options, jobs: list[_Job]) -> list[Document | None]:
    opened = short_texts([job[:3] for job in jobs])
    new = [each for each, (*_, is_new) in zip(opened, jobs, strict=True) if each and is_new]
    for document, reading in zip(new, _readings(options, new), strict=True):
        document.reading = reading
    return opened


def _readings(options: Options, texts: list[Document]) -> list[Reading | None]:
    """None for all but a history that reads well: the import sees to those itself."""
    formats = _each(readers.detect, texts, repeat(options))
    histories = [each if each and each.kind == "recorded" else None for each in formats]
    begun = _each(Format.read, histories, texts, repeat(options))
    read: list[list[Item] | None] = _each(list, begun)
    return [
        Reading(its.name, options.only(its.options), items) if its and items is not None else None
        for its, items in zip(histories, read, strict=True)
    ]


def _each(step: Callable[..., T], *arguments: Iterable[Any]) -> list[T | None]:
    """As `map`, with None where the step fails or its first argument is None."""
    done: list[T | None] = []
    for its in zip(*arguments, strict=False):
        try:
            done.append(None if its[0] is None else step(*its))
        except TrackerError:
            done.append(None)
    return done
