"""An import's options, checked before any file is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from tracker import money, names
from tracker.days import checked_day
from tracker.errors import TrackerError, unknown
from tracker.readers import FORMATS, Format, zones
from tracker.readers.options import Options, flag
from tracker.readers.text import code_page_named
from tracker.rules import rule_set


@dataclass(frozen=True)
class Request:
    """How to import."""

    options: Options = field(default_factory=Options)
    format: Format | None = None
    settle: bool = True
    skip_bad: bool = False
    replace: bool = False
    dry_run: bool = False


def format_named(name: str | None) -> Format | None:
    if name is None:
        return None
    for spelling in (name.lower(), name.lower() + "s", name.lower().removesuffix("s")):
        if spelling in FORMATS:
            return FORMATS[spelling]
    raise unknown("format", name, FORMATS)


def checked_options(**given: Any) -> Options:
    """`Options` from what a user or a program gave."""
    values = {}
    for name, value in given.items():
        try:
            if value is not None:
                values[name] = _CHECKS.get(name, bool)(value)
        except TrackerError as error:
            raise TrackerError(f"{flag(name)}: {error}") from None
    return Options(**values)


def _players(given: Sequence[str]) -> tuple[str, ...]:
    players = tuple(map(names.checked, given.split(",") if isinstance(given, str) else given))
    if len({names.fold(name) for name in players}) < len(players):
        raise TrackerError("the players need different names")
    return players


def _stake(given: Decimal | int | str) -> int:
    if isinstance(given, float):
        raise TrackerError("give an int, a Decimal or a string; a float is not exact")
    stake = money.parse(given) if isinstance(given, str) else money.hundredths(given)
    if stake < 0:
        raise TrackerError("a stake cannot be negative")
    return stake


def _one_of(*choices: str) -> Any:
    def check(given: str) -> str:
        if given not in choices:
            raise TrackerError(f"it is {' or '.join(choices)}")
        return given

    return check


def _year(given: int) -> int:
    if not 1000 <= given <= 9998:
        raise TrackerError("a year has four digits")
    return given


def _columns(given: Mapping[str, str]) -> dict[str, str]:
    return {names.tidy(column): names.tidy(header) for column, header in given.items()}


def _timezone(given: str) -> str:
    zones.named(str(given))
    return str(given)


_CHECKS: dict[str, Any] = {
    "timezone": _timezone,
    "encoding": code_page_named,
    "tournament": names.checked,
    "season": names.checked,
    "me": names.checked,
    "players": _players,
    "rules": lambda name: rule_set(name).name,
    "stake": _stake,
    "unit": money.unit_named,
    "date": checked_day,
    "decimal": _one_of("point", "comma"),
    "dates": _one_of("dmy", "mdy"),
    "year": _year,
    "columns": _columns,
}
