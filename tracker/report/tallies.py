"""What a report adds up from a pass over the rounds and nights, and the chart of points."""

import datetime as dt
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, zip_longest
from typing import Literal, NamedTuple

import numpy as np
from sqlalchemy import bindparam, func, select

from tracker import money
from tracker.deals.curves import Curves, PlayedCurves, big_blinds, step_name
from tracker.deals.scan import ABSENT, LOSS, OPEN, TIE, WIN, Ints, Page, Roster, Scan, match_page
from tracker.league.table import dropped
from tracker.matches.matches import Match
from tracker.matches.meetings import Meetings
from tracker.matches.versus import Meeting
from tracker.render.lines import Chart
from tracker.render.table import amount
from tracker.rules import rule_set
from tracker.rules.odds import ODDS
from tracker.selection.scope import Scope
from tracker.standings.points import Points
from tracker.standings.refining import Refinements
from tracker.standings.standings import Standings
from tracker.store.schema import boards, hands, rounds, tournaments

# A crosstable holds the first few players. Of a crowd, only the first have a section and a line.
CROSSED, CROWD, OF_A_CROWD = 16, 600, 100
# The players among whom each one's opponents are found.
_OPPOSED = 200
BIG_BLINDS = "big blinds"


@dataclass(frozen=True)
class Subject:
    """What is tallied: the play of one unit, for the players of its standings."""

    scope: Scope
    unit: str
    standings: Standings
    # Whether some of its rounds are from hand histories.
    has_played_hands: bool

    @property
    def listed(self) -> list[str]:
        """The players who have a row, from the top. Anonymous seats are no player."""
        found = self.standings
        return [row.player for row in found.rows if row.player not in found.anonymous]

    @property
    def featured(self) -> list[str]:
        """The players who get a section and a line in the charts."""
        names = self.listed
        if len(names) <= CROWD:
            return names
        regulars = set(self.regulars(OF_A_CROWD))
        return [name for name in names if name in regulars]

    def regulars(self, count: int) -> list[str]:
        """List the first players of the table, but pass over those who played little.

        Little is under a quarter of what anyone played. Points already reward those who come.
        """
        names, totals = self.listed, self.standings.totals
        if self.standings.by == "points" or not names[count:]:
            return names[:count]
        played = {name: totals[name].rounds + totals[name].results for name in names}
        enough = max(played.values()) / 4
        return sorted(names, key=lambda name: -min(played[name], enough))[:count]

    @property
    def is_all_crossed(self) -> bool:
        """Whether the crosstable has every record of every player who has a section."""
        return self.scope.player_id is not None or not self.listed[CROSSED:]

    @cached_property
    def has_mixed_stakes(self) -> bool:
        """Whether it is all hands, most of which have a big blind, and those differ in size."""
        totals = self.standings.totals.values()
        if not self.has_played_hands or any(each.results for each in totals):
            return False
        blind = rounds.c.big_blind
        query = select(func.min(blind) < func.max(blind)).join_from(rounds, tournaments)
        query = query.where(self.scope.rounds, rounds.c.unit == self.unit, blind > 0)
        is_blinded = 2 * sum(each.blinded for each in totals) > sum(each.rounds for each in totals)
        return is_blinded and bool(self.scope.connection.scalar(query))

    def roster(self, names: list[str]) -> Roster:
        return Roster([self.standings.totals[name].player_id for name in names])


class ScanTally(ABC):
    """Something that is added up from every round and night, a page at a time."""

    needs_cards = False
    # The pass that filled it, once that is over.
    scan: Scan

    @abstractmethod
    def __init__(self, subject: Subject) -> None: ...

    @abstractmethod
    def add(self, page: Page) -> None: ...


def fill(subject: Subject, kinds: Iterable[type[ScanTally]]) -> dict[type[ScanTally], ScanTally]:
    """Fill a tally of each kind, all in one pass."""
    tallies = {kind: kind(subject) for kind in kinds}
    scan = Scan(subject.scope, subject.unit, cards=any(kind.needs_cards for kind in tallies))
    for page in scan:
        for tally in tallies.values():
            tally.add(page)
    for tally in tallies.values():
        tally.scan = scan
    return tallies


class Crosstable(ScanTally):
    """The records among the first players, or one selected player's against everyone."""

    most = CROSSED

    def __init__(self, subject: Subject) -> None:
        found, self.unit = subject.standings, subject.unit
        if subject.scope.player_id is None:
            self.names = subject.regulars(self.most)
            whose: Sequence[int] = range(len(self.names))
        else:
            self.names = [name for name in found.totals if name not in found.anonymous]
            whose = [self.names.index(subject.featured[0])]
        refinements = Refinements(subject.scope, self.unit, by_opponent=True)
        self._meetings = Meetings(subject.roster(self.names), whose, refinements)

    def add(self, page: Page) -> None:
        self._meetings.add(page)

    def meetings(self) -> list[Meeting]:
        """Add the matches, which no pass holds, and list the records."""
        self._meetings.add(match_page(self.scan.scope, self.unit))
        names = self.names
        return [Meeting(names[a], names[b], self.unit, record) for a, b, record in self._meetings]


class Opponents(Crosstable):
    """The records among many more players, where the crosstable does not have them all."""

    most = _OPPOSED

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._is_needed = not subject.is_all_crossed

    def add(self, page: Page) -> None:
        if self._is_needed:
            super().add(page)


class WinningsLines(ScanTally):
    """Each player's running total of winnings."""

    def __init__(self, subject: Subject) -> None:
        self.names = subject.featured
        self._curves = Curves(subject.roster(self.names))
        self._in_blinds = Curves(self._curves.roster) if subject.has_mixed_stakes else None

    def add(self, page: Page) -> None:
        self._curves.add(page.step, page.player, page.winnings)
        if self._in_blinds:
            self._in_blinds.add(page.step, page.player, big_blinds(page, page.winnings))

    def compared(self) -> Chart:
        """Chart mixed stakes in big blinds, as the biggest game would flatten all the others."""
        if not self._in_blinds:
            return self.chart()
        lines = self._in_blinds.lines(self.names, self.scan.steps)
        return self.chart()._replace(unit=BIG_BLINDS, lines=lines)

    def chart(self) -> Chart:
        scan = self.scan
        lines = self._curves.lines(self.names, scan.steps)
        return Chart("winnings", scan.unit, step_name(scan), lines, scan.labels())


class ExpectedLines(ScanTally):
    """The running totals of played hands with the luck of all-ins taken out."""

    def __init__(self, subject: Subject) -> None:
        self.names, self._curves = subject.featured, None
        self._subject = subject
        in_unit = subject.scope.narrowed(unit=subject.unit)
        if subject.has_played_hands and not in_unit.hides_expected:
            in_unit.work_out_all_ins(subject.scope.rounds)
            self._curves = PlayedCurves(in_unit, subject.roster(self.names))

    def add(self, page: Page) -> None:
        if self._curves:
            self._curves.add(page, in_blinds=self._subject.has_mixed_stakes)

    def by_player(self) -> dict[str, Decimal]:
        """Give the expected winnings, in the unit, of those for whom they differ."""
        if (curves := self._curves) is None:
            return {}
        pairs = enumerate(zip(self.names, curves.expected.tolist(), strict=False))
        return {name: money.decimal(due) for at, (name, due) in pairs if at in curves.lucky}

    def added_to(self, chart: Chart) -> Chart:
        return self._curves.added_to(chart, self.names, self.scan.steps) if self._curves else chart


def points_chart(league: Points, names: list[str]) -> Chart:
    """Chart the points that count, so that each line ends at the figure in the table."""
    scored, index = league.scored, {name: at for at, name in enumerate(names)}
    left_out = dropped(scored)
    earned: list[dict[str, Decimal]] = [
        {
            name: score.points * ((each.night.id, name) not in left_out)
            for name, score in each.scores.items()
            if name in index
        }
        for each in scored
    ]
    for each in league.adjustments:
        if each.player in index:
            # With the last night on or before its day.
            before = sum(
                (s.night.date or dt.date.max) <= (each.date or dt.date.max) for s in scored
            )
            night = earned[max(0, before - 1)]
            night[each.player] = night.get(each.player, 0) + each.points
    gains = [
        (step, index[name], round(points * 100))
        for step, night in enumerate(earned, start=1)
        for name, points in night.items()
    ]
    curves = Curves(Roster(range(len(names))))
    curves.add(*np.array(gains, np.int64).reshape(-1, 3).T)
    labels = [str(each.night.date or each.night.tournament) for each in scored]
    return Chart("points", None, "nights", curves.lines(names, len(scored)), labels)


def moves(chart: Chart) -> bool:
    """Whether a chart has anything to show."""
    return any(each.steps[-1] > 1 and each.totals.any() for each in chart.lines)


RECENT = 5


class Mark(NamedTuple):
    """A round's `W`, `T` or `L`; or a night's place, else its `+`, `-` or `0`."""

    text: str
    mood: Literal["win", "up", "level", "down"]


_ROUNDS = {WIN: Mark("W", "win"), TIE: Mark("T", "level"), LOSS: Mark("L", "down")}


class Form(ScanTally):
    """How each player's last few rounds and nights went."""

    def __init__(self, subject: Subject) -> None:
        self.names = subject.listed
        self.roster = subject.roster(self.names)
        # Rows of player, whether it was a night, finish and winnings.
        self._last = np.zeros((4, 0), np.int64)

    def add(self, page: Page) -> None:
        seats = self.roster.seated(page.seats)
        is_night = np.full_like(seats.player, page.is_nights)
        new = np.array([seats.player, is_night, seats.finish, seats.winnings])
        is_known = (seats.finish != OPEN) | (seats.winnings != ABSENT)
        every = np.concatenate([self._last, new[:, is_known]], axis=1)
        order = np.argsort(every[0], kind="stable")
        player = np.append(every[0][order], [-1] * RECENT)
        self._last = every[:, order[player[:-RECENT] != player[RECENT:]]]

    def marks(self) -> dict[str, list[Mark]]:
        """List each player's marks, oldest first."""
        found: list[list[Mark]] = [[] for _ in self.roster.ids]
        for player, is_night, finish, winnings in self._last.T.tolist():
            found[player].append(_night(finish, winnings) if is_night else _ROUNDS[finish])
        return dict(zip(self.names, found, strict=True))


def places_form(league: Points) -> dict[str, list[Mark]]:
    """List each player's last places on the nights that earn them."""
    found: dict[str, list[Mark]] = defaultdict(list)
    for each in reversed(league.scored):
        for player, score in each.scores.items():
            finish = score.finish
            if finish.place and len(found[player]) < RECENT:
                found[player].insert(0, _night(finish.place, finish.winnings or 0))
    return found


def matches_form(played: Iterable[Match]) -> dict[str, list[Mark]]:
    found: dict[str, list[Mark]] = {}
    for match in played:
        for player in (match.first, match.second):
            end = TIE if match.winner is None else WIN if match.winner == player else LOSS
            found[player] = [*found.get(player, ()), _ROUNDS[end]][-RECENT:]
    return found


def _night(place: int, winnings: int) -> Mark:
    if place:
        return Mark(str(place), "win" if place == 1 else "up" if winnings > 0 else "level")
    if winnings:
        return Mark("+", "up") if winnings > 0 else Mark("-", "down")
    return Mark("0", "level")


class Extremes(ScanTally):
    """The most that each player won, and lost, with one hand."""

    def __init__(self, subject: Subject) -> None:
        self.names = subject.featured
        self.roster = roster = subject.roster(self.names)
        # The last place takes those who are not on the roster.
        self._won, self._lost = np.zeros((2, len(roster) + 1), np.int64)

    def add(self, page: Page) -> None:
        if not page.is_nights:
            player = self.roster.index(page.player)
            np.maximum.at(self._won, player, page.winnings)
            np.minimum.at(self._lost, player, page.winnings)

    def by_player(self) -> dict[str, tuple[Decimal | None, Decimal | None]]:
        pairs = zip(self.names, self._won.tolist(), self._lost.tolist(), strict=False)
        return {name: (amount(won or None), amount(lost or None)) for name, won, lost in pairs}


STRONGEST = 3


class StrongHand(NamedTuple):
    cards: str
    board: str
    words: str
    rules: str
    tournament: str
    round: int
    outcome: str | None


class Strongest(ScanTally):
    """Each player's strongest hands. Keys compare only within a rule set, so each has a list."""

    needs_cards = True

    def __init__(self, subject: Subject) -> None:
        self.names = subject.featured
        self.roster = subject.roster(self.names)
        # Rows of player, rank key, round and seat; by player, and from the strongest down.
        self._best: dict[str, Ints] = {}

    def add(self, page: Page) -> None:
        for rules, round_id, seat, player_id, key in page.ranked:
            best = self._best.get(rules, np.zeros((4, 0), np.int64))
            # Few hands beat a player's third best, and only those are sorted.
            bar = np.full(len(self.roster) + 1, ABSENT)
            bar[-1] = -ABSENT
            third = best[:, _rank(best[0]) == STRONGEST - 1]
            bar[third[0]] = third[1]
            player = self.roster.index(player_id)
            beats = np.flatnonzero(key > bar[player])
            new = np.array([each[beats] for each in (player, key, round_id, seat)])
            best = np.concatenate([best, new], axis=1)
            best = best[:, np.lexsort((best[3], best[2], -best[1], best[0]))]
            self._best[rules] = best[:, _rank(best[0]) < STRONGEST]

    def by_player(self) -> dict[str, list[StrongHand]]:
        """List each player's best of each rule set in turn, from the most played one."""
        scope, played = self.scan.scope, self.scan.rounds
        query = (
            select(hands.c.cards, rounds.c.board, tournaments.c.name, rounds.c.number)
            .add_columns(hands.c.outcome)
            .select_from(hands.join(rounds).join(tournaments))
            .where(hands.c.round_id == bindparam("round"), hands.c.seat == bindparam("seat"))
        )

        def held(rules: str, key: int, round_id: int, seat: int) -> StrongHand:
            row = scope.connection.execute(query, {"round": round_id, "seat": seat}).one()
            board = (*boards(row.board), "")[0]
            return StrongHand(row.cards, board, rule_set(rules).describe(key), rules, *row[2:])

        games = sorted(self._best.items(), key=lambda each: (-played[each[0]], each[0]))
        found = {}
        for player, name in enumerate(self.names):
            lists = [[(r, *e) for e in best[1:, best[0] == player].T.tolist()] for r, best in games]
            in_turn = [each for each in chain(*zip_longest(*lists)) if each]
            found[name] = [held(*each) for each in in_turn[:STRONGEST]]
        return found


def _rank(players: Ints) -> Ints:
    """Count, for each item of a sorted list, how many before it are the same player's."""
    return np.arange(len(players)) - np.searchsorted(players, players)


class Category(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]
    share: float
    odds: float | None


class Dealt(NamedTuple):
    rules: str
    hands: int
    # From strong to weak.
    categories: list[Category]
    # The deal that the odds are for, where they are known.
    deal: str | None
    # Whether only the hands that got to the end, with their cards known, can be counted.
    is_partial: bool


def dealt(counts: dict[str, Counter[str]]) -> list[Dealt]:
    found = []
    for rules, seen in sorted(counts.items(), key=lambda each: (-each[1].total(), each[0])):
        odds, names = ODDS.get(rules), rule_set(rules).categories
        chances = [ways / sum(odds.ways) for ways in odds.ways] if odds else [None] * len(names)
        categories = [
            Category(name, seen[name], seen[name] / seen.total(), chance)
            for name, chance in zip(names, chances, strict=True)
            if seen[name] or chance
        ]
        is_partial = not odds or not odds.is_dealt_whole
        found.append(Dealt(rules, seen.total(), categories[::-1], odds and odds.deal, is_partial))
    return found
