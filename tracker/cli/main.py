"""The `tracker` command, and the one place where errors become messages and exit codes."""

import gc
import io
import os
import re
import sys
from itertools import pairwise
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from tracker import __version__
from tracker.catalogue import COMMANDS, JOBS, load
from tracker.errors import BadInput, TrackerError
from tracker.passwords import has_password, masked
from tracker.render.notes import summarise_notes

# The commands that print more than their operation's answer, or have options of their own.
BY_HAND = {
    "report": "cli.report.report",
    "standings": "cli.standings.standings",
    "import": "cli.imports.import_files",
    "settle": "cli.imports.settle",
    "undo": "cli.imports.undo",
    "check": "cli.imports.check",
    "db": "cli.imports.db",
    "bracket": "cli.matches.bracket",
    "versus": "cli.matches.versus",
    "wins": "cli.deals.wins",
    "winnings": "cli.deals.winnings",
    "show": "cli.hands.show",
    "stats": "cli.hands.stats",
    "profit": "cli.player.own",
    "sessions": "cli.player.own",
    "export": "cli.hands.export",
    "settings": "cli.settings.settings",
    "payments": "cli.club.payments",
    "results remove": "cli.club.remove",
    "tournaments remove": "cli.club.remove",
    "players merge": "cli.club.merge",
}
# For a command whose argument may be -2, which would else be taken for an option.
_TAKES_NEGATIVES = ("pay", "expense", "dues", "adjust")
_FIRST_WORDS = {job: [*dict.fromkeys(name.split()[0] for name in own)] for job, own in JOBS.items()}
_TOP = [name for names in _FIRST_WORDS.values() for name in names]

# In place of Typer's own words, which take two lines.
_BRIEFER = {"--show-completion": "Show completion for the current shell."}
# Typer puts it after an argument's name, where it tells a user nothing.
_PYTHON_TYPE = re.compile(r" <(str|int|list\[\w+\])>")


def _write_parameters(command: Any, ctx: Any, formatter: Any) -> None:
    """Write the help's sections on a command's arguments and options."""
    for kind in ("argument", "option"):
        parameters = (each for each in command.get_params(ctx) if each.param_type_name == kind)
        records = filter(None, (each.get_help_record(ctx) for each in parameters))
        lines = [(_PYTHON_TYPE.sub("", name), _BRIEFER.get(name, words)) for name, words in records]
        if lines:
            with formatter.section(f"{kind.capitalize()}s"):
                formatter.write_dl(lines)


class _PlainCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_parameters(self, ctx, formatter)


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return _TOP

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # All of them for a name that is unknown, so that the nearest can be suggested.
        for name in [cmd_name] if cmd_name in _TOP else _TOP:
            if name not in self.commands:
                self.add_command(_build(name), name)
        return self.commands.get(cmd_name)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Write a line for each job and for each option, so that the help fits a screen."""
        with formatter.section("Commands, each with a --help of its own"):
            formatter.write_dl([(job, ", ".join(names)) for job, names in _FIRST_WORDS.items()])
        _write_parameters(self, ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a password that went astray, which a message or a stored name would show."""
        for before, argument in pairwise(["", *args]):
            if before != "--db" and not argument.startswith("--db=") and has_password(argument):
                ctx.fail(f"{masked(argument)}: a database's location goes after --db, in quotes")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except TrackerError as error:
            notes = error.notes if isinstance(error, BadInput) else ()
            shown = list(map(str, notes))
            _fail(*(shown if ctx.meta.get("all_notes") else summarise_notes(shown)), *error.lines)
        except BrokenPipeError:
            # The reader has what it wanted. Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            _fail("Interrupted.", code=130)
        except MemoryError:
            _fail("There is not enough memory for this.")
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            _fail(f"{where}{error.strerror or error}")


def _build(name: str) -> Any:
    """Build a command, or a group with its subcommands. That is slow, so it is done on demand."""
    subcommands = {full.partition(" ")[2]: full for full in COMMANDS if full.startswith(f"{name} ")}
    if not subcommands:
        return _single(name)
    return _group(name, subcommands)


def _function(name: str) -> Any:
    from tracker.cli.commands import command

    return command(load(COMMANDS[name]), load(BY_HAND[name]) if name in BY_HAND else None)


def _single(name: str) -> Any:
    built = typer.Typer(add_completion=False, rich_markup_mode=None)
    settings = {"ignore_unknown_options": name in _TAKES_NEGATIVES}
    built.command(name.split()[-1], cls=_PlainCommand, context_settings=settings)(_function(name))
    return typer.main.get_command(built)


def _group(name: str, subcommands: dict[str, str]) -> Any:
    """Build a group. By itself it runs its own operation, if it has one."""

    class Subcommands(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            return list(subcommands)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            for word in [cmd_name] if cmd_name in subcommands else subcommands:
                self.add_command(self.commands.get(word) or _single(subcommands[word]), word)
            return self.commands.get(cmd_name)

    built = typer.Typer(cls=Subcommands, name=name, add_completion=False, rich_markup_mode=None)
    if name in COMMANDS:
        built.callback(invoke_without_command=True)(_function(name))
    else:
        built.callback(no_args_is_help=True)(load(BY_HAND[name]))
    return typer.main.get_command(built)


def _fail(*lines: str, code: int = 1) -> None:
    from tracker.cli.terminal import tell

    tell(*lines)
    raise typer.Exit(code)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tracker {__version__}")
        raise typer.Exit


app = typer.Typer(
    cls=Commands,
    name="tracker",
    no_args_is_help=True,
    rich_markup_mode=None,
    # A traceback with its locals could show a password.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@app.callback()
def tracker(
    ctx: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(metavar="PATH_OR_URL", help="The database; else TRACKER_DB, or ./tracker.db."),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Who won, and how much: a tournament tracker for card games.

    \b
    Example:
      tracker import FILE_OR_FOLDER && tracker standings
      tracker serve --lan
    """
    ctx.obj = db


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Where a console lacks a character, its escape keeps two names apart.
            stream.reconfigure(errors="backslashreplace", write_through=False)
    # Loading and importing make many objects and few cycles; looking for some often is wasted.
    gc.set_threshold(500_000)
    # Nothing here multiplies matrices, and the threads for it take time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        # On Windows, Typer would expand every argument, and so store `Ca$$h` as `Ca$h`.
        app(prog_name="tracker", windows_expand_args=False)
    finally:
        # Spares a last search through all of SQLAlchemy's objects as Python exits.
        gc.freeze()
