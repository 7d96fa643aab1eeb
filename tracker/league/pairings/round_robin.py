"""Round robin: everyone meets everyone once."""

from tracker.league.pairings.referee import Fixture, Referee, bye


def pairings(size: int, referee: Referee) -> list[Fixture]:
    """Pair by the circle method: one seat stays, and the others move round it after each stage."""
    # In an odd field, whoever faces the spare seat sits the stage out.
    seats = list(range(1, size + size % 2 + 1))
    found = []
    busy: set[int] = set()
    for stage in range(1, len(seats)):
        facing = (sorted((seats[at], seats[-1 - at])) for at in range(len(seats) // 2))
        for first, second in sorted(facing):
            pairing = bye(stage, first) if second > size else referee.decide(stage, first, second)
            if pairing.is_open:
                if first in busy or second in busy:
                    pairing = pairing._replace(state="waiting")
                busy.update((first, second))
            found.append(pairing)
        seats.insert(1, seats.pop())
    return found
