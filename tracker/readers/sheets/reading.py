"""A sheet from its text to its nights."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from tracker import limits
from tracker.errors import TrackerError, Unreadable, quoted, unknown
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Night, Note
from tracker.readers.sheets import (
    bystanders,
    cells,
    choices,
    dayparts,
    doubts,
    extras,
    games,
    grid,
    headers,
    house,
    knockouts,
    layout,
    long,
    named,
    nights,
    running,
    tabs,
    totals,
    transactions,
    turned,
    undated,
    wide,
)
from tracker.readers.sheets.contents import Running
from tracker.readers.sheets.finishes import Reader
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.layout import Certainty, Layout, Shape
from tracker.readers.sheets.table import NotResults, Table
from tracker.readers.text import Document

# Short rows under a very wide header would cost far more than their text.
_CELLS = limits.HELD_TEXT // 4

_TABLES = (".csv", ".tsv", ".tab")
_STATUS = re.compile("(?:game|night|event|session)?(?:status|state)|notes?|comments?|remarks?")
_CALLED_OFF = re.compile(
    r"(?:(?:game|night) )?(?:abandoned|cancell?ed|void(?:ed)?|postponed|scheduled|called off"
    r"|not played|annulled)(?: ?[-:,;(.!].*)?"
)


def is_sheet(document: Document) -> bool:
    if document.suffix in grid.NOT_TABLES or document.head.startswith(
        ("{", "[{", '["', "[\n", "<")
    ):
        return False
    found = layout.find(document.head, {})
    if found is None:
        return False
    if document.worksheet is None and document.suffix not in _TABLES and not _is_tabular(found):
        return False
    if found.certainty is Certainty.POSSIBLE and document.among_others:
        try:
            _table(found, found.sample, {}, document)
        except TrackerError as error:
            return isinstance(error, Running)
    return True


def _is_tabular(found: Layout) -> bool:
    """Whether most of a text is the table, which is not so of prose that quotes one."""
    header, *rows = found.sample[found.start :]
    regular = sum(len(row.cells) == len(header.cells) for row in rows)
    return regular > 0 and (regular + 1) * 2 > len(found.sample)


def items(document: Document, options: Options) -> list[Item]:
    chosen = headers.chosen(options.columns)
    try:
        table = _read_table(document, options, chosen)
    except (NotResults, long.Lacking) as fault:
        # A workbook also has tabs of payouts and fixtures, but a file of results must not be lost.
        is_other = isinstance(fault, NotResults) or document.worksheet is not None
        # Tabs that are all alike, and name no players, are one for each player.
        tops = [tab.head.partition("\n")[0] for tab in document.tabs]
        if isinstance(fault, long.Lacking) and len(set(tops)) == 1 < len(tops):
            raise Unreadable(f"{fault}. Otherwise, {doubts.OWN_RECORD}", fault.line) from None
        if document.among_others and is_other:
            return [Note(fault.line, f"passed over: {fault}")]
        raise
    reader = Reader(table, options, document)
    finishes = transactions.merged(reader.finishes()) if table.is_itemised else reader.finishes()
    finishes = bystanders.without(table, finishes, chosen)
    played = games.grouped(table, finishes, by_type=bool(chosen.get("type")))
    if "knocked-out-by" in table.headers:
        knockouts.count(table, played)
    running.settle(table, played, chosen)
    extras.settle(table, [finish for game in played for finish in game], options)
    house.settle(table, played, chosen)
    found: list[Item] = [*totals.check(table, reader.amounts, chosen.get("ignore") != "")]
    found += nights.build(table, played, reader.spoilt)
    if table.is_half:
        has, lacks = ("buy-ins", "prizes") if table.has_paid else ("prizes", "buy-ins")
        table.note(f"the sheet has {has} but no {lacks}, so its winnings are incomplete")
    found += table.told()
    records = [item for item in found if isinstance(item, Night)]
    if chosen.get("ignore") != "":
        doubts.check_players(played)
        doubts.check_columns(table, records, options.cents)
    remarks = [item for item in found if isinstance(item, Note | Bad)]
    return [table.summary(), *sorted(remarks, key=lambda remark: remark.line or 0), *records]


def _read_table(document: Document, options: Options, chosen: Mapping[str, str]) -> Table:
    text = document.text()
    found = layout.find(document.head, chosen)
    _check_choices(chosen, found, document)
    if found is None:
        raise NotResults(
            "no row of headers, such as Date, Player, Place; add one, or name yours with"
            " --column player=HEADER and --column FIELD=HEADER for place, points, net or prize"
        )
    rows = list(grid.rows(text, found.delimiter))
    if len(rows) * max(len(row.cells) for row in rows[: found.start + found.height]) > _CELLS:
        raise Unreadable(f"the table is over the limit of {_CELLS:,} cells; split it")
    rows = choices.applied(rows, found.start, found.start + found.height, chosen)
    end = found.start + found.height
    rows[end:] = grid.without_skipped(rows[end:], document, options)
    table = _table(found, rows, chosen, document)
    outline = tabs.outline(document.worksheet or "", table)
    try:
        undated.name_night(table, document, _captions(rows[: found.start]), options)
    except NotResults as summary:
        raise _summary_over_results(found, chosen) or summary from None
    if found.shape in (Shape.LONG, Shape.PLAYERS_ACROSS, Shape.PLACES_ACROSS):
        _drop_called_off(table, rows[found.start], rows[end:], chosen)
    grid.check_marked({entry.line for entry in table.entries}, document, options)
    measures = table.fields(headers.MEASURES)
    has_results = any(entry.cells[field] for entry in table.entries for field in measures)
    if not has_results and not any(isinstance(remark, Bad) for remark in table.remarks):
        raise NotResults("there are no results below the headers", rows[found.start].line)
    if len(document.tabs) > 1 and tabs.may_stray(outline):
        every = _outlines(tuple(document.tabs), tuple(chosen.items()))
        tabs.check(outline, every)
    return table


def _summary_over_results(found: Layout, chosen: Mapping[str, str]) -> NotResults | None:
    """Say which lines to take out, if a table of nights lies below a summary."""
    below = layout.find_in(found.sample, found.delimiter, chosen, found.start + found.height + 1)
    if below is None or below.certainty is Certainty.LACKING or below.shape is Shape.LONG:
        return None
    first, last = found.sample[found.start].line, found.sample[below.start - 1].line
    cause = f"lines {first} to {last} are a summary of the nights below them; take those lines out"
    return NotResults(cause, first)


def _drop_called_off(
    table: Table, header: Row, rows: Sequence[Row], chosen: Mapping[str, str]
) -> None:
    """Pass over the rows whose status says that their night was abandoned or never played."""
    found = [c for c, text in enumerate(header.cells) if _STATUS.fullmatch(headers.squashed(text))]
    if "status" in chosen:
        named = headers.find(chosen["status"], header.cells)
        found = [] if named is None else [named]
    said = {row.line: [cells.plain(row.cell(column)) for column in found] for row in rows}
    off = {line for line, texts in said.items() if any(map(_CALLED_OFF.fullmatch, texts))}
    if not off:
        return
    nights = defaultdict(list)
    for entry in table.entries:
        nights[entry.cells.get("date"), entry.cells.get("event")].append(entry.line)
    for first, *others in nights.values():
        if first in off and others and not any(any(said[line]) for line in others):
            raise Unreadable(
                "this status may be the whole night's, or only this row's; write it on each of the"
                " night's rows, or take this row out",
                first,
            )
    for line in off:
        table.remark(line, "called off, so passed over")
    table.drop(off)


@lru_cache(maxsize=1)
def _outlines(
    workbook: tuple[Document, ...], choice: tuple[tuple[str, str], ...]
) -> list[tabs.Outline]:
    """The tabs that hold results, going by their first rows."""
    found, chosen = [], dict(choice)
    for tab in workbook:
        with suppress(TrackerError):
            if shape := layout.find(tab.head, chosen):
                table = _table(shape, shape.sample, chosen, tab)
                outline = tabs.outline(tab.worksheet or "", table)
                undated.name_night(table, tab, _captions(shape.sample[: shape.start]), Options())
                found += [outline] * bool(table.entries)
    return found


def _check_choices(chosen: Mapping[str, str], found: Layout | None, document: Document) -> None:
    if found:
        header = found.sample[found.start : found.start + found.height]
    else:
        tried = (layout.first_rows(document.head, each) for each in grid.delimiters(document.head))
        rows = [row for sample in tried for row in sample]
        header = sorted(rows, key=lambda row: -sum(map(bool, row.cells)))[:1]
    known = [cell[:80] for row in header for cell in row.cells if cell]
    is_wide = found is not None and found.shape in (Shape.NIGHTS_ACROSS, Shape.PLAYERS_ACROSS)
    for field, name in chosen.items():
        # These may name rows too.
        if field == "ignore" or (field == "rake" and name.lower() in document.text().lower()):
            continue
        if is_wide and name.lower() == headers.CELLS:
            if field not in headers.MEASURES:
                raise Unreadable(f"a wide sheet's cells cannot be its {quoted(field)}")
        elif name and headers.find(name, known) is None and not choices.terms(name, known):
            raise NotResults(f"--column: {unknown('column', name, known)}")


def _table(found: Layout, rows: list[Row], chosen: Mapping[str, str], document: Document) -> Table:
    end = found.start + found.height
    above, header, body = rows[: found.start], rows[found.start : end], rows[end:]
    sure_from = Certainty.LIKELY if found.shape is Shape.LONG else Certainty.SURE
    if found.certainty < sure_from and "player" not in chosen:
        # The row that was found may be the upper of two.
        for at in range(found.start, min(found.start + 2, len(rows))):
            if players := turned.with_several_columns(rows[:at], rows[at]):
                return turned.paired(rows[at], rows[at + 1 :], players, chosen)
    if found.shape is Shape.LONG:
        rows = dayparts.joined([header[0], *body])
        itemised = transactions.spread(rows, chosen)
        (top, *body), bad = itemised or (rows, [])
        table = long.table(above, top, body, chosen, ragged=document.worksheet is not None)
        if itemised:
            table.is_itemised, table.unused = True, {}
            table.note("each row is one amount, so a player's rows were added up")
            table.remarks += bad
        return table
    if found.shape is Shape.PLACES_ACROSS:
        return named.across(header[0], body, chosen)
    if found.shape is Shape.PLACES_DOWN:
        return named.down(header[0], body)
    captions = [*_captions(above), document.worksheet or ""]
    if found.shape is Shape.NIGHTS_ACROSS:
        table = wide.table(header[:1] + header[1:][-1:], body, chosen, captions)
        for row in (*above, *header[1:-1]):
            if sum(map(bool, row.cells)) > 2:
                table.remark(row.line, "not a result, so passed over")
        return table
    return turned.table(header[0], body, chosen, captions)


def _captions(rows: Sequence[Row]) -> list[str]:
    return [" ".join(filter(None, row.cells))[:200] for row in rows]
