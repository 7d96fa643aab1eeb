"""A bracket as the page lays it out: sides, their stages, and a card for each pairing."""

from collections import defaultdict
from typing import NamedTuple

from tracker.league.pairings import Pairing
from tracker.league.pairings.referee import Origin
from tracker.report.content.matchplay import Draw

# A stage with more pairings than this is no tree to look at.
MOST_CARDS = 64
_SIDES = {"winners": "Winners’ side", "losers": "Losers’ side", "final": "Final"}
_LAST_STAGES = ("Final", "Semi-finals", "Quarter-finals")


class Slot(NamedTuple):
    """One of a card's two lines. With no player, `words` say who is to come."""

    seed: int | None
    player: str
    words: str
    won: bool
    lost: bool


class Card(NamedTuple):
    state: str
    slots: list[Slot]


class Stage(NamedTuple):
    title: str
    cards: list[Card]
    # Whether each two of its cards lead to one of the next stage's.
    halves: bool


def sides(draw: Draw) -> dict[str, list[Stage]]:
    """By title, which is empty where there is only one."""
    grouped: dict[str, dict[int, list[Pairing]]] = defaultdict(lambda: defaultdict(list))
    for each in draw.bracket.pairings:
        side = _SIDES[each.side] if draw.bracket.system.lives > 1 else ""
        grouped[side][each.stage].append(each)
    return {
        side: [
            Stage(
                title=_title(draw, stage),
                cards=[_card(draw, each) for each in own],
                halves=len(own) == 2 * len(stages.get(stage + 1, ())),
            )
            for stage, own in stages.items()
            if len(own) <= MOST_CARDS
        ]
        for side, stages in grouped.items()
    }


def is_cut(draw: Draw) -> bool:
    shown = sum(len(stage.cards) for each in sides(draw).values() for stage in each)
    return shown < len(draw.bracket.pairings)


def _title(draw: Draw, stage: int) -> str:
    to_go = draw.bracket.stages - stage
    is_named = draw.bracket.system.lives == 1 and to_go < len(_LAST_STAGES)
    return _LAST_STAGES[to_go] if is_named else f"Stage {stage}"


def _card(draw: Draw, pairing: Pairing) -> Card:
    score = "" if pairing.match is None else draw.scores[pairing.match]
    points = score.split("-") if score.count("-") == 1 else []
    slots = []
    for at, seed in enumerate((pairing.first, pairing.second)):
        is_decided = pairing.state == "forfeit" or (
            pairing.state == "played" and bool(pairing.winner)
        )
        won = is_decided and seed is not None and seed == pairing.winner
        lost = is_decided and not won
        if seed is None:
            words = "bye" if at and pairing.state == "bye" else _whence(draw, pairing.origins[at])
        elif pairing.state == "forfeit":
            words = "forfeit" * lost
        elif points:
            words = points[lost]
        else:
            words = (score or "✓") * won if is_decided else "½" * (pairing.state == "played")
        slots.append(Slot(seed, draw.player(seed), words, won, lost))
    return Card(pairing.state, slots)


def _whence(draw: Draw, origin: Origin | None) -> str:
    if origin is None:
        return ""
    source = draw.bracket.pairings[origin.pairing]
    if source.state == "forfeit":
        return "nobody"
    return f"stage {source.stage} {'winner' if origin.won else 'loser'}"
