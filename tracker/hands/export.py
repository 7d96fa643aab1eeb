"""Writing the selected hands as one `.phhs` file."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, TextIO, Unpack

from tracker.atomic import replacing
from tracker.errors import TrackerError, UsageError
from tracker.hands.actions import lacking_actions
from tracker.hands.phh import Inexpressible, as_phh
from tracker.hands.search import NameCache, Search, SearchFilters, round_pages
from tracker.names import counted
from tracker.operation import File, Option, query
from tracker.play.hand import RecordedRound
from tracker.selection.scope import Scope
from tracker.store.database.backup import checked_output
from tracker.store.hand_rows import played_hands
from tracker.store.schema import rounds, tournaments
from tracker.transaction import Transaction

_OUTPUT = Option("The .phhs file to write.", "FILE", flags=["--output", "-o"], is_path=True)


@query
def export(
    tx: Transaction, output: Annotated[File, _OUTPUT], **filters: Unpack[SearchFilters]
) -> str:
    """Write played hands as PHH, and name any that PHH cannot express.

    Example:
      tracker export --output night.phhs --tournament "Club night"
    """
    file = checked_output(tx.store, Path(output))
    if file.suffix.lower() != ".phhs":
        raise UsageError(f"{file} must end in .phhs", field="output")
    scope = tx.scope(filters)
    with scope.watch("Exporting"), replacing(file) as draft:
        with draft.open("w", encoding="utf-8", newline="\n") as out:
            count = _write_hands(scope, Search.among(filters), out, tx.tell)
        if count["deals"]:
            tx.tell(
                f"Left out, as PHH has no duels or ladders: {counted(count['deals'], 'round')}."
            )
        if count["bare"]:
            tx.tell(lacking_actions(count["bare"]))
        if not count["written"]:
            why = "No hand can be written." if count else scope.why_nothing()
            raise TrackerError(why, f" {file} was not written.")
    if count["raked"]:
        tx.tell(
            f"PHH has no field for the rake of {counted(count['raked'], 'hand')}. It is taken off"
            " `winnings` and `finishing_stacks`, but a replay of the actions pays the whole pot."
        )
    left_out = count["inexpressible"] + count["bare"] + count["deals"]
    rest = f", and left out {left_out:,}" if left_out else ""
    return f"Wrote {counted(count['written'], 'hand')} to {file}{rest}."


def _write_hands(
    scope: Scope, search: Search, out: TextIO, tell: Callable[[str], None]
) -> Counter[str]:
    """Write the hands that PHH can express, and count the rounds by what became of them."""
    count: Counter[str] = Counter()
    for tournament, number, recorded in _every_round(scope, search):
        if not recorded or not recorded.play:
            count["bare" if recorded else "deals"] += 1
            continue
        try:
            fields = as_phh(recorded, tournament)
        except Inexpressible as error:
            reference = f" (#{recorded.reference})" if recorded.reference else ""
            tell(f"{tournament}, hand {number}{reference}: PHH cannot express {error}.")
            count["inexpressible"] += 1
            continue
        count["written"] += 1
        count["raked"] += recorded.rake > 0
        out.write(f"[{count['written']}]\n{fields}\n")
    return count


def _every_round(scope: Scope, search: Search) -> Iterator[tuple[str, int, RecordedRound | None]]:
    """Give each round's tournament and number, and the round itself unless it is a deal."""
    fields = rounds.c["id", "kind", "tournament_id", "number"].values()
    for _, page in round_pages(scope, search, fields):
        whole = dict(played_hands(scope.connection, page["id"]))
        named = NameCache(scope)(tournaments, page["tournament_id"])
        for round_id, number, tournament in zip(page["id"], page["number"], named, strict=True):
            yield tournament or "", number, whole.get(round_id)
