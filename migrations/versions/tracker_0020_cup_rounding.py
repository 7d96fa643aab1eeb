"""What the prizes of a tournament of matches are multiples of."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0020"
down_revision = "tracker_0019"


def upgrade() -> None:
    op.add_column("starts", sa.Column("round", sa.BigInteger))
