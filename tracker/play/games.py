"""The games that hand histories record: how each is dealt, and which rules rank it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tracker import limits
from tracker.play.hand import (
    DRAW_STREETS,
    FIXED_LIMIT,
    FLOP_STREETS,
    NO_LIMIT,
    POT_LIMIT,
    STUD_STREETS,
)


@dataclass(frozen=True)
class PlayedGame:
    # Stored, so it never changes.
    name: str
    title: str
    # None for a game that we cannot rank.
    rules: str | None
    # The most cards that a player holds; 0 where that is not known.
    hand_size: int
    streets: tuple[str, ...] = FLOP_STREETS

    @cached_property
    def stud(self) -> bool:
        return self.streets == STUD_STREETS

    @cached_property
    def draws(self) -> int:
        return len(self.streets) - 1 if self.streets[0] == DRAW_STREETS[0] else 0

    @cached_property
    def has_flop(self) -> bool:
        return self.streets == FLOP_STREETS


_ONE_DRAW = DRAW_STREETS[:2]

GAMES = {
    game.name: game
    for game in (
        PlayedGame("holdem", "Hold'em", "holdem", 2),
        PlayedGame("short-deck", "Short-deck hold'em", "short-deck", 2),
        PlayedGame("short-deck-trips", "Short-deck hold'em", "short-deck-trips", 2),
        PlayedGame("omaha", "Omaha", "omaha", 4),
        PlayedGame("omaha-5", "Five-card Omaha", "omaha", 5),
        PlayedGame("omaha-6", "Six-card Omaha", "omaha", 6),
        PlayedGame("courchevel", "Courchevel", "omaha", 5),
        PlayedGame("omaha-hi-lo", "Omaha hi/lo", "omaha-hi-lo", 4),
        PlayedGame("omaha-5-hi-lo", "Five-card Omaha hi/lo", "omaha-hi-lo", 5),
        PlayedGame("omaha-6-hi-lo", "Six-card Omaha hi/lo", "omaha-hi-lo", 6),
        PlayedGame("courchevel-hi-lo", "Courchevel hi/lo", "omaha-hi-lo", 5),
        PlayedGame("stud", "Seven-card stud", "stud", 7, STUD_STREETS),
        PlayedGame("stud-hi-lo", "Seven-card stud hi/lo", "stud-hi-lo", 7, STUD_STREETS),
        PlayedGame("razz", "Razz", "razz", 7, STUD_STREETS),
        PlayedGame("five-card-draw", "Five-card draw", "poker", 5, _ONE_DRAW),
        PlayedGame("deuce-to-seven", "2-7 triple draw", "deuce-to-seven", 5, DRAW_STREETS),
        PlayedGame("deuce-to-seven-single", "2-7 single draw", "deuce-to-seven", 5, _ONE_DRAW),
        PlayedGame("ace-to-five", "A-5 triple draw", "ace-to-five", 5, DRAW_STREETS),
        PlayedGame("ace-to-five-single", "A-5 single draw", "ace-to-five", 5, _ONE_DRAW),
        PlayedGame("badugi", "Badugi", "badugi", 4, DRAW_STREETS),
    )
}

_HI_LO = r"(?:hi ?[/-]? ?lo(?:w)?|h/?l|8 or better)"
_HOLDEM = r"(?:texas )?hold ?['’]?em"
_STUD = r"(?:(?:7|seven)[ -]cards? stud|7stud|7card)"
# How rooms spell each game. An empty name is a game that only looks like one that we know.
_NAME_BY_SPELLING = {
    rf"(?:split|swap|double|super) {_HOLDEM}|{_HOLDEM} {_HI_LO}|fusion|5 card stud": "",
    rf"(?:6\+|six plus) ?{_HOLDEM}|short ?deck(?: {_HOLDEM})?": "short-deck",
    rf"{_HOLDEM}|[nf]lhe?": "holdem",
    rf"courchevel {_HI_LO}": "courchevel-hi-lo",
    r"courchevel": "courchevel",
    rf"(?:5[ -]?card omaha|omaha ?5|plo[ -]?5) {_HI_LO}": "omaha-5-hi-lo",
    rf"(?:6[ -]card omaha|omaha ?6|plo[ -]?6) {_HI_LO}": "omaha-6-hi-lo",
    rf"(?:omaha|plo(?:[ -]?4)?) ?{_HI_LO}|plo-?8|omaha8": "omaha-hi-lo",
    r"5[ -]?card omaha|omaha ?5|plo[ -]?5": "omaha-5",
    r"6[ -]card omaha|omaha ?6|plo[ -]?6": "omaha-6",
    r"omaha(?: hi(?:gh)?)?|plo(?:[ -]?4)?": "omaha",
    rf"{_STUD} {_HI_LO}|7stud8": "stud-hi-lo",
    rf"{_STUD}(?: hi)?": "stud",
    r"razz": "razz",
    r"single draw 2-7 lowball|2-7 single draw": "deuce-to-seven-single",
    r"2-7 (?:lowball|triple draw)|lowball27": "deuce-to-seven",
    r"single draw a-5 lowball": "ace-to-five-single",
    r"a-5 (?:lowball|triple draw)": "ace-to-five",
    r"(?:5|five)[ -]card draw": "five-card-draw",
    r"badugi": "badugi",
}
_SPELLED = re.compile(
    rf"\b(?:{'|'.join(f'({each})' for each in _NAME_BY_SPELLING)})"
    r"(?= (?:no[ -]|pot[ -]|fixed[ -])?limit| [nfp]l\b| ?[(,)]| - | bomb ?pot|$)",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"(?i)\b(?:(no[ -]?limit|nl(?:he?)?)|(pot[ -]?limit|plo?\d?)|limit|fl(?:he?)?)\b"
)


@lru_cache(maxsize=256)
def game(name: str) -> PlayedGame:
    """Find the game that is stored under this name. One that we do not know is not ranked."""
    return GAMES.get(name) or PlayedGame(name, name, None, 0)


def as_dealt(named: PlayedGame, cards: int) -> PlayedGame:
    """Find the kind of Omaha with this many cards, since some rooms call them all Omaha."""
    return GAMES.get(named.name.replace("omaha", f"omaha-{cards}"), named)


def unranked(title: str) -> PlayedGame:
    """Make a game that we do not know, named by the file's words for it."""
    title = title[: limits.NAME_LENGTH] or "unknown"
    return game(f"{title} (unranked)" if title in GAMES else title)


@lru_cache(maxsize=1024)
def game_in(title: str) -> PlayedGame | None:
    """Find the game that a room's words name, such as `HORSE (Razz Limit, $1/$2)`.

    The last game named is the one dealt: a mixed game or a tournament's name comes before it.
    """
    named = [found.lastindex or 0 for found in _SPELLED.finditer(title)]
    return GAMES.get(list(_NAME_BY_SPELLING.values())[named[-1] - 1]) if named else None


@lru_cache(maxsize=1024)
def limit_in(title: str) -> str | None:
    """Find the last betting limit that a room's words name."""
    if not (named := _LIMIT.findall(title)):
        return None
    no_limit, pot_limit = named[-1]
    return NO_LIMIT if no_limit else POT_LIMIT if pot_limit else FIXED_LIMIT
