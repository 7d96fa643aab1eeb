"""Errors whose message is fit to show to a user."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tracker.messages import Flag, Message, Part, Topic, facts_of, joined


class TrackerError(Exception):
    """Something was refused. The message says what, and what to do about it.

    Its `field` is the argument or option at fault, if one is: that which is given, or else the
    one that the message starts with.
    """

    def __init__(self, *parts: Part, field: str | None = None, topic: Topic = Topic.OTHER) -> None:
        self.message = Message(*parts, field=field, topic=topic)
        super().__init__(self.message)

    def __str__(self) -> str:
        return self.message

    @property
    def field(self) -> str | None:
        first = self.message.parts[0] if self.message.parts else None
        return self.message.field or (first.name if isinstance(first, Flag) else None)

    @property
    def lines(self) -> list[str]:
        return [self.message]


class UsageError(TrackerError):
    """A value that an argument or option can never have. Its message does not name the field."""


@contextmanager
def about(field: str) -> Iterator[None]:
    """Give the errors of a block this field, unless they have one."""
    try:
        yield
    except TrackerError as error:
        error.message.field = error.field or field
        raise


class Problem(NamedTuple):
    """A fault in a file, or a remark on it."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        kind = facts_of(self.cause).get("kind", self.cause)
        return Message(f"{where}: ", self.cause, file=self.file, line=self.line, kind=kind)


class BadInput(TrackerError):
    """An import was refused whole. `problems` holds the first of `count` faults."""

    def __init__(
        self, problems: Sequence[Problem], count: int, advice: str, notes: Sequence[Problem] = ()
    ) -> None:
        self.notes = tuple(notes)
        self.problems = tuple(problems)
        self.count = count
        more = [f"... and {count - len(problems):,} more"] if count > len(problems) else []
        self._lines = [*map(str, problems), *more, advice]
        super().__init__(joined("\n", self._lines))

    @property
    def lines(self) -> list[str]:
        return self._lines

    def __reduce__(self) -> tuple[type["BadInput"], tuple[object, ...]]:
        # So that it can come back from a worker process.
        return type(self), (self.problems, self.count, self._lines[-1], self.notes)


class Unreadable(TrackerError):
    """A fault of a whole file. The importer adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def quoted(text: str) -> str:
    """Quote a user's text for a message, cut short so that junk cannot flood the screen."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def unknown(kind: str, name: str, known: Iterable[str]) -> TrackerError:
    """Make the error for a name that is not among `known`, with the nearest one that is."""
    from difflib import get_close_matches

    spellings = {each.casefold(): each for each in sorted(known)}
    wanted = name.casefold()
    near = get_close_matches(wanted, spellings, n=1) or [s for s in spellings if wanted in s]
    if near:
        hint = f" Did you mean {spellings[near[0]]!r}?"
    elif spellings:
        some = ", ".join(list(spellings.values())[:20])
        hint = f" There are: {some}{', ...' if len(spellings) > 20 else '.'}"
    else:
        hint = ""
    meant = spellings[near[0]] if near else None
    return TrackerError(
        Message(f"There is no {kind} {quoted(name)}.{hint}", name=name, meant=meant)
    )
