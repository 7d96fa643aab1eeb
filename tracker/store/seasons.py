"""The scoring and the prices that a club has saved for each season."""

from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from tracker import names
from tracker.league.payouts import checked_split
from tracker.league.pool import UNPRICED, Prices
from tracker.league.scoring import UNCHOSEN, Scoring
from tracker.store.paging import AnyRow
from tracker.store.schema import first_scorings, prices, scorings, seasons


def from_row(row: AnyRow) -> Scoring:
    return Scoring(
        row.scoring,
        row.best,
        None if row.knockout is None else Decimal(row.knockout),
        None if row.attendance is None else Decimal(row.attendance),
        None if row.tie_breaks is None else tuple(filter(None, row.tie_breaks.split(","))),
    )


def as_row(choices: Scoring) -> dict[str, Any]:
    """Spell the choices as they are saved, where no `best` means every night."""
    return {
        "scoring": choices.scoring,
        "best": choices.best or None,
        "knockout": None if choices.knockout is None else str(choices.knockout),
        "attendance": None if choices.attendance is None else str(choices.attendance),
        "tie_breaks": None if choices.tie_breaks is None else ",".join(choices.tie_breaks),
    }


def saved(connection: Connection) -> dict[str, Scoring]:
    """Return each season's scoring, by its folded name."""
    return {row.folded: from_row(row) for row in connection.execute(select(seasons))}


def refresh(connection: Connection) -> None:
    """Write the table `seasons` anew. Each `seasons set` goes over those before it."""
    found = {
        row.folded: (row.name, from_row(row)) for row in connection.execute(select(first_scorings))
    }
    for row in connection.execute(select(scorings).order_by(scorings.c.id)):
        _, before = found.get(folded := names.fold(row.season), ("", UNCHOSEN))
        found[folded] = row.season, from_row(row).over(UNCHOSEN if row.clears else before)
    connection.execute(delete(seasons))
    for folded, (name, choices) in found.items():
        if choices != UNCHOSEN:
            connection.execute(insert(seasons).values(folded=folded, name=name, **as_row(choices)))


def saved_prices(connection: Connection) -> dict[str, Prices]:
    """Return what each season's usual night costs, by the season's folded name."""
    found: dict[str, Prices] = {}
    for row in connection.execute(select(prices).order_by(prices.c.id)):
        season, split = names.fold(row.season), row.split and checked_split(row.split)
        own = Prices._make(getattr(row, name) for name in Prices._fields)._replace(split=split)
        found[season] = own.over(UNPRICED if row.clears else found.get(season, UNPRICED))
    return {season: own for season, own in found.items() if own != UNPRICED}


def season_prices(connection: Connection, season: str | None) -> Prices:
    """Return what one season's usual night costs."""
    return saved_prices(connection).get(names.fold(season or ""), UNPRICED)
