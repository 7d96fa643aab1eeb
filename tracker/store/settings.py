"""The settings that a database has saved, which stand in for options that are not given."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from tracker.store.schema import settings


class Settings(NamedTuple):
    """None is a setting that was never saved, or was cleared."""

    season: str | None = None
    # As it was typed. It may since have become an alias, or be no player's name yet.
    me: str | None = None
    timezone: str | None = None
    encoding: str | None = None


def saved_settings(connection: Connection) -> Settings:
    in_order = select(settings.c.name, settings.c.value).order_by(settings.c.id)
    return Settings(**{row.name: row.value for row in connection.execute(in_order)})
