"""Runs the migrations on tracker's own connection, or on one that it opens for `alembic`."""

from alembic import context
from alembic.util import CommandError
from sqlalchemy import Connection

from tracker.errors import TrackerError
from tracker.imports.old_records import take_up_old_records
from tracker.store.database.connection import Location
from tracker.store.schema import REVISIONS, metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    if context.get_context().opts["fn"].__name__ == "downgrade":
        raise CommandError(
            "A database cannot be downgraded; use the backup that tracker made when it upgraded"
            " (FILE.REVISION.bak, or on PostgreSQL the schema public_REVISION)."
        )
    with context.begin_transaction():
        context.run_migrations()
        if context.get_context().get_current_revision() == REVISIONS[-1]:
            context.config.attributes["notes"] = take_up_old_records(connection)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    try:
        store = Location()
        store.backend.create()
        with store.migrating() as opened:
            migrate(opened)
        print(*context.config.attributes.get("notes", ()), sep="\n", end="")
    except TrackerError as error:
        raise CommandError(str(error)) from None
