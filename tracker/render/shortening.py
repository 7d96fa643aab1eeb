"""Names cut to a width, so that they can still be told apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from tracker.render.text import printable, width


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Cut each name to at most `most` columns wide. Names that differ still do."""
    whole = {name: printable(name) for name in names}
    forms = {name: _forms(each, list(whole.values()), most) for name, each in whole.items()}
    found = {name: next(each) for name, each in forms.items()}
    while len(uses := Counter(found.values())) < len(found):
        clashing = [name for name, form in found.items() if uses[form] > 1]
        # A name that fits keeps its own spelling, and of numbered ones the first keeps its number.
        kept = {found[n]: n for n in clashing[::-1] if found[n] == n or found[n][-1:].isdigit()}
        found |= {name: next(forms[name]) for name in clashing if kept.get(found[name]) != name}
    return [found[name] for name in names]


def cut(text: str, most: int) -> str:
    """Cut a text that is wider than `most`, and end it with an ellipsis."""
    if width(text) <= most:
        return text
    text = text[: 4 * most]
    while text and width(text) >= most:
        text = text[:-1]
    return text.rstrip() + "…"


def _forms(name: str, others: Sequence[str], most: int) -> Iterator[str]:
    """Yield ever less natural ways to write a name, without end."""
    first, *later = name.split() or [name]
    forms = [name]
    if later:
        forms += [f"{first} {later[-1][0]}.", f"{first[0]}. {' '.join(later)}"]
    # Names that begin alike are told apart by what follows.
    shared = max((_shared(name, each) for each in others if each != name), default=0)
    start = cut(name, most // 2)
    forms += [cut(name, most), start + cut(name[shared:], most - width(start))]
    yield from (each for each in forms if width(each) <= most)
    yield from (f"{cut(name, most - len(str(n)) - 1)} {n}" for n in count(1))


def _shared(one: str, other: str) -> int:
    """Count the letters that two names start with in common."""
    differ = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differ, min(len(one), len(other)))
