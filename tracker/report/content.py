"""All that a report can tell. Each fact is worked out when it is first asked for, and kept."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from decimal import Decimal
from functools import cached_property
from typing import TypeVar, cast

from sqlalchemy import Select, func, select

from tracker import names
from tracker.club.corrections import Amendment, amendments
from tracker.club.transfers import Transfer
from tracker.deals.running import has_histories, line_cautions
from tracker.deals.scan import PAGE, in_playing_order
from tracker.deals.totals import hands_by_unit, totals
from tracker.errors import TrackerError
from tracker.hands.stats import Style, playing_styles
from tracker.league.scoring import UNCHOSEN, Scoring
from tracker.matches import matches
from tracker.matches.versus import Meeting
from tracker.messages import Topic, joined, topic_of
from tracker.readers import FORMATS
from tracker.render.lines import FIRST_NAMED, Chart, Line
from tracker.render.table import Table
from tracker.report import tallies
from tracker.report.dues import Dues, charged_units, dues, earlier_debts
from tracker.report.events import Profile, ReportedTournament, events, profiles
from tracker.report.matchplay import Matchplay, RatingHistory, matchplay, rating_history
from tracker.report.tallies import (
    Crosstable,
    Dealt,
    ExpectedLines,
    Extremes,
    Form,
    Mark,
    Opponents,
    ScanTally,
    Strongest,
    StrongHand,
    Subject,
    WinningsLines,
)
from tracker.selection.scope import LEFT_OUT, Scope, incomplete_note
from tracker.standings.points import Points
from tracker.standings.standings import Standings, rank_players
from tracker.store import lookup
from tracker.store.journal import IN_FORCE
from tracker.store.schema import changes, source_tournaments, sources, tournaments

T = TypeVar("T", bound=ScanTally)

# Playing style is shown for the players with the most hands.
STYLED = 50
# The most hands that a quick report reads, for the players' form.
QUICK_HANDS = 5000


class NothingToReport(TrackerError):
    """Nobody has played in the selection."""


class Report:
    """What is told of a selection, whatever its units. It needs the scope's transaction open.

    Where someone is waiting, `is_quick` spares the table of standings a pass over many rounds.
    """

    def __init__(
        self,
        scope: Scope,
        scoring: Scoring = UNCHOSEN,
        *,
        title: str | None = None,
        by: str | None = None,
        house: str | None = None,
        gaps: bool = False,
        min_nights: int = 0,
        is_quick: bool = False,
    ) -> None:
        self.scope, self.house, self.gaps, self.is_quick = scope, house, gaps, is_quick
        self._scoring, self._title, self._by = scoring, title, by
        found = rank_players(scope, by, scoring, min_nights=min_nights)
        if not found.rows:
            raise NothingToReport(joined(" ", [scope.why_nothing(), *scope.cautions()]))
        # The unit that it leads with, where that is not the one that `standings` shows.
        self.chosen_unit = None
        if (unit := _most_played(scope, found)) != found.rows[0].unit:
            narrowed = scope.narrowed(unit=unit)
            if (other := rank_players(narrowed, by, scoring, min_nights=min_nights)).rows:
                scope, found, self.chosen_unit = narrowed, other, unit
        self.main = UnitReport(self, scope, found)
        self._parts = {self.main.unit: self.main}

    @cached_property
    def units(self) -> list[str]:
        """The units that were played for, from the main one."""
        others = [] if self.scope.unit else self.main.standings.units
        return list(dict.fromkeys([self.main.unit, *others]))

    @property
    def parts(self) -> list["UnitReport"]:
        return list(map(self.part, self.units))

    def part(self, unit: str) -> "UnitReport":
        """Give the part that tells of one of its `units`."""
        if unit not in self._parts:
            self._parts[unit] = self._further_part(self.scope.narrowed(unit=unit))
        return self._parts[unit]

    def _further_part(self, scope: Scope) -> "UnitReport":
        # Points have no unit: a table by them has them all, and other units add only their money.
        by, first = self._by, self.main.standings
        league = first.points if first.by == "points" else None
        if league:
            by = "winnings" if any(own.winnings is not None for own in totals(scope)) else "wins"
        found = rank_players(scope, by, self._scoring)
        # That this unit has nothing to score is no news beside another that has.
        if league or not found.points.scored:
            found = found._replace(points=found.points._replace(notes=[]))
        return UnitReport(self, scope, found, league)

    @cached_property
    def other_dues(self) -> dict[str, Dues]:
        """The money of the units that have no part, as they were only spent and not played for."""
        return {
            unit: dues(self.scope.narrowed(unit=unit), (), self.house, gaps=self.gaps)
            for unit in charged_units(self.scope, self.house)
            if unit not in self.units
        }

    @cached_property
    def dues(self) -> dict[str, Dues]:
        """The money of each unit in which anything can be owed."""
        every = {part.unit: part.dues for part in self.parts} | self.other_dues
        return {unit: own for unit, own in every.items() if own.apply}

    @cached_property
    def earlier_debts(self) -> dict[str, list[Transfer]]:
        return earlier_debts(self.scope, self.house, gaps=self.gaps)

    @cached_property
    def title(self) -> str:
        chosen = self.filters.get("player") or self.filters.get("tournament")
        if given := names.tidy(self._title or "") or chosen:
            return given
        played = {event.name for part in self.parts for event in part.events}
        if self.season and ("season" in self.filters or len(played) > 1):
            return season_words(self.season)
        return played.pop() if len(played) == 1 else "Standings"

    @cached_property
    def season(self) -> str | None:
        """The season that all of it is in, if there is one."""
        query = select(tournaments.c.season).where(tournaments.c.id.in_(_played(self.scope)))
        found = [season or "" for season in self.scope.connection.scalars(query.distinct())]
        return min(found) or None if len(set(map(names.fold, found))) == 1 else None

    @cached_property
    def filters(self) -> dict[str, str]:
        """The filters that were given, with names as they are stored, however they were typed."""
        scope = self.scope
        stored = {"player": scope.player, "unit": scope.unit, "season": self.season}
        if (name := scope.selection.tournament) is not None:
            stored["tournament"] = lookup.tournament(scope.connection, name).name
        given = asdict(scope.selection).items()
        return {key: stored.get(key) or str(value) for key, value in given if value is not None}

    @cached_property
    def sources(self) -> Table:
        return _sources(self.scope)

    @cached_property
    def notes(self) -> list[str]:
        """What the figures leave out, in whatever unit."""
        return [*self.scope.cautions(), *self.sources.notes]

    @property
    def every_note(self) -> list[str]:
        """Its notes and its parts', and why there is no plan of payments where the money is out."""
        own = (note for part in self.parts for note in (*part.notes, part.dues.obstacle))
        return list(dict.fromkeys(filter(None, (*self.notes, *own))))

    @cached_property
    def amendments(self) -> list[Amendment]:
        return amendments(self.scope)

    @cached_property
    def matchplay(self) -> Matchplay:
        return matchplay(self.scope)

    @cached_property
    def rated(self) -> RatingHistory | None:
        return rating_history(self.scope)


class UnitReport:
    """The part of a report that tells of one unit.

    `league` has the points of every unit, if the main part is ordered by them and this is another.
    """

    def __init__(
        self, report: Report, scope: Scope, standings: Standings, league: Points | None = None
    ) -> None:
        self.report, self._scope, self.standings = report, scope, standings
        self.unit = standings.rows[0].unit
        # The lines that add up a room's anonymous seats.
        self.anonymous = standings.anonymous
        # Whether its points are shown. They are not where the main part has those of every unit.
        self.has_points = league is None
        self._league = league or standings.points
        self._in_unit = scope.narrowed(unit=self.unit)
        self.subject = Subject(scope, self.unit, standings, has_histories(scope, self.unit))
        self._tallies: dict[type[ScanTally], ScanTally] = {}
        self._expected: set[type[ScanTally]] = set()

    @property
    def is_main(self) -> bool:
        return self is self.report.main

    @cached_property
    def has_begun(self) -> bool:
        """Whether anything was played. Before a cup's first match, nobody has a place."""
        found = self.standings
        has_totals = any(total.rounds for total in found.totals.values())
        return bool(has_totals or found.points.nights or self.rounds)

    def expect(self, kinds: Iterable[type[ScanTally]]) -> None:
        """Have these tallies filled along with the next that is needed, to save further passes."""
        self._expected.update(kinds)

    def _tally(self, kind: type[T]) -> T:
        if kind not in self._tallies:
            self._expected.add(kind)
            self._tallies |= tallies.fill(self.subject, self._expected.difference(self._tallies))
        return cast(T, self._tallies[kind])

    @cached_property
    def notes(self) -> list[str]:
        found = self.standings
        notes = found.points.notes + incomplete_note(sum(row.incomplete for row in found.rows))
        scores = (score for night in found.points.scored for score in night.scores.values())
        if any(score.finish.unit != self.unit for score in scores):
            notes.append(f"Points are from every unit, but these winnings are in {self.unit} only.")
        if any(row.player in found.anonymous for row in found.rows):
            notes.append("A room's anonymous seats are added up in one line.")
        return notes

    @cached_property
    def _rounds_by_kind(self) -> dict[str, Counter[str | None]]:
        found: dict[str, Counter[str | None]] = defaultdict(Counter)
        for kind, _, rules, _ in in_playing_order(self._scope, self.unit, PAGE):
            if kind != "night":
                found[kind].update(rules)
        return found

    @cached_property
    def rounds(self) -> Counter[str | None]:
        """How many rounds each rule set has."""
        return sum(self._rounds_by_kind.values(), Counter())

    @cached_property
    def has_rounds(self) -> bool:
        """Whether any rounds were played or dealt. A match is none."""
        return any(total.rounds > total.matches for total in self.standings.totals.values())

    @cached_property
    def _is_too_long(self) -> bool:
        totals = self.standings.totals.values()
        hands = sum(total.rounds - total.matches for total in totals)
        return self.report.is_quick and hands > QUICK_HANDS

    @cached_property
    def round_word(self) -> str:
        """What people call one of its rounds: a hand, if all are from hand histories."""
        has_matches = any(total.matches for total in self.standings.totals.values())
        if has_matches or not self.subject.has_played_hands:
            return "round"
        return (
            "hand" if self._is_too_long or list(self._rounds_by_kind) == ["recorded"] else "round"
        )

    @cached_property
    def events(self) -> list[ReportedTournament]:
        return events(self._scope, self.standings, self._league)

    @cached_property
    def profiles(self) -> list[Profile]:
        featured = set(self.subject.featured)
        return profiles((row for row in self.standings.rows if row.player in featured), self.events)

    @cached_property
    def dues(self) -> Dues:
        return dues(self._in_unit, self.standings.notes, self.report.house, gaps=self.report.gaps)

    @cached_property
    def form(self) -> dict[str, list[Mark]]:
        """Each player's last few results, of the kind that the table is ordered by."""
        found = self.standings
        if found.by == "points":
            marks = tallies.places_form(found.points)
        elif self._is_of_matches():
            marks = tallies.matches_form(matches.played(self._scope))
        else:
            marks = {} if self._is_too_long else self._tally(Form).marks()
        return {row.player: marks.get(row.player, []) for row in found.rows}

    def _is_of_matches(self) -> bool:
        if self.unit != self._scope.match_unit or self.has_rounds:
            return False
        return self.standings.by == "wins" or not self._tally(Form).scan.steps

    @cached_property
    def meetings(self) -> list[Meeting]:
        return self._tally(Crosstable).meetings()

    @cached_property
    def opponents(self) -> dict[str, list[Meeting]]:
        """Each player's records, from the opponent whom they met most."""
        found = defaultdict(list)
        every = self.meetings if self.subject.is_all_crossed else self._tally(Opponents).meetings()
        for meeting in sorted(every, key=lambda each: -each.record.met):
            found[meeting.player].append(meeting)
        return dict(found)

    @cached_property
    def _plain_charts(self) -> list[Chart]:
        """The charts that have anything to show, from that of the table's order."""
        found, charts = self.standings, [self._tally(WinningsLines).chart()]
        if self.has_points and found.points.scored:
            points = tallies.points_chart(found.points, self.subject.featured)
            charts.insert(0 if found.by == "points" else 1, points)
        return list(filter(tallies.moves, charts))

    @cached_property
    def charts(self) -> list[Chart]:
        """The charts, with expected winnings where hands were played, and the regulars first."""
        found, regulars = [], set(self.subject.regulars(FIRST_NAMED))
        for chart in self._plain_charts:
            if chart.unit:
                chart = self._tally(ExpectedLines).added_to(self._tally(WinningsLines).compared())
                chart = chart._replace(step=chart.step.replace("round", self.round_word))
            lines = sorted(chart.lines, key=lambda line: line.player not in regulars)
            found.append(chart._replace(lines=lines) if lines[FIRST_NAMED:] else chart)
        return found

    @cached_property
    def chart_notes(self) -> list[str]:
        if not self.subject.has_played_hands:
            return []
        notes = (note for note in line_cautions(self._in_unit) if note not in self.report.notes)
        found = [note for note in notes if topic_of(note) is Topic.HANDS_UNUSED]
        if self._in_unit.hides_expected:
            found.append("Expected winnings are left out: they would give away an unshown hand.")
        return found

    @cached_property
    def lines(self) -> dict[str, Line]:
        """Each player's line of the first chart."""
        return {line.player: line for chart in self._plain_charts[:1] for line in chart.lines}

    @cached_property
    def expected(self) -> dict[str, Decimal]:
        """Winnings with the luck of all-ins taken out, where that changes them."""
        return self._tally(ExpectedLines).by_player() if self.subject.has_played_hands else {}

    @cached_property
    def extremes(self) -> dict[str, tuple[Decimal | None, Decimal | None]]:
        return self._tally(Extremes).by_player()

    @cached_property
    def strongest(self) -> dict[str, list[StrongHand]]:
        return self._tally(Strongest).by_player()

    @cached_property
    def dealt(self) -> list[Dealt]:
        return tallies.dealt(self._tally(Strongest).scan.categories)

    @cached_property
    def styles(self) -> list[Style]:
        if not self.subject.has_played_hands:
            return []
        return list(playing_styles(self._in_unit, limit=STYLED))

    @cached_property
    def style_notes(self) -> list[str]:
        if not self.subject.has_played_hands:
            return []
        return [note for note in self._in_unit.cautions(LEFT_OUT) if note not in self.report.notes]


def _most_played(scope: Scope, found: Standings) -> str:
    """Choose the unit with the most rounds, unless the table is of nights, which count for more."""
    unit = found.rows[0].unit
    has_nights = found.points.scored or any(total.results for total in found.totals.values())
    if scope.unit or has_nights or not found.units[1:]:
        return unit
    hands = hands_by_unit(totals(scope))
    return max([unit, *hands], key=hands.__getitem__)


def season_words(season: str) -> str:
    return f"Season {season}" if season.isdigit() else season


def _played(scope: Scope) -> Select[int]:
    """Select the tournaments that the report is of."""
    own = scope.entries().c
    return select(own.tournament_id).where(scope.of_unit(own.unit))


def _sources(scope: Scope) -> Table:
    """List the files by their bare names, as a report is passed around."""
    chosen = _played(scope)
    linked = select(source_tournaments.c.source_id)
    used = IN_FORCE & sources.c.id.in_(linked.where(source_tournaments.c.tournament_id.in_(chosen)))
    query = select(sources.c.name, sources.c.format, sources.c.bad_lines)
    rows = [
        (name, format, None, True)
        if format not in FORMATS
        else (name.replace("\\", "/").rpartition("/")[2], format, bad or None, False)
        for name, format, bad in scope.connection.execute(query.where(used).order_by(sources.c.id))
    ]
    bad_lines = sum(row[2] or 0 for row in rows)
    note = f"Left out when the files were imported: {names.counted(bad_lines, 'bad line')}."
    notes = [note] if bad_lines else []
    if _left_out_whole(scope, select(sources.c.change_id).where(used)):
        notes.append("Bad files were left out whole when these were imported.")
    return Table(("file", "format", "left_out", "typed"), rows, notes, ["typed"])


def _left_out_whole(scope: Scope, import_ids: Select[int]) -> bool:
    """Whether one of these imports left out more lines than its sources account for."""
    in_sources = select(func.sum(sources.c.bad_lines)).where(
        sources.c.change_id == changes.c.id, sources.c.copy_of.is_(None)
    )
    query = select(changes.c.id).where(
        changes.c.id.in_(import_ids), changes.c.bad_lines > in_sources.scalar_subquery()
    )
    return scope.connection.execute(query).first() is not None
