"""The filters that queries share."""

import datetime as dt
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    FromClause,
    Select,
    and_,
    case,
    cast,
    exists,
    false,
    func,
    null,
    or_,
    select,
    true,
)

from tracker import money, names
from tracker.errors import TrackerError
from tracker.messages import Command, Flag, Message, Topic, advised
from tracker.names import counted
from tracker.progress import Progress, unwatched
from tracker.selection.anonymous import Anonymous
from tracker.selection.filters import Selection as Selection
from tracker.selection.rooms import at_table, keeps_ledgers, nights_in, nights_in_any_room
from tracker.store import lookup
from tracker.store.all_ins import AllIns
from tracker.store.entries import (
    IN_LEDGERS,
    KEY,
    NO_UNIT,
    RESULT_UNIT,
    TOTALS,
    Condition,
    computed,
)
from tracker.store.journal import IN_FORCE
from tracker.store.schema import (
    MATCH_DATE,
    entries,
    hands,
    matches,
    nights,
    plays,
    records,
    results,
    rounds,
    sources,
    starts,
    tournaments,
)
from tracker.store.shown import shown_down

NIGHT_DATE = func.coalesce(nights.c.date, tournaments.c.date)
LEFT_OUT = "Left out:"

# Given what some long work is called, it takes that work's progress.
Watch = Callable[[str], AbstractContextManager[Progress]]


def show_no_progress(work: str) -> AbstractContextManager[Progress]:
    return nullcontext(unwatched)


class Scope:
    """A selection looked up in a database. Its conditions need `tournaments` to be joined.

    They leave `player_id` and `unit` to each query, as a place depends on the other players.
    With `group_anonymous`, each room's anonymous seats are a single line in its totals.
    """

    def __init__(
        self,
        connection: Connection,
        selection: Selection,
        watch: Watch = show_no_progress,
        *,
        group_anonymous: bool = False,
    ) -> None:
        self.connection = connection
        self.watch = watch
        self.all_ins = AllIns(connection)
        # Whether any member may read the answer. Cards and files are then read through `visible`.
        self.public = False
        self.selection = selection
        # Whether its season is the current one, which no filter asked for.
        self.is_season_implied = False
        self.since, self.until = selection.since, selection.until
        if self.since and self.until and self.since > self.until:
            raise TrackerError(
                Flag("since", self.since), " is after ", Flag("until", self.until), "."
            )
        self.unit = None if selection.unit is None else money.unit_named(selection.unit)
        self.player_id: int | None = None
        self.player: str | None = None
        if selection.player is not None:
            player = lookup.player(connection, selection.player)
            self.player_id, self.player = player.id, player.name
        self.anonymous = Anonymous(connection, group_anonymous, self.player_id)
        self._tournament_id: int | None = None
        self.tournaments: Condition = true()
        if selection.tournament is not None:
            found = lookup.tournament(connection, selection.tournament)
            self.tournaments &= tournaments.c.id == found.id
            self._tournament_id = found.id
        if selection.season is not None:
            spellings = lookup.season_spellings(connection, selection.season)
            self.tournaments &= tournaments.c.season.in_(spellings)
        self._table = at_table(connection, selection.game, selection.stakes, selection.room)
        # A night has no game or stakes, so either of those leaves every night out.
        has_nights = selection.game is None and selection.stakes is None
        self._room_of_nights = selection.room if has_nights else None

    def narrowed(self, **filters: Any) -> "Scope":
        """Add filters. The new scope shares this one's equity, and its unit for matches."""
        selection = replace(self.selection, **filters)
        other = Scope(self.connection, selection, self.watch, group_anonymous=bool(self.anonymous))
        other.all_ins, other.match_unit, other.public = self.all_ins, self.match_unit, self.public
        return other

    def visible(self, column: Column[Any]) -> ColumnElement[Any]:
        """Give a column of `hands` or `rounds` as the reader may see it.

        A member is told nothing of cards that were not shown down, nor where a round was read.
        """
        if self.public and column.name in ("cards", "category", "rank_key"):
            unseen = "" if column.name == "cards" else None
            return case((shown_down(column.table), column), else_=unseen).label(column.name)
        if self.public and column.name in ("source_id", "line"):
            return null().label(column.name)
        return column

    @property
    def is_dated(self) -> bool:
        return bool(self.since or self.until)

    @property
    def is_played_only(self) -> bool:
        """Whether a game, stakes or room is asked for, which no deal, sheet or match has."""
        return self._table is not None

    @property
    def in_ledgers(self) -> Select[int]:
        """Select the rounds whose money comes from a ledger: none, if no ledger is selected."""
        has_ledgers = not self.is_played_only or keeps_ledgers(self._room_of_nights or "")
        return IN_LEDGERS if has_ledgers else IN_LEDGERS.where(false())

    @property
    def is_part(self) -> bool:
        """Whether it leaves some of what was played out."""
        others = select(tournaments.c.id).where(func.coalesce(self.tournaments, false()) == false())
        if self.is_dated or self.is_played_only:
            return True
        return self.connection.scalar(others.limit(1)) is not None

    def holds(self, tournament_id: int | None, season: str | None, day: dt.date | None) -> bool:
        """Whether something that belongs with this tournament, season and day is selected."""
        asked = self.selection.season
        if self._tournament_id not in (None, tournament_id):
            return False
        if self.is_played_only and tournament_id not in self._tournaments_with_nights:
            return False
        if asked is not None and names.fold(asked) != names.fold(season or ""):
            return False
        if not self.is_dated:
            return True
        return day is not None and (self.since or day) <= day <= (self.until or day)

    @cached_property
    def _tournaments_with_nights(self) -> set[int]:
        query = select(nights.c.tournament_id).join(tournaments).where(self.nights)
        return set(self.connection.scalars(query))

    def last_day(self) -> dt.date | None:
        query = select(func.max(NIGHT_DATE)).select_from(tournaments.outerjoin(nights))
        day: dt.date | None = self.connection.scalar(query.where(self.nights))
        return day

    @property
    def nights(self) -> Condition:
        if self._room_of_nights is not None:
            return self.tournaments & self.within(NIGHT_DATE) & nights_in(self._room_of_nights)
        return self._unless_played_only(NIGHT_DATE)

    @property
    def matches(self) -> Condition:
        return self._unless_played_only(MATCH_DATE)

    def _unless_played_only(self, day: ColumnElement[Any]) -> Condition:
        return false() if self.is_played_only else self.tournaments & self.within(day)

    @property
    def rounds(self) -> Condition:
        return self._dated_rounds if self._table is None else self._dated_rounds & self._table

    @property
    def _dated_rounds(self) -> Condition:
        """Test a round's own time against the dates, or with no time its tournament's day."""
        if not self.is_dated:
            return self.tournaments
        time = rounds.c.time
        start = dt.datetime.combine(self.since or dt.date.min, dt.time.min)
        end = dt.datetime.combine(self.until or dt.date.max, dt.time.max)
        untimed = time.is_(None) & self.within(tournaments.c.date)
        return self.tournaments & or_(time.between(start, end), untimed)

    def within(self, day: ColumnElement[Any]) -> Condition:
        return and_(
            day >= self.since if self.since else true(), day <= self.until if self.until else true()
        )

    def entries(self) -> FromClause:
        """Select the entries. A filter that can cut through a tournament takes a recount."""
        found = self.own_entries()
        if self.match_unit is None:
            return found
        own = found.c
        unit = func.coalesce(func.nullif(own.unit, NO_UNIT), self.match_unit).label("unit")
        named = select(own.tournament_id, own.player_id, unit, *(own[n] for n in TOTALS)).subquery()
        key = [named.c[name] for name in KEY]
        sums = (cast(func.sum(named.c[name]), entries.c[name].type).label(name) for name in TOTALS)
        return select(*key, *sums).group_by(*key).subquery()

    def own_entries(self) -> FromClause:
        """Select the entries, with those of matches still apart and in no unit."""
        if self.is_dated or self.is_played_only:
            started = self._unless_played_only(tournaments.c.date)
            return computed(
                self.rounds, self.nights, self.matches, started, in_ledgers=self.in_ledgers
            ).subquery()
        return select(entries).join(tournaments).where(self.tournaments).subquery()

    def entries_in_unit(self) -> FromClause:
        """Select the entries in the unit that is asked for, if any."""
        own = self.own_entries()
        of_matches = (own.c.unit == NO_UNIT) & self.matches_in_unit(own.c.tournament_id)
        return select(own).where(or_(self.of_unit(own.c.unit), of_matches)).subquery()

    def matches_in_unit(self, tournament_id: ColumnElement[Any]) -> Condition:
        """Test whether a tournament was started with the selected unit, as matches have none."""
        if self.unit is None:
            return true()
        is_named = starts.c.buy_in.is_not(None) | (starts.c.unit != money.MONEY)
        started = select(starts.c.tournament_id).where(starts.c.unit == self.unit, is_named)
        return tournament_id.in_(started)

    @cached_property
    def match_unit(self) -> str | None:
        """Choose the unit that matches are shown in, as they have none. None with no matches."""
        if not self.connection.scalar(
            select(or_(exists(matches.select()), exists(starts.select())))
        ):
            return None
        own = self.own_entries().c
        is_money = own.unit.not_in(money.NOT_MONEY)
        first = (func.max(own.results) > 0, func.count(own.winnings) > 0, is_money, func.count())
        query = select(own.unit).where(own.unit != NO_UNIT).group_by(own.unit)
        query = query.order_by(*(each.desc() for each in first), own.unit)
        units = self.connection.scalars(query).all()
        return self.unit if self.unit in units else next(iter(units), money.MONEY)

    @property
    def result_unit(self) -> ColumnElement[str]:
        """The unit that a result counts in."""
        if self.match_unit is None:
            return results.c.unit
        return func.coalesce(func.nullif(RESULT_UNIT, NO_UNIT), self.match_unit)

    def of_player(self, player_id: ColumnElement[Any]) -> Condition:
        return true() if self.player_id is None else player_id == self.player_id

    def of_unit(self, unit: ColumnElement[Any]) -> Condition:
        return true() if self.unit is None else unit == self.unit

    def open_rounds(self) -> int:
        query = select(func.count()).select_from(rounds.join(tournaments))
        return self.connection.scalar(query.where(rounds.c.settled == false(), self.rounds)) or 0

    def why_nothing(self, missing: str = "There is nothing of this kind.") -> str:
        """Say why a query has no rows. `missing` is the reason where no filter is to blame."""
        if self.connection.scalar(select(tournaments.c.id).limit(1)) is None:
            opened = select(records.c.id).join(sources).where(IN_FORCE, records.c.kind == "opening")
            if self.connection.scalar(opened.limit(1)):
                return Message("A night counts once it is finished; see ", Command("night"), ".")
            return Message("The database is empty. Start with ", Command("import", "FILE"), ".")
        if self.is_season_implied:
            season = self.selection.season
            is_whole = self.selection == Selection(season=season)
            what = "Nothing has been played yet" if is_whole else "Nothing matches these filters"
            rest = Flag("all_seasons"), " shows what is in other seasons, or in none."
            return Message(f"{what} in {season}, the current season. ", *rest)
        why = missing if self.selection == Selection() else "Nothing matches these filters."
        return Message(why, " ", Command("tournaments"), " lists what there is.")

    @cached_property
    def hides_expected(self) -> bool:
        """Whether sums of expected winnings are withheld, as they would tell of a mucked hand."""
        chosen = self.rounds & self.of_unit(rounds.c.unit)
        return any(self.all_ins.secret(chosen, self.player_id))

    def work_out_all_ins(self, chosen: Condition) -> None:
        """Work out these rounds' all-ins now, with progress. Else each is done when it is read."""
        if pending := self.all_ins.pending(chosen & self.of_unit(rounds.c.unit), self.player_id):
            with self.watch("Working out all-ins") as progress:
                self.all_ins.work_out(pending, progress)

    def without_actions(self) -> int:
        """Count the selected hands that were stored before actions were kept."""
        count, recorded = self.connection.scalar, rounds.c.key.is_not(None)
        # Two counts are far quicker than the search, which most often would find nothing.
        stored = select(func.count()).select_from
        if count(stored(rounds).where(recorded)) == count(stored(plays)):
            return 0
        query = stored(rounds.join(tournaments)).where(rounds.c.kind == "recorded")
        query = query.where(self._dated_rounds, self.of_unit(rounds.c.unit))
        seated = exists().where(hands.c.round_id == rounds.c.id, self.of_player(hands.c.player_id))
        return count(query.where(~exists().where(plays.c.round_id == rounds.c.id), seated)) or 0

    def _results_without_game(self) -> int:
        """Count the rooms' tournaments whose results `game` or `stakes` leaves out."""
        if not self.is_played_only or self._room_of_nights is not None:
            return 0
        room = self.selection.room
        query = select(func.count(nights.c.id.distinct())).select_from(
            results.join(nights).join(tournaments, tournaments.c.id == nights.c.tournament_id)
        )
        query = query.where(nights_in_any_room() if room is None else nights_in(room))
        query = query.where(self.tournaments, self.within(NIGHT_DATE))
        query = query.where(self.of_player(results.c.player_id), self.of_unit(results.c.unit))
        return self.connection.scalar(query) or 0

    def cautions(self, without_actions: str = "") -> list[str]:
        """Say what the figures of this selection leave out.

        A query that needs actions says in `without_actions` what becomes of hands that lack them.
        """
        notes: list[str] = []
        fate = LEFT_OUT if self.is_played_only else without_actions
        if fate and (count := self.without_actions()):
            notes.append(
                advised(
                    f"{fate} {counted(count, 'hand')} stored before actions were kept.",
                    "Import the same files again to fill them in.",
                    topic=Topic.HANDS_UNUSED,
                )
            )
        if count := self._results_without_game():
            notes.append(
                f"Left out: the buy-ins and prizes of {counted(count, 'tournament')},"
                " as only hands have a game and stakes."
            )
        if count := self.open_rounds():
            notes.append(
                advised(
                    f"Not settled yet: {counted(count, 'round')}.", "Run ", Command("settle"), "."
                )
            )
        if self.is_dated:
            has_entries = exists().where(entries.c.tournament_id == tournaments.c.id)
            query = select(func.count()).where(self.tournaments, tournaments.c.date.is_(None))
            if count := self.connection.scalar(query.where(has_entries)) or 0:
                undated = f"Left out for having no date: {counted(count, 'tournament')}."
                notes.append(advised(undated, Command("tournaments edit"), " sets one."))
        return notes


def incomplete_note(count: int) -> list[str]:
    if not count:
        return []
    holding = f"These totals hold {counted(count, 'incomplete result')}"
    why = ": the file does not give all that was paid or won."
    return [advised(holding + why, Command("results"), " marks them.")]
