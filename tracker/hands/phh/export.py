"""The selected hands as one `.phhs` file."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tracker.atomic import replacing
from tracker.errors import TrackerError
from tracker.hands.phh import Inexpressible, as_phh
from tracker.hands.played import every_round, lacking_actions
from tracker.hands.search import Search
from tracker.names import counted
from tracker.selection.scope import Scope


def export(scope: Scope, search: Search, file: Path, tell: Callable[[str], None]) -> str:
    """Write the file, `tell` of what is left out as it comes, and say what was written."""
    count: Counter[str] = Counter()
    with replacing(file) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        for tournament, number, recorded in every_round(scope, search):
            if not recorded or not recorded.play:
                count["bare" if recorded else "deals"] += 1
                continue
            try:
                fields = as_phh(recorded, tournament)
            except Inexpressible as error:
                hand = f" (hand #{recorded.reference})" if recorded.reference else ""
                tell(f"{tournament}, round {number}{hand}: PHH cannot express {error}.")
                count["left out"] += 1
                continue
            count["written"] += 1
            count["raked"] += recorded.rake > 0
            out.write(f"[{count['written']}]\n{fields}\n")
        if count["deals"]:
            tell(f"Left out, as PHH has no duels or ladders: {counted(count['deals'], 'round')}.")
        if count["bare"]:
            tell(lacking_actions(count["bare"]))
        if not count["written"]:
            why = "No hand can be written." if count else scope.why_nothing()
            raise TrackerError(f"{why} {file} was not written.")
    if count["raked"]:
        tell(
            f"PHH has no field for the rake of {counted(count['raked'], 'hand')}. It is taken off"
            " `winnings` and `finishing_stacks`, but a replay of the actions pays the whole pot."
        )
    left_out = count["left out"] + count["bare"] + count["deals"]
    rest = f", and left out {left_out:,}" if left_out else ""
    return f"Wrote {counted(count['written'], 'hand')} to {file}{rest}."
