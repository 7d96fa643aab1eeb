"""What an import of a player's own files brought, and what that meant for the player."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, cast, func, select

from tracker import money
from tracker.messages import Command, Message
from tracker.names import counted
from tracker.rooms import POKERNOW, ROOMS
from tracker.selection.me import Me, dealt_to, me
from tracker.store.paging import batches
from tracker.store.rebuild import Rebuild
from tracker.store.schema import (
    entries,
    hands,
    results,
    rounds,
    source_tournaments,
    sources,
    tournaments,
)
from tracker.store.settings import saved_settings
from tracker.store.stints import IS_A_ROOMS

# The formats that a room writes for one player. The others record a whole table, for all to see.
_OWN_FORMATS = {room.name for room in ROOMS} - {"phh", "acpc", "pokernow-log", "pokernow-json"}
_MOST_NAMED = 6

# Winnings by player's id and unit.
_Nets = Counter[tuple[int, str]]


def played_online(connection: Connection, tournament_ids: Collection[int]) -> set[int]:
    """Pick the tournaments that only a player's own hand histories and summaries tell of."""
    links = source_tournaments.c
    is_own = sources.c.format.in_(_OWN_FORMATS) & (func.coalesce(sources.c.room, "") != POKERNOW)
    told = select(links.tournament_id).join(sources).where(links.name.is_not(None))
    own, shared = (
        {
            row[0]
            for row in _among(connection, told.where(chosen), links.tournament_id, tournament_ids)
        }
        for chosen in (is_own, ~is_own)
    )
    return own - shared


def own_headlines(rebuild: Rebuild, tournament_ids: Collection[int]) -> list[str]:
    """Write a line for the new hands at cash tables, and one for the rooms' tournaments."""
    connection, home = rebuild.connection, rounds.c.tournament_id
    first = rebuild.first_new_source
    counts = select(home, func.count()).where(rounds.c.source_id >= first).group_by(home)
    new_hands = Counter(dict(_among(connection, counts, home, tournament_ids)))
    finished = _with_new_results(rebuild, first, tournament_ids)
    if not (new := new_hands.keys() | finished):
        return ["Nothing is new."]
    in_rooms = select(tournaments.c.id).where(IS_A_ROOMS)
    events = finished | {row[0] for row in _among(connection, in_rooms, tournaments.c.id, new)}
    owners, lines = _owners(connection, new), []
    if tables := new - events:
        count = counted(sum(new_hands[each] for each in tables), "new hand")
        lines.append(_line(count, _said(owners, _won_at(connection, owners, first, tables))))
    if events:
        count = counted(len(events), "tournament")
        if played := sum(new_hands[each] for each in events):
            count += f", with {counted(played, 'new hand')}"
        lines.append(_line(count, _tournament_money(connection, owners, events, finished)))
    if not owners:
        advice = Command("settings", me="NAME")
        lines.append(Message("These files do not say which player you are; ", advice, " does."))
    return lines


def _among(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[int],
    ids: Collection[int],
) -> Iterator[Any]:
    for batch in batches(ids):
        yield from connection.execute(query.where(column.in_(batch)).distinct())


def _with_new_results(rebuild: Rebuild, first: int, ids: Collection[int]) -> set[int]:
    """Find the tournaments that have gained results, or whose results were filled in."""
    is_new = results.c.source_id >= first
    if rebuild.counts["filled"]["night"]:
        links = source_tournaments.c
        told = select(links.tournament_id).where(links.source_id >= first)
        is_new |= results.c.tournament_id.in_(told)
    query = select(results.c.tournament_id).where(is_new)
    return {row[0] for row in _among(rebuild.connection, query, results.c.tournament_id, ids)}


def _owners(connection: Connection, ids: Collection[int]) -> list[Me]:
    """List those whose files tell of these tournaments, with me first if I played."""
    owners = dealt_to(connection, ids)
    if (saved_settings(connection).me or not owners) and (mine := me(connection)):
        played = select(entries.c.player_id).where(entries.c.player_id == mine.id)
        if any(_among(connection, played, entries.c.tournament_id, ids)):
            return list(dict.fromkeys([mine, *owners]))
    return owners


def _won_at(
    connection: Connection, owners: Sequence[Me], first: int, ids: Collection[int]
) -> _Nets:
    key = hands.c.player_id, rounds.c.unit
    query = (
        select(*key, cast(func.sum(hands.c.winnings), BigInteger))
        .join_from(rounds, hands)
        .where(rounds.c.source_id >= first, rounds.c.unit != money.CHIPS)
        .where(hands.c.player_id.in_([owner.id for owner in owners]))
        .group_by(*key)
    )
    nets: _Nets = Counter()
    for player_id, unit, net in _among(connection, query, rounds.c.tournament_id, ids):
        nets[player_id, unit] += net
    return nets


def _tournament_money(
    connection: Connection, owners: Sequence[Me], ids: Collection[int], finished: Collection[int]
) -> list[str]:
    """Say what the newly finished tournaments paid, and count those whose money is not known."""
    own = results.c
    query = select(own.id, own.tournament_id, own.player_id, own.unit, own.winnings).where(
        own.player_id.in_([owner.id for owner in owners]),
        own.winnings.is_not(None) & (~own.incomplete | (own.paid + own.prize).is_not(None)),
    )
    nets: _Nets = Counter()
    unknown = set(ids)
    for result in _among(connection, query, own.tournament_id, ids):
        unknown.discard(result.tournament_id)
        if result.tournament_id in finished:
            nets[result.player_id, result.unit] += result.winnings
    parts = _said(owners, nets)
    if unknown and owners:
        whose = "its money" if len(ids) == 1 else f"the money of {len(unknown):,}"
        parts.append(f"{whose} is not known")
    return parts


def _said(owners: Sequence[Me], nets: _Nets) -> list[str]:
    """Say how each player did, as in `Ada lost 5 EUR and won 2 USD`."""
    parts = []
    for owner in owners:
        own = sorted(
            (unit, net) for (player_id, unit), net in nets.items() if player_id == owner.id
        )
        if own:
            parts.append(f"{owner.name} " + " and ".join(_outcome(*each) for each in own))
    if len(parts) > _MOST_NAMED:
        parts[_MOST_NAMED:] = [f"and {counted(len(parts) - _MOST_NAMED, 'more player')}"]
    return parts


def _outcome(unit: str, net: int) -> str:
    if not net:
        return f"broke even in {unit}"
    return f"{'won' if net > 0 else 'lost'} {money.shown(abs(net), unit)}"


def _line(what: str, parts: Sequence[str]) -> str:
    return f"{what}: {'; '.join(parts)}." if parts else f"{what}."
