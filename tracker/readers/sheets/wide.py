"""Read wide sheets: a row for each player with the nights across, or the other way round.

A night or a player may have several columns. Where it has one, the cells may be money, places or
points, and `_assign_cells` works out which.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tracker.errors import Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.names import counted, some
from tracker.readers.sheets import amounts, cells, columns, dates
from tracker.readers.sheets.columns import CELLS, letter
from tracker.readers.sheets.dates import Title
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.sheet import NO_RESULTS, Entry, NotResults, SheetTable, StatedTotal

# Each player, with the column of each field.
Players = list[tuple[str, dict[str, int]]]

_NOUN_BY_FIELD = {"net": "nets", "place": "places", "prize": "prizes"}
_WORDS_BY_FIELD = {
    "net": {"net", "nets", "profit", "profits", "pnl"},
    "place": {"place", "places", "placings", "finish", "finishes", "position", "positions"},
    "points": {"points", "pts", "punkte", "scores"},
    "prize": {"prize", "prizes", "payouts"},
}
_RUNNING = {"running", "cumulative", "kumuliert"}


class _NightColumns(NamedTuple):
    title: Title
    # The column of each field.
    fields: dict[str, int]
    # The indexes of the night's entries in the table.
    entries: list[int]

    @property
    def name(self) -> str:
        return self.title.event or self.title.date

    def texts(self, row: Row) -> dict[str, str]:
        return {field: row.cell(column) for field, column in self.fields.items()}


def read_nights_across(
    header: Sequence[Row], rows: Sequence[Row], chosen: Mapping[str, str], captions: list[str]
) -> SheetTable:
    """Read a row for each player. A second row of headers may date a night, or split it up."""
    header = _unfold_header(header[0]) if len(header) == 1 else header
    labels = _join_labels(header)
    nights = _number_repeats(_find_nights(header, labels, rows))
    used = {column for night in nights for column in night.fields.values()}
    player = _player_column(header, rows, chosen, used)
    used.add(player)
    named = {field: header[-1].cell(c) for night in nights for field, c in night.fields.items()}
    sums = _find_sums(labels, used, named)
    span = some((quoted(night.name) for night in nights), 2)
    table = SheetTable(
        {"player": labels[player], "date": "date", "event": "game", **named},
        [f"{quoted(labels[player] or letter(player))} as player", f"{span} as nights"],
        columns.ignored(labels, rows, {*used, *sums}),
        nights_across=[(night.title.date, night.title.event) for night in nights],
    )
    for row in _body_rows(table, header, rows, len(labels)):
        _take_player_row(table, row, nights, row.cell(player), sums)
    if CELLS in named:
        _assign_cells(table, chosen, [*captions, labels[player]], [labels[c] for c in sums])
    else:
        table.taken += [f"{quoted(text)} as {field}" for field, text in named.items()]
    if table.fields(("points", "place")):
        _take_bonuses(table, labels, rows, chosen)
    return table


def numbers_nights(row: Row) -> bool:
    """Tell whether a header counts its nights: 1, 2, 3."""
    numbers = [cell for cell in row.cells if cell.isdecimal()]
    return len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]


def _join_labels(header: Sequence[Row]) -> list[str]:
    return [
        " ".join(dict.fromkeys(filter(None, (row.cell(column) for row in header))))
        for column in range(max(len(row.cells) for row in header))
    ]


def _find_sums(labels: list[str], used: set[int], named: Mapping[str, str]) -> dict[int, str]:
    """Map each column of totals to the field that it adds up."""
    return {
        column: field
        for column, label in enumerate(labels)
        if column not in used and (field := _summed_field(label, named))
    }


def _take_bonuses(
    table: SheetTable, labels: list[str], rows: Sequence[Row], chosen: Mapping[str, str]
) -> None:
    for column, label in enumerate(labels):
        asked = (f for f in columns.BONUSES if chosen.get(f, "").lower() == label.lower())
        field = next(asked, columns.side_field(label))
        if label in table.ignored and field in columns.BONUSES and chosen.get(field) != "":
            _add_bonus(table, f"{field} {column}", label, {r.line: r.cell(column) for r in rows})


def _add_bonus(table: SheetTable, field: str, label: str, texts: dict[int, str]) -> None:
    """Put a bonus for the whole season on each player's first night."""
    filled = [*filter(None, texts.values())]
    if columns.mostly(lambda text: amounts.figure(text) and not amounts.sign_of(text), filled):
        for entry in table.entries:
            entry.cells[field] = texts.pop(entry.line, "")
        table.headers[field] = label
        table.ignored.remove(label)
        table.taken.append(
            f"{quoted(label)} as {columns.kind(field)}, on each player's first night"
        )


def _unfold_header(header: Row) -> list[Row]:
    """Split `Week 1 Place,Week 1 Points` into the two rows of headers that it stands for."""
    owned = [
        (top, text) if dates.title(top) else ("", "")
        for top, text in map(columns.split_owner, header.cells)
    ]
    if sum(1 for top, _ in owned if top) < 2:
        return [header]
    upper, before = [], ""
    for cell, (top, _) in zip(header.cells, owned, strict=True):
        upper.append(cell if not top else top if top != before else "")
        before = top
    return [Row(header.line, upper), Row(header.line, [text for _, text in owned])]


def _body_rows(
    table: SheetTable, header: Sequence[Row], rows: Sequence[Row], width: int
) -> list[Row]:
    body = []
    for row in rows:
        if row.cells in (each.cells for each in header):
            continue
        if sum(1 for text in row.cells if not amounts.figure(text) and dates.title(text)) > 1:
            cause = "a second table starts here; put it in a file or tab of its own"
            raise Unreadable(cause, row.line)
        if any(map(amounts.figure, row.cells[width:])):
            table.overflow(row.line)
        else:
            body.append(row)
    return body


def _take_player_row(
    table: SheetTable, row: Row, nights: list[_NightColumns], name: str, sums: dict[int, str]
) -> None:
    """Add a row's entries to the table, or its totals if it is a row of totals."""
    given = [night for night in nights if not all(map(cells.is_blank, night.texts(row).values()))]
    has_figures = any(map(amounts.is_figure, row.cells))
    is_sum = not name or cells.is_total(name)
    if cells.is_statistic(name) or (not has_figures and (is_sum or cells.is_prose(name))):
        table.remark(row.line, NO_RESULTS)
        return
    if not given:
        table.remark(row.line, NO_RESULTS)
    if is_sum:
        _add_night_totals(table, row, given, is_labelled=any(map(cells.is_total, row.cells)))
    else:
        _add_player_entries(table, row, given, name, sums if has_figures else {})


def _add_night_totals(
    table: SheetTable, row: Row, nights: list[_NightColumns], is_labelled: bool
) -> None:
    for night in nights:
        label = f"the total of {night.name}" if is_labelled else ""
        table.totals.append(StatedTotal(row.line, label, night.texts(row), [night.entries]))


def _add_player_entries(
    table: SheetTable, row: Row, nights: list[_NightColumns], name: str, sums: dict[int, str]
) -> None:
    blank, start = dict.fromkeys(table.headers, ""), len(table.entries)
    for night in nights:
        night.entries.append(len(table.entries))
        whose = {"player": name, "event": night.title.event, "date": night.title.date}
        table.entries.append(Entry(row.line, blank | night.texts(row) | whose))
    for column, field in sums.items():
        texts, scope = {field: row.cell(column)}, range(start, len(table.entries))
        table.totals.append(StatedTotal(row.line, f"{name}'s total", texts, [scope]))


def _find_nights(
    header: Sequence[Row], labels: list[str], rows: Sequence[Row]
) -> list[_NightColumns]:
    titles = _find_titles(header, len(labels))
    below = [_field_below(header[-1].cell(column)) for column in range(len(labels))]
    stacked = len(header) > 1 and any(below[column] in columns.MEASURES for column in titles)
    nights: list[_NightColumns] = []
    for column in range(min(titles, default=0), len(labels)):
        top = header[0].cell(column) if stacked else labels[column]
        if top or not nights or not stacked:
            nights.append(_NightColumns(_title_over(column, top, titles, rows), {}, []))
        if not stacked:
            nights[-1].fields[CELLS] = column
        elif below[column] in (*columns.MEASURES, *columns.BONUSES):
            nights[-1].fields.setdefault(below[column], column)
    return [night for night in nights if night.fields and any(night.title)]


def _field_below(label: str) -> str:
    guess = columns.guess_field(label)
    return guess.field if guess else columns.side_field(label)


def _title_over(column: int, label: str, titles: Mapping[int, Title], rows: Sequence[Row]) -> Title:
    """Return a column's title. Among the nights, one such as `Xmas special` is a night too."""
    if column in titles:
        return titles[column]
    if column >= max(titles, default=0) or cells.is_label(label) or columns.guess_field(label):
        return Title()
    return Title(label if columns.mostly(amounts.is_figure, columns.filled(rows, column)) else "")


def _find_titles(header: Sequence[Row], width: int) -> dict[int, Title]:
    """Map each column that is headed by a night to that night's title."""
    numbered = any(map(numbers_nights, header))
    found = {}
    for column in range(width):
        texts = [row.cell(column) for row in header]
        read = (Title(t) if numbered and t.isdecimal() else dates.heading(t) for t in texts)
        if parts := list(filter(None, read)):
            found[column] = Title(max(p.event for p in parts), max(p.date for p in parts))
    return found


def _number_repeats(nights: list[_NightColumns]) -> list[_NightColumns]:
    """Name two columns with one heading as two games."""
    seen: Counter[Title] = Counter()
    apart = []
    for night in nights:
        seen[night.title] += 1
        event = dates.nth_game(night.title.event, seen[night.title])
        apart.append(night._replace(title=Title(event, night.title.date)))
    return apart


def _player_column(
    header: Sequence[Row], rows: Sequence[Row], chosen: Mapping[str, str], used: set[int]
) -> int:
    for row in header:
        fields = columns.assign(row, rows, chosen)
        if "player" in fields:
            return fields["player"]
    for column in range(min(used, default=0)):
        if columns.mostly(lambda text: not amounts.is_figure(text), columns.filled(rows, column)):
            return column
    raise Unreadable(columns.NO_PLAYERS, header[0].line)


def _summed_field(label: str, fields: Mapping[str, str]) -> str | None:
    """Return the field that a column adds up, if it is a column of totals."""
    match = columns.guess_field(label)
    if not (cells.is_total(label) or (match and match.field in ("net", "points"))):
        return None
    candidates = (CELLS, *sorted(_fields_mentioned([label])), "net", "points")
    return next((field for field in candidates if field in fields), None)


def player_columns(header: Row, rows: Sequence[Row]) -> list[int]:
    """Find the columns that are headed by a name, and hold numbers."""
    return [
        column
        for column, text in enumerate(header.cells)
        if cells.words(text)
        and not (amounts.is_figure(text) or cells.is_label(text))
        and not ((found := columns.guess_field(text)) and (found.sure or found.field != "prize"))
        and cells.plain(text) not in ("hours", "table", "tables", "id", "no", "notes")
        and columns.mostly(amounts.is_figure, columns.filled(rows, column))
    ]


def find_player_groups(above: Sequence[Row], header: Row) -> Players:
    """Find players who each have several columns, named in or over their headers."""
    name, stacked = "", []
    for column, text in enumerate(header.cells if above else ()):
        name = above[-1].cell(column) or name
        stacked.append((name, text))
    for owned in ([*map(columns.split_owner, header.cells)], stacked):
        found: dict[str, dict[str, int]] = defaultdict(dict)
        for column, (name, text) in enumerate(owned):
            # `Place points` and `KO points` belong to no players.
            other = cells.is_label(name) or dates.title(name) or columns.guess_field(name)
            match = columns.guess_field(text)
            if cells.words(name) and not other and match and match.field in columns.MEASURES:
                found[name].setdefault(match.field, column)
        if len(found) > 1 and len({frozenset(own) for own in found.values()}) == 1:
            return list(found.items())
    return []


def read_player_groups(
    header: Row, rows: Sequence[Row], players: Players, chosen: Mapping[str, str]
) -> SheetTable:
    """Read a row for each night, with several columns for each player."""
    prizes = (text for _, own in players for text in columns.filled(rows, own["prize"]))
    # `Winnings` with losses among them are nets.
    if players[0][1].keys() == {"prize"} and any(map(amounts.is_negative, prizes)):
        players = [(name, {"net": own["prize"]}) for name, own in players]
    fields = _night_columns(header, rows, chosen)
    if "rake" in (beside := list(map(columns.side_field, header.cells))):
        fields["rake"] = beside.index("rake")
    found = _read_night_rows(header, rows, fields, players, [])
    found.taken[-1] += f", each with {' and '.join(players[0][1])}"
    return found


def read_players_across(
    header: Row, rows: Sequence[Row], chosen: Mapping[str, str], captions: list[str]
) -> SheetTable:
    """Read a row for each night, with one column for each player."""
    fields = _night_columns(header, rows, chosen)
    own = (c for c in player_columns(header, rows) if c not in fields.values())
    players = [(header.cells[column], {CELLS: column}) for column in own]
    for name, count in Counter(cells.plain(name) for name, _ in players).items():
        if count > 1:
            raise Unreadable(
                f"{quoted(name.capitalize())} heads {count} columns, so it is no player; give each"
                " player one column, or headers such as 'Ada buy-in' and 'Ada cash-out'",
                header.line,
            )
    sums = [column for column, text in enumerate(header.cells) if cells.is_total(text)]
    found = _read_night_rows(header, rows, fields, players, sums)
    _assign_cells(found, chosen, captions, [header.cells[column] for column in sums])
    return found


def _night_columns(header: Row, rows: Sequence[Row], chosen: Mapping[str, str]) -> dict[str, int]:
    known = columns.assign(header, rows, chosen)
    fields = {f: known[f] for f in (*columns.NIGHT, "season", "entrants", "unit") if f in known}
    if fields.keys().isdisjoint(columns.NIGHT):
        fields["date" if columns.mostly(dates.spelling, columns.filled(rows, 0)) else "event"] = 0
    return fields


def _read_night_rows(
    header: Row, rows: Sequence[Row], fields: dict[str, int], players: Players, sums: list[int]
) -> SheetTable:
    """Read a row for each night. `fields` tell of the whole night, and `sums` add it up."""
    table = _describe_players(header, rows, fields, players, sums)
    entries: list[list[int]] = [[] for _ in players]
    above: dict[str, str] = {}
    for row in rows:
        night = {field: row.cell(column) for field, column in fields.items()}
        given = list(_present_players(row, players, entries))
        if row.cells == header.cells or _take_other_row(table, header, row, night, given):
            continue
        night |= {f: above[f] for f in ("date", "season") if f in above and not night[f]}
        above, start = night, len(table.entries)
        for name, texts, indexes in given:
            indexes.append(len(table.entries))
            table.entries.append(Entry(row.line, {**night, **texts, "player": name}))
        for column in sums:
            texts, scope = {CELLS: row.cell(column)}, range(start, len(table.entries))
            table.totals.append(StatedTotal(row.line, "the total", texts, [scope]))
    return table


# A player's name, their cells in one row by field, and the indexes of all their entries.
_Present = tuple[str, dict[str, str], list[int]]


def _present_players(row: Row, players: Players, entries: list[list[int]]) -> Iterator[_Present]:
    for (name, own), indexes in zip(players, entries, strict=True):
        texts = {field: row.cell(column) for field, column in own.items()}
        if not all(map(cells.is_blank, texts.values())):
            yield name, texts, indexes


def _take_other_row(
    table: SheetTable, header: Row, row: Row, night: Mapping[str, str], given: list[_Present]
) -> bool:
    """Take a row that is bad, empty or one of totals, and tell whether it was."""
    when = [night[field] for field in columns.NIGHT if night.get(field)]
    if CELLS in table.headers and any(map(amounts.figure, row.cells[len(header.cells) :])):
        table.overflow(row.line)
    elif not given or any(map(cells.is_statistic, when)):
        table.remark(row.line, NO_RESULTS)
    elif not when or any(map(cells.is_total, when)):
        for name, texts, indexes in given:
            label = f"{name}'s total" if when else ""
            table.totals.append(StatedTotal(row.line, label, texts, [indexes]))
    else:
        return False
    return True


def _describe_players(
    header: Row, rows: Sequence[Row], fields: dict[str, int], players: Players, sums: list[int]
) -> SheetTable:
    first = players[0][1] if players else {}
    named = {field: header.cells[column] for field, column in (fields | first).items()}
    taken = [f"{quoted(header.cells[c] or letter(c))} as {field}" for field, c in fields.items()]
    taken.append(f"{some((quoted(name) for name, _ in players), 12)} as players")
    used = {*fields.values(), *sums, *(column for _, own in players for column in own.values())}
    ignored = columns.ignored(header.cells, rows, used)
    return SheetTable({**named, "player": "player"}, taken, ignored)


class RunningTotals(NotResults):
    """A wide sheet's cells add up the nights so far."""


def _fields_mentioned(captions: Iterable[str]) -> set[str]:
    """Find the fields that some titles or headers speak of."""
    words = {word for caption in captions for word in cells.words(caption)}
    return {field for field, signs in _WORDS_BY_FIELD.items() if signs & words}


def _assign_cells(
    table: SheetTable, chosen: Mapping[str, str], captions: list[str], sums: list[str]
) -> None:
    """Move a table's cells to the field that they hold. `sums` are its headers of totals."""
    asked = (field for field, header in chosen.items() if header.lower() == CELLS)
    field = next(asked, None) or _field_of_cells(table, captions, sums)
    for texts in (*(each.cells for each in table.entries), *(t.cells for t in table.totals)):
        texts[field] = texts.pop(CELLS)
    sign = max(map(amounts.sign_in, (*captions, *sums)), key=len, default="")
    table.headers.pop(CELLS, None)
    table.headers[field] = f"cell ({sign})" if sign else "cell"
    noun = _NOUN_BY_FIELD.get(field, field)
    table.taken.append(f"{counted(len(table.entries), 'cell')} as {noun}")
    if field == "place":
        # Beside places, a total is of points or money, which the cells do not give.
        table.totals = [total for total in table.totals if not total.label]
        table.ignored += sums
    elif sums:
        table.taken.append(f"{some(map(quoted, sums))} as totals to check")


def _field_of_cells(table: SheetTable, captions: list[str], sums: list[str]) -> str:
    """Work out what the cells hold, or ask the user."""
    advice = Message(Flag("columns"), " FIELD=cells, where FIELD is net, prize, place or points")
    running = [text for text in captions if _RUNNING.intersection(cells.words(text))]
    if running and _may_be_running(table):
        cause = f"{quoted(running[0])} says that the cells are running totals"
        raise RunningTotals(Message(cause, "; if each is one night's, pass ", advice))
    sums_points = _fields_mentioned(sums) == {"points"}
    if field := _infer_field(table, _fields_mentioned(captions), sums_points):
        return field
    cause = Message("the cells may be money, places or points; say which with ", advice)
    raise Unreadable(cause, table.entries[0].line)


def _may_be_running(table: SheetTable) -> bool:
    """Tell whether no player ever misses a night, and the totals do not add up the cells."""
    sizes = list(map(len, table.by_night()))
    return sizes == sorted(sizes) and not _adds_up(table)


def _infer_field(table: SheetTable, mentioned: set[str], sums_points: bool) -> str | None:
    """Say what the cells hold, where they or the words around them leave no doubt."""
    nights = [[entry.cells[CELLS] for entry in night] for night in table.by_night()]
    texts = [entry.cells[CELLS] for entry in table.entries]
    has_losses, is_priced = any(map(amounts.is_negative, texts)), any(map(amounts.sign_of, texts))
    if not texts or (has_losses and is_priced):
        return "net"
    if columns.mostly(lambda text: cells.as_place(text) and not amounts.figure(text), texts):
        return "place"
    are_ranked = sum(map(_is_ranking, nights)) * 2 > len(nights)
    # A title such as `League positions` may stand over points, so the cells must bear it out.
    fits = {
        "net": has_losses,
        "place": are_ranked,
        "points": not is_priced,
        "prize": not has_losses,
    }
    titled = min(mentioned) if len(mentioned) == 1 and fits[min(mentioned)] else None
    if has_losses:
        return _infer_signed(nights, titled, sums_points)
    return titled if titled or is_priced else _infer_unsigned(table, are_ranked, sums_points)


def _infer_signed(nights: list[list[str]], titled: str | None, sums_points: bool) -> str | None:
    if not any(sum(map(amounts.rough_value, night)) for night in nights):
        return "points" if titled == "points" or sums_points else "net"
    if titled or sums_points:
        return titled or "points"
    texts = [text for night in nights for text in night]
    return "net" if sum(map(amounts.is_negative, texts)) * 4 >= len(texts) else None


def _infer_unsigned(table: SheetTable, are_ranked: bool, sums_points: bool) -> str | None:
    # Points of n down to 1 look just like places, but only points are added up.
    if _adds_up(table):
        return "points" if sums_points else None
    return "place" if are_ranked else None


def _is_ranking(texts: list[str]) -> bool:
    places = sorted(cells.as_place(text) or 0 for text in texts if text != "0")
    return places[:1] == [1] and all(place <= n for n, place in enumerate(places, 1))


def _adds_up(table: SheetTable) -> bool:
    """Tell whether most of the totals are sums of the cells."""

    def worth(each: Entry | StatedTotal) -> Decimal:
        return amounts.rough_value(each.cells[CELLS])

    totals = table.totals[:100]
    sums = (sum(worth(table.entries[index]) for index in total.scopes[0]) for total in totals)
    return sum(worth(t) == each for t, each in zip(totals, sums, strict=True)) * 2 > len(totals)
