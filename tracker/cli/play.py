"""`rounds` and `hands`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tracker.cli.common import Format, Limit, Query, group, hand_query, text_option

if TYPE_CHECKING:
    from tracker.hands.search import Search


def search_options(
    sort: Annotated[
        Literal["winnings", "losses", "pot"] | None,
        typer.Option(help="The largest first, in place of playing order."),
    ] = None,
    cards: Annotated[
        str | None, text_option("CARDS", "Only hands that hold these: AKs, AKo, AK, QQ or AhKh.")
    ] = None,
    showdown: Annotated[
        bool, typer.Option("--showdown", help="Only hands that were still in at a showdown.")
    ] = False,
) -> "Search":
    from tracker.hands.search import Search

    return Search(sort, cards, showdown)


@group(query=hand_query, search=search_options)
def rounds(query: Query, search: "Search", limit: Limit = None, format: Format = "table") -> None:
    """List rounds in playing order: who won, and why.

    With --player, each row also has that player's own result.

    \b
    Example:
      tracker rounds --tournament duels --limit 5
      tracker rounds --player Ada --sort losses --limit 10
    """
    from tracker.hands.rounds import rounds

    spare = ["board", "cards"]
    if query.selection.player:
        spare += ["winnings", "player_outcome", "why", "winner"]
    query.show_list(lambda scope, most: rounds(scope, most, search), format, limit, spare)


@group(query=hand_query, search=search_options)
def hands(query: Query, search: "Search", limit: Limit = None, format: Format = "table") -> None:
    """List hands in playing order, with rank and outcome.

    \b
    Example:
      tracker hands --player "Player 1" --format csv
      tracker hands --cards AKs --showdown --sort winnings
    """
    from tracker.hands.hands import hands

    spare = ["rank_key", *["player"] * bool(query.selection.player), "category", "outcome"]
    query.show_list(lambda scope, most: hands(scope, most, search), format, limit, spare)
