"""The records that commands make and no file tells of. Each is one row, and two alike are two."""

import datetime as dt
import uuid
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

from sqlalchemy import Connection, Table, select

from tracker.league.pairings import EDITION
from tracker.readers.corrections import Correction
from tracker.readers.records import Event, Ruling
from tracker.store import schema, seasons
from tracker.store.identity import Mention, account_of, by_name
from tracker.store.journal import Claim, Filing, Source
from tracker.store.kinds.base import Built, Conflict, Kind, R
from tracker.store.paging import batches
from tracker.store.schema import (
    accounts,
    nights,
    records,
    seeds,
    source_players,
    source_tournaments,
    tournaments,
)


class Paid(NamedTuple):
    """A payment. It belongs with a tournament, else with a season, else with all there is."""

    line: int
    key: str
    event: Event | None
    # None is the house.
    payer: str | None
    payee: str | None
    amount: int
    unit: str
    season: str | None = None
    # The day of the last night that it settles. A tournament's own season and date come first.
    date: dt.date | None = None
    accounts: tuple[str | None, ...] = ()


class Charged(NamedTuple):
    """A debt that no play made. It belongs with a tournament or a season, as a payment does."""

    line: int
    key: str
    event: Event | None
    payer: str | None
    payee: str | None
    amount: int
    unit: str
    season: str | None
    date: dt.date | None
    # Stored offsets between seasons count for nothing, as `league.debts.offsets` works them out.
    kind: Literal["expense", "dues", "offset"]
    why: str | None = None
    accounts: tuple[str | None, ...] = ()


class Adjusted(NamedTuple):
    """Points that a season's organiser gave or took."""

    line: int
    key: str
    event: None
    player: str
    season: str
    points: Decimal
    why: str
    # The day that it counts from.
    date: dt.date | None
    accounts: tuple[str | None, ...] = ()


class PriceList(NamedTuple):
    """What a season's usual night costs. None leaves a price as it was, unless this `clears`."""

    line: int
    key: str
    event: None
    season: str
    clears: bool
    buy_in: int | None
    fee: int | None
    bounty: int | None
    unit: str | None
    split: str | None
    rebuy_price: int | None = None
    add_on_price: int | None = None
    house: str | None = None
    round: int | None = None


class Rescoring(NamedTuple):
    """How a season is scored. None leaves a choice as it was, unless this `clears`."""

    line: int
    key: str
    event: None
    season: str
    clears: bool
    scoring: str | None
    best: int | None
    knockout: str | None
    attendance: str | None
    tie_breaks: str | None


class SavedSetting(NamedTuple):
    """A setting's new value. None clears it."""

    line: int
    key: str
    event: None
    name: str
    value: str | None


class Membership(NamedTuple):
    """A record that marks a player as a guest, or as a member again."""

    line: int
    key: str
    event: None
    player: str
    guest: bool
    accounts: tuple[str | None, ...] = ()


class Start(NamedTuple):
    """The start of a tournament that is played by a pairing system."""

    line: int
    event: Event
    key: str
    system: str
    # In the order of their seeds.
    players: tuple[str, ...]
    unit: str
    stages: int | None = None
    buy_in: int | None = None
    # Percentages such as `50,30,20`.
    split: str | None = None
    # The edition of the rules that gives it its places and prizes.
    edition: int = EDITION
    third_place: bool = False
    legs: int = 1
    # What the prizes are multiples of, if not the smallest coin.
    round: int | None = None
    fee: int | None = None
    # What is kept from the pool: `10` or `5%`.
    house: str | None = None


class Withdrawn(NamedTuple):
    line: int
    event: Event
    key: str
    player: str
    # The stage that was being played, and how many matches the player had behind them.
    stage: int
    played: int


def new_key() -> str:
    return uuid.uuid4().hex


def as_stored(value: Any) -> Any:
    """Turn a value into what the bulk writer takes."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, dt.date):
        return str(value)
    return int(value) if isinstance(value, bool) else value


class OneRow(Kind[R]):
    """A kind whose fields are the columns of their names, but for the event and the players.

    A record with a field `accounts` keeps there the account that each of its players had, and so
    stays with the person when accounts are joined or split.
    """

    table: ClassVar[Table]
    # The fields that name a player, or None. Their columns end in `_id`.
    players: ClassVar[Sequence[str]] = ()

    def _fields(self, record: R) -> list[str]:
        return [field for field in self.players if getattr(record, field)]

    def mentions(self, record: R) -> Sequence[Mention]:
        fields = self._fields(record)
        theirs = getattr(record, "accounts", ()) or [None] * len(fields)
        return [
            (getattr(record, f), account, False) for f, account in zip(fields, theirs, strict=True)
        ]

    def renamed(self, record: R, names: Iterator[str]) -> R:
        renamed: R = record._replace(**dict(zip(self._fields(record), names, strict=True)))
        return renamed

    def anchored(self, record: R) -> R:
        if "accounts" not in record._fields or not self.rebuild.players.owners:
            return record
        theirs = tuple(
            self._account(name, self.tournament_of(record)) for name, _, _ in self.mentions(record)
        )
        anchored: R = record._replace(accounts=theirs)
        return anchored

    def tournament_of(self, record: R) -> int | None:
        return record.event and self.rebuild.tournaments.find(record.event.key)

    def _account(self, name: str, tournament_id: int | None) -> str | None:
        """Find the account that a player had in a tournament, or else any of theirs."""
        named, player_ids = source_players.c, self.rebuild.players.ids_of([name])
        there = select(source_tournaments.c.source_id).filter_by(tournament_id=tournament_id)
        used = select(named.account).where(
            named.player_id.in_(player_ids), named.source_id.in_(there)
        )
        used = used.where(named.account.is_not(None)).order_by(named.source_id, named.position)
        owned = select(accounts.c.room, accounts.c.account).where(
            accounts.c.player_id.in_(player_ids)
        )
        first = self.connection.execute(owned.order_by(accounts.c.account)).first()
        found: str | None = self.connection.scalar(used)
        return found or (first and account_of(*first))

    def groups(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        return [[claim] for claim in claims]

    def neighbours(self, filings: Any) -> list[Filing]:
        return []

    def write(self, built: Sequence[Built]) -> None:
        self.rebuild.bulk.insert_dicts(self.table, list(map(self.row, built)))

    def row(self, built: Built) -> dict[str, Any]:
        own = built.record._asdict() | {"tournament_id": built.tournament_id}
        own |= {"id": built.lead.id, "source_id": built.lead.source.id}
        own |= {f"{f}_id": own[f] and self.rebuild.players.id(own[f]) for f in self.players}
        return {name: as_stored(value) for name, value in own.items() if name in self.table.c}


class Payments(OneRow[Paid]):
    """A payment is filed under its tournament's key, and refiled if its night moves."""

    name = noun = "payment"
    shape: ClassVar[Any] = Paid
    table = schema.payments
    players = ("payer", "payee")

    def follow_up(self) -> None:
        """Move the payments of each tournament whose play has all gone to one other."""
        left = self.rebuild.left
        paid_for = select(self.table.c.tournament_id).distinct()
        for tournament_id in left.keys() & set(self.connection.scalars(paid_for) if left else ()):
            if not _has_play(self.connection, tournament_id) and (
                key := self._home(left[tournament_id])
            ):
                theirs = select(self.table.c.id).filter_by(tournament_id=tournament_id)
                self.journal.refile(ids := self.connection.scalars(theirs).all(), key=key)
                self.rebuild.mark(self.name, ids)

    def _home(self, record_id: int) -> str | None:
        """Find the key of the tournament that now holds what a record told of."""
        for filing in self.journal.filings("id", [record_id]):
            table = self.rebuild.kinds[filing.kind].table
            if table is not None:
                same = select(records.c.id).filter_by(kind=filing.kind, key=filing.key)
                query = select(tournaments.c.key).join(table).where(table.c.id.in_(same))
                return self.connection.scalars(query).first()
        return None

    def key(self, record: Paid, source: Source) -> str:
        return record.event.key if record.event else ""

    def claim(self, filing: Filing) -> Claim:
        claim = super().claim(filing)
        event = claim.record.event and claim.record.event._replace(key=filing.key)
        return claim._replace(record=claim.record._replace(event=event))


class Charges(Payments):
    """A charge follows its night as a payment does."""

    name = noun = "charge"
    shape = Charged
    table = schema.charges

    def follow_up(self) -> None:
        super().follow_up()
        # Payments come earlier in `KINDS`, so both have now seen to these tournaments.
        self.rebuild.left = {}


def _has_play(connection: Connection, tournament_id: int) -> bool:
    tables = (schema.rounds, nights, schema.matches, schema.starts)
    queries = (select(table.c.id).filter_by(tournament_id=tournament_id) for table in tables)
    return any(connection.scalar(query.limit(1)) for query in queries)


class Corrections(OneRow[Correction]):
    """A correction is filed under its night's key, and refiled if the night moves."""

    name = noun = "correction"
    shape = Correction
    table = schema.corrections
    players = ("player",)

    def key(self, record: Correction, source: Source) -> str:
        return record.night_key

    def claim(self, filing: Filing) -> Claim:
        claim = super().claim(filing)
        return claim._replace(record=claim.record._replace(night_key=filing.key, event=None))

    def tournament_of(self, record: Correction) -> int | None:
        query = select(nights.c.tournament_id).filter_by(key=record.night_key)
        return self.connection.scalars(query).first()

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        # One that was refiled no longer lies over the night that its row names.
        for ids in batches([filing.id for filing in marked]):
            left = select(self.table.c.night_key).where(self.table.c.id.in_(ids))
            self.revisited.update(self.connection.scalars(left))
        super().rebuild_page(marked)
        self.revisited.update(filing.key for filing in marked)

    @cached_property
    def revisited(self) -> set[str]:
        """The keys of the nights whose corrections have changed since those were last built."""
        return set()

    def of_nights(self, keys: Collection[str]) -> dict[str, list[Claim]]:
        """Load the corrections that stand for these nights, oldest first."""
        found: dict[str, list[Claim]] = {}
        for claim in self.rebuild.resolved(self, self.in_force(self.journal.filings("key", keys))):
            own = found.setdefault(claim.key, [])
            own[:] = [] if claim.record.action == "renew" else [*own, claim]
        return found


class Adjustments(OneRow[Adjusted]):
    name = noun = "adjustment"
    shape = Adjusted
    table = schema.adjustments
    players = ("player",)


class PriceLists(OneRow[PriceList]):
    name, noun = "prices", "price list"
    shape = PriceList
    table = schema.prices


class Rescorings(OneRow[Rescoring]):
    name = noun = "scoring"
    shape = Rescoring
    table = schema.scorings

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        super().rebuild_page(marked)
        seasons.refresh(self.connection)


class SavedSettings(OneRow[SavedSetting]):
    name = noun = "setting"
    shape = SavedSetting
    table = schema.settings


class Memberships(OneRow[Membership]):
    name, noun = "membership", "guest mark"
    shape = Membership
    table = schema.memberships
    players = ("player",)


class Starts(OneRow[Start]):
    name = noun = "start"
    shape = Start
    table = schema.starts
    children = ((seeds, "start_id"), (schema.swiss_stages, "start_id"))
    is_play = True

    def mentions(self, record: Start) -> Sequence[Mention]:
        return by_name(record.players)

    def renamed(self, record: Start, names: Iterator[str]) -> Start:
        return record._replace(players=tuple(names))

    def fault(self, record: Start) -> str | None:
        return (
            None if len(set(record.players)) == len(record.players) else "two seeds are one player"
        )

    def finished(self, built: list[Built], stored: dict[int, Any]) -> list[Built]:
        # The night of its final places has its id. Other nights there lose their places to it.
        self.rebuild.kinds["night"].delete(stored)
        theirs = nights.c.tournament_id.in_([row.tournament_id for row in stored.values()])
        self.rebuild.mark("night", self.connection.scalars(select(nights.c.id).where(theirs)))
        return built

    def write(self, built: Sequence[Built]) -> None:
        super().write(built)
        rows = [
            (each.lead.id, seed, self.rebuild.players.id(name))
            for each in built
            for seed, name in enumerate(each.record.players, 1)
        ]
        self.rebuild.bulk.insert_rows(seeds, ("start_id", "seed", "player_id"), rows)


class Withdrawals(OneRow[Withdrawn]):
    name = noun = "withdrawal"
    shape = Withdrawn
    table = schema.withdrawals
    players = ("player",)


class Rulings(OneRow[Ruling]):
    """A list may tell of a forfeit too, and one that two lists hold counts once."""

    name = noun = "ruling"
    shape = Ruling
    table = schema.rulings
    players = ("first", "second")
    groups, neighbours = Kind.groups, Kind.neighbours

    def key(self, record: Ruling, source: Source) -> str:
        return f"{record.event.key}\t{record.key}"

    def facts(self, record: Ruling) -> object:
        return record.action, record.action == "forfeit" and record.first

    def merged(self, first: Ruling, later: Ruling, source: Source) -> Ruling:
        if self.facts(first) != self.facts(later):
            raise Conflict("another player absent")
        return first

    def has_grown(self, old: Ruling, new: Ruling, source: Source) -> bool:
        return self.facts(old) == self.facts(new)

    def row(self, built: Built) -> dict[str, Any]:
        return super().row(built) | {"key": built.lead.key}
