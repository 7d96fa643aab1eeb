"""Winamax tournament summaries: the player's own finish, and one summary for each entry."""

import re
from collections.abc import Iterator
from itertools import groupby

from tracker import money
from tracker.errors import TrackerError, quoted
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item
from tracker.readers.rooms.common import HERO, amount, currency, moment
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.finishes import RoomFinish, fee_of, night_of, price_of, summaries
from tracker.readers.rooms.grammar import MONEY, has
from tracker.readers.text import Document

_START = re.compile(r"(?m)^[ \t]*Winamax Poker - Tournament summary.{0,300}\((\d{1,20})\)")
_TITLE = re.compile(r"Tournament summary ?:(.{0,300})\(\d{1,20}\)")
_FIELD = re.compile(
    r"(?m)^(Player|Buy-In|Rebuy cost|Addon cost|Your rebuys|Your addons|Registered players"
    r"|Tournament started|You finished in|You won)\b ?:? ?(.*)"
)


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    found = summaries(document, _START, "Winamax Poker - Tournament summary : Expresso(123)")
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
    finishes = [_finish(line, fields) for line, fields in entries.items()]
    # The field grows until registration closes.
    *_, last = entries.values()
    started = moment(last.get("Tournament started", ""))
    entrants = _count(last.get("Registered players", ""))
    buy_in = price_of(last["Buy-In"])
    day, fee = started and started.day, fee_of(last["Buy-In"])
    title = named[1] if (named := _TITLE.search(blocks[0].text)) else None
    return night_of("Winamax", number, day, finishes, entrants, buy_in, fee, title)


def _finish(line: int, fields: dict[str, str]) -> RoomFinish:
    if "Buy-In" not in fields or "You finished in" not in fields:
        raise TrackerError("it is cut off, or lacks its buy-in or its place")
    paid = price_of(fields["Buy-In"])
    for cost, times in (("Rebuy cost", "Your rebuys"), ("Addon cost", "Your addons")):
        if paid is not None and (count := _count(fields.get(times, ""))):
            price = price_of(fields.get(cost, ""))
            paid = None if price is None else paid + count * price
    place = _count(fields["You finished in"])
    lacks = "" if place else "the player had not finished, so there is no place or prize yet"
    prize = bounties = 0
    for part in filter(None, fields.get("You won", "").split(" + ")):
        if re.fullmatch(MONEY, cash := part.removeprefix("Bounty ")):
            prize += amount(cash)
            bounties += amount(cash) if cash != part else 0
        else:
            lacks = f"a prize of unknown worth ({quoted(part)})"
    unit = currency(fields["Buy-In"]) or ("EUR" if not paid else money.PLAY)
    return RoomFinish(
        line=line,
        player=fields.get("Player") or HERO,
        unit=unit,
        place=place,
        paid=paid,
        prize=None if lacks and not prize else prize,
        lacks=lacks,
        bounties=bounties,
    )


def _count(text: str) -> int | None:
    return int(found[0]) if (found := re.match(r"[0-9]{1,9}", text)) else None
