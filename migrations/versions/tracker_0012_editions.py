"""The edition of the rules that gives a tournament its places."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0012"
down_revision = "tracker_0011"


def upgrade() -> None:
    op.add_column("starts", sa.Column("edition", sa.Integer, nullable=False, server_default="2"))
    # A tournament that is over has a night of its places, unless a correction took that out.
    op.execute(
        "UPDATE starts SET edition = 1 WHERE tournament_id IN ("
        " SELECT id FROM tournaments WHERE 'final\t' || key IN ("
        "  SELECT key FROM nights UNION SELECT night_key FROM corrections WHERE action = 'drop'))"
    )
