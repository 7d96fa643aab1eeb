"""`standings`, which keeps to 80 columns and can explain a player's points."""

from typing import Annotated

from tracker.cli.commands import Invocation
from tracker.cli.terminal import say, show, tell
from tracker.errors import UsageError
from tracker.operation import Option
from tracker.render.fitting import narrowed


def standings(
    run: Invocation,
    *,
    explain: Annotated[
        str | None, Option("Show this player's nights and tie-breaks.", "PLAYER")
    ] = None,
) -> None:
    if explain is not None:
        _explain(run, explain)
        return
    answer = run.result(run.operation)
    table = answer.table(for_people=run.for_people)
    if run.format == "table":
        table = narrowed(table, [[name] for name in table.spare])
    if not show(table, run.format) and answer.if_empty:
        tell(answer.if_empty)


def _explain(run: Invocation, player: str) -> None:
    from tracker.club.explain import explain

    if (by := run.given.get("by", "points")) != "points":
        raise UsageError(f"it explains points, not {by}", field="explain")
    run.name_player(player)
    found = run.result(explain, by=None, limit=None)
    has_rows = show(found.answer().table()._replace(notes=()), run.format)
    if run.for_people and has_rows:
        say("")
    (say if run.for_people else tell)(*found.sentences)
    tell(*found.notes)
