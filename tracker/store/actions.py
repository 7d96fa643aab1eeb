"""A hand's actions as one short JSON text, which the view `action_details` turns into rows.

An action is `[street, seat, kind, amount, all in, cards]`, less any empty values at its end. Seats
count from 1. A street or a kind is its index in the lists below, which the view repeats.
"""

import json
from collections.abc import Iterable
from functools import lru_cache

from tracker.play.hand import PlayedAction

STREETS = (
    *("preflop", "flop", "turn", "river", "showdown"),
    *("third", "fourth", "fifth", "sixth", "seventh"),
    *("predraw", "first draw", "second draw", "third draw"),
)
KINDS = (
    *("fold", "check", "call", "bet", "raise", "blind", "ante", "return", "show", "muck"),
    *("dead blind", "straddle", "bring-in", "draw"),
)


def packed(actions: Iterable[PlayedAction]) -> str:
    return f"[{','.join(map(_packed, actions))}]"


def unpacked(text: str) -> tuple[PlayedAction, ...]:
    return tuple(_unpacked(*each) for each in json.loads(text))


# The same few actions come again and again.
@lru_cache(maxsize=1 << 14)
def _packed(action: PlayedAction) -> str:
    street, kind = STREETS.index(action.street), KINDS.index(action.kind)
    values = [street, action.seat + 1, kind, action.amount, int(action.all_in), action.cards]
    while len(values) > 3 and not values[-1]:
        values.pop()
    return json.dumps(values, separators=(",", ":"))


@lru_cache(maxsize=1 << 14)
def _unpacked(
    street: int, seat: int, kind: int, amount: int = 0, all_in: int = 0, cards: str = ""
) -> PlayedAction:
    return PlayedAction(STREETS[street], seat - 1, KINDS[kind], amount, bool(all_in), cards)
