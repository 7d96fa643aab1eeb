"""The Python front: each operation as a call of `Database`."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from tracker import catalogue
from tracker.answer import Answer, OneValue
from tracker.messages import Topic, topic_of
from tracker.operation import File, Operation
from tracker.progress import Progress, unwatched
from tracker.store.database.opening import Store
from tracker.transaction import running

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from tracker.signatures import Signatures
else:
    Signatures = object


class Database(Signatures):
    """A SQLite file or a PostgreSQL URL; by default `TRACKER_DB`, else `./tracker.db`.

    Each call is one transaction, and nothing stays open between calls, so threads may share one. A
    call that stores results creates the database if need be. An older one is backed up and
    upgraded, and `notify` is told so. It is also told what a query's figures leave out; with no
    `notify`, that is a warning. Long work calls `progress(done, total)`.
    """

    def __init__(
        self,
        location: File | None = None,
        *,
        notify: Callable[[str], None] | None = None,
        progress: Progress = unwatched,
    ) -> None:
        self._store = Store(location, notify)
        self._notify = _warn if notify is None else notify
        self._progress = progress

    def _run(self, operation: Operation[..., Any], given: dict[str, Any]) -> Any:
        with running(
            self._store, operation, given, lambda _: nullcontext(self._progress), tell=self._notify
        ) as found:
            if not isinstance(found, Answer | OneValue):
                return found
            result = found.value if isinstance(found, OneValue) else list(found)
        for note in found.notes:
            if topic_of(note) is not Topic.CAPTION:
                self._notify(note)
        return result

    @contextmanager
    def session(self) -> Iterator["Session"]:
        """Open a SQLAlchemy session under the write lock. It commits if the block ends well."""
        from tracker.store.models import session_on

        with self._store.writing(create=True) as connection, session_on(connection) as session:
            yield session


class _Call:
    """An operation as a method. Its module is loaded when it is first used."""

    def __init__(self, where: str) -> None:
        self.where = where

    def __get__(self, database: Database | None, _: type) -> Callable[..., Any]:
        operation = catalogue.load(self.where)

        def call(database: Database, /, *arguments: Any, **options: Any) -> Any:
            return database._run(operation, operation.bind(arguments, options))

        own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
        signature = inspect.Signature([own, *operation.signature.parameters.values()])
        vars(call).update(__signature__=signature)
        call.__name__, call.__doc__ = operation.name, operation.help.partition("\nExample:")[0]
        return call if database is None else call.__get__(database)


for _name, _where in catalogue.CALLS.items():
    setattr(Database, _name, _Call(_where))


def _warn(note: str) -> None:
    """Warn from the caller's own line, as Python shows a warning only once for each place."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("tracker."):
        level, frame = level + 1, frame.f_back
    warnings.warn(note, stacklevel=level)
