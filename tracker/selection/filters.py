"""The filters as an operation declares them: `**filters: Unpack[Filters]`."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, TypedDict

from tracker.days import checked_day
from tracker.operation import Day, Option


def day_option(help: str) -> Option:
    return Option(help, "YYYY-MM-DD", parse=checked_day)


class Period(TypedDict, total=False):
    """The filters that choose some of what was played, whoever played it."""

    tournament: Annotated[str | None, Option("Only this tournament.", "NAME")]
    season: Annotated[str | None, Option("Only this season.", "NAME")]
    since: Annotated[Day | None, day_option("From this day on.")]
    until: Annotated[Day | None, day_option("Up to and with this day.")]


class UnitlessFilters(Period, total=False):
    """The filters for what has no unit: matches, pairings and corrections."""

    player: Annotated[str | None, Option("Only this player.", "NAME")]


class PairFilters(Period, total=False):
    """The usual filters but `player`, for an operation such as `versus` that takes its own."""

    unit: Annotated[str | None, Option("Only this unit: chips, USD, ...", "CODE")]


class Filters(UnitlessFilters, PairFilters):
    """The usual filters."""


class SharedFilters(PairFilters, total=False):
    """`PairFilters`, and the game, stakes and room of hand histories."""

    game: Annotated[str | None, Option("Only this game: holdem, omaha, ...", "NAME")]
    stakes: Annotated[str | None, Option("Only these stakes: 0.05/0.10.", "LOW/HIGH")]
    room: Annotated[str | None, Option("Only what was played in this room.", "NAME")]


class HandFilters(Filters, SharedFilters):
    """The usual filters, and the game, stakes and room of hand histories."""


class AllSeasons(TypedDict, total=False):
    """The option that lifts the current season, for the operations that keep to it."""

    all_seasons: Annotated[bool, Option("Do not keep to the current season.")]


@dataclass(frozen=True)
class Selection:
    """Filters as a user gives them. Both `since` and `until` include their day."""

    tournament: str | None = None
    season: str | None = None
    player: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    unit: str | None = None
    # These two leave only played hands.
    game: str | None = None
    stakes: str | None = None
    # This leaves a room's hands, and its tournaments' results and ledgers.
    room: str | None = None


def selection_of(keywords: Mapping[str, Any]) -> Selection:
    """Pick the filters from an operation's keywords, which may hold other options too."""
    return Selection(**{field.name: keywords.get(field.name) for field in fields(Selection)})
