"""The database as a whole: checking it, copying it and upgrading it."""

from pathlib import Path
from typing import Annotated

from tracker.operation import Access, Done, File, Option, operation
from tracker.store import check as checking
from tracker.store.database import backup as copying
from tracker.transaction import Transaction


@operation(Access.OWN)
def check(tx: Transaction) -> checking.Findings:
    """Work out all that is derived again, and compare.

    Rank keys, outcomes, winnings and entries are recomputed from the stored cards and stakes, and
    the engine checks its own file and keys. It exits 1 and names what differs, if anything does.

    Example:
      tracker check
    """
    with tx.watching("Checking") as progress:
        return checking.check(tx.store, progress)


@operation(Access.OWN)
def upgrade(tx: Transaction) -> Done:
    """Create the database, or bring an older one up to date.

    Any command upgrades a database when it opens it, after backing it up, so this is never needed.

    Example:
      tracker db upgrade --db club.db
    """
    with tx.store.writing(create=True):
        return Done([f"{tx.store.backend.shown} is up to date."], [])


@operation(Access.OWN)
def backup(
    tx: Transaction,
    file: Annotated[File, Option("The SQLite file to write.", "FILE", is_path=True)],
    *,
    replace: Annotated[bool, Option("Overwrite FILE.")] = False,
) -> Done:
    """Copy the database to a file; safe while an import runs.

    A PostgreSQL database is copied to a SQLite file too. To restore, back the copy up over the
    database.

    Example:
      tracker db backup copy.db
      tracker --db copy.db db backup tracker.db --replace
    """
    with tx.watching("Copying"):
        copying.backup(tx.store, Path(file), overwrite=replace)
    return Done([f"Copied {tx.store.backend.shown} to {Path(file)}."], [])
