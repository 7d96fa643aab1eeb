"""An operation is defined once: one typed function, from which every front is derived.

    class Wins(NamedTuple):
        player: str
        wins: int

    @query
    def wins(tx: Transaction, *, limit: Limit = None, **filters: Unpack[Filters]) -> Answer[Wins]:
        '''Count the rounds that each player won.'''

Its positional parameters are a command's arguments, and its keywords are the options. An `Option`
describes each, and a `Column` says how people are shown each field of a row.
"""

import datetime as dt
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    ParamSpec,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from tracker.answer import Answer
from tracker.errors import TrackerError, UsageError, about, quoted
from tracker.messages import Flag

P = ParamSpec("P")
R = TypeVar("R")

# What a program may pass for a date, and for a file.
Day = dt.date | str
File = str | os.PathLike[str]


@dataclass(frozen=True)
class Option:
    """How a parameter is offered to people."""

    help: str
    # What stands for its value in the help, as `NAME`.
    metavar: str | None = None
    # Checks what any front gives, as text or already typed, and returns what the function takes.
    # It is given each item of a list.
    parse: Callable[[Any], Any] | None = None
    # Its flags on the command line, where they are not just its name. A positional parameter
    # that has flags is an option there.
    flags: Sequence[str] = ()
    # Words that a shell or a form offers for it, though others may be given.
    offer: Sequence[str] = ()
    # The only words that it may be, where its type does not list them.
    choices: tuple[str, ...] = ()
    # The least and the greatest number that it may be.
    bounds: tuple[int, int] | None = None
    # Whether it names a file on this machine, which a server must never be asked for.
    is_path: bool = False
    # Whether `*arguments` must be given at least one.
    is_needed: bool = False


Limit = Annotated[int | None, Option("Only the first N.", "N", bounds=(0, 10**12))]
Offset = Annotated[int, Option("Leave out the first N.", "N", bounds=(0, 10**12))]


def flagged(name: str, parse: Callable[[Any], R]) -> Callable[[Any], R]:
    """Make an option's parser start its errors with the option's flag."""

    def parse_or_name_flag(value: Any) -> R:
        try:
            return parse(value)
        except TrackerError as error:
            raise TrackerError(Flag(name), ": ", error.message) from None

    return parse_or_name_flag


class Parameter(NamedTuple):
    """One argument or option of an operation."""

    name: str
    # None for one that only Python is offered.
    option: Option | None
    # `bool`, `int` or `str`: what a form or a command line gives for it.
    type: type
    choices: tuple[str, ...]
    default: Any
    is_argument: bool
    is_list: bool
    # Whether it takes all the arguments that are left.
    is_rest: bool = False

    @property
    def is_required(self) -> bool:
        if self.is_rest:
            return bool(self.option and self.option.is_needed)
        return self.default is inspect.Parameter.empty

    def parsed(self, value: Any) -> Any:
        """Check a value that was given for it. An error names this parameter as its field."""
        if value is None or self.option is None:
            return value
        with about(self.name):
            if not self.is_list or isinstance(value, Mapping):
                return self._parsed(value, self.option)
            # One name by itself is not a list of letters.
            items = [value] if isinstance(value, str) else value
            parsed = tuple(self._parsed(item, self.option) for item in items)
            # A mapping is typed one `KEY=VALUE` at a time.
            if parsed and isinstance(parsed[0], Mapping):
                return {key: each for item in parsed for key, each in item.items()}
            return parsed

    def _parsed(self, value: Any, option: Option) -> Any:
        if self.choices and value not in self.choices:
            raise UsageError(f"{quoted(str(value))} is none of {', '.join(self.choices)}")
        if option.bounds and value < option.bounds[0]:
            raise UsageError(f"{value} is too small; it must be {option.bounds[0]} or more")
        if option.bounds and value > option.bounds[1]:
            raise UsageError(f"{value} is too large; it must be {option.bounds[1]:,} or less")
        return option.parse(value) if option.parse else value


class Access(Enum):
    """What an operation's transaction may do."""

    # It needs no database, and so takes no transaction.
    NONE = auto()
    READ = auto()
    WRITE = auto()
    # It writes, and makes the database if there is none.
    CREATE = auto()
    # It writes, and may delete players.
    UNDO = auto()
    # It begins its own transactions, through `tx.store`.
    OWN = auto()


class Operation(Generic[P, R]):
    """A function, with all that a front needs to offer it. Calling it calls the function."""

    def __init__(self, function: Callable[P, R], access: Access) -> None:
        self.function, self.access = function, access
        self.name: str = function.__name__
        self.__doc__ = self.help = inspect.getdoc(function) or ""

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R:
        return self.function(*arguments, **options)

    @cached_property
    def signature(self) -> inspect.Signature:
        """The function's signature, without the transaction."""
        parameters = list(inspect.signature(self.function, eval_str=True).parameters.values())
        return inspect.Signature(parameters if self.access is Access.NONE else parameters[1:])

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Its parameters in order, with those of `**filters` spelled out."""
        return parameters_of(self.signature)

    @cached_property
    def gives_rows(self) -> bool:
        """Whether it returns rows, which can be shown in every format."""
        returned = get_type_hints(self.function)["return"]
        kinds = (returned, *get_args(returned))
        return self._listed_row is not None or any(get_origin(kind) is Answer for kind in kinds)

    @cached_property
    def _listed_row(self) -> Any:
        """The row type of a calculator, which has no notes and so returns a plain list."""
        returned = get_type_hints(self.function)["return"]
        row = get_args(returned)[0] if get_origin(returned) is list else None
        return row if hasattr(row, "_fields") else None

    def as_answer(self, found: Any) -> Answer[Any]:
        """Give the rows that it returned as an `Answer`."""
        return found if isinstance(found, Answer) else Answer(self._listed_row, found)

    def bind(self, arguments: Sequence[Any], options: Mapping[str, Any]) -> dict[str, Any]:
        """Name the arguments of a call from Python. One that is not taken is a `TypeError`."""
        if unknown := [name for name in options if name not in self.parameters]:
            known = ", ".join(self.parameters)
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}; this call takes {known}")
        bound = self.signature.bind(*arguments, **options).arguments
        return {name: value for name, value in bound.items() if name in self.parameters} | {
            **options
        }

    def prepared(self, given: Mapping[str, Any]) -> Callable[[Any], R]:
        """Check and parse values that are given by name. The result runs it in a transaction."""
        arguments: list[Any] = []
        options = {}
        for name, parameter in self.parameters.items():
            value = given.get(name)
            if value is None and parameter.is_required:
                raise UsageError("it is missing", field=name)
            if parameter.is_rest:
                arguments += parameter.parsed(value) or ()
            elif parameter.is_argument:
                arguments.append(parameter.default if value is None else parameter.parsed(value))
            elif value is not None:
                options[name] = parameter.parsed(value)
        function: Callable[..., R] = self.function
        if self.access is Access.NONE:
            return lambda _: function(*arguments, **options)
        return lambda tx: function(tx, *arguments, **options)


def operation(access: Access) -> Callable[[Callable[P, R]], Operation[P, R]]:
    return lambda function: Operation(function, access)


def query(function: Callable[P, R]) -> Operation[P, R]:
    """Define an operation that reads one state of the database."""
    return Operation(function, Access.READ)


def change(function: Callable[P, R]) -> Operation[P, R]:
    """Define an operation that writes, all or nothing, to a database that is there."""
    return Operation(function, Access.WRITE)


def parameters_of(signature: inspect.Signature) -> dict[str, Parameter]:
    found = {}
    for name, given in signature.parameters.items():
        if given.kind is given.VAR_KEYWORD:
            (keywords,) = get_args(given.annotation)
            for keyword, hint in get_type_hints(keywords, include_extras=True).items():
                found[keyword] = _parameter(keyword, hint, None, is_argument=False)
        else:
            is_argument = given.kind is not given.KEYWORD_ONLY
            found[name] = _parameter(name, given.annotation, given.default, is_argument=is_argument)
            if given.kind is given.VAR_POSITIONAL:
                found[name] = found[name]._replace(is_list=True, is_rest=True)
    return found


def _parameter(name: str, hint: Any, default: Any, *, is_argument: bool) -> Parameter:
    hint, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    option = next((note for note in reversed(notes) if isinstance(note, Option)), None)
    is_union = get_origin(hint) in (Union, UnionType)
    kinds = [kind for kind in (get_args(hint) if is_union else [hint]) if kind is not NoneType]
    choices = get_args(kinds[0]) if len(kinds) == 1 and get_origin(kinds[0]) is Literal else ()
    choices = choices or (option.choices if option else ())
    is_list = any(get_origin(kind) in (Sequence, Mapping, list) for kind in kinds)
    plain = kinds[0] if kinds in ([bool], [int]) else str
    return Parameter(name, option, plain, choices, default, is_argument, is_list)


class Imported(NamedTuple):
    """What a change did. `id` is what `undo` takes, or None where nothing was stored."""

    id: int | None
    # How many it added.
    rounds: int
    nights: int
    headlines: list[str]
    # What was passed over, assumed or doubted.
    notes: list[str]


class Done(NamedTuple):
    """What an undo, a rename, a merge or an edit did."""

    headlines: list[str]
    notes: list[str]
