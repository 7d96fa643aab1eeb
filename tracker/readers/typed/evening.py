"""An evening as it happens: its steps, how they leave each player, and the night that they make."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from tracker import money, names
from tracker.errors import TrackerError, quoted, unknown
from tracker.messages import Command, Flag, Message
from tracker.readers.typed.results import build_night, night_prices
from tracker.readers.typed.values import Finisher, TypedNight
from tracker.readers.typed_amounts import AmountParser

Move = Literal["join", "rebuy", "add-on", "out"]


class NightStep(NamedTuple):
    """One thing that happened in an evening."""

    line: int
    # The same for all the steps of one evening.
    key: str
    event: None
    move: Move
    player: str
    # As it was typed. None is the night's usual price.
    amount: str | None = None
    # Who knocked the player out. Several share the bounty.
    by: tuple[str, ...] = ()
    # Who went out in the same hand, and shares the place.
    tie: str | None = None
    # Whether a rebuy brought the player back in, and so rests on their going out.
    is_return: bool = False

    def words(self, *, is_cash: bool) -> str:
        """Say what happened, as in `Cy is knocked out by Ada`."""
        if self.move == "out" and not is_cash:
            how = f"knocked out by {' and '.join(self.by)}" if self.by else "out"
            return f"{self.player} is {how}" + (f", level with {self.tie}" if self.tie else "")
        verbs = {"join": "joins", "rebuy": "rebuys", "add-on": "takes an add-on"}
        if is_cash:
            verbs = {"join": "sits down", "rebuy": "tops up", "out": "cashes out"}
        price = f" {'with' if is_cash else 'for'} {self.amount}" if self.amount else ""
        return f"{self.player} {verbs[self.move]}{price}"


@dataclass
class Entrant:
    """What one player has done so far."""

    name: str
    # The steps in which they paid, and what they cashed out for each time.
    purchases: list[NightStep] = field(default_factory=list)
    cash_outs: list[str] = field(default_factory=list)
    knockouts: int = 0
    bounties: Fraction = Fraction()
    # The number of the hand in which they went out, counting only such hands. None while in.
    out_in: int | None = None

    def count(self, move: Move) -> int:
        return sum(step.move == move for step in self.purchases)


class Evening:
    """A night's terms, which list no finishers, and the steps that have been taken so far."""

    def __init__(self, terms: TypedNight, steps: Iterable[NightStep] = ()) -> None:
        self.terms = terms
        self.entrants: dict[str, Entrant] = {}
        self.hands = 0
        for step in steps:
            self.take(step)

    @property
    def still_in(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants.values() if entrant.out_in is None]

    def entrant(self, name: str, field: str = "player") -> Entrant:
        if found := self.entrants.get(names.fold(name)):
            return found
        playing = [entrant.name for entrant in self.entrants.values()]
        error = unknown("player", name, playing)
        text = error.message.replace(f"{quoted(name)}.", f"{quoted(name)} in this night.", 1)
        raise TrackerError(Message(text, **error.message.facts), field=field)

    def take(self, step: NightStep) -> None:
        """Take one more step, or raise an error that says why it makes no sense."""
        if step.move == "join":
            self._join(step)
        elif step.move == "out" and self.terms.cash:
            self._cash_out(step)
        elif step.move == "out":
            self._knock_out(step)
        else:
            self._buy(self.entrant(step.player), step)

    def _join(self, step: NightStep) -> None:
        known = self.entrants.get(names.fold(step.player))
        if known and not (self.terms.cash and known.out_in):
            state = "has been in and is out" if known.out_in else "is in already"
            again = Command("night rebuy", known.name)
            raise TrackerError(f"{known.name} {state}. Did you mean ", again, "?", field="player")
        entrant = known or Entrant(step.player)
        self._buy(entrant, step)
        self.entrants[names.fold(step.player)] = entrant

    def _buy(self, entrant: Entrant, step: NightStep) -> None:
        name, is_priced = entrant.name, self.terms.buy_in is not None
        if self.terms.cash and step.amount is None and not is_priced:
            raise TrackerError(f"Say how much {name} buys in for.", field="amount")
        if not self.terms.cash and step.amount is not None and not is_priced:
            raise TrackerError("This night has no buy-in, so nothing is paid.", field="amount")
        if step.move == "add-on" and entrant.out_in:
            again = Command("night rebuy", name)
            raise TrackerError(f"{name} is out. Did you mean ", again, "?", field="player")
        if step.is_return and not entrant.out_in:
            raise TrackerError(f"{name} comes back in without having gone out.")
        entrant.purchases.append(step)
        entrant.out_in = None

    def _leaving(self, step: NightStep) -> Entrant:
        entrant = self.entrant(step.player)
        if entrant.out_in:
            raise TrackerError(
                f"{entrant.name} is out already. If they came back, ",
                *(Command("night rebuy", entrant.name), " comes first."),
                field="player",
            )
        return entrant

    def _cash_out(self, step: NightStep) -> None:
        entrant = self._leaving(step)
        if step.by or step.tie:
            raise TrackerError("A cash game has no knockouts and no places.", field="by")
        if step.amount is None:
            cause = f"Say how much {entrant.name} leaves with, or 0 for nothing."
            raise TrackerError(cause, field="amount")
        self.hands += 1
        entrant.cash_outs.append(step.amount)
        entrant.out_in = self.hands

    def _knock_out(self, step: NightStep) -> None:
        entrant = self._leaving(step)
        if step.amount is not None:
            finish = Command("night finish")
            raise TrackerError("Only a cash game is cashed out. Prizes go with ", finish, ".")
        if len(self.still_in) == 1:
            cause = f"{entrant.name} is the last one in. Did you mean "
            raise TrackerError(cause, Command("night finish"), "?", field="player")
        winners = {names.fold(name): self.entrant(name, "by") for name in step.by}.values()
        for winner in winners:
            if winner is entrant or winner.out_in:
                state = "the one who goes out" if winner is entrant else "out"
                cause = f"{winner.name} is {state}, and so cannot knock {entrant.name} out."
                raise TrackerError(cause, field="by")
        if step.tie and self.entrant(step.tie, "tie").out_in != self.hands:
            cause = f"{step.tie} was not the last to go out, and so cannot tie with {entrant.name}."
            raise TrackerError(cause, field="tie")
        for winner in winners:
            winner.knockouts += 1
            winner.bounties += Fraction(1, len(winners))
        # Those who tie are listed in the order that they were told.
        self.entrants[names.fold(entrant.name)] = self.entrants.pop(names.fold(entrant.name))
        self.hands += not step.tie
        entrant.out_in = self.hands

    # The night that it makes

    def so_far(self) -> TypedNight:
        """Give the night as if it ended now, with those still in first and with no chips."""
        if self.terms.cash:
            finishers = list(map(self._cash_finisher, self.entrants.values()))
            return replace(self.terms, finishers=finishers, buy_in=None)
        out = [entrant for entrant in self.entrants.values() if entrant.out_in]
        order = self.still_in + sorted(out, key=lambda entrant: -(entrant.out_in or 0))
        hands = [None, *(entrant.out_in for entrant in order)]
        finishers = [
            self._finisher(entrant, is_tied=bool(before) and entrant.out_in == before)
            for entrant, before in zip(order, hands, strict=False)
        ]
        return replace(self.terms, finishers=finishers)

    def _cash_finisher(self, entrant: Entrant) -> Finisher:
        bought = (step.amount or self.terms.buy_in or 0 for step in entrant.purchases)
        return Finisher(entrant.name, tuple(entrant.cash_outs) or (0,), bought=tuple(bought))

    def _finisher(self, entrant: Entrant, *, is_tied: bool) -> Finisher:
        is_counted = any(other.knockouts for other in self.entrants.values())
        finisher = Finisher(
            entrant.name,
            knockouts=entrant.knockouts if is_counted else None,
            is_tied=is_tied,
            bounties=entrant.bounties,
        )
        if self.terms.buy_in is None:
            return finisher
        return finisher._replace(
            rebuys=entrant.count("rebuy"),
            add_ons=entrant.count("add-on"),
            surplus=sum(map(self._surplus, entrant.purchases)),
        )

    def _surplus(self, step: NightStep) -> int:
        """Work out what a step paid over the price, which may be typed with its fee and bounty."""
        if step.amount is None:
            return 0
        parser = AmountParser()
        prices = night_prices(self.terms, parser)
        paid = parser.amount(f"the amount of {quoted(step.player)}", step.amount)
        parser.unit(self.terms.unit)
        price = {"join": prices.buy_in, "rebuy": prices.rebuy, "add-on": prices.add_on}[step.move]
        on_top = 0 if step.move == "add-on" else prices.fee + prices.bounty
        return 0 if paid == price + on_top else paid - price

    def unfinished(self) -> str | None:
        """Say what must still be told before the night can be finished."""
        left = [entrant.name for entrant in self.still_in]
        if not self.entrants:
            return "Nobody has joined yet."
        if self.terms.cash and left:
            return f"Still to cash out: {names.some(left, 10)}."
        return f"Still in: {names.some(left, 10)}." if len(left) > 1 else None

    def finished(self, listed: Sequence[Finisher] = ()) -> TypedNight:
        """Give the whole night. Those `listed` are the players left, in order, and any prizes."""
        given = {self.entrant(each.player, "prizes").name: each for each in listed}
        if len(given) < len(listed):
            raise TrackerError("A player is listed twice.", field="prizes")
        left = [entrant.name for entrant in self.still_in]
        if (why := self.unfinished()) and not (left and given.keys() >= set(left)):
            how = "with what each leaves with" if self.terms.cash else "from first place down"
            example = " ".join(f"{name}=40" if self.terms.cash else name for name in left[:10])
            advice = f" List them all, {how}, as in {example}." if left else ""
            if left and not self.terms.cash:
                advice += f" For a deal, add their prizes, as in {left[0]}=40."
            raise TrackerError(why, advice, field="prizes")
        if self.terms.cash:
            steps = (
                NightStep(1, "", None, "out", name, _stack(each)) for name, each in given.items()
            )
            for step in steps:
                self.take(step)
            return self.so_far()
        night = self.so_far()
        by_name = {finisher.player: finisher for finisher in night.finishers}
        first = [
            by_name.pop(name)._replace(is_tied=each.is_tied)
            for name, each in given.items()
            if name in left
        ]
        return _with_prizes(replace(night, finishers=[*first, *by_name.values()]), given)


def _stack(listed: Finisher) -> str | None:
    if listed.bought or listed.is_on_top or listed.percent is not None or len(listed.won) > 1:
        cause = f"Give only what {listed.player} leaves with, as in {listed.player}=40."
        raise TrackerError(cause, field="prizes")
    return money.as_typed(listed.won[0]) if listed.won else None


def _with_prizes(night: TypedNight, given: dict[str, Finisher]) -> TypedNight:
    """Give players the prizes that are listed. In a deal, the others keep what the split gives."""

    def with_prize(finisher: Finisher) -> Finisher:
        own = given.get(finisher.player, finisher)
        return finisher._replace(
            won=own.won, percent=own.percent, is_on_top=own.is_on_top, bought=own.bought
        )

    listed = replace(night, finishers=list(map(with_prize, night.finishers)))
    if not (night.split and listed.has_own_prizes):
        return listed
    due = prizes_by_player(night)
    finishers = [
        finisher._replace(won=(money.decimal(due[finisher.player]), *finisher.won), is_on_top=False)
        if due[finisher.player] and (finisher.is_on_top or not finisher.has_prize)
        else finisher._replace(is_on_top=False)
        for finisher in listed.finishers
    ]
    deal = replace(night, finishers=finishers, split=None)
    _check_deal(deal, due, [each.player for each in listed.finishers if each.has_prize])
    return deal


def _check_deal(deal: TypedNight, due: dict[str, int], dealing: list[str]) -> None:
    """Refuse a deal that shares out more or less than its players' places would have won."""
    is_fixed = all(finisher.percent is None for finisher in deal.finishers)
    # With no buy-in the prizes are added up, and held to no pool.
    unpriced = [each._replace(rebuys=0, add_ons=0) for each in deal.finishers]
    agreed = prizes_by_player(TypedNight(unpriced, deal.date, unit=deal.unit) if is_fixed else deal)
    shared, there = (sum(prizes[name] for name in dealing) for prizes in (agreed, due))
    if shared != there:
        raise TrackerError(
            f"The deal comes to {money.decimal(shared):,}, but {names.some(dealing)} have"
            f" {money.decimal(there):,} to share, without any bounties. What the house keeps or"
            " adds is given with ",
            *(Flag("house"), "."),
            field="prizes",
        )


def prizes_by_player(night: TypedNight) -> dict[str, int]:
    """Work out what each player wins from the pool, and so without bounties."""
    built, _ = build_night(replace(night, bounty=None))
    return {result.player: result.prize or 0 for result in built.results}
