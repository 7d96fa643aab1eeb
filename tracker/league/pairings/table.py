"""Scores and tie-breaks of a round robin or a Swiss. They are exact, being halves and quarters."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tracker.league.pairings.referee import Fixture

# In half points.
WIN, DRAW = 2, 1


class Encounter(NamedTuple):
    """One stage as a player's tie-breaks count it, in half points."""

    opponent_score: int
    taken: int


TieBreak = Callable[[Sequence[Encounter]], Decimal]


def buchholz(meetings: Sequence[Encounter]) -> Decimal:
    """Add up the scores of all opponents."""
    return Decimal(sum(meeting.opponent_score for meeting in meetings)) / WIN


def sonneborn_berger(meetings: Sequence[Encounter]) -> Decimal:
    """Add up the scores of those who were beaten, and half the scores of those who drew."""
    return Decimal(sum(score * taken for score, taken in meetings)) / WIN**2


class TableLine(NamedTuple):
    """One player in the table. Wins, draws and losses are of matches that were played."""

    place: int
    player: int
    score: Decimal
    tie_breaks: tuple[Decimal, ...]
    wins: int
    draws: int
    losses: int
    # Byes, and forfeits by an opponent.
    unplayed: int


def _taken(pairing: Fixture, player: int) -> int:
    is_draw = pairing.winner is None and pairing.state == "played"
    return DRAW if is_draw else WIN * (pairing.winner == player)


def half_points(pairings: Iterable[Fixture]) -> Counter[int]:
    scores: Counter[int] = Counter()
    for pairing in pairings:
        for player in () if pairing.is_open else pairing.players:
            scores[player] += _taken(pairing, player)
    return scores


def shared_places(keys: Mapping[int, tuple[Decimal | int, ...]]) -> dict[int, int]:
    """Give each player a place, from the greatest key down. Level keys share one: 1, 2, 2, 4."""
    order = sorted(keys, key=keys.__getitem__, reverse=True)
    first_with = {keys[player]: place for place, player in reversed(list(enumerate(order, 1)))}
    return {player: first_with[keys[player]] for player in order}


def _as_paired(player: int, decided: Sequence[Fixture], scores: Counter[int]) -> list[Encounter]:
    """Count a forfeit as a match, and a bye as nothing."""
    return [
        Encounter(scores[opponent], _taken(pairing, player))
        for pairing in decided
        if (opponent := pairing.opponent(player))
    ]


def _by_fide_rules(
    decided: Mapping[int, Sequence[Fixture]],
    pairings: Sequence[Fixture],
    scores: Counter[int],
    stages: int,
) -> dict[int, list[Encounter]]:
    """Count the unplayed stages of a Swiss by article 16 of FIDE's tie-break rules of 2026.

    Such a stage is an opponent with the player's own score: for a forfeit at most the other
    player's, and otherwise at most a draw in every stage. To a player's opponents, each stage
    that the player missed after withdrawing is a draw, and each one before joining a loss.
    """
    so_far = max((pairing.stage for pairing in pairings), default=0)
    paired = Counter(player for pairing in pairings for player in pairing.players)
    missed = {player: so_far - paired[player] for player in decided}
    last = {player: pairing.stage for pairing in pairings for player in pairing.players}
    adjusted = {
        player: scores[player] + DRAW * (so_far - last.get(player, 0)) for player in decided
    }

    def meeting(player: int, pairing: Fixture) -> Encounter:
        opponent = pairing.opponent(player)
        score = adjusted[opponent] if opponent else DRAW * stages
        if pairing.state != "played":
            score = min(score, scores[player])
        return Encounter(score, _taken(pairing, player))

    return {
        player: [meeting(player, pairing) for pairing in own]
        + [Encounter(min(scores[player], DRAW * stages), 0)] * missed[player]
        for player, own in decided.items()
    }


def lines(
    size: int,
    pairings: Sequence[Fixture],
    tie_breaks: Sequence[TieBreak],
    swiss_stages: int | None,
) -> list[TableLine]:
    """Build the table from the top down. With `swiss_stages`, FIDE's rules count unplayed ones."""
    scores = half_points(pairings)
    own: dict[int, list[Fixture]] = {player: [] for player in range(1, size + 1)}
    for pairing in pairings:
        for player in () if pairing.is_open else pairing.players:
            own[player].append(pairing)
    if swiss_stages is None:
        meetings = {player: _as_paired(player, decided, scores) for player, decided in own.items()}
    else:
        meetings = _by_fide_rules(own, pairings, scores, swiss_stages)
    found = {}
    for player, decided in own.items():
        played = Counter(_taken(each, player) for each in decided if each.state == "played")
        found[player] = TableLine(
            place=0,
            player=player,
            score=Decimal(scores[player]) / WIN,
            tie_breaks=tuple(tie_break(meetings[player]) for tie_break in tie_breaks),
            wins=played[WIN],
            draws=played[DRAW],
            losses=played[0],
            unplayed=sum(each.state != "played" and each.winner == player for each in decided),
        )
    places = shared_places({each.player: (each.score, *each.tie_breaks) for each in found.values()})
    return [found[player]._replace(place=place) for player, place in places.items()]
