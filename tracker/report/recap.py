"""A report to paste into a chat: the last night, the table and who owes what."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tracker import money
from tracker.club.transfers import Transfer
from tracker.days import day_words
from tracker.matches.matches import Match
from tracker.messages import without_advice
from tracker.names import counted
from tracker.render.formats import ShownColumn
from tracker.render.shortening import cut, shortened
from tracker.render.table import Cell, Column
from tracker.render.text import in_order, printable, width
from tracker.report import sentences
from tracker.report.content import Report, UnitReport
from tracker.report.events import ReportedTournament

# Debts are never cut, and come on top of these lines.
WIDTH, LINES = 40, 40
# However long the notes are, a list keeps its first rows. A name keeps its first letters.
_LEAST_ROWS, _LEAST_NAME = 3, 8
# The matches that are listed if their number is unknown.
_UNCOUNTED = _LEAST_ROWS + 1
# The most games of the last day that are listed.
_GAMES = 3


class _List(NamedTuple):
    """A block of the recap, whose rows may be cut to fit."""

    heading: list[str]
    # The first of `length` rows.
    rows: list[str]
    length: int
    # Its share of the room, where there is not enough.
    weight: float = 1


def write(report: Report, file: Path) -> None:
    top = [*_wrapped(report.title), *_wrapped(", ".join(sentences.subtitle(report)))]
    for name, value in report.filters.items():
        if name not in ("season", "since", "until") and value != report.title:
            top += _wrapped(f"Only {name} {value}")
    # It opens with the latest results, as the page does with the podium.
    lists = [*_latest(report), _standings(report.main), *_pairings(report)]
    notes = [line for note in _notes(report) for line in _wrapped(f"! {note}", "  ")]
    fixed = sum(1 + len(each.heading) for each in lists)
    most = _most_rows(lists, LINES - len(top) - fixed - len(notes) - bool(notes))
    shown = [[*each.heading, *_first(each, n)] for each, n in zip(lists, most, strict=True)]
    blocks = [top, *shown, *_debts(report), notes]
    text = "\n\n".join("\n".join(map(in_order, block)) for block in blocks if block)
    file.write_bytes(f"{text}\n".encode())


def _notes(report: Report) -> Iterator[str]:
    own = [*report.main.notes, *report.main.dues.notes]
    for part in report.parts[1:]:
        if part.dues.apply:
            own += (f"{part.unit}: {without_advice(n)}" for n in (*part.notes, *part.dues.notes))
    return sentences.brief_notes(report, own)


def _most_rows(lists: list[_List], room: int) -> list[int]:
    """Share the lines out. Each goes to the list with the least for its weight."""
    most = [min(each.length, _LEAST_ROWS + 1) for each in lists]
    while sum(most) < room and (short := [at for at, n in enumerate(most) if n < lists[at].length]):
        most[min(short, key=lambda at: most[at] / lists[at].weight)] += 1
    return most


def _first(own: _List, most: int) -> list[str]:
    if own.length <= most:
        return own.rows
    return [*own.rows[: most - 1], f"and {own.length - most + 1:,} more"]


def _latest(report: Report) -> Iterator[_List]:
    """List the last day's games or matches, unless the table is of one night alone."""
    events = [event for part in report.parts for event in part.events]
    day = max((each.date for each in events if each.date), default=None)
    games = _games_on(day, events)
    cups = {draw.name: draw for draw in report.matchplay.draws}
    nights = [game for game in games if game.is_night and game.name not in cups]
    matches = report.matchplay.latest
    if matches and not (nights and (day or dt.date.max) >= (matches[0].date or dt.date.min)):
        yield _last_matches(matches, report.matchplay.played)
        if (cup := cups.get(matches[0].tournament)) and cup.bracket.is_over:
            yield _List(_wrapped(cup.progress), [], 0)
    elif (nights or day) and len({(e.name, e.date) for e in events}) > 1:
        yield from _last_games(day, nights or games[-1:])


def _last_games(day: dt.date | None, games: list[ReportedTournament]) -> Iterator[_List]:
    """List a day's last few games and count the others. Of undated games, only the last shows."""
    yield from map(_last_night, games[-(_GAMES if day else 1) :])
    if day and (earlier := len(games[:-_GAMES])):
        yield _List([f"And {counted(earlier, 'more game')} that day."], [], 0)


def _games_on(
    day: dt.date | None, events: Sequence[ReportedTournament]
) -> list[ReportedTournament]:
    """List each game of a day once: in its first unit, and by its results if it has rounds too."""
    games: dict[str, ReportedTournament] = {}
    for event in events:
        if event.date == day:
            first = games.setdefault(event.name, event)
            if event.unit == first.unit and event.is_night and not first.is_night:
                games[event.name] = event
    return list(games.values())


def _last_matches(latest: list[Match], played: int) -> _List:
    """List the last day's matches, latest first, so that a cut takes the oldest."""
    day = latest[0].date
    own = [each for each in latest if each.date == day]
    rows = []
    for one, verb, other, score in map(sentences.outcome, own):
        room = (WIDTH - len(f" {verb}  {score}")) // 2
        one, other = shortened([one, other], max(_LEAST_NAME, room))
        rows.append(cut(f"{one} {verb} {other} {score}".rstrip(), WIDTH))
    heading = f"Latest matches, {day_words(day)}" if day else "Latest matches"
    # If all that the report has are of that day, there may be more, and they cannot be counted.
    shown = rows[:_UNCOUNTED] if len(own) == len(latest) < played or not day else rows
    return _List([heading], shown, len(shown))


def _pairings(report: Report) -> Iterator[_List]:
    for draw in report.matchplay.draws:
        if pairings := draw.pairings:
            pairs = (shortened([e.first, e.second], (WIDTH - 3) // 2) for e in pairings[:LINES])
            yield _List(
                _wrapped(f"To play in {draw.name}"), [*map(" v ".join, pairs)], len(pairings)
            )


def _last_night(last: ReportedTournament) -> _List:
    results = last.results[:LINES]
    columns = [
        _figures("points", [each.points for each in results], " pt"),
        _figures("winnings", [each.winnings for each in results]),
    ]
    if not any(map(any, columns)):
        columns = [_figures("wins", [each.wins for each in results], " won")]
    places = [f"{each.place}." if each.place else "" for each in results]
    rows = _table(places, [each.player for each in results], columns)
    unit = last.unit if any(each.winnings for each in results) else money.MONEY
    return _List(_wrapped(_night_words(last) + _in(unit)), rows, len(last.results))


def _night_words(event: ReportedTournament) -> str:
    if event.date is None:
        return f"Latest: {event.name}"
    day = sentences.days_words(event.days)
    return f"Latest: {day}" if event.name == str(event.date) else f"Latest: {event.name}, {day}"


def _standings(part: UnitReport) -> _List:
    rows, by = part.standings.rows[:LINES], part.standings.field
    names = dict.fromkeys([by, "winnings"] if any(row.winnings for row in rows) else [by])
    columns = [_figures(name, [getattr(row, name) for row in rows]) for name in names]
    if any(row.movement is not None for row in rows):
        columns.insert(0, [sentences.move(row.movement).strip("–") for row in rows])
    places = [f"{r.place}." if r.place and r.player not in part.anonymous else "" for r in rows]
    words = ", ".join(_winnings_words(part) if name == "winnings" else name for name in names)
    return _List(
        _wrapped(f"Standings ({words})" if part.has_begun else "Entered"),
        _table(places, [row.player for row in rows], columns),
        len(part.standings.rows),
        weight=2.5,
    )


def _winnings_words(part: UnitReport) -> str:
    return "winnings" if part.unit == money.MONEY else f"winnings in {part.unit}"


def _debts(report: Report) -> Iterator[list[str]]:
    """List every debt: a block for each unit, and then for each earlier season."""
    when = " for this season" if report.earlier_debts else ""
    for unit, dues in report.dues.items():
        heading = f"Still owed{_in(unit)}"
        if dues.obstacle:
            yield [heading, *_wrapped("No plan yet. " + dues.obstacle)]
        elif dues.owed:
            yield _transfers(heading, dues.owed)
        else:
            yield _wrapped(f"Nothing is owed{_in(unit)}{when}.")
    for season, debts in report.earlier_debts.items():
        for unit, own in groupby(debts, lambda debt: debt.unit):
            yield _transfers(f"Still owed from {season}{_in(unit)}", list(own))


def _transfers(heading: str, owed: Sequence[Transfer]) -> list[str]:
    amounts = _figures("amount", [each.amount for each in owed])
    room = WIDTH - max(map(len, amounts)) - len(" pays  ")
    names = [name for each in owed for name in (each.payer, each.payee)]
    short = shortened(names, max(_LEAST_NAME, room // 2))
    pairs = [f"{payer} pays {payee}" for payer, payee in zip(short[::2], short[1::2], strict=True)]
    return [*_wrapped(heading), *_joined([pairs, amounts], left=0)]


def _in(unit: str) -> str:
    return "" if unit == money.MONEY else f" ({unit})"


def _figures(name: str, cells: Sequence[Cell], noun: str = "") -> list[str]:
    column = ShownColumn(0, name, cells, Column(signed=name == "winnings"))
    return ["" if cell is None else column.shown(cell) + noun for cell in cells]


def _table(places: list[str], names: list[str], figures: list[list[str]]) -> list[str]:
    """Lay out a table. The last figures go if they would leave no room for the names."""
    before = [places] if any(places) else []
    after = [each for each in figures if any(each)]
    while (room := WIDTH - sum(max(map(len, c)) + 2 for c in before + after)) < _LEAST_NAME:
        after.pop()
    return _joined([*before, shortened(names, room + len(before)), *after], left=len(before))


def _joined(columns: list[list[str]], left: int) -> list[str]:
    """Line the columns up on the right, but for the column at `left`."""
    widths = [max(map(width, each)) for each in columns]
    gap = "  " if sum(widths) + 2 * (len(columns) - 1) - left <= WIDTH else " "

    def padded(at: int, cell: str) -> str:
        spaces = " " * (widths[at] - width(cell))
        return cell + spaces if at == left else spaces + cell

    rows = ([padded(*each) for each in enumerate(row)] for row in zip(*columns, strict=True))
    return [" ".join([*row[:left], gap.join(row[left:])]).rstrip() for row in rows]


def _wrapped(text: str, indent: str = "") -> list[str]:
    """Wrap text to the width, in which some letters take two columns."""
    lines: list[str] = []
    for word in printable(text).replace("`", "").split():
        if lines and width(f"{lines[-1]} {word}") <= WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(cut(indent + word if lines else word, WIDTH))
    return lines
