"""Reads PHH, the TOML format of the research data sets: a hand to a `.phh`, many to a `.phhs`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from operator import sub
from typing import Any, NamedTuple

import rtoml

from tracker import money
from tracker.errors import TrackerError, Unreadable
from tracker.messages import Flag, Message
from tracker.play.table import BOTTOMLESS
from tracker.play.telling import Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, RecordedRound
from tracker.readers.rooms import common, driver, unfinished
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.phh import identity, moves
from tracker.readers.rooms.phh.fields import Fields, exact
from tracker.readers.text import Document

_REQUIRED = [re.compile(rf"^[ \t]*+{field}[ \t]*+=", re.M) for field in ("variant", "actions")]
_WHERE = re.compile(r" at line (\d+) column \d+$")
_OF_A_HAND = frozenset(("variant", "actions", "starting_stacks"))

_HEADING = r"""^[ \t]*+\[[ \t]*+(?:[^\W_][\w-]*+|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\][ \t]*+(?:#.*)?$"""
# A table whose name starts with `_`, or holds a dot, is usually a user's field within a hand.
# What is followed by the rest of an array is an item of it.
_START = re.compile(rf"({_HEADING})(?!\s*+[\],])", re.MULTILINE)
_BRACKET_FIRST = re.compile(r"\n[ \t]*+\[")
_TOKEN = re.compile(
    _START.pattern + "|(\"\"\"|''')" + r"""|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#.*""", re.MULTILINE
)
_END_BY_QUOTES = {
    '"""': re.compile(r'(?:[^"\\]++|\\.|"(?!""))*+"{3,5}', re.DOTALL),
    "'''": re.compile(r"(?:[^']++|'(?!''))*+'{3,5}"),
}


class _Origin(NamedTuple):
    """The folder, file and `--unit` that a hand comes with."""

    folder: str
    stem: str
    unit: str | None


def detect(document: Document) -> bool:
    if document.suffix in (".phh", ".phhs"):
        return True
    return "variant" in document.head and all(each.search(document.head) for each in _REQUIRED)


def read(document: Document, options: Options) -> Iterator[Item]:
    own = partial(tell, _Origin(document.folder or document.stem, document.stem, options.unit))
    blocks = driver.blocks(document.chunks(), _Sections())
    opening, following = next(blocks), next(blocks, None)
    if following is None:
        # Most files are one hand, which is read quicker without the batches that long files need.
        if hands := driver.told(own, opening):
            return driver.replayed(hands)
    else:
        items = unfinished.read(document, chain([opening, following], blocks), own, _has_ended)
        if first := next(items, None):
            return chain([first], items)
    raise Unreadable("there is no hand in this file")


def tell(context: _Origin, block: Block) -> Iterator[Telling | Bad]:
    parsed = _parsed(*block)
    if isinstance(parsed, Bad):
        yield parsed
        return
    # Most blocks are one hand and nothing else.
    nested = "variant" not in parsed or block.text.count("variant") > 1
    hands: list[tuple[str | None, dict[str, Any]]]
    hands = list(_hands(None, parsed)) if nested else [(None, parsed)]
    if parsed and not hands:
        # It will say what it lacks.
        name, table = next(iter(parsed.items()))
        hands = [(name, table) if isinstance(table, dict) else (None, parsed)]
    line, at = block.line, 0
    for index, (section, table) in enumerate(hands):
        if index and (at := block.text.find("\n[", at + 1)) > 0:
            line = block.line + block.text.count("\n", 0, at + 1)
        try:
            yield _told(table, line, context.stem if section is None else section, context)
        except TrackerError as error:
            yield Bad(line, str(error))


def _hands(name: str | None, table: dict[str, Any]) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """Find each table that is a hand, under whatever name or at whatever depth, with that name."""
    if len(_OF_A_HAND.intersection(table)) > 1:
        yield name, table
    for key, value in table.items():
        if type(value) is dict:
            yield from _hands(key, value)
        elif type(value) is list and value and type(value[0]) is dict:
            for index, each in enumerate(value):
                yield from _hands(f"{key}.{index}", each) if type(each) is dict else ()


def _parsed(line: int, text: str) -> dict[str, Any] | Bad:
    """Parse the TOML that starts at this line of the file."""
    try:
        return rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        if "\xa0" in text:
            # A hand that is copied from a web page has no-break spaces, which TOML does not allow.
            return _parsed(line, text.replace("\xa0", " "))
        cause = str(error)
        if where := _WHERE.search(cause):
            line += min(int(where[1]) - 1, text.rstrip().count("\n"))
            cause = cause[: where.start()]
        return Bad(line, f"this is not TOML, as PHH must be: {cause[:100]}")


def _has_ended(text: str) -> bool:
    """Say whether a block is whole. One of many hands may break off in or before its actions."""
    if not _START.match(text):
        return True
    fault = _parsed(0, text)
    if isinstance(fault, Bad):
        return fault.line < text.rstrip().count("\n")
    return "actions" in text


def _told(table: dict[str, Any], line: int, place: str, context: _Origin) -> Telling:
    setting = moves.setting_of(table)
    fields = setting.fields.for_hand(table)
    date, time = fields.when()
    unit = fields.currency or fields.unit or context.unit or fields.currency_by_sign
    telling = Telling(
        line=line,
        event=identity.event(fields.event, context.folder, date),
        key=None,
        room=setting.room,
        number=fields.label("hand"),
        table=fields.label("table"),
        game=fields.game,
        limit=fields.limit,
        stakes=setting.stakes,
        unit=unit or money.CHIPS,
        for_money=fields.for_money,
        time=time,
        former_time=fields.former_time,
        seats=setting.seats,
        habits=setting.habits,
        moves=[*setting.posts, *moves.actions(fields)],
        wording=fields.actions,
    )
    if "_tracker_posts" in table:
        moves.restore_late_posts(telling.moves, fields.amounts("_tracker_posts"))
    identity.identify(telling, fields, place)
    settled = not _take_result(telling, fields)
    if fields.venue or fields.unknown_zone or "_results" in table:
        telling.review = partial(_caveats, fields, settled)
    return telling


def _take_result(telling: Telling, fields: Fields) -> bool:
    """Add the hand's recorded result to its telling, and say whether it has one."""
    if "finishing_stacks" in fields.table:
        finishing = fields.amounts("finishing_stacks", unknown=True)
        if BOTTOMLESS not in finishing + fields.stacks:
            telling.nets = list(map(sub, finishing, fields.stacks))
            telling.nets += [0] * (len(telling.seats) - fields.seats)
            return True
    # Converters write zeros where they found no winner.
    collected = fields.amounts("winnings") if "winnings" in fields.table else []
    telling.moves += [(Verb.COLLECT, seat, n, (), None) for seat, n in enumerate(collected) if n]
    return any(collected)


def _caveats(fields: Fields, settled: bool, recorded: RecordedRound) -> Iterator[str]:
    """List what the user should know of a hand, once it has been replayed."""
    if fields.venue and fields.for_money:
        if recorded.unit == money.CHIPS and not (fields.currency or fields.currency_by_sign):
            yield Message(
                "the currency's sign in {cash} is not known, so the unit is chips; see ",
                Flag("unit"),
            )
        if settled:
            yield "no result or rake is recorded for {cash}, so winners get the whole pot"
        if BOTTOMLESS in fields.stacks and sum(not hand.folded for hand in recorded.hands) > 1:
            yield "stacks are unknown in {cash} shown down, so a short all-in counts as a full call"
    if fields.unknown_zone:
        yield common.zone_caveat(fields.unknown_zone)
    # The computer poker competition's scores, which need not be whole chips.
    scores = fields.table.get("_results")
    winnings = [money.decimal(hand.winnings) for hand in recorded.hands]
    if isinstance(scores, list) and list(map(exact, scores)) != winnings:
        yield "the field _results is not used, and differs from the winnings of {hands}"


class _Sections:
    """Finds where hands start in each piece of a file in turn, but never within a long string."""

    def __init__(self) -> None:
        self.quotes: str | None = None

    def __call__(self, text: str) -> Iterator[int]:
        if not self.quotes and '"""' not in text and "'''" not in text:
            # Most files are one hand, and looking for a line's start is slow.
            if _BRACKET_FIRST.search("\n" + text):
                yield from [found.start() for found in _START.finditer(text)]
            return
        at = 0
        while found := (
            _END_BY_QUOTES[self.quotes].match(text, at) if self.quotes else _TOKEN.search(text, at)
        ):
            if found.lastindex == 1:
                yield found.start()
            self.quotes = found[2] if found.lastindex == 2 else None
            at = found.end()
