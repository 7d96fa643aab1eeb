"""The standings as a picture for a phone."""

import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from tracker import money
from tracker.render.chart import INK, MUTED, RULE, fonts_for, own_settings
from tracker.render.shortening import cut, shortened
from tracker.render.text import in_order, printable, width
from tracker.report import figures, sentences
from tracker.report.content import Report, UnitReport

# Sizes are in points, of which a phone shows about 360 across. Each is three pixels.
_WIDTH, _SCALE, _MARGIN, _ROW = 360, 3, 14, 30
_NAMES_AT, _LEAST_NAME, _GAP = 44, 105, 11
ROWS = 30
_FELT, _PALE, _WASH, _UP, _DOWN = "#0d3b2c", "#b4d6c6", "#eef1ed", "#0a7048", "#b3263a"
_MEDALS = {1: "#f0c14b", 2: "#cdd5d9", 3: "#e2ac7e"}


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    colours: list[str]
    style: dict[str, Any]
    # It stands under the heading.
    unit: str = ""


class _Canvas:
    """A picture that is drawn from the top down, and given its height at the end."""

    def __init__(self, fonts: list[str]) -> None:
        self.figure, self.fonts = Figure(dpi=72 * _SCALE, facecolor="white"), fonts
        self.renderer = FigureCanvasAgg(self.figure).get_renderer()  # type: ignore[no-untyped-call]
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()

    def text(self, x: float, y: float, words: str, size: float, **style: Any) -> None:
        """Write words whose capitals have their middle at `y`."""
        style = {"color": INK, "family": self.fonts, **style}
        self.axes.text(x, y + size * 0.36, in_order(words), size=size, **style)

    def width(self, words: str, size: float, weight: Any = "normal") -> float:
        font = font_manager.FontProperties(family=self.fonts, size=size, weight=weight)
        return float(self.renderer.get_text_width_height_descent(words, font, False)[0] / _SCALE)

    def fitted(self, names: list[str], room: float, size: float, weight: str) -> list[str]:
        for most in range(min(60, max(map(width, names))), 5, -1):
            short = shortened(names, most)
            if all(self.width(each, size, weight) <= room for each in short):
                return short
        return shortened(names, 5)

    def box(self, left: float, top: float, wide: float, tall: float, colour: str) -> None:
        self.axes.add_patch(Rectangle((left, top), wide, tall, color=colour, linewidth=0))

    def save(self, file: Path, height: float) -> None:
        self.figure.set_size_inches(_WIDTH / 72, round(height) / 72)
        self.axes.set(xlim=(0, _WIDTH), ylim=(round(height), 0))
        self.figure.savefig(file, format="png", metadata={"Software": None})


def write(report: Report, file: Path) -> str | None:
    names = _names(report.main)
    words = [printable(report.title), *map(printable, sentences.subtitle(report)), *names]
    with own_settings():
        fonts, note = fonts_for(words)
        canvas = _Canvas(fonts)
        bottom = _masthead(canvas, report)
        bottom = _standings(canvas, report.main, bottom)
        canvas.save(file, _footnotes(canvas, report, bottom))
    return note


def _names(part: UnitReport) -> list[str]:
    return [printable(row.player) for row in part.standings.rows[:ROWS]]


def _masthead(canvas: _Canvas, report: Report) -> float:
    room, title = _WIDTH - 2 * _MARGIN, printable(report.title)
    size = max(14, min(22, 22 * room / max(1, canvas.width(title, 22, "bold"))))
    while canvas.width(title, size, "bold") > room + 1:
        title = cut(title, width(title) - 1)
    chosen = [f"{k} {v}" for k, v in report.filters.items() if k != "season" and v != report.title]
    lines = [sentences.subtitle(report), [*sentences.sizes(report.main), *chosen]]
    wrapped = [line for each in lines for line in textwrap.wrap(printable(" · ".join(each)), 56)]
    height = 56 + 15 * len(wrapped)
    canvas.box(0, 0, _WIDTH, height, _FELT)
    canvas.box(0, 0, _WIDTH, 3, _MEDALS[1])
    canvas.text(_MARGIN, 29, title, size, color="white", weight="bold")
    for at, line in enumerate(wrapped):
        canvas.text(_MARGIN, 53 + 15 * at, line, 10, color=_PALE)
    return height


def _columns(part: UnitReport) -> list[_Column]:
    """List the columns, from the one that matters most."""
    rows = part.standings.rows[:ROWS]
    found: list[_Column] = []
    for column in figures.columns(part):
        values = [row[column.index] for row in rows]
        is_money = column.name == "winnings"
        found.append(
            _Column(
                heading=figures.standings_heading(part, column.name),
                cells=list(map(column.shown, values)),
                colours=[_colour(each) if is_money else INK for each in values],
                style={"size": 12} if found else {"size": 13, "weight": "bold"},
                unit=part.unit if is_money and part.unit != money.MONEY else "",
            )
        )
    if any(row.movement is not None for row in rows):
        moves = [row.movement for row in rows]
        cells, colours = list(map(sentences.move, moves)), list(map(_colour, moves))
        found.insert(1, _Column("Move", cells, colours, {"size": 10}))
    return found


def _colour(number: object) -> str:
    return {"up": _UP, "down": _DOWN}.get(figures.mood(number), MUTED)


def _standings(canvas: _Canvas, part: UnitReport, top: float) -> float:
    """Draw the table from `top` down, and return where it ends."""
    names = _names(part)
    heading: dict[str, Any] = {"size": 8, "weight": "bold"}
    wanted = min(_LEAST_NAME, max(canvas.width(each, 13, "bold") for each in names))
    room: float = _WIDTH - _MARGIN - _NAMES_AT
    shown: list[tuple[_Column, float]] = []
    for column in _columns(part):
        widths = [canvas.width(cell, **column.style) for cell in column.cells]
        widths += [canvas.width(each, **heading) for each in (column.heading.upper(), column.unit)]
        wide = _GAP + max(widths)
        if shown and room - wide < wanted:
            break
        shown.append((column, wide))
        room -= wide
    middles = [top + 28 + _ROW * (at + 0.5) for at in range(len(names))]
    right = _NAMES_AT + room
    if shown:
        canvas.box(right + _GAP / 2, top + 28, shown[0][1], _ROW * len(names), _WASH)
    for column, wide in shown:
        right += wide
        lines = (
            {9: column.heading.upper(), 20: column.unit}
            if column.unit
            else {15: column.heading.upper()}
        )
        for down, words in lines.items():
            canvas.text(right, top + down, words, ha="right", color=MUTED, **heading)
        for y, cell, colour in zip(middles, column.cells, column.colours, strict=True):
            canvas.text(right, y, cell, ha="right", color=colour, **column.style)
    canvas.text(_NAMES_AT, top + 15, "PLAYER", color=MUTED, **heading)
    short = canvas.fitted(names, room, 13, "bold")
    for y, row, name in zip(middles, part.standings.rows, short, strict=False):
        canvas.box(0, y - _ROW / 2, _WIDTH, 0.67, RULE)
        canvas.text(_NAMES_AT, y, name, 13, weight="bold")
        if row.place and row.player not in part.anonymous:
            if medal := _MEDALS.get(row.place):
                canvas.axes.add_patch(Circle((24, y), 10.5, color=medal, linewidth=0))
            canvas.text(24, y, str(row.place), 11, ha="center", weight="bold" if medal else None)
    canvas.box(0, middles[-1] + _ROW / 2, _WIDTH, 0.67, RULE)
    return middles[-1] + _ROW / 2


def _footnotes(canvas: _Canvas, report: Report, top: float) -> float:
    part = report.main
    count = len(part.standings.rows)
    notes = [f"The first {ROWS} of {count:,} players."] if count > ROWS else []
    if not part.has_begun:
        notes.append("Nothing has been played yet.")
    notes += [part.standings.points.description, *sentences.brief_notes(report, part.notes)]
    lines = [line for note in notes for line in textwrap.wrap(printable(note), 64)]
    for at, line in enumerate(lines):
        canvas.text(_MARGIN, top + 16 + 13 * at, line, 9, color=MUTED)
    return top + 16 + 13 * len(lines)
