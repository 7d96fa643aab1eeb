"""A scope in an open transaction, for tests of what lies below the operations."""

from tracker.operation import query
from tracker.selection.scope import Scope
from tracker.store.database.opening import Store
from tracker.transaction import Transaction, running


def reading(store, **filters):
    """Open a scope on a `Store` or a `Database`."""

    @query
    def scope(tx: Transaction) -> Scope:
        return tx.scope(filters)

    return running(store if isinstance(store, Store) else store._store, scope, {})
