"""Matches, the tournaments that pair them, and ratings."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING, Literal, Unpack

from tracker.api.base import Base, typed
from tracker.api.keywords import Day, Filters, PairFilters, UnitlessFilters, most, selection
from tracker.api.rows import BracketPairing, BracketPlace
from tracker.money import Amount

if TYPE_CHECKING:
    from tracker.imports.operations import Imported
    from tracker.matches.matches import Match, Pairing
    from tracker.matches.ratings import Rating


class Matches(Base):
    def match(
        self,
        first: str,
        second: str,
        *,
        draw: bool = False,
        score: str | None = None,
        tournament: str | None = None,
        date: Day | None = None,
        season: str | None = None,
        replace: bool = False,
        early: bool = False,
    ) -> Imported:
        """Record that `first` beat `second`, unless `draw` or a score such as `2-3` says not."""
        from tracker.imports.request import checked_options
        from tracker.matches.playing import match

        options = checked_options(tournament=tournament, date=date, season=season)
        how = {"draw": draw, "corrects": replace, "early": early}
        return match(self._store, (first, second), options, score=score, **how)

    def start_tournament(
        self,
        name: str,
        *players: str,
        system: Literal["round-robin", "swiss", "knockout", "double-knockout"],
        seed: Literal["rating", "random"] | None = None,
        stages: int | None = None,
        buy_in: Amount | None = None,
        split: str | None = None,
        unit: str | None = None,
        date: Day | None = None,
        season: str | None = None,
    ) -> Imported:
        """Start a tournament of matches, with its players from the top seed down."""
        from tracker.imports.request import checked_options
        from tracker.matches.cups import start

        return start(
            self._store,
            players,
            checked_options(tournament=name, unit=unit, date=date, season=season),
            system=system,
            seed=seed,
            stages=stages,
            buy_in=buy_in,
            split=split,
        )

    def withdraw(self, tournament: str, player: str) -> Imported:
        """Forfeit a player's remaining matches in a started tournament."""
        from tracker.matches.cups import withdraw

        return withdraw(self._store, tournament, player)

    def matches(
        self, *, limit: int | None = None, **filters: Unpack[UnitlessFilters]
    ) -> list[Match]:
        """The matches that were played, in order."""
        from tracker.matches.matches import Match, matches_table

        chosen = selection(filters, UnitlessFilters)
        return self._rows(Match, lambda scope: matches_table(scope, most(limit)), chosen)

    def pairings(self, **filters: Unpack[UnitlessFilters]) -> list[Pairing]:
        """The matches that can be played now."""
        from tracker.matches.matches import Pairing, pairings

        # Its notes are news of byes and winners, and no cause for a warning.
        with self._reading(selection(filters, UnitlessFilters)) as scope:
            return typed(Pairing, pairings(scope))

    def bracket(self, tournament: str) -> list[BracketPairing] | list[BracketPlace]:
        """Each pairing of a knockout, or the table of a round robin or a Swiss."""
        from tracker.matches.matches import bracket_table
        from tracker.store.brackets import started_named

        with self._store.reading() as connection:
            started = started_named(connection, tournament)
            if started.bracket.system.lives:
                return typed(BracketPairing, bracket_table(started))
            return typed(BracketPlace, bracket_table(started))

    def ratings(
        self,
        *,
        method: Literal["glicko2", "elo"] = "glicko2",
        limit: int | None = None,
        **filters: Unpack[Filters],
    ) -> list[Rating]:
        """One row a player, from the best down."""
        from tracker.matches.ratings import Rating, table

        return self._rows(
            Rating,
            lambda scope: table(scope, method, limit=most(limit)),
            selection(filters, Filters),
        )

    def chance(self, first: str, second: str, **filters: Unpack[PairFilters]) -> Decimal | None:
        """In percent, that `first` wins a match of the two. None unless both have a rating."""
        from tracker.matches import ratings, versus

        with self._reading(selection(filters, PairFilters)) as scope:
            one, other = versus.pair_of(scope, first, second)
            found, notes = ratings.chance(scope, one.name, other.name), scope.cautions()
        self._tell(*notes)
        return None if found is None else found.percent
