"""A night's prices, and who gets what of the money. Amounts are hundredths."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tracker import money
from tracker.errors import TrackerError
from tracker.league.payouts import Split, shares, split_text
from tracker.messages import Flag
from tracker.names import counted


class Prices(NamedTuple):
    """What a season's usual night costs and pays. None is what nobody has chosen."""

    buy_in: int | None = None
    fee: int | None = None
    bounty: int | None = None
    unit: str | None = None
    split: Split | None = None
    rebuy_price: int | None = None
    add_on_price: int | None = None
    # What is kept from the pool, as it is typed: `10` or `5%`.
    house: str | None = None
    # What the prizes are multiples of.
    round: int | None = None

    def over(self, saved: "Prices") -> "Prices":
        """Fill in the `saved` prices where these give none."""
        return saved._replace(**{k: v for k, v in self._asdict().items() if v is not None})

    def in_unit(self, unit: str | None) -> "Prices":
        """Keep only the percentages for play in another unit, as amounts are never converted."""
        if not self.unit or unit in (None, self.unit):
            return self
        return Prices(split=self.split, house=self.house if "%" in (self.house or "") else None)

    def words(self) -> str:
        amounts = {"buy-in": self.buy_in, "fee": self.fee, "bounty": self.bounty}
        amounts |= {"rebuy": self.rebuy_price, "add-on": self.add_on_price}
        parts = [f"{name} {money.decimal(n):,}" for name, n in amounts.items() if n is not None]
        parts += [f"in {self.unit}"] if self.unit else []
        parts += [f"split {split_text(self.split)}"] if self.split else []
        parts += [f"house {self.house}"] if self.house else []
        parts += [f"prizes in steps of {money.decimal(self.round):,}"] if self.round else []
        return ", ".join(parts)


UNPRICED = Prices()


def is_rounding(gap: int, players: int, coin: int) -> bool:
    """Tell whether money that is out by `gap` is out by no more than a coin a player."""
    return abs(gap) <= players * coin


def house_cut(pool: int, percent: Decimal | None, coin: int) -> int:
    """Work out the house's percentage of a pool, to the nearest coin."""
    return shares(pool, [100 - percent, percent], coin)[1] if percent else 0


def kept_from(pool: int, house: str | None, coin: int) -> int:
    """Work out what the house keeps of a pool under a saved cut, such as `10` or `5%`."""
    if house and house.endswith("%"):
        return house_cut(pool, Decimal(house[:-1]), coin)
    return money.hundredths(Decimal(house or 0))


def prize_step(asked: int | None, unit: str | None) -> int:
    """Give what prizes are multiples of: what was asked for, or else the unit's smallest coin."""
    coin = money.smallest_coin(unit)
    if asked and asked % coin:
        raise TrackerError(Flag("round"), f": {unit} has no coin under 1", field="round")
    return asked or coin


def by_percent(left: int, percents: Mapping[str, Decimal], coin: int) -> dict[str, int]:
    """Work out each player's percentage of what is left of the pool."""
    whole = sum(percents.values())
    if whole > 100:
        raise TrackerError(f"the prizes come to {whole}% of the pool")
    *own, _ = shares(left, [*percents.values(), 100 - whole], coin)
    return dict(zip(percents, own, strict=True))


def bounties(
    bounty: int,
    entries: int,
    knockouts: Mapping[str, int | Fraction],
    winners: list[str],
    coin: int,
    *,
    rest: bool,
) -> dict[str, int]:
    """Pay a bounty for each knockout, and each winner their own. A shared one is a fraction.

    With `rest`, the winners also share the bounties that nobody claimed.
    """
    claimed = int(sum(knockouts.values()))
    others = entries - len(winners) - claimed
    if others < 0:
        raise TrackerError(
            f"there are {counted(claimed, 'knockout')}, but only"
            f" {entries - len(winners):,} of the {entries:,} entries with a bounty went out"
        )
    claims = {player: count for player, count in knockouts.items() if count}
    won = shares(bounty * claimed, list(claims.values()), coin) if claims else []
    earned = dict.fromkeys(knockouts, 0) | dict(zip(claims, won, strict=True))
    kept = shares(bounty * (len(winners) + others * rest), [1] * len(winners), coin)
    for winner, amount in zip(winners, kept, strict=True):
        earned[winner] = earned.get(winner, 0) + amount
    return earned
