"""Which columns of the standings people are shown."""

from collections.abc import Sequence

from tracker.league.figures import Figures
from tracker.render.table import Cell, Table, unused
from tracker.standings.standings import Standing, Standings


def standings_table(found: Standings) -> Table:
    """A table leaves out what the selection has none of, and figures that it is not ordered by."""
    idle = [] if any(row.rounds for row in found.rows) else ["rounds", "wins", "ties", "losses"]
    idle += unused(Standing._fields, found.rows, "titles", "incomplete")
    for name in ("points", "winnings", "movement", "tie_break"):
        idle += [name] * all(getattr(row, name) is None for row in found.rows)
    if found.by != "winnings" and "winnings" in idle:
        idle.append("unit")
    idle += (name for name in Figures._fields if name != found.by.replace("-", "_"))
    notes = [found.points.description] * ("points" not in idle) + found.notes
    rows: Sequence[Sequence[Cell]] = found.rows
    if found.anonymous:
        rows = [(None, *row[1:]) if row.player in found.anonymous else row for row in found.rows]
    return Table(Standing._fields, rows, notes, idle)


def spare_columns(found: Standings) -> list[tuple[str, ...]]:
    """What a table that is too wide gives up, from the first to go. Its order always shows."""
    rounds = [
        ("ties",),
        ("losses",),
        ("win_rate",),
        ("per_round", "bb_100"),
        ("rounds",),
        ("wins",),
    ]
    nights = [("incomplete",), ("titles",), ("tie_break",), ("movement",), ("tournaments",)]
    if found.by == "wins":
        rounds.append(rounds.pop(2))
    is_of_rounds = found.by in ("wins", "winnings") and any(row.rounds for row in found.rows)
    spare = [*nights, ("points",), *rounds] if is_of_rounds else [*rounds, *nights, ("points",)]
    return [group for group in spare if found.by not in group]
