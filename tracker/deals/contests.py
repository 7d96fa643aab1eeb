"""The rounds and nights of a unit, in playing order."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Text, cast, func, literal, null, select, union_all

from tracker.deals.streams import WHEN
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store.paging import batches
from tracker.store.schema import nights, results, rounds, tournaments

_LONG_RUNS = 100


class Contests(NamedTuple):
    """Some that follow each other, and are of one kind: a kind of round, or `night`."""

    kind: str
    ids: Sequence[int]
    rules: Sequence[Any]
    big_blinds: Sequence[int]


def in_playing_order(scope: Scope, unit: str, most: int) -> Iterator[Contests]:
    """At most `most` at a time."""
    last_of = _long_runs(scope, most)
    query = _ordered(scope, unit, last_of).execution_options(yield_per=most)
    for part in scope.connection.execute(query).partitions():
        for (kind, is_run), rows in groupby(part, lambda r: (r[1], r[0] in last_of)):
            ids, _, rules, big_blinds = zip(*rows, strict=True)
            if not is_run or kind == "night":
                yield Contests(kind, ids, rules, big_blinds)
                continue
            for first, its_rules in zip(ids, rules, strict=True):
                for start in range(first, last_of[first] + 1, most):
                    some = range(start, min(start + most, last_of[first] + 1))
                    yield Contests(kind, some, [its_rules] * len(some), [0] * len(some))


def _long_runs(scope: Scope, least: int) -> dict[int, int]:
    """The first and last ids of long files whose rounds are all alike, and have no times.

    The first round of each can stand for the rest, which spares sorting and fetching them.
    """
    run, own = scope.connection.execute, rounds.c
    first, last, count = func.min(own.id), func.max(own.id), func.count()
    query = select(first, last).group_by(own.source_id).limit(_LONG_RUNS)
    shared = (own.tournament_id, own.kind, own.rules, own.unit)
    found = {}
    for low, high in run(query.having(count >= least, count == last - first + 1)).all():
        values = run(select(*shared).where(own.id == low)).one()
        alike = [column == value for column, value in zip(shared, values, strict=True)]
        alike += [own.id.between(low, high), own.time.is_(None), own.big_blind.is_(None)]
        # Rounds that a file took over from its last version may lie in another order.
        alike += [
            own.number == own.id - low + run(select(own.number).filter_by(id=low)).scalar_one()
        ]
        if run(select(count).where(*alike)).scalar_one() == high - low + 1:
            found[low] = high
    return found


def _ordered(scope: Scope, unit: str, last_of: dict[int, int]) -> Any:
    own = rounds.c
    dealt = (
        select(own.id, own.kind, own.rules, func.coalesce(own.big_blind, 0))
        .add_columns(WHEN.label("time"), own.source_id, own.line)
        .select_from(rounds.join(tournaments))
        .where(*(~own.id.between(first + 1, last) for first, last in last_of.items()))
        .where(scope.rounds, own.unit == unit)
    )
    finished = (
        select(nights.c.id, literal("night"), null(), literal(0))
        .add_columns(cast(NIGHT_DATE, Text), nights.c.source_id, literal(0))
        .select_from(nights.join(tournaments))
        .where(scope.nights, nights.c.id.in_(select(results.c.night_id).filter_by(unit=unit)))
    )
    both = union_all(dealt, finished).subquery().c
    order = (both.time.nulls_last(), both.source_id.nulls_last(), both.line, both.id)
    return select(*list(both)[:4]).order_by(*order)


def night_labels(scope: Scope, night_ids: Sequence[int]) -> list[str]:
    """Each night's date, else its tournament's name."""
    query = select(nights.c.id, NIGHT_DATE, tournaments.c.name).join_from(nights, tournaments)
    found = {
        night_id: str(date or name)
        for some in batches(night_ids)
        for night_id, date, name in scope.connection.execute(query.where(nights.c.id.in_(some)))
    }
    return [found[each] for each in night_ids]
