"""Putting one file in the journal, and comparing it with the files that it may be a version of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import select

from tracker import names
from tracker.errors import TrackerError, Unreadable
from tracker.imports import growth, history
from tracker.imports.growth import Growth, Landmarks
from tracker.imports.history import History, Read
from tracker.imports.remarks import Remarks
from tracker.imports.watched import StoredTooSoon
from tracker.messages import Flag, Message, Topic
from tracker.names import counted
from tracker.readers import Format, UnknownFormat
from tracker.readers.options import Options
from tracker.readers.records import (
    Bad,
    Duels,
    Event,
    Item,
    Night,
    Note,
    RecordedRound,
    Ruling,
    Skipped,
)
from tracker.readers.text import CHUNK, Document
from tracker.rooms import POKERNOW
from tracker.rules.deals import SIBLINGS
from tracker.store.identity import by_name
from tracker.store.journal import IN_FORCE, Source
from tracker.store.kinds import BY_SHAPE
from tracker.store.kinds.base import APART, in_doubt, keep_one
from tracker.store.kinds.deals import default_players, part_of, with_defaults
from tracker.store.kinds.games import GameWatcher
from tracker.store.schema import sources, starts

# Stands for all of a file's deals, which have no keys of their own.
_DEALS = ""
_SMALL_PAGE = 200


class Stored(NamedTuple):
    """The file is in the journal."""

    source: Source


class Held(NamedTuple):
    """The file counts for nothing, as a stored one holds all of it."""

    by: Source


class Empty(NamedTuple):
    """The file has no records."""


# A `Read` asks for the file to be read again, as a version of another. None is a refusal.
Fate = Stored | Held | Empty | Read | None


class FileImport:
    """Stores one reading of one file."""

    def __init__(
        self,
        past: History,
        remarks: Remarks,
        document: Document,
        reader: Format,
        options: Options,
        read: Read,
    ) -> None:
        self.history, self.remarks = past, remarks
        self.change, self.journal, self.request = past.change, past.journal, past.request
        self.document, self.reader, self.options, self.read = document, reader, options, read
        self.last = read.previous[-1] if read.previous else None
        self.is_dealt = reader.kind in SIBLINGS
        # The records before this line were not read, as the last version has them.
        self._from_line = 0
        self._ends_badly = False
        self._before = remarks.checkpoint()
        self._landmarks = Landmarks()
        # The stored files with a landmark that has turned up in this one.
        self._alike: set[int] = set()

    @property
    def _faults(self) -> int:
        return self.remarks.faults - self._before.faults

    def items(self) -> Iterable[Item]:
        """Read the file, but for a start that its last version had."""
        options, last = self.options, self.read.grown_from
        is_read_alike = last and (last.reader, last.given) == (self.reader, options)
        # An import names the old bad lines again, where a watch names each once.
        if last and last.length and is_read_alike and (self.request.watched or not last.bad_lines):
            options = replace(options, skip=last.length) if self._starts_with(last) else options
        return self.reader.read(self.document, options)

    def _starts_with(self, last: Source) -> bool:
        return bool(last.length and self.document.starts_with(last.digest, last.length))

    def store(self, items: Iterable[Item]) -> Fate:
        records = self._records(items)
        if (first := next(records, None)) is None and not self._from_line:
            if self.is_dealt and not self._faults:
                raise UnknownFormat("there are no deals in this file")
            return Empty()
        source = self._source(first)
        self.change.add_source(source)
        try:
            self._add(source, chain([first] if first else [], records))
        except Unreadable as error:
            # Part of the file is stored by now, so it cannot be passed over.
            self.remarks.refuse(source.name, error.line, str(error))
            return None
        if last := self.read.grown_from:
            return self._compare_with_last(source, last)
        return self._compare_with_others(source)

    # Into the journal

    def _records(self, items: Iterable[Item]) -> Iterator[Any]:
        name = self.document.name
        # What was said since the last record, which a watch may have to keep back.
        said: list[Bad | Note] = []
        for item in items:
            if isinstance(item, Skipped):
                self._from_line = item.before_line
            elif isinstance(item, Bad | Note) and self.request.watched:
                said.append(item)
            elif isinstance(item, Bad | Note):
                self.remarks.add(name, item)
            elif not isinstance(item, Ruling) or self._is_started(item.event):
                for each in said:
                    self.remarks.add(name, each)
                said.clear()
                yield item
        self._ends_badly = any(isinstance(item, Bad) for item in said)
        self.remarks.add_last(name, said, is_cut_off_known=self.reader.kind == "recorded")

    def _is_started(self, own: Event) -> bool:
        """Tell whether a record with this event goes into a tournament that has pairings."""
        event = self.history.joined or (self.last and self.last.event) or own
        return bool(self.change.connection.scalar(select(starts.c.id).filter_by(key=event.key)))

    def _source(self, first: Any) -> Source:
        source_id, last, document = self.change.new_source_id(), self.last, self.document
        event = self.history.joined or (last and last.event)
        if self.is_dealt and not self.options.tournament:
            own = own_event(document, source_id if self.request.options.as_new else None)
            event = own._replace(key=event.key) if event else own
        return Source(
            id=source_id,
            change_id=self.change.id,
            name=document.name,
            path=document.path,
            digest=document.digest,
            format=self.reader.name,
            options=self.options.to_json(),
            lineage=last.lineage if last and self.read.grows else source_id,
            rules=with_defaults(self.options, self.reader.kind).rules,
            event_key=event.key if event else None,
            event_name=event.name if event else None,
            room=_room(first) or (last.room if last else None),
            length=document.length,
            settled=int(self.request.settle),
        )

    def _add(self, source: Source, records: Iterable[Any]) -> None:
        watcher, keys = GameWatcher(source), self._earlier_keys()
        if not self.is_dealt and (source.event_key or self.options.date or self.options.season):
            records = _placed(records, self.options, source.event)
        for record in records:
            if self._landmarks.see(record) and not self.last:
                self._alike.update(self.history.with_landmark_in(record))
            try:
                if self.is_dealt:
                    self._add_deals(source, record, keys.get(_DEALS, f"deals {source.id}"))
                else:
                    self.change.add(source, record, self._key(source, record, keys))
                    watcher.see(record)
            except Unreadable:
                raise
            except TrackerError as error:
                self.remarks.add(source.name, Bad(getattr(record, "line", 0), str(error)))
        for game in watcher.games():
            self.change.add(source, game)

    def _earlier_keys(self) -> dict[str, str]:
        """Find the key of the last version's deals, or those that `--as-new` set apart in it."""
        if not self.last or self.reader.kind == "recorded":
            return {}
        self.change.write_batch()
        keys = [each.key for each in self.journal.held_by(self.last)]
        if self.is_dealt and self.last.is_dealt:
            return {_DEALS: keys[-1]} if keys else {}
        return {key.partition(APART)[0]: key for key in keys if APART in key}

    def _key(self, source: Source, record: Any, earlier: dict[str, str]) -> str | None:
        """Choose the key to file a record under, where that is not its own."""
        if earlier:
            kind = self.change.rebuild.kinds[BY_SHAPE[type(record)].name]
            return earlier.get(kind.key(record, source))
        former = record.former_keys if isinstance(record, RecordedRound) else ()
        if former and self.history.has_first_release:
            return next((each.key for each in self.journal.filings("key", former)), None)
        return None

    def _add_deals(self, source: Source, page: Any, key: str) -> None:
        seats = with_defaults(self.options, self.reader.kind).players or ()
        if not page.players:
            self.change.name(source, by_name(seats))
        # A file that has grown will grow again. Small pages at its end are then stored only once.
        is_at_end = self.document.size - self.document.position < CHUNK
        for part in self._between_two(source, page, seats) if isinstance(page, Duels) else [page]:
            size = _SMALL_PAGE if self.last and is_at_end else len(part.lines)
            for start in range(0, len(part.lines), size):
                self.change.add(source, part_of(part, start, start + size), key)

    def _between_two(self, source: Source, page: Duels, seats: Sequence[str]) -> Iterator[Duels]:
        """Leave out the duels whose two names are one player's, through a merge."""
        players, start = self.change.rebuild.players, 0
        said = page.players or tuple(seats) * len(page.lines)
        for at, line in enumerate(page.lines if players.renames.steps else ()):
            one, other = pair = said[2 * at : 2 * at + 2]
            first, second = players.who(source, by_name(pair))
            if names.fold(first) == names.fold(second):
                self.remarks.add(source.name, Bad(line, f"{one} and {other} are one player"))
                if at > start:
                    yield part_of(page, start, at)
                start = at + 1
        if start < len(page.lines):
            yield part_of(page, start, len(page.lines)) if start else page

    # Comparing

    def _compare_with_last(self, source: Source, last: Source) -> Fate:
        """Keep a file that has only grown."""
        self.change.write_batch()
        rebuild = self.change.rebuild
        if self.is_dealt:
            found = growth.unkeyed_growth(rebuild, last, source)
        else:
            found = growth.keyed_growth(rebuild, last, source, self._from_line)
        if found.missing and self.request.watched:
            return self._rewritten(source, last, found)
        if found.missing:
            return self._not_only_grown(source, last, found)
        if found.new or last.digest != source.digest:
            added = f"{found.new:,} new and {counted(found.as_before, 'record')} as before"
            self.remarks.add(
                source.name,
                Note.of(Topic.NEW_VERSION, None, f"since import {last.change_id}: {added}"),
            )
        if found.is_appended or self._from_line:
            growth.keep_only_the_new(rebuild, last, source, self._from_line)
        elif self.reader.kind in ("ladder", "night"):
            # Its rungs move, or its nights gain players. Other versions stand side by side.
            self.change.replace(self.read.previous, source)
            rebuild.counts["added"]["night"] -= 0 if self.is_dealt else found.as_before
        return self._keep(source)

    def _rewritten(self, source: Source, last: Source, found: Growth) -> Fate:
        """Follow a watched file that no longer says all that it did."""
        if self._starts_with(last) and not self._ends_badly:
            raise StoredTooSoon
        if not self.reader.partial:
            return self._not_only_grown(source, last, found)
        if self._from_line:
            growth.keep_only_the_new(self.change.rebuild, last, source, self._from_line)
        else:
            # A room has begun its file anew. What was there stays, and a hand counts once.
            self.journal.update_sources(sources.c.id == source.id, lineage=source.id)
            self.read = Read()
        return self._keep(source)

    def _not_only_grown(self, source: Source, last: Source, found: Growth) -> Fate:
        if self.request.options.as_new and self.reader.kind != "recorded":
            return self._start_again(source, Read())
        # A bad line is missing too, and has been named.
        if self.request.skip_bad or not self._faults:
            self.remarks.refuse(source.name, None, _what_is_missing(last, source, found))
        self.change.discard(source, only_records=True)
        return None

    def _compare_with_others(self, source: Source) -> Fate:
        """See whether deals or undated matches are a stored file's, under another name."""
        if not self._alike or self.request.options.as_new:
            return self._keep(source)
        self.change.write_batch()
        others = map(self.journal.source, sorted(self._alike, reverse=True))
        for other in filter(self._may_be_version_of, others):
            found = growth.unkeyed_growth(self.change.rebuild, other, source)
            is_sure = growth.are_versions(self.change.rebuild, other, source, found)
            if is_sure and not found.new:
                return self._keep_as_part_of(source, other)
            if is_sure and (not found.missing or self.request.replace):
                versions = self.journal.sources(IN_FORCE, sources.c.lineage == other.lineage)
                is_replacing = self.request.replace or not self.is_dealt
                return self._start_again(source, Read(versions, versions if is_replacing else ()))
            if growth.is_in_doubt(found, self.reader.kind, is_sure=is_sure):
                shared = counted(found.as_before, "deal" if self.is_dealt else "match")
                cause = f"this may be another version of {other.cited}: they have {shared} alike"
                can_replace = is_sure and other.change_id != source.change_id
                if_one = (
                    Message("pass ", Flag("replace")) if can_replace else keep_one(source, other)
                )
                self.remarks.doubt(source, None, in_doubt(cause, if_one))
                break
        return self._keep(source)

    def _may_be_version_of(self, other: Source) -> bool:
        seats = default_players(other)
        ours, theirs = (
            list(map(names.fold, own)) for own in (self.options.players or seats, seats)
        )
        is_alike = other.reader.kind == self.reader.kind and other.replaced_by is None
        return is_alike and ours == theirs and self.history.is_joined(other)

    def _start_again(self, source: Source, read: Read) -> Read:
        """Take the file out of the journal, and forget what was said of it."""
        self.change.discard(source)
        self.remarks.rewind(self._before)
        return read

    def _keep_as_part_of(self, source: Source, other: Source) -> Held:
        text = Message(
            f"skipped; all of it is in {other.cited}; ", Flag("as_new"), " counts it as another"
        )
        self.remarks.add(source.name, Note.of(Topic.ALREADY_IMPORTED, None, text))
        if self.is_dealt:
            # Filed together, it comes to count if the other is undone.
            own = [filing.id for filing in self.journal.held_by(source)]
            self.journal.refile(own, key=self.journal.held_by(other)[0].key)
        else:
            self.change.discard(source)
        return Held(other)

    def _keep(self, source: Source) -> Stored:
        if old := self.read.replaces:
            text = f"replaces {old[-1].cited}"
            if not self.request.replace and (old[-1].digest, old[-1].reading) == (source.digest, 1):
                text = f"already imported as {old[-1].cited}, and read again for its players' ids"
            self.remarks.add(source.name, Note.of(Topic.NEW_VERSION, None, text))
            self.change.replace(old, source)
        opening, bad_lines = self._landmarks.text(), self._faults
        if (last := self.read.grown_from) and self.request.watched:
            # Its earlier bad lines were not named again, unless it was read whole after a restart.
            bad_lines += (
                last.bad_lines if self._from_line or last.change_id == self.change.id else 0
            )
        if bad_lines or opening:
            self.change.write_batch()
            its = sources.c.id == source.id
            self.journal.update_sources(its, bad_lines=bad_lines, opening=opening)
            self.history.add_landmarks(opening, source.id)
        return Stored(source)


def own_event(document: Document, source_id: int | None = None) -> Event:
    """Make the tournament of a file of deals. With a `source_id`, no other import shares it."""
    mark = "" if source_id is None else f":{source_id}"
    return Event(f"file:{document.path}:{document.digest[:16]}{mark}", document.stem)


def _room(record: Any) -> str | None:
    if isinstance(record, Night):
        return POKERNOW if any(result.account for result in record.results) else None
    return record.play.room if isinstance(record, RecordedRound) and record.play else None


def _placed(records: Iterable[Any], given: Options, joined: Event | None) -> Iterator[Any]:
    """Put records in the tournament, date and season that the user gave."""
    for record in records:
        own, home = record.event, joined or record.event
        event = home._replace(date=own.date or given.date, season=given.season or own.season)
        # With no date, only its tournament tells one night from the next.
        if joined and isinstance(record, Night) and own.date is None:
            record = record._replace(key=f"{joined.key} {record.key}")
        yield record if event == own else record._replace(event=event)


def _what_is_missing(last: Source, new: Source, found: Growth) -> str:
    count = counted(found.missing, "record")
    if last.digest != new.digest:
        how = f"{count} changed or gone, the first at line {found.line} then"
        return history.changed(last, how)
    return Message(
        f"import {last.change_id} read this file with an older tracker, which got {count}"
        f" wrong, the first at line {found.line}. Pass ",
        Flag("replace"),
        " to correct that",
    )
