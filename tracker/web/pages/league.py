"""The table and its charts, a page for each player, brackets, ratings and head to head."""

from contextlib import suppress
from typing import Any

from flask import g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tracker.club.explain import explain
from tracker.deals.totals import totals, units
from tracker.errors import TrackerError
from tracker.matches import cups, versus
from tracker.report import live
from tracker.report.content import NothingToReport, Report, UnitReport
from tracker.report.page import PlayerLinks, render_sections
from tracker.web import calls, wording
from tracker.web.operations import ROWS_A_PAGE, members_page, page, page_of, plain_list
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

    def to_night(self, name: str) -> str | None:
        return address("results", tournament=name)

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
    asked: Served, template: str, *ids: str, charts: bool = False, **more: Any
) -> ResponseReturnValue:
    """Show a page with some sections, by their ids, of the report that its filters select."""

    def find() -> dict[str, Any]:
        given = calls.values_of(asked.parameters)
        given = {name: given[name] for name in given.keys() & live.quick_report.parameters}
        with suppress(NothingToReport), calls.asking(live.quick_report, given) as report:
            rendered = render_sections(report.main, PageLinks(report), ids, charts=charts)
            return {
                "body": Markup().join(rendered.values()),
                "notes": report.scope.cautions(),
                "units": _units(report),
                "unit": report.main.unit,
                "chosen_unit": report.chosen_unit,
                "names": report.main.subject.featured,
                "tournament": report.filters.get("tournament"),
            }
        return {}

    return page_of(template, find, asked=asked, **more)


def _units(report: Report) -> list[str]:
    """List the units to choose from, which one that is chosen does not narrow."""
    return units(totals(report.scope.narrowed(unit=None))) if report.scope.unit else report.units


@page("standings")
def standings(asked: Served) -> ResponseReturnValue:
    return _of_report(asked, "standings.html", "standings", seasons=_choose_season())


@members_page("/progress")
def progress() -> ResponseReturnValue:
    """Show the charts, which have a page to themselves as they are slow to draw."""
    asked, ids = served("standings"), ("luck", "progress", "ratings")
    return _of_report(asked, "progress.html", *ids, charts=True, seasons=_choose_season())


@page("results")
def results(asked: Served) -> ResponseReturnValue:
    """Show a season's nights from the latest, or as one table what any other filter leaves."""
    if {name for name, value in request.args.items() if value} - {"season", "unit", "done"}:
        return plain_list(asked, "results.html")
    return _of_report(asked, "league.html", "results", seasons=_choose_season())


@page("versus")
def head_to_head(asked: Served) -> ResponseReturnValue:
    def find_pair() -> dict[str, Any]:
        given = calls.values_of(asked.parameters) | {"limit": ROWS_A_PAGE}
        with calls.asking(versus.comparison, given) as compared:
            blocks = [
                block if isinstance(block, list) else block._replace(rows=list(block.rows))
                for block in compared.blocks
            ]
        return {"found": compared._replace(blocks=blocks)}

    if request.args.get("opponent"):
        return page_of("pair.html", find_pair, asked=asked, page_size=ROWS_A_PAGE)
    return _of_report(asked, "versus.html", "versus", seasons=_choose_season())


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
    return _of_report(asked, "bracket.html", "brackets")


@members_page("/player")
def player() -> ResponseReturnValue:
    if not (name := request.args.get("player", "").strip()):
        return redirect(address("players"), 303)
    try:
        seasons = _choose_season(name)
        found = calls.ask(live.player_page, player=name, season=request.args.get("season") or None)
    except TrackerError as error:
        return render_template("refused.html", why=error.message), 404
    return render_template("player.html", found=found, seasons=seasons)


@members_page("/points")
def points() -> ResponseReturnValue:
    """Show how a player's points come about, under the same filters as the table."""
    try:
        given = calls.values_of(explain.parameters)
        if "player" not in given:
            return redirect(address("standings"), 303)
        found = calls.ask(explain, **given)
    except TrackerError as error:
        return render_template("refused.html", why=error.message), 400
    return render_template("points.html", found=found, table=found.answer().table(for_people=True))
