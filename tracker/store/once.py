"""A game's hands and a night that tells of the same money count once.

The night's money counts, since a log may lack hands. `plays.ledger_id` marks the hands that a night
covers: those of its PokerNow game up to the ledger's download, or those of any cash game within a
day that has the same people and money.
"""

from __future__ import annotations

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement, Select, exists, func, select, update

from tracker import money, names
from tracker.errors import quoted
from tracker.messages import Flag, Message
from tracker.readers import FORMATS
from tracker.store import entries, same_night
from tracker.store.journal import Claim, Source
from tracker.store.kinds.base import APART, in_doubt, keep_one
from tracker.store.kinds.games import HAND_FORMATS, Games, same_games
from tracker.store.kinds.hands import CONVERTED_FORMATS
from tracker.store.kinds.nights import Nights
from tracker.store.paging import AnyRow, batches
from tracker.store.schema import (
    corrections,
    hands,
    nights,
    players,
    plays,
    results,
    rounds,
    source_tournaments,
    sources,
    tournaments,
)
from tracker.store.schema import entries as totals

if TYPE_CHECKING:
    from tracker.store.rebuild import Rebuild

_links = source_tournaments.c
_UNDATED = select(nights.c.id).join(tournaments).where(tournaments.c.date.is_(None)).correlate(None)
_ROOM_FORMATS = [name for name, each in FORMATS.items() if each.partial]
_HISTORIES = [name for name, each in FORMATS.items() if each.kind == "recorded"]


class StoredNight(NamedTuple):
    """A stored night that could cover hands."""

    id: int
    key: str
    name: str
    tournament_id: int
    source: Source
    # The day that its source gives, and the one that the user has corrected it to.
    days: set[int]
    until: dt.datetime | None
    unit: str
    nets: same_night.Nets
    # The nets as its source has them, which differ where the user has corrected it.
    told: same_night.Nets


class StoredHands(NamedTuple):
    """The stored hands of one game."""

    chosen: ColumnElement[bool]
    sources: Sequence[Source]
    day: int
    # The sources of its PokerNow ledger.
    ledgers: Sequence[Claim] = ()


def count_once(rebuild: Rebuild) -> None:
    """Mark the covered hands again, on the days around all that the rebuild has touched."""
    connection = rebuild.connection
    is_marked = select(plays.c.round_id).where(plays.c.ledger_id.is_not(None)).limit(1)
    is_listed = select(nights.c.id).join(sources).where(sources.c.format.not_in(_ROOM_FORMATS))
    if not (rebuild.stale and connection.scalar(select(plays.c.round_id).limit(1))):
        return
    if not (connection.scalar(is_listed.limit(1)) or connection.scalar(is_marked)):
        return
    days = {day.toordinal() for day in rebuild.days_left}
    for ids in batches(rebuild.stale):
        chosen: ColumnElement[bool] = _links.tournament_id.in_(ids)
        if rebuild.listener:
            chosen |= _links.tournament_id.in_(_played_by_those_of_undated(ids))
        dated = select(_links.date).where(chosen, _links.date.is_not(None))
        days.update(day.toordinal() for day in connection.scalars(dated.distinct()))
    edited = _edited_days(rebuild).items()
    days.update(day for key, day in edited if rebuild.tournaments.find(key) in rebuild.stale)
    if days:
        _Cover(rebuild, days).mark()


def _played_by_those_of_undated(tournament_ids: Sequence[int]) -> Select[int]:
    """Select the tournaments with rounds of someone who has an undated result in one of these."""
    theirs = results.c.tournament_id.in_(tournament_ids), results.c.night_id.in_(_UNDATED)
    people = select(results.c.player_id).where(*theirs)
    return select(totals.c.tournament_id).where(totals.c.player_id.in_(people), totals.c.rounds > 0)


def _edited_days(rebuild: Rebuild) -> dict[str, int]:
    """Map tournaments' keys to the days that the user has given them."""
    edits = rebuild.tournaments.edits.items()
    return {key: own["date"].toordinal() for key, own in edits if own.get("date")}


class _Cover:
    """Finds the night that covers each game's hands, on some days."""

    def __init__(self, rebuild: Rebuild, days: set[int]) -> None:
        self.rebuild, self.connection = rebuild, rebuild.connection
        self.edited = _edited_days(rebuild)
        self.days = {day + step for day in days for step in (-1, 0, 1)}
        near = select(_links.tournament_id).where(self._within(2)).correlate(None)
        moved = [key for key, day in self.edited.items() if {day - 1, day, day + 1} & self.days]
        chosen = nights.c.tournament_id.in_(near) | nights.c.key.in_(moved)
        # An undated night covers no hands, but an import may be in doubt of it.
        if rebuild.listener:
            chosen |= nights.c.id.in_(_UNDATED)
        self.nights = self._load_nights(chosen)
        self.taken: set[int] = set()
        self.changed: set[int] = set()
        self.agreed: list[str] = []

    def _within(self, margin: int) -> ColumnElement[bool]:
        """Choose the links of the days in question, and of so many days around them."""
        first = dt.date.fromordinal(max(min(self.days) - margin, 1))
        last = dt.date.fromordinal(min(max(self.days) + margin, dt.date.max.toordinal()))
        return _links.date.between(first, last)

    def _load_nights(self, chosen: ColumnElement[bool]) -> list[StoredNight]:
        said = select(func.min(_links.date)).where(_links.tournament_id == nights.c.tournament_id)
        day = func.coalesce(nights.c.date, said.scalar_subquery(), type_=nights.c.date.type)
        is_corrected = exists().where(corrections.c.night_key == nights.c.key)
        query = (
            select(nights, tournaments.c.name, day.label("day"), players.c.name.label("player"))
            .add_columns(results.c.unit, results.c.winnings, is_corrected.label("is_corrected"))
            .select_from(
                nights.join(tournaments)
                .join(sources)
                .join(results, results.c.night_id == nights.c.id)
                .join(players)
            )
            .where(chosen, sources.c.format.not_in(_ROOM_FORMATS), results.c.winnings.is_not(None))
            .order_by(nights.c.key)
        )
        rows = self.connection.execute(query).all()
        return [self._night(list(own)) for _, own in groupby(rows, lambda row: row.id)]

    def _night(self, rows: Sequence[AnyRow]) -> StoredNight:
        row, nets = rows[0], Counter[str]()
        for result in rows:
            nets[result.player] += result.winnings
        return StoredNight(
            id=row.id,
            key=row.key,
            name=row.name,
            tournament_id=row.tournament_id,
            source=self.rebuild.journal.source(row.source_id),
            days=set(filter(None, (row.day and row.day.toordinal(), self.edited.get(row.key)))),
            until=row.until,
            unit=row.unit,
            nets=_non_zero(nets),
            told=(row.is_corrected and self._told(row.id)) or _non_zero(nets),
        )

    def _told(self, night_id: int) -> same_night.Nets | None:
        kind = self.rebuild.kind(Nights)
        claims = kind.in_force(self.rebuild.journal.filings("id", [night_id]))
        return next((same_night.nets(c.record) for c in self.rebuild.resolved(kind, claims)), None)

    def mark(self) -> None:
        # A ledger is sure of its game, so those go first.
        for played in sorted(self._games(), key=lambda played: not played.ledgers):
            self._mark_game(played)
        entries.refresh(self.connection, self.changed)
        if self.agreed:
            games = names.some(dict.fromkeys(self.agreed), 3)
            self.rebuild.notes.append(
                f"Counted once, as the hands and the ledger give the same money: {games}."
            )

    def _mark_game(self, played: StoredHands) -> None:
        ledger = self._ledger(played)
        night = ledger or self._twin(played)
        last = self._last_hand(played, ledger) if ledger else None
        covered = played.chosen & (rounds.c.time <= last) if last else played.chosen
        is_changed = self._set_cover(covered, night.id if night else None)
        if last:
            is_changed |= self._set_cover(played.chosen & (rounds.c.time > last), None)
        if not night:
            if is_changed:
                self.rebuild.notes.append(
                    f"No night stands for the hands of {played.sources[0].cited} now, so their"
                    " money counts by itself."
                )
            return
        self.taken.add(night.id)
        is_told = any(map(self.rebuild.is_new, (*played.sources, night.source)))
        if last and is_told:
            self.rebuild.notes.append(
                f"The ledger of {night.name} was downloaded before the game ended. The hands up to"
                " then count once, and the later ones count by themselves."
            )
        elif is_told or is_changed:
            self._compare(covered, night, is_told=is_told)

    def _games(self) -> Iterator[StoredHands]:
        """Find PokerNow's games of those days, and the other histories that a night could cover."""
        query = select(_links.source_id, _links.tournament_id, _links.date).join(sources)
        query = query.where(self._within(0), sources.c.format.in_(_HISTORIES))
        links = [row for row in self.connection.execute(query) if row.date.toordinal() in self.days]
        source = self.rebuild.journal.source
        yield from self._logs({row.source_id: row.date.toordinal() for row in links})
        likely = self._likely({row.tournament_id for row in links})
        by_game = defaultdict(list)
        for row in links:
            if row.tournament_id in likely and source(row.source_id).format not in HAND_FORMATS:
                # A tournament that the user named may hold many games.
                file = source(row.source_id).event_key and source(row.source_id).lineage
                by_game[row.tournament_id, file].append(row)
        for (tournament_id, _), own in by_game.items():
            ids = [row.source_id for row in own]
            chosen = (rounds.c.tournament_id == tournament_id) & rounds.c.source_id.in_(ids)
            yield StoredHands(
                chosen, list(map(source, ids)), min(row.date for row in own).toordinal()
            )

    def _logs(self, days: dict[int, int]) -> Iterator[StoredHands]:
        claims = self.rebuild.kind(Games).claims
        together = {claim.id: [claim] for claim in claims}
        for one, other in same_games(claims):
            both = list({c.id: c for c in together[one.id] + together[other.id]}.values())
            together |= {claim.id: both for claim in both}
        for game in {min(c.id for c in own): own for own in together.values()}.values():
            logs = [claim.source for claim in game if claim.record.role == "hands"]
            if near := [days[log.id] for log in logs if log.id in days]:
                ledgers = [claim for claim in game if claim.record.role == "ledger"]
                yield StoredHands(
                    rounds.c.source_id.in_([log.id for log in logs]), logs, min(near), ledgers
                )

    def _likely(self, tournament_ids: set[int]) -> set[int]:
        """Keep the tournaments whose hands are covered now, or seat someone whom a night lists."""
        people = self.rebuild.players.ids_of({name for night in self.nights for name in night.nets})
        found: set[int] = set()
        for ids in batches(tournament_ids):
            own = select(totals.c.tournament_id).where(totals.c.tournament_id.in_(ids))
            found.update(self.connection.scalars(own.where(totals.c.in_ledgers != 0)))
            for some in batches(people):
                found.update(self.connection.scalars(own.where(totals.c.player_id.in_(some))))
        return found

    def _ledger(self, played: StoredHands) -> StoredNight | None:
        """Find the night of a game's ledger, or the twin that stands for it."""
        theirs = _links.source_id.in_([claim.source.id for claim in played.ledgers])
        linked = nights.c.tournament_id.in_(
            select(_links.tournament_id).where(theirs).correlate(None)
        )
        found = self._load_nights(linked) if played.ledgers else []
        keys = {claim.record.night_key for claim in played.ledgers}
        own = [night for night in found if night.key in keys]
        return next(iter(own or (found if len(found) == 1 else ())), None)

    def _last_hand(self, played: StoredHands, ledger: StoredNight) -> dt.datetime | None:
        """Find when a ledger was downloaded, if the log goes on past it: where the two agree."""
        if not ledger.until or all(
            s.is_older_than_journal for s in (ledger.source, *played.sources)
        ):
            return None
        query = (
            select(rounds.c.time, rounds.c.unit, players.c.name, hands.c.winnings)
            .select_from(rounds.join(hands).join(players))
            .where(played.chosen)
            .order_by(rounds.c.time)
        )
        nets: Counter[str] = Counter()
        rows = self.connection.execute(query).all()
        # It was downloaded at its last time or later. Until the next hand, the nets stand.
        last, before = None, ledger.until - dt.timedelta(days=1)
        for time, hand in groupby(rows, lambda row: row.time):
            if time > ledger.until and _agree(nets, rows[0].unit, ledger):
                last = before
            for row in hand:
                nets[row.name] += row.winnings
            before = time
        return None if not rows or _agree(nets, rows[0].unit, ledger) else last

    def _twin(self, played: StoredHands) -> StoredNight | None:
        """Find the night within a day that has a game's people and money. A near one is a doubt."""
        rivals = self._free_nights(played)
        near = [night for night in rivals if _days_apart(night, played) <= 1]
        undated = [night for night in rivals if not night.days]
        nets, unit = self._nets(played.chosen) if near or undated else (Counter(), "")
        near.sort(key=lambda night: _days_apart(night, played))
        if twin := next((night for night in near if _agree(nets, unit, night)), None):
            is_new = self.rebuild.is_new
            self.rebuild.repeated["night"].extend([twin.id] if is_new(twin.source) else [])
            self.rebuild.repeated["source"].extend(
                each.id for each in played.sources if is_new(each)
            )
            return twin
        for night in (*near, *(each for each in undated if _agree(nets, unit, each))):
            self._doubt(played, _non_zero(nets), unit, night)
        return None

    def _free_nights(self, played: StoredHands) -> list[StoredNight]:
        """List the nights that are free to stand for a game's hands."""
        if any(self.rebuild.journal.source(each.id).given.as_new for each in played.sources):
            return []
        is_old = all(source.is_older_than_journal for source in played.sources)
        return [
            night
            for night in self.nights
            if night.nets and night.id not in self.taken and APART not in night.key
            if not (is_old and night.source.is_older_than_journal)
            if not (night.until and played.sources[0].format in HAND_FORMATS)
        ]

    def _doubt(
        self, played: StoredHands, nets: same_night.Nets, unit: str, night: StoredNight
    ) -> None:
        pairs = same_night.scalings(nets, unit, night.nets, night.unit)
        how = next(filter(None, (same_night.money_resemblance(*pair) for pair in pairs)), None)
        # A converter's copy does not say which game it is from, and may lack some of the hands.
        if night.until and played.sources[0].format in CONVERTED_FORMATS:
            shared = len(nets.keys() & night.nets.keys())
            how = how or ("the same people" if shared > max(1, len(nets) / 2) else None)
        old, new = sorted((played.sources[0], night.source))
        if how and self.rebuild.listener and self.rebuild.is_new(new) and new.lineage == new.id:
            cause = f"the hands of {played.sources[0].name} may be those of the night {night.name}"
            cause += f" in {night.source.cited}: they have {how}"
            self.rebuild.listener.doubt(new, None, in_doubt(cause, keep_one(new, old)))

    def _nets(self, chosen: ColumnElement[bool]) -> tuple[Counter[str], str]:
        query = select(players.c.name, rounds.c.unit, func.sum(hands.c.winnings))
        query = query.select_from(rounds.join(hands).join(players)).where(chosen)
        rows = self.connection.execute(query.group_by(players.c.name, rounds.c.unit)).all()
        nets: Counter[str] = Counter()
        for player, _, net in rows:
            nets[player] += int(net or 0)
        return nets, max((row.unit for row in rows), default=money.CHIPS)

    def _set_cover(self, chosen: ColumnElement[bool], night_id: int | None) -> bool:
        """Mark hands as covered by a night, or by none. Returns whether any was not so before."""
        wrong = chosen & plays.c.ledger_id.is_distinct_from(night_id)
        theirs = select(rounds.c.tournament_id).join(plays).where(wrong).distinct()
        if changed := self.connection.scalars(theirs).all():
            ids = select(rounds.c.id).join(plays).where(wrong).correlate(None)
            self.connection.execute(
                update(plays).where(plays.c.round_id.in_(ids)).values(ledger_id=night_id)
            )
            self.changed.update(changed)
        return bool(changed)

    def _compare(self, covered: ColumnElement[bool], night: StoredNight, *, is_told: bool) -> None:
        """Say if a night and its hands disagree, and also if they agree and were just told."""
        nets, unit = self._nets(covered)
        if _agree(nets, unit, night):
            self.agreed += [night.name] if is_told else []
            return
        if how := _disagreement(nets, unit, night):
            start = f"The hands and the ledger of {night.name} disagree"
            self.rebuild.notes.append(
                Message(start, ", and only the ledger's money counts: ", how, ".")
            )


def _disagreement(nets: Counter[str], unit: str, night: StoredNight) -> str | None:
    """Say how the hands' money differs from a night's, unless only the unit does."""
    pairs = same_night.scalings(nets, unit, night.nets, night.unit) or [(nets, night.nets)]
    everyone = sorted(nets.keys() | night.nets.keys(), key=names.natural)
    odd = min(([p for p in everyone if a.get(p, 0) != b.get(p, 0)] for a, b in pairs), key=len)
    if not odd:
        return None
    if all(nets[player] * 100 == night.nets.get(player, 0) for player in everyone):
        flags = Flag("replace"), " ", Flag("cents"), " and the ", Flag("unit")
        return Message(
            "the ledger is in cents, and was read as whole: import it again with ", *flags
        )
    others = f", and they differ for {names.counted(len(odd) - 1, 'other player')}"
    return (
        f"{quoted(odd[0])} has {money.shown(night.nets.get(odd[0], 0), night.unit)} in the"
        f" ledger and {money.shown(nets[odd[0]], unit)} in the hands{others if odd[1:] else ''}"
    )


def _days_apart(night: StoredNight, played: StoredHands) -> float:
    return min((abs(day - played.day) for day in night.days), default=math.inf)


def _non_zero(nets: Counter[str]) -> same_night.Nets:
    return {player: net for player, net in nets.items() if net}


def _agree(nets: Counter[str], unit: str, night: StoredNight) -> bool:
    """Tell whether hands have a night's money, with its corrections or without."""
    return any(
        ours == theirs
        for listed in (night.nets, night.told)
        for ours, theirs in same_night.scalings(_non_zero(nets), unit, listed, night.unit)
    )
