"""One import: it carries out the plan for each file."""

import datetime as dt
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import Any

from sqlalchemy import Connection, select, update

from tracker import readers
from tracker.errors import Unreadable
from tracker.progress import Progress, unwatched
from tracker.readers import LEDGER, Format, UnknownFormat
from tracker.readers.options import Options
from tracker.readers.records import Bad, Event, Item, Night, Note
from tracker.readers.text import Document, NotText
from tracker.rules.deals import SIBLINGS
from tracker.store.database.paging import batches
from tracker.store.database.schema import imports, repeats, source_tournaments
from tracker.store.database.schema import sources as table
from tracker.store.imports import plan, sources, wording
from tracker.store.imports.conversions import Conversions
from tracker.store.imports.dealing import DealIntake
from tracker.store.imports.downloads import Downloads
from tracker.store.imports.games import in_their_games
from tracker.store.imports.history import History, opening_of
from tracker.store.imports.identities import by_account
from tracker.store.imports.intake import Counts, Intake
from tracker.store.imports.refitting import Refit
from tracker.store.imports.remarks import Remarks
from tracker.store.imports.request import Request
from tracker.store.imports.sources import Source, with_defaults
from tracker.store.records.change import Change
from tracker.store.records.kinds import BY_RECORD

REPEATS_NAMED = 3

# Options that every format takes.
_COMMON = ("tournament", "date", "season", "encoding")


class ImportRun:
    """Within the caller's transaction: `add` each document, then `finish`."""

    def __init__(
        self, connection: Connection, label: str, request: Request, progress: Progress = unwatched
    ) -> None:
        self.request = request
        self.connection = connection
        self.change = Change(connection, progress)
        self.bulk = self.change.bulk
        self.refit = Refit(self.change)
        self.id = self.bulk.new_id(imports)
        now = dt.datetime.now(dt.UTC).strftime("%Y-%m-%d %H:%M:%S")
        options = request.options.to_json()
        self.bulk.add(imports, id=self.id, time=now, file=label, options=options, bad_lines=0)
        self.bulk.flush()
        name = request.options.tournament
        self.joined = self.change.calendar.named(name) if name else None
        self.history = History(self.change, request, self.joined)
        self.downloads = Downloads(self.refit, request)
        self.conversions = Conversions(self.change)
        self.remarks = Remarks(request.skip_bad)
        self.counts = Counts()
        # The formats that it stored, and the options that those take.
        self.formats: set[Format] = set()
        self.used: set[str] = set(_COMMON)
        # The sources whose content came again, and those of them that came from the same path.
        self.twins: list[int] = []
        self._repeated: set[int] = set()
        self._tournament_ids: set[int] = set()
        # The sources of earlier commands that this command's records take the place of.
        self.superseded: list[Source] = []
        self.changed = self.read_any = self.replaced_any = False

    def add(self, document: Document) -> None:
        try:
            past = self.downloads.past(document, self.history.of(document))
            match plan.for_file(past, self.request):
                case plan.Read() as read:
                    self._read(document, read)
                case plan.Skip() as skip:
                    self._skip(document, skip)
                case plan.Refuse("other options", twin):
                    self._refuse(document, wording.other_options(twin, past.differing))
                case plan.Refuse(_, twin):
                    how = f"it is back to what it was at import {twin.import_id}"
                    self._refuse(document, wording.changed(past.versions[-1], how))
        except (NotText, UnknownFormat) as error:
            if document.among_others:
                self.remarks.note(document.name, None, f"passed over: {error}")
            else:
                self.remarks.fault(document.name, error.line, str(error))
        except Unreadable as error:
            self.remarks.fault(document.name, error.line, str(error))

    def add_records(self, command: str, name: str, records: Iterable[Any]) -> None:
        """Store what a command made, as if a file had told of it."""
        source_id = self.bulk.new_id(table)
        source = Source(
            id=source_id,
            import_id=self.id,
            name=name,
            path=None,
            digest=uuid.uuid4().hex,
            format=command,
            options=self.request.options.to_json(),
            lineage=self.superseded[0].lineage if self.superseded else source_id,
        )
        self._store(source, records, None, None, self.superseded)

    def finish(self) -> None:
        """Refuse the import, or complete it. If it has not `changed` anything, roll it back."""
        self.remarks.raise_if_refused(anything_left=bool(self.formats or self.twins))
        if not self.changed:
            return
        marked = update(imports).where(imports.c.id == self.id)
        self.connection.execute(marked.values(bad_lines=self.remarks.faults))
        for _, run in groupby(enumerate(sorted(self._repeated)), lambda each: each[1] - each[0]):
            ids = [source_id for _, source_id in run]
            self.bulk.add(repeats, import_id=self.id, first_source=ids[0], last_source=ids[-1])
        self.refit.finish()
        self.change.finish()

    def tournament_ids(self) -> set[int]:
        """The tournaments of all its files, whether new or imported before."""
        self.bulk.flush()
        found = set(self._tournament_ids)
        named = select(source_tournaments.c.tournament_id)
        for ids in batches(self.twins):
            found.update(
                self.connection.scalars(named.where(source_tournaments.c.source_id.in_(ids)))
            )
        return found

    def _refuse(self, document: Document, cause: str) -> None:
        self.remarks.refusal(document.name, None, cause)

    def _skip(self, document: Document, skip: plan.Skip) -> None:
        """Note the same content. Should its first import be undone, this one holds it."""
        twin = skip.twin
        self.twins.append(twin.id)
        if len(self.twins) <= REPEATS_NAMED or twin.bad_lines:
            self.remarks.note(
                document.name, None, wording.skipped(twin, self.request.options.timezone)
            )
        self.used.update(twin.reader.options, ["shared_cards"])
        if document.path == twin.path and not skip.replaces:
            self._repeated.add(twin.id)
            return
        copy_id = self.bulk.new_id(table)
        event = self.joined or (_own_event(document) if twin.is_dealt else None)
        copy = twin._replace(id=copy_id, import_id=self.id, name=document.name, path=document.path)
        copy = copy._replace(lineage=copy_id, copy_of=twin.id)
        copy = copy._replace(event_key=event and event.key, event_name=event and event.name)
        sources.add(self.bulk, copy)
        self._replace(skip.replaces, copy_id)

    def _replace(self, old: Sequence[Source], successor: int) -> None:
        if old:
            self.changed = self.replaced_any = True
            self.refit.replace(old, successor, self.id)

    def _read(self, document: Document, read: plan.Read) -> None:
        last = read.previous[-1] if read.previous else None
        options = self.request.options
        if last and read.inherits:
            options = options.over(replace(last.given, rules=last.rules))
        reader = self.request.format or readers.detect(document, options)
        if not last and reader.kind in SIBLINGS and self._is_known_elsewhere(document, reader):
            return None
        if reader is LEDGER and (download := self.downloads.read(document, read)) != read:
            return self._read(document, download)
        if last and last.reader.kind != reader.kind:
            if not read.replaces:
                return self._refuse(document, wording.changed(last, f"it held {last.format} then"))
            options = self.request.options
        taken = (*_COMMON, *reader.options, *(["shared_cards"] if reader.kind == "duel" else []))
        self.used.update(taken)
        options = options.only(taken)
        grown = last if read.grows and not read.replaces else None
        if grown and grown.is_dealt and (differing := self.history.differences(grown, options)):
            return self._refuse(document, wording.other_options(grown, differing))
        faults = self.remarks.faults
        items = reader.read(document, _fitting(options, reader))
        records = self._records(
            document, self.downloads.dated(items) if reader is LEDGER else items
        )
        if (first := next(records, None)) is None:
            if self.remarks.faults == faults and reader.kind in SIBLINGS:
                raise UnknownFormat("there are no deals in this file")
            self.read_any = True
            return None
        source_id, is_dealt = self.bulk.new_id(table), reader.kind in SIBLINGS
        event = self.joined or (last and last.event) or (_own_event(document) if is_dealt else None)
        source = Source(
            id=source_id,
            import_id=self.id,
            name=document.name,
            path=document.path,
            digest=document.digest,
            format=reader.name,
            options=options.to_json(),
            lineage=last.lineage if last and read.grows else source_id,
            rules=with_defaults(options, reader.kind).rules,
            event_key=event.key if event else None,
            event_name=event.name if event else None,
            opening=opening_of(first) if is_dealt else None,
            room=None if is_dealt else BY_RECORD[type(first)].room(first),
        )
        if read.replaces:
            text = wording.replaces(read.replaces[-1], source, asked=self.request.replace)
            self.remarks.note(document.name, None, text)
        replaces = read.previous if grown and plan.supersedes(reader.kind) else read.replaces
        self._store(source, chain([first], records), last, grown, replaces)
        if left_out := self.remarks.faults - faults:
            self.bulk.flush()
            marked = update(table).where(table.c.id == source.id).values(bad_lines=left_out)
            self.connection.execute(marked)
        return None

    def _is_known_elsewhere(self, document: Document, reader: Format) -> bool:
        """Take a file of deals as a version of one from another path, if it plainly is."""
        if not (alike := self.history.alike(document, reader)):
            return False
        match plan.for_deals(alike, self.request):
            case plan.Skip(twin):
                self.twins.append(twin.id)
                self.remarks.note(document.name, None, f"skipped; an older version of {twin.cited}")
            case plan.Read() as read:
                self._read(document, read)
            case None:
                self.remarks.note(document.name, None, wording.counts_twice(alike.source))
                return False
        return True

    def _store(
        self,
        source: Source,
        records: Iterable[Any],
        last: Source | None,
        grown: Source | None,
        replaces: Sequence[Source] = (),
    ) -> None:
        faults, claimants = self.remarks.faults, self.refit.claimants
        claimant = claimants.new(source, claimants[last.id].player_ids if last else {})
        self._replace(replaces, source.id)
        intake: DealIntake | Intake
        if source.is_dealt:
            intake = DealIntake(claimant, grown, self.counts, settle=self.request.settle)
        else:
            intake = Intake(self.refit, claimant, grown, self.counts)
            given = source.given
            if source.event_key or given.date or given.season:
                records = _placed(records, given, source.event)
            placed = in_their_games(claimant, records)
            tell = partial(self.remarks.add, source.name)
            records = by_account(claimant, self.conversions.keyed(source, placed, tell), tell)
        try:
            for item in intake.take(records):
                self.remarks.add(source.name, item)
        except Unreadable as error:
            # Part of the file is stored by now, so it cannot be passed over.
            return self.remarks.refusal(source.name, error.line, str(error))
        growth = intake.growth
        # A bad line is missing too, and has been named.
        if grown and growth.missing and (self.request.skip_bad or self.remarks.faults == faults):
            self.remarks.refusal(source.name, None, wording.not_only_grown(grown, source, growth))
        elif grown and (growth.new or grown.digest != source.digest):
            self.remarks.note(source.name, None, wording.grown(grown, growth))
        self.changed = True
        self.formats.add(source.reader)
        self._tournament_ids.update(claimant.links)
        return None

    def _records(self, document: Document, items: Iterable[Item]) -> Iterator[Any]:
        for item in items:
            if isinstance(item, Bad | Note):
                self.remarks.add(document.name, item)
            else:
                self.change.progress(document.position, document.size)
                yield item


def _own_event(document: Document) -> Event:
    return Event(f"file:{document.path}:{document.digest[:16]}", document.stem)


def _fitting(options: Options, reader: Format) -> Options:
    if options.rules and options.rules not in (fitting := SIBLINGS[reader.kind]):
        raise Unreadable(
            f"a {reader.kind} is played under {' or '.join(fitting)}, not --rules {options.rules}"
        )
    return options


def _placed(records: Iterable[Any], given: Options, joined: Event | None) -> Iterator[Any]:
    """Records in the tournament, date and season that the user gave."""
    for record in records:
        if (own := record.event) is None:
            yield record
            continue
        home = joined or own
        event = Event(home.key, home.name, own.date or given.date, given.season or own.season)
        # With no date, only its tournament tells one night from the next.
        if joined and isinstance(record, Night) and own.date is None:
            record = record._replace(key=f"{joined.key} {record.key}")
        yield record if event == own else record._replace(event=event)
