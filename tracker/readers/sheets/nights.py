"""Finishes to nights: each player's money, and whether the night adds up."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from tracker import limits, money, names
from tracker.errors import TrackerError, quoted
from tracker.names import some
from tracker.readers.records import Bad, Event, Night, Note, Result
from tracker.readers.sheets import cells
from tracker.readers.sheets.events import without_season
from tracker.readers.sheets.finishes import Finish
from tracker.readers.sheets.table import Table

_TOLD_ONE_BY_ONE = 5

_fold = lru_cache(maxsize=1 << 12)(names.fold)


def build(
    table: Table, games: Sequence[list[Finish]], spoilt: Container[str]
) -> Iterator[Night | Bad | Note]:
    """The nights' records, with their bad rows and what is odd about them.

    `spoilt` has the keys of the nights that have already lost a row to a bad cell.
    """
    # Beside tournaments, a cash game's places only order its nets.
    has_tournaments = not all(cells.is_cash(finishes[0].type) for finishes in games)
    odd: dict[str, list[Finish]] = defaultdict(list)
    for finishes in games:
        for item in _night(table, finishes, finishes[0].event.key in spoilt):
            if isinstance(item, str):
                odd[item].append(finishes[0])
            elif isinstance(item, Night) and has_tournaments and cells.is_cash(finishes[0].type):
                yield item._replace(scored=any(r.points is not None for r in item.results))
            else:
                yield item
    # A club that keeps back a little every night is told so once.
    for remark, firsts in odd.items():
        if len(firsts) > _TOLD_ONE_BY_ONE:
            which = some((_label(first.event) for first in firsts), _TOLD_ONE_BY_ONE)
            yield Note(firsts[0].line, f"on each of {len(firsts):,} nights ({which}): {remark}")
        else:
            yield from (Note(first.line, f"{_label(first.event)}: {remark}") for first in firsts)


def agreement(finishes: list[Finish]) -> int:
    """1 if a night adds up, less 1 for each row that contradicts its net."""
    found = list(_results(finishes, None))
    results = [each for each in found if isinstance(each, Result)]
    is_whole = not any(result.incomplete or result.winnings is None for result in results)
    adds_up = is_whole and not _unexplained(results, finishes[0].house)
    return adds_up - (len(found) - len(results))


def _unexplained(results: Sequence[Result], house: int | None) -> list[str]:
    """Up to a coin a player is rounding, as when three share 100."""
    gap = sum(result.winnings or 0 for result in results) + (house or 0)
    units = {result.unit for result in results}
    is_rounding = len(units) == 1 and abs(gap) <= len(results) * money.smallest_coin(*units)
    return [] if is_rounding else list(imbalances(results, house or 0))


def _results(finishes: list[Finish], entrants: int | None) -> Iterator[Result | Bad]:
    # Beside other players' prizes a blank is nothing won; where there are none, it is not known.
    has_prizes = any("prize" in finish.figures for finish in finishes)
    has_money = any(any(f.figures.values()) or "net" in f.figures for f in finishes)
    seen: dict[tuple[str, int], int] = {}
    for finish in finishes:
        try:
            if entrants:
                _check_entrants(finish, entrants)
            if finish.place:
                line = seen.setdefault((_fold(finish.player), finish.place), finish.line)
                if line != finish.line:
                    raise TrackerError(f"{quoted(finish.player)} has this place on line {line} too")
            yield _result(finish, has_prizes, has_money)
        except TrackerError as error:
            yield Bad(finish.line, str(error))


def _refuse_copies(found: list[Result | Bad], house: int | None) -> list[Result | Bad]:
    """Mark a row that repeats another as bad, if the night adds up only without it."""
    results = [each for each in found if isinstance(each, Result)]
    firsts: dict[Result, Result] = {}
    copies = {
        result: first.line
        for result in results
        if (first := firsts.setdefault(result._replace(line=0), result)) is not result
    }
    if not copies or not _unexplained(results, house) or _unexplained([*firsts.values()], house):
        return found
    cause = "this repeats line {}, and the night adds up only without it"
    return [
        Bad(each.line, cause.format(copies[each])) if each in copies else each for each in found
    ]


def _night(table: Table, finishes: list[Finish], is_spoilt: bool) -> Iterator[Night | Bad | str]:
    event, house = finishes[0].event, finishes[0].house
    entrants = next((finish.entrants for finish in finishes if finish.entrants), None)
    found = _refuse_copies(list(_results(finishes, entrants)), house)
    yield from (each for each in found if isinstance(each, Bad))
    if not (results := [each for each in found if isinstance(each, Result)]):
        return
    if len({result.unit for result in results if result.winnings is not None}) != 1:
        house = None
    players = Counter(_fold(result.player) for result in results)
    remarks = [*_repeats(results, players), *_places(results, entrants)]
    if entrants and entrants < len(players):
        remarks.append(f"{len(players)} players are listed, so {entrants} entrants was left out")
        entrants = None
    if not entrants or entrants <= len(results):
        remarks += _unexplained(results, house)
    remarks += _gaps(table, results)
    # What is odd about the rest of a night says nothing of the whole.
    is_part = is_spoilt or len(results) < len(found)
    yield from [*_repeats(results, players), "some of its rows are bad"] if is_part else remarks
    yield Night(
        line=finishes[0].line,
        event=event,
        key=event.key,
        results=tuple(results),
        entrants=entrants,
        buy_in=_buy_in(finishes),
        house=house,
        former_keys=tuple({without_season(event.key)} - {event.key}),
    )


def _label(event: Event) -> str:
    date = event.date.isoformat() if event.date else event.name
    return event.name if date in event.name else f"{event.name} ({date})"


def _check_entrants(finish: Finish, entrants: int) -> None:
    if finish.entrants and finish.entrants != entrants:
        raise TrackerError(f"{finish.entrants} entrants, but a row above says {entrants}")
    if finish.place and finish.place > entrants:
        raise TrackerError(f"place {finish.place} is beyond the {entrants} entrants")


def _result(finish: Finish, has_prizes: bool, has_money: bool) -> Result:
    get = finish.figures.get
    net, prize, buy_in = get("net"), get("prize"), get("buy-in")
    more = get("rebuys", 0) + get("add-ons", 0) + get("re-entries", 0) + finish.fee
    paid = get("paid", None if buy_in is None else buy_in + more)
    if prize is None and net is None and has_prizes:
        prize = 0
    if bounties := get("bounties"):
        prize = (prize or 0) + bounties if net is None or prize is not None else None
    incomplete = False
    if net is None and (has_money or (paid, prize) == (0, 0)):
        incomplete = paid is None or prize is None
        if paid is None and more:
            paid = more
        if paid is not None or prize is not None:
            net = (prize or 0) - (paid or 0)
    elif net is not None and paid is not None:
        if prize is None and has_prizes:
            prize = max(net + paid, 0)
        if prize is not None and net != prize - paid:
            raise contradiction(net, prize, paid)
    if adjustment := get("adjustment"):
        net = (net or 0) + adjustment
        paid = None if paid is None else paid - min(adjustment, 0)
        prize = None if prize is None else prize + max(adjustment, 0)
    for amount in (paid, prize):
        if amount and amount > limits.AMOUNT * 100:
            raise TrackerError(f"an amount is over the limit of {limits.AMOUNT:,}")
    return Result(
        finish.line,
        finish.player,
        finish.unit,
        finish.place,
        paid,
        prize,
        net,
        finish.knockouts,
        finish.points,
        incomplete,
        finish.bonus,
    )


def contradiction(net: int, prize: int, paid: int) -> TrackerError:
    said, out, put_in, left = (
        money.shown(n, money.MONEY) for n in (net, prize, paid, prize - paid)
    )
    return TrackerError(f"the net is {said}, but {out} out less {put_in} in is {left}")


def imbalances(results: Iterable[Result], fees: int = 0) -> Iterator[str]:
    """For each unit whose winnings do not come to zero, the difference in words."""
    by_unit: dict[str, int] = defaultdict(int)
    for result in results:
        if result.incomplete:
            return
        by_unit[result.unit] += result.winnings or 0
    for unit, total in by_unit.items():
        if gap := total + fees:
            amount, way = money.shown(abs(gap), unit), "more" if gap > 0 else "less"
            yield f"the money does not add up: {amount} {way} was paid out than was paid in"


def _gaps(table: Table, results: Sequence[Result]) -> Iterator[str]:
    """Blanks in a column of money that the sheet does have."""
    lacking = [result for result in results if result.incomplete]
    if lacking and "prize" in table.headers and all(result.prize is None for result in results):
        yield "no prizes are given, so its winnings are incomplete"
    elif lacking and table.has_nets:
        who = some(quoted(result.player) for result in lacking)
        yield f"money is left blank for {who}, so its winnings are incomplete"


def _repeats(results: Sequence[Result], players: Counter[str]) -> Iterator[str]:
    if len(players) < len(results):
        twice = {_fold(r.player): r.player for r in results[::-1]}
        who = some(quoted(twice[player]) for player, rows in players.items() if rows > 1)
        yield f"more than one row for {who}; each counts, as a re-entry does"


def _places(results: Sequence[Result], entrants: int | None) -> Iterator[str]:
    places = sorted(result.place for result in results if result.place)
    if places and not entrants and places[-1] > len(results):
        yield f"there is a place {places[-1]} but {names.counted(len(results), 'row')}"
    if places and places[0] != 1 and len(places) < len(results):
        yield "nobody has first place"
    # Two who share second place leave out third.
    crowded = [b for n, (a, b) in enumerate(pairwise(places), 2) if a != b and b < n]
    if crowded:
        yield f"place {crowded[0]} follows a tie that already covers it; the places were kept"


def _buy_in(finishes: Sequence[Finish]) -> int | None:
    prices = Counter(price for finish in finishes if (price := finish.figures.get("buy-in")))
    if len(prices) < 2:
        return next(iter(prices), None)
    if not any(finish.place for finish in finishes):
        # In a cash game each player buys in for what they like.
        return None
    least = min(prices)
    return least if all(price % least == 0 for price in prices) else prices.most_common(1)[0][0]
