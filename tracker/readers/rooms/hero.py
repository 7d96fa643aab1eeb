"""Applies `--me` in the rooms that call whoever exports a history Hero."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tracker.messages import Flag, Topic
from tracker.readers.records import Item, Night, NightResult, Note, RecordedHand, RecordedRound
from tracker.readers.rooms.common import HERO

_Part = TypeVar("_Part", RecordedHand, NightResult)


def renamed(items: Iterable[Item], me: str) -> Iterator[Item]:
    """Give Hero the name `me` in each hand and result."""
    stored = found = False

    def named(parts: Iterable[_Part]) -> Iterator[_Part]:
        nonlocal stored, found
        stored = True
        for part in parts:
            if part.player.casefold() == HERO.casefold():
                part = part._replace(player=me)
            found = found or part.player == me
            yield part

    for item in items:
        if isinstance(item, RecordedRound):
            item = item._replace(hands=tuple(named(item.hands)))
        elif isinstance(item, Night):
            item = item._replace(results=tuple(named(item.results)))
        yield item
    if stored and not found:
        said = f"no one here is called {HERO}, so ", Flag("me"), " changes nothing"
        yield Note.of(Topic.NO_HERO, None, *said)
