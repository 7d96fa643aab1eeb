"""The rows of players, aliases and accounts, as they follow from the names that sources give."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count, groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, select, tuple_, update

from tracker import names
from tracker.store import unrecorded
from tracker.store.identity import Mention, Renames, account_of, room_and_id
from tracker.store.journal import Journal, Source
from tracker.store.paging import PAGE, batches
from tracker.store.schema import accounts, aliases, entries, hands, players, source_players, sources

# A folder of histories may have more strangers than memory should hold.
_MOST_CACHED = 50_000
# Past this many deletions, an index costs less than a scan of all hands for each.
_FEW = 8
_named = source_players.c


class Players:
    """Finds the player for each name in a source, within one transaction."""

    def __init__(self, journal: Journal, renames: Renames) -> None:
        self.journal = journal
        self.connection, self.bulk = journal.connection, journal.bulk
        self.renames = renames
        # The ids of the players whom this transaction added.
        self.new = range(0)
        # Players who may have lost their last mention, or their first.
        self.unsure: set[int] = set()
        # By each spelling that was looked up: the id, the name as shown, and a stand-in's room.
        self._rows: dict[str, tuple[int, str, str | None]] = {}
        self._owners: dict[str, str] | None = None

    @property
    def owners(self) -> dict[str, str]:
        """By account, the name of its player."""
        if self._owners is None:
            query = select(accounts.c.room, accounts.c.account, players.c.name).join(players)
            rows = self.connection.execute(query)
            self._owners = {account_of(room, account): name for room, account, name in rows}
        return self._owners

    def who(self, source: Source, mentions: Sequence[Mention]) -> list[str]:
        """Return the names that these people go by now, though perhaps in another spelling."""
        if not (self.renames.steps or self.owners):
            return [mention[0] for mention in mentions]
        # A file keeps the names of its first version, so a renamed `Player 1` keeps their seat.
        time = source.id if source.is_typed else source.lineage
        return [
            (account and self.owners.get(account)) or self.renames.now(name, time)
            for name, account, _ in mentions
        ]

    def load(self, wanted: Collection[str], stand_ins: dict[str, str] | None = None) -> None:
        """Look names up at once, and add the new ones. `stand_ins` has made-up names' rooms."""
        if len(self._rows) > _MOST_CACHED:
            self._rows.clear()
        folded = {name: names.fold(name) for name in wanted if name not in self._rows}
        sql = "SELECT folded, id, name, anonymous FROM players WHERE folded IN ({})"
        found = {row[0]: row[1:] for row in self.bulk.find_among(sql, set(folded.values()))}
        added: list[Any] = []
        for name, key in folded.items():
            if key not in found:
                shown = self.renames.spellings.get(key) or names.tidy(name)
                room = stand_ins.get(name) if stand_ins else None
                found[key] = self.bulk.new_id(players), shown, room
                added.append((key, *found[key]))
            self._rows[name] = self._rows[found[key][1]] = found[key]
        if added:
            self.bulk.insert_rows(players, ("folded", "id", "name", "anonymous"), added)
            self.new = range(self.new.start or added[0][1], added[-1][1] + 1)

    def _row(self, name: str) -> tuple[int, str, str | None]:
        if name not in self._rows:
            self.load([name])
        return self._rows[name]

    def id(self, name: str) -> int:
        return self._row(name)[0]

    def shown(self, name: str) -> str:
        return self._row(name)[1]

    def add_mentions(self, new: Sequence[tuple[Source, int, Sequence[Mention]]]) -> None:
        """Store who sources name, from a position on. A file's accounts get players later."""
        said = [
            (source, position, mention, None if mention[1] and not source.is_typed else name)
            for source, first, mentions in new
            for position, mention, name in zip(count(first), mentions, self.who(source, mentions))
        ]
        stand_ins = {
            name: source.room or "" for source, _, (_, _, made_up), name in said if name and made_up
        }
        self.load(dict.fromkeys([name for _, _, _, name in said if name]), stand_ins)
        rows = []
        for source, position, (spelling, account, anonymous), name in said:
            player_id, _, room = self._rows[name] if name else (None, None, None)
            if player_id and room is not None and not anonymous:
                self.unsure.add(player_id)
            spelling = spelling.replace("\0", "")
            rows.append((source.id, position, spelling, account, int(anonymous), player_id))
        self.bulk.insert_rows(source_players, _named.keys(), rows)

    def forget(self, source_ids: Sequence[int]) -> None:
        """Let sources that have gone out of force name no one."""
        theirs = _named.source_id.in_(source_ids), _named.player_id.is_not(None)
        self.unsure.update(self.connection.scalars(select(_named.player_id).where(*theirs)))
        self.connection.execute(update(source_players).where(*theirs).values(player_id=None))

    def reconsider(self, chosen: ColumnElement[bool]) -> set[int]:
        """Find the players of these mentions again. Returns the sources in which one changed."""
        changed = set()
        key = tuple_(_named.source_id, _named.position)
        query = select(source_players).join(sources).where(chosen, sources.c.replaced_by.is_(None))
        page = first = query.order_by(*source_players.primary_key).limit(PAGE)
        while rows := self.connection.execute(page).all():
            for source_id, own in groupby(rows, lambda row: row.source_id):
                if self._reassign(self.journal.source(source_id), list(own)):
                    changed.add(source_id)
            page = first.where(key > tuple_(*rows[-1][:2]))
        return changed

    def _reassign(self, source: Source, rows: Sequence[Any]) -> bool:
        called = self.who(source, [row[2:5] for row in rows])
        self.load(called)
        due = zip(rows, map(self.id, called), strict=True)
        moved = [(row, player_id) for row, player_id in due if player_id != row.player_id]
        for row, player_id in moved:
            self.unsure.update(filter(None, (row.player_id, player_id)))
        changes = [(player_id, row.source_id, row.position) for row, player_id in moved]
        self.bulk.update(source_players, ["player_id"], changes)
        for row, player_id in moved if source.edited else ():
            if row.player_id:
                unrecorded.move_hands(self.connection, source, row.player_id, player_id)
        return bool(moved)

    def ids_of(self, wanted: Iterable[str]) -> list[int]:
        """Return the ids of those players of these names that there are."""
        sql = "SELECT id FROM players WHERE folded IN ({})"
        return [row[0] for row in self.bulk.find_among(sql, set(map(names.fold, wanted)))]

    def rename_row(self, old: str, new: str) -> None:
        """Rename a player's row if the name is free, which spares rebuilding their play."""
        self.unsure.update(self.ids_of([old]))
        if names.fold(old) == names.fold(new) or not self.ids_of([new]):
            renamed = update(players).values(name=new, folded=names.fold(new))
            self.connection.execute(renamed.filter_by(folded=names.fold(old)))
        self._rows.clear()
        self._owners = None

    def set_renames(self, renames: Renames) -> None:
        """Take up other renames, and write the aliases that they leave."""
        self.unsure.update(self.ids_of(self.renames.spellings))
        self.renames = renames
        self.connection.execute(delete(aliases))
        self.unsure.update(map(self.id, renames.spellings.values()))
        known = renames.aliases(len(renames.steps)).items()
        rows = [(folded, alias, self.id(player)) for folded, (alias, player) in known]
        self.bulk.insert_rows(aliases, ("folded", "name", "player_id"), rows)

    def set_owners(self, owners: dict[str, str]) -> dict[str, str]:
        """Write who has each account. Returns those that changed hands, with the former owner."""
        before, self._owners = self.owners, owners
        self.unsure.update(self.connection.scalars(select(accounts.c.player_id)))
        self.load(owners.values())
        given = self.renames.accounts()
        rows = [(*room_and_id(a), self.id(name), int(a in given)) for a, name in owners.items()]
        self.connection.execute(delete(accounts))
        self.bulk.insert_rows(accounts, ("room", "account", "player_id", "merged"), rows)
        return {
            account: name
            for account, name in before.items()
            if names.fold(owners.get(account, name)) != names.fold(name)
        }

    def tidy(self) -> None:
        """Respell the unsure players as their first source does, and drop those that none names."""
        unnamed: list[int] = []
        for ids in batches(self.unsure):
            rows = self.connection.execute(_with_first_mention().where(players.c.id.in_(ids))).all()
            changes = []
            for row in rows:
                due = self._due(row)
                if due != (row.name, row.edited, row.anonymous):
                    changes.append((*due, row.id))
                if not (row.first or row.plays or due[1]):
                    unnamed.append(row.id)
            self.bulk.update(players, ["name", "edited", "anonymous"], changes)
        _delete(self.connection, unnamed)
        self.unsure.clear()
        self._rows.clear()

    def _due(self, row: Any) -> tuple[str, bool, str | None]:
        """Work out a player's spelling, whether the user gave it, and the room of a stand-in."""
        if given := self.renames.spellings.get(row.folded):
            return given, True, None
        if not row.first:
            return row.name, False, None
        source = self.journal.source(row.first)
        name = names.tidy(self.who(source, [(row.spelling, row.account, False)])[0])
        # Version 0.1 did not say which names were made up, so its players stay as they are.
        room = (row.anonymous or source.room or "") if row.is_stand_in else row.anonymous
        room = None if row.is_known else room
        return name if names.fold(name) == row.folded else row.name, False, room


def _with_first_mention() -> Any:
    theirs = _named.player_id == players.c.id
    is_recent = sources.c.id == _named.source_id, sources.c.reading > 1

    def first(column: Any) -> Any:
        query = select(column).where(theirs).order_by(_named.source_id, _named.position)
        return query.limit(1).scalar_subquery()

    return select(
        players,
        first(_named.source_id).label("first"),
        first(_named.name).label("spelling"),
        first(_named.account).label("account"),
        exists().where(theirs, _named.anonymous).label("is_stand_in"),
        exists().where(theirs, ~_named.anonymous, *is_recent).label("is_known"),
        exists().where(entries.c.player_id == players.c.id).label("plays"),
    )


def _delete(connection: Connection, player_ids: list[int]) -> None:
    # The foreign key scans `hands` for each. A lasting index would slow every import.
    is_checked = connection.dialect.name != "sqlite" or (
        connection.exec_driver_sql("PRAGMA foreign_keys").scalar()
    )
    if is_indexed := is_checked and len(player_ids) > _FEW:
        connection.exec_driver_sql(f"CREATE INDEX hands_by_player ON {hands} (player_id)")
    for ids in batches(player_ids):
        connection.execute(delete(players).where(players.c.id.in_(ids)))
    if is_indexed:
        connection.exec_driver_sql("DROP INDEX hands_by_player")


def names_of(connection: Connection, player_ids: Collection[int]) -> dict[int, str]:
    query = select(players.c.id, players.c.name)
    return {
        row.id: row.name
        for ids in batches(player_ids)
        for row in connection.execute(query.where(players.c.id.in_(ids)))
    }
