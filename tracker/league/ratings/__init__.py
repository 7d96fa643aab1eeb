"""Ratings from matches and nights, taken one by one in playing order."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tracker.errors import unknown
from tracker.league.ratings import elo, glicko
from tracker.league.ratings.glicko import Estimate

# Days without a game that widen a deviation by one rating period.
IDLE_DAYS = 7
# A rating rests on little while its deviation is over this or, under Elo, its games are fewer.
SURE_DEVIATION, SURE_GAMES = 110, 10


class Method(NamedTuple):
    after: Callable[[Sequence[Estimate], Sequence[int]], list[Estimate]]
    log_odds: Callable[[Estimate, Estimate], float]
    has_deviation: bool


METHODS = {
    "glicko2": Method(glicko.after, glicko.log_odds, has_deviation=True),
    "elo": Method(elo.after, elo.log_odds, has_deviation=False),
}


class Contest(NamedTuple):
    """A match or a night: each player's place. A draw is two first places."""

    places: Mapping[str, int]
    date: dt.date | None = None
    # Its tournament's name.
    tournament: str = ""


class RatedPlayer(NamedTuple):
    """A player after their latest game."""

    rating: Estimate = Estimate()
    games: int = 0
    date: dt.date | None = None
    # Over the day of that game or, if it has no date, over the game alone.
    change: float = 0.0


_UNRATED = RatedPlayer()


class Reliance:
    """How far leads in rating have come true: the factor on log odds that fits results best.

    Glicko-2 expects strengths to lie far apart. Where luck rules, as in many a card game, its
    leads are mostly noise, and its own chances would be far too sure.
    """

    def __init__(self) -> None:
        self.factor = 1.0
        self._information = 4.0

    def learn(self, log_odds: float, score: float) -> None:
        """Take one step of Newton's method, from a game that the ratings had not yet seen."""
        expected = glicko.chance(self.factor * log_odds)
        self._information += log_odds**2 * expected * (1 - expected)
        step = log_odds * (score - expected) / self._information
        self.factor = min(max(self.factor + step, 0.1), 1.0)


class Ratings:
    """Everyone's rating so far."""

    def __init__(self, method: str = "glicko2") -> None:
        if method not in METHODS:
            raise unknown("method", method, METHODS)
        self.method = METHODS[method]
        self.players: dict[str, RatedPlayer] = {}
        self._reliance = Reliance()

    def add(self, contest: Contest) -> None:
        if len(contest.places) < 2:
            return
        # By name, so that who stands beside whom says nothing of the result.
        players, places = zip(*sorted(contest.places.items()), strict=True)
        field = [self.of(player, contest.date) for player in players]
        for at in range(1, len(field) if self.method.has_deviation else 0, 2):
            odds = self.method.log_odds(field[at - 1], field[at])
            self._reliance.learn(odds, glicko.score(places[at - 1], places[at]))
        for player, new in zip(players, self.method.after(field, places), strict=True):
            old = self.players.get(player, _UNRATED)
            is_same_day = contest.date is not None and contest.date == old.date
            change = new.rating - old.rating.rating + old.change * is_same_day
            self.players[player] = RatedPlayer(new, old.games + 1, contest.date or old.date, change)

    def of(self, player: str, day: dt.date | None = None) -> Estimate:
        """Give a player's rating on a day. The time since they played widens its deviation."""
        own = self.players.get(player, _UNRATED)
        if day is None or own.date is None or day <= own.date:
            return own.rating
        return glicko.idle(own.rating, (day - own.date).days / IDLE_DAYS)

    def chance(self, player: str, opponent: str, day: dt.date | None = None) -> float:
        """Give the chance that the player wins, where a draw is half a win."""
        odds = self.method.log_odds(self.of(player, day), self.of(opponent, day))
        return float(glicko.chance(self._reliance.factor * odds))

    def is_provisional(self, player: str, day: dt.date | None = None) -> bool:
        if self.method.has_deviation:
            return self.of(player, day).deviation > SURE_DEVIATION
        return self.players.get(player, _UNRATED).games < SURE_GAMES
