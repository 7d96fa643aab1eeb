"""One change to the database: an import or an undo."""

from collections import defaultdict
from functools import cached_property

from sqlalchemy import Connection, Table, select

from tracker.progress import Progress, unwatched
from tracker.readers.records import Night
from tracker.store.database.bulk import Bulk
from tracker.store.database.schema import starts
from tracker.store.directory import entries, players, tournaments
from tracker.store.directory.accounts import Accounts


class Change:
    """It notes what it touches, and `finish` brings totals, players and tournaments into line."""

    def __init__(self, connection: Connection, progress: Progress = unwatched) -> None:
        self.connection = connection
        self.progress = progress
        self.bulk = Bulk(connection)
        self.roster = players.Roster(self.bulk)
        self.accounts = Accounts(self.roster)
        self.calendar = tournaments.Calendar(self.bulk)
        # What new deals add, by tournament, player and unit.
        self.tallies: dict[tuple[int, int, str], entries.Tally] = defaultdict(entries.Tally)
        # Tournaments whose date, season or playing order may be another now; those whose entries
        # must be worked out again; and those that lost records.
        self.touched: set[int] = set()
        self.reordered: set[int] = set()
        self.stale: set[int] = set()
        self.emptied: set[int] = set()
        # Players whom no source may name any more.
        self.unclaimed: set[int] = set()
        # The keys of records whose corrections changed, which are to be built again.
        self.revisit: dict[Table, set[str]] = defaultdict(set)
        # By key, the corrected nights that were built again, as their files tell them.
        self.uncorrected: dict[str, Night] = {}
        # Seasons that lost a `seasons set`.
        self.rescored: set[str] = set()
        self.notes: list[str] = []

    @property
    def tournament_ids(self) -> set[int]:
        """Every tournament that may have changed so far."""
        return self.touched | self.reordered | self.stale | self.emptied

    @cached_property
    def started(self) -> set[str]:
        """The keys of the tournaments that are played by a pairing system."""
        return set(self.connection.scalars(select(starts.c.key)))

    def finish(self) -> None:
        self.unclaimed.update(self.accounts.save())
        self.bulk.finish()
        self.roster.finish({player_id for _, player_id, _ in self.tallies})
        stale = self.stale | self.emptied
        self.unclaimed.update(entries.players_in(self.connection, self.emptied))
        tournaments.renumber(self.connection, stale | self.reordered)
        entries.refresh(self.connection, stale)
        entries.add(self.bulk, {k: v for k, v in self.tallies.items() if k[0] not in stale})
        tournaments.tidy(self.connection, self.tournament_ids)
        players.tidy(self.connection, self.unclaimed)
