"""`results edit`, `add` and `remove`, and `tournaments remove`."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from tracker import money, names
from tracker.club.books import books
from tracker.club.recorded import stored_nights
from tracker.errors import TrackerError, quoted
from tracker.imports.lookalikes import merge_hints
from tracker.imports.operations import Imported, run_command
from tracker.league.methods import RECORDED
from tracker.league.scoring import checked_points
from tracker.money import Amount
from tracker.names import counted, ordinal, some
from tracker.readers.corrections import Correction, corrected, figures, position
from tracker.readers.records import Night, Result
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.scope import NIGHT_DATE, Scope, Selection
from tracker.standings.points import nights as nights_of
from tracker.standings.points import points
from tracker.store import lookup
from tracker.store.change import Change
from tracker.store.database.opening import Store
from tracker.store.kinds.typed import new_key
from tracker.store.paging import AnyRow
from tracker.store.schema import matches, nights, payments, rounds, tournaments

_MOST = 10**9


class Correcting(NamedTuple):
    """The arguments as they were given. None leaves a figure as it is."""

    action: Literal["edit", "add", "remove"]
    player: str
    tournament: str
    date: dt.date | None = None
    entry: int | None = None
    place: int | None = None
    paid: Amount | None = None
    prize: Amount | None = None
    winnings: Amount | None = None
    knockouts: int | None = None
    points: Amount | None = None
    house: Amount | None = None
    why: str | None = None


def correct_result(store: Store, given: Correcting) -> Imported:
    headlines: list[str] = []
    notes: list[str] = []
    selection = Selection(given.tournament, since=given.date, until=given.date)

    def make(change: Change) -> list[Correction]:
        tournament = lookup.tournament(change.connection, given.tournament)
        night, *others = _nights(change.connection, tournament, given.date)
        if others:
            raise TrackerError(f"{tournament.name} has {len(others) + 1} nights; pass --date.")
        player = _player(change.connection, night, given, tournament.name)
        blank = _blank(tournament, night, given.why)
        correction = blank._replace(action=given.action, player=player)
        correction = correction._replace(entry=_entry(night, player, given, tournament.name))
        correction = _with_points(
            Scope(change.connection, selection), _filled(correction, night, given), given
        )
        if (after := corrected(night, [correction])) is None:
            raise TrackerError(
                f"That is the only result of {tournament.name}; use `tracker tournaments remove`."
            )
        if after == night and given.action == "edit":
            raise TrackerError(
                f"{player} has that in {tournament.name} already; nothing was stored."
            )
        _refuse_over_the_pool(after, correction)
        headlines.append(f"{tournament.name}, {player}: {_change(night, after, correction)}.")
        notes.extend(_remarks(night, after, correction))
        if lookup.find_player(change.connection, player) is None:
            notes.append(f"{player} is a new player.")
        return [correction]

    label = f"results {given.action} {given.player} in {given.tournament}"
    imported = run_command(store, "results", label, make)
    with store.reading() as connection:
        scope = Scope(connection, selection)
        if given.action == "add":
            notes += merge_hints(connection, {lookup.player(connection, given.player).id})
        notes += (
            f"{each.tournament} does not add up: {money.shown(abs(each.gap), each.unit)}"
            f" {'more' if each.gap < 0 else 'less'} was paid out than was paid in. Correct the"
            " other results, or pass --house with all that the house took."
            for each in books(scope, nights_of(scope))
            if each.unexplained
        )
    return imported._replace(headlines=headlines, notes=notes + imported.notes)


def remove_tournament(
    store: Store, name: str, date: dt.date | None = None, why: str | None = None
) -> Imported:
    headlines: list[str] = []
    notes: list[str] = []

    def make(change: Change) -> list[Correction]:
        tournament = lookup.tournament(change.connection, name)
        own = _nights(change.connection, tournament, date)
        count = counted(sum(len(night.results) for night in own), "result")
        headlines.append(f"Took out {tournament.name}: {count}. `tracker undo` brings it back.")
        for table in (rounds, matches, payments):
            if change.connection.scalar(
                select(table.c.id).filter_by(tournament_id=tournament.id).limit(1)
            ):
                notes.append(f"Its {table.name} stay, until their imports are undone.")
        return [_blank(tournament, night, why) for night in own]

    imported = run_command(store, "tournaments", f"tournaments remove {name}", make)
    return imported._replace(headlines=headlines, notes=notes)


def _nights(connection: Connection, tournament: AnyRow, date: dt.date | None) -> list[Night]:
    query = select(nights.c.id).join(tournaments).where(tournaments.c.id == tournament.id)
    ids = connection.scalars(
        query if date is None else query.where(NIGHT_DATE.between(date, date))
    ).all()
    if not ids:
        raise TrackerError(
            f"{tournament.name} has no results{f' on {date}' if date else ''}. Rounds are taken"
            " out by undoing their import; see `tracker imports`."
        )
    return stored_nights(connection, ids)


def _blank(tournament: AnyRow, night: Night, why: str | None) -> Correction:
    return Correction(
        line=1,
        key=new_key(),
        event=None,
        night_key=night.key,
        night_name=tournament.name,
        action="drop",
        why=names.tidy(why or "") or None,
        season=tournament.season,
        date=tournament.date,
    )


def _player(connection: Connection, night: Night, given: Correcting, name: str) -> str:
    if given.action == "add":
        known = lookup.find_player(connection, given.player)
        return str(known.name) if known else names.checked(given.player)
    player = str(lookup.player(connection, given.player).name)
    if not any(each.player == player for each in night.results):
        raise TrackerError(f"{player} has no result in {name}; `tracker results add` adds one.")
    return player


def _entry(night: Night, player: str, given: Correcting, name: str) -> int:
    own = [each for each in night.results if each.player == player]
    if given.action == "add":
        if own and given.entry != len(own) + 1:
            raise TrackerError(
                f"{player} has a result in {name} already. `tracker results edit` changes it, and"
                f" --entry {len(own) + 1} adds a re-entry."
            )
        return len(own) + 1
    if (given.entry is None and own[1:]) or not 1 <= (
        1 if given.entry is None else given.entry
    ) <= len(own):
        which = "; ".join(f"{number} has {figures(each)}" for number, each in enumerate(own, 1))
        raise TrackerError(f"Say which of {player}'s results with --entry: {which}.")
    return given.entry or 1


def _filled(correction: Correction, night: Night, given: Correcting) -> Correction:
    """Fill a correction in with the figures that were given."""
    _check_figures(given)
    parser = AmountParser()
    paid, prize = parser.optional("--paid", given.paid), parser.optional("--prize", given.prize)
    net = None if given.winnings is None else parser.signed("--winnings", given.winnings)
    house = None if given.house is None else parser.signed("--house", given.house)
    at = position(night.results, correction)
    was = None if at is None else night.results[at]
    parser.unit((was or night.results[0]).unit)
    if was and _is_net_alone(was) and net is None and (paid is None) != (prize is None):
        raise TrackerError(
            f"Only the winnings of {was.player} are known. Give --winnings, or both --paid and"
            " --prize."
        )
    if was is None and net is None:
        paid, prize = _money_of_new_result(night, paid, prize)
    return correction._replace(
        place=given.place,
        paid=paid,
        prize=prize,
        winnings=net,
        knockouts=given.knockouts,
        house=house,
    )


def _check_figures(given: Correcting) -> None:
    for flag, count, least in (("--place", given.place, 1), ("--knockouts", given.knockouts, 0)):
        if count is not None and not least <= count <= _MOST:
            raise TrackerError(f"{flag} is from {least} to {_MOST:,}.")
    amounts = (given.paid, given.prize, given.winnings, given.house)
    stated = (given.place, given.knockouts, given.points, *amounts)
    if given.action != "remove" and all(figure is None for figure in stated):
        raise TrackerError("Give --place, --paid, --prize, --winnings, --knockouts or --points.")
    if given.winnings is not None and given.prize is not None:
        raise TrackerError("Give --prize or --winnings; the other follows from what was paid.")


def _money_of_new_result(
    night: Night, paid: int | None, prize: int | None
) -> tuple[int | None, int | None]:
    """Assume, unless told, that the player paid what the cheapest entry did and won nothing."""
    prices = [result.paid for result in night.results if result.paid is not None]
    if paid is None and prices and night.buy_in is not None:
        paid = min(prices)
    has_prizes = any(result.prize is not None for result in night.results)
    return paid, 0 if prize is None and has_prizes and paid is not None else prize


def _is_net_alone(result: Result) -> bool:
    return result.winnings is not None and result.paid is None and result.prize is None


def _with_points(scope: Scope, correction: Correction, given: Correcting) -> Correction:
    """They correct a sheet's own points where those count, and else take the scoring's place."""
    if given.points is None:
        return correction
    value: Decimal = checked_points("--points", given.points)
    if not (scored := points(scope).scored):
        raise TrackerError(f"{correction.night_name} earns no points; `tracker adjust` gives some.")
    if scored[0].scoring.scoring == RECORDED:
        return correction._replace(points=value)
    return correction._replace(awarded=value)


def _refuse_over_the_pool(night: Night, correction: Correction) -> None:
    """Prizes together may be over while they are being moved. One alone cannot be right."""
    paid = [each.paid for each in night.results if each.paid is not None]
    if correction.prize and len(paid) == len(night.results) >= (night.entrants or 0):
        pool = sum(paid) - (night.house or 0)
        if correction.prize > pool:
            raise TrackerError(
                f"--prize: {quoted(str(money.decimal(correction.prize)))} is more than the pool of"
                f" {money.decimal(pool):,}. If the house added to it, pass a negative --house."
            )


def _change(before: Night, after: Night, correction: Correction) -> str:
    was, now = (
        None if (at := position(night.results, correction)) is None else figures(night.results[at])
        for night in (before, after)
    )
    if correction.action == "remove":
        return f"removed ({was})"
    house = f", and the house {money.decimal(after.house or 0):,}" * (before.house != after.house)
    return f"added, with {now}{house}" if was is None else f"{now}{house} (was {was})"


def _remarks(before: Night, after: Night, correction: Correction) -> Sequence[str]:
    notes = []
    others = [each for each in after.results if each.player != correction.player]
    if level := [each.player for each in others if each.place and each.place == correction.place]:
        notes.append(
            f"Also {ordinal(correction.place or 0)}: {some(level)}. They tie unless that is"
            " corrected too, as no other place moves."
        )
    at = position(before.results, correction)
    was = None if at is None else before.results[at]
    if (
        correction.action == "remove"
        and was
        and any((r.place or 0) > (was.place or _MOST) for r in others)
    ):
        notes.append("Those who finished lower keep their places.")
    if (
        correction.knockouts is not None
        and correction.prize is None
        and was
        and was.prize is not None
    ):
        notes.append("The prize is as it was. If knockouts earn bounties, pass --prize too.")
    return notes
