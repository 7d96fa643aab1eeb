"""Expenses, dues, a banker and "all paid", which all go through the one plan of payments."""

import os
import random
from collections import Counter
from decimal import Decimal

import pytest

import tracker
from tests.club.test_money import cash, house, night, owed
from tests.standings.test_league import paid

HAND = """PokerStars Hand #1: Hold'em No Limit ($1/$2 USD) - 2026/03/01 12:00:00 ET
Table 'Oak' 2-max Seat #1 is the button
Seat 1: Ada ($100 in chips)
Seat 2: Bo ($100 in chips)
Ada: posts small blind $1
Bo: posts big blind $2
*** HOLE CARDS ***
Ada: folds
Uncalled bet ($1) returned to Bo
Bo collected $2 from pot
*** SUMMARY ***
Total pot $2 | Rake $0
"""


def test_the_house_buys_a_trophy_and_no_winnings_change(cli):
    night(cli, 1, "--buy-in 10 --fee 5 --split 100 Ada Bo Cy")
    table = cli.rows("standings")
    assert "balance is 3" in cli("expense", "12", "--by", "Bo", "--for", "Trophy").out
    assert house(cli, "--season", "S") == [("N1", "15", "15"), ("Expense: Trophy", "-12", "3")]
    assert owed(cli) == "Bo House 3, Cy Ada 15"
    assert cli.rows("standings") == table
    cli("check")
    cli("undo", "--yes")
    assert house(cli) == [("N1", "15", "15")] and not cli.rows("charges")


def test_what_the_house_pays_itself_is_owed_to_nobody(sqlite_cli):
    night(sqlite_cli, 1, "--buy-in 10 --fee 5 --split 100 Ada Bo Cy --paid")
    sqlite_cli("expense", "12", "--by", "House", "--for", "Trophy")
    assert (owed(sqlite_cli), house(sqlite_cli)[-1][2]) == ("", "3")


@pytest.mark.parametrize(
    ("unit", "shares"), [("USD", ["33.34", "33.33", "33.33"]), ("JPY", ["34", "33", "33"])]
)
def test_an_expense_is_shared_in_the_smallest_coin_of_the_clubs_unit(sqlite_cli, unit, shares):
    cash(sqlite_cli, 1, f"Ada=0 Bo=0 Cy=0 --unit {unit}")
    sqlite_cli("expense", "100", "--by", "Ada", "--for", "Pizza", "--among", "ada,Bo, Cy")
    assert sqlite_cli.column("amount", "charges") == shares
    assert paid(sqlite_cli) == [f"Bo Ada {shares[1]} {unit}", f"Cy Ada {shares[2]} {unit}"]
    assert house(sqlite_cli) == []


def test_dues_fall_on_those_who_played_in_the_season(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=0 Bo=0", season="Spring")
    cash(sqlite_cli, 2, "Ada=0 Cy=0", season="Autumn")
    sqlite_cli("dues", "10", "--season", "spring")
    sqlite_cli("dues", "4", "Cy", "--season", "Autumn")
    assert owed(sqlite_cli) == "Ada House 10, Bo House 10, Cy House 4"
    assert owed(sqlite_cli, "--season", "Autumn") == "Cy House 4"
    assert "on top" in sqlite_cli("dues", "1", "Ada", "--season", "Spring").err
    sqlite_cli("pay", "Ada", "House")
    assert owed(sqlite_cli, "--season", "Spring") == "Bo House 10"


def test_dues_can_be_charged_and_paid_before_a_seasons_first_night(sqlite_cli):
    cash(sqlite_cli, 1, "Ada=0 Bo=0", season="Spring")
    sqlite_cli("seasons", "set", "Autumn")
    assert "name those" in sqlite_cli("dues", "10", "--season", "Autumn", code=1).err
    sqlite_cli("dues", "10", "Ada", "Bo", "--season", "Autumn")
    sqlite_cli("pay", "Bo", "House")
    assert owed(sqlite_cli, "--season", "Autumn") == "Ada House 10"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("expense 5 --by Adda --for Cards", "Ada"),
        ("expense -5 --by Ada --for Cards", "negative"),
        ("expense 5 --by Ada --for Cards --among Bo,bo", "twice"),
        ("expense 5.50 --by Ada --for Cards --unit JPY", "coin"),
        ("dues 5 --season Sprin", "Spring"),
        ("dues 0", "more than 0"),
        ("record --cash Ada=5 Bo=-4 --paid", "do not add up"),
    ],
)
def test_a_step_that_makes_no_sense_stores_nothing(sqlite_cli, line, cause):
    cash(sqlite_cli, 1, "Ada=1 Bo=-1", season="Spring")
    assert cause in sqlite_cli(*line.split(), code=1).err
    assert len(sqlite_cli.rows("imports")) == 1


def test_charges_follow_renames_merges_and_their_night(cli):
    cash(cli, 1, "Ada=0 Bo=0")
    cash(cli, 2, "Ada=0 Rob=0")
    cli("expense", "8", "--by", "Ada", "--for", "Pizza", "--among", "Bo", "--tournament", "N1")
    cli("dues", "5", "Rob")
    cli("players", "rename", "Ada", "Adele")
    cli("players", "merge", "Bo", "Rob", "--yes")
    cli("tournaments", "edit", "N1", "--season", "Winter", "--name", "Final")
    assert owed(cli, "--season", "Winter") == owed(cli, "--tournament", "Final") == "Rob Adele 8"
    assert owed(cli, "--season", "S") == "Rob House 5"
    cli("check")


def test_an_expense_follows_a_night_whose_sheet_gives_it_another_date(sqlite_cli, write):
    sheet = "Date,Player,Net\n2026-03-0{0},Ada,5\n2026-03-0{0},Bo,-5\n"
    sqlite_cli("import", write("a.csv", sheet.format(1)))
    sqlite_cli(
        *[
            "expense",
            "2",
            "--by",
            "Ada",
            "--for",
            "Tea",
            "--among",
            "Bo",
            "--tournament",
            "2026-03-01",
        ]
    )
    sqlite_cli("import", write("a.csv", sheet.format(2)), "--replace")
    assert owed(sqlite_cli, "--tournament", "2026-03-02") == "Bo Ada 7"


def test_a_night_that_is_paid_is_one_change_and_leaves_other_debts_alone(cli):
    cash(cli, 1, "Ada=7 Bo=-7")
    night(cli, 2, "--buy-in 10 --fee 1 --split 100 Bo Ada Cy --paid")
    assert (owed(cli), owed(cli, "--tournament", "N2")) == ("Bo Ada 7", "")
    cli("check")
    cli("undo", "--yes")
    assert owed(cli) == "Bo Ada 7" and not cli.rows("payments", "--made")


def test_a_night_that_is_recorded_again_as_paid_is_paid_once(sqlite_cli):
    for options in ("", "--paid", "--paid"):
        cash(sqlite_cli, 1, f"Ada=7 Bo=-7 {options}")
    assert owed(sqlite_cli) == "" and sqlite_cli.column("amount", "payments", "--made") == ["7"]


def test_all_paid_notes_the_plan_and_no_season_or_night_owes_again(cli):
    cash(cli, 1, "Ada=30 Bo=-20 Cy=-10", season="Spring")
    cash(cli, 2, "Ada=-5 Bo=8 Cy=-3", season="Autumn")
    cli("pay", "--all")
    made = Counter()
    for row in cli.rows("payments", "--made"):
        made[row["from"], row["to"]] += int(row["amount"])
    assert made == {("Bo", "Ada"): 12, ("Cy", "Ada"): 13} and not cli.rows("charges")
    cash(cli, 3, "Ada=-1 Bo=1", season="Autumn")
    assert owed(cli) == owed(cli, "--season", "Autumn") == "Ada Bo 1"
    assert [owed(cli, "--tournament", name) for name in ("N1", "N2")] == ["", ""]
    assert owed(cli, "--season", "Spring") == ""
    assert "for N3" in cli("pay", "Ada", "Bo").out
    assert "nothing to pay" in cli("pay", "--all").out


def test_every_payment_goes_through_a_banker(sqlite_cli):
    night(sqlite_cli, 1, "--buy-in 10 --fee 1 --split 100 Ada Bo Cy")
    assert owed(sqlite_cli, "--banker", "bo") == "Bo Ada 19, Bo House 3, Cy Bo 11"
    assert owed(sqlite_cli, "--banker", "House") == "Bo House 11, Cy House 11, House Ada 19"
    sqlite_cli("pay", "Cy", "Bo", "--banker", "Bo")
    assert owed(sqlite_cli, "--banker", "Bo") == "Bo Ada 19, Bo House 3"


@pytest.mark.parametrize("options", [(), ("--tournament", "N1")])
def test_nobody_pays_for_hands_in_an_online_room(cli, write, options):
    cash(cli, 1, "Ada=5 Bo=-5 --unit USD")
    cli("import", write("hand.txt", HAND), *options)
    assert cli.by_player("winnings", "winnings") == {"Ada": "4", "Bo": "-4"}
    assert paid(cli) == ["Bo Ada 5 USD"]
    cli("pay", "--all")
    assert paid(cli) == []


PLAYERS = ["Ada", "Bo", "Cy", "Dev", "Eli"]


def take_a_step(club, rng, day):
    """Make one random change, and return what it adds to each party's due, worked out by hand."""
    one, two, three = rng.sample(PLAYERS, 3)
    size, season = rng.randint(1, 9) * 6, rng.choice(["Spring", "Autumn"])
    match rng.choice(["night", "night", "expense", "shared", "dues", "pay", "all"]):
        case "night":
            is_paid = rng.random() < 0.3
            options = {"buy_in": size, "fee": 1, "split": "100", "paid": is_paid}
            done = club.record(one, two, three, season=season, date=f"2026-02-{day:02}", **options)
            due = {one: 2 * size - 1, two: -size - 1, three: -size - 1, "House": 3}
            return done, {} if is_paid else due
        case "expense":
            return club.expense(size, by=one, why="Cards"), {one: size, "House": -size}
        case "shared":
            done = club.expense(size, by=one, why="Tea", among=[two, three], season=season)
            return done, {one: size, two: -size // 2, three: -size // 2}
        case "dues":
            return club.dues(size, one, season=season), {one: -size, "House": size}
        case "pay":
            return club.pay(one, two, size), {one: size, two: -size}
    where = {"season": rng.choice([None, season]), "banker": rng.choice([None, one])}
    plan = club.payments(**where)
    return club.pay(all=True, **where), {party: -due for party, due in cleared(plan).items()}


def cleared(plan):
    balances = Counter()
    for payer, payee, amount, _ in plan:
        balances[payer] -= amount
        balances[payee] += amount
    return {party: due for party, due in balances.items() if due}


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRACKER_TEST_EXAMPLES", 3))))
def test_after_any_steps_and_undos_the_plan_clears_what_each_is_due(sqlite_file, seed):
    rng, club = random.Random(seed), tracker.Database(sqlite_file, notify=lambda _: None)
    for day, season in enumerate(["Spring", "Autumn"], 1):
        nets = (f"{player}=0" for player in PLAYERS)
        club.record(*nets, cash=True, season=season, date=f"2026-01-{day}0")
    effects = {}
    for day in range(1, 17):
        if effects and rng.random() < 0.2:
            club.undo(change := rng.choice(list(effects)))
            del effects[change]
        else:
            done, effect = take_a_step(club, rng, day)
            effects |= {done.id: effect} if done.id else {}
        due = Counter()
        for effect in effects.values():
            due.update(effect)
        assert due.total() == 0
        assert cleared(club.payments()) == {party: Decimal(n) for party, n in due.items() if n}
    banker = rng.choice(PLAYERS) if seed % 2 else None
    for payer, payee, amount, _ in club.payments(banker=banker):
        assert banker in (None, payer, payee)
        club.pay(payer, payee, amount)
    assert [club.payments(season=season) for season in (None, "Spring", "Autumn")] == [[], [], []]
    club.check()
