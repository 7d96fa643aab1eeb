"""Correcting a night's results, and taking a night out. Corrections lie over what files say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Annotated, Literal, TypedDict, Unpack

from sqlalchemy import Connection, select

from tracker import money, names
from tracker.club.house import books
from tracker.club.inserting import insertion
from tracker.errors import TrackerError, UsageError, about, quoted
from tracker.imports.lookalikes import merge_hints
from tracker.league.methods import RECORDED
from tracker.league.scoring import checked_points
from tracker.messages import Command, Flag, Message, joined
from tracker.money import Amount
from tracker.names import counted, ordinal, some
from tracker.operation import Day, Imported, Option, change
from tracker.readers.corrections import Correction, corrected, figures, position
from tracker.readers.records import Event, Night, NightResult
from tracker.readers.typed_amounts import AmountParser
from tracker.selection.filters import day_option
from tracker.selection.scope import NIGHT_DATE, Scope
from tracker.standings.points import points
from tracker.store import lookup
from tracker.store.kinds.typed import new_key
from tracker.store.paging import AnyRow
from tracker.store.schema import (
    matches,
    nights,
    payments,
    players,
    results,
    rounds,
    starts,
    tournaments,
)
from tracker.transaction import Transaction

_MOST = 10**9


Player = Annotated[str, Option("Whose it is.", "PLAYER")]
NightName = Annotated[str, Option("The night.", "NAME")]
Insert = Annotated[bool, Option("Move those from its place down by one, and share the pool again.")]
Why = Annotated[str | None, Option("The reason.", "TEXT")]


class ResultOptions(TypedDict, total=False):
    """What any correction of a result may be given."""

    date: Annotated[Day | None, day_option("Which night, if it has several.")]
    entry: Annotated[int | None, Option("Which result, after a re-entry.", "N")]
    house: Annotated[Amount | None, Option("All that the house took.", "AMOUNT")]
    why: Why


class ResultFigures(ResultOptions, total=False):
    """A result's new figures. One that is not given stays as it is."""

    place: Annotated[int | None, Option("The place.", "N")]
    paid: Annotated[Amount | None, Option("All that was paid, with fees.", "AMOUNT")]
    prize: Annotated[Amount | None, Option("The prize, with bounties.", "AMOUNT")]
    winnings: Annotated[Amount | None, Option("The net, as in a cash game.", "AMOUNT")]
    knockouts: Annotated[int | None, Option("How many.", "N")]
    points: Annotated[
        Amount | None, Option("In place of the scoring's, before any weight.", "POINTS")
    ]


@change
def edit_result(
    tx: Transaction, player: Player, *, tournament: NightName, **given: Unpack[ResultFigures]
) -> Imported:
    """Correct one result.

    Later imports of its sheet leave the correction alone, and `tracker undo` takes it back.

    Example:
      tracker results edit Ada --tournament "Night 6" --prize 70
    """
    return correct(tx, "edit", player, tournament=tournament, **given)


@change
def add_result(
    tx: Transaction,
    player: Player,
    *,
    tournament: NightName,
    insert: Insert = False,
    **given: Unpack[ResultFigures],
) -> Imported:
    """Add a result that was left out.

    Unless you say otherwise, the player paid for one entry and won nothing.

    Example:
      tracker results add Eli --tournament "Night 6" --place 9
      tracker results add Eli --tournament "Night 6" --place 3 --insert
    """
    return correct(tx, "add", player, tournament=tournament, insert=insert, **given)


@change
def remove_result(
    tx: Transaction, player: Player, *, tournament: NightName, **given: Unpack[ResultOptions]
) -> Imported:
    """Take one result out.

    Example:
      tracker results remove Eli --tournament "Night 6"
    """
    return correct(tx, "remove", player, tournament=tournament, **given)


@change
def correct(
    tx: Transaction,
    action: Annotated[Literal["edit", "add", "remove"], Option("What to do.", "ACTION")],
    player: Player,
    *,
    tournament: NightName,
    insert: Insert = False,
    **given: Unpack[ResultFigures],
) -> Imported:
    """Edit, add or remove one result."""
    connection, date = tx.connection, given.get("date")
    with about("tournament"):
        found = lookup.tournament(connection, tournament)
        night, *others = _nights(connection, found, date)
    if others:
        many = f"{found.name} has {len(others) + 1} nights; pass "
        raise TrackerError(many, Flag("date"), ".", field="date")
    correction = _removal(found, night, given.get("why"))._replace(action=action)
    with about("player"):
        correction = correction._replace(player=_player(connection, night, correction, player))
    correction = correction._replace(entry=_entry(night, correction, given.get("entry")))
    correction = _with_figures(correction, night, given)
    if (value := given.get("points")) is not None:
        scope = tx.scope(tournament=tournament, since=date, until=date)
        correction = _with_points(scope, correction, checked_points(Flag("points"), value))
    moves: list[Correction] = []
    if insert:
        correction, *moves = _insertion(connection, night, correction, given)
    after = _checked_outcome(corrected(night, moves) or night, correction)
    notes = list(_left_as_it_was(night, after, correction))
    if lookup.find_player(connection, player) is None:
        notes.append(f"{correction.player} is a new player.")
    entry = tx.change(f"results {action} {player} in {tournament}")
    done = tx.commit(entry, "results", [correction, *moves])
    if action == "add":
        notes += merge_hints(connection, {lookup.player(connection, player).id})
    notes += _gap_notes(tx.scope(tournament=tournament, since=date, until=date))
    said = f"{found.name}, {correction.player}: {_what_changed(night, after, correction)}."
    moved = [f"Now: {some((f'{move.player} ({move.words()})' for move in moves), 10)}."]
    return done._replace(
        nights=0, headlines=[said, *(moved if moves else ())], notes=notes + done.notes
    )


def _insertion(
    connection: Connection, night: Night, added: Correction, given: ResultFigures
) -> list[Correction]:
    if added.action != "add" or not added.place:
        raise UsageError(
            "it goes with a result that is added, and its ", Flag("place"), field="insert"
        )
    field = max(night.entrants or 0, len(night.results), *(r.place or 0 for r in night.results))
    if added.place > (last := field + 1):
        raise TrackerError(Flag("place"), f" is at most {last} here.", field="place")
    has_money = any(given.get(name) is not None for name in ("prize", "winnings", "house"))
    return insertion(connection, night, added, shares_again=not has_money)


@change
def remove_tournament(
    tx: Transaction,
    tournament: Annotated[str, Option("The night.", "TOURNAMENT")],
    *,
    date: Annotated[Day | None, day_option("Only this night, if it has several.")] = None,
    why: Why = None,
) -> Imported:
    """Take one night out.

    It stays out when its sheet is imported again, and `tracker undo` brings it back.

    Example:
      tracker tournaments remove "Night 6"
    """
    with about("tournament"):
        found = lookup.tournament(tx.connection, tournament)
        own = _nights(tx.connection, found, date)
    notes = [
        f"Its {noun} stay, until their imports are undone."
        for noun, table in (("hands", rounds), ("matches", matches), ("payments", payments))
        if tx.connection.scalar(select(table.c.id).filter_by(tournament_id=found.id).limit(1))
    ]
    entry = tx.change(f"tournaments remove {tournament}")
    done = tx.commit(entry, "tournaments", [_removal(found, night, why) for night in own])
    count = counted(sum(len(night.results) for night in own), "result")
    said = Message(f"Took out {found.name}: {count}. ", Command("undo"), " brings it back.")
    return done._replace(headlines=[said], notes=notes)


def _nights(connection: Connection, tournament: AnyRow, date: Day | None) -> list[Night]:
    query = select(nights.c.id).join(tournaments).where(tournaments.c.id == tournament.id)
    ids = connection.scalars(
        query if date is None else query.where(NIGHT_DATE.between(date, date))
    ).all()
    its_start = select(starts.c.id).filter_by(tournament_id=tournament.id)
    if not ids and date is None and connection.scalar(its_start):
        raise TrackerError(
            f"{tournament.name} has no results until it is over. To add a player, see ",
            Command("tournaments join"),
            "; to take one out, ",
            Command("tournaments withdraw"),
            ".",
        )
    if not ids:
        raise TrackerError(
            f"{tournament.name} has no results{f' on {date}' if date else ''}. Hands are taken"
            " out by undoing their import; see ",
            Command("imports"),
            ".",
        )
    return _stored_nights(connection, ids)


def _stored_nights(connection: Connection, ids: Sequence[int]) -> list[Night]:
    """Read nights as they stand, with their corrections."""
    finishes = defaultdict(list)
    query = select(results, players.c.name.label("player")).join(players)
    for row in connection.execute(query.where(results.c.night_id.in_(ids)).order_by(results.c.id)):
        own = {name: value for name, value in row._asdict().items() if name in NightResult._fields}
        own |= {name: own[name] and Decimal(own[name]) for name in ("points", "bonus", "awarded")}
        finishes[row.night_id].append(NightResult(**own))
    event = (tournaments.c.key, tournaments.c.name, NIGHT_DATE, tournaments.c.season)
    query = select(*event, nights).join_from(nights, tournaments).where(nights.c.id.in_(ids))
    return [
        Night(
            row.line, Event(*row[:4]), row._mapping[nights.c.key], tuple(finishes[row.id])
        )._replace(
            entrants=row.entrants,
            buy_in=row.buy_in,
            scored=row.scored,
            house=row.house,
            fee=row.fee,
        )
        for row in connection.execute(query.order_by(nights.c.id))
    ]


def _removal(tournament: AnyRow, night: Night, why: str | None) -> Correction:
    """Build the correction that takes a night out. Any other starts from it."""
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


def _player(connection: Connection, night: Night, correction: Correction, name: str) -> str:
    if correction.action == "add":
        return lookup.present_name(connection, name)
    player = str(lookup.player(connection, name).name)
    if not any(result.player == player for result in night.results):
        missing = f"{player} has no result in {correction.night_name}; "
        raise TrackerError(missing, Command("results add"), " adds one.")
    return player


def _entry(night: Night, correction: Correction, given: int | None) -> int:
    """Work out which of the player's results is meant, counting from 1."""
    player = correction.player
    own = [result for result in night.results if result.player == player]
    if correction.action == "add":
        if own and given != len(own) + 1:
            raise TrackerError(
                f"{player} has a result in {correction.night_name} already. ",
                *(Command("results edit"), " changes it, and ", Flag("entry", len(own) + 1)),
                " adds a re-entry.",
                field="entry",
            )
        return len(own) + 1
    if given is None and len(own) == 1:
        return 1
    if given is None or not 1 <= given <= len(own):
        which = "; ".join(f"{number} has {figures(result)}" for number, result in enumerate(own, 1))
        ask = f"Say which of {player}'s results with "
        raise TrackerError(ask, Flag("entry"), f": {which}.", field="entry")
    return given


def _with_figures(correction: Correction, night: Night, given: ResultFigures) -> Correction:
    """Fill a correction in with the figures that were given."""
    _check_figures(correction, given)
    parser = AmountParser()
    paid = parser.optional(Flag("paid"), given.get("paid"))
    prize = parser.optional(Flag("prize"), given.get("prize"))
    net = parser.optional_signed(Flag("winnings"), given.get("winnings"))
    house = parser.optional_signed(Flag("house"), given.get("house"))
    was = _result_meant(night, correction)
    parser.unit((was or night.results[0]).unit)
    if was and _is_net_alone(was) and net is None and (paid is None) != (prize is None):
        raise TrackerError(
            f"Only the winnings of {was.player} are known. Give ",
            *(Flag("winnings"), ", or both ", Flag("paid"), " and ", Flag("prize"), "."),
            field="winnings",
        )
    if was is None and net is None:
        paid, prize = _money_of_new_result(night, paid, prize)
    return correction._replace(
        place=given.get("place"),
        paid=paid,
        prize=prize,
        winnings=net,
        knockouts=given.get("knockouts"),
        house=house,
    )


def _result_meant(night: Night, correction: Correction) -> NightResult | None:
    at = position(night.results, correction)
    return None if at is None else night.results[at]


def _check_figures(correction: Correction, given: ResultFigures) -> None:
    for name, count, least in (
        ("place", given.get("place"), 1),
        ("knockouts", given.get("knockouts"), 0),
    ):
        if count is not None and not least <= count <= _MOST:
            raise TrackerError(Flag(name), f" is from {least} to {_MOST:,}.")
    stated = {name for name, value in given.items() if value is not None}
    wanted = ("place", "paid", "prize", "winnings", "knockouts")
    if correction.action != "remove" and stated.isdisjoint([*wanted, "points", "house"]):
        raise TrackerError("Give ", joined(", ", map(Flag, wanted)), " or ", Flag("points"), ".")
    if {"prize", "winnings"} <= stated:
        raise TrackerError(
            *("Give ", Flag("prize"), " or ", Flag("winnings")),
            "; the other follows from what was paid.",
            field="winnings",
        )


def _money_of_new_result(
    night: Night, paid: int | None, prize: int | None
) -> tuple[int | None, int | None]:
    """Assume, unless told, that the player paid what the cheapest entry did and won nothing."""
    prices = [result.paid for result in night.results if result.paid is not None]
    if paid is None and prices and night.buy_in is not None:
        paid = min(prices)
    has_prizes = any(result.prize is not None for result in night.results)
    return paid, 0 if prize is None and has_prizes and paid is not None else prize


def _is_net_alone(result: NightResult) -> bool:
    return result.winnings is not None and result.paid is None and result.prize is None


def _with_points(scope: Scope, correction: Correction, value: Decimal) -> Correction:
    """Correct a sheet's own points where those count, and else take the scoring's place."""
    league = points(scope)
    if correction.player in league.guests:
        raise TrackerError(f"{correction.player} is a guest, and has no points.", field="points")
    if not (scored := league.scored):
        none = f"{correction.night_name} earns no points; "
        raise TrackerError(none, Command("adjust"), " gives some.", field="points")
    if scored[0].scoring.scoring == RECORDED:
        return correction._replace(points=value)
    return correction._replace(awarded=value)


def _checked_outcome(night: Night, correction: Correction) -> Night:
    """Apply a correction. Refuse one that leaves nothing, changes nothing or cannot be right."""
    name = correction.night_name
    if (after := corrected(night, [correction])) is None:
        only = f"That is the only result of {name}; use "
        raise TrackerError(only, Command("tournaments remove"), ".")
    if after == night and correction.action == "edit":
        raise TrackerError(f"{correction.player} has that in {name} already; nothing was stored.")
    _refuse_over_the_pool(after, correction)
    return after


def _gap_notes(scope: Scope) -> list[str]:
    return [
        Message(
            f"{book.tournament} does not add up: {money.shown(abs(book.gap), book.unit)}"
            f" {'more' if book.gap < 0 else 'less'} was paid out than was paid in. Correct the"
            " other results, or pass ",
            Flag("house"),
            " with all that the house took.",
        )
        for book in books(scope)
        if book.unexplained
    ]


def _refuse_over_the_pool(night: Night, correction: Correction) -> None:
    """Prizes together may be over while they are being moved. One alone cannot be right."""
    paid = [each.paid for each in night.results if each.paid is not None]
    if correction.prize and len(paid) == len(night.results) >= (night.entrants or 0):
        pool = sum(paid) - (night.house or 0)
        if correction.prize > pool:
            raise TrackerError(
                Flag("prize"),
                f": {quoted(str(money.decimal(correction.prize)))} is more than the pool of"
                f" {money.decimal(pool):,}. If the house added to it, pass a negative ",
                Flag("house"),
                ".",
            )


def _what_changed(before: Night, after: Night, correction: Correction) -> str:
    was, now = (
        (result := _result_meant(night, correction)) and figures(result)
        for night in (before, after)
    )
    if correction.action == "remove":
        return f"removed ({was})"
    if before.house != after.house:
        now = f"{now}, and the house {money.decimal(after.house or 0):,}"
    return f"added, with {now}" if was is None else f"{now} (was {was})"


def _left_as_it_was(before: Night, after: Night, correction: Correction) -> Iterator[str]:
    """Say what an organiser may expect a correction to change too, though it does not."""
    others = [each for each in after.results if each.player != correction.player]
    place, was = correction.place, _result_meant(before, correction)
    if place and (level := [each.player for each in others if each.place == place]):
        also = Message(
            f"Also {ordinal(place)}: {some(level)}. They tie unless that is corrected too, as no"
            " other place moves."
        )
        advice = Message(" To move them down, undo this and pass ", Flag("insert"), ".")
        yield also if was else also + advice
    if was is None:
        return
    if correction.action == "remove" and any((r.place or 0) > (was.place or _MOST) for r in others):
        yield "Those who finished lower keep their places."
    if correction.prize is None and was.prize is not None:
        advice = Message(" pass ", Flag("prize"), " too.")
        if correction.knockouts is not None:
            yield Message("The prize is as it was. If knockouts earn bounties,", advice)
        elif _has_other_prize(was, others, place):
            yield Message("The prize is as it was. If it goes with the place,", advice)


def _has_other_prize(was: NightResult, others: Sequence[NightResult], place: int | None) -> bool:
    """Tell whether a result that is moved to `place` would pass one with another prize."""
    if not (place and was.place) or place == was.place:
        return False
    low, high = sorted((place, was.place))
    return any(low <= (each.place or 0) <= high and each.prize != was.prize for each in others)
