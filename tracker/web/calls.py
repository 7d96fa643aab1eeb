"""Running operations for a request: from a form's fields to their values, and their answers."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from flask import current_app, g, request
from werkzeug.datastructures import MultiDict

from tracker.answer import Answer
from tracker.errors import TrackerError, UsageError, quoted
from tracker.operation import Operation, Parameter
from tracker.store.database.opening import Store
from tracker.store.settings import saved_settings
from tracker.transaction import Transaction, running
from tracker.web import submissions
from tracker.web.access import Reach, Role

if TYPE_CHECKING:
    from tracker.web.importing import Upload

R = TypeVar("R")

# Seconds that a change waits for an import. Each that waits takes one of the server's few threads.
PATIENCE = 3.0
_OUTCOMES_KEPT = 200
_FALSE = ("", "0", "false", "no", "off")


@dataclass
class Site:
    """What one running app knows."""

    store: Store
    reach: Reach
    # By key, the uploads that are waiting, or have been stored.
    uploads: dict[str, "Upload"] = field(default_factory=dict)
    # Held while an upload is previewed or stored, which keeps the database's write lock.
    importing: threading.Lock = field(default_factory=threading.Lock)
    # By a form's token, what its change said, for the page that the sender is taken to.
    _outcomes: OrderedDict[str, Any] = field(default_factory=OrderedDict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def keep_outcome(self, token: str, outcome: Any) -> None:
        with self._lock:
            self._outcomes[token] = outcome
            while len(self._outcomes) > _OUTCOMES_KEPT:
                self._outcomes.popitem(last=False)

    def drop_uploads(self) -> None:
        """Stop any import, and give it a moment to close the database."""
        for upload in list(self.uploads.values()):
            upload.drop()
        if self.importing.acquire(timeout=PATIENCE):
            self.importing.release()

    def outcome(self, token: str) -> Any:
        return self._outcomes.get(token)


def site() -> Site:
    found: Site = current_app.extensions["tracker"]
    return found


def values_of(
    parameters: Mapping[str, Parameter], fields: MultiDict[str, str] | None = None
) -> dict[str, Any]:
    """Read the fields of a form, or else of this page's address. An empty one is not given."""
    fields = request.args if fields is None else fields
    values = {}
    for name, parameter in parameters.items():
        if typed := [_typed(parameter, text) for text in _texts(parameter, fields) if text]:
            values[name] = typed if parameter.is_list else typed[-1]
    # The link to all seasons has an empty season, which must not stand for the current one.
    if "all_seasons" in parameters and fields.get("season") == "" and "season" not in values:
        values["all_seasons"] = True
    return {name: value for name, value in values.items() if value is not False}


def _texts(parameter: Parameter, fields: MultiDict[str, str]) -> list[str]:
    name = parameter.name
    texts = fields.getlist(name) or fields.getlist(name.replace("_", "-"))
    # A button that answers a refusal sends its choice, which goes over what the form holds.
    chosen, _, choice = fields.get("_choice", "").partition("=")
    texts = [*texts, choice] if name == chosen else texts
    if amounts := fields.getlist(f"{name}="):
        # A name and its amount have a field each.
        pairs = zip(texts, amounts, strict=False)
        texts = [f"{text}={amount}" if amount.strip() else text for text, amount in pairs]
    if parameter.is_list:
        # One field may hold a list, with an item on each line.
        texts = [line for text in texts for line in text.splitlines()]
    return [text.strip() for text in texts]


def _typed(parameter: Parameter, text: str) -> Any:
    if parameter.type is bool:
        return text.lower() not in _FALSE
    if parameter.type is not int:
        # An empty field is not given, so empty text is typed as quotes, which a phone may curl.
        return "" if text in ('""', "“”") else text
    if not (text.removeprefix("-").isdecimal() and len(text) < 18):
        raise UsageError(f"{quoted(text)} is not a whole number", field=parameter.name)
    return int(text)


def asking(
    query: Operation[..., R], given: Mapping[str, Any], *, for_people: bool = True
) -> AbstractContextManager[R]:
    """Run a query as the one who made the request. Its rows last as long as the block."""
    public = g.role < Role.ORGANISER
    return running(site().store, query, given, for_people=for_people, public=public)


def ask(query: Operation[..., R], **given: Any) -> R:
    """Run a query for a page, and fetch all of its rows."""
    with asking(query, given) as found:
        return replace(found, rows=list(found)) if isinstance(found, Answer) else found


def submit(change: Operation[..., R], given: Mapping[str, Any]) -> R:
    """Make the change that a form asks for. Raises `SentAlready` or `Overtaken` in its place."""

    def accept(tx: Transaction) -> None:
        submissions.accept(tx.connection, token(), request.form.get("_seen"))

    if not site().importing.acquire(timeout=PATIENCE):
        raise TrackerError("Files are being imported, so this was not stored. Try again shortly.")
    site().importing.release()
    with running(site().store, change, given, for_people=True, first=accept) as done:
        return done


def outcome() -> Any:
    """Return what the change said that has just led the organiser to this page."""
    return site().outcome(request.args.get("done", "")) if g.role is Role.ORGANISER else None


def last_change() -> int | None:
    return getattr(outcome(), "id", None)


def current_season() -> str | None:
    with site().store.reading() as connection:
        return saved_settings(connection).season


def token() -> str:
    """Return the token of the form that was sent. A program's request has none, and gets one."""
    if "token" not in g:
        given = request.form.get("_token", "")
        g.token = (
            given
            if given.isascii() and given.isprintable() and 0 < len(given) <= 64
            else new_token()
        )
    return str(g.token)


def new_token() -> str:
    g.has_form = True
    return secrets.token_urlsafe(16)
