"""Who beats whom: records, the crosstable, and what a pair has shared."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice, starmap
from typing import Annotated, Any, NamedTuple, Unpack

from sqlalchemy import BigInteger, Subquery, case, cast, func, select

from tracker import money
from tracker.answer import Answer, OneValue, columns_of
from tracker.deals.expected import WaitForExpected, not_worked_out, work_out_unless_many
from tracker.deals.scan import Roster, Scan, match_page
from tracker.deals.streams import ORDER, stream
from tracker.deals.totals import cautions, totals, units
from tracker.errors import TrackerError, about
from tracker.matches import ratings
from tracker.matches.matches import played
from tracker.matches.meetings import Meetings, Record
from tracker.messages import Command, Flag, Message, Topic
from tracker.names import counted
from tracker.operation import Limit, Offset, Option, query
from tracker.render.table import Cell, Column, Table, amount, unused
from tracker.render.text import width
from tracker.selection.filters import HandFilters, PairFilters, SharedFilters
from tracker.selection.scope import Scope
from tracker.standings.luck import PAIRED, compact, lead_words, paired
from tracker.standings.points import nights
from tracker.standings.refining import Refinements
from tracker.store import lookup
from tracker.store.schema import UNMET_NIGHTS, hands, rounds, tournaments
from tracker.transaction import Transaction

# A crosstable has at most this many players, and unless a screen says otherwise, is this wide.
_MOST_IN_A_GRID, _GRID_WIDTH = 16, 160
# People are shown at most this many records, as they are measured before they are printed.
MOST_RECORDS = 100_000

FROM_EVERYONE = (
    "Winnings are from everyone at the table while both played, and not only from each other."
)
UNEVEN = "Anonymous seats are added up, so they win a round when any of them does."
BY_NIGHTS = "Players who shared no round are compared by their places, or winnings, on each night."


Gain = Annotated[Decimal | None, Column(signed=True)]


class HeadToHead(NamedTuple):
    """A player's record against one opponent in one unit: by rounds, nights or matches."""

    player: str
    opponent: str
    rounds: int
    wins: int
    ties: int
    losses: int
    undecided: Annotated[int, Column(spare=3)]
    nights: int
    winnings: Gain
    unit: str
    win_rate: Annotated[Decimal | None, Column(spare=4)]
    win_rate_low: Decimal | None
    win_rate_high: Decimal | None
    per_round: Annotated[Decimal | None, Column(spare=1)]
    per_round_low: Decimal | None
    per_round_high: Decimal | None
    bb_100: Annotated[Decimal | None, Column(spare=2)]
    bb_100_low: Decimal | None
    bb_100_high: Decimal | None
    # "beyond chance", "within chance" or "too few".
    lead: str
    # In percent, that the player wins their next match. Only one pair that is asked for has it.
    chance: Decimal | None
    # Who is ahead: by money over played hands and cash games, else by wins. None if level.
    leader: str | None
    opponent_winnings: Gain
    # "rounds", "nights" or "matches". A pair's matches have a row of their own.
    met_in: str
    # As `bb_100`, with the luck of all-ins taken out.
    expected_bb_100: Annotated[Decimal | None, Column(spare=0)]
    expected_bb_100_low: Decimal | None
    expected_bb_100_high: Decimal | None
    # How many deals the two played more than once. Such hands are paired in the intervals on money.
    duplicate_deals: int


# The counts and the money, which people are shown as they are.
_COUNTS = HeadToHead._fields[: HeadToHead._fields.index("win_rate")]


class SharedRound(NamedTuple):
    """A hand, a deal or a match that two players shared."""

    tournament: Annotated[str, Column(wraps=20)]
    round: Annotated[int | None, Column(is_label=True)]
    winner: Annotated[str | None, Column(spare=2)]
    cards: Annotated[str | None, Column(spare=5)]
    opponent_cards: Annotated[str | None, Column(spare=4)]
    board: Annotated[str | None, Column(spare=3)]
    winnings: Gain
    opponent_winnings: Annotated[Decimal | None, Column(signed=True, spare=1)]
    unit: str | None
    outcome: Annotated[str | None, Column(detail=True)]
    opponent_outcome: Annotated[str | None, Column(detail=True)]
    score: str | None


class SharedNight(NamedTuple):
    """A night on which two players both have a result."""

    tournament: Annotated[str, Column(wraps=20)]
    date: dt.date | None
    place: int | None
    opponent_place: int | None
    winnings: Gain
    opponent_winnings: Annotated[Decimal | None, Column(signed=True, spare=1)]
    unit: str


class Comparison(NamedTuple):
    """Head-to-head records as people are shown them: tables and verdicts in turn, then notes."""

    blocks: list[Table | list[str]]
    notes: list[str]
    # Whether there are more rows than were asked for.
    is_cut: bool = False


class Meeting(NamedTuple):
    """Two players' record, with their names."""

    player: str
    opponent: str
    unit: str
    record: Record
    # Whether a side adds up a room's anonymous seats, which win more hands by being many.
    is_uneven: bool = False

    def cells(self) -> list[Cell]:
        met, wins, ties, losses, paid, winnings = self.record[1:7]
        is_nights = self.record.is_nights
        return [
            *(self.player, self.opponent, 0 if is_nights else met, wins, ties, losses),
            *(met - wins - ties - losses, met if is_nights else 0),
            *(amount(winnings) if paid else None, self.unit),
        ]

    def row(self, chance: Decimal | None = None) -> HeadToHead:
        counts: dict[str, Any] = dict(zip(_COUNTS, self.cells(), strict=True))
        return HeadToHead(
            **counts,
            **self.record.rates.cells(),
            lead=self.record.verdict,
            chance=chance,
            leader=self.leader,
            opponent_winnings=self.opponent_winnings,
            met_in=self.record.of,
        )

    @property
    def leader(self) -> str | None:
        if self.is_uneven or not self.record.margin:
            return None
        return self.player if self.record.margin > 0 else self.opponent

    @property
    def opponent_winnings(self) -> Decimal | None:
        return amount(self.record.opponent_winnings) if self.record.compared else None

    def words(self) -> str:
        """Say who is ahead, and whether luck could account for it."""
        if self.is_uneven:
            return UNEVEN
        if self.leader is None:
            return f"{self.player} and {self.opponent} are level."
        record, turn = self.record, 1 if self.leader == self.player else -1
        first, second = (self.player, self.opponent)[::turn]
        if not record.is_by_money:
            noun = "night" if record.is_nights else "match" if record.is_matches else "round"
            decided = counted(
                record.wins + record.losses, f"decided {noun}", f"decided {record.of}"
            )
            return lead_words(first, second, record.verdict, decided)
        played = counted(record.compared, "night" if record.is_nights else "hand")
        more, less = (
            f"{'lost' if net < 0 else 'won'} {money.shown(abs(net), self.unit)}"
            for net in (record.own_winnings, record.opponent_winnings)[::turn]
        )
        verdict = lead_words(first, second, record.verdict, played + paired(record.refined.deals))
        return f"{verdict} {first} {more}, and {second} {less}."


def pair_of(scope: Scope, one: str, other: str) -> tuple[Any, Any]:
    first = lookup.player(scope.connection, one)
    with about("opponent"):
        second = lookup.player(scope.connection, other)
    if first.id == second.id:
        raise TrackerError(f"{one} and {other} are one player; name two.", field="opponent")
    return first, second


def meetings(scope: Scope, pair: Sequence[Any] = ()) -> Iterator[Meeting]:
    """List records by unit, from the biggest winner down. A `pair` keeps only the first's."""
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
        roster = Roster([each.player_id for each in field], lines)
        counts = Meetings(roster, rows, Refinements(scope, unit, by_opponent=True))
        for page in chain(Scan(scope, unit), [match_page(scope, unit)]):
            counts.add(page)
        for one, other, record in counts:
            is_uneven = field[one].player_id in lines or field[other].player_id in lines
            yield Meeting(field[one].player, field[other].player, unit, record, is_uneven)


def records(found: Iterable[Meeting]) -> Table:
    """Lay out every column, as a stream."""
    return Answer(HeadToHead, map(Meeting.row, found), absent=["chance"]).table()


def records_for_people(found: Sequence[Meeting]) -> Table:
    """Lay out the counts, and each rate in one cell with its interval."""
    rates = compact([meeting.record.rates for meeting in found])
    columns = (*_COUNTS[:2], "met_in", *_COUNTS[2:], *rates)
    rows = [
        (*each[:2], each.record.of, *each.cells()[2:], *more)
        for each, *more in zip(found, *rates.values(), strict=True)
    ]
    idle = unused(columns, rows, "rounds", "undecided", "nights")
    if not any(each.record.is_matches for each in found):
        idle.append("met_in")
    if _are_unpaid(found):
        idle.append("unit")
    return Table(columns, rows, (), idle, columns_of(HeadToHead))


def winnings_notes(found: Iterable[Meeting]) -> list[str]:
    """Say whom the winnings are from, unless each pair's gain is just the other's loss."""
    has_others = any(each.record.winnings + each.record.opponent_winnings for each in found)
    return [FROM_EVERYONE] if has_others else []


def paired_notes(found: Iterable[Meeting]) -> list[str]:
    return [PAIRED] if any(each.record.refined.deals for each in found) else []


def _are_unpaid(found: Sequence[Meeting]) -> bool:
    return not any(each.record.paid or each.record.is_nights for each in found)


def score(record: Record) -> str:
    """Write the margin where money decides; else wins and losses, and any ties."""
    if record.is_by_money:
        return f"{money.decimal(record.margin):+,}" if record.margin else "0"
    return f"{record.wins:,}-{record.losses:,}" + (f"-{record.ties:,}" if record.ties else "")


def legend(found: Sequence[Meeting]) -> str:
    """Say how to read the cells of a crosstable."""
    meanings = {
        False: "A cell such as 3-1 is the row's wins-losses, then any ties.",
        True: "A cell such as +20 is how much more the row won than the column, from everyone at"
        " the table, while both played.",
    }
    used = sorted({each.record.is_by_money for each in found})
    return " ".join([*(meanings[each] for each in used), "* marks a lead beyond chance."])


def crosstables(found: Sequence[Meeting]) -> dict[str, list[Meeting]]:
    """Part records by unit, and matches from all else. Each part is under a name for it."""
    parts: dict[tuple[str, bool], list[Meeting]] = {}
    for each in found:
        parts.setdefault((each.unit, each.record.is_matches), []).append(each)
    has_matches, has_units = any(key[1] for key in parts), len({key[0] for key in parts}) > 1

    def name(part: list[Meeting]) -> str:
        of = " and ".join(sorted({each.record.of for each in part}))
        if not has_matches:
            return part[0].unit
        return f"{of} for {part[0].unit}" if has_units and of != "matches" else of

    return {name(part): part for part in parts.values()}


def grid(name: str, found: Sequence[Meeting]) -> Table:
    """Lay out one of the `crosstables`. A star marks a lead that is more than chance."""
    names = list(dict.fromkeys(each.player for each in found))
    cells = {
        (each.player, each.opponent): score(each.record)
        + "*" * (each.record.verdict == "beyond chance" and not each.is_uneven)
        for each in found
    }
    rows = [(one, *(cells.get((one, other), ".") for other in names)) for one in names]
    return Table((f"({name})", *names), rows)


def _side(scope: Scope, player_id: int) -> Subquery:
    """Select a player's rounds, each once: a ladder may hold many of their hands."""
    own = hands.c
    # `win` is the last of the outcomes in the alphabet, and a ladder has no tie.
    outcome = func.max(own.outcome).label("outcome")
    held = func.nullif(func.max(scope.visible(own.cards)), "")
    cards = case((func.count() == 1, held)).label("cards")
    winnings = cast(func.sum(own.winnings), BigInteger).label("winnings")
    seats = select(own.round_id, cards, outcome, winnings).where(own.player_id == player_id)
    return seats.group_by(own.round_id).subquery()


def _shared_rounds(scope: Scope, pair: Sequence[Any], limit: int | None) -> Answer[SharedRound]:
    one, other = (_side(scope, each.id) for each in pair)
    both = (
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
        for row in stream(scope, both)
    )
    every = islice(chain(rows, _shared_matches(scope, pair)), limit)
    return Answer(SharedRound, map(SharedRound._make, every))


def _shared_matches(scope: Scope, pair: Sequence[Any]) -> Iterator[tuple[Cell, ...]]:
    """List a pair's matches as shared rounds that have no cards or money."""
    if scope.match_unit is None or scope.unit not in (None, scope.match_unit):
        return
    ends = {pair[0].name: ("win", "loss"), pair[1].name: ("loss", "win"), None: ("tie", "tie")}
    for each in played(scope, pair=[player.id for player in pair]):
        if not each.by_cards:
            yield (each.tournament, None, each.winner, *[None] * 6, *ends[each.winner], each.score)


def _shared_nights(scope: Scope, pair: Sequence[Any], limit: int | None) -> Answer[SharedNight]:
    rows: list[tuple[Cell, ...]] = []
    unmet = set(scope.connection.scalars(UNMET_NIGHTS))
    for night in (night for night in nights(scope) if night.id not in unmet):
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
    return Answer(SharedNight, map(SharedNight._make, rows[:limit]))


Opponent = Annotated[str | None, Option("Only against this player.", "NAME")]
First = Annotated[str, Option("A player.", "A")]
Second = Annotated[str, Option("Their opponent.", "B")]


@query
def versus(
    tx: Transaction,
    *,
    opponent: Opponent = None,
    expected: WaitForExpected = False,
    limit: Limit = None,
    offset: Offset = 0,
    **filters: Unpack[HandFilters],
) -> Answer[HeadToHead]:
    """Show head-to-head records: the crosstable, or one pair's.

    Over played hands and cash games, the one who won more money leads. Over deals and matches,
    the one with more wins does. Players who shared no round are compared night by night, and
    matches have a record of their own. For two players who have ratings, it also gives the
    chance that A wins their next match.

    Example:
      tracker versus "Player 1" "Player 2" --limit 10
    """
    scope, pair = _selected(tx, opponent, filters)
    cautioned = [*cautions(scope), *not_worked_out(work_out_unless_many(scope, wait=expected))]
    page = slice(offset, None if limit is None else offset + limit)
    if not pair:
        rows = map(Meeting.row, islice(meetings(scope), page.start, page.stop))
        return Answer(HeadToHead, rows, cautioned, scope.why_nothing(), absent=["chance"])
    found = list(meetings(scope, pair))
    odds = ratings.chance(scope, pair[0].name, pair[1].name)
    news = [*_verdicts(found, odds), *([] if found else [_not_met(pair)])]
    notes = [*(Message(line, topic=Topic.CAPTION) for line in news), *cautioned]
    return Answer(HeadToHead, [each.row(odds and odds.percent) for each in found[page]], notes)


def _selected(
    tx: Transaction, opponent: str | None, filters: Mapping[str, Any]
) -> tuple[Scope, Sequence[Any]]:
    """Look up the filters and, if there is an opponent, the pair."""
    if opponent is None:
        return tx.scope(filters), ()
    if filters.get("player") is None:
        raise TrackerError("An opponent needs a player; name both.", field="opponent")
    # The opponent may be one anonymous seat, so the seats are not added up.
    tx.for_people = False
    scope = tx.scope(filters)
    return scope, pair_of(scope, filters["player"], opponent)


def _verdicts(found: Sequence[Meeting], odds: ratings.Chance | None) -> list[str]:
    """Say who of a pair leads in each record, and who is likely to win their next match."""
    parts = crosstables(found).items()
    words = [f"In {name}: {each.words()}" if found[1:] else each.words() for name, (each,) in parts]
    return [*words, *winnings_notes(found), *paired_notes(found), *([odds.words] if odds else [])]


def _not_met(pair: Sequence[Any]) -> str:
    return f"{pair[0].name} and {pair[1].name} have not met in this selection."


@query
def shared(
    tx: Transaction,
    player: First,
    opponent: Second,
    *,
    limit: Limit = None,
    offset: Offset = 0,
    **filters: Unpack[SharedFilters],
) -> Answer[SharedRound] | Answer[SharedNight]:
    """List the rounds that two players shared or, if there are none, their nights."""
    scope, pair = _selected(tx, opponent, {**filters, "player": player})
    found = list(meetings(scope, pair))
    kinds = {meeting.record.is_nights for meeting in found}
    notes: list[str] = [] if kinds else [Message(_not_met(pair), topic=Topic.CAPTION)]
    if len(kinds) > 1 and any(meeting.record.is_matches for meeting in found):
        notes.append(Message("These are their matches; ", Command("results"), " has the nights."))
    elif len(kinds) > 1:
        which = "These are their rounds. For their nights, choose those with "
        notes.append(Message(which, Flag("unit"), "."))
    listed = _shared_nights if kinds == {True} else _shared_rounds
    answer = listed(scope, pair, limit and limit + offset).after(offset)
    return replace(answer, notes=[*notes, *cautions(scope)])


@query
def chance(
    tx: Transaction, first: First, second: Second, **filters: Unpack[PairFilters]
) -> OneValue[Decimal | None]:
    """Give the percent chance that the first wins a match, or None unless both have a rating."""
    scope = tx.scope(filters)
    one, other = pair_of(scope, first, second)
    odds = ratings.chance(scope, one.name, other.name)
    return OneValue(odds and odds.percent, scope.cautions())


@query
def comparison(
    tx: Transaction,
    *,
    opponent: Opponent = None,
    only_shared: bool = False,
    expected: WaitForExpected = False,
    limit: Limit = None,
    offset: Offset = 0,
    most: int | None = None,
    room_for_grid: int = _GRID_WIDTH,
    **filters: Unpack[HandFilters],
) -> Comparison:
    """Lay the records out for people. With no `limit`, a list is cut after `most` rows."""
    scope, pair = _selected(tx, opponent, filters)
    pending = 0 if only_shared else work_out_unless_many(scope, wait=expected)
    if pair:
        shown = _compare_pair(scope, pair, only_shared, limit, offset, most)
    else:
        is_whole = limit is None and not offset and scope.player_id is None
        rest = islice(meetings(scope), offset, None if limit is None else offset + limit)
        found = list(islice(rest, limit or (2000 if most else MOST_RECORDS) + 1))
        shown = _compare_field(found, limit or most or MOST_RECORDS, room_for_grid * is_whole)
        if not found:
            shown.notes.append(scope.why_nothing())
        elif limit is None and [len(names) for names in _fields(found)] == [2]:
            shown.notes.append(found[0].words())
        elif any(meeting.is_uneven for meeting in found):
            shown.notes.append(UNEVEN)
    shown.notes.extend([*cautions(scope), *not_worked_out(pending)])
    return shown


def _fields(found: Sequence[Meeting]) -> list[set[str]]:
    """Name the players in each crosstable."""
    return [{name for each in part for name in each[:2]} for part in crosstables(found).values()]


def _compare_field(found: Sequence[Meeting], most: int, room_for_grid: int) -> Comparison:
    """Lay out a crosstable for each unit if they fit, and else one list."""
    if not found:
        return Comparison([], [])
    fields = _fields(found)
    notes = [BY_NIGHTS] if any(meeting.record.is_nights for meeting in found) else []
    notes += paired_notes(found)
    fits = sum(max(8, width(name)) + 2 for name in max(fields, key=len)) <= room_for_grid
    if fits and 2 < max(map(len, fields)) <= _MOST_IN_A_GRID:
        return Comparison([*starmap(grid, crosstables(found).items())], [legend(found), *notes])
    table = records_for_people(found[:most])
    return Comparison([table], [*winnings_notes(found), *notes], len(found) > most)


def _compare_pair(
    scope: Scope,
    pair: Sequence[Any],
    only_shared: bool,
    limit: int | None,
    offset: int,
    most: int | None,
) -> Comparison:
    """Lay out a pair's record, who leads, and what they shared."""
    found = list(meetings(scope, pair))
    blocks: list[Table | list[str]] = []
    if found and not only_shared:
        blocks.append(records_for_people(found))
    if not only_shared:
        words = _verdicts(found, ratings.chance(scope, pair[0].name, pair[1].name))
        blocks += [words] if words else []
    count = most if limit is None else limit
    for is_nights in sorted({meeting.record.is_nights for meeting in found}):
        listed = _shared_nights if is_nights else _shared_rounds
        blocks.append(listed(scope, pair, count and count + offset).after(offset).table())
    met = sum(meeting.record.met for meeting in found)
    is_cut = limit is None and most is not None and met > most + offset
    return Comparison(blocks, [] if found else [_not_met(pair)], is_cut)
