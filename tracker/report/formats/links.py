"""Where on the page each player is."""

from collections.abc import Iterator

from tracker.report.content import Report
from tracker.report.content.part import Part
from tracker.standings.standings import Standing


class Links:
    """Ids are made of numbers and units, so no name has to be fit for one."""

    # The rows of one table of standings.
    LISTED = 5000

    def __init__(self, report: Report) -> None:
        self._parts = report.parts
        self._numbers = {
            part.unit: {
                row.player: n for n, row in enumerate(part.standings.rows[: self.LISTED], 1)
            }
            for part in report.parts
        }
        self._profiled = {
            (part.unit, each.standing.player) for part in report.parts for each in part.profiles
        }

    def has_section(self, player: str, part: Part) -> bool:
        return (part.unit, player) in self._profiled

    def suffix(self, part: Part) -> str:
        return "" if part is self._parts[0] else f"-{part.unit}"

    def row(self, player: str, part: Part) -> str:
        return f"row{self.suffix(part)}-{self._numbers[part.unit][player]}"

    def to(self, player: str, part: Part | None = None) -> str | None:
        """Their section, else their row. With no `part`, in the first that has them."""
        for each in [part] if part else self._parts:
            if number := self._numbers[each.unit].get(player):
                kind = "player" if self.has_section(player, each) else "row"
                return f"{kind}{self.suffix(each)}-{number}"
        return None

    def elsewhere(self, player: str, part: Part) -> Iterator[tuple[Part, str, Standing]]:
        """The player's other units, each with its link and their row."""
        for other in self._parts:
            if other is not part and (link := self.to(player, other)):
                yield other, link, other.standings.rows[self._numbers[other.unit][player] - 1]
