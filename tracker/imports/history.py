"""What was imported before, from the same path or with the same content, and what to do now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import func, select

from tracker import names
from tracker.imports import growth
from tracker.imports.request import Request
from tracker.imports.uploaded import KnownPaths
from tracker.messages import Command, Flag, Message, joined
from tracker.names import counted
from tracker.readers import LEDGER, Format, hidden
from tracker.readers.files import split_tab
from tracker.readers.options import Options
from tracker.readers.records import Event
from tracker.readers.text import Document
from tracker.store.change import Change
from tracker.store.journal import IN_FORCE, Source
from tracker.store.kinds.deals import Settlings, with_defaults
from tracker.store.schema import changes, nights, plays, records, source_tournaments, sources
from tracker.store.settings import saved_settings

_RELATED = (
    "sources WHERE copy_of IS NULL AND replaced_by IS NULL AND lineage IN ("
    "SELECT lineage FROM sources WHERE path = ?"
    " UNION ALL SELECT lineage FROM sources WHERE digest = ?)"
)


class Past(NamedTuple):
    """What the journal knows of a file. Only sources that are in force count."""

    # What was imported from its path, oldest first.
    versions: Sequence[Source]
    # A source with the same content, all the versions of that, and the flags that differ now.
    twin: Source | None = None
    twin_versions: Sequence[Source] = ()
    differing: Sequence[str] = ()


_NO_PAST = Past(())


class Read(NamedTuple):
    """Read the file, as the next version of the `previous` ones if there are any."""

    previous: Sequence[Source] = ()
    replaces: Sequence[Source] = ()
    # Whether the last version's options hold where none are given now.
    inherits: bool = True
    # Whether it must hold all that the last version did. A ledger's next download need not.
    grows: bool = True

    @property
    def grown_from(self) -> Source | None:
        """The version whose records must all be in the file still."""
        return self.previous[-1] if self.previous and self.grows and not self.replaces else None


class Skip(NamedTuple):
    """Skip the file, whose content is there already."""

    twin: Source
    replaces: Sequence[Source] = ()


class Refuse(NamedTuple):
    cause: str


class History:
    """Looks back on behalf of one import, which `--tournament` may have `joined` to an event."""

    def __init__(self, change: Change, request: Request, joined: Event | None) -> None:
        self.change, self.journal = change, change.journal
        self.request, self.joined = request, joined
        self.paths = KnownPaths(change.rebuild)
        saved = saved_settings(change.connection)
        # What the settings say, for a file that is new or is being replaced.
        self.defaults = Options(timezone=saved.timezone, encoding=saved.encoding, me=saved.me)
        # The paths and digests of files to come that no source has.
        self._unseen: set[str | None] = set()
        # The earlier path of each file that a watch saw move.
        self._moved = request.watched.moved if request.watched else {}

    @cached_property
    def encodings(self) -> dict[str | None, str | None]:
        """The `--encoding` that each path was last imported with."""
        found = self.journal.sources(IN_FORCE, sources.c.options.contains('"encoding"'))
        return {source.path: source.given.encoding for source in found if source.path}

    @cached_property
    def has_first_release(self) -> bool:
        """Whether version 0.1 stored anything, which knew some hands by other keys."""
        return bool(self.journal.bulk.find("SELECT 1 FROM sources WHERE reading = 1 LIMIT 1"))

    @cached_property
    def _landmarks(self) -> dict[str, list[int]]:
        """By each of its landmarks, every source in force that has any."""
        found: dict[str, list[int]] = defaultdict(list)
        query = select(sources.c.opening, sources.c.id).where(sources.c.opening.is_not(None))
        for opening, source_id in self.change.connection.execute(query.where(IN_FORCE)):
            for mark in opening.split("\n"):
                found[mark].append(source_id)
        return found

    def add_landmarks(self, opening: str | None, source_id: int) -> None:
        for mark in opening.split("\n") if opening else ():
            self._landmarks[mark].append(source_id)

    def with_landmark_in(self, record: Any) -> set[int]:
        """Find the sources that have one of this record's deals or matches for a landmark."""
        met = self._landmarks.keys() & growth.marks(record) if self._landmarks else ()
        return {source_id for mark in met for source_id in self._landmarks[mark]}

    def are_new(self, documents: Sequence[Document]) -> list[bool]:
        """Tell which of the files to come will be read whole, which spares `of` a query each."""
        for column in ("path", "digest"):
            values = {getattr(each, column) for each in documents} - {None}
            sql = f"SELECT {column} FROM sources WHERE {column} IN ({{}})"
            stored = {row[0] for row in self.journal.bulk.find_among(sql, values)}
            self._unseen |= values - stored - self.change.waiting
        return [self.request.replace or self._is_unseen(each) for each in documents]

    def _is_unseen(self, document: Document) -> bool:
        path, unseen = document.path, self._unseen
        is_new_path = path is None or (path in unseen and path not in self._moved)
        return is_new_path and document.digest in unseen

    def of(self, document: Document) -> Past:
        marks, is_unseen = {document.path, document.digest}, self._is_unseen(document)
        self._unseen -= marks
        if not marks.isdisjoint(self.change.waiting):
            self.change.write_batch()
        past = _NO_PAST if is_unseen else self._at(document.path, document)
        if document.path in self._moved and not past.versions:
            return self._at(self._moved[document.path], document)
        return past

    def _at(self, path: str | None, document: Document) -> Past:
        related = self.journal.find_sources(_RELATED, path or "", document.digest)
        versions = self._versions(path, related)
        if not (twin := self._twin(document, related, versions)):
            return Past(versions)
        differing, options = self.differences(twin), self.request.options
        if "columns" in differing and hidden.is_read_alike(document, twin.given, options):
            differing.remove("columns")
        return Past(versions, twin, _versions_of(twin, related), differing)

    def _versions(self, path: str | None, related: Sequence[Source]) -> list[Source]:
        """List what was imported from a file's path: under --tournament, only into that one."""
        here = [s for s in related if s.path and s.path == path and self.is_joined(s)]
        versions = _versions_of(here[-1], related) if here else []
        # A file that has moved on leaves its old path free for another.
        return versions if versions and versions[-1].path == path else []

    def _twin(
        self, document: Document, related: Sequence[Source], versions: Sequence[Source]
    ) -> Source | None:
        """Pick the source with a file's content that this import is most like."""
        same = [each for each in related if each.digest == document.digest]
        same = [each for each in same if not self._is_another_night(document, each)]
        # Deals may come again for another tournament, or with --replace move there.
        twins = [each for each in same if not each.is_dealt or self.is_joined(each)]
        if not twins and not versions and self.request.replace:
            twins = [each for each in same if each.path == document.path][:1]
        if len(twins) > 1:
            twins.sort(key=lambda s: (bool(self.differences(s)), s not in versions, -s.id))
        return twins[0] if twins else None

    def _is_another_night(self, document: Document, source: Source) -> bool:
        """Tell whether a sheet has a stored one's content only because two nights ended alike."""
        if source.format != "sheet" or not source.path or source.path == document.path:
            return False
        from tracker.readers.sheets import tabs

        file, tab = split_tab(source.path)
        if document.tabs and file == split_tab(document.path or "")[0]:
            is_renamed = all(each.worksheet != tab for each in document.tabs)
        else:
            is_renamed = source.change_id != self.change.id and _is_gone(file)
        name = tabs.night_name(Document(file, BytesIO, worksheet=tab))
        return not is_renamed and tabs.is_another_night(document, name, source.given.columns)

    def plan(self, past: Past) -> Read | Skip | Refuse:
        versions, twin = past.versions, past.twin
        if twin is None:
            return Read(versions, versions if self.request.replace else ())
        if self.request.options.as_new and not (twin in versions and self._typed(twin).as_new):
            return (
                Read(versions, versions)
                if twin in versions and self._is_taken_for_another(twin)
                else Read()
            )
        return (
            self._plan_replacing(past, twin)
            if self.request.replace
            else self._plan_again(past, twin)
        )

    def _plan_replacing(self, past: Past, twin: Source) -> Read | Skip:
        versions, reads_better = past.versions, twin.is_older_than_journal and not twin.is_dealt
        if twin in versions[:-1] or twin.bad_lines or past.differing or reads_better:
            replaces = sorted({*versions, *past.twin_versions})
            return Read(
                versions or past.twin_versions, replaces, reads_better and not past.differing
            )
        return Skip(twin, () if twin in versions else versions)

    def _plan_again(self, past: Past, twin: Source) -> Read | Skip | Refuse:
        versions = past.versions
        if twin in versions[:-1] and twin.digest != versions[-1].digest:
            if self.request.watched and twin.reader.partial:
                return Skip(twin)
            return Refuse(
                changed(versions[-1], f"it is back to what it was at import {twin.change_id}")
            )
        if past.differing:
            return Refuse(other_options(twin, past.differing))
        if twin.bad_lines and self.request.options.shared_cards > twin.given.shared_cards:
            return Read(past.twin_versions)
        # Version 0.1 stored hands without their actions, and ledgers without their players' ids.
        if twin.reading == 1 and twin.reader.kind == "recorded":
            return Read(versions)
        if twin.reading == 1 and twin.reader is LEDGER and not twin.bad_lines:
            return Read(past.twin_versions, past.twin_versions)
        return Skip(twin)

    def obstacle(self, read: Read, reader: Format, options: Options) -> str | None:
        """Say why a file of this format and these options cannot follow its last version."""
        if read.previous and not read.replaces and read.previous[-1].reader.kind != reader.kind:
            return changed(read.previous[-1], f"it held {read.previous[-1].format} then")
        last = read.grown_from
        if last and last.is_dealt and (differing := self.differences(last, options)):
            return other_options(last, differing)
        return None

    def _is_taken_for_another(self, source: Source) -> bool:
        """Tell whether some of what a file says counts under another source."""
        count = self.change.connection.scalar
        said = select(func.count()).where(
            records.c.source_id == source.id, records.c.kind == "night"
        )
        shown = select(func.count()).where(nights.c.source_id == source.id)
        covered = select(plays.c.round_id).join(nights, nights.c.id == plays.c.ledger_id)
        covered = covered.where(nights.c.source_id == source.id)
        links = source_tournaments.c
        own = select(links.tournament_id).filter_by(source_id=source.id).correlate(None)
        others = select(links.source_id).where(
            links.tournament_id.in_(own), links.source_id < source.lineage
        )
        return (
            source.reader.kind == "recorded"
            or count(said) != count(shown)
            or bool(count(covered.limit(1)))
            or bool(count(others.limit(1)))
        )

    def _typed(self, source: Source) -> Options:
        """Return the options that were typed for a source's import."""
        query = select(changes.c.options).filter_by(id=source.change_id)
        return Options.from_json(self.change.connection.execute(query).scalar_one())

    def rules(self, source: Source) -> str | None:
        """Return the rules that a file's deals stand under, which `settle` may have changed."""
        return self.change.rebuild.kind(Settlings).terms(source)[0] if source.rules else None

    def differences(self, source: Source, options: Options | None = None) -> list[str]:
        """Name the options in which this import differs from the one that stored `source`."""
        options, rules = options or self.request.options, self.rules(source)
        differing = _differing(source, rules, options, source.given)
        # A grown file keeps its earlier options, so the same command must still be the same.
        if differing and not _differing(source, rules, options, self._typed(source)):
            differing = []
        # What is stored keeps its date, wherever it is imported again.
        differing = [each for each in differing if self.request.replace or each != "timezone"]
        # A name need not be given twice.
        differing = [each for each in differing if options.me or each != "me"]
        if not self.is_joined(source):
            differing.append("tournament")
        if self.request.format not in (None, source.reader):
            differing.append("format")
        return differing

    def is_joined(self, source: Source) -> bool:
        """Tell whether all that a source holds is in the tournament that is named, if one is."""
        if self.joined is None or self.joined.key == source.event_key:
            return True
        links = source_tournaments.c
        query = select(links.tournament_id).where(links.source_id.in_(self.journal.holders(source)))
        return set(self.change.connection.scalars(query)) == {
            self.change.tournaments.find(self.joined.key)
        }


def _is_gone(path: str) -> bool:
    """Tell whether a file is no longer on the disk. An upload never was."""
    return Path(path).is_absolute() and not Path(path).exists()


def _versions_of(source: Source, among: Sequence[Source]) -> list[Source]:
    return [each for each in among if each.lineage == source.lineage]


def _differing(source: Source, rules: str | None, now: Options, then: Options) -> list[str]:
    if not (now.given or then.given or rules):
        return []
    if now.rules or rules == with_defaults(now, source.reader.kind).rules:
        then = replace(then, rules=rules)
    now, then = (with_defaults(each, source.reader.kind) for each in (now, then))
    return [
        name
        for name in (*source.reader.options, "date", "season")
        if _comparable(getattr(now, name)) != _comparable(getattr(then, name))
    ]


def _comparable(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_comparable, value))
    return names.fold(value) if isinstance(value, str) else value


def skipped(twin: Source, timezone: str | None) -> str:
    left = f" ({counted(twin.bad_lines, 'bad line')} left out)" if twin.bad_lines else ""
    if "timezone" in twin.reader.options and timezone not in (None, twin.given.timezone):
        left += Message("; to date it by this ", Flag("timezone"), ", pass ", Flag("replace"))
    return f"skipped; already imported as {twin.cited}" + left


def hidden_tab(past: Past) -> str:
    if not past.versions:
        return "this tab is hidden"
    return f"this tab is hidden, but what import {past.versions[-1].change_id} took from it stays"


def other_options(old: Source, differing: Sequence[str]) -> str:
    cause = Message(
        f"imported before as {old.cited} with ",
        joined(" ", old.given.as_flags()) or "no options",
        ", and now with other ",
        joined(", ", map(Flag, differing)),
        ". Pass ",
        Flag("replace"),
        " to import it anew",
    )
    if old.is_dealt and "rules" in differing:
        cause += Message(
            ". ", Command("settle", rules=True), " changes a tournament's rules with no new import"
        )
    if {"date", "season"} & set(differing):
        cause += Message(". ", Command("tournaments edit"), " sets a date or season")
    return cause


def changed(last: Source, how: str) -> str:
    return Message(
        f"this file has changed since import {last.change_id} ({how}). Pass ",
        Flag("replace"),
        " to take the new version in place of the old, or a new ",
        Flag("tournament"),
        " to keep both",
    )
