"""Rows by the million, on the driver's own cursor: multi-row inserts, or `COPY` on PostgreSQL."""

from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from typing import Any

from sqlalchemy import Connection, Table, func, select

from tracker.store.paging import Columns, batches

# A few fixed sizes, so that statements stay prepared. All but the last are even, and the first
# keeps the widest table within SQLite's limit of 32,766 parameters.
_ROWS_A_STATEMENT = (500, 100, 10, 2, 1)

Literal = int | str | None


class Bulk:
    """Reads and writes inside a connection's transaction. Every write is made at once.

    Values go to the driver as they are: dates and times as ISO text, booleans as 0 and 1.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.postgres = connection.dialect.name == "postgresql"
        self._cursor: Any = connection.connection.cursor()
        self._last_ids: dict[Table, int] = {}

    def new_id(self, table: Table, count: int = 1) -> int:
        """Take `count` ids in a row, and return the first."""
        if table not in self._last_ids:
            self._last_ids[table] = self.connection.scalar(select(func.max(table.c.id))) or 0
        self._last_ids[table] += count
        return self._last_ids[table] - count + 1

    def take_ids_up_to(self, table: Table, last: int) -> None:
        self._last_ids[table] = max(last, self._last_ids.get(table, 0))

    def finish(self) -> None:
        """Move PostgreSQL's sequences, on which the ORM draws, past the ids that were taken."""
        for table, last in self._last_ids.items() if self.postgres else ():
            sequence = func.pg_get_serial_sequence(table.name, "id")
            self.connection.execute(select(func.setval(sequence, last + 1, False)))

    def find(self, sql: str, *values: str | int) -> list[Any]:
        """Run a query that has a `?` for each value."""
        self._cursor.execute(self._marked(sql), values)
        return list(self._cursor.fetchall())

    def find_among(self, sql: str, values: Collection[Any]) -> list[Any]:
        """Run a query that has `IN ({})`, for any number of values."""
        return [
            row
            for batch in batches(values)
            for row in self.find(sql.format(",".join("?" * len(batch))), *batch)
        ]

    def run_for_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        """Run a statement that has a `?` for each value of a row."""
        self._cursor.executemany(self._marked(sql), rows)

    def _marked(self, sql: str) -> str:
        return sql.replace("?", "%s") if self.postgres else sql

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

    def insert_rows(
        self, table: Table, names: Sequence[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        """Write rows that each give the columns `names`."""
        if rows:
            self.insert(table, dict(zip(names, zip(*rows, strict=True), strict=True)))

    def insert_dicts(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        """Write rows that all have the same columns."""
        if rows:
            self.insert(table, {name: [row[name] for row in rows] for name in rows[0]})

    def insert(
        self,
        table: Table,
        columns: Columns,
        repeating: Mapping[str, Sequence[Literal]] | None = None,
    ) -> None:
        """Write rows that are given by column.

        A `repeating` column has one value, or two that alternate. They are written into the
        statement, since binding a value costs about as much as storing it.
        """
        columns, repeating = _without_nulls(table, columns), repeating or {}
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


def _without_nulls(table: Table, columns: Columns) -> Columns:
    """Leave out the columns that are null throughout, as a null is the slowest value to bind."""
    return {
        name: values
        for name, values in columns.items()
        if values[0] is not None
        or values.count(None) < len(values)
        or table.c[name].server_default is not None
    }


def _literal(value: Literal) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(int(value))
