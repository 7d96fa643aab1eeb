"""Parses a folder's short hand histories on all cores, while earlier ones are being stored."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, TypeVar

from tracker import readers
from tracker.errors import TrackerError
from tracker.readers import Format
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.text import Document, Prefetched
from tracker.readers.workers import Workers

T = TypeVar("T")
# A document, and the options that it is likely to be read with; None if it is not to be read.
Wanted = tuple[Document, Options | None]


def prefetched(wanted: Iterable[Wanted], workers: Workers) -> Iterator[Document]:
    """Yield each document in turn. A short one is one job; a long one makes jobs of its hands."""
    # A long one is read from its archive, which must not be closed by looking past it.
    for in_memory, group in groupby(wanted, lambda pair: pair[0].in_memory):
        if in_memory:
            for (document, _), parsed in workers.map(_parse, group, _size, _job):
                document.prefetched = parsed
                yield document
        else:
            for document, _ in group:
                document.workers = workers
                yield document


def _size(wanted: Wanted) -> int:
    return wanted[0].size


def _job(wanted: Wanted) -> Wanted | None:
    document, options = wanted
    return wanted if options and not document.worksheet else None


def _parse(jobs: list[Any]) -> list[Prefetched | None]:
    """Parse the hand histories among the jobs. The import sees to other files, and to faults."""
    # Each step runs quicker when it is taken for all the files in turn.
    documents, options = zip(*jobs, strict=True)
    formats = _try_each(readers.detect, documents, options)
    formats = [format if format and format.kind == "recorded" else None for format in formats]
    started = _try_each(Format.read, formats, documents, options)
    parsed: list[list[Item] | None] = _try_each(list, started)
    return [
        Prefetched(format.name, given.only(format.options), items)
        if format and items is not None
        else None
        for format, given, items in zip(formats, options, parsed, strict=True)
    ]


def _try_each(step: Callable[..., T], *columns: Iterable[Any]) -> list[T | None]:
    """Work as `map` does, but give None where the step fails or its first argument is None."""
    results: list[T | None] = []
    for arguments in zip(*columns, strict=True):
        try:
            results.append(None if arguments[0] is None else step(*arguments))
        except TrackerError:
            results.append(None)
    return results
