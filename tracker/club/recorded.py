"""The stored nights that a `record` or a correction is about."""

from sqlalchemy import Connection, select

from tracker import names
from tracker.errors import TrackerError
from tracker.readers.records import Event
from tracker.store.schema import nights, source_tournaments, tournaments


def night_meant(connection: Connection, given: Event, *, any_date: bool) -> Event | None:
    """The night that goes, or once went, by this name and date, in the words that it came with.

    With `any_date`, the one night of this name will do if none has the date.
    """
    said = source_tournaments.c
    query = (
        select(tournaments.c.name, tournaments.c.date, tournaments.c.season, nights.c.key)
        .add_columns(said.name.label("first_name"), said.date.label("first_date"))
        .add_columns(said.season.label("first_season"))
        .select_from(nights.join(tournaments).join(source_tournaments))
        .where(said.source_id == nights.c.source_id, tournaments.c.key == nights.c.key)
        .where(nights.c.key.startswith("night\t"), said.date.is_not(None))
        .order_by(tournaments.c.date, nights.c.id)
    )
    name, season = names.fold(given.name), names.fold(given.season or "")
    named = []
    for row in connection.execute(query):
        plain = row.key.split("\t")[2]
        # A night with no name goes by its date, which may have been corrected.
        its_names = {names.fold(row.name), plain, str(row.date) * (plain == str(row.first_date))}
        its_season = names.fold(row.season or "")
        if name in its_names and (season == its_season or not (season and its_season)):
            named.append((row, row.first_name if names.fold(row.first_name) == plain else plain))
    found = [(row, plain) for row, plain in named if given.date in (row.date, row.first_date)]
    if not found and any_date:
        found = named
        if len(found) > 1:
            dates = names.some(str(row.date) for row, _ in found)
            raise TrackerError(
                f"Nothing was recorded: {given.name!r} was played on {dates}."
                " Say with --date which of them to replace."
            )
    if len(found) != 1:
        return None
    ((row, plain),) = found
    return Event(row.key, plain, row.first_date, given.season or row.first_season)
