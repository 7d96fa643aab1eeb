"""The list of hands. It streams."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import func, select

from tracker.hands.finding import Names, hand_pages, spread
from tracker.hands.search import EVERY, Search
from tracker.render.table import Paged, Table, amounts
from tracker.selection.scope import Scope
from tracker.store import schema
from tracker.store.paging import Columns, among
from tracker.store.schema import players, plays, rounds, seats, sources, tournaments


class ListedHand(NamedTuple):
    """One player's hand in one round, as `tracker hands` lists it."""

    tournament: str
    round: int
    player: str
    cards: str | None
    category: str | None
    rank_key: int | None
    outcome: str | None
    winnings: Decimal | None
    unit: str
    stake: Decimal
    collected: Decimal | None
    folded: bool | None
    board: str | None
    rules: str | None
    file: str | None
    line: int | None
    reference: str | None
    time: dt.datetime | None
    room: str | None
    table: str | None
    position: str | None
    stack: Decimal | None
    expected: Decimal | None


_ROUND = rounds.c[
    *("id", "kind", "tournament_id", "number", "unit", "board", "rules", "source_id", "line"),
    *("reference", "time"),
].values()
_HAND = schema.hands.c[
    *("round_id", "seat", "player_id", "cards", "category", "rank_key", "outcome", "winnings"),
    "stake",
].values()
_PLAYED = {
    **{each.name: each for each in schema.hands.c["collected", "folded"]},
    **{each.name: each for each in (*seats.c["position", "stack"], *plays.c["room", "game"])},
    "table": plays.c.table_name,
}
_SHOWN = ListedHand._fields[: ListedHand._fields.index("unit") + 1]


def hands(scope: Scope, limit: int | None = None, search: Search = EVERY) -> Table:
    columns = (*ListedHand._fields, *["pot"] * (search.sort == "pot"))
    if limit is None:
        scope.work_out_all_ins(search.of_round(scope))
    names = Names(scope)
    pages = hand_pages(scope, search, _ROUND, _HAND, limit)
    every = Paged(_columns(scope, names, columns, *page) for page in pages)
    rows = every if limit is None else islice(every, limit)
    shown = (*_SHOWN, *("pot", "reference") * (search != EVERY))
    details = [name for name in columns if name not in shown]
    notes = scope.cautions("There is no room, position, stack or expected for")
    return Table(columns, rows, notes + search.notes(scope), details)


def _columns(
    scope: Scope, names: Names, columns: Sequence[str], played: Columns, hand: Columns
) -> list[Sequence[Any]]:
    played["tournament"] = names(tournaments, played["tournament_id"])
    played["file"] = names(sources, played["source_id"])
    its = spread(played, "id", hand["round_id"])
    made: Columns = {
        "round": its["number"],
        "player": names(players, hand["player_id"]),
        **{name: amounts(hand[name]) for name in ("winnings", "stake")},
    }
    if "ladder" in its["kind"]:
        # A ladder is one round, so its hands' seats are their lines.
        both = zip(its["kind"], hand["seat"], its["line"], strict=True)
        made["line"] = [seat if kind == "ladder" else line for kind, seat, line in both]
    if "pot" in columns:
        made["pot"] = amounts(list(map(_pots(scope, played).get, hand["round_id"])))
    if "recorded" in its["kind"]:
        made |= _as_played(scope, hand, its["kind"])
    else:
        made |= dict.fromkeys(_PLAYED, [None] * len(hand["seat"])) | {"expected": made["winnings"]}
    found = its | hand | made
    return [found[name] for name in columns]


def _as_played(scope: Scope, hand: Columns, kinds: Sequence[str]) -> Columns:
    """The columns that only a hand history fills."""
    own, ids = schema.hands.c, list(set(hand["round_id"]))
    seated = schema.hands.outerjoin(seats).outerjoin(plays, plays.c.round_id == own.round_id)
    query = select(own.round_id, own.seat, *_PLAYED.values()).select_from(seated)
    query = query.where(among(own.round_id, ids), scope.of_player(own.player_id))
    by_seat = {(row[0], row[1]): row[2:] for row in scope.connection.execute(query).all()}
    keys = list(zip(hand["round_id"], hand["seat"], strict=True))
    values = zip(*map(by_seat.__getitem__, keys), strict=True)
    found: Columns = dict(zip(_PLAYED, values, strict=True))
    found["cards"] = [cards or None for cards in hand["cards"]]
    all_ins = scope.all_ins.expected(ids)
    found["expected"] = [
        None if kind == "recorded" and game is None else all_ins.get(key, won)
        for key, won, kind, game in zip(keys, hand["winnings"], kinds, found["game"], strict=True)
    ]
    return found | {name: amounts(found[name]) for name in ("collected", "stack", "expected")}


def _pots(scope: Scope, played: Columns) -> dict[int, int]:
    own = schema.hands.c
    kinds = zip(played["id"], played["kind"], strict=True)
    if not (ids := [round_id for round_id, kind in kinds if kind != "ladder"]):
        return {}
    query = select(own.round_id, func.sum(own.stake)).where(among(own.round_id, ids))
    return {key: int(pot) for key, pot in scope.connection.execute(query.group_by(own.round_id))}
