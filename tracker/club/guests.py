"""Marking a player as a guest, or as a member again."""

from typing import Annotated

from tracker.errors import about
from tracker.operation import Imported, Option, change
from tracker.store import lookup
from tracker.store.kinds.typed import Membership, new_key
from tracker.transaction import Transaction


@change
def mark_guest(
    tx: Transaction,
    player: Annotated[str, Option("The guest.", "NAME")],
    *,
    no: Annotated[bool, Option("Make them a member again.")] = False,
) -> Imported:
    """Mark a player as a guest, in every season.

    A guest's money counts, but they have no points and no row in a league table. Members are
    scored by their order among members.

    Example:
      tracker players guest Zed
    """
    with about("player"):
        name = lookup.player(tx.connection, player).name
    state = "a member" if no else "a guest"
    if (name in lookup.guests(tx.connection)) != no:
        return Imported(None, 0, 0, [f"{name} is {state} already."], [])
    record = Membership(1, new_key(), None, name, guest=not no)
    done = tx.commit(tx.change(f"players guest: {name} is {state}"), "guest", [record])
    effect = "earns points for every night" if no else "earns no points; their money still counts"
    return done._replace(headlines=[f"{name} is now {state}, and {effect}."])
