"""Turns text into records, with no database and no command line.

A format is a module with two functions, and a line in `FORMATS` or in `rooms.ROOMS`:

    detect(document) -> bool
    read(document, options) -> Iterator[Item]

`read` yields a `Bad` for each record that cannot be stored, and goes on. For a fault of the whole
file it raises `Unreadable`, and does so before its first record.
"""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import NamedTuple

from tracker.errors import Unreadable
from tracker.messages import Flag, Message
from tracker.readers.options import Options
from tracker.readers.records import Item, Night, RecordedRound, Skipped
from tracker.readers.text import Document
from tracker.rooms import ROOMS

# In characters. The new hands of a file that has grown are held in memory.
_LONGEST_NEW_PART = 8_000_000


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")


class Format(NamedTuple):
    name: str
    module: str
    # The options that change what is stored, besides tournament, date and season.
    options: tuple[str, ...]
    # What its records are: `duel`, `ladder`, `recorded` (rounds), `night` or `match`.
    kind: str
    # Whether two files may tell of one night with more or fewer of its players.
    partial: bool = False
    # As a room's. The empty sign is in every file.
    signs: tuple[str, ...] = ("",)

    def detect(self, document: Document) -> bool:
        return bool(_module(self.module).detect(document))

    def read(self, document: Document, options: Options) -> Iterator[Item]:
        """Yield a document's records.

        With `options.skip`, a history may give `Skipped` in place of the hands that lie within
        that many characters. It is then the first item.
        """
        early = document.prefetched
        if early and (early.format, early.options) == (self.name, options.only(self.options)):
            return iter(early.items)
        items = self._new_part(document, options) if options.skip else None
        items = items or _module(self.module).read(document, options)
        if options.me and "me" in self.options:
            items = _module("rooms.hero").renamed(items, options.me)
        return _with_encoding_note(items, document)

    def _new_part(self, document: Document, options: Options) -> Iterator[Item] | None:
        """Read only what the file has gained. None means that all of it has to be read."""
        if self.kind != "recorded" or document.length - options.skip > _LONGEST_NEW_PART:
            return None
        document.known_lines = document.lines_in_first(options.skip)
        try:
            items = iter(_module(self.module).read(document, options))
            # The marker comes before the first hand, and a reader that cannot skip has none.
            opening = []
            for item in items:
                opening.append(item)
                if isinstance(item, Skipped | RecordedRound):
                    break
            if not opening or not isinstance(marker := opening[-1], Skipped):
                return chain(opening, items)
            new = list(items)
        finally:
            document.known_lines = 0
        # A tournament's finishes are gathered from all of its hands.
        return None if any(isinstance(item, Night) for item in new) else iter([marker, *new])


def _with_encoding_note(items: Iterator[Item], document: Document) -> Iterator[Item]:
    yield from items
    if document.encoding_note:
        yield document.encoding_note


_SHEET_OPTIONS = ("unit", "cents", "decimal", "dates", "year", "columns", "timezone")

# In the order that they are tried: those with the surest signs first.
FORMATS = {
    each.name: each
    for each in (
        *(
            Format(r.name, f"rooms.{r.module}", (*r.options, "me"), r.kind, True, r.signs)
            for r in ROOMS
        ),
        Format("duels", "deals.duels", ("players", "rules", "stake", "unit"), "duel"),
        Format("ladder", "deals.ladders", ("players", "rules", "unit", "decimal"), "ladder"),
        Format("pokernow", "pokernow", ("unit", "cents", "decimal", "timezone"), "night"),
        Format(
            "clock", "clock", ("unit", "cents", "decimal", "dates", "year", "timezone"), "night"
        ),
        Format("matches", "matches", ("dates", "year", "columns", "timezone"), "match"),
        Format("sheet", "sheets", _SHEET_OPTIONS, "night"),
    )
}


LEDGER = FORMATS["pokernow"]

# Nights that were typed. They come from no file, so nothing reads them.
TYPED = Format("record", "", ("unit",), "night")


class UnknownFormat(Unreadable):
    """The text is in no format that tracker reads."""


def _first_to_know(document: Document) -> Format | None:
    head = document.head.lower().replace("\xa0", " ")
    for each in FORMATS.values():
        if any(map(head.__contains__, each.signs)) and each.detect(document):
            return each
    return None


def detect(document: Document, options: Options) -> Format:
    """Find the format of a document."""
    if document.prefetched:
        return FORMATS[document.prefetched.format]
    if not document.head:
        raise UnknownFormat("the file is empty")
    if not {"first", "second", "loser"}.isdisjoint(map(str.lower, options.columns)):
        return FORMATS["matches"]
    found = _first_to_know(document)
    # Deals and sheets have no sure sign, and a short hand history can look like either.
    guessed = found is None or found.name in ("duels", "ladder", "clock", "sheet")
    if guessed and (foreign := _module("foreign").recognise(document)):
        raise UnknownFormat(f"this is {foreign}, which tracker does not read")
    if found:
        return found
    if options.columns:
        return FORMATS["matches" if "winner" in map(str.lower, options.columns) else "sheet"]
    cause = Message(
        "no known format; pass ",
        Flag("format"),
        " FORMAT, or name a sheet's columns with ",
        Flag("columns"),
    )
    advice = _module("matches.header").advice(document.head)
    raise UnknownFormat(Message(cause, ". ", advice) if advice else cause)
