"""PHH, the open TOML format of the research data sets: a hand to a `.phh`, many to a `.phhs`."""

import re
import tomllib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from operator import sub
from typing import Any, NamedTuple

from tracker import money
from tracker.errors import TrackerError, Unreadable
from tracker.play.seating import BOTTOMLESS
from tracker.play.telling import Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, RecordedRound
from tracker.readers.rooms import common, driver
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.phh import identity, moves, toml
from tracker.readers.rooms.phh.fields import Fields
from tracker.readers.rooms.phh.setting import setting_of
from tracker.readers.text import Document

_REQUIRED = [re.compile(rf"^[ \t]*+{field}[ \t]*+=", re.M) for field in ("variant", "actions")]
_WHERE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_OF_A_HAND = frozenset(("variant", "actions", "starting_stacks"))
# The characters of a few hands.
_SHORT = 10_000


class Context(NamedTuple):
    """What a hand takes from its file and its import."""

    folder: str
    stem: str
    unit: str | None


def detect(document: Document) -> bool:
    if document.suffix in (".phh", ".phhs"):
        return True
    return "variant" in document.head and all(each.search(document.head) for each in _REQUIRED)


def read(document: Document, options: Options) -> Iterator[Item]:
    own = partial(tell, Context(document.folder or document.stem, document.stem, options.unit))
    blocks = driver.blocks(document.chunks(), toml.Sections())
    if 0 < document.size < _SHORT:
        # Told now and replayed when asked for, so that a folder's files take each step together.
        if hands := [hand for block in blocks for hand in driver.told(own, block)]:
            return driver.replayed(hands)
    elif first := next(items := driver.read(document, blocks, own), None):
        return chain([first], items)
    raise Unreadable("there is no hand in this file")


def tell(context: Context, block: Block) -> Iterator[Telling | Bad]:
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
    """Each table that is a hand, under whatever name or at whatever depth, with that name."""
    if len(_OF_A_HAND.intersection(table)) > 1:
        yield name, table
    for key, value in table.items():
        if type(value) is dict:
            yield from _hands(key, value)
        elif type(value) is list and value and type(value[0]) is dict:
            for index, each in enumerate(value):
                yield from _hands(f"{key}.{index}", each) if type(each) is dict else ()


def _parsed(line: int, text: str) -> dict[str, Any] | Bad:
    try:
        return toml.loads(text)
    except tomllib.TOMLDecodeError as error:
        if "\xa0" in text:
            # A hand that is copied from a web page has no-break spaces, which TOML does not allow.
            return _parsed(line, text.replace("\xa0", " "))
        cause = str(error)
        if where := _WHERE.search(cause):
            line += int(where[1]) - 1 if where[1] else text.rstrip().count("\n")
            cause = cause[: where.start()] if where[1] else "it is cut off"
        return Bad(line, f"this is not TOML, as PHH must be: {cause[:1].lower()}{cause[1:100]}")
    except Unreadable as error:
        return Bad(line + (error.line or 1) - 1, str(error))
    except (ValueError, ArithmeticError, RecursionError):
        return Bad(line, "a number is too long, or arrays are nested too deeply")


def _told(table: dict[str, Any], line: int, place: str, context: Context) -> Telling:
    setting = setting_of(table)
    fields = setting.fields.of(table)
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
    """Whether the hand records one."""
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
    if fields.venue and fields.for_money:
        if recorded.unit == money.CHIPS and not (fields.currency or fields.currency_by_sign):
            yield "the currency's sign in {cash} is not known, so the unit is chips; see --unit"
        if settled:
            yield "no result or rake is recorded for {cash}, so winners get the whole pot"
        if BOTTOMLESS in fields.stacks and sum(not hand.folded for hand in recorded.hands) > 1:
            yield "stacks are unknown in {cash} shown down, so a short all-in counts as a full call"
    if fields.unknown_zone:
        yield common.zone_caveat(fields.unknown_zone)
    # The computer poker competition's scores, which need not be whole chips.
    scores = fields.table.get("_results")
    if isinstance(scores, list) and scores != [money.decimal(h.winnings) for h in recorded.hands]:
        yield "the field _results is not used, and differs from the winnings of {hands}"
