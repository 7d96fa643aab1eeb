"""Tell a slip of the fingers from the name of a new season."""

import re

from tracker import names

# `Season B` and `Season II` are numbered, as `Season 2` is.
_NUMBERING = re.compile(r"\d+|\b(?:[a-z]|[ivx]+)\b")
# Shorter words, such as `One` and `Ten`, differ by a letter or two without any slip.
_SHORTEST = 4


def is_slip(typed: str, known: str) -> bool:
    """Tell whether `typed` is probably `known`, mistyped.

    >>> is_slip("Sprng", "Spring"), is_slip("Spring 2027", "Spring 2026")
    (True, False)
    """
    one, other = names.fold(typed), names.fold(known)
    if _letters(one) == _letters(other):
        # Only the numbers can differ, or else the spaces and marks between the words.
        return one != other and re.findall(r"\d+", one) == re.findall(r"\d+", other)
    shorter, longer = sorted((_letters(_NUMBERING.sub("", name)) for name in (one, other)), key=len)
    return shorter != longer and len(longer) >= _SHORTEST and _is_near(shorter, longer)


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name))


def _is_near(shorter: str, longer: str) -> bool:
    """Allow one wrong letter, two that are swapped, or up to two that are missing."""
    if len(shorter) < len(longer):
        rest, missing = iter(longer), len(longer) - len(shorter)
        is_few = missing == 1 or (missing == 2 and len(shorter) >= _SHORTEST)
        return is_few and all(letter in rest for letter in shorter)
    at = next(at for at, letter in enumerate(shorter) if letter != longer[at])
    swapped = shorter[:at] + shorter[at : at + 2][::-1] + shorter[at + 2 :]
    return longer == swapped or shorter[at + 1 :] == longer[at + 1 :]
