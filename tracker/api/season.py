"""Running a season: its scoring, tournaments and players, and corrections to them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Unpack

from tracker import names
from tracker.api.base import Base
from tracker.api.keywords import Day, HandFilters, UnitlessFilters, day, selection
from tracker.api.rows import Done, ListedPlayer, ListedSeason, ListedTournament
from tracker.errors import TrackerError
from tracker.money import Amount
from tracker.selection.scope import Selection

if TYPE_CHECKING:
    from tracker.club.corrections import Amendment
    from tracker.imports.operations import Imported


class Season(Base):
    def seasons(self) -> list[ListedSeason]:
        """The seasons, with what each has saved."""
        from tracker.club.season_list import seasons

        return self._rows(ListedSeason, lambda scope: seasons(scope.connection), Selection())

    def set_season(
        self,
        season: str,
        *,
        scoring: str | None = None,
        best: int | Literal["all"] | None = None,
        knockout: Amount | None = None,
        attendance: Amount | None = None,
        tie_breaks: Sequence[str] | None = None,
        buy_in: Amount | None = None,
        fee: Amount | None = None,
        bounty: Amount | None = None,
        unit: str | None = None,
        split: str | None = None,
        clear: bool = False,
    ) -> Imported:
        """Save how a season is scored, and the prices that `record` is to use."""
        from tracker.club.seasons import checked_prices, set_season
        from tracker.league.scoring import checked

        choices = checked(scoring, best, knockout, attendance, tie_breaks)
        prices = checked_prices(buy_in, fee, bounty, unit, split)
        return set_season(self._store, season, choices, prices, clear=clear)

    def tournaments(self, **filters: Unpack[HandFilters]) -> list[ListedTournament]:
        """The tournaments, by date."""
        from tracker.club.lists import tournaments

        return self._rows(ListedTournament, tournaments, selection(filters))

    def edit_tournament(
        self,
        tournament: str,
        *,
        name: str | None = None,
        date: Day | None = None,
        season: str | None = None,
    ) -> Done:
        """Correct a tournament's name, date or season. A season of "" is none."""
        from tracker.club.seasons import missing_buy_ins
        from tracker.standings.known_seasons import refuse_slip
        from tracker.store.editing import edit

        given = {"name": name, "date": day(date), "season": season and names.checked(season)}
        corrections = {field: value for field, value in given.items() if value is not None}
        if not corrections:
            raise TrackerError("There is nothing to correct; give a name, a date or a season.")
        cleared = {"season": None} if season == "" else {}
        refuse_slip(self._store, season, moving=tournament)
        with self._store.writing() as connection:
            now, notes = edit(connection, tournament, **corrections | cleared)
            notes += missing_buy_ins(connection, now) if season else []
        return Done(
            [f"{now.name}: date {now.date or 'unknown'}, season {now.season or 'none'}."], notes
        )

    def remove_tournament(
        self, tournament: str, *, date: Day | None = None, why: str | None = None
    ) -> Imported:
        """Take a night out, whatever files tell of it."""
        from tracker.club.correcting import remove_tournament

        return remove_tournament(self._store, tournament, day(date), why)

    def players(self, **filters: Unpack[HandFilters]) -> list[ListedPlayer]:
        """The players, by name."""
        from tracker.club.lists import players

        return self._rows(ListedPlayer, players, selection(filters))

    def rename_player(self, old: str, new: str) -> Done:
        """Give a player another name. The old one stays as an alias."""
        from tracker.store.editing import rename

        with self._store.writing() as connection:
            headline, notes = rename(connection, old, new)
        return Done([headline], notes)

    def merge_players(self, name: str, into: str) -> Done:
        """Make two players one. It does not ask first."""
        from tracker.store.editing import merge

        with self._store.undoing() as connection:
            headline, notes = merge(connection, name, into)
        return Done([headline], notes)

    def correct(
        self,
        action: Literal["edit", "add", "remove"],
        player: str,
        *,
        tournament: str,
        date: Day | None = None,
        entry: int | None = None,
        place: int | None = None,
        paid: Amount | None = None,
        prize: Amount | None = None,
        winnings: Amount | None = None,
        knockouts: int | None = None,
        points: Amount | None = None,
        house: Amount | None = None,
        why: str | None = None,
    ) -> Imported:
        """Edit, add or remove one result, as `tracker results` does."""
        from tracker.club.correcting import Correcting, correct_result

        given = Correcting(
            action,
            player,
            tournament,
            date=day(date),
            entry=entry,
            place=place,
            paid=paid,
            prize=prize,
            winnings=winnings,
            knockouts=knockouts,
            points=points,
            house=house,
            why=why,
        )
        return correct_result(self._store, given)

    def adjust(self, player: str, points: Amount, *, season: str, why: str) -> Imported:
        """Give a bonus, or with negative points a penalty."""
        from tracker.club.seasons import adjust

        return adjust(self._store, player, points, season, why)

    def corrections(self, **filters: Unpack[UnitlessFilters]) -> list[Amendment]:
        """The corrections and adjustments in force, with the ids that `undo` takes."""
        from tracker.club.corrections import Amendment, corrections

        return self._rows(Amendment, corrections, selection(filters, UnitlessFilters))
