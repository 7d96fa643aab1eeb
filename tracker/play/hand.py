"""A played hand, in the one form that it has whatever file told of it.

Amounts are integer hundredths. The words for streets, actions, limits and positions are stored
data, so they never change.
"""

import datetime as dt
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any, Final, NamedTuple, TypeVar

_Record = TypeVar("_Record", bound=tuple[Any, ...])

FLOP_STREETS: Final = ("preflop", "flop", "turn", "river")
STUD_STREETS: Final = ("third", "fourth", "fifth", "sixth", "seventh")
DRAW_STREETS: Final = ("predraw", "first draw", "second draw", "third draw")
PREFLOP, FLOP, TURN, RIVER = FLOP_STREETS
SHOWDOWN: Final = "showdown"
STREETS: Final = (*FLOP_STREETS, *STUD_STREETS, *DRAW_STREETS, SHOWDOWN)

ANTE: Final = "ante"
# A small, big or button blind, or one that is posted to join the game. It counts towards a call.
BLIND: Final = "blind"
# A missed blind, which goes to the pot and does not count towards a call.
DEAD_BLIND: Final = "dead blind"
STRADDLE: Final = "straddle"
BRING_IN: Final = "bring-in"
FOLD: Final = "fold"
CHECK: Final = "check"
CALL: Final = "call"
BET: Final = "bet"
RAISE: Final = "raise"
DRAW: Final = "draw"
SHOW: Final = "show"
MUCK: Final = "muck"
# The part of a bet that no one called goes back.
RETURN: Final = "return"
POSTS: Final = (ANTE, BLIND, DEAD_BLIND, STRADDLE, BRING_IN)
DECISIONS: Final = (FOLD, CHECK, CALL, BET, RAISE)
KINDS: Final = (*POSTS, *DECISIONS, DRAW, SHOW, MUCK, RETURN)

NO_LIMIT: Final = "no-limit"
POT_LIMIT: Final = "pot-limit"
FIXED_LIMIT: Final = "fixed-limit"


class PlayedAction(NamedTuple):
    street: str
    # An index of the hand's seats.
    seat: int
    kind: str
    # The chips that it added to the pot, and so below zero for a returned bet.
    amount: int = 0
    all_in: bool = False
    # Of a draw: those thrown and those drawn, as `4H 2C/9D ??`. Empty for standing pat.
    # Of a show of less than the whole hand: what was seen of it, as `AS ??`.
    cards: str = ""


class Seat(NamedTuple):
    # Before any post. None where the file does not say.
    stack: int | None
    # None in stud, and for a player who was not dealt in.
    position: str | None
    # As in the seat's `RecordedHand`. Stud cards are in the order that they were dealt.
    cards: str = ""
    # As the room numbers its seats.
    number: int | None = None
    # The room's id for the person, where it has one beside the name.
    account: str | None = None
    # Whether the name is the room's stand-in, which tells nothing of who played.
    anonymous: bool = False


class Stakes(NamedTuple):
    """A table's blinds and bets, whatever a short stack could post. 0 is none, or not known."""

    small_blind: int = 0
    big_blind: int = 0
    ante: int = 0
    bring_in: int = 0
    # Of a fixed-limit game.
    small_bet: int = 0
    big_bet: int = 0


class PlayedHand(NamedTuple):
    """The seats and actions of a round. The round itself has its players, boards and result."""

    room: str | None
    # The round's `reference`.
    number: str | None
    table: str | None
    # A name in `games.GAMES`, or the file's own words for a game that is not there.
    game: str
    limit: str | None
    stakes: Stakes
    # The `number` of the button's seat, which may be empty.
    button: int | None
    # In the order of the round's `hands`: from the left of the button.
    seats: tuple[Seat, ...]
    # A seat's amounts add up to its stake.
    actions: tuple[PlayedAction, ...]
    # Whether unequal antes all join the main pot, as one that is paid for the whole table does.
    dead_antes: bool = False
    # What the room put in the pot.
    added: int = 0


class Event(NamedTuple):
    """The tournament that a record belongs to. Records with the same `key` join."""

    key: str
    name: str
    date: dt.date | None = None
    season: str | None = None
    # What a room calls its tournament, such as `Sunday Storm`.
    title: str | None = None


class RecordedHand(NamedTuple):
    """One player's part in a recorded round."""

    player: str
    # The player's last cards, with `??` for each that was not seen; empty if none was.
    cards: str
    # All that went into the pot and stayed there: an uncalled bet is no part of it.
    stake: int
    # What was taken from the pot, after rake.
    collected: int
    folded: bool
    # What the room paid for the hand's share of the pot, where the player sold it.
    cashed_out: int | None = None
    # Won outside the pot, or below zero if paid: a bounty, as for winning with 7-2, or insurance.
    bounty: int = 0

    @property
    def winnings(self) -> int:
        return self.collected + (self.cashed_out or 0) + self.bounty - self.stake


class RecordedRound(NamedTuple):
    """A hand history, replayed. Its hands' winnings add up to `house - rake`."""

    line: int
    event: Event
    # The same round has the same key in every file.
    key: str
    # The hand number, as the file gives it.
    reference: str | None
    # None for a game that we cannot rank.
    rules: str | None
    unit: str
    # In seat order, starting left of the button.
    hands: tuple[RecordedHand, ...]
    # One for each time that the board was run; none in a game with no board or flop.
    boards: tuple[str, ...] = ()
    # UTC, with no time zone attached.
    time: dt.datetime | None = None
    big_blind: int | None = None
    rake: int = 0
    # What the room added to the pot or paid for cash-outs and insurance, less what it got for them.
    house: int = 0
    # None for a round that was stored before actions were kept.
    play: PlayedHand | None = None
    # The key that this round had before actions were kept, where that was another.
    former_keys: tuple[str, ...] = ()

    @property
    def is_insured(self) -> bool:
        """Say whether `bounty` holds insurance: bounties between players add up to nothing."""
        return sum(each.bounty for each in self.hands) != 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as plain tuples, which pass between processes in half the time."""
        fields: list[Any] = list(self)
        fields[_HANDS] = list(map(tuple, self.hands))
        if self.play:
            fields[_PLAY] = list(self.play)
            fields[_PLAY][_SEATS] = list(map(tuple, self.play.seats))
        return _unpickled, (fields,)


_HANDS, _PLAY = map(RecordedRound._fields.index, ("hands", "play"))
_SEATS = PlayedHand._fields.index("seats")


def _unpickled(fields: list[Any]) -> RecordedRound:
    fields[_HANDS] = records(RecordedHand, fields[_HANDS])
    if play := fields[_PLAY]:
        play[_SEATS] = records(Seat, play[_SEATS])
        fields[_PLAY] = tuple.__new__(PlayedHand, play)
    return tuple.__new__(RecordedRound, fields)


def records(kind: type[_Record], rows: Iterable[tuple[Any, ...]]) -> tuple[_Record, ...]:
    """Make named tuples from rows of all their fields, in a third of their class's time."""
    return tuple(map(tuple.__new__, repeat(kind), rows))


@cache
def positions(players: int, small_blind: bool = True) -> tuple[str, ...]:
    """Name the positions of those who are dealt in, from the left of the button.

    >>> positions(7)
    ('SB', 'BB', 'UTG', 'LJ', 'HJ', 'CO', 'BTN')
    """
    blinds = ("SB", "BB") if small_blind and players > 2 else ("BB",)[: players - 1]
    late = ("BTN", "CO", "HJ", "LJ")[: players - len(blinds)][::-1]
    early = range(players - len(blinds) - len(late))
    return (*blinds, *(f"UTG+{n}" if n else "UTG" for n in early), *late)
