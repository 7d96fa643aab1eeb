"""The last step of upgrading a database that had no journal: filing its records, and rebuilding.

It answers as it did. What it counted twice or gave to the wrong person stays so, and is named with
the step that mends it.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, select

from tracker import names
from tracker.imports import growth
from tracker.imports.old_mistakes import Steps, mistakes
from tracker.messages import Message
from tracker.store.change import Intake
from tracker.store.identity import Renamed, by_name, room_and_id
from tracker.store.journal import IN_FORCE, Filing, Source, digest_of
from tracker.store.kinds.deals import default_players
from tracker.store.kinds.games import Games, GameWatcher
from tracker.store.paging import PAGE
from tracker.store.rebuild import Rebuild
from tracker.store.schema import records, sources, tournaments
from tracker.store.tournaments import Edited

# The `length` of a source whose records are yet to be filed.
_UNFILED = -1


def take_up_old_records(connection: Connection) -> list[str]:
    """File and rebuild whatever a migration has left unfiled. Returns what the user should know."""
    if not connection.scalar(select(sources.c.id).filter_by(length=_UNFILED).limit(1)):
        return []
    before = connection.execute(select(tournaments).where(tournaments.c.key.is_not(None))).all()
    rebuild = Rebuild(connection)
    owners = dict(rebuild.players.owners)
    for source in rebuild.journal.sources(sources.c.copy_of.is_(None)):
        _file_records(rebuild, source)
    rebuild.journal.update_sources(sources.c.length == _UNFILED, length=None)
    notes = list(_keep_owners(connection, owners))
    rebuild = Rebuild(connection)
    rebuild.mark_everything()
    rebuild.players.forget([source.id for source in rebuild.journal.sources(~IN_FORCE)])
    rebuild.finish()
    _keep_tournaments(connection, before)
    return [*notes, *mistakes(connection)]


def _file_records(rebuild: Rebuild, source: Source) -> None:
    """Give a source's records their keys, and note the people and the games that they tell of."""
    intake, watcher, landmarks = Intake(rebuild), GameWatcher(source), growth.Landmarks()
    for page in _in_file_order(rebuild, source):
        filed = []
        for filing in page:
            kind = rebuild.kinds[filing.kind]
            record = kind.at_line(rebuild.journal.decoded(filing, kind.shape), filing.line)
            key, text = filing.key or kind.key(record, source), kind.text(record)
            filed.append((key, kind.likeness(record, source), digest_of(text), filing.id))
            seats = default_players(source) if source.is_dealt and not record.players else ()
            intake.name(source, [*kind.mentions(record), *by_name(seats)])
            watcher.see(record)
            landmarks.see(record)
        rebuild.bulk.update(records, ("key", "likeness", "digest"), filed)
        intake.write_batch()
    for game in watcher.games():
        intake.add(source, game)
    intake.write_batch()
    if opening := landmarks.text():
        rebuild.journal.update_sources(sources.c.id == source.id, opening=opening)


def _in_file_order(rebuild: Rebuild, source: Source) -> Iterator[list[Filing]]:
    sql = f"""SELECT {", ".join(Filing._fields)} FROM records
        WHERE source_id = ? AND (line, id) > (?, ?) ORDER BY line, id LIMIT {PAGE}"""
    last = -1, 0
    while page := list(map(Filing._make, rebuild.bulk.find(sql, source.id, *last))):
        yield page
        last = page[-1].line, page[-1].id


def _keep_owners(connection: Connection, before: dict[str, str]) -> Iterator[str]:
    """Leave each account with the player who had it, for as long as its first file stands."""
    due = Rebuild(connection).kind(Games).owners().names
    pinned: set[str] = set()
    while True:
        rebuild = Rebuild(connection)
        now, intake = rebuild.kind(Games).owners().names, Intake(rebuild)
        wrong = {
            a for a, name in now.items() if names.fold(before.get(a, name)) != names.fold(name)
        }
        if not (wrong := wrong - pinned):
            return
        for account in sorted(wrong):
            games = rebuild.kind(Games).claims
            source = next(
                c.source for c in games if any(seen.account == account for seen in c.record.people)
            )
            intake.add(
                source, Renamed(1, "", None, before[account], before[account], accounts=(account,))
            )
            room, account_id = room_and_id(account)
            if _fellows(before, account) != _fellows(due, account):
                yield Message(
                    f"The id {account_id} at {room} counts for {before[account]}, because of the"
                    " order in which files were imported. By the order of play it is"
                    f" {due[account]}'s. To mend that: ",
                    Steps(connection).read_again(source),
                    ".",
                )
        intake.write_batch()
        pinned |= wrong


def _fellows(owners: dict[str, str], account: str) -> set[str]:
    return {other for other, name in owners.items() if name == owners[account]}


def _keep_tournaments(connection: Connection, before: Any) -> None:
    """Store as an edit whatever the rebuild has changed of a tournament's name, date or season."""
    rebuild = Rebuild(connection)
    now = {row.key: row for row in connection.execute(select(tournaments))}
    (source,) = rebuild.journal.sources(sources.c.change_id == 0)
    intake = Intake(rebuild)
    for old in before:
        for edit in Edited.between(now.get(old.key, old), old):
            intake.add(source, edit)
    intake.write_batch()
    rebuild.finish()
