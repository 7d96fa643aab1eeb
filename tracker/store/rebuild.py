"""The one way from the journal to the tables.

    records in force → who is who → merge → corrections → rows → totals

Whatever adds records, withdraws them or changes who is who *marks* them, and `run` rebuilds the
things that the marked records tell of. Nothing is worked back from rows.
"""

import datetime as dt
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from sqlalchemy import Connection, select, true

from tracker.errors import TrackerError
from tracker.messages import Command, Message
from tracker.progress import Progress, unwatched
from tracker.store import entries, once, refereeing, seasons
from tracker.store.journal import Claim, Filing, Journal, Source, no_longer_fits
from tracker.store.kinds import KINDS
from tracker.store.kinds.base import Built, Conflict, Kind
from tracker.store.kinds.edits import RenameRecords, TournamentEdits
from tracker.store.kinds.games import Games
from tracker.store.paging import PAGE, batches
from tracker.store.players import Players
from tracker.store.schema import (
    players,
    records,
    source_players,
    source_tournaments,
    tournaments,
)
from tracker.store.tournaments import Link, Tournaments, renumber

_PAST_ALL_IDS = 1 << 62

K = TypeVar("K", bound=Kind[Any])


class Listener(Protocol):
    """An import hears what became of its new records."""

    def note(self, source: Source, line: int | None, text: str) -> None: ...

    def repeat(self, source: Source, line: int | None, text: str) -> None:
        """Hear of a record that is taken for one under another name."""

    def fault(self, claim: Claim, cause: str) -> None:
        """Hear of a record that cannot stand. It is withdrawn."""

    def conflict(self, claim: Claim, cause: str) -> bool:
        """Hear of a record that contradicts another. True sets it apart, and False withdraws it."""

    def doubt(self, source: Source, line: int | None, choice: str) -> None:
        """Hear of a record that may or may not be one that is stored."""


class Rebuild:
    """Brings the tables into line with the journal, within one transaction."""

    def __init__(self, connection: Connection, progress: Progress = unwatched) -> None:
        self.connection, self.progress = connection, progress
        self.journal = Journal(connection)
        self.bulk = self.journal.bulk
        self.kinds: dict[str, Kind[Any]] = {kind.name: kind(self) for kind in KINDS}
        self.players = Players(self.journal, self.kind(RenameRecords).renames())
        self.tournaments = Tournaments(self.journal, self.kind(TournamentEdits).edits())
        self.notes: list[str] = []
        # A change sets these: who hears of its records, and the id of its first source.
        self.listener: Listener | None = None
        self.first_new_source = _PAST_ALL_IDS
        # By what became of new records (`added`, `held`, `filled` or `moved`), and by noun.
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        # By kind, the ids of new records that were taken for another source's. Under `source`
        # are the ids of new sources whose hands were taken for a stored night.
        self.repeated: dict[str, array[int]] = defaultdict(lambda: array("q"))
        # Tournaments whose entries and round numbers are out of date.
        self.stale: set[int] = set()
        self.reordered: set[int] = set()
        # What new deals add to entries, which spares reading them back.
        self.tallies: entries.Tallies = defaultdict(entries.Tally)
        # The days of the play that has gone, and by tournament a record that has left it.
        self.days_left: set[dt.date] = set()
        self.left: dict[int, int] = {}
        # The sources that an undo has put out of force, or brought back.
        self.come_or_gone: set[int] = set()
        self._marked: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._uncounted: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._counting: set[int] = set()

    def kind(self, kind: type[K]) -> K:
        found = self.kinds[kind.name]
        assert isinstance(found, kind)
        return found

    def is_new(self, source: Source) -> bool:
        return source.id >= self.first_new_source

    # Marking

    def mark(self, kind: str, ids: Iterable[int]) -> None:
        self._marked[kind].extend(ids)

    def mark_new(self, kind: str, ids: Iterable[int]) -> None:
        """Mark records that a change has added, and that are yet to be counted."""
        self._uncounted[kind].extend(ids)

    def mark_keys(self, kind: str, keys: Collection[str]) -> None:
        self.mark(
            kind, (each.id for each in self.journal.filings("key", keys) if each.kind == kind)
        )

    def mark_sources(self, source_ids: Collection[int]) -> None:
        """Mark all the records of sources whose people are others now."""
        for ids in batches(source_ids):
            self.unlink(source_tournaments.c.source_id.in_(ids))
            self._mark_where(records.c.source_id.in_(ids))

    def sources_changed(self, source_ids: Collection[int]) -> None:
        """Mark all that sources said, as they have gone out of force or come back."""
        self.mark_sources(source_ids)
        for ids in batches(source_ids):
            self.players.forget(ids)
            self.players.reconsider(source_players.c.source_id.in_(ids))

    def mark_everything(self) -> None:
        """Mark every record, and doubt every player and tournament."""
        self._mark_where()
        self.tournaments.unlink()
        self.tournaments.touched.update(self.connection.scalars(select(tournaments.c.id)))
        self.stale |= self.tournaments.touched
        self.players.unsure.update(self.connection.scalars(select(players.c.id)))
        self.players.set_renames(self.players.renames)
        self.kind(Games).find_owners(quietly=True)
        self.players.reconsider(true())
        seasons.refresh(self.connection)

    def unlink(self, *chosen: Any) -> Sequence[Any]:
        gone = self.tournaments.unlink(*chosen)
        self.days_left.update(link.date for link in gone if link.date)
        self.left |= {link.tournament_id: link.first_id for link in gone if link.name is not None}
        return gone

    def _mark_where(self, *chosen: Any) -> None:
        query = select(records.c.kind, records.c.id).where(*chosen)
        for kind, record_id in self.connection.execute(query.execution_options(yield_per=PAGE)):
            self._marked[kind].append(record_id)

    # Rebuilding

    def run(self) -> None:
        """Rebuild all that is marked, and whatever follows from it."""
        while True:
            while kind := next(filter(self._has_marks, self.kinds.values()), None):
                self.rebuild_marked(kind)
            for kind in self.kinds.values():
                kind.follow_up()
            if not any(map(self._has_marks, self.kinds.values())):
                return

    def _has_marks(self, kind: Kind[Any]) -> bool:
        return bool(self._marked[kind.name] or self._uncounted[kind.name])

    def rebuild_marked(self, kind: Kind[Any]) -> None:
        new = self._uncounted.pop(kind.name, array("q"))
        ids = new + self._marked.pop(kind.name, array("q"))
        for start in range(0, len(ids), kind.page):
            page = slice(start, start + kind.page)
            self._counting = set(new[page])
            if filings := sorted(self.journal.filings("id", set(ids[page]))):
                kind.rebuild_page(filings)
            self.progress(start, len(ids))
        self._counting = set()

    def finish(self) -> None:
        """Rebuild, and then bring cups, totals, tournaments and players into line."""
        self.run()
        refereeing.referee(self)
        renumber(self.connection, self.reordered)
        entries.refresh(self.connection, self.stale)
        entries.add(self.bulk, {k: v for k, v in self.tallies.items() if k[0] not in self.stale})
        self.tallies.clear()
        for kind in self.kinds.values():
            kind.conclude()
        once.count_once(self)
        self.tournaments.tidy()
        self.players.tidy()
        self.bulk.finish()

    def rebuild_groups(self, kind: Kind[Any], marked: Sequence[Filing]) -> None:
        """Rebuild each thing that a marked record tells of, or may have been taken for."""
        known = {filing.id: filing for filing in marked}
        known |= _neighbours(kind, marked)
        wanted, looked_around = set(known), {filing.id for filing in marked}
        claims = self.resolved(kind, kind.in_force(known.values()))
        while True:
            groups = [g for g in kind.groups(claims) if any(claim.id in wanted for claim in g)]
            edge = {claim.id for group in groups for claim in group} - looked_around
            looked_around |= edge
            further = _neighbours(kind, [known[each] for each in edge])
            if not (new := [further[each] for each in further.keys() - known.keys()]):
                break
            known |= further
            claims += self.resolved(kind, kind.in_force(new))
            claims.sort(key=lambda claim: (claim.source.id, claim.id))
        gone = {filing.id for filing in known.values() if not self.journal.is_in_force(filing)}
        stored = kind.stored(gone | {claim.id for group in groups for claim in group})
        self._replace(kind, groups, stored)

    def write_new(self, kind: Kind[Any], claims: Sequence[Claim]) -> None:
        """Write the rows of new records of which the journal is known to hold no other telling."""
        self._counting = {claim.id for claim in claims}
        self._replace(kind, [[claim] for claim in self.resolved(kind, claims)], {})

    def resolved(self, kind: Kind[Any], claims: Sequence[Claim]) -> list[Claim]:
        """Put each claim's people under the names that they go by now."""
        mentions = [kind.mentions(claim.record) for claim in claims]
        called = [self.players.who(c.source, own) for c, own in zip(claims, mentions, strict=True)]
        self.players.load({name for own in called for name in own})
        found = []
        for claim, said, own in zip(claims, mentions, called, strict=True):
            shown = list(map(self.players.shown, own))
            if shown != [mention[0] for mention in said]:
                claim = claim._replace(record=kind.renamed(claim.record, iter(shown)))
            found.append(claim)
        return found

    def _replace(self, kind: Kind[Any], groups: list[list[Claim]], stored: dict[int, Any]) -> None:
        """Write the rows of these groups of claims in the place of the `stored` ones."""
        parts = (part for group in groups for part in kind.parts(group))
        merged = list(filter(None, (self._merged(kind, part) for part in parts)))
        built = [
            Built(
                *each[:3], (event := each.record.event) and self.tournaments.id(event, each.lead.id)
            )
            for each in kind.finished(merged, stored)
        ]
        kind.delete(stored)
        if built:
            kind.write(built)
        before = Counter(getattr(row, "tournament_id", None) for row in stored.values())
        after = Counter(each.tournament_id for each in built)
        touched = {each for each in (*before, *after) if each}
        self.tournaments.touched |= touched
        if kind.is_play:
            self.stale |= touched
        if emptier := [each for each in before - after if each]:
            self._link_again({claim.source.id for group in groups for claim in group}, emptier)
        self.tournaments.link(_links(kind, built))

    def _link_again(self, source_ids: Collection[int], tournament_ids: Sequence[int]) -> None:
        """Have these sources name these tournaments afresh, as their records may have left."""
        own = source_tournaments.c
        for ids in batches(source_ids):
            for link in self.unlink(own.source_id.in_(ids), own.tournament_id.in_(tournament_ids)):
                theirs = records.c.id.between(link.first_id, link.last_id)
                self._mark_where(theirs, records.c.source_id == link.source_id)

    def _merged(self, kind: Kind[Any], group: list[Claim]) -> Built | None:
        """Merge the claims on one thing, oldest first, leaving out new ones that do not fit."""
        built = None
        for claim in group:
            if cause := kind.fault(claim.record):
                self._withdraw(claim, cause)
            elif built is None:
                built = Built(claim, claim.record, [claim])
                self.count("added", kind, claim)
            else:
                built = self._with(kind, built, claim)
        return built and _in_named_tournament(kind, built)

    def _with(self, kind: Kind[Any], built: Built, claim: Claim) -> Built:
        lead, so_far = built.lead, built.record
        try:
            record = kind.merged(so_far, claim.record, claim.source)
        except Conflict as how:
            self._conflict(kind, claim, lead, how)
            return built
        if claim.id in self._counting and self.listener:
            self._report(kind, built, claim, record)
        return Built(claim if record is claim.record else lead, record, [*built.claims, claim])

    def _report(self, kind: Kind[Any], built: Built, claim: Claim, merged: Any) -> None:
        """Tell the import how its record compares with those that were there."""
        assert self.listener
        is_own = any(other.source.lineage == claim.source.lineage for other in built.claims)
        remark = kind.remark(built.record, claim.record, merged, built.lead.cited)
        if remark and not is_own:
            self.listener.note(claim.source, claim.record.line, remark)
        if not remark and kind.text(merged) != kind.text(built.record):
            self.count("filled", kind, claim)
        if claim.source.event_key and built.record.event.key != claim.record.event.key:
            self.count("moved", kind, claim)
        if not is_own or claim.source == built.lead.source:
            self.repeated[kind.name].append(claim.id)
            if not (remark and merged is claim.record):
                self.count("held", kind, claim)

    def note_twin(self, kind: Kind[Any], claim: Claim, first: Claim) -> None:
        """Tell the import of a record that is taken for one under another name."""
        for new, old in ((claim, first), (first, claim)):
            if new.id in self._counting and self.listener:
                self.count("added", kind, new, -1)
                self.repeated[kind.name].append(new.id)
                same = f"{kind.title(new.record)} is {kind.cited_beside(old, new)}"
                self.listener.repeat(new.source, new.record.line, f"{same}, and counts once")
                return

    def count(self, fate: str, kind: Kind[Any], claim: Claim, number: int = 1) -> None:
        if claim.id in self._counting:
            self.counts[fate][kind.noun] += number

    def _conflict(self, kind: Kind[Any], claim: Claim, lead: Claim, how: Conflict) -> None:
        cause = f"{kind.title(claim.record)} is also at {lead.cited}, with {how}"
        if not (self.listener and self.is_new(claim.source)):
            self._withdraw(claim, cause)
            return
        if not self.is_new(lead.source):
            cause += Message(" (", Command("undo", lead.source.change_id), " takes that one back)")
        if self.listener.conflict(claim, cause):
            self.set_apart(kind, [claim.id])
        else:
            self.journal.remove(records.c.id == claim.id)

    def _withdraw(self, claim: Claim, cause: str) -> None:
        """Leave out a new record that cannot stand. An old one that cannot refuses the change."""
        if not self.is_new(claim.source):
            raise no_longer_fits(claim.source, claim.record.line, cause)
        if self.listener is None:
            raise TrackerError("Nothing was stored: ", cause, ".")
        self.listener.fault(claim, cause)
        self.journal.remove(records.c.id == claim.id)

    def set_apart(self, kind: Kind[Any], ids: Collection[int]) -> None:
        """File records so that they are taken for no other file's, and rebuild what they leave."""
        filings = self.journal.filings("id", ids)
        self.mark(kind.name, _neighbours(kind, filings))
        for filing in filings:
            source = self.journal.source(filing.source_id)
            self.journal.refile([filing.id], key=kind.apart(filing.key, source), likeness=None)
        self.mark_new(kind.name, ids)
        self.mark_sources({filing.source_id for filing in filings})


def _neighbours(kind: Kind[Any], filings: Collection[Filing]) -> dict[int, Filing]:
    """Find, by their ids, the records of a kind that may tell of the same things as these."""
    return {each.id: each for each in kind.neighbours(filings) if each.kind == kind.name}


def _in_named_tournament(kind: Kind[Any], built: Built) -> Built:
    """Put a thing in the last tournament that the user named for it."""
    named = [claim.record.event for claim in built.claims if claim.source.event_key]
    if not named or named[-1].key == built.record.event.key:
        return built
    lead = next(claim for claim in built.claims if claim.record.event.key == named[-1].key)
    record = kind.at_line(built.record, lead.record.line)._replace(event=lead.record.event)
    return Built(lead, record, built.claims)


def _links(kind: Kind[Any], built: Iterable[Built]) -> Iterator[Link]:
    """Link each claim's source to its thing's tournament, with the claim's date and season."""
    for each in built:
        if each.tournament_id:
            name = each.record.event.name if kind.is_play else None
            for claim in each.claims:
                _, _, *said = claim.record.event
                yield Link._make((claim.source.id, each.tournament_id, name, *said, claim.id))
