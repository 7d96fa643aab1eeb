"""The commands for played hands that are more than their operations."""

from typing import Annotated

from tracker.cli import terminal
from tracker.cli.commands import Invocation, only_first
from tracker.cli.terminal import say, tell
from tracker.operation import Option

# Players that a table of playing style lists.
MOST = 20


def show(run: Invocation) -> None:
    """Tell one hand street by street: stacks, pot, board, and why it was won.

    The other formats give a row for each action.

    Example:
      tracker show 2 --tournament "Club night"
    """
    from tracker.hands.story import story

    if run.format != "table":
        return run.show()
    told = run.result(story)
    say(*told.lines)
    return tell(*told.notes)


def export(run: Invocation) -> None:
    say(run.result(run.operation))


def stats(
    run: Invocation,
    name: Annotated[str | None, Option("Else those with the most hands.", "PLAYER")] = None,
) -> None:
    from tracker.hands.stats import by_figure, in_parts, in_two_lines
    from tracker.render.fitting import fits, screen_width

    run.name_player(name)
    if not run.for_people:
        return run.show()
    by, limit = run.given.get("by"), run.given.get("limit")
    with run.running(run.operation, limit=MOST + 1 if limit is None else limit) as answer:
        found, notes = list(answer), list(answer.notes)
    if limit is None and len({style.player for style in found}) > MOST:
        found = [style for style in found if style.player != found[-1].player]
        notes.append(only_first(MOST))
    tables = [in_two_lines(found, by)]
    if len(found) == 1 and not by:
        tables = by_figure(found[0])
    elif run.format == "table" and not fits(tables[0], screen_width()):
        tables = in_parts(found, by)
    for at, table in enumerate(tables):
        if at:
            say("")
        terminal.show(table, run.format)
    return tell(*notes) if found or notes or limit == 0 else tell(answer.if_empty)
