"""Find a summary by its figures, whatever it is called: it adds up the nights beside it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from tracker import names
from tracker.errors import Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.readers.sheets import amounts, cells, dates
from tracker.readers.sheets.sheet import Entry, Sheet

# The sums of some entries: each player's, and those by field.
Figures = Mapping[str, Decimal]
Sums = Mapping[str, Figures]

# A sheet has few summaries, and each that is tried costs a pass over its nights.
_MOST_TRIED = 12
# With fewer players, a real night now and then equals the sum of others.
_TELLING_FIELD = 5
_NIL, _ROUNDING = Decimal(0), Decimal("0.005")


def sums_of(entries: Iterable[Entry]) -> Sums:
    """Add up each player's points, prizes and nets."""
    sums: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for _, texts in entries:
        fields = texts.keys() & {"points", "prize", "net"}
        figures = {field: amounts.rough_value(texts[field]) for field in fields}
        if "prize" in texts and (paid := texts.get("paid", texts.get("buy-in"))) is not None:
            figures.setdefault("net", figures["prize"] - amounts.rough_value(paid))
        for field, figure in figures.items():
            sums[field][names.fold(texts["player"])] += figure
    return {field: dict(own) for field, own in sums.items()}


def _agree(stated: Figures, other: Figures) -> bool:
    """Tell whether figures are too alike for chance. One in four may be a slip."""
    gaps = (stated.get(name, _NIL) - other.get(name, _NIL) for name in {*stated, *other})
    slips = sum(abs(gap) > _ROUNDING for gap in gaps)
    figures = list(filter(None, stated.values()))
    return len(set(figures)) > 2 and slips * 4 <= len(figures)


def are_alike(one: Sums, other: Sums) -> bool:
    return any(_agree(figures, other.get(field, {})) for field, figures in one.items())


def adds_up(summary: Sums, nights: Sequence[Sums], runs: Iterable[Iterable[Sums]]) -> bool:
    """Tell whether a summary holds the sums of the first few nights of one of some runs.

    A real night can do so by chance. So it must not pay what another night paid, and it takes three
    nights where there are three, as a final for double points may equal two.
    """
    for field, stated in summary.items():
        paid, others = sorted(stated.values()), (night.get(field, {}) for night in nights)
        if any(other != stated and sorted(other.values()) == paid for other in others):
            return False
    least = 2 if len(nights) < 3 else 3
    for run in runs:
        so_far: dict[str, Any] = {field: Counter() for field in summary}
        for count, night in enumerate(run, 1):
            for field, sums in so_far.items():
                sums.update(night.get(field, {}))
            if count >= least and are_alike(summary, so_far):
                return True
    return False


def is_telling(summary: Sums) -> bool:
    """Tell whether a summary has so many players that it cannot add up by chance."""
    return any(len(figures) >= _TELLING_FIELD for figures in summary.values())


def drop_summaries(sheet: Sheet) -> None:
    """Pass over a `Season` row or `Autumn` column, and totals that follow the last night's rows."""
    if sheet.is_trusted or not (parts := sheet.table.by_night()):
        return
    tried = [part for part in parts if not _names_a_night(part[0])]
    tried[_MOST_TRIED // 2 : -_MOST_TRIED // 2] = []
    if tail := _second_list(parts[-1]):
        parts[-1:] = parts[-1][: -len(tail)], tail
        tried = [part for part in tried if part[0] is not parts[-2][0]] + [tail]
    sums = [sums_of(part) for part in parts] if tried else []
    for part in tried:
        at = parts.index(part)
        before, after = sums[:at], sums[at + 1 :]
        if not adds_up(sums[at], before + after, (reversed(before), after)):
            continue
        what = "this table" if part is tail else quoted(" ".join(part[0].night).strip())
        if not is_telling(sums[at]):
            advice = Message("take it out, or keep it with ", Flag("columns", "ignore="))
            raise Unreadable(f"{what} may add up other nights; " + advice, part[0].line)
        sheet.table.note(f"{what} adds up other nights, so it was passed over", part[0].line)
        sheet.table.drop(part)
        del parts[at], sums[at]


def _names_a_night(entry: Entry) -> bool:
    date, event = entry.night
    return bool(dates.spelling(date) or dates.heading(event) or amounts.figure(event))


def _second_list(night: Sequence[Entry]) -> list[Entry]:
    """Return the rows at the end of a night that name its players a second time, if any do."""
    tail: dict[str, Entry] = {}
    for entry in reversed(night):
        if (name := cells.plain(entry.cells["player"])) in tail:
            return list(reversed(tail.values()))
        tail[name] = entry
    return []
