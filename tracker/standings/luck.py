"""Rates with their intervals, and whether the lead in the standings is more than luck."""

import math
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from tracker.deals.totals import Total
from tracker.league import luck
from tracker.league.luck import Interval, Verdict
from tracker.league.table import dropped
from tracker.names import counted
from tracker.render.table import Cell, Table
from tracker.standings.standings import SUBJECTS, Standings
from tracker.standings.standings_table import standings_table

# How many values, their sum, and the sum of their squares.
Sample = tuple[int, float | None, float | None]

RATE_COLUMNS = tuple(
    name + part for name in ("win_rate", "per_round", "bb_100") for part in ("", "_low", "_high")
)


class Rates(NamedTuple):
    win_rate: Interval | None
    # Winnings a round, in whole units.
    per_round: Interval | None
    # Big blinds won in a hundred of the rounds that have one.
    bb_100: Interval | None

    @classmethod
    def of(cls, win_rate: Interval | None, hundredths: Sample, blinds: Sample) -> "Rates":
        money, in_blinds = (luck.mean(n, a or 0, b or 0) for n, a, b in (hundredths, blinds))
        return cls(win_rate, money and money.times(0.01), in_blinds and in_blinds.times(100))

    def cells(self) -> list[Cell]:
        """For `RATE_COLUMNS`."""
        return [_rounded(part) for each in self for part in each or (None,) * 3]


def _rounded(number: float | None) -> Decimal | None:
    # Adding zero takes the sign off a minus zero.
    return None if number is None else Decimal(f"{round(number, 4) + 0.0:.4f}")


def share_words(share: Interval | None) -> tuple[str, str]:
    """`37.6%` and `34.7-40.6`."""
    if share is None or share.low is None or share.high is None:
        return "", ""
    return f"{share.value:.1%}", f"{share.low * 100:.1f}-{share.high * 100:.1f}"


def mean_words(mean: Interval | None) -> tuple[str, str]:
    """`+0.25` and `±0.06`, with no more decimals than the margin makes worth reading."""
    if mean is None:
        return "", ""
    margin = None if mean.high is None else mean.high - mean.value
    size = margin or abs(mean.value)
    digits = 0 if size >= 10 or not size else 1 if size >= 1 else 2 if size >= 0.02 else 4
    value = round(mean.value, digits)
    shown = f"{value:+,.{digits}f}" if value else f"{0:.{digits}f}"
    return shown, "" if margin is None else f"±{margin:,.{digits}f}"


def money_rate(every: list[Rates]) -> str:
    """The field of `Rates` that people are shown: big blinds, if everyone's rounds have them."""
    paid = [each for each in every if each.per_round]
    return "bb_100" if paid and all(each.bb_100 for each in paid) else "per_round"


def compact(every: list[Rates]) -> dict[str, list[Cell]]:
    """Two columns for a terminal, each with its intervals beside its figures."""
    name = money_rate(every)
    shares = [share_words(each.win_rate) for each in every]
    return {
        "win_rate": _lined_up([(share, span and f"({span})") for share, span in shares]),
        name: _lined_up([mean_words(getattr(each, name)) for each in every]),
    }


def _lined_up(pairs: list[tuple[str, str]]) -> list[Cell]:
    width = max((len(figure) for figure, _ in pairs), default=0)
    return [f"{figure:>{width}} {span}".rstrip() or None for figure, span in pairs]


def _settled(total: Total) -> int:
    return total.wins + total.ties + total.losses


def rates(found: Standings) -> dict[str, Rates]:
    """By player. They are of settled rounds alone, so prizes are taken out of the winnings."""
    dealt = {name: each for name, each in found.totals.items() if _settled(each)}
    prizes: Counter[tuple[str, str]] = Counter()
    for night in found.points.nights:
        for finish in night.finishes:
            prizes[finish.player, finish.unit] += finish.winnings or 0
    return dict.fromkeys(found.totals, Rates(None, None, None)) | {
        name: Rates.of(
            luck.wilson(each.wins, _settled(each)),
            (
                _settled(each) - each.matches,
                (each.winnings or 0) + each.in_ledgers - prizes[name, each.unit],
                each.squares,
            ),
            (each.blinded, each.blinds, each.blind_squares),
        )
        for name, each in dealt.items()
    }


class Lead(NamedTuple):
    verdict: Verdict
    words: str


def lead(found: Standings, rated: dict[str, Rates]) -> Lead | None:
    """Judge first against second. None where they are level, or mix rounds and nights."""
    if len(found.rows) < 2 or found.by not in SUBJECTS:
        return None
    if _counts_pots(found):
        return _lead_by_money(found, rated)
    first, second = found.rows[:2]
    if first.place == second.place or second.player in found.anonymous:
        return None
    return _judged(found, rated, found.totals[first.player], found.totals[second.player])


def _counts_pots(found: Standings) -> bool:
    """Whether the order is by pots won, which says nothing of who is ahead."""
    return found.by == "wins" and found.has_played_hands


def _lead_by_money(found: Standings, rated: dict[str, Rates]) -> Lead | None:
    named = (each for name, each in found.totals.items() if name not in found.anonymous)
    best = sorted(named, key=lambda each: -(each.winnings or 0))[:2]
    if len(best) < 2 or best[0].winnings == best[1].winnings:
        return None
    ahead = _judged(found._replace(by="winnings"), rated, *best)
    return ahead and Lead(ahead.verdict, f"Wins count pots, not money. By money, {ahead.words}")


def _judged(found: Standings, rated: dict[str, Rates], one: Total, other: Total) -> Lead | None:
    count, noun = min(_settled(one), _settled(other)), "round"
    if found.by == "points" or (found.by == "winnings" and not one.rounds + other.rounds):
        gains = _gains(found, one, other)
        verdict, count, noun = luck.paired_verdict(gains), len(gains), "night"
    elif not count or (found.by == "winnings" and any(e.results + e.matches for e in (one, other))):
        return None
    elif _is_duel(found, one, other):
        verdict = luck.duel_verdict(one.wins, one.losses)
    else:
        name = "win_rate" if found.by == "wins" else "per_round"
        first, second = (getattr(rated[each.player], name) for each in (one, other))
        verdict = luck.field_verdict(first, second, count)
    return Lead(verdict, lead_words(one.player, other.player, verdict, counted(count, noun)))


def lead_words(leader: str, second: str, verdict: Verdict, played: str) -> str:
    ending = {
        "beyond chance": f"is more than chance: luck alone rarely opens such a gap in {played}",
        "within chance": f"is within chance: luck alone could open such a gap in {played}",
        "too few": f"is within chance: it rests on only {played}",
    }
    return f"{leader}'s lead over {second} {ending[verdict]}."


def _is_duel(found: Standings, one: Total, other: Total) -> bool:
    """Whether two played only each other, and the lead is no more than their count of wins."""
    if found.has_played_hands or len(found.totals) > 2:
        return False
    if (one.wins, one.losses) != (other.losses, other.wins):
        return False
    as_if_level_stakes = (one.squares or 0) * (one.wins - one.losses) ** 2
    decided = one.wins + one.losses
    return found.by == "wins" or math.isclose(
        (one.winnings or 0) ** 2 * decided, as_if_level_stakes
    )


def _gains(found: Standings, one: Total, other: Total) -> list[float]:
    """What the first gained on the second, on each night that either played."""
    sign = {one.player: 1, other.player: -1}
    if found.by == "points":
        left_out = dropped(found.points.scored)
        nights = [
            [
                sign[name] * float(scores[name].points) * ((night.id, name) not in left_out)
                for name in sign
                if name in scores
            ]
            for night, _, scores, _ in found.points.scored
        ]
    else:
        nights = [
            [
                sign[each.player] * each.winnings
                for each in night.finishes
                if each.player in sign and each.unit == one.unit and each.winnings is not None
            ]
            for night in found.points.nights
        ]
    return [sum(each) for each in nights if each]


def with_luck(found: Standings, *, for_people: bool) -> Table:
    """The standings' table with each player's rates, and a note if the lead could be luck."""
    table, rated = standings_table(found), rates(found)
    ahead = lead(found, rated)
    if ahead and (ahead.verdict != "beyond chance" or _counts_pots(found)):
        table = table._replace(notes=[*table.notes, ahead.words])
    # One round, such as a ladder, has no rate worth the name.
    if for_people and all(row.rounds <= 1 for row in found.rows):
        return table
    every = [rated[row.player] for row in found.rows]
    added = compact(every) if for_people else _in_full(every)
    # Programs know the rates by where they stand, so newer columns come after them.
    at = table.columns.index("nights")
    rows = [
        (*row[:at], *own, *row[at:]) for row, *own in zip(table.rows, *added.values(), strict=True)
    ]
    return table._replace(columns=(*table.columns[:at], *added, *table.columns[at:]), rows=rows)


def _in_full(every: list[Rates]) -> dict[str, list[Cell]]:
    cells = [each.cells() for each in every]
    return {name: [own[at] for own in cells] for at, name in enumerate(RATE_COLUMNS)}
