"""Wide sheets turned on their side: a row for each night, and the players across.

A player has one column, or several: `Ann buy-in,Ann cash-out`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from tracker.errors import Unreadable, quoted
from tracker.names import some
from tracker.readers.sheets import amounts, cells, columns, contents, dates, headers, layout, titles
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.headers import CELLS
from tracker.readers.sheets.table import NO_RESULTS, Entry, Table, Total, letter

# Each player, with the column of each field.
Players = list[tuple[str, dict[str, int]]]


def with_several_columns(above: Sequence[Row], header: Row) -> Players:
    """The players whose names start the headers, or stand over them. Empty for another shape."""
    name, stacked = "", []
    for column, text in enumerate(header.cells if above else ()):
        name = above[-1].cell(column) or name
        stacked.append((name, text))
    for owned in ([*map(headers.owned, header.cells)], stacked):
        found: dict[str, dict[str, int]] = defaultdict(dict)
        for column, (name, text) in enumerate(owned):
            # `Place points` and `KO points` belong to no players.
            other = cells.is_label(name) or titles.title(name) or headers.match(name)
            match = headers.match(text)
            if cells.words(name) and not other and match and match.field in headers.MEASURES:
                found[name].setdefault(match.field, column)
        if len(found) > 1 and len({frozenset(own) for own in found.values()}) == 1:
            return list(found.items())
    return []


def paired(header: Row, rows: Sequence[Row], players: Players, chosen: Mapping[str, str]) -> Table:
    prizes = (text for _, own in players for text in columns.filled(rows, own["prize"]))
    # `Winnings` with losses among them are nets.
    if players[0][1].keys() == {"prize"} and any(map(amounts.is_negative, prizes)):
        players = [(name, {"net": own["prize"]}) for name, own in players]
    fields = _night_columns(header, rows, chosen)
    if "rake" in (beside := list(map(headers.beside, header.cells))):
        fields["rake"] = beside.index("rake")
    found = _filled(header, rows, fields, players, [])
    found.taken[-1] += f", each with {' and '.join(players[0][1])}"
    return found


def table(
    header: Row, rows: Sequence[Row], chosen: Mapping[str, str], captions: list[str]
) -> Table:
    fields = _night_columns(header, rows, chosen)
    own = (c for c in layout.players_across(header, rows) if c not in fields.values())
    players = [(header.cells[column], {CELLS: column}) for column in own]
    for name, count in Counter(cells.plain(name) for name, _ in players).items():
        if count > 1:
            raise Unreadable(
                f"{quoted(name.capitalize())} heads {count} columns, so it is no player; give each"
                " player one column, or headers such as 'Ada buy-in' and 'Ada cash-out'",
                header.line,
            )
    sums = [column for column, text in enumerate(header.cells) if cells.is_total(text)]
    found = _filled(header, rows, fields, players, sums)
    contents.settle(found, chosen, captions, [header.cells[column] for column in sums])
    return found


def _night_columns(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> dict[str, int]:
    known = columns.assign(header, rows, chosen)
    fields = {f: known[f] for f in (*headers.NIGHT, "season", "entrants", "unit") if f in known}
    if fields.keys().isdisjoint(headers.NIGHT):
        fields["date" if columns.mostly(dates.spelling, columns.filled(rows, 0)) else "event"] = 0
    return fields


def _filled(
    header: Row, rows: Sequence[Row], fields: dict[str, int], players: Players, sums: list[int]
) -> Table:
    """`fields` are the columns that tell of a whole night, and `sums` those that add it up."""
    first = players[0][1] if players else {}
    named = {field: header.cells[column] for field, column in (fields | first).items()}
    taken = [f"{quoted(header.cells[c] or letter(c))} as {field}" for field, c in fields.items()]
    taken.append(f"{some((quoted(name) for name, _ in players), 12)} as players")
    used = {*fields.values(), *sums, *(column for _, own in players for column in own.values())}
    table = Table({**named, "player": "player"}, taken, columns.ignored(header.cells, rows, used))
    entries: list[list[int]] = [[] for _ in players]
    above: dict[str, str] = {}
    for row in (row for row in rows if row.cells != header.cells):
        night = {field: row.cell(column) for field, column in fields.items()}
        when = [night[field] for field in headers.NIGHT if night.get(field)]
        given = [
            (name, {field: row.cell(column) for field, column in own.items()}, its)
            for (name, own), its in zip(players, entries, strict=True)
            if not all(cells.is_blank(row.cell(column)) for column in own.values())
        ]
        if CELLS in named and any(map(amounts.figure, row.cells[len(header.cells) :])):
            table.overflow(row.line)
        elif not given or any(map(cells.is_statistic, when)):
            table.remark(row.line, NO_RESULTS)
        elif not when or any(map(cells.is_total, when)):
            for name, texts, its in given:
                table.totals.append(Total(row.line, f"{name}'s total" * bool(when), texts, [its]))
        else:
            night |= {f: above[f] for f in ("date", "season") if f in above and not night[f]}
            above, start = night, len(table.entries)
            for name, texts, its in given:
                its.append(len(table.entries))
                table.entries.append(Entry(row.line, {**night, **texts, "player": name}))
            scope = range(start, len(table.entries))
            for texts in ({CELLS: row.cell(column)} for column in sums):
                table.totals.append(Total(row.line, "the total", texts, [scope]))
    return table
