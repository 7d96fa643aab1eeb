"""`payments`, `pay` and `house`."""

from typing import Annotated, Literal

import typer

from tracker.cli.common import (
    TAKES_NEGATIVES,
    Db,
    Format,
    Query,
    database,
    group,
    show,
    subcommands,
    tell,
    text_option,
)
from tracker.cli.importing import show_imported

pay = subcommands()

HouseName = Annotated[
    str | None, text_option("NAME", "What to call the house, or the player who holds its money.")
]
Gaps = Annotated[
    Literal["house"] | None, typer.Option(help="Give the house what nights leave unexplained.")
]


@group(query=Query)
def payments(
    query: Query,
    house: HouseName = None,
    gaps: Gaps = None,
    made: Annotated[bool, typer.Option("--made", help="List the payments made.")] = False,
    format: Format = "table",
) -> None:
    """Show what is still owed: who pays whom, in as few payments as can be.

    Each unit is settled apart. A night that does not add up is refused.

    \b
    Example:
      tracker payments --tournament "Night 10"
    """
    from tracker.queries import paid
    from tracker.queries.payments import payments

    with query.scope() as scope:
        if made:
            table = paid.made(scope, house)
        else:
            for_people = format in ("table", "markdown")
            table = payments(scope, house, gaps=bool(gaps), named_only=for_people)
        if not show(table, format) and not table.notes:
            tell("No payments are recorded here." if made else scope.why_nothing())


@pay.command("pay", context_settings=TAKES_NEGATIVES)
def note_payment(
    ctx: typer.Context,
    payer: Annotated[str, typer.Argument(metavar="FROM", help="A player, or House.")],
    payee: Annotated[str, typer.Argument(metavar="TO", help="A player, or House.")],
    amount: Annotated[str | None, typer.Argument(metavar="AMOUNT", help="Else the plan's.")] = None,
    tournament: Annotated[str | None, text_option("NAME", "It is for this tournament.")] = None,
    season: Annotated[str | None, text_option("NAME", "It is for this whole season.")] = None,
    unit: Annotated[str | None, text_option("CODE", "Its unit, if there are several.")] = None,
    house: HouseName = None,
    gaps: Gaps = None,
    db: Db = None,
) -> None:
    """Note money that was handed over.

    The plan is what `tracker payments` shows with the same options. Without --season or
    --tournament, the payment settles the oldest debt first, across seasons.

    \b
    Example:
      tracker pay Bo Ada --season 2026
    """
    show_imported(
        database(ctx, db).pay(
            payer,
            payee,
            amount,
            tournament=tournament,
            season=season,
            unit=unit,
            house=house,
            gaps=gaps,
        )
    )


@group(query=Query)
def house(query: Query, gaps: Gaps = None, format: Format = "table") -> None:
    """Show what the house took and gave, night by night.

    Fees, rake and what is kept from a pool go to it, and added prizes come from it.

    \b
    Example:
      tracker house --season 2026
    """
    from tracker.queries.house import house

    with query.scope() as scope:
        if not show(house(scope, gaps=bool(gaps)), format):
            tell("The house took nothing here, and gave nothing.")
