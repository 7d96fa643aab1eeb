"""Forfeits, late entries and pairings by hand; a match for third place, and two legs."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0017"
down_revision = "tracker_0016"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _refers(name: str, table: str, *, nullable: bool = False) -> sa.Column[int]:
    return sa.Column(name, Id, sa.ForeignKey(f"{table}.id"), nullable=nullable, index=True)


def upgrade() -> None:
    op.add_column(
        "starts", sa.Column("third_place", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("starts", sa.Column("legs", sa.Integer, nullable=False, server_default="1"))
    op.create_table(
        "rulings",
        sa.Column("id", Id, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        _refers("source_id", "sources"),
        sa.Column("line", sa.BigInteger, nullable=False),
        _refers("tournament_id", "tournaments"),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("stage", sa.Integer),
        _refers("first_id", "players", nullable=True),
        _refers("second_id", "players", nullable=True),
    )
