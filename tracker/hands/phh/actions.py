"""Writes a hand's deal, betting and showdown as PHH's list of actions.

PHH gives no amount for a call and no order of posts: whoever reads it works those out by the rules.
So the hand is played here as PokerKit, the format's own reader, will play it.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence

from tracker.errors import TrackerError, quoted
from tracker.play import hand, pots
from tracker.play.games import PlayedGame
from tracker.play.hand import PlayedAction, RecordedRound, Stakes
from tracker.rules import rule_set
from tracker.rules.cards import UNKNOWN, VALUE
from tracker.rules.showdown import dispute, showdown

_RAISES_IN_A_LIMIT_GAME = 4
_SMALL_STREETS = 2

_BOARD_BY_STREET = (0, 3, 4, 5)
_IN_TURN = (*hand.DECISIONS, hand.BRING_IN)
# The cards that a player throws, and draws.
Draw = tuple[list[str], list[str]]


class Inexpressible(TrackerError):
    """A hand that PHH cannot hold. The message fits after 'it cannot express'."""


class Turns:
    """The betting as PHH's rules play it. `stacks` are what each seat has after the posts."""

    def __init__(
        self,
        players: Sequence[str],
        stacks: list[int],
        bets: list[int],
        pot: int,
        limit: str,
        stakes: Stakes,
        number: Callable[[int], str],
    ) -> None:
        self.players = players
        self.stacks = stacks
        self.bets = bets
        self.pot = pot + sum(bets)
        self.limit = limit
        self.stakes = stakes
        self.number = number
        self.live = list(range(len(players)))

    def street(self, index: int, opener: int, actions: Sequence[PlayedAction]) -> Iterator[str]:
        """Spell one betting round, and give back any uncalled bet."""
        bets, rest = self.bets, deque(actions)
        self.size = self.stakes.small_bet if index < _SMALL_STREETS else self.stakes.big_bet
        self.last_raise = self.raises = 0
        self.bringing_in = not index and self.stakes.bring_in > 0
        depth = sorted(bets[seat] + self.stacks[seat] for seat in self.live)[-2]
        self.queue = [seat for seat in self._from(opener) if bets[seat] < depth]
        if len(self.queue) == 1 and bets[self.queue[0]] == max(bets):
            self.queue = []
        while self.queue and len(self.live) > 1:
            seat = self.queue.pop(0)
            yield f"p{seat + 1} {self._take_turn(seat, rest)}"
        for action in rest:
            if action.kind not in (hand.CHECK, hand.CALL):
                raise Inexpressible(f"a {action.kind} by {self._name(action.seat)} out of turn")
        *_, second, most = sorted(bets)
        self.stacks[bets.index(most)] += most - second
        self.pot -= most - second
        self.bets = [0] * len(bets)

    def _take_turn(self, seat: int, rest: deque[PlayedAction]) -> str:
        """Spell this seat's turn, taking it from the street's remaining actions."""
        # A player with no one left to bet against gets no turn, though a room gives one.
        while rest and rest[0].kind == hand.CHECK and rest[0].seat not in (seat, *self.queue):
            rest.popleft()
        if rest and rest[0].seat == seat:
            return self._act(rest.popleft())
        if self.bets[seat] < max(self.bets) or self._opens() or seat in [a.seat for a in rest]:
            raise Inexpressible(f"play out of turn, where {self._name(seat)} is next")
        return "cc"

    def stud_opener(self, held: list[list[str]], street: int, razz: bool, otherwise: int) -> int:
        """Find who acts first on a street of stud, if two players have chips to bet."""
        if sum(self.stacks[seat] > 0 for seat in self.live) < 2:
            return otherwise
        return _first_by_up_cards({s: held[s][2 : min(street + 3, 6)] for s in self.live}, razz)

    def _opens(self) -> bool:
        return self.bringing_in and not any(self.bets)

    def _name(self, seat: int) -> str:
        return quoted(self.players[seat])

    def _from(self, first: int) -> list[int]:
        able = [seat for seat in self.live if self.stacks[seat]]
        return sorted(able, key=lambda seat: (seat - first) % len(self.players))

    def _put(self, seat: int, amount: int) -> None:
        amount = min(amount, self.stacks[seat])
        self.stacks[seat] -= amount
        self.bets[seat] += amount
        self.pot += amount

    def _act(self, action: PlayedAction) -> str:
        seat, bets = action.seat, self.bets
        highest = max(bets)
        if self._opens() and action.kind not in (hand.BET, hand.RAISE):
            if action.kind != hand.BRING_IN:
                raise Inexpressible("a first round with no bring-in")
            self._put(seat, self.stakes.bring_in)
            return "pb"
        if action.kind == hand.FOLD:
            self.live.remove(seat)
            return "f"
        covered = all(bets[s] + self.stacks[s] <= highest for s in self.live if s != seat)
        # A raise that no one can call comes back, and so is a call.
        if action.kind not in (hand.BET, hand.RAISE) or covered:
            self._put(seat, highest - bets[seat])
            return "cc"
        total = bets[seat] + action.amount
        self._refuse_size(seat, total)
        self._put(seat, action.amount)
        self.last_raise = max(self.last_raise, total - highest)
        self.raises += 1
        self.bringing_in = False
        self.queue = [each for each in self._from(seat) if each != seat]
        return f"cbr {self.number(total)}"

    def _refuse_size(self, seat: int, total: int) -> None:
        highest, bet = max(self.bets), self.bets[seat]
        fixed = self.limit == hand.FIXED_LIMIT
        step = max(self.last_raise, self.size if fixed else self.stakes.big_blind)
        least = min(bet + self.stacks[seat], step if self.bringing_in else highest + step)
        most = max(least, 2 * highest - bet + self.pot) if self.limit == hand.POT_LIMIT else total
        sized = highest < total and least <= total <= (least if fixed else most)
        reopened = highest - bet >= self.last_raise
        capped = fixed and self.raises == _RAISES_IN_A_LIMIT_GAME
        if capped or not reopened or not sized:
            raise Inexpressible(
                f"a bet of {self.number(total)} by {self._name(seat)}, which its rules forbid"
            )


def _first_by_up_cards(up_cards: dict[int, list[str]], razz: bool) -> int:
    """Find who brings in, or later has the best cards showing."""
    up_cards = {seat: cards for seat, cards in up_cards.items() if UNKNOWN not in cards}
    if not up_cards:
        raise Inexpressible("stud with face-up cards that are not known")

    def value(card: str) -> int:
        return 1 if razz and card[0] == "A" else VALUE[card[0]]

    def showing(seat: int) -> tuple[list[int], list[int]]:
        counts = Counter(map(value, up_cards[seat]))
        groups = sorted(((count, rank) for rank, count in counts.items()), reverse=True)
        return [count for count, _ in groups], [rank for _, rank in groups]

    if all(len(cards) == 1 for cards in up_cards.values()):
        worst = max if razz else min
        return worst(up_cards, key=lambda seat: (value(up_cards[seat][0]), up_cards[seat][0][1]))
    return (min if razz else max)(up_cards, key=showing)


def actions(recorded: RecordedRound, game: PlayedGame, turns: Turns, opener: int) -> Iterator[str]:
    """Spell the actions of a round whose seats are in PHH's order."""
    assert recorded.play
    played = recorded.play.actions
    board = recorded.boards[0].split() if recorded.boards else []
    if board and not game.has_flop:
        raise Inexpressible("a shared card in stud")
    held, draws = _hands_as_dealt(recorded, game)
    for index, street in enumerate(game.streets):
        if len(turns.live) == 1:
            break
        if game.stud:
            dealt = slice(index + 2 if index else 0, index + 3)
            yield from (f"d dh p{seat + 1} {_spelled(held[seat][dealt])}" for seat in turns.live)
            opener = turns.stud_opener(held, index, game.name == "razz", opener)
        elif not index:
            yield from (f"d dh p{seat + 1} {_spelled(held[seat])}" for seat in turns.live)
        elif game.draws:
            yield from _drawing({seat: draws[seat].get(street, ([], [])) for seat in turns.live})
        else:
            yield _board_dealt(board, index, street)
        decisions = [each for each in played if each.street == street and each.kind in _IN_TURN]
        yield from turns.street(index, opener, decisions)
        opener = 0
    yield from _showdown(recorded, game, turns.live)


def _hands_as_dealt(
    recorded: RecordedRound, game: PlayedGame
) -> tuple[list[list[str]], list[dict[str, Draw]]]:
    """List each seat's first cards, and its draws by street."""
    assert recorded.play
    played = recorded.play.actions
    held, draws = [], []
    for seat, each in enumerate(recorded.hands):
        if len(cards := each.cards.split()) > game.hand_size:
            raise Inexpressible(f"a hand of {len(cards)} cards in {game.title}")
        own = [action for action in played if action.seat == seat and action.kind == hand.DRAW]
        first, drawn = _undrawn(cards + [UNKNOWN] * (game.hand_size - len(cards)), own)
        held.append(first)
        draws.append(drawn)
    return held, draws


def _board_dealt(board: list[str], index: int, street: str) -> str:
    cards = board[_BOARD_BY_STREET[index - 1] : _BOARD_BY_STREET[index]]
    if not cards or UNKNOWN in cards:
        raise Inexpressible(f"a {street} that is not known")
    return f"d db {_spelled(cards)}"


def _spelled(cards: Sequence[str]) -> str:
    return "".join(card.capitalize() for card in cards)


def _undrawn(cards: list[str], draws: Sequence[PlayedAction]) -> tuple[list[str], dict[str, Draw]]:
    """Work back from a hand's last cards to those that were dealt, and its draws by street."""
    told: dict[str, Draw] = {}
    for action in draws:
        before, _, after = action.cards.partition("/")
        told[action.street] = before.split(), after.split()
    first = list(cards)
    for thrown, drawn in reversed(told.values()):
        for card in drawn:
            if card not in first:
                # Only the last cards are known, and they are given at the showdown.
                hidden = {at: [UNKNOWN] * len(each[0]) for at, each in told.items()}
                return [UNKNOWN] * len(cards), {at: (n, n) for at, n in hidden.items()}
            first.remove(card)
        first += thrown
    return first, told


def _drawing(draws: dict[int, Draw]) -> Iterator[str]:
    for seat, (thrown, _) in draws.items():
        yield f"p{seat + 1} sd {_spelled(thrown)}".rstrip()
    for seat, (_, drawn) in draws.items():
        if drawn:
            yield f"d dh p{seat + 1} {_spelled(drawn)}"


def _showdown(recorded: RecordedRound, game: PlayedGame, live: Sequence[int]) -> Iterator[str]:
    """Spell the showdown, if PHH's reader, which goes by the cards, would pay as recorded."""
    assert recorded.play and game.rules
    hands, rules = recorded.hands, rule_set(game.rules)
    held = {seat: hands[seat].cards for seat in live}
    known = showdown(rules, held, recorded.boards)
    told = [each for each in recorded.play.actions if each.street == hand.SHOWDOWN]
    # A loser whose whole hand was not seen must not be written as showing it.
    tabled = known.keys() & {
        each.seat for each in told if each.kind == hand.SHOW and not each.cards
    }
    mucked = [seat for seat in live if not hands[seat].collected and seat not in tabled]
    rivals = [seat for seat in live if seat not in mucked]
    if len(rivals) > 1 and set(rivals) - known.keys():
        raise Inexpressible("a showdown that is won with cards that are not known")
    shown = showdown(rules, held, recorded.boards, mucked)
    collected = [each.collected for each in hands]
    if dispute(pots.betting(recorded), shown, collected) is not None:
        raise Inexpressible("a result that the cards do not give")
    if len(live) > 1:
        for seat in rivals:
            cards = hands[seat].cards.split() if seat in known else [UNKNOWN] * game.hand_size
            yield f"p{seat + 1} sm {_spelled(cards)}"
        yield from (f"p{seat + 1} sm" for seat in mucked)
