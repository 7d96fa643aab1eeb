"""The settings, guests, and the weight of a tournament."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "tracker_0016"
down_revision = "tracker_0015"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create("settings", sa.Column("name", sa.Text, nullable=False), sa.Column("value", sa.Text))
    _create(
        "memberships",
        sa.Column("player_id", Id, sa.ForeignKey("players.id"), nullable=False, index=True),
        sa.Column("guest", sa.Boolean, nullable=False),
    )
    op.add_column("tournaments", sa.Column("weight", sa.Text))


def _create(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("id", Id, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("source_id", Id, sa.ForeignKey("sources.id"), nullable=False, index=True),
        sa.Column("line", sa.BigInteger, nullable=False),
        *columns,
    )
