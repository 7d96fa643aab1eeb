"""A report for a forum or a README."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

from tracker.matches import versus
from tracker.matches.bracket import Drawing
from tracker.matches.matches import Pairing
from tracker.render.formats import write_markdown
from tracker.render.table import Table
from tracker.render.text import in_order, markdown
from tracker.report import sections, sentences
from tracker.report.content import Report, UnitReport
from tracker.report.dues import PAYMENT
from tracker.standings.standings import standings_answer


def write(report: Report, file: Path) -> None:
    blocks = [f"# {markdown(report.title)}", *map(_note, report.notes)]
    for part in report.parts:
        if report.units[1:]:
            blocks.append(f"## {sentences.unit_words(part)}")
        blocks += [", ".join(sentences.sizes(part)) + ".", *map(_note, part.notes)]
        for section, blocks_of in sections.shown(part, _BLOCKS):
            if own := list(filter(None, blocks_of(part))):
                blocks += [f"{_level(part)} {section.title}", *own]
    blocks.append("## About this report")
    blocks.append("\n".join(f"- {k}: {_words('; '.join(v))}" for k, v in sentences.about(report)))
    file.write_bytes(("\n\n".join(blocks) + "\n").encode())


def _level(part: UnitReport) -> str:
    """Give the marks of a section's heading, which is under its unit's if there are several."""
    return "###" if part.report.units[1:] else "##"


def _words(text: str) -> str:
    return in_order(markdown(text.replace("`", "")))


def _note(text: str) -> str:
    return f"> {_words(text)}"


def _table(table: Table) -> Iterator[str]:
    """Write a table and its notes, or nothing if it has no rows."""
    write_markdown(table, out := io.StringIO())
    if written := out.getvalue().rstrip():
        yield from (written, _words(" ".join(table.notes).strip()))


def _standings(part: UnitReport) -> Iterator[str]:
    table = standings_answer(part.standings).table(for_people=True)
    has_intervals = "win_rate" in table.columns and part.standings.has_cards
    forms = [" ".join(mark.text for mark in marks) for marks in part.form.values()]
    yield from _table(
        table._replace(
            columns=(*table.columns, "form"),
            rows=[(*row, form or None) for row, form in zip(table.rows, forms, strict=True)],
            notes=["Rates come with their 95% intervals."] if has_intervals else [],
            details=table.details if part.has_points else [*table.details, "points"],
        )
    )


def _brackets(part: UnitReport) -> Iterator[str]:
    for draw in part.report.matchplay.draws:
        yield f"{_level(part)}# {markdown(draw.name)}"
        yield _words(f"{sentences.draw_words(draw)}.")
        if draw.bracket.system.lives:
            # Indented, as a name could close a fence.
            lines = Drawing(draw.bracket, draw.names, draw.scores).lines()
            yield "\n".join(f"    {line}".rstrip() for line in lines)
        else:
            yield from _table(draw.table)
        if draw.bracket.is_over:
            yield _words(draw.progress)
        if pairings := draw.pairings:
            yield "To play now:"
            yield from _table(Table(Pairing._fields, pairings, (), ["tournament"]))
    yield _words(sentences.draws_note(part.report))


def _luck(part: UnitReport) -> Iterator[str]:
    if lead := part.standings.lead:
        yield markdown(lead.words)


def _ratings(part: UnitReport) -> Iterator[str]:
    if part.report.rated:
        yield from _table(sections.ratings(part.report))


def _versus(part: UnitReport) -> Iterator[str]:
    for name, meetings in versus.crosstables(part.meetings).items():
        if len({meeting.player for meeting in meetings}) > 2:
            table, notes = versus.grid(name, meetings), [versus.legend(meetings)]
        else:
            table, notes = versus.records_for_people(meetings), versus.winnings_notes(meetings)
        yield from _table(table._replace(notes=[*notes, sentences.crossed_note(part)]))


def _results(part: UnitReport) -> Iterator[str]:
    events, most, cut = sections.listed(part)
    yield from (cut, sentences.dropped_note(events, "marked as dropped"))
    for event in events:
        days = " – ".join(map(str, event.days))
        day = f", {days}" if days not in event.name else ""
        unit = "" if event.unit == part.unit else f" ({event.unit})"
        yield f"{_level(part)}# {markdown(event.name)}{day}{unit}"
        yield from _table(sections.event_table(event, most))


def _payments(part: UnitReport) -> Iterator[str]:
    dues = part.dues
    if dues.obstacle:
        yield _note(sentences.no_plan(dues))
    elif dues.owed:
        yield from _table(Table(PAYMENT, dues.owed, [*dues.notes, sentences.owed_words(dues)]))
    elif dues.apply:
        yield sentences.square_words(part.report, part.unit)
    for unit, other in part.report.other_dues.items() if part.is_main else ():
        if other.owed:
            yield f"{_level(part)}# Still owed in {markdown(unit)}"
            yield from _table(Table(PAYMENT, other.owed))
    for season, owed in part.report.earlier_debts.items() if part.is_main else ():
        yield f"{_level(part)}# Still owed from {markdown(season)}"
        yield from _table(Table(PAYMENT, owed))


def _house(part: UnitReport) -> Iterator[str]:
    table = sections.house(part.dues)
    notes = [sentences.HOUSE_WORDS, *part.dues.house_notes, *table.notes]
    return _table(table._replace(notes=notes))


def _players(part: UnitReport) -> Iterator[str]:
    rows = []
    for profile in part.profiles:
        player = profile.standing.player
        ends = [one and sentences.result_words(part, *one) for one in (profile.best, profile.worst)]
        hands = (
            f"{hand.cards}{hand.board and f' on {hand.board}'} ({hand.words})"
            for hand in part.strongest[player]
        )
        rows.append((player, *ends, next(hands, None)))
    if any(any(row[1:]) for row in rows):
        columns = ("player", "best", "worst", "strongest hand")
        yield from _table(Table(columns, rows, [sentences.profiles_note(part)]))


def _style(part: UnitReport) -> Iterator[str]:
    names = sentences.style_figures(part)
    rows = [
        (each.player, each.hands, *(sentences.frequency(getattr(each, n)) or None for n in names))
        for each in part.styles
    ]
    columns = ("player", "hands", *(sentences.STYLE[name][0] for name in names))
    yield from _table(Table(columns, rows, [sentences.style_words(part)]))
    yield from map(_note, part.style_notes)


def _hands(part: UnitReport) -> Iterator[str]:
    for dealt in part.dealt:
        shares = [
            (name, count, sentences.percent(share), sentences.percent(odds) or None)
            for name, count, share, odds in dealt.categories
        ]
        yield sentences.dealt_words(dealt)
        yield from _table(Table(("category", "hands", "share", "odds"), shares))


_BLOCKS: dict[str, Callable[[UnitReport], Iterator[str]]] = {
    "standings": _standings,
    "brackets": _brackets,
    "luck": _luck,
    "ratings": _ratings,
    "versus": _versus,
    "results": _results,
    "matches": lambda part: _table(sections.latest_matches(part.report)),
    "corrections": lambda part: _table(sections.amendments(part.report)),
    "payments": _payments,
    "house": _house,
    "players": _players,
    "style": _style,
    "hands": _hands,
}
