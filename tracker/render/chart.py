"""Running totals as a picture. Each line is named at its end, so none depends on its colour."""

import io
import re
import threading
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tracker import money
from tracker.names import some
from tracker.render.lines import FIRST_NAMED, Chart, Line
from tracker.render.shortening import shortened
from tracker.render.text import in_order, printable, width

# The report's style sheet has each of these as a variable, with another shade for dark mode.
COLOURS = ("#0b7a53", "#c2410c", "#2563b8", "#a3308f", "#8a6a00", "#0e7490", "#be2440", "#5b4bc4")
INK, MUTED, RULE, FAINT = "#17211d", "#5d6a64", "#e1e6e2", "#b9c2bd"
_VARIABLES = {colour: f"--line{at}" for at, colour in enumerate(COLOURS)}
_VARIABLES |= {INK: "--ink", MUTED: "--muted", RULE: "--rule", FAINT: "--faint"}

_DASHES: list[Any] = ["solid", (0, (4, 1.5))]

_FONT = "DejaVu Sans"
_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tracker",
    "text.parse_math": False,
    "font.family": _FONT,
    "path.simplify": False,
}
# Matplotlib's settings are those of the whole process, so one thread draws at a time.
_DRAWING = threading.RLock()


class Size(NamedTuple):
    """A chart's measures in points, which are pixels on a page that shows it at its own size."""

    width: int
    height: int
    font: int
    longest_name: int
    ticks: int
    # Up to so many lines are all named. Of more, the first few are, and the rest are grey.
    all_named: int


WIDE, NARROW = Size(960, 420, 13, 22, 8, 16), Size(340, 340, 11, 13, 4, 10)


def named(chart: Chart, size: Size = WIDE) -> list[Line]:
    return chart.lines if len(chart.lines) <= size.all_named else chart.lines[:FIRST_NAMED]


def title(chart: Chart) -> str:
    unit = "" if chart.unit in (None, money.MONEY) else f", {chart.unit}"
    dotted = " (dotted: expected)" if _expected(chart) else ""
    if chart.start:
        return f"{chart.measure.capitalize()}s over time"
    return f"Cumulative {chart.measure}{unit}{dotted}"


def _expected(chart: Chart) -> dict[str, Line]:
    shown = {each.player for each in named(chart)}
    return {each.player: each for each in chart.expected if each.player in shown}


def save(charts: Sequence[Chart], file: Path, kind: str) -> list[str]:
    """Draw a panel for each chart, as `svg` or `png`. Return a note if letters are missing."""
    words = [printable(line.player) for chart in charts for line in named(chart)]
    words += [printable(text) for chart in charts for text in (title(chart), *chart.labels)]
    with own_settings():
        # An SVG's text is set by its viewer, who has more fonts.
        fonts, note = fonts_for(words if kind == "png" else [])
        matplotlib.rcParams["font.family"] = fonts
        figure = Figure(figsize=(WIDE.width / 72, len(charts) * (WIDE.height + 50) / 72))
        for at, chart in enumerate(charts):
            bottom = (len(charts) - 1 - at) * (WIDE.height + 50) + 10
            axes = _draw(figure, chart, WIDE, bottom, 16)
            axes.set_title(title(chart), loc="left", color=INK, size=16, weight="bold", pad=16)
        metadata = {"Date": None} if kind == "svg" else {}
        figure.savefig(file, format=kind, dpi=120, metadata=metadata)
    return [note] if note else []


def fonts_for(words: Sequence[str]) -> tuple[list[str], str | None]:
    """Find the installed fonts that some words need, and name the words that none can draw."""
    families, lacking = [_FONT], {letter for letter in "".join(words) if width(letter)}
    installed = sorted(font_manager.fontManager.ttflist, key=lambda f: (f.name != _FONT, f.fname))
    for entry in (each for each in installed if each.style == "normal"):
        # The font of last resort has a box for every letter.
        if lacking and not entry.name.startswith("Last Resort") and Path(entry.fname).exists():
            font = font_manager.get_font(entry.fname)
            if known := {letter for letter in lacking if font.get_char_index(ord(letter))}:
                families.append(entry.name)
                lacking -= known
    boxed = [word for word in dict.fromkeys(words) if lacking.intersection(word)]
    note = f"No font here has all the letters of {some(boxed, 3)}; the picture shows boxes."
    return list(dict.fromkeys(families)), note if boxed else None


def inline(chart: Chart, size: Size) -> str:
    """Draw an `<svg>` element that takes its colours and font from the page."""
    if size == NARROW:
        # On a phone, grey lines would only hide the others.
        chart = chart._replace(lines=named(chart, size))
    with own_settings():
        figure = Figure(figsize=(size.width / 72, size.height / 72), frameon=False)
        _draw(figure, chart, size, 0, 0)
        figure.savefig(out := io.StringIO(), format="svg")
    drawn = out.getvalue()
    drawn = re.sub(r"<[^>]+>", _for_a_page, drawn[drawn.index('<g id="figure_1">') :])
    drawn = re.sub(r"(?s)\s*<defs>.*</defs>", "", drawn)
    return f'<svg viewBox="0 0 {size.width} {size.height}" aria-hidden="true">{drawn}'


def _for_a_page(tag: re.Match[str]) -> str:
    """Make one tag take the page's colours and font. Only tags change, as the text holds names."""
    text = re.sub(r' id="[^"]*"|font-family: [^;"]*;?', "", " ".join(tag[0].split()))
    text = re.sub(r"(\.\d)\d+", r"\1", text)
    return re.sub("#[0-9a-f]{6}", lambda m: f"var({_VARIABLES.get(m[0], '--ink')})", text)


def own_settings() -> ExitStack:
    """Set Matplotlib up for a block of drawing, so that no `matplotlibrc` can change it."""
    stack = ExitStack()
    stack.enter_context(_DRAWING)
    stack.enter_context(matplotlib.rc_context())
    defaults = {k: v for k, v in matplotlib.rcParamsDefault.items() if "backend" not in k}
    matplotlib.rcParams.update(defaults | _SETTINGS)
    stack.enter_context(warnings.catch_warnings())
    # `fonts_for` names the missing letters, where they matter.
    warnings.filterwarnings("ignore", "Glyph .* missing")
    return stack


def _draw(figure: Figure, chart: Chart, size: Size, bottom: float, margin: float) -> Axes:
    lines = named(chart)
    labels = _labels(lines, chart, size)
    low, high = _extent(chart)
    levels = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
    levels = [float(each) for each in levels if low <= each <= high]
    written = "{:g}".format if chart.start else _short
    letter = size.font * 0.62
    left = margin + 8 + letter * max(len(written(each)) for each in levels)
    right = margin + 22 + letter * max(map(width, labels))
    across, up = figure.get_size_inches() * 72
    wide, tall = size.width - left - right, size.height - 50
    axes = figure.add_axes((left / across, (bottom + 40) / up, wide / across, tall / up))
    last = max(int(each.steps[-1]) for each in chart.lines)
    axes.set(xlim=(0, last), ylim=(low, high))
    # Matplotlib's own ticks take longer to make than all else here.
    axes.set_axis_off()
    words: dict[str, Any] = {"size": size.font - 1, "color": MUTED}
    for level in levels:
        colour = MUTED if level == chart.start / 100 else RULE
        axes.plot([0, last], [level] * 2, c=colour, lw=1, clip_on=False)
        axes.text(-6 / wide * last, level, written(level), ha="right", va="center", **words)
    point = (high - low) / tall
    for step, text in _ticks(chart, last, size):
        axes.text(step, low - 17 * point, text, ha="center", **words)
    if not chart.labels:
        axes.text(last / 2, low - 35 * point, f"{chart.step} played", ha="center", **words)
    _draw_unnamed(axes, chart.lines[len(lines) :])
    _draw_named(axes, chart, size, wide, point)
    return axes


def _extent(chart: Chart) -> tuple[float, float]:
    """Find the lowest and highest level to show."""
    every = [*chart.lines, *_expected(chart).values()]
    low = min(chart.start, *(int(each.totals.min()) for each in every)) / 100
    high = max(chart.start, *(int(each.totals.max()) for each in every)) / 100
    room = (high - low) * 0.04 or 1
    return low - room * (low < chart.start / 100), high + room


def _draw_unnamed(axes: Axes, lines: Sequence[Line]) -> None:
    if others := [each.thinned(10) for each in lines]:
        xs = np.concatenate([np.append(each.steps, np.nan) for each in others])
        ys = np.concatenate([np.append(each.totals / 100, np.nan) for each in others])
        axes.plot(xs, ys, color=FAINT, linewidth=0.6, clip_on=False)


def _draw_named(axes: Axes, chart: Chart, size: Size, wide: float, point: float) -> None:
    """Draw lines and their names. The axes are `wide` points across; a `point` is that high."""
    lines, expected = named(chart), _expected(chart)
    labels = _labels(lines, chart, size)
    (_, last), (low, high) = axes.get_xlim(), axes.get_ylim()
    ends = [int(each.totals[-1]) / 100 for each in lines]
    heights = _apart(ends, size.font * 1.25 * point, low, high)
    for at in reversed(range(len(lines))):
        line, colour = lines[at].thinned(int(wide / 2)), COLOURS[at % len(COLOURS)]
        style: dict[str, Any] = {"color": colour, "clip_on": False, "solid_capstyle": "round"}
        dash = _DASHES[at // len(COLOURS)]
        axes.plot(line.steps, line.totals / 100, lw=1.5 if at else 2.5, linestyle=dash, **style)
        if line.player in expected:
            due = expected[line.player].thinned(int(wide / 2))
            axes.plot(due.steps, due.totals / 100, lw=1, linestyle=(0, (1, 2)), **style)
        reach = [last * (1 + each / wide) for each in (2, 14)]
        axes.plot(reach, [ends[at], heights[at]], linewidth=0.7, **style)
        place = (last * (1 + 18 / wide), heights[at])
        axes.text(*place, labels[at], va="center", size=size.font, color=colour)


def _labels(lines: Sequence[Line], chart: Chart, size: Size) -> list[str]:
    names = shortened([each.player for each in lines], size.longest_name)
    if size == NARROW or chart.unit is None:
        return list(map(in_order, names))
    totals = (money.decimal(int(each.totals[-1])) for each in lines)
    return [
        in_order(f"{name}  {total:+,}" if total else f"{name}  0")
        for name, total in zip(names, totals, strict=True)
    ]


def _ticks(chart: Chart, last: int, size: Size) -> list[tuple[int, str]]:
    if chart.labels:
        every = -(-last // (size.ticks - 1))
        return [(at, printable(chart.labels[at - 1])[:12]) for at in range(last, 0, -every)]
    steps = MaxNLocator(size.ticks, integer=True, steps=[1, 2, 5, 10]).tick_values(0, last)
    return [(int(at), _short(at)) for at in steps if 0 <= at <= last and at == int(at)]


def _short(number: float) -> str:
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size:
            return f"{number / size:g}{letter}"
    return f"{round(number, 6) + 0.0:g}"


def _apart(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """Find heights near those wanted, in the same order and at least `gap` apart."""
    order = sorted(range(len(wanted)), key=lambda at: (wanted[at], -at))
    # Labels that would touch are pooled, and each pool is centred on what its labels want.
    pools: list[list[float]] = []
    for rank, at in enumerate(order):
        pools.append([wanted[at] - rank * gap])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    top = high - gap * (len(wanted) - 1)
    bases = [max(low, min(top, float(np.mean(pool)))) for pool in pools for _ in pool]
    heights = {at: bases[rank] + rank * gap for rank, at in enumerate(order)}
    return [heights[at] for at in range(len(wanted))]
