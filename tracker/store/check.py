"""`check`: rebuild everything from the journal in a scratch database, and compare the tables."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, select, true

from tracker import money, names
from tracker.errors import TrackerError
from tracker.progress import Progress, unwatched
from tracker.rules.deals import SIBLINGS
from tracker.store import all_ins, entries, paging, schema, settling
from tracker.store.bulk import Bulk
from tracker.store.database.opening import Store
from tracker.store.kinds.nights import Nights
from tracker.store.kinds.typed import as_stored
from tracker.store.rebuild import Rebuild
from tracker.store.schema import (
    hands,
    matches,
    metadata,
    players,
    rounds,
    seats,
    sources,
    tournaments,
)
from tracker.store.unrecorded import IS_UNRECORDED

SHOWN = 20

# What is copied to the scratch database: the journal, and the tables whose ids are to stay.
_JOURNAL = ("changes", "sources", "repeats", "blocks", "records", "first_scorings")
_KEPT = ("players", "tournaments", "source_players", "matches", "corrections")
_OF_ROUNDS = ("rounds", "hands", "plays", "seats", "side_keys")
# Columns that no answer depends on, or that are only worked out when they are asked for.
_UNCOMPARED = {"results": ("id",), "seats": ("expected",), "source_tournaments": ("name",)}
_MONEY = (
    *("winnings", "rake", "expected", "paid", "prize", "amount", "stake", "house", "buy_in"),
    *("collected", "cashed_out", "stack", "fee", "bounty", "gap", "small_blind", "big_blind"),
)


class Findings(NamedTuple):
    # The first differences in each table, how many there are in all, and what was checked.
    faults: list[str]
    differences: int
    size: str


def check(store: Store, progress: Progress = unwatched) -> Findings:
    with store.reading() as connection, TemporaryDirectory() as folder:
        found = _Check(connection)
        if found.is_sound():
            scratch = Store(Path(folder, "check.db"))
            with scratch.writing(create=True):
                pass
            with scratch.undoing() as rebuilt:
                found.compare(rebuilt, progress)
                rebuilt.rollback()
        return Findings(
            found.faults, found.counts.total(), "" if found.faults else _size(connection)
        )


def _size(connection: Connection) -> str:
    tables = {
        "round": rounds,
        "hand": hands,
        "result": schema.results,
        "match": matches,
        "entry": schema.entries,
    }
    counts = {
        noun: connection.scalar(select(func.count()).select_from(t)) or 0
        for noun, t in tables.items()
    }
    return ", ".join(
        names.counted(count, noun, tables[noun].name)
        for noun, count in counts.items()
        if count or noun != "match"
    )


class _Check:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.faults: list[str] = []
        self.counts: Counter[str] = Counter()

    def _fault(self, part: str, text: str) -> None:
        self.counts[part] += 1
        if self.counts[part] <= SHOWN:
            self.faults.append(text)

    def is_sound(self) -> bool:
        """Run the engine's own checks. What is read from a damaged file proves nothing."""
        run = self.connection.exec_driver_sql
        if self.connection.dialect.name != "sqlite":
            lost = Counter(dict(_orphans(self.connection)))
        else:
            for finding in run("PRAGMA integrity_check").scalars().all():
                if finding != "ok":
                    part = "constraint" if "constraint" in finding or "NULL" in finding else "file"
                    self._fault(part, f"SQLite's integrity check: {finding}")
            lost = Counter((row[0], row[2]) for row in run("PRAGMA foreign_key_check"))
        for (table, parent), count in lost.items():
            self._fault("key", f"{table}: {names.counted(count, 'row')} of missing {parent}")
        return not (self.counts["file"] or self.counts["key"])

    def compare(self, scratch: Connection, progress: Progress) -> None:
        try:
            self._rebuild(scratch, progress)
        except TrackerError as error:
            cause = (
                str(error)
                .removeprefix("Nothing was changed, as ")
                .removesuffix(" Nothing was changed.")
            )
            self._fault("journal", f"The tables cannot be rebuilt: {cause}")
            return
        for table in metadata.sorted_tables:
            if table.name not in _JOURNAL and table not in schema.OF_THE_WEB_APP:
                self._compare_table(scratch, table)
        self._compare_expected(scratch)

    def _rebuild(self, scratch: Connection, progress: Progress) -> None:
        for name in (*_JOURNAL, *_KEPT):
            _copy(self.connection, scratch, metadata.tables[name], true())
        # Only a match's stage and what a correction last saw are taken over.
        for table in (matches, schema.corrections):
            is_recorded = table.c.id.in_(select(schema.records.c.id))
            scratch.execute(
                delete(table).where(
                    ~is_recorded, ~matches.c.by_cards if table is matches else true()
                )
            )
        rebuild = Rebuild(scratch, progress)
        self._take_over_unrecorded(scratch, rebuild)
        rebuild.kind(Nights).attachments.may_move = False
        rebuild.mark_everything()
        rebuild.run()
        self._spare_unrecorded(rebuild)
        rebuild.finish()

    def _take_over_unrecorded(self, scratch: Connection, rebuild: Rebuild) -> None:
        """Copy, rank and settle the rounds that the ORM wrote, which no record tells of."""
        ids = select(rounds.c.id).where(IS_UNRECORDED).correlate(None)
        for table in map(metadata.tables.__getitem__, _OF_ROUNDS):
            _copy(self.connection, scratch, table, next(iter(table.c)).in_(ids))

        def on_fault(round_id: int, cause: str) -> None:
            self._fault("round", f"{settling.cite(self.connection, round_id)}: {cause}")

        dealt = IS_UNRECORDED & rounds.c.kind.in_(SIBLINGS)
        # An open round has rankings, but no outcomes or winnings yet.
        for settled, columns in ((True, settling.DERIVED), (False, settling.DERIVED[:2])):
            for page in settling.outdated_hands(
                scratch, dealt & (rounds.c.settled == settled), on_fault, unwatched
            ):
                page.write(rebuild.bulk, columns)

    def _spare_unrecorded(self, rebuild: Rebuild) -> None:
        """Keep the ORM's round numbers, and the players and tournaments that it left empty."""
        ids, links = self.connection.scalars, schema.source_tournaments.c
        homes = select(rounds.c.tournament_id).where(IS_UNRECORDED).distinct().correlate(None)
        numbers = select(rounds.c.number, rounds.c.id).where(rounds.c.tournament_id.in_(homes))
        for page in paging.pages(self.connection, numbers, rounds.c.id):
            rebuild.bulk.update(rounds, ["number"], list(map(tuple, page)))
        rebuild.reordered -= set(ids(homes))
        rebuild.stale.update(ids(homes))
        is_named = exists().where(schema.source_players.c.player_id == players.c.id)
        rebuild.players.unsure -= set(ids(select(players.c.id).where(~is_named)))
        edited = select(links.tournament_id).join(sources).where(sources.c.edited)
        is_theirs = tournaments.c.key.is_(None) | tournaments.c.id.in_(edited)
        rebuild.tournaments.touched -= set(ids(select(tournaments.c.id).where(is_theirs)))

    def _compare_table(self, scratch: Connection, table: Table) -> None:
        """Walk both tables in the order of their keys. Nearly every page is alike as a whole."""
        skipped = _UNCOMPARED.get(table.name, ())
        columns = [column for column in table.c if column.name not in skipped]
        stored, due = (_rows(each, table, columns) for each in (self.connection, scratch))
        # Rows that one side has given, and the other not yet.
        waiting: tuple[dict[Any, Any], dict[Any, Any]] = ({}, {})
        while any(pages := [list(islice(rows, paging.PAGE)) for rows in (stored, due)]):
            if pages[0] != pages[1] or any(waiting):
                for own, page in zip(waiting, pages, strict=True):
                    own.update(_keyed(table, columns, page, own))
                for key in [key for key in waiting[0] if key in waiting[1]]:
                    self._compare_rows(table, columns, waiting[0].pop(key), waiting[1].pop(key))
        for rows, verdict in zip(waiting, ("should not be there", "is missing"), strict=True):
            for row in rows.values():
                self._report(
                    table,
                    dict(zip((c.name for c in columns), row, strict=True)),
                    f"it {verdict}",
                    scratch,
                )

    def _compare_rows(self, table: Table, columns: Sequence[Any], stored: Any, due: Any) -> None:
        row = dict(zip((column.name for column in columns), due, strict=True))
        for (name, should), was in zip(row.items(), stored, strict=True):
            if name in entries.ESTIMATES and isinstance(was or 0.0, float):
                is_alike = math.isclose(was or 0, should or 0, rel_tol=1e-6, abs_tol=1e-6)
            else:
                is_alike = _plain(was) == _plain(should)
            if not is_alike:
                self._report(table, row, self._difference(name, was, should), self.connection)

    def _difference(self, column: str, was: Any, due: Any) -> str:
        """Word a difference, with names in the place of players' and tournaments' ids."""
        if (table := _NAMED.get(column)) is None:
            return _difference(column, was, due)
        name = select(table.c.name)
        was, due = (self.connection.scalar(name.filter_by(id=each)) or each for each in (was, due))
        return _difference(column.removesuffix("_id"), was, due)

    def _report(self, table: Table, row: dict[str, Any], text: str, connection: Connection) -> None:
        is_shown = self.counts[table.name] < SHOWN
        self._fault(table.name, f"{_where(connection, table, row)}: {text}" if is_shown else "")

    def _compare_expected(self, scratch: Connection) -> None:
        known = select(seats.c.round_id).where(seats.c.expected.is_not(None)).distinct()
        for page in paging.pages(self.connection, known, seats.c.round_id):
            ids = [row.round_id for row in page]
            due = {
                round_id: all_ins.due(played) for round_id, played in all_ins.loaded(scratch, ids)
            }
            query = select(*seats.c["round_id", "seat", "expected"]).where(
                seats.c.expected.is_not(None)
            )
            for row in self.connection.execute(query.where(paging.among(seats.c.round_id, ids))):
                if row.expected != (should := due.get(row.round_id, {}).get(row.seat)):
                    self._report(
                        seats, row._asdict(), _difference("expected", row.expected, should), scratch
                    )


def _orphans(connection: Connection) -> Iterator[tuple[tuple[str, str], int]]:
    """Count broken keys. PostgreSQL has no check for those that were made with its triggers off."""
    for table in metadata.sorted_tables:
        for key in table.foreign_key_constraints:
            parent = key.referred_table.alias()
            same = (each.parent == parent.c[each.column.name] for each in key.elements)
            lost = ~select(parent).where(*same).exists(), key.elements[0].parent.is_not(None)
            if count := connection.scalar(select(func.count()).select_from(table).where(*lost)):
                yield (table.name, key.referred_table.name), count


def _plain(value: Any) -> Any:
    """Spell a value as SQLite's driver gives it, whichever engine it came from."""
    return bytes(value) if isinstance(value, memoryview) else as_stored(value)


def _rows(
    connection: Connection, table: Table, columns: Sequence[Any], *chosen: Any
) -> Iterator[Any]:
    order = (table.c.night_id, table.c.id) if table is schema.results else table.primary_key
    query = select(*columns).where(*chosen).order_by(*order)
    if connection.dialect.name == "sqlite":
        return paging.plain_rows(connection, query)
    rows = connection.execute(query.execution_options(yield_per=paging.PAGE))
    return (tuple(map(_plain, row)) for row in rows)


def _copy(
    source: Connection, target: Connection, table: Table, chosen: ColumnElement[bool]
) -> None:
    rows, bulk = _rows(source, table, list(table.c), chosen), Bulk(target)
    while page := list(islice(rows, 50 if table is schema.blocks else paging.PAGE)):
        bulk.insert_rows(table, table.c.keys(), page)


def _keyed(table: Table, columns: Sequence[Any], page: Sequence[Any], taken: Any) -> dict[Any, Any]:
    """Key rows by their primary key, and a result by its night and player."""
    key = (
        ("night_id", "player_id", "line")
        if table is schema.results
        else table.primary_key.columns.keys()
    )
    positions = [at for at, column in enumerate(columns) if column.name in key]
    found: dict[Any, Any] = {}
    for row in page:
        own = tuple(row[at] for at in positions)
        while own in found or own in taken:
            own += (0,)
        found[own] = row
    return found


def _where(connection: Connection, table: Table, row: dict[str, Any]) -> str:
    """Name a row as a user would know it."""
    if table is rounds or ("round_id" in row and table not in schema.SUMS):
        place = settling.cite(connection, row.get("round_id") or row["id"])
        return f"{place}: seat {row['seat']}" if "seat" in row else place
    named = [
        connection.scalar(select(other.c.name).filter_by(id=row[column]))
        for column, other in _NAMED.items()
        if row.get(column) and isinstance(row[column], int)
    ]
    source = select(sources.c.change_id).filter_by(id=row.get("source_id"))
    change = "source_id" in row and "tournament_id" not in row and connection.scalar(source)
    known = [*named, row.get("name"), row.get("unit") if table is schema.entries else None]
    return ", ".join(map(str, filter(None, [table.name, *known, change and f"change {change}"])))


_NAMED = {"tournament_id": tournaments} | dict.fromkeys(
    ("player_id", "payer_id", "payee_id", "first_id", "second_id"), players
)


def _difference(what: str, was: Any, due: Any) -> str:
    def shown(value: Any) -> str:
        if what in _MONEY and isinstance(value, int):
            return str(money.decimal(value))
        return "empty" if value is None else repr(value)

    return f"{what} is {shown(was)}, and should be {shown(due)}"
