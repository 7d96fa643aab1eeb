"""The last hand of a file that a room is still writing.

It is no bad record: the rest of the file is stored, and the next import brings that hand.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise

from tracker.messages import Topic
from tracker.readers.records import Bad, Item, Note
from tracker.readers.rooms import driver
from tracker.readers.rooms.driver import Block, Tell, Told
from tracker.readers.text import Document


def read(
    document: Document,
    pieces: Iterable[Block | Bad],
    tell: Tell,
    has_ended: Callable[[str], object],
) -> Iterator[Item]:
    """Read a file's blocks, but leave out a last one that has not ended and cannot be stored."""
    notes: list[Note] = []

    def finished() -> Iterator[Block | Bad]:
        for piece, following in pairwise(chain(pieces, [None])):
            is_open = following is None and isinstance(piece, Block) and not has_ended(piece.text)
            if piece and is_open and is_bad(driver.told(tell, piece)):
                notes.append(note(piece.line))
            elif piece:
                yield piece

    yield from driver.read(document, finished(), tell)
    yield from notes


def is_bad(told: Iterable[Told]) -> bool:
    return any(isinstance(item, Bad) for item in driver.replayed(told))


def note(line: int) -> Note:
    return Note.of(
        Topic.CUT_OFF, line, "the last hand is unfinished; import the file again once it is whole"
    )
