"""Played hands: when two records are one hand, and the rows of that hand."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import gcd
from typing import Any

from tracker.play import merging
from tracker.play.hand import RecordedRound
from tracker.rooms import POKERNOW
from tracker.store.hand_rows import Placed, tabulated
from tracker.store.identity import Mention, account_of, by_name
from tracker.store.journal import Claim, Filing, Source, digest_of
from tracker.store.kinds.base import Built, Conflict, Kind
from tracker.store.kinds.games import HAND_FORMATS, Games
from tracker.store.schema import hands, plays, rounds, seats, side_keys

# Converters of PokerNow's logs write these formats. They make up the room, number, names, unit
# and time zone.
CONVERTED_FORMATS = ("pokerstars", "ohh")
_CONVERTED_ROOMS = (None, "PokerStars")
# No PokerStars hand that a converter could be confused with has a longer number.
_LONGEST_REAL_NUMBER = 12
_DAY = dt.timedelta(days=1)


class Hands(Kind[RecordedRound]):
    name, noun = "hand", "round"
    shape = RecordedRound
    table = rounds
    children = tuple((table, "round_id") for table in (seats, side_keys, hands, plays))
    is_play = True
    # How many of the new hands are a converter's copy of a stored one, or its original.
    copies = 0
    _edited: Collection[int] = ()

    def likeness(self, record: RecordedRound, source: Source) -> str | None:
        """Describe what a converter keeps: the clock, the flop and the stacks' ratios."""
        play, time = record.play, record.time
        if not (play and time and _may_be_converted(record, source)):
            return None
        flop = "".join(record.boards)[:8]
        # A converter may miscount a stake, so stakes serve only where there is no flop.
        chips = zip(play.seats, record.hands, strict=True)
        pairs = sorted((seat.stack or 0, 0 if flop else hand.stake) for seat, hand in chips)
        amounts = [amount for pair in pairs for amount in pair]
        scale = gcd(*amounts) or 1
        facts = f"{time.minute % 30} {time.second} {flop} {[each // scale for each in amounts]}"
        return f"{digest_of(facts.encode()) % (1 << 48):x}"

    def mentions(self, record: RecordedRound) -> Sequence[Mention]:
        if not ((play := record.play) and (room := play.room)):
            return by_name(hand.player for hand in record.hands)
        return [
            (hand.player, seat.account and account_of(room, seat.account), seat.anonymous)
            for hand, seat in zip(record.hands, play.seats, strict=True)
        ]

    def renamed(self, record: RecordedRound, names: Iterator[str]) -> RecordedRound:
        return record._replace(
            hands=tuple(hand._replace(player=next(names)) for hand in record.hands)
        )

    def neighbours(self, filings: Collection[Filing]) -> list[Filing]:
        """Hands of one file are never one, however alike, so those need not be loaded."""
        own = {filing.source_id for filing in filings}
        # An old log's hands have no ids, where those of its game's JSON do.
        logs = (s for s in map(self.journal.source, own) if s.format in HAND_FORMATS)
        others = {other for log in logs for other in self.rebuild.kind(Games).in_other_format(log)}
        found = self.journal.filings("source_id", others)
        if len(own) != 1:
            return found + super().neighbours(filings)
        alike = {filing.likeness for filing in filings} - {None}
        found += self.journal.filings("key", {filing.key for filing in filings})
        return found + self.journal.filings("likeness", alike, but_of=own.pop())

    def groups(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        """Group by key, and then join each converter's copy to the hand that it was made from."""
        groups, games = [], self.rebuild.kind(Games)
        alike: dict[str, list[list[Claim]]] = defaultdict(list)
        for group in super().groups(list(map(games.in_its_game, claims))):
            marks = {self.likeness(claim.record, claim.source) for claim in group}
            originals = (claim.record for claim in group if claim.source.format in HAND_FORMATS)
            marks.update(f"{hand.time} {hand.reference}" for hand in originals)
            near = (other for mark in marks if mark for other in alike[mark])
            if original := next((other for other in near if _are_one(other, group)), None):
                original += group
                original.sort(key=lambda claim: (claim.source.id, claim.id))
                continue
            groups.append(group)
            for mark in filter(None, marks):
                alike[mark].append(group)
        return groups

    def merged(self, first: RecordedRound, later: RecordedRound, source: Source) -> RecordedRound:
        if merging.is_conversion(first, later):
            return later
        if merging.is_conversion(later, first):
            return first
        if merging.is_rough_copy(first, later):
            return merging.merged(later, first)._replace(line=first.line, event=first.event)
        if merging.is_rough_copy(later, first):
            return merging.merged(first, later)
        if first.unit == later.unit and _nets(first) == _nets(later):
            return merging.merged(first, later)
        if _are_copies(first, later):
            # Either will do, so long as the choice does not rest on which came first.
            return min(first, later, key=lambda each: (each.key, each.unit, sorted(_nets(each))))
        raise Conflict("other players or money")

    def remark(
        self, first: RecordedRound, later: RecordedRound, merged: RecordedRound, there: str
    ) -> str | None:
        if _are_copies(first, later):
            self.copies += 1
            return None
        why = merging.conflict(first, later)
        return why and f"{self.title(later)} has other cards at {there}, and those stay ({why})"

    def title(self, record: RecordedRound) -> str:
        return f"hand {record.reference}" if record.reference else "this hand"

    def fault(self, record: RecordedRound) -> str | None:
        seated = [hand.player for hand in record.hands]
        if len(set(seated)) == len(seated):
            return None
        return f"{max(seated, key=seated.count)} is one player, in two seats"

    def stored(self, ids: Collection[int]) -> dict[int, Any]:
        """Leave out the rows of sources that the ORM has edited, which stay as they are."""
        found = super().stored(ids)
        sources = {row.id: self.journal.source(row.source_id) for row in found.values()}
        self._edited = {at for at, own in sources.items() if own.edited and not own.replaced_by}
        return {at: row for at, row in found.items() if at not in self._edited}

    def finished(self, built: list[Built], stored: dict[int, Any]) -> list[Built]:
        self.rebuild.reordered.update(row.tournament_id for row in stored.values())
        return built

    def write(self, built: Sequence[Built]) -> None:
        player_id, tournaments = self.rebuild.players.id, self.rebuild.tournaments
        placed = []
        for lead, record, claims, tournament_id in built:
            assert tournament_id
            if self._edited and any(claim.id in self._edited for claim in claims):
                continue
            player_ids = [player_id(hand.player) for hand in record.hands]
            record = record if record.key == lead.key else record._replace(key=lead.key)
            number = tournaments.new_numbers(tournament_id)
            placed.append(
                Placed(record, lead.id, lead.source.id, tournament_id, number, player_ids)
            )
            self.rebuild.reordered.add(tournament_id)
        for table, columns in tabulated(placed).items() if placed else ():
            self.rebuild.bulk.insert(table, columns)


def _may_be_converted(record: RecordedRound, source: Source) -> bool:
    if source.format in CONVERTED_FORMATS and record.play:
        return source.format == "ohh" or record.play.room in _CONVERTED_ROOMS
    return source.format in HAND_FORMATS


def _is_made_up(record: RecordedRound) -> bool:
    """Tell whether a hand is PokerNow's, or has a number that only a converter would give it."""
    room = (record.play and record.play.room) or ""
    is_long = len(record.reference or "") > _LONGEST_REAL_NUMBER
    return room.replace(" ", "").lower() == POKERNOW.lower() or (room == "PokerStars" and is_long)


def _are_one(ours: Sequence[Claim], theirs: Sequence[Claim]) -> bool:
    """Tell whether two groups with one likeness are one hand. Two in one file never are."""
    if {claim.source.id for claim in ours} & {claim.source.id for claim in theirs}:
        return False
    if all(claim.source.is_older_than_journal for claim in (*ours, *theirs)):
        return False
    one, other = (max(own, key=lambda c: c.source.format in HAND_FORMATS) for own in (ours, theirs))
    originals = sum(claim.source.format in HAND_FORMATS for claim in (one, other))
    one_time, other_time = one.record.time, other.record.time
    if originals == 2:
        # An old log gives a hand no id, where the game's JSON does.
        return (one.record.reference, one_time) == (other.record.reference, other_time)
    is_near = bool(one_time and other_time and abs(one_time - other_time) <= _DAY)
    return is_near and (originals == 1 or (_is_made_up(one.record) and _is_made_up(other.record)))


def _are_copies(one: RecordedRound, other: RecordedRound) -> bool:
    if merging.is_conversion(one, other) or merging.is_conversion(other, one):
        return True
    return one.key != other.key and _is_made_up(one) and _is_made_up(other)


def _nets(record: RecordedRound) -> dict[str, int]:
    return {hand.player: hand.winnings for hand in record.hands}
