"""`import`, `settle` and `undo`."""

import datetime as dt
import os
import sys
from collections.abc import Iterator
from glob import glob
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tracker.cli.common import Db, Yes, confirm, database, day_option, say, store, tell, text_option
from tracker.errors import TrackerError
from tracker.render.notes import folded
from tracker.rooms import ROOMS

if TYPE_CHECKING:
    from tracker.imports.operations import Imported

# Spelled out, as `--help` would be slower for loading the readers and the rules.
_FORMATS = ("duels", "ladder", "sheet", "matches", "pokernow", *(room.name for room in ROOMS))
_DEALT = ("poker", "euler", "camel", "camel-jokers")
_READ_AS = f"Read it as {', '.join(_FORMATS[:-1])} or {_FORMATS[-1]}."


def _switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help)


def import_(
    ctx: typer.Context,
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH", help="Files, folders, or - for standard input."),
    ],
    tournament: Annotated[str | None, text_option("NAME", "Put it all in this tournament.")] = None,
    players: Annotated[str | None, text_option("A,B", "Name the hands that have no name.")] = None,
    me: Annotated[str | None, text_option("NAME", "Who Hero is, in hand histories.")] = None,
    rules: Annotated[
        str | None,
        text_option(
            "NAME", "poker or euler for duels; camel or camel-jokers for ladders.", offer=_DEALT
        ),
    ] = None,
    stake: Annotated[str | None, text_option("AMOUNT", "What a duel is played for (1).")] = None,
    unit: Annotated[str | None, text_option("CODE", "The unit, if the file names none.")] = None,
    date: Annotated[dt.date | None, day_option("The date, if the file gives none.")] = None,
    season: Annotated[str | None, text_option("NAME", "The season that it belongs to.")] = None,
    as_: Annotated[str | None, text_option("FORMAT", _READ_AS, "--as", offer=_FORMATS)] = None,
    shared_cards: Annotated[
        bool, _switch("--shared-cards", "Let both hands of a duel hold the same card.")
    ] = False,
    column: Annotated[
        list[str] | None, text_option("FIELD=HEADER", "Which of a sheet's columns holds a field.")
    ] = None,
    tab: Annotated[
        list[str] | None, text_option("NAME", "Read only this tab of a workbook; may be repeated.")
    ] = None,
    dates: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="Whether the day or the month is first.")
    ] = None,
    year: Annotated[int | None, text_option("YYYY", "The year of dates that have none.")] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="The decimal mark of amounts.")
    ] = None,
    cents: Annotated[bool, _switch("--cents", "Amounts are in hundredths of --unit.")] = False,
    timezone: Annotated[
        str | None, text_option("ZONE", "Where play took place, for times in UTC.")
    ] = None,
    encoding: Annotated[
        str | None, text_option("NAME", "The code page of files that are not Unicode: cp1251, ...")
    ] = None,
    no_settle: Annotated[bool, _switch("--no-settle", "Rank deals, but leave them open.")] = False,
    skip_bad: Annotated[
        bool, _switch("--skip-bad", "List bad lines, and import the rest.")
    ] = False,
    replace: Annotated[bool, _switch("--replace", "Replace the file's earlier version.")] = False,
    as_new: Annotated[
        bool, _switch("--as-new", "Count it, though it is like one that is stored.")
    ] = False,
    dry_run: Annotated[bool, _switch("--dry-run", "Say what would happen; store nothing.")] = False,
    all_notes: Annotated[bool, _switch("--all-notes", "List every note, however many.")] = False,
    db: Db = None,
) -> None:
    """Store, rank and settle files, all or nothing.

    The format is detected: duels, ladders, hand histories, tournament summaries, results sheets
    and ledgers. What is imported already is skipped, and a file that has grown adds the rest.

    \b
    Example:
      tracker import examples/duels.txt --players Ada,Bo
    """
    from tracker.cli.progress import progress_bar

    # For the notes of an import that is refused.
    ctx.meta["all_notes"] = all_notes
    if bad := [each for each in column or () if "=" not in each]:
        raise typer.BadParameter(f"{bad[0]!r} is not FIELD=HEADER", param_hint="--column")
    with progress_bar("Importing") as progress:
        imported = database(ctx, db, progress).import_files(
            *(expanded(paths) if sys.platform == "win32" else paths),
            tournament=tournament,
            players=players,
            me=me,
            rules=rules,
            stake=stake,
            unit=unit,
            date=date,
            season=season,
            format=as_,
            shared_cards=shared_cards,
            columns=dict(each.split("=", 1) for each in column or ()),
            dates=dates,
            year=year,
            decimal=decimal,
            cents=cents,
            timezone=timezone,
            encoding=encoding,
            tab=tab,
            settle=not no_settle,
            skip_bad=skip_bad,
            replace=replace,
            as_new=as_new,
            dry_run=dry_run,
        )
    show_imported(imported, dry_run, all_notes)


def expanded(paths: list[str]) -> Iterator[str]:
    """Expand `~`, variables and wildcards, which the shells of Windows leave to the program."""
    for path in paths:
        pattern = path if os.path.lexists(path) else os.path.expandvars(os.path.expanduser(path))  # noqa: PTH111
        matches = [] if os.path.lexists(pattern) else glob(pattern, recursive=True)  # noqa: PTH207
        yield from matches or [pattern]


def show_imported(imported: "Imported", dry_run: bool = False, all_notes: bool = False) -> None:
    tell(*(imported.notes if all_notes else folded(imported.notes)))
    say(*imported.headlines)
    if dry_run:
        tell("This was a dry run; nothing was stored.")
    elif not imported.headlines:
        tell("There was nothing to store.")


def settle(
    ctx: typer.Context,
    tournament: Annotated[str | None, text_option("NAME", "Only this tournament.")] = None,
    rules: Annotated[
        str | None,
        text_option("NAME", "Rank and settle its deals again under these rules.", offer=_DEALT),
    ] = None,
    db: Db = None,
) -> None:
    """Settle open rounds, or settle again under other rules.

    Money that a hand history or a sheet records is never overwritten.

    \b
    Example:
      tracker settle --tournament ladder --rules camel-jokers
    """
    from tracker.cli.progress import progress_bar
    from tracker.names import counted

    if rules is not None and tournament is None:
        raise typer.BadParameter("name the tournament with --tournament", param_hint="--rules")
    with progress_bar("Settling") as progress:
        count, headlines = database(ctx, db, progress).settle(tournament, rules)
    tell(f"Settled {counted(count, 'round')}." if count else "There was nothing to settle.")
    say(*headlines)


def undo(
    ctx: typer.Context,
    import_id: Annotated[
        int | None,
        typer.Argument(metavar="IMPORT", help="Its id in `tracker imports`; else the last."),
    ] = None,
    yes: Yes = False,
    db: Db = None,
) -> None:
    """Take a change back, as if it had never been made.

    An import, a typed night, a payment, a rename and a merge are all changes. What another import
    also holds stays.

    \b
    Example:
      tracker undo 3
    """
    from tracker.cli.progress import progress_bar
    from tracker.store import undo

    opened = store(ctx, db)
    # No lock is held while the user thinks.
    with opened.reading() as connection:
        chosen = undo.find(connection, import_id)
        tell(undo.preview(connection, chosen))
    confirm("Undo it?", yes)
    with progress_bar("Undoing"), opened.undoing() as connection:
        if undo.find(connection, chosen.id) != chosen:
            raise TrackerError(f"Import {chosen.id} has changed meanwhile; nothing was undone.")
        title = undo.title(connection, chosen)
        undone = undo.undo(connection, chosen)
    tell(*undone.notes)
    say(f"Undid {title}: {undone}.")
