"""Reports to download and pass around."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request, send_file
from flask.typing import ResponseReturnValue

from tracker.report.writing import report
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
