"""The options of an import."""

import datetime as dt
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal

from tracker import money
from tracker.errors import Unreadable
from tracker.messages import Flag, Message


@dataclass(frozen=True)
class Options:
    """The options, once they are checked. None means that the user did not say."""

    tournament: str | None = None
    players: tuple[str, ...] | None = None
    rules: str | None = None
    # In hundredths.
    stake: int | None = None
    unit: str | None = None
    date: dt.date | None = None
    season: str | None = None
    shared_cards: bool = False
    decimal: money.DecimalMark | None = None
    dates: Literal["dmy", "mdy"] | None = None
    year: int | None = None
    # A sheet's header for each field that the user named.
    columns: dict[str, str] = field(default_factory=dict)
    cents: bool = False
    timezone: str | None = None
    # Who a hand history calls Hero.
    me: str | None = None
    # The code page of files that are not Unicode.
    encoding: str | None = None
    # Whether it is to count as another, though it is like something that is stored.
    as_new: bool = False
    # No user's option: how many characters an earlier version of the file gave. See `Format.read`.
    skip: int = 0

    @cached_property
    def given(self) -> dict[str, Any]:
        """The options that the user set. A stake of 0 is set."""
        values = ((name, value) for name, value in vars(self).items() if name != "skip")
        return {k: v for k, v in values if v is not None and v is not False and v != {}}

    def only(self, names: Iterable[str]) -> "Options":
        """Drop the user's options that are not named."""
        if not (given := self.given):
            return self
        kept = {name: value for name, value in given.items() if name in names}
        return self if len(kept) == len(given) else Options(**kept, skip=self.skip)

    def over(self, earlier: "Options") -> "Options":
        """Fill in the `earlier` options where these are silent."""
        return Options(**earlier.given | self.given)

    def require_currency_for_cents(self) -> None:
        if self.cents and self.unit in (None, money.CHIPS):
            example = Message(Flag("cents"), " ", Flag("unit", "USD"))
            raise Unreadable(Message(Flag("cents"), " needs the currency too, as in ", example))

    def to_json(self) -> str:
        return json.dumps(self.given, default=str) if self.given else "{}"

    @staticmethod
    @lru_cache
    def from_json(text: str) -> "Options":
        values = json.loads(text)
        for name, restore in (("players", tuple), ("date", dt.date.fromisoformat)):
            if name in values:
                values[name] = restore(values[name])
        return Options(**values)

    def as_typed(self) -> dict[str, Any]:
        """Give the options as a user would. One that is repeated has a list."""
        typed = dict(self.given)
        if self.columns:
            typed["columns"] = [f"{own}={header}" for own, header in self.columns.items()]
        if self.stake is not None:
            typed["stake"] = money.decimal(self.stake)
        if self.players is not None:
            typed["players"] = ",".join(self.players)
        return typed

    def as_flags(self) -> list[Flag]:
        """List the options for a message, so that a page can offer to choose them again."""
        return [
            Flag(name, None if value is True else each)
            for name, value in self.as_typed().items()
            for each in (value if isinstance(value, list) else [value])
        ]

    def flags(self) -> str:
        """Spell the options for the list of imports."""
        return " ".join(
            str(Flag(name)) if value is None else f"{Flag(name)} {value}"
            for name, value in self.as_flags()
        )
