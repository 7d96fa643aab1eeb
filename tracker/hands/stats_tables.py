"""Playing style as tables: every number for a program, and what fits a screen for people."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from tracker.hands.stats import ENOUGH, By, Frequency, Style
from tracker.play.style import FIGURES
from tracker.render.table import Cell, Table

_MONEY = ("hands", "winnings", "unit", "bb_per_100", "rake")
_TOO_FEW = f"* rests on fewer than {ENOUGH} chances."


def in_full(found: Iterable[Style], by: By | None) -> Table:
    parts = [f"{name}{part}" for name in FIGURES for part in ("", "_count", "_chances")]
    rows = (
        [
            *_head(style, by),
            *(n for each in _figures(style) for n in (each.percent, each.count, each.chances)),
            " ".join(name for name in FIGURES if getattr(style, name).too_few) or None,
        ]
        for style in found
    )
    return Table((*_columns(by), *parts, "too_few"), rows)


def for_people(found: Sequence[Style], by: By | None) -> list[Table]:
    """A figure that no one had a chance at is left out."""
    notes, idle = _notes(found), _idle(found)
    if len(found) != 1 or by:
        rows = [row for style in found for row in _two_lines(_head(style, by), _figures(style))]
        return [Table((*_columns(by), *FIGURES), rows, notes, idle)]
    figures: list[Sequence[Cell]] = [
        (name, _percent(each), each.count, each.chances, "*" if each.too_few else None)
        for name, each in zip(FIGURES, _figures(found[0]), strict=True)
        if each.chances
    ]
    return [
        Table(_columns(by), [_head(found[0], by)], details=idle),
        Table(("figure", "percent", "count", "chances", "too_few"), figures, notes),
    ]


def in_parts(found: Sequence[Style], by: By | None) -> list[Table]:
    """For a narrow screen: the money, the play before the flop, and the play after it."""
    columns, heads = _columns(by), [_head(style, by) for style in found]
    tables = [Table(columns, heads, details=_idle(found))]
    # The later tables repeat only what tells their rows apart.
    keys = [columns.index(name) for name in ("player", by, "unit") if name]
    keys = [at for at in keys if len({head[at] for head in heads}) > 1]
    names = list(FIGURES)
    flop = names.index("cbet")
    for part in (slice(flop), slice(flop, None)):
        rows = [
            row
            for style, head in zip(found, heads, strict=True)
            if any(each.chances for each in _figures(style)[part])
            for row in _two_lines([head[at] for at in keys], _figures(style)[part])
        ]
        if rows:
            tables.append(Table([*(columns[at] for at in keys), *names[part]], rows))
    return [*tables[:-1], tables[-1]._replace(notes=_notes(found))]


def _notes(found: Sequence[Style]) -> list[str]:
    return [_TOO_FEW] * any(each.too_few for style in found for each in _figures(style))


def _idle(found: Sequence[Style]) -> list[str]:
    return ["rake"] * (not any(style.rake for style in found))


def _two_lines(head: Sequence[Cell], figures: Sequence[Frequency]) -> Iterator[list[Cell]]:
    """Percentages, and under each its count and chances."""
    yield [*head, *(f"{_percent(f)}%{'*' * f.too_few}" if f.chances else None for f in figures)]
    if any(each.chances for each in figures):
        counts = (f"{each.count}/{each.chances}" if each.chances else None for each in figures)
        yield [*[None] * len(head), *counts]


def _percent(figure: Frequency) -> Decimal:
    return round(Decimal(100 * figure.count) / figure.chances, 1)


def _columns(by: By | None) -> list[str]:
    return ["player", *[by or ""] * bool(by), *_MONEY]


def _head(style: Style, by: By | None) -> list[Cell]:
    return [style.player, *[style.group] * bool(by), *(getattr(style, name) for name in _MONEY)]


def _figures(style: Style) -> list[Frequency]:
    return [getattr(style, name) for name in FIGURES]
