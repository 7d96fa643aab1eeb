"""Round robin: everyone meets everyone, once in each leg."""

from collections.abc import Iterator

from tracker.league.pairings.referee import Fixture, Referee, bye

# Two players, or one and the spare seat.
Pair = tuple[int, int]


def pairings(size: int, referee: Referee) -> list[Fixture]:
    found = []
    busy: set[int] = set()
    for stage, pairs in enumerate(_schedule(size, referee), 1):
        for first, second in pairs:
            pairing = bye(stage, first) if second > size else referee.decide(stage, first, second)
            if pairing.is_open:
                if first in busy or second in busy:
                    pairing = pairing._replace(state="waiting")
                busy.update((first, second))
            found.append(pairing)
    return found


def _schedule(size: int, referee: Referee) -> Iterator[list[Pair]]:
    """Yield each stage's pairs. What was played or due before a late entry keeps its stage."""
    fixed = referee.terms.fixed
    yield from (list(fixed.get(stage, ())) for stage in range(1, max(fixed, default=0) + 1))
    placed = {pair for pairs in fixed.values() for pair in pairs}
    for leg in range(referee.terms.legs):
        for facing in _circle(size):
            # Turning round the pairs of an even sum puts each player first half of the time.
            turned = [
                (b, a) if b <= size and referee.edition > 2 and (a + b + leg) % 2 == 0 else (a, b)
                for a, b in facing
            ]
            pairs = [pair for pair in turned if pair not in placed]
            if any(max(pair) <= size for pair in pairs):
                yield pairs


def _circle(size: int) -> Iterator[list[list[int]]]:
    """Pair by the circle method: one seat stays, and the others move round it after each stage."""
    # In an odd field, whoever faces the spare seat sits the stage out.
    seats = list(range(1, size + size % 2 + 1))
    for _ in seats[1:]:
        yield sorted(sorted((seats[at], seats[-1 - at])) for at in range(len(seats) // 2))
        seats.insert(1, seats.pop())
