"""Deals that were played again with the seats swapped, and the interval on expected winnings."""

import random
import statistics
from itertools import permutations
from pathlib import Path

import pytest

from tests.play.tables import hand, history
from tracker.hands.stats import stats
from tracker.store.database.opening import Store
from tracker.transaction import running

CASE = Path(__file__).parents[1] / "cases" / "player" / "duplicate"
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
# Student's t for 95%, from a table, by the degrees of freedom.
T = {3: 3.1824, 39: 2.0227, 79: 1.9905}


def deals(seed, count=40):
    shuffled = random.Random(seed)
    return [shuffled.sample(DECK, 11) for _ in range(count)]


def log(name, players, dealt, flops):
    """Write an ACPC log, and list its nets in big blinds. A share `flops` of hands see one."""
    chance, lines, nets = random.Random(name), [], []
    for number, cards in enumerate(dealt):
        holes = "|".join("".join(cards[2 * at : 2 * at + 2]) for at in range(len(players)))
        size, first = 100 * chance.randint(2, 9), "f" * (len(players) - 2)
        if chance.random() < flops:
            bets, holes = f"{first}r{size}c/r{2 * size}f", f"{holes}/{''.join(cards[6:9])}"
            won = [size, -size, 0]
        else:
            bets = f"{first}r{size}r{2 * size}f"
            won = [-size, size, 0] if first else [size, -size]
        won = dict(zip(players, won, strict=False))
        lines.append(
            f"STATE:{number}:{bets}:{holes}:{'|'.join(map(str, won.values()))}:{'|'.join(won)}"
        )
        nets.append({player: net / 100 for player, net in won.items()})
    head = f"# name/game/hands/seed {name} holdem.nolimit.{len(players)}p.game {len(dealt)} 1"
    return "\n".join([head, *lines, ""]), nets


@pytest.fixture
def play(database, write):
    def imported(name, players, dealt, flops=0.5, **options):
        text, nets = log(name, players, dealt, flops)
        database.import_files(write(f"{name}.log", text), **options)
        return nets

    return imported


def margin(values):
    return pytest.approx(
        100 * T[len(values) - 1] * statistics.stdev(values) / len(values) ** 0.5, rel=1e-4
    )


def row_of(rows, player="A"):
    return next(row for row in rows if row.player == player)


def shown_margin(row):
    return float(row.bb_100_high - row.bb_100)


def test_a_small_edge_shows_once_the_deals_are_paired(cli):
    cli("import", CASE)
    table = cli("standings")
    assert "+47.75 ±1.45" in table.out and "is more than chance" in table.err
    assert "paired as 200 duplicate deals" in cli("versus", "Beta", "Alpha", "--limit", 1).out
    assert cli.column("lead", "versus") == ["beyond chance"] * 2
    cli("report", "--output", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert "A real lead" in page and "within chance" not in page
    assert cli.column("duplicate_deals", "standings", "--tournament", "a-b") == ["0", "0"]


@pytest.mark.parametrize(("flops", "options"), [(0.5, {}), (0, {}), (0.5, {"tournament": "One"})])
def test_the_interval_is_that_of_each_deals_mean(database, play, flops, options):
    both = [play(name, name, deals(1), flops, **options) for name in ("AB", "BA")]
    means = [(one["A"] + other["A"]) / 2 for one, other in zip(*both, strict=True)]
    for row in map(row_of, (database.standings(), database.versus())):
        assert (row.duplicate_deals, shown_margin(row)) == (40, margin(means))


def test_three_players_deals_are_grouped_over_all_six_seatings(database, play):
    every = [play("".join(seats), seats, deals(1)) for seats in permutations("ABC")]
    means = [statistics.mean(each["A"] for each in deal) for deal in zip(*every, strict=True)]
    assert shown_margin(row_of(database.standings())) == margin(means)


def test_a_hand_with_no_twin_is_a_draw_of_its_own(database, play):
    long, short = play("long", "AB", deals(1)), play("short", "BA", deals(1)[5:30])
    drawn = [[each["A"]] for each in long]
    for deal, each in zip(drawn[5:], short, strict=False):
        deal.append(each["A"])
    mean = sum(map(sum, drawn)) / 65
    residuals = [(sum(deal) - mean * len(deal)) * 40 / 65 for deal in drawn]
    row = row_of(database.standings())
    assert (row.duplicate_deals, shown_margin(row)) == (25, margin(residuals))


@pytest.mark.parametrize(
    ("seats", "again"),
    [
        ("AB", deals(1)),
        ("BA", [[*cards[:6], *cards[8:], *cards[6:8]] for cards in deals(1)]),
        ("BA", [[*cards[:2], *cards[9:], *cards[4:9]] for cards in deals(1)]),
    ],
    ids=["the same seats", "other boards", "one hand"],
)
def test_hands_that_only_share_some_cards_are_not_paired(database, play, seats, again):
    nets = play("one", "AB", deals(1), flops=1) + play("other", seats, again, flops=1)
    row = row_of(database.standings())
    assert (row.duplicate_deals, shown_margin(row)) == (0, margin([each["A"] for each in nets]))


def test_hole_cards_that_come_again_by_chance_are_not_paired(database, play):
    other = deals(2)
    other[7], other[20] = deals(1)[7], deals(1)[20]
    play("one", "AB", deals(1), flops=0)
    play("other", "BA", other, flops=0)
    assert row_of(database.standings()).duplicate_deals == 0


# On the turn the kings have two outs in 44 cards, and hit one.
ALL_IN = "p2 cc, p1 cc, d db 2c7d9h, p1 cc, p2 cc, d db 3s, p1 cbr 108, p2 cc, d db Kh"


@pytest.fixture
def unlucky(cli, write):
    all_in = hand(ALL_IN, (110, 110), cards="AsAh KsKd")
    cli("import", write("a.phhs", history(all_in, *[hand("p2 f", (100, 100))] * 3)))
    return cli


def test_expected_winnings_have_an_interval_of_their_own(unlucky):
    blinds = [(220 * 42 / 44 - 110) / 2, 0.5, 0.5, 0.5]
    for command in (["standings", "--player", "Ada"], ["versus", "Ada", "Bo"]):
        (row,) = unlucky.rows(*command)
        mean, high = float(row["expected_bb_100"]), float(row["expected_bb_100_high"])
        assert (mean, high - mean) == (100 * statistics.mean(blinds), margin(blinds))
    assert "expected_bb_100" in unlucky("standings").out
    assert unlucky.by_player("expected", "stats") == {"Ada": "103", "Bo": "-103"}
    by_position = unlucky.rows("stats", "Ada", "--by", "position")
    assert [(row["position"], row["expected"]) for row in by_position] == [("BB", "103")]


@pytest.mark.parametrize("command", ["standings", "versus", "stats"])
def test_many_new_all_ins_are_worked_out_only_when_asked(unlucky, monkeypatch, command):
    monkeypatch.setattr("tracker.deals.expected.FEW_ALL_INS", 0)
    column = "expected" if command == "stats" else "expected_bb_100"
    assert unlucky.column(column, command) == ["", ""]
    assert "1 all-in not yet worked out. --expected" in unlucky(command).err
    assert all(unlucky.column(column, command, "--expected"))
    assert all(unlucky.column(column, command))


def test_the_view_has_an_all_ins_expected_winnings_once_they_are_worked_out(unlucky):
    query = "SELECT position, big_blind, expected FROM hand_details"
    query += " WHERE player = 'Ada' AND round < 3 ORDER BY round"
    assert unlucky.sql(query) == [("BB", 2, None), ("BB", 2, 1)]
    unlucky("stats")
    assert unlucky.sql(query) == [("BB", 2, 100), ("BB", 2, 1)]


def test_a_member_learns_nothing_of_a_mucked_hand_from_expected_winnings(cli, write):
    cli(
        "import",
        write("a.phh", hand(f"{ALL_IN}, p2 sm KsKd, p1 sm", (110, 110), cards="AsAh KsKd")),
    )

    def expected(*, public):
        with running(Store(cli.location), stats, {"player": "Ada"}, public=public) as answer:
            return [row.expected for row in answer]

    assert [expected(public=each) for each in (True, False, True)] == [[None], [100], [None]]
