"""A report's sections as tables for reading, which the page and Markdown share."""

from tracker.club.house import Taking
from tracker.render.table import Table, unused
from tracker.report.content import Report
from tracker.report.content.dues import Dues
from tracker.report.content.events import Event, Result
from tracker.report.content.part import Part
from tracker.report.formats.sentences import matches_note, outcome

# The latest tournaments, and about so many of their results; then the rows of any other table.
_EVENTS, _RESULTS, _ROWS = 200, 4000, 200
_ALL = "A report as .xlsx has them all."


def listed(report: Report, part: Part) -> tuple[list[Event], int, str]:
    """The tournaments to list, latest first; how many results of each; and what that leaves out.

    Rounds are not listed where the standings or a bracket already tell all of them.
    """
    drawn = {each.name for each in report.matchplay.draws}
    events = [e for e in part.events if e.is_night or (part.events[1:] and e.name not in drawn)]
    shown = events[::-1][:_EVENTS]
    is_short = sum(len(each.results) for each in shown) <= _RESULTS
    most = _RESULTS if is_short else _RESULTS // len(shown)
    cuts = [f"the latest {len(shown)} of {len(events):,}"] * (len(shown) < len(events))
    cuts += [f"the first {most:,} players of each"] * any(e.results[most:] for e in shown)
    return shown, most, f"These are {' and '.join(cuts)}. {_ALL}" if cuts else ""


def event_table(event: Event, most: int) -> Table:
    rows = event.results[:most]
    return Table(Result._fields, rows, (), unused(Result._fields, rows, "incomplete", "dropped"))


def house(dues: Dues) -> Table:
    """The latest first."""
    rows = dues.house[::-1]
    is_dated_by_name = all(each.tournament == str(each.date) for each in rows)
    idle = ["unit", *["tournament"] * is_dated_by_name]
    return Table(Taking._fields, rows[:_ROWS], _cut("latest", len(rows)), idle)


def amendments(report: Report) -> Table:
    rows = [(each.player, each.tournament, each.change, each.why) for each in report.amendments]
    columns = ("player", "tournament", "change", "why")
    return Table(columns, rows[::-1][:_ROWS], _cut("latest", len(rows)))


def latest_matches(report: Report) -> Table:
    """No rows where brackets show them all."""
    matches, drawn = report.matchplay.latest, {each.name for each in report.matchplay.draws}
    played_in = {each.tournament for each in matches}
    rows = []
    for match in matches if played_in - drawn else ():
        one, verb, other, score = outcome(match)
        rows.append((one, verb, other, score or None, match.date, match.tournament))
    is_told = len(played_in) == 1 or all(each.tournament == str(each.date) for each in matches)
    columns = ("first", "result", "second", "score", "date", "tournament")
    return Table(columns, rows, [matches_note(report)], ["tournament"] * is_told)


def ratings(report: Report) -> Table:
    assert report.rated
    table, rows = report.rated.table, list(report.rated.table.rows)
    notes = [
        "Glicko-2 ratings start at 1500, and come from matches and from places on nights. The"
        " deviation is how far one may be out, and change is over the player’s last day of play.",
        *(each for each in table.notes if each not in report.notes),
        *_cut("first", len(rows)),
    ]
    # The mark of doubt stands beside the rating.
    columns, *shown = ((*row[:3], row[-1], *row[3:-1]) for row in (table.columns, *rows[:_ROWS]))
    return Table(list(map(str, columns)), shown, notes)


def _cut(which: str, count: int) -> list[str]:
    return [f"These are the {which} {_ROWS} of {count:,}. {_ALL}"] * (count > _ROWS)
