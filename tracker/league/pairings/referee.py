"""What the pairing systems share: a pairing, and how results and withdrawals decide one.

A player is their seed, from 1.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

# `waiting` is for an earlier match, and `ready` can be played now.
State = Literal["waiting", "ready", "played", "bye", "forfeit"]
Side = Literal["winners", "losers", "final", "third"]
# Stages of a Swiss, as pairs of ranks, by a digest of all that each follows from.
SwissStages = Mapping[str, list[list[int]]]


class PlayedMatch(NamedTuple):
    """A match, or a forfeit of one. A draw has no winner, nor has a forfeit by both."""

    first: int
    second: int
    winner: int | None
    # Set once it has filled a pairing, so that it cannot slide to another meeting of the two.
    stage: int | None = None
    score: tuple[Decimal, Decimal] | None = None
    is_forfeit: bool = False

    def points(self, player: int) -> Decimal | None:
        return self.score and self.score[player != self.first]


class Arrangements(NamedTuple):
    """What the organiser has laid down, beyond the system and the seeds."""

    legs: int = 1
    third_place: bool = False
    # The first stage of each player who joined late.
    joined: Mapping[int, int] = {}
    # By stage, the pairs that are not the system's to choose. Of two that clash, the first holds.
    fixed: Mapping[int, Sequence[tuple[int, int]]] = {}


class Withdrawal(NamedTuple):
    player: int
    # The last stage that was under way, and how many matches the player had behind them.
    stage: int
    played: int


class Origin(NamedTuple):
    """Where a knockout's player comes from: an earlier pairing, by its index."""

    pairing: int
    won: bool


class Fixture(NamedTuple):
    """Two players who meet in a stage. None is a player who is not known yet, or is nobody."""

    stage: int
    first: int | None
    second: int | None
    state: State
    winner: int | None = None
    # The index of the match that decided it.
    match: int | None = None
    side: Side = "winners"
    origins: tuple[Origin | None, Origin | None] = (None, None)
    # In a knockout of two legs, the indexes of the matches that did not yet decide it.
    earlier: tuple[int, ...] = ()

    @property
    def matches(self) -> tuple[int, ...]:
        return self.earlier if self.match is None else (*self.earlier, self.match)

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "ready")

    @property
    def is_void(self) -> bool:
        """Tell whether nobody came to play, so that nobody scores or advances."""
        return self.state == "forfeit" and self.winner is None

    @property
    def players(self) -> list[int]:
        return [each for each in (self.first, self.second) if each is not None]

    @property
    def loser(self) -> int | None:
        return self.winner and self.opponent(self.winner)

    def opponent(self, player: int) -> int | None:
        return self.second if player == self.first else self.first


def bye(stage: int, player: int | None) -> Fixture:
    return Fixture(stage, player, None, "bye", winner=player)


class Referee:
    """Decides pairings, which must be put to it in the order of their stages."""

    def __init__(
        self,
        matches: Sequence[PlayedMatch],
        withdrawals: Sequence[Withdrawal],
        known: SwissStages,
        *,
        is_knockout: bool,
        edition: int,
        terms: Arrangements,
    ) -> None:
        self.known, self.edition, self.terms = known, edition, terms
        self._is_knockout = is_knockout
        # In a round robin each leg is a pairing of its own.
        self._legs = terms.legs if is_knockout else 1
        # The stages of this Swiss, whether they were known or not.
        self.paired: dict[str, list[list[int]]] = {}
        self._matches = matches
        self._withdrawals = {withdrawal.player: withdrawal for withdrawal in withdrawals}
        self._played: Counter[int] = Counter()
        self._unused: dict[frozenset[int], list[int]] = defaultdict(list)
        for index, match in enumerate(matches):
            self._unused[frozenset((match.first, match.second))].append(index)

    def takes_part(self, player: int, stage: int) -> bool:
        """Tell whether the player had joined, and had not withdrawn, when this stage was paired."""
        has_left = player in self._withdrawals and self._withdrawals[player].stage < stage
        return not has_left and self.terms.joined.get(player, 1) <= stage

    def is_absent(self, player: int) -> bool:
        """Tell whether the player has withdrawn, and has played their last match."""
        left = self._withdrawals.get(player)
        return left is not None and self._played[player] >= left.played

    def decide(self, stage: int, first: int, second: int, *, by_stage: bool = False) -> Fixture:
        """Give a pairing its result, if a match or a withdrawal decides it.

        With `by_stage`, a player who withdrew in a later stage was present in this one. A Swiss
        needs that, as its later stages were paired by the point that they scored here.
        """
        fixture = Fixture(stage, first, second, "ready")
        while not (absent := list(filter(self.is_absent, (first, second)))):
            if (index := self._take(fixture)) is None:
                break
            self._played.update((first, second))
            fixture = self._after(fixture, index)
            if not fixture.is_open:
                return fixture
        withdrawn = [player for player in self._withdrawals if player in (first, second)]
        if not withdrawn:
            return fixture
        if self.edition == 1:
            absent = withdrawn[:1]
        elif by_stage:
            absent = [player for player in absent if self._withdrawals[player].stage <= stage]
        present = [player for player in (first, second) if player not in (absent or withdrawn)]
        return fixture._replace(state="forfeit", winner=present[0] if present else None)

    def _take(self, fixture: Fixture) -> int | None:
        """Use up the next match of a pairing's two players that fits it."""
        unused = self._unused.get(frozenset(fixture.players), [])
        fitting = [index for index in unused if self._matches[index].stage in (fixture.stage, None)]
        if self._legs == 1:
            fitting.sort(key=lambda index: self._matches[index].stage is None)
        must_decide = self._is_knockout and (self._legs == 1 or len(fixture.earlier) == self._legs)
        for index in fitting:
            if self._matches[index].winner or self._matches[index].is_forfeit or not must_decide:
                unused.remove(index)
                return index
        return None

    def _after(self, fixture: Fixture, index: int) -> Fixture:
        """Add a match to a pairing. Legs that end level leave it open for one more."""
        last, legs = self._matches[index], (*fixture.earlier, index)
        if last.is_forfeit:
            return fixture._replace(state="forfeit", winner=last.winner, match=index)
        if self._legs == 1 or len(legs) > self._legs:
            return fixture._replace(state="played", winner=last.winner, match=index)
        ahead = _ahead([self._matches[leg] for leg in legs], fixture.players)
        if ahead and len(legs) == self._legs:
            return fixture._replace(state="played", winner=ahead, match=index)
        return fixture._replace(earlier=legs)


def _ahead(legs: Sequence[PlayedMatch], players: Sequence[int]) -> int | None:
    """Find who leads on aggregate or, unless every leg has a score, on wins."""
    has_scores = all(leg.score for leg in legs)
    one, other = (
        sum((leg.points(player) or 0) if has_scores else leg.winner == player for leg in legs)
        for player in players
    )
    return None if one == other else players[other > one]
