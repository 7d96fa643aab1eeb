"""PokerNow's games, which its ledgers and logs tell of under any file names.

Beside its nights or hands, such a source has an `OnlineGame` record: when it was played, and by
which accounts. From those follow whose each account is, and which files are one tournament.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from sqlalchemy import select

from tracker import names
from tracker.readers import LEDGER
from tracker.readers.records import Night, RecordedRound
from tracker.rooms import POKERNOW
from tracker.store.identity import Owners, Sighting, account_of, room_and_id
from tracker.store.journal import Claim, Filing, Source
from tracker.store.kinds.base import Kind
from tracker.store.paging import batches
from tracker.store.schema import source_players, sources

HAND_FORMATS = ("pokernow-log", "pokernow-json")
_GAME_FORMATS = (LEDGER.name, *HAND_FORMATS)
_account = attrgetter("account")

# How far a game's first hand may be from its ledger's first sitting.
_SLACK = dt.timedelta(hours=1)
# A ledger does not say when those who are still seated stopped playing.
LONG_GAME = dt.timedelta(hours=12)


class OnlineGame(NamedTuple):
    """When a game that has a ledger or a log was played, and by whom."""

    line: int
    # The key of the tournament that its own source gives it.
    key: str
    event: None
    # An `export` is any other history that has accounts.
    role: Literal["ledger", "hands", "export"]
    # The room's id for the game, where a file or its name gives it.
    id: str | None
    start: dt.datetime | None
    until: dt.datetime | None
    people: tuple[Sighting, ...]
    has_first_hand: bool = False
    night_key: str | None = None


def is_in_a_game(source: Source, record: Any) -> bool:
    if source.format in _GAME_FORMATS:
        return True
    play = record.play if isinstance(record, RecordedRound) else None
    return bool(play and any(map(_account, play.seats)))


class GameWatcher:
    """Sums up the games of one source, as its records go by."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._ledgers: list[OnlineGame] = []
        self._hands: OnlineGame | None = None
        self._first_seen: dict[tuple[str | None, str], int] = {}
        self._beside: dict[str | None, set[str]] = defaultdict(set)

    def see(self, record: Any) -> None:
        if not is_in_a_game(self.source, record):
            return
        if isinstance(record, Night):
            self._ledgers.append(_ledger(record, self.source.name))
        elif play := record.play:
            seated = [seat.account and account_of(play.room, seat.account) for seat in play.seats]
            for hand, account in zip(record.hands, seated, strict=True):
                self._first_seen.setdefault((account, hand.player), record.line)
                self._beside[account].update(filter(None, seated))
            self._extend(record)

    def _extend(self, record: Any) -> None:
        role: Any = "hands" if self.source.format in HAND_FORMATS else "export"
        game = self._hands or OnlineGame(
            0, record.event.key, None, role, record.play.table, None, None, ()
        )
        times = [time for time in (game.start, game.until, record.time) if time]
        self._hands = game._replace(
            start=min(times, default=None),
            until=max(times, default=None),
            has_first_hand=game.has_first_hand or record.reference == "1",
        )

    def games(self) -> list[OnlineGame]:
        people = tuple(
            Sighting(account, name, tuple(sorted(self._beside[account] - {account})), line)
            for (account, name), line in self._first_seen.items()
        )
        return [*self._ledgers, *([self._hands._replace(people=people)] if self._hands else [])]


def _ledger(night: Night, file: str) -> OnlineGame:
    from tracker.readers.pokernow import began
    from tracker.readers.rooms.pokernow.game import game_id

    people = tuple(
        Sighting(
            result.account and account_of(POKERNOW, result.account),
            result.player,
            tuple(account_of(POKERNOW, other) for other in result.beside),
            result.line,
        )
        for result in night.results
    )
    times = began(night.key), night.until
    return OnlineGame(
        0, night.event.key, None, "ledger", game_id(file), *times, people, night_key=night.key
    )


class Games(Kind[OnlineGame]):
    name = noun = "game"
    shape = OnlineGame
    page = 1 << 30

    @cached_property
    def claims(self) -> list[Claim]:
        return self.in_force()

    @cached_property
    def homes(self) -> dict[tuple[int, str], str]:
        return _homes(self.claims)

    @cached_property
    def _done(self) -> set[object]:
        """The sources that have been marked, and the notes that have been made."""
        return set()

    def in_its_game(self, claim: Claim) -> Claim:
        """Put a night or a hand in the tournament of its game's first file."""
        source, event = claim.source, claim.record.event
        if source.event_key or source.format not in _GAME_FORMATS:
            return claim
        home = self.homes.get((source.id, event.key), event.key)
        return claim._replace(record=claim.record._replace(event=event._replace(key=home)))

    def in_other_format(self, log: Source) -> set[int]:
        """Find the sources in force that have a log's hands as JSON, or the reverse."""
        formats = {*HAND_FORMATS} - {log.format}
        if not (others := [claim for claim in self.claims if claim.source.format in formats]):
            return set()
        filings = self.journal.filings("source_id", [log.id])
        own = [self.claim(filing).record for filing in filings if filing.kind == self.name]
        return {c.source.id for c in others if any(_share_hands(game, c.record) for game in own)}

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        self.claims, ids = self.in_force(), {filing.id for filing in marked}
        self.homes = _homes(self.claims)
        gone = [self.claim(filing) for filing in marked if not self.journal.is_in_force(filing)]
        before = _homes(sorted(gone + [claim for claim in self.claims if claim.id not in ids]))
        moved = {key[0] for key, home in self.homes.items() if before.get(key, home) != home}
        self._done.update(own := {filing.source_id for filing in marked})
        self.find_owners(quietly=False)
        for source_ids in batches(own):
            self.rebuild.players.reconsider(source_players.c.source_id.in_(source_ids))
        self.rebuild.mark_sources([source_id for source_id in moved if source_id not in self._done])
        self._done.update(moved)

    def owners(self) -> Owners:
        owners = Owners(
            self.rebuild.players.renames, (seen for c in self.claims for seen in c.record.people)
        )
        for claim in sorted(self.claims, key=_when):
            for seen, text in owners.see(claim.record.people, claim.source.lineage):
                self._note(claim.source, seen, text)
        return owners

    def find_owners(self, *, quietly: bool) -> None:
        """Work out whose each account is, and mark what rests on those that changed hands."""
        players = self.rebuild.players
        if not (self.claims or players.owners):
            return
        owners = self.owners()
        differing = owners.names.items() ^ players.owners.items()
        lost = players.set_owners(owners.names)
        for account, old in () if quietly else lost.items():
            room, account_id = room_and_id(account)
            new = owners.names[account]
            self.rebuild.notes.append(
                f"All that the id {account_id} played at {room} now counts for {new}, not {old}."
            )
        if differing:
            named = source_players.c
            theirs = named.player_id.in_(players.ids_of(name for _, name in differing))
            typed = named.source_id.in_(select(sources.c.id).filter_by(path=None).correlate(None))
            for chosen in (theirs, typed):
                self.rebuild.mark_sources(players.reconsider(chosen & named.account.is_not(None)))

    def _note(self, source: Source, seen: Sighting, text: str) -> None:
        if self.rebuild.listener and self.rebuild.is_new(source) and text not in self._done:
            self._done.add(text)
            self.rebuild.listener.note(source, seen.line, text)


def _when(claim: Claim) -> tuple[object, ...]:
    game = claim.record
    return game.start or dt.datetime.max, game.until or dt.datetime.max, game.night_key or ""


def _homes(claims: Sequence[Claim]) -> dict[tuple[int, str], str]:
    """Map each source's game to the tournament of the first source that tells of that game."""
    first = {claim.id: claim for claim in claims}

    def root(claim: Claim) -> Claim:
        while first[claim.id] is not claim:
            claim = first[claim.id]
        return claim

    for pair in same_games(claims):
        # An upgraded database's records already name the tournaments that it had.
        if all(claim.source.is_older_than_journal for claim in pair):
            continue
        early, late = sorted(map(root, pair), key=lambda claim: (claim.source.lineage, claim.id))
        first[late.id] = early
    return {(claim.source.id, claim.record.key): root(claim).record.key for claim in claims}


def same_games(claims: Sequence[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Pair each log with its ledger and with the other logs of its game."""
    near: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        for mark in _marks(claim.record, (0,)):
            near[mark].append(claim)
    for claim in claims:
        game = claim.record
        others = {
            c.id: c for mark in _marks(game, (-1, 0, 1)) for c in near[mark] if c is not claim
        }
        if game.role == "ledger":
            yield from ((claim, c) for c in others.values() if c.record.night_key == game.night_key)
        elif game.role == "hands":
            yield from ((claim, c) for c in others.values() if _share_hands(game, c.record))
            ledgers = (c for c in others.values() if c.record.role == "ledger")
            if ledger := _ledger_of(game, ledgers):
                yield claim, ledger


def _marks(game: OnlineGame, days: Iterable[int]) -> list[object]:
    around = [game.start.toordinal() + day for day in days] if game.start else []
    return [mark for mark in (game.id, game.night_key, *around) if mark]


def _share_hands(one: OnlineGame, other: OnlineGame) -> bool:
    if other.role != "hands":
        return False
    if one.id and other.id:
        return one.id == other.id
    if not (one.start and one.until and other.start and other.until):
        return False
    overlap = one.start <= other.until and other.start <= one.until
    return overlap and _are_mostly_in(one.people, other.people)


def _ledger_of(played: OnlineGame, ledgers: Iterable[Claim]) -> Claim | None:
    """Find a log's ledger by the game's id, or else by when and by whom the game was played."""
    likely = []
    for claim in ledgers:
        ledger = claim.record
        if played.id and ledger.id:
            if played.id == ledger.id:
                return claim
        elif ledger.start and played.start:
            after = played.start - ledger.start
            in_time = (
                abs(after) <= _SLACK if played.has_first_hand else abs(after) == after <= LONG_GAME
            )
            in_time |= ledger.start <= played.start <= (ledger.until or ledger.start)
            if in_time and _are_mostly_in(played.people, ledger.people):
                likely.append((abs(after), claim))
    return min(likely, key=lambda pair: pair[0])[1] if likely else None


def _are_mostly_in(people: Collection[Sighting], others: Collection[Sighting]) -> bool:
    accounts = {seen.account for seen in others} - {None}
    nicknames = {names.fold(seen.nickname) for seen in others}
    shared = sum(
        seen.account in accounts or names.fold(seen.nickname) in nicknames for seen in people
    )
    return 2 * shared > len(people)
