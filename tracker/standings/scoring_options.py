"""The scoring options as an operation declares them: `**options: Unpack[ScoredFilters]`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypedDict

from tracker.league.scoring import Scoring, checked
from tracker.money import Amount
from tracker.operation import Option
from tracker.selection.filters import AllSeasons, Filters, HandFilters

_METHODS = "recorded, linear, pokerstars, dr-neau, a table such as 10,7,5,3,1, or a formula."
_TIE_BREAKS = "Some of titles,countback,head-to-head,winnings in order, or none."


class ScoringOptions(TypedDict, total=False):
    """How nights earn points, and how players with the same points are parted."""

    scoring: Annotated[str | None, Option(_METHODS, "HOW")]
    best: Annotated[int | Literal["all"] | None, Option("Count each player's best N nights.", "N")]
    knockout: Annotated[Amount | None, Option("A bonus for each knockout.", "POINTS")]
    attendance: Annotated[Amount | None, Option("A bonus for each night.", "POINTS")]
    tie_breaks: Annotated[Sequence[str] | None, Option(_TIE_BREAKS, "A,B")]


class ScoredFilters(Filters, AllSeasons, ScoringOptions):
    """The usual filters, and the scoring options."""


class ScoredHandFilters(HandFilters, AllSeasons, ScoringOptions):
    """The filters of played hands, and the scoring options."""


def chosen_scoring(keywords: Mapping[str, Any]) -> Scoring:
    """Pick the scoring from an operation's keywords. An error names the option at fault."""
    return checked(**{name: keywords.get(name) for name in Scoring._fields})
