"""Reads duels: ten cards a line, five for each of two players, as in Project Euler 54."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker import names
from tracker.errors import TrackerError, Unreadable
from tracker.messages import Flag, Message
from tracker.names import counted
from tracker.readers import deals
from tracker.readers.options import Options
from tracker.readers.records import Duels, Item
from tracker.readers.text import Document
from tracker.rules.cards import DECK, parse_cards, refuse_repeats, split_word, words

# Below this many characters, loading NumPy takes longer than it saves.
LARGE = 500_000

_GAP = r"""[\s,;|"'“”‘’\[\]()\ufe0e\ufe0f\u200b]*+"""
_CARD = r"(?:10|[2-9TJQKA])[CDHS♣♧♦♢♥♡❤♠♤]"
_AGAINST = r"(?:vs?\.?|versus|[-–—/])"
_HAND_THEN_NAME = re.compile(
    rf"((?:{_GAP}{_CARD}){{5}})[\ufe0e\ufe0f]?[\s,;|\"\])]++(?:(?!(?-i:V)\.?\s){_AGAINST}[\s,;|]++)?(.+)",
    re.I,
)
_VERSUS = re.compile(rf"(?<=[\s,;|]){_AGAINST}(?=[\s,;|])", re.I)
_RANK_AND_LETTER = re.compile(r"(?:\d\d?|[TJQKA])[^\W\d]|[CDHS][TJQKA]", re.I)
# `3.`, `Game 3:`, or a first cell that counts the rows.
_NUMBERING = re.compile(
    r"""\s*+"?(?:(?:game|round|hand|deal|duel) #?\d++:|\d++(?:[.)]\s|"?[,;\t]))""", re.I
)
# One word, and perhaps a number: names in which the general parser finds nothing to weigh.
_SIMPLE = r"((?!(?i:versus|[TJQKA][CDHS]\w*) )[A-Za-z]\w{2,40}+(?: \d{1,9})?): (\w\w(?: \w\w){4})"
_SIMPLY_NAMED = re.compile(rf"^{_SIMPLE} ++{_SIMPLE}$", re.M | re.A)
_DIVIDER = re.compile(r"[,;|\t]")


class Duel(NamedTuple):
    first: str
    second: str
    players: tuple[str, str] | None


def detect(document: Document) -> bool:
    lines = deals.sample(document)
    sure = sum(_count_cards(line)[0] >= 8 for line in lines)
    return deals.is_deals(document, lines, _resembles, sure)


def read(document: Document, options: Options) -> Iterator[Item]:
    seats = options.players or names.DUELLISTS
    if len(seats) != 2:
        raise Unreadable(Message("a duel has two players; pass ", Flag("players"), " A,B"))
    lines = deals.LineParser(lambda line: parse(line, options.shared_cards), _looks_like_a_deal)
    for numbers, chunk in lines.chunks(document):
        if document.size >= LARGE and (run := _parse_uniform(numbers, chunk, options.shared_cards)):
            lines.started = True
            yield run
        elif duels := (yield from lines.read(numbers, chunk)):
            named = any(duel.players for duel in duels.values())
            yield Duels(
                list(duels),
                [cards for duel in duels.values() for cards in duel[:2]],
                [name for duel in duels.values() for name in duel.players or seats]
                if named
                else None,
            )


def parse(line: str, shared_cards: bool) -> Duel:
    """Parse one line's hands, and its players where it names them."""
    players = None
    cards = line.split()
    if not DECK.issuperset(cards) or "\t" in line:
        if (number := _NUMBERING.match(line)) and line.count(":", number.end()) != 1:
            line = line[number.end() :]
        if ":" in line:
            players, line = _split_players(line)
        cards = _cards(_VERSUS.sub("|", line))
    if len(cards) != 10:
        raise TrackerError(f"{counted(len(cards), 'card')} where a duel has 10")
    first, second = cards[:5], cards[5:]
    if len(set(cards)) < 10:
        refuse_repeats(first)
        refuse_repeats(second)
        if not shared_cards:
            card = next(card for card in second if card in first)
            raise TrackerError(
                f"{card} is dealt twice (", Flag("shared_cards"), " lets both hands hold it)"
            )
    return Duel(" ".join(first), " ".join(second), players)


def _cards(line: str) -> list[str]:
    cards = parse_cards(line)
    if len(cards) == 10:
        # A mark that parts the line in two must fall between the hands.
        for divider in sorted(set(_DIVIDER.findall(line))):
            parts = [part for part in line.split(divider) if words(part)]
            if len(parts) == 2 and (size := len(parse_cards(parts[0]))) != 5:
                raise TrackerError(f"hands of {size} and {10 - size} cards, where each has 5")
    return cards


def _split_players(line: str) -> tuple[tuple[str, str], str]:
    """Split `Black: 2H ... White: 2C ...` into its players and its cards."""
    pieces = line.split(":")
    # A name may hold colons itself, so the first hand is the first piece that starts with one.
    for index in range(1, min(len(pieces) - 1, 20)):
        if match := _HAND_THEN_NAME.fullmatch(pieces[index]):
            first = ":".join(pieces[:index])
            second = ":".join([match[2], *pieces[index + 1 : -1]])
            players = _name(first), _name(second)
            if len(extra := words(players[1])) > 1 and DECK.issuperset(split_word(extra[0])):
                raise TrackerError("more than 5 cards in the first hand")
            if re.match(r"\(.*\) ", players[1]):
                raise TrackerError("a remark stands between the first hand and the second name")
            if names.fold(players[0]) == names.fold(players[1]):
                raise TrackerError(f"{players[0]} holds both hands")
            return players, f"{match[1]}|{pieces[-1]}"
    if len(pieces) == 3:
        seen = len(parse_cards(" ".join(words(pieces[1])[:-1][:5])))
        raise TrackerError(f"{counted(seen, 'card')} before the second name, where a hand has 5")
    raise TrackerError("a line that names players names both: `Ann: 5 cards  Bob: 5 cards`")


def _name(text: str) -> str:
    return names.checked(text.strip().strip(',;|"'))


def _count_cards(line: str) -> tuple[int, int]:
    """Count the pieces of a line that are cards, and all of its pieces."""
    cards = pieces = 0
    for word in words(line.replace(":", " ")):
        run = split_word(word)
        known = sum(card in DECK for card in run)
        is_run = known > len(run) / 2
        cards += known if is_run else 0
        pieces += len(run) if is_run else 1
    return cards, pieces


def _resembles(line: str) -> bool:
    cards, pieces = _count_cards(line)
    return cards >= 3 and cards >= pieces / 2


def _looks_like_a_deal(line: str) -> bool:
    """Tell whether a line is too much like a deal to be passed over as a title."""
    cards, pieces = _count_cards(line)
    misspelt = [word for word in words(line) if _RANK_AND_LETTER.fullmatch(word)]
    return cards >= 3 or cards >= pieces / 2 > 0 or len(misspelt) >= 6


def _parse_uniform(numbers: range, chunk: str, shared_cards: bool) -> Duels | None:
    """Parse a chunk's duels at once, where every line is its first one with other cards."""
    from tracker.readers.deals.arrays import hands_like_first_line

    if len(found := _SIMPLY_NAMED.findall(chunk) if ":" in chunk else []) == len(numbers):
        return _parse_named_chunk(numbers, found, shared_cards)
    line = chunk[: chunk.index("\n")]
    if "#" in line or _NUMBERING.match(line):
        return None
    try:
        duel = parse(line, shared_cards)
    except TrackerError:
        return None
    cards = hands_like_first_line(chunk, f"{duel.first} {duel.second}", duel.players, shared_cards)
    if cards is None:
        return None
    return Duels(numbers, cards, duel.players and duel.players * len(numbers))


def _parse_named_chunk(
    numbers: range, found: list[tuple[str, ...]], shared_cards: bool
) -> Duels | None:
    """Parse duels whose players change from line to line, as a round robin's do."""
    if any(line[0].lower() == line[2].lower() for line in found):
        return None
    run = _parse_uniform(
        numbers, "".join([f"{line[1]} {line[3]}\n" for line in found]), shared_cards
    )
    return run and run._replace(players=[name for line in found for name in line[::2]])
