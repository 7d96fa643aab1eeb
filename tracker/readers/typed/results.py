"""Working out what each player of a typed night paid and won."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from tracker import limits, money, names
from tracker.errors import TrackerError, about, quoted
from tracker.league import payouts
from tracker.league.pool import bounties, by_percent, house_cut, is_rounding, prize_step
from tracker.messages import Flag, Message
from tracker.names import counted
from tracker.readers.records import Night, NightResult, PoolRules, imbalances
from tracker.readers.typed.values import Finisher, TypedNight, parse_house
from tracker.readers.typed_amounts import AmountParser

_MOST_ENTRANTS = 10**9


def build_night(typed: TypedNight) -> tuple[Night, list[str]]:
    """Build the night, and say what is odd about it. A result's line is its place in the list."""
    with about("finishers"):
        _check_players(typed)
        night, remarks = (_cash_night(typed), []) if typed.cash else _tournament_night(typed)
        for result in night.results:
            if max(result.paid or 0, result.prize or 0) > limits.AMOUNT * 100:
                raise TrackerError(
                    f"an amount of {quoted(result.player)} is over the limit of {limits.AMOUNT:,}"
                )
    return night, [*remarks, *_gaps(night)]


def _check_players(typed: TypedNight) -> None:
    if not typed.finishers:
        raise TrackerError("no player is listed")
    seen = set()
    for player in (finisher.player for finisher in typed.finishers):
        if names.fold(player) in seen:
            again = Message("give the last finish, and a ", Flag("rebuys"), " for each re-entry")
            advice = "add up like Ada=20+20:55" if typed.cash else again
            raise TrackerError(f"{quoted(player)} is listed twice; ", advice)
        seen.add(names.fold(player))


def _gaps(night: Night) -> Iterator[str]:
    first, *_ = results = night.results
    if first.incomplete and first.paid is None:
        yield Message(
            "there are prizes but no ", Flag("buy_in"), ", so the winnings are incomplete"
        )
    elif first.incomplete:
        pool = money.shown(sum(result.paid or 0 for result in results), first.unit)
        yield f"{pool} was paid in but no prizes are given, so the winnings are incomplete"
    if not night.entrants or night.entrants == len(results):
        yield from imbalances(results, night.house or 0)


def _given(typed: TypedNight) -> dict[str, bool]:
    """Tell, by its flag's name, whether each option of a tournament was given."""
    return {
        "buy_in": typed.buy_in is not None,
        "rebuys": any(each.rebuys for each in typed.finishers),
        "add_ons": any(each.add_ons for each in typed.finishers),
        "fee": typed.fee is not None,
        "bounty": typed.bounty is not None,
        "house": typed.house is not None,
        "split": typed.split is not None,
        "rebuy_price": typed.rebuy_price is not None,
        "add_on_price": typed.add_on_price is not None,
        "knockouts": any(each.knockouts is not None for each in typed.finishers),
        "ties": any(each.is_tied for each in typed.finishers),
        "entrants": typed.entrants is not None,
        "round": typed.round is not None,
    }


# A cash game


def _cash_night(typed: TypedNight) -> Night:
    for name, is_given in _given(typed).items():
        if is_given and name not in ("fee", "house"):
            advice = "; give each player's net, or NAME=IN:OUT"
            raise TrackerError(Flag(name), " does not go with ", Flag("cash"), advice)
    parser = AmountParser()
    fee = parser.optional(Flag("fee"), typed.fee) or 0
    kept = parser.optional_signed(Flag("house"), typed.house)
    sums = {each.player: _bought_and_net(each, parser) for each in typed.finishers}
    unit = parser.unit(typed.unit) or money.MONEY
    results = tuple(
        NightResult(
            line,
            player,
            unit,
            paid=None if bought is None else bought + fee,
            prize=None if bought is None else bought + net,
            winnings=net - fee,
        )
        for line, (player, (bought, net)) in enumerate(sums.items(), 1)
    )
    house = None if kept is None and not fee else (kept or 0) + fee * len(results)
    return Night(1, typed.event, typed.event.key, results, house=house)


def _bought_and_net(finisher: Finisher, parser: AmountParser) -> tuple[int | None, int]:
    """Work out what a player bought in for, if that is given, and the net."""
    name = quoted(finisher.player)
    what = f"the amount of {name}"
    if finisher.bought and finisher.won:
        bought = sum(parser.amount(what, part) for part in finisher.bought)
        return bought, sum(parser.amount(what, part) for part in finisher.won) - bought
    if len(finisher.won) != 1 or finisher.percent is not None:
        cause = f"{what} is not an amount" if finisher.has_prize else f"{name} has no amount"
        raise TrackerError(cause, "; write it like Ada=-15, or Ada=50:35")
    read = parser.amount if finisher.is_on_top else parser.signed
    return None, read(what, finisher.won[0])


# A tournament


class _PaidIn(NamedTuple):
    """What was paid in. A rebuy is an entry, with its fee and bounty; an add-on is not."""

    buy_in: int
    bounty: int
    entries: int
    # By listed player, with fees and bounties.
    paid: dict[str, int]
    # What is left for prizes.
    pool: int
    house: int | None
    coin: int
    # The house's part of the pool, which is all that it takes but the fees.
    kept: int


def _tournament_night(typed: TypedNight) -> tuple[Night, list[str]]:
    """Build the night, and say what had to be assumed."""
    parser, place = AmountParser(), _places(typed)
    fixed = {each.player: _fixed_prize(each, parser) for each in typed.finishers if each.has_prize}
    won, taken = Counter(fixed), paid_in(typed, parser)
    if taken and taken.pool < 0:
        whole = money.decimal(taken.pool + taken.kept)
        raise TrackerError(Flag("house"), f" keeps more than the pool of {whole:,}")
    unit = parser.unit(typed.unit) or money.MONEY
    step = parser.optional(Flag("round"), typed.round)
    night = Night(1, typed.event, typed.event.key, (), typed.entrants)
    if not taken:
        return night._replace(
            results=_results(typed, unit, {}, won, {}, has_prizes=bool(fixed))
        ), []
    remarks: list[str] = []
    # Beside other players' prizes none is nothing won; where there are none, it is not known.
    has_prizes = bool(fixed or typed.split) or taken.pool == 0
    shares = _shares(typed, taken, won.total(), place, prize_step(step, unit), remarks)
    is_whole = has_prizes and (typed.entrants or 0) <= len(place)
    for_knockouts = _bounties(typed, taken, place, remarks, is_whole=is_whole)
    won.update(for_knockouts)
    prices, aside = night_prices(typed, parser), won.total()
    won.update(shares)
    rules = PoolRules(
        len(place), _split_of(typed), prices.fee, prices.bounty, prices.house_percent, step, aside
    )
    results = _results(typed, unit, taken.paid, won, for_knockouts, has_prizes=has_prizes)
    night = night._replace(results=results, buy_in=taken.buy_in, house=taken.house)
    return night._replace(pool_rules=rules), remarks


def _results(
    typed: TypedNight,
    unit: str,
    paid: dict[str, int],
    won: Counter[str],
    for_knockouts: dict[str, int],
    *,
    has_prizes: bool,
) -> tuple[NightResult, ...]:
    """Build each player's result. With only buy-ins or only prizes, it is incomplete."""
    place, has_knockouts = _places(typed), _given(typed)["knockouts"]
    return tuple(
        NightResult(
            line,
            each.player,
            unit,
            place[each.player],
            paid=paid.get(each.player),
            prize=won[each.player] if has_prizes else None,
            winnings=won[each.player] - paid.get(each.player, 0) if paid or has_prizes else None,
            knockouts=(each.knockouts or 0) if has_knockouts else None,
            incomplete=bool(paid) != has_prizes,
            bounties=for_knockouts.get(each.player, 0) if has_knockouts else None,
        )
        for line, each in enumerate(typed.finishers, 1)
    )


def _split_of(typed: TypedNight) -> str | None:
    """Spell the split, which percentages for the first places amount to if they share it all."""
    percents = tuple(takewhile(bool, (each.percent or Decimal() for each in typed.finishers)))
    split = typed.split or (percents if sum(percents) == 100 else None)
    return payouts.split_text(split) if split else None


def _places(typed: TypedNight) -> dict[str, int]:
    listed = len(typed.finishers)
    if typed.entrants is not None and not listed <= typed.entrants <= _MOST_ENTRANTS:
        raise TrackerError(
            Flag("entrants"), f" is from {listed}, the number listed, to {_MOST_ENTRANTS:,}"
        )
    places, place = {}, 1
    for at, finisher in enumerate(typed.finishers, 1):
        places[finisher.player] = place = place if finisher.is_tied else at
    return places


def _fixed_prize(finisher: Finisher, parser: AmountParser) -> int:
    what = f"the prize of {quoted(finisher.player)}"
    if finisher.bought:
        raise TrackerError(f"{what} is not an amount; NAME=IN:OUT goes with ", Flag("cash"))
    return sum(parser.amount(what, part) for part in finisher.won)


def _refuse_what_needs_a_buy_in(typed: TypedNight) -> None:
    given = _given(typed)
    for name in ("rebuys", "add_ons", "fee", "bounty", "house", "split"):
        if given[name]:
            raise TrackerError(Flag(name), " needs ", Flag("buy_in"), field="buy_in")
    if any(each.percent is not None for each in typed.finishers):
        raise TrackerError("a prize in percent needs ", Flag("buy_in"), field="buy_in")


class NightPrices(NamedTuple):
    """A night's prices in hundredths, with 0 for what is not given."""

    buy_in: int
    fee: int
    bounty: int
    rebuy: int
    add_on: int
    house: int
    house_percent: Decimal | None


def night_prices(typed: TypedNight, parser: AmountParser) -> NightPrices:
    buy_in = parser.optional(Flag("buy_in"), typed.buy_in) or 0
    fee = parser.optional(Flag("fee"), typed.fee) or 0
    bounty = parser.optional(Flag("bounty"), typed.bounty) or 0
    rebuy, add_on = (
        buy_in if price is None else parser.amount(Flag(name), price)
        for name, price in (
            ("rebuy_price", typed.rebuy_price),
            ("add_on_price", typed.add_on_price),
        )
    )
    return NightPrices(buy_in, fee, bounty, rebuy, add_on, *parse_house(typed.house, parser))


def paid_in(typed: TypedNight, parser: AmountParser) -> _PaidIn | None:
    """Add up what was paid in, or give None where there is no buy-in."""
    if typed.buy_in is None:
        _refuse_what_needs_a_buy_in(typed)
        return None
    buy_in, fee, bounty, rebuy, add_on, kept, percent = night_prices(typed, parser)
    entrants, paid = typed.entrants or len(typed.finishers), {}
    entries, pool = entrants, entrants * buy_in
    for finisher in typed.finishers:
        extras = finisher.rebuys * rebuy + finisher.add_ons * add_on + finisher.surplus
        paid[finisher.player] = buy_in + extras + (1 + finisher.rebuys) * (fee + bounty)
        entries, pool = entries + finisher.rebuys, pool + extras
    coin = money.smallest_coin(parser.unit(typed.unit))
    kept += house_cut(pool, percent, coin)
    house = money.hundredths(money.decimal(entries * fee + kept))
    return _PaidIn(
        buy_in, bounty, entries, paid, pool - kept, house if fee or kept else None, coin, kept
    )


def _shares(
    typed: TypedNight,
    taken: _PaidIn,
    fixed: int,
    place: dict[str, int],
    step: int,
    remarks: list[str],
) -> dict[str, int]:
    """Share out by the split or the percentages what the `fixed` prizes leave of the pool."""
    percents = {each.player: each.percent for each in typed.finishers if each.percent is not None}
    pool, coin = taken.pool, taken.coin
    left, has_unlisted = pool - fixed, (typed.entrants or 0) > len(place)
    is_shared = bool(percents or typed.split)
    if left < 0 and (is_shared or not is_rounding(left, len(place), coin)):
        over = money.decimal(-left)
        cause = f"the prizes are {over:,} more than the pool of {money.decimal(pool):,}"
        # Those who are not listed may have bought in again.
        if is_shared or not has_unlisted:
            house = Flag("house", money.decimal(taken.kept + left))
            raise TrackerError(cause, "; what the house adds is given like ", house)
        remarks.append(cause)
    if typed.split is None:
        return by_percent(left, percents, step) if percents else {}
    if percents or typed.has_own_prizes:
        raise TrackerError("the split gives the prizes; write one on top of it like Ada=+10")
    if len(typed.split) > len(place):
        short = f"the split pays {len(typed.split)} places, but {counted(len(place), 'player')}"
        if has_unlisted:
            raise TrackerError(f"{short} listed; list all who are paid")
        remarks.append(f"{short} played, so the pool is shared by the places that there are")
    prizes = payouts.prizes(left, typed.split, list(place.values()), step)
    return dict(zip(place, prizes, strict=True))


def _bounties(
    typed: TypedNight,
    taken: _PaidIn,
    place: dict[str, int],
    remarks: list[str],
    *,
    is_whole: bool,
) -> dict[str, int]:
    """Pay the bounties. Unclaimed ones go to the winner only if every player and prize is given."""
    if not taken.bounty:
        return {}
    knockouts = {each.player: each.bounties or each.knockouts or 0 for each in typed.finishers}
    winners = [player for player, at in place.items() if at == 1]
    if is_whole and (unclaimed := taken.entries - len(winners) - int(sum(knockouts.values()))) > 0:
        lost = f"no knockout is given for {counted(unclaimed, 'bounty', 'bounties')}"
        remarks.append(Message(f"{lost}, which went to the winner; see ", Flag("knockouts")))
    return bounties(taken.bounty, taken.entries, knockouts, winners, taken.coin, rest=is_whole)
