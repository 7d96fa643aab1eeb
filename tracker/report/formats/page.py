"""A report as one web page that needs nothing else."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tracker.days import day_words
from tracker.matches import versus
from tracker.names import counted
from tracker.render import text
from tracker.render.formats import for_people
from tracker.render.shortening import shortened
from tracker.report.content import Report
from tracker.report.formats import figures, sentences, tables, trees
from tracker.report.formats.links import Links
from tracker.standings import luck

# What the templates may call.
_MODULES = (figures, luck, sentences, tables, trees, versus)


def write(report: Report, file: Path) -> None:
    loader = PackageLoader(__package__)
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.globals |= {
        "report": report,
        "links": Links(report),
        **{each.__name__.rpartition(".")[2]: each for each in _MODULES},
        **{each.__name__: each for each in (counted, for_people, shortened)},
    }
    environment.filters |= {
        "day": day_words,
        "code": _code,
        "in_order": _in_order,
        "grouped": "{:,}".format,
    }
    style, script = (
        "\n".join(_unindented(loader.get_source(environment, name)[0]) for name in files)
        for files in (("page.css", "matches.css", "print.css"), ("page.js",))
    )
    page = environment.get_template("page.html").render(
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    file.write_bytes(f"{_unindented(page)}\n".encode())


def _unindented(source: str) -> str:
    return re.sub(r"\r?\n\s*", "\n", source)


def _printable(value: Any) -> Any:
    return text.printable(value) if type(value) is str else value


def _in_order(words: str) -> Markup:
    return Markup.escape(text.in_order(text.printable(words)))


def _code(note: str) -> Markup:
    escaped = str(_in_order(note))
    return Markup(re.sub(r"`(tracker [a-z ]+)`", r"<code>\1</code>", escaped))
