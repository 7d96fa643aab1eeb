"""Ranking a hand that comes through SQLAlchemy, by the rules and board of its round."""

from typing import Any

from sqlalchemy import Connection, Row, text

from tracker.errors import TrackerError
from tracker.rules import rule_set
from tracker.rules.cards import parse_cards
from tracker.rules.ruleset import Ranking

# In SQL text, as the schema's own defaults use this module.
_ROUND = text("SELECT tournament_id, kind, rules, board, settled FROM rounds WHERE id = :id")


def round_of(connection: Connection, round_id: int | None) -> Row[Any]:
    if found := connection.execute(_ROUND, {"id": round_id}).first():
        return found
    raise TrackerError("A hand needs a round.")


def ranking_in(played: Row[Any], written: str) -> tuple[str, Ranking | None]:
    """Spell cards as they are stored, and rank them. Only a recorded hand may be incomplete."""
    game = rule_set(played.rules) if played.rules else None
    if game and played.kind != "recorded":
        cards, _ = game.read(written)
    else:
        cards = " ".join(parse_cards(written, allow_unknown=True))
    return cards, game.rank(cards, (played.board or "").partition(" / ")[0]) if game else None


def default(context: Any, field: str) -> Any:
    """Work out a hand's `category` or `rank_key`, for an `insert()` that gives none."""
    row = context.get_current_parameters()
    cards, ranking = ranking_in(round_of(context.connection, row["round_id"]), row["cards"])
    if cards != row["cards"]:
        raise TrackerError(f"insert() takes cards as they are stored: {cards!r}.")
    return ranking and getattr(ranking, field)
