"""Seasons, with the scoring that each has saved."""

import datetime as dt
from collections import defaultdict

from sqlalchemy import Connection, select

from tracker import names
from tracker.errors import TrackerError
from tracker.league.payouts import split_text
from tracker.league.pool import UNPRICED
from tracker.league.scoring import UNCHOSEN
from tracker.render.table import Table, amount
from tracker.selection.scope import Scope, Selection
from tracker.standings.points import points
from tracker.store import schema
from tracker.store.seasons import saved, saved_prices

_COLUMNS = ("season", "tournaments", "first", "last", *UNCHOSEN._fields, *UNPRICED._fields)


def seasons(connection: Connection) -> Table:
    table = schema.tournaments
    spellings: dict[str, str] = {}
    dates: dict[str, list[dt.date | None]] = defaultdict(list)
    query = select(table.c.season, table.c.date).where(table.c.season.is_not(None))
    query = query.where(table.c.id.in_(select(schema.entries.c.tournament_id)))
    for season, date in connection.execute(query.order_by(table.c.position, table.c.id)):
        spellings.setdefault(names.fold(season), season)
        dates[names.fold(season)].append(date)
    for row in connection.execute(select(schema.seasons)):
        spellings.setdefault(row.folded, row.name)
    for season in connection.scalars(select(schema.prices.c.season).order_by(schema.prices.c.id)):
        spellings.setdefault(names.fold(season), season)
    choices, priced = saved(connection), saved_prices(connection)
    rows = []
    for folded, name in sorted(spellings.items(), key=lambda each: names.natural(each[0])):
        if not (dates[folded] or folded in choices or folded in priced):
            continue
        known = [date for date in dates[folded] if date]
        span = (min(known, default=None), max(known, default=None))
        own = choices.get(folded, UNCHOSEN)
        order = None if own.tie_breaks is None else ",".join(own.tie_breaks) or "none"
        earning = (own.scoring, own.best, own.knockout, own.attendance)
        usual = priced.get(folded, UNPRICED)
        amounts = map(amount, (usual.buy_in, usual.fee, usual.bounty))
        prices = (*amounts, usual.unit, split_text(usual.split) if usual.split else None)
        rows.append((name, len(dates[folded]), *span, *earning, order, *prices))
    return Table(_COLUMNS, rows)


def trial(connection: Connection, season: str) -> list[str]:
    """Notes from scoring a season as it has saved. A scoring that fails on a night is refused."""
    try:
        scope = Scope(connection, Selection(season=season))
    except TrackerError:
        return [
            f"No night is in {season!r} yet. --season on `tracker import` or `tracker record`"
            " puts nights there, and `tracker seasons` lists the seasons."
        ]
    return points(scope).notes
