"""One import: it decides what to do with each file, and puts the files' records in the journal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any

from sqlalchemy import Connection, select

from tracker import names, readers
from tracker.errors import TrackerError, Unreadable
from tracker.imports import growth, history
from tracker.imports.growth import Growth
from tracker.imports.history import History, Read, Refuse, Skip
from tracker.imports.ledgers import Downloads
from tracker.imports.remarks import Remarks
from tracker.imports.request import Request
from tracker.names import counted
from tracker.progress import Progress, unwatched
from tracker.readers import LEDGER, Format, UnknownFormat
from tracker.readers.options import Options
from tracker.readers.records import Bad, Duels, Event, Item, Night, Note, RecordedRound, Skipped
from tracker.readers.text import Document, NotText
from tracker.rooms import POKERNOW
from tracker.rules.deals import SIBLINGS
from tracker.store.change import Change
from tracker.store.journal import IN_FORCE, Source
from tracker.store.kinds import BY_SHAPE
from tracker.store.kinds.base import APART
from tracker.store.kinds.deals import part_of, with_defaults
from tracker.store.kinds.games import GameWatcher
from tracker.store.paging import batches
from tracker.store.schema import repeats, source_tournaments, sources

REPEATS_NAMED = 3

# Options that every format takes.
_COMMON = ("tournament", "date", "season", "encoding")
# Reading a file of deals is about this much of the time that it takes to import it.
_READING_SHARE = 0.3
# By kind of file, how many deals or matches two files do not share by chance.
_TELLING = {"duel": 2, "ladder": 4, "match": 3}


class ImportRun:
    """Within the caller's transaction: `add` each document, and then `finish`."""

    def __init__(
        self, connection: Connection, label: str, request: Request, progress: Progress = unwatched
    ) -> None:
        self.request, self.connection = request, connection
        self.remarks = Remarks(request)
        self.change = Change(
            connection, label, request.options.to_json(), self._advance, self.remarks
        )
        self.journal = self.change.journal
        name = request.options.tournament
        self.joined = self.change.tournaments.named(name) if name else None
        self.history = History(self.change, request, self.joined)
        self.downloads = Downloads(self.change, request)
        # The formats that it stored, and the options that those take.
        self.formats: set[Format] = set()
        self.used: set[str] = {*_COMMON, "as_new"}
        # The sources whose content came again, and those of them that came from the same path.
        self.twins: list[int] = []
        self._repeated: set[int] = set()
        # The earlier versions of the files that have grown.
        self._grown: list[int] = []
        self.changed = self.read_any = self.replaced_any = False
        # Told how many bytes of all the files are done, which are now within `_span`.
        self._progress, self._done, self._span = progress, 0.0, (0.0, 0.0)

    def _advance(self, done: float, total: float) -> None:
        start, end = self._span
        self._done = max(self._done, start + (end - start) * min(done / (total or 1), 1))
        self._progress(self._done, 0)

    def add(self, document: Document) -> None:
        self._span = document.bytes_before, document.bytes_before + document.file_size
        self._advance(0, 1)
        try:
            match self.history.plan(self.downloads.past(document, self.history.of(document))):
                case Read() as read:
                    self._read(document, read)
                case Skip() as skip:
                    self._skip(document, skip)
                case Refuse(cause):
                    self.remarks.refuse(document.name, None, cause)
        except (NotText, UnknownFormat) as error:
            if document.among_others:
                self.remarks.add(document.name, Note(None, f"passed over: {error}"))
            else:
                self.remarks.leave_out(document.name, error.line, str(error))
        except Unreadable as error:
            self.remarks.leave_out(document.name, error.line, str(error))

    def finish(self) -> None:
        """Refuse the import, or complete it. If it has not `changed` anything, roll it back."""
        self._span = (self._span[1],) * 2
        self.change.write_batch()
        # Conflicts between files come back together with their bad lines.
        self.change.rebuild.run()
        self.remarks.raise_if_refused(anything_left=bool(self.formats or self.twins))
        if not self.changed:
            return
        rows = [
            (self.change.id, ids[0][1], ids[-1][1])
            for _, run in groupby(enumerate(sorted(self._repeated)), lambda pair: pair[1] - pair[0])
            for ids in [list(run)]
        ]
        self.journal.bulk.insert_rows(repeats, repeats.c.keys(), rows)
        self.change.finish(self.remarks.faults)
        # --as-new settles the doubts if there are any, and else sets apart every repeat.
        if self.request.options.as_new and not self.remarks.has_doubted:
            self.remarks.repeats.clear()
            self.change.count_as_new()
        self.remarks.raise_if_refused(anything_left=True)

    def tournament_ids(self) -> set[int]:
        """Find the tournaments of all its files, whether new or imported before."""
        links = source_tournaments.c
        linked = select(links.tournament_id).distinct()
        own = select(sources.c.id).filter_by(change_id=self.change.id)
        found = set(self.connection.scalars(linked.where(links.source_id.in_(own))))
        for ids in batches(self.twins + self._grown):
            found.update(self.connection.scalars(linked.where(links.source_id.in_(ids))))
        return found

    def _skip(self, document: Document, skip: Skip) -> None:
        """Note the same content. Should its first import be undone, this one holds it."""
        twin = skip.twin
        self.twins.append(twin.id)
        self._grown += self.journal.holders(twin)[1:]
        if len(self.twins) <= REPEATS_NAMED or twin.bad_lines:
            self.remarks.add(
                document.name, Note(None, history.skipped(twin, self.request.options.timezone))
            )
        self.used.update(twin.reader.options, ["shared_cards"])
        if document.path == twin.path and not skip.replaces:
            self._repeated.add(twin.id)
            return
        copy_id = self.change.new_source_id()
        event = self.joined or (_own_event(document) if twin.is_dealt else None)
        copy = twin._replace(
            id=copy_id, change_id=self.change.id, name=document.name, path=document.path
        )
        copy = copy._replace(lineage=copy_id, copy_of=twin.id, grown_from=None, edited=0)
        copy = copy._replace(settled=int(twin.settled), rules=self.history.rules(twin))
        copy = copy._replace(event_key=event and event.key, event_name=event and event.name)
        self.change.add_source(copy)
        self._replace(skip.replaces, copy)

    def _replace(self, old: Sequence[Source], successor: Source) -> None:
        if old:
            self.changed = self.replaced_any = True
            self.change.replace(old, successor)

    def _read(self, document: Document, read: Read) -> None:
        """Work out a file's format and options, and store it."""
        last = read.previous[-1] if read.previous else None
        options = self.request.options
        if last and read.inherits:
            options = options.over(replace(last.given, rules=self.history.rules(last)))
        reader = self.request.format or readers.detect(document, options)
        if reader is LEDGER and (download := self.downloads.read(document, read)) != read:
            self._read(document, download)
            return
        if last and last.reader.kind != reader.kind:
            if not read.replaces:
                cause = history.changed(last, f"it held {last.format} then")
                self.remarks.refuse(document.name, None, cause)
                return
            options = self.request.options
        taken = [*_COMMON, *reader.options, *(["shared_cards"] if reader.kind == "duel" else [])]
        self.used.update(taken)
        options = options.only([*taken, "as_new"] if last and last.given.as_new else taken)
        grown = last if read.grows and not read.replaces else None
        if grown and grown.is_dealt and (differing := self.history.differences(grown, options)):
            self.remarks.refuse(document.name, None, history.other_options(grown, differing))
            return
        _File(self, document, reader, _fitting(options, reader), read).store()

    @cached_property
    def openings(self) -> dict[str, list[int]]:
        """By its first deal or undated match, each source in force that has one."""
        found: dict[str, list[int]] = {}
        query = select(sources.c.opening, sources.c.id).where(
            sources.c.opening.is_not(None), IN_FORCE
        )
        for opening, source_id in self.connection.execute(query):
            found.setdefault(opening, []).append(source_id)
        return found

    @cached_property
    def has_first_release(self) -> bool:
        """Whether version 0.1 stored anything, which knew some hands by other keys."""
        return bool(self.journal.bulk.find("SELECT 1 FROM sources WHERE reading = 1 LIMIT 1"))


class _File:
    """Puts one file in the journal, and compares it with what it may be a version of."""

    def __init__(
        self, run: ImportRun, document: Document, reader: Format, options: Options, read: Read
    ) -> None:
        self.run, self.change, self.remarks = run, run.change, run.remarks
        self.document, self.reader, self.options, self.read = document, reader, options, read
        self.last = read.previous[-1] if read.previous else None
        self.grown = self.last if read.grows and not read.replaces else None
        self.is_dealt = reader.kind in SIBLINGS
        # The records before this line were not read, as the last version has them.
        self.from_line = 0
        self._before = run.remarks.checkpoint()
        self._faults = run.remarks.faults
        # The stored files whose first deal or match has turned up in this one.
        self._alike: set[int] = set()

    def store(self) -> None:
        records = self._records()
        if (first := next(records, None)) is None and not self.from_line:
            if self.remarks.faults == self._faults and self.is_dealt:
                raise UnknownFormat("there are no deals in this file")
            self.run.read_any = True
            return
        source = self._source(first)
        self.change.add_source(source)
        try:
            self._add(source, chain([first] if first else [], records))
        except Unreadable as error:
            # Part of the file is stored by now, so it cannot be passed over.
            self.remarks.refuse(source.name, error.line, str(error))
            return
        if not (
            self._compare_with_last(source) if self.grown else self._compare_with_others(source)
        ):
            return
        self._keep(source)

    def _records(self) -> Iterator[Any]:
        document, options, last = self.document, self.options, self.grown
        if (
            last
            and last.length
            and self._reads_alike(last)
            and document.starts_with(last.digest, last.length)
        ):
            options = replace(options, skip=last.length)
        items: Iterable[Item] = self.reader.read(document, options)
        share = _READING_SHARE if self.is_dealt else 1
        for item in self.run.downloads.dated(items) if self.reader is LEDGER else items:
            if isinstance(item, Bad | Note):
                self.remarks.add(document.name, item)
            elif isinstance(item, Skipped):
                self.from_line = item.before_line
            else:
                self.run._advance(share * document.position, document.size)
                yield item

    def _reads_alike(self, last: Source) -> bool:
        return (last.reader, last.given, last.bad_lines) == (self.reader, self.options, 0)

    def _source(self, first: Any) -> Source:
        source_id, last, document = self.change.new_source_id(), self.last, self.document
        event = self.run.joined or (last and last.event)
        if self.is_dealt and not self.options.tournament:
            own = _own_event(document, source_id if self.run.request.options.as_new else None)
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
            opening=next(growth.marks(first), None),
            room=_room(first) or (last.room if last else None),
            length=document.length,
            settled=int(self.run.request.settle),
        )

    def _add(self, source: Source, records: Iterable[Any]) -> None:
        watcher, earlier = GameWatcher(source), self._earlier_keys()
        if self.is_dealt:
            seats = with_defaults(self.options, self.reader.kind).players or ()
        elif source.event_key or self.options.date or self.options.season:
            records = _placed(records, self.options, source.event)
        for record in records:
            if source.opening and not self.last and self.run.openings:
                for opening in self.run.openings.keys() & growth.marks(record):
                    self._alike.update(self.run.openings[opening])
            try:
                if self.is_dealt:
                    self._add_deals(source, record, seats, earlier.get("", f"deals {source.id}"))
                else:
                    self.change.add(source, record, self._key(source, record, earlier))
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
        filings = self.change.journal.filings("source_id", self.change.journal.holders(self.last))
        if self.is_dealt and self.last.is_dealt:
            return {"": filings[-1].key} if filings else {}
        return {
            filing.key.partition(APART)[0]: filing.key for filing in filings if APART in filing.key
        }

    def _key(self, source: Source, record: Any, earlier: dict[str, str]) -> str | None:
        """Choose the key to file a record under, where that is not its own."""
        if earlier:
            return earlier.get(
                self.change.rebuild.kinds[BY_SHAPE[type(record)].name].key(record, source)
            )
        if isinstance(record, RecordedRound) and record.former_keys and self.run.has_first_release:
            return next(
                (each.key for each in self.change.journal.filings("key", record.former_keys)), None
            )
        return None

    def _add_deals(self, source: Source, page: Any, seats: Sequence[str], key: str) -> None:
        if not page.players:
            self.change.name(source, [(name, None, False) for name in seats])
        for part in self._between_two(source, page, seats) if isinstance(page, Duels) else [page]:
            self.change.add(source, part, key)

    def _between_two(self, source: Source, page: Duels, seats: Sequence[str]) -> Iterator[Duels]:
        """Leave out the duels whose two names are one player's, through a merge."""
        players, start = self.change.rebuild.players, 0
        said = page.players or tuple(seats) * len(page.lines)
        for at, line in enumerate(page.lines if players.renames.steps else ()):
            one, other = pair = said[2 * at : 2 * at + 2]
            if (
                len(
                    set(
                        map(names.fold, players.who(source, [(name, None, False) for name in pair]))
                    )
                )
                == 1
            ):
                self.remarks.add(source.name, Bad(line, f"{one} and {other} are one player"))
                yield from [part_of(page, start, at)] if at > start else []
                start = at + 1
        if start < len(page.lines):
            yield part_of(page, start, len(page.lines)) if start else page

    def _start_again(self, source: Source, read: Read | None) -> bool:
        """Take the file out of the journal, and read it anew if `read` says how."""
        self.change.discard(source)
        self.remarks.rewind(self._before)
        if read:
            self.run._read(self.document, read)
        return False

    def _compare_with_last(self, source: Source) -> bool:
        """Check that a file has only grown. Returns whether it is to be kept."""
        last = self.grown
        assert last
        self.change.write_batch()
        if self.is_dealt:
            found = growth.unkeyed_growth(self.change.rebuild, last, source)
        else:
            found = growth.keyed_growth(self.change.rebuild, last, source, self.from_line)
        if found.missing and self.run.request.options.as_new and self.reader.kind != "recorded":
            return self._start_again(source, Read())
        if found.missing:
            # A bad line is missing too, and has been named.
            if self.run.request.skip_bad or self.remarks.faults == self._faults:
                self.remarks.refuse(source.name, None, _not_only_grown(last, source, found))
            self.change.discard(source, only_records=True)
            return False
        if found.new or last.digest != source.digest:
            added = f"{found.new:,} new and {counted(found.as_before, 'record')} as before"
            self.remarks.add(source.name, Note(None, f"since import {last.change_id}: {added}"))
        if found.is_appended or self.from_line:
            growth.keep_only_the_new(self.change.rebuild, last, source, self.from_line)
        elif self.reader.kind in ("ladder", "night"):
            # Its rungs move, or its nights gain players. Other versions stand side by side.
            self.run._replace(self.read.previous, source)
            self.change.rebuild.counts["added"]["night"] -= 0 if self.is_dealt else found.as_before
        self.run._grown += (version.id for version in self.read.previous)
        return True

    def _compare_with_others(self, source: Source) -> bool:
        """See whether deals or undated matches are a stored file's, under another name."""
        if not self._alike or self.run.request.options.as_new:
            return True
        self.change.write_batch()
        others = map(self.change.journal.source, sorted(self._alike, reverse=True))
        for other in filter(self._may_be_version_of, others):
            found, enough = (
                growth.unkeyed_growth(self.change.rebuild, other, source),
                _TELLING[self.reader.kind],
            )
            is_in_order = growth.starts_alike(self.change.rebuild, other, source, enough)
            is_sure = is_in_order or (self.is_dealt and found.as_before >= enough)
            versions = self.change.journal.sources(IN_FORCE, sources.c.lineage == other.lineage)
            if not found.new and (is_sure or not found.missing):
                return self._keep_as_part_of(source, other)
            if is_sure and (not found.missing or self.run.request.replace):
                is_replacing = self.run.request.replace or not self.is_dealt
                return self._start_again(source, Read(versions, versions if is_replacing else ()))
            if (is_in_order and found.as_before > enough) or (
                not found.missing and found.as_before >= enough
            ):
                shared = counted(found.as_before, "deal" if self.is_dealt else "match")
                cause = f"this may be another version of {other.cited}: they have {shared} alike"
                self.remarks.doubt(source, None, cause, other, replace=is_sure)
                break
        return True

    def _may_be_version_of(self, other: Source) -> bool:
        seats = with_defaults(other.given, other.reader.kind).players or ()
        is_seated_alike = [*map(names.fold, self.options.players or seats)] == [
            *map(names.fold, seats)
        ]
        is_alike = other.reader.kind == self.reader.kind and other.replaced_by is None
        return is_alike and is_seated_alike and self.run.history.is_joined(other)

    def _keep_as_part_of(self, source: Source, other: Source) -> bool:
        """Let a file count for nothing beside one that holds it all."""
        journal = self.change.journal
        self.remarks.add(source.name, Note(None, f"skipped; all of it is in {other.cited}"))
        self.run.twins.append(other.id)
        self.run.used.update(self.reader.options)
        # Filed together, it comes to count if the other is undone.
        key = journal.filings("source_id", journal.holders(other))[0].key
        if not self.is_dealt:
            self.change.discard(source)
            return False
        journal.refile([filing.id for filing in journal.filings("source_id", [source.id])], key=key)
        return False

    def _keep(self, source: Source) -> None:
        run, old = self.run, self.read.replaces
        if old:
            is_reread = (
                not run.request.replace and old[-1].digest == source.digest and old[-1].reading == 1
            )
            text = (
                "already imported as {}, and read again for its players' ids"
                if is_reread
                else "replaces {}"
            )
            self.remarks.add(source.name, Note(None, text.format(old[-1].cited)))
        run._replace(old, source)
        if left_out := self.remarks.faults - self._faults:
            self.change.write_batch()
            self.change.journal.update_sources(sources.c.id == source.id, bad_lines=left_out)
        if source.opening:
            run.openings.setdefault(source.opening, []).append(source.id)
        run.changed = True
        run.formats.add(self.reader)
        if self.is_dealt:
            start, end = run._span
            run._span = start + _READING_SHARE * (end - start), end
            self.change.write_batch()
            rebuild = self.change.rebuild
            rebuild.rebuild_marked(rebuild.kinds[self.reader.name])


def _own_event(document: Document, source_id: int | None = None) -> Event:
    mark = "" if source_id is None else f":{source_id}"
    return Event(f"file:{document.path}:{document.digest[:16]}{mark}", document.stem)


def _room(record: Any) -> str | None:
    if isinstance(record, Night):
        return POKERNOW if any(result.account for result in record.results) else None
    return record.play.room if isinstance(record, RecordedRound) and record.play else None


def _fitting(options: Options, reader: Format) -> Options:
    if options.rules and options.rules not in (fitting := SIBLINGS[reader.kind]):
        raise Unreadable(
            f"a {reader.kind} is played under {' or '.join(fitting)}, not --rules {options.rules}"
        )
    return options


def _placed(records: Iterable[Any], given: Options, joined: Event | None) -> Iterator[Any]:
    """Put records in the tournament, date and season that the user gave."""
    for record in records:
        own, home = record.event, joined or record.event
        event = Event(home.key, home.name, own.date or given.date, given.season or own.season)
        # With no date, only its tournament tells one night from the next.
        if joined and isinstance(record, Night) and own.date is None:
            record = record._replace(key=f"{joined.key} {record.key}")
        yield record if event == own else record._replace(event=event)


def _not_only_grown(last: Source, new: Source, found: Growth) -> str:
    count = counted(found.missing, "record")
    if last.digest != new.digest:
        return history.changed(
            last, f"{count} changed or gone, the first at line {found.line} then"
        )
    return (
        f"import {last.change_id} read this file with an older tracker, which got {count} wrong,"
        f" the first at line {found.line}. Pass --replace to correct that"
    )
