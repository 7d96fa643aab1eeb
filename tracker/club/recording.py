"""Recording a night with no file. It is an import like any other, and is undone like one."""

import dataclasses
import io
from collections import Counter

from sqlalchemy import Connection, select

from tracker import limits, money, names
from tracker.club.corrections import corrections_of
from tracker.club.house import house_balances
from tracker.club.recorded import night_meant
from tracker.errors import BadInput, TrackerError
from tracker.imports.operations import Imported, run_import
from tracker.imports.request import Request
from tracker.league.pool import UNPRICED, Prices
from tracker.readers import TYPED, typed
from tracker.readers.corrections import Correction
from tracker.readers.files import File
from tracker.readers.options import Options
from tracker.readers.records import Night
from tracker.readers.sheets.events import in_season
from tracker.selection.scope import NIGHT_DATE, Scope, Selection
from tracker.standings.known_seasons import refuse_slip
from tracker.store.database.opening import Store
from tracker.store.kinds.typed import new_key
from tracker.store.schema import nights, results, sources, tournaments
from tracker.store.seasons import saved_prices


def record(
    store: Store, given: typed.Typed, options: Options, *, replace: bool, dated: bool
) -> Imported:
    """Store a typed night. Unless it is `dated`, its date is only today's."""
    refuse_slip(store, options.season)
    any_date = replace and not dated
    given, notes = _name_side_game(store, given, options, replace=replace, any_date=any_date)
    given, options = _as_first_recorded(store, given, options, any_date=any_date)
    given, options = _apply_season_prices(store, given, options)
    try:
        # Before the database is written to, so that a slip does not create one.
        night, _ = typed.night(given, options)
    except TrackerError as error:
        raise TrackerError(f"Nothing was recorded: {error}.") from None
    content, name = given.text().encode(), f"record {night.event.name}"
    path = _path(store, night, replace)
    file = File(name, path, lambda: io.BytesIO(content), len(content))
    renewal = _renewal(store, night)
    request = Request(options, TYPED, replace=replace or bool(renewal))
    try:
        imported = run_import(store, [file], [name], request, beside=renewal)
    except BadInput as error:
        problems = [
            each._replace(line=None, cause=each.cause.replace("this file", "this night"))
            for each in error.problems
        ]
        raise BadInput(problems, error.count, "Nothing was recorded.") from None
    if imported.id is not None:
        with store.reading() as connection:
            imported.notes.extend([*notes, *_slips(connection, night)])
            imported.headlines.extend([*_prizes(given, night), *_house(connection, night)])
    return imported


def _path(store: Store, night: Night, replace: bool) -> str:
    """With the night for its path, recording it again is like importing a file that has changed.

    Another season's night of the same date and name has a path of its own.
    """
    plain, season = "record:" + night.key.replace("\t", " "), names.fold(night.event.season or "")
    if store.is_blank():
        return plain
    alike = (sources.c.path == plain) | sources.c.path.startswith(f"{plain}\t", autoescape=True)
    query = select(sources.c.path, sources.c.options).where(alike, sources.c.replaced_by.is_(None))
    with store.reading() as connection:
        rows = connection.execute(query).all()
    paths: dict[str, str] = {
        names.fold(Options.from_json(row.options).season or ""): row.path for row in rows
    }
    if found := paths.get(season) or paths.get(""):
        return found
    if len(paths) == 1 and (replace or not season):
        return next(iter(paths.values()))
    return f"{plain}\t{season}" if paths and season else plain


def _name_side_game(
    store: Store, given: typed.Typed, options: Options, *, replace: bool, any_date: bool
) -> tuple[typed.Typed, list[str]]:
    """Give a cash game a name of its own beside a tournament of its name and day, or the reverse.

    Neither is a version of the other, so it must not take the other's place.
    """
    if store.is_blank():
        return given, []
    kind = "cash" if given.cash else "tournament"
    event = given.event(options.season)
    side = dataclasses.replace(given, tournament=f"{event.name} {kind}"[-limits.NAME_LENGTH :])
    with store.reading() as connection:
        if night_meant(connection, side.event(options.season), any_date=any_date):
            return side, []
        # To name a night and replace it is to mean that very night.
        if replace and given.tournament is not None:
            return given, []
        other = night_meant(connection, event, any_date=False)
        if other is None or not _is_other_game(connection, other.key, given, options):
            return given, []
    return side, [
        f"{event.name} has another game, which stays, so this one is {side.tournament!r}."
    ]


def _is_other_game(connection: Connection, key: str, given: typed.Typed, options: Options) -> bool:
    """Tell whether a stored night is a cash game and the typed one not, or the reverse."""
    query = (
        select(results.c.place, results.c.winnings, sources.c.format)
        .select_from(results.join(nights))
        .join(sources, sources.c.id == nights.c.source_id)
    )
    stored = connection.execute(query.where(nights.c.key == key)).all()
    has_places = any(row.place for row in stored)
    if not given.cash:
        # A sheet may give a tournament's money without its places.
        return not has_places and all(row.format == TYPED.name for row in stored)
    try:
        night, _ = typed.night(given, options)
    except TrackerError:
        return False
    nets = Counter(result.winnings for result in night.results)
    return has_places and nets != Counter(row.winnings for row in stored)


def _as_first_recorded(
    store: Store, given: typed.Typed, options: Options, *, any_date: bool
) -> tuple[typed.Typed, Options]:
    """Fill in the name, date and season that the night was first given, by which it is known."""
    if store.is_blank():
        return given, options
    with store.reading() as connection:
        first = night_meant(connection, given.event(options.season), any_date=any_date)
    if first is None:
        return given, options
    if first.key != given.event(options.season).key:
        given = dataclasses.replace(given, tournament=first.name, date=str(first.date))
    return given, options.over(Options(season=first.season))


def _apply_season_prices(
    store: Store, given: typed.Typed, options: Options
) -> tuple[typed.Typed, Options]:
    """Fill in the season's prices, unless the night is in another unit."""
    if options.season is None or store.is_blank():
        return given, options
    with store.reading() as connection:
        usual = saved_prices(connection).get(names.fold(options.season), UNPRICED)
    if usual.unit and options.unit not in (None, usual.unit):
        usual = Prices(split=usual.split)
    return given.at(usual), options.over(Options(unit=usual.unit))


def _renewal(store: Store, night: Night) -> list[Correction]:
    """Recording a night that was taken out starts it afresh."""
    if store.is_blank():
        return []
    seasons = ("", names.fold(night.event.season or ""))
    with store.reading() as connection:
        dropped = [
            each
            for key in dict.fromkeys((night.key, in_season(night.event).key))
            for each in corrections_of(connection, key)
            if each.action == "drop"
            and (names.fold(each.season or "") in seasons or not seasons[1])
        ]
    return [each._replace(key=new_key(), event=None, action="renew") for each in dropped[:1]]


def _prizes(given: typed.Typed, night: Night) -> list[str]:
    """List the prizes, if they were worked out and not typed."""
    if not (given.split or given.bounty or any("%" in each for each in given.finishers)):
        return []
    won = [f"{r.player} {money.decimal(r.prize):,}" for r in night.results if r.prize]
    label = "Prizes with bounties" if given.bounty else "Prizes"
    return [f"{label}: {names.some(won, 10)}."] if won else []


def _house(connection: Connection, night: Night) -> list[str]:
    if not night.house:
        return []
    unit = night.results[0].unit
    balance = house_balances(Scope(connection, Selection(unit=unit)))[unit]
    verb, amount = "takes" if night.house > 0 else "gives", money.shown(abs(night.house), unit)
    return [f"The house {verb} {amount}, and its balance is {money.decimal(balance):,}."]


def _slips(connection: Connection, night: Night) -> list[str]:
    """Say what was probably not meant, going by the nights before."""
    played = select(tournaments.c.name, tournaments.c.season, nights.c.id).join_from(
        nights, tournaments
    )
    apart = in_season(night.event).key if night.event.season else night.key
    # Beside another season's night, it has the longer key.
    stored = played.where(nights.c.key.in_([night.key, apart])).order_by(nights.c.key != apart)
    # It has neither where it was taken for another file's night.
    if not (own := connection.execute(stored).first()):
        return []
    others = played.where(nights.c.id != own.id, nights.c.scored)
    before = others.where(night.event.date >= NIGHT_DATE)
    last = connection.execute(before.order_by(NIGHT_DATE.desc(), nights.c.id.desc())).first()
    again = "run this again with --replace and"
    notes = []
    if connection.scalar(others.where(tournaments.c.folded == names.fold(night.event.name))):
        notes.append(
            f"There is another {night.event.name!r}, so this night is {own.name!r}. If they are"
            " the same night, `tracker undo` takes this one back."
        )
    if last and last.season and not own.season:
        notes.append(
            f"This night is in no season, but {last.name} is in {last.season!r}. To join it,"
            f" {again} --season."
        )
    if last and night.results[0].winnings is not None:
        known = (results.c.night_id == last.id, results.c.winnings.is_not(None))
        theirs = connection.scalar(select(results.c.unit).where(*known).order_by(results.c.id))
        mine = connection.scalar(select(results.c.unit).where(results.c.night_id == own.id))
        if theirs not in (None, mine):
            notes.append(
                f"These amounts are in {mine!r}, but those of {last.name} are in {theirs!r}, and"
                f" the two are never added. If they are the same, {again} --unit {theirs}."
            )
    return notes
