"""The night in progress: starting it, a tap for each step, finishing it, and what to send after."""

from flask import abort, g, render_template, request
from flask.typing import ResponseReturnValue

from tracker import names
from tracker.club.lists import last_night
from tracker.club.payments import payments
from tracker.club.seasons import ListedSeason, seasons
from tracker.club.tonight import Tonight, open_nights, regulars
from tracker.errors import TrackerError
from tracker.report import live
from tracker.standings.results import results
from tracker.web import calls
from tracker.web.access import Role
from tracker.web.operations import blueprint, page
from tracker.web.served import Served, served


@page("night", "night join", "night rebuy", "night out")
def tonight(asked: Served) -> ResponseReturnValue:
    nights = calls.ask(open_nights)
    is_organiser = g.role is Role.ORGANISER
    if is_organiser and not (nights or g.get("error")):
        return start(served("night start"))
    night = _chosen(nights)
    here = {player.player for player in night.players} if night else set()
    absent = [name for name in calls.ask(regulars) if name not in here] if is_organiser else []
    return render_template("tonight.html", asked=asked, nights=nights, night=night, absent=absent)


@blueprint.get("/night/screen")
def screen() -> ResponseReturnValue:
    """Show the night large, for a television."""
    return render_template("screen.html", night=_chosen(calls.ask(open_nights)))


@page("night start")
def start(asked: Served) -> ResponseReturnValue:
    return render_template(
        "start_night.html",
        asked=asked,
        regulars=calls.ask(regulars),
        season=usual_season(),
        is_cash=bool(request.values.get("cash")),
    )


@page("night finish", "night cancel")
def finish(asked: Served) -> ResponseReturnValue:
    if not (night := _chosen(calls.ask(open_nights))):
        return render_template("tonight.html", asked=asked, nights=[], night=None)
    return render_template("finish_night.html", asked=served("night finish"), night=night)


@blueprint.get("/night/result")
def result() -> ResponseReturnValue:
    """Show a night that is over: the one that was just finished, or else the latest."""
    named = request.args.get("tournament")
    night = calls.ask(last_night, tournament=named, change_id=calls.last_change())
    if night is None:
        abort(404, "No night has been finished yet.")
    places = calls.ask(results, tournament=night.tournament).table(for_people=True)
    try:
        plan, obstacle = list(calls.ask(payments, tournament=night.tournament)), None
    except TrackerError as error:
        plan, obstacle = [], error.message
    places = places._replace(rows=list(places.rows))
    last_match = calls.ask(live.last_matches).get(night.tournament)
    days = [day for day in (night.date, last_match) if day]
    return render_template(
        "night_result.html", night=night, days=days, places=places, plan=plan, obstacle=obstacle
    )


def _chosen(nights: list[Tonight]) -> Tonight | None:
    """Pick the night that the request names, or has just started, or else the first."""
    name, done = names.fold(request.values.get("tournament", "")), calls.last_change()
    meant = (n for n in nights if names.fold(n.name) == name or n.steps[0][0] == done)
    return next(meant, nights[0] if nights else None)


def usual_season() -> ListedSeason | None:
    """Guess the season of a new night: the current one, else the newest."""
    current = names.fold(calls.current_season() or "")
    return max(
        calls.ask(seasons),
        key=lambda each: (
            names.fold(each.season) == current,
            not each.tournaments,
            str(each.last or ""),
        ),
        default=None,
    )
