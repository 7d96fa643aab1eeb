"""Matches. Of two tellings of one, that with a score is kept."""

from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from decimal import Decimal

from sqlalchemy import Connection, func, select

from tracker.errors import TrackerError
from tracker.names import counted
from tracker.readers.matches.events import is_of_a_day
from tracker.readers.records import Bad, Match, Score, by_score
from tracker.store.database.paging import AnyRow, among, batches
from tracker.store.database.schema import MATCH_DATE, matches, players, sources, tournaments
from tracker.store.directory.tournaments import events_of, iso
from tracker.store.records.change import Change
from tracker.store.records.kind import Conflict, Home, Kind, Known, Move, PlayerId

FIRST, SECOND = players.alias("one"), players.alias("other")
# Each match with the names of its players.
NAMED = select(matches, FIRST.c.name.label("first"), SECOND.c.name.label("second")).select_from(
    matches.join(FIRST, FIRST.c.id == matches.c.first_id)
    .join(SECOND, SECOND.c.id == matches.c.second_id)
    .join(tournaments)
    .join(sources)
)
# By lineage, so that a corrected match keeps its turn.
PLAYING_ORDER = (MATCH_DATE.nulls_last(), sources.c.lineage, matches.c.id)


def score_of(row: AnyRow) -> Score | None:
    if row.first_score is None:
        return None
    return Decimal(row.first_score), Decimal(row.second_score)


def in_words(first: str, second: str, outcome: str, score: Score | None = None) -> str:
    """`Odile beat Pavel 3-2`."""
    if outcome == "second":
        first, second, score = second, first, score and (score[1], score[0])
    verb = "drew with" if outcome == "draw" else "beat"
    return f"{first} {verb} {second}" + (f" {score[0]:f}-{score[1]:f}" if score else "")


class Matches(Kind[Match]):
    record = Match
    noun = "match"
    table = matches

    def renamed(self, record: Match, name_of: Callable[[str], str]) -> Match:
        return record._replace(first=name_of(record.first), second=name_of(record.second))

    def admitted(self, record: Match, player_id: PlayerId) -> Generator[Bad, None, Match | None]:
        try:
            if player_id(record.first) == player_id(record.second):
                raise TrackerError(f"{record.first} and {record.second} are one player")
        except TrackerError as error:
            yield Bad(record.line, str(error))
            return None
        # Only now is its tournament settled, and two may meet in several on one day.
        key, *former = (f"{record.event.key}\t{key}" for key in self.keys(record))
        return record._replace(key=key, former_keys=tuple(former))

    def identified(
        self, record: Match, known: Mapping[str, Sequence[Known]]
    ) -> tuple[Match, list[str]]:
        """A match that is stored without its time or round keeps that key."""
        for key in self.keys(record):
            if key in known:
                return record._replace(key=key), [key]
        return record, []

    def content(self, record: Match) -> object:
        bare = _in_order(record)._replace(meeting=1, time=None, round=None)
        return super().content(bare), record.event.season

    def merged(self, first: Match, later: Match, *, partial: bool) -> Match:
        old, new = _in_order(first), _in_order(later)
        is_alike = (old.first, old.second, old.outcome) == (new.first, new.second, new.outcome)
        if not is_alike or len({old.score, new.score} - {None}) > 1:
            said = in_words(first.first, first.second, first.outcome, first.score)
            raise Conflict(f"another result: {said}")
        return later if later.score and not first.score else first

    def title(self, record: Match) -> str:
        return f"the match of {record.first} and {record.second}"

    def write(self, change: Change, record: Match, home: Home, player_id: PlayerId) -> None:
        change.bulk.add(
            matches,
            id=home.id,
            tournament_id=home.tournament_id,
            source_id=home.source_id,
            line=record.line,
            key=record.key,
            # A day's own tournament gives the date, which can be corrected there.
            date=None if is_of_a_day(record.event) else iso(record.date),
            meeting=record.meeting,
            first_id=player_id(record.first),
            second_id=player_id(record.second),
            outcome=record.outcome,
            first_score=record.score and f"{record.score[0]:f}",
            second_score=record.score and f"{record.score[1]:f}",
            by_cards=0,
        )

    def read(self, connection: Connection, ids: Sequence[int]) -> Iterator[tuple[int, Match]]:
        rows = connection.execute(NAMED.where(among(matches.c.id, ids))).all()
        events = events_of(connection, rows)
        for row in rows:
            event = events[row.source_id, row.tournament_id]
            match = Match(
                line=row.line,
                event=event,
                key=row.key,
                first=row.first,
                second=row.second,
                outcome=row.outcome,
                score=score_of(row),
                date=row.date or (event.date if is_of_a_day(event) else None),
                meeting=row.meeting,
            )
            yield row.id, match

    def move(self, change: Change, moves: Collection[Move]) -> None:
        """In another version of its file, a match may belong to another stage."""
        change.bulk.update(matches, ["stage"], [(None, each.id) for each in moves])
        super().move(change, moves)

    def follow_up(self, change: Change) -> None:
        """A key has its players as they were spelt, so another spelling can hide a repeat."""
        own, other = matches.c, matches.alias().c
        respelt = select(players.c.id).where(players.c.edited)
        for ids in batches(change.stale) if change.connection.scalar(respelt.limit(1)) else ():
            twins = select(func.count()).where(
                own.tournament_id.in_(ids),
                own.first_id.in_(respelt) | own.second_id.in_(respelt),
                MATCH_DATE.is_not(None) & (tournaments.c.id == own.tournament_id),
                own.stage.is_(None) & ~own.by_cards & (own.source_id > other.source_id),
                *(own[name] == other[name] for name in ("tournament_id", "meeting")),
                own.date.is_not_distinct_from(other.date),
                own.first_id.in_([other.first_id, other.second_id]),
                own.second_id.in_([other.first_id, other.second_id]),
            )
            if count := change.connection.scalar(twins):
                change.notes.append(
                    f"{counted(count, 'match')} may count twice: two imports have the same players"
                    " on the same day, under other names. `tracker matches` lists them."
                )

    def faults(self, connection: Connection) -> Iterator[str]:
        for row in connection.execute(NAMED.add_columns(tournaments.c.name)):
            where = f"{row.name}, {row.first} against {row.second}"
            if row.first_id == row.second_id or row.outcome not in ("first", "second", "draw"):
                yield f"{where}: it needs two players, and a winner or a draw"
                continue
            try:
                score = score_of(row)
                if score and by_score(score) not in (row.outcome, "draw"):
                    yield f"{where}: its score does not fit its outcome"
            except (ArithmeticError, TypeError):
                yield f"{where}: its score is not two numbers"


def _in_order(match: Match) -> Match:
    return match if match.first <= match.second else match.turned()
