"""Find a sheet's header and shape, and hand its rows to the module that reads that shape."""

from collections.abc import Mapping, Sequence

from tracker import limits
from tracker.errors import TrackerError, Unreadable, quoted, unknown
from tracker.messages import Flag, Message
from tracker.readers import hidden
from tracker.readers.options import Options
from tracker.readers.sheets import amounts, cells, columns, dates, grid, long, named, wide
from tracker.readers.sheets.columns import CELLS
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.sheet import Certainty, Layout, NotResults, Shape, Sheet, SheetTable
from tracker.readers.text import Document

# How many rows down a header may lie.
_DEPTH = 40
# Short rows under a very wide header would cost far more than their text.
_MOST_CELLS = limits.HELD_TEXT // 4
_JSON_OR_XML = ("{", "[{", '["', "[\n", "<")
_TABLES = (".csv", ".tsv", ".tab")
# How many rows may lie between the two halves of a header.
_GAP = 8


def is_sheet(document: Document) -> bool:
    if document.suffix in grid.NOT_TABLES or document.head.startswith(_JSON_OR_XML):
        return False
    found = find(document.head, {})
    if found is None:
        return False
    if document.worksheet is None and document.suffix not in _TABLES and not _is_tabular(found):
        return False
    if found.certainty is Certainty.POSSIBLE and document.among_others:
        try:
            read_sample(document, found, {})
        except TrackerError as error:
            return isinstance(error, wide.RunningTotals)
    return True


def _is_tabular(found: Layout) -> bool:
    """Tell whether most of a text is the table, which is not so of prose that quotes one."""
    header, *rows = found.sample[found.start :]
    regular = sum(len(row.cells) == len(header.cells) for row in rows)
    return regular > 0 and (regular + 1) * 2 > len(found.sample)


def read_sample(document: Document, found: Layout, chosen: Mapping[str, str]) -> Sheet:
    """Read only a sheet's first rows, to see what it is like."""
    sheet = Sheet(document, Options(), chosen)
    sheet.layout, sheet.rows = found, found.sample
    read_table(sheet)
    return sheet


def find_header(sheet: Sheet) -> None:
    """Find the delimiter, the header and the shape, and check the headers that the user named."""
    found = find(sheet.document.head, sheet.chosen)
    _check_choices(sheet, found)
    if found is None:
        raise NotResults(
            Message(
                "no row of headers, such as Date, Player, Place; add one, or name yours with ",
                Flag("columns"),
                " player=HEADER and ",
                Flag("columns"),
                " FIELD=HEADER for place, points, net or prize",
            )
        )
    sheet.layout = found


def split_into_rows(sheet: Sheet) -> None:
    """Split all of the text into rows, without those that the user said to skip."""
    rows, end = list(grid.rows(sheet.document.text(), sheet.layout.delimiter)), sheet.layout.end
    if len(rows) * max(len(row.cells) for row in rows[:end]) > _MOST_CELLS:
        raise Unreadable(f"the table is over the limit of {_MOST_CELLS:,} cells; split it")
    sheet.rows = rows[:end] + hidden.without_skipped(rows[end:], sheet.document, sheet.options)


def apply_column_choices(sheet: Sheet) -> None:
    """Work out sums such as `--column prize=A+B`, and take out what `--column ignore=` names."""
    rows, start, end = sheet.rows, sheet.layout.start, sheet.layout.end
    for name in sheet.chosen.values():
        if terms := _summed_columns(name, rows[start].cells):
            rows[start] = _sum_cells(rows[start], terms, name)
            rows[end:] = [_sum_cells(row, terms) for row in rows[end:]]
    if ignored := sheet.chosen.get("ignore"):
        sheet.rows = _without_ignored(rows, sheet.layout, ignored)


def read_table(sheet: Sheet) -> None:
    """Read the rows by their shape, into an entry for each player and night."""
    found, chosen, tab = sheet.layout, sheet.chosen, sheet.document.worksheet
    above, body = sheet.rows[: found.start], sheet.rows[found.end :]
    header, *lower = sheet.rows[found.start : found.end]
    captions = [*grid.captions(above), tab or ""]
    if table := _read_player_groups(sheet):
        sheet.table = table
    elif found.shape is Shape.LONG:
        sheet.table = long.read_long(above, header, body, chosen, ragged=tab is not None)
    elif found.shape is Shape.PLACES_ACROSS:
        sheet.table = named.read_across(header, body, chosen)
    elif found.shape is Shape.PLACES_DOWN:
        sheet.table = named.read_down(header, body)
    elif found.shape is Shape.PLAYERS_ACROSS:
        sheet.table = wide.read_players_across(header, body, chosen, captions)
    else:
        sheet.table = wide.read_nights_across([header, *lower[-1:]], body, chosen, captions)
        for row in (*above, *lower[:-1]):
            if sum(map(bool, row.cells)) > 2:
                sheet.table.remark(row.line, "not a result, so passed over")


def _read_player_groups(sheet: Sheet) -> SheetTable | None:
    """Where the shape is in doubt, read the sheet as several columns for each player if it is."""
    found, rows = sheet.layout, sheet.rows
    sure_from = Certainty.LIKELY if found.shape is Shape.LONG else Certainty.SURE
    if found.certainty >= sure_from or "player" in sheet.chosen:
        return None
    # The row that was found may be the upper of two.
    for at in range(found.start, min(found.start + 2, len(rows))):
        if players := wide.find_player_groups(rows[:at], rows[at]):
            return wide.read_player_groups(rows[at], rows[at + 1 :], players, sheet.chosen)
    return None


def find(head: str, chosen: Mapping[str, str]) -> Layout | None:
    """Find the surest header among a sheet's first rows; of two as sure, take the upper."""
    found = []
    for delimiter, sample in grid.samples(head):
        if layout := find_in(sample, delimiter, chosen):
            if layout.certainty is Certainty.SURE:
                return layout
            found.append(layout)
    return max(found, key=lambda each: each.certainty, default=None)


def find_in(
    sample: list[Row], delimiter: str, chosen: Mapping[str, str], top: int = 0
) -> Layout | None:
    """Find the surest header among some rows, from the row `top` down."""
    found = []
    for start in range(top, min(len(sample), _DEPTH)):
        header, below = sample[start], sample[start + 1 :]
        if height := _stacked_height(header, below, chosen):
            end = start + height
            return Layout(Certainty.SURE, Shape.NIGHTS_ACROSS, delimiter, start, end, sample)
        if shape := _shape_under(header, below, chosen):
            found.append(Layout(*shape, delimiter, start, start + 1, sample))
            if found[-1].certainty is Certainty.SURE:
                break
    return max(found, key=lambda layout: layout.certainty, default=None)


def _fields_in(row: Row, chosen: Mapping[str, str], *, sure: bool = False) -> list[str]:
    matches = map(columns.guess_field, row.cells)
    return [each.field for each in matches if each and (each.sure or not sure)] + [
        field
        for field, header in chosen.items()
        if columns.find_header(header, row.cells) is not None or _summed_columns(header, row.cells)
    ]


def _count_nights(row: Row) -> int:
    """Count the nights that a row names in one way: by date, or by event."""
    found = [each for cell in row.cells if (each := dates.heading(cell))]
    dated = sum(1 for each in found if each.date)
    return max(dated, len(found) - dated)


def _shape_under(
    header: Row, below: Sequence[Row], chosen: Mapping[str, str]
) -> tuple[Certainty, Shape] | None:
    """Return the shape of the table that a row may head, and how sure that is."""
    fields, sure = set(_fields_in(header, chosen)), set(_fields_in(header, chosen, sure=True))
    has_player = not fields.isdisjoint(("player", "surname"))
    if "player" not in sure and "player" not in chosen and named.is_across(header, below):
        return Certainty.SURE, Shape.PLACES_ACROSS
    if not has_player and _count_nights(header) and named.is_down(header, below):
        return Certainty.SURE, Shape.PLACES_DOWN
    if has_player and _has_nights_across(header, fields, sure, chosen):
        return Certainty.SURE, Shape.NIGHTS_ACROSS
    if has_player and (certainty := _certainty_of_long([header, *below], fields, sure, chosen)):
        return certainty, Shape.LONG
    return _doubtful_shape(header, below, fields, sure)


def _measures(fields: set[str]) -> set[str]:
    return fields.intersection(columns.MEASURES) - {"loss"}


def _has_nights_across(
    header: Row, fields: set[str], sure: set[str], chosen: Mapping[str, str]
) -> bool:
    nights, is_numbered = _count_nights(header), wide.numbers_nights(header)
    # Beside a column for each night, `Played` counts them, and is no date.
    others = Row(header.line, [cell for cell in header.cells if cells.plain(cell) != "played"])
    is_wide = fields.isdisjoint(columns.NIGHT) or (
        (nights > 1 or is_numbered) and {*_fields_in(others, chosen)}.isdisjoint(columns.NIGHT)
    )
    # Beside other results, one night is not enough: `Out` is October in Portuguese.
    least = 2 if _measures(sure) or {"buy-in", "prize"} <= fields else 1
    return is_wide and (nights >= least or is_numbered)


def _certainty_of_long(
    rows: Sequence[Row], fields: set[str], sure: set[str], chosen: Mapping[str, str]
) -> Certainty | None:
    if _measures(fields) and not fields.isdisjoint(columns.NIGHT):
        return Certainty.SURE
    if _measures(sure):
        return Certainty.LIKELY
    return Certainty.SURE if long.spread_types(rows, chosen) else None


def _doubtful_shape(
    header: Row, below: Sequence[Row], fields: set[str], sure: set[str]
) -> tuple[Certainty, Shape] | None:
    if _count_nights(header) > 1 and not dates.title(header.cells[0]) and _names_down(below):
        return Certainty.LIKELY, Shape.NIGHTS_ACROSS
    if not (_measures(sure) - {"buy-in"} or "player" in sure) and _names_across(header, below):
        return Certainty.POSSIBLE, Shape.PLAYERS_ACROSS
    if "player" in sure and {"buy-in", "prize"} <= fields:
        return Certainty.POSSIBLE, Shape.LONG
    return (Certainty.LACKING, Shape.LONG) if _is_lacking(header, sure, _measures(fields)) else None


def _stacked_height(header: Row, below: Sequence[Row], chosen: Mapping[str, str]) -> int:
    """Count the rows of a header that has nights above and their columns below; else return 0."""
    nights = _count_nights(header)
    if nights < 2 or not below:
        return 0
    return (
        2 if _is_lower_header(below[0], chosen, nights) else _height_with_gap(header, below, chosen)
    )


def _is_lower_header(second: Row, chosen: Mapping[str, str], nights: int) -> bool:
    """Tell whether a row is the lower half of a header whose upper half names nights."""
    fields = _fields_in(second, chosen)
    measures = [field for field in fields if field in columns.MEASURES]
    if fields.count("player") > 1:
        return False
    if len(measures) >= nights and len(set(measures)) * 2 <= len(measures) + 2:
        return len(set(measures)) < len(measures)
    labels = [cell for cell in second.cells if dates.title(cell) and not amounts.figure(cell)]
    # Nights that are yet to be played may have no date. A player's row would have a name.
    others = (cell for cell in second.cells if cell and cell not in labels)
    has_only_labels = bool(labels) and all(map(columns.guess_field, others))
    return (len(labels) >= nights or has_only_labels) and not dates.title(second.cells[0])


def _height_with_gap(header: Row, below: Sequence[Row], chosen: Mapping[str, str]) -> int:
    """Count the rows of a header with a few rows, such as each night's pool, between its halves."""
    nights = {column for column, text in enumerate(header.cells) if dates.heading(text)}
    for height, row in enumerate(below[:_GAP], 2):
        filled = {column for column, text in enumerate(row.cells) if text and column > min(nights)}
        if not filled <= nights:
            fits = len(filled) >= len(nights) and not any(map(amounts.figure, row.cells))
            return height if fits and _is_lower_header(row, chosen, len(nights)) else 0
    return 0


def _names_down(rows: Sequence[Row]) -> bool:
    """Tell whether rows start with a name and go on with numbers."""
    texts = [[cell for cell in row.cells if not cells.is_blank(cell)] for row in rows[:5]]
    return any(
        len(row) > 1 and not cells.has_digit(row[0]) and columns.mostly(amounts.is_figure, row[1:])
        for row in texts
    )


def _names_across(header: Row, rows: Sequence[Row]) -> bool:
    """Tell whether a header has a column for the night, and names with numbers below."""
    first, players = columns.guess_field(header.cells[0]), wide.player_columns(header, rows)
    if 0 in players:
        return len(players) > 1 and "date" in _fields_in(header, {}, sure=True)
    if first and first.field in (*columns.NIGHT, "season"):
        return len(players) > 1
    is_unheaded = not header.cells[0] and len(players) > 1
    return is_unheaded and columns.mostly(dates.title, columns.filled(rows, 0))


def _is_lacking(header: Row, sure: set[str], measures: set[str]) -> bool:
    night = not sure.isdisjoint(columns.NIGHT)
    if "player" in sure:
        return night and any(columns.squashed(cell).startswith("player") for cell in header.cells)
    unknown = any(cell and not columns.guess_field(cell) for cell in header.cells)
    return bool(measures & sure) and len(sure) > 1 and (night or unknown)


def _check_choices(sheet: Sheet, found: Layout | None) -> None:
    known = _header_cells(sheet.document.head, found)
    is_wide = found is not None and found.shape in (Shape.NIGHTS_ACROSS, Shape.PLAYERS_ACROSS)
    for field, name in sheet.chosen.items():
        # These may name rows too.
        if field == "ignore" or (field == "rake" and name.lower() in sheet.document.text().lower()):
            continue
        if is_wide and name.lower() == CELLS:
            if field not in columns.MEASURES:
                raise Unreadable(f"a wide sheet's cells cannot be its {quoted(field)}")
        elif name and columns.find_header(name, known) is None and not _summed_columns(name, known):
            raise NotResults(Message(Flag("columns"), f": {unknown('column', name, known)}"))


def _header_cells(head: str, found: Layout | None) -> list[str]:
    """List the headers, or the cells of the fullest row if no header was found."""
    header = found.sample[found.start : found.end] if found else grid.from_fullest_row(head)[:1]
    return [cell[:80] for row in header for cell in row.cells if cell]


def _without_ignored(rows: list[Row], found: Layout, ignored: str) -> list[Row]:
    """Blank the columns that `ignored` names, and drop the rows that have such a cell."""
    labels = {cells.plain(label) for label in (ignored, *ignored.split(","))} - {""}

    def matching(row: Row) -> set[int]:
        return {column for column, text in enumerate(row.cells) if cells.plain(text) in labels}

    gone = {column for row in rows[found.start : found.end] for column in matching(row)}
    kept = [*rows[: found.end], *(row for row in rows[found.end :] if not matching(row) - gone)]
    return [
        Row(line, ["" if column in gone else text for column, text in enumerate(texts)])
        for line, texts in kept
    ]


def _summed_columns(name: str, header: list[str]) -> list[int]:
    """List the columns that `Prize+High hand` adds up, or none for any other name."""
    found = [columns.find_header(term, header) for term in name.split("+")]
    is_sum = len(found) > 1 and None not in found and name not in header
    return [column for column in found if column is not None] if is_sum else []


def _sum_cells(row: Row, terms: list[int], header: str = "") -> Row:
    """Join some cells into the first of them as `20+5`, which parses as their sum."""
    texts = ["" if c in terms else row.cell(c) for c in range(max(len(row.cells), terms[0] + 1))]
    filled = (row.cell(column) for column in terms if not cells.is_blank(row.cell(column)))
    texts[terms[0]] = header or "+".join(filled)
    return Row(row.line, texts)
