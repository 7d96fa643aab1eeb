"""Plays a hand's moves in turn: who is dealt in, what each seat bets, and which cards it holds."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import ClassVar

from tracker import money, names
from tracker.errors import TrackerError, quoted
from tracker.play import hand
from tracker.play.dealing import Dealing
from tracker.play.hand import BET, CALL, CHECK, FOLD, RAISE, PlayedAction
from tracker.play.telling import Cards, Telling, Verb, Who
from tracker.rules.betting import Betting
from tracker.rules.cards import UNKNOWN

# More than any deck can be dealt to.
MOST_SEATS = 26
# An unknown stack: more than all the bets that a hand can hold.
BOTTOMLESS = 1 << 200

# Most actions are those of some earlier hand, and one that is shared is quicker to make and send.
action = lru_cache(maxsize=1 << 14)(PlayedAction)
_name_key = lru_cache(maxsize=4096)(names.fold)
_VERB, _WHO = itemgetter(0), itemgetter(1)
# A member of an enum is slow to look up.
_FOLD, _CHECK, _ADD, _RAISE_TO, _MATCH = Verb.FOLD, Verb.CHECK, Verb.ADD, Verb.RAISE_TO, Verb.MATCH
_ANTE, _SMALL_BLIND, _BIG_BLIND = Verb.ANTE, Verb.SMALL_BLIND, Verb.BIG_BLIND
_LAST_BET, _LAST_POST, _FIRST_PAYMENT = Verb.ALL_IN, Verb.BRING_IN, Verb.RETURN
_COLLECT, _HOUSE_ADDS = Verb.COLLECT, Verb.HOUSE_ADDS
_HOLE_CARDS = frozenset((Verb.DEAL, Verb.HOLD))
_DEALERS = frozenset((Verb.STREET, Verb.BOARD, Verb.DEAL_BOARD, Verb.HOUSE_ADDS, Verb.NOTHING))


class Unbalanced(TrackerError):
    """The money that went into the pot is not what came out."""


class Misplay(TrackerError):
    """A fault that lies in one line of a hand."""

    def __init__(self, cause: str, line: int | None) -> None:
        super().__init__(cause)
        self.line = line


class HandState:
    """The seats, chips and cards after a hand's last move. Seats count from the button's left."""

    def __init__(self, telling: Telling, *, raises_add: bool = False) -> None:
        self.telling = telling
        self.raises_add = raises_add
        verbs = set(map(_VERB, telling.moves))
        # With no result to go by, the play and the cards have to be beyond doubt.
        self.strict = telling.habits.settles and telling.nets is None and _COLLECT not in verbs
        self._take_seats()
        self.actions: list[PlayedAction] = []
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
        self.dealing = Dealing(telling.game, self.players, self.strict)
        # Who showed or mucked, in order, and who showed every card.
        self.showdown: dict[int, str] = {}
        self.mucked: list[int] = []
        self.tabled: set[int] = set()
        # What was seen of each hand that was shown, and is empty once that is all of it.
        self.part_shown: dict[int, Cards] = {}
        # Those of `showdown` who may have mucked, for all that the file says.
        self.may_have_mucked: set[int] = set()
        # For each verb from RETURN on, each seat's total.
        self.paid: dict[Verb, dict[int, int]] = {}
        self.doubts: list[str] = []
        if _ANTE in verbs:
            self._post_antes()
        self._play()

    def _take_seats(self) -> None:
        told = self.telling.seats
        # Each seat's index in the telling.
        self.order, absent = _seating_order(self.telling)
        self.seats = [told[at] for at in self.order]
        self.players = [seat.player for seat in self.seats]
        self.stacks = [BOTTOMLESS if seat.stack is None else seat.stack for seat in self.seats]
        self.seat_of: dict[Who, int] = {}
        for seat, at in enumerate(self.order):
            self.seat_of[at] = self.seat_of[self.players[seat]] = seat
        self.betting = Betting(len(self.order))
        self.waiting = absent and [self.seat_of[at] for at in absent if told[at].waiting]
        for seat in self.waiting:
            self.betting.folded[seat] = True

    def shown(self, amount: int) -> str:
        return money.shown(amount, self.telling.unit)

    def name(self, seat: int) -> str:
        return quoted(self.players[seat])

    def behind(self, seat: int) -> int:
        """Count the chips that a seat has left."""
        return self.stacks[seat] - self.betting.stakes[seat]

    def owing(self) -> list[int]:
        """List the live seats that have chips left and have not matched the bet."""
        bets, folded = self.betting.bets, self.betting.folded
        most, owing = max(bets), []
        for seat, bet in enumerate(bets):
            if bet < most and not folded[seat] and self.behind(seat):
                owing.append(seat)
        return owing

    def betting_is_over(self) -> bool:
        """Say whether all who have chips left have acted on this street, and none owes a call."""
        acted = {
            each.seat
            for each in self.actions
            if each.street == self.street_name and each.kind in hand.DECISIONS
        }
        return all(s in acted for s in self.betting.live() if self.behind(s)) and not self.owing()

    def _play(self) -> None:
        seat_of, actions, folded = self.seat_of, self.actions, self.betting.folded
        held, live = self.dealing.held, folded.count(False)
        index, line = 0, None
        try:
            for index, (verb, who, amount, cards, line) in enumerate(self.telling.moves):  # noqa: B007
                seat = seat_of.get(who, -1)
                if seat < 0 and verb not in _DEALERS:
                    raise self._unseated(who)
                # Folds and first cards are over half of all moves, and so take no call.
                if verb is _FOLD and live > 1 and not folded[seat]:
                    folded[seat] = True
                    live -= 1
                    actions.append(action(self.street_name, seat, FOLD))
                    if cards:
                        self._see(seat, 0, cards)
                elif verb in _HOLE_CARDS and not held[seat] and len(cards) != 1:
                    held[seat] = cards
                elif verb <= _LAST_BET:
                    self._bet(verb, seat, amount)
                elif verb <= _LAST_POST:
                    self._post(verb, seat, amount)
                elif verb < _FIRST_PAYMENT:
                    self._DEALING[verb](self, seat, amount, cards)
                else:
                    paid = self.paid.setdefault(verb, {})
                    paid[seat] = paid.get(seat, 0) + amount
        except TrackerError as error:
            raise Misplay(f"{self._quote_action(index)}{error}", line) from error
        self.betting.added = sum(self.paid.get(_HOUSE_ADDS, {}).values())

    def _quote_action(self, index: int) -> str:
        moves, wording = self.telling.moves, self.telling.wording
        unworded = sum(move[0] < _FIRST_PAYMENT or move[0] is Verb.NOTHING for move in moves)
        at = index - (unworded - len(wording))
        return f"action {at + 1}, {quoted(wording[at])}: " if 0 <= at < len(wording) else ""

    def _unseated(self, who: Who) -> TrackerError:
        if isinstance(who, str):
            return TrackerError(f"{quoted(who)} plays without a seat")
        return TrackerError(f"there are only {len(self.seats)} players")

    def _bet(self, verb: Verb, seat: int, amount: int) -> None:
        betting = self.betting
        if self.telling.habits.omits_streets and self.betting_is_over():
            self._start_street(self.street + 1)
        bets = betting.bets
        if verb is _MATCH:
            amount = self.level and min(max(bets) - bets[seat], self.behind(seat))
        elif verb is _CHECK or verb is _FOLD:
            amount = 0
        elif verb is _RAISE_TO and amount > self.level and not self.raises_add:
            amount -= bets[seat]
        elif verb is not _ADD:
            amount = self._chips_added(verb, seat, amount)
        if not amount:
            self._check(verb, seat)
            return
        bets[seat] = total = bets[seat] + amount
        kind = CALL
        if total > self.level:
            kind = RAISE if self.level else BET
            self.level = total
        self._put(seat, kind, amount)

    def _check(self, verb: Verb, seat: int) -> None:
        """Take a turn that adds no chips. The last player in has no one left to fold to."""
        if not self.betting.folded[seat] and verb is not _FOLD:
            self.actions.append(action(self.street_name, seat, CHECK))
        elif self.strict:
            gone = "the player has" if self.betting.folded[seat] else "everyone else has"
            raise TrackerError(f"{gone} folded")

    def _chips_added(self, verb: Verb, seat: int, amount: int) -> int:
        """Work out the chips that a bet adds, however the room words it."""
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
        """Post the antes first and in seat order, wherever the file has them."""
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
        if verb is _ANTE:
            return
        bets, behind = self.betting.bets, self.behind(seat)
        in_full = self.telling.habits.posts_in_full
        # A post that takes a whole stack does not tell what the table is set to.
        nominal = amount if in_full or amount != behind else 0
        if verb is Verb.STRADDLE and not self.raises_add:
            amount = self._chips_added(verb, seat, amount)
        if verb is _SMALL_BLIND:
            kind, live = hand.BLIND, amount * self._seat_small_blind(seat, nominal)
        elif verb is _BIG_BLIND:
            kind, live = self._seat_big_blind(seat, amount, nominal), amount
        else:
            kind, live = self._other_post(verb, seat, amount, nominal)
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

    def _seat_small_blind(self, seat: int, nominal: int) -> bool:
        """Note who has the small blind, and say whether it is live, as a late one is not."""
        late = self.big_seat is not None and len(self.seats) - len(self.waiting) > 2
        if late or self.small_seat is not None:
            return False
        self.small_seat, self.small_blind = seat, self.small_blind or nominal
        # The big blind's seat may have nothing left after the ante.
        self.level = max(self.level, self.big_blind)
        return True

    def _seat_big_blind(self, seat: int, amount: int, nominal: int) -> str:
        """Note who has the big blind, and name the action. A later, larger one is a straddle."""
        if self.big_seat is not None:
            return hand.STRADDLE if amount > self.big_blind > 0 else hand.BLIND
        self.big_seat, self.big_blind = seat, self.big_blind or nominal
        if not nominal or amount > self.behind(seat):
            self.level = max(self.level, self.big_blind)
        return hand.BLIND

    def _other_post(self, verb: Verb, seat: int, amount: int, nominal: int) -> tuple[str, int]:
        """Name the action of any other post, and say how much of it counts towards a call."""
        if verb is Verb.BOTH_BLINDS:
            return hand.BLIND, min(amount, self.big_blind or self.level or amount)
        if verb is Verb.DEAD_BLIND:
            return hand.BLIND, 0
        if verb is Verb.BRING_IN:
            if self.strict and (self.level or not self.telling.game.stud):
                raise TrackerError("only the first bet in a stud game is a bring-in")
            self.bring_in = self.bring_in or nominal
            return hand.BRING_IN, amount
        over = self.big_seat is not None and self.betting.bets[seat] + amount > self.big_blind
        return hand.STRADDLE if over else hand.BLIND, amount

    def _start_street(self, street: int) -> None:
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

    def _street(self, _: int, street: int, cards: Cards) -> None:
        self._start_street(street or self.street + 1)

    def _board(self, _: int, run: int, cards: Cards) -> None:
        boards, game = self.dealing.boards, self.telling.game
        if len(cards) >= len(boards.get(run, ())):
            boards[run] = cards
            self._start_street(
                len(game.streets) - 1 if game.stud and cards else min(len(cards), 5) - 2
            )

    def _deal_board(self, seat: int, run: int, cards: Cards) -> None:
        boards = self.dealing.boards
        # Cards that follow a whole board are its next run.
        while len(boards.get(run, ())) == 5 and not self.strict:
            run += 1
        self._board(seat, run, boards.get(run, ()) + cards)

    def _hold(self, seat: int, _: int, cards: Cards) -> None:
        if cards:
            self.dealing.hold(seat, cards)
            if self.telling.game.stud:
                self._start_street(len(self.dealing.held[seat]) - 3)

    def _deal(self, seat: int, _: int, cards: Cards) -> None:
        if self.strict and self.betting.folded[seat]:
            raise TrackerError("the player has folded")
        self.dealing.deal(seat, cards)
        if len(self.dealing.held[seat]) > 3 and self.telling.game.stud:
            self._start_street(len(self.dealing.held[seat]) - 3)

    def _draw(self, seat: int, _: int, cards: Cards) -> None:
        if self.strict and self.betting.folded[seat]:
            raise TrackerError("the player has folded")
        self._start_street(self.dealing.draw(seat, cards))
        self.actions.append(action(self.street_name, seat, hand.DRAW))

    def _see(self, seat: int, _: int, cards: Cards) -> None:
        if cards and (doubt := self.dealing.see(seat, cards)):
            self.doubts.append(doubt)

    def _show(self, seat: int, _: int, cards: Cards) -> None:
        self._see(seat, 0, cards)
        held = self.dealing.held[seat]
        if not self.betting.folded[seat]:
            self.showdown[seat] = hand.SHOW if held.count(UNKNOWN) < len(held) else hand.MUCK
            if UNKNOWN not in (cards or held):
                self.tabled.add(seat)
            self.may_have_mucked.discard(seat)
            earlier = self.part_shown.get(seat)
            is_whole = not cards or earlier == ()
            seen = () if is_whole else self.dealing.part_seen(seat, (*cards, *(earlier or ())))
            self.part_shown[seat] = seen

    def _show_or_muck(self, seat: int, _: int, cards: Cards) -> None:
        if seat in self.showdown:
            self._see(seat, 0, cards)
        else:
            self._show(seat, 0, cards)
            self.may_have_mucked.add(seat)

    def _muck(self, seat: int, _: int, cards: Cards) -> None:
        self._see(seat, 0, cards)
        if not self.betting.folded[seat] and seat not in self.mucked:
            self.showdown[seat] = hand.MUCK
            self.mucked.append(seat)

    _DEALING: ClassVar[dict[Verb, Callable[["HandState", int, int, Cards], None]]] = {
        Verb.STREET: _street,
        Verb.BOARD: _board,
        Verb.DEAL_BOARD: _deal_board,
        Verb.HOLD: _hold,
        Verb.DEAL: _deal,
        Verb.DRAW: _draw,
        Verb.SHOW: _show,
        Verb.MUCK: _muck,
        Verb.SEE: _see,
        Verb.SHOW_OR_MUCK: _show_or_muck,
    }


def _seating_order(telling: Telling) -> tuple[list[int], list[int]]:
    """List the hand's seats from the button's left, and the seats that are not dealt in."""
    told, button = telling.seats, telling.button
    if len(told) > MOST_SEATS:
        raise TrackerError(f"{len(told):,} players are more than a deck can be dealt to")
    if not told:
        raise TrackerError("no seats are listed")
    players, _, numbers, accounts, _, waiting = zip(*told, strict=True)
    _refuse_two_seats(players, accounts)
    order = list(range(len(told))) if button is None else _clockwise(numbers, button)
    if telling.habits.all_are_dealt_in:
        return order, [at for at in order if waiting[at]] if any(waiting) else []
    named = set(map(_WHO, telling.moves))
    if named.issuperset(players):
        return order, []
    absent = [at for at in order if players[at] not in named and at not in named]
    if len(absent) == len(told):
        raise TrackerError("no one plays")
    return [at for at in order if at not in absent or waiting[at]], absent


@lru_cache(maxsize=1024)
def _clockwise(numbers: tuple[int | None, ...], button: int) -> list[int]:
    """Order the seats' indexes from the button's left. The list is cached, so must not change."""
    seats = [number or 0 for number in numbers]
    return sorted(range(len(seats)), key=lambda at: (seats[at] <= button, seats[at]))


def _refuse_two_seats(players: Sequence[str], accounts: Sequence[str | None]) -> None:
    # A name's key is slow to make, and for a plain name it is just lower case.
    plain = (joined := "".join(players)).isascii() and joined.isalnum()
    keys = list(map(str.lower if plain else _name_key, players))
    if len(set(keys)) < len(keys):
        known = [account or name for account, name in zip(accounts, keys, strict=True)]
        for at, player in enumerate(players):
            if known[at] in known[:at]:
                raise TrackerError(f"{quoted(player)} has two seats")
