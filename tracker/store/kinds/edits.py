"""The user's word on who is who and on what a tournament is called. These records have no rows."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import select, tuple_, update

from tracker import names
from tracker.store.identity import Renamed, Renames
from tracker.store.journal import Claim, Filing, Source
from tracker.store.kinds.base import Kind
from tracker.store.kinds.games import Games
from tracker.store.kinds.nights import Nights
from tracker.store.paging import batches
from tracker.store.schema import hands, rounds, source_players
from tracker.store.tournaments import Edited


class RenameRecords(Kind[Renamed]):
    name = noun = "rename"
    shape = Renamed

    def renames(self) -> Renames:
        return Renames([(claim.source.id, claim.record) for claim in self.in_force()])

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        players, claims = self.rebuild.players, list(map(self.claim, marked))
        before, renames = players.renames, self.renames()
        for claim in claims:
            if (claim.record in before.steps) != (claim.record in renames.steps):
                self._move_rows(claim, forward=claim.record in renames.steps)
        involved = _involved([claim.record for claim in claims], before.steps + renames.steps)
        players.set_renames(renames)
        self.rebuild.kind(Games).find_owners(quietly=True)
        theirs = source_players.c.player_id.in_(players.ids_of(involved))
        self.rebuild.mark_sources(players.reconsider(theirs))

    def _move_rows(self, claim: Claim, *, forward: bool) -> None:
        """Keep a renamed player's id, and move the hands that no record tells of."""
        step, players = claim.record, self.rebuild.players
        if not (step.is_merge or step.lineages or claim.source.is_older_than_journal):
            players.rename_row(*(step.old, step.new)[:: 1 if forward else -1])
        for seats in batches(step.hands):
            chosen = tuple_(hands.c.round_id, hands.c.seat).in_(seats)
            theirs = select(rounds.c.tournament_id, hands.c.player_id).join(hands).where(chosen)
            for tournament_id, player_id in self.connection.execute(theirs.distinct()).all():
                self.rebuild.stale.add(tournament_id)
                players.unsure.add(player_id)
            player_id = players.id(step.new if forward else step.old)
            self.connection.execute(update(hands).where(chosen).values(player_id=player_id))


def _involved(changed: Collection[Renamed], steps: Sequence[Renamed]) -> set[str]:
    """Gather the folded names that a chain of steps joins to those of the changed ones."""
    pairs = [{names.fold(step.old), names.fold(step.new)} for step in steps]
    found = {names.fold(name) for step in changed for name in (step.old, step.new)}
    while more := {name for pair in pairs if pair & found for name in pair} - found:
        found |= more
    return found


class TournamentEdits(Kind[Edited]):
    name = noun = "edit"
    shape = Edited

    def key(self, record: Edited, source: Source) -> str:
        return record.event.key

    def edits(self) -> dict[str, dict[str, Any]]:
        """Gather, by a tournament's key, the columns that the user has set."""
        found: dict[str, dict[str, Any]] = {}
        for claim in self.in_force():
            found.setdefault(claim.key, {}).update(claim.record.columns)
        return found

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        tournaments = self.rebuild.tournaments
        tournaments.edits = self.edits()
        keys = {filing.key for filing in marked}
        tournaments.touched.update(filter(None, map(tournaments.find, keys)))
        # On another day, a night may turn out to be one that another source has.
        self.rebuild.mark_keys("night", keys)
        days = set(filter(None, (self.claim(filing).record.event.date for filing in marked)))
        self.rebuild.kind(Nights).mark_around(days)
        self.rebuild.days_left |= days
