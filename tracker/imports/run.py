"""One import: it decides what to do with each file, and puts the files' records in the journal."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from sqlalchemy import Connection, select

from tracker import readers
from tracker.errors import Unreadable
from tracker.imports import history
from tracker.imports.history import History, Read, Refuse, Skip
from tracker.imports.ledgers import Downloads
from tracker.imports.one_file import Empty, FileImport, Held, Stored, own_event
from tracker.imports.pokernow_unit import UnknownWorth, with_seasons_unit
from tracker.imports.remarks import Remarks
from tracker.imports.request import Request
from tracker.imports.swiss_stages import BegunStages
from tracker.messages import Flag, Message, Topic
from tracker.progress import Progress, unwatched
from tracker.readers import LEDGER, Format, UnknownFormat, hidden
from tracker.readers.files import File, opened
from tracker.readers.options import Options
from tracker.readers.prefetch import prefetched
from tracker.readers.records import Item, Note
from tracker.readers.text import Document, NotText
from tracker.readers.workers import Workers
from tracker.rules.deals import SIBLINGS
from tracker.store import lookup
from tracker.store.change import Change
from tracker.store.journal import Source
from tracker.store.kinds.typed import SavedSetting, new_key
from tracker.store.paging import batches
from tracker.store.schema import repeats, source_tournaments

REPEATS_NAMED = 3

# Options that every format takes.
_COMMON = ("tournament", "date", "season", "encoding")
# Reading a file of deals is about this much of the time that it takes to import it.
_READING_SHARE = 0.3


class ImportRun:
    """Imports the files that are given to `add_all`, within the caller's transaction."""

    def __init__(
        self, connection: Connection, label: str, request: Request, progress: Progress = unwatched
    ) -> None:
        self.request, self.connection = request, connection
        self.remarks, self._meter = Remarks(request), _Meter(progress)
        self._continued = request.watched.change_id if request.watched else None
        options, advance = request.options.to_json(), self._meter.advance
        self.change = Change(connection, label, options, advance, self.remarks, self._continued)
        self.journal = self.change.journal
        name = request.options.tournament
        self.joined = self.change.tournaments.named(name) if name else None
        self.history = History(self.change, request, self.joined)
        self._stages = BegunStages(self.change)
        self.downloads = Downloads(self.change, request)
        # The formats that it stored, and the options that those take.
        self.formats: set[Format] = set()
        self.used: set[str] = {*_COMMON, "as_new"}
        # The sources whose content came again, and those of them that came from the same path.
        self.twins: list[int] = []
        self._repeated: set[int] = set()
        # The earlier versions of the files that have grown.
        self._grown: list[int] = []
        # Ledgers that come last, as their game's log may tell whether they are in cents.
        self._waiting: list[Document] = []
        self.changed = self.read_any = self.replaced_any = False
        self._options_of_new_file = cache(self._first_options)

    def add_all(self, files: Iterable[File]) -> None:
        """Add the documents of these files, and then refuse the import or complete it."""
        documents = map(self._as_before, opened(files, self.request.options.encoding))
        options = self.request.options.over(self.history.defaults)
        with Workers() as workers:
            for document in prefetched(documents, options, self.history.are_new, workers):
                self._add(document)
            for document in self._waiting:
                self.change.write_batch()
                self.change.rebuild.run()
                self._add(document, may_wait=False)
            self._finish()

    def _as_before(self, document: Document) -> Document:
        """Give a document the path and the code page under which it was imported before."""
        document.path = self.history.paths.of(document)
        earlier = self.history.encodings.get(document.path)
        document.code_page = document.code_page or earlier or self.history.defaults.encoding
        return document

    def _add(self, document: Document, *, may_wait: bool = True) -> None:
        self._meter.begin(document)
        try:
            past = self.downloads.past(document, self.history.of(document))
            if document.is_hidden and hidden.answer("hidden", self.request.options) == "skip":
                raise NotText(history.hidden_tab(past))
            match self.history.plan(past):
                case Read() as read:
                    self._read(document, read)
                case Skip() as skip:
                    self._skip(document, skip)
                case Refuse(cause):
                    self.remarks.refuse(document.name, None, cause)
        except UnknownWorth as error:
            if may_wait and document.in_memory:
                self._waiting.append(document)
            else:
                self.remarks.refuse(document.name, None, str(error))
        except (NotText, UnknownFormat) as error:
            if document.among_others:
                self.remarks.add(
                    document.name,
                    Note.of(Topic.FILE_PASSED_OVER, None, "passed over: ", str(error)),
                )
            else:
                self.remarks.leave_out(document.name, error.line, str(error))
        except Unreadable as error:
            self.remarks.leave_file_out(document.name, error.line, str(error))

    def _finish(self) -> None:
        """Refuse the import, or complete it. If it has not `changed` anything, roll it back."""
        self._meter.leave_behind(1)
        self.change.write_batch()
        # Conflicts between files come back together with their bad lines.
        self.change.rebuild.run()
        self.remarks.raise_if_refused(
            anything_left=bool(self.formats or self.twins or self.request.watched)
        )
        if not self.changed:
            return
        self._save_me()
        rows = [(self.change.id, *run) for run in _runs(() if self._continued else self._repeated)]
        self.journal.bulk.insert_rows(repeats, repeats.c.keys(), rows)
        self._stages.keep()
        self.change.finish(self.remarks.faults)
        # --as-new settles the doubts if there are any, and else sets apart every repeat.
        if self.request.options.as_new and not self.remarks.has_doubted:
            self.remarks.repeats.clear()
            self.change.count_as_new()
        self.remarks.raise_if_refused(anything_left=True)

    def _save_me(self) -> None:
        """Save the first name that is given for me, if it is some player's."""
        name = self.request.options.me
        is_first = not self.history.defaults.me and "me" in self.used
        if name and is_first and lookup.find_player(self.connection, name):
            self.change.add_typed("settings", [SavedSetting(1, new_key(), None, "me", name)])

    @property
    def has_revised(self) -> bool:
        """Whether it replaced or filled in anything that was stored."""
        return self.replaced_any or any(self.change.rebuild.counts["filled"].values())

    def tournament_ids(self) -> set[int]:
        """Find the tournaments of all its files, whether new or imported before."""
        links = source_tournaments.c
        linked = select(links.tournament_id).distinct()
        is_own = links.source_id >= self.change.rebuild.first_new_source
        found = set(self.connection.scalars(linked.where(is_own)))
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
                document.name,
                Note.of(
                    Topic.ALREADY_IMPORTED,
                    None,
                    history.skipped(twin, self.request.options.timezone),
                ),
            )
        self.used.update(twin.reader.options, ["shared_cards"])
        if document.path == twin.path and not skip.replaces:
            self._repeated.add(twin.id)
            return
        if self.request.watched and twin.reader.kind == "recorded":
            self.request.watched.note_same_content(document.path, twin.path)
        copy = self._copy(twin, document)
        self.change.add_source(copy)
        if skip.replaces:
            self.changed = self.replaced_any = True
            self.change.replace(skip.replaces, copy)

    def _copy(self, twin: Source, document: Document) -> Source:
        """Make the source of a file that has a stored one's content."""
        copy_id = self.change.new_source_id()
        event = self.joined or (own_event(document) if twin.is_dealt else None)
        return twin._replace(
            id=copy_id,
            change_id=self.change.id,
            name=document.name,
            path=document.path,
            lineage=copy_id,
            copy_of=twin.id,
            grown_from=None,
            edited=0,
            settled=int(twin.settled),
            rules=self.history.rules(twin),
            event_key=event.key if event else None,
            event_name=event.name if event else None,
        )

    def _read(self, document: Document, read: Read) -> None:
        """Work out a file's format and options, and store it."""
        if self.request.watched:
            self.request.watched.drop_held(document.name)
        last = read.previous[-1] if read.previous else None
        options = self.request.options
        if last and read.inherits:
            options = options.over(replace(last.given, rules=self.history.rules(last)))
        reader = self.request.format or readers.detect(document, options)
        if document.is_hidden and not hidden.answer("hidden", options):
            hidden.ask_about_tab(reader.read(document, options))
        if reader is LEDGER and (download := self.downloads.read(document, read)) != read:
            self._read(document, download)
            return
        options = self._final_options(document, reader, options, last)
        if cause := self.history.obstacle(read, reader, options):
            self.remarks.refuse(document.name, None, cause)
            return
        _check_rules(options, reader)
        # A list that only grows corrects nothing, but more deals or hands may turn their match.
        self._stages.note(read.replaces or (() if reader.kind == "match" else read.previous))
        self._store(FileImport(self.history, self.remarks, document, reader, options, read))

    def _final_options(
        self, document: Document, reader: Format, inherited: Options, last: Source | None
    ) -> Options:
        """Settle on a file's options. One that has only grown takes no setting saved since."""
        if last is None:
            options = self._options_of_new_file(reader, document.code_page)
        else:
            options = inherited if last.reader.kind == reader.kind else self.request.options
            if not self.request.replace:
                return self._taken(options, reader, last)
            options = self._taken(self._with_settings(options, document.code_page), reader, last)
        return with_seasons_unit(self.connection, document, reader, options)

    def _first_options(self, reader: Format, code_page: str | None) -> Options:
        options = self._with_settings(self.request.options, code_page)
        return self._taken(options, reader, None)

    def _with_settings(self, options: Options, code_page: str | None) -> Options:
        """Fill in what the database has saved, where the options are silent."""
        return options.over(replace(self.history.defaults, encoding=code_page))

    def _taken(self, options: Options, reader: Format, last: Source | None) -> Options:
        """Drop the options that do not apply to a file's format."""
        taken = {*_COMMON, *reader.options}
        if reader.kind == "duel":
            taken.add("shared_cards")
        if last and last.given.as_new:
            taken.add("as_new")
        self.used |= taken
        return options.only(taken)

    def _store(self, file: FileImport) -> None:
        items = self.downloads.dated(file.items()) if file.reader is LEDGER else file.items()
        share = _READING_SHARE if file.is_dealt else 1
        match file.store(self._meter.following(items, file.document, share)):
            case Stored():
                self._note_stored(file)
            case Held(other):
                self.twins.append(other.id)
            case Empty():
                self.read_any = True
            case Read() as again:
                self._read(file.document, again)

    def _note_stored(self, file: FileImport) -> None:
        self.changed = True
        self.replaced_any |= bool(file.read.replaces)
        self.formats.add(file.reader)
        if file.read.grown_from:
            self._grown += (version.id for version in file.read.previous)
        if file.is_dealt:
            # Its rows take most of a file's time, so they are written within its turn.
            self._meter.leave_behind(_READING_SHARE)
            self.change.write_batch()
            self.change.rebuild.rebuild_marked(self.change.rebuild.kinds[file.reader.name])


class _Meter:
    """Tells how many bytes of all the files are done, from how far the work on one has come."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = self._start = self._end = 0.0

    def begin(self, document: Document) -> None:
        self._start = document.bytes_before
        self._end = document.bytes_before + document.file_size
        self.advance(0, 1)

    def advance(self, done: float, total: float) -> None:
        share = min(done / (total or 1), 1)
        self._done = max(self._done, self._start + (self._end - self._start) * share)
        self._progress(self._done, 0)

    def leave_behind(self, share: float) -> None:
        """Let further work be measured against the rest of the file."""
        self._start += share * (self._end - self._start)

    def following(self, items: Iterable[Item], document: Document, share: float) -> Iterator[Item]:
        """Advance as a document is read, which is that share of the work on it."""
        for item in items:
            self.advance(share * document.position, document.size)
            yield item


def _runs(ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yield the first and the last of each run of ids that follow one another."""
    for _, pairs in groupby(enumerate(sorted(ids)), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield run[0], run[-1]


def _check_rules(options: Options, reader: Format) -> None:
    if options.rules and options.rules not in (fitting := SIBLINGS[reader.kind]):
        raise Unreadable(
            Message(
                f"a {reader.kind} is played under {' or '.join(fitting)}, not ",
                Flag("rules", options.rules),
            )
        )
