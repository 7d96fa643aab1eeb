"""Whole rounds: the one that `show` asks for, and those that `export` writes."""

import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Row, cast, literal, select

from tracker.errors import TrackerError, quoted
from tracker.hands.finding import Names, round_pages
from tracker.hands.search import EVERY, Search
from tracker.names import counted, tidy
from tracker.play.hand import Event, RecordedHand, RecordedRound
from tracker.rules.reasons import Shown, why
from tracker.selection.scope import Scope
from tracker.store.hand_rows import played_hands
from tracker.store.schema import boards, hands, players, rounds, sources, tournaments

_CHOICES = 10
_LONGEST_NUMBER = 18


class Found(NamedTuple):
    tournament: str
    number: int
    file: str
    # A duel has no play, and its cards are all that there is to it.
    is_duel: bool
    recorded: RecordedRound
    # By seat.
    shown: list[Shown]
    why: str | None


def one_round(scope: Scope, wanted: str) -> Found:
    """By the room's number for it, or by its own within a tournament."""
    row = _chosen(scope, wanted.strip().removeprefix("#"))
    if row.kind == "ladder":
        raise TrackerError(
            f"Round {row.number} of {quoted(row.tournament)} is a ladder;"
            " `tracker hands --tournament` lists its hands."
        )
    query = select(players.c.name.label("player"), hands).join_from(hands, players)
    held = scope.connection.execute(query.where(hands.c.round_id == row.id).order_by(hands.c.seat))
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
    reason = why(row.rules, shown, boards(row.board)) if row.settled else "not settled"
    return Found(row.tournament, row.number, row.file, is_duel, recorded, shown, reason)


def _chosen(scope: Scope, wanted: str) -> Row[Any]:
    query = (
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
        found = scope.connection.execute(query.where(way)).all()
        if len(found) == 1:
            return found[0]
        if found:
            choices = [
                f"  tracker show {each.number} --tournament {shlex.quote(each.tournament)}"
                for each in found[:_CHOICES]
            ]
            more = ["  ... and more"] * (len(found) > _CHOICES)
            raise Ambiguous([f"More than one round is number {wanted}. Pick one:", *choices, *more])
    raise TrackerError(
        f"There is no round {quoted(wanted)} here. `tracker rounds` lists the rounds' numbers."
    )


class Ambiguous(TrackerError):
    def __init__(self, lines: list[str]) -> None:
        super().__init__("\n".join(lines))
        self._lines = lines

    @property
    def lines(self) -> list[str]:
        return self._lines


def lacking_actions(count: int, file: str | None = None) -> str:
    return (
        f"There are no actions for {counted(count, 'hand')} stored before actions were kept."
        f" Import {file or 'the same files'} again to fill them in."
    )


def every_round(scope: Scope, search: Search) -> Iterator[tuple[str, int, RecordedRound | None]]:
    """Each selected round's tournament and number, and the round itself unless it is a deal."""
    fields = rounds.c["id", "kind", "tournament_id", "number"].values()
    for _, page in round_pages(scope, search, fields, None):
        whole = dict(played_hands(scope.connection, page["id"]))
        named = Names(scope)(tournaments, page["tournament_id"])
        for round_id, number, tournament in zip(page["id"], page["number"], named, strict=True):
            yield tournament or "", number, whole.get(round_id)
