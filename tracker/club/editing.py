"""Renaming and merging players, and correcting a tournament's name, date, season or weight."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any

from sqlalchemy import Connection, Row, Select, func, intersect, select

from tracker import money, names
from tracker.errors import TrackerError, UsageError, about
from tracker.league.scoring import checked_weight
from tracker.messages import Command, Flag, Message
from tracker.money import Amount
from tracker.operation import Access, Day, Done, Option, change, operation, query
from tracker.selection.filters import day_option
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.standings.points import points, weight_words
from tracker.store import lookup
from tracker.store.change import Change
from tracker.store.editing import accounts_of
from tracker.store.identity import Renamed
from tracker.store.kinds.typed import Membership, new_key
from tracker.store.paging import AnyRow
from tracker.store.schema import (
    FIELDS,
    entries,
    hands,
    matches,
    memberships,
    nights,
    results,
    rounds,
    source_tournaments,
    starts,
    tournaments,
)
from tracker.store.seasons import season_prices
from tracker.store.tournaments import Edited
from tracker.store.unrecorded import IS_UNRECORDED
from tracker.transaction import Transaction

Merged = Annotated[str, Option("The name that becomes an alias.", "FROM")]
Kept = Annotated[str, Option("The player who stays.", "INTO")]
Weight = Annotated[Amount | None, Option("How many times its points count.", "N", checked_weight)]


@change
def edit_tournament(
    tx: Transaction,
    tournament: Annotated[str, Option("Its present name.", "TOURNAMENT")],
    *,
    name: Annotated[str | None, Option("Its new name.", "NAME", names.checked)] = None,
    date: Annotated[Day | None, day_option("Its date.")] = None,
    season: Annotated[str | None, Option('Its season; "" for none.', "NAME")] = None,
    weight: Weight = None,
) -> Done:
    """Correct a tournament's name, date or season, or weight its points.

    Later imports of its files still join it, and leave the correction alone.

    Example:
      tracker tournaments edit duels --name "Friday duels" --date 2026-03-06
    """
    edits = _edits(name, date, season)
    if not edits and weight is None:
        choices = Flag("name"), ", ", Flag("date"), ", ", Flag("season"), " or ", Flag("weight")
        raise UsageError("give ", *choices)
    connection = tx.connection
    refuse_mistyped_season(connection, season, moving=tournament)
    with about("tournament"):
        found = lookup.tournament(connection, tournament)
    if name and (holder := lookup.find_tournament(connection, name)) and holder.id != found.id:
        raise TrackerError(f"There is a tournament {holder.name!r} already.", field="name")
    links = source_tournaments.c
    first = select(func.min(links.first_id)).filter_by(tournament_id=found.id)
    holding = select(tournaments).join(source_tournaments)
    holding = holding.where(links.first_id == connection.scalar(first))
    entry = tx.change(f"tournaments edit {found.name}")
    event = entry.tournaments.named(found.name)._replace(**edits)
    records = [Edited(1, "", event, tuple(edits))] if edits else []
    if weight is not None:
        records.append(weighting(entry, found.name, checked_weight(weight)))
    notes = tx.commit(entry, "edit", records).notes
    # On its new date, it may have turned out to be a night that another tournament holds.
    now = connection.execute(select(tournaments).filter_by(id=found.id)).first()
    now = now or connection.execute(holding).first() or found
    said = f"{now.name}: date {now.date or 'unknown'}, season {now.season or 'none'}."
    said += _weight_sentence(tx, now)
    return Done([said], notes + (_missing_buy_ins(connection, now) if season else []))


def _edits(name: str | None, date: Day | None, season: str | None) -> dict[str, Any]:
    """Gather the fields that were given. An empty season is none."""
    edits: dict[str, Any] = {field: new for field, new in (("name", name), ("date", date)) if new}
    if season is not None:
        with about("season"):
            edits["season"] = names.checked(season) if season else None
    return edits


def _weight_sentence(tx: Transaction, tournament: AnyRow) -> str:
    if tournament.weight is None:
        return ""
    weight = Decimal(tournament.weight)
    if weight and not points(tx.scope(tournament=tournament.name)).scored:
        return " It earns no points, so its weight changes nothing."
    return f" Its points count {weight_words(weight)}."


def weighting(change: Change, tournament: str, weight: Decimal) -> Edited:
    """Make the record that gives a tournament its weight."""
    return Edited(1, "", change.tournaments.named(tournament), (), str(weight))


def _missing_buy_ins(connection: Connection, tournament: AnyRow) -> list[str]:
    """Say so if a tournament that was moved into a season has none of the season's buy-ins."""
    usual = season_prices(connection, tournament.season)
    counts = select(func.count(results.c.place), func.count(results.c.paid))
    placed, paid = connection.execute(counts.where(results.c.tournament_id == tournament.id)).one()
    if not usual.buy_in or paid or not placed:
        return []
    price = money.shown(usual.buy_in, usual.unit or money.MONEY)
    return [
        Message(
            f"{tournament.name} has no buy-ins, and the season's {price} is not charged by moving"
            " it. If it was typed, record it again with ",
            Command("record", replace=True, season=tournament.season),
            "; else give its buy-ins in its sheet or with ",
            Command("results edit"),
            ".",
        )
    ]


@change
def rename_player(
    tx: Transaction,
    old: Annotated[str, Option("The present name.", "OLD")],
    new: Annotated[str, Option("The new name.", "NEW", names.checked)],
) -> Done:
    """Give a player another name.

    The old name stays as an alias for later imports, unless it is a default such as Player 1.

    Example:
      tracker players rename "Player 1" Ada
    """
    connection = tx.connection
    with about("old"):
        player = lookup.player(connection, old)
    holder, taken = lookup.find_player(connection, new), ""
    if holder and holder.id != player.id:
        if holder.folded == names.fold(new):
            raise TrackerError(
                f"{new!r} is taken by {holder.name}. If the two are one person, use ",
                *(Command("players merge"), "."),
                field="new",
            )
        taken = f" {new!r} is no longer an alias of {holder.name}."
    step = Renamed(1, "", None, player.name, new, accounts=accounts_of(connection, player.id)[:1])
    done = tx.commit(tx.change(f"players rename {player.name} {new}"), "rename", [step])
    kept = _alias_words(player.name) if names.fold(new) != player.folded else ""
    return Done([f"{player.name} is now {new}.{kept}{taken}"], done.notes)


@query
def merge_question(tx: Transaction, name: Merged, into: Kept) -> str:
    """Word the question that a front asks before a merge, or refuse the merge."""
    gone, kept = _mergeable(tx.connection, name, into)
    shared = names.some(_shared_nights(tx.connection, gone, kept), 3)
    both = f"Both played in {shared}. " if shared else ""
    return f"{both}Give all that {gone.name} played to {kept.name}?"


@operation(Access.UNDO)
def merge_players(tx: Transaction, name: Merged, into: Kept) -> Done:
    """Make two players one.

    Two results of one cash night are added up. It is refused if they met in a hand, or both
    have a place or points in one tournament.

    Example:
      tracker players merge Stevie Steve
    """
    connection = tx.connection
    gone, kept = _mergeable(connection, name, into)
    shared = _shared_nights(connection, gone, kept)
    theirs = accounts_of(connection, gone.id) + accounts_of(connection, kept.id)
    unrecorded = (
        select(hands.c.round_id, hands.c.seat)
        .join(rounds)
        .where(
            rounds.c.tournament_id.in_(_tournaments_of(gone.id)),
            IS_UNRECORDED,
            hands.c.player_id == gone.id,
        )
    )
    seats = tuple((row[0], row[1]) for row in connection.execute(unrecorded))
    step = Renamed(1, "", None, gone.name, kept.name, True, theirs, seats)
    records: list[Renamed | Membership] = [step]
    # Whoever stays is a guest or a member as before, whatever the other was marked as.
    if connection.scalar(select(memberships.c.id).filter_by(player_id=gone.id).limit(1)):
        is_guest = kept.name in lookup.guests(connection)
        records.append(Membership(2, new_key(), None, kept.name, is_guest))
    done = tx.commit(tx.change(f"players merge {gone.name} {kept.name}"), "merge", records)
    added = f" Their results of {names.counted(len(shared), 'cash night')} are added up."
    said = f"Merged {gone.name} into {kept.name}.{_alias_words(gone.name)}"
    return Done([said + added if shared else said], done.notes)


def _alias_words(old: str) -> str:
    return "" if names.is_default(old) else f" Later imports will take {old!r} for them."


def _tournaments_of(player_id: int) -> Select[int]:
    return select(entries.c.tournament_id).distinct().where(entries.c.player_id == player_id)


def _mergeable(connection: Connection, name: str, into: str) -> tuple[Row[Any], Row[Any]]:
    """Find the two players of a merge, unless they are shown to be two people."""
    with about("name"):
        gone = lookup.player(connection, name)
    with about("into"):
        pair = gone, lookup.player(connection, into)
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
        return f"they met in hand {row.number} of {row.name}"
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
    seeded = select(starts.c.tournament_id).join(FIELDS, FIELDS.c.start_id == starts.c.id)
    drawn = intersect(*(seeded.where(FIELDS.c.player_id == each) for each in ids))
    name = connection.scalar(named.where(tournaments.c.id.in_(faced) | tournaments.c.id.in_(drawn)))
    return name and f"they are opponents in {name}"


def _shared_nights(connection: Connection, *pair: Row[Any]) -> Sequence[str]:
    """Name the tournament of each night on which both have a result."""
    own = (select(results.c.night_id).where(results.c.player_id == player.id) for player in pair)
    named = select(tournaments.c.name).join_from(nights, tournaments)
    both = named.where(nights.c.id.in_(intersect(*own)))
    return connection.scalars(both.order_by(nights.c.id)).all()
