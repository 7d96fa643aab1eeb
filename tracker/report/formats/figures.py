"""What the page draws, worked out so that its templates only lay it out."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from markupsafe import Markup

from tracker import money
from tracker.league.luck import Interval
from tracker.matches.meetings import Record
from tracker.render import chart as drawing
from tracker.render.formats import ShownColumn
from tracker.render.lines import Chart, Line
from tracker.report.content import Report
from tracker.report.content.part import CROSSED, Part
from tracker.report.content.profiles import Profile
from tracker.report.formats.sentences import signed
from tracker.standings import luck
from tracker.standings.standings import Standing

# The dropped nights that a player's section names.
_DROPPED = 8
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_HEADINGS = {"tournaments": "Played", "ties": "Tied", "wins": "Won", "losses": "Lost"}
_HEADINGS |= {"place": "#", "sonneborn_berger": "Sonneborn-Berger", "draws": "Drawn"}


def heading(column: str) -> str:
    return _HEADINGS.get(column, column.capitalize())


def standings_heading(part: Part, column: str) -> str:
    """Beside rounds, `Played` would not say what was."""
    if column == "tournaments" and any(row.rounds for row in part.standings.rows):
        return "Tournaments"
    return "Matches" if column == "rounds" and not part.rounds else heading(column)


def mood(number: object) -> str:
    return (
        ""
        if not isinstance(number, int | Decimal) or not number
        else "up"
        if number > 0
        else "down"
    )


def columns(part: Part) -> list[ShownColumn]:
    """The standings' figures. What they are ordered by is first, where a phone shows it."""
    rows = part.standings.rows
    nights, rounds = ["tournaments", "titles"], ["rounds", "wins", "ties", "losses"]
    names = [
        "points",
        "winnings",
        *(nights + rounds if part.standings.by == "points" else rounds + nights),
    ]
    found = []
    for name in sorted(names, key=lambda each: each != part.standings.by):
        cells = [cell for row in rows if (cell := getattr(row, name)) is not None]
        is_idle = not any(cells) if name in ("titles", "ties") else not cells
        if name in ("rounds", "wins", "losses"):
            is_idle = not any(row.rounds for row in rows)
        if name == "points" and not part.has_points:
            is_idle = True
        if name == "tournaments":
            is_idle = len({each.name for each in part.events}) <= 1
        if name == part.standings.by or not is_idle:
            found.append(ShownColumn(Standing._fields.index(name), name, cells))
    return found


def headline(part: Part, row: Standing) -> tuple[str, str]:
    """A player's main figure, and what it counts."""
    if part.standings.by == "points":
        return "–" if row.points is None else f"{row.points:,}", "points"
    if part.standings.by == "wins":
        return f"{row.wins:,}", "win" if row.wins == 1 else "wins"
    return signed(row.winnings) or "–", "" if part.unit == money.MONEY else part.unit


def counts(report: Report, part: Part) -> str:
    """What the main figure of its table counts, for the search to say."""
    by = part.standings.by
    if by == "winnings":
        return part.unit if report.parts[1:] or part.unit != money.MONEY else ""
    return f"{by}, {part.unit}" if report.parts[1:] and by == "wins" else by


def reckoning(part: Part, profile: Profile) -> Iterator[tuple[str, list[str]]]:
    """What parts a player's points from the sum of their nights, as headings with their lines."""
    if not part.has_points:
        return
    if dropped := profile.dropped:
        lost = sum(result.points or 0 for _, result in dropped)
        earned = sum(result.points or 0 for _, result in profile.played)
        yield "Earned", [f"{earned:,}, less {lost:,} dropped"]
        lines = [f"{event.name} ({result.points:,})" for event, result in dropped[-_DROPPED:]]
        yield (
            "Dropped",
            lines + [f"and {len(dropped) - _DROPPED:,} more"] * bool(dropped[_DROPPED:]),
        )
    own = (e for e in part.standings.points.adjustments if e.player == profile.standing.player)
    if adjusted := [f"{signed(each.points)}: {each.why}" for each in own]:
        yield "Adjusted", adjusted


def debts(part: Part) -> dict[str, dict[str, list[tuple[str, Decimal]]]]:
    """By player, whom they pay and whom they get money from."""
    found: dict[str, dict[str, list[tuple[str, Decimal]]]] = {}
    for payer, payee, amount, _ in part.dues.owed:
        found.setdefault(payer, {}).setdefault("Pays", []).append((payee, amount))
        found.setdefault(payee, {}).setdefault("Gets", []).append((payer, amount))
    return found


def ratings(report: Report) -> dict[str, str]:
    """By player, as the table of ratings has them."""
    rows = report.rated.table.rows if report.rated else ()
    return {str(player): f"{rating}{doubt or ''}" for _, player, rating, *_, doubt in rows}


def chart_words(part: Part, chart: Chart) -> str:
    if chart.unit is None:
        return "A dropped night adds nothing." * any(each.dropped for each in part.profiles)
    has_expected = chart.expected or len(chart.lines) > len(part.profiles)
    return "Expected is what was won with the luck of all-ins taken out." * bool(has_expected)


class Bar(NamedTuple):
    """An interval on a scale; positions are percentages."""

    player: str
    figure: str
    span: str
    left: float
    width: float
    dot: float


class Forest(NamedTuple):
    title: str
    bars: list[Bar]
    zero: float | None


def rate_title(name: str) -> str:
    return {"bb_100": "Big blinds per 100 hands", "per_round": "Winnings a round"}[name]


def money_rate(part: Part) -> str | None:
    """None where nobody has played enough for a rate."""
    rows = part.standings.rows
    if all(row.wins + row.ties + row.losses < 2 for row in rows):
        return None
    return luck.money_rate([part.rates[row.player] for row in rows])


def forests(part: Part) -> list[Forest]:
    """The first players' win rates and winnings, each set on a scale of its own."""
    if (name := money_rate(part)) is None:
        return []
    players = [each.standing.player for each in part.profiles[:CROSSED]]
    found = []
    for title, field in (
        (f"{standings_heading(part, 'rounds')} won", "win_rate"),
        (rate_title(name), name),
    ):
        own: dict[str, Interval] = {p: r for p in players if (r := getattr(part.rates[p], field))}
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
        found.append(Forest(title, bars, None if is_share else round(-low * scale, 1)))
    return found


def tint(record: Record) -> str:
    """Classes for a crosstable's cell: who is ahead, and by how much."""
    if not record.margin:
        return "level"
    if record.is_by_money:
        is_wide = record.verdict == "beyond chance"
    else:
        is_wide = abs(record.margin) * 3 >= record.wins + record.losses
    return ("ahead" if record.margin > 0 else "behind") + " far" * is_wide


def pictures(chart: Chart) -> tuple[str, Markup, Markup, str]:
    """A title; the chart for a wide screen and for a phone; and what it leaves unnamed."""
    wide, narrow = (Markup(drawing.inline(chart, size)) for size in (drawing.WIDE, drawing.NARROW))
    named, every = len(drawing.named(chart)), len(chart.lines)
    note = f"The first {named} players are named, and the next {every - named} are in grey."
    return drawing.title(chart), wide, narrow, note * (named < every)


def trend(line: Line, spans: int) -> tuple[str, int]:
    """Points for a polyline in a box of 300 by 40, and the height of zero."""
    line = line.thinned(spans)
    low, high = min(0, int(line.totals.min())), max(0, int(line.totals.max()))
    last, scale = int(line.steps[-1]), 36 / (high - low or 1)
    points = zip(line.steps.tolist(), line.totals.tolist(), strict=True)
    drawn = (f"{round(x * 300 / last)},{round(38 - (y - low) * scale)}" for x, y in points)
    return " ".join(dict.fromkeys(drawn)), round(38 + low * scale)


def faces(cards: str) -> Sequence[tuple[str, str]]:
    """Each card's rank and suit. Camel Cards have no suits, and no spaces between them."""
    each = cards.split() if " " in cards else cards
    return [(card[0].replace("T", "10"), _SUITS.get(card[1:], "")) for card in each]
