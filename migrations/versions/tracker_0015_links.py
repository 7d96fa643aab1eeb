"""The keys of the web app's links, and the forms that it has taken."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0015"
down_revision = "tracker_0014"


def upgrade() -> None:
    op.create_table(
        "links",
        sa.Column("role", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
    )
    op.create_table(
        "submissions",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("day", sa.Date, nullable=False, index=True),
    )
