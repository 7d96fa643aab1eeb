"""Reads what a room says before the play: where and when a hand was dealt, its game and stakes."""

import datetime as dt
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from tracker import money
from tracker.errors import TrackerError
from tracker.play import identity
from tracker.play.games import GAMES, game_in, unranked
from tracker.play.hand import FIXED_LIMIT, Stakes
from tracker.play.telling import Move, Seated, Telling, Verb
from tracker.readers.rooms.common import (
    Moment,
    moment,
    table_event,
    tournament_event,
    zone_caveat,
)
from tracker.readers.zones import zone

_OFFSET = re.compile(r"GMT[-+][\d:]+")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_BLINDS = (Verb.SMALL_BLIND, Verb.BIG_BLIND)
# The rooms in whose short deck three of a kind beats a straight.
_TRIPS_FIRST = ("WPN", "iPoker", "partypoker")


def heading(
    *,
    line: int,
    room: str,
    number: str,
    when: Moment | None,
    game: str,
    limit: str | None,
    table: str,
    tournament: str | None,
    unit: str,
    button: str | None,
    title: str | None = None,
) -> Telling:
    """Start a hand with no seats or moves. A tournament's is in chips, and is never raked."""
    day, dealt = when and when.day, game_in(game) or unranked(game)
    if dealt.name == "short-deck" and room in _TRIPS_FIRST:
        dealt = GAMES["short-deck-trips"]
    return Telling(
        line=line,
        event=tournament_event(room, tournament, day, title)
        if tournament
        else table_event(room, table, day),
        key=identity.numbered(room, number),
        room=room,
        number=number,
        game=dealt,
        limit=limit,
        unit=money.CHIPS if tournament else unit,
        seats=(),
        table=table or None,
        button=int(button) if button else None,
        time=when and when.utc,
        rake=0 if tournament else None,
        caveats=(zone_caveat(when.unknown_zone),) if when and when.unknown_zone else (),
    )


def clock(year: str, month: str, day: str, time: str) -> Moment | None:
    """Read a time from its parts. The month may be named, and `time` may end in a zone."""
    if not month.isdigit():
        if month[:3].lower() not in _MONTHS:
            raise TrackerError(f"'{month}' is not a month")
        month = str(_MONTHS.index(month[:3].lower()) + 1)
    when = moment(f"{year}/{month}/{day} {time}")
    if when and (offset := _OFFSET.search(time)) and (at := zone(offset[0])):
        return when._replace(utc=when.utc - (at.utcoffset(None) or dt.timedelta()))
    return when


def set_stakes(telling: Telling, low: int, high: int) -> None:
    """Take a table's two figures as its blinds, or in a fixed-limit game as its two bets."""
    if telling.limit != FIXED_LIMIT:
        telling.stakes = _stakes(low, high)
    elif big_blind_posted(telling) == high:
        # Some rooms name a fixed-limit table by its blinds too.
        telling.stakes = Stakes(low, high, small_bet=high, big_bet=2 * high)
    else:
        telling.stakes = Stakes(
            big_blind=0 if telling.game.stud else low, small_bet=low, big_bet=high
        )


_stakes = lru_cache(maxsize=256)(Stakes)


def big_blind_posted(telling: Telling) -> int | None:
    return next((move[2] for move in telling.moves if move[0] is Verb.BIG_BLIND), None)


def seat_newcomers(telling: Telling, newcomers: Sequence[Seated]) -> None:
    """Add players who are in no seat's line. Only the order of play tells where they sit."""
    turns = [move[1] for move in telling.moves if move[0] <= Verb.ALL_IN]
    blinds = [next((m[1] for m in telling.moves if m[0] is verb), None) for verb in _BLINDS]
    # Heads up, the small blind has the button.
    if len({*turns, *blinds}) == 2:
        blinds.reverse()
    seats = [*telling.seats, *newcomers]
    order = [*blinds, *turns, *(seat.player for seat in seats)]
    telling.seats = sorted(seats, key=lambda seat: order.index(seat.player))
    telling.button = None


def name_all_in_posts(moves: list[Move]) -> None:
    """Tell an ante or a blind that is called only an all-in by its place among the posts."""
    posts = list(takewhile(lambda move: Verb.ALL_IN <= move[0] <= Verb.BRING_IN, moves))
    verbs = [move[0] for move in posts]
    antes = [move[1] for move in posts if move[0] is Verb.ANTE]
    # From the last, as the big blind follows the small.
    for at in reversed(range(len(posts))):
        if verbs[at] is Verb.ALL_IN:
            verbs[at] = next((verb for verb in _BLINDS[::-1] if verb not in verbs), Verb.POST)
            if antes and posts[at][1] not in antes:
                verbs[at] = Verb.ANTE
            moves[at] = verbs[at], *posts[at][1:]


def needed(pattern: re.Pattern[str], text: str, what: str) -> re.Match[str]:
    """Find a line that every hand has, or refuse the hand."""
    if not (found := pattern.search(text)):
        raise TrackerError(f"{what} is missing, or is not understood")
    return found
