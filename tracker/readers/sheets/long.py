"""Read long sheets, which have a row for each player and night, or for each buy-in and cash-out."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter

from tracker.days import MONTHS
from tracker.errors import Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.names import some
from tracker.readers.records import Bad
from tracker.readers.sheets import amounts, cells, columns, dates
from tracker.readers.sheets.amounts import sign_in
from tracker.readers.sheets.dates import Title
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.sheet import Entry, MissingColumn, SheetTable, StatedTotal

_NOT_NOUGHT = re.compile("[1-9]")
_OPTIONAL = ("rake", *columns.BONUSES)
_PASSED = "not a result, so passed over"
_ABSENT = "a player with no result was taken as absent"
_DITTO = {"", '"', "''", "〃", "ditto", "^"}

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
_FIELD_BY_SIDE = dict.fromkeys(("credit", "cr", "c", "haben"), "prize")
_FIELD_BY_SIDE |= dict.fromkeys(("debit", "dr", "d", "soll"), "loss")
_SYNONYMS = {"w": "won", "l": "lost", "deposit": "in", "withdrawal": "out", "sell": "out"}

_MONTH_BY_NUMBER = {str(number): name for number, name in enumerate(MONTHS, 1)}


def read_long(
    above: Sequence[Row],
    header: Row,
    rows: Sequence[Row],
    chosen: Mapping[str, str],
    *,
    ragged: bool,
) -> SheetTable:
    """Read the rows below a header. In a `ragged` worksheet, a row may be longer than it."""
    joined = _join_date_parts([header, *rows])
    itemised = spread_types(joined, chosen)
    (header, *rows), bad = itemised or (joined, [])
    fields = columns.assign(header, rows, chosen)
    _require_fields(header, fields)
    blocks = _split_blocks(header, header.cells[fields["player"]], rows)
    table = _empty_table(header, fields, blocks[0][1], ragged)
    sorter = _RowSorter(table, ragged)
    for row in above:
        sorter.take_title(row)
        if sum(map(bool, row.cells)) > 2:
            table.remark(row.line, _PASSED)
    _read_blocks(sorter, blocks, fields, chosen)
    for total in table.totals:
        total.scopes.append(range(len(table.entries)))
    if itemised:
        table.is_itemised = True
        table.note("each row is one amount, so a player's rows were added up")
        table.remarks += bad
    else:
        table.unused = _unused_columns(header, fields, chosen)
        table.rows = {row.line: row for row in rows} if table.unused else {}
    return table


def _unused_columns(
    header: Row, fields: Mapping[str, int], chosen: Mapping[str, str]
) -> dict[str, int]:
    # A bonus may be money.
    used = {c for f, c in fields.items() if columns.kind(f) not in columns.BONUSES or f in chosen}
    labels = list(enumerate(header.cells[: columns.width(header)]))
    guesses = {column: guess for column, label in labels if (guess := columns.guess_field(label))}
    used |= {column for column, guess in guesses.items() if chosen.get(guess.field) == ""}
    return {label: column for column, label in labels if label and column not in used}


def _read_blocks(
    sorter: "_RowSorter",
    blocks: list[tuple[Row, list[Row]]],
    fields: dict[str, int],
    chosen: Mapping[str, str],
) -> None:
    """Read each block that is like the first, and pass over summaries."""
    caption = ""
    for header, body in blocks:
        same = header.cells == blocks[0][0].cells
        own = fields if same else columns.assign(header, body, chosen)
        sums_up = sorter.has_nights or columns.summary_sign([] if same else header.cells, [caption])
        if own.keys().isdisjoint(columns.NIGHT) and sums_up:
            note = "a table with no date or event starts here; it was passed over as a summary"
            sorter.table.note(note, header.line)
        elif _main_fields(own) == _main_fields(fields):
            sorter.take_block(header, own, body)
        else:
            cause = "a table with other columns starts here; put it in a file or tab of its own"
            raise Unreadable(cause, header.line)
        last = list(filter(None, body[-1].cells)) if body else []
        caption = last[0] if len(last) == 1 else ""


def _main_fields(fields: Mapping[str, int]) -> set[str]:
    """Leave out the fields that a block lacks when their cells are empty."""
    return {field for field in fields if field != "type" and columns.kind(field) not in _OPTIONAL}


def _split_blocks(header: Row, player: str, rows: Sequence[Row]) -> list[tuple[Row, list[Row]]]:
    """Split the rows at each header, where a sheet repeats it or has a second table."""
    width = columns.width(header)
    spellings = {text for row in rows for text in row.cells}
    named = {text: columns.guess_field(text) for text in spellings if text[:1].isalpha()}
    players = {text for text, found in named.items() if found and found.field == "player"}
    players.add(player)
    blocks: list[tuple[Row, list[Row]]] = [(header, [])]
    for row in rows:
        own = row.cells[:width]
        if not players.isdisjoint(own) and (
            own == header.cells[:width]
            or (sum(bool(named.get(text)) for text in own) > 1 and not any(map(str.isdigit, own)))
        ):
            blocks.append((row, []))
        else:
            blocks[-1][1].append(row)
    return blocks


def _require_fields(header: Row, fields: Mapping[str, int]) -> None:
    there = f"The headers are {some(map(quoted, filter(None, header.cells)), 12)}"
    if "player" not in fields:
        cause = Message(columns.NO_PLAYERS, f". {there}")
        if "points" in fields:
            sides = Message(Flag("columns"), " first=HEADER ", Flag("columns"), " second=HEADER")
            cause += Message(". For a list of matches, pass ", sides)
        raise MissingColumn(cause, header.line)
    if fields.keys().isdisjoint(columns.MEASURES):
        raise MissingColumn(
            Message(
                "no column of places, points or money; name one with ",
                Flag("columns"),
                f" FIELD=HEADER, where FIELD is place, points, net, prize or buy-in. {there}",
            ),
            header.line,
        )


def _empty_table(
    header: Row, fields: dict[str, int], rows: Sequence[Row], ragged: bool
) -> SheetTable:
    named = {field: header.cells[column] for field, column in fields.items()}
    if rows and not any(map(cells.has_digit, rows[0].cells)):
        # A row of units, below the header.
        for field in named.keys() & columns.MONEY:
            if sign := sign_in(rows[0].cell(fields[field])):
                named[field] += f" ({sign})"
    width = max(len(row.cells) for row in (header, *(rows if ragged else ())))
    ignored = columns.ignored([header.cell(c) for c in range(width)], rows, fields.values())
    taken = [f"{quoted(text)} as {columns.kind(field)}" for field, text in named.items()]
    return SheetTable(named, taken, ignored)


def _has_own_place(entry: Entry) -> bool:
    """Tell whether `Sum` or `Pot` is a player, by a place. A total may add up the places."""
    spelt = cells.plain(entry.cells["player"])
    return "total" not in spelt and cells.as_place(entry.cells.get("place", "")) is not None


class _RowSorter:
    """Sorts rows into results, totals and asides, carrying each night down to its rows."""

    def __init__(self, table: SheetTable, ragged: bool) -> None:
        self.table = table
        self.ragged = ragged
        self.measures, self.house = table.fields(columns.MEASURES), table.fields(columns.HOUSE)
        self.pick = itemgetter("player", *self.measures, *table.fields(columns.BONUSES))
        self.has_nights = not table.headers.keys().isdisjoint(columns.NIGHT)
        # Where only the first few places are kept, the others' rows have nothing but a name.
        self.lists_attendance = "place" in self.measures and {*self.measures} <= {"place", "prize"}
        self.night = {"date": "", "event": "", "season": ""}
        self.carried = [field for field in self.night if field in table.headers]
        self.title = Title()
        self.title_is_used = False
        # Where the entries of this night, and those since the last total, begin.
        self.night_start = self.total_start = 0

    def take_block(self, header: Row, fields: dict[str, int], rows: Sequence[Row]) -> None:
        width = len(header.cells)
        fields = {field: column for field, column in fields.items() if field in self.table.headers}
        lacking = {field: "" for field in self.table.headers if field not in fields}
        pick = itemgetter(*fields.values())
        for row in rows:
            texts = row.cells
            if len(texts) < width:
                texts = texts + [""] * (width - len(texts))
            entry = Entry(row.line, dict(zip(fields, pick(texts), strict=False), **lacking))
            if len(texts) > width and not self.ragged and self._overflows(entry, texts[width:]):
                self.table.overflow(row.line)
            else:
                self._take(row, entry)

    def _overflows(self, entry: Entry, beyond: list[str]) -> bool:
        # Text that spills from a last column of notes moves no figure.
        return self._has_figures(entry) and any(text[:1].isdigit() for text in beyond)

    def _has_figures(self, entry: Entry) -> bool:
        return any(cells.has_digit(entry.cells[field]) for field in self.measures)

    def take_title(self, row: Row) -> bool:
        """Take a row such as `Game 3, 9 Jan 2026` as the night of the rows below it."""
        found = dates.title(" ".join(filter(None, row.cells)))
        if found is None or self.has_nights:
            return False
        last = Title() if self.title_is_used else self.title
        self.title = Title(found.event or last.event, found.date or last.date)
        self.title_is_used = False
        self.night_start = len(self.table.entries)
        return True

    def _take(self, row: Row, entry: Entry) -> None:
        player, *texts = self.pick(entry.cells)
        if self.house and (not player or cells.is_house(player)) and self._is_a_cut(row, entry):
            entry.cells["player"] = player or "House"
            self._played(row, entry)
        elif not player or player == "-":
            self._nameless(row, entry)
        elif cells.is_label(player) and not _has_own_place(entry):
            if cells.is_total(player):
                self._total(entry, player)
            else:
                self.table.remark(row.line, _PASSED)
        elif _NOT_NOUGHT.search("".join(texts)):
            self._played(row, entry)
        elif all(map(cells.is_blank, texts)):
            self._empty(row, entry)
        elif any(map(cells.is_absence, texts)):
            # A formula beside `DNP` still gives 0 points.
            self._carry(entry)
            self.table.remark(row.line, _ABSENT)
        else:
            self._played(row, entry)

    def _is_a_cut(self, row: Row, entry: Entry) -> bool:
        """Tell whether a row that is no total holds nothing but the house's money."""
        has_cut = any(cells.has_digit(entry.cells[field]) for field in self.house)
        others = (entry.cells[field] for field in self.measures if field not in self.house)
        return has_cut and not any(others) and not any(map(cells.is_label, row.cells))

    def _played(self, row: Row, entry: Entry) -> None:
        # A title may be spread over the cells of a row, as in `Game 3,2026-01-09`.
        if not self.has_nights and self._is_dated_title(row) and self.take_title(row):
            return
        self._carry(entry)
        if not self.has_nights:
            entry.cells.update(event=self.title.event, date=self.title.date)
            self.title_is_used = True
        self.table.entries.append(entry)

    def _is_dated_title(self, row: Row) -> bool:
        return any(dates.spelling(text) and not amounts.figure(text) for text in row.cells)

    def _nameless(self, row: Row, entry: Entry) -> None:
        labels = [text for text in row.cells if cells.is_label(text)]
        if labels and cells.is_total(labels[0]):
            self._total(entry, labels[0])
        elif self.take_title(row):
            return
        elif not labels and self._has_figures(entry):
            self._total(entry, "")
        elif labels or not self._starts_night(entry):
            self.table.remark(row.line, _PASSED)

    def _empty(self, row: Row, entry: Entry) -> None:
        """Take a row with a name and no figures: a title, a note, or a player who may have come."""
        if self.take_title(row):
            return
        prose = cells.is_prose(entry.cells["player"])
        if not self._starts_night(entry) and (prose or entry.cells.get("date")):
            self.table.remark(row.line, _PASSED)
        elif self.lists_attendance and not any(entry.cells[field] for field in self.measures):
            self._played(row, entry)
            self.table.remark(row.line, "a player with no place was taken to have played")
        else:
            self.table.remark(row.line, _ABSENT)

    def _starts_night(self, entry: Entry) -> bool:
        """Carry down the night of a row that has no result, unless the row is only a note."""
        date, event = entry.cells.get("date"), entry.cells.get("event", "")
        named = dates.spelling(date) if date else 0 < len(event.split()) < 5
        if named:
            self._carry(entry)
        return bool(named)

    def _carry(self, entry: Entry) -> None:
        """Fill in a blank date, event or season from the row above."""
        for field in self.carried:
            text = entry.cells[field]
            if text in _DITTO:
                entry.cells[field] = self.night[field]
                if field == "date" and self.night[field]:
                    self.table.remark(entry.line, "a blank date was taken as the one above")
            elif text != self.night[field]:
                self.night[field] = text
                self.night_start = len(self.table.entries)
                if field == "date":
                    # A new date does not inherit the last one's event.
                    self.night["event"] = ""

    def _total(self, entry: Entry, label: str) -> None:
        end = len(self.table.entries)
        scopes = [range(start, end) for start in (self.total_start, self.night_start, 0)]
        figures = {field: entry.cells[field] for field in self.measures if field != "place"}
        if not label and cells.as_place(entry.cells.get("place", "")):
            figures = {}
        self.table.totals.append(StatedTotal(entry.line, label, figures, [*filter(None, scopes)]))
        self.total_start = end


def _field_of_type(text: str) -> str:
    found = columns.guess_field(_SYNONYMS.get(text.lower(), text))
    field = columns.kind(found.field if found else columns.side_field(text))
    return field if field in _HEADER_BY_FIELD else ""


def spread_types(
    rows: Sequence[Row], chosen: Mapping[str, str]
) -> tuple[list[Row], list[Bad]] | None:
    """Turn `Type,Amount` into a column for each type, or return None for any other sheet."""
    header, *body = rows
    amount = _amount_column(header, chosen)
    if amount is None or chosen.get("type") == "":
        return None
    if (types := _types_column(header, body, amount)) is None:
        return None
    column, field_of = types
    fields = _fields_used(field_of, (row.cell(column) for row in body))
    titles = [_HEADER_BY_FIELD[field] for field in fields]
    spread, bad = [_replace_cells(header, header, {amount: titles, column: []})], []
    for row in body:
        own, text = field_of(row.cell(column)), row.cell(amount)
        if own or not cells.has_digit(text) or any(map(cells.is_total, row.cells)):
            texts = [text if field == own else "" for field in fields]
            spread.append(_replace_cells(row, header, {amount: texts, column: []}))
        elif row.cells != header.cells:
            what = quoted(row.cell(column))
            cause = Message(
                f"{what} is no buy-in, rebuy or cash-out; ",
                Flag("columns"),
                " ignore=TYPE leaves it out",
            )
            bad.append(Bad(row.line, cause))
    return spread, bad


def _fields_used(field_of: Callable[[str], str], types: Iterable[str]) -> list[str]:
    used = set(map(field_of, set(types)))
    return [field for field in _HEADER_BY_FIELD if field in used]


def _replace_cells(row: Row, header: Row, new: Mapping[int, list[str]]) -> Row:
    width = max(len(row.cells), len(header.cells))
    return Row(row.line, [text for c in range(width) for text in new.get(c, [row.cell(c)])])


def _amount_column(header: Row, chosen: Mapping[str, str]) -> int | None:
    if name := chosen.get("net"):
        return columns.find_header(name, header.cells)
    named = (c for c, text in enumerate(header.cells) if _AMOUNT.intersection(cells.words(text)))
    return next(named, None)


def _types_column(
    header: Row, body: Sequence[Row], amount: int
) -> tuple[int, Callable[[str], str]] | None:
    """Find the column of types, with the function that gives each type's field."""
    for column in range(len(header.cells)):
        texts = columns.filled(body, column)
        if _holds_types(texts):
            return column, _field_of_type
        # C and D are also players' initials.
        guess = columns.guess_field(header.cells[column])
        is_side = columns.mostly(_field_of_side, texts) and not (guess and guess.field == "player")
        if is_side and _is_account(header, body, column, amount):
            return column, _field_of_side
    return None


def _field_of_side(text: str) -> str:
    return _FIELD_BY_SIDE.get(cells.plain(text).rstrip("."), "")


def _is_account(header: Row, body: Sequence[Row], column: int, amount: int) -> bool:
    """Tell whether `Credit` and `Debit` sign the amounts. They are also two kinds of bank card."""
    signs = {
        (_field_of_side(row.cell(column)), amounts.is_negative(row.cell(amount))) for row in body
    }
    others = (columns.guess_field(text) for c, text in enumerate(header.cells) if c != amount)
    has_money = any(guess and guess.field in columns.MONEY for guess in others)
    has_both = {side for side, _ in signs} >= {"prize", "loss"}
    is_signed = ("prize", True) in signs or {("loss", True), ("loss", False)} <= signs
    return has_both and not (has_money or is_signed)


def _holds_types(texts: list[str]) -> bool:
    fields = set(map(_field_of_type, texts))
    return "prize" in fields and len(fields - {""}) > 1 and columns.mostly(_field_of_type, texts)


def _join_date_parts(rows: list[Row]) -> list[Row]:
    """Write the columns for the month and the year into each day's cell."""
    spelt = [cells.plain(text) for text in rows[0].cells]
    if "day" not in spelt or "month" not in spelt or "date" in spelt:
        return rows
    day, month = spelt.index("day"), spelt.index("month")
    year = spelt.index("year") if "year" in spelt else None

    def whole(row: Row) -> Row:
        texts = row.cells.copy()
        name = _MONTH_BY_NUMBER.get(row.cell(month).lstrip("0"), row.cell(month))
        if row.cell(day).isdecimal() and dates.is_month(name[:80]):
            texts[day] = f"{texts[day]} {name} {'' if year is None else row.cell(year)}".strip()
            texts[month] = ""
        return Row(row.line, texts)

    return list(map(whole, rows))
