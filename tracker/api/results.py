"""Who won, and how much: as rows, or as a report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from tracker.api.base import Base
from tracker.api.keywords import (
    File,
    Gaps,
    ScoredFilters,
    ScoredHandFilters,
    most,
    scoring,
    selection,
)
from tracker.api.rows import Result
from tracker.render.table import Table
from tracker.selection.scope import Scope

if TYPE_CHECKING:
    from tracker.standings.standings import Order, Standing


class Results(Base):
    def standings(
        self,
        *,
        by: Order | None = None,
        min_nights: int = 0,
        limit: int | None = None,
        **options: Unpack[ScoredHandFilters],
    ) -> list[Standing]:
        """One row a player, with winnings in one unit."""
        from tracker.standings.standings import standings

        choices = scoring(options)
        with self._reading(selection(options, ScoredHandFilters)) as scope:
            found = standings(scope, by, choices, min_nights=min_nights, limit=most(limit))
        self._tell(*found.notes)
        return found.rows

    def results(
        self, *, limit: int | None = None, **options: Unpack[ScoredFilters]
    ) -> list[Result]:
        """Places, prizes and points, night by night."""
        from tracker.standings.results import results

        def ask(scope: Scope) -> Table:
            return results(scope, scoring(options), most(limit), described=False)

        return self._rows(Result, ask, selection(options, ScoredFilters))

    def report(
        self,
        output: File = "standings.html",
        *,
        title: str | None = None,
        by: Literal["winnings", "wins", "points"] | None = None,
        house: str | None = None,
        gaps: Gaps | None = None,
        **options: Unpack[ScoredHandFilters],
    ) -> None:
        """Write the page, recap, picture, text or workbook that the extension asks for."""
        from tracker.report.writing import write_report

        notes = write_report(
            self._store,
            Path(output),
            selection(options, ScoredHandFilters),
            scoring(options),
            title=title,
            by=by,
            house=house,
            gaps=bool(gaps),
            progress=self._progress,
        )
        self._tell(*notes)
