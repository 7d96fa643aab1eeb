"""Work out each night's pool: the house's cut, and what rebuys, add-ons and bounties are worth.

Clubs write these in many ways: as counts or as money, for each player or once a night, on top of
the buy-in or out of the pool. Each way is tried, and the one that makes most nights add up is
taken. Where no sum decides, the size of the numbers does. The choice is reported.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import product
from typing import NamedTuple

from tracker import money
from tracker.errors import Unreadable, quoted
from tracker.messages import Flag, Message, joined
from tracker.readers.sheets import amounts, cells, columns, nights
from tracker.readers.sheets.columns import ADDED, option
from tracker.readers.sheets.sheet import (
    RowsWithNights,
    Sheet,
    SheetFinish,
    SheetTable,
    by_night,
    count_of_one,
)

_BLINDS = {"bb", "sb"}
_PEOPLE_TOO = {"kitty", "house", "dealer", "the dealer", "jackpot", "bank", "the bank"}
# No player goes so many nights without a loss, and never wins much.
_STREAK = 5

# For each kind: its fields for a column that is known to count, and one known to be money.
_KINDS = {
    "rebuys": ("rebuy-count", "rebuy-money"),
    "add-ons": ("add-on-count", "add-on-money"),
    "bounties": ("knockouts", "bounty-money"),
}
# A column of counts has a number this small, and none larger than the next.
_FEW, _MANY = 3, 20
_LEAST_PRICE = 5
_MOST_EQUATIONS = 300
_BOUNTY_PRICE = "the price of a bounty, which is part of the buy-in and prizes already"

# The field of a row for the house. Its amount is put on a player's finish of that night.
_HOUSE_ROW = "rake row"
_PROOF = {True: "which makes the money add up", False: "though no sum confirms it"}
_TRIED_NIGHTS, _TRIED_COLUMNS = 100, 3


def remove_house_and_blinds(sheet: Sheet) -> None:
    """Take out the rows that look like a player's, but hold the house's cut or the blinds.

    Kitty, House and BB are people's names too, so the figures must bear the name out.
    `--column rake=NAME` names the house, and `--column rake=` says that no row is.
    """
    table, named = sheet.table, cells.plain(sheet.chosen.get("rake", ""))
    suspects = _rows_of_suspects(sheet.finishes, named)
    if not suspects:
        return
    others = {name: rows for name, rows in suspects.items() if name != named}
    gone = {name for name in others.keys() & _BLINDS if _is_blinds(table, others[name])}
    houses = suspects.keys() & {named}
    if sheet.chosen.get("rake") != "":
        houses |= {
            name for name in others if name not in _BLINDS and _is_house(sheet, others[name])
        }
    for name in sorted(houses):
        _give_to_house(table, suspects[name], gone | houses)
    sheet.finishes = [f for f in sheet.finishes if cells.plain(f.player) not in gone | houses]


def _rows_of_suspects(finishes: list[SheetFinish], named: str) -> dict[str, RowsWithNights]:
    """Gather the rows of each name that may be the house's or the blinds'."""
    spelt = {name: cells.plain(name) for name in {finish.player for finish in finishes}}
    spelt = {name: s for name, s in spelt.items() if s in (*_BLINDS, named) or cells.is_house(s)}
    rows: dict[str, RowsWithNights] = defaultdict(list)
    for night in by_night(finishes) if spelt else ():
        for finish in night:
            if finish.player in spelt:
                rows[spelt[finish.player]].append((finish, night))
    return rows


def _remark_on(table: SheetTable, own: RowsWithNights, text: str) -> None:
    for finish, _ in own:
        table.remark(finish.line, Message(f"{quoted(own[0][0].player)} ", text))


def _plays(finish: SheetFinish) -> bool:
    """Tell whether a row has what only a player has: a place, points, knockouts or a payment."""
    own = ((f, n) for f, n in finish.figures.items() if columns.kind(f) not in columns.HOUSE)
    pays = any(n < 0 if field in ("net", "prize") else n for field, n in own)
    return bool(pays or finish.place or finish.points or finish.knockouts)


def _is_blinds(table: SheetTable, own: RowsWithNights) -> bool:
    played = [night for finish, night in own if finish.net]
    gaps = [sum(f.net for f in night if cells.plain(f.player) not in _BLINDS) for night in played]
    if any(_plays(finish) for finish, _ in own) or gaps.count(0) * 2 <= len(gaps):
        return False
    _remark_on(table, own, "was left out as the blinds, since the nights add up without it")
    return True


def _is_house(sheet: Sheet, rows: RowsWithNights) -> bool:
    """Tell whether a row with a house's name is the house. In doubt, the sheet is refused."""
    first = rows[0][0]
    rows = [(finish, _without_house(night)) for finish, night in rows]
    paying = [(finish, others) for finish, others in rows if _plays(finish)]
    if not any(any(f.figures.values()) for f, _ in rows) or not all(map(_adds_prizes, paying)):
        return False
    if cells.plain(first.player) not in _PEOPLE_TOO or not any(finish.net for finish, _ in rows):
        return True
    if not paying and (verdict := _takes_like_the_house(sheet, rows)) is not None:
        return verdict
    if "rake" in sheet.chosen or sheet.is_trusted:
        return False
    raise Unreadable(
        Message(
            f"{quoted(first.player)} may be the house or a player; pass ",
            option("rake", first.player),
            " if it is the house, or ",
            Flag("columns", "rake="),
            " if it is a player",
        ),
        first.line,
    )


def _without_house(night: list[SheetFinish]) -> list[SheetFinish]:
    return [finish for finish in night if not cells.is_house(finish.player)]


def _takes_like_the_house(sheet: Sheet, rows: RowsWithNights) -> bool | None:
    """Judge a name that only ever takes money, or return None if its figures do not decide."""
    if all(_are_all_entered(others) for _, others in rows):
        return True
    leads = [finish.net - sum(max(other.net, 0) for other in others) for finish, others in rows]
    lead = max(leads) if len(rows) < _STREAK else sum(leads)
    if lead > 0 or len(rows) * 2 < len(by_night(sheet.finishes)):
        advice = option("rake", rows[0][0].player)
        _remark_on(
            sheet.table, rows, Message("was taken as a player; if it is the house, pass ", advice)
        )
        return False
    return True if len(rows) >= _STREAK else None


def _are_all_entered(night: list[SheetFinish]) -> bool:
    """Tell whether every player has a place, or every player has a buy-in."""
    return bool(night) and (all(f.place for f in night) or all(f.paid for f in night))


def _adds_prizes(row: tuple[SheetFinish, list[SheetFinish]]) -> bool:
    """Tell whether a row only pays in, and unlike any player, on a night where all are placed."""
    finish, others = row
    # A person may have bought in again.
    entries = (1, 2, 3) if cells.plain(finish.player) in _PEOPLE_TOO else (1,)
    prices = {price for each in others for n in entries for price in (each.net, -each.paid * n)}
    is_plain = not (finish.place or finish.points or finish.knockouts)
    amounts = set(map(abs, filter(None, finish.figures.values())))
    is_odd = len(amounts) == 1 and finish.net < 0 and finish.net not in prices
    return is_plain and is_odd and all(each.place for each in others)


def _give_to_house(table: SheetTable, rows: RowsWithNights, gone: set[str]) -> None:
    """Move the house's money to the player above its row, as a date may have several games."""
    _remark_on(
        table,
        rows,
        Message("was taken as the house; if it is a player, pass ", Flag("columns", "rake=")),
    )
    for finish, whole in rows:
        night = [f for f in whole if f is finish or cells.plain(f.player) not in gone]
        cuts = sum(n for field, n in finish.figures.items() if columns.kind(field) in columns.HOUSE)
        for host in night[: night.index(finish)][-1:] or night[1:2]:
            host.figures[_HOUSE_ROW] = host.figures.get(_HOUSE_ROW, 0) + (finish.net or cuts)
            table.headers.setdefault(_HOUSE_ROW, finish.player)


class Pricing(NamedTuple):
    """One way to read a column. `price` is what 1 is worth, or None for the row's buy-in."""

    price: int | None
    words: str
    counts: bool = True
    # A price that was worked out from one equation, which therefore proves nothing.
    fitted: bool = False


class Extra(NamedTuple):
    """A sheet's rebuys, add-ons or bounties, with the ways in which they may be priced."""

    kind: str
    header: str
    # The likeliest first.
    pricings: list[Pricing]
    # Whether the first stands if no equation speaks for any.
    likely: bool = True
    # Whether the first goes without saying, as for cells with a currency sign.
    evident: bool = False
    # Whether it may hold counts or money.
    open: bool = False


class Equation(NamedTuple):
    """A row with a net, or else a night, whose extras should come to one of `gaps`."""

    # One for each way to read the house's money.
    gaps: Sequence[int]
    finishes: Sequence[SheetFinish]


def price_extras(sheet: Sheet) -> None:
    """Turn each finish's rebuys, add-ons and bounties into money, under those three fields."""
    table, finishes, one = sheet.table, sheet.finishes, count_of_one(sheet.options)
    extras = [extra for kind in _KINDS if (extra := _gather_extra(kind, table, finishes, one))]
    if not extras:
        return
    equations = _equations(table, finishes)
    extras = [_with_fitted_price(extra, extras, equations, one) for extra in extras]
    tried = {
        pricings: _count_solved(extras, pricings, equations, one)
        for pricings in product(*(extra.pricings for extra in extras))
    }
    best = max(tried, key=tried.__getitem__)
    for index, (extra, pricing) in enumerate(zip(extras, best, strict=True)):
        rivals = [score for other, score in tried.items() if other[index] != pricing]
        _report_pricing(table, extra, pricing, is_proven=bool(rivals) and tried[best] > max(rivals))
        _apply_pricing(sheet, extra.kind, pricing, one)


def _report_pricing(table: SheetTable, extra: Extra, pricing: Pricing, is_proven: bool) -> None:
    """Say how a column was taken, or refuse the sheet if that was a guess with no grounds."""
    choice = joined(" or ", (option(field, extra.header) for field in _KINDS[extra.kind]))
    is_first = pricing == extra.pricings[0]
    if is_first and not (is_proven or extra.likely):
        raise Unreadable(Message(f"{quoted(extra.header)} may hold counts or money; pass ", choice))
    if not (is_first and extra.evident):
        advice = Message(" (", choice, " decides)") if extra.open and not is_proven else ""
        table.note(
            Message(f"took {quoted(extra.header)} as {pricing.words}, {_PROOF[is_proven]}", advice)
        )


def _apply_pricing(sheet: Sheet, kind: str, pricing: Pricing, one: int) -> None:
    for finish in sheet.finishes:
        if kind == "bounties" and pricing.counts and "knockouts" not in sheet.table.headers:
            finish.knockouts = finish.figures[kind] // one
        finish.figures[kind] = _priced(kind, pricing, finish, one)


def price_counted_buy_ins(sheet: Sheet) -> None:
    """Multiply out a column that counts buy-ins, such as `Buy-ins ($20)`."""
    table, finishes, one = sheet.table, sheet.finishes, count_of_one(sheet.options)
    header = table.headers.get("buy-in", "")
    figures = [finish.figures.get("buy-in", 0) for finish in finishes]
    if not _look_like_counts(figures, one):
        return
    price = _price_in(header)
    if price and price > max(figures):
        for finish in finishes:
            if count := finish.figures.get("buy-in", 0) // one:
                finish.figures["buy-in"] = price
                finish.figures["re-entries"] = price * (count - 1)
        table.note(f"took {quoted(header)} as {_counts_at(price).words}")
    elif columns.squashed(header) == "buyins":
        prizes = sum(finish.figures.get("prize", 0) for finish in finishes)
        if prizes >= 2 * sum(figures):
            raise Unreadable(
                Message(
                    f"{quoted(header)} seems to count buy-ins; put their price in the header, as"
                    " in 'Buy-ins (20)', or leave the column out with ",
                    Flag("columns", "buy-in="),
                )
            )


def _price_in(header: str) -> int | None:
    found = amounts.figure(columns.price_in(header))
    return int(found.rough * 100) if found else None


def _counts_at(price: int) -> Pricing:
    return Pricing(price, f"counts at {money.shown(price, money.MONEY)} each")


def _look_like_counts(figures: list[int], one: int) -> bool:
    used = set(figures) - {0}
    whole = bool(used) and all(figure % one == 0 for figure in used)
    return whole and min(used) <= _FEW * one and max(used) <= _MANY * one


def _gather_extra(
    kind: str, table: SheetTable, finishes: list[SheetFinish], one: int
) -> Extra | None:
    """Gather the columns of one kind into one figure, and list the ways to price it."""
    of_counts, of_money = _KINDS[kind]
    fields = [field for field in table.fields((kind, of_counts)) if field != "knockouts"]
    if not fields and of_money not in table.headers:
        return None
    figures = [sum(finish.figures.pop(field, 0) for field in fields) for finish in finishes]
    if of_money in table.headers:
        sums = [finish.figures.pop(of_money, 0) for finish in finishes]
        figures, fields = _money_beside_counts(figures, sums, one), [of_money]
    for finish, figure in zip(finishes, figures, strict=True):
        finish.figures[kind] = figure
    return _list_pricings(kind, table, fields, finishes, one) if any(figures) else None


def _list_pricings(
    kind: str, table: SheetTable, fields: list[str], finishes: list[SheetFinish], one: int
) -> Extra:
    (of_counts, of_money), header = _KINDS[kind], table.headers[fields[0]]
    figures = [finish.figures[kind] for finish in finishes]
    texts = {entry.cells[field] for field in fields for entry in table.entries}
    as_counts, as_money, included = _usual_pricings(kind, table, header, one)
    if kind == "bounties" and len(set(figures)) == 1 and len(figures) > 2:
        return Extra(kind, header, [Pricing(0, _BOUNTY_PRICE, counts=False)])
    if of_money in fields or any(map(amounts.sign_of, texts)) or any(f % one for f in figures):
        return Extra(kind, header, [as_money, included], evident=True)
    if of_counts in fields or any(map(cells.tick, texts)):
        return Extra(kind, header, [as_counts, included])
    if _look_like_counts(figures, one):
        # Beside a buy-in of 2, a rebuy of 2 is as likely to be money.
        likely = _least_buy_in(finishes, one) > _FEW * one
        return Extra(kind, header, [as_counts, as_money, included], likely, open=True)
    likely = min(filter(None, figures)) >= _LEAST_PRICE * one
    return Extra(kind, header, [as_money, as_counts, included], likely, open=True)


def _least_buy_in(finishes: list[SheetFinish], one: int) -> int:
    return min(finish.figures.get("buy-in") or _MANY * one for finish in finishes)


def _usual_pricings(
    kind: str, table: SheetTable, header: str, one: int
) -> tuple[Pricing, Pricing, Pricing]:
    """Price a column as counts, as money, and as already part of another column."""
    is_won = kind == "bounties"
    if price := _price_in(header):
        as_counts = _counts_at(price)
    elif not is_won and "buy-in" in table.headers:
        as_counts = Pricing(None, "counts at the price of the buy-in")
    else:
        as_counts = Pricing(0, "knockouts" if is_won else "counts that have no price")
    as_money = Pricing(one, "money won" if is_won else "money", counts=False)
    included = Pricing(0, f"part of the {'prize' if is_won else 'buy-in'} already", counts=False)
    return as_counts, as_money, included


def _money_beside_counts(counts: list[int], sums: list[int], one: int) -> list[int]:
    """Work out the money, where a column beside the counts holds a price or a sum."""
    pairs = list(zip(counts, sums, strict=True))
    for_few = {paid for count, paid in pairs if count <= one and paid}
    is_price = any(counts) and any(paid in for_few for count, paid in pairs if count != one)
    return [count // one * paid for count, paid in pairs] if is_price else sums


def _equations(table: SheetTable, finishes: list[SheetFinish]) -> list[Equation]:
    def gap(finish: SheetFinish) -> int:
        get = finish.figures.get
        return get("prize", 0) - get("paid", get("buy-in", 0) + get("re-entries", 0))

    def of_row(finish: SheetFinish) -> Equation:
        left = gap(finish) - finish.figures["net"]
        fees = sum(finish.figures.get(field, 0) for field in table.fields(columns.HOUSE))
        return Equation([left - fees, left], [finish])

    if "prize" not in table.headers or not table.has_paid:
        return []
    rows = [f for f in finishes if "net" in f.figures and any(map(f.figures.get, _KINDS))]
    return [*map(of_row, rows[:_MOST_EQUATIONS])] or [
        Equation([sum(map(gap, night)) + kept for kept in _possible_cuts(table, night)], night)
        for night in by_night(finishes)[:_MOST_EQUATIONS]
    ]


def _priced(kind: str, pricing: Pricing, finish: SheetFinish, one: int) -> int:
    price = finish.figures.get("buy-in", 0) if pricing.price is None else pricing.price
    return finish.figures.get(kind, 0) * price // one


def _paid_in(kind: str, pricing: Pricing, equation: Equation, one: int) -> int:
    """Add up what one extra brought into the pool. Bounties came out of it."""
    total = sum(_priced(kind, pricing, finish, one) for finish in equation.finishes)
    return -total if kind == "bounties" else total


def _count_solved(
    extras: list[Extra], pricings: Sequence[Pricing], equations: list[Equation], one: int
) -> int:
    """Count the equations that some pricings solve, less those that a price was fitted to."""
    chosen = list(zip(extras, pricings, strict=True))
    agreeing = sum(
        sum(_paid_in(extra.kind, pricing, equation, one) for extra, pricing in chosen)
        in equation.gaps
        for equation in equations
    )
    return agreeing - sum(pricing.fitted for pricing in pricings)


def _with_fitted_price(
    extra: Extra, extras: list[Extra], equations: list[Equation], one: int
) -> Extra:
    """Add the prices that the first equations imply, as for a rebuy at half price."""

    def prices() -> Iterator[int]:
        others = [other for other in extras if other is not extra]
        for equation in equations:
            gap = equation.gaps[0] - sum(
                _paid_in(o.kind, o.pricings[0], equation, one) for o in others
            )
            count = _paid_in(extra.kind, Pricing(1, ""), equation, one)
            if count and gap % count == 0 and gap // count > 0:
                yield gap // count

    if not extra.pricings[0].counts:
        return extra
    known = {pricing.price for pricing in extra.pricings}
    fitted = [price for price in dict.fromkeys(prices()) if price not in known][:3]
    pricings = [_counts_at(price)._replace(fitted=True) for price in fitted]
    return extra._replace(pricings=extra.pricings + pricings)


class HouseCut(Enum):
    ON_TOP = "paid on top of the buy-in"
    POOL = "kept from the pool"
    ONCE = "kept from the pool once a night"
    NONE = "no part of the night's money"


def _from_pool(field: str, way: HouseCut, night: Sequence[SheetFinish]) -> int:
    amounts = [amount for finish in night if (amount := finish.figures.get(field))]
    amount = sum(amounts if way is HouseCut.POOL else amounts[:1] if way is HouseCut.ONCE else ())
    return -amount if field == ADDED else amount


def _possible_cuts(table: SheetTable, night: Sequence[SheetFinish]) -> list[int]:
    """List each amount that the house may have kept from a night's pool, the likeliest first."""
    sums = [0]
    for field in table.fields(columns.HOUSE)[:_TRIED_COLUMNS]:
        own = [_from_pool(field, way, night) for way in _likely_cuts(field, [night], {})]
        sums = list(dict.fromkeys(a + b for a, b in product(sums, own)))
    return sums


def _likely_cuts(
    field: str, games: Sequence[Sequence[SheetFinish]], chosen: Mapping[str, str]
) -> list[HouseCut]:
    """List the ways in which a column for the house may be meant, the likeliest first."""
    if columns.kind(field) == "fee":
        others = [] if field in chosen else [HouseCut.POOL, HouseCut.NONE]
        return [HouseCut.ON_TOP, *others]
    is_charge, ways = _is_charged_per_entry(field, games), [HouseCut.POOL]
    if field != _HOUSE_ROW and _repeats_within_nights(field, games):
        ways.insert(1 if is_charge else 0, HouseCut.ONCE)
    if field in chosen:
        return ways
    if is_charge and field not in (_HOUSE_ROW, ADDED):
        ways.append(HouseCut.ON_TOP)
    return [*ways, HouseCut.NONE]


def _is_charged_per_entry(field: str, games: Sequence[Sequence[SheetFinish]]) -> bool:
    """Tell whether each figure is a small part of its buy-in, and always the same part."""
    pairs = {(f.figures.get("buy-in", 0), f.figures.get(field, 0)) for game in games for f in game}
    return len(dict(pairs)) == len(pairs) and all(0 < 2 * cut <= price for price, cut in pairs)


def _repeats_within_nights(field: str, games: Sequence[Sequence[SheetFinish]]) -> bool:
    given = [[n for finish in game if (n := finish.figures.get(field))] for game in games]
    return all(len(set(own)) < 2 for own in given) and any(len(own) > 1 for own in given)


def find_house_cut(sheet: Sheet) -> None:
    """Give each finish its `fee`, and the first of each night all that the house took."""
    table = sheet.table
    if not (fields := table.fields(columns.HOUSE)):
        return
    sample = sheet.nights[:_TRIED_NIGHTS]
    choices = [_likely_cuts(field, sample, sheet.chosen) for field in fields]
    choices[_TRIED_COLUMNS:] = [ways[:1] for ways in choices[_TRIED_COLUMNS:]]

    def score(ways: Sequence[HouseCut]) -> int:
        for night in sample:
            _apply_cuts(dict(zip(fields, ways, strict=True)), night)
        return sum(map(nights.agreement, sample))

    scores = {ways: score(ways) for ways in product(*choices)}
    best = dict(zip(fields, max(scores, key=scores.__getitem__), strict=True))
    for night in sheet.nights:
        _apply_cuts(best, night)
    for field, way in best.items():
        _report_cut(table, field, way, is_proven=max(scores.values()) > 0)


def _report_cut(table: SheetTable, field: str, way: HouseCut, is_proven: bool) -> None:
    # A fee on top goes without saying, and the house's row has a note of its own.
    if columns.kind(field) == "fee" and way is HouseCut.ON_TOP:
        return
    if field != _HOUSE_ROW or way is HouseCut.NONE:
        how = way.value.replace("kept from", "added to") if field == ADDED else way.value
        table.note(f"took {quoted(table.headers[field])} as {how}, {_PROOF[is_proven]}")


def _apply_cuts(ways: Mapping[str, HouseCut], night: list[SheetFinish]) -> None:
    for finish in night:
        finish.fee = 0
    night[0].house = None
    for field, way in ways.items():
        own = [finish for finish in night if field in finish.figures]
        for finish in own if way is HouseCut.ON_TOP else ():
            finish.fee += finish.figures[field]
        if own and way is not HouseCut.NONE:
            taken = _from_pool(field, HouseCut.POOL if way is HouseCut.ON_TOP else way, own)
            night[0].house = (night[0].house or 0) + taken
