"""Nights: which records are one night, the corrections that lie over it, and its rows.

Records under one key are one night, unless their seasons differ. Records under different keys are
one night if they are *twins*: from different files, within a day, with the same people and money.
"""

from __future__ import annotations

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, product
from math import gcd
from operator import attrgetter
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from tracker import names
from tracker.messages import Message, Topic
from tracker.readers.corrections import corrected
from tracker.readers.events import in_season, without_season
from tracker.readers.records import Night, NightResult
from tracker.rooms import POKERNOW
from tracker.store import same_night
from tracker.store.attachments import Attachments
from tracker.store.identity import Mention, account_of
from tracker.store.journal import Claim, Filing, Source, digest_of
from tracker.store.kinds.base import APART, Built, Conflict, Kind, in_doubt, keep_one
from tracker.store.kinds.games import Games
from tracker.store.kinds.typed import Corrections, as_stored
from tracker.store.paging import batches
from tracker.store.schema import AWARD, changes, nights, results, source_tournaments, starts
from tracker.store.tournaments import iso

if TYPE_CHECKING:
    from tracker.store.rebuild import Rebuild

# The start of the key of a night that a tournament's matches made.
FINAL = "final\t"

_UNDATED = "undated "
# How many nights of one day are all compared with one another. It keeps the cost linear.
_MOST_COMPARED = 20
_TAB = re.compile(r"(?<=\.xls[xm])\[.*\]$")


def filing_key(night_key: str) -> str:
    """Drop the season from a night's key, so that all the seasons' records are found together."""
    own, mark, lineage = night_key.partition(APART)
    is_in_season = own.startswith("night\t") and own.count("\t") == 3
    return (without_season(own) if is_in_season else own) + mark + lineage


class Nights(Kind[Night]):
    name = noun = "night"
    shape = Night
    table = nights
    children = ((results, "night_id"),)
    is_play = True
    page = 2000

    def __init__(self, rebuild: Rebuild) -> None:
        super().__init__(rebuild)
        self.attachments = Attachments(rebuild)
        # By the id of a claim, that of the first claim of its part, and of its first twin's.
        self._part_of: dict[int, int] = {}
        self._twin_of: dict[int, int] = {}
        # The keys of the nights that were stored before this change.
        self._old_keys: set[str] = set()
        self._doubts: dict[int, tuple[Claim, Claim, str]] = {}

    def text(self, record: Night) -> bytes:
        return super().text(self.at_line(record, 0))

    def at_line(self, record: Night, line: int) -> Night:
        shift = line - record.line
        moved = tuple(result._replace(line=result.line + shift) for result in record.results)
        return record._replace(line=line, results=moved)

    def claim(self, filing: Filing) -> Claim:
        claim = super().claim(filing)
        _, mark, lineage = filing.key.partition(APART)
        if not mark:
            return claim
        night, event = claim.record, claim.record.event
        event = event if claim.source.event_key else event._replace(key=event.key + mark + lineage)
        return claim._replace(record=night._replace(key=night.key + mark + lineage, event=event))

    def key(self, record: Night, source: Source) -> str:
        return filing_key(record.key)

    def likeness(self, record: Night, source: Source) -> str | None:
        """Give the day, or with no day the sizes of the nets. A room numbers its tournaments."""
        if source.reader.partial or record.key.startswith(AWARD):
            return None
        if record.event.date:
            return str(record.event.date)
        nets = sorted(same_night.nets(record).values())
        sizes = [net // gcd(*nets) for net in nets] or len(record.results)
        return f"{_UNDATED}{digest_of(str(sizes).encode()):x}"

    def mentions(self, record: Night) -> Sequence[Mention]:
        return [
            (r.player, r.account and account_of(POKERNOW, r.account), False) for r in record.results
        ]

    def renamed(self, record: Night, names: Iterator[str]) -> Night:
        return record._replace(
            results=tuple(r._replace(player=next(names)) for r in record.results)
        )

    # Which records are one night

    def neighbours(self, filings: Collection[Filing]) -> list[Filing]:
        edited = {
            key: own["date"]
            for key, own in self.rebuild.tournaments.edits.items()
            if own.get("date")
        }
        days = {edited[filing.key] for filing in filings if filing.key in edited}
        said = {filing.likeness for filing in filings}
        days.update(
            dt.date.fromisoformat(day) for day in said if day and not day.startswith(_UNDATED)
        )
        around = _around(days)
        moved_near = [key for key, day in edited.items() if str(day) in around]
        near = self.journal.filings("likeness", around) + self.journal.filings("key", moved_near)
        return super().neighbours(filings) + near

    def mark_around(self, days: Iterable[dt.date]) -> None:
        self.rebuild.mark(
            self.name, (each.id for each in self.journal.filings("likeness", _around(days)))
        )

    def groups(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        """Group the records of a key, in all seasons, with those of their twins."""
        groups = super().groups(list(map(self.rebuild.kind(Games).in_its_game, claims)))
        parts = [part for group in groups for part in _by_season(group)]
        self._part_of = {claim.id: part[0].id for part in parts for claim in part}
        self._twin_of = {part[0].id: part[0].id for part in parts}
        by_key = {group[0].key: group for group in groups}
        for twins in self._twins(list(map(self._merged_part, parts))):
            self._twin_of |= {built.lead.id: twins[0].lead.id for built in twins}
            joined = {c.id: c for built in twins for c in by_key[built.lead.key]}
            group = sorted(joined.values(), key=lambda claim: (claim.source.id, claim.id))
            by_key |= {claim.key: group for claim in group}
        return list({group[0].id: group for group in by_key.values()}.values())

    def parts(self, group: list[Claim]) -> list[list[Claim]]:
        found = defaultdict(list)
        for claim in group:
            found[self._part_of[claim.id]].append(claim)
        return list(found.values())

    def _merged_part(self, part: list[Claim]) -> Built:
        night = part[0].record
        for claim in part[1:]:
            with suppress(Conflict):
                night = self.merged(night, claim.record, claim.source)
        return Built(part[0], night, part)

    def _twins(self, wholes: Sequence[Built]) -> list[list[Built]]:
        """Gather twins, the nearest first. No two of a gathering are from one file."""
        pairs = [
            (distance, *sorted((one.record.key, other.record.key)), one.lead.id, other.lead.id)
            for one, other, distance in self._near_pairs(wholes)
            if _are_twins(one, other)
        ]
        gathered = {built.lead.id: [built] for built in wholes}
        for *_, one_id, other_id in sorted(pairs):
            ours, theirs = gathered[one_id], gathered[other_id]
            if ours is not theirs and all(_may_be_one(a, b) for a in ours for b in theirs):
                both = sorted(
                    ours + theirs, key=lambda built: (built.lead.source.lineage, built.lead.id)
                )
                gathered |= {built.lead.id: both for built in both}
        return list({own[0].lead.id: own for own in gathered.values() if own[1:]}.values())

    def _near_pairs(self, wholes: Sequence[Built]) -> Iterator[tuple[Built, Built, int]]:
        """Pair the nights of different files that are within a day, or undated and alike."""
        wholes = [
            b for b in wholes if self.likeness(b.record, b.lead.source) and APART not in b.lead.key
        ]
        if len({built.lead.source.id for built in wholes}) < 2:
            return
        near: dict[object, list[Built]] = defaultdict(list)
        for built in wholes:
            for mark in self._marks(built):
                near[mark].append(built)
        for own in near.values():
            for one, other in combinations(own, 2) if len(own) <= _MOST_COMPARED else _alike(own):
                if one is not other and _may_be_one(one, other):
                    days = (abs(a - b) for a, b in product(self._days(one), self._days(other)))
                    yield one, other, min(days, default=0)

    def _marks(self, built: Built) -> list[object]:
        """List a night's days and those after, and its people if it came with no date."""
        days: list[object] = [day + step for day in self._days(built) for step in (0, 1)]
        return days if built.record.event.date else [*days, same_night.people(built.record)]

    def _days(self, built: Built) -> set[int]:
        event = built.record.event
        edited = self.rebuild.tournaments.edits.get(built.record.key, {}).get("date")
        return {day.toordinal() for day in (event.date, edited) if day}

    def merged(self, first: Night, later: Night, source: Source) -> Night:
        return same_night.merged(first, later, partial=source.reader.partial)

    def has_grown(self, old: Night, new: Night, source: Source) -> bool:
        try:
            merged = same_night.merged(new, old, partial=True)
        except Conflict:
            return False
        is_placed_alike = (old.event.date, old.event.season) == (new.event.date, new.event.season)
        return is_placed_alike and (merged.results, merged.house) == (new.results, new.house)

    def remark(self, first: Night, later: Night, merged: Night, there: str) -> str | None:
        ours, theirs = (
            (same_night.nets(night), same_night.unit(night)) for night in (first, later)
        )
        if later.until and ours != theirs:
            if merged is not later:
                return f"a later download of this game is at {there}, and that one counts"
            if same_night.lead(later, first):
                return f"a later download of the game at {there}, which it replaces"
            return f"replaces the same game at {there}, though nothing shows which is the later"
        if merged is not later or later.until:
            return None
        kept = f"this tells more of {later.event.name} than {there}, and is kept"
        return Message(kept, topic=Topic.NEW_VERSION)

    def title(self, record: Night) -> str:
        return record.event.name

    # From merged records to rows

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        gone = [filing for filing in marked if not self.journal.is_in_force(filing)]
        self._old_keys.update(filing.key for filing in gone)
        self.attachments.note_gone(self, gone)
        super().rebuild_page(marked)

    def finished(self, built: list[Built], stored: dict[int, Any]) -> list[Built]:
        twins = defaultdict(list)
        for each in _with_own_keys(built):
            twins[self._twin_of[self._part_of[each.lead.id]]].append(each)
        built = [self._joined(own, stored) for own in twins.values()]
        self.attachments.note_built(built, stored)
        if stored:
            self._unlink([claim for each in built for claim in each.claims])
        built = self.with_corrections(list(map(self._without_cup_places, built)))
        if self.rebuild.listener:
            self._note_doubts(built)
        return built

    def _unlink(self, claims: Sequence[Claim]) -> None:
        """Drop the links that these claims alone made, as a twin may have left its tournament."""
        own = source_tournaments.c
        for batch in batches(claims):
            self.rebuild.unlink(
                own.source_id.in_({claim.source.id for claim in batch}),
                own.first_id.in_([claim.id for claim in batch]),
                own.last_id == own.first_id,
            )

    def _joined(self, twins: list[Built], stored: dict[int, Any]) -> Built:
        """Make twins one night: the fullest one's results, where the first or a named one was."""
        if len(twins) == 1:
            return twins[0]
        twins.sort(key=lambda built: min(claim.source.lineage for claim in built.claims))
        at, night = same_night.best([built.record for built in twins])
        named = [built for built in twins if any(claim.source.event_key for claim in built.claims)]
        home = (named or twins)[0]
        for built in twins[1:]:
            self.rebuild.note_twin(self, built.lead, twins[0].lead)
        if len(were_two := [built.lead for built in twins if built.lead.id in stored]) > 1:
            first, later = were_two[:2]
            now = f"{self.title(later.record)} in {later.cited} has turned out to be"
            self.rebuild.notes.append(f"{now} {self.cited_beside(first, later)}, and counts once.")
        night = night._replace(key=twins[0].record.key, event=home.record.event)
        return Built(twins[at].lead, night, [claim for built in twins for claim in built.claims])

    def _without_cup_places(self, built: Built) -> Built:
        """Drop a file's places in a started tournament, where only the matches give them."""
        night = same_night.added_up(built.record)
        if night.event.key in self._started and any(result.place for result in night.results):
            note = (
                f"The places in {night.event.name} come from its matches, so a file's are left out."
            )
            if note not in self.rebuild.notes and self.rebuild.is_new(built.lead.source):
                self.rebuild.notes.append(note)
            unplaced = tuple(result._replace(place=None) for result in night.results)
            night = night._replace(results=unplaced, scored=False)
        return built._replace(record=night)

    @cached_property
    def _started(self) -> set[str]:
        return set(self.connection.scalars(select(starts.c.key)))

    def with_corrections(self, built: Sequence[Built]) -> list[Built]:
        """Lay the user's corrections over nights, and leave out those that are taken out."""
        made = self.rebuild.kind(Corrections).of_nights([each.record.key for each in built])
        found = []
        for each in built:
            night = each.record
            if own := made.get(night.key):
                self.attachments.uncorrected[night.key] = night
                night = corrected(night, [claim.record for claim in own])
            if night:
                found.append(each._replace(record=night))
        return found

    def write(self, built: Sequence[Built]) -> None:
        bulk, player_id = self.rebuild.bulk, self.rebuild.players.id
        bulk.insert_dicts(nights, list(map(_row, built)))
        rows = [
            (
                *(bulk.new_id(results), lead.id, tournament_id, lead.source.id),
                *(player_id(result.player), *_plain_fields(result)),
                *map(as_stored, _spelled_fields(result)),
            )
            for lead, night, _, tournament_id in built
            for result in night.results
        ]
        bulk.insert_rows(results, (*_IDS, *_PLAIN, *_SPELLED), rows)

    def follow_up(self) -> None:
        self.attachments.follow()
        revisited = self.rebuild.kind(Corrections).revisited
        self.attachments.to_compare |= revisited
        self.rebuild.mark_keys(self.name, set(map(filing_key, revisited)))
        cups = (key.removeprefix(FINAL) for key in revisited if key.startswith(FINAL))
        self.rebuild.stale.update(filter(None, map(self.rebuild.tournaments.find, cups)))
        revisited.clear()

    # Doubts

    def _note_doubts(self, built: Sequence[Built]) -> None:
        for one, other, _ in self._near_pairs(built):
            if one.record.event.date and other.record.event.date:
                self._note_doubt(one, other, same_night.resemblance(one.record, other.record))

    def _note_doubt(self, one: Built, other: Built, how: str | None) -> None:
        old, new = sorted((one, other), key=lambda built: built.claims[0].source.id)
        if how and all(self.rebuild.is_new(claim.source) for claim in new.claims):
            self._doubts[new.lead.id] = new.lead, old.lead._replace(record=old.record), how

    def _note_undated_doubts(self) -> None:
        """Compare the nights that have no date with all others, where either is new.

        Beside a dated night, the same results are a doubt. Two undated nights under two names are
        two, unless their files match night for night.
        """
        counted = self._beside_undated()
        sizes = Counter(built.lead.source.lineage for built in counted)
        by_files = defaultdict(list)
        for pair in _alike(counted):
            one, other = sorted(pair, key=lambda built: bool(self._days(built)))
            if self._days(one) or not _may_be_one(one, other):
                continue
            if not self._days(other):
                if same_night.have_same_results(one.record, other.record):
                    by_files[frozenset(b.lead.source.lineage for b in pair)].append(pair)
            elif self._may_be_undated_copy(one, other):
                self._note_doubt(one, other, "the same results")
        for files, pairs in by_files.items():
            if len({one.lead.id for one, _ in pairs}) >= max(2, min(sizes[f] for f in files)):
                self._note_doubt(*pairs[0], "the same results, as do the files' other nights")

    def _may_be_undated_copy(self, undated: Built, dated: Built) -> bool:
        """Tell whether an undated night may be a dated one.

        A few regulars repeat a result by chance, so theirs is another night if it is in another
        season, or was played after the undated one was imported.
        """
        one, other = undated.record, dated.record
        if len(same_night.people(one)) > 2 and same_night.have_same_results(one, other):
            return True
        if same_night.differ_in_season(one, other) or not same_night.agree(one, other):
            return False
        stored = select(changes.c.time).filter_by(id=undated.lead.source.change_id)
        # A change's time is in UTC, where it may be the day before.
        last_day: int = self.connection.execute(stored).scalar_one().toordinal() + 1
        return min(self._days(dated)) <= last_day

    def _beside_undated(self) -> list[Built]:
        """Load the undated nights that count, and the dated ones that they are yet to meet."""
        every = [each for each in self.journal.filings_of_kind(self.name) if each.likeness]
        undated = {each for each in every if str(each.likeness).startswith(_UNDATED)}
        new = {each for each in every if self.rebuild.is_new(self.journal.source(each.source_id))}
        wanted = set(every) if undated & new else undated and undated | new
        stored = self.stored([filing.id for filing in wanted])
        claims = self.in_force([filing for filing in wanted if filing.id in stored])
        return [Built(each, each.record, [each]) for each in self.rebuild.resolved(self, claims)]

    def conclude(self) -> None:
        self.attachments.compare_with_sources()
        if not (listener := self.rebuild.listener):
            return
        if self.rebuild.counts["added"][self.noun]:
            self._note_undated_doubts()
        for new, old, how in self._doubts.values():
            if new.key not in self._old_keys:
                cause = f"{self.title(new.record)} may be {self.cited_beside(old, new)}"
                cause += f": they have {how}"
                listener.doubt(
                    new.source, new.record.line, in_doubt(cause, keep_one(new.source, old.source))
                )
        self._doubts.clear()


# The columns of `results`. Those after the ids are the fields of a `NightResult`.
_IDS = "id", "night_id", "tournament_id", "source_id", "player_id"
_SPELLED = "points", "bonus", "awarded", "incomplete"
_PLAIN = [name for name in NightResult._fields if name in results.c and name not in _SPELLED]
_plain_fields, _spelled_fields = attrgetter(*_PLAIN), attrgetter(*_SPELLED)


def _row(built: Built) -> dict[str, Any]:
    night = built.record
    winnings = sum(result.winnings or 0 for result in night.results)
    is_shared = any(claim.source.event_key for claim in built.claims)
    return {
        "id": built.lead.id,
        "tournament_id": built.tournament_id,
        "source_id": built.lead.source.id,
        "line": night.line,
        "key": night.key,
        # Its date is its tournament's, which can be corrected, unless it shares that.
        "date": iso(night.event.date) if is_shared else None,
        "entrants": night.entrants,
        "buy_in": night.buy_in,
        "fee": night.fee,
        "scored": int(night.scored),
        "house": night.house,
        "gap": None if night.house is None else -night.house - winnings,
        "until": night.until and night.until.isoformat(" "),
    }


def _around(days: Iterable[dt.date]) -> set[str]:
    numbers = {day.toordinal() + step for day in days for step in (-1, 0, 1)}
    return {str(dt.date.fromordinal(n)) for n in numbers if 1 <= n <= dt.date.max.toordinal()}


def _alike(own: Sequence[Built]) -> Iterator[tuple[Built, Built]]:
    """Pair the nights that have the same nets or the same places. A pair may come twice."""
    by_mark = defaultdict(list)
    for built in own:
        for mark in same_night.marks(built.record):
            by_mark[mark].append(built)
    for same in by_mark.values():
        yield from combinations(same[-(_MOST_COMPARED**2) :], 2)


def _season(claim: Claim) -> str:
    """Return the season that tells a night from another of its date and name."""
    key = claim.record.key
    if key != claim.key:
        return str(key.partition(APART)[0].rpartition("\t")[2])
    is_dated = key.startswith(f"night\t{claim.record.event.date}\t")
    return names.fold(claim.record.event.season or "") if is_dated else ""


def _by_season(group: list[Claim]) -> list[list[Claim]]:
    """Divide a key's records by season. One that gives no season goes with the first."""
    first = next(filter(None, map(_season, group)), "")
    found = defaultdict(list)
    for claim in group:
        found[_season(claim) or first].append(claim)
    return list(found.values())


def _with_own_keys(built: Sequence[Built]) -> Iterator[Built]:
    """Let the first season to have a night keep its plain key. Any other's has the season in it."""
    taken = set()
    for each in built:
        first, night = each.claims[0].record, each.record
        is_plain = night.event.key in (night.key, first.key)
        night = night._replace(key=first.key)
        if is_plain:
            night = night._replace(
                event=night.event._replace(key=first.event.key, name=first.event.name)
            )
        if night.key in taken:
            apart = in_season(night.event._replace(key=night.key))
            night = night._replace(key=apart.key, event=apart if is_plain else night.event)
        taken.add(night.key)
        yield each._replace(record=night)


def _files(built: Built) -> set[object]:
    """Gather the files that tell of a night. A workbook is one, and so is all that was typed."""
    found: set[object] = set()
    for source in (claim.source for claim in built.claims):
        found.add("typed" if source.is_typed else source.lineage)
        if source.path and _TAB.search(source.path):
            found.add(_TAB.sub("", source.path))
    return found


def _may_be_one(one: Built, other: Built) -> bool:
    if all(claim.source.is_older_than_journal for claim in (*one.claims, *other.claims)):
        return False
    # Two ledgers with different first sittings are two games.
    is_two_games = bool(one.record.until and other.record.until)
    return not is_two_games and _files(one).isdisjoint(_files(other))


def _are_twins(one: Built, other: Built) -> bool:
    events = one.record.event, other.record.event
    if same_night.differ_in_season(one.record, other.record):
        return False
    if one.lead.source.event_key and other.lead.source.event_key and events[0].key != events[1].key:
        return False
    if not (events[0].date or events[1].date):
        # With no date, two names are two nights, unless a name is only that of the file.
        is_one_name = names.fold(events[0].name) == names.fold(events[1].name)
        if not (is_one_name or _is_named_by_file(one.lead) or _is_named_by_file(other.lead)):
            return False
    return same_night.have_same_results(one.record, other.record)


def _is_named_by_file(claim: Claim) -> bool:
    stem = names.fold(PurePath(_TAB.sub("", claim.source.name)).name)
    return stem.startswith(names.fold(claim.record.event.name) + ".") or claim.source.path is None
