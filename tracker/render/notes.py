"""An import's notes, cut down to what someone will read."""

import re
from collections.abc import Sequence

SHOWN = 20

# The place that a note is about, its files, names and numbers.
_PLACE = re.compile(r"(.*?)(?::\d+)?: (?=.)")
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\S*[\d/\\]\S*(?: [A-Z]{3,4}\b| chips)?|s\b""")
_WORDS_OF_A_KIND = 7


def folded(notes: Sequence[str]) -> list[str]:
    """A few notes as they are. Of many, the first of each kind, with how many are like it."""
    if len(notes) <= SHOWN:
        return list(notes)
    # The hands that were left out of one file are the list to mend it by.
    left_out = [place for note in notes if (place := _PLACE.match(note)) and ": left out: " in note]
    one_file = len({place[1] for place in left_out}) == 1
    whole = {place.string for place in left_out} if one_file else set()
    kinds: dict[object, list[str]] = {}
    # What is said of the whole import is in sentences, which are told apart by how they start.
    closing: dict[object, list[str]] = {}
    for note in notes:
        if not (place := _PLACE.match(note)) or note.endswith("."):
            closing.setdefault(tuple(note.split()[:3]), []).append(note)
        elif note not in whole:
            words = re.findall(r"\w+", _PARTICULARS.sub("", note[place.end() :]))
            kinds.setdefault(tuple(words[:_WORDS_OF_A_KIND]), []).append(note)
    # What was left out matters most, and then what is said most.
    order = sorted(kinds.values(), key=lambda own: (": left out: " not in own[0], -len(own)))
    lines = [note for note in notes if note in whole]
    for first, *others in [*order[:SHOWN], *closing.values()]:
        lines.append(f"{first} (and {len(others):,} more like it)" if others else first)
    if unlisted := len(notes) - len(lines):
        lines.append(f"Not listed: {unlisted:,} of {len(notes):,} notes; --all-notes lists them.")
    return lines
