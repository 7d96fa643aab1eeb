"""Brackets, pairings and the latest matches, which belong to no unit."""

from collections import deque
from typing import NamedTuple

from tracker.league.pairings import Bracket
from tracker.matches import matches
from tracker.matches.matches import Match, Pairing
from tracker.render.table import Table
from tracker.selection.scope import Scope
from tracker.store.brackets import Started, started
from tracker.store.schema import tournaments

# How many of the latest are shown.
BRACKETS, MATCHES = 8, 30


class Draw(NamedTuple):
    """A started tournament. In its `bracket` a player is their seed."""

    name: str
    system: str
    bracket: Bracket
    names: list[str]
    # By the index of each match, with the winner's points first.
    scores: dict[int, str]
    # As `tracker bracket` gives it.
    table: Table
    progress: str

    @property
    def pairings(self) -> list[Pairing]:
        """What can be played now."""
        return [
            Pairing(each.stage, self.player(each.first), self.player(each.second), self.name)
            for each in self.bracket.ready
        ]

    def player(self, seed: int | None) -> str:
        return self.names[seed - 1] if seed else ""


class Matchplay(NamedTuple):
    # All that are being played, and then the latest that are over.
    draws: list[Draw]
    started: int
    # The latest first.
    latest: list[Match]
    played: int


def matchplay(scope: Scope) -> Matchplay:
    if scope.is_played_only or scope.match_unit is None:
        return Matchplay([], 0, [], 0)
    chosen = started(scope.connection, scope.tournaments & scope.within(tournaments.c.date))
    every = [each for each in chosen if scope.player_id in (None, *each.seeds)][::-1]
    every.sort(key=lambda each: each.bracket.is_over)
    shown = [each for at, each in enumerate(every) if at < BRACKETS or not each.bracket.is_over]
    latest = deque(enumerate(matches.played(scope), 1), MATCHES)
    return Matchplay(
        draws=list(map(_draw, shown)),
        started=len(every),
        latest=[match for _, match in reversed(latest)],
        played=latest[-1][0] if latest else 0,
    )


def _draw(tournament: Started) -> Draw:
    return Draw(
        name=tournament.name,
        system=tournament.start.system,
        bracket=tournament.bracket,
        names=tournament.names,
        scores=matches.scores(tournament),
        table=matches.bracket_table(tournament),
        progress=matches.progress(tournament),
    )
