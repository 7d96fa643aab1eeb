"""Parses a folder's short hand histories on all cores, while earlier ones are being stored."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, repeat
from operator import attrgetter
from typing import Any, TypeVar

from tracker import readers
from tracker.errors import TrackerError
from tracker.readers import Format
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.text import Document, Prefetched
from tracker.readers.workers import Workers

T = TypeVar("T")


def prefetched(
    documents: Iterable[Document],
    options: Options,
    are_new: Callable[[list[Document]], list[bool]],
    workers: Workers,
) -> Iterator[Document]:
    """Yield each document in turn. A short one is one job; a long one makes jobs of its hands.

    `are_new` picks from a batch of short documents those that are worth parsing with `options`.
    """

    def jobs(batch: list[Document]) -> list[Document | None]:
        pairs = zip(batch, are_new(batch), strict=True)
        return [each if is_new and not each.worksheet else None for each, is_new in pairs]

    # A long one is read from its archive, which must not be closed by looking past it.
    for in_memory, group in groupby(documents, attrgetter("in_memory")):
        if in_memory:
            parsing = workers.map(partial(_parse, options), group, attrgetter("size"), jobs)
            for document, parsed in parsing:
                document.prefetched = parsed
                yield document
        else:
            for document in group:
                document.workers = workers
                yield document


def _parse(options: Options, documents: list[Document]) -> list[Prefetched | None]:
    """Parse the hand histories among the documents. The import sees to others, and to faults."""
    # Each step runs quicker when it is taken for all the files in turn.
    formats = _try_each(readers.detect, documents, repeat(options))
    formats = [format if format and format.kind == "recorded" else None for format in formats]
    started = _try_each(Format.read, formats, documents, repeat(options))
    parsed: list[list[Item] | None] = _try_each(list, started)
    return [
        Prefetched(format.name, options.only(format.options), items)
        if format and items is not None
        else None
        for format, items in zip(formats, parsed, strict=True)
    ]


def _try_each(step: Callable[..., T], *columns: Iterable[Any]) -> list[T | None]:
    """Work as `map` does, but give None where the step fails or its first argument is None."""
    results: list[T | None] = []
    for arguments in zip(*columns, strict=False):
        try:
            results.append(None if arguments[0] is None else step(*arguments))
        except TrackerError:
            results.append(None)
    return results
