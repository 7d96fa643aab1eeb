"""A room's own name for a tournament, the bounties in a prize, and sums of cash hands."""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0018"
down_revision = "tracker_0017"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
ALL_IN = sa.text("(style & 16384) <> 0")

FILL = """
INSERT INTO stints
SELECT r.tournament_id, h.player_id, min(r.id), min(r.time), max(r.time), count(*),
    sum(h.winnings), max(h.winnings), min(h.winnings)
FROM rounds r
JOIN tournaments t ON t.id = r.tournament_id
JOIN hands h ON h.round_id = r.id
LEFT JOIN plays p ON p.round_id = r.id
WHERE r.kind = 'recorded' AND coalesce(t.key, '') NOT LIKE :of_a_room
    AND (r.tournament_id, h.player_id) IN
        (SELECT tournament_id, player_id FROM entries WHERE rounds >= 20)
GROUP BY r.tournament_id, h.player_id,
    substr(CAST(r.time AS TEXT), 1, 13), substr(CAST(r.time AS TEXT), 15, 1) < '3',
    CASE WHEN coalesce(t.key, '') NOT LIKE :of_a_table THEN p.table_name END,
    r.unit, r.big_blind, p.room, p.game, p.bet_limit,
    p.small_blind, p.big_blind, p.small_bet, p.big_bet, p.ledger_id
"""


def upgrade() -> None:
    op.add_column("tournaments", sa.Column("title", sa.Text))
    op.add_column("source_tournaments", sa.Column("title", sa.Text))
    op.add_column("results", sa.Column("bounties", sa.BigInteger))
    op.create_index(
        "ix_seats_all_in", "seats", ["round_id"], sqlite_where=ALL_IN, postgresql_where=ALL_IN
    )
    op.create_table(
        "stints",
        sa.Column("tournament_id", Id, sa.ForeignKey("tournaments.id"), primary_key=True),
        sa.Column("player_id", Id, primary_key=True),
        sa.Column("round_id", Id, primary_key=True),
        *(sa.Column(name, sa.DateTime) for name in ("first_time", "last_time")),
        *(
            sa.Column(name, sa.BigInteger, nullable=False)
            for name in ("hands", "winnings", "best", "worst")
        ),
        sqlite_with_rowid=False,
    )
    op.execute(sa.text(FILL).bindparams(of_a_room="_%:tournament:_%", of_a_table="_%:table:_%"))
