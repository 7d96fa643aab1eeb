"""League points, worked out from the results each time that they are asked for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import func, select

from tracker import names
from tracker.league import maths
from tracker.league.methods import LINEAR, RECORDED
from tracker.league.nights import Finish, LeagueNight, decimals_of, scores, scoring_of
from tracker.league.scoring import UNCHOSEN, Scoring
from tracker.league.table import Adjustment, ScoredNight, totals
from tracker.messages import Command, Flag, Message, advised
from tracker.names import counted, some
from tracker.selection.rooms import bounties
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store import lookup, schema, seasons
from tracker.store.paging import plain_rows
from tracker.store.schema import players, results, sources, tournaments


class Points(NamedTuple):
    """A selection's nights in playing order, for every player whichever player is selected."""

    nights: list[LeagueNight]
    # The nights that earn points.
    scored: list[ScoredNight]
    tie_breaks: tuple[str, ...]
    decimals: int
    # How points are earned, in words; empty where no night earns any.
    earning: str
    notes: list[str]
    adjustments: Sequence[Adjustment] = ()
    # The club's guests, who have no scores and no adjustments.
    guests: Collection[str] = ()
    # How ties are broken, in words; empty beside a table that is not ordered by points.
    ties: str = ""

    @property
    def description(self) -> str:
        return f"{self.earning} {self.ties}".strip()

    def shown(self, points: Decimal) -> Decimal:
        return maths.rounded(points, self.decimals)

    def totals(self) -> dict[str, Decimal]:
        """Add up each player's points."""
        return totals(self.scored, self.adjustments, self.decimals)


def nights(scope: Scope) -> list[LeagueNight]:
    """Read the selected nights in playing order, each with all of its results."""
    run, table = scope.connection.execute, schema.nights
    query = (
        select(table.c.id, tournaments.c.name, NIGHT_DATE, tournaments.c.season)
        .add_columns(table.c.entrants, table.c.buy_in, table.c.scored)
        .add_columns(table.c.house, table.c.fee, table.c.key.startswith(schema.AWARD))
        .add_columns(func.coalesce(tournaments.c.weight, "1"))
        .join_from(table, tournaments)
        .where(scope.nights)
        .order_by(NIGHT_DATE.nulls_last(), table.c.source_id, table.c.id)
    )
    finishes: dict[int, list[Finish]] = defaultdict(list)
    found = [
        LeagueNight._make((night_id, name, finishes[night_id], *facts, Decimal(weight)))
        for night_id, name, *facts, weight in run(query)
    ]
    if not found:
        return []
    own = results.c
    rows = (
        select(own.night_id, players.c.name, own.place, own.paid, own.prize, own.winnings)
        .add_columns(scope.result_unit, own.knockouts, own.points, own.incomplete)
        .add_columns(own.bonus, own.awarded, bounties())
        .select_from(results.join(players).join(table))
        .join(tournaments, tournaments.c.id == table.c.tournament_id)
        .where(scope.nights)
        .order_by(own.id)
    )
    for row in plain_rows(scope.connection, rows):
        finish = Finish(*row[1:])
        finish.incomplete = bool(finish.incomplete)
        # Points are stored as text.
        if finish.recorded or finish.bonus or finish.awarded:
            finish.recorded, finish.bonus, finish.awarded = (
                each and Decimal(each) for each in (finish.recorded, finish.bonus, finish.awarded)
            )
        finishes[row[0]].append(finish)
    return [night for night in found if any(scope.unit in (None, f.unit) for f in night.finishes)]


def adjustments(scope: Scope) -> list[Adjustment]:
    """Read the adjustments of the selected seasons and days. One tournament has none."""
    table = schema.adjustments
    query = select(table, players.c.name, sources.c.change_id).select_from(
        table.join(players).join(sources)
    )
    return [
        Adjustment(
            player_id=row.player_id,
            player=row.name,
            points=Decimal(row.points),
            why=row.why,
            season=row.season,
            date=row.date,
            import_id=row.change_id,
        )
        for row in scope.connection.execute(query.order_by(table.c.id))
        if scope.holds(None, row.season, row.date)
    ]


def points(scope: Scope, asked: Scoring = UNCHOSEN) -> Points:
    """Score each night as `asked`, else as its season has saved, else by default."""
    every = nights(scope)
    saved = seasons.saved(scope.connection)
    choices = {each: asked.over(saved.get(each, UNCHOSEN)) for each in set(map(_season, every))}
    guests = lookup.guests(scope.connection)
    scored = _scored(every, choices, guests, scope.unit, is_one_pool=bool(asked.best))
    passed_over = [
        night.label
        for night in every
        if choices[_season(night)].scoring == RECORDED
        if night.has_places and not night.has_recorded
    ]
    notes: list[str] = []
    if passed_over:
        notes.append(
            advised(
                f"No points are recorded for {some(passed_over, 3)}, so places there earn nothing.",
                "See ",
                Flag("scoring"),
                ".",
            )
        )
    if not scored:
        if asked != UNCHOSEN and not notes:
            notes.append(advised("The scoring options change nothing.", why_no_points(every)))
        return Points(every, [], (), 2, "", notes)
    notes += _mixtures(scored, choices)
    orders = {each.scoring.order for each in scored}
    if len(orders) > 1:
        notes.append("These seasons break ties differently, so the default order applies.")
    ties = Scoring(tie_breaks=orders.pop()) if len(orders) == 1 else UNCHOSEN
    recorded = (each.night for each in scored if each.scoring.scoring == RECORDED)
    present = guests and guests & {finish.player for night in every for finish in night.finishes}
    return Points(
        nights=every,
        scored=scored,
        tie_breaks=ties.order,
        decimals=decimals_of(recorded),
        earning=" ".join([f"Points: {_ways(scored)}.", *_weights(every), *_guests(present)]),
        notes=notes,
        adjustments=[each for each in adjustments(scope) if each.player not in guests],
        guests=guests,
        ties=ties.tie_break_words(),
    )


def _season(night: LeagueNight) -> str:
    return names.fold(night.season or "")


def _scored(
    every: list[LeagueNight],
    choices: dict[str, Scoring],
    guests: set[str],
    unit: str | None,
    *,
    is_one_pool: bool,
) -> list[ScoredNight]:
    """Score the nights that earn points. Best nights are chosen by season, or from one pool."""
    scored = []
    for night in every:
        scoring = scoring_of(night, choices[_season(night)])
        if scoring and (earned := scores(night, scoring, guests)):
            if unit is not None:
                earned = {name: own for name, own in earned.items() if own.finish.unit == unit}
            pool = None if is_one_pool else _season(night) or None
            scored.append(ScoredNight(night, scoring, earned, pool))
    return scored


def why_no_points(every: Sequence[LeagueNight]) -> str:
    if any(night.has_places and not night.scored for night in every):
        return Message(
            "These results earn points only under a ", Flag("scoring"), ", such as linear."
        )
    if any(night.is_ranked for night in every):
        return "The nights here have a weight of 0, or only guests."
    return "No night here has places or points to score."


def _ways(scored: list[ScoredNight]) -> str:
    by_way = defaultdict(list)
    for each in scored:
        by_way[each.scoring.words()].append(each.night)
    if len(by_way) == 1:
        return next(iter(by_way))
    return "; but ".join(f"on {counted(len(own), 'night')} {way}" for way, own in by_way.items())


def weight_words(weight: Decimal) -> str:
    """Say how a night's points count: `twice`, `1.5 times`."""
    return {"0": "for nothing", "1": "once", "2": "twice"}.get(str(weight), f"{weight} times")


def _weights(every: list[LeagueNight]) -> list[str]:
    weighted = defaultdict(list)
    for night in every:
        if night.weight != 1 and night.is_ranked:
            weighted[night.weight].append(night.tournament)
    return [
        f"The points of {some(dict.fromkeys(own), 3)} count {weight_words(weight)}."
        for weight, own in sorted(weighted.items())
    ]


def _guests(present: set[str]) -> list[str]:
    if not present:
        return []
    who = some(sorted(present, key=names.natural), 5)
    return [f"Guests earn none ({who}), and members are scored by their order among members."]


def _mixtures(scored: list[ScoredNight], choices: dict[str, Scoring]) -> list[str]:
    """Warn that points of more than one kind are being added."""
    notes: list[str] = []
    chosen = [choices[_season(each.night)] for each in scored]
    defaults: dict[str | None, list[str]] = {RECORDED: [], LINEAR: []}
    for each, choice in zip(scored, chosen, strict=True):
        if choice.scoring is None:
            defaults[each.scoring.scoring].append(each.night.label)
    if all(defaults.values()):
        notes.append(
            advised(
                f"This adds recorded points ({counted(len(defaults[RECORDED]), 'night')}) to linear"
                f" ones for {some(defaults[LINEAR], 3)}, where none are recorded.",
                "For one scale, pass ",
                Flag("scoring"),
                " or save it with ",
                Command("seasons set"),
                ".",
            )
        )
    if len({each._replace(tie_breaks=None) for each in chosen}) > 1:
        notes.append(
            advised(
                "These nights are not all under one saved scoring; each is scored as its own season"
                " says.",
                "See ",
                Flag("season"),
                ".",
            )
        )
    elif len({each.pool for each in scored if each.scoring.best}) > 1:
        notes.append(
            advised("The best nights are chosen within each season.", "See ", Flag("season"), ".")
        )
    return notes
