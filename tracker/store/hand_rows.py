"""Played hands as rows: a round, a play with its actions, and a hand and a seat for each player."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Table, func, select

from tracker.play import duplicates
from tracker.play.hand import Event, PlayedHand, RecordedHand, RecordedRound, Seat, Stakes, records
from tracker.play.style import aggression, rake_paid, styles
from tracker.rules.recorded import verdicts
from tracker.store import actions
from tracker.store.paging import Columns, Query, among
from tracker.store.schema import (
    BOARD_SEPARATOR,
    boards,
    hands,
    players,
    plays,
    rounds,
    seats,
    side_keys,
    tournaments,
)

_Part = TypeVar("_Part", RecordedHand, Seat)
_flat = chain.from_iterable


class Placed(NamedTuple):
    """A round that is about to be stored."""

    record: RecordedRound
    id: int
    source_id: int
    tournament_id: int
    number: int
    player_ids: list[int]


def tabulated(placed: list[Placed]) -> dict[Table, Columns]:
    """Make the rows of many rounds by column, which is three times as fast as by row."""
    tables = {rounds: _rounds(placed), **_hands(placed)}
    if with_actions := [each for each in placed if each.record.play]:
        tables |= _plays(with_actions)
    return tables


def _by_field(alike: Iterable[NamedTuple]) -> Any:
    """Turn records of one class into one of that class, each of whose fields is a column."""
    listed = list(alike)
    return listed[0]._make(zip(*listed, strict=True))


def _numbered(placed: list[Placed]) -> dict[str, list[int]]:
    """List the key of each seat's row."""
    return {
        "round_id": list(_flat([each.id] * len(each.player_ids) for each in placed)),
        "seat": list(_flat(range(1, len(each.player_ids) + 1) for each in placed)),
    }


def _rounds(placed: list[Placed]) -> Columns:
    every = _by_field(placed)
    record = _by_field(every.record)
    return {
        "id": every.id,
        "tournament_id": every.tournament_id,
        "number": every.number,
        "kind": ["recorded"] * len(placed),
        "rules": record.rules,
        "unit": record.unit,
        "settled": [1] * len(placed),
        "source_id": every.source_id,
        "line": record.line,
        "key": record.key,
        "reference": record.reference,
        "time": [time and time.isoformat(" ", "seconds") for time in record.time],
        "board": [BOARD_SEPARATOR.join(each) or None for each in record.boards],
        "big_blind": record.big_blind,
        "rake": record.rake,
        "house": record.house,
    }


def _hands(placed: list[Placed]) -> dict[Table, Columns]:
    recorded = [each.record for each in placed]
    every = [hand for each in recorded for hand in each.hands]
    hand = _by_field(every)
    verdict = _by_field(_flat(verdicts(each.rules, each.hands, each.boards) for each in recorded))
    key = _numbered(placed)
    tables: dict[Table, Columns] = {
        hands: {
            **key,
            "player_id": list(_flat(each.player_ids for each in placed)),
            "cards": hand.cards,
            "category": verdict.category,
            "rank_key": verdict.rank_key,
            "complete": [0 if each is None else 1 for each in verdict.rank_key],
            "stake": hand.stake,
            "outcome": verdict.outcome,
            "winnings": [each.winnings for each in every],
            "folded": [1 if each else 0 for each in hand.folded],
            "collected": hand.collected,
            "cashed_out": hand.cashed_out,
        }
    }
    if any(verdict.side_keys):
        theirs = zip(*key.values(), verdict.side_keys, strict=True)
        rows = [(round_id, seat, *each) for round_id, seat, keys in theirs for each in keys]
        names = (*key, "board", "half", "rank_key")
        tables[side_keys] = dict(zip(names, zip(*rows, strict=True), strict=True))
    return tables


def _plays(placed: list[Placed]) -> dict[Table, Columns]:
    recorded = [each.record for each in placed]
    play = _by_field(each.play for each in recorded if each.play)
    seat = _by_field(_flat(play.seats))
    marks = (duplicates.marks(each.record, each.player_ids) for each in placed)
    deals, seatings = zip(*marks, strict=True)
    bets, chances = zip(*(aggression(each.play) for each in recorded if each.play), strict=True)
    return {
        plays: {
            "round_id": [each.id for each in placed],
            "room": play.room,
            "table_name": play.table,
            "game": play.game,
            "bet_limit": play.limit,
            **_by_field(play.stakes)._asdict(),
            "button": play.button,
            "dead_antes": list(map(int, play.dead_antes)),
            "added": play.added,
            "actions": list(map(actions.packed, play.actions)),
            "deal": deals,
            "seating": seatings,
        },
        seats: {
            **_numbered(placed),
            "stack": seat.stack,
            "position": seat.position,
            "number": seat.number,
            "account": seat.account,
            "anonymous": [1 if each else 0 for each in seat.anonymous],
            "style": list(_flat(map(styles, recorded))),
            "rake": list(_flat(map(rake_paid, recorded))),
            "bounty": [hand.bounty or None for each in recorded for hand in each.hands],
            "aggression_count": list(_flat(bets)),
            "aggression_chances": list(_flat(chances)),
        },
    }


def played_hands(connection: Connection, ids: Sequence[int]) -> Iterator[tuple[int, RecordedRound]]:
    """Read the recorded rounds among a page of ids from the tables, in order, for a query."""
    query = select(rounds).where(among(rounds.c.id, ids), rounds.c.kind == "recorded")
    rows = connection.execute(query.order_by(rounds.c.id)).all()
    homes = select(*tournaments.c["id", "key", "name", "date", "season"])
    homes = homes.where(tournaments.c.id.in_({row.tournament_id for row in rows}))
    events = {row.id: Event(*row[1:]) for row in connection.execute(homes)}
    held, seated = recorded_hands(connection, ids), _seats(connection, ids)
    query = select(plays).where(among(plays.c.round_id, ids))
    played = {play[0]: play._asdict() for play in connection.execute(query)}
    # A row's attributes are slow to look up.
    for row in (each._asdict() for each in rows):
        round_id, play = row["id"], None
        if round_id in played:
            play = _play(played[round_id], row["reference"], seated.get(round_id, ()))
        event = events[row["tournament_id"]]
        yield round_id, _round(row, event, held.get(round_id, ()), play)


def recorded_hands(
    connection: Connection, ids: Sequence[int]
) -> dict[int, tuple[RecordedHand, ...]]:
    """Read each round's hands, in seat order."""
    own = hands.c
    query = select(
        func.coalesce(players.c.name, ""),
        own.cards,
        own.stake,
        func.coalesce(own.collected, 0),
        own.folded,
        own.cashed_out,
        func.coalesce(seats.c.bounty, 0),
    ).select_from(hands.outerjoin(seats).outerjoin(players))
    return _by_round(connection, RecordedHand, query, ids)


def _seats(connection: Connection, ids: Sequence[int]) -> dict[int, tuple[Seat, ...]]:
    own = seats.c
    query = select(own.stack, own.position, hands.c.cards, own.number, own.account, own.anonymous)
    return _by_round(connection, Seat, query.join_from(hands, seats), ids)


def _by_round(
    connection: Connection, kind: type[_Part], query: Query, ids: Sequence[int]
) -> dict[int, tuple[_Part, ...]]:
    """Run a query that gives the fields of `kind` for each hand, and group its rows."""
    query = query.add_columns(hands.c.round_id).where(among(hands.c.round_id, ids))
    rows = connection.execute(query.order_by(hands.c.round_id, hands.c.seat)).all()
    return {
        round_id: records(kind, [row[:-1] for row in its])
        for round_id, its in groupby(rows, itemgetter(-1))
    }


def _round(
    row: dict[str, Any], event: Event, own: tuple[RecordedHand, ...], play: PlayedHand | None
) -> RecordedRound:
    return RecordedRound(
        line=row["line"],
        event=event,
        key=row["key"],
        reference=row["reference"],
        rules=row["rules"],
        unit=row["unit"],
        hands=own,
        boards=boards(row["board"]),
        time=row["time"],
        big_blind=row["big_blind"],
        rake=row["rake"],
        house=row["house"],
        play=play,
    )


def _play(row: dict[str, Any], number: str | None, seated: tuple[Seat, ...]) -> PlayedHand:
    return PlayedHand(
        room=row["room"],
        number=number,
        table=row["table_name"],
        game=row["game"],
        limit=row["bet_limit"],
        stakes=Stakes._make(map(row.__getitem__, Stakes._fields)),
        button=row["button"],
        seats=seated,
        actions=actions.unpacked(row["actions"]),
        dead_antes=row["dead_antes"],
        added=row["added"],
    )
