"""Notes and errors as data, so that each front can word them in its own way.

A message that names an option or a command holds it as a `Flag` or a `Command`. The terminal spells
those as they are typed, and a page can make buttons and links of them.
"""

import shlex
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, Self


class Flag(NamedTuple):
    """An option of the operation that is running, by its name in Python, perhaps with a value."""

    name: str
    value: object = None

    def __str__(self) -> str:
        flag = _SPELLINGS.get(self.name) or "--" + self.name.replace("_", "-")
        return flag if self.value is None else f"{flag} {_typed(str(self.value))}"


def _typed(value: str) -> str:
    """Quote a value for a shell. Double quotes are preferred, as Windows knows no others."""
    if shlex.quote(value) == value or not set(value).isdisjoint('"$`\\!'):
        return shlex.quote(value)
    return f'"{value}"'


# The options whose flags are not their names.
_SPELLINGS = {
    "rebuys": "--rebuy",
    "add_ons": "--add-on",
    "ties": "--tie",
    "columns": "--column",
    "format": "--as",
    "from_table": "--from",
}


class Command:
    """An operation that would help, by its command's name, with any arguments and options."""

    def __init__(self, name: str, *arguments: object, **options: object) -> None:
        self.name, self.arguments, self.options = name, arguments, options

    def __str__(self) -> str:
        words = ["tracker", self.name, *(shlex.quote(str(each)) for each in self.arguments)]
        for name, value in self.options.items():
            values = value if isinstance(value, list) else [None if value is True else value]
            words += (str(Flag(name, each)) for each in values)
        return f"`{' '.join(words)}`"


Part = str | Flag | Command


class Topic(Enum):
    """What a message is about, for the code that treats some messages apart."""

    OTHER = auto()
    # It explains the figures and casts no doubt on them, so a program is not warned of it.
    CAPTION = auto()
    PLAN_MAY_BE_SHORTER = auto()
    NOTHING_TO_PAY = auto()
    # Some hands have no actions, or no winnings of their own, to work anything out from.
    HANDS_UNUSED = auto()
    # The kinds of note that an import may have for each of many files, hands or nights.
    LEFT_OUT = auto()
    FILE_PASSED_OVER = auto()
    LINE_PASSED_OVER = auto()
    ALREADY_IMPORTED = auto()
    NEW_VERSION = auto()
    REPEATED = auto()
    CANCELLED = auto()
    CUT_OFF = auto()
    DOUBTFUL_HAND = auto()
    MONEY_NOT_COUNTED = auto()
    INCOMPLETE_FINISH = auto()
    UNBALANCED = auto()
    COLUMNS_TAKEN = auto()
    ENCODING_TAKEN = auto()
    DATE_TAKEN = auto()
    NO_HERO = auto()


class Message(str):
    """A sentence for the user. As a `str` it is the terminal's wording.

    Joining it with `+`, or as a part of another, keeps its parts. An f-string would lose them.
    """

    parts: tuple[Part, ...]
    topic: Topic
    # The option or argument that it is about.
    field: str | None
    facts: dict[str, Any]

    def __new__(
        cls, *parts: Part, topic: Topic = Topic.OTHER, field: str | None = None, **facts: Any
    ) -> Self:
        message = super().__new__(cls, "".join(map(_text, parts)))
        inner = [part for part in parts if isinstance(part, Message)]
        message.parts = tuple(piece for part in parts for piece in parts_of(part) if piece != "")
        topics = (topic, *map(topic_of, inner))
        message.topic = next((each for each in topics if each is not Topic.OTHER), topic)
        message.field = field or next(filter(None, (part.field for part in inner)), None)
        message.facts = {name: fact for part in inner for name, fact in part.facts.items()} | facts
        return message

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    def __getnewargs__(self) -> tuple[Part, ...]:  # type: ignore[override]
        return self.parts


def _text(part: Part) -> str:
    return str.__str__(part) if isinstance(part, str) else str(part)


def parts_of(text: Part) -> tuple[Part, ...]:
    return text.parts if isinstance(text, Message) else (text,)


def topic_of(note: str) -> Topic:
    return note.topic if isinstance(note, Message) else Topic.OTHER


def facts_of(note: str) -> dict[str, Any]:
    return note.facts if isinstance(note, Message) else {}


def advised(finding: str, *advice: Part, topic: Topic = Topic.OTHER) -> Message:
    """Follow a finding with what to do about it, which `without_advice` takes off again."""
    return Message(finding, " ", *advice, topic=topic, finding=finding)


def without_advice(note: str) -> str:
    return str(facts_of(note).get("finding", note))


def joined(separator: str, parts: Iterable[Part]) -> Message:
    """Join parts as `str.join` does."""

    def in_turn() -> Iterator[Part]:
        for at, part in enumerate(parts):
            yield from (separator, part) if at else (part,)

    return Message(*in_turn())
