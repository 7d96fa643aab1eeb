"""Every filter on every query, in the command line and in Python: it applies, or it is refused.

`GAMES` says what was played. The database is made from it, and so is each expected answer.
"""

import inspect
import re
import tomllib
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pytest
from openpyxl import load_workbook

from tests.conftest import Cli
from tests.rooms import log
from tests.store.test_log_and_ledger import HANDS, LEDGER, LOG, NETS, ledger
from tracker import Database, TrackerError
from tracker.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


class Game(NamedTuple):
    """The winner takes `amount` from the loser. On a night each also pays the house 1."""

    kind: str
    tournament: str
    season: str
    day: str
    unit: str | None
    winner: str | None
    loser: str
    amount: int = 0
    room: str | None = None
    game: str | None = None
    stakes: str | None = None

    @property
    def players(self):
        return [name for name in (self.winner, self.loser) if name]

    def net(self, player):
        return (self.amount if player == self.winner else -self.amount) - (self.kind == "night")


def hand(table, season, day, unit, winner, loser, blind, room, game):
    name, stakes = f"{room} {table} {day}", f"{blind}/{2 * blind}"
    return Game("hand", name, season, day, unit, winner, loser, blind, room, game, stakes)


GAMES = [
    hand("Ash", "Spring", "2026-03-01", "USD", "Ada", "Bo", 1, "PokerStars", "holdem"),
    hand("Elm", "Spring", "2026-03-02", "EUR", "Cy", "Ada", 2, "PokerStars", "omaha"),
    hand("Oak", "Summer", "2026-06-01", "USD", "Di", "Cy", 4, "GGPoker", "holdem"),
    Game("summary", "GGPoker #77", "Summer", "2026-06-02", "USD", None, "Hero", 8, "GGPoker"),
    Game("night", "First", "Spring", "2026-03-03", "USD", "Ada", "Bo", 16),
    Game("night", "Second", "Summer", "2026-06-03", "EUR", "Cy", "Di", 32),
    Game("deal", "Duel", "Summer", "2026-06-04", "USD", "Bo", "Di", 64),
    Game("match", "Chess", "Spring", "2026-03-04", None, "Ada", "Eve"),
    Game("match", "Darts", "Summer", "2026-06-05", None, "Fay", "Bo"),
    Game("cup", "Vase", "Spring", "2026-03-05", None, "Ada", "Cy"),
    Game("cup", "Bowl", "Summer", "2026-06-06", None, "Bo", "Di"),
]
FILTERS = [
    *(("tournament", each.tournament) for each in GAMES[::3] + GAMES[4:5] + GAMES[7:8]),
    *(("season", "Spring"), ("season", "Summer"), ("player", "Ada"), ("player", "Di")),
    *(("since", "2026-03-02"), ("since", "2026-06-01"), ("until", "2026-03-03")),
    *(("unit", "USD"), ("unit", "EUR"), ("game", "holdem"), ("game", "omaha")),
    *(("stakes", "2/4"), ("room", "GGPoker"), ("room", "PokerStars")),
]
# A command only hands its filters on to Python, so one value of each is enough to type.
TYPED = set(dict(reversed(FILTERS)).items())

HAND = """\
{head}{number}: {title} ({sign}{small}/{sign}{big}) - {day} 12:00:00
Table '{table}' 6-max Seat #1 is the button
Seat 1: {loser} ({sign}100 in chips)
Seat 2: {winner} ({sign}100 in chips)
{loser}: posts small blind {sign}{small}
{winner}: posts big blind {sign}{big}
*** HOLE CARDS ***
{loser}: folds
Uncalled bet ({sign}{small}) returned to {winner}
{winner} collected {sign}{big} from pot
*** SUMMARY ***
Total pot {sign}{big} | Rake {sign}0
"""
SUMMARY = """\
Tournament #77, Plain Night $8, Hold'em No Limit
Buy-in: $8
100 Players
Total Prize Pool: $800
Tournament started 2026/06/02 20:00:00
70th : Hero, $0
You finished the tournament in 70th place.
You received a total of $0.
"""


def history(game, number):
    return HAND.format(
        head={"PokerStars": "PokerStars Hand #", "GGPoker": "Poker Hand #HD"}[game.room],
        number=number,
        title={"holdem": "Hold'em No Limit", "omaha": "Omaha Pot Limit"}[game.game],
        sign={"USD": "$", "EUR": "€"}[game.unit],
        small=game.amount,
        big=2 * game.amount,
        day=game.day.replace("-", "/"),
        table=game.tournament.split()[1],
        winner=game.winner,
        loser=game.loser,
    )


def enter(db, game, file):
    """Store a game, and return its import's id. A night has a correction, a payment and tea."""
    when = {"season": game.season, "date": game.day}
    named = when | {"tournament": game.tournament}
    if game.kind == "cup":
        return db.start_tournament(game.tournament, *game.players, system="knockout", **when).id
    if game.kind == "match":
        return db.match(*game.players, **named).id
    if game.kind == "night":
        prices = {"buy_in": game.amount, "fee": 1, "split": "100", "unit": game.unit}
        made = db.record(*game.players, **named, **prices)
        db.correct("edit", game.winner, tournament=game.tournament, knockouts=1)
        db.pay(game.loser, game.winner, 3, tournament=game.tournament)
        shared = {"among": game.players, "tournament": game.tournament}
        db.expense(2, by=game.winner, why="Tea", unit=game.unit, **shared)
        return made.id
    if game.kind == "deal":
        file.write_text("AS AH AD 9C 9D 2C 3D 5H 7S JC\n")
        stake = {"stake": game.amount, "unit": game.unit}
        return db.import_files(file, players=game.players, **named, **stake).id
    text = SUMMARY if game.kind == "summary" else history(game, 1000 + GAMES.index(game))
    file.write_text(text, "utf-8")
    return db.import_files(file, season=game.season).id


@pytest.fixture(scope="module")
def club(shared_location, tmp_path_factory):
    """The database, and the tournament of each import by its id."""
    db, folder = Database(shared_location), tmp_path_factory.mktemp("games")
    imported = {enter(db, g, folder / f"{n}.txt"): g.tournament for n, g in enumerate(GAMES)}
    return shared_location, imported


def is_selected(game, name, value):
    if name == "player":
        return value in game.players
    if name in ("since", "until"):
        return game.day >= value if name == "since" else game.day <= value
    return getattr(game, name) == value


class Asked(NamedTuple):
    """One filter, and what it should leave."""

    name: str
    value: str

    def games(self, *kinds, matches_in_any_unit=False):
        def stays(game):
            is_free = matches_in_any_unit and self.name == "unit" and game.unit is None
            return is_free or is_selected(game, *self)

        return [each for each in GAMES if each.kind in (kinds or [each.kind]) and stays(each)]

    def seats(self, *kinds, **options):
        return [
            (game, player)
            for game in self.games(*kinds, **options)
            for player in game.players
            if self.name != "player" or player == self.value
        ]

    def winnings(self):
        nets = Counter()
        for game, player in self.seats(*PAID):
            nets[player, game.unit] += game.net(player)
        return nets


PAID, ROUNDS, NIGHTS = ("hand", "deal", "night", "summary"), ("hand", "deal"), ("night", "summary")


def cells(rows, *names):
    return sorted(tuple(row[name] for name in names) for row in rows)


def sums(rows, column, *key):
    found = Counter()
    for row in rows:
        found[tuple(row[name] for name in key)] += Decimal(row[column] or 0)
    return found


def lists_games(*kinds):
    return lambda rows, asked: (
        sorted(row["tournament"] for row in rows),
        sorted(game.tournament for game in asked.games(*kinds)),
    )


def lists_seats(*kinds):
    return lambda rows, asked: (
        cells(rows, "tournament", "player"),
        sorted((game.tournament, player) for game, player in asked.seats(*kinds)),
    )


def winnings(rows, asked):
    return sums(rows, "winnings", "player", "unit"), asked.winnings()


def total_winnings(rows, asked):
    each = [{"unit": unit, "net": net} for (_, unit), net in asked.winnings().items()]
    return sums(rows, "winnings", "unit"), sums(each, "net", "unit")


def standings(rows, asked):
    """The table is in one unit: the one that is asked for, else any that was played for."""
    unit = asked.value if asked.name == "unit" else next((row["unit"] for row in rows), None)
    expected = {key: net for key, net in asked.winnings().items() if unit in (None, key[1])}
    everyone = {player for _, player in asked.seats(matches_in_any_unit=True)}
    strangers = {row["player"] for row in rows} - everyone
    return (sums(rows, "winnings", "player", "unit"), strangers), (Counter(expected), set())


def wins(rows, asked):
    seats = asked.seats(*ROUNDS, "match", matches_in_any_unit=True)
    return sums(rows, "wins", "player"), Counter((p,) for game, p in seats if p == game.winner)


def versus(rows, asked):
    seats = asked.seats(*ROUNDS, "match", "night", matches_in_any_unit=True)
    pairs = {(p, other) for game, p in seats for other in game.players if other != p}
    return set(cells(rows, "player", "opponent")), pairs


def stats(rows, asked):
    hands = Counter((player, game.unit) for game, player in asked.seats("hand"))
    return sums(rows, "hands", "player", "unit"), hands


def players(rows, asked):
    return sums(rows, "tournaments", "player"), Counter((p,) for _, p in asked.seats())


def ratings(rows, asked):
    seats = asked.seats("match", "night", matches_in_any_unit=True)
    return sums(rows, "games", "player"), Counter((player,) for _, player in seats)


def corrections(rows, asked):
    corrected = [(g.tournament, p) for g, p in asked.seats("night") if p == g.winner]
    return cells(rows, "tournament", "player"), sorted(corrected)


def charges(rows, asked):
    """Each night's two players share the tea that its winner bought."""
    due = [
        (game.tournament, player)
        for game in asked.games("night")
        for player in game.players
        if asked.name != "player" or asked.value in (player, game.winner)
    ]
    return cells(rows, "tournament", "from"), sorted(due)


def house(rows, asked):
    """A room's takings are listed only where the club has none."""
    return lists_games("night" if asked.games("night") else "summary")(rows, asked)


def payments(rows, asked):
    """The plan squares what was won outside rooms, less each night's 3 paid and 1 for tea."""
    due = Counter()
    for game, player in asked.seats("deal", "night"):
        due[player, game.unit] += game.net(player)
    for game, player in asked.seats("night"):
        due[player, game.unit] += -2 if player == game.winner else 2
    net = sums(rows, "amount", "to", "unit")
    net.subtract(sums(rows, "amount", "from", "unit"))
    if asked.name == "player":
        assert all(asked.value in (row["from"], row["to"]) for row in rows)
    others = {name for name, _ in net if name == "House" or asked.name == "player"} - {asked.value}
    return Counter({key: each for key, each in net.items() if key[0] not in others}), due


ROOM = {"game", "stakes", "room"}
# For each query: its command, its Python call, its two answers to compare, and what it refuses.
QUERIES = [
    ("standings --by winnings", lambda db, **f: db.standings(by="winnings", **f), standings, ()),
    ("wins", Database.wins, wins, ()),
    ("winnings", Database.winnings, winnings, ()),
    ("winnings --total", Database.total_winnings, total_winnings, ()),
    ("winnings --cumulative", Database.cumulative, lists_seats(*PAID), ()),
    ("versus", Database.versus, versus, ()),
    ("rounds", Database.rounds, lists_games(*ROUNDS), ()),
    ("hands", Database.hands, lists_seats(*ROUNDS), ()),
    ("stats", Database.stats, stats, ()),
    ("tournaments", Database.tournaments, lists_games(), ()),
    ("players", Database.players, players, ()),
    ("results", Database.results, lists_seats(*NIGHTS), ROOM),
    ("ratings", Database.ratings, ratings, ROOM),
    ("house --gaps house", lambda db, **f: db.house(gaps="house", **f), house, ROOM),
    ("payments --gaps house", lambda db, **f: db.payments(gaps="house", **f), payments, ROOM),
    ("payments --made", Database.payments_made, lists_games("night"), ROOM),
    ("charges", Database.charges, charges, ROOM),
    ("matches", Database.matches, lists_games("match"), {*ROOM, "unit"}),
    ("pairings", Database.pairings, lists_games("cup"), {*ROOM, "unit"}),
    ("corrections", Database.corrections, corrections, {*ROOM, "unit"}),
    ("imports", Database.imports, None, ROOM),
    ("seasons", Database.seasons, None, {name for name, _ in FILTERS}),
]


def as_in_csv(row):
    names = {"payer": "from", "payee": "to"}
    return {names.get(name, name): value for name, value in row._asdict().items()}


@pytest.mark.parametrize(
    ("command", "call", "compare", "refused"), QUERIES, ids=[q[0] for q in QUERIES]
)
def test_a_filter_applies_or_is_refused(club, command, call, compare, refused):
    location, imported = club
    cli, db = Cli(location), Database(location)

    def imports(rows, asked):
        # A night's correction and payment are imports too, and have no tournament here.
        found = {imported.get(int(row["id"])) for row in rows} - {None}
        return found, {game.tournament for game in asked.games()}

    for name, value in FILTERS:
        arguments, asked = (*command.split(), f"--{name}", value), Asked(name, value)
        if name in refused:
            assert "No such option" in cli(*arguments, code=2).err
            with pytest.raises(TypeError, match=name):
                call(db, **{name: value})
        elif command == "pairings" and name == "tournament" and not asked.games("cup"):
            assert value in cli(*arguments, code=1).err
            with pytest.raises(TrackerError, match=re.escape(value)):
                call(db, **{name: value})
        else:
            answers = [list(map(as_in_csv, call(db, **{name: value})))]
            if asked in TYPED and "://" not in location:
                answers.append(cli.rows(*arguments))
            for rows in answers:
                found, expected = (compare or imports)(rows, asked)
                assert found == expected, arguments


def test_a_filter_applies_to_the_hands_that_are_shown_or_exported(club):
    cli, db = Cli(club[0]), Database(club[0])
    for name, value in FILTERS:
        numbers = {1000 + GAMES.index(game) for game in Asked(name, value).games("hand")}
        cli("show", 1000, f"--{name}", value, code=0 if 1000 in numbers else 1)
        if 1000 in numbers:
            assert db.actions(1000, **{name: value}) and db.story(1000, **{name: value}).frames
        else:
            for call in (db.actions, db.story):
                with pytest.raises(TrackerError, match="no hand"):
                    call(1000, **{name: value})
        ran = cli("export", "--output", "cli.phhs", f"--{name}", value, code=None)
        assert ran.code == (0 if numbers else 1)
        if numbers:
            db.export("python.phhs", **{name: value})
            for file in ("cli.phhs", "python.phhs"):
                written = tomllib.loads(Path(file).read_text("utf-8")).values()
                assert {int(str(each["hand"])[-4:]) for each in written} == numbers


def test_a_filter_applies_to_the_running_totals_that_are_drawn(club, monkeypatch):
    db, drawn = Database(club[0]), []
    monkeypatch.setattr("tracker.render.chart.save", lambda charts, *_: drawn.extend(charts) or [])
    for name, value in FILTERS:
        expected = dict(Asked(name, value).winnings())
        trends = db.trends(**{name: value})
        assert {(row.player, row.unit): row.cumulative for row in trends} == expected
        if expected:
            drawn.clear()
            db.plot_winnings("lines.svg", **{name: value})
            ends = {(ln.player, c.unit): ln.totals[-1] / 100 for c in drawn for ln in c.lines}
            assert {key: end for key, end in ends.items() if key[0].istitle()} == expected


def test_a_filter_applies_to_what_two_players_shared(club):
    db = Database(club[0])
    for name, value in FILTERS:
        if name != "player":
            asked, pair = Asked(name, value), {"Ada", "Bo"}
            rounds, nights = (
                [game.tournament for game in asked.games(*kinds) if set(game.players) == pair]
                for kinds in (ROUNDS, NIGHTS)
            )
            rows = db.shared("Ada", "Bo", **{name: value})
            assert [row.tournament for row in rows] == (rounds or nights), (name, value)


def test_a_filter_applies_to_the_results_in_a_report(club):
    cli, db = Cli(club[0]), Database(club[0])
    for name, value in FILTERS:
        if (name, value) in TYPED:
            cli("report", "--output", "report.xlsx", f"--{name}", value)
        else:
            db.report("report.xlsx", **{name: value})
        sheets = [s for s in load_workbook("report.xlsx") if s.title.startswith("Results")]
        told = {row[0].value for each in sheets for row in each.iter_rows(min_row=2)}
        told -= {game.tournament for game in GAMES if game.kind not in PAID}
        assert told == {game.tournament for game in Asked(name, value).games(*PAID)}, (name, value)


def test_a_filter_applies_to_the_chance_of_a_match_or_is_refused(club):
    db = Database(club[0])
    for name, value in FILTERS:
        if name in (*ROOM, "player"):
            with pytest.raises(TypeError, match=name):
                db.chance("Ada", "Di", **{name: value})
        else:
            rated = Asked(name, value).seats("match", "night", matches_in_any_unit=True)
            both = {"Ada", "Di"} <= {player for _, player in rated}
            assert (db.chance("Ada", "Di", **{name: value}) is not None) == both, (name, value)


@pytest.mark.parametrize("player", ["Ada", "Di", "Hero"])
def test_a_filter_applies_to_a_players_profit_and_sessions(club, player):
    db = Database(club[0])
    for name, value in (each for each in FILTERS if each[0] != "player"):
        for call, kinds in ((db.profit, ("hand", *NIGHTS)), (db.sessions, ("hand",))):
            nets = Counter()
            for game in (g for g in Asked(name, value).games(*kinds) if player in g.players):
                nets[game.unit,] += game.net(player)
            rows = map(as_in_csv, call(player=player, **{name: value}))
            assert sums(rows, "winnings", "unit") == nets, (name, value)


def test_every_query_that_takes_filters_is_tried_here():
    tried = {query[0].split()[0] for query in QUERIES} | {"show", "export", "report"}
    tried |= {"profit", "sessions"}
    for name in main.COMMANDS:
        assert name in tried or "since" not in {each.name for each in main._build(name).params}
    tried |= {"cumulative", "payments_made", "actions", "chance"}
    tried |= {"total_winnings", "trends", "plot_winnings", "story", "shared"}
    for name, call in inspect.getmembers(Database, inspect.isfunction):
        assert name in tried or "Filters" not in str(inspect.signature(call))


@pytest.mark.parametrize(
    "arguments",
    [
        "wins Ada --player Bo",
        "stats Ada --player Bo",
        "versus Ada --player Bo",
        "standings --explain Ada --player Bo",
        "tournaments --season Spring remove First",
        "players --room GGPoker rename Ada Ann",
    ],
)
def test_a_filter_that_a_command_would_pass_over_is_refused(sqlite_cli, arguments):
    flag = re.findall(r"--\w+", arguments)[-1]
    assert flag in sqlite_cli(*arguments.split(), code=2).err


def test_a_room_that_has_only_summaries_is_known(cli, write):
    cli("import", write("summary.txt", SUMMARY))
    assert cli.by_player("winnings", "winnings", "--room", "ggpoker") == {"Hero": "-8"}
    assert "Did you mean 'ggpoker'" in cli("winnings", "--room", "GGPokr", code=1).err


def test_a_game_says_that_it_leaves_out_buy_ins_and_prizes(club):
    ran = Cli(club[0])("winnings", "--room", "GGPoker", "--game", "holdem")
    assert "buy-ins and prizes of 1 tournament" in ran.err and "Hero" not in ran.out


def test_a_unit_parts_a_tournaments_chips_from_its_money(cli, write):
    header = "Poker Hand #TM5: Tournament #77, Plain Night $8 Hold'em No Limit - Level1(10/20)"
    body = history(GAMES[2]._replace(amount=10, loser="Hero"), 5).replace("$", "").partition("\n")
    cli("import", write("hands.txt", f"{header} - 2026/06/02 20:00:00\n{body[2]}"))
    cli("import", write("summary.txt", SUMMARY))
    for unit, file, counts in (("chips", "hands.txt", "210"), ("USD", "summary.txt", "101")):
        (row,) = cli.rows("tournaments", "--unit", unit)
        assert [row[n] for n in ("players", "rounds", "results", "unit")] == [*counts, unit]
        assert cli.column("file", "imports", "--unit", unit) == [file]


def test_a_cup_is_listed_under_the_unit_of_its_buy_in(cli):
    cli("tournaments", "start", "Cup", "Ada", "Bo", "Cy", "--system", "knockout", "--buy-in", "€5")
    assert cli.column("tournament", "tournaments", "--unit", "EUR") == ["Cup"]
    assert cli.rows("tournaments", "--unit", "USD") == []


@pytest.mark.parametrize("has_log", [False, True])
def test_a_room_has_the_money_of_its_ledgers_once_and_the_payments_for_them(cli, write, has_log):
    cli("import", write(LEDGER, ledger()), *([write(LOG, log(HANDS[0]))] if has_log else []))
    assert cli.by_player("winnings", "winnings", "--room", "PokerNow") == NETS
    assert cli.by_player("cumulative", "winnings", "--cumulative", "--room", "PokerNow") == NETS
    cli("pay", "Bo", "Cy", 4)
    cli("report", "--output", "recap.txt", "--room", "PokerNow")
    assert "Bo pays" not in Path("recap.txt").read_text("utf-8")
