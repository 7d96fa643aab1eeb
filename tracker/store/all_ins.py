"""Expected winnings: worked out when they are first asked for, and then kept in `seats`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    exists,
    literal_column,
    select,
    true,
    update,
)

from tracker.errors import TrackerError
from tracker.play.hand import RecordedRound
from tracker.play.style import ALL_IN_SHOWDOWN
from tracker.progress import Progress, unwatched
from tracker.store.database.opening import Store
from tracker.store.paging import among
from tracker.store.schema import hands, rounds, seats, tournaments
from tracker.store.shown import shown_down

# Only such a seat's expected winnings can differ from its winnings.
AT_STAKE = seats.c.style.bitwise_and(literal_column(str(ALL_IN_SHOWDOWN))) != literal_column("0")

_PAGE = 500


def is_seat_of(player_id: int | None) -> ColumnElement[bool]:
    """Test whether a row of `seats` is this player's, if one is given."""
    # Given a join, SQLite would read every hand and pass over the index of all-ins.
    own = hands.alias().c
    its = own.round_id == seats.c.round_id, own.seat == seats.c.seat
    holder = select(own.player_id).where(*its).correlate(seats).scalar_subquery()
    return true() if player_id is None else holder == player_id


class AllIns:
    """Works out expected winnings for one query. `keep` stores them once the query is over."""

    def __init__(self, connection: Connection, *, public: bool = False) -> None:
        self.connection, self._public = connection, public
        # By round: a hash of all that the amounts rest on, and the amount of each live seat.
        self._new: dict[int, tuple[int, dict[int, int]]] = {}

    def pending(self, chosen: ColumnElement[bool], player_id: int | None) -> list[int]:
        """List the rounds that are yet to be worked out. `chosen` may name `tournaments`."""
        unknown = select(seats.c.round_id).where(AT_STAKE, seats.c.expected.is_(None))
        unknown = unknown.where(is_seat_of(player_id))
        query = select(rounds.c.id).join(tournaments).where(rounds.c.id.in_(unknown), chosen)
        return sorted(set(self.connection.scalars(query)) - self._new.keys())

    def secret(self, chosen: ColumnElement[bool], player_id: int | None) -> Iterator[int]:
        """List the rounds whose expected winnings would tell a `public` query of a mucked hand."""
        if not self._public:
            return
        from tracker.play.expected import known_all_in

        all_in = select(seats.c.round_id).where(AT_STAKE, is_seat_of(player_id))
        is_mucked = hands.c.round_id == rounds.c.id, hands.c.cards != "", ~hands.c.folded
        query = select(rounds.c.id).join(tournaments).where(rounds.c.id.in_(all_in), chosen)
        query = query.where(exists().where(*is_mucked, ~shown_down()))
        for round_id, played in loaded(self.connection, self.connection.scalars(query).all()):
            if known_all_in(played):
                yield round_id

    def work_out(self, round_ids: Sequence[int], progress: Progress = unwatched) -> None:
        for done, (round_id, played) in enumerate(loaded(self.connection, round_ids)):
            self._new[round_id] = _fingerprint(played), due(played)
            progress(done + 1, len(round_ids))

    def expected(self, round_ids: Sequence[int]) -> dict[tuple[int, int], int]:
        """Return the all-ins' expected winnings by round and seat, also the `secret` ones."""
        query = select(seats.c.round_id, seats.c.seat, seats.c.expected)
        rows = self.connection.execute(query.where(among(seats.c.round_id, round_ids), AT_STAKE))
        found = {(round_id, seat): amount for round_id, seat, amount in rows}
        missing = [key for key, amount in found.items() if amount is None]
        self.work_out(sorted({round_id for round_id, _ in missing} - self._new.keys()))
        return found | {(each, seat): self._new[each][1][seat] for each, seat in missing}

    def keep(self, store: Store) -> None:
        """Store what is new, unless the database is read-only or another is writing to it."""
        if not self._new:
            return
        with suppress(TrackerError), store.without_waiting().writing() as connection:
            rows = [
                {"its_round": round_id, "its_seat": seat, "expected": amount}
                for round_id, played in loaded(connection, sorted(self._new))
                # An import or an undo may have come between.
                if _fingerprint(played) == self._new[round_id][0]
                for seat, amount in self._new[round_id][1].items()
            ]
            its = seats.c.round_id == bindparam("its_round"), seats.c.seat == bindparam("its_seat")
            if rows:
                connection.execute(update(seats).where(*its), rows)


def due(played: RecordedRound) -> dict[int, int]:
    """Work out the expected winnings of each seat that did not fold. Seats count from 1."""
    # NumPy is loaded only if there is something to work out.
    from tracker.play.expected import expected

    both = enumerate(zip(played.hands, expected(played), strict=True), start=1)
    return {seat: amount for seat, (hand, amount) in both if not hand.folded}


def loaded(connection: Connection, ids: Sequence[int]) -> Iterator[tuple[int, RecordedRound]]:
    from tracker.store.hand_rows import played_hands

    for start in range(0, len(ids), _PAGE):
        yield from played_hands(connection, ids[start : start + _PAGE])


def _fingerprint(played: RecordedRound) -> int:
    return hash((played.hands, played.boards, played.rules, played.rake, played.play))
