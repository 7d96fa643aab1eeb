"""Payments, corrections and edits stay with their night when its date, name or season changes.

Each is filed under its night's key. When a rebuild finds the night under another key, they are
filed under that.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import select

from tracker import names
from tracker.messages import Command, Message
from tracker.readers.corrections import Correction, figures, position
from tracker.readers.events import in_season
from tracker.readers.records import Night
from tracker.store import same_night
from tracker.store.journal import Claim, Filing, Source
from tracker.store.kinds.base import Built, Kind, in_doubt
from tracker.store.kinds.typed import Corrections
from tracker.store.paging import batches
from tracker.store.same_night import differ_in_season
from tracker.store.schema import corrections, tournaments
from tracker.store.tournaments import Edited

if TYPE_CHECKING:
    from tracker.store.rebuild import Rebuild

T = TypeVar("T")

_KINDS = ("payment", "charge", "correction", "edit")
_NO_RESULT = "no such result"
_NO_NIGHT = "no such night"


class Attachments:
    """Watches which nights go and come in one rebuild, and refiles what was attached to them."""

    def __init__(self, rebuild: Rebuild) -> None:
        self.rebuild, self.journal = rebuild, rebuild.journal
        # By key, the corrected nights that were built, as their sources tell them.
        self.uncorrected: dict[str, Night] = {}
        # The keys of nights whose corrections are to be compared with their sources.
        self.to_compare: set[str] = set()
        # By the key that each had: the nights that went out of force, those that were built, and
        # those that were built under another key.
        self._gone: dict[str, Claim] = {}
        self._built: dict[str, Built] = {}
        self._moves: dict[str, Night] = {}
        # The keys that had rows before, and the first claims of the nights that did.
        self._old_keys: set[str] = set()
        self._old_nights: set[int] = set()
        # The claims that have gone, each of which looks for its successor only once.
        self._seen: set[int] = set()
        self._is_due = False
        # `check` clears this, as it has to take the journal as it stands.
        self.may_move = True

    @cached_property
    def _filings(self) -> list[Filing]:
        return [filing for kind in _KINDS for filing in self.journal.filings_of_kind(kind)]

    def note_gone(self, kind: Kind[Any], gone: Sequence[Filing]) -> None:
        if gone and self._filings:
            self._is_due = True
            stored = kind.stored([filing.id for filing in gone])
            for claim in map(kind.claim, gone):
                key = stored[claim.id].key if claim.id in stored else claim.record.key
                self.to_compare.add(key)
                if claim.id not in self._seen and self._has_just_gone(claim.source):
                    self._seen.add(claim.id)
                    self._gone[key] = claim

    def _has_just_gone(self, source: Source) -> bool:
        """Tell whether this very change has replaced a source, or is undoing it."""
        is_undone = source.id in self.rebuild.come_or_gone
        return is_undone or (source.replaced_by or 0) >= self.rebuild.first_new_source

    def note_built(self, built: Sequence[Built], stored: dict[int, Any]) -> None:
        if not self._filings:
            return
        self._is_due = True
        self._old_keys.update(row.key for row in stored.values())
        due = {each.record.key: each for each in built}
        self._built |= due
        for each in built:
            for claim in each.claims:
                if claim.id in stored:
                    self._old_nights.add(each.lead.id)
                    key = stored[claim.id].key
                    # Where twins have parted, the one whose key they shared keeps it.
                    if key not in due or differ_in_season(due[key].record, each.record):
                        self._moves[key] = each.record
                for key in {claim.record.key, _in_season(claim.record).key} - due.keys():
                    self._moves[key] = each.record

    def follow(self) -> None:
        """File what was attached to a night that has moved under the key that it has now."""
        attached = {filing.key for filing in self._filings} if self._is_due else set()
        moves = self._successors(attached) if attached & self._gone.keys() else {}
        moves = self._moves | {key: night for key, night in moves.items() if night.key != key}
        for filing in self._filings if attached and self.may_move else ():
            night = self._parted(filing) or moves.get(filing.key)
            if night and night.key != filing.key and (key := self._new_key(filing, night)):
                self.rebuild.mark(filing.kind, [filing.id])
                self.journal.refile([filing.id], key=key)
        vars(self).pop("_filings", None)
        self._gone, self._moves, self._is_due = {}, {}, False

    def _parted(self, filing: Filing) -> Night | None:
        """Find the night that something was typed for, if that has just parted from its twin."""
        if not (holder := self._built.get(filing.key)):
            return None
        key = self._first_key(filing)
        if key in self._old_keys or not (own := self._built.get(key)):
            return None
        is_new = all(self.rebuild.is_new(claim.source) for claim in own.claims)
        return None if is_new or differ_in_season(own.record, holder.record) else own.record

    def _first_key(self, filing: Filing) -> str:
        """Return the key of the night that something was typed for."""
        record = self.journal.decoded(filing, self.rebuild.kinds[filing.kind].shape)
        return str(record.night_key if filing.kind == "correction" else record.event.key)

    def _new_key(self, filing: Filing, night: Night) -> str | None:
        if filing.kind == "correction":
            return night.key
        if filing.kind == "edit" and self.journal.decoded(filing, Edited).weight is not None:
            return night.event.key
        # An edit must not rename a tournament that the user named, or that was there already.
        tournaments = self.rebuild.tournaments
        is_own = night.event.key == night.key and tournaments.find(night.key) in {
            None,
            *tournaments.new,
        }
        return night.event.key if filing.kind != "edit" or is_own else None

    def _successors(self, attached: Collection[str]) -> dict[str, Night]:
        """Pair the nights that have gone with those that have come, the surest pairs first."""
        resolved = self.rebuild.resolved(self.rebuild.kinds["night"], list(self._gone.values()))
        gone = dict(zip(self._gone, resolved, strict=True))
        come = {
            key: built
            for key, built in self._built.items()
            if built.lead.id not in self._old_nights and (key in gone or key not in self._old_keys)
        }
        found = self._take_sure(gone, come)
        if attached_left := (gone.keys() - found.keys()).intersection(attached):
            found |= self._take_likely(gone, found.keys(), come)
            for key in sorted(attached_left - found.keys()):
                self._left_behind(key, gone[key], come.values())
        return found

    def _take_sure(self, gone: dict[str, Claim], come: dict[str, Built]) -> dict[str, Night]:
        """Take from `come` each night with the very results, or the key, of one that has gone."""
        paired = _moved_whole(gone, come)
        found = {key: come.pop(to).record for key, to in paired.items()}
        for key in (gone.keys() & self._built.keys()) - paired.keys() - set(paired.values()):
            # Another season's night has come into its key, and must not get what was this one's.
            night, holder = gone[key].record, self._built[key].record
            is_other = not come.pop(key, None) and differ_in_season(holder, night)
            found[key] = _in_season(night) if is_other else holder
        return found

    def _take_likely(
        self, gone: dict[str, Claim], paired: Collection[str], come: dict[str, Built]
    ) -> dict[str, Night]:
        """Take from `come` the night that is most like each one that is not yet paired."""
        left, found = {key: claim for key, claim in gone.items() if key not in paired}, {}
        named = _unique({key: names.fold(claim.record.event.name) for key, claim in gone.items()})
        # An undo may bring back the night that something was first typed for.
        back = {(each.key, self._first_key(each)) for each in self._filings if each.key in left}
        scores = {
            (key, to): ((key, to) in back, *self._likeness(key, claim, built, named))
            for key, claim in left.items()
            for to, built in come.items()
        }
        for (key, to), score in sorted(scores.items(), key=lambda item: item[1], reverse=True):
            if any(score[:-1]) and key in left and to in come:
                del left[key]
                found[key] = come.pop(to).record
        return found

    def _likeness(
        self, key: str, gone: Claim, built: Built, named: dict[str, str]
    ) -> tuple[float, ...]:
        """Say how surely a night that has come is one that has gone. The last item breaks ties.

        The signs are the user's word, the results, and with most of the people a name or the date.
        """
        old, new = gone.record, built.record
        edits = self.rebuild.tournaments.edits.get(key, {})
        is_said = _is_next_version(gone, built) and (
            (new.event.date and new.event.date == edits.get("date"))
            or names.fold(new.event.name) == names.fold(edits.get("name", ""))
        )
        shared = _shared_people(old, new)
        is_next = _is_next_version(gone, built) and shared > 0.5
        return (
            bool(is_said),
            same_night.have_same_results(old, new) or _outline(old) == _outline(new),
            is_next and named.get(names.fold(new.event.name)) == key,
            is_next and bool(old.event.date) and old.event.date == new.event.date,
            shared,
        )

    def _left_behind(self, key: str, gone: Claim, come: Iterable[Built]) -> None:
        """Ask whether a night that has gone is a new one of its file, and say what it leaves."""
        own = [filing for filing in self._filings if filing.key == key]
        home = self.rebuild.connection.scalar(select(tournaments.c.name).filter_by(key=key))
        name = home or _title(gone.record)
        rivals = [built for built in come if _is_next_version(gone, built)]
        if rivals and self.rebuild.listener:
            new = max(rivals, key=lambda built: _shared_people(gone.record, built.record))
            event = new.record.event
            if home:
                given = {"date": event.date} if event.date else {"name": event.name}
                if_one = Message("run ", Command("tournaments edit", home, **given), " first")
            else:
                undo = Command("undo", self.journal.source(max(own).source_id).change_id)
                if_one = Message("run ", undo, " first, and take it out again afterwards")
            cause = f"{_title(new.record)} may be {name}, which has left this file and has "
            choice = in_doubt(cause + _counted_kinds(own), if_one)
            self.rebuild.listener.doubt(new.lead.source, new.record.line, choice)
        if paid := [filing for filing in own if filing.kind in ("payment", "charge")]:
            said = f"{name} is gone, and leaves {_counted_kinds(paid)} with no night. "
            self.rebuild.notes.append(Message(said, Command("payments"), " shows who is owed."))

    def compare_with_sources(self) -> None:
        """Note what each correction's sources say of its result, and say where that has changed."""
        keys = self.to_compare | self.uncorrected.keys()
        made = self.rebuild.kind(Corrections).of_nights(keys)
        query = select(corrections.c.id, corrections.c.told)
        was = {
            row.id: row.told
            for batch in batches(keys)
            for row in self.rebuild.connection.execute(
                query.where(corrections.c.night_key.in_(batch))
            )
        }
        now: dict[int, str | None] = dict.fromkeys(was)
        for key, own in made.items():
            night = self.uncorrected.get(key)
            dropped = [claim for claim in own if claim.record.action == "drop"]
            for claim in own:
                before, told = was.get(claim.id), _figures_in(night, claim.record)
                now[claim.id] = told
                if before and before != told and ((claim in dropped and night) or not dropped):
                    self.rebuild.notes.append(_source_change_note(claim, before, told))
        self.rebuild.bulk.update(corrections, ["told"], [(told, at) for at, told in now.items()])


def _in_season(night: Night) -> Night:
    """Give a night the key that it has beside another season's of its date and name."""
    if not (night.event.season and night.key.count("\t") == 2):
        return night
    event = in_season(night.event._replace(key=night.key))
    return night._replace(key=event.key, event=event)


def _title(night: Night) -> str:
    name, date = night.event.name, night.event.date
    return f"{name} of {date}" if date and str(date) not in name else name


def _counted_kinds(filings: Iterable[Filing]) -> str:
    kinds = Counter(filing.kind for filing in filings)
    return " and ".join(names.counted(count, kind) for kind, count in kinds.items())


def _outline(night: Night) -> frozenset[tuple[object, ...]]:
    return frozenset((result.player, result.place, result.winnings) for result in night.results)


def _moved_whole(gone: dict[str, Claim], come: dict[str, Built]) -> dict[str, str]:
    """Pair the keys of nights whose very results have turned up under another key, and only there.

    Where a sheet's dates or numbers have all shifted, a key now means the night before. One such
    pair alone may be chance, so it moves no night whose key is still there.
    """
    old = _unique({key: _outline(claim.record) for key, claim in gone.items()})
    new = _unique({key: _outline(built.record) for key, built in come.items()})
    moved = {key: new[each] for each, key in old.items() if new.get(each, key) != key}
    return {
        key: to
        for key, to in moved.items()
        if len(moved) > 1 or {key, to}.isdisjoint(gone.keys() & come.keys())
    }


def _unique(marks: dict[str, T]) -> dict[T, str]:
    """Map each mark that only one key has to that key."""
    counts = Counter(marks.values())
    return {mark: key for key, mark in marks.items() if counts[mark] == 1}


def _is_next_version(gone: Claim, built: Built) -> bool:
    return any(claim.source.lineage == gone.source.lineage for claim in built.claims)


def _shared_people(one: Night, other: Night) -> float:
    """Return the share of one night's players who are in another."""
    return len(same_night.people(one) & same_night.people(other)) / len(same_night.people(one))


def _figures_in(night: Night | None, correction: Correction) -> str:
    if night is None:
        return _NO_NIGHT
    if correction.player is None:
        return "; ".join(sorted(map(figures, night.results)))
    at = position(night.results, correction)
    return _NO_RESULT if at is None else figures(night.results[at])


def _source_change_note(claim: Claim, was: str, now: str) -> str:
    correction, change_id = claim.record, claim.source.change_id
    undo = Command("undo", change_id)
    if correction.player is None:
        return Message(
            f"{correction.night_name} has changed since it was taken out. ",
            undo,
            " brings it back.",
        )
    start = f"{correction.night_name}, {correction.player}"
    made = f"The correction of change {change_id} ({correction.words()})"
    if now == _NO_NIGHT:
        return Message(
            f"{start}: that night is gone. {made} counts only if it comes back; ",
            undo,
            " drops it.",
        )
    if was == _NO_NIGHT:
        return Message(
            f"{start}: that night is back, with {now}. {made} applies; ", undo, " drops it."
        )
    applies = now != _NO_RESULT or correction.action == "add"
    return Message(
        f"{start}: the source has changed from {was} to {now}. {made}"
        f" {'still stands' if applies else 'has nothing to correct'};"
        " ",
        undo,
        " drops it.",
    )
