"""Posts and bets, however a room words them, as actions and the chips that each seat puts in."""

from functools import lru_cache

from tracker import money
from tracker.errors import TrackerError
from tracker.play import hand
from tracker.play.hand import BET, CALL, CHECK, RAISE, Action
from tracker.play.seating import BOTTOMLESS, Seating
from tracker.play.telling import Telling, Verb

# Most actions are those of some earlier hand, and one that is shared is quicker to make and send.
action = lru_cache(maxsize=1 << 14)(Action)
# A member of an enum is slow to look up.
_FOLD, _CHECK, _ADD, _RAISE_TO, _MATCH = Verb.FOLD, Verb.CHECK, Verb.ADD, Verb.RAISE_TO, Verb.MATCH
_ANTE, _SMALL_BLIND, _BIG_BLIND = Verb.ANTE, Verb.SMALL_BLIND, Verb.BIG_BLIND


class Unbalanced(TrackerError):
    """What went into the pot is not what came out."""


class Wagering(Seating):
    """The betting so far. If `strict`, the play is to decide the pot, so no oddity is let pass."""

    def __init__(self, telling: Telling, *, strict: bool, raises_add: bool) -> None:
        Seating.__init__(self, telling)
        self.strict = strict
        self.raises_add = raises_add
        self.actions: list[Action] = []
        self.street = 0
        self.street_name = telling.game.streets[0]
        # What a call comes to. A big blind that is all in for less does not lower it.
        self.level = 0
        self.small_blind, self.big_blind, self.ante, self.bring_in = telling.stakes[:4]
        # The seats that posted the blinds in turn.
        self.small_seat: int | None = None
        self.big_seat: int | None = None
        self.dead_antes = False
        # Who stayed in without calling: the street, and how many actions there were by its end.
        self.lapses: dict[int, tuple[str, int]] = {}

    def owing(self) -> list[int]:
        """The live seats that have chips left and have not matched the bet."""
        bets, folded = self.betting.bets, self.betting.folded
        most, owing = max(bets), []
        for seat, bet in enumerate(bets):
            if bet < most and not folded[seat] and self.behind(seat):
                owing.append(seat)
        return owing

    def betting_is_over(self) -> bool:
        """Whether all who have chips left have acted on this street, and none owes a call."""
        acted = {
            each.seat
            for each in self.actions
            if each.street == self.street_name and each.kind in hand.DECISIONS
        }
        return all(s in acted for s in self.betting.live() if self.behind(s)) and not self.owing()

    def _bet(self, verb: Verb, seat: int, amount: int) -> None:
        betting = self.betting
        if self.telling.habits.omits_streets and self.betting_is_over():
            self._start(self.street + 1)
        bets = betting.bets
        if verb is _MATCH:
            amount = self.level and min(max(bets) - bets[seat], self.behind(seat))
        elif verb is _CHECK or verb is _FOLD:
            amount = 0
        elif verb is _RAISE_TO and amount > self.level and not self.raises_add:
            amount -= bets[seat]
        elif verb is not _ADD:
            amount = self._added(verb, seat, amount)
        if not amount:
            if not betting.folded[seat] and verb is not _FOLD:
                self.actions.append(action(self.street_name, seat, CHECK))
            elif self.strict:
                gone = "the player has" if betting.folded[seat] else "everyone else has"
                raise TrackerError(f"{gone} folded")
            return
        bets[seat] = total = bets[seat] + amount
        kind = CALL
        if total > self.level:
            kind = RAISE if self.level else BET
            self.level = total
        self._put(seat, kind, amount)

    def _added(self, verb: Verb, seat: int, amount: int) -> int:
        """The chips that a bet adds, however the room words it."""
        betting = self.betting
        bet = betting.bets[seat]
        if verb is _RAISE_TO:
            if self.raises_add:
                return amount
            if self.strict and amount <= max(betting.bets):
                raise TrackerError(f"the bet is already {money.decimal(max(betting.bets)):,}")
        elif verb is Verb.RAISE_BY:
            amount += self.level
        elif verb is Verb.RAISE_TO_IN_ALL:
            amount += bet - sum(
                each.amount
                for each in self.actions
                if each.seat == seat and each.kind not in (hand.ANTE, hand.DEAD_BLIND)
            )
        elif verb is Verb.ALL_IN:
            if self.stacks[seat] == BOTTOMLESS:
                self.stacks[seat] = betting.stakes[seat] + amount
            return amount or self.behind(seat)
        if amount < bet:
            raise TrackerError(f"{self.name(seat)} raises to less than their bet")
        return amount - bet

    def _put(self, seat: int, kind: str, amount: int) -> None:
        betting, stack = self.betting, self.stacks[seat]
        if betting.folded[seat]:
            raise TrackerError(f"{self.name(seat)} bets after folding")
        betting.stakes[seat] = stake = betting.stakes[seat] + amount
        if stake > stack:
            raise Unbalanced(
                f"{self.name(seat)} puts in {self.shown(stake)} from a stack of {self.shown(stack)}"
            )
        self.actions.append(action(self.street_name, seat, kind, amount, stake == stack))

    def _post_antes(self) -> None:
        """Antes come first and in seat order, wherever the file has them."""
        habits = self.telling.habits
        antes = [0] * len(self.seats)
        for verb, who, amount, _, _ in self.telling.moves:
            if verb is _ANTE and who in self.seat_of:
                antes[self.seat_of[who]] += amount
        self.ante = self.ante or max(antes)
        antes = list(map(min, antes, self.stacks))
        if habits.antes == "trimmed":
            second = sorted([0, *antes])[-2]
            antes = [min(ante, second) for ante in antes]
        dealt = [ante for seat, ante in enumerate(antes) if seat not in self.waiting]
        dead = habits.antes == "dead" or len(dealt) - dealt.count(0) == 1
        self.dead_antes = dead and len(set(dealt)) > 1
        for seat, ante in enumerate(antes):
            if ante:
                self._put(seat, hand.ANTE, ante)
                self.betting.dead[seat] += ante * self.dead_antes

    def _post(self, verb: Verb, seat: int, amount: int) -> None:
        bets, behind = self.betting.bets, self.behind(seat)
        in_full = self.telling.habits.posts_in_full
        # A post that takes a whole stack does not tell what the table is set to.
        nominal = amount if in_full or amount != behind else 0
        kind, live = hand.BLIND, amount
        if verb is _SMALL_BLIND:
            late = self.big_seat is not None and len(self.seats) - len(self.waiting) > 2
            if late or self.small_seat is not None:
                live = 0
            else:
                self.small_seat, self.small_blind = seat, self.small_blind or nominal
                # The big blind's seat may have nothing left after the ante.
                self.level = max(self.level, self.big_blind)
        elif verb is _BIG_BLIND:
            if self.big_seat is None:
                self.big_seat, self.big_blind = seat, self.big_blind or nominal
                if not nominal or amount > behind:
                    self.level = max(self.level, self.big_blind)
            elif amount > self.big_blind > 0:
                kind = hand.STRADDLE
        elif verb is Verb.BOTH_BLINDS:
            live = min(amount, self.big_blind or self.level or amount)
        elif verb is Verb.DEAD_BLIND:
            live = 0
        elif verb is Verb.BRING_IN:
            if self.strict and (self.level or not self.telling.game.stud):
                raise TrackerError("only the first bet in a stud game is a bring-in")
            kind, self.bring_in = hand.BRING_IN, self.bring_in or nominal
        else:
            if verb is Verb.STRADDLE:
                amount = live = amount if self.raises_add else self._added(verb, seat, amount)
            if self.big_seat is not None and bets[seat] + amount > self.big_blind:
                kind = hand.STRADDLE
        # Some rooms print a post in full, even for a stack that could not cover it.
        if amount > behind:
            amount, live = behind, min(live, behind)
        if dead := amount - live:
            self.betting.dead[seat] += dead
            self._put(seat, hand.DEAD_BLIND, dead)
        if live:
            bets[seat] += live
            if bets[seat] > self.level:
                self.level = bets[seat]
            self._put(seat, kind, live)

    def _start(self, street: int) -> None:
        """Go on to a street, unless it has begun."""
        if street <= self.street:
            return
        if self.level:
            for seat in self.owing():
                self.lapses.setdefault(seat, (self.street_name, len(self.actions)))
            self.betting.end_street()
            self.level = 0
        streets = self.telling.game.streets
        self.street, self.street_name = street, streets[min(street, len(streets) - 1)]
