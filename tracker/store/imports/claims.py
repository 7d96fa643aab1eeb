"""Claims: that a source holds a record, and at which of its lines.

A claim is on one telling of a record, by its id. Sources that tell a record alike claim the same
id. Ids mostly come in a row, so claims are stored as runs, and a file that has grown costs about
a byte for each record that it had before.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sqlalchemy import Connection, Select, Table, select

from tracker.store.database.bulk import Bulk, columns_of
from tracker.store.database.paging import AnyRow
from tracker.store.database.schema import claims

# So that the runs with a certain id lie close together in the index.
LONGEST_RUN = 500
_ROWS = columns_of(claims, "source_id", "position", "kind", "first_id", "last_id", "line", "steps")


class Claim(NamedTuple):
    source_id: int
    line: int


class Run(NamedTuple):
    """Claims on the ids from `first_id` on, one for each of `lines`."""

    source_id: int
    kind: str
    first_id: int
    lines: Sequence[int]

    @property
    def ids(self) -> range:
        return range(self.first_id, self.first_id + len(self.lines))


class Claiming:
    """Writes the claims of a new source."""

    def __init__(self, bulk: Bulk, source_id: int) -> None:
        self.bulk = bulk
        self.source_id = source_id
        # The greatest id so far, by table.
        self.last_ids: dict[Table, int] = defaultdict(int)
        self._position = 0
        self._kind, self._first_id = "", 0
        self._lines: list[int] = []

    def add(self, table: Table, first_id: int, lines: Sequence[int]) -> None:
        """Claim the ids from `first_id` on, one for each line."""
        if table.name != self._kind or first_id != self._first_id + len(self._lines):
            self.write()
            self._kind, self._first_id = table.name, first_id
        self._lines += lines
        self.last_ids[table] = max(self.last_ids[table], first_id + len(lines) - 1)
        if len(self._lines) >= LONGEST_RUN:
            self.write()

    def write(self) -> None:
        """Store the claims so far."""
        for start in range(0, len(self._lines), LONGEST_RUN):
            lines = self._lines[start : start + LONGEST_RUN]
            self._position += 1
            ids = self._first_id, self._first_id + len(lines) - 1
            row = self.source_id, self._position, self._kind, *ids, lines[0], _steps(lines)
            self.bulk.add_later(_ROWS, row)
            self._first_id += len(lines)
        self._lines = []


def _steps(lines: list[int]) -> bytes | None:
    if lines == list(range(lines[0], lines[0] + len(lines))):
        return None
    return zlib.compress(json.dumps([b - a for a, b in pairwise(lines)]).encode())


def run_of(row: AnyRow) -> Run:
    lines: Sequence[int] = range(row.line, row.line + row.last_id - row.first_id + 1)
    if row.steps is not None:
        lines = list(accumulate(json.loads(zlib.decompress(row.steps)), initial=row.line))
    return Run(row.source_id, row.kind, row.first_id, lines)


def of_source(connection: Connection, source_id: int) -> Iterator[Run]:
    """In the order of the file."""
    query = select(claims).where(claims.c.source_id == source_id).order_by(claims.c.position)
    return map(run_of, connection.execute(query).all())


def on(connection: Connection, table: Table, ids: Iterable[int]) -> dict[int, list[Claim]]:
    """The claims on each of these ids that has any, oldest first."""
    wanted = set(ids)
    rows = {
        (row.source_id, row.position): row
        for first, last in _spans(sorted(wanted))
        for row in connection.execute(
            select(claims).where(
                claims.c.kind == table.name,
                claims.c.last_id.between(first, last + LONGEST_RUN),
                claims.c.first_id <= last,
            )
        )
    }
    found = defaultdict(list)
    for place in sorted(rows):
        run = run_of(rows[place])
        for each in wanted.intersection(run.ids):
            found[each].append(Claim(run.source_id, run.lines[each - run.first_id]))
    return dict(found)


def claimed(table: Table, rows: Table, source_ids: Collection[int]) -> Select[int]:
    """The ids in `rows` that these sources claim as records of `table`."""
    within = rows.c.id.between(claims.c.first_id, claims.c.last_id)
    theirs = claims.c.source_id.in_(source_ids), claims.c.kind == table.name
    return select(rows.c.id).select_from(claims.join(rows, within)).where(*theirs)


def _spans(ids: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each stretch of ids that lie close together."""
    starts = [at for at in range(len(ids)) if not at or ids[at] - ids[at - 1] > LONGEST_RUN]
    for start, end in pairwise([*starts, len(ids)]):
        yield ids[start], ids[end - 1]
