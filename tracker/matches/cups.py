"""Starting a tournament of matches, and withdrawing from it."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from tracker import limits, money, names
from tracker.errors import TrackerError, unknown
from tracker.imports.operations import Imported, run_command
from tracker.league import payouts
from tracker.league.pairings import SYSTEMS
from tracker.league.pool import UNPRICED, Prices
from tracker.matches import ratings
from tracker.matches.playing import event_for
from tracker.money import Amount
from tracker.readers.options import Options
from tracker.readers.records import Event
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.scope import Scope, Selection
from tracker.standings.known_seasons import refuse_slip
from tracker.store import lookup
from tracker.store.brackets import started_named
from tracker.store.change import Change
from tracker.store.database.opening import Store
from tracker.store.kinds.typed import Start, Withdrawn
from tracker.store.seasons import saved_prices

SEEDINGS = ("rating", "random")


def start(
    store: Store,
    players: Sequence[str],
    options: Options,
    *,
    system: str,
    seed: str | None,
    stages: int | None,
    buy_in: Amount | None,
    split: str | None,
) -> Imported:
    name, field = options.tournament or "", list(map(names.checked, players))
    _check_start(field, system, seed, stages)
    refuse_slip(store, options.season)
    parser = AmountParser()
    given = Prices(
        buy_in=parser.optional("--buy-in", buy_in),
        unit=parser.unit(options.unit),
        split=None if split is None else payouts.checked_split(split),
    )
    if len(given.split or ()) > len(field):
        raise TrackerError(f"--split pays more places than the {len(field)} players can take.")

    def make(change: Change) -> Iterator[Start]:
        if found := lookup.find_tournament(change.connection, name):
            raise TrackerError(
                f"There is a tournament {found.name!r} already; choose another name."
            )
        day = options.date or dt.date.today()
        event = event_for(change, name, day)._replace(date=day, season=options.season)
        prices = _prices(change, given, options.season)
        if stages and stages >= len(field) + len(field) % 2:
            change.notes.append(f"With {stages} stages, some players will meet twice.")
        yield Start(
            line=1,
            event=event,
            key=event.key,
            system=system,
            players=tuple(_seeded(change.connection, field, seed)),
            unit=prices.unit or money.MONEY,
            stages=stages,
            buy_in=prices.buy_in or None,
            split=payouts.split_text(prices.split) if prices.split else None,
        )

    return run_command(store, "start", f"tournaments start {name}", make, create=True)


def _prices(change: Change, given: Prices, season: str | None) -> Prices:
    """Those that were given, else the season's usual ones."""
    usual = saved_prices(change.connection).get(names.fold(season or ""), UNPRICED)
    if usual.unit and given.unit not in (None, usual.unit):
        usual = Prices(split=usual.split)
    buy_in = usual.buy_in if given.buy_in is None else given.buy_in
    found = Prices(buy_in=buy_in, unit=given.unit or usual.unit, split=given.split or usual.split)
    if given.split and not buy_in:
        raise TrackerError("--split shares out the buy-ins; give --buy-in too.")
    if buy_in and given.buy_in is None:
        shown = money.shown(buy_in, found.unit or money.MONEY)
        change.notes.append(f"Each pays the season's buy-in, {shown}.")
    if buy_in and (usual.fee or usual.bounty):
        change.notes.append("The season's fee and bounty are not charged for matches.")
    if buy_in and not found.split:
        change.notes.append("The winner takes the whole pool; --split shares it out.")
    return found


def _check_start(field: Sequence[str], system: str, seed: str | None, stages: int | None) -> None:
    if system not in SYSTEMS:
        raise unknown("system", system, SYSTEMS)
    if seed not in (None, *SEEDINGS):
        raise unknown("seeding", str(seed), SEEDINGS)
    if not 2 <= len(field) <= limits.SEEDS:
        raise TrackerError(f"A tournament has from 2 to {limits.SEEDS} players, not {len(field)}.")
    if stages is not None and system != "swiss":
        raise TrackerError(f"--stages is for a Swiss; those of a {system} follow from its players.")
    if stages is not None and not 1 <= stages <= limits.SWISS_STAGES:
        raise TrackerError(f"--stages is from 1 to {limits.SWISS_STAGES}.")
    _refuse_twice(field, field)


def _refuse_twice(typed: Sequence[str], known: Sequence[str]) -> None:
    seen: dict[str, int] = {}
    for at, name in enumerate(known):
        if (before := seen.setdefault(names.fold(name), at)) != at:
            raise TrackerError(
                f"{typed[before]!r} and {typed[at]!r} are one player; name them once."
            )


def _seeded(connection: Connection, field: Sequence[str], seed: str | None) -> list[str]:
    known = [row.name if (row := lookup.find_player(connection, name)) else name for name in field]
    _refuse_twice(field, known)
    if seed == "random":
        random.shuffle(known)
    elif seed == "rating":
        rated = ratings.rate(Scope(connection, Selection())).ratings
        known.sort(key=lambda name: -rated.of(name).rating)
    return known


def withdraw(store: Store, name: str, player: str) -> Imported:
    def make(change: Change) -> Iterator[Withdrawn]:
        tournament = started_named(change.connection, name)
        found = lookup.find_player(change.connection, player)
        if not (seed := found and tournament.seeds.get(found.id)):
            raise TrackerError(tournament.not_playing(player))
        if tournament.bracket.is_over:
            raise TrackerError(f"{tournament.name} is over, so there is nothing to forfeit.")
        if not tournament.bracket.may_withdraw(seed):
            raise TrackerError(f"{tournament.where_is(seed)}, so there is nothing to forfeit.")
        when = tournament.bracket.withdrawal(seed)
        yield Withdrawn(
            line=1,
            # It says nothing of the tournament's date or season.
            event=Event(tournament.event.key, tournament.name),
            key=f"{tournament.event.key}\t{seed}",
            player=tournament.player(seed),
            stage=when.stage,
            played=when.played,
        )

    imported = run_command(store, "withdraw", f"tournaments withdraw {name} {player}", make)
    return imported._replace(headlines=[f"{names.tidy(player)} withdrew.", *imported.headlines])
