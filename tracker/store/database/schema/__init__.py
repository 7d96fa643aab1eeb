"""The tables. Migrations make them; `alembic check` shows that the two agree.

They are Core tables so that a query does not pay for loading the ORM. Amounts are hundredths.
docs/schema.md explains each column.
"""

from tracker.store.database.schema.cards import (
    BOARD_SEPARATOR,
    boards,
    hands,
    plays,
    rounds,
    seats,
    side_keys,
)
from tracker.store.database.schema.club import (
    adjustments,
    corrections,
    first_scorings,
    nights,
    payments,
    prices,
    results,
    scorings,
    seasons,
)
from tracker.store.database.schema.common import metadata
from tracker.store.database.schema.cups import (
    MATCH_DATE,
    matches,
    seeds,
    starts,
    swiss_stages,
    withdrawals,
)
from tracker.store.database.schema.directory import (
    accounts,
    aliases,
    entries,
    players,
    styles,
    tournaments,
)
from tracker.store.database.schema.provenance import (
    claims,
    imports,
    repeats,
    source_accounts,
    source_players,
    source_tournaments,
    sources,
    tellings,
)

__all__ = [
    "BOARD_SEPARATOR",
    "MATCH_DATE",
    "REVISIONS",
    "accounts",
    "adjustments",
    "aliases",
    "boards",
    "claims",
    "corrections",
    "entries",
    "first_scorings",
    "hands",
    "imports",
    "matches",
    "metadata",
    "nights",
    "payments",
    "players",
    "plays",
    "prices",
    "repeats",
    "results",
    "rounds",
    "scorings",
    "seasons",
    "seats",
    "seeds",
    "side_keys",
    "source_accounts",
    "source_players",
    "source_tournaments",
    "sources",
    "starts",
    "styles",
    "swiss_stages",
    "tellings",
    "tournaments",
    "withdrawals",
]

# Oldest first. Known here so that opening a database does not have to load Alembic.
REVISIONS = (
    "tracker_0001",
    "tracker_0002",
    "tracker_0003",
    "tracker_0004",
    "tracker_0005",
    "tracker_0006",
    "tracker_0007",
    "tracker_0008",
    "tracker_0009",
    "tracker_0010",
    "tracker_0011",
    "tracker_0012",
)
