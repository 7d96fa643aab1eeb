"""Decides who takes the pot: as the file records it, or else as the cards settle it."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from tracker import money
from tracker.errors import TrackerError, quoted
from tracker.play import hand
from tracker.play.table import HandState, Unbalanced, action
from tracker.play.telling import Verb
from tracker.rules import rule_set
from tracker.rules.pot import Pot, Strength, settle, side_pots
from tracker.rules.showdown import WHOLE_CHIP, dispute, showdown

_COLLECT, _WON, _CASH_OUT, _RETURN = Verb.COLLECT, Verb.WON, Verb.CASH_OUT, Verb.RETURN
_MOST_FEES = 8
_NONE: dict[int, int] = {}

# In these currencies, every room's cap on rake is far below the larger of these two limits.
_CAPPED = ("USD", "EUR", "GBP", "CAD")
_MOST_MONEY = 25_00
_MOST_BIG_BLINDS = 5


class Payout:
    """What each seat takes from the pot. Making one also returns the uncalled bet."""

    def __init__(self, table: HandState, cards: Sequence[str], boards: Sequence[str]) -> None:
        self.table = table
        self.cards = cards
        self.boards = boards
        # What each seat won of the pot, whether it went to the player or to the room.
        self.won = [0] * len(table.seats)
        # The part of that which a hand won after it had been cashed out.
        self.forgone: dict[int, int] = {}
        telling = table.telling
        if table.strict:
            self._give_back(*table.betting.uncalled())
            self._settle()
            self.rake = 0
            return
        if telling.nets is None:
            self._balance()
        else:
            self._follow_nets([telling.nets[at] for at in table.order])
        self.rake = sum(table.betting.stakes) + table.betting.added - sum(self.won)
        if self.rake and not any(self.won) and telling.rake is None:
            self._refuse_unfinished()
            raise TrackerError("the recorded result does not balance: no one takes the pot")
        self._check_play()
        if self.rake and telling.rake is None:
            self._check_gap()

    def _give_back(self, seat: int, amount: int) -> None:
        if not amount:
            return
        actions = self.table.actions
        self.table.betting.give_back(seat, amount)
        at = len(actions) - 1
        while actions[at].seat != seat or not actions[at].amount:
            at -= 1
        street = actions[at].street
        while at < len(actions) and actions[at].street == street:
            at += 1
        actions.insert(at, action(street, seat, hand.RETURN, -amount))

    def _collect(self, pot: int) -> None:
        paid, won = self.table.paid, self.won
        for seat, amount in paid.get(_COLLECT, _NONE).items():
            won[seat] = amount
        totals, sold = paid.get(_WON, _NONE), paid.get(_CASH_OUT, _NONE)
        for seat in sold:
            self.forgone[seat] = max(0, totals.get(seat, 0) - won[seat])
            won[seat] += self.forgone[seat]
        if sum(won) < pot:
            # Some converters name a winner only in the summary.
            for seat, total in totals.items():
                won[seat] = won[seat] or total

    def _balance(self) -> None:
        """Give back the uncalled bet, and see that all the rest was paid out."""
        table, won = self.table, self.won
        telling, betting = table.telling, table.betting
        bettor, uncalled = betting.uncalled()
        put_in = sum(betting.stakes) + betting.added
        rake = (telling.rake or 0) + sum([fee for _, fee in telling.fees])
        self._collect(put_in - uncalled - rake)
        if telling.habits.omits_forgone and (left := put_in - rake - sum(won)) > 0:
            seller = min(table.paid[_CASH_OUT])
            self.forgone[seller] = left
            won[seller] += left
        returned = self._returned_bets(put_in, rake)
        pot = put_in - sum(returned.values())
        if telling.habits.hides_cash_outs and pot - sum(won) != rake:
            self._find_cash_outs(returned, rake)
        self._check_total(pot, put_in, rake)
        for seat, amount in returned.items():
            if amount > betting.stakes[seat]:
                raise Unbalanced(f"{table.name(seat)} gets back more than they bet")
            # However the file divides a winner's money, the stake is the part that was called.
            if seat == bettor and won[seat] and won[seat] + amount >= uncalled:
                won[seat] += amount - uncalled
                amount = uncalled
            self._give_back(seat, amount)

    def _returned_bets(self, put_in: int, rake: int) -> dict[int, int]:
        """Find what each seat got back apart from what it collected."""
        table, won = self.table, self.won
        telling, betting = table.telling, table.betting
        bettor, uncalled = betting.uncalled()
        returned = table.paid.get(_RETURN)
        if not returned:
            # Old files print no line for it, and some rooms and converters count it in the pot.
            if telling.rake is not None:
                over = put_in - sum(won) - rake
                counted = over != uncalled if telling.habits.collects_uncalled else not over
            else:
                counted = _collects_uncalled(table, won, bettor, uncalled)
            returned = {bettor: 0 if counted and won[bettor] >= uncalled else uncalled}
        elif betting.added and returned.get(bettor) == uncalled + betting.added:
            # Run It Once counts what it added to the pot in this line too.
            returned[bettor] = uncalled
        return returned

    def _check_total(self, pot: int, put_in: int, rake: int) -> None:
        """Refuse a pot that is not what was paid out and raked, or not what the summary says."""
        table, telling, won = self.table, self.table.telling, self.won
        gap, explained = pot - sum(won), (rake, rake + telling.habits.unlisted_fee)
        if telling.rake is None and gap >= 0:
            if telling.pot is None and table.owing():
                self._refuse_unfinished()
        elif gap not in explained and not self._fee_was_not_taken(rake - gap):
            raise Unbalanced(
                f"the pot does not balance: {table.shown(pot)} went in, but"
                f" {table.shown(sum(won))} came out, with {table.shown(rake)} rake"
            )
        # Some exports print the pot less its rake, and some with the uncalled bet.
        if telling.pot is not None and telling.pot not in (pot, pot - gap, put_in):
            raise Unbalanced(
                f"the pot does not balance: {table.shown(pot)} went in,"
                f" but the summary says {table.shown(telling.pot)}"
            )

    def _find_cash_outs(self, returned: dict[int, int], rake: int) -> None:
        """Find unmarked cash-outs: all-in hands that are paid what their cards did not earn."""
        table, won = self.table, self.won
        betting, shown = table.betting, self._strengths(())
        live = betting.live()
        if len(shown) < len(live) or all(map(table.behind, live)):
            return
        staked = [stake - returned.get(seat, 0) for seat, stake in enumerate(betting.matched())]
        due = settle(side_pots(staked, live, sum(betting.dead) + betting.added), shown, 1)
        prices = dict(table.paid.get(Verb.CASH_OUT, _NONE))
        for seat in live:
            # Each pot that is split may leave an odd cent.
            if not -len(live) <= due.get(seat, 0) - won[seat] <= rake + len(live) or (
                won[seat] and seat not in due
            ):
                prices.setdefault(seat, won[seat])
        left = sum(due.values()) - rake - sum(won[seat] for seat in live if seat not in prices)
        earned = sum(due.get(seat, 0) for seat in prices)
        if not all(0 < price < sum(due.values()) for price in prices.values()) or (
            not 0 <= earned - left <= rake + len(live)
        ):
            return
        for seat in prices:
            share = left * due.get(seat, 0) // (earned or 1)
            left, earned = left - share, earned - due.get(seat, 0)
            won[seat] = self.forgone[seat] = share
        table.paid[Verb.CASH_OUT] = prices

    def _fee_was_not_taken(self, surplus: int) -> bool:
        """Say whether the pot balances without some of the fees, as with GGPoker's tax."""
        table = self.table
        fees = [fee for fee in table.telling.fees if fee[1]][:_MOST_FEES]
        for count in range(1, len(fees) + 1):
            for some in combinations(fees, count):
                if sum(amount for _, amount in some) == surplus:
                    listed = " and ".join(f"{table.shown(n)} as {quoted(fee)}" for fee, n in some)
                    table.doubts.append(
                        f"the summary lists {listed}, which did not come out of the pot"
                        " and is not counted"
                    )
                    return True
        return False

    def _follow_nets(self, nets: Sequence[int]) -> None:
        """Pay the pot by each seat's recorded winnings."""
        table, betting = self.table, self.table.betting
        self._give_back(*betting.uncalled())
        if (extra := sum(nets) - betting.added) > 0:
            raise TrackerError(
                f"the recorded result does not balance: {table.shown(extra)} more comes out"
                " of the pot than went in"
            )
        for seat, net in enumerate(nets):
            stake = betting.stakes[seat]
            if net < -stake or (betting.folded[seat] and -stake < net <= 0):
                table.doubts.append(
                    f"{table.name(seat)} is recorded as losing {table.shown(-net)},"
                    f" but puts in {table.shown(stake)}; the file's result is stored"
                )
                # A seat's actions always add up to its stake.
                kind = hand.DEAD_BLIND if net < -stake else hand.RETURN
                table.actions.append(action(table.street_name, seat, kind, -net - stake))
                betting.stakes[seat] = stake = -net
            self.won[seat] = net + stake

    def _still_to_happen(self) -> str | None:
        """Say what has yet to happen before the pot can be paid, if anything."""
        table, game = self.table, self.table.telling.game
        live = table.betting.live()
        if len(live) == 1:
            return None
        if owing := table.owing():
            return f"{table.name(owing[0])} has yet to call or fold"
        if len(live) - len(table.mucked) == 1 or not game.rules:
            return None
        if table.street < len(game.streets) - 1:
            return "there are cards still to come"
        able = {seat for seat in live if table.behind(seat)}
        if len(able) > 1 and not table.showdown and not table.betting_is_over():
            return "the last betting round is not over"
        return None

    def _refuse_unfinished(self) -> None:
        if unfinished := self._still_to_happen():
            raise TrackerError(f"the hand is cut off: {unfinished}")

    def _strengths(self, mucked: Sequence[int]) -> dict[int, list[Strength]]:
        live, rules = self.table.betting.live(), self.table.telling.game.rules
        if len(live) == 1 or not rules:
            return {}
        cards = {seat: self.cards[seat] for seat in live}
        return showdown(rule_set(rules), cards, self.boards, [s for s in mucked if s in cards])

    def _abandoned_side_pot(self) -> str | None:
        """Name a side pot in which everyone folds: a shorter all-in has no claim to it."""
        table, betting = self.table, self.table.betting
        live = betting.live()
        if any(map(table.behind, live)):
            return None
        matched = betting.matched()
        level = max([matched[seat] for seat in live], default=0)
        above = sum([stake - level for stake in matched if stake > level])
        return f"everyone in a side pot of {table.shown(above)} folds" if above else None

    def _check_play(self) -> None:
        """Say what our own settlement has against the recorded result."""
        table, won = self.table, self.won
        # With a share of the pot that is not printed, there is no whole result to dispute.
        if table.doubts or table.telling.habits.omits_forgone:
            return
        folded = table.betting.folded
        last = folded.index(False)
        if folded.count(False) == 1 and won[last] == sum(won) and table.behind(last):
            return
        # A printed pot that balances shows that no bet is missing.
        if table.telling.pot is None and (unfinished := self._still_to_happen()):
            doubt = f"the actions stop while {unfinished}; the file's result is stored unchecked"
        elif abandoned := self._abandoned_side_pot():
            doubt = f"{abandoned}; the file's result is stored"
        else:
            shown = self._strengths([seat for seat in table.mucked if not won[seat]])
            if (ours := dispute(table.betting, shown, won)) is None:
                return
            doubt = (
                f"the file pays {self._list_payments(enumerate(won))}, but the play and the cards"
                f" give {self._list_payments(sorted(ours.items()))} before rake;"
                " the file's result is stored"
            )
        table.doubts.append(doubt)

    def _list_payments(self, amounts: Iterable[tuple[int, int]]) -> str:
        paid = (f"{self.table.shown(n)} to {self.table.name(seat)}" for seat, n in amounts if n)
        return " and ".join(paid) or "nothing"

    def _check_gap(self) -> None:
        """Check that what no player takes can be rake, where the room prints none."""
        table, telling = self.table, self.table.telling
        if _is_likely_rake(table, self.rake, sum(table.betting.stakes)):
            return
        if _next_stacks_agree(table, self.won, table.betting.live()):
            return
        gap = f"{table.shown(self.rake)} of the pot goes to no player"
        if not telling.habits.keeps_gaps:
            raise Unbalanced(f"the pot does not balance: {gap}, which is too much to be rake")
        if not table.doubts:
            table.doubts.append(f"{gap}, and is stored as rake")

    def _settle(self) -> None:
        """Pay the pot by the cards, where the file records no result."""
        table, betting = self.table, self.table.betting
        self._refuse_unfinished()
        if abandoned := self._abandoned_side_pot():
            raise TrackerError(f"no result is recorded, and {abandoned}")
        shown = self._strengths(table.mucked)
        pots = [self._contested(pot, shown) for pot in betting.pots(betting.live())]
        whole = not any(stake % WHOLE_CHIP for stake in betting.stakes)
        for seat, amount in settle(pots, shown, WHOLE_CHIP if whole else 1).items():
            self.won[seat] = amount

    def _contested(self, pot: Pot, shown: dict[int, list[Strength]]) -> Pot:
        """Leave out of a pot the hands that give it up, by mucking or by staying face down."""
        table = self.table
        rivals = [seat for seat in pot.contenders if seat not in table.mucked]
        hidden = [seat for seat in rivals if seat not in shown]
        if len(rivals) == 1:
            return pot._replace(contenders=tuple(rivals))
        if not hidden:
            return pot
        face_up = shown if table.telling.habits.known_is_shown else table.tabled
        tabled = any(seat in face_up and seat in shown for seat in rivals)
        if not tabled or not all(seat in table.showdown for seat in hidden):
            raise TrackerError(
                f"no result is recorded, and the hand of {table.name(hidden[0])}"
                " at the showdown is unknown"
            )
        return pot._replace(contenders=tuple(seat for seat in rivals if seat in shown))


def _is_likely_rake(table: HandState, gap: int, pot: int) -> bool:
    """Say whether a room might charge this much. It rounds, so a tiny pot may lose one cent."""
    telling, habits = table.telling, table.telling.habits
    if telling.unit == money.CHIPS and not telling.for_money:
        return not gap
    capped = telling.unit in _CAPPED and not habits.keeps_gaps
    if capped and gap > max(_MOST_MONEY, _MOST_BIG_BLINDS * table.big_blind):
        return False
    return 100 * gap <= habits.likely_rake * pot + 50


def _next_stacks_agree(table: HandState, won: Sequence[int], seats: Iterable[int]) -> bool:
    """Say whether these seats start the next hand with just what this one leaves them.

    One who is left with nothing may have gone, or bought more than any pot that they could win.
    """
    if table.telling.next_seats is None:
        return False
    stacks = {seat.number: seat.stack for seat in table.telling.next_seats()}
    gap = sum(table.betting.stakes) - sum(won)
    for seat in seats:
        left, stack = table.behind(seat) + won[seat], stacks.get(table.seats[seat].number)
        if stack != left and (left or (stack and stack <= gap)):
            return False
    return True


def _collects_uncalled(table: HandState, won: Sequence[int], bettor: int, uncalled: int) -> bool:
    """Say whether what the bettor collects includes the uncalled bet.

    A small bet looks like more rake, so the next hand decides, and else the room's habit.
    """
    telling = table.telling
    put_in = sum(table.betting.stakes) + table.betting.added
    gap = put_in - sum(won)
    if gap < uncalled or not uncalled:
        return True
    if telling.habits.keeps_gaps:
        return telling.habits.collects_uncalled
    # A room that leaves it out of a pot may still list it as a side pot of its own.
    usually = telling.habits.collects_uncalled or any(
        verb is Verb.COLLECT and amount == uncalled and table.seat_of[who] == bettor
        for verb, who, amount, _, _ in telling.moves
    )
    likely = _is_likely_rake(table, gap, put_in - uncalled)
    if usually or likely:
        if _next_stacks_agree(table, won, [bettor]):
            return True
        returned = [*won[:bettor], won[bettor] + uncalled, *won[bettor + 1 :]]
        if _next_stacks_agree(table, returned, [bettor]):
            return False
    return usually and likely
