"""What a report tells of each player."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from tracker.render.lines import Line
from tracker.report.content.cards import Held
from tracker.report.content.events import Event, Result
from tracker.standings.standings import Standing

Played = tuple[Event, Result]


class Profile(NamedTuple):
    standing: Standing
    line: Line | None
    # Oldest first.
    played: list[Played]
    # The most that was won, and lost, with one hand.
    extremes: tuple[Decimal | None, Decimal | None]
    strongest: list[Held]
    # Their winnings with the luck of all-ins taken out, if that changes them.
    expected: Decimal | None

    @property
    def best(self) -> Played | None:
        return max(ranked, key=_merit) if (ranked := self._comparable()) else None

    @property
    def worst(self) -> Played | None:
        worst = min(ranked, key=_merit) if (ranked := self._comparable()) else None
        return None if worst is self.best else worst

    @property
    def dropped(self) -> list[Played]:
        return [(event, result) for event, result in self.played if result.dropped]

    def _comparable(self) -> list[Played]:
        """By place where a player has places, else by winnings. One result is no best."""
        known = [each for each in self.played if each[1].place]
        known = known or [each for each in self.played if each[1].winnings is not None]
        return known if known[1:] else []


def _merit(played: Played) -> tuple[int, Decimal, int]:
    event, result = played
    return -(result.place or 0), result.winnings or Decimal(0), len(event.results)


def by_player(events: Iterable[Event]) -> dict[str, list[Played]]:
    """Their results that have a place, points or money."""
    found = defaultdict(list)
    for event in events:
        for result in event.results:
            if result.place or result.points is not None or result.winnings is not None:
                found[result.player].append((event, result))
    return found
