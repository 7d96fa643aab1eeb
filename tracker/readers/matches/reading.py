"""Turn the text of a list of matches into records, in the order in which they were played."""

import datetime as dt
import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any

from tracker import limits, names
from tracker.errors import TrackerError, Unreadable, quoted, unknown
from tracker.messages import Flag, Message, Topic
from tracker.readers import events, hidden
from tracker.readers.events import folded
from tracker.readers.matches.header import VERSUS, ListHeader, chosen_fields, find, has_teams
from tracker.readers.matches.outcome import Judge, NotPlayed, UnknownWinner, is_unplayed
from tracker.readers.options import Options
from tracker.readers.records import Action, Bad, Event, Item, MatchResult, Note, Ruling
from tracker.readers.sheets import cells, columns, dates, grid
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.sheet import SheetTable
from tracker.readers.text import Document

_RESULTS = ("winner", "score", "score1")
_NO_RESULTS = Message(
    "these are pairs of players with no winner or score; name those with ",
    Flag("columns"),
    " winner=HEADER, score=HEADER, or score1=HEADER and score2=HEADER. If they"
    " are no matches, pass ",
    Flag("format", "sheet"),
)
# The rounds of a knockout, by how many players are left in each.
_LEFT_BY_ROUND = {
    r"qf ?\d?|quarter.*": 8,
    r"sf ?\d?|semi.*": 4,
    r"(?:3rd|third).*|bronze.*": 3,
    r"f|(?:the )?finals?": 2,
    r"gf|grand finals?": 1,
}
_ROUND_OF = re.compile(r"(?:round of|last|r) ?(16|32|64|128|256)")


def is_list(document: Document) -> bool:
    return document.suffix not in grid.NOT_TABLES and find(document.head, {}) is not None


def read_list(document: Document, options: Options) -> list[Item]:
    header = _checked_header(document, chosen_fields(options.columns))
    rows = list(grid.rows(document.text(), header.delimiter))[header.start + 1 :]
    rows = [row for row in rows if row.cells != header.row.cells]
    rows = hidden.without_skipped(rows, document, options)
    table = _describe(header, rows)
    found: list[MatchResult] = []
    forfeits: list[Ruling] = []
    if header.first_wins or header.sets or not header.fields.keys().isdisjoint(_RESULTS):
        reader = _RowReader(header, rows, table, document, options)
        found, forfeits = reader.matches(), reader.forfeits
    lines = {match.line for match in found} | {forfeit.line for forfeit in forfeits}
    hidden.ask_about_rows(lines, document, options)
    if not (found or forfeits) and not table.has_bad_lines:
        return [_pass_over(document, header, has_rows=bool(rows))]
    found = _number_meetings(found, header, rows, table, as_one_event=bool(options.tournament))
    return [
        table.summary(),
        *table.sorted_remarks(),
        *_with_forfeits(_date_events(found), forfeits),
    ]


def _with_forfeits(matches: list[MatchResult], forfeits: list[Ruling]) -> Iterator[Item]:
    """Put each forfeit where the list has it, as two who meet again have their results in turn."""
    turn = -1 if matches and matches[0].line > matches[-1].line else 1

    def position(record: MatchResult | Ruling) -> int:
        return turn * record.line

    both: list[Sequence[MatchResult | Ruling]] = [matches, forfeits[::turn]]
    return heapq.merge(*both, key=position)


def _pass_over(document: Document, header: ListHeader, has_rows: bool) -> Note:
    cause = _NO_RESULTS if has_rows else "there are no matches below the headers"
    # A workbook also has a tab of fixtures.
    if not document.among_others:
        raise Unreadable(cause, header.row.line)
    return Note.of(Topic.FILE_PASSED_OVER, header.row.line, "passed over: ", cause)


def _checked_header(document: Document, chosen: Mapping[str, str]) -> ListHeader:
    header = find(document.head, chosen)
    if header is None:
        raise Unreadable(
            Message(
                "no row of headers such as Winner, Loser or Player 1, Player 2, Score; add"
                " one, or name yours with ",
                Flag("columns"),
                " first=HEADER, second=HEADER and winner=HEADER or score=HEADER",
            )
        )
    for text in filter(None, chosen.values()):
        if columns.find_header(text, header.row.cells) is None:
            raise Unreadable(
                Message(
                    Flag("columns"), f": {unknown('column', text, filter(None, header.row.cells))}"
                )
            )
    if has_teams(header) and "first" not in chosen:
        cause = "these are doubles or teams, and a match has two players; give each team one name"
        raise Unreadable(cause, header.row.line)
    for field in ("score", "shootout"):
        if (f"{field}1" in header.fields) != (f"{field}2" in header.fields):
            raise Unreadable(
                Message(Flag("columns"), f": name both {field}1 and {field}2"), header.row.line
            )
    return header


def _describe(header: ListHeader, rows: Sequence[Row]) -> SheetTable:
    """Build the table that collects the remarks, and says which column was taken for what."""
    roles = {"first": "winner", "second": "loser"} if header.first_wins else {}
    used = {column: roles.get(field, field) for field, column in header.fields.items()}
    used |= dict.fromkeys(header.sets, "a set")
    taken = [f"{quoted(header.row.cells[column])} as {used[column]}" for column in sorted(used)]
    return SheetTable({}, taken, columns.ignored(header.row.cells, rows, used))


class _RowReader:
    """Reads each row as a match, whose key still lacks the number of its meeting."""

    def __init__(
        self,
        header: ListHeader,
        rows: list[Row],
        table: SheetTable,
        document: Document,
        options: Options,
    ) -> None:
        self.header, self.table, self.options = header, table, options
        self.rows = [row for row in rows if not self._is_aside(row)]
        if "date" in header.fields:
            self._fill_down(header.fields["date"])
        self.judge = Judge(header, self.rows)
        lines: dict[tuple[str, str], int] = {}
        for row in self.rows:
            lines.setdefault((header.cell(row, "date"), header.cell(row, "season")), row.line)
        title = header.cell(header.row, "date")
        self.calendar = dates.DateParser(lines, title, options, document.formatting.from_1904)
        self.stem = names.tidy(document.stem)[: limits.NAME_LENGTH] or "Matches"
        self.file = f"file:{document.path or document.digest}"
        self.forfeits: list[Ruling] = []
        self._forfeited: Counter[tuple[str, ...]] = Counter()
        self.name, self.when = cache(cells.name), cache(self._when)

    def _players(self, row: Row) -> list[str]:
        if "first" in self.header.fields:
            return [self.header.cell(row, "first"), self.header.cell(row, "second")]
        return [*VERSUS.split(self.header.cell(row, "match"), 1), ""][:2]

    def _is_aside(self, row: Row) -> bool:
        """Pass over a title, a note or a total. A row that may only lack a player is kept."""
        players = self._players(row)
        if all(players):
            return False
        has_result = any(self.header.cell(row, field) for field in (*_RESULTS, "score2"))
        is_lone = sum(map(bool, row.cells)) == 1
        if any(map(cells.is_label, row.cells)) or is_lone or not (any(players) or has_result):
            self.table.note("not a match, so passed over", row.line)
            return True
        return False

    def _fill_down(self, column: int) -> None:
        """Copy a date that is written once into the rows below it."""
        for above, row in pairwise(self.rows):
            if above.cell(column) and not row.cell(column):
                row.cells.extend([""] * (column + 1 - len(row.cells)))
                row.cells[column] = above.cells[column]
                self.table.remark(row.line, "no date, so taken from the row above")

    def _when(self, event: str, date: str, season: str) -> tuple[Event, dt.date | None, str]:
        """Return a match's tournament, its day, and what stands for the day in its key."""
        day = self.options.date if cells.is_blank(date) else self.calendar.date(date, season)
        name = None if cells.is_blank(event) else cells.name(event)
        within = None if cells.is_blank(season) else cells.name(season)
        if name:
            own = events.named_event(name, within)
            # Under --tournament, the event is all that parts two matches with no date.
            return own, day, str(day or (own.key if self.options.tournament else ""))
        if day:
            return events.day_event(day, within), day, str(day)
        # With neither, nothing shows that another file's match is the same.
        return Event(self.file, self.stem, None, within), None, self.file

    def matches(self) -> list[MatchResult]:
        found = []
        strangers: dict[str, list[tuple[int, UnknownWinner]]] = defaultdict(list)
        for row in self.rows:
            try:
                found.append(self._match(row))
            except NotPlayed:
                self.table.remark(row.line, self._not_played(row))
            except UnknownWinner as error:
                strangers[folded(error.text)].append((row.line, error))
            except TrackerError as error:
                self.table.remarks.append(Bad(row.line, str(error)))
        self._report_strangers(strangers)
        return found

    def _not_played(self, row: Row) -> str:
        """Keep a row that is a forfeit, and say what becomes of the row."""
        players, cell = self._players(row), self.header.cell
        with suppress(TrackerError):
            first, second = map(self.name, players)
            if not any(map(is_unplayed, players)) and (
                side := self.judge.forfeit(row, first, second)
            ):
                event, _, when = self.when(
                    cell(row, "event"), cell(row, "date"), cell(row, "season")
                )
                occasion = events.occasion(when, first, second)
                # A list that has a row for each player tells of every forfeit twice.
                seen = event.key, occasion, folded(first) * self.header.is_one_sided
                self._forfeited[seen] += 1
                key = f"{occasion}\t{self._forfeited[seen]}"
                pair = (second, first) if side == "second" else (first, second)
                action: Action = "void" if side == "draw" else "forfeit"
                self.forfeits.append(Ruling(row.line, event, key, action, None, *pair))
                return "not played; a forfeit counts only in a tournament that was started"
        return "not played, so passed over"

    def _report_strangers(self, strangers: Mapping[str, list[tuple[int, UnknownWinner]]]) -> None:
        """Refuse a winner who is often misspelt: `--skip-bad` would drop only that one's wins."""
        typos = []
        for rows in strangers.values():
            errors = [error for _, error in rows]
            meant = _meant_player(errors)
            hint = f"did you mean {meant}?" if meant else ""
            if meant and len(rows) > 1:
                typos.append((rows[0][0], f"{errors[0].text[:40]} ({len(rows):,} rows): {hint}"))
            for line, error in rows:
                self.table.remarks.append(Bad(line, f"{error}; {hint}".removesuffix("; ")))
        if typos:
            said = " ".join(text for _, text in typos[:20])
            raise Unreadable(f"{said} A winner must be one of the row's two players", typos[0][0])

    def _match(self, row: Row) -> MatchResult:
        cell = self.header.cell
        if any(map(cells.has_digit, row.cells[len(self.header.row.cells) :])):
            raise TrackerError(grid.OVERFLOW)
        one, other = self._players(row)
        if is_unplayed(one) or is_unplayed(other):
            raise NotPlayed
        if not (one.strip("-") and other.strip("-")):
            raise TrackerError("a player is missing; for a bye, write BYE")
        first, second = self.name(one), self.name(other)
        if folded(first) == folded(second):
            raise TrackerError(f"{first} is on both sides")
        outcome, score = self.judge.result(row, first, second)
        event, date, when = self.when(cell(row, "event"), cell(row, "date"), cell(row, "season"))
        key = events.occasion(when, first, second)
        time = dates.clock(cell(row, "time")) or self.calendar.time(
            cell(row, "date"), cell(row, "season")
        )
        return MatchResult(
            *(row.line, event, key, first, second, outcome, score, date),
            time=f"{time:%H:%M:%S}" if time else None,
            round=_round_name(cell(row, "round")),
        )


def _meant_player(errors: Sequence[UnknownWinner]) -> str | None:
    """Guess whom an unknown winner stands for, among those who play in all of its rows."""
    text = errors[0].text
    common = set.intersection(*({*map(folded, error.players)} for error in errors))
    spelt = {folded(name): name for name in errors[0].players if folded(name) in common}
    near = get_close_matches(folded(text), spelt, n=1) or list(spelt)
    return spelt[near[0]] if len(near) == 1 and cells.words(text) else None


@lru_cache(maxsize=1 << 12)
def _round_name(text: str) -> str | None:
    """Spell a round alike in every file: `Round 3`, `Week 3` and `3.0` are all `3`."""
    text = cells.plain(text[:80])
    number = re.fullmatch(
        r"(?:round|runde|ronde|rd|r|week|wk|matchday|md|stage)?[ .#]*0*(\d+)(?:\.0)?", text
    )
    if number and not _ROUND_OF.fullmatch(text):
        return number[1]
    return None if cells.is_blank(text) else text


def _round_order(name: str | None) -> tuple[int, ...] | None:
    """Return a key that sorts rounds as they are played, or None if the name gives no order."""
    if name is None:
        return None
    if found := _ROUND_OF.fullmatch(name):
        return 1, -int(found[1])
    for pattern, left in _LEFT_BY_ROUND.items():
        if re.fullmatch(pattern, name):
            return 1, -left
    # Chess writes the second game of round 3 as 3.2.
    is_numbered = re.fullmatch(r"\d+(?:\.\d+)*", name)
    return (0, *map(int, name.split("."))) if is_numbered else None


def _number_meetings(
    matches: list[MatchResult],
    header: ListHeader,
    rows: Sequence[Row],
    table: SheetTable,
    as_one_event: bool,
) -> list[MatchResult]:
    """Put the matches in playing order, and give each its meeting and its whole key."""

    def numbered(keys: list[str]) -> Iterator[int]:
        seen: Counter[tuple[str, str]] = Counter()
        for match, key in zip(matches, keys, strict=True):
            occasion = ("" if as_one_event else match.event.key, key)
            seen[occasion] += 1
            yield seen[occasion]

    days = [match.date for match in matches if match.date]
    # Where the latest match is added at the top, a day's meetings run upwards too.
    if days and days[0] > days[-1] and days == sorted(days, reverse=True):
        matches = matches[::-1]
    if header.is_one_sided:
        matches = _drop_mirrored(matches, table)
    # A list with no times or rounds knows a match by how often its pair has met above it that day.
    plain_keys = {
        match.line: f"{match.key}\t{number}"
        for match, number in zip(matches, numbered([m.key for m in matches]), strict=True)
    }
    matches = _in_playing_order(matches, _counts(header, rows, matches))
    keys = list(map(_detailed_key, matches))
    meetings = numbered([match.key for match in matches])
    found = []
    for match, key, number, meeting in zip(matches, keys, numbered(keys), meetings, strict=True):
        plain = plain_keys[match.line]
        own, former = (plain, ()) if key == match.key else (f"{key}\t{number}", (plain,))
        found.append(match._replace(key=own, meeting=meeting, former_keys=former))
    return found


def _detailed_key(match: MatchResult) -> str:
    if match.time:
        # A spreadsheet that saves a file again often drops the seconds.
        return f"{match.key}\tat {match.time[:5]}"
    return f"{match.key}\tround {match.round}" if match.round else match.key


def _counts(header: ListHeader, rows: Sequence[Row], matches: list[MatchResult]) -> dict[int, int]:
    """Map each line to the number of its match, if those numbers rise with the dates."""
    if header.counter is None or not any(match.date for match in matches):
        return {}
    texts = {row.line: row.cell(header.counter) for row in rows}
    counts = {line: int(text[:18]) for line, text in texts.items() if text.isdecimal()}
    days = [m.date for m in sorted(matches, key=lambda m: counts.get(m.line, 0)) if m.date]
    return counts if days == sorted(days) else {}


def _in_playing_order(matches: list[MatchResult], counts: Mapping[int, int]) -> list[MatchResult]:
    """Sort each day's matches by time, round and number, as far as all of them have one."""
    matches = _sorted_within(matches, lambda m: m.date, lambda m: counts.get(m.line))
    rounds = {name: _round_order(name) for name in {match.round for match in matches}}
    matches = _sorted_within(matches, lambda m: (m.date, m.event), lambda m: rounds[m.round])
    return _sorted_within(matches, lambda m: m.date, lambda m: m.time if m.date else None)


def _sorted_within(
    matches: list[MatchResult],
    group: Callable[[MatchResult], Hashable],
    order: Callable[[MatchResult], Any],
) -> list[MatchResult]:
    """Sort the matches of each group among the positions that the group holds."""
    groups = defaultdict(list)
    for match in matches:
        groups[group(match)].append(match)
    queues = {
        name: iter(own if None in map(order, own) else sorted(own, key=order))
        for name, own in groups.items()
    }
    return [next(queues[group(match)]) for match in matches]


def _date_events(matches: list[MatchResult]) -> list[MatchResult]:
    """Date each event by the first of its days."""
    days = sorted({(each.date, each.event) for each in matches if each.date}, key=itemgetter(0))
    dated = {event: event._replace(date=day) for day, event in reversed(days)}
    return [match._replace(event=dated.get(match.event, match.event)) for match in matches]


def _drop_mirrored(matches: list[MatchResult], table: SheetTable) -> list[MatchResult]:
    """Keep one row of each match, where every match has a row for each of its players."""
    waiting: dict[tuple[object, ...], list[MatchResult]] = defaultdict(list)
    kept, mirrored = [], []
    for match in matches:
        occasion = match.event.key, match.key, match.round
        if others := waiting[*occasion, folded(match.second)]:
            mirrored.append((others.pop(0), match))
        else:
            waiting[*occasion, folded(match.first)].append(match)
            kept.append(match)
    if len(mirrored) < len(kept):
        note = "taken as another match, though it may be an earlier row's other side"
        for one, match in mirrored:
            if one.turned().outcome == match.outcome:
                table.remark(match.line, note)
        return matches
    for one, other in mirrored:
        if (one.turned().outcome, one.turned().score) != (other.outcome, other.score):
            cause = f"line {one.line} gives this match another result"
            table.remarks.append(Bad(other.line, cause))
    table.note("each match has a row for both players, and counts once")
    return kept
