"""The library's front: a database, and what can be done with it. Each job has a module."""

from tracker.api.results import Results

__all__ = ["Database"]


class Database(Results):
    """A SQLite file or a PostgreSQL URL; by default `TRACKER_DB`, else `./tracker.db`.

    Each call is one transaction, and nothing stays open between calls. A call that stores results
    creates the database if need be. An older one is backed up and upgraded, and `notify` is told
    so. It is also told what a query's figures leave out; with no `notify`, that is a warning.
    Long work calls `progress(done, total)`.
    """
