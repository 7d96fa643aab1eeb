"""Reads the Winning Poker Network (ACR and others): its layout since 2019, and the one before."""

import re
from collections.abc import Iterator
from functools import partial

from tracker import money
from tracker.errors import TrackerError
from tracker.play.games import limit_in
from tracker.play.hand import FIXED_LIMIT
from tracker.play.telling import Habits, Seated, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.rooms.common import amount, currency, moment, table_event
from tracker.readers.rooms.driver import Told, bad, cancelled
from tracker.readers.rooms.grammar import MONEY, Followed, Grammar, has, read_hands
from tracker.readers.rooms.heading import (
    big_blind_posted,
    heading,
    name_all_in_posts,
    needed,
    seat_newcomers,
    set_stakes,
)
from tracker.readers.text import Document

ROOM = "WPN"
# The old layout leaves out the name and seat of a player who has just sat down.
UNNAMED = "WPN unnamed player"

_START = re.compile(r"(?m)^[ \t]*(?:Game started at: \d|(?:Game )?Hand #(\d{1,20}) - .*\(.* UTC)")
_STAKES = rf"(?P<low>{MONEY})/(?P<high>{MONEY})"
_HEAD = re.compile(
    r"\A(?:Game )?Hand #(?P<number>\d+) - (?:(?P<title>.*)Tournament #(?P<tournament>\d{1,20}) - )?"
    rf"(?P<game>[^()]{{1,60}}?) ?\((?P<limit>[^()]+)\) - (?:Level \w+ \()?{_STAKES}(?P<time>.*)\n+"
    r"(?:Table '(?P<numbered>.*)'|(?P<table>.*)) \d+-max(?P<play> \(Play Money\))?"
    r"(?: Seat #(?P<button>\d\d?))?"
)
_OLD_HEAD = re.compile(
    r"\AGame started at: (?P<time>.*)\n+Game ID: (?P<number>\d{1,20}) "
    r"(?P<low>[\d.,]+)/(?P<high>[\d.,]+)"
    r"(?P<table>.*) \((?P<game>[^()]{1,60})\)(?: \d+-max)?\n+"
    r"(?:Seat (?P<button>\d\d?) is the button)?"
)
# A data miner adds the table's size, and names a tournament's table as it does a cash table.
_MINED = re.compile(r"Game ID: .*\) \d+-max\s")
_RAKE_OR_CENTS = re.compile(r"Rake [\d.]*[1-9]|\([\d,]+\.\d*[1-9]")
_NO_CASH = (
    "{hands} from a data miner, with no rake or cents, taken for a tournament's and stored in chips"
)
_OLD_TOURNAMENT = re.compile(r"(.*), Table (\d+)")
_NUMBER_IN_FILE_NAME = re.compile(r"\bT([1-9]\d{0,19})-G")
_TOTAL = re.compile(r"\n(?:Total pot|Pot:) (.*)")
# The winner may be named only in the summary, which has a line for each seat up to the last.
_END = re.compile(
    r"(?s)Game ended"
    r"|\nSeat (\d+):[^\n]*\n(?!\s*Seat ).*SUMMARY.*\nSeat (?:\1:|[^\n]*\n\n+\Z)"
)
_LABELLED = re.compile(rf"([A-Za-z][A-Za-z ]*?) ({MONEY})")
_ALL_IN = "(?: and is all-in)?"
_SUMMARY = r"Seat \d+: <who> (?:\((?:button|small blind|big blind)?\) )*"

# In 2014, the jackpot took 25 cents of a pot without a word.
_OLD_HABITS = Habits(unlisted_fee=25)
# A rake is printed whenever one is taken, so any other gap is named.
_UNRAKED = Habits(likely_rake=0, keeps_gaps=True)

_GRAMMAR = Grammar(
    seat=r"Seat (\d\d?): (.+) \(<amount>\)(?: is sitting out)?(?=\n)",
    actor="<who> ",
    players={
        "folds": Verb.FOLD,
        "checks": Verb.CHECK,
        f"(?:calls|bets|caps) <amount>{_ALL_IN}": Verb.ADD,
        f"(?:raises|caps) {MONEY} to <amount>{_ALL_IN}": Verb.RAISE_TO,
        f"posts (?:the )?ante <amount>{_ALL_IN}": Verb.ANTE,
        f"posts the small blind <amount>{_ALL_IN}": Verb.SMALL_BLIND,
        f"posts the big blind <amount>{_ALL_IN}": Verb.BIG_BLIND,
        f"posts dead <amount>{_ALL_IN}": Verb.BOTH_BLINDS,
        f"(?:posts|(?:posts )?straddles?) <amount>{_ALL_IN}": Verb.POST,
        f"brings[ -]in(?: low)?(?: for)? <amount>{_ALL_IN}": Verb.BRING_IN,
        "shows <cards>(?: .*)?": Verb.SHOW,
        "mucks hand": Verb.MUCK,
        "collected <amount> from .*": Verb.COLLECT,
    },
    others={
        r"|(?:Main|Side|Total) pot[ (]\W?\d.*|(?:Game )?Hand #.*|.* \d+-max Seat .*": None,
        "Dealt to <who> <cards>": Verb.HOLD,
        r"\*+ (?:FLOP|TURN|RIVER)(?: <run>)? \*+ <cards>|Board(?: <run>)? <cards>": Verb.BOARD,
        r"Uncalled bet \(<amount>\) returned to <who>": Verb.RETURN,
        # Only the summary names the winner of a pot that no one contests.
        rf"{_SUMMARY}(?:did not show|showed \[[^\]]*\]) and won <amount>(?: .*)?": Verb.WON,
        f"{_SUMMARY}mucked <cards>": Verb.SEE,
        r"Seat \d+: .*": None,
    },
)
_OLD_RESULT = r" ?Bets: \S+ Collects: <amount>\. \w+: \S+"
_OLD_GRAMMAR = Grammar(
    seat=r"Seat (\d\d?): (.+) \(<amount>\)\.(?=\n)",
    actor=r"\*?Player <who> ",
    players={
        r"received (?:a )?card(?:\.|: <cards>)": Verb.DEAL,
        "folds": Verb.FOLD,
        "checks": Verb.CHECK,
        r"(?:calls|bets|raises|caps?) \(<amount>\)": Verb.ADD,
        r"allin \(<amount>\)": Verb.ALL_IN,
        r"(?:posts )?ante \(<amount>\)": Verb.ANTE,
        r"has small blind \(<amount>\)": Verb.SMALL_BLIND,
        r"has big blind \(<amount>\)": Verb.BIG_BLIND,
        r"posts \(<amount>\) as a dead bet": Verb.DEAD_BLIND,
        r"(?:posts|straddle) \(<amount>\)": Verb.POST,
        r"bring in \(<amount>\)": Verb.BRING_IN,
        "mucks cards": Verb.MUCK,
        rf"shows[^\[]*(?:<cards>.*)?\.{_OLD_RESULT}": (Verb.COLLECT, Verb.SHOW),
        rf"(?:does ?n.t show cards|mucks \([^\[]*<cards>?\))\.{_OLD_RESULT}": (
            Verb.COLLECT,
            Verb.SEE,
        ),
    },
    others={
        r"|Seat .*|Game .*|Pot: .*": None,
        r"(?:\*+ (?:FLOP|TURN|RIVER) \*+|Board): <cards>": Verb.BOARD,
        r"Uncalled bet \(<amount>\) returned to ?<who>": Verb.RETURN,
    },
)


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    named = _NUMBER_IN_FILE_NAME.search(document.stem)
    no_cash = _MINED.search(document.head) and not any(
        map(_RAKE_OR_CENTS.search, document.chunks())
    )
    tell = partial(_tell, tournament=named[1] if named else None, no_cash=bool(no_cash))
    return read_hands(document, _START, "Hand #123 - Holdem(No Limit) - ... UTC", tell, _END)


def _tell(block: Followed, tournament: str | None, no_cash: bool) -> Iterator[Told]:
    is_old = block.text.startswith("Game started")
    head = needed(_OLD_HEAD if is_old else _HEAD, block.text, "the game or the table")
    telling = _old_heading(block, head, tournament, no_cash) if is_old else _heading(block, head)
    if not (total := _TOTAL.search(block.text)):
        yield bad(TrackerError("it is cut off before its total pot"), block.line, telling.number)
        return
    has_drops = _read_total(telling, total[1])
    notes = (_OLD_GRAMMAR if is_old else _GRAMMAR).read(block, telling)
    if not (telling.pot or telling.rake):
        yield cancelled(block.line, telling.number)
        return
    low, high = amount(head["low"]), amount(head["high"])
    if is_old:
        _mend_old_hand(telling, low)
    else:
        if not has_drops and telling.unit != money.CHIPS:
            telling.rake, telling.habits = None, _UNRAKED
        # At a new table, a card each is dealt for the button.
        while telling.moves and telling.moves[0][0] is Verb.HOLD and len(telling.moves[0][3]) == 1:
            del telling.moves[0]
    set_stakes(telling, low, high)
    yield telling
    yield from notes


def _read_total(telling: Telling, text: str) -> bool:
    """Set the pot, the rake and the fees, and say whether anything follows the pot."""
    (_, pot), *drops = _LABELLED.findall(f"Pot {text}") or [("", text)]
    telling.pot = amount(pot)
    telling.rake = sum(amount(each) for label, each in drops if label == "Rake")
    telling.fees = [(label, amount(each)) for label, each in drops if label != "Rake"]
    return bool(drops)


def _heading(block: Followed, head: re.Match[str]) -> Telling:
    return heading(
        line=block.line,
        room=ROOM,
        number=head["number"],
        when=moment(head["time"]),
        game=head["game"],
        limit=limit_in(head["limit"]),
        table=head["numbered"] or head["table"],
        tournament=head["tournament"],
        title=head["title"],
        unit=money.PLAY if head["play"] else currency(head["high"]) or money.PLAY,
        button=head["button"],
    )


def _old_heading(
    block: Followed, head: re.Match[str], number: str | None, no_cash: bool
) -> Telling:
    table = head["table"].strip()
    named = _OLD_TOURNAMENT.fullmatch(table)
    # Some clients leave out a tournament's name. A cash table always has one.
    name = named[1] if named else None if table else "tournament"
    if guessed := no_cash and not (name or number or table.startswith("PM ")):
        name = table
    telling = heading(
        line=block.line,
        room=ROOM,
        number=head["number"],
        when=moment(head["time"]),
        game=head["game"],
        limit=None,
        table=named[2] if named else table,
        tournament=number or name,
        title=named and named[1],
        unit=money.PLAY if table.startswith("PM ") else "USD",
        button=head["button"],
    )
    if name and not number:
        # Only the file's name has a tournament's number. Without it, go by name and day.
        telling.event = table_event(ROOM, name, telling.event.date)._replace(
            title=telling.event.title
        )
    if guessed:
        telling.add_caveat(_NO_CASH)
    return telling


def _mend_old_hand(telling: Telling, low: int) -> None:
    """Fill in what the old layout leaves unsaid. `low` is the table's lower stake."""
    telling.habits = _OLD_HABITS
    name_all_in_posts(telling.moves)
    _name_the_unnamed(telling)
    # Nothing else here tells a limit, and nothing at all tells pot limit from no limit.
    if telling.game.stud or (big_blind_posted(telling) == low and _is_halved(telling, low)):
        telling.limit = FIXED_LIMIT


def _is_halved(telling: Telling, low: int) -> bool:
    """Say whether the small blind is under the table's lower stake, as in a limit game."""
    return all(move[2] < low for move in telling.moves if move[0] is Verb.SMALL_BLIND)


def _name_the_unnamed(telling: Telling) -> None:
    if any(move[1] == "" for move in telling.moves):
        telling.moves = [(m[0], UNNAMED, *m[2:]) if m[1] == "" else m for m in telling.moves]
        seat_newcomers(telling, [Seated(UNNAMED, None, anonymous=True)])
