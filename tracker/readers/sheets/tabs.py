"""Decide what a whole tab or file is: one night, a summary of many, or no results at all."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tracker import limits, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message, Topic
from tracker.names import some
from tracker.readers import hidden
from tracker.readers.records import Note
from tracker.readers.sheets import amounts, cells, columns, dates, grid, layout
from tracker.readers.sheets.sheet import (
    MissingColumn,
    NotResults,
    Shape,
    Sheet,
    SheetTable,
)
from tracker.readers.sheets.summaries import Sums, adds_up, are_alike, is_telling, sums_of
from tracker.readers.text import Document

_DEFAULT_TAB = re.compile(
    r"(?:sheet|tabelle|feuille?|hoja|foglio|blad|planilha|arkusz|лист|results?|data) ?\d*",
    re.IGNORECASE,
)

_ASIDES = {"payments", "dues", "debts", "expenses", "transfers", "settlement", "settlements"}
_ASIDES |= {"template", "example", "sample", "test", "scratch", "iou", "ious", "owes", "balances"}
# These may hold earlier results, if they are like the rest.
_LEFT_OVER = {"old", "copy", "backup", "draft"}
# The end of the name that Excel gives to a tab's copy, and people to a day's second game.
_NUMBERED = re.compile(r" ?\(\d\)$")

OWN_RECORD = Message(
    "this seems to be one player's own record; give each result a row with"
    " Date, Player and Net, or choose other tabs with ",
    Flag("tab"),
)


def pass_over(document: Document, fault: Unreadable) -> Note:
    """Turn the fault of a table without results into a note if it is among others, or raise it."""
    is_lacking = isinstance(fault, MissingColumn)
    # Tabs that are all alike, and name no players, are one for each player.
    tops = [tab.head.partition("\n")[0] for tab in document.tabs]
    if is_lacking and len(set(tops)) == 1 < len(tops):
        raise Unreadable(Message(str(fault), ". Otherwise, ", OWN_RECORD), fault.line) from None
    # A workbook also has tabs of payouts and fixtures, but a file of results must not be lost.
    if not document.among_others or (is_lacking and document.worksheet is None):
        raise fault
    return Note.of(Topic.FILE_PASSED_OVER, fault.line, "passed over: ", str(fault))


def name_undated_night(sheet: Sheet) -> None:
    """Name a night with no date or event after its tab or file, unless it is a summary of many."""
    table, options = sheet.table, sheet.options
    if not table.headers.keys().isdisjoint(columns.NIGHT):
        return
    nameless = [e for e in table.entries if not any(e.night)]
    is_insisted = (options.date or options.tournament) and not sheet.document.among_others
    if not is_insisted and (sign := _sign_of_summary(sheet, bool(nameless))):
        raise _summary_error(sheet, sign)
    name = night_name(sheet.document)
    title = dates.title_of_file(name)
    for entry in nameless:
        entry.cells.update(event=title.event, date="" if options.date else title.date)
    sheet.is_named_after_file = len(nameless) == len(table.entries)
    if nameless:
        each = " for each season" if "season" in table.headers else ""
        # The notes of a workbook's tabs are shown as one where they are worded alike.
        is_a_tab = name == sheet.document.worksheet and len(sheet.document.tabs) > 1
        named = "named after its tab" if is_a_tab else quoted(name)
        table.note(f"no date or event column, so taken as one night{each}, {named}")


def date_by_name(sheet: Sheet) -> None:
    """Date the night of a tab such as `05.09.2025`.

    Its key stays undated, as the tab that settles the order of day and month may be added later.
    """
    if not sheet.is_named_after_file or sheet.options.tournament:
        return
    beside = (tab.worksheet or "" for tab in sheet.document.tabs)
    day = dates.day_in_name(night_name(sheet.document), sheet.options.dates, beside)
    sheet.records = [
        night._replace(event=night.event._replace(date=night.event.date or day))
        for night in sheet.records
    ]


def _sign_of_summary(sheet: Sheet, has_nameless: bool) -> str | None:
    table, sign = sheet.table, None
    # A date over a single table may be the day that standings were drawn up.
    if has_nameless or len({entry.night for entry in table.entries}) == 1:
        captions = [night_name(sheet.document), *grid.captions(sheet.rows[: sheet.layout.start])]
        sign = columns.summary_sign([*table.headers.values(), *table.ignored], captions)
    if has_nameless and table.headers.keys() & columns.MEASURES <= {"place", "points"}:
        sign = sign or _points_sign(table, sheet.document)
    return sign


def _summary_error(sheet: Sheet, sign: str) -> NotResults:
    """Refuse a summary. If a table of nights lies below it, say which lines to take out."""
    found = sheet.layout
    below = layout.find_in(found.sample, found.delimiter, sheet.chosen, found.end + 1)
    if below is None or below.shape is Shape.LONG:
        return NotResults(
            Message(
                f"this looks like a summary of many nights ({sign}, and no date or event"
                " column); if it is one night, import it by itself with ",
                Flag("date"),
            )
        )
    first, last = found.sample[found.start].line, found.sample[below.start - 1].line
    cause = f"lines {first} to {last} are a summary of the nights below them; take those lines out"
    return NotResults(cause, first)


def night_name(document: Document) -> str:
    tab, stem = document.worksheet or "", document.stem
    if tab.strip() and not _DEFAULT_TAB.fullmatch(tab.strip()):
        return tab
    if tab and re.sub(r"\D", "", tab) in ("", "1"):
        # The stem gains the tab's title when a second tab is added, but this is the same night.
        stem = stem.removesuffix(f" {tab}")
    return names.tidy(stem)[: limits.NAME_LENGTH] or "Results"


def is_another_night(document: Document, other_name: str, given: Mapping[str, str]) -> bool:
    """Tell whether a sheet is one night, whose name gives another day or number than the other.

    A few regulars may well finish alike on two nights, and then only the names differ.
    """
    ours, theirs = map(_day_and_number, (night_name(document), other_name))
    known = [pair for pair in zip(ours, theirs, strict=True) if all(pair)]
    if all(one == other for one, other in known):
        return False
    sample = _sample(document, columns.chosen_fields(given))
    return sample is not None and sample.is_named_after_file


def _day_and_number(name: str) -> tuple[dates.Day | None, str]:
    title = dates.heading(name) or dates.title_of_file(name)
    day, number = dates.spelling(title.date), re.search(r"[1-9]\d*", title.event)
    if dates.is_month(name):
        return None, cells.plain(name)[:3]
    return day and day.dmy, number[0] if number and dates.title(title.event) else ""


def _points_sign(table: SheetTable, document: Document) -> str | None:
    if "points" not in table.headers:
        return None
    if "place" not in table.headers:
        return "it has points but no places"
    # A night's tab or file has its number or date in its name.
    ranks = document.among_others and "rank" in cells.plain(table.headers["place"])
    return "it ranks by points" if ranks and not dates.title(night_name(document)) else None


class Outline(NamedTuple):
    """The traits by which a workbook's tabs of results are compared."""

    title: str
    # The headers of its places, points and money.
    headers: frozenset[str]
    has_places: bool
    # Whether it has nothing but money paid in, money paid out, or nets with no loser or winner.
    is_half: bool
    # Whether it says which night a row belongs to, and whether its title does.
    lists_nights: bool
    is_night: bool
    # The figures of the whole tab, and those of each night by its date and event.
    sums: Sums
    nights: Mapping[tuple[str, str], Sums]


def _outline(sheet: Sheet) -> Outline:
    table, title = sheet.table, sheet.document.worksheet or ""
    measures = (table.headers[field] for field in table.fields(columns.MEASURES))
    nets = [amounts.rough_value(entry.cells.get("net", "")) for entry in table.entries]
    is_half = table.is_half or (any(nets) and not min(nets) < 0 < max(nets))
    has_nights = any(any(entry.night) for entry in table.entries)
    return Outline(
        title=title,
        headers=frozenset(map(columns.squashed, measures)),
        has_places="place" in table.headers,
        is_half=is_half and not table.fields(("place", "points")),
        lists_nights=has_nights and not sheet.is_named_after_file,
        is_night=bool(dates.heading(title) or dates.title_of_file(title).date),
        sums=sums_of(table.entries),
        nights={night[0].night: sums_of(night) for night in table.by_night()},
    )


@lru_cache(maxsize=1)
def _outlines(
    workbook: tuple[Document, ...], choices: tuple[tuple[str, str], ...]
) -> list[Outline]:
    """Outline the tabs that hold results, going by their first rows."""
    samples = (_sample(tab, dict(choices)) for tab in workbook)
    return [_outline(sample) for sample in samples if sample and sample.table.entries]


def _sample(document: Document, chosen: Mapping[str, str]) -> Sheet | None:
    with suppress(TrackerError):
        if found := layout.find(document.head, chosen):
            name_undated_night(sample := layout.read_sample(document, found, chosen))
            return sample
    return None


def _may_stray(tab: Outline) -> bool:
    names_nights = tab.lists_nights or tab.is_night
    return not names_nights or tab.is_half or _is_called(tab, _ASIDES | _LEFT_OVER)


def _is_called(tab: Outline, words: set[str]) -> bool:
    return not words.isdisjoint(cells.words(tab.title))


def check_against_other_tabs(sheet: Sheet) -> None:
    """Pass over a tab that adds up the others, and refuse one that repeats or is unlike them."""
    if len(sheet.document.tabs) < 2:
        return
    tab = _outline(sheet)
    if tab.lists_nights and not _may_stray(tab):
        return
    all_count = hidden.answer("hidden", sheet.options) == "count"
    shown = tuple(other for other in sheet.document.tabs if all_count or not other.is_hidden)
    workbook = _outlines(shown, tuple(sheet.chosen.items()))
    _refuse_counting_twice(tab, [other for other in workbook if other.title != tab.title])
    if _may_stray(tab):
        _refuse_stray(tab, workbook)


def _refuse_counting_twice(tab: Outline, others: list[Outline]) -> None:
    if tab.lists_nights:
        return
    sums = [other.sums for other in others]
    if not tab.is_night and adds_up(tab.sums, sums, (sums[at:] for at in range(len(sums)))):
        if is_telling(tab.sums):
            raise NotResults("this tab adds up the others")
        raise _choice_of_tabs("this tab may add up the others", others[0])
    for other in others:
        if _repeats(tab, other):
            raise _choice_of_tabs(f"this tab may repeat results of {quoted(other.title)}", other)


def _refuse_stray(tab: Outline, workbook: list[Outline]) -> None:
    """Refuse an old game, a list of debts or a template."""
    models = [other for other in workbook if not _may_stray(other)]
    # With none to go by, tabs are held against the first.
    models = models or [other for other in workbook[:1] if other.title != tab.title]
    if models and (why := _difference(tab, models)):
        titles = some((quoted(model.title) for model in models), 3)
        raise _choice_of_tabs(f"this tab is unlike {titles} ({why})", models[0])


def _choice_of_tabs(cause: str, example: Outline) -> Unreadable:
    advice = Message("name each tab to import with ", Flag("tab"), ", as in ")
    return Unreadable(Message(cause, "; ", advice, Flag("tab", example.title)))


def _repeats(tab: Outline, other: Outline) -> bool:
    """Tell whether a night's tab is a copy of another, or one of its nights under a new name."""
    if not other.lists_nights:
        is_draft = _is_called(tab, _LEFT_OVER) and {*other.title.split()} < {*tab.title.split()}
        is_numbered = _NUMBERED.sub("", tab.title) == other.title
        return is_draft or (is_numbered and are_alike(tab.sums, other.sums))
    ours = next(iter(tab.nights), ("", ""))
    alike = (night for night, sums in other.nights.items() if are_alike(tab.sums, sums))
    return ours not in other.nights and any(_may_be_renamed(ours, theirs) for theirs in alike)


def _may_be_renamed(one: tuple[str, str], other: tuple[str, str]) -> bool:
    """Tell whether two nights may be one, though their dates and events give them two keys."""
    ours, theirs = (set((dates.spelling(date) or ())[:2]) for date, _ in (one, other))
    if ours and theirs and ours.isdisjoint(theirs):
        return False
    return bool(ours) != bool(theirs) or names.fold(one[1]) != names.fold(other[1])


def _difference(tab: Outline, models: list[Outline]) -> str | None:
    alike = [m for m in models if tab.headers <= m.headers or m.headers <= tab.headers]
    if _is_called(tab, _ASIDES):
        return "its name says that it holds no results"
    if tab.is_half and not all(model.is_half for model in models):
        return "it has only half of the money"
    if _is_called(tab, _LEFT_OVER) and not alike:
        return "it seems to be left over, and has other columns"
    if tab.lists_nights or tab.is_night:
        return None
    if not alike:
        return "it names no night, and has other columns"
    may_be_summary = not tab.has_places and all(model.lists_nights for model in alike)
    return "it names no night, and may add up the others" if may_be_summary else None
