"""Rates with their intervals, and whether the lead in the standings is more than luck."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from tracker.deals.totals import Total
from tracker.league import luck
from tracker.league.luck import Groups, Interval, Verdict
from tracker.league.nights import LeagueNight
from tracker.league.table import dropped
from tracker.messages import Message, Topic
from tracker.names import counted
from tracker.render.table import Cell
from tracker.standings.points import Points
from tracker.standings.refining import UNREFINED, Refinement, Refinements

# How many values, their sum, and the sum of their squares.
Sample = tuple[int, float | None, float | None]

_PARTS = ("", "_low", "_high")
_RATES = ("win_rate", "per_round", "bb_100", "expected_bb_100")
RATE_COLUMNS = (*(name + part for name in _RATES for part in _PARTS), "duplicate_deals")


class Rates(NamedTuple):
    win_rate: Interval | None
    # Winnings a round, in whole units.
    per_round: Interval | None
    # Big blinds won in a hundred of the rounds that have one.
    bb_100: Interval | None
    # The same, with the luck of all-ins taken out.
    expected_bb_100: Interval | None = None
    refined: Refinement = UNREFINED

    @classmethod
    def of(
        cls, win_rate: Interval | None, hundredths: Sample, blinds: Sample, refined: Refinement
    ) -> "Rates":
        count, total, squares = blinds
        due = count, (total or 0) + refined.due, (squares or 0) + refined.due_squares
        return cls(
            win_rate,
            _mean(hundredths, refined.winnings, 0.01),
            _mean(blinds, refined.blinds, 100),
            _mean(due, refined.expected, 100) if refined.has_expected else None,
            refined,
        )

    def cells(self) -> dict[str, Any]:
        """Give the cells of `RATE_COLUMNS`, by name."""
        parts = (_rounded(part) for name in _RATES for part in getattr(self, name) or (None,) * 3)
        return dict(zip(RATE_COLUMNS, (*parts, self.refined.deals), strict=True))


def _mean(sample: Sample, groups: Groups, factor: float) -> Interval | None:
    count, total, squares = sample
    found = luck.mean(count, total or 0, squares or 0, groups)
    return found and found.times(factor)


def _rounded(number: float | None) -> Decimal | None:
    # Adding zero takes the sign off a minus zero.
    return None if number is None else Decimal(f"{round(number, 4) + 0.0:.4f}")


def share_words(share: Interval | None) -> tuple[str, str]:
    """Write a share and its interval: `37.6%` and `34.7-40.6`."""
    if share is None or share.low is None or share.high is None:
        return "", ""
    return f"{share.value:.1%}", f"{share.low * 100:.1f}-{share.high * 100:.1f}"


def mean_words(mean: Interval | None) -> tuple[str, str]:
    """Write a mean and its margin, `+0.25` and `±0.06`, with only the decimals worth reading."""
    if mean is None:
        return "", ""
    margin = None if mean.high is None else mean.high - mean.value
    size = margin or abs(mean.value)
    digits = 0 if size >= 10 or not size else 1 if size >= 2 else 2 if size >= 0.02 else 4
    value = round(mean.value, digits)
    shown = f"{value:+,.{digits}f}" if value else f"{0:.{digits}f}"
    return shown, "" if margin is None else f"±{margin:,.{digits}f}"


def money_rate(every: list[Rates]) -> str:
    """Choose the rate of money that people are shown: big blinds, if everyone has them."""
    paid = [each for each in every if each.per_round]
    return "bb_100" if paid and all(each.bb_100 for each in paid) else "per_round"


def compact(every: list[Rates], *, intervals: bool = True) -> dict[str, list[Cell]]:
    """Build columns for people, with any `intervals` beside their figures."""
    has_all_ins = any(each.expected_bb_100 and each.refined.due_squares for each in every)
    names = [money_rate(every), *(["expected_bb_100"] if has_all_ins else [])]
    shares = [share_words(each.win_rate) for each in every]
    return {
        "win_rate": _lined_up(
            [(share, f"({span})" if span and intervals else "") for share, span in shares]
        ),
        **{name: _lined_up([mean_words(getattr(each, name)) for each in every]) for name in names},
    }


def _lined_up(pairs: list[tuple[str, str]]) -> list[Cell]:
    width = max((len(figure) for figure, _ in pairs), default=0)
    return [f"{figure:>{width}} {span}".rstrip() or None for figure, span in pairs]


def _settled(total: Total) -> int:
    return total.wins + total.ties + total.losses


def rates(
    totals: Mapping[str, Total], nights: Iterable[LeagueNight], refinements: Refinements
) -> dict[str, Rates]:
    """Work out each player's rates. They are of settled rounds alone, so prizes are taken out."""
    dealt = {name: each for name, each in totals.items() if _settled(each)}
    prizes: Counter[tuple[str, str]] = Counter()
    for night in nights:
        for finish in night.finishes:
            prizes[finish.player, finish.unit] += finish.winnings or 0
    return dict.fromkeys(totals, Rates(None, None, None)) | {
        name: Rates.of(
            luck.wilson(each.wins, _settled(each)),
            (
                _settled(each) - each.matches,
                (each.winnings or 0) + each.in_ledgers - prizes[name, each.unit],
                each.squares,
            ),
            (each.blinded, each.blinds, each.blind_squares),
            refinements.of(each.player_id),
        )
        for name, each in dealt.items()
    }


class Race(NamedTuple):
    """What a lead is judged from."""

    # What the table is of: points, wins or winnings.
    by: str
    # Everyone in the table, from the top.
    totals: dict[str, Total]
    rates: dict[str, Rates]
    points: Points
    # The lines that add up a room's anonymous seats, which compete with no one.
    anonymous: Sequence[str]
    # Whether some of the rounds are from hand histories, where a win is only a pot.
    has_played_hands: bool


class Lead(NamedTuple):
    verdict: Verdict
    words: str
    # Whether the table alone would mislead: the lead may be luck, or its order counts pots.
    is_news: bool
    # Whether it is judged over rounds of cards, and not over nights or matches.
    is_of_cards: bool = True


def lead(race: Race, *, is_level: bool) -> Lead | None:
    """Judge first against second. None where they are level, or mix rounds and nights."""
    if _counts_pots(race):
        return _lead_by_money(race)
    first, second, *_ = race.totals.values()
    return None if is_level or second.player in race.anonymous else _judged(race, first, second)


def _counts_pots(race: Race) -> bool:
    """Whether the order is by pots won, which says nothing of who is ahead."""
    return race.by == "wins" and race.has_played_hands


def _lead_by_money(race: Race) -> Lead | None:
    named = (each for name, each in race.totals.items() if name not in race.anonymous)
    best = sorted(named, key=lambda each: -(each.winnings or 0))[:2]
    if len(best) < 2 or best[0].winnings == best[1].winnings:
        return None
    ahead = _judged(race._replace(by="winnings"), *best)
    by_money = "Wins count pots, not money. By money, "
    return ahead and ahead._replace(words=by_money + ahead.words, is_news=True)


def _judged(race: Race, one: Total, other: Total) -> Lead | None:
    count, noun = min(_settled(one), _settled(other)), "hand" if race.has_played_hands else "round"
    deals = 0
    if race.by == "points" or (race.by == "winnings" and not one.rounds + other.rounds):
        gains = _gains(race, one, other)
        verdict, count, noun = luck.paired_verdict(gains), len(gains), "night"
    elif not count or (race.by == "winnings" and any(e.results + e.matches for e in (one, other))):
        return None
    elif _is_duel(race, one, other):
        verdict = luck.duel_verdict(one.wins, one.losses)
    else:
        name = "win_rate" if race.by == "wins" else "per_round"
        first, second = (getattr(race.rates[each.player], name) for each in (one, other))
        refined = [race.rates[each.player].refined for each in (one, other)]
        deals = min(each.deals for each in refined)
        draws = min(
            _settled(one) - refined[0].winnings.fewer, _settled(other) - refined[1].winnings.fewer
        )
        verdict = luck.field_verdict(first, second, draws)
    words = lead_words(one.player, other.player, verdict, counted(count, noun) + paired(deals))
    is_of_cards = noun != "night" and any(each.rounds > each.matches for each in (one, other))
    return Lead(verdict, words, verdict != "beyond chance" or deals > 0, is_of_cards)


def paired(deals: int) -> str:
    """Write what follows a count of hands, where some of them were paired."""
    return f", paired as {counted(deals, 'duplicate deal')}" if deals else ""


PAIRED = Message(
    "The same cards were played again with the seats swapped, so those hands are paired:"
    " the intervals on winnings are over duplicate deals.",
    topic=Topic.CAPTION,
)


def lead_words(leader: str, second: str, verdict: Verdict, played: str) -> str:
    ending = {
        "beyond chance": f"is more than chance: luck alone rarely opens such a gap in {played}",
        "within chance": f"is within chance: luck alone could open such a gap in {played}",
        "too few": f"is within chance: it rests on only {played}",
    }
    return f"{leader}'s lead over {second} {ending[verdict]}."


def _is_duel(race: Race, one: Total, other: Total) -> bool:
    """Whether two played only each other, and the lead is no more than their count of wins."""
    if race.has_played_hands or len(race.totals) > 2:
        return False
    if (one.wins, one.losses) != (other.losses, other.wins):
        return False
    as_if_level_stakes = (one.squares or 0) * (one.wins - one.losses) ** 2
    decided = one.wins + one.losses
    return race.by == "wins" or math.isclose((one.winnings or 0) ** 2 * decided, as_if_level_stakes)


def _gains(race: Race, one: Total, other: Total) -> list[float]:
    """List what the first gained on the second, on each night that either played."""
    sign = {one.player: 1, other.player: -1}
    if race.by == "points":
        left_out = dropped(race.points.scored)
        nights = [
            [
                sign[name] * float(scores[name].points) * ((night.id, name) not in left_out)
                for name in sign
                if name in scores
            ]
            for night, _, scores, _ in race.points.scored
        ]
    else:
        nights = [
            [
                sign[each.player] * each.winnings
                for each in night.finishes
                if each.player in sign and each.unit == one.unit and each.winnings is not None
            ]
            for night in race.points.nights
            if not night.is_award
        ]
    return [sum(each) for each in nights if each]
