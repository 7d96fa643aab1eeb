"""Players: from the names in files to ids, and renaming and merging."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Row, Table, delete, exists, insert, intersect, select, update

from tracker import names
from tracker.errors import TrackerError
from tracker.store.database.bulk import Bulk, columns_of
from tracker.store.database.paging import AnyRow, Columns, batches
from tracker.store.database.schema import (
    accounts,
    aliases,
    hands,
    matches,
    nights,
    players,
    results,
    rounds,
    seeds,
    source_players,
    sources,
    starts,
    tournaments,
)
from tracker.store.database.schema import entries as entries_table
from tracker.store.directory import entries, lookup

# Past this many deletions, an index costs less than a scan of all hands for each.
_FEW = 8
# A history may have a new stranger in every hand, and each of its versions need not list them all.
_NAMES_REPEATED = 50
# A folder of such histories has more names than memory should hold.
MOST_REMEMBERED = 50_000
_MOST_UNMARKED = 5000
_SOURCE_PLAYERS = columns_of(source_players, "source_id", "position", "name", "player_id")
_NAME = "SELECT name FROM players WHERE id = ?"
_NAMED = (
    "SELECT position, name, player_id FROM source_players WHERE source_id = ? ORDER BY position"
)


class Roster:
    """The players that one transaction meets."""

    def __init__(self, bulk: Bulk) -> None:
        self.bulk = bulk
        # The ids of those that it has added.
        self.new = range(0)
        self._ids: dict[str, int] = {}
        self._names: dict[int, str] = {}
        # For each `new` player, whether it is anonymous; and the rooms that their rows still lack.
        self._is_anonymous = bytearray()
        self._rooms: dict[int, str] = {}

    def id(self, name: str) -> int:
        """The player of this name or alias, who is added if new."""
        if found := self._ids.get(name):
            return found
        if len(self._ids) > MOST_REMEMBERED:
            self._ids.clear()
            self._names.clear()
        folded = names.fold(shown := names.checked(name))
        found = self._ids.get(folded) or self._stored(folded) or self._add(shown, folded)
        self._ids[name] = self._ids[folded] = found
        return found

    def name(self, player_id: int) -> str:
        """The name that a player goes by now."""
        if player_id not in self._names:
            ((self._names[player_id],),) = self.bulk.find(_NAME, player_id)
        return self._names[player_id]

    def find(self, name: str) -> int | None:
        """The player of this name or alias, if there is one."""
        return self._ids.get(folded := names.fold(name)) or self._stored(folded)

    def note_anonymous(self, player_id: int, room: str) -> None:
        """Say that a player's name is only a room's stand-in, unless it was known before."""
        if player_id in self.new and not self._is_anonymous[player_id - self.new.start]:
            self._is_anonymous[player_id - self.new.start] = True
            self._rooms[player_id] = room
            if len(self._rooms) > _MOST_UNMARKED:
                self._mark_anonymous()

    def finish(self, dealt_to: Collection[int]) -> None:
        """A room's `Player 1` is anonymous no longer once a duel has that name too."""
        self._mark_anonymous()
        for ids in batches(dealt_to):
            marked = update(players).where(players.c.anonymous.is_not(None), players.c.id.in_(ids))
            self.bulk.connection.execute(marked.values(anonymous=None))

    def _mark_anonymous(self) -> None:
        self.bulk.flush()
        self.bulk.update(players, ["anonymous"], [each[::-1] for each in self._rooms.items()])
        self._rooms.clear()

    def _rows(self, added: list[tuple[int, str, str]]) -> dict[Table, Columns]:
        ids, shown, folded = zip(*added, strict=True)
        rooms = [self._rooms.pop(each, None) for each in ids]
        return {players: {"id": ids, "name": shown, "folded": folded, "anonymous": rooms}}

    def _stored(self, folded: str) -> int | None:
        if not self.bulk.may_have(folded):
            return None
        found = self.bulk.find("SELECT id FROM players WHERE folded = ?", folded)
        found = found or self.bulk.find("SELECT player_id FROM aliases WHERE folded = ?", folded)
        return int(found[0][0]) if found else None

    def _add(self, name: str, folded: str) -> int:
        player_id = self.bulk.new_id(players)
        self.bulk.add_later(self._rows, (player_id, name, folded))
        self.bulk.expect(folded, player_id)
        self.new = range(self.new.start or player_id, player_id + 1)
        self._is_anonymous.append(False)
        self._names[player_id] = name
        return player_id


class PlayerIds(dict[str, int]):
    """Who each name in one source is. A name that is looked up is stored with the source.

    `earlier` is the same for the file's last version, so that a renamed `Player 1` stays in their
    seat when the file grows.
    """

    def __init__(self, roster: Roster, source_id: int, earlier: Mapping[str, int]) -> None:
        self.roster = roster
        self.source_id = source_id
        self.earlier = earlier
        self._position = 0
        self._spellings: dict[int, str] = {}
        self._spelt = 0

    @classmethod
    def stored(cls, roster: Roster, source_id: int) -> "PlayerIds":
        found = cls(roster, source_id, {})
        roster.bulk.flush()
        for position, name, player_id in roster.bulk.find(_NAMED, source_id):
            found[name], found._position = player_id, position
        return found

    def __missing__(self, name: str) -> int:
        player_id = self[name] = self.earlier.get(name) or self.roster.id(name)
        self._position += 1
        if self.earlier and self._position > _NAMES_REPEATED and self._is_plain(name, player_id):
            return player_id
        row = self.source_id, self._position, name.replace("\0", ""), player_id
        self.roster.bulk.add_later(_SOURCE_PLAYERS, row)
        return player_id

    def shown(self, spelling: str) -> str:
        """From the source's name for a player to the one that they go by now."""
        return self.roster.name(self[spelling])

    def spelling(self, shown: str) -> str:
        """And back."""
        if self._spelt < len(self):
            for name, player_id in islice(self.items(), self._spelt, None):
                self._spellings.setdefault(player_id, name)
            self._spelt = len(self)
        return self._spellings.get(self.roster.id(shown), shown)

    def _is_plain(self, name: str, player_id: int) -> bool:
        """Whether the name alone finds a player whom an earlier source has brought."""
        return player_id not in self.roster.new and self.roster.name(player_id) == name


def names_of(connection: Connection, player_ids: Collection[int]) -> dict[int, str]:
    query = select(players.c.id, players.c.name)
    return {
        row.id: row.name
        for ids in batches(player_ids)
        for row in connection.execute(query.where(players.c.id.in_(ids)))
    }


def tidy(connection: Connection, player_ids: Collection[int]) -> None:
    """After sources went: drop players that none names now, and respell the others."""
    named = source_players.join(sources).join(players)
    unnamed: list[int] = []
    for ids in batches(player_ids):
        query = (
            select(players, source_players.c.name.label("spelling"))
            .select_from(named)
            .where(players.c.id.in_(ids), sources.c.replaced_by.is_(None))
            .order_by(sources.c.id, source_players.c.position)
        )
        first: dict[int, Row[Any]] = {}
        for row in connection.execute(query):
            first.setdefault(row.id, row)
        for row in first.values():
            name = names.tidy(row.spelling)
            if not row.edited and name != row.name and names.fold(name) == row.folded:
                connection.execute(update(players).where(players.c.id == row.id).values(name=name))
        plays = exists().where(entries_table.c.player_id == players.c.id)
        owns = exists().where(accounts.c.player_id == players.c.id)
        idle = select(players.c.id).where(players.c.id.in_(ids), ~players.c.edited, ~plays, ~owns)
        unnamed += (each for each in connection.scalars(idle) if each not in first)
    _delete(connection, unnamed)


def _delete(connection: Connection, player_ids: list[int]) -> None:
    # These have no index by player, which would slow every import for the sake of this.
    indexed = (hands, source_players) if len(player_ids) > _FEW else ()
    for table in indexed:
        connection.exec_driver_sql(f"CREATE INDEX {table}_by_player ON {table} (player_id)")
    for ids in batches(player_ids):
        connection.execute(delete(source_players).where(source_players.c.player_id.in_(ids)))
        connection.execute(delete(players).where(players.c.id.in_(ids)))
    for table in indexed:
        connection.exec_driver_sql(f"DROP INDEX {table}_by_player")


def rename(connection: Connection, old: str, new: str) -> str:
    """Give a player another name, and say what was done."""
    player = lookup.player(connection, old)
    new = names.checked(new)
    folded = names.fold(new)
    holder = lookup.find_player(connection, new)
    taken = ""
    if holder and holder.id != player.id and holder.folded != folded:
        taken = f" {new!r} is no longer an alias of {holder.name}."
    elif holder and holder.id != player.id:
        raise TrackerError(
            f"{new!r} is taken by {holder.name}."
            " If the two are one person, use `tracker players merge`."
        )
    connection.execute(delete(aliases).where(aliases.c.folded == folded))
    renamed = update(players).values(name=new, folded=folded, edited=True, anonymous=None)
    connection.execute(renamed.where(players.c.id == player.id))
    kept = _keep_alias(connection, player, player.id) if folded != player.folded else ""
    return f"{player.name} is now {new}.{kept}{taken}"


def mergeable(connection: Connection, name: str, into: str) -> tuple[Row[Any], Row[Any]]:
    """The two players of a merge, unless they are shown to be two people."""
    pair = lookup.player(connection, name), lookup.player(connection, into)
    if pair[0].id == pair[1].id:
        raise TrackerError(f"{name!r} and {into!r} are one player already.")
    both = f"{pair[0].name} and {pair[1].name} cannot be one person"
    shared = intersect(*(_tournaments_of(player.id) for player in pair))
    played = select(hands.c.round_id).join(rounds).where(rounds.c.tournament_id.in_(shared))
    met = intersect(*(played.where(hands.c.player_id == player.id) for player in pair))
    meeting = select(rounds.c.number, tournaments.c.name).join(tournaments)
    meeting = meeting.where(rounds.c.id.in_(met)).order_by(rounds.c.id).limit(1)
    if row := connection.execute(meeting).first():
        raise TrackerError(f"{both}: they met in round {row.number} of {row.name}.")
    finished = select(results.c.tournament_id)
    together = intersect(*(finished.where(results.c.player_id == player.id) for player in pair))
    # Two results of a cash night add up, but places and points do not.
    ranked = finished.where(
        results.c.player_id.in_([player.id for player in pair]),
        results.c.place.is_not(None) | results.c.points.is_not(None),
    )
    night = select(tournaments.c.name).where(
        tournaments.c.id.in_(together), tournaments.c.id.in_(ranked)
    )
    if tournament := connection.scalar(night.order_by(tournaments.c.id).limit(1)):
        raise TrackerError(f"{both}: each has a result in {tournament}.")
    ids = [player.id for player in pair]
    faced = select(matches.c.tournament_id).where(
        matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)
    )
    seeded = select(starts.c.tournament_id).join(seeds)
    drawn = intersect(*(seeded.where(seeds.c.player_id == each) for each in ids))
    rivals = tournaments.c.id.in_(faced) | tournaments.c.id.in_(drawn)
    if tournament := connection.scalar(select(tournaments.c.name).where(rivals).limit(1)):
        raise TrackerError(f"{both}: they are opponents in {tournament}.")
    return pair


def shared_nights(connection: Connection, *pair: Row[Any]) -> Sequence[AnyRow]:
    """The `key` and the tournament's `name` of each night on which both have a result."""
    own = (select(results.c.night_id).where(results.c.player_id == player.id) for player in pair)
    query = select(nights.c.key, tournaments.c.name).join(tournaments)
    return connection.execute(
        query.where(nights.c.id.in_(intersect(*own))).order_by(nights.c.id)
    ).all()


def merge(connection: Connection, name: str, into: str) -> str:
    """Make two players one, and say what was done."""
    gone, kept = mergeable(connection, name, into)
    touched = connection.scalars(_tournaments_of(gone.id)).all()
    connection.execute(update(accounts).filter_by(player_id=gone.id).values(merged=True))
    for table in players.metadata.sorted_tables:
        for key in table.foreign_keys if table is not entries_table else ():
            if key.column is players.c.id:
                moved = update(table).where(key.parent == gone.id)
                connection.execute(moved.values({key.parent: kept.id}))
    entries.refresh(connection, touched)
    connection.execute(delete(players).where(players.c.id == gone.id))
    connection.execute(
        update(players).where(players.c.id == kept.id).values(edited=True, anonymous=None)
    )
    return f"Merged {gone.name} into {kept.name}.{_keep_alias(connection, gone, kept.id)}"


def _tournaments_of(player_id: int) -> Any:
    query = select(entries_table.c.tournament_id).distinct()
    return query.where(entries_table.c.player_id == player_id)


def _keep_alias(connection: Connection, old: Row[Any], player_id: int) -> str:
    if names.is_default(old.name):
        return ""
    alias = insert(aliases).values(folded=old.folded, name=old.name, player_id=player_id)
    connection.execute(alias)
    return f" Later imports will take {old.name!r} for them."
