"""Reads ladders: a line of `cards bid [player]` for each hand, as in Camel Cards."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.readers import deals
from tracker.readers.options import Options
from tracker.readers.records import Bids, Item
from tracker.readers.text import Document
from tracker.rules.camel import CAMEL
from tracker.rules.cards import RANKS

_GAP = r"""[\s,;|"']"""
_ONE = r"""(?:10|[^\s,;|"'])"""
_CARDS = re.compile(rf"""{_GAP}*+({_ONE}(?:{_GAP}++{_ONE}){{4}}(?={_GAP})|[^\s,;|"':]*+)["']?:?""")
_DELIMITER = re.compile(r"[^\S\t]*+([,;|\t])")
# A no-break space between digits marks thousands, where the cards end in an ordinary one.
_BID_THEN_NAME = re.compile(
    r"(?: \s*+(\d{1,3}(?:[\xa0\u202f]\d{3})+)(?!\S)"
    r"""|\s*+"([^"]*+)"|\s*+((?:[^\s,;|]|,(?=\d))*+))[\s,;|]*+(.*)"""
)
_DECIMAL_COMMA = re.compile(r"""^[^;]*;[\s"]*[\d.]+,\d\d?(?![\d,])""")
_UNITS = "chips?|usd|eur|gbp"
_NO_NAME = re.compile(rf"//|[$€£¥₹]$|(?:{_UNITS})$", re.I)
_CELL_BY_HEADER = {"cards": 0, "hand": 0, "bid": 1, "bet": 1, "player": 2, "name": 2}
_OTHER = -1
_USUAL_ORDERS = ([0, 1], [0, 1, 2])
_HAND = re.compile(rf"\b[{RANKS}]{{5}}\b")
_PLAIN_HAND = rf"[{RANKS}]{{5}} [0-9]{{1,9}}+"
# By the number of cells in a line.
_PLAIN_LINES = {
    2: re.compile(rf"(?:{_PLAIN_HAND} *+\n)*+"),
    3: re.compile(rf"(?:{_PLAIN_HAND} (?!(?i:{_UNITS})\b)[A-Za-z][A-Za-z0-9_]{{0,40}}+ *+\n)*+"),
}


class Bid(NamedTuple):
    cards: str
    bid: int
    player: str | None


def detect(document: Document) -> bool:
    lines = deals.sample(document)
    if _header(lines):
        return True
    alike = [_split(line)[0] for line in lines if _resembles(line)]
    # Hands of digits alone could as well be the ids or dates of a results sheet.
    if not all(cards.isdigit() for cards in alike):
        return deals.is_deals(document, lines, _resembles, len(alike))
    whole = all(len(cards) == 5 and not cards.strip(RANKS) for cards in alike)
    return whole and deals.is_deals(
        document, lines, _resembles, len(alike) * (len(alike) == len(lines))
    )


def read(document: Document, options: Options) -> Iterator[Item]:
    seats = options.players or (names.UNNAMED,)
    if len(seats) != 1:
        raise Unreadable(
            Message(Flag("players"), " gives a ladder one name, for its hands that have none")
        )
    first = deals.sample(document)
    header = _header(first)
    in_order = header.in_order if header and header.order not in _USUAL_ORDERS else str
    mark = options.decimal or ("comma" if any(map(_DECIMAL_COMMA.search, first)) else None)
    lines = deals.LineParser(
        lambda line: parse(in_order(line), mark), _looks_like_a_deal, header.line if header else ""
    )
    for numbers, chunk in lines.chunks(document):
        if in_order is str and (run := _parse_plain(numbers, chunk)):
            lines.started = True
            yield run
        elif hands := (yield from lines.read(numbers, chunk)):
            cards, bids, players = zip(*hands.values(), strict=True)
            named = [player or seats[0] for player in players] if any(players) else None
            yield Bids(list(hands), cards, bids, named)


class _Header(NamedTuple):
    """A header that names the cells, and may put them in another order, among others."""

    line: str
    delimiter: str
    order: list[int]

    def in_order(self, line: str) -> str:
        cells = line.split() if self.delimiter == " " else _cells(line, self.delimiter)
        by_place = dict(zip(self.order, cells, strict=False))
        if len(cells) > len(self.order):
            raise TrackerError("more cells than the header names")
        return ";".join('"{}"'.format(by_place.get(at, "").replace('"', '""')) for at in range(3))


def _header(lines: list[str]) -> _Header | None:
    for line in lines[:3]:
        delimiter = next((each for each in ",;|\t" if each in line), " ")
        cells = line.split(delimiter.strip() or None)
        order = [_CELL_BY_HEADER.get(cell.strip(' "').lower(), _OTHER) for cell in cells]
        known = sorted(each for each in order if each != _OTHER)
        if known in _USUAL_ORDERS and (known == sorted(order) or any(map(_HAND.search, lines))):
            return _Header(line, delimiter, order)
    return None


def _parse_plain(numbers: range, chunk: str) -> Bids | None:
    """Parse a chunk's hands at once, where every line is written in the simplest way."""
    import numpy as np

    for delimiter in ",;|\t":
        if delimiter in chunk and " " not in chunk:
            chunk = chunk.replace(delimiter, " ")
    for width, pattern in _PLAIN_LINES.items():
        if pattern.fullmatch(chunk):
            cells = chunk.split()
            bids = (np.fromstring(" ".join(cells[1::width]), np.int64, sep=" ") * 100).tolist()
            return Bids(numbers, cells[::width], bids, cells[2::3] if width == 3 else None)
    return None


def parse(line: str, mark: money.DecimalMark | None) -> Bid:
    """Parse one line's hand."""
    written, rest = _split(line)
    cards, _ = CAMEL.read(written)
    bid, player = _bid_and_player(rest)
    if not bid:
        raise TrackerError(f"{cards} has no bid")
    if bid[0] in "-−":
        raise TrackerError(f"the bid {quoted(bid)} is negative")
    try:
        amount = money.parse(bid, mark)
    except TrackerError as error:
        raise TrackerError("bad bid: ", str(error)) from None
    if deals.HAND_AND_BID.search(player):
        raise TrackerError("two hands on one line")
    if _NO_NAME.match(player):
        raise TrackerError(
            f"{quoted(player)} is no player; a unit is ", Flag("unit"), ", and a comment is #"
        )
    return Bid(cards, amount, names.checked(player) if names.tidy(player) else None)


def _split(line: str) -> tuple[str, str]:
    match = _CARDS.match(line)
    assert match
    return match[1], line[match.end() :]


def _bid_and_player(rest: str) -> tuple[str, str]:
    """Split what follows the cards. The mark that ends the cards also ends the bid."""
    delimiter = match[1] if (match := _DELIMITER.match(rest)) else " "
    cells = [rest] if delimiter == " " else _cells(rest, delimiter)[1:]
    if delimiter == " " or (len(cells) == 1 and re.search(r"\d\s+[^\d\s]", cells[0])):
        match = _BID_THEN_NAME.match(cells[0])
        assert match
        cells = [match[1] or match[2] or match[3] or "", _unquoted(match[4])]
    bid, player, *more = [*cells, "", ""]
    digits = r"\d{3}\b|\d\d?$" if delimiter == "," else r"\d{3}\b"
    if delimiter in " ," and bid[-1:].isdigit() and re.match(digits, player):
        raise TrackerError(
            f"{quoted(bid + delimiter + player)} may be one bid, or a bid and a player;"
            " put the bid in double quotes, or part the cells with semicolons"
        )
    if any(more):
        raise TrackerError("more cells than cards, bid and player")
    return bid, player


def _cells(rest: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([rest], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise TrackerError(f"the cells cannot be read ({error})") from None
    cells = [cell.strip() for cell in cells]
    # Tabs may only line the cells up; any other empty cell counts, unless it is at the end.
    if delimiter == "\t":
        cells[1:] = filter(None, cells[1:])
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(name: str) -> str:
    name = name.strip().rstrip(",;| \t")
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] == '"' else name


def _likeness(line: str) -> tuple[int, int, bool]:
    """Count the ranks and other characters where the cards stand, and tell if a bid follows."""
    written, rest = _split(line)
    cards = re.sub(_GAP, "", written).upper().replace("10", "T")
    ranks = sum(card in RANKS for card in cards)
    return ranks, len(cards) - ranks, re.match(rf"{_GAP}*[-+$€£]?\d", rest) is not None


def _resembles(line: str) -> bool:
    ranks, others, has_bid = _likeness(line)
    if (ranks, others) == (5, 0):
        return has_bid or not _split(line)[0].isdigit()
    return has_bid and (ranks, others) in ((4, 1), (4, 0), (6, 0))


def _looks_like_a_deal(line: str) -> bool:
    """Tell whether a line is too much like a hand to be passed over as a title."""
    ranks, others, has_bid = _likeness(line)
    if has_bid:
        return (ranks >= 3 and others <= min(2, ranks - 2)) or (ranks > 0 and not others)
    return ranks >= 4 and (not others or ranks + others == 5 or line.strip()[-1].isdigit())
