"""Reads the iPoker network's XML: a session's head, then a `<game>` for each hand.

Real files are seldom one well-formed document: they are cut off, joined, or hold a bare `&`. So
each head and each hand is parsed alone. None can then declare an entity, and memory stays flat.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from tracker import limits, money
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.play.games import GAMES
from tracker.play.hand import FIXED_LIMIT, NO_LIMIT, POT_LIMIT
from tracker.play.table import Misplay
from tracker.play.telling import Cards, Habits, Seated, Telling, Verb
from tracker.readers.options import Options
from tracker.readers.records import Bad, Item, Night
from tracker.readers.rooms import driver, unfinished
from tracker.readers.rooms.common import (
    Moment,
    bracketed,
    currency,
    local_amount,
    moment,
    unit_coded,
)
from tracker.readers.rooms.driver import Block, Told
from tracker.readers.rooms.finishes import RoomFinish, night_of
from tracker.readers.rooms.grammar import MONEY, cut, with_following
from tracker.readers.rooms.heading import clock, heading, set_stakes
from tracker.readers.text import Document

ROOM = "iPoker"

_START = re.compile(r"<(?:session|root)[\s>]|<game\s+gamecode=.(\w{1,40})")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_TYPE = re.compile(
    r"(?P<game>.*?) ?\b(?P<limit>NL|PL|SL|L|LZ|(?i:(?:no |pot |fixed )?limit)|БЛ|ПЛ|Л)\b"
)
_LIMIT_BY_LETTERS = {
    "NL": NO_LIMIT,
    "NO LIMIT": NO_LIMIT,
    "SL": NO_LIMIT,
    "БЛ": NO_LIMIT,
    "PL": POT_LIMIT,
    "POT LIMIT": POT_LIMIT,
    "ПЛ": POT_LIMIT,
}
_MONEY = re.compile(rf"(?:[A-Z]{{3}})?{MONEY}")
_STAKES = re.compile(rf"({MONEY}) ?/ ?(?:[A-Z]{{3}})?({MONEY})")
_DAY_FIRST = re.compile(r"(\d\d?)[-/.](\w{1,9})[-/.](\d{4}) +([\d:]+)")
# Five-card Omaha is called Omaha, or nothing, and some old tables have only a code.
_TOLD_BY_SIZE = re.compile("Omaha$|LH|$")
_NAME_BY_SIZE = {2: "holdem", 4: "omaha", 5: "omaha-5", 6: "omaha-6"}
_VERB_BY_TYPE = {
    "0": Verb.FOLD,
    "1": Verb.SMALL_BLIND,
    "2": Verb.BIG_BLIND,
    "3": Verb.ADD,
    "4": Verb.CHECK,
    "5": Verb.ADD,
    "6": Verb.ADD,
    "7": Verb.ADD,
    "15": Verb.ANTE,
    "16": Verb.BRING_IN,
    "23": Verb.RAISE_TO,
}
# Newer clients, which give their version, leave the uncalled bet out of what is won.
_OLD = Habits(collects_uncalled=True, omits_folds=True)
_NEW = Habits(omits_folds=True)


def detect(document: Document) -> bool:
    head = document.head
    return head.startswith("<") and ("<session sessioncode=" in head or "<game gamecode=" in head)


def read(document: Document, options: Options) -> Iterator[Item]:
    if "<!DOCTYPE" in document.head or "<!ENTITY" in document.head:
        raise Unreadable("XML that declares a DOCTYPE or entities is not read")
    return driver.replayed(_told(document))


def _told(document: Document) -> Iterator[Told]:
    _, pieces = cut(document, _START, '<session sessioncode="123">')
    session: dict[str, str] | None = None
    hands, last, is_open = 0, None, False
    for block in with_following(pieces):
        if isinstance(block, Bad):
            yield block
            continue
        number = (start := _START.match(block.text)) and start[1]
        end = "</game>" if number else "</general>"
        is_open = not block.following and end not in block.text
        try:
            if not number:
                session = None
                session = _session(block)
                yield from _finish(block.line, session)
                continue
            hands += 1
            if session is None:
                raise TrackerError("it has no session's head to give its game")
            telling = _hand(block, session)
            telling.next_seats = partial(_next_seats, block.following)
            _key_repeated_number(telling, last)
            last = telling
            yield unfinished.note(block.line) if is_open and unfinished.is_bad([last]) else last
        except TrackerError as error:
            yield unfinished.note(block.line) if is_open else driver.bad(error, block.line, number)
    if not hands and not is_open:
        yield Bad(1, "the session has no hands")


def _key_repeated_number(telling: Telling, last: Telling | None) -> None:
    """Tell a hand from the one before it, whose number the client may give it too."""
    if last and last.number == telling.number:
        telling.key = last.key if last.time == telling.time else f"{telling.key}:{telling.time}"


def _element(block: Block, tag: str) -> Element:
    """Parse the first element of this name."""
    start, end = block.text.find(f"<{tag}"), block.text.find(f"</{tag}>")
    if not 0 <= start < end:
        raise TrackerError(f"it is cut off before </{tag}>")
    if end > limits.XML_PART:
        raise TrackerError(f"<{tag}> is over the limit of {limits.XML_PART:,} characters")
    try:
        element = fromstring(_BARE_AMPERSAND.sub("&amp;", f"{block.text[start:end]}</{tag}>"))
    except ParseError as error:
        line = block.line + block.text.count("\n", 0, start) + error.position[0] - 1
        raise Misplay(f"bad XML: {ErrorString(error.code)}", line) from None
    level = [element]
    for _ in range(limits.NESTING):
        if not (level := [child for parent in level for child in parent if len(child)]):
            return element
    raise TrackerError(f"the XML is nested over the limit of {limits.NESTING} deep")


def _session(block: Block) -> dict[str, str]:
    fields = {each.tag: (each.text or "").strip() for each in _element(block, "general")}
    if block.text.startswith("<root") or "client_version" in fields:
        fields.setdefault("uncalled_bet_enabled", "true")
    if "tournamentname" in fields or "place" in fields:
        number = re.search(r", (\d{1,20})(?:, \d+)?$", fields.get("tablename", ""))
        fields["tournamentcode"] = fields.get("tournamentcode") or (number[1] if number else "")
        fields["tournamentcode"] = fields["tournamentcode"] or fields.get("tablename") or "?"
    return {tag: text for tag, text in fields.items() if text not in ("", "N/A")}


def _unit(session: dict[str, str], field: str, written: str) -> str:
    """Find the unit of a table or tournament. `currency` is the account's, and may differ."""
    if session.get("mode", "real") != "real":
        return money.PLAY
    named = session.get(field) or currency(written) or session.get("currency")
    return unit_coded(named) if named else money.MONEY


def _when(text: str) -> Moment | None:
    if found := _DAY_FIRST.fullmatch(text.strip()):
        return clock(*found.group(3, 2, 1, 4))
    return moment(text)


def _hand(block: Block, session: dict[str, str]) -> Telling:
    if unclosed := block.text.rstrip().endswith("</round>"):
        block = Block(block.line, block.text + "</game>")
    game = _element(block, "game")
    players = [each.attrib for each in game.iter("player") if each.get("name")]
    if not any("win" in player for player in players):
        raise TrackerError("no result is recorded")
    telling = _heading(block.line, game, players, session)
    title = session.get("gametype", "")
    terms = _TYPE.match(title)
    telling.habits = _NEW if session.get("uncalled_bet_enabled") == "true" else _OLD
    telling.seats = _seats(game)
    telling.capped = "cap" in f"{title} {telling.table}".casefold()
    if unclosed:
        # The players' totals show whether any action is missing.
        telling.pot = sum(local_amount(each.get("bet") or "0") for each in players)
    held = _follow_rounds(game, telling)
    size = max(map(len, held.values()), default=0)
    if size in _NAME_BY_SIZE and _TOLD_BY_SIZE.match(terms["game"] if terms else title):
        telling.game = GAMES[_NAME_BY_SIZE[size]]
    if stakes := _STAKES.findall(title):
        set_stakes(telling, *map(local_amount, stakes[-1]))
    _add_showdown(telling, held, players, session.get("nickname"))
    return telling


def _heading(
    line: int, game: Element, players: list[dict[str, str]], session: dict[str, str]
) -> Telling:
    title = session.get("gametype", "")
    terms = _TYPE.match(title)
    return heading(
        line=line,
        room=ROOM,
        number=game.attrib["gamecode"],
        when=_when(game.findtext("general/startdate") or session.get("startdate", "")),
        game=terms["game"] if terms else title,
        limit=_LIMIT_BY_LETTERS.get(terms["limit"].upper(), FIXED_LIMIT) if terms else None,
        table=re.sub(r" ?(?:, \d+)+$", "", session.get("tablename", "")),
        tournament=session.get("tournamentcode"),
        title=session.get("tournamentname"),
        unit=_unit(session, "tablecurrency", title + players[0].get("chips", "")),
        button=next((str(_seat(p)) for p in players if p.get("dealer") == "1"), None),
    )


def _add_showdown(
    telling: Telling, held: dict[str, Cards], players: list[dict[str, str]], owner: str | None
) -> None:
    """Add who showed and who won. `owner` is the player whose file this is."""
    # An opponent's cards are given only after a showdown, and nothing marks who showed.
    known = [player for player, cards in held.items() if cards and "??" not in cards]
    if set(known) - {owner}:
        for player in known:
            telling.add(Verb.SHOW_OR_MUCK, player)
    for each in players:
        if won := local_amount(each.get("win") or "0"):
            telling.add(Verb.COLLECT, each["name"], won)


def _seat(player: dict[str, str]) -> int:
    if not re.fullmatch(r"\d\d?", number := player.get("seat", ""), re.ASCII):
        raise TrackerError(f"{quoted(number)} is not a seat's number")
    return int(number)


def _seats(game: Element) -> list[Seated]:
    """List the seats. An anonymous table calls each player by their seat."""
    return [
        Seated(name, local_amount(each.get("chips", "")), seat, anonymous=name == f"Player {seat}")
        for each in game.iter("player")
        if (name := each.get("name")) and (seat := _seat(each.attrib)) is not None
    ]


def _next_seats(text: str) -> Sequence[Seated]:
    try:
        return _seats(_element(Block(0, text), "players"))
    except TrackerError:
        return ()


def _follow_rounds(game: Element, telling: Telling) -> dict[str, Cards]:
    """Add the cards and actions, and give each player's cards."""
    held: dict[str, Cards] = {}
    moves, has_big_blind = telling.moves, False
    for street in game.iter("round"):
        for each in street.iter("cards"):
            cards = _cards(each.text or "")
            if player := each.get("player"):
                if each.get("type") != "Pocket" or player not in held:
                    held[player] = held.get(player, ()) + cards
                    moves.append((Verb.DEAL, player, 0, cards, None))
            else:
                moves.append((Verb.DEAL_BOARD, None, each.get("board") == "2", cards, None))
        # They are listed player by player, and numbered in the order of play.
        actions = [each.attrib for each in street.iter("action")]
        for action in sorted(actions, key=lambda each: each.get("no", "").zfill(9)):
            # `DP` protects a player who is disconnected, as if all in.
            if (written := action.get("sum") or "0") == "DP":
                continue
            chips, kind = local_amount(written), action.get("type", "")
            if (verb := _VERB_BY_TYPE.get(kind)) is Verb.BIG_BLIND:
                # One who returns to the table posts both blinds as one sum.
                verb, has_big_blind = Verb.BOTH_BLINDS if has_big_blind else verb, True
            if verb:
                moves.append((verb, action.get("player", ""), chips, (), None))
            elif chips:
                raise TrackerError(f"an action of type {quoted(kind)} is not understood")
    return held


@lru_cache(maxsize=4096)
def _cards(text: str) -> Cards:
    """Read cards that have the suit first, as in `S10 HK`."""
    return bracketed(f"[{' '.join((card[1:] + card[0]).upper() for card in text.split()[:9])}]")


def _finish(line: int, session: dict[str, str]) -> Iterator[Item]:
    """Read the player's own place and money, which a tournament's head has once they are out."""
    place, paid, prize = (session.get(tag, "") for tag in ("place", "totalbuyin", "win"))
    if not (re.fullmatch(r"[1-9]\d{0,8}", place, re.ASCII) and "nickname" in session):
        return
    when = _when(session.get("startdate", ""))
    # A ticket and loyalty points have a price too, which the player did not pay.
    by_ticket = not re.match(r"(?!Pts).*\d", session.get("buyin", "0"))
    finish = RoomFinish(
        line=line,
        player=session["nickname"],
        unit=_unit(session, "tournamentcurrency", paid),
        place=int(place),
        paid=local_amount(paid) if _MONEY.fullmatch(paid) and not by_ticket else None,
        prize=local_amount(prize) if _MONEY.fullmatch(prize) else None,
    )
    number, title = session["tournamentcode"], session.get("tournamentname")
    night, *notes = night_of(ROOM, number, when and when.day, [finish], title=title)
    assert isinstance(night, Night)
    # Each entry has a session of its own.
    yield night._replace(key=f"{night.key}:{place}")
    yield from notes
