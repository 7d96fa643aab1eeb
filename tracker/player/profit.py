"""What one player won or lost, with cash games and tournaments apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Unpack

from tracker import money
from tracker.answer import Answer
from tracker.deals.expected import FEW_ALL_INS, WaitForExpected
from tracker.deals.totals import by_name, money_first
from tracker.messages import Command, Message
from tracker.names import counted, some
from tracker.operation import Option, query
from tracker.player import cash
from tracker.player.cash import Stint
from tracker.player.finishes import Outing, outings
from tracker.player.sessions import Signed, own_scope
from tracker.render.table import Column, amount
from tracker.selection.filters import HandFilters
from tracker.selection.rooms import stakes_label
from tracker.selection.scope import Scope
from tracker.transaction import Transaction

By = Literal["month", "room", "stakes", "game", "buy-in", "name"]


class Profit(NamedTuple):
    """A player's cash games or tournaments in one unit, or those of one group of them."""

    # The month, room or whatever else they were split by.
    group: str | None
    kind: str
    # Hands, or tournaments.
    count: int  # type: ignore[assignment]
    paid: Annotated[Decimal | None, Column(spare=4)] = None
    winnings: Signed = None
    expected: Annotated[Signed, Column(signed=True, spare=5)] = None
    # Winnings in percent of what was paid, and the percentage of finishes in the money.
    roi: Signed = None
    itm: Annotated[Decimal | None, Column(spare=2)] = None
    bb_per_100: Annotated[Signed, Column(signed=True, spare=6)] = None
    hours: Annotated[Decimal | None, Column(spare=1)] = None
    per_hour: Annotated[Signed, Column(signed=True, spare=3)] = None
    unit: str | None = None
    # How many of the tournaments are in `count`, but in no amount, as their money is unknown.
    unknown: Annotated[int, Column(spare=0)] = 0


class _Split(NamedTuple):
    """How hands and results are grouped. A key sorts its group; None is for all that have none."""

    of_stint: Callable[[Stint], Any] = lambda _: None
    of_outing: Callable[[Outing], Any] = lambda _: None
    label: Callable[[Any], str | None] = str


def _month(day: Any) -> tuple[int, int] | None:
    return (day.year, day.month) if day else None


def _stakes(stint: Stint) -> tuple[int, int, int] | None:
    high = stint.high_stake or stint.big_blind
    return (high, stint.low_stake or 0, stint.by_bets) if high else None


_SPLITS: dict[By | None, _Split] = {
    None: _Split(),
    "month": _Split(
        lambda stint: _month(stint.first_time or stint.date),
        lambda outing: _month(outing.date),
        lambda key: "{:04}-{:02}".format(*key),
    ),
    "room": _Split(lambda stint: stint.room, lambda outing: outing.room),
    "stakes": _Split(_stakes, label=lambda key: stakes_label(*key)),
    "game": _Split(lambda stint: stint.game, lambda outing: outing.game),
    "buy-in": _Split(
        of_outing=lambda outing: outing.buy_in if outing.is_tournament else None,
        label=lambda key: str(money.decimal(key)),
    ),
    "name": _Split(of_outing=lambda outing: outing.name if outing.is_tournament else None),
}


@query
def profit(
    tx: Transaction,
    *,
    by: Annotated[By | None, Option("Split the results.")] = None,
    expected: WaitForExpected = False,
    **filters: Unpack[HandFilters],
) -> Answer[Profit]:
    """Show what you won, in cash games and in tournaments.

    The count is of hands, or of tournaments. A tournament counts by its buy-in and prize, never by
    its chips. Name a player to see theirs.

    Example:
      tracker profit
      tracker profit Ada --by month
    """
    scope = own_scope(tx, filters)
    played = cash.cash_stints(scope, None if expected else FEW_ALL_INS)
    finished = outings(scope)
    # A tournament whose money is unknown has no unit, so a filter leaves only its note.
    rows = [row for row in profits(played, finished, by) if scope.unit in (None, row.unit)]
    return Answer(
        Profit,
        rows,
        [*cautions(scope, finished), *cash.pending_note(played)],
        f"No cash games or tournaments of {scope.player} are stored, or match the filters.",
        hidden=_empty_fields(rows),
    )


def _empty_fields(rows: Sequence[Profit]) -> list[str]:
    """Name the fields that say nothing in any row."""
    empty = [name for name in Profit._fields if all(getattr(row, name) is None for row in rows)]
    return empty if any(row.unknown for row in rows) else [*empty, "unknown"]


def profits(played: Sequence[Stint], finished: Sequence[Outing], by: By | None) -> list[Profit]:
    """Add hands and results up: by group, then cash before tournaments, then by unit."""
    split = _SPLITS[by]
    played, finished = _with_ledgers(played, finished)
    groups: dict[Any, tuple[list[Stint], list[Outing]]] = defaultdict(lambda: ([], []))
    for stint in played:
        groups[split.of_stint(stint)][0].append(stint)
    for outing in finished:
        groups[split.of_outing(outing)][1].append(outing)
    rows: list[Profit] = []
    for key in sorted(groups, key=_in_order):
        stints, results = groups[key]
        label = None if key is None else split.label(key)
        rows += _cash(label, stints, [each for each in results if not each.is_tournament])
        by_unit = _by_unit(each for each in results if each.is_tournament)
        rows += (_tournaments(label, unit, by_unit[unit]) for unit in _units(by_unit))
    return rows


def _in_order(key: Any) -> tuple[bool, Any]:
    return key is None, by_name(key) if isinstance(key, str) else key


def _by_unit(items: Iterable[Any]) -> dict[Any, list[Any]]:
    found = defaultdict(list)
    for item in items:
        found[item.unit].append(item)
    return found


def _units(units: Iterable[str | None]) -> list[str | None]:
    return sorted(units, key=lambda unit: (unit is None, money_first(unit or "")))


def _with_ledgers(
    played: Sequence[Stint], finished: Sequence[Outing]
) -> tuple[list[Stint], list[Outing]]:
    """Count once the money that both a game's hands and its ledger hold, as the ledger has it.

    The ledger then adds only what its hands do not explain.
    """
    ledgers = {each.night_id: each for each in finished if each.winnings is not None}
    stints = []
    in_hands: Counter[int | None] = Counter()
    for stint in played:
        if ledger := stint.ledger_id and ledgers.get(stint.ledger_id):
            if ledger.is_tournament:
                continue
            if ledger.unit != stint.unit:
                # Its chips stand for the ledger's money, at a rate that no file gives.
                stint = stint._replace(unit=str(ledger.unit), winnings=0, big_blind=None, due=0)
            in_hands[stint.ledger_id] += stint.winnings
        stints.append(stint)
    results = []
    for each in finished:
        if each.night_id not in in_hands:
            results.append(each)
        elif rest := (each.winnings or 0) - in_hands[each.night_id]:
            results.append(each._replace(winnings=rest))
    return stints, results


def _cash(group: str | None, played: Sequence[Stint], games: Sequence[Outing]) -> Iterator[Profit]:
    seconds: Counter[str | None] = Counter()
    for session in cash.in_sessions(played):
        start, end = cash.span(session)
        seconds[session[0].unit] += int((end - start).total_seconds())
    stints_by_unit, games_by_unit = _by_unit(played), _by_unit(games)
    for unit in _units({*stints_by_unit, *games_by_unit}):
        stints, nets = stints_by_unit[unit], [game.winnings for game in games_by_unit[unit]]
        amounts = [*(each.winnings for each in stints), *(net for net in nets if net is not None)]
        timed, due = [each.winnings for each in stints if each.first_time], cash.due(stints)
        yield Profit(
            group=group,
            kind="cash",
            count=sum(each.hands for each in stints),
            winnings=amount(sum(amounts) if amounts else None),
            expected=amount(sum(amounts) + due if stints and due is not None else None),
            bb_per_100=_bb_per_100(stints),
            hours=cash.rate(seconds[unit], 3600) if timed else None,
            per_hour=cash.per_hour(sum(timed), seconds[unit]),
            unit=unit,
        )


def _bb_per_100(played: Sequence[Stint]) -> Decimal | None:
    won: Counter[int] = Counter()
    count = 0
    for stint in played:
        if stint.big_blind:
            won[stint.big_blind] += stint.winnings
            count += stint.hands
    return cash.rate(sum(Decimal(100 * net) / blind for blind, net in won.items()), count)


def _tournaments(group: str | None, unit: str | None, own: Sequence[Outing]) -> Profit:
    nets = [each.winnings for each in own if each.winnings is not None]
    priced = [(each.paid, each.winnings or 0) for each in own if each.paid is not None]
    paid = sum(price for price, _ in priced)
    cashes = [each.is_in_the_money for each in own if each.is_in_the_money is not None]
    return Profit(
        group=group,
        kind="tournament",
        count=sum(not each.is_award for each in own),
        paid=amount(paid if priced else None),
        winnings=amount(sum(nets) if nets else None),
        roi=cash.rate(100 * sum(net for _, net in priced), paid),
        itm=cash.rate(100 * sum(cashes), len(cashes)),
        unit=unit,
        unknown=len(own) - len(nets),
    )


def cautions(scope: Scope, finished: Sequence[Outing]) -> list[str]:
    """Say which money the figures lack."""
    notes: list[str] = []
    for noun, is_tournament in (("tournament", True), ("cash game", False)):
        own = [each for each in finished if each.is_tournament == is_tournament]
        if unknown := [each for each in own if each.winnings is None]:
            notes.append(_unknown_note(noun, unknown))
    if count := sum(each.incomplete for each in finished):
        lacking = f"The files may not give every rebuy or bounty of {counted(count, 'tournament')}."
        notes.append(Message(lacking, " ", Command("results", player=scope.player), " marks them."))
    if count := sum(each.hides_bounties for each in finished):
        notes.append(
            f"itm leaves out {counted(count, 'tournament')} where bounties cannot be told from"
            " the prize."
        )
    if any(not each.is_tournament for each in finished):
        notes.append("Cash winnings include ledgers and cash nights, which add no hands or hours.")
    if scope.selection.game is not None:
        notes.append("Only hands tell the game, so what has none is left out.")
    return notes


def _unknown_note(noun: str, unknown: Sequence[Outing]) -> str:
    which = some(list(dict.fromkeys(each.name for each in unknown)), 3)
    note = f"The money of {counted(len(unknown), noun)} is unknown, and is in no amount: {which}."
    parts = {unit: sum(e.known_part for e in own) for unit, own in _by_unit(unknown).items()}
    if known := [money.shown(part, unit) for unit, part in parts.items() if part]:
        note += f" The buy-ins and prizes that are given come to {' and '.join(known)}."
    if any(each.night_id is None for each in unknown):
        note += " Hands alone tell no buy-in or prize."
    return note
