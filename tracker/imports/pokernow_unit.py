"""Works out what a PokerNow game's chips are worth in a season that has a unit.

Its files name no currency, and `2000` is as often 20 dollars as 2,000.
"""

from dataclasses import replace

from sqlalchemy import Connection, func, select

from tracker import money
from tracker.errors import TrackerError
from tracker.messages import Flag
from tracker.readers import LEDGER, Format
from tracker.readers.options import Options
from tracker.readers.records import Bad, Night, RecordedRound
from tracker.readers.text import Document
from tracker.store.schema import plays, rounds, seats
from tracker.store.seasons import season_prices

_CENTS = 100
# A buy-in that is over this many average stacks is in cents. It is halfway, by ratio.
_STACKS = 10


class UnknownWorth(TrackerError):
    """Nothing tells whether a game counts in cents."""


def with_seasons_unit(
    connection: Connection, document: Document, reader: Format, options: Options
) -> Options:
    """Give a PokerNow file the season's unit, and `cents` if its log or the buy-in shows that."""
    if options.unit or not options.season or not reader.name.startswith("pokernow"):
        return options
    usual = season_prices(connection, options.season)
    whole = replace(options, unit=usual.unit)
    if options.cents or usual.unit in (None, money.CHIPS):
        return whole
    cents = replace(whole, cents=True)
    least = _least_buy_in(document, reader, whole)
    # A file with decimals has said it: it reads the same in cents, or cannot be read so.
    if not least or _least_buy_in(document, reader, cents) != least // _CENTS:
        return whole
    if reader is LEDGER and (stack := _average_stack(connection, document, whole)):
        return cents if least > _STACKS * stack else whole
    if usual.buy_in and least in (usual.buy_in, _CENTS * usual.buy_in):
        return whole if least == usual.buy_in else cents
    raise UnknownWorth(
        f"what is a buy-in of {money.decimal(least):,} worth? Pass ",
        Flag("cents"),
        f" for {money.shown(least // _CENTS, usual.unit)}, ",
        Flag("unit", usual.unit),
        f" for {money.shown(least, usual.unit)}, or ",
        Flag("unit", money.CHIPS),
    )


def _least_buy_in(document: Document, reader: Format, options: Options) -> int | None:
    """Find the least that a player paid in a ledger, or the least stack in the first hand."""
    for item in reader.read(document, options):
        if isinstance(item, Night):
            return min(filter(None, (each.paid for each in item.results)), default=None)
        if isinstance(item, RecordedRound) and item.play:
            stacks = filter(None, (seat.stack for seat in item.play.seats))
            return min(stacks, default=item.big_blind)
        if isinstance(item, Bad) and options.cents and "cents" in item.cause:
            break
    return None


def _average_stack(connection: Connection, ledger: Document, options: Options) -> float | None:
    """Average the stacks in the stored hands of a ledger's game, if they are in its unit."""
    from tracker.readers.rooms.pokernow.game import game_id

    if not (game := game_id(ledger.name)):
        return None
    query = select(func.avg(seats.c.stack)).select_from(rounds.join(plays))
    query = query.join(seats, seats.c.round_id == rounds.c.id)
    query = query.where(plays.c.table_name == game, rounds.c.unit == options.unit)
    return float(connection.scalar(query) or 0)
