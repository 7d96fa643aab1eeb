"""Users' text, made harmless for where it is shown."""

import re
import unicodedata

# Control characters, which a terminal obeys, and those that turn the direction of a line.
# Then what is no character at all, and which XML forbids.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~$&!]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w+-]+:|//)|(?<=www)\.")
_LETTERS = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_RIGHT_TO_LEFT, _LEFT_TO_RIGHT = re.compile(f"{_LETTERS}(?: {_LETTERS})*"), "\u200e"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "", text)


def in_order(line: str) -> str:
    """Mark a line so that it still reads from left to right with Arabic or Hebrew in it.

    Unmarked, such a name draws the number beside it into its own direction: -125 becomes 125-.
    """
    marked, count = _RIGHT_TO_LEFT.subn(rf"\g<0>{_LEFT_TO_RIGHT}", line)
    return _LEFT_TO_RIGHT + marked if count else line


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def spreadsheet(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = printable(text)
    return "'" + text if _FORMULA.match(text) else text


def width(text: str) -> int:
    """Count the columns that a text takes on a terminal."""
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
