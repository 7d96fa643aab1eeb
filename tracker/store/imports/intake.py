"""Taking in one source's records: each is new, the same as a stored one, or another telling."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from tracker.readers.records import Bad, Note
from tracker.store.imports import claims, plan
from tracker.store.imports.claimants import Claimant
from tracker.store.imports.claims import Claim, Claiming
from tracker.store.imports.refitting import Refit
from tracker.store.imports.sources import Source
from tracker.store.imports.tellings import Telling, Tellings
from tracker.store.records.kind import Conflict, Home, Kind, Known
from tracker.store.records.kinds import BY_RECORD

# Records that are looked up at once.
BATCH = 250


class Fit(Enum):
    """How a new telling stands to those in force."""

    JOINS = auto()
    REPLACES = auto()
    CONFLICTS = auto()


@dataclass
class Counts:
    """By noun: records that were added; were there already; gained facts; changed tournament."""

    added: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)
    filled: Counter[str] = field(default_factory=Counter)
    moved: Counter[str] = field(default_factory=Counter)


@dataclass
class Growth:
    """How a file compares with its last version."""

    new: int = 0
    as_before: int = 0
    # Records that are changed or gone, and the line that the first of them had.
    missing: int = 0
    line: int | None = None


class Intake:
    """`grown` is the file's last version, if this one is only to add to it."""

    def __init__(
        self, refit: Refit, claimant: Claimant, grown: Source | None, counts: Counts
    ) -> None:
        self.refit = refit
        self.change = claimant.change
        self.claimant = claimant
        self.source = claimant.source
        self.grown = grown
        self.counts = counts
        self.claiming = Claiming(self.change.bulk, self.source.id)
        self.growth = Growth()
        # The last version's claims that are not yet met again, each with its line.
        self._awaited: dict[tuple[str, int], int] = {}
        if grown:
            self.change.bulk.flush()
            for run in claims.of_source(self.change.connection, grown.id):
                self._awaited.update(((run.kind, i), n) for i, n in zip(run.ids, run.lines))  # noqa: B905

    def take(self, records: Iterable[Any]) -> Iterator[Bad | Note]:
        """Store the records, and yield what is wrong with them."""
        kind = None
        batch: list[Any] = []
        keys: dict[str, None] = {}
        for read in records:
            own = BY_RECORD[type(read)]
            if (
                record := (yield from own.admitted(read, self.claimant.player_ids.__getitem__))
            ) is None:
                continue
            its_keys = dict.fromkeys(own.keys(record))
            # A record that comes twice must find its first coming stored.
            if kind and (own is not kind or len(batch) == BATCH or keys.keys() & its_keys):
                yield from self._take(kind, batch, list(keys))
                batch, keys = [], {}
            kind = own
            batch.append(record)
            keys |= its_keys
        if kind:
            yield from self._take(kind, batch, list(keys))
        self.claiming.write()
        self.growth.missing = len(self._awaited)
        self.growth.line = min(self._awaited.values(), default=None)

    def _take(self, kind: Kind[Any], batch: list[Any], keys: list[str]) -> Iterator[Bad | Note]:
        tellings, known = self.refit.tellings[kind], {}
        if ids := tellings.ids_of(keys):
            self.claiming.write()
            known = tellings.load(ids)
        told = []
        for record in batch:
            found = {key: known[key] for key in kind.keys(record) if key in known} if known else {}
            if not found and kind.corrected(self.change, record) is record:
                self._add(kind, record)
            elif joined := (yield from self._join(tellings, record, found)):
                told.append(joined)
        if told:
            tellings.rebuild(told)
        self.change.bulk.pause()

    def _add(self, kind: Kind[Any], record: Any) -> None:
        """The usual case, in short: the record is new, and its rows are its one telling."""
        change, source = self.change, self.source
        tournament_id = record.event and self.claimant.link(record.event)
        home = Home(
            change.bulk.new_id(kind.table), source.id, tournament_id, bool(source.event_key)
        )
        kind.write(change, record, home, self.claimant.player_ids.__getitem__)
        change.bulk.expect(record.key)
        if tournament_id:
            change.stale.add(tournament_id)
        self.claiming.add(kind.table, home.id, [record.line])
        self.counts.added[kind.noun] += 1
        self.growth.new += 1

    def _join(
        self, tellings: Tellings, record: Any, found: dict[str, list[Telling]]
    ) -> Generator[Bad | Note, None, list[Telling] | None]:
        """Claim a telling of a record that may have others, and return them all."""
        kind, in_force = tellings.kind, self.refit.claimants.in_force
        known = {
            key: [Known(each.record, bool(in_force(each.claims))) for each in theirs]
            for key, theirs in found.items()
        }
        record = kind.renamed(record, self.claimant.player_ids.shown)
        record, keys = kind.identified(record, known)
        others = [telling for key in keys for telling in found[key]]
        for each in others:
            each.record = each.record._replace(key=record.key)
        told = tellings.in_force(others)
        own = self._same(kind, record, others)
        fit = Fit.JOINS
        if told and not (own and in_force(own.claims)):
            fit = yield from self._fit(kind, record, told)
        if fit is Fit.CONFLICTS:
            return None
        if own is None:
            others.append(own := Telling(self.change.bulk.new_id(kind.table), record))
        own.claims.append(Claim(self.source.id, record.line))
        self.claiming.add(kind.table, own.id, [record.line])
        own.said[self.source.id] = record.event
        was_there = self._tick(kind, own, others)
        self.growth.as_before += was_there
        self.growth.new += not was_there
        if not was_there and fit is Fit.JOINS:
            (self.counts.held if told else self.counts.added)[kind.noun] += 1
        return others

    def _same(self, kind: Kind[Any], record: Any, others: Sequence[Telling]) -> Telling | None:
        content = kind.content(record)
        for each in others:
            # A telling that comes back into force must not take its old place in playing order.
            may_share = (
                kind.ordered_by_line
                or each.id > self.claiming.last_ids[kind.table]
                or self.refit.claimants.in_force(each.claims)
            )
            if each.claims and may_share and kind.content(each.record) == content:
                return each
        return None

    def _fit(
        self, kind: Kind[Any], record: Any, told: list[plan.Told]
    ) -> Generator[Bad | Note, None, Fit]:
        lead = told[0]
        # A change since the file's own last version is reported for the file as a whole.
        is_own = self.grown and any(self.grown in each.sources for each in told)
        try:
            lead, so_far = plan.combined(kind, told)
            merged = kind.merged(so_far, record, partial=self.source.reader.partial)
        except Conflict as how:
            fault = plan.conflict(kind, record, lead, how)
            if (other := lead.sources[0].import_id) != self.source.import_id:
                advice = f" (`tracker undo {other}` takes that one back)"
                fault = fault._replace(cause=fault.cause + advice)
            yield from [] if is_own else [fault]
            return Fit.CONFLICTS
        if remark := kind.remark(so_far, record, merged, lead.cited):
            yield from [] if is_own else [Note(record.line, remark)]
        elif kind.content(merged) != kind.content(so_far):
            self.counts.filled[kind.noun] += 1
        if self.source.event_key and so_far.event.key != record.event.key:
            self.counts.moved[kind.noun] += 1
        return Fit.REPLACES if remark and merged is record else Fit.JOINS

    def _tick(self, kind: Kind[Any], own: Telling, others: Sequence[Telling]) -> bool:
        """Whether the file's last version had this record. If it lost nothing, tick it off."""
        if self.grown is None:
            return False
        before = [t for t in others if any(c.source_id == self.grown.id for c in t.claims)]
        superseded = plan.supersedes(self.grown.reader.kind)
        for old in before:
            if (
                old is own
                or self.grown.digest == self.source.digest
                or plan.has_grown(kind, old.record, own.record, superseded=superseded)
            ):
                self._awaited.pop((kind.table.name, old.id), None)
        return bool(before)
