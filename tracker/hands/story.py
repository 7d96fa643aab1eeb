"""One round street by street: as text, and as frames that a page can draw on a table."""

import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple, Unpack

from tracker import money
from tracker.hands.actions import ActionStep, HandNumber, WholeRound, board_on, one_round, steps_of
from tracker.messages import Command, Message
from tracker.operation import query
from tracker.play import games, hand
from tracker.play.hand import PlayedHand
from tracker.play.pots import divided, pots
from tracker.render import text
from tracker.render.table import amount
from tracker.rules import rule_set
from tracker.rules.pot import Strength, strengths
from tracker.selection.filters import HandFilters
from tracker.transaction import Transaction

_WIDTH = 80
_WORDS = {
    hand.ANTE: "antes",
    hand.BLIND: "posts",
    hand.DEAD_BLIND: "posts dead",
    hand.BRING_IN: "brings in",
    hand.RAISE: "raises to",
    hand.RETURN: "takes back",
}


class StorySeat(NamedTuple):
    """One player at the table, and how the hand ended for them."""

    player: str
    # As the room numbers its seats.
    number: int | None
    position: str | None
    winnings: Decimal | None
    outcome: str | None
    # Their hand in words, if it reached a showdown: its high and any low, on each board.
    made: list[str]


class Frame(NamedTuple):
    """The table after one action, or as a street is dealt. Each tuple is in the order of seats."""

    street: str
    # Who acted, as an index of the seats. None as a street is dealt.
    seat: int | None
    words: str
    # Boards that are run more than once are joined by ` | `.
    board: str
    # All that has been put in, with this street's bets.
    pot: Decimal
    # None where the file does not give the stack.
    stacks: tuple[Decimal | None, ...]
    bets: tuple[Decimal, ...]
    folded: tuple[bool, ...]
    # Each seat's cards so far, as far as they are known.
    cards: tuple[str, ...]
    # How many cards a player who is still in holds. 0 where that is not known.
    hand_size: int


class Story(NamedTuple):
    """All that is known of one round."""

    title: str
    # The game, stakes, room and time.
    setting: str
    unit: str
    # From the left of the button.
    seats: list[StorySeat]
    frames: list[Frame]
    # Lines that say how large the pot was, who took it and why.
    result: list[str]
    # The whole round as lines of text.
    lines: list[str]
    notes: list[str]


@query
def story(tx: Transaction, hand: HandNumber, **filters: Unpack[HandFilters]) -> Story:
    """Tell one hand street by street, with a frame for the table after each action."""
    found = one_round(tx.scope(filters), hand)
    narrator = Narrator(found)
    title, setting = narrator.heading()
    return Story(
        title=title,
        setting=setting,
        unit=found.recorded.unit,
        seats=list(_seats(narrator)),
        frames=list(_frames(narrator)),
        result=list(narrator.pot_lines()),
        lines=list(narrator.lines()),
        notes=found.notes,
    )


def _seats(narrator: "Narrator") -> Iterator[StorySeat]:
    recorded = narrator.recorded
    for at, (held, shown) in enumerate(zip(recorded.hands, narrator.found.shown, strict=True)):
        seat = recorded.play.seats[at] if recorded.play else hand.Seat(None, None)
        is_shown = narrator.is_contested and not held.folded and recorded.rules
        made = list(map(str.strip, narrator.made(held.cards, shown.rank_key))) if is_shown else []
        won = amount(shown.winnings)
        yield StorySeat(held.player, seat.number, seat.position, won, shown.outcome, made)


def _frames(narrator: "Narrator") -> Iterator[Frame]:
    recorded, play = narrator.recorded, narrator.recorded.play
    count = len(recorded.hands)
    stacks: list[int | None] = [seat.stack for seat in play.seats] if play else [None] * count
    bets, folded, pot = [0] * count, [False] * count, play.added if play else 0
    to_come = narrator.steps[:]
    if not (play or narrator.found.is_duel):
        folded, pot = [held.folded for held in recorded.hands], sum(h.stake for h in recorded.hands)

    def frame(street: str, seat: int | None, words: str) -> Frame:
        chips = tuple(map(amount, stacks)), tuple(map(money.decimal, bets))
        cards = tuple(_held(narrator, at, street, to_come) for at in range(count))
        board = board_on(recorded, street)
        size = games.game(play.game).hand_size if play else 0
        size = hand.STUD_STREETS.index(street) + 3 if street in hand.STUD_STREETS else size
        table = money.decimal(pot), *chips, tuple(folded), cards
        return Frame(street, seat, words, board, *table, size)

    for street in narrator.streets(with_showdown=True):
        bets = [0] * count
        yield frame(street, None, street.capitalize())
        for step in [step for step in to_come if step.action.street == street]:
            to_come.remove(step)
            seat, pot = step.action.seat, step.pot
            stacks[seat], bets[seat] = step.stack, step.bet
            folded[seat] |= step.action.kind == hand.FOLD
            yield frame(street, seat, narrator.sentence(step))


def _held(narrator: "Narrator", seat: int, street: str, to_come: list[ActionStep]) -> str:
    """Give a seat's cards at some point. Only its last cards are stored, so earlier ones follow."""
    play, cards = narrator.recorded.play, narrator.recorded.hands[seat].cards.split()
    if play and street in hand.STUD_STREETS:
        cards = cards[: hand.STUD_STREETS.index(street) + 3]
    for action in reversed([step.action for step in to_come if step.action.seat == seat]):
        if action.kind == hand.DRAW and action.cards:
            thrown, drawn = (part.split() for part in action.cards.partition("/")[::2])
            kept = [card for card in cards if card not in drawn and card != "??"]
            # If the file hides which cards were drawn, any of the last ones may be new.
            known = [*kept, *thrown] if len(kept) + len(thrown) <= len(cards) else thrown
            cards = [*known, *["??"] * len(cards)][: len(cards)]
    return " ".join(cards)


class Narrator:
    """Put a round into words."""

    def __init__(self, found: WholeRound) -> None:
        self.found = found
        self.recorded = recorded = found.recorded
        self.steps = list(steps_of(found))
        amounts = [n for step in self.steps for n in (step.pot, step.stack or 0)]
        amounts += [recorded.rake, *(each.winnings or 0 for each in found.shown)]
        self.is_contested = sum(not each.folded for each in recorded.hands) > 1
        self.decimals = 2 if any(each % 100 for each in amounts) else 0

    def lines(self) -> Iterator[str]:
        for line in self._lines():
            yield from _wrapped(line)

    def _lines(self) -> Iterator[str]:
        yield from self.heading()
        if not self.found.is_duel:
            yield from ("", *self._seats())
        if self.recorded.play:
            yield from self._play(self.recorded.play)
        elif self.recorded.boards:
            yield from ("", f"Board  {' | '.join(self.recorded.boards)}")
        yield from ("", *self._result(), "", *self.pot_lines())

    def written(self, chips: int | None, sign: str = "") -> str:
        if chips is None:
            return ""
        return f"{money.decimal(chips):{sign if chips else ''},.{self.decimals}f}"

    def heading(self) -> Iterator[str]:
        found, recorded, play = self.found, self.recorded, self.recorded.play
        title = f"{found.tournament}, {'round' if found.is_duel else 'hand'} {found.number}"
        yield f"{title} (#{recorded.reference})" if recorded.reference else title
        facts = self._table_facts(play) if play else []
        if recorded.rules and not play:
            facts.append(f"{'A duel, under' if found.is_duel else 'Under'} {recorded.rules} rules")
        if recorded.time:
            facts.append(f"{recorded.time:%Y-%m-%d %H:%M} UTC")
        yield ", ".join(facts)

    def _table_facts(self, play: PlayedHand) -> list[str]:
        """List the game and the stakes, and the room and table unless the title has them."""
        stakes, title = play.stakes, self.found.tournament
        pair = stakes[4:] if stakes.small_bet else stakes[:2]
        blinds = "/".join(self.written(each).removesuffix(".00") for each in pair if each)
        ante = stakes.ante and f"ante {self.written(stakes.ante).removesuffix('.00')}"
        table = f"table {play.table}" if (play.table or "") not in title else None
        room = play.room if (play.room or "") not in title else None
        facts = (games.game(play.game).title, play.limit, blinds, ante, room, table)
        return [each for each in facts if each]

    def _seats(self) -> Iterator[str]:
        play = self.recorded.play
        table = [("", "player", "stack", "cards")]
        for at, each in enumerate(self.recorded.hands):
            seat = play.seats[at] if play else hand.Seat(None, None)
            table.append((seat.position or "", each.player, self.written(seat.stack), each.cards))
        yield from _aligned(table, "<<><", headed=True)

    def streets(self, *, with_showdown: bool = False) -> list[str]:
        """List the streets that were dealt."""
        if not self.recorded.play:
            return [hand.SHOWDOWN]
        game, acted = games.game(self.recorded.play.game), {s.action.street for s in self.steps}
        last = max((at for at, street in enumerate(game.streets) if street in acted), default=0)
        dealt = game.streets if self.is_contested and game.rules else game.streets[: last + 1]
        has_showdown = with_showdown and (self.is_contested or hand.SHOWDOWN in acted)
        return [*dealt, hand.SHOWDOWN] if has_showdown else list(dealt)

    def _play(self, play: PlayedHand) -> Iterator[str]:
        recorded, game = self.recorded, games.game(play.game)
        acted = [step.action.street for step in self.steps]
        moves = list(self._moves(game.stud))
        head = ("", "", "", "pot", "stack", "showing" if game.stud else "")
        heads, *told = _aligned([head, *(row for _, row in moves)], "<<>>><", headed=True)
        for index, street in enumerate(self.streets()):
            title = f"{street.capitalize()}  {board_on(recorded, street)}".rstrip()
            # A board that is run out with no betting is told in one block.
            if not index or {street, game.streets[index - 1]} & set(acted):
                yield ""
            yield title if index else title + heads[len(title) :]
            if not index and play.added:
                yield f"  The room adds {self.written(play.added)}."
            yield from (line for line, move in zip(told, moves, strict=True) if move[0] == street)

    def _moves(self, stud: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Give the street and the cells of each line of the play. Equal antes share one."""
        steps = [step for step in self.steps if step.action.street != hand.SHOWDOWN]
        antes = [step for step in steps if step.action.kind == hand.ANTE]
        alike = {(step.action.amount, step.action.all_in) for step in antes}
        if len(antes) == len(self.recorded.hands) > 2 and len(alike) == 1:
            each, steps = antes[-1], [step for step in steps if step not in antes]
            amounts = self.written(each.action.amount), self.written(each.pot)
            yield each.action.street, ("All", "ante", *amounts, "all in" * each.action.all_in, "")
        seen = set()
        for step in steps:
            street, seat, kind, *_, drawn = step.action
            cards = drawn.replace("/", " for ") if drawn.strip("?/ ") else ""
            if stud and kind != hand.ANTE and (street, seat) not in seen:
                seen.add((street, seat))
                face_up = slice(2, min(hand.STUD_STREETS.index(street) + 3, 6))
                cards = " ".join(self.recorded.hands[seat].cards.split()[face_up])
            yield street, (*self.action_cells(step), cards)

    def sentence(self, step: ActionStep) -> str:
        player, words, chips, *_ = self.action_cells(step)
        if step.action.kind == hand.SHOW:
            chips = step.action.cards or self.recorded.hands[step.action.seat].cards
        return f"{player} {words} {chips}".rstrip() + (", all in" if step.action.all_in else "")

    def action_cells(self, step: ActionStep) -> tuple[str, ...]:
        action, own = step.action, self.recorded.hands[step.action.seat]
        words = _WORDS.get(action.kind, f"{action.kind}s")
        if action.kind == hand.DRAW:
            thrown = action.cards.partition("/")[0]
            words = f"draws {len(thrown.split())}" if thrown else "stands pat"
        chips = step.bet if action.kind == hand.RAISE else abs(action.amount)
        if not chips:
            return own.player, words, "", "", ""
        stack = "all in" if action.all_in else self.written(step.stack)
        return own.player, words, self.written(chips), self.written(step.pot), stack

    def _result(self) -> Iterator[str]:
        found, recorded = self.found, self.recorded
        contested = self.is_contested
        yield "Showdown" if contested else "Result"
        table = []
        seats = zip(recorded.hands, found.shown, strict=True)
        for own, shown in sorted(seats, key=lambda seat: (seat[0].folded, -seat[0].winnings)):
            if own.folded and not shown.winnings:
                continue
            held = own.cards if contested and not own.folded else ""
            said = ["folded"] if own.folded else []
            if contested and not own.folded and recorded.rules:
                said += self.made(own.cards, shown.rank_key)
            if own.cashed_out is not None:
                said.append(f"cashed out for {self.written(own.cashed_out)}")
            if own.bounty:
                kind = "insurance" if recorded.is_insured else "bounty"
                said.append(f"{kind} {self.written(own.bounty, '+')}")
            first, *more = said or [""]
            table.append((own.player, self.written(shown.winnings, "+"), held, first))
            table += [("", "", "", each) for each in more]
        yield from _aligned(table, "<><<")

    def made(self, cards: str, rank_key: int | None) -> Iterator[str]:
        """Put a hand into words: its high and any low, on each board."""
        if rank_key is None or not self.recorded.rules:
            yield "not shown"
            return
        rules = rule_set(self.recorded.rules)
        runs = strengths(rules, cards, self.recorded.boards) or [Strength(rank_key, None)]
        for run, (high, low) in enumerate(runs, 1):
            board = f"board {run}: " if runs[1:] else ""
            yield board + rules.describe(high)
            if low:
                yield " " * len(board) + rules.describe_low(low)

    def pot_lines(self) -> Iterator[str]:
        found, recorded = self.found, self.recorded
        unit = "" if recorded.unit == money.MONEY else f" {recorded.unit}"
        rake = f", less {self.written(recorded.rake)} rake" if recorded.rake else ""
        yield f"The pot is {self.written(sum(pot.amount for pot in pots(recorded)))}{unit}{rake}."
        takers = {at for at, each in enumerate(found.shown) if each.outcome in ("win", "tie")}
        parts = divided(recorded) if recorded.play else []
        # Where the file's result is not the one that the cards give, only that is told.
        if parts[1:] and takers == {seat for part in parts for seat in part.winners}:
            table = [
                (part.name, self.written(part.amount), f"to {self._listed(part.winners)}")
                for part in parts
            ]
            yield from _aligned(table, "<><")
        elif takers:
            verb = "wins" if len(takers) == 1 else "share it"
            why = (found.why or "").removeprefix("tie: ").replace("low for low", "for low")
            yield f"{self._listed(sorted(takers))} {verb}: {why}."
        elif found.why == "not settled":
            yield Message("It is not settled yet. Run ", Command("settle"), ".")

    def _listed(self, seats: Sequence[int]) -> str:
        *others, last = (self.recorded.hands[seat].player for seat in seats)
        return f"{', '.join(others)} and {last}" if others else last


def _wrapped(line: str) -> list[str]:
    """Wrap a long line under its last column, or a sentence at the margin."""
    if text.width(line) <= _WIDTH:
        return [line]
    column = line.rfind("  ") + 2 if line.startswith("  ") else 0
    indent = " " * (column if column <= _WIDTH - 20 else 6)
    return textwrap.wrap(line, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _aligned(table: Sequence[Sequence[str]], sides: str, *, headed: bool = False) -> list[str]:
    """Set rows in columns, to the `<` left or the `>` right. Empty columns are left out."""
    cells = [[text.printable(cell) for cell in row] for row in table]
    columns = [
        (at, side, max(text.width(row[at]) for row in cells))
        for at, side in enumerate(sides)
        if any(row[at] for row in cells[headed:])
    ]

    def padded(cell: str, side: str, width: int) -> str:
        gap = " " * (width - text.width(cell))
        return cell + gap if side == "<" else gap + cell

    lines = ("  ".join(padded(row[at], side, n) for at, side, n in columns) for row in cells)
    return [f"  {line}".rstrip() for line in lines]
