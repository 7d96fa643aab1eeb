"""Ledgers are known by their game: any number of downloads may tell of one, under any name.

Each download is a source of its own. The store decides which of them counts.
"""

import datetime as dt
from collections.abc import Iterable, Iterator

from tracker.errors import Unreadable
from tracker.imports.history import Past, Read
from tracker.imports.request import Request
from tracker.messages import Flag, Topic
from tracker.readers import LEDGER
from tracker.readers.options import Options
from tracker.readers.records import Item, Night, Note
from tracker.readers.text import Document
from tracker.store.change import Change
from tracker.store.journal import Claim, Source
from tracker.store.kinds.games import LONG_GAME
from tracker.store.kinds.nights import Nights


class Downloads:
    """Amends what an import does with a file, where that is a ledger."""

    def __init__(self, change: Change, request: Request) -> None:
        self.change, self.request = change, request

    def past(self, document: Document, past: Past) -> Past:
        """Another game that is saved over the last is no version of it."""
        last = past.versions[-1] if past.versions else None
        if not last or last.reader is not LEDGER or last == past.twin:
            return past
        now, then = self._games(document), self._told(self._keys(last))
        if now and not any(_may_overlap(one, other.record) for one in now for other in then):
            return past._replace(versions=[])
        return past

    def read(self, document: Document, read: Read) -> Read:
        """Decide how to read a ledger, given the other downloads of its game."""
        keys = {night.key for night in self._games(document)}
        others = sorted(
            {claim.source for claim in self._told(keys) if claim.source.reader is LEDGER}
        )
        if not others:
            return read
        whole = [source for source in others if self.request.replace and self._keys(source) <= keys]
        replaces = sorted({*read.replaces, *whole})
        return read._replace(previous=read.previous or others, replaces=replaces, grows=False)

    def dated(self, items: Iterable[Item]) -> Iterator[Item]:
        """Let a game that is stored keep its date, unless the user gives it another."""
        given = self.request.options
        is_asked = given.date or (given.timezone and self.request.replace)
        for item in list(items):
            told = self._told({item.key}) if isinstance(item, Night) and not is_asked else []
            if (
                isinstance(item, Night)
                and told
                and (date := told[0].record.event.date) not in (None, item.event.date)
            ):
                yield Note.of(
                    Topic.DATE_TAKEN,
                    item.line,
                    f"it keeps the date {date}; to move it, pass ",
                    Flag("timezone"),
                    " with ",
                    Flag("replace"),
                )
                item = item._replace(event=item.event._replace(date=date))
            yield item

    def _games(self, document: Document) -> list[Night]:
        try:
            items = LEDGER.read(document, Options(decimal=self.request.options.decimal))
            return [item for item in items if isinstance(item, Night)]
        except Unreadable:
            return []

    def _keys(self, source: Source) -> set[str]:
        filings = self.change.journal.held_by(source)
        return {filing.key for filing in filings if filing.kind == Nights.name}

    def _told(self, keys: set[str]) -> list[Claim]:
        self.change.write_batch()
        return self.change.rebuild.kind(Nights).in_force(self.change.journal.filings("key", keys))


def _may_overlap(one: Night, other: Night) -> bool:
    from tracker.readers.pokernow import began

    first, second = began(one.key), began(other.key)
    if not (first and second):
        return True
    return first - second <= _length(other, second) and second - first <= _length(one, first)


def _length(night: Night, began: dt.datetime) -> dt.timedelta:
    return max(night.until - began, dt.timedelta()) if night.until else LONG_GAME
