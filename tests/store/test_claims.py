"""One record, many files: what is merged, what it costs, and what an undo leaves."""

import random
import shutil
from pathlib import Path

import pytest

from tests.conftest import Cli
from tests.deals import phh, phhs, random_duels, text
from tests.store.released.test_released import thaw
from tracker import Database, Hand, Player, Round, Tournament

CARDS = {"Ada": "Ah Kd", "Bo": "7c 2d", "Cy": "9s 9h"}
SUMMARY = """PokerStars Tournament #5001, No Limit Hold'em
Buy-In: $10.00/$1.00 USD
2 players
Total Prize Pool: $20.00 USD
Tournament started 2026/03/06 20:00:00 ET
  1: Ada (Norway), $20.00 (100%)
  2: Bo (Chile),
"""


def stars(number, hero="Ada", cards=None):
    """Ada raises and takes the blinds, as `hero` saw it."""
    return f"""PokerStars Hand #{number}:  Hold'em No Limit ($1/$2 USD) - 2026/03/06 \
{number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02} ET
Table 'Vega' 6-max Seat #1 is the button
Seat 1: Ada ($200 in chips)
Seat 2: Bo ($200 in chips)
Seat 3: Cy ($200 in chips)
Bo: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dealt to {hero} [{cards or CARDS[hero]}]
Ada: raises $4 to $6
Bo: folds
Cy: folds
Uncalled bet ($4) returned to Ada
Ada collected $5 from pot
*** SUMMARY ***
Total pot $5 | Rake $0


"""


def history(numbers, hero="Ada"):
    return "".join(stars(number, hero) for number in numbers)


def cards(cli):
    return cli.by_player("cards", "hands")


def test_corrected_cards_need_replace_and_then_are_the_cards(cli, write):
    cli("import", write("a.txt", stars(1)))
    assert "--replace" in cli("import", write("a.txt", stars(1, cards="Ah Kc")), code=1).err
    cli("import", "a.txt", "--replace")
    assert cards(cli)["Ada"] == "AH KC"
    cli("undo", "--yes")
    assert cards(cli)["Ada"] == "AH KD"


@pytest.mark.parametrize(("undone", "left"), [(1, {"Bo": "7C 2D"}), (2, {"Ada": "AH KD"})])
def test_a_second_seat_s_export_adds_its_cards_until_it_is_undone(cli, write, undone, left):
    cli("import", write("ada.txt", stars(1)))
    assert "Filled in" in cli("import", write("bo.txt", stars(1, "Bo"))).err
    assert cards(cli) == {"Ada": "AH KD", "Bo": "7C 2D", "Cy": ""}
    assert cli.by_player("winnings", "winnings") == {"Ada": "3", "Bo": "-1", "Cy": "-2"}
    cli("undo", undone, "--yes")
    assert cards(cli) == dict.fromkeys(CARDS, "") | left
    assert cli.sql("SELECT count(*) FROM records") == [(1,)]
    assert cli("check")


def test_other_cards_in_another_file_get_a_note_and_the_first_stay(cli, write):
    cli("import", write("a.txt", stars(1)))
    said = cli("import", write("b.txt", stars(1, cards="Qh Qc"))).err
    assert "b.txt:1: hand 1 has other cards at a.txt:1" in said
    assert cards(cli)["Ada"] == "AH KD"


def test_one_hand_as_text_and_as_phh_is_one_round(cli, write):
    as_phh = """variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
actions = ['d dh p1 ????', 'd dh p2 9s9h', 'd dh p3 ????', 'p3 cbr 6', 'p1 f', 'p2 f']
venue = 'PokerStars'
currency = 'USD'
hand = 77
players = ['Bo', 'Cy', 'Ada']
"""
    cli("import", write("a.txt", stars(77)), write("b.phh", as_phh))
    assert cli.by_player("winnings", "winnings") == {"Ada": "3", "Bo": "-1", "Cy": "-2"}
    assert cards(cli) == {"Ada": "AH KD", "Bo": "", "Cy": "9S 9H"}


def test_a_named_tournament_takes_the_hands_that_were_already_stored(cli, write):
    cli("import", write("a.txt", history([1, 2, 3])))
    before = cli.rows("tournaments")
    said = cli("import", write("b.txt", history([2, 3, 4])), "--tournament", "Friday").err
    assert "Moved to Friday: 2 rounds" in said
    assert cli.column("reference", "rounds", "--tournament", "Friday") == ["2", "3", "4"]
    cli("import", write("c.txt", history([1, 4])), "--tournament", "Friday")
    assert cli.column("rounds", "tournaments") == ["4"]
    cli("undo", 2, "--yes")
    assert cli.column("reference", "rounds", "--tournament", "Friday") == ["1", "4"]
    cli("undo", "--yes")
    assert cli.rows("tournaments") == before
    assert cli("check")


def test_a_hand_and_a_summary_in_one_file_are_a_round_and_a_night(database, write):
    imported = database.import_files(write("a.txt", stars(1) + SUMMARY))
    assert (imported.rounds, imported.nights) == (1, 1)


def test_actions_are_rows_in_plain_sql(cli, write):
    cli("import", write("a.txt", stars(1)))
    query = "SELECT street, player, position, action, amount, all_in FROM action_details"
    assert cli.sql(f"{query} ORDER BY step") == [
        ("preflop", "Bo", "SB", "blind", 1, False),
        ("preflop", "Cy", "BB", "blind", 2, False),
        ("preflop", "Ada", "BTN", "raise", 6, False),
        ("preflop", "Bo", "SB", "fold", 0, False),
        ("preflop", "Cy", "BB", "fold", 0, False),
        ("preflop", "Ada", "BTN", "return", -4, False),
    ]
    cli.sql("UPDATE plays SET actions = replace(actions, '600', '700')")
    assert "round 1: actions is" in cli("check", code=1).out


def test_the_same_files_fill_in_the_actions_of_an_upgraded_database(blank):
    cli = thaw("histories", blank)
    before = [cli.rows("winnings"), cli.column("reference", "rounds"), cli.rows("tournaments")]
    lacking = "SELECT count(*) FROM rounds WHERE id NOT IN (SELECT round_id FROM plays)"
    assert cli.sql(lacking) == [(6,)]
    files = ("table.txt", "club.phhs", "overlap.txt", "overlap.phhs")
    assert "Filled in with what was not known before: 6 rounds" in cli("import", *files).err
    assert cli.sql(lacking) == [(0,)]
    after = [cli.rows("winnings"), cli.column("reference", "rounds"), cli.rows("tournaments")]
    assert after == before
    assert "Skipped in all: 4 files" in cli("import", *files).err
    assert cli("check")


def a_history(write, count):
    return write("in/a.txt", history(range(1, count + 1)))


def among_strangers(write, count):
    hands = (stars(n).replace("Bo", f"Bo{n}").replace("Cy", f"Cy{n}") for n in range(count // 2))
    return write("in/a.txt", "".join(hands))


def some_duels(write, count):
    return write("in/a.txt", text(random_duels(count * 5)))


def a_folder(write, count):
    for number in range(count // 4):
        write(f"in/{number}.phh", phh(number))
    return "in"


@pytest.mark.parametrize("grown", [among_strangers, some_duels, a_folder])
def test_a_database_that_is_filled_in_steps_is_hardly_larger(empty_file, write, grown):
    sizes = []
    for steps in (range(60, 601, 60), [600]):
        file = Path(shutil.copy(empty_file, "steps.db"))
        shutil.rmtree("in", ignore_errors=True)
        for count in steps:
            Database(file).import_files(grown(write, count))
        sizes.append(file.stat().st_size - empty_file.stat().st_size)
    assert sizes[0] <= 1.3 * sizes[1]


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 2, 1)])
def test_a_grown_history_s_many_players_stay_and_go_with_their_hands(sqlite_cli, write, order):
    for count in (80, 160):
        sqlite_cli("import", among_strangers(write, count))
    sqlite_cli("import", write("in/a.txt", stars(999)), "--replace")
    left = []
    for each in order:
        sqlite_cli("undo", each, "--yes")
        left += sqlite_cli.sql("SELECT count(*) FROM players")[0]
    assert left == ([3, 3, 0] if order[0] == 1 else [161, 81, 0])


def test_the_hands_that_stay_after_an_undo_keep_their_ids_and_numbers(sqlite_cli, write):
    for count in (10, 20, 30):
        sqlite_cli("import", a_history(write, count))
    query = "SELECT id, number, reference FROM rounds ORDER BY id"
    before = sqlite_cli.sql(query)
    sqlite_cli("undo", 1, "--yes")
    assert sqlite_cli.sql(query) == before
    assert sqlite_cli.column("rounds", "imports") == ["20", "10"]


def test_a_round_made_through_the_orm_does_not_take_the_id_of_one_set_aside(cli, write):
    cli("import", write("ada.txt", stars(1)))
    cli("import", write("bo.txt", stars(1, "Bo")))
    with Database(cli.location).session() as session:
        held = {"Dev": "2h 2d 4c 4d 4s", "Eli": "3c 3d 3s 9s 9d"}
        hands = [Hand(cards=each, player=Player(name=name)) for name, each in held.items()]
        session.add(Round(tournament=Tournament(name="Kitchen"), hands=hands))
    cli("undo", 1, "--yes")
    assert {name for name, each in cards(cli).items() if each} == {"Bo", "Dev", "Eli"}


def test_a_replaced_file_comes_back_under_its_players_present_names(cli, write):
    cli("import", write("a.phhs", phhs([1], players=("Ada", "Bo"))))
    cli("import", write("a.phhs", phhs([2], players=("Ada", "Cy"))), "--replace")
    assert cli.sql("SELECT name FROM players ORDER BY name") == [("Ada",), ("Cy",)]
    cli("players", "rename", "Ada", "Ann")
    cli("undo", 2, "--yes")
    assert cli.by_player("winnings", "winnings") == {"Ann": "6", "Bo": "-6"}
    assert cli.sql("SELECT name FROM players ORDER BY name") == [("Ann",), ("Bo",)]


@pytest.mark.parametrize("seed", [0])
def test_after_any_undos_the_database_is_as_if_they_had_never_been_imported(
    empty_file, write, seed
):
    """Three seats' exports overlap, are replaced, and are put into tournaments."""
    chance = random.Random(seed)
    imports = {}

    def run(location, hero, numbers, tournament):
        file = write(f"{hero}-{tournament}.txt", history(numbers, hero))
        return Database(location).import_files(file, tournament=tournament, replace=True).id

    def answers(cli):
        return [cli.rows(query) for query in ("hands", "winnings", "players")]

    cli = Cli(shutil.copy(empty_file, "lived.db"))
    for step in range(7):
        # Its last hand is its own, so that no two files are the same.
        numbers = [*sorted(chance.sample(range(1, 6), 3)), 10 + step]
        made = (chance.choice(list(CARDS)), numbers, chance.choice([None, None, "Cup", "Final"]))
        imports[run(cli.location, *made)] = made
    for undone in chance.sample(sorted(imports), 4):
        cli("undo", undone, "--yes")
        del imports[undone]
        fresh = Cli(shutil.copy(empty_file, "fresh.db"))
        for made in imports.values():
            run(fresh.location, *made)
        assert answers(cli) == answers(fresh)
    assert cli("check")
