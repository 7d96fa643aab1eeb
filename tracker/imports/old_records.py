"""The last step of upgrading a database that had no journal: filing its records, and rebuilding.

It answers as it did. What it counted twice or gave to the wrong person stays so, and is named with
the step that mends it.
"""

import shlex
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, func, select, update

from tracker import names
from tracker.errors import TrackerError
from tracker.imports import growth
from tracker.names import counted
from tracker.readers.records import Event
from tracker.store.change import Intake
from tracker.store.identity import Renamed, room_and_id
from tracker.store.journal import IN_FORCE, READING, Filing, Source, digest_of
from tracker.store.kinds.deals import with_defaults
from tracker.store.kinds.games import Games, GameWatcher
from tracker.store.paging import pages
from tracker.store.rebuild import Rebuild
from tracker.store.schema import matches, nights, plays, records, rounds, sources, tournaments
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
    return [*notes, *_counted_twice(connection), *_copies(Rebuild(connection))]


def _file_records(rebuild: Rebuild, source: Source) -> None:
    """Give a source's records their keys, and note the people and the games that they tell of."""
    intake, watcher, opening = Intake(rebuild), GameWatcher(source), None
    query = select(*records.c[Filing._fields]).filter_by(source_id=source.id)
    for page in pages(rebuild.connection, query, records.c.id):
        filed = []
        for filing in map(Filing._make, page):
            kind = rebuild.kinds[filing.kind]
            record = kind.at_line(rebuild.journal.decoded(filing, kind.shape), filing.line)
            key, text = filing.key or kind.key(record, source), kind.text(record)
            filed.append((key, kind.likeness(record, source), digest_of(text), filing.id))
            is_seated = source.is_dealt and not record.players
            seats = with_defaults(source.given, source.reader.kind).players if is_seated else ()
            intake.name(
                source, [*kind.mentions(record), *((name, None, False) for name in seats or ())]
            )
            watcher.see(record)
            opening = opening or next(growth.marks(record), None)
        rebuild.bulk.update(records, ("key", "likeness", "digest"), filed)
        intake.write_batch()
    for game in watcher.games():
        intake.add(source, game)
    intake.write_batch()
    if opening:
        rebuild.journal.update_sources(sources.c.id == source.id, opening=opening)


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
                yield (
                    f"The id {account_id} at {room} counts for {before[account]}, because of the order in"
                    f" which files were imported. By the order of play it is {due[account]}'s."
                    f" {_import_again(source)} mends that."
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
        new = now.get(old.key, old)
        if fields := tuple(
            name for name in Event._fields[1:] if getattr(old, name) != getattr(new, name)
        ):
            intake.add(
                source, Edited(1, "", Event(old.key, old.name, old.date, old.season), fields)
            )
    intake.write_batch()
    rebuild.finish()


def _import_again(source: Source) -> str:
    return f"`tracker import {shlex.quote(source.path or source.name)} --replace`"


def _take_back(connection: Connection, source: Source) -> str | None:
    """Give the undo that takes back this file and no other."""
    files = connection.scalar(select(func.count()).where(sources.c.change_id == source.change_id))
    return f"`tracker undo {source.change_id}`" if files == 1 else None


def _counted_twice(connection: Connection) -> Iterator[str]:
    """Name the nights, matches and hands that would count otherwise if they were imported now."""

    def counted_rows() -> tuple[set[Any], ...]:
        named = (
            select(t.c.id, t.c.source_id, tournaments.c.name).join(tournaments)
            for t in (nights, matches)
        )
        of_hands = select(
            rounds.c.source_id, tournaments.c.name, plays.c.ledger_id.is_(None), func.count()
        )
        of_hands = of_hands.select_from(rounds.join(plays).join(tournaments))
        of_hands = of_hands.group_by(
            rounds.c.source_id, tournaments.c.name, plays.c.ledger_id.is_(None)
        )
        return tuple(set(map(tuple, connection.execute(query))) for query in (*named, of_hands))

    before = counted_rows()
    with connection.begin_nested() as trial:
        connection.execute(update(sources).values(reading=READING))
        rebuild = Rebuild(connection)
        alike = select(records.c.likeness).group_by(records.c.likeness).having(func.count() > 1)
        is_open = records.c.kind.in_(("night", "match")) | records.c.likeness.in_(
            alike.correlate(None)
        )
        for kind, record_id in connection.execute(
            select(records.c.kind, records.c.id).where(is_open)
        ):
            rebuild.mark(kind, [record_id])
        try:
            rebuild.finish()
            after = counted_rows()
        except TrackerError:
            after = before
        trial.rollback()
    source = Rebuild(connection).journal.source
    for noun, was, now in zip(("night", "match"), before, after, strict=False):
        for source_id in sorted({row[1] for row in was if row[0] not in {each[0] for each in now}}):
            gone = sorted(
                row
                for row in was
                if row[1] == source_id and row[0] not in {each[0] for each in now}
            )
            is_all = len(gone) == sum(row[1] == source_id for row in was)
            step = (is_all and _take_back(connection, source(source_id))) or _import_again(
                source(source_id)
            )
            if source(source_id).is_typed and not is_all:
                step = f"`tracker undo {source(source_id).change_id}`"
            where = names.some(dict.fromkeys(row[2] for row in gone), 3)
            yield (
                f"Counted twice: {counted(len(gone), noun)} of {source(source_id).cited}, in {where}."
                f" {step} mends that."
            )
    for source_id, name in sorted({row[:2] for row in before[2] - after[2]}):
        yield (
            f"The hands of {source(source_id).cited} in {name} count twice or not at all, as another"
            f" file tells of the same game. {_import_again(source(source_id))} mends that."
        )


def _copies(rebuild: Rebuild) -> Iterator[str]:
    """Name the files of deals or undated matches that are versions of one another."""
    first: dict[str | None, Source] = {}
    last = {s.lineage: s for s in rebuild.journal.sources(IN_FORCE, sources.c.opening.is_not(None))}
    for source in last.values():
        other = first.setdefault(source.opening, source)
        if other is source or source.given.tournament or other.format != source.format:
            continue
        found = growth.unkeyed_growth(rebuild, other, source)
        if found.as_before > 1 and not (found.new and found.missing):
            lesser = other if found.new else source
            yield (
                f"Counted twice: {counted(found.as_before, 'deal' if source.is_dealt else 'match')} of both"
                f" {other.cited} and {source.cited}. `tracker undo {lesser.change_id}` mends that"
                + (
                    "."
                    if _take_back(rebuild.connection, lesser)
                    else "; then import its other files again."
                )
            )
