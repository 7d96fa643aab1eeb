"""Running totals of winnings in playing order, with what showdowns and all-ins add to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Unpack

from sqlalchemy import (
    FromClause,
    Select,
    Text,
    case,
    cast,
    exists,
    false,
    func,
    literal,
    null,
    select,
    true,
    union_all,
)

from tracker.answer import Answer
from tracker.deals.streams import WHEN, in_pages
from tracker.deals.totals import cautions
from tracker.messages import Flag, Message, Topic
from tracker.names import counted
from tracker.operation import Limit, Offset, query
from tracker.render.table import Column, amount
from tracker.selection.filters import HandFilters
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store.entries import Condition
from tracker.store.paging import among, batches
from tracker.store.schema import hands, nights, players, results, rounds, tournaments
from tracker.transaction import Transaction

# The running totals beside the winnings.
LINES = ("expected", "showdown", "non_showdown")
_AS_THEY_FELL = "Luck is not taken out of"

_amount = lru_cache(maxsize=4096)(amount)


class Running(NamedTuple):
    """One hand or result, with its player's totals so far in its unit."""

    player: str
    winnings: Annotated[Decimal, Column(signed=True)]
    unit: str
    tournament: Annotated[str, Column(spare=5, wraps=20)]
    round: Annotated[int | None, Column(is_label=True, spare=4)]
    cumulative: Annotated[Decimal, Column(signed=True)]
    time: Annotated[str | None, Column(spare=1)]
    # None where the selection has no hand history. The last two add up only such hands.
    cumulative_expected: Annotated[Decimal | None, Column(signed=True)]
    cumulative_showdown: Annotated[Decimal | None, Column(signed=True, spare=3)]
    cumulative_non_showdown: Annotated[Decimal | None, Column(signed=True, spare=2)]


@query
def cumulative(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0, **filters: Unpack[HandFilters]
) -> Answer[Running]:
    """List running totals of winnings, in playing order. A ladder has a row for each line."""
    scope = tx.scope(filters)
    # The rows before the offset are read too, as the totals hold them.
    last = None if limit is None else offset + limit
    pages = in_pages(scope, _in_playing_order(scope).limit(last))
    is_played = has_histories(scope, scope.unit)
    if is_played and limit is None:
        scope.work_out_all_ins(scope.rounds)
    notes = line_cautions(scope) if is_played else cautions(scope)
    rows = _add_up(scope, pages, is_played)
    return Answer(Running, rows, notes, scope.why_nothing()).after(offset)


def _add_up(scope: Scope, pages: Iterator[Sequence[Any]], is_played: bool) -> Iterator[Running]:
    total: dict[tuple[str, str], int] = {}
    beside: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    more: Sequence[Decimal | None] = (None,) * len(LINES)
    for page in pages:
        ids = list({row.contest for row in page if row.recorded}) if is_played else []
        expected = {(hand.round_id, hand.seat): hand.expected for hand in showdowns(scope, ids)}
        for player, won, unit, tournament, number, time, contest, seat, recorded in page:
            total[player, unit] = so_far = total.get((player, unit), 0) + won
            if is_played:
                due = expected.get((contest, seat)) if recorded else None
                lines = beside[player, unit]
                lines[0] += won if due is None else due
                lines[1 if due is not None else 2] += won if recorded else 0
                more = list(map(_amount, lines))
            cells = player, _amount(won), unit, tournament, number, _amount(so_far), time, *more
            yield Running._make(cells)


def _in_playing_order(scope: Scope) -> Select[*tuple[Any, ...]]:
    own = results.c
    dealt = (
        select(players.c.name.label("player"), hands.c.winnings, rounds.c.unit)
        .add_columns(tournaments.c.name.label("tournament"), rounds.c.number, WHEN.label("time"))
        .add_columns(rounds.c.source_id, rounds.c.line, rounds.c.id.label("contest"), hands.c.seat)
        .add_columns(case((rounds.c.kind == "recorded", 1), else_=0).label("recorded"))
        .select_from(hands.join(rounds).join(tournaments).join(players))
        .where(scope.rounds, scope.of_unit(rounds.c.unit), scope.of_player(hands.c.player_id))
        .where(hands.c.winnings.is_not(None), rounds.c.id.not_in(scope.in_ledgers))
    )
    finished = (
        select(players.c.name, own.winnings, own.unit, tournaments.c.name)
        .add_columns(cast(null(), rounds.c.number.type), cast(NIGHT_DATE, Text))
        .add_columns(own.source_id, literal(0), own.night_id, own.id, literal(0))
        .select_from(results.join(nights).join(players))
        .join(tournaments, tournaments.c.id == own.tournament_id)
        .where(scope.nights, scope.of_unit(own.unit), scope.of_player(own.player_id))
        .where(own.winnings.is_not(None))
    )
    both = union_all(dealt, finished).subquery().c
    order = (
        both.time.nulls_last(),
        both.source_id.nulls_last(),
        both.line,
        both.contest,
        both.seat,
    )
    return select(*list(both)[:6], both.contest, both.seat, both.recorded).order_by(*order)


class HandAtShowdown(NamedTuple):
    round_id: int
    seat: int
    player_id: int
    winnings: int
    expected: int


def has_histories(scope: Scope, unit: str | None) -> bool:
    """Tell whether any selected round is from a hand history."""
    # Only those have a key, which has an index.
    chosen = select(rounds.c.id).join(tournaments).where(rounds.c.key.is_not(None), scope.rounds)
    chosen = chosen.where(rounds.c.kind == "recorded", rounds.c.unit == unit if unit else true())
    return scope.connection.scalar(chosen.limit(1)) is not None


def line_cautions(scope: Scope) -> list[str]:
    """Say what running totals leave out, and whose luck the expected total still holds."""
    covered = select(func.count(rounds.c.id.distinct())).join_from(rounds, hands).join(tournaments)
    covered = covered.where(rounds.c.id.in_(scope.in_ledgers), scope.rounds)
    covered = covered.where(scope.of_unit(rounds.c.unit), scope.of_player(hands.c.player_id))
    notes = cautions(scope, _AS_THEY_FELL)
    if count := scope.connection.scalar(covered):
        notes.append(
            Message(
                f"{_AS_THEY_FELL} {counted(count, 'hand')} whose money is taken from a ledger.",
                " With ",
                Flag("game"),
                " or ",
                Flag("stakes"),
                ", the hands count in the ledger's place.",
                topic=Topic.HANDS_UNUSED,
            )
        )
    return notes


def showdowns(scope: Scope, round_ids: Sequence[int]) -> list[HandAtShowdown]:
    """List the selected players' hands at the showdowns of these rounds. Deals have none."""
    own, found = hands.c, []
    chosen = select(own.round_id, own.seat, own.player_id, own.winnings)
    chosen = chosen.where(own.folded == false(), scope.of_player(own.player_id), at_showdown(hands))
    for ids in batches(round_ids):
        rows = scope.connection.execute(chosen.where(among(own.round_id, ids))).all()
        expected = scope.all_ins.expected(list({row.round_id for row in rows}))
        found += [HandAtShowdown(*row, expected.get((row[0], row[1]), row[3])) for row in rows]
    return found


def at_showdown(hand: FromClause) -> Condition:
    """Test whether a hand and another were still in at the end. A dealt hand always is."""
    other = hands.alias()
    rival = (other.c.round_id == hand.c.round_id, other.c.seat != hand.c.seat)
    return hand.c.folded.is_not(true()) & exists().where(*rival, other.c.folded.is_not(true()))
