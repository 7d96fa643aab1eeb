"""What a report tells of one unit."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tracker import money
from tracker.deals.curves import Curves, PlayedCurves, step_name
from tracker.deals.running import AS_THEY_FELL, has_histories, line_cautions
from tracker.deals.scan import Roster, Scan, match_page
from tracker.hands.stats import Style, playing_styles
from tracker.matches import matches
from tracker.matches.meetings import Meetings
from tracker.matches.versus import Meeting
from tracker.render.lines import Chart
from tracker.report.content.cards import Dealt, Strongest, dealt
from tracker.report.content.dues import Dues, dues
from tracker.report.content.events import Event, events
from tracker.report.content.form import Extremes, Form, Mark, matches_form, places_form
from tracker.report.content.profiles import Profile, by_player
from tracker.report.content.progress import moves, points_chart
from tracker.selection.scope import LEFT_OUT, Scope, incomplete_note
from tracker.standings import luck
from tracker.standings.points import Points
from tracker.standings.standings import Standings

# A crosstable holds the first few players. Of a crowd, only the first have a section and a line.
CROSSED, CROWD, OF_A_CROWD = 16, 600, 100
# Playing style is shown for those with the most hands.
STYLED = 50


class Choices(NamedTuple):
    """What was asked for, besides the selection and its scoring."""

    house: str | None = None
    gaps: bool = False
    # These two take time, and not every kind of report shows them.
    expected: bool = False
    ratings: bool = False


class Part(NamedTuple):
    unit: str
    standings: Standings
    # Whether its points are shown. They are not where another part has those of every unit.
    has_points: bool
    notes: list[str]
    rates: dict[str, luck.Rates]
    lead: luck.Lead | None
    form: dict[str, list[Mark]]
    charts: list[Chart]
    chart_notes: list[str]
    meetings: list[Meeting]
    events: list[Event]
    dues: Dues
    profiles: list[Profile]
    styles: list[Style]
    style_notes: list[str]
    dealt: list[Dealt]
    # By rule set.
    rounds: Counter[str | None]

    @property
    def anonymous(self) -> Sequence[str]:
        """The lines that add up a room's anonymous seats."""
        return self.standings.anonymous


def part(scope: Scope, found: Standings, choices: Choices, league: Points | None = None) -> Part:
    """All that needs the hands is taken from one pass over them.

    `league` has the points of every unit, if an earlier part is ordered by them.
    """
    unit, rows = found.rows[0].unit, [r for r in found.rows if r.player not in found.anonymous]
    in_unit = scope.narrowed(unit=unit)
    featured = rows if len(rows) <= CROWD else rows[:OF_A_CROWD]
    names, everyone = [row.player for row in featured], [row.player for row in rows]
    roster = _roster(found, names)
    if scope.player_id is None:
        crossed = names[:CROSSED]
        meetings = Meetings(_roster(found, crossed), range(len(crossed)))
    else:
        crossed = [name for name in found.totals if name not in found.anonymous]
        meetings = Meetings(_roster(found, crossed), [crossed.index(names[0])])
    curves, extremes, strongest = Curves(roster), Extremes(roster), Strongest(roster)
    form, beside = Form(_roster(found, everyone)), None
    is_played = has_histories(scope, unit)
    if is_played and choices.expected:
        in_unit.work_out_all_ins(scope.rounds)
        beside = PlayedCurves(in_unit, roster)
    scan = Scan(scope, unit, cards=True)
    for page in scan:
        curves.add(page.step, page.player, page.winnings)
        for each in (meetings, form, extremes, strongest):
            each.add(page)
        if beside:
            beside.add(page)
    meetings.add(match_page(scope, unit))
    winnings = Chart("winnings", unit, step_name(scan), curves.lines(names, scan.steps))
    charts = [winnings._replace(labels=scan.labels())]
    if league is None and found.points.scored:
        charts.insert(0 if found.by == "points" else 1, points_chart(found.points, names))
    lines = {line.player: line for chart in [*filter(moves, charts)][:1] for line in chart.lines}
    expected = {}
    if beside and moves(winnings):
        charts = [c if c.unit is None else beside.added_to(c, names, scan.steps) for c in charts]
        expected = {e.player: money.decimal(int(e.totals[-1])) for c in charts for e in c.expected}
    played, rates = events(scope, found, league or found.points), found.rates
    results, hands = by_player(played), strongest.hands(scope, scan.rounds)
    marks = dict(zip(everyone, form.marks(), strict=True))
    if found.by == "points":
        marks = places_form(found.points)
    elif unit == scope.match_unit and not scan.rounds and (found.by == "wins" or not scan.steps):
        marks = matches_form(matches.played(scope))
    return Part(
        unit=unit,
        standings=found,
        has_points=league is None,
        notes=_notes(found, unit),
        rates=rates,
        lead=found.lead,
        form={name: marks.get(name, []) for name in (row.player for row in found.rows)},
        charts=list(filter(moves, charts)),
        chart_notes=[n for n in line_cautions(in_unit) if n.startswith(AS_THEY_FELL)]
        if beside
        else [],
        meetings=[Meeting(crossed[a], crossed[b], unit, record) for a, b, record in meetings],
        events=played,
        dues=dues(in_unit, found, choices.house, gaps=choices.gaps),
        profiles=[
            Profile(
                standing=row,
                line=lines.get(row.player),
                played=results[row.player],
                extremes=extremes[at],
                strongest=hands[at],
                expected=expected.get(row.player),
            )
            for at, row in enumerate(featured)
        ],
        styles=list(playing_styles(in_unit, limit=STYLED)) if is_played else [],
        style_notes=[n for n in in_unit.cautions(LEFT_OUT) if n not in scope.cautions()]
        if is_played
        else [],
        dealt=dealt(scan.categories),
        rounds=scan.rounds,
    )


def _roster(found: Standings, names: list[str]) -> Roster:
    return Roster([found.totals[name].player_id for name in names])


def _notes(found: Standings, unit: str) -> list[str]:
    notes = found.points.notes + incomplete_note(sum(row.incomplete for row in found.rows))
    scores = (score for each in found.points.scored for score in each.scores.values())
    if any(score.finish.unit != unit for score in scores):
        notes.append(f"Points are from every unit, but these winnings are in {unit} only.")
    if any(row.player in found.anonymous for row in found.rows):
        notes.append("A room's anonymous seats are added up in one line.")
    return notes
