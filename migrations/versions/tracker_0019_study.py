"""Three more figures of style, the marks that find duplicate deals, and a fuller `hand_details`.

A release's rows are all rebuilt after the last migration, which fills these columns in.
"""

import sqlalchemy as sa
from alembic import op

revision = "tracker_0019"
down_revision = "tracker_0018"

IS_KNOWN = sa.text("deal IS NOT NULL")


def upgrade() -> None:
    for figure in ("four_bet", "fold_to_cbet", "aggression"):
        for part in ("count", "chances"):
            op.add_column("styles", _count(f"{figure}_{part}"))
    op.add_column("seats", _count("aggression_count"))
    op.add_column("seats", _count("aggression_chances"))
    op.add_column("plays", sa.Column("deal", sa.BigInteger))
    op.add_column("plays", sa.Column("seating", sa.Integer))
    op.create_index(
        "ix_plays_deal",
        "plays",
        ["deal", "seating"],
        sqlite_where=IS_KNOWN,
        postgresql_where=IS_KNOWN,
    )
    op.execute("DROP VIEW hand_details")
    op.execute(
        """CREATE VIEW hand_details AS
        SELECT t.name AS tournament, r.number AS round, r.rules, p.name AS player, h.cards,
               h.category, h.rank_key, h.outcome, h.winnings / 100.0 AS winnings, r.unit,
               r.time, s.position, r.big_blind / 100.0 AS big_blind,
               CASE WHEN (s.style & 16384) <> 0 THEN s.expected
                    WHEN s.style IS NOT NULL OR r.kind <> 'recorded' THEN h.winnings
               END / 100.0 AS expected
        FROM hands h
        JOIN rounds r ON r.id = h.round_id
        JOIN tournaments t ON t.id = r.tournament_id
        JOIN players p ON p.id = h.player_id
        LEFT JOIN seats s ON s.round_id = h.round_id AND s.seat = h.seat"""
    )


def _count(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=False, server_default="0")
