"""Which finishes are one night's. A date may have several games, and a cash game on the side."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from tracker import names
from tracker.errors import quoted
from tracker.readers.sheets import cells, titles
from tracker.readers.sheets.events import in_season, night_event, without_season
from tracker.readers.sheets.finishes import Finish, by_night
from tracker.readers.sheets.table import Table

_LONGEST_PAUSE = dt.timedelta(hours=8)


def grouped(table: Table, finishes: list[Finish], *, by_type: bool) -> list[list[Finish]]:
    """The finishes of each night: by date, and else in the order that they first appear.

    `by_type` is for a column of types that the user named: each of its values is a game.
    """
    _join_past_midnight(table, finishes)
    nights = [game for night in by_night(finishes) for game in _games(table, night)]
    if "type" in table.headers:
        nights = [game for night in nights for game in _types(table, night, by_type)]
    nights.sort(key=lambda night: night[0].event.date or dt.date.max)
    for first, *others in nights if "buy-in" in table.headers and not table.is_itemised else ():
        price = first.figures.get("buy-in")
        if price and others and not any("buy-in" in other.figures for other in others):
            note = "a buy-in on a night's first row alone was taken as everyone's"
            table.remark(first.line, note)
            has_fee = "fee" in first.figures and not any("fee" in o.figures for o in others)
            for other in others:
                other.figures |= {f: first.figures[f] for f in ("buy-in", "fee")[: 1 + has_fee]}
    return nights


def _join_past_midnight(table: Table, finishes: list[Finish]) -> None:
    """Give the evening before the rows after midnight, if the money adds up only with them."""
    timed = sorted((f for f in finishes if f.moment), key=lambda f: f.moment or dt.datetime.min)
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
                table.remark(finish.line, "after midnight, so taken as part of the evening before")


def _is_one_game(evening: list[Finish], morning: list[Finish]) -> bool:
    events = evening[0].event, morning[0].event
    is_alike = events[0].name == events[1].name or all(e.name == str(e.date) for e in events)
    gap = sum(finish.net for finish in morning)
    return is_alike and gap != 0 and abs(gap + sum(f.net for f in evening)) <= len(evening)


def _games(table: Table, night: list[Finish]) -> list[list[Finish]]:
    """Splits a night whose places run from 1 more than once."""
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
        _set_apart(table, game, partial(titles.nth_game, number=number), why)
    return games


def _types(table: Table, night: list[Finish], by_type: bool) -> list[list[Finish]]:
    """Splits off a cash game, and games of other types that each stand by themselves."""
    # A type may stand on the first row of its game alone.
    if not any(above.type and finish.type for above, finish in pairwise(night)):
        for above, finish in pairwise(night):
            finish.type = finish.type or above.type
    typed = defaultdict(list)
    for finish in night:
        typed[names.fold(finish.type)].append(finish)
    cash = [game for game in typed.values() if cells.is_cash(game[0].type)]
    games = [game for game in typed.values() if not cells.is_cash(game[0].type)]
    if not (by_type or (any(f.place for f in night) and all(map(_is_whole, games)))):
        games = [[finish for finish in night if not cells.is_cash(finish.type)]]
    games += cash
    for game in games[1:]:
        why = f"{quoted(game[0].event.name)} has games of more than one type"
        _set_apart(table, game, partial(_of_type, type=game[0].type[:40] or "Other"), why)
    return games


def _is_whole(game: list[Finish]) -> bool:
    """Whether rows have a winner, or have no places and money that adds up."""
    places, nets = {f.place for f in game}, [f.net for f in game]
    return len(game) > 1 and (1 in places or (places == {None} and any(nets) and not sum(nets)))


def _of_type(event: str, type: str) -> str:
    return f"{event[:150]} ({type})" if event else type


def _set_apart(table: Table, game: list[Finish], named: Callable[[str], str], why: str) -> None:
    """Makes some of a night's finishes a night of their own."""
    event = game[0].event
    is_second = without_season(event.key) != event.key
    name = event.name.removesuffix(f" ({event.season})") if is_second else event.name
    name = "" if event.date and name == event.date.isoformat() else name
    own = night_event(named(name[:180]), event.date, event.season)
    own = in_season(own) if is_second else own
    table.note(f"{why}; taken as {quoted(own.name)}", game[0].line)
    for finish in game:
        finish.event = own


def _is_in_order(game: list[Finish]) -> bool:
    places = [finish.place for finish in game if finish.place]
    return len(places) > 1 and places[0] == 1 and places == sorted(places)
