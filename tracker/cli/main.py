"""The `tracker` command, and the one place where errors become messages and exit codes."""

import gc
import io
import os
import sys
from importlib import import_module
from itertools import pairwise
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tracker import __version__
from tracker.errors import BadInput, TrackerError
from tracker.output.notes import folded
from tracker.passwords import has_password, masked

# By job, in the order of the help: each command's module, and its function or group there.
# Building a command takes time, so only the one that is asked for is built.
JOBS = {
    "Store results": {
        "import": "importing.import_",
        "record": "league.record",
        "settle": "importing.settle",
        "undo": "importing.undo",
        "imports": "lists.imports",
    },
    "See who won": {
        "standings": "standings.standings",
        "wins": "totals.wins",
        "winnings": "totals.winnings",
        "results": "results.results",
        "versus": "versus.versus",
        "report": "report.report",
    },
    "Run a season": {
        "seasons": "league.seasons",
        "tournaments": "lists.tournaments",
        "players": "lists.players",
        "adjust": "results.adjust",
        "corrections": "results.corrections",
    },
    "Play matches": {
        "match": "matches.match",
        "matches": "matches.matches",
        "pairings": "matches.pairings",
        "bracket": "matches.bracket",
        "ratings": "matches.ratings",
    },
    "Handle money": {
        "payments": "money.payments",
        "pay": "money.pay",
        "house": "money.house",
        "payouts": "prizes.payouts",
        "deal": "prizes.deal",
    },
    "Study hands": {
        "rounds": "play.rounds",
        "hands": "play.hands",
        "show": "played.show",
        "stats": "stats.stats",
        "export": "played.export",
        "judge": "judge.judge",
        "equity": "equity.equity",
    },
    "Keep the data": {
        "check": "upkeep.check",
        "db": "upkeep.db",
    },
}
COMMANDS = {name: where for job in JOBS.values() for name, where in job.items()}

# In place of Typer's own words, which take two lines.
_BRIEFER = {"--show-completion": "Show completion for the current shell."}


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # All of them for a name that is unknown, so that the nearest can be suggested.
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:
            if name not in self.commands:
                self.add_command(_build(name), name)
        return self.commands.get(cmd_name)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """A line for each job and for each option, so that the help fits a screen."""
        with formatter.section("Commands, each with a --help of its own"):
            formatter.write_dl([(job, ", ".join(names)) for job, names in JOBS.items()])
        records = filter(None, (each.get_help_record(ctx) for each in self.get_params(ctx)))
        with formatter.section("Options"):
            formatter.write_dl([(flag, _BRIEFER.get(flag, words)) for flag, words in records])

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
            _fail(*(shown if ctx.meta.get("all_notes") else folded(shown)), *error.lines)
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
    module, attribute = COMMANDS[name].split(".")
    found = getattr(import_module(f"tracker.cli.{module}"), attribute)
    if not isinstance(found, typer.Typer):
        function, found = found, typer.Typer(add_completion=False, rich_markup_mode=None)
        found.command(name)(function)
    return typer.main.get_command(found)


def _fail(*lines: str, code: int = 1) -> None:
    from tracker.cli.common import tell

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
      tracker import examples/duels.txt
      tracker standings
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
