"""A report as one web page that needs nothing else, or as sections for pages of their own."""

import base64
import hashlib
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tracker.days import day_words
from tracker.matches import versus
from tracker.names import counted
from tracker.render import text
from tracker.render.formats import for_people
from tracker.render.lines import FIRST_NAMED
from tracker.render.shortening import shortened
from tracker.report import figures, matchplay, sections, sentences
from tracker.report.content import Report, UnitReport
from tracker.report.sections import SECTIONS, Section
from tracker.standings import luck
from tracker.standings.standings import Standing

# What the templates may call.
_MODULES = (figures, luck, matchplay, sections, sentences, versus)


class PlayerLinks:
    """Where each player is shown. Ids are made of numbers and units, so any name will do."""

    # The rows of one table of standings.
    LISTED = 5000

    def __init__(self, report: Report) -> None:
        self._report = report
        self._numbers = cache(self._number_rows)
        self._featured = cache(lambda part: set(part.subject.featured))

    def _number_rows(self, part: UnitReport) -> dict[str, int]:
        return {row.player: n for n, row in enumerate(part.standings.rows[: self.LISTED], 1)}

    def has_section(self, player: str, part: UnitReport) -> bool:
        return player in self._featured(part)

    def worded(self, note: str) -> Markup:
        """Mark up a note, which may name a command."""
        escaped = str(_in_order(note))
        return Markup(re.sub(r"`(tracker [a-z ]+)`", r"<code>\1</code>", escaped))

    def suffix(self, part: UnitReport) -> str:
        return "" if part.is_main else f"-{part.unit}"

    def anchor(self, kind: str, player: str, part: UnitReport) -> str:
        """Give the id of a player's `row` in the standings, or of their section, `player`."""
        return f"{kind}{self.suffix(part)}-{self._numbers(part)[player]}"

    def href(self, section: str, anchor: str, part: UnitReport) -> str:
        """Link to an id in one of a part's sections."""
        return f"#{anchor}"

    def to_night(self, name: str) -> str | None:
        """Link to a night's own page, which a report in one file does not have."""
        return None

    def to(self, player: str, part: UnitReport | None = None) -> str | None:
        """Link to a player's section, else their row. With no `part`, the first that has them."""
        for own in [part] if part else map(self._report.part, self._report.units):
            if self.has_section(player, own):
                return self.href("players", self.anchor("player", player, own), own)
            if player in self._numbers(own):
                return self.href("standings", self.anchor("row", player, own), own)
        return None

    def elsewhere(
        self, player: str, part: UnitReport
    ) -> Iterator[tuple[UnitReport, str, Standing]]:
        """List the player's other units, each with its link and their row."""
        for other in self._report.parts:
            if other is not part and (link := self.to(player, other)):
                yield other, link, other.standings.rows[self._numbers(other)[player] - 1]


def write(report: Report, file: Path) -> None:
    links = PlayerLinks(report)
    script = "".join(map(asset, ("sort.js", "search.js", "page.js")))
    page = (
        _environment()
        .get_template("page.html")
        .render(
            report=report,
            links=links,
            bodies={part.unit: render_sections(part, links) for part in report.parts},
            style=Markup(asset("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    file.write_bytes(f"{_unindented(page)}\n".encode())


def render_sections(
    part: UnitReport,
    links: PlayerLinks,
    only: Collection[str] | None = None,
    *,
    charts: bool = True,
) -> dict[Section, Markup]:
    """Render a part's sections, or `only` those with these ids. An empty one is left out.

    Only what they show is worked out. Without `charts`, matplotlib is never loaded.
    """
    given = {"report": part.report, "links": links, "draws_charts": charts}
    macros = vars(_environment().get_template("sections.html").make_module(given))
    ids = [section.id for section in SECTIONS] if only is None else only
    found = {}
    for section, macro in sections.shown(part, {id: macros[f"{id}_section"] for id in ids}):
        if (content := macro(part)).strip():
            found[section] = macros["framed"](section, part, content)
    return found


def asset(name: str) -> str:
    """Read the style sheet, `page.css`, or a script. `search.js` needs `sort.js`."""
    return _unindented((Path(__file__).parent / "templates" / name).read_text("utf-8"))


@cache
def _environment() -> Environment:
    """Build the templates' environment, which holds nothing of any one report."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=printable_text,
    )
    environment.globals |= {
        **{each.__name__.rpartition(".")[2]: each for each in _MODULES},
        **{each.__name__: each for each in (counted, for_people, shortened)},
        "FIRST_NAMED": FIRST_NAMED,
    }
    environment.filters |= {
        "day": day_words,
        "in_order": _in_order,
        "grouped": "{:,}".format,
    }
    return environment


def _unindented(source: str) -> str:
    return re.sub(r"\r?\n\s*", "\n", source)


def printable_text(value: Any) -> Any:
    """Make the text that a template shows printable, and leave markup and numbers alone."""
    return text.printable(value) if type(value) is str else value


def _in_order(words: str) -> Markup:
    return Markup.escape(text.in_order(text.printable(words)))
