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

# How much one page has of a list of cards, and of a table, which sorts only if it is whole.
ROWS_A_PAGE, TABLE_ROWS = 50, 300
_LAST_OFFSET = 10**17
_TYPES = {"json": "application/json", "csv": "text/csv"}
_HELD_IN_MEMORY = 1_000_000

Page = Callable[[Served], ResponseReturnValue]
# By command, the pages that show more than a table or a plain form. They are given the operation.
PAGES: dict[str, Page] = {}

blueprint = Blueprint("operations", __name__)


def page(*commands: str) -> Callable[[Page], Page]:
    """Register a function as the page of some commands. It also shows their refusals."""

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
        given = calls.values_of(asked.parameters)
        with calls.asking(asked.operation, given, for_people=False) as found:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            render(asked.operation.as_answer(found).table(), format, text)
            text.detach()
    except TrackerError as error:
        return Response(f"{wording.plain(error.message)}\n", 400, mimetype="text/plain")
    file.seek(0)
    return send_file(file, _TYPES[format])


def page_of(template: str, find: Callable[[], dict[str, Any]], **more: Any) -> ResponseReturnValue:
    """Show a page with the facts that `find` gives, or else with why they were refused."""
    try:
        more |= find()
    except TrackerError as error:
        g.error = error
    return render_template(template, **more), 400 if g.get("error") else 200


def plain_list(
    asked: Served,
    template: str = "list.html",
    *,
    page_size: int | None = TABLE_ROWS,
    latest_first: bool = False,
    **more: Any,
) -> ResponseReturnValue:
    """Show a query's filters, and a page of its rows. The template may extend `list.html`."""

    def find() -> dict[str, Any]:
        try:
            return _rows_of_page(asked, page_size, latest_first=latest_first)
        except UsageError as error:
            # Until the form has been sent, what is missing is simply asked for.
            needed = {name for name, each in asked.parameters.items() if each.is_required}
            if not request.args or error.field in needed - request.args.keys():
                return {}
            raise

    return page_of(template, find, asked=asked, **more)


def _rows_of_page(asked: Served, size: int | None, *, latest_first: bool) -> dict[str, Any]:
    given = calls.values_of(asked.parameters)
    offset = skipped = max(0, min(request.args.get("offset", 0, int), _LAST_OFFSET)) if size else 0
    if latest_first:
        given.pop("offset", None)
    elif size and "offset" in asked.parameters:
        # One row more tells whether there is another page.
        given["limit"], skipped = min(given.get("limit", size + 1), size + 1), 0
    with calls.asking(asked.operation, given) as found:
        answer = asked.operation.as_answer(found)
        table = answer.table(for_people=True)
        every = reversed(list(table.rows)) if latest_first else table.rows
        rows = list(islice(every, skipped, size and skipped + size + 1))
    return {
        "table": table._replace(rows=rows[:size]),
        "if_empty": answer.if_empty,
        "following": offset + size if size and rows[size:] else None,
    }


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
        again = PAGES.get(asked.command, plain_form)(asked)
        return make_response(again, 409 if isinstance(error, Overtaken) else 400)
    return redirect(next_address(done=calls.token()), 303)


def next_address(**more: Any) -> str:
    """Give the address that the sent form names in `_next`, with `more` added to its query."""
    path = wording.local(request.form.get("_next", "/")).partition("#")[0]
    return f"{path}{'&' if '?' in path else '?'}{urlencode(more)}"
