"""What a database with no journal counted twice or misplaced, each with the commands that mend it.

An upgrade changes no answer. So the mistakes are found by a trial that is rolled back: it rebuilds
the old records as if they had been imported today, and sees what would count otherwise.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Select, func, select, update

from tracker import money, names
from tracker.errors import TrackerError
from tracker.imports import growth
from tracker.messages import Command, Message, joined
from tracker.names import counted
from tracker.readers.options import Options
from tracker.store.journal import IN_FORCE, READING, Source
from tracker.store.kinds.deals import default_players
from tracker.store.rebuild import Rebuild
from tracker.store.schema import (
    changes,
    matches,
    nights,
    payments,
    players,
    plays,
    records,
    rounds,
    sources,
    tournaments,
)

# The part of a source's path that is inside a workbook or a zip archive.
_INNER = re.compile(r"(?i)(?<=\.zip)/.*|(?<=\.xls[xm])\[.*\]$")


class Steps:
    """Words the commands that mend a mistake, so that they can be pasted."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self.journal = connection, Rebuild(connection).journal

    def versions(self, source: Source) -> list[Source]:
        return self.journal.sources(
            sources.c.lineage == source.lineage, sources.c.copy_of.is_(None)
        )

    def read_again(self, source: Source) -> str:
        """Have a file count by today's rules. Its payments and corrections stay."""
        last = self.versions(source)[-1]
        if last.is_typed:
            return self.undo([last])
        return self._import([last], replace=True)

    def undo(self, own: Iterable[Source]) -> str:
        ids = sorted({source.change_id for source in own}, reverse=True)
        return joined(", ", (Command("undo", change_id) for change_id in ids))

    def take_out(self, source: Source) -> str:
        """Undo every version of a file, and bring back the files that were imported beside it."""
        own = self.versions(source)
        theirs = sources.c.change_id.in_({each.change_id for each in own})
        by_change = defaultdict(list)
        for other in self.journal.sources(theirs, sources.c.lineage != source.lineage, IN_FORCE):
            by_change[other.change_id].append(other)
        again = [self._import(others) for others in by_change.values()]
        return joined(", then ", [self.undo(own), *again])

    def _import(self, files: Sequence[Source], **more: bool) -> str:
        """Spell the import of files that came in together, with the options that they had."""
        first = files[0]
        paths = dict.fromkeys(_INNER.sub("", each.path or "-") for each in files)
        options = first.given
        if files[1:] or first.path not in paths:
            typed = select(changes.c.options).filter_by(id=first.change_id)
            options = Options.from_json(self.connection.execute(typed).scalar_one())
        if options.tournament:
            # It may have been renamed since.
            name = select(tournaments.c.name).filter_by(key=first.event_key)
            options = replace(options, tournament=self.connection.scalar(name) or first.event_name)
        if any(each.bad_lines for each in files):
            more = {"skip_bad": True, **more}
        return Message(Command("import", *paths, **options.as_typed(), **more))


def mistakes(connection: Connection) -> Iterator[str]:
    steps = Steps(connection)
    yield from _left_payments(steps)
    yield from _told_twice(steps, "night", nights)
    yield from _told_twice(steps, "match", matches)
    yield from _hands(steps)
    yield from _copies(steps)


def _before_and_after(
    connection: Connection, query: Select[Any], mark: Callable[[Rebuild], None]
) -> tuple[Sequence[Any], Sequence[Any]]:
    """Run a query as things stand, and as they would if the marked records were imported today."""
    before = after = connection.execute(query).all()
    with connection.begin_nested() as trial:
        connection.execute(update(sources).values(reading=READING))
        rebuild = Rebuild(connection)
        # Records that contradict one another cannot be one, so they are not counted twice.
        with suppress(TrackerError):
            mark(rebuild)
            rebuild.finish()
            after = connection.execute(query).all()
        trial.rollback()
    return before, after


def _mark_all(rebuild: Rebuild, kind: str) -> None:
    found = rebuild.journal.filings_of_kind(kind)
    rebuild.mark(kind, (each.id for each in found if rebuild.journal.is_in_force(each)))


def _told_twice(steps: Steps, noun: str, table: Any) -> Iterator[str]:
    """Name the nights or matches that would be taken for another source's."""
    if not steps.connection.scalar(select(func.count(table.c.source_id.distinct()) > 1)):
        return
    query = select(table.c.id, table.c.source_id, tournaments.c.name).join(tournaments)
    before, after = _before_and_after(
        steps.connection, query.order_by(table.c.id), lambda rebuild: _mark_all(rebuild, noun)
    )
    staying, gone = {row.id for row in after}, defaultdict(list)
    for row in before:
        if row.id not in staying:
            gone[steps.journal.source(row.source_id).lineage].append(row)
    counting = {steps.journal.source(row.source_id).lineage for row in after}
    for rows in gone.values():
        source = steps.journal.source(rows[-1].source_id)
        where = names.some(dict.fromkeys(row.name for row in rows), 3)
        # A file that is gone cannot be read again, but need not be if nothing of it would count.
        is_gone = not (source.is_typed or Path(_INNER.sub("", source.path or "-")).exists())
        is_needless = is_gone and source.lineage not in counting
        step = steps.take_out(source) if is_needless else steps.read_again(source)
        yield Message(
            f"Counted twice: {counted(len(rows), noun)} of {source.cited}, in {where}."
            " To mend that: ",
            step,
            ".",
        )


def _hands(steps: Steps) -> Iterator[str]:
    """Name the hands that another file has too, and those whose money a ledger hides."""
    if not steps.connection.scalar(select(plays.c.round_id).limit(1)):
        return

    def mark(rebuild: Rebuild) -> None:
        own = records.c
        alike = select(own.likeness).filter_by(kind="hand").group_by(own.likeness)
        alike = alike.having(func.count(own.key.distinct()) > 1)
        alike = alike.having(func.count(own.source_id.distinct()) > 1).correlate(None)
        rebuild.mark(
            "hand", steps.connection.scalars(select(own.id).where(own.likeness.in_(alike)))
        )
        rebuild.stale.update(steps.connection.scalars(select(nights.c.tournament_id).distinct()))

    counting = select(sources.c.lineage).select_from(rounds.join(plays).join(sources))
    counting = counting.where(plays.c.ledger_id.is_(None)).group_by(sources.c.lineage)
    both = _before_and_after(steps.connection, counting.add_columns(func.count()), mark)
    before, after = (Counter(dict(map(tuple, rows))) for rows in both)
    for verdict, how, numbers in (
        ("Counted twice", "another file has too", before - after),
        ("Not counted", "came after its ledger was downloaded", after - before),
    ):
        for lineage, number in sorted(numbers.items()):
            source = steps.versions(steps.journal.source(lineage))[-1]
            yield Message(
                f"{verdict}: the money of {counted(number, 'hand')} of {source.cited}, which"
                f" {how}. To mend that: ",
                steps.read_again(source),
                ".",
            )


def _left_payments(steps: Steps) -> Iterator[str]:
    """Name the payments that stayed behind when their night got another date or name."""
    has_night = select(nights.c.id).where(nights.c.tournament_id == payments.c.tournament_id)
    left = steps.connection.scalars(
        select(payments.c.id).where(payments.c.tournament_id.is_not(None), ~has_night.exists())
    ).all()
    if not left:
        return

    def mark(rebuild: Rebuild) -> None:
        # As if all were imported now, so that a night may take the place of one that has gone.
        rebuild.first_new_source = 1
        ids = [filing.id for filing in rebuild.journal.filings_of_kind("night")]
        rebuild.kinds["night"].delete(ids)
        rebuild.mark("night", ids)

    people = (
        select(players.c.name).where(players.c.id == column).scalar_subquery()
        for column in (payments.c.payer_id, payments.c.payee_id)
    )
    query = select(payments, tournaments.c.name, *people).join(tournaments)
    query = query.where(payments.c.id.in_(left)).order_by(payments.c.id)
    for old, new in zip(*_before_and_after(steps.connection, query, mark), strict=True):
        if old.tournament_id != new.tournament_id:
            payer, payee = (name or "House" for name in old[-2:])
            amount = money.decimal(old.amount)
            again = Command("pay", payer, payee, amount, unit=old.unit, tournament=new.name)
            yield Message(
                f"Left behind: {payer}'s payment to {payee} is in {old.name}, whose night is"
                f" now {new.name}. To mend that: ",
                again,
                ", then ",
                steps.undo([steps.journal.source(old.source_id)]),
                ".",
            )


def _copies(steps: Steps) -> Iterator[str]:
    """Name the files of deals or undated matches that another file holds all of."""
    rebuild = Rebuild(steps.connection)
    found = rebuild.journal.sources(IN_FORCE, sources.c.opening.is_not(None))
    named: set[Source] = set()
    for first, later in _sharing_a_landmark({each.lineage: each for each in found}.values()):
        # Deals may stand twice on purpose, in two tournaments.
        if named & {first, later} or (
            later.given.tournament and later.event_key != first.event_key
        ):
            continue
        both = growth.unkeyed_growth(rebuild, first, later)
        if not (both.new and both.missing) and growth.are_versions(rebuild, first, later, both):
            lesser, fuller = (first, later) if both.new else (later, first)
            named.add(lesser)
            number = counted(both.as_before, "deal" if later.is_dealt else "match")
            yield Message(
                f"Counted twice: {number} of {lesser.cited}, which {fuller.cited}"
                " has too. To mend that: ",
                steps.take_out(lesser),
                ".",
            )


def _sharing_a_landmark(files: Iterable[Source]) -> list[tuple[Source, Source]]:
    """Pair the files that have a landmark in common, and the same players in their seats."""
    alike = defaultdict(list)
    for source in files:
        for mark in (source.opening or "").split("\n"):
            alike[mark, source.format, *map(names.fold, default_players(source))].append(source)
    return sorted({pair for own in alike.values() for pair in combinations(own, 2)})
