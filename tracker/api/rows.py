"""What calls return, where no query has a type of its own. A row has its command's CSV columns."""

import datetime as dt
from decimal import Decimal
from typing import NamedTuple

from tracker.operation import Done as Done


class Settled(NamedTuple):
    rounds: int
    headlines: list[str]


class Wins(NamedTuple):
    """How many rounds one player won."""

    player: str
    wins: int


class Winnings(NamedTuple):
    """One player's net winnings in one unit."""

    player: str
    winnings: Decimal
    unit: str
    # How many of the results in this total lack some of their money.
    incomplete: int


class Result(NamedTuple):
    """One finish on one night."""

    tournament: str
    date: dt.date | None
    place: int | None
    player: str
    paid: Decimal | None
    prize: Decimal | None
    winnings: Decimal | None
    unit: str
    knockouts: int | None
    points: Decimal | None
    # Whether the night is not among the player's best, which alone count.
    dropped: bool | None
    incomplete: bool
    entrants: int | None
    season: str | None


class ListedRound(NamedTuple):
    """Who won one round, and why."""

    tournament: str
    round: int
    winner: str | None
    cards: str | None
    board: str | None
    why: str | None
    winnings: Decimal | None
    unit: str
    hands: int
    dealt: str | None
    rules: str | None
    time: dt.datetime | None
    reference: str | None
    big_blind: Decimal | None
    rake: Decimal | None
    file: str | None
    line: int | None
    pot: Decimal | None
    # These four are None unless a player is asked for.
    player: str | None
    player_cards: str | None
    player_outcome: str | None
    player_winnings: Decimal | None


class Action(NamedTuple):
    """One action in a hand, with the pot and the player's stack after it."""

    street: str
    player: str
    action: str
    amount: Decimal
    pot: Decimal
    stack: Decimal | None
    all_in: bool
    position: str | None
    cards: str | None
    board: str | None
    unit: str


class ListedImport(NamedTuple):
    """An import, with the rounds and results that it was the first to bring."""

    id: int
    file: str
    format: str
    rounds: int
    results: int
    files: int
    left_out: int
    options: str | None
    replaced_by: str | None
    time: dt.datetime
