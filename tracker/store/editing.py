"""Renaming and merging players, editing a tournament, and settling. Each is a change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, func, intersect, select

from tracker import names
from tracker.errors import TrackerError
from tracker.progress import Progress, unwatched
from tracker.rules import rule_set
from tracker.store import lookup, settling
from tracker.store.change import Change
from tracker.store.identity import Renamed, account_of
from tracker.store.kinds.deals import Settling
from tracker.store.paging import AnyRow
from tracker.store.schema import (
    accounts,
    entries,
    hands,
    matches,
    nights,
    results,
    rounds,
    seeds,
    source_players,
    source_tournaments,
    sources,
    starts,
    tournaments,
)
from tracker.store.tournaments import Edited


class Said(NamedTuple):
    """What a change did, and what else the user should know."""

    headline: str
    notes: list[str]


def _store(connection: Connection, command: str, label: str, record: Any) -> list[str]:
    change = Change(connection, label)
    change.add_typed(command, [record])
    change.finish()
    return change.notes


def accounts_of(connection: Connection, player_id: int) -> tuple[str, ...]:
    """List a player's accounts, the one that was met first before the others."""
    named = source_players.c
    met = select(named.account).filter_by(player_id=player_id).where(named.account.is_not(None))
    first = connection.scalar(met.order_by(named.source_id, named.position).limit(1))
    owned = connection.execute(
        select(accounts.c.room, accounts.c.account).filter_by(player_id=player_id)
    )
    return tuple(
        sorted((account_of(*row) for row in owned), key=lambda account: (account != first, account))
    )


def rename(connection: Connection, old: str, new: str) -> Said:
    """Give a player another name."""
    player, new = lookup.player(connection, old), names.checked(new)
    holder, taken = lookup.find_player(connection, new), ""
    if holder and holder.id != player.id:
        if holder.folded == names.fold(new):
            raise TrackerError(
                f"{new!r} is taken by {holder.name}."
                " If the two are one person, use `tracker players merge`."
            )
        taken = f" {new!r} is no longer an alias of {holder.name}."
    step = Renamed(1, "", None, player.name, new, accounts=accounts_of(connection, player.id)[:1])
    notes = _store(connection, "rename", f"players rename {player.name} {new}", step)
    kept = _alias_words(player.name) if names.fold(new) != player.folded else ""
    return Said(f"{player.name} is now {new}.{kept}{taken}", notes)


def merge(connection: Connection, name: str, into: str) -> Said:
    """Make two players one."""
    gone, kept = mergeable(connection, name, into)
    shared = shared_nights(connection, gone, kept)
    theirs = accounts_of(connection, gone.id) + accounts_of(connection, kept.id)
    edited = select(sources.c.id).where(sources.c.edited)
    unrecorded = (
        select(hands.c.round_id, hands.c.seat)
        .join(rounds)
        .where(
            rounds.c.tournament_id.in_(_tournaments_of(gone.id)),
            rounds.c.source_id.is_(None) | rounds.c.source_id.in_(edited),
            hands.c.player_id == gone.id,
        )
    )
    seats = tuple((row[0], row[1]) for row in connection.execute(unrecorded))
    step = Renamed(1, "", None, gone.name, kept.name, True, theirs, seats)
    notes = _store(connection, "merge", f"players merge {gone.name} {kept.name}", step)
    added = f" Their results of {names.counted(len(shared), 'cash night')} are added up."
    return Said(
        f"Merged {gone.name} into {kept.name}.{_alias_words(gone.name)}{added if shared else ''}",
        notes,
    )


def _alias_words(old: str) -> str:
    return "" if names.is_default(old) else f" Later imports will take {old!r} for them."


def _tournaments_of(player_id: int) -> Select[int]:
    return select(entries.c.tournament_id).distinct().where(entries.c.player_id == player_id)


def mergeable(connection: Connection, name: str, into: str) -> tuple[Row[Any], Row[Any]]:
    """Find the two players of a merge, unless they are shown to be two people."""
    pair = lookup.player(connection, name), lookup.player(connection, into)
    if pair[0].id == pair[1].id:
        raise TrackerError(f"{name!r} and {into!r} are one player already.")
    if why := _why_two(connection, [player.id for player in pair]):
        raise TrackerError(f"{pair[0].name} and {pair[1].name} cannot be one person: {why}.")
    return pair


def _why_two(connection: Connection, ids: Sequence[int]) -> str | None:
    shared = intersect(*map(_tournaments_of, ids))
    played = select(hands.c.round_id).join(rounds).where(rounds.c.tournament_id.in_(shared))
    met = intersect(*(played.where(hands.c.player_id == each) for each in ids))
    meeting = (
        select(rounds.c.number, tournaments.c.name).join(tournaments).where(rounds.c.id.in_(met))
    )
    if row := connection.execute(meeting.order_by(rounds.c.id).limit(1)).first():
        return f"they met in round {row.number} of {row.name}"
    named = select(tournaments.c.name).order_by(tournaments.c.position).limit(1)
    finished = select(results.c.tournament_id)
    together = intersect(*(finished.where(results.c.player_id == each) for each in ids))
    # Two results of a cash night add up, but places and points do not.
    is_ranked = results.c.place.is_not(None) | results.c.points.is_not(None)
    ranked = finished.where(results.c.player_id.in_(ids), is_ranked)
    if name := connection.scalar(
        named.where(tournaments.c.id.in_(together), tournaments.c.id.in_(ranked))
    ):
        return f"each has a result in {name}"
    faced = select(matches.c.tournament_id).where(
        matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)
    )
    seeded = select(starts.c.tournament_id).join(seeds)
    drawn = intersect(*(seeded.where(seeds.c.player_id == each) for each in ids))
    name = connection.scalar(named.where(tournaments.c.id.in_(faced) | tournaments.c.id.in_(drawn)))
    return name and f"they are opponents in {name}"


def shared_nights(connection: Connection, *pair: Row[Any]) -> Sequence[AnyRow]:
    """List the `key` and the tournament's `name` of each night on which both have a result."""
    own = (select(results.c.night_id).where(results.c.player_id == player.id) for player in pair)
    query = select(nights.c.key, tournaments.c.name).join(tournaments)
    return connection.execute(
        query.where(nights.c.id.in_(intersect(*own))).order_by(nights.c.id)
    ).all()


def edit(connection: Connection, tournament: str, **corrections: Any) -> tuple[Row[Any], list[str]]:
    """Correct a tournament's `name`, `date` or `season`. Returns its new row, and notes."""
    found = lookup.tournament(connection, tournament)
    if name := corrections.get("name"):
        if (holder := lookup.find_tournament(connection, name)) and holder.id != found.id:
            raise TrackerError(f"There is a tournament {holder.name!r} already.")
        corrections["name"] = names.checked(name)
    links = source_tournaments.c
    record_id = connection.scalar(
        select(func.min(links.first_id)).filter_by(tournament_id=found.id)
    )
    change = Change(connection, f"tournaments edit {found.name}")
    event = change.tournaments.named(found.name)._replace(**corrections)
    change.add_typed("edit", [Edited(1, "", event, tuple(corrections))])
    change.finish()
    if now := connection.execute(select(tournaments).filter_by(id=found.id)).first():
        return now, change.notes
    # On its new date, it may have turned out to be a night that another tournament holds.
    holding = select(tournaments).join(source_tournaments).where(links.first_id <= record_id)
    holding = holding.where(links.last_id >= record_id).order_by(links.first_id.desc())
    return connection.execute(holding).first() or found, change.notes


def settle(
    connection: Connection,
    tournament: str | None,
    rules: str | None,
    progress: Progress = unwatched,
) -> tuple[int, list[int], list[str]]:
    """Settle what is open, and what `rules` changes. Returns rounds, tournaments and notes."""
    count, ids = settling.settle(connection, tournament, rules, progress)
    if not count:
        return count, ids, []
    change = Change(connection, " ".join(filter(None, ("settle", tournament, rules))))
    key = "" if tournament is None else change.tournaments.named(tournament).key
    change.add_typed("settle", [Settling(1, key, None, rules and rule_set(rules).name)])
    change.tournaments.touched.update(ids)
    change.finish()
    return count, ids, change.notes
