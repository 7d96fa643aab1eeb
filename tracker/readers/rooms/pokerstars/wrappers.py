"""Deals with what lies around hands: e-mail, an archive's margins, and summaries."""

import re
from collections.abc import Iterator
from itertools import islice

from tracker.errors import Unreadable, quoted
from tracker.messages import Topic
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Night, Note
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.pokerstars import summaries
from tracker.readers.rooms.pokerstars.mail import is_packed, plain_lines
from tracker.readers.text import Document

_PART_OF_A_HAND = re.compile(
    r"\*\*\* [A-Z3-6]| in chips\b|: (?:posts|folds|calls|bets|raises|checks)\b| collected \S?\d"
    r"|^Total pot |^PokerStars (?:Zoom |Home Game )?(?:Hand|Game)(?: ?#|$)"
)
_QUOTE_MARKS = re.compile(r"^(?:> ?)++", re.MULTILINE)
_LINES_TO_DETECT = 2000


def unquoted(block: Block) -> Block:
    """Take off the marks with which a reply to an e-mail quotes every line."""
    text = block.text
    if "\n>" in text and text.count("\n>") * 2 > text.count("\n"):
        return block._replace(text=_QUOTE_MARKS.sub("", text))
    return block


def _is_encoded_mail(document: Document) -> bool:
    head = document.head
    marked = "Content-" in head and ("quoted-printable" in head or is_packed(document))
    return marked or "=20\n" in head


def start_of(document: Document) -> str:
    """Give enough of the text, unpacked, to know its format by."""
    if _is_encoded_mail(document):
        return "".join(islice(unwrapped(document), _LINES_TO_DETECT))
    return document.head


def unwrapped(document: Document) -> Iterator[str]:
    """Yield the text in pieces of whole lines, as it was before an e-mail program encoded it."""
    if not _is_encoded_mail(document):
        yield from document.chunks()
        return
    # An e-mail's lines are not those of its text, so none can be skipped as known.
    written = document.known_lines = 0
    for number, line in plain_lines(document):
        yield "\n" * (number - written - 1) + line + "\n"
        written = number


def between_hands(lines: list[tuple[int, str]]) -> Iterator[Item]:
    """Read a summary between hands, and name text that might have been a hand."""
    noted = False
    for index, (number, line) in enumerate(lines):
        if line.startswith("PokerStars Tournament #"):
            yield from _summaries(dict(lines[index:]))
            return
        if not noted and _PART_OF_A_HAND.search(line, 0, 1000):
            noted = True
            text = f"{quoted(line)} looks like part of a hand with no first line, and is not read"
            yield Note.of(Topic.CUT_OFF, number, text)


def _summaries(lines: dict[int, str]) -> Iterator[Item]:
    """Read the summary that the room mails beside a tournament's hands."""
    line = min(lines)
    text = "\n".join(lines.get(number, "") for number in range(line, max(lines) + 1))
    above = line - 1
    try:
        for item in summaries.read(Document.of(text), Options()):
            if isinstance(item, Night):
                results = tuple(each._replace(line=each.line + above) for each in item.results)
                yield item._replace(line=item.line + above, results=results)
            elif isinstance(item, Bad | Note):
                yield item._replace(line=(item.line or 1) + above)
    except Unreadable as error:
        yield Bad(line, str(error))
