"""Names of players and tournaments, and the words around numbers."""

import re
import unicodedata
from collections.abc import Iterable

from tracker import limits
from tracker.errors import TrackerError, quoted

DUELLISTS = ("Player 1", "Player 2")
UNNAMED = "Unnamed"

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NUMBER = re.compile("[0-9]+")
_DEFAULT = re.compile(r"player \d+|unnamed")


def tidy(name: str) -> str:
    """The spelling that is stored: no stray spaces, and one Unicode form."""
    if name.isascii() and "\0" not in name:
        return name if name.isalnum() else " ".join(name.split())
    name = _UNSTORABLE.sub("\ufffd", _INVISIBLE.sub("", name))
    return unicodedata.normalize("NFC", " ".join(name.split()))


def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    if name.isascii():
        return tidy(name).lower()
    # A phone or a spreadsheet curls the apostrophe that a keyboard leaves straight.
    plain = unicodedata.normalize("NFKC", tidy(name).replace("’", "'"))
    return unicodedata.normalize("NFKC", plain.casefold())


def checked(name: str) -> str:
    """The tidy spelling of a name that may be stored."""
    name = tidy(name)
    if not name:
        raise TrackerError("a name is empty")
    if len(name) > limits.NAME_LENGTH:
        raise TrackerError(f"the name {quoted(name)} is over {limits.NAME_LENGTH} characters long")
    return name


def is_default(name: str) -> bool:
    """Whether this is a name that we give to a seat, which is someone else in the next file."""
    return _DEFAULT.fullmatch(fold(name)) is not None


def natural(name: str) -> str:
    """A sort key that puts `night 2` before `night 10`."""
    return _NUMBER.sub(_with_its_length, name.casefold())


def _with_its_length(number: re.Match[str]) -> str:
    digits = number[0].lstrip("0")
    return f"\0{chr(len(digits))}{digits}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 round`, `1,000 rounds`."""
    plural = plural or noun + ("es" if noun.endswith("ch") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def ordinal(number: int, *, grouped: bool = False) -> str:
    """`1st`, `12th`, `1003rd`; or `1,003rd`."""
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return (f"{number:,}" if grouped else str(number)) + endings.get(number % 10, "th")


def some(items: Iterable[str], most: int = 6) -> str:
    """A list in a sentence: the first few, and how many more there are."""
    listed = list(items)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if listed[most:] else "")
