"""The matches that were played, and how a started tournament stands."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple, Unpack

from sqlalchemy import Connection, func, select, true

from tracker.answer import Answer
from tracker.league.pairings import Fixture
from tracker.matches.bracket import legs_text
from tracker.messages import Message, Topic
from tracker.names import counted, natural, some
from tracker.operation import Limit, Offset, query
from tracker.render.table import Column, Table, unused
from tracker.selection.filters import UnitlessFilters
from tracker.selection.scope import Scope
from tracker.store import schema
from tracker.store.brackets import Started, started, started_named
from tracker.store.kinds.matches import NAMED, PLAYING_ORDER, score_of
from tracker.store.paging import AnyRow, batches
from tracker.store.schema import MATCH_DATE, entries, players, starts, tournaments
from tracker.transaction import Transaction


class Match(NamedTuple):
    """A match that was played. A draw has no winner. The score starts with the first's points."""

    tournament: str
    stage: int | None
    first: str
    second: str
    score: str | None
    winner: str | None
    date: dt.date | None
    by_cards: bool


class Pairing(NamedTuple):
    """A match that can be played now."""

    stage: int
    first: str
    second: str
    tournament: str


class BracketPairing(NamedTuple):
    """Two who meet in a knockout. None is a player who is not known yet, or the other in a bye."""

    stage: int
    first: str | None
    second: str | None
    score: str | None
    winner: str | None
    state: str
    side: str


class BracketPlace(NamedTuple):
    """One player in the table of a round robin or a Swiss."""

    # Before the first match, nobody has one.
    place: int | None
    player: str
    score: Decimal
    # Only a Swiss has it.
    buchholz: Decimal | None
    sonneborn_berger: Decimal
    wins: int
    draws: int
    losses: int
    unplayed: int
    seed: Annotated[int, Column(detail=True)]


def score_text(row: AnyRow, *, turned: bool = False) -> str | None:
    score = score_of(row)
    return score and "-".join(f"{each:f}" for each in score[:: -1 if turned else 1])


def played(scope: Scope, limit: int | None = None, pair: Sequence[int] = ()) -> Iterator[Match]:
    """List matches in playing order. A `pair` of ids keeps only theirs, with the two in order."""
    own = schema.matches.c
    chosen = NAMED.add_columns(tournaments.c.name, MATCH_DATE.label("day")).where(
        scope.matches,
        scope.of_player(own.first_id) | scope.of_player(own.second_id),
        own.first_id.in_(pair) & own.second_id.in_(pair) if pair else true(),
    )
    for row in scope.connection.execute(chosen.order_by(*PLAYING_ORDER).limit(limit)):
        turned = bool(pair) and row.first_id != pair[0]
        yield Match(
            tournament=row.name,
            stage=row.stage,
            first=row.second if turned else row.first,
            second=row.first if turned else row.second,
            score=score_text(row, turned=turned),
            winner={"first": row.first, "second": row.second}.get(row.outcome),
            date=row.day,
            by_cards=row.by_cards,
        )


@query
def matches(
    tx: Transaction, *, limit: Limit = None, offset: Offset = 0, **filters: Unpack[UnitlessFilters]
) -> Answer[Match]:
    """List matches in playing order. A draw has no winner.

    Example:
      tracker matches --player Odile
    """
    scope = tx.scope(filters)
    rows = list(played(scope, limit and limit + offset))[offset:]
    hidden = unused(Match._fields, rows, "by_cards")
    if_empty = None if rows else scope.why_nothing("No match is stored.")
    return Answer(Match, rows, scope.cautions(), if_empty, hidden=hidden)


def brackets(scope: Scope) -> Iterator[Started]:
    """Find the selected tournaments that were started."""
    if scope.selection.tournament is not None:
        started_named(scope.connection, scope.selection.tournament)
    found = started(scope.connection, scope.tournaments & scope.within(tournaments.c.date))
    return (each for each in found if scope.player_id in (None, *each.seeds))


def progress(tournament: Started) -> str:
    """Say who won, or what is to be played next."""
    bracket, name = tournament.bracket, tournament.player
    if bracket.is_over:
        winners = [name(seed) for seed, place in bracket.places.items() if place == 1]
        won = "won" if len(winners) == 1 else "share first place"
        return f"{tournament.name} is over: {some(winners)} {won}."
    legs = ("", " (second leg)", " (decider)")
    ready = (f"{name(e.first)} v {name(e.second)}{legs[len(e.earlier)]}" for e in bracket.ready)
    return f"{tournament.name}, to play now: {some(ready, 4)}."


def rematches(tournament: Started) -> list[str]:
    """Say who meets again in a Swiss."""
    return [
        f"{' and '.join(map(tournament.player, each.players))} have played before, and meet again"
        f" in stage {each.stage} of {tournament.name}."
        for each in tournament.bracket.rematches
    ]


def headlines(
    connection: Connection, tournament_ids: Collection[int]
) -> tuple[set[int], list[str]]:
    """Find which of these tournaments were started, and sum up those and the others' matches."""
    begun: list[Started] = []
    wins: Counter[str] = Counter()
    names, sides = set[str](), 0
    for ids in batches(sorted(tournament_ids)):
        begun += started(connection, tournaments.c.id.in_(ids))
        own = entries.c
        free = own.tournament_id.in_(ids) & (own.matches > 0)
        free &= own.tournament_id.not_in(select(starts.c.tournament_id))
        theirs = select(players.c.name, func.sum(own.wins), func.sum(own.matches)).join(entries)
        for player, won, count in connection.execute(theirs.where(free).group_by(players.c.id)):
            wins[player] += int(won)
            sides += int(count)
        played_in = tournaments.c.id.in_(select(own.tournament_id).where(free))
        names.update(connection.scalars(select(tournaments.c.name).where(played_in)))
    lines = [line for cup in begun for line in (progress(cup), *rematches(cup))]
    if wins:
        where = counted(len(names), "tournament") if len(names) > 1 else min(names)
        most = max(wins.values())
        ahead = sorted((name for name, won in wins.items() if won == most), key=natural)
        who = " and ".join(ahead) if len(ahead) < 3 else counted(len(ahead), "player")
        lead = f"; {who} won most, {most:,}" if most and sides > 2 else ""
        size = f"{counted(sides // 2, 'match')}, {counted(len(wins), 'player')}"
        lines.append(f"{where}: {size}{lead}.")
    return {each.id for each in begun}, lines


def scores(tournament: Started) -> dict[int, str]:
    """Map the index of each match to its score, with the winner's points first."""
    return {
        index: score_text(row, turned=row.outcome == "second") or "by cards" * row.by_cards
        for index, row in enumerate(tournament.matches)
    }


def _score_of_pairing(tournament: Started, pairing: Fixture) -> str | None:
    if pairing.earlier:
        return legs_text(tournament.bracket, pairing, pairing.first)
    if pairing.match is None:
        return None
    row = tournament.matches[pairing.match]
    return score_text(row, turned=tournament.seeds[row.first_id] != pairing.first)


def bracket_rows(tournament: Started) -> Answer[BracketPairing] | Answer[BracketPlace]:
    """List each pairing of a knockout's tree, or else the players with their tie-breaks."""
    bracket, name = tournament.bracket, tournament.player
    if bracket.system.lives:
        tree = [
            BracketPairing(
                stage=pairing.stage,
                first=name(pairing.first) or None,
                second=name(pairing.second) or None,
                score=_score_of_pairing(tournament, pairing),
                winner=name(pairing.winner) or None,
                state=pairing.state,
                side=pairing.side,
            )
            for pairing in sorted(bracket.pairings, key=lambda pairing: pairing.stage)
        ]
        return Answer(BracketPairing, tree)
    used = [tie_break.__name__ for tie_break in bracket.system.tie_breaks]
    rows, has_begun = [], bool(tournament.matches) or bracket.is_over
    for line in bracket.table:
        tie_breaks = dict(zip(used, line.tie_breaks, strict=True))
        rows.append(
            BracketPlace(
                place=line.place if has_begun else None,
                player=name(line.player),
                score=line.score,
                buchholz=tie_breaks.get("buchholz"),
                sonneborn_berger=tie_breaks["sonneborn_berger"],
                wins=line.wins,
                draws=line.draws,
                losses=line.losses,
                unplayed=line.unplayed,
                seed=line.player,
            )
        )
    gone = Message(f"Withdrawn: {some(map(name, bracket.withdrawn), 20)}.", topic=Topic.CAPTION)
    return Answer(
        BracketPlace,
        rows,
        [gone] if bracket.withdrawn else [],
        absent=[] if "buchholz" in used else ["buchholz"],
        hidden=unused(BracketPlace._fields, rows, "unplayed", "place"),
    )


def bracket_table(tournament: Started) -> Table:
    return bracket_rows(tournament).table()
