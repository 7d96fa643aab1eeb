"""Swiss: each stage pairs players of like scores who have not met."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from tracker.league.pairings.referee import Fixture, Referee, bye
from tracker.league.pairings.table import WIN, half_points

# The opponent of whoever has the bye.
_NOBODY = 0
# A pairing's cost has four parts. Each is shifted clear of all that the lesser ones can add up to.
_REPEAT, _SCORE, _RANK = 96, 68, 40
_LOT_BITS = 32


def usual_stages(size: int) -> int:
    """Count the stages that it takes to leave one player unbeaten."""
    return (size - 1).bit_length()


def pairings(size: int, stages: int, referee: Referee) -> list[Fixture]:
    """Pair the stages up to the one that is being played, as the next follows from its results."""
    found: list[Fixture] = []
    for stage in range(1, stages + 1):
        field = [each for each in range(1, size + 1) if referee.takes_part(each, stage)]
        if len(field) == 1 and not found:
            # The only player who came must not end level with those who did not.
            return [bye(stage, *field)]
        if len(field) < 2 or any(each.is_open for each in found):
            break
        pairs = []
        for pair in referee.terms.fixed.get(stage, ()):
            if set(pair) <= set(field):
                pairs.append(pair)
                field = [player for player in field if player not in pair]
        pairs += _pair_stage(field, found, referee) if field else ()
        found += [
            referee.decide(stage, first, second, by_stage=True) if second else bye(stage, first)
            for first, second in pairs
        ]
    return found


def _pair_stage(
    field: Sequence[int], earlier: Sequence[Fixture], referee: Referee
) -> list[tuple[int, int]]:
    """Pair one stage, from the top of the table down."""
    points = half_points(earlier)
    ranked = sorted(field, key=lambda player: (-points[player], player))
    scores = [points[player] for player in ranked]
    if len(ranked) % 2:
        ranked.append(_NOBODY)
        scores.append(scores[-1] - WIN)
    rank = {player: at for at, player in enumerate(ranked)}
    met = ((each.first or _NOBODY, each.second or _NOBODY) for each in earlier)
    ranks = ((rank[one], rank[other]) for one, other in met if one in rank and other in rank)
    facts = scores, [(min(each), max(each)) for each in ranks]
    basis = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
    pairs = referee.paired[basis] = referee.known.get(basis) or _best_pairs(*facts)
    return [(ranked[upper], ranked[lower]) for upper, lower in pairs]


def _best_pairs(scores: Sequence[int], met: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Choose pairs of ranks, from each rank's score and the pairs of ranks that have met.

    In order of weight: no rematch or second bye; like scores; within a score, the upper half
    against the lower; and a fixed lot. The lot leaves one best matching, so that the pairs do
    not hang on how a version of the library breaks ties.
    """
    import rustworkx

    half = {score: count // 2 for score, count in Counter(scores).items()}
    repeats = Counter(met)
    # Of `random`, only this function is promised to give the same numbers in every Python.
    lot = random.Random(0).random
    ceiling = (max(repeats.values(), default=0) + 1) << _REPEAT
    edges = []
    for pair in combinations(range(len(scores)), 2):
        upper, lower = pair
        gap = scores[upper] - scores[lower]
        off = lower - upper - (0 if gap else half[scores[upper]])
        cost = (repeats.get(pair, 0) << _REPEAT) + (gap * gap << _SCORE) + (off * off << _RANK)
        edges.append((upper, lower, ceiling - cost - int(lot() * (1 << _LOT_BITS))))
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(scores)
    graph.add_edges_from(edges)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted(map(sorted, matching))
