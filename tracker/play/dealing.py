"""Follows the cards of a hand that is being replayed."""

from collections.abc import Sequence

from tracker.errors import TrackerError, quoted
from tracker.names import counted
from tracker.play.games import PlayedGame
from tracker.play.telling import Cards
from tracker.rules.cards import UNKNOWN, refuse_repeats

_LARGEST_HAND = 7
_HIDDEN = (UNKNOWN,)


class Dealing:
    """The cards that each seat holds, and each run of the board.

    With `strict`, the cards are to decide the pot, so any that could not be are refused.
    """

    __slots__ = ("boards", "draws", "game", "held", "players", "strict")

    def __init__(self, game: PlayedGame, players: Sequence[str], strict: bool) -> None:
        self.game = game
        self.players = players
        self.strict = strict
        self.held: list[Cards] = [()] * len(players)
        self.boards: dict[int, Cards] = {}
        # Each seat's draws: the cards thrown, and those drawn.
        self.draws: dict[int, list[tuple[Cards, Cards]]] = {}

    def hold(self, seat: int, cards: Cards) -> None:
        """Set a seat's whole hand so far."""
        held = self.held[seat]
        if self.game.stud and (len(cards) == 1 or cards[:1] == held[2:3] != _HIDDEN):
            # Another player's line gives only the cards that are face up.
            cards = (held[:2] or _HIDDEN * 2) + cards
        self.held[seat] = cards
        if seat in self.draws:
            thrown, _ = self.draws[seat][-1]
            drawn = tuple(card for card in cards if card == UNKNOWN or card not in held)
            if thrown and len(drawn) >= len(thrown):
                self.draws[seat][-1] = thrown, drawn[-len(thrown) :]

    def deal(self, seat: int, cards: Cards) -> None:
        """Add cards to a seat's hand."""
        if seat in self.draws:
            self.hold(seat, self.held[seat] + cards)
        else:
            self.held[seat] += cards

    def draw(self, seat: int, thrown: Cards) -> int:
        """Throw cards away, and say which of the seat's draws this is."""
        draws = self.draws.setdefault(seat, [])
        if self.strict and len(draws) >= self.game.draws:
            raise TrackerError(f"this game has {counted(self.game.draws, 'draw')}")
        draws.append((thrown, _HIDDEN * len(thrown)))
        held = list(self.held[seat])
        for card in thrown:
            if card in held or UNKNOWN in held:
                held.remove(card if card in held else UNKNOWN)
            elif card == UNKNOWN and held:
                # One of the known cards has gone, and the file does not say which.
                held = [UNKNOWN] * (len(held) - 1)
            elif self.strict:
                raise TrackerError(f"the player does not hold {card}")
        self.held[seat] = tuple(held)
        return len(draws)

    def see(self, seat: int, shown: Cards) -> str | None:
        """Fill a hand's gaps with shown cards, in the order dealt, and name any misfit."""
        held = self.held[seat]
        if not held or shown == held:
            self.held[seat] = shown
            return None
        size = max(len(shown), 0 if self.game.stud else self.game.hand_size)
        cards = [*held, *_HIDDEN * (size - len(held))]
        for card in shown:
            if card != UNKNOWN and card not in cards:
                if UNKNOWN not in cards:
                    break
                cards[cards.index(UNKNOWN)] = card
        else:
            self.held[seat] = tuple(cards)
            return None
        cause = f"{quoted(self.players[seat])} was not dealt {card}"
        if self.strict:
            raise TrackerError(cause)
        if len(shown) - shown.count(UNKNOWN) >= len(held) - held.count(UNKNOWN):
            self.held[seat] = shown
        # In a game that we do not know, cards may change in ways that we do not follow.
        return f"{cause}, but shows it" if self.game.rules and not self.game.draws else None

    def part_seen(self, seat: int, shown: Cards) -> Cards:
        """Give a hand with `??` for each card that is still face down, or nothing if none is."""
        held = self.held[seat]
        if self.game.stud:
            shown += held[2:6]
        else:
            held += _HIDDEN * (self.game.hand_size - len(held))
        seen = tuple([card if card in shown else UNKNOWN for card in held])
        return seen if UNKNOWN in seen else ()

    def runs(self) -> tuple[str, ...]:
        """List each run of the board, whole. A file may give only where a later run differs."""
        if not self.boards:
            return ()
        if len(self.boards) == 1 and self.boards.get(0):
            return (" ".join(self.boards[0]),)
        boards = [board for _, board in sorted(self.boards.items()) if board]
        first = boards[0] if boards else ()
        return tuple([" ".join(first[: -len(board)] + board) for board in boards])

    def hands(self, boards: Sequence[str], folded: Sequence[bool]) -> list[str]:
        """Spell each seat's cards as they are stored, if one deck could have given them all."""
        game = self.game
        stud, draws = game.stud, game.draws
        size = game.hand_size
        hands = [""] * len(folded)
        dealt: list[str] = []
        for seat, held in enumerate(self.held):
            if not held:
                continue
            if len(held) != size or UNKNOWN in held:
                if len(held) > (size if self.strict else _LARGEST_HAND):
                    raise TrackerError(f"{quoted(self.players[seat])} has too many cards")
                if held.count(UNKNOWN) == len(held) or (draws and len(held) > size):
                    continue
                held += () if stud else _HIDDEN * (size - len(held))
            hands[seat] = " ".join(held)
            # In a draw game the muck is shuffled and dealt again.
            if not (draws and folded[seat]):
                dealt += held
        for board in boards or ("",):
            self._check_deck(board.split(), dealt)
        return hands

    def _check_deck(self, board: list[str], held: list[str]) -> None:
        """Refuse a board and hands that one deck could not have given."""
        game = self.game
        # A stud table that runs out of cards shares the last.
        if len(board) > (game.stud if self.strict and not game.has_flop else 5):
            raise TrackerError("the board has too many cards")
        refuse_repeats(board + held)
        if self.strict and game.name.startswith("short-deck"):
            for card in board + held:
                if card[0] in "2345":
                    raise TrackerError(f"{card} is not in a short deck")
