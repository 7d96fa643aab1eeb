"""Duels and ladders. A record is a page of them, and they have no numbers to know them by.

The versions and copies of one file are filed under one key. Of a file of duels, each counts for
what the fullest earlier one lacks. Of a ladder, only the fullest counts.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from sqlalchemy import ColumnElement, delete, select

from tracker import money, names
from tracker.readers.options import Options
from tracker.readers.records import Bids, Duels
from tracker.rules.deals import DUEL_STAKE, SIBLINGS
from tracker.store import settling
from tracker.store.deal_rows import DuelDealer, LadderDealer, Terms
from tracker.store.identity import Mention, by_name
from tracker.store.journal import Filing, Source, encoded
from tracker.store.kinds.base import Kind, R
from tracker.store.schema import hands, rounds, side_keys, sources
from tracker.store.tournaments import Link
from tracker.store.unrecorded import IS_UNRECORDED, would_lose_edits


def with_defaults(options: Options, kind: str) -> Options:
    """Fill in what a file of deals takes where the options are silent."""
    if kind not in SIBLINGS:
        return options
    is_duel = kind == "duel"
    defaults = Options(
        players=names.DUELLISTS if is_duel else (names.UNNAMED,),
        rules=SIBLINGS[kind][0],
        stake=DUEL_STAKE if is_duel else None,
        unit=money.CHIPS,
    )
    return options.over(defaults)


def default_players(source: Source) -> tuple[str, ...]:
    """Name the players of a file's deals that name none."""
    return with_defaults(source.given, source.reader.kind).players or ()


class Settling(NamedTuple):
    """A run of `settle`. Its key is that of the tournament that it was given, or empty."""

    line: int
    key: str
    event: None
    rules: str | None
    # How it found the rounds that no record tells of.
    unrecorded: tuple[settling.Run, ...] = ()


class Settlings(Kind[Settling]):
    """Keeps the runs of `settle`. That changes rows in place, so only its undo rebuilds them."""

    name = noun = "settling"
    shape = Settling

    @cached_property
    def _claims(self) -> Any:
        return self.in_force()

    def terms(self, source: Source) -> tuple[str, bool]:
        """Return the rules that a file's deals stand under now, and whether they are settled."""
        rules, is_settled = source.rules or "", bool(source.settled)
        for claim in self._claims:
            if claim.source.id > source.id and claim.key in ("", source.event_key):
                is_settled = True
                rules = (
                    claim.record.rules
                    if claim.record.rules in SIBLINGS[source.reader.kind]
                    else rules
                )
        return rules, is_settled

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        self._claims = self.in_force()
        for filing in (each for each in marked if not self.journal.is_in_force(each)):
            theirs = sources.c.event_key == filing.key if filing.key else ~sources.c.settled
            earlier = self.journal.sources(theirs, sources.c.id < filing.source_id)
            dealt = [source for source in earlier if source.is_dealt]
            self.rebuild.mark_sources([source.id for source in dealt])
            for source in (source for source in dealt if source.edited):
                self._put_back(rounds.c.source_id == source.id, *self.terms(source))
            for first, last, rules, is_settled in self.claim(filing).record.unrecorded:
                self._put_back(rounds.c.id.between(first, last) & IS_UNRECORDED, rules, is_settled)

    def _put_back(self, chosen: ColumnElement[bool], rules: str, is_settled: bool) -> None:
        """Take a settling back from rounds that cannot be built again."""
        homes = select(rounds.c.tournament_id).where(chosen).distinct()
        self.rebuild.stale.update(self.connection.scalars(homes))
        settling.put_back(self.connection, chosen, rules, is_settled)


class _Pages(Kind[R]):
    table = rounds
    is_play = True
    page = 1 << 30
    hands_a_line: ClassVar[int]

    def text(self, record: R) -> bytes:
        """Encode a page. Of a range of lines, the first stands for all."""
        lines = record.lines
        return encoded((lines[:1] if isinstance(lines, range) else lines, *record[1:]))

    def at_line(self, record: R, line: int) -> R:
        if len(record.lines) > 1:
            return record
        whole: R = record._replace(lines=range(line, line + len(record.cards) // self.hands_a_line))
        return whole

    def line(self, record: R) -> int:
        return int(record.lines[0])

    def size(self, record: R) -> int:
        return len(record.lines)

    def mentions(self, record: R) -> Sequence[Mention]:
        return by_name(dict.fromkeys(record.players or ()))

    def pages(self, filings: Iterable[Filing]) -> Iterator[R]:
        return (self.claim(filing).record for filing in filings)

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        for key in dict.fromkeys(filing.key for filing in marked):
            versions = defaultdict(list)
            for filing in sorted(
                self.journal.filings("key", [key]), key=lambda f: (f.source_id, f.line)
            ):
                versions[self.journal.source(filing.source_id)].append(filing)
            self.rebuild_file(versions, min(each.source_id for each in marked if each.key == key))

    def rebuild_file(self, versions: dict[Source, list[Filing]], first_marked: int) -> None:
        raise NotImplementedError

    def _clear(self, source: Source, *, counts: bool) -> bool:
        """Delete a source's rows, and say whether they are to be written anew."""
        theirs = select(rounds.c.id).filter_by(source_id=source.id)
        held_in = self.connection.scalars(
            theirs.with_only_columns(rounds.c.tournament_id).distinct()
        ).all()
        if source.edited and source.replaced_by is None:
            if not counts:
                raise would_lose_edits(source)
            self.rebuild.stale.update(held_in)
            return False
        for ids in (self.rebuild.stale, self.rebuild.reordered, self.rebuild.tournaments.touched):
            ids.update(held_in)
        for column in (side_keys.c.round_id, hands.c.round_id, rounds.c.id) if held_in else ():
            self.connection.execute(delete(column.table).where(column.in_(theirs.correlate(None))))
        return counts

    def _terms(self, source: Source, filings: Sequence[Filing]) -> Terms:
        """Link a source to its tournament, and gather how its deals are played."""
        options, event = with_defaults(source.given, source.reader.kind), source.event
        assert event and options.players and options.unit
        tournaments = self.rebuild.tournaments
        tournament_id = tournaments.id(event, filings[0].id)
        tournaments.link(Link(source.id, tournament_id, *event[1:], each.id) for each in filings)
        # Its rounds are numbered as they are written, which is right unless others come after them.
        later = rounds.c.source_id.is_(None) | (rounds.c.source_id > source.id)
        if self.connection.scalar(
            select(rounds.c.id).filter_by(tournament_id=tournament_id).where(later).limit(1)
        ):
            self.rebuild.reordered.add(tournament_id)
        rules, is_settled = self.rebuild.kind(Settlings).terms(source)
        stake = options.stake or 0
        kind = source.reader.kind
        return Terms(
            kind, rules, options.unit, stake, options.players, source, tournament_id, is_settled
        )

    def _count(self, source: Source, number: int) -> None:
        if self.rebuild.is_new(source):
            self.rebuild.counts["added"][self.noun] += number


class DuelPages(_Pages[Duels]):
    name, noun = "duels", "round"
    shape, hands_a_line = Duels, 2

    def rebuild_file(self, versions: dict[Source, list[Filing]], first_marked: int) -> None:
        counted: list[list[Filing]] = []
        has_shifted = False
        for source, filings in versions.items():
            counts = source.replaced_by is None
            # An edited version holds only what the earlier ones lacked when it was written.
            if source.edited and counts and has_shifted:
                raise would_lose_edits(source)
            has_shifted |= source.id in self.rebuild.come_or_gone
            if source.id >= first_marked:
                is_due = self._clear(source, counts=counts)
                terms = self._terms(source, filings) if counts else None
                if terms and is_due:
                    self._write(terms, filings, max(counted, key=_size, default=[]))
            if counts:
                counted.append(filings)

    def _write(self, terms: Terms, filings: Sequence[Filing], earlier: Sequence[Filing]) -> None:
        own, others = unshared(filings, earlier)
        held = Counter(hash(duel) for page in self.pages(others) for duel in _duels(page))
        dealer = DuelDealer(self.rebuild, terms)
        for done, (filing, page) in enumerate(zip(own, self.pages(own), strict=True)):
            for start, run in _unless_held(page, held) if held else [(0, page)]:
                dealer.store(filing.id + start, run)
                self._count(terms.source, len(run.lines))
            self.rebuild.progress(done + 1, len(own))
        if self.rebuild.listener and self.rebuild.is_new(terms.source):
            for note in dealer.notes():
                self.rebuild.listener.note(terms.source, *note)


class LadderPages(_Pages[Bids]):
    name, noun = "ladder", "round"
    shape, hands_a_line = Bids, 1

    def rebuild_file(self, versions: dict[Source, list[Filing]], first_marked: int) -> None:
        in_force = [source for source in versions if source.replaced_by is None]
        fullest = max(in_force, key=lambda source: _size(versions[source]), default=None)
        due = [source for source in versions if self._clear(source, counts=source == fullest)]
        for source in in_force:
            terms, filings = self._terms(source, versions[source]), versions[source]
            if source in due:
                LadderDealer(self.rebuild, terms).store(filings[0].id, self.pages(filings))
                self._count(source, 1)


def _size(filings: Collection[Filing]) -> int:
    return sum(filing.size for filing in filings)


def unshared(one: Sequence[Filing], other: Sequence[Filing]) -> tuple[list[Filing], list[Filing]]:
    """Leave out the pages that two versions of a file have alike, which need not be read."""
    shared = {filing.digest for filing in one} & {filing.digest for filing in other}
    ours, theirs = ([f for f in filings if f.digest not in shared] for filings in (one, other))
    return ours, theirs


def _duels(page: Duels) -> Iterator[tuple[str, str]]:
    return zip(page.cards[::2], page.cards[1::2], strict=True)


def _unless_held(page: Duels, held: Counter[int]) -> Iterator[tuple[int, Duels]]:
    """Tick off the duels that are `held`, and yield each stretch of others with its position."""

    def is_new(duel: tuple[str, str]) -> bool:
        if not held[mark := hash(duel)]:
            return True
        held[mark] -= 1
        return False

    start = 0
    for new, stretch in groupby(map(is_new, _duels(page))):
        end = start + len(list(stretch))
        if new:
            yield start, part_of(page, start, end)
        start = end


def part_of(page: R, start: int, end: int) -> R:
    """Cut some lines out of a page of duels or of a ladder."""
    widths = (len(column or ()) // len(page.lines) for column in page)
    part: R = page._make(
        column and column[width * start : width * end]
        for column, width in zip(page, widths, strict=True)
    )
    return part
