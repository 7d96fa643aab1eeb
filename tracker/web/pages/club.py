"""Running the club: money, cups, results, players and seasons."""

from functools import partial

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from tracker import names
from tracker.club.payments import Unpayable, payments_made
from tracker.club.seasons import seasons
from tracker.club.settings import settings
from tracker.club.tonight import regulars
from tracker.club.transfers import Transfer
from tracker.matches.cups import cups
from tracker.report import live
from tracker.web import calls
from tracker.web.operations import page, plain_form, plain_list
from tracker.web.pages.tonight import usual_season
from tracker.web.served import Served, served

_PAYMENTS_LISTED = 30

page("tournaments")(partial(plain_list, latest_first=True))
page("matches")(partial(plain_list, template="matches.html", latest_first=True))
page("players")(partial(plain_list, template="players.html"))
page("results edit")(partial(plain_form, template="edit_result.html"))
page("pay")(partial(plain_form, first=("payer", "payee", "amount"), then="/payments"))
page("dues")(partial(plain_form, first=("amount", "season", "why"), then="/payments"))
page("match")(
    partial(plain_form, first=("first", "second", "score", "draw", "forfeit"), then="/matches")
)


@page("payments")
def money(asked: Served) -> ResponseReturnValue:
    given = calls.values_of(asked.parameters)
    # A payment is noted for the same selection as the plan was drawn for.
    shared = {name: given[name] for name in given.keys() & served("pay").parameters.keys()}
    return plain_list(
        asked,
        "money.html",
        page_size=None,
        seasons=calls.ask(live.played_seasons),
        shared=shared,
        is_whole=shared == given,
        made=partial(_made, given),
        payable=partial(_payable, given),
    )


def _payable(given: dict[str, object]) -> list[Transfer]:
    """List the debts in the units that add up, if the page was refused for one that does not."""
    if (
        isinstance(g.get("error"), Unpayable)
        and given.keys() <= live.payable_debts.parameters.keys()
    ):
        return calls.ask(live.payable_debts, **given)
    return []


def _made(given: dict[str, object]) -> list[object]:
    filters = {name: given[name] for name in given.keys() & payments_made.parameters.keys()}
    return [*calls.ask(payments_made, **filters)][::-1][:_PAYMENTS_LISTED]


@page("record")
def record(asked: Served) -> ResponseReturnValue:
    first = ("finishers", "date", "season", "buy_in", "split")
    return plain_form(asked, then="/night/result", first=first, values=_usual_values())


def _usual_values() -> dict[str, str | None]:
    """Fill in the season that a new night would have, so that nothing falls outside it unseen."""
    season = usual_season()
    return {"season": season.season if season else None}


@page("expense")
def expense(asked: Served) -> ResponseReturnValue:
    return plain_form(asked, "expense.html", then="/payments", regulars=calls.ask(regulars))


@page("pairings")
def running_cups(asked: Served) -> ResponseReturnValue:
    found = calls.ask(cups, **calls.values_of(asked.parameters))
    return render_template("cups.html", asked=asked, cups=found)


@page("tournaments start")
def start_cup(asked: Served) -> ResponseReturnValue:
    return plain_form(
        asked, "start_cup.html", "/pairings", regulars=calls.ask(regulars), values=_usual_values()
    )


@page("seasons")
def list_seasons(asked: Served) -> ResponseReturnValue:
    return plain_list(asked, "seasons.html", current=calls.current_season())


@page("seasons set")
def set_season(asked: Served) -> ResponseReturnValue:
    """Show what a season has saved, to be changed in place."""
    name = names.fold(request.args.get("season", ""))
    saved = next(
        (each._asdict() for each in calls.ask(seasons) if names.fold(each.season) == name), {}
    )
    return plain_form(asked, "set_season.html", then="/seasons" if saved else "/night", saved=saved)


@page("settings")
def change_settings(asked: Served) -> ResponseReturnValue:
    saved = dict(calls.ask(settings))
    return plain_form(served("settings", is_sent=True), then="/settings", values=saved)
