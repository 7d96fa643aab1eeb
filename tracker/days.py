"""Days, as users and programs give them."""

import datetime as dt

from tracker.errors import UsageError, quoted

# The same under every locale.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day_words(day: dt.date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def checked_day(given: dt.date | str) -> dt.date:
    """Read a plain date. A `datetime` loses its time, since it would not compare with one."""
    if isinstance(given, dt.date):
        return dt.date(given.year, given.month, given.day)
    try:
        return dt.date.fromisoformat(given)
    except (TypeError, ValueError):
        raise UsageError(f"{quoted(str(given))} is not a date such as 2026-03-31") from None
