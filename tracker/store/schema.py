"""The tables, which `alembic check` compares with the migrations.

They are Core tables so that a query does not pay for loading the ORM. Amounts are hundredths, times
are UTC, and null is unknown.
"""

from collections.abc import Callable
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Connection,
    Date,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    func,
    select,
    text,
    true,
)
from sqlalchemy.dialects.sqlite import DATETIME

# Oldest first. Known here so that opening a database does not have to load Alembic.
REVISIONS = tuple(f"tracker_{number:04}" for number in range(1, 22))

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)

# SQLite numbers a key by itself only if its type is spelled INTEGER, which is 64 bits there.
Id = BigInteger().with_variant(Integer(), "sqlite")

Time = DateTime().with_variant(DATETIME(truncate_microseconds=True), "sqlite")  # type: ignore[no-untyped-call]


def id_column(**options: Any) -> Column[int]:
    return Column("id", Id, primary_key=True, **options)


def refers(name: str, table: str, **options: Any) -> Column[int]:
    options.setdefault("nullable", False)
    return Column(name, Id, ForeignKey(f"{table}.id"), **options)


def of_records(name: str, *columns: Column[Any]) -> Table:
    """Define a table in which a row has the id, source and line of the record that it shows."""
    return Table(
        name,
        metadata,
        id_column(),
        Column("key", Text, nullable=False, unique=True),
        refers("source_id", "sources", index=True),
        Column("line", BigInteger, nullable=False),
        *columns,
    )


# The journal: what was written, by whom, in its own words. All other tables follow from it.

changes = Table(
    "changes",
    metadata,
    id_column(),
    Column("time", Time, nullable=False),
    Column("label", Text, nullable=False),
    Column("options", Text, nullable=False),
    # More than its sources' where a file was left out whole, as that makes no source.
    Column("bad_lines", Integer, nullable=False),
    # The row of an undone change stays, so that its id is never used again.
    Column("undone", Boolean, nullable=False, server_default=false()),
)

# Change 0 holds the renames and edits from before there was a journal, which cannot be undone.
LISTED_CHANGES = (changes.c.id > 0) & ~changes.c.undone

# The start of an upload's path. No path on a disk starts like this.
UPLOADED = "upload://"
# The format of the source of a payment that names no season and no night.
OVERALL = "pay overall"

# One file of an import, or what one command was given. `journal.Source` explains the columns.
sources = Table(
    "sources",
    metadata,
    id_column(),
    refers("change_id", "changes", index=True),
    Column("name", Text, nullable=False),
    Column("path", Text, index=True),
    Column("digest", Text, nullable=False, index=True),
    Column("format", Text, nullable=False),
    Column("options", Text, nullable=False),
    Column("rules", Text),
    Column("event_key", Text),
    Column("event_name", Text),
    Column("opening", Text),
    Column("bad_lines", Integer, nullable=False),
    Column("lineage", Id, nullable=False, index=True),
    refers("copy_of", "sources", nullable=True),
    refers("replaced_by", "sources", nullable=True),
    Column("reading", Integer, nullable=False, server_default="1"),
    Column("room", Text),
    Column("length", BigInteger),
    Column("grown_from", Id),
    Column("settled", Boolean, nullable=False, server_default=true()),
    Column("edited", Boolean, nullable=False, server_default=false()),
    # Mostly null, and SQLite would take a whole index for a good way to find the nulls.
    *(
        Index(f"ix_sources_{name}", name, sqlite_where=text(f"{name} IS NOT NULL"))
        for name in ("opening", "copy_of", "replaced_by", "grown_from")
    ),
)

# A run of sources that an import met again unchanged. It gets them if their own import is undone.
repeats = Table(
    "repeats",
    metadata,
    refers("change_id", "changes", primary_key=True),
    Column("first_source", Id, primary_key=True),
    Column("last_source", Id, nullable=False),
    sqlite_with_rowid=False,
)

# The texts of a batch of records, as lines of JSON that are compressed with Zstandard.
blocks = Table("blocks", metadata, id_column(), Column("packed", LargeBinary, nullable=False))

# Hands are nearly all of the records, and are never sought by their kind.
NOT_A_HAND = text("kind <> 'hand'")

# One thing that a source said. `journal.Filing` explains the columns.
records = Table(
    "records",
    metadata,
    id_column(),
    refers("source_id", "sources"),
    Column("line", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False, index=True),
    Column("likeness", Text),
    Column("digest", BigInteger, nullable=False),
    refers("block_id", "blocks", index=True),
    Column("position", Integer, nullable=False),
    Column("size", Integer, nullable=False),
    Index("ix_records_source_id_line", "source_id", "line"),
    Index("ix_records_kind", "kind", sqlite_where=NOT_A_HAND),
    Index("ix_records_likeness", "likeness", sqlite_where=text("likeness IS NOT NULL")),
)

# A player as a source names them, in the order of first mention.
source_players = Table(
    "source_players",
    metadata,
    refers("source_id", "sources", primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("name", Text, nullable=False),
    Column("account", Text),
    Column("anonymous", Boolean, nullable=False),
    refers("player_id", "players", nullable=True, index=True),
    sqlite_with_rowid=False,
)

# A tournament as a source names it, in its records from `first_id` to `last_id`.
source_tournaments = Table(
    "source_tournaments",
    metadata,
    refers("source_id", "sources", primary_key=True),
    refers("tournament_id", "tournaments", primary_key=True, index=True),
    Column("name", Text),
    Column("date", Date, index=True),
    Column("season", Text),
    Column("first_id", Id, nullable=False),
    Column("last_id", Id, nullable=False),
    Column("title", Text),
    sqlite_with_rowid=False,
)


def next_record_id(connection: Connection) -> int:
    """Find the first id that no record has taken, and no round that the ORM added."""
    last = select(records.c.id + records.c.size).order_by(records.c.id.desc()).limit(1)
    return max(connection.scalar(query) or 1 for query in (last, select(func.max(rounds.c.id) + 1)))


def _new_round_id(context: Any) -> int:
    """Choose the id of a round that comes through SQLAlchemy, perhaps as one of many."""
    taken = context.connection.info
    taken["round"] = max(next_record_id(context.connection), taken.get("round", 0) + 1)
    return int(taken["round"])


# Players, tournaments, and the totals that are kept for them.

players = Table(
    "players",
    metadata,
    id_column(),
    Column("name", Text, nullable=False),
    # The form by which names match.
    Column("folded", Text, nullable=False, unique=True),
    # Whether a rename or a merge gave the spelling.
    Column("edited", Boolean, nullable=False, server_default=false()),
    # The room, if the name is only one that it made up.
    Column("anonymous", Text),
    Index("ix_players_anonymous", "anonymous", sqlite_where=text("anonymous IS NOT NULL")),
)

# A room's id for a person.
accounts = Table(
    "accounts",
    metadata,
    Column("room", Text, primary_key=True),
    Column("account", Text, primary_key=True),
    refers("player_id", "players", index=True),
    # Whether `players rename` or `players merge` gave the account to its player.
    Column("merged", Boolean, nullable=False),
)

# A player's earlier name.
aliases = Table(
    "aliases",
    metadata,
    Column("folded", Text, primary_key=True),
    Column("name", Text, nullable=False),
    refers("player_id", "players", index=True),
)


def _next_position(context: Any) -> int:
    return next_record_id(context.connection)


tournaments = Table(
    "tournaments",
    metadata,
    id_column(),
    Column("name", Text, nullable=False),
    Column("date", Date),
    Column("season", Text),
    Column("folded", Text, nullable=False, unique=True),
    # Its identity in files, which a rename leaves alone.
    Column("key", Text, unique=True),
    # The names of the columns that the user has corrected.
    Column("edited", Text, nullable=False, server_default=""),
    # Tournaments with no date, or the same date, are listed in this order.
    Column("position", Id, nullable=False, server_default="0", default=_next_position),
    # How many times its points count, as exact text. Null is once.
    Column("weight", Text),
    # What its room calls it. Unlike `name`, many may have the same.
    Column("title", Text),
)

# A player's totals in a tournament. Matches, and places that are played for nothing, have no unit.
entries = Table(
    "entries",
    metadata,
    refers("tournament_id", "tournaments", primary_key=True),
    refers("player_id", "players", primary_key=True, index=True),
    Column("unit", Text, primary_key=True),
    Column("rounds", BigInteger, nullable=False),
    Column("wins", BigInteger, nullable=False),
    Column("ties", BigInteger, nullable=False),
    Column("losses", BigInteger, nullable=False),
    Column("winnings", BigInteger),
    # These four serve intervals: the sum of squared winnings, the count of hands with a big blind,
    # their winnings in big blinds, and the sum of the squares of those.
    Column("squares", Double),
    Column("blinded", BigInteger, nullable=False, server_default="0"),
    Column("blinds", Double),
    Column("blind_squares", Double),
    Column("results", BigInteger, nullable=False, server_default="0"),
    Column("titles", BigInteger, nullable=False, server_default="0"),
    # How many of its results have unknown money, and how many of its rounds are matches.
    Column("incomplete", BigInteger, nullable=False, server_default="0"),
    Column("matches", BigInteger, nullable=False, server_default="0"),
    # Its rounds' winnings that a night also holds, and that `winnings` counts only from the night.
    Column("in_ledgers", BigInteger, nullable=False, server_default="0"),
    sqlite_with_rowid=False,
)

_FIGURES = "vpip pfr three_bet fold_to_three_bet steal cbet wtsd won_at_showdown"


def _counts(*figures: str) -> list[Column[int]]:
    names = (f"{figure}_{part}" for figure in figures for part in ("count", "chances"))
    return [Column(name, BigInteger, nullable=False, server_default="0") for name in names]


# `styles.py` and `stints.py` say what a row of these adds up.
# A player or a round may go just before its sums are made again, so those are no foreign keys.
styles = Table(
    "styles",
    metadata,
    refers("tournament_id", "tournaments", primary_key=True),
    Column("player_id", Id, primary_key=True),
    Column("round_id", Id, primary_key=True),
    Column("position", Text),
    *(Column(name, BigInteger, nullable=False) for name in ("hands", "winnings", "rake")),
    *(
        Column(f"{name}_{part}", BigInteger, nullable=False)
        for name in _FIGURES.split()
        for part in ("count", "chances")
    ),
    *_counts("four_bet", "fold_to_cbet", "aggression"),
    sqlite_with_rowid=False,
)

stints = Table(
    "stints",
    metadata,
    refers("tournament_id", "tournaments", primary_key=True),
    Column("player_id", Id, primary_key=True),
    Column("round_id", Id, primary_key=True),
    *(Column(name, Time) for name in ("first_time", "last_time")),
    *(Column(name, BigInteger, nullable=False) for name in ("hands", "winnings", "best", "worst")),
    sqlite_with_rowid=False,
)
SUMS = (entries, styles, stints)

# Rounds of cards: their hands, and how they were played.

BOARD_SEPARATOR = " / "


def boards(board: str | None) -> tuple[str, ...]:
    """Split a round's `board` into its runs."""
    return tuple(board.split(BOARD_SEPARATOR)) if board else ()


def _ranked(field: str) -> Callable[[Any], Any]:
    def default(context: Any) -> Any:
        from tracker.store import ranking

        return ranking.default(context, field)

    return default


rounds = Table(
    "rounds",
    metadata,
    id_column(default=_new_round_id),
    refers("tournament_id", "tournaments", index=True),
    # From 1, in playing order: by time where it is known, and then by import, file and line.
    Column("number", BigInteger, nullable=False),
    # `duel`, `ladder` or `recorded`, and the rule set if the game is ranked.
    Column("kind", Text, nullable=False),
    Column("rules", Text),
    Column("unit", Text, nullable=False),
    Column("settled", Boolean, nullable=False, server_default=false()),
    # Null if the ORM added it.
    refers("source_id", "sources", nullable=True, index=True),
    Column("line", BigInteger),
    # The rest is for recorded rounds: its identity in any file, and the room's number for it.
    Column("key", Text),
    Column("reference", Text),
    Column("time", Time),
    Column("board", Text),
    Column("big_blind", BigInteger),
    Column("rake", BigInteger),
    # What the room added, or paid for cash-outs. The round's winnings add up to `house - rake`.
    Column("house", BigInteger),
    Index("ix_rounds_open", "settled", sqlite_where=text("settled = 0")),
    Index("ix_rounds_key", "key", unique=True, sqlite_where=text("key IS NOT NULL")),
)

hands = Table(
    "hands",
    metadata,
    refers("round_id", "rounds", primary_key=True),
    # From 1. In a ladder it is the hand's line.
    Column("seat", BigInteger, primary_key=True),
    refers("player_id", "players"),
    # As `8C TS KC 9H 4S` or `32T3K`. `??` was not seen.
    Column("cards", Text, nullable=False),
    Column("category", Text, default=_ranked("category")),
    # Greater is stronger within a rule set. Only a `complete` hand has one.
    Column("rank_key", Integer, default=_ranked("rank_key")),
    Column("complete", Boolean, nullable=False, server_default=true()),
    Column("stake", BigInteger, nullable=False),
    Column("outcome", Text),
    Column("winnings", BigInteger),
    # For recorded rounds: whether it folded, and what it took from the pot or by cashing out.
    Column("folded", Boolean),
    Column("collected", BigInteger),
    Column("cashed_out", BigInteger),
    CheckConstraint("complete = (rank_key IS NOT NULL AND category IS NOT NULL)", name="ranked"),
    CheckConstraint("outcome = 'loss' OR outcome = 'win' OR outcome = 'tie'", name="outcome"),
    # Stored in key order, so a round's hands are found with no index beside the table.
    sqlite_with_rowid=False,
)

# The ranks of low halves, and of high hands on later boards.
side_keys = Table(
    "side_keys",
    metadata,
    Column("round_id", Id, primary_key=True),
    Column("seat", BigInteger, primary_key=True),
    Column("board", Integer, primary_key=True),
    Column("half", Text, primary_key=True),
    Column("rank_key", Integer, nullable=False),
    ForeignKeyConstraint(["round_id", "seat"], ["hands.round_id", "hands.seat"]),
    sqlite_with_rowid=False,
)

_HAS_DEAL = text("deal IS NOT NULL")

# How a recorded round was played. One that version 0.1 stored has no row. A stake of 0 is none.
plays = Table(
    "plays",
    metadata,
    refers("round_id", "rounds", primary_key=True),
    Column("room", Text),
    Column("table_name", Text),
    Column("game", Text, nullable=False),
    Column("bet_limit", Text),
    *(
        Column(name, BigInteger, nullable=False)
        for name in ("small_blind", "big_blind", "ante", "bring_in", "small_bet", "big_bet")
    ),
    Column("button", BigInteger),
    # Whether all antes join the main pot, and what the room put into it.
    Column("dead_antes", Boolean, nullable=False),
    Column("added", BigInteger, nullable=False),
    # Packed as `actions.py` says.
    Column("actions", Text, nullable=False),
    # The night that holds this round's money too. It is worked out again at the end of a change,
    # so is no foreign key.
    Column("ledger_id", BigInteger),
    # Where every hole card is known, hashes of the cards and of who held them, for duplicate play.
    Column("deal", BigInteger),
    Column("seating", Integer),
    Index("ix_plays_deal", "deal", "seating", sqlite_where=_HAS_DEAL, postgresql_where=_HAS_DEAL),
    Index("ix_plays_ledger_id", "ledger_id", sqlite_where=text("ledger_id IS NOT NULL")),
)

# Whether a seat has `style.ALL_IN_SHOWDOWN`. Its index serves only a query that spells it so.
_ALL_IN = text("(style & 16384) <> 0")

# Apart from `hands`, where even an empty column would cost each of a million deals a byte.
seats = Table(
    "seats",
    metadata,
    Column("round_id", Id, primary_key=True),
    Column("seat", BigInteger, primary_key=True),
    # Its chips before any post, `BTN` or the like, and the room's number for the seat.
    Column("stack", BigInteger),
    Column("position", Text),
    Column("number", BigInteger),
    Column("account", Text),
    Column("anonymous", Boolean, nullable=False),
    # A bit for each chance that it had or took. `play/style.py` lists them.
    Column("style", Integer, nullable=False),
    Column("rake", BigInteger, nullable=False),
    # Its expected winnings at an all-in showdown, once a query has asked for them.
    Column("expected", BigInteger),
    # Won or paid outside the pot, and part of the hand's `winnings`.
    Column("bounty", BigInteger),
    # Its bets and raises from the flop on, and those together with its calls and folds.
    *_counts("aggression"),
    ForeignKeyConstraint(["round_id", "seat"], ["hands.round_id", "hands.seat"]),
    Index("ix_seats_all_in", "round_id", sqlite_where=_ALL_IN, postgresql_where=_ALL_IN),
    sqlite_with_rowid=False,
)

# A club's nights, its money and its seasons.

nights = Table(
    "nights",
    metadata,
    id_column(),
    refers("tournament_id", "tournaments", index=True),
    refers("source_id", "sources", index=True),
    Column("line", BigInteger, nullable=False),
    Column("key", Text, nullable=False, unique=True),
    # Null unless it shares its tournament with other nights.
    Column("date", Date),
    Column("entrants", BigInteger),
    Column("buy_in", BigInteger),
    # Whether it earns points by default.
    Column("scored", Boolean, nullable=False),
    # What the house took, and what the night then leaves unexplained.
    Column("house", BigInteger),
    Column("gap", BigInteger),
    # The last time in a ledger, by which the later download is known.
    Column("until", Time),
    # The part of the buy-in that a room keeps.
    Column("fee", BigInteger),
)

results = Table(
    "results",
    metadata,
    id_column(),
    refers("night_id", "nights", index=True),
    refers("tournament_id", "tournaments", index=True),
    refers("player_id", "players", index=True),
    Column("place", BigInteger),
    Column("paid", BigInteger),
    Column("prize", BigInteger),
    Column("winnings", BigInteger),
    Column("unit", Text, nullable=False),
    Column("knockouts", BigInteger),
    # A sheet's own points, as exact text.
    Column("points", Text),
    # Whether some of its money is unknown.
    Column("incomplete", Boolean, nullable=False),
    refers("source_id", "sources", index=True),
    Column("line", BigInteger, nullable=False),
    # Points on top of the scoring's, and a correction's points in their place.
    Column("bonus", Text),
    Column("awarded", Text),
    # A ledger's id for the player. Null where the result adds up two.
    Column("account", Text),
    # The part of `prize` that was bounties.
    Column("bounties", BigInteger),
)


def _between_two() -> list[Column[Any]]:
    return [
        refers("tournament_id", "tournaments", nullable=True, index=True),
        # A null player is the house.
        refers("payer_id", "players", nullable=True, index=True),
        refers("payee_id", "players", nullable=True, index=True),
        Column("amount", BigInteger, nullable=False),
        Column("unit", Text, nullable=False),
        # A tournament's own season and date come before these.
        Column("season", Text),
        Column("date", Date),
    ]


payments = of_records("payments", *_between_two())

# What one owes another apart from play. `kinds.typed.Charged` explains the kinds.
charges = of_records(
    "charges", *_between_two(), Column("kind", Text, nullable=False), Column("why", Text)
)

# What the user changed of a night. `results` holds the corrected figures.
corrections = of_records(
    "corrections",
    refers("tournament_id", "tournaments", nullable=True, index=True),
    Column("night_key", Text, nullable=False, index=True),
    Column("night_name", Text, nullable=False),
    # `edit`, `add` or `remove` a result; `drop` or `renew` the night.
    Column("action", Text, nullable=False),
    refers("player_id", "players", nullable=True, index=True),
    Column("entry", BigInteger, nullable=False),
    *(Column(n, BigInteger) for n in ("place", "paid", "prize", "winnings", "knockouts", "house")),
    # `told` is what the sources say of that result, by which a later change is noticed.
    *(Column(name, Text) for name in ("points", "awarded", "why", "season", "told")),
    Column("date", Date),
)

# Points that `adjust` gave or took.
adjustments = of_records(
    "adjustments",
    refers("player_id", "players", index=True),
    *(Column(name, Text, nullable=False) for name in ("season", "points", "why")),
    Column("date", Date),
)

# One `seasons set`. Later rows go over earlier ones, or start again if they have `clears`.
prices = of_records(
    "prices",
    Column("season", Text, nullable=False),
    Column("clears", Boolean, nullable=False),
    *(Column(name, BigInteger) for name in ("buy_in", "fee", "bounty")),
    *(Column(name, Text) for name in ("unit", "split")),
    # Prizes are multiples of `round`. `house` is its cut, as an amount or a percentage.
    *(Column(name, BigInteger) for name in ("rebuy_price", "add_on_price", "round")),
    Column("house", Text),
)


def _scoring() -> list[Column[Any]]:
    names = ("scoring", "best", "knockout", "attendance", "tie_breaks")
    return [Column(name, Integer if name == "best" else Text) for name in names]


# One `seasons set`, as in `prices`. A `best` of 0 counts every night.
scorings = of_records(
    "scorings",
    Column("season", Text, nullable=False),
    Column("clears", Boolean, nullable=False),
    *_scoring(),
)

# Each season's scoring as it stands, and what was saved before `seasons set` could be undone.
seasons, first_scorings = (
    Table(
        name,
        metadata,
        Column("folded", Text, primary_key=True),
        Column("name", Text, nullable=False),
        *_scoring(),
    )
    for name in ("seasons", "first_scorings")
)

# One `players guest`. A player's last row counts.
memberships = of_records(
    "memberships",
    refers("player_id", "players", index=True),
    Column("guest", Boolean, nullable=False),
)

# A name's last row counts, and a null value clears it.
settings = of_records("settings", Column("name", Text, nullable=False), Column("value", Text))

# Matches, and the tournaments that are made of them.

matches = of_records(
    "matches",
    refers("tournament_id", "tournaments", index=True),
    # Null where it is its tournament's.
    Column("date", Date),
    # Which meeting of the two it is on that day.
    Column("meeting", Integer, nullable=False),
    refers("first_id", "players", index=True),
    refers("second_id", "players", index=True),
    # `first`, `second` or `draw`. The scores are exact text.
    Column("outcome", Text, nullable=False),
    Column("first_score", Text),
    Column("second_score", Text),
    # In a started tournament: its stage, and whether stored rounds decided it.
    Column("stage", Integer),
    Column("by_cards", Boolean, nullable=False),
    Column("time", Text),
)

MATCH_DATE = func.coalesce(matches.c.date, tournaments.c.date)

# What `tournaments start` was given, as `kinds.typed.Start` has it. Pairings follow from it.
starts = of_records(
    "starts",
    refers("tournament_id", "tournaments", index=True),
    Column("system", Text, nullable=False),
    Column("stages", Integer),
    Column("buy_in", BigInteger),
    Column("split", Text),
    Column("unit", Text, nullable=False),
    Column("edition", Integer, nullable=False, server_default="2"),
    Column("third_place", Boolean, nullable=False, server_default=false()),
    Column("legs", Integer, nullable=False, server_default="1"),
    Column("round", BigInteger),
    Column("fee", BigInteger),
    Column("house", Text),
)

# The night of a started tournament's final places has the id of its start.
CUP_NIGHTS = select(starts.c.id)

# The start of the key of a season's prize money, which is stored as a night with no places.
AWARD = "award\t"
# The nights on which not everyone met.
UNMET_NIGHTS = CUP_NIGHTS.union(select(nights.c.id).where(nights.c.key.startswith(AWARD)))

seeds = Table(
    "seeds",
    metadata,
    refers("start_id", "starts", primary_key=True),
    Column("seed", Integer, primary_key=True),
    refers("player_id", "players"),
    sqlite_with_rowid=False,
)

# A cache of a stage's pairs, under a digest of the scores and meetings that they follow from.
swiss_stages = Table(
    "swiss_stages",
    metadata,
    refers("start_id", "starts", primary_key=True),
    Column("basis", Text, primary_key=True),
    Column("pairs", Text, nullable=False),
)

withdrawals = of_records(
    "withdrawals",
    refers("tournament_id", "tournaments", index=True),
    refers("player_id", "players"),
    # The stage that was being played, and how many matches the player had behind them.
    Column("stage", Integer, nullable=False),
    Column("played", Integer, nullable=False),
)

rulings = of_records(
    "rulings",
    refers("tournament_id", "tournaments", index=True),
    # `forfeit`: the second did not come. `void`: neither did. `join`: the first plays from `stage`
    # on. `pair`: paired by hand. `keep`: a pair that no correction changes.
    Column("action", Text, nullable=False),
    Column("stage", Integer),
    refers("first_id", "players", nullable=True, index=True),
    refers("second_id", "players", nullable=True, index=True),
)

# The players of each started tournament: its seeds, and those who joined it.
FIELDS = (
    select(seeds.c.start_id, seeds.c.player_id)
    .union_all(
        select(starts.c.id, rulings.c.first_id)
        .join(rulings, rulings.c.tournament_id == starts.c.tournament_id)
        .where(rulings.c.action == "join")
    )
    .subquery("fields")
)

# The web app's own tables, which are no part of the journal, and which a backup leaves empty.

links = Table(
    "links", metadata, Column("role", Text, primary_key=True), Column("key", Text, nullable=False)
)

# The forms that were stored in the last 30 days, so that none is stored twice.
submissions = Table(
    "submissions",
    metadata,
    Column("token", Text, primary_key=True),
    Column("day", Date, nullable=False, index=True),
)
OF_THE_WEB_APP = (links, submissions)

# Gives a row if anyone may be reading: there is play to list, or the web app has its links.
IN_USE = "SELECT 1 FROM tournaments UNION ALL SELECT 1 FROM links LIMIT 1"
