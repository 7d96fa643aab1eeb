"""The Flask application."""

from decimal import Decimal
from importlib import import_module
from mimetypes import guess_type

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tracker.days import day_words
from tracker.errors import TrackerError
from tracker.money import MONEY
from tracker.names import counted, ordinal
from tracker.render.formats import for_people
from tracker.render.table import Table
from tracker.report import figures, sentences
from tracker.report.page import asset, printable_text
from tracker.store.database.opening import Store
from tracker.web import calls, operations, wording
from tracker.web.access import Reach, Role, guard
from tracker.web.cache import PageCache
from tracker.web.served import TITLES, served
from tracker.web.suggestions import suggestions

# A year of a busy player's histories is some hundreds of megabytes, before it is zipped.
UPLOAD_LIMIT = 2_000_000_000


def create_app(store: Store, reach: Reach) -> Flask:
    import_module("tracker.web.pages")
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=UPLOAD_LIMIT, MAX_FORM_PARTS=100_000)
    app.extensions["tracker"] = calls.Site(store, reach)
    app.extensions["pages"] = PageCache()
    guard(app, store, reach)
    app.register_blueprint(operations.blueprint)
    _set_up_templates(app)
    app.add_url_rule("/version", "version", lambda: Response(g.version, mimetype="text/plain"))
    for name in ("page.css", "sort.js", "search.js"):
        app.add_url_rule(f"/static/{name}", name, _report_asset, defaults={"name": name})
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(TrackerError, _failed)
    return app


def _set_up_templates(app: Flask) -> None:
    app.jinja_options = {
        "trim_blocks": True,
        "lstrip_blocks": True,
        "finalize": printable_text,
    }
    app.jinja_env.filters.update(
        worded=wording.worded,
        plain=wording.plain,
        label=wording.label,
        flag_words=wording.flag_words,
        day=day_words,
        figure=_figure,
        local=wording.local,
        ordinal=ordinal,
        zip=zip,
    )
    app.jinja_env.globals.update(
        address=wording.address,
        choices=wording.choices,
        counted=counted,
        figures=figures,
        for_people=for_people,
        here=wording.here,
        is_organiser=lambda: g.role is Role.ORGANISER,
        new_token=calls.new_token,
        outcome=calls.outcome,
        repeated_columns=_repeated_columns,
        sentences=sentences,
        served=served,
        suggestions=suggestions,
        titles=TITLES,
    )


def _figure(amount: Decimal, unit: str = MONEY) -> str:
    return f"{amount:,}" + ("" if unit == MONEY else f" {unit}")


def _repeated_columns(table: Table) -> list[str]:
    """List the columns that a phone can leave out: the date, if it names every tournament."""
    rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    return ["date"] if all(row.get("tournament") == str(row.get("date")) for row in rows) else []


def _report_asset(name: str) -> ResponseReturnValue:
    """Serve a style sheet or a script that the app shares with the report's page."""
    response = Response(
        asset(name), mimetype=guess_type(name)[0], headers={"Cache-Control": "no-cache"}
    )
    response.add_etag()
    return response.make_conditional(request)


def _refused(error: HTTPException) -> ResponseReturnValue:
    why = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        why = f"That is too much at once. The limit is {UPLOAD_LIMIT // 10**9} GB."
    return render_template("refused.html", why=why), error.code or 500


def _failed(error: TrackerError) -> ResponseReturnValue:
    """Say why a page cannot be shown. Only the organiser is told, as it may name a file."""
    why = error.message if g.get("role") is Role.ORGANISER else "This cannot be shown just now."
    return render_template("refused.html", why=why), 400
