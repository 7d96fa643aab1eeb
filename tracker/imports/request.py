"""An import's options: how they are offered, and how they are checked before any file is read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict

from tracker import money, names
from tracker.errors import TrackerError, UsageError, unknown
from tracker.imports.watched import Watched
from tracker.money import Amount
from tracker.operation import Day, Option, flagged
from tracker.readers import FORMATS, Format, zones
from tracker.readers.options import Options
from tracker.readers.text import code_page_named
from tracker.rules import rule_set
from tracker.rules.deals import SIBLINGS
from tracker.selection.filters import day_option

# The rules that duels and ladders can be played under.
DEALT_RULES = [rules for siblings in SIBLINGS.values() for rules in siblings]


def _format_named(name: str) -> str:
    for spelling in (name.lower(), name.lower() + "s", name.lower().removesuffix("s")):
        if spelling in FORMATS:
            return spelling
    raise unknown("format", name, FORMATS)


def _players(given: Collection[str]) -> tuple[str, ...]:
    players = tuple(map(names.checked, given.split(",") if isinstance(given, str) else given))
    if len({names.fold(name) for name in players}) < len(players):
        raise TrackerError("the players need different names")
    return players


def _stake(given: Decimal | int | str) -> int:
    """Read a stake as hundredths."""
    if isinstance(given, float):
        raise TrackerError("give an int, a Decimal or a string; a float is not exact")
    stake = money.parse(given) if isinstance(given, str) else money.hundredths(given)
    if stake < 0:
        raise TrackerError("a stake cannot be negative")
    return stake


def _year(given: int) -> int:
    if not 1000 <= given <= 9998:
        raise TrackerError("a year has four digits")
    return given


def _columns(given: Mapping[str, str] | str) -> dict[str, str]:
    if isinstance(given, str):
        column, equals, header = given.partition("=")
        if not equals:
            raise UsageError(f"{given!r} is not FIELD=HEADER")
        given = {column: header}
    return {names.tidy(column): names.tidy(header) for column, header in given.items()}


class ImportOptions(TypedDict, total=False):
    """All that can be said of an import. The readers are given their part as `Options`."""

    tournament: Annotated[
        str | None,
        Option("Put it all in this tournament.", "NAME", flagged("tournament", names.checked)),
    ]
    players: Annotated[
        Collection[str] | None,
        Option("Name the hands that have no name.", "A,B", flagged("players", _players)),
    ]
    me: Annotated[
        str | None,
        Option(
            "Your name, for Hero in hand histories; the first is saved.",
            "NAME",
            flagged("me", names.checked),
        ),
    ]
    rules: Annotated[
        str | None,
        Option(
            "poker or euler for duels; camel or camel-jokers for ladders.",
            "NAME",
            flagged("rules", lambda name: rule_set(name).name),
            offer=DEALT_RULES,
        ),
    ]
    stake: Annotated[
        Amount | None, Option("What a duel is played for (1).", "AMOUNT", flagged("stake", _stake))
    ]
    unit: Annotated[
        str | None,
        Option("The unit, if the file names none.", "CODE", flagged("unit", money.unit_named)),
    ]
    date: Annotated[Day | None, day_option("The date, if the file gives none.")]
    season: Annotated[
        str | None,
        Option("The season that it belongs to.", "NAME", flagged("season", names.checked)),
    ]
    format: Annotated[
        str | None,
        Option(
            f"Read it as one of {', '.join(sorted(FORMATS))}.",
            "FORMAT",
            _format_named,
            flags=["--as"],
            offer=sorted(FORMATS),
        ),
    ]
    shared_cards: Annotated[bool, Option("Let both hands of a duel hold the same card.")]
    columns: Annotated[
        Mapping[str, str] | None,
        Option("Which of a sheet's columns holds a field.", "FIELD=HEADER", _columns, ["--column"]),
    ]
    tab: Annotated[
        Sequence[str] | None, Option("Read only this tab of a workbook; may be repeated.", "NAME")
    ]
    dates: Annotated[Literal["dmy", "mdy"] | None, Option("Whether the day or the month is first.")]
    year: Annotated[
        int | None, Option("The year of dates that have none.", "YYYY", flagged("year", _year))
    ]
    decimal: Annotated[Literal["point", "comma"] | None, Option("The decimal mark of amounts.")]
    cents: Annotated[bool, Option("Amounts are in hundredths of the unit.")]
    timezone: Annotated[
        str | None,
        Option(
            "Where play took place, for times in UTC.", "ZONE", flagged("timezone", zones.checked)
        ),
    ]
    encoding: Annotated[
        str | None,
        Option(
            "The code page of files that are not Unicode: cp1251, ...",
            "NAME",
            flagged("encoding", code_page_named),
        ),
    ]
    settle: Annotated[bool, Option("Rank deals, but leave them open.", flags=["--no-settle"])]
    skip_bad: Annotated[bool, Option("List bad lines, and import the rest.")]
    replace: Annotated[bool, Option("Replace the file's earlier version.")]
    as_new: Annotated[bool, Option("Count it, though it is like one that is stored.")]
    dry_run: Annotated[bool, Option("Say what would happen; store nothing.")]


@dataclass(frozen=True)
class Request:
    """The checked options of one import."""

    options: Options = field(default_factory=Options)
    format: Format | None = None
    settle: bool = True
    skip_bad: bool = False
    replace: bool = False
    dry_run: bool = False
    # Set where this import is one step of a watch.
    watched: Watched | None = None

    @classmethod
    def of(cls, checked: Mapping[str, Any]) -> "Request":
        """Share checked `ImportOptions` out between the import and its readers."""

        def part_for(kind: Any) -> dict[str, Any]:
            return {each.name: checked[each.name] for each in fields(kind) if each.name in checked}

        own = part_for(cls)
        own["format"] = FORMATS.get(own.get("format", ""))
        return cls(Options(**part_for(Options)), **own)
