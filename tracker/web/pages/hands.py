"""Lists of hands, playing style, and one hand on a drawn table."""

from contextlib import suppress
from typing import Any

from flask import redirect, request
from flask.typing import ResponseReturnValue

from tracker.errors import TrackerError
from tracker.hands.story import story
from tracker.report import live
from tracker.web import calls, wording
from tracker.web.operations import ROWS_A_PAGE, page, page_of, plain_list
from tracker.web.served import Served

# More hands than this are slow to put in playing order.
_SORTED = 40_000


@page("rounds", "hands")
def hand_list(asked: Served) -> ResponseReturnValue:
    # The list itself says what is wrong with a filter.
    with suppress(TrackerError):
        given = calls.values_of(live.count_hands.parameters)
        if not request.args.get("sort") and calls.ask(live.count_hands, **given) > _SORTED:
            wording.assume(sort="imported")
    return plain_list(asked, "hands.html", page_size=ROWS_A_PAGE)


@page("stats")
def playing_style(asked: Served) -> ResponseReturnValue:
    """Show a card for each player, whose limit and offset count players, not rows."""

    def find() -> dict[str, Any]:
        given = calls.values_of(asked.parameters)
        found = calls.ask(asked.operation, **given | {"limit": ROWS_A_PAGE})
        is_full = len({style.player for style in found}) == ROWS_A_PAGE
        following = given.get("offset", 0) + ROWS_A_PAGE if is_full else None
        return {"table": found, "if_empty": found.if_empty, "following": following}

    return page_of("stats.html", find, asked=asked)


@page("show")
def one_hand(asked: Served) -> ResponseReturnValue:
    """Show the table at one `step`. The step after the last action is the result."""
    if not request.args.get("hand", "").strip():
        return redirect(wording.address("rounds"), 303)

    def find() -> dict[str, Any]:
        told = calls.ask(story, **calls.values_of(asked.parameters))
        last = len(told.frames)
        step = min(max(request.args.get("step", 0, type=int), 0), last)
        return {"story": told, "step": step, "last": last, "places": _places(len(told.seats))}

    return page_of("hand.html", find, asked=asked)


def _places(count: int) -> list[tuple[str, int]]:
    """Seat players clockwise from the foot of the table. Each has a side, and a row of its grid."""
    each_side = (count - 1) // 2
    rows = range(2, 2 + each_side)
    return [
        ("foot", max(each_side, 1) + 2),
        *(("left", row) for row in reversed(rows)),
        *([] if count % 2 else [("head", 1)]),
        *(("right", row) for row in rows),
    ]
