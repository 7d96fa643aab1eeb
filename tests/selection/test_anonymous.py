"""A room's anonymous seats, and one name in two rooms."""

import pytest

from tests.deals import DUELS, phh
from tests.histories import EXAMPLES
from tests.store.released.test_released import thaw

LINE = "Anonymous (GGPoker)"


def gg_hand(number, button, small_blind):
    """The button raises and both blinds fold: +0.15, -0.05, and -0.10 for Hero."""
    return f"""\
Poker Hand #RC{number}: Hold'em No Limit ($0.05/$0.1) - 2025/03/01 12:00:0{number}
Table 'RushAndCash100' 6-max Seat #1 is the button
Seat 1: {button} ($10 in chips)
Seat 2: {small_blind} ($10 in chips)
Seat 3: Hero ($10 in chips)
{small_blind}: posts small blind $0.05
Hero: posts big blind $0.1
*** HOLE CARDS ***
Dealt to Hero [7s 2d]
{button}: raises $0.2 to $0.3
{small_blind}: folds
Hero: folds
Uncalled bet ($0.2) returned to {button}
*** SHOWDOWN ***
{button} collected $0.25 from pot
*** SUMMARY ***
Total pot $0.25 | Rake $0

"""


HANDS = gg_hand(1, "aaaa1111", "bbbb2222") + gg_hand(2, "cccc3333", "dddd444")


def table(cli, *arguments):
    head, _, *rows = cli(*arguments, "--format", "markdown").out.split("\n\n")[0].splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in (head, *rows)]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]


def test_tables_and_headlines_fold_anonymous_seats_and_csv_keeps_each(cli, write):
    headline = cli("import", write("gg.txt", HANDS)).out
    assert headline == "2 new hands: Hero lost 0.20 USD.\n"
    assert [(r["place"], r["player"], r["winnings"]) for r in table(cli, "standings")] == [
        ("1", "Hero", "-0.20"),
        ("", LINE, "+0.20"),
    ]
    for query in ("standings", "wins", "winnings", "players", "stats"):
        assert [row["player"] for row in table(cli, query) if row["player"]] == ["Hero", LINE]
        assert len(cli.rows(query)) == 5
    assert [row["tournaments"] for row in table(cli, "players")] == ["1", "1"]
    (met,) = table(cli, "versus", "Hero")
    assert (met["opponent"], met["rounds"], met["losses"]) == (LINE, "2", "2")
    assert "chance" not in cli("versus").err + cli("standings").err


def test_an_anonymous_seat_can_be_asked_for_and_given_a_name(sqlite_cli, write):
    sqlite_cli("import", write("gg.txt", HANDS))
    assert table(sqlite_cli, "winnings", "--player", "aaaa1111")[0]["winnings"] == "+0.15"
    sqlite_cli("players", "rename", "aaaa1111", "Ada")
    found = {row["player"]: row["winnings"] for row in table(sqlite_cli, "winnings")}
    assert found == {"Ada": "+0.15", "Hero": "-0.20", LINE: "+0.05"}


def test_a_name_that_deals_use_too_is_no_longer_anonymous(sqlite_cli, write):
    sqlite_cli("import", write("gg.txt", HANDS))
    said = sqlite_cli("import", write("a.txt", DUELS), "--players", "aaaa1111,Bo").out
    assert "aaaa1111 won 3" in said
    assert table(sqlite_cli, "standings", "--unit", "chips")[0]["player"] == "aaaa1111"


def test_a_chart_has_one_line_for_anonymous_seats(sqlite_cli, write, tmp_path):
    sqlite_cli("import", write("gg.txt", HANDS))
    sqlite_cli("winnings", "--cumulative", "--plot", "chart.svg")
    chart = (tmp_path / "chart.svg").read_text()
    assert f"{LINE}  +0.20" in chart and "aaaa" not in chart


def test_the_anonymous_seats_that_the_release_stored_are_folded(blank):
    found = {row["player"]: row["winnings"] for row in table(thaw("ggpoker", blank), "winnings")}
    assert found == {"Hero": "-0.20", LINE: "+0.20"}


@pytest.fixture
def stars(write):
    return write("stars.txt", (EXAMPLES / "cash-table.txt").read_text().replace("Ines", "hero"))


def test_a_name_that_turns_up_in_a_second_room_is_noted_once(cli, write, stars):
    assert cli("import", stars).err == ""
    said = cli("import", write("gg.txt", HANDS)).err
    assert "(PokerStars, GGPoker) counts as one player: hero." in said
    assert cli("import", write("more.txt", gg_hand(3, "aaaa1111", "eeee5555"))).err == ""


def test_a_name_in_three_rooms_gets_one_note(sqlite_cli, write, stars):
    third = write("oak.txt", HANDS.replace("Poker Hand", "Oak Hand"))
    said = sqlite_cli("import", stars, write("gg.txt", HANDS), third).err
    assert said.count("counts as one player") == 1


def test_me_tells_two_rooms_heroes_apart(sqlite_cli, write, stars):
    cli = sqlite_cli
    cli("import", stars)
    assert cli("import", write("gg.txt", HANDS), "--me", "Orla").err == ""
    assert {"hero", "Orla"} <= set(cli.column("player", "players"))


def test_a_name_is_one_player_though_more_are_met_than_are_remembered(
    sqlite_cli, write, monkeypatch
):
    for limit in ("players._MOST_CACHED", "change._MOST_NAMES_HELD", "change._BLOCK"):
        monkeypatch.setattr(f"tracker.store.{limit}", 1)
    seats = ["aaaa1111", "bbbb2222", "cccc3333", "dddd4444"] * 2
    for number in range(7):
        write(f"in/{number}.txt", gg_hand(number + 1, *seats[number : number + 2]))
    assert sqlite_cli("import", "in").out == "7 new hands: Hero lost 0.70 USD.\n"
    won = {name[:4]: net for name, net in sqlite_cli.by_player("winnings", "winnings").items()}
    assert won == {"aaaa": "0.25", "bbbb": "0.20", "cccc": "0.20", "dddd": "0.05", "Hero": "-0.70"}
    sqlite_cli("check")


def test_a_file_of_two_rooms_hands_moves_no_one_into_its_first_room(cli, write):
    stars, pacific = (
        f"[{number}]\n{phh(number, players)}venue = '{venue}'\n"
        for number, players, venue in ((1, ("Ada", "Bo"), "PokerStars"), (2, ("Cy", "Di"), "888"))
    )
    cli("import", write("pacific.phhs", pacific))
    assert "counts as one player" not in cli("import", write("both.phhs", stars + pacific)).err


def test_a_seat_whose_player_is_written_before_its_hand_is_anonymous_too(cli, write, monkeypatch):
    monkeypatch.setattr("tracker.store.change._BLOCK", 1)
    cli("import", write("gg.txt", HANDS))
    rooms = dict(cli.sql("SELECT name, anonymous FROM players"))
    assert rooms.pop("Hero") is None
    assert list(rooms.values()) == ["GGPoker"] * 4
