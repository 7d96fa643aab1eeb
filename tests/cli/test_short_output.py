"""What people are shown fits their screen, and says what it leaves out."""

import io

from tests.selection.test_anonymous import HANDS
from tracker.render.fitting import fitted
from tracker.render.formats import write_table
from tracker.render.table import Column, Table

WHY = "two pair, aces and queens beats two pair, queens and eights"
ROUNDS = Table(("winner", "cards", "board", "why"), [("Ada", "AS KC", "AH QD 3H 2C QC", WHY)])
STYLES = {"board": Column(spare=0), "cards": Column(spare=1), "why": Column(wraps=24)}


def shown(width):
    table, out = fitted(ROUNDS._replace(styles=STYLES), width), io.StringIO()
    write_table(table, out)
    return out.getvalue().splitlines(), table.notes


def test_a_wide_terminal_gets_the_whole_table():
    lines, notes = shown(120)
    assert lines[2:] == [f"Ada     AS KC  AH QD 3H 2C QC  {WHY}"] and not notes


def test_words_are_wrapped_before_a_column_is_left_out():
    lines, notes = shown(60)
    assert max(map(len, lines)) <= 60 and not notes
    assert " ".join(lines[2:]).split() == f"Ada AS KC AH QD 3H 2C QC {WHY}".split()


def test_a_narrow_terminal_is_told_what_is_left_out():
    lines, notes = shown(40)
    assert max(map(len, lines)) <= 40
    assert lines[0].split() == ["winner", "cards", "why"]
    assert notes == ["Left out to fit the terminal: board. A pipe gets all."]


def test_stats_fit_80_columns_with_every_figure(sqlite_cli, write):
    sqlite_cli("import", write("gg.txt", HANDS))
    out = sqlite_cli("stats").out
    assert max(map(len, out.splitlines())) <= 80
    assert {"bb_per_100", "vpip", "pfr", "three_bet", "steal"} <= set(out.split())


def test_no_payment_is_listed_for_anonymous_seats(sqlite_cli, write):
    sqlite_cli("import", write("gg.txt", HANDS))
    ran = sqlite_cli("payments")
    assert not (ran.out or sqlite_cli.rows("payments"))
    assert "online rooms" in ran.err


def test_each_of_many_units_has_its_own_line_in_a_headline(sqlite_cli, write):
    rows = [
        f"2026-03-0{day},{name},{net} {unit}"
        for day, unit in enumerate(("EUR", "GBP", "USD"), 1)
        for name, net in (("Ada", 5), ("Bo", -5))
    ]
    ran = sqlite_cli("import", write("cash.csv", "\n".join(["Date,Player,Net", *rows])))
    assert ran.out.splitlines() == [
        "3 tournaments: 6 results, 2 players.",
        "  Ada won most, 5 EUR.",
        "  Ada won most, 5 GBP.",
        "  Ada won most, 5 USD.",
    ]


def test_a_ledger_that_replaces_another_is_not_said_to_be_stored_already(sqlite_cli, write):
    def download(name, won):
        head = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net"
        start, end = "2026-03-06T20:00:00.000Z", f"2026-03-06T2{won}:00:00.000Z"
        rows = [
            f"{who},id{who},{start},{end},10,{10 + net},0,{net}"
            for who, net in (("Ada", won), ("Bo", -won))
        ]
        return sqlite_cli("import", write(name, "\n".join([head, *rows]))).err

    download("early.csv", 1)
    said = download("late.csv", 2)
    assert "which it replaces" in said and "Already stored" not in said
