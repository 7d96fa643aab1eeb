"""How each player's last few contests went, and their biggest swings."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

import numpy as np

from tracker.deals.scan import ABSENT, LOSS, OPEN, TIE, WIN, Page, Roster
from tracker.matches.matches import Match
from tracker.render.table import amount
from tracker.standings.points import Points

RECENT = 5


class Mark(NamedTuple):
    """`W`, `T` or `L` for a round; for a night the place, else `+`, `-` or `0`."""

    text: str
    mood: Literal["win", "up", "level", "down"]


_ROUNDS = {WIN: Mark("W", "win"), TIE: Mark("T", "level"), LOSS: Mark("L", "down")}


class Form:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        # Rows of player, whether it was a night, finish and winnings.
        self._last = np.zeros((4, 0), np.int64)

    def add(self, page: Page) -> None:
        seats = self.roster.seated(page.seats)
        is_night = np.full_like(seats.player, page.is_nights)
        new = np.array([seats.player, is_night, seats.finish, seats.winnings])
        is_known = (seats.finish != OPEN) | (seats.winnings != ABSENT)
        every = np.concatenate([self._last, new[:, is_known]], axis=1)
        order = np.argsort(every[0], kind="stable")
        player = np.append(every[0][order], [-1] * RECENT)
        self._last = every[:, order[player[:-RECENT] != player[RECENT:]]]

    def marks(self) -> list[list[Mark]]:
        """For each player on the roster, oldest first."""
        found: list[list[Mark]] = [[] for _ in self.roster.ids]
        for player, is_night, finish, winnings in self._last.T.tolist():
            found[player].append(_night(finish, winnings) if is_night else _ROUNDS[finish])
        return found


def places_form(league: Points) -> dict[str, list[Mark]]:
    """For a table by points: each player's last places on the nights that earn them."""
    found: dict[str, list[Mark]] = defaultdict(list)
    for each in reversed(league.scored):
        for player, score in each.scores.items():
            finish = score.finish
            if finish.place and len(found[player]) < RECENT:
                found[player].insert(0, _night(finish.place, finish.winnings or 0))
    return found


def matches_form(played: Iterable[Match]) -> dict[str, list[Mark]]:
    found: dict[str, list[Mark]] = {}
    for match in played:
        for player in (match.first, match.second):
            end = TIE if match.winner is None else WIN if match.winner == player else LOSS
            found[player] = [*found.get(player, ()), _ROUNDS[end]][-RECENT:]
    return found


def _night(place: int, winnings: int) -> Mark:
    if place:
        return Mark(str(place), "win" if place == 1 else "up" if winnings > 0 else "level")
    if winnings:
        return Mark("+", "up") if winnings > 0 else Mark("-", "down")
    return Mark("0", "level")


class Extremes:
    """The most that each player won, and lost, with one hand."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        # The last place takes those who are not on the roster.
        self._won, self._lost = np.zeros((2, len(roster) + 1), np.int64)

    def add(self, page: Page) -> None:
        if not page.is_nights:
            player = self.roster.index(page.player)
            np.maximum.at(self._won, player, page.winnings)
            np.minimum.at(self._lost, player, page.winnings)

    def __getitem__(self, player: int) -> tuple[Decimal | None, Decimal | None]:
        return amount(int(self._won[player]) or None), amount(int(self._lost[player]) or None)
