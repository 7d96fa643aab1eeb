"""The changes that are stored: listing them, undoing one, and settling their open rounds."""

import datetime as dt
from collections import Counter, defaultdict
from typing import Annotated, Any, NamedTuple, Unpack

from sqlalchemy import Connection, Select, func, select, union

from tracker.answer import Answer
from tracker.errors import TrackerError, UsageError, about
from tracker.imports.headline import headlines
from tracker.imports.request import DEALT_RULES
from tracker.messages import Flag
from tracker.operation import Access, Done, Limit, Offset, Option, change, operation, query
from tracker.readers import FORMATS, TYPED
from tracker.readers.options import Options
from tracker.render.table import Column
from tracker.selection.filters import Filters
from tracker.selection.scope import Scope, Selection
from tracker.store import editing, lookup, schema
from tracker.store import undo as undoing
from tracker.store.paging import AnyRow
from tracker.store.schema import changes, matches, results, rounds, source_tournaments, sources
from tracker.transaction import Transaction

ChangeId = Annotated[int | None, Option("The id that `imports` lists; else the last.", "ID")]


class ListedImport(NamedTuple):
    """A change, with the rounds and results that it was the first to bring."""

    id: Annotated[int, Column(is_label=True)]
    file: str
    format: str
    rounds: int
    results: int
    files: int
    left_out: int
    options: str | None
    replaced_by: str | None
    time: dt.datetime


class Settled(NamedTuple):
    """How many rounds were settled, and how their tournaments now stand."""

    rounds: int
    headlines: list[str]


class UndoPreview(NamedTuple):
    """A change that is about to be undone, and what would go with it."""

    change: AnyRow
    words: str


@query
def imports(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0, **filters: Unpack[Filters]
) -> Answer[ListedImport]:
    """List imports and all other changes, with the ids that undo takes.

    Example:
      tracker imports
    """
    scope, run = tx.scope(filters), tx.connection.execute
    every = {source.id: source for source in run(select(sources).order_by(sources.c.id))}
    formats, successors = _formats(tx.connection, every), defaultdict(set)
    for source in every.values():
        if source.replaced_by and every[source.replaced_by].change_id != source.change_id:
            successors[source.change_id].add(every[source.replaced_by].change_id)
    played = _count(tx.connection, rounds) + _count(tx.connection, matches, ~matches.c.by_cards)
    finishes = _count(tx.connection, results)
    listed = select(changes).where(schema.LISTED_CHANGES).order_by(changes.c.id)
    if scope.selection != Selection():
        listed = listed.where(changes.c.id.in_(_selected(scope)))
    rows = [
        ListedImport(
            id=row.id,
            file=row.label,
            format=", ".join(dict.fromkeys(formats[row.id].values())),
            rounds=played[row.id],
            results=finishes[row.id],
            files=len(formats[row.id]),
            left_out=row.bad_lines,
            options=Options.from_json(row.options).flags() or None,
            replaced_by=", ".join(map(str, sorted(successors[row.id]))) or None,
            time=row.time,
        )
        for row in run(listed.limit(limit).offset(offset))
    ]
    zeros = [name for at, name in enumerate(ListedImport._fields) if all(r[at] == 0 for r in rows)]
    return Answer(ListedImport, rows, if_empty=None if rows else scope.why_nothing(), hidden=zeros)


def _formats(connection: Connection, every: dict[int, AnyRow]) -> dict[int, dict[int, str]]:
    """Gather, by change, the format of each file, whatever its number of versions."""
    formats: dict[int, dict[int, str]] = defaultdict(dict)
    for source in every.values():
        # The name that an import saves is none of its files.
        if source.format in (*FORMATS, TYPED.name) or not formats[source.change_id]:
            formats[source.change_id][source.lineage] = source.format
    for again in connection.execute(select(schema.repeats)):
        ids = range(again.first_source, again.last_source + 1)
        formats[again.change_id].update((every[i].lineage, every[i].format) for i in ids)
    return formats


class PastChange(NamedTuple):
    id: int
    label: str
    time: dt.datetime


@query
def latest_changes(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0
) -> Answer[PastChange]:
    """List the changes from the latest, without counting what they hold."""
    listed = select(changes.c.id, changes.c.label, changes.c.time).where(schema.LISTED_CHANGES)
    rows = tx.connection.execute(listed.order_by(changes.c.id.desc()).limit(limit).offset(offset))
    return Answer(PastChange, list(map(PastChange._make, rows)))


def _count(connection: Connection, table: Any, *conditions: Any) -> Counter[int]:
    """Count the rows of a table that each change brought."""
    counted = select(sources.c.change_id, func.count()).where(table.c.source_id == sources.c.id)
    counted = counted.where(*conditions).group_by(sources.c.change_id)
    return Counter(dict(connection.execute(counted).all()))


def _selected(scope: Scope) -> Select[Any]:
    """Select the changes with a file that tells of the selected entries."""
    entries = scope.entries_in_unit().c
    chosen = select(entries.tournament_id).where(scope.of_player(entries.player_id))
    found = select(sources.c.change_id).join(source_tournaments)
    found = found.where(source_tournaments.c.tournament_id.in_(chosen))
    if scope.unit is None:
        return found
    # One tournament can have its hands in chips from one file, and its prizes from another.
    brought = union(*(select(each.c.source_id, each.c.unit) for each in (rounds, results)))
    own = brought.subquery().c
    in_any = select(own.source_id).where(own.source_id.is_not(None))
    in_unit = in_any.where(own.unit == scope.unit)
    return found.where(sources.c.id.in_(in_unit) | sources.c.id.not_in(in_any))


@query
def preview_undo(tx: Transaction, import_id: ChangeId = None) -> UndoPreview:
    """Say what an undo would take away. No lock is then held while the user thinks."""
    with about("import_id"):
        chosen = undoing.find(tx.connection, import_id)
    return UndoPreview(chosen, undoing.preview(tx.connection, chosen))


@operation(Access.UNDO)
def undo(
    tx: Transaction, import_id: ChangeId = None, *, previewed: UndoPreview | None = None
) -> Done:
    """Take a change back, as if it had never been made.

    An import, a typed night, a payment, a rename and a merge are all changes. What another import
    also holds stays.

    Example:
      tracker undo 3
    """
    with tx.working("Undoing") as progress, about("import_id"):
        chosen = undoing.find(tx.connection, previewed.change.id if previewed else import_id)
        if previewed and chosen != previewed.change:
            raise TrackerError(f"Import {chosen.id} has changed meanwhile; nothing was undone.")
        title = undoing.title(tx.connection, chosen)
        undone = undoing.undo(tx.connection, chosen, progress)
    return Done([f"Undid {title}: {undone}."], undone.notes)


@change
def settle(
    tx: Transaction,
    tournament: Annotated[
        str | None, Option("Only this tournament.", "NAME", flags=["--tournament"])
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            "Rank and settle its deals again under these rules.",
            "NAME",
            flags=["--rules"],
            offer=DEALT_RULES,
        ),
    ] = None,
) -> Settled:
    """Settle open rounds, or settle again under other rules.

    Money that a hand history or a sheet records is never overwritten.

    Example:
      tracker settle --tournament ladder --rules camel-jokers
    """
    if rules is not None and tournament is None:
        raise UsageError("name the tournament with ", Flag("tournament"), field="rules")
    with tx.working("Settling") as progress:
        count, ids, decided = editing.settle(tx.connection, tournament, rules, progress)
    if tournament is not None:
        ids = [lookup.tournament(tx.connection, tournament).id]
    return Settled(count, decided + headlines(tx.connection, ids))
