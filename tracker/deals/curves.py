"""Running totals, thinned to what a chart can show while their peaks survive."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, NamedTuple, Unpack

import numpy as np

from tracker import money
from tracker.answer import Answer
from tracker.atomic import replacing
from tracker.deals.running import LINES, has_histories, line_cautions, showdowns
from tracker.deals.scan import Ints, Page, Roster, Scan
from tracker.deals.totals import Total, totals_with_money, units
from tracker.errors import TrackerError, UsageError
from tracker.messages import joined
from tracker.operation import File, Option, query
from tracker.render.lines import BLOCKS, Chart, Line, sparkline, starts, thin
from tracker.render.table import Column
from tracker.selection.filters import HandFilters
from tracker.selection.scope import Scope
from tracker.transaction import Transaction


class Curves:
    """Build players' lines from their gains, page by page, in memory that does not grow."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._spans = min(256, max(16, 20_000 // max(1, len(roster))))
        self._total = np.zeros(len(roster), np.int64)
        self._step = np.zeros(len(roster), np.int64)
        self._points = np.zeros((3, 0), np.int64)

    def add(self, steps: Ints, player_ids: Ints, gains: Ints) -> None:
        """Add a page of gains. Steps must rise, within a call and from one to the next."""
        player = self.roster.index(player_ids)
        order = np.argsort(player, kind="stable")[np.count_nonzero(player < 0) :]
        if not len(order):
            return
        player, step, gain = player[order], steps[order], gains[order]
        first = starts(player)
        last = np.append(first[1:], len(player)) - 1
        total = np.cumsum(gain)
        carried = self._total[player[first]] - (total - gain)[first]
        total += np.repeat(carried, last - first + 1)
        # A total stays level while its player is away, and a first one starts from nothing.
        before = np.roll(step, 1)
        before[first] = self._step[player[first]]
        back = np.flatnonzero((step - before > 1) | (before == 0))
        level = np.array([player[back], step[back] - 1, (total - gain)[back]])
        points = np.insert(np.array([player, step, total]), back, level, axis=1)
        self._total[player[last]], self._step[player[last]] = total[last], step[last]
        # Widths are powers of two, so that each wider span is made of whole narrower ones.
        width = 1 << (int(step.max()) // self._spans).bit_length()
        points = np.concatenate([self._points, thin(points, width)], axis=1)
        self._points = thin(points[:, np.argsort(points[0], kind="stable")], width)

    def lines(self, names: Sequence[str], steps: int) -> list[Line]:
        """Finish a line for each of the roster's players who has any gain, under these names."""
        player, step, total = self._points
        first = starts(player)
        found = []
        for at, end in zip(first, [*first[1:], len(player)], strict=False):
            xs, ys = step[at:end], total[at:end]
            if xs[-1] < steps:
                xs, ys = np.append(xs, steps), np.append(ys, ys[-1])
            found.append(Line(names[player[at]], xs, ys))
        return found


class PlayedCurves:
    """Build the lines of expected, showdown and non-showdown winnings from a scan's pages."""

    def __init__(self, scope: Scope, roster: Roster) -> None:
        self.scope = scope
        self._curves = {name: Curves(roster) for name in LINES}
        self.roster = roster
        # The places on the roster of the players whose expected winnings differ.
        self.lucky: set[int] = set()
        # Each player's expected winnings. The last place takes those who are not on the roster.
        self.expected = np.zeros(len(roster) + 1, np.int64)

    def add(self, page: Page, *, in_blinds: bool = False) -> None:
        shown = {
            (page.recorded[each.round_id], each.player_id): each.expected
            for each in showdowns(self.scope, list(page.recorded))
        }
        expected, at_showdown = page.winnings.copy(), np.zeros(len(page.step), bool)
        near = np.flatnonzero(np.isin(page.step, [step for step, _ in shown]))
        keys = zip(page.step[near].tolist(), page.player[near].tolist(), strict=True)
        for at, key in zip(near.tolist(), keys, strict=True):
            if key in shown:
                expected[at], at_showdown[at] = shown[key], True
        self.lucky.update(self.roster.index(page.player[expected != page.winnings]).tolist())
        np.add.at(self.expected, self.roster.index(page.player), expected)
        played = page.winnings * bool(page.recorded)
        gains = (expected, played * at_showdown, played * ~at_showdown)
        for curves, gain in zip(self._curves.values(), gains, strict=True):
            curves.add(page.step, page.player, big_blinds(page, gain) if in_blinds else gain)

    def added_to(self, chart: Chart, names: Sequence[str], steps: int) -> Chart:
        """Add the expected lines to a chart, and for a single player the showdown lines too."""
        lines = {name: curves.lines(names, steps) for name, curves in self._curves.items()}
        if len(chart.lines) == 1:
            more = [own._replace(player=name.replace("_", "-")) for name, (own,) in lines.items()]
            return chart._replace(lines=[*chart.lines, *more])
        lucky = {names[at] for at in self.lucky if at >= 0}
        return chart._replace(expected=[each for each in lines["expected"] if each.player in lucky])


def big_blinds(page: Page, gains: Ints) -> Ints:
    """Turn a page's gains into hundredths of a big blind. A round that has none gains nothing."""
    seats = page.seats
    if not seats.big_blind.any():
        return np.zeros_like(gains)
    blind = seats.big_blind[np.searchsorted(seats.contest, page.step)]
    return np.where(blind > 0, np.rint(gains / np.maximum(blind, 1) * 100), 0).astype(np.int64)


def step_name(scan: Scan) -> str:
    return " and ".join(f"{kind}s" for kind in sorted(scan.kinds, reverse=True))


def winnings_charts(scope: Scope, *, played: bool = False) -> list[Chart]:
    """Chart each unit, the biggest winner first. `played` adds the lines of `PlayedCurves`."""
    paid = totals_with_money(scope)
    return [
        _chart(scope, unit, [each for each in paid if each.unit == unit], played)
        for unit in units(paid)
    ]


def _chart(scope: Scope, unit: str, players: list[Total], played: bool) -> Chart:
    players.sort(key=lambda each: -(each.winnings or 0))
    names = [each.player for each in players]
    roster = Roster([each.player_id for each in players], scope.anonymous.lines)
    scan, curves, beside = Scan(scope, unit), Curves(roster), None
    if played and has_histories(scope, unit):
        scope.work_out_all_ins(scope.rounds)
        beside = PlayedCurves(scope, roster)
    for page in scan:
        curves.add(page.step, page.player, page.winnings)
        if beside:
            beside.add(page)
    chart = Chart("winnings", unit, step_name(scan), curves.lines(names, scan.steps), scan.labels())
    return beside.added_to(chart, names, scan.steps) if beside else chart


class Trend(NamedTuple):
    """Where one player's running total in one unit has been, and where it stands."""

    player: str
    trend: str
    lowest: Annotated[Decimal, Column(signed=True)]
    highest: Annotated[Decimal, Column(signed=True)]
    cumulative: Annotated[Decimal, Column(signed=True)]
    unit: str | None


@query
def trends(
    tx: Transaction, *, marks: str = BLOCKS, **filters: Unpack[HandFilters]
) -> Answer[Trend]:
    """Draw each player's running total in a few characters, which `marks` has from low to high."""
    rows = []
    for chart in winnings_charts(tx.scope(filters)):
        for line in chart.lines:
            figures = (line.totals.min(), line.totals.max(), line.totals[-1])
            low, high, last = (money.decimal(int(figure)) for figure in figures)
            rows.append(Trend(line.player, sparkline(line, marks), low, high, last, chart.unit))
    return Answer(Trend, rows)


@query
def plot_winnings(
    tx: Transaction,
    plot: Annotated[File, Option("The .svg or .png file to write.", "FILE", is_path=True)],
    **filters: Unpack[HandFilters],
) -> str:
    """Draw the running totals of winnings in a picture, and say where it is."""
    from tracker.render.chart import save
    from tracker.store.database.backup import checked_output

    file = checked_output(tx.store, Path(plot))
    kind = file.suffix.lower().removeprefix(".")
    if kind not in ("svg", "png"):
        raise UsageError(f"{file} must end in .svg or .png", field="plot")
    # A picture is for people, whoever asks for it.
    tx.for_people = True
    scope = tx.scope(filters)
    charts, notes = winnings_charts(scope, played=True), line_cautions(scope)
    if not charts:
        raise TrackerError(joined(" ", ["There are no winnings to draw.", *notes]))
    with replacing(file) as draft:
        notes += save(charts, draft, kind)
    for note in notes:
        tx.tell(note)
    return f"Wrote {file}."
