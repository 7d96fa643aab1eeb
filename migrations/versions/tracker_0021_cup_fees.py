"""What the house takes from a tournament of matches."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0021"
down_revision = "tracker_0020"


def upgrade() -> None:
    op.add_column("starts", sa.Column("fee", sa.BigInteger))
    op.add_column("starts", sa.Column("house", sa.Text))
