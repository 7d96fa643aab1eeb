"""A journal of what each source said, in place of claims and tellings.

This writes the records. Once the last migration has run, tracker files them and rebuilds the tables
from them; a source's `length` is -1 until then.
"""

import json
import re
import unicodedata
import zlib
from collections import defaultdict, namedtuple
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import Any

import sqlalchemy as sa
import zstandard
from alembic import op

revision = "tracker_0013"
down_revision = "tracker_0012"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
STREETS = (
    "preflop,flop,turn,river,showdown,third,fourth,fifth,sixth,seventh,predraw,first draw,"
    "second draw,third draw"
)
ACTIONS = "fold,check,call,bet,raise,blind,ante,return,show,muck,dead blind,straddle,bring-in,draw"
# By table: the kind of its records, and their fields after the line. `@` marks a player.
ONE_ROW = {
    "payments": ("payment", "key event @payer @payee amount unit season date"),
    "adjustments": ("adjustment", "key event @player season points why date"),
    "prices": ("prices", "key event season clears buy_in fee bounty unit split"),
    "scorings": ("scoring", "key event season clears scoring best knockout attendance tie_breaks"),
    "withdrawals": ("withdrawal", "event key @player stage played"),
    "starts": ("start", "event key system players unit stages buy_in split edition"),
    "corrections": (
        "correction",
        "key event night_key night_name action @player entry place paid prize winnings knockouts"
        " points awarded house why season date",
    ),
}
KINDS = {"rounds": "hand", "nights": "night", "matches": "match"}
RUNGS_A_PAGE = 5000


def upgrade() -> None:
    change_tables()
    Journal(op.get_bind()).write_all()
    for table in ("claims", "tellings", "source_accounts", "source_players", "source_tournaments"):
        op.drop_table(table)
    # These are rebuilt from the journal, with the ids of their records.
    for table in ("results", "nights", "swiss_stages", "seeds", *ONE_ROW):
        op.execute(f"DELETE FROM {table}")
    create_links()


def required(name: str, kind: Any, *more: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, **options)


def refers(singular: str, **options: Any) -> sa.Column[Any]:
    return required(f"{singular}_id", Id, sa.ForeignKey(f"{singular}s.id"), **options)


def change_tables() -> None:
    op.rename_table("imports", "changes")
    op.execute("ALTER TABLE changes RENAME COLUMN file TO label")
    op.add_column("changes", required("undone", sa.Boolean, server_default=sa.false()))
    op.drop_index("ix_sources_import_id")
    for table in ("sources", "repeats"):
        op.execute(f"ALTER TABLE {table} RENAME COLUMN import_id TO change_id")
    op.create_index("ix_sources_change_id", "sources", ["change_id"])
    op.add_column("sources", sa.Column("length", sa.BigInteger))
    op.add_column("sources", sa.Column("grown_from", Id))
    has_grown = sa.text("grown_from IS NOT NULL")
    op.create_index("ix_sources_grown_from", "sources", ["grown_from"], sqlite_where=has_grown)
    op.add_column("sources", required("settled", sa.Boolean, server_default=sa.true()))
    op.add_column("sources", required("edited", sa.Boolean, server_default=sa.false()))
    op.add_column("matches", sa.Column("time", sa.Text))
    op.add_column("tournaments", required("position", Id, server_default="0"))
    op.execute("UPDATE tournaments SET position = id - 1 - (SELECT max(id) FROM tournaments)")
    op.execute("UPDATE tournaments SET key = 'id:' || id WHERE key IS NULL AND edited <> ''")
    op.create_table(
        "blocks", required("id", Id, primary_key=True), required("packed", sa.LargeBinary)
    )
    op.create_table(
        "records",
        required("id", Id, primary_key=True),
        refers("source"),
        required("line", sa.BigInteger),
        required("kind", sa.Text),
        required("key", sa.Text, index=True),
        sa.Column("likeness", sa.Text),
        required("digest", sa.BigInteger),
        refers("block", index=True),
        required("position", sa.Integer),
        required("size", sa.Integer),
    )
    op.create_index("ix_records_source_id_line", "records", ["source_id", "line"])
    no_hand = sa.text("kind <> 'hand'")
    op.create_index(
        "ix_records_kind", "records", ["kind"], sqlite_where=no_hand, postgresql_where=no_hand
    )
    op.create_index(
        "ix_records_likeness", "records", ["likeness"], sqlite_where=sa.text("likeness IS NOT NULL")
    )


def create_links() -> None:
    op.create_table(
        "source_players",
        refers("source", primary_key=True),
        required("position", sa.BigInteger, primary_key=True),
        required("name", sa.Text),
        sa.Column("account", sa.Text),
        required("anonymous", sa.Boolean),
        sa.Column("player_id", Id, sa.ForeignKey("players.id"), index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "source_tournaments",
        refers("source", primary_key=True),
        refers("tournament", primary_key=True, index=True),
        sa.Column("name", sa.Text),
        sa.Column("date", sa.Date, index=True),
        sa.Column("season", sa.Text),
        required("first_id", Id),
        required("last_id", Id),
        sqlite_with_rowid=False,
    )


def fold(name: str) -> str:
    """Fold a name as the rows of players and aliases had it when this migration was written."""
    visible = re.sub("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]", "", name)
    plain = unicodedata.normalize("NFKC", " ".join(visible.split()).replace("’", "'"))
    return unicodedata.normalize("NFKC", plain.casefold())


def is_default(name: str) -> bool:
    return re.fullmatch(r"player \d+|unnamed", fold(name)) is not None


# A folder may have a million files, and each takes the same few statements.
statement = cache(sa.text)


@cache
def row_class(*columns: str) -> Any:
    """Make a class whose fields are far quicker to read than those of SQLAlchemy's rows."""
    return namedtuple("Row", columns, rename=True)


def unpacked(data: Any) -> Any:
    data = bytes(data)
    return json.loads(data if data[:1] == b"[" else zlib.decompress(data))


class Journal:
    """Turns what each source claims, from its rows or from what was set aside, into its records."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.last_id = max(
            self.rows(sql)[0][0] or 0
            for sql in ("SELECT max(id) FROM rounds", "SELECT max(id) FROM matches")
        )
        self.last_block = 0
        self.compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self.aliases = {row.folded: row.player_id for row in self.rows("SELECT * FROM aliases")}
        self.tournaments = {row.id: row for row in self.rows("SELECT * FROM tournaments")}
        # By default name and player, the sources in which that seat was renamed.
        self.seats: dict[tuple[str, str], set[int]] = defaultdict(set)
        self.spellers: dict[int, dict[str, Any]] = {}

    def rows(self, sql: str, **values: Any) -> list[Any]:
        found = self.connection.execute(statement(sql), values)
        return list(map(row_class(*found.keys())._make, found.all()))

    def run(self, sql: str, **values: Any) -> None:
        self.connection.execute(statement(sql), values)

    def new_id(self, size: int = 1) -> int:
        self.last_id += size
        return int(self.last_id) - size + 1

    def write_all(self) -> None:
        # A match keeps its row, for the stage that it has. Ids that no record takes are negative.
        self.run("CREATE TABLE old_matches AS SELECT * FROM matches")
        self.run("CREATE INDEX old_match_ids ON old_matches (id)")
        self.run("UPDATE matches SET id = -id")
        for source in self.rows("SELECT * FROM sources WHERE copy_of IS NULL ORDER BY id"):
            self.begin(source)
            for run in self.rows(
                "SELECT * FROM claims WHERE source_id = :s ORDER BY position", s=source.id
            ):
                lines: Sequence[int] = range(run.line, run.line + run.last_id - run.first_id + 1)
                if run.steps is not None:
                    lines = list(
                        accumulate(json.loads(zlib.decompress(run.steps)), initial=run.line)
                    )
                if source.format == "duels":
                    self.duels(run, lines)
                elif source.format == "ladder":
                    self.ladder(run.first_id)
                else:
                    self.keyed(run, lines)
            if source.format in ("duels", "ladder"):
                self.mark_deals()
        self.run("DELETE FROM matches WHERE id < 0 AND NOT by_cards")
        self.run("DROP TABLE old_matches")
        self.user_edits()
        self.run("UPDATE sources SET length = -1")

    # Names

    def begin(self, source: Any) -> None:
        """Learn what a source calls its players and its tournaments."""
        self.source, self.options = source, json.loads(source.options)
        self.spellers.clear()
        self.taken: dict[str, set[int]] = defaultdict(set)
        self.spellings: dict[int, str] = {}
        for name, player in self.named(source.id).items():
            if fold(name) == player.folded or self.aliases.get(fold(name)) == player.id:
                self.spellings.setdefault(player.id, name)
            elif is_default(name) and not is_default(player.name):
                self.spellings.setdefault(player.id, name)
                self.seats[name, player.name].add(source.id)
        seen = self.rows(
            "SELECT * FROM source_accounts WHERE source_id = :s ORDER BY position DESC", s=source.id
        )
        self.accounts = {row.account: row for row in seen}
        links = self.rows("SELECT * FROM source_tournaments WHERE source_id = :s", s=source.id)
        self.links = {link.tournament_id: link for link in links}

    def named(self, source_id: int) -> dict[str, Any]:
        if source_id not in self.spellers:
            sql = """SELECT s.name AS spelling, p.* FROM source_players s
                JOIN players p ON p.id = s.player_id WHERE s.source_id = :s ORDER BY s.position"""
            self.spellers[source_id] = {row.spelling: row for row in self.rows(sql, s=source_id)}
        return self.spellers[source_id]

    def spelt(self, player_id: int, name: str, account: str | None = None) -> str:
        if account in self.accounts:
            return str(self.accounts[account].name)
        return self.spellings.get(player_id, name)

    def respelt(self, name: Any, speller: int, account: str | None = None) -> Any:
        """Turn the name in a record that was set aside into this source's name for that player."""
        player = self.named(speller).get(name)
        return self.spelt(player.id if player else 0, player.name if player else name, account)

    def event(self, tournament_id: int | None, date: Any = None) -> Any:
        if tournament_id is None:
            return None
        own = self.tournaments[tournament_id]
        said = self.links.get(tournament_id, own)
        return [own.key or f"id:{own.id}", said.name, date or said.date, said.season]

    # Writing

    def write(self, found: Sequence[tuple[int, int, str, str, int, Any]]) -> None:
        """Write one block of records, each as its id, line, kind, key, size and fields."""
        if not found:
            return
        self.last_block += 1
        texts = (json.dumps(each[-1], separators=(",", ":"), default=str) for each in found)
        packed = self.compressor.compress("\n".join(texts).encode())
        self.run("INSERT INTO blocks VALUES (:id, :packed)", id=self.last_block, packed=packed)
        sql = """INSERT INTO records
            (id, source_id, line, kind, key, digest, block_id, position, size)
            VALUES (:id, :source, :line, :kind, :key, 0, :block, :at, :size)"""
        place = {"source": self.source.id, "block": self.last_block}
        rows = [
            dict(zip(("id", "line", "kind", "key", "size"), each, strict=False), at=at, **place)
            for at, each in enumerate(found)
        ]
        self.connection.execute(statement(sql), rows)

    def aside(self, run: Any) -> list[Any]:
        sql = "SELECT * FROM tellings WHERE kind = :kind AND id BETWEEN :a AND :b ORDER BY id, part"
        return self.rows(sql, kind=run.kind, a=run.first_id, b=run.last_id)

    def between(self, sql: str, run: Any) -> list[Any]:
        return self.rows(sql.format("BETWEEN :a AND :b"), a=run.first_id, b=run.last_id)

    # Deals

    def duels(self, run: Any, lines: Sequence[int]) -> None:
        """A duel that this source holds keeps its round's id."""
        found: dict[int, tuple[bool, list[str]]] = {}
        sql = """SELECT r.id, r.source_id, h.cards, h.player_id, p.name FROM rounds r
            JOIN hands h ON h.round_id = r.id JOIN players p ON p.id = h.player_id
            WHERE r.id {} ORDER BY r.id, h.seat"""
        for round_id, group in groupby(self.between(sql, run), lambda row: row.id):
            if len(two := list(group)) == 2 and two[0].source_id is not None:
                people = [self.spelt(row.player_id, row.name) for row in two]
                found[round_id] = (
                    two[0].source_id == self.source.id,
                    [two[0].cards, two[1].cards, *people],
                )
        for row in self.aside(run):
            *cards, one, other = unpacked(row.packed)
            found[row.id] = (
                False,
                [*cards, self.respelt(one, row.source_id), self.respelt(other, row.source_id)],
            )
        numbered = enumerate(sorted(found))
        for (is_own, _), stretch in groupby(
            numbered, lambda pair: (found[pair[1]][0], pair[1] - pair[0])
        ):
            ids = [round_id for _, round_id in stretch]
            cards, people = (
                [item for each in ids for item in found[each][1][at : at + 2]] for at in (0, 2)
            )
            page: list[Any] = [
                [lines[each - run.first_id] for each in ids],
                cards,
                self.unless_seated(people, 2),
            ]
            first = ids[0] if is_own else self.new_id(len(ids))
            self.write(
                [(first, page[0][0], "duels", f"deals {self.source.lineage}", len(ids), page)]
            )

    def unless_seated(self, people: list[str], seats: int) -> list[str] | None:
        """A file whose lines name no players has them from its options."""
        given = self.options.get("players") or (["Unnamed"], ["Player 1", "Player 2"])[seats - 1]
        return None if people == given * (len(people) // seats) else people

    def ladder(self, round_id: int) -> None:
        is_own = self.rows(
            "SELECT 1 FROM rounds WHERE id = :r AND source_id = :s", r=round_id, s=self.source.id
        )
        for at, rungs in enumerate(self.rungs(round_id)):
            lines, cards, bids, people = map(list, zip(*rungs, strict=True))
            first = round_id if is_own and not at else self.new_id(len(lines))
            page = [lines, cards, bids, self.unless_seated(people, 1)]
            self.write(
                [(first, lines[0], "ladder", f"deals {self.source.lineage}", len(lines), page)]
            )

    def rungs(self, round_id: int) -> Iterator[list[Any]]:
        sql = "SELECT {} FROM tellings WHERE kind = 'rounds' AND id = :r"
        parts = self.rows(sql.format("part") + " ORDER BY part", r=round_id)
        for (part,) in parts:
            (row,) = self.rows(sql.format("*") + " AND part = :p", r=round_id, p=part)
            yield [
                (*rung[:3], self.respelt(rung[3], row.source_id)) for rung in unpacked(row.packed)
            ]
        sql = f"""SELECT h.seat, h.cards, h.stake, h.player_id, p.name FROM hands h
            JOIN players p ON p.id = h.player_id WHERE h.round_id = :r AND h.seat > :last
            ORDER BY h.seat LIMIT {RUNGS_A_PAGE}"""
        last = 0
        while not parts and (page := self.rows(sql, r=round_id, last=last)):
            yield [(*row[:3], self.spelt(row.player_id, row.name)) for row in page]
            last = page[-1].seat

    def mark_deals(self) -> None:
        """Note whether a file's deals are settled, and whether the ORM has changed their terms."""
        source, is_duel = self.source, self.source.format == "duels"
        terms = self.rows(
            f"""SELECT DISTINCT r.settled, r.unit, r.rules, t.key, {"h.stake" if is_duel else 0}
            FROM rounds r JOIN tournaments t ON t.id = r.tournament_id
            JOIN hands h ON h.round_id = r.id WHERE r.source_id = :s""",
            s=source.id,
        )
        stake = self.options.get("stake", 100) if is_duel else 0
        usual = self.options.get("unit", "chips"), source.rules, source.event_key, stake
        odd = """SELECT 1 FROM rounds r WHERE r.source_id = :s AND (r.kind = 'duel'
            AND (SELECT count(*) FROM hands h WHERE h.round_id = r.id) <> 2
            OR NOT r.settled AND EXISTS
            (SELECT 1 FROM hands h WHERE h.round_id = r.id AND h.outcome IS NOT NULL)) LIMIT 1"""
        is_edited = len(terms) > 1 or any(tuple(row[1:]) != usual for row in terms)
        self.run(
            "UPDATE sources SET settled = :settled, edited = :edited WHERE id = :s",
            settled=all(row.settled for row in terms),
            edited=is_edited or bool(self.rows(odd, s=source.id)),
            s=source.id,
        )

    # Records with keys

    def keyed(self, run: Any, lines: Sequence[int]) -> None:
        table = run.kind
        read = {"rounds": self.hands, "nights": self.nights, "matches": self.matches}.get(
            table, self.one_rows
        )
        stored = {row_id: (source_id, record) for row_id, source_id, record in read(run)}
        aside = {row.id: self.from_telling(table, row) for row in self.aside(run)}
        found = []
        for old_id, line in enumerate(lines, run.first_id):
            holder, record = stored.get(old_id, (None, None))
            if (record := aside.get(old_id, record)) is None:
                continue
            # A file that tells of something twice claims its id twice.
            is_own = holder == self.source.id and old_id not in self.taken[table]
            self.taken[table].add(old_id)
            record_id = old_id if is_own and table == "rounds" else self.new_id()
            if is_own and table == "matches":
                self.run("UPDATE matches SET id = :new WHERE id = :old", new=record_id, old=-old_id)
            found.append(
                (
                    record_id,
                    line,
                    KINDS.get(table) or ONE_ROW[table][0],
                    "",
                    1,
                    self.own(table, record),
                )
            )
        self.write(found)

    def own(self, table: str, record: list[Any]) -> list[Any]:
        """Put back what the store took out of a record, or put in."""
        if table == "matches":
            record[2] = record[2].removeprefix(record[1][0] + "\t")
        for result in record[3] if table == "nights" else ():
            if seen := self.accounts.get(result[12] if result[12:] else None):
                result[13:] = [json.loads(seen.beside)]
        return record

    def from_telling(self, table: str, row: Any) -> list[Any]:
        record: list[Any] = unpacked(row.packed)
        if table == "rounds":
            seats = record[12][7] if record[12:] and record[12] else [[None] * 5] * len(record[6])
            for hand, seat in zip(record[6], seats, strict=True):
                hand[0] = self.respelt(hand[0], row.source_id, seat[4])
        elif table == "nights":
            for result in record[3]:
                result[1] = self.respelt(
                    result[1], row.source_id, result[12] if result[12:] else None
                )
        elif table == "matches":
            record[3:5] = [self.respelt(name, row.source_id) for name in record[3:5]]
        if table in KINDS:
            record[2] = row.key
        return record

    def hands(self, run: Any) -> Iterator[tuple[int, int, Any]]:
        seated = defaultdict(list)
        sql = """SELECT h.*, p.name, s.stack, s.position, s.number, s.account, s.anonymous, s.bounty
            FROM hands h JOIN players p ON p.id = h.player_id
            LEFT JOIN seats s ON s.round_id = h.round_id AND s.seat = h.seat
            WHERE h.round_id {} ORDER BY h.round_id, h.seat"""
        for row in self.between(sql, run):
            seated[row.round_id].append(row)
        plays = {
            row.round_id: row for row in self.between("SELECT * FROM plays WHERE round_id {}", run)
        }
        for row in self.between("SELECT * FROM rounds WHERE id {} AND kind = 'recorded'", run):
            own = seated[row.id]
            hands = [
                [self.spelt(h.player_id, h.name, h.account), h.cards, h.stake, h.collected or 0,
                 bool(h.folded), h.cashed_out, h.bounty or 0]
                for h in own
            ]  # fmt: skip
            boards = row.board.split(" / ") if row.board else []
            play = self.play(plays[row.id], row.reference, own) if row.id in plays else None
            start = [0, self.event(row.tournament_id), row.key, row.reference, row.rules, row.unit]
            yield (
                row.id,
                row.source_id,
                [*start, hands, boards, row.time, row.big_blind, row.rake, row.house, play],
            )

    def play(self, row: Any, number: str | None, own: Sequence[Any]) -> list[Any]:
        streets, kinds = STREETS.split(","), ACTIONS.split(",")
        actions = [
            [streets[street], seat - 1, kinds[kind], amount, bool(all_in), cards]
            for action in json.loads(row.actions)
            for street, seat, kind, amount, all_in, cards in [
                action + [0, 0, ""][len(action) - 3 :]
            ]
        ]
        stakes = [
            row.small_blind,
            row.big_blind,
            row.ante,
            row.bring_in,
            row.small_bet,
            row.big_bet,
        ]
        seats = [
            [h.stack, h.position, h.cards, h.number, h.account, bool(h.anonymous)] for h in own
        ]
        start = [row.room, number, row.table_name, row.game, row.bet_limit, stakes, row.button]
        return [*start, seats, actions, bool(row.dead_antes), row.added]

    def nights(self, run: Any) -> Iterator[tuple[int, int, Any]]:
        results = defaultdict(list)
        sql = """SELECT r.*, p.name FROM results r JOIN players p ON p.id = r.player_id
            WHERE r.night_id {} ORDER BY r.id"""
        for r in self.between(sql, run):
            results[r.night_id].append(
                [r.line, self.spelt(r.player_id, r.name, r.account), r.unit, r.place, r.paid,
                 r.prize, r.winnings, r.knockouts, r.points, bool(r.incomplete), r.bonus,
                 r.awarded, r.account]
            )  # fmt: skip
        for row in self.between("SELECT * FROM nights WHERE id {}", run):
            start = [row.line, self.event(row.tournament_id, row.date), row.key, results[row.id]]
            rest = (row.entrants, row.buy_in, bool(row.scored), row.house, (), row.until, row.fee)
            yield row.id, row.source_id, [*start, *rest]

    def matches(self, run: Any) -> Iterator[tuple[int, int, Any]]:
        sql = """SELECT m.*, a.name AS one, b.name AS other FROM old_matches m
            JOIN players a ON a.id = m.first_id JOIN players b ON b.id = m.second_id
            WHERE m.id {}"""
        for row in self.between(sql, run):
            event = self.event(row.tournament_id)
            is_of_a_day = re.fullmatch(r"night\t([0-9-]+)\t\1", event[0])
            people = self.spelt(row.first_id, row.one), self.spelt(row.second_id, row.other)
            score = row.first_score and [row.first_score, row.second_score]
            date = row.date or (event[2] if is_of_a_day else None)
            yield (
                row.id,
                row.source_id,
                [0, event, row.key, *people, row.outcome, score, date, row.meeting],
            )

    def one_rows(self, run: Any) -> Iterator[tuple[int, int, Any]]:
        for row in self.between(f"SELECT * FROM {run.kind} WHERE id {{}}", run):
            fields = ONE_ROW[run.kind][1].split()
            yield row.id, row.source_id, [0, *(self.field(row._asdict(), name) for name in fields)]

    def field(self, row: Any, name: str) -> Any:
        if name == "event":
            return self.event(row.get("tournament_id"))
        if name == "players":
            sql = "SELECT p.* FROM seeds s JOIN players p ON p.id = s.player_id WHERE start_id = :s"
            return [
                self.spelt(p.id, p.name) for p in self.rows(f"{sql} ORDER BY seed", s=row["id"])
            ]
        if name.startswith("@"):
            found = self.rows("SELECT * FROM players WHERE id = :p", p=row[f"{name[1:]}_id"])
            return self.spelt(found[0].id, found[0].name) if found else None
        return bool(row[name]) if name == "clears" else row[name]

    # What the user renamed, merged and corrected

    def user_edits(self) -> None:
        """These had no change of their own, so they go under change 0, which is never undone."""
        steps: list[list[Any]] = [
            [0, "", None, old, new, False, [], [], sorted(ids)]
            for (old, new), ids in self.seats.items()
        ]
        sql = "SELECT a.name AS alias, p.name FROM aliases a JOIN players p ON p.id = a.player_id"
        steps += (
            [0, "", None, row.alias, row.name] for row in self.rows(f"{sql} ORDER BY a.folded")
        )
        for player in self.rows("SELECT * FROM players WHERE edited ORDER BY id"):
            own = self.rows(
                "SELECT * FROM accounts WHERE player_id = :p ORDER BY account", p=player.id
            )
            kept = own if any(row.merged for row in own) else own[:1]
            steps.append(
                [
                    0,
                    "",
                    None,
                    player.name,
                    player.name,
                    False,
                    [f"{a.room}\t{a.account}" for a in kept],
                ]
            )
        edits = [
            [0, "", [row.key, row.name, row.date, row.season], row.edited.split()]
            for row in self.tournaments.values()
            if row.edited
        ]
        if not self.rows("SELECT 1 FROM players UNION ALL SELECT 1 FROM sources LIMIT 1"):
            return
        source_id = (self.rows("SELECT max(id) FROM sources")[0][0] or 0) + 1
        self.run(
            "INSERT INTO changes (id, time, label, options, bad_lines)"
            " VALUES (0, '2000-01-01 00:00:00', 'before the journal', '{}', 0)"
        )
        self.run(
            "INSERT INTO sources"
            " (id, change_id, name, digest, format, options, bad_lines, lineage, reading)"
            " VALUES (:s, 0, 'before the journal', '', 'upgrade', '{}', 0, :s, 2)",
            s=source_id,
        )
        (self.source,) = self.rows("SELECT * FROM sources WHERE id = :s", s=source_id)
        kinds = (("rename", steps), ("edit", edits))
        self.write(
            [(self.new_id(), 1, kind, "", 1, record) for kind, own in kinds for record in own]
        )
