"""The keys by which a night is recognised in any file or command."""

import datetime as dt

from tracker import limits, names
from tracker.readers.records import Event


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
