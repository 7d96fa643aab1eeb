"""Reads Ignition, Bovada and Bodog. They call players by position, and give every hole card."""

import re
from collections.abc import Iterator
from functools import partial

from tracker import money
from tracker.errors import TrackerError
from tracker.play.games import limit_in
from tracker.play.hand import NO_LIMIT, POT_LIMIT
from tracker.play.telling import Habits, Move, Seated, Telling, Verb, Who
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.rooms.common import HERO, IGNITION, amount, currency, moment
from tracker.readers.rooms.driver import Told, cancelled
from tracker.readers.rooms.finishes import RoomFinish, announced, bounty_won, gathered
from tracker.readers.rooms.grammar import MONEY, Followed, Grammar, changed, has, read_hands
from tracker.readers.rooms.heading import heading, name_all_in_posts, needed, set_stakes
from tracker.readers.text import Document

_START = re.compile(r"(?m)^[ \t]*(?:Ignition|Bovada|Bodog)[\w. ]{0,12} Hand #C?(\w{1,20})")
_HEAD = re.compile(
    r"\A.*? Hand #C?(?P<number>\w+):? +(?:TBL#(?P<table>\w+) |(?P<zone>Zone Poker) ID#\w+ )?"
    r"(?P<game>HOLDEM|OMAHA|7CARD|\w+)(?P<terms>.*) - (?P<time>\d{4}-.*)"
)
_TOURNAMENT = re.compile(r"Tournament #([\w-]{1,40})(?: TBL#(\w+))?")
_STAKES = re.compile(rf"Level \d+ \(({MONEY})/({MONEY})\)|Stakes: ({MONEY})-({MONEY})")
_BUTTON = re.compile(r"Set dealer[^\[\n]*\[(\d\d?)\]")
_TOTAL = re.compile(rf"\nTotal Pot ?\(({MONEY})\)(?: \| Rake \(({MONEY})\))?")
_END = re.compile(r"Total Pot.*\)")
_ME = re.compile(r"\nSeat[ +](\d{1,6})[^\n]*\[ME\]")
_MY_PLACE = re.compile(r"\[ME\] : Ranking (\d{1,9})")
_MY_PRIZE = re.compile(rf"\[ME\] : Prize Cash \[({MONEY})\]")
_MY_BOUNTY = re.compile(rf"\[ME\] : BOUNTY PRIZE \[({MONEY})\]")
# The pool's part and the fee, in a file's name or in a hand.
_BUY_IN = re.compile(r"(?: - |Buyin: )\$(\d[\d,]{0,9}(?:\.\d\d)?)[-+]\$?(\d{1,9}(?:\.\d\d)?)[ ,\n]")
_STUD_SEAT = re.compile(rf"\n(Seat\+(\d{{1,6}}))( \[ME\])?: ({MONEY}) in chips")
_POSITIONS = ("Small Blind", "Big Blind", "UTG", *(f"UTG+{n}" for n in range(1, 9)), "Dealer")
_PLACE_BY_POSITION = {position: place for place, position in enumerate(_POSITIONS)}
_WHY = r"(?: ?\([\w -]*\))?"

# Zone Poker lets a player fold out of turn, and then prints no fold.
_HABITS = Habits(seats_from_button=True, omits_folds=True, raises_may_add=True)
# For some months of 2012, no line marked a street.
_STREETLESS = _HABITS._replace(omits_streets=True)

_GRAMMAR = Grammar(
    seat=r"Seat (\d{1,6}): ([^\[(\n]+?) +(?:\[ME\] )?\(<amount> in chips",
    actor=r"<who> +(?:\[ME\] )?: ",
    players={
        "Card dealt to a spot <cards>": Verb.DEAL,
        rf"Folds?{_WHY}(?: & [Ss]hows .*)?": Verb.FOLD,
        f"Checks{_WHY}": Verb.CHECK,
        f"(?:Calls?|(?:D |Double )?[Bb]ets)(?: chip info)?{_WHY} <amount>": Verb.ADD,
        f"(?:(?:D )?[Rr]aises|All-in){_WHY} {MONEY} to <amount>": Verb.RAISE_TO,
        f"(?:D )?[Rr]aises{_WHY} <amount>": Verb.RAISE_TO,
        # Old files give the total here, and not what was added.
        rf"All-in\(raise[\w-]*\) {MONEY}": Verb.ALL_IN,
        f"All-in{_WHY} <amount>": Verb.ALL_IN,
        "Ante chip <amount>": Verb.ANTE,
        f"(?:Ante/)?Small [Bb]lind{_WHY} <amount>": Verb.SMALL_BLIND,
        f"Big [Bb]lind(?:/Bring in)?{_WHY} <amount>": Verb.BIG_BLIND,
        "Posts dead chip <amount>": Verb.BOTH_BLINDS,
        "(?:Posts chip|Straddles?) <amount>": Verb.POST,
        f"Bring_in chip{_WHY} <amount>": Verb.BRING_IN,
        # These cards are the best five, and not the ones held.
        r"Showdown ?\[.*": Verb.SHOW,
        r"Mucks .*": Verb.MUCK,
        "Return uncalled (?:portion of bet|blind) <amount>": Verb.RETURN,
        "Hand [Rr]esult(?:-Side [Pp]ot)? <amount>": Verb.COLLECT,
        "(?:Set dealer|Draw for|Does not|Showdown|Table deposit|Ranking|Prize|BOUNTY).*": None,
        "(?:Rebuy|Double rebuy|Addon|Folds? ?&).*": None,
    },
    others={
        r"|Seat \d+:.*|Seat\+\d+:.*|Total Pot.*": None,
        r"(?:\*+ (?:FLOP|TURN|RIVER) \*+|Board) <cards>": Verb.BOARD,
        "Card dealt to table <cards>": Verb.DEAL_BOARD,
    },
)


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    tell = partial(_tell, file_name=document.stem)
    return gathered(read_hands(document, _START, "Ignition Hand #123", tell, _END))


def _tell(block: Followed, file_name: str) -> Iterator[Told]:
    if "7CARD" in block.text:
        block = block.reworded(_seated)
        block.following = _seated(block.following)
    text = block.text
    head = needed(_HEAD, text, "the game")
    if "*** SUMMARY ***" not in text:
        raise TrackerError("it is cut off before its summary")
    telling = _heading(block, head)
    notes = _GRAMMAR.read(block, telling)
    if total := _TOTAL.search(text):
        telling.pot = amount(total[1])
        telling.rake = amount(total[2]) if total[2] else telling.rake
    if telling.pot == 0:
        yield cancelled(block.line, telling.number)
        return
    if telling.game.stud:
        telling.moves = list(map(_as_bring_in, telling.moves))
    name_all_in_posts(telling.moves)
    if stakes := _STAKES.search(text, 0, 400):
        set_stakes(telling, *map(amount, filter(None, stakes.groups())))
    me = _ME.search(text)
    _name_seats(telling, int(me[1]) if me else None)
    yield telling
    yield from notes
    if telling.unit == money.CHIPS:
        if won := sum(map(amount, _MY_BOUNTY.findall(text))):
            yield bounty_won(telling.event, block.line, HERO, "USD", won)
        if place := _MY_PLACE.search(text):
            yield announced(telling.event, _my_finish(block, int(place[1]), file_name))


def _heading(block: Followed, head: re.Match[str]) -> Telling:
    text = block.text
    tournament, button = _TOURNAMENT.search(head["terms"]), _BUTTON.search(text)
    game = head["game"] + " HiLo" * ("HiLo" in head["terms"])
    telling = heading(
        line=block.line,
        room=IGNITION,
        number=head["number"],
        when=moment(head["time"]),
        game=game,
        # Since 2017 a tournament's speed stands where its limit did.
        limit=limit_in(head["terms"]) or (POT_LIMIT if "OMAHA" in game else NO_LIMIT),
        table=(tournament[2] if tournament else head["table"] or head["zone"]) or "",
        tournament=tournament[1] if tournament else None,
        unit=currency(text[head.end() : head.end() + 120]) or money.PLAY,
        button=button[1] if button else None,
    )
    marked = "*** FLOP" in text or "to table" in text or "\nBoard" not in text
    telling.habits = _HABITS if marked else _STREETLESS
    return telling


def _as_bring_in(move: Move) -> Move:
    """Correct stud's bring-in, which is called a big blind here."""
    return changed(move, Verb.BRING_IN) if move[0] is Verb.BIG_BLIND else move


def _my_finish(block: Followed, place: int, file_name: str) -> RoomFinish:
    cash = _MY_PRIZE.search(block.text)
    # Any other prize is a ticket.
    prize = amount(cash[1]) if cash else None if "[ME] : Prize" in block.text else 0
    price = _BUY_IN.search(block.text) or _BUY_IN.search(file_name)
    buy_in = amount(price[1]) + amount(price[2]) if price else None
    return RoomFinish(block.line, HERO, "USD", place or None, buy_in, prize)


def _seated(text: str) -> str:
    """Reword stud's seats, which have no positions, as the other games write them."""
    return _STUD_SEAT.sub(r"\nSeat \2: \1\3 (\4 in chips)", text)


def _name_seats(telling: Telling, mine: int | None) -> None:
    """Name each player by seat, as anonymous, since a position moves every hand."""
    seats = telling.seats
    if not telling.game.stud and (telling.button is None or telling.unit == money.CHIPS):
        # A tournament numbers its players in the order that they entered.
        seats = sorted(seats, key=lambda seat: _PLACE_BY_POSITION.get(seat.player, 2))
        telling.button = None
    at: dict[Who, Who] = {seat.player: index for index, seat in enumerate(seats)}
    if len(at) < len(seats):
        raise TrackerError("two seats have the same position")
    telling.moves = [(v, at.get(who, who), n, c, line) for v, who, n, c, line in telling.moves]
    telling.seats = [
        Seated(HERO, stack, number)
        if number == mine
        else Seated(f"{IGNITION} seat {number}", stack, number, anonymous=True)
        for _, stack, number, *_ in seats
    ]
