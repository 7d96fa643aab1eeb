"""Reads a hand's lines after its header: the seats, the play and the summary."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tracker.errors import TrackerError, quoted
from tracker.play.hand import records
from tracker.play.table import Misplay
from tracker.play.telling import Cards, Seated, Telling, Verb
from tracker.readers.rooms.common import AMOUNT, SIGNS, STAND_IN_BY_ROOM, amount, bracketed
from tracker.rules.cards import UNKNOWN

SUMMARY = "*** SUMMARY ***"
# The rake, or a further line, shows that the total pot is whole.
ENDED = re.compile(r"Total pot.*(?:Rake.*\d|\n[\s\S])")
_SEAT = re.compile(r"Seat (\d{1,3}): (.+) \(([^()]{1,40}?) (?i:in chips)[,)]")

# What follows a player's name and a colon.
_SAID = [
    (re.compile(form.replace("AMOUNT", rf"\(?({AMOUNT})"), re.IGNORECASE), verb)
    for form, verb in {
        r"folds\b": Verb.FOLD,
        r"checks\b": Verb.CHECK,
        r"(?:calls|bets) AMOUNT": Verb.ADD,
        r"(?:raises(?: [^\s]+(?: \d{3}\S*)*)? to|completes(?: it)? to) AMOUNT": Verb.RAISE_TO,
        r"posts (?:the |an )?ante(?: of)? AMOUNT": Verb.ANTE,
        r"posts (?:the )?small blind AMOUNT": Verb.SMALL_BLIND,
        r"posts (?:the )?(?:big|button) blind AMOUNT": Verb.BIG_BLIND,
        r"posts small (?:&|&amp;|and) big blinds AMOUNT": Verb.BOTH_BLINDS,
        r"posts (?:a )?(?:missed|missing|dead)(?: small)? blind AMOUNT": Verb.DEAD_BLIND,
        r"(?:posts )?straddles? AMOUNT": Verb.STRADDLE,
        r"posts AMOUNT": Verb.POST,
        r"brings[ -]in(?: low)? for AMOUNT": Verb.BRING_IN,
        r"(?:discards|stands pat)\b": Verb.DRAW,
        r"shows\b": Verb.SHOW,
        r"(?:mucks|doesn't show)\b": Verb.MUCK,
        r"Chooses to EV Cashout\b": Verb.HOLD,
        r"Receives Cashout AMOUNT": Verb.CASH_OUT,
        r"Pays Cashout Risk AMOUNT": Verb.CASH_OUT_RISK,
        r"(?:Pays|Receives) All-in Insurance(?: [a-z]{1,20})? AMOUNT": Verb.INSURANCE,
    }.items()
]
_DISCARDS = re.compile(r"(?i)discards(?: (\d)\b)?")
_PAID = re.compile(
    rf" (?:collected ({AMOUNT})(?: [{SIGNS}])? from (?:the )?(?:main |side )?pot"
    rf"|cashed out the hand for ({AMOUNT}))"
)
_UNCALLED = re.compile(r"Uncalled bet \(([^()]{1,40})\) returned to (.+)")
_ADDED = re.compile(rf"(?:STP added|Cash Drop to Pot) ?: (?:total )?({AMOUNT})")
_SMALL_TALK = re.compile(
    r"joins the table|leaves the table|sitting out|sits out|connected|timed out|has returned"
    r"|allowed to play|removed from the table|Table deposit"
)
_SUMMARY_SEAT = re.compile(r"Seat (\d{1,3}): ")
_SUMMARY_CARDS = re.compile(r"(?:showed|mucked) \[[^\]]{0,60}\]|\[[^\[\]]{0,60}\]$")
_SUMMARY_WON = re.compile(r" (?:won|collected) \(([^()]{0,4}\d[^()]{0,30})\)")
_TOTAL = re.compile(rf"Total pot:? +({AMOUNT})")
_FEE = re.compile(rf" *+(?!Main|Side|STP)([A-Za-z ]{{1,30}}) ({AMOUNT})(?: [{SIGNS}])? *")

_RUNS = {"SECOND": 1, "THIRD": 2}
_STREETS = {"FLOP": 1, "TURN": 2, "RIVER": 3, "FIRST DRAW": 1, "SECOND DRAW": 2, "THIRD DRAW": 3}
_STREETS |= {"4TH STREET": 1, "5TH STREET": 2, "6TH STREET": 3, "7TH STREET": 4}
_NO_NEW_STREET = re.compile(r"HOLE CARDS|DEALING HANDS|3RD STREET|PRE-?FLOP|.*SHOW ?DOWN")

Line = tuple[int, str]


class HandBody:
    """Reads a hand's lines into its telling."""

    def __init__(self, telling: Telling, lines: list[Line]) -> None:
        self.telling = telling
        self.add = telling.moves.append
        # The lines that are no move: a bounty, a finish, or something that is new to us.
        self.remarks: list[Line] = []
        self.line = lines[0][0]
        try:
            rest = iter(lines[self._seats(lines) :])
            self._play(rest)
            self.after = self._summary(rest)
        except TrackerError as error:
            raise Misplay(str(error), self.line) from None
        if telling.pot is None:
            raise TrackerError("the summary is cut off before the total pot")

    def _seats(self, lines: list[Line]) -> int:
        seats, at = [], 2
        stand_in = STAND_IN_BY_ROOM.get(self.telling.room)
        for at in range(2, len(lines)):
            self.line, line = lines[at]
            if found := _SEAT.match(line):
                number, name, stack = found.groups()
                waiting = "out of hand" in line and "out of hand" in line[found.end() :]
                anonymous = bool(stand_in and stand_in.fullmatch(name))
                seats.append((name, amount(stack), int(number), None, anonymous, waiting))
            elif not (line.startswith("Seat ") and line.endswith("sitting out")):
                break
        if not seats:
            raise TrackerError("no seats are listed")
        self.telling.seats = records(Seated, seats)
        self.names = {seat.player for seat in self.telling.seats}
        self.spaced = " " in "".join(self.names)
        return at

    def _play(self, lines: Iterator[Line]) -> None:
        names, add = self.names, self.add
        # A name with a colon in it is tried whole before any line is split at its first colon.
        awkward = [name for name in names if ":" in name]
        awkward.sort(key=len, reverse=True)
        for number, line in lines:
            self.line = number
            name, _, rest = line.partition(": ")
            if awkward:
                name, rest = _split_after(awkward, line) or (name, rest)
            if rest and name in names and (said := _said(rest)):
                add((said[0], name, said[1], said[2], number))
            elif (dealt := line.removeprefix("Dealt to ")) in names and dealt != line:
                add((_HOLD, dealt, 0, (), number))
            elif dealt != line:
                self._dealt(dealt)
            elif line.startswith("*** "):
                if line == SUMMARY:
                    return
                self._street(line)
            elif not (line[-1] == '"' and ' said, "' in line):
                self._announced(line)

    def _dealt(self, text: str) -> None:
        if seated := self.named(text):
            self.add((_HOLD, seated, 0, bracketed(text[len(seated) :]), self.line))

    def _street(self, line: str) -> None:
        name, _, rest = line[4:].partition(" ***")
        street, run = _street(name, self.telling.game.stud)
        cards = bracketed(rest) if "[" in rest else ()
        # Courchevel shows one card of the flop before any betting.
        if street is not None and not (street == 1 and len(cards) == 1):
            self.add((_STREET, None, street, (), self.line))
        if cards:
            self.add((_BOARD, None, run, cards, self.line))

    def _announced(self, line: str) -> None:
        """Read a line in the dealer's voice."""
        if found := _UNCALLED.match(line):
            self.add((Verb.RETURN, found[2], amount(found[1]), (), self.line))
        elif (name := self.named(line)) and (found := _PAID.match(line, len(name))):
            verb = Verb.COLLECT if found[1] else Verb.CASH_OUT
            self.add((verb, name, amount(found[1] or found[2]), (), self.line))
        elif name and line.startswith(" shows [", len(name)):
            cards = bracketed(line[len(name) :].partition("]")[0] + "]")
            self.add((Verb.SHOW, name, 0, cards, self.line))
        elif found := _ADDED.match(line):
            self.add((Verb.HOUSE_ADDS, None, amount(found[1]), (), self.line))
        elif not _SMALL_TALK.search(line):
            name, _, rest = line.rpartition(": ")
            if name and name not in self.names and (said := _said(rest)) and said[1]:
                raise TrackerError(f"{quoted(name)} plays without a seat")
            self.remarks.append((self.line, line))

    def named(self, text: str) -> str:
        """Find the longest name that is the first words of `text`, if any is."""
        if not self.spaced:
            return name if (name := text.partition(" ")[0]) in self.names else ""
        return max([name for name in self.names if text.startswith(name + " ")] or [""], key=len)

    def _summary(self, lines: Iterator[Line]) -> list[Line]:
        """Read to the summary's end, and give the lines after it."""
        for number, line in lines:
            self.line = number
            if line.startswith("Seat ") and " in chips" not in line:
                if "[" in line or "won (" in line or "collected (" in line:
                    self._summary_seat(line)
            elif line.startswith("Total pot") and self.telling.pot is None:
                total, _, fees = line.partition("|")
                if found := _TOTAL.match(total):
                    self.telling.pot = amount(found[1])
                    self.telling.rake, self.telling.fees = _fees(fees[:1000])
            elif "Board [" in line[:15] or "Board: [" in line[:16]:
                run = _RUNS.get(line.partition(" ")[0], 0)
                self.add((_BOARD, None, run, bracketed(line), number))
            elif not line.startswith(("Hand was run", "Hand ended")):
                return [(number, line), *lines]
        return []

    def _summary_seat(self, line: str) -> None:
        if not (found := _SUMMARY_SEAT.match(line)):
            return
        number, rest = int(found[1]), line[found.end() :]
        for seat in self.telling.seats:
            if seat.number == number and rest.startswith(seat.player):
                rest = rest[len(seat.player) :]
                if "[" in rest and (cards := _SUMMARY_CARDS.search(rest)):
                    self.add((Verb.SEE, seat.player, 0, bracketed(cards[0]), self.line))
                if won := sum(map(amount, _SUMMARY_WON.findall(rest))):
                    self.add((Verb.WON, seat.player, won, (), self.line))
                return


_HOLD, _STREET, _BOARD = Verb.HOLD, Verb.STREET, Verb.BOARD


def _split_after(names: list[str], line: str) -> tuple[str, str] | None:
    """Split a line into a player's name and what they did or were paid, if a name starts it."""
    for name in names:
        after = line.removeprefix(name)
        if after != line and (after.startswith(": ") or _PAID.match(after)):
            return name, after.removeprefix(": ")
    return None


@lru_cache(maxsize=16384)
def _said(text: str) -> tuple[Verb, int, Cards] | None:
    """Read the verb, amount and cards of words such as `raises $4 to $6 and is all-in`."""
    for form, verb in _SAID:
        if found := form.match(text):
            cards = bracketed(text.partition("]")[0] + "]") if "[" in text else ()
            if verb is Verb.DRAW:
                discards = _DISCARDS.match(text)
                cards = cards or (UNKNOWN,) * int(discards[1] or 1) if discards else ()
            chips = amount(found[1]) if found.lastindex else 0
            is_premium = verb is Verb.INSURANCE and text.lower().startswith("pays")
            return verb, -chips if is_premium else chips, cards
    return None


@lru_cache(maxsize=256)
def _street(name: str, stud: bool) -> tuple[int | None, int]:
    """Find the street that a heading starts, with 0 for the next, and the run of its board."""
    name = name.upper()
    first, _, rest = name.partition(" ")
    street = 4 if stud and name == "RIVER" else _STREETS.get(name) or _STREETS.get(rest, 0)
    return None if _NO_NEW_STREET.match(name) else street, _RUNS.get(first, 0)


@lru_cache(maxsize=4096)
def _fees(text: str) -> tuple[int | None, tuple[tuple[str, int], ...]]:
    """Read the rake, if any is printed, and each other fee."""
    found = [fee for part in text.split("|") if (fee := _FEE.fullmatch(part[:80]))]
    fees = [(fee[1].strip(), amount(fee[2])) for fee in found]
    rake = sum(chips for name, chips in fees if name.casefold() == "rake") if fees else None
    return rake, tuple(fee for fee in fees if fee[1] and fee[0].casefold() != "rake")
