"""Parse the words in a cell: a blank, a name, a place, a count, or the label of a total."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from tracker import names
from tracker.errors import TrackerError, quoted

# What a workbook's formula is written as, where the workbook holds no value for it.
UNCALCULATED = "#UNCALCULATED!"

_ABSENT = {"dnp", "dns", "absent", "abs", "away", "did not play", "no show"}
_BLANK = {"", "-", "--", "---", ".", "/", "n/a", "n.a.", "na", "none", "null", *_ABSENT}
_UNPLACED = {"dnf", "dq", "dsq", "out", "bust", "busted", "unplaced"}
_TICKS = {
    **dict.fromkeys(("y", "yes", "x", "true", "ja", "oui", "si", "✓", "✔", "✅"), 1),
    **dict.fromkeys(("n", "no", "false", "nein", "non"), 0),
}
_PLACE_BY_WORD = {"winner": 1, "first": 1, "runner-up": 2, "runner up": 2, "second": 2, "third": 3}
_PLACE_BY_WORD |= {"🥇": 1, "🥈": 2, "🥉": 3}

_DASHES = str.maketrans("−–—‐‑‒", "------", "\ufe0f")
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"^'(?=[=+\-@])")
_ERROR = re.compile(r"#(?:[A-Z/0_]{3,14}[!?]|N/A|NV|#+)|Err:\d{3}")
_TIED = r"(?:t|=|tied?|joint|\(t\)|\(tied?\)|\*)"
_PLACE = re.compile(
    rf"(?:{_TIED}[ -]?|#)?(\d{{1,7}})(?:[.,]0+|st|nd|rd|th|er|e|\.?[oa°]|\.)?(?: place)?"
    rf"(?: ?{_TIED}| ?- ?\d{{1,7}}(?:nd|rd|th)?| (?:out )?of (\d{{1,7}}))?",
    re.ASCII,
)
_EXPONENT = re.compile(r"\d(?:\.\d{1,20})?e\+?0?\d", re.ASCII)
_COUNT = re.compile(r"(\d{1,7})(?:[.,]0+)?", re.ASCII)

_TOTAL_WORDS = {"total", "totals", "subtotal", "subtotals", "sum", "totale", "totaal", "totaux"}
_TOTAL_WORDS |= {"summe", "gesamt", "gesamtergebnis", "zwischensumme", "suma", "σ"}
_BESIDE_TOTAL = {"grand", "sub", "night", "nightly", "game", "week", "season", "for", "the", "of"}
_BESIDE_TOTAL |= {"net", "in", "out", "paid", "pot", "prize", "prizes", "pool", "points", "all"}
_HOUSE = re.compile(
    r"(?:the )?(?:(?:house |club |league |dealer )?(?:rake|kitty|tips?|fees?|cut|fund)"
    r"|house|dealer|jackpot|bank|(?:season|league|final) (?:pot|fund))"
)
_STATISTIC = re.compile(
    r"average|avg|mean|median|count|check|checksum|balance|difference|diff|discrepancy"
    r"|pot|(?:prize )?pool|(?:total |number of |no of )?(?:players|entrants|games)|buy ?ins?"
    r"|(?:big |small )blinds?|blinds|stakes|hours(?: played)?|hands played|duration|pot size"
    r"|location|venue|hosted by|attendees|attendance|missing|off by|variance|running|cumulative"
    r"|(?:games|nights|sessions) (?:played|won)|(?:best|worst|biggest) (?:night|game|win|loss)"
    r"|kontrolle|differenz|(?:durch)?schnitt|anzahl(?: spieler)?|teilnehmer"
)


@lru_cache(maxsize=1 << 12)
def plain(text: str) -> str:
    """Put a cell in lower case, with ordinary digits, dashes and spaces."""
    if text.isascii():
        return _GUARD.sub("", " ".join(text.lower().split()))
    return _GUARD.sub("", names.fold(text).translate(_DASHES))


def words(text: str) -> list[str]:
    """List the runs of letters in a cell, without their accents."""
    letters = unicodedata.normalize("NFD", plain(text))
    return re.findall(r"[^\W\d_]+", re.sub("[\u0300-\u036f]", "", letters))


@lru_cache(maxsize=1 << 12)
def is_blank(text: str) -> bool:
    return plain(text) in _BLANK


@lru_cache(maxsize=1 << 12)
def is_absence(text: str) -> bool:
    return plain(text) in _ABSENT


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def tick(text: str) -> int | None:
    """Return 1 for a yes, 0 for a no, and None for anything else."""
    return _TICKS.get(plain(text))


def unfit(text: str, kind: str) -> TrackerError:
    """Build the error for a cell that is not `kind`, such as "a date"."""
    if text == UNCALCULATED:
        return TrackerError(
            "a formula has no saved value; open the workbook in a spreadsheet and save it"
        )
    if _ERROR.fullmatch(text):
        return TrackerError(f"{quoted(text)} is a spreadsheet error")
    return TrackerError(f"{quoted(text)} is not {kind}")


def name(text: str) -> str:
    """Parse the name of a player, an event or a season."""
    if _ERROR.fullmatch(text):
        raise unfit(text, "a name")
    return names.checked(_GUARD.sub("", text))


def _without_exponent(text: str) -> str:
    return f"{Decimal(text):f}" if _EXPONENT.fullmatch(text) else text


def place(text: str) -> tuple[int | None, int | None]:
    """Parse `3`, `3rd`, `T3` or `3 of 9` as a place and, if given, the number of entrants."""
    spelling = _without_exponent(plain(text))
    if spelling in _BLANK or spelling in _UNPLACED:
        return None, None
    if spelling in _PLACE_BY_WORD:
        return _PLACE_BY_WORD[spelling], None
    match = _PLACE.fullmatch(spelling)
    if not match or not int(match[1]):
        raise unfit(text, "a place")
    return int(match[1]), int(match[2]) if match[2] else None


def as_place(text: str) -> int | None:
    """Parse a place, or return None if the cell holds anything else."""
    try:
        return place(text)[0]
    except TrackerError:
        return None


def count(text: str) -> int | None:
    if is_blank(text):
        return None
    if match := _COUNT.fullmatch(_without_exponent(plain(text))):
        return int(match[1])
    raise unfit(text, "a whole number")


@lru_cache(maxsize=1 << 12)
def is_total(text: str) -> bool:
    """Tell whether a cell labels a sum: `Total` or `Night 3 total`, but not `Total Donk`."""
    found = words(text)
    if _TOTAL_WORDS.isdisjoint(found) or is_statistic(text):
        return False
    return found[-1] in ("total", "subtotal") or set(found) <= _TOTAL_WORDS | _BESIDE_TOTAL


@lru_cache(maxsize=1 << 12)
def is_statistic(text: str) -> bool:
    """Tell whether a cell, such as `Average` or `Pot`, labels neither a player nor a sum."""
    return not has_digit(text) and _STATISTIC.fullmatch(" ".join(words(text))) is not None


@lru_cache(maxsize=1 << 12)
def is_label(text: str) -> bool:
    return is_total(text) or is_statistic(text)


def is_cash(text: str) -> bool:
    """Tell whether a type of game is a cash game."""
    return not {"cash", "ring", "cashgame"}.isdisjoint(words(text))


@lru_cache(maxsize=1 << 12)
def is_house(text: str) -> bool:
    """Tell whether a cell may name the house. Kitty and House are people's names too."""
    return _HOUSE.fullmatch(plain(text)) is not None and plain(text) not in ("tip", "cut")


def is_prose(text: str) -> bool:
    """Tell whether a cell in the players' column reads as a note rather than a name."""
    return len(text.split()) > 3 or ":" in text or text.startswith(("*", "`", "#"))
