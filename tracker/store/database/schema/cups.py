"""Matches, and the tournaments that are made of them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Integer,
    Table,
    Text,
    func,
)

from tracker.store.database.schema.common import metadata, of_records, refers
from tracker.store.database.schema.directory import tournaments

matches = of_records(
    "matches",
    refers("tournament_id", "tournaments", index=True),
    Column("date", Date),
    Column("meeting", Integer, nullable=False),
    refers("first_id", "players", index=True),
    refers("second_id", "players", index=True),
    Column("outcome", Text, nullable=False),
    Column("first_score", Text),
    Column("second_score", Text),
    Column("stage", Integer),
    Column("by_cards", Boolean, nullable=False),
)

MATCH_DATE = func.coalesce(matches.c.date, tournaments.c.date)

starts = of_records(
    "starts",
    refers("tournament_id", "tournaments", index=True),
    Column("system", Text, nullable=False),
    Column("stages", Integer),
    Column("buy_in", BigInteger),
    Column("split", Text),
    Column("unit", Text, nullable=False),
    Column("edition", Integer, nullable=False, server_default="2"),
)

seeds = Table(
    "seeds",
    metadata,
    refers("start_id", "starts", primary_key=True),
    Column("seed", Integer, primary_key=True),
    refers("player_id", "players"),
    sqlite_with_rowid=False,
)

swiss_stages = Table(
    "swiss_stages",
    metadata,
    refers("start_id", "starts", primary_key=True),
    Column("basis", Text, primary_key=True),
    Column("pairs", Text, nullable=False),
)

withdrawals = of_records(
    "withdrawals",
    refers("tournament_id", "tournaments", index=True),
    refers("player_id", "players"),
    Column("stage", Integer, nullable=False),
    Column("played", Integer, nullable=False),
)
