"""Playing style: how often a player takes each kind of chance, and what they win."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Double,
    FromClause,
    Select,
    case,
    cast,
    exists,
    func,
    literal_column,
    select,
    union_all,
)

from tracker import money
from tracker.deals.streams import WHEN, stream
from tracker.deals.totals import by_name, money_first
from tracker.errors import unknown
from tracker.play.hand import positions
from tracker.play.style import FIGURES
from tracker.selection.rooms import stakes_label, stakes_of
from tracker.selection.scope import Scope
from tracker.store.schema import (
    entries,
    hands,
    players,
    plays,
    rounds,
    seats,
    styles,
    tournaments,
)
from tracker.store.styles import SEATED, TOTALS, of_a_seat, summed

By = Literal["position", "stakes", "game", "room", "month", "tournament"]

# With fewer chances than this, a figure near 50% may well be out by 18 points.
ENOUGH = 30


@dataclass(frozen=True, slots=True)
class Frequency:
    count: int
    chances: int

    @property
    def percent(self) -> Decimal | None:
        return round(Decimal(100 * self.count) / self.chances, 2) if self.chances else None

    @property
    def too_few(self) -> bool:
        return 0 < self.chances < ENOUGH


class Style(NamedTuple):
    """One player's played hands in one unit, or those of one group of them."""

    player: str
    # The position, stakes or whatever else the hands were split by.
    group: str | None
    hands: int
    winnings: Decimal
    unit: str
    bb_per_100: Decimal | None
    rake: Decimal
    vpip: Frequency
    pfr: Frequency
    three_bet: Frequency
    fold_to_three_bet: Frequency
    steal: Frequency
    cbet: Frequency
    wtsd: Frequency
    won_at_showdown: Frequency


class _Split(NamedTuple):
    # Given the column that has the position.
    keys: Callable[[ColumnElement[Any]], list[ColumnElement[Any]]]
    label: Callable[..., str | None] = lambda key=None: key
    order: Callable[..., Any] = lambda key=None: by_name(key or "")


# In the order that they act before the flop.
_POSITIONS = (*positions(30)[2:], "SB", "BB")
_MONTH = func.substr(WHEN, literal_column("1"), literal_column("7"))
_SPLITS: dict[str | None, _Split] = {
    None: _Split(lambda _: []),
    "position": _Split(
        lambda own: [own], order=lambda key: _POSITIONS.index(key) if key in _POSITIONS else 0
    ),
    "stakes": _Split(lambda _: stakes_of(plays), stakes_label, lambda *keys: keys),
    "game": _Split(lambda _: [plays.c.game]),
    "room": _Split(lambda _: [plays.c.room]),
    "month": _Split(lambda _: [_MONTH]),
    "tournament": _Split(
        lambda _: [tournaments.c.name, tournaments.c.date],
        lambda name, _: name,
        lambda name, date: (date is None, str(date), by_name(name)),
    ),
}


def stats(scope: Scope, by: By | None = None, limit: int | None = None) -> Iterator[Style]:
    """Players by how many hands they played, up to `limit` of them. It streams."""
    if by not in _SPLITS:
        raise unknown("split", str(by), filter(None, _SPLITS))
    split = _SPLITS[by]
    query = _query(scope, split)
    fields = query.selected_columns.keys()
    rows = (dict(zip(fields, row, strict=True)) for row in stream(scope, query))
    for _, own in islice(groupby(rows, itemgetter("player")), limit):
        found = []
        for row in own:
            keys = [row[name] for name in fields[: fields.index("player")]]
            style = _style(row, split.label(*keys))
            found.append(((money_first(style.unit), not style.group, split.order(*keys)), style))
        yield from (style for _, style in sorted(found, key=lambda each: each[0]))


def _query(scope: Scope, split: _Split) -> Select[*tuple[Any, ...]]:
    """From the sums where a player has them in a tournament, and else from the hands."""

    def has_sums(tournament_id: ColumnElement[int], player_id: ColumnElement[int]) -> Any:
        return exists().where(
            styles.c.tournament_id == tournament_id, styles.c.player_id == player_id
        )

    played = select(entries.c.tournament_id).join(tournaments).correlate(None)
    played = played.where(scope.tournaments, scope.of_player(entries.c.player_id))
    played = played.where(scope.of_unit(entries.c.unit), entries.c.rounds > 0)
    sums = styles.join(rounds, rounds.c.id == styles.c.round_id).join(plays)
    kept = _part(scope, split, sums, styles.c.player_id, styles.c.position, dict(styles.c.items()))
    read = _part(scope, split, SEATED, hands.c.player_id, seats.c.position, of_a_seat())
    without_sums = played.where(~has_sums(entries.c.tournament_id, entries.c.player_id))
    both = union_all(
        kept.where(styles.c.tournament_id.in_(played)),
        read.where(rounds.c.tournament_id.in_(without_sums)).where(
            ~has_sums(rounds.c.tournament_id, hands.c.player_id)
        ),
    ).subquery()
    own = both.c
    keys = [each for each in own if each.name.startswith("key")]
    line = scope.anonymous
    in_all = func.sum(func.sum(own.hands)).over(partition_by=line.id)
    last = [line.id.in_(line.names)] if line else []
    return (
        select(*keys, line.name.label("player"), own.unit, *summed(dict(own.items())))
        .add_columns(func.sum(own.blinds).label("blinds"), func.sum(own.blinded).label("blinded"))
        .join_from(both, players, players.c.id == own.player_id)
        .group_by(*line.key, own.unit, *keys)
        .order_by(*last, in_all.desc(), _by_code_point(scope, line.name))
    )


def _by_code_point(scope: Scope, name: ColumnElement[Any]) -> ColumnElement[Any]:
    """Order names alike on both engines, whatever the server's locale."""
    return name.collate("C") if scope.connection.dialect.name == "postgresql" else name


def _part(
    scope: Scope,
    split: _Split,
    source: FromClause,
    player_id: ColumnElement[int],
    position: ColumnElement[Any],
    totals: dict[str, ColumnElement[Any]],
) -> Select[*tuple[Any, ...]]:
    keys = split.keys(position)
    blinds = cast(totals["winnings"], Double) / func.nullif(rounds.c.big_blind, 0)
    blinded = case((rounds.c.big_blind > 0, totals["hands"]), else_=0)
    return (
        select(player_id, rounds.c.unit, *(key.label(f"key{at}") for at, key in enumerate(keys)))
        .add_columns(*summed({name: totals[name] for name in TOTALS}))
        .add_columns(func.sum(blinds).label("blinds"), func.sum(blinded).label("blinded"))
        .select_from(source.join(tournaments, tournaments.c.id == rounds.c.tournament_id))
        .where(scope.rounds, scope.of_unit(rounds.c.unit), scope.of_player(player_id))
        .group_by(player_id, rounds.c.unit, *keys)
    )


def _style(row: dict[str, Any], group: str | None) -> Style:
    blinded = row["blinded"]
    return Style(
        player=row["player"],
        group=group,
        hands=row["hands"],
        winnings=money.decimal(row["winnings"]),
        unit=row["unit"],
        # Adding nothing turns -0.00 into 0.00.
        bb_per_100=round(Decimal(100 * row["blinds"]) / blinded, 2) + 0 if blinded else None,
        rake=money.decimal(row["rake"]),
        **{name: Frequency(row[f"{name}_count"], row[f"{name}_chances"]) for name in FIGURES},
    )
