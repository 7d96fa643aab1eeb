"""Each operation at its command's path: a query as a page, JSON and CSV, a change as a form."""

import io
from collections.abc import Callable
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any
from urllib.parse import urlencode

from flask import (
    Blueprint,
    Response,
    abort,
    g,
    make_response,
    redirect,
    render_template,
    request,
    send_file,
)
from flask.typing import ResponseReturnValue

from tracker.errors import TrackerError, UsageError
from tracker.operation import Access
from tracker.render.formats import render
from tracker.web import calls, wording
from tracker.web.access import Role, require
from tracker.web.cache import cached
from tracker.web.served import ROLES, Served, path_of, served
from tracker.web.submissions import Overtaken, SentAlready

ROWS_A_PAGE = 50
_TYPES = {"json": "application/json", "csv": "text/csv"}
_HELD_IN_MEMORY = 1_000_000

Page = Callable[[Served], ResponseReturnValue]
# By command, the pages that show more than a table or a plain form. They are given the operation.
PAGES: dict[str, Page] = {}

blueprint = Blueprint("operations", __name__)


def page(*commands: str) -> Callable[[Page], Page]:
    """Make a function the page of some commands. A change that is refused shows it again."""

    def register(function: Page) -> Page:
        PAGES.update(dict.fromkeys(commands, function))
        return function

    return register


def _serve(command: str, format: str | None = None) -> ResponseReturnValue:
    require(ROLES[command])
    asked = served(command, is_sent=request.method == "POST")
    is_query = asked.operation.access in (Access.READ, Access.NONE)
    if format and not asked.operation.gives_rows:
        abort(404)
    if request.method == "POST":
        return abort(405) if is_query or format else _change(asked)
    if format:
        return _download(asked, format)
    calls.version()
    show = partial(PAGES.get(command, plain_list if is_query else plain_form), asked)
    return cached(show) if asked.role is Role.MEMBER else show()


def members_page(path: str) -> Callable[[Callable[[], ResponseReturnValue]], None]:
    """Serve a page that is no command's, and that depends on its address and the database alone."""
    return lambda show: blueprint.add_url_rule(path, show.__name__, lambda: cached(show))


for _command in ROLES:
    _path, _given = path_of(_command), {"command": _command}
    blueprint.add_url_rule(_path, _command, _serve, defaults=_given, methods=["GET", "POST"])
    blueprint.add_url_rule(
        f"{_path}.<any(json, csv):format>", f"{_command} rows", _serve, defaults=_given
    )


def _download(asked: Served, format: str) -> Response:
    """Answer as `--format` does. It is spooled, or a slow phone would hold the transaction."""
    file = SpooledTemporaryFile(_HELD_IN_MEMORY)  # noqa: SIM115 (the response closes it)
    try:
        given = calls.values_of(asked.parameters, request.args)
        with calls.asking(asked.operation, given, for_people=False) as found:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            render(asked.operation.as_answer(found).table(), format, text)
            text.detach()
    except TrackerError as error:
        return Response(f"{wording.plain(error.message)}\n", 400, mimetype="text/plain")
    file.seek(0)
    return send_file(file, _TYPES[format])


def plain_list(asked: Served, template: str = "list.html", **more: Any) -> ResponseReturnValue:
    """Show a query's filters, and a page of its rows. The template may extend `list.html`."""
    is_paged = "offset" in asked.parameters
    try:
        given = calls.values_of(asked.parameters, request.args)
        if is_paged:
            given["limit"] = min(given.get("limit", ROWS_A_PAGE + 1), ROWS_A_PAGE + 1)
        with calls.asking(asked.operation, given) as found:
            answer = asked.operation.as_answer(found)
            table = answer.table(for_people=True)
            rows = list(islice(table.rows, given.get("limit")))
    except TrackerError as error:
        # Until the form has been sent, what is missing is simply asked for.
        needed = {name for name, each in asked.parameters.items() if each.is_required}
        is_unsent = not request.args or error.field in needed - request.args.keys()
        g.error = None if is_unsent and isinstance(error, UsageError) else error
        return render_template(template, asked=asked, **more), 400 if g.error else 200
    has_more = is_paged and len(rows) > ROWS_A_PAGE
    return render_template(
        template,
        asked=asked,
        table=table._replace(rows=rows[:ROWS_A_PAGE] if has_more else rows),
        if_empty=answer.if_empty,
        following=given.get("offset", 0) + ROWS_A_PAGE if has_more else None,
        **more,
    )


def plain_form(
    asked: Served, template: str = "form.html", then: str = "/", **more: Any
) -> ResponseReturnValue:
    """Show a change's form. `then` is the page that follows, unless the address names one."""
    return render_template(template, asked=asked, then=then, **more)


def _change(asked: Served) -> ResponseReturnValue:
    """Store a form and go on to a page, or show the form again with what was typed."""
    try:
        done = calls.submit(asked.operation, calls.values_of(asked.parameters, request.form))
        calls.site().keep_outcome(calls.token(), done)
    except SentAlready:
        pass
    except TrackerError as error:
        g.error = error
        calls.version()
        again = PAGES.get(asked.command, plain_form)(asked)
        return make_response(again, 409 if isinstance(error, Overtaken) else 400)
    return redirect(next_address(done=calls.token()), 303)


def next_address(**more: Any) -> str:
    """Give the address that the sent form names in `_next`, with `more` added to its query."""
    path = wording.local(request.form.get("_next", "/")).partition("#")[0]
    return f"{path}{'&' if '?' in path else '?'}{urlencode(more)}"
