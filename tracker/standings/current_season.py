"""The current season, which standings, results and reports keep to unless they are told not to."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, exists, func, select

from tracker import names
from tracker.errors import TrackerError, UsageError
from tracker.messages import Command, Flag, Message, Topic
from tracker.names import counted
from tracker.selection.scope import Scope
from tracker.store import lookup
from tracker.store.paging import batches
from tracker.store.schema import entries, tournaments
from tracker.store.settings import saved_settings
from tracker.transaction import Transaction

# With one of these, a season that has nothing of the kind cannot be what is meant.
_NARROWING = ("since", "until", "unit", "game", "stakes", "room")


def season_scope(tx: Transaction, options: Mapping[str, Any], **more: Any) -> Scope:
    """Look up the filters, within the current season unless they mean something else."""
    if options.get("all_seasons") and options.get("season"):
        raise UsageError("it does not go with ", Flag("season"), field="all_seasons")
    is_chosen = any(map(options.get, ("season", "tournament", "all_seasons")))
    if not is_chosen and (current := tx.settings.season):
        scope = tx.scope(options, **more, season=current)
        scope.is_season_implied = True
        if not any(map(options.get, _NARROWING)) or _has_play(scope):
            return scope
    return tx.scope(options, **more)


def refuse_earlier_namesake(tx: Transaction, options: Mapping[str, Any]) -> None:
    """Refuse a typed name that is another season's night's, if the current season has one too.

    The later `Night 2` is stored with its date, so the bare name would find the earlier one.
    """
    if not (isinstance(name := options.get("tournament"), str) and (current := tx.settings.season)):
        return
    found = lookup.find_tournament(tx.connection, name)
    meant = {names.fold(current), names.fold(options.get("season") or current)}
    if not (found and found.date) or names.fold(found.season or "") in meant:
        return
    later = select(tournaments).where(
        tournaments.c.folded.startswith(f"{found.folded} (", autoescape=True)
    )
    for other in tx.connection.execute(later):
        is_current = names.fold(other.season or "") == names.fold(current)
        if is_current and other.folded == f"{found.folded} ({other.date})":
            raise TrackerError(
                f"Say which {found.name}: {other.name!r} is in {current}, and"
                f" {f'{found.name} ({found.date})'!r} in {found.season or 'no season'}.",
                field="tournament",
            )


def _has_play(scope: Scope) -> bool:
    return scope.connection.execute(select(scope.entries_in_unit()).limit(1)).first() is not None


def season_caption(scope: Scope) -> list[str]:
    """Name the season if no filter did, and say how to see what is outside it."""
    if not scope.is_season_implied:
        return []
    words = Message(f"This is {scope.selection.season}, the current season.", topic=Topic.CAPTION)
    outside = tournaments.c.season.is_(None) | ~scope.tournaments
    is_played = exists().where(entries.c.tournament_id == tournaments.c.id)
    if count := scope.connection.scalar(select(func.count()).where(outside, is_played)):
        words += Message(" ", Flag("all_seasons"), f" adds {counted(count, 'other tournament')}.")
    return [words]


def outside_note(connection: Connection, tournament_ids: Collection[int]) -> list[str]:
    """Say where to find the tournaments of an import that are not in the current season."""
    if not (current := saved_settings(connection).season):
        return []
    outside = [
        row
        for ids in batches(sorted(tournament_ids))
        for row in connection.execute(select(tournaments).where(tournaments.c.id.in_(ids)))
        if names.fold(row.season or "") != names.fold(current)
    ]
    if not outside:
        return []
    which = outside[0].name if len(outside) == 1 else counted(len(outside), "tournament")
    words = Message(
        f"Outside the current season, {current}: {which}. See ",
        Command("standings", tournament=which)
        if len(outside) == 1
        else Command("standings", all_seasons=True),
        ".",
    )
    if len(outside) == 1:
        words += Message(" ", Command("tournaments edit", which, season=current), " moves it in.")
    elif not any(row.season for row in outside):
        again = Flag("season", current), " and ", Flag("replace")
        words += Message(" To move them in, import them with ", *again, ".")
    return [words]
