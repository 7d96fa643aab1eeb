"""Sums of each regular's cash hands, kept so that `profit` and `sessions` need not read them all.

A *stint* is a player's hands at one table within one half hour of the clock, among rounds that no
filter or split can tell apart. It names the first of those rounds, which stands for them all. No
gap within a stint is long enough to end a session. A player who sat for only a few hands of a
tournament has no rows there, and those hands are read when they are asked for.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Integer,
    Select,
    Text,
    case,
    cast,
    delete,
    func,
    insert,
    literal_column,
    select,
    tuple_,
)

from tracker.store.schema import entries, hands, plays, rounds, stints, tournaments
from tracker.store.styles import REGULAR, STAKES

_KEY = func.coalesce(tournaments.c.key, literal_column("''"))
# Whether a tournament is one that a room has numbered. It has no cash hands.
IS_A_ROOMS = _KEY.like(literal_column("'_%:tournament:_%'"))
# Whether a tournament is a day at one table, or in one fast-fold pool of many tables.
IS_A_TABLES_DAY = _KEY.like(literal_column("'_%:table:_%'"))
# Hands that were stored before actions were kept have no play.
PLAYED = rounds.join(tournaments).outerjoin(plays)


def _clock(start: int, length: int) -> ColumnElement[str]:
    numbers = (literal_column(str(each), Integer) for each in (start, length))
    return func.substr(cast(rounds.c.time, Text), *numbers)


_ALIKE = (
    _clock(1, 13),
    _clock(15, 1) < literal_column("'3'"),
    case((~IS_A_TABLES_DAY, plays.c.table_name)),
    *STAKES,
    plays.c.ledger_id,
)


def computed(pairs: Select[int, int], *, by_hand: bool = False) -> Select[*tuple[Any, ...]]:
    """Select the stints of the given pairs of a tournament and a player, or one for each hand."""
    key = (rounds.c.tournament_id, hands.c.player_id)
    sums = (
        *(func.min(rounds.c.id), func.min(rounds.c.time), func.max(rounds.c.time), func.count()),
        cast(func.sum(hands.c.winnings), BigInteger),
        *(func.max(hands.c.winnings), func.min(hands.c.winnings)),
    )
    named = (each.label(name) for each, name in zip((*key, *sums), stints.c.keys(), strict=True))
    return (
        select(*named)
        .select_from(PLAYED.join(hands, hands.c.round_id == rounds.c.id))
        .where(rounds.c.tournament_id.in_(select(pairs.subquery().c.tournament_id)))
        .where(tuple_(*key).in_(pairs), rounds.c.kind == "recorded")
        .group_by(*key, *([rounds.c.id] if by_hand else _ALIKE))
    )


def refresh(connection: Connection, tournament_ids: Sequence[int]) -> None:
    """Write a batch of tournaments' stints anew. Their entries must be up to date."""
    connection.execute(delete(stints).where(stints.c.tournament_id.in_(tournament_ids)))
    # Only a recorded round has a key, and the index of keys spares reading a million deals.
    if connection.scalar(select(rounds.c.key).where(rounds.c.key.is_not(None)).limit(1)) is None:
        return
    regulars = select(entries.c.tournament_id, entries.c.player_id).join(tournaments)
    regulars = regulars.where(entries.c.tournament_id.in_(tournament_ids), ~IS_A_ROOMS)
    fresh = computed(regulars.where(entries.c.rounds >= REGULAR).correlate(None))
    connection.execute(insert(stints).from_select(stints.c.keys(), fresh))
