"""`tracker record --cash`: what each player won or lost, with no places."""

from tracker import money
from tracker.errors import TrackerError, quoted
from tracker.readers.options import Options
from tracker.readers.records import Night, Result
from tracker.readers.typed.arguments import Typed
from tracker.readers.typed_amounts import AmountParser


def cash_night(typed: Typed, options: Options) -> Night:
    _refuse_tournament_options(typed)
    parser = AmountParser()
    fee = parser.optional("--fee", typed.fee)
    kept = None if typed.house is None else parser.signed("--house", typed.house)
    sums = {player: _sums(player, text, parser) for player, text in typed.amounts().items()}
    unit = parser.unit(options.unit) or money.MONEY
    results = tuple(
        Result(
            line,
            player,
            unit,
            paid=None if bought is None else bought + (fee or 0),
            prize=None if bought is None else bought + net,
            winnings=net - (fee or 0),
        )
        for line, (player, (bought, net)) in enumerate(sums.items(), 1)
    )
    house = None if kept is None and not fee else (kept or 0) + (fee or 0) * len(results)
    event = typed.event(options.season)
    return Night(1, event, event.key, results, house=house)


def _sums(player: str, text: str | None, parser: AmountParser) -> tuple[int | None, int]:
    """What the player bought in for, if that is given, and the net."""
    if text is None:
        raise TrackerError(f"{quoted(player)} has no amount; write it like Ada=-15, or Ada=50:35")
    what = f"the amount of {quoted(player)}"
    if ":" not in text:
        return None, parser.signed(what, text)
    bought, out = (
        sum(parser.amount(what, part) for part in side.split("+")) for side in text.split(":", 1)
    )
    return bought, out - bought


def _refuse_tournament_options(typed: Typed) -> None:
    given = {
        "--buy-in": typed.buy_in,
        "--bounty": typed.bounty,
        "--split": typed.split,
        "--rebuy": typed.rebuys or typed.rebuy_price,
        "--add-on": typed.add_ons or typed.add_on_price,
        "--knockouts": typed.knockouts or None,
        "--tie": typed.ties or None,
        "--entrants": typed.entrants,
    }
    for flag, value in given.items():
        if value is not None:
            raise TrackerError(
                f"{flag} does not go with --cash; give each player's net, or NAME=IN:OUT"
            )
