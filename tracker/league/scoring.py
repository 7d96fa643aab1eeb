"""A club's choices about points."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from tracker.errors import TrackerError, quoted
from tracker.league import methods
from tracker.league.tiebreaks import TIE_BREAKS
from tracker.messages import Flag, Part
from tracker.names import counted

# As `best`: every night counts, whatever the season has saved.
ALL = 0
_HEAVIEST = 100


class Scoring(NamedTuple):
    """None is what nobody has chosen. `checked` makes one from what a user typed."""

    scoring: str | None = None
    best: int | None = None
    knockout: Decimal | None = None
    attendance: Decimal | None = None
    tie_breaks: tuple[str, ...] | None = None

    def over(self, saved: "Scoring") -> "Scoring":
        """Fill in the `saved` choices where these make none."""
        return Scoring._make(
            old if new is None else new for new, old in zip(self, saved, strict=True)
        )

    @property
    def order(self) -> tuple[str, ...]:
        """List the tie-breaks that apply."""
        return tuple(TIE_BREAKS) if self.tie_breaks is None else self.tie_breaks

    def words(self) -> str:
        """Say how points are earned, without the tie-breaks."""
        if self.scoring is None:
            parts = ["as recorded, else linear"]
        elif self.scoring == methods.RECORDED:
            parts = ["as recorded"]
        else:
            parts = [methods.method(self.scoring).words]
        if self.knockout:
            parts.append(f"{self.knockout} for a knockout")
        if self.attendance:
            parts.append(f"{self.attendance} for attending")
        if self.best:
            parts.append(f"best {counted(self.best, 'night')}")
        return "; ".join(parts)

    def tie_break_words(self) -> str:
        if not self.order:
            return "Level players share a place."
        return f"Ties go by {', then '.join(self.order)}."


UNCHOSEN = Scoring()


def checked(
    scoring: str | None = None,
    best: int | str | None = None,
    knockout: Decimal | int | str | None = None,
    attendance: Decimal | int | str | None = None,
    tie_breaks: Sequence[str] | None = None,
) -> Scoring:
    return Scoring(
        _option(Flag("scoring"), methods.spelled, scoring),
        _option(Flag("best"), _best, best),
        _option(Flag("knockout"), _bonus, knockout),
        _option(Flag("attendance"), _bonus, attendance),
        _option(Flag("tie_breaks"), _tie_breaks, tie_breaks),
    )


def checked_points(flag: Part, given: Decimal | int | str) -> Decimal:
    points: Decimal = _option(flag, _bonus, given)
    return points


def checked_weight(given: Decimal | int | str) -> Decimal:
    text = str(given).strip()
    if (
        not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,2})?|\.[0-9]{1,2}", text)
        or Decimal(text) > _HEAVIEST
    ):
        raise TrackerError(
            Flag("weight"), f": {quoted(text)} is not a number from 0 to {_HEAVIEST}, such as 1.25"
        )
    return Decimal(f"{Decimal(text).normalize():f}")


def _option(flag: Part, check: Callable[[Any], Any], given: object) -> Any:
    try:
        return None if given is None else check(given)
    except TrackerError as error:
        raise TrackerError(flag, ": ", error.message) from None


def _best(given: int | str) -> int:
    text = str(given).strip().lower()
    if not re.fullmatch("[1-9][0-9]{0,8}|all", text):
        raise TrackerError(f"{quoted(text)} is not a number of nights from 1 up, or all")
    return ALL if text == "all" else int(text)


def _bonus(given: Decimal | int | str) -> Decimal:
    text = str(given).strip()
    if not methods.NUMBER.fullmatch(text):
        raise TrackerError(f"{quoted(text)} is not a number of points such as 1 or 0.5")
    return Decimal(text)


def _tie_breaks(given: Sequence[str]) -> tuple[str, ...]:
    lists = [given] if isinstance(given, str) else given
    typed = [name for names in lists for name in names.split(",")]
    chosen = [re.sub("[ _]", "-", each.strip().lower()) for each in typed]
    if chosen == ["none"]:
        return ()
    for name in chosen:
        if name not in TIE_BREAKS:
            raise TrackerError(
                f"{quoted(name)} is not a tie-break; list some of {','.join(TIE_BREAKS)},"
                " or say none"
            )
    return tuple(dict.fromkeys(chosen))
