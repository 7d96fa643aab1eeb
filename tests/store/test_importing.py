"""Importing once and twice, and undoing."""

import pytest
from sqlalchemy.exc import IntegrityError

from tests.conftest import Cli
from tests.deals import (
    DUELS,
    FIRST_PLAYER,
    FIVE_BIDS,
    FIVE_DUELS,
    LADDER,
    first_player_wins,
    ladder_winnings,
    phh,
    phhs,
    random_bids,
    random_duels,
    sheet,
    text,
)
from tracker import TrackerError
from tracker.readers import text as text_module
from tracker.readers.deals import duels, ladders
from tracker.rules import ranker
from tracker.store import paging

TABLES = "sources records blocks players tournaments rounds hands nights results entries"


def is_empty(cli):
    counts = [cli.sql(f"SELECT count(*) FROM {table}") for table in TABLES.split()]
    return all(count == [(0,)] for count in counts) and not cli.rows("imports")


def everything(cli):
    assert cli("check")
    return [cli.rows(*query) for query in (["hands"], ["winnings"], ["tournaments"], ["players"])]


def test_the_stronger_hand_wins_the_stake(cli, write):
    cli("import", write("a.txt", DUELS), "--players", "Ada,Bo", "--stake", "2.50", "--unit", "eur")
    assert cli.column("outcome", "hands", "--player", "ADA ") == FIRST_PLAYER
    assert cli.by_player("winnings", "standings") == {"Ada": "2.50", "Bo": "-2.50"}
    assert cli.rows("winnings", "--total")[0]["unit"] == "EUR"


def test_a_tie_moves_nothing(cli, write):
    assert "with 1 tie" in cli("import", write("a.txt", "2H 3D 5S 9C KD 2D 3H 5C 9S KH")).out
    assert cli.by_player("place", "standings") == {"Player 1": "1", "Player 2": "1"}
    assert cli.column("winnings", "hands") == ["0", "0"]


def test_a_wheel_under_poker_names_the_other_rules(cli, write):
    file = write("a.txt", DUELS + "AS 2D 3C 4H 5S KD KH 7C 8C 9D")
    assert "a.txt:6: A-2-3-4-5 is a straight" in cli("import", file).err
    assert "A-2-3-4-5" not in cli("import", file, "--rules", "euler", "--replace").err


def test_a_player_counts_once_in_a_ladder_and_the_later_of_equal_hands_wins(cli, write):
    cli("import", write("a.txt", "AAAAA 1 Ada\n22345 10 Bo\nAAAAA 100 Bo\n33345 1000\n"))
    totals = {row["player"]: row for row in cli.rows("standings")}
    assert {name: row["winnings"] for name, row in totals.items()} == {
        "Unnamed": "2000",
        "Bo": "410",
        "Ada": "3",
    }
    assert [totals["Bo"][name] for name in ("rounds", "wins", "losses")] == ["1", "1", "0"]
    assert cli("check")


def test_bad_lines_are_named_twenty_at_most_and_nothing_is_stored(cli, write):
    write("in/good.txt", LADDER)
    write("in/bad.txt", text(random_duels(60)) + "2H 3H 4H\n" * 25)
    *named, more, advice = cli("import", "in", code=1).err.splitlines()
    assert named == [f"in/bad.txt:{n}: 3 cards where a duel has 10" for n in range(61, 81)]
    assert more == "... and 5 more"
    assert advice == "25 bad lines; nothing was imported. Fix them, or pass --skip-bad."
    assert is_empty(cli)


def test_skip_bad_imports_the_rest_and_lists_what_it_left(cli, write):
    ran = cli("import", write("a.txt", LADDER + "QQQQX 5\n"), "--skip-bad")
    assert "6,440" in ran.out
    assert "a.txt:6: left out" in ran.err
    assert "1 bad line left out" in cli("import", "a.txt").err


def test_a_total_that_does_not_fit_is_refused(cli, write):
    assert "too large" in cli("import", write("a.txt", "22345 1000000000000\n" * 500), code=1).err
    assert is_empty(cli)


def test_a_dry_run_stores_nothing_and_makes_no_database(cli, write, tmp_path):
    assert "6,440" in cli("import", write("a.txt", LADDER), "--dry-run").out
    assert is_empty(cli)
    assert "6,440" in cli("import", "a.txt", "--dry-run", "--db", "new.db").out
    assert not (tmp_path / "new.db").exists()


def test_an_option_that_does_not_apply_is_said_to_be_ignored(cli, write):
    assert "--stake does not apply" in cli("import", write("a.txt", LADDER), "--stake", "5").err
    assert (
        "camel or camel-jokers"
        in cli("import", write("b.txt", FIVE_BIDS[0]), "--rules", "euler", code=1).err
    )


@pytest.mark.parametrize("fast", [False, True])
def test_both_ways_store_the_rows_that_an_independent_evaluator_gives(
    cli, write, monkeypatch, fast
):
    monkeypatch.setattr(text_module, "CHUNK", 2000)
    monkeypatch.setattr(paging, "PAGE", 70)
    monkeypatch.setattr(duels, "LARGE", 0 if fast else 10**9)
    monkeypatch.setattr(ranker, "MANY", 0 if fast else 10**9)
    if not fast:
        monkeypatch.setattr(ladders, "_PLAIN_LINES", {})
    deals, bids = random_duels(333), random_bids(777)
    cli("import", write("a.txt", text(deals)), write("b.txt", text(bids)))
    nets = [net for line in deals for net in (first_player_wins(line), -first_player_wins(line))]
    cards = [hand for line in deals for hand in (line[:14], line[15:])] + [b[:5] for b in bids]
    stored = cli.rows("hands")
    assert [row["cards"] for row in stored] == cards
    assert [int(row["winnings"]) for row in stored] == nets + ladder_winnings(bids)
    assert cli("check")


def test_the_same_content_is_skipped_whatever_its_name_or_line_ends(cli, write):
    first = cli("import", write("a.txt", DUELS))
    again = cli("import", write("b.txt", DUELS.replace("\n", "\r\n").encode("utf-16")))
    assert again.out == first.out
    assert "skipped" in again.err
    assert cli.column("rounds", "imports") == ["5"]


@pytest.mark.parametrize(
    "options", [["--rules", "euler"], ["--players", "A,B"], ["--stake", "0"], ["--season", "1"]]
)
def test_the_same_content_with_other_options_needs_replace(cli, write, options):
    cli("import", write("a.txt", DUELS))
    refusal = cli("import", "a.txt", *options, code=1).err
    assert "--replace" in refusal
    assert ("settle --rules" in refusal) == ("--rules" in options)
    cli("import", "a.txt", *options, "--replace")
    assert "skipped" in cli("import", "a.txt", *options).err
    assert cli.column("rounds", "tournaments") == ["5"]


def test_spelling_out_a_default_is_no_other_option(cli, write):
    cli("import", write("a.txt", DUELS))
    assert "skipped" in cli("import", "a.txt", "--rules", "poker", "--stake", "1").err


def test_deals_may_come_again_under_another_tournament_but_recorded_hands_may_not(cli, write):
    cli("import", write("a.txt", DUELS), write("b.phh", phh(1)))
    cli("import", "a.txt", "--tournament", "Again")
    assert "skipped" in cli("import", "a.txt", "--tournament", "again").err
    cli("import", "b.phh", "--tournament", "Again", code=1)
    assert cli.column("rounds", "tournaments") == ["5", "1", "5"]


def test_equal_stems_get_a_tournament_each_unless_joined_on_purpose(cli, write):
    for folder, line in zip("abc", FIVE_DUELS, strict=False):
        write(f"{folder}/input.txt", line)
    cli("import", "a", "b")
    cli("import", "c", "--tournament", "input")
    assert cli.column("tournament", "tournaments") == ["input", "input (2)"]
    assert cli.column("round", "rounds", "--tournament", "input") == ["1", "2"]


def test_the_same_deals_under_another_name_with_more_add_only_the_new(cli, write):
    cli("import", write("a.txt", text(FIVE_DUELS[:4])))
    assert "1 new and 4 records as before" in cli("import", write("b.txt", DUELS)).err
    assert len(cli.rows("rounds")) == 5


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (3, 4, 0, 1, 2), (2, 3, 1, 4, 0)])
def test_a_grown_file_adds_the_rest_wherever_it_was_put(cli, write, order):
    cli("import", write("a.txt", text(FIVE_DUELS[:3])), "--players", "Ada,Bo")
    grown = text(FIVE_DUELS[at].lower() for at in order)
    assert "Ada won 3 of 5" in cli("import", write("a.txt", grown)).out
    assert "skipped" in cli("import", "a.txt").err
    assert cli.column("rounds", "imports") == ["3", "2"]
    cli("undo", 1, "--yes")
    assert cli.column("outcome", "hands", "--player", "Ada") == [FIRST_PLAYER[at] for at in order]
    assert cli("check")


def test_a_deal_that_is_played_again_in_a_grown_file_counts_again(cli, write):
    cli("import", write("a.txt", DUELS))
    assert "won 4 of 6" in cli("import", write("a.txt", DUELS + FIVE_DUELS[1])).out


def test_a_grown_ladder_is_settled_again_under_its_present_rules(cli, write):
    cli("import", write("a.txt", text(FIVE_BIDS[:3])))
    cli("settle", "--tournament", "a", "--rules", "camel-jokers")
    assert "5,905" in cli("import", write("a.txt", LADDER)).out
    cli("undo", "--yes")
    assert cli.column("winnings", "hands") == list(map(str, ladder_winnings(FIVE_BIDS[:3], True)))


def test_a_renamed_default_player_keeps_their_seat_in_a_grown_file_only(cli, write):
    cli("import", write("a.txt", text(FIVE_DUELS[:2])))
    cli("players", "rename", "Player 1", "Ada")
    cli("import", write("a.txt", text(FIVE_DUELS[:4])), write("b.txt", FIVE_DUELS[4]))
    assert cli.by_player("wins", "wins") == {"Ada": "2", "Player 2": "2", "Player 1": "1"}


EDITS = {
    "duels": ("a.txt", DUELS, text(FIVE_DUELS[1:])),
    "ladder": ("a.txt", LADDER, LADDER.replace("765", "766")),
    "phh": ("a.phhs", phhs([1, 2]), phhs([1, 2], raised=8)),
    "sheet": ("a.csv", sheet((6, "Ada", "Bo", 5)), sheet((6, "Ada", "Cy", 7))),
}


@pytest.mark.parametrize("kind", EDITS)
def test_an_edited_file_needs_replace_and_undo_brings_the_old_version_back(cli, write, kind):
    name, old, new = EDITS[kind]
    cli("import", write(name, new))
    as_new = everything(cli)
    cli("undo", "--yes")
    assert is_empty(cli)
    cli("import", write(name, old))
    as_old = everything(cli)
    refusal = cli("import", write(name, new), code=1).err
    assert "--replace" in refusal
    assert "--tournament" in refusal
    assert everything(cli) == as_old
    cli("import", name, "--replace")
    assert everything(cli) == as_new != as_old
    cli("undo", "--yes")
    assert everything(cli) == as_old


def test_a_replacement_with_a_bad_line_leaves_the_old_version(cli, write):
    cli("import", write("a.txt", DUELS))
    before = everything(cli)
    cli("import", write("a.txt", FIVE_DUELS[0] + "\n2H 3H 4H"), "--replace", code=1)
    assert everything(cli) == before


def test_overlapping_exports_store_each_hand_once_and_either_can_be_undone(cli, write):
    cli("import", write("a.phhs", phhs([1, 2, 3])))
    assert "not counted again: 2 rounds" in cli("import", write("b.phhs", phhs([2, 3, 4]))).err
    assert cli.by_player("winnings", "winnings")["Ada"] == "24"
    cli("undo", 1, "--yes")
    assert [(row["reference"], row["round"], row["file"]) for row in cli.rows("rounds")] == [
        ("2", "1", "b.phhs"),
        ("3", "2", "b.phhs"),
        ("4", "3", "b.phhs"),
    ]
    assert cli("check")


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("phh", phh(1), phh(1, raised=8)),
        ("phh", phh(1), phh(1, players=("Ada", "Cy"))),
        ("csv", sheet((6, "Ada", "Bo", 5)), sheet((6, "Ada", "Bo", 6))),
    ],
    ids=["money", "players", "night"],
)
def test_the_same_record_with_other_players_or_money_names_both_files(
    cli, write, suffix, one, other
):
    cli("import", write(f"a.{suffix}", one))
    refusal = cli("import", write(f"b.{suffix}", other), code=1).err
    assert f"a.{suffix}:" in refusal
    assert f"b.{suffix}:" in refusal


def test_a_sheet_that_gains_a_night_adds_that_night(cli, write):
    nights = [(6, "Ada", "Bo", 5), (13, "Bo", "Ada", 20)]
    cli("import", write("a.csv", sheet(nights[0])))
    cli("tournaments", "edit", "2026-03-06", "--name", "Opening", "--season", "Spring")
    cli("import", write("a.csv", sheet(*nights)))
    assert cli.by_player("winnings", "winnings") == {"Bo": "15", "Ada": "-15"}
    assert [(row["tournament"], row["season"]) for row in cli.rows("tournaments")] == [
        ("Opening", "Spring"),
        ("2026-03-13", ""),
    ]


def test_a_file_that_came_again_in_a_folder_stays_when_its_first_import_is_undone(cli, write):
    cli("import", write("in/a.txt", DUELS))
    write("in/b.txt", LADDER)
    cli("import", "in")
    before = everything(cli)
    cli("undo", 1, "--yes")
    assert everything(cli)[:2] == before[:2]
    cli("undo", "--yes")
    assert is_empty(cli)


def test_undo_gives_back_the_names_that_would_have_been(cli, write):
    cli("import", write("a/input.txt", FIVE_DUELS[0]), "--players", "ADA,Bo")
    cli("import", write("b/input.txt", FIVE_DUELS[1]), "--players", "Ada,Cy")
    cli("undo", 1, "--yes")
    assert cli.column("tournament", "tournaments") == ["input"]
    assert cli.sql("SELECT name FROM players ORDER BY name") == [("Ada",), ("Cy",)]


def test_undo_shows_what_will_go_and_asks(cli, write):
    cli("import", write("a.txt", DUELS))
    assert "5 rounds in a" in cli("undo", input="n\n", code=1).err
    assert "--yes" in cli("undo", input="", code=1).err
    assert "no change 7" in cli("undo", 7, code=1).err
    assert not is_empty(cli)
    cli("undo", input="y\n")
    assert is_empty(cli)


def test_look_alike_names_get_a_hint_unless_they_sat_together(cli, write):
    nights = [(6, "Steve", "Dan", 5), (13, "Stevie", "Bo", 5), (20, "steve ", "Bo", 1)]
    hints = cli("import", write("a.csv", sheet(*nights, (27, "Dana", "Dan", 1)))).err
    assert "tracker players merge Stevie Steve" in hints
    assert "Dana" not in hints


@pytest.mark.parametrize("old_name", ["a.txt", "z.txt"])
def test_replace_keeps_an_old_version_that_is_imported_under_a_new_name(cli, write, old_name):
    cli("import", write("in/now.txt", text(FIVE_DUELS[:3])))
    before = everything(cli)
    write(f"in/{old_name}", text(FIVE_DUELS[:3]))
    write("in/now.txt", text(FIVE_DUELS[3:]))
    cli("import", "in", "--replace")
    assert cli.by_player("wins", "wins") == {"Player 1": "3", "Player 2": "2"}
    cli("undo", "--yes")
    assert everything(cli) == before


def test_a_file_that_moved_and_grew_adds_the_rest_and_frees_its_old_path(cli, write, tmp_path):
    cli("import", write("a.txt", text(FIVE_DUELS[:3])))
    (tmp_path / "a.txt").unlink()
    assert "a: Player 1 won 3 of 5" in cli("import", write("old/a.txt", DUELS)).out
    cli("import", write("a.txt", text(random_duels(4))))
    assert cli.column("rounds", "tournaments") == ["5", "4"]


def test_a_file_that_grows_beside_its_backup_is_counted_once(cli, write):
    for name in ("in/l.bak", "in/l.txt"):
        write(name, LADDER * 2)
    cli("import", "in")
    write("in/l.txt", LADDER * 3)
    for _ in range(2):
        cli("import", "in")
        assert len(cli.rows("hands")) == 15


def test_deals_from_a_pipe_replace_their_earlier_version_in_the_tournament(cli):
    cli("import", "-", "--tournament", "T", input=text(FIVE_DUELS[:4]))
    ran = cli("import", "-", "--tournament", "T", "--replace", input=DUELS)
    assert "replaces stdin (import 1)" in ran.err
    assert len(cli.rows("rounds")) == 5


def test_replace_moves_the_same_deals_to_another_tournament(cli, write):
    cli("import", write("a.txt", DUELS))
    cli("import", "a.txt", "--tournament", "Final", "--replace")
    assert cli.column("tournament", "tournaments") == ["Final"]


def test_a_file_that_is_cut_back_to_an_older_version_needs_replace(cli, write):
    cli("import", write("a.txt", text(FIVE_DUELS[:3])))
    cli("import", write("a.txt", DUELS))
    assert "--replace" in cli("import", write("a.txt", text(FIVE_DUELS[:3])), code=1).err
    assert "1 of 3" in cli("import", "a.txt", "--replace").out


def test_rules_that_are_asked_for_are_compared_with_the_present_ones(cli, write):
    cli("import", write("a.txt", LADDER))
    cli("settle", "--tournament", "a", "--rules", "camel-jokers")
    assert "5,905" in cli("import", "a.txt").out
    cli("import", "a.txt", "--rules", "camel", code=1)
    assert "6,440" in cli("import", "a.txt", "--rules", "camel", "--replace").out


def test_files_that_are_left_out_whole_are_counted_and_reported(cli, write, tmp_path):
    def report():
        cli("report", "--output", "r.md")
        return (tmp_path / "r.md").read_text()

    cli("import", write("a.txt", DUELS + "2H 3H 4H\n"), "--skip-bad")
    assert "1 bad line" in report() and "left out whole" not in report()
    write("hands/1.phh", phh(1))
    write("hands/2.phh", phh(2, raised=500))
    cli("import", "hands", "--skip-bad")
    assert cli.column("left_out", "imports") == ["1", "1"]
    assert "left out whole" in report()


def test_shared_cards_brings_in_the_lines_that_were_left_out(cli, write):
    cli("import", write("a.txt", DUELS + "2H 3D 5S 9C KD 2H 3D 5S 9C KD"), "--skip-bad")
    for _ in range(2):
        assert "3 of 6" in cli("import", "a.txt", "--shared-cards").out


def test_content_that_comes_back_with_an_undo_is_not_counted_twice(cli, write):
    cli("import", write("a.txt", DUELS))
    cli("import", write("a.txt", text(random_duels(2))), "--replace")
    cli("import", write("b.txt", DUELS))
    cli("undo", 2, "--yes")
    assert cli.column("tournament", "tournaments") == ["a"]
    cli("undo", 1, "--yes")
    assert cli.column("rounds", "tournaments", "--tournament", "b") == ["5"]


def test_a_first_large_import_still_checks_every_foreign_key(cli, write):
    orphan = "INSERT INTO hands (round_id, seat, player_id, cards, complete, stake) VALUES"
    orphan += " (9, 1, 9, '', FALSE, 0)"
    with pytest.raises((TrackerError, IntegrityError)), cli.store.loading(0) as connection:
        connection.exec_driver_sql(orphan)
    cli("import", write("a.txt", text(random_duels(7000))))
    with pytest.raises(IntegrityError):
        cli.sql(orphan.replace("(9, 1", "(9, 3"))


def test_a_first_large_import_makes_a_file_of_large_pages_that_reads_as_any(
    write, tmp_path, monkeypatch
):
    monkeypatch.setattr("tracker.store.database.engines._WORTH_LARGE_PAGES", 200_000)
    lines = random_duels(7000)
    cli = Cli(tmp_path / "large.db")
    cli("import", write("a.txt", text(lines)))
    assert cli.sql("PRAGMA page_size") == [(16384,)]
    cli("import", write("b.txt", DUELS))
    wins = [first_player_wins(line) for line in lines + FIVE_DUELS].count(1)
    assert cli.by_player("wins", "wins")["Player 1"] == str(wins)
