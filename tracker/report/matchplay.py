"""Brackets, pairings, the latest matches and ratings, which belong to no unit."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.deals.curves import Curves
from tracker.deals.scan import Roster
from tracker.league import pairings
from tracker.league.pairings import Bracket
from tracker.league.pairings.referee import Origin
from tracker.league.ratings.glicko import Estimate
from tracker.matches import matches, ratings
from tracker.matches.matches import Match, Pairing
from tracker.render.lines import Chart
from tracker.render.table import Table
from tracker.selection.scope import Scope
from tracker.store.brackets import Started, started
from tracker.store.schema import tournaments

# How many of the latest are shown.
BRACKETS, MATCHES = 8, 30
# A stage with more pairings than this is no tree to look at.
MOST_CARDS = 64


class Draw(NamedTuple):
    """A started tournament. In its `bracket` a player is their seed."""

    name: str
    system: str
    bracket: Bracket
    names: list[str]
    # By the index of each match, with the winner's points first.
    scores: dict[int, str]
    # As `tracker bracket` gives it.
    table: Table
    progress: str

    @property
    def pairings(self) -> list[Pairing]:
        """The pairings that can be played now."""
        return [
            Pairing(each.stage, self.player(each.first), self.player(each.second), self.name)
            for each in self.bracket.ready
        ]

    @property
    def is_cut(self) -> bool:
        """Whether a stage has too many pairings to be drawn."""
        sizes = Counter((each.side, each.stage) for each in self.bracket.pairings)
        return any(size > MOST_CARDS for size in sizes.values())

    def player(self, seed: int | None) -> str:
        return self.names[seed - 1] if seed else ""


class Matchplay(NamedTuple):
    # All that are being played, and then the latest that are over.
    draws: list[Draw]
    started: int
    # The latest first.
    latest: list[Match]
    played: int


def matchplay(scope: Scope) -> Matchplay:
    if scope.is_played_only or scope.match_unit is None:
        return Matchplay([], 0, [], 0)
    chosen = started(scope.connection, scope.tournaments & scope.within(tournaments.c.date))
    every = [each for each in chosen if scope.player_id in (None, *each.seeds)][::-1]
    every.sort(key=lambda each: each.bracket.is_over)
    shown = [each for at, each in enumerate(every) if at < BRACKETS or not each.bracket.is_over]
    latest = deque(enumerate(matches.played(scope), 1), MATCHES)
    return Matchplay(
        draws=list(map(_draw, shown)),
        started=len(every),
        latest=[match for _, match in reversed(latest)],
        played=latest[-1][0] if latest else 0,
    )


def _draw(tournament: Started) -> Draw:
    return Draw(
        name=tournament.name,
        system=tournament.start.system,
        bracket=tournament.bracket,
        names=tournament.names,
        scores=matches.scores(tournament),
        table=matches.bracket_table(tournament),
        progress=matches.progress(tournament),
    )


_SIDES = {"winners": "Winners’ side", "losers": "Losers’ side", "final": "Final"}
_SIDES["third"] = "Third place"
_LAST_STAGES = ("Final", "Semi-finals", "Quarter-finals")


class CardLine(NamedTuple):
    """One of a card's two lines. With no player, `words` say who is to come."""

    seed: int | None
    player: str
    words: str
    won: bool
    lost: bool


class Card(NamedTuple):
    state: str
    lines: list[CardLine]


class Stage(NamedTuple):
    title: str
    cards: list[Card]
    # Whether each two of its cards lead to one of the next stage's.
    halves: bool


def sides(draw: Draw) -> dict[str, list[Stage]]:
    """Lay a bracket out in sides, stages and cards. A side that is the only one has no title."""
    grouped: dict[str, dict[int, list[pairings.Fixture]]] = defaultdict(lambda: defaultdict(list))
    for each in draw.bracket.pairings:
        side = _SIDES[each.side] if draw.bracket.system.lives > 1 or each.side == "third" else ""
        grouped[side][each.stage].append(each)
    return {
        side: [
            Stage(
                title="Play-off" if own[0].side == "third" else _title(draw, stage),
                cards=[_card(draw, each) for each in own],
                halves=len(own) == 2 * len(stages.get(stage + 1, ())),
            )
            for stage, own in stages.items()
            if len(own) <= MOST_CARDS
        ]
        for side, stages in grouped.items()
    }


def _title(draw: Draw, stage: int) -> str:
    to_go = draw.bracket.stages - stage
    is_named = draw.bracket.system.lives == 1 and to_go < len(_LAST_STAGES)
    return _LAST_STAGES[to_go] if is_named else f"Stage {stage}"


def _card(draw: Draw, pairing: pairings.Fixture) -> Card:
    is_decided = pairing.state == "forfeit" or (pairing.state == "played" and bool(pairing.winner))
    lines = []
    for at, seed in enumerate((pairing.first, pairing.second)):
        won = is_decided and seed is not None and seed == pairing.winner
        lost = is_decided and not won
        if seed is not None:
            words = _score(draw, pairing, seed, lost=lost)
        elif at and pairing.state == "bye":
            words = "bye"
        else:
            words = _still_to_come(draw, pairing.origins[at])
        lines.append(CardLine(seed, draw.player(seed), words, won, lost))
    return Card(pairing.state, lines)


def _score(draw: Draw, pairing: pairings.Fixture, seed: int, *, lost: bool) -> str:
    """Write what one player scored in a pairing: in each leg, if it has several."""
    if pairing.earlier or pairing.state == "forfeit":
        gave_up = ["forfeit"] if lost and pairing.state == "forfeit" else []
        return " · ".join([*draw.bracket.legs_of(pairing, seed), *gave_up])
    score = "" if pairing.match is None else draw.scores[pairing.match]
    if score.count("-") == 1:
        return score.split("-")[lost]
    if pairing.state != "played" or lost:
        return ""
    return (score or "✓") if pairing.winner else "½"


def _still_to_come(draw: Draw, origin: Origin | None) -> str:
    """Say where the player of an empty line will come from."""
    if origin is None:
        return ""
    source = draw.bracket.pairings[origin.pairing]
    if source.state == "forfeit":
        return "nobody"
    return f"stage {source.stage} {'winner' if origin.won else 'loser'}"


# The lines of the chart.
_DRAWN = 40
_START = round(Estimate().rating * 100)


class RatingHistory(NamedTuple):
    # As `tracker ratings` prints it, and with every digit.
    table: Table
    rows: list[ratings.Rating]
    chart: Chart


def rating_history(scope: Scope) -> RatingHistory | None:
    """Rate the players. It is None until someone has two games, as one only repeats its result."""
    steps: list[ratings.RatingStep] = []
    found = ratings.rate(scope, record=steps.append)
    rows = ratings.rows(scope, found)
    if all(each.games < 2 for each in rows):
        return None
    table = ratings.table_of(scope, found, for_people=True)
    return RatingHistory(table, rows, _chart(steps, [each.player for each in rows[:_DRAWN]]))


def _chart(steps: Sequence[ratings.RatingStep], names: list[str]) -> Chart:
    index, last = {name: at for at, name in enumerate(names)}, dict.fromkeys(names, _START)
    gains = []
    for step in (each for each in steps if each.player in index):
        now = round(step.rating * 100)
        gains.append((step.number, index[step.player], now - last[step.player]))
        last[step.player] = now
    curves = Curves(Roster(range(len(names))))
    curves.add(*np.array(gains, np.int64).T)
    lines = [e._replace(totals=e.totals + _START) for e in curves.lines(names, steps[-1].number)]
    days = list({each.number: each.date for each in steps}.values())
    labels = list(map(str, days)) if all(days) and days[0] != days[-1] else []
    return Chart("rating", None, "games", lines, labels, start=_START)
