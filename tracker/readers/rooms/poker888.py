"""Reads 888poker hand histories. They print no pot or rake, and translate their cards."""

import re
from collections.abc import Iterator
from functools import partial

from tracker import money
from tracker.errors import TrackerError
from tracker.play.games import limit_in
from tracker.play.hand import FIXED_LIMIT, Stakes
from tracker.play.telling import Habits, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Item
from tracker.readers.rooms.common import currency, local_amount
from tracker.readers.rooms.driver import Told
from tracker.readers.rooms.grammar import MONEY, Followed, Grammar, has, read_hands
from tracker.readers.rooms.heading import clock, heading, needed
from tracker.readers.text import Document

ROOM = "888poker"

_TITLE = r"\*{4,5} (?P<skin>.{1,40}) Hand History for Game"
_START = re.compile(r"(?m)^[ \t]*\*{4,5} .{1,40} Hand History for Game (\d{1,20})")
_SIGN = re.compile(rf"{_TITLE} .*\s+.{{1,60}} Blinds .{{1,80}} - \*\*\*")
_HEAD = re.compile(
    rf"\A{_TITLE} (?P<number>\d+).*\n+(?P<low>{MONEY}) ?/ ?(?P<high>{MONEY}).* Blinds "
    r"(?P<limit>\w+ Limit) (?P<game>.{1,60}?)(?: Jackpot table)? - \*+"
    r"(?: (?P<day>\d\d) (?P<month>\d\d) (?P<year>\d{4}) (?P<time>[\d:]+))?.*\n+"
    r"(?:Tournament #(?P<tournament>\d{1,20}).*?(?:Table #(?P<table_number>\d+))?"
    r"|Table (?P<table>.*?))"
    r"(?: \d+ Max)? ?(?:\((?P<money>Real|Play|Practice) \w+\))?\n+"
    r"(?:Seat (?P<button>\d\d?) is the button)?"
)
_END = re.compile(r" collected \[.*\]")
_BRACKETED = r"\[ ?<amount> ?\]"
_RUN = r"(?:(?:First|Second|Third) runout )?"
_HABITS = Habits(omits_folds=True)
_UNPAID = _HABITS._replace(settles=True)

_GRAMMAR = Grammar(
    seat=r"Seat (\d\d?): (.*) \( ?<amount> ?\)",
    actor=f"{_RUN}<who> ",
    players={
        "folds": Verb.FOLD,
        "checks": Verb.CHECK,
        f"(?:calls|bets|raises) {_BRACKETED}": Verb.ADD,
        f"posts (?:the )?ante {_BRACKETED}": Verb.ANTE,
        f"posts small blind {_BRACKETED}": Verb.SMALL_BLIND,
        f"posts big blind {_BRACKETED}": Verb.BIG_BLIND,
        r"posts dead blind \[<amount> \+ <amount>\]": (Verb.DEAD_BLIND, Verb.POST),
        f"(?:posts )?straddles? {_BRACKETED}": Verb.POST,
        "shows <cards>": Verb.SHOW,
        "mucks <cards>": Verb.MUCK,
        f"collected {_BRACKETED}": Verb.COLLECT,
    },
    others={
        r"|Seat \d+: .*|#Game No.*|\*{4} .*|(?:Table |Tournament #).*\)": None,
        "Dealt to <who> <cards>": Verb.HOLD,
        r"\*\* Dealing (?i:flop|turn|river) \*\* <cards>": Verb.DEAL_BOARD,
    },
)

_CARDS = re.compile(r"(?:\*\*|shows|mucks|Dealt to .*) \[ ?([^\[\]\n]{2,80}?) ?\]")
# Each language's ten to ace, then its clubs, diamonds, hearts and spades. A slash parts spellings.
_SPELLINGS = {
    "English": ("T/10 J Q K A", "c d h s"),
    "Swedish": ("T/10 Kn D K E", "c d h s"),
    "Dutch": ("T/10 B V H A", "c/k d/r h s"),
    "German": ("T/10 J/B Q/D K A", "Kreuz Karo Herz Pik"),
    "Spanish": ("T/10/D J Q K A", "t d c p"),
    "Portuguese": ("T/10/D J Q K A", "p o c e"),
    # Also as its Windows code page looks when it is read as a western one.
    "Russian": ("T/10 В/Â Д/Ä К/Ê/K Т/Ò", "c d h s"),
}
_Deck = dict[str, str]
_DECKS: list[_Deck] = [
    {
        rank_spelling + suit_spelling: rank + suit
        for rank, ranks in zip("23456789TJQKA", [*"23456789", *honours.split()], strict=True)
        for suit, spellings in zip("cdhs", suits.split(), strict=True)
        for rank_spelling in ranks.split("/")
        for suit_spelling in spellings.split("/")
    }
    for honours, suits in _SPELLINGS.values()
]


def detect(document: Document) -> bool:
    return has(document, _SIGN)


def read(document: Document, options: Options) -> Iterator[Item]:
    # One hand may not tell: `c` is clubs in English, and hearts in Spanish.
    tell = partial(_tell, likely=_deck_of(_cards_in(document.head), _DECKS[0]) or _DECKS[0])
    return read_hands(document, _START, "***** 888poker Hand History for Game 123", tell, _END)


def _tell(block: Followed, likely: _Deck) -> Iterator[Told]:
    head = needed(_HEAD, block.text, "the game or the table")
    if "** Summary **" not in block.text:
        raise TrackerError("it is cut off before its summary")
    telling = _heading(block, head)
    deck = _deck_of(_cards_in(block.text), likely)
    if deck is not _DECKS[0]:
        block = block.reworded(partial(_CARDS.sub, partial(_in_english, deck=deck or {})))
    if deck is None:
        telling.add_caveat("the cards of {hands} are in a language that is not known, and left out")
    notes = _GRAMMAR.read(block, telling)
    if not all(seat.player for seat in telling.seats):
        raise TrackerError("the players' names are left out")
    if telling.unit == money.CHIPS and " collected " not in block.text:
        # The line is sometimes left out. With no rake, the play tells what it would say.
        telling.habits = _UNPAID
    posts, dealt, _ = block.text.partition("** Dealing down")
    if dealt and " folds" in posts:
        _drop_refusals(telling, block.line + posts.count("\n"))
    yield telling
    yield from notes


def _heading(block: Followed, head: re.Match[str]) -> Telling:
    # The site for Ontario writes Canadian dollars as `$`.
    unit = "CAD" if ".ca" in head["skin"] else currency(head["high"]) or money.MONEY
    telling = heading(
        line=block.line,
        room=ROOM,
        number=head["number"],
        when=clock(*head.group("year", "month", "day", "time")) if head["year"] else None,
        game=head["game"],
        limit=limit_in(head["limit"]),
        table=head["table"] or head["table_number"] or "",
        tournament=head["tournament"],
        unit=money.PLAY if head["money"] in ("Play", "Practice") else unit,
        button=head["button"],
    )
    telling.habits = _HABITS
    low, high = local_amount(head["low"]), local_amount(head["high"])
    bet = high if telling.limit == FIXED_LIMIT else 0
    telling.stakes = Stakes(low, high, small_bet=bet, big_bet=2 * bet)
    return telling


def _drop_refusals(telling: Telling, deal: int) -> None:
    """Drop each fold before the deal: that player declines to post, and is not in the hand."""
    telling.moves = [m for m in telling.moves if m[0] is not Verb.FOLD or (m[4] or 0) > deal]


def _cards_in(text: str) -> set[str]:
    return set(" ".join(_CARDS.findall(text)).replace(",", " ").split())


def _deck_of(cards: set[str], likely: _Deck) -> _Deck | None:
    return next((deck for deck in (likely, *_DECKS) if cards <= deck.keys()), None)


def _in_english(found: re.Match[str], deck: _Deck) -> str:
    cards = " ".join(deck.get(card, "X") for card in found[1].replace(",", " ").split())
    return f"{found.string[found.start() : found.start(1)]}{cards}]"
