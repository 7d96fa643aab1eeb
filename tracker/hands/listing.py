"""The lists of rounds and of hands. They stream, and are built by column, which is quicker."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise, starmap
from typing import Annotated, Any, NamedTuple, Unpack

from sqlalchemy import BigInteger, case, cast, func, select, true

from tracker.answer import Answer
from tracker.deals.running import has_histories
from tracker.hands.search import (
    EVERY,
    Fields,
    NameCache,
    Search,
    SearchFilters,
    hand_pages,
    hands_of,
    round_pages,
    spread,
)
from tracker.names import fold
from tracker.operation import Limit, Offset, query
from tracker.render.table import Column, Paged, Table, amounts
from tracker.rules import rule_set
from tracker.rules.reasons import Shown, beats, why
from tracker.selection.scope import Scope
from tracker.store import schema
from tracker.store.paging import Columns, among, transposed
from tracker.store.schema import boards, players, plays, seats, sources, tournaments
from tracker.transaction import Transaction

_DETAIL = Column(detail=True)


class ListedRound(NamedTuple):
    """Who won one round, and why."""

    tournament: Annotated[str, Column(wraps=20)]
    round: Annotated[int, Column(is_label=True)]
    winner: str | None
    cards: Annotated[str | None, Column(spare=2)]
    board: Annotated[str | None, Column(spare=1)]
    why: Annotated[str | None, Column(wraps=24)]
    winnings: Annotated[Decimal | None, Column(signed=True)]
    unit: str
    hands: Annotated[int, _DETAIL]
    dealt: Annotated[str | None, _DETAIL]
    rules: Annotated[str | None, _DETAIL]
    time: Annotated[dt.datetime | None, _DETAIL]
    reference: str | None
    big_blind: Annotated[Decimal | None, _DETAIL]
    rake: Annotated[Decimal | None, _DETAIL]
    file: Annotated[str | None, _DETAIL]
    line: Annotated[int | None, Column(detail=True, is_label=True)]
    pot: Decimal | None
    # These four are None unless a player is asked for.
    player: Annotated[str | None, _DETAIL]
    player_cards: str | None
    player_outcome: str | None
    player_winnings: Annotated[Decimal | None, Column(signed=True)]


class ListedHand(NamedTuple):
    """One player's hand in one round."""

    tournament: Annotated[str, Column(wraps=20)]
    round: Annotated[int, Column(is_label=True)]
    player: str
    cards: str | None
    category: str | None
    rank_key: Annotated[int | None, Column(is_label=True, spare=1)]
    outcome: str | None
    winnings: Annotated[Decimal | None, Column(signed=True)]
    unit: str
    stake: Annotated[Decimal, _DETAIL]
    collected: Annotated[Decimal | None, _DETAIL]
    folded: Annotated[bool | None, _DETAIL]
    board: Annotated[str | None, _DETAIL]
    rules: Annotated[str | None, _DETAIL]
    file: Annotated[str | None, _DETAIL]
    line: Annotated[int | None, Column(detail=True, is_label=True)]
    reference: str | None
    time: Annotated[dt.datetime | None, _DETAIL]
    room: Annotated[str | None, _DETAIL]
    table: Annotated[str | None, _DETAIL]
    position: Annotated[str | None, _DETAIL]
    stack: Annotated[Decimal | None, _DETAIL]
    expected: Annotated[Decimal | None, Column(signed=True, detail=True)]
    # None unless the list is sorted by it.
    pot: Decimal | None = None


_FIRST_FOR_A_PLAYER = ("date", "tournament", "round", "player", "position", "cards", "board")
_RESULT = ("winner", "cards", "why", "winnings")
_OWN = ("player", "player_cards", "player_outcome", "player_winnings")

_HANDS_ROUND_FIELDS = schema.rounds.c[
    *("id", "kind", "tournament_id", "number", "unit", "board", "rules", "source_id", "line"),
    *("reference", "time"),
].values()
_ROUND_FIELDS = [*_HANDS_ROUND_FIELDS, *schema.rounds.c["settled", "big_blind", "rake"]]
_DEALT_FIELDS = schema.hands.c[
    "round_id", "player_id", "cards", "rank_key", "outcome", "winnings", "folded", "stake"
].values()
_HAND_FIELDS = schema.hands.c[
    *("round_id", "seat", "player_id", "cards", "category", "rank_key", "outcome", "winnings"),
    "stake",
].values()
_PLAYED = {
    **{each.name: each for each in schema.hands.c["collected", "folded"]},
    **{each.name: each for each in (*seats.c["position", "stack"], *plays.c["room", "game"])},
    "table": plays.c.table_name,
}


@query
def rounds(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0, **filters: Unpack[SearchFilters]
) -> Answer[ListedRound]:
    """List rounds in playing order: who won, and why.

    With --player, each row also has that player's own result.

    Example:
      tracker rounds --tournament duels --limit 5
      tracker rounds --player Ada --sort losses --limit 10
    """
    scope, search = tx.scope(filters), Search.among(filters)
    names = NameCache(scope)
    pages = round_pages(scope, search, _visible(scope, _ROUND_FIELDS), limit, offset)
    spare = ("winnings", "player_outcome", "why", "winner") if scope.player else ()
    return Answer(
        ListedRound,
        Paged(filter(None, (_round_columns(scope, names, *page) for page in pages))),
        scope.cautions() + search.notes(scope),
        scope.why_nothing("No cards are stored."),
        absent=[*(() if scope.player else _OWN), *_private(scope)],
        hidden=_hidden_columns(search),
        for_people=lambda table: table.sparing(*spare),
    )


@query
def hands(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0, **filters: Unpack[SearchFilters]
) -> Answer[ListedHand]:
    """List hands in playing order, with rank and outcome.

    Example:
      tracker hands --player "Player 1" --format csv
      tracker hands --position BTN --cards AKs --showdown --sort winnings
    """
    scope, search = tx.scope(filters), Search.among(filters)
    if limit is None:
        scope.work_out_all_ins(search.of_round(scope))
    names, has_pots = NameCache(scope), search.sort == "pot"
    fields = _visible(scope, _HANDS_ROUND_FIELDS), _visible(scope, _HAND_FIELDS)
    pages = hand_pages(scope, search, *fields, limit, offset)
    spare = ("player", "category", "outcome") if scope.player else ("category", "outcome")
    return Answer(
        ListedHand,
        Paged(_hand_columns(scope, names, *page, has_pots=has_pots) for page in pages),
        scope.cautions("There is no room, position, stack or expected for") + search.notes(scope),
        scope.why_nothing("No cards are stored."),
        absent=[*(() if has_pots else ["pot"]), *_private(scope)],
        hidden=_hidden_columns(search),
        for_people=lambda table: _hands_for_people(scope, table.sparing(*spare)),
    )


def _hands_for_people(scope: Scope, table: Table) -> Table:
    """Show played hands' position, board and date, which tell more than the rank key does."""
    if not has_histories(scope, scope.unit):
        return table
    order = list(dict.fromkeys([*_FIRST_FOR_A_PLAYER, *table.columns]))

    def reordered(page: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        cells = dict(zip(table.columns, page, strict=True))
        dated = select(*tournaments.c["name", "date"])
        dated = dated.where(tournaments.c.folded.in_(set(map(fold, set(cells["tournament"])))))
        days: dict[str, dt.date | None] = dict(scope.connection.execute(dated).all())
        both = zip(cells["time"], cells["tournament"], strict=True)
        cells["date"] = [time.date() if time else days.get(name) for time, name in both]
        return [cells[name] for name in order]

    assert isinstance(table.rows, Paged)
    details = [name for name in table.details if name not in _FIRST_FOR_A_PLAYER]
    styles = {**table.styles, "tournament": Column(wraps=12)}
    rows = Paged(map(reordered, table.rows.pages))
    shown = Table(order, rows, table.notes, [*details, "rank_key"], styles)
    return shown.sparing("reference", "date", "board")


def _visible(scope: Scope, fields: Sequence[Any]) -> Fields:
    return list(map(scope.visible, fields))


def _private(scope: Scope) -> tuple[str, ...]:
    return ("file", "line") if scope.public else ()


def _hidden_columns(search: Search) -> list[str]:
    """Hide `reference` unless something is searched for, and `pot` unless it is sorted by."""
    if search.sort == "pot":
        return []
    return ["pot", "reference"] if search == EVERY else ["pot"]


def _round_columns(
    scope: Scope, names: NameCache, is_ladder: bool, its: Columns
) -> list[Sequence[Any]]:
    ids = its["id"]
    fields = _visible(scope, _DEALT_FIELDS)
    hand = _strongest(scope, ids) if is_ladder else hands_of(scope, ids, fields, true())
    if not (counts := Counter(hand["round_id"])):
        return []
    hand["player"] = names(players, hand["player_id"])
    if len(counts) < len(ids):
        its = spread(its, "id", list(counts))
    spans = list(starmap(slice, pairwise(accumulate(counts.values(), initial=0))))
    held = zip(hand["player"], hand["cards"], strict=True)
    dealt = [cards and f"{name}: {cards}" for name, cards in held]
    made: Columns = dict(zip(_RESULT, zip(*_winners(its, hand, spans), strict=True), strict=True))
    made |= {
        "tournament": names(tournaments, its["tournament_id"]),
        "round": its["number"],
        "winnings": amounts(made["winnings"]),
        "hands": list(counts.values()),
        "dealt": ["; ".join(filter(None, dealt[span])) or None for span in spans],
        "file": names(sources, its["source_id"]),
        "pot": amounts(list(map(sum, map(hand["stake"].__getitem__, spans)))),
        **{name: amounts(its[name]) for name in ("big_blind", "rake")},
    }
    if is_ladder:
        made["hands"] = sizes = [_size(scope, each) for each in counts]
        made["dealt"] = [each if n <= 2 else None for each, n in zip(made["dealt"], sizes)]  # noqa: B905
        made["pot"] = [None] * len(counts)
    if scope.player_id is None:
        made |= dict.fromkeys(_OWN, [None] * len(counts))
    else:
        made |= _own_results(scope, list(counts))
    found = its | made
    return [found[name] for name in ListedRound._fields]


def _winners(its: Columns, hand: Columns, spans: list[slice]) -> Iterator[Sequence[Any]]:
    """Yield who won each round, with what, why and how much. `spans` slice out its hands."""
    fields = player, cards, key, outcome, won, _ = [hand[name] for name in Shown._fields]
    every = zip(its["kind"], its["settled"], its["rules"], its["board"], spans, strict=True)
    for kind, settled, rules, board, span in every:
        if not settled:
            yield None, None, "not settled", None
            continue
        if kind == "duel":
            # There may be millions, so one with a plain winner is spared the questions below.
            best, other = span.start, span.stop - 1
            if outcome[other] == "win":
                best, other = other, best
            if outcome[best] == "win" and span.stop - span.start == 2 and key[best] > key[other]:
                reason = beats(rule_set(rules), key[best], key[other])
                yield player[best], cards[best], reason, won[best]
                continue
        dealt = list(map(Shown, *[each[span] for each in fields]))
        winners = [each for each in dealt if each.outcome in ("win", "tie")]
        yield (
            ", ".join([each.player for each in winners]) or None,
            " | ".join([each.cards for each in winners if each.cards]) or None,
            why(rules, dealt, boards(board)),
            sum([each.winnings or 0 for each in winners]) if winners else None,
        )


def _strongest(scope: Scope, ladder_ids: Sequence[int]) -> Columns:
    """Read the best two hands of each ladder, which may have a million."""
    chosen = (
        select(*_DEALT_FIELDS)
        .order_by(schema.hands.c.rank_key.desc(), schema.hands.c.seat.desc())
        .limit(2)
    )
    run = scope.connection.execute
    rows = (
        row for each in ladder_ids for row in run(chosen.where(schema.hands.c.round_id == each))
    )
    return transposed(chosen, rows)


def _size(scope: Scope, round_id: int) -> int:
    chosen = select(func.count()).where(schema.hands.c.round_id == round_id)
    return scope.connection.execute(chosen).scalar_one()


def _own_results(scope: Scope, round_ids: Sequence[int]) -> Columns:
    """Read what the selected player held and won in each round, adding up a ladder's hands."""
    own = schema.hands.c
    cards = case((func.count() == 1, func.nullif(func.min(scope.visible(own.cards)), "")))
    # The best outcome happens to be the last in the alphabet.
    chosen = (
        select(own.round_id, players.c.name, cards, func.max(own.outcome))
        .add_columns(cast(func.sum(own.winnings), BigInteger))
        .join_from(schema.hands, players)
        .where(among(own.round_id, round_ids), own.player_id == scope.player_id)
        .group_by(own.round_id, players.c.name)
    )
    by_id = {row[0]: row[1:] for row in scope.connection.execute(chosen)}
    values = zip(*map(by_id.__getitem__, round_ids), strict=True)
    found: Columns = dict(zip(_OWN, values, strict=True))
    return found | {"player_winnings": amounts(found["player_winnings"])}


def _hand_columns(
    scope: Scope, names: NameCache, played: Columns, hand: Columns, *, has_pots: bool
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
    if has_pots:
        made["pot"] = amounts(list(map(_pots(scope, played).get, hand["round_id"])))
    if "recorded" in its["kind"]:
        made |= _as_played(scope, hand, its["kind"])
    else:
        made |= dict.fromkeys(_PLAYED, [None] * len(hand["seat"])) | {"expected": made["winnings"]}
    found = {"pot": [None] * len(hand["seat"])} | its | hand | made
    return [found[name] for name in ListedHand._fields]


def _as_played(scope: Scope, hand: Columns, kinds: Sequence[str]) -> Columns:
    """Read the columns that only a hand history fills."""
    own, ids = schema.hands.c, list(set(hand["round_id"]))
    seated = schema.hands.outerjoin(seats).outerjoin(plays, plays.c.round_id == own.round_id)
    chosen = select(own.round_id, own.seat, *_PLAYED.values()).select_from(seated)
    chosen = chosen.where(among(own.round_id, ids), scope.of_player(own.player_id))
    by_seat = {(row[0], row[1]): row[2:] for row in scope.connection.execute(chosen).all()}
    keys = list(zip(hand["round_id"], hand["seat"], strict=True))
    values = zip(*map(by_seat.__getitem__, keys), strict=True)
    found: Columns = dict(zip(_PLAYED, values, strict=True))
    found["cards"] = [cards or None for cards in hand["cards"]]
    all_ins = scope.all_ins.expected(ids)
    secret = set(scope.all_ins.secret(among(schema.rounds.c.id, ids), None))
    found["expected"] = [
        None if (kind == "recorded" and game is None) or key[0] in secret else all_ins.get(key, won)
        for key, won, kind, game in zip(keys, hand["winnings"], kinds, found["game"], strict=True)
    ]
    return found | {name: amounts(found[name]) for name in ("collected", "stack", "expected")}


def _pots(scope: Scope, played: Columns) -> dict[int, int]:
    own = schema.hands.c
    kinds = zip(played["id"], played["kind"], strict=True)
    if not (ids := [round_id for round_id, kind in kinds if kind != "ladder"]):
        return {}
    chosen = select(own.round_id, func.sum(own.stake)).where(among(own.round_id, ids))
    return {key: int(pot) for key, pot in scope.connection.execute(chosen.group_by(own.round_id))}
