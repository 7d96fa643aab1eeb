"""Who beats whom: records, the crosstable, and what a pair has shared."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Subquery, case, cast, func, select

from tracker import money
from tracker.deals.scan import Roster, Scan, match_page
from tracker.deals.streams import ORDER, stream
from tracker.deals.totals import totals, units
from tracker.errors import TrackerError
from tracker.matches.matches import played
from tracker.matches.meetings import Meetings, Record
from tracker.names import counted
from tracker.render.table import Cell, Table, amount, unused
from tracker.selection.scope import Scope
from tracker.standings.luck import RATE_COLUMNS, compact, lead_words
from tracker.standings.points import nights
from tracker.store import lookup
from tracker.store.schema import hands, rounds, tournaments

COLUMNS = ("player", "opponent", "rounds", "wins", "ties", "losses", "undecided", "nights")
COLUMNS_WITH_MONEY = (*COLUMNS, "winnings", "unit")

FROM_EVERYONE = (
    "Winnings are from everyone at the table while both played, and not only from each other."
)
UNEVEN = "Anonymous seats are added up, so they win a round when any of them does."
BY_NIGHTS = "Players who shared no round are compared by their places, or winnings, on each night."


class Meeting(NamedTuple):
    player: str
    opponent: str
    unit: str
    record: Record
    # Whether a side adds up a room's anonymous seats, which win more hands by being many.
    is_uneven: bool = False

    def cells(self) -> list[Cell]:
        is_nights, met, wins, ties, losses, paid, winnings = self.record[:7]
        return [
            *(self.player, self.opponent, 0 if is_nights else met, wins, ties, losses),
            *(met - wins - ties - losses, met if is_nights else 0),
            *(amount(winnings) if paid else None, self.unit),
        ]

    @property
    def leader(self) -> str | None:
        if self.is_uneven or not self.record.margin:
            return None
        return self.player if self.record.margin > 0 else self.opponent

    @property
    def opponent_winnings(self) -> Decimal | None:
        return amount(self.record.opponent_winnings) if self.record.compared else None

    def words(self) -> str:
        """Who is ahead, and whether luck could account for it."""
        if self.is_uneven:
            return UNEVEN
        if self.leader is None:
            return f"{self.player} and {self.opponent} are level."
        record, turn = self.record, 1 if self.leader == self.player else -1
        first, second = (self.player, self.opponent)[::turn]
        if not record.is_by_money:
            noun = "decided night" if record.is_nights else "decided round"
            decided = counted(record.wins + record.losses, noun)
            return lead_words(first, second, record.verdict, decided)
        played = counted(record.compared, "night" if record.is_nights else "hand")
        more, less = (
            f"{'lost' if net < 0 else 'won'} {money.shown(abs(net), self.unit)}"
            for net in (record.own_winnings, record.opponent_winnings)[::turn]
        )
        verdict = lead_words(first, second, record.verdict, played)
        return f"{verdict} {first} {more}, and {second} {less}."


def pair_of(scope: Scope, one: str, other: str) -> tuple[Any, Any]:
    first, second = (lookup.player(scope.connection, name) for name in (one, other))
    if first.id == second.id:
        raise TrackerError(f"{one} and {other} are one player; name two.")
    return first, second


def meetings(scope: Scope, pair: Sequence[Any] = ()) -> Iterator[Meeting]:
    """Unit by unit, from the biggest winner down; with a `pair`, only the first's record."""
    everything = [each for each in totals(scope, everyone=True) if scope.unit in (None, each.unit)]
    chosen = [each for each in everything if not pair or each.player_id in (p.id for p in pair)]
    wanted = pair[0].id if pair else scope.player_id
    lines = scope.anonymous.lines
    for unit in units(chosen):
        field = [each for each in chosen if each.unit == unit]
        field.sort(key=lambda each: -(each.winnings or 0))
        rows = [at for at, each in enumerate(field) if wanted in (None, each.player_id)]
        if not rows or len(field) < 2:
            continue
        counts = Meetings(Roster([each.player_id for each in field], lines), rows)
        for page in chain(Scan(scope, unit), [match_page(scope, unit)]):
            counts.add(page)
        for one, other, record in counts:
            is_uneven = field[one].player_id in lines or field[other].player_id in lines
            yield Meeting(field[one].player, field[other].player, unit, record, is_uneven)


def records(found: Iterable[Meeting]) -> Table:
    """Every column, as a stream."""
    rows = (
        (
            *(*each.cells(), *each.record.rates.cells()),
            *(each.record.verdict, each.leader, each.opponent_winnings),
        )
        for each in found
    )
    return Table((*COLUMNS_WITH_MONEY, *RATE_COLUMNS, "lead", "leader", "opponent_winnings"), rows)


def with_chance(table: Table, percent: Decimal | None) -> Table:
    # Programs know `chance` by where it stands, so newer columns come after it.
    at = table.columns.index("lead") + 1
    rows = ((*row[:at], percent, *row[at:]) for row in table.rows)
    return Table((*table.columns[:at], "chance", *table.columns[at:]), rows)


def records_for_people(found: Sequence[Meeting]) -> Table:
    rates = compact([each.record.rates for each in found])
    rows = [(*each.cells(), *more) for each, *more in zip(found, *rates.values(), strict=True)]
    idle = unused(COLUMNS, rows, "rounds", "undecided", "nights") + ["unit"] * _are_matches(found)
    return Table((*COLUMNS_WITH_MONEY, *rates), rows, (), idle)


def winnings_notes(found: Iterable[Meeting]) -> list[str]:
    """Say whom the winnings are from, unless each pair's gain is just the other's loss."""
    has_others = any(each.record.winnings + each.record.opponent_winnings for each in found)
    return [FROM_EVERYONE] if has_others else []


def _are_matches(found: Sequence[Meeting]) -> bool:
    return not any(each.record.paid or each.record.is_nights for each in found)


def score(record: Record) -> str:
    """Write the margin where money decides; else wins and losses, and any ties."""
    if record.is_by_money:
        return f"{money.decimal(record.margin):+,}" if record.margin else "0"
    counts = (record.wins, record.losses, *[record.ties] * bool(record.ties))
    return "-".join(f"{count:,}" for count in counts)


def legend(found: Sequence[Meeting]) -> str:
    """Say how to read the cells of a crosstable."""
    meanings = {
        False: "A cell such as 3-1 is the row's wins-losses, then any ties.",
        True: "A cell such as +20 is how much more the row won than the column, from everyone at"
        " the table, while both played.",
    }
    used = sorted({each.record.is_by_money for each in found})
    return " ".join([*(meanings[each] for each in used), "* marks a lead beyond chance."])


def grid(found: Sequence[Meeting]) -> Table:
    """One unit's crosstable. A star marks a lead that is more than chance."""
    names = list(dict.fromkeys(each.player for each in found))
    cells = {
        (each.player, each.opponent): score(each.record)
        + "*" * (each.record.verdict == "beyond chance" and not each.is_uneven)
        for each in found
    }
    rows = [(one, *(cells.get((one, other), ".") for other in names)) for one in names]
    return Table(("player" if _are_matches(found) else f"({found[0].unit})", *names), rows)


def _side(player_id: int) -> Subquery:
    """A player's rounds, each once: a ladder may hold many of their hands."""
    own = hands.c
    # `win` is the last of the outcomes in the alphabet, and a ladder has no tie.
    outcome = func.max(own.outcome).label("outcome")
    cards = case((func.count() == 1, func.nullif(func.max(own.cards), ""))).label("cards")
    winnings = cast(func.sum(own.winnings), BigInteger).label("winnings")
    query = select(own.round_id, cards, outcome, winnings).where(own.player_id == player_id)
    return query.group_by(own.round_id).subquery()


def shared_rounds(scope: Scope, pair: Sequence[Any], limit: int | None) -> Table:
    one, other = (_side(each.id) for each in pair)
    query = (
        select(tournaments.c.name, rounds.c.number, one.c.outcome, other.c.outcome)
        .add_columns(one.c.cards, other.c.cards, rounds.c.board, one.c.winnings, other.c.winnings)
        .add_columns(rounds.c.unit)
        .select_from(rounds.join(tournaments))
        .join(one, one.c.round_id == rounds.c.id)
        .join(other, other.c.round_id == rounds.c.id)
        .where(scope.rounds, scope.of_unit(rounds.c.unit))
        .order_by(*ORDER)
        .limit(limit)
    )
    winner = {("win", "loss"): pair[0].name, ("loss", "win"): pair[1].name}
    rows = (
        (*row[:2], winner.get(row[2:4]), *row[4:7], *map(amount, row[7:9]), row[9], *row[2:4], None)
        for row in stream(scope, query)
    )
    shown = ("tournament", "round", "winner", "cards", "opponent_cards", "board", "winnings")
    details = ("outcome", "opponent_outcome")
    both = islice(chain(rows, _shared_matches(scope, pair)), limit)
    return Table((*shown, "opponent_winnings", "unit", *details, "score"), both, (), details)


def _shared_matches(scope: Scope, pair: Sequence[Any]) -> Iterator[tuple[Cell, ...]]:
    """As rows of `shared_rounds`, with no cards or money."""
    if scope.match_unit is None or scope.unit not in (None, scope.match_unit):
        return
    ends = {pair[0].name: ("win", "loss"), pair[1].name: ("loss", "win"), None: ("tie", "tie")}
    for each in played(scope, pair=[player.id for player in pair]):
        if not each.by_cards:
            yield (each.tournament, None, each.winner, *[None] * 6, *ends[each.winner], each.score)


def shared_nights(scope: Scope, pair: Sequence[Any], limit: int | None) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for night in nights(scope):
        for unit in dict.fromkeys(each.unit for each in night.finishes):
            sides = [
                [each for each in night.finishes if (each.player, each.unit) == (player.name, unit)]
                for player in pair
            ]
            if all(sides) and scope.unit in (None, unit):
                places = [min(filter(None, (f.place for f in own)), default=None) for own in sides]
                known = [[f.winnings for f in own if f.winnings is not None] for own in sides]
                nets = [amount(sum(each)) if each else None for each in known]
                rows.append((night.tournament, night.date, *places, *nets, unit))
    columns = ("tournament", "date", "place", "opponent_place", "winnings", "opponent_winnings")
    return Table((*columns, "unit"), rows[:limit])
