"""Reads a hand's first two lines: the room, the number, the game, the table and the time."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tracker import money, names
from tracker.errors import TrackerError
from tracker.play import games, identity
from tracker.play.hand import FIXED_LIMIT, Stakes
from tracker.play.telling import Habits, Telling
from tracker.readers.rooms import common
from tracker.readers.rooms.common import CLUBGG, GGPOKER, POKERSTARS

_NUMBER = re.compile(r" #(?i:(?<=Hand #)|(?<=Game #))([A-Za-z0-9_-]{1,40}):")
_DATED = re.compile(r"[^\n]{0,400}\d[/-](?<=\d{4}.)\d\d?[/-]\d")
_ROOM = re.compile(r"[^\W_][\w .'!&+-]{0,59}$")
_DATE = re.compile(r"\d{4}[/-]\d")
_TOURNAMENT = re.compile(r"Tournament #(\w{1,40})", re.IGNORECASE)
# GGPoker names a tournament before its game, where PokerStars has the buy-in.
_TITLE = re.compile(
    r"Tournament #\w+, (.+?),? (?:Hold'em|Omaha|PLO|ShortDeck|Short Deck)\S*(?: \w+ Limit)? - Level"
)
_STAKE = r"((?:[^\s()/]|\s(?=\d{3}(?!\d))){1,24})"
_STAKES = re.compile(rf"\((?:[^()]{{0,60}}, )?{_STAKE}/{_STAKE}[^()]{{0,60}}[()]")
_CODE = re.compile(r" ([A-Z]{3})\)")
_TABLE = re.compile(r"(?i)Table (?:ID )?'(.*)'([^']*)$")
_BUTTON = re.compile(r"(?i)Seat #(\d{1,3})\b")
# ClubGG has GGPoker's header, and numbers of its own.
_CLUBGG_NUMBERS = ("ring_", "tour_")
_FAST_FOLD = "RushAndCash"
_LONGEST = 1000

_USUAL = Habits()
# For some months this room printed the chips that a raise added, where its total belongs.
_RUN_IT_ONCE = Habits(raises_may_add=True)


class GameTerms(NamedTuple):
    """The game, the stakes and any tournament, as a header names them."""

    game: games.PlayedGame
    limit: str | None
    tournament: str | None
    currency: str | None
    stakes: Stakes
    # A tournament's price, as the header words it.
    buy_in: str
    capped: bool
    title: str | None


def starts(text: str) -> Iterator[int]:
    """Find where each hand starts, which is in mid-line if the one before it was cut off."""
    # A hand that is copied from a web page has no-break spaces.
    text, last = text.replace("\xa0", " "), 0
    for found in _NUMBER.finditer(text):
        at = found.start()
        window = max(0, at - _LONGEST)
        line = text.rfind("\n", window, at) + 1 or window
        if ' said, "' in text[line:at]:
            continue
        if (start := text.rfind(POKERSTARS, max(line, last), at)) >= 0:
            yield start
        elif line >= last and _DATED.match(text, at):
            room = _ROOM.search(text, max(line, at - 60), at)
            yield room.start() if room else line
        last = found.end()


def hand_number(line: str) -> str | None:
    """Read the number of the hand that starts with this line, if one does."""
    found = _NUMBER.search(line, 0, _LONGEST)
    return found[1] if found else None


def header(line: int, first: str, second: str, stack: str) -> tuple[Telling, GameTerms]:
    """Start a hand with no seats or moves. One `stack`, as written, may name its currency."""
    found = _NUMBER.search(first, 0, _LONGEST)
    table = _TABLE.match(second, 0, _LONGEST)
    if not found or not table:
        raise TrackerError("the line that names the table is missing or cut off")
    room, number = _room(first[: found.start()], found[1].startswith(_CLUBGG_NUMBERS)), found[1]
    title, clock = _title_and_clock(first[found.end() : _LONGEST])
    terms = _terms(title)
    time, day, odd_zone = common.moment(clock) or (None, None, "")
    button, play_money = _table(table[2])
    if terms.tournament:
        name = terms.title if room in (GGPOKER, CLUBGG) else None
        event, unit = common.tournament_event(room, terms.tournament, day, name), money.CHIPS
    else:
        event = common.table_event(room, _pool_or_table(table[1]), day)
        unsigned = money.PLAY if room == POKERSTARS else money.MONEY
        unit = money.PLAY if play_money else terms.currency or common.currency(stack) or unsigned
    own_key = f"{room.casefold()}:{number}"
    # A number that a converter made up is still the best there is, where no time is given.
    key = identity.numbered(room, number) if time else own_key
    telling = Telling(
        line=line,
        event=event,
        key=key,
        former_keys=() if key else (own_key,),
        room=room,
        number=number,
        table=table[1],
        game=terms.game,
        limit=terms.limit,
        stakes=terms.stakes,
        unit=unit,
        button=button,
        time=time,
        seats=(),
        habits=_RUN_IT_ONCE if room.startswith("Run It Once") else _USUAL,
        caveats=(common.zone_caveat(odd_zone),) if odd_zone else (),
    )
    return telling, terms


def _title_and_clock(text: str) -> tuple[str, str]:
    """Split what follows a hand's number where its date starts."""
    # A club's name, in braces, can hold any words.
    text = text.partition("}")[2] if text.lstrip().startswith("{") else text
    dated = _DATE.search(text, max(0, text.rfind(") - ")))
    return (text[: dated.start()], text[dated.start() :]) if dated else (text, "")


def _pool_or_table(table: str) -> str:
    """Name the pool of GGPoker's fast-fold game, which has a new table for every hand."""
    stem = table.strip().rstrip("0123456789")
    return stem if stem.endswith(_FAST_FOLD) else table


@lru_cache(maxsize=64)
def _room(words: str, is_club: bool) -> str:
    if words.casefold().startswith(POKERSTARS.casefold()):
        return POKERSTARS
    room = re.sub(r"(?i)(?: (?:Zoom|Rush|Home|Game|Hand))+$", "", " " + words).strip()
    # GGPoker's files say only "Poker Hand".
    if room.casefold() == "poker":
        return CLUBGG if is_club else GGPOKER
    return room or "Poker room"


@lru_cache(maxsize=256)
def _table(words: str) -> tuple[int, bool]:
    """Read the button's seat, and whether the table is for play money."""
    button = _BUTTON.search(words)
    return int(button[1]) if button else 0, "play money" in words.casefold()


@lru_cache(maxsize=1024)
def _terms(text: str) -> GameTerms:
    title = " ".join(text.split()).strip(" -")
    tournament = _TOURNAMENT.search(title)
    limit = games.limit_in(title)
    stakes = Stakes()
    if (found := _STAKES.findall(title)) and found[-1][1].rstrip("$€£")[-1:].isdigit():
        small, big = found[-1]
        pair = common.amount(small) if re.search(r"\d", small) else 0, common.amount(big)
        # A limit game's header gives the bets.
        stakes = Stakes(0, 0, 0, 0, *pair) if limit == FIXED_LIMIT else Stakes(*pair)
    code = _CODE.search(title)
    price = re.search(r"(?i)Tournament #\w+,((?: \S*\d\S*| Freeroll)?(?-i: [A-Z]{3}\b)?)", title)
    # An unknown game is called by its title, less the tournament before it and the stakes after.
    words = re.split(r" - | \([^(]*$", title[price.end() if price else 0 :])[0]
    return GameTerms(
        game=games.game_in(title) or games.unranked(names.tidy(words)),
        limit=limit,
        tournament=tournament[1] if tournament else None,
        currency=code[1] if code else common.currency(title),
        stakes=stakes,
        buy_in=price[1].strip() if price else "",
        capped="cap" in title.casefold(),
        title=named[1] if (named := _TITLE.search(title)) else None,
    )
