"""The matches that a started tournament's deals and hands decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import case, func, select

from tracker import money
from tracker.errors import TrackerError
from tracker.messages import Flag, Message
from tracker.names import counted, is_default
from tracker.readers.records import by_score
from tracker.store.brackets import Started
from tracker.store.kinds.matches import in_words
from tracker.store.paging import AnyRow
from tracker.store.players import names_of
from tracker.store.schema import hands, rounds, sources


class CardMatch(NamedTuple):
    # The columns of its row in `matches`.
    row: dict[str, Any]
    words: str


def card_matches(tournament: Started) -> Iterator[CardMatch]:
    """Decide a match for each pair and import whose rounds are all settled, by their winnings."""
    sittings: dict[tuple[int, ...], list[AnyRow]] = defaultdict(list)
    # Only a double knockout brings two together again by design. There each file is a match,
    # unless it holds one round, as when each hand was saved by itself.
    by_file = tournament.start.system == "double-knockout"
    for row in _by_file(tournament):
        _check(tournament, row)
        pair = sorted(tournament.seeds[each] for each in (row.low, row.high))
        file = row.lineage if by_file and row.rounds > 1 else 0
        sittings[row.change_id or 0, file or 0, *pair].append(row)
    for key, rows in sittings.items():
        if all(row.settled == row.rounds for row in rows):
            yield _decided(tournament, key, rows)


def _by_file(tournament: Started) -> list[AnyRow]:
    """Add up each player's totals against an opponent, for all the versions of one file."""
    its = rounds.c.tournament_id == tournament.id
    if tournament.connection.scalar(select(rounds.c.id).where(its).limit(1)) is None:
        return []
    player = hands.c.player_id
    seats = func.count() + func.max(case((rounds.c.kind == "ladder", 2), else_=0))
    seated = select(hands.c.round_id, func.min(player).label("low"), func.max(player).label("high"))
    pairs = seated.add_columns(seats.label("seats")).join(rounds).where(its)
    table = pairs.group_by(hands.c.round_id).subquery()
    version = sources.alias()
    same_file = version.c.lineage == sources.c.lineage
    first_change = select(func.min(version.c.change_id)).where(same_file).scalar_subquery()
    group = (sources.c.lineage, table.c.low, table.c.high, rounds.c.unit, player)
    query = (
        select(*group, first_change.label("change_id"), func.max(table.c.seats).label("seats"))
        .add_columns(func.count().label("rounds"), func.count(hands.c.winnings).label("settled"))
        .add_columns(func.sum(hands.c.winnings).label("winnings"))
        .add_columns(func.max(rounds.c.time).label("time"), func.min(rounds.c.line).label("line"))
        .add_columns(func.min(sources.c.id).label("source_id"))
        .add_columns(
            func.min(sources.c.name).label("file"), func.min(rounds.c.id).label("first_round")
        )
        .select_from(table.join(rounds, rounds.c.id == table.c.round_id).join(hands))
        .outerjoin(sources, sources.c.id == rounds.c.source_id)
        .group_by(*group)
        .order_by(func.min(rounds.c.number), player)
    )
    return list(tournament.connection.execute(query))


def _check(tournament: Started, row: AnyRow) -> None:
    where = row.file or "A round"
    if row.seats != 2 or row.low == row.high:
        raise TrackerError(
            f"{where}: {tournament.name} is played head to head, so each round needs two players."
        )
    if strangers := {row.low, row.high} - tournament.seeds.keys():
        name = names_of(tournament.connection, strangers)[min(strangers)]
        advice = (
            Message(" Name the two with ", Flag("players"), " A,B.") if is_default(name) else ""
        )
        raise TrackerError(f"{where}: {tournament.not_playing(name)}", advice)


def _decided(tournament: Started, key: tuple[int, ...], rows: list[AnyRow]) -> CardMatch:
    first, second = sorted((rows[0].low, rows[0].high), key=tournament.seeds.__getitem__)
    units = sorted({row.unit for row in rows})
    if len(units) > 1:
        raise TrackerError(
            f"{rows[0].file}: one match cannot be played for both {' and '.join(units)}."
        )
    nets: Counter[int] = Counter()
    for row in rows:
        nets[row.player_id] += int(row.winnings)
    outcome = by_score((Decimal(nets[first]), Decimal(nets[second])))
    time = max((row.time for row in rows if row.time), default=None)
    best, worst = (money.shown(net, units[0]) for _, net in nets.most_common())
    played = counted(sum(row.rounds for row in rows) // 2, "round")
    columns = {
        "id": min(row.first_round for row in rows),
        "key": "\t".join(map(str, ("cards", tournament.event.key, *key))),
        "tournament_id": tournament.id,
        "source_id": rows[0].source_id or tournament.start.source_id,
        "line": rows[0].line or 1,
        "date": time and time.date(),
        "meeting": 1,
        "first_id": first,
        "second_id": second,
        "outcome": outcome,
        "by_cards": True,
    }
    one, other = (tournament.player(tournament.seeds[each]) for each in (first, second))
    said = f"{in_words(one, other, outcome)} by the cards: {best} to {worst} in {played}."
    return CardMatch(columns, said)
