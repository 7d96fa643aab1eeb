"""Recognises formats that tracker does not read, so that a refusal can say what the file is."""

import re

from tracker.readers.text import Document

# A number as PokerStars' translations write it: `#12`, `n.º 12`, `№12`, `Nr. 12`.
_NUMBER = r"(?:#|№|[Nn][.°ºor]{1,2}) ?\d{6}"

_SEARCHED = 8000

# Each sign is how a line starts, and the first that is found decides.
_SIGN_BY_FORMAT = {
    "a Full Tilt hand history in that room's own format": r"Full ?Tilt ?Poker Game #\d",
    "a Full Tilt tournament summary": r"Full Tilt Poker(?:\.\w+)? Tournament Summary",
    "a Betfair hand history": r"\*{5} Betfair Poker Hand History",
    "a Betclic hand history": r"\*{3} HEADER \*{3}\s+Site: Betclic",
    "an Everleaf hand history": r"Everleaf Gaming Game #\d",
    "an Absolute Poker (UltimateBet) hand history": r"Stage #\w?\d{6,}:",
    "a Cake hand history": r"Hand#[0-9A-F]{10,} - ",
    "an Entraction hand history": r"Game # \d{6,} - .{1,200} - Table ",
    "a PKR hand history": r"Table #\d+ - .{1,200}\s+Starting Hand #\d",
    "a Poker Mavens hand history": r"Hand #\d+-\d+ - \d{4}-\d\d-\d\d ",
    "an iPoker hand history as text (not its XML)": r"GAME #\d{6,}(?::| Version:)",
    "a Microgaming XML hand history": r"(?:<.{0,200})?<Game hhversion=",
    "a Boss Media XML hand history": r"(?:<.{0,200})?<HISTORY ID=",
    "an OnGame hand history": r"\*{5} History for hand \w",
    "a Unibet hand history": r"Unibet Hand #\d+(?: -|,)|\*{3} Seated players \*{3}",
    "a Unibet tournament summary": r"Unibet Tournament #\d+,",
    "a PokerTracker tournament summary": r"PokerTracker [34] Tournament Summary",
    "a Merge XML hand history": r'(?:<.{0,200})?<game id="\d+-\d+" starttime=',
    "a Winamax tournament page (HTML)": r'<link rel="canonical" .{0,30}winamax\.\w+/poker/',
    "a PokerStars tournament archive (HTML)": r"(?:<.{0,300})?<title>TOURNEYS:",
    "an Open Tournament Summary (JSON)": r'(?:[{"].{0,2000})?"tournament_finishes_and_winnings"',
    "a PokerStars file in a language other than English": (
        rf"(?!PokerStars)\w{{2,12}} (?:(?:de |di |do )?(?:Zoom )?PokerStars(?: Zoom)? {_NUMBER}"
        rf"|{_NUMBER}\d* de (?:Zoom de )?PokerStars)"
    ),
}


def recognise(document: Document) -> str | None:
    """Name the document's format, to fit "this is ..., which tracker does not read"."""
    start = "\n" + document.head[:_SEARCHED]
    for name, sign in _SIGN_BY_FORMAT.items():
        if re.search(rf"\n[ \t]{{0,20}}(?:{sign})", start):
            return name
    return None
