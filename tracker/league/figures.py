"""What a player's results say besides points: knockouts, return, prizes and average finish."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tracker.league import maths
from tracker.league.nights import Finish, LeagueNight


class Figures(NamedTuple):
    """Each is of the results that give it, and None where none does."""

    nights: int = 0
    knockouts: int | None = None
    # Winnings in percent of what was paid.
    roi: Decimal | None = None
    # The percentage of tournaments that brought a prize. A bounty alone is none.
    itm: Decimal | None = None
    average_finish: Decimal | None = None


NO_FIGURES = Figures()


@dataclass(slots=True)
class _Tally:
    nights: int = 0
    knockouts: int | None = None
    paid: int = 0
    winnings: int = 0
    # Nights with a known prize, and those on which it was more than nothing.
    prizes_known: int = 0
    prizes: int = 0
    # Nights with a place, and the sum of those places.
    placed: int = 0
    places: int = 0

    def add(self, entries: list[Finish], has_places: bool, unit: str) -> None:
        """Add one night. A re-entry is no further night: the best finish counts."""
        best = prize = None
        for each in entries:
            if each.knockouts is not None:
                self.knockouts = (self.knockouts or 0) + each.knockouts
            if each.unit == unit and each.paid is not None and not each.incomplete:
                self.paid += each.paid
                self.winnings += each.winnings or 0
            if each.prize is not None and each.bounties is not None:
                prize = max(prize or 0, each.prize - each.bounties)
            if each.place and (best is None or each.place < best):
                best = each.place
        if has_places and prize is not None:
            self.prizes_known += 1
            self.prizes += prize > 0
        if best:
            self.placed += 1
            self.places += best


def counted_nights(nights: Sequence[LeagueNight]) -> list[LeagueNight]:
    """Leave out awards, and cash games unless nothing else was played."""
    ranked = [night for night in nights if night.is_ranked]
    return ranked or [night for night in nights if not night.is_award]


def figures(
    nights: Sequence[LeagueNight], players: Container[str], unit: str, only: str | None
) -> dict[str, Figures]:
    """Add up the results of `players`, in the unit `only` if given. Money is in `unit`."""
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    counting = {night.id for night in counted_nights(nights)}
    for night in nights:
        entries = defaultdict(list)
        for finish in night.finishes:
            if finish.player in players and only in (None, finish.unit):
                entries[finish.player].append(finish)
        has_places = bool(entries) and night.has_places
        for player, own in entries.items():
            tallies[player].nights += night.id in counting
            tallies[player].add(own, has_places, unit)
    return {
        player: Figures(
            each.nights,
            each.knockouts,
            _ratio(100 * each.winnings, each.paid),
            _ratio(100 * each.prizes, each.prizes_known),
            _ratio(each.places, each.placed),
        )
        for player, each in tallies.items()
    }


@lru_cache(maxsize=1 << 12)
def _ratio(part: int, whole: int) -> Decimal | None:
    return maths.rounded(Decimal(part) / whole) if whole else None
