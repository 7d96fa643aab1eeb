"""Making a command from an operation: its arguments and options, and printing its answer."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any, Literal, TypeVar

import typer

from tracker.answer import Answer
from tracker.cli.progress import progress_bar
from tracker.cli.terminal import FormatName, say, show, tell
from tracker.errors import UsageError
from tracker.operation import Access, Operation, Option, Parameter, parameters_of

R = TypeVar("R")

# Rows of a long list that a table on a terminal shows.
SCREENFUL = 50
# A longer list is streamed, and so not fitted to the terminal.
_MOST_FITTED = 1000

_FORMAT = Parameter(
    "output_format",
    Option("How to print the rows.", flags=["--format"]),
    *(str, ("table", "csv", "json", "markdown"), "table", False, False),
)
_DB = Parameter("db", Option("The database.", "PATH_OR_URL"), str, (), None, False, False)
# Every command takes it, so that a script can always pass it.
_UNUSED_DB = _DB._replace(option=Option(""))


class Invocation:
    """One run of a command: the database, and what was typed for the operation's parameters."""

    def __init__(
        self,
        context: typer.Context,
        operation: Operation[..., Any],
        given: dict[str, Any],
        format: FormatName,
    ) -> None:
        self.context, self.operation, self.given, self.format = context, operation, given, format

    @property
    def for_people(self) -> bool:
        return self.format in ("table", "markdown")

    def name_player(self, name: str | None) -> None:
        """Take a command's PLAYER argument for its `--player`."""
        if name is not None:
            if "player" in self.given:
                raise UsageError("the player is named already", field="player")
            self.given["player"] = name

    @contextmanager
    def running(self, operation: Operation[..., R], **changes: Any) -> Iterator[R]:
        """Run an operation on what was typed, with any `changes`. Refuse what it lacks."""
        given = {name: value for name, value in (self.given | changes).items() if value is not None}
        for name in given.keys() - operation.parameters.keys():
            raise UsageError("it does not go with the other options", field=name)
        if operation.access is Access.NONE:
            # It starts sooner without SQLAlchemy.
            yield operation.prepared(given)(None)
            return
        from tracker.store.database.opening import Store
        from tracker.transaction import Transaction, running

        def check_name(tx: Transaction) -> None:
            # A command that may make a tournament takes the name for a new one.
            if "tournament" in given and operation.access in (Access.READ, Access.WRITE):
                from tracker.standings.current_season import refuse_earlier_namesake

                refuse_earlier_namesake(tx, given)

        store, people = Store(self.context.obj, tell), self.for_people
        with running(
            store, operation, given, progress_bar, tell=tell, for_people=people, first=check_name
        ) as found:
            yield found

    def result(self, operation: Operation[..., R], **changes: Any) -> R:
        """Run an operation whose answer is no stream, and end its transaction."""
        with self.running(operation, **changes) as found:
            return found

    def show(self, operation: Operation[..., Any] | None = None, **changes: Any) -> None:
        """Run an operation, by default the command's own, and print what it gives."""
        operation = operation or self.operation
        if operation.gives_rows:
            self._show_rows(operation, changes)
        else:
            done = self.result(operation, **changes)
            say(*done.headlines)
            tell(*done.notes)

    def _show_rows(self, query: Operation[..., Answer[Any]], changes: dict[str, Any]) -> None:
        """Print a query's rows. A terminal gets only a screenful, as there may be millions."""
        limit = (self.given | changes).get("limit")
        on_screen = self.format == "table" and sys.stdout.isatty() and (limit or 0) <= _MOST_FITTED
        is_cut = on_screen and limit is None and "offset" in query.parameters
        changes = changes | ({"limit": SCREENFUL + 1} if is_cut else {})
        with self.running(query, **changes) as found, ExitStack() as bar:
            answer = query.as_answer(found)
            table = answer.table(for_people=self.for_people)
            if on_screen:
                from tracker.render.fitting import fitted, screen_width

                rows, notes = list(table.rows), list(table.notes)
                if is_cut and len(rows) > SCREENFUL:
                    rows, notes = rows[:SCREENFUL], [*notes, only_first(SCREENFUL)]
                table = table._replace(rows=rows, notes=notes)
                table = fitted(table, screen_width()) if table.spare else table
            elif sys.stdout.seekable() and not sys.stdout.isatty():
                bar.enter_context(progress_bar("Writing"))
            if not show(table, self.format) and answer.if_empty:
                tell(answer.if_empty)


def only_first(count: int, export: str = "--format csv") -> str:
    return f"These are the first {count:,}. For more, pass --limit N or {export}."


def command(
    operation: Operation[..., Any], by_hand: Callable[..., None] | None = None
) -> Callable[..., None]:
    """Make the function that Typer runs.

    A command that is written `by_hand` is given the `Invocation`, and any parameters of its own.
    One of those takes the place of the operation's parameter of the same name.
    """
    own = {} if by_hand is None else parameters_of(_without_first(by_hand))
    moved = [name for name, p in own.items() if p.is_argument]
    kept = {name: p for name, p in operation.parameters.items() if name not in moved}
    parameters = {name: p for name, p in (kept | own).items() if p.option}
    shared = [_FORMAT] if operation.gives_rows else []
    shared += [_UNUSED_DB if operation.access is Access.NONE else _DB]

    def run(**typed: Any) -> None:
        try:
            invoke(**typed)
        except UsageError as error:
            raise typer.BadParameter(
                error.message, param_hint=_hint(parameters, error.field)
            ) from None

    def invoke(
        context: typer.Context,
        output_format: FormatName = "table",
        db: str | None = None,
        **typed: Any,
    ) -> None:
        # A subcommand's context inherits the database.
        context.obj = db or context.obj
        extras = {name: typed.pop(name) for name in own}
        given = _given(parameters, typed)
        if (subcommand := context.invoked_subcommand) is not None:
            for name in given:
                raise UsageError(
                    f"it filters the list, and does nothing before `{subcommand}`", field=name
                )
            return
        invocation = Invocation(context, operation, given, output_format)
        if by_hand:
            by_hand(invocation, **extras)
        else:
            invocation.show()

    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
    declared = [context, *map(_declared, [*parameters.values(), *shared])]
    vars(run).update(__signature__=inspect.Signature(declared))
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in declared}
    run.__doc__ = ((by_hand and inspect.getdoc(by_hand)) or operation.help).replace(
        "\nExample:", "\n\b\nExample:"
    )
    return run


def _given(parameters: dict[str, Parameter], typed: dict[str, Any]) -> dict[str, Any]:
    """Keep the values that were typed. The flag `--no-x` turns off an `x` that is on by default."""
    return {
        name: False if value and _flags(parameters[name])[0] == f"--no-{name}" else value
        for name, value in typed.items()
        if value not in (None, [], parameters[name].default)
    }


def _without_first(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.Signature(
        list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    )


def _hint(parameters: dict[str, Parameter], field: str | None) -> str | None:
    """Spell a parameter as the help does."""
    parameter = parameters.get(field or "")
    if not (parameter and parameter.option):
        return None
    return parameter.option.metavar if _is_argument(parameter) else _flags(parameter)[0]


def _is_argument(parameter: Parameter) -> bool:
    return parameter.is_argument and not (parameter.option and parameter.option.flags)


def _flags(parameter: Parameter) -> Sequence[str]:
    assert parameter.option
    return parameter.option.flags or ["--" + parameter.name.replace("_", "-")]


def _declared(parameter: Parameter) -> inspect.Parameter:
    """Declare a parameter as Typer wants it."""
    option = parameter.option
    assert option
    kind: Any = Literal[parameter.choices] if parameter.choices else parameter.type
    kind = list[kind] if parameter.is_list else kind
    settings: dict[str, Any] = {"help": option.help, "metavar": option.metavar}
    settings["show_default"] = parameter.default not in (
        None,
        False,
        "",
        (),
        inspect.Parameter.empty,
    )
    if option.offer:
        settings["autocompletion"] = lambda: list(option.offer)
    if _is_argument(parameter):
        info = typer.Argument(**settings)
    else:
        info = typer.Option(*_flags(parameter), hidden=not option.help, **settings)
    default = None if parameter.is_list and not parameter.is_required else parameter.default
    annotated: Any = Annotated
    hint = annotated[kind | None if default is None else kind, info]
    return inspect.Parameter(
        parameter.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint
    )
