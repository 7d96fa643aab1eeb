"""Rounds that the ORM added or changed. No record tells of them, so no rebuild may write them.

An added round has no source. A changed one marks its source `edited`, and all of that source's
rounds then stand as they are. They still follow renames, merges and the undoing of `settle`.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, exists, select, update

from tracker.errors import TrackerError
from tracker.messages import Command
from tracker.store import paging
from tracker.store.journal import Source
from tracker.store.schema import hands, rounds, source_players, sources

IS_UNRECORDED = rounds.c.source_id.is_(None) | rounds.c.source_id.in_(
    select(sources.c.id).where(sources.c.edited).correlate(None)
)


def would_lose_edits(source: Source) -> TrackerError:
    return TrackerError(
        f"Nothing was changed, as {source.cited} has rounds that were edited through the ORM and"
        " cannot be built again. ",
        Command("undo", source.change_id),
        " drops them with the edits.",
    )


def fingerprints(connection: Connection) -> dict[int, int]:
    """Hash each source's rounds, to tell afterwards which of them a statement has changed."""
    found: dict[int, int] = defaultdict(int)
    query = select(rounds.c.source_id, rounds, hands).outerjoin(hands)
    for row in paging.plain_rows(connection, query.where(~IS_UNRECORDED)):
        found[row[0]] += hash(str(row))
    return found


def mark_edited(connection: Connection, source_ids: Collection[int]) -> None:
    for ids in paging.batches(source_ids):
        connection.execute(update(sources).where(sources.c.id.in_(ids)).values(edited=True))


def move_hands(connection: Connection, source: Source, old_id: int, new_id: int) -> None:
    """Give an edited source's hands to the player whom one of its names has come to mean."""
    theirs = hands.c.round_id.in_(select(rounds.c.id).filter_by(source_id=source.id))

    def plays(player_id: int) -> bool:
        return bool(
            connection.scalar(select(exists().where(theirs, hands.c.player_id == player_id)))
        )

    still_named = select(source_players.c.position).filter_by(source_id=source.id, player_id=old_id)
    if connection.scalar(still_named.limit(1)) is None:
        moved = update(hands).where(theirs).filter_by(player_id=old_id)
        connection.execute(moved.values(player_id=new_id))
    elif plays(old_id) and not plays(new_id):
        # One player has become two, and only the records say which hands were whose.
        raise would_lose_edits(source)
