"""Reads PokerNow ledgers: a row for each sitting at one game, summed by account."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker import limits, money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message, Topic
from tracker.readers import zones
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event, Item, Night, NightResult, Note, imbalances
from tracker.readers.sheets import cells, grid
from tracker.readers.sheets.amounts import Amounts
from tracker.readers.sheets.grid import Row
from tracker.readers.sheets.nights import contradiction
from tracker.readers.text import Document

_NICKNAME, _ID, _NET = "player_nickname", "player_id", "net"
# All that a sitting ends with. `nit_escrow` is chips set aside for a side game.
_TAKEN_OUT = ("buy_out", "stack", "nit_escrow")
_NEEDED = (_NICKNAME, _ID, "buy_in", "buy_out", "stack", _NET)


class Sitting(NamedTuple):
    """One row of a ledger: a player's time at the table, from buying in to leaving."""

    line: int
    nickname: str
    id: str
    # A player who leaves before being dealt in has no start.
    start: dt.datetime | None
    end: dt.datetime | None
    paid: int
    prize: int
    # Whether the player was still at the table when the ledger was downloaded.
    is_open: bool

    @property
    def account(self) -> str:
        """Name the sitting's account. A row with no id has only its nickname to go by."""
        return self.id or f" {names.fold(self.nickname)}"

    def overlaps(self, other: "Sitting") -> bool:
        if self.is_open and other.is_open:
            return True
        if not (self.start and other.start):
            return False
        return self.start < other.left and other.start < self.left

    @property
    def left(self) -> dt.datetime:
        return dt.datetime.max if self.is_open else self.end or self.start or dt.datetime.min


def detect(document: Document) -> bool:
    return _delimiter(document) is not None


def _delimiter(document: Document) -> str | None:
    head = document.head[:2000]
    return grid.delimiter_of_headers(head, _is_header) if "nickname" in head.lower() else None


def _is_header(texts: Sequence[str]) -> bool:
    return {_NICKNAME, _ID, "buy_out"} <= set(map(_column, texts))


def _column(header: str) -> str:
    return header.lower().replace(" ", "_").replace("-", "_")


def read(document: Document, options: Options) -> Iterator[Item]:
    options.require_currency_for_cents()
    ledgers = _ledgers(document)
    if options.unit not in (None, money.CHIPS) and not options.cents:
        taken = f"took amounts as whole {options.unit}; if they are cents, pass "
        yield Note(None, Message(taken, Flag("cents")))
    for header, rows in ledgers:
        sittings = []
        for row in rows:
            try:
                if _is_aside(row, header):
                    yield Note.of(Topic.LINE_PASSED_OVER, row.line, "not a sitting, so passed over")
                else:
                    sittings.append(_sitting(header, row, options))
            except TrackerError as error:
                yield Bad(row.line, str(error))
        if sittings:
            yield from _night(sittings, document, options)


def _ledgers(document: Document) -> list[tuple[list[str], list[Row]]]:
    """List the headers and rows of each game. Files that were joined have more than one."""
    ledgers: list[tuple[list[str], list[Row]]] = []
    for row in grid.rows(document.text(), _delimiter(document) or ","):
        if _is_header(row.cells):
            header = list(map(_column, row.cells))
            if missing := [name for name in _NEEDED if name not in header]:
                raise Unreadable(f"the ledger has no column {missing[0]}", row.line)
            ledgers.append((header, []))
        elif ledgers:
            ledgers[-1][1].append(row)
    if not ledgers:
        raise Unreadable(f"not a PokerNow ledger, whose headers start with {_NICKNAME},{_ID}")
    if any(len(rows) > limits.LEDGER_ROWS for _, rows in ledgers):
        raise Unreadable(f"a game's ledger has over {limits.LEDGER_ROWS:,} rows")
    if not any(rows for _, rows in ledgers):
        raise Unreadable("the ledger has no sittings")
    return ledgers


def _is_aside(row: Row, header: list[str]) -> bool:
    """Say whether a row is a total or a note that someone added in a spreadsheet."""
    figures = any(map(cells.has_digit, row.cells))
    return not row.cell(header.index(_ID)) and (not figures or any(map(cells.is_total, row.cells)))


def _sitting(header: list[str], row: Row, options: Options) -> Sitting:
    if any(row.cells[len(header) :]):
        raise TrackerError(f"{len(row.cells)} cells, but the ledger has {len(header)} columns")
    texts = {name: row.cell(column) for column, name in enumerate(header)}
    figures = {name: texts.get(name, "") for name in ("buy_in", *_TAKEN_OUT, _NET)}
    amounts = Amounts(dict.fromkeys(figures.values(), row.line), options, worksheet=False)
    paid, *taken_out, net = map(amounts.hundredths, figures.values())
    if paid is None or net is None:
        raise TrackerError("buy_in or net is blank; is the file cut off?")
    if any(amount < 0 for amount in filter(None, (paid, *taken_out))):
        raise TrackerError("an amount is negative, which only the net can be")
    prize = sum(filter(None, taken_out))
    if net != prize - paid:
        raise contradiction(net, prize, paid)
    nickname = cells.name(texts[_NICKNAME] or texts[_ID])
    start, end = (_time(texts.get(f"session_{each}_at", "")) for each in ("start", "end"))
    is_open = end is None and bool(taken_out[1]) and not taken_out[0]
    return Sitting(row.line, nickname, names.tidy(texts[_ID]), start, end, paid, prize, is_open)


def _time(text: str) -> dt.datetime | None:
    if not text:
        return None
    try:
        time = dt.datetime.fromisoformat(text)
        return time.astimezone(dt.UTC).replace(tzinfo=None) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise cells.unfit(text, "a time such as 2026-03-06T19:00:00.000Z") from None


def _night(sittings: list[Sitting], document: Document, options: Options) -> Iterator[Item]:
    line = sittings[0].line
    # Ids change when a player logs in, so the first start, to the millisecond, marks the game.
    starts, ends = [s.start for s in sittings if s.start], [s.end for s in sittings if s.end]
    start = min(starts or ends, default=None)
    name = names.tidy(document.stem)[: limits.NAME_LENGTH] or "PokerNow"
    key = f"pokernow\t{start.isoformat() if start else names.fold(name)}"
    event = Event(key, name, options.date or (start and zones.local_day(start, options.timezone)))
    if idle := [each for each in sittings if not each.paid and not each.prize]:
        passed = f"passed over {names.counted(len(idle), 'row')} with no chips"
        yield Note.of(Topic.LINE_PASSED_OVER, idle[0].line, passed)
    results, notes = _results(sittings, options)
    yield from notes
    yield from (Note.of(Topic.UNBALANCED, line, remark) for remark in imbalances(results))
    if results:
        # To the second, as times are stored.
        until = max(starts + ends).replace(microsecond=0) if start else None
        results.sort(key=lambda each: each.line)
        yield Night(line, event, key, tuple(results), scored=False, until=until)


def _results(sittings: list[Sitting], options: Options) -> tuple[list[NightResult], list[Note]]:
    """Sum the sittings by account, and name each person who sat under several nicknames."""
    accounts = defaultdict(list)
    # A player goes by their first nickname, which a later download cannot change.
    for sitting in sorted(sittings, key=lambda s: s.start or s.end or dt.datetime.max):
        if sitting.paid or sitting.prize:
            accounts[sitting.account].append(sitting)
    beside = {account: _beside(own, accounts) for account, own in accounts.items()}
    results: list[NightResult] = []
    notes = []
    for person in _people(accounts, beside):
        nicknames: dict[str, str] = {}
        for account in person:
            for sitting in accounts[account]:
                nicknames.setdefault(names.fold(sitting.nickname), sitting.nickname)
        first, *others = nicknames.values()
        own = [_result(accounts[each], first, beside[each], options) for each in person]
        if others:
            also = ", ".join(map(quoted, others))
            text = f"{quoted(first)} also sat as {also}, under the same id"
            notes.append(Note(own[0].line, text))
        results += own
    return results, notes


def began(key: str) -> dt.datetime | None:
    """Read when the game with this key began, in UTC. None if its ledger gave no times."""
    try:
        return dt.datetime.fromisoformat(key.removeprefix("pokernow\t"))
    except ValueError:
        return None


def _beside(own: list[Sitting], accounts: dict[str, list[Sitting]]) -> list[str]:
    """List the other ids that were seated at the same time as these sittings."""
    return [
        theirs[0].id
        for theirs in accounts.values()
        if theirs is not own and own[0].id and theirs[0].id
        if any(one.overlaps(other) for one in own for other in theirs)
    ]


def _people(accounts: dict[str, list[Sitting]], beside: dict[str, list[str]]) -> list[list[str]]:
    """Group as one person the accounts that share a nickname and were never seated at once."""
    people = {account: [account] for account in accounts}
    users: dict[str, list[str]] = defaultdict(list)
    for account, own in accounts.items():
        for nickname in dict.fromkeys(names.fold(sitting.nickname) for sitting in own):
            for earlier in users[nickname]:
                one, other = people[earlier], people[account]
                if one is not other and all(set(one).isdisjoint(beside[each]) for each in other):
                    one += other
                    people |= dict.fromkeys(other, one)
            users[nickname].append(account)
    return list({person[0]: person for person in people.values()}.values())


def _result(own: list[Sitting], name: str, beside: list[str], options: Options) -> NightResult:
    paid, prize = sum(each.paid for each in own), sum(each.prize for each in own)
    return NightResult(
        line=min(each.line for each in own),
        player=name,
        unit=options.unit or money.CHIPS,
        paid=paid,
        prize=prize,
        winnings=prize - paid,
        account=own[0].id or None,
        beside=tuple(beside),
    )
