"""Files to download: reports to pass around, and a backup."""

import datetime as dt
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile

from flask import send_file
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
    given = calls.values_of(Served("report", Role.ORGANISER, report).parameters)
    return _sent(f"standings.{kind}", lambda file: calls.ask(report, **given, output=file))


@blueprint.get("/backup")
def download_backup() -> ResponseReturnValue:
    require(Role.ORGANISER)
    return _sent(f"tracker-{dt.date.today()}.db", partial(backup, calls.site().store))


def _sent(name: str, write: Callable[[Path], object]) -> ResponseReturnValue:
    """Send what `write` puts at a path. It may be large, so it is never held in memory."""
    # The folder is gone before the answer is sent, and this copy once the answer closes it.
    copy = TemporaryFile()  # noqa: SIM115
    with TemporaryDirectory() as folder:
        write(file := Path(folder, name))
        with file.open("rb") as made:
            copyfileobj(made, copy)
    copy.seek(0)
    return send_file(copy, as_attachment=file.suffix not in (".txt", ".png"), download_name=name)
