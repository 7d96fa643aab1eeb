"""Matches: which of them two sources both tell of, and their rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

from sqlalchemy import select

from tracker import names
from tracker.readers.events import is_of_a_day
from tracker.readers.records import MatchResult, Score
from tracker.store.identity import Mention, by_name
from tracker.store.journal import Claim, Source
from tracker.store.kinds.base import Built, Conflict, Kind
from tracker.store.paging import AnyRow
from tracker.store.schema import MATCH_DATE, matches, players, sources, tournaments
from tracker.store.tournaments import iso

FIRST, SECOND = players.alias("one"), players.alias("other")
# Each match with the names of its players.
NAMED = select(matches, FIRST.c.name.label("first"), SECOND.c.name.label("second")).select_from(
    matches.join(FIRST, FIRST.c.id == matches.c.first_id)
    .join(SECOND, SECOND.c.id == matches.c.second_id)
    .join(tournaments)
    .join(sources)
)
# By lineage, so that a corrected match keeps its turn.
PLAYING_ORDER = (
    MATCH_DATE.nulls_last(),
    matches.c.time.nulls_last(),
    sources.c.lineage,
    matches.c.id,
)


def score_of(row: AnyRow) -> Score | None:
    if row.first_score is None:
        return None
    return Decimal(row.first_score), Decimal(row.second_score)


def in_words(first: str, second: str, outcome: str, score: Score | None = None) -> str:
    """Describe a result, as in `Odile beat Pavel 3-2`."""
    if outcome == "second":
        first, second, score = second, first, score and (score[1], score[0])
    verb = "drew with" if outcome == "draw" else "beat"
    return f"{first} {verb} {second}" + (f" {score[0]:f}-{score[1]:f}" if score else "")


def forfeit_words(first: str, second: str, *, is_void: bool) -> str:
    return f"{first} and {second} both forfeited" if is_void else f"{second} forfeited to {first}"


class Matches(Kind[MatchResult]):
    """A match is filed under its tournament and day, as its players may be renamed or merged."""

    name = noun = "match"
    shape = MatchResult
    table = matches
    is_play = True
    # A day's matches are rebuilt together, and a list with no dates is one day.
    page = 1 << 30
    # The stage of each match that had one, which it keeps so that it cannot slide to another.
    _stages: dict[int, int | None]

    def key(self, record: MatchResult, source: Source) -> str:
        day = _plain_key(record).rsplit("\t", 3)[0]
        return f"{record.event.key}\t{day}"

    def mentions(self, record: MatchResult) -> Sequence[Mention]:
        return by_name((record.first, record.second))

    def renamed(self, record: MatchResult, names: Iterator[str]) -> MatchResult:
        return record._replace(first=next(names), second=next(names))

    def groups(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        """Line up each pair's meetings of a day. A corrected match keeps its turn."""
        by_pair: dict[tuple[str, ...], list[list[Claim]]] = defaultdict(list)
        in_turn = sorted(claims, key=lambda claim: (claim.source.lineage, claim.id))
        for _, told in groupby(in_turn, lambda claim: claim.source):
            own = defaultdict(list)
            for claim in told:
                own[claim.key, *sorted((claim.record.first, claim.record.second))].append(claim)
            for pair, theirs in own.items():
                _line_up(theirs, by_pair[pair], self._free(theirs[0], by_pair[pair]))
        return [
            sorted(group, key=lambda claim: (claim.source.id, claim.id))
            for meetings in by_pair.values()
            for group in meetings
        ]

    def _free(self, claim: Claim, meetings: list[list[Claim]]) -> dict[int, list[Claim]]:
        """Find, by their numbers, the pair's meetings that a claim's source may tell of too."""
        source, numbered = claim.source, enumerate(meetings, 1)
        if source.is_typed and not source.is_older_than_journal:
            # A typed match is one more than those that were stored when it was typed.
            is_listed_later = any(group[0].source.id > source.lineage for group in meetings)
            later = self._listed_since(claim) if is_listed_later else set()
            return {n: group for n, group in numbered if all(c.id in later for c in group)}
        holders = self.journal.holders(source)
        return {n: group for n, group in numbered if all(c.source.id not in holders for c in group)}

    def _listed_since(self, typed: Claim) -> set[int]:
        """Find the records of a typed match's day that lists have gained since it was typed."""
        turn, found = typed.source.lineage, set()
        had: Counter[tuple[object, ...]] = Counter()
        for claim in map(self.claim, sorted(self.journal.filings("key", [typed.key]))):
            source, match = claim.source, _in_order(claim.record)
            pair = source.lineage, names.fold(match.first), names.fold(match.second)
            if source.id < turn < (source.replaced_by or 0):
                had[pair] += 1
            elif source.id > turn and not (source.replaced_by or source.is_typed):
                # A version that replaces another says again what that one had.
                had[pair] -= 1
                if had[pair] < 0:
                    found.add(claim.id)
        return found

    def merged(self, first: MatchResult, later: MatchResult, source: Source) -> MatchResult:
        if not _is_alike(first, later):
            said = in_words(first.first, first.second, first.outcome, first.score)
            raise Conflict(f"another result: {said}")
        return later if later.score and not first.score else first

    def has_grown(self, old: MatchResult, new: MatchResult, source: Source) -> bool:
        is_same = old.meeting == new.meeting or bool(_marks(old) & _marks(new))
        is_same |= _plain_key(old) == _plain_key(new)
        return (
            is_same and old.event.season == new.event.season and super().has_grown(old, new, source)
        )

    def facts(self, record: MatchResult) -> object:
        match = _in_order(record)
        return match.first, match.second, match.outcome, match.score

    def title(self, record: MatchResult) -> str:
        return f"the match of {record.first} and {record.second}"

    def fault(self, record: MatchResult) -> str | None:
        return (
            f"{record.first} is one player, on both sides"
            if record.first == record.second
            else None
        )

    def finished(self, built: list[Built], stored: dict[int, Any]) -> list[Built]:
        self._stages = {match_id: row.stage for match_id, row in stored.items()}
        return built

    def write(self, built: Sequence[Built]) -> None:
        self.rebuild.bulk.insert_dicts(matches, list(map(self._row, built)))

    def _row(self, built: Built) -> dict[str, Any]:
        match, player_id = built.record, self.rebuild.players.id
        return {
            "id": built.lead.id,
            "tournament_id": built.tournament_id,
            "source_id": built.lead.source.id,
            "line": match.line,
            "key": f"{built.lead.key}\t{built.lead.id}",
            # A day's own tournament gives the date, which can be corrected there.
            "date": None if is_of_a_day(match.event) else iso(match.date),
            "meeting": match.meeting,
            "first_id": player_id(match.first),
            "second_id": player_id(match.second),
            "outcome": match.outcome,
            "first_score": match.score and f"{match.score[0]:f}",
            "second_score": match.score and f"{match.score[1]:f}",
            "stage": self._stages.get(built.lead.id),
            "by_cards": 0,
            "time": min((c.record.time for c in built.claims if c.record.time), default=None),
        }


def _line_up(
    claims: Sequence[Claim], meetings: list[list[Claim]], free: dict[int, list[Claim]]
) -> None:
    """Add one source's claims on a pair's day to the `free` meetings that fit, or as new ones.

    The surest signs go first, so that the order of a list's rows is no matter.
    """
    source, same = claims[0].source, dict[int, list[Claim]]()
    signs: Sequence[Callable[[MatchResult, MatchResult, int], bool]] = (
        _is_marked,
        _is_alike,
        _is_due,
    )
    if source.is_older_than_journal:
        signs = (_has_key,)
    for is_same in signs:
        for claim in (claim for claim in claims if claim.id not in same):
            fitting = (n for n, group in free.items() if _fits(claim.record, group, n, is_same))
            if number := next(fitting, None):
                same[claim.id] = free.pop(number)
    for claim in claims:
        if not (group := same.get(claim.id)):
            meetings.append(group := [])
        number = group[0].record.meeting if group else len(meetings)
        group.append(claim._replace(record=claim.record._replace(meeting=number)))


def _fits(
    match: MatchResult, group: list[Claim], number: int, is_same: Callable[..., bool]
) -> bool:
    others = [claim.record for claim in group]
    return all(_may_be(other, match) for other in others) and any(
        is_same(match, other, number) for other in others
    )


def _has_key(match: MatchResult, other: MatchResult, _: int) -> bool:
    return match.key == other.key


def _is_marked(match: MatchResult, other: MatchResult, _: int) -> bool:
    return bool(_marks(match) & _marks(other))


def _is_alike(match: MatchResult, other: MatchResult, _: int = 0) -> bool:
    one, two = _in_order(match), _in_order(other)
    has_one_result = (one.first, one.second, one.outcome) == (two.first, two.second, two.outcome)
    return has_one_result and len({one.score, two.score} - {None}) <= 1


def _is_due(match: MatchResult, _: MatchResult, number: int) -> bool:
    return match.meeting == number


def _plain_key(match: MatchResult) -> str:
    """Return the key that a match has in a list with no times or rounds."""
    return (*match.former_keys, match.key)[0]


def _marks(match: MatchResult) -> set[tuple[str, str | None, str]]:
    """List what tells a match from the pair's others of that day, and which of those so marked."""
    which = match.key.rpartition("\t")[2]
    return {(name, mark, which) for name in ("time", "round") if (mark := getattr(match, name))}


def _may_be(one: MatchResult, other: MatchResult) -> bool:
    pairs = ((one.time, other.time), (one.round, other.round))
    return all(len(set(pair) - {None}) <= 1 for pair in pairs)


def _in_order(match: MatchResult) -> MatchResult:
    return match if names.fold(match.first) <= names.fold(match.second) else match.turned()
