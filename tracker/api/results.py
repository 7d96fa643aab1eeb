"""Who won, and how much: as rows, or as a report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from tracker.api.base import Base
from tracker.api.keywords import (
    File,
    Gaps,
    ScoredHandFilters,
    scoring,
    selection,
)

if TYPE_CHECKING:
    pass


class Results(Base):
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
