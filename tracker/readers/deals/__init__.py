"""Reads what duels and ladders share: a record a line, among comments, blanks and a title."""

import re
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from typing import Generic, TypeVar

from tracker.errors import TrackerError, quoted
from tracker.messages import Topic
from tracker.readers.records import Bad, Item, Note
from tracker.readers.text import Document

Deal = TypeVar("Deal")

_MOST_TITLE_LINES = 10
_SAMPLE = 200

# Empty cells, a comment, or a rule such as is drawn under a header.
_NO_RECORD = re.compile(r"""[\s,;|"'\u200b]*+(#|$|[-=:+]{3}[-=:+|\s]*+$)""")
# `Team #1` is a name, so a mark that is followed by a digit starts no comment.
_COMMENT = re.compile(r"(?<=[\s,;|])#(?!\d)")
_CARD = re.compile(r"(?<![^\W_])(?:10|[2-9TJQKA])[CDHS♣♦♥♠](?![^\W_])", re.I)
_SUIT_FIRST = re.compile(r"(?<![^\W_])[CDHS♣♦♥♠](?:10|[2-9TJQKA])(?![^\W_])", re.I)
HAND_AND_BID = re.compile(r"(?<![^\W_])(?:(?:10|[2-9TJQKA]) ?){4}(?:10|[2-9TJQKA])\W++\d", re.I)


def without_comment(line: str) -> str:
    """Take the comment off a line. A line that holds no record comes back empty."""
    if _NO_RECORD.match(line):
        return ""
    return _COMMENT.split(line, maxsplit=1)[0] if "#" in line else line


def sample(document: Document) -> list[str]:
    """Give the first lines that could be records."""
    lines = filter(None, map(without_comment, document.head.split("\n")))
    return [line[:1000] for line in islice(lines, _SAMPLE)]


def is_deals(
    document: Document, lines: list[str], resembles: Callable[[str], bool], sure: int
) -> bool:
    """Tell whether a file is of deals, given how many of its first `lines` are `sure` to be.

    A name, a date or a row of initials can look like cards, so doubt goes to a results sheet.
    """
    if not _mostly_records(lines, resembles):
        return False
    if sure >= len(lines) / 2:
        return True
    from tracker.readers import sheets

    return not sheets.detect(document)


def _mostly_records(lines: list[str], resembles: Callable[[str], bool]) -> bool:
    """Tell whether, after a title, enough lines resemble records to call the others mistakes."""
    alike = [resembles(line) for line in lines]
    if True not in alike[: _MOST_TITLE_LINES + 1]:
        return sum(alike) > len(alike) / 2
    title = alike.index(True)
    return sum(alike) >= max((len(alike) - title) / 3, title / 3)


class LineParser(Generic[Deal]):
    """Parses a file's lines, a chunk at a time."""

    def __init__(
        self, parse: Callable[[str], Deal], resembles: Callable[[str], bool], header: str = ""
    ) -> None:
        self.parse, self.resembles, self.header = parse, resembles, header
        self.titles: list[str] = []
        self.started = False

    def chunks(self, document: Document) -> Iterator[tuple[range, str]]:
        """Yield each chunk with its line numbers."""
        first = 1
        for chunk in document.chunks():
            numbers = range(first, first + chunk.count("\n"))
            yield numbers, chunk
            first = numbers.stop

    def read(self, numbers: range, chunk: str) -> Generator[Item, None, dict[int, Deal]]:
        """Yield what is wrong or left out; return the deals by line."""
        deals = {}
        for number, whole in zip(numbers, chunk.split("\n"), strict=False):
            if not (line := without_comment(whole)):
                continue
            if line == self.header:
                self.started = True
                continue
            try:
                deals[number] = self.parse(line)
            except TrackerError as error:
                if self._is_title(line):
                    yield Note.of(
                        Topic.LINE_PASSED_OVER,
                        number,
                        f"passed over as a title: {quoted(line.strip())}",
                    )
                    continue
                yield Bad(number, str(error))
            self.started = True
        return deals

    def _looks_like_a_deal(self, line: str) -> bool:
        """Tell whether a line is too much like a deal, of either kind, to be passed over."""
        # Suit first is a spelling of cards, but C1, C2 and so on are a header.
        suit_first = len(_SUIT_FIRST.findall(line)) >= 5 and not re.search(r"\b\w1\b", line)
        cards = len(_CARD.findall(line)) >= 3
        return cards or suit_first or bool(HAND_AND_BID.search(line)) or self.resembles(line)

    def _is_title(self, line: str) -> bool:
        # Files that were joined repeat their header.
        if line in self.titles:
            return True
        if (
            self.started
            or len(self.titles) == _MOST_TITLE_LINES
            or self._looks_like_a_deal(line[:1000])
        ):
            return False
        self.titles.append(line)
        return True
