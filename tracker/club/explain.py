"""How one player came by their points and their place."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, Unpack

from tracker import money
from tracker.answer import Answer
from tracker.club.corrections import Amendment, amendments
from tracker.deals.totals import by_name
from tracker.league.nights import LeagueNight, Score, members_field
from tracker.league.table import dropped
from tracker.league.tiebreaks import Decision
from tracker.names import counted, ordinal, some
from tracker.operation import Option, query
from tracker.render.table import unused
from tracker.selection.filters import AllSeasons, SharedFilters
from tracker.standings.current_season import season_caption, season_scope
from tracker.standings.points import Points, weight_words
from tracker.standings.scoring_options import ScoringOptions, chosen_scoring
from tracker.standings.standings import (
    MinNights,
    Standing,
    Standings,
    from_the_top,
    guest_words,
    rank_players,
)
from tracker.transaction import Transaction


class EarnedPoints(NamedTuple):
    """What a night earned a player. An adjustment is a row too, with no tournament."""

    tournament: str | None
    date: dt.date | None
    place: int | None
    entrants: int | None
    knockouts: int | None
    bonus: Decimal | None
    points: Decimal
    dropped: bool
    note: str | None


class Explanation(NamedTuple):
    """The points of the rows that are not dropped add up to the player's total."""

    rows: list[EarnedPoints]
    # The total, any corrections, how ties were broken, and the scoring.
    sentences: list[str]
    notes: list[str]

    def answer(self) -> Answer[EarnedPoints]:
        hidden = unused(EarnedPoints._fields, self.rows, "bonus", "dropped")
        return Answer(EarnedPoints, self.rows, self.notes, hidden=hidden)


class ExplainOptions(SharedFilters, AllSeasons, ScoringOptions):
    """The options of the standings, but for the player."""


@query
def explain(
    tx: Transaction,
    player: Annotated[str, Option("Whose points.", "PLAYER")],
    *,
    min_nights: MinNights = 0,
    **options: Unpack[ExplainOptions],
) -> Explanation:
    """Show how one player came by their points and their place."""
    scoring, scope = chosen_scoring(options), season_scope(tx, options, player=player)
    found = rank_players(scope, "points", scoring, min_nights=min_nights)
    row = next((each for each in found.rows if each.points is not None), None)
    changes = [
        each
        for each in amendments(scope.narrowed(player=None))
        if each.player in (None, scope.player)
    ]
    told = list(map(_amended, changes))
    league, notes = found.points, [*season_caption(scope), *found.notes]
    if scope.player in league.guests:
        return Explanation([], [guest_words(scope.player)], notes)
    if row is None:
        return Explanation([], ["This player has no points here.", *told], notes)
    corrected = {change.tournament for change in changes if change.player}
    nights = list(_nights(league, row.player, corrected))
    adjusted = [
        EarnedPoints(None, each.date, None, None, None, None, each.points, False, each.why)
        for each in league.adjustments
        if each.player == row.player
    ]
    sentences = [_total(row, nights), *told, *_ties(found, row), league.description]
    return Explanation(nights + adjusted, sentences, notes)


def _nights(league: Points, player: str, corrected: set[str | None]) -> Iterator[EarnedPoints]:
    left_out = dropped(league.scored)
    for night, _, scores, _ in league.scored:
        if score := scores.get(player):
            yield EarnedPoints(
                tournament=night.tournament,
                date=night.date,
                place=score.finish.place,
                entrants=night.field,
                knockouts=score.knockouts,
                bonus=league.shown(score.bonus),
                points=league.shown(score.points),
                dropped=(night.id, player) in left_out,
                note=", ".join(_remarks(league, night, score, corrected)) or None,
            )


def _remarks(
    league: Points, night: LeagueNight, score: Score, corrected: set[str | None]
) -> Iterator[str]:
    """Say why a night's points are not simply what its place is worth."""
    if score.place and (members := members_field(night, league.guests)) != night.field:
        yield f"{ordinal(score.place)} of {counted(members, 'member')}"
    if night.weight != 1:
        yield f"counts {weight_words(night.weight)}"
    if night.tournament in corrected:
        yield "corrected"


def _total(row: Standing, nights: list[EarnedPoints]) -> str:
    drops = sum(night.dropped for night in nights)
    return (
        f"{row.player} is {ordinal(row.place or 0)} with {row.points:,}"
        f" {'point' if row.points == 1 else 'points'} from {counted(len(nights) - drops, 'night')}"
        f"{f', with {drops:,} more dropped' if drops else ''}."
    )


def _amended(each: Amendment) -> str:
    why = f" ({each.why})" if each.why else ""
    if each.tournament is None:
        return f"Adjusted by change {each.import_id}: {each.change}{why}."
    source = f" Its source has {each.source}." if each.source else ""
    return f"{each.tournament} is corrected by change {each.import_id}: {each.change}{why}.{source}"


def _ties(found: Standings, row: Standing) -> list[str]:
    own = next(each for each in found.placings if row.player in each.players)
    tied = set(own.decisions[0].players if own.decisions else own.players)
    if len(tied) == 1:
        return []
    others = [name for name, _ in from_the_top(found.placings) if name != row.player]
    sentences = [f"Level on points with {some(name for name in others if name in tied)}."]
    sentences += (_decided(each, row.unit) for each in own.decisions)
    if sharing := sorted(set(own.players) - {row.player}, key=by_name):
        sentences.append(f"No tie-break parts {row.player} from {some(sharing)}.")
    return sentences


def _decided(decision: Decision, unit: str) -> str:
    def shown(key: Any) -> str:
        if decision.tie_break == "countback":
            finishes = (f"{n} × {ordinal(-place)}" for place, n in Counter(key).items())
            return f"({', '.join(finishes) or 'no places'})"
        if decision.tie_break == "winnings":
            return money.shown(key, unit)
        return f"{key:+}" if decision.tie_break == "head-to-head" and key else str(key)

    pairs = zip(decision.players, decision.keys, strict=True)
    in_order = sorted(pairs, key=lambda each: by_name(each[0]))
    in_order.sort(key=lambda each: each[1], reverse=True)
    keys = some([f"{player} {shown(key)}" for player, key in in_order])
    return f"Decided by {decision.tie_break}: {keys}."
