"""`tracker record` for a tournament: what each player paid, and what each won."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from tracker import money
from tracker.errors import TrackerError, quoted
from tracker.league import payouts
from tracker.league.pool import bounties, by_percent, is_rounding
from tracker.names import counted
from tracker.readers.options import Options
from tracker.readers.records import Night, Result
from tracker.readers.typed.arguments import Typed, counts, is_whole_prize, places
from tracker.readers.typed_amounts import AmountParser

_MOST_ENTRANTS = 10**9
_PERCENT = re.compile(r"\s*([0-9]{1,3}(?:[.,][0-9]{1,4})?)\s*%\s*")


class _Takings(NamedTuple):
    """What was paid in. A rebuy is an entry, with its fee and bounty; an add-on is not."""

    buy_in: int
    bounty: int
    entries: int
    # By listed player, with fees and bounties.
    paid: dict[str, int]
    # What is left for prizes.
    pool: int
    house: int | None


def tournament_night(typed: Typed, options: Options) -> tuple[Night, list[str]]:
    """The night, and what had to be assumed."""
    parser, amounts = AmountParser(), typed.amounts()
    players = list(amounts)
    if typed.entrants is not None and not len(players) <= typed.entrants <= _MOST_ENTRANTS:
        raise TrackerError(
            f"--entrants is from {len(players)}, the number listed, to {_MOST_ENTRANTS:,}"
        )
    place = places(typed.ties, players)
    knockouts = counts("--knockouts", typed.knockouts, players)
    fixed, percents = _parts(amounts, parser)
    taken = _takings(typed, players, parser)
    unit = parser.unit(options.unit) or money.MONEY
    remarks: list[str] = []
    won = Counter(fixed)
    # Beside other players' prizes none is nothing won; where there are none, it is not known.
    has_prizes = bool(fixed or typed.split) or (taken is not None and taken.pool == 0)
    if taken:
        coin = money.smallest_coin(unit)
        won.update(_shares(typed, taken.pool, fixed, percents, place, coin, remarks))
        is_whole = has_prizes and (typed.entrants or 0) <= len(place)
        won.update(_bounties(taken, knockouts, place, coin, remarks, is_whole=is_whole))
    elif percents:
        raise TrackerError("a prize in percent needs --buy-in")
    results = tuple(
        Result(
            line,
            player,
            unit,
            place[player],
            paid=taken.paid[player] if taken else None,
            prize=won[player] if has_prizes else None,
            winnings=won[player] - (taken.paid[player] if taken else 0)
            if taken or has_prizes
            else None,
            knockouts=knockouts[player] if typed.knockouts else None,
            incomplete=bool(taken) != has_prizes,
        )
        for line, player in enumerate(players, 1)
    )
    event = typed.event(options.season)
    night = Night(1, event, event.key, results, typed.entrants)
    return night._replace(buy_in=taken.buy_in, house=taken.house) if taken else night, remarks


def _parts(
    amounts: dict[str, str | None], parser: AmountParser
) -> tuple[dict[str, int], dict[str, Decimal]]:
    """For each player with a prize such as `70%+20`: its amounts, and its percentages."""
    fixed: dict[str, int] = {}
    percents: dict[str, Decimal] = {}
    for player, text in amounts.items():
        for part in [] if text is None else text.strip().removeprefix("+").split("+"):
            fixed.setdefault(player, 0)
            if match := _PERCENT.fullmatch(part):
                percents[player] = percents.get(player, 0) + Decimal(match[1].replace(",", "."))
            else:
                fixed[player] += parser.amount(f"the prize of {quoted(player)}", part)
    return fixed, percents


def _takings(typed: Typed, players: list[str], parser: AmountParser) -> _Takings | None:
    """None where there is no buy-in."""
    if typed.buy_in is None:
        priced = {"--rebuy": typed.rebuys, "--add-on": typed.add_ons, "--fee": typed.fee}
        priced |= {"--bounty": typed.bounty, "--house": typed.house, "--split": typed.split}
        if flag := next((flag for flag, given in priced.items() if given), None):
            raise TrackerError(f"{flag} needs --buy-in")
        return None
    buy_in = parser.amount("--buy-in", typed.buy_in)
    fee = parser.optional("--fee", typed.fee) or 0
    bounty = parser.optional("--bounty", typed.bounty) or 0
    rebuy = parser.amount("--rebuy-price", typed.rebuy_price or typed.buy_in)
    add_on = parser.amount("--add-on-price", typed.add_on_price or typed.buy_in)
    kept = 0 if typed.house is None else parser.signed("--house", typed.house)
    rebuys = counts("--rebuy", typed.rebuys, players)
    add_ons = counts("--add-on", typed.add_ons, players)
    entrants = typed.entrants or len(players)
    entries = entrants + rebuys.total()
    pool = entrants * buy_in + rebuys.total() * rebuy + add_ons.total() * add_on
    if kept > pool:
        raise TrackerError(f"--house keeps more than the pool of {money.decimal(pool):,}")
    paid = {
        player: buy_in + fee + bounty + rebuys[player] * (rebuy + fee + bounty)
        + add_ons[player] * add_on
        for player in players
    }  # fmt: skip
    house = money.hundredths(money.decimal(entries * fee + kept))
    return _Takings(buy_in, bounty, entries, paid, pool - kept, house if fee or kept else None)


def _shares(
    typed: Typed,
    pool: int,
    fixed: dict[str, int],
    percents: dict[str, Decimal],
    place: dict[str, int],
    coin: int,
    remarks: list[str],
) -> dict[str, int]:
    """What a split or percentages give of the pool, once the amounts are taken from it."""
    left, unlisted = pool - sum(fixed.values()), (typed.entrants or 0) > len(place)
    if left < 0 and (percents or typed.split or not is_rounding(left, len(place), coin)):
        over, whole = money.decimal(-left), money.decimal(pool)
        cause = f"the prizes are {over:,} more than the pool of {whole:,}"
        # Those who are not listed may have bought in again.
        if not unlisted or percents or typed.split:
            raise TrackerError(f"{cause}; what the house adds is given like --house -{over}")
        remarks.append(cause)
    if typed.split is None:
        return by_percent(left, percents, coin) if percents else {}
    if percents or any(map(is_whole_prize, typed.amounts().values())):
        raise TrackerError("the split gives the prizes; write one on top of it like Ada=+10")
    split = payouts.checked_split(typed.split)
    if len(split) > len(place):
        short = f"the split pays {len(split)} places, but {counted(len(place), 'player')}"
        if unlisted:
            raise TrackerError(f"{short} listed; list all who are paid")
        remarks.append(f"{short} played, so the pool is shared by the places that there are")
    return dict(zip(place, payouts.prizes(left, split, list(place.values()), coin), strict=True))


def _bounties(
    taken: _Takings,
    knockouts: Counter[str],
    place: dict[str, int],
    coin: int,
    remarks: list[str],
    *,
    is_whole: bool,
) -> dict[str, int]:
    """Unclaimed ones go to the winner only where every player and prize is given."""
    if not taken.bounty:
        return {}
    winners = [player for player, at in place.items() if at == 1]
    if is_whole and (unclaimed := taken.entries - len(winners) - knockouts.total()) > 0:
        remarks.append(
            f"no knockout is given for {counted(unclaimed, 'bounty', 'bounties')}, which went to"
            " the winner; see --knockouts"
        )
    return bounties(taken.bounty, taken.entries, knockouts, winners, coin, rest=is_whole)
