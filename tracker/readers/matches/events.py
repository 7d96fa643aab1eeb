"""The keys by which a match and its tournament are recognised in any file or command."""

import datetime as dt
from functools import lru_cache

from tracker import names
from tracker.readers.records import Event
from tracker.readers.sheets import night_event

_NAMED = "matches\t"

folded = lru_cache(maxsize=1 << 14)(names.fold)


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
