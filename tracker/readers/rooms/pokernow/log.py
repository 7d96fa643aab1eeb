"""Reads PokerNow's log of a game: a CSV file with a row for each thing that happened."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tracker import names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message, Topic
from tracker.play.hand import RecordedRound, Stakes
from tracker.play.table import Misplay
from tracker.play.telling import Cards, Seated, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Note
from tracker.readers.rooms import driver
from tracker.readers.rooms.common import amount, bracketed, utc_time
from tracker.readers.rooms.driver import Told
from tracker.readers.rooms.pokernow.game import PokerNowGame, game_id
from tracker.readers.sheets import grid
from tracker.readers.text import Document
from tracker.rules.cards import UNKNOWN

_NUMBER = r"(\d[\d,]{0,20}(?:\.\d{1,9})?)"
# A nickname may hold anything, even quotes and ` @ `. Logs of 2020 have ` # `.
_PLAYER = r'"(.{0,250}?) [@#] ([\w-]{1,40})"'

_ACTS = re.compile(rf"{_PLAYER} (.*)")
_RETURNED = re.compile(rf"Uncalled bet of {_NUMBER} returned to {_PLAYER}")
_BOARD = re.compile(r"(?i)(?:flop|turn|river)(?: \((second|third)[ a-z]*\))?:(.*)")
_PAID = re.compile(rf"paid {_NUMBER} [^\"]* to {_PLAYER}")
_RUNS = {"second": 1, "third": 2}
_SUITS = str.maketrans("♣♦♥♠[].", "cdhs   ", "\ufe0f")

# What follows a player's name. Bets of every kind give the player's total on the street.
_SAID = [
    (re.compile(form.replace("AMOUNT", _NUMBER)), verb)
    for form, verb in {
        r"folds": Verb.FOLD,
        r"(?:posts a bet of|bets|calls) AMOUNT.*\(bomb pot": Verb.ANTE,
        r"checks(?!.*bomb pot)": Verb.CHECK,
        r"calls (?:with )?AMOUNT": Verb.CALL_TO,
        r"(?:bets|raises to|raises with|posts a bet of) AMOUNT": Verb.RAISE_TO,
        r"posts a small blind of AMOUNT": Verb.SMALL_BLIND,
        r"posts a big blind of AMOUNT": Verb.BIG_BLIND,
        r"posts an ante of AMOUNT": Verb.ANTE,
        r"posts a miss(?:ing|ed) small blind of AMOUNT": Verb.DEAD_BLIND,
        r"posts a miss(?:ing|ed) big blind of AMOUNT": Verb.POST,
        r"posts a straddle of AMOUNT": Verb.STRADDLE,
        r"(?:collected|gained|wins) AMOUNT(?:\.?$| from pot| with | and )": Verb.COLLECT,
        r"shows a ": Verb.SHOW,
    }.items()
]

_START = re.compile(
    r"-- starting hand #(\d{1,9})(?: +\(id: ([\w-]+)\))? *+(.*?) *"
    rf"(?:\(dealer: {_PLAYER}\)|\(dead button\))?(?: --)?"
)
_SEAT = re.compile(rf"(?:#(\d\d?) )?{_PLAYER} \({_NUMBER}\)(?: \| |$)")
_NEW_ID = re.compile(r"The player .* changed the ID from ([\w-]+) to ([\w-]+)")
_NEW_BLIND = re.compile(rf"The game's (small|big) blind was changed from \S+ to {_NUMBER}")
_BLINDS = {"small": Verb.SMALL_BLIND, "big": Verb.BIG_BLIND}
_UNREAD = "in {hands}, a line that names money is not understood, and is not counted"
_RAKED = "in {hands}, less is collected than was bet, and the rest is taken for rake"
_WHOLE = Message(
    "the game is in cents, but for {hands} in whole chips; if those are cents, pass ", Flag("cents")
)


class LogRow(NamedTuple):
    line: int
    entry: str
    at: str
    order: str


class Said(NamedTuple):
    """The move that one row of the log tells of."""

    verb: Verb
    amount: int = 0
    cards: Cards = ()
    nickname: str = ""
    account: str | None = None
    # The account that a bounty is paid to.
    payee: str | None = None


def _delimiter(document: Document) -> str | None:
    """Find the character that parts the cells, if the document has a log's headers."""
    head = document.head[:2000].lower()
    return grid.delimiter_of_headers(head, {"entry", "at"}.issubset)


def _rows_by_log(document: Document) -> list[list[LogRow]]:
    """List the rows of each log, oldest first. Files that were joined have more than one."""
    found: list[list[LogRow]] = []
    columns = None
    for line, cells in grid.rows(document.text().replace("\xa0", " "), _delimiter(document) or ","):
        if len(cells[0]) < 6 and {"entry", "at"} <= set(header := [c.lower() for c in cells]):
            columns = [header.index(c) if c in header else -1 for c in ("entry", "at", "order")]
            found.append([])
        elif columns and len(cells) > max(columns[:2]) and cells[columns[1]][:1].isdigit():
            entry, at, order = columns
            found[-1].append(
                LogRow(line, cells[entry], cells[at], cells[min(order, len(cells) - 1)])
            )
    if not found:
        raise Unreadable("not a PokerNow log, whose headers are entry,at,order")
    return list(map(_oldest_first, found))


def _oldest_first(rows: list[LogRow]) -> list[LogRow]:
    if rows and rows[0].at >= rows[-1].at:
        rows.reverse()
    # Times tie, so `order` decides, unless a spreadsheet has rounded it to 1.6E+14.
    if all(row.order.isdecimal() for row in rows):
        rows.sort(key=lambda row: (row.at, len(row.order), row.order))
    return rows


@lru_cache(maxsize=8192)
def _read_entry(entry: str) -> Said | None:
    """Read the move in an entry, if any. Money that is not understood is `Verb.NOTHING`."""
    if acts := _ACTS.match(entry):
        nickname, account, text = acts.groups()
        for form, verb in _SAID:
            if found := form.match(text):
                shown = text[found.end() :] if verb is Verb.SHOW else text.partition("(hand:")[2]
                chips = amount(found[1]) if found.lastindex else 0
                return Said(verb, chips, _cards(shown.rstrip(")")), nickname, account)
        if paid := _PAID.match(text):
            return Said(Verb.BOUNTY, amount(paid[1]), (), nickname, account, payee=paid[3])
        # A line that adds up the bounties follows them.
        sums_up = text.startswith("collected") and "bount" in text
        return Said(Verb.NOTHING) if re.search(r" \d", text) and not sums_up else None
    if board := _BOARD.match(entry):
        return Said(Verb.BOARD, _RUNS.get(board[1], 0), _cards(board[2]))
    if returned := _RETURNED.match(entry):
        return Said(Verb.RETURN, amount(returned[1]), (), returned[2], returned[3])
    if entry.startswith("Your hand is "):
        return Said(Verb.HOLD, cards=_cards(entry[13:]))
    return None


def _cards(text: str) -> Cards:
    return bracketed(f"[{text[:60].translate(_SUITS)}]") if text else ()


class _HandRows:
    """The rows from one hand's start to the next one's, as shows and bounties follow its end."""

    def __init__(self, start: LogRow) -> None:
        self.start = start
        self.end: LogRow | None = None
        self.stacks = ""
        self.moves: list[LogRow] = []
        self.new_blinds: list[re.Match[str]] = []


def detect(document: Document) -> bool:
    return _delimiter(document) is not None


def read(document: Document, options: Options) -> Iterator[Item]:
    logs = [Log(rows, game_id(document.name), options) for rows in _rows_by_log(document)]
    if not any(log.hands for log in logs):
        raise Unreadable("the log has no hands")
    for log in logs:
        yield from driver.replayed(log.told())


class Log:
    """One game's log, with its rows grouped into hands."""

    def __init__(self, rows: list[LogRow], game: str | None, options: Options) -> None:
        self.before = hand = _HandRows(LogRow(0, "", "", ""))
        self.hands: list[_HandRows] = []
        # An id changes when its owner logs in.
        self.later_id: dict[str | None, str] = {}
        self.for_chips = False
        for row in rows:
            entry = row.entry
            if entry.startswith("The "):
                self.for_chips = self.for_chips or " is in the tournament with " in entry
                if blind := _NEW_BLIND.match(entry):
                    hand.new_blinds.append(blind)
                elif "changed the ID" in entry and (ids := _NEW_ID.match(entry, 0, 600)):
                    earlier = [old for old, new in self.later_id.items() if new == ids[1]]
                    self.later_id |= dict.fromkeys([ids[1], *earlier], ids[2])
            elif entry.startswith("-- starting hand"):
                self.hands.append(hand := _HandRows(row))
            elif entry.startswith("-- ending hand"):
                hand.end = row
            elif entry.startswith(("Player stacks:", "Players stacks:")):
                hand.stacks = entry[:8000]
            else:
                hand.moves.append(row)
        self.game = PokerNowGame(game, options, for_chips=self.for_chips)
        self.blinds = dict.fromkeys(_BLINDS.values(), 0)
        self.has_cents = any(map(_is_in_cents, self.hands))
        self.owners = self._owners(options.me)

    def told(self) -> Iterator[Told]:
        if end := self.before.end:
            cause = "the log starts within a hand, which is passed over"
            yield Note.of(Topic.CUT_OFF, end.line, cause)
        around = [self.before, *self.hands, self.before]
        yield from map(self._hand, around, self.hands, around[2:])

    def _hand(self, earlier: _HandRows, hand: _HandRows, later: _HandRows) -> Told:
        start, line = _START.fullmatch(hand.start.entry[:600]), hand.start.line
        if not start:
            return Bad(line, f"{quoted(hand.start.entry)} is not understood")
        if hand is self.hands[-1] and not hand.end:
            cause = f"hand #{start[1]} is cut off by the log's end, and passed over"
            return Note.of(Topic.CUT_OFF, line, cause)
        if not (hand.end and f"#{start[1]} " in hand.end.entry + " "):
            return Bad(line, f"hand #{start[1]} is cut off before its end")
        try:
            telling = self._telling(hand, start, earlier.new_blinds)
        except TrackerError as error:
            return driver.bad(error, line, start[1])
        if not self.for_chips:
            telling.otherwise, telling.review = self._with_rake(telling, later), _rake_note
        return telling

    def _telling(
        self, hand: _HandRows, start: re.Match[str], new_blinds: list[re.Match[str]]
    ) -> Telling:
        number, hand_id, title, _, dealer = start.groups()
        in_cents = _is_in_cents(hand)
        divisor = self.game.divisor(in_cents=in_cents)
        moves = [(row.line, said) for row in hand.moves if (said := _read_entry(row.entry))]
        seats, place_of = self._seats(hand, [said for _, said in moves], divisor)
        for change in new_blinds:
            self.blinds[_BLINDS[change[1]]] = amount(change[2]) // divisor
        telling = self.game.telling(
            line=hand.start.line,
            number=number,
            hand_id=hand_id,
            time=utc_time(hand.start.at),
            title=_title(title),
            stakes=Stakes(),
            seats=seats,
            button=seats[place_of[dealer]].number if dealer in place_of else None,
        )
        for line, said in moves:
            self._add_entry(telling, place_of, divisor, line, said)
        # A bomb pot has no blinds, and a short stack posts less.
        telling.stakes = Stakes(*self.blinds.values())
        if self.has_cents and not in_cents and divisor == 1:
            telling.add_caveat(_WHOLE)
        return telling

    def _add_entry(
        self, telling: Telling, place_of: dict[str | None, int], divisor: int, line: int, said: Said
    ) -> None:
        """Add the moves of one row to its hand."""
        verb, chips, cards, nickname, account, payee = said
        add, seat = telling.moves.append, place_of.get(account)
        if verb is Verb.BOARD:
            add((verb, None, chips, cards, line))
        elif verb is Verb.HOLD:
            if owner := next(filter(place_of.__contains__, self.owners), None):
                add((verb, place_of[owner], 0, cards, line))
        elif verb is Verb.NOTHING:
            telling.add_caveat(_UNREAD)
        elif seat is None or (payee and payee not in place_of):
            if verb is not Verb.SHOW:
                raise Misplay(f"{quoted(nickname)} plays without a seat", line)
        elif payee:
            add((verb, seat, -chips // divisor, (), line))
            add((verb, place_of[payee], chips // divisor, (), line))
        elif not chips:
            add((verb, seat, 0, cards, line))
        else:
            add((verb, seat, chips // divisor, (), line))
            if cards:
                add((Verb.SHOW, seat, 0, cards, line))
            if verb in self.blinds and chips // divisor != telling.seats[seat].stack:
                self.blinds[verb] = chips // divisor

    def _with_rake(self, telling: Telling, later: _HandRows) -> Iterator[Telling]:
        """Yield a second reading of a hand that does not balance: the host took a rake unsaid."""
        seats, _ = self._seats(later, [], self.game.divisor(in_cents=_is_in_cents(later)))
        if _UNREAD not in telling.caveats:
            yield replace(telling, rake=None, for_money=True, next_seats=lambda: seats)

    def _seats(
        self, hand: _HandRows, moves: list[Said], divisor: int
    ) -> tuple[list[Seated], dict[str | None, int]]:
        """List the seats, and the index of each under any of its ids."""
        listed = _SEAT.findall(hand.stacks)
        if not listed:
            # The earliest logs list none. Players then act in turn, from the small blind.
            acting = {said.account: said.nickname for said in moves if said.account}
            listed = [("", nickname, account, "") for account, nickname in acting.items()]
        seats, place_of = [], {}
        for at, (number, nickname, account, stack) in enumerate(listed):
            latest = self.later_id.get(account, account)
            chips = amount(stack) // divisor if stack else None
            seats.append(Seated(nickname.strip() or latest, chips, int(number or at + 1), latest))
            place_of[account] = place_of[latest] = at
        return seats, place_of

    def _owners(self, me: str | None) -> list[str]:
        """List the ids that `Your hand is` may mean, the likeliest first."""
        proven: Counter[str] = Counter()
        possible: dict[str, str] | None = None
        for hand in self.hands:
            if (shows := _compare_shows(hand)) is None:
                continue
            seated = {self.later_id.get(s[2], s[2]): s[1] for s in _SEAT.findall(hand.stacks)}
            for shown_by, is_own in shows:
                account = self.later_id.get(shown_by, shown_by)
                if is_own:
                    proven[account] += 1
                else:
                    seated.pop(account, None)
            possible = {k: v for k, v in seated.items() if possible is None or k in possible}
        if proven or not possible:
            return [account for account, _ in proven.most_common()]
        named = [
            k for k, nickname in possible.items() if me and names.fold(nickname) == names.fold(me)
        ]
        return list(possible) if len(possible) == 1 else named


def _compare_shows(hand: _HandRows) -> list[tuple[str, bool]] | None:
    """List who shows cards, and whether those are `Your hand`. None if the log has no such line."""
    try:
        dealt = (row.entry for row in hand.moves if row.entry.startswith("Your hand"))
        if not (held := _read_entry(next(dealt, ""))):
            return None
        shows = [_read_entry(row.entry) for row in hand.moves if " shows a " in row.entry]
    except TrackerError:
        return None
    return [
        (show.account, cards <= set(held.cards))
        for show in shows
        if show and show.account and (cards := set(show.cards) - {UNKNOWN})
    ]


def _rake_note(recorded: RecordedRound) -> list[str]:
    return [_RAKED] if recorded.rake else []


def _is_in_cents(hand: _HandRows) -> bool:
    """Say whether a hand is in cents, which puts decimals in every stack."""
    return re.search(r'" \(\d+\.\d+\)', hand.stacks) is not None


@lru_cache(maxsize=64)
def _title(words: str) -> str:
    """Put a title such as `Pot Limit Omaha 5 Hi/Lo (8 or Better)` in the words of other rooms."""
    words = words[1:-1] if words.startswith("(") else words
    return re.sub(r" Hi$| \(8 or Better\)", "", words) or "No Limit Texas Hold'em"
