"""The names that a form offers for a field, so that little has to be typed on a phone."""

from flask import g
from sqlalchemy import Select, select

from tracker.operation import Parameter
from tracker.store.schema import players, tournaments
from tracker.web.calls import site

# A club has fewer, and a browser is slow with many more.
_MOST = 300

_PLAYERS = select(players.c.name).order_by(players.c.id)
_QUERIES: dict[str, Select[str]] = {
    **dict.fromkeys(("player", "opponent", "payer", "payee", "first", "second"), _PLAYERS),
    **dict.fromkeys(("old", "into", "banker"), _PLAYERS),
    "tournament": select(tournaments.c.name).order_by(tournaments.c.id.desc()),
    "season": select(tournaments.c.season).where(tournaments.c.season.is_not(None)).distinct(),
}


def suggestions(parameter: Parameter) -> list[str]:
    assert parameter.option
    query = _PLAYERS if parameter.option.metavar == "PLAYER" else _QUERIES.get(parameter.name)
    if query is None:
        return list(parameter.option.offer)
    # A form has several such fields, and a transaction costs more than all of their queries.
    if "suggested" not in g:
        with site().store.reading() as connection:
            every = set(_QUERIES.values())
            g.suggested = {each: connection.scalars(each.limit(_MOST)).all() for each in every}
    return list(g.suggested[query])
