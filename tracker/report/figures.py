"""What the page draws, worked out so that its templates only lay it out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from markupsafe import Markup

from tracker import money
from tracker.answer import columns_of
from tracker.league.luck import Interval
from tracker.matches.meetings import Record
from tracker.render.formats import ShownColumn
from tracker.render.lines import Chart, Line
from tracker.report import sentences
from tracker.report.content import Report, UnitReport
from tracker.report.dues import added_up
from tracker.report.events import Profile
from tracker.report.tallies import BIG_BLINDS, CROSSED
from tracker.standings import luck
from tracker.standings.standings import Standing

# The dropped nights that a player's section names.
_DROPPED = 8
# A podium has room for the two losers of a cup's semi-finals.
_PODIUM = 4
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_HEADINGS = {"tournaments": "Played", "ties": "Tied", "wins": "Won", "losses": "Lost"}
_HEADINGS |= {"place": "#", "sonneborn_berger": "Sonneborn-Berger", "draws": "Drawn"}
_HEADINGS |= {"roi": "ROI %", "itm": "In the money %"}


def heading(column: str) -> str:
    return _HEADINGS.get(column, column.replace("_", " ").capitalize())


def standings_heading(part: UnitReport, column: str) -> str:
    """Head a column of the standings. Beside rounds, `Played` would not say what was played."""
    if column == "tournaments" and any(row.rounds for row in part.standings.rows):
        return "Tournaments"
    if column == "rounds":
        return f"{part.round_word}s".capitalize() if part.has_rounds else "Matches"
    return heading(column)


def mood(number: object) -> str:
    """Give the class that colours a gain or a loss."""
    if not isinstance(number, int | Decimal) or not number:
        return ""
    return "up" if number > 0 else "down"


def columns(part: UnitReport) -> list[ShownColumn]:
    """Choose the standings' figures. What they are ordered by is first, where a phone shows it."""
    if not part.has_begun:
        return []
    rows, styles = part.standings.rows, columns_of(Standing)
    by = part.standings.field
    nights, rounds = ["tournaments", "titles"], ["rounds", "wins", "ties", "losses"]
    names = ["points", "winnings", *(nights + rounds if by == "points" else rounds + nights)]
    found = []
    for name in [by, *(name for name in names if name != by and _is_telling(part, name))]:
        cells = [cell for row in rows if (cell := getattr(row, name)) is not None]
        found.append(ShownColumn(Standing._fields.index(name), name, cells, styles[name]))
    return found


def _is_telling(part: UnitReport, column: str) -> bool:
    """Whether a column of the standings says anything of this selection."""
    rows = part.standings.rows
    if column == "tournaments":
        # The tournaments are slow to list, and most often a player has been in several.
        return any(row.tournaments > 1 for row in rows) or len({e.name for e in part.events}) > 1
    if column in ("points", "winnings"):
        is_known = any(getattr(row, column) is not None for row in rows)
        return is_known and (part.has_points or column != "points")
    return any(getattr(row, column if column in ("titles", "ties") else "rounds") for row in rows)


def podium(part: UnitReport) -> list[Standing]:
    """List the players in the first three places. Level players are all on it, or all off."""
    rows = [row for row in part.standings.rows if row.place and row.player not in part.anonymous]
    first_off = rows[_PODIUM].place if rows[_PODIUM:] else None
    return [row for row in rows[:_PODIUM] if (row.place or 0) <= 3 and row.place != first_off]


def headline(part: UnitReport, row: Standing) -> tuple[str, str]:
    """Give the figure that the table ranks a player by, and what it counts."""
    by = part.standings.by
    if by == "points":
        noun = "point" if row.points == 1 else "points"
        return "–" if row.points is None else f"{row.points:,}", noun
    if by == "wins":
        wins = getattr(row, part.standings.field)
        return f"{wins:,}", "win" if wins == 1 else "wins"
    return sentences.signed(row.winnings) or "–", "" if row.unit == money.MONEY else row.unit


def counts(report: Report, part: UnitReport, *, is_one: bool = False) -> str:
    """Say what the main figure of a table counts, for the search."""
    by = part.standings.by
    if by == "winnings":
        return part.unit if report.units[1:] or part.unit != money.MONEY else ""
    noun = by.removesuffix("s") if is_one else by
    return f"{noun}, {part.unit}" if report.units[1:] and by == "wins" else noun


def points_breakdown(part: UnitReport, profile: Profile) -> Iterator[tuple[str, list[str]]]:
    """List, under headings, why a player's points are not the sum of their nights."""
    if not part.has_points:
        return
    if dropped := profile.dropped:
        lost = sum(result.points or 0 for _, result in dropped)
        earned = sum(result.points or 0 for _, result in profile.played)
        yield "Earned", [f"{earned:,}, less {lost:,} dropped"]
        lines = [f"{event.name} ({result.points:,})" for event, result in dropped[-_DROPPED:]]
        if dropped[_DROPPED:]:
            lines.append(f"and {len(dropped) - _DROPPED:,} more")
        yield "Dropped", lines
    own = (e for e in part.standings.points.adjustments if e.player == profile.standing.player)
    if adjusted := [f"{sentences.signed(each.points)}: {each.why}" for each in own]:
        yield "Adjusted", adjusted


class AccountLine(NamedTuple):
    """An amount that passes between a player and someone else."""

    other: str
    amount: Decimal
    unit: str
    # The earlier season that it is owed from.
    season: str = ""


def accounts(report: Report) -> dict[str, dict[str, list[AccountLine]]]:
    """List by player, under headings, what is owed and what has been paid, in every unit.

    Whoever played only for what nobody owes is not listed.
    """
    found: dict[str, dict[str, list[AccountLine]]] = defaultdict(lambda: defaultdict(list))
    for part in (each for each in report.parts if each.dues.apply):
        found.update({row.player: defaultdict(list) for row in part.standings.rows})
    owed = {"": [debt for dues in report.dues.values() for debt in dues.owed]}
    for season, debts in (owed | report.earlier_debts).items():
        for payer, payee, amount, unit in debts:
            found[payer]["Pays"].append(AccountLine(payee, amount, unit, season))
            found[payee]["Gets"].append(AccountLine(payer, amount, unit, season))
    for payer, payee, amount, unit in added_up(e for own in report.dues.values() for e in own.paid):
        found[payer]["Has paid"].append(AccountLine(payee, amount, unit))
        found[payee]["Has had"].append(AccountLine(payer, amount, unit))
    return found


def cups(report: Report) -> dict[str, list[tuple[int, str]]]:
    """List by player the brackets that they are in, each with its number on the page."""
    found = defaultdict(list)
    for number, draw in enumerate(report.matchplay.draws, start=1):
        for player in draw.names:
            found[player].append((number, draw.name))
    return found


def next_matches(report: Report) -> dict[str, list[tuple[str, str]]]:
    """List by player the opponents whom they can play now, each with its cup."""
    found = defaultdict(list)
    for draw in report.matchplay.draws:
        for pairing in draw.pairings:
            found[pairing.first].append((pairing.second, draw.name))
            found[pairing.second].append((pairing.first, draw.name))
    return found


def ratings(report: Report) -> dict[str, str]:
    """Give each player's rating, and say in words if it rests on little."""
    rows = report.rated.table.rows if report.rated else ()
    return {
        str(player): f"{rating} (provisional: too few recent games)" if doubt else str(rating)
        for _, player, rating, *_, doubt in rows
    }


def chart_words(part: UnitReport, chart: Chart) -> str:
    if chart.unit is None:
        has_dropped = any(each.dropped for each in part.profiles)
        return "A dropped night adds nothing." if has_dropped else ""
    has_expected = chart.expected or len(chart.lines) > len(part.profiles)
    words = []
    if chart.unit == BIG_BLINDS:
        words.append(f"The stakes differ, so this is in big blinds, and the table in {part.unit}.")
        if any(
            each.blinded < each.rounds - each.matches for each in part.standings.totals.values()
        ):
            words.append("A hand that has no big blind adds nothing.")
    if has_expected:
        words.append("Expected is what was won with the luck of all-ins taken out.")
    return " ".join(words)


class Bar(NamedTuple):
    """An interval on a scale; positions are percentages."""

    player: str
    figure: str
    span: str
    left: float
    width: float
    dot: float


class IntervalPlot(NamedTuple):
    title: str
    bars: list[Bar]
    zero: float | None


def money_rate(part: UnitReport) -> str | None:
    """Choose the rate of money to show, or None where nobody has played enough for one."""
    rows = part.standings.rows
    if all(row.wins + row.ties + row.losses < 2 for row in rows):
        return None
    return luck.money_rate([part.standings.rates[row.player] for row in rows])


def interval_plots(part: UnitReport) -> list[IntervalPlot]:
    """Plot the first players' win rates and winnings, each on a scale of its own."""
    if (name := money_rate(part)) is None:
        return []
    players = part.subject.regulars(CROSSED)
    found = []
    for title, field in (
        (f"{standings_heading(part, 'rounds')} won", "win_rate"),
        ("Big blinds per 100 hands" if name == "bb_100" else f"Winnings a {part.round_word}", name),
    ):
        own: dict[str, Interval] = {
            p: r for p in players if (r := getattr(part.standings.rates[p], field))
        }
        if not own:
            continue
        is_share = field == "win_rate"
        ends = [0.0, *(end for each in own.values() for end in each if end is not None)]
        low, scale = min(ends), 100 / (max(ends) - min(ends) or 1)
        bars = []
        for player, each in own.items():
            words = luck.share_words(each) if is_share else luck.mean_words(each)
            dot, left, right = ((each.value if at is None else at) - low for at in each)
            sizes = (round(size * scale, 1) for size in (left, right - left, dot))
            bars.append(Bar(player, *words, *sizes))
        found.append(IntervalPlot(title, bars, None if is_share else round(-low * scale, 1)))
    return found


def tint(record: Record) -> str:
    """Give the classes of a crosstable's cell: who is ahead, and by how much."""
    if not record.margin:
        return "level"
    if record.is_by_money:
        is_wide = record.verdict == "beyond chance"
    else:
        is_wide = abs(record.margin) * 3 >= record.wins + record.losses
    side = "ahead" if record.margin > 0 else "behind"
    return f"{side} far" if is_wide else side


def pictures(chart: Chart, passed_over: str = "") -> tuple[str, dict[str, tuple[Markup, str]]]:
    """Draw a chart: give its title, and a wide and a narrow picture with what each leaves out."""
    from tracker.render import chart as drawing

    found, every = {}, len(chart.lines)
    for name, size, fate in (
        ("wide", drawing.WIDE, "are named, and the rest are in grey"),
        ("narrow", drawing.NARROW, "are drawn"),
    ):
        named = len(drawing.named(chart, size))
        note = f"The first {named} of {every} players {fate}{passed_over}."
        found[name] = Markup(drawing.inline(chart, size)), note if named < every else ""
    return drawing.title(chart), found


def trend(line: Line, spans: int) -> tuple[str, int]:
    """Give the points of a polyline in a box of 300 by 40, and the height of zero."""
    line = line.thinned(spans)
    low, high = min(0, int(line.totals.min())), max(0, int(line.totals.max()))
    last, scale = int(line.steps[-1]), 36 / (high - low or 1)
    points = zip(line.steps.tolist(), line.totals.tolist(), strict=True)
    drawn = (f"{round(x * 300 / last)},{round(38 - (y - low) * scale)}" for x, y in points)
    return " ".join(dict.fromkeys(drawn)), round(38 + low * scale)


def faces(cards: str) -> Sequence[tuple[str, str]]:
    """List each card's rank and suit. Camel Cards have no suits, and no spaces between them."""
    each = cards.split() if " " in cards else cards
    return [(card[0].replace("T", "10"), _SUITS.get(card[1:], "")) for card in each]
