"""Bringing a database to the current schema. Alembic is slow to load, so only this loads it."""

import re
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from tracker.store.database.connection import Location
from tracker.store.database.schema import REVISIONS

_PACKAGE = Path(__file__).resolve().parents[2]


def upgrade(store: Location, revision: str = REVISIONS[-1]) -> None:
    """Back an older database up, and migrate it in one transaction."""
    with store.transaction(write=False) as connection:
        found = store.revision(connection)
    if found == revision:
        return
    kept = _keep(store, found) if found else None
    with store.migrating() as connection:
        migrate(connection, revision)
    if kept:
        store.notify(f"Upgraded {store.backend.shown}; it is kept as it was in {kept}.")


def migrate(connection: Connection, revision: str = REVISIONS[-1]) -> None:
    """Run the migrations within the caller's transaction."""
    command.upgrade(_config(connection), revision)


def blank_sql() -> str:
    """The statements that make the tables as the migrations do, for `blank.sql`."""
    with TemporaryDirectory() as folder:
        blank = Location(Path(folder, "blank.db"))
        blank.backend.create()
        upgrade(blank)
        with blank.transaction(write=False) as connection:
            query = "SELECT sql FROM sqlite_master WHERE sql > '' ORDER BY type != 'table', name"
            made = connection.exec_driver_sql(query).scalars().all()
    lines = [
        f"-- Written by `python -m {__spec__.name}`.\nDROP TABLE IF EXISTS alembic_version",
        *(re.sub(r" +\n", "\n", statement) for statement in made),
        f"INSERT INTO alembic_version VALUES ('{REVISIONS[-1]}')",
    ]
    return "".join(f"{line};\n" for line in lines)


def _keep(store: Location, revision: str) -> str:
    """Keep a database as it is, beside itself, and say where."""
    if path := store.backend.path:
        tags = (revision if n == 1 else f"{revision}-{n}" for n in count(1))
        file = next(f for tag in tags if not (f := Path(f"{path}.{tag}.bak")).exists())
        store.copy_to(file)
        return file.name
    with store.migrating() as connection:
        run = connection.exec_driver_sql
        quote = connection.dialect.identifier_preparer.quote_identifier
        schema = f"{run('SELECT current_schema()').scalar()}_{revision}"
        if store.revision(connection) == revision:
            run(f"CREATE SCHEMA IF NOT EXISTS {quote(schema)}")
            for table in run(store.backend.list_tables).scalars().all():
                copy = f"{quote(schema)}.{quote(table)}"
                run(f"CREATE TABLE IF NOT EXISTS {copy} AS TABLE {quote(table)}")
    return f"the schema {schema}"


def _config(connection: Connection) -> Config:
    # A wheel has the migrations inside the package, and a checkout has them beside it.
    scripts = _PACKAGE / "migrations"
    if not scripts.is_dir():
        scripts = _PACKAGE.parent / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


if __name__ == "__main__":
    Path(__file__).with_name("blank.sql").write_text(blank_sql(), "utf-8")
