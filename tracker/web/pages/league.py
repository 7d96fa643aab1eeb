"""The table and its charts, a page for each player, brackets, ratings and head to head."""

from collections.abc import Callable
from typing import Any

from flask import g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tracker.club.explain import explain
from tracker.deals.totals import totals, units
from tracker.errors import TrackerError
from tracker.matches import cups, versus
from tracker.report import figures, live, sentences
from tracker.report.content import NothingToReport, Report, UnitReport
from tracker.report.page import PlayerLinks, render_sections
from tracker.web import calls, wording
from tracker.web.operations import ROWS_A_PAGE, members_page, page, plain_list
from tracker.web.served import Served, served
from tracker.web.wording import address

# With no other filter than these, a page is of the current season.
_WITHIN_A_SEASON = {"by", "done"}


class PageLinks(PlayerLinks):
    """Leads from a report's sections to the pages of the app."""

    def has_section(self, player: str, part: UnitReport) -> bool:
        return player not in part.anonymous

    def href(self, section: str, anchor: str, part: UnitReport) -> str:
        return address(section, season=request.args.get("season") or None)

    def to(self, player: str, part: UnitReport | None = None) -> str | None:
        if not player or (part and player in part.anonymous):
            return None
        return address("player", player=player, season=request.args.get("season"))

    def worded(self, note: str) -> Markup:
        return wording.worded(note)


def _choose_season(player: str | None = None) -> list[str]:
    """List the seasons, and have an address with no filter stand for the current one."""
    seasons = calls.ask(live.played_seasons, player=player)
    filters = request.args.keys() - _WITHIN_A_SEASON - ({"player"} if player else set())
    if seasons and not filters:
        wording.assume(season=seasons[0])
    return seasons


def _of_report(
    asked: Served, template: str, facts: Callable[[Report], dict[str, Any]], **more: Any
) -> ResponseReturnValue:
    """Show a page with some facts of the report that its filters select."""
    try:
        given = calls.values_of(asked.parameters, request.args)
        given = {name: given[name] for name in given.keys() & live.quick_report.parameters}
        with calls.asking(live.quick_report, given) as report:
            more |= facts(report)
    except NothingToReport:
        pass
    except TrackerError as error:
        g.error = error
    return render_template(template, asked=asked, **more), 400 if "error" in g else 200


def _sections(report: Report, *ids: str, charts: bool = False) -> Markup:
    rendered = render_sections(report.main, PageLinks(report), ids, charts=charts)
    return Markup().join(rendered.values())


def _units(report: Report) -> list[str]:
    """List the units to choose from, which one that is chosen does not narrow."""
    return units(totals(report.scope.narrowed(unit=None))) if report.scope.unit else report.units


@page("standings")
def standings(asked: Served) -> ResponseReturnValue:
    def facts(report: Report) -> dict[str, Any]:
        return {
            "body": _sections(report, "standings"),
            "notes": report.scope.cautions(),
            "units": _units(report),
            "unit": report.main.unit,
        }

    return _of_report(asked, "standings.html", facts, seasons=_choose_season())


@members_page("/progress")
def progress() -> ResponseReturnValue:
    """The charts have a page to themselves, as they are slow to draw."""

    def facts(report: Report) -> dict[str, Any]:
        body = _sections(report, "luck", "progress", "ratings", charts=True)
        return {"body": body, "units": _units(report), "unit": report.main.unit}

    return _of_report(served("standings"), "progress.html", facts, seasons=_choose_season())


@page("versus")
def head_to_head(asked: Served) -> ResponseReturnValue:
    if request.args.get("opponent"):
        return _pair(asked)

    def facts(report: Report) -> dict[str, Any]:
        names = report.main.subject.featured
        body = _sections(report, "versus")
        return {"body": body, "units": _units(report), "unit": report.main.unit, "names": names}

    return _of_report(asked, "versus.html", facts, seasons=_choose_season())


def _pair(asked: Served) -> ResponseReturnValue:
    found = None
    try:
        given = calls.values_of(asked.parameters, request.args) | {"limit": ROWS_A_PAGE}
        with calls.asking(versus.comparison, given) as compared:
            found = compared._replace(
                blocks=[
                    block if isinstance(block, list) else block._replace(rows=list(block.rows))
                    for block in compared.blocks
                ]
            )
    except TrackerError as error:
        g.error = error
    shown = render_template("pair.html", asked=asked, found=found, page_size=ROWS_A_PAGE)
    return shown, 200 if found else 400


@page("ratings")
def ratings(asked: Served) -> ResponseReturnValue:
    return plain_list(asked, "ratings.html", seasons=calls.ask(live.played_seasons))


@page("bracket")
def bracket(asked: Served) -> ResponseReturnValue:
    if not request.args.get("tournament"):
        return redirect(address("pairings"), 303)
    try:
        # This says why a tournament has no bracket.
        calls.ask(cups.bracket, tournament=request.args["tournament"])
    except TrackerError as error:
        g.error = error
        return render_template("bracket.html", asked=asked), 400

    def facts(report: Report) -> dict[str, Any]:
        return {"body": _sections(report, "brackets"), "name": report.filters["tournament"]}

    return _of_report(asked, "bracket.html", facts)


@members_page("/player")
def player() -> ResponseReturnValue:
    if not (name := request.args.get("player", "").strip()):
        return redirect(address("players"), 303)
    try:
        seasons = _choose_season(name)
        found = calls.ask(live.player_page, player=name, season=request.args.get("season") or None)
    except TrackerError as error:
        return render_template("refused.html", why=error.message), 404
    return render_template(
        "player.html", found=found, seasons=seasons, figures=figures, sentences=sentences
    )


@members_page("/points")
def points() -> ResponseReturnValue:
    """How a player's points come about, under the same filters as the table."""
    try:
        given = calls.values_of(explain.parameters, request.args)
        if "player" not in given:
            return redirect(address("standings"), 303)
        found = calls.ask(explain, **given)
    except TrackerError as error:
        return render_template("refused.html", why=error.message), 400
    return render_template("points.html", found=found, table=found.answer().table(for_people=True))
