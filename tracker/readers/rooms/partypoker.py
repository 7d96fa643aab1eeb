"""Reads partypoker hand histories: its old client's, and the exports since 2019."""

import re
from collections.abc import Iterable, Iterator

from tracker import money
from tracker.errors import TrackerError
from tracker.play.games import limit_in
from tracker.play.hand import FIXED_LIMIT
from tracker.play.telling import Habits, Move, Seated, Telling, Verb, Who
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.rooms.common import HERO, currency, known_room, local_amount
from tracker.readers.rooms.driver import Told
from tracker.readers.rooms.finishes import RoomFinish, announced, gathered
from tracker.readers.rooms.grammar import MONEY, Followed, Grammar, changed, has, read_hands
from tracker.readers.rooms.heading import clock, heading, needed, seat_newcomers, set_stakes
from tracker.readers.text import Document

ROOM = "partypoker"

_START = re.compile(r"(?m)^[ \t]*\*{5} Hand History [Ff]or Game (\w{1,40})")
# Hold'em Manager writes other rooms' hands in this layout, names the room, and hides the number.
_TITLE = re.compile(r"\A.* Game (?P<number>\w+) \*+(?: \((?P<room>[\w ]{1,40})\))?")
_NO_NUMBER = "1111111111"
_TERMS = re.compile(
    r"\n(?P<terms>.*)(?: - |-)\w+,? ?(?P<month>[A-Z][a-z]+) (?P<day>\d\d?),? "
    r"(?P<time>\d\d?:[\d:]+(?: [A-Z]+[-+:\d]*)?) +(?P<year>\d{4})\n+"
    r"Table (?P<table>.*?)(?: \(No DP\))? ?\( ?(?P<money>Real|Play) Money ?\)"
    r"[\s-]*(?:Seat (?P<button>\d\d?) is the button)?"
)
_GAME = re.compile(
    r"(?:Double )?(?:Texas )?Hold ?['’]?em|(?:\d Card )?(?:Omaha|Stud)(?: Hi[-/ ]?Lo)?|Short Deck"
)
_TOURNAMENT = re.compile(r"(?:Trny: ?|Tournament #)(\d{1,20})")
_TOURNAMENT_TABLE = re.compile(r"\((\d{1,20})\) Table #(\d+)|^(\d{1,20}) (\d+)$")
# A large blind may be shortened, as in `1.5K`.
_FIGURE = rf"({MONEY}) ?([KM]?)"
_CASH_STAKES = re.compile(rf"{_FIGURE}/{_FIGURE}")
_LEVEL = re.compile(rf"(?:Blinds|Stakes)(?:-Antes)?\({_FIGURE}/{_FIGURE}")
_TIMES_BY_LETTER = {"": 1, "K": 1000, "M": 1_000_000}
_RAKE = re.compile(rf"\nMain Pot:.* Rake: ({MONEY})")
_PRICE = re.compile(rf"({MONEY}) (?:Buy-in|Entry Fee)")
_FINISH = re.compile(
    rf"(?m)^(.+) finished in (\d(?:[\d ,]{{0,7}}\d)?)(?: place)?(?: and received ({MONEY}))?\.?(.*)"
)
_END = re.compile(r" wins \D{0,8}\d.*[A-Za-z.\n]\s| collected .*, ")
_STAND_IN = re.compile(r"Player\d+")
# The Mac client leaves some lines unended.
_RUN_ON = re.compile(
    r"(is sitting out|does not show cards\.| pot(?: \d)? with [^.\n]*\.)(?=[^\s.])"
)

_SUM = r" *[\[(]? ?<amount> ?[\])]?\.?"
_BALANCE = rf"balance {MONEY},(?:[^\[]*?collected <amount>)?[^\[]*(?:<cards>.*)?"
_HABITS = Habits(collects_uncalled=True)
_CASHED_OUT = _HABITS._replace(omits_forgone=True)
_UNPOSTED = _HABITS._replace(posts_in_full=True)

_GRAMMAR = Grammar(
    seat=r"[Ss]eat ?(\d\d?): (.+?) \( ?<amount> ?\)(?: - .*)?(?=\n)",
    actor="<who> ",
    players={
        r"folds\.?": Verb.FOLD,
        r"checks\.?": Verb.CHECK,
        f"(?:calls|(?:double )?bets|raises|completes){_SUM}": Verb.ADD,
        rf"raises [\[(]?{MONEY}[\])]? to{_SUM}": Verb.RAISE_TO,
        f"is all-In{_SUM}": Verb.ADD,
        f"posts ante(?: of)?{_SUM}": Verb.ANTE,
        f"posts small blind{_SUM}": Verb.SMALL_BLIND,
        f"posts big blind{_SUM}": Verb.BIG_BLIND,
        rf"posts big blind \+ dead{_SUM}": Verb.BOTH_BLINDS,
        f"(?:posts button blind|(?:posts )?straddles?){_SUM}": Verb.POST,
        f"bring-ins{_SUM}": Verb.BRING_IN,
        "shows <cards>.*": Verb.SHOW,
        "doesn['’]t show <cards>.*": Verb.MUCK,
        r"wins (?:Lo \()?<amount>(?: chips)?\)?(?: from .*| with .*|\.)?": Verb.COLLECT,
        # What the summary gives as collected then includes the price of the cash-out.
        f"Cashed out {_BALANCE}": (Verb.WON, Verb.SEE),
        _BALANCE: (Verb.WON, Verb.SEE),
        "Cashout Amount is <amount>": Verb.CASH_OUT,
        r"(?:shows ?\w,|finished in|Cash-out Premium|probabil|will be using).*": None,
    },
    others={
        "Dealt to <who> <cards>": Verb.DEAL,
        r"\*\* Dealing (?:Flop|Turn|River) \*\*[ :]*<cards>": Verb.DEAL_BOARD,
        r"\*\* Dealing (?:(?:Fourth|Fifth|Sixth) street|River) \*\*": Verb.STREET,
        # With a colon, it is a heading or chat.
        r"|[^:\[]+: .*|Table .* Money ?\).*|(?:Creating \w+ Pot|Congratulations to) .*": None,
    },
)


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    return gathered(read_hands(document, _START, "***** Hand History for Game 123", _tell, _END))


def _tell(block: Followed) -> Iterator[Told]:
    if "\nseat " in block.text:
        block = block.reworded(lambda text: _RUN_ON.sub("\\1\n", text))
    text = block.text
    head = needed(_TERMS, text, "the game or the table")
    if " wins " not in text and " collected " not in text:
        raise TrackerError("it is cut off before anyone wins")
    telling = _heading(block, head)
    telling.habits = _HABITS
    notes = _GRAMMAR.read(block, telling)
    if telling.unit != money.CHIPS:
        # One who has just sat down is listed before their chips arrive.
        telling.seats = [s if s.stack else s._replace(stack=None) for s in telling.seats]
    _set_level(telling, head["terms"], text)
    if telling.unit == money.CHIPS and " blind" not in text and not telling.game.stud:
        _post_blinds(telling, "There is no Small Blind" not in text)
    if text.count(" posts small blind") > 1:
        _make_late_blinds_live(telling.moves)
    if strangers := _strangers(telling):
        _seat_strangers(telling, strangers)
    if "** Summary **" in text:
        _follow_summary(telling, text)
    yield telling
    yield from notes
    if " finished in " in text and telling.unit == money.CHIPS:
        yield from _finishes(telling, head["terms"], text)


def _set_level(telling: Telling, terms: str, text: str) -> None:
    # A level that goes up as the hand starts is printed again, after the seats.
    levels = _LEVEL.findall(text) or _CASH_STAKES.findall(terms)
    if levels:
        low, low_letter, high, high_letter = levels[-1]
        low, high = local_amount(low) * _TIMES_BY_LETTER[low_letter], local_amount(high)
        set_stakes(telling, low, high * _TIMES_BY_LETTER[high_letter])


def _finishes(telling: Telling, terms: str, text: str) -> Iterator[Item]:
    prices, players = _PRICE.findall(terms), {seat.player for seat in telling.seats}
    paid, unit = sum(map(local_amount, prices)) if prices else None, currency(terms)
    for said, place, cash, rest in _FINISH.findall(text, text.rfind("** Dealing")):
        player = said if said in players else said.removeprefix("Player ")
        # What is neither nothing nor money is a ticket.
        prize = local_amount(cash) if cash else None if rest else 0
        if player in players and (unit := unit or currency(cash)):
            place = int(re.sub(r"\D", "", place)) or None
            yield announced(
                telling.event, RoomFinish(telling.line, player, unit, place, paid, prize)
            )


def _heading(block: Followed, head: re.Match[str]) -> Telling:
    title, terms = needed(_TITLE, block.text, "the first line"), head["terms"]
    room = title["room"] or ROOM
    table, tournament, name = head["table"], None, None
    if named := _TOURNAMENT.search(block.text):
        tournament = named[1]
    if re.search("Trny|Tourney|Buy-in", terms) and (numbers := _TOURNAMENT_TABLE.search(table)):
        name = table[: numbers.start()].removeprefix("Table ")
        tournament, table = tournament or numbers[1] or numbers[3], numbers[2] or numbers[4]
    game = _GAME.search(terms)
    unit = currency(terms) or currency(block.text[head.end() : head.end() + 120]) or money.MONEY
    telling = heading(
        line=block.line,
        room=known_room(room) or room,
        number=title["number"],
        when=clock(*head.group("year", "month", "day", "time")),
        game=game[0] if game else terms,
        limit=limit_in(terms) or FIXED_LIMIT,
        table=re.sub(r"^Table +", "", table),
        tournament=tournament,
        title=name,
        unit=money.PLAY if head["money"] == "Play" else unit,
        button=head["button"],
    )
    if telling.number == _NO_NUMBER:
        telling.key = telling.number = None
    return telling


def _post_blinds(telling: Telling, has_small_blind: bool) -> None:
    """Post the blinds, which a tournament's hands left out until 2013."""
    small, big = telling.stakes[:2]
    # One who has just been moved here is listed, and passed over. A short blind may never act.
    named = {move[1] for move in telling.moves}
    dealt = [s for s in telling.seats if s.stack and (s.player in named or s.stack <= big)]
    seats = _clockwise(dealt, telling.button)
    if len(seats) < 2 or not big:
        raise TrackerError("no blinds are posted")
    # Heads up, the button posts the small blind.
    if len(seats) == 2 and has_small_blind:
        seats.reverse()
    posts = [(Verb.SMALL_BLIND, small or big // 2)] * has_small_blind + [(Verb.BIG_BLIND, big)]
    blinds: list[Move] = [
        (verb, seat.player, chips, (), None)
        for (verb, chips), seat in zip(posts, seats, strict=False)
    ]
    telling.moves[:0] = blinds
    telling.habits = _UNPOSTED


def _make_late_blinds_live(moves: list[Move]) -> None:
    """Make a second small blind count towards a call, as it does at this room."""
    for at in [at for at, move in enumerate(moves) if move[0] is Verb.SMALL_BLIND][1:]:
        moves[at] = changed(moves[at], Verb.POST)


def _strangers(telling: Telling) -> list[str]:
    """List the names that play, and that no seat's line has."""
    seated = {None, *(seat.player for seat in telling.seats)}
    return [str(who) for who in dict.fromkeys(m[1] for m in telling.moves) if who not in seated]


def _seat_strangers(telling: Telling, strangers: list[str]) -> None:
    moves, seated = telling.moves, {seat.player for seat in telling.seats}
    posters = {who: verb for verb, who, *_ in moves if Verb.ANTE <= verb <= Verb.BRING_IN}
    if posters.keys() >= set(strangers):
        # One who sits down and posts at once is dealt in.
        seat_newcomers(telling, [Seated(player, None) for player in strangers])
        return
    # A seat's line may have only the first word of a name.
    real: dict[Who, str] = {n.split(" ")[0]: n for n in strangers if n.split(" ")[0] in seated}
    # Some tables hide an opponent's name only until the deal, so their turn tells their seat.
    acted = {move[1] for move in moves if move[0] <= Verb.ALL_IN}
    big = next((s.number for s in telling.seats if posters.get(s.player) is Verb.BIG_BLIND), 0)
    hidden = [
        seat.player
        for seat in _clockwise(telling.seats, big)
        if _STAND_IN.fullmatch(seat.player) and seat.player not in acted
    ]
    if not real and len(hidden) == len(strangers):
        real = dict(zip(hidden, strangers, strict=True))
    telling.seats = [s._replace(player=real.get(s.player, s.player)) for s in telling.seats]
    telling.moves = [(v, real.get(who, who), n, c, line) for v, who, n, c, line in moves]


def _clockwise(seats: Iterable[Seated], after: int | None) -> list[Seated]:
    return sorted(seats, key=lambda seat: ((seat.number or 0) <= (after or 0), seat.number))


def _follow_summary(telling: Telling, text: str) -> None:
    if rake := _RAKE.search(text):
        telling.rake = local_amount(rake[1])
    if any(seat.player == HERO for seat in telling.seats):
        telling.seats = [
            seat._replace(anonymous=bool(_STAND_IN.fullmatch(seat.player)))
            for seat in telling.seats
        ]
    prices = {who: chips for verb, who, chips, *_ in telling.moves if verb is Verb.CASH_OUT}
    if prices and rake:
        telling.habits = _CASHED_OUT
    told = any(move[0] is Verb.COLLECT for move in telling.moves)
    for at, (verb, who, chips, cards, line) in enumerate(telling.moves):
        if verb is Verb.WON and not told:
            telling.moves[at] = Verb.COLLECT, who, chips - prices.get(who, 0), cards, line
        elif verb is Verb.SEE:
            # The summary gives the cards of those who reached a showdown.
            telling.moves[at] = Verb.SHOW_OR_MUCK, who, 0, cards, line
