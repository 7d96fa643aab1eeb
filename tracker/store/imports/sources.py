"""Sources: the files of imports, and how they stand to one another.

The versions of one file share a `lineage`. A `copy_of` another source came with the same content,
and claims nothing while that one stands. A source that is `replaced_by` another is out of force:
it keeps its claims, for an undo, but they do not count.
"""

from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from tracker import money, names
from tracker.readers import FORMATS, TYPED, Format
from tracker.readers.options import Options
from tracker.readers.records import Event
from tracker.rules.deals import DUEL_STAKE, SIBLINGS
from tracker.store.database.bulk import Bulk, columns_of
from tracker.store.database.schema import sources

# Raised when the readers get more out of a file than they did, so that it is read again.
READING = 2


class Source(NamedTuple):
    """A row of `sources`."""

    id: int
    import_id: int
    name: str
    path: str | None
    digest: str
    format: str
    options: str
    lineage: int
    # The rule set that its deals stand under now, which `settle --rules` changes.
    rules: str | None = None
    # The tournament that takes all of its records, where the records do not name their own.
    event_key: str | None = None
    event_name: str | None = None
    # Its first hands, by which the same deals are noticed under another name.
    opening: str | None = None
    bad_lines: int = 0
    copy_of: int | None = None
    replaced_by: int | None = None
    reading: int = READING
    # That of its first record.
    room: str | None = None

    @property
    def reader(self) -> Format:
        if self.format in FORMATS:
            return FORMATS[self.format]
        return TYPED if self.format == TYPED.name else Format(self.format, "", (), "command")

    @property
    def is_dealt(self) -> bool:
        return self.reader.kind in SIBLINGS

    @property
    def given(self) -> Options:
        return Options.from_json(self.options)

    @property
    def event(self) -> Event | None:
        if self.event_key is None or self.event_name is None:
            return None
        given = self.given
        return Event(self.event_key, self.event_name, given.date, given.season)

    @property
    def cited(self) -> str:
        return f"{self.name} (import {self.import_id})"


_ROWS = columns_of(sources, *Source._fields)
IN_FORCE = sources.c.copy_of.is_(None) & sources.c.replaced_by.is_(None)
_FIND_IN_FORCE = (
    f"SELECT {', '.join(f'sources.{name}' for name in Source._fields)} FROM {{}}"
    " WHERE sources.copy_of IS NULL AND sources.replaced_by IS NULL AND ({})"
)
_FIND_RELATED = _FIND_IN_FORCE.format(
    "sources AS met JOIN sources USING (lineage)", "met.path = ? OR met.digest = ?"
)


def with_defaults(options: Options, kind: str) -> Options:
    """Options with what a file of deals takes where they are silent."""
    if kind not in SIBLINGS:
        return options
    is_duel = kind == "duel"
    return options.over(
        Options(
            players=names.DUELLISTS if is_duel else (names.UNNAMED,),
            rules=SIBLINGS[kind][0],
            stake=DUEL_STAKE if is_duel else None,
            unit=money.CHIPS,
        )
    )


def add(bulk: Bulk, source: Source) -> None:
    bulk.add_later(_ROWS, source)
    bulk.expect(source.path, source.digest, source.opening, source.lineage)


def where(connection: Connection, *conditions: Any) -> list[Source]:
    query = select(sources).where(*conditions).order_by(sources.c.id)
    return [Source(**row._mapping) for row in connection.execute(query)]


def in_force(bulk: Bulk, column: str, value: str | int | None) -> list[Source]:
    """The sources whose claims count and that have this value, oldest first."""
    if value is None:
        return []
    found = bulk.find(_FIND_IN_FORCE.format("sources", f"{column} = ?"), value)
    return sorted(map(Source._make, found)) if found else []


def related(bulk: Bulk, path: str | None, digest: str) -> list[Source]:
    """All the versions in force of each file that had this path or content, oldest first."""
    found = bulk.find(_FIND_RELATED, path or "", digest)
    return sorted(map(Source._make, set(found)))
