"""One write to the database: it adds sources and records to the journal, and then rebuilds."""

import datetime as dt
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, update

from tracker import names
from tracker.progress import Progress, unwatched
from tracker.readers.options import Options
from tracker.store.identity import Mention
from tracker.store.journal import Claim, Filing, Source, digest_of
from tracker.store.kinds import BY_SHAPE
from tracker.store.kinds.base import APART, Kind
from tracker.store.kinds.games import is_in_a_game
from tracker.store.kinds.hands import Hands
from tracker.store.rebuild import Listener, Rebuild
from tracker.store.schema import changes, records, source_players, sources
from tracker.store.unrecorded import would_lose_edits

# Bytes of records that are written at once, as one block.
_BLOCK = 300_000
# A history may have a new stranger in every hand. To name one twice does no harm.
_MOST_NAMES_HELD = 50_000


class _Pending(NamedTuple):
    kind: Kind[Any]
    claim: Claim
    likeness: str | None
    text: bytes


class Change:
    """Stores one write in the caller's transaction. Add sources and records, and then `finish`.

    Sources and records wait in one batch. `write_batch` stores it, and is to be called before the
    journal is asked about them.
    """

    def __init__(
        self,
        connection: Connection,
        label: str,
        options: str = "{}",
        progress: Progress = unwatched,
        listener: Listener | None = None,
        continued: int | None = None,
    ) -> None:
        """Begin a change, or go on with the `continued` one that an earlier transaction stored."""
        self.connection, self.label, self._options = connection, names.tidy(label), options
        self.rebuild = Rebuild(connection, progress)
        self.rebuild.listener = listener
        self.journal, self.notes = self.rebuild.journal, self.rebuild.notes
        self.tournaments = self.rebuild.tournaments
        self.id = continued or self.journal.bulk.new_id(changes)
        if not continued:
            now = dt.datetime.now(dt.UTC).strftime("%Y-%m-%d %H:%M:%S")
            columns = "id", "time", "label", "options", "bad_lines"
            self.journal.bulk.insert_rows(
                changes, columns, [(self.id, now, self.label, options, 0)]
            )
        # The source of an earlier command that this command takes the place of.
        self.supersedes: Source | None = None
        self._intake = Intake(self.rebuild)
        self.add_source, self.add = self._intake.add_source, self._intake.add
        self.name = self._intake.name
        self.write_batch, self.waiting = self._intake.write_batch, self._intake.waiting

    def new_source_id(self) -> int:
        source_id = self.journal.bulk.new_id(sources)
        self.rebuild.first_new_source = min(self.rebuild.first_new_source, source_id)
        return source_id

    def add_typed(self, command: str, typed: Iterable[Any], replaces: Source | None = None) -> None:
        """Add the records that a command made, perhaps in the place of an earlier command's."""
        source_id = self.new_source_id()
        lineage = replaces.lineage if replaces else source_id
        source = Source(
            source_id, self.id, self.label, None, uuid.uuid4().hex, command, self._options, lineage
        )
        self.add_source(source)
        # A record that was counted as new stays apart in its next version.
        before = self.journal.filings("source_id", [replaces.id] if replaces else [])
        apart = {old.key.partition(APART)[0]: old.key for old in before if APART in old.key}
        for record in typed:
            kind = self._intake.kind_of(record)
            anchored = kind.anchored(record)
            self.add(source, anchored, apart.get(kind.key(anchored, source)) if apart else None)
        self.replace([replaces] if replaces else [], source)

    def replace(self, old: Sequence[Source], successor: Source) -> None:
        """Put a file's earlier versions out of force, and their copies with them."""
        if not old:
            return
        self.write_batch()
        for source in old:
            if source.edited:
                raise would_lose_edits(source)
            # A copy that this very import has met is still wanted.
            met = sources.c.copy_of == source.id, sources.c.id >= self.rebuild.first_new_source
            if copies := self.journal.sources(*met, sources.c.id != successor.id):
                hand_down(self.rebuild, source, copies)
        ids = [source.id for source in old]
        theirs = sources.c.id.in_(ids) | (
            sources.c.copy_of.in_(ids) & (sources.c.id != successor.id)
        )
        self.journal.update_sources(theirs, replaced_by=successor.id)
        self.rebuild.sources_changed(ids)

    def discard(self, source: Source, *, only_records: bool = False) -> None:
        """Take a source of this change out again, before its rows are written."""
        self.write_batch()
        self.journal.remove(records.c.source_id == source.id)
        if only_records:
            return
        self.rebuild.players.forget([source.id])
        self.connection.execute(delete(source_players).filter_by(source_id=source.id))
        self.connection.execute(delete(sources).filter_by(id=source.id))

    def finish(self, bad_lines: int = 0) -> None:
        self.write_batch()
        if bad_lines:
            in_all = changes.c.bad_lines + bad_lines
            self.connection.execute(update(changes).filter_by(id=self.id).values(bad_lines=in_all))
        self.rebuild.finish()

    def count_as_new(self) -> None:
        """Set apart the nights and matches of a finished change that were taken for others."""
        rebuild, repeated = self.rebuild, dict(self.rebuild.repeated)
        rebuild.counts.pop("held", None)
        rebuild.repeated.clear()
        self.notes.clear()
        for kind in ("night", "match"):
            own = [f for f in self.journal.filings("id", repeated.get(kind, ())) if f.kind == kind]
            # A day's other matches go with them, or they would be taken for the stored ones.
            places = {(filing.source_id, filing.key) for filing in own}
            ids = [
                filing.id
                for filing in self.journal.filings("key", {key for _, key in places})
                if filing.kind == kind and (filing.source_id, filing.key) in places
                if not self.journal.source(filing.source_id).reader.partial
            ]
            rebuild.set_apart(rebuild.kinds[kind], ids)
        for source in map(self.journal.source, repeated.get("source", ())):
            options = Options(as_new=True).over(source.given).to_json()
            self.journal.update_sources(sources.c.id == source.id, options=options)
        rebuild.finish()


def hand_down(rebuild: Rebuild, source: Source, copies: Sequence[Source]) -> None:
    """Let the first of a source's copies hold what that one did, and the others copy the heir."""
    heir, journal = copies[0], rebuild.journal
    journal.inherit(heir, journal.holders(source))
    journal.update_sources(sources.c.id.in_([copy.id for copy in copies]), copy_of=heir.id)
    journal.update_sources(sources.c.id == heir.id, copy_of=None)
    rebuild.sources_changed([heir.id])


class Intake:
    """Writes new sources and records to the journal a batch at a time, and marks them."""

    def __init__(self, rebuild: Rebuild) -> None:
        self.rebuild, self.journal = rebuild, rebuild.journal
        self._sources: list[Source] = []
        # The paths and digests of the sources in the batch.
        self.waiting: set[str] = set()
        self._records: list[_Pending] = []
        self._bytes = 0
        self._mentions: list[tuple[Source, int, list[Mention]]] = []
        self._named: set[Mention] = set()
        self._position = 0

    def kind_of(self, record: Any) -> Kind[Any]:
        return self.rebuild.kinds[BY_SHAPE[type(record)].name]

    def add_source(self, source: Source) -> None:
        self._sources.append(source)
        self.waiting.update(filter(None, (source.path, source.digest)))
        self._named, self._position = set(), 0

    def add(self, source: Source, record: Any, key: str | None = None) -> None:
        """Add a record of the last source that was added. Raises if a name cannot be stored."""
        kind = self.kind_of(record)
        self.name(source, kind.mentions(record))
        text, likeness = kind.text(record), None if key else kind.likeness(record, source)
        record_id = self.journal.new_id(kind.size(record))
        claim = Claim(record_id, source, key or kind.key(record, source), record)
        self._records.append(_Pending(kind, claim, likeness, text))
        self._bytes += len(text)
        if self._bytes > _BLOCK:
            self.write_batch()

    def name(self, source: Source, mentions: Sequence[Mention]) -> None:
        """Note the people whom a source has not named before."""
        if not (new := [mention for mention in mentions if mention not in self._named]):
            return
        for name, account, _ in new:
            names.checked(name or account or "")
        if len(self._named) > _MOST_NAMES_HELD:
            self._named.clear()
        self._named.update(new := list(dict.fromkeys(new)))
        self._mentions.append((source, self._position + 1, new))
        self._position += len(new)

    def write_batch(self) -> None:
        if not (self._sources or self._records or self._mentions):
            return
        pending, self._records, self._bytes = self._records, [], 0
        self.journal.add_sources(self._sources)
        self.rebuild.players.add_mentions(self._mentions)
        self._sources, self._mentions = [], []
        self.waiting.clear()
        known = self.journal.filings("key", {each.claim.key for each in pending})
        self._file(pending, known)
        self._mark(pending, known)

    def _file(self, pending: Sequence[_Pending], known: Sequence[Filing]) -> None:
        """Store each text that is not stored yet, and a filing for every record."""
        places = {(each.key, each.digest): (each.block_id, each.position) for each in known}
        identities = [(each.claim.key, digest_of(each.text)) for each in pending]
        texts = {
            i: each.text for i, each in zip(identities, pending, strict=True) if i not in places
        }
        if texts:
            block_id = self.journal.add_block(list(texts.values()))
            places |= {identity: (block_id, at) for at, identity in enumerate(texts)}
        rows = [
            (
                *(claim.id, claim.source.id, kind.line(claim.record), kind.name, key, likeness),
                *(digest, *places[key, digest], kind.size(claim.record)),
            )
            for (kind, claim, likeness, _), (key, digest) in zip(pending, identities, strict=True)
        ]
        self.journal.bulk.insert_rows(records, Filing._fields, rows)

    def _mark(self, pending: Sequence[_Pending], known: Sequence[Filing]) -> None:
        """Mark the records. Hands that nothing else tells of are written while they are at hand."""
        hands = self.rebuild.kind(Hands)
        alike = {each.likeness for each in pending if each.kind is hands} - {None}
        told: dict[str | None, int] = defaultdict(int)
        for filing in known:
            told[filing.key] += 1
        for filing in self.journal.filings("likeness", alike):
            told[filing.likeness] += 1
        for each in pending:
            told[each.claim.key] += 1
        alone = []
        for kind, claim, likeness, _ in pending:
            is_alone = kind is hands and told[claim.key] == 1 and told[likeness] <= 1
            if is_alone and not is_in_a_game(claim.source, claim.record):
                alone.append(claim)
            else:
                self.rebuild.mark_new(kind.name, [claim.id])
        if alone:
            self.rebuild.write_new(hands, alone)
