"""A hand as one file tells it: what a room's reader makes, and what the replay takes.

Nothing here has been added up or checked. Amounts are integer hundredths, and cards are spelled
as they are stored, with `??` for one that is hidden.
"""

import datetime as dt
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Literal, NamedTuple

from tracker.play.games import PlayedGame
from tracker.play.hand import Event, RecordedRound, Stakes


class Verb(IntEnum):
    """The meaning of a line. The replay works out whether chips were a call, a bet or a raise."""

    FOLD = auto()
    CHECK = auto()
    # The amount is the chips that the player adds.
    ADD = auto()
    # The amount is the player's total on this street.
    RAISE_TO = auto()
    CALL_TO = auto()
    # The amount is on top of the highest bet.
    RAISE_BY = auto()
    # The amount is the player's total in the whole hand, but for antes and dead blinds.
    RAISE_TO_IN_ALL = auto()
    # A check or a call, of whatever is owed.
    MATCH = auto()
    # As ADD, and it is all that the player has. With no amount, the rest of the stack.
    ALL_IN = auto()

    ANTE = auto()
    # A second small blind, or one after the big blind, is dead.
    SMALL_BLIND = auto()
    BIG_BLIND = auto()
    # One amount, of which a big blind is live and the rest dead.
    BOTH_BLINDS = auto()
    DEAD_BLIND = auto()
    # Any other live post.
    POST = auto()
    # The amount is the player's total.
    STRADDLE = auto()
    BRING_IN = auto()

    # No player. The amount is an index of the game's streets, or 0 for the next one. A street
    # also starts with its board, its stud card or its first draw, so few rooms need this.
    STREET = auto()
    # No player; the amount is the run, from 0. The whole board so far, or the cards added to it.
    BOARD = auto()
    DEAL_BOARD = auto()
    # The whole hand so far, or the cards added to it. Neither needs cards to deal a player in.
    HOLD = auto()
    DEAL = auto()
    # The cards thrown, with `??` for each that is hidden; none to stand pat.
    DRAW = auto()
    # Some or all of a hand. With no cards, it is shown as it was dealt.
    SHOW = auto()
    MUCK = auto()
    # Cards that the file gives away, though the player did not show them down.
    SEE = auto()
    # A hand at a showdown, where the file gives shown and mucked cards alike.
    SHOW_OR_MUCK = auto()

    # An uncalled bet. The replay gives it back whether or not the file says so.
    RETURN = auto()
    COLLECT = auto()
    # A summary's total for the player, used where COLLECT leaves it out.
    WON = auto()
    # What the room paid for a player's share of the pot, or took back from it (GGPoker).
    CASH_OUT = auto()
    CASH_OUT_RISK = auto()
    # Won from other players outside the pot, or if below zero, paid to them.
    BOUNTY = auto()
    # What the room's all-in insurance paid the player, or if below zero, its premium.
    INSURANCE = auto()
    # No player. Money that the room puts in the pot.
    HOUSE_ADDS = auto()
    # No player. A comment.
    NOTHING = auto()


Cards = tuple[str, ...]
# A player's name, or index in `Telling.seats`. None for the dealer.
Who = str | int | None
# Verb, who, amount, cards, and the line of the file if it is known. A plain tuple, for speed.
Move = tuple[Verb, Who, int, Cards, int | None]


class Seated(NamedTuple):
    """A player who is listed at the table."""

    player: str
    # None where the file does not say.
    stack: int | None
    number: int | None = None
    account: str | None = None
    anonymous: bool = False
    # Moved here in a tournament, and in it still, though not dealt to until the next hand.
    waiting: bool = False


class Habits(NamedTuple):
    """The ways in which a room or format writes hands differently."""

    # Seats are listed from the button's left, so the order holds though no button is named.
    seats_from_button: bool = False
    # Otherwise a seat that no move names is sitting out, and is no part of the hand.
    all_are_dealt_in: bool = False
    # A post is always given in full, so even one that takes a whole stack tells the stakes.
    posts_in_full: bool = False
    # Dead antes all join the main pot; a trimmed one is cut to what another player paid.
    # With neither, an ante is dead only where one player pays it for the table.
    antes: Literal["dead", "trimmed"] | None = None
    # A player may leave a hand with no line to say so.
    omits_folds: bool = False
    # No line starts a street: the first action after a round of betting does.
    omits_streets: bool = False
    # What a hand won after it was cashed out is not printed, and is whatever is left of the pot.
    omits_forgone: bool = False
    # If a hand does not balance, it is tried again with RAISE_TO read as ADD.
    raises_may_add: bool = False
    # What the bettor collects usually includes the uncalled bet.
    collects_uncalled: bool = False
    # Where no rake is printed: the most of a cash pot, in percent, that is taken for rake,
    # and whether a hand with a larger gap is stored with a note rather than refused.
    likely_rake: int = 10
    keeps_gaps: bool = False
    # A drop of this much, such as a jackpot's, may be taken beside the rake and not printed.
    unlisted_fee: int = 0
    # A cash-out may be printed as if it were collected, and the pot that it bought left out.
    hides_cash_outs: bool = False
    # A hand with no result is settled by its cards, and is not taken to be cut off.
    settles: bool = False
    # In settling, every hand that is known was face up.
    known_is_shown: bool = False


@dataclass(slots=True, kw_only=True)
class Telling:
    """One hand as its file tells it, before anything is added up or checked."""

    line: int
    event: Event
    # From `identity`. With None, the hand is known by its time, seats and actions.
    key: str | None
    room: str | None
    number: str | None
    game: PlayedGame
    unit: str
    # In any order where they have numbers and there is a button; else from the button's left.
    seats: Sequence[Seated]
    habits: Habits = field(default=Habits())
    table: str | None = None
    limit: str | None = None
    # What is left at 0 is taken from the posts.
    stakes: Stakes = field(default=Stakes())
    # A seat's number.
    button: int | None = None
    # UTC, with no time zone attached.
    time: dt.datetime | None = None
    # Whether the table may limit what a player bets in one hand. To reach that cap is to be all in.
    capped: bool = False
    moves: list[Move] = field(default_factory=list)
    # Where moves have no lines of their own: the file's words for each that follows the posts.
    wording: Sequence[str] = ()

    # The total pot and the rake, where they are printed. Other drops are `fees`, with their names.
    pot: int | None = None
    rake: int | None = None
    fees: Sequence[tuple[str, int]] = ()
    # Each seat's winnings, where the file gives these and not what was collected.
    nets: Sequence[int] | None = None
    # Whether chips stand for money, so that a rake is likely, whatever the unit.
    for_money: bool = False
    # The next hand's seats, whose stacks can bear out a rake that is not printed.
    next_seats: Callable[[], Sequence[Seated]] | None = None

    # Other readings of the same text, which are tried in turn if this one is in doubt.
    otherwise: Iterable["Telling"] = ()

    former_keys: tuple[str, ...] = ()
    # The time that an earlier release read, and so knew a hand with no key by.
    former_time: dt.datetime | None = None
    # What is said once for a file, if the hand is stored. `{hands}` or `{cash}` is their count.
    caveats: Sequence[str] = ()
    # More of them, which depend on how the hand came out.
    review: Callable[[RecordedRound], Iterable[str]] | None = None

    def add(
        self,
        verb: Verb,
        who: Who = None,
        amount: int = 0,
        cards: Iterable[str] = (),
        line: int | None = None,
    ) -> None:
        self.moves.append((verb, who, amount, tuple(cards), line))

    def add_caveat(self, text: str) -> None:
        if text not in self.caveats:
            self.caveats = (*self.caveats, text)
