"""Keeping the stages of a Swiss that have begun, when a file corrects an earlier result."""

from collections.abc import Sequence

from sqlalchemy import func, select

from tracker.readers.records import Ruling
from tracker.store.brackets import Started, started
from tracker.store.change import Change
from tracker.store.journal import Source
from tracker.store.schema import matches, sources, starts, tournaments


class BegunStages:
    """Notes the stages before a file's new version is read, and then rules that they stand."""

    def __init__(self, change: Change) -> None:
        self.change, self.connection = change, change.connection
        # By tournament and stage: the pairs who had played, and the rulings that keep the stage.
        self._noted: dict[tuple[int, int], tuple[set[frozenset[int]], list[Ruling]]] = {}

    def note(self, versions: Sequence[Source]) -> None:
        """Note the stages that come after a match which these versions of a file decided."""
        if not versions:
            return
        own = matches.c
        query = select(own.tournament_id, func.min(own.stage)).join(sources)
        query = query.where(sources.c.lineage.in_({source.lineage for source in versions}))
        swiss = select(starts.c.tournament_id).filter_by(system="swiss")
        query = query.where(own.tournament_id.in_(swiss), own.stage.is_not(None))
        for cup_id, first in self.connection.execute(query.group_by(own.tournament_id)).all():
            (cup,) = started(self.connection, tournaments.c.id == cup_id)
            for ruling in cup.keep_begun_stages(first + 1):
                stage = ruling.stage or 0
                pairs = {frozenset(cup.seeds_in(m)) for m in cup.matches if m.stage == stage}
                self._noted.setdefault((cup_id, stage), (pairs, []))[1].append(ruling)

    def keep(self) -> None:
        """Keep each noted stage, unless the files no longer have its matches."""
        if not self._noted:
            return
        cups = started(self.connection, tournaments.c.id.in_({key[0] for key in self._noted}))
        still = {cup.id: _pairs(cup) for cup in cups}
        due = [own for (cup_id, _), (pairs, own) in self._noted.items() if pairs <= still[cup_id]]
        if due:
            self.change.add_typed("keep", (ruling for own in due for ruling in own))


def _pairs(cup: Started) -> set[frozenset[int]]:
    return {frozenset(cup.seeds_in(row)) for row in cup.matches}
