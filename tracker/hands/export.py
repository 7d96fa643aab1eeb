"""Writing the selected hands as one `.phhs` file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, TextIO, Unpack

from tracker.atomic import replacing
from tracker.errors import TrackerError, UsageError
from tracker.hands.actions import lacking_actions, one_round
from tracker.hands.phh import Inexpressible, as_phh
from tracker.hands.search import EVERY, NameCache, Search, SearchFilters, round_pages
from tracker.names import counted
from tracker.operation import File, Option, query
from tracker.play.hand import RecordedRound
from tracker.selection.scope import Scope
from tracker.store.database.backup import checked_output
from tracker.store.hand_rows import played_hands
from tracker.store.schema import rounds, tournaments
from tracker.transaction import Transaction

# A round's tournament and number, and the round itself unless it is a deal.
_Numbered = tuple[str, int, RecordedRound | None]

_OUTPUT = Option(
    "The .phhs file to write, or .phh for one hand.", "FILE", flags=["--output", "-o"], is_path=True
)
_HAND = Option("Only this hand: the room's number, or its number in a tournament.", "HAND")


@query
def export(
    tx: Transaction,
    output: Annotated[File, _OUTPUT],
    hand: Annotated[int | str | None, _HAND] = None,
    **filters: Unpack[SearchFilters],
) -> str:
    """Write played hands as PHH, and name any that PHH cannot express.

    Example:
      tracker export --output night.phhs --tournament "Club night"
      tracker export 2 --output hand.phh --tournament "Club night"
    """
    file = checked_output(tx.store, Path(output))
    suffixes = [".phhs"] if hand is None else [".phh", ".phhs"]
    if (suffix := file.suffix.lower()) not in suffixes:
        raise UsageError(f"{file} must end in {' or '.join(suffixes)}", field="output")
    scope = tx.scope(filters)
    search = Search.among(filters)
    if hand is not None and search != EVERY:
        raise UsageError("give one hand's number, or search for hands, but not both", field="hand")
    wanted = _every_round(scope, search) if hand is None else _only(scope, hand)
    with scope.watch("Exporting"), replacing(file) as draft:
        with draft.open("w", encoding="utf-8", newline="\n") as out:
            count = _write_hands(wanted, out, tx.tell, numbered=suffix == ".phhs")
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
    wanted: Iterable[_Numbered], out: TextIO, tell: Callable[[str], None], *, numbered: bool
) -> Counter[str]:
    """Write the hands that PHH can express, and count the rounds by what became of them."""
    count: Counter[str] = Counter()
    for tournament, number, recorded in wanted:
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
        out.write(f"[{count['written']}]\n{fields}\n" if numbered else fields)
    return count


def _only(scope: Scope, hand: int | str) -> list[_Numbered]:
    found = one_round(scope, hand)
    return [(found.tournament, found.number, None if found.is_duel else found.recorded)]


def _every_round(scope: Scope, search: Search) -> Iterator[_Numbered]:
    fields = rounds.c["id", "kind", "tournament_id", "number"].values()
    for _, page in round_pages(scope, search, fields):
        whole = dict(played_hands(scope.connection, page["id"]))
        named = NameCache(scope)(tournaments, page["tournament_id"])
        for round_id, number, tournament in zip(page["id"], page["number"], named, strict=True):
            yield tournament or "", number, whole.get(round_id)
