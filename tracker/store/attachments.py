"""Payments, corrections and edits stay with their night when its date, name or season changes.

Each is filed under its night's key. When a rebuild finds the night under another key, they are
filed under that.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from tracker import names
from tracker.messages import Command, Message
from tracker.readers.corrections import Correction, figures, position
from tracker.readers.events import in_season
from tracker.readers.records import Night
from tracker.store import same_night
from tracker.store.journal import Claim, Filing
from tracker.store.kinds.base import Built, Kind
from tracker.store.kinds.typed import Corrections
from tracker.store.paging import batches
from tracker.store.schema import corrections
from tracker.store.tournaments import Edited

if TYPE_CHECKING:
    from tracker.store.rebuild import Rebuild

_KINDS = ("payment", "charge", "correction", "edit")
_NO_RESULT = "no such result"
_NO_NIGHT = "no such night"


class Attachments:
    """Watches the nights of one rebuild."""

    def __init__(self, rebuild: Rebuild) -> None:
        self.rebuild, self.journal = rebuild, rebuild.journal
        # By key, the corrected nights that were built, as their sources tell them.
        self.uncorrected: dict[str, Night] = {}
        # The keys of nights whose corrections are to be compared with their sources.
        self.to_compare: set[str] = set()
        # By the key that each had: the nights that went out of force, those that were built, and
        # those that were built under another key.
        self._gone: dict[str, Claim] = {}
        self._built: dict[str, Built] = {}
        self._moves: dict[str, Night] = {}
        # The keys that had rows before, and the first claims of the nights that did.
        self._old_keys: set[str] = set()
        self._old_nights: set[int] = set()
        self._is_due = False

    @cached_property
    def _filings(self) -> list[Filing]:
        return [filing for kind in _KINDS for filing in self.journal.filings_of_kind(kind)]

    def note_gone(self, kind: Kind[Any], gone: Sequence[Filing]) -> None:
        if gone and self._filings:
            self._is_due = True
            stored = kind.stored([filing.id for filing in gone])
            for claim in map(kind.claim, gone):
                key = stored[claim.id].key if claim.id in stored else claim.record.key
                self._gone[key] = claim

    def note_built(self, built: Sequence[Built], stored: dict[int, Any]) -> None:
        if not self._filings:
            return
        self._is_due = True
        self._old_keys.update(row.key for row in stored.values())
        due = {each.record.key: each for each in built}
        self._built |= due
        for each in built:
            for claim in each.claims:
                if claim.id in stored:
                    self._old_nights.add(each.lead.id)
                    key = stored[claim.id].key
                    # Where twins have parted, the one whose key they shared keeps it.
                    if key not in due or _differ_in_season(due[key].record, each.record):
                        self._moves[key] = each.record
                for key in {claim.record.key, _in_season(claim.record).key} - due.keys():
                    self._moves[key] = each.record

    def follow(self) -> None:
        """File what was attached to a night that has moved under the key that it has now."""
        attached = {filing.key for filing in self._filings} if self._is_due else set()
        self.to_compare |= attached & self._gone.keys()
        moves = {key: self._successor(key) for key in attached & self._gone.keys()}
        moves |= {
            k: night for k, night in self._moves.items() if k in attached and not moves.get(k)
        }
        for filing in self._filings if attached else ():
            night = self._parted(filing) or moves.get(filing.key)
            if night and night.key != filing.key and (key := self._new_key(filing, night)):
                self.rebuild.mark(filing.kind, [filing.id])
                self.journal.refile([filing.id], key=key)
        vars(self).pop("_filings", None)
        self._gone, self._moves, self._is_due = {}, {}, False

    def _parted(self, filing: Filing) -> Night | None:
        """Find the night that something was typed for, if that has just parted from its twin."""
        if not (holder := self._built.get(filing.key)):
            return None
        record = self.journal.decoded(filing, self.rebuild.kinds[filing.kind].shape)
        key = record.night_key if filing.kind == "correction" else record.event.key
        if key in self._old_keys or not (own := self._built.get(key)):
            return None
        is_new = all(self.rebuild.is_new(claim.source) for claim in own.claims)
        return None if is_new or _differ_in_season(own.record, holder.record) else own.record

    def _new_key(self, filing: Filing, night: Night) -> str | None:
        if filing.kind == "correction":
            return night.key
        if filing.kind == "edit" and self.journal.decoded(filing, Edited).weight is not None:
            return night.event.key
        # An edit must not rename a tournament that the user named, or that was there already.
        tournaments = self.rebuild.tournaments
        is_own = night.event.key == night.key and tournaments.find(night.key) in {
            None,
            *tournaments.new,
        }
        return night.event.key if filing.kind != "edit" or is_own else None

    def _successor(self, key: str) -> Night | None:
        """Find the night that takes the place of one that has gone, if it is under another key."""
        (gone,) = self.rebuild.resolved(self.rebuild.kinds["night"], [self._gone[key]])
        if holder := self._built.get(key):
            # Another season's night has come into its key, and must not get what was this one's.
            is_old = holder.lead.id in self._old_nights
            is_other = is_old and _differ_in_season(holder.record, gone.record)
            return _in_season(gone.record) if is_other else None
        fresh = [
            built
            for own, built in self._built.items()
            if built.lead.id not in self._old_nights
            and own not in self._old_keys | self._gone.keys()
        ]
        scored = [
            (score, at) for at, built in enumerate(fresh) if any(score := _likeness(gone, built))
        ]
        return fresh[max(scored, key=lambda pair: pair[0])[1]].record if scored else None

    def compare_with_sources(self) -> None:
        """Note what each correction's sources say of its result, and say where that has changed."""
        keys = self.to_compare | self.uncorrected.keys()
        made = self.rebuild.kind(Corrections).of_nights(keys)
        query = select(corrections.c.id, corrections.c.told)
        was = {
            row.id: row.told
            for batch in batches(keys)
            for row in self.rebuild.connection.execute(
                query.where(corrections.c.night_key.in_(batch))
            )
        }
        now: dict[int, str | None] = dict.fromkeys(was)
        for key, own in made.items():
            night = self.uncorrected.get(key)
            dropped = [claim for claim in own if claim.record.action == "drop"]
            for claim in own:
                before, told = was.get(claim.id), _told(night, claim.record)
                now[claim.id] = told
                if before and before != told and ((claim in dropped and night) or not dropped):
                    self.rebuild.notes.append(_changed(claim, before, told))
        self.rebuild.bulk.update(corrections, ["told"], [(told, at) for at, told in now.items()])


def _differ_in_season(one: Night, other: Night) -> bool:
    return len({names.fold(night.event.season or "") for night in (one, other)} - {""}) > 1


def _in_season(night: Night) -> Night:
    """Give a night the key that it has beside another season's of its date and name."""
    if not (night.event.season and night.key.count("\t") == 2):
        return night
    event = in_season(night.event._replace(key=night.key))
    return night._replace(key=event.key, event=event)


def _likeness(gone: Claim, built: Built) -> tuple[bool, ...]:
    """Say how surely a night that has come is one that has gone: by results, by name, by date."""
    old, new = gone.record, built.record
    ours, theirs = same_night.people(old), same_night.people(new)
    is_same = same_night.have_same_results(old, new) or _outline(old) == _outline(new)
    versions = {claim.source.lineage for claim in built.claims}
    is_next = gone.source.lineage in versions and 2 * len(ours & theirs) > len(ours)
    is_named = names.fold(old.event.name) == names.fold(new.event.name)
    return is_same, is_next and is_named, is_next and old.event.date == new.event.date


def _outline(night: Night) -> set[tuple[object, ...]]:
    return {(result.player, result.place, result.winnings) for result in night.results}


def _told(night: Night | None, correction: Correction) -> str:
    if night is None:
        return _NO_NIGHT
    if correction.player is None:
        return "; ".join(sorted(map(figures, night.results)))
    at = position(night.results, correction)
    return _NO_RESULT if at is None else figures(night.results[at])


def _changed(claim: Claim, was: str, now: str) -> str:
    correction, change_id = claim.record, claim.source.change_id
    undo = Command("undo", change_id)
    if correction.player is None:
        return Message(
            f"{correction.night_name} has changed since it was taken out. ",
            undo,
            " brings it back.",
        )
    start = f"{correction.night_name}, {correction.player}"
    made = f"The correction of change {change_id} ({correction.words()})"
    if now == _NO_NIGHT:
        return Message(
            f"{start}: that night is gone. {made} counts only if it comes back; ",
            undo,
            " drops it.",
        )
    if was == _NO_NIGHT:
        return Message(
            f"{start}: that night is back, with {now}. {made} applies; ", undo, " drops it."
        )
    applies = now != _NO_RESULT or correction.action == "add"
    return Message(
        f"{start}: the source has changed from {was} to {now}. {made}"
        f" {'still stands' if applies else 'has nothing to correct'};"
        " ",
        undo,
        " drops it.",
    )
