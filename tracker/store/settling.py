"""Working dealt rounds out again from their stored cards and stakes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, groupby
from operator import eq, ne, or_
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, false, func, select, true, update

from tracker.errors import TrackerError
from tracker.messages import Flag
from tracker.progress import Progress, unwatched
from tracker.rules import rule_set
from tracker.rules.deals import SIBLINGS, settle_duels
from tracker.rules.ranker import Ranker
from tracker.store import entries, lookup, paging
from tracker.store.bulk import Bulk
from tracker.store.paging import AnyRow, Columns, among
from tracker.store.schema import hands, rounds, tournaments
from tracker.store.unrecorded import IS_UNRECORDED

DERIVED = ("category", "rank_key", "outcome", "winnings")
_DEALT = ("seat", "cards", "stake")
_STRETCH = 100

# Takes the id of a round that cannot be worked out, and the reason.
OnFault = Callable[[int, str], None]


class OutdatedHands(NamedTuple):
    """Hands whose stored `DERIVED` columns are not what their cards and stakes give."""

    stored: Columns
    due: Columns

    def write(self, bulk: Bulk, names: Sequence[str]) -> None:
        """Set these columns to what is due."""
        if wrong := [name for name in names if self.stored[name] != self.due[name]]:
            columns = [
                *map(self.due.__getitem__, wrong),
                self.stored["round_id"],
                self.stored["seat"],
            ]
            bulk.update(hands, wrong, list(zip(*columns, strict=True)))


class Run(NamedTuple):
    """Rounds with ids that follow one another, under one rule set."""

    first: int
    last: int
    rules: str
    is_settled: bool


def settle(
    connection: Connection,
    tournament: str | None = None,
    rules: str | None = None,
    progress: Progress = unwatched,
) -> tuple[dict[int, int], tuple[Run, ...]]:
    """Settle what is open, and what `rules` changes.

    Returns how many rounds that is in each tournament, and how it found the unrecorded ones.
    """
    dealt: ColumnElement[bool] = rounds.c.kind.in_(SIBLINGS)
    chosen = is_open = rounds.c.settled == false()
    others: list[str] = []
    if tournament is not None:
        found = lookup.tournament(connection, tournament)
        dealt &= rounds.c.tournament_id == found.id
        if rules is not None:
            others = _rules_replaced(connection, found, rules := rule_set(rules).name)
            chosen = is_open | (rounds.c.rules == rules)
    elif rules is not None:
        raise TrackerError(
            Flag("rules"), " changes one tournament; name it with ", Flag("tournament"), "."
        )
    outdated = rounds.c.rules.in_(others)
    counts = select(rounds.c.tournament_id, func.count()).group_by(rounds.c.tournament_id)
    is_due = dealt & (is_open | outdated if others else is_open)
    open_rounds = {row[0]: row[1] for row in connection.execute(counts.where(is_due))}
    before = _runs(connection, is_due & IS_UNRECORDED)

    def refuse(round_id: int, cause: str) -> None:
        raise TrackerError(f"{cite(connection, round_id)}: ", cause, ". Nothing was settled.")

    if open_rounds:
        bulk = Bulk(connection)
        # Other rules change few duels, and their entries need not be worked out from nothing.
        has_open = connection.scalar(select(rounds.c.id).where(is_open).limit(1))
        only_duels = rules in SIBLINGS["duel"] and not has_open
        tallies: entries.Tallies | None = defaultdict(entries.Tally) if only_duels else None
        if others:
            connection.execute(update(rounds).where(dealt, outdated).values(rules=rules))
        for page in outdated_hands(connection, dealt & chosen, refuse, progress):
            entries.fitting(max(page.due["winnings"], default=0))
            page.write(bulk, DERIVED)
            if tallies is not None:
                _tally(connection, page, tallies)
        connection.execute(update(rounds).where(dealt, is_open).values(settled=true()))
        if tallies is None:
            entries.refresh(connection, open_rounds)
        else:
            entries.add(bulk, tallies)
    return open_rounds, before


def _runs(connection: Connection, chosen: ColumnElement[bool]) -> tuple[Run, ...]:
    own = rounds.c
    # The gap between an id and its row's number is the same throughout a run.
    gap = own.id - func.row_number().over(partition_by=(own.rules, own.settled), order_by=own.id)
    row = select(own.id, own.rules, own.settled, gap.label("gap")).where(chosen).subquery().c
    query = select(func.min(row.id), func.max(row.id), row.rules, row.settled)
    return tuple(
        map(Run._make, connection.execute(query.group_by(row.rules, row.settled, row.gap)))
    )


def put_back(
    connection: Connection, chosen: ColumnElement[bool], rules: str, is_settled: bool
) -> None:
    """Put rounds under their earlier rules, and open them again unless they were settled."""
    bulk = Bulk(connection)
    connection.execute(update(rounds).where(chosen).values(rules=rules))
    for page in outdated_hands(connection, chosen, lambda *_: None, unwatched):
        page.write(bulk, DERIVED)
    if not is_settled:
        theirs = hands.c.round_id.in_(select(rounds.c.id).where(chosen))
        connection.execute(update(hands).where(theirs).values(outcome=None, winnings=None))
        connection.execute(update(rounds).where(chosen).values(settled=false()))


def _tally(connection: Connection, page: OutdatedHands, tallies: entries.Tallies) -> None:
    """Count how the outdated hands of settled duels change their players' entries."""
    round_ids, player_ids = page.stored["round_id"], page.stored["player_id"]
    query = select(rounds.c.id, rounds.c.tournament_id, rounds.c.unit)
    homes = {
        row.id: row for row in connection.execute(query.where(rounds.c.id.in_(set(round_ids))))
    }
    for at, round_id in enumerate(round_ids):
        tally = tallies[homes[round_id].tournament_id, player_ids[at], homes[round_id].unit]
        for times, columns in ((-1, page.stored), (1, page.due)):
            tally.count(times, columns["outcome"][at], columns["winnings"][at])


def rank_again(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """Mend the rank keys of some deals, and open each round that would now be settled otherwise."""
    bulk = Bulk(connection)

    def reopen(round_id: int, _: str = "") -> None:
        bulk.update(rounds, ["settled"], [(False, round_id)])

    for page in outdated_hands(connection, chosen, reopen, unwatched):
        page.write(bulk, DERIVED[:2])
        for round_id in set(page.stored["round_id"]):
            reopen(round_id)


def _rules_replaced(connection: Connection, tournament: AnyRow, rules: str) -> list[str]:
    """Return the rules that these take the place of in a tournament, or refuse them."""
    its = rounds.c.tournament_id == tournament.id
    first = select(rounds.c.id).where(its).limit(1)
    kinds = [kind for kind in SIBLINGS if connection.scalar(first.where(rounds.c.kind == kind))]
    if not kinds:
        raise TrackerError(
            f"{tournament.name} has no duels or ladder. Its money is recorded, and stays as it is."
        )
    siblings = next((SIBLINGS[kind] for kind in kinds if rules in SIBLINGS[kind]), None)
    if siblings is None:
        fitting = " or ".join(name for kind in sorted(kinds) for name in SIBLINGS[kind])
        raise TrackerError(f"{tournament.name} can be settled under {fitting}, not {rules}.")
    return [name for name in siblings if name != rules]


def cite(connection: Connection, round_id: int) -> str:
    """Name a round as a user knows it, as in `Friday, round 3`."""
    query = select(tournaments.c.name, rounds.c.number).join(rounds).where(rounds.c.id == round_id)
    found = connection.execute(query).first()
    return f"{found.name}, round {found.number}" if found else f"the round with id {round_id}"


def outdated_hands(
    connection: Connection, chosen: ColumnElement[bool], on_fault: OnFault, progress: Progress
) -> Iterator[OutdatedHands]:
    """Yield the outdated hands of the `chosen` duels and ladders, a page at a time."""
    total = connection.scalar(select(func.count()).select_from(rounds).where(chosen)) or 0
    rankers = {name: Ranker(name) for each in SIBLINGS.values() for name in each}
    done = 0
    for kind, rules, ids in _alike(connection, chosen):
        if rules not in SIBLINGS[kind]:
            for round_id in ids:
                on_fault(round_id, f"a {kind} cannot be played under the rules {rules!r}")
        elif kind == "duel":
            yield from _duels(connection, ids, rankers[rules], on_fault)
        else:
            for at, round_id in enumerate(ids):
                for part, found in _ladder(connection, round_id, rankers[rules], on_fault):
                    progress(done + at + part, total)
                    yield found
        progress(done := done + len(ids), total)


def _alike(
    connection: Connection, chosen: ColumnElement[bool]
) -> Iterator[tuple[str, str, Sequence[int]]]:
    """Yield each run of rounds of one kind and rule set, with up to a page of their ids."""
    every = select(*rounds.c["id", "kind", "rules"]).where(chosen).order_by(rounds.c.id)
    page = first_page = every.limit(paging.PAGE)
    while start := connection.execute(page.limit(1)).first():
        # Nearly every page is one such run, and the database finds that out far sooner than we do.
        first, kind, rules = start
        own = page.subquery().c
        is_alike = (own.kind == kind) & (own.rules == rules)
        summary = select(func.max(own.id), func.count().filter(is_alike))
        last, alike = connection.execute(summary).one()
        if alike == last - first + 1:
            yield kind, rules, list(range(first, last + 1))
        else:
            for (kind, rules), rows in groupby(connection.execute(page).all(), lambda row: row[1:]):
                yield kind, rules, [row.id for row in rows]
        page = first_page.where(rounds.c.id > last)


def _duels(
    connection: Connection, ids: Sequence[int], rank: Ranker, on_fault: OnFault
) -> Iterator[OutdatedHands]:
    query = select(*hands.c["round_id", "player_id", *_DEALT, *DERIVED])
    query = query.where(among(hands.c.round_id, ids)).order_by(hands.c.round_id, hands.c.seat)
    stored = paging.by_column(connection, query)
    if faulty := _not_duels(ids, stored, on_fault) or _unreadable(stored, rank, on_fault):
        if sound := [each for each in ids if each not in faulty]:
            yield from _duels(connection, sound, rank, on_fault)
        return
    categories, keys = rank(stored["cards"])
    yield _differing(stored, categories, keys, *settle_duels(keys, stored["stake"][::2]))


def _not_duels(ids: Sequence[int], stored: Columns, on_fault: OnFault) -> set[int]:
    """Find the rounds that do not have two hands, of two players, for one stake."""
    round_ids, players, stakes = (stored[name] for name in ("round_id", "player_id", "stake"))
    if not round_ids[::2] == round_ids[1::2] == list(ids):
        sizes = Counter(round_ids)
        causes = {i: f"a duel has two hands, and this has {sizes[i]}" for i in ids if sizes[i] != 2}
    else:
        alone = compress(ids, map(eq, players[::2], players[1::2]))
        uneven = compress(ids, map(ne, stakes[::2], stakes[1::2]))
        causes = dict.fromkeys(uneven, "the two stakes of a duel differ")
        causes |= dict.fromkeys(alone, "one player holds both hands of a duel")
    for round_id, cause in causes.items():
        on_fault(round_id, cause)
    return set(causes)


def _ladder(
    connection: Connection, round_id: int, rank: Ranker, on_fault: OnFault
) -> Iterator[tuple[float, OutdatedHands]]:
    """Yield a ladder's outdated hands in pages, each with the share of it that is done."""
    from tracker.rules.ladder import Ladder

    # A damaged hand leaves every rung unknown. The second reading says which it is.
    ladder, done, is_whole = Ladder(), 0, True
    for cards in paging.ladder_cards(connection, round_id):
        if not cards or not rank.are_hands(cards):
            is_whole = False
            break
        ladder.count(rank(cards)[1])
    for stored in paging.ladder_hands(connection, round_id, (*_DEALT, *DERIVED)):
        stored["round_id"] = [round_id] * len(stored["seat"])
        if _unreadable(stored, rank, on_fault):
            return
        if is_whole:
            categories, keys = rank(stored["cards"])
            done += len(keys)
            due = ladder.settle(keys, stored["stake"])
            yield done / ladder.top, _differing(stored, categories, keys, *due)


def _unreadable(stored: Columns, rank: Ranker, on_fault: OnFault) -> set[int]:
    """Find the rounds in which a hand's cards or stake are not as an import stores them."""
    faulty: set[int] = set()
    is_hand = rank.is_hand
    is_typed = set(map(type, stored["cards"])) == {str} and set(map(type, stored["stake"])) == {int}
    if is_typed and min(stored["stake"]) >= 0 and rank.are_hands(stored["cards"]):
        return faulty
    held = (stored[name] for name in ("round_id", "seat", "cards", "stake"))
    for round_id, seat, cards, stake in zip(*held, strict=True):
        if not isinstance(cards, str) or not is_hand(cards):
            on_fault(round_id, f"seat {seat} holds {cards!r}, which is not a hand")
        elif not isinstance(stake, int) or stake < 0:
            on_fault(round_id, f"seat {seat} has the stake {stake!r}")
        else:
            continue
        faulty.add(round_id)
    return faulty


def _differing(stored: Columns, *derived: Sequence[Any]) -> OutdatedHands:
    due: Columns = dict(zip(DERIVED, map(list, derived), strict=True))
    unequal = [name for name in DERIVED if stored[name] != due[name]]
    is_wrong = [False] * len(due["rank_key"]) if unequal else []
    for name in unequal:
        _mark_unequal(is_wrong, stored[name], due[name])

    def picked(columns: Columns) -> Columns:
        return {name: list(compress(column, is_wrong)) for name, column in columns.items()}

    return OutdatedHands(picked(stored), picked(due))


def _mark_unequal(marks: list[bool], one: Sequence[Any], other: Sequence[Any]) -> None:
    """Mark where two columns differ. Few values do, so whole stretches are compared first."""
    for start in range(0, len(one), _STRETCH):
        part = slice(start, start + _STRETCH)
        if not all(marks[part]) and one[part] != other[part]:
            marks[part] = map(or_, marks[part], map(ne, one[part], other[part]))
