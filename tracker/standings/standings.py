"""Standings: one row a player, with winnings in one unit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal, NamedTuple, get_args

from tracker.deals.running import has_histories
from tracker.deals.totals import Total, totals, units
from tracker.errors import TrackerError, unknown
from tracker.league.figures import NO_FIGURES, Figures, figures
from tracker.league.scoring import UNCHOSEN, Scoring
from tracker.league.table import ScoredNight
from tracker.league.tiebreaks import Placing
from tracker.names import counted
from tracker.render.table import amount
from tracker.selection.scope import Scope, incomplete_note
from tracker.standings import order
from tracker.standings.points import Points, points, why_no_points

Order = Literal["winnings", "wins", "points", "knockouts", "roi", "itm", "average-finish"]
# The orders that say what a table is of. The others only sort it by one of its figures.
SUBJECTS = ("winnings", "wins", "points")


class Standing(NamedTuple):
    """One player's row. None is what the selection has no data for."""

    place: int
    player: str
    tournaments: int
    titles: int
    points: Decimal | None
    rounds: int
    wins: int
    ties: int
    losses: int
    winnings: Decimal | None
    unit: str
    # How many of the results in these totals lack some of their money.
    incomplete: int
    # Places gained since the night before; None for a player who was not in the table then.
    movement: int | None = None
    # The last tie-break that parted this player from others with the same points.
    tie_break: str | None = None
    nights: int = 0
    knockouts: int | None = None
    # Winnings in percent of what was paid, and the percentage of nights with a prize.
    roi: Decimal | None = None
    itm: Decimal | None = None
    average_finish: Decimal | None = None


class Standings(NamedTuple):
    rows: list[Standing]
    notes: list[str]
    # The total of everyone in the table, from the top, whatever `--player` and `--limit` say.
    totals: dict[str, Total]
    by: Order
    points: Points
    placings: list[Placing]
    # The lines that add up a room's anonymous seats. They come last, and compete with no one.
    anonymous: Sequence[str] = ()
    # Whether some of its rounds are from hand histories, where a win is only a pot.
    has_played_hands: bool = False


def standings(
    scope: Scope,
    by: Order | None = None,
    scoring: Scoring = UNCHOSEN,
    *,
    min_nights: int = 0,
    limit: int | None = None,
) -> Standings:
    """Build the table. Players with fewer than `min_nights` take no place in it.

    `limit` and the selection's player only pick rows: they change nobody's place.
    """
    if by not in (None, *get_args(Order)):
        raise unknown("order", str(by), get_args(Order))
    league, everything = points(scope, scoring), totals(scope, everyone=True)
    if not everything:
        return Standings([], scope.cautions(), {}, by or "winnings", league, [])
    every_unit = units(everything)
    _refuse_what_is_missing(scope.unit, every_unit, by, league)
    subject, unit = _subject_and_unit(scope, everything, league, by if by in SUBJECTS else None)
    everyone, rated = _competitors(scope, everything, league, subject, unit)
    field = _with_enough_nights(everyone, rated, min_nights)
    by = by or subject
    anonymous = [name for name in scope.anonymous.names.values() if name in field]
    placings, before = _placings(by, field, league, rated, unit, anonymous)
    earned = league.totals()
    placed = dict(order.from_the_top(placings))
    rows = [
        _row(field[name], placing, before.get(name), earned.get(name), rated.get(name, NO_FIGURES))
        for name, placing in placed.items()
        if scope.player_id in (None, field[name].player_id)
    ]
    notes = [
        *scope.cautions(),
        *league.notes,
        *_too_few_note(len(everyone) - len(field), min_nights),
        *incomplete_note(sum(row.incomplete for row in rows)),
        *_anonymous_note(rows[:limit], anonymous),
        *_tie_break_note(scoring, league, by),
        *_other_units(scope, every_unit, league, unit),
    ]
    in_order = {name: field[name] for name in placed}
    is_played = has_histories(scope, unit)
    return Standings(rows[:limit], notes, in_order, by, league, placings, anonymous, is_played)


def _refuse_what_is_missing(
    unit: str | None, every_unit: list[str], by: Order | None, league: Points
) -> None:
    if unit and unit not in every_unit:
        raise unknown("unit", unit, every_unit)
    if by == "points" and not league.scored:
        why = league.notes[0] if league.notes else why_no_points(league.nights)
        raise TrackerError(f"There are no points to order by. {why}")


def _competitors(
    scope: Scope, everything: list[Total], league: Points, subject: Order, unit: str
) -> tuple[dict[str, Total], dict[str, Figures]]:
    """Gather each player's total and figures. A table of points has the nights of every unit."""
    field = {each.player: each for each in everything if each.unit == unit}
    if subject != "points":
        return field, figures(league.nights, field, unit, only=unit)
    field = _with_other_units(field, everything, league, unit)
    return field, figures(league.nights, field, unit, only=scope.unit)


def _placings(
    by: Order,
    field: dict[str, Total],
    league: Points,
    rated: dict[str, Figures],
    unit: str,
    anonymous: Sequence[str],
) -> tuple[list[Placing], dict[str, int]]:
    """Place the field, and find each player's place before the last night if the order has one."""
    if by == "points":
        return order.by_points(league, field, unit), order.earlier_by_points(league, field, unit)
    if by not in SUBJECTS:
        return order.by_figure(by.replace("-", "_"), field, rated), {}
    scores = {name: getattr(each, by) for name, each in field.items()}
    before = order.earlier_by_winnings(league.nights, field, unit) if by == "winnings" else {}
    return order.by_score(scores | dict.fromkeys(anonymous)), before


def _row(
    total: Total, placing: Placing, before: int | None, points: Decimal | None, own: Figures
) -> Standing:
    return Standing(
        place=placing.place,
        player=total.player,
        tournaments=total.tournaments,
        titles=total.titles,
        points=points,
        rounds=total.rounds,
        wins=total.wins,
        ties=total.ties,
        losses=total.losses,
        winnings=amount(total.winnings),
        unit=total.unit,
        incomplete=total.incomplete,
        movement=None if before is None else before - placing.place,
        tie_break=placing.decisions[-1].tie_break if placing.decisions else None,
        **own._asdict(),
    )


def _with_enough_nights(
    field: dict[str, Total], rated: dict[str, Figures], least: int
) -> dict[str, Total]:
    """Keep the players with `least` nights. A tournament of dealt or played hands counts as one."""
    return {
        name: each
        for name, each in field.items()
        if max(each.tournaments, rated.get(name, NO_FIGURES).nights) >= least
    }


def _subject_and_unit(
    scope: Scope, everything: list[Total], league: Points, by: Order | None
) -> tuple[Order, str]:
    """Choose what the table is of, and its unit.

    They are the same for everyone, unless the one player who is asked for has no row there.
    """
    every_unit = units(everything)
    own = [each for each in everything if each.player_id == scope.player_id]
    own_units = units(own) or every_unit
    if league.scored and by in (None, "points"):
        unit = scope.unit or min(_units_of(league.scored), key=every_unit.index)
        if by or unit in own_units or not own or _has_scored(own[0].player, league):
            return "points", unit
    unit = scope.unit or min(own_units, key=every_unit.index)
    return by or _unscored_subject([each for each in everything if each.unit == unit]), unit


def _has_scored(player: str, league: Points) -> bool:
    return any(player in each.scores for each in league.scored)


def _unscored_subject(field: list[Total]) -> Order:
    """Order by winnings, unless there are only matches, which pay nothing."""
    has_money = any(each.winnings is not None for each in field)
    return "wins" if any(each.matches for each in field) and not has_money else "winnings"


def _units_of(scored: Iterable[ScoredNight]) -> set[str]:
    return {finish.unit for each in scored for finish in each.night.finishes}


def _with_other_units(
    shown: dict[str, Total], everything: list[Total], league: Points, unit: str
) -> dict[str, Total]:
    """Counts the tournaments and titles behind points that were earned in another unit."""
    played: dict[str, dict[bool, set[str]]] = defaultdict(lambda: defaultdict(set))
    titles: Counter[str] = Counter()
    for each in league.scored:
        for name, score in each.scores.items():
            is_shown = score.finish.unit == unit
            played[name][is_shown].add(each.night.tournament)
            titles[name] += not is_shown and score.finish.place == 1
    ids = {each.player: each.player_id for each in everything}
    for adjustment in league.adjustments:
        ids[adjustment.player] = adjustment.player_id
        played.setdefault(adjustment.player, defaultdict(set))
    found = dict(shown)
    for name in played.keys() & ids.keys():
        where = played[name]
        total = shown.get(name) or Total(ids[name], name, unit)
        tournaments = total.tournaments + len(where[False] - where[True])
        found[name] = replace(total, tournaments=tournaments, titles=total.titles + titles[name])
    return found


def _too_few_note(count: int, least: int) -> list[str]:
    if not count:
        return []
    return [f"Left out, with fewer than {counted(least, 'night')}: {counted(count, 'player')}."]


def _anonymous_note(rows: list[Standing], anonymous: Sequence[str]) -> list[str]:
    if not any(row.player in anonymous for row in rows):
        return []
    return ["A room's anonymous seats are added up in one line; CSV and JSON list each."]


def _tie_break_note(scoring: Scoring, league: Points, by: Order) -> list[str]:
    if scoring.tie_breaks and league.scored and by != "points":
        return ["Tie-breaks apply only to a table that is ordered by points."]
    return []


def _other_units(scope: Scope, every_unit: list[str], league: Points, unit: str) -> list[str]:
    others = ", ".join(each for each in every_unit if each != unit)
    if scope.unit or not others:
        return []
    if _units_of(league.scored) - {unit}:
        start = f"Points are from every unit, but winnings are in {unit} only."
    else:
        start = f"This is in {unit} only."
    return [f"{start} There is also {others}; see --unit."]
