"""The files that a report rests on."""

from sqlalchemy import Select, func, select

from tracker import names
from tracker.readers import FORMATS
from tracker.render.table import Table
from tracker.selection.scope import Scope
from tracker.store.journal import IN_FORCE
from tracker.store.schema import changes, source_tournaments, sources


def files(scope: Scope) -> Table:
    """By their bare names: a report is passed around, and folders are nobody's business."""
    own = scope.entries().c
    chosen = select(own.tournament_id).where(scope.of_unit(own.unit))
    linked = select(source_tournaments.c.source_id)
    used = IN_FORCE & sources.c.id.in_(linked.where(source_tournaments.c.tournament_id.in_(chosen)))
    query = select(sources.c.name, sources.c.format, sources.c.bad_lines)
    rows = [
        (name, format, None, True)
        if format not in FORMATS
        else (name.replace("\\", "/").rpartition("/")[2], format, bad or None, False)
        for name, format, bad in scope.connection.execute(query.where(used).order_by(sources.c.id))
    ]
    bad_lines = sum(row[2] or 0 for row in rows)
    note = f"Left out when the files were imported: {names.counted(bad_lines, 'bad line')}."
    notes = [note] * bool(bad_lines)
    if _left_out_whole(scope, select(sources.c.change_id).where(used)):
        notes.append("Bad files were left out whole when these were imported.")
    return Table(("file", "format", "left_out", "typed"), rows, notes, ["typed"])


def _left_out_whole(scope: Scope, import_ids: Select[int]) -> bool:
    """Whether one of these imports left out more lines than its sources account for."""
    in_sources = select(func.sum(sources.c.bad_lines)).where(
        sources.c.change_id == changes.c.id, sources.c.copy_of.is_(None)
    )
    query = select(changes.c.id).where(
        changes.c.id.in_(import_ids), changes.c.bad_lines > in_sources.scalar_subquery()
    )
    return scope.connection.execute(query).first() is not None
