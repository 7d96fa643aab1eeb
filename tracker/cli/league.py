"""`record` and `seasons`."""

import datetime as dt
from typing import Annotated

import typer

from tracker.cli.common import (
    Db,
    database,
    day_option,
    text_option,
)
from tracker.cli.importing import show_imported

Several = list[str] | None
BuyIn = Annotated[str | None, text_option("AMOUNT", "What each entry pays into the pool.")]
Fee = Annotated[str | None, text_option("AMOUNT", "What each entry pays the house on top.")]
Bounty = Annotated[str | None, text_option("AMOUNT", "Paid on top, and won by a knockout.")]
Split = Annotated[str | None, text_option("A,B", "Prizes in percent, from first place down.")]


def record(
    ctx: typer.Context,
    finishers: Annotated[
        list[str],
        typer.Argument(metavar="NAME[=PRIZE]", help="The players, from first place down."),
    ],
    tournament: Annotated[str | None, text_option("NAME", "Its name; else its date.")] = None,
    cash: Annotated[
        bool, typer.Option("--cash", help="A cash game: NAME=NET, or NAME=IN:OUT.")
    ] = False,
    buy_in: BuyIn = None,
    fee: Fee = None,
    bounty: Bounty = None,
    house: Annotated[
        str | None, text_option("AMOUNT", "Kept from the pool; added to it if negative.")
    ] = None,
    split: Split = None,
    date: Annotated[dt.date | None, day_option("Its date; else today.")] = None,
    season: Annotated[str | None, text_option("NAME", "The season that it belongs to.")] = None,
    unit: Annotated[str | None, text_option("CODE", "The unit: USD, chips, ...")] = None,
    rebuy: Annotated[
        Several, text_option("NAME[=N]", "Who bought in again, how often.", "--rebuy", "--rebuys")
    ] = None,
    rebuy_price: Annotated[str | None, text_option("AMOUNT", "If not the buy-in.")] = None,
    add_on: Annotated[
        Several, text_option("NAME[=N]", "Who took an add-on.", "--add-on", "--add-ons")
    ] = None,
    add_on_price: Annotated[str | None, text_option("AMOUNT", "If not the buy-in.")] = None,
    knockouts: Annotated[
        Several, text_option("NAME[=N]", "Who knocked out how many.", "--knockouts", "--knockout")
    ] = None,
    tie: Annotated[Several, text_option("A,B", "Players who share a place.")] = None,
    entrants: Annotated[int | None, text_option("N", "How many, if not all are listed.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what was recorded for this night.")
    ] = False,
    as_new: Annotated[
        bool, typer.Option("--as-new", help="Count it, though it is like a night that is stored.")
    ] = False,
    db: Db = None,
) -> None:
    """Record a night's results with no file.

    It counts as an import, so `tracker undo` takes it back. A prize is an amount, a sum such as
    60+20, or 70% of what is left. Options that name players may be repeated, or list several
    with commas.

    \b
    Example:
      tracker record --tournament "Night 11" --buy-in 20 Ada=70 Bo=30 Dev Eli --rebuy Eli
      tracker record --cash Ada=+35 Bo=50:15
    """
    imported = database(ctx, db).record(
        *finishers,
        tournament=tournament,
        date=date,
        season=season,
        unit=unit,
        cash=cash,
        buy_in=buy_in,
        fee=fee,
        bounty=bounty,
        house=house,
        split=split,
        rebuys=rebuy or (),
        rebuy_price=rebuy_price,
        add_ons=add_on or (),
        add_on_price=add_on_price,
        knockouts=knockouts or (),
        ties=tie or (),
        entrants=entrants,
        replace=replace,
        as_new=as_new,
    )
    show_imported(imported)
