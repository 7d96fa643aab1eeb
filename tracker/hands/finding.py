"""Reading the rounds and hands that a search finds, a page at a time.

Rounds are sorted without their hands, which are then fetched for each page. That sorts far less
than a join does, and what the hands of a round share is read once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any

from sqlalchemy import Column, Select, Table, select

from tracker.deals.streams import ORDER, in_column_pages
from tracker.hands.search import Search
from tracker.selection.scope import Scope
from tracker.store.entries import Condition
from tracker.store.paging import (
    Columns,
    among,
    batches,
    by_column,
    column_pages,
    transposed,
)
from tracker.store.schema import hands, rounds, tournaments

# The most rows of a short list, and how many rounds are first searched for each of them.
SHORT, RARE = 100, 500


def spread(columns: Columns, key: str, wanted: Sequence[Any]) -> Columns:
    """A row for each of the `wanted` values of the column `key`."""
    place = {value: at for at, value in enumerate(columns[key])}
    return picked(columns, list(map(place.__getitem__, wanted)))


def picked(columns: Columns, places: Sequence[int]) -> Columns:
    """The rows at these places."""
    return {
        name: [column[0]] * len(places) if _is_level(column) else [column[at] for at in places]
        for name, column in columns.items()
    }


def _is_level(column: Sequence[Any]) -> bool:
    return column[0] == column[-1] and column.count(column[0]) == len(column)


def round_pages(
    scope: Scope, search: Search, fields: Sequence[Column[Any]], limit: int | None
) -> Iterator[tuple[bool, Columns]]:
    """Rounds in order, and whether they are ladders. `fields` have the id and the kind."""
    query = select(*fields).join_from(rounds, tournaments).where(search.of_round(scope))
    query = query.order_by(*search.round_order(scope)).limit(limit)
    early = _among_the_first(scope, search, query, limit)
    for page in [early] if early else in_column_pages(scope, query):
        if "ladder" not in (kinds := page["kind"]):
            yield False, page
            continue
        for is_ladder, some in groupby(enumerate(kinds), lambda each: each[1] == "ladder"):
            yield is_ladder, picked(page, [at for at, _ in some])


def _among_the_first(
    scope: Scope, search: Search, query: Select[*tuple[Any, ...]], limit: int | None
) -> Columns:
    """All of a short list if the first rounds hold it, which spares searching the hands of all."""
    if not limit or limit > SHORT or search.sort or not search.looks_at_hands(scope):
        return {}
    first = select(rounds.c.id).join(tournaments).where(scope.rounds, scope.of_unit(rounds.c.unit))
    first = first.order_by(*ORDER).limit(limit * RARE).correlate(None)
    found = scope.connection.execute(query.where(rounds.c.id.in_(first))).all()
    return transposed(query, found) if len(found) == limit else {}


def hands_of(
    scope: Scope, round_ids: Sequence[int], fields: Sequence[Column[Any]], wanted: Condition
) -> Columns:
    """In the order of these rounds, and then by seat. `fields` have the round's id."""
    query = select(*fields).where(among(hands.c.round_id, round_ids), wanted)
    held = by_column(scope.connection, query.order_by(hands.c.round_id, hands.c.seat))
    if not held["round_id"] or sorted(round_ids) == list(round_ids):
        return held
    place = {round_id: at for at, round_id in enumerate(round_ids)}
    turns = list(map(place.__getitem__, held["round_id"]))
    return picked(held, sorted(range(len(turns)), key=turns.__getitem__))


def hand_pages(
    scope: Scope,
    search: Search,
    round_fields: Sequence[Column[Any]],
    hand_fields: Sequence[Column[Any]],
    limit: int | None,
) -> Iterator[tuple[Columns, Columns]]:
    """Some rounds, and those of their hands that come next. There may be more than `limit`."""
    wanted = search.of_hand(scope, hands)
    if search.sort in ("winnings", "losses"):
        query = (
            select(*hand_fields)
            .select_from(hands.join(rounds).join(tournaments))
            .where(scope.rounds, scope.of_unit(rounds.c.unit), wanted)
            .order_by(*search.order_by(scope, hands.c.winnings), hands.c.seat)
        )
        for held in in_column_pages(scope, query.limit(limit)):
            theirs = select(*round_fields).where(among(rounds.c.id, list(set(held["round_id"]))))
            yield transposed(theirs, scope.connection.execute(theirs)), held
        return
    for is_ladder, page in round_pages(scope, search, round_fields, limit):
        if not is_ladder:
            if (held := hands_of(scope, page["id"], hand_fields, wanted))["round_id"]:
                yield page, held
            continue
        for at, round_id in enumerate(page["id"]):
            query = select(*hand_fields).where(hands.c.round_id == round_id, wanted)
            for held in column_pages(scope.connection, query, hands.c.seat):
                yield picked(page, [at]), held


class Names:
    """The names of players, tournaments and sources. Most pages need those of the last."""

    def __init__(self, scope: Scope) -> None:
        self._run = scope.connection.execute
        self._last: dict[Table, dict[int | None, str]] = defaultdict(dict)

    def __call__(self, table: Table, ids: Sequence[int | None]) -> list[str | None]:
        wanted = set(ids) - {None}
        if not wanted <= self._last[table].keys():
            query = select(table.c.id, table.c.name)
            rows = (self._run(query.where(table.c.id.in_(some))) for some in batches(wanted))
            self._last[table] = {row[0]: row[1] for row in chain.from_iterable(rows)}
        return list(map(self._last[table].get, ids))
