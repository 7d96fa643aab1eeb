"""A player's tournaments, and their cash games of which only the result is known."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import exists, select

from tracker import money, names
from tracker.rooms import ONLINE_ROOMS, POKERNOW
from tracker.selection.rooms import IN_A_TOURNAMENT, bounties, nights_in_any_room
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.store.schema import AWARD, entries, nights, plays, results, rounds, tournaments

_ROOM_BY_KEY = {names.fold(room): room for room in (*ONLINE_ROOMS, POKERNOW)}
# What its room calls a tournament, unless the user has named it.
_NAME = tournaments.c.name, tournaments.c.title, tournaments.c.edited


class Outing(NamedTuple):
    """A tournament or a cash game, with all of the player's entries. Amounts are hundredths."""

    is_tournament: bool
    name: str
    date: dt.date | None
    room: str | None
    game: str | None
    night_id: int | None = None
    unit: str | None = None
    buy_in: int | None = None
    paid: int | None = None
    # None unless both what was paid and what was won are known.
    winnings: int | None = None
    # Where only one of those is known, what it comes to.
    known_part: int = 0
    is_in_the_money: bool | None = None
    # Whether its prize may hold bounties that the file does not tell apart.
    hides_bounties: bool = False
    # Whether there may have been rebuys or bounties that no file tells of.
    incomplete: bool = False
    # Whether it is a season's prize, which is tournament winnings but no tournament.
    is_award: bool = False


def outings(scope: Scope) -> list[Outing]:
    """List the player's results, and the tournaments of which there are only hands."""
    asked = scope.selection
    # The blinds of a tournament are no stakes.
    if asked.stakes is not None:
        return []
    played = _tournaments_with_hands(scope)
    # Only hands tell the game.
    rows = _results(scope if asked.game is None else scope.narrowed(game=None))
    found = [
        _outing(own, played.get(own[0].tournament_id))
        for own in rows
        if asked.game is None or own[0].tournament_id in played
    ]
    finished = select(results.c.tournament_id).where(results.c.player_id == scope.player_id)
    told = set(scope.connection.scalars(finished))
    return found + [each for at, each in played.items() if at not in told]


def _tournaments_with_hands(scope: Scope) -> dict[int, Outing]:
    """Describe each of the player's tournaments by its first selected hand, and its first day."""
    undated = scope.narrowed(since=None, until=None) if scope.is_dated else scope
    first = select(rounds.c.id).where(rounds.c.tournament_id == tournaments.c.id, undated.rounds)
    first = first.where(rounds.c.unit == money.CHIPS).order_by(rounds.c.id).limit(1)
    own = (
        select(first.correlate(tournaments).scalar_subquery())
        .join_from(entries, tournaments)
        .where(entries.c.player_id == scope.player_id, entries.c.unit == money.CHIPS)
        .where(entries.c.rounds > 0, scope.tournaments, scope.within(tournaments.c.date))
        .correlate(None)
    )
    query = (
        select(*tournaments.c["id", "key", "date"], *_NAME, *plays.c["room", "game"])
        .select_from(rounds.join(tournaments).outerjoin(plays))
        .where(rounds.c.id.in_(own), rounds.c.kind == "recorded", IN_A_TOURNAMENT)
    )
    return {
        row.id: Outing(True, _name(row), row.date, row.room or _room(row.key), row.game)
        for row in scope.connection.execute(query)
    }


def _results(scope: Scope) -> list[list[Any]]:
    """Read the player's results, with those of one night and unit together."""
    other = results.alias().c
    is_ranked = other.place.is_not(None) | other.points.is_not(None)
    has_places = exists().where(other.night_id == nights.c.id, is_ranked)
    query = (
        select(*results.c["night_id", "tournament_id", "unit", "paid", "prize", "winnings"])
        .add_columns(results.c.incomplete, *nights.c["key", "buy_in"], *_NAME)
        .add_columns(NIGHT_DATE.label("date"), (results.c.prize - bounties()).label("for_place"))
        .add_columns((nights_in_any_room() | has_places).label("is_tournament"))
        .select_from(results.join(nights))
        .join(tournaments, tournaments.c.id == nights.c.tournament_id)
        .where(results.c.player_id == scope.player_id, scope.of_unit(results.c.unit), scope.nights)
        .order_by(results.c.night_id, results.c.unit)
    )
    rows = scope.connection.execute(query)
    return [list(own) for _, own in groupby(rows, lambda row: (row.night_id, row.unit))]


def _outing(own: Sequence[Any], played: Outing | None) -> Outing:
    first = own[0]
    prizes = [row.for_place for row in own if row.for_place is not None]
    is_award = first.key.startswith(AWARD)
    outing = Outing(
        is_tournament=bool(first.is_tournament) or is_award,
        is_award=is_award,
        name=_name(first),
        date=first.date,
        room=(played and played.room) or _room(first.key),
        game=played and played.game,
        night_id=first.night_id,
        unit=first.unit,
        buy_in=first.paid if first.buy_in is None else first.buy_in,
        is_in_the_money=max(prizes) > 0 if prizes else None,
        hides_bounties=not prizes and any(row.prize is not None for row in own),
    )
    return _with_money(outing, own)


def _with_money(outing: Outing, own: Sequence[Any]) -> Outing:
    """Add up the money of a player's entries."""
    nets, paid = [row.winnings for row in own], [row.paid for row in own]
    net = sum(filter(None, nets))
    if set(nets) == {None} and outing.unit == money.MONEY:
        return outing._replace(unit=None)
    if None in nets or any(row.incomplete and None in (row.paid, row.prize) for row in own):
        return outing._replace(known_part=net)
    incomplete = any(row.incomplete for row in own)
    return outing._replace(
        paid=None if None in paid else sum(paid), winnings=net, incomplete=incomplete
    )


def _name(row: Any) -> str:
    return str(row.title if row.title and "name" not in row.edited else row.name)


def _room(key: str | None) -> str | None:
    """Read the room from the key of its tournament or its ledger."""
    room, is_numbered, _ = (key or "").partition(":tournament:")
    return _ROOM_BY_KEY.get(room, room) if is_numbered else _ROOM_BY_KEY.get(room.split("\t")[0])
