"""Turns a room's text into rounds: cuts it into hands, has the room parse each, and replays it.

A room gives a function that tells one block of text. It may depend on nothing but the block and
what is bound to it beforehand, so that blocks can be read in any order, and in any process.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from tracker import limits
from tracker.errors import TrackerError, quoted
from tracker.messages import Message, Topic, parts_of
from tracker.names import counted
from tracker.play.replay import replay
from tracker.play.table import Misplay
from tracker.play.telling import Telling
from tracker.readers.records import Bad, Item, Note, Skipped
from tracker.readers.text import Document
from tracker.readers.workers import Workers


class Block(NamedTuple):
    """The text from the start of one hand to the start of the next."""

    line: int
    text: str

    def lines(self) -> list[tuple[int, str]]:
        """Give the number and text of each line that is not blank, without its margins."""
        stripped = map(str.strip, self.text.replace("\xa0", " ").split("\n"))
        return list(filter(itemgetter(1), enumerate(stripped, self.line)))


class Caveat(NamedTuple):
    """A note that is given once for a file. `{hands}` or `{cash}` stands for its count."""

    text: str


Told = Telling | Item
Tell = Callable[[Block], Iterable[Told]]


def blocks(chunks: Iterable[str], starts: Callable[[str], Iterable[int]]) -> Iterator[Block | Bad]:
    """Yield the text before the first hand, which may be empty, and then each hand's.

    `starts` finds where hands start in a piece of whole lines. One hand is held at a time.
    """
    line = first_line = 1
    held: list[str] = []
    size = 0

    def block() -> Block | Bad:
        if size > limits.HELD_TEXT:
            return Bad(first_line, f"a hand is over the limit of {limits.HELD_TEXT:,} characters")
        return Block(first_line, "".join(held))

    for chunk in chunks:
        at = 0
        for start in starts(chunk):
            held.append(chunk[at:start])
            size += start - at
            line += chunk.count("\n", at, start)
            yield block()
            first_line, held, size, at = line, [], 0, start
        size += len(chunk) - at
        line += chunk.count("\n", at)
        if size <= limits.HELD_TEXT:
            held.append(chunk[at:])
    yield block()


def read(document: Document, pieces: Iterable[Block | Bad], tell: Tell) -> Iterator[Item]:
    """Yield the records of a document that is cut into blocks."""
    if document.known_lines:
        line, pieces = _past_known(iter(pieces), document.known_lines)
        yield Skipped(line)
    workers = document.workers or Workers(0)
    done = workers.map(partial(_read_blocks, tell), pieces, _size, list)
    yield from _sum_caveats(items or [] for _, items in done)


def _past_known(pieces: Iterator[Block | Bad], known: int) -> tuple[int, Iterator[Block | Bad]]:
    """Drop the blocks of the first `known` lines, and give the line where the rest start.

    The last of them may have been unfinished, and the one before may have been read with its help,
    so those two are kept. Blocks that start on one line are kept or dropped together.
    """
    kept: deque[list[Block | Bad]] = deque(maxlen=3)
    lines = groupby(pieces, attrgetter("line"))
    for line, on_line in lines:
        kept.append(list(on_line))
        if line > known:
            break
    rest = (block for _, on_line in lines for block in on_line)
    return kept[0][0].line if kept else 1, chain(*kept, rest)


def _size(block: Block | Bad) -> int:
    return len(block.text) if isinstance(block, Block) else 0


def replayed(hands: Iterable[Told]) -> Iterator[Item]:
    """Yield the records of a file whose reader finds its hands in another way."""
    return _sum_caveats(map(_replayed, hands))


def _read_blocks(tell: Tell, pieces: list[Block | Bad]) -> list[list[Item | Caveat]]:
    """Parse all the blocks, then replay them all, which is quicker than taking each in turn."""
    blocks_told = [told(tell, block) for block in pieces]
    return [[item for each in its for item in _replayed(each)] for its in blocks_told]


def told(tell: Tell, block: Block | Bad) -> list[Told]:
    """Have the room parse a block. A `TrackerError` makes it a bad record."""
    if isinstance(block, Bad):
        return [block]
    found: list[Told] = []
    try:
        found.extend(tell(block))
    except TrackerError as error:
        found.append(bad(error, block.line))
    return found


def bad(error: TrackerError, line: int, number: str | None = None) -> Bad:
    """Report a hand that cannot be stored, at the line of its fault if that is known."""
    line = (isinstance(error, Misplay) and error.line) or line
    return Bad(line, _about(number, str(error)))


def cancelled(line: int, number: str | None) -> Note:
    return Note.of(Topic.CANCELLED, line, f"hand #{number} was cancelled, and is passed over")


def not_understood(lines: Iterable[tuple[int, str]], number: str | None) -> list[Note]:
    """Name the first of a hand's lines that hold money and are not understood, if there is one."""
    for line, text in lines:
        cause = f"{quoted(text)} is not understood, and any money in it is not counted"
        return [Note.of(Topic.DOUBTFUL_HAND, line, _about(number, cause))]
    return []


def _about(number: str | None, text: str) -> str:
    return f"hand #{number[:40]}: {text}" if number else text


def _replayed(told: Told) -> list[Item | Caveat]:
    if not isinstance(told, Telling):
        return [told]
    try:
        recorded, doubts = replay(told)
    except TrackerError as error:
        return [bad(error, told.line, told.number)]
    found: list[Item | Caveat] = [recorded]
    if doubts:
        found.append(
            Note.of(Topic.DOUBTFUL_HAND, told.line, _about(told.number, "; ".join(doubts)))
        )
    if told.caveats:
        found += map(Caveat, told.caveats)
    if told.review:
        found += map(Caveat, told.review(recorded))
    if not told.game.rules:
        game = quoted(told.game.title)
        found.append(Caveat(game + " cannot be ranked; the money and cards of {hands} are kept"))
    return found


def _sum_caveats(hands: Iterable[list[Item | Caveat]]) -> Iterator[Item]:
    caveats: dict[str, int] = {}
    for item in chain.from_iterable(hands):
        if isinstance(item, Caveat):
            caveats[item.text] = caveats.get(item.text, 0) + 1
        else:
            yield item
    for text, count in caveats.items():
        counts = {"{hands}": counted(count, "hand"), "{cash}": counted(count, "cash hand")}
        parts = [
            _filled(part, counts) if isinstance(part, str) else part for part in parts_of(text)
        ]
        # The same caveat of many files is one kind of note, whatever its count.
        yield Note(None, Message(*parts, kind=text))


def _filled(text: str, counts: dict[str, str]) -> str:
    for blank, count in counts.items():
        text = text.replace(blank, count)
    return text
