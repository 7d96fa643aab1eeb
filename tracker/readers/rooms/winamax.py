"""Reads Winamax hand histories. An uncalled bet has no line, and is collected with the pot."""

import re
from collections.abc import Iterator

from tracker import money
from tracker.play.games import limit_in
from tracker.play.telling import Habits, Move, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.rooms.common import amount, currency, moment
from tracker.readers.rooms.driver import Told
from tracker.readers.rooms.grammar import MONEY, Followed, Grammar, changed, has, read_hands
from tracker.readers.rooms.heading import heading, needed, set_stakes
from tracker.readers.text import Document
from tracker.rules.cards import UNKNOWN

ROOM = "Winamax"

_START = re.compile(r"(?m)^[ \t]*Winamax Poker - .{1,400}HandId: #([\d-]{1,60})")
_HEAD = re.compile(
    r"\AWinamax Poker - (?P<kind>\w+).*HandId: #(?P<number>[\d-]+) - "
    r"(?P<game>.{1,60}) (?P<limit>(?:no|pot|fixed) limit) \((?P<stakes>[^()]+/[^()]+)\)"
    r" - (?P<time>.+)\n+"
    r"Table:? '(?P<table>.*?)(?:\((?P<tournament>\d{1,20})\)#(?P<table_number>\d+))?' \d+-max"
    r"(?: \((?P<money>\w+) money\))?(?: Seat #?(?P<button>\d{1,9}))?"
)
# Old files round a large pot, as in `3.37k`.
_TOTAL = re.compile(rf"\nTotal pot (?:({MONEY})|\S+k) \| (?:No rake|Rake ({MONEY}))\n")
_END = re.compile(r"Total pot.*(?:No rake|Rake.*\d|\n[\s\S])")
_ALL_IN = "(?: and is all-in)?"
_HABITS = Habits(collects_uncalled=True)

_GRAMMAR = Grammar(
    seat=r"Seat (\d\d?): (.+) \(<amount>(?:, [^()\n]+)?\)(?=\n)",
    actor="<who> ",
    players={
        "folds": Verb.FOLD,
        "checks": Verb.CHECK,
        f"(?:calls|bets) <amount>{_ALL_IN}": Verb.ADD,
        f"raises -?{MONEY} to <amount>{_ALL_IN}": Verb.RAISE_TO,
        f"posts ante <amount>{_ALL_IN}": Verb.ANTE,
        f"posts small blind <amount>{_ALL_IN}": Verb.SMALL_BLIND,
        f"posts big blind <amount>{_ALL_IN}": Verb.BIG_BLIND,
        f"posts small blind <amount>{_ALL_IN} out of position{_ALL_IN}": Verb.DEAD_BLIND,
        f"posts big blind <amount>{_ALL_IN} out of position{_ALL_IN}": Verb.POST,
        f"(?:posts )?straddles? <amount>{_ALL_IN}": Verb.POST,
        f"(?:brings in|bring-in) <amount>{_ALL_IN}": Verb.BRING_IN,
        r"stands pat(?: \[.*)?": Verb.DRAW,
        r"discards(?: <amount>(?: cards?)?)?(?: <cards>)?": Verb.DRAW,
        "shows <cards>(?: .*)?": Verb.SHOW,
        r"collected <amount> from (?:main |side )?pot.*": Verb.COLLECT,
    },
    others={
        r"|Seat \d+: .*|Winamax Poker - .*|Table:? '.*|Total pot .*": None,
        "Dealt to <who> <cards>": Verb.HOLD,
        r"\*+ (?:FLOP|TURN|RIVER) \*+:? <cards>|Board: <cards>": Verb.BOARD,
        r"\*+ (?:[4-7]th STREET|FOURTH|FIFTH|SIXTH|SEVENTH|\w+-DRAW) \*+": Verb.STREET,
        r"[\w-]+ to Pot: total <amount>": Verb.HOUSE_ADDS,
    },
)
_CHANGES_A_TOTAL = {Verb.DEAD_BLIND, Verb.BRING_IN, Verb.DRAW}


def detect(document: Document) -> bool:
    return has(document, _START)


def read(document: Document, options: Options) -> Iterator[Item]:
    return read_hands(document, _START, "Winamax Poker - CashGame - HandId: #1-2-3", _tell, _END)


def _tell(block: Followed) -> Iterator[Told]:
    head = needed(_HEAD, block.text, "the game or the table")
    pot, rake = needed(_TOTAL, block.text, "the summary's total pot").groups()
    stakes = head["stakes"]
    telling = heading(
        line=block.line,
        room=ROOM,
        number=head["number"],
        when=moment(head["time"]),
        game=head["game"],
        limit=limit_in(head["limit"]),
        table=head["table_number"] or head["table"],
        tournament=head["tournament"] if head["kind"] == "Tournament" else None,
        title=head["table"],
        unit=money.PLAY if head["money"] == "play" else currency(stakes) or "EUR",
        button=head["button"],
    )
    telling.habits = _HABITS
    telling.pot = amount(pot) if pot else None
    telling.rake = amount(rake) if rake else 0
    notes = _GRAMMAR.read(block, telling)
    set_stakes(telling, *map(amount, stakes.split("/")[-2:]))
    if any(move[0] in _CHANGES_A_TOTAL for move in telling.moves):
        telling.moves = list(_with_true_totals(telling))
    yield telling
    yield from notes


def _with_true_totals(telling: Telling) -> Iterator[Move]:
    """Correct first-street raises, whose totals take in a dead blind and leave out a bring-in."""
    lacks: dict[object, int] = {}
    for move in telling.moves:
        verb, who, chips, cards, line = move
        if verb is Verb.DEAD_BLIND and chips > (big := telling.stakes.big_blind) > 0:
            # Both blinds may be called the small one, with a big one of 0 after it.
            move, lacks[who] = changed(move, Verb.BOTH_BLINDS), big - chips
        elif verb is Verb.DEAD_BLIND or verb is Verb.BRING_IN:
            lacks[who] = chips if verb is Verb.BRING_IN else -chips
        elif verb is Verb.BOARD or verb is Verb.STREET:
            lacks.clear()
        elif verb is Verb.RAISE_TO:
            move = changed(move, verb, chips + lacks.get(who, 0))
        elif verb is Verb.DRAW and chips:
            # The amount, in hundredths, is a number of cards.
            count = min(chips // 100, telling.game.hand_size)
            move = verb, who, 0, cards if len(cards) == count else (UNKNOWN,) * count, line
        yield move
