"""The organiser's own results as a player."""

from typing import Any, get_args

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from tracker.errors import TrackerError
from tracker.operation import Operation
from tracker.player.overview import graph, overview
from tracker.player.profit import By
from tracker.report.figures import pictures
from tracker.web import calls
from tracker.web.access import Role, require
from tracker.web.operations import blueprint
from tracker.web.served import Served


@blueprint.get("/me")
def my_results() -> ResponseReturnValue:
    """Show all but the graph, which takes longer and which the page fetches afterwards."""
    require(Role.ORGANISER)
    try:
        found = _ask(overview)
    except TrackerError as error:
        g.error, found = error, None
    # To be no one yet is no fault of the request.
    status = 200 if found or not request.args else 400
    return render_template("me.html", me=found, splits=get_args(By)), status


@blueprint.get("/me/graph")
def my_graph() -> ResponseReturnValue:
    require(Role.ORGANISER)
    found = _ask(graph)
    drawn = [(chart, pictures(chart)[1]) for chart in found.charts]
    return render_template("me_graph.html", drawn=drawn, pending=found.pending)


def _ask(query: Operation[..., Any]) -> Any:
    parameters = Served("me", Role.ORGANISER, query).parameters
    return calls.ask(query, **calls.values_of(parameters))
