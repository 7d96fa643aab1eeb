"""The records of a night in progress. They have no rows, so they count in no total.

The change that finishes or cancels the night replaces their sources, and its undo brings them back.
"""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from tracker import names
from tracker.errors import TrackerError
from tracker.league.payouts import checked_split
from tracker.readers.typed.evening import Evening, NightStep
from tracker.readers.typed.values import TypedNight
from tracker.store.identity import Mention, by_name
from tracker.store.journal import IN_FORCE, Claim, Filing, no_longer_fits
from tracker.store.kinds.base import Kind
from tracker.store.schema import NOT_A_HAND, records, sources

# The format of their sources.
STEP = "step"


class Opened(NamedTuple):
    """The start of a night in progress."""

    line: int
    key: str
    event: None
    date: dt.date
    # The other fields of its `TypedNight` that were given, with amounts as text.
    given: dict[str, Any]

    @property
    def terms(self) -> TypedNight:
        split = self.given.get("split")
        given: dict[str, Any] = self.given | {"split": split and checked_split(split)}
        return TypedNight((), self.date, **given)


class OpenNight(NamedTuple):
    opening: Claim
    # With each player under their present name.
    steps: list[Claim]

    @property
    def name(self) -> str:
        return str(self.opening.record.terms.event.name)


class Openings(Kind[Opened]):
    name, noun = "opening", "night in progress"
    shape = Opened

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        self.rebuild.kind(NightSteps).rebuild_page(marked)


class NightSteps(Kind[NightStep]):
    name = noun = "step"
    shape = NightStep
    # The keys of the evenings whose steps have come, gone or changed hands.
    _touched: frozenset[str] = frozenset()

    def mentions(self, record: NightStep) -> Sequence[Mention]:
        return by_name(filter(None, (record.player, record.tie, *record.by)))

    def renamed(self, record: NightStep, names: Iterator[str]) -> NightStep:
        return record._replace(player=next(names), tie=record.tie and next(names), by=tuple(names))

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        self._touched |= {filing.key for filing in marked}

    def open_nights(self) -> list[OpenNight]:
        """Load the nights in progress, oldest first."""
        query = select(records.c.id).join(sources).where(IN_FORCE, NOT_A_HAND)
        ids = self.connection.scalars(query.where(records.c.kind == Openings.name)).all()
        openings = self.rebuild.kind(Openings).in_force(self.journal.filings("id", ids))
        return [OpenNight(opening, self._steps([opening.key])) for opening in openings]

    def _steps(self, keys: Collection[str]) -> list[Claim]:
        return self.rebuild.resolved(self, self.in_force(self.journal.filings("key", keys)))

    def conclude(self) -> None:
        """Refuse an undo or a merge after which a step would make no sense."""
        touched, self._touched = self._touched, frozenset()
        nights = self.open_nights() if touched else []
        for claim in self._steps(touched - {night.opening.key for night in nights})[-1:]:
            raise no_longer_fits(claim.source, 1, "its night would not have started.")
        called = set()
        for night in nights:
            if names.fold(night.name) in called:
                raise no_longer_fits(
                    night.opening.source, 1, "two open nights would have its name."
                )
            called.add(names.fold(night.name))
            evening = Evening(night.opening.record.terms)
            for claim in night.steps:
                try:
                    evening.take(claim.record)
                except TrackerError as error:
                    # What the step's own error advises is no help here.
                    cause = error.message.partition(". ")[0].rstrip(".")
                    raise no_longer_fits(claim.source, 1, f"{cause}. Undo that first.") from None

    def close(self, night: OpenNight, change_id: int) -> None:
        """Put a night's steps out of force, for as long as a change stands."""
        successor, *_ = self.journal.sources(sources.c.change_id == change_id)
        ids = {claim.source.id for claim in (night.opening, *night.steps)}
        self.journal.update_sources(sources.c.id.in_(ids), replaced_by=successor.id)
        self.rebuild.sources_changed(ids)
        self.rebuild.finish()
