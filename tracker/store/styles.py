"""Sums of each regular's playing style, kept so that `stats` need not read every hand.

A row adds up one player's hands from one position, among rounds that no filter or split can tell
apart. It names the first of those rounds, which stands for them all. A player who sat for only a
few hands of a tournament has no rows there, and those hands are read when they are asked for.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Text,
    cast,
    delete,
    func,
    insert,
    literal_column,
    select,
    tuple_,
)

from tracker.play.style import MARKED_FIGURES
from tracker.store.schema import entries, hands, plays, rounds, seats, styles

# With fewer hands in a tournament, a player's sums would be about as many as the hands.
REGULAR = 20

SEATED = rounds.join(plays).join(hands).join(seats)
TOTALS = styles.c.keys()[styles.c.keys().index("hands") :]
# Apart from the time, all by which a filter or a split can tell two rounds apart.
STAKES = (
    *rounds.c["unit", "big_blind"],
    *plays.c["room", "game", "bet_limit", "small_blind", "big_blind", "small_bet", "big_bet"],
)
_DAY = func.substr(cast(rounds.c.time, Text), literal_column("1"), literal_column("10"))


def of_a_seat() -> dict[str, ColumnElement[Any]]:
    """Give what one row of `SEATED` adds to each total."""
    parts: dict[str, ColumnElement[Any]] = {"hands": literal_column("1")}
    parts["winnings"] = hands.c.winnings
    parts |= {name: seats.c[name] for name in ("rake", "aggression_count", "aggression_chances")}
    for name, figure in MARKED_FIGURES.items():
        parts[f"{name}_count"] = _has(figure.counted)
        parts[f"{name}_chances"] = _has(figure.chance)
    return parts


def _has(marks: int) -> ColumnElement[Any]:
    """Give 1 for a seat that has all of these marks, and 0 for any other."""
    return literal_column(f"(seats.style & {marks}) / {marks}")


def summed(parts: dict[str, ColumnElement[Any]]) -> list[ColumnElement[Any]]:
    return [cast(func.sum(parts[name]), BigInteger).label(name) for name in TOTALS]


def computed(pairs: Select[int, int]) -> Select[*tuple[Any, ...]]:
    """Select the sums for the given pairs of a tournament and a player."""
    key = (rounds.c.tournament_id, hands.c.player_id)
    return (
        select(*key, func.min(rounds.c.id), seats.c.position, *summed(of_a_seat()))
        .select_from(SEATED)
        .where(rounds.c.tournament_id.in_(select(pairs.subquery().c.tournament_id)))
        .where(tuple_(*key).in_(pairs))
        .group_by(*key, seats.c.position, _DAY, *STAKES)
    )


def refresh(connection: Connection, tournament_ids: Sequence[int]) -> None:
    """Write a batch of tournaments' sums anew. Their entries must be up to date."""
    connection.execute(delete(styles).where(styles.c.tournament_id.in_(tournament_ids)))
    if connection.scalar(select(plays.c.round_id).limit(1)) is None:
        return
    regulars = select(entries.c.tournament_id, entries.c.player_id)
    regulars = regulars.where(entries.c.tournament_id.in_(tournament_ids))
    fresh = computed(regulars.where(entries.c.rounds >= REGULAR))
    connection.execute(insert(styles).from_select(styles.c.keys(), fresh))
