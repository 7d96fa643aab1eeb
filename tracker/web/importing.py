"""An upload's way into the database: it is previewed and stored in a thread, while pages answer."""

import gc
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from werkzeug.datastructures import MultiDict

from tracker import names
from tracker.errors import BadInput, TrackerError, UsageError, quoted
from tracker.imports.operations import import_files, run_import
from tracker.imports.request import Request
from tracker.messages import Flag, Topic, facts_of, parts_of, topic_of
from tracker.operation import Imported, Option, Parameter
from tracker.readers import FORMATS
from tracker.readers.files import File, TabChoice, opened
from tracker.readers.sheets.columns import BONUSES, MONEY
from tracker.readers.sheets.sample import Sample, sample_of
from tracker.web import calls, submissions

# Seconds until an upload that nobody works on is dropped.
KEPT_FOR = 3600.0

_JOINED_BY = dict.fromkeys((*MONEY, *BONUSES, "points", "knockouts"), "+") | {"ignore": ","}
_LEAVE_OPEN = Option("Rank deals, but leave them unsettled.")
# The options of the page. A box that is not ticked sends nothing, so `settle` is turned round.
PARAMETERS = {
    name: each
    for name, each in import_files.parameters.items()
    if name not in ("paths", "dry_run", "settle")
} | {"leave_open": Parameter("leave_open", _LEAVE_OPEN, bool, (), None, False, False)}
PARAMETERS["format"] = PARAMETERS["format"]._replace(
    option=Option("What to read it as, if that is not detected."), choices=tuple(sorted(FORMATS))
)


class _Discarded(Exception):
    """Ends an import at its next step."""


class Upload:
    """Some files, with the options that they were last tried with and what came of that."""

    def __init__(
        self, site: calls.Site, key: str, files: Sequence[File], close: Callable[[], None]
    ) -> None:
        self._site, self.key, self._files, self._close = site, key, files, close
        self._roots = list(dict.fromkeys(file.name.partition("/")[0] for file in files))
        self.label, self.count = names.some(self._roots, 3), len(files)
        self.fields: MultiDict[str, str] = MultiDict()
        # Counts the runs, so that a form can say which one it showed.
        self.attempt = 0
        self.is_storing = self.is_dropped = self.has_changed = False
        self.share_done = 0.0
        self.preview: Imported | None = None
        self.stored: Imported | None = None
        self.error: TrackerError | None = None
        self.sheet: Sample | None = None
        # The version of the database and the options that the preview is of.
        self._previewed: tuple[str, Mapping[str, Any]] | None = None
        self._lock, self.idle = threading.Lock(), threading.Event()
        self._expiry = threading.Timer(KEPT_FOR, self.drop)
        self.idle.set()

    def start(self, attempt: int, fields: MultiDict[str, str], *, store: bool) -> None:
        """Preview or store it, unless the form of this attempt has been sent already."""
        with self._lock:
            if attempt != self.attempt or not self.idle.is_set() or self.is_dropped:
                return
            self.idle.clear()
            self._expiry.cancel()
            self.attempt, self.fields, self.is_storing = attempt + 1, fields, store
            self.share_done, self.has_changed = 0, False
            threading.Thread(target=self._work, daemon=True).start()

    def drop(self) -> None:
        """Stop any work on it, and free its bytes."""
        with self._lock:
            self.is_dropped = True
            self._expiry.cancel()
            if self.idle.is_set():
                self._free()

    def _free(self) -> None:
        self._close()
        self._files = ()
        if not self.stored:
            self._site.uploads.pop(self.key, None)

    def _work(self) -> None:
        self.error = None
        try:
            with suppress(_Discarded):
                self._attempt()
        except Exception:
            logging.getLogger(__name__).exception("An import failed")
            self.preview, self.error = None, TrackerError("The import failed; nothing was stored.")
        finally:
            with self._lock:
                self.is_dropped |= bool(self.stored)
                if self.is_dropped:
                    self._free()
                else:
                    self._expiry = threading.Timer(KEPT_FOR, self.drop)
                    self._expiry.daemon = True
                    self._expiry.start()
                self.idle.set()
            # The command collects seldom, as most commands soon end. A server does not.
            gc.collect()

    def _attempt(self) -> None:
        options: dict[str, Any] = {}
        try:
            options = _options(self.fields)
            with self._site.importing:
                self._preview_or_store(options)
        except TrackerError as error:
            self.preview, self.error = None, error
        if not self.stored and options:
            self.sheet = self._sheet_in_question(options) or self.sheet

    def _preview_or_store(self, options: Mapping[str, Any]) -> None:
        """Store only what was previewed. If the database or an option differs, look again first."""
        with self._site.store.reading() as connection:
            now = submissions.version(connection), options
        shown = self.preview
        if not self.is_storing or (shown and now != self._previewed):
            self.preview, self._previewed = self._run(options, dry_run=True), now
            self.has_changed = self.is_storing and bool(shown) and _differ(shown, self.preview)
        if self.is_storing and not self.has_changed:
            self.stored = self._run(options, dry_run=False)

    def _run(self, options: Mapping[str, Any], *, dry_run: bool) -> Imported:
        request = replace(Request.of(options), dry_run=dry_run)
        files = self._with_tabs(options)
        return run_import(self._site.store, files, self._roots, request, self._advance)

    def _with_tabs(self, options: Mapping[str, Any]) -> list[File]:
        tabs = TabChoice(options["tab"]) if options.get("tab") else None
        return [file._replace(tabs=tabs) for file in self._files]

    def _advance(self, done: float, total: float) -> None:
        if self.is_dropped:
            raise _Discarded
        self.share_done = done / (total or 1)

    @property
    def notes(self) -> list[str]:
        if isinstance(self.error, BadInput):
            return [str(note) for note in self.error.notes]
        return self.preview.notes if self.preview else []

    def _sheet_in_question(self, options: Mapping[str, Any]) -> Sample | None:
        """Find the first sheet that was refused, else one that was doubted, else any."""
        doubted = [note for note in self.notes if _is_about_columns(note)]
        doubted.sort(key=lambda note: topic_of(note) is Topic.COLUMNS_TAKEN)
        said = [*(self.error.lines if self.error else ()), *doubted]
        files = self._with_tabs(options)
        for name in list(dict.fromkeys(filter(None, (facts_of(s).get("file") for s in said))))[:5]:
            # An archive's members and a workbook's tabs are named by their file and more.
            holders = (file for file in files if name.startswith(file.name))
            for document in opened(holders, options.get("encoding")):
                if document.name == name and (sample := sample_of(document)):
                    return sample
        return None


def _is_about_columns(note: str) -> bool:
    flags = {part.name for part in parts_of(note) if isinstance(part, Flag)}
    topic = topic_of(note)
    return topic is Topic.COLUMNS_TAKEN or ("columns" in flags and topic is Topic.OTHER)


def _differ(one: Any, other: Imported) -> bool:
    """Compare two previews, but for the ids that their changes would have."""
    return (bool(one.id), *one[1:]) != (bool(other.id), *other[1:])


def _options(fields: MultiDict[str, str]) -> dict[str, Any]:
    """Check a form's options, and give them as an import takes them."""
    given = calls.values_of(PARAMETERS, fields)
    if "columns" in given:
        given["columns"] = _joined_columns(given["columns"])
    options = {name: PARAMETERS[name].parsed(each) for name, each in given.items()}
    options["settle"] = not options.pop("leave_open", False)
    return options


def _joined_columns(choices: list[str]) -> dict[str, str]:
    """Add up the columns that were chosen for one amount, and list all that are left out."""
    joined: dict[str, str] = {}
    for choice in choices:
        ((field, header),) = PARAMETERS["columns"].parsed([choice]).items()
        if joined.get(field) and header and field not in _JOINED_BY:
            both = f"{quoted(joined[field])} and {quoted(header)}"
            raise UsageError(f"Only one of {both} can be the {field}.", field="columns")
        joined[field] = _JOINED_BY.get(field, "").join(filter(None, [joined.get(field), header]))
    return joined
