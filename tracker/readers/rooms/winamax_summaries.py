"""Winamax tournament summaries: the player's own finish, and one summary for each entry."""

import re
from collections.abc import Iterator
from itertools import groupby

from tracker import money
from tracker.errors import TrackerError
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item
from tracker.readers.rooms import finishes
from tracker.readers.rooms.common import HERO, amount, currency, moment
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.finishes import RoomFinish, fee_of, night_of, price_of
from tracker.readers.rooms.grammar import MONEY, has
from tracker.readers.text import Document

_START = re.compile(r"(?m)^[ \t]*Winamax Poker - Tournament summary.{0,300}\((\d{1,20})\)")
_TITLE = re.compile(r"Tournament summary ?:(.{0,300})\(\d{1,20}\)")
_FIELD = re.compile(
    r"(?m)^(Player|Buy-In|Rebuy cost|Addon cost|Your rebuys|Your addons|Registered players"
    r"|Tournament started|You finished in|You won)\b ?:? ?(.*)"
)
_REBUYS = (("Rebuy cost", "Your rebuys"), ("Addon cost", "Your addons"))


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    found = finishes.summaries(
        document, _START, "Winamax Poker - Tournament summary : Expresso(123)"
    )
    for number, entries in groupby(found, lambda each: each[0]):
        blocks = [block for _, block in entries]
        try:
            yield from _night(number, blocks)
        except TrackerError as error:
            yield Bad(blocks[0].line, f"tournament #{number}: {error}")


def _night(number: str, blocks: list[Block]) -> Iterator[Item]:
    # A summary that is there twice is still one entry.
    lines = {block.text.strip(): block.line for block in blocks}
    entries = {line: dict(_FIELD.findall(text)) for text, line in lines.items()}
    own = [_finish(line, fields) for line, fields in entries.items()]
    # The field grows until registration closes.
    *_, last = entries.values()
    started = moment(last.get("Tournament started", ""))
    entrants = _count(last.get("Registered players", ""))
    buy_in = price_of(last["Buy-In"])
    day, fee = started and started.day, fee_of(last["Buy-In"])
    title = named[1] if (named := _TITLE.search(blocks[0].text)) else None
    return night_of("Winamax", number, day, own, entrants, buy_in, fee, title)


def _finish(line: int, fields: dict[str, str]) -> RoomFinish:
    if "Buy-In" not in fields or "You finished in" not in fields:
        raise TrackerError("it is cut off, or lacks its buy-in or its place")
    bought = ((_count(fields.get(times, "")), fields.get(cost, "")) for cost, times in _REBUYS)
    paid = finishes.with_rebuys(price_of(fields["Buy-In"]), bought)
    place = _count(fields["You finished in"])
    prize, bounties, lacks = _prize(fields.get("You won", ""))
    if not (place or lacks):
        lacks = "the player had not finished, so there is no place or prize yet"
    unit = currency(fields["Buy-In"]) or ("EUR" if not paid else money.PLAY)
    player, known = fields.get("Player") or HERO, None if lacks and not prize else prize
    return RoomFinish(line, player, unit, place, paid, known, lacks, bounties)


def _prize(won: str) -> tuple[int, int, str]:
    """Add up the money that was won and its bounties, and say what else was won."""
    prize, bounties, lacks = 0, 0, ""
    for part in filter(None, won.split(" + ")):
        if re.fullmatch(MONEY, cash := part.removeprefix("Bounty ")):
            prize += amount(cash)
            bounties += amount(cash) if cash != part else 0
        else:
            lacks = finishes.unknown_prize(part)
    return prize, bounties, lacks


def _count(text: str) -> int | None:
    return int(found[0]) if (found := re.match(r"[0-9]{1,9}", text)) else None
