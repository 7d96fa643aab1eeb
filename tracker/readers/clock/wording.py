"""The ways in which clocks word a step: in columns, or as a sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tracker.readers.sheets import cells, dates, grid
from tracker.readers.sheets.grid import Row

# In the order that they are tried. `clock` is all that leaves the players and the money alone.
_MOVES = {
    "undo": r"undo\w*|undid|un ?regist\w+|refund\w*|cancel\w*|void\w*",
    "bounty": r"bount(?:y|ies)",
    "clock": r"(?:closed?|ends?|ended|over|opens?|opened|period)$|level|break|paused?|resumed?",
    "add-on": r"add(?:s|ed)? ?ons?|top(?:s|ped)? ?up",
    "rebuy": r"re ?buys?|re ?bought|re ?ent(?:ry|ries|er|ers|ered)|(?:buys|bought) back",
    "join": r"(?:buys?|bought) ?ins?|entry|enter(?:s|ed)?|regist\w+|late reg|join(?:s|ed)?"
    r"|(?:check|sign)(?:s|ed)? ?(?:in|up)",
    "prize": r"pa(?:y|id) ?outs?|prizes?|winner|winnings|wins?|won|champion|deal|chop|cashed$",
    "cash": r"cash(?:es|ed)? ?out",
    "out": r"elimin\w+|bust\w*|knock\w*|ko(?: d|ed)?|out|finish(?:es|ed)|placed",
}
_PATTERNS = {move: re.compile(rf"\b(?:{words})\b") for move, words in _MOVES.items()}
_OF_THE_CLOCK = re.compile(r"seat|table|mov|chip|blind|round|clock|timer|start|colou?r|note|chat")
_HEADERS = {
    "step": "(?:event|action|activity|step|entry|transaction)(?: type)?|type|what",
    "player": "(?:player|entrant)s?(?: names?)?|names?|who|nickname",
    "by": "(?:(?:eliminated|knocked out|busted|bust|ko d|ko|killed|out) )?by|hit ?man|eliminator",
    "amount": "(?:amount|cost|price|paid|money|value)(?: [a-z]{3})?",
    "prize": "(?:prize|winnings|payout|won)(?: [a-z]{3})?",
    "place": "position|pos|place|rank|finish",
    "date": "date|day",
    "time": "time(?: ?stamp)?|date ?time|when",
    "night": "tournament(?: name)?|game",
}
AND = re.compile(r"\s*(?:[,;&/+]|\band\b)\s*")
_TIME = re.compile(
    r"(?i)\W*(?P<when>(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,]*)?"
    r"(?:\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?)?)[\s\]):,;|–-]*"
)
_OUT = r"(?:knock(?:s|ed) out|eliminate[sd]|bust(?:s|ed)(?: out)?|ko'?e?d)"
_ACTIVE = re.compile(rf"(?i)(?P<by>.+?) {_OUT} (?!(?:out|by|in|at|on|for|with)\b|[(\d])(?P<who>.+)")
_SENTENCE = re.compile(
    r"(?i)(?P<who>.+?)(?: (?:is|are|was|were|has|have|been|got|takes|took|an?|the))* "
    r"(?P<what>(?:buy|bought|re-?(?:buy|bought|ent)|add(?:s|ed)?[ -]?on|(?:un)?regist|enter|join"
    r"|elimin|bust|knock|out\b|finish|wins?\b|won\b|cashe[sd]).*)"
)
_PLACE = re.compile(r"(?i)[ ,(]*(?:\bin )?\b(\d+)(?:st|nd|rd|th)\b(?: place)?\)?")
_BY = re.compile(r"(?i)\bby (.+?)(?:,? (?:in|at|on|for) .*|,? and (?:wins|won) .*| \(.*)?$")
_SUM = r"\d+(?:[.,]\d+)*"
_AMOUNT = re.compile(
    rf"(?:[$€£] ?{_SUM}|{_SUM} ?[$€£]"
    rf"|(?:(?<=for )|(?<=wins )|(?<=won )){_SUM}(?![\d.,]* ?[a-df-z]))"
    r"(?: each)?"
)


class Logged(NamedTuple):
    """One line of a log, with its cells still as text."""

    line: int
    # A key of `_MOVES`, or empty if the words are unknown.
    move: str
    step: str
    player: str
    by: str = ""
    amount: str = ""
    prize: str = ""
    place: str = ""
    date: str = ""
    night: str = ""
    # Whether `player` may be a list.
    is_list: bool = True


def _words(text: str) -> str:
    return " ".join(cells.words(re.sub("(?<=[a-z])(?=[A-Z])", " ", text[:200])))


@lru_cache(maxsize=1 << 10)
def move_in(text: str, *, but: str = "") -> str:
    words = _words(text)
    found = (move for move, pattern in _PATTERNS.items() if move != but and pattern.search(words))
    return next(found, "clock" if _OF_THE_CLOCK.search(words) else "")


def _columns(header: Row) -> dict[str, int]:
    named = list(enumerate(map(_words, header.cells)))[::-1]
    return {f: at for f, words in _HEADERS.items() for at, h in named if re.fullmatch(words, h)}


def header_of(text: str) -> tuple[str, Row] | None:
    """Find the delimiter and the header of a log that has columns of steps and of players."""
    for delimiter, sample in grid.samples(text[:4000]):
        for row in sample[:12]:
            if _columns(row).keys() >= {"step", "player"}:
                return delimiter, row
    return None


def in_columns(header: Row, rows: Sequence[Row]) -> Iterator[Logged]:
    columns = _columns(header)
    is_list = "s" in (word[-1] for word in cells.words(header.cell(columns["player"])))
    for row in rows:
        said = {field: row.cell(at) for field, at in columns.items()}
        said = {field: text for field, text in said.items() if not cells.is_blank(text)}
        time = said.pop("time", "")
        if "date" not in said and not re.match(r"\d\d?:|0?[.,]\d", time) and dates.spelling(time):
            said["date"] = time
        if row.line > header.line and row.cells != header.cells and said.keys() >= {"player"}:
            step, is_each = said.pop("step", ""), "each" in said.get("amount", "").lower()
            yield Logged(row.line, move_in(step), step, **said, is_list=is_list or is_each)


def in_sentences(text: str) -> Iterator[Logged]:
    """Read lines such as `8:40pm Cy was eliminated by Ada`, and pass over all others."""
    for line, whole in enumerate(text.split("\n"), 1):
        plain = " ".join(whole[:400].replace('"', "").split())
        start = _TIME.match(plain)
        assert start
        date = start["when"] if re.match(r"\d+[-/.]", start["when"]) else ""
        logged = _sentence(line, plain[start.end() :].rstrip(".!,;"))
        if logged and not any(len(name.split()) > 4 for name in AND.split(logged.player)):
            yield logged._replace(date=date.strip(" ,"))


def _sentence(line: int, text: str) -> Logged | None:
    place = found[1] if (found := _PLACE.search(text)) else ""
    text = _PLACE.sub("", text)
    if not (said := _SENTENCE.fullmatch(text)) or move_in(said["who"]) == "clock" == move_in(text):
        return None
    amount = found[0] if (found := _AMOUNT.search(said["what"])) else ""
    if active := _ACTIVE.fullmatch(text):
        return Logged(line, "out", text, active["who"], active["by"], place=place)
    by = found[1] if (found := _BY.search(said["what"])) else ""
    # Only the first words say what happened: a name or a level may follow.
    move = move_in(re.split(r" (?:by|for|at|on level|in level|during|and) ", said["what"])[0])
    who = "" if "tournament" in cells.words(said["who"]) else said["who"]
    return Logged(line, move, text, who, by, amount, place=place) if who else None
