"""Comparing a file that has just been put in the journal with an earlier version of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, case, except_, func, select

from tracker import names
from tracker.readers.records import Bids, Duels, MatchResult
from tracker.store.identity import by_name
from tracker.store.journal import Claim, Filing, Source
from tracker.store.kinds.base import Kind
from tracker.store.kinds.deals import default_players, unshared
from tracker.store.paging import batches
from tracker.store.rebuild import Rebuild
from tracker.store.schema import records, sources

# How the key of a match starts that has neither a date nor a tournament's name.
_UNDATED_MATCH = "file:"
# By kind of file, how many deals or matches two files do not share by chance.
_TELLING = {"duel": 2, "ladder": 4, "match": 3}
_COPY = re.compile(r" ?\(\d+\)$|( -)? copy( \d+)?$", re.IGNORECASE)
_LANDMARKS = 8
# Characters that are sure to fit in an entry of PostgreSQL's index.
_LONGEST_OPENING = 600


class Growth(NamedTuple):
    new: int
    as_before: int
    # How many records are changed or gone, and the line that the first of them had.
    missing: int
    line: int | None
    # Whether the old records are all there just as they were, so that they need not be filed again.
    is_appended: bool = False


# Records with keys


def keyed_growth(rebuild: Rebuild, last: Source, source: Source, from_line: int) -> Growth:
    """Compare hands, nights or matches with those of the last version from a line on."""
    scalar, own = rebuild.connection.scalar, records.c
    old, new = _held(rebuild, last) & (own.line >= from_line), _held(rebuild, source)

    def lacking(*columns: Any) -> Sequence[Any]:
        both = (select(own.digest, *columns).where(chosen) for chosen in (old, new))
        return rebuild.connection.scalars(except_(*both)).all()

    def count(*chosen: Any) -> int:
        return scalar(select(func.count()).where(*chosen)) or 0

    changed, gone = lacking(), list[int]()
    for digests in batches(changed):
        query = select(*own[Filing._fields]).where(old, own.digest.in_(digests))
        gone += _not_grown(
            rebuild, list(map(Filing._make, rebuild.connection.execute(query))), source
        )
    # A dated night's place in its sheet says nothing, but a hand's or a match's gives its order.
    is_dated = (own.kind == "night") & ~own.likeness.startswith("undated")
    is_appended = not changed and not lacking(case((is_dated, None), else_=own.line))
    added = max(count(new) - count(old) + len(gone), 0)
    return Growth(
        added,
        count(_held(rebuild, last)) - len(gone),
        len(gone),
        min(gone, default=None),
        is_appended,
    )


def _held(rebuild: Rebuild, source: Source) -> ColumnElement[bool]:
    return records.c.source_id.in_(rebuild.journal.holders(source)) & records.c.kind.not_in(
        ("game", "rename")
    )


def _not_grown(rebuild: Rebuild, changed: Sequence[Filing], source: Source) -> Iterator[int]:
    """Yield the line of each old record of which the new version does not say all."""
    new: dict[object, list[Claim]] = defaultdict(list)
    for filing in rebuild.journal.filings("key", {filing.key for filing in changed}):
        if filing.source_id == source.id:
            kind, claim, identity = _comparable(rebuild, filing)
            new[identity].append(claim)
    for filing in changed:
        kind, old, identity = _comparable(rebuild, filing)
        if not any(kind.has_grown(old.record, claim.record, source) for claim in new[identity]):
            yield filing.line


def _comparable(rebuild: Rebuild, filing: Filing) -> tuple[Kind[Any], Claim, object]:
    """Load a record with its people under their accounts, or else their folded names."""
    kind = rebuild.kinds[filing.kind]
    claim = kind.claim(filing)
    mentions = kind.mentions(claim.record)
    called = rebuild.players.who(claim.source, by_name(name for name, _, _ in mentions))
    people = [
        mention[1] or names.fold(name) for mention, name in zip(mentions, called, strict=True)
    ]
    pair = frozenset(people) if isinstance(claim.record, MatchResult) else None
    return (
        kind,
        claim._replace(record=kind.renamed(claim.record, iter(people))),
        (filing.kind, filing.key, pair),
    )


def keep_only_the_new(rebuild: Rebuild, last: Source, source: Source, from_line: int) -> None:
    """Let a file that has grown hold its old records through its last version."""
    old: Select[int] = select(records.c.digest).where(
        _held(rebuild, last), records.c.line >= from_line
    )
    rebuild.journal.remove(_held(rebuild, source) & records.c.digest.in_(old.correlate(None)))
    rebuild.journal.update_sources(sources.c.id == source.id, grown_from=last.id)


# Deals, and matches that have neither a date nor a tournament's name


def marks(record: Any) -> Iterator[str]:
    """Spell each deal or undated match of a record."""
    if isinstance(record, Duels):
        yield from map(" ".join, zip(record.cards[::2], record.cards[1::2], strict=True))
    elif isinstance(record, Bids):
        yield from map("{} {}".format, record.cards, record.bids)
    elif isinstance(record, MatchResult) and record.key.startswith(_UNDATED_MATCH):
        match = record if names.fold(record.first) <= names.fold(record.second) else record.turned()
        yield f"{names.fold(match.first)}\t{names.fold(match.second)}\t{match.outcome}"


class Landmarks:
    """Picks a few deals or undated matches from all through a file, and from both of its ends.

    Another download is likely to have one of them, however it was cut, grown or sorted.
    """

    def __init__(self) -> None:
        self._marks: list[str] = []

    def see(self, record: Any) -> bool:
        """Take in a record, and tell whether it is of a kind that has landmarks."""
        if isinstance(record, Duels | Bids):
            self._marks += (_mark(record, at) for at in _spread(len(record.lines)))
            return True
        self._marks += (found := list(marks(record)))
        return bool(found)

    def text(self) -> str | None:
        """Spell them as `sources.opening` has them."""
        if not self._marks:
            return None
        picked = list(dict.fromkeys(self._marks[at] for at in _spread(len(self._marks))))
        while len("\n".join(picked)) > _LONGEST_OPENING:
            del picked[len(picked) // 2]
        return "\n".join(picked) or None


def _spread(count: int) -> list[int]:
    """Pick positions that lie evenly among so many, with the first and the last."""
    steps = range(_LANDMARKS) if count else ()
    return sorted({step * (count - 1) // (_LANDMARKS - 1) for step in steps})


def _mark(page: Duels | Bids, at: int) -> str:
    if isinstance(page, Duels):
        return " ".join(page.cards[2 * at : 2 * at + 2])
    return f"{page.cards[at]} {page.bids[at]}"


def unkeyed_growth(rebuild: Rebuild, last: Source, source: Source) -> Growth:
    """Compare two files item by item, in any order. Both are read with the earlier one's names."""
    theirs, ours = unshared(old := rebuild.journal.held_by(last), rebuild.journal.held_by(source))
    spare = Counter(item for _, item in _items(rebuild, last, ours))
    missing, first = 0, None
    for line, item in _items(rebuild, last, theirs):
        if spare[item]:
            spare[item] -= 1
        else:
            missing, first = missing + 1, first or line
    return Growth(spare.total(), sum(filing.size for filing in old) - missing, missing, first)


def are_versions(rebuild: Rebuild, last: Source, source: Source, found: Growth) -> bool:
    """Tell whether two files share more than chance allows.

    A few regulars' results come up again, so matches must also be in order from one end of each.
    """
    enough = _TELLING[source.reader.kind]
    if not (found.new or found.missing) and (source.is_dealt or found.as_before > 1):
        return True
    if found.as_before and not (found.new and found.missing) and _is_named_as_copy(last, source):
        return True
    if source.is_dealt:
        # Two ladders of a million hands have some thousands in common.
        return found.as_before >= max(enough, min(found.new, found.missing) / 10)
    old, new = (
        [item for _, item in _items(rebuild, last, rebuild.journal.held_by(each))]
        for each in (last, source)
    )
    ours, theirs = ({tuple(own[:enough]), tuple(own[::-1][:enough])} for own in (old, new))
    return found.as_before >= enough and bool(ours & theirs)


def is_in_doubt(found: Growth, kind: str, *, is_sure: bool) -> bool:
    """Tell whether two files, of which neither is plainly a part of the other, may be one."""
    if found.new and found.missing:
        return is_sure and found.as_before > _TELLING[kind]
    return found.as_before > 1


def _is_named_as_copy(one: Source, other: Source) -> bool:
    """Tell whether two names differ just as a browser or a file manager makes a copy's differ."""
    ours, theirs = (PurePath(source.name).stem for source in (one, other))
    return ours != theirs and _COPY.sub("", ours) == _COPY.sub("", theirs)


def _items(rebuild: Rebuild, last: Source, filings: Sequence[Filing]) -> Iterator[tuple[int, int]]:
    """Yield the line of each deal or match, and a hash of its cards or result and its players."""
    seats = default_players(last)
    for filing in filings:
        record = rebuild.kinds[filing.kind].claim(filing).record
        if isinstance(record, MatchResult):
            yield (
                filing.line,
                hash((*marks(record), record.date, record.score and tuple(sorted(record.score)))),
            )
            continue
        said = record.players or seats * len(record.lines)
        spellings = list(dict.fromkeys(said))
        called = rebuild.players.who(last, by_name(spellings))
        people = map(dict(zip(spellings, map(names.fold, called), strict=True)).__getitem__, said)
        items = zip(marks(record), *[people] * len(seats), strict=True)
        yield from zip(record.lines, map(hash, items), strict=True)
