"""Bringing a database to the current schema. Alembic is slow to load, so only this loads it."""

from itertools import count
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from tracker.shipped import shipped
from tracker.store.database.connection import Location
from tracker.store.schema import REVISIONS


def upgrade(store: Location, revision: str = REVISIONS[-1]) -> None:
    """Back an older database up, and migrate it in one transaction."""
    with store.transaction(write=False) as connection:
        found = store.revision(connection)
    if found == revision:
        return
    kept = _keep(store, found) if found else None
    with store.migrating() as connection:
        notes = migrate(connection, revision)
    if kept:
        store.notify(f"Upgraded {store.backend.shown}; it is kept as it was in {kept}.")
    for note in notes:
        store.notify(note)


def migrate(connection: Connection, revision: str = REVISIONS[-1]) -> list[str]:
    """Run the migrations within the caller's transaction, and return what the user should know."""
    config = _config(connection)
    command.upgrade(config, revision)
    return list(config.attributes.get("notes", ()))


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
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    return config
