"""The one list of a report's sections, and the tables that several formats show alike.

A format has a function for each section that it can show, by the section's id. `shown` puts those
in order.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from tracker.answer import Answer
from tracker.club.house import Taking
from tracker.messages import Topic, topic_of
from tracker.render.table import Table, unused
from tracker.report import sentences
from tracker.report.content import Report, UnitReport
from tracker.report.dues import Dues
from tracker.report.events import PlayerResult, ReportedTournament
from tracker.report.tallies import (
    Crosstable,
    ExpectedLines,
    Extremes,
    Form,
    Opponents,
    ScanTally,
    Strongest,
    WinningsLines,
)

Writer = TypeVar("Writer")


class Section(NamedTuple):
    id: str
    title: str
    # What it may need of a pass over the hands, so that one pass can serve all the sections shown.
    tallies: tuple[type[ScanTally], ...] = ()
    # Whether each unit has its own. One that belongs to no unit is shown once, with the main unit.
    is_per_unit: bool = True


SECTIONS = (
    Section("standings", "Standings", (Form,)),
    Section("brackets", "Brackets", is_per_unit=False),
    Section("luck", "Skill or luck"),
    Section("progress", "Progress", (WinningsLines, ExpectedLines)),
    Section("ratings", "Ratings", is_per_unit=False),
    Section("versus", "Head to head", (Crosstable,)),
    Section("results", "Results"),
    Section("matches", "Matches", is_per_unit=False),
    Section("corrections", "Corrections", is_per_unit=False),
    Section("payments", "Who pays whom"),
    Section("house", "The house"),
    Section(
        "players",
        "Players",
        (WinningsLines, ExpectedLines, Crosstable, Opponents, Extremes, Strongest),
    ),
    Section("style", "Playing style"),
    Section("hands", "Hands dealt", (Strongest,)),
)


def shown(part: UnitReport, writers: Mapping[str, Writer]) -> list[tuple[Section, Writer]]:
    """List in order the sections of a part that a format can show, each with its writer."""
    chosen = [s for s in SECTIONS if s.id in writers and (s.is_per_unit or part.is_main)]
    part.expect(kind for section in chosen for kind in section.tallies)
    return [(section, writers[section.id]) for section in chosen]


# The latest tournaments, and about so many of their results; then the rows of any other table.
_EVENTS, _RESULTS, _ROWS = 200, 4000, 200
_ALL = "A report as .xlsx has them all."
_PROVISIONAL = "A provisional rating rests on too few recent games, and comes after the others."


def listed(part: UnitReport) -> tuple[list[ReportedTournament], int, str]:
    """Choose the tournaments to list, latest first, how many results of each, and a note on cuts.

    Rounds are not listed where the standings or a bracket already tell all of them.
    """
    drawn = {each.name for each in part.report.matchplay.draws}
    events = [e for e in part.events if e.is_night or (part.events[1:] and e.name not in drawn)]
    shown = events[::-1][:_EVENTS]
    is_short = sum(len(each.results) for each in shown) <= _RESULTS
    most = _RESULTS if is_short else _RESULTS // len(shown)
    cuts = [f"the latest {len(shown)} of {len(events):,}"] if len(shown) < len(events) else []
    if any(each.results[most:] for each in shown):
        cuts.append(f"the first {most:,} players of each")
    return shown, most, f"These are {' and '.join(cuts)}. {_ALL}" if cuts else ""


def event_table(event: ReportedTournament, most: int) -> Table:
    rows = event.results[:most]
    return Answer(
        PlayerResult, rows, hidden=unused(PlayerResult._fields, rows, "incomplete", "dropped")
    ).table()


def house(dues: Dues) -> Table:
    """List the house's takings, latest first."""
    rows = dues.house[::-1]
    is_dated_by_name = all(each.tournament == str(each.date) for each in rows)
    idle = ["unit", "tournament"] if is_dated_by_name else ["unit"]
    return Table(Taking._fields, rows[:_ROWS], _cut("latest", len(rows)), idle)


def amendments(report: Report) -> Table:
    rows = [(each.player, each.tournament, each.change, each.why) for each in report.amendments]
    columns = ("player", "tournament", "change", "why")
    return Table(columns, rows[::-1][:_ROWS], _cut("latest", len(rows)))


def latest_matches(report: Report) -> Table:
    """List the latest matches, unless brackets show them all."""
    matches, drawn = report.matchplay.latest, {each.name for each in report.matchplay.draws}
    played_in = {each.tournament for each in matches}
    rows = []
    for match in matches if played_in - drawn else ():
        one, verb, other, score = sentences.outcome(match)
        rows.append((one, verb, other, score or None, match.date, match.tournament))
    is_told = len(played_in) == 1 or all(each.tournament == str(each.date) for each in matches)
    columns = ("first", "result", "second", "score", "date", "tournament")
    return Table(columns, rows, [sentences.matches_note(report)], ["tournament"] if is_told else [])


def ratings(report: Report) -> Table:
    assert report.rated
    table, rows = report.rated.table, list(report.rated.table.rows)
    notes = [
        "Glicko-2 ratings start at 1500, and come from matches and from places on nights. The"
        " deviation is how far one may be out, and change is over the player’s last day of play.",
        *(n for n in table.notes if n not in report.notes and topic_of(n) is not Topic.CAPTION),
        *([_PROVISIONAL] if any(row[-1] for row in rows) else []),
        *_cut("first", len(rows)),
    ]
    shown = [(*row[:-1], "yes" if row[-1] else None) for row in rows[:_ROWS]]
    return Table(table.columns, shown, notes, styles=table.styles)


def _cut(which: str, count: int) -> list[str]:
    return [f"These are the {which} {_ROWS} of {count:,}. {_ALL}"] if count > _ROWS else []
