"""Playing style: how often a player takes each kind of chance, and what they win."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, islice
from operator import itemgetter
from typing import Annotated, Any, Literal, NamedTuple, Unpack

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
from tracker.answer import Answer
from tracker.deals.expected import (
    WaitForExpected,
    all_in_luck,
    not_worked_out,
    work_out_unless_many,
)
from tracker.deals.streams import WHEN, stream
from tracker.deals.totals import by_name, money_first
from tracker.messages import Message
from tracker.operation import Limit, Offset, Option, query
from tracker.play.hand import positions
from tracker.play.style import FIGURES
from tracker.render.table import Cell, Column, Table
from tracker.selection.filters import HandFilters
from tracker.selection.rooms import IN_A_TOURNAMENT, stakes_label, stakes_of
from tracker.selection.scope import LEFT_OUT, Scope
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
from tracker.transaction import Transaction

By = Literal["position", "stakes", "game", "room", "month", "tournament"]

# With fewer chances than this, a figure near 50% may well be out by 18 points.
ENOUGH = 30
_TOO_FEW = f"* rests on fewer than {ENOUGH} chances."
_MONEY = ("hands", "winnings", "expected", "unit", "bb_per_100", "rake")
_PARTS = ("", "_count", "_chances")
_SIGNED = dict.fromkeys(("winnings", "expected", "bb_per_100"), Column(signed=True))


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
    four_bet: Frequency
    fold_to_cbet: Frequency
    aggression: Frequency
    # The winnings with the luck of all-ins taken out. None if too many are yet to be worked out.
    expected: Decimal | None


class _Grouping(NamedTuple):
    # Given the column that has the position.
    keys: Callable[[ColumnElement[Any]], list[ColumnElement[Any]]]
    label: Callable[..., str | None] = lambda key=None: key
    order: Callable[..., Any] = lambda key=None: by_name(key or "")


# In the order that they act before the flop.
_POSITIONS = (*positions(30)[2:], "SB", "BB")
_MONTH = func.substr(WHEN, literal_column("1"), literal_column("7"))
_SPLITS: dict[str | None, _Grouping] = {
    None: _Grouping(lambda _: []),
    "position": _Grouping(
        lambda own: [own], order=lambda key: _POSITIONS.index(key) if key in _POSITIONS else 0
    ),
    # A tournament's blinds rise as it goes, and are no stakes.
    "stakes": _Grouping(
        lambda _: [case((~IN_A_TOURNAMENT, key)) for key in stakes_of(plays)],
        lambda *keys: "tournament" if keys[0] is None else stakes_label(*keys),
        lambda *keys: (keys[0] is None, keys),
    ),
    "game": _Grouping(lambda _: [plays.c.game]),
    "room": _Grouping(lambda _: [plays.c.room]),
    "month": _Grouping(lambda _: [_MONTH]),
    "tournament": _Grouping(
        lambda _: [tournaments.c.name, tournaments.c.date],
        lambda name, _: name,
        lambda name, date: (date is None, str(date), by_name(name)),
    ),
}


@query
def stats(
    tx: Transaction,
    *,
    by: Annotated[By | None, Option("Split each player's hands.")] = None,
    expected: WaitForExpected = False,
    limit: Annotated[Limit, Option("Only the first N players.", "N", bounds=(0, 10**12))] = None,
    offset: Offset = 0,
    **filters: Unpack[HandFilters],
) -> Answer[Style]:
    """Show playing style, from hand histories.

    Each figure comes with its count and its chances, and is marked if those are too few.

    Example:
      tracker stats
      tracker stats Ada --by position --game holdem
    """
    scope = tx.scope(filters)
    notes = scope.cautions(LEFT_OUT)
    notes += not_worked_out(work_out_unless_many(scope, wait=expected))
    why = Message("Playing style comes from hand histories. ", scope.why_nothing("None is stored."))
    found = playing_styles(scope, by, limit, offset)
    return Answer(
        Style,
        found,
        notes,
        None if notes or limit == 0 else why,
        for_people=lambda _: in_two_lines(list(found), by, notes),
        for_programs=lambda _: in_full(found, by)._replace(notes=notes),
    )


def playing_styles(
    scope: Scope, by: By | None = None, limit: int | None = None, offset: int = 0
) -> Iterator[Style]:
    """Stream players' styles, from the most hands down. `limit` and `offset` count players."""
    split = _SPLITS[by]
    summed_up = _query(scope, split)
    fields = summed_up.selected_columns.keys()
    due = _due(scope, split)
    last = None if limit is None else offset + limit
    rows = (dict(zip(fields, row, strict=True)) for row in stream(scope, summed_up))
    for _, own in islice(groupby(rows, itemgetter("player")), offset, last):
        found = []
        for row in own:
            keys = [row[name] for name in fields[: fields.index("player")]]
            owed = None if due is None else due[row["player"], row["unit"], *keys]
            style = _style(row, split.label(*keys), owed)
            found.append(((money_first(style.unit), not style.group, split.order(*keys)), style))
        yield from (style for _, style in sorted(found, key=lambda each: each[0]))


def _due(scope: Scope, split: _Grouping) -> Counter[tuple[Any, ...]] | None:
    """Add up what all-ins were due beyond what they won, by player, unit and the split's keys."""
    luck = all_in_luck(scope, scope.anonymous.name, rounds.c.unit, *split.keys(seats.c.position))
    due: Counter[tuple[Any, ...]] = Counter()
    for each in luck.seats or ():
        due[each.keys] += each.expected - each.winnings
    return None if luck.seats is None else due


def _query(scope: Scope, split: _Grouping) -> Select[*tuple[Any, ...]]:
    """Add up a player's stored sums for a tournament, or their hands where there are none."""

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
    split: _Grouping,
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


def _style(row: dict[str, Any], group: str | None, due: int | None) -> Style:
    blinded = row["blinded"]
    return Style(
        player=row["player"],
        group=group,
        hands=row["hands"],
        winnings=money.decimal(row["winnings"]),
        expected=None if due is None else money.decimal(row["winnings"] + due),
        unit=row["unit"],
        # Adding nothing turns -0.00 into 0.00.
        bb_per_100=round(Decimal(100 * row["blinds"]) / blinded, 2) + 0 if blinded else None,
        rake=money.decimal(row["rake"]),
        **{name: Frequency(row[f"{name}_count"], row[f"{name}_chances"]) for name in FIGURES},
    )


def in_full(found: Iterable[Style], by: By | None) -> Table:
    """Lay styles out for a program, with three columns for each figure."""
    columns = [name for name in _columns(by) if name != "expected"]
    figures = [name for name in Style._fields if name in FIGURES]
    columns += [name + part for name in figures for part in _PARTS]
    # Programs may know a column by where it stands, so later ones are added after `too_few`.
    columns.insert(columns.index("four_bet"), "too_few")
    columns.append("expected")
    rows = (itemgetter(*columns)(_cells(style, by)) for style in found)
    return Table(columns, rows, styles=_SIGNED)


def _cells(style: Style, by: By | None) -> dict[str, Cell]:
    cells = dict(zip(_columns(by), _head(style, by), strict=True))
    for name, each in zip(FIGURES, _figures(style), strict=True):
        values = each.percent, each.count, each.chances
        cells.update(zip((name + part for part in _PARTS), values, strict=True))
    too_few = " ".join(name for name in FIGURES if getattr(style, name).too_few)
    return cells | {"too_few": too_few or None}


def in_two_lines(found: Sequence[Style], by: By | None, notes: Sequence[str] = ()) -> Table:
    """Lay styles out for people. A figure that no one had a chance at is left out."""
    rows = [row for style in found for row in _two_lines(_head(style, by), _figures(style))]
    return Table((*_columns(by), *FIGURES), rows, [*_notes(found), *notes], _idle(found), _SIGNED)


def by_figure(style: Style) -> list[Table]:
    """Lay one player's style out for people: their money, and then a row for each figure."""
    figures: list[Sequence[Cell]] = [
        (name, _percent(each), each.count, each.chances, "*" if each.too_few else None)
        for name, each in zip(FIGURES, _figures(style), strict=True)
        if each.chances
    ]
    return [
        Table(_columns(None), [_head(style, None)], details=_idle([style]), styles=_SIGNED),
        Table(("figure", "percent", "count", "chances", "too_few"), figures, _notes([style])),
    ]


def in_parts(found: Sequence[Style], by: By | None) -> list[Table]:
    """Lay styles out for a narrow screen: the money, and the play before and after the flop."""
    columns, heads = _columns(by), [_head(style, by) for style in found]
    tables = [Table(columns, heads, details=_idle(found), styles=_SIGNED)]
    # The later tables repeat only what tells their rows apart.
    keys = [columns.index(name) for name in ("player", by, "unit") if name]
    keys = [at for at in keys if len({head[at] for head in heads}) > 1]
    names = list(FIGURES)
    flop = names.index("cbet")
    for part in (slice(flop), slice(flop, None)):
        rows = [
            row
            for style, head in zip(found, heads, strict=True)
            if any(each.chances for each in _figures(style)[part])
            for row in _two_lines([head[at] for at in keys], _figures(style)[part])
        ]
        if rows:
            tables.append(Table([*(columns[at] for at in keys), *names[part]], rows))
    return [*tables[:-1], tables[-1]._replace(notes=_notes(found))]


def _notes(found: Sequence[Style]) -> list[str]:
    return [_TOO_FEW] if any(f.too_few for style in found for f in _figures(style)) else []


def _idle(found: Sequence[Style]) -> list[str]:
    idle = [] if any(style.rake for style in found) else ["rake"]
    return idle + ([] if any(style.expected is not None for style in found) else ["expected"])


def _two_lines(head: Sequence[Cell], figures: Sequence[Frequency]) -> Iterator[list[Cell]]:
    """Write percentages, and under each its count and chances."""
    yield [*head, *(f"{_percent(f)}%{'*' * f.too_few}" if f.chances else None for f in figures)]
    if any(each.chances for each in figures):
        counts = (f"{each.count}/{each.chances}" if each.chances else None for each in figures)
        yield [*[None] * len(head), *counts]


def _percent(figure: Frequency) -> Decimal:
    return round(Decimal(100 * figure.count) / figure.chances, 1)


def _columns(by: By | None) -> list[str]:
    return ["player", by, *_MONEY] if by else ["player", *_MONEY]


def _head(style: Style, by: By | None) -> list[Cell]:
    group = [style.group] if by else []
    return [style.player, *group, *(getattr(style, name) for name in _MONEY)]


def _figures(style: Style) -> list[Frequency]:
    return [getattr(style, name) for name in FIGURES]
