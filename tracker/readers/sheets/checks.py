"""Pass over rows that are no results, and refuse a reading that the sheet speaks against.

A guess that would change who the players are, or what they won, refuses the sheet with the option
that settles it. `--column ignore=` takes the sheet as it was read.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache
from itertools import accumulate, starmap

from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.names import some
from tracker.readers import hidden
from tracker.readers.records import Bad, Night
from tracker.readers.sheets import amounts, cells, columns
from tracker.readers.sheets.amounts import Amounts
from tracker.readers.sheets.columns import option, words_of
from tracker.readers.sheets.sheet import (
    NotResults,
    RowsWithNights,
    Shape,
    Sheet,
    SheetFinish,
    SheetTable,
    StatedTotal,
    count_of_one,
)
from tracker.readers.sheets.tabs import OWN_RECORD

# Points are often shown rounded, and added up unrounded.
_ROUNDING = Decimal("0.005")
# Three thirds of 100 are saved as a hair less.
_NOISE = Decimal("0.0001")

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
_NO_MONEY = columns.ASIDES | words_of(
    "due owed owes rank points pts change move movement date id no seat table level blind blinds"
    " age hours minutes time"
)
_TRIED_NIGHTS = 300
_STATUS = re.compile("(?:game|night|event|session)?(?:status|state)|notes?|comments?|remarks?")
_CALLED_OFF = re.compile(
    r"(?:(?:game|night) )?(?:abandoned|cancell?ed|void(?:ed)?|postponed|scheduled|called off"
    r"|not played|annulled)(?: ?[-:,;(.!].*)?"
)


def drop_called_off_nights(sheet: Sheet) -> None:
    """Pass over the rows whose status says that their night was abandoned or never played."""
    statuses = _statuses(sheet)
    off = {line for line, texts in statuses.items() if any(map(_CALLED_OFF.fullmatch, texts))}
    if not off:
        return
    for night in sheet.table.by_night():
        first, *others = (entry.line for entry in night)
        if first in off and others and not any(any(statuses[line]) for line in others):
            raise Unreadable(
                "this status may be the whole night's, or only this row's; write it on each of the"
                " night's rows, or take this row out",
                first,
            )
    for line in off:
        sheet.table.remark(line, "called off, so passed over")
    sheet.table.drop(entry for entry in sheet.table.entries if entry.line in off)


def _statuses(sheet: Sheet) -> dict[int, list[str]]:
    """Map each line to its status and notes, in a sheet where a row belongs to one night."""
    labels = sheet.rows[sheet.layout.start].cells
    found = [c for c, text in enumerate(labels) if _STATUS.fullmatch(columns.squashed(text))]
    if "status" in sheet.chosen:
        named = columns.find_header(sheet.chosen["status"], labels)
        found = [] if named is None else [named]
    if not found or sheet.layout.shape in (Shape.NIGHTS_ACROSS, Shape.PLACES_DOWN):
        return {}
    body = sheet.rows[sheet.layout.end :]
    return {row.line: [cells.plain(row.cell(column)) for column in found] for row in body}


def ask_about_marked_rows(sheet: Sheet) -> None:
    """Refuse results in hidden or struck-out rows, until the user says whether they count."""
    lines = {entry.line for entry in sheet.table.entries}
    hidden.ask_about_rows(lines, sheet.document, sheet.options)


def require_results(sheet: Sheet) -> None:
    """Refuse a table in which no row has a place, points, knockouts or money."""
    table, measures = sheet.table, sheet.table.fields(columns.MEASURES)
    has_results = any(entry.cells[field] for entry in table.entries for field in measures)
    if not has_results and not table.has_bad_lines:
        line = sheet.rows[sheet.layout.start].line
        raise NotResults("there are no results below the headers", line)


def compare_totals(sheet: Sheet) -> None:
    """Note each of the sheet's own totals that fails, and refuse the reading if most do."""
    table, adder = sheet.table, _Adder(sheet.table, sheet.amounts)
    labelled = [total for total in table.totals if total.label]
    if not sheet.is_trusted:
        _refuse_failed_totals(table, labelled, adder)
    for total in labelled:
        for fault in adder.faults(total):
            table.note(Message(f"{total.label[:80]} ", fault), total.line)
    nameless = defaultdict(list)
    for total in table.totals:
        if not total.label:
            nameless[total.line].append(total)
    for line, totals in nameless.items():
        _judge_nameless_row(table, line, totals, adder)


class _Adder:
    """Adds up a table's cells, to compare them with the totals that it states."""

    def __init__(self, table: SheetTable, numbers: Amounts) -> None:
        self._table, self._numbers = table, numbers
        self.value, self._running = cache(self._parse), cache(self._accumulate)

    def _parse(self, text: str) -> Decimal | None:
        try:
            return self._numbers.number(text)
        except TrackerError:
            return Decimal(1) if cells.tick(text) else None

    def _accumulate(self, field: str) -> list[Decimal]:
        values = (self.value(entry.cells[field]) or Decimal(0) for entry in self._table.entries)
        return list(accumulate(values, initial=Decimal(0)))

    def _sum(self, field: str, scope: Sequence[int]) -> Decimal:
        sums = self._running(field)
        if isinstance(scope, range):
            return sums[scope.stop] - sums[scope.start]
        return sum((sums[index + 1] - sums[index] for index in scope), Decimal(0))

    def _points_with_bonuses(self, scope: Sequence[int]) -> Decimal:
        fields = ("points", *self._table.fields(columns.BONUSES))
        return sum((columns.signed_points(f, self._sum(f, scope)) for f in fields), Decimal(0))

    def _agrees(self, field: str, stated: Decimal, scope: Sequence[int]) -> bool:
        if field == "points" and stated == self._points_with_bonuses(scope):
            return True
        slack = _ROUNDING * (len(scope) + 1) if field == "points" and stated % 1 else _NOISE
        return abs(stated - self._sum(field, scope)) <= slack

    def faults(self, total: StatedTotal) -> Iterator[str]:
        """Say how each figure of a total differs from the sum of its cells."""
        for field, text in total.cells.items():
            stated = self.value(text)
            if stated is None or any(self._agrees(field, stated, own) for own in total.scopes):
                continue
            sums = [self._sum(field, scope) for scope in total.scopes]
            # Cells in cents are often totalled in dollars.
            in_cents = columns.kind(field) in columns.MONEY and stated * 100 in sums
            if not (in_cents and self._numbers.cents):
                label = quoted(self._table.headers[field])
                under = f" under {label}" if len(total.cells) > 1 else ""
                hint = Message("; if they are cents, pass ", Flag("cents")) if in_cents else ""
                yield Message(f"is {stated:,f}{under}, but the cells add up to {sums[0]:,f}", hint)

    def is_best_few(self, total: StatedTotal) -> bool:
        """Tell whether a total is the sum of a player's best nights, as many leagues count."""
        if total.cells.keys() != {"points"}:
            return False
        points = sorted((self._sum("points", [index]) for index in total.scopes[0]), reverse=True)
        return self.value(total.cells["points"]) in set(accumulate(points))


def _refuse_failed_totals(table: SheetTable, totals: list[StatedTotal], adder: _Adder) -> None:
    stated = [t for t in totals if t.scopes and any(map(adder.value, t.cells.values()))]
    # A total over a bad cell says nothing of the reading, and the cell has its own message.
    bad = {remark.line for remark in table.remarks if isinstance(remark, Bad)}
    spoilt = {index for index, entry in enumerate(table.entries) if entry.line in bad}
    stated = [total for total in stated if spoilt.isdisjoint(total.scopes[0])] if bad else stated
    failed = [t for t in stated if any(adder.faults(t)) and not adder.is_best_few(t)]
    if len(failed) > max(1, len(stated) * 2 / 3):
        raise Unreadable(
            f"as the sheet was read, {len(failed):,} of its {len(stated):,} totals fail:"
            f" {failed[0].label[:80]} " + next(adder.faults(failed[0])) + "."
            f" It took {', '.join(table.taken)}."
            " If that is right, mend the totals or take them out",
            failed[0].line,
        )


def _judge_nameless_row(
    table: SheetTable, line: int, totals: list[StatedTotal], adder: _Adder
) -> None:
    """Pass over figures with no name if they are noughts or a total, or else report them as bad."""
    values = [
        {adder.value(text) for text in total.cells.values() if not cells.is_blank(text)}
        for total in totals
    ]
    # Formulas that are filled down below the last player give rows of noughts.
    if all(own == {0} for own in values):
        table.remark(line, "only noughts, so passed over")
    elif all(own - {None} for own in values) and not any(any(adder.faults(t)) for t in totals):
        table.remark(line, "a row with no name adds up the others, so it was taken as a total")
    else:
        cause = "figures with no name beside them, which are not a total of the others"
        table.remarks.append(Bad(line, cause))


def refuse_doubtful_players(sheet: Sheet) -> None:
    """Refuse a sheet in which a row or column of other figures has been taken for a player."""
    if sheet.is_trusted:
        return
    placed = {finish.player for finish in sheet.finishes if finish.place}
    unplaced: dict[str, RowsWithNights] = defaultdict(list)
    for night in sheet.nights:
        for finish in night:
            if finish.player not in placed:
                unplaced[finish.player].append((finish, night))
    for why, labels in _doubts_of_players(unplaced, _end_of_players(sheet)).items():
        if not labels:
            continue
        cause = Message(
            f"{quoted(labels[0])} would be a player, but ",
            why,
            "; leave it out with ",
            option("ignore", ",".join(labels[:20])),
            ", or keep it with ",
            Flag("columns", "ignore="),
        )
        if len(labels) == len(unplaced) + len(placed):
            cause = Message(f"{some(map(quoted, labels))} would be the players, so ", OWN_RECORD)
        raise Unreadable(cause, unplaced[labels[0]][0][0].line)


def _end_of_players(sheet: Sheet) -> float:
    """Find the last row of totals below a wide sheet's players, after which come statistics."""
    players = {entry.line for entry in sheet.table.entries}
    totals = {total.line for total in sheet.table.totals if total.label} - players
    is_below = sheet.layout.shape is Shape.NIGHTS_ACROSS and players and totals
    return max(totals) if is_below and max(totals) > min(players) else math.inf


def _doubts_of_players(players: Mapping[str, RowsWithNights], end: float) -> dict[str, list[str]]:
    """Map each reason to doubt that a name is a player's to the names that it applies to."""
    return {
        "stands below the totals": [n for n, rows in players.items() if rows[0][0].line > end],
        "is named like a header": list(filter(_is_header, players)),
        "is all that keeps the nights from adding up": [
            name for name, rows in players.items() if rows[1:] and all(starmap(_is_spare, rows))
        ],
        Message(
            "takes money with no place or buy-in, as the house does (",
            Flag("columns"),
            " rake=NAME)",
        ): [name for name, rows in players.items() if all(starmap(_only_takes, rows))],
    }


def _is_spare(finish: SheetFinish, game: list[SheetFinish]) -> bool:
    net = finish.figures.get("net", 0)
    return net > 0 and len(game) > 2 and net == sum(each.figures.get("net", 0) for each in game)


def _only_takes(finish: SheetFinish, game: list[SheetFinish]) -> bool:
    others = (each.place and each.paid for each in game if each is not finish)
    takes = finish.figures.get("prize") and not (finish.paid or finish.points)
    return bool(takes) and len(game) > 1 and all(others)


def _is_header(name: str) -> bool:
    found, words = columns.guess_field(name), cells.words(name)
    if found and found.sure and columns.kind(found.field) in columns.MEASURES:
        # Ko, Kos, Cave and Rang are names too.
        return len(columns.squashed(name)) > 4 or cells.plain(name) in ("net", "p/l", "p&l", "pnl")
    known = _BOOKKEEPING if len(words) > 1 else _ACCOUNTS | {"home", "away"}
    return bool(words) and set(words) <= known and " ".join(words) not in _NICKNAMES


def refuse_unused_columns(sheet: Sheet) -> None:
    """Refuse a sheet with an unused column that would change its games or its money."""
    if sheet.is_trusted:
        return
    table, nights = sheet.table, sheet.records[:_TRIED_NIGHTS]
    for label, column in table.unused.items():
        texts = [[table.rows[r.line].cell(column) for r in night.results] for night in nights]
        mixed = [pair for pair in zip(nights, texts, strict=True) if _may_be_two(pair[0])]
        if mixed and all(starmap(_parts_games, mixed)):
            advice: str = Message(
                "seems to tell a night's games apart; take it with ", option("type", label)
            )
        else:
            advice = _UnusedColumn(sheet, label, nights, texts).advice()
        if advice:
            leave = Message("or leave it out with ", option("ignore", label))
            raise Unreadable(Message(f"{quoted(label)} is not used, but ", advice, ", ", leave))


def _may_be_two(night: Night) -> bool:
    """Tell whether a night has two firsts and two seconds, or a winner with no place."""
    places = [result.place for result in night.results]
    won = any(result.prize and not result.place for result in night.results)
    return (places.count(1) > 1 and places.count(2) > 1) or (won and 1 in places)


def _parts_games(night: Night, texts: list[str]) -> bool:
    """Tell whether the rows with each text have a first and a second, or add up unplaced."""
    games = defaultdict(list)
    for result, text in zip(night.results, texts, strict=True):
        games[text].append(result)
    ranked = [[r.place for r in game] for game in games.values() if any(r.place for r in game)]
    cash = ([r.winnings or 0 for r in g] for g in games.values() if not any(r.place for r in g))
    are_whole = all(places.count(1) == 1 and 2 in places for places in ranked)
    return len(games) > 1 and are_whole and all(any(nets) and not sum(nets) for nets in cash)


class _UnusedColumn:
    """Holds a column that was not used against the money that each night lacks or has over."""

    def __init__(
        self, sheet: Sheet, label: str, nights: Sequence[Night], texts: list[list[str]]
    ) -> None:
        self._table, self._label = sheet.table, label
        self._words = set(cells.words(re.sub("(?<=[a-z])(?=[A-Z])", " ", label)))
        self._filled = [text for night in texts for text in night if not cells.is_blank(text)]
        scale = count_of_one(sheet.options)
        figures = ([amounts.rough_value(text) * scale for text in night] for night in texts)
        self._nights = [
            (night, own) for night, own in zip(nights, figures, strict=True) if any(own)
        ]

    def advice(self) -> str:
        """Say what money the column seems to hold and how to take it so, or return ""."""
        if self._words & _NO_MONEY or "%" in self._label or set(self._filled) <= {"0", "1"}:
            return ""
        if not self._nights or not columns.mostly(amounts.figure, self._filled):
            return ""
        is_signed = self._usually(lambda _, own: min(own) < 0 < max(own))
        if is_signed and self._is_the_net():
            return self._looks_like("the net", "net")
        if not self._table.has_nets:
            return self._as_missing_side(is_signed)
        has_losses = any(map(amounts.is_negative, self._filled))
        return self._as_adjustment() if has_losses else self._as_missing_money()

    def _usually(self, test: Callable[[int, list[Decimal]], object]) -> bool:
        """Tell whether most nights pass a test of their gap and the column's figures."""
        passed = sum(bool(test(_gap(night), own)) for night, own in self._nights)
        return passed * 2 > len(self._nights)

    def _looks_like(self, what: str, field: str, header: str = "") -> str:
        return Message(f"looks like {what}; take it with ", option(field, header or self._label))

    def _is_the_net(self) -> bool:
        has_nets = self._table.has_nets
        adds_up = self._usually(lambda gap, own: not sum(own) and (gap or not has_nets))
        is_needed = bool(self._words & _MONEY) or self._usually(lambda gap, _: gap)
        return adds_up and is_needed and not self._words & _ADJUSTS

    def _as_missing_side(self, is_signed: bool) -> str:
        if is_signed:
            is_money = self._words & _MONEY or any(map(amounts.sign_of, self._filled))
            # A column that may be a running total is the net only if the nights add up with it.
            is_net = is_money and not self._words & columns.RUNNING
            return self._looks_like("the net", "net") if is_net else ""
        # The house may have kept some of the pool.
        if self._usually(
            lambda gap, own: -gap * 3 <= sum(own) * 4 <= -gap * 4 and len(set(own)) > 1
        ):
            return self._looks_like("the prizes", "prize")
        if self._usually(lambda gap, own: gap * 3 <= sum(own) * 3 <= gap * 4 and _are_round(own)):
            return self._looks_like("the buy-ins", "buy-in")
        return ""

    def _as_adjustment(self) -> str:
        is_restated = self._words & columns.RUNNING or _is_like_nets(*self._nights[0])
        if is_restated and not self._words & _ADJUSTS:
            return ""
        if not self._usually(lambda gap, own: gap + sum(own) == 0):
            return ""
        advice = self._looks_like("money to add to the winnings", "adjustment")
        if columns.side_field(self._label):
            advice += Message(" (", option("bonus", self._label), " for points)")
        return advice

    def _as_missing_money(self) -> str:
        # A night's own figure may be on each of its rows.
        if self._usually(lambda gap, own: gap < 0 and (sum(own) == -gap or set(own) == {-gap})):
            kept = self._looks_like("the money that the nights lack", "rake")
            won = option("adjustment", self._label)
            return Message(kept, " if the house kept it, with ", won, " if players won it")
        paid = next((field for field in ("paid", "buy-in") if field in self._table.headers), None)
        if paid and self._usually(lambda gap, own: 0 < gap == sum(own)):
            both = f"{self._table.headers[paid]}+{self._label}"
            return self._looks_like("more money that was paid in", paid, both)
        return ""


def _is_like_nets(night: Night, figures: list[Decimal]) -> bool:
    """Tell whether a column says the nets again: in chips, rounded, or as what is owed."""
    products = [(r.winnings or 0) * n for r, n in zip(night.results, figures, strict=True)]
    is_whole = all(n or not r.winnings for r, n in zip(night.results, figures, strict=True))
    return is_whole and (min(products) >= 0 or max(products) <= 0)


def _are_round(figures: list[Decimal]) -> bool:
    # One figure that matches the prizes is the pot, for a buy-in is paid by several.
    are_several = sum(map(bool, figures)) > 1
    return are_several and (len(set(figures)) == 1 or not any(n % 500 for n in figures))


def _gap(night: Night) -> int:
    """Work out how much more money came out of a night than went in."""
    return sum(result.winnings or 0 for result in night.results) + (night.house or 0)
