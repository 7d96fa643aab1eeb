"""Reads the rooms that print a hand as lines of text, from a table of what each line means."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

from tracker.errors import TrackerError, Unreadable
from tracker.messages import Topic
from tracker.play.telling import Cards, Move, Seated, Telling, Verb
from tracker.readers.records import Bad, Item, Note
from tracker.readers.rooms import driver, unfinished
from tracker.readers.rooms.common import bracketed, local_amount
from tracker.readers.rooms.driver import Block, Told
from tracker.readers.text import Document

# `$1,250.50 USD`, `0,25 €` or `5 000`. Beside `$`, all that is not ASCII may be a garbled sign.
_SIGN = r"[^\x00-#%-\x7f]{1,3}"
MONEY = rf"(?:{_SIGN} ?)?\d(?:[\d.,' ]{{0,24}}\d)?(?: ?{_SIGN})?(?: [A-Z]{{3}}\b)?"

_PATTERN_BY_WORD = {
    "who": r"(.{0,200}?)",
    "amount": f"({MONEY})",
    "run": r"([1-9])",
    "cards": r"((?:\[[^\[\]]{0,60}\] ?){1,2}?)",
}
_WORD = re.compile(r"<(who|amount|run|cards)>")
_SPACES = re.compile(r"[ \t]{2,}|\t")
_CAP = re.compile(r"(?i)\bcap(?:s|ped)?\b")
_DIGIT = re.compile(r"\d")
_LONGEST_LINE = 1000
_PAYMENTS = (Verb.COLLECT, Verb.WON)
_HIDDEN = bracketed("[X]")

# What a line says: nothing that counts, one move, or a move for each of its amounts and cards.
Meaning = Verb | tuple[Verb, ...] | None
_Said = tuple[tuple[Verb, str | None, int, Cards], ...]


class Followed(Block):
    """A hand with the next one's text, whose stacks can show what this one does not print."""

    following = ""

    def reworded(self, change: Callable[[str], str]) -> "Followed":
        block = Followed(self.line, change(self.text))
        block.following = self.following
        return block


_Tell = Callable[[Followed], Iterable[Told]]


class _Rule(NamedTuple):
    verbs: tuple[Verb, ...]
    # Each word of the rule's pattern, with the number of its group.
    groups: tuple[tuple[str, int], ...]


class Grammar:
    """A room's lines, as patterns in which `<who>`, `<amount>`, `<cards>` and `<run>` are read.

    `players` are the ways to end a line that starts with `actor`. `others` are whole lines, and
    are tried first. `seat` finds each seat's number, player and stack.
    """

    def __init__(
        self, *, seat: str, actor: str, players: dict[str, Meaning], others: dict[str, Meaning]
    ) -> None:
        self._rules: dict[int, _Rule] = {}
        self._groups = 0
        whole = [self._rule(pattern, meaning) for pattern, meaning in others.items()]
        actor, who = self._expanded(actor)
        ends = [self._rule(pattern, meaning, who) for pattern, meaning in players.items()]
        self._pattern = "|".join([*whole, f"{actor}(?:{'|'.join(ends)})"])
        self._seat = re.compile(rf"\n{self._expanded(seat)[0]}")
        # Most lines have come before, in some other hand.
        self._said = lru_cache(maxsize=1 << 14)(self._parse)

    @cached_property
    def _line(self) -> re.Pattern[str]:
        # Every room is loaded to tell a file's format, but only one goes on to read it.
        return re.compile(self._pattern)

    def _expanded(self, pattern: str) -> tuple[str, tuple[tuple[str, int], ...]]:
        words = _WORD.findall(pattern)
        groups = tuple((word, n) for n, word in enumerate(words, self._groups + 1))
        self._groups += len(words)
        return _WORD.sub(lambda word: _PATTERN_BY_WORD[word[1]], pattern), groups

    def _rule(self, pattern: str, meaning: Meaning, who: tuple[tuple[str, int], ...] = ()) -> str:
        pattern, groups = self._expanded(pattern)
        verbs = meaning if isinstance(meaning, tuple) else (meaning,) if meaning else ()
        # An empty group ends each rule, so that the last group to match tells which one did.
        self._groups += 1
        self._rules[self._groups] = _Rule(verbs, who + groups)
        return f"(?:{pattern})()"

    def _parse(self, line: str) -> _Said | None:
        """Read a line's moves. None if it is not known, and has a figure in it."""
        if len(line) > _LONGEST_LINE or not (found := self._line.fullmatch(line)):
            return None if _DIGIT.search(line) else ()
        verbs, groups = self._rules[found.lastindex or 0]
        if not verbs:
            return ()
        who, amounts, cards = None, [], _HIDDEN if verbs[0] is Verb.DEAL else ()
        for word, group in groups:
            if (text := found[group]) is None:
                continue
            if word == "who":
                who = text
            elif word == "cards":
                cards = bracketed(text)
            else:
                amounts.append(int(text) - 1 if word == "run" else local_amount(text))
        amounts += [0] * len(verbs)
        return tuple(
            (verb, who, n, cards)
            for verb, n in zip(verbs, amounts, strict=False)
            # A summary lists those who sat out too, and must not deal them in.
            if (n if verb in _PAYMENTS else cards or verb is not Verb.SEE)
        )

    def seats(self, text: str) -> list[Seated]:
        listed = self._seat.findall(text)
        seats = [
            Seated(player, local_amount(stack), int(number)) for number, player, stack in listed
        ]
        if len({seat.number for seat in seats}) < len(seats):
            raise TrackerError(
                "a seat is listed twice, as if the next hand had lost its first line"
            )
        return seats

    def read(self, block: Followed, telling: Telling) -> list[Note]:
        """Give a hand its seats and moves, and name a line that may hold money and is not known."""
        telling.seats = self.seats(block.text)
        if not telling.seats:
            raise TrackerError("it is cut off, or has no seats")
        telling.capped = "cap" in block.text.lower() and bool(_CAP.search(block.text))
        telling.next_seats = lambda: self._next_seats(block.following)
        moves, said, unknown = telling.moves, self._said, []
        for number, line in enumerate(block.text.split("\n"), block.line):
            if told := said(line):
                for verb, who, chips, cards in told:
                    moves.append((verb, who, chips, cards, number))
            elif told is None:
                unknown.append((number, line))
        if not unknown:
            return []
        acts = (each for each in unknown if _is_act_with_figure(each[1], telling.seats))
        return driver.not_understood(acts, telling.number)

    def _next_seats(self, text: str) -> Sequence[Seated]:
        try:
            return self.seats(trimmed(text))
        except TrackerError:
            return ()


def _is_act_with_figure(line: str, seats: Iterable[Seated]) -> bool:
    """Say whether a line starts with a seated player's name, and has a figure after it."""
    act, starts = line.removeprefix("Player "), (f"{seat.player} " for seat in seats)
    return any(act.startswith(start) and _DIGIT.search(act, len(start)) for start in starts)


def trimmed(text: str) -> str:
    return "\n".join(map(str.strip, text.split("\n")))


def _evenly_spaced(text: str) -> str:
    """Trim each line, and close up runs of spaces above the seats, where rooms pad their words."""
    head, seat, rest = trimmed(text).partition("\nSeat ")
    return _SPACES.sub(" ", head) + seat + rest


def _plain(text: str) -> str:
    """Replace the spaces and dashes that a forum or a word processor puts in."""
    return text.replace("\xa0", " ").replace(" \u2013 ", " - ").replace(" \u2014 ", " - ")


def has(document: Document, sign: re.Pattern[str]) -> bool:
    """Say whether a file starts with a format's sign."""
    return bool(sign.search(_plain(document.head)))


def cut(
    document: Document, start: re.Pattern[str], example: str
) -> tuple[Block | Bad, Iterator[Block | Bad]]:
    """Cut a file into the text before the first `start`, and the blocks that begin at each."""
    pieces = driver.blocks(
        map(_plain, document.chunks()), lambda text: [m.start() for m in start.finditer(text)]
    )
    opening, first = next(pieces), next(pieces, None)
    if first is None:
        raise Unreadable(f"no line is like '{example}', with which this format starts")
    return opening, chain([first], pieces)


def read_hands(
    document: Document, start: re.Pattern[str], example: str, tell: _Tell, end: re.Pattern[str]
) -> Iterator[Item]:
    """Read a file in which `start` finds each hand, with its number as the first group.

    `tell` is given each hand's lines without their margins. `end` is found in a hand that has been
    written to its end.
    """
    opening, pieces = cut(document, start, example)
    if isinstance(opening, Bad):
        yield opening
    elif re.search(r"(?mi)^\s*Seat[ +]\d|\bfolds\b", opening.text):
        cause = "this starts with part of a hand that has no first line, and is not read"
        yield Note.of(Topic.CUT_OFF, 1, cause)
    yield from unfinished.read(
        document, with_following(pieces), partial(_numbered, start, tell), end.search
    )


def _numbered(start: re.Pattern[str], tell: _Tell, block: Block) -> Iterator[Told]:
    assert isinstance(block, Followed)
    try:
        yield from tell(block.reworded(_evenly_spaced))
    except TrackerError as error:
        found = start.match(block.text)
        yield driver.bad(error, block.line, found and found[1])


def with_following(pieces: Iterable[Block | Bad]) -> Iterator[Followed | Bad]:
    for piece, following in pairwise(chain(pieces, [Block(0, "")])):
        if isinstance(piece, Block):
            piece = Followed(*piece)
            piece.following = following.text if isinstance(following, Block) else ""
        yield piece


def changed(move: Move, verb: Verb, chips: int | None = None) -> Move:
    """Copy a move with another verb, and perhaps another amount."""
    return verb, move[1], move[2] if chips is None else chips, move[3], move[4]
