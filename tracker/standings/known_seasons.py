"""The seasons that there are, and the refusal of one that is mistyped."""

from difflib import SequenceMatcher

from sqlalchemy import Connection, select, union

from tracker import names
from tracker.errors import TrackerError, quoted
from tracker.league.season_names import is_slip
from tracker.messages import Command
from tracker.store import schema
from tracker.store.settings import saved_settings


def seasons_by_key(connection: Connection, *, without: str | None = None) -> dict[str, str]:
    """Map the folded name of each season that was set, or has a tournament, to its spelling."""
    played = select(schema.tournaments.c.season).where(
        schema.tournaments.c.folded != names.fold(without or ""),
        schema.tournaments.c.id.in_(select(schema.entries.c.tournament_id)),
    )
    saved = [select(table.c.season) for table in (schema.prices, schema.scorings)]
    spellings = connection.scalars(union(played, select(schema.seasons.c.name), *saved)).all()
    every = [saved_settings(connection).season, *sorted(filter(None, spellings))]
    return {names.fold(season): season for season in every if season}


def refuse_mistyped_season(
    connection: Connection, season: str | None, *, moving: str | None = None
) -> None:
    """Refuse a new season whose name is nearly that of another.

    The tournament that is `moving` to it is not looked at, so that a slip can be corrected.
    """
    if not season or names.fold(season) in (known := seasons_by_key(connection, without=moving)):
        return
    if near := [name for name in known.values() if is_slip(season, name)]:
        meant = max(near, key=lambda name: SequenceMatcher(None, season, name).ratio())
        raise TrackerError(
            f"There is no season {quoted(season)}. Did you mean {meant}? If it is a new season,"
            " first run ",
            Command("seasons set", season),
            ".",
            field="season",
        )
