"""What the organiser has corrected or adjusted."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple, Unpack

from sqlalchemy import Connection, select

from tracker.answer import Answer
from tracker.operation import query
from tracker.readers.corrections import Correction, standing
from tracker.render.table import Column
from tracker.selection.filters import UnitlessFilters
from tracker.selection.scope import Scope
from tracker.standings.points import adjustments
from tracker.store import schema
from tracker.store.schema import nights, players, results, sources, tournaments
from tracker.transaction import Transaction


class Amendment(NamedTuple):
    """A correction to a night, or an adjustment of a season's points."""

    # None for an adjustment, and the player None for a night that was taken out.
    tournament: str | None
    player: str | None
    change: str
    # What the files say of the result.
    source: str | None
    why: str | None
    import_id: Annotated[int, Column("import")]


def points_words(points: Decimal) -> str:
    return f"{points:+,f} {'point' if abs(points) == 1 else 'points'}"


def corrections_of(connection: Connection, night_key: str) -> Sequence[Correction]:
    """Read the corrections that stand for a night, oldest first."""
    table, found = schema.corrections, []
    query = select(table, players.c.name.label("player")).outerjoin(players)
    for row in connection.execute(query.where(table.c.night_key == night_key).order_by(table.c.id)):
        own = {name: value for name, value in row._asdict().items() if name in Correction._fields}
        own |= {name: own[name] and Decimal(own[name]) for name in ("points", "awarded")}
        found.append(Correction(event=None, **own))
    return standing(found)


def amendments(scope: Scope) -> list[Amendment]:
    """List the corrections and adjustments that are in force, oldest first."""
    table, run = schema.corrections, scope.connection.execute
    query = select(*table.c["key", "night_key", "told", "tournament_id"], sources.c.change_id)
    query = query.join_from(table, sources)
    rows = {row.key: row for row in run(query)}
    shown = select(nights.c.key, tournaments.c.name).join_from(nights, tournaments)
    shown = shown.where(scope.nights, nights.c.key.in_(select(table.c.night_key)))
    if scope.unit:
        shown = shown.where(nights.c.id.in_(select(results.c.night_id).filter_by(unit=scope.unit)))
    names = {row.key: row.name for row in run(shown)}
    found = [
        Amendment(
            tournament=names.get(key, each.night_name),
            player=each.player,
            change=each.words(),
            source=rows[each.key].told if each.player else None,
            why=each.why,
            import_id=rows[each.key].change_id,
        )
        for key in {row.night_key for row in rows.values()}
        for each in corrections_of(scope.connection, key)
        if key in names
        or (
            each.action == "drop"
            and scope.holds(rows[each.key].tournament_id, each.season, each.date)
        )
    ]
    found += (
        Amendment(None, each.player, points_words(each.points), None, each.why, each.import_id)
        for each in adjustments(scope)
    )
    wanted = (each for each in found if scope.player in (None, each.player))
    return sorted(wanted, key=lambda each: each.import_id)


@query
def corrections(tx: Transaction, **filters: Unpack[UnitlessFilters]) -> Answer[Amendment]:
    """List corrections and adjustments, with the ids that undo takes.

    Example:
      tracker corrections --season 2026
    """
    rows = amendments(tx.scope(filters))
    return Answer(Amendment, rows, if_empty="Nothing is corrected or adjusted here.")
