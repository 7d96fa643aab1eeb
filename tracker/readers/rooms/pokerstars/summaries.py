"""Reads PokerStars tournament summaries: a head, then a line for each entry's finish."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message, Topic
from tracker.names import counted
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Night, NightResult, Note
from tracker.readers.rooms import common
from tracker.readers.rooms.common import POKERSTARS
from tracker.readers.rooms.pokerstars.mail import is_packed, plain_lines
from tracker.readers.text import Document

_HEADER = re.compile(r"(?!Target )([A-Z][\w .]{1,30}) Tournament #([0-9]{1,20})(?:,|$)")
_HAND = re.compile(r"[A-Z][\w .]{1,40} (?:Hand|Game) #[0-9]+:")
_LINES_TO_DETECT = 2000

# No line of a summary comes near this, and it bounds the work of every pattern.
_LONGEST = 600
_CLOSING_LINES = 60
_BOUNTY_PARTS = 3

_SIGN = f"[{''.join(money.CURRENCY_BY_SIGN)}]"
_NUMBER = r"[0-9](?:[.,]?[0-9]| [0-9]{3}){0,30}"
_CODE = r"\b(?:[A-Z]{3}|SC|StarsCoins?|FPPs)\b"
_SUM = rf"(?:{_CODE} ?)?(?:{_SIGN} ?)?{_NUMBER}(?: ?{_SIGN})?(?: {_CODE})?"
_COUNT = "[0-9][0-9,]{0,10}"

_NUMBERED = re.compile(rf"({_COUNT}): ?(.*)")
_ENTRY = re.compile(r"(.+) \[([0-9]{1,4})\]")
_PRIZE = re.compile(rf"({_SUM})(?: ?\([0-9.,]+ ?%\))?(?: ?([(+][^%]*))?")
_PLAYING = "still playing"

_BUY_IN = re.compile(r"(?i)Buy-?In: ?(.*)")
_PLAYERS = re.compile(rf"(?i)({_COUNT}) players?")
_POOL = re.compile(r"(?i)Total Prize Pool: ?(.*)")
_ADDED = re.compile(rf"({_SUM}) added to the prize pool.*")
_TICKETS = re.compile(rf"({_COUNT}) tickets? to the target tournament")
_OF_NO_ACCOUNT = ("Target Tournament", "Tournament finished")
_NO_LIST = ("Tournament is still in progress", "Statistics for this tournament are not available")

_GREETING = re.compile(r"Dear (.+),")
_OWN_PLACE = re.compile(rf"You finished (?:the tournament )?in ({_COUNT})(?:st|nd|rd|th) place")
_AWARD = re.compile(rf"\bAn? ({_SUM}) award has been credited")
_OWN_TICKET = re.compile(r"(?i)\b(?:ticket|qualified|seat|package)\b")
_REBUYS = re.compile(rf"You made [^.]{{0,40}}(?:rebuy|add-?on)s? for a total of ({_SUM})")
_BOUNTIES = re.compile(rf"You collected ({_COUNT}) bount(?:y|ies) for a total of ({_SUM})")
_OTHER_MONEY = re.compile(rf"You (?!made|collected).*(?:{_SIGN}|{_CODE} )[0-9]")

_SPIN_PLAYERS = 3


class Sum(NamedTuple):
    amount: int
    unit: str

    def __str__(self) -> str:
        return money.shown(*self)


class _ListedFinish(NamedTuple):
    line: int
    player: str
    # None for someone still playing.
    place: int | None
    # Counts a player's entries from 1.
    entry: int = 1
    cash: Sum | None = None
    # A prize that is not money, in the file's words.
    ticket: str = ""


class _OwnResult(NamedTuple):
    """The place, rebuys and bounties that the closing lines tell the summary's recipient."""

    place: int | None
    rebuys: Sum | None
    knockouts: int | None
    bounties: Sum | None


_NOBODY = _OwnResult(None, None, None, None)


@dataclass
class Summary:
    """The facts of one summary, gathered line by line."""

    line: int
    room: str
    number: str
    date: dt.date | None = None
    buy_in: Sum | None = None
    # The first part of the buy-in: for the pool, and in the client's own files for bounties too.
    stake: int = 0
    fee: int = 0
    has_bounty: bool = False
    is_freeroll: bool = False
    players: int | None = None
    pool: Sum | None = None
    added: Sum | None = None
    tickets: int = 0
    finishes: list[_ListedFinish] = field(default_factory=list)
    # The room's reason for giving no list.
    withheld: str = ""
    closing: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    # `$` may be Canadian, and a number may have no sign: the head of the summary decides.
    unit_by_sign: dict[str, str] = field(default_factory=dict)

    def note(self, text: str) -> Note:
        """Make a note on something that this tournament's summary leaves unknown."""
        return Note.of(Topic.INCOMPLETE_FINISH, self.line, f"tournament #{self.number}: {text}")

    def take(self, number: int, line: str) -> None:
        """Take in the next line."""
        numbered = _NUMBERED.fullmatch(line)
        if len(line) > _LONGEST and (numbered or not self.finishes):
            raise TrackerError(f"{quoted(line)} is too long for a line of a summary")
        if numbered:
            if self.closing:
                raise TrackerError(f"the list of finishes is broken before {quoted(line)}")
            self.finishes.append(self._finish(number, _count(numbered[1]), numbered[2]))
        elif line.startswith(_NO_LIST):
            self.withheld = line
        elif self.finishes or self.closing or line.startswith(("Dear ", "You ")):
            self._take_closing(number, line)
        elif not self.withheld:
            self._take_head(number, line)

    def own(self) -> _OwnResult:
        text = " ".join(self.closing)
        place, bounties = _OWN_PLACE.search(text), _BOUNTIES.search(text)
        rebuys = [self._sum(each) for each in _REBUYS.findall(text)]
        if len({each.unit for each in rebuys}) > 1:
            raise TrackerError("the rebuys and add-ons are in different units")
        return _OwnResult(
            _count(place[1]) if place else None,
            Sum(sum(each.amount for each in rebuys), rebuys[0].unit) if rebuys else None,
            _count(bounties[1]) if bounties else None,
            self._sum(bounties[2]) if bounties else None,
        )

    def notice(self) -> _ListedFinish | None:
        """Read the one finish in the e-mail that a player is sent on leaving a tournament."""
        greeting = _GREETING.fullmatch(self.closing[0]) if self.closing else None
        if not greeting or not (place := self.own().place):
            return None
        text = " ".join(self.closing[1:]).partition("Thank you")[0]
        award, ticket = _AWARD.search(text), _OWN_TICKET.search(text)
        if not award and not ticket and re.search("award|credited", text):
            raise TrackerError("the award in this e-mail cannot be read")
        cash = self._sum(award[1]) if award else None
        return _ListedFinish(
            self.line, names.checked(greeting[1]), place, 1, cash, "ticket" * bool(ticket)
        )

    def _take_closing(self, number: int, line: str) -> None:
        if len(self.closing) < _CLOSING_LINES:
            self.closing.append(line[:_LONGEST])
            if self.finishes and _OTHER_MONEY.match(self.closing[-1]):
                cause = f"money not counted: {quoted(line)}"
                self.notes.append(Note.of(Topic.MONEY_NOT_COUNTED, number, cause))

    def _take_head(self, number: int, line: str) -> None:
        if match := _BUY_IN.fullmatch(line):
            self._take_buy_in(match[1])
        elif line.startswith("Freeroll"):
            self.is_freeroll = True
        elif match := _PLAYERS.fullmatch(line):
            self.players = _count(match[1])
        elif match := _POOL.fullmatch(line):
            self.pool = self._prize(match[1])[0]
            if self.pool:
                self._learn_unit(match[1], self.pool.unit)
        elif match := _ADDED.fullmatch(line):
            self.added = self._sum(match[1])
        elif match := _TICKETS.fullmatch(line):
            self.tickets = _count(match[1])
        elif line.startswith("Tournament started"):
            self.date = start.day if (start := common.moment(line)) else None
        elif re.search("[0-9]", line) and not line.startswith(_OF_NO_ACCOUNT):
            self.notes.append(
                Note.of(Topic.LINE_PASSED_OVER, number, f"passed over: {quoted(line)}")
            )

    def _take_buy_in(self, text: str) -> None:
        if text.lower().startswith("free"):
            self.is_freeroll = True
            return
        parts = re.split(" ?[/+] ?", text)
        if len(parts) > _BOUNTY_PARTS or not all(re.fullmatch(_SUM, part) for part in parts):
            raise TrackerError(f"{quoted(text)} is not a buy-in")
        unit = self._sum(text).unit
        self._learn_unit(text, unit)
        sums = [self._sum(part) for part in parts]
        if any(each.unit != unit for each in sums) or (unit in ("FPP", "SC") and _sign(text)):
            raise TrackerError(f"the parts of the buy-in {quoted(text)} are in different units")
        self.buy_in = Sum(sum(each.amount for each in sums), unit)
        self.is_freeroll = not self.buy_in.amount
        self.stake = sums[0].amount
        self.fee = sums[-1].amount if len(sums) > 1 else 0
        self.has_bounty = len(sums) == _BOUNTY_PARTS and sums[1].amount > 0

    def _learn_unit(self, text: str, unit: str) -> None:
        self.unit_by_sign |= {_sign(text): unit, "": unit}

    def _sum(self, text: str) -> Sum:
        if code := re.search(_CODE, text):
            unit = "SC" if code[0].startswith("StarsCoin") else code[0].removesuffix("s")
        else:
            unit = self.unit_by_sign.get(_sign(text)) or common.currency(text) or money.PLAY
        return Sum(common.amount(re.findall(_NUMBER, text)[0]), unit)

    def _prize(self, text: str) -> tuple[Sum | None, str]:
        """Split a prize into its money and the words for anything else."""
        match = _PRIZE.fullmatch(text)
        cash, ticket = (self._sum(match[1]), match[2] or "") if match else (None, text)
        # The amount in `$1.00 Step 2 Ticket` or `T$11` buys an entry, and cannot be cashed.
        if ticket and (_PLAYING.startswith(ticket) or not re.search(r"[^\W\d]{3}|T[$€£]", ticket)):
            raise TrackerError(f"{quoted(text)} is not a prize")
        return cash, ticket

    def _finish(self, number: int, place: int, text: str) -> _ListedFinish:
        who, comma, prize = text.rpartition("),")
        name = _without_town(who)
        if not (comma and name and place):
            raise TrackerError(f"{quoted(text)} is not a finish, such as 'Ann (Norway), $5.00'")
        again = _ENTRY.fullmatch(name)
        player, entry = (again[1], int(again[2])) if again else (name, 1)
        if prize.strip() == _PLAYING:
            return _ListedFinish(number, names.checked(player), None, entry)
        return _ListedFinish(
            number, names.checked(player), place, entry, *self._prize(prize.strip())
        )


def _without_town(who: str) -> str:
    """Take the name from `name (town`, where either may hold brackets of its own."""
    start = last = who.rfind(" (")
    while start > 0 and who.count("(", start) <= who.count(")", start):
        start = who.rfind(" (", 0, start)
    return who[: max(start if start > 0 else last, 0)]


def _sign(text: str) -> str:
    return sign[0] if (sign := re.search(_SIGN, text)) else ""


def _count(text: str) -> int:
    count = int(text.replace(",", ""))
    if count >= 2**31:
        raise TrackerError(f"{quoted(text)} is too many")
    return count


class _SummaryMoney:
    """Works out what each entry of a summary paid and won, and what is left unknown."""

    def __init__(self, summary: Summary, finishes: list[_ListedFinish]) -> None:
        self.summary = summary
        self.finishes = finishes
        self.own = summary.own()
        self.entries = max(len(finishes), summary.players or 0)
        self.playing = sum(finish.place is None for finish in finishes)
        self.buy_in = None if summary.is_freeroll else summary.buy_in
        sums = [self.buy_in, summary.pool, *(finish.cash for finish in finishes), summary.buy_in]
        self.unit = next((each.unit for each in sums if each), money.MONEY)
        surplus = self._surplus()
        self.has_rebuys = surplus > 0 or self.own.rebuys is not None
        self.has_bounties = surplus < 0 or summary.has_bounty or self.own.bounties is not None
        # Somebody wins every tournament, so a final list with no prize has left them out.
        self.omits_prizes = bool(summary.finishes) and not (
            self.playing or summary.tickets or any(f.cash or f.ticket for f in finishes)
        )

    def night(self) -> Night:
        summary = self.summary
        event = common.tournament_event(summary.room, summary.number, summary.date)
        recipient = self._recipient()
        results = tuple(
            self._result(each, self._own_part(each, recipient)) for each in self.finishes
        )
        price = 0 if summary.is_freeroll else None
        if self.buy_in and all(result.unit == self.unit for result in results):
            price = self.buy_in.amount
        entrants = self.entries if summary.finishes else summary.players
        fee = summary.fee if price else None
        return Night(
            summary.line, event, event.key, results, entrants, price, scored=False, fee=fee
        )

    def notes(self) -> Iterator[Note]:
        return map(self.summary.note, (*self._faults(), *self._unclaimed(), *self._unknowns()))

    def _surplus(self) -> int:
        """Work out what the pool holds beyond the entries: rebuys, or if less, bounties."""
        pool, added = self.summary.pool, self.summary.added
        if not pool or not self.buy_in or pool.unit != self.unit:
            return 0
        # A Spin & Go draws its pool by lot, as a multiple of the whole buy-in.
        has_fee = self.summary.stake < self.buy_in.amount
        if self.entries == _SPIN_PLAYERS and has_fee and pool.amount % self.buy_in.amount == 0:
            return 0
        surplus = pool.amount - self.entries * self.summary.stake
        return 0 if added == Sum(surplus, self.unit) else surplus

    def _recipient(self) -> _ListedFinish | None:
        """Find the finish that the closing lines are about, if its place singles it out."""
        level = [finish for finish in self.finishes if finish.place == self.own.place]
        return level[0] if self.own.place and len(level) == 1 else None

    def _own_part(self, finish: _ListedFinish, recipient: _ListedFinish | None) -> _OwnResult:
        """Give the recipient's totals for all their entries to the one whose place is named."""
        if not recipient or finish.player != recipient.player:
            return _NOBODY
        if finish is recipient:
            return self.own
        rebuys, bounties = (s and Sum(0, s.unit) for s in (self.own.rebuys, self.own.bounties))
        return _OwnResult(None, rebuys, self.own.knockouts and 0, bounties)

    def _result(self, finish: _ListedFinish, own: _OwnResult) -> NightResult:
        unit = finish.cash.unit if finish.cash else self.unit

        def amount(each: Sum | None) -> int | None:
            return each.amount if each and each.unit == unit else None

        price = 0 if self.summary.is_freeroll else amount(self.buy_in)
        rebuys = amount(own.rebuys) if self.has_rebuys else 0
        bounties = amount(own.bounties) if self.has_bounties else 0
        all_in_money = self._is_paid_in_money(finish)
        prize = finish.cash.amount if finish.cash else 0 if all_in_money else None
        paid = None if price is None or rebuys is None else price + rebuys
        net = sum(filter(None, (prize, bounties))) - sum(filter(None, (price, rebuys)))
        return NightResult(
            finish.line,
            finish.player,
            unit,
            finish.place,
            paid,
            prize,
            winnings=None if price is None and prize is None else net,
            knockouts=own.knockouts,
            incomplete=paid is None or bounties is None or not all_in_money,
        )

    def _is_paid_in_money(self, finish: _ListedFinish) -> bool:
        return not (finish.place is None or self.omits_prizes or self._has_ticket(finish))

    def _has_ticket(self, finish: _ListedFinish) -> bool:
        return bool(finish.ticket) or 0 < (finish.place or 0) <= self.summary.tickets

    def _faults(self) -> Iterator[str]:
        """Say where the summary does not agree with itself."""
        pool = self.summary.pool
        prizes = [finish.cash for finish in self.finishes if finish.cash]
        if self.omits_prizes:
            yield "the list gives no prizes, so they are unknown"
        elif pool and self.summary.finishes and all(each.unit == pool.unit for each in prizes):
            total = Sum(sum(each.amount for each in prizes), pool.unit)
            gap = Sum(abs(total.amount - pool.amount), pool.unit)
            over = total.amount > pool.amount
            all_paid = not self.playing and not any(map(self._has_ticket, self.finishes))
            if over or (gap.amount and all_paid):
                way = "more" if over else "less"
                yield f"the prizes add up to {total}, {gap} {way} than the pool of {pool}"

    def _unclaimed(self) -> Iterator[str]:
        """Name the money in the closing lines that no one finish can be given."""
        if not self._recipient():
            for what, each in (("rebuys", self.own.rebuys), ("bounties", self.own.bounties)):
                if each:
                    yield f"{each} in {what} is left out, since the file does not say whose it is"

    def _unknowns(self) -> Iterator[str]:
        """Say why results are incomplete."""
        if self.playing:
            yield f"{counted(self.playing, 'player')} still playing, with no place or prize yet"
        if tickets := [f.ticket or "ticket" for f in self.finishes if self._has_ticket(f)]:
            prizes = counted(len(tickets), "prize")
            yield f"{prizes} of unknown worth ({quoted(tickets[0].strip('+() '))})"
        if self.own.rebuys:
            yield "other players' rebuys and add-ons are not listed"
        elif self.has_rebuys:
            yield "the pool is more than the buy-ins, so there may be rebuys that are not listed"
        if self.has_bounties:
            yield "the list does not give bounties won"
        if self.buy_in and any(f.cash and f.cash.unit != self.unit for f in self.finishes):
            yield f"the buy-in of {self.buy_in} is not taken off prizes in another unit"
        if not self.buy_in and not self.summary.is_freeroll:
            yield "the buy-in is not given"


def _missing_entries(summary: Summary) -> str | None:
    """Say what shows that the list of finishes is not whole. Refuse an entry listed twice."""
    finishes = summary.finishes
    listed = Counter((finish.player, finish.entry, finish.place) for finish in finishes)
    if twice := [player for (player, _, place), times in listed.items() if place and times > 1]:
        raise TrackerError(f"{quoted(twice[0])} is listed twice in the same place")
    entries = Counter(finish.player for finish in finishes)
    # The head counts people, and the list has a line for each of their entries.
    if summary.players and len(entries) < summary.players != len(finishes):
        return f"the list has {len(entries):,} of {counted(summary.players, 'player')}"
    for finish in finishes:
        if finish.entry > entries[finish.player]:
            return f"the list lacks an earlier entry of {quoted(finish.player)}"
    return None


def detect(document: Document) -> bool:
    if not (re.search(r"Tournament\s+#", document.head) or is_packed(document)):
        return False
    room = None
    for _, line in islice(plain_lines(document), _LINES_TO_DETECT):
        if header := _HEADER.match(line):
            room = _room(header[1])
        # Some rooms copy the head and not the list.
        elif room and (
            (room == POKERSTARS and re.match(r"(?i)Buy-?In:|Freeroll|[0-9,]+ players", line))
            or (_NUMBERED.match(line) and ")," in line)
        ):
            return True
    return False


def read(document: Document, options: Options) -> Iterator[Item]:
    if not any(_HEADER.match(line) for _, line in plain_lines(document)):
        raise Unreadable("no line such as 'PokerStars Tournament #123, ...' starts a summary")
    summary = None
    # Set after a fault, so that the rest of a bad summary is not reported line by line.
    skipping = False
    for number, line in plain_lines(document):
        header = _HEADER.match(line)
        if header or _HAND.match(line):
            if summary:
                yield from _records(summary)
            summary = Summary(number, _room(header[1]), header[2]) if header else None
            skipping = not header
            if not header:
                advice = "a hand among summaries; import it with ", Flag("format", "pokerstars")
                yield Bad(number, Message(*advice))
        elif summary:
            try:
                summary.take(number, line)
            except TrackerError as error:
                yield Bad(number, f"tournament #{summary.number}: {error}")
                summary, skipping = None, True
        elif not skipping and _NUMBERED.match(line) and ")," in line:
            yield Bad(number, f"{quoted(line)} is a finish with no tournament above it")
            skipping = True
    if summary:
        yield from _records(summary)


def _room(name: str) -> str:
    return POKERSTARS if name.startswith(POKERSTARS) else name


def _records(summary: Summary) -> list[Item]:
    try:
        if finishes := summary.finishes:
            if short := _missing_entries(summary):
                # PokerStars itself leaves entries out of some lists, but then still signs off.
                if not any(line.startswith("You ") for line in summary.closing):
                    raise TrackerError(f"cut off: {short}")
                summary.notes.append(summary.note(short))
        elif notice := summary.notice():
            finishes = [notice]
        elif summary.withheld:
            return [summary.note(f"passed over: {quoted(summary.withheld)}")]
        else:
            raise TrackerError("cut off before its list of finishes")
        sums = _SummaryMoney(summary, finishes)
        return [sums.night(), *summary.notes, *sums.notes()]
    except TrackerError as error:
        return [Bad(summary.line, f"tournament #{summary.number}: {error}")]
