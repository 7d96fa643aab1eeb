"""The keywords that many calls share: the commands' filters and scoring options."""

import datetime as dt
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from tracker.days import checked_day
from tracker.errors import TrackerError
from tracker.league.scoring import Scoring, checked
from tracker.money import Amount
from tracker.selection.scope import Selection

Day = dt.date | str
File = str | os.PathLike[str]
Gaps = Literal["house"]


class Period(TypedDict, total=False):
    """The filters that choose some of what was played, whoever played it."""

    tournament: str | None
    season: str | None
    since: Day | None
    until: Day | None


class UnitlessFilters(Period, total=False):
    """The filters for what has no unit: matches, pairings and corrections."""

    player: str | None


class PairFilters(Period, total=False):
    """The filters for a call that names its players itself."""

    unit: str | None


class Filters(UnitlessFilters, PairFilters):
    pass


class HandFilters(Filters, total=False):
    """The usual filters, and those that only what was played in a room can meet."""

    game: str | None
    stakes: str | None
    room: str | None


class ScoringOptions(TypedDict, total=False):
    scoring: str | None
    best: int | Literal["all"] | None
    knockout: Amount | None
    attendance: Amount | None
    tie_breaks: Sequence[str] | None


class ScoredFilters(Filters, ScoringOptions):
    pass


class ScoredHandFilters(HandFilters, ScoringOptions):
    pass


def selection(given: Mapping[str, Any], takes: type = HandFilters) -> Selection:
    """The filters among a call's keywords. One that it does not take is refused, never ignored."""
    if unknown := [name for name in given if name not in takes.__annotations__]:
        known = ", ".join(takes.__annotations__)
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}; this call takes {known}")
    filters = {name: given.get(name) for name in HandFilters.__annotations__}
    days: dict[str, Any] = {name: day(filters[name]) for name in ("since", "until")}
    return Selection(**filters | days)


def scoring(given: Mapping[str, Any]) -> Scoring:
    return checked(**{name: given.get(name) for name in ScoringOptions.__annotations__})


def day(given: Day | None) -> dt.date | None:
    return None if given is None else checked_day(given)


def most(limit: int | None) -> int | None:
    """A negative limit would mean one thing to a slice and another to each engine."""
    if limit is not None and limit < 0:
        raise TrackerError(f"The limit is {limit}; it must be 0 or more.")
    return limit


def several(given: Sequence[str]) -> Sequence[str]:
    """One name by itself is not a list of letters."""
    return [given] if isinstance(given, str) else given
