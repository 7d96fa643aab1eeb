"""The journal: the sources of each change, and the records that those sources gave.

A record is kept in its source's own spelling, as JSON in a compressed block, and is never altered.
Its row in `records` says where to find it, and files it under a key. Sources that give the very
same record share its text.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
import zstandard
from sqlalchemy import (
    ColumnElement,
    Connection,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    update,
)

from tracker.errors import TrackerError
from tracker.readers import FORMATS, TYPED, Format
from tracker.readers.options import Options
from tracker.readers.records import Event
from tracker.rules.deals import SIBLINGS
from tracker.store import schema
from tracker.store.bulk import Bulk
from tracker.store.paging import batches
from tracker.store.schema import NOT_A_HAND, blocks, records, source_players, sources

# Raised when an import gets more out of a file than it did, so that `--replace` reads it again.
READING = 3
IN_FORCE = sources.c.copy_of.is_(None) & sources.c.replaced_by.is_(None)

# A folder may have a million sources, which need not all be held.
_SOURCES_CACHED = 5000


class Source(NamedTuple):
    """A row of `sources`: one file of an import, or what one command was given."""

    id: int
    change_id: int
    name: str
    path: str | None
    digest: str
    format: str
    options: str
    # The id of the first version of this file.
    lineage: int
    # The rule set that its deals were imported under.
    rules: str | None = None
    # The tournament that takes all of its records, where the records do not name their own.
    event_key: str | None = None
    event_name: str | None = None
    # A few of its deals or undated matches, one a line. They show a copy under another name.
    opening: str | None = None
    bad_lines: int = 0
    # A source with the same content. A copy has no records while that one stands.
    copy_of: int | None = None
    # The version that put this one out of force. Its records stay, for an undo. A source that is
    # being undone names itself.
    replaced_by: int | None = None
    reading: int = READING
    # The room of its first record.
    room: str | None = None
    # How many characters `digest` covers.
    length: int | None = None
    # The version whose records it holds too. Its own are only those that are new.
    grown_from: int | None = None
    # Whether its deals were settled as they came in.
    settled: int = 1
    # Whether the ORM changed its rounds, which then stand as they are.
    edited: int = 0

    @property
    def reader(self) -> Format:
        if self.format in FORMATS:
            return FORMATS[self.format]
        return TYPED if self.format == TYPED.name else Format(self.format, "", (), "command")

    @property
    def is_dealt(self) -> bool:
        return self.reader.kind in SIBLINGS

    @property
    def is_typed(self) -> bool:
        return self.format not in FORMATS

    @property
    def is_older_than_journal(self) -> bool:
        """Whether a release with no journal stored it. An upgrade changes none of its totals."""
        return self.reading < READING

    @property
    def given(self) -> Options:
        return Options.from_json(self.options)

    @property
    def event(self) -> Event | None:
        if self.event_key is None or self.event_name is None:
            return None
        return Event(self.event_key, self.event_name, self.given.date, self.given.season)

    @property
    def cited(self) -> str:
        return f"{self.name} ({'change' if self.is_typed else 'import'} {self.change_id})"


class Filing(NamedTuple):
    """A row of `records`."""

    id: int
    source_id: int
    line: int
    kind: str
    # Records of one kind and key tell of the same thing.
    key: str
    # Records of one likeness may tell of the same thing under other keys.
    likeness: str | None
    digest: int
    block_id: int
    position: int
    # How many ids it takes, from its own on. A page of duels takes one for each round.
    size: int


class Claim(NamedTuple):
    """A record, with the source that gave it. The rows that show it have its id."""

    id: int
    source: Source
    key: str
    record: Any

    @property
    def cited(self) -> str:
        source = self.source
        if source.is_typed:
            return source.cited
        return f"{source.name}:{self.record.line} (import {source.change_id})"


def no_longer_fits(source: Source, line: int, cause: str) -> TrackerError:
    where = "" if source.is_typed else f"at its line {line}, "
    return TrackerError(
        f"Nothing was changed, as {source.cited} would no longer fit: {where}", cause
    )


_FILINGS = f"SELECT {', '.join(Filing._fields)} FROM records WHERE "
_SOURCES = f"SELECT {', '.join(f'sources.{name}' for name in Source._fields)} FROM "
# In one query, as a watched file has a version for each of its hands.
_GROWN_FROM = (
    "WITH RECURSIVE chain (id, grown_from, step) AS ("
    "SELECT id, grown_from, 0 FROM sources WHERE id = ? UNION ALL"
    " SELECT sources.id, sources.grown_from, step + 1"
    " FROM chain JOIN sources ON sources.id = chain.grown_from"
    ") SELECT id FROM chain ORDER BY step"
)


def _as_list(values: Any) -> Any:
    return values.tolist() if hasattr(values, "tolist") else list(values)


encoded = msgspec.json.Encoder(enc_hook=_as_list).encode


def digest_of(text: bytes) -> int:
    return int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)


@cache
def _decoder(shape: Any) -> Any:
    return msgspec.json.Decoder(shape).decode


class Journal:
    """Reads and writes the journal within one transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.bulk = Bulk(connection)
        self._sources: dict[int, Source] = {}
        self._block = lru_cache(maxsize=8)(self._read_block)
        self._next_id = 0

    # Sources

    def source(self, source_id: int) -> Source:
        if source_id not in self._sources:
            self._cache(self.find_sources("sources WHERE id = ?", source_id))
        return self._sources[source_id]

    def sources(self, *conditions: ColumnElement[bool]) -> list[Source]:
        query = select(*sources.c[Source._fields]).where(*conditions).order_by(sources.c.id)
        return list(map(Source._make, self.connection.execute(query)))

    def find_sources(self, clause: str, *values: str | int) -> list[Source]:
        """Select sources by SQL text, which is quick enough to do for each file of a folder."""
        return sorted(map(Source._make, self.bulk.find(_SOURCES + clause, *values)))

    def add_sources(self, new: Sequence[Source]) -> None:
        self.bulk.insert_rows(sources, Source._fields, new)
        self._cache(new)

    def update_sources(self, chosen: ColumnElement[bool], **values: Any) -> None:
        self.connection.execute(update(sources).where(chosen).values(values))
        self._sources.clear()

    def _cache(self, found: Iterable[Source]) -> None:
        if len(self._sources) > _SOURCES_CACHED:
            self._sources.clear()
        self._sources.update((source.id, source) for source in found)

    def holders(self, source: Source) -> list[int]:
        """List the sources that hold this one's records: itself and what it grew from."""
        earlier = self.bulk.find(_GROWN_FROM, source.grown_from) if source.grown_from else []
        return [source.id, *(row[0] for row in earlier)]

    # Records

    def new_id(self, size: int) -> int:
        self._next_id = self._next_id or schema.next_record_id(self.connection)
        self._next_id += size
        # A round has the id of its record.
        self.bulk.take_ids_up_to(schema.rounds, self._next_id - 1)
        return self._next_id - size

    def add_block(self, texts: Sequence[bytes]) -> int:
        block_id = self.bulk.new_id(blocks)
        packed = zstandard.ZstdCompressor(level=1, write_checksum=True).compress(b"\n".join(texts))
        self.bulk.insert_rows(blocks, ("id", "packed"), [(block_id, packed)])
        return block_id

    def filings(self, column: str, values: Collection[Any], but_of: int = 0) -> list[Filing]:
        """Find the records, in force or not, that have one of these values in a column."""
        sql = f"{_FILINGS}{column} IN ({{}}) AND source_id <> {but_of}"
        return list(map(Filing._make, self.bulk.find_among(sql, values)))

    def held_by(self, source: Source) -> list[Filing]:
        """List a source's records in order, with those of the versions that it grew from."""
        return sorted(self.filings("source_id", self.holders(source)))

    def filings_of_kind(self, kind: str) -> list[Filing]:
        return list(map(Filing._make, self.bulk.find(f"{_FILINGS}kind = ? AND {NOT_A_HAND}", kind)))

    def is_in_force(self, filing: Filing) -> bool:
        return self.source(filing.source_id).replaced_by is None

    def decoded(self, filing: Filing, shape: Any) -> Any:
        try:
            return _decoder(shape)(self._block(filing.block_id)[filing.position])
        except (zstandard.ZstdError, msgspec.DecodeError, IndexError, TypeError):
            cited = self.source(filing.source_id).cited
            raise TrackerError(f"What {cited} said is damaged; restore a backup.") from None

    def _read_block(self, block_id: int) -> list[bytes]:
        packed = self.bulk.find("SELECT packed FROM blocks WHERE id = ?", block_id)[0][0]
        return zstandard.decompress(packed).split(b"\n")

    def refile(self, ids: Iterable[int], **values: str | None) -> None:
        """File records under another key or likeness."""
        self.bulk.update(records, list(values), [(*values.values(), each) for each in ids])

    def remove(self, chosen: ColumnElement[bool]) -> None:
        """Delete records, and the blocks that no other record is in."""
        theirs = self.connection.scalars(select(records.c.block_id).where(chosen).distinct()).all()
        self.connection.execute(delete(records).where(chosen))
        is_used = exists().where(records.c.block_id == blocks.c.id)
        for ids in batches(theirs):
            self.connection.execute(delete(blocks).where(blocks.c.id.in_(ids), ~is_used))

    def inherit(self, heir: Source, holder_ids: Sequence[int], *, moves: bool = False) -> None:
        """Copy, or move, to a source the records and names that others held for it."""
        if moves:
            theirs = records.c.source_id.in_(holder_ids)
            self.connection.execute(update(records).where(theirs).values(source_id=heir.id))
        else:
            held = sorted(self.filings("source_id", holder_ids))
            rows = [each._replace(id=self.new_id(each.size), source_id=heir.id) for each in held]
            self.bulk.insert_rows(records, Filing._fields, rows)
        named = source_players.c
        for holder_id in holder_ids:
            # Its names come before the heir's own.
            first = self.connection.scalar(
                select(func.min(named.position)).filter_by(source_id=heir.id)
            )
            last = self.connection.scalar(
                select(func.max(named.position)).filter_by(source_id=holder_id)
            )
            shift = (first or 0) - (last or 0) - 1
            copied = select(literal(heir.id), named.position + shift, *list(named)[2:])
            copied = copied.where(named.source_id == holder_id)
            self.connection.execute(insert(source_players).from_select(named.keys(), copied))
