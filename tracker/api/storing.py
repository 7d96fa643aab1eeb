"""Storing results from files or as typed, and taking them back."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Literal, Unpack

from tracker.api.base import Base
from tracker.api.keywords import Day, File, Filters, selection, several
from tracker.api.rows import Done, ListedImport, Settled
from tracker.money import Amount

if TYPE_CHECKING:
    from tracker.imports.operations import Imported


class Storing(Base):
    def import_files(
        self,
        *paths: File,
        tournament: str | None = None,
        players: Sequence[str] | None = None,
        rules: str | None = None,
        stake: Amount | None = None,
        unit: str | None = None,
        date: Day | None = None,
        season: str | None = None,
        format: str | None = None,
        shared_cards: bool = False,
        columns: Mapping[str, str] | None = None,
        dates: Literal["dmy", "mdy"] | None = None,
        year: int | None = None,
        decimal: Literal["point", "comma"] | None = None,
        cents: bool = False,
        tab: str | Sequence[str] | None = None,
        timezone: str | None = None,
        me: str | None = None,
        encoding: str | None = None,
        settle: bool = True,
        skip_bad: bool = False,
        replace: bool = False,
        as_new: bool = False,
        dry_run: bool = False,
    ) -> Imported:
        """Import files and folders, all or nothing. The options are those of `tracker import`."""
        from tracker.imports.operations import run_import
        from tracker.imports.request import Request, checked_options, format_named
        from tracker.readers.files import TabChoice
        from tracker.readers.paths import Paths

        options = checked_options(
            tournament=tournament,
            players=players,
            rules=rules,
            stake=stake,
            unit=unit,
            date=date,
            season=season,
            shared_cards=shared_cards,
            columns=columns,
            dates=dates,
            year=year,
            decimal=decimal,
            cents=cents,
            timezone=timezone,
            me=me,
            as_new=as_new,
            encoding=encoding,
        )
        if options.season:
            from tracker.standings.known_seasons import refuse_slip

            refuse_slip(self._store, options.season)
        request = Request(options, format_named(format), settle, skip_bad, replace, dry_run)
        given = [os.fspath(path) for path in paths]
        tabs = TabChoice(several(tab)) if tab else None
        with ExitStack() as keep_open:
            files = Paths(given, keep_open, self._store.backend.path, tabs)
            imported = run_import(self._store, files, given, request, self._progress)
        if tabs and not tabs.applied:
            imported.notes.append("--tab does not apply to what was imported, and was ignored.")
        return imported

    def settle(self, tournament: str | None = None, rules: str | None = None) -> Settled:
        """Settle the rounds that are open; with `rules`, a tournament's deals under those."""
        from tracker.imports.headline import headlines
        from tracker.store import editing, lookup

        with self._store.writing() as connection:
            progress = self._store.beating(self._progress)
            count, ids, decided = editing.settle(connection, tournament, rules, progress)
            if tournament is not None:
                ids = [lookup.tournament(connection, tournament).id]
            return Settled(count, decided + headlines(connection, ids))

    def undo(self, import_id: int | None = None) -> Done:
        """Take an import back, by default the last. It does not ask first."""
        from tracker.store import undo

        with self._store.undoing() as connection:
            chosen = undo.find(connection, import_id)
            title = undo.title(connection, chosen)
            undone = undo.undo(connection, chosen, self._store.beating(self._progress))
        return Done([f"Undid {title}: {undone}."], undone.notes)

    def imports(self, **filters: Unpack[Filters]) -> list[ListedImport]:
        """The imports, with the ids that `undo` takes."""
        from tracker.club.lists import imports

        return self._rows(ListedImport, imports, selection(filters, Filters))
