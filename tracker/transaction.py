"""Running an operation: one transaction, which is all that it sees of the database."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Connection

from tracker.operation import Access, Imported, Operation
from tracker.progress import Progress
from tracker.selection.filters import selection_of
from tracker.selection.scope import Scope, Watch, show_no_progress
from tracker.store.all_ins import AllIns
from tracker.store.database.opening import Store
from tracker.store.settings import Settings, saved_settings

if TYPE_CHECKING:
    from tracker.store.change import Change
    from tracker.store.journal import Source
    from tracker.store.rebuild import Listener

R = TypeVar("R")


class Transaction:
    """It begins when `connection` is first used, so an operation may instead manage its own."""

    def __init__(
        self,
        store: Store,
        begin: Callable[[], AbstractContextManager[Connection]],
        stack: ExitStack,
        watch: Watch,
        *,
        for_people: bool,
        public: bool = False,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.store, self._begin, self._stack, self._watch = store, begin, stack, watch
        # Whether people will read the answer. They get one line for a room's anonymous seats.
        self.for_people = for_people
        # Whether any member may read it. It must then tell no file, and no card that was not shown.
        self.public = public
        # Takes the notes of an operation that writes a file, and so has no answer to carry them.
        self.tell = tell

    @cached_property
    def connection(self) -> Connection:
        # Equity that a query had to work out is kept once its transaction is over, even at Ctrl-C.
        self._stack.callback(self._keep_equity)
        return self._stack.enter_context(self._begin())

    @property
    def settings(self) -> Settings:
        return saved_settings(self.connection)

    @cached_property
    def _all_ins(self) -> AllIns:
        return AllIns(self.connection, public=self.public)

    def _keep_equity(self) -> None:
        if "_all_ins" in vars(self):
            self._all_ins.keep(self.store)

    def scope(self, filters: Mapping[str, Any] | None = None, **more: Any) -> Scope:
        """Look up the filters among an operation's keywords."""
        selection = selection_of({**(filters or {}), **more})
        scope = Scope(self.connection, selection, self._watch, group_anonymous=self.for_people)
        scope.all_ins, scope.public = self._all_ins, self.public
        return scope

    def watching(self, what: str) -> AbstractContextManager[Progress]:
        """Show the progress of long work that holds no write lock, or tells of it by itself."""
        return self._watch(what)

    @contextmanager
    def working(self, what: str) -> Iterator[Progress]:
        """Show the progress of long work, also to those who wait for the write lock."""
        with self._watch(what) as progress:
            yield self.store.beating(progress)

    def change(
        self, label: str, options: str = "{}", listener: "Listener | None" = None
    ) -> "Change":
        """Begin a change, which `tracker imports` will list under this label."""
        from tracker.store.change import Change

        return Change(self.connection, label, options, listener=listener)

    def commit(
        self,
        change: "Change",
        command: str,
        records: Iterable[Any],
        replaces: "Source | None" = None,
    ) -> Imported:
        """Put a command's records in the journal and rebuild. Later reads show them."""
        change.add_typed(command, records, replaces)
        change.finish()
        added = change.rebuild.counts["added"]
        return Imported(change.id, added["round"], added["night"], [], change.notes)


@contextmanager
def running(
    store: Store,
    operation: Operation[..., R],
    given: Mapping[str, Any],
    watch: Watch = show_no_progress,
    *,
    for_people: bool = False,
    public: bool = False,
    tell: Callable[[str], None] = lambda _: None,
    first: Callable[[Transaction], None] = lambda _: None,
) -> Iterator[R]:
    """Run an operation on values that are given by name.

    Its answer may be a stream, so the transaction lasts as long as the block. A change is stored
    only if the block ends well. `first` is run before it in the same transaction, and may refuse.
    """
    run = operation.prepared(given)
    begin = {
        Access.WRITE: store.writing,
        Access.CREATE: lambda: store.writing(create=True),
        Access.UNDO: store.undoing,
    }.get(operation.access, store.reading)
    # A slip in a first command must not leave an empty database behind.
    is_first = operation.access is Access.CREATE and not store.backend.exists()
    if is_first:
        with ExitStack() as stack:
            run(Transaction(store, store.rehearsing, stack, watch, for_people=False))
    with ExitStack() as stack:
        tx = Transaction(
            store, begin, stack, watch, for_people=for_people, public=public, tell=tell
        )
        first(tx)
        yield run(tx)
