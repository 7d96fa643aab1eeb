"""The changes that were made, and taking one back."""

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from tracker.errors import TrackerError
from tracker.imports.changes import latest_changes, preview_undo
from tracker.web import calls
from tracker.web.operations import ROWS_A_PAGE, page
from tracker.web.served import Served


@page("imports")
def history(asked: Served) -> ResponseReturnValue:
    offset = calls.values_of(asked.parameters).get("offset", 0)
    rows = list(calls.ask(latest_changes, limit=ROWS_A_PAGE + 1, offset=offset))
    following = offset + ROWS_A_PAGE if rows[ROWS_A_PAGE:] else None
    return render_template(
        "history.html", asked=asked, rows=rows[:ROWS_A_PAGE], following=following
    )


@page("undo")
def undo(asked: Served) -> ResponseReturnValue:
    """Ask first, as an undo cannot itself be undone."""
    try:
        preview = calls.ask(preview_undo, **calls.values_of(asked.parameters, request.values))
    except TrackerError as error:
        preview, g.error = None, error
    return render_template("undo.html", asked=asked, preview=preview)
