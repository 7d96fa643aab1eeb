"""A form is stored once, however often it is sent, and never over what its sender has not seen.

Each form carries a random token, and the version of the database that its page showed. Both are
checked in the transaction that makes the change.
"""

import datetime as dt

from sqlalchemy import Connection, delete, func, insert, select

from tracker import names
from tracker.errors import TrackerError
from tracker.readers import FORMATS
from tracker.store.schema import LISTED_CHANGES, changes, sources, submissions

# A phone may send a form again long after its page was opened.
_REMEMBERED = dt.timedelta(days=30)


class SentAlready(Exception):
    """This very form has been stored."""


class Overtaken(TrackerError):
    """Someone else has changed something since the form's page was shown."""


def version(connection: Connection) -> str:
    """Return text that changes with every change, every undo, and all that a watch adds."""
    query = select(func.max(changes.c.id), func.count().filter(changes.c.undone))
    last, undone = connection.execute(query).one()
    last_source = connection.scalar(select(func.max(sources.c.id)))
    return f"{last or 0}.{undone}.{last_source or 0}"


def accept(connection: Connection, token: str | None, seen: str | None) -> None:
    """Note a form's token, or raise if it was sent already or has been overtaken."""
    if token:
        if connection.scalar(select(submissions.c.token).filter_by(token=token)):
            raise SentAlready
        today = dt.date.today()
        connection.execute(delete(submissions).where(submissions.c.day < today - _REMEMBERED))
        connection.execute(insert(submissions).values(token=token, day=today))
    if seen and (since := _done_since(connection, seen)):
        raise Overtaken(
            f"Nothing was stored, as this page was out of date. Meanwhile: {since}."
            " Look again, and send it once more if it is still right."
        )


def _done_since(connection: Connection, seen: str) -> str:
    """Name what was typed or undone since a version. A file that comes in overtakes no one."""
    last, undone = [*seen.split("."), ""][:2]
    if not (last.isdecimal() and len(last) < 18):
        return "the database changed"
    typed = select(sources.c.change_id).where(
        sources.c.change_id > int(last), sources.c.format.not_in(FORMATS)
    )
    later = select(changes.c.label).where(LISTED_CHANGES, changes.c.id.in_(typed))
    labels = list(connection.scalars(later.order_by(changes.c.id)))
    if undone != version(connection).split(".")[1]:
        labels.append("something was undone")
    return names.some(labels, 3)
