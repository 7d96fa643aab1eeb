"""The tables as ORM classes. A `Hand` is ranked whenever it is stored. Amounts are hundredths."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Table, event, false, func, inspect, select, update
from sqlalchemy.orm import (
    DeclarativeBase,
    Mapped,
    ORMExecuteState,
    Session,
    relationship,
    validates,
)

from tracker import money, names
from tracker.errors import TrackerError
from tracker.rules import rule_set
from tracker.rules.deals import DUEL_STAKE, SIBLINGS
from tracker.store import editing, schema, settling, unrecorded
from tracker.store.change import Change
from tracker.store.identity import Renamed
from tracker.store.ranking import ranking_in, round_of
from tracker.store.rebuild import Rebuild
from tracker.store.tournaments import Edited
from tracker.store.unrecorded import IS_UNRECORDED


class Base(DeclarativeBase):
    metadata = schema.metadata


class _Named:
    @validates("name")
    def _fold(self, _: str, name: str) -> str:
        self.folded = names.fold(name)
        return names.checked(name)


class Player(_Named, Base):
    __table__ = schema.players

    id: Mapped[int]
    name: Mapped[str]
    edited: Mapped[bool]


class Tournament(_Named, Base):
    __table__ = schema.tournaments

    id: Mapped[int]
    name: Mapped[str]
    date: Mapped[dt.date | None]
    season: Mapped[str | None]
    edited: Mapped[str]
    rounds: Mapped[list["Round"]] = relationship(
        back_populates="tournament", order_by=schema.rounds.c.number
    )


class Round(Base):
    """A round is for chips by default: a duel under `poker`, or a ladder under Camel rules."""

    __table__ = schema.rounds

    id: Mapped[int]
    tournament_id: Mapped[int]
    number: Mapped[int]
    kind: Mapped[str]
    rules: Mapped[str | None]
    unit: Mapped[str]
    settled: Mapped[bool]
    board: Mapped[str | None]
    tournament: Mapped[Tournament] = relationship(back_populates="rounds")
    hands: Mapped[list["Hand"]] = relationship(
        back_populates="round",
        order_by=schema.hands.c.seat,
        cascade="all, delete-orphan",
    )


class Hand(Base):
    __table__ = schema.hands

    round_id: Mapped[int]
    seat: Mapped[int]
    player_id: Mapped[int]
    cards: Mapped[str]
    category: Mapped[str | None]
    rank_key: Mapped[int | None]
    complete: Mapped[bool]
    stake: Mapped[int]
    outcome: Mapped[str | None]
    winnings: Mapped[int | None]
    round: Mapped[Round] = relationship(back_populates="hands")
    player: Mapped[Player] = relationship()


def _next(connection: Connection, column: Any, owner: Any, owner_id: int) -> int:
    """Take the next number under an owner, counting rows of this flush that are not yet written."""
    last = connection.scalar(select(func.max(column)).where(owner == owner_id)) or 0
    given = connection.info.setdefault(column, {})
    given[owner_id] = max(last, given.get(owner_id, 0)) + 1
    return int(given[owner_id])


@event.listens_for(Round, "before_insert")
def _fill_round(_: Any, connection: Connection, new: Round) -> None:
    if new.kind != "recorded":
        new.rules = rule_set(new.rules or SIBLINGS.get(new.kind, SIBLINGS["duel"])[0]).name
        kind = next((kind for kind, each in SIBLINGS.items() if new.rules in each), None)
        if kind is None or new.kind not in (None, kind):
            raise TrackerError(f"A {new.kind or 'dealt round'} is not played under {new.rules}.")
        new.kind = kind
    new.unit = money.unit_named(new.unit or money.CHIPS)
    rounds = schema.rounds.c
    new.number = new.number or _next(
        connection, rounds.number, rounds.tournament_id, new.tournament_id
    )


@event.listens_for(Round, "before_update")
def _move_round(_: Any, connection: Connection, changed: Round) -> None:
    if _changed(changed, "rules"):
        raise TrackerError("Change a round's rules with settle(tournament, rules).")
    if _changed(changed, *schema.rounds.c.keys()):
        _hand_over(connection, changed.id)
        changed.unit = money.unit_named(changed.unit)
        was = select(schema.rounds.c.tournament_id).where(schema.rounds.c.id == changed.id)
        _touched(connection).update([connection.scalar(was), changed.tournament_id])


def _changed(row: Base, *columns: str) -> list[str]:
    return [name for name in columns if inspect(row).attrs[name].history.has_changes()]


@event.listens_for(Hand, "before_insert")
@event.listens_for(Hand, "before_update")
def _rank(_: Any, connection: Connection, hand: Hand) -> None:
    played = _open_round(_, connection, hand)
    hands = schema.hands.c
    hand.seat = hand.seat or _next(connection, hands.seat, hands.round_id, hand.round_id)
    hand.stake = DUEL_STAKE if hand.stake is None else hand.stake
    if not isinstance(hand.stake, int) or hand.stake < 0:
        raise TrackerError(f"A stake is an int of hundredths, from 0 up; not {hand.stake!r}.")
    hand.cards, ranking = ranking_in(played, hand.cards)
    hand.category, hand.rank_key = ranking or (None, None)
    hand.complete = ranking is not None


@event.listens_for(Hand, "before_delete")
def _open_round(_: Any, connection: Connection, hand: Hand) -> Any:
    """Reopen a dealt round whose hands change, as it has to be settled again."""
    played = round_of(connection, hand.round_id)
    _hand_over(connection, hand.round_id)
    if played.settled and played.kind != "recorded":
        its = schema.rounds.c.id == hand.round_id
        connection.execute(update(schema.rounds).where(its).values(settled=false()))
    _touched(connection).add(played.tournament_id)
    return played


def _touched(connection: Connection) -> set[Any]:
    """Return the set of the tournaments whose entries are out of date."""
    found: set[Any] = connection.info.setdefault("touched", set())
    return found


def _hand_over(connection: Connection, round_id: int) -> None:
    """Note that a round is no longer as its file says, so that no rebuild puts it back."""
    its = select(schema.rounds.c.source_id).filter_by(id=round_id).scalar_subquery()
    connection.execute(update(schema.sources).filter_by(id=its, edited=False).values(edited=True))


_Names = dict[Table, dict[int, Any]]


def _names(connection: Connection) -> _Names:
    """Read what players and tournaments are called, and the tournaments' dates and seasons."""
    tables = (schema.players, schema.tournaments)
    return {table: {row.id: row for row in connection.execute(select(table))} for table in tables}


def _journal_names(connection: Connection, before: _Names) -> None:
    """Store what a session renamed or dated as a change, just as the commands would."""
    now, made = _names(connection), list[Any]()
    for old in before[schema.players].values():
        if (new := now[schema.players].get(old.id) or old).name != old.name:
            connection.execute(
                update(schema.players).filter_by(id=old.id).values(folded=names.fold(new.name))
            )
            accounts = editing.accounts_of(connection, old.id)[:1]
            made.append(Renamed(1, "", None, old.name, new.name, accounts=accounts))
    for old in before[schema.tournaments].values():
        made += Edited.between(old, now[schema.tournaments].get(old.id) or old)
    if made:
        change = Change(connection, "session")
        change.add_typed("session", made)
        change.finish()


@contextmanager
def session_on(connection: Connection) -> Iterator[Session]:
    """Open a session that leaves rank keys, entries and the journal true to what it changed."""
    before: _Names = {}
    # Mapper events do not see what `insert()`, `update()` and `delete()` do, so rows are compared.
    fingerprints: dict[int, int] | None = None
    with Session(connection, expire_on_commit=False) as session:

        @event.listens_for(session, "before_flush")
        def before_flush(*_: Any) -> None:
            if not before and any(isinstance(row, Player | Tournament) for row in session.dirty):
                before.update(_names(connection))

        @event.listens_for(session, "do_orm_execute")
        def before_statement(state: ORMExecuteState) -> None:
            nonlocal fingerprints
            if fingerprints is None and (state.is_insert or state.is_update or state.is_delete):
                fingerprints = unrecorded.fingerprints(connection)
                before.update(before or _names(connection))

        yield session
        session.commit()
    if fingerprints is not None:
        now = unrecorded.fingerprints(connection)
        unrecorded.mark_edited(
            connection, [at for at, was in fingerprints.items() if now[at] != was]
        )
        settling.rank_again(connection, schema.rounds.c.kind.in_(SIBLINGS) & IS_UNRECORDED)
        _touched(connection).update(connection.scalars(select(schema.tournaments.c.id)))
    rebuild = Rebuild(connection)
    rebuild.stale |= _touched(connection) - {None}
    rebuild.finish()
    if before:
        _journal_names(connection, before)
