"""`check` and `db`."""

from pathlib import Path
from typing import Annotated

import typer

from tracker.cli.common import Db, database, say, store, subcommands
from tracker.errors import TrackerError

db = subcommands()


def check(ctx: typer.Context, db: Db = None) -> None:
    """Work out all that is derived again, and compare.

    Rank keys, outcomes, winnings and entries are recomputed from the stored cards and stakes, and
    the engine checks its own file and keys. It exits 1 and names what differs, if anything does.

    \b
    Example:
      tracker check
    """
    from tracker.cli.progress import progress_bar
    from tracker.names import counted

    with progress_bar("Checking") as progress:
        found = database(ctx, db, progress).check()
    say(*found.faults or [f"All is as it should be: {found.size}."])
    if found.differences:
        raise TrackerError(f"The check failed: {counted(found.differences, 'difference')}.")


@db.callback(no_args_is_help=True)
def database_commands(ctx: typer.Context, db: Db = None) -> None:
    """Back the database up, or upgrade it.

    \b
    Example:
      tracker db backup copy.db
    """
    ctx.obj = db or ctx.obj


@db.command()
def upgrade(ctx: typer.Context, db: Db = None) -> None:
    """Create the database, or bring an older one up to date.

    Any command upgrades a database when it opens it, after backing it up, so this is never needed.

    \b
    Example:
      tracker db upgrade --db club.db
    """
    opened = store(ctx, db)
    with opened.writing(create=True):
        say(f"{opened.backend.shown} is up to date.")


@db.command()
def backup(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The SQLite file to write.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite FILE.")] = False,
    db: Db = None,
) -> None:
    """Copy the database to a file; safe while an import runs.

    A PostgreSQL database is copied to a SQLite file too. To restore, back the copy up over the
    database.

    \b
    Example:
      tracker db backup copy.db
      tracker --db copy.db db backup tracker.db --replace
    """
    from tracker.cli.progress import progress_bar
    from tracker.store.database.backup import backup

    opened = store(ctx, db)
    with progress_bar("Copying"):
        backup(opened, file, overwrite=replace)
    say(f"Copied {opened.backend.shown} to {file}.")
