"""What readers yield. Amounts are integer hundredths, and every record knows its line."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from tracker import money
from tracker.messages import Message, Part, Topic
from tracker.play.hand import Event as Event
from tracker.play.hand import RecordedHand as RecordedHand
from tracker.play.hand import RecordedRound as RecordedRound


class Bad(NamedTuple):
    """A record that cannot be stored. It refuses the import, unless bad ones are skipped."""

    line: int
    cause: str


class Note(NamedTuple):
    """Something that the user should know, which does not stop the import."""

    line: int | None
    text: str

    @classmethod
    def of(cls, topic: Topic, line: int | None, *parts: Part) -> "Note":
        """Make a note of a kind that may come many times, and is then shown once and counted."""
        return cls(line, Message(*parts, topic=topic))


class Skipped(NamedTuple):
    """Stands first, for the records that start before this line: an earlier version has them."""

    before_line: int


class Duels(NamedTuple):
    """A run of duels, by column: `cards` and `players` have two items for each of `lines`."""

    lines: Sequence[int]
    cards: Sequence[str]
    # None where no line of the run names its players.
    players: Sequence[str] | None = None


class Bids(NamedTuple):
    """A run of a ladder's hands, by column. All the runs of a file are one round."""

    lines: Sequence[int]
    cards: Sequence[str]
    bids: Sequence[int]
    # None where no line of the run names its player.
    players: Sequence[str] | None = None


class NightResult(NamedTuple):
    """One player's finish in a night. None is what the file does not say."""

    line: int
    player: str
    unit: str
    place: int | None = None
    # Buy-in, rebuys and add-ons together.
    paid: int | None = None
    prize: int | None = None
    # The net, as far as it is known. None where the file holds no money for this finish.
    winnings: int | None = None
    knockouts: int | None = None
    points: Decimal | None = None
    # Whether money changed hands that the file does not give.
    incomplete: bool = False
    # Points on top of `points`, or of what a scoring gives the place. A penalty is negative.
    bonus: Decimal | None = None
    # Points that a correction gives, in place of those of any scoring.
    awarded: Decimal | None = None
    # PokerNow's id for the person, and the ids that were seated at the same time.
    account: str | None = None
    beside: tuple[str, ...] = ()
    # The part of `prize` that was won by knocking players out, where a room adds the two up.
    bounties: int | None = None


def imbalances(results: Iterable[NightResult], fees: int = 0) -> Iterator[str]:
    """Say, for each unit whose winnings do not come to zero, what the difference is."""
    by_unit: dict[str, int] = defaultdict(int)
    for result in results:
        if result.incomplete:
            return
        by_unit[result.unit] += result.winnings or 0
    for unit, total in by_unit.items():
        if gap := total + fees:
            amount, way = money.shown(abs(gap), unit), "more" if gap > 0 else "less"
            yield f"the money does not add up: {amount} {way} was paid out than was paid in"


class PoolRules(NamedTuple):
    """How a typed night's pool was made and shared, so that a late entrant can be added to it."""

    # How many were listed.
    players: int
    # Percentages such as `50,30,20`.
    split: str | None = None
    fee: int = 0
    bounty: int = 0
    house_percent: Decimal | None = None
    # What the prizes are multiples of.
    step: int | None = None
    # The part of the prizes that the split did not share: bounties, and what was on top.
    aside: int = 0


class Night(NamedTuple):
    """All the results of one contest: a league night, a cash game, a tournament summary."""

    line: int
    event: Event
    # The same night has the same key in every file.
    key: str
    results: tuple[NightResult, ...]
    entrants: int | None = None
    # The price of one entry.
    buy_in: int | None = None
    # Whether places earn league points when no scoring is asked for.
    scored: bool = True
    # What the house took, in the one unit of the night's money; negative where it added.
    # With the winnings it comes to zero, unless money is unexplained. None where nothing says.
    house: int | None = None
    # What an earlier version knew this night by, where that differs from `key`.
    former_keys: tuple[str, ...] = ()
    # Of a ledger, which may be downloaded as the game goes on: the last time in it, in UTC.
    until: dt.datetime | None = None
    # The part of `buy_in` that the room keeps.
    fee: int | None = None
    pool_rules: PoolRules | None = None


Outcome = Literal["first", "second", "draw"]
Score = tuple[Decimal, Decimal]


def by_score(score: Score) -> Outcome:
    return "draw" if score[0] == score[1] else "first" if score[0] > score[1] else "second"


class MatchResult(NamedTuple):
    """A head-to-head contest. Its score has the first player's points first."""

    line: int
    event: Event
    # The same in every file, within one tournament.
    key: str
    first: str
    second: str
    outcome: Outcome
    score: Score | None = None
    date: dt.date | None = None
    # Which meeting of the two this is, in its event and on its day.
    meeting: int = 1
    # The time of day as HH:MM:SS, and the round, where the list gives them.
    time: str | None = None
    round: str | None = None
    # The key that it has without its time and round, where that differs from `key`.
    former_keys: tuple[str, ...] = ()

    def turned(self) -> "MatchResult":
        """The same match with its players the other way round."""
        other: dict[Outcome, Outcome] = {"first": "second", "second": "first", "draw": "draw"}
        score = self.score and (self.score[1], self.score[0])
        return self._replace(
            first=self.second, second=self.first, outcome=other[self.outcome], score=score
        )


Action = Literal["forfeit", "void", "join", "pair", "keep"]


class Ruling(NamedTuple):
    """What bends a started tournament: a forfeit, a late entry, or a pair that is fixed."""

    line: int
    event: Event
    key: str
    # `forfeit`: the second did not come. `void`: neither did. `join`: the first plays from this
    # stage on. `pair`: the two were paired by hand. `keep`: the pair stands, whatever is corrected.
    # The last change that keeps pairs of a stage overrules the others, even if it names nobody.
    action: Action
    # A list does not say in which stage a forfeit was.
    stage: int | None
    first: str | None = None
    second: str | None = None


Record = Duels | Bids | RecordedRound | Night | MatchResult | Ruling
Item = Record | Bad | Note | Skipped
