"""One round, street by street: as rows, and as text for people."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker import money
from tracker.hands.played import Found, lacking_actions
from tracker.play import games, hand
from tracker.play.hand import Action, PlayedHand, RecordedRound
from tracker.play.pots import divided, pots
from tracker.render import text
from tracker.render.table import Table, amount
from tracker.rules import rule_set
from tracker.rules.pot import Strength, strengths

_WIDTH = 80
_MORE = ("stack", "all_in", "position", "cards", "board", "unit")
_COLUMNS = ("street", "player", "action", "amount", "pot", *_MORE)
_BOARD_BY_STREET = {hand.PREFLOP: 0, hand.FLOP: 3, hand.TURN: 4, hand.RIVER: 5}
_WORDS = {
    hand.ANTE: "antes",
    hand.BLIND: "posts",
    hand.DEAD_BLIND: "posts dead",
    hand.BRING_IN: "brings in",
    hand.RAISE: "raises to",
    hand.RETURN: "takes back",
}


class Step(NamedTuple):
    """An action, and how things stand after it."""

    action: Action
    pot: int
    stack: int | None
    # The player's total on this street.
    bet: int


def _steps(found: Found) -> Iterator[Step]:
    play = found.recorded.play
    actions = play.actions if play else ()
    if found.is_duel:
        staked = enumerate(found.recorded.hands)
        actions = tuple(Action(hand.SHOWDOWN, at, hand.SHOW, each.stake) for at, each in staked)
    stacks = {at: seat.stack for at, seat in enumerate(play.seats if play else ())}
    bets: dict[tuple[str, int], int] = {}
    pot = play.added if play else 0
    for action in actions:
        pot += action.amount
        if (stack := stacks.get(action.seat)) is not None:
            stacks[action.seat] = stack = stack - action.amount
        live = action.amount * (action.kind not in (hand.ANTE, hand.DEAD_BLIND))
        bets[action[:2]] = bet = bets.get(action[:2], 0) + live
        yield Step(action, pot, stack, bet)


def _board(recorded: RecordedRound, street: str) -> str:
    size = _BOARD_BY_STREET.get(street, 5 if street in ("seventh", hand.SHOWDOWN) else 0)
    runs = dict.fromkeys(" ".join(board.split()[:size]) for board in recorded.boards)
    return " | ".join(runs)


def rows(found: Found) -> Table:
    """A row for each action."""
    recorded = found.recorded
    made = []
    for (street, seat, kind, chips, all_in, drawn), pot, stack, _ in _steps(found):
        own = recorded.hands[seat]
        position = recorded.play and recorded.play.seats[seat].position
        cards = own.cards if kind == hand.SHOW else drawn
        made.append(
            (
                *(street, own.player, kind, amount(chips), amount(pot), amount(stack), all_in),
                *(position, cards or None, _board(recorded, street) or None, recorded.unit),
            )
        )
    return Table(_COLUMNS, made, cautions(found))


def cautions(found: Found) -> list[str]:
    return [] if found.is_duel or found.recorded.play else [lacking_actions(1, found.file)]


class Story:
    """The lines that tell a round."""

    def __init__(self, found: Found) -> None:
        self.found = found
        self.recorded = recorded = found.recorded
        self.steps = list(_steps(found))
        amounts = [n for step in self.steps for n in (step.pot, step.stack or 0)]
        amounts += [recorded.rake, *(each.winnings or 0 for each in found.shown)]
        self.decimals = 2 if any(each % 100 for each in amounts) else 0

    def lines(self) -> Iterator[str]:
        for line in self._lines():
            yield from _wrapped(line)

    def _lines(self) -> Iterator[str]:
        yield from self._heading()
        if not self.found.is_duel:
            yield from ("", *self._seats())
        if self.recorded.play:
            yield from self._streets(self.recorded.play)
        elif self.recorded.boards:
            yield from ("", f"Board  {' | '.join(self.recorded.boards)}")
        yield from ("", *self._result(), "", *self._pots())

    def _number(self, chips: int | None, sign: str = "") -> str:
        if chips is None:
            return ""
        return f"{money.decimal(chips):{sign if chips else ''},.{self.decimals}f}"

    def _heading(self) -> Iterator[str]:
        found, recorded, play = self.found, self.recorded, self.recorded.play
        title = f"{found.tournament}, round {found.number}"
        yield f"{title}: hand #{recorded.reference}" if recorded.reference else title
        facts = [f"{'A duel, under' if found.is_duel else 'Under'} {recorded.rules} rules"]
        if play:
            stakes = play.stakes
            pair = stakes[4:] if stakes.small_bet else stakes[:2]
            blinds = "/".join(self._number(each).removesuffix(".00") for each in pair if each)
            ante = stakes.ante and f"ante {self._number(stakes.ante).removesuffix('.00')}"
            table = f"table {play.table}" if (play.table or "") not in found.tournament else None
            room = play.room if play.room and play.room not in found.tournament else None
            told = (games.game(play.game).title, play.limit, blinds, ante, room, table)
            facts = [each for each in told if each]
        when = [f"{recorded.time:%Y-%m-%d %H:%M} UTC"] if recorded.time else []
        yield ", ".join(facts[: len(facts) if play or recorded.rules else 0] + when)

    def _seats(self) -> Iterator[str]:
        play = self.recorded.play
        table = [("", "player", "stack", "cards")]
        for at, each in enumerate(self.recorded.hands):
            seat = play.seats[at] if play else hand.Seat(None, None)
            table.append((seat.position or "", each.player, self._number(seat.stack), each.cards))
        yield from _aligned(table, "<<><", headed=True)

    def _streets(self, play: PlayedHand) -> Iterator[str]:
        recorded, game = self.recorded, games.game(play.game)
        acted = [step.action.street for step in self.steps]
        last = max((game.streets.index(each) for each in acted if each in game.streets), default=0)
        if sum(not each.folded for each in recorded.hands) > 1 and game.rules:
            last = len(game.streets) - 1
        moves = list(self._moves(game.stud))
        head = ("", "", "", "pot", "stack", "showing" if game.stud else "")
        heads, *told = _aligned([head, *(row for _, row in moves)], "<<>>><", headed=True)
        for index, street in enumerate(game.streets[: last + 1]):
            title = f"{street.capitalize()}  {_board(recorded, street)}".rstrip()
            # A board that is run out with no betting is told in one block.
            if not index or {street, game.streets[index - 1]} & set(acted):
                yield ""
            yield title if index else title + heads[len(title) :]
            if not index and play.added:
                yield f"  The room adds {self._number(play.added)}."
            yield from (line for line, move in zip(told, moves, strict=True) if move[0] == street)

    def _moves(self, stud: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The street and the cells of each line of the play. Equal antes share one."""
        steps = [step for step in self.steps if step.action.street != hand.SHOWDOWN]
        antes = [step for step in steps if step.action.kind == hand.ANTE]
        alike = {(step.action.amount, step.action.all_in) for step in antes}
        if len(antes) == len(self.recorded.hands) > 2 and len(alike) == 1:
            each, steps = antes[-1], [step for step in steps if step not in antes]
            amounts = self._number(each.action.amount), self._number(each.pot)
            yield each.action.street, ("All", "ante", *amounts, "all in" * each.action.all_in, "")
        seen = set()
        for step in steps:
            street, seat, kind, *_, drawn = step.action
            cards = drawn.replace("/", " for ") if drawn.strip("?/ ") else ""
            if stud and kind != hand.ANTE and (street, seat) not in seen:
                seen.add((street, seat))
                face_up = slice(2, min(hand.STUD_STREETS.index(street) + 3, 6))
                cards = " ".join(self.recorded.hands[seat].cards.split()[face_up])
            yield street, (*self._action(step), cards)

    def _action(self, step: Step) -> tuple[str, ...]:
        action, own = step.action, self.recorded.hands[step.action.seat]
        words = _WORDS.get(action.kind, f"{action.kind}s")
        if action.kind == hand.DRAW:
            thrown = action.cards.partition("/")[0]
            words = f"draws {len(thrown.split())}" if thrown else "stands pat"
        chips = step.bet if action.kind == hand.RAISE else abs(action.amount)
        if not chips:
            return own.player, words, "", "", ""
        stack = "all in" if action.all_in else self._number(step.stack)
        return own.player, words, self._number(chips), self._number(step.pot), stack

    def _result(self) -> Iterator[str]:
        found, recorded = self.found, self.recorded
        contested = sum(not each.folded for each in recorded.hands) > 1
        yield "Showdown" if contested else "Result"
        table = []
        seats = zip(recorded.hands, found.shown, strict=True)
        for own, shown in sorted(seats, key=lambda seat: (seat[0].folded, -seat[0].winnings)):
            if own.folded and not shown.winnings:
                continue
            held = own.cards if contested and not own.folded else ""
            said = ["folded"] if own.folded else []
            if contested and not own.folded and recorded.rules:
                said += self._made(own.cards, shown.rank_key)
            if own.cashed_out is not None:
                said.append(f"cashed out for {self._number(own.cashed_out)}")
            if own.bounty:
                said.append(f"bounty {self._number(own.bounty, '+')}")
            first, *more = said or [""]
            table.append((own.player, self._number(shown.winnings, "+"), held, first))
            table += [("", "", "", each) for each in more]
        yield from _aligned(table, "<><<")

    def _made(self, cards: str, rank_key: int | None) -> Iterator[str]:
        """A hand in words: its high and any low, on each board."""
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

    def _pots(self) -> Iterator[str]:
        found, recorded = self.found, self.recorded
        unit = "" if recorded.unit == money.MONEY else f" {recorded.unit}"
        rake = f", less {self._number(recorded.rake)} rake" if recorded.rake else ""
        yield f"The pot is {self._number(sum(pot.amount for pot in pots(recorded)))}{unit}{rake}."
        takers = {at for at, each in enumerate(found.shown) if each.outcome in ("win", "tie")}
        parts = divided(recorded) if recorded.play else []
        # Where the file's result is not the one that the cards give, only that is told.
        if parts[1:] and takers == {seat for part in parts for seat in part.winners}:
            table = [
                (part.name, self._number(part.amount), f"to {self._listed(part.winners)}")
                for part in parts
            ]
            yield from _aligned(table, "<><")
        elif takers:
            verb = "wins" if len(takers) == 1 else "share it"
            why = (found.why or "").removeprefix("tie: ").replace("low for low", "for low")
            yield f"{self._listed(sorted(takers))} {verb}: {why}."
        elif found.why == "not settled":
            yield "It is not settled yet. Run `tracker settle`."

    def _listed(self, seats: Sequence[int]) -> str:
        *others, last = (self.recorded.hands[seat].player for seat in seats)
        return f"{', '.join(others)} and {last}" if others else last


def _wrapped(line: str) -> list[str]:
    """A long line goes on under its last column, or a sentence at the margin."""
    if text.width(line) <= _WIDTH:
        return [line]
    column = line.rfind("  ") + 2 if line.startswith("  ") else 0
    indent = " " * (column if column <= _WIDTH - 20 else 6)
    return textwrap.wrap(line, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _aligned(table: Sequence[Sequence[str]], sides: str, *, headed: bool = False) -> list[str]:
    """Indented rows in columns, each set to the `<` left or `>` right. Empty ones are left out."""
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
