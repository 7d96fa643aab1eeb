"""What commands share: options, and ways to print. Nothing heavy is imported before it is used."""

import datetime as dt
import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tracker.cli.terminal import FormatName as FormatName
from tracker.cli.terminal import confirm as confirm
from tracker.cli.terminal import say as say
from tracker.cli.terminal import show as show
from tracker.cli.terminal import tell as tell
from tracker.days import checked_day
from tracker.errors import TrackerError
from tracker.progress import Progress, unwatched

if TYPE_CHECKING:
    from tracker.database import Database
    from tracker.render.table import Table
    from tracker.selection.scope import Scope
    from tracker.store.database.opening import Store

# Rows of a long list that a table on a terminal shows.
SCREENFUL = 50
# A longer list is streamed, and so not fitted to the terminal.
_MOST_FITTED = 1000

# For a command whose argument may be -2, which would else be taken for an option.
TAKES_NEGATIVES = {"ignore_unknown_options": True}


def text_option(metavar: str, help: str, *flags: str, offer: Iterable[str] = ()) -> Any:
    """An option of free text, for which the shell completes the words on `offer`."""
    complete = (lambda: list(offer)) if offer else None
    return typer.Option(
        *flags, metavar=metavar, help=help, show_default=False, autocompletion=complete
    )


def _day(text: str) -> dt.date:
    try:
        return checked_day(text)
    except TrackerError as error:
        raise typer.BadParameter(str(error)) from None


def day_option(help: str) -> Any:
    return typer.Option(parser=_day, metavar="YYYY-MM-DD", help=help, show_default=False)


Db = Annotated[str | None, text_option("PATH_OR_URL", "The database.")]
Format = Annotated[FormatName, typer.Option("--format", help="How to print the rows.")]
Limit = Annotated[
    int | None, typer.Option(min=0, max=10**12, metavar="N", help="Only the first N.")
]
By = Annotated[
    Literal["winnings", "wins", "points"] | None,
    typer.Option(help="What to order by; else points where there are any, or winnings."),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
# For a command that removes something without asking, as it can be undone.
NeedlessYes = Annotated[bool, typer.Option("--yes", "-y", hidden=True)]


def group(*, without: Sequence[str] = (), **builders: Callable[..., Any]) -> Callable[[Any], Any]:
    """Give a command the options of each builder, and pass it what the builder makes of them.

    `@group(query=Query)` turns the parameter `query` into `--db`, `--tournament` and the rest.
    The options in `without` mean nothing to this command, so it does not take them.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        own = inspect.signature(command).parameters
        taken = {name: inspect.signature(each).parameters for name, each in builders.items()}
        every = {name: each for name, each in own.items() if name not in builders}
        for parameters in taken.values():
            every |= {name: each for name, each in parameters.items() if name not in every}
        every = {name: each for name, each in every.items() if name not in without}

        @functools.wraps(command)
        def run(**given: Any) -> Any:
            given |= dict.fromkeys(without)
            built = {k: builders[k](**{name: given[name] for name in v}) for k, v in taken.items()}
            return command(**{name: given[name] for name in own if name not in built}, **built)

        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [each.replace(kind=each.KEYWORD_ONLY) for each in every.values()]
        )
        run.__annotations__ = {name: each.annotation for name, each in every.items()}
        return run

    return decorate


def database(ctx: typer.Context, db: Db = None, progress: Progress = unwatched) -> "Database":
    """The database that `--db` names, before the command or after it."""
    from tracker.database import Database

    return Database(_location(ctx, db), notify=tell, progress=progress)


def store(ctx: typer.Context, db: Db = None) -> "Store":
    """The same database, for work that the public API leaves out."""
    from tracker.store.database.opening import Store

    return Store(_location(ctx, db), tell)


def _location(ctx: typer.Context, db: str | None) -> str | None:
    # A subcommand's context inherits it.
    ctx.obj = location = db or ctx.obj
    return location


class Query:
    """The database and filters of a command that only reads."""

    def __init__(
        self,
        ctx: typer.Context,
        tournament: Annotated[str | None, text_option("NAME", "Only this tournament.")] = None,
        season: Annotated[str | None, text_option("NAME", "Only this season.")] = None,
        player: Annotated[str | None, text_option("NAME", "Only this player.")] = None,
        since: Annotated[dt.date | None, day_option("From this day on.")] = None,
        until: Annotated[dt.date | None, day_option("Up to and with this day.")] = None,
        unit: Annotated[str | None, text_option("CODE", "Only this unit: chips, USD, ...")] = None,
        db: Db = None,
    ) -> None:
        from tracker.selection.scope import Selection

        self.store = store(ctx, db)
        self.selection: Selection = Selection()
        self.folds = False
        self._subcommand = ctx.invoked_subcommand
        self.narrow(tournament=tournament, season=season, player=player)
        self.narrow(since=since, until=until, unit=unit)

    def narrow(self, **filters: Any) -> None:
        """Add the filters that are given. One that could not apply is refused."""
        given = {name: value for name, value in filters.items() if value is not None}
        for name in given:
            if self._subcommand is not None:
                why = f"it filters the list, and does nothing before `{self._subcommand}`"
                raise typer.BadParameter(why, param_hint=f"--{name}")
            if getattr(self.selection, name) is not None:
                raise typer.BadParameter(f"the {name} is named already", param_hint=f"--{name}")
        self.selection = replace(self.selection, **given)

    def fold_for(self, format: FormatName) -> None:
        """Show people one line for a room's anonymous seats. CSV and JSON keep every row."""
        self.folds = format in ("table", "markdown")

    @contextmanager
    def scope(self) -> Iterator["Scope"]:
        from tracker.cli.progress import progress_bar
        from tracker.selection.scope import reading

        with reading(self.store, self.selection, progress_bar, folds=self.folds) as scope:
            yield scope

    def show(self, ask: Callable[["Scope"], "Table"], format: FormatName) -> None:
        """Put a question, and print its table or say why there is none."""
        with self.scope() as scope:
            if not show(ask(scope), format):
                tell(scope.why_nothing())

    def show_list(
        self,
        ask: Callable[["Scope", int | None], "Table"],
        format: FormatName,
        limit: int | None,
        spare: Sequence[str] = (),
    ) -> None:
        """As `show`, for rows that may be millions. A terminal gets the first of them.

        A narrow one goes without some of the `spare` columns, from the first on.
        """
        if format != "table" or (limit or 0) > _MOST_FITTED or not sys.stdout.isatty():
            from tracker.cli.progress import progress_bar

            quiet = not sys.stdout.seekable() or sys.stdout.isatty()
            with ExitStack() as bar:

                def whole(scope: "Scope") -> "Table":
                    # The question may show a bar of its own first.
                    table = ask(scope, limit)
                    bar.enter_context(progress_bar("Writing", quiet=quiet))
                    return table

                return self.show(whole, format)

        def first_part(scope: "Scope") -> "Table":
            table = ask(scope, SCREENFUL + 1 if limit is None else limit)
            rows, notes = list(table.rows), list(table.notes)
            if limit is None and len(rows) > SCREENFUL:
                rows, notes = rows[:SCREENFUL], [*notes, only_first(SCREENFUL)]
            return on_screen(table._replace(rows=rows, notes=notes), format, spare)

        return self.show(first_part, format)


@group(query=Query)
def hand_query(
    query: Query,
    game: Annotated[str | None, text_option("NAME", "Only this game: holdem, omaha, ...")] = None,
    stakes: Annotated[str | None, text_option("LOW/HIGH", "Only these stakes: 0.05/0.10.")] = None,
    room: Annotated[str | None, text_option("NAME", "Only what was played in this room.")] = None,
) -> Query:
    """A `Query` with the filters that only what was played in a room can meet."""
    query.narrow(game=game, stakes=stakes, room=room)
    return query


def on_screen(table: "Table", format: FormatName, spare: Sequence[str]) -> "Table":
    """Fitted to a terminal, where that is what will show it."""
    if format != "table" or not sys.stdout.isatty():
        return table
    from tracker.render.fitting import fitted, screen_width

    return fitted(table._replace(rows=list(table.rows)), spare, screen_width())


def only_first(count: int, export: str = "--format csv") -> str:
    return f"These are the first {count:,}. For more, pass --limit N or {export}."


def subcommands() -> typer.Typer:
    return typer.Typer(add_completion=False, rich_markup_mode=None)
