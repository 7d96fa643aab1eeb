"""What an import or a settlement comes to, in a line or a few."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, cast, func, literal, select

from tracker import money, names
from tracker.matches.matches import headlines as match_headlines
from tracker.messages import Command, Message
from tracker.names import counted
from tracker.store.entries import NO_UNIT
from tracker.store.paging import batches, plain_rows
from tracker.store.schema import entries, players, rounds, tournaments

_TOLD_ONE_BY_ONE = 10
_UNITS_IN_ONE_LINE = 2


class _Entry(NamedTuple):
    # Empty for all of a tournament's anonymous seats together.
    player: str
    player_id: int
    tournament: str
    tournament_id: int
    unit: str
    rounds: int
    wins: int
    ties: int
    losses: int
    winnings: int | None
    results: int
    incomplete: int


def headlines(connection: Connection, tournament_ids: Collection[int]) -> list[str]:
    """Write a line for each of a few tournaments, or one for them all."""
    of_matches, lines = match_headlines(connection, tournament_ids)
    others = _headlines(connection, set(tournament_ids) - of_matches)
    return [
        line for each in others for line in (each.split("\n") if "\n" in each else [each])
    ] + lines


def _headlines(connection: Connection, tournament_ids: Collection[int]) -> list[str]:
    found: dict[int, list[_Entry]] = {}
    for ids in batches(sorted(tournament_ids)):
        for row in _entries(connection, ids):
            found.setdefault(row.tournament_id, []).append(row)
    every = [row for rows in found.values() for row in rows]
    if len(found) > _TOLD_ONE_BY_ONE or (len(found) > 1 and any(row.results for row in every)):
        played = _count_rounds(connection, found)
        return [f"{counted(len(found), 'tournament')}: {_field(every, played)}"]
    return [
        f"{rows[0].tournament}: " + _headline_of_one(connection, each, rows)
        for each, rows in found.items()
    ]


def _entries(connection: Connection, tournament_ids: list[int]) -> list[_Entry]:
    key = tournaments.c.name, entries.c.tournament_id, entries.c.unit
    totals = [entries.c[name] for name in _Entry._fields[5:]]
    sums = (cast(func.sum(each), BigInteger) for each in totals)
    named = select(players.c.name, players.c.id, *key, *totals).where(players.c.anonymous.is_(None))
    anonymous = select(literal(""), literal(0), *key, *sums).group_by(*key)
    rows = [
        _Entry._make(row)
        for query in (named, anonymous.where(players.c.anonymous.is_not(None)))
        for row in plain_rows(
            connection,
            query.select_from(entries.join(players).join(tournaments)).where(
                entries.c.tournament_id.in_(tournament_ids), entries.c.unit != NO_UNIT
            ),
        )
    ]
    return sorted(rows, key=lambda row: (row.tournament_id, row.player_id, row.unit))


def _count_rounds(connection: Connection, tournament_ids: Collection[int]) -> int:
    queries = (
        select(func.count()).where(rounds.c.tournament_id.in_(ids))
        for ids in batches(tournament_ids)
    )
    return sum(connection.execute(query).scalar_one() for query in queries)


def _headline_of_one(connection: Connection, tournament_id: int, rows: list[_Entry]) -> str:
    count = _count_rounds(connection, [tournament_id])
    its = select(rounds.c.kind, rounds.c.rules).where(rounds.c.tournament_id == tournament_id)
    first = connection.execute(its.order_by(rounds.c.id).limit(1)).first()
    if any(row.rounds != row.wins + row.ties + row.losses for row in rows):
        return Message(f"{counted(count, 'round')}, not all settled; run ", Command("settle"), ".")
    if first is None or len({row.unit for row in rows}) > 1 or any(row.results for row in rows):
        return _field(rows, count)
    if first.kind == "ladder":
        total = money.shown(sum(row.winnings or 0 for row in rows), rows[0].unit)
        return f"total winnings are {total} ({first.rules} rules)."
    if first.kind == "duel" and len(rows) == 2:
        one, other = rows
        ties = f", with {counted(one.ties, 'tie')}" if one.ties else ""
        return (
            f"{one.player} won {one.wins:,} of {counted(count, 'round')}"
            f" and {other.player} won {other.wins:,}{ties} ({first.rules} rules)."
        )
    return _field(rows, count)


def _lead(rows: list[_Entry], unit: str, *, has_anonymous: bool) -> str | None:
    """Say who won most in a unit, or how the one named player did among anonymous seats."""
    nets: Counter[str] = Counter()
    for row in rows:
        if row.unit == unit and row.winnings is not None:
            nets[row.player] += row.winnings
    if has_anonymous and len(nets) == 1:
        ((who, net),) = nets.items()
        return f"{who} {'lost' if net < 0 else 'won'} {money.shown(abs(net), unit)}"
    if (best := max(nets.values(), default=0)) <= 0:
        return None
    ahead = sorted((name for name, net in nets.items() if net == best), key=names.natural)
    who = " and ".join(ahead) if len(ahead) < 3 else counted(len(ahead), "player")
    return f"{who} won most, {money.shown(best, unit)}"


def _field(rows: list[_Entry], round_count: int) -> str:
    """Say how much was played, and who is ahead in each unit."""
    sizes = {"round": round_count, "result": sum(row.results for row in rows)}
    has_anonymous = not all(row.player for row in rows)
    rows = [row for row in rows if row.player]
    sizes["player"] = len({row.player_id for row in rows})
    parts = [", ".join(counted(count, noun) for noun, count in sizes.items() if count)]
    if has_anonymous:
        parts[0] += " and anonymous seats"
    units = sorted({row.unit for row in rows})
    leads = [lead for unit in units if (lead := _lead(rows, unit, has_anonymous=has_anonymous))]
    count = sum(row.incomplete for row in rows)
    incomplete = [f"{count:,} incomplete"] if count else []
    if len(leads) > _UNITS_IN_ONE_LINE:
        return ".\n  ".join(["; ".join(parts + incomplete), *leads]) + "."
    return "; ".join(parts + leads + incomplete) + "."
