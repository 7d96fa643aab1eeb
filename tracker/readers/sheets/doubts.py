"""Guesses that would change who the players are, or what they won. Each refuses the sheet.

`--column ignore=NAME` says that the thing in doubt is no part of the results, and
`--column ignore=` that the sheet is to be taken as it was read.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import starmap

from tracker.errors import Unreadable, quoted
from tracker.names import some
from tracker.readers.records import Night
from tracker.readers.sheets import amounts, cells, columns, headers
from tracker.readers.sheets.bystanders import Rows
from tracker.readers.sheets.finishes import Finish
from tracker.readers.sheets.headers import option, words_of
from tracker.readers.sheets.table import Table

_MONEY = words_of("net profit loss won lost winnings earnings result pl pnl money payout")
_ACCOUNTS = words_of("spent spend income expenses deposit withdrawal winnings earnings")
_BOOKKEEPING = _MONEY | _ACCOUNTS
_BOOKKEEPING |= words_of(
    "total buy buyin buyins in ins cash out rebuy rebuys points prize prizes paid amount gain so"
    " balance hours hands played number num no of players games running cumulative average avg"
    " per pot pool size on table the bank check sum bonus available blind blinds big small far"
)
_NICKNAMES = {"cash money", "big money", "the bank", "big pot", "big cash", "no cash", "no money"}
_ADJUSTS = words_of("adjustment adjustments adj correction corrections side bet bets prop bonus")
_NO_MONEY = headers.ASIDES | words_of(
    "due owed owes rank points pts change move movement date id no seat table level blind blinds"
    " age hours minutes time"
)
_TRIED_NIGHTS = 300

OWN_RECORD = (
    "this seems to be one player's own record; give each result a row with Date, Player and Net,"
    " or choose other tabs with --tab"
)


def check_players(games: list[list[Finish]]) -> None:
    """Refuses a sheet in which a row or column of other figures has been taken for a player."""
    placed = {finish.player for game in games for finish in game if finish.place}
    own: dict[str, Rows] = defaultdict(list)
    for game in games:
        for finish in (each for each in game if each.player not in placed):
            own[finish.player].append((finish, game))
    doubts = {
        "is named like a header": list(filter(_is_header, own)),
        "is all that keeps the nights from adding up": [
            name for name, its in own.items() if len(its) > 1 and all(starmap(_is_spare, its))
        ],
        "takes money with no place or buy-in, as the house does (--column rake=NAME)": [
            name for name, its in own.items() if all(starmap(_only_takes, its))
        ],
    }
    for why, labels in ((why, labels) for why, labels in doubts.items() if labels):
        cause = (
            f"{quoted(labels[0])} would be a player, but {why}; leave it out with"
            f" {option('ignore', ','.join(labels[:20]))}, or keep it with --column ignore="
        )
        if len(labels) == len(own) + len(placed):
            cause = f"{some(map(quoted, labels))} would be the players, so {OWN_RECORD}"
        raise Unreadable(cause, own[labels[0]][0][0].line)


def _is_spare(finish: Finish, game: list[Finish]) -> bool:
    net = finish.figures.get("net", 0)
    return net > 0 and len(game) > 2 and net == sum(each.figures.get("net", 0) for each in game)


def _only_takes(finish: Finish, game: list[Finish]) -> bool:
    others = (each.place and each.paid for each in game if each is not finish)
    takes = finish.figures.get("prize") and not (finish.paid or finish.points)
    return bool(takes) and len(game) > 1 and all(others)


def _is_header(name: str) -> bool:
    found, words = headers.match(name), cells.words(name)
    if found and found.sure and headers.kind(found.field) in headers.MEASURES:
        # Ko, Kos, Cave and Rang are names too.
        return len(headers.squashed(name)) > 4 or cells.plain(name) in ("net", "p/l", "p&l", "pnl")
    known = _BOOKKEEPING if len(words) > 1 else _ACCOUNTS
    return bool(words) and set(words) <= known and " ".join(words) not in _NICKNAMES


def check_columns(table: Table, nights: Sequence[Night], cents: bool) -> None:
    """Refuses a sheet with an unused column that would change its games or its money."""
    nights = nights[:_TRIED_NIGHTS]
    for label, column in table.unused.items():
        texts = [[table.rows[r.line].cell(column) for r in night.results] for night in nights]
        mixed = [each for each in zip(nights, texts, strict=True) if _may_be_two(each[0])]
        if mixed and all(starmap(_parts_games, mixed)):
            found = f"seems to tell a night's games apart; take it with {option('type', label)}"
        elif not (found := _as_money(table, label, nights, texts, 1 if cents else 100)):
            continue
        leave = f"or leave it out with {option('ignore', label)}"
        raise Unreadable(f"{quoted(label)} is not used, but {found}, {leave}")


def _may_be_two(night: Night) -> bool:
    """Two who share first place leave out second, and a player with no place wins nothing."""
    places = [result.place for result in night.results]
    won = any(result.prize and not result.place for result in night.results)
    return (places.count(1) > 1 and places.count(2) > 1) or (won and 1 in places)


def _parts_games(night: Night, texts: list[str]) -> bool:
    """Whether the rows with each text have a first and a second, or no places and no money over."""
    games = defaultdict(list)
    for result, text in zip(night.results, texts, strict=True):
        games[text].append(result)
    ranked = [[r.place for r in game] for game in games.values() if any(r.place for r in game)]
    cash = ([r.winnings or 0 for r in g] for g in games.values() if not any(r.place for r in g))
    are_whole = all(places.count(1) == 1 and 2 in places for places in ranked)
    return len(games) > 1 and are_whole and all(any(nets) and not sum(nets) for nets in cash)


def _as_money(
    table: Table, label: str, nights: Sequence[Night], texts: list[list[str]], scale: int
) -> str:
    """What money a column seems to hold, and the options that would take it so."""
    words = set(cells.words(re.sub("(?<=[a-z])(?=[A-Z])", " ", label)))
    filled = [text for night in texts for text in night if not cells.is_blank(text)]
    if words & _NO_MONEY or "%" in label or set(filled) <= {"0", "1"}:
        return ""
    figures = ([amounts.worth(text) * scale for text in night] for night in texts)
    touched = [(night, own) for night, own in zip(nights, figures, strict=True) if any(own)]
    if not touched or not columns.mostly(amounts.figure, filled):
        return ""

    def usually(test: Callable[[int, list[Decimal]], object]) -> bool:
        return sum(bool(test(_gap(night), own)) for night, own in touched) * 2 > len(touched)

    def taken(what: str, field: str, header: str = label) -> str:
        return f"looks like {what}; take it with {option(field, header)}"

    paid = next((field for field in ("paid", "buy-in") if field in table.headers), None)
    is_signed = usually(lambda _, own: min(own) < 0 < max(own))
    if is_signed and usually(lambda gap, own: not sum(own) and (gap or not table.has_nets)):
        is_net = words & _MONEY or usually(lambda gap, _: gap)
        if is_net and not words & _ADJUSTS:
            return taken("the net", "net")
    if not table.has_nets:
        is_money = words & _MONEY or any(map(amounts.sign_of, filled))
        # A column that may be a running total is the net only if the nights add up with it.
        if is_signed:
            return taken("the net", "net") if is_money and not words & headers.RUNNING else ""
        # The house may have kept some of the pool.
        if usually(lambda gap, own: -gap * 3 <= sum(own) * 4 <= -gap * 4 and len(set(own)) > 1):
            return taken("the prizes", "prize")
        if usually(lambda gap, own: gap * 3 <= sum(own) * 3 <= gap * 4 and _are_round(own)):
            return taken("the buy-ins", "buy-in")
    elif any(map(amounts.is_negative, filled)):
        is_other = words & _ADJUSTS or not (words & headers.RUNNING or _is_like_nets(*touched[0]))
        if is_other and usually(lambda gap, own: gap + sum(own) == 0):
            found = taken("money to add to the winnings", "adjustment")
            return found + f" ({option('bonus', label)} for points)" * bool(headers.beside(label))
    # A night's own figure may be on each of its rows.
    elif usually(lambda gap, own: gap < 0 and (sum(own) == -gap or set(own) == {-gap})):
        kept = taken("the money that the nights lack", "rake")
        return f"{kept} if the house kept it, with {option('adjustment', label)} if players won it"
    elif paid and usually(lambda gap, own: 0 < gap == sum(own)):
        return taken("more money that was paid in", paid, f"{table.headers[paid]}+{label}")
    return ""


def _is_like_nets(night: Night, figures: list[Decimal]) -> bool:
    """Whether a column says the nets again: in chips, rounded, or as what is owed."""
    products = [(r.winnings or 0) * n for r, n in zip(night.results, figures, strict=True)]
    is_whole = all(n or not r.winnings for r, n in zip(night.results, figures, strict=True))
    return is_whole and (min(products) >= 0 or max(products) <= 0)


def _are_round(figures: list[Decimal]) -> bool:
    # One figure that matches the prizes is the pot, for a buy-in is paid by several.
    are_several = sum(map(bool, figures)) > 1
    return are_several and (len(set(figures)) == 1 or not any(n % 500 for n in figures))


def _gap(night: Night) -> int:
    """How much more came out of a night than went in."""
    return sum(result.winnings or 0 for result in night.results) + (night.house or 0)
