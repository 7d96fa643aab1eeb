"""Rows by the million, on the driver's own cursor: multi-row inserts, or `COPY` on PostgreSQL."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import cycle
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, func, select

from tracker.store.database.paging import Columns
from tracker.store.database.schema import claims, metadata

# A few fixed sizes, so that statements stay prepared. All but the last are even, and the first
# keeps the widest table within SQLite's limit of 32,766 parameters.
_ROWS_A_STATEMENT = (500, 100, 10, 2, 1)
# Rows that are worth writing at a `pause`, and the most that are ever held.
_ENOUGH, _MOST_HELD = 4000, 12_000
_MARKS = 1 << 22
_ANYTHING = [f"SELECT 1 FROM {table} LIMIT 1" for table in ("sources", "players", "tournaments")]

Literal = int | str | None
T = TypeVar("T")
Tabulate = Callable[[list[T]], Mapping[Table, Columns]]


class Bulk:
    """Writes inside a connection's transaction, which must hold the write lock.

    Values go to the driver as they are: dates and times as ISO text, booleans as 0 and 1.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.postgres = connection.dialect.name == "postgresql"
        self._cursor: Any = connection.connection.cursor()
        self._held: dict[Tabulate[Any], list[Any]] = defaultdict(list)
        self._held_rows = 0
        self._held_keys: set[str | int | None] = set()
        self._last_ids: dict[Table, int] = {}
        # In a database that held nothing: a mark, by its hash, for each key that was ever added.
        is_blank = not any(self._cursor_rows(sql) for sql in _ANYTHING)
        self._ever = bytearray(_MARKS) if is_blank else None

    def new_id(self, table: Table, count: int = 1) -> int:
        """The first of `count` ids in a row."""
        if table not in self._last_ids:
            self._last_ids[table] = last_id(self.connection, table)
        self._last_ids[table] += count
        return self._last_ids[table] - count + 1

    def add(self, table: Table, /, **values: Any) -> None:
        """Hold a row, to be written with others."""
        self.add_later(columns_of(table, *values), tuple(values.values()))

    def add_later(self, tabulate: Tabulate[T], item: T, rows: int = 1) -> None:
        """Hold what comes to about so many `rows`. They are made for many items at once."""
        self._held[tabulate].append(item)
        self._held_rows += rows
        if self._held_rows > _MOST_HELD:
            self.flush()

    def pause(self) -> None:
        """Now is a good time to write: all is known of the rows that are held."""
        if self._held_rows > _ENOUGH:
            self.flush()

    def expect(self, *keys: str | int | None) -> None:
        """Name the values by which `find` may look for the rows that were just added."""
        self._held_keys.update(keys)
        if ever := self._ever:
            for key in keys:
                ever[hash(key) % _MARKS] = 1

    def may_have(self, *keys: str | int | None) -> bool:
        """False only if no row can have any of these keys, which spares a first import the query.

        It holds for the keys that are always named to `expect`.
        """
        if not (ever := self._ever):
            return True
        for key in keys:  # noqa: SIM110 (a generator would take thrice as long)
            if ever[hash(key) % _MARKS]:
                return True
        return False

    def find(self, sql: str, *keys: str | int) -> list[Any]:
        """The rows of a query with a `?` for each key, those still held among them."""
        if not self._held_keys.isdisjoint(keys):
            self.flush()
        return self._cursor_rows(sql.replace("?", "%s") if self.postgres else sql, *keys)

    def _cursor_rows(self, sql: str, *keys: str | int) -> list[Any]:
        self._cursor.execute(sql, keys)
        return list(self._cursor.fetchall())

    def flush(self) -> None:
        """Write what is held, parents before children."""
        if not self._held_rows:
            return
        made = defaultdict(list)
        for tabulate, items in self._held.items():
            for table, columns in tabulate(items).items():
                made[table].append(columns)
        for table in _parents_first():
            for columns in made.get(table, ()):
                self._write(table, _without_nulls(table, columns), {})
        self._held.clear()
        self._held_keys.clear()
        self._held_rows = 0

    def insert(
        self,
        table: Table,
        columns: Columns,
        repeating: Mapping[str, Sequence[Literal]],
    ) -> None:
        """Write rows that are given by column.

        A `repeating` column has one value, or two that alternate. They are written into the
        statement, since binding a value costs about as much as storing it.
        """
        self.flush()
        self._write(table, columns, repeating)

    def update(self, table: Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """Set `columns` in rows that each give those values and then their primary key."""
        keys = table.primary_key.columns.keys()
        if not self.postgres:
            values = ", ".join(f"{name} = ?" for name in columns)
            where = " AND ".join(f"{name} = ?" for name in keys)
            self._cursor.executemany(f"UPDATE OR FAIL {table} SET {values} WHERE {where}", rows)
        elif rows:
            every = [*columns, *keys]
            kinds = (table.c[name].type.compile(self.connection.dialect) for name in every)
            arrays = ", ".join(f"%s::{kind}[]" for kind in kinds)
            self._cursor.execute(
                f"UPDATE {table} SET {', '.join(f'{name} = new.{name}' for name in columns)}"
                f" FROM unnest({arrays}) AS new ({', '.join(every)})"
                f" WHERE {' AND '.join(f'{table}.{name} = new.{name}' for name in keys)}",
                [list(column) for column in zip(*rows, strict=True)],
            )

    def finish(self) -> None:
        self.flush()
        if self.postgres:
            # Ids were chosen here, so the sequences that the ORM draws on must catch up.
            for table, last in self._last_ids.items():
                sequence = func.pg_get_serial_sequence(table.name, "id")
                self.connection.execute(select(func.setval(sequence, last + 1, False)))

    def _write(
        self, table: Table, columns: Columns, repeating: Mapping[str, Sequence[Literal]]
    ) -> None:
        target = f"{table} ({', '.join([*columns, *repeating])})"
        turns = [tuple(each[turn % len(each)] for each in repeating.values()) for turn in (0, 1)]
        if self.postgres:
            with self._cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row, repeated in zip(zip(*columns.values(), strict=True), cycle(turns)):
                    copy.write_row(row + repeated)
            return
        width, left = len(columns), len(next(iter(columns.values())))
        values: list[Any] = [None] * (width * left)
        for at, column in enumerate(columns.values()):
            values[at::width] = column
        marks = [f"({','.join(['?'] * width + list(map(_literal, t)))})" for t in turns]
        # OR FAIL spares SQLite a journal for each statement: any error undoes the transaction.
        start = f"INSERT OR FAIL INTO {target} VALUES "
        done = 0
        for size in _ROWS_A_STATEMENT:
            sql = start + ",".join((marks * size)[:size]) if left >= size else ""
            for _ in range(left // size):
                self._cursor.execute(sql, values[done : (done := done + size * width)])
            left %= size


@cache
def columns_of(table: Table, *names: str) -> Tabulate[Any]:
    """For rows that are tuples of these columns."""
    return lambda rows: {table: dict(zip(names, zip(*rows, strict=True), strict=True))}


def last_id(connection: Connection, table: Table) -> int:
    """The greatest id in use: a record that is out of the tables keeps its own, to come back to."""
    claimed = select(func.max(claims.c.last_id)).where(claims.c.kind == table.name)
    return max(connection.scalar(each) or 0 for each in (select(func.max(table.c.id)), claimed))


def _without_nulls(table: Table, columns: Columns) -> Columns:
    """Leave out the columns that are null throughout, as a null is the slowest value to bind."""
    return {
        name: values
        for name, values in columns.items()
        if values[0] is not None
        or values.count(None) < len(values)
        or table.c[name].server_default is not None
    }


@cache
def _parents_first() -> list[Table]:
    return metadata.sorted_tables


def _literal(value: Literal) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(int(value))
