"""Entries: each player's totals in a tournament, kept so that standings need not read hands."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cache, lru_cache, partial
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Double,
    Executable,
    FromClause,
    Insert,
    Select,
    and_,
    bindparam,
    case,
    cast,
    delete,
    func,
    insert,
    literal,
    null,
    select,
    true,
    union_all,
)

from tracker import limits, money
from tracker.errors import TrackerError
from tracker.store import stints, styles
from tracker.store.bulk import Bulk
from tracker.store.paging import batches, plain_rows
from tracker.store.schema import (
    AWARD,
    FIELDS,
    entries,
    hands,
    matches,
    nights,
    plays,
    results,
    rounds,
    starts,
    tournaments,
)

Condition = ColumnElement[bool]

# The unit of the entries for matches, which are played for nothing.
NO_UNIT = ""
_UNPAID = cast(null(), BigInteger)
# A result's unit. Where a started tournament names none and costs nothing, its places have none.
RESULT_UNIT = case(
    (
        and_(
            results.c.unit == money.MONEY,
            *(each.is_(None) for each in (results.c.winnings, results.c.paid, results.c.prize)),
            results.c.tournament_id.in_(select(starts.c.tournament_id).correlate(None)),
        ),
        NO_UNIT,
    ),
    else_=results.c.unit,
)

KEY = ("tournament_id", "player_id", "unit")
# Sums of squares, and winnings in big blinds. They serve only intervals, and are not money.
ESTIMATES = ("squares", "blinds", "blind_squares")
TOTALS = tuple(name for name in entries.c.keys() if name not in KEY)  # noqa: SIM118
# The rounds whose money a ledger holds too. Totals take it from the ledger.
IN_LEDGERS = select(plays.c.round_id).where(plays.c.ledger_id.is_not(None)).correlate(None)


@dataclass(slots=True)
class Tally:
    """What an import adds to one entry."""

    rounds: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    winnings: int | None = None
    squares: float | None = None

    def count(self, times: int, outcome: str | None, winnings: int | None) -> None:
        """Count one outcome so many `times`. A count of -1 takes it off again."""
        self.wins += times * (outcome == "win")
        self.ties += times * (outcome == "tie")
        self.losses += times * (outcome == "loss")
        self.winnings = (self.winnings or 0) + times * (winnings or 0)
        self.squares = (self.squares or 0.0) + times * (winnings or 0) ** 2


# By tournament, player and unit.
Tallies = dict[tuple[int, int, str], Tally]


def is_award(own: FromClause) -> Condition:
    """Test whether an entry is a season's prize money, which has winnings and nothing played."""
    return and_(own.c.winnings.is_not(None), own.c.rounds == 0, own.c.results == 0)


def tournaments_played(own: FromClause) -> ColumnElement[int]:
    """Count the tournaments of some entries."""
    return func.count(case((~is_award(own), own.c.tournament_id)).distinct())


def fitting(total: int) -> int:
    """Return a total, or refuse one that is too large to be stored exactly."""
    if abs(total) > limits.TOTAL_HUNDREDTHS:
        raise TrackerError("A total is too large to be stored exactly; nothing was changed.")
    return total


def computed(
    of_rounds: Condition,
    of_nights: Condition,
    of_matches: Condition,
    of_starts: Condition,
    *,
    in_ledgers: Select[int] = IN_LEDGERS,
) -> Select[Any]:
    """Select the entries that follow from the chosen play. A condition may name `tournaments`."""
    one_hand_each, ladders, finishes, firsts, seconds, seeded = _parts(in_ledgers)
    parts = union_all(
        *(each.where(of_rounds) for each in (one_hand_each, ladders)),
        finishes.where(of_nights),
        *(each.where(of_matches) for each in (firsts, seconds)),
        seeded.where(of_starts),
    ).subquery()
    sums = (cast(func.sum(parts.c[name]), entries.c[name].type).label(name) for name in TOTALS)
    return select(*(parts.c[name] for name in KEY), *sums).group_by(*(parts.c[n] for n in KEY))


@lru_cache(maxsize=2)
def _parts(in_ledgers: Select[int]) -> tuple[Select[Any], ...]:
    """Select what rounds, ladders, results, each side of matches, and seeds add to entries."""
    dealt = hands.join(rounds).join(tournaments)
    key = (rounds.c.tournament_id, hands.c.player_id, rounds.c.unit)
    won, tied, lost = (_one_if(hands.c.outcome == each) for each in ("win", "tie", "loss"))
    blinds = cast(hands.c.winnings, Double) / cast(func.nullif(rounds.c.big_blind, 0), Double)
    of_a_hand = {
        "wins": won,
        "ties": tied,
        "losses": lost,
        "winnings": case((rounds.c.id.not_in(in_ledgers), hands.c.winnings)),
        "in_ledgers": case((rounds.c.id.in_(in_ledgers), hands.c.winnings), else_=0),
        "squares": _squared(hands.c.winnings),
        "blinded": _one_if(rounds.c.big_blind > 0),
        "blinds": blinds,
        "blind_squares": blinds * blinds,
    }
    # Added up here, where each of the many rows to be sorted is still narrow.
    sums = {name: func.sum(part) for name, part in of_a_hand.items()}
    one_hand_each = _part(key, rounds=func.count(), **sums).select_from(dealt)
    # A player counts once in a ladder, however many of its hands are theirs.
    ladders = _part(
        key,
        rounds=literal(1),
        wins=func.max(won),
        losses=func.max(lost) * (1 - func.max(won)),
        winnings=func.sum(hands.c.winnings),
        squares=_squared(func.sum(hands.c.winnings)),
    ).select_from(dealt)
    finishes = _part(
        (results.c.tournament_id, results.c.player_id, RESULT_UNIT.label("unit")),
        winnings=results.c.winnings,
        results=_one_if(~nights.c.key.startswith(AWARD)),
        titles=_one_if(results.c.place == 1),
        incomplete=_one_if(results.c.incomplete == true()),
    ).select_from(
        results.join(nights).join(tournaments, tournaments.c.id == nights.c.tournament_id)
    )
    seeded = _part((starts.c.tournament_id, FIELDS.c.player_id, literal(NO_UNIT)), winnings=_UNPAID)
    return (
        one_hand_each.where(rounds.c.kind != "ladder").group_by(*key),
        ladders.where(rounds.c.kind == "ladder").group_by(rounds.c.id, *key),
        finishes,
        *map(_matches_as, ("first", "second")),
        seeded.select_from(starts.join(tournaments).join(FIELDS, FIELDS.c.start_id == starts.c.id)),
    )


def _matches_as(side: str) -> Select[Any]:
    """Select one side's matches as rounds, except those that stored rounds decided."""
    own = matches.c
    part = _part(
        (own.tournament_id, own[f"{side}_id"], literal(NO_UNIT)),
        rounds=literal(1),
        matches=literal(1),
        winnings=_UNPAID,
        wins=_one_if(own.outcome == side),
        ties=_one_if(own.outcome == "draw"),
        losses=_one_if(own.outcome.not_in([side, "draw"])),
    )
    return part.select_from(matches.join(tournaments)).where(~own.by_cards)


@cache
def _refill() -> tuple[Executable, Insert, Insert]:
    """Build the statements of `refresh`, which on a small tournament takes longer than to run them.

    The first finds play other than rounds in which each player has one hand. The second writes the
    entries from all play, and the third from such rounds alone.
    """
    ids: Any = bindparam("ids", expanding=True)
    of_rounds, *of_others = (t.c.tournament_id.in_(ids) for t in (rounds, nights, matches, starts))
    others = union_all(
        select(rounds.c.id).where(of_rounds, rounds.c.kind == "ladder"),
        *(select(literal(1)).where(each) for each in of_others),
    )
    fill = partial(insert(entries).from_select, [*KEY, *TOTALS])
    one_hand_each = _parts(IN_LEDGERS)[0].where(of_rounds)
    return others.limit(1), fill(computed(of_rounds, *of_others)), fill(one_hand_each)


def refresh(connection: Connection, tournament_ids: Collection[int]) -> None:
    """Work these tournaments' entries out again, and their other sums."""
    for ids in batches(tournament_ids):
        has_more_than_rounds, from_all, from_rounds = _refill()
        connection.execute(delete(entries).where(entries.c.tournament_id.in_(ids)))
        # Adding the parts up takes as long again, where most players sit for one hand.
        is_mixed = connection.scalar(has_more_than_rounds, {"ids": ids})
        connection.execute(from_all if is_mixed else from_rounds, {"ids": ids})
        styles.refresh(connection, ids)
        stints.refresh(connection, ids)


def add(bulk: Bulk, tallies: Tallies) -> None:
    """Add what was counted while rounds streamed in, which spares reading them back."""
    tallied = [each.name for each in fields(Tally)]
    stored: dict[tuple[Any, ...], Sequence[Any]] = {}
    for ids in batches({key[0] for key in tallies}):
        query = select(*entries.c[*KEY, *tallied]).where(entries.c.tournament_id.in_(ids))
        stored |= {
            row[:3]: row[3:] for row in plain_rows(bulk.connection, query) if row[:3] in tallies
        }
    changed: list[Any] = []
    new: list[Any] = []
    of_tally = attrgetter(*tallied)
    for key, tally in tallies.items():
        if key in stored:
            tally = Tally(*map(_plus, stored[key], of_tally(tally)))
        fitting(tally.winnings or 0)
        (changed if key in stored else new).append((*of_tally(tally), *key))
    bulk.insert_rows(entries, [*tallied, *KEY], new)
    bulk.update(entries, tallied, changed)


def _plus(one: Any, other: Any) -> Any:
    return one if other is None else (one or 0) + other


def _one_if(condition: Condition) -> ColumnElement[int]:
    return case((condition, 1), else_=0)


def _squared(amount: ColumnElement[Any]) -> ColumnElement[Any]:
    return cast(amount, Double) * cast(amount, Double)


def _part(key: Sequence[ColumnElement[Any]], **totals: ColumnElement[Any]) -> Select[Any]:
    def nothing(name: str) -> ColumnElement[Any]:
        return cast(null(), Double) if name in ESTIMATES else cast(literal(0), BigInteger)

    return select(*key, *(totals.get(name, nothing(name)).label(name) for name in TOTALS))
