"""Which column holds which field: by the user's word, by its header, and by its cells."""

from collections.abc import Callable, Container, Mapping, Sequence
from decimal import Decimal
from itertools import islice, pairwise

from tracker.errors import Unreadable, quoted
from tracker.readers.sheets import amounts, cells, currencies, dates, headers
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.headers import Match
from tracker.readers.sheets.table import letter

_SAMPLE = 500
# Headers that clubs use both for what was paid out and for the net.
_PRIZE_OR_NET = {"winnings", "totalwinnings", "earnings", "won", "win", "gewinn", "gain", "gains"}
_PRIZE_OR_NET |= {"cash"}
_TOTAL_NETS = {"totalnet", "totalprofit", "totalpl", "totalpnl"}
_LAST_RESORT = {"amount", "balance", "saldo", "total", *_TOTAL_NETS}
_OTHER_DATES = {"last", "first", "best", "since", "joined", "updated", "created", "paid", "settled"}
_POINTS = {"points", "pts", "point", "bonus"}
_TOTAL_POINTS = {"total", "points", "pts"}
_TYPES = {"type", "gametype", "eventtype", "format", "kind", "category", "mode", "variant", "table"}
_TYPES |= {"art", "typ", "tipo", "spielart"}
_TOURNAMENT = {"tournament", "tourney", "mtt", "sng", "turnier", "freezeout"}
_WAYS_TO_PAY = {"venmo", "paypal", "card", "transfer", "zelle", "bank", "revolut", "app", "iou"}
_ROUNDING = Decimal("0.02")


def mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return sum(1 for text in texts if test(text)) * 2 > len(texts)


def filled(rows: Sequence[Row], column: int) -> list[str]:
    """The first cells of a column that say something."""
    found = (row.cell(column) for row in rows)
    return list(islice((text for text in found if text and not cells.is_blank(text)), _SAMPLE))


def assign(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each field, from left to right."""
    asked = {f: headers.find(name, header.cells) for f, name in chosen.items()}
    taken = {
        f: c for f, c in asked.items() if c is not None and f not in ("ignore", "running", "status")
    }
    named = {c: found for c in range(width(header)) if (found := headers.match(header.cells[c]))}
    sure = {found.field for found in named.values() if found.sure} | set(taken)
    matches = []
    for column, found in named.items():
        if column in taken.values():
            continue
        spelling = headers.squashed(header.cells[column])
        if fitted := _fitted(found, spelling, filled(rows, column), sure):
            matches.append((fitted.rank, column, fitted.field))
    for _, column, field in sorted(matches):
        if field not in chosen:
            taken.setdefault(field, column)
    if "date" not in taken and "date" not in chosen:
        taken |= _dates_unnamed(header, rows, taken)
    if "loss" in taken and "loss" not in chosen and not _is_other_side(taken, rows):
        del taken["loss"]
    is_free = chosen.keys().isdisjoint(("points", *headers.BONUSES))
    if (summed := _summed_points(header, rows) if is_free else None) is not None:
        taken = {field: c for field, c in taken.items() if c != summed} | {"points": summed}
    taken = _needed(taken, header, rows, chosen)
    for column in range(width(header)):
        if column in taken.values():
            continue
        field, texts = headers.beside(header.cells[column]), filled(rows, column)
        if not field and _holds_types(header.cells[column], texts) and "type" not in chosen:
            taken.setdefault("type", column)
        elif field and headers.kind(field) not in chosen and mostly(amounts.figure, texts):
            if headers.kind(field) in headers.HOUSE:
                fits = not taken.keys().isdisjoint(("buy-in", "paid", "prize", "net"))
            else:
                fits = summed is None and _is_bonus(column, taken, header, rows)
            if fits:
                taken[f"{field} {column}" if field in taken else field] = column
    return dict(sorted(taken.items(), key=lambda item: item[1]))


def _holds_types(label: str, texts: list[str]) -> bool:
    """Whether a column may tell the games of one date apart. `Cash` is a way to pay, too."""
    words = {word for text in set(texts) for word in cells.words(text)}
    has_cash = any(map(cells.is_cash, words))
    if headers.squashed(label) in _TYPES:
        return len(set(texts)) > 1 - has_cash and words.isdisjoint(_WAYS_TO_PAY)
    return has_cash and len(set(texts)) < 6 and not words.isdisjoint(_TOURNAMENT)


def _is_bonus(column: int, taken: Mapping[str, int], header: Row, rows: Sequence[Row]) -> bool:
    """Whether a column holds points that the sheet's own points leave out."""
    if any(map(amounts.sign_of, filled(rows, column))) or currencies.sign_in(header.cells[column]):
        return False
    if "points" not in taken:
        return "place" in taken
    points, sample = taken["points"], rows[:_SAMPLE]
    if "total" in cells.words(header.cells[points]):
        return False
    if "place" not in taken:
        return True
    # A place earns the same each night, once what is inside its points is taken out.
    field, place = headers.beside(header.cells[column]), taken["place"]
    whole = {(row.cell(place), _worth(row, points)) for row in sample}
    rest = {
        (r.cell(place), _worth(r, points) - headers.signed(field, _worth(r, column)))
        for r in sample
    }
    return len(whole) <= len(rest) or len(dict(rest)) < len(rest)


def _dates_unnamed(header: Row, rows: Sequence[Row], taken: Mapping[str, int]) -> dict[str, int]:
    """A column of the nights' dates under any header. Each date comes once for each player."""
    for column in range(width(header)):
        if column in taken.values() or _OTHER_DATES.intersection(cells.words(header.cells[column])):
            continue
        texts = filled(rows, column)
        is_dated = mostly(lambda text: not amounts.figure(text) and dates.spelling(text), texts)
        if is_dated and len(set(texts)) * 2 <= len(texts):
            return {"date": column}
    return {}


def _worth(row: Row, column: int) -> Decimal:
    return amounts.worth(row.cell(column))


def _is_other_side(taken: Mapping[str, int], rows: Sequence[Row]) -> bool:
    """Whether `Lost` holds the nets that `Won` lacks. Counts of games lost go with games won."""
    won, lost = taken.get("net", taken.get("prize")), taken["loss"]
    if won is None or "buy-in" in taken or "paid" in taken:
        return False
    named = taken.get("player", 0)
    results = [r for r in rows[:_SAMPLE] if r.cell(named) and not any(map(cells.is_label, r.cells))]
    losses = [row for row in results if _worth(row, lost)]
    is_tally = all(_worth(row, lost) == 1 for row in losses)
    return not is_tally and not any(_worth(row, won) for row in losses)


def _summed_points(header: Row, rows: Sequence[Row]) -> int | None:
    """A column such as `Total` that is each row's points with its bonuses."""
    spelt = [set(cells.words(text[:60])) - {"night", "game"} for text in header.cells]
    totals = [c for c, words in enumerate(spelt) if words and words <= _TOTAL_POINTS]
    for total in sorted(totals, key=lambda c: "total" not in spelt[c]):
        parts = [c for c, own in enumerate(spelt) if own & _POINTS and "total" not in own]
        parts = [c for c in parts if c != total]
        sample = [r for r in rows[:_SAMPLE] if len(parts) > 1 and any(_worth(r, c) for c in parts)]
        gaps = (_worth(row, total) - sum(_worth(row, c) for c in parts) for row in sample)
        if sum(abs(gap) <= _ROUNDING for gap in gaps) * 10 > len(sample) * 9:
            return total
    return None


def width(header: Row) -> int:
    """Where the table ends: the players' header again, or after a gap, starts another."""
    fields = [found.field if (found := headers.match(cell)) else "" for cell in header.cells]
    players = [column for column, field in enumerate(fields) if field == "player"]
    for before, column in pairwise(players):
        gaps = [gap for gap in range(before, column) if not header.cells[gap]]
        edge = gaps[-1] if gaps else column
        if header.cells[column] == header.cells[players[0]]:
            if _holds_results_too({*fields[:edge]}, {*fields[edge:]}):
                raise Unreadable(
                    f"{quoted(header.cells[column])} heads two tables side by side;"
                    " put one below the other, or on its own tab",
                    header.line,
                )
            return edge
        if gaps:
            return edge
    return len(fields)


def _holds_results_too(left: set[str], right: set[str]) -> bool:
    """A summary beside the results lacks some of their columns, such as the date."""
    return left.intersection((*headers.MEASURES, *headers.NIGHT)) <= right


def _fitted(found: Match, spelling: str, texts: list[str], sure: set[str]) -> Match | None:
    """What a column holds, going by its cells where its header leaves a doubt."""
    field = found.field
    numeric = mostly(amounts.figure, texts)
    dated = mostly(dates.spelling, texts)
    signed = any(map(amounts.is_negative, texts))
    late = found.rank + 100
    if field == "event" and dated and not numeric and "date" not in sure:
        return Match("date", late)
    if found.sure:
        return found
    if field == "player":
        return Match("entrants", late) if numeric and spelling == "players" else found
    if field == "date":
        return found if dated else Match("event", late) if numeric and spelling == "day" else None
    if field == "event":
        return found if "date" not in sure and (numeric or mostly(dates.is_month, texts)) else None
    if field == "entrants":
        return found if numeric and "1" not in texts else None
    if spelling in _PRIZE_OR_NET and signed:
        return Match("net", late)
    if spelling in _LAST_RESORT:
        # Beside any other word for the night's money, this is a running total.
        fits = signed and not sure & {"prize", "points"}
        if spelling in _TOTAL_NETS and sum(map(amounts.worth, texts)) != 0:
            return None
        return Match(field, late + 100, sure=False) if fits else None
    if field == "net" and not signed and not any(map(amounts.sign_of, texts)):
        return Match("place", late) if mostly(cells.as_place, texts) and "1" in texts else None
    if spelling in ("won", "win") and set(texts) <= {"0", "1"}:
        return None
    return found if numeric or (field == "place" and mostly(cells.as_place, texts)) else None


def _needed(
    taken: dict[str, int], header: Row, rows: Sequence[Row], chosen: Mapping[str, str]
) -> dict[str, int]:
    """Without the columns that others make needless."""
    if "player" not in taken and "surname" in taken:
        taken["player"] = taken.pop("surname")
    stacks = {field for field, c in taken.items() if "stack" in headers.squashed(header.cells[c])}
    if "buy-in" in stacks and "prize" not in stacks:
        # A tournament's starting chips are not its price.
        taken = {f: c for f, c in taken.items() if f != "buy-in" or f in chosen}
    if "fee" in taken and {*taken, *chosen}.isdisjoint(("buy-in", "paid")) and "fee" not in chosen:
        # By itself it is the price of a seat, unless it is just what the nets are short of.
        both = [taken[field] for field in ("fee", "net") if field in taken]
        if len(both) < 2 or sum(_worth(row, column) for row in rows for column in both) != 0:
            taken["buy-in"] = taken.pop("fee")
    needless = set()
    if "paid" in taken:
        needless = {f for f in taken if f.startswith(("rebuy", "add-on"))}
    if "buy-in" in taken or "paid" in taken:
        said = headers.squashed(header.cells[taken["net"]]) if "net" in taken else ""
        if "prize" in taken and said in _LAST_RESORT:
            needless.add("net")
    if "knockouts" in taken:
        needless.add("knocked-out-by")
    if "player" in taken and headers.squashed(header.cells[taken["player"]]) == "fullname":
        needless.add("surname")
    return {field: c for field, c in taken.items() if field in chosen or field not in needless}


def ignored(labels: Sequence[str], rows: Sequence[Row], used: Container[int]) -> list[str]:
    """What to call each column that holds something, and is not used."""
    return [
        label or letter(column)
        for column, label in enumerate(labels)
        if column not in used and (label or filled(rows, column))
    ]
