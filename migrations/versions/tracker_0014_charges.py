"""Expenses and dues, and more of a season's prices."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0014"
down_revision = "tracker_0013"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "charges",
        sa.Column("id", Id, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("source_id", Id, sa.ForeignKey("sources.id"), nullable=False, index=True),
        sa.Column("line", sa.BigInteger, nullable=False),
        sa.Column("tournament_id", Id, sa.ForeignKey("tournaments.id"), index=True),
        sa.Column("payer_id", Id, sa.ForeignKey("players.id"), index=True),
        sa.Column("payee_id", Id, sa.ForeignKey("players.id"), index=True),
        sa.Column("amount", sa.BigInteger, nullable=False),
        sa.Column("unit", sa.Text, nullable=False),
        sa.Column("season", sa.Text),
        sa.Column("date", sa.Date),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("why", sa.Text),
    )
    for name in ("rebuy_price", "add_on_price", "round"):
        op.add_column("prices", sa.Column(name, sa.BigInteger))
    op.add_column("prices", sa.Column("house", sa.Text))
