"""Group finishes into nights, and build each night's record with what is odd about it.

A date may have several games, and a cash game on the side.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from tracker import limits, money, names
from tracker.errors import TrackerError, quoted
from tracker.names import some
from tracker.readers.events import folded, in_season, night_event, without_season
from tracker.readers.records import Bad, Event, Night, NightResult, imbalances
from tracker.readers.sheets import cells, dates
from tracker.readers.sheets.sheet import Sheet, SheetFinish, SheetTable, by_night

_LONGEST_PAUSE = dt.timedelta(hours=8)

_MOST_NIGHTS_NAMED = 5


def join_past_midnight(sheet: Sheet) -> None:
    """Move the rows after midnight to the evening before, if only then its money adds up."""
    timed = sorted(
        (f for f in sheet.finishes if f.moment), key=lambda f: f.moment or dt.datetime.min
    )
    sittings = [timed[:1]]
    for above, finish in pairwise(timed):
        if finish.moment and above.moment and finish.moment - above.moment > _LONGEST_PAUSE:
            sittings.append([])
        sittings[-1].append(finish)
    for sitting in sittings:
        days = by_night(sitting)
        if len(days) == 2 and _is_one_game(*days):
            for finish in days[1]:
                finish.event = days[0][0].event
                note = "after midnight, so taken as part of the evening before"
                sheet.table.remark(finish.line, note)


def _is_one_game(evening: list[SheetFinish], morning: list[SheetFinish]) -> bool:
    events = evening[0].event, morning[0].event
    is_alike = events[0].name == events[1].name or all(e.name == str(e.date) for e in events)
    gap = sum(finish.net for finish in morning)
    return is_alike and gap != 0 and abs(gap + sum(f.net for f in evening)) <= len(evening)


def group_finishes(sheet: Sheet) -> None:
    """Group the finishes into nights, ordered by date and else as they first appear."""
    table = sheet.table
    nights = [game for night in by_night(sheet.finishes) for game in _split_by_places(table, night)]
    if "type" in table.headers:
        # Each value of a column of types that the user named is a game.
        by_type = bool(sheet.chosen.get("type"))
        nights = [game for night in nights for game in _split_by_type(table, night, by_type)]
    sheet.nights = sorted(nights, key=lambda night: night[0].event.date or dt.date.max)
    sheet.finishes = [finish for night in sheet.nights for finish in night]


def _split_by_places(table: SheetTable, night: list[SheetFinish]) -> list[list[SheetFinish]]:
    """Split a night whose places run from 1 more than once."""
    starts = [0] + [
        index
        for index, (above, finish) in enumerate(pairwise(night), 1)
        if above.place != 1 and finish.place == 1
    ]
    games = [night[start:end] for start, end in pairwise([*starts, len(night)])]
    if len(games) == 1 or not all(map(_is_in_order, games)):
        return [night]
    for number, game in enumerate(games[1:], 2):
        why = f"the places of {quoted(night[0].event.name)} start again"
        _set_apart(table, game, partial(dates.nth_game, number=number), why)
    return games


def _split_by_type(
    table: SheetTable, night: list[SheetFinish], by_type: bool
) -> list[list[SheetFinish]]:
    """Split off a cash game, and games of other types that each stand by themselves."""
    typed = _group_by_type(night)
    cash = [game for game in typed if cells.is_cash(game[0].type)]
    games = [game for game in typed if not cells.is_cash(game[0].type)]
    if not (by_type or (any(f.place for f in night) and all(map(_stands_alone, games)))):
        games = [[finish for finish in night if not cells.is_cash(finish.type)]]
    games += cash
    for game in games[1:]:
        why = f"{quoted(game[0].event.name)} has games of more than one type"
        _set_apart(table, game, partial(_name_with_type, type=game[0].type[:40] or "Other"), why)
    return games


def _group_by_type(night: list[SheetFinish]) -> list[list[SheetFinish]]:
    # A type may stand on the first row of its game alone.
    if not any(above.type and finish.type for above, finish in pairwise(night)):
        for above, finish in pairwise(night):
            finish.type = finish.type or above.type
    typed = defaultdict(list)
    for finish in night:
        typed[names.fold(finish.type)].append(finish)
    return list(typed.values())


def _stands_alone(game: list[SheetFinish]) -> bool:
    """Tell whether some rows have a winner, or have no places and money that adds up."""
    places, nets = {f.place for f in game}, [f.net for f in game]
    return len(game) > 1 and (1 in places or (places == {None} and any(nets) and not sum(nets)))


def _name_with_type(event: str, type: str) -> str:
    return f"{event[:150]} ({type})" if event else type


def _set_apart(
    table: SheetTable, game: list[SheetFinish], named: Callable[[str], str], why: str
) -> None:
    """Make some of a night's finishes a night of their own."""
    event = game[0].event
    is_second = without_season(event.key) != event.key
    name = event.name.removesuffix(f" ({event.season})") if is_second else event.name
    name = "" if event.date and name == event.date.isoformat() else name
    own = night_event(named(name[:180]), event.date, event.season)
    own = in_season(own) if is_second else own
    table.note(f"{why}; taken as {quoted(own.name)}", game[0].line)
    for finish in game:
        finish.event = own


def _is_in_order(game: list[SheetFinish]) -> bool:
    places = [finish.place for finish in game if finish.place]
    return len(places) > 1 and places[0] == 1 and places == sorted(places)


def build_records(sheet: Sheet) -> None:
    """Build each night's record, and report its bad rows and what is odd about it."""
    table = sheet.table
    has_tournaments = not all(cells.is_cash(night[0].type) for night in sheet.nights)
    odd: dict[str, list[SheetFinish]] = defaultdict(list)
    for night in sheet.nights:
        for item in _build_night(table, night, night[0].event.key in sheet.spoilt):
            if isinstance(item, str):
                odd[item].append(night[0])
            elif isinstance(item, Bad):
                table.remarks.append(item)
            elif has_tournaments and cells.is_cash(night[0].type):
                # Beside tournaments, a cash game's places only order its nets.
                has_points = any(result.points is not None for result in item.results)
                sheet.records.append(item._replace(scored=has_points))
            else:
                sheet.records.append(item)
    for remark, firsts in odd.items():
        _note_nights(table, remark, firsts)
    if table.is_half:
        has, lacks = ("buy-ins", "prizes") if table.has_paid else ("prizes", "buy-ins")
        table.note(f"the sheet has {has} but no {lacks}, so its winnings are incomplete")


def _note_nights(table: SheetTable, remark: str, firsts: list[SheetFinish]) -> None:
    # A club that keeps back a little every night is told so once.
    if len(firsts) > _MOST_NIGHTS_NAMED:
        which = some((_label(first.event) for first in firsts), _MOST_NIGHTS_NAMED)
        table.note(f"on each of {len(firsts):,} nights ({which}): {remark}", firsts[0].line)
    else:
        for first in firsts:
            table.note(f"{_label(first.event)}: {remark}", first.line)


def agreement(finishes: list[SheetFinish]) -> int:
    """Score a night: 1 if it adds up, less 1 for each row that contradicts its net."""
    found = list(_build_results(finishes, None))
    results = [each for each in found if isinstance(each, NightResult)]
    is_whole = not any(result.incomplete or result.winnings is None for result in results)
    adds_up = is_whole and not _unexplained(results, finishes[0].house)
    return adds_up - (len(found) - len(results))


def _unexplained(results: Sequence[NightResult], house: int | None) -> list[str]:
    """Say by how much a night fails to add up, beyond rounding of a coin for each player."""
    gap = sum(result.winnings or 0 for result in results) + (house or 0)
    units = {result.unit for result in results}
    is_rounding = len(units) == 1 and abs(gap) <= len(results) * money.smallest_coin(*units)
    return [] if is_rounding else list(imbalances(results, house or 0))


def _build_results(
    finishes: list[SheetFinish], entrants: int | None
) -> Iterator[NightResult | Bad]:
    # Beside other players' prizes a blank is nothing won; where there are none, it is not known.
    has_prizes = any("prize" in finish.figures for finish in finishes)
    has_money = any(any(f.figures.values()) or "net" in f.figures for f in finishes)
    seen: dict[tuple[str, int], int] = {}
    for finish in finishes:
        try:
            if entrants:
                _check_entrants(finish, entrants)
            if finish.place:
                line = seen.setdefault((folded(finish.player), finish.place), finish.line)
                if line != finish.line:
                    raise TrackerError(f"{quoted(finish.player)} has this place on line {line} too")
            yield _build_result(finish, has_prizes, has_money)
        except TrackerError as error:
            yield Bad(finish.line, str(error))


def _refuse_copies(found: list[NightResult | Bad], house: int | None) -> list[NightResult | Bad]:
    """Mark a row that repeats another as bad, if the night adds up only without it."""
    results = [each for each in found if isinstance(each, NightResult)]
    firsts: dict[NightResult, NightResult] = {}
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


def _build_night(
    table: SheetTable, finishes: list[SheetFinish], is_spoilt: bool
) -> Iterator[Night | Bad | str]:
    """Yield a night's bad rows, a sentence for each thing that is odd, and its record."""
    event, house = finishes[0].event, finishes[0].house
    entrants = next((finish.entrants for finish in finishes if finish.entrants), None)
    found = _refuse_copies(list(_build_results(finishes, entrants)), house)
    yield from (each for each in found if isinstance(each, Bad))
    if not (results := [each for each in found if isinstance(each, NightResult)]):
        return
    if len({result.unit for result in results if result.winnings is not None}) != 1:
        house = None
    players = Counter(folded(result.player) for result in results)
    repeated = list(_repeated_players(results, players))
    remarks = [*repeated, *_odd_places(results, entrants)]
    if entrants and entrants < len(players):
        remarks.append(f"{len(players)} players are listed, so {entrants} entrants was left out")
        entrants = None
    if not entrants or entrants <= len(results):
        remarks += _unexplained(results, house)
    remarks += _blank_money(table, results)
    # What is odd about the rest of a night says nothing of the whole.
    is_part = is_spoilt or len(results) < len(found)
    yield from [*repeated, "some of its rows are bad"] if is_part else remarks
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


def _check_entrants(finish: SheetFinish, entrants: int) -> None:
    if finish.entrants and finish.entrants != entrants:
        raise TrackerError(f"{finish.entrants} entrants, but a row above says {entrants}")
    if finish.place and finish.place > entrants:
        raise TrackerError(f"place {finish.place} is beyond the {entrants} entrants")


def _build_result(finish: SheetFinish, has_prizes: bool, has_money: bool) -> NightResult:
    paid, prize, net, incomplete = _money(finish, has_prizes, has_money)
    if adjustment := finish.figures.get("adjustment"):
        net = (net or 0) + adjustment
        paid = None if paid is None else paid - min(adjustment, 0)
        prize = None if prize is None else prize + max(adjustment, 0)
    if max(paid or 0, prize or 0) > limits.AMOUNT * 100:
        raise TrackerError(f"an amount is over the limit of {limits.AMOUNT:,}")
    return NightResult(
        line=finish.line,
        player=finish.player,
        unit=finish.unit,
        place=finish.place,
        paid=paid,
        prize=prize,
        winnings=net,
        knockouts=finish.knockouts,
        points=finish.points,
        incomplete=incomplete,
        bonus=finish.bonus,
        bounties=finish.figures.get("bounties", None if finish.knockouts is None else 0),
    )


def _money(
    finish: SheetFinish, has_prizes: bool, has_money: bool
) -> tuple[int | None, int | None, int | None, bool]:
    """Return what was paid, the prize, the net, and whether a side of the money is unknown."""
    get = finish.figures.get
    net, buy_in, prize = get("net"), get("buy-in"), _prize(finish, has_prizes)
    more = get("rebuys", 0) + get("add-ons", 0) + get("re-entries", 0) + finish.fee
    paid = get("paid", None if buy_in is None else buy_in + more)
    if net is not None:
        return paid, _prize_beside_net(net, paid, prize, has_prizes), net, False
    if not has_money and (paid, prize) != (0, 0):
        return paid, prize, None, False
    incomplete = paid is None or prize is None
    if paid is None and more:
        paid = more
    if (paid, prize) != (None, None):
        net = (prize or 0) - (paid or 0)
    return paid, prize, net, incomplete


def _prize(finish: SheetFinish, has_prizes: bool) -> int | None:
    """Return the prize with its bounties, or None if it is unknown or left to the net."""
    prize, bounties = finish.figures.get("prize"), finish.figures.get("bounties", 0)
    if prize is not None:
        return prize + bounties
    return bounties if "net" not in finish.figures and (has_prizes or bounties) else None


def _prize_beside_net(
    net: int, paid: int | None, prize: int | None, has_prizes: bool
) -> int | None:
    """Fill in a blank prize from the net, and check that the row's three amounts agree."""
    if paid is None:
        return prize
    if prize is None and has_prizes:
        prize = max(net + paid, 0)
    if prize is not None and net != prize - paid:
        raise contradiction(net, prize, paid)
    return prize


def contradiction(net: int, prize: int, paid: int) -> TrackerError:
    said, out, put_in, left = (
        money.shown(n, money.MONEY) for n in (net, prize, paid, prize - paid)
    )
    return TrackerError(f"the net is {said}, but {out} out less {put_in} in is {left}")


def _blank_money(table: SheetTable, results: Sequence[NightResult]) -> Iterator[str]:
    """Say where a column of money that the sheet does have is left blank."""
    lacking = [result for result in results if result.incomplete]
    if lacking and "prize" in table.headers and all(result.prize is None for result in results):
        yield "no prizes are given, so its winnings are incomplete"
    elif lacking and table.has_nets:
        who = some(quoted(result.player) for result in lacking)
        yield f"money is left blank for {who}, so its winnings are incomplete"


def _repeated_players(results: Sequence[NightResult], players: Counter[str]) -> Iterator[str]:
    if len(players) < len(results):
        twice = {folded(r.player): r.player for r in results[::-1]}
        who = some(quoted(twice[player]) for player, rows in players.items() if rows > 1)
        yield f"more than one row for {who}; each counts, as a re-entry does"


def _odd_places(results: Sequence[NightResult], entrants: int | None) -> Iterator[str]:
    places = sorted(result.place for result in results if result.place)
    if places and not entrants and places[-1] > len(results):
        yield f"there is a place {places[-1]} but {names.counted(len(results), 'row')}"
    if places and places[0] != 1 and len(places) < len(results):
        yield "nobody has first place"
    # Two who share second place leave out third.
    crowded = [b for n, (a, b) in enumerate(pairwise(places), 2) if a != b and b < n]
    if crowded:
        yield f"place {crowded[0]} follows a tie that already covers it; the places were kept"


def _buy_in(finishes: Sequence[SheetFinish]) -> int | None:
    """Work out the price of one entry from what the players paid."""
    prices = Counter(price for finish in finishes if (price := finish.figures.get("buy-in")))
    if len(prices) < 2:
        return next(iter(prices), None)
    if not any(finish.place for finish in finishes):
        # In a cash game each player buys in for what they like.
        return None
    least = min(prices)
    return least if all(price % least == 0 for price in prices) else prices.most_common(1)[0][0]
