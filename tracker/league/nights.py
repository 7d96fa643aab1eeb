"""One night's results to each player's points."""

import datetime as dt
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.league import maths, methods
from tracker.league.methods import LINEAR, RECORDED
from tracker.league.scoring import Scoring
from tracker.messages import Flag

_NOTHING = Decimal(0)


@dataclass(slots=True)
class Finish:
    """One result. Amounts are hundredths, and None is what is not known."""

    player: str
    place: int | None = None
    paid: int | None = None
    prize: int | None = None
    winnings: int | None = None
    unit: str = ""
    knockouts: int | None = None
    recorded: Decimal | None = None
    incomplete: bool = False
    # Points on top of what the place earns.
    bonus: Decimal | None = None
    # Points that a correction gives, in place of what the place earns.
    awarded: Decimal | None = None
    # The part of `prize` that was won by knocking players out. None if that is unknown.
    bounties: int | None = 0


class LeagueNight(NamedTuple):
    id: int
    tournament: str
    finishes: Sequence[Finish]
    date: dt.date | None = None
    season: str | None = None
    entrants: int | None = None
    buy_in: int | None = None
    # Whether it earns points when no scoring is chosen.
    scored: bool = True
    # What the house took; negative where it added.
    house: int | None = None
    # The part of `buy_in` that a room keeps.
    fee: int | None = None
    # Whether it is a season's prizes, which nobody played for that day.
    is_award: bool = False
    # How many times its points count.
    weight: Decimal = Decimal(1)

    @property
    def label(self) -> str:
        is_plain = self.date is None or str(self.date) in self.tournament
        return self.tournament if is_plain else f"{self.tournament} ({self.date})"

    @property
    def field(self) -> int:
        """Count the entrants. A night that lists only some had as many as its lowest place."""
        return self.entrants or max(len(self.finishes), *[f.place or 0 for f in self.finishes])

    @property
    def price(self) -> int | None:
        """Give the buy-in, else what everyone paid if that is all the same."""
        paid = {each.paid for each in self.finishes}
        return paid.pop() if self.buy_in is None and len(paid) == 1 else self.buy_in

    @property
    def has_places(self) -> bool:
        return any(each.place for each in self.finishes)

    @property
    def has_recorded(self) -> bool:
        return any(each.recorded is not None for each in self.finishes)

    @property
    def is_ranked(self) -> bool:
        """Whether it has places or points, which no cash game or award has."""
        return self.has_places or self.has_recorded


@dataclass(slots=True)
class Score:
    """What one player earned on one night, not yet rounded."""

    # The player's best, if they entered more than once.
    finish: Finish
    # The place that is scored: the player's among the members.
    place: int | None
    knockouts: int | None
    for_place: Decimal
    bonus: Decimal

    @property
    def points(self) -> Decimal:
        return self.for_place + self.bonus


def scoring_of(night: LeagueNight, chosen: Scoring) -> Scoring | None:
    """Fill in the night's default scoring, or give None if the night earns no points."""
    if not (night.weight and (night.scored or chosen.scoring)):
        return None
    has_recorded = chosen.scoring in (None, RECORDED) and night.has_recorded
    name = chosen.scoring or (RECORDED if has_recorded else LINEAR)
    earns = has_recorded if name == RECORDED else night.has_places
    return chosen._replace(scoring=name) if earns or _has_bonus(night, chosen) else None


def _has_bonus(night: LeagueNight, chosen: Scoring) -> bool:
    return bool(
        (chosen.knockout and any(finish.knockouts for finish in night.finishes))
        or (chosen.attendance and night.is_ranked)
        or any(finish.bonus or finish.awarded for finish in night.finishes)
    )


def scores(night: LeagueNight, scoring: Scoring, guests: Container[str] = ()) -> dict[str, Score]:
    """Score each member. With re-entries, the best finish counts, and all that was paid."""
    members = [finish for finish in night.finishes if finish.player not in guests]
    absent = len(night.finishes) - len(members)
    field, places = night.field - absent, _members_places(night, guests) if absent else {}
    price, fee, weight = night.price, night.fee or 0, None if night.weight == 1 else night.weight
    method = None if scoring.scoring == RECORDED else methods.method(scoring.scoring or LINEAR)
    sharing = Counter([finish.place for finish in members])
    found = {}
    for best, total in _by_player(members):
        for_place, place = _NOTHING, places.get(best.place, best.place)
        try:
            if total.awarded is not None:
                for_place = total.awarded
            elif method is None:
                for_place = maths.kept(total.recorded) if total.recorded else _NOTHING
            elif place:
                facts = (field, price, total.paid, total.knockouts or 0, total.prize, fee)
                for_place = method.worth(facts, place, sharing[best.place])
        except maths.Undefined as why:
            raise TrackerError(
                f"The scoring {scoring.scoring!r} is undefined for {best.player} in {night.label}:"
                f" {why}. Correct that night, leave it out, or choose another ",
                Flag("scoring"),
                ".",
            ) from None
        bonus = _bonus(total, scoring)
        if weight is not None:
            for_place, bonus = for_place * weight, bonus * weight
        found[best.player] = Score(best, place, total.knockouts, for_place, bonus)
    return found


def members_field(night: LeagueNight, guests: Container[str]) -> int:
    """Count the entrants who are not guests."""
    return night.field - sum(finish.player in guests for finish in night.finishes)


def _members_places(night: LeagueNight, guests: Container[str]) -> dict[int | None, int]:
    """Map each place that is behind a guest to what it is among the members."""
    theirs = [each.place for each in night.finishes if each.place and each.player in guests]
    if not theirs:
        return {}
    ours = [each.place for each in night.finishes if each.place and each.player not in guests]
    found: dict[int | None, int] = {}
    for place in ours:
        passed = sum(other < place for other in theirs)
        # Where a tie skips no place, as in 1, 2, 2, 3, moving up must not pass a member.
        found[place] = min(place, max(place - passed, 1 + sum(other < place for other in ours)))
    return found


def _by_player(finishes: Sequence[Finish]) -> Iterable[tuple[Finish, Finish]]:
    """List each player's best finish, beside the total of all their entries."""
    if len({finish.player for finish in finishes}) == len(finishes):
        return zip(finishes, finishes, strict=True)
    totals: dict[str, Finish] = {}
    for finish in finishes:
        earlier = totals.get(finish.player)
        totals[finish.player] = finish if earlier is None else _together(earlier, finish)
    best = _best(finishes)
    return [(best[player], total) for player, total in totals.items()]


def _bonus(total: Finish, scoring: Scoring) -> Decimal:
    bonus = scoring.attendance or _NOTHING
    if total.bonus:
        bonus += total.bonus
    if total.knockouts and scoring.knockout:
        bonus += scoring.knockout * total.knockouts
    return bonus


def _best(finishes: Iterable[Finish]) -> dict[str, Finish]:
    """Find each player's highest place, and of equal ones the first."""
    in_order = sorted(finishes, key=lambda each: (each.place is None, each.place or 0))
    return {each.player: each for each in reversed(in_order)}


def _together(one: Finish, other: Finish) -> Finish:
    """Add two entries up. An amount that either lacks is unknown; a count that one lacks is 0."""
    sums = {}
    for name in ("paid", "prize", "knockouts", "recorded", "bonus", "awarded"):
        known = [n for n in (getattr(one, name), getattr(other, name)) if n is not None]
        sums[name] = sum(known) if len(known) >= (2 if name in ("paid", "prize") else 1) else None
    return replace(one, **sums)  # type: ignore[arg-type]


def decimals_of(nights: Iterable[LeagueNight]) -> int:
    """Count the decimals that points are shown with: two, or up to four if a sheet records more."""
    recorded = {each.recorded for night in nights for each in night.finishes if each.recorded}
    return min(4, max([2, *(-int(each.normalize().as_tuple().exponent) for each in recorded)]))
