"""Reads the Annual Computer Poker Competition's logs: a `STATE` line a hand, and a `SCORE`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate, chain, islice, pairwise

from tracker import limits, money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Topic
from tracker.play import games, identity
from tracker.play.hand import FIXED_LIMIT, NO_LIMIT, Event, Stakes
from tracker.play.telling import Cards, Habits, Move, Seated, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Note
from tracker.readers.rooms import driver, unfinished
from tracker.readers.rooms.driver import Told
from tracker.readers.text import Document
from tracker.rules.cards import parse_cards

_SIGN = re.compile(r"(?m)^[ \t]*STATE:\d+:[cfr\d/]*:")
_HEADER = re.compile(r"# name/game/hands/seed (\S+) (.+) \d+ \d+")
_STATE = re.compile(r"STATE:(\d{1,12}):((?:[cf/]|r\d{0,12}+)*+):([^:]*):([^:]*):(.+)")
_MOVE = re.compile(r"([cfr])(\d*)")
_VALUE = re.compile(r"-?\d{1,12}(?:\.\d{1,20})?")
# A raise that is called with streets still to come, and no betting on them.
_ALL_IN = re.compile(r"r(\d{1,12})f*c[cf]*/+:")

# The competition's games. A log names its game, and does not give its blinds.
_BIG_BLIND = {FIXED_LIMIT: 10_00, NO_LIMIT: 100_00}
_COMPETITION = re.compile(r"holdem\.(?:no)?limit\.\dp(?:\.reverse_blinds)?(?:\.game)?")
_HANDS_FOR_BLINDS = 300
_NO_LIMIT_STACK = 2_000_000
_HABITS = Habits(all_are_dealt_in=True)
# The dealer prints six decimals, so each third of a pot may be out by this much.
_PRINTED = Decimal("1e-6")


def detect(document: Document) -> bool:
    return "STATE:" in document.head and bool(_SIGN.search(document.head))


def read(document: Document, options: Options) -> Iterator[Item]:
    if not any(map(_SIGN.search, document.chunks())):
        raise Unreadable("no line is a hand, as 'STATE:0:r250f:...' is")
    if other := re.search(r"(?m)^# name/game/hands/seed .*\b(kuhn|leduc)", document.head):
        raise Unreadable(f"this is an ACPC log of {other[1].title()} poker; only hold'em is read")
    return driver.replayed(_told(document))


def _told(document: Document) -> Iterator[Told]:
    match = _Match(document, "")
    lines = ((line, text.strip()) for line, text in document.lines() if text.strip())
    for (line, text), (following, _) in pairwise(chain(lines, [(0, "")])):
        try:
            if not following and match.is_cut_off(text):
                yield unfinished.note(line)
            elif text.startswith("STATE:"):
                yield match.hand(line, text)
            elif text.startswith("SCORE:"):
                match.check(text)
                match = _Match(document, match.header)
            elif _HEADER.match(text, 0, 2000):
                yield from match.unscored()
                match = _Match(document, text)
            elif "STATE:" in text and not text.startswith("#") and "MATCHSTATE:" not in text:
                yield Bad(line, f"{quoted(text)} is not a hand")
        except TrackerError as error:
            number = re.match(r"STATE:(\d+):", text)
            yield driver.bad(error, line, number[1] if number else None)
    yield from match.unscored()


class _Match:
    """One match of a log: its game, and the players' totals so far."""

    def __init__(self, document: Document, header: str) -> None:
        named = _HEADER.match(header)
        self.header = header
        self.name = names.tidy(named[1] if named else document.stem)[: limits.NAME_LENGTH]
        game = re.split(r"[/\\]", named[2])[-1] if named else ""
        self.limit = _limit(game, document.head)
        shown = _blinds_shown(document.head)
        self.stakes = _stakes(self.limit, *(shown or _blinds_assumed(self.limit, document.head)))
        is_usual = self.stakes.big_blind == _BIG_BLIND[self.limit]
        self.caveats = []
        if not shown and not (is_usual and (not named or _COMPETITION.fullmatch(game))):
            blinds = "/".join(str(money.decimal(blind)) for blind in self.stakes[:2])
            self.caveats = [f"no hand shows the blinds, so {blinds} are assumed for {{hands}}"]
        # All start each hand with the same stack, which an all-in gives away.
        all_in = None if self.limit == FIXED_LIMIT else _ALL_IN.search(document.head)
        usual = _NO_LIMIT_STACK if is_usual and game.startswith("holdem.nolimit.") else None
        self.stack = 100 * int(all_in[1]) if all_in else usual
        self.key = identity.digest(self.name)
        self.event: Event | None = None
        self.totals: dict[str, Decimal] = defaultdict(Decimal)
        self.hands = self.line = 0

    def hand(self, line: int, text: str) -> Telling:
        if not (state := _STATE.fullmatch(text)):
            raise TrackerError("the line is cut off, or is not STATE:hand:bets:cards:nets:names")
        number, betting, cards, values, players = state.groups()
        nets = _nets(values, players)
        for player, net in nets:
            self.totals[player] += net
        self.hands, self.line = self.hands + 1, line
        # Matches are rerun under one name and seed, so a hand is known by all that led up to it.
        self.key = identity.digest(self.key, text)
        self.event = self.event or Event(f"acpc:{self.key}", self.name or "ACPC")
        telling = Telling(
            line=line,
            event=self.event,
            key=self.key,
            room="ACPC",
            number=number,
            game=games.GAMES["holdem"],
            limit=self.limit,
            stakes=self.stakes,
            unit=money.CHIPS,
            seats=[Seated(player, self.stack, at) for at, (player, _) in enumerate(nets, 1)],
            button=len(nets),
            habits=_HABITS,
            rake=0,
            caveats=self.caveats,
            nets=_in_hundredths([net for _, net in nets]),
        )
        telling.moves = _moves(len(nets), self.stakes, betting, cards)
        return telling

    def is_cut_off(self, last_line: str) -> bool:
        """Say whether a log ends within a hand's line, which may be in the middle of a name."""
        if not last_line.startswith("STATE:"):
            return False
        if not (state := _STATE.fullmatch(last_line)) or state[4].count("|") > state[5].count("|"):
            return True
        name = state[5].rpartition("|")[2]
        return name not in self.totals and any(each.startswith(name) for each in self.totals)

    def check(self, score: str) -> None:
        """Refuse a `SCORE` line that is not the sum of the match's hands."""
        values, _, players = score.removeprefix("SCORE:").partition(":")
        self.line = 0
        stated = dict(_nets(values, players))
        for player in sorted(stated.keys() | self.totals.keys()):
            total, said = self.totals[player], stated.get(player, Decimal(0))
            if abs(total - said) > _PRINTED * (self.hands + 1):
                raise TrackerError(
                    f"the SCORE line gives {quoted(player)} {said:,f}, but the hands above it"
                    f" add up to {total:,f}"
                )

    def unscored(self) -> Iterator[Note]:
        if self.line:
            yield Note.of(
                Topic.CUT_OFF, self.line, "the match has no SCORE line, so it may be unfinished"
            )


def _limit(game: str, text: str) -> str:
    """Tell the limit from the game's name, or else from whether raises have amounts."""
    if "limit" in game:
        return NO_LIMIT if re.search(r"no[._-]?limit", game) else FIXED_LIMIT
    return FIXED_LIMIT if re.search(r"(?m)^STATE:\d+:[cf/]*r[cfr]", text) else NO_LIMIT


def _stakes(limit: str, small: int, big: int) -> Stakes:
    bet = big if limit == FIXED_LIMIT else 0
    return Stakes(small, big, small_bet=bet, big_bet=2 * bet)


def _blinds_assumed(limit: str, text: str) -> tuple[int, int]:
    """Take the competition's blinds, or lower ones if a raise is too small for them."""
    raises = [100 * int(total) for total in re.findall(r"(?m)^STATE:\d+:[cf]*r(\d{1,12})", text)]
    big = min([_BIG_BLIND[limit], *(total // 2 for total in raises)])
    return big // 2, big


def _blinds_shown(text: str) -> tuple[int, int] | None:
    """Work out the blinds from what players lost who never paid more than one of them."""
    losses: dict[Verb, Counter[int]] = defaultdict(Counter)
    for state in islice(_STATE.finditer(text), _HANDS_FOR_BLINDS):
        with suppress(TrackerError):
            nets = _in_hundredths([net for _, net in _nets(state[4], state[5])])
            paid = _blind_paid(_moves(len(nets), Stakes(), state[2], state[3]))
            for seat, net in enumerate(nets):
                if net < 0 and not sum(nets) and (blind := paid.get(seat)):
                    losses[blind][-net] += 1
    small, big = (
        max(losses[blind], key=losses[blind].__getitem__, default=0)
        for blind in (Verb.SMALL_BLIND, Verb.BIG_BLIND)
    )
    return (small or big // 2, big or 2 * small) if small or big else None


def _blind_paid(moves: list[Move]) -> dict[object, Verb | None]:
    """Find the blind that each seat put in, or None for a seat that put in more."""
    paid: dict[object, Verb | None] = {}
    level: Verb | None = Verb.BIG_BLIND
    for verb, seat, *_ in moves:
        if verb in (Verb.SMALL_BLIND, Verb.BIG_BLIND):
            paid[seat] = verb
        elif verb in (Verb.RAISE_BY, Verb.RAISE_TO_IN_ALL):
            paid[seat] = level = None
        elif verb is Verb.MATCH:
            paid[seat] = level
    return paid


def _nets(values: str, players: str) -> list[tuple[str, Decimal]]:
    amounts, named = values.split("|"), players.split("|")
    if len(amounts) != len(named) or len(named) < 2 or not all(map(_VALUE.fullmatch, amounts)):
        raise TrackerError(f"{quoted(values)} is not an amount for each of {quoted(players)}")
    return list(zip(named, map(Decimal, amounts), strict=True))


def _in_hundredths(nets: list[Decimal]) -> list[int]:
    """Round the nets to hundredths so that they still add up, even for a pot split in three."""
    running = [round(total * 100) for total in accumulate(nets, initial=Decimal(0))]
    return [after - before for before, after in pairwise(running)]


def _moves(count: int, stakes: Stakes, betting: str, cards: str) -> list[Move]:
    """List a hand's moves. None names its player, so the turn is followed round the table."""
    holes, *board = cards.split("/")
    played: list[Move] = []
    add = played.append
    if holes.count("|") != count - 1:
        raise TrackerError(f"{quoted(holes)} is not a hand for each player")
    # Heads up, the first seat is the big blind.
    small, big = (1, 0) if count == 2 else (0, 1)
    add((Verb.SMALL_BLIND, small, stakes.small_blind, (), None))
    add((Verb.BIG_BLIND, big, stakes.big_blind, (), None))
    for seat, held in enumerate(holes.split("|")):
        add((Verb.HOLD, seat, 0, _cards(held), None))
    folded, seat = [False] * count, big
    for street, moves in enumerate(betting.split("/")):
        if street > len(board):
            raise TrackerError("there is betting on a street that has no cards")
        if street:
            add((Verb.DEAL_BOARD, None, 0, _cards(board[street - 1]), None))
            seat = -1
        for letter, total in _MOVE.findall(moves):
            if folded.count(False) < 2:
                raise TrackerError("the betting goes on after all but one have folded")
            while folded[seat := (seat + 1) % count]:
                pass
            folded[seat] = letter == "f"
            verb, chips = _bet(letter, total, stakes.big_bet if street > 1 else stakes.small_bet)
            add((verb, seat, chips, (), None))
    if folded.count(False) > 1:
        played += [(Verb.SHOW, at, 0, (), None) for at in range(count) if not folded[at]]
    return played


def _bet(letter: str, total: str, limit_bet: int) -> tuple[Verb, int]:
    if letter != "r":
        return Verb.FOLD if letter == "f" else Verb.MATCH, 0
    return (Verb.RAISE_TO_IN_ALL, 100 * int(total)) if total else (Verb.RAISE_BY, limit_bet)


def _cards(text: str) -> Cards:
    return tuple(parse_cards(text))
