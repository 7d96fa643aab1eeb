"""Sheets with a row for each buy-in and cash-out: `Date,Player,Type,Amount`."""

from collections.abc import Callable, Mapping, Sequence

from tracker import names
from tracker.errors import quoted
from tracker.readers.records import Bad
from tracker.readers.sheets import amounts, cells, columns, headers
from tracker.readers.sheets.finishes import Finish
from tracker.readers.sheets.grid import Row

_AMOUNT = {"amount", "amt", "value", "sum", "money", "chips", "betrag", "montant", "importe", "net"}
# For each type of row, a header under which its amount can only be money.
_HEADER_BY_FIELD = {
    "buy-in": "Buy-in",
    "rebuys": "Rebuy amount",
    "add-ons": "Add-on amount",
    "fee": "Fee",
    "prize": "Cash-out",
    "bounties": "Bounty winnings",
    "loss": "Loss",
    "rake": "Rake",
}
_FIELD_BY_SIDE = dict.fromkeys(("credit", "cr", "haben"), "prize")
_FIELD_BY_SIDE |= dict.fromkeys(("debit", "dr", "soll"), "loss")
_SYNONYMS = {"w": "won", "l": "lost", "deposit": "in", "withdrawal": "out", "sell": "out"}


def _field(text: str) -> str:
    found = headers.match(_SYNONYMS.get(text.lower(), text))
    field = headers.kind(found.field if found else headers.beside(text))
    return field if field in _HEADER_BY_FIELD else ""


def spread(rows: Sequence[Row], chosen: Mapping[str, str]) -> tuple[list[Row], list[Bad]] | None:
    """A header and its rows with a column for each type of amount. None for any other sheet."""
    header, *body = rows
    amount = _amount_column(header, chosen)
    if amount is None or chosen.get("type") == "":
        return None
    if (found_types := _types_column(header, body, amount)) is None:
        return None
    kind, field_of = found_types
    used = {field_of(text) for text in {row.cell(kind) for row in body}}
    fields = [field for field in _HEADER_BY_FIELD if field in used]

    def with_cells(row: Row, own: list[str]) -> Row:
        kept = (row.cell(c) for c in range(max(len(row.cells), len(header.cells))))
        parts = ([] if c == kind else own if c == amount else [t] for c, t in enumerate(kept))
        return Row(row.line, [text for part in parts for text in part])

    found, bad = [with_cells(header, [_HEADER_BY_FIELD[field] for field in fields])], []
    for row in body:
        own, text = field_of(row.cell(kind)), row.cell(amount)
        if own or not cells.has_digit(text) or any(map(cells.is_total, row.cells)):
            found.append(with_cells(row, [text * (field == own) for field in fields]))
        elif row.cells != header.cells:
            what = quoted(row.cell(kind))
            cause = f"{what} is no buy-in, rebuy or cash-out; --column ignore=TYPE leaves it out"
            bad.append(Bad(row.line, cause))
    return found, bad


def _amount_column(header: Row, chosen: Mapping[str, str]) -> int | None:
    if name := chosen.get("net"):
        return headers.find(name, header.cells)
    named = (c for c, text in enumerate(header.cells) if _AMOUNT.intersection(cells.words(text)))
    return next(named, None)


def _types_column(
    header: Row, body: Sequence[Row], amount: int
) -> tuple[int, Callable[[str], str]] | None:
    """Find the column of types, with the function that gives each type's field."""
    for column in range(len(header.cells)):
        texts = columns.filled(body, column)
        if _holds_types(texts):
            return column, _field
        if columns.mostly(_side, texts) and _is_account(header, body, column, amount):
            return column, _side
    return None


def _side(text: str) -> str:
    return _FIELD_BY_SIDE.get(cells.plain(text).rstrip("."), "")


def _is_account(header: Row, body: Sequence[Row], column: int, amount: int) -> bool:
    """Tell whether `Credit` and `Debit` sign the amounts. They are also two kinds of bank card."""
    signs = {(_side(row.cell(column)), amounts.is_negative(row.cell(amount))) for row in body}
    others = (headers.match(text) for c, text in enumerate(header.cells) if c != amount)
    has_money = any(guess and guess.field in headers.MONEY for guess in others)
    has_both = {side for side, _ in signs} >= {"prize", "loss"}
    is_signed = ("prize", True) in signs or {("loss", True), ("loss", False)} <= signs
    return has_both and not (has_money or is_signed)


def _holds_types(texts: list[str]) -> bool:
    fields = set(map(_field, texts))
    return "prize" in fields and len(fields - {""}) > 1 and columns.mostly(_field, texts)


def merged(finishes: list[Finish]) -> list[Finish]:
    """One finish for each player and night."""
    found: dict[tuple[str, str, str], Finish] = {}
    for each in finishes:
        first = found.setdefault((each.event.key, names.fold(each.player), each.unit), each)
        if first is not each:
            first.place, first.points = first.place or each.place, first.points or each.points
            for field, amount in each.figures.items():
                first.figures[field] = first.figures.get(field, 0) + amount
    return list(found.values())
