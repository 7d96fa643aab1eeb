"""The rows of tournaments, as they follow from the events that records name and the user's edits.

A *link* is a row of `source_tournaments`: what one source says of one tournament.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, or_, select, update

from tracker import limits, names
from tracker.readers.records import Event
from tracker.store import lookup
from tracker.store.journal import Journal
from tracker.store.paging import AnyRow, batches
from tracker.store.schema import SUMS, rounds, source_tournaments, tournaments

_links = source_tournaments.c
# A later record of the same source widens its link. A payment's link has no name.
_LINK = """INSERT INTO source_tournaments AS link VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (source_id, tournament_id) DO UPDATE SET
    name = CASE WHEN excluded.first_id < link.first_id THEN coalesce(excluded.name, link.name)
        ELSE coalesce(link.name, excluded.name) END,
    date = CASE WHEN excluded.date < link.date THEN excluded.date
        ELSE coalesce(link.date, excluded.date) END,
    season = coalesce(link.season, excluded.season),
    title = CASE WHEN excluded.first_id < link.first_id THEN coalesce(excluded.title, link.title)
        ELSE coalesce(link.title, excluded.title) END,
    first_id = CASE WHEN excluded.first_id < link.first_id THEN excluded.first_id
        ELSE link.first_id END,
    last_id = CASE WHEN excluded.last_id > link.last_id THEN excluded.last_id
        ELSE link.last_id END"""


class Edited(NamedTuple):
    """The user's correction of a tournament's name, date, season or weight. Imports leave it be."""

    line: int
    key: str
    event: Event
    # Which of the event's `name`, `date` and `season` were given. A season may be set to none.
    fields: tuple[str, ...]
    # How many times its points count. A record that gives this gives nothing else.
    weight: str | None = None

    @classmethod
    def between(cls, old: AnyRow, new: AnyRow) -> list["Edited"]:
        """Make the edit that turns one row of a tournament into another, if they differ."""
        fields = tuple(f for f in Event._fields[1:] if getattr(old, f) != getattr(new, f))
        event = Event(old.key, new.name, new.date, new.season)
        return [cls(1, "", event, fields)] if fields and old.key else []

    @property
    def columns(self) -> dict[str, Any]:
        """The columns of the tournament that it sets."""
        own = {field: getattr(self.event, field) for field in self.fields}
        return own if self.weight is None else {"weight": self.weight}


class Link(NamedTuple):
    source_id: int
    tournament_id: int
    name: str | None
    date: dt.date | None
    season: str | None
    title: str | None
    record_id: int


class Tournaments:
    """Finds the tournament for each event, within one transaction."""

    def __init__(self, journal: Journal, edits: dict[str, dict[str, Any]]) -> None:
        self.connection, self.bulk = journal.connection, journal.bulk
        # By key, the columns that the user has set.
        self.edits = edits
        # Those whose name, date or season may be another now, or that may hold nothing.
        self.touched: set[int] = set()
        self.new: set[int] = set()
        # Folded names that have come free, to which other tournaments may have the first right.
        self.freed: set[str] = set()
        self._ids: dict[str, int] = {}
        self._last_numbers: dict[int, int] = {}

    def named(self, name: str) -> Event:
        """Return the event that a name stands for when the user types it, new or old."""
        if found := lookup.find_tournament(self.connection, name):
            if found.key is None:
                keyed = update(tournaments).values(key=f"id:{found.id}")
                self.connection.execute(keyed.filter_by(id=found.id))
            return Event(found.key or f"id:{found.id}", found.name)
        keys = (f"name:{names.fold(name)}:{number}" for number in count(1))
        return Event(next(key for key in keys if self.is_unused(key)), name)

    def is_unused(self, key: str) -> bool:
        """Tell whether a key is free. A renamed tournament keeps the key of its old name."""
        return self.find(key) is None and "name" not in self.edits.get(key, ())

    def find(self, key: str) -> int | None:
        if key not in self._ids:
            if not (found := self.bulk.find("SELECT id FROM tournaments WHERE key = ?", key)):
                return None
            self._ids[key] = found[0][0]
        return self._ids[key]

    def id(self, event: Event, record_id: int) -> int:
        """Return the event's tournament, which this record brings if it is new."""
        if found := self.find(event.key):
            return found
        wanted = self.edits.get(event.key, {}).get("name", event.name)
        name = self._free_name(wanted, event.date, None)
        self._ids[event.key] = new = self.bulk.new_id(tournaments)
        self._last_numbers[new] = 0
        self.new.add(new)
        columns = ("id", "name", "folded", "date", "season", "key", "position")
        row = new, name, names.fold(name), iso(event.date), event.season, event.key, record_id
        self.bulk.insert_rows(tournaments, columns, [row])
        return new

    def _free_name(self, wanted: str, date: dt.date | None, own_id: int | None) -> str:
        sql = "SELECT id FROM tournaments WHERE folded = ?"
        return next(
            name
            for name in _candidates(wanted, date)
            if self.bulk.find(sql, names.fold(name)) in ([], [(own_id,)])
        )

    def new_numbers(self, tournament_id: int, count: int = 1) -> int:
        """Take `count` round numbers in a row, and return the first."""
        if tournament_id not in self._last_numbers:
            last = select(func.max(rounds.c.number)).filter_by(tournament_id=tournament_id)
            self._last_numbers[tournament_id] = self.connection.scalar(last) or 0
        self._last_numbers[tournament_id] += count
        return self._last_numbers[tournament_id] - count + 1

    def link(self, new: Iterable[Link]) -> None:
        """Store what records say of their tournaments. Those that say the same make one row."""
        spans: dict[tuple[Any, ...], list[int]] = {}
        for link in new:
            spans.setdefault(link[:6], []).append(link.record_id)
        rows = [
            (*said, iso(date), season, min(ids), max(ids), title)
            for (*said, date, season, title), ids in spans.items()
        ]
        self.bulk.run_for_each(_LINK, rows)
        self.touched.update(said[1] for said in spans)

    def unlink(self, *chosen: ColumnElement[bool]) -> Sequence[AnyRow]:
        """Delete links, and return them."""
        gone = self.connection.execute(select(source_tournaments).where(*chosen)).all()
        self.connection.execute(delete(source_tournaments).where(*chosen))
        self.touched.update(link.tournament_id for link in gone)
        return gone

    def tidy(self) -> None:
        """Drop the touched tournaments that hold nothing, and name and date the others."""
        for ids in batches(self.touched):
            self._drop_empty(ids)
        for ids in batches(self.touched):
            for row, said in self._said(tournaments.c.id.in_(ids)):
                self._update(row, said, afresh=False)
        numbered = select(*tournaments.c["id", "folded"]).where(tournaments.c.folded.like("% (%)"))
        found = self.connection.execute(numbered) if self.freed else ()
        for ids in batches([row.id for row in found if _stems(row.folded) & self.freed]):
            for row, said in self._said(tournaments.c.id.in_(ids)):
                self._update(row, said, afresh=True)
        self._ids.clear()

    def _drop_empty(self, ids: Sequence[int]) -> None:
        holding = [
            exists().where(key.parent == tournaments.c.id)
            for table in tournaments.metadata.tables.values()
            for key in table.foreign_keys
            if key.column is tournaments.c.id and table not in (source_tournaments, *SUMS)
        ]
        empty = select(tournaments).where(tournaments.c.id.in_(ids), ~or_(*holding))
        if gone := {row.id: row.folded for row in self.connection.execute(empty)}:
            self.freed.update(*map(_stems, gone.values()))
            self.connection.execute(
                delete(source_tournaments).where(_links.tournament_id.in_(gone))
            )
            self.connection.execute(delete(tournaments).where(tournaments.c.id.in_(gone)))

    def _said(self, chosen: ColumnElement[bool]) -> list[tuple[AnyRow, list[AnyRow]]]:
        """List tournaments in their order, each with what its links say, the first one first."""
        said = [_links[name].label(f"said_{name}") for name in ("name", "date", "season", "title")]
        # A folder's thousands of files all say the same.
        query = (
            select(tournaments, *said, func.max(_links.source_id).label("last_source"))
            .add_columns(func.min(_links.first_id).label("first_id"))
            .select_from(tournaments.outerjoin(source_tournaments))
            .where(chosen)
            .group_by(tournaments.c.id, *said)
            .order_by(tournaments.c.position, tournaments.c.id, func.min(_links.source_id))
        )
        found = groupby(self.connection.execute(query), lambda row: row.id)
        return [(rows[0], rows) for _, group in found for rows in [list(group)]]

    def _update(self, row: AnyRow, said: Sequence[AnyRow], *, afresh: bool) -> None:
        """Write what follows for one tournament. Unless `afresh`, it keeps a name that fits."""
        edits = self.edits.get(row.key, {})
        due: dict[str, Any] = {"edited": " ".join(sorted(edits)), "weight": None}
        naming = [link for link in said if link.said_name is not None]
        if row.first_id is not None:
            seasons = ((link.last_source, link.said_season) for link in said if link.said_season)
            due["date"] = min((link.said_date for link in said if link.said_date), default=None)
            due["season"] = max(seasons, default=(0, None))[1]
        due["title"] = min((link.said_title for link in said if link.said_title), default=None)
        due |= edits
        wanted = edits.get("name") or (naming[0].said_name if naming else row.name)
        date = naming[0].said_date if naming else None
        due["name"] = row.name
        if afresh or not _fits(row.name, wanted, date):
            due["name"] = self._free_name(wanted, date, row.id)
        due["folded"] = names.fold(due["name"])
        if changed := {name: value for name, value in due.items() if getattr(row, name) != value}:
            self.connection.execute(update(tournaments).filter_by(id=row.id).values(changed))

    def reposition(self, gone: range) -> None:
        """Give each tournament that one of these records brought its next source's turn."""
        first = select(func.min(_links.first_id)).where(_links.tournament_id == tournaments.c.id)
        position = func.coalesce(first.scalar_subquery(), tournaments.c.position)
        theirs = tournaments.c.position.between(gone.start, gone.stop - 1)
        for ids in batches(self.touched):
            moved = update(tournaments).where(tournaments.c.id.in_(ids), theirs)
            self.connection.execute(moved.values(position=position))


def iso(day: dt.date | None) -> str | None:
    return str(day) if day else None


def _candidates(name: str, date: dt.date | None) -> Iterator[str]:
    """Offer names for a tournament, from the one that it wants to ones that are sure to be free."""
    yield (name := names.tidy(name)[: limits.NAME_LENGTH] or "Untitled")
    if date and str(date) not in name:
        yield (name := f"{name} ({date})")
    yield from (f"{name} ({number})" for number in count(2))


def _stems(name: str) -> set[str]:
    """Take the date and the number off a name, one after the other."""
    return {name.rsplit(" (", cut)[0] for cut in (0, 1, 2)}


def _fits(name: str, wanted: str, date: dt.date | None) -> bool:
    """Tell whether a name is one of the candidates for the wanted one."""
    stem, _, number = name.removesuffix(")").rpartition(" (")
    first = list(islice(_candidates(wanted, date), 2))
    return name in first or (stem in first and number.isdigit())


def renumber(connection: Connection, tournament_ids: Collection[int]) -> None:
    """Number each tournament's rounds from 1, in playing order."""
    own = rounds.c
    order = (own.time.nulls_last(), own.source_id.nulls_last(), own.line, own.id)
    number = func.row_number().over(partition_by=own.tournament_id, order_by=order)
    for ids in batches(tournament_ids):
        due = select(own.id, number.label("number")).where(own.tournament_id.in_(ids)).subquery()
        moved = update(rounds).where(own.id == due.c.id, own.number != due.c.number)
        connection.execute(moved.values(number=due.c.number))
