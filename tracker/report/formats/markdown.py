"""A report for a chat or a README."""

import io
from collections.abc import Iterator
from pathlib import Path

from tracker.matches import versus
from tracker.matches.bracket import Drawing
from tracker.matches.matches import Pairing
from tracker.render.formats import write_markdown
from tracker.render.table import Table
from tracker.render.text import in_order, markdown
from tracker.report.content import Report
from tracker.report.content.dues import PAYMENT, Dues
from tracker.report.content.part import Part
from tracker.report.formats import sentences, tables
from tracker.standings.standings import standings_answer


def write(report: Report, file: Path) -> None:
    blocks = [f"# {markdown(report.title)}", *map(_note, report.notes)]
    for part in report.parts:
        if len(report.parts) > 1:
            blocks.append(f"## {sentences.unit_words(part)}")
        blocks += _part(report, part, "###" if len(report.parts) > 1 else "##")
    blocks += _of_no_unit(report)
    blocks.append("## About this report")
    blocks.append("\n".join(f"- {k}: {_words('; '.join(v))}" for k, v in sentences.about(report)))
    file.write_bytes(("\n\n".join(filter(None, blocks)) + "\n").encode())


def _words(text: str) -> str:
    return in_order(markdown(text.replace("`", "")))


def _note(text: str) -> str:
    return f"> {_words(text)}"


def _table(table: Table) -> str:
    write_markdown(table, out := io.StringIO())
    return out.getvalue().rstrip()


def _section(heading: str, table: Table) -> Iterator[str]:
    if table.rows:
        yield from (heading, _table(table), _words(" ".join(table.notes)))


def _of_no_unit(report: Report) -> Iterator[str]:
    for draw in report.matchplay.draws:
        yield from (f"## {markdown(draw.name)}", _words(f"{sentences.draw_words(draw)}."))
        if draw.bracket.system.lives:
            # Indented, as a name could close a fence.
            lines = Drawing(draw.bracket, draw.names, draw.scores).lines()
            yield "\n".join(f"    {line}".rstrip() for line in lines)
        else:
            yield from _section("", draw.table)
        yield _words(draw.progress) if draw.bracket.is_over else ""
        yield from _section(
            "To play now:", Table(Pairing._fields, draw.pairings, (), ["tournament"])
        )
    yield _words(sentences.draws_note(report))
    yield from _section("## Matches", tables.latest_matches(report))
    if report.rated:
        yield from _section("## Ratings", tables.ratings(report))
    yield from _section("## Corrections", tables.amendments(report))


def _money(dues: Dues, level: str) -> Iterator[str]:
    if dues.apply:
        yield f"{level} Who pays whom"
    if dues.obstacle:
        yield _note(sentences.no_plan(dues))
    elif dues.owed:
        yield from _section(
            "", Table(PAYMENT, dues.owed, [*dues.notes, sentences.owed_words(dues)])
        )
    elif dues.apply:
        yield "Nothing is owed."
    house = tables.house(dues)
    notes = [sentences.HOUSE_WORDS, *dues.house_notes, *house.notes]
    yield from _section(f"{level} The house", house._replace(notes=notes))


def _styles(part: Part, level: str) -> Iterator[str]:
    names = sentences.style_figures(part)
    rows = [
        (each.player, each.hands, *(sentences.frequency(getattr(each, n)) or None for n in names))
        for each in part.styles
    ]
    columns = ("player", "hands", *(sentences.STYLE[name][0] for name in names))
    yield from _section(
        f"{level} Playing style", Table(columns, rows, [sentences.style_words(part)])
    )
    yield from map(_note, part.style_notes)


def _part(report: Report, part: Part, level: str) -> Iterator[str]:
    yield ", ".join(sentences.sizes(part)) + "."
    yield from map(_note, part.notes)
    table = standings_answer(part.standings).table(for_people=True)
    forms = [" ".join(m.text for m in part.form[row.player]) for row in part.standings.rows]
    rows = [(*row, form or None) for row, form in zip(table.rows, forms, strict=True)]
    idle = [*table.details, *["points"] * (not part.has_points)]
    yield _table(Table((*table.columns, "form"), rows, (), idle))
    if part.lead:
        yield f"**Skill or luck?** {markdown(part.lead.words)}"
    if "win_rate" in table.columns:
        yield "Rates come with their 95% intervals."
    if part.meetings:
        yield f"{level} Head to head"
        is_grid = len({each.player for each in part.meetings}) > 2
        yield _table((versus.grid if is_grid else versus.records_for_people)(part.meetings))
        said = [versus.legend(part.meetings)] if is_grid else versus.winnings_notes(part.meetings)
        yield _words(" ".join([*said, sentences.crossed_note(part)]).strip())
    yield from _money(part.dues, level)
    events, most, cut = tables.listed(report, part)
    if events:
        yield from (f"{level} Results", cut, sentences.dropped_note(events, "marked as dropped"))
    for event in events:
        day = f", {event.date}" if event.date and str(event.date) not in event.name else ""
        yield f"{level}# {markdown(event.name)}{day}" + f" ({event.unit})" * (
            event.unit != part.unit
        )
        yield _table(tables.event_table(event, most))
    if any(each.best or each.strongest for each in part.profiles):
        yield from (f"{level} Players", _table(_players(part)), sentences.profiles_note(part))
    yield from _styles(part, level)
    if part.dealt:
        yield f"{level} Hands dealt"
    for dealt in part.dealt:
        shares = [
            (name, count, sentences.percent(share), sentences.percent(odds) or None)
            for name, count, share, odds in dealt.categories
        ]
        yield sentences.dealt_words(dealt)
        yield _table(Table(("category", "hands", "share", "odds"), shares))


def _players(part: Part) -> Table:
    rows = []
    for each in part.profiles:
        results = [one and sentences.result_words(part, *one) for one in (each.best, each.worst)]
        hands = [
            f"{hand.cards}{hand.board and f' on {hand.board}'} ({hand.words})"
            for hand in each.strongest[:1]
        ]
        rows.append((each.standing.player, *results, hands[0] if hands else None))
    return Table(("player", "best", "worst", "strongest hand"), rows)
