"""The first page, the list of all pages, and the invitation to them."""

import segno
from flask import g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from tracker.store.schema import LISTED_CHANGES, changes
from tracker.web import calls
from tracker.web.access import Role, link, require
from tracker.web.operations import blueprint
from tracker.web.served import ROLES
from tracker.web.wording import address

# By heading, the commands that "More" leads to. The others are reached from these pages.
_MENU = {
    "The league": ("results", "players", "versus", "ratings", "tournaments", "seasons"),
    "Money": (
        *("payments", "house", "charges", "winnings"),
        *("pay", "expense", "dues", "payouts", "deal"),
    ),
    "Matches": ("pairings", "matches", "match", "tournaments start"),
    "Hands": ("rounds", "hands", "stats", "wins"),
    "Enter and correct": (
        *("record", "seasons set", "adjust", "corrections"),
        *("players rename", "players merge", "settle", "settings", "imports"),
    ),
}


@blueprint.get("/")
def home() -> ResponseReturnValue:
    """Go to the table, or say how to begin."""
    with calls.site().store.reading() as connection:
        is_empty = not connection.scalar(select(changes.c.id).where(LISTED_CHANGES).limit(1))
    if is_empty:
        return render_template("welcome.html")
    return redirect(address("standings", done=request.args.get("done")), 303)


@blueprint.get("/more")
def more() -> ResponseReturnValue:
    menu = {
        heading: [command for command in commands if ROLES[command] <= g.role]
        for heading, commands in _MENU.items()
    }
    return render_template("more.html", menu=menu)


@blueprint.get("/invite")
def invite() -> ResponseReturnValue:
    require(Role.ORGANISER)
    site = calls.site()
    members = link(site.reach.url or request.host_url, g.keys[Role.MEMBER])
    code = segno.make(members).svg_data_uri(light="white", omitsize=True)
    is_local = not (site.reach.lan or site.reach.url)
    return render_template("invite.html", link=members, code=code, is_local=is_local)
