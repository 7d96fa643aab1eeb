"""Who "me" is: the player who was saved, or else the one whom the stored files deal to."""

from collections.abc import Collection
from itertools import chain
from typing import Any, NamedTuple, Protocol

from sqlalchemy import ColumnElement, Connection, Text, and_, cast, exists, func, literal, select

from tracker import names
from tracker.errors import TrackerError
from tracker.messages import Command
from tracker.play.hand import SHOW
from tracker.readers.rooms.common import HERO
from tracker.rules.cards import UNKNOWN
from tracker.selection.rooms import nights_in_any_room
from tracker.store import actions, lookup
from tracker.store.paging import batches
from tracker.store.schema import (
    entries,
    hands,
    nights,
    players,
    plays,
    results,
    rounds,
    tournaments,
)
from tracker.store.settings import saved_settings

# Most hands show whose file it is, so a table's first few are enough.
_HANDS_LOOKED_AT = 20


class Me(NamedTuple):
    id: int
    name: str


class _HasConnection(Protocol):
    @property
    def connection(self) -> Connection: ...


def me(within: Connection | _HasConnection) -> Me | None:
    """Find me, if that is one player who is stored."""
    connection = within if isinstance(within, Connection) else within.connection
    if saved := saved_settings(connection).me:
        player = lookup.find_player(connection, saved)
        return player and Me(player.id, player.name)
    owners = dealt_to(connection)
    return owners[0] if len(owners) == 1 else None


def require_me(within: Connection | _HasConnection) -> Me:
    """Find me, or say how to tell who that is."""
    connection = within if isinstance(within, Connection) else within.connection
    if found := me(connection):
        return found
    if saved := saved_settings(connection).me:
        why = f"You are saved as {saved}, but nothing is stored of that player."
        if lookup.find_player(connection, HERO):
            rename = Command("players rename", HERO, saved)
            raise TrackerError(f"{why} If you are {HERO}, run ", rename, ".", field="player")
    elif owners := dealt_to(connection):
        why = f"The files are those of {names.some([owner.name for owner in owners])}."
    else:
        why = "No stored file says who you are."
    advice = " Name a player, or save your name with ", Command("settings", me="NAME"), "."
    raise TrackerError(why, *advice, field="player")


def dealt_to(connection: Connection, tournament_ids: Collection[int] | None = None) -> list[Me]:
    """List those whose own hand histories and summaries are stored, perhaps of some tournaments."""
    owner = func.coalesce(_sees_own_cards(), _has_the_only_result(), _is_called_hero())
    owners, ids = select(owner).select_from(tournaments).distinct(), tournaments.c.id
    queries = [owners]
    if tournament_ids is not None:
        queries = [owners.where(ids.in_(batch)) for batch in batches(tournament_ids)]
    found = {each for query in queries for each in connection.scalars(query)} - {None}
    named = select(players.c.id, players.c.name)
    rows = (connection.execute(named.where(players.c.id.in_(batch))) for batch in batches(found))
    return sorted(map(Me._make, chain(*rows)), key=lambda each: names.natural(each.name))


def _sees_own_cards() -> ColumnElement[Any]:
    """Select the player whose cards a tournament's hand tells, though no one showed any."""

    def is_known(hand: Any) -> ColumnElement[bool]:
        person = players.alias()
        is_named = exists().where(person.c.id == hand.player_id, person.c.anonymous.is_(None))
        cards: ColumnElement[str] = hand.cards
        return and_(is_named, cards != "", ~cards.contains(UNKNOWN))

    own, other = hands.c, hands.alias().c
    first = select(rounds.c.id).where(rounds.c.tournament_id == tournaments.c.id)
    first = first.order_by(rounds.c.id).limit(_HANDS_LOOKED_AT).correlate(tournaments)
    shows = literal(",") + cast(own.seat, Text) + f",{actions.KINDS.index(SHOW)}]"
    return (
        select(own.player_id)
        .join(plays, plays.c.round_id == own.round_id)
        .where(own.round_id.in_(first), is_known(own), ~plays.c.actions.contains(shows))
        .where(
            ~exists().where(other.round_id == own.round_id, other.seat != own.seat, is_known(other))
        )
        .limit(1)
        .scalar_subquery()
    )


def _has_the_only_result() -> ColumnElement[Any]:
    """Select the player of a summary that tells of no one else."""
    has_hands = exists().where(rounds.c.tournament_id == tournaments.c.id).correlate(tournaments)
    return (
        select(func.min(results.c.player_id))
        .join(nights, nights.c.id == results.c.night_id)
        .where(results.c.tournament_id == tournaments.c.id, nights_in_any_room(), ~has_hands)
        .having(func.count(results.c.player_id.distinct()) == 1)
        .scalar_subquery()
    )


def _is_called_hero() -> ColumnElement[Any]:
    """Select Hero, as some rooms call whoever exports a history."""
    hero = select(players.c.id).filter_by(folded=names.fold(HERO)).scalar_subquery()
    has_plays = (
        exists()
        .where(rounds.c.tournament_id == tournaments.c.id, plays.c.round_id == rounds.c.id)
        .correlate(tournaments)
    )
    return (
        select(entries.c.player_id)
        .where(entries.c.tournament_id == tournaments.c.id, entries.c.player_id == hero, has_plays)
        .limit(1)
        .scalar_subquery()
    )
