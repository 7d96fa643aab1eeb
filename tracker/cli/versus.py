"""`versus`."""

import sys
from itertools import groupby, islice
from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.common import (
    SCREENFUL,
    Format,
    FormatName,
    Limit,
    Query,
    group,
    hand_query,
    on_screen,
    only_first,
    say,
    show,
    tell,
)

if TYPE_CHECKING:
    from tracker.render.table import Table
    from tracker.selection.scope import Scope

# A grid has at most this many players, and is at most this wide.
_GRID, _GRID_WIDTH = 16, 160
# What a table goes without to fit a terminal, from the first on.
_SPARE = ["per_round", "bb_100", "undecided", "win_rate"]
_SPARE += ["opponent_winnings", "winner", "board", "opponent_cards", "cards"]
# People are shown at most this many records, as they are measured before they are printed.
_RECORDS = 100_000


@group(query=hand_query)
def versus(
    query: Query,
    one: Annotated[str | None, typer.Argument(metavar="A", help="Only this player.")] = None,
    other: Annotated[str | None, typer.Argument(metavar="B", help="Against this one.")] = None,
    shared: Annotated[
        bool, typer.Option("--shared", help="Only the rounds, or nights, that A and B shared.")
    ] = False,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """Show head-to-head records: the crosstable, or one pair's.

    Over played hands and cash games, the one who won more money leads. Over deals and matches,
    the one with more wins does. Players who shared no round are compared night by night. For
    two players who have ratings, it also gives the chance that A wins their next match.

    \b
    Example:
      tracker versus "Player 1" "Player 2" --limit 10
    """
    if shared and other is None:
        raise typer.BadParameter("name two players", param_hint="--shared")
    query.narrow(player=one)
    from tracker.deals.totals import cautions

    if limit is None and format == "table" and sys.stdout.isatty():
        screenful: int | None = SCREENFUL
    else:
        screenful = None
    if other is None:
        query.fold_for(format)
    with query.scope() as scope:
        if one is not None and other is not None:
            _pair(scope, one, other, shared, format, limit, screenful)
        else:
            _field(scope, format, limit, screenful)
        tell(*cautions(scope))


def _show(table: "Table", format: FormatName) -> None:
    show(on_screen(table, format, _SPARE), format)


def _field(scope: "Scope", format: FormatName, limit: int | None, screenful: int | None) -> None:
    from tracker.matches import versus
    from tracker.render.fitting import screen_width
    from tracker.render.text import width

    stream = islice(versus.meetings(scope), limit)
    if format in ("csv", "json"):
        if not show(versus.records(stream), format):
            tell(scope.why_nothing())
        return
    found = list(islice(stream, limit or (_RECORDS if screenful is None else 2000) + 1))
    if not found:
        tell(scope.why_nothing())
        return
    by_unit = [list(own) for _, own in groupby(found, lambda each: each.unit)]
    fields = [{name for each in own for name in each[:2]} for own in by_unit]
    room = screen_width() if format == "table" and sys.stdout.isatty() else _GRID_WIDTH
    is_small = all(
        2 < len(names) <= _GRID and sum(max(8, width(n)) + 2 for n in names) <= room
        for names in fields[:1]
    ) and all(len(names) <= _GRID for names in fields)
    if is_small and limit is None and scope.player_id is None:
        for own in by_unit:
            show(versus.grid(own), format)
            say("")
        tell(versus.legend(found))
    else:
        most = limit or screenful or _RECORDS
        _show(versus.records_for_people(found[:most]), format)
        tell(*versus.winnings_notes(found), *[only_first(most)] * (len(found) > most))
    if any(each.record.is_nights for each in found):
        tell(versus.BY_NIGHTS)
    if len(fields) == 1 and len(fields[0]) == 2 and limit is None:
        tell(found[0].words())
    elif any(each.is_uneven for each in found):
        tell(versus.UNEVEN)


def _pair(
    scope: "Scope",
    one: str,
    other: str,
    only_shared: bool,
    format: FormatName,
    limit: int | None,
    screenful: int | None,
) -> None:
    from tracker.matches import ratings, versus

    pair = versus.pair_of(scope, one, other)
    found = list(versus.meetings(scope, pair))
    for_people = format in ("table", "markdown")
    if not only_shared:
        chance = ratings.chance(scope, pair[0].name, pair[1].name)
        if for_people:
            _show(versus.records_for_people(found), format)
        else:
            show(versus.with_chance(versus.records(found), chance and chance.percent), format)
        words = [f"In {each.unit}: " * (len(found) > 1) + each.words() for each in found]
        words += versus.winnings_notes(found)
        words += [chance.words] if chance else []
        say(*[""] * bool(found), *words) if for_people else tell(*words)
    if not found:
        tell(f"{pair[0].name} and {pair[1].name} have not met in this selection.")
    if not (for_people or only_shared):
        return
    kinds = sorted({each.record.is_nights for each in found}) or [False]
    # One CSV or JSON document has one set of columns.
    for is_nights in kinds if for_people else kinds[:1]:
        listed = versus.shared_nights if is_nights else versus.shared_rounds
        say(*[""] * (for_people and bool(found) and (not only_shared or is_nights != kinds[0])))
        _show(listed(scope, pair, screenful or limit), format)
    if screenful and sum(each.record.met for each in found) > screenful:
        tell(only_first(screenful, "--shared --format csv"))
    if len(kinds) > 1 and not for_people:
        tell("These are their rounds. For their nights, choose those with --unit.")
