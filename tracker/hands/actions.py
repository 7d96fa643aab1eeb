"""Finding one round by its number, and listing its actions."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, Unpack

from sqlalchemy import BigInteger, Row, cast, literal, select

from tracker import money
from tracker.answer import Answer
from tracker.errors import TrackerError, about, quoted
from tracker.hands.search import EVERY
from tracker.messages import Command, Message, joined
from tracker.names import counted, tidy
from tracker.operation import Option, query
from tracker.play import games, hand
from tracker.play.hand import SHOW, Event, RecordedHand, RecordedRound
from tracker.render.table import amount
from tracker.rules.reasons import Shown, why
from tracker.selection.filters import HandFilters
from tracker.selection.scope import Scope
from tracker.store.hand_rows import played_hands
from tracker.store.schema import boards, hands, players, rounds, sources, tournaments
from tracker.transaction import Transaction

HandNumber = Annotated[
    int | str, Option("The room's number, or its number in a tournament.", "HAND")
]

_BOARD_BY_STREET = {hand.PREFLOP: 0, hand.FLOP: 3, hand.TURN: 4, hand.RIVER: 5}
_CHOICES = 10
_LONGEST_NUMBER = 18


class Action(NamedTuple):
    """One action in a hand, with the pot and the player's stack after it."""

    street: str
    player: str
    action: str
    amount: Decimal
    pot: Decimal
    stack: Decimal | None
    all_in: bool
    position: str | None
    cards: str | None
    board: str | None
    unit: str


@query
def actions(tx: Transaction, hand: HandNumber, **filters: Unpack[HandFilters]) -> Answer[Action]:
    """List one hand's actions, with the pot and the player's stack after each."""
    found = one_round(tx.scope(filters), hand)
    recorded, rows = found.recorded, []
    for (street, seat, kind, chips, all_in, cards), pot, stack, _ in steps_of(found):
        seated = recorded.hands[seat]
        rows.append(
            Action(
                street=street,
                player=seated.player,
                action=kind,
                amount=money.decimal(chips),
                pot=money.decimal(pot),
                stack=amount(stack),
                all_in=all_in,
                position=recorded.play.seats[seat].position if recorded.play else None,
                cards=cards or (seated.cards if kind == SHOW else "") or None,
                board=board_on(recorded, street) or None,
                unit=recorded.unit,
            )
        )
    return Answer(Action, rows, found.notes)


class WholeRound(NamedTuple):
    tournament: str
    number: int
    # None for a member.
    file: str | None
    # A duel has no play, and its cards are all that there is to it.
    is_duel: bool
    recorded: RecordedRound
    # By seat.
    shown: list[Shown]
    why: str | None

    @property
    def notes(self) -> list[str]:
        return [] if self.is_duel or self.recorded.play else [lacking_actions(1, self.file)]


def one_round(scope: Scope, wanted: int | str) -> WholeRound:
    """Find a round by the room's number for it, or by its own within a tournament."""
    with about("hand"):
        row = _find(scope, str(wanted).strip().removeprefix("#"))
    if row.kind == "ladder":
        raise TrackerError(
            f"Round {row.number} of {quoted(row.tournament)} is a ladder; ",
            Command("hands", tournament=row.tournament),
            " lists its hands.",
            field="hand",
        )
    chosen = select(players.c.name.label("player"), *map(scope.visible, hands.c))
    chosen = chosen.join_from(hands, players)
    held = scope.connection.execute(chosen.where(hands.c.round_id == row.id).order_by(hands.c.seat))
    dealt = held.all()
    shown = [Shown._make(getattr(each, name) for name in Shown._fields) for each in dealt]
    if is_duel := row.kind == "duel":
        parts = (
            RecordedHand(each.player, each.cards, each.stake, 0, folded=False) for each in dealt
        )
        event = Event("", row.tournament)
        recorded = RecordedRound(row.line, event, "", None, row.rules, row.unit, tuple(parts))
    else:
        ((_, recorded),) = played_hands(scope.connection, [row.id])
        recorded = _as_the_table_saw(recorded, shown) if scope.public else recorded
    reason = why(row.rules, shown, boards(row.board)) if row.settled else "not settled"
    file = None if scope.public else row.file
    return WholeRound(row.tournament, row.number, file, is_duel, recorded, shown, reason)


def _as_the_table_saw(recorded: RecordedRound, shown: list[Shown]) -> RecordedRound:
    """Hide all cards but those that were shown down, turned over or, in stud, dealt face up."""
    play = recorded.play
    is_stud = play is not None and games.game(play.game).stud
    parts = {each.seat: each.cards for each in (play.actions if play else ()) if each.kind == SHOW}
    cards = [
        seen.cards or parts.get(seat) or (_face_up(own.cards) if is_stud else "")
        for seat, (own, seen) in enumerate(zip(recorded.hands, shown, strict=True))
    ]
    if play:
        play = play._replace(
            seats=tuple(s._replace(cards=own) for s, own in zip(play.seats, cards, strict=True)),
            actions=tuple(
                a if a.kind == SHOW else a._replace(cards=re.sub(r"[^ /]", "?", a.cards))
                for a in play.actions
            ),
        )
    held = tuple(h._replace(cards=own) for h, own in zip(recorded.hands, cards, strict=True))
    return recorded._replace(hands=held, play=play)


def _face_up(stud_cards: str) -> str:
    return " ".join(card if 2 <= at < 6 else "??" for at, card in enumerate(stud_cards.split()))


def _find(scope: Scope, wanted: str) -> Row[Any]:
    chosen = (
        select(rounds, tournaments.c.name.label("tournament"), sources.c.name.label("file"))
        .join_from(rounds, tournaments)
        .join(sources, sources.c.id == rounds.c.source_id)
        .where(EVERY.of_round(scope))
        .order_by(tournaments.c.position, rounds.c.tournament_id, rounds.c.number)
        .limit(_CHOICES + 1)
    )
    ways = [rounds.c.reference == tidy(wanted)]
    if wanted.isascii() and wanted.isdigit() and len(wanted) <= _LONGEST_NUMBER:
        own = cast(rounds.c.number, BigInteger) == literal(int(wanted), BigInteger)
        ways.insert(0 if scope.selection.tournament else 1, own)
    for way in ways:
        found = scope.connection.execute(chosen.where(way)).all()
        if len(found) == 1:
            return found[0]
        if found:
            choices = [
                Message("  ", Command("show", each.number, tournament=each.tournament))
                for each in found[:_CHOICES]
            ]
            more = ["  ... and more"] if len(found) > _CHOICES else []
            raise SeveralHands(
                [f"More than one hand is number {wanted}. Pick one:", *choices, *more]
            )
    raise TrackerError(
        f"There is no hand {quoted(wanted)} here. ", Command("rounds"), " lists their numbers."
    )


class SeveralHands(TrackerError):
    def __init__(self, lines: list[str]) -> None:
        super().__init__(joined("\n", lines))
        self._lines = lines

    @property
    def lines(self) -> list[str]:
        return self._lines


def lacking_actions(count: int, file: str | None = None) -> str:
    return (
        f"There are no actions for {counted(count, 'hand')} stored before actions were kept."
        f" Import {file or 'the same files'} again to fill them in."
    )


class ActionStep(NamedTuple):
    """An action, and how things stand after it."""

    action: hand.PlayedAction
    pot: int
    stack: int | None
    # The player's total on this street.
    bet: int


def steps_of(found: WholeRound) -> Iterator[ActionStep]:
    play = found.recorded.play
    actions = play.actions if play else ()
    if found.is_duel:
        staked = enumerate(found.recorded.hands)
        actions = tuple(
            hand.PlayedAction(hand.SHOWDOWN, at, hand.SHOW, each.stake) for at, each in staked
        )
    stacks = {at: seat.stack for at, seat in enumerate(play.seats if play else ())}
    bets: dict[tuple[str, int], int] = {}
    pot = play.added if play else 0
    for action in actions:
        pot += action.amount
        if (stack := stacks.get(action.seat)) is not None:
            stacks[action.seat] = stack = stack - action.amount
        live = action.amount * (action.kind not in (hand.ANTE, hand.DEAD_BLIND))
        bets[action[:2]] = bet = bets.get(action[:2], 0) + live
        yield ActionStep(action, pot, stack, bet)


def board_on(recorded: RecordedRound, street: str) -> str:
    size = _BOARD_BY_STREET.get(street, 5 if street in ("seventh", hand.SHOWDOWN) else 0)
    runs = dict.fromkeys(" ".join(board.split()[:size]) for board in recorded.boards)
    return " | ".join(runs)
