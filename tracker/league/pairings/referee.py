"""What the pairing systems share: a pairing, and how results and withdrawals decide one.

A player is their seed, from 1.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

# `waiting` is for an earlier match, and `ready` can be played now.
State = Literal["waiting", "ready", "played", "bye", "forfeit"]
Side = Literal["winners", "losers", "final"]
# Stages of a Swiss, as pairs of ranks, by a digest of all that each follows from.
SwissStages = Mapping[str, list[list[int]]]


class Played(NamedTuple):
    """A match that was played. In a draw there is no winner."""

    first: int
    second: int
    winner: int | None
    # Set once it has filled a pairing, so that it cannot slide to another meeting of the two.
    stage: int | None = None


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
        matches: Sequence[Played],
        withdrawals: Sequence[Withdrawal],
        known: SwissStages,
        *,
        draws: bool,
        edition: int,
    ) -> None:
        self.known = known
        self._edition = edition
        # The stages of this Swiss, whether they were known or not.
        self.paired: dict[str, list[list[int]]] = {}
        self._matches = matches
        self._withdrawals = {withdrawal.player: withdrawal for withdrawal in withdrawals}
        self._played: Counter[int] = Counter()
        self._unused: dict[frozenset[int], list[int]] = defaultdict(list)
        for index, match in enumerate(matches):
            if draws or match.winner is not None:
                self._unused[frozenset((match.first, match.second))].append(index)

    def has_left(self, player: int, stage: int) -> bool:
        """Tell whether the player withdrew before this stage was paired."""
        return player in self._withdrawals and self._withdrawals[player].stage < stage

    def is_absent(self, player: int) -> bool:
        """Tell whether the player has withdrawn, and has played their last match."""
        left = self._withdrawals.get(player)
        return left is not None and self._played[player] >= left.played

    def decide(self, stage: int, first: int, second: int, *, by_stage: bool = False) -> Fixture:
        """Give a pairing its result, if a match or a withdrawal decides it.

        With `by_stage`, a player who withdrew in a later stage was present in this one. A Swiss
        needs that, as its later stages were paired by the point that they scored here.
        """
        absent = list(filter(self.is_absent, (first, second)))
        if not absent and (index := self._take(stage, first, second)) is not None:
            self._played.update((first, second))
            return Fixture(stage, first, second, "played", self._matches[index].winner, index)
        withdrawn = [player for player in self._withdrawals if player in (first, second)]
        if not withdrawn:
            return Fixture(stage, first, second, "ready")
        if self._edition == 1:
            absent = withdrawn[:1]
        elif by_stage:
            absent = [player for player in absent if self._withdrawals[player].stage <= stage]
        present = [player for player in (first, second) if player not in (absent or withdrawn)]
        return Fixture(stage, first, second, "forfeit", present[0] if present else None)

    def _take(self, stage: int, first: int, second: int) -> int | None:
        unused = self._unused.get(frozenset((first, second)), [])
        for wanted in (stage, None):
            for index in unused:
                if self._matches[index].stage == wanted:
                    unused.remove(index)
                    return index
        return None
