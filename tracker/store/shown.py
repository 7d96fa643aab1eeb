"""Which cards the table saw. A history also has its owner's hidden cards, or everyone's."""

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Text,
    and_,
    cast,
    exists,
    func,
    literal,
    or_,
    select,
)

from tracker.play.hand import SHOW, SHOWDOWN
from tracker.store.actions import KINDS, STREETS
from tracker.store.schema import hands, plays


def shown_down(hand: FromClause = hands) -> ColumnElement[bool]:
    """Test whether the table saw a row of `hands`, or of an alias of it.

    A hand that won unopposed does not count, nor does one of which only a part was shown.
    """
    own, other, play = hand.c, hands.alias().c, plays.alias().c
    rival = exists().where(other.round_id == own.round_id, other.seat != own.seat, ~other.folded)
    actions = select(play.actions).where(play.round_id == own.round_id).correlate(hand)
    told = func.coalesce(actions.scalar_subquery(), "")
    showdown = f"[{STREETS.index(SHOWDOWN)},"
    # A show of a part has its cards before the closing bracket, and so is not found.
    shows = told.contains(literal(showdown) + cast(own.seat, Text) + f",{KINDS.index(SHOW)}]")
    # Where a file does not say who showed, the winner of a showdown must have.
    won = func.coalesce(own.collected, 0) > 0
    had_to = and_(won, ~told.contains(showdown), rival.correlate(hand))
    # Deals, and rounds that a program stored through the ORM, have no folding and hide nothing.
    return or_(own.folded.is_(None), ~own.folded & (shows | had_to))
