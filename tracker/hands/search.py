"""Searching rounds and hands: which to find, in what order, and reading them a page at a time.

Rounds are sorted without their hands, which are then fetched for each page. That sorts far less
than a join does, and what the hands of a round share is read once.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice, product
from operator import itemgetter
from typing import Annotated, Any, Literal

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Table,
    and_,
    case,
    exists,
    func,
    or_,
    select,
    true,
)

from tracker.deals.running import at_showdown
from tracker.deals.streams import ORDER, in_column_pages
from tracker.deals.totals import money_first
from tracker.errors import TrackerError, about, quoted
from tracker.messages import Flag, Message
from tracker.operation import Option
from tracker.play.hand import positions
from tracker.rules.cards import RANKS, SUITS, parse_cards, refuse_repeats, words
from tracker.selection.filters import HandFilters
from tracker.selection.scope import Scope
from tracker.store.entries import Condition
from tracker.store.paging import (
    BATCH,
    Columns,
    Query,
    among,
    batches,
    by_column,
    column_pages,
    plain_rows,
    transposed,
)
from tracker.store.schema import entries, hands, rounds, seats, tournaments
from tracker.store.shown import shown_down

Sort = Literal["winnings", "losses", "pot", "imported"]
Fields = Sequence[ColumnElement[Any]]

# The most rows of a short list, and how many rounds are first searched for each of them.
SHORT, RARE = 100, 500
# The most rounds that are asked for with a LIMIT, on the way to a later page.
_FEW = 50_000

_POSITION = Option("Only hands at this position: BTN, SB, BB, CO, ...", "SEAT", offer=positions(9))


class SearchFilters(HandFilters, total=False):
    """The filters of played hands, with what to look for in them and how to order them."""

    sort: Annotated[Sort | None, Option("The largest first, or in the order of importing.")]
    cards: Annotated[
        str | None, Option("Only hands that hold these: AKs, AKo, AK, QQ or AhKh.", "CARDS")
    ]
    showdown: Annotated[bool, Option("Only hands that were still in at a showdown.")]
    position: Annotated[str | None, _POSITION]


@dataclass(frozen=True)
class Search:
    sort: Sort | None = None
    cards: str | None = None
    showdown: bool = False
    position: str | None = None

    @classmethod
    def among(cls, filters: SearchFilters) -> "Search":
        asked = filters.get("sort"), filters.get("cards"), filters.get("showdown", False)
        return cls(*asked, filters.get("position"))

    def of_hand(self, scope: Scope, hand: FromClause) -> Condition:
        """Test whether a row of `hands`, or of an alias of it, is one of those wanted."""
        wanted = [scope.of_player(hand.c.player_id)]
        if self.cards is not None:
            wanted.append(holds(hand.c.cards, self.cards))
            wanted.append(shown_down(hand) if scope.public else true())
        if self.showdown:
            wanted.append(at_showdown(hand))
        if self.position is not None:
            wanted.append(_sits_at(hand, self.position))
        return and_(*wanted)

    def looks_at_hands(self, scope: Scope) -> bool:
        asked = scope.player_id, self.cards, self.position
        return self.showdown or any(each is not None for each in asked)

    def of_round(self, scope: Scope) -> Condition:
        """Test whether a round is selected, and has a hand that is wanted."""
        chosen = _candidates(scope)
        if not self.looks_at_hands(scope):
            return chosen
        own = hands.alias()
        return chosen & exists().where(own.c.round_id == rounds.c.id, self.of_hand(scope, own))

    def round_order(self, scope: Scope) -> list[ColumnElement[Any]]:
        """Order rounds by the selected player's result, else by the winners' or worst loser's."""
        if self.sort is None:
            return list(ORDER)
        if self.sort == "imported":
            return [rounds.c.id]
        own = hands.alias()
        its = [own.c.round_id == rounds.c.id]
        amount: ColumnElement[Any] = func.sum(own.c.winnings)
        if self.sort == "pot":
            amount = func.sum(own.c.stake)
            its.append(rounds.c.kind != "ladder")
        elif scope.player_id is not None:
            its.append(own.c.player_id == scope.player_id)
        elif self.sort == "losses":
            amount = func.min(own.c.winnings)
        else:
            its.append(own.c.outcome != "loss")
        return self.order_by(scope, select(amount).where(*its).scalar_subquery())

    def order_by(self, scope: Scope, amount: ColumnElement[Any]) -> list[ColumnElement[Any]]:
        """Order by an amount, unit by unit, since amounts in two units cannot be compared."""
        directed = amount.asc() if self.sort == "losses" else amount.desc()
        places = {unit: at for at, unit in enumerate(self._units(scope))}
        by_unit = [case(places, value=rounds.c.unit)] if len(places) > 1 else []
        return [*by_unit, directed.nulls_last(), *ORDER]

    def notes(self, scope: Scope) -> list[str]:
        if self.sort in (None, "imported") or len(order := self._units(scope)) < 2:
            return []
        return [
            Message(
                f"Each unit is sorted apart: {', then '.join(order)}. ", Flag("unit"), " picks one."
            )
        ]

    def _units(self, scope: Scope) -> list[str]:
        """List the selected rounds' units, money first."""
        played = select(entries.c.unit).join(tournaments).where(entries.c.rounds > 0)
        played = played.where(scope.tournaments, scope.of_player(entries.c.player_id))
        found = scope.connection.scalars(played.where(scope.of_unit(entries.c.unit)).distinct())
        return sorted(found, key=money_first)


EVERY = Search()


def _candidates(scope: Scope) -> Condition:
    """Test whether a round is selected, and in a tournament that the selected player was in."""
    chosen = scope.rounds & scope.of_unit(rounds.c.unit)
    theirs = select(entries.c.tournament_id).filter_by(player_id=scope.player_id)
    return chosen if scope.player_id is None else chosen & rounds.c.tournament_id.in_(theirs)


def _sits_at(hand: FromClause, written: str) -> Condition:
    """Test whether a hand was played at a position, which may be written in any case."""
    position, seat = "".join(written.split()).upper(), seats.alias().c
    if position not in positions(30):
        known = ", ".join(positions(9))
        raise TrackerError(
            Flag("position"), f" {quoted(written)} is not one of {known}.", field="position"
        )
    own = seat.round_id == hand.c.round_id, seat.seat == hand.c.seat
    return exists().where(*own, seat.position == position)


def holds(cards: ColumnElement[str], written: str) -> Condition:
    """Test whether cards include `AhKh`, any `AK` or `QQ`, a suited `AKs` or an offsuit `AKo`."""
    text = "".join(words(written)).upper().replace("10", "T")
    if re.fullmatch(f"[{RANKS}]+", text):
        return _has_ranks(cards, text)
    if (pair := re.fullmatch(f"([{RANKS}])([{RANKS}])([SO])", text)) and pair[1] != pair[2]:
        ways = (
            cards.contains(pair[1] + one) & cards.contains(pair[2] + other)
            for one, other in product(SUITS, SUITS)
            if (one == other) == (pair[3] == "S")
        )
        return _has_ranks(cards, text[:2]) & or_(*ways)
    if not re.fullmatch(f"([{RANKS}][{SUITS}])+", text):
        raise TrackerError(
            Flag("cards"), f" {quoted(written)} is not like AKs, AKo, AK, QQ or AhKh."
        )
    with about("cards"):
        refuse_repeats(named := parse_cards(text))
    return and_(*(cards.like(f"%{card}%") for card in named))


def _has_ranks(cards: ColumnElement[str], ranks: str) -> Condition:
    return and_(*(cards.like("%" + f"{rank}%" * n) for rank, n in Counter(ranks).items()))


def round_pages(
    scope: Scope, search: Search, fields: Fields, limit: int | None = None, offset: int = 0
) -> Iterator[tuple[bool, Columns]]:
    """Read pages of rounds, each with whether they are ladders. `fields` have `id` and `kind`."""
    if offset:
        ids = islice(_ids_in_order(scope, search, limit, offset), offset, None)
        return _ladders_apart(_rounds_by_id(scope, fields, islice(ids, limit)))
    query = _rounds_in_order(scope, search, fields).limit(limit)
    early = _among_the_first(scope, search, query, limit)
    return _ladders_apart(iter([early]) if early else in_column_pages(scope, query))


def hand_pages(
    scope: Scope,
    search: Search,
    round_fields: Fields,
    hand_fields: Fields,
    limit: int | None,
    offset: int,
) -> Iterator[tuple[Columns, Columns]]:
    """Read pages of hands, each after the rounds that they were played in."""
    wanted = search.of_hand(scope, hands)
    if search.sort in ("winnings", "losses"):
        query = (
            select(*hand_fields)
            .select_from(hands.join(rounds).join(tournaments))
            .where(scope.rounds, scope.of_unit(rounds.c.unit), wanted)
            .order_by(*search.order_by(scope, hands.c.winnings), hands.c.seat)
        )
        for held in in_column_pages(scope, query.limit(limit).offset(offset or None)):
            theirs = select(*round_fields).where(among(rounds.c.id, list(set(held["round_id"]))))
            yield transposed(theirs, scope.connection.execute(theirs)), held
        return
    if offset:
        ids, wanted = _skip_hands(
            scope, _ids_in_order(scope, search, limit, offset), wanted, offset
        )
        pages = _ladders_apart(_rounds_by_id(scope, round_fields, islice(ids, limit)))
    else:
        pages = round_pages(scope, search, round_fields, limit)
    for played, held in _with_hands(scope, pages, hand_fields, wanted):
        if limit is not None and (limit := limit - len(held["seat"])) <= 0:
            yield played, {name: cells[: limit or None] for name, cells in held.items()}
            return
        yield played, held


def _rounds_in_order(scope: Scope, search: Search, fields: Fields) -> Query:
    query = select(*fields).join_from(rounds, tournaments).where(search.of_round(scope))
    return query.order_by(*search.round_order(scope))


def _ids_in_order(scope: Scope, search: Search, limit: int | None, offset: int) -> Iterator[int]:
    """Stream the ids of the rounds, from the first to at least the last one of a page."""
    query = _rounds_in_order(scope, search, [rounds.c.id])
    # With a LIMIT, SQLite keeps the first rows in a tree, which beats a sort only if they are few.
    if limit is not None and offset + limit <= _FEW:
        query = query.limit(offset + limit)
    return map(itemgetter(0), plain_rows(scope.connection, query))


def _skip_hands(
    scope: Scope, ids: Iterator[int], wanted: Condition, offset: int
) -> tuple[Iterator[int], Condition]:
    """Pass some hands by counting them. Give the rounds that are left, and a test for the hands."""
    own, run = hands.c, scope.connection.execute
    while some := list(islice(ids, BATCH)):
        counted = select(func.count()).where(among(own.round_id, some), wanted)
        if (count := run(counted).scalar_one()) <= offset:
            offset -= count
            continue
        sizes = counted.add_columns(own.round_id).group_by(own.round_id)
        size_of = {round_id: size for size, round_id in run(sizes)}
        before = list(accumulate((size_of.get(round_id, 0) for round_id in some), initial=0))
        at = bisect_right(before, offset) - 1
        seats = select(own.seat).where(own.round_id == some[at], wanted).order_by(own.seat)
        seat = run(seats.offset(offset - before[at]).limit(1)).scalar_one()
        return chain(some[at:], ids), wanted & ((own.round_id != some[at]) | (own.seat >= seat))
    return ids, wanted


def _rounds_by_id(scope: Scope, fields: Fields, ids: Iterator[int]) -> Iterator[Columns]:
    while some := list(islice(ids, BATCH)):
        query = select(*fields).where(among(rounds.c.id, some))
        yield spread(transposed(query, scope.connection.execute(query)), "id", some)


def _ladders_apart(pages: Iterator[Columns]) -> Iterator[tuple[bool, Columns]]:
    """Split pages around their ladders, whose hands may be too many to read at once."""
    for page in pages:
        if "ladder" not in (kinds := page["kind"]):
            yield False, page
            continue
        for is_ladder, some in groupby(enumerate(kinds), lambda each: each[1] == "ladder"):
            yield is_ladder, picked(page, [at for at, _ in some])


def _with_hands(
    scope: Scope, pages: Iterator[tuple[bool, Columns]], fields: Fields, wanted: Condition
) -> Iterator[tuple[Columns, Columns]]:
    for is_ladder, page in pages:
        if not is_ladder:
            if (held := hands_of(scope, page["id"], fields, wanted))["round_id"]:
                yield page, held
            continue
        for at, round_id in enumerate(page["id"]):
            query = select(*fields).where(hands.c.round_id == round_id, wanted)
            for held in column_pages(scope.connection, query, hands.c.seat):
                yield picked(page, [at]), held


def _among_the_first(scope: Scope, search: Search, query: Query, limit: int | None) -> Columns:
    """Read a short list from the first rounds, if they hold it, to spare searching all hands."""
    if not limit or limit > SHORT or search.sort or not search.looks_at_hands(scope):
        return {}
    first = select(rounds.c.id).join(tournaments).where(_candidates(scope))
    first = first.order_by(*ORDER).limit(limit * RARE).correlate(None)
    found = scope.connection.execute(query.where(rounds.c.id.in_(first))).all()
    return transposed(query, found) if len(found) == limit else {}


def hands_of(scope: Scope, round_ids: Sequence[int], fields: Fields, wanted: Condition) -> Columns:
    """Read the hands of these rounds, in their order and by seat. `fields` have the round's id."""
    query = select(*fields).where(among(hands.c.round_id, round_ids), wanted)
    held = by_column(scope.connection, query.order_by(hands.c.round_id, hands.c.seat))
    if not held["round_id"] or sorted(round_ids) == list(round_ids):
        return held
    place = {round_id: at for at, round_id in enumerate(round_ids)}
    turns = list(map(place.__getitem__, held["round_id"]))
    return picked(held, sorted(range(len(turns)), key=turns.__getitem__))


def spread(columns: Columns, key: str, wanted: Sequence[Any]) -> Columns:
    """Pick a row for each of the `wanted` values of the column `key`."""
    place = {value: at for at, value in enumerate(columns[key])}
    return picked(columns, list(map(place.__getitem__, wanted)))


def picked(columns: Columns, places: Sequence[int]) -> Columns:
    """Pick the rows at these places."""
    return {
        name: [column[0]] * len(places) if _is_level(column) else [column[at] for at in places]
        for name, column in columns.items()
    }


def _is_level(column: Sequence[Any]) -> bool:
    return column[0] == column[-1] and column.count(column[0]) == len(column)


class NameCache:
    """Look up names of players, tournaments and files. Most pages need those of the one before."""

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
