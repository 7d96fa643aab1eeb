"""The start of a tournament that is played by a pairing system, and withdrawals from it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from tracker.league.pairings import EDITION
from tracker.readers.records import Event
from tracker.store.database.paging import among
from tracker.store.database.schema import players, seeds, starts, swiss_stages, withdrawals
from tracker.store.directory.tournaments import events_of
from tracker.store.records import refereeing
from tracker.store.records.change import Change
from tracker.store.records.kind import Home, Kind, PlayerId
from tracker.store.records.rows import OneRow


class Start(NamedTuple):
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


class Withdrawn(NamedTuple):
    line: int
    event: Event
    key: str
    player: str
    # The stage that was being played, and how many matches the player had behind them.
    stage: int
    played: int


class Starts(Kind[Start]):
    record = Start
    noun = "start"
    table = starts
    children = ((seeds, "start_id"), (swiss_stages, "start_id"))

    def renamed(self, record: Start, name_of: Callable[[str], str]) -> Start:
        return record._replace(players=tuple(map(name_of, record.players)))

    def write(self, change: Change, record: Start, home: Home, player_id: PlayerId) -> None:
        change.bulk.add(
            starts,
            id=home.id,
            tournament_id=home.tournament_id,
            source_id=home.source_id,
            line=record.line,
            key=record.key,
            system=record.system,
            stages=record.stages,
            buy_in=record.buy_in,
            split=record.split,
            unit=record.unit,
            edition=record.edition,
        )
        for seed, name in enumerate(record.players, 1):
            change.bulk.add(seeds, start_id=home.id, seed=seed, player_id=player_id(name))

    def read(self, connection: Connection, ids: Sequence[int]) -> Iterator[tuple[int, Start]]:
        rows = connection.execute(select(starts).where(among(starts.c.id, ids))).all()
        events = events_of(connection, rows)
        field = select(players.c.name).join(seeds).order_by(seeds.c.seed)
        for row in rows:
            start = Start(
                line=row.line,
                event=events[row.source_id, row.tournament_id],
                key=row.key,
                system=row.system,
                players=tuple(connection.scalars(field.where(seeds.c.start_id == row.id))),
                unit=row.unit,
                stages=row.stages,
                buy_in=row.buy_in,
                split=row.split,
                edition=row.edition,
            )
            yield row.id, start

    def follow_up(self, change: Change) -> None:
        refereeing.referee(change)

    def faults(self, connection: Connection) -> Iterator[str]:
        return refereeing.faults(connection)


class Withdrawals(OneRow[Withdrawn]):
    record = Withdrawn
    noun = "withdrawal"
    table = withdrawals
    players = ("player",)
