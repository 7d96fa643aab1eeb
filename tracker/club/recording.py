"""Recording a night with no file: finding the night that is meant, and storing it as a change."""

import dataclasses
import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypedDict, Unpack, cast

from sqlalchemy import Connection, select

from tracker import limits, money, names
from tracker.club.corrections import corrections_of
from tracker.club.editing import Weight, weighting
from tracker.club.house import kitty
from tracker.club.paying import pay_for_night
from tracker.club.seasons import (
    AddOnPrice,
    Bounty,
    BuyIn,
    Fee,
    HouseCut,
    PrizeSplit,
    RebuyPrice,
    Round,
    Unit,
)
from tracker.days import checked_day
from tracker.errors import BadInput, Problem, TrackerError, UsageError, about
from tracker.imports.headline import headlines
from tracker.imports.lookalikes import merge_hints
from tracker.league.scoring import checked_weight
from tracker.messages import Command, Flag, Message
from tracker.operation import Access, Day, Imported, Option, operation
from tracker.readers import TYPED
from tracker.readers.corrections import Correction
from tracker.readers.events import in_season, seasons_differ
from tracker.readers.options import Options
from tracker.readers.records import Event, Night
from tracker.readers.typed.results import build_night
from tracker.readers.typed.values import (
    Counts,
    Finisher,
    TypedNight,
    parse_counts,
    parse_finisher,
    with_counts,
)
from tracker.selection.filters import day_option
from tracker.selection.scope import NIGHT_DATE
from tracker.standings.known_seasons import refuse_mistyped_season
from tracker.standings.points import weight_words
from tracker.store import lookup
from tracker.store.change import Change
from tracker.store.journal import IN_FORCE, Claim, Source
from tracker.store.kinds.base import APART
from tracker.store.kinds.nights import Nights
from tracker.store.kinds.typed import new_key
from tracker.store.paging import AnyRow
from tracker.store.rebuild import Rebuild
from tracker.store.schema import (
    NOT_A_HAND,
    nights,
    records,
    results,
    source_tournaments,
    sources,
    tournaments,
)
from tracker.store.seasons import season_prices
from tracker.transaction import Transaction

_AS_ANOTHER = Message("; ", Flag("as_new"), " counts it as another")
_links = source_tournaments.c


@contextmanager
def _refusing() -> Iterator[None]:
    """Make a sentence of the cause of an error."""
    try:
        yield
    except TrackerError as error:
        message = Message("Nothing was recorded: ", error.message, ".")
        raise TrackerError(message, field=error.field) from None


def _players_option(help: str, metavar: str, *flags: str) -> Option:
    return Option(help, metavar, _refusing()(parse_counts), flags)


Finishers = Annotated[
    str | Finisher,
    Option("The players, from first place down.", "NAME[=PRIZE]", _refusing()(parse_finisher)),
]
Named = Sequence[str | Counts]
Ties = Annotated[Named, _players_option("Players who share a place.", "A,B", "--tie")]
AllPaid = Annotated[bool, Option("Everyone has paid, and been paid, for this night.")]
Replace = Annotated[bool, Option("Replace what was recorded for this night.")]
AsNew = Annotated[bool, Option("Count it, though it is like a night that is stored.")]


class NightTerms(TypedDict, total=False):
    """What is known of a night before it is played. Each is a field of `TypedNight`."""

    tournament: Annotated[str | None, Option("Its name; else its date.", "NAME")]
    date: Annotated[Day | None, day_option("Its date; else today.")]
    season: Annotated[
        str | None, Option("Its season; else the current one.", "NAME", names.checked)
    ]
    unit: Unit
    buy_in: BuyIn
    fee: Fee
    bounty: Bounty
    house: HouseCut
    split: PrizeSplit
    rebuy_price: RebuyPrice
    add_on_price: AddOnPrice
    round: Round
    weight: Weight


def typed_night(finishers: Sequence[Finisher], terms: NightTerms, **more: Any) -> TypedNight:
    """Gather a command's options, which have been parsed."""
    if more.get("cash") and terms.get("weight") is not None:
        raise UsageError("a cash game earns no points", field="weight")
    date = checked_day(terms.get("date") or dt.date.today())
    return TypedNight(finishers, **{**terms, **more, "date": date})


@operation(Access.CREATE)
def record(
    tx: Transaction,
    *finishers: Finishers,
    cash: Annotated[bool, Option("A cash game: NAME=NET, or NAME=IN:OUT.")] = False,
    rebuys: Annotated[
        Named, _players_option("Who bought in again, how often.", "NAME[=N]", "--rebuy", "--rebuys")
    ] = (),
    add_ons: Annotated[
        Named, _players_option("Who took an add-on.", "NAME[=N]", "--add-on", "--add-ons")
    ] = (),
    knockouts: Annotated[
        Named, _players_option("Who knocked out how many.", "NAME[=N]", "--knockouts", "--knockout")
    ] = (),
    ties: Ties = (),
    entrants: Annotated[int | None, Option("How many, if not all are listed.", "N")] = None,
    paid: AllPaid = False,
    replace: Replace = False,
    as_new: AsNew = False,
    **terms: Unpack[NightTerms],
) -> Imported:
    """Record a night's results with no file.

    `tracker undo` takes it back. A prize is an amount, a sum such as 60+20, or 70% of what is
    left. Options that name players may be repeated, or list several with commas.

    Example:
      tracker record --tournament "Night 11" --buy-in 20 Ada=70 Bo=30 Dev Eli --rebuy Eli
      tracker record --cash Ada=+35 Bo=50:15
    """
    if not finishers:
        raise UsageError("no player is listed", field="finishers")
    # The options' parsers have made typed values of any text.
    lists: dict[str, Any] = {
        "rebuys": rebuys,
        "add_ons": add_ons,
        "knockouts": knockouts,
        "ties": ties,
    }
    with _refusing():
        listed = with_counts(cast(Sequence[Finisher], finishers), **lists)
    typed = typed_night(listed, terms, cash=cash, entrants=entrants)
    any_date = replace and not terms.get("date")
    return store_night(
        tx,
        typed,
        replace=replace,
        as_new=as_new,
        any_date=any_date,
        paid=paid,
        current=tx.settings.season,
    )


def store_night(
    tx: Transaction,
    typed: TypedNight,
    *,
    replace: bool = False,
    as_new: bool = False,
    any_date: bool = False,
    paid: bool = False,
    current: str | None = None,
) -> Imported:
    """Store a typed night, at its season's prices, unless the very same is stored.

    With `any_date`, the one night of its name is meant if none has its date. With `paid`, its
    payments are noted in the same change. A new night that names no season goes into `current`.
    """
    connection = tx.connection
    refuse_mistyped_season(connection, typed.season)
    typed, notes = name_side_game(connection, typed, replace=replace, any_date=any_date)
    if current and not typed.season:
        typed = _in_current_season(connection, typed, current, any_date=any_date)
    if meant := _night_meant(connection, typed.event, any_date=any_date):
        # A night is known by the name, date and season that it was first given.
        name = typed.tournament if meant.key == typed.event.key else meant.name
        day = meant.date or typed.date
        typed = dataclasses.replace(typed, tournament=name, date=day, season=meant.season)
    earlier = _EarlierVersions(connection, typed.event, meant, replace=replace, as_new=as_new)
    typed = with_defaults(connection, typed, earlier.last)
    with _refusing():
        night, remarks = build_night(typed)
    renewal = _renewal(connection, night)
    if not renewal and (same := earlier.repeated_by(night)):
        note = f"{night.event.name}: skipped; already recorded as change {same.change_id}"
        done = Imported(None, 0, 0, _headlines(connection, same.change_id), [note])
        done, weighted = _with_weight(tx, done, typed, same.change_id, None)
        return _with_payments(tx, done, same.change_id, weighted) if paid else done
    replaced = earlier.replaced_by(night, is_renewed=bool(renewal))
    if replaced:
        remarks.append(f"replaces change {replaced.change_id}")
    elif replace:
        notes.append("Nothing was replaced, as this night was not recorded before.")
    options = Options(season=typed.season, unit=typed.unit, as_new=as_new)
    done, change = _commit(tx, night, options, replaced, renewal)
    told = [Message(night.event.name, ": ", remark) for remark in remarks]
    done = done._replace(
        headlines=[*done.headlines, *_prizes(typed, night), *_house(connection, night)],
        notes=[*told, *done.notes, *notes, *_slips(connection, night)],
    )
    done, _ = _with_weight(tx, done, typed, change.id, change)
    return _with_payments(tx, done, change.id, change) if paid else done


def _tournament_of(connection: Connection, change_id: int) -> AnyRow | None:
    """Find the tournament of the night that a change has stored."""
    linked = select(tournaments).select_from(source_tournaments.join(tournaments).join(sources))
    return connection.execute(linked.where(sources.c.change_id == change_id)).first()


def _with_weight(
    tx: Transaction, done: Imported, typed: TypedNight, stored_by: int, change: Change | None
) -> tuple[Imported, Change | None]:
    """Give a stored night its weight, in a source that stays in force if the night is replaced."""
    if not (home := _tournament_of(tx.connection, stored_by)):
        return done, change
    before = checked_weight(home.weight or 1)
    weight = before if typed.weight is None else checked_weight(typed.weight)
    if weight != before:
        change = change or tx.change(f"record {home.name}")
        done = done._replace(
            id=tx.commit(change, "edit", [weighting(change, home.name, weight)]).id
        )
    if weight != 1 or before != 1:
        done.headlines.append(f"Its points count {weight_words(weight)}.")
    return done, change


def _with_payments(
    tx: Transaction, done: Imported, stored_by: int, change: Change | None
) -> Imported:
    """Note that all is paid for the night that a change has stored."""
    home = _tournament_of(tx.connection, stored_by)
    payments = pay_for_night(tx, str(home and home.name), change)
    return done._replace(id=payments.id, headlines=done.headlines + payments.headlines)


def with_defaults(
    connection: Connection, typed: TypedNight, last: Claim | None = None
) -> TypedNight:
    """Fill in the season's prices, and the season and the unit of the night's last version."""
    before = last.source.given if last else Options()
    season = typed.season or before.season
    typed = typed.with_prices(season_prices(connection, season))
    return dataclasses.replace(typed, season=season, unit=typed.unit or before.unit)


# Which night is meant


def is_recorded(connection: Connection, event: Event) -> bool:
    """Tell whether a stored night has this name and date."""
    return _night_meant(connection, event, any_date=False) is not None


def _night_meant(connection: Connection, given: Event, *, any_date: bool) -> Event | None:
    """Find the night that goes, or once went, by this name and date, in its first words."""
    query = (
        select(tournaments.c.name, tournaments.c.date, tournaments.c.season, nights.c.key)
        .add_columns(_links.name.label("first_name"), _links.date.label("first_date"))
        .add_columns(_links.season.label("first_season"))
        .select_from(nights.join(tournaments).join(source_tournaments))
        .where(_links.source_id == nights.c.source_id, tournaments.c.key == nights.c.key)
        .where(nights.c.key.startswith("night\t"), _links.date.is_not(None))
        .order_by(tournaments.c.date, nights.c.id)
    )
    # Of a night and those that were counted as new beside it, the name says which is meant.
    named: dict[str, AnyRow] = {}
    wanted = names.fold(given.name)
    for row in connection.execute(query):
        key = row.key.partition(APART)[0]
        if _goes_by(row, given) and (key not in named or names.fold(row.name) == wanted):
            named[key] = row
    found = [row for row in named.values() if given.date in (row.date, row.first_date)]
    if not found and any_date:
        found = list(named.values())
        if len(found) > 1:
            dates = names.some(str(row.date) for row in found)
            raise TrackerError(
                f"Nothing was recorded: {given.name!r} was played on {dates}. Say with ",
                *(Flag("date"), " which of them to replace."),
                field="date",
            )
    if len(found) != 1:
        return None
    (row,) = found
    plain = row.key.split("\t")[2]
    # Beside another season's night, its name has the season in brackets.
    spellings = row.first_name, row.first_name.rpartition(" (")[0], given.name
    name = next((spelling for spelling in spellings if names.fold(spelling) == plain), plain)
    return Event(row.key, name, row.first_date, given.season or row.first_season)


def _in_current_season(
    connection: Connection, typed: TypedNight, current: str, *, any_date: bool
) -> TypedNight:
    """Put a night in the current season, unless it is stored already and is not there."""
    placed = dataclasses.replace(typed, season=current)
    meant = _night_meant(connection, placed.event, any_date=any_date)
    if not (meant := meant or _night_meant(connection, typed.event, any_date=any_date)):
        return placed
    stored = connection.scalar(select(tournaments.c.season).filter_by(key=meant.key))
    return placed if names.fold(stored or "") == names.fold(current) else typed


def _goes_by(night: AnyRow, given: Event) -> bool:
    """Tell whether a stored night has or had a name, and is in no other season."""
    plain = night.key.split("\t")[2]
    its_names = {names.fold(night.name), plain}
    # A night with no name goes by its date, which may have been corrected.
    if plain == str(night.first_date):
        its_names.add(str(night.date))
    return names.fold(given.name) in its_names and not seasons_differ(given.season, night.season)


def name_side_game(
    connection: Connection, typed: TypedNight, *, replace: bool = False, any_date: bool = False
) -> tuple[TypedNight, list[str]]:
    """Give a cash game a name of its own beside a tournament of its name and day, or the reverse.

    Neither is a version of the other, so it must not take the other's place.
    """
    with _refusing(), about("tournament"):
        event = typed.event
    name = f"{event.name} {'cash' if typed.cash else 'tournament'}"[-limits.NAME_LENGTH :]
    side = dataclasses.replace(typed, tournament=name)
    if _night_meant(connection, side.event, any_date=any_date):
        return side, []
    # To name a night and replace it is to mean that very night.
    if replace and typed.tournament is not None:
        return typed, []
    other = _night_meant(connection, event, any_date=False)
    if other is None or not _is_other_game(connection, other.key, typed):
        return typed, []
    return side, [f"{event.name} has another game, which stays, so this one is {name!r}."]


def _is_other_game(connection: Connection, key: str, typed: TypedNight) -> bool:
    """Tell whether a stored night is a cash game and the typed one not, or the reverse."""
    query = (
        select(results.c.place, results.c.winnings, sources.c.format)
        .select_from(results.join(nights))
        .join(sources, sources.c.id == nights.c.source_id)
    )
    stored = connection.execute(query.where(nights.c.key == key)).all()
    has_places = any(row.place for row in stored)
    if not typed.cash:
        # A sheet may give a tournament's money without its places.
        return not has_places and all(row.format == TYPED.name for row in stored)
    if not typed.finishers:
        return has_places
    with _refusing():
        night, _ = build_night(typed)
    nets = Counter(result.winnings for result in night.results)
    return has_places and nets != Counter(row.winnings for row in stored)


def _renewal(connection: Connection, night: Night) -> list[Correction]:
    """Make the record that starts afresh a night that was taken out, if this one was."""
    season = names.fold(night.event.season or "")
    for key in (night.key, in_season(night.event).key):
        for correction in corrections_of(connection, key):
            is_in_season = not season or names.fold(correction.season or "") in ("", season)
            if correction.action == "drop" and is_in_season:
                return [correction._replace(key=new_key(), event=None, action="renew")]
    return []


class _EarlierVersions:
    """What was typed before under a night's name and date, and is still in force."""

    def __init__(
        self,
        connection: Connection,
        event: Event,
        meant: Event | None,
        *,
        replace: bool,
        as_new: bool,
    ) -> None:
        self.connection, self.replace, self.as_new = connection, replace, as_new
        self.kind = Rebuild(connection).kind(Nights)
        key = records.c.key
        typed = select(records.c.id).join(sources).where(IN_FORCE, sources.c.format == TYPED.name)
        typed = typed.where(records.c.kind == self.kind.name, NOT_A_HAND)
        typed = typed.where((key == event.key) | key.startswith(event.key + APART, autoescape=True))
        filings = self.kind.journal.filings("id", connection.scalars(typed).all())
        self.claims = self._in_season(self.kind.in_force(filings), event.season)
        mark = meant.key.partition(APART)[2] if meant else ""
        named = [claim for claim in self.claims if claim.key.partition(APART)[2] == mark]
        # The version that a new one would take the place of.
        self.last: Claim | None = next(
            reversed(named if named and not as_new else self.claims), None
        )

    def _in_season(self, claims: list[Claim], season: str | None) -> list[Claim]:
        """Leave out another season's night of the same date and name, unless it is being moved."""
        by_season = defaultdict(list)
        for claim in claims:
            by_season[names.fold(claim.record.event.season or "")].append(claim)
        if found := by_season.get(names.fold(season or "")) or by_season.get(""):
            return found
        return claims if len(by_season) == 1 and (self.replace or not season) else []

    def repeated_by(self, night: Night) -> Source | None:
        """Find the version that says just the same, so that there is nothing to store."""
        for claim in self.claims:
            is_meant = claim is self.last or not self.replace
            is_wanted_twice = (
                self.as_new and not claim.source.given.as_new and APART not in claim.key
            )
            if is_meant and not is_wanted_twice and self._is_same(claim, night):
                return claim.source
        return None

    def replaced_by(self, night: Night, *, is_renewed: bool) -> Source | None:
        """Find the version that a night takes the place of. To lose anything needs `replace`."""
        if self.last is None:
            return None
        old, source = self.last.record, self.last.source
        if self.replace or is_renewed:
            return source
        if self.as_new:
            is_same = self._is_same(self.last, night)
            return source if is_same and self._is_taken_for_another(source) else None
        if self.kind.has_grown(self._comparable(old), self._comparable(night), source):
            return source
        cause = Message(
            f"it was recorded otherwise as change {source.change_id}. Pass ",
            *(Flag("replace"), " to take the new version in place of the old, or a new "),
            *(Flag("tournament"), " to keep both"),
            field="replace",
        )
        raise BadInput([Problem(night.event.name, None, cause)], 1, "Nothing was recorded.")

    def _is_same(self, claim: Claim, night: Night) -> bool:
        return self._comparable(claim.record) == self._comparable(night)

    def _comparable(self, night: Night) -> Night:
        """Put a night's players under their present names, and drop what is only spelling."""
        listed = []
        for result in night.results:
            known = lookup.find_player(self.connection, result.player)
            player = known.folded if known else names.fold(result.player)
            listed.append(result._replace(line=0, player=player, bounties=None))
        event = Event("", "", night.event.date, names.fold(night.event.season or ""))
        return Night(0, event, "", tuple(listed), night.entrants, night.buy_in, house=night.house)

    def _is_taken_for_another(self, source: Source) -> bool:
        """Tell whether a typed night counts as one with a night that an earlier source has."""
        own = select(_links.tournament_id).filter_by(source_id=source.id).correlate(None)
        others = select(_links.source_id).where(_links.source_id < source.lineage)
        return bool(self.connection.scalar(others.where(_links.tournament_id.in_(own)).limit(1)))


# Storing it


class _NightListener:
    """Hears from the store how a typed night compares with others, and refuses a doubtful one."""

    def __init__(self, name: str, *, as_new: bool) -> None:
        self.name, self.as_new = name, as_new
        self.notes: list[str] = []
        self.repeats: list[str] = []
        self.has_doubted = False

    def note(self, source: Source, line: int | None, text: str) -> None:
        self.notes.append(Message(self.name, ": ", text))

    def repeat(self, source: Source, line: int | None, text: str) -> None:
        self.repeats.append(text + _AS_ANOTHER)

    def fault(self, claim: Claim, cause: str) -> None:
        self._refuse(cause)

    def conflict(self, claim: Claim, cause: str) -> bool:
        self._doubt(cause + _AS_ANOTHER)
        return True

    def doubt(self, source: Source, line: int | None, choice: str) -> None:
        self._doubt(choice)

    def _doubt(self, cause: str) -> None:
        self.has_doubted = True
        if not self.as_new:
            self._refuse(cause)

    def _refuse(self, cause: str) -> None:
        raise BadInput([Problem(self.name, None, cause)], 1, "Nothing was recorded.")


def _commit(
    tx: Transaction,
    night: Night,
    options: Options,
    replaced: Source | None,
    renewal: list[Correction],
) -> tuple[Imported, Change]:
    listener = _NightListener(night.event.name, as_new=options.as_new)
    change = tx.change(f"record {night.event.name}", options.to_json(), listener)
    if renewal:
        # In a source of its own, which stays in force when the night is replaced.
        change.add_typed("command", renewal)
    tx.commit(change, TYPED.name, [night], replaces=replaced)
    # `as_new` settles the doubts if there are any, and else sets a repeat apart.
    if options.as_new and not listener.has_doubted:
        listener.repeats.clear()
        change.count_as_new()
    counts, notes = change.rebuild.counts, listener.notes + listener.repeats
    if counts["held"]["night"]:
        notes.append("Already stored, and not counted again: 1 night.")
    if counts["filled"]["night"]:
        notes.append("Filled in with what was not known before: 1 night.")
    notes += change.notes + merge_hints(tx.connection, change.rebuild.players.new)
    added = max(counts["added"]["night"], 0)
    return Imported(change.id, 0, added, _headlines(tx.connection, change.id), notes), change


# What is said of it


def _headlines(connection: Connection, change_id: int) -> list[str]:
    linked = select(_links.tournament_id).join(sources).where(sources.c.change_id == change_id)
    return headlines(connection, set(connection.scalars(linked)))


def _prizes(typed: TypedNight, night: Night) -> list[str]:
    """List the prizes, if they were worked out and not typed."""
    has_bounty = typed.bounty is not None
    if not (typed.split or has_bounty or any(each.percent for each in typed.finishers)):
        return []
    won = [f"{r.player} {money.decimal(r.prize):,}" for r in night.results if r.prize]
    label = "Prizes with bounties" if has_bounty else "Prizes"
    return [f"{label}: {names.some(won, 10)}."] if won else []


def _house(connection: Connection, night: Night) -> list[str]:
    if not night.house:
        return []
    unit = night.results[0].unit
    balance = kitty(connection, unit)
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
    again = Message("run this again with ", Flag("replace"), " and ")
    notes: list[str] = []
    twin = connection.execute(others.where(tournaments.c.folded == names.fold(night.event.name)))
    # Each season may have its own Night 1.
    if any(not seasons_differ(row.season, own.season) for row in twin.all()):
        notes.append(
            Message(
                f"There is another {night.event.name!r}, so this night is {own.name!r}. If they"
                " are the same night, ",
                Command("undo"),
                " takes this one back.",
            )
        )
    if last and last.season and not own.season:
        notes.append(
            Message(
                f"This night is in no season, but {last.name} is in {last.season!r}.",
                " To join it, ",
                again,
                Flag("season"),
                ".",
            )
        )
    if last and night.results[0].winnings is not None:
        known = (results.c.night_id == last.id, results.c.winnings.is_not(None))
        theirs = connection.scalar(select(results.c.unit).where(*known).order_by(results.c.id))
        mine = connection.scalar(select(results.c.unit).where(results.c.night_id == own.id))
        usual = season_prices(connection, own.season)
        if theirs not in (None, mine) and mine != usual.unit:
            notes.append(
                Message(
                    f"These amounts are in {mine!r}, but those of {last.name} are in {theirs!r},"
                    " and the two are never added. If they are the same, ",
                    again,
                    Flag("unit", theirs),
                    ".",
                )
            )
    return notes
