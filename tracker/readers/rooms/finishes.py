"""Builds tournaments of which a room tells only some finishes, such as the player's own."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker.errors import Unreadable, quoted
from tracker.messages import Topic
from tracker.readers.records import Bad, Event, Item, Night, NightResult, Note, RecordedRound
from tracker.readers.rooms.common import local_amount, tournament_event
from tracker.readers.rooms.driver import Block
from tracker.readers.rooms.grammar import MONEY, cut, trimmed
from tracker.readers.text import Document


class RoomFinish(NamedTuple):
    """One entry. None is what the file does not give in money."""

    line: int
    player: str
    unit: str
    place: int | None
    # Buy-in, rebuys and add-ons together.
    paid: int | None
    # With any bounties.
    prize: int | None
    # What else the result lacks, in words.
    lacks: str = ""
    # The part of the prize that was bounties.
    bounties: int | None = None


def summaries(
    document: Document, start: re.Pattern[str], example: str
) -> Iterator[tuple[str, Block]]:
    """Yield each summary that `start` finds, with the first group of that pattern."""
    _, pieces = cut(document, start, example)
    for piece in pieces:
        if isinstance(piece, Bad):
            raise Unreadable(piece.cause, piece.line)
        found = start.match(piece.text)
        yield found[1] if found else "", Block(piece.line, trimmed(piece.text))


def price_of(text: str) -> int | None:
    """Add up a buy-in such as `4.50€ + 0.50€`, if it is all money."""
    parts = [part.strip() for part in text.split("+")]
    is_money = all(re.fullmatch(MONEY, part) for part in parts)
    return sum(map(local_amount, parts)) if is_money else None


def fee_of(text: str, part: int = -1) -> int | None:
    """Read the room's part of a buy-in that has more than one."""
    return price_of(text.split("+")[part]) if "+" in text else None


def with_rebuys(paid: int | None, bought: Iterable[tuple[int | None, str]]) -> int | None:
    """Add rebuys and add-ons, each a count and a price, to a buy-in. None if any is not money."""
    for count, text in bought:
        if count and paid is not None:
            price = price_of(text)
            paid = None if price is None else paid + count * price
    return paid


def unknown_prize(text: str) -> str:
    return f"a prize of unknown worth ({quoted(text)})"


def night_of(
    room: str,
    number: str,
    day: dt.date | None,
    finishes: Sequence[RoomFinish],
    entrants: int | None = None,
    buy_in: int | None = None,
    fee: int | None = None,
    title: str | None = None,
) -> Iterator[Item]:
    """Yield the night that the tournament's hands join, and notes of what its money lacks."""
    event = tournament_event(room, number, day, title)
    results = tuple(map(_result, finishes))
    line = finishes[0].line
    yield Night(line, event, event.key, results, entrants, buy_in, scored=False, fee=buy_in and fee)
    for gap in dict.fromkeys(gap for finish in finishes for gap in _gaps(finish)):
        yield Note.of(Topic.INCOMPLETE_FINISH, line, f"tournament #{number}: {gap}")


def _gaps(finish: RoomFinish) -> list[str]:
    gaps = [finish.lacks] if finish.lacks else []
    if finish.paid is None:
        gaps.append("the buy-in is not given in money")
    if finish.prize is None and not finish.lacks:
        gaps.append("the prize is not given in money")
    return gaps


def _result(finish: RoomFinish) -> NightResult:
    net = (finish.prize or 0) - (finish.paid or 0)
    return NightResult(
        line=finish.line,
        player=finish.player,
        unit=finish.unit,
        place=finish.place,
        paid=finish.paid,
        prize=finish.prize,
        winnings=None if finish.paid is None and finish.prize is None else net,
        incomplete=bool(_gaps(finish)),
        bounties=finish.bounties,
    )


def announced(event: Event, finish: RoomFinish) -> Night:
    """Make a night of one finish that a hand tells of, for `gathered` to join to the others."""
    result = _result(finish)._replace(incomplete=True)
    return Night(finish.line, event, event.key, (result,), buy_in=finish.paid, scored=False)


def bounty_won(event: Event, line: int, player: str, unit: str, amount: int) -> Night:
    """Make a night of the bounties that a player wins in one hand, for `gathered` to add up."""
    result = NightResult(line, player, unit, winnings=amount, knockouts=1, incomplete=True)
    return Night(line, event, event.key, (result,))


def gathered(items: Iterable[Item], advice: str = "") -> Iterator[Item]:
    """Pass a file's items on, with each tournament's finishes joined into one night at the end.

    Bounties are added to the winnings of their player's last finish, and are dropped with none.
    """
    told: dict[str, dict[tuple[str, int | None], Night]] = {}
    # By tournament, player and unit, and then by hand, as a hand may be in a file twice.
    won: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
    hand = ""
    for item in items:
        if not (isinstance(item, Night) and _is_one_finish(item)):
            hand = item.key if isinstance(item, RecordedRound) else hand
            yield item
        elif (result := item.results[0]).knockouts:
            won[item.key, result.player, result.unit][hand] = result.winnings or 0
        else:
            told.setdefault(item.key, {}).setdefault((result.player, result.place), item)
    for key, nights in told.items():
        results = [night.results[0] for night in nights.values()]
        for at, result in reversed(list(enumerate(results))):
            if bounties := sum(won.pop((key, result.player, result.unit), {}).values()):
                results[at] = result._replace(winnings=(result.winnings or 0) + bounties)
        yield from _joined(next(iter(nights.values())), results, advice)


def _is_one_finish(night: Night) -> bool:
    told = [(each.line, each.incomplete) for each in night.results]
    return night.entrants is None and told == [(night.line, True)]


def _joined(first: Night, results: list[NightResult], advice: str) -> Iterator[Item]:
    results.sort(key=lambda each: each.place or 0)
    night = first._replace(results=tuple(results))
    places = [each.place for each in results]
    prizes = [each.prize for each in results]
    pool = len(results) * ((night.buy_in or 0) - (night.fee or 0))
    # Prizes that add up to the buy-ins leave no room for other players, rebuys or bounties.
    if places == list(range(1, len(results) + 1)) and 0 < pool == sum(filter(None, prizes)):
        whole = tuple(each._replace(incomplete=False) for each in results)
        yield night._replace(results=whole, entrants=len(whole))
        return
    yield night
    text = f"the hands give only some results, rebuys and bounties of {night.event.name}"
    yield Note.of(Topic.INCOMPLETE_FINISH, night.line, text + advice)
