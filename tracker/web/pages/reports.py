"""Files to download: reports to pass around, and a backup."""

import datetime as dt
from io import BytesIO
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile

from flask import request, send_file
from flask.typing import ResponseReturnValue

from tracker.report.writing import report
from tracker.store.database.backup import backup
from tracker.web import calls
from tracker.web.access import Role, require
from tracker.web.operations import blueprint
from tracker.web.served import Served


@blueprint.get("/report.<any(txt, png, html, xlsx):kind>")
def download(kind: str) -> ResponseReturnValue:
    """A report names the files that it is made of, so it is for the organiser to pass on."""
    require(Role.ORGANISER)
    given = calls.values_of(Served("report", Role.ORGANISER, report).parameters, request.args)
    with TemporaryDirectory() as folder:
        file = Path(folder, f"standings.{kind}")
        calls.ask(report, **given, output=file)
        content = BytesIO(file.read_bytes())
    return send_file(content, download_name=file.name, as_attachment=kind in ("html", "xlsx"))


@blueprint.get("/backup")
def download_backup() -> ResponseReturnValue:
    require(Role.ORGANISER)
    # It may be large, so it is sent from a file, which is gone once it is closed.
    held = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with TemporaryDirectory() as folder:
        backup(calls.site().store, file := Path(folder, "backup.db"))
        with file.open("rb") as made:
            copyfileobj(made, held)
    held.seek(0)
    return send_file(held, as_attachment=True, download_name=f"tracker-{dt.date.today()}.db")
