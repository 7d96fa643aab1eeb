"""The keys by which nights, matches and tournaments are recognised in any file or command."""

import datetime as dt
from functools import lru_cache

from tracker import limits, names
from tracker.readers.records import Event

_NAMED = "matches\t"

folded = lru_cache(maxsize=1 << 14)(names.fold)


def night_event(name: str | None, date: dt.date | None, season: str | None) -> Event:
    """Build the tournament of one night, whose `key` is the night's key too.

    A night with no name is named by its date. With no date, its season is part of its key.
    """
    name = names.checked(name or (date.isoformat() if date else ""))
    when = date.isoformat() if date else f"season {names.fold(season or '')}"
    return Event(f"night\t{when}\t{names.fold(name)}", name, date, season)


def in_season(event: Event) -> Event:
    """Add the season to a night's key and name, to tell it from another season's on that day."""
    season = event.season or ""
    name = f"{event.name} ({season})"[: limits.NAME_LENGTH]
    return event._replace(key=f"{event.key}\t{names.fold(season)}", name=name)


def without_season(key: str) -> str:
    """Return the key that `in_season` started from."""
    return "\t".join(key.split("\t")[:3])


def seasons_differ(one: str | None, other: str | None) -> bool:
    """Tell whether two nights are known to be in different seasons."""
    return len({folded(season or "") for season in (one, other)} - {""}) > 1


def named_event(name: str, season: str | None = None) -> Event:
    """Build a tournament of matches. It may last many days, so its key holds no date."""
    return Event(f"{_NAMED}{folded(name)}\t{folded(season or '')}", name, None, season)


def day_event(date: dt.date, season: str | None = None) -> Event:
    """Build the tournament that holds a day's matches when they name no other."""
    return night_event(None, date, season)


@lru_cache(maxsize=64)
def is_of_a_day(event: Event) -> bool:
    return event.key == f"night\t{event.date}\t{event.date}"


def occasion(when: dt.date | str, first: str, second: str) -> str:
    """Build the start of a match's key, which all of a pair's meetings on one day share."""
    one, other = folded(first), folded(second)
    return f"{when}\t{one}\t{other}" if one < other else f"{when}\t{other}\t{one}"
