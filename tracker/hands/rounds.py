"""The list of rounds: who won each, and why. It streams."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, starmap
from typing import Any

from sqlalchemy import BigInteger, case, cast, func, select, true

from tracker.hands.finding import Names, hands_of, round_pages, spread
from tracker.hands.search import EVERY, Search
from tracker.render.table import Paged, Table, amounts
from tracker.rules import rule_set
from tracker.rules.reasons import Shown, beats, why
from tracker.selection.scope import Scope
from tracker.store import schema
from tracker.store.paging import Columns, among, transposed
from tracker.store.schema import boards, hands, players, sources, tournaments

_ROUND = schema.rounds.c[
    *("id", "kind", "tournament_id", "number", "unit", "board", "rules", "source_id", "line"),
    *("reference", "time", "settled", "big_blind", "rake"),
].values()
_HAND = hands.c[
    "round_id", "player_id", "cards", "rank_key", "outcome", "winnings", "folded", "stake"
].values()

_SHOWN = ("tournament", "round", "winner", "cards", "board", "why", "winnings", "unit")
_DETAILS = ("hands", "dealt", "rules", "time", "reference", "big_blind", "rake", "file", "line")
_RESULT = ("winner", "cards", "why", "winnings")
_OWN = ("player", "player_cards", "player_outcome", "player_winnings")


def rounds(scope: Scope, limit: int | None = None, search: Search = EVERY) -> Table:
    columns = (*_SHOWN, *_DETAILS, "pot", *_OWN * (scope.player_id is not None))
    names = Names(scope)
    pages = round_pages(scope, search, _ROUND, limit)
    rows = Paged(filter(None, (_columns(scope, names, columns, *page) for page in pages)))
    asked = ["reference"] * (search != EVERY) + ["pot"] * (search.sort == "pot")
    details = [name for name in (*_DETAILS, "pot", "player") if name not in asked]
    return Table(columns, rows, scope.cautions() + search.notes(scope), details)


def _columns(
    scope: Scope, names: Names, columns: Sequence[str], is_ladder: bool, its: Columns
) -> list[Sequence[Any]]:
    ids = its["id"]
    hand = _strongest(scope, ids) if is_ladder else hands_of(scope, ids, _HAND, true())
    if not (counts := Counter(hand["round_id"])):
        return []
    hand["player"] = names(players, hand["player_id"])
    if len(counts) < len(ids):
        its = spread(its, "id", list(counts))
    spans = list(starmap(slice, pairwise(accumulate(counts.values(), initial=0))))
    dealt = [cards and f"{name}: {cards}" for name, cards in zip(hand["player"], hand["cards"])]  # noqa: B905
    made: Columns = dict(zip(_RESULT, zip(*_results(its, hand, spans), strict=True), strict=True))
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
    if scope.player_id is not None:
        made |= _own_results(scope, list(counts))
    found = its | made
    return [found[name] for name in columns]


def _results(its: Columns, hand: Columns, spans: list[slice]) -> Iterator[Sequence[Any]]:
    """The columns of `_RESULT`, round by round. A span is where a round's hands lie."""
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
    """A ladder may have a million hands, and only its best two are told of."""
    query = select(*_HAND).order_by(hands.c.rank_key.desc(), hands.c.seat.desc()).limit(2)
    run = scope.connection.execute
    rows = (row for each in ladder_ids for row in run(query.where(hands.c.round_id == each)))
    return transposed(query, rows)


def _size(scope: Scope, round_id: int) -> int:
    query = select(func.count()).where(hands.c.round_id == round_id)
    return scope.connection.execute(query).scalar_one()


def _own_results(scope: Scope, round_ids: Sequence[int]) -> Columns:
    """What the scope's player held and made in each round: in a ladder, with all their hands."""
    own = hands.c
    cards = case((func.count() == 1, func.nullif(func.min(own.cards), "")))
    # The best outcome happens to be the last in the alphabet.
    query = (
        select(own.round_id, players.c.name, cards, func.max(own.outcome))
        .add_columns(cast(func.sum(own.winnings), BigInteger))
        .join_from(hands, players)
        .where(among(own.round_id, round_ids), own.player_id == scope.player_id)
        .group_by(own.round_id, players.c.name)
    )
    by_id = {row[0]: row[1:] for row in scope.connection.execute(query)}
    values = zip(*map(by_id.__getitem__, round_ids), strict=True)
    found: Columns = dict(zip(_OWN, values, strict=True))
    return found | {"player_winnings": amounts(found["player_winnings"])}
