"""Who meets whom. A bracket is a pure function of the seeds, the results and the withdrawals."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from tracker.league.pairings import knockout, round_robin, swiss, table
from tracker.league.pairings.referee import (
    Arrangements,
    Fixture,
    PlayedMatch,
    Referee,
    SwissStages,
    Withdrawal,
)
from tracker.league.pairings.table import TableLine, TieBreak, buchholz, sonneborn_berger

__all__ = ["EDITION", "SYSTEMS", "Arrangements", "Bracket", "Fixture", "PlayedMatch", "Withdrawal"]

# A tournament keeps the pairings and places of its own edition of the rules. The second brought
# FIDE's tie-breaks and the rule for two absent players, and the third a round robin's sides.
EDITION = 3
_USUAL = Arrangements()


class System(NamedTuple):
    # From the number of players, the number of stages that were asked for, and the referee.
    pair: Callable[[int, int, Referee], list[Fixture]]
    # How many losses put a player out; 0 where everyone plays to the end.
    lives: int = 0
    tie_breaks: tuple[TieBreak, ...] = ()
    # Whether each stage is paired by the scores so far, in which a bye is a win.
    by_scores: bool = False


SYSTEMS = {
    # Buchholz would part nobody here: those who are level have met the same field.
    "round-robin": System(
        lambda size, _, referee: round_robin.pairings(size, referee), tie_breaks=(sonneborn_berger,)
    ),
    "swiss": System(swiss.pairings, tie_breaks=(buchholz, sonneborn_berger), by_scores=True),
    "knockout": System(lambda size, _, referee: knockout.single(size, referee), lives=1),
    "double-knockout": System(lambda size, _, referee: knockout.double(size, referee), lives=2),
}


class Bracket:
    """A tournament as far as it has come. A player is their seed, from 1 to `size`.

    `matches` and `withdrawals` are in the order that they happened. Only a Swiss takes `stages`.
    Pairing one is slow, so it also takes the `swiss_stages` of an earlier bracket as `known`.
    """

    def __init__(
        self,
        system: str,
        size: int,
        matches: Sequence[PlayedMatch] = (),
        withdrawals: Sequence[Withdrawal] = (),
        stages: int | None = None,
        known: SwissStages | None = None,
        edition: int = EDITION,
        terms: Arrangements = _USUAL,
    ) -> None:
        self.system, self.size, self.edition = SYSTEMS[system], size, edition
        self.matches, self.terms = matches, terms
        if system == "round-robin":
            # Its results do not rest on one another, so they may change their stages.
            matches = [match._replace(stage=None) for match in matches]
        is_knockout = bool(self.system.lives)
        referee = Referee(
            matches, withdrawals, known or {}, is_knockout=is_knockout, edition=edition, terms=terms
        )
        starters = size - sum(stage > 1 for stage in terms.joined.values())
        stages = (stages or swiss.usual_stages(starters)) if system == "swiss" else 0
        self.pairings = self.system.pair(size, stages, referee)
        self.swiss_stages = referee.paired
        self.stages = max([stages, *(each.stage for each in self.pairings)])
        self.withdrawn = [each.player for each in withdrawals]
        used = {index for each in self.pairings for index in each.matches}
        # The indexes of the matches that fit no pairing.
        self.unpaired = [index for index in range(len(matches)) if index not in used]

    @cached_property
    def ready(self) -> list[Fixture]:
        """List the pairings that can be played now. For a second leg, the two change sides."""
        ready = (
            each._replace(first=each.second, second=each.first) if len(each.earlier) == 1 else each
            for each in self.pairings
            if each.state == "ready"
        )
        return sorted(ready, key=lambda each: each.stage)

    @property
    def is_over(self) -> bool:
        return not self.ready

    @property
    def byes(self) -> list[Fixture]:
        """List the byes of the stages that are being played."""
        stages = {each.stage for each in self.ready}
        byes = (each for each in self.pairings if each.state == "bye" and each.stage in stages)
        return [each for each in byes if each.first and each.first not in self.withdrawn]

    @property
    def rematches(self) -> list[Fixture]:
        """List the pairings of a Swiss that are to be played by two who have played before."""
        met = {frozenset(each.players) for each in self.pairings if each.state == "played"}
        again = [each for each in self.ready if frozenset(each.players) in met]
        return again if self.system.by_scores else []

    def has_begun(self, stage: int) -> bool:
        """Tell whether a match or a forfeit has been entered for a stage."""
        return any(each.stage == stage and each.matches for each in self.pairings)

    def legs_of(self, pairing: Fixture, player: int | None) -> list[str]:
        """List a player's score in each match of a pairing, or W, D or L where it has none."""
        legs = (self.matches[index] for index in pairing.matches)
        return [
            f"{leg.points(player):f}"
            if leg.score
            else {None: "D", player: "W"}.get(leg.winner, "L")
            for leg in legs
            if player and not leg.is_forfeit
        ]

    def next_pairing(self, player: int) -> Fixture | None:
        """Find the player's first pairing that is not decided."""
        own = (each for each in self.pairings if each.is_open and player in each.players)
        return min(own, key=lambda each: each.stage, default=None)

    def may_withdraw(self, player: int) -> bool:
        """Tell whether the player has any match left to forfeit."""
        if self.is_over or player in self.withdrawn:
            return False
        return self.next_pairing(player) is not None or self.pairings[-1].stage < self.stages

    def withdrawal(self, player: int) -> Withdrawal:
        """Build the withdrawal of a player who leaves now."""
        played = sum(len(each.matches) for each in self.pairings if player in each.players)
        stage = self.ready[0].stage
        if self.system.by_scores and not self.has_begun(stage):
            # The player left before this stage, which is therefore paired again.
            stage -= 1
        return Withdrawal(player, stage, played)

    @cached_property
    def table(self) -> list[TableLine]:
        counted = [each for each in self.pairings if self.system.by_scores or each.state != "bye"]
        by_fide = self.system.by_scores and self.edition > 1
        return table.lines(
            self.size, counted, self.system.tie_breaks, self.stages if by_fide else None
        )

    @property
    def places(self) -> dict[int, int]:
        """Give each player a place, from the top down. A knockout stage's losers share one."""
        if not self.system.lives:
            return {line.player: line.place for line in self.table}
        return table.shared_places(knockout.progress(self.size, self.pairings, self.system.lives))
