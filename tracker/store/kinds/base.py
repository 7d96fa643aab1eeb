"""The base class for kinds of records. Importing again and undoing follow from its methods."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from sqlalchemy import Table, delete, select

from tracker.messages import Command, Flag, Message
from tracker.store.identity import Mention
from tracker.store.journal import Claim, Filing, Source, encoded
from tracker.store.paging import among, batches

if TYPE_CHECKING:
    from tracker.store.rebuild import Rebuild

# A NamedTuple that starts with its `line`, and has a `key` and an `event` or None. Its fields are
# stored in order, so a new one goes last and has a default.
R = TypeVar("R", bound=Any)

# What follows this in a key sets a record apart from all that would be taken for the same.
APART = "\t\t#"


class Conflict(Exception):
    """Records cannot all be true. The message says in what they differ."""


def in_doubt(cause: str, if_one: str) -> Message:
    """Word the choice about two things that may be one."""
    return Message(cause, ". If they are one, ", if_one, "; if two, pass ", Flag("as_new"))


def keep_one(new: Source, old: Source) -> str:
    """Say how to keep only one of two sources that tell of the same."""
    if new.change_id == old.change_id:
        return "import only one of the two files"
    return Message("leave this out, or ", Command("undo", old.change_id), " first")


class Built(NamedTuple):
    """A night, a hand or another thing, as all the claims in force add up to it."""

    # The claim whose id, source and line its rows have.
    lead: Claim
    record: Any
    claims: Sequence[Claim]
    tournament_id: int | None = None


class Kind(Generic[R]):
    """Says which records of a kind are one thing, how they merge, and what rows they give.

    Each rebuild has its own instance, which may remember what it has met.
    """

    # As `records.kind` has it.
    name: ClassVar[str]
    noun: ClassVar[str]
    shape: ClassVar[Any]
    # The table with a row for each record, and those that hang on it, each with its column of ids.
    table: ClassVar[Table | None] = None
    children: ClassVar[Sequence[tuple[Table, str]]] = ()
    # Whether its rows count towards a tournament's entries, and so also give its name and date.
    is_play: ClassVar[bool] = False
    # How many marked records are rebuilt at once.
    page: ClassVar[int] = 1000

    def __init__(self, rebuild: Rebuild) -> None:
        self.rebuild = rebuild
        self.connection, self.journal = rebuild.connection, rebuild.journal

    # Into the journal, and out of it

    def anchored(self, record: R) -> R:
        """Add to a typed record what it needs to stay with the people that it names."""
        return record

    def text(self, record: R) -> bytes:
        """Encode a record without its line, so that it is the same wherever it stands."""
        return encoded((0, *record[1:]))

    def claim(self, filing: Filing) -> Claim:
        record = self.at_line(self.journal.decoded(filing, self.shape), filing.line)
        return Claim(filing.id, self.journal.source(filing.source_id), filing.key, record)

    def at_line(self, record: R, line: int) -> R:
        moved: R = record._replace(line=line)
        return moved

    def line(self, record: R) -> int:
        return int(record.line)

    def size(self, record: R) -> int:
        return 1

    def key(self, record: R, source: Source) -> str:
        return str(record.key)

    def apart(self, key: str, source: Source) -> str:
        """Make the key of a record that is to count as another, whatever it resembles."""
        return f"{key}{APART}{source.lineage}"

    def likeness(self, record: R, source: Source) -> str | None:
        return None

    def mentions(self, record: R) -> Sequence[Mention]:
        return ()

    def renamed(self, record: R, names: Iterator[str]) -> R:
        """Give a record these names, one for each of its `mentions`."""
        return record

    def in_force(self, filings: Collection[Filing] | None = None) -> list[Claim]:
        """Load the claims that count, oldest first: among these, or else all of this kind."""
        found = self.journal.filings_of_kind(self.name) if filings is None else filings
        own = (each for each in found if each.kind == self.name and self.journal.is_in_force(each))
        return list(map(self.claim, sorted(own, key=lambda each: (each.source_id, each.id))))

    # From claims to rows

    def rebuild_page(self, marked: Sequence[Filing]) -> None:
        """Bring the tables into line with these records, which have come, gone or changed hands."""
        self.rebuild.rebuild_groups(self, marked)

    def neighbours(self, filings: Collection[Filing]) -> list[Filing]:
        """Find the records that may tell of the same things as these."""
        alike = {filing.likeness for filing in filings} - {None}
        keys = {filing.key for filing in filings}
        return self.journal.filings("key", keys) + self.journal.filings("likeness", alike)

    def groups(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        """Sort claims by the thing that they tell of. Both come oldest first."""
        by_key = defaultdict(list)
        for claim in claims:
            by_key[claim.key].append(claim)
        return list(by_key.values())

    def parts(self, group: list[Claim]) -> list[list[Claim]]:
        """Divide a group into the claims that are to be merged, where `finished` does the rest."""
        return [group]

    def merged(self, first: R, later: R, source: Source) -> R:
        """Make two records one, or raise `Conflict`. Return `later` itself to cite its file."""
        return first

    def has_grown(self, old: R, new: R, source: Source) -> bool:
        """Tell whether a file's new record says all that its last version's did."""
        if old.event.key != new.event.key:
            return False
        old = old._replace(line=new.line, event=new.event, key=new.key, former_keys=new.former_keys)
        try:
            # The old version stays in force, so it must not outvote the new.
            made = self.merged(new, old, source), self.merged(old, new, source)
        except Conflict:
            return False
        return all(self.facts(record) == self.facts(new) for record in made)

    def facts(self, record: R) -> object:
        """Pick what two versions of a record must have alike."""
        return record

    def remark(self, first: R, later: R, merged: R, there: str) -> str | None:
        """Say what the user should know of a merge with the record that is `there`."""
        return None

    def title(self, record: R) -> str:
        return f"this {self.noun}"

    def cited_beside(self, claim: Claim, other: Claim) -> str:
        """Refer to a record after another has been named, as in `the night in a.csv:2`."""
        title = self.title(claim.record)
        called = "" if title == self.title(other.record) else f", there called {title}"
        return f"the {self.noun} in {claim.cited}{called}"

    def fault(self, record: R) -> str | None:
        """Say why a record cannot stand, now that it is known who its names are."""
        return None

    def finished(self, built: list[Built], stored: dict[int, Any]) -> list[Built]:
        """Lay corrections over merged records. `stored` has the rows that are about to go."""
        return built

    def write(self, built: Sequence[Built]) -> None:
        raise NotImplementedError

    def stored(self, ids: Collection[int]) -> dict[int, Any]:
        """Fetch the rows that these records have."""
        assert self.table is not None
        own = self.table.c
        wanted = "id", "key", "source_id", "tournament_id", "stage"
        query = select(*(own[name] for name in wanted if name in own))
        found = (self.connection.execute(query.where(among(own.id, b))) for b in batches(ids))
        return {row.id: row for rows in found for row in rows}

    def delete(self, ids: Collection[int]) -> None:
        assert self.table is not None
        for batch in batches(ids):
            for table, column in (*self.children, (self.table, "id")):
                self.connection.execute(delete(table).where(among(table.c[column], batch)))

    def follow_up(self) -> None:
        """Once no record is marked, see to what rests on this kind. It may mark more."""

    def conclude(self) -> None:
        """Do what needs the final rows and entries."""
