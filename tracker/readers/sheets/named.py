"""Read sheets with names in the cells: `Date,1st,2nd`, `Place,Week 1` or `Player 1,Net 1`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tracker import names
from tracker.errors import quoted
from tracker.names import some
from tracker.readers.records import Bad
from tracker.readers.sheets import amounts, cells, columns, dates
from tracker.readers.sheets.columns import letter
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.sheet import NO_RESULTS, Entry, SheetTable

# What a night's row says of all its players. One prize beside three names is nobody's.
_SHARED = (*columns.NIGHT, "season", "entrants", "unit", "buy-in", "fee", "rake")
_NUMBERED = re.compile(r"(player|name|place|position|pos)[ _#]{0,2}(\d{1,3})")
_MARK = re.compile(r"(?<!\d)(\d{1,3})(?:st|nd|rd|th)?(?:[ _]place)?")
_TIE = re.compile(r" ?[/&] ?| and ")
_COMMA = re.compile(r"[,;](?!\d)")
_WITH_PRIZE = re.compile(r"([^\d(]+?)[ :(-]{1,3}([^ ()]*\d[^()]*)\)?")


class NameColumn(NamedTuple):
    """A column of names."""

    column: int
    number: int
    is_place: bool


def _holds_names(texts: Sequence[str]) -> bool:
    def is_name(text: str) -> bool:
        other = amounts.figure(text) or cells.as_place(text) or cells.tick(text) is not None
        return bool(cells.words(text)) and not other

    return columns.mostly(is_name, texts)


def _name_column(column: int, text: str) -> NameColumn | None:
    if numbered := _NUMBERED.fullmatch(cells.plain(text)):
        return NameColumn(column, int(numbered[2]), numbered[1].startswith(("place", "pos")))
    place = cells.as_place(text)
    return NameColumn(column, place, True) if place else None


def _name_columns(header: Row, rows: Sequence[Row]) -> list[NameColumn]:
    found = [
        slot for column, text in enumerate(header.cells) if (slot := _name_column(column, text))
    ]
    for is_place in (True, False):
        slots = [slot for slot in found if slot.is_place == is_place]
        # Numbers below `1st` are its prize; a place that nobody has filled yet is still one.
        filled = {slot: columns.filled(rows, slot.column) for slot in slots}
        slots = [slot for slot in slots if not filled[slot] or _holds_names(filled[slot])]
        if sum(bool(filled[slot]) for slot in slots) > 1 and min(s.number for s in slots) == 1:
            return slots
    return []


def _own_columns(header: Row, slots: list[NameColumn]) -> dict[NameColumn, dict[str, int]]:
    """Find each name's figures: columns that carry its number, or that follow every name."""
    own: dict[NameColumn, dict[str, int]] = {slot: {} for slot in slots}
    by_number, by_column = {s.number: s for s in slots}, {s.column: s for s in slots}
    before = None
    for column, text in enumerate(header.cells):
        if column in by_column:
            before = by_column[column]
            continue
        number, field = _number_and_field(text)
        slot = before if number is None else by_number.get(number)
        if not slot or field not in columns.MEASURES or (slot.is_place and field == "place"):
            continue
        if number is not None or slot == slots[0] or field in own[slots[0]]:
            own[slot].setdefault(field, column)
    return own


def _number_and_field(label: str) -> tuple[int | None, str]:
    """Parse a header such as `Net 2` or `2nd prize`. A bare `2nd` over figures is a prize."""
    mark = _MARK.search(cells.plain(label))
    guess = columns.guess_field(_MARK.sub("", cells.plain(label)))
    field = guess.field if guess else "prize" if mark and cells.as_place(label) else ""
    return int(mark[1]) if mark else None, field


def _night_columns(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> dict[str, int]:
    fields = {f: c for f, c in columns.assign(header, rows, chosen).items() if f in _SHARED}
    if "date" not in fields and columns.mostly(dates.spelling, columns.filled(rows, 0)):
        fields = {"date": 0} | {f: c for f, c in fields.items() if c}
    return fields


def is_across(header: Row, rows: Sequence[Row]) -> bool:
    """Tell whether each row is a night, with its players' names across."""
    slots = _name_columns(header, rows)
    if not slots or not (slots[0].is_place or _own_columns(header, slots)[slots[0]]):
        return False
    first = columns.guess_field(header.cells[0])
    named = any(
        (found := columns.guess_field(c)) and found.field in columns.NIGHT for c in header.cells
    )
    return named or (not first and columns.mostly(dates.spelling, columns.filled(rows, 0)))


def is_down(header: Row, rows: Sequence[Row]) -> bool:
    """Tell whether each row is a place, with a column of names for each night."""
    nights = [column for column, text in enumerate(header.cells) if column and dates.heading(text)]
    places = columns.filled(rows, 0) if nights else []
    return (
        bool(places)
        and cells.as_place(places[0]) == 1
        and columns.mostly(cells.as_place, places)
        and _holds_names(columns.filled(rows, nights[0]))
    )


def read_across(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> SheetTable:
    """Read a row for each night, with its players' names across."""
    own = _own_columns(header, _name_columns(header, rows))
    used = {slot.column for slot in own} | {c for fields in own.values() for c in fields.values()}
    named = {f: header.cells[c] for fields in reversed(own.values()) for f, c in fields.items()}
    shared = _night_columns(header, rows, chosen)
    shared = {f: c for f, c in shared.items() if c not in used and f not in named}
    taken = _describe(header, own, shared, named)
    named |= {field: header.cells[column] for field, column in shared.items()}
    ignored = columns.ignored(header.cells, rows, {*used, *shared.values()})
    table = SheetTable({"player": "player", "place": "place", **named}, taken, ignored)
    body = [row for row in rows if row.cells != header.cells]
    return _add_entries(table, list(_entries_across(table, body, own, shared)))


def _describe(
    header: Row,
    own: Mapping[NameColumn, dict[str, int]],
    shared: Mapping[str, int],
    fields: Iterable[str],
) -> list[str]:
    """Say which column was taken for what."""
    taken = [f"{quoted(header.cells[c] or letter(c))} as {field}" for field, c in shared.items()]
    whose = "the players in those places" if next(iter(own)).is_place else "players"
    taken.append(f"{some(quoted(header.cells[slot.column]) for slot in own)} as {whose}")
    for field in fields:
        labels = (quoted(header.cells[its[field]]) for its in own.values() if field in its)
        taken.append(f"{some(dict.fromkeys(labels), 3)} as {field}")
    return taken


def _entries_across(
    table: SheetTable,
    rows: list[Row],
    own: Mapping[NameColumn, dict[str, int]],
    shared: Mapping[str, int],
) -> Iterator[Entry]:
    date = ""
    for row in rows:
        night = {field: row.cell(column) for field, column in shared.items()}
        present = [slot for slot in own if not cells.is_blank(row.cell(slot.column))]
        if not present or any(cells.is_label(night.get(field, "")) for field in columns.NIGHT):
            table.remark(row.line, NO_RESULTS)
            continue
        if "date" in night:
            date = night["date"] = night["date"] or date
        for slot in present:
            texts = {"place": str(slot.number)} if slot.is_place else {}
            texts |= {field: row.cell(column) for field, column in own[slot].items()}
            yield Entry(row.line, {**night, **texts, "player": row.cell(slot.column)})


def read_down(header: Row, rows: Sequence[Row]) -> SheetTable:
    """Read a row for each place, with a column of names for each night."""
    found = {
        c: title for c, text in enumerate(header.cells) if c and (title := dates.heading(text))
    }
    # Among the nights, a column such as `Xmas special` is a night too.
    for column in range(min(found), max(found)):
        if header.cells[column] and _holds_names(columns.filled(rows, column)):
            found.setdefault(column, dates.Title(header.cells[column]))
    nights = dict(sorted(found.items()))
    span = some((quoted(header.cells[column]) for column in nights), 2)
    taken = [f"{quoted(header.cells[0] or letter(0))} as place", f"{span} as nights"]
    table = SheetTable(
        {"player": "player", "place": header.cells[0], "date": "date", "event": "game"},
        [*taken, "their cells as players"],
        columns.ignored(header.cells, rows, {0, *nights}),
    )
    for row in (row for row in rows if not cells.as_place(row.cells[0])):
        table.remark(row.line, NO_RESULTS)
    entries = [
        Entry(row.line, {"player": row.cell(column), "place": row.cells[0], **title._asdict()})
        for column, title in nights.items()
        for row in rows
        if cells.as_place(row.cells[0]) and not cells.is_blank(row.cell(column))
    ]
    return _add_entries(table, entries)


def _name_key(text: str) -> str:
    won = _WITH_PRIZE.fullmatch(text[:200])
    return names.fold(won[1] if won and amounts.sign_of(won[2]) else text)


def _split_names(table: SheetTable, line: int, cell: str, known: set[str]) -> Iterator[str]:
    """Split a cell into names. `Lee, Ann` is two players only if each is named elsewhere."""
    for part in filter(None, _TIE.split(cell)):
        listed = [name.strip() for name in _COMMA.split(part) if name.strip()]
        found = [_name_key(name) in known for name in listed]
        yield from listed if len(listed) > 1 and all(found) else [part]
        if known and len(listed) > 1 and not all(found):
            table.remark(line, "a name with a comma was taken as one player; join two with &")


def _add_entries(table: SheetTable, entries: list[Entry]) -> SheetTable:
    """Give a table an entry for each player in cells such as `Ann & Bo` and `Ann ($60)`."""
    spelt = {part for entry in entries for part in _TIE.split(entry.cells["player"])}
    known = {_name_key(part) for part in spelt if not _COMMA.search(part)}
    found = [single for entry in entries for single in _split_entry(table, entry, known)]
    blank = dict.fromkeys(table.headers, "")
    table.entries = [Entry(line, blank | texts) for line, texts in found]
    if "entrants" not in table.headers and any(entry.cells["place"] for entry in table.entries):
        table.note("no column counts the entrants, so a night's players are those that it names")
    return table


def _split_entry(table: SheetTable, entry: Entry, known: set[str]) -> Iterator[Entry]:
    line, texts = entry
    cell = texts["player"]
    parts = [*_split_names(table, line, cell, known)] if texts.get("place") else [cell]
    if len(parts) > 1 and any(map(texts.get, ("prize", "net", "points", "knockouts"))):
        cause = f"{quoted(cell)} share a cell, so it is not known which figures are whose"
        table.remarks.append(Bad(line, cause))
        return
    if len(parts) > 1:
        table.remark(line, "names that share a cell were taken to share its place")
    for part in parts or [cell]:
        won = _WITH_PRIZE.fullmatch(part[:200])
        if won and amounts.sign_of(won[2]) and not texts.get("prize"):
            table.headers.setdefault("prize", "prize")
            yield Entry(line, {**texts, "player": won[1], "prize": won[2]})
        else:
            yield Entry(line, {**texts, "player": part})
