"""Names that may be one person's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from difflib import SequenceMatcher
from shlex import quote

from sqlalchemy import Connection, select

from tracker import names
from tracker.store.schema import entries, players

_MOST_HINTS = 10
# A name is compared with its neighbours in the alphabet, which keeps the cost linear.
_NEIGHBOURS = 8


def merge_hints(connection: Connection, new_ids: Collection[int]) -> list[str]:
    """Hints for new players whose names are near those of players they never sat with.

    A list of matches may be one long tournament, so there the same letters are enough.
    """
    met: dict[tuple[str, int, str], set[int]] = defaultdict(set)
    placed = set()
    query = select(*players.c["id", "name"], *entries.c["tournament_id", "results"]).join(entries)
    is_typed = entries.c.results + entries.c.matches > 0
    for player_id, name, tournament_id, results in (
        connection.execute(query.where(is_typed)) if new_ids else ()
    ):
        met[_letters(name), player_id, name].add(tournament_id)
        if results:
            placed.add((player_id, tournament_id))
    ordered = sorted(met)
    hints = []
    for index, one in enumerate(ordered):
        for other in ordered[index + 1 : index + 1 + _NEIGHBOURS]:
            is_new = one[1] in new_ids or other[1] in new_ids
            if not (is_new and _alike(one[0], other[0])):
                continue
            shared = met[one] & met[other]
            if not any(one[0] != other[0] or (one[1], each) in placed for each in shared):
                rare, usual = sorted((one, other), key=lambda each: (len(met[each]), -each[1]))
                hints.append(
                    f"{rare[2]!r} and {usual[2]!r} look alike. If they are one person:"
                    f" tracker players merge {quote(rare[2])} {quote(usual[2])}"
                )
                if len(hints) == _MOST_HINTS:
                    return hints
    return hints


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", names.fold(name)))


def _alike(one: str, other: str) -> bool:
    if not one or one[:1] != other[:1] or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    if one == other or (len(one) >= 3 and other.startswith(one)):
        return True
    return SequenceMatcher(None, one, other).ratio() >= 0.8
