"""What every job needs: the database, a query's table as typed rows, and a way to warn."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from tracker.api.keywords import File
from tracker.progress import Progress, unwatched
from tracker.render.table import Table
from tracker.selection.scope import Scope, Selection, reading
from tracker.store.database.opening import Store

Row = TypeVar("Row", bound=NamedTuple)

# For the columns whose names Python keeps to itself, and the partner of one.
FIELDS = {"from": "payer", "to": "payee", "import": "import_id"}


class Base:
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

    def _reading(self, chosen: Selection) -> AbstractContextManager[Scope]:
        return reading(self._store, chosen, lambda _: nullcontext(self._progress))

    def _rows(self, row: type[Row], ask: Callable[[Scope], Table], chosen: Selection) -> list[Row]:
        """Put the question that a command puts, and pass on its notes."""
        with self._reading(chosen) as scope:
            table = ask(scope)
            found = typed(row, table)
        self._tell(*table.notes)
        return found

    def _tell(self, *notes: str) -> None:
        for note in notes:
            self._notify(note)


def typed(row: type[Row], table: Table) -> list[Row]:
    """Each field takes the column of its name, or None where this table has no such column."""
    at = {FIELDS.get(name, name): index for index, name in enumerate(table.columns)}
    pick: Any = itemgetter(*(at.get(name, -1) for name in row._fields))
    return [row._make(pick((*cells, None))) for cells in table.rows]


def _warn(note: str) -> None:
    """From the caller's own line, as Python shows a warning only once for each place."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("tracker."):
        level, frame = level + 1, frame.f_back
    warnings.warn(note, stacklevel=level)
